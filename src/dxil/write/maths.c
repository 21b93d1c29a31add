// The mathematics of whole vectors and matrices.
#include "dxil/write/writer.h"

static Lanes one_lane(Writer *w, BcValue value) {
    return COPY_ARRAY(w->arena, &value, 1);
}

// A sum of products, whose factors lie `a_step` and `b_step` lanes apart.
static BcValue sum_products(Writer *w, IrScalar scalar, Lanes a, size_t a_step, Lanes b,
                            size_t b_step, uint32_t count) {
    BcValue sum = dxil_binary(w, IR_MULTIPLY, scalar, a[0], b[0]);
    for (size_t i = 1; i < count; i++)
        sum = dxil_mad(w, scalar, a[i * a_step], b[i * b_step], sum);
    return sum;
}

static bool is_zero(const Writer *w, BcValue value) {
    uint64_t bits;
    return bc_constant_bits(w->module, value, &bits) && bits == 0;
}

static BcValue dot(Writer *w, const IrType *type, Lanes a, Lanes b) {
    if (!ir_scalar_is_float(type->scalar) || type->scalar == IR_F64 || type->count > 4)
        return sum_products(w, type->scalar, a, 1, b, 1, type->count);
    BcValue left[8], right[4];
    uint32_t count = 0;
    bool is_constant = true;
    for (uint32_t i = 0; i < type->count; i++) {
        if (!w->is_precise && (is_zero(w, a[i]) || is_zero(w, b[i])))
            continue;
        left[count] = dxil_defined(w, a[i]);
        right[count] = dxil_defined(w, b[i]);
        is_constant &= bc_is_constant(bc_info(w->module, a[i])->op) &&
                       bc_is_constant(bc_info(w->module, b[i])->op);
        count++;
    }
    if (count == 0)
        return dxil_number(w, type->scalar, 0);
    if (count == 1 || is_constant)
        return sum_products(w, type->scalar, left, 1, right, 1, count);
    memcpy(left + count, right, count * sizeof *right);
    return dxil_call(w, DXIL_DOT2 + count - 2, w->scalar_types[type->scalar], left, 2 * count);
}

static Lanes each(Writer *w, IrOp op, const IrType *type, Lanes a, Lanes b, size_t b_step) {
    uint32_t count = dxil_lane_count(w, type);
    BcValue *result = dxil_new_lanes(w, count);
    for (size_t i = 0; i < count; i++)
        result[i] = dxil_binary(w, op, type->scalar, a[i], b[i * b_step]);
    return result;
}

static BcValue length(Writer *w, const IrType *type, Lanes vector) {
    return type->count == 1 ? dxil_unary(w, IR_ABS, type->scalar, vector[0])
                            : dxil_unary(w, IR_SQRT, type->scalar, dot(w, type, vector, vector));
}

static BcValue difference_of_products(Writer *w, IrScalar scalar, BcValue a, BcValue b, BcValue c,
                                      BcValue d) {
    BcValue first = dxil_binary(w, IR_MULTIPLY, scalar, a, b);
    return dxil_binary(w, IR_SUBTRACT, scalar, first, dxil_binary(w, IR_MULTIPLY, scalar, c, d));
}

static Lanes refract(Writer *w, const IrType *type, Lanes incident, Lanes normal, BcValue ratio) {
    IrScalar scalar = type->scalar;
    BcValue one = dxil_number(w, scalar, 1), zero = dxil_number(w, scalar, 0),
            cosine = dot(w, type, incident, normal);
    BcValue sine_squared = difference_of_products(w, scalar, one, one, cosine, cosine);
    BcValue k = difference_of_products(
        w, scalar, one, one, dxil_binary(w, IR_MULTIPLY, scalar, ratio, ratio), sine_squared);
    BcValue bend = dxil_mad(w, scalar, ratio, cosine, dxil_unary(w, IR_SQRT, scalar, k));
    BcValue passes = dxil_binary(w, IR_GREATER_EQUAL, scalar, k, zero);
    BcValue *result = dxil_new_lanes(w, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        result[i] = dxil_select(
            w, passes, difference_of_products(w, scalar, ratio, incident[i], bend, normal[i]),
            zero);
    return result;
}

// Of the columns from `column` on, and the rows that have a bit in `rows`. Equal minors are merged
// as they are made.
static BcValue determinant(Writer *w, const IrType *type, Lanes lanes, uint32_t column,
                           uint32_t rows) {
    BcValue sum = 0;
    IrOp sign = IR_SUBTRACT;
    for (uint32_t row = 0; row < type->count; row++) {
        if (!(rows >> row & 1))
            continue;
        BcValue term = lanes[column * type->count + row];
        if (column + 1 == type->count)
            return term;
        term = dxil_binary(w, IR_MULTIPLY, type->scalar, term,
                           determinant(w, type, lanes, column + 1, rows & ~(1U << row)));
        sign = sign == IR_ADD ? IR_SUBTRACT : IR_ADD;
        sum = sum ? dxil_binary(w, sign, type->scalar, sum, term) : term;
    }
    return sum;
}

static Lanes multiply_matrices(Writer *w, const IrType *type, const IrValue *operands) {
    const IrType *left = dxil_ir_type(w, operands[0]), *right = dxil_ir_type(w, operands[1]);
    Lanes a = dxil_lanes(w, operands[0]), b = dxil_lanes(w, operands[1]);
    if (right->kind == IR_TYPE_SCALAR)
        return each(w, IR_MULTIPLY, type, a, b, 0);
    uint32_t rows = left->kind == IR_TYPE_MATRIX ? left->element->count : 1,
             count = dxil_lane_count(w, type);
    BcValue *result = dxil_new_lanes(w, count);
    for (size_t i = 0; i < count; i++)
        result[i] = sum_products(w, type->scalar, a + i % rows, rows, b + i / rows * left->count, 1,
                                 left->count);
    return result;
}

static Lanes write_geometry(Writer *w, IrOp op, const IrType *type, const Lanes *x) {
    IrScalar scalar = type->scalar;
    BcValue *result = dxil_new_lanes(w, type->count), factor;
    switch (op) {
    case IR_NORMALIZE:
        factor = dxil_unary(w, IR_RSQRT, scalar, dot(w, type, x[0], x[0]));
        return each(w, IR_MULTIPLY, type, x[0], &factor, 0);
    case IR_CROSS:
        for (uint32_t i = 0; i < 3; i++)
            result[i] = difference_of_products(w, scalar, x[0][(i + 1) % 3], x[1][(i + 2) % 3],
                                               x[0][(i + 2) % 3], x[1][(i + 1) % 3]);
        return result;
    case IR_REFLECT:
        factor = dxil_binary(w, IR_MULTIPLY, scalar, dot(w, type, x[0], x[1]),
                             dxil_number(w, scalar, 2));
        return each(w, IR_SUBTRACT, type, x[0], each(w, IR_MULTIPLY, type, x[1], &factor, 0), 1);
    case IR_REFRACT:
        return refract(w, type, x[0], x[1], x[2][0]);
    case IR_FACE_FORWARD:
        factor =
            dxil_binary(w, IR_LESS, scalar, dot(w, type, x[1], x[2]), dxil_number(w, scalar, 0));
        for (uint32_t i = 0; i < type->count; i++)
            result[i] = dxil_select(w, factor, x[0][i], dxil_unary(w, IR_NEGATE, scalar, x[0][i]));
        return result;
    case IR_DOT:
        return one_lane(w, dot(w, type, x[0], x[1]));
    default:
        return one_lane(
            w, length(w, type, op == IR_LENGTH ? x[0] : each(w, IR_SUBTRACT, type, x[0], x[1], 1)));
    }
}

Lanes dxil_write_maths(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    IrOp op = instruction->op;
    const IrType *type = dxil_ir_type(w, operands[0]);
    Lanes x[4] = {dxil_lanes(w, operands[0])};
    for (uint32_t i = 1; i < COUNT_OF(x); i++)
        x[i] = i < instruction->operand_count ? dxil_lanes(w, operands[i]) : x[0];
    if (op >= IR_NORMALIZE && op <= IR_DISTANCE)
        return write_geometry(w, op, type, x);
    uint32_t count = dxil_lane_count(w, type);
    BcValue *result = dxil_new_lanes(w, count);
    switch (op) {
    case IR_ANY:
    case IR_ALL:
        result[0] = x[0][0];
        for (uint32_t i = 1; i < count; i++)
            result[0] = dxil_binary(w, op == IR_ANY ? IR_OR : IR_AND, IR_BOOL, result[0], x[0][i]);
        return result;
    case IR_MATRIX_MULTIPLY:
        return multiply_matrices(w, instruction->type, operands);
    case IR_TRANSPOSE:
        for (uint32_t i = 0; i < count; i++)
            result[i] = x[0][i % type->count * type->element->count + i / type->count];
        return result;
    case IR_DETERMINANT:
        return one_lane(w, determinant(w, type, x[0], 0, (1U << type->count) - 1));
    case IR_DOT4_ADD_PACKED:
        return one_lane(w, dxil_call(w,
                                     ir_scalar_is_signed(instruction->type->scalar)
                                         ? DXIL_DOT4_ADD_I8_PACKED
                                         : DXIL_DOT4_ADD_U8_PACKED,
                                     NULL, BC_LIST(x[2][0], x[0][0], x[1][0])));
    default:
        break;
    }
    // The offset and count of a bit field serve every lane.
    uint32_t vector_count = op == IR_EXTRACT_BITS ? 1 : op == IR_INSERT_BITS ? 2 : 4;
    for (uint32_t i = 0; i < count; i++) {
        BcValue lanes[4];
        for (uint32_t j = 0; j < COUNT_OF(lanes); j++)
            lanes[j] = x[j][j < vector_count ? i : 0];
        result[i] = dxil_lane_op(w, op, type->scalar, lanes);
    }
    return result;
}
