// The table of stages.
#include "target/stage.h"

enum {
    RAY_CALLEE = STAGE_TRACES_RAYS | STAGE_TAKES_PAYLOAD,
    MESH_GROUP = STAGE_HAS_GROUP | STAGE_MAKES_MESHES,
};

const StageRow stage_rows[STAGE_COUNT] = {
    [STAGE_PIXEL] = {"ps", "pixel", "pixel", 40, 0},
    [STAGE_VERTEX] = {"vs", "vertex", "vertex", 40, STAGE_FEEDS_RASTERISER},
    [STAGE_GEOMETRY] = {"gs", "geometry", "geometry", 40, STAGE_FEEDS_RASTERISER},
    [STAGE_HULL] = {"hs", "hull", "hull", 40, STAGE_FEEDS_RASTERISER},
    [STAGE_DOMAIN] = {"ds", "domain", "domain", 40, STAGE_FEEDS_RASTERISER},
    [STAGE_COMPUTE] = {"cs", "compute", "compute", 40, STAGE_HAS_GROUP},
    [STAGE_LIBRARY] = {"lib", "library", "library", 61, 0},
    [STAGE_RAY_GENERATION] = {"", "raygeneration", "ray generation", 63, STAGE_TRACES_RAYS},
    [STAGE_INTERSECTION] = {"", "intersection", "intersection", 63, STAGE_TRACES_RAYS},
    [STAGE_ANY_HIT] = {"", "anyhit", "any-hit", 63, RAY_CALLEE},
    [STAGE_CLOSEST_HIT] = {"", "closesthit", "closest-hit", 63, RAY_CALLEE},
    [STAGE_MISS] = {"", "miss", "miss", 63, RAY_CALLEE},
    [STAGE_CALLABLE] = {"", "callable", "callable", 63, RAY_CALLEE},
    [STAGE_MESH] = {"ms", "mesh", "mesh", 65, MESH_GROUP},
    [STAGE_AMPLIFICATION] = {"as", "amplification", "amplification", 65, MESH_GROUP},
};
