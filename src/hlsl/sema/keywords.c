// Finds the keywords among a job's atoms.
#include "hlsl/sema/specifiers.h"

static const struct {
    char word[15];
    uint8_t keyword;
    bool needs_202x;
} words[] = {{"static_assert", KEYWORD_STATIC_ASSERT, true},
             {"decltype", KEYWORD_DECLTYPE, true},
             {"constexpr", KEYWORD_CONSTEXPR, true},
#define X(id, spelling) {spelling, KEYWORD_##id, false},
             KEYWORDS(X)
#undef X
};

void find_keywords(const Atoms *atoms, uint32_t language_version, uint8_t *keywords) {
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!words[i].needs_202x || language_version >= HLSL_202X)
            keywords[atom_find(atoms, str_of(words[i].word))] = words[i].keyword;
    find_reserved_modifiers(atoms, keywords);
    keywords[0] = 0; // atom_find gives 0 for a word that the source lacks
}

void intern_builtin_words(Atoms *atoms) {
    for (size_t i = 0; i < COUNT_OF(words); i++)
        atom_intern(atoms, str_of(words[i].word));
    intern_modifiers(atoms);
    for (const Intrinsic *row = intrinsic_functions; row->name != NULL; row++)
        atom_intern(atoms, str_of(row->name));
}
