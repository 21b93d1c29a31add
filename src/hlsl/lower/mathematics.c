// Mathematical intrinsics that are more than one op of the IR.
#include "base/number.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/intrinsic.h"
#include "ir/maths.h"

static IrValue real(Lowering *l, const Type *type, double value) {
    return ir_constant_float(l->module, value_type(l, type), value);
}

static IrValue apply(Lowering *l, IrOp op, const Type *result, IrValue operand) {
    return map_rows(l, op, value_type(l, result), 0, &operand, 1);
}

static IrValue choose(Lowering *l, const Type *result, IrValue condition, IrValue yes, IrValue no) {
    return map_rows(l, IR_SELECT, value_type(l, result), 0, (IrValue[]){condition, yes, no}, 3);
}

static IrValue dot(Lowering *l, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(l->b, a);
    if (type->kind == IR_TYPE_SCALAR)
        return ir_binary(l->b, IR_MULTIPLY, a, b);
    return IR_EMIT(l->b, IR_DOT, type->element, 0, a, b);
}

IrValue lower_dot(Lowering *l, const Invocation *call) {
    return dot(l, call->values[0], call->values[1]);
}

// `count` components, `step` apart.
static IrValue line_of(Lowering *l, IrValue value, const Type *type, unsigned first, unsigned step,
                       unsigned count) {
    uint8_t positions[MAX_MATRIX_SIZE];
    for (unsigned i = 0; i < count; i++)
        positions[i] = (uint8_t)(first + i * step);
    return select_components(l, value, type, positions, type_lanes(l->types, type->scalar, count));
}

IrValue lower_mul(Lowering *l, const Invocation *call) {
    const Type *a = argument_type(call, 0), *b = argument_type(call, 1), *result = call->type;
    IrValue x = call->values[0], y = call->values[1];
    bool is_float = scalar_is_float(result->scalar);
    if (a->kind == TYPE_SCALAR || b->kind == TYPE_SCALAR) {
        if (is_float && is_true_matrix(result))
            return IR_EMIT(l->b, IR_MATRIX_MULTIPLY, value_type(l, result), 0,
                           a->kind == TYPE_SCALAR ? y : x, a->kind == TYPE_SCALAR ? x : y);
        y = convert_value(l, y, b, result);
        return apply_operator(l, IR_MULTIPLY, result, convert_value(l, x, a, result), y);
    }
    if (type_is_long_vector(a)) // then so is b, since a matrix would have cut it short
        return dot(l, x, y);
    // The IR holds each matrix transposed, so the operands change places.
    unsigned inner = a->columns, columns = type_lane_count(b) / inner;
    if (is_float && (is_true_matrix(a) || is_true_matrix(b)))
        return IR_EMIT(l->b, IR_MATRIX_MULTIPLY, value_type(l, result), 0, y, x);
    IrValue components[MAX_COMPONENTS];
    for (unsigned i = 0; i < type_lane_count(result); i++) {
        IrValue row = line_of(l, x, a, i / columns * inner, 1, inner);
        components[i] = dot(l, row, line_of(l, y, b, i % columns, columns, inner));
    }
    return from_components(l, result, components);
}

IrValue lower_transpose(Lowering *l, const Invocation *call) {
    return transpose_value(l, call->values[0], argument_type(call, 0));
}

IrValue lower_determinant(Lowering *l, const Invocation *call) {
    if (!is_true_matrix(argument_type(call, 0)))
        return call->values[0];
    return IR_EMIT(l->b, IR_DETERMINANT, value_type(l, call->type), 0, call->values[0]);
}

IrValue reduce_bools(Lowering *l, IrOp op, IrValue bools) {
    const IrType *type = ir_type_of(l->b, bools);
    if (type->kind == IR_TYPE_SCALAR)
        return bools;
    IrValue lanes = type->kind == IR_TYPE_MATRIX ? ir_extract(l->b, bools, 0) : bools;
    for (uint32_t row = 1; type->kind == IR_TYPE_MATRIX && row < type->count; row++)
        lanes = ir_binary(l->b, op == IR_ANY ? IR_OR : IR_AND, lanes, ir_extract(l->b, bools, row));
    return IR_EMIT(l->b, op, ir_scalar_type(l->module, IR_BOOL), 0, lanes);
}

IrValue lower_any_all(Lowering *l, const Invocation *call) {
    return reduce_bools(l, (IrOp)call->row->op, call->values[0]);
}

IrValue lower_select(Lowering *l, const Invocation *call) {
    if (type_is_numeric(call->type))
        return choose(l, call->type, call->values[0], call->values[1], call->values[2]);
    IrValue label = ir_if(l->b, call->values[0], IR_HINT_NONE);
    ir_exit(l->b, label, &call->values[1], 1);
    ir_else(l->b);
    ir_exit(l->b, label, &call->values[2], 1);
    ir_end(l->b);
    return ir_result(l->b, value_type(l, call->type));
}

// Folds a function that the IR has no op for; IR_NONE unless the argument is a constant.
static IrValue fold_components(Lowering *l, const Invocation *call, double (*function)(double)) {
    if (!ir_is_constant(call->values[0]))
        return IR_NONE;
    IrValue *components = new_components(l, call->type);
    for (unsigned i = 0; i < type_lane_count(call->type); i++) {
        IrValue component = get_component(l, call->values[0], call->type, i);
        const IrType *type = ir_type_of(l->b, component);
        uint64_t bits = 0;
        if (!ir_scalar_constant(l->module, component, &bits))
            return IR_NONE;
        double result = function(float_from_bits(bits, ir_scalar_bits(type->scalar)));
        components[i] = ir_constant_float(l->module, type, result);
    }
    return from_components(l, call->type, components);
}

// In HLSL 2016, dxc's DXIL rounds a constant half away from zero, as fxc did.
IrValue lower_round(Lowering *l, const Invocation *call) {
    bool ties_away =
        l->options->language_version == 2016 && l->target->code.rounds_constant_ties_away;
    IrValue folded = ties_away ? fold_components(l, call, ir_maths_round) : IR_NONE;
    return folded != IR_NONE ? folded : apply(l, IR_ROUND, call->type, call->values[0]);
}

// log10, degrees and radians.
IrValue lower_scale(Lowering *l, const Invocation *call) {
    const double log10_of_2 = 0.30102999566398119521, degree = 0.01745329251994329577;
    IrValue value = call->values[0];
    double factor = call->row->imm ? 1 / degree : degree;
    if (call->row->op == IR_LOG2) {
        IrValue folded = fold_components(l, call, ir_maths_log10);
        if (folded != IR_NONE)
            return folded;
        value = apply(l, IR_LOG2, call->type, value);
        factor = log10_of_2;
    }
    return apply_operator(l, IR_MULTIPLY, call->type, value, real(l, call->type, factor));
}

IrValue lower_rcp(Lowering *l, const Invocation *call) {
    return apply_operator(l, IR_DIVIDE, call->type, real(l, call->type, 1), call->values[0]);
}

IrValue lower_sign(Lowering *l, const Invocation *call) {
    const Type *type = argument_type(call, 0);
    if (!scalar_is_unsigned(type->scalar))
        return convert_value(l, apply(l, IR_SIGN, type, call->values[0]), type, call->type);
    const Type *tests = type_with_scalar(l->types, type, SCALAR_BOOL);
    return convert_value(l, convert_value(l, call->values[0], type, tests), tests, call->type);
}

IrValue lower_ldexp(Lowering *l, const Invocation *call) {
    return apply_operator(l, IR_MULTIPLY, call->type, call->values[0],
                          apply(l, IR_EXP2, call->type, call->values[1]));
}

enum { FLOAT_MANTISSA_BITS = 23, FLOAT_EXPONENT_MASK = 0x7F800000, FLOAT_ONE_HALF = 0x3F000000 };

IrValue lower_frexp(Lowering *l, const Invocation *call) {
    const Type *floats = call->type, *ints = type_with_scalar(l->types, floats, SCALAR_INT);
    const IrType *word = value_type(l, ints);
    IrValue bits = apply(l, IR_BITCAST, ints, call->values[0]), zero = zero_of(l, floats);
    IrValue is_zero = apply_operator(l, IR_EQUAL, type_with_scalar(l->types, floats, SCALAR_BOOL),
                                     call->values[0], zero);

    IrValue exponent = apply_operator(l, IR_AND, ints, bits,
                                      ir_constant_integer(l->module, word, FLOAT_EXPONENT_MASK));
    exponent = apply_operator(l, IR_SUBTRACT, ints, exponent,
                              ir_constant_integer(l->module, word, FLOAT_ONE_HALF));
    exponent = apply_operator(l, IR_SHIFT_RIGHT, ints, exponent,
                              ir_constant_integer(l->module, word, FLOAT_MANTISSA_BITS));
    store_converted(l, &call->places[1],
                    choose(l, floats, is_zero, zero, convert_value(l, exponent, ints, floats)),
                    floats);

    int64_t kept =
        l->target->code.frexp_drops_sign ? (1 << FLOAT_MANTISSA_BITS) - 1 : ~FLOAT_EXPONENT_MASK;
    IrValue mantissa =
        apply_operator(l, IR_AND, ints, bits, ir_constant_integer(l->module, word, kept));
    mantissa = apply_operator(l, IR_OR, ints, mantissa,
                              ir_constant_integer(l->module, word, FLOAT_ONE_HALF));
    return choose(l, floats, is_zero, zero, apply(l, IR_BITCAST, floats, mantissa));
}

IrValue lower_modf(Lowering *l, const Invocation *call) {
    IrValue whole = apply(l, IR_TRUNCATE, call->type, call->values[0]);
    store_converted(l, &call->places[1], whole, call->type);
    return apply_operator(l, IR_SUBTRACT, call->type, call->values[0], whole);
}

IrValue lower_sincos(Lowering *l, const Invocation *call) {
    const Type *type = argument_type(call, 0);
    store_converted(l, &call->places[1], apply(l, IR_SIN, type, call->values[0]), type);
    store_converted(l, &call->places[2], apply(l, IR_COS, type, call->values[0]), type);
    return IR_NONE;
}

IrValue lower_is_finite(Lowering *l, const Invocation *call) {
    IrValue is_nan = apply(l, IR_IS_NAN, call->type, call->values[0]);
    IrValue is_infinite = apply(l, IR_IS_INFINITE, call->type, call->values[0]);
    return apply(l, IR_NOT, call->type, apply_operator(l, IR_OR, call->type, is_nan, is_infinite));
}

// A device may flush a denormal before it compares one, so the exponent's bits are tested.
IrValue lower_is_normal(Lowering *l, const Invocation *call) {
    enum { HALF_EXPONENT_MASK = 0x7C00 };
    const Type *type = argument_type(call, 0);
    bool is_half = scalar_bytes(type->scalar) == 2;
    const Type *floats = is_half ? type : type_with_scalar(l->types, type, SCALAR_FLOAT);
    const Type *words = type_with_scalar(l->types, type, is_half ? SCALAR_UINT16 : SCALAR_UINT);
    IrValue mask = ir_constant_integer(l->module, value_type(l, words),
                                       is_half ? HALF_EXPONENT_MASK : FLOAT_EXPONENT_MASK);
    IrValue bits = apply(l, IR_BITCAST, words, convert_value(l, call->values[0], type, floats));
    IrValue exponent = apply_operator(l, IR_AND, words, bits, mask);
    IrValue is_not_tiny = apply_operator(l, IR_NOT_EQUAL, call->type, exponent, zero_of(l, words));
    return apply_operator(l, IR_AND, call->type, is_not_tiny,
                          apply_operator(l, IR_NOT_EQUAL, call->type, exponent, mask));
}

IrValue lower_lit(Lowering *l, const Invocation *call) {
    const Type *scalar = argument_type(call, 0);
    IrValue n_dot_l = call->values[0], n_dot_h = call->values[1], zero = real(l, scalar, 0);
    IrValue is_unlit = ir_binary(l->b, IR_LESS, ir_binary(l->b, IR_MIN, n_dot_l, n_dot_h), zero);
    IrValue diffuse = ir_binary(l->b, IR_MAX, n_dot_l, zero);
    IrValue specular =
        ir_select(l->b, is_unlit, zero, ir_binary(l->b, IR_POW, n_dot_h, call->values[2]));
    IrValue one = real(l, scalar, 1);
    return from_components(l, call->type, (IrValue[]){one, diffuse, specular, one});
}

IrValue lower_dst(Lowering *l, const Invocation *call) {
    IrValue a = call->values[0], b = call->values[1], parts[MAX_SHORT_LANES];
    parts[0] = ir_constant_integer(l->module, value_type(l, call->type)->element, 1);
    parts[1] = ir_extract(l->b, a, 1);
    parts[1] = ir_binary(l->b, IR_MULTIPLY, parts[1], ir_extract(l->b, b, 1));
    parts[2] = ir_extract(l->b, a, 2);
    parts[3] = ir_extract(l->b, b, 3);
    return from_components(l, call->type, parts);
}
