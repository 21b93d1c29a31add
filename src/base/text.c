// String views, the text buffer, and decoding of files as editors save them.
#include "base/text.h"

#include <stdio.h>

static int lower_case(char character) {
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static bool is_same_letter(char a, char b) {
    return a == b || ((a ^ b) == 'a' - 'A' && lower_case(a) == lower_case(b));
}

bool str_equal_ignoring_case(Str a, Str b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (!is_same_letter(a.data[i], b.data[i]))
            return false;
    return true;
}

bool str_take_prefix_ignoring_case(Str *string, const char *prefix) {
    size_t length = 0;
    for (; prefix[length] != '\0'; length++)
        if (length == string->length || !is_same_letter(string->data[length], prefix[length]))
            return false;
    if (length > 0)
        *string = (Str){string->data + length, string->length - length};
    return true;
}

uint32_t str_take_final_number(Str *string) {
    uint32_t value = 0;
    for (uint32_t scale = 1; string->length > 1; scale *= 10, string->length--) {
        char digit = string->data[string->length - 1];
        if (!char_is_digit(digit))
            break;
        value += (uint32_t)(digit - '0') * scale;
    }
    return value;
}

Str str_put(char **at, Str string) {
    char *copy = *at;
    if (string.length > 0)
        memcpy(copy, string.data, string.length);
    copy[string.length] = '\0';
    *at += string.length + 1;
    return (Str){copy, string.length};
}

char *str_copy(Arena *arena, Str string) {
    char *copy = arena_alloc_raw(arena, string.length + 1), *at = copy;
    str_put(&at, string);
    return copy;
}

char *str_vformat(Arena *arena, const char *format, va_list values) {
    Text text = {.arena = arena};
    text_vformat(&text, format, values);
    return text.data;
}

char *str_format(Arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *string = str_vformat(arena, format, values);
    va_end(values);
    return string;
}

void text_reserve(Text *text, size_t extra) {
    if (extra < text->capacity - text->length)
        return;
    size_t capacity = text->capacity > 0 ? text->capacity * 2 : 64;
    if (capacity <= text->length + extra)
        capacity = text->length + extra + 1;
    text->data = arena_grow(text->arena, text->data, text->length, text->capacity, capacity);
    text->capacity = capacity;
}

void text_append_bytes(Text *text, const void *bytes, size_t size) {
    if (size == 0)
        return;
    text_reserve(text, size);
    memcpy(text->data + text->length, bytes, size);
    text->length += size;
}

void text_append(Text *text, Str string) {
    text_append_bytes(text, string.data, string.length);
}

void text_puts(Text *text, const char *string) {
    text_append(text, str_of(string));
}

void text_putc(Text *text, char character) {
    text_reserve(text, 1);
    text->data[text->length++] = character;
}

void text_format(Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_vformat(text, format, values);
    va_end(values);
}

void text_vformat(Text *text, const char *format, va_list values) {
    size_t needed = 0;
    do {
        text_reserve(text, needed);
        va_list copy;
        va_copy(copy, values);
        int length =
            vsnprintf(text->data + text->length, text->capacity - text->length, format, copy);
        va_end(copy);
        needed = length > 0 ? (size_t)length : 0;
    } while (needed >= text->capacity - text->length);
    text->length += needed;
}

Str text_finish(Text *text) {
    text_reserve(text, 0);
    text->data[text->length] = '\0';
    return (Str){text->data, text->length};
}

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };

static bool is_character(uint32_t point) {
    return point <= 0x10FFFF && point >> 11 != HIGH_SURROGATE >> 11;
}

void text_put_utf8(Text *text, uint32_t point) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    text_putc(text, (char)(leads[following] | point >> (6 * following)));
    while (following-- > 0)
        text_putc(text, (char)(0x80 | (point >> (6 * following) & 0x3F)));
}

uint32_t utf8_take(const char **cursor) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return bytes[0] < 0x80 ? bytes[0] : UTF8_REPLACEMENT;
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t point = bytes[0] & 0x3FU >> following;
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return UTF8_REPLACEMENT;
        point = point << 6 | (bytes[i] & 0x3FU);
    }
    if (point < least[following] || !is_character(point))
        return UTF8_REPLACEMENT;
    *cursor += following;
    return point;
}

static uint32_t code_unit(Str bytes, size_t at, size_t size, bool big_endian) {
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | (unsigned char)bytes.data[at + (big_endian ? i : size - 1 - i)];
    return unit;
}

// Converts UTF-16 or UTF-32 that starts with a byte order mark.
static Str decode_wide(Arena *arena, Str bytes, size_t size, bool big_endian) {
    Text text = {.arena = arena};
    for (size_t at = size; at + size <= bytes.length; at += size) {
        uint32_t point = code_unit(bytes, at, size, big_endian);
        if (point >> 10 == HIGH_SURROGATE >> 10 && at + 2 * size <= bytes.length) {
            uint32_t low = code_unit(bytes, at + size, size, big_endian);
            if (low >> 10 == LOW_SURROGATE >> 10) {
                point = 0x10000 + ((point - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
                at += size;
            }
        }
        text_put_utf8(&text, is_character(point) ? point : UTF8_REPLACEMENT);
    }
    if (bytes.length % size != 0 && bytes.data[bytes.length - 1] != '\0')
        text_put_utf8(&text, UTF8_REPLACEMENT);
    return text_finish(&text);
}

static bool starts_with(Str bytes, Str mark) {
    return bytes.length >= mark.length && memcmp(bytes.data, mark.data, mark.length) == 0;
}

Str text_decode(Arena *arena, Str bytes) {
    if (starts_with(bytes, STR("\xFF\xFE")))
        bytes = decode_wide(arena, bytes, starts_with(bytes, STR("\xFF\xFE\0\0")) ? 4 : 2, false);
    else if (starts_with(bytes, STR("\xFE\xFF")))
        bytes = decode_wide(arena, bytes, 2, true);
    else if (starts_with(bytes, STR("\0\0\xFE\xFF")))
        bytes = decode_wide(arena, bytes, 4, true);
    while (str_take_prefix(&bytes, "\xEF\xBB\xBF"))
        continue;
    while (bytes.length > 1 && bytes.data[bytes.length - 1] == '\0')
        bytes.length--;
    if (bytes.length == 0 || memchr(bytes.data, '\n', bytes.length) ||
        !memchr(bytes.data, '\r', bytes.length))
        return bytes;
    char *lines = str_copy(arena, bytes);
    for (size_t i = 0; i < bytes.length; i++)
        if (lines[i] == '\r')
            lines[i] = '\n';
    return (Str){lines, bytes.length};
}

void text_put_json_string(Text *text, const char *string) {
    text_putc(text, '"');
    for (const char *at = string; *at;) {
        const char *start = at;
        uint32_t point = utf8_take(&at);
        if (point == UTF8_REPLACEMENT && at == start + 1) // and not that character itself
            text_puts(text, "\\ufffd");
        else if (point < ' ')
            text_format(text, "\\u%04x", point);
        else if (point == '"' || point == '\\')
            text_format(text, "\\%c", *start);
        else
            text_append_bytes(text, start, (size_t)(at - start));
    }
    text_putc(text, '"');
}
