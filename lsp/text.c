// Memory, strings, and small dealings with JSON.
#include "lsp.h"

#include <ctype.h>
#include <stdarg.h>

static void *require_memory(void *memory) {
    if (!memory) {
        fputs("umber-lsp: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t size) {
    return require_memory(malloc(size + (size == 0)));
}

// The room is the power of two that is not below the count.
void *make_room(void *items, size_t count, size_t item_size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? require_memory(realloc(items, (count > 0 ? 2 * count : 1) * item_size))
                   : items;
}

char *copy_text(const char *text, size_t length) {
    char *copy = memcpy(allocate(length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

char *format_text(const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = allocate(size);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

void append_text(char **text, const char *more) {
    char *joined = format_text("%s%s", *text ? *text : "", more);
    free(*text);
    *text = joined;
}

json_t *text_to_json(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *plain = copy_text(text, strlen(text));
    for (char *at = plain; *at != '\0'; at++)
        if ((unsigned char)*at >= 0x80)
            *at = '?';
    string = json_string(plain);
    free(plain);
    return string;
}

json_t *take_text(char *text) {
    json_t *string = text_to_json(text);
    free(text);
    return string;
}

bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)) != NULL && *at != '\0'; at++)
        if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(word)]))
            return true;
    return false;
}

size_t common_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] != '\0' && a[length] == b[length])
        length++;
    return length;
}

bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool fits_loosely(const char *typed, const char *name) {
    for (; *name != '\0' && *typed != '\0'; name++)
        typed += tolower((unsigned char)*name) == tolower((unsigned char)*typed);
    return *typed == '\0';
}

bool has_string(const json_t *array, const char *wanted) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *string = json_string_value(json_array_get(array, i));
        if (string && strcmp(string, wanted) == 0)
            return true;
    }
    return false;
}

json_t *find_json(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return path[length] != '\0' ? find_json(value, path + length + 1) : value;
}
