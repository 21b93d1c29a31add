// Sampling, and the loads, stores and queries of textures and typed buffers.
#include "dxil/write/writer.h"

// An operation's arguments as they are gathered; 0 is undefined.
typedef struct Arguments {
    BcValue items[24];
    uint32_t count;
} Arguments;

static void add(Arguments *arguments, BcValue value) {
    arguments->items[arguments->count++] = value;
}

// Fills `slots` arguments with the operand's lanes, and leaves the rest undefined.
static void add_lanes(Writer *w, Arguments *arguments, IrValue operand, uint32_t slots) {
    if (slots > 0)
        dxil_list_lanes(w, operand, arguments->items + arguments->count);
    arguments->count += slots;
}

static void add_offsets(Writer *w, Arguments *arguments, const IrType *texture, IrValue offset,
                        uint32_t slots) {
    uint32_t dimension = texture->resource.dimension,
             count = dimension == IR_DIMENSION_CUBE ? 0 : dimension + 1;
    if (offset)
        add_lanes(w, arguments, offset, slots);
    for (uint32_t i = 0; !offset && i < slots; i++)
        add(arguments, i < count ? dxil_u32(w, 0) : 0);
}

static Arguments start_sampling(Writer *w, const IrValue *operands, uint32_t coordinate_slots) {
    Arguments arguments = {0};
    if (!operands[IR_SAMPLE_SAMPLER])
        dxil_unsupported(w, "a texture with its own sampler");
    add(&arguments, dxil_value(w, operands[IR_SAMPLE_TEXTURE]));
    add(&arguments, dxil_value(w, operands[IR_SAMPLE_SAMPLER]));
    add_lanes(w, &arguments, operands[IR_SAMPLE_COORDINATES], coordinate_slots);
    return arguments;
}

static void add_level(Writer *w, Arguments *arguments, const IrValue *operands) {
    if (operands[IR_SAMPLE_DDX]) {
        add_lanes(w, arguments, operands[IR_SAMPLE_DDX], 3);
        add_lanes(w, arguments, operands[IR_SAMPLE_DDY], 3);
    } else if (operands[IR_SAMPLE_LOD]) {
        add_lanes(w, arguments, operands[IR_SAMPLE_LOD], 1);
    } else if (operands[IR_SAMPLE_BIAS]) {
        add_lanes(w, arguments, operands[IR_SAMPLE_BIAS], 1);
    }
    add_lanes(w, arguments, operands[IR_SAMPLE_MIN_LOD], 1);
}

static BcValue call_for_texel(Writer *w, DxilOp op, const IrInstruction *instruction,
                              const Arguments *arguments) {
    return dxil_call(w, op, dxil_fetched_type(w, instruction), arguments->items, arguments->count);
}

static BcValue write_sample(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    static const uint16_t ops[2][4] = {
        {DXIL_SAMPLE, DXIL_SAMPLE_BIAS, DXIL_SAMPLE_LEVEL, DXIL_SAMPLE_GRAD},
        {DXIL_SAMPLE_CMP, DXIL_SAMPLE_CMP_BIAS, DXIL_SAMPLE_CMP_LEVEL, DXIL_SAMPLE_CMP_GRAD}};
    bool compares = operands[IR_SAMPLE_REFERENCE] != IR_NONE;
    DxilOp op = ops[compares][operands[IR_SAMPLE_DDX]   ? 3
                              : operands[IR_SAMPLE_LOD] ? 2
                                                        : operands[IR_SAMPLE_BIAS] != IR_NONE];
    uint64_t level;
    if (op == DXIL_SAMPLE_CMP_LEVEL && ir_scalar_constant(w->ir, operands[IR_SAMPLE_LOD], &level) &&
        level == 0)
        op = DXIL_SAMPLE_CMP_LEVEL_ZERO;
    Arguments arguments = start_sampling(w, operands, 4);
    add_offsets(w, &arguments, dxil_ir_type(w, operands[0]), operands[IR_SAMPLE_OFFSET], 3);
    add_lanes(w, &arguments, operands[IR_SAMPLE_REFERENCE], compares);
    add_level(w, &arguments, operands);
    return call_for_texel(w, op, instruction, &arguments);
}

static BcValue write_feedback(Writer *w, const IrValue *operands) {
    DxilOp op = operands[IR_SAMPLE_DDX]    ? DXIL_WRITE_SAMPLER_FEEDBACK_GRAD
                : operands[IR_SAMPLE_LOD]  ? DXIL_WRITE_SAMPLER_FEEDBACK_LEVEL
                : operands[IR_SAMPLE_BIAS] ? DXIL_WRITE_SAMPLER_FEEDBACK_BIAS
                                           : DXIL_WRITE_SAMPLER_FEEDBACK;
    Arguments sampling = start_sampling(w, operands, 4), arguments = {0};
    add(&arguments, dxil_value(w, operands[IR_SAMPLE_OPERAND_COUNT]));
    for (uint32_t i = 0; i < sampling.count; i++)
        add(&arguments, sampling.items[i]);
    add_level(w, &arguments, operands);
    return dxil_call(w, op, NULL, arguments.items, arguments.count);
}

static BcValue write_gather(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    DxilOp op = instruction->imm & IR_GATHER_RAW ? DXIL_TEXTURE_GATHER_RAW
                : operands[IR_SAMPLE_REFERENCE]  ? DXIL_TEXTURE_GATHER_CMP
                                                 : DXIL_TEXTURE_GATHER;
    Arguments arguments = start_sampling(w, operands, 4);
    add_offsets(w, &arguments, dxil_ir_type(w, operands[0]), operands[IR_SAMPLE_OFFSET], 2);
    add(&arguments, dxil_u32(w, instruction->imm & 3));
    add_lanes(w, &arguments, operands[IR_SAMPLE_REFERENCE], 1);
    return call_for_texel(w, op, instruction, &arguments);
}

static BcValue write_texel_load(Writer *w, const IrInstruction *instruction,
                                const IrValue *operands) {
    enum { COORDINATES = 1, LEVEL, SAMPLE, OFFSET };
    IrResource resource = dxil_ir_type(w, operands[0])->resource;
    Arguments arguments = {{dxil_value(w, operands[0])}, 1};
    bool is_buffer = resource.dimension == IR_DIMENSION_BUFFER;
    bool is_multisampled = resource.flags & IR_RESOURCE_MULTISAMPLED;
    IrValue level = operands[is_multisampled ? SAMPLE : LEVEL];
    if (resource.flags & IR_RESOURCE_WRITABLE && !is_multisampled)
        level = IR_NONE;
    else if (!level)
        level = ir_constant_u32(w->ir, 0);
    add_lanes(w, &arguments, level, !is_buffer);
    add_lanes(w, &arguments, operands[COORDINATES], 3);
    add_lanes(w, &arguments, resource.flags & IR_RESOURCE_WRITABLE ? IR_NONE : operands[OFFSET], 3);
    return call_for_texel(w, is_buffer ? DXIL_BUFFER_LOAD : DXIL_TEXTURE_LOAD, instruction,
                          &arguments);
}

// A lane that was never set stays undefined, for the checks to report.
static BcValue write_texel_store(Writer *w, const IrValue *operands) {
    enum { COORDINATES = 1, SAMPLE, VALUE };
    IrResource resource = dxil_ir_type(w, operands[0])->resource;
    bool is_buffer = resource.dimension == IR_DIMENSION_BUFFER;
    Arguments arguments = {{dxil_value(w, operands[0])}, 1};
    add_lanes(w, &arguments, operands[COORDINATES], is_buffer ? 2 : 3);
    for (uint32_t i = 0; i < 4; i++)
        add(&arguments, dxil_value(w, dxil_lane(w, operands[VALUE], i)));
    add(&arguments, dxil_byte(w, 0xF));
    add_lanes(w, &arguments, operands[SAMPLE] ? operands[SAMPLE] : ir_constant_u32(w->ir, 0), 1);
    DxilOp op = is_buffer                                   ? DXIL_BUFFER_STORE
                : resource.flags & IR_RESOURCE_MULTISAMPLED ? DXIL_TEXTURE_STORE_SAMPLE
                                                            : DXIL_TEXTURE_STORE;
    return dxil_call(w, op, w->scalar_types[dxil_ir_type(w, operands[VALUE])->scalar],
                     arguments.items, arguments.count);
}

BcValue dxil_write_texture(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    switch (instruction->op) {
    case IR_SAMPLE:
        return write_sample(w, instruction, operands);
    case IR_GATHER:
        return write_gather(w, instruction, operands);
    case IR_TEXEL_LOAD:
        return write_texel_load(w, instruction, operands);
    case IR_TEXEL_STORE:
        return write_texel_store(w, operands);
    case IR_WRITE_FEEDBACK:
        return write_feedback(w, operands);
    case IR_TEXTURE_LOD: {
        Arguments arguments = start_sampling(w, operands, 3);
        add(&arguments, dxil_bool(w, !instruction->imm));
        return dxil_call(w, DXIL_CALCULATE_LOD, NULL, arguments.items, arguments.count);
    }
    case IR_TEXTURE_SIZE:
        return dxil_call_with(w, DXIL_GET_DIMENSIONS, NULL, instruction);
    case IR_TEXTURE_SAMPLE_POSITION:
        return dxil_call_with(w, DXIL_TEXTURE_GET_SAMPLE_POSITION, NULL, instruction);
    case IR_IS_RESIDENT:
        return dxil_call_with(w, DXIL_CHECK_ACCESS_FULLY_MAPPED, NULL, instruction);
    default: // a texel's pointer is spelt by its atomics
        return 0;
    }
}
