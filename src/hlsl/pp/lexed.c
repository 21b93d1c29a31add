// Cutting a file into tokens ahead of its use, and copying from those.
#include "hlsl/pp/lexer.h"

const LexedFile *pp_lex_file(Job *job, Str text) {
    enum { BYTES_PER_TOKEN = 6 }; // a guess, on the high side
    LexedFile *file = NEW(&job->arena, LexedFile);
    file->atoms = &job->atoms;
    Tokens *tokens = &file->tokens;
    vec_reserve(&job->arena, tokens, text.length / BYTES_PER_TOKEN + 1);
    Lexer lexer = lexer_start(job, text, 0);
    struct Macro *no_macro = NULL;
    for (;;) {
        lexer_take_plain(&lexer, tokens, 0, (Macros){&no_macro, 1, 1});
        if (tokens->count == tokens->capacity) {
            vec_reserve(&job->arena, tokens, 1);
            continue;
        }
        vec_push(&job->arena, tokens, (Token){TOKEN_END, lexer.flags, 0, lexer_loc(&lexer)});
        if (lexer.at == lexer.end)
            return job->warnings_met == 0 ? file : NULL;
        if (*lexer.at == '#')
            lexer_skip_line(&lexer);
        else
            lexer_next(&lexer);
    }
}

// The first token at or after the offset. The lexer only goes forwards, and seldom far.
static const Token *seek(const Lexer *lexer, uint32_t offset) {
    const Tokens *tokens = &lexer->lexed->tokens;
    uint32_t low = lexer->lexed_position, high = low, last = tokens->count - 1;
    for (uint32_t step = 1; high < last && tokens->items[high].loc < offset; step *= 2) {
        low = high + 1;
        high = min_u32(high + step, last);
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (tokens->items[middle].loc < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &tokens->items[high];
}

// A file's atoms are numbered as they first occur, so those after this one will soon be wanted too.
// Taken together, they cost one mispredicted branch, and their cache misses overlap.
static void adopt_atoms(Lexer *lexer, Atom first) {
    enum { GROUP_SIZE = 32 };
    const Atoms *theirs = lexer->lexed->atoms;
    Atom end = min_u32(first + GROUP_SIZE, theirs->strings.count);
    for (Atom atom = first; atom < end; atom++)
        lexer->own_atoms[atom] =
            1 + atom_intern_in_buffer(&lexer->job->atoms, atom_str(theirs, atom));
}

void lexer_copy_plain(Lexer *lexer, Tokens *out, uint8_t flags, Macros macros) {
    lexer_peek(lexer);
    uint32_t offset = (uint32_t)(lexer->at - lexer->start);
    const Token *first = seek(lexer, offset), *from = first;
    Token *start = out->items + out->count, *to = start;
    const Token *limit = first->loc == offset ? out->items + out->capacity : start;
    SourceLoc start_loc = lexer->start_loc;
    Ordinal *own_atoms = lexer->own_atoms;
    own_atoms[0] = 1; // punctuators have no text
    for (; to != limit && from->kind != TOKEN_END; from++, to++) {
        if (own_atoms[from->text] == 0)
            adopt_atoms(lexer, from->text);
        Atom text = own_atoms[from->text] - 1;
        if (macros_find(macros, text))
            break;
        *to = *from;
        to->text = text;
        to->loc += start_loc;
    }
    lexer->lexed_position = (uint32_t)(from - lexer->lexed->tokens.items);
    if (to == start)
        return;
    start->flags = lexer->flags;
    for (Token *token = start; flags != 0 && token != to; token++)
        token->flags |= flags;
    out->count = (uint32_t)(to - out->items);
    lexer->at = lexer->start + from->loc;
    lexer->flags = from->flags;
}
