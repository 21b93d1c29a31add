// What each system-value semantic and each vk::builtin means, and where it may be used.
#include "hlsl/lower/signature.h"

enum {
    // Between the vertex shader and the rasteriser.
    VERTEX_POINTS = VERTEX_OUT | HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | DOMAIN_OUT |
                    GEOMETRY_VERTEX_IN | GEOMETRY_OUT,
    RASTER_POINTS = VERTEX_POINTS | PIXEL_IN | MESH_VERTEX_OUT,
    // Where a stage's own data may have any name.
    OWN_POINTS = VERTEX_IN | PATCH_OUT | DOMAIN_IN,
    USER_POINTS = RASTER_POINTS | OWN_POINTS | MESH_PRIMITIVE_OUT,
    LAYER_POINTS = VERTEX_POINTS | PIXEL_IN | MESH_PRIMITIVE_OUT,
    // Vulkan has no built-in for a layer or a rate here, so it passes through a location.
    PASSING_POINTS = HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | GEOMETRY_VERTEX_IN,
    THREAD_POINTS = COMPUTE_IN | MESH_IN,
    ALL_INPUTS = ~OUTPUT_POINTS,
};

typedef struct SemanticRow {
    const char *name;
    uint8_t system_value;
    uint8_t scalar, lanes, length; // Vulkan's type; no lanes if it takes the declared one
    int32_t system_points;
    int32_t plain_points;   // where it is allowed, as an ordinary semantic
    int32_t located_points; // of the system points, those where Vulkan has no built-in
} SemanticRow;

// clang-format off
static const SemanticRow semantics[] = {
    {"Position", IR_SV_POSITION, SCALAR_FLOAT, 4, 0, RASTER_POINTS, OWN_POINTS, 0},
    {"Target", IR_SV_TARGET, 0, 0, 0, PIXEL_OUT, 0, 0},
    {"DispatchThreadID", IR_SV_DISPATCH_THREAD_ID, SCALAR_UINT, 3, 0, THREAD_POINTS, 0, 0},
    {"GroupID", IR_SV_GROUP_ID, SCALAR_UINT, 3, 0, THREAD_POINTS, 0, 0},
    {"GroupThreadID", IR_SV_GROUP_THREAD_ID, SCALAR_UINT, 3, 0, THREAD_POINTS, 0, 0},
    {"GroupIndex", IR_SV_GROUP_INDEX, SCALAR_UINT, 1, 0, THREAD_POINTS, 0, 0},
    {"VertexID", IR_SV_VERTEX_ID, SCALAR_UINT, 1, 0, VERTEX_IN, 0, 0},
    {"InstanceID", IR_SV_INSTANCE_ID, SCALAR_UINT, 1, 0, VERTEX_IN, VERTEX_POINTS | PIXEL_IN, 0},
    {"StartVertexLocation", IR_SV_BASE_VERTEX, SCALAR_INT, 1, 0, VERTEX_IN, 0, 0},
    {"StartInstanceLocation", IR_SV_BASE_INSTANCE, SCALAR_UINT, 1, 0, VERTEX_IN, 0, 0},
    {"ClipDistance", IR_SV_CLIP_DISTANCE, 0, 0, 0, RASTER_POINTS, OWN_POINTS, 0},
    {"CullDistance", IR_SV_CULL_DISTANCE, 0, 0, 0, RASTER_POINTS, OWN_POINTS, 0},
    {"RenderTargetArrayIndex", IR_SV_LAYER, SCALAR_UINT, 1, 0, LAYER_POINTS, OWN_POINTS, PASSING_POINTS},
    {"ViewportArrayIndex", IR_SV_VIEWPORT_INDEX, SCALAR_UINT, 1, 0, LAYER_POINTS, OWN_POINTS, PASSING_POINTS},
    {"ShadingRate", IR_SV_SHADING_RATE, SCALAR_UINT, 1, 0, LAYER_POINTS, 0, PASSING_POINTS | DOMAIN_OUT},
    {"PrimitiveID", IR_SV_PRIMITIVE_ID, SCALAR_UINT, 1, 0,
     HULL_IN | DOMAIN_IN | GEOMETRY_IN | GEOMETRY_OUT | PIXEL_IN | MESH_PRIMITIVE_OUT, 0, 0},
    {"ViewID", IR_SV_VIEW_ID, SCALAR_UINT, 1, 0,
     VERTEX_IN | HULL_IN | DOMAIN_IN | GEOMETRY_IN | PIXEL_IN | MESH_IN, 0, 0},
    {"IsFrontFace", IR_SV_FRONT_FACING, SCALAR_BOOL, 1, 0, PIXEL_IN | GEOMETRY_OUT, 0, GEOMETRY_OUT},
    {"SampleIndex", IR_SV_SAMPLE_INDEX, SCALAR_UINT, 1, 0, PIXEL_IN, 0, 0},
    {"Coverage", IR_SV_COVERAGE, SCALAR_UINT, 1, 1, PIXEL_IN | PIXEL_OUT, 0, 0},
    {"InnerCoverage", IR_SV_INNER_COVERAGE, SCALAR_BOOL, 1, 0, PIXEL_IN, 0, 0},
    {"Barycentrics", IR_SV_BARYCENTRICS, SCALAR_FLOAT, 3, 0, PIXEL_IN, 0, 0},
    {"Depth", IR_SV_DEPTH, SCALAR_FLOAT, 1, 0, PIXEL_OUT, 0, 0},
    {"DepthGreaterEqual", IR_SV_DEPTH_GREATER_EQUAL, SCALAR_FLOAT, 1, 0, PIXEL_OUT, 0, 0},
    {"DepthLessEqual", IR_SV_DEPTH_LESS_EQUAL, SCALAR_FLOAT, 1, 0, PIXEL_OUT, 0, 0},
    {"StencilRef", IR_SV_STENCIL_REF, SCALAR_UINT, 1, 0, PIXEL_OUT, 0, 0},
    {"OutputControlPointID", IR_SV_CONTROL_POINT_ID, SCALAR_UINT, 1, 0, HULL_IN, 0, 0},
    {"TessFactor", IR_SV_TESS_FACTOR, SCALAR_FLOAT, 1, 4, PATCH_OUT | DOMAIN_IN, 0, 0},
    {"InsideTessFactor", IR_SV_INSIDE_TESS_FACTOR, SCALAR_FLOAT, 1, 2, PATCH_OUT | DOMAIN_IN, 0, 0},
    {"DomainLocation", IR_SV_DOMAIN_LOCATION, SCALAR_FLOAT, 3, 0, DOMAIN_IN, 0, 0},
    {"GSInstanceID", IR_SV_GS_INSTANCE_ID, SCALAR_UINT, 1, 0, GEOMETRY_IN, 0, 0},
    {"CullPrimitive", IR_SV_CULL_PRIMITIVE, SCALAR_BOOL, 1, 0, MESH_PRIMITIVE_OUT, 0, 0},
};

static const SemanticRow builtins[] = {
    {"PointSize", IR_SV_POINT_SIZE, SCALAR_FLOAT, 1, 0, RASTER_POINTS, 0, 0},
    {"HelperInvocation", IR_SV_HELPER_LANE, SCALAR_BOOL, 1, 0, PIXEL_IN, 0, 0},
    {"BaseVertex", IR_SV_BASE_VERTEX, SCALAR_INT, 1, 0, VERTEX_IN, 0, 0},
    {"BaseInstance", IR_SV_BASE_INSTANCE, SCALAR_UINT, 1, 0, VERTEX_IN, 0, 0},
    {"DrawIndex", IR_SV_DRAW_INDEX, SCALAR_UINT, 1, 0, VERTEX_IN | THREAD_POINTS, 0, 0},
    {"DeviceIndex", IR_SV_DEVICE_INDEX, SCALAR_UINT, 1, 0, ALL_INPUTS, 0, 0},
    {"ViewportMaskNV", IR_SV_VIEWPORT_MASK, 0, 0, 0, MESH_PRIMITIVE_OUT, 0, 0},
};
// clang-format on

static const Type *vulkan_type(Lowering *l, const SemanticRow *row) {
    if (row->lanes == 0 || !l->target->interface.has_builtins)
        return NULL;
    const Type *type = type_lanes(l->types, row->scalar, row->lanes);
    return row->length != 0 ? type_array(l->types, type, row->length) : type;
}

static void check_declared_type(Lowering *l, const SemanticRow *row, const Type *declared,
                                SourceLoc loc) {
    const Type *element = type_innermost(declared);
    uint64_t count = type_component_count(declared);
    bool fits = row->lanes == 0 || count <= row->lanes * max_u32(row->length, 1);
    if (row->system_value == IR_SV_POSITION)
        fits = count == 4 && scalar_is_float(element->scalar) && element->scalar != SCALAR_DOUBLE &&
               (!l->target->interface.has_builtins ||
                (declared->kind == TYPE_VECTOR && scalar_bytes(element->scalar) == 4));
    if (is_distance((IrSystemValue)row->system_value))
        fits = scalar_is_float(element->scalar);
    if (!fits)
        job_fatal(l->job, loc, "SV_%s cannot have the type '%s'", row->name,
                  type_name(l->types, declared));
}

Meaning semantic_meaning(Lowering *l, Str name, Point point, const Type *declared, SourceLoc loc) {
    if (name.length < 3 || !str_equal_ignoring_case((Str){name.data, 3}, STR("SV_")))
        return (Meaning){.is_allowed = (point & USER_POINTS) != 0};
    name = (Str){name.data + 3, name.length - 3};
    for (size_t i = 0; i < COUNT_OF(semantics); i++) {
        const SemanticRow *row = &semantics[i];
        if (!str_equal_ignoring_case(name, str_of(row->name)))
            continue;
        // A culled primitive has no pixels, so Direct3D lets a pixel shader read false.
        if (row->system_value == IR_SV_CULL_PRIMITIVE && point == PIXEL_IN &&
            !l->target->interface.has_builtins)
            return (Meaning){IR_SV_CULL_PRIMITIVE, NULL, true};
        if (!(row->system_points & (int32_t)point))
            return (Meaning){.is_allowed = (row->plain_points & (int32_t)point) != 0};
        if (l->target->interface.has_builtins && (row->located_points & (int32_t)point))
            return (Meaning){.is_allowed = true};
        check_declared_type(l, row, declared, loc);
        bool is_draw_offset =
            row->system_value == IR_SV_BASE_VERTEX || row->system_value == IR_SV_BASE_INSTANCE;
        if (is_draw_offset && l->options->shader_model < 68)
            job_error(l->job, loc, "SV_%s needs shader model 6.8", row->name);
        return (Meaning){(IrSystemValue)row->system_value, vulkan_type(l, row), true};
    }
    return (Meaning){.is_allowed = false};
}

Meaning builtin_meaning(Lowering *l, const Attribute *builtin, Point point, const Type *declared) {
    const char *name = name_of(l, builtin->values[0]);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        const SemanticRow *row = &builtins[i];
        if (strcmp(name, row->name) != 0)
            continue;
        if (!(row->system_points & (int32_t)point))
            job_fatal(l->job, builtin->loc, "the built-in '%s' cannot be used here", name);
        if (row->lanes != 0 && (declared->kind != TYPE_SCALAR ||
                                scalar_is_float(declared->scalar) != scalar_is_float(row->scalar)))
            job_fatal(l->job, builtin->loc, "the built-in '%s' must be of type '%s'", name,
                      scalar_name(row->scalar));
        // A pixel shader has no point size to read.
        if (row->system_value == IR_SV_POINT_SIZE && point == PIXEL_IN)
            return (Meaning){.is_allowed = true};
        return (Meaning){(IrSystemValue)row->system_value, vulkan_type(l, row), true};
    }
    job_error(l->job, builtin->loc, "there is no built-in '%s'", name);
    return (Meaning){.is_allowed = true};
}
