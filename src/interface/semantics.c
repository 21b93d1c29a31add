// The tables of semantics and of Vulkan's other built-ins.
#include "interface/semantics.h"

enum { PASSING = PASSING_POINTS };

const SemanticRow semantic_rows[SEMANTIC_COUNT] = {
#define SEMANTIC(id, name, uses, number, abbreviation, scalar, lanes, length, located) \
    {name, abbreviation, uses, IR_SV_##id, number, {IR_##scalar, lanes, length}, located},
#include "interface/semantics.def"
#undef SEMANTIC
};

static const BuiltinRow builtins[] = {
    {"PointSize", IR_SV_POINT_SIZE, {IR_F32, 1, 0}, INTERPOLATED_POINTS & ~MESH_PRIMITIVE_OUT},
    {"HelperInvocation", IR_SV_HELPER_LANE, {IR_BOOL, 1, 0}, PIXEL_IN},
    {"BaseVertex", IR_SV_BASE_VERTEX, {IR_I32, 1, 0}, VERTEX_IN},
    {"BaseInstance", IR_SV_BASE_INSTANCE, {IR_U32, 1, 0}, VERTEX_IN},
    {"DrawIndex", IR_SV_DRAW_INDEX, {IR_U32, 1, 0}, VERTEX_IN | COMPUTE_IN | MESH_IN},
    {"DeviceIndex", IR_SV_DEVICE_INDEX, {IR_U32, 1, 0}, ~OUTPUT_POINTS},
    {"ViewportMaskNV", IR_SV_VIEWPORT_MASK, {0}, MESH_PRIMITIVE_OUT},
};

Semantic semantic_named(Str name) {
    if (name.length < 3 || !str_equal_ignoring_case((Str){name.data, 3}, STR("SV_")))
        return SEMANTIC_NONE;
    Semantic semantic = SEMANTIC_NONE;
    while (semantic < SEMANTIC_COUNT &&
           !str_equal_ignoring_case(name, str_of(semantic_rows[semantic].name)))
        semantic++;
    return semantic;
}

Semantic semantic_of(IrSystemValue value) {
    for (Semantic semantic = SEMANTIC_NONE; semantic < SEMANTIC_COUNT; semantic++)
        if (semantic_rows[semantic].system_value == value)
            return semantic;
    return SEMANTIC_NONE;
}

SemanticUse semantic_use(const Target *target, Semantic semantic, Point point) {
    const SemanticRow *row = &semantic_rows[semantic];
    if (target->interface.has_builtins && (row->located_points & point))
        return USE_ARBITRARY;
    // A culled primitive has no pixels, so only Direct3D troubles to let a pixel shader read false.
    if (target->interface.has_builtins && semantic == SEMANTIC_CULL_PRIMITIVE && point == PIXEL_IN)
        return USE_NONE;
    const char *use = row->uses;
    for (uint32_t bit = (uint32_t)point; bit > 1; bit >>= 1)
        use++;
    return (SemanticUse)*use;
}

const BuiltinRow *builtin_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(name, builtins[i].name) == 0)
            return &builtins[i];
    return NULL;
}
