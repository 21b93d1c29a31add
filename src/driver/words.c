// The quoting rules of files that hold arguments.
#include "driver/words.h"

static bool is_plain(char character) {
    return (unsigned char)character > ' ' && character != '"' && character != '\'';
}

// Quotes keep blanks in a word. A backslash is special only before a quote, as on Windows, so
// that paths need no escapes.
static bool unquote(const char **cursor, Text *word) {
    const char *at = *cursor;
    char quote = '\0';
    for (; *at && *at != '\n' && (quote || !char_is_blank(*at)); at++) {
        size_t backslashes = strspn(at, "\\");
        if (backslashes > 0) {
            bool before_quote = at[backslashes] == '"';
            text_append(word, (Str){at, before_quote ? backslashes / 2 : backslashes});
            at += backslashes - 1;
            if (before_quote && backslashes % 2 != 0)
                text_putc(word, *++at);
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || (*at == '\'' && at == *cursor))) {
            quote = *at;
        } else {
            text_putc(word, *at);
        }
    }
    *cursor = at;
    return quote == '\0';
}

bool driver_find_word(const char **cursor) {
    const char *at = *cursor;
    while (*at != '\n' && char_is_blank(*at))
        at++;
    if (*at == '#')
        at += strcspn(at, "\n");
    *cursor = at + (*at == '\n');
    return *at != '\0' && *at != '\n';
}

bool driver_take_word(Arena *arena, const char **cursor, StringList *words) {
    Str plain = {*cursor, 0};
    while (is_plain(plain.data[plain.length]))
        plain.length++;
    char next = plain.data[plain.length];
    if (next == '\0' || char_is_blank(next)) {
        *cursor += plain.length;
        vec_push(arena, words, str_copy(arena, plain));
        return true;
    }
    Text word = {.arena = arena};
    bool is_closed = unquote(cursor, &word);
    vec_push(arena, words, text_finish(&word).data);
    return is_closed;
}

bool driver_take_line(Arena *arena, const char **cursor, StringList *words) {
    bool is_closed = true;
    while (driver_find_word(cursor))
        is_closed = driver_take_word(arena, cursor, words);
    return is_closed;
}
