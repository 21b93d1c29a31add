// memmove, memcmp, memchr and strlen, for x86-64 and GNU C. musl.c says why.
#ifndef UMBER_CLI_SSE2_STRINGS_H
#define UMBER_CLI_SSE2_STRINGS_H

#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

typedef __m128i Block;
typedef uint64_t __attribute__((may_alias, aligned(1))) Bytes8;
typedef uint32_t __attribute__((may_alias, aligned(1))) Bytes4;

enum { BLOCK = sizeof(Block), ALL_EQUAL = 0xFFFF };

static inline Block load(const unsigned char *at) {
    return _mm_loadu_si128((const Block *)at);
}

static inline void store(unsigned char *at, Block block) {
    _mm_storeu_si128((Block *)at, block);
}

// A bit for each byte.
static inline unsigned equal_bytes(Block left, Block right) {
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(left, right));
}

// As a head and a tail that may overlap. All is read before anything is written.
static inline void move_less_than_block(unsigned char *to, const unsigned char *from, size_t size) {
    if (size >= 8) {
        uint64_t head = *(const Bytes8 *)from, tail = *(const Bytes8 *)(from + size - 8);
        *(Bytes8 *)to = head;
        *(Bytes8 *)(to + size - 8) = tail;
    } else if (size >= 4) {
        uint32_t head = *(const Bytes4 *)from, tail = *(const Bytes4 *)(from + size - 4);
        *(Bytes4 *)to = head;
        *(Bytes4 *)(to + size - 4) = tail;
    } else if (size > 0) {
        unsigned char head = from[0], middle = from[size / 2], tail = from[size - 1];
        to[0] = head;
        to[size / 2] = middle;
        to[size - 1] = tail;
    }
}

static inline void *move_bytes(void *target, const void *source, size_t size) {
    unsigned char *to = target;
    const unsigned char *from = source;
    if (size < BLOCK) {
        move_less_than_block(to, from, size);
        return target;
    }
    size_t last = size - BLOCK;
    Block head = load(from), tail = load(from + last);
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        for (size_t at = BLOCK; at < last; at += BLOCK)
            store(to + at, load(from + at));
    } else {
        for (size_t end = last; end > BLOCK; end -= BLOCK)
            store(to + end - BLOCK, load(from + end - BLOCK));
    }
    store(to, head);
    store(to + last, tail);
    return target;
}

static inline int compare_bytes(const void *first, const void *second, size_t size) {
    const unsigned char *left = first, *right = second;
    size_t at = 0;
    while (size - at >= BLOCK && equal_bytes(load(left + at), load(right + at)) == ALL_EQUAL)
        at += BLOCK;
    while (size - at >= 4 && *(const Bytes4 *)(left + at) == *(const Bytes4 *)(right + at))
        at += 4;
    while (at < size && left[at] == right[at])
        at++;
    return at < size ? left[at] - right[at] : 0;
}

// The offset of the first such byte, or at least `limit` if there is none before that. An aligned
// block never crosses into another page, so its bytes outside the string may be read.
static inline size_t search(const unsigned char *start, int byte, size_t limit) {
    Block wanted = _mm_set1_epi8((char)byte);
    size_t before = (uintptr_t)start % BLOCK;
    unsigned found = equal_bytes(load(start - before), wanted) >> before;
    if (found)
        return (size_t)__builtin_ctz(found);
    for (size_t at = BLOCK - before; at < limit; at += BLOCK) {
        found = equal_bytes(load(start + at), wanted);
        if (found)
            return at + (size_t)__builtin_ctz(found);
    }
    return limit;
}

static inline void *find_byte(const void *start, int byte, size_t size) {
    size_t at = size > 0 ? search(start, byte, size) : 0;
    return at < size ? (unsigned char *)start + at : NULL;
}

static inline size_t measure_string(const char *text) {
    return search((const unsigned char *)text, 0, SIZE_MAX);
}

#endif
