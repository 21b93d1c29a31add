// Capabilities, extensions and versions: what the module declares, and what its words need.
#include "spirv/val/passes.h"

typedef struct CapabilityRange {
    uint16_t first, last;
    uint8_t vulkan; // the first version that takes it without an extension
} CapabilityRange;

static const CapabilityRange vulkan_capabilities[] = {
    {SpvCapabilityMatrix, SpvCapabilityTessellation, VULKAN_1_0},
    {SpvCapabilityFloat16, SpvCapabilityInt64Atomics, VULKAN_1_0},
    {SpvCapabilityInt16, SpvCapabilitySampleRateShading, VULKAN_1_0},
    {SpvCapabilityInt8, SpvCapabilityMultiViewport, VULKAN_1_0},
    {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformQuad, VULKAN_1_1},
    {SpvCapabilityDrawParameters, SpvCapabilityDrawParameters, VULKAN_1_1},
    {SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityVariablePointers, VULKAN_1_1},
    {SpvCapabilityShaderLayer, SpvCapabilityShaderViewportIndex, VULKAN_1_2},
    {SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityRoundingModeRTZ, VULKAN_1_2},
    {SpvCapabilityShaderNonUniform, SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
     VULKAN_1_2},
    {SpvCapabilityVulkanMemoryModel, SpvCapabilityPhysicalStorageBufferAddresses, VULKAN_1_2},
    {SpvCapabilityUniformDecoration, SpvCapabilityUniformDecoration, VULKAN_1_3},
    {SpvCapabilityDemoteToHelperInvocation, SpvCapabilityDemoteToHelperInvocation, VULKAN_1_3},
    {SpvCapabilityDotProductInputAll, SpvCapabilityDotProduct, VULKAN_1_3},
};

static const struct {
    uint16_t extension;
    SpirvVersion version;
} extension_versions[] = {
    {SPV_KHR_vulkan_memory_model, SPIRV_1_3},
    {SPV_KHR_workgroup_memory_explicit_layout, SPIRV_1_4},
    {SPV_KHR_opacity_micromap, SPIRV_1_4},
    {SPV_EXT_mesh_shader, SPIRV_1_4},
    {SPV_EXT_shader_invocation_reorder, SPIRV_1_4},
    {SPV_NV_shader_invocation_reorder, SPIRV_1_4},
    {SPV_NV_cluster_acceleration_structure, SPIRV_1_4},
    {SPV_NV_linear_swept_spheres, SPIRV_1_4},
    {SPV_QCOM_image_processing, SPIRV_1_4},
    {SPV_QCOM_image_processing2, SPIRV_1_4},
    {SPV_QCOM_cooperative_matrix_conversion, SPIRV_1_3},
};

static void declare_capability(Validator *v, uint32_t capability) {
    if (has_capability(v, capability))
        return;
    v->capabilities[capability / 32] |= UINT32_C(1) << capability % 32;
    const SpirvNeeds *implied = &spirv_needs[spirv_entry(SpvKindCapability, capability)->needs];
    for (uint32_t i = 0; i < implied->capability_count; i++)
        declare_capability(v, spirv_need_lists[implied->capabilities + i]);
}

static void declare_extension(Validator *v, Str name) {
    const SpirvEntry *entry = spirv_entry_named(SpvKindExtension, name);
    if (!entry)
        return;
    v->extensions[entry->value] = true;
    for (size_t i = 0; i < COUNT_OF(extension_versions); i++) {
        if (extension_versions[i].extension == entry->value)
            REQUIRE(v->version >= extension_versions[i].version, "%s needs SPIR-V 1.%d or later",
                    name.data, extension_versions[i].version - SPIRV_1_0);
    }
}

void spirv_read_capabilities(Validator *v) {
    for (uint32_t i = 0; i < v->module->instruction_count; i++) {
        point_at(v, &v->module->instructions[i]);
        uint32_t opcode = v->at->opcode;
        if (opcode == SpvOpCapability || opcode == SpvOpConditionalCapabilityINTEL)
            declare_capability(v, v->words[v->at->word_count - 1]);
        else if (opcode == SpvOpExtension || opcode == SpvOpConditionalExtensionINTEL)
            declare_extension(
                v, spirv_string(&v->words[SPIRV_EXTENSION_NAME + (opcode != SpvOpExtension)]));
        else
            break;
    }
    v->at = NULL;
    v->is_shader = HAS(Shader);
    v->has_variable_pointers = HAS(VariablePointersStorageBuffer);
    if (v->is_shader)
        v->storage_only = (HAS(Int8) ? 0 : HOLDS_INT8) | (HAS(Int16) ? 0 : HOLDS_INT16) |
                          (HAS(Float16) ? 0 : HOLDS_FLOAT16);
}

static bool has_any_capability(const Validator *v, const SpirvNeeds *needs) {
    for (uint32_t i = 0; i < needs->capability_count; i++) {
        if (has_capability(v, spirv_need_lists[needs->capabilities + i]))
            return true;
    }
    return needs->capability_count == 0;
}

static bool has_any_extension(const Validator *v, const SpirvNeeds *needs) {
    for (uint32_t i = 0; i < needs->extension_count; i++) {
        if (v->extensions[spirv_need_lists[needs->extensions + i]])
            return true;
    }
    return false;
}

static const char *list_needs(Validator *v, SpirvKind kind, uint32_t first, uint32_t count) {
    Text text = {.arena = v->arena};
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? " or " : "",
                    spirv_value_name(kind, spirv_need_lists[first + i]));
    return text_finish(&text).data;
}

static void check_capabilities(Validator *v, const SpirvEntry *entry) {
    const SpirvNeeds *needs = &spirv_needs[entry->needs];
    REQUIRE(has_any_capability(v, needs), "%s needs the %s capability", spirv_name(entry->name),
            list_needs(v, SpvKindCapability, needs->capabilities, needs->capability_count));
}

static void check_not_removed(Validator *v, const SpirvEntry *entry) {
    SpirvVersion last = spirv_needs[entry->needs].last_version;
    REQUIRE(v->version <= last, "%s was removed after SPIR-V 1.%d", spirv_name(entry->name),
            last - SPIRV_1_0);
}

static void check_version(Validator *v, const SpirvEntry *entry) {
    const SpirvNeeds *needs = &spirv_needs[entry->needs];
    const char *name = spirv_name(entry->name);
    check_not_removed(v, entry);
    if (v->version >= needs->version || has_any_extension(v, needs))
        return;
    REQUIRE(!needs->extension_count, "%s needs the %s extension", name,
            list_needs(v, SpvKindExtension, needs->extensions, needs->extension_count));
    REQUIRE(needs->version == SPIRV_NO_VERSION, "%s needs SPIR-V 1.%d or later", name,
            needs->version - SPIRV_1_0);
}

void spirv_check_opcode_needs(Validator *v) {
    const SpirvEntry *entry = v->entry;
    const SpirvNeeds *needs = &spirv_needs[entry->needs];
    if (needs->capability_count == 0 || entry->value == SpvOpTerminateInvocation)
        check_version(v, entry);
    else
        check_not_removed(v, entry);

    if (needs->capability_count &&
        !(is_amd_group_arithmetic(entry->value) && v->extensions[SPV_AMD_shader_ballot]))
        check_capabilities(v, entry);
}

static void check_vulkan_capability(Validator *v, const SpirvEntry *entry) {
    for (size_t i = 0; i < COUNT_OF(vulkan_capabilities); i++) {
        const CapabilityRange *range = &vulkan_capabilities[i];
        if (entry->value >= range->first && entry->value <= range->last &&
            v->vulkan >= range->vulkan)
            return;
    }
    // Vulkan 1.1 gets SPIR-V 1.4 by an extension of its own, which brings all that is core there.
    const SpirvNeeds *needs = &spirv_needs[entry->needs];
    if (v->version == SPIRV_1_4 && needs->version == SPIRV_1_4)
        return;
    REQUIRE(has_any_extension(v, needs),
            "%s does not take the %s capability, or takes it only with an extension",
            v->options->environment->name, spirv_name(entry->name));
}

// Whether naming the value is allowed without its capabilities.
static bool is_free(const Validator *v, SpirvKind kind, uint32_t value) {
    if (kind == SpvKindBuiltIn) // these are often members of a block, and unused
        return is_size_or_distance(value);
    if (kind == SpvKindGroupOperation)
        return is_plain_reduction(value) && v->extensions[SPV_AMD_shader_ballot];
    return kind == SpvKindCapability;
}

static void check_value(Validator *v, SpirvKind kind, uint32_t value) {
    const SpirvEntry *entry = spirv_entry(kind, value);
    if (!is_free(v, kind, value))
        check_capabilities(v, entry);
    check_version(v, entry);
    if (kind == SpvKindCapability && value == SpvCapabilityCooperativeMatrixKHR && v->is_shader)
        REQUIRE_CAPABILITY(VulkanMemoryModel, "a shader with cooperative matrices");
    if (kind == SpvKindCapability && v->vulkan)
        check_vulkan_capability(v, entry);
}

void spirv_check_enumerant(Validator *v, SpirvKind kind, uint32_t value) {
    if (spirv_kinds[kind].category == SPIRV_ENUM) {
        check_value(v, kind, value);
    } else if (spirv_kinds[kind].category == SPIRV_MASK) {
        for (; value; value &= value - 1)
            check_value(v, kind, value & (0 - value));
    }
}
