// Dominator trees, by Lengauer and Tarjan's algorithm with path compression, without recursion.
#ifndef UMBER_SPIRV_VAL_DOMINATORS_H
#define UMBER_SPIRV_VAL_DOMINATORS_H

#include "base/arena.h"

// Vertex 0 is the entry. The successors of `i` are from targets[starts[i]] to before
// targets[starts[i + 1]].
typedef struct SpirvGraph {
    uint32_t count;
    uint32_t *starts, *targets;
} SpirvGraph;

typedef struct SpirvDominators {
    uint32_t reached_count;
    uint32_t *order;   // the vertices that the entry reaches, in reverse postorder
    uint32_t *ranks;   // by vertex: its place in `order`
    uint32_t *parents; // by vertex: its immediate dominator
    // By vertex: its span in a walk of the tree, from 1. Both are 0 if it is not reached.
    uint32_t *enter, *leave;
} SpirvDominators;

SpirvDominators spirv_find_dominators(Arena *arena, const SpirvGraph *graph);

static inline bool spirv_dominates(const SpirvDominators *tree, uint32_t above, uint32_t below) {
    return tree->enter[above] <= tree->enter[below] && tree->leave[below] <= tree->leave[above];
}

#endif
