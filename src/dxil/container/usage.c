// Finds what a program asks of the device: its shader flags, and for each function, the stages and
// shader models that could run it. A validator works out the same and wants exact agreement, so
// where its versions differ, the program's validator version decides.
#include "dxil/container/program.h"

typedef struct Finder {
    DxilProgram *program;
    const BcModule *module;
    DxilUsage *usage;
    uint64_t declared_flags; // that validators before 1.8 give to every function
    bool uses_heap_uav;
    Map seen;                      // the resources and imports that `usage` has
    const uint64_t *flags_by_type; // by its id: type_flags, or IS_DATA_POINTER
} Finder;

// The arguments of the barriers of model 6.8.
enum { UAV_MEMORY = 1, GROUP_MEMORY = 2, ALL_MEMORY = 15 };
enum { GROUP_SYNC = 1, GROUP_SCOPE = 2, REORDER_SCOPE = 8 };

#define IS_DATA_POINTER (UINT64_C(1) << 63) // which is no shader flag

// These come from options, and the code cannot show them.
#define CHOSEN_FLAGS (DXIL_FLAG(NO_OPTIMISATION) | DXIL_FLAG(NO_REFACTORING) | DXIL_FLAG(ALL_BOUND))

static const struct {
    uint8_t flag, feature, first_model;
} flag_rows[] = {
#define FEATURE(id, flag, feature, model, name) {flag, feature, model},
#include "dxil/container/features.def"
#undef FEATURE
};

// The flags that an operation needs whatever its arguments are.
static const uint64_t fixed_flags[DXIL_OP_LIMIT] = {
    [DXIL_SAMPLE_CMP_LEVEL] = DXIL_FLAG(ADVANCED_TEXTURES),
    [DXIL_TEXTURE_GATHER_RAW] = DXIL_FLAG(ADVANCED_TEXTURES),
    [DXIL_TEXTURE_STORE_SAMPLE] = DXIL_FLAG(WRITABLE_MSAA) | DXIL_FLAG(ADVANCED_TEXTURES),
    [DXIL_CHECK_ACCESS_FULLY_MAPPED] = DXIL_FLAG(TILED_RESOURCES),
    [DXIL_MSAD] = DXIL_FLAG(MSAD),

    [DXIL_INNER_COVERAGE] = DXIL_FLAG(INNER_COVERAGE),
    [DXIL_VIEW_ID] = DXIL_FLAG(VIEW_ID),
    [DXIL_ALLOCATE_RAY_QUERY] = DXIL_FLAG(RAY_TRACING_1_1),
    [DXIL_ALLOCATE_RAY_QUERY_2] = DXIL_FLAG(RAY_TRACING_1_1),
    [DXIL_GEOMETRY_INDEX] = DXIL_FLAG(RAY_TRACING_1_1),
    [DXIL_START_VERTEX_LOCATION] = DXIL_FLAG(COMMAND_INFO),
    [DXIL_START_INSTANCE_LOCATION] = DXIL_FLAG(COMMAND_INFO),
};

// Native 16-bit values take the place of minimum precision, and count only where there are some.
static uint64_t visible_flags(uint64_t flags) {
    if (!(flags & DXIL_FLAG(LOW_PRECISION)))
        return flags & ~DXIL_FLAG(NATIVE_16_BIT);
    return flags & DXIL_FLAG(NATIVE_16_BIT) ? flags & ~DXIL_FLAG(LOW_PRECISION) : flags;
}

uint64_t dxil_features(uint64_t flags) {
    uint64_t features = 0;
    for (size_t i = 0; i < COUNT_OF(flag_rows); i++)
        features |= (visible_flags(flags) >> flag_rows[i].flag & 1) << flag_rows[i].feature;
    return features;
}

// A validator asks no feature for a vector, whatever its lanes are.
static uint64_t type_flags(const BcType *type) {
    if (type->kind != BC_TYPE_INTEGER && type->kind != BC_TYPE_FLOAT)
        return 0;
    if (type->count == 64)
        return type->kind == BC_TYPE_FLOAT ? DXIL_FLAG(DOUBLES) : DXIL_FLAG(INT64);
    return type->count == 16 ? DXIL_FLAG(LOW_PRECISION) : 0;
}

static const uint64_t *list_type_flags(Arena *arena, const BcModule *module) {
    uint64_t *flags = NEW_ARRAY(arena, uint64_t, module->types.count);
    for (uint32_t i = 0; i < module->types.count; i++) {
        const BcType *type = module->types.items[i];
        bool is_data = type->kind == BC_TYPE_POINTER && type->element->kind != BC_TYPE_FUNCTION;
        flags[i] = is_data ? IS_DATA_POINTER : type_flags(type);
    }
    return flags;
}

static bool is_new(Finder *finder, uint64_t key) {
    uint32_t stamp = finder->usage->function;
    if (map_get(&finder->seen, key) == stamp)
        return false;
    map_put(&finder->program->job->scratch, &finder->seen, key, stamp);
    return true;
}

static void note_variable(Finder *finder, BcValue pointer) {
    if (bc_info(finder->module, pointer)->type->count == BC_SPACE_GROUP_SHARED)
        finder->usage->flags |= DXIL_FLAG(NEEDS_GROUP);
    uint32_t resource = map_get_number(&finder->program->library_resources,
                                       bc_root_pointer(finder->module, pointer));
    if (resource != MAP_ABSENT && is_new(finder, resource))
        vec_push(&finder->program->job->arena, &finder->usage->resources, resource);
}

static bool is_variable_offset(const BcModule *module, BcValue call, DxilOp op) {
    uint32_t first = dxil_offset_argument(op);
    for (uint32_t i = 0; first > 0 && i < 3; i++)
        if (!bc_is_constant(bc_info(module, dxil_argument(module, call, first + i))->op))
            return true;
    return false;
}

static void note_clamp(Finder *finder, BcValue call, DxilOp op) {
    const BcModule *module = finder->module;
    bool is_new_comparison = op == DXIL_SAMPLE_CMP_GRAD || op == DXIL_SAMPLE_CMP_BIAS;
    const BcValueInfo *clamp =
        bc_info(module, bc_operand(module, call, bc_info(module, call)->operand_count - 1));
    bool is_clamped = clamp->op != BC_UNDEF && !(clamp->op == BC_FLOAT && clamp->bits == 0);
    if (is_clamped && dxil_validator_from(finder->program, 18))
        finder->usage->flags |= DXIL_FLAG(TILED_RESOURCES);
    // A validator lets a function's last such sample decide this flag.
    finder->usage->flags &= ~DXIL_FLAG(COMPARISON_GRADIENT);
    finder->usage->flags |= is_new_comparison ? DXIL_FLAG(COMPARISON_GRADIENT) : 0;
}

static uint64_t resource_operation_flags(Finder *finder, BcValue call, DxilOp op) {
    const DxilProgram *program = finder->program;
    bool is_wide = bc_info(finder->module, call)->type->count == 64;
    DxilHandle handle = dxil_trace_handle(
        program, op == DXIL_ANNOTATE_HANDLE ? call : dxil_argument(finder->module, call, 0));
    // A validator does not find the resource behind an element of a library's array. It knows only
    // what an annotation says of it, and takes it to be from a heap.
    bool is_hidden = handle.is_library_element;
    switch (op) {
    case DXIL_ANNOTATE_HANDLE:
        finder->uses_heap_uav |= handle.is_from_heap && handle.view.resource_class == DXIL_UAV;
        return handle.view.resource_class == DXIL_UAV && dxil_is_multisampled(handle.view.kind) &&
                       dxil_validator_from(program, 18)
                   ? DXIL_FLAG(WRITABLE_MSAA)
                   : 0;

    case DXIL_ATOMIC_BIN_OP:
    case DXIL_ATOMIC_COMPARE_EXCHANGE:
        return (is_wide && dxil_is_typed(handle.view.kind) ? DXIL_FLAG(TYPED_ATOMIC_64) : 0) |
               (is_wide && (handle.is_from_heap || is_hidden) ? DXIL_FLAG(HEAP_ATOMIC_64) : 0);
    default:
        if (handle.view.resource_class != DXIL_UAV || (is_hidden && program->model < 66))
            return 0;
        return program->validator == 10 ||
                       (dxil_is_typed(handle.view.kind) && handle.view.lanes > 1)
                   ? DXIL_FLAG(TYPED_LOADS)
                   : 0;
    }
}

static uint64_t barrier_flags(Finder *finder, BcValue call, DxilOp op) {
    enum { LEGACY_GROUP = 1 | 4 | 8 };
    uint64_t first, second;
    bc_constant_bits(finder->module, dxil_argument(finder->module, call, 0), &first);
    bc_constant_bits(finder->module, dxil_argument(finder->module, call, 1), &second);
    bool needs_group = op == DXIL_BARRIER ? first & LEGACY_GROUP
                                          : second & (GROUP_SYNC | GROUP_SCOPE) ||
                                                (first != ALL_MEMORY && first & GROUP_MEMORY);
    if (op != DXIL_BARRIER && second & REORDER_SCOPE) {
        finder->usage->stages &= DXIL_IN_REORDERERS;
        finder->usage->first_model = 69;
    } else if (needs_group && dxil_validator_from(finder->program, 15)) {
        finder->usage->stages &= DXIL_IN_GROUPS | 1 << STAGE_LIBRARY;
    }
    return needs_group ? DXIL_FLAG(NEEDS_GROUP) : 0;
}

static uint64_t operation_flags(Finder *finder, BcValue call, DxilOp op) {
    uint64_t bits;
    switch (op) {
    case DXIL_ANNOTATE_HANDLE:
    case DXIL_ATOMIC_BIN_OP:
    case DXIL_ATOMIC_COMPARE_EXCHANGE:
    case DXIL_TEXTURE_LOAD:
    case DXIL_BUFFER_LOAD:
        return resource_operation_flags(finder, call, op);
    case DXIL_FMA:
        return type_flags(bc_info(finder->module, call)->type) ? DXIL_FLAG(DOUBLE_EXTENSIONS) : 0;
    case DXIL_ATTRIBUTE_AT_VERTEX:
        return dxil_validator_from(finder->program, 16) ? DXIL_FLAG(BARYCENTRICS) : 0;
    case DXIL_CREATE_HANDLE_FROM_HEAP:
        bc_constant_bits(finder->module, dxil_argument(finder->module, call, 1), &bits);
        return bits ? DXIL_FLAG(SAMPLER_HEAP) : DXIL_FLAG(RESOURCE_HEAP);
    case DXIL_BARRIER:
    case DXIL_BARRIER_BY_MEMORY_TYPE:
    case DXIL_BARRIER_BY_MEMORY_HANDLE:
        return barrier_flags(finder, call, op);
    default:
        if (dxil_op_has(op, DXIL_FEEDS_BACK))
            return dxil_validator_from(finder->program, 19) ? DXIL_FLAG(SAMPLER_FEEDBACK) : 0;
        return dxil_op_has(op, DXIL_USES_WAVE) ? DXIL_FLAG(WAVES) : fixed_flags[op];
    }
}

// Whether `barrier` can say the same as this call of barrierByMemoryType.
static bool has_older_spelling(const BcModule *module, BcValue call) {
    uint64_t memory, semantics;
    bc_constant_bits(module, dxil_argument(module, call, 0), &memory);
    bc_constant_bits(module, dxil_argument(module, call, 1), &semantics);
    if (memory != ALL_MEMORY && memory & ~(uint64_t)(UAV_MEMORY | GROUP_MEMORY))
        return false;
    return memory & GROUP_MEMORY || semantics & GROUP_SYNC || (memory & UAV_MEMORY && semantics);
}

// A linker can spell some operations in an older model's way.
static uint32_t first_model_of(const Finder *finder, BcValue call, DxilOp op) {
    bool is_translated =
        op == DXIL_RAW_BUFFER_LOAD || op == DXIL_RAW_BUFFER_STORE ||
        op == DXIL_CREATE_HANDLE_FOR_LIB || op == DXIL_QUAD_VOTE ||
        (op == DXIL_BARRIER_BY_MEMORY_TYPE && has_older_spelling(finder->module, call)) ||
        (op == DXIL_ANNOTATE_HANDLE && finder->program->validator != 16);
    const BcType *type = bc_info(finder->module, call)->type;
    if ((op == DXIL_ATOMIC_BIN_OP || op == DXIL_ATOMIC_COMPARE_EXCHANGE) && type->count == 64)
        return 66;
    return is_translated ? 60 : dxil_operation(op)->first_model;
}

static uint32_t stages_of(const DxilProgram *program, DxilOp op) {
    if (dxil_op_has(op, DXIL_DERIVES) && !dxil_validator_from(program, 18))
        return DXIL_IN_PIXEL_CODE;
    if (dxil_op_has(op, DXIL_USES_WAVE) && !dxil_validator_from(program, 15))
        return DXIL_IN_ALL;
    return dxil_operation(op)->stages;
}

static void note_call(Finder *finder, BcValue call) {
    DxilUsage *usage = finder->usage;
    DxilOp op = dxil_op_of(finder->module, call);
    if (op == DXIL_NO_OP) {
        BcValue callee = bc_operand(finder->module, call, 0);
        if (bc_info(finder->module, callee)->op == BC_FUNCTION &&
            is_new(finder, (uint64_t)callee << 32))
            vec_push(&finder->program->job->arena, &usage->imports, callee);
        return;
    }
    usage->flags |= operation_flags(finder, call, op) |
                    (dxil_op_has(op, DXIL_DERIVES) ? DXIL_FLAG(DERIVATIVES) : 0);
    if (is_variable_offset(finder->module, call, op))
        usage->flags |= DXIL_FLAG(ADVANCED_TEXTURES);
    if (dxil_op_has(op, DXIL_CLAMPS))
        note_clamp(finder, call, op);
    usage->stages &= stages_of(finder->program, op);
    usage->first_model = max_u32(usage->first_model, first_model_of(finder, call, op));
}

static bool calls_llvm_intrinsic(const BcModule *module, BcValue call) {
    BcValue callee = bc_operand(module, call, 0);
    if (bc_info(module, callee)->op != BC_FUNCTION || dxil_is_operation_function(module, callee))
        return false;
    Str name = atom_str(&module->job->atoms, bc_symbol(module, callee)->name);
    return str_take_prefix(&name, "llvm.");
}

static void note_instruction(Finder *finder, BcValue value) {
    const BcValueInfo *info = bc_info(finder->module, value);
    if (info->op == BC_CALL && calls_llvm_intrinsic(finder->module, value))
        return;
    // Microsoft's validator asks no feature for moving a lane.
    if (info->op == BC_EXTRACT_ELEMENT || info->op == BC_INSERT_ELEMENT)
        return;
    uint64_t flags = finder->flags_by_type[info->type->id] & ~IS_DATA_POINTER;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        BcValue operand = bc_operands(finder->module, info)[i];
        uint64_t own = finder->flags_by_type[bc_info(finder->module, operand)->type->id];
        if (own == IS_DATA_POINTER)
            note_variable(finder, operand);
        else
            flags |= own;
    }
    enum { CONVERSIONS = 1 << BC_FPTOUI | 1 << BC_FPTOSI | 1 << BC_UITOFP | 1 << BC_SITOFP };
    bool is_extension = (info->op == BC_BINARY && info->detail == BC_SDIV) ||
                        (info->op == BC_CAST && CONVERSIONS >> info->detail & 1);
    if (flags & DXIL_FLAG(DOUBLES) && is_extension)
        flags |= DXIL_FLAG(DOUBLE_EXTENSIONS);
    if (flags & DXIL_FLAG(INT64) && (info->op == BC_ATOMIC || info->op == BC_COMPARE_EXCHANGE))
        flags |= DXIL_FLAG(SHARED_ATOMIC_64);
    // A validator asks no feature for the values that another function takes and gives.
    if (info->op != BC_CALL || dxil_op_of(finder->module, value) != DXIL_NO_OP)
        finder->usage->flags |= flags;
    if (info->op == BC_CALL)
        note_call(finder, value);
}

// The stages that need a feature to have a layer or a viewport in that signature.
static uint32_t stages_indexing_early(const DxilProgram *program, DxilSignatureKind kind) {
    if (kind == DXIL_OUTPUTS)
        return DXIL_IN_VERTEX | DXIL_IN_TESSELLATION;
    return dxil_validator_from(program, 14) ? DXIL_IN_PRIMITIVES : DXIL_IN_GEOMETRY;
}

static uint64_t signature_flags(const DxilProgram *program, const DxilEntry *entry) {
    uint64_t flags = 0;
    for (DxilSignatureKind kind = 0; kind < DXIL_SIGNATURE_COUNT; kind++) {
        if (kind == DXIL_PATCH)
            continue;
        const DxilSignature *signature = &entry->signatures[kind];
        bool indexes_early = stages_indexing_early(program, kind) >> entry->stage & 1;
        if (indexes_early && (dxil_find_element(signature, SEMANTIC_LAYER) ||
                              dxil_find_element(signature, SEMANTIC_VIEWPORT_INDEX)))
            flags |= DXIL_FLAG(ARRAY_INDEX);
        if (dxil_find_element(signature, SEMANTIC_SHADING_RATE))
            flags |= DXIL_FLAG(SHADING_RATE);
        if (dxil_find_element(signature, SEMANTIC_BARYCENTRICS) && dxil_validator_from(program, 16))
            flags |= DXIL_FLAG(BARYCENTRICS);
        if (dxil_find_element(signature, SEMANTIC_STENCIL_REF))
            flags |= DXIL_FLAG(STENCIL_REF);
    }
    return flags;
}

static void scan_function(Finder *finder, const BcSymbol *function) {
    const DxilProgram *program = finder->program;
    DxilUsage *usage = finder->usage;
    for (uint32_t i = 0; i < function->code.count; i++)
        note_instruction(finder, function->code.items[i]);
    if (usage->entry)
        usage->flags |= signature_flags(program, usage->entry);

    if (finder->module->has_native_16_bit)
        usage->flags |= DXIL_FLAG(NATIVE_16_BIT);
    if (!dxil_validator_from(program, 18))
        usage->flags = (usage->flags & ~DXIL_FLAG(NEEDS_GROUP)) | finder->declared_flags;
}

static uint64_t find_declared_flags(const DxilProgram *program) {
    enum { ALLOW_ADDITIONS = 4 };
    uint64_t flags = 0;
    for (uint32_t i = 0; i < program->subobjects.count && dxil_validator_from(program, 15); i++) {
        const DxilSubobject *subobject = &program->subobjects.items[i];
        if (subobject->kind == DXIL_PIPELINE_CONFIG_1 ||
            (subobject->kind == DXIL_STATE_OBJECT_CONFIG &&
             subobject->numbers[0] & ALLOW_ADDITIONS))
            flags |= DXIL_FLAG(RAY_TRACING_1_1);
    }
    for (uint32_t i = 0; i < program->resources[DXIL_UAV].count; i++)
        if (dxil_is_multisampled(program->resources[DXIL_UAV].items[i].view.kind))
            flags |= DXIL_FLAG(WRITABLE_MSAA);
    return flags;
}

static DxilUsage *usage_of(const DxilProgram *program, const Map *positions, BcValue function) {
    Ordinal position = map_get(positions, function);
    return position ? &vec_nth(&program->usages, position) : NULL;
}

// Gives each function what its callees need, and leaves only true imports in its list.
static void merge_callees(DxilProgram *program, const Map *positions, DxilUsage *usage,
                          bool *visited) {
    if (visited[usage - program->usages.items])
        return;
    visited[usage - program->usages.items] = true;
    job_descend(program->job, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < usage->imports.count; i++) {
        DxilUsage *callee = usage_of(program, positions, usage->imports.items[i]);
        if (!callee) {
            usage->imports.items[kept++] = usage->imports.items[i];
            continue;
        }
        merge_callees(program, positions, callee, visited);
        if (dxil_validator_from(program, 18)) {
            usage->flags |= callee->flags;
            usage->stages &= callee->stages;
            usage->first_model = max_u32(usage->first_model, callee->first_model);
        }
    }
    usage->imports.count = kept;
    job_ascend(program->job);
}

static void finish_usage(const DxilProgram *program, DxilUsage *usage) {
    const DxilEntry *entry = usage->entry;
    Stage stage = entry ? entry->stage : STAGE_LIBRARY;

    if (usage->flags & DXIL_FLAG(DERIVATIVES) && stage_has(stage, STAGE_MAKES_MESHES))
        usage->flags |= DXIL_FLAG(MESH_DERIVATIVES);
    uint32_t model = 60, newest = 62; // that an older validator takes from flags
    if (dxil_validator_from(program, 18)) {
        model = dxil_first_model(stage);
        newest = DXIL_NEWEST_MODEL;
        if (usage->flags & DXIL_FLAG(DERIVATIVES) && stage_has(stage, STAGE_HAS_GROUP))
            model = 66;
        if (entry && entry->wave_sizes[0])
            model = entry->wave_sizes[1] ? 68 : 66;
    } else {
        usage->flags &= ~DXIL_FLAG(DERIVATIVES);
    }
    for (size_t i = 0; i < COUNT_OF(flag_rows); i++)
        if (visible_flags(usage->flags) >> flag_rows[i].flag & 1 &&
            flag_rows[i].first_model <= newest)
            model = max_u32(model, flag_rows[i].first_model);
    usage->first_model = max_u32(usage->first_model, model);
    if (entry)
        usage->stages &= 1U << stage;
}

static uint64_t resource_flags(const DxilProgram *program) {
    enum { SMALL_UAV_COUNT = 8 };
    uint64_t flags = 0, uav_count = 0;
    for (uint32_t i = 0; i < program->listed.count; i++) {
        const DxilResource *resource = program->listed.items[i];
        if (resource->view.kind == DXIL_KIND_RAW_BUFFER ||
            resource->view.kind == DXIL_KIND_STRUCTURED_BUFFER)
            flags |= DXIL_FLAG(RAW_BUFFERS);
        if (resource->view.flags & DXIL_RESOURCE_ORDERED)
            flags |= DXIL_FLAG(ORDERED_VIEWS);
        if (resource->view.resource_class == DXIL_UAV)
            uav_count += dxil_validator_from(program, 16) ? resource->count : 1;
    }
    if (uav_count > SMALL_UAV_COUNT)
        flags |= DXIL_FLAG(64_UAVS);
    bool is_other_stage = dxil_validator_from(program, 18)
                              ? stage_has(program->stage, STAGE_FEEDS_RASTERISER)
                              : program->stage != STAGE_COMPUTE && program->stage != STAGE_PIXEL;
    return uav_count > 0 && is_other_stage ? flags | DXIL_FLAG(UAVS_AT_EVERY_STAGE) : flags;
}

void dxil_list_resources(DxilProgram *program) {
    Arena *arena = &program->job->arena;
    program->listed.count = 0;
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++) {
        Map *bound = &program->bound_resources[dxil_class_order[i]];
        for (uint32_t j = 0; j < program->resources[dxil_class_order[i]].count; j++) {
            const DxilResource *resource = &program->resources[dxil_class_order[i]].items[j];
            uint64_t start = (uint64_t)resource->space << 32 | resource->first;
            if (map_get_number(bound, start) == MAP_ABSENT)
                map_put_number(arena, bound, start, program->listed.count);
            BcValue variable = bc_root_pointer(program->module, resource->symbol);
            if (bc_info(program->module, variable)->op == BC_VARIABLE)
                map_put_number(arena, &program->library_resources, variable, program->listed.count);
            vec_push(arena, &program->listed, resource);
        }
    }
}

static void list_functions(DxilProgram *program, Map *positions) {
    const BcModule *module = program->module;
    program->usages.count = program->group_shared_size = 0;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const BcSymbol *symbol = module->symbols.items[i];
        const BcType *type = bc_info(module, symbol->value)->type;
        if (type->count == BC_SPACE_GROUP_SHARED)
            program->group_shared_size +=
                min_u32(type->element->size, UINT32_MAX - program->group_shared_size);
        if (symbol->code.count == 0)
            continue;
        DxilUsage usage = {.function = symbol->value, .first_model = 60, .stages = DXIL_IN_ALL};
        vec_push(&program->job->arena, &program->usages, usage);
        map_put(&program->job->scratch, positions, symbol->value, program->usages.count);
    }
    for (uint32_t i = 0; i < program->entries.count; i++) {
        DxilUsage *usage = usage_of(program, positions, program->entries.items[i].function);
        if (usage)
            usage->entry = &program->entries.items[i];
    }
}

// `flags` are all the others that the module has.
static uint64_t aliasing_flags(const Finder *finder, uint64_t flags) {
    const DxilProgram *program = finder->program;
    bool has_uav = program->resources[DXIL_UAV].count > 0 || finder->uses_heap_uav;
    if (!has_uav || program->dxil_version < 17)
        return 0;
    if (program->flags & DXIL_FLAG(NO_ALIASING))
        return DXIL_FLAG(NO_ALIASING);
    // A validator takes a module with no flags to promise that nothing aliases, and then misses
    // the flag that says so. Any other flag prevents that, and this one is always safe.
    return flags ? 0 : DXIL_FLAG(NO_REFACTORING);
}

uint64_t dxil_find_usage(DxilProgram *program) {
    Arena *scratch = &program->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Map positions = {0};
    Finder finder = {.program = program,
                     .module = program->module,
                     .declared_flags = find_declared_flags(program),
                     .flags_by_type = list_type_flags(scratch, program->module)};
    dxil_list_resources(program);
    list_functions(program, &positions);
    for (uint32_t i = 0; i < program->usages.count; i++) {
        finder.usage = &program->usages.items[i];
        scan_function(&finder, bc_symbol(program->module, finder.usage->function));
    }
    bool *visited = NEW_ARRAY(scratch, bool, program->usages.count);
    for (uint32_t i = 0; i < program->usages.count; i++)
        merge_callees(program, &positions, &program->usages.items[i], visited);
    uint64_t flags = resource_flags(program) | (program->flags & CHOSEN_FLAGS);
    for (uint32_t i = 0; i < program->usages.count; i++) {
        finish_usage(program, &program->usages.items[i]);
        flags |= program->usages.items[i].flags;
    }

    if (program->stage == STAGE_PIXEL && program->entries.items[0].has_early_depth)
        flags |= DXIL_FLAG(EARLY_DEPTH);
    arena_rewind(scratch, mark);
    flags &= ~(DXIL_FLAG(DERIVATIVES) | DXIL_FLAG(NEEDS_GROUP));
    return flags | aliasing_flags(&finder, flags);
}
