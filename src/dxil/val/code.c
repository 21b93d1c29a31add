// Checks a function's instructions.
//
// Blocks are taken to be in the order of the source, where a block can be bypassed only if an
// earlier branch goes past it. That answers the few questions of dominance without a graph.
#include "base/number.h"
#include "dxil/val/checks.h"

#include <math.h>

typedef struct Branch {
    BcValue from; // a label
    SourceLoc loc;
} Branch;

typedef struct Walk {
    Checker *checker;
    BcModule *module;
    const BcSymbol *function;
    const DxilEntry *entry;
    uint32_t position;
    BcValue block, first_output_block;
    uint32_t reach; // the furthest position that an earlier branch or return goes to
    VEC(Branch) branches;
    Words exits; // the labels of the blocks that return
    bool has_loop;
    uint32_t counts_at;     // the position of SetMeshOutputCounts
    uint32_t counts_bypass; // the first position that can be reached round it
    bool has_dispatched, has_coverage[2];
    bool is_in_callee; // of the entry point, whose stage has the same rules there
    Map callees;       // that have been walked
    Map counters;      // from a buffer to the direction that it is counted in
    Map shared;        // the groupshared variables that are used
    uint64_t shared_size;
    Map written;                    // from a signature element to the mask of its stored columns
    BcValue allowed[DXIL_OP_LIMIT]; // for each operation, a function that has passed is_allowed
} Walk;

static BcValue argument(const Walk *walk, BcValue call, uint32_t index) {
    return dxil_argument(walk->module, call, index);
}

static bool is_undefined(const Walk *walk, BcValue value) {
    return bc_info(walk->module, value)->op == BC_UNDEF;
}

// A library's plain function may be called from a stage that has one.
static bool is_in_group(const Walk *walk) {
    Stage stage = walk->entry ? walk->entry->stage : walk->checker->program->stage;
    return stage_has(stage, STAGE_HAS_GROUP) || (!walk->entry && stage == STAGE_LIBRARY);
}

// Resources

static void check_sampling(Walk *walk, BcValue call, DxilOp op) {
    Checker *checker = walk->checker;
    DxilView texture = dxil_trace_handle(checker->program, argument(walk, call, 0)).view;
    DxilView sampler = dxil_trace_handle(checker->program, argument(walk, call, 1)).view;
    bool compares = dxil_op_has(op, DXIL_COMPARES),
         can_compare = sampler.flags & DXIL_RESOURCE_COMPARISON;
    bool is_of_integers =
        texture.component < DXIL_COMPONENT_COUNT && dxil_components[texture.component].kind != 'f';
    if (texture.kind == DXIL_KIND_NONE || sampler.kind == DXIL_KIND_NONE)
        return;
    dxil_require(checker,
                 texture.resource_class == DXIL_SRV && sampler.resource_class == DXIL_SAMPLER,
                 "%s takes a read-only texture and a sampler", dxil_operation(op)->name);
    if (op == DXIL_CALCULATE_LOD && can_compare)
        dxil_require_model(checker, 68, "a level of detail from a comparison sampler");
    else
        dxil_require(checker, compares == can_compare, "this takes a %s",
                     compares ? "SamplerComparisonState" : "SamplerState");
    if (dxil_op_has(op, DXIL_SAMPLES) && is_of_integers &&
        dxil_require(checker, !compares, "a comparison needs a texture of floats"))
        dxil_require_model(checker, 67, "sampling a texture of integers");
    dxil_require(checker, !compares || texture.kind != DXIL_KIND_3D,
                 "a comparison cannot sample a Texture3D");
}

static void check_offsets(Walk *walk, BcValue call, uint32_t first) {
    for (uint32_t i = first; i < first + 3; i++) {
        uint64_t bits;
        if (bc_constant_bits(walk->module, argument(walk, call, i), &bits))
            dxil_require(walk->checker,
                         (uint32_t)bits + 8 < 16 || walk->checker->program->model >= 67,
                         "a texel offset must be from -8 to 7");
        else if (!is_undefined(walk, argument(walk, call, i)))
            dxil_require_model(walk->checker, 67, "a texel offset that is not constant");
    }
}

static void check_store(Walk *walk, BcValue call, DxilOp op) {
    uint32_t first = op == DXIL_TEXTURE_STORE || op == DXIL_TEXTURE_STORE_SAMPLE ? 4 : 3;
    uint64_t mask = 1;
    if (op != DXIL_RAW_BUFFER_VECTOR_STORE)
        bc_constant_bits(walk->module, argument(walk, call, first + 4), &mask);
    for (uint32_t i = 0; i < 4; i++)
        dxil_require(walk->checker,
                     !(mask >> i & 1) || !is_undefined(walk, argument(walk, call, first + i)),
                     "this stores a value that was never set");
    DxilView view = dxil_trace_handle(walk->checker->program, argument(walk, call, 0)).view;
    dxil_require(walk->checker, view.kind == DXIL_KIND_NONE || view.resource_class == DXIL_UAV,
                 "this stores to a resource that is read-only");
}

static void check_resource_use(Walk *walk, BcValue call, DxilOp op) {
    Checker *checker = walk->checker;
    DxilHandle handle = dxil_trace_handle(checker->program, argument(walk, call, 0));
    uint64_t number;
    bool is_constant = bc_constant_bits(walk->module, argument(walk, call, 1), &number);
    if (op == DXIL_CBUFFER_LOAD_LEGACY) {
        dxil_require(checker,
                     !is_constant || handle.view.size == 0 || number * 16 < handle.view.size,
                     "this reads outside its constant buffer");
    } else if (op == DXIL_BUFFER_UPDATE_COUNTER && handle.resource) {
        // Microsoft's validator holds neither libraries nor models from 6.6 to this.
        bool may_mix = checker->program->stage == STAGE_LIBRARY || checker->program->model >= 66;
        uint32_t before = map_get(&walk->counters, (uintptr_t)handle.resource);
        dxil_require(checker, may_mix || before == 0 || before == number,
                     "a shader can count a buffer up or down, but not both");
        map_put(&checker->job->scratch, &walk->counters, (uintptr_t)handle.resource,
                (uint32_t)number);
    } else if (op != DXIL_BUFFER_UPDATE_COUNTER) {
        if (bc_info(walk->module, call)->type->count == 64)
            dxil_require_model(checker, 66, "a 64-bit atomic operation");
        dxil_require(checker,
                     handle.view.kind == DXIL_KIND_NONE || handle.view.resource_class == DXIL_UAV,
                     "an atomic operation needs a writable resource");
    }
}

// Stages

static void check_derivatives(Walk *walk) {
    if (!walk->entry || !is_in_group(walk) ||
        !dxil_require_model(walk->checker, 66, "a derivative outside a pixel shader"))
        return;
    const uint32_t *threads = walk->entry->threads;
    dxil_require(walk->checker,
                 walk->is_in_callee || dxil_validator_from(walk->checker->program, 18),
                 "a derivative outside a pixel shader needs validator version 1.8");
    dxil_require(
        walk->checker,
        threads[1] == 1 && threads[2] == 1 ? threads[0] % 4 == 0
                                           : threads[0] % 2 == 0 && threads[1] % 2 == 0,
        "a derivative needs numthreads with a multiple of 4 in x alone, or of 2 in both x and y");
}

static void check_element_use(Walk *walk, BcValue call, DxilOp op) {
    Checker *checker = walk->checker;
    DxilSignatureKind kind = dxil_signature_of(op, walk->entry->stage);
    const DxilSignature *signature = &walk->entry->signatures[kind];
    uint64_t number, row, column;
    bool is_fixed = bc_constant_bits(walk->module, argument(walk, call, 1), &row);
    if (!dxil_require(checker,
                      bc_constant_bits(walk->module, argument(walk, call, 0), &number) &&
                          number < signature->count,
                      "%s names no element of the signature", dxil_operation(op)->name))
        return;
    const DxilElement *element = &signature->items[number];
    const char *name = dxil_text(checker, element->name);
    bc_constant_bits(walk->module, argument(walk, call, 2), &column);
    if (!dxil_require(checker, row < element->rows && column < element->columns,
                      "this index is outside '%s'", name))
        return;
    if (dxil_class_of(op)->effect == DXIL_EFFECT_WRITES) {
        uint64_t key = number << 2 | kind;
        map_put(&checker->job->scratch, &walk->written, key,
                map_get(&walk->written, key) | 1U << column);
        dxil_require(checker, is_fixed || walk->entry->stage != STAGE_PIXEL,
                     "a pixel shader's output must have a constant index");
    }
    if (dxil_op_has(op, DXIL_EVALUATES))
        dxil_require(checker,
                     dxil_is_interpolated(element->interpolation) &&
                         element->semantic != SEMANTIC_POSITION,
                     "'%s' cannot be evaluated at another place", name);
    if (op == DXIL_ATTRIBUTE_AT_VERTEX)
        dxil_require(checker, element->interpolation == DXIL_INTERPOLATE_CONSTANT,
                     "GetAttributeAtVertex needs '%s' to be 'nointerpolation'", name);
}

// The nearest position after the current one that an earlier branch goes to.
static uint32_t first_bypass(const Walk *walk) {
    uint32_t nearest = UINT32_MAX;
    for (uint32_t i = 0; i < walk->position; i++) {
        const BcValueInfo *info = bc_info(walk->module, walk->function->code.items[i]);
        for (uint32_t j = 0; bc_is_terminator(info->op) && j < info->operand_count; j++) {
            const BcValueInfo *target = bc_info(walk->module, bc_operands(walk->module, info)[j]);
            if (target->op == BC_LABEL && target->imm > walk->position)
                nearest = min_u32(nearest, target->imm);
        }
    }
    return nearest;
}

static void check_mesh_use(Walk *walk, DxilOp op) {
    if (op == DXIL_DISPATCH_MESH) {
        dxil_require(walk->checker, !walk->has_dispatched && walk->reach < walk->position,
                     "DispatchMesh must be called once, and unconditionally");
        walk->has_dispatched = true;
    } else if (op == DXIL_SET_MESH_OUTPUT_COUNTS) {
        if (dxil_require(walk->checker, walk->counts_at == 0,
                         "SetMeshOutputCounts can be called only once"))
            walk->counts_bypass = first_bypass(walk);
        walk->counts_at = walk->position;
        dxil_require(walk->checker,
                     !walk->first_output_block || walk->first_output_block == walk->block ||
                         !walk->checker->loc,
                     "SetMeshOutputCounts must be called before any output is written");
    } else {
        dxil_require(walk->checker,
                     walk->counts_at == 0 || walk->counts_bypass > walk->position ||
                         !walk->checker->loc,
                     "this output can be written without SetMeshOutputCounts having been called");
        walk->first_output_block =
            walk->first_output_block ? walk->first_output_block : walk->block;
    }
}

static void check_special_operation(Walk *walk, BcValue call, DxilOp op) {
    enum { GROUP_BARRIER = 1 | 4 | 8, REORDER_SCOPE = 8 };
    uint64_t bits;
    bool is_constant = bc_constant_bits(walk->module, argument(walk, call, 0), &bits);
    switch (op) {
    case DXIL_BUFFER_STORE:
    case DXIL_RAW_BUFFER_STORE:
    case DXIL_RAW_BUFFER_VECTOR_STORE:
    case DXIL_TEXTURE_STORE:
    case DXIL_TEXTURE_STORE_SAMPLE:
        check_store(walk, call, op);
        break;
    case DXIL_CBUFFER_LOAD_LEGACY:
    case DXIL_BUFFER_UPDATE_COUNTER:
    case DXIL_ATOMIC_BIN_OP:
    case DXIL_ATOMIC_COMPARE_EXCHANGE:
        check_resource_use(walk, call, op);
        break;
    case DXIL_BARRIER:
        dxil_require(walk->checker, is_in_group(walk) || !(bits & GROUP_BARRIER),
                     "this barrier is for a stage with a thread group");
        break;
    case DXIL_BARRIER_BY_MEMORY_TYPE:
    case DXIL_BARRIER_BY_MEMORY_HANDLE:
        bc_constant_bits(walk->module, argument(walk, call, 1), &bits);
        if (bits & REORDER_SCOPE && dxil_require_model(walk->checker, 69, "REORDER_SCOPE"))
            dxil_require(walk->checker,
                         !walk->entry || DXIL_IN_REORDERERS >> walk->entry->stage & 1,
                         "REORDER_SCOPE is for ray generation shaders alone");
        break;
    case DXIL_HIT_LOAD_LOCAL_ROOT_TABLE_CONSTANT:
        bc_constant_bits(walk->module, argument(walk, call, 1), &bits);
        dxil_require(walk->checker, bits % 4 == 0,
                     "a root constant's offset must be a multiple of 4");
        break;
    case DXIL_ANNOTATE_HANDLE: {
        DxilHandle handle = dxil_trace_handle(walk->checker->program, call);
        if (handle.is_from_heap && handle.view.resource_class == DXIL_UAV &&
            dxil_is_multisampled(handle.view.kind))
            dxil_require_model(walk->checker, 67, "a writable multisampled texture");
        if (handle.is_from_heap && handle.view.flags & DXIL_RESOURCE_REORDER_COHERENT)
            dxil_require_model(walk->checker, 69, "'reordercoherent'");
        break;
    }
    case DXIL_LOAD_OUTPUT_CONTROL_POINT:
        // Microsoft's validator takes all of a library's functions for hull shaders' own.
        dxil_require(walk->checker, walk->checker->program->stage != STAGE_LIBRARY,
                     "in a library, a patch constant function cannot read an OutputPatch");
        break;
    case DXIL_COVERAGE:
    case DXIL_INNER_COVERAGE:
        walk->has_coverage[op == DXIL_INNER_COVERAGE] = true;
        dxil_require(walk->checker, !walk->has_coverage[0] || !walk->has_coverage[1],
                     "SV_Coverage and SV_InnerCoverage cannot both be read");
        break;
    case DXIL_GET_DIMENSIONS:
        dxil_require(
            walk->checker,
            !dxil_is_feedback(
                dxil_trace_handle(walk->checker->program, argument(walk, call, 0)).view.kind),
            "a feedback texture's size cannot be asked for");
        break;
    case DXIL_ASIN:
    case DXIL_ACOS:
    case DXIL_LOG: {
        const BcType *type = bc_info(walk->module, argument(walk, call, 0))->type;
        bool is_infinite = is_constant && isinf(float_from_bits(bits, type->count == 16 ? 16 : 32));
        dxil_require(walk->checker, !is_infinite, "%s of infinity has no value",
                     dxil_operation(op)->name);
        break;
    }
    case DXIL_SET_MESH_OUTPUT_COUNTS:
    case DXIL_EMIT_INDICES:
    case DXIL_STORE_VERTEX_OUTPUT:
    case DXIL_STORE_PRIMITIVE_OUTPUT:
    case DXIL_DISPATCH_MESH:
        check_mesh_use(walk, op);
        break;
    default:
        break;
    }
}

static void check_precise(Walk *walk, const BcValueInfo *info) {
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const BcType *type = bc_info(walk->module, bc_operands(walk->module, info)[i])->type;
        dxil_require(walk->checker, !dxil_is_minimum_precision(walk->module, type),
                     "a precise operation cannot take a value of minimum precision");
    }
}

static void check_instruction(Walk *walk, BcValue value);

static void check_callee(Walk *walk, const BcSymbol *callee) {
    Job *job = walk->checker->job;
    if (!walk->entry || map_get(&walk->callees, callee->value))
        return;
    map_put(&job->scratch, &walk->callees, callee->value, true);
    bool was_in_callee = walk->is_in_callee;
    walk->is_in_callee = true;
    job_descend(job, walk->checker->loc);
    for (uint32_t i = 0; i < callee->code.count; i++) {
        BcOp op = bc_info(walk->module, callee->code.items[i])->op;
        if (op == BC_CALL || bc_classes[op] == BC_CLASS_ACCESS)
            check_instruction(walk, callee->code.items[i]);
    }
    job_ascend(job);
    walk->is_in_callee = was_in_callee;
}

// The rules that ask only which operation is called, and for which type.
static bool is_allowed(Walk *walk, BcValue call, DxilOp op) {
    Checker *checker = walk->checker;
    const DxilOperation *operation = dxil_operation(op);
    bool holds = dxil_require_model(checker, operation->first_model, operation->name);
    if (walk->entry)
        holds &= dxil_require(checker, operation->stages >> walk->entry->stage & 1,
                              "%s cannot be used in a %s shader", operation->name,
                              stage_rows[walk->entry->stage].description);
    else if (checker->program->stage == STAGE_LIBRARY)
        holds &= dxil_require(checker, operation->stages >> STAGE_LIBRARY & 1,
                              "%s cannot be used in an exported function", operation->name);
    const BcType *overload = operation->overloads[0] ? dxil_overload_of(walk->module, call) : NULL;
    if (overload && overload->kind == BC_TYPE_VECTOR)
        holds &= dxil_require_model(checker, 69, "an operation on a whole vector");
    return dxil_require(checker, dxil_has_overload(op, overload),
                        "%s does not take values of this type", operation->name) &&
           holds;
}

static void check_call(Walk *walk, BcValue call) {
    Checker *checker = walk->checker;
    DxilOp op = dxil_op_of(walk->module, call);
    BcValue callee = bc_operand(walk->module, call, 0);
    if (bc_info(walk->module, call)->flags & BC_FLAG_PRECISE)
        check_precise(walk, bc_info(walk->module, call));
    if (op == DXIL_NO_OP) {
        dxil_require(checker, !dxil_is_operation_function(walk->module, callee),
                     "an operation's opcode is not known");
        const BcSymbol *symbol = bc_symbol(walk->module, callee);
        dxil_require(checker,
                     checker->program->stage == STAGE_LIBRARY || symbol->code.count > 0 ||
                         strncmp(dxil_text(checker, symbol->name), "llvm.", 5) == 0,
                     "this calls a function that is not defined");
        check_callee(walk, symbol);
        return;
    }
    if (walk->allowed[op] != callee && is_allowed(walk, call, op))
        walk->allowed[op] = callee;
    if (dxil_op_has(op, DXIL_DERIVES))
        check_derivatives(walk);
    if (dxil_offset_argument(op))
        check_offsets(walk, call, dxil_offset_argument(op));
    if (dxil_op_has(op, DXIL_SAMPLES | DXIL_GATHERS) || op == DXIL_CALCULATE_LOD)
        check_sampling(walk, call, op);
    if (dxil_signature_of(op, STAGE_HULL) != DXIL_SIGNATURE_COUNT && walk->entry)
        check_element_use(walk, call, op);
    check_special_operation(walk, call, op);
}

// Other instructions

static void check_pointer(Walk *walk, BcValue pointer) {
    const BcValueInfo *info = bc_info(walk->module, pointer);
    if (info->op == BC_GEP || info->op == BC_CONSTANT_GEP) {
        const BcType *type =
            bc_info(walk->module, bc_operand(walk->module, pointer, 0))->type->element;
        for (uint32_t i = 2; i < info->operand_count && type; i++) {
            uint64_t index;
            bc_constant_bits(walk->module, bc_operand(walk->module, pointer, i), &index);
            bool is_unbounded = type->count == 0 && type->kind != BC_TYPE_STRUCT;
            if (!dxil_require(walk->checker, index < type->count || is_unbounded,
                              "this index is out of bounds"))
                break;
            type = type->kind == BC_TYPE_STRUCT ? type->members[index] : type->element;
        }
    }
    BcValue root = bc_root_pointer(walk->module, pointer);
    if (info->type->count != BC_SPACE_GROUP_SHARED ||
        bc_info(walk->module, root)->op != BC_VARIABLE || map_get(&walk->shared, root))
        return;
    enum { MAX_SHARED = 32 * 1024, MAX_MESH_SHARED = 28 * 1024 };
    uint32_t most = walk->entry && walk->entry->stage == STAGE_MESH ? MAX_MESH_SHARED : MAX_SHARED;
    map_put(&walk->checker->job->scratch, &walk->shared, root, true);
    walk->shared_size += bc_info(walk->module, root)->type->element->size;
    dxil_require(walk->checker, is_in_group(walk),
                 "groupshared memory is for a stage with a thread group");
    walk->checker->loc = bc_info(walk->module, root)->loc;
    dxil_require_range(walk->checker, walk->entry ? walk->shared_size : 0, 0, most,
                       "the size of groupshared memory");
}

static void check_memory(Walk *walk, BcValue value) {
    const BcValueInfo *info = bc_info(walk->module, value),
                      *pointer = bc_info(walk->module, bc_operand(walk->module, value, 0));
    const BcValueInfo *stored = bc_info(walk->module, bc_operand(walk->module, value, 1));
    bool is_shared = pointer->type->count == BC_SPACE_GROUP_SHARED;

    if (info->op == BC_ATOMIC || info->op == BC_COMPARE_EXCHANGE) {
        dxil_require(walk->checker, is_shared,
                     "an atomic operation needs groupshared memory or a writable resource");
        if (stored->type->count == 64)
            dxil_require_model(walk->checker, 66, "a 64-bit atomic operation");
    }
    check_pointer(walk, bc_operand(walk->module, value, 0));
}

static void note_terminator(Walk *walk, const BcValueInfo *info) {
    Arena *scratch = &walk->checker->job->scratch;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const BcValueInfo *target = bc_info(walk->module, bc_operands(walk->module, info)[i]);
        if (target->op != BC_LABEL)
            continue;
        walk->reach = max_u32(walk->reach, target->imm);
        walk->has_loop |= info->op == BC_BRANCH && target->imm < walk->position;
    }
    if (info->op == BC_BRANCH)
        vec_push(scratch, &walk->branches, (Branch){walk->block, info->loc});
    if (bc_classes[info->op] == BC_CLASS_EXIT) {
        vec_push(scratch, &walk->exits, walk->block);
        walk->reach = UINT32_MAX;
    }
}

static void check_instruction(Walk *walk, BcValue value) {
    BcValueInfo *info = bc_info(walk->module, value);
    const BcValue *operands = bc_operands(walk->module, info);
    enum { DIVISIONS = 1 << BC_UDIV | 1 << BC_SDIV | 1 << BC_UREM | 1 << BC_SREM };
    uint64_t divisor;
    walk->checker->loc = info->loc;
    walk->block = info->op == BC_LABEL ? value : walk->block;
    if (info->op == BC_CALL) {
        check_call(walk, value);
        if (dxil_op_of(walk->module, value) == DXIL_DISPATCH_MESH)
            check_pointer(walk, argument(walk, value, 3));
    } else if (bc_classes[info->op] == BC_CLASS_ACCESS) {
        check_memory(walk, value);
    } else if (info->op == BC_BINARY && DIVISIONS >> info->detail & 1) {
        const BcType *type = bc_lane_type(info->type);
        if (type->kind == BC_TYPE_INTEGER)
            dxil_require(walk->checker,
                         !bc_constant_bits(walk->module, operands[1], &divisor) || divisor != 0,
                         "this divides an integer by zero");
        else
            dxil_require(walk->checker, info->detail != BC_SREM || type->count != 64,
                         "DXIL has no remainder of doubles");
    } else if (bc_is_terminator(info->op)) {
        note_terminator(walk, info);
    }
}

// Searches back from the returns. A block that this misses is in a loop with no way out.
static void check_loops_end(Walk *walk) {
    Arena *scratch = &walk->checker->job->scratch;
    BcEdges edges = bc_find_edges(walk->module, walk->function);
    bool *found = NEW_ARRAY(scratch, bool, walk->function->code.count); // by a label's position
    for (Words *pending = &walk->exits; pending->count > 0;) {
        BcValue label = vec_pop(pending);
        bool *is_found = &found[bc_info(walk->module, label)->imm];
        for (Ordinal at = *is_found ? 0 : map_get(&edges.firsts, label); at;
             at = vec_nth(&edges.list, at).next)
            vec_push(scratch, pending, vec_nth(&edges.list, at).from);
        *is_found = true;
    }
    for (uint32_t i = 0; i < walk->branches.count; i++) {
        Branch branch = walk->branches.items[i];
        walk->checker->loc = branch.loc;
        if (!dxil_require(walk->checker, found[bc_info(walk->module, branch.from)->imm],
                          "this loop never ends"))
            return;
    }
}

static void check_outputs_written(Walk *walk) {
    bool is_patch = walk->function->value == walk->entry->patch_function;
    DxilSignatureKind kind = is_patch ? DXIL_PATCH : DXIL_OUTPUTS;
    for (uint32_t i = 0; i < walk->entry->signatures[kind].count; i++) {
        const DxilElement *element = &walk->entry->signatures[kind].items[i];
        walk->checker->loc = element->loc;
        if (element->semantic != SEMANTIC_NONE && element->semantic != SEMANTIC_TARGET)
            dxil_require(walk->checker,
                         map_get(&walk->written, i << 2 | kind) == (1U << element->columns) - 1,
                         "not all of '%s' is written", dxil_text(walk->checker, element->name));
    }
}

void dxil_check_function(Checker *checker, const BcSymbol *function, const DxilEntry *entry) {
    Walk walk = {
        .checker = checker, .module = checker->module, .function = function, .entry = entry};
    const Words *code = &function->code;
    checker->function_name = dxil_text(checker, function->name);
    for (uint32_t i = 0; i < code->count; i++) {
        BcValueInfo *info = bc_info(checker->module, code->items[i]);
        info->imm = info->op == BC_LABEL ? i : info->imm;
    }
    for (; walk.position < code->count; walk.position++)
        check_instruction(&walk, code->items[walk.position]);
    if (walk.has_loop)
        check_loops_end(&walk);
    if (!entry)
        return;
    check_outputs_written(&walk);
    checker->loc = entry->loc;
    dxil_require(checker, !walk.first_output_block || walk.counts_at != 0,
                 "a mesh shader that writes outputs must call SetMeshOutputCounts");
    dxil_require(checker, entry->stage != STAGE_AMPLIFICATION || walk.has_dispatched,
                 "an amplification shader must call DispatchMesh");
}
