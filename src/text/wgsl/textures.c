// The types of textures, and the operations on them. A texture that is ever sampled with a
// comparison is a depth texture.
#include "text/wgsl/memory.h"

enum { MIN_OFFSET = -8, MAX_OFFSET = 7, GATHER_OFFSET_COUNT = 4, ORIGIN_LANE = 3 };
// The operands of texel_load and texel_store.
enum { COORDINATES = 1, LOAD_LOD, LOAD_SAMPLE, LOAD_OFFSET, STORE_TEXEL = 3 };

// The texture of the current instruction.
typedef struct Texture {
    const Global *info;
    IrDimension dimension;
    uint32_t axes;
    IrScalar scalar; // of its texels in WGSL
    bool is_arrayed, is_depth, is_storage, is_multisampled;
} Texture;

static Texture describe(const Printer *printer, const IrGlobal *global) {
    const IrResource *resource = &global->type->resource;
    const Global *info = wgsl_global(printer, global);
    IrScalar scalar = global->type->element->scalar;
    bool is_storage = resource->flags & IR_RESOURCE_WRITABLE;
    return (Texture){
        .info = info,
        .dimension = resource->dimension,
        .axes = resource->dimension == IR_DIMENSION_1D   ? 1
                : resource->dimension == IR_DIMENSION_2D ? 2
                                                         : 3,
        .scalar = ir_scalar_is_float(scalar) ? IR_F32 : wgsl_scalar(scalar),
        .is_arrayed = resource->flags & IR_RESOURCE_ARRAYED,
        .is_depth =
            !is_storage && ((info->uses & USE_COMPARED) || (resource->flags & IR_RESOURCE_DEPTH)),
        .is_storage = is_storage,
        .is_multisampled = resource->flags & IR_RESOURCE_MULTISAMPLED,
    };
}

const char *wgsl_texture_type(Printer *printer, const IrGlobal *global) {
    static const char dimensions[][6] = {[IR_DIMENSION_1D] = "1d",
                                         [IR_DIMENSION_2D] = "2d",
                                         [IR_DIMENSION_3D] = "3d",
                                         [IR_DIMENSION_CUBE] = "cube"};
    Texture texture = describe(printer, global);
    if (texture.dimension == IR_DIMENSION_BUFFER || texture.dimension == IR_DIMENSION_SUBPASS)
        print_refuse(printer, texture.dimension == IR_DIMENSION_BUFFER
                                  ? "a texel buffer whose format is unknown, or needs converting"
                                  : "subpass inputs");
    if (texture.is_arrayed && (texture.dimension == IR_DIMENSION_1D || texture.is_multisampled))
        print_refuse(printer, "1D or multisampled array textures");
    if (texture.is_depth && texture.dimension != IR_DIMENSION_2D &&
        texture.dimension != IR_DIMENSION_CUBE)
        print_refuse(printer, "1D or 3D depth textures");
    const char *scalar = wgsl_lanes_type(printer, texture.scalar, 1);
    const char *shape =
        print_format(printer, "%s%s%s", texture.is_multisampled ? "multisampled_" : "",
                     dimensions[texture.dimension], texture.is_arrayed ? "_array" : "");
    if (texture.is_depth)
        return print_format(printer, "texture_depth_%s", shape);
    if (!texture.is_storage)
        return print_format(printer, "texture_%s<%s>", shape, scalar);

    if (texture.is_multisampled || texture.dimension == IR_DIMENSION_CUBE)
        print_refuse(printer, "multisampled or cube storage textures");
    return print_format(printer, "texture_storage_%s<%s>", shape,
                        wgsl_format_and_access(printer, global));
}

// Gives the coordinates without the layer, and the layer or null.
static const char *split_coordinates(Printer *printer, const Texture *texture, IrValue value,
                                     const char **layer) {
    const IrType *type = print_type_of(printer, value);
    bool is_float = ir_scalar_is_float(type->scalar);
    *layer = NULL;
    if (!texture->is_arrayed)
        return print_converted(printer, value, is_float ? IR_F32 : type->scalar);
    const char *whole = print_settled(printer, value);
    if (type->scalar == IR_F16)
        whole = print_format(printer, "vec%uf(%s)", type->count, whole);
    *layer = print_part(printer, whole, type, texture->axes);
    if (is_float)
        *layer = print_format(printer, "i32(round(%s))", *layer);
    return print_format(printer, "%s.%s", whole, texture->axes == 2 ? "xy" : "xyz");
}

static bool is_constant_offset(const Printer *printer, IrValue offset) {
    if (!ir_is_constant(offset) ||
        ir_constant(printer->module, offset)->kind != IR_CONSTANT_COMPOSITE)
        return false;
    const IrConstant *constant = ir_constant(printer->module, offset);
    for (uint32_t i = 0; i < constant->type->count; i++) {
        uint64_t bits = 0;
        if (!ir_scalar_constant(printer->module, constant->parts[i], &bits) ||
            (int32_t)bits < MIN_OFFSET || (int32_t)bits > MAX_OFFSET)
            return false;
    }
    return true;
}

static const char *sampler_of(Printer *printer, const Texture *texture) {
    IrValue sampler = printer->operands[IR_SAMPLE_SAMPLER];
    const Global *owner =
        sampler ? wgsl_global(printer, wgsl_reference(printer, sampler).global) : texture->info;
    return owner->samplers[printer->operands[IR_SAMPLE_REFERENCE] != IR_NONE];
}

// `text` has four lanes of the texture's scalar, or else one depth.
static void define_texel(Printer *printer, const Texture *texture, const char *text,
                         bool is_one_depth) {
    const IrType *type = printer->instruction->type;
    if (is_one_depth && type->count == 4)
        text = print_format(printer, "vec4f(%s, 0, 0, 1)", text);
    if (wgsl_scalar(type->scalar) != texture->scalar)
        text = print_format(printer, "%s(%s)", wgsl_type(printer, type), text);
    print_define(printer, text, false);
}

static const char *sample_function(Printer *printer, const Texture *texture) {
    const IrValue *operands = printer->operands;
    uint64_t lod = 1;
    if (operands[IR_SAMPLE_MIN_LOD])
        print_refuse(printer, "sampling with a clamp on the level of detail");
    if (texture->scalar != IR_F32)
        print_refuse(printer, "sampling a texture of integers");
    if ((texture->is_depth || texture->axes == 1) &&
        (operands[IR_SAMPLE_BIAS] || operands[IR_SAMPLE_DDX]))
        print_refuse(printer, "sampling a depth or 1D texture with a bias or gradients");
    if (operands[IR_SAMPLE_REFERENCE] && operands[IR_SAMPLE_LOD] &&
        !(ir_scalar_constant(printer->module, operands[IR_SAMPLE_LOD], &lod) && lod == 0))
        print_refuse(printer, "a depth comparison at a level of detail other than 0");
    if (operands[IR_SAMPLE_REFERENCE])
        return operands[IR_SAMPLE_LOD] ? "CompareLevel" : "Compare";
    if (operands[IR_SAMPLE_LOD] || operands[IR_SAMPLE_DDX])
        return operands[IR_SAMPLE_LOD] ? "Level" : "Grad";
    return operands[IR_SAMPLE_BIAS] ? "Bias" : "";
}

static void write_sample(Printer *printer, const Texture *texture) {
    const IrValue *operands = printer->operands;
    const char *function = sample_function(printer, texture), *layer;
    Text list = {.arena = printer->arena};
    print_list(printer, &list,
               split_coordinates(printer, texture, operands[IR_SAMPLE_COORDINATES], &layer));
    if (layer)
        print_list(printer, &list, layer);
    if (operands[IR_SAMPLE_REFERENCE])
        print_list(printer, &list, print_converted(printer, operands[IR_SAMPLE_REFERENCE], IR_F32));
    // A depth texture is not filtered, and its level is an integer: the nearest.
    for (uint32_t i = IR_SAMPLE_BIAS; i <= IR_SAMPLE_DDY && !operands[IR_SAMPLE_REFERENCE]; i++)
        if (operands[i])
            print_list(printer, &list,
                       texture->is_depth ? print_format(printer, "i32(ceil(%s - 0.5))",
                                                        print_settled(printer, operands[i]))
                                         : print_converted(printer, operands[i], IR_F32));
    if (operands[IR_SAMPLE_OFFSET]) {
        if (!is_constant_offset(printer, operands[IR_SAMPLE_OFFSET]))
            print_refuse(
                printer,
                "a sampling offset on a 1D texture, or one that is not a constant from -8 to 7");
        print_list(printer, &list, print_converted(printer, operands[IR_SAMPLE_OFFSET], IR_I32));
    }
    define_texel(printer, texture,
                 print_format(printer, "textureSample%s(%s, %s, %s)", function, texture->info->name,
                              sampler_of(printer, texture), text_finish(&list).data),
                 texture->is_depth);
}

static const char *gather_at(Printer *printer, const Texture *texture, IrValue offset) {
    IrValue reference = printer->operands[IR_SAMPLE_REFERENCE];
    const char *name = texture->info->name, *layer;
    const char *coordinates =
        split_coordinates(printer, texture, printer->operands[IR_SAMPLE_COORDINATES], &layer);
    uint32_t channel = printer->instruction->imm;
    Text list = {.arena = printer->arena};
    if (!texture->is_depth)
        print_list(printer, &list, print_format(printer, "%u", channel));
    print_list(
        printer, &list,
        print_format(printer, "%s, %s, %s", name, sampler_of(printer, texture), coordinates));
    // A gather reads level 0, so any offset is a known step in the coordinates.
    if (offset && !is_constant_offset(printer, offset))
        print_append(printer, &list, " + vec2f(%s) / vec2f(textureDimensions(%s))",
                     print_converted(printer, offset, IR_I32), name);
    if (layer)
        print_list(printer, &list, layer);
    if (reference)
        print_list(printer, &list, print_converted(printer, reference, IR_F32));
    if (offset && is_constant_offset(printer, offset))
        print_list(printer, &list, print_converted(printer, offset, IR_I32));
    return print_format(printer, "textureGather%s(%s)", reference ? "Compare" : "",
                        text_finish(&list).data);
}

// With four constant offsets, as SPIR-V's always are, each lane is the texel at the origin of its
// footprint. With any others, HLSL takes each lane from the same lane of its own gather.
static bool gathers_origins(const Printer *printer, const IrValue *offsets) {
    for (uint32_t i = 0; i < GATHER_OFFSET_COUNT && !wgsl_is_from_spirv(printer); i++)
        if (!ir_is_constant(offsets[i]))
            return false;
    return true;
}

static void write_gather(Printer *printer, const Texture *texture) {
    const IrValue *offsets = printer->operands + IR_SAMPLE_OFFSET;
    if (texture->is_depth && printer->instruction->imm != 0) { // a depth texel is (depth, 0, 0, 1)
        print_line(printer, "_ = %s;", texture->info->name);
        print_line(printer, "_ = %s;", sampler_of(printer, texture));
        define_texel(printer, texture,
                     wgsl_let(printer, printer->instruction->imm == 3 ? "vec4f(1)" : "vec4f()"),
                     false);
        return;
    }
    if (!offsets[1]) {
        define_texel(printer, texture, gather_at(printer, texture, offsets[0]), false);
        return;
    }
    bool takes_origins = gathers_origins(printer, offsets);
    Text lanes = {.arena = printer->arena};
    for (uint32_t i = 0; i < GATHER_OFFSET_COUNT; i++) {
        const char *texels = gather_at(printer, texture, offsets[i]);
        print_list(printer, &lanes,
                   print_part(printer, texels, printer->instruction->type,
                              takes_origins ? ORIGIN_LANE : i));
    }
    define_texel(printer, texture, print_format(printer, "vec4(%s)", text_finish(&lanes).data),
                 false);
}

// The arguments that name one texel.
static const char *texel_at(Printer *printer, const Texture *texture, IrValue offset) {
    const char *layer;
    const char *coordinates =
        split_coordinates(printer, texture, printer->operands[COORDINATES], &layer);
    if (texture->dimension == IR_DIMENSION_CUBE)
        print_refuse(printer, "loading a texel of a cube texture");
    if (offset)
        coordinates = print_format(printer, "%s(%s) + %s(%s)",
                                   wgsl_lanes_type(printer, IR_I32, texture->axes), coordinates,
                                   wgsl_lanes_type(printer, IR_I32, texture->axes),
                                   print_settled(printer, offset));
    return print_format(printer, "%s, %s%s%s", texture->info->name, coordinates, layer ? ", " : "",
                        layer ? layer : "");
}

static void write_texel_load(Printer *printer, const Texture *texture) {
    IrValue last = printer->operands[texture->is_multisampled ? LOAD_SAMPLE : LOAD_LOD];
    const char *texel = texel_at(printer, texture, printer->operands[LOAD_OFFSET]);
    if (!texture->is_storage)
        texel = print_format(printer, "%s, %s", texel, last ? print_argument(printer, last) : "0");
    define_texel(printer, texture, print_format(printer, "textureLoad(%s)", texel),
                 texture->is_depth);
}

// A format may be wider than the texel. Its other channels get what a missing one reads as.
static void write_texel_store(Printer *printer, const Texture *texture) {
    static const char padding[][10] = {"", "", ", 0, 1", ", 1"};
    const char *texel = texel_at(printer, texture, IR_NONE);
    const char *value = print_converted(printer, printer->operands[STORE_TEXEL], texture->scalar);
    uint32_t lanes = print_type_of(printer, printer->operands[STORE_TEXEL])->count;
    if (lanes < 4)
        value = print_format(printer, "vec4(%s%s)", value, padding[lanes]);
    print_line(printer, "textureStore(%s, %s);", texel, value);
}

static void write_size(Printer *printer, const Texture *texture) {
    const char *name = texture->info->name;
    IrValue lod = texture->is_storage || texture->is_multisampled ? IR_NONE : printer->operands[1];
    const char *size = print_format(printer, "textureDimensions(%s%s%s)", name, lod ? ", " : "",
                                    lod ? print_argument(printer, lod) : "");
    if (texture->is_arrayed)
        size = print_format(printer, "vec3u(%s, textureNumLayers(%s))", size, name);
    print_define(printer, size, false);
}

void wgsl_write_texture(Printer *printer) {
    IrOp op = printer->instruction->op;
    printer->notes[printer->at].value.is_constant = false;
    if (op == IR_IS_RESIDENT || (printer->instruction->imm & IR_WITH_STATUS))
        print_refuse(printer, "the residency of sparse resources");
    Texture texture = describe(printer, wgsl_reference(printer, printer->operands[0]).global);
    const char *name = texture.info->name;
    if (op == IR_SAMPLE)
        write_sample(printer, &texture);
    else if (op == IR_GATHER && !(printer->instruction->imm & IR_GATHER_RAW))
        write_gather(printer, &texture);
    else if (op == IR_TEXEL_LOAD)
        write_texel_load(printer, &texture);
    else if (op == IR_TEXEL_STORE)
        write_texel_store(printer, &texture);
    else if (op == IR_TEXTURE_SIZE)
        write_size(printer, &texture);
    else if (op == IR_TEXTURE_LEVELS && (texture.is_storage || texture.is_multisampled))
        print_refuse(printer, "the levels of a storage or multisampled texture");
    else if (op == IR_TEXTURE_LEVELS)
        print_define(printer, print_format(printer, "textureNumLevels(%s)", name), false);
    else if (op == IR_TEXTURE_SAMPLES)
        print_define(printer, print_format(printer, "textureNumSamples(%s)", name), false);
    else if (op == IR_TEXTURE_LOD)
        print_refuse(printer, "a query of the level of detail");
    else
        print_refuse(printer, "the operation '%s'", ir_op_name(op));
}
