// What the preprocessor and the checker note for an analysis, as they go. It is only a log, which
// src/hlsl/analysis reads once they have finished. In a compile, `job->sightings` is null.
#ifndef UMBER_HLSL_PP_SIGHTINGS_H
#define UMBER_HLSL_PP_SIGHTINGS_H

#include "base/job.h"

// Each says what `thing` is. Unless it says otherwise, `loc` is a name, and `detail` its Atom.
typedef enum SightKind {
    SIGHT_MACRO_DEFINITION, // a Macro
    SIGHT_MACRO,            // a Macro, or null if none has the name
    SIGHT_PASTED,           // nothing; the name is an operand of ## or #
    SIGHT_INCLUDE,          // a SourceFile; `loc` is its name in an #include
    SIGHT_LAST_ERROR,       // nothing; a compile would stop at the first `detail` diagnostics
    SIGHT_SKIPPED, // nothing; skipped lines start after `loc`. `detail` is the SourceLoc of
                   // the directive that ends the branch, or 0 if more of it follows

    SIGHT_DECLARATION,    // a Decl
    SIGHT_NAME,           // the Decl that a lookup found; of overloads, the newest
    SIGHT_VARIABLE,       // a Variable
    SIGHT_PARAMETER,      // a Variable, where it is declared
    SIGHT_CALL,           // the Function that is called
    SIGHT_INTRINSIC,      // the Decl of the intrinsic that is called
    SIGHT_FUNCTION,       // a Function, where it is declared again
    SIGHT_RECORD,         // a Record, where it is defined
    SIGHT_TEMPLATE,       // a Template, where it is declared again or specialised
    SIGHT_BUILTIN_MEMBER, // the Type that has this method or swizzle
    SIGHT_SEMANTIC,       // nothing

    SIGHT_TEMPLATE_BODY, // a Template, whose tokens now wait
    SIGHT_DOT,           // the Type before the `.` at `loc`
    SIGHT_QUALIFIER,     // the Scope before the `::` at `loc`
    SIGHT_SCOPE,         // the Scope after the token at `loc`; `detail` counts the Decls so far
} SightKind;

typedef struct Sighting {
    SightKind kind;
    SourceLoc loc;
    uint32_t detail;
    const void *thing;
} Sighting;

typedef struct Sightings {
    VEC(Sighting) log;
    struct Parser *parser; // null until checking starts
} Sightings;

SELDOM void add_sighting(Job *job, SightKind kind, SourceLoc loc, uint32_t detail,
                         const void *thing);

// A macro, so that a compile computes no argument.
#define SIGHT(job, kind, ...) \
    ((job)->sightings != NULL ? add_sighting(job, SIGHT_##kind, __VA_ARGS__) : (void)0)

#endif
