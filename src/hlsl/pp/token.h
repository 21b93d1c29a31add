// The tokens that the preprocessor hands to the parser.
#ifndef UMBER_HLSL_PP_TOKEN_H
#define UMBER_HLSL_PP_TOKEN_H

#include "base/atom.h"
#include "base/source.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_IDENTIFIER, // keywords too; the parser tells them apart
    TOKEN_NUMBER,     // a preprocessing number, so `1.xxx` and `1.#INF` are one token each
    TOKEN_STRING,     // spelt with its quotes and escapes
    TOKEN_CHARACTER,  // likewise
    TOKEN_STRAY,      // a byte that starts no token
#define PUNCTUATOR(id, ...) TOKEN_##id,
#include "hlsl/pp/punctuators.def"
#undef PUNCTUATOR
    TOKEN_KIND_COUNT
} TokenKind;

enum { PRECEDENCE_COMMA = 1, PRECEDENCE_CHOICE };

typedef enum PunctuatorProperty {
    TOKEN_JOINS = 1 << 0, // with a neighbour, it might be read as another token
    TOKEN_OVERLOADS = 1 << 1,
    TOKEN_ASSIGNS = 1 << 2,
} PunctuatorProperty;

typedef struct Punctuator {
    char spelling[4];
    uint8_t precedence, properties;
} Punctuator;

// By a token's kind. The rows of all other tokens are zeros.
extern const Punctuator punctuator_rows[UINT8_MAX + 1];

static inline bool token_has(int kind, PunctuatorProperty property) {
    return (punctuator_rows[kind].properties & property) != 0;
}

static inline bool token_has_text(int kind) {
    return punctuator_rows[kind].spelling[0] == '\0';
}

enum TokenFlags {
    TOKEN_AFTER_SPACE = 1 << 0,
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_NO_EXPAND = 1 << 2, // named a macro while that macro was being expanded
    // The #pragma pack_matrix in force here, if any.
    TOKEN_PACK_ROW_MAJOR = 1 << 3,
    TOKEN_PACK_COLUMN_MAJOR = 1 << 4,
};

typedef struct Token {
    uint8_t kind;  // a TokenKind; the parser gives keywords kinds above TOKEN_KIND_COUNT
    uint8_t flags; // TokenFlags
    Atom text;     // 0 for punctuators
    SourceLoc loc;
} Token;

typedef VEC(Token) Tokens;

Str token_spelling(const Atoms *atoms, Token token);

#endif
