// Marks that spread along links between numbered nodes, in time that is linear in the links.
// Node 0 stands for none: it takes no mark and no link.
#ifndef UMBER_OPT_SPREAD_H
#define UMBER_OPT_SPREAD_H

#include "base/vec.h"

typedef struct SpreadLink {
    uint32_t to;
    uint32_t next; // from the same node
} SpreadLink;

typedef struct Spread {
    Arena *arena;
    bool *is_marked;
    uint32_t *first_links; // by node: a position in `links`, or 0
    VEC(SpreadLink) links; // link 0 is a placeholder
    Words pending;         // marked, with links not yet followed
} Spread;

static inline Spread spread_start(Arena *arena, uint32_t node_count) {
    Spread spread = {.arena = arena,
                     .is_marked = NEW_ARRAY(arena, bool, node_count),
                     .first_links = NEW_ARRAY(arena, uint32_t, node_count)};
    vec_push(arena, &spread.links, (SpreadLink){0});
    return spread;
}

// Every link is made before the first call of spread_next.
static inline void spread_link(Spread *spread, uint32_t from, uint32_t to) {
    if (from == 0 || to == 0)
        return;
    vec_push(spread->arena, &spread->links, (SpreadLink){to, spread->first_links[from]});
    spread->first_links[from] = spread->links.count - 1;
}

static inline void spread_mark(Spread *spread, uint32_t node) {
    if (node == 0 || spread->is_marked[node])
        return;
    spread->is_marked[node] = true;
    vec_push(spread->arena, &spread->pending, node);
}

// Returns each marked node once, after marking what it is linked to, and then 0.
static inline uint32_t spread_next(Spread *spread) {
    if (spread->pending.count == 0)
        return 0;
    uint32_t node = spread->pending.items[--spread->pending.count];
    for (uint32_t at = spread->first_links[node]; at != 0; at = spread->links.items[at].next)
        spread_mark(spread, spread->links.items[at].to);
    return node;
}

#endif
