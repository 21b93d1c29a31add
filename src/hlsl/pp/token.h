// The tokens that the preprocessor hands to the parser.
#ifndef UMBER_HLSL_PP_TOKEN_H
#define UMBER_HLSL_PP_TOKEN_H

#include "base/atom.h"
#include "base/source.h"

// Those before COLON never combine with a neighbour.
// clang-format off
#define PUNCTUATORS(X)                                                                             \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]")              \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":")           \
    X(SCOPE, "::") X(QUESTION, "?") X(DOT, ".") X(ELLIPSIS, "...") X(ARROW, "->")                  \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%")                          \
    X(AMPERSAND, "&") X(PIPE, "|") X(CARET, "^") X(TILDE, "~") X(BANG, "!")                        \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(AND_AND, "&&") X(PIPE_PIPE, "||")                   \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=")                        \
    X(EQUAL_EQUAL, "==") X(BANG_EQUAL, "!=") X(PLUS_PLUS, "++") X(MINUS_MINUS, "--")               \
    X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=")                 \
    X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=")                        \
    X(PIPE_ASSIGN, "|=") X(CARET_ASSIGN, "^=") X(SHIFT_LEFT_ASSIGN, "<<=")                         \
    X(SHIFT_RIGHT_ASSIGN, ">>=") X(HASH, "#") X(HASH_HASH, "##")
// clang-format on

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_IDENTIFIER, // keywords too; the parser tells them apart
    TOKEN_NUMBER,     // a preprocessing number, so `1.xxx` and `1.#INF` are one token each
    TOKEN_STRING,     // spelt with its quotes and escapes
    TOKEN_CHARACTER,  // likewise
    TOKEN_STRAY,      // a byte that starts no token
#define X(name, spelling) TOKEN_##name,
    PUNCTUATORS(X)
#undef X
        TOKEN_KIND_COUNT
} TokenKind;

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
