// Region allocation. Arenas own all memory, which is what makes it safe to abandon a job with
// longjmp: nothing is ever freed piecemeal, so nothing can leak.
#ifndef UMBER_BASE_ARENA_H
#define UMBER_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__) // its "printf" is Microsoft's, from before C99
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#define PRINTF_LIKE(format_at, values_at)
#endif

// For a function that good input seldom reaches, so that paths to it are laid out of the way.
#ifdef __GNUC__
#define SELDOM __attribute__((cold))
#else
#define SELDOM
#endif

// Under AddressSanitizer, all of an arena that is not a live allocation is poisoned.
#if defined(__SANITIZE_ADDRESS__)
#define ARENA_IS_GUARDED 1
#elif defined(__has_feature)
#define ARENA_IS_GUARDED __has_feature(address_sanitizer)
#else
#define ARENA_IS_GUARDED 0
#endif

typedef struct Allocator {
    void *(*allocate)(void *user, size_t size); // null when there is no memory
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} Allocator;

// The values that setjmp returns when work is abandoned.
enum { ESCAPE_OUT_OF_MEMORY = 1, ESCAPE_FATAL_ERROR };

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next, *end; // the free range that allocations come from
    // Another, which comes before a new chunk: the end of an old one, or what was taken back.
    char *aside_next, *aside_end;
    ArenaChunk *used;  // newest first
    ArenaChunk *spare; // given back by arena_rewind, and reused because fresh pages are slow
    size_t total_size; // of all chunks
    const Allocator *allocator;
    jmp_buf *escape; // taken with ESCAPE_OUT_OF_MEMORY; allocation never returns null
} Arena;

typedef struct ArenaMark {
    ArenaChunk *chunk;
    char *next, *end;
} ArenaMark;

void arena_init(Arena *arena, const Allocator *allocator, jmp_buf *escape);
void arena_destroy(Arena *arena);

ArenaMark arena_mark(const Arena *arena);
// Frees all that was allocated since the mark.
void arena_rewind(Arena *arena, ArenaMark mark);

typedef struct ArenaRange {
    char *start;
    size_t size;
} ArenaRange;

// Counts the ranges that hold all allocations. Unless `ranges` is null, lists them, oldest first.
size_t arena_list_ranges(const Arena *arena, ArenaRange *ranges);
// Takes back one of those, which a rewind has freed. A rewind to a mark of that time must follow.
void arena_reclaim(Arena *arena, ArenaRange range);

void *arena_alloc_slowly(Arena *arena, size_t size);

// Uninitialised memory, aligned to 8 bytes.
static inline void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t left = (size_t)(arena->end - arena->next);
    if (ARENA_IS_GUARDED || size >= left)
        return arena_alloc_slowly(arena, size);
    void *memory = arena->next;
    arena->next += (size + 7) & ~(size_t)7;
    return memory;
}

static inline void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

// Inline, because most sizes are small constants, for which memcpy needs no call.
static inline void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc_raw(arena, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

// Enlarges an allocation, in place when it is the newest, and keeps its first `used` bytes.
void *arena_grow(Arena *arena, void *memory, size_t used, size_t old_size, size_t new_size);
// Takes back the end of any allocation, or with a size of 0 all of it, and goes on from there.
void arena_shrink(Arena *arena, void *memory, size_t old_size, size_t new_size);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define COPY_ARRAY(arena, items, count) arena_copy(arena, items, sizeof *(items) * (size_t)(count))

static inline uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t align_up(uint32_t value, uint32_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

#endif
