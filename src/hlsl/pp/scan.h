// The classes of bytes, found sixteen at a time. A lexer's time goes to branches that it
// mispredicts, and these take none.
#ifndef UMBER_HLSL_PP_SCAN_H
#define UMBER_HLSL_PP_SCAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { SCAN_WIDTH = 16, SCAN_WINDOW = 64 };

static inline bool is_word(char byte) {
    // clang-format off
    static const bool table[256] = {
        ['$'] = 1,
        ['0'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        ['A'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        ['_'] = 1,
        ['a'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    };
    // clang-format on
    return table[(unsigned char)byte];
}

static inline bool is_plain_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

// Of bits that are not all zero.
static inline unsigned lowest_set_bit(uint64_t bits) {
#if defined(__GNUC__) && !defined(UMBER_PORTABLE_SCAN)
    return (unsigned)__builtin_ctzll(bits);
#else
    // The bits below it are counted in pairs, then in fours, then in bytes.
    uint64_t below = ~bits & (bits - 1), ones = UINT64_MAX / 0xFF;
    below -= below >> 1 & ones * 0x55;
    below = (below & ones * 0x33) + (below >> 2 & ones * 0x33);
    return (unsigned)(((below + (below >> 4)) & ones * 0x0F) * ones >> 56);
#endif
}

// A bit for each byte of a window, from the lowest.
typedef struct ByteClasses {
    uint64_t words, newlines;
    uint64_t blanks; // newlines too
} ByteClasses;

// Reads SCAN_WINDOW bytes.
static inline ByteClasses scan_classes(const char *at);
// Up to a `#`, a backslash or a block comment, but at most SCAN_WIDTH. It reads one byte more.
static inline unsigned scan_plain_length(const char *at);
// Up to `byte`, but at most SCAN_WIDTH.
static inline unsigned scan_length_to(const char *at, char byte);
// Up to a quote, a slash, a backslash, a newline or a null, but at most SCAN_WIDTH.
static inline unsigned scan_inert_length(const char *at);

#if defined(__SSE2__) && defined(__GNUC__) && !defined(UMBER_PORTABLE_SCAN)

#include <emmintrin.h>

static inline __m128i bytes_equal(__m128i bytes, char wanted) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
}

// The range is moved to the top of the signed bytes, where one comparison finds it.
static inline __m128i bytes_between(__m128i bytes, char first, char last) {
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8((char)(INT8_MAX - last)));
    return _mm_cmpgt_epi8(moved, _mm_set1_epi8((char)(INT8_MAX - last + first - 1)));
}

static inline uint64_t bits_of(__m128i truths) {
    return (unsigned)_mm_movemask_epi8(truths);
}

static inline ByteClasses scan_classes(const char *at) {
    ByteClasses classes = {0};
#pragma GCC unroll 4
    for (unsigned offset = 0; offset < SCAN_WINDOW; offset += SCAN_WIDTH) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(at + offset));
        __m128i words = bytes_between(bytes | _mm_set1_epi8(0x20), 'a', 'z') |
                        bytes_between(bytes, '0', '9') | bytes_equal(bytes, '_') |
                        bytes_equal(bytes, '$');
        __m128i newlines = bytes_equal(bytes, '\n');
        __m128i blanks = newlines | bytes_equal(bytes, ' ') | bytes_equal(bytes, '\t') |
                         bytes_equal(bytes, '\r');
        classes.words |= bits_of(words) << offset;
        classes.newlines |= bits_of(newlines) << offset;
        classes.blanks |= bits_of(blanks) << offset;
    }
    return classes;
}

static inline unsigned length_before(__m128i stops) {
    return lowest_set_bit(bits_of(stops) | 1U << SCAN_WIDTH);
}

static inline unsigned scan_plain_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    __m128i next = _mm_loadu_si128((const __m128i *)(at + 1));
    __m128i stops = bytes_equal(bytes, '#') | bytes_equal(bytes, '\\') |
                    (bytes_equal(bytes, '/') & bytes_equal(next, '*'));
    return length_before(stops);
}

static inline unsigned scan_length_to(const char *at, char byte) {
    return length_before(bytes_equal(_mm_loadu_si128((const __m128i *)at), byte));
}

static inline unsigned scan_inert_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    return length_before(bytes_equal(bytes, '"') | bytes_equal(bytes, '\'') |
                         bytes_equal(bytes, '/') | bytes_equal(bytes, '\\') |
                         bytes_equal(bytes, '\n') | bytes_equal(bytes, '\0'));
}

#else

// Eight bytes at a time, into a word that has a byte for each class.
static inline ByteClasses scan_classes(const char *at) {
    enum { BLANK = 1 << 8, NEWLINE = 1 << 16 };
    static const uint32_t blanks[256] = {
        [' '] = BLANK, ['\t'] = BLANK, ['\r'] = BLANK, ['\n'] = BLANK | NEWLINE};
    ByteClasses classes = {0};
    for (unsigned offset = 0; offset < SCAN_WINDOW; offset += 8) {
        uint64_t group = 0;
        for (unsigned i = 0; i < 8; i++)
            group |= (is_word(at[offset + i]) | blanks[(unsigned char)at[offset + i]]) << i;
        classes.words |= (group & 0xFF) << offset;
        classes.blanks |= (group >> 8 & 0xFF) << offset;
        classes.newlines |= (group >> 16) << offset;
    }
    return classes;
}

static inline unsigned scan_plain_length(const char *at) {
    unsigned length = 0;
    while (length < SCAN_WIDTH && at[length] != '#' && at[length] != '\\' &&
           !(at[length] == '/' && at[length + 1] == '*'))
        length++;
    return length;
}

static inline unsigned scan_length_to(const char *at, char byte) {
    const char *found = memchr(at, byte, SCAN_WIDTH);
    return found ? (unsigned)(found - at) : SCAN_WIDTH;
}

static inline unsigned scan_inert_length(const char *at) {
    static const bool stops[256] = {
        ['"'] = 1, ['\''] = 1, ['/'] = 1, ['\\'] = 1, ['\n'] = 1, ['\0'] = 1};
    unsigned length = 0;
    while (length < SCAN_WIDTH && !stops[(unsigned char)at[length]])
        length++;
    return length;
}

#endif

#endif
