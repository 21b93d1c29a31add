// Explicit layouts: which memory has one, and Vulkan's rules for offsets and strides ("Offset and
// Stride Assignment").
//
// What is learnt of a struct is kept, so the work is linear even if types share their parts.
#include "spirv/val/passes.h"
#include "spirv/val/storage.h"

#include <stdlib.h>

typedef enum Rules { RULES_BASE, RULES_EXTENDED, RULES_SCALAR, RULES_COUNT } Rules;

enum { VECTOR_BYTES = 16 };

typedef struct Layout {
    uint32_t alignments[RULES_COUNT];
    uint64_t size;
    bool has_size, is_decorated;
    uint16_t checked[RULES_COUNT]; // a bit for each offset, modulo 16, at which it is known good
} Layout;

typedef struct Check {
    Validator *v;
    Rules rules;
    uint32_t storage;
} Check;

bool spirv_has_layout(const Validator *v, uint32_t storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassShaderRecordBufferKHR ||
           (storage == SpvStorageClassWorkgroup && HAS(WorkgroupMemoryExplicitLayoutKHR));
}

bool spirv_allows_layout(const Validator *v, uint32_t storage) {
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)
        return v->version <= SPIRV_1_4;
    if (storage == SpvStorageClassUniformConstant)
        return HAS(DescriptorHeapEXT);
    return storage != SpvStorageClassWorkgroup || spirv_has_layout(v, storage);
}

static Layout *layout_of(Validator *v, const Type *type) {
    Type *own = type_named(v, type->words[SPIRV_DECLARED_ID]);
    if (!own->layout)
        own->layout = NEW(v->arena, Layout);
    return own->layout;
}

// The device's size and alignment of a descriptor, where the options give them.
static SpirvDescriptorLayout descriptor_layout(const Validator *v, const Type *type) {
    SpirvDescriptorKind kind = SPIRV_DESCRIPTOR_BUFFER;
    if (type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampledImage)
        kind = SPIRV_DESCRIPTOR_IMAGE;
    else if (type->opcode == SpvOpTypeSampler)
        kind = SPIRV_DESCRIPTOR_SAMPLER;
    else if (type->opcode == SpvOpTypeTensorARM)
        kind = SPIRV_DESCRIPTOR_TENSOR;
    return v->options->descriptors[kind];
}

static uint32_t scalar_bytes(const Type *type) {
    return max_u32(type->width / 8, 1);
}

// In these functions, `member` is the innermost one, which says how matrices are laid out.
static uint32_t alignment_of(Validator *v, const Type *type, const Member *member, Rules rules) {
    uint32_t least =
        rules == RULES_EXTENDED && (is_array(type) || type->members || (type->traits & MATRIX))
            ? VECTOR_BYTES
            : 1;
    type = type->base;
    if (type->members) {
        uint32_t *known = &layout_of(v, type)->alignments[rules];
        if (!*known) {
            *known = 1;
            for (uint32_t i = 0; i < type->count; i++)
                *known = max_u32(*known,
                                 alignment_of(v, type->members[i].type, &type->members[i], rules));
        }
        return max_u32(*known, least);
    }
    if (type->holds & HOLDS_DESCRIPTOR)
        return max_u32(descriptor_layout(v, type).alignment, least);
    uint32_t lanes = (type->traits & MATRIX) && !DECORATED(member, RowMajor) ? type->element->count
                                                                             : type->count;
    if (rules == RULES_SCALAR || lanes <= 1)
        return max_u32(scalar_bytes(type), least);
    return max_u32(scalar_bytes(type) * (lanes == 2 ? 2 : 4), least);
}

static uint64_t size_of(Validator *v, const Type *type, const Member *member) {
    if (is_array(type))
        return type->count ? (type->count - UINT64_C(1)) * type->decorations->stride +
                                 size_of(v, type->element, member)
                           : 0;
    if (type->members) {
        Layout *layout = layout_of(v, type);
        for (uint32_t i = 0; !layout->has_size && i < type->count; i++) {
            const Member *part = &type->members[i];
            uint64_t end = part->decorations->offset + size_of(v, part->type, part);
            layout->size = end > layout->size ? end : layout->size;
        }
        layout->has_size = true;
        return layout->size;
    }
    if (type->holds & HOLDS_DESCRIPTOR)
        return descriptor_layout(v, type).size;
    if (!(type->traits & MATRIX))
        return (uint64_t)scalar_bytes(type) * (type->traits ? type->count : 1);
    uint64_t stride = member->decorations->stride;
    if (DECORATED(member, RowMajor))
        return (type->element->count - 1) * stride + (uint64_t)type->count * scalar_bytes(type);
    return type->count * stride;
}

static void require_decorations(Validator *v, const Type *type) {
    for (; is_array(type); type = type->element)
        REQUIRE(DECORATED(type, ArrayStride) || DECORATED(type, ArrayStrideIdEXT) ||
                    is_block(type->base) ||
                    (type->base->holds & HOLDS_DESCRIPTOR && !type->base->members),
                "%s needs an ArrayStride", type_name(v, type));
    if (!type->members || layout_of(v, type)->is_decorated)
        return;
    layout_of(v, type)->is_decorated = true;
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        REQUIRE(DECORATED(member, Offset) || DECORATED(member, OffsetIdEXT),
                "member %u of %s needs an Offset", i, type_name(v, type));
        REQUIRE(!(member->type->base->traits & MATRIX) ||
                    (DECORATED(member, MatrixStride) &&
                     (DECORATED(member, RowMajor) || DECORATED(member, ColMajor))),
                "member %u of %s needs a MatrixStride, and RowMajor or ColMajor", i,
                type_name(v, type));
        require_decorations(v, member->type);
    }
}

static const char *describe_rules(const Check *check) {
    static const char names[RULES_COUNT][12] = {"base", "extended", "scalar"};
    bool is_relaxed =
        check->rules != RULES_SCALAR && (check->v->relaxations & SPIRV_RELAX_BLOCK_LAYOUT);
    return str_format(check->v->arena, "under the %s%s alignment of %s",
                      is_relaxed ? "relaxed " : "", names[check->rules],
                      storage_name(check->storage));
}

static void check_struct(const Check *check, const Type *type, uint32_t offset);

// `offsets` has a bit for each offset, modulo 16, at which the value can be.
static void check_value(const Check *check, const Type *type, const Member *member,
                        uint32_t offsets) {
    Validator *v = check->v;
    uint64_t size = size_of(v, type, member);
    for (; is_array(type); type = type->element) {
        uint32_t stride = type->decorations->stride;
        uint32_t alignment = alignment_of(v, type, member, check->rules);
        size = type->count ? size - (type->count - UINT64_C(1)) * stride
                           : size_of(v, type->element, member);
        if (!DECORATED(type, ArrayStride))
            continue;
        REQUIRE(stride != 0 && stride % alignment == 0,
                "the stride of %s, %u, must be a positive multiple of %u %s", type_name(v, type),
                stride, alignment, describe_rules(check));
        REQUIRE(stride >= size, "the stride of %s, %u, is less than the size of an element",
                type_name(v, type), stride);
        uint32_t step = stride % VECTOR_BYTES;
        for (uint32_t i = 1; step && i < min_u32(type->count, VECTOR_BYTES); i++)
            offsets |= (offsets << step | offsets >> (VECTOR_BYTES - step)) & UINT16_MAX;
    }
    if ((type->traits & MATRIX) && DECORATED(member, MatrixStride)) {
        uint32_t alignment = alignment_of(v, type, member, check->rules);
        REQUIRE(member->decorations->stride % alignment == 0,
                "the matrix stride %u must be a multiple of %u %s", member->decorations->stride,
                alignment, describe_rules(check));
    }
    for (uint32_t offset = 0; type->members && offsets >> offset; offset++) {
        if (offsets >> offset & 1)
            check_struct(check, type, offset);
    }
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// Each key has a member's offset above its index.
static uint64_t *sort_members(Arena *arena, const Type *type) {
    uint64_t *keys = NEW_ARRAY(arena, uint64_t, type->count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < type->count; i++) {
        keys[i] = (uint64_t)type->members[i].decorations->offset << 32 | i;
        is_sorted &= i == 0 || keys[i - 1] < keys[i];
    }
    if (!is_sorted)
        qsort(keys, type->count, sizeof *keys, compare_keys);
    return keys;
}

// Returns the first offset that the next member may have.
static uint64_t check_member(const Check *check, const Type *type, uint32_t i, uint32_t base,
                             uint64_t earliest) {
    Validator *v = check->v;
    const Member *member = &type->members[i];
    const Type *part = member->type;
    uint32_t offset = member->decorations->offset;
    uint64_t size = size_of(v, part, member);
    bool is_loose = check->rules != RULES_SCALAR && (v->relaxations & SPIRV_RELAX_BLOCK_LAYOUT) &&
                    (part->traits & VECTOR);
    uint32_t alignment =
        is_loose ? scalar_bytes(part) : alignment_of(v, part, member, check->rules);
    uint32_t start = (base + offset) % VECTOR_BYTES;
    REQUIRE(offset % alignment == 0,
            "member %u of %s is at offset %u, but needs a multiple of %u %s", i, type_name(v, type),
            offset, alignment, describe_rules(check));
    REQUIRE(offset >= earliest,
            "member %u of %s, at offset %u, overlaps the member before it or its padding %s", i,
            type_name(v, type), offset, describe_rules(check));
    REQUIRE(!is_loose || start == 0 || start + size <= VECTOR_BYTES,
            "member %u of %s, a vector at offset %u, straddles a 16-byte boundary %s", i,
            type_name(v, type), offset, describe_rules(check));
    check_value(check, part, member, UINT32_C(1) << start);
    uint64_t end = offset + size;
    bool is_padded = check->rules != RULES_SCALAR && (part->members || is_array(part));
    return is_padded ? (end + alignment - 1) / alignment * alignment : end;
}

static void check_struct(const Check *check, const Type *type, uint32_t offset) {
    Validator *v = check->v;
    uint16_t *checked = &layout_of(v, type)->checked[check->rules];
    if (*checked >> offset & 1)
        return;
    *checked |= (uint16_t)(1U << offset);
    ArenaMark mark = arena_mark(&v->job->scratch);
    const uint64_t *keys = sort_members(&v->job->scratch, type);
    uint64_t earliest = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[(uint32_t)keys[i]];
        REQUIRE(member->type->opcode != SpvOpTypeRuntimeArray || i + 1 == type->count,
                "[OpTypeRuntimeArray-04680] the runtime array of %s must have its largest offset",
                type_name(v, type));
        if (DECORATED(member, Offset))
            earliest = check_member(check, type, (uint32_t)keys[i], offset, earliest);
    }
    arena_rewind(&v->job->scratch, mark);
}

static void check_memory(Validator *v, uint32_t storage, const Type *type) {
    if (!(type->base->members || is_array(type)) && !(type->holds & HOLDS_UNSIZED_VECTOR))
        return;
    require_decorations(v, type);
    REQUIRE(!(type->holds & HOLDS_UNSIZED_VECTOR),
            "[Function-12294] a vector in %s must have a fixed size", storage_name(storage));
    if (v->relaxations & SPIRV_RELAX_ANY_LAYOUT)
        return;
    uint32_t scalar = storage == SpvStorageClassWorkgroup ? SPIRV_RELAX_WORKGROUP_SCALAR_LAYOUT
                                                          : SPIRV_RELAX_SCALAR_LAYOUT;
    Check check = {v, RULES_BASE, storage};
    if (v->relaxations & scalar)
        check.rules = RULES_SCALAR;
    else if (storage == SpvStorageClassUniform && !DECORATED(type->base, BufferBlock) &&
             !(v->relaxations & SPIRV_RELAX_UNIFORM_LAYOUT))
        check.rules = RULES_EXTENDED;
    check_value(&check, type, &(Member){type, v->no_type.decorations}, 1);
}

static void check_block(Validator *v, uint32_t storage, const Type *block) {
    if (storage == SpvStorageClassUniform)
        REQUIRE(is_block(block),
                "[Uniform-06676] a Uniform variable's struct must be a Block or a BufferBlock");
    else if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant)
        REQUIRE(DECORATED(block, Block),
                "[PushConstant-06675] the struct of a %s variable must be a Block",
                storage_name(storage));
}

static void check_variable(Validator *v) {
    uint32_t storage = v->words[SPIRV_VARIABLE_STORAGE];
    const Type *data = stored_type(v, v->at);
    if (data->base->members)
        check_block(v, storage, data->base);
    if (spirv_has_layout(v, storage) && is_block(data->base))
        check_memory(v, storage, data->base);
}

// The type that an instruction sees through an untyped pointer.
static void check_untyped_use(Validator *v) {
    const Type *pointer = &v->no_type;
    const Type *data = pointer;
    switch (v->at->opcode) {
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
        pointer = operand_type(v, SPIRV_UNTYPED_BASE);
        data = type_named(v, v->words[SPIRV_UNTYPED_TYPE]);
        break;
    case SpvOpLoad:
        pointer = operand_type(v, SPIRV_LOAD_POINTER);
        data = node_at(v, v->at)->type;
        break;
    case SpvOpStore:
        pointer = operand_type(v, SPIRV_STORE_POINTER);
        data = operand_type(v, SPIRV_STORE_VALUE);
        break;
    default:
        return;
    }
    if (pointer->opcode != SpvOpTypeUntypedPointerKHR)
        return;
    if (spirv_has_layout(v, pointer->storage) ||
        (pointer->storage == SpvStorageClassUniformConstant && (data->holds & HOLDS_LAYOUT)))
        check_memory(v, pointer->storage, data);
    else
        REQUIRE(!(data->holds & HOLDS_LAYOUT) || spirv_allows_layout(v, pointer->storage),
                "[None-10684] a type in %s cannot have an explicit layout",
                storage_name(pointer->storage));
}

void spirv_check_layouts(Validator *v) {
    if (!v->vulkan)
        return;
    bool has_untyped = HAS(UntypedPointersKHR);
    for (uint32_t i = 0; i < v->module->instruction_count; i++) {
        const Instruction *at = &v->module->instructions[i];
        const Type *type = v->nodes[i].type;
        if (!is_pointer(type) && !has_untyped)
            continue;
        point_at(v, at);
        if (is_variable(at->opcode))
            check_variable(v);
        else if (at->opcode == SpvOpTypePointer && (type->holds & HOLDS_ADDRESS))
            check_memory(v, type->storage, type->element);
        else if (has_untyped)
            check_untyped_use(v);
        if (at->type && is_pointer(type) && !spirv_allows_layout(v, type->storage))
            REQUIRE(!((stored_type(v, at)->holds | type->holds) & HOLDS_LAYOUT),
                    "[None-10684] a type in %s cannot have an explicit layout",
                    storage_name(type->storage));
    }
}
