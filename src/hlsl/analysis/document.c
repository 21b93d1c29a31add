// Files as they are written: from locations to lines and columns, and their own tokens.
#include "hlsl/analysis/analysis.h"

enum { BLOCK_BYTES = 64 };

void add_answer(Analysis *a, Answers *list, const void *item, size_t size) {
    const void *copy = arena_copy(a->answers, item, size);
    vec_push(a->answers, list, copy);
}

const void *finish_answers(Analysis *a, Answers *list) {
    vec_push(a->answers, list, NULL);
    return list->items;
}

Spot outer_spot(Analysis *a, SourceLoc loc) {
    SourcePosition position = source_position(&a->job->sources, loc);
    return (Spot){position.file != NULL ? &a->documents[position.file->id] : NULL, position.offset};
}

Spot spelling_spot(Analysis *a, SourceLoc loc) {
    return outer_spot(a, source_origin(&a->job->sources, loc).spelling);
}

static uint32_t utf16_units(char byte) {
    unsigned char code = (unsigned char)byte;
    return (uint32_t)((code & 0xC0) != 0x80) + (code >= 0xF0);
}

static void find_lines(Analysis *a, Document *document) {
    if (document->line_starts.count > 0)
        return;
    Words starts = {0}, units_before = {0};
    vec_push(&a->job->arena, &starts, 0);
    for (uint32_t at = 0, units = 0; at <= document->text.length; at++) {
        if (at % BLOCK_BYTES == 0)
            vec_push(&a->job->arena, &units_before, units);
        units += utf16_units(document->text.data[at]);
        if (document->text.data[at] == '\n')
            vec_push(&a->job->arena, &starts, at + 1);
    }
    document->line_starts = starts;
    document->units_before = units_before;
}

// What columns count, from the start of the file.
static uint32_t units_up_to(const Analysis *a, const Document *document, uint32_t offset) {
    if (!a->counts_utf16)
        return offset;
    uint32_t units = document->units_before.items[offset / BLOCK_BYTES];
    for (uint32_t at = offset - offset % BLOCK_BYTES; at < offset; at++)
        units += utf16_units(document->text.data[at]);
    return units;
}

static UmberPosition position_of(const Analysis *a, const Document *document, uint32_t offset) {
    const uint32_t *starts = document->line_starts.items;
    uint32_t line = 0;
    for (uint32_t high = document->line_starts.count; high - line > 1;) {
        uint32_t middle = line + (high - line) / 2;
        if (starts[middle] <= offset)
            line = middle;
        else
            high = middle;
    }
    uint32_t before = units_up_to(a, document, offset) - units_up_to(a, document, starts[line]);
    return (UmberPosition){line + 1, before + 1, offset};
}

// A place beyond the end of its line, or of the file, is that end.
uint32_t document_offset(Analysis *a, Document *document, uint32_t line, uint32_t column) {
    find_lines(a, document);
    if (line > document->line_starts.count)
        return (uint32_t)document->text.length;
    uint32_t at = vec_nth(&document->line_starts, max_u32(line, 1));
    for (uint32_t reached = 1; at < document->text.length; at++) {
        char byte = document->text.data[at];
        reached += a->counts_utf16 ? utf16_units(byte) : 1;
        if (byte == '\n' || byte == '\r' || reached > max_u32(column, 1))
            break;
    }
    return at;
}

UmberRange make_range(Analysis *a, Spot start, uint32_t end) {
    Document *document = start.document;
    if (document == NULL || document->path[0] == '\0')
        return (UmberRange){.path = ""};
    find_lines(a, document);
    end = min_u32(max_u32(end, start.offset), (uint32_t)document->text.length);
    return (UmberRange){document->path, position_of(a, document, start.offset),
                        position_of(a, document, end)};
}

static Lexer lexer_at(Analysis *a, const Document *document, uint32_t offset) {
    Str rest = {document->text.data + offset, document->text.length - offset};
    Lexer lexer = lexer_start(a->job, rest, offset);
    lexer.is_skipping = true;
    return lexer;
}

UmberRange token_range(Analysis *a, Spot spot) {
    if (spot.document == NULL)
        return make_range(a, spot, 0);
    // The lexer would go on to a later token, and might meet a comment that is never closed.
    char first = spot.document->text.data[spot.offset];
    if (char_is_blank(first) || first == '/' || first == '\\' || first == '\0')
        return make_range(a, spot, spot.offset + !char_is_blank(first));
    Lexer lexer = lexer_at(a, spot.document, spot.offset);
    lexer_next(&lexer);
    return make_range(a, spot, lexer_loc(&lexer));
}

bool is_name_character(char character) {
    return char_is_digit(character) || character == '_' || (unsigned char)character >= 0x80 ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

uint32_t word_start(const Document *document, uint32_t offset) {
    while (offset > 0 && is_name_character(document->text.data[offset - 1]))
        offset--;
    return offset;
}

uint32_t word_end(const Document *document, uint32_t offset) {
    while (is_name_character(document->text.data[offset]))
        offset++;
    return offset;
}

static bool has_code(const char *directive) {
    return strncmp(directive, "if", 2) == 0 || strcmp(directive, "elif") == 0 ||
           strcmp(directive, "define") == 0 || strcmp(directive, "undef") == 0;
}

// From the `#`. Returns the token after the directive.
static Token *mark_directive(const Analysis *a, Token *hash) {
    bool is_code = has_code(atom_text(&a->job->atoms, hash[1].text));
    // The name in `#include NAME` is a macro's.
    is_code |= strcmp(atom_text(&a->job->atoms, hash[1].text), "include") == 0 &&
               hash[2].kind == TOKEN_IDENTIFIER;
    // A string in a pragma may name a macro.
    bool has_strings = strcmp(atom_text(&a->job->atoms, hash[1].text), "pragma") == 0;
    Token *token = hash;
    do {
        bool is_kept = is_code || (has_strings && token->kind == TOKEN_STRING);
        token->flags |= TOKEN_IN_DIRECTIVE;
        if (token == hash + 1 || (token != hash && !is_kept))
            token->kind = TOKEN_STRAY;
        token++;
    } while (token->kind != TOKEN_END && !(token->flags & TOKEN_STARTS_LINE));
    return token;
}

Tokens document_tokens(Analysis *a, Document *document) {
    if (document->tokens.count > 0)
        return document->tokens;
    Tokens tokens = {0};
    vec_push(&a->job->arena, &tokens, (Token){.kind = TOKEN_SEMICOLON});
    Lexer lexer = lexer_at(a, document, 0);
    do {
        Token token = lexer_next(&lexer);
        vec_push(&a->job->arena, &tokens, token);
    } while (vec_last(&tokens).kind != TOKEN_END);
    for (Token *token = tokens.items; token->kind != TOKEN_END;) {
        bool starts_directive = token->kind == TOKEN_HASH && (token->flags & TOKEN_STARTS_LINE);
        token = starts_directive ? mark_directive(a, token) : token + 1;
    }
    return document->tokens = tokens;
}

const Token *token_before(Analysis *a, Spot spot) {
    Tokens tokens = document_tokens(a, spot.document);
    uint32_t low = 0;
    for (uint32_t high = tokens.count - 1; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (tokens.items[middle].loc < spot.offset)
            low = middle;
        else
            high = middle;
    }
    return &tokens.items[low];
}

uint32_t token_end(const Analysis *a, const Token *token) {
    return token->loc + (uint32_t)token_spelling(&a->job->atoms, *token).length;
}
