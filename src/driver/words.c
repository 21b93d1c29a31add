// The quoting rules of files that hold arguments.
#include "driver/words.h"

// Quotes keep blanks in a word. A backslash is special only before a quote, as on Windows, so
// that paths need no escapes.
static bool take_word(const char **cursor, Text *word) {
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

bool driver_take_line(Arena *arena, const char **cursor, StringList *words) {
    const char *at = *cursor;
    bool is_closed = true;
    while (*at && *at != '\n') {
        if (char_is_blank(*at)) {
            at++;
        } else if (*at == '#') {
            at += strcspn(at, "\n");
        } else {
            Text word = {.arena = arena};
            is_closed = take_word(&at, &word);
            vec_push(arena, words, text_finish(&word).data);
        }
    }
    *cursor = at + (*at == '\n');
    return is_closed;
}
