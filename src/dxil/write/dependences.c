// Finds which components of the signatures are used, and which inputs each output depends on.
// Direct3D needs the second to size what a pipeline keeps for each view.
//
// Sets of inputs flow forward through the code until nothing changes. Two things are simplified,
// and both can only add dependences: all memory is one variable, and a branch's condition reaches
// every phi and store from there to the point where the branch has certainly ended.
#include "dxil/write/writer.h"

enum { COMPONENT_COUNT = 4 * DXIL_MAX_ROWS };

// A bit for each input component, then for each patch constant that is read, and then the view.
enum { PATCH_BIT = COMPONENT_COUNT, VIEW_BIT = 2 * COMPONENT_COUNT, SET_WORDS = VIEW_BIT / 64 + 1 };

typedef struct Set {
    uint64_t words[SET_WORDS];
} Set;

// Outputs are numbered by stream, and the patch constants or primitives are one more stream.
enum { PATCH_STREAM = DXIL_MAX_STREAMS, OUTPUT_COUNT = (PATCH_STREAM + 1) * COMPONENT_COUNT };

// Few sets differ, so each is stored once and a value's `mark` is its number. Set 0 is empty.
typedef struct Tracer {
    BcModule *module;
    Arena *scratch;
    DxilEntry *entry;
    VEC(Set) sets;
    Index index;
    uint32_t memory;
    uint32_t outputs[OUTPUT_COUNT];
    bool is_stored[OUTPUT_COUNT];
    bool has_changed;
} Tracer;

static uint32_t intern(Tracer *t, const Set *set) {
    uint32_t hash = hash_bytes(set, sizeof *set);
    IndexProbe probe = index_probe(&t->index, hash);
    for (uint32_t item; (item = index_next(&t->index, &probe)) != 0;)
        if (memcmp(&t->sets.items[item], set, sizeof *set) == 0)
            return item;
    vec_push(t->scratch, &t->sets, *set);
    index_add(t->scratch, &t->index, hash, t->sets.count - 1);
    return t->sets.count - 1;
}

static uint32_t single(Tracer *t, uint32_t bit) {
    Set set = {0};
    set.words[bit / 64] = UINT64_C(1) << bit % 64;
    return intern(t, &set);
}

static uint32_t unite(Tracer *t, uint32_t a, uint32_t b) {
    if (a == b || a == 0 || b == 0)
        return a | b;
    Set both;
    uint64_t beyond_a = 0, beyond_b = 0;
    for (size_t i = 0; i < SET_WORDS; i++) {
        both.words[i] = t->sets.items[a].words[i] | t->sets.items[b].words[i];
        beyond_a |= both.words[i] ^ t->sets.items[a].words[i];
        beyond_b |= both.words[i] ^ t->sets.items[b].words[i];
    }
    return !beyond_a ? a : !beyond_b ? b : intern(t, &both);
}

static void grow(Tracer *t, uint32_t *set, uint32_t more) {
    uint32_t both = unite(t, *set, more);
    t->has_changed |= both != *set;
    *set = both;
}

// Returns what the access reads, and gives what it writes the set `sources`.
static uint32_t access_signature(Tracer *t, BcValue call, DxilOp op, uint32_t sources) {
    DxilSignatureKind kind = dxil_signature_of(op, t->entry->stage);
    bool is_store = dxil_class_of(op)->effect == DXIL_EFFECT_WRITES;
    uint64_t number, row, column;
    bc_constant_bits(t->module, dxil_argument(t->module, call, 0), &number);
    bc_constant_bits(t->module, dxil_argument(t->module, call, 2), &column);
    bool is_fixed = bc_constant_bits(t->module, dxil_argument(t->module, call, 1), &row);
    DxilElement *element = &t->entry->signatures[kind].items[number];
    if (column >= element->columns)
        return 0;
    element->usage_mask |= (uint8_t)(1U << column);
    element->dynamic_mask |= (uint8_t)(is_fixed ? 0 : 1U << column);
    uint32_t read = 0;
    for (uint32_t i = 0; i < element->rows && element->start_row < DXIL_MAX_ROWS; i++) {
        uint32_t component =
            (4 * (element->start_row + i) + element->start_column + (uint32_t)column) %
            COMPONENT_COUNT;
        uint32_t stream = kind == DXIL_PATCH ? PATCH_STREAM : element->stream;
        uint32_t output = stream * COMPONENT_COUNT + component;
        if (is_fixed && i != row)
            continue;
        if (is_store) {
            t->outputs[output] = unite(t, t->outputs[output], sources);
            t->is_stored[output] = true;
        } else if (kind == DXIL_OUTPUTS) {
            read = unite(t, read, t->outputs[output]);
        } else {
            read =
                unite(t, read, single(t, kind == DXIL_PATCH ? PATCH_BIT + component : component));
        }
    }
    return read;
}

// A label's `imm` is its position plus one, and its `mark` is what decides that it is reached.
static void trace_function(Tracer *t, const Words *code) {
    uint32_t control = 0, control_end = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        BcValueInfo *info = bc_info(t->module, code->items[i]);
        const BcValue *operands = bc_operands(t->module, info);
        if (info->op == BC_LABEL) {
            control = unite(t, control, info->mark);
            continue;
        }
        if (info->op != BC_PHI && i > control_end)
            control = 0;
        uint32_t sources =
            info->op == BC_LOAD || info->op == BC_ATOMIC || info->op == BC_COMPARE_EXCHANGE
                ? t->memory
                : 0;
        for (uint32_t j = 0; j < info->operand_count; j++)
            if (bc_info(t->module, operands[j])->op > BC_LABEL)
                sources = unite(t, sources, bc_info(t->module, operands[j])->mark);
        DxilOp op = dxil_op_of(t->module, code->items[i]);
        if (bc_is_terminator(info->op)) {
            control = unite(t, control, sources);
            for (uint32_t j = 0; j < info->operand_count; j++) {
                BcValueInfo *target = bc_info(t->module, operands[j]);
                if (target->op == BC_LABEL && target->imm < i)
                    grow(t, &target->mark, control);
                control_end =
                    target->op == BC_LABEL ? max_u32(control_end, target->imm) : control_end;
            }
            control_end = info->op == BC_RETURN ? code->count : control_end;
        } else if (info->op >= BC_STORE && info->op <= BC_COMPARE_EXCHANGE) {
            grow(t, &t->memory, unite(t, sources, control));
        } else if (op == DXIL_VIEW_ID) {
            sources = single(t, VIEW_BIT);
        } else if (dxil_signature_of(op, t->entry->stage) != DXIL_SIGNATURE_COUNT) {
            sources = unite(t, sources,
                            access_signature(t, code->items[i], op, unite(t, sources, control)));
        }
        if (info->op == BC_PHI)
            grow(t, &info->mark, unite(t, sources, control));
        else
            info->mark = sources;
    }
}

static void trace(Tracer *t, BcValue function) {
    const Words *code = &bc_symbol(t->module, function)->code;
    bool has_loop = false;
    for (uint32_t i = 0; i < code->count; i++) {
        BcValueInfo *info = bc_info(t->module, code->items[i]);
        info->mark = 0;
        if (info->op == BC_LABEL)
            info->imm = i + 1;
        for (uint32_t j = 0; info->op == BC_BRANCH && j < min_u32(info->operand_count, 2); j++)
            has_loop |= bc_info(t->module, bc_operands(t->module, info)[j])->imm != 0;
    }
    // A chain of phis could take a pass for each link; past a few, everything reaches everything.
    enum { MAX_PASSES = 8 };
    uint32_t passes = 0;
    do {
        t->has_changed = false;
        trace_function(t, code);
    } while (has_loop && t->has_changed && ++passes < MAX_PASSES);
    uint32_t all = 0;
    for (uint32_t i = 0; passes == MAX_PASSES && i < t->sets.count; i++)
        all = unite(t, all, i);
    for (uint32_t i = 0; all && i < OUTPUT_COUNT; i++)
        t->outputs[i] = t->is_stored[i] ? all : 0;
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
            const Set *set = &t->sets.items[t->outputs[stream * COMPONENT_COUNT + i]];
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

void dxil_trace_signatures(DxilProgram *program) {
    for (uint32_t i = 0; i < program->entries.count; i++) {
        DxilEntry *entry = &program->entries.items[i];
        if (!(DXIL_IN_VIEWS >> entry->stage & 1))
            continue;
        Tracer tracer = {
            .module = program->module, .scratch = &program->job->scratch, .entry = entry};
        ArenaMark mark = arena_mark(tracer.scratch);
        vec_push(tracer.scratch, &tracer.sets, (Set){0});
        trace(&tracer, entry->function);
        if (entry->patch_function)
            trace(&tracer, entry->patch_function);
        if (program->stage != STAGE_LIBRARY && dxil_validator_from(program, 11))
            list_dependences(&tracer, program);
        arena_rewind(tracer.scratch, mark);
    }
}
