// Arenas, and the growth of arrays that live in them.
#include "base/arena.h"
#include "base/vec.h"

#if ARENA_IS_GUARDED
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) __asan_poison_memory_region(memory, size)
#define UNPOISON(memory, size) __asan_unpoison_memory_region(memory, size)
// Small chunks give a failing allocator many more places at which to fail.
enum { FIRST_CHUNK_SIZE = 8 << 10, GUARD_SIZE = 32 };
#else
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) ((void)0)
enum { FIRST_CHUNK_SIZE = 256 << 10, GUARD_SIZE = 0 };
#endif

// Chunks are few, but grow slowly: in huge pages even the unused end of one is resident.
enum { LARGEST_CHUNK_SIZE = 8 << 20 };

struct ArenaChunk {
    _Alignas(8) ArenaChunk *previous;
    size_t size; // with this header; a multiple of 8
};

void arena_init(Arena *arena, const Allocator *allocator, jmp_buf *escape) {
    *arena = (Arena){.allocator = allocator, .escape = escape};
}

static void release_chunks(const Allocator *allocator, ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        UNPOISON(chunk, chunk->size);
        allocator->release(allocator->user, chunk, chunk->size);
        chunk = previous;
    }
}

void arena_destroy(Arena *arena) {
    release_chunks(arena->allocator, arena->used);
    release_chunks(arena->allocator, arena->spare);
    arena_init(arena, arena->allocator, arena->escape);
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->used, arena->next, arena->end};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->used != mark.chunk) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->previous;
        chunk->previous = arena->spare;
        arena->spare = chunk;
        POISON(chunk + 1, chunk->size - sizeof *chunk);
    }
    arena->next = mark.next;
    arena->end = mark.end;
    arena->aside_next = arena->aside_end = NULL; // it may be part of that range
    POISON(arena->next, (size_t)(arena->end - arena->next));
}

// There is one for each chunk, less any free end that allocations now come from.
size_t arena_list_ranges(const Arena *arena, ArenaRange *ranges) {
    size_t count = 0;
    for (const ArenaChunk *chunk = arena->used; chunk; chunk = chunk->previous)
        count++;
    size_t index = count;
    for (ArenaChunk *chunk = arena->used; ranges && chunk; chunk = chunk->previous) {
        char *start = (char *)(chunk + 1), *end = (char *)chunk + chunk->size;
        ranges[--index] =
            (ArenaRange){start, (size_t)((end == arena->end ? arena->next : end) - start)};
        UNPOISON(start, ranges[index].size);
    }
    return count;
}

void arena_reclaim(Arena *arena, ArenaRange range) {
    ArenaChunk *chunk = (ArenaChunk *)range.start - 1, **link = &arena->spare;
    while (*link != chunk)
        link = &(*link)->previous;
    *link = chunk->previous;
    chunk->previous = arena->used;
    arena->used = chunk;
    UNPOISON(range.start, range.size);
}

static ArenaChunk *take_spare_chunk(Arena *arena, size_t needed) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->previous) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= needed) {
            *link = chunk->previous;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *allocate_chunk(Arena *arena, size_t needed) {
    size_t size = FIRST_CHUNK_SIZE + (arena->total_size / 4 & ~(size_t)7);
    if (size > LARGEST_CHUNK_SIZE)
        size = LARGEST_CHUNK_SIZE;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = arena->allocator->allocate(arena->allocator->user, size);
    if (!chunk)
        longjmp(*arena->escape, ESCAPE_OUT_OF_MEMORY);
    chunk->size = size;
    arena->total_size += size;
    POISON(chunk + 1, size - sizeof *chunk);
    return chunk;
}

static size_t footprint(size_t size) {
    return ((size + 7) & ~(size_t)7) + GUARD_SIZE;
}

// The range that is left is set aside, unless a larger one has been.
static void go_on_from(Arena *arena, char *next, char *end) {
    if (arena->end - arena->next > arena->aside_end - arena->aside_next) {
        arena->aside_next = arena->next;
        arena->aside_end = arena->end;
    }
    arena->next = next;
    arena->end = end;
}

static void take_range_aside(Arena *arena) {
    char *next = arena->aside_next, *end = arena->aside_end;
    arena->aside_next = arena->aside_end = NULL;
    go_on_from(arena, next, end);
}

static void start_chunk(Arena *arena, size_t room) {
    size_t needed = sizeof(ArenaChunk) + room;
    ArenaChunk *chunk = take_spare_chunk(arena, needed);
    if (!chunk)
        chunk = allocate_chunk(arena, needed);
    chunk->previous = arena->used;
    arena->used = chunk;
    go_on_from(arena, (char *)(chunk + 1), (char *)chunk + chunk->size);
}

void *arena_alloc_slowly(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        longjmp(*arena->escape, ESCAPE_OUT_OF_MEMORY);
    bool fits = footprint(size) < (size_t)(arena->end - arena->next);
    if (!fits && footprint(size) < (size_t)(arena->aside_end - arena->aside_next))
        take_range_aside(arena);
    else if (!fits)
        start_chunk(arena, footprint(size));
    void *memory = arena->next;
    arena->next += footprint(size);
    UNPOISON(memory, size);
    return memory;
}

void *arena_grow(Arena *arena, void *memory, size_t used, size_t old_size, size_t new_size) {
    bool is_newest = memory && (char *)memory + footprint(old_size) == arena->next;
    if (is_newest && footprint(new_size) <= (size_t)(arena->end - (char *)memory)) {
        arena->next = (char *)memory + footprint(new_size);
        UNPOISON(memory, new_size);
        return memory;
    }
    void *grown = arena_alloc_raw(arena, new_size);
    if (memory)
        memcpy(grown, memory, used);
    return grown;
}

void arena_shrink(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    char *next = (char *)memory + footprint(new_size), *end = (char *)memory + footprint(old_size);
    POISON((char *)memory + new_size, old_size - new_size);
    go_on_from(arena, next, end);
}

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size) {
    uint64_t grown = *capacity > 0 ? (uint64_t)*capacity * 2 : 4;
    if (grown < needed)
        grown = needed;
    if (grown > UINT32_MAX || grown * item_size > SIZE_MAX / 2)
        longjmp(*arena->escape, ESCAPE_OUT_OF_MEMORY);
    items = arena_grow(arena, items, count * item_size, *capacity * item_size,
                       (size_t)grown * item_size);
    *capacity = (uint32_t)grown;
    return items;
}
