// Subgroup and quad operations. WGSL's take no bools, so those travel as integers.
#include "text/wgsl/types.h"

enum { QUAD_LANES = 4 };

static const char combinations[][4] = {
    [IR_COMBINE_ADD] = "Add", [IR_COMBINE_MULTIPLY] = "Mul", [IR_COMBINE_MIN] = "Min",
    [IR_COMBINE_MAX] = "Max", [IR_COMBINE_AND] = "And",      [IR_COMBINE_OR] = "Or",
    [IR_COMBINE_XOR] = "Xor"};

static const char *number_in(Printer *printer, IrValue value) {
    IrScalar scalar = print_type_of(printer, value)->scalar;
    return print_converted(printer, value, scalar == IR_BOOL ? IR_U32 : scalar);
}

static const char *read_quad_lane(Printer *printer, const char *value) {
    uint64_t lane = 0;
    if (ir_scalar_constant(printer->module, printer->operands[1], &lane))
        return print_format(printer, "quadBroadcast(%s, %u)", value, (uint32_t)lane % QUAD_LANES);
    value = wgsl_let(printer, value);
    Text lanes = {.arena = printer->arena};
    for (uint32_t i = 0; i < QUAD_LANES; i++)
        print_list(printer, &lanes, print_format(printer, "quadBroadcast(%s, %u)", value, i));
    return print_format(printer, "array(%s)[%s & 3]", text_finish(&lanes).data,
                        print_settled(printer, printer->operands[1]));
}

static const char *combine_quad(Printer *printer, const char *value, const char *symbol) {
    value = wgsl_let(printer, value);
    const char *row =
        wgsl_let(printer, print_format(printer, "%s %s quadSwapX(%s)", value, symbol, value));
    return print_format(printer, "%s %s quadSwapY(%s)", row, symbol, row);
}

// The ops whose operand and result are numbers.
static const char *on_numbers(Printer *printer) {
    static const char directions[][10] = {"X", "Y", "Diagonal"};
    const IrInstruction *instruction = printer->instruction;
    const char *value = number_in(printer, printer->operands[0]);
    switch (instruction->op) {
    case IR_WAVE_COUNT_BITS:
        return print_format(printer, "subgroupAdd(%s)", value);
    case IR_WAVE_PREFIX_COUNT_BITS:
        return print_format(printer, "subgroupExclusiveAdd(%s)", value);
    case IR_WAVE_READ_FIRST:
        return print_format(printer, "subgroupBroadcastFirst(%s)", value);
    case IR_WAVE_READ_LANE:
        return print_format(printer, "subgroupShuffle(%s, %s)", value,
                            print_settled(printer, printer->operands[1]));
    case IR_WAVE_REDUCE:
        return print_format(printer, "subgroup%s(%s)", combinations[instruction->imm], value);
    case IR_WAVE_PREFIX:
        if (instruction->imm != IR_COMBINE_ADD && instruction->imm != IR_COMBINE_MULTIPLY)
            print_refuse(printer, "a subgroup scan other than a sum or a product");
        return print_format(printer, "subgroupExclusive%s(%s)", combinations[instruction->imm],
                            value);
    case IR_QUAD_SWAP:
        return print_format(printer, "quadSwap%s(%s)", directions[instruction->imm], value);
    case IR_QUAD_READ_LANE:
        return read_quad_lane(printer, value);
    case IR_QUAD_ANY:
    case IR_QUAD_ALL:
        return combine_quad(printer, value, instruction->op == IR_QUAD_ANY ? "|" : "&");
    default:
        print_refuse(printer,
                     "partitioned subgroup operations, such as WaveMatch and WaveMultiPrefixSum");
    }
}

void wgsl_write_wave(Printer *printer) {
    const IrInstruction *instruction = printer->instruction;
    const char *text;
    wgsl_require(printer, FEATURE_SUBGROUPS);
    if (instruction->op == IR_WAVE_IS_FIRST) {
        text = "subgroupElect()";
    } else if (instruction->op == IR_WAVE_ANY || instruction->op == IR_WAVE_ALL) {
        text =
            print_format(printer, "subgroup%s(%s)", instruction->op == IR_WAVE_ANY ? "Any" : "All",
                         print_argument(printer, printer->operands[0]));
    } else if (instruction->op == IR_WAVE_BALLOT) {
        text = print_format(printer, "subgroupBallot(%s)",
                            print_argument(printer, printer->operands[0]));
    } else if (instruction->op == IR_WAVE_ALL_EQUAL) {
        const char *value = wgsl_let(printer, number_in(printer, printer->operands[0]));
        text = print_format(printer, "subgroupAll(all(%s == subgroupBroadcastFirst(%s)))", value,
                            value);
    } else {
        text = on_numbers(printer);
        if (instruction->type->scalar == IR_BOOL)
            text = print_format(printer, "%s(%s)", wgsl_type(printer, instruction->type), text);
    }
    printer->notes[printer->at].value.is_constant = false;
    print_define(printer, text, false);
}
