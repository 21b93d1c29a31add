// Finds where the ways out of each block meet again, by the iteration of Cooper, Harvey and Kennedy
// ("A Simple, Fast Dominance Algorithm") on the reversed graph.
#include "dxil/write/post_dominators.h"

typedef struct Graph {
    const BcModule *module;
    Arena *arena;
    const Words *terminators;
    uint32_t end;    // the block that stands for all returns
    uint32_t *ranks; // in a depth-first search back from the end, by when it finished, from 1
    Words order;     // the blocks by rank
    uint32_t *parents;
} Graph;

// Numbers a terminator's successors from 0 up to `successor_limit`; some give DXIL_NO_BLOCK.
static uint32_t successor(const Graph *graph, uint32_t block, uint32_t index) {
    BcValue terminator = graph->terminators->items[block];
    if (bc_info(graph->module, terminator)->op >= BC_RETURN)
        return graph->end;
    const BcValueInfo *target =
        bc_info(graph->module, bc_operand(graph->module, terminator, index));
    return target->op == BC_LABEL ? target->imm : DXIL_NO_BLOCK;
}

static uint32_t successor_limit(const Graph *graph, uint32_t block) {
    return max_u32(bc_info(graph->module, graph->terminators->items[block])->operand_count, 1);
}

static void rank_blocks(Graph *graph) {
    Words *sources = NEW_ARRAY(graph->arena, Words, graph->end + 1), path = {0};
    for (uint32_t block = 0; block < graph->end; block++)
        for (uint32_t i = 0; i < successor_limit(graph, block); i++)
            if (successor(graph, block, i) != DXIL_NO_BLOCK)
                vec_push(graph->arena, &sources[successor(graph, block, i)], block);
    bool *is_seen = NEW_ARRAY(graph->arena, bool, graph->end + 1);
    vec_push(graph->arena, &path, graph->end);
    while (path.count > 0) {
        Words *unvisited = &sources[vec_last(&path)];
        if (unvisited->count == 0) {
            uint32_t block = vec_pop(&path);
            vec_push(graph->arena, &graph->order, block);
            graph->ranks[block] = graph->order.count;
            continue;
        }
        uint32_t source = vec_pop(unvisited);
        if (!is_seen[source])
            vec_push(graph->arena, &path, source);
        is_seen[source] = true;
    }
}

static uint32_t meet(const Graph *graph, uint32_t a, uint32_t b) {
    while (a != b) {
        if (graph->ranks[a] < graph->ranks[b])
            a = graph->parents[a];
        else
            b = graph->parents[b];
    }
    return a;
}

// Returns whether the block's post-dominator has changed.
static bool refine(const Graph *graph, uint32_t block) {
    uint32_t before = graph->parents[block], found = DXIL_NO_BLOCK;
    for (uint32_t i = 0; i < successor_limit(graph, block); i++) {
        uint32_t next = successor(graph, block, i);
        if (next == graph->end || (next != DXIL_NO_BLOCK && graph->parents[next] != DXIL_NO_BLOCK))
            found = found == DXIL_NO_BLOCK ? next : meet(graph, found, next);
    }
    graph->parents[block] = found;
    return found != before;
}

const uint32_t *dxil_post_dominators(const BcModule *module, Arena *arena,
                                     const Words *terminators) {
    uint32_t end = terminators->count;
    Graph graph = {.module = module, .arena = arena, .terminators = terminators, .end = end};
    graph.ranks = NEW_ARRAY(arena, uint32_t, end + 1);
    graph.parents = NEW_ARRAY(arena, uint32_t, end + 1);
    for (uint32_t block = 0; block <= end; block++)
        graph.parents[block] = DXIL_NO_BLOCK;
    rank_blocks(&graph);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t rank = graph.order.count - 1; rank > 0; rank--)
            has_changed |= refine(&graph, graph.order.items[rank - 1]);
    }
    return graph.parents;
}
