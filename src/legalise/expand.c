// Expands repacks, accesses to raw buffers, and bit ops of other widths than 32, into simpler ops.
#include "ir/range.h"
#include "legalise/legalise.h"
#include "opt/rewrite.h"

static IrValue repack(Rewriter *rewriter, IrValue value, const IrType *to) {
    IrBuilder *builder = rewriter->builder;
    Job *job = rewriter->module->job;
    if (ir_type_of(builder, value) == to ||
        (to->kind == IR_TYPE_MATRIX && ir_scalar_is_float(to->scalar) &&
         ir_type_of(builder, value)->scalar == to->scalar))
        return value;
    if (ir_is_lanes(to) && to->stride == 0 && ir_type_of(builder, value)->stride == 0)
        return ir_convert(builder, value, to->scalar);
    if (to->kind == IR_TYPE_POINTER)
        return ir_bitcast(builder, value, to);
    if (builder->function->code.count > OPT_MAX_INSTRUCTIONS || to->count > UINT16_MAX)
        job_fatal(job, builder->loc, "this is too large to copy to or from a buffer at once");

    job_descend(job, builder->loc);
    ArenaMark mark = arena_mark(rewriter->scratch);
    IrValue *parts = NEW_ARRAY(rewriter->scratch, IrValue, to->count);
    for (uint32_t i = 0; i < to->count; i++)
        parts[i] = repack(rewriter, ir_extract(builder, value, i), ir_part_type(to, i));
    value = ir_construct(builder, to, parts, to->count);
    arena_rewind(rewriter->scratch, mark);
    job_ascend(job);
    return value;
}

// A position in a raw buffer.
typedef struct Bytes {
    IrValue words;  // a pointer to the buffer's array
    IrValue offset; // a u32
} Bytes;

static Bytes bytes_at(IrBuilder *builder, const IrValue *operands) {
    IrValue words = ir_contents(builder, operands[0]);
    return (Bytes){words, ir_convert(builder, operands[1], IR_U32)};
}

static IrValue word_pointer(IrBuilder *builder, Bytes bytes, uint32_t word) {
    IrValue first = ir_with_number(builder, IR_SHIFT_RIGHT, bytes.offset, 2);
    return ir_access(builder, bytes.words, ir_with_number(builder, IR_ADD, first, word));
}

// The word that holds a 16-bit lane, and how far up it the lane lies.
static IrValue half_pointer(IrBuilder *builder, Bytes bytes, uint32_t lane, IrValue *shift) {
    bytes.offset = ir_with_number(builder, IR_ADD, bytes.offset, 2 * lane);
    *shift =
        ir_with_number(builder, IR_SHIFT_LEFT, ir_with_number(builder, IR_AND, bytes.offset, 2), 3);
    return word_pointer(builder, bytes, 0);
}

// Gives a u16, a u32 or a u32x2.
static IrValue load_lane(IrBuilder *builder, Bytes bytes, unsigned width, uint32_t lane) {
    if (width == 32)
        return ir_load(builder, word_pointer(builder, bytes, lane));
    if (width == 16) {
        IrValue shift = IR_NONE;
        IrValue word = ir_load(builder, half_pointer(builder, bytes, lane, &shift));
        return ir_convert(builder, ir_binary(builder, IR_SHIFT_RIGHT, word, shift), IR_U16);
    }
    IrValue halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = load_lane(builder, bytes, 32, 2 * lane + i);
    return ir_construct(builder, ir_vector_type(builder->module, IR_U32, 2), halves, 2);
}

static IrValue raw_load(IrBuilder *builder, const IrValue *operands, const IrType *type) {
    if (!ir_is_lanes(type))
        job_fatal(builder->module->job, builder->loc,
                  "this target cannot give the status of a load from a byte address buffer");
    Bytes bytes = bytes_at(builder, operands);
    unsigned width = ir_scalar_bits(type->scalar);
    IrScalar scalar = width == 64 ? type->scalar : width == 32 ? IR_U32 : IR_U16;
    IrValue lanes[IR_MAX_LANES] = {IR_NONE};
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = ir_bitcast(builder, load_lane(builder, bytes, width, i),
                              ir_scalar_type(builder->module, scalar));
    const IrType *loaded = ir_with_scalar(builder->module, type, scalar);
    return ir_bitcast(builder, ir_construct(builder, loaded, lanes, type->count), type);
}

// Another invocation may be writing the word's other half, hence the atomics.
static void store_half(IrBuilder *builder, Bytes bytes, uint32_t lane, IrValue value) {
    const IrType *word = ir_scalar_type(builder->module, IR_U32);
    IrValue shift = IR_NONE, pointer = half_pointer(builder, bytes, lane, &shift);
    IrValue mask =
        ir_binary(builder, IR_SHIFT_LEFT, ir_number_like(builder, shift, UINT16_MAX), shift);
    IR_EMIT(builder, IR_ATOMIC, word, IR_COMBINE_AND, pointer, ir_unary(builder, IR_NOT, mask));
    value = ir_binary(builder, IR_SHIFT_LEFT, ir_convert(builder, value, IR_U32), shift);
    IR_EMIT(builder, IR_ATOMIC, word, IR_COMBINE_OR, pointer, value);
}

// Stores whole words where it can, if the lane `first` starts one.
static void store_pairs(IrBuilder *builder, Bytes bytes, IrValue value, uint32_t first) {
    uint32_t count = ir_type_of(builder, value)->count, lane = first;
    if (first > 0)
        store_half(builder, bytes, 0, ir_extract(builder, value, 0));
    for (; lane + 1 < count; lane += 2) {
        IrValue low = ir_convert(builder, ir_extract(builder, value, lane), IR_U32);
        IrValue high = ir_convert(builder, ir_extract(builder, value, lane + 1), IR_U32);
        IrValue word =
            ir_binary(builder, IR_OR, low, ir_with_number(builder, IR_SHIFT_LEFT, high, 16));
        ir_store(builder, word_pointer(builder, bytes, (lane + 1) / 2), word);
    }
    if (lane < count)
        store_half(builder, bytes, lane, ir_extract(builder, value, lane));
}

static void store_halves(IrBuilder *builder, Bytes bytes, IrValue value) {
    if (ir_type_of(builder, value)->count == 1 ||
        !(ir_possible_bits(builder->module, builder->function, bytes.offset) & 2)) {
        store_pairs(builder, bytes, value, 0);
        return;
    }
    IrValue within = ir_with_number(builder, IR_AND, bytes.offset, 2);
    ir_if(builder, ir_with_number(builder, IR_EQUAL, within, 0), IR_HINT_NONE);
    store_pairs(builder, bytes, value, 0);
    ir_else(builder);
    store_pairs(builder, bytes, value, 1);
    ir_end(builder);
}

static void raw_store(IrBuilder *builder, const IrValue *operands) {
    IrModule *module = builder->module;
    Bytes bytes = bytes_at(builder, operands);
    IrValue value = operands[2];
    const IrType *type = ir_type_of(builder, value);
    unsigned width = ir_scalar_bits(type->scalar);
    if (width < 64)
        value =
            ir_bitcast(builder, value, ir_with_scalar(module, type, width == 32 ? IR_U32 : IR_U16));
    if (width == 16) {
        store_halves(builder, bytes, value);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue lane = ir_extract(builder, value, i);
        uint32_t word_count = width / 32;
        lane = ir_bitcast(builder, lane, ir_vector_type(module, IR_U32, word_count));
        for (uint32_t word = 0; word < word_count; word++) {
            IrValue pointer = word_pointer(builder, bytes, i * word_count + word);
            ir_store(builder, pointer, ir_extract(builder, lane, word));
        }
    }
}

static IrValue scan_word(IrBuilder *builder, IrOp op, IrValue word) {
    const IrType *type = ir_with_scalar(builder->module, ir_type_of(builder, word), IR_U32);
    return ir_emit(builder, op, type, 0, &word, 1);
}

static IrValue scan_bits(IrBuilder *builder, IrOp op, IrValue value) {
    IrScalar scalar = ir_type_of(builder, value)->scalar;
    unsigned width = ir_scalar_bits(scalar);
    if (op == IR_FIRST_BIT_HIGH && ir_scalar_is_signed(scalar))
        value = ir_binary(builder, IR_XOR, value,
                          ir_with_number(builder, IR_SHIFT_RIGHT, value, width - 1));
    value = ir_convert(builder, value, width == 16 ? IR_U16 : IR_U64);
    IrValue low_word = ir_convert(builder, value, IR_U32), low = scan_word(builder, op, low_word);
    if (width == 16)
        return op == IR_REVERSE_BITS
                   ? ir_convert(builder, ir_with_number(builder, IR_SHIFT_RIGHT, low, 16), scalar)
                   : low;

    IrValue high_word =
        ir_convert(builder, ir_with_number(builder, IR_SHIFT_RIGHT, value, 32), IR_U32);
    IrValue high = scan_word(builder, op, high_word);
    if (op == IR_COUNT_BITS)
        return ir_binary(builder, IR_ADD, low, high);
    if (op == IR_REVERSE_BITS) {
        low = ir_with_number(builder, IR_SHIFT_LEFT, ir_convert(builder, low, scalar), 32);
        return ir_binary(builder, IR_OR, low, ir_convert(builder, high, scalar));
    }
    // Finding no bit gives all ones, which this leaves as they are.
    high = ir_with_number(builder, IR_OR, high, 32);
    if (op == IR_FIRST_BIT_LOW)
        return ir_select(builder, ir_with_number(builder, IR_EQUAL, low_word, 0), high, low);
    return ir_select(builder, ir_with_number(builder, IR_EQUAL, high_word, 0), low, high);
}

// An offset or count as a shift for values like `model`.
static IrValue shift_like(IrBuilder *builder, IrValue model, IrValue amount) {
    const IrType *type = ir_type_of(builder, model);
    return ir_splat(builder, ir_convert(builder, amount, type->scalar), type->count);
}

static IrValue bit_field(IrBuilder *builder, IrOp op, const IrValue *operands) {
    IrValue value = operands[0];
    const IrValue *field = operands + (op == IR_INSERT_BITS ? 2 : 1);
    IrValue offset = shift_like(builder, value, field[0]);
    IrValue count = shift_like(builder, value, field[1]);
    IrValue width =
        ir_number_like(builder, value, ir_scalar_bits(ir_type_of(builder, value)->scalar));
    IrValue is_empty = ir_with_number(builder, IR_EQUAL, count, 0);
    if (op == IR_EXTRACT_BITS) {
        IrValue rest = ir_binary(builder, IR_SUBTRACT, width, count);
        IrValue top =
            ir_binary(builder, IR_SHIFT_LEFT, value, ir_binary(builder, IR_SUBTRACT, rest, offset));
        IrValue bits = ir_binary(builder, IR_SHIFT_RIGHT, top, rest);
        return ir_select(builder, is_empty, ir_number_like(builder, value, 0), bits);
    }
    IrValue last = ir_with_number(builder, IR_SUBTRACT, count, 1);
    IrValue mask =
        ir_unary(builder, IR_NOT,
                 ir_binary(builder, IR_SHIFT_LEFT, ir_number_like(builder, value, -2), last));
    mask = ir_binary(builder, IR_SHIFT_LEFT, mask, offset);
    IrValue change =
        ir_binary(builder, IR_XOR, value, ir_binary(builder, IR_SHIFT_LEFT, operands[1], offset));
    IrValue merged = ir_binary(builder, IR_XOR, value, ir_binary(builder, IR_AND, change, mask));
    return ir_select(builder, is_empty, value, merged);
}

static IrValue byte_of(IrBuilder *builder, IrValue word, uint32_t index) {
    IrValue offset = ir_constant_u32(builder->module, 8 * index);
    IrValue byte = IR_EMIT(builder, IR_EXTRACT_BITS, ir_type_of(builder, word), 0, word, offset,
                           ir_constant_u32(builder->module, 8));
    return ir_convert(builder, byte, IR_I32);
}

// Written as plainly as it can be, so that a driver may know it again.
static IrValue masked_distance(IrBuilder *builder, const IrValue *operands) {
    IrValue sum = IR_NONE;
    for (uint32_t i = 0; i < 4; i++) {
        IrValue reference = byte_of(builder, operands[0], i);
        IrValue gap = ir_binary(builder, IR_SUBTRACT, reference, byte_of(builder, operands[1], i));
        IrValue distance = ir_unary(builder, IR_ABS, gap), zero = ir_number_like(builder, gap, 0);
        distance =
            ir_select(builder, ir_binary(builder, IR_EQUAL, reference, zero), zero, distance);
        sum = sum ? ir_binary(builder, IR_ADD, sum, distance) : distance;
    }
    return ir_binary(builder, IR_ADD, ir_convert(builder, sum, IR_U32), operands[2]);
}

static bool needs_expanding(const IrModule *module, const IrFunction *function, IrValue at) {
    const IrInstruction *instruction = &function->code.items[at];
    IrOp op = instruction->op;
    if (ir_op_is(op, IR_CLASS_BIT_FIELD))
        return ir_scalar_bits(
                   ir_value_type(module, function, ir_operand(function, at, 0))->scalar) != 32;
    if (op == IR_RAW_POINTER && ir_scalar_bits(instruction->type->element->scalar) != 32)
        job_fatal(module->job, instruction->loc,
                  "this target has only 32-bit atomics on a byte address buffer");
    return op == IR_REPACK || op == IR_RAW_LOAD || op == IR_RAW_STORE || op == IR_MASKED_DISTANCE ||
           (op == IR_RAW_POINTER && instruction->type->element->scalar == IR_U32);
}

static IrValue expand(Rewriter *rewriter, const IrInstruction *instruction,
                      const IrValue *operands) {
    IrBuilder *builder = rewriter->builder;
    switch (instruction->op) {
    case IR_REPACK:
        return repack(rewriter, operands[0], instruction->type);
    case IR_RAW_LOAD:
        return raw_load(builder, operands, instruction->type);
    case IR_RAW_STORE:
        raw_store(builder, operands);
        return IR_NONE;
    case IR_RAW_POINTER:
        return word_pointer(builder, bytes_at(builder, operands), 0);
    case IR_MASKED_DISTANCE:
        return masked_distance(builder, operands);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS:
        return bit_field(builder, instruction->op, operands);
    default:
        return scan_bits(builder, instruction->op, operands[0]);
    }
}

// Such an instruction may take a part of what is expanded, and so leave the rest unused.
static bool takes_touched(const Rewriter *rewriter, IrValue at) {
    return ir_op_is(rewriter->code[at].op, IR_CLASS_COMPOSITE | IR_CLASS_CONVERSION) &&
           rewriter->is_touched[ir_instruction_or_none(ir_operand(&rewriter->source, at, 0))];
}

static void expand_function(Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    uint32_t count = rewriter.source.code.count;
    for (IrValue at = 1; at < count; at++)
        if (needs_expanding(rewriter.module, &rewriter.source, at) || takes_touched(&rewriter, at))
            opt_touch(&rewriter, at);
    for (IrValue at = 1; (at = opt_copy_untouched(&rewriter, at, count)) < count; at++) {
        if (needs_expanding(rewriter.module, &rewriter.source, at))
            rewriter.map[at] = expand(&rewriter, &rewriter.code[at], opt_read(&rewriter, at));
        else
            opt_copy(&rewriter, at);
    }
    opt_finish_rewrite(&rewriter, "expanding");
    opt_remove_dead_code(optimiser, function);
}

void legalise_expand(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        IrValue at = 1;
        while (at < function->code.count && !needs_expanding(module, function, at))
            at++;
        if (at < function->code.count)
            expand_function(&optimiser, function);
    }
}
