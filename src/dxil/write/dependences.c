// Finds which components of the signatures are used, and which inputs each output depends on.
// Direct3D needs the second to size what a pipeline keeps for each view.
//
// Sets of inputs flow forward through the code until nothing changes. As in dxc, a value depends on
// its operands and on the branches that decide whether its block runs, and a load depends on every
// store to its variable, or to its lane of an array of vectors.
#include "dxil/write/post_dominators.h"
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
    Map strides;   // from an array to what divides every run-time step in it
    Map variables; // from one and a lane of it, to the set that is stored there
    uint32_t outputs[OUTPUT_COUNT];
    bool is_stored[OUTPUT_COUNT];

    // The function being traced. A label's `imm` is its block's number, and its `mark` is the set
    // that decides whether the block runs.
    const Words *code;
    Words starts, terminators; // of each block: the label's position, and the last instruction
    const uint32_t *post_dominators; // null until a branch depends on something
    bool has_changed;                // something that this pass has already read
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

// Returns whether that changed the set.
static bool grow(Tracer *t, uint32_t *set, uint32_t more) {
    uint32_t before = *set;
    *set = unite(t, before, more);
    return *set != before;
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
    // dxc counts no input that is evaluated, and only a pixel shader has those.
    if (t->entry->stage == STAGE_PIXEL && kind == DXIL_INPUTS && op != DXIL_LOAD_INPUT)
        return 0;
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

static BcValueInfo *info_at(const Tracer *t, uint32_t position) {
    return bc_info(t->module, t->code->items[position]);
}

// For a phi, the branches that lead to it count among its operands.
static uint32_t operand_sources(Tracer *t, const BcValueInfo *info) {
    uint32_t sources = 0;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const BcValueInfo *operand = bc_info(t->module, bc_operands(t->module, info)[i]);
        if (operand->op == BC_LABEL && info->op == BC_PHI)
            operand = bc_info(t->module, t->terminators.items[operand->imm]);
        if (operand->op > BC_LABEL)
            sources = unite(t, sources, operand->mark);
    }
    return sources;
}

// A branch decides whether the blocks run that come between it and its post-dominator.
static void decide(Tracer *t, uint32_t block, uint32_t target, uint32_t sources) {
    if (!t->post_dominators)
        t->post_dominators = dxil_post_dominators(t->module, t->scratch, &t->terminators);
    for (; target != t->post_dominators[block] && target < t->starts.count;
         target = t->post_dominators[target])
        t->has_changed |=
            grow(t, &info_at(t, t->starts.items[target])->mark, sources) && target <= block;
}

static void trace_branch(Tracer *t, uint32_t block, const BcValueInfo *branch) {
    for (uint32_t i = 0; i < branch->operand_count; i++) {
        const BcValueInfo *label = bc_info(t->module, bc_operands(t->module, branch)[i]);
        if (label->op != BC_LABEL)
            continue;
        if (branch->operand_count > 1 && branch->mark)
            decide(t, block, label->imm, branch->mark);
        for (uint32_t at = t->starts.items[label->imm] + 1;
             label->imm <= block && info_at(t, at)->op == BC_PHI; at++)
            t->has_changed |= grow(t, &info_at(t, at)->mark, operand_sources(t, info_at(t, at)));
    }
}

// An access to a variable, at the index `constant` plus some multiple of `stride`.
typedef struct Access {
    BcValue variable;
    uint64_t stride, constant;
} Access;

static bool has_constant_operand(const BcModule *module, BcValue value, BcBinary op,
                                 uint64_t *bits) {
    const BcValueInfo *info = bc_info(module, value);
    return info->op == BC_BINARY && info->detail == op &&
           bc_constant_bits(module, bc_operand(module, value, 1), bits);
}

static Access access_of(const BcModule *module, BcValue instruction) {
    BcValue pointer = bc_operand(module, instruction, 0), index = bc_operand(module, pointer, 2);
    Access access = {.variable = bc_root_pointer(module, pointer), .stride = 1};
    if (pointer == access.variable || bc_info(module, pointer)->operand_count != 3 ||
        bc_operand(module, pointer, 0) != access.variable)
        return access;
    uint64_t bits;
    if (bc_constant_bits(module, index, &bits))
        return (Access){access.variable, 0, bits};
    if (has_constant_operand(module, index, BC_ADD, &bits) && bits <= INT32_MAX) {
        access.constant = bits;
        index = bc_operand(module, index, 0);
    }
    if (has_constant_operand(module, index, BC_SHL, &bits))
        access.stride = UINT64_C(1) << bits % 32;
    else if (has_constant_operand(module, index, BC_MUL, &bits))
        access.stride = bits;
    return access;
}

// An array of vectors is flat, and its lanes are told apart by the steps that index it.
static void note_stride(Tracer *t, BcValue instruction) {
    Access access = access_of(t->module, instruction);
    uint64_t divisor = map_get(&t->strides, access.variable);
    for (uint64_t other = access.stride; other != 0;) {
        uint64_t rest = divisor % other;
        divisor = other;
        other = rest;
    }
    map_put(t->scratch, &t->strides, access.variable, (uint32_t)divisor);
}

// Returns what the variable holds, after a store if the instruction is one.
static uint32_t access_variable(Tracer *t, BcValue instruction, uint32_t sources) {
    Access access = access_of(t->module, instruction);
    uint32_t stride = map_get(&t->strides, access.variable);
    uint64_t key = (uint64_t)access.variable << 32 | (stride ? access.constant % stride : 0);
    uint32_t stored = map_get(&t->variables, key);
    if (bc_info(t->module, instruction)->op != BC_LOAD && grow(t, &stored, sources)) {
        map_put(t->scratch, &t->variables, key, stored);
        t->has_changed = true;
    }
    return stored;
}

static void trace_once(Tracer *t) {
    const BcValueInfo *label = info_at(t, 0);
    for (uint32_t i = 1; i < t->code->count; i++) {
        BcValue value = t->code->items[i];
        BcValueInfo *info = info_at(t, i);
        if (info->op == BC_LABEL) {
            label = info;
            continue;
        }
        uint32_t sources = unite(t, label->mark, operand_sources(t, info));
        DxilOp op = dxil_op_of(t->module, value);
        if (info->op >= BC_LOAD && info->op <= BC_COMPARE_EXCHANGE)
            sources = unite(t, sources, access_variable(t, value, sources));
        else if (op == DXIL_VIEW_ID)
            sources = unite(t, sources, single(t, VIEW_BIT));
        else if (dxil_signature_of(op, t->entry->stage) != DXIL_SIGNATURE_COUNT)
            sources = unite(t, sources, access_signature(t, value, op, sources));
        info->mark = sources;
        if (bc_is_terminator(info->op))
            trace_branch(t, label->imm, info);
    }
}

// Returns whether the function has a loop.
static bool find_blocks(Tracer *t) {
    t->starts.count = t->terminators.count = 0;
    t->post_dominators = NULL;
    for (uint32_t i = 0; i < t->code->count; i++) {
        BcValueInfo *info = info_at(t, i);
        info->mark = 0;
        if (info->op == BC_LABEL) {
            info->imm = t->starts.count;
            vec_push(t->scratch, &t->starts, i);
        } else if (bc_is_terminator(info->op)) {
            vec_push(t->scratch, &t->terminators, t->code->items[i]);
        } else if (info->op >= BC_LOAD && info->op <= BC_COMPARE_EXCHANGE) {
            note_stride(t, t->code->items[i]);
        }
    }
    for (uint32_t block = 0; block < t->terminators.count; block++) {
        const BcValueInfo *branch = bc_info(t->module, t->terminators.items[block]);
        for (uint32_t i = 0; branch->op == BC_BRANCH && i < min_u32(branch->operand_count, 2); i++)
            if (bc_info(t->module, bc_operands(t->module, branch)[i])->imm <= block)
                return true;
    }
    return false;
}

static void trace(Tracer *t, BcValue function) {
    t->code = &bc_symbol(t->module, function)->code;
    bool has_loop = find_blocks(t);
    // A chain of phis could take a pass for each link; past these, everything reaches everything.
    enum { MAX_PASSES = 24 };
    uint32_t passes = 0;
    do {
        t->has_changed = false;
        trace_once(t);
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
