// The Process*TessFactors intrinsics, which round factors as the hull shader's partitioning will.
#include "hlsl/lower/intrinsic.h"

// In a library, a function does not know its entry point, so all hull shaders must agree.
static IrPartitioning find_partitioning(Lowering *l) {
    IrPartitioning found = IR_PARTITIONING_NONE;
    for (uint32_t i = 0; i < l->module->entry_points.count; i++) {
        IrPartitioning own = l->module->entry_points.items[i]->partitioning;
        if (own != IR_PARTITIONING_NONE && found != IR_PARTITIONING_NONE && own != found)
            return IR_PARTITIONING_NONE;
        found = own != IR_PARTITIONING_NONE ? own : found;
    }
    return found;
}

static IrValue number_like(Lowering *l, IrValue value, double number) {
    return ir_constant_float(l->module, ir_type_of(l->b, value), number);
}

static IrValue limit(Lowering *l, IrValue factors, IrPartitioning partitioning) {
    double least = partitioning == IR_PARTITIONING_FRACTIONAL_EVEN ? 2 : 1;
    double most = partitioning == IR_PARTITIONING_FRACTIONAL_ODD ? 63 : 64;
    return ir_ternary(l->b, IR_CLAMP, factors, number_like(l, factors, least),
                      number_like(l, factors, most));
}

static IrValue round_up(Lowering *l, IrValue factors, IrPartitioning partitioning) {
    enum { FRACTION_BITS = 0x7FFFFF };
    if (partitioning != IR_PARTITIONING_POW2)
        return partitioning == IR_PARTITIONING_INTEGER ? ir_unary(l->b, IR_CEIL, factors) : factors;
    const IrType *type = ir_type_of(l->b, factors),
                 *words = ir_with_scalar(l->module, type, IR_U32);
    IrValue fraction = ir_constant_bits(l->module, words, FRACTION_BITS);
    IrValue carried = ir_binary(l->b, IR_ADD, ir_bitcast(l->b, factors, words), fraction);
    return ir_bitcast(l->b, ir_binary(l->b, IR_AND, carried, ir_unary(l->b, IR_NOT, fraction)),
                      type);
}

// IR_ADD stands for the mean.
static IrValue reduce(Lowering *l, IrOp op, IrValue edges, uint32_t first, uint32_t count) {
    IrValue result = ir_extract(l->b, edges, first);
    for (uint32_t i = 1; i < count; i++)
        result = ir_binary(l->b, op, result, ir_extract(l->b, edges, first + i));
    return op == IR_ADD ? ir_binary(l->b, IR_MULTIPLY, result, number_like(l, result, 1.0 / count))
                        : result;
}

// With odd partitioning, an inside factor below 3 would leave no room inside, and is raised.
static IrValue raise_small(Lowering *l, IrValue factor, IrValue other) {
    IrValue three = number_like(l, factor, 3);
    IrValue raised = ir_binary(l->b, IR_MIN, other, three);
    return ir_select(l->b, ir_binary(l->b, IR_LESS, factor, three), raised, factor);
}

static IrValue inside_factors(Lowering *l, const Invocation *call, IrPartitioning partitioning) {
    IrValue edges = ir_binary(l->b, IR_MAX, call->values[0], number_like(l, call->values[0], 1));
    IrValue scales = ir_unary(l->b, IR_SATURATE, call->values[1]), factors[2];
    const IrType *type = ir_type_of(l->b, scales);
    uint32_t span = ir_type_of(l->b, edges)->count / type->count;
    bool is_odd = partitioning == IR_PARTITIONING_FRACTIONAL_ODD;
    IrOp op = (IrOp)call->row->imm, fallback = op == IR_MAX ? IR_MAX : IR_ADD;
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue reduced = reduce(l, op, edges, i * span, span);
        factors[i] = limit(l, ir_binary(l->b, IR_MULTIPLY, reduced, ir_extract(l->b, scales, i)),
                           partitioning);
        if (is_odd)
            factors[i] = raise_small(l, factors[i], reduce(l, fallback, edges, i * span, span));
    }
    IrValue inside = ir_construct(l->b, type, factors, type->count);
    if (is_odd && type->count > 1)
        inside = raise_small(l, inside,
                             ir_splat(l->b, ir_binary(l->b, IR_MAX, factors[0], factors[1]), 2));
    return inside;
}

static void store_factors(Lowering *l, const Place *place, IrValue factors) {
    store_converted(l, place, factors,
                    type_lanes(l->types, SCALAR_FLOAT, ir_type_of(l->b, factors)->count));
}

IrValue lower_tess_factors(Lowering *l, const Invocation *call) {
    IrPartitioning partitioning = find_partitioning(l);
    if (partitioning == IR_PARTITIONING_NONE)
        return error_if_reached(l, call->type,
                                "'%s' needs a hull shader, and one partitioning for all of them",
                                call->row->name);
    store_factors(l, &call->places[2],
                  round_up(l, limit(l, call->values[0], partitioning), partitioning));
    bool is_isoline = call->count == 4;
    IrValue inside = is_isoline ? limit(l, call->values[1], partitioning)
                                : inside_factors(l, call, partitioning);
    store_factors(l, &call->places[3], round_up(l, inside, partitioning));
    if (!is_isoline)
        store_factors(l, &call->places[4], inside);
    return IR_NONE;
}
