// Value numbering. The visible values form a stack, so leaving a region forgets its own by popping.
//
// Loads are numbered too. A clock counts writes, each variable remembers its last, and all other
// memory shares one time. A load may be reused until its memory is next written.
#include "ir/append.h"

// Most values are new, so a search is quickest if it nearly always meets an empty bucket.
enum { FIRST_CAPACITY = 256, BUCKETS_PER_VALUE = 4 };

static inline uint32_t finish_hash(const IrRequest *request, uint64_t of_operands) {
    uint64_t key = of_operands + ((uint64_t)request->imm << 8 | request->op) * 0x2545F491;
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

// The order of the two does not count, since the op may commute.
static inline uint32_t hash_pair(const IrRequest *request, uint64_t first, uint64_t last) {
    return finish_hash(request, first * first + last * last);
}

static inline uint32_t hash_request(const IrRequest *request) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < request->count; i++)
        key = key * 0x100000001B3 + request->operands[i];
    return finish_hash(request, key);
}

static inline void link_entry(IrBuilderState *state, uint32_t index) {
    IrNumbered *entry = &state->numbered.items[index];
    uint32_t *bucket = &state->buckets.items[entry->hash & (state->buckets.count - 1)];
    entry->next = *bucket;
    *bucket = index;
}

SELDOM static void grow_tables(Arena *arena, IrBuilderState *state) {
    uint32_t capacity = max_u32(FIRST_CAPACITY, state->numbered.capacity * 4);
    vec_reserve(arena, &state->numbered, capacity - state->numbered.count);
    state->buckets.count = capacity * BUCKETS_PER_VALUE;
    state->buckets.items = NEW_ARRAY(arena, uint32_t, state->buckets.count);
    for (uint32_t i = 1; i < state->numbered.count; i++)
        link_entry(state, i);
}

void ir_begin_numbering(Arena *arena, IrBuilderState *state) {
    if (state->numbered.capacity == 0)
        grow_tables(arena, state);
    state->numbered.count = 1;
}

static inline void remember(IrBuilder *builder, IrValue instruction, uint32_t hash) {
    IrBuilderState *state = builder->state;
    if (state->numbered.count == state->numbered.capacity)
        grow_tables(&builder->module->job->arena, state);
    uint32_t index = state->numbered.count++;
    state->numbered.items[index] = (IrNumbered){.instruction = instruction, .hash = hash};
    link_entry(state, index);
}

void ir_forget_numbered(IrBuilderState *state, uint32_t count) {
    while (state->numbered.count > count) {
        IrNumbered entry = vec_pop(&state->numbered);
        state->buckets.items[entry.hash & (state->buckets.count - 1)] = entry.next;
    }
}

static bool is_equal(const IrBuilder *builder, const IrRequest *request, IrValue value) {
    const IrInstruction *known = &builder->function->code.items[value];
    const IrValue *operands = ir_operands(builder->function, known);
    if (known->op == IR_STORE)
        return request->op == IR_LOAD && operands[0] == request->operands[0];
    if (known->op != request->op || known->type != request->type || known->imm != request->imm ||
        known->flags != builder->flags || known->operand_count != request->count)
        return false;
    if ((ir_op_rows[request->op].effects & IR_EFFECT_COMMUTES) &&
        operands[0] == request->operands[1] && operands[1] == request->operands[0])
        return true;
    for (uint32_t i = 0; i < request->count; i++)
        if (operands[i] != request->operands[i])
            return false;
    return true;
}

// The latest visible instruction that answers the request.
static inline IrValue find(const IrBuilder *builder, const IrRequest *request, uint32_t hash) {
    const IrBuilderState *state = builder->state;
    for (uint32_t next = state->buckets.items[hash & (state->buckets.count - 1)]; next != 0;) {
        const IrNumbered *entry = &state->numbered.items[next];
        if (entry->hash == hash && is_equal(builder, request, entry->instruction))
            return entry->instruction;
        next = entry->next;
    }
    return IR_NONE;
}

static uint32_t *time_of_write(const IrBuilder *builder, IrValue pointer) {
    IrValue root = ir_root_pointer(builder->function, pointer);
    if (ir_op_of(builder->function, root) == IR_VARIABLE)
        return &builder->state->notes.items[root];
    return &builder->state->shared_written;
}

// Whether the memory may change behind the code's back.
static bool is_volatile(const IrBuilder *builder, IrValue source) {
    const IrType *type = ir_type_of(builder, source);
    if (type->kind == IR_TYPE_POINTER && type->space != IR_SPACE_STORAGE)
        return !ir_space_has(type->space, IR_SPACE_IS_INTERNAL) && type->space != IR_SPACE_OUTPUT;
    const IrGlobal *global = ir_root_global(builder->module, builder->function, source);
    return !global || (global->flags & IR_GLOBAL_COHERENT);
}

bool ir_is_load_fresh(const IrBuilder *builder, IrValue load) {
    IrValue source = ir_operand(builder->function, load, 0); // a pointer or a handle
    const IrType *type = ir_type_of(builder, source);
    if (type->kind == IR_TYPE_RESOURCE
            ? !(type->resource.flags & IR_RESOURCE_WRITABLE)
            : ir_is_read_only(builder->module, builder->function, source))
        return true;
    uint32_t time = builder->state->notes.items[load];
    return builder->state->all_written <= time && *time_of_write(builder, source) <= time &&
           !is_volatile(builder, source);
}

static IrValue append_write(IrBuilder *builder, const IrRequest *request) {
    IrBuilderState *state = builder->state;
    state->clock++;
    if (request->op != IR_STORE) {
        state->shared_written = state->clock;
        for (uint32_t i = 0; i < request->count; i++)
            if (request->operands[i])
                *time_of_write(builder, request->operands[i]) = state->clock;
        return ir_append(builder, request);
    }
    *time_of_write(builder, request->operands[0]) = state->clock;
    IrValue store = ir_append(builder, request);
    // What no other invocation can see may be read back without a load.
    if (ir_space_has(ir_type_of(builder, request->operands[0])->space, IR_SPACE_IS_OWN)) {
        IrRequest load = {.op = IR_LOAD, .operands = request->operands, .count = 1};
        remember(builder, store, hash_request(&load));
    }
    return store;
}

static bool is_load(IrOp op) {
    return op == IR_LOAD || op == IR_RAW_LOAD || op == IR_TEXEL_LOAD;
}

static IrValue number_any(IrBuilder *builder, const IrRequest *request) {
    IrEffects effects = ir_op_effects(request->op);
    if (effects & IR_EFFECT_WRITES)
        return append_write(builder, request);
    if ((effects & ~(IR_EFFECT_COMMUTES | IR_EFFECT_DERIVES)) && !is_load(request->op))
        return ir_append(builder, request);

    uint32_t hash = hash_request(request);
    IrValue value = find(builder, request, hash);
    if (value && (!is_load(request->op) || ir_is_load_fresh(builder, value))) {
        bool is_store = builder->function->code.items[value].op == IR_STORE;
        return is_store ? ir_operand(builder->function, value, 1) : value;
    }
    value = ir_append(builder, request);
    remember(builder, value, hash);
    return value;
}

// What computes a value from one or two others.
static IrValue number_pair(IrBuilder *builder, const IrRequest *request) {
    uint32_t count = request->count;
    IrValue first = request->operands[0], last = request->operands[count - 1];
    uint32_t hash = hash_pair(request, first, last);
    IrValue *operands, value = find(builder, request, hash);
    if (value)
        return value;
    value = ir_push(builder, ir_instruction_of(builder, request), &operands);
    operands[0] = first;
    operands[count - 1] = last;
    remember(builder, value, hash);
    return value;
}

IrValue ir_append_numbered(IrBuilder *builder, const IrRequest *request) {
    bool is_pair = ir_op_is(request->op, IR_CLASSES_VALUE & ~IR_CLASS_MARKER) &&
                   ir_is_one_or_two(request->count);
    return (is_pair ? number_pair : number_any)(builder, request);
}
