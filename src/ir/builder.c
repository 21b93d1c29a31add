// Begins and finishes a function, and gives the common instructions their types.
#include "ir/append.h"

static void swap_buffers(IrFunction *a, IrFunction *b) {
    IrFunction held = *a;
    a->code = b->code;
    a->operands = b->operands;
    b->code = held.code;
    b->operands = held.operands;
}

void ir_begin(IrBuilder *builder, IrModule *module, IrFunction *function) {
    IrBuilderState *state = module->tables->idle_builders;
    if (state)
        module->tables->idle_builders = state->next_idle;
    else
        state = NEW(&module->job->arena, IrBuilderState);
    *builder =
        (IrBuilder){.module = module, .function = function, .loc = function->loc, .state = state};
    swap_buffers(function, &state->spare);
    function->code.count = function->operands.count = state->notes.count = 0;
    vec_reserve(&module->job->arena, &function->operands, 1);
    vec_reserve(&module->job->arena, &state->notes, function->code.capacity);
    ir_begin_numbering(&module->job->arena, state);
    state->is_reachable = true;
    state->has_holes = false;

    ir_append(builder, &(IrRequest){.op = IR_NOTHING});
    for (uint32_t i = 0; i < function->parameter_count; i++)
        ir_append(builder,
                  &(IrRequest){.op = IR_ARGUMENT, .type = function->parameters[i].type, .imm = i});
}

static void close_holes(IrFunction *function, IrValue *moved) {
    IrInstruction *code = function->code.items;
    uint32_t count = 1;
    moved[IR_NONE] = IR_NONE;
    // Without a branch, which would often be mispredicted.
    for (IrValue at = 1, end = function->code.count; at < end; at++) {
        bool stays = code[at].op != IR_NOTHING;
        moved[at] = count & (0U - stays);
        code[count] = code[at];
        count += stays;
    }
    function->code.count = count;
    ir_renumber(function, moved);
}

// Copies `count` items into storage of their own, which is reused when it is large enough.
static void *keep(Arena *arena, void *storage, uint32_t *capacity, const void *items,
                  uint32_t count, size_t item_size) {
    if (count > *capacity || !storage) {
        *capacity = count + (storage ? count / 4 : 1);
        storage = arena_alloc_raw(arena, *capacity * item_size);
    }
    return memcpy(storage, items, count * item_size);
}

static void give_back_buffers(Arena *arena, IrFunction *function, IrFunction *built) {
    swap_buffers(function, built);
    function->code.count = built->code.count;
    function->code.items = keep(arena, function->code.items, &function->code.capacity,
                                built->code.items, built->code.count, sizeof(IrInstruction));
    function->operands.count = built->operands.count;
    function->operands.items = keep(arena, function->operands.items, &function->operands.capacity,
                                    built->operands.items, built->operands.count, sizeof(IrValue));
}

void ir_finish(IrBuilder *builder) {
    IrModule *module = builder->module;
    IrFunction *function = builder->function;
    IrBuilderState *state = builder->state;
    bool is_void = function->result->kind == IR_TYPE_VOID;
    if (state->is_reachable)
        ir_return(builder, is_void ? IR_NONE : ir_undefined(module, function->result));
    ir_forget_numbered(state, 1);
    if (state->has_holes)
        close_holes(function, state->notes.items);

    function->outline_cache->count = 0;
    // A function that is rewritten again and again takes turns with the builder at two buffers.
    if (state->spare.code.capacity < function->code.capacity / 2)
        give_back_buffers(&module->job->arena, function, &state->spare);
    state->next_idle = module->tables->idle_builders;
    module->tables->idle_builders = state;
}

void ir_reserve(IrBuilder *builder, uint32_t instruction_count, uint32_t operand_count) {
    Arena *arena = &builder->module->job->arena;
    IrFunction *function = builder->function;
    Words *notes = &builder->state->notes;
    vec_reserve(arena, &function->operands, operand_count);
    vec_reserve(arena, &function->code, instruction_count);
    notes->count = function->code.count;
    vec_reserve(arena, notes, function->code.capacity - notes->count);
}

void ir_make_room(IrBuilder *builder, uint32_t operand_count) {
    ir_reserve(builder, 1, operand_count);
}

static inline IrValue simplify(IrBuilder *builder, const IrRequest *request) {
    IrOp op = request->op;
    if (ir_op_is(op, (IR_CLASSES_VALUE | IR_CLASS_DERIVATIVE) &
                         ~(IR_CLASS_COMPOSITE | IR_CLASS_LANE)) &&
        op != IR_REPACK && op != IR_TRANSPOSE) {
        IrValue value =
            ir_is_constant(request->operands[0]) ? ir_simplify_constant(builder, request) : IR_NONE;
        return value ? value : ir_simplify_algebra(builder, request);
    }
    if (op == IR_LOAD || op == IR_ACCESS || ir_op_is(op, IR_CLASSES_VALUE))
        return ir_simplify_composite(builder, request);
    if (op == IR_IS_RESIDENT && ir_is_constant(request->operands[0]) &&
        !builder->module->options->target->code.has_buffer_status)
        return ir_convert(builder, request->operands[0], IR_BOOL); // no device gave that status
    return IR_NONE;
}

// What does not end a region, in a place that is reached.
static inline IrValue emit_simplified(IrBuilder *builder, IrRequest request) {
    const IrValue *operands = request.operands;
    IrValue swapped[2];
    if (request.count > 0 && ir_is_constant(operands[0]) &&
        (ir_op_effects(request.op) & IR_EFFECT_COMMUTES) && !ir_is_constant(operands[1])) {
        swapped[0] = operands[1];
        swapped[1] = operands[0];
        request.operands = swapped;
    }
    IrValue value = simplify(builder, &request);
    return value ? value : ir_append_numbered(builder, &request);
}

// Whatever is there already will do for an undefined value. But DXIL's validation reports such a
// store, and dxc keeps a buffer or a payload that is given an undefined aggregate.
static bool is_idle_store(const IrBuilder *builder, IrValue pointer, IrValue value) {
    if (!ir_is_undefined(builder->module, value))
        return false;
    if (builder->module->options->target->optimiser.keeps_undefined_stores)
        return ir_is_scalarised(builder); // by when a store to a resource is another op
    const IrType *type = ir_type_of(builder, pointer);
    return ir_space_has(type->space, IR_SPACE_IS_INTERNAL | IR_SPACE_IS_STAGE_IO) ||
           !ir_is_aggregate(type->element);
}

IrValue ir_emit(IrBuilder *builder, IrOp op, const IrType *type, uint32_t imm,
                const IrValue *operands, uint32_t count) {
    if (!builder->state->is_reachable)
        return type && type->kind != IR_TYPE_VOID ? ir_undefined(builder->module, type) : IR_NONE;
    IrRequest request = {op, type, imm, operands, count};
    if (ir_op_effects(op) & IR_EFFECT_TERMINATES) {
        ir_terminate(builder, &request);
        return IR_NONE;
    }
    if (op == IR_STORE && count == 2 && is_idle_store(builder, operands[0], operands[1]))
        return IR_NONE;
    return emit_simplified(builder, request);
}

IrValue ir_copy(IrBuilder *builder, const IrFunction *source, IrValue at, const IrValue *map) {
    const IrInstruction *copied = &source->code.items[at];
    uint32_t count = copied->operand_count;
    if (!ir_op_is_plain(copied->op) || !ir_is_one_or_two(count) || !builder->state->is_reachable)
        return IR_NONE;
    const IrValue *given = ir_operands(source, copied);
    IrValue operands[] = {ir_mapped(map, given[0]), ir_mapped(map, given[count - 1])};
    builder->loc = copied->loc;
    builder->flags = copied->flags;
    return emit_simplified(builder,
                           (IrRequest){copied->op, copied->type, copied->imm, operands, count});
}

IrValue ir_argument(const IrBuilder *builder, uint32_t index) {
    (void)builder;
    return index + 1;
}

bool ir_is_reachable(const IrBuilder *builder) {
    return builder->state->is_reachable;
}

static IrValue emit_shaped(IrBuilder *builder, IrOp op, const IrValue *operands, uint32_t count) {
    const IrType *type = ir_type_of(builder, operands[0]);
    if (ir_op_rows[op].shape == IR_SHAPE_TEST)
        type = ir_with_scalar(builder->module, type, IR_BOOL);
    else if (ir_op_rows[op].shape == IR_SHAPE_REDUCE || op == IR_DOT)
        type = ir_part_type(type, 0);
    return ir_emit(builder, op, type, 0, operands, count);
}

IrValue ir_unary(IrBuilder *builder, IrOp op, IrValue a) {
    return emit_shaped(builder, op, &a, 1);
}

IrValue ir_binary(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    return emit_shaped(builder, op, (const IrValue[]){a, b}, 2);
}

IrValue ir_ternary(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c) {
    return emit_shaped(builder, op, (const IrValue[]){a, b, c}, 3);
}

IrValue ir_number_like(IrBuilder *builder, IrValue model, double number) {
    const IrType *type = ir_type_of(builder, model);
    return ir_scalar_is_float(type->scalar)
               ? ir_constant_float(builder->module, type, number)
               : ir_constant_integer(builder->module, type, (int64_t)number);
}

IrValue ir_with_number(IrBuilder *builder, IrOp op, IrValue a, double number) {
    return ir_binary(builder, op, a, ir_number_like(builder, a, number));
}

IrValue ir_select(IrBuilder *builder, IrValue condition, IrValue a, IrValue b) {
    return IR_EMIT(builder, IR_SELECT, ir_type_of(builder, a), 0, condition, a, b);
}

static IrValue emit_cast(IrBuilder *builder, IrOp op, IrValue value, const IrType *to) {
    return ir_type_of(builder, value) == to ? value : ir_emit(builder, op, to, 0, &value, 1);
}

IrValue ir_convert(IrBuilder *builder, IrValue value, IrScalar to) {
    const IrType *type = ir_with_scalar(builder->module, ir_type_of(builder, value), to);
    return emit_cast(builder, IR_CONVERT, value, type);
}

IrValue ir_bitcast(IrBuilder *builder, IrValue value, const IrType *to) {
    return emit_cast(builder, IR_BITCAST, value, to);
}

IrValue ir_repack(IrBuilder *builder, IrValue value, const IrType *to) {
    return emit_cast(builder, IR_REPACK, value, to);
}

IrValue ir_construct(IrBuilder *builder, const IrType *type, const IrValue *parts, uint32_t count) {
    if (type->kind == IR_TYPE_SCALAR)
        return parts[0];
    return ir_emit(builder, IR_CONSTRUCT, type, 0, parts, count);
}

IrValue ir_splat(IrBuilder *builder, IrValue scalar, uint32_t lanes) {
    IrValue parts[IR_MAX_LANES];
    parts[0] = scalar;
    for (uint32_t i = 1; i < lanes; i++)
        parts[i] = scalar;
    const IrType *type =
        ir_vector_type(builder->module, ir_type_of(builder, scalar)->scalar, lanes);
    return ir_construct(builder, type, parts, lanes);
}

IrValue ir_extract(IrBuilder *builder, IrValue composite, uint32_t index) {
    const IrType *type = ir_type_of(builder, composite);
    if (type->kind == IR_TYPE_SCALAR)
        return composite;
    return ir_emit(builder, IR_EXTRACT, ir_part_type(type, index), index, &composite, 1);
}

IrValue ir_insert(IrBuilder *builder, IrValue composite, IrValue part, uint32_t index) {
    const IrType *type = ir_type_of(builder, composite);
    if (type->kind == IR_TYPE_SCALAR)
        return part;
    return IR_EMIT(builder, IR_INSERT, type, index, composite, part);
}

IrValue ir_swizzle(IrBuilder *builder, IrValue vector, const uint8_t *lanes, uint32_t count) {
    const IrType *type = ir_type_of(builder, vector);
    if (type->kind == IR_TYPE_SCALAR)
        return ir_splat(builder, vector, count);
    if (count == 1)
        return ir_extract(builder, vector, lanes[0]);
    uint32_t imm = 0;
    for (uint32_t i = 0; i < count; i++)
        imm |= (uint32_t)lanes[i] << (8 * i);
    type = ir_vector_type(builder->module, type->scalar, count);
    return IR_EMIT(builder, IR_SHUFFLE, type, imm, vector, vector);
}

IrValue ir_first_lanes(IrBuilder *builder, IrValue vector, uint32_t count) {
    const IrType *type =
        ir_vector_type(builder->module, ir_type_of(builder, vector)->scalar, count);
    if (ir_is_long_vector(type))
        return type == ir_type_of(builder, vector) ? vector
                                                   : IR_EMIT(builder, IR_SHORTEN, type, 0, vector);
    IrValue parts[IR_MAX_SHORT_LANES] = {IR_NONE};
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_extract(builder, vector, i);
    return ir_construct(builder, type, parts, count);
}

IrValue ir_variable(IrBuilder *builder, const IrType *type, Atom name) {
    const IrType *pointer = ir_pointer_type(builder->module, IR_SPACE_FUNCTION, type);
    return ir_emit(builder, IR_VARIABLE, pointer, name, NULL, 0);
}

IrValue ir_access(IrBuilder *builder, IrValue pointer, IrValue index) {
    const IrType *type = ir_type_of(builder, pointer);
    uint64_t member = 0;
    ir_scalar_constant(builder->module, index, &member);
    const IrType *part = ir_part_type(type->element, (uint32_t)member);
    type = ir_pointer_type(builder->module, type->space, part);
    return IR_EMIT(builder, IR_ACCESS, type, 0, pointer, index);
}

IrValue ir_load(IrBuilder *builder, IrValue pointer) {
    return ir_emit(builder, IR_LOAD, ir_type_of(builder, pointer)->element, 0, &pointer, 1);
}

void ir_store(IrBuilder *builder, IrValue pointer, IrValue value) {
    IR_EMIT(builder, IR_STORE, NULL, 0, pointer, value);
}

IrValue ir_contents(IrBuilder *builder, IrValue buffer) {
    const IrType *type = ir_type_of(builder, buffer);
    IrSpace space = IR_SPACE_STORAGE_READ;
    if (type->resource.kind == IR_RESOURCE_CONSTANT_BUFFER)
        space = IR_SPACE_UNIFORM;
    else if (type->resource.flags & IR_RESOURCE_WRITABLE)
        space = IR_SPACE_STORAGE;
    type = ir_pointer_type(builder->module, space, type->element);
    return ir_emit(builder, IR_CONTENTS, type, 0, &buffer, 1);
}

IrValue ir_call(IrBuilder *builder, const IrFunction *callee, const IrValue *arguments) {
    return ir_emit(builder, IR_CALL, callee->result, callee->id, arguments,
                   callee->parameter_count);
}
