// What each semantic means at each point of the pipeline, for Direct3D and for Vulkan.
#ifndef UMBER_INTERFACE_SEMANTICS_H
#define UMBER_INTERFACE_SEMANTICS_H

#include "ir/interface.h"

// Where in the pipeline a signature is: Direct3D's "signature points".
typedef enum Point {
    VERTEX_IN = 1 << 0,
    VERTEX_OUT = 1 << 1,
    HULL_IN = 1 << 2, // both of a hull shader's functions, apart from the patch
    HULL_POINT_IN = 1 << 3,
    HULL_POINT_OUT = 1 << 4,
    PATCH_OUT = 1 << 5,
    DOMAIN_IN = 1 << 6,
    DOMAIN_POINT_IN = 1 << 7,
    DOMAIN_OUT = 1 << 8,
    GEOMETRY_IN = 1 << 9,
    GEOMETRY_VERTEX_IN = 1 << 10,
    GEOMETRY_OUT = 1 << 11,
    PIXEL_IN = 1 << 12,
    PIXEL_OUT = 1 << 13,
    COMPUTE_IN = 1 << 14, // amplification shaders too
    MESH_IN = 1 << 15,
    MESH_VERTEX_OUT = 1 << 16,
    MESH_PRIMITIVE_OUT = 1 << 17,

    OUTPUT_POINTS = VERTEX_OUT | HULL_POINT_OUT | PATCH_OUT | DOMAIN_OUT | GEOMETRY_OUT |
                    PIXEL_OUT | MESH_VERTEX_OUT | MESH_PRIMITIVE_OUT,
    // The vertices that come to a later stage, and a hull shader's control points.
    PASSING_POINTS = HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | GEOMETRY_VERTEX_IN,
    // Values here may be on their way to a pixel shader.
    INTERPOLATED_POINTS = PASSING_POINTS | VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | PIXEL_IN |
                          MESH_VERTEX_OUT | MESH_PRIMITIVE_OUT,
} Point;

// SEMANTIC_NONE is any that is the user's own.
typedef enum Semantic {
#define SEMANTIC(id, ...) SEMANTIC_##id,
#include "interface/semantics.def"
#undef SEMANTIC
    SEMANTIC_COUNT
} Semantic;

// What a semantic is at one point: the letters of semantics.def.
typedef enum SemanticUse {
    USE_NONE = '.',
    USE_ARBITRARY = 'a', // as if the name were the user's own
    USE_SYSTEM = 's',
    USE_GENERATED = 'g', // a system value that the pipeline makes, unless a stage writes it
    USE_CLIP_CULL = 'c',
    USE_TESS_FACTOR = 'f',
    USE_TARGET = 't',
    USE_NOT_PACKED = 'n', // it is in the signature, but takes no row
    USE_SHADOW = 'w',     // likewise, and an operation gives its value
    USE_INTRINSIC = 'i',  // an operation gives its value, and it is in no signature
} SemanticUse;

// The type of a Vulkan built-in. With no lanes, it takes the one that is declared.
typedef struct BuiltinType {
    uint8_t scalar, lanes, length; // an IrScalar; the length is 0 unless it is an array
} BuiltinType;

typedef struct SemanticRow {
    const char *name, *abbreviation, *uses;
    uint8_t system_value; // IrSystemValue
    uint8_t number;       // Direct3D's
    BuiltinType type;
    uint32_t located_points; // where Vulkan has no built-in, and passes it through a location
} SemanticRow;

extern const SemanticRow semantic_rows[SEMANTIC_COUNT];

// SEMANTIC_COUNT for a name that starts with SV_ and is no system value's. It has no index.
Semantic semantic_named(Str name);
Semantic semantic_of(IrSystemValue value);
SemanticUse semantic_use(const Target *target, Semantic semantic, Point point);

// A built-in that has no semantic, and that vk::builtin names.
typedef struct BuiltinRow {
    const char *name;
    uint8_t system_value;
    BuiltinType type;
    int32_t points;
} BuiltinRow;

// Null if there is none.
const BuiltinRow *builtin_named(const char *name);

#endif
