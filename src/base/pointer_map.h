// A hash table from 64-bit keys to things that never move. All zeros is an empty one.
#ifndef UMBER_BASE_POINTER_MAP_H
#define UMBER_BASE_POINTER_MAP_H

#include "base/map.h"
#include "base/vec.h"

typedef struct PointerMap {
    Map ordinals;
    VEC(void *) values; // in the order in which they were put
} PointerMap;

// Null for a key that is absent.
static inline void *pointer_map_get(const PointerMap *map, uint64_t key) {
    Ordinal found = map_get(&map->ordinals, key);
    return found != 0 ? vec_nth(&map->values, found) : NULL;
}

static inline void pointer_map_put(Arena *arena, PointerMap *map, uint64_t key, const void *value) {
    vec_push(arena, &map->values, (void *)value);
    map_put(arena, &map->ordinals, key, map->values.count);
}

#endif
