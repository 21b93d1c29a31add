// The stages of the pipelines, and what each one is like.
#ifndef UMBER_TARGET_STAGE_H
#define UMBER_TARGET_STAGE_H

#include "base/text.h"

// Numbered as DXIL's shader kinds, which __SHADER_STAGE_* exposes.
typedef enum Stage {
    STAGE_PIXEL,
    STAGE_VERTEX,
    STAGE_GEOMETRY,
    STAGE_HULL,
    STAGE_DOMAIN,
    STAGE_COMPUTE,
    STAGE_LIBRARY,
    STAGE_RAY_GENERATION,
    STAGE_INTERSECTION,
    STAGE_ANY_HIT,
    STAGE_CLOSEST_HIT,
    STAGE_MISS,
    STAGE_CALLABLE,
    STAGE_MESH,
    STAGE_AMPLIFICATION,
    STAGE_COUNT
} Stage;

typedef enum StageProperty {
    STAGE_FEEDS_RASTERISER = 1 << 0, // a vertex, tessellation or geometry shader
    STAGE_HAS_GROUP = 1 << 1,        // its threads come in groups that share memory
    STAGE_MAKES_MESHES = 1 << 2,     // a mesh or amplification shader
    STAGE_TRACES_RAYS = 1 << 3,      // it belongs to a ray-tracing pipeline
    STAGE_TAKES_PAYLOAD = 1 << 4,    // from the shader that traced the ray, or that called it
} StageProperty;

typedef struct StageRow {
    char profile[4];      // as in -T ps_6_0; empty for a stage that only a library can hold
    char keyword[14];     // as in [shader("pixel")]
    char description[15]; // for messages
    uint8_t oldest_model; // 65 for 6.5, and so on
    uint8_t properties;   // StageProperty bits
} StageRow;

extern const StageRow stage_rows[STAGE_COUNT];

static inline bool stage_has(Stage stage, StageProperty property) {
    return (stage_rows[stage].properties & property) != 0;
}

static inline bool stage_traces_rays(Stage stage) {
    return stage_has(stage, STAGE_TRACES_RAYS);
}

#endif
