// Simplifies the making and taking apart of composites, in values and in memory.
//
// A short vector is looked at lane by lane: each lane is traced to where it really comes from, and
// the vector is then made in one step from those sources, if that is possible.
#include "ir/builder_state.h"

// Bounds each search, which keeps the builder linear.
enum { MAX_STEPS = 16 };

// At least one of `scalar` and `vector` is known.
typedef struct Lane {
    IrValue scalar, vector;
    uint32_t index; // in `vector`
} Lane;

static bool is_plain_constant(const IrBuilder *builder, IrValue value) {
    return ir_is_constant(value) &&
           ir_constant(builder->module, value)->kind != IR_CONSTANT_SPECIALISED;
}

static Lane scalar_lane(const IrBuilder *builder, IrValue scalar) {
    const IrFunction *function = builder->function;
    if (ir_op_of(function, scalar) == IR_EXTRACT) {
        IrValue whole = ir_operand(function, scalar, 0);
        const IrType *type = ir_type_of(builder, whole);
        if (type->kind == IR_TYPE_VECTOR && !type->has_layout)
            return (Lane){scalar, whole, function->code.items[scalar].imm};
    }
    return (Lane){.scalar = scalar};
}

// Moves from a lane of a vector to the operand that supplies it. False if there is none.
static bool step_into(const IrBuilder *builder, const IrRequest *made, IrValue *value,
                      uint32_t *index) {
    const IrValue *part = made->operands;
    if (made->op == IR_INSERT) {
        *value = part[*index == made->imm];
        return true;
    }
    if (made->op == IR_SHUFFLE)
        *index = made->imm >> (8 * *index) & UINT8_MAX;
    else if (made->op != IR_CONSTRUCT && made->op != IR_SHORTEN)
        return false;
    for (; *index >= ir_type_of(builder, *part)->count; part++)
        *index -= ir_type_of(builder, *part)->count;
    *value = *part;
    return true;
}

static Lane trace_lane(const IrBuilder *builder, IrValue value, uint32_t index, int steps) {
    for (;; steps--) {
        if (ir_type_of(builder, value)->kind == IR_TYPE_SCALAR)
            return scalar_lane(builder, value);
        if (ir_is_constant(value))
            return (Lane){.scalar = ir_constant_part(builder->module, value, index)};
        const IrInstruction *at = &builder->function->code.items[value];
        IrRequest made = {at->op, at->type, at->imm, ir_operands(builder->function, at), 0};
        if (steps == 0 || !step_into(builder, &made, &value, &index))
            return (Lane){.vector = value, .index = index};
    }
}

// A shuffle of at most two sources, of which the constant lanes together make one.
static IrValue shuffle_lanes(IrBuilder *builder, const IrType *type, const Lane *lanes) {
    IrValue sources[2] = {0}, constants[IR_MAX_SHORT_LANES];
    bool has_constants = false, is_identity = true;
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue vector = lanes[i].vector;
        if (!vector && !is_plain_constant(builder, lanes[i].scalar))
            return IR_NONE;
        has_constants |= !vector && !ir_is_undefined(builder->module, lanes[i].scalar);
        is_identity &= !vector || lanes[i].index == i;
        if (!vector || vector == sources[0] || vector == sources[1])
            continue;
        if (sources[1] || ir_type_of(builder, vector)->count > IR_MAX_SHORT_LANES)
            return IR_NONE;
        sources[sources[0] != IR_NONE] = vector;
    }
    if (!sources[0] || (has_constants && sources[1]))
        return IR_NONE;
    const IrType *first = ir_type_of(builder, sources[0]);
    if (is_identity && !has_constants && !sources[1] && first == type)
        return sources[0];

    uint32_t imm = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t index = lanes[i].index + (lanes[i].vector == sources[0] ? 0 : first->count);
        if (!lanes[i].vector)
            index = has_constants ? first->count + i : 0;
        imm |= index << (8 * i);
        if (has_constants)
            constants[i] = lanes[i].vector || ir_is_undefined(builder->module, lanes[i].scalar)
                               ? ir_constant_zero(builder->module, type->element)
                               : lanes[i].scalar;
    }
    if (!sources[1])
        sources[1] =
            has_constants ? ir_constant_composite(builder->module, type, constants) : sources[0];
    return ir_append_numbered(builder, &(IrRequest){IR_SHUFFLE, type, imm, sources, 2});
}

static IrValue assemble(IrBuilder *builder, const IrRequest *request, int steps) {
    const IrType *type = request->type;
    Lane lanes[IR_MAX_SHORT_LANES];
    IrValue scalars[IR_MAX_SHORT_LANES];
    bool all_scalars = true, all_constant = true, is_splat = true;
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue value = IR_NONE;
        uint32_t index = i;
        step_into(builder, request, &value, &index);
        lanes[i] = trace_lane(builder, value, index, steps);
        scalars[i] = lanes[i].scalar;
        all_scalars &= scalars[i] != IR_NONE;
        all_constant &= is_plain_constant(builder, scalars[i]);
        is_splat &= scalars[i] == scalars[0];
    }
    if (all_constant)
        return ir_constant_composite(builder->module, type, scalars);
    // A splat stays a construct, by which a writer knows it.
    IrValue value = all_scalars && is_splat ? IR_NONE : shuffle_lanes(builder, type, lanes);
    if (value || !all_scalars)
        return value;
    return ir_append_numbered(builder, &(IrRequest){IR_CONSTRUCT, type, 0, scalars, type->count});
}

// A long vector is only made a constant, or found to be another one put together again.
static IrValue simplify_long_vector(IrBuilder *builder, const IrRequest *request) {
    const IrType *type = request->type;
    IrValue lanes[IR_MAX_LANES] = {IR_NONE}, whole = IR_NONE;
    uint32_t count = 0;
    bool is_constant = true,
         is_remade = request->op == IR_CONSTRUCT && request->count == type->count;
    for (uint32_t i = 0; i < request->count; i++) {
        Lane lane = scalar_lane(builder, request->operands[i]);
        whole = i == 0 ? lane.vector : whole;
        is_remade &= whole && lane.vector == whole && lane.index == i;
        is_constant &= is_plain_constant(builder, lane.scalar);
    }
    // A row of a constant buffer can only be taken apart.
    if (is_remade && ir_op_of(builder->function, whole) != IR_ROW_LOAD)
        return ir_first_lanes(builder, whole, type->count);
    if (!is_constant)
        return IR_NONE;
    for (const IrValue *part = request->operands; count < type->count; part++)
        for (uint32_t i = 0; i < ir_type_of(builder, *part)->count && count < type->count; i++)
            lanes[count++] = ir_extract(builder, *part, i);
    if (request->op == IR_INSERT)
        lanes[request->imm] = request->operands[1];
    return ir_constant_composite(builder->module, type, lanes);
}

// Tables are made of these, and their lanes need no tracing.
static bool lists_constant_lanes(const IrBuilder *builder, const IrRequest *request) {
    bool holds = request->op == IR_CONSTRUCT && request->count == request->type->count;
    for (uint32_t i = 0; holds && i < request->count; i++)
        holds = is_plain_constant(builder, request->operands[i]);
    return holds;
}

static IrValue simplify_vector(IrBuilder *builder, const IrRequest *request) {
    if (request->op == IR_CONSTRUCT && request->count == 1 &&
        ir_type_of(builder, request->operands[0]) == request->type)
        return request->operands[0];
    if (request->type->has_layout)
        return IR_NONE;
    if (ir_is_long_vector(request->type))
        return simplify_long_vector(builder, request);
    if (lists_constant_lanes(builder, request))
        return ir_constant_composite(builder->module, request->type, request->operands);
    IrValue value = assemble(builder, request, MAX_STEPS);
    return value ? value : assemble(builder, request, 0);
}

static IrValue simplify_construct(IrBuilder *builder, const IrRequest *request) {
    const IrFunction *function = builder->function;
    const IrValue *parts = request->operands;
    IrValue whole = IR_NONE;
    if (request->count > 0 && ir_op_of(function, parts[0]) == IR_EXTRACT)
        whole = ir_operand(function, parts[0], 0);
    bool all_constant = true;
    for (uint32_t i = 0; i < request->count; i++) {
        all_constant &= is_plain_constant(builder, parts[i]) &&
                        ir_type_of(builder, parts[i]) == ir_part_type(request->type, i);
        if (ir_op_of(function, parts[i]) != IR_EXTRACT || function->code.items[parts[i]].imm != i ||
            ir_operand(function, parts[i], 0) != whole)
            whole = IR_NONE;
    }
    if (all_constant)
        return ir_constant_composite(builder->module, request->type, parts);
    bool is_remade = whole && ir_type_of(builder, whole) == request->type;
    return is_remade && !ir_is_scalarised(builder) ? whole : IR_NONE;
}

static IrValue simplify_insert(IrBuilder *builder, const IrRequest *request) {
    IrValue whole = request->operands[0], parts[MAX_STEPS];
    uint32_t count = request->type->count;
    if (count > MAX_STEPS ||
        !(ir_is_constant(whole) || ir_op_of(builder->function, whole) == IR_CONSTRUCT))
        return IR_NONE;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i == request->imm ? request->operands[1] : ir_extract(builder, whole, i);
    return ir_construct(builder, request->type, parts, count);
}

static bool may_hold_array(const IrType *type) {
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++)
        if (ir_is_aggregate(type->members[i].type))
            return true;
    return type->kind == IR_TYPE_ARRAY;
}

// Whether to load the part here, in place of taking it from what was loaded. A buffer that the
// source reads once is not read again in each arm and each round of a loop. But an array is best
// indexed where it lies, and a handle must be.
static bool loads_part(const IrBuilder *builder, IrValue load, const IrType *part) {
    const IrBuilderState *state = builder->state;
    IrValue label = state->frames.count ? state->frames.items[state->frames.count - 1].label : 0;
    IrSpace space = ir_type_of(builder, ir_operand(builder->function, load, 0))->space;
    return (load > label || ir_space_has(space, IR_SPACE_IS_OWN | IR_SPACE_IS_STAGE_IO) ||
            part->has_handles || may_hold_array(part)) &&
           ir_is_load_fresh(builder, load);
}

static IrValue simplify_extract(IrBuilder *builder, const IrRequest *request) {
    const IrFunction *function = builder->function;
    IrValue whole = request->operands[0];
    uint32_t index = request->imm;
    const IrType *type = ir_type_of(builder, whole);
    if (type->kind == IR_TYPE_VECTOR) {
        Lane lane = trace_lane(builder, whole, index, MAX_STEPS);
        if (lane.scalar)
            return lane.scalar;
        whole = lane.vector;
        index = lane.index;
    }
    for (int step = 0; step < MAX_STEPS && ir_op_of(function, whole) == IR_INSERT; step++) {
        if (function->code.items[whole].imm == index)
            return ir_operand(function, whole, 1);
        whole = ir_operand(function, whole, 0);
    }
    if (ir_is_constant(whole))
        return ir_constant_part(builder->module, whole, index);

    IrOp op = ir_op_of(function, whole);
    if (op == IR_CONSTRUCT && type->kind != IR_TYPE_VECTOR)
        return ir_operand(function, whole, index);
    if (op == IR_REPACK)
        return ir_repack(builder, ir_extract(builder, ir_operand(function, whole, 0), index),
                         request->type);
    if (op == IR_LOAD && ir_is_aggregate(type) && loads_part(builder, whole, request->type)) {
        IrValue position = ir_constant_u32(builder->module, index);
        return ir_load(builder, ir_access(builder, ir_operand(function, whole, 0), position));
    }
    return ir_append_numbered(builder, &(IrRequest){IR_EXTRACT, request->type, index, &whole, 1});
}

static IrValue simplify_dynamic_lane(IrBuilder *builder, const IrRequest *request) {
    const IrValue *operands = request->operands;
    uint64_t index = 0;
    if (!ir_scalar_constant(builder->module, operands[request->count - 1], &index))
        return IR_NONE;
    bool is_inside = index < ir_type_of(builder, operands[0])->count;
    if (request->op == IR_INSERT_LANE)
        return is_inside ? ir_insert(builder, operands[0], operands[1], (uint32_t)index)
                         : operands[0];
    return is_inside ? ir_extract(builder, operands[0], (uint32_t)index)
                     : ir_undefined(builder->module, request->type);
}

static IrValue simplify_repack(IrBuilder *builder, const IrRequest *request) {
    IrValue value = request->operands[0];
    const IrType *from = ir_type_of(builder, value), *to = request->type;
    if (from == to)
        return value;
    if (ir_is_undefined(builder->module, value)) // for DXIL, its bools will become zeroes
        return ir_simplifies_deeply(builder) ? IR_NONE : ir_undefined(builder->module, to);
    if (ir_is_constant(value) && ir_constant(builder->module, value)->kind == IR_CONSTANT_ZERO)
        return ir_constant_zero(builder->module, to);
    if (ir_is_lanes(from) && !from->has_layout && !to->has_layout)
        return ir_convert(builder, value, to->scalar);
    // The other way round is no identity: a u32 that passes through a bool becomes 0 or 1.
    if (ir_op_of(builder->function, value) == IR_REPACK && !to->has_layout &&
        ir_type_of(builder, ir_operand(builder->function, value, 0)) == to)
        return ir_operand(builder->function, value, 0);
    return IR_NONE;
}

// An index may have either sign, so equal places get equal indices.
static IrValue simplify_access(IrBuilder *builder, const IrRequest *request) {
    IrValue index = request->operands[1];
    uint64_t bits = 0;
    if (ir_scalar_constant(builder->module, index, &bits)) {
        if (ir_type_of(builder, index)->scalar == IR_U32)
            return IR_NONE;
        index = ir_constant_u32(builder->module, (uint32_t)bits);
    } else if (ir_op_of(builder->function, index) == IR_CONVERT) {
        index = ir_operand(builder->function, index, 0);
        IrScalar scalar = ir_type_of(builder, index)->scalar;
        if (scalar != IR_I32 && scalar != IR_U32)
            return IR_NONE;
    } else {
        return IR_NONE;
    }
    IrValue operands[] = {request->operands[0], index};
    return ir_append_numbered(builder, &(IrRequest){IR_ACCESS, request->type, 0, operands, 2});
}

// The constant that a pointer into a constant table points to.
static IrValue constant_at(IrBuilder *builder, IrValue pointer) {
    const IrFunction *function = builder->function;
    uint64_t path[MAX_STEPS];
    uint32_t depth = 0;
    for (; ir_op_of(function, pointer) == IR_ACCESS; pointer = ir_operand(function, pointer, 0))
        if (depth == MAX_STEPS ||
            !ir_scalar_constant(builder->module, ir_operand(function, pointer, 1), &path[depth++]))
            return IR_NONE;
    if (!ir_is_global(pointer) ||
        !(ir_global(builder->module, pointer)->flags & IR_GLOBAL_CONSTANT))
        return IR_NONE;
    IrValue constant = ir_global(builder->module, pointer)->initialiser;
    while (depth > 0) {
        if (path[--depth] >= ir_type_of(builder, constant)->count)
            return IR_NONE;
        constant = ir_constant_part(builder->module, constant, (uint32_t)path[depth]);
    }
    return constant;
}

static bool points_into_zeroes(const IrBuilder *builder, IrValue pointer) {
    const IrGlobal *table = ir_root_global(builder->module, builder->function, pointer);
    return table && (table->flags & IR_GLOBAL_CONSTANT) &&
           ir_constant(builder->module, table->initialiser)->kind == IR_CONSTANT_ZERO;
}

IrValue ir_simplify_composite(IrBuilder *builder, const IrRequest *request) {
    // The scalar form has no shuffles.
    bool is_vector = request->type->kind == IR_TYPE_VECTOR &&
                     (!ir_is_scalarised(builder) || ir_is_long_vector(request->type));
    switch (request->op) {
    case IR_ACCESS:
        return simplify_access(builder, request);
    case IR_LOAD:
        if (ir_type_of(builder, request->operands[0])->space != IR_SPACE_PRIVATE)
            return IR_NONE;
        if (ir_simplifies_deeply(builder) && points_into_zeroes(builder, request->operands[0]))
            return ir_constant_zero(builder->module, request->type);
        return constant_at(builder, request->operands[0]);
    case IR_CONSTRUCT:
        return (is_vector ? simplify_vector : simplify_construct)(builder, request);
    case IR_INSERT:
        return (is_vector ? simplify_vector : simplify_insert)(builder, request);
    case IR_SHUFFLE:
    case IR_SHORTEN:
        return simplify_vector(builder, request);
    case IR_EXTRACT:
        return simplify_extract(builder, request);
    case IR_REPACK:
        return simplify_repack(builder, request);
    case IR_TRANSPOSE:
        if (ir_op_of(builder->function, request->operands[0]) != IR_TRANSPOSE)
            return IR_NONE;
        return ir_operand(builder->function, request->operands[0], 0);
    default:
        return simplify_dynamic_lane(builder, request);
    }
}
