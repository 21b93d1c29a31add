// Types and constants. A type that has offsets or strides is a memory type wherever it is used.
#include "spirv/read/reader.h"

static const IrType *read_scalar(Reader *reader, const SpirvInstruction *instruction) {
    static const uint8_t scalars[][3] = {
        {IR_U16, IR_I16, IR_F16}, {IR_U32, IR_I32, IR_F32}, {IR_U64, IR_I64, IR_F64}};
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    bool is_float = instruction->opcode == SpvOpTypeFloat;
    if ((words[2] != 16 && words[2] != 32 && words[2] != 64) ||
        (is_float && instruction->word_count > 3))
        spirv_read_refuse(reader, "8-bit types, or floats that are not IEEE's");
    return ir_scalar_type(reader->module, scalars[words[2] / 32][is_float ? 2 : words[3] != 0]);
}

static const IrType *read_array(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    const uint32_t *stride =
        spirv_read_annotation(reader, words[1], READ_NO_MEMBER, SpvDecorationArrayStride);
    IrType array = {.kind = IR_TYPE_ARRAY,
                    .element = spirv_read_type(reader, words[2]),
                    .stride = stride ? *stride : 0};
    if (instruction->opcode == SpvOpTypeArray) {
        IrValue length = spirv_read_constant(reader, words[3]);
        if (!length)
            job_fatal(
                reader->job, 0,
                "an array size that is computed from specialisation constants is not implemented");
        array.count = (uint32_t)ir_constant(reader->module, length)->bits;
        if (ir_constant(reader->module, length)->kind == IR_CONSTANT_SPECIALISED)
            array.count_constant = length;
    }
    return ir_intern_type(reader->module, array);
}

// A member's decorations reach through its arrays to the matrix inside them.
static const IrType *with_matrix_layout(Reader *reader, const IrType *type, uint32_t stride,
                                        bool row_major) {
    IrType changed = *type;
    if (type->kind == IR_TYPE_MATRIX) {
        changed.stride = stride;
        changed.row_major = row_major;
    } else if (type->kind == IR_TYPE_ARRAY) {
        job_descend(reader->job, 0);
        changed.element = with_matrix_layout(reader, type->element, stride, row_major);
        job_ascend(reader->job);
    } else {
        return type;
    }
    return ir_intern_type(reader->module, changed);
}

static const IrType *read_struct(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    SpirvId id = instruction->result;
    int32_t count = instruction->word_count - 2;
    IrMember *members = NEW_ARRAY(reader->arena, IrMember, count);
    bool has_layout = count == 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *offset = spirv_read_annotation(reader, id, i, SpvDecorationOffset);
        const uint32_t *stride = spirv_read_annotation(reader, id, i, SpvDecorationMatrixStride);
        members[i] = (IrMember){.type = spirv_read_type(reader, words[2 + i]),
                                .name = spirv_read_name(reader, id, i),
                                .offset = offset ? *offset : 0};
        has_layout |= offset != NULL;
        if (stride)
            members[i].type = with_matrix_layout(
                reader, members[i].type, *stride,
                spirv_read_annotation(reader, id, i, SpvDecorationRowMajor) != NULL);
    }
    IrType *type =
        ir_new_struct(reader->module, spirv_read_name(reader, id, READ_NO_MEMBER), has_layout);
    ir_complete_struct(type, members, (uint32_t)count, 0);
    return type;
}

static const IrType *read_image(Reader *reader, const uint32_t *words) {
    enum { SCALAR = 2, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED };
    static const uint8_t dimensions[] = {[SpvDim1D] = IR_DIMENSION_1D,
                                         [SpvDim2D] = IR_DIMENSION_2D,
                                         [SpvDim3D] = IR_DIMENSION_3D,
                                         [SpvDimCube] = IR_DIMENSION_CUBE,
                                         [SpvDimBuffer] = IR_DIMENSION_BUFFER};
    if (words[DIM] >= COUNT_OF(dimensions) || words[DIM] == SpvDimRect)
        spirv_read_refuse_entry(reader, SpvKindDim, words[DIM]);
    IrResource resource = {.kind = IR_RESOURCE_TEXTURE, .dimension = dimensions[words[DIM]]};
    resource.flags = (words[DEPTH] == 1 ? IR_RESOURCE_DEPTH : 0) |
                     (words[ARRAYED] ? IR_RESOURCE_ARRAYED : 0) |
                     (words[MULTISAMPLED] ? IR_RESOURCE_MULTISAMPLED : 0) |
                     (words[SAMPLED] == 2 ? IR_RESOURCE_WRITABLE : 0);
    IrScalar scalar = spirv_read_type(reader, words[SCALAR])->scalar;
    return ir_resource_type(reader->module, resource, ir_vector_type(reader->module, scalar, 4));
}

static const IrType *read_type(Reader *reader, const SpirvInstruction *instruction) {
    IrModule *module = reader->module;
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    switch (instruction->opcode) {
    case SpvOpTypeVoid:
        return ir_void_type(module);
    case SpvOpTypeBool:
        return ir_scalar_type(module, IR_BOOL);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return read_scalar(reader, instruction);
    case SpvOpTypeVector:
        if (words[3] > 4)
            spirv_read_refuse(reader, "a vector of more than four components");
        return ir_vector_type(module, spirv_read_type(reader, words[2])->scalar, words[3]);
    case SpvOpTypeMatrix: {
        const IrType *column = spirv_read_type(reader, words[2]);
        return ir_matrix_type(module, column->scalar, words[3], column->count);
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return read_array(reader, instruction);
    case SpvOpTypeStruct:
        return read_struct(reader, instruction);
    case SpvOpTypeImage:
        return read_image(reader, words);
    case SpvOpTypeSampledImage:
        return spirv_read_type(reader, words[2]);
    case SpvOpTypeSampler:
        return ir_resource_type(module, (IrResource){.kind = IR_RESOURCE_SAMPLER}, NULL);
    case SpvOpTypePointer: // any other pointer takes its type from its variable
        if (words[2] != SpvStorageClassFunction)
            spirv_read_refuse(reader, "variable pointers or buffer device addresses");
        return ir_pointer_type(module, IR_SPACE_FUNCTION, spirv_read_type(reader, words[3]));
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, instruction->opcode));
    }
}

const IrType *spirv_read_type(Reader *reader, SpirvId id) {
    Id *known = spirv_read_id(reader, id);
    if (!known->type) {
        job_descend(reader->job, 0);
        known->type = read_type(reader, spirv_definition(reader->spirv, id));
        job_ascend(reader->job);
    }
    return known->type;
}

// The same constant, as a type that differs only in the layout of its matrices.
static IrValue retype(Reader *reader, IrValue value, const IrType *type) {
    IrConstant constant = *ir_constant(reader->module, value);
    if (constant.type == type)
        return value;
    if (constant.kind != IR_CONSTANT_COMPOSITE)
        return ir_constant_zero(reader->module, type);
    IrValue *parts = NEW_ARRAY(reader->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = retype(reader, constant.parts[i], ir_part_type(type, i));
    return ir_constant_composite(reader->module, type, parts);
}

static IrValue read_composite(Reader *reader, const SpirvInstruction *instruction,
                              const IrType *type) {
    const uint32_t *ids = spirv_words(reader->spirv, instruction) + 3;
    if (type->count != instruction->word_count - 3u)
        spirv_read_refuse(reader, "a constant whose length is a specialisation constant");
    IrValue *parts = NEW_ARRAY(reader->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue part = spirv_read_constant(reader, ids[i]);
        if (!part || ir_constant(reader->module, part)->kind == IR_CONSTANT_SPECIALISED)
            return IR_NONE;
        parts[i] = retype(reader, part, ir_part_type(type, i));
    }
    return ir_constant_composite(reader->module, type, parts);
}

static IrValue read_constant(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    const IrType *type = spirv_read_type(reader, instruction->type);
    uint64_t bits =
        instruction->opcode == SpvOpConstantTrue || instruction->opcode == SpvOpSpecConstantTrue;
    switch (instruction->opcode) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        if (type->kind > IR_TYPE_STRUCT || type->has_handles)
            spirv_read_refuse(reader, "a null or undefined pointer or resource");
        return ir_constant_zero(reader->module, type);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return read_composite(reader, instruction, type);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        bits = ir_scalar_bits(type->scalar) == 16 ? (uint16_t)words[3] : words[3];
        bits |= instruction->word_count > 4 ? (uint64_t)words[4] << 32 : 0;
        break;
    default:
        if (instruction->word_count > 3)
            return IR_NONE;
    }
    const uint32_t *id =
        spirv_read_annotation(reader, instruction->result, READ_NO_MEMBER, SpvDecorationSpecId);
    if (!id)
        return ir_constant_bits(reader->module, type, bits);
    return ir_new_specialisation_constant(
        reader->module, type, *id, bits,
        spirv_read_name(reader, instruction->result, READ_NO_MEMBER));
}

IrValue spirv_read_constant(Reader *reader, SpirvId id) {
    Id *known = spirv_read_id(reader, id);
    if (known->region != 0)
        return IR_NONE;
    if (!known->meaning.value) {
        job_descend(reader->job, 0);
        known->meaning.value = read_constant(reader, spirv_definition(reader->spirv, id));
        job_ascend(reader->job);
    }
    return known->meaning.value;
}

uint32_t spirv_read_number(Reader *reader, SpirvId id) {
    uint64_t bits = 0;
    if (!ir_scalar_constant(reader->module, spirv_read_value(reader, id), &bits))
        spirv_read_refuse(reader, "a scope, channel or direction that is not a constant");
    return (uint32_t)bits;
}
