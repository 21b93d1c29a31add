// The ops that compute with values alone: composites, arithmetic, products and wave ops.
#include "legalise/scalarise/scalariser.h"

static IrValue *copy_lanes(Scalariser *s, IrValue value, IrValue *to) {
    Lanes lanes = lanes_of(s, value);
    uint32_t count = lanes_count(s, source_type(s, value));
    for (uint32_t i = 0; i < count; i++)
        to[i] = lanes[i];
    return to + count;
}

static IrValue lane_index(Scalariser *s, IrValue index) {
    return lane_defined(s, lanes_of(s, index)[0]);
}

Lanes scalarise_composite(Scalariser *s, const IrInstruction *instruction,
                          const IrValue *operands) {
    const IrType *type = instruction->type;
    const IrType *first_type = instruction->operand_count ? source_type(s, operands[0]) : type;
    if (instruction->op == IR_EXTRACT)
        return lanes_of(s, operands[0]) + lanes_start(s, first_type, instruction->imm);
    uint32_t count = lanes_count(s, type);
    IrValue *result = lanes_new(s, count), *next = result;
    if (instruction->op == IR_CONSTRUCT) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            next = copy_lanes(s, operands[i], next);
        return result;
    }
    if (instruction->op == IR_BITCAST && (!ir_is_lanes(type) || !ir_is_lanes(first_type)))
        scalarise_unsupported(s, "a device address");
    Lanes first = lanes_of(s, operands[0]);
    switch (instruction->op) {
    case IR_INSERT:
        copy_lanes(s, operands[0], result);
        copy_lanes(s, operands[1], result + lanes_start(s, type, instruction->imm));
        break;
    case IR_SHUFFLE:
        for (uint32_t i = 0; i < count; i++) {
            uint32_t lane = instruction->imm >> 8 * i & UINT8_MAX;
            result[i] = lane < first_type->count
                            ? first[lane]
                            : lanes_of(s, operands[1])[lane - first_type->count];
        }
        break;
    case IR_TRANSPOSE:
        for (uint32_t i = 0; i < count; i++)
            result[i] = first[i % first_type->count * type->count + i / first_type->count];
        break;
    case IR_EXTRACT_LANE:
        result[0] = lane_pick(s, lane_index(s, operands[1]), first, first_type->count);
        break;
    case IR_INSERT_LANE:
        for (uint32_t i = 0; i < count; i++) {
            IrValue is_here = ir_with_number(s->b, IR_EQUAL, lane_index(s, operands[2]), i);
            result[i] = ir_select(s->b, is_here, lanes_of(s, operands[1])[0], first[i]);
        }
        break;
    case IR_BITCAST:
        lanes_reinterpret(s, first, first_type->scalar, result, type->scalar, count);
        break;
    default: {
        // The lanes of any value of an aggregate's type say what each lane becomes.
        Lanes models = ir_is_aggregate(type) ? lanes_of(s, ir_undefined(s->module, type)) : NULL;
        for (uint32_t i = 0; i < count; i++) {
            IrScalar to = models ? ir_type_of(s->b, models[i])->scalar : lane_scalar(type->scalar);
            result[i] = ir_convert(s->b, first[i], to);
        }
    }
    }
    return result;
}

// An operand that is a scalar serves every lane.
Lanes scalarise_lane_by_lane(Scalariser *s, const IrInstruction *instruction,
                             const IrValue *operands) {
    enum { MAX_OPERANDS = 4 };
    const IrType *type = lane_type(s, instruction->type);
    uint32_t count = instruction->operand_count, steps[MAX_OPERANDS];
    Lanes sources[MAX_OPERANDS];
    for (uint32_t j = 0; j < count; j++) {
        sources[j] = lanes_of(s, operands[j]);
        steps[j] = source_type(s, operands[j])->kind == IR_TYPE_VECTOR;
    }
    // A select only moves its two values, which may stay undefined.
    uint32_t read_count = instruction->op == IR_SELECT ? 1 : count;
    uint32_t lane_count = lanes_count(s, instruction->type);
    IrValue *result = lanes_new(s, lane_count), x[MAX_OPERANDS];
    for (uint32_t i = 0; i < lane_count; i++) {
        for (uint32_t j = 0; j < count; sources[j] += steps[j], j++)
            x[j] = j < read_count && ir_is_constant(*sources[j]) ? lane_defined(s, *sources[j])
                                                                 : *sources[j];
        result[i] = ir_emit(s->b, instruction->op, type, instruction->imm, x, count);
    }
    return result;
}

// Products

static IrValue multiply(Scalariser *s, IrValue a, IrValue b) {
    a = lane_defined(s, a);
    return ir_binary(s->b, IR_MULTIPLY, a, lane_defined(s, b));
}

IrValue lanes_sum_products(Scalariser *s, Lanes a, size_t a_step, Lanes b, uint32_t count) {
    IrValue sum = multiply(s, a[0], b[0]);
    for (size_t i = 1; i < count; i++) {
        IrValue factor = lane_defined(s, a[i * a_step]);
        sum = ir_ternary(s->b, IR_MAD, factor, lane_defined(s, b[i]), sum);
    }
    return sum;
}

// Up to four floats stay one `dot`, of the lanes that are not known to add nothing.
static IrValue dot(Scalariser *s, const IrType *type, Lanes a, Lanes b) {

    if (!ir_scalar_is_float(type->scalar) || type->scalar == IR_F64)
        return lanes_sum_products(s, a, 1, b, type->count);
    IrValue zero = ir_constant_zero(s->module, lane_type(s, type));
    IrValue left[IR_MAX_SHORT_LANES], right[IR_MAX_SHORT_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        left[count] = a[i];
        right[count] = b[i];
        count += (s->b->flags & IR_FLAG_PRECISE) || (a[i] != zero && b[i] != zero);
    }
    if (count < 2)
        return count == 0 ? zero : multiply(s, left[0], right[0]);
    IrValue first = lanes_pack(s, left, count);
    return ir_binary(s->b, IR_DOT, first, lanes_pack(s, right, count));
}

// Of the columns from `column` on, and the rows that have a bit in `rows`. The builder merges equal
// minors.
static IrValue determinant(Scalariser *s, Lanes lanes, uint32_t size, uint32_t column,
                           uint32_t rows) {
    IrValue sum = IR_NONE;
    IrOp sign = IR_SUBTRACT;
    for (uint32_t row = 0; row < size; row++) {
        if (!(rows >> row & 1))
            continue;
        IrValue term = lanes[column * size + row];
        if (column + 1 == size)
            return term;
        term = multiply(s, term, determinant(s, lanes, size, column + 1, rows & ~(1U << row)));
        sign = sign == IR_ADD ? IR_SUBTRACT : IR_ADD;
        sum = sum ? ir_binary(s->b, sign, sum, term) : term;
    }
    return sum;
}

// The ops that combine lanes with each other: `any` and `all` too.
Lanes scalarise_product(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    IrOp op = instruction->op;
    const IrType *left = source_type(s, operands[0]);
    IrValue right = operands[instruction->operand_count - 1];
    Lanes a = lanes_of(s, operands[0]), b = lanes_of(s, right);
    uint32_t count = lanes_count(s, instruction->type);
    IrValue *result = lanes_new(s, count);
    if (op == IR_DOT) {
        result[0] = dot(s, left, a, b);
    } else if (op == IR_DETERMINANT) {
        result[0] = determinant(s, a, left->count, 0, (1U << left->count) - 1);
    } else if (op == IR_MATRIX_MULTIPLY) {
        uint32_t rows = left->kind == IR_TYPE_MATRIX ? left->element->count : 1;
        for (size_t i = 0; i < count; i++)
            result[i] = source_type(s, right)->kind == IR_TYPE_SCALAR
                            ? multiply(s, a[i], b[0])
                            : lanes_sum_products(s, a + i % rows, rows, b + i / rows * left->count,
                                                 left->count);
    } else {
        result[0] = lane_defined(s, a[0]);
        for (uint32_t i = 1; i < left->count; i++)
            result[0] =
                ir_binary(s->b, op == IR_ANY ? IR_OR : IR_AND, result[0], lane_defined(s, a[i]));
    }
    return result;
}

// The wave ops that take or give a mask. Vectors match where all of their lanes do.
Lanes scalarise_wave(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    enum { MASK_WORDS = 4 };
    IrOp op = instruction->op;
    Lanes lanes = lanes_of(s, operands[0]);
    uint32_t count = lanes_count(s, source_type(s, operands[0]));
    if (op == IR_WAVE_MULTI_PREFIX) {
        IrValue mask = lanes_pack(s, lanes_of(s, operands[1]), MASK_WORDS);
        IrValue *result = lanes_new(s, count);
        for (uint32_t i = 0; i < count; i++)
            result[i] = IR_EMIT(s->b, op, lane_type(s, instruction->type), instruction->imm,
                                lanes[i], mask);
        return result;
    }
    IrValue *all = lanes_unpack(s, IR_EMIT(s->b, op, instruction->type, 0, lanes[0]));
    for (uint32_t i = 1; i < count; i++) {
        Lanes mask = lanes_unpack(s, IR_EMIT(s->b, op, instruction->type, 0, lanes[i]));
        for (uint32_t j = 0; j < MASK_WORDS; j++)
            all[j] = ir_binary(s->b, IR_AND, all[j], mask[j]);
    }
    return all;
}
