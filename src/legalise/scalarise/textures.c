// Textures and typed buffers. Their ops stay whole, with operands of 32 bits and texels of four
// lanes, in which a bool is a word and a 64-bit scalar is two.
#include "legalise/scalarise/scalariser.h"

enum { TEXEL_LANES = 4, MAX_OPERANDS = IR_SAMPLE_OPERAND_COUNT + 1 };

static IrValue pack_operand(Scalariser *s, IrValue operand) {
    if (!operand)
        return IR_NONE;
    const IrType *type = source_type(s, operand);
    Lanes lanes = lanes_of(s, operand);
    if (type->kind == IR_TYPE_RESOURCE)
        return lanes[0];
    IrScalar scalar = ir_scalar_is_float(type->scalar) ? IR_F32
                      : type->scalar == IR_U32         ? IR_U32
                                                       : IR_I32;
    IrValue widened[TEXEL_LANES];
    for (uint32_t i = 0; i < type->count; i++)
        widened[i] = ir_convert(s->b, lanes[i], scalar);
    return lanes_pack(s, widened, type->count);
}

static IrScalar texel_scalar(IrScalar scalar) {
    return ir_scalar_bits(scalar) == 64 || scalar == IR_BOOL ? IR_U32 : lane_scalar(scalar);
}

// A texel that is shorter than four lanes is repeated.
static IrValue pack_texel(Scalariser *s, IrValue texel) {
    const IrType *type = source_type(s, texel);
    bool is_wide = ir_scalar_bits(type->scalar) == 64;
    uint32_t count = min_u32(is_wide ? 2 * type->count : type->count, TEXEL_LANES);
    IrValue words[TEXEL_LANES] = {0};
    if (is_wide)
        lanes_reinterpret(s, lanes_of(s, texel), type->scalar, words, IR_U32, count);
    for (uint32_t i = is_wide ? count : 0; i < TEXEL_LANES; i++)
        words[i] = i < count ? ir_convert(s->b, lanes_of(s, texel)[i], texel_scalar(type->scalar))
                             : words[i - count];
    return lanes_pack(s, words, TEXEL_LANES);
}

// Four offsets take four gathers, each of which gives one lane.
static Lanes gather_apart(Scalariser *s, const IrType *type, uint32_t imm, const IrValue *x,
                          IrValue *status) {
    IrValue *words = lanes_new(s, TEXEL_LANES), one[MAX_OPERANDS] = {0}, own_status = IR_NONE;
    memcpy(one, x, IR_SAMPLE_OFFSET * sizeof *x);
    for (uint32_t i = 0; i < TEXEL_LANES; i++) {
        one[IR_SAMPLE_OFFSET] = x[IR_SAMPLE_OFFSET + i];
        IrValue texels = scalarise_fetch(s, IR_GATHER, type, imm, one, status ? &own_status : NULL);
        words[i] = ir_extract(s->b, texels, i);
        if (status)
            *status = i == 0 ? own_status : ir_binary(s->b, IR_AND, *status, own_status);
    }
    return words;
}

// A raw gather alone takes 64 bits whole. As in dxc, a load of minimum precision takes 32.
static IrScalar fetched_scalar(const IrInstruction *read, IrScalar scalar) {
    if (read->op == IR_GATHER && (read->imm & IR_GATHER_RAW))
        return lane_scalar(scalar);
    if (read->op == IR_TEXEL_LOAD && ir_scalar_is_minimum(scalar))
        return scalar == IR_MIN_F16 ? IR_F32 : IR_U32;
    return texel_scalar(scalar);
}

static Lanes read_texel(Scalariser *s, const IrInstruction *instruction, const IrValue *x) {
    IrOp op = instruction->op;
    bool has_status = instruction->imm & IR_WITH_STATUS;
    const IrType *type = has_status ? instruction->type->members[1].type : instruction->type;
    const IrType *fetched =
        ir_with_scalar(s->module, type, fetched_scalar(instruction, type->scalar));
    bool is_split = ir_scalar_bits(type->scalar) == 64 && ir_scalar_bits(fetched->scalar) == 32;
    if (is_split && op == IR_GATHER)
        scalarise_unsupported(s, "gathering a channel of 64 bits");

    IrValue *result = lanes_new(s, type->count + 1), *lanes = result + has_status;
    IrValue *status = has_status ? result : NULL;
    Lanes words =
        op == IR_GATHER && x[IR_SAMPLE_OFFSET + 1]
            ? gather_apart(s, fetched, instruction->imm, x, status)
            : lanes_unpack(s, scalarise_fetch(s, op, fetched, instruction->imm, x, status));
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = is_split ? ir_constant_zero(s->module, lane_type(s, type))
                            : ir_convert(s->b, words[i], lane_scalar(type->scalar));
    if (is_split)
        lanes_reinterpret(s, words, IR_U32, lanes, type->scalar, type->count / 2);
    return result;
}

// One op gives the sizes, and last the count of levels or samples.
static Lanes dimensions(Scalariser *s, IrValue texture, IrValue level) {
    IrResource resource = ir_type_of(s->b, texture)->resource;
    if (resource.dimension == IR_DIMENSION_BUFFER || (resource.flags & IR_RESOURCE_MULTISAMPLED))
        level = IR_NONE;
    else if (!level)
        level = ir_constant_u32(s->module, 0);
    const IrType *type = ir_vector_type(s->module, IR_U32, TEXEL_LANES);
    return lanes_unpack(s, IR_EMIT(s->b, IR_TEXTURE_SIZE, type, 0, texture, level));
}

// A validator refuses a constant bias outside this range, to which a device clamps any other.
static IrValue clamp_bias(Scalariser *s, IrValue bias) {
    const IrType *type = ir_type_of(s->b, bias);
    IrValue least = ir_constant_float(s->module, type, -16);
    IrValue most = ir_constant_float(s->module, type, 15.99);
    return ir_ternary(s->b, IR_CLAMP, lane_defined(s, bias), least, most);
}

Lanes scalarise_texture(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    enum { STORED_TEXEL = 3 };
    IrOp op = instruction->op;
    IrValue x[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        x[i] = op == IR_TEXEL_STORE && i == STORED_TEXEL ? pack_texel(s, operands[i])
                                                         : pack_operand(s, operands[i]);
    if ((op == IR_SAMPLE || op == IR_WRITE_FEEDBACK) && ir_is_constant(x[IR_SAMPLE_BIAS]))
        x[IR_SAMPLE_BIAS] = clamp_bias(s, x[IR_SAMPLE_BIAS]);
    switch (op) {
    case IR_SAMPLE:
    case IR_GATHER:
    case IR_TEXEL_LOAD:
        return read_texel(s, instruction, x);
    case IR_TEXTURE_SIZE:
        return dimensions(s, x[0], x[1]);
    case IR_TEXTURE_LEVELS:
    case IR_TEXTURE_SAMPLES:
        return dimensions(s, x[0], IR_NONE) + TEXEL_LANES - 1;
    case IR_IS_RESIDENT: // scalarise_fetch has asked already
        return lanes_unpack(s, ir_convert(s->b, x[0], IR_BOOL));
    default: {
        IrValue value =
            ir_emit(s->b, op, instruction->type, instruction->imm, x, instruction->operand_count);
        if (op != IR_TEXEL_POINTER)
            return lanes_unpack(s, value);
        return COPY_ARRAY(&s->job->scratch, &value, 1);
    }
    }
}
