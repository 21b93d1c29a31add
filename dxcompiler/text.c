// The C library converts text only in the locale's encoding, and the locale is the client's.
#include "text.h"

#include <string.h>
#include <wchar.h>

enum { REPLACEMENT = 0xFFFD, LAST_POINT = 0x10FFFF, FIRST_PAIRED = 0x10000 };
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_COUNT = 0x400 };

DxcBuffer text_of_utf8(const char *string) {
    return (DxcBuffer){string, strlen(string), CODE_PAGE_UTF8};
}

DxcBuffer text_of_wide(const wchar_t *string) {
    return (DxcBuffer){string, wcslen(string) * sizeof *string, CODE_PAGE_WIDE};
}

size_t text_unit_size(uint32_t code_page) {
    if (code_page == CODE_PAGE_UTF16 || code_page == CODE_PAGE_UTF16_BIG)
        return 2;
    return code_page == CODE_PAGE_UTF32 || code_page == CODE_PAGE_UTF32_BIG ? 4 : 1;
}

bool text_ends_in_null(DxcBuffer text) {
    size_t unit = text_unit_size(text.code_page);
    return text.size >= unit && text.size % unit == 0 &&
           memcmp((const char *)text.data + text.size - unit, "\0\0\0", unit) == 0;
}

static void skip(DxcBuffer *text, size_t size) {
    text->data = (const char *)text->data + size;
    text->size -= size;
}

DxcBuffer text_without_mark(DxcBuffer text) {
    static const DxcBuffer marks[] = {{"\xEF\xBB\xBF", 3, CODE_PAGE_UTF8},
                                      {"\xFF\xFE\0\0", 4, CODE_PAGE_UTF32},
                                      {"\0\0\xFE\xFF", 4, CODE_PAGE_UTF32_BIG},
                                      {"\xFF\xFE", 2, CODE_PAGE_UTF16},
                                      {"\xFE\xFF", 2, CODE_PAGE_UTF16_BIG}};
    for (const DxcBuffer *mark = marks; mark < marks + sizeof marks / sizeof *marks; mark++) {
        if ((text.code_page == CODE_PAGE_ANSI || text.code_page == mark->code_page) &&
            text.size >= mark->size && memcmp(text.data, mark->data, mark->size) == 0) {
            skip(&text, mark->size);
            text.code_page = mark->code_page;
            break;
        }
    }
    return text;
}

// The next unit, or 0 if there is no whole one.
static uint32_t peek(DxcBuffer text, size_t unit_size) {
    bool is_big = text.code_page == CODE_PAGE_UTF16_BIG || text.code_page == CODE_PAGE_UTF32_BIG;
    const uint8_t *bytes = text.data;
    uint32_t unit = 0;
    for (size_t i = 0; i < unit_size && text.size >= unit_size; i++)
        unit = unit << 8 | bytes[is_big ? i : unit_size - 1 - i];
    return unit;
}

static uint32_t finish_utf8(DxcBuffer *text, uint32_t first) {
    static const uint32_t least[] = {0, 0x80, 0x800, FIRST_PAIRED};
    if (first < 0xC0 || first >= 0xF8)
        return REPLACEMENT;
    size_t more = 1 + (first >= 0xE0) + (first >= 0xF0);
    uint32_t point = first & (0x3F >> more);
    for (size_t i = 0; i < more; i++, skip(text, 1)) {
        if ((peek(*text, 1) & 0xC0) != 0x80)
            return REPLACEMENT;
        point = point << 6 | (peek(*text, 1) & 0x3F);
    }
    return point < least[more] ? REPLACEMENT : point;
}

static uint32_t take_point(DxcBuffer *text, size_t unit_size) {
    uint32_t point = peek(*text, unit_size);
    skip(text, unit_size);
    if (unit_size == 1 && point >= 0x80) {
        point = finish_utf8(text, point);
    } else if (unit_size == 2 && point - HIGH_SURROGATE < SURROGATE_COUNT &&
               peek(*text, 2) - LOW_SURROGATE < SURROGATE_COUNT) {
        point = FIRST_PAIRED + ((point - HIGH_SURROGATE) << 10) + peek(*text, 2) - LOW_SURROGATE;
        skip(text, 2);
    }
    return point > LAST_POINT || point - HIGH_SURROGATE < 2 * SURROGATE_COUNT ? REPLACEMENT : point;
}

static size_t put_utf8(uint32_t point, uint8_t *out) {
    static const uint8_t firsts[] = {0, 0xC0, 0xE0, 0xF0};
    size_t more = (point >= 0x80) + (point >= 0x800) + (point >= FIRST_PAIRED);
    for (size_t i = 0; out && i <= more; i++) {
        uint32_t bits = point >> 6 * (more - i);
        out[i] = (uint8_t)(i == 0 ? firsts[more] | bits : 0x80 | (bits & 0x3F));
    }
    return 1 + more;
}

static size_t put_wide(uint32_t point, wchar_t *out) {
    bool is_pair = sizeof *out == 2 && point >= FIRST_PAIRED;
    if (out && is_pair) {
        out[0] = (wchar_t)(HIGH_SURROGATE + ((point - FIRST_PAIRED) >> 10));
        out[1] = (wchar_t)(LOW_SURROGATE + point % SURROGATE_COUNT);
    } else if (out) {
        out[0] = (wchar_t)point;
    }
    return (1 + is_pair) * sizeof *out;
}

size_t text_convert(DxcBuffer text, uint32_t code_page, void *out) {
    size_t unit_size = text_unit_size(text.code_page), size = 0;
    if (unit_size == 1 && code_page == CODE_PAGE_UTF8) {
        if (out && text.size > 0)
            memcpy(out, text.data, text.size);
        return text.size;
    }
    while (text.size >= unit_size) {
        uint32_t point = take_point(&text, unit_size);
        void *at = out ? (char *)out + size : NULL;
        size += code_page == CODE_PAGE_UTF8 ? put_utf8(point, at) : put_wide(point, at);
    }
    return size;
}

void *text_copy(Heap *heap, DxcBuffer text, uint32_t code_page) {
    size_t size = text_convert(text, code_page, NULL), null_size = text_unit_size(code_page);
    char *copy = heap_allocate(heap, size + null_size);
    if (copy)
        memset(copy + text_convert(text, code_page, copy), 0, null_size);
    return copy;
}

static bool is_separator(wchar_t letter) {
    return letter == '/' || letter == '\\';
}

wchar_t *text_of_path(Heap *heap, const char *path) {
#ifdef _WIN32
    const wchar_t separator = '\\';
#else
    const wchar_t separator = '/';
#endif
    DxcBuffer text = text_of_utf8(path);
    size_t length = text_convert(text, CODE_PAGE_WIDE, NULL) / sizeof(wchar_t);
    wchar_t *wide = heap_allocate(heap, (length + sizeof "./") * sizeof *wide);
    if (!wide)
        return NULL;
    bool is_rooted = is_separator(path[0]) || (path[0] != '\0' && path[1] == ':') ||
                     (path[0] == '.' && is_separator(path[1]));
    size_t start = is_rooted ? 0 : 2, kept = 0;
    wide[0] = '.';
    wide[1] = separator;
    text_convert(text, CODE_PAGE_WIDE, wide + start);
    // Two separators at the very start name a server.
    for (size_t i = 0; i < start + length; i++)
        if (!is_separator(wide[i]) || kept < 2 || wide[kept - 1] != separator)
            wide[kept++] = is_separator(wide[i]) ? separator : wide[i];
    wide[kept] = '\0';
    return wide;
}
