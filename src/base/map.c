// Hash tables with open addressing and linear probing.
#include "base/map.h"

// While a table is small, moving its entries costs more than its room does.
enum { FIRST_CAPACITY = 16, SMALL_CAPACITY = 4096 };

typedef struct MapEntry {
    uint64_t key;
    uint32_t value;
    bool taken; // stays set when the value goes back to 0, so that probes pass over it
} MapEntry;

static bool is_crowded(uint32_t count, uint32_t capacity) {
    return count >= capacity / 2;
}

static uint32_t grown_capacity(Arena *arena, uint32_t capacity) {
    if (capacity >= UINT32_C(1) << 27)
        longjmp(*arena->escape, ESCAPE_OUT_OF_MEMORY);
    return capacity == 0 ? FIRST_CAPACITY : capacity * (capacity < SMALL_CAPACITY ? 4 : 2);
}

// The key's entry, or the free one where it belongs.
static MapEntry *find_entry(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t position = hash_mix(0, key) & mask;
    while (map->entries[position].taken && map->entries[position].key != key)
        position = (position + 1) & mask;
    return &map->entries[position];
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->capacity > 0 ? find_entry(map, key)->value : 0;
}

static void grow_map(Arena *arena, Map *map) {
    Map grown = {.capacity = grown_capacity(arena, map->capacity)};
    grown.entries = NEW_ARRAY(arena, MapEntry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != 0) {
            *find_entry(&grown, map->entries[i].key) = map->entries[i];
            grown.count++;
        }
    }
    *map = grown;
}

void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    if (is_crowded(map->count, map->capacity))
        grow_map(arena, map);
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->taken;
    *entry = (MapEntry){key, value, true};
}

static void place_slot(Index *index, IndexSlot slot) {
    uint32_t mask = index->capacity - 1;
    uint32_t position = slot.hash & mask;
    while (index->slots[position].item != 0)
        position = (position + 1) & mask;
    index->slots[position] = slot;
}

void index_reserve(Arena *arena, Index *index, uint32_t count) {
    Index grown = *index;
    while (is_crowded(count, grown.capacity))
        grown.capacity = grown_capacity(arena, grown.capacity);
    if (grown.capacity == index->capacity)
        return;
    grown.slots = NEW_ARRAY(arena, IndexSlot, grown.capacity);
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->slots[i].item != 0)
            place_slot(&grown, index->slots[i]);
    *index = grown;
}

void index_add(Arena *arena, Index *index, uint32_t hash, uint32_t item) {
    if (is_crowded(index->count, index->capacity))
        index_reserve(arena, index, index->count);
    place_slot(index, (IndexSlot){hash, item});
    index->count++;
}

static uint64_t load_u64(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint64_t load_u32(const unsigned char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// The last word overlaps those before it, so short names need no loop over bytes.
static inline uint64_t absorb_bytes(uint64_t step(uint64_t, uint64_t), uint64_t state,
                                    const unsigned char *data, size_t size) {
    uint64_t last = 0;
    if (size >= 8) {
        for (size_t i = 0; i + 8 < size; i += 8)
            state = step(state, load_u64(data + i));
        last = load_u64(data + size - 8);
    } else if (size >= 4) {
        last = load_u32(data) << 32 | load_u32(data + size - 4);
    } else if (size > 0) {
        last = (uint64_t)data[0] << 24 | (uint64_t)data[size / 2] << 16 |
               (uint64_t)data[size - 1] << 8;
    }
    return step(state, last);
}

uint32_t hash_bytes(const void *bytes, size_t size) {
    return (uint32_t)hash_absorb(absorb_bytes(hash_absorb, size, bytes, size), 0);
}

uint64_t hash_bytes_wide(const void *bytes, size_t size) {
    return absorb_bytes(hash_mix_wide, hash_absorb(0, ~(uint64_t)size), bytes, size);
}
