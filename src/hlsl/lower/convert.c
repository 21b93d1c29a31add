// Taking values apart and converting them.
#include "hlsl/lower/resources.h"
#include "hlsl/lower/values.h"

IrValue get_component(Lowering *l, IrValue value, const Type *type, unsigned position) {
    if (!is_true_matrix(type))
        return ir_extract(l->b, value, position);
    return ir_extract(l->b, ir_extract(l->b, value, position / type->columns),
                      position % type->columns);
}

IrValue *new_components(Lowering *l, const Type *type) {
    return NEW_ARRAY(l->arena, IrValue, type_lane_count(type));
}

IrValue from_components(Lowering *l, const Type *type, const IrValue *components) {
    const IrType *whole = value_type(l, type);
    if (!is_true_matrix(type))
        return ir_construct(l->b, whole, components, type_lane_count(type));
    IrValue rows[MAX_MATRIX_SIZE];
    for (size_t row = 0; row < type->rows; row++)
        rows[row] =
            ir_construct(l->b, whole->element, components + row * type->columns, type->columns);
    return ir_construct(l->b, whole, rows, type->rows);
}

// Up to as many components as a matrix has, as a vector.
static IrValue select_lanes(Lowering *l, IrValue value, const Type *from, const uint8_t *positions,
                            unsigned count) {
    bool is_long = count > MAX_SWIZZLE || type_is_long_vector(from);
    if (!is_true_matrix(from) && !is_long)
        return ir_swizzle(l->b, value, positions, count);
    uint8_t lanes[MAX_COMPONENTS];
    unsigned row = positions[0] / from->columns;
    bool is_one_row = !is_long;
    for (unsigned i = 0; i < count; i++) {
        lanes[i] = positions[i] % from->columns;
        is_one_row &= positions[i] / from->columns == row;
    }
    if (is_one_row)
        return ir_swizzle(l->b, ir_extract(l->b, value, row), lanes, count);
    IrValue parts[MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        parts[i] = get_component(l, value, from, positions[i]);
    return ir_construct(l->b, ir_vector_type(l->module, scalar_to_ir(from->scalar), count), parts,
                        count);
}

IrValue select_components(Lowering *l, IrValue value, const Type *from, const uint8_t *positions,
                          const Type *to) {
    if (!is_true_matrix(to))
        return select_lanes(l, value, from, positions, type_lane_count(to));
    IrValue rows[MAX_MATRIX_SIZE];
    for (size_t row = 0; row < to->rows; row++)
        rows[row] = select_lanes(l, value, from, positions + row * to->columns, to->columns);
    return ir_construct(l->b, value_type(l, to), rows, to->rows);
}

void kept_positions(const Type *from, const Type *to, uint8_t *positions) {
    bool is_corner = from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX;
    for (unsigned i = 0; i < type_lane_count(to); i++) {
        unsigned position = is_corner ? i / to->columns * from->columns + i % to->columns : i;
        positions[i] = (uint8_t)(type_lane_count(from) == 1 ? 0 : position);
    }
}

IrValue map_rows(Lowering *l, IrOp op, const IrType *result, uint32_t imm, const IrValue *operands,
                 uint32_t count) {
    if (result->kind != IR_TYPE_MATRIX) {
        if ((op == IR_CONVERT || op == IR_BITCAST) && ir_type_of(l->b, operands[0]) == result)
            return operands[0];
        return ir_emit(l->b, op, result, imm, operands, count);
    }
    IrValue rows[MAX_MATRIX_SIZE], parts[3];
    for (uint32_t row = 0; row < result->count; row++) {
        for (uint32_t i = 0; i < count; i++) {
            bool is_matrix = ir_type_of(l->b, operands[i])->kind == IR_TYPE_MATRIX;
            parts[i] = is_matrix ? ir_extract(l->b, operands[i], row) : operands[i];
        }
        rows[row] = map_rows(l, op, result->element, imm, parts, count);
    }
    return ir_construct(l->b, result, rows, result->count);
}

IrValue transpose_value(Lowering *l, IrValue matrix, const Type *type) {
    if (!is_true_matrix(type))
        return matrix;
    const Type *result =
        type_numeric(l->types, TYPE_MATRIX, type->scalar, type->columns, type->rows);
    if (scalar_is_float(type->scalar))
        return IR_EMIT(l->b, IR_TRANSPOSE, value_type(l, result), 0, matrix);
    uint8_t positions[MAX_COMPONENTS];
    for (unsigned i = 0; i < type_lane_count(type); i++)
        positions[i] = (uint8_t)(i % type->rows * type->columns + i / type->rows);
    return select_components(l, matrix, type, positions, result);
}

static IrValue convert_scalars(Lowering *l, IrValue value, const Type *from, Scalar to) {
    if (scalar_to_ir(from->scalar) == scalar_to_ir(to))
        return value;
    return map_rows(l, IR_CONVERT, value_type(l, type_with_scalar(l->types, from, to)), 0, &value,
                    1);
}

static IrValue convert_numeric(Lowering *l, IrValue value, const Type *from, const Type *to) {
    // Scalars are converted while there are fewest of them.
    if (type_lane_count(from) < type_lane_count(to)) {
        value = convert_scalars(l, value, from, to->scalar);
        from = type_with_scalar(l->types, from, to->scalar);
    }
    const Type *reshaped = type_with_scalar(l->types, to, from->scalar);
    if (type_is_long_vector(to) && !is_true_matrix(from)) {
        value = type_lane_count(from) == 1 ? ir_splat(l->b, value, to->columns)
                                           : ir_first_lanes(l->b, value, to->columns);
    } else if (value_type(l, from) != value_type(l, reshaped)) {
        uint8_t positions[MAX_COMPONENTS];
        kept_positions(from, to, positions);
        value = select_components(l, value, from, positions, reshaped);
    }
    return convert_scalars(l, value, reshaped, to->scalar);
}

const Expr *without_reordering(const Expr *expr) {
    return expr->kind == EXPR_CAST && types_differ_in_order(expr->left->type, expr->type)
               ? expr->left
               : expr;
}

IrValue convert_value(Lowering *l, IrValue value, const Type *from, const Type *to) {
    if (type_same(from, to))
        return value;
    if (to->kind == TYPE_VOID)
        return IR_NONE;
    if (type_is_numeric(from) && type_is_numeric(to))
        return convert_numeric(l, value, from, to);
    if (types_differ_in_order(from, to))
        return value_type(l, from) == value_type(l, to)
                   ? value
                   : lowering_error(
                         l, to,
                         "this buffer holds its matrices in the other order; declare both alike");
    if (type_is_object(from, OBJECT_HEAP_ELEMENT))
        return heap_handle(l, from, to, value);
    const Type *address = type_scalar(l->types, SCALAR_UINT64);
    if (type_is_object(to, OBJECT_BUFFER_POINTER))
        return ir_bitcast(l->b,
                          type_is_numeric(from) ? convert_numeric(l, value, from, address) : value,
                          value_type(l, to));
    if (type_is_object(from, OBJECT_BUFFER_POINTER) && type_is_numeric(to))
        return convert_numeric(l, ir_bitcast(l->b, value, value_type(l, address)), address, to);
    TypedValue item = {value, from};
    if (type_is_numeric(from) && type_lane_count(from) == 1)
        return build_filled(l, to, item);
    return build_cast(l, to, item);
}

IrValue get_bits(Lowering *l, IrValue word, const Variable *field) {
    const Type *stored = type_scalar(l->types, bit_field_scalar(field->type));
    const IrType *type = value_type(l, stored);
    unsigned width = ir_scalar_bits((IrScalar)type->scalar);
    word = ir_convert(l->b, word, (IrScalar)type->scalar);
    if (width == 32) {
        IrValue offset = u32_constant(l, field->bit_offset);
        word = IR_EMIT(l->b, IR_EXTRACT_BITS, type, 0, word, offset,
                       u32_constant(l, field->bit_width));
    } else { // Vulkan's bit-field instructions take 32 bits alone
        unsigned above = width - field->bit_offset - field->bit_width;
        word = ir_binary(l->b, IR_SHIFT_LEFT, word, ir_constant_integer(l->module, type, above));
        word = ir_binary(l->b, IR_SHIFT_RIGHT, word,
                         ir_constant_integer(l->module, type, width - field->bit_width));
    }
    return convert_value(l, word, stored, field->type);
}

IrValue set_bits(Lowering *l, IrValue word, const Variable *field, IrValue value) {
    const IrType *type = ir_type_of(l->b, word);
    value = ir_convert(l->b, value, (IrScalar)type->scalar);
    if (ir_scalar_bits((IrScalar)type->scalar) == 32) {
        IrValue offset = u32_constant(l, field->bit_offset);
        return IR_EMIT(l->b, IR_INSERT_BITS, type, 0, word, value, offset,
                       u32_constant(l, field->bit_width));
    }
    uint64_t mask = (UINT64_MAX >> (64 - field->bit_width)) << field->bit_offset;
    value = ir_binary(l->b, IR_SHIFT_LEFT, value,
                      ir_constant_integer(l->module, type, field->bit_offset));
    value = ir_binary(l->b, IR_AND, value, ir_constant_integer(l->module, type, (int64_t)mask));
    word = ir_binary(l->b, IR_AND, word, ir_constant_integer(l->module, type, (int64_t)~mask));
    return ir_binary(l->b, IR_OR, word, value);
}

IrValue get_field(Lowering *l, IrValue object, const Variable *field) {
    IrValue member = ir_extract(l->b, object, field->member);
    return field->bit_width != 0 ? get_bits(l, member, field) : member;
}

void set_field(Lowering *l, IrValue *members, const Variable *field, IrValue value) {
    if (field->bit_width != 0) {
        IrValue word =
            field->bit_offset == 0 ? zero_of(l, member_type(l, field)) : members[field->member];
        value = set_bits(l, word, field, value);
    }
    members[field->member] = value;
}
