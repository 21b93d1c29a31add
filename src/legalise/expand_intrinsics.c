// Expands the intrinsics that a GPU has no instruction for, with the formulas that dxc uses.
//
// This works on whole vectors, so it runs before scalarising and serves any vector that stays one.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

#include <math.h>

static IrValue scaled(IrBuilder *b, IrValue vector, IrValue factor) {
    return ir_binary(b, IR_MULTIPLY, vector, ir_splat(b, factor, ir_type_of(b, vector)->count));
}

// The scalar that the op is computed in: there are few ops for doubles, and not all for bools.
static IrScalar working_scalar(const IrBuilder *b, IrOp op, uint32_t imm, IrScalar scalar) {
    if (op == IR_IS_NAN || op == IR_IS_INFINITE)
        return scalar == IR_F16 && b->module->options->shader_model >= 69 ? scalar : IR_F32;
    if (scalar == IR_F64 && op != IR_SATURATE && op != IR_FMA &&
        ir_op_is(op, IR_CLASS_ROUNDING | IR_CLASS_MATHS | IR_CLASS_DERIVATIVE))
        return IR_F32;
    bool takes_numbers = op == IR_QUAD_SWAP || op == IR_WAVE_PREFIX || op == IR_WAVE_MATCH ||
                         (op == IR_WAVE_MULTI_PREFIX && imm != IR_COMBINE_ADD);
    return scalar == IR_BOOL && takes_numbers ? IR_U32 : scalar;
}

// Emits an op of one operand, or a wave op with its mask, in its working scalar.
static IrValue emit_widely(IrBuilder *b, IrOp op, const IrType *type, uint32_t imm,
                           const IrValue *x) {
    const IrType *given = ir_type_of(b, x[0]);
    uint32_t count = ir_op_rows[op].operand_count;
    IrValue value = ir_convert(b, x[0], working_scalar(b, op, imm, given->scalar));
    IrValue result = ir_emit(b, op, type == given ? ir_type_of(b, value) : type, imm,
                             (IrValue[]){value, x[count - 1]}, count);
    return ir_convert(b, result, type->scalar);
}

static IrValue apply(IrBuilder *b, IrOp op, IrValue x) {
    return emit_widely(b, op, ir_type_of(b, x), 0, &x);
}

// Lane by lane

static IrValue expand_sign(IrBuilder *b, IrValue x) {
    IrValue above = ir_convert(b, ir_with_number(b, IR_GREATER, x, 0), IR_I32);
    IrValue below = ir_convert(b, ir_with_number(b, IR_LESS, x, 0), IR_I32);
    return ir_convert(b, ir_binary(b, IR_SUBTRACT, above, below), ir_type_of(b, x)->scalar);
}

static IrValue expand_clamp(IrBuilder *b, IrValue x, IrValue low, IrValue high) {
    if (ir_scalar_is_float(ir_type_of(b, x)->scalar) && low == ir_number_like(b, x, 0) &&
        high == ir_number_like(b, x, 1))
        return ir_unary(b, IR_SATURATE, x);
    return ir_binary(b, IR_MIN, ir_binary(b, IR_MAX, x, low), high);
}

static IrValue expand_atan2(IrBuilder *b, IrValue y, IrValue x) {
    const double pi = 3.14159265358979323846;
    IrValue angle = apply(b, IR_ATAN, ir_binary(b, IR_DIVIDE, y, x));
    IrValue is_below = ir_with_number(b, IR_LESS, y, 0), down = ir_number_like(b, y, -pi);
    IrValue turn = ir_select(b, is_below, down, ir_number_like(b, y, pi));
    IrValue turned = ir_binary(b, IR_ADD, angle, turn);
    angle = ir_select(b, ir_with_number(b, IR_LESS, x, 0), turned, angle);
    IrValue upright = ir_with_number(b, IR_MULTIPLY, turn, 0.5);
    return ir_select(b, ir_with_number(b, IR_EQUAL, x, 0), upright, angle);
}

static IrValue expand_step(IrBuilder *b, IrValue edge, IrValue x) {
    IrValue is_below = ir_binary(b, IR_LESS, x, edge), zero = ir_number_like(b, x, 0);
    return ir_select(b, is_below, zero, ir_number_like(b, x, 1));
}

static IrValue expand_smoothstep(IrBuilder *b, IrValue low, IrValue high, IrValue x) {
    IrValue range = ir_binary(b, IR_SUBTRACT, high, low), three = ir_number_like(b, x, 3);
    IrValue t = ir_binary(b, IR_DIVIDE, ir_binary(b, IR_SUBTRACT, x, low), range);
    t = ir_unary(b, IR_SATURATE, t);
    IrValue slope = ir_binary(b, IR_SUBTRACT, three, ir_with_number(b, IR_MULTIPLY, t, 2));
    return ir_binary(b, IR_MULTIPLY, ir_binary(b, IR_MULTIPLY, t, t), slope);
}

static IrValue test_double(IrBuilder *b, IrOp op, IrValue x) {
    b->flags |= IR_FLAG_PRECISE;
    return op == IR_IS_NAN ? ir_binary(b, IR_NOT_EQUAL, x, x)
                           : ir_with_number(b, IR_EQUAL, ir_unary(b, IR_ABS, x), INFINITY);
}

static IrValue expand_fwidth(IrBuilder *b, IrDerivative kind, IrValue x) {
    const IrType *type = ir_type_of(b, x);
    IrValue across = ir_unary(b, IR_ABS, emit_widely(b, IR_DERIVATIVE_X, type, kind, &x));
    IrValue down = ir_unary(b, IR_ABS, emit_widely(b, IR_DERIVATIVE_Y, type, kind, &x));
    return ir_binary(b, IR_ADD, across, down);
}

// HLSL's fields are at constant places, and none is empty.
static IrValue expand_bit_field(IrBuilder *b, IrOp op, const IrValue *x) {
    const IrType *type = ir_type_of(b, x[0]);
    const IrValue *field = op == IR_EXTRACT_BITS ? x + 1 : x + 2;
    uint64_t offset = 0, count = 0;
    if (!ir_scalar_constant(b->module, field[0], &offset) ||
        !ir_scalar_constant(b->module, field[1], &count) || count == 0)
        return IR_NONE;
    uint32_t spare = ir_scalar_bits(type->scalar) - (uint32_t)count;
    if (op == IR_EXTRACT_BITS) {
        IrValue top = ir_with_number(b, IR_SHIFT_LEFT, x[0], spare - (uint32_t)offset);
        return ir_with_number(b, IR_SHIFT_RIGHT, top, spare);
    }
    IrValue mask = ir_constant_bits(b->module, type, UINT64_MAX >> (64 - count) << offset);
    IrValue moved = ir_with_number(b, IR_SHIFT_LEFT, x[1], (uint32_t)offset);
    IrValue kept = ir_binary(b, IR_AND, x[0], ir_unary(b, IR_NOT, mask));
    return ir_binary(b, IR_OR, kept, ir_binary(b, IR_AND, moved, mask));
}

// Before model 6.7, a quad votes by reading its three other lanes.
static IrValue vote_by_swapping(IrBuilder *b, IrOp op, IrValue vote) {
    IrValue own = ir_convert(b, vote, IR_U32), all = own;
    for (uint32_t direction = 0; direction < 3; direction++)
        all = ir_binary(b, op == IR_QUAD_ANY ? IR_OR : IR_AND, all,
                        IR_EMIT(b, IR_QUAD_SWAP, ir_type_of(b, own), direction, own));
    return ir_convert(b, all, IR_BOOL);
}

// Geometry

static IrValue dot(IrBuilder *b, IrValue x, IrValue y) {
    return ir_binary(b, ir_type_of(b, x)->count == 1 ? IR_MULTIPLY : IR_DOT, x, y);
}

static IrValue length(IrBuilder *b, IrValue x) {
    return ir_type_of(b, x)->count == 1 ? ir_unary(b, IR_ABS, x) : apply(b, IR_SQRT, dot(b, x, x));
}

static IrValue expand_cross(IrBuilder *b, IrValue x, IrValue y) {
    static const uint8_t turns[2][3] = {{1, 2, 0}, {2, 0, 1}};
    IrValue products[2];
    for (uint32_t i = 0; i < 2; i++) {
        IrValue turned = ir_swizzle(b, x, turns[i], 3);
        products[i] = ir_binary(b, IR_MULTIPLY, turned, ir_swizzle(b, y, turns[1 - i], 3));
    }
    return ir_binary(b, IR_SUBTRACT, products[0], products[1]);
}

static IrValue expand_refract(IrBuilder *b, IrValue incident, IrValue normal, IrValue ratio) {
    IrValue one = ir_number_like(b, ratio, 1), cosine = dot(b, incident, normal);
    IrValue sine_squared = ir_binary(b, IR_SUBTRACT, one, dot(b, cosine, cosine));
    IrValue k = ir_binary(b, IR_SUBTRACT, one, dot(b, dot(b, ratio, ratio), sine_squared));
    IrValue bend = ir_ternary(b, IR_MAD, ratio, cosine, apply(b, IR_SQRT, k));
    IrValue passes = ir_with_number(b, IR_GREATER_EQUAL, k, 0),
            straight = scaled(b, incident, ratio);
    IrValue bent = ir_binary(b, IR_SUBTRACT, straight, scaled(b, normal, bend));
    return ir_select(b, passes, bent, ir_number_like(b, bent, 0));
}

static IrValue face_forward(IrBuilder *b, IrValue normal, IrValue incident, IrValue reference) {
    IrValue faces = ir_with_number(b, IR_LESS, dot(b, incident, reference), 0);
    return ir_select(b, faces, normal, ir_unary(b, IR_NEGATE, normal));
}

// Gives IR_NONE if the instruction is to stay.
static IrValue expand(IrBuilder *b, const IrInstruction *instruction, const IrValue *x) {
    const double log2_e = 1.4426950408889634, ln_2 = 0.6931471805599453;
    IrOp op = instruction->op;
    IrScalar scalar = ir_type_of(b, x[0])->scalar;
    switch (op) {
    case IR_ABS:
        if (!ir_scalar_is_signed(scalar))
            return ir_scalar_is_float(scalar) ? IR_NONE : x[0];
        return ir_binary(b, IR_MAX, x[0], ir_unary(b, IR_NEGATE, x[0]));
    case IR_SIGN:
        return expand_sign(b, x[0]);
    case IR_CLAMP:
        return expand_clamp(b, x[0], x[1], x[2]);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS:
        return expand_bit_field(b, op, x);
    case IR_EXP:
        return apply(b, IR_EXP2, ir_with_number(b, IR_MULTIPLY, x[0], log2_e));
    case IR_LOG:
        return ir_with_number(b, IR_MULTIPLY, apply(b, IR_LOG2, x[0]), ln_2);
    case IR_POW:
        if (x[1] == ir_number_like(b, x[1], 2))
            return ir_binary(b, IR_MULTIPLY, x[0], x[0]);
        return apply(b, IR_EXP2, ir_binary(b, IR_MULTIPLY, apply(b, IR_LOG2, x[0]), x[1]));
    case IR_ATAN2:
        return expand_atan2(b, x[0], x[1]);
    case IR_LERP: {
        IrValue range = ir_binary(b, IR_SUBTRACT, x[1], x[0]);
        return ir_binary(b, IR_ADD, ir_binary(b, IR_MULTIPLY, range, x[2]), x[0]);
    }
    case IR_STEP:
        return expand_step(b, x[0], x[1]);
    case IR_SMOOTHSTEP:
        return expand_smoothstep(b, x[0], x[1], x[2]);
    case IR_NORMALIZE:
        return scaled(b, x[0], apply(b, IR_RSQRT, dot(b, x[0], x[0])));
    case IR_CROSS:
        return expand_cross(b, x[0], x[1]);
    case IR_REFLECT: {
        IrValue depth = ir_with_number(b, IR_MULTIPLY, dot(b, x[0], x[1]), 2);
        return ir_binary(b, IR_SUBTRACT, x[0], scaled(b, x[1], depth));
    }
    case IR_REFRACT:
        return expand_refract(b, x[0], x[1], x[2]);
    case IR_FACE_FORWARD:
        return face_forward(b, x[0], x[1], x[2]);
    case IR_LENGTH:
        return length(b, x[0]);
    case IR_DISTANCE:
        return length(b, ir_binary(b, IR_SUBTRACT, x[0], x[1]));
    case IR_FMA:
        return scalar == IR_F64 ? IR_NONE : ir_ternary(b, IR_MAD, x[0], x[1], x[2]);
    case IR_FWIDTH:
        return expand_fwidth(b, instruction->imm, x[0]);
    case IR_QUAD_ANY:
    case IR_QUAD_ALL:
        return b->module->options->shader_model < 67 ? vote_by_swapping(b, op, x[0]) : IR_NONE;
    default:
        if (scalar == IR_F64 && ir_op_is(op, IR_CLASS_PREDICATE))
            return test_double(b, op, x[0]);
        if (working_scalar(b, op, instruction->imm, scalar) == scalar)
            return IR_NONE;
        return emit_widely(b, op, instruction->type, instruction->imm, x);
    }
}

void legalise_expand_intrinsics(Optimiser *optimiser, IrFunction *function) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        const IrInstruction *instruction = &rewriter.code[at];
        if (instruction->operand_count > 0 &&
            ir_op_is(instruction->op,
                     IR_CLASSES_NUMERIC | IR_CLASS_DERIVATIVE | IR_CLASS_WAVE | IR_CLASS_QUAD))
            rewriter.map[at] = expand(rewriter.builder, instruction, opt_read(&rewriter, at));
        if (!rewriter.map[at])
            opt_copy_lightly(&rewriter, at);
    }
    opt_finish_rewrite(&rewriter, "expanding intrinsics");
}
