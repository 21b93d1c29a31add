// What each decoration may be applied to.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

// What a decoration may be applied to, where that is limited.
enum {
    NOT_MEMBERS = 1 << 0,
    ONLY_MEMBERS = 1 << 1,
    STRUCTS = 1 << 2,
    VARIABLES = 1 << 3,
    OBJECTS = 1 << 4, // memory object declarations
};

static uint32_t targets_of(uint32_t kind) {
    static const uint8_t targets[SpvDecorationMaxByteOffsetId + 1] = {
        [SpvDecorationSpecId] = NOT_MEMBERS,
        [SpvDecorationBlock] = NOT_MEMBERS | STRUCTS,
        [SpvDecorationBufferBlock] = NOT_MEMBERS | STRUCTS,
        [SpvDecorationRowMajor] = ONLY_MEMBERS,
        [SpvDecorationColMajor] = ONLY_MEMBERS,
        [SpvDecorationArrayStride] = NOT_MEMBERS,
        [SpvDecorationMatrixStride] = ONLY_MEMBERS,
        [SpvDecorationGLSLShared] = NOT_MEMBERS | STRUCTS,
        [SpvDecorationGLSLPacked] = NOT_MEMBERS | STRUCTS,
        [SpvDecorationCPacked] = NOT_MEMBERS | STRUCTS,
        [SpvDecorationNoPerspective] = OBJECTS,
        [SpvDecorationFlat] = OBJECTS,
        [SpvDecorationPatch] = OBJECTS,
        [SpvDecorationCentroid] = OBJECTS,
        [SpvDecorationSample] = OBJECTS,
        [SpvDecorationInvariant] = VARIABLES,
        [SpvDecorationRestrict] = OBJECTS,
        [SpvDecorationAliased] = NOT_MEMBERS | OBJECTS,
        [SpvDecorationVolatile] = OBJECTS,
        [SpvDecorationConstant] = NOT_MEMBERS | VARIABLES,
        [SpvDecorationCoherent] = OBJECTS,
        [SpvDecorationNonWritable] = OBJECTS,
        [SpvDecorationNonReadable] = OBJECTS,
        [SpvDecorationUniform] = NOT_MEMBERS,
        [SpvDecorationUniformId] = NOT_MEMBERS,
        [SpvDecorationSaturatedConversion] = NOT_MEMBERS,
        [SpvDecorationStream] = OBJECTS,
        [SpvDecorationLocation] = VARIABLES,
        [SpvDecorationComponent] = OBJECTS,
        [SpvDecorationIndex] = NOT_MEMBERS | VARIABLES,
        [SpvDecorationBinding] = NOT_MEMBERS | VARIABLES,
        [SpvDecorationDescriptorSet] = NOT_MEMBERS | VARIABLES,
        [SpvDecorationXfbBuffer] = OBJECTS,
        [SpvDecorationXfbStride] = OBJECTS,
        [SpvDecorationFuncParamAttr] = NOT_MEMBERS,
        [SpvDecorationFPRoundingMode] = NOT_MEMBERS,
        [SpvDecorationFPFastMathMode] = NOT_MEMBERS,
        [SpvDecorationLinkageAttributes] = NOT_MEMBERS,
        [SpvDecorationNoContraction] = NOT_MEMBERS,
        [SpvDecorationInputAttachmentIndex] = NOT_MEMBERS | VARIABLES,
        [SpvDecorationAlignment] = NOT_MEMBERS,
        [SpvDecorationMaxByteOffset] = NOT_MEMBERS,
        [SpvDecorationAlignmentId] = NOT_MEMBERS,
        [SpvDecorationMaxByteOffsetId] = NOT_MEMBERS,
    };
    switch (kind) {
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationNonUniform:
    case SpvDecorationCounterBuffer:
    case SpvDecorationArrayStrideIdEXT:
        return NOT_MEMBERS;
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
        return NOT_MEMBERS | OBJECTS;
    case SpvDecorationOffsetIdEXT:
        return ONLY_MEMBERS;
    default:
        return kind < COUNT_OF(targets) ? targets[kind] : 0;
    }
}

void spirv_check_fast_math(Validator *v, uint32_t mask) {
    uint32_t needed = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
    REQUIRE(!(mask & SpvFPFastMathModeAllowTransformMask) || (mask & needed) == needed,
            "AllowTransform needs AllowContract and AllowReassoc");
}

static void check_storage_for_vulkan(Validator *v, uint32_t kind, uint32_t storage) {
    bool is_io = is_stage_io(storage);
    switch (kind) {
    case SpvDecorationLocation:
    case SpvDecorationComponent:
        REQUIRE(is_io || is_ray_storage(storage) ||
                    storage == SpvStorageClassHitObjectAttributeNV ||
                    storage == SpvStorageClassHitObjectAttributeEXT ||
                    storage == SpvStorageClassTileImageEXT,
                "[Location-06672] a variable in %s cannot have a %s", storage_name(storage),
                decoration_name(kind));
        break;
    case SpvDecorationIndex:
        REQUIRE(storage == SpvStorageClassOutput, "only an output can have an Index");
        break;
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
        REQUIRE(storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
                    storage == SpvStorageClassUniformConstant ||
                    storage == SpvStorageClassTileAttachmentQCOM,
                "[DescriptorSet-06491] a variable in %s cannot have a %s", storage_name(storage),
                decoration_name(kind));
        break;
    case SpvDecorationInputAttachmentIndex:
        REQUIRE(storage == SpvStorageClassUniformConstant,
                "[InputAttachmentIndex-06678] an input attachment must be in UniformConstant");
        break;
    case SpvDecorationFlat:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
        REQUIRE(is_io, "[Flat-04670] only an input or an output can be %s", decoration_name(kind));
        break;
    case SpvDecorationPerVertexKHR:
        REQUIRE(storage == SpvStorageClassInput,
                "[PerVertexKHR-06777] only an input can be PerVertexKHR");
        break;
    default:
        break;
    }
}

static void check_target(Validator *v, const Decoration *decoration, const Instruction *target) {
    uint32_t targets = targets_of(decoration->kind);
    const char *name = decoration_name(decoration->kind);
    if (decoration->member != NOTHING) {
        REQUIRE(!(targets & NOT_MEMBERS), "a member cannot have %s", name);
        return;
    }
    const Type *type = target->type ? node_at(v, target)->type : &v->no_type;
    bool is_object = is_variable(target->opcode) || target->opcode == SpvOpFunctionParameter ||
                     target->opcode == SpvOpRawAccessChainNV ||
                     target->opcode == SpvOpBufferPointerEXT;
    REQUIRE(!(targets & ONLY_MEMBERS), "only a member can have %s", name);
    REQUIRE(!(targets & STRUCTS) || target->opcode == SpvOpTypeStruct,
            "only a struct type can have %s", name);
    REQUIRE(!(targets & VARIABLES) || is_variable(target->opcode), "only a variable can have %s",
            name);
    REQUIRE(!(targets & OBJECTS) || (is_object && is_pointer(type)),
            "only a variable or a pointer parameter can have %s", name);
    if (v->vulkan && is_pointer(type))
        check_storage_for_vulkan(v, decoration->kind, type->storage);
}

static void check_component(Validator *v, const Decoration *decoration, const Node *node) {
    const Type *type = node->type->element;
    if (decoration->member != NOTHING)
        type = node->type->members[decoration->member].type;
    else
        REQUIRE(is_stage_io(node->type->storage),
                "only an input or an output can have a Component");
    if (!v->vulkan)
        return;
    type = type->base;
    uint32_t first = decoration->operands[0];
    REQUIRE(spirv_matches(type, NUMBER | LANES),
            "[Component-10583] only scalars and vectors of numbers can have a Component");
    REQUIRE(first <= 3, "[Component-04920] a Component must be from 0 to 3");
    if (type->width <= 32) {
        REQUIRE(first + type->count <= 4,
                "[Component-04921] the components run past the end of the location");
        return;
    }
    REQUIRE(type->count <= 2,
            "[Component-07703] a 64-bit vector with a Component can have only 2 components");
    REQUIRE(first % 2 == 0, "[Component-04923] the Component of a 64-bit type must be even");
    REQUIRE(first + type->count * 2 <= 4,
            "[Component-04922] the components run past the end of the location");
}

static void check_access_limit(Validator *v, uint32_t kind, const Instruction *target) {
    const Type *pointer = node_at(v, target)->type;
    const Type *data = stored_type(v, target)->base;
    uint32_t storage = pointer->storage;
    bool is_for_writes = kind == SpvDecorationNonWritable;
    if (target->opcode == SpvOpBufferPointerEXT) {
        REQUIRE(!is_for_writes || storage != SpvStorageClassUniform,
                "a uniform buffer in a heap cannot be NonWritable");
        return;
    }
    bool is_private = is_variable(target->opcode) &&
                      (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate);
    REQUIRE(
        (is_private && is_for_writes && v->version >= SPIRV_1_4) ||
            target->opcode == SpvOpRawAccessChainNV || storage == SpvStorageClassStorageBuffer ||
            (storage == SpvStorageClassUniform && is_block(data)) ||
            (data->opcode == SpvOpTypeImage && data->words[SPIRV_IMAGE_SAMPLED] == 2) ||
            (data->opcode == SpvOpTypeTensorARM && storage == SpvStorageClassUniformConstant) ||
            pointer->opcode == SpvOpTypeUntypedPointerKHR,
        "this target cannot be %s: that is for buffers and storage images", decoration_name(kind));
}

static void check_built_in_target(Validator *v, const Decoration *decoration,
                                  const Instruction *target) {
    uint32_t built_in = decoration->operands[0];
    const Node *node = node_at(v, target);
    if (decoration->member != NOTHING)
        return;
    if (built_in == SpvBuiltInWorkgroupSize && v->is_shader) {
        REQUIRE(is_constant(target->opcode),
                "[WorkgroupSize-WorkgroupSize-04426] WorkgroupSize must be a constant");
        v->workgroup_size = target;
    } else {
        REQUIRE(is_variable(target->opcode), "this built-in must be a variable or a member");
    }
    VULKAN_REQUIRES(!DECORATED(node, Location) && !DECORATED(node, Component),
                    "[Location-04915] a built-in cannot have a Location or a Component");
}

static void check_rounding(Validator *v, uint32_t mode, const Instruction *target) {
    VULKAN_REQUIRES(HAS(StorageBuffer16BitAccess) || HAS(StoragePushConstant16) ||
                        HAS(StorageInputOutput16),
                    "FPRoundingMode needs a capability for 16-bit storage");
    VULKAN_REQUIRES(mode == SpvFPRoundingModeRTE || mode == SpvFPRoundingModeRTZ,
                    "[FPRoundingMode-04675] the rounding mode must be RTE or RTZ");
    REQUIRE(!v->is_shader || target->opcode == SpvOpFConvert,
            "only OpFConvert can have an FPRoundingMode");
}

static void check_descriptor_distance(Validator *v, const Decoration *decoration,
                                      const Instruction *target) {
    const Type *type = node_at(v, target)->type;
    REQUIRE(decoration->kind == SpvDecorationOffsetIdEXT || (!target->type && is_array(type)),
            "only an array type can have ArrayStrideIdEXT");
    REQUIRE(type->holds & HOLDS_DESCRIPTOR, "%s is only for types that hold descriptors",
            decoration_name(decoration->kind));
    REQUIRE(spirv_matches(type_of(v, decoration->operands[0]), INT32),
            "the distance must be a 32-bit integer");
}

static bool can_wrap(uint32_t opcode) {
    return opcode == SpvOpIAdd || opcode == SpvOpISub || opcode == SpvOpIMul ||
           opcode == SpvOpSNegate || opcode == SpvOpShiftLeftLogical || is_extended(opcode);
}

static void note_float_mode(Validator *v, const Instruction *target) {
    const Block *block = &v->blocks.items[node_at(v, target)->block];
    if (target->opcode != SpvOpFunction && block->label)
        v->functions.items[block->function].legacy_float_mode = v->at;
}

static void check_meaning(Validator *v, const Decoration *decoration, const Instruction *target) {
    const Node *node = node_at(v, target);
    uint32_t kind = decoration->kind;
    switch (kind) {
    case SpvDecorationRelaxedPrecision:
        REQUIRE(!declares_type(v, target) || decoration->member != NOTHING,
                "a type cannot be RelaxedPrecision");
        break;
    case SpvDecorationSpecId:
        REQUIRE(is_scalar_spec_constant(target->opcode) ||
                    target->opcode == SpvOpSpecConstantDataKHR ||
                    target->opcode == SpvOpSpecConstantStringAMDX,
                "only a scalar specialisation constant can have a SpecId");
        break;
    case SpvDecorationArrayStride:
        REQUIRE(!target->type && (is_array(node->type) || is_pointer(node->type)),
                "only an array or pointer type can have an ArrayStride");
        break;
    case SpvDecorationBuiltIn:
        check_built_in_target(v, decoration, target);
        break;
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
        REQUIRE(v->memory_model != SpvMemoryModelVulkan,
                "Vulkan's memory model has no %s decoration", decoration_name(kind));
        break;
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
        if (decoration->member == NOTHING)
            check_access_limit(v, kind, target);
        break;
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
        REQUIRE(target->type && node->type->opcode != SpvOpTypeVoid, "only a value can be %s",
                decoration_name(kind));
        if (kind == SpvDecorationUniformId)
            spirv_check_execution_scope(v, decoration->operands[0]);
        break;
    case SpvDecorationComponent:
        check_component(v, decoration, node);
        break;
    case SpvDecorationFPRoundingMode:
        check_rounding(v, decoration->operands[0], target);
        break;
    case SpvDecorationFPFastMathMode:
        spirv_check_fast_math(v, decoration->operands[0]);
        if (decoration->operands[0] & SpvFPFastMathModeFastMask)
            note_float_mode(v, target);
        break;
    case SpvDecorationNoContraction:
        note_float_mode(v, target);
        break;
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
        REQUIRE(can_wrap(target->opcode), "%s cannot have %s",
                spirv_value_name(SpvKindOpcode, target->opcode), decoration_name(kind));
        break;
    case SpvDecorationArrayStrideIdEXT:
    case SpvDecorationOffsetIdEXT:
        check_descriptor_distance(v, decoration, target);
        break;
    default:
        break;
    }
}

void spirv_check_decorations(Validator *v) {
    for (uint32_t i = 0; i < v->decorations.count; i++) {
        const Decoration *decoration = &v->decorations.items[i];
        const Instruction *target = definition(v, decoration->target);
        if (target->opcode == SpvOpDecorationGroup)
            continue;
        point_at(v, decoration->source);
        v->entry = spirv_opcode(v->at->opcode);
        VULKAN_REQUIRES(decoration->kind != SpvDecorationGLSLShared &&
                            decoration->kind != SpvDecorationGLSLPacked,
                        "[GLSLShared-04669] Vulkan has no %s layout",
                        decoration_name(decoration->kind));
        if (v->words[SPIRV_TARGET] ==
            decoration->target) // a group may hold what suits only some targets
            check_target(v, decoration, target);
        check_meaning(v, decoration, target);
        if (decoration->kind == SpvDecorationBuiltIn)
            spirv_check_built_in_declaration(v, decoration);
    }
}
