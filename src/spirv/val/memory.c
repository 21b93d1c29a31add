// Loads, stores, copies, access chains and comparisons of pointers.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

static bool is_shared(const Type *pointer) {
    switch (pointer->storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassGeneric:
    case SpvStorageClassImage:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case NOTHING:
        return true;
    default:
        return false;
    }
}

uint32_t spirv_check_memory_access(Validator *v, uint32_t word, const Type *read,
                                   const Type *written, const Type *data) {
    uint32_t mask = word < v->at->word_count ? v->words[word++] : 0;
    bool is_physical = (read->holds | written->holds) & HOLDS_ADDRESS;
    if (mask & SpvMemoryAccessAlignedMask) {
        uint32_t alignment = v->words[word++];
        REQUIRE(is_power_of_two(alignment), "the alignment, %u, must be a power of two", alignment);
        VULKAN_REQUIRES(
            !is_physical || alignment >= data->width / 8,
            "[PhysicalStorageBuffer64-06314] the alignment must be at least the size of the largest scalar, %u",
            data->width / 8);
    } else {
        REQUIRE(
            !is_physical,
            "[PhysicalStorageBuffer64-04708] an access through a PhysicalStorageBuffer pointer must be Aligned");
    }
    if (mask & SpvMemoryAccessMakePointerAvailableMask) {
        REQUIRE(is_pointer(written), "MakePointerAvailable is only for writing");
        spirv_check_memory_scope(v, v->words[word++]);
    }
    if (mask & SpvMemoryAccessMakePointerVisibleMask) {
        REQUIRE(is_pointer(read), "MakePointerVisible is only for reading");
        spirv_check_memory_scope(v, v->words[word++]);
    }
    if (mask & SpvMemoryAccessNonPrivatePointerMask)
        REQUIRE(is_shared(read) && is_shared(written),
                "NonPrivatePointer is only for memory that invocations share");
    else
        REQUIRE(!(mask & (SpvMemoryAccessMakePointerAvailableMask |
                          SpvMemoryAccessMakePointerVisibleMask)),
                "making a pointer available or visible needs NonPrivatePointer");
    return word + !!(mask & SpvMemoryAccessAliasScopeINTELMaskMask) +
           !!(mask & SpvMemoryAccessNoAliasINTELMaskMask);
}

// The variable or other instruction that the pointer operand derives from.
static const Instruction *root_of(Validator *v, uint32_t word) {
    return &v->module->instructions[root_index(v, v->words[word])];
}

static void check_moved_type(Validator *v, const Type *data) {
    REQUIRE(data->opcode != SpvOpTypeVoid, "void cannot be loaded, stored or copied");
    REQUIRE(
        !(data->holds & v->storage_only) || (data->traits && v->at->opcode != SpvOpCopyMemory),
        "without Int8, Int16 or Float16, only scalars, vectors and matrices of them can be loaded and stored");
}

static void check_heap_load(Validator *v) {
    uint32_t opcode = v->result->opcode;
    const Node *root = node_at(v, root_of(v, SPIRV_LOAD_POINTER));
    if (!is_variable(root_of(v, SPIRV_LOAD_POINTER)->opcode) || root->block ||
        DECORATED(root, Binding) || DECORATED(root, DescriptorSet))
        return;
    uint32_t heap = root->decorations->built_in;
    if (opcode == SpvOpTypeSampler)
        REQUIRE(heap == SpvBuiltInSamplerHeapEXT,
                "[Result-11336] a sampler without a binding must come from the sampler heap");
    else if (opcode == SpvOpTypeImage || opcode == SpvOpTypeAccelerationStructureKHR)
        REQUIRE(heap == SpvBuiltInResourceHeapEXT,
                "[Result-%d] a resource without a binding must come from the resource heap",
                opcode == SpvOpTypeImage ? 11337 : 11339);
}

static void check_load(Validator *v) {
    const Type *pointer = spirv_expect_pointer(v, SPIRV_LOAD_POINTER);
    const Type *result = v->result;
    REQUIRE(pointer->opcode != SpvOpTypePointer || pointer->element == result,
            "the result must have the type that the pointer points to, %s",
            type_name(v, pointer->element));
    REQUIRE(!(result->holds & HOLDS_RUNTIME_ARRAY) ||
                (v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION),
            "a runtime array cannot be loaded");
    check_moved_type(v, result);
    spirv_check_memory_access(v, SPIRV_LOAD_ACCESS, pointer, &v->no_type, result);
    if (v->vulkan && pointer->storage == SpvStorageClassOutput)
        spirv_limit_stages(v, ALL_STAGES & ~MESH_EXT, "[MeshEXT-07107] reading an output");
    if (v->vulkan && HAS(DescriptorHeapEXT))
        check_heap_load(v);
    if (result->holds & HOLDS_DESCRIPTOR)
        node_at(v, v->at)->root = root_index(v, v->words[SPIRV_LOAD_POINTER]);
}

static bool has_same_layout(Validator *v, const Type *a, const Type *b) {
    if (a == b)
        return true;
    if (!a->members || !b->members || a->logical != b->logical)
        return false;
    uint64_t pair = (uint64_t)a->words[SPIRV_DECLARED_ID] << 32 | b->words[SPIRV_DECLARED_ID];
    if (map_get(&v->same_layouts, pair))
        return true;
    spirv_count_steps(v, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        const Member *left = &a->members[i];
        const Member *right = &b->members[i];
        if ((DECORATED(left, Offset) && DECORATED(right, Offset) &&
             left->decorations->offset != right->decorations->offset) ||
            !has_same_layout(v, left->type, right->type))
            return false;
    }
    map_put(v->arena, &v->same_layouts, pair, 1);
    return true;
}

static void check_writable(Validator *v, uint32_t word, const Type *pointer) {
    uint32_t storage = pointer->storage;
    REQUIRE(storage != SpvStorageClassUniformConstant && storage != SpvStorageClassInput &&
                storage != SpvStorageClassPushConstant &&
                storage != SpvStorageClassShaderRecordBufferKHR,
            "%s is read-only", storage_name(storage));
    if (storage == SpvStorageClassHitAttributeKHR)
        spirv_limit_stages(v, ALL_STAGES & ~HITS,
                           "[HitAttributeKHR-04703] writing a hit attribute");
    if (v->vulkan && storage == SpvStorageClassUniform && is_variable(root_of(v, word)->opcode))
        REQUIRE(!DECORATED(stored_type(v, root_of(v, word))->base, Block),
                "[Uniform-06925] a uniform block is read-only");
}

static void check_store(Validator *v) {
    const Type *pointer = spirv_expect_pointer(v, SPIRV_STORE_POINTER);
    const Type *data = operand_type(v, SPIRV_STORE_VALUE);
    check_writable(v, SPIRV_STORE_POINTER, pointer);
    if (pointer->opcode == SpvOpTypePointer && !((v->relaxations & SPIRV_RELAX_STRUCT_STORE) &&
                                                 has_same_layout(v, pointer->element, data)))
        spirv_expect_type(v, SPIRV_STORE_VALUE, pointer->element);
    check_moved_type(v, data);
    spirv_check_memory_access(v, SPIRV_STORE_ACCESS, &v->no_type, pointer, data);
    VULKAN_REQUIRES(
        !(data->holds & HOLDS_DESCRIPTOR) || data->base->members || HAS(BindlessTextureNV) ||
            (v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION),
        "[OpTypeImage-06924] an image, a sampler or an acceleration structure cannot be stored");
}

// The smallest number of bytes that the capabilities allow an access to have.
static uint32_t granule(const Validator *v, uint32_t storage) {
    if (HAS(Int8) || spirv_has_narrow_storage(v, storage, true))
        return 1;
    return HAS(Int16) || spirv_has_narrow_storage(v, storage, false) ? 2 : 4;
}

static void check_copy_size(Validator *v, const Type *target, const Type *source) {
    enum { SIZE = 3 };
    const Type *type = spirv_expect(v, SIZE, INT | SCALAR);
    uint64_t size;
    if (!spirv_evaluate(v, v->words[SIZE], &size))
        return;
    REQUIRE(size != 0 && ((type->traits & UINT) || size <= INT64_MAX), "the size must be positive");
    uint32_t unit = max_u32(granule(v, target->storage), granule(v, source->storage));
    REQUIRE(!v->is_shader || size % unit == 0,
            "[RuntimeSpirv-Size-11165] with these capabilities, the size must be a multiple of %u",
            unit);
}

static void check_copy(Validator *v) {
    enum { TARGET_POINTER = 1, SOURCE_POINTER, REST };
    const Type *none = &v->no_type;
    const Type *target = spirv_expect_pointer(v, TARGET_POINTER);
    const Type *source = spirv_expect_pointer(v, SOURCE_POINTER);
    const Type *data = target->element != none ? target->element : source->element;
    uint32_t word = REST;
    if (v->at->opcode == SpvOpCopyMemorySized) {
        check_copy_size(v, target, source);
        word++;
    } else {
        REQUIRE(data != none, "one of the two pointers must be typed");
        REQUIRE(source->element == data || source->element == none,
                "the two pointers must point to one type");
        check_moved_type(v, data);
    }
    if (spirv_check_memory_access(v, word, source, target, data) < v->at->word_count) {
        REQUIRE(v->version >= SPIRV_1_4, "a second set of memory operands needs SPIR-V 1.4");
        word = spirv_check_memory_access(v, word, none, target, data);
        spirv_check_memory_access(v, word, source, none, data);
    }
}

static const Type *follow_index(Validator *v, const Type *type, uint32_t word) {
    const Type *index_type = spirv_expect(v, word, INT | SCALAR);
    uint64_t index;
    bool is_known = spirv_evaluate(v, v->words[word], &index);
    if (type->opcode == SpvOpTypeStruct) {
        REQUIRE(is_known, "the index into a struct must be an OpConstant");
        REQUIRE(index < type->count, "%s has no member %d", type_name(v, type), (int)index);
        return type->members[index].type;
    }
    REQUIRE(is_array(type) || (type->traits & (VECTOR | MATRIX | COOPERATIVE)),
            "%s cannot be indexed", type_name(v, type));
    REQUIRE(!is_known || (index_type->traits & UINT) || index <= INT64_MAX ||
                v->addressing == SpvAddressingModelPhysical32 ||
                v->addressing == SpvAddressingModelPhysical64 || (v->result->holds & HOLDS_ADDRESS),
            "an index into a logical pointer cannot be negative");
    return type->element;
}

static void check_element(Validator *v, uint32_t word, const Type *base, const Type *data) {
    spirv_expect(v, word, INT | SCALAR);
    uint32_t storage = base->storage;
    if (v->addressing == SpvAddressingModelLogical && base->opcode == SpvOpTypePointer &&
        v->at->opcode == SpvOpPtrAccessChain)
        REQUIRE(v->has_variable_pointers,
                "OpPtrAccessChain needs a capability for variable pointers");
    uint32_t element = constant_or_nothing(v, v->words[word]);
    REQUIRE(!is_block(data) || element == 0 || element == NOTHING || (base->holds & HOLDS_ADDRESS),
            "the element must be 0 where the base is a block");
    if (v->is_shader && spirv_has_layout(v, storage) &&
        storage != SpvStorageClassShaderRecordBufferKHR)
        REQUIRE(DECORATED(base, ArrayStride) || DECORATED(base, ArrayStrideIdEXT),
                "the base's pointer type needs an ArrayStride");
    if (base->opcode != SpvOpTypePointer && HAS(UntypedPointersKHR))
        return;
    if (storage == SpvStorageClassWorkgroup)
        VULKAN_REQUIRES(
            HAS(VariablePointers),
            "[Base-07651] stepping a Workgroup pointer needs the VariablePointers capability");
    else if (storage == SpvStorageClassStorageBuffer)
        VULKAN_REQUIRES(
            v->has_variable_pointers,
            "[Base-07652] stepping a StorageBuffer pointer needs a capability for variable pointers");
    else
        VULKAN_REQUIRES(base->holds & HOLDS_ADDRESS,
                        "[Base-07650] a pointer into %s cannot be stepped", storage_name(storage));
}

static bool is_block_array(const Type *type) {
    return is_array(type) && is_block(type->element);
}

static const Type *untyped_base(Validator *v, const Type *base) {
    const Type *data = type_named(v, v->words[SPIRV_UNTYPED_TYPE]);
    const Instruction *source = definition(v, v->words[SPIRV_UNTYPED_BASE]);
    if (source->opcode == SpvOpCopyObject)
        source = &v->module->instructions[root_index(v, source->result)];
    const Type *held = is_variable(source->opcode) ? stored_type(v, source) : base->element;
    REQUIRE(!is_pointer(data), "the base type cannot be a pointer");
    REQUIRE(held == data || held == &v->no_type || (!is_block_array(held) && !is_block_array(data)),
            "an array of blocks can only be seen as itself");
    return data;
}

static void check_access_chain(Validator *v, bool is_untyped, bool has_element) {
    uint32_t word = SPIRV_CHAIN_BASE + is_untyped;
    const Type *result = v->result;
    REQUIRE(result->opcode == (is_untyped ? SpvOpTypeUntypedPointerKHR : SpvOpTypePointer),
            "the result must be %s pointer", is_untyped ? "an untyped" : "a typed");
    const Type *base = spirv_expect_pointer(v, word);
    REQUIRE(is_untyped || base->opcode == SpvOpTypePointer, "the base must be a typed pointer");
    REQUIRE(base->storage == result->storage, "the result must have the base's storage class");
    node_at(v, v->at)->root = root_index(v, v->words[word++]);
    const Type *type = is_untyped ? untyped_base(v, base) : base->element;
    if (has_element)
        check_element(v, word++, base, type);
    REQUIRE(v->at->word_count - word <= v->limits[SPIRV_LIMIT_INDEXES],
            "the chain passes the limit of %u indices", v->limits[SPIRV_LIMIT_INDEXES]);
    for (; word < v->at->word_count; word++)
        type = follow_index(v, type, word);
    REQUIRE(is_untyped || type == result->element,
            "the indices select %s, but the result points to %s", type_name(v, type),
            type_name(v, result->element));
}

static void check_array_length(Validator *v, bool is_untyped) {
    spirv_expect_result(v, UINT | SCALAR | BITS32 | BITS64);
    const Type *pointer = spirv_expect_pointer(v, SPIRV_CHAIN_BASE + is_untyped);
    REQUIRE(is_untyped == (pointer->opcode != SpvOpTypePointer), "the pointer must be %s",
            is_untyped ? "untyped" : "typed");
    const Type *block = is_untyped ? type_named(v, v->words[SPIRV_UNTYPED_TYPE]) : pointer->element;
    uint32_t member = v->words[SPIRV_SECOND_OPERAND + is_untyped];
    REQUIRE(block->opcode == SpvOpTypeStruct && block->count && member == block->count - 1 &&
                block->members[member].type->opcode == SpvOpTypeRuntimeArray,
            "the member must be a runtime array that ends a struct");
    VULKAN_REQUIRES(pointer->storage != SpvStorageClassUniform || !DECORATED(block, Block),
                    "[OpArrayLength-11805] an array in a uniform block cannot be measured");
}

static void check_comparison(Validator *v) {
    bool is_difference = v->at->opcode == SpvOpPtrDiff;
    spirv_expect_result(v, is_difference ? INT | SCALAR : BOOLEAN);
    const Type *left = spirv_expect_pointer(v, SPIRV_FIRST_OPERAND);
    const Type *right = spirv_expect_pointer(v, SPIRV_SECOND_OPERAND);
    bool is_loose =
        !is_difference && (left->opcode != SpvOpTypePointer || right->opcode != SpvOpTypePointer);
    REQUIRE(is_loose ? left->storage == right->storage : left == right,
            "the two pointers must have one type");
    REQUIRE(!(left->holds & HOLDS_ADDRESS), "PhysicalStorageBuffer pointers cannot be compared");
    if (v->addressing == SpvAddressingModelLogical)
        REQUIRE(may_vary(v, left->storage),
                "logical pointers can be compared only if the capabilities allow them to vary");
}

static void check_raw_access_chain(Validator *v) {
    enum { STRIDE = 4, ROBUSTNESS = 7 };
    const Type *result = v->result;
    uint32_t mask = v->at->word_count > ROBUSTNESS ? v->words[ROBUSTNESS] : 0;
    uint32_t per_element = mask & SpvRawAccessChainOperandsRobustnessPerElementNVMask;
    REQUIRE(result->storage == SpvStorageClassStorageBuffer ||
                result->storage == SpvStorageClassUniform ||
                (is_pointer(result) && (result->holds & HOLDS_ADDRESS) && !mask),
            "the result must point into a buffer, and one with a size if the access is robust");
    REQUIRE(result->element->traits & LANES, "the result must point to a scalar or a vector");
    REQUIRE(!per_element || (mask == per_element && constant_or_nothing(v, v->words[STRIDE]) != 0),
            "robustness per element needs a stride, and excludes robustness per component");
}

static void check_predicated(Validator *v, bool is_load) {
    enum { ACCESS_OF_STORE = 4, ACCESS_OF_LOAD = 6 };
    const Type *pointer = spirv_expect_pointer(v, first_operand(v->at));
    uint32_t word = is_load ? ACCESS_OF_LOAD : ACCESS_OF_STORE;
    REQUIRE(pointer->opcode != SpvOpTypePointer ||
                pointer->element == (is_load ? v->result : operand_type(v, SPIRV_STORE_VALUE)),
            "the value must have the type that the pointer points to");
    REQUIRE(word == v->at->word_count || !(v->words[word] & SpvMemoryAccessVolatileMask),
            "a predicated access cannot be Volatile");
}

void spirv_check_memory(Validator *v) {
    uint32_t opcode = v->at->opcode;
    switch (opcode) {
    case SpvOpLoad:
        check_load(v);
        break;
    case SpvOpStore:
        check_store(v);
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        check_copy(v);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        check_access_chain(v, false,
                           opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain);
        break;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
        check_access_chain(v, true,
                           opcode == SpvOpUntypedPtrAccessChainKHR ||
                               opcode == SpvOpUntypedInBoundsPtrAccessChainKHR);
        break;
    case SpvOpArrayLength:
    case SpvOpUntypedArrayLengthKHR:
        check_array_length(v, opcode != SpvOpArrayLength);
        break;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
        check_comparison(v);
        break;
    case SpvOpBufferPointerEXT:
        REQUIRE(v->result->storage == SpvStorageClassUniform ||
                    v->result->storage == SpvStorageClassStorageBuffer,
                "the result must be a Uniform or StorageBuffer pointer");
        REQUIRE(node_at(v, root_of(v, SPIRV_FIRST_OPERAND))->decorations->built_in ==
                        SpvBuiltInResourceHeapEXT ||
                    !is_variable(root_of(v, SPIRV_FIRST_OPERAND)->opcode),
                "the buffer must be in the resource heap");
        spirv_expect_pointer(v, SPIRV_FIRST_OPERAND);
        break;
    case SpvOpRawAccessChainNV:
        check_raw_access_chain(v);
        break;
    case SpvOpPredicatedLoadINTEL:
    case SpvOpPredicatedStoreINTEL:
        check_predicated(v, opcode == SpvOpPredicatedLoadINTEL);
        break;
    default:
        break;
    }
}
