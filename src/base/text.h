// String views, and a buffer that builds text or bytes. Nothing here depends on the locale.
#ifndef UMBER_BASE_TEXT_H
#define UMBER_BASE_TEXT_H

#include "base/vec.h"

#include <stdarg.h>

// Borrowed bytes, not necessarily followed by a null.
typedef struct Str {
    const char *data;
    size_t length;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// The two arguments of a "%.*s" format.
#define STR_ARG(string) (int)(string).length, (string).data

static inline bool char_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool char_is_blank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline Str str_of(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str words_as_bytes(const Words *words) {
    return (Str){(const char *)words->items, words->count * sizeof *words->items};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

// Copies the string and a null to `*at`, and moves that past them. Returns the copy.
Str str_put(char **at, Str string);

bool str_equal_ignoring_case(Str a, Str b); // ASCII letters only

// If `*string` starts with `prefix`, drops it and returns true.
static inline bool str_take_prefix(Str *string, const char *prefix) {
    size_t length = 0;
    for (; prefix[length] != '\0'; length++)
        if (length == string->length || string->data[length] != prefix[length])
            return false;
    if (length > 0)
        *string = (Str){string->data + length, string->length - length};
    return true;
}

bool str_take_prefix_ignoring_case(Str *string, const char *prefix);

// Drops the digits that end the string, but never its first character, and returns their value.
uint32_t str_take_final_number(Str *string);

// A copy that ends with a null.
char *str_copy(Arena *arena, Str string);
char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *str_vformat(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);

// Starts as `Text text = {.arena = arena}`.
typedef struct Text {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Text;

// Makes room for `extra` more bytes and a null.
void text_reserve(Text *text, size_t extra);
void text_append(Text *text, Str string);
void text_append_bytes(Text *text, const void *bytes, size_t size);
void text_puts(Text *text, const char *string);
void text_putc(Text *text, char character);
void text_put_utf8(Text *text, uint32_t point);
// With its quotes. A byte that is not UTF-8 becomes U+FFFD.
void text_put_json_string(Text *text, const char *string);
// Never give these a floating-point conversion; number.h prints floats.
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vformat(Text *text, const char *format, va_list values) PRINTF_LIKE(2, 0);
// The contents, followed by a null that `length` does not count.
Str text_finish(Text *text);

enum { UTF8_REPLACEMENT = 0xFFFD };

// Takes one character from text that ends with a null. A byte that starts none is taken alone, as
// UTF8_REPLACEMENT.
uint32_t utf8_take(const char **cursor);

// Turns a file's bytes into UTF-8 with no byte order mark and no final nulls, whose lines end in LF
// or CR LF. Bytes that are not UTF-8 pass through. The result is either a part of `bytes`, or a new
// string. A null follows it if one follows `bytes`.
Str text_decode(Arena *arena, Str bytes);

#endif
