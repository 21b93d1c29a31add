// Bounds on an integer, and the bits that it may have, from the few instructions that make it.
#include "ir/range.h"

#include "ir/fold.h"

enum { MAX_DEPTH = 5 };

// Each of the two narrows the other.
typedef struct Knowledge {
    IrRange range;
    uint64_t bits; // that may be set
} Knowledge;

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

IrRange ir_whole_range(IrScalar scalar) {
    int64_t mask = (int64_t)ir_scalar_mask(scalar);
    return ir_scalar_is_signed(scalar) ? (IrRange){-(mask / 2) - 1, mask / 2} : (IrRange){0, mask};
}

// Every bit up to the highest that is set.
static uint64_t bits_up_to(uint64_t most) {
    for (unsigned shift = 1; shift < 64; shift *= 2)
        most |= most >> shift;
    return most;
}

// The lowest bit that is set; for 0, one above any integer's.
static uint64_t lowest_bit(uint64_t bits) {
    bits |= UINT64_C(1) << 32;
    return bits & (0 - bits);
}

static bool is_shift_count(IrRange count) {
    return count.least >= 0 && count.most < 32;
}

// As if nothing wrapped.
static IrRange range_of(IrOp op, IrRange a, IrRange b, IrRange unknown) {
    bool is_positive = a.least >= 0 && b.least >= 0;
    switch (op) {
    case IR_SELECT:
        return (IrRange){smaller(a.least, b.least), larger(a.most, b.most)};
    case IR_MIN:
        return (IrRange){smaller(a.least, b.least), smaller(a.most, b.most)};
    case IR_MAX:
        return (IrRange){larger(a.least, b.least), larger(a.most, b.most)};
    case IR_ADD:
        return (IrRange){a.least + b.least, a.most + b.most};
    case IR_SUBTRACT:
        return (IrRange){a.least - b.most, a.most - b.least};
    case IR_MULTIPLY:
        return is_positive && b.most <= INT32_MAX ? (IrRange){a.least * b.least, a.most * b.most}
                                                  : unknown;
    case IR_DIVIDE:
        return is_positive && b.least > 0 ? (IrRange){a.least / b.most, a.most / b.least} : unknown;
    case IR_REMAINDER:
        return b.least > 0 ? (IrRange){is_positive ? 0 : 1 - b.most, b.most - 1} : unknown;
    case IR_OR:
        return is_positive ? (IrRange){larger(a.least, b.least), unknown.most} : unknown;
    case IR_SHIFT_LEFT:
        return is_positive && is_shift_count(b) ? (IrRange){a.least << b.least, a.most << b.most}
                                                : unknown;
    case IR_SHIFT_RIGHT:
        return is_positive && b.least < 32 ? (IrRange){0, a.most >> b.least} : unknown;
    default:
        return unknown;
    }
}

static uint64_t bits_of(IrOp op, Knowledge a, Knowledge b) {
    bool is_fixed_count = is_shift_count(b.range) && b.range.least == b.range.most;
    switch (op) {
    case IR_AND:
        return a.bits & b.bits;
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
    case IR_MIN:
    case IR_MAX:
        return a.bits | b.bits;
    case IR_ADD:
        return a.bits & b.bits ? 0 - lowest_bit(a.bits | b.bits) : a.bits | b.bits;
    case IR_SUBTRACT:
        return 0 - lowest_bit(a.bits | b.bits);
    case IR_MULTIPLY:
        return 0 - lowest_bit(a.bits) * lowest_bit(b.bits);
    case IR_SHIFT_LEFT:
        return is_fixed_count ? a.bits << b.range.least : UINT64_MAX;
    case IR_SHIFT_RIGHT:
        return is_fixed_count && a.range.least >= 0 ? a.bits >> b.range.least : UINT64_MAX;
    default:
        return UINT64_MAX;
    }
}

// Fits what is known to the type.
static Knowledge settle(Knowledge known, IrRange whole) {
    if (known.range.least < whole.least || known.range.most > whole.most)
        known.range = whole;
    known.bits &= (uint64_t)(whole.most - whole.least);
    if (known.bits <= (uint64_t)whole.most)
        known.range =
            (IrRange){larger(known.range.least, 0), smaller(known.range.most, (int64_t)known.bits)};
    if (known.range.least >= 0)
        known.bits &= bits_up_to((uint64_t)known.range.most);
    return known;
}

static Knowledge find(const IrModule *module, const IrFunction *function, IrValue value,
                      uint32_t depth) {
    IrScalar scalar = ir_value_type(module, function, value)->scalar;
    uint64_t bits = 0;
    if (ir_scalar_constant(module, value, &bits))
        return (Knowledge){{ir_extend_integer(scalar, bits), ir_extend_integer(scalar, bits)},
                           bits};
    IrRange whole = ir_whole_range(scalar);
    Knowledge known = {whole, (uint64_t)(whole.most - whole.least)};
    if (!ir_is_instruction(value) || depth++ == MAX_DEPTH)
        return known;
    const IrInstruction *instruction = &function->code.items[value];
    IrOp op = instruction->op;
    const IrValue *x = ir_operands(function, instruction) + (op == IR_SELECT);
    if (op == IR_CONVERT) {
        const IrType *from = ir_value_type(module, function, x[0]);
        if (from->scalar != IR_BOOL && !ir_has_range(from))
            return known;
        known = find(module, function, x[0], depth);
        if (known.range.least < 0)
            known.bits |= ~ir_scalar_mask(from->scalar);
    } else if (op == IR_PARAMETER && instruction->imm) {
        known.range = (IrRange){find(module, function, x[0], depth).range.least, instruction->imm};
    } else if (op == IR_CLAMP) {
        IrRange raised = range_of(IR_MAX, whole, find(module, function, x[1], depth).range, whole);
        known.range = range_of(IR_MIN, raised, find(module, function, x[2], depth).range, whole);
    } else if (op == IR_SELECT ||
               (ir_op_is(op, IR_CLASS_ARITHMETIC) && instruction->operand_count == 2)) {
        Knowledge a = find(module, function, x[0], depth), b = find(module, function, x[1], depth);
        known = (Knowledge){range_of(op, a.range, b.range, whole), bits_of(op, a, b)};
    } else {
        return known;
    }
    return settle(known, whole);
}

IrRange ir_range(const IrModule *module, const IrFunction *function, IrValue value) {
    return find(module, function, value, 0).range;
}

uint64_t ir_possible_bits(const IrModule *module, const IrFunction *function, IrValue value) {
    return find(module, function, value, 0).bits;
}
