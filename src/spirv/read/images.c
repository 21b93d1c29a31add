// Sampling, fetching, storing and querying images.
#include "spirv/read/reader.h"

enum { GATHER_OFFSET_COUNT = 4 };
// The operands. Some instructions have a third: a depth reference, a channel or a texel. The mask
// of image operands follows the last.
enum { IMAGE, COORDINATES, THIRD, COMBINED_SAMPLER = 1, QUERY_LOD = 1 };

// An instruction's operands, wherever SPIR-V puts them.
typedef struct Access {
    IrValue operands[IR_SAMPLE_OPERAND_COUNT]; // as IR_SAMPLE has them
    IrValue sample, offsets;
    const IrType *texture;
} Access;

static IrValue leading_lanes(Reader *reader, IrValue vector, uint32_t count) {
    static const uint8_t lanes[] = {0, 1, 2, 3};
    return ir_type_of(reader->builder, vector)->count <= count
               ? vector
               : ir_swizzle(reader->builder, vector, lanes, count);
}

static void read_image_operands(Reader *reader, const Operation *operation, uint32_t at,
                                Access *access) {
    uint32_t mask = at < operation->count ? operation->operands[at] : 0;
    const uint32_t *next = operation->operands + at + 1;
    IrValue *operands = access->operands;
    if (mask & SpvImageOperandsBiasMask)
        operands[IR_SAMPLE_BIAS] = spirv_read_32_bits(reader, *next++);
    if (mask & SpvImageOperandsLodMask)
        operands[IR_SAMPLE_LOD] = spirv_read_32_bits(reader, *next++);
    if (mask & SpvImageOperandsGradMask) {
        operands[IR_SAMPLE_DDX] = spirv_read_32_bits(reader, *next++);
        operands[IR_SAMPLE_DDY] = spirv_read_32_bits(reader, *next++);
    }
    if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
        operands[IR_SAMPLE_OFFSET] = spirv_read_as(reader, *next++, IR_I32);
    if (mask & SpvImageOperandsConstOffsetsMask)
        access->offsets = spirv_read_value(reader, *next++);
    if (mask & SpvImageOperandsSampleMask)
        access->sample = spirv_read_32_bits(reader, *next++);
    if (mask & SpvImageOperandsMinLodMask)
        operands[IR_SAMPLE_MIN_LOD] = spirv_read_32_bits(reader, *next);
    if (mask & SpvImageOperandsOffsetsMask)
        spirv_read_refuse(reader, "the image operand Offsets");
}

// Coordinates may have more lanes than the image needs. A projective one divides by the next.
static void read_coordinates(Reader *reader, SpirvId id, bool projects, Access *access) {
    static const uint8_t axes[] = {[IR_DIMENSION_1D] = 1,
                                   [IR_DIMENSION_2D] = 2,
                                   [IR_DIMENSION_3D] = 3,
                                   [IR_DIMENSION_CUBE] = 3,
                                   [IR_DIMENSION_BUFFER] = 1};
    IrBuilder *builder = reader->builder;
    const IrResource *resource = &access->texture->resource;
    uint32_t count = axes[resource->dimension] + ((resource->flags & IR_RESOURCE_ARRAYED) != 0);
    IrValue given = spirv_read_32_bits(reader, id), *operands = access->operands;
    if (ir_type_of(builder, given)->count < count)
        spirv_read_refuse(reader, "cube storage textures");
    if (ir_scalar_is_float(ir_type_of(builder, given)->scalar) !=
        (operands[IR_SAMPLE_SAMPLER] != IR_NONE))
        spirv_read_refuse(
            reader, "an image access with a kernel's coordinates, or with an undefined sampler");
    operands[IR_SAMPLE_COORDINATES] = leading_lanes(reader, given, count);
    if (!projects)
        return;
    IrValue divisor = ir_extract(builder, given, count);
    operands[IR_SAMPLE_COORDINATES] = ir_binary(builder, IR_DIVIDE, operands[IR_SAMPLE_COORDINATES],
                                                ir_splat(builder, divisor, count));
    if (operands[IR_SAMPLE_REFERENCE])
        operands[IR_SAMPLE_REFERENCE] =
            ir_binary(builder, IR_DIVIDE, operands[IR_SAMPLE_REFERENCE], divisor);
}

// SPIR-V numbers the plain samples and then the projective ones, each with those that compare last.
static bool is_sample(SpvOpcode opcode) {
    return opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefExplicitLod;
}

static IrValue read_sample(Reader *reader, const Operation *operation, Access *access) {
    SpvOpcode opcode = operation->opcode;
    bool projects = opcode >= SpvOpImageSampleProjImplicitLod;
    bool compares = opcode >= (projects ? SpvOpImageSampleProjDrefImplicitLod
                                        : SpvOpImageSampleDrefImplicitLod);
    if (compares)
        access->operands[IR_SAMPLE_REFERENCE] =
            spirv_read_32_bits(reader, operation->operands[THIRD]);
    read_coordinates(reader, operation->operands[COORDINATES], projects, access);
    read_image_operands(reader, operation, THIRD + compares, access);
    return ir_emit(reader->builder, IR_SAMPLE, operation->type, 0, access->operands,
                   IR_SAMPLE_OPERAND_COUNT);
}

static IrValue read_gather(Reader *reader, const Operation *operation, Access *access) {
    IrValue *operands = access->operands;
    uint32_t channel = 0;
    if (operation->opcode == SpvOpImageDrefGather)
        operands[IR_SAMPLE_REFERENCE] = spirv_read_32_bits(reader, operation->operands[THIRD]);
    else
        channel = spirv_read_number(reader, operation->operands[THIRD]) % 4;
    read_coordinates(reader, operation->operands[COORDINATES], false, access);
    read_image_operands(reader, operation, THIRD + 1, access);
    if (operands[IR_SAMPLE_BIAS] || operands[IR_SAMPLE_LOD])
        spirv_read_refuse(reader, "a gather with a bias or a level of detail");
    for (uint32_t i = 0; i < GATHER_OFFSET_COUNT && access->offsets; i++)
        operands[IR_SAMPLE_OFFSET + i] =
            ir_convert(reader->builder, ir_extract(reader->builder, access->offsets, i), IR_I32);
    return ir_emit(reader->builder, IR_GATHER, operation->type, channel, operands,
                   IR_SAMPLE_OFFSET + GATHER_OFFSET_COUNT);
}

static IrValue read_texel(Reader *reader, const Operation *operation, Access *access) {
    const IrValue *operands = access->operands;
    read_coordinates(reader, operation->operands[COORDINATES], false, access);
    read_image_operands(reader, operation, THIRD, access);
    IrValue texel = IR_EMIT(reader->builder, IR_TEXEL_LOAD, access->texture->element, 0,
                            operands[IR_SAMPLE_TEXTURE], operands[IR_SAMPLE_COORDINATES],
                            operands[IR_SAMPLE_LOD], access->sample, operands[IR_SAMPLE_OFFSET]);
    return ir_convert(reader->builder, leading_lanes(reader, texel, operation->type->count),
                      operation->type->scalar);
}

static IrValue write_texel(Reader *reader, const Operation *operation, Access *access) {
    IrBuilder *builder = reader->builder;
    const IrType *type = access->texture->element;
    read_coordinates(reader, operation->operands[COORDINATES], false, access);
    read_image_operands(reader, operation, THIRD + 1, access);
    if (access->operands[IR_SAMPLE_LOD] || access->operands[IR_SAMPLE_OFFSET] ||
        !(access->texture->resource.flags & IR_RESOURCE_WRITABLE))
        spirv_read_refuse(
            reader, "a write with a level or an offset, or to an image that is not for storage");
    IrValue texel = spirv_read_as(reader, operation->operands[THIRD], type->scalar);
    uint32_t missing = type->count - ir_type_of(builder, texel)->count;
    if (missing > 0)
        texel = IR_EMIT(builder, IR_CONSTRUCT, type, 0, texel,
                        ir_constant_zero(reader->module,
                                         ir_vector_type(reader->module, type->scalar, missing)));
    return IR_EMIT(builder, IR_TEXEL_STORE, NULL, 0, access->operands[IR_SAMPLE_TEXTURE],
                   access->operands[IR_SAMPLE_COORDINATES], access->sample, texel);
}

static IrValue read_query(Reader *reader, const Operation *operation, IrOp op, IrValue texture) {
    IrValue operands[] = {texture, operation->count > QUERY_LOD
                                       ? spirv_read_32_bits(reader, operation->operands[QUERY_LOD])
                                       : IR_NONE};
    const IrType *type = ir_with_scalar(reader->module, operation->type, IR_U32);
    IrValue answer = ir_emit(reader->builder, op, type, 0, operands, ir_op_rows[op].operand_count);
    return ir_convert(reader->builder, answer, operation->type->scalar);
}

static IrValue read_access(Reader *reader, const Operation *operation, Meaning image) {
    Access access = {.operands = {image.value, image.sampler},
                     .texture = ir_type_of(reader->builder, image.value)};
    if (is_sample(operation->opcode))
        return read_sample(reader, operation, &access);
    switch (operation->opcode) {
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
        return read_gather(reader, operation, &access);
    case SpvOpImageFetch:
    case SpvOpImageRead:
        return read_texel(reader, operation, &access);
    case SpvOpImageWrite:
        return write_texel(reader, operation, &access);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
        return read_query(reader, operation, IR_TEXTURE_SIZE, image.value);
    case SpvOpImageQueryLevels:
        return read_query(reader, operation, IR_TEXTURE_LEVELS, image.value);
    case SpvOpImageQuerySamples:
        return read_query(reader, operation, IR_TEXTURE_SAMPLES, image.value);
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, operation->opcode));
    }
}

Meaning spirv_read_image(Reader *reader, const Operation *operation) {
    Meaning image = spirv_read_meaning(reader, operation->operands[IMAGE]);
    if (operation->opcode == SpvOpSampledImage)
        return (Meaning){.value = image.value,
                         .sampler =
                             spirv_read_value(reader, operation->operands[COMBINED_SAMPLER])};
    if (operation->opcode == SpvOpImage)
        return (Meaning){.value = image.value};
    return (Meaning){.value = read_access(reader, operation, image)};
}
