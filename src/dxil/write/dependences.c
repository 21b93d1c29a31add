// Finds which components of the signatures are used, and which inputs each output depends on.
// Direct3D needs the second to size what a pipeline keeps for each view.
//
// Sets of inputs flow forward through the IR until nothing changes. As in dxc, a value depends on
// its operands and on the branches that decide whether it is computed, and a load depends on every
// store to its variable, or to its lane of an array of vectors.
#include "base/pointer_map.h"
#include "dxil/write/writer.h"
#include "opt/rewrite.h"

enum { COMPONENT_COUNT = 4 * DXIL_MAX_ROWS };

// A bit for each input component, then for each patch constant that is read, and then the view.
enum { PATCH_BIT = COMPONENT_COUNT, VIEW_BIT = 2 * COMPONENT_COUNT, SET_WORDS = VIEW_BIT / 64 + 1 };

typedef struct Set {
    uint64_t words[SET_WORDS];
} Set;

// Outputs are numbered by stream, and the patch constants or primitives are one more stream.
enum { PATCH_STREAM = DXIL_MAX_STREAMS, OUTPUT_COUNT = (PATCH_STREAM + 1) * COMPONENT_COUNT };

typedef struct Tracer {
    Writer *w;
    Arena *scratch;
    DxilEntry *entry;
    Set outputs[OUTPUT_COUNT], all_read;
    bool is_stored[OUTPUT_COUNT];

    // The function being traced.
    const IrFunction *function;
    const Outline *outline;
    // By instruction. A label has what decides whether its regions begin, and its `end` what
    // decides whether its current region gets this far. The placeholder has that for the function's
    // body.
    Set *sets;
    Map strides;          // from an array to what divides every run-time step in it
    PointerMap variables; // from one and a lane of it, to the Set that is stored there
    // A call may read and write any global, and the variables that are passed to it.
    bool has_calls;
    Map passed;
    Set shared_with_calls;
    bool has_changed; // something that this pass has already read
} Tracer;

// Returns whether that changed the set.
static bool grow(Set *set, const Set *more) {
    uint64_t added = 0;
    for (size_t i = 0; i < SET_WORDS; i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added != 0;
}

static void add_source(Tracer *t, Set *set, uint32_t bit) {
    set->words[bit / 64] |= UINT64_C(1) << bit % 64;
    grow(&t->all_read, set);
}

// A store gives its sources to the output, and a load adds the input to its own.
static void access_signature(Tracer *t, IrOp op, IrValue pointer, Set *sources) {
    Component at = dxil_component_at(t->w, pointer);
    if (at.global->io.system_value == IR_SV_VIEW_ID)
        add_source(t, sources, VIEW_BIT);
    if (at.signature == DXIL_SIGNATURE_COUNT)
        return;
    DxilElement *element = &t->entry->signatures[at.signature].items[at.element];
    uint64_t row = 0;
    bool is_fixed = !ir_is_instruction(at.row);
    ir_scalar_constant(t->w->ir, at.row, &row);
    if (at.column >= element->columns)
        return;
    // dxc counts no input that is evaluated, here or in the view state.
    if (ir_op_is(op, IR_CLASS_INTERPOLATION))
        return;
    element->usage_mask |= (uint8_t)(1U << at.column);
    element->dynamic_mask |= (uint8_t)(is_fixed ? 0 : 1U << at.column);
    if (element->start_row == DXIL_UNBOUND)
        return;
    for (uint32_t i = 0; i < element->rows; i++) {
        uint32_t component =
            (4 * (element->start_row + i) + element->start_column + at.column) % COMPONENT_COUNT;
        uint32_t stream = at.signature == DXIL_PATCH ? PATCH_STREAM : element->stream;
        uint32_t output = stream * COMPONENT_COUNT + component;
        if (is_fixed && i != at.first_row + row)
            continue;
        t->is_stored[output] |= op == IR_STORE;
        if (op == IR_STORE)
            grow(&t->outputs[output], sources);
        else if (at.signature == DXIL_OUTPUTS)
            grow(sources, &t->outputs[output]);
        else
            add_source(t, sources, at.signature == DXIL_PATCH ? PATCH_BIT + component : component);
    }
}

// An access to a variable, at the index `constant` plus some multiple of `stride`.
typedef struct Access {
    IrValue variable; // IR_NONE if the instruction is no such access
    uint64_t stride, constant;
} Access;

static bool has_constant_operand(const Tracer *t, IrValue value, IrOp op, uint64_t *bits) {
    return ir_op_of(t->function, value) == op &&
           ir_scalar_constant(t->w->ir, ir_operand(t->function, value, 1), bits);
}

static Access access_of(const Tracer *t, IrValue at) {
    const IrFunction *function = t->function;
    IrOp op = function->code.items[at].op;
    if (op != IR_LOAD && op != IR_STORE && !ir_op_is(op, IR_CLASS_ATOMIC))
        return (Access){0};
    IrValue pointer = ir_operand(function, at, 0);
    if (!ir_space_has(dxil_ir_type(t->w, pointer)->space,
                      IR_SPACE_IS_INTERNAL | IR_SPACE_IS_PAYLOAD))
        return (Access){0};
    Access access = {.variable = ir_root_pointer(function, pointer), .stride = 1};
    if (pointer == access.variable || ir_operand(function, pointer, 0) != access.variable)
        return access;
    IrValue index = ir_operand(function, pointer, 1);
    uint64_t bits = 0;
    if (ir_scalar_constant(t->w->ir, index, &bits))
        return (Access){access.variable, 0, bits};
    if (has_constant_operand(t, index, IR_ADD, &bits) && bits <= INT32_MAX) {
        access.constant = bits;
        index = ir_operand(function, index, 0);
    }
    if (has_constant_operand(t, index, IR_SHIFT_LEFT, &bits))
        access.stride = UINT64_C(1) << bits % 32;
    else if (has_constant_operand(t, index, IR_MULTIPLY, &bits))
        access.stride = bits;
    return access;
}

// An array of vectors is flat, and its lanes are told apart by the steps that index it.
static void note_stride(Tracer *t, Access access) {
    uint64_t divisor = map_get(&t->strides, access.variable);
    for (uint64_t other = access.stride; other != 0;) {
        uint64_t rest = divisor % other;
        divisor = other;
        other = rest;
    }
    map_put(t->scratch, &t->strides, access.variable, (uint32_t)divisor);
}

static void exchange(Tracer *t, Set *stored, bool writes, Set *sources) {
    t->has_changed |= writes && grow(stored, sources);
    grow(sources, stored);
}

static void access_variable(Tracer *t, IrOp op, Access access, Set *sources) {
    if (t->has_calls && (ir_is_global(access.variable) || map_get(&t->passed, access.variable))) {
        exchange(t, &t->shared_with_calls, op != IR_LOAD, sources);
        return;
    }
    uint32_t stride = map_get(&t->strides, access.variable);
    uint64_t key = (uint64_t)access.variable << 32 | (stride ? access.constant % stride : 0);
    if (!pointer_map_get(&t->variables, key))
        pointer_map_put(t->scratch, &t->variables, key, NEW(t->scratch, Set));
    exchange(t, pointer_map_get(&t->variables, key), op != IR_LOAD, sources);
}

static void note_call(Tracer *t, IrValue call) {
    t->has_calls = true;
    for (uint32_t i = 0; i < t->function->code.items[call].operand_count; i++) {
        IrValue argument = ir_operand(t->function, call, i);
        if (dxil_ir_type(t->w, argument)->kind == IR_TYPE_POINTER)
            map_put(t->scratch, &t->passed, ir_root_pointer(t->function, argument), true);
    }
}

// What decides a jump decides its merges, the rest of all that it leaves, and a loop's next round.
static void trace_jump(Tracer *t, IrValue at, Set decides) {
    const IrInstruction *code = t->function->code.items;
    const IrValue *operands = ir_operands(t->function, &code[at]);
    IrValue target = ir_op_is(code[at].op, IR_CLASS_JUMP) ? operands[0] : IR_NONE;
    if (code[at].op == IR_REPEAT && ir_is_instruction(operands[1]))
        grow(&decides, &t->sets[operands[1]]);
    for (uint32_t i = 1; i < code[at].operand_count; i++) {
        IrValue merge = opt_merge_fed(t->function, t->outline, at, i);
        Set fed = decides;
        if (ir_is_instruction(operands[i]))
            grow(&fed, &t->sets[operands[i]]);
        t->has_changed |= merge && grow(&t->sets[merge], &fed) && merge < at;
    }
    for (IrValue left = t->outline[at].label;; left = t->outline[left].label) {
        grow(&t->sets[t->outline[left].end], &decides);
        if (code[left].op == IR_LOOP && code[at].op != IR_CONTINUE)
            t->has_changed |= grow(&t->sets[left], &decides);
        if (left == target)
            return;
    }
}

static void trace_instruction(Tracer *t, IrValue at) {
    const IrInstruction *instruction = &t->function->code.items[at];
    const IrValue *operands = ir_operands(t->function, instruction);
    IrOp op = instruction->op;
    IrValue label = t->outline[at].label;
    Set *sources = &t->sets[at], *reached = &t->sets[t->outline[label].end];
    if (ir_op_effects(op) & IR_EFFECT_TERMINATES && op != IR_UNREACHABLE) {
        trace_jump(t, at, *reached);
        return;
    }
    if (ir_op_effects(op) & IR_EFFECT_DIVIDES && instruction[-1].op != IR_FALLTHROUGH)
        *reached = t->sets[label];
    if (op != IR_RESULT)
        grow(sources, reached);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_is_instruction(operands[i]))
            grow(sources, &t->sets[operands[i]]);
    if (ir_op_effects(op) & IR_EFFECT_OPENS)
        t->sets[t->outline[at].end] = *sources;
    if (op == IR_CALL)
        exchange(t, &t->shared_with_calls, true, sources);
    if (!ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_INTERPOLATION) ||
        op == IR_VARIABLE)
        return;
    Access access = access_of(t, at);
    if (access.variable)
        access_variable(t, op, access, sources);
    else if (ir_op_of(t->function, operands[0]) == IR_COMPONENT)
        access_signature(t, op, operands[0], sources);
}

static void trace(Tracer *t, const IrFunction *function) {
    t->function = t->w->function = function;
    t->outline = opt_outline(t->w->job, function);
    t->sets = NEW_ARRAY(t->scratch, Set, function->code.count);
    t->strides = t->passed = (Map){0};
    t->variables = (PointerMap){0};
    for (IrValue at = 1; at < function->code.count; at++) {
        Access access = access_of(t, at);
        if (access.variable)
            note_stride(t, access);
        else if (function->code.items[at].op == IR_CALL)
            note_call(t, at);
    }
    // A chain of merges could take a pass for each link; past these, everything reaches everything.
    enum { MAX_PASSES = 24 };
    uint32_t passes = 0;
    do {
        t->has_changed = false;
        t->sets[IR_NONE] = (Set){0};
        for (IrValue at = 1; at < function->code.count; at++)
            trace_instruction(t, at);
    } while (t->has_changed && opt_uses_op(function, IR_LOOP) && ++passes < MAX_PASSES);
    for (uint32_t i = 0; passes == MAX_PASSES && i < OUTPUT_COUNT; i++)
        if (t->is_stored[i])
            t->outputs[i] = t->all_read;
}

static uint32_t component_count(const DxilSignature *signature, uint32_t stream) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        if (element->start_row != DXIL_UNBOUND && element->stream == stream)
            count = max_u32(count, 4 * (element->start_row + element->rows - 1) +
                                       element->start_column + element->columns);
    }
    return min_u32(count, COMPONENT_COUNT);
}

// Adds a mask of the stream's outputs for each of `count` sources.
static void add_masks(const Tracer *t, DxilProgram *program, uint32_t stream, uint32_t outputs,
                      uint32_t first, uint32_t count) {
    for (uint32_t bit = first; bit < first + count; bit++) {
        for (uint32_t i = 0; i < outputs; i++) {
            if (i % 32 == 0)
                vec_push(&program->job->arena, &program->dependences, 0);
            const Set *set = &t->outputs[stream * COMPONENT_COUNT + i];
            vec_last(&program->dependences) |= (uint32_t)(set->words[bit / 64] >> bit % 64 & 1)
                                               << i % 32;
        }
    }
}

static void list_dependences(const Tracer *t, DxilProgram *program) {
    Arena *arena = &program->job->arena;
    const DxilSignature *signatures = t->entry->signatures;
    Stage stage = t->entry->stage;
    uint32_t views = (program->flags & DXIL_FLAG(VIEW_ID)) != 0,
             inputs = component_count(&signatures[DXIL_INPUTS], 0);
    vec_push(arena, &program->dependences, inputs);
    for (uint32_t stream = 0; stream <= PATCH_STREAM; stream++) {
        bool has_patch = stage == STAGE_HULL || stage == STAGE_DOMAIN || stage == STAGE_MESH;
        if (stream == PATCH_STREAM ? !has_patch : stream > 0 && stage != STAGE_GEOMETRY)
            continue;
        uint32_t count = stream == PATCH_STREAM
                             ? component_count(&signatures[DXIL_PATCH], 0)
                             : component_count(&signatures[DXIL_OUTPUTS], stream);
        vec_push(arena, &program->dependences, count);
        if (stream == PATCH_STREAM && stage == STAGE_DOMAIN) {
            add_masks(t, program, 0, component_count(&signatures[DXIL_OUTPUTS], 0), PATCH_BIT,
                      count);
        } else {
            add_masks(t, program, stream, count, VIEW_BIT, views);
            add_masks(t, program, stream, count, 0, inputs);
        }
    }
}

void dxil_trace_signatures(Writer *w) {
    DxilProgram *program = w->program;
    for (uint32_t i = 0; i < program->entries.count; i++) {
        w->entry = w->ir->entry_points.items[i];
        if (!(DXIL_IN_VIEWS >> w->entry->stage & 1))
            continue;
        Tracer tracer = {.w = w, .scratch = &w->job->scratch, .entry = &program->entries.items[i]};
        ArenaMark mark = arena_mark(tracer.scratch);
        trace(&tracer, w->entry->function);
        if (w->entry->patch_function)
            trace(&tracer, w->entry->patch_function);
        if (program->stage != STAGE_LIBRARY && dxil_validator_from(program, 11))
            list_dependences(&tracer, program);
        arena_rewind(tracer.scratch, mark);
    }
}
