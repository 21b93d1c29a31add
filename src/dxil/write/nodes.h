// Lists of metadata, as they are gathered.
#ifndef UMBER_DXIL_WRITE_NODES_H
#define UMBER_DXIL_WRITE_NODES_H

#include "dxil/write/writer.h"

typedef struct List {
    Writer *w;
    Words nodes;
} List;

static inline void add(List *list, BcNode node) {
    enum { MOST_TAGS = 12 };
    if (list->nodes.capacity == 0)
        list->nodes =
            (Words){arena_alloc_raw(list->w->arena, MOST_TAGS * sizeof node), 0, MOST_TAGS};
    vec_push(list->w->arena, &list->nodes, node);
}

static inline void add_numbers(List *list, const uint32_t *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        add(list, dxil_number_node(list->w, numbers[i]));
}

static inline void add_tagged(List *list, uint32_t tag, BcNode node) {
    add_numbers(list, &tag, 1);
    add(list, node);
}

// An empty list is null.
static inline BcNode finish(const List *list) {
    return list->nodes.count > 0 ? bc_tuple(list->w->module, list->nodes.items, list->nodes.count)
                                 : 0;
}

static inline BcNode numbers_node(Writer *w, const uint32_t *numbers, uint32_t count) {
    List list = {.w = w};
    add_numbers(&list, numbers, count);
    return finish(&list);
}

#endif
