// Type declarations: their rules, and the summary of each that the other rules consult.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

static void set_scalar(Type *type, Pattern kind, uint32_t width) {
    type->scalar = type;
    type->count = 1;
    type->width = width;
    type->traits = kind | SCALAR | (width == 16 ? BITS16 : 0) | (width == 32 ? BITS32 : 0) |
                   (width == 64 ? BITS64 : 0);
}

static void contain(Validator *v, Type *type, const Type *part) {
    REQUIRE(part->opcode != SpvOpTypeFunction, "no type can hold a function");
    type->holds |= part->holds;
    type->pointer = type->pointer ? type->pointer : part->pointer;
    type->width = max_u32(type->width, part->width);
    type->depth = (uint16_t)max_u32(type->depth, part->depth + 1U);
    REQUIRE(type->depth <= JOB_MAX_DEPTH, "types nest deeper than the limit of %d", JOB_MAX_DEPTH);
}

static const Type *take_element(Validator *v, Type *type, Pattern form) {
    const Type *element = type_named(v, v->words[SPIRV_ELEMENT_TYPE]);
    contain(v, type, element);
    type->element = element;
    if (form) {
        type->scalar = element->scalar;
        type->traits = (element->traits & ~(Pattern)FORMS) | form;
    }
    return element;
}

static bool has_16_bit_storage(const Validator *v) {
    return HAS(StorageBuffer16BitAccess) || HAS(StoragePushConstant16) ||
           HAS(StorageInputOutput16) || HAS(WorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static void check_integer(Validator *v, Type *type) {
    uint32_t width = v->words[SPIRV_NUMBER_WIDTH];
    set_scalar(type, v->words[SPIRV_INT_SIGNEDNESS] ? INT : INT | UINT, width);
    type->holds = (width == 8 ? HOLDS_INT8 : 0) | (width == 16 ? HOLDS_INT16 : 0);
    REQUIRE(v->words[SPIRV_INT_SIGNEDNESS] <= 1, "the signedness must be 0 or 1");
    REQUIRE(!v->words[SPIRV_INT_SIGNEDNESS] || !HAS(Kernel),
            "with the Kernel capability, the signedness must be 0");
    if (width == 32 || (width && HAS(ArbitraryPrecisionIntegersALTERA)))
        return;
    if (width == 4)
        REQUIRE_CAPABILITY(Int4TypeINTEL, "a 4-bit integer");
    else if (width == 8)
        REQUIRE(HAS(Int8) || HAS(StorageBuffer8BitAccess) || HAS(StoragePushConstant8) ||
                    HAS(WorkgroupMemoryExplicitLayout8BitAccessKHR),
                "an 8-bit integer needs the Int8 capability, or one for 8-bit storage");
    else if (width == 16)
        REQUIRE(HAS(Int16) || has_16_bit_storage(v) || v->extensions[SPV_AMD_gpu_shader_int16],
                "a 16-bit integer needs the Int16 capability, or one for 16-bit storage");
    else if (width == 64)
        REQUIRE_CAPABILITY(Int64, "a 64-bit integer");
    else
        spirv_fail(v, "an integer cannot have %u bits", width);
}

static void check_encoded_float(Validator *v, Type *type) {
    static const struct {
        uint32_t encoding, width, holds;
    } encodings[] = {
        {SpvFPEncodingBFloat16KHR, 16, HOLDS_BFLOAT16},
        {SpvFPEncodingFloat8E4M3EXT, 8, HOLDS_FLOAT8},
        {SpvFPEncodingFloat8E5M2EXT, 8, HOLDS_FLOAT8},
        {SpvFPEncodingFloat6E2M3EXT, 6, HOLDS_MICROSCALING | HOLDS_SUB_BYTE},
        {SpvFPEncodingFloat6E3M2EXT, 6, HOLDS_MICROSCALING | HOLDS_SUB_BYTE},
        {SpvFPEncodingFloat4E2M1EXT, 4, HOLDS_MICROSCALING | HOLDS_SUB_BYTE},
        {SpvFPEncodingFloat8UnsignedE8M0EXT, 8, HOLDS_MICROSCALING},
        {SpvFPEncodingMXInt8EXT, 8, HOLDS_MICROSCALING},
    };
    set_scalar(type, ENCODED, v->words[SPIRV_NUMBER_WIDTH]);
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (encodings[i].encoding == v->words[SPIRV_FLOAT_ENCODING] &&
            encodings[i].width == type->width)
            type->holds = encodings[i].holds;
    }
    REQUIRE(type->holds, "the encoding is not one for floats of %u bits", type->width);
}

static void check_float(Validator *v, Type *type) {
    set_scalar(type, FLOAT, v->words[SPIRV_NUMBER_WIDTH]);
    if (type->width == 16) {
        type->holds = HOLDS_FLOAT16;
        REQUIRE(HAS(Float16) || HAS(Float16Buffer) || has_16_bit_storage(v) ||
                    v->extensions[SPV_AMD_gpu_shader_half_float] ||
                    v->extensions[SPV_AMD_gpu_shader_half_float_fetch],
                "a 16-bit float needs the Float16 capability, or one for 16-bit storage");
    } else if (type->width == 64) {
        REQUIRE_CAPABILITY(Float64, "a 64-bit float");
    } else {
        REQUIRE(type->width == 32, "a float without an encoding cannot have %u bits", type->width);
    }
}

static void check_vector(Validator *v, Type *type) {
    const Type *element = take_element(v, type, VECTOR);
    REQUIRE((element->traits & SCALAR) || (is_pointer(element) && HAS(MaskedGatherScatterINTEL)),
            "the components of a vector must be scalars");
    if (type->opcode == SpvOpTypeVectorIdEXT) {
        spirv_expect(v, SPIRV_ELEMENT_COUNT, INT32);
        spirv_expect_constant(v, SPIRV_ELEMENT_COUNT);
        uint32_t count = constant_or_nothing(v, v->words[SPIRV_ELEMENT_COUNT]);
        REQUIRE(count != 0, "a vector needs at least one component");
        type->count = count == NOTHING ? 0 : count;
        type->holds |= HOLDS_ID_VECTOR | (type->count ? 0 : HOLDS_UNSIZED_VECTOR);
    } else {
        uint32_t count = type->count = v->words[SPIRV_ELEMENT_COUNT];
        REQUIRE(count >= 2 && (count <= 4 || HAS(LongVectorEXT) ||
                               (HAS(Vector16) && (count == 8 || count == 16))),
                "[None-12295] the capabilities allow no vector of %u components", count);
    }
    type->holds |= type->count > 4 ? HOLDS_LONG_VECTOR : 0;
}

static void check_matrix(Validator *v, Type *type) {
    REQUIRE(spirv_matches(take_element(v, type, MATRIX), FLOAT | ENCODED | VECTOR),
            "the columns of a matrix must be vectors of floats");
    type->count = v->words[SPIRV_ELEMENT_COUNT];
    type->holds |= HOLDS_MATRIX;
    REQUIRE(type->count >= 2 && type->count <= 4, "a matrix has 2, 3 or 4 columns");
}

static void check_cooperative_matrix(Validator *v, Type *type) {
    REQUIRE(spirv_matches(take_element(v, type, COOPERATIVE), NUMBER | SCALAR),
            "the components of a cooperative matrix must be numeric scalars");
    if (type->holds & HOLDS_BFLOAT16)
        REQUIRE_CAPABILITY(BFloat16CooperativeMatrixKHR, "a cooperative matrix of this type");
    if (type->holds & HOLDS_FLOAT8)
        REQUIRE_CAPABILITY(Float8CooperativeMatrixEXT, "a cooperative matrix of this type");
    type->holds |= HOLDS_COOPERATIVE;
    for (uint32_t word = SPIRV_COOPERATIVE_SCOPE; word < v->at->word_count; word++) {
        spirv_expect(v, word, INT | SCALAR);
        spirv_expect_constant(v, word);
    }
    uint32_t scope = constant_or_nothing(v, v->words[SPIRV_COOPERATIVE_SCOPE]);
    if (type->opcode != SpvOpTypeCooperativeMatrixKHR || scope == NOTHING)
        return;
    VULKAN_REQUIRES(scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup,
                    "[Scope-12243] a cooperative matrix's scope must be Workgroup or Subgroup");
    for (uint32_t i = 0; scope == SpvScopeWorkgroup && i < v->entries.count; i++) {
        spirv_count_steps(v, 1);
        const uint32_t *size =
            spirv_find_mode(v, &v->entries.items[i], SpvExecutionModeLocalSizeId);
        for (uint32_t word = SPIRV_MODE_OPERANDS; size && word < SPIRV_MODE_OPERANDS + 3; word++)
            REQUIRE(definition(v, size[word]) < v->at,
                    "a workgroup's size must be defined before a matrix of that scope");
    }
}

// Arrays and structs match logically (section 2.2.2) if their lengths are the same and their parts
// match. Each takes the number of the first that it matches.
static uint32_t logical_part(const Type *type, uint32_t i) {
    if (type->opcode == SpvOpTypeStruct)
        return i < type->count ? type->members[i].type->logical : 0;
    if (i == 0)
        return type->element->logical;
    return i == 1 ? type->words[SPIRV_ELEMENT_COUNT] : 0;
}

static void number_logically(Validator *v, Type *type) {
    uint32_t hash = type->opcode;
    for (uint32_t i = 0; logical_part(type, i); i++)
        hash = hash_mix(hash, logical_part(type, i));
    IndexProbe probe = index_probe(&v->logical_types, hash);
    for (SpirvId id; (id = index_next(&v->logical_types, &probe)) != 0;) {
        const Type *other = type_named(v, id);
        uint32_t i = 0;
        while (logical_part(type, i) && logical_part(type, i) == logical_part(other, i))
            i++;
        if (other->opcode == type->opcode && logical_part(type, i) == logical_part(other, i)) {
            type->logical = id;
            return;
        }
    }
    index_add(v->arena, &v->logical_types, hash, type->logical);
}

static void check_length(Validator *v, Type *type) {
    const Type *counter = spirv_expect(v, SPIRV_ELEMENT_COUNT, INT | SCALAR);
    spirv_expect_constant(v, SPIRV_ELEMENT_COUNT);
    uint64_t length;
    if (!spirv_evaluate(v, v->words[SPIRV_ELEMENT_COUNT], &length))
        return;
    REQUIRE(length != 0 && ((counter->traits & UINT) || length <= INT64_MAX),
            "an array's length must be at least 1");
    type->count = length <= UINT32_MAX ? (uint32_t)length : 0;
}

static void check_array(Validator *v, Type *type) {
    const Type *element = take_element(v, type, 0);
    type->base = element->base;
    REQUIRE(element->opcode != SpvOpTypeVoid, "an array cannot hold void");
    VULKAN_REQUIRES(element->opcode != SpvOpTypeRuntimeArray,
                    "[OpTypeRuntimeArray-04680] an array cannot hold runtime arrays");
    if (DECORATED(type, ArrayStride) || DECORATED(type, ArrayStrideIdEXT)) {
        REQUIRE(!v->is_shader || !is_block(element), "an array of blocks cannot have a stride");
        type->holds |= HOLDS_LAYOUT;
    }
    if (type->opcode == SpvOpTypeRuntimeArray) {
        type->holds |= HOLDS_RUNTIME_ARRAY | HOLDS_NO_NULL;
    } else {
        check_length(v, type);
        number_logically(v, type);
    }
}

static void check_member(Validator *v, Type *type, uint32_t i) {
    Member *member = &type->members[i];
    const Type *part = member->type = type_named(v, v->words[SPIRV_STRUCT_MEMBERS + i]);
    contain(v, type, part);
    type->struct_depth = (uint16_t)max_u32(type->struct_depth, part->struct_depth + 1U);
    REQUIRE(part->opcode != SpvOpTypeVoid, "a struct cannot hold void");
    REQUIRE(!part->has_built_ins, "a struct of built-ins cannot be a member of another");
    REQUIRE(DECORATED(member, BuiltIn) == DECORATED(type->members, BuiltIn),
            "either all members of a struct are built-ins, or none is");
    if (part->opcode == SpvOpTypeRuntimeArray) {
        VULKAN_REQUIRES(i + 1 == type->count,
                        "[OpTypeRuntimeArray-04680] only the last member can be a runtime array");
        VULKAN_REQUIRES(
            is_block(type),
            "[OpTypeRuntimeArray-04680] a struct with a runtime array must be a Block or BufferBlock");
    }
    type->has_invariant |= DECORATED(member, Invariant);
    if (DECORATED(member, Offset) || DECORATED(member, MatrixStride))
        type->holds |= HOLDS_LAYOUT;
}

static void check_struct(Validator *v, Type *type) {
    REQUIRE(type->count <= v->limits[SPIRV_LIMIT_STRUCT_MEMBERS],
            "the struct passes the limit of %u members", v->limits[SPIRV_LIMIT_STRUCT_MEMBERS]);
    type->struct_depth = 1;
    for (uint32_t i = 0; i < type->count; i++)
        check_member(v, type, i);
    REQUIRE(type->struct_depth <= v->limits[SPIRV_LIMIT_STRUCT_DEPTH],
            "structs nest deeper than the limit of %u", v->limits[SPIRV_LIMIT_STRUCT_DEPTH]);
    type->has_built_ins = type->count && DECORATED(type->members, BuiltIn);
    REQUIRE(!type->has_built_ins || type->count <= spirv_kinds[SpvKindBuiltIn].entry_count,
            "the struct repeats a built-in");
    if (type->has_built_ins)
        type->holds &= ~(uint32_t)HOLDS_USER_BOOL;
    if (is_block(type)) {
        REQUIRE(!(type->holds & HOLDS_BLOCK), "a Block or BufferBlock cannot hold another");
        type->holds |= HOLDS_BLOCK | HOLDS_LAYOUT;
    }
    if (!(v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION)) {
        bool takes_descriptors = HAS(DescriptorHeapEXT) || HAS(BindlessTextureNV);
        VULKAN_REQUIRES(!(type->holds &
                          (HOLDS_OTHER_OPAQUE | (takes_descriptors ? 0 : HOLDS_IMAGE_OR_SAMPLER))),
                        "[%s] a struct cannot hold an opaque type",
                        HAS(DescriptorHeapEXT) ? "DescriptorHeapEXT-11482" : "None-04667");
    }
    number_logically(v, type);
}

static void check_pointer(Validator *v, Type *type) {
    uint32_t storage = type->storage;
    bool is_intels = storage >= SpvStorageClassCodeSectionINTEL; // no other is numbered so high
    VULKAN_REQUIRES(storage != SpvStorageClassCrossWorkgroup && storage != SpvStorageClassGeneric &&
                        storage != SpvStorageClassAtomicCounter && !is_intels,
                    "[None-04643] Vulkan has no %s storage class", storage_name(storage));
    if (DECORATED(type, ArrayStride) && !spirv_allows_layout(v, storage))
        type->holds |= HOLDS_LAYOUT;
    if (type->opcode == SpvOpTypePointer) {
        type->element = type_named(v, v->words[SPIRV_POINTER_POINTEE]);
    } else if (v->vulkan && storage == SpvStorageClassWorkgroup) {
        REQUIRE_CAPABILITY(WorkgroupMemoryExplicitLayoutKHR, "an untyped Workgroup pointer");
    } else {
        bool is_in_heap =
            storage == SpvStorageClassUniformConstant || storage == SpvStorageClassImage;
        VULKAN_REQUIRES(
            spirv_has_layout(v, storage) || (is_in_heap && HAS(DescriptorHeapEXT)),
            "[OpTypeUntypedPointerKHR-11417] an untyped pointer needs a storage class with an explicit layout");
    }
}

static void check_function_type(Validator *v, Type *type) {
    type->element = type_named(v, v->words[SPIRV_SIGNATURE_RESULT]);
    type->count = spirv_count_from(v->at, SPIRV_SIGNATURE_PARAMETERS);
    type->holds = HOLDS_NO_NULL;
    for (uint32_t word = SPIRV_SIGNATURE_PARAMETERS; word < v->at->word_count; word++)
        REQUIRE(type_named(v, v->words[word])->opcode != SpvOpTypeVoid,
                "a parameter cannot be void");
    REQUIRE(type->count <= v->limits[SPIRV_LIMIT_FUNCTION_ARGUMENTS],
            "the function passes the limit of %u parameters",
            v->limits[SPIRV_LIMIT_FUNCTION_ARGUMENTS]);
}

static void check_unique(Validator *v, const Type *type) {
    size_t size = (spirv_count_from(v->at, SPIRV_DECLARATION_OPERANDS)) * sizeof(uint32_t);
    uint32_t hash = hash_mix(hash_bytes(&v->words[SPIRV_DECLARATION_OPERANDS], size), *v->words);
    IndexProbe probe = index_probe(&v->unique_types, hash);
    for (SpirvId id; (id = index_next(&v->unique_types, &probe)) != 0;) {
        const uint32_t *other = type_named(v, id)->words;
        REQUIRE(*other != *v->words || memcmp(&other[SPIRV_DECLARATION_OPERANDS],
                                              &v->words[SPIRV_DECLARATION_OPERANDS], size) != 0,
                "this type is already declared, as %s", spirv_id_name(v, id));
    }
    index_add(v->arena, &v->unique_types, hash, type->words[SPIRV_DECLARED_ID]);
}

static void check_opaque(Validator *v, Type *type) {
    switch (type->opcode) {
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
        type->element = type_named(v, v->words[SPIRV_ELEMENT_TYPE]);
        type->holds = HOLDS_DESCRIPTOR | HOLDS_IMAGE_OR_SAMPLER | HOLDS_NO_NULL;
        if (type->opcode == SpvOpTypeSampledImage && !HAS(BindlessTextureNV))
            type->holds |= HOLDS_OTHER_OPAQUE;
        spirv_check_image_type(v, type);
        break;
    case SpvOpTypeBufferEXT:
        REQUIRE(v->words[SPIRV_POINTER_STORAGE] == SpvStorageClassUniform ||
                    v->words[SPIRV_POINTER_STORAGE] == SpvStorageClassStorageBuffer,
                "a buffer must be in Uniform or StorageBuffer");
        type->holds = HOLDS_DESCRIPTOR | HOLDS_NO_NULL;
        break;
    case SpvOpTypeSampler:
        type->holds = HOLDS_DESCRIPTOR | HOLDS_IMAGE_OR_SAMPLER | HOLDS_NO_NULL;
        break;
    case SpvOpTypeAccelerationStructureKHR:
        type->holds = HOLDS_DESCRIPTOR | HOLDS_NO_NULL;
        break;
    case SpvOpTypeTensorARM:
        type->holds = HOLDS_DESCRIPTOR;
        spirv_check_tensor(v);
        break;
    case SpvOpTypeGraphARM:
        type->holds = HOLDS_NO_NULL;
        spirv_check_graph(v);
        break;
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
        type->holds = HOLDS_OTHER_OPAQUE;
        break;
    case SpvOpTypeNodePayloadArrayAMDX:
        type->base = take_element(v, type, 0)->base;
        break;
    default:
        type->holds = HOLDS_NO_NULL;
        spirv_check_cooperative(v);
        break;
    }
}

void spirv_check_type(Validator *v) {
    Type *type = node_at(v, v->at)->type;
    type->decorations = node_at(v, v->at)->decorations;
    switch (type->opcode) {
    case SpvOpTypeBool:
        set_scalar(type, BOOL, 0);
        type->holds = HOLDS_BOOL | HOLDS_USER_BOOL;
        break;
    case SpvOpTypeInt:
        check_integer(v, type);
        break;
    case SpvOpTypeFloat:
        if (v->at->word_count > SPIRV_FLOAT_ENCODING)
            check_encoded_float(v, type);
        else
            check_float(v, type);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
        check_vector(v, type);
        break;
    case SpvOpTypeMatrix:
        check_matrix(v, type);
        break;
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
        check_cooperative_matrix(v, type);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        check_array(v, type);
        break;
    case SpvOpTypeStruct:
        check_struct(v, type);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        check_pointer(v, type);
        break;
    case SpvOpTypeFunction:
        check_function_type(v, type);
        break;
    default:
        check_opaque(v, type);
        break;
    }
    if (!is_array(type) && !is_pointer(type) && type->opcode != SpvOpTypeStruct)
        check_unique(v, type);
}
