// The memory model, and entry points' execution modes.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// Modes of which an entry point may have only one.
typedef enum Family {
    ALONE,
    ORIGIN,
    DEPTH,
    INTERLOCK,
    STENCIL_FRONT,
    STENCIL_BACK,
    SPACING,
    WINDING,
    INPUT,
    OUTPUT,
    FAMILY_COUNT
} Family;

typedef struct ModeRule {
    uint16_t first, last;
    uint32_t stages;
    Family family;
} ModeRule;

#define MODES(first, last) SpvExecutionMode##first, SpvExecutionMode##last
#define MODE(name) MODES(name, name)

static const ModeRule mode_rules[] = {
    {MODE(Invocations), GEOMETRY, ALONE},
    {MODES(SpacingEqual, SpacingFractionalOdd), TESSELLATION, SPACING},
    {MODES(VertexOrderCw, VertexOrderCcw), TESSELLATION, WINDING},
    {MODES(OriginUpperLeft, OriginLowerLeft), FRAGMENT, ORIGIN},
    {MODES(PixelCenterInteger, EarlyFragmentTests), FRAGMENT, ALONE},
    {MODE(PointMode), TESSELLATION, ALONE},
    {MODE(DepthReplacing), FRAGMENT, ALONE},
    {MODES(DepthGreater, DepthUnchanged), FRAGMENT, DEPTH},
    {MODE(LocalSize), WORKGROUPS | KERNEL, ALONE},
    {MODE(LocalSizeId), WORKGROUPS | KERNEL, ALONE},
    {MODE(LocalSizeHint), KERNEL, ALONE},
    {MODE(LocalSizeHintId), KERNEL, ALONE},
    {MODES(VecTypeHint, ContractionOff), KERNEL, ALONE},
    {MODE(Triangles), GEOMETRY | TESSELLATION, INPUT},
    {MODES(InputPoints, InputTrianglesAdjacency), GEOMETRY, INPUT},
    {MODES(Quads, Isolines), TESSELLATION, INPUT},
    {MODE(OutputVertices), GEOMETRY | TESSELLATION | MESH, ALONE},
    {MODE(OutputPoints), GEOMETRY | MESH, OUTPUT},
    {MODES(OutputLineStrip, OutputTriangleStrip), GEOMETRY, OUTPUT},
    {MODE(OutputLinesEXT), MESH, OUTPUT},
    {MODE(OutputTrianglesEXT), MESH, OUTPUT},
    {MODE(OutputPrimitivesEXT), MESH, ALONE},
    {MODES(NonCoherentColorAttachmentReadEXT, NonCoherentStencilAttachmentReadEXT), FRAGMENT,
     ALONE},
    {MODE(PostDepthCoverage), FRAGMENT, ALONE},
    {MODE(EarlyAndLateFragmentTestsAMD), FRAGMENT, ALONE},
    {MODE(StencilRefReplacingEXT), FRAGMENT, ALONE},
    {MODES(StencilRefUnchangedFrontAMD, StencilRefLessFrontAMD), FRAGMENT, STENCIL_FRONT},
    {MODES(StencilRefUnchangedBackAMD, StencilRefLessBackAMD), FRAGMENT, STENCIL_BACK},
    {MODE(QuadDerivativesKHR), FRAGMENT | COMPUTE, ALONE},
    {MODE(RequireFullQuadsKHR), FRAGMENT, ALONE},
    {MODES(PixelInterlockOrderedEXT, ShadingRateInterlockUnorderedEXT), FRAGMENT, INTERLOCK},
};

static void read_memory_model(Validator *v) {
    enum { ADDRESSING = 1, MEMORY_MODEL };
    v->addressing = v->words[ADDRESSING];
    v->memory_model = v->words[MEMORY_MODEL];
    REQUIRE(!HAS(VulkanMemoryModel) || v->memory_model == SpvMemoryModelVulkan,
            "the VulkanMemoryModel capability needs the Vulkan memory model");
    VULKAN_REQUIRES(v->addressing == SpvAddressingModelLogical ||
                        v->addressing == SpvAddressingModelPhysicalStorageBuffer64,
                    "[None-04635] the addressing model must be Logical or PhysicalStorageBuffer64");
}

static Function *function_named(Validator *v, SpirvId id) {
    REQUIRE(opcode_of(v, id) == SpvOpFunction, "%s is not a function", spirv_id_name(v, id));
    return &v->functions.items[node_of(v, id)->block];
}

static void read_entry_point(Validator *v) {
    const uint32_t *words = entry_point_words(v, v->at);
    const SpirvEntry *models = &spirv_entries[spirv_kinds[SpvKindExecutionModel].first_entry];
    EntryPoint entry = {.instruction = v->at,
                        .function = function_named(v, words[SPIRV_ENTRY_FUNCTION])};
    entry.stage =
        UINT32_C(1) << (spirv_entry(SpvKindExecutionModel, words[SPIRV_ENTRY_MODEL]) - models);
    entry.interface = &words[SPIRV_ENTRY_NAME] + spirv_string_words(&words[SPIRV_ENTRY_NAME]);
    entry.interface_count = (uint32_t)(v->words + v->at->word_count - entry.interface);
    vec_push(v->arena, &v->entries, entry);
    entry.function->stages |= entry.stage;
}

static void read_mode(Validator *v) {
    Function *function = function_named(v, v->words[SPIRV_MODE_FUNCTION]);
    uint32_t mode = v->words[SPIRV_MODE_KIND];
    REQUIRE(function->stages, "%s is not an entry point",
            spirv_id_name(v, v->words[SPIRV_MODE_FUNCTION]));
    bool has_ids = v->at->word_count > SPIRV_MODE_OPERANDS &&
                   spirv_is_id((SpirvKind)v->module->kinds[v->at->offset + SPIRV_MODE_OPERANDS]);
    REQUIRE(has_ids == (v->at->opcode == SpvOpExecutionModeId),
            "the modes whose operands are ids, and no others, take OpExecutionModeId");
    bool is_per_type = is_float_control(mode) || is_intel_float_control(mode) ||
                       mode == SpvExecutionModeFPFastMathDefault;
    uint64_t key = is_per_type ? (v->words[SPIRV_MODE_OPERANDS] + UINT64_C(1)) << 32 | mode : mode;
    REQUIRE(!map_get(&function->modes, key), "the entry point already has this mode");
    map_put(v->arena, &function->modes, key, v->at->offset);
    map_put(v->arena, &function->modes, mode, v->at->offset);
    vec_push(v->arena, &v->modes, (Mode){v->at, function->first_mode});
    function->first_mode = v->modes.count;
}

void spirv_read_mode_setting(Validator *v) {
    uint32_t opcode = v->at->opcode;
    if (opcode == SpvOpMemoryModel)
        read_memory_model(v);
    else if (opcode == SpvOpEntryPoint || opcode == SpvOpConditionalEntryPointINTEL)
        read_entry_point(v);
    else if (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId)
        read_mode(v);
}

const uint32_t *spirv_find_mode(const Validator *v, const EntryPoint *entry, uint32_t mode) {
    uint32_t offset = map_get(&entry->function->modes, mode);
    return offset ? v->module->words + offset : NULL;
}

#define HAS_MODE(name) (spirv_find_mode(v, entry, SpvExecutionMode##name) != NULL)

static void check_workgroup_size(Validator *v, const EntryPoint *entry, const uint32_t *operands,
                                 bool are_ids) {
    uint64_t size[3];
    for (uint32_t i = 0; i < 3; i++) {
        size[i] = operands[i];
        if (are_ids && !spirv_evaluate(v, operands[i], &size[i]))
            return;
    }
    REQUIRE(size[0] && size[1] && size[2], "a workgroup cannot be empty");
    if (v->workgroup_size && v->at != v->workgroup_size)
        return; // the constant takes precedence
    REQUIRE(
        !HAS_MODE(DerivativeGroupQuadsKHR) || (size[0] % 2 == 0 && size[1] % 2 == 0),
        "[DerivativeGroupQuadsKHR-10151] DerivativeGroupQuadsKHR needs an even width and height");
    REQUIRE(
        !HAS_MODE(DerivativeGroupLinearKHR) || size[0] * size[1] * size[2] % 4 == 0,
        "[DerivativeGroupLinearKHR-10152] DerivativeGroupLinearKHR needs a multiple of 4 invocations");
}

static void check_float_default(Validator *v, const EntryPoint *entry) {
    enum { TARGET_TYPE = 3, DEFAULT_MODE };
    REQUIRE(spirv_matches(type_named(v, v->words[TARGET_TYPE]), FLOAT | ENCODED | SCALAR),
            "the target type must be a scalar float");
    uint32_t mask = constant_or_nothing(v, v->words[DEFAULT_MODE]);
    REQUIRE(mask != NOTHING && spirv_matches(operand_type(v, DEFAULT_MODE), INT32),
            "the default must be a 32-bit OpConstant");
    for (uint32_t rest = mask; rest; rest &= rest - 1)
        REQUIRE(spirv_entry(SpvKindFPFastMathMode, rest & (0 - rest)),
                "the default is not a valid FPFastMathMode");
    REQUIRE(!(mask & SpvFPFastMathModeFastMask), "the default cannot be Fast");
    spirv_check_fast_math(v, mask);
    REQUIRE(!HAS_MODE(ContractionOff) && !HAS_MODE(SignedZeroInfNanPreserve),
            "FPFastMathDefault excludes ContractionOff and SignedZeroInfNanPreserve");
}

static void check_operands(Validator *v, const EntryPoint *entry) {
    enum { SECOND_RATE = 4 };
    uint32_t mode = v->words[SPIRV_MODE_KIND];
    bool are_ids = v->at->opcode == SpvOpExecutionModeId;
    bool takes_constants = are_ids && mode != SpvExecutionModeFPFastMathDefault &&
                           mode != SpvExecutionModeSharesInputWithAMDX;
    for (uint32_t word = SPIRV_MODE_OPERANDS; takes_constants && word < v->at->word_count; word++)
        REQUIRE(is_constant(opcode_of(v, v->words[word])), "%s must be a constant",
                spirv_id_name(v, v->words[word]));
    switch (mode) {
    case SpvExecutionModeOriginLowerLeft:
        VULKAN_REQUIRES(false, "[OriginLowerLeft-04653] the origin must be at the upper left");
        break;
    case SpvExecutionModePixelCenterInteger:
        VULKAN_REQUIRES(false, "[PixelCenterInteger-04654] pixel centres cannot be at integers");
        break;
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
        REQUIRE(!are_ids || (v->relaxations & SPIRV_RELAX_LOCAL_SIZE_ID),
                "LocalSizeId needs Vulkan 1.3, or --allow-localsizeid");
        check_workgroup_size(v, entry, &v->words[SPIRV_MODE_OPERANDS], are_ids);
        break;
    case SpvExecutionModeFPFastMathDefault:
        check_float_default(v, entry);
        break;
    case SpvExecutionModeOutputVertices:
    case SpvExecutionModeOutputPrimitivesEXT:
        VULKAN_REQUIRES(entry->stage != MESH_EXT || v->words[SPIRV_MODE_OPERANDS],
                        "[MeshEXT-0%d] a mesh cannot be empty",
                        mode == SpvExecutionModeOutputVertices ? 7330 : 7331);
        break;
    case SpvExecutionModeOpacityMicromapIdKHR:
        REQUIRE(spirv_matches(operand_type(v, SPIRV_MODE_OPERANDS), BOOLEAN),
                "the operand must be a boolean");
        break;
    case SpvExecutionModeNonCoherentTileAttachmentReadQCOM:
        REQUIRE(entry->stage == FRAGMENT,
                "[Execution-10687] this mode is only for fragment shaders");
        break;
    case SpvExecutionModeTileShadingRateQCOM:
        REQUIRE(entry->stage == COMPUTE, "[Execution-10688] this mode is only for compute shaders");
        REQUIRE(!HAS_MODE(LocalSize) && !HAS_MODE(LocalSizeId),
                "[TileShadingRateQCOM-10692] this mode excludes LocalSize and LocalSizeId");
        REQUIRE(is_power_of_two(v->words[SPIRV_MODE_OPERANDS]) &&
                    is_power_of_two(v->words[SECOND_RATE]),
                "the rates must be powers of two");
        break;
    default:
        break;
    }
}

static void check_mode(Validator *v, const EntryPoint *entry, const char **chosen) {
    const char *name = spirv_value_name(SpvKindExecutionMode, v->words[SPIRV_MODE_KIND]);
    for (const ModeRule *rule = mode_rules; rule < mode_rules + COUNT_OF(mode_rules); rule++) {
        if (v->words[SPIRV_MODE_KIND] < rule->first || v->words[SPIRV_MODE_KIND] > rule->last)
            continue;
        REQUIRE(rule->stages & entry->stage, "%s is only for %s", name,
                spirv_describe_stages(v, rule->stages));
        REQUIRE(rule->family == ALONE || !chosen[rule->family] || entry->stage == MESH_NV,
                "%s and %s exclude each other", name, chosen[rule->family]);
        chosen[rule->family] = name;
        break;
    }
    check_operands(v, entry);
}

void spirv_check_modes(Validator *v, const EntryPoint *entry) {
    const char *chosen[FAMILY_COUNT] = {0};
    for (Ordinal i = entry->function->first_mode; i; i = vec_nth(&v->modes, i).next) {
        point_at(v, vec_nth(&v->modes, i).instruction);
        spirv_count_steps(v, 1);
        check_mode(v, entry, chosen);
    }
    point_at(v, entry->instruction);
    uint32_t stage = entry->stage;
    REQUIRE(stage != FRAGMENT || chosen[ORIGIN],
            "a fragment shader needs OriginUpperLeft or OriginLowerLeft");
    REQUIRE(stage != GEOMETRY || chosen[INPUT],
            "a geometry shader needs a mode for its input primitive");
    REQUIRE(!(stage & (GEOMETRY | MESH_EXT)) || chosen[OUTPUT],
            "the entry point needs a mode for its output primitive");
    REQUIRE(stage != MESH_EXT || (HAS_MODE(OutputVertices) && HAS_MODE(OutputPrimitivesEXT)),
            "a mesh shader needs OutputVertices and OutputPrimitivesEXT");
    VULKAN_REQUIRES(
        !(stage & WORKGROUPS) || v->workgroup_size || HAS_MODE(LocalSize) ||
            HAS_MODE(LocalSizeId) || HAS_MODE(TileShadingRateQCOM),
        "[None-10685] the entry point needs LocalSize, LocalSizeId or a WorkgroupSize constant");
    VULKAN_REQUIRES(
        !HAS(TileShadingQCOM) || (stage & (COMPUTE | FRAGMENT)),
        "[TileShadingQCOM-10686] tile shading is only for compute and fragment shaders");
    const Instruction *size = v->workgroup_size;
    if (size && size->opcode == SpvOpConstantComposite &&
        spirv_count_from(size, SPIRV_CONSTITUENTS) == 3) {
        point_at(v, size);
        check_workgroup_size(v, entry, &v->words[SPIRV_CONSTITUENTS], true);
    }
}
