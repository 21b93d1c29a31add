// Declares the IR's types, and the blocks that wrap buffers.
#include "spirv/write/types.h"
#include "legalise/legalise.h"

#define DECORATE_MEMBER(writer, ...) \
    spirv_put(writer, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(writer, __VA_ARGS__))

#define BEING_DECLARED UINT32_MAX

bool spirv_is_relaxed(const IrType *type) {
    type = ir_innermost(type);
    return ir_is_numeric(type) && ir_scalar_is_minimum(type->scalar);
}

SpvStorageClass spirv_storage_class(const Writer *writer, IrSpace space) {
    static const uint16_t classes[] = {
        [IR_SPACE_FUNCTION] = SpvStorageClassFunction,
        [IR_SPACE_PRIVATE] = SpvStorageClassPrivate,
        [IR_SPACE_WORKGROUP] = SpvStorageClassWorkgroup,
        [IR_SPACE_INPUT] = SpvStorageClassInput,
        [IR_SPACE_OUTPUT] = SpvStorageClassOutput,
        [IR_SPACE_HANDLE] = SpvStorageClassUniformConstant,
        [IR_SPACE_UNIFORM] = SpvStorageClassUniform,
        [IR_SPACE_STORAGE_READ] = SpvStorageClassStorageBuffer,
        [IR_SPACE_STORAGE] = SpvStorageClassStorageBuffer,
        [IR_SPACE_TEXEL] = SpvStorageClassImage,
        [IR_SPACE_PUSH_CONSTANT] = SpvStorageClassPushConstant,
        [IR_SPACE_SHADER_RECORD] = SpvStorageClassShaderRecordBufferKHR,
        [IR_SPACE_PHYSICAL] = SpvStorageClassPhysicalStorageBuffer,
        [IR_SPACE_TASK_PAYLOAD] = SpvStorageClassTaskPayloadWorkgroupEXT,
        [IR_SPACE_RAY_PAYLOAD] = SpvStorageClassRayPayloadKHR,
        [IR_SPACE_INCOMING_RAY_PAYLOAD] = SpvStorageClassIncomingRayPayloadKHR,
        [IR_SPACE_HIT_ATTRIBUTE] = SpvStorageClassHitAttributeKHR,
        [IR_SPACE_CALLABLE_DATA] = SpvStorageClassCallableDataKHR,
        [IR_SPACE_INCOMING_CALLABLE_DATA] = SpvStorageClassIncomingCallableDataKHR,
    };
    if (ir_space_is_opaque(space))
        return (SpvStorageClass)(space - IR_SPACE_OPAQUE);
    if (classes[space] == SpvStorageClassStorageBuffer && writer->version < SPIRV_1_3)
        return SpvStorageClassUniform; // with BufferBlock
    return (SpvStorageClass)classes[space];
}

SpirvId spirv_void_type(Writer *writer) {
    return spirv_intern(writer, SpvOpTypeVoid, 0, NULL, 0);
}

static SpirvId declare_scalar(Writer *writer, IrScalar scalar) {
    if (scalar == IR_BOOL)
        return spirv_intern(writer, SpvOpTypeBool, 0, NULL, 0);
    if (ir_scalar_is_float(scalar))
        return spirv_intern(writer, SpvOpTypeFloat, 0, WORDS(writer, ir_scalar_bits(scalar)));
    return spirv_intern(writer, SpvOpTypeInt, 0,
                        WORDS(writer, ir_scalar_bits(scalar), ir_scalar_is_signed(scalar)));
}

SpirvId spirv_vector_type(Writer *writer, IrScalar scalar, uint32_t lanes) {
    if (!writer->scalar_type_ids[scalar])
        writer->scalar_type_ids[scalar] = declare_scalar(writer, scalar);
    SpirvId lane = writer->scalar_type_ids[scalar];
    return lanes == 1 ? lane : spirv_intern(writer, SpvOpTypeVector, 0, WORDS(writer, lane, lanes));
}

SpirvId spirv_pointer_type(Writer *writer, SpvStorageClass storage, SpirvId pointee) {
    writer->has_physical_pointers |= storage == SpvStorageClassPhysicalStorageBuffer;
    return spirv_intern(writer, SpvOpTypePointer, 0, WORDS(writer, storage, pointee));
}

SpirvId spirv_array_type(Writer *writer, SpirvId element, uint32_t count, uint32_t stride) {
    if (count == 0)
        return spirv_intern(writer, SpvOpTypeRuntimeArray, stride, WORDS(writer, element));
    return spirv_intern(writer, SpvOpTypeArray, stride,
                        WORDS(writer, element, spirv_u32(writer, count)));
}

static void describe_member(Writer *writer, SpirvId id, uint32_t index, const IrMember *member,
                            bool has_layout) {
    spirv_put_member_name(writer, id, index, member->name);
    const IrType *inner = ir_innermost(member->type);
    if (has_layout)
        DECORATE_MEMBER(writer, id, index, SpvDecorationOffset, member->offset);
    if (has_layout && inner->kind == IR_TYPE_MATRIX && ir_scalar_is_float(inner->scalar)) {
        DECORATE_MEMBER(writer, id, index, SpvDecorationMatrixStride, inner->stride);
        DECORATE_MEMBER(writer, id, index,
                        inner->row_major ? SpvDecorationRowMajor : SpvDecorationColMajor);
    }
    if (spirv_is_relaxed(inner))
        DECORATE_MEMBER(writer, id, index, SpvDecorationRelaxedPrecision);
    spirv_decorate_opaque(writer, id, index, member->decorations);
}

static SpirvId declare_struct(Writer *writer, const IrMember *members, uint32_t count,
                              bool has_layout) {
    SpirvId id = spirv_new_id(writer);
    uint32_t base = PUSH(writer, id);
    for (uint32_t i = 0; i < count; i++)
        spirv_push(writer, spirv_type_id(writer, members[i].type));
    spirv_put_pushed(writer, SECTION_DECLARATIONS, SpvOpTypeStruct, base);
    for (uint32_t i = 0; i < count; i++)
        describe_member(writer, id, i, &members[i], has_layout);
    return id;
}

static void define_forward_pointers(Writer *writer) {
    while (writer->forward_pointers.count) {
        const IrType *pointer = writer->module->types.items[vec_pop(&writer->forward_pointers)];
        spirv_put(writer, SECTION_DECLARATIONS, SpvOpTypePointer,
                  WORDS(writer, writer->type_ids.items[pointer->id],
                        SpvStorageClassPhysicalStorageBuffer,
                        spirv_type_id(writer, pointer->element)));
    }
}

static SpirvId declare_named_struct(Writer *writer, const IrType *type) {
    *spirv_id_slot(writer, &writer->type_ids, type->id) = BEING_DECLARED;
    writer->open_structs++;
    SpirvId id = declare_struct(writer, type->members, type->count, type->has_layout);
    spirv_put_name(writer, id, "", type->name);
    writer->type_ids.items[type->id] = id;
    if (--writer->open_structs == 0)
        define_forward_pointers(writer);
    return id;
}

static SpirvId declare_pointer(Writer *writer, const IrType *type) {
    const IrType *inner = ir_innermost(type->element);
    SpvStorageClass storage = spirv_storage_class(writer, type->space);
    SpirvId inner_id = *spirv_id_slot(writer, &writer->type_ids, inner->id);
    // A struct's pointer to a struct that is not yet complete may close a cycle.
    if (writer->open_structs && inner->kind == IR_TYPE_STRUCT &&
        (inner_id == 0 || inner_id == BEING_DECLARED)) {
        SpirvId id = spirv_new_id(writer);
        spirv_put(writer, SECTION_DECLARATIONS, SpvOpTypeForwardPointer,
                  WORDS(writer, id, storage));
        vec_push(writer->arena, &writer->forward_pointers, type->id);
        writer->has_physical_pointers = true;
        return id;
    }
    SpirvId pointee = spirv_type_id(writer, type->element);
    SpirvId declared_meanwhile = writer->type_ids.items[type->id];
    return declared_meanwhile ? declared_meanwhile : spirv_pointer_type(writer, storage, pointee);
}

// SPIR-V has matrices of floats alone; the others are arrays of their columns or rows.
static SpirvId declare_matrix(Writer *writer, const IrType *type) {
    if (legalise_is_transposed(type))
        return spirv_array_type(writer, spirv_vector_type(writer, type->scalar, type->count),
                                type->element->count, type->stride);
    SpirvId column = spirv_vector_type(writer, type->scalar, type->element->count);
    if (ir_scalar_is_float(type->scalar))
        return spirv_intern(writer, SpvOpTypeMatrix, 0, WORDS(writer, column, type->count));
    return spirv_array_type(writer, column, type->count, type->stride);
}

static SpirvId declare_opaque(Writer *writer, const IrOpaque *opaque) {
    if (opaque->number > UINT16_MAX)
        return spirv_write_error(writer, "%u is too large for an opcode", opaque->number);
    uint32_t base = writer->stack.count;
    spirv_push_opaque_operands(writer, opaque);
    const uint32_t *words = writer->stack.items + base;
    uint32_t count = writer->stack.count - base;
    const SpirvEntry *entry = spirv_opcode(opaque->number);
    writer->stack.count = base;
    if (entry &&
        (entry->operand_count == 0 || spirv_operands[entry->operands].kind != SpvKindIdResult))
        return spirv_write_error(writer, "%s does not declare a type", spirv_name(entry->name));
    writer->has_physical_pointers |= opaque->number == SpvOpTypePointer && count > 0 &&
                                     *words == SpvStorageClassPhysicalStorageBuffer;
    return spirv_intern(writer, (SpvOpcode)opaque->number, 0, words, count);
}

static SpirvId declare_type(Writer *writer, const IrType *type) {
    switch ((IrTypeKind)type->kind) {
    case IR_TYPE_VOID:
        return spirv_void_type(writer);
    case IR_TYPE_SCALAR:
        return spirv_vector_type(writer, type->scalar, 1);
    case IR_TYPE_VECTOR:
        if (ir_is_long_vector(type))
            return spirv_write_error(writer,
                                     "a vector of more than four components is for DXIL alone");
        if (type->stride)
            return spirv_array_type(writer, spirv_type_id(writer, type->element), type->count,
                                    type->stride);
        return spirv_vector_type(writer, type->scalar, type->count);
    case IR_TYPE_MATRIX:
        return declare_matrix(writer, type);
    case IR_TYPE_ARRAY:
        if (type->count_constant)
            return spirv_intern(writer, SpvOpTypeArray, type->stride,
                                WORDS(writer, spirv_type_id(writer, type->element),
                                      spirv_constant_id(writer, type->count_constant)));
        return spirv_array_type(writer, spirv_type_id(writer, type->element), type->count,
                                type->stride);
    case IR_TYPE_STRUCT:
        return declare_named_struct(writer, type);
    case IR_TYPE_POINTER:
        return declare_pointer(writer, type);
    case IR_TYPE_RAY_QUERY:
        return spirv_intern(writer, SpvOpTypeRayQueryKHR, 0, NULL, 0);
    case IR_TYPE_HIT_OBJECT:
        return spirv_write_error(writer, "a hit object is for DXIL alone");
    case IR_TYPE_OPAQUE:
        return declare_opaque(writer, type->opaque);
    case IR_TYPE_RESOURCE:
        break;
    }
    return spirv_write_error(writer, "a resource cannot be used this way in SPIR-V");
}

SpirvId spirv_type_id(Writer *writer, const IrType *type) {
    SpirvId id = *spirv_id_slot(writer, &writer->type_ids, type->id);
    if (id)
        return id;
    job_descend(writer->job, writer->loc);
    id = declare_type(writer, type);
    job_ascend(writer->job);
    writer->type_ids.items[type->id] = id;
    return id;
}

static void decorate_block(Writer *writer, SpirvId id, IrSpace space, uint32_t member_count) {
    bool is_storage = space == IR_SPACE_STORAGE || space == IR_SPACE_STORAGE_READ;
    bool is_old_style = is_storage && writer->version < SPIRV_1_3;
    DECORATE(writer, id, is_old_style ? SpvDecorationBufferBlock : SpvDecorationBlock);
    for (uint32_t i = 0; space == IR_SPACE_STORAGE_READ && i < member_count; i++)
        DECORATE_MEMBER(writer, id, i, SpvDecorationNonWritable);
}

SpirvId spirv_block_type(Writer *writer, const IrType *contents, IrSpace space) {
    uint64_t key = (uint64_t)space << 32 | contents->id;
    SpirvId id = map_get(&writer->block_types, key);
    if (id)
        return id;
    bool is_struct = contents->kind == IR_TYPE_STRUCT;
    IrMember wrapped = {.type = contents};
    uint32_t count = is_struct ? contents->count : 1;
    id = declare_struct(writer, is_struct ? contents->members : &wrapped, count, true);
    decorate_block(writer, id, space, count);
    spirv_put_name(writer, id, "type.", ir_innermost(contents)->name);
    map_put(writer->arena, &writer->block_types, key, id);
    return id;
}

SpirvId spirv_counter_type(Writer *writer) {
    return spirv_block_type(writer, ir_scalar_type(writer->module, IR_I32), IR_SPACE_STORAGE);
}
