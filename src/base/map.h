// Hash tables in an arena. All zeros is an empty one. They cannot be iterated, so their order
// never reaches an output.
#ifndef UMBER_BASE_MAP_H
#define UMBER_BASE_MAP_H

#include "base/arena.h"

// From any 64-bit key to a 32-bit value, where 0 stands for "absent".
typedef struct Map {
    struct MapEntry *entries;
    uint32_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value);

// For a map whose values may be 0. An absent key gives MAP_ABSENT.
#define MAP_ABSENT UINT32_MAX

static inline uint32_t map_get_number(const Map *map, uint64_t key) {
    return map_get(map, key) - 1;
}

static inline void map_put_number(Arena *arena, Map *map, uint64_t key, uint32_t number) {
    map_put(arena, map, key, number + 1);
}

// An index over items that are stored elsewhere and named by non-zero numbers, for interning:
//
//     IndexProbe probe = index_probe(&index, hash);
//     for (uint32_t item; (item = index_next(&index, &probe)) != 0;)
//         if (is_same(item)) return item;
//     index_add(arena, &index, hash, new_item);
typedef struct IndexSlot {
    uint32_t hash, item;
} IndexSlot;

typedef struct Index {
    IndexSlot *slots;
    uint32_t count, capacity; // the capacity is zero or a power of two
} Index;

typedef struct IndexProbe {
    uint32_t hash, position;
} IndexProbe;

static inline IndexProbe index_probe(const Index *index, uint32_t hash) {
    return (IndexProbe){hash, hash & (index->capacity - 1)};
}

// The next item with the probe's hash, or 0.
static inline uint32_t index_next(const Index *index, IndexProbe *probe) {
    if (index->capacity == 0)
        return 0;
    for (;;) {
        IndexSlot slot = index->slots[probe->position];
        probe->position = (probe->position + 1) & (index->capacity - 1);
        if (slot.item == 0 || slot.hash == probe->hash)
            return slot.item;
    }
}

void index_add(Arena *arena, Index *index, uint32_t hash, uint32_t item);
// Makes room for `count` items in all.
void index_reserve(Arena *arena, Index *index, uint32_t count);

uint32_t hash_bytes(const void *bytes, size_t size);
// Slower, and good enough that equal hashes may be taken for equal bytes.
uint64_t hash_bytes_wide(const void *bytes, size_t size);

// One round of a 64-bit hash.
static inline uint64_t hash_absorb(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state ^ (state >> 32);
}

// Each bit of the word changes half of the state's, so no later word is likely to undo it.
static inline uint64_t hash_mix_wide(uint64_t state, uint64_t word) {
    return hash_absorb(hash_absorb(hash_absorb(state, word), 0), 0);
}

static inline uint32_t hash_mix(uint32_t hash, uint64_t value) {
    uint64_t product = (value ^ (value >> 32) ^ ((uint64_t)hash << 27)) + hash;
    return (uint32_t)((product * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

#endif
