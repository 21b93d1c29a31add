// Declarations as they are written. The parser keeps only where a name is, so the rest is found
// among the file's own tokens, by their brackets.
#include "hlsl/analysis/analysis.h"

enum { MAX_HEAD_TOKENS = 400, MAX_LINE_LENGTH = 600, MAX_COMMENT_LINES = 24 };

static bool is_directive(const Token *token) {
    return token->flags & TOKEN_IN_DIRECTIVE;
}

// Whether the next token is beyond the file, or beyond the directive that `name` is in.
static bool is_last(const Token *token, const Token *name) {
    return token[1].kind == TOKEN_END ||
           (is_directive(name) && (token[1].flags & TOKEN_STARTS_LINE));
}

static int nesting_change(const Token *token) {
    int kind = token->kind;
    return (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_BRACE) -
           (kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_BRACE);
}

const Token *declaration_start(const Token *name, UmberNameKind kind) {
    const Token *first = name;
    for (int depth = 0; name - first < MAX_HEAD_TOKENS && kind != UMBER_NAME_ENUMERATOR; first--) {
        const Token *before = first - 1;
        bool starts_line = first->flags & TOKEN_STARTS_LINE;
        depth -= nesting_change(before);
        if (depth < 0 || before->kind == TOKEN_SEMICOLON || before->kind == TOKEN_RIGHT_BRACE ||
            (starts_line && (is_directive(first) || is_directive(before))) ||
            (depth == 0 && before->kind == TOKEN_COMMA && kind == UMBER_NAME_PARAMETER))
            break;
        // A line that ends with `)` is a macro that stands for whole declarations.
        if (starts_line && depth == 1 && before->kind == TOKEN_RIGHT_PAREN)
            break;
    }
    return first;
}

const Token *declaration_end(const Token *name, UmberNameKind kind) {
    bool is_variable =
        kind == UMBER_NAME_GLOBAL || kind == UMBER_NAME_FIELD || kind == UMBER_NAME_ENUMERATOR;
    const Token *last = name;
    for (int braces = 0, depth = 0; !is_last(last, name); last++) {
        const Token *next = last + 1;
        if (is_directive(name) || is_directive(next))
            continue;
        depth += nesting_change(next);
        braces += (next->kind == TOKEN_LEFT_BRACE) - (next->kind == TOKEN_RIGHT_BRACE);
        if (braces < 0 || (is_variable && (depth < 0 || (depth == 0 && next->kind == TOKEN_COMMA))))
            break;
        bool ends = next->kind == TOKEN_SEMICOLON || next->kind == TOKEN_RIGHT_BRACE;
        if (ends && braces == 0 && kind != UMBER_NAME_LOCAL)
            return next;
    }
    return last;
}

void put_tokens(Analysis *a, Text *text, const Token *first, const Token *end) {
    size_t limit = text->length + MAX_LINE_LENGTH;
    for (const Token *token = first; token < end && text->length < limit; token++) {
        if (is_directive(token) != is_directive(first))
            continue;
        if (token != first && (token->flags & TOKEN_SPACING) &&
            token[-1].kind != TOKEN_LEFT_PAREN && token->kind != TOKEN_RIGHT_PAREN)
            text_putc(text, ' ');
        text_append(text, token_spelling(&a->job->atoms, *token));
    }
    if (text->length >= limit)
        text_puts(text, " ...");
}

// Appends the words of the comments in the gap between two tokens, without their marks.
static void put_comments(Text *text, const char *at, const char *end) {
    for (int lines = 0; at < end && lines < MAX_COMMENT_LINES; lines++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *last = newline != NULL ? newline : end;
        while (at < last && (char_is_blank(*at) || strchr("/*!<", *at) != NULL))
            at++;
        while (last > at && (char_is_blank(last[-1]) || last[-1] == '/' || last[-1] == '*'))
            last--;
        if (last > at && text->length > 0)
            text_putc(text, '\n');
        text_append(text, (Str){at, min_u32((uint32_t)(last - at), MAX_LINE_LENGTH)});
        at = newline != NULL ? newline + 1 : end;
    }
}

// The lines directly above the token, as far back as a blank one or the token before.
static void put_comment_above(Analysis *a, Text *text, const Document *document,
                              const Token *token) {
    const char *data = document->text.data, *end = data + token->loc;
    bool is_first = token - 1 == document->tokens.items;
    const char *start = is_first ? data : data + token_end(a, token - 1);
    if (!is_first)
        start += strcspn(start, "\n"); // what is on that token's line is about it
    for (const char *at = start; at < end; at++)
        if (*at == '\n' && at[1 + strspn(at + 1, " \t\r")] == '\n')
            start = at;
    put_comments(text, start, end);
}

static void put_comment_beside(Analysis *a, Text *text, const Document *document,
                               const Token *token) {
    while (token[1].kind != TOKEN_END && !(token[1].flags & TOKEN_STARTS_LINE))
        token++;
    const char *start = document->text.data + token_end(a, token);
    put_comments(text, start, start + strcspn(start, "\n"));
}

const char *comment_of(Analysis *a, const Meaning *meaning) {
    Text text = {.arena = a->answers};
    bool is_written = false;
    Spot spot = meaning->loc != 0 ? declaration_spot(a, meaning, &is_written) : (Spot){0};
    const Token *name = is_written ? token_before(a, spot) + 1 : NULL;
    if (name == NULL || name->kind == TOKEN_END)
        return "";
    const Token *first = declaration_start(name, meaning->kind);
    if (!(first->flags & TOKEN_STARTS_LINE))
        return "";
    put_comment_beside(a, &text, spot.document, name);
    if (text.length == 0)
        put_comment_above(a, &text, spot.document, first);
    return text_finish(&text).data;
}
