// Derives a module's capabilities and extensions from its words, so that none is left over from
// deleted code and none is forgotten.
//
// The grammar says what each opcode and enumerant needs. Where it offers a choice, the choice waits
// until all else is known, for often one alternative is needed anyway. The rules that follow say
// what the grammar cannot: widths, storage classes, stages, and kinds of image and descriptor.
#include "spirv/core/environment.h"
#include "spirv/core/positions.h"
#include "spirv/write/writer.h"

typedef struct Need {
    const SpirvEntry *entry;
    uint32_t offset; // of the first instruction that has it
} Need;

enum { DECLARED = 1, IMPLIED = 2 };

// What is known of an id.
enum {
    HOLDS_16_BITS = 1 << 0,
    HOLDS_8_BITS = 1 << 1,
    IS_BUFFER_BLOCK = 1 << 2, // or an array of them
    IS_NON_UNIFORM = 1 << 3,
    IS_BEFORE_GEOMETRY = 1 << 4, // in the interface of a vertex or domain shader
    SKIPS_PRIMITIVES = 1 << 5,   // as ray flags, it may skip all triangles or all boxes
    FORCES_TWO_STATES = 1 << 6,  // as ray flags, it may do that to opacity micromaps
};

typedef struct Deriver {
    Writer *writer;
    const SpirvModule *module;
    const SpirvInstruction *instruction;
    uint32_t offset;
    uint8_t *facts;                            // by id
    uint8_t seen[(SPIRV_ENTRY_COUNT + 7) / 8]; // a bit for each entry of the grammar
    Map capabilities;                          // DECLARED or IMPLIED
    bool extensions[SPIRV_EXTENSION_COUNT];
    bool has_scenes; // without one, no ray is traced
    VEC(Need) needs; // every entry that was seen
} Deriver;

// Where the grammar offers a choice, the first of these that it names is taken.
static const uint16_t preferred_capabilities[] = {
    SpvCapabilityShader,
    SpvCapabilityGeometry,
    SpvCapabilityMultiViewport,
    SpvCapabilityDrawParameters,
    SpvCapabilityImageQuery,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityPhysicalStorageBufferAddresses,
    SpvCapabilityRayQueryKHR,
    SpvCapabilityRayTracingKHR,
    SpvCapabilityMeshShadingEXT,
};

bool spirv_names_extension(const Writer *writer, SpvExtension extension) {
    const StringList *names = &writer->options->vulkan.extensions;
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], spirv_value_name(SpvKindExtension, extension)) == 0)
            return true;
    }
    return false;
}

static bool is_from_khronos(SpvExtension extension) {
    Str name = str_of(spirv_value_name(SpvKindExtension, extension));
    return str_take_prefix(&name, "SPV_KHR_");
}

bool spirv_allows_extension(const Writer *writer, SpvExtension extension) {
    const StringList *names = &writer->options->vulkan.extensions;
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], "KHR") == 0 && is_from_khronos(extension))
            return true;
    }
    return names->count == 0 || spirv_names_extension(writer, extension);
}

static void imply(Deriver *deriver, const SpirvEntry *capability) {
    const SpirvNeeds *needs = &spirv_needs[capability->needs];
    for (uint32_t i = 0; i < needs->capability_count; i++) {
        uint32_t implied = spirv_need_lists[needs->capabilities + i];
        if (!map_get(&deriver->capabilities, implied))
            map_put(deriver->writer->arena, &deriver->capabilities, implied, IMPLIED);
        imply(deriver, spirv_entry(SpvKindCapability, implied));
    }
}

static void use(Deriver *deriver, const SpirvEntry *entry);

static void require(Deriver *deriver, SpvCapability capability) {
    use(deriver, spirv_entry(SpvKindCapability, capability));
}

static void use(Deriver *deriver, const SpirvEntry *entry) {
    size_t index = entry ? (size_t)(entry - spirv_entries) : 0;
    if (!entry || deriver->seen[index / 8] >> index % 8 & 1)
        return;
    deriver->seen[index / 8] |= (uint8_t)(1 << index % 8);
    vec_push(deriver->writer->arena, &deriver->needs, (Need){entry, deriver->offset});
    const SpirvNeeds *needs = &spirv_needs[entry->needs];
    if (entry->kind == SpvKindCapability) {
        map_put(deriver->writer->arena, &deriver->capabilities, entry->value, DECLARED);
        imply(deriver, entry);
    } else if (needs->capability_count == 1) {
        require(deriver, spirv_need_lists[needs->capabilities]);
    }
}

// For what dxc does without, so that a list of extensions that was made for dxc still compiles.
static void require_if_allowed(Deriver *deriver, SpvCapability capability) {
    const SpirvNeeds *needs = &spirv_needs[spirv_entry(SpvKindCapability, capability)->needs];
    bool is_allowed = needs->version <= deriver->writer->version;
    for (uint32_t i = 0; i < needs->extension_count; i++)
        is_allowed |=
            spirv_allows_extension(deriver->writer, spirv_need_lists[needs->extensions + i]);
    if (is_allowed)
        require(deriver, capability);
}

static uint32_t word(const Deriver *deriver, const SpirvInstruction *instruction, uint32_t index) {
    return instruction && index < instruction->word_count
               ? spirv_words(deriver->module, instruction)[index]
               : 0;
}

// The instruction that defines an operand. These take null, since inline SPIR-V can be anything.
static const SpirvInstruction *operand(const Deriver *deriver, const SpirvInstruction *instruction,
                                       uint32_t index) {
    return spirv_definition(deriver->module, word(deriver, instruction, index));
}

static const SpirvInstruction *type_of(const Deriver *deriver, const SpirvInstruction *value) {
    return value ? spirv_definition(deriver->module, value->type) : NULL;
}

static bool is(const SpirvInstruction *instruction, SpvOpcode opcode) {
    return instruction && instruction->opcode == opcode;
}

static uint8_t *facts_of(const Deriver *deriver, SpirvId id) {
    return &deriver->facts[id < deriver->module->bound ? id : 0];
}

enum { IMAGE_USE_STORAGE = 2 }; // of SPIRV_IMAGE_SAMPLED

static void require_for_number(Deriver *deriver, const SpirvInstruction *type) {
    bool is_float = type->opcode == SpvOpTypeFloat;
    uint32_t width = word(deriver, type, SPIRV_NUMBER_WIDTH);
    if (is_float && type->word_count > SPIRV_FLOAT_ENCODING)
        return; // its encoding has a capability of its own
    if (width == 64)
        require(deriver, is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    if (width == 16)
        require(deriver, is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16);
    if (width == 8)
        require(deriver, SpvCapabilityInt8);
    *facts_of(deriver, type->result) |=
        (width == 16 ? HOLDS_16_BITS : 0) | (width == 8 ? HOLDS_8_BITS : 0);
}

static void require_for_pointer(Deriver *deriver, const SpirvInstruction *pointer) {
    static const uint16_t rows[][3] = {
        {SpvStorageClassStorageBuffer, SpvCapabilityStorageBuffer16BitAccess,
         SpvCapabilityStorageBuffer8BitAccess},
        {SpvStorageClassUniform, SpvCapabilityUniformAndStorageBuffer16BitAccess,
         SpvCapabilityUniformAndStorageBuffer8BitAccess},
        {SpvStorageClassPushConstant, SpvCapabilityStoragePushConstant16,
         SpvCapabilityStoragePushConstant8},
        {SpvStorageClassInput, SpvCapabilityStorageInputOutput16, SpvCapabilityInt8},
        {SpvStorageClassOutput, SpvCapabilityStorageInputOutput16, SpvCapabilityInt8},
    };
    uint32_t facts = *facts_of(deriver, word(deriver, pointer, SPIRV_POINTER_POINTEE));
    uint32_t storage = facts & IS_BUFFER_BLOCK ? SpvStorageClassStorageBuffer
                                               : word(deriver, pointer, SPIRV_POINTER_STORAGE);
    bool is_like_storage = storage == SpvStorageClassPhysicalStorageBuffer ||
                           storage == SpvStorageClassShaderRecordBufferKHR;
    if (is_like_storage && (facts & HOLDS_16_BITS))
        require_if_allowed(deriver, SpvCapabilityStorageBuffer16BitAccess);
    if (is_like_storage && (facts & HOLDS_8_BITS))
        require_if_allowed(deriver, SpvCapabilityStorageBuffer8BitAccess);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i][0] == storage && (facts & HOLDS_16_BITS))
            require(deriver, rows[i][1]);
        if (rows[i][0] == storage && (facts & HOLDS_8_BITS))
            require(deriver, rows[i][2]);
    }
}

static void require_for_image(Deriver *deriver, const SpirvInstruction *image) {
    uint32_t dimension = word(deriver, image, SPIRV_IMAGE_DIM);
    if (word(deriver, operand(deriver, image, SPIRV_ELEMENT_TYPE), SPIRV_NUMBER_WIDTH) == 64)
        require(deriver, SpvCapabilityInt64ImageEXT);
    bool is_storage = word(deriver, image, SPIRV_IMAGE_SAMPLED) == IMAGE_USE_STORAGE;
    if (dimension == SpvDimCube && word(deriver, image, SPIRV_IMAGE_ARRAYED))
        require(deriver, is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    if (!is_storage || dimension == SpvDimSubpassData)
        return;
    if (dimension == SpvDim1D)
        require(deriver, SpvCapabilityImage1D);
    if (dimension == SpvDimBuffer)
        require(deriver, SpvCapabilityImageBuffer);
    if (word(deriver, image, SPIRV_IMAGE_MULTISAMPLED))
        require(deriver, SpvCapabilityStorageImageMultisample);
    if (word(deriver, image, SPIRV_IMAGE_MULTISAMPLED) && word(deriver, image, SPIRV_IMAGE_ARRAYED))
        require(deriver, SpvCapabilityImageMSArray);
}

static void require_without_format(Deriver *deriver, uint32_t index, SpvCapability capability) {
    const SpirvInstruction *image = type_of(deriver, operand(deriver, deriver->instruction, index));
    if (word(deriver, image, SPIRV_IMAGE_FORMAT) == SpvImageFormatUnknown &&
        word(deriver, image, SPIRV_IMAGE_DIM) != SpvDimSubpassData)
        require(deriver, capability);
}

// The capabilities for indexing an array of one kind of descriptor: with any variable, and with one
// that differs between invocations.
typedef struct Indexing {
    SpvCapability dynamic, non_uniform;
} Indexing;

#define INDEXING(kind)                                                                          \
    (Indexing) {                                                                                \
        SpvCapability##kind##ArrayDynamicIndexing, SpvCapability##kind##ArrayNonUniformIndexing \
    }

static Indexing indexing_of(const Deriver *deriver, const SpirvInstruction *type,
                            SpvStorageClass storage) {
    if (is(type, SpvOpTypeStruct)) {
        bool is_storage = storage == SpvStorageClassStorageBuffer ||
                          (*facts_of(deriver, type->result) & IS_BUFFER_BLOCK);
        return is_storage ? INDEXING(StorageBuffer) : INDEXING(UniformBuffer);
    }
    if (is(type, SpvOpTypeSampler) || is(type, SpvOpTypeSampledImage))
        return INDEXING(SampledImage);
    if (!is(type, SpvOpTypeImage))
        return (Indexing){SpvCapabilityShader, SpvCapabilityShaderNonUniform};
    bool is_storage = word(deriver, type, SPIRV_IMAGE_SAMPLED) == IMAGE_USE_STORAGE;
    if (word(deriver, type, SPIRV_IMAGE_DIM) == SpvDimSubpassData)
        return INDEXING(InputAttachment);
    if (word(deriver, type, SPIRV_IMAGE_DIM) == SpvDimBuffer)
        return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
    return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
}

static void require_for_access(Deriver *deriver, const SpirvInstruction *chain) {
    const SpirvInstruction *base = operand(deriver, chain, SPIRV_CHAIN_BASE),
                           *pointer = type_of(deriver, base);
    const SpirvInstruction *array = operand(deriver, pointer, SPIRV_POINTER_POINTEE);
    SpvStorageClass storage = word(deriver, pointer, SPIRV_POINTER_STORAGE);
    bool holds_descriptors = storage == SpvStorageClassUniformConstant ||
                             storage == SpvStorageClassUniform ||
                             storage == SpvStorageClassStorageBuffer;
    if (!holds_descriptors || !is(base, SpvOpVariable) ||
        !(is(array, SpvOpTypeArray) || is(array, SpvOpTypeRuntimeArray)))
        return;
    Indexing indexing = indexing_of(deriver, operand(deriver, array, SPIRV_ELEMENT_TYPE), storage);
    const SpirvInstruction *index = operand(deriver, chain, SPIRV_CHAIN_INDICES);
    if (!is(index, SpvOpConstant) && !is(index, SpvOpSpecConstant))
        require_if_allowed(deriver, indexing.dynamic);
    if (*facts_of(deriver, chain->result) & IS_NON_UNIFORM)
        require(deriver, indexing.non_uniform);
}

// Flags that are chosen or joined from constants are followed. Those from memory cannot be.
static void follow_ray_flags(Deriver *deriver, const SpirvInstruction *instruction) {
    enum { SKIPS = SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask };
    const uint32_t *words = spirv_words(deriver->module, instruction);
    uint8_t *facts = facts_of(deriver, instruction->result);
    if (instruction->opcode == SpvOpConstant) {
        *facts |= words[SPIRV_CONSTANT_VALUE] & SKIPS ? SKIPS_PRIMITIVES : 0;
        if (words[SPIRV_CONSTANT_VALUE] & SpvRayFlagsForceOpacityMicromap2StateEXTMask)
            *facts |= FORCES_TWO_STATES;
        return;
    }
    for (uint32_t i = SPIRV_FIRST_OPERAND; i < instruction->word_count; i++)
        *facts |= *facts_of(deriver, words[i]) & (SKIPS_PRIMITIVES | FORCES_TWO_STATES);
}

static void require_for_ray_flags(Deriver *deriver, SpirvId flags) {
    if (*facts_of(deriver, flags) & SKIPS_PRIMITIVES)
        require(deriver, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    if (*facts_of(deriver, flags) & FORCES_TWO_STATES)
        require(deriver, SpvCapabilityRayTracingOpacityMicromapKHR);
}

static void note_decoration(Deriver *deriver, const uint32_t *words) {
    uint8_t *facts = facts_of(deriver, words[SPIRV_TARGET]);
    SpvDecoration decoration = words[SPIRV_DECORATION_KIND];
    const uint32_t *value = &words[SPIRV_DECORATION_OPERANDS];
    if (decoration == SpvDecorationBufferBlock)
        *facts |= IS_BUFFER_BLOCK;
    if (decoration == SpvDecorationNonUniform)
        *facts |= IS_NON_UNIFORM;
    if (decoration != SpvDecorationBuiltIn || !(*facts & IS_BEFORE_GEOMETRY) ||
        (*value != SpvBuiltInLayer && *value != SpvBuiltInViewportIndex))
        return;
    if (deriver->writer->version < SPIRV_1_5)
        require(deriver, SpvCapabilityShaderViewportIndexLayerEXT);
    else
        require(deriver, *value == SpvBuiltInLayer ? SpvCapabilityShaderLayer
                                                   : SpvCapabilityShaderViewportIndex);
}

static void note_entry_point(Deriver *deriver, const uint32_t *words) {
    const SpirvInstruction *instruction = deriver->instruction;
    SpvExecutionModel model = words[SPIRV_ENTRY_MODEL];
    bool traces_rays =
        model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR;
    if (traces_rays)
        require(deriver, deriver->writer->has_nv_ray_tracing ? SpvCapabilityRayTracingNV
                                                             : SpvCapabilityRayTracingKHR);
    if (model != SpvExecutionModelVertex && model != SpvExecutionModelTessellationEvaluation)
        return;
    for (uint32_t i = SPIRV_ENTRY_NAME; i < instruction->word_count; i++) {
        if (deriver->module->kinds[instruction->offset + i] == SpvKindIdRef)
            *facts_of(deriver, words[i]) |= IS_BEFORE_GEOMETRY;
    }
}

static void require_for_variable(Deriver *deriver, const SpirvInstruction *variable) {
    const SpirvInstruction *pointer = type_of(deriver, variable);
    require_for_pointer(deriver, pointer);
    if (is(operand(deriver, pointer, SPIRV_POINTER_POINTEE), SpvOpTypeRuntimeArray))
        require(deriver, SpvCapabilityRuntimeDescriptorArray);
}

static void require_for_atomic(Deriver *deriver, const SpirvInstruction *atomic) {
    static const uint16_t adds[] = {SpvCapabilityAtomicFloat16AddEXT,
                                    SpvCapabilityAtomicFloat32AddEXT,
                                    SpvCapabilityAtomicFloat64AddEXT};
    static const uint16_t extremes[] = {SpvCapabilityAtomicFloat16MinMaxEXT,
                                        SpvCapabilityAtomicFloat32MinMaxEXT,
                                        SpvCapabilityAtomicFloat64MinMaxEXT};
    const SpirvInstruction *type = type_of(deriver, atomic);
    uint32_t width = min_u32(word(deriver, type, SPIRV_NUMBER_WIDTH), 64);
    if (is(type, SpvOpTypeInt) && width == 64)
        require(deriver, SpvCapabilityInt64Atomics);
    if (is(type, SpvOpTypeFloat) && atomic->opcode == SpvOpAtomicFAddEXT)
        require(deriver, adds[width / 32]);
    if (is(type, SpvOpTypeFloat) &&
        (atomic->opcode == SpvOpAtomicFMinEXT || atomic->opcode == SpvOpAtomicFMaxEXT))
        require(deriver, extremes[width / 32]);
}

static bool combines_lanes(SpvOpcode opcode) {
    return opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor;
}

static void apply_rules(Deriver *deriver, const SpirvEntry *entry) {
    enum { TRACE_FLAGS = 2, QUERY_FLAGS = 3, GROUP_OPERATION = 4 };
    const SpirvInstruction *instruction = deriver->instruction;
    const uint32_t *words = spirv_words(deriver->module, instruction);
    switch (instruction->opcode) {
    case SpvOpExtInstImport:
        if (spirv_is_non_semantic(spirv_string(&words[SPIRV_IMPORT_NAME])) &&
            deriver->writer->version < SPIRV_1_6)
            use(deriver, spirv_entry(SpvKindExtension, SPV_KHR_non_semantic_info));
        break;
    case SpvOpEntryPoint:
        note_entry_point(deriver, words);
        break;
    case SpvOpDecorate:
        note_decoration(deriver, words);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        require_for_number(deriver, instruction);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        *facts_of(deriver, instruction->result) |= *facts_of(deriver, words[SPIRV_ELEMENT_TYPE]);
        break;
    case SpvOpTypeStruct:
        for (uint32_t i = SPIRV_STRUCT_MEMBERS; i < instruction->word_count; i++)
            *facts_of(deriver, instruction->result) |= *facts_of(deriver, words[i]);
        break;
    case SpvOpTypeImage:
        require_for_image(deriver, instruction);
        break;
    case SpvOpTypePointer:
        if (words[SPIRV_POINTER_STORAGE] == SpvStorageClassPhysicalStorageBuffer)
            require_for_pointer(deriver, instruction);
        break;
    case SpvOpTypeAccelerationStructureKHR:
        deriver->has_scenes = true;
        break;
    case SpvOpConstant:
        follow_ray_flags(deriver, instruction);
        break;
    case SpvOpBitwiseOr:
    case SpvOpBitcast:
    case SpvOpSelect:
    case SpvOpPhi:
        if (deriver->has_scenes)
            follow_ray_flags(deriver, instruction);
        break;
    case SpvOpTraceRayKHR:
        require_for_ray_flags(deriver, words[TRACE_FLAGS]);
        break;
    case SpvOpRayQueryInitializeKHR:
        require_for_ray_flags(deriver, words[QUERY_FLAGS]);
        break;
    case SpvOpVariable:
        require_for_variable(deriver, instruction);
        break;
    case SpvOpAccessChain:
        require_for_access(deriver, instruction);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        require_without_format(deriver, SPIRV_FIRST_OPERAND,
                               SpvCapabilityStorageImageReadWithoutFormat);
        break;
    case SpvOpImageWrite:
        require_without_format(deriver, SPIRV_STATEMENT_OPERANDS,
                               SpvCapabilityStorageImageWriteWithoutFormat);
        break;
    case SpvOpSDot:
    case SpvOpUDot:
        if (is(type_of(deriver, operand(deriver, instruction, SPIRV_FIRST_OPERAND)), SpvOpTypeInt))
            require(deriver, SpvCapabilityDotProductInput4x8BitPacked);
        break;
    default:
        if (entry->instruction_class == SPIRV_CLASS_ATOMIC)
            require_for_atomic(deriver, instruction);
        // A partition's capability would satisfy the grammar, but it covers no plain reduction.
        if (combines_lanes(instruction->opcode) && spirv_spans_subgroup(words[GROUP_OPERATION]))
            require(deriver, SpvCapabilityGroupNonUniformArithmetic);
    }
}

static void use_enumerants(Deriver *deriver, const SpirvInstruction *instruction) {
    const uint8_t *kinds = deriver->module->kinds + instruction->offset;
    const uint32_t *words = spirv_words(deriver->module, instruction);
    for (uint32_t i = 1; i < instruction->word_count; i++) {
        SpirvKind kind = kinds[i];
        if (spirv_is_id(kind) || kinds[i] == SPIRV_WORD_CONTINUES)
            continue;
        SpirvCategory category = spirv_kinds[kind].category;
        if (category == SPIRV_ENUM || category == SPIRV_SET)
            use(deriver, spirv_entry(kind, words[i]));
        for (uint32_t bits = words[i]; category == SPIRV_MASK && bits; bits &= bits - 1)
            use(deriver, spirv_entry(kind, bits & (0 - bits)));
    }
}

static void scan_instruction(Deriver *deriver, const SpirvInstruction *instruction) {
    uint8_t kind = deriver->module->kinds[instruction->offset];
    if (kind == SPIRV_WORD_UNKNOWN)
        return;
    deriver->instruction = instruction;
    deriver->offset = instruction->offset;
    const SpirvEntry *entry = spirv_opcode(instruction->opcode);
    if (kind != SPIRV_WORD_REPEATS) {
        use(deriver, entry);
        use_enumerants(deriver, instruction);
    }
    apply_rules(deriver, entry);
}

static void choose_capability(Deriver *deriver, const SpirvNeeds *needs) {
    const uint16_t *choices = &spirv_need_lists[needs->capabilities];
    for (uint32_t i = 0; i < needs->capability_count; i++) {
        if (map_get(&deriver->capabilities, choices[i]))
            return;
    }
    for (size_t rank = 0; rank < COUNT_OF(preferred_capabilities); rank++) {
        for (uint32_t i = 0; i < needs->capability_count; i++) {
            if (choices[i] == preferred_capabilities[rank]) {
                require(deriver, choices[i]);
                return;
            }
        }
    }
    require(deriver, choices[0]);
}

static void report_version(const Deriver *deriver, const Need *need, const char *subject,
                           SpirvVersion version) {
    const SpirvEnvironment *vulkan = spirv_oldest_vulkan(version);
    // dxc spells this one environment differently from Khronos's tools.
    const char *name = version == SPIRV_1_4 ? "vulkan1.1spirv1.4" : vulkan->name;
    job_error(deriver->writer->job, spirv_origin(deriver->writer->origins, need->offset),
              "this uses %s, which needs SPIR-V 1.%d; use -fspv-target-env=%s or later", subject,
              version - SPIRV_1_0, name);
}

static void choose_extension(Deriver *deriver, const Need *need, const uint16_t *choices,
                             uint32_t count) {
    const uint16_t *best = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (deriver->extensions[choices[i]])
            return;
        if (spirv_allows_extension(deriver->writer, choices[i]) &&
            (!best || *best == SPV_GOOGLE_decorate_string || // the other choice is needed anyway
             (is_from_khronos(choices[i]) && !is_from_khronos(*best))))
            best = &choices[i];
    }
    SpvExtension extension = best ? *best : choices[count - 1];
    const char *name = spirv_value_name(SpvKindExtension, extension);
    deriver->extensions[extension] = true;
    if (!best)
        job_error(deriver->writer->job, spirv_origin(deriver->writer->origins, need->offset),
                  "this needs the extension %s; allow it with -fspv-extension=%s", name, name);
    else if ((extension == SPV_KHR_ray_tracing || extension == SPV_EXT_mesh_shader) &&
             deriver->writer->version < SPIRV_1_4)
        report_version(deriver, need, name, SPIRV_1_4);
    else if (extension == SPV_KHR_vulkan_memory_model && deriver->writer->version < SPIRV_1_3)
        report_version(deriver, need, name, SPIRV_1_3);
}

// Capabilities go first, because their extensions settle most other choices.
static void settle_extensions(Deriver *deriver, bool for_capabilities) {
    SpirvVersion reported = 0;
    for (uint32_t i = 0; i < deriver->needs.count; i++) {
        const Need *need = &deriver->needs.items[i];
        const SpirvEntry *entry = need->entry;
        const SpirvNeeds *needs = &spirv_needs[entry->needs];
        uint16_t itself = (uint16_t)entry->value;
        if ((entry->kind == SpvKindCapability) != for_capabilities)
            continue;
        if (entry->kind == SpvKindExtension) {
            choose_extension(deriver, need, &itself, 1);
        } else if (needs->version <= deriver->writer->version) {
            continue;
        } else if (needs->extension_count) {
            choose_extension(deriver, need, &spirv_need_lists[needs->extensions],
                             needs->extension_count);
        } else if (needs->version != SPIRV_NO_VERSION && needs->version > reported &&
                   (for_capabilities || needs->capability_count == 0)) {
            report_version(deriver, need, spirv_name(entry->name), needs->version);
            reported = needs->version;
        }
    }
}

static void append_extension(Writer *writer, Words *out, Str name) {
    uint32_t start = out->count;
    vec_push(writer->arena, out, 0);
    spirv_append_string(writer->arena, out, name);
    out->items[start] = (out->count - start) << 16 | SpvOpExtension;
}

static void append_capability(Writer *writer, Words *out, uint32_t capability) {
    vec_push(writer->arena, out, 2 << 16 | SpvOpCapability);
    vec_push(writer->arena, out, capability);
}

// What inline SPIR-V asks for. Whatever the grammar lacks is written as it is.
static void add_requests(Deriver *deriver, Words *out, Words *unknown_extensions) {
    Writer *writer = deriver->writer;
    const IrModule *module = writer->module;
    for (uint32_t i = 0; i < module->opaque_capabilities.count; i++) {
        uint32_t capability = module->opaque_capabilities.items[i];
        if (capability == SpvCapabilityInt16 || capability == SpvCapabilityInt64 ||
            capability == SpvCapabilityFloat16 || capability == SpvCapabilityFloat64)
            continue; // the types that are left decide
        if (spirv_entry(SpvKindCapability, capability))
            require(deriver, capability);
        else
            append_capability(writer, out, capability);
    }
    for (uint32_t i = 0; i < module->opaque_extensions.count; i++) {
        Str name = atom_str(&writer->job->atoms, module->opaque_extensions.items[i]);
        const SpirvEntry *entry = spirv_entry_named(SpvKindExtension, name);
        if (entry)
            deriver->extensions[entry->value] = true;
        else
            append_extension(writer, unknown_extensions, name);
    }
}

void spirv_derive_capabilities(Writer *writer, const SpirvModule *module, Words *out) {
    Deriver deriver = {.writer = writer, .module = module};
    deriver.facts = arena_alloc(writer->arena, module->bound);
    require(&deriver, SpvCapabilityShader);
    if (writer->module->entry_points.count == 0)
        require(&deriver, SpvCapabilityLinkage);
    for (uint32_t i = 0; i < module->instruction_count; i++)
        scan_instruction(&deriver, &module->instructions[i]);
    Words extensions = {0};
    deriver.offset = 0;
    add_requests(&deriver, out, &extensions);

    for (uint32_t i = 0; i < deriver.needs.count; i++) {
        const Need need = deriver.needs.items[i];
        deriver.offset = need.offset;
        if (need.entry->kind != SpvKindCapability &&
            spirv_needs[need.entry->needs].capability_count > 1)
            choose_capability(&deriver, &spirv_needs[need.entry->needs]);
    }
    settle_extensions(&deriver, true);
    settle_extensions(&deriver, false);

    for (uint32_t i = 0; i < deriver.needs.count; i++) {
        const SpirvEntry *entry = deriver.needs.items[i].entry;
        // Shader implies Matrix, and by custom it is left at that.
        if (entry->kind == SpvKindCapability && entry->value != SpvCapabilityMatrix)
            append_capability(writer, out, entry->value);
    }
    for (uint32_t i = 0; i < SPIRV_EXTENSION_COUNT; i++) {
        if (deriver.extensions[i])
            append_extension(writer, out, str_of(spirv_value_name(SpvKindExtension, i)));
    }
    for (uint32_t i = 0; i < extensions.count; i++)
        vec_push(writer->arena, out, extensions.items[i]);
}
