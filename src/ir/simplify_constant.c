// Folds an instruction whose operands are all constants.
#include "ir/builder_state.h"
#include "ir/fold.h"

enum { MAX_OPERANDS = 3 };

typedef struct Lanes {
    uint64_t bits[IR_MAX_SHORT_LANES];
} Lanes;

// An undefined lane of a vector reads as zero.
static bool read_lanes(const IrModule *module, IrValue value, Lanes *lanes) {
    const IrConstant *constant = ir_constant(module, value);
    if (constant->type->kind != IR_TYPE_VECTOR)
        return ir_scalar_constant(module, value, &lanes->bits[0]);
    if (constant->kind != IR_CONSTANT_COMPOSITE || constant->type->count > IR_MAX_SHORT_LANES)
        return false;
    for (uint32_t i = 0; i < constant->type->count; i++)
        if (!ir_scalar_constant(module, constant->parts[i], &lanes->bits[i]) &&
            !ir_is_undefined(module, constant->parts[i]))
            return false;
    return true;
}

static IrValue make_constant(IrModule *module, const IrType *type, const Lanes *lanes) {
    IrValue parts[IR_MAX_SHORT_LANES] = {0};
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = ir_constant_bits(module, ir_part_type(type, i), lanes->bits[i]);
    return type->count == 1 ? parts[0] : ir_constant_composite(module, type, parts);
}

// For ops that cannot fail; the result is zero if one does.
static uint64_t apply(IrOp op, IrScalar scalar, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    ir_fold_scalar(op, scalar, (const uint64_t[]){a, b}, &result);
    return result;
}

static uint64_t dot(const IrType *type, const Lanes *a, const Lanes *b) {
    uint64_t sum = apply(IR_MULTIPLY, type->scalar, a->bits[0], b->bits[0]);
    for (uint32_t i = 1; i < type->count; i++)
        sum = apply(IR_ADD, type->scalar, sum,
                    apply(IR_MULTIPLY, type->scalar, a->bits[i], b->bits[i]));
    return sum;
}

// An operand that the op lacks is zero, so this gives lengths too.
static uint64_t distance(const IrType *type, const Lanes *a, const Lanes *b) {
    Lanes difference = {{0}};
    for (uint32_t i = 0; i < type->count; i++)
        difference.bits[i] = apply(IR_SUBTRACT, type->scalar, a->bits[i], b->bits[i]);
    if (type->count == 1)
        return apply(IR_ABS, type->scalar, difference.bits[0], 0);
    return apply(IR_SQRT, type->scalar, dot(type, &difference, &difference), 0);
}

static void cast_bits(const IrType *from, const Lanes *lanes, const IrType *to, Lanes *result) {
    unsigned from_width = ir_scalar_bits(from->scalar), to_width = ir_scalar_bits(to->scalar);
    for (unsigned bit = 0; bit < from_width * from->count; bit += 16) {
        uint64_t piece = lanes->bits[bit / from_width] >> (bit % from_width) & UINT16_MAX;
        result->bits[bit / to_width] |= piece << (bit % to_width);
    }
}

static bool fold_lane(const IrRequest *request, const IrType *type, const Lanes *in, uint32_t lane,
                      uint64_t *result) {
    IrScalar scalar = type->scalar;
    uint64_t operands[MAX_OPERANDS] = {in[0].bits[lane], in[1].bits[lane], in[2].bits[lane]};
    uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
    switch (request->op) {
    case IR_CONVERT:
        *result = ir_convert_scalar(scalar, request->type->scalar, operands[0]);
        return true;
    case IR_SELECT:
        *result = operands[in[0].bits[type->count > 1 ? lane : 0] ? 1 : 2];
        return true;
    case IR_ANY:
    case IR_ALL:
        *result = operands[0];
        for (uint32_t i = 1; i < type->count; i++)
            *result = apply(request->op == IR_ANY ? IR_OR : IR_AND, scalar, *result, in->bits[i]);
        return true;
    case IR_DOT:
        *result = dot(type, &in[0], &in[1]);
        return true;
    case IR_LENGTH:
    case IR_DISTANCE:
        *result = distance(type, &in[0], &in[1]);
        return true;
    case IR_NORMALIZE:
        operands[1] = distance(type, &in[0], &in[1]);
        return operands[1] != 0 && ir_fold_scalar(IR_DIVIDE, scalar, operands, result);
    case IR_CROSS:
        *result = apply(IR_SUBTRACT, scalar,
                        apply(IR_MULTIPLY, scalar, in[0].bits[next], in[1].bits[last]),
                        apply(IR_MULTIPLY, scalar, in[0].bits[last], in[1].bits[next]));
        return true;
    default:
        return ir_fold_scalar(request->op, scalar, operands, result);
    }
}

// Folds each lane as a scalar. What combines lanes is left to the device.
SELDOM static IrValue fold_long_vector(IrBuilder *builder, const IrRequest *request) {
    IrModule *module = builder->module;
    IrValue lanes[IR_MAX_LANES], x[MAX_OPERANDS];
    IrRequest lane = {request->op, request->type->element, request->imm, x, request->count};
    if (ir_op_is(request->op, IR_CLASS_GEOMETRY) ||
        (request->op == IR_BITCAST &&
         ir_type_of(builder, request->operands[0])->count != request->type->count))
        return IR_NONE;
    for (uint32_t i = 0; i < request->type->count; i++) {
        for (uint32_t j = 0; j < request->count; j++)
            x[j] = ir_extract(builder, request->operands[j], i);
        lanes[i] = ir_simplify_constant(builder, &lane);
        if (!lanes[i])
            return IR_NONE;
    }
    return ir_constant_composite(module, request->type, lanes);
}

IrValue ir_simplify_constant(IrBuilder *builder, const IrRequest *request) {
    IrModule *module = builder->module;
    for (uint32_t i = 0; i < request->count; i++)
        if (!ir_is_constant(request->operands[i]))
            return IR_NONE;
    if (request->op == IR_PRECISE || request->op == IR_NON_UNIFORM)
        return request->operands[0];
    if (request->op == IR_DEBUG_VALUE || request->count > MAX_OPERANDS ||
        !ir_is_lanes(request->type))
        return IR_NONE;
    if (ir_is_long_vector(request->type))
        return fold_long_vector(builder, request);

    Lanes in[MAX_OPERANDS] = {{{0}}}, result = {{0}};
    for (uint32_t i = 0; i < request->count; i++)
        if (!read_lanes(module, request->operands[i], &in[i]))
            return IR_NONE;
    const IrType *type = ir_type_of(builder, request->operands[0]);
    if (request->op == IR_BITCAST)
        cast_bits(type, in, request->type, &result);
    else
        for (uint32_t lane = 0; lane < request->type->count; lane++)
            if (!fold_lane(request, type, in, lane, &result.bits[lane]))
                return IR_NONE;
    return make_constant(module, request->type, &result);
}
