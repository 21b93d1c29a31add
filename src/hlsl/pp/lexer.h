// Cuts text into preprocessing tokens, and passes quickly over lines that are not wanted.
#ifndef UMBER_HLSL_PP_LEXER_H
#define UMBER_HLSL_PP_LEXER_H

#include "base/job.h"
#include "hlsl/pp/token.h"

typedef struct Lexer {
    Job *job;
    const char *start, *end; // a null follows the text
    const char *at;
    SourceLoc start_loc;
    uint8_t flags;     // TokenFlags for the next token
    bool in_directive; // the end of the line gives TOKEN_END, again and again
    bool is_skipping;  // the text is not wanted, so there are no warnings
} Lexer;

Lexer lexer_start(Job *job, Str text, SourceLoc loc);
// A token is written in place because, returned from a call, it would be put together in memory and
// read back in wider pieces, which stalls the processor.
void lexer_read(Lexer *lexer, Token *token);

static inline Token lexer_next(Lexer *lexer) {
    Token token;
    lexer_read(lexer, &token);
    return token;
}

// By atom, as far as the last that was ever defined. The first entry is there, and is null.
typedef VEC(struct Macro *) Macros;

// Without a branch, since no predictor can tell which side of the count an atom is on. With a
// profile, gcc makes `?:` a branch.
static inline struct Macro *macros_find(Macros macros, Atom name) {
    return macros.items[name & (0U - (name < macros.count))];
}

// The fast path, which most tokens take. Appends tokens with `flags` added while there is room, and
// stops before any that needs the preprocessor: one whose atom has an entry in `macros`, a `#`, a
// stray byte, the end.
void lexer_take_plain(Lexer *lexer, Tokens *out, uint8_t flags, Macros macros);

static inline SourceLoc lexer_loc(const Lexer *lexer) {
    return lexer->start_loc + (SourceLoc)(lexer->at - lexer->start);
}

// Whether it stands at the `#` of a directive. It may miss one that is spelt with a splice.
static inline bool lexer_is_at_directive(const Lexer *lexer) {
    return lexer->at[0] == '#' && lexer->flags & TOKEN_STARTS_LINE && lexer->at[1] != '#' &&
           lexer->at[1] != '\\';
}

// Passes blanks and comments, and returns the first byte of the next token.
char lexer_peek(Lexer *lexer);
// Goes to the end of the line, past splices and comments that span lines.
void lexer_skip_line(Lexer *lexer);
// From the end of a line, goes to just after the `#` of the next directive. Returns false at the
// end of the text.
bool lexer_skip_to_directive(Lexer *lexer);
// Takes "name" or <name>, with its delimiters, if that is next. It has no escapes and no comments.
bool lexer_header_name(Lexer *lexer, Str *name);

// The kind of the one token that `text` spells, or TOKEN_STRAY. A null must follow the text.
TokenKind lexer_classify(Str text);

#endif
