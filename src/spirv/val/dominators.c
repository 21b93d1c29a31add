// Dominator trees. Inside this file, vertices are numbered from 1 in depth-first preorder.
#include "spirv/val/dominators.h"

typedef struct Vertex {
    uint32_t original, parent, next_edge;
    uint32_t semi, dominator;
    uint32_t ancestor, best; // the forest of the vertices that are finished
    uint32_t first_predecessor, bucket, next_in_bucket;
} Vertex;

typedef struct Predecessor {
    uint32_t vertex, next;
} Predecessor;

typedef struct Search {
    Vertex *vertices;
    Predecessor *predecessors;
    uint32_t *stack;
    uint32_t count;
} Search;

// Leaves the postorder in `tree->order`.
static void search_depth_first(Search *search, const SpirvGraph *graph, SpirvDominators *tree) {
    uint32_t *numbers = tree->ranks;
    uint32_t edge_count = 0;
    search->vertices[1] = (Vertex){.semi = 1, .best = 1};
    numbers[0] = search->count = 1;
    for (uint32_t at = 1; at != 0;) {
        Vertex *vertex = &search->vertices[at];
        if (vertex->next_edge == graph->starts[vertex->original + 1]) {
            tree->order[tree->reached_count++] = vertex->original;
            at = vertex->parent;
            continue;
        }
        uint32_t source = at;
        uint32_t target = graph->targets[vertex->next_edge++];
        if (!numbers[target]) {
            at = numbers[target] = ++search->count;
            search->vertices[at] = (Vertex){.original = target,
                                            .parent = source,
                                            .next_edge = graph->starts[target],
                                            .semi = at,
                                            .best = at};
        }
        Vertex *successor = &search->vertices[numbers[target]];
        search->predecessors[++edge_count] = (Predecessor){source, successor->first_predecessor};
        successor->first_predecessor = edge_count;
    }
}

// The vertex with the least semidominator on the forest's path to `start`.
static uint32_t evaluate(Search *search, uint32_t start) {
    Vertex *vertices = search->vertices;
    uint32_t depth = 0;
    for (uint32_t at = start; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        search->stack[depth++] = at;
    while (depth) {
        Vertex *vertex = &vertices[search->stack[--depth]];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (vertices[ancestor->best].semi < vertices[vertex->best].semi)
            vertex->best = ancestor->best;
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[start].best;
}

static void find_immediate(Search *search) {
    Vertex *vertices = search->vertices;
    for (uint32_t at = search->count; at > 1; at--) {
        Vertex *vertex = &vertices[at];
        for (uint32_t edge = vertex->first_predecessor; edge;
             edge = search->predecessors[edge].next)
            vertex->semi = min_u32(
                vertex->semi, vertices[evaluate(search, search->predecessors[edge].vertex)].semi);
        vertex->next_in_bucket = vertices[vertex->semi].bucket;
        vertices[vertex->semi].bucket = at;
        vertex->ancestor = vertex->parent;
        Vertex *parent = &vertices[vertex->parent];
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next_in_bucket) {
            Vertex *waiting = &vertices[parent->bucket];
            uint32_t best = evaluate(search, parent->bucket);
            waiting->dominator = vertices[best].semi < waiting->semi ? best : vertex->parent;
        }
    }
    for (uint32_t at = 2; at <= search->count; at++) {
        if (vertices[at].dominator != vertices[at].semi)
            vertices[at].dominator = vertices[vertices[at].dominator].dominator;
    }
}

// A vertex comes after its dominator in `order`, so two sweeps give the spans.
static void number_tree(SpirvDominators *tree, uint32_t *sizes) {
    for (uint32_t i = tree->reached_count; i-- > 1;)
        sizes[tree->parents[tree->order[i]]] += sizes[tree->order[i]] + 1;
    tree->enter[0] = tree->leave[0] = 1;
    for (uint32_t i = 1; i < tree->reached_count; i++) {
        uint32_t vertex = tree->order[i];
        uint32_t *taken = &tree->leave[tree->parents[vertex]];
        tree->enter[vertex] = tree->leave[vertex] = *taken + 1;
        *taken += sizes[vertex] + 1;
    }
}

SpirvDominators spirv_find_dominators(Arena *arena, const SpirvGraph *graph) {
    size_t count = graph->count;
    uint32_t *arrays = NEW_ARRAY(arena, uint32_t, count * 5);
    SpirvDominators tree = {
        0, arrays, arrays + count, arrays + count * 2, arrays + count * 3, arrays + count * 4};
    ArenaMark mark = arena_mark(arena);
    Search search = {.vertices = NEW_ARRAY(arena, Vertex, count + 1),
                     .predecessors = NEW_ARRAY(arena, Predecessor, graph->starts[count] + 1),
                     .stack = NEW_ARRAY(arena, uint32_t, count)};
    search_depth_first(&search, graph, &tree);
    find_immediate(&search);
    for (uint32_t at = 2; at <= search.count; at++)
        tree.parents[search.vertices[at].original] =
            search.vertices[search.vertices[at].dominator].original;
    for (uint32_t low = 0, high = tree.reached_count - 1; low < high; low++, high--) {
        uint32_t vertex = tree.order[low];
        tree.order[low] = tree.order[high];
        tree.order[high] = vertex;
    }
    for (uint32_t i = 0; i < tree.reached_count; i++)
        tree.ranks[tree.order[i]] = i;
    number_tree(&tree, NEW_ARRAY(arena, uint32_t, count));
    arena_rewind(arena, mark);
    return tree;
}
