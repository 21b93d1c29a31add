// The methods and subscripts of textures and typed buffers.
#include "hlsl/lower/intrinsic.h"

static const Type *texture_of(const Invocation *call) {
    return call->call->object->type;
}

// The value of the first argument that matched the pattern, or IR_NONE.
static IrValue argument_for(const Invocation *call, Pattern pattern) {
    for (uint32_t i = 0; i < call->count; i++)
        if (call->call->patterns[i] == pattern)
            return call->values[i];
    return IR_NONE;
}

static IrValue sampler_of(const Invocation *call) {
    static const Pattern samplers[] = {PATTERN_SAMPLER, PATTERN_COMPARISON_SAMPLER,
                                       PATTERN_ANY_SAMPLER};
    IrValue sampler = IR_NONE;
    for (size_t i = 0; i < COUNT_OF(samplers) && sampler == IR_NONE; i++)
        sampler = argument_for(call, samplers[i]);
    return sampler;
}

static IrValue offset_of(Lowering *l, const Invocation *call) {
    IrValue offset = argument_for(call, PATTERN_OFFSET);
    return offset != IR_NONE && offset == ir_constant_zero(l->module, ir_type_of(l->b, offset))
               ? IR_NONE
               : offset;
}

const Place *status_place(const Invocation *call) {
    bool has_status = call->count > 0 && call->call->patterns[call->count - 1] == PATTERN_STATUS;
    return has_status ? &call->places[call->count - 1] : NULL;
}

IrValue emit_with_status(Lowering *l, IrOp op, const IrType *type, uint32_t imm,
                         const IrValue *operands, uint32_t count, const Place *status) {
    if (status == NULL)
        return ir_emit(l->b, op, type, imm, operands, count);
    IrValue both =
        ir_emit(l->b, op, ir_status_type(l->module, type), imm | IR_WITH_STATUS, operands, count);
    store_converted(l, status, ir_extract(l->b, both, 0), type_scalar(l->types, SCALAR_UINT));
    return ir_extract(l->b, both, 1);
}

// An op that gives four lanes, of which the declared texel takes the first.
static IrValue read_texel(Lowering *l, IrOp op, const Type *texel, uint32_t imm,
                          const IrValue *operands, uint32_t count, const Place *status) {
    const Type *lanes = stored_type(l, type_vector(l->types, texel->scalar, MAX_SHORT_LANES));
    IrValue value = emit_with_status(l, op, value_type(l, lanes), imm, operands, count, status);
    return convert_value(l, value, lanes, texel);
}

static void fill_sample_operands(Lowering *l, const Invocation *call, IrValue *operands) {
    operands[IR_SAMPLE_TEXTURE] = call->handle;
    operands[IR_SAMPLE_SAMPLER] = sampler_of(call);
    operands[IR_SAMPLE_COORDINATES] = argument_for(call, PATTERN_COORDINATES);
    operands[IR_SAMPLE_REFERENCE] = argument_for(call, PATTERN_REFERENCE);
    operands[IR_SAMPLE_OFFSET] = offset_of(l, call);
    operands[IR_SAMPLE_BIAS] = argument_for(call, PATTERN_BIAS);
    operands[IR_SAMPLE_LOD] = argument_for(call, PATTERN_LOD);
    operands[IR_SAMPLE_DDX] = argument_for(call, PATTERN_DDX);
    operands[IR_SAMPLE_DDY] = argument_for(call, PATTERN_DDY);
    operands[IR_SAMPLE_MIN_LOD] = argument_for(call, PATTERN_MIN_LOD);
}

// dxc refuses these for Vulkan even where nothing uses the result; the writers see the rest.
static bool lacks_derivatives(const Lowering *l) {
    return l->target->code.refuses_unused_derivatives &&
           stage_has(l->options->stage, STAGE_FEEDS_RASTERISER);
}

IrValue lower_sample(Lowering *l, const Invocation *call) {
    IrValue operands[IR_SAMPLE_OPERAND_COUNT];
    fill_sample_operands(l, call, operands);
    if (call->row->imm == SAMPLE_LEVEL_ZERO)
        operands[IR_SAMPLE_LOD] = zero_of(l, call->type);
    if (operands[IR_SAMPLE_LOD] == IR_NONE && operands[IR_SAMPLE_DDX] == IR_NONE &&
        lacks_derivatives(l))
        error_if_reached(
            l, l->types->void_type,
            "'%s' needs derivatives, which only pixel, compute, mesh and amplification shaders have",
            call->row->name);
    if (operands[IR_SAMPLE_REFERENCE] != IR_NONE)
        return emit_with_status(l, IR_SAMPLE, value_type(l, call->type), 0, operands,
                                COUNT_OF(operands), status_place(call));
    return read_texel(l, IR_SAMPLE, call->type, 0, operands, COUNT_OF(operands),
                      status_place(call));
}

IrValue lower_feedback(Lowering *l, const Invocation *call) {
    IrValue operands[IR_SAMPLE_OPERAND_COUNT + 1];
    fill_sample_operands(l, call, operands);
    operands[IR_SAMPLE_TEXTURE] = argument_for(call, PATTERN_TEXTURE);
    operands[IR_SAMPLE_OPERAND_COUNT] = call->handle;
    ir_emit(l->b, IR_WRITE_FEEDBACK, NULL, 0, operands, COUNT_OF(operands));
    return IR_NONE;
}

IrValue lower_gather(Lowering *l, const Invocation *call) {
    IrValue operands[IR_SAMPLE_OFFSET + MAX_SHORT_LANES] = {call->handle, sampler_of(call),
                                                            argument_for(call, PATTERN_COORDINATES),
                                                            argument_for(call, PATTERN_REFERENCE)};
    uint32_t count = IR_SAMPLE_OFFSET;
    const Type *texel = texture_of(call)->element;
    if (call->row->imm == IR_GATHER_RAW &&
        (texel->columns > 1 || !scalar_is_unsigned(texel->scalar)))
        return lowering_error(l, call->type,
                              "GatherRaw needs texels of one unsigned integer, not '%s'",
                              type_name(l->types, texel));
    for (uint32_t i = 0; i < call->count; i++)
        if (call->call->patterns[i] == PATTERN_OFFSET)
            operands[count++] = call->values[i];
    if (count == IR_SAMPLE_OFFSET + 1)
        operands[IR_SAMPLE_OFFSET] = offset_of(l, call);
    return read_texel(l, IR_GATHER, call->type, call->row->imm, operands, COUNT_OF(operands),
                      status_place(call));
}

IrValue lower_texture_lod(Lowering *l, const Invocation *call) {
    return IR_EMIT(l->b, IR_TEXTURE_LOD, value_type(l, call->type), call->row->imm, call->handle,
                   sampler_of(call), argument_for(call, PATTERN_LAYER_COORDINATES));
}

IrValue lower_texel_load(Lowering *l, const Invocation *call) {
    IrValue position = argument_for(call, PATTERN_TEXEL_POSITION),
            level = argument_for(call, PATTERN_TEXEL_LEVEL);
    IrValue both = argument_for(call, PATTERN_TEXEL_AND_LEVEL);
    Stage stage = l->options->stage;
    if (texture_of(call)->object->dimension == IR_DIMENSION_SUBPASS && stage != STAGE_PIXEL &&
        stage != STAGE_LIBRARY)
        error_if_reached(l, l->types->void_type, "only a pixel shader can read a subpass input");
    if (both != IR_NONE) {
        uint32_t axes = ir_type_of(l->b, both)->count - 1;
        position = ir_swizzle(l->b, both, (const uint8_t[]){0, 1, 2}, axes);
        level = ir_extract(l->b, both, axes);
    }
    IrValue operands[] = {call->handle, position, level, argument_for(call, PATTERN_TEXEL_SAMPLE),
                          offset_of(l, call)};
    return read_texel(l, IR_TEXEL_LOAD, call->type, 0, operands, COUNT_OF(operands),
                      status_place(call));
}

static bool has_levels(IrResource texture) {
    return !(texture.flags & (IR_RESOURCE_WRITABLE | IR_RESOURCE_MULTISAMPLED)) &&
           texture.dimension != IR_DIMENSION_BUFFER && texture.dimension != IR_DIMENSION_SUBPASS;
}

// A subscript means level 0, or sample 0.
static IrValue sample_of(Lowering *l, const Place *texel) {
    if (texel->sample != IR_NONE)
        return texel->sample;
    return ir_type_of(l->b, texel->value)->resource.flags & IR_RESOURCE_MULTISAMPLED
               ? u32_constant(l, 0)
               : IR_NONE;
}

IrValue load_texel(Lowering *l, const Place *texel) {
    IrValue level =
        has_levels(ir_type_of(l->b, texel->value)->resource) ? u32_constant(l, 0) : IR_NONE;
    IrValue operands[] = {texel->value, texel->coordinates, level, sample_of(l, texel), IR_NONE};
    return read_texel(l, IR_TEXEL_LOAD, texel->type, 0, operands, COUNT_OF(operands), NULL);
}

void store_texel(Lowering *l, const Place *texel, IrValue value) {
    value = convert_value(l, value, texel->type, stored_type(l, texel->type));
    IR_EMIT(l->b, IR_TEXEL_STORE, NULL, 0, texel->value, texel->coordinates, sample_of(l, texel),
            value);
}

IrValue texel_pointer(Lowering *l, const Place *texel) {
    const IrType *type = ir_pointer_type(l->module, IR_SPACE_TEXEL, value_type(l, texel->type));
    return IR_EMIT(l->b, IR_TEXEL_POINTER, type, 0, texel->value, texel->coordinates,
                   sample_of(l, texel));
}

IrValue lower_dimensions(Lowering *l, const Invocation *call) {
    const Type *uint = type_scalar(l->types, SCALAR_UINT);
    if (!type_is_object(texture_of(call), OBJECT_TEXTURE)) {
        store_converted(l, &call->places[0],
                        IR_EMIT(l->b, IR_BUFFER_LENGTH, u32_type(l), 0, call->handle), uint);
        if (call->count > 1)
            store_converted(l, &call->places[1],
                            u32_constant(l, value_type(l, texture_of(call))->element->stride),
                            uint);
        return IR_NONE;
    }
    IrResource texture = value_type(l, texture_of(call))->resource;
    IrValue level = call->values[0];
    uint32_t first = level != IR_NONE;
    bool has_count = level != IR_NONE || (texture.flags & IR_RESOURCE_MULTISAMPLED);
    uint32_t lanes = call->count - first - has_count;
    if (level == IR_NONE && has_levels(texture))
        level = u32_constant(l, 0);
    IrValue size = IR_EMIT(l->b, IR_TEXTURE_SIZE, ir_vector_type(l->module, IR_U32, lanes), 0,
                           call->handle, level);
    for (uint32_t i = 0; i < lanes; i++)
        store_converted(l, &call->places[first + i], ir_extract(l->b, size, i), uint);
    if (has_count)
        store_converted(l, &call->places[call->count - 1],
                        IR_EMIT(l->b, first ? IR_TEXTURE_LEVELS : IR_TEXTURE_SAMPLES, u32_type(l),
                                0, call->handle),
                        uint);
    return IR_NONE;
}

// Vulkan cannot be asked, so this gives the standard patterns. That of N samples starts at entry N;
// each entry is in sixteenths of a pixel from its centre.
static IrValue standard_sample_position(Lowering *l, const Invocation *call) {
    static const int8_t positions[][2] = {
        {0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
        {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
        {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
        {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8},
    };
    const IrType *pair = value_type(l, call->type);
    IrValue entries[COUNT_OF(positions)];
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        IrValue x = ir_constant_float(l->module, pair->element, positions[i][0] / 16.0);
        IrValue y = ir_constant_float(l->module, pair->element, positions[i][1] / 16.0);
        entries[i] = ir_constant_composite(l->module, pair, (IrValue[]){x, y});
    }
    const Type *type = type_array(l->types, call->type, COUNT_OF(entries));
    Place table = value_place(type, ir_constant_composite(l->module, value_type(l, type), entries));
    IrValue count = IR_EMIT(l->b, IR_TEXTURE_SAMPLES, u32_type(l), 0, call->handle);
    IrValue sample = ir_convert(l->b, call->values[0], IR_U32);
    IrValue entry = ir_binary(l->b, IR_ADD, count, sample);
    IrValue exists = ir_binary(l->b, IR_LESS, sample, count);
    exists = ir_binary(l->b, IR_AND, exists,
                       ir_binary(l->b, IR_LESS, entry, u32_constant(l, COUNT_OF(entries))));
    Place chosen =
        index_place(l, table, ir_select(l->b, exists, entry, u32_constant(l, 0)), call->type);
    return load_place(l, &chosen);
}

IrValue lower_sample_position(Lowering *l, const Invocation *call) {
    if (!l->target->code.has_sample_positions)
        return standard_sample_position(l, call);
    return IR_EMIT(l->b, IR_TEXTURE_SAMPLE_POSITION, value_type(l, call->type), 0, call->handle,
                   call->values[0]);
}
