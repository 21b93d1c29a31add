// Sampling, and the loads, stores and queries of textures and typed buffers.
#include "dxil/write/writer.h"

// An operation's arguments as they are gathered; 0 is undefined.
typedef struct Arguments {
    BcValue items[20];
    uint32_t count;
} Arguments;

static void add(Arguments *arguments, BcValue value) {
    arguments->items[arguments->count++] = value;
}

// Fills `slots` arguments with the operand's lanes, as 32-bit values, and leaves the rest
// undefined.
static void add_lanes(Writer *w, Arguments *arguments, IrValue operand, uint32_t slots) {
    const IrType *type = operand ? dxil_ir_type(w, operand) : NULL;
    for (uint32_t i = 0; i < slots; i++) {
        BcValue lane = type && i < type->count ? dxil_defined(w, dxil_lanes(w, operand)[i]) : 0;
        add(arguments, lane ? dxil_convert(w, lane, type->scalar,
                                           ir_scalar_is_float(type->scalar) ? IR_F32 : IR_I32)
                            : 0);
    }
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
    add(&arguments, dxil_place(w, operands[IR_SAMPLE_TEXTURE])->base);
    add(&arguments, dxil_place(w, operands[IR_SAMPLE_SAMPLER])->base);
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
        BcValue *bias = &arguments->items[arguments->count - 1];
        if (bc_is_constant(bc_info(w->module, *bias)->op))
            *bias = dxil_lane_op(w, IR_CLAMP, IR_F32,
                                 (const BcValue[]){*bias, dxil_number(w, IR_F32, -16),
                                                   dxil_number(w, IR_F32, 15.99)});
    }
    add_lanes(w, arguments, operands[IR_SAMPLE_MIN_LOD], 1);
}

// A texel's 64-bit scalars are pairs of words.
static IrScalar texel_scalar(IrScalar scalar) {
    return ir_scalar_bits(scalar) == 64 || scalar == IR_BOOL ? IR_U32 : scalar;
}

static const IrType *value_type(const IrInstruction *instruction) {
    return instruction->imm & IR_WITH_STATUS ? instruction->type->members[1].type
                                             : instruction->type;
}

// What the operation gives. A raw gather alone takes 64 bits whole.
static IrScalar fetched_scalar(const IrInstruction *instruction) {
    IrScalar scalar = value_type(instruction)->scalar;
    bool is_raw = instruction->op == IR_GATHER && instruction->imm & IR_GATHER_RAW;
    return is_raw ? scalar : texel_scalar(scalar);
}

static BcValue call_for_texel(Writer *w, DxilOp op, const IrInstruction *instruction,
                              const Arguments *arguments) {
    return dxil_call(w, op, w->scalar_types[fetched_scalar(instruction)], arguments->items,
                     arguments->count);
}

// Lane i comes from `calls[i * call_step]`.
static Lanes read_texel(Writer *w, const IrInstruction *instruction, const BcValue *calls,
                        size_t call_step) {
    const IrType *type = value_type(instruction);
    IrScalar fetched = fetched_scalar(instruction);
    bool has_status = type != instruction->type;
    bool is_wide = ir_scalar_bits(type->scalar) == 64 && fetched == IR_U32;
    BcValue *result = dxil_new_lanes(w, type->count + 1), *lanes = result + has_status, words[4];
    for (uint32_t i = 0; i < (is_wide ? 4 : type->count); i++)
        words[i] = dxil_extract(w, calls[i * call_step], i);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = is_wide ? dxil_number(w, type->scalar, 0)
                           : dxil_convert(w, words[i], fetched, type->scalar);
    if (is_wide)
        dxil_reinterpret(w, words, IR_U32, lanes, type->scalar, min_u32(type->count, 2));
    for (size_t i = 0; has_status && i <= 3 * call_step; i++)
        result[0] = i == 0 ? dxil_status(w, calls[0])
                           : dxil_binary(w, IR_AND, IR_U32, result[0], dxil_status(w, calls[i]));
    return result;
}

static Lanes write_sample(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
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
    BcValue call = call_for_texel(w, op, instruction, &arguments);
    return read_texel(w, instruction, &call, 0);
}

static void write_feedback(Writer *w, const IrValue *operands) {
    DxilOp op = operands[IR_SAMPLE_DDX]    ? DXIL_WRITE_SAMPLER_FEEDBACK_GRAD
                : operands[IR_SAMPLE_LOD]  ? DXIL_WRITE_SAMPLER_FEEDBACK_LEVEL
                : operands[IR_SAMPLE_BIAS] ? DXIL_WRITE_SAMPLER_FEEDBACK_BIAS
                                           : DXIL_WRITE_SAMPLER_FEEDBACK;
    Arguments sampling = start_sampling(w, operands, 4), arguments = {0};
    add(&arguments, dxil_place(w, operands[IR_SAMPLE_OPERAND_COUNT])->base);
    for (uint32_t i = 0; i < sampling.count; i++)
        add(&arguments, sampling.items[i]);
    add_level(w, &arguments, operands);
    dxil_call(w, op, NULL, arguments.items, arguments.count);
}

// Four offsets take four gathers, each of which gives one lane.
static Lanes write_gather(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    bool has_four = operands[IR_SAMPLE_OFFSET + 1] != IR_NONE;
    DxilOp op = instruction->imm & IR_GATHER_RAW ? DXIL_TEXTURE_GATHER_RAW
                : operands[IR_SAMPLE_REFERENCE]  ? DXIL_TEXTURE_GATHER_CMP
                                                 : DXIL_TEXTURE_GATHER;
    if (op != DXIL_TEXTURE_GATHER_RAW && ir_scalar_bits(value_type(instruction)->scalar) == 64)
        dxil_unsupported(w, "gathering a channel of 64 bits");
    BcValue calls[4];
    for (uint32_t i = 0; i < (has_four ? 4U : 1U); i++) {
        Arguments arguments = start_sampling(w, operands, 4);
        add_offsets(w, &arguments, dxil_ir_type(w, operands[0]), operands[IR_SAMPLE_OFFSET + i], 2);
        add(&arguments, dxil_u32(w, instruction->imm & 3));
        add_lanes(w, &arguments, operands[IR_SAMPLE_REFERENCE], 1);
        calls[i] = call_for_texel(w, op, instruction, &arguments);
    }
    return read_texel(w, instruction, calls, has_four);
}

static Lanes write_texel_load(Writer *w, const IrInstruction *instruction,
                              const IrValue *operands) {
    enum { COORDINATES = 1, LEVEL, SAMPLE, OFFSET };
    const Place *texture = dxil_place(w, operands[0]);
    IrResource resource = texture->type->resource;
    Arguments arguments = {{texture->base}, 1};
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
    BcValue call = call_for_texel(w, is_buffer ? DXIL_BUFFER_LOAD : DXIL_TEXTURE_LOAD, instruction,
                                  &arguments);
    return read_texel(w, instruction, &call, 0);
}

// A typed store always gives four values, so a shorter texel is repeated.
static void write_texel_store(Writer *w, const IrValue *operands) {
    enum { COORDINATES = 1, SAMPLE, VALUE };
    const Place *texture = dxil_place(w, operands[0]);
    const IrType *type = dxil_ir_type(w, operands[VALUE]);
    IrResource resource = texture->type->resource;
    bool is_buffer = resource.dimension == IR_DIMENSION_BUFFER,
         is_wide = ir_scalar_bits(type->scalar) == 64;
    uint32_t count = min_u32(is_wide ? 2 * type->count : type->count, 4);
    BcValue words[4];
    if (is_wide)
        dxil_reinterpret(w, dxil_lanes(w, operands[VALUE]), type->scalar, words, IR_U32, count);
    for (uint32_t i = 0; !is_wide && i < count; i++)
        words[i] = dxil_convert(w, dxil_lanes(w, operands[VALUE])[i], type->scalar,
                                texel_scalar(type->scalar));
    Arguments arguments = {{texture->base}, 1};
    add_lanes(w, &arguments, operands[COORDINATES], is_buffer ? 2 : 3);
    for (uint32_t i = 0; i < 4; i++)
        add(&arguments, words[i % count]);
    add(&arguments, dxil_byte(w, 0xF));
    add_lanes(w, &arguments, operands[SAMPLE] ? operands[SAMPLE] : ir_constant_u32(w->ir, 0), 1);
    DxilOp op = is_buffer                                   ? DXIL_BUFFER_STORE
                : resource.flags & IR_RESOURCE_MULTISAMPLED ? DXIL_TEXTURE_STORE_SAMPLE
                                                            : DXIL_TEXTURE_STORE;
    dxil_call(w, op, dxil_type_of(w, words[0]), arguments.items, arguments.count);
}

static BcValue dimensions(Writer *w, const Place *texture, BcValue level) {
    IrResource resource = texture->type->resource;
    bool has_levels =
        resource.dimension != IR_DIMENSION_BUFFER && !(resource.flags & IR_RESOURCE_MULTISAMPLED);
    return dxil_call(w, DXIL_GET_DIMENSIONS, NULL,
                     BC_LIST(texture->base, !has_levels ? 0
                                            : level     ? level
                                                        : dxil_u32(w, 0)));
}

Lanes dxil_write_texture(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    enum { LEVELS_OR_SAMPLES = 3 };
    BcValue *result = dxil_new_lanes(w, 4), call;
    switch (instruction->op) {
    case IR_SAMPLE:
        return write_sample(w, instruction, operands);
    case IR_GATHER:
        return write_gather(w, instruction, operands);
    case IR_TEXEL_LOAD:
        return write_texel_load(w, instruction, operands);
    case IR_TEXEL_STORE:
        write_texel_store(w, operands);
        return NULL;
    case IR_WRITE_FEEDBACK:
        write_feedback(w, operands);
        return NULL;
    case IR_TEXTURE_LEVELS:
    case IR_TEXTURE_SAMPLES:
        result[0] =
            dxil_extract(w, dimensions(w, dxil_place(w, operands[0]), 0), LEVELS_OR_SAMPLES);
        return result;
    case IR_TEXTURE_LOD: {
        Arguments arguments = start_sampling(w, operands, 3);
        add(&arguments, dxil_number(w, IR_BOOL, !instruction->imm));
        result[0] = dxil_call(w, DXIL_CALCULATE_LOD, NULL, arguments.items, arguments.count);
        return result;
    }
    case IR_IS_RESIDENT:
        result[0] = dxil_convert(w, dxil_scalar(w, operands[0]), IR_U32, IR_BOOL);
        return result;
    case IR_TEXTURE_SIZE:
        call = dimensions(w, dxil_place(w, operands[0]), dxil_scalar(w, operands[1]));
        break;
    default:
        call = dxil_call(w, DXIL_TEXTURE_GET_SAMPLE_POSITION, NULL,
                         BC_LIST(dxil_place(w, operands[0])->base, dxil_scalar(w, operands[1])));
    }
    for (uint32_t i = 0; i < instruction->type->count; i++)
        result[i] = dxil_extract(w, call, i);
    return result;
}
