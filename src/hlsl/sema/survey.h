// What survey.c finds out from a source's tokens alone, for unused.c.
#ifndef UMBER_HLSL_SEMA_SURVEY_H
#define UMBER_HLSL_SEMA_SURVEY_H

#include "hlsl/sema/parser.h"

// Tokens that look like a function with its body, or like a table: `T name[...] = {...};`.
typedef struct Definition {
    uint32_t start, brace, end; // the positions of its first token, of its `{`, and of the next
    Atom name;
    uint32_t namesake; // an earlier function of the same name, plus one
    bool is_table;
    uint8_t findings; // Findings
    // Of the dialect and of every token from the start of the source, which is all that checking
    // depends on. It leaves room for the findings in its low bits.
    uint64_t fingerprint;
} Definition;

// Each says that checking a part said nothing, and changed nothing but to declare the name.
typedef enum Findings {
    CLEAN_BODY = 1 << 0,
    CLEAN_DECLARATION = 1 << 1,
    ALL_CLEAN = CLEAN_BODY | CLEAN_DECLARATION,
} Findings;

typedef struct Word {
    uint64_t hash;
    uint32_t last_function; // of this name, plus one
    // A chain of names leads to it from the entry point, or from anything outside a body.
    bool is_mentioned;
    bool is_looked_up; // by something that is checked all the same
} Word;

struct Survey {
    VEC(Definition) definitions; // in order
    Word *words;                 // by Atom
    uint32_t word_count;
    Words mentioned; // each Atom that has `is_mentioned`

    CheckedDefinitions *checked;
    uint32_t next_definition; // the first that the parser may not have reached
};

// Fills all but what other jobs found, and `is_looked_up`.
Survey *survey_tokens(Parser *p, const char *entry_point);

#endif
