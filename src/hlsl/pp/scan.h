// Runs of bytes of one class, measured sixteen at a time. A lexer's time goes to branches that it
// mispredicts, and these take none.
#ifndef UMBER_HLSL_PP_SCAN_H
#define UMBER_HLSL_PP_SCAN_H

#include <stdbool.h>

// Each function reads this many bytes, and gives a length of at most this.
enum { SCAN_WIDTH = 16 };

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

typedef struct Gap {
    unsigned length;
    bool has_newline;
} Gap;

static inline unsigned scan_word_length(const char *at);
// Of blanks and newlines.
static inline Gap scan_gap(const char *at);
// Up to a `#`, a backslash or a block comment. It reads one byte more.
static inline unsigned scan_plain_length(const char *at);

#if defined(__SSE2__) && defined(__GNUC__)

#include <emmintrin.h>

static inline unsigned bytes_equal(__m128i bytes, char wanted) {
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
}

static inline unsigned bytes_between(__m128i bytes, char first, char last) {
    __m128i from_first = _mm_cmpgt_epi8(bytes, _mm_set1_epi8((char)(first - 1)));
    __m128i past_last = _mm_cmpgt_epi8(bytes, _mm_set1_epi8(last));
    return (unsigned)_mm_movemask_epi8(_mm_andnot_si128(past_last, from_first));
}

static inline unsigned scan_word_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    unsigned word = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z') |
                    bytes_between(bytes, '0', '9') | bytes_equal(bytes, '_') |
                    bytes_equal(bytes, '$');
    return (unsigned)__builtin_ctz(~word);
}

static inline Gap scan_gap(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    unsigned newlines = bytes_equal(bytes, '\n');
    unsigned blanks =
        newlines | bytes_equal(bytes, ' ') | bytes_equal(bytes, '\t') | bytes_equal(bytes, '\r');
    unsigned length = (unsigned)__builtin_ctz(~blanks);
    return (Gap){length, (newlines & ((1U << length) - 1)) != 0};
}

static inline unsigned scan_plain_length(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    __m128i next = _mm_loadu_si128((const __m128i *)(at + 1));
    unsigned stops = bytes_equal(bytes, '#') | bytes_equal(bytes, '\\') |
                     (bytes_equal(bytes, '/') & bytes_equal(next, '*'));
    return (unsigned)__builtin_ctz(stops | 1U << SCAN_WIDTH);
}

#else

static inline unsigned scan_word_length(const char *at) {
    unsigned length = 0;
    while (length < SCAN_WIDTH && is_word(at[length]))
        length++;
    return length;
}

static inline Gap scan_gap(const char *at) {
    Gap gap = {0, false};
    for (; gap.length < SCAN_WIDTH && (is_plain_blank(at[gap.length]) || at[gap.length] == '\n');
         gap.length++)
        gap.has_newline |= at[gap.length] == '\n';
    return gap;
}

static inline unsigned scan_plain_length(const char *at) {
    unsigned length = 0;
    while (length < SCAN_WIDTH && at[length] != '#' && at[length] != '\\' &&
           !(at[length] == '/' && at[length + 1] == '*'))
        length++;
    return length;
}

#endif

#endif
