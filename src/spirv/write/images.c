// Sampling, gathering, reading, writing and querying textures.
#include "ir/image_format.h"
#include "spirv/write/code.h"

// The optional operands of an image instruction, by their bits in its mask.
typedef struct ImageOperands {
    uint32_t mask;
    uint32_t count;
    SpirvId ids[8]; // added in the order of their bits
} ImageOperands;

enum { GATHER_OFFSETS = 4 };
enum { LOAD_COORDINATES = 1, LOAD_LOD, LOAD_SAMPLE, LOAD_OFFSET };
enum { STORE_COORDINATES = 1, STORE_SAMPLE, STORE_TEXEL };

void spirv_note_derivative(Writer *writer) {
    FunctionInfo *info = spirv_current_function(writer);
    if (!info->uses_derivatives)
        info->derivative_loc = writer->loc;
    info->uses_derivatives = true;
}

static void add(ImageOperands *operands, uint32_t bit, SpirvId id) {
    operands->mask |= bit;
    operands->ids[operands->count++] = id;
}

static void add_if_given(Writer *writer, ImageOperands *operands, uint32_t bit, uint32_t index) {
    if (writer->operands[index])
        add(operands, bit, spirv_operand(writer, index));
}

static void push_image_operands(Writer *writer, const ImageOperands *operands) {
    if (operands->mask)
        spirv_push(writer, operands->mask);
    spirv_push_all(writer, operands->ids, operands->count);
}

static const IrGlobal *global_of(const Writer *writer, uint32_t operand) {
    return ir_root_global(writer->module, writer->function, writer->operands[operand]);
}

static bool is_plain_constant(const Writer *writer, IrValue value) {
    return ir_is_constant(value) && !ir_is_undefined(writer->module, value) &&
           ir_constant(writer->module, value)->kind != IR_CONSTANT_SPECIALISED;
}

static SpirvId image(Writer *writer) {
    const IrGlobal *texture = global_of(writer, 0);
    if (!spirv_is_combined(texture))
        return spirv_operand(writer, 0);
    SpirvId id =
        EMIT(writer, SpvOpImage, spirv_image_type(writer, texture), spirv_operand(writer, 0));
    spirv_mark_non_uniform(writer, id, writer->operands[0]);
    return id;
}

static bool is_non_uniform(const Writer *writer, IrValue handle) {
    return (writer->function->code.items[handle].flags & IR_FLAG_NON_UNIFORM) != 0;
}

static SpirvId sampled_image(Writer *writer) {
    const IrValue *handles = writer->operands;
    const IrGlobal *texture = global_of(writer, IR_SAMPLE_TEXTURE);
    const IrGlobal *sampler =
        handles[IR_SAMPLE_SAMPLER] ? global_of(writer, IR_SAMPLE_SAMPLER) : NULL;
    if (sampler && spirv_is_combined(sampler) &&
        (!spirv_is_combined(texture) || sampler->binding.set != texture->binding.set ||
         sampler->binding.binding != texture->binding.binding))
        return spirv_write_error(writer,
                                 "'%s' is part of a combined image sampler, and can only "
                                 "be used with the texture at the same binding",
                                 atom_text(&writer->job->atoms, sampler->name));
    if (!sampler || spirv_is_combined(sampler))
        return spirv_operand(writer, IR_SAMPLE_TEXTURE);

    SpirvId image_id = image(writer);
    SpirvId sampler_id = spirv_operand(writer, IR_SAMPLE_SAMPLER);
    // A sampled image can be used only in its own block.
    SampledImage *last = &writer->last_sampled_image;
    if (last->block == writer->block && last->image == image_id && last->sampler == sampler_id)
        return last->id;
    SpirvId type = spirv_intern(writer, SpvOpTypeSampledImage, 0,
                                WORDS(writer, spirv_image_type(writer, texture)));
    SpirvId id = EMIT(writer, SpvOpSampledImage, type, image_id, sampler_id);
    if (is_non_uniform(writer, handles[IR_SAMPLE_TEXTURE]) ||
        is_non_uniform(writer, handles[IR_SAMPLE_SAMPLER]))
        DECORATE(writer, id, SpvDecorationNonUniform);
    *last = (SampledImage){writer->block, image_id, sampler_id, id};
    return id;
}

// What an image instruction gives, which is never narrower than 32 bits.
typedef struct Texel {
    const IrType *wanted; // by the IR, without the status
    const IrType *given;
    bool has_status;
    SpirvId type; // of the instruction
} Texel;

static Texel describe_texel(Writer *writer) {
    const IrType *result = writer->instruction->type;
    Texel texel = {.has_status = result->kind == IR_TYPE_STRUCT};
    texel.wanted = texel.has_status ? result->members[1].type : result;
    texel.given = texel.wanted;
    IrScalar scalar = spirv_sampled_scalar(spirv_operand_type(writer, 0));
    if (!ir_scalar_is_minimum(texel.wanted->scalar))
        texel.given = ir_with_scalar(writer->module, texel.wanted, scalar);
    texel.type = spirv_type_id(
        writer, texel.has_status ? ir_status_type(writer->module, texel.given) : texel.given);
    return texel;
}

static SpirvId status_of(Writer *writer, SpirvId result) {
    return EMIT(writer, SpvOpCompositeExtract, spirv_vector_type(writer, IR_U32, 1), result, 0);
}

static SpirvId make_result(Writer *writer, const Texel *texel, SpirvId value, SpirvId status) {
    value = spirv_convert(writer, value, texel->given->scalar, texel->wanted->scalar,
                          texel->wanted->count);
    if (!texel->has_status)
        return value;
    return EMIT(writer, SpvOpCompositeConstruct, spirv_result_type(writer), status, value);
}

static SpirvId narrow_result(Writer *writer, const Texel *texel, SpirvId result) {
    if (texel->given == texel->wanted)
        return result;
    if (!texel->has_status)
        return make_result(writer, texel, result, 0);
    SpirvId value =
        EMIT(writer, SpvOpCompositeExtract, spirv_type_id(writer, texel->given), result, 1);
    return make_result(writer, texel, value, status_of(writer, result));
}

// `extra` is a depth reference, a channel, or 0.
static SpirvId emit_read(Writer *writer, SpvOpcode opcode, const Texel *texel, SpirvId source,
                         SpirvId coordinates, SpirvId extra, const ImageOperands *operands) {
    uint32_t base = PUSH(writer, texel->type, source, coordinates);
    if (extra)
        spirv_push(writer, extra);
    push_image_operands(writer, operands);
    return spirv_emit_pushed(writer, opcode, base);
}

static SpirvId write_sample(Writer *writer) {
    static const uint16_t opcodes[2][2][2] = {
        // sparse, comparing, explicit
        {{SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod},
         {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod}},
        {{SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleExplicitLod},
         {SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefExplicitLod}},
    };
    const IrValue *given = writer->operands;
    bool is_explicit = given[IR_SAMPLE_LOD] || given[IR_SAMPLE_DDX];
    bool compares = given[IR_SAMPLE_REFERENCE] != IR_NONE;
    if (!is_explicit)
        spirv_note_derivative(writer);
    if (given[IR_SAMPLE_OFFSET] && !is_plain_constant(writer, given[IR_SAMPLE_OFFSET]))
        return spirv_write_error(writer, "the offset of a sample must be a constant for Vulkan");

    ImageOperands operands = {0};
    add_if_given(writer, &operands, SpvImageOperandsBiasMask, IR_SAMPLE_BIAS);
    add_if_given(writer, &operands, SpvImageOperandsLodMask, IR_SAMPLE_LOD);
    add_if_given(writer, &operands, SpvImageOperandsGradMask, IR_SAMPLE_DDX);
    add_if_given(writer, &operands, SpvImageOperandsGradMask, IR_SAMPLE_DDY);
    add_if_given(writer, &operands, SpvImageOperandsConstOffsetMask, IR_SAMPLE_OFFSET);
    add_if_given(writer, &operands, SpvImageOperandsMinLodMask, IR_SAMPLE_MIN_LOD);
    Texel texel = describe_texel(writer);
    SpirvId coordinates = spirv_operand(writer, IR_SAMPLE_COORDINATES);
    SpirvId reference = compares ? spirv_operand(writer, IR_SAMPLE_REFERENCE) : 0;
    SpirvId result = emit_read(writer, opcodes[texel.has_status][compares][is_explicit], &texel,
                               sampled_image(writer), coordinates, reference, &operands);
    return narrow_result(writer, &texel, result);
}

static SpirvId emit_gather(Writer *writer, const Texel *texel, const ImageOperands *operands) {
    static const uint16_t opcodes[2][2] = {{SpvOpImageGather, SpvOpImageDrefGather},
                                           {SpvOpImageSparseGather, SpvOpImageSparseDrefGather}};
    bool compares = writer->operands[IR_SAMPLE_REFERENCE] != IR_NONE;
    uint32_t channel = writer->instruction->imm & ~(uint32_t)IR_WITH_STATUS;
    if (compares && channel != 0)
        return spirv_write_error(writer, "Vulkan can gather and compare only the red channel");
    SpirvId coordinates = spirv_operand(writer, IR_SAMPLE_COORDINATES);
    SpirvId extra =
        compares ? spirv_operand(writer, IR_SAMPLE_REFERENCE) : spirv_u32(writer, channel);
    return emit_read(writer, opcodes[texel->has_status][compares], texel, sampled_image(writer),
                     coordinates, extra, operands);
}

static SpirvId gather_at(Writer *writer, const Texel *texel, uint32_t offset) {
    ImageOperands operands = {0};
    add_if_given(writer, &operands,
                 is_plain_constant(writer, writer->operands[offset])
                     ? SpvImageOperandsConstOffsetMask
                     : SpvImageOperandsOffsetMask,
                 offset);
    return emit_gather(writer, texel, &operands);
}

// Four offsets that are not all constants take a gather each.
static SpirvId gather_separately(Writer *writer, const Texel *texel) {
    SpirvId lane_type = spirv_type_id(writer, texel->given->element);
    uint32_t base = PUSH(writer, spirv_type_id(writer, texel->given));
    SpirvId status = 0;
    for (uint32_t i = 0; i < GATHER_OFFSETS; i++) {
        SpirvId result = gather_at(writer, texel, IR_SAMPLE_OFFSET + i);
        if (!texel->has_status) {
            spirv_push(writer, EMIT(writer, SpvOpCompositeExtract, lane_type, result, i));
            continue;
        }
        spirv_push(writer, EMIT(writer, SpvOpCompositeExtract, lane_type, result, 1, i));
        SpirvId latest = status_of(writer, result);
        if (status) { // the first one that is not resident stands for all
            SpirvId is_resident = EMIT(writer, SpvOpImageSparseTexelsResident,
                                       spirv_vector_type(writer, IR_BOOL, 1), status);
            latest = EMIT(writer, SpvOpSelect, spirv_vector_type(writer, IR_U32, 1), is_resident,
                          latest, status);
        }
        status = latest;
    }
    return make_result(writer, texel, spirv_emit_pushed(writer, SpvOpCompositeConstruct, base),
                       status);
}

static SpirvId write_gather(Writer *writer) {
    Texel texel = describe_texel(writer);
    const IrValue *offsets = writer->operands + IR_SAMPLE_OFFSET;
    if (!offsets[1])
        return narrow_result(writer, &texel, gather_at(writer, &texel, IR_SAMPLE_OFFSET));
    const IrType *offset_type = spirv_operand_type(writer, IR_SAMPLE_OFFSET);
    for (uint32_t i = 0; i < GATHER_OFFSETS; i++) {
        if (!is_plain_constant(writer, offsets[i]) ||
            spirv_operand_type(writer, IR_SAMPLE_OFFSET + i) != offset_type)
            return gather_separately(writer, &texel);
    }
    const IrType *array = ir_array_type(writer->module, offset_type, GATHER_OFFSETS);
    ImageOperands operands = {0};
    add(&operands, SpvImageOperandsConstOffsetsMask,
        spirv_constant_id(writer, ir_constant_composite(writer->module, array, offsets)));
    return narrow_result(writer, &texel, emit_gather(writer, &texel, &operands));
}

// `bit` makes the texel available or visible.
static void add_memory_model(Writer *writer, ImageOperands *operands, uint32_t bit) {
    if (!writer->has_memory_model)
        return;
    if (global_of(writer, 0)->flags & IR_GLOBAL_COHERENT)
        add(operands, bit, spirv_device_scope(writer));
    operands->mask |= SpvImageOperandsNonPrivateTexelMask;
}

static bool has_levels(IrResource resource) {
    return !(resource.flags & (IR_RESOURCE_WRITABLE | IR_RESOURCE_MULTISAMPLED)) &&
           resource.dimension != IR_DIMENSION_BUFFER && resource.dimension != IR_DIMENSION_SUBPASS;
}

static SpirvId level_or_zero(Writer *writer, uint32_t index) {
    return writer->operands[index] ? spirv_operand(writer, index) : spirv_u32(writer, 0);
}

// Vulkan takes a variable offset in gathers alone, but a texel's can be added to its coordinates.
static SpirvId offset_coordinates(Writer *writer) {
    const IrType *type = spirv_operand_type(writer, LOAD_COORDINATES);
    const IrType *offset_type = spirv_operand_type(writer, LOAD_OFFSET);
    SpirvId offset = spirv_operand(writer, LOAD_OFFSET);
    if (offset_type->count < type->count) // the layer does not move
        offset = EMIT(writer, SpvOpCompositeConstruct,
                      spirv_vector_type(writer, offset_type->scalar, type->count), offset,
                      spirv_splat_constant(writer, offset_type->scalar, 1, 0));
    return EMIT(writer, SpvOpIAdd, spirv_type_id(writer, type),
                spirv_operand(writer, LOAD_COORDINATES), offset);
}

static SpirvId write_texel_load(Writer *writer) {
    IrResource resource = spirv_operand_type(writer, 0)->resource;
    bool is_subpass = resource.dimension == IR_DIMENSION_SUBPASS;
    bool is_writable = (resource.flags & IR_RESOURCE_WRITABLE) != 0;
    IrValue offset = writer->operands[LOAD_OFFSET];
    ImageOperands operands = {0};
    if (has_levels(resource))
        add(&operands, SpvImageOperandsLodMask, level_or_zero(writer, LOAD_LOD));
    SpirvId coordinates;
    if (is_subpass) {
        coordinates = spirv_splat_constant(writer, IR_I32, 2, 0);
    } else if (offset && (is_writable || !is_plain_constant(writer, offset))) {
        coordinates = offset_coordinates(writer);
    } else {
        coordinates = spirv_operand(writer, LOAD_COORDINATES);
        add_if_given(writer, &operands, SpvImageOperandsConstOffsetMask, LOAD_OFFSET);
    }
    add_if_given(writer, &operands, SpvImageOperandsSampleMask, LOAD_SAMPLE);
    if (is_writable)
        add_memory_model(writer, &operands, SpvImageOperandsMakeTexelVisibleMask);
    Texel texel = describe_texel(writer);
    SpvOpcode opcode = texel.has_status ? SpvOpImageSparseFetch : SpvOpImageFetch;
    if (is_writable || is_subpass)
        opcode = texel.has_status ? SpvOpImageSparseRead : SpvOpImageRead;
    SpirvId result = emit_read(writer, opcode, &texel, image(writer), coordinates, 0, &operands);
    return narrow_result(writer, &texel, result);
}

static SpirvId write_texel_store(Writer *writer) {
    const IrType *type = spirv_operand_type(writer, STORE_TEXEL);
    IrScalar scalar = spirv_sampled_scalar(spirv_operand_type(writer, 0));
    SpirvId texel = spirv_convert(writer, spirv_operand(writer, STORE_TEXEL), type->scalar, scalar,
                                  type->count);
    uint32_t channels = ir_image_format(global_of(writer, 0)->binding.image_format).channel_count;
    if (type->count < channels)
        texel = EMIT(writer, SpvOpCompositeConstruct, spirv_vector_type(writer, scalar, channels),
                     texel, spirv_splat_constant(writer, scalar, channels - type->count, 0));
    ImageOperands operands = {0};
    add_if_given(writer, &operands, SpvImageOperandsSampleMask, STORE_SAMPLE);
    add_memory_model(writer, &operands, SpvImageOperandsMakeTexelAvailableMask);
    uint32_t base = PUSH(writer, image(writer), spirv_operand(writer, STORE_COORDINATES), texel);
    push_image_operands(writer, &operands);
    spirv_emit_void_pushed(writer, SpvOpImageWrite, base);
    return 0;
}

SpirvId spirv_write_texel_pointer(Writer *writer, const IrInstruction *instruction) {
    const IrFunction *function = writer->function;
    const IrValue *operands = ir_operands(function, instruction);
    IrValue descriptor = ir_operand(function, operands[0], 0);
    SpirvId id = EMIT(writer, SpvOpImageTexelPointer, spirv_type_id(writer, instruction->type),
                      spirv_value_id(writer, descriptor), spirv_value_id(writer, operands[1]),
                      operands[2] ? spirv_value_id(writer, operands[2]) : spirv_u32(writer, 0));
    spirv_mark_non_uniform(writer, id, operands[0]);
    return id;
}

static SpirvId write_texture_lod(Writer *writer) {
    spirv_note_derivative(writer);
    SpirvId levels = EMIT(writer, SpvOpImageQueryLod, spirv_vector_type(writer, IR_F32, 2),
                          sampled_image(writer), spirv_operand(writer, IR_SAMPLE_COORDINATES));
    return EMIT(writer, SpvOpCompositeExtract, spirv_result_type(writer), levels,
                writer->instruction->imm);
}

SpirvId spirv_write_image_op(Writer *writer) {
    switch (writer->instruction->op) {
    case IR_SAMPLE:
        return write_sample(writer);
    case IR_GATHER:
        return write_gather(writer);
    case IR_TEXEL_LOAD:
        return write_texel_load(writer);
    case IR_TEXEL_STORE:
        return write_texel_store(writer);
    case IR_TEXTURE_SIZE:
        if (!has_levels(spirv_operand_type(writer, 0)->resource))
            return EMIT(writer, SpvOpImageQuerySize, spirv_result_type(writer), image(writer));
        return EMIT(writer, SpvOpImageQuerySizeLod, spirv_result_type(writer), image(writer),
                    level_or_zero(writer, 1));
    case IR_TEXTURE_LEVELS:
        return EMIT(writer, SpvOpImageQueryLevels, spirv_result_type(writer), image(writer));
    case IR_TEXTURE_SAMPLES:
        return EMIT(writer, SpvOpImageQuerySamples, spirv_result_type(writer), image(writer));
    case IR_TEXTURE_LOD:
        return write_texture_lod(writer);
    default:
        return spirv_refuse_op(writer);
    }
}
