// Bounds on an integer, from the few instructions that make it.
#include "ir/range.h"

#include "ir/fold.h"

enum { MAX_DEPTH = 4 };

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static IrRange whole_range(IrScalar scalar) {
    int64_t mask = (int64_t)ir_scalar_mask(scalar);
    return ir_scalar_is_signed(scalar) ? (IrRange){-(mask / 2) - 1, mask / 2} : (IrRange){0, mask};
}

// As if nothing wrapped.
static IrRange apply(IrOp op, IrRange a, IrRange b, IrRange unknown) {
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
    case IR_AND:
        return b.least >= 0 ? (IrRange){0, b.most} : unknown;
    case IR_REMAINDER:
        return b.least > 0 ? (IrRange){is_positive ? 0 : 1 - b.most, b.most - 1} : unknown;
    default:
        return is_positive && b.least < 32 ? (IrRange){0, a.most >> b.least} : unknown;
    }
}

static IrRange find_range(const IrModule *module, const IrFunction *function, IrValue value,
                          uint32_t depth) {
    IrScalar scalar = ir_value_type(module, function, value)->scalar;
    uint64_t bits = 0;
    if (ir_scalar_constant(module, value, &bits))
        return (IrRange){ir_extend_integer(scalar, bits), ir_extend_integer(scalar, bits)};
    IrRange whole = whole_range(scalar), range = whole;
    if (!ir_is_instruction(value) || depth++ == MAX_DEPTH)
        return whole;
    IrOp op = function->code.items[value].op;
    const IrValue *x = ir_operands(function, &function->code.items[value]) + (op == IR_SELECT);
    if (op == IR_CONVERT) {
        const IrType *from = ir_value_type(module, function, x[0]);
        if (from->scalar == IR_BOOL || ir_has_range(from))
            range = find_range(module, function, x[0], depth);
    } else if (op == IR_CLAMP) {
        range = apply(IR_MAX, whole, find_range(module, function, x[1], depth), whole);
        range = apply(IR_MIN, range, find_range(module, function, x[2], depth), whole);
    } else if (op == IR_SELECT || op == IR_MIN || op == IR_MAX || op == IR_ADD || op == IR_AND ||
               op == IR_REMAINDER || op == IR_SHIFT_RIGHT) {
        range = apply(op, find_range(module, function, x[0], depth),
                      find_range(module, function, x[1], depth), whole);
    }
    return range.least >= whole.least && range.most <= whole.most ? range : whole;
}

IrRange ir_range(const IrModule *module, const IrFunction *function, IrValue value) {
    return find_range(module, function, value, 0);
}

uint64_t ir_possible_bits(const IrModule *module, const IrFunction *function, IrValue value) {
    uint64_t shift = 0, bits = 0;
    if (ir_op_of(function, value) == IR_SHIFT_LEFT &&
        ir_scalar_constant(module, ir_operand(function, value, 1), &shift))
        value = ir_operand(function, value, 0);
    IrRange range = ir_range(module, function, value);
    while (bits < (range.least < 0 ? UINT32_MAX : (uint64_t)range.most))
        bits = bits * 2 + 1;
    return bits << shift % 32;
}
