// Scopes and memory semantics, and the atomics, barriers and group operations that take them.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

enum {
    ACQUIRES = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask,
    RELEASES = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
    ORDERS = ACQUIRES | RELEASES | SpvMemorySemanticsSequentiallyConsistentMask,
    VULKAN_MEMORIES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                      SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    MODEL_BITS = SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsMakeAvailableMask |
                 SpvMemorySemanticsMakeVisibleMask | SpvMemorySemanticsVolatileMask,
};

// Returns false if the value is not fixed.
static bool read_setting(Validator *v, SpirvId id, const char *noun, uint32_t *value) {
    REQUIRE(spirv_matches(type_of(v, id), INT32), "%s must be a 32-bit integer", noun);
    uint64_t wide;
    if (spirv_evaluate(v, id, &wide)) {
        *value = (uint32_t)wide;
        return true;
    }
    bool may_specialise = HAS(CooperativeMatrixNV) || HAS(CooperativeMatrixKHR);
    REQUIRE(!v->is_shader || (may_specialise && is_constant(opcode_of(v, id))),
            "in a shader, %s must be an OpConstant", noun);
    return false;
}

static uint32_t read_scope(Validator *v, SpirvId id) {
    uint32_t scope;
    if (!read_setting(v, id, "a scope", &scope))
        return NOTHING;
    REQUIRE(spirv_entry(SpvKindScope, scope), "%u is not a scope", scope);
    return scope;
}

void spirv_check_execution_scope(Validator *v, SpirvId id) {
    uint32_t scope = read_scope(v, id);
    if (scope == NOTHING || scope == SpvScopeSubgroup)
        return;
    if (v->entry->instruction_class == SPIRV_CLASS_NON_UNIFORM ||
        v->at->opcode == SpvOpGroupNonUniformRotateKHR)
        REQUIRE(!v->vulkan && scope == SpvScopeWorkgroup &&
                    v->at->opcode == SpvOpGroupNonUniformRotateKHR,
                "[None-04642] the scope must be Subgroup");
    VULKAN_REQUIRES(scope == SpvScopeWorkgroup,
                    "[None-04636] an execution scope must be Workgroup or Subgroup");
    if (v->vulkan)
        spirv_limit_stages(v, WORKGROUPS | TESS_CONTROL,
                           v->at->opcode == SpvOpControlBarrier
                               ? "[OpControlBarrier-04682] a barrier for a workgroup"
                               : "[None-04637] the Workgroup execution scope");
}

uint32_t spirv_check_memory_scope(Validator *v, SpirvId id) {
    uint32_t scope = read_scope(v, id);
    if (scope == SpvScopeQueueFamily)
        REQUIRE_CAPABILITY(VulkanMemoryModel, "the QueueFamily scope");
    if (scope == SpvScopeDevice && HAS(VulkanMemoryModel))
        REQUIRE_CAPABILITY(VulkanMemoryModelDeviceScope,
                           "in Vulkan's memory model, the Device scope");
    if (!v->vulkan)
        return scope;
    REQUIRE(scope != SpvScopeCrossDevice, "[None-04638] a memory scope cannot be CrossDevice");
    REQUIRE(
        scope != SpvScopeSubgroup || v->vulkan > VULKAN_1_0 || HAS(SubgroupBallotKHR) ||
            HAS(SubgroupVoteKHR),
        "[SubgroupVoteKHR-07951] in Vulkan 1.0, the Subgroup scope needs SubgroupBallotKHR or SubgroupVoteKHR");
    if (scope == SpvScopeShaderCallKHR)
        spirv_limit_stages(v, RAY_STAGES, "[None-04640] the ShaderCallKHR scope");
    if (scope == SpvScopeWorkgroup) {
        spirv_limit_stages(v, WORKGROUPS | TESS_CONTROL, "[None-07321] the Workgroup memory scope");
        if (v->memory_model == SpvMemoryModelGLSL450)
            spirv_limit_stages(
                v, ALL_STAGES & ~TESS_CONTROL,
                "[ExecutionModel-07320] with the GLSL450 memory model, the Workgroup scope");
    }
    return scope;
}

static void check_order(Validator *v, uint32_t semantics, uint32_t scope) {
    uint32_t opcode = v->at->opcode;
    uint32_t order = semantics & ORDERS;
    REQUIRE(!order || is_power_of_two(order),
            "[MemorySemantics-10865] the semantics can have only one memory order");
    VULKAN_REQUIRES(order != SpvMemorySemanticsSequentiallyConsistentMask,
                    "[MemorySemantics-10866] Vulkan has no SequentiallyConsistent order");
    REQUIRE((opcode != SpvOpAtomicStore && opcode != SpvOpAtomicFlagClear) || !(order & ACQUIRES),
            "[MemorySemantics-10867] a store cannot acquire");
    REQUIRE(opcode != SpvOpAtomicLoad || !(order & RELEASES),
            "[MemorySemantics-10868] a load cannot release");
    REQUIRE(opcode != SpvOpControlBarrierArriveEXT || !v->vulkan || !(order & ACQUIRES),
            "[MemorySemantics-13556] arriving at a barrier can only release");
    REQUIRE(opcode != SpvOpControlBarrierWaitEXT || !v->vulkan || !(order & RELEASES),
            "[MemorySemantics-13557] waiting at a barrier can only acquire");
    if (!v->vulkan)
        return;
    REQUIRE(opcode != SpvOpMemoryBarrier || order,
            "[MemorySemantics-10869] a memory barrier needs a memory order");
    REQUIRE(
        !order || (semantics & VULKAN_MEMORIES),
        "[MemorySemantics-10870] a memory order needs Uniform, Workgroup, Image or Output memory");
    REQUIRE(order || !(semantics & VULKAN_MEMORIES),
            "[MemorySemantics-10871] semantics that name memory need a memory order");
    REQUIRE(!order || scope != SpvScopeInvocation,
            "[None-04641] the Invocation scope takes no memory order");
}

// NOTHING if they are not fixed.
static uint32_t check_semantics(Validator *v, uint32_t word, uint32_t scope) {
    uint32_t semantics;
    if (!read_setting(v, v->words[word], "the memory semantics", &semantics))
        return NOTHING;
    if (semantics & MODEL_BITS)
        REQUIRE_CAPABILITY(VulkanMemoryModel,
                           "each of OutputMemory, MakeAvailable, MakeVisible and Volatile");
    if (semantics & SpvMemorySemanticsUniformMemoryMask)
        REQUIRE_CAPABILITY(Shader, "UniformMemory");
    check_order(v, semantics, scope);
    REQUIRE(!(semantics & SpvMemorySemanticsSequentiallyConsistentMask) ||
                v->memory_model != SpvMemoryModelVulkan,
            "Vulkan's memory model has no SequentiallyConsistent order");
    REQUIRE(!(semantics & SpvMemorySemanticsMakeAvailableMask) || (semantics & RELEASES),
            "[MemorySemantics-10872] MakeAvailable needs an order that releases");
    REQUIRE(!(semantics & SpvMemorySemanticsMakeVisibleMask) || (semantics & ACQUIRES),
            "[MemorySemantics-10873] MakeVisible needs an order that acquires");
    REQUIRE(!(semantics & SpvMemorySemanticsVolatileMask) ||
                v->entry->instruction_class == SPIRV_CLASS_ATOMIC,
            "[MemorySemantics-13551] a barrier cannot be Volatile");
    return semantics;
}

static void check_unequal(Validator *v, uint32_t equal, uint32_t word, uint32_t scope) {
    uint32_t unequal = check_semantics(v, word, scope);
    if (unequal == NOTHING)
        return;
    REQUIRE(!(unequal & RELEASES),
            "[UnequalMemorySemantics-10875] the Unequal semantics cannot release");
    if (equal == NOTHING)
        return;
    uint32_t extra = unequal & ~equal;
    REQUIRE(
        !(extra & SpvMemorySemanticsSequentiallyConsistentMask) &&
            (!(unequal & ACQUIRES) || (equal & ORDERS)),
        "[UnequalMemorySemantics-10876] the Unequal order cannot be stronger than the Equal one");
    VULKAN_REQUIRES(
        !(extra & VULKAN_MEMORIES),
        "[UnequalMemorySemantics-10877] the Unequal semantics name memory that the Equal ones do not");
    VULKAN_REQUIRES(!(extra & SpvMemorySemanticsMakeVisibleMask),
                    "[UnequalMemorySemantics-10878] only the Unequal semantics have MakeVisible");
    REQUIRE(!((equal ^ unequal) & SpvMemorySemanticsVolatileMask),
            "[UnequalMemorySemantics-10879] both semantics must be Volatile, or neither");
}

static void check_atomic_type(Validator *v, const Type *data) {
    static const uint16_t float_capabilities[2][3] = {
        {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT,
         SpvCapabilityAtomicFloat64MinMaxEXT},
        {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT,
         SpvCapabilityAtomicFloat64AddEXT}};
    uint32_t opcode = v->at->opcode;
    bool is_float_operation = began_in_extension(opcode);
    if ((is_float_operation || opcode == SpvOpAtomicExchange) && HAS(AtomicFloat16VectorNV) &&
        spirv_matches(data, FLOAT | VECTOR | BITS16) && (data->count == 2 || data->count == 4))
        return;
    Pattern pattern = SCALAR | (is_float_operation              ? FLOAT
                                : only_moves_atomically(opcode) ? INT | FLOAT
                                                                : INT);
    REQUIRE(spirv_matches(data, pattern), "the value must be %s",
            spirv_describe_pattern(v, pattern));
    if (spirv_matches(data, INT | BITS64))
        REQUIRE_CAPABILITY(Int64Atomics, "an atomic operation on 64-bit integers");
    if (is_float_operation) {
        uint32_t needed = float_capabilities[opcode == SpvOpAtomicFAddEXT][data->width / 32];
        REQUIRE(has_capability(v, needed), "this operation needs the %s capability",
                spirv_value_name(SpvKindCapability, needed));
    }
}

static void check_atomic_storage(Validator *v, uint32_t storage) {
    bool is_for_vulkan = storage == SpvStorageClassUniform || storage == SpvStorageClassWorkgroup ||
                         storage == SpvStorageClassImage ||
                         storage == SpvStorageClassStorageBuffer ||
                         storage == SpvStorageClassPhysicalStorageBuffer ||
                         storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    bool is_for_others = storage == SpvStorageClassCrossWorkgroup ||
                         storage == SpvStorageClassGeneric ||
                         storage == SpvStorageClassAtomicCounter ||
                         (storage == SpvStorageClassFunction && !v->is_shader);
    REQUIRE(is_for_vulkan || (is_for_others && !v->vulkan),
            "[None-04686] %s takes no atomic operations", storage_name(storage));
}

void spirv_check_atomic(Validator *v) {
    enum { STORED_VALUE = 4 };
    uint32_t opcode = v->at->opcode;
    uint32_t word = first_operand(v->at);
    const Type *pointer = spirv_expect_pointer(v, word++);
    const Type *data = opcode == SpvOpAtomicStore ? operand_type(v, STORED_VALUE) : v->result;
    if (opcode == SpvOpAtomicFlagTestAndSet || opcode == SpvOpAtomicFlagClear) {
        REQUIRE(spirv_matches(pointer->element, INT32), "a flag must be a 32-bit integer");
        spirv_expect_result(v, v->at->type ? BOOLEAN : 0);
    } else {
        check_atomic_type(v, data);
        REQUIRE(pointer->opcode != SpvOpTypePointer || pointer->element == data,
                "the pointer must point to %s", type_name(v, data));
    }
    check_atomic_storage(v, pointer->storage);
    uint32_t scope = spirv_check_memory_scope(v, v->words[word++]);
    uint32_t semantics = check_semantics(v, word++, scope);
    if (opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak)
        check_unequal(v, semantics, word++, scope);
    for (; word < v->at->word_count; word++)
        spirv_expect_type(v, word, data);
}

static void check_clock(Validator *v) {
    uint32_t scope = read_scope(v, v->words[SPIRV_FIRST_OPERAND]);
    VULKAN_REQUIRES(scope == NOTHING || scope == SpvScopeSubgroup || scope == SpvScopeDevice,
                    "[OpReadClockKHR-04652] a clock's scope must be Subgroup or Device");
    spirv_expect_result(v, v->result->traits & VECTOR ? UINT | BITS32 | VECTOR2
                                                      : UINT | BITS64 | SCALAR);
}

void spirv_check_barrier(Validator *v) {
    enum { SECOND_SCOPE = 2 };
    uint32_t opcode = v->at->opcode;
    if (opcode == SpvOpReadClockKHR) {
        check_clock(v);
        return;
    }
    if (opcode == SpvOpNamedBarrierInitialize) {
        REQUIRE(v->result->opcode == SpvOpTypeNamedBarrier, "the result must be a named barrier");
        spirv_expect(v, SPIRV_FIRST_OPERAND, INT32);
        return;
    }
    if (opcode == SpvOpMemoryNamedBarrier)
        REQUIRE(operand_type(v, SPIRV_STATEMENT_OPERANDS)->opcode == SpvOpTypeNamedBarrier,
                "the operand must be a named barrier");
    else if (opcode != SpvOpMemoryBarrier)
        spirv_check_execution_scope(v, v->words[SPIRV_STATEMENT_OPERANDS]);
    if (opcode == SpvOpControlBarrier && v->version < SPIRV_1_3)
        spirv_limit_stages(v, TESS_CONTROL | COMPUTE | KERNEL | TASK_NV | MESH_NV,
                           "before SPIR-V 1.3, OpControlBarrier");
    if (v->vulkan &&
        (opcode == SpvOpControlBarrierArriveEXT || opcode == SpvOpControlBarrierWaitEXT))
        spirv_limit_stages(v, COMPUTE, "[SplitBarrierEXT-13552] a split barrier");
    uint32_t word = opcode == SpvOpMemoryBarrier ? SPIRV_STATEMENT_OPERANDS : SECOND_SCOPE;
    check_semantics(v, word + 1, spirv_check_memory_scope(v, v->words[word]));
}

static void check_cluster_size(Validator *v, uint32_t word) {
    spirv_expect(v, word, UINT | SCALAR);
    spirv_expect_constant(v, word);
    uint64_t size;
    REQUIRE(!spirv_evaluate(v, v->words[word], &size) || is_power_of_two(size),
            "a cluster's size must be a power of two");
}

static void check_reduction(Validator *v) {
    enum { OPERATION = 4, CLUSTER_OR_BALLOT = 6 };
    uint32_t operation = v->words[OPERATION];
    bool has_extra = v->at->word_count > CLUSTER_OR_BALLOT;
    REQUIRE(has_extra || is_plain_reduction(operation), "%s needs a further operand",
            spirv_value_name(SpvKindGroupOperation, operation));
    if (!is_plain_reduction(operation) && operation != SpvGroupOperationClusteredReduce) {
        spirv_expect(v, CLUSTER_OR_BALLOT, INT | VECTOR4);
    } else if (has_extra) {
        spirv_expect(v, CLUSTER_OR_BALLOT, UINT | SCALAR);
        spirv_expect_constant(v, CLUSTER_OR_BALLOT);
    }
}

void spirv_check_group(Validator *v) {
    enum { SCOPE = 3, OPERATION, LANE_OR_DIRECTION, CLUSTER_SIZE };
    uint32_t opcode = v->at->opcode;
    if (v->at->type && v->at->word_count > SCOPE &&
        v->module->kinds[v->at->offset + SCOPE] == SpvKindIdScope)
        spirv_check_execution_scope(v, v->words[SCOPE]);
    if (is_group_arithmetic(opcode))
        check_reduction(v);
    else if (opcode == SpvOpGroupNonUniformRotateKHR && v->at->word_count > CLUSTER_SIZE)
        check_cluster_size(v, CLUSTER_SIZE);
    else if (opcode == SpvOpGroupNonUniformBallotBitCount)
        VULKAN_REQUIRES(
            is_plain_reduction(v->words[OPERATION]),
            "[OpGroupNonUniformBallotBitCount-04685] the operation must be Reduce, InclusiveScan or ExclusiveScan");
    else if (opcode == SpvOpGroupNonUniformQuadSwap ||
             (v->version < SPIRV_1_5 && (opcode == SpvOpGroupNonUniformBroadcast ||
                                         opcode == SpvOpGroupNonUniformQuadBroadcast)))
        spirv_expect_constant(v, LANE_OR_DIRECTION);
}
