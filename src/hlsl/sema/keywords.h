// The words that the checker gives kinds of their own. To the preprocessor they are identifiers.
#ifndef UMBER_HLSL_SEMA_KEYWORDS_H
#define UMBER_HLSL_SEMA_KEYWORDS_H

#include "hlsl/pp/token.h"

// clang-format off
#define KEYWORDS(X)                                                                                \
    X(STRUCT, "struct") X(CLASS, "class") X(INTERFACE, "interface") X(ENUM, "enum")                \
    X(USING, "using") X(NAMESPACE, "namespace") X(TEMPLATE, "template") X(TYPENAME, "typename")    \
    X(OPERATOR, "operator") X(CBUFFER, "cbuffer") X(TBUFFER, "tbuffer") X(IF, "if")                \
    X(ELSE, "else") X(FOR, "for") X(WHILE, "while") X(DO, "do") X(SWITCH, "switch")                \
    X(CASE, "case") X(DEFAULT, "default") X(BREAK, "break") X(CONTINUE, "continue")                \
    X(RETURN, "return") X(DISCARD, "discard") X(TRUE, "true") X(FALSE, "false") X(THIS, "this")    \
    X(SIZEOF, "sizeof") X(UNSIGNED, "unsigned") X(VOID, "void") X(AUTO, "auto")                    \
    X(REGISTER, "register") X(PACKOFFSET, "packoffset") X(STATIC_ASSERT, "_Static_assert")         \
    X(STATIC_CAST, "static_cast") X(DECLTYPE, "__decltype") X(IS_SAME, "__is_same")
// clang-format on

// Further kinds of token.
typedef enum Keyword {
    KEYWORD_MODIFIER = TOKEN_KIND_COUNT,
#define X(id, spelling) KEYWORD_##id,
    KEYWORDS(X)
#undef X
        KEYWORD_CONSTEXPR, // since HLSL 202x
} Keyword;

// Puts the Keyword of each reserved word in `keywords`, which is by atom, and all zeros.
void find_keywords(const Atoms *atoms, uint32_t language_version, uint8_t *keywords);
// Gives an atom to each keyword, modifier and intrinsic. The checker looks for those only once.
void intern_builtin_words(Atoms *atoms);

// Without a branch, which would often be mispredicted. Keywords follow all other kinds.
static inline uint8_t kind_with_keywords(const Token *token, const uint8_t *keywords) {
    return (uint8_t)max_u32(token->kind, keywords[token->text]);
}

#endif
