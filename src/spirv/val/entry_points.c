// Entry points, and all that they reach through the call graph.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

void spirv_limit_stages(Validator *v, uint32_t allowed, const char *subject) {
    Function *function = v->function;
    uint32_t forbidden = (ALL_STAGES & ~allowed) | (allowed == DERIVATIVES ? UNGROUPED : 0);
    if (!function || !(forbidden & ~function->forbidden))
        return;
    function->forbidden |= forbidden;
    vec_push(v->arena, &function->limits, (StageLimit){v->at, subject, forbidden});
}

// 0 if it is not fixed.
static uint32_t mesh_count(const Validator *v, const Instruction *setter, uint32_t i) {
    uint32_t count = setter
                         ? constant_or_nothing(v, words_at(v, setter)[SPIRV_STATEMENT_OPERANDS + i])
                         : NOTHING;
    return count == NOTHING ? 0 : count;
}

static void keep_larger_count(const Validator *v, Function *function, const Instruction *setter,
                              uint32_t i) {
    if (mesh_count(v, setter, i) > mesh_count(v, function->mesh_counts[i], i))
        function->mesh_counts[i] = setter;
}

void spirv_note_mesh_counts(Validator *v) {
    for (uint32_t i = 0; i < COUNT_OF(v->function->mesh_counts); i++)
        keep_larger_count(v, v->function, v->at, i);
}

static void check_mesh_counts(Validator *v, const EntryPoint *entry, const Function *function) {
    static const uint16_t modes[] = {SpvExecutionModeOutputVertices,
                                     SpvExecutionModeOutputPrimitivesEXT};
    for (uint32_t i = 0; i < COUNT_OF(modes); i++) {
        uint32_t limit = spirv_find_mode(v, entry, modes[i])[SPIRV_MODE_OPERANDS];
        v->at = function->mesh_counts[i];
        REQUIRE(mesh_count(v, v->at, i) <= limit, "the count passes the entry point's %s, %u",
                spirv_value_name(SpvKindExecutionMode, modes[i]), limit);
    }
}

static const char *entry_name(const Validator *v, const EntryPoint *entry) {
    return (const char *)&entry_point_words(v, entry->instruction)[SPIRV_ENTRY_NAME];
}

// What an entry point's modes change for the functions that it reaches.
typedef struct Reach {
    const EntryPoint *entry;
    uint32_t stage; // with UNGROUPED
    bool reconverges, has_float_default;
    uint32_t listed, used; // stamps for variables
} Reach;

static void check_limits(Validator *v, const Reach *reach, const Function *function) {
    const EntryPoint *entry = reach->entry;
    for (uint32_t i = 0; i < function->limits.count; i++) {
        const StageLimit *limit = &function->limits.items[i];
        point_at(v, limit->instruction);
        REQUIRE(!(limit->forbidden & entry->stage),
                "%s is only for %s, but the %s entry point '%s' reaches it", limit->subject,
                spirv_describe_stages(v, ~limit->forbidden), spirv_describe_stages(v, entry->stage),
                entry_name(v, entry));
        REQUIRE(
            !(limit->forbidden & reach->stage),
            "%s needs derivatives, so '%s' needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR",
            limit->subject, entry_name(v, entry));
    }
    if (entry->stage == MESH_EXT)
        check_mesh_counts(v, entry, function);
    v->at = function->interlock;
    for (uint32_t mode = SpvExecutionModePixelInterlockOrderedEXT;
         v->at && !spirv_find_mode(v, entry, mode); mode++)
        REQUIRE(mode < SpvExecutionModeShadingRateInterlockUnorderedEXT,
                "the entry point '%s' needs an interlock mode", entry_name(v, entry));
    v->at = function->divergent;
    REQUIRE(!reach->reconverges || !v->at,
            "with MaximallyReconvergesKHR, paths may join only at a block that a header names");
    v->at = function->repack;
    VULKAN_REQUIRES(!reach->reconverges || !v->at,
                    "[MaximallyReconvergesKHR-09565] this may repack invocations, so the entry "
                    "point '%s' cannot have MaximallyReconvergesKHR",
                    entry_name(v, entry));
    v->at = function->legacy_float_mode;
    REQUIRE(!reach->has_float_default || !v->at,
            "with FPFastMathDefault, nothing can be NoContraction or Fast");
}

static void check_binding(Validator *v, const Instruction *variable) {
    const Node *node = node_at(v, variable);
    uint32_t storage = node->type->storage;
    bool is_resource = storage == SpvStorageClassUniform ||
                       storage == SpvStorageClassStorageBuffer ||
                       storage == SpvStorageClassUniformConstant;
    bool is_unbound = !DECORATED(node, Binding) && !DECORATED(node, DescriptorSet);
    VULKAN_REQUIRES(!is_resource || (is_unbound && HAS(DescriptorHeapEXT)) ||
                        (DECORATED(node, Binding) && DECORATED(node, DescriptorSet)),
                    "[UniformConstant-06677] the resource %s needs a DescriptorSet and a Binding",
                    spirv_id_name(v, variable->result));
    REQUIRE(v->options->environment->api != SPIRV_API_OPENGL || !is_resource ||
                !is_block(stored_type(v, variable)->base) || DECORATED(node, Binding),
            "a buffer needs a Binding");
}

static void check_globals(Validator *v, const Reach *reach, const Function *function,
                          uint32_t *push_constants) {
    for (uint32_t i = 0; i < function->globals.count; i++) {
        Node *node = &v->nodes[function->globals.items[i]];
        if (node->visit == reach->used)
            continue;
        uint32_t storage = node->type->storage;
        point_at(v, &v->module->instructions[function->globals.items[i]]);
        REQUIRE(node->visit == reach->listed || (v->version < SPIRV_1_4 && !is_stage_io(storage)),
                "the entry point '%s' uses this variable, but does not list it",
                entry_name(v, reach->entry));
        node->visit = reach->used;
        check_binding(v, v->at);
        spirv_check_built_ins(v, v->at, reach->entry, true);
        *push_constants += storage == SpvStorageClassPushConstant;
        VULKAN_REQUIRES(
            *push_constants <= 1 || HAS(PushConstantBanksNV),
            "[OpEntryPoint-06674] an entry point can use only one block of push constants");
    }
}

static void list_interface(Validator *v, const Reach *reach) {
    for (uint32_t i = 0; i < reach->entry->interface_count; i++) {
        const Instruction *variable = definition(v, reach->entry->interface[i]);
        Node *node = node_at(v, variable);
        uint32_t storage = node->type->storage;
        REQUIRE(is_variable(variable->opcode) && !node->block, "%s is not a global variable",
                spirv_id_name(v, variable->result));
        if (v->version >= SPIRV_1_4)
            REQUIRE(node->visit != reach->listed, "%s is listed twice",
                    spirv_id_name(v, variable->result));
        else
            REQUIRE(is_stage_io(storage),
                    "before SPIR-V 1.4, only inputs and outputs can be listed, and %s is neither",
                    spirv_id_name(v, variable->result));
        node->visit = reach->listed;
        check_binding(v, variable);
    }
}

// Adds the items that `list` lacks. `seen` holds those that it has, under `tag`.
static void merge_list(Validator *v, Map *seen, uint64_t tag, Words *list, const Words *items) {
    for (uint32_t i = 0; i < items->count; i++) {
        if (map_get(seen, tag << 32 | items->items[i]))
            continue;
        map_put(&v->job->scratch, seen, tag << 32 | items->items[i], true);
        vec_push(v->arena, list, items->items[i]);
    }
}

static void inherit_limits(Validator *v, Function *function, const Function *callee) {
    for (uint32_t i = 0; i < callee->limits.count; i++) {
        if (callee->limits.items[i].forbidden & ~function->forbidden)
            vec_push(v->arena, &function->limits, callee->limits.items[i]);
        function->forbidden |= callee->limits.items[i].forbidden;
    }
    if (!function->divergent)
        function->divergent = callee->divergent;
    if (!function->repack)
        function->repack = callee->repack;
    if (!function->interlock)
        function->interlock = callee->interlock;
    if (!function->legacy_float_mode)
        function->legacy_float_mode = callee->legacy_float_mode;
    for (uint32_t i = 0; i < COUNT_OF(function->mesh_counts); i++)
        keep_larger_count(v, function, callee->mesh_counts[i], i);
}

// Takes over what the function's small callees reach, so that later entry points need not visit
// them. From the leaves upwards, this makes one function of a library that uses few globals.
static void absorb_callees(Validator *v, Function *function) {
    enum { SMALL = 64, GLOBALS = 0, CALLEES };
    ArenaMark mark = arena_mark(&v->job->scratch);
    Words globals = function->globals, callees = function->callees;
    Map seen = {0};
    function->globals = function->callees = (Words){0};
    function->has_absorbed = true;
    merge_list(v, &seen, GLOBALS, &function->globals, &globals);
    for (uint32_t i = 0; i < callees.count; i++) {
        const Function *callee = &v->functions.items[callees.items[i]];
        if (callee->is_active || callee->globals.count + callee->callees.count > SMALL) {
            merge_list(v, &seen, CALLEES, &function->callees, &(Words){&callees.items[i], 1, 0});
            continue;
        }
        inherit_limits(v, function, callee);
        merge_list(v, &seen, GLOBALS, &function->globals, &callee->globals);
        merge_list(v, &seen, CALLEES, &function->callees, &callee->callees);
    }
    arena_rewind(&v->job->scratch, mark);
}

typedef struct Frame {
    Function *function;
    uint32_t next_callee;
} Frame;

static void walk_calls(Validator *v, const Reach *reach, Frame *stack) {
    uint32_t depth = 0;
    uint32_t push_constants = 0;
    for (Function *next = reach->entry->function; next || depth;) {
        if (next && next->visit != reach->used) {
            next->visit = reach->used;
            next->is_active = true;
            stack[depth++] = (Frame){next, 0};
            point_at(v, reach->entry->instruction);
            spirv_count_steps(v, 1 + next->globals.count + next->callees.count);
            check_limits(v, reach, next);
            check_globals(v, reach, next, &push_constants);
        } else if (next) {
            point_at(v, next->instruction);
            REQUIRE(!next->is_active || !(v->vulkan || v->options->forbids_recursion),
                    "[None-04634] this function is recursive");
        }
        Frame *top = &stack[depth - 1];
        next = NULL;
        if (top->next_callee < top->function->callees.count) {
            next = &v->functions.items[top->function->callees.items[top->next_callee++]];
        } else {
            if (v->entries.count > 1 && !top->function->has_absorbed)
                absorb_callees(v, top->function);
            top->function->is_active = false;
            depth--;
        }
    }
}

static void check_signature(Validator *v, const EntryPoint *entry) {
    const Instruction *function = entry->function->instruction;
    const Type *signature = type_named(v, words_at(v, function)[SPIRV_FUNCTION_SIGNATURE]);
    REQUIRE(signature->element->opcode == SpvOpTypeVoid,
            "[None-04633] an entry point cannot return a value");
    REQUIRE(signature->count == 0 || entry->stage == KERNEL,
            "[None-04633] an entry point cannot have parameters");
    REQUIRE(!entry->function->is_called, "an entry point cannot also be called");
    REQUIRE(!DECORATED(node_at(v, function), LinkageAttributes),
            "an entry point cannot be imported or exported");
}

static void check_unique_name(Validator *v, Index *names, uint32_t number) {
    const EntryPoint *entry = &v->entries.items[number];
    const char *name = entry_name(v, entry);
    uint32_t hash = hash_mix(hash_bytes(name, strlen(name)), entry->stage);
    IndexProbe probe = index_probe(names, hash);
    for (Ordinal item; (item = index_next(names, &probe)) != 0;) {
        const EntryPoint *other = &vec_nth(&v->entries, item);
        if (other->stage != entry->stage || strcmp(entry_name(v, other), name) != 0)
            continue;
        REQUIRE(entry->instruction->opcode != SpvOpEntryPoint,
                "another entry point has this name and execution model");
        return;
    }
    index_add(v->arena, names, hash, number + 1);
}

static void check_entry_point(Validator *v, const EntryPoint *entry, Frame *stack) {
    Reach reach = {
        .entry = entry, .stage = entry->stage, .listed = v->visit + 1, .used = v->visit + 2};
    v->visit += 2;
    reach.reconverges = spirv_find_mode(v, entry, SpvExecutionModeMaximallyReconvergesKHR);
    reach.has_float_default = spirv_find_mode(v, entry, SpvExecutionModeFPFastMathDefault);
    if ((entry->stage & WORKGROUPS) &&
        !spirv_find_mode(v, entry, SpvExecutionModeDerivativeGroupQuadsKHR) &&
        !spirv_find_mode(v, entry, SpvExecutionModeDerivativeGroupLinearKHR))
        reach.stage |= UNGROUPED;
    check_signature(v, entry);
    list_interface(v, &reach);
    spirv_check_modes(v, entry);
    walk_calls(v, &reach, stack);
    spirv_check_interface(v, entry);
}

void spirv_check_entry_points(Validator *v) {
    v->at = NULL;
    REQUIRE(v->entries.count || HAS(Linkage) || HAS(GraphARM),
            "a module without the Linkage capability needs an entry point");
    for (uint32_t i = 0; i < v->globals.count; i++)
        spirv_check_built_ins(v, &v->module->instructions[v->globals.items[i]], NULL, false);
    Frame *stack = NEW_ARRAY(v->arena, Frame, v->functions.count);
    Index names = {0};
    uint32_t stages = 0;
    v->visit = v->functions.count; // the stamps up to this have stood for functions
    for (uint32_t i = 0; i < v->entries.count; i++) {
        const EntryPoint *entry = &v->entries.items[i];
        point_at(v, entry->instruction);
        stages |= entry->stage;
        VULKAN_REQUIRES(!(stages & (MESH_NV | TASK_NV)) || !(stages & (MESH_EXT | TASK_EXT)),
                        "[MeshEXT-07102] a module cannot mix NV and EXT mesh shading");
        check_unique_name(v, &names, i);
        check_entry_point(v, entry, stack);
    }
}
