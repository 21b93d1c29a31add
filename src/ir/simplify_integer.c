// Identities of integers alone: shifts and masks, powers of two, constant offsets, reversed bits,
// and needless width.
#include "ir/builder_state.h"
#include "ir/range.h"

enum { MAX_NARROWED_DEPTH = 4 };

// A value that is `op` of something and a plain constant.
typedef struct Step {
    IrValue from, constant;
} Step;

static Step step_of(const IrBuilder *builder, IrValue value, IrOp op) {
    uint64_t bits = 0;
    if (ir_op_of(builder->function, value) != op)
        return (Step){0};
    Step step = {ir_operand(builder->function, value, 0), ir_operand(builder->function, value, 1)};
    return ir_is_uniform_constant(builder, step.constant, &bits) ? step : (Step){0};
}

static IrValue simplify_shift(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(builder, a);
    uint64_t count = 0, earlier = 0, width = ir_scalar_bits(type->scalar);
    if (!ir_is_uniform_constant(builder, b, &count) || count >= width)
        return IR_NONE;
    Step shift = step_of(builder, a, op);
    if (shift.from && ir_is_uniform_constant(builder, shift.constant, &earlier) &&
        earlier < width - count)
        return ir_with_number(builder, op, shift.from, (double)(earlier + count));
    // With the mask last, a GPU knows it as the extraction of a field.
    Step mask = step_of(builder, a, IR_AND);
    if (!mask.from || op != IR_SHIFT_RIGHT)
        return IR_NONE;
    IrValue shifted = ir_binary(builder, op, mask.from, b);
    return ir_binary(builder, IR_AND, shifted, ir_binary(builder, op, mask.constant, b));
}

// Brings a constant offset outwards, so that indices which differ by one share the rest.
static IrValue lift_offset(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    uint64_t bits = 0;
    Step left = step_of(builder, a, IR_ADD);
    if (ir_is_constant(b)) {
        if (op == IR_ADD || !left.from || !ir_is_uniform_constant(builder, b, &bits) ||
            (op == IR_SHIFT_LEFT && bits >= 32))
            return IR_NONE;
        IrValue scaled = ir_binary(builder, op, left.from, b);
        return ir_binary(builder, IR_ADD, scaled, ir_binary(builder, op, left.constant, b));
    }
    Step right = step_of(builder, b, IR_ADD);
    if (op != IR_ADD || !(left.from || right.from))
        return IR_NONE;
    IrValue sum = ir_binary(builder, op, left.from ? left.from : a, right.from ? right.from : b);
    sum = left.from ? ir_binary(builder, op, sum, left.constant) : sum;
    return right.from ? ir_binary(builder, op, sum, right.constant) : sum;
}

// The count by which 1 is shifted to give the value, or IR_NONE.
static IrValue logarithm_of(IrBuilder *builder, IrValue value) {
    uint64_t bits = 0;
    if (ir_op_of(builder->function, value) == IR_SHIFT_LEFT) {
        IrValue shifted = ir_operand(builder->function, value, 0);
        bool is_one = ir_is_uniform_constant(builder, shifted, &bits) && bits == 1;
        return is_one ? ir_operand(builder->function, value, 1) : IR_NONE;
    }
    if (!ir_is_uniform_constant(builder, value, &bits) || bits == 0 || (bits & (bits - 1)))
        return IR_NONE;
    uint32_t count = 0;
    while (bits >>= 1)
        count++;
    return ir_number_like(builder, value, count);
}

static IrValue simplify_division(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    // `1 << n` is an int, even beside a uint.
    bool is_converted = ir_op_of(builder->function, b) == IR_CONVERT &&
                        ir_type_of(builder, ir_operand(builder->function, b, 0))->scalar == IR_I32;
    IrValue count = logarithm_of(builder, is_converted ? ir_operand(builder->function, b, 0) : b);
    if (!count)
        return IR_NONE;
    if (op == IR_DIVIDE)
        return ir_binary(builder, IR_SHIFT_RIGHT, a, ir_convert(builder, count, IR_U32));
    return ir_binary(builder, IR_AND, a, ir_with_number(builder, IR_SUBTRACT, b, 1));
}

// Some of a value's bits, moved left, or right by a negative distance.
typedef struct Field {
    IrValue from;
    uint32_t mask; // of the bits, once they have moved
    int distance;
} Field;

// Looks through one shift and the masks on either side of it.
static Field field_of(const IrBuilder *builder, IrValue value) {
    Field field = {value, UINT32_MAX, 0};
    for (uint64_t bits = 0;;) {
        IrOp op = ir_op_of(builder->function, field.from);
        bool is_shift = (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) && field.distance == 0;
        Step step = op == IR_AND || is_shift ? step_of(builder, field.from, op) : (Step){0};
        if (!step.from || !ir_is_uniform_constant(builder, step.constant, &bits) ||
            (is_shift && bits >= 32))
            return field;
        if (is_shift) {
            field.distance = op == IR_SHIFT_LEFT ? (int)bits : -(int)bits;
            bits = UINT32_MAX;
        }
        field.mask &=
            (uint32_t)(field.distance >= 0 ? bits << field.distance : bits >> -field.distance);
        field.from = step.from;
    }
}

// If `a | b` swaps each group of 1, 2, 4, 8 or 16 bits of `*from` with its neighbour, that size.
static uint32_t find_swap(const IrBuilder *builder, IrValue a, IrValue b, IrValue *from) {
    Field x = field_of(builder, a), y = field_of(builder, b);
    Field up = x.distance > 0 ? x : y, down = x.distance > 0 ? y : x;
    uint32_t size = (uint32_t)up.distance;
    if (up.from != down.from || up.distance <= 0 || down.distance != -up.distance ||
        (size & (size - 1)) != 0)
        return 0;
    uint32_t low_groups = UINT32_MAX / ((UINT32_C(1) << size) + 1);
    *from = up.from;
    return down.mask == low_groups && up.mask == ~low_groups ? size : 0;
}

// All five swaps, in any order, reverse the bits. Hammersley points are usually made so.
static IrValue find_reversal(IrBuilder *builder, IrValue a, IrValue b) {
    const IrFunction *function = builder->function;
    IrValue from = IR_NONE;
    for (uint32_t sizes = 0, size;
         (size = find_swap(builder, a, b, &from)) != 0 && !(sizes & size);) {
        sizes |= size;
        if (sizes == 31)
            return ir_unary(builder, IR_REVERSE_BITS, from);
        if (ir_op_of(function, from) != IR_OR)
            break;
        a = ir_operand(function, from, 0);
        b = ir_operand(function, from, 1);
    }
    return IR_NONE;
}

IrValue ir_simplify_integer(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(builder, a);
    if (!builder->fast_math || ir_scalar_is_minimum(type->scalar))
        return IR_NONE;
    if (op == IR_DIVIDE || op == IR_REMAINDER)
        return type->scalar == IR_U32 ? simplify_division(builder, op, a, b) : IR_NONE;
    if (op == IR_OR)
        return type->scalar == IR_U32 ? find_reversal(builder, a, b) : IR_NONE;
    if (op != IR_ADD && op != IR_MULTIPLY && op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT)
        return IR_NONE;
    IrValue value = IR_NONE;
    if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT)
        value = simplify_shift(builder, op, a, b);
    if (!value && op != IR_SHIFT_RIGHT && ir_is_scalarised(builder) &&
        ir_scalar_bits(type->scalar) == 32)
        value = lift_offset(builder, op, a, b);
    return value;
}

// Whether the low half of a 64-bit value follows from values that are no wider than that.
static bool has_narrow_form(const IrBuilder *builder, IrValue value, uint32_t depth) {
    const IrFunction *function = builder->function;
    uint64_t count = 0;
    if (ir_is_constant(value))
        return ir_constant(builder->module, value)->kind != IR_CONSTANT_SPECIALISED;
    switch (ir_op_of(function, value)) {
    case IR_CONVERT: {
        IrValue first = ir_operand(function, value, 0);
        IrScalar from = ir_type_of(builder, first)->scalar;
        return !ir_scalar_is_float(from) &&
               (ir_scalar_bits(from) <= 32 || has_narrow_form(builder, first, depth));
    }
    case IR_SHIFT_LEFT:
        if (!ir_is_uniform_constant(builder, ir_operand(function, value, 1), &count) || count >= 32)
            return false;
        break;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        break;
    default:
        return false;
    }
    return depth < MAX_NARROWED_DEPTH &&
           has_narrow_form(builder, ir_operand(function, value, 0), depth + 1) &&
           has_narrow_form(builder, ir_operand(function, value, 1), depth + 1);
}

IrValue ir_narrow_arithmetic(IrBuilder *builder, IrValue wide, IrScalar to) {
    IrScalar from = ir_type_of(builder, wide)->scalar;
    IrOp op = ir_op_of(builder->function, wide);
    if ((from != IR_I64 && from != IR_U64) || (to != IR_I32 && to != IR_U32) ||
        !ir_op_is(op, IR_CLASS_ARITHMETIC) || !has_narrow_form(builder, wide, 0))
        return IR_NONE;
    IrValue a = ir_convert(builder, ir_operand(builder->function, wide, 0), to);
    IrValue b = ir_convert(builder, ir_operand(builder->function, wide, 1), to);
    return ir_binary(builder, op, a, b);
}
