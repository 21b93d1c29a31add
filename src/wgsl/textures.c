// The types of textures, and the operations on them. A texture that is ever sampled with a
// comparison is a depth texture.
#include "wgsl/writer.h"

enum { MIN_OFFSET = -8, MAX_OFFSET = 7, GATHER_OFFSET_COUNT = 4, ORIGIN_LANE = 3 };

// The texture of the current instruction.
typedef struct Texture {
    const Global *info;
    IrDimension dimension;
    uint32_t axes;
    IrScalar scalar; // of its texels in WGSL
    bool is_arrayed, is_depth, is_storage, is_multisampled;
} Texture;

static Texture describe(const Writer *writer, const IrGlobal *global) {
    const IrResource *resource = &global->type->resource;
    const Global *info = wgsl_global(writer, global);
    IrScalar scalar = global->type->element->scalar;
    bool is_storage = resource->flags & IR_RESOURCE_WRITABLE;
    return (Texture){
        .info = info,
        .dimension = resource->dimension,
        .axes = min_u32(resource->dimension + 1u, 3),
        .scalar = ir_scalar_is_float(scalar) ? IR_F32 : wgsl_scalar(scalar),
        .is_arrayed = resource->flags & IR_RESOURCE_ARRAYED,
        .is_depth =
            !is_storage && ((info->uses & USE_COMPARED) || (resource->flags & IR_RESOURCE_DEPTH)),
        .is_storage = is_storage,
        .is_multisampled = resource->flags & IR_RESOURCE_MULTISAMPLED,
    };
}

const char *wgsl_texture_type(Writer *writer, const IrGlobal *global) {
    static const char dimensions[][6] = {"1d", "2d", "3d", "cube"};
    Texture texture = describe(writer, global);
    if (texture.dimension > IR_DIMENSION_CUBE)
        wgsl_refuse(writer,
                    texture.dimension == IR_DIMENSION_BUFFER ? "texel buffers" : "subpass inputs");
    if (texture.is_arrayed && (texture.dimension == IR_DIMENSION_1D || texture.is_multisampled))
        wgsl_refuse(writer, "1D or multisampled array textures");
    if (texture.is_depth && texture.dimension != IR_DIMENSION_2D &&
        texture.dimension != IR_DIMENSION_CUBE)
        wgsl_refuse(writer, "1D or 3D depth textures");
    const char *scalar = wgsl_lanes_type(writer, texture.scalar, 1);
    const char *shape =
        wgsl_format(writer, "%s%s%s", texture.is_multisampled ? "multisampled_" : "",
                    dimensions[texture.dimension], texture.is_arrayed ? "_array" : "");
    if (texture.is_depth)
        return wgsl_format(writer, "texture_depth_%s", shape);
    if (!texture.is_storage)
        return wgsl_format(writer, "texture_%s<%s>", shape, scalar);

    if (texture.is_multisampled || texture.dimension == IR_DIMENSION_CUBE)
        wgsl_refuse(writer, "multisampled or cube storage textures");
    return wgsl_format(writer, "texture_storage_%s<%s>", shape,
                       wgsl_format_and_access(writer, global));
}

// Gives the coordinates without the layer, and the layer or null.
static const char *split_coordinates(Writer *writer, const Texture *texture, IrValue value,
                                     const char **layer) {
    const IrType *type = wgsl_type_of(writer, value);
    bool is_float = ir_scalar_is_float(type->scalar);
    *layer = NULL;
    if (!texture->is_arrayed)
        return wgsl_converted(writer, value, is_float ? IR_F32 : type->scalar);
    const char *whole = wgsl_runtime(writer, value);
    if (type->scalar == IR_F16)
        whole = wgsl_format(writer, "vec%uf(%s)", type->count, whole);
    *layer = wgsl_part(writer, whole, type, texture->axes);
    if (is_float)
        *layer = wgsl_format(writer, "i32(round(%s))", *layer);
    return wgsl_format(writer, "%s.%s", whole, texture->axes == 2 ? "xy" : "xyz");
}

static bool is_constant_offset(const Writer *writer, IrValue offset) {
    if (!ir_is_constant(offset) ||
        ir_constant(writer->module, offset)->kind != IR_CONSTANT_COMPOSITE)
        return false;
    const IrConstant *constant = ir_constant(writer->module, offset);
    for (uint32_t i = 0; i < constant->type->count; i++) {
        uint64_t bits = 0;
        if (!ir_scalar_constant(writer->module, constant->parts[i], &bits) ||
            (int32_t)bits < MIN_OFFSET || (int32_t)bits > MAX_OFFSET)
            return false;
    }
    return true;
}

static const char *sampler_of(Writer *writer, const Texture *texture) {
    IrValue sampler = writer->operands[IR_SAMPLE_SAMPLER];
    const Global *owner =
        sampler ? wgsl_global(writer, wgsl_place(writer, sampler).global) : texture->info;
    return owner->samplers[writer->operands[IR_SAMPLE_REFERENCE] != IR_NONE];
}

// `text` has four lanes of the texture's scalar, or else one depth.
static void define_texel(Writer *writer, const Texture *texture, const char *text,
                         bool is_one_depth) {
    const IrType *type = writer->instruction->type;
    if (is_one_depth && type->count == 4)
        text = wgsl_format(writer, "vec4f(%s, 0, 0, 1)", text);
    if (wgsl_scalar(type->scalar) != texture->scalar)
        text = wgsl_format(writer, "%s(%s)", wgsl_type(writer, type), text);
    wgsl_define(writer, text, false);
}

static const char *sample_function(Writer *writer, const Texture *texture) {
    const IrValue *operands = writer->operands;
    uint64_t lod = 1;
    if (operands[IR_SAMPLE_MIN_LOD])
        wgsl_refuse(writer, "sampling with a clamp on the level of detail");
    if (texture->scalar != IR_F32)
        wgsl_refuse(writer, "sampling a texture of integers");
    if ((texture->is_depth || texture->axes == 1) &&
        (operands[IR_SAMPLE_BIAS] || operands[IR_SAMPLE_DDX]))
        wgsl_refuse(writer, "sampling a depth or 1D texture with a bias or gradients");
    if (operands[IR_SAMPLE_REFERENCE] && operands[IR_SAMPLE_LOD] &&
        !(ir_scalar_constant(writer->module, operands[IR_SAMPLE_LOD], &lod) && lod == 0))
        wgsl_refuse(writer, "a depth comparison at a level of detail other than 0");
    if (operands[IR_SAMPLE_REFERENCE])
        return operands[IR_SAMPLE_LOD] ? "CompareLevel" : "Compare";
    if (operands[IR_SAMPLE_LOD] || operands[IR_SAMPLE_DDX])
        return operands[IR_SAMPLE_LOD] ? "Level" : "Grad";
    return operands[IR_SAMPLE_BIAS] ? "Bias" : "";
}

static void write_sample(Writer *writer, const Texture *texture) {
    const IrValue *operands = writer->operands;
    const char *function = sample_function(writer, texture), *layer;
    Text list = {.arena = writer->arena};
    wgsl_list(writer, &list,
              split_coordinates(writer, texture, operands[IR_SAMPLE_COORDINATES], &layer));
    if (layer)
        wgsl_list(writer, &list, layer);
    if (operands[IR_SAMPLE_REFERENCE])
        wgsl_list(writer, &list, wgsl_converted(writer, operands[IR_SAMPLE_REFERENCE], IR_F32));
    // A depth texture is not filtered, and its level is an integer: the nearest.
    for (uint32_t i = IR_SAMPLE_BIAS; i <= IR_SAMPLE_DDY && !operands[IR_SAMPLE_REFERENCE]; i++)
        if (operands[i])
            wgsl_list(writer, &list,
                      texture->is_depth ? wgsl_format(writer, "i32(ceil(%s - 0.5))",
                                                      wgsl_runtime(writer, operands[i]))
                                        : wgsl_converted(writer, operands[i], IR_F32));
    if (operands[IR_SAMPLE_OFFSET]) {
        if (!is_constant_offset(writer, operands[IR_SAMPLE_OFFSET]))
            wgsl_refuse(
                writer,
                "a sampling offset on a 1D texture, or one that is not a constant from -8 to 7");
        wgsl_list(writer, &list, wgsl_converted(writer, operands[IR_SAMPLE_OFFSET], IR_I32));
    }
    define_texel(writer, texture,
                 wgsl_format(writer, "textureSample%s(%s, %s, %s)", function, texture->info->name,
                             sampler_of(writer, texture), text_finish(&list).data),
                 texture->is_depth);
}

static const char *gather_at(Writer *writer, const Texture *texture, IrValue offset) {
    IrValue reference = writer->operands[IR_SAMPLE_REFERENCE];
    const char *name = texture->info->name, *layer;
    const char *coordinates =
        split_coordinates(writer, texture, writer->operands[IR_SAMPLE_COORDINATES], &layer);
    uint32_t channel = writer->instruction->imm;
    Text list = {.arena = writer->arena};
    if (!texture->is_depth)
        wgsl_list(writer, &list, wgsl_format(writer, "%u", channel));
    wgsl_list(writer, &list, name);
    wgsl_list(writer, &list, sampler_of(writer, texture));
    wgsl_list(writer, &list, coordinates);
    // A gather reads level 0, so any offset is a known step in the coordinates.
    if (offset && !is_constant_offset(writer, offset))
        wgsl_append(writer, &list, " + vec2f(%s) / vec2f(textureDimensions(%s))",
                    wgsl_converted(writer, offset, IR_I32), name);
    if (layer)
        wgsl_list(writer, &list, layer);
    if (reference)
        wgsl_list(writer, &list, wgsl_converted(writer, reference, IR_F32));
    if (offset && is_constant_offset(writer, offset))
        wgsl_list(writer, &list, wgsl_converted(writer, offset, IR_I32));
    return wgsl_format(writer, "textureGather%s(%s)", reference ? "Compare" : "",
                       text_finish(&list).data);
}

// With four constant offsets, as SPIR-V's always are, each lane is the texel at the origin of its
// footprint. With any others, HLSL takes each lane from the same lane of its own gather.
static bool gathers_origins(const Writer *writer, const IrValue *offsets) {
    for (uint32_t i = 0; i < GATHER_OFFSET_COUNT && !wgsl_is_from_spirv(writer); i++)
        if (!ir_is_constant(offsets[i]))
            return false;
    return true;
}

static void write_gather(Writer *writer, const Texture *texture) {
    const IrValue *offsets = writer->operands + IR_SAMPLE_OFFSET;
    if (texture->is_depth && writer->instruction->imm != 0) { // a depth texel is (depth, 0, 0, 1)
        wgsl_line(writer, "_ = %s;", texture->info->name);
        wgsl_line(writer, "_ = %s;", sampler_of(writer, texture));
        define_texel(writer, texture,
                     wgsl_let(writer, writer->instruction->imm == 3 ? "vec4f(1)" : "vec4f()"),
                     false);
        return;
    }
    if (!offsets[1]) {
        define_texel(writer, texture, gather_at(writer, texture, offsets[0]), false);
        return;
    }
    bool takes_origins = gathers_origins(writer, offsets);
    Text lanes = {.arena = writer->arena};
    for (uint32_t i = 0; i < GATHER_OFFSET_COUNT; i++) {
        const char *texels = gather_at(writer, texture, offsets[i]);
        wgsl_list(
            writer, &lanes,
            wgsl_part(writer, texels, writer->instruction->type, takes_origins ? ORIGIN_LANE : i));
    }
    define_texel(writer, texture, wgsl_format(writer, "vec4(%s)", text_finish(&lanes).data), false);
}

// The arguments that name one texel.
static const char *texel_at(Writer *writer, const Texture *texture, IrValue offset) {
    const char *layer;
    const char *coordinates = split_coordinates(writer, texture, writer->operands[1], &layer);
    if (texture->dimension == IR_DIMENSION_CUBE)
        wgsl_refuse(writer, "loading a texel of a cube texture");
    if (offset)
        coordinates = wgsl_format(
            writer, "%s(%s) + %s(%s)", wgsl_lanes_type(writer, IR_I32, texture->axes), coordinates,
            wgsl_lanes_type(writer, IR_I32, texture->axes), wgsl_runtime(writer, offset));
    return wgsl_format(writer, "%s, %s%s%s", texture->info->name, coordinates, layer ? ", " : "",
                       layer ? layer : "");
}

static void write_texel_load(Writer *writer, const Texture *texture) {
    IrValue last = writer->operands[texture->is_multisampled ? 3 : 2];
    const char *texel = texel_at(writer, texture, writer->operands[4]);
    if (!texture->is_storage)
        texel = wgsl_format(writer, "%s, %s", texel, last ? wgsl_argument(writer, last) : "0");
    define_texel(writer, texture, wgsl_format(writer, "textureLoad(%s)", texel), texture->is_depth);
}

static void write_texel_store(Writer *writer, const Texture *texture) {
    static const char padding[][10] = {"", "", ", 0, 0", ", 0"};
    const char *texel = texel_at(writer, texture, IR_NONE);
    const char *value = wgsl_converted(writer, writer->operands[3], texture->scalar);
    uint32_t lanes = wgsl_type_of(writer, writer->operands[3])->count;
    if (lanes < 4)
        value = wgsl_format(writer, "vec4(%s%s)", value, padding[lanes]);
    wgsl_line(writer, "textureStore(%s, %s);", texel, value);
}

static void write_size(Writer *writer, const Texture *texture) {
    const char *name = texture->info->name;
    IrValue lod = texture->is_storage || texture->is_multisampled ? IR_NONE : writer->operands[1];
    const char *size = wgsl_format(writer, "textureDimensions(%s%s%s)", name, lod ? ", " : "",
                                   lod ? wgsl_argument(writer, lod) : "");
    if (texture->is_arrayed)
        size = wgsl_format(writer, "vec3u(%s, textureNumLayers(%s))", size, name);
    wgsl_define(writer, size, false);
}

void wgsl_write_texture(Writer *writer) {
    IrOp op = writer->instruction->op;
    writer->notes[writer->at].value.is_constant = false;
    if (op == IR_IS_RESIDENT || (writer->instruction->imm & IR_WITH_STATUS))
        wgsl_refuse(writer, "the residency of sparse resources");
    Texture texture = describe(writer, wgsl_place(writer, writer->operands[0]).global);
    if (op == IR_SAMPLE)
        write_sample(writer, &texture);
    else if (op == IR_GATHER && !(writer->instruction->imm & IR_GATHER_RAW))
        write_gather(writer, &texture);
    else if (op == IR_TEXEL_LOAD)
        write_texel_load(writer, &texture);
    else if (op == IR_TEXEL_STORE)
        write_texel_store(writer, &texture);
    else if (op == IR_TEXTURE_SIZE)
        write_size(writer, &texture);
    else if (op == IR_TEXTURE_LEVELS && (texture.is_storage || texture.is_multisampled))
        wgsl_refuse(writer, "the levels of a storage or multisampled texture");
    else if (op == IR_TEXTURE_LEVELS || op == IR_TEXTURE_SAMPLES)
        wgsl_define(writer,
                    wgsl_format(writer, "textureNum%s(%s)",
                                op == IR_TEXTURE_LEVELS ? "Levels" : "Samples", texture.info->name),
                    false);
    else if (op == IR_TEXTURE_LOD)
        wgsl_refuse(writer, "a query of the level of detail");
    else
        wgsl_refuse(writer, wgsl_format(writer, "the operation '%s'", ir_op_name(op)));
}
