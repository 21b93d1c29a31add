// Types. One that has offsets or strides is a memory type wherever it is used.
#include "spirv/read/reader.h"

static const IrType *read_scalar(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    uint32_t width = words[SPIRV_NUMBER_WIDTH];
    bool is_float = instruction->opcode == SpvOpTypeFloat;
    if ((width != 16 && width != 32 && width != 64) ||
        (is_float && instruction->word_count > SPIRV_FLOAT_ENCODING))
        spirv_read_refuse(reader, "8-bit types, or floats that are not IEEE's");
    IrScalar real = width == 16 ? IR_F16 : width == 32 ? IR_F32 : IR_F64;
    return ir_scalar_type(reader->module,
                          is_float ? real
                                   : spirv_read_integer(width, words[SPIRV_INT_SIGNEDNESS] != 0));
}

static const IrType *read_array(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    const uint32_t *stride = spirv_read_annotation(reader, instruction->result, SPIRV_NO_MEMBER,
                                                   SpvDecorationArrayStride);
    IrType array = {.kind = IR_TYPE_ARRAY,
                    .element = spirv_read_type(reader, words[SPIRV_ELEMENT_TYPE]),
                    .stride = stride ? *stride : 0};
    if (instruction->opcode == SpvOpTypeArray) {
        IrValue length = spirv_read_size(reader, words[SPIRV_ELEMENT_COUNT]);
        // A default of 0 must not make it unsized.
        array.count = max_u32((uint32_t)ir_constant(reader->module, length)->bits, 1);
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
    uint32_t count = instruction->word_count - (uint32_t)SPIRV_STRUCT_MEMBERS;
    IrMember *members = NEW_ARRAY(reader->arena, IrMember, count);
    bool has_layout = count == 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *offset = spirv_read_annotation(reader, id, i, SpvDecorationOffset);
        const uint32_t *stride = spirv_read_annotation(reader, id, i, SpvDecorationMatrixStride);
        members[i] = (IrMember){.type = spirv_read_type(reader, words[SPIRV_STRUCT_MEMBERS + i]),
                                .name = spirv_read_name(reader, id, i),
                                .offset = offset ? *offset : 0};
        has_layout |= offset != NULL;
        if (stride)
            members[i].type = with_matrix_layout(
                reader, members[i].type, *stride,
                spirv_read_annotation(reader, id, i, SpvDecorationRowMajor) != NULL);
    }
    IrType *type =
        ir_new_struct(reader->module, spirv_read_name(reader, id, SPIRV_NO_MEMBER), has_layout);
    ir_complete_struct(type, members, count, 0);
    return type;
}

static const IrType *read_image(Reader *reader, const uint32_t *words) {
    SpvDim dim = words[SPIRV_IMAGE_DIM];
    IrResource resource = {.kind = IR_RESOURCE_TEXTURE};
    while (resource.dimension < SPIRV_DIMENSION_COUNT &&
           spirv_dimensions[resource.dimension] != dim)
        resource.dimension++;
    if (resource.dimension == SPIRV_DIMENSION_COUNT || dim == SpvDimSubpassData)
        spirv_read_refuse_entry(reader, SpvKindDim, dim);
    if ((words[SPIRV_IMAGE_ARRAYED] && dim == SpvDim3D) ||
        (words[SPIRV_IMAGE_MULTISAMPLED] && dim != SpvDim2D))
        spirv_read_refuse(reader, "3D array textures, or multisampled ones that are not 2D");
    resource.flags = (words[SPIRV_IMAGE_DEPTH] == 1 ? IR_RESOURCE_DEPTH : 0) |
                     (words[SPIRV_IMAGE_ARRAYED] ? IR_RESOURCE_ARRAYED : 0) |
                     (words[SPIRV_IMAGE_MULTISAMPLED] ? IR_RESOURCE_MULTISAMPLED : 0) |
                     (words[SPIRV_IMAGE_SAMPLED] == 2 ? IR_RESOURCE_WRITABLE : 0);
    IrScalar scalar = spirv_read_type(reader, words[SPIRV_ELEMENT_TYPE])->scalar;
    if (ir_scalar_bits(scalar) != 32)
        spirv_read_refuse(reader, "an image whose components are not 32 bits wide");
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
        if (words[SPIRV_ELEMENT_COUNT] > 4)
            spirv_read_refuse(reader, "a vector of more than four components");
        return ir_vector_type(module, spirv_read_type(reader, words[SPIRV_ELEMENT_TYPE])->scalar,
                              words[SPIRV_ELEMENT_COUNT]);
    case SpvOpTypeMatrix: {
        const IrType *column = spirv_read_type(reader, words[SPIRV_ELEMENT_TYPE]);
        return ir_matrix_type(module, column->scalar, words[SPIRV_ELEMENT_COUNT], column->count);
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return read_array(reader, instruction);
    case SpvOpTypeStruct:
        return read_struct(reader, instruction);
    case SpvOpTypeImage:
        return read_image(reader, words);
    case SpvOpTypeSampledImage:
        return spirv_read_type(reader, words[SPIRV_ELEMENT_TYPE]);
    case SpvOpTypeSampler:
        return ir_resource_type(module, (IrResource){.kind = IR_RESOURCE_SAMPLER}, NULL);
    case SpvOpTypePointer: // a pointer takes its type from its variable, and nothing may hold one
        spirv_read_refuse(reader, "variable pointers or buffer device addresses");
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, instruction->opcode));
    }
}

// Later steps follow types part by part, and a few structs that each hold two of the last have very
// many parts.
static uint32_t weigh(Reader *reader, const SpirvInstruction *type) {
    enum { MAX_WEIGHT = 1 << 18 };
    const uint32_t *words = spirv_words(reader->spirv, type);
    uint64_t weight = 1;
    if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray)
        weight += spirv_read_id(reader, words[SPIRV_ELEMENT_TYPE])->weight;
    for (uint32_t i = SPIRV_STRUCT_MEMBERS; type->opcode == SpvOpTypeStruct && i < type->word_count;
         i++)
        weight += spirv_read_id(reader, words[i])->weight;
    if (weight > MAX_WEIGHT)
        job_fatal(reader->job, 0,
                  "a struct passes the limit of %d members, counting those of its members",
                  MAX_WEIGHT);
    return (uint32_t)weight;
}

const IrType *spirv_read_type(Reader *reader, SpirvId id) {
    Id *known = spirv_read_id(reader, id);
    if (!known->type) {
        const SpirvInstruction *definition = spirv_definition(reader->spirv, id);
        job_descend(reader->job, 0);
        known->type = read_type(reader, definition);
        known->weight = weigh(reader, definition);
        job_ascend(reader->job);
    }
    return known->type;
}
