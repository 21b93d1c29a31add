// Source locations. Each inclusion of a file, and each expansion of a macro, takes a range of one
// 32-bit space, so that a location is a single word on every token, node and instruction.
#ifndef UMBER_BASE_SOURCE_H
#define UMBER_BASE_SOURCE_H

#include "base/text.h"
#include "base/vec.h"

// 0 is "nowhere".
typedef uint32_t SourceLoc;

typedef struct SourceFile {
    const char *path;
    Str text;          // UTF-8, with no byte order mark
    uint32_t id;       // its position in Sources.files
    Words line_starts; // filled when a position is first asked for
} SourceFile;

// The locations from `start` to the start of the next range.
typedef struct SourceRange {
    SourceLoc start;
    SourceLoc parent;   // the #include, or the use of the macro
    SourceLoc spelling; // the start of the macro's body; 0 for a file
    uint32_t owner;     // the macro's name, or a position in Sources.inclusions
} SourceRange;

// Where the tokens are, if they are numbered. Few are ever asked for, so there is no list.
typedef struct TokenPlaces {
    uint32_t count;
    SourceLoc (*find)(const void *user, uint32_t number);
    const void *user;
} TokenPlaces;

typedef struct Sources {
    Arena *arena;
    VEC(SourceFile *) files; // the main file first
    VEC(SourceRange) ranges;
    VEC(struct Inclusion) inclusions;
    SourceLoc next; // the first location not given out
    Words aliases;  // what each stands for
    TokenPlaces tokens;
} Sources;

// Where a location is for a person: macros resolve to the place that they were used, and #line
// is applied.
typedef struct SourcePosition {
    const SourceFile *file; // null for "nowhere"
    const char *path;
    uint32_t line, column; // from 1
    uint32_t offset;       // in file->text
} SourcePosition;

SourceFile *source_add_file(Sources *sources, const char *path, Str text);
// Gives one inclusion of the file its range, and returns the location of its first byte, or 0
// when locations have run out.
SourceLoc source_enter_file(Sources *sources, const SourceFile *file, SourceLoc included_at);
// Likewise for one expansion of the macro whose name is the atom `name`, and whose body is the
// `length` bytes at `body`.
SourceLoc source_enter_macro(Sources *sources, uint32_t name, SourceLoc body, uint32_t length,
                             SourceLoc used_at);
// Applies #line from `loc`, which starts a line. A null path keeps the one in force.
void source_set_line(Sources *sources, SourceLoc loc, uint32_t line, const char *path);

// A token's number is a location too, and one that does not depend on what the files are like.
#define SOURCE_FIRST_TOKEN (UINT32_C(1) << 31)

// Returns false if the files already have those locations. No file or macro may be entered
// afterwards.
bool source_number_tokens(Sources *sources, TokenPlaces tokens);

// An alias is another location for the same place, by which its maker can tell one use of the place
// from another. Aliases are numbered down from the top of the space. Returns 0 if that is full.
SourceLoc source_new_alias(Sources *sources, SourceLoc loc);

static inline uint32_t source_alias_number(SourceLoc alias) {
    return UINT32_MAX - alias;
}

static inline bool source_is_alias(const Sources *sources, SourceLoc loc) {
    return source_alias_number(loc) < sources->aliases.count;
}

// What an alias or a token's number stands for; any other location is its own.
static inline SourceLoc source_plain(const Sources *sources, SourceLoc loc) {
    if (loc - SOURCE_FIRST_TOKEN < sources->tokens.count)
        return sources->tokens.find(sources->tokens.user, loc - SOURCE_FIRST_TOKEN);
    return source_is_alias(sources, loc) ? sources->aliases.items[source_alias_number(loc)] : loc;
}

SourcePosition source_position(Sources *sources, SourceLoc loc);
// The place in a file where the outermost macro that gave `loc` was used.
SourceLoc source_outside_macros(const Sources *sources, SourceLoc loc);

// The inclusion or expansion that a location is directly in.
typedef struct SourceOrigin {
    SourceLoc start;    // its first location
    SourceLoc parent;   // the #include or the use of the macro; 0 for the main file
    SourceLoc spelling; // where the text is written
    uint32_t macro;     // the atom of its name; 0 in a file
} SourceOrigin;

SourceOrigin source_origin(const Sources *sources, SourceLoc loc);

#endif
