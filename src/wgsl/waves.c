// Subgroup and quad operations. WGSL's take no bools, so those travel as integers.
#include "wgsl/writer.h"

enum { QUAD_LANES = 4 };

static const char combinations[][4] = {"Add", "Mul", "Min", "Max", "And", "Or", "Xor"};

static const char *number_in(Writer *writer, IrValue value) {
    IrScalar scalar = wgsl_type_of(writer, value)->scalar;
    return wgsl_converted(writer, value, scalar == IR_BOOL ? IR_U32 : scalar);
}

static const char *read_quad_lane(Writer *writer, const char *value) {
    uint64_t lane = 0;
    if (ir_scalar_constant(writer->module, writer->operands[1], &lane))
        return wgsl_format(writer, "quadBroadcast(%s, %u)", value, (uint32_t)lane % QUAD_LANES);
    value = wgsl_let(writer, value);
    Text lanes = {.arena = writer->arena};
    for (uint32_t i = 0; i < QUAD_LANES; i++)
        wgsl_list(writer, &lanes, wgsl_format(writer, "quadBroadcast(%s, %u)", value, i));
    return wgsl_format(writer, "array(%s)[%s & 3]", text_finish(&lanes).data,
                       wgsl_runtime(writer, writer->operands[1]));
}

static const char *combine_quad(Writer *writer, const char *value, const char *symbol) {
    value = wgsl_let(writer, value);
    const char *row =
        wgsl_let(writer, wgsl_format(writer, "%s %s quadSwapX(%s)", value, symbol, value));
    return wgsl_format(writer, "%s %s quadSwapY(%s)", row, symbol, row);
}

// The ops whose operand and result are numbers.
static const char *on_numbers(Writer *writer) {
    static const char directions[][10] = {"X", "Y", "Diagonal"};
    const IrInstruction *instruction = writer->instruction;
    const char *value = number_in(writer, writer->operands[0]);
    switch (instruction->op) {
    case IR_WAVE_COUNT_BITS:
        return wgsl_format(writer, "subgroupAdd(%s)", value);
    case IR_WAVE_PREFIX_COUNT_BITS:
        return wgsl_format(writer, "subgroupExclusiveAdd(%s)", value);
    case IR_WAVE_READ_FIRST:
        return wgsl_format(writer, "subgroupBroadcastFirst(%s)", value);
    case IR_WAVE_READ_LANE:
        return wgsl_format(writer, "subgroupShuffle(%s, %s)", value,
                           wgsl_runtime(writer, writer->operands[1]));
    case IR_WAVE_REDUCE:
        return wgsl_format(writer, "subgroup%s(%s)", combinations[instruction->imm], value);
    case IR_WAVE_PREFIX:
        if (instruction->imm > IR_COMBINE_MULTIPLY)
            wgsl_refuse(writer, "a subgroup scan other than a sum or a product");
        return wgsl_format(writer, "subgroupExclusive%s(%s)", combinations[instruction->imm],
                           value);
    case IR_QUAD_SWAP:
        return wgsl_format(writer, "quadSwap%s(%s)", directions[instruction->imm], value);
    case IR_QUAD_READ_LANE:
        return read_quad_lane(writer, value);
    case IR_QUAD_ANY:
    case IR_QUAD_ALL:
        return combine_quad(writer, value, instruction->op == IR_QUAD_ANY ? "|" : "&");
    default:
        wgsl_refuse(writer,
                    "partitioned subgroup operations, such as WaveMatch and WaveMultiPrefixSum");
    }
}

void wgsl_write_wave(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    const char *text;
    wgsl_require(writer, FEATURE_SUBGROUPS);
    if (instruction->op == IR_WAVE_IS_FIRST) {
        text = "subgroupElect()";
    } else if (instruction->op == IR_WAVE_ANY || instruction->op == IR_WAVE_ALL) {
        text = wgsl_format(writer, "subgroup%s(%s)", instruction->op == IR_WAVE_ANY ? "Any" : "All",
                           wgsl_argument(writer, writer->operands[0]));
    } else if (instruction->op == IR_WAVE_BALLOT) {
        text =
            wgsl_format(writer, "subgroupBallot(%s)", wgsl_argument(writer, writer->operands[0]));
    } else if (instruction->op == IR_WAVE_ALL_EQUAL) {
        const char *value = wgsl_let(writer, number_in(writer, writer->operands[0]));
        text =
            wgsl_format(writer, "subgroupAll(all(%s == subgroupBroadcastFirst(%s)))", value, value);
    } else {
        text = on_numbers(writer);
        if (instruction->type->scalar == IR_BOOL)
            text = wgsl_format(writer, "%s(%s)", wgsl_type(writer, instruction->type), text);
    }
    writer->notes[writer->at].value.is_constant = false;
    wgsl_define(writer, text, false);
}
