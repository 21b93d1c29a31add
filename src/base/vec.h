// Growable arrays in an arena. All zeros is an empty one. The macros evaluate `vec` many times.
#ifndef UMBER_BASE_VEC_H
#define UMBER_BASE_VEC_H

#include "base/arena.h"

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

typedef VEC(uint32_t) Words;

// Names an item by counting from 1, so that 0 can stand for none. After a push, `count` is the new
// item's.
typedef uint32_t Ordinal;

// Returns storage for at least `needed` items that starts with the first `count` of `items`.
void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t needed,
               size_t item_size);

// Makes room for `extra` more items.
#define vec_reserve(arena, vec, extra)                                                           \
    ((size_t)(vec)->count + (extra) > (vec)->capacity                                            \
         ? (void)((vec)->items = vec_grow(arena, (vec)->items, (vec)->count, &(vec)->capacity,   \
                                          (size_t)(vec)->count + (extra), sizeof *(vec)->items)) \
         : (void)0)

// The item must not be computed by anything that changes the same array.
#define vec_push(arena, vec, ...) \
    (vec_reserve(arena, vec, 1), (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

#define vec_nth(vec, ordinal) ((vec)->items[(ordinal)-1])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_pop(vec) ((vec)->items[--(vec)->count])

#endif
