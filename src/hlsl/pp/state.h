// What the preprocessor's files share.
#ifndef UMBER_HLSL_PP_STATE_H
#define UMBER_HLSL_PP_STATE_H

#include "base/trace.h"
#include "hlsl/pp/lexer.h"
#include "hlsl/pp/pp.h"

// In a macro's body, a use of the parameter whose position is `text`.
enum { TOKEN_PARAMETER = TOKEN_KIND_COUNT };
enum { TOKEN_SPACING = TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE };

enum { PP_MAX_TOKENS = 1 << 24, PP_MAX_EXPANSION_WORK = 1 << 24, PP_MAX_MADE_BYTES = 64 << 20 };

typedef enum MacroKind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_FILE,
    MACRO_BASE_FILE,
    MACRO_LINE,
    MACRO_INCLUDE_LEVEL,
    MACRO_COUNTER,
    MACRO_PRAGMA,
    MACRO_HAS_INCLUDE, // it means something only in a condition
    MACRO_HAS_FEATURE,
} MacroKind;

typedef struct TokenSpan {
    const Token *items;
    uint32_t count;
} TokenSpan;

// Most macros are never used, so a body stays text until it is needed.
typedef struct Macro {
    Atom name;
    SourceLoc loc, body_loc;
    uint32_t body_length;
    const char *body_text;
    TokenSpan body;  // if `is_lexed`
    uint64_t digest; // of the definition, or 0 until a passage needs it
    const Atom *parameters;
    uint16_t parameter_count;
    uint8_t kind; // a MacroKind
    bool is_variadic, pastes;
    bool is_lexed, is_expanding;
} Macro;

// Storage that is handed back when its expansion ends, so that expanding touches few pages.
typedef struct TokenBuffer {
    Tokens tokens;
    struct TokenBuffer *next_free;
} TokenBuffer;

// Tokens that are read before the rest of the file.
typedef struct Expansion {
    const Token *next, *end;
    Macro *macro;        // null for tokens expanded on their own, whose end is TOKEN_END
    TokenBuffer *buffer; // holds the tokens, unless they are the macro's body itself
    uint32_t loc_shift;  // to add to each location
} Expansion;

typedef struct KnownFile {
    const SourceFile *source;
    uint64_t identity[2];
    Atom guard;   // while this macro is defined, the file gives nothing
    bool is_once; // #pragma once
    bool is_kept; // as in PpFileData
} KnownFile;

typedef struct OpenFile {
    KnownFile *file;
    Lexer includer;           // where reading goes on afterwards
    SourceLoc first_token;    // a guard's #ifndef must be here
    uint32_t conditionals;    // how many were open on entry
    uint32_t warning_changes; // how many had been made on entry
    TraceTime entered;
} OpenFile;

typedef struct Conditional {
    SourceLoc loc;
    Atom guard; // set while it may be its file's include guard
    bool was_taken, has_else;
} Conditional;

// Where the text of -P has got to.
typedef struct Printer {
    Text text;
    const char *path;
    uint32_t line;
} Printer;

// Where the preprocessor stands in a file, at one end of a passage.
typedef struct Bookmark {
    // All that the text after it can depend on, besides macros.
    const char *at;
    const Conditional *conditionals; // that this file has opened
    uint32_t conditional_count;
    Atom guard;
    uint8_t flags, owed_spacing, packing;
    bool expands_before_pasting;

    // What only counts up.
    SourceLoc file_loc, next_loc;
    uint32_t token_count; // of those that were read, and not repeated
    uint32_t range_count, expansion_work;
    size_t made_bytes;
} Bookmark;

// The first time that a passage asks for a macro.
typedef struct MacroQuestion {
    Atom name;
    Macro *answer;
} MacroQuestion;

// The passage that is being read.
typedef struct Recording {
    bool is_open;
    bool is_spoilt; // it has met what no passage may hold
    size_t page_end;
    Ordinal start; // in Passages.newest. If this is 0 it is not recorded, and the rest is unused
    Bookmark from;
    uint32_t message_count;
    VEC(MacroQuestion) questions;
} Recording;

struct Preprocessor {
    Job *job;
    const PpOptions *options;
    Lexer lexer;

    Macros macros;
    VEC(Expansion) expansions;
    TokenBuffer *free_buffers;
    uint8_t owed_spacing;    // from a macro's name, for the token that replaces it
    uint32_t expansion_work; // tokens moved so far
    size_t made_bytes;       // by # and ##, so far
    uint32_t counter;        // __COUNTER__

    VEC(OpenFile) open_files;
    VEC(KnownFile *) files;
    Map files_by_path; // from an atom to an Ordinal in `files`, or to NO_SUCH_FILE
    Index files_by_identity;
    StringList *dependencies;
    uint32_t inclusion_count;
    VEC(Conditional) conditionals;

    Atom pragma_operator; // _Pragma
    uint8_t packing;      // TokenFlags, from #pragma pack_matrix
    WarningState warnings;
    VEC(WarningState) pushed_warnings;
    Printer *printer; // null unless text is wanted

    Passages *passages; // may be null
    Recording recording;
    PassageOutput output;
};

// passages.c
// Repeats any passages that start here and fit, and then opens a new one, if one can start there.
void pp_begin_passage(Preprocessor *pp, Tokens *tokens);
// At a directive or the end of a file, closes the open passage if it ends there, and says so.
bool pp_end_passage(Preprocessor *pp, const Tokens *tokens);
void pp_note_question(Preprocessor *pp, Atom name);

static inline void pp_spoil_passage(Preprocessor *pp) {
    pp->recording.is_spoilt = true;
}

static inline Macro *pp_find_macro(Preprocessor *pp, Atom name) {
    if (pp->recording.start != 0)
        pp_note_question(pp, name);
    return macros_find(pp->macros, name);
}

static inline Str pp_spelling(const Preprocessor *pp, Token token) {
    return token_spelling(&pp->job->atoms, token);
}

static inline bool pp_is_word(const Preprocessor *pp, Token token, const char *word) {
    return token.kind == TOKEN_IDENTIFIER &&
           strcmp(atom_text(&pp->job->atoms, token.text), word) == 0;
}

// define.c
// It comes after a pp_find_macro of that name.
void pp_set_macro(Preprocessor *pp, Atom name, Macro *macro);
// Reads the rest of a #define.
void pp_define(Preprocessor *pp, Token name);
TokenSpan pp_macro_body(Preprocessor *pp, Macro *macro);

// predefined.c: defines the computed macros, and returns #define lines for the rest and for -D.
Str pp_predefine(Preprocessor *pp);

// expand.c. Both give TOKEN_END at the end of a file, of a directive, or of tokens on their own.
Token pp_next_raw(Preprocessor *pp);
void pp_read(Preprocessor *pp, Token *token);

static inline Token pp_next(Preprocessor *pp) {
    Token token;
    pp_read(pp, &token);
    return token;
}

// Appends the full expansion of tokens taken on their own.
void pp_expand_alone(Preprocessor *pp, TokenSpan tokens, Tokens *expanded);
// The fast path for the macro that is being expanded, as lexer_take_plain is for a file.
void pp_take_expanded(Preprocessor *pp, Tokens *out);
// Whether the next token comes straight from the file.
bool pp_reads_file(Preprocessor *pp);
// Drops what is left of the current directive.
void pp_finish_line(Preprocessor *pp);
TokenBuffer *pp_take_buffer(Preprocessor *pp);
void pp_give_back(Preprocessor *pp, TokenBuffer *buffer);

// spelling.c
// Appends the tokens, with a space wherever they had any.
void pp_put_tokens(const Preprocessor *pp, Text *text, TokenSpan tokens);
// Appends a string literal whose contents are `contents`.
void pp_put_quoted(Text *text, Str contents);
// What a string literal holds, once \" and \\ are undone. A null follows.
Str pp_unquote(Preprocessor *pp, Token string);
// The operators # and ##. A paste that fails reports why, and returns false.
Atom pp_stringise(Preprocessor *pp, TokenSpan tokens);
bool pp_paste(Preprocessor *pp, Token *left, Token right, SourceLoc loc);

// directive.c
// Whether a directive is next that does more than choose text or change macros.
bool pp_is_at_outward_directive(const Preprocessor *pp);
// Runs the directive that `hash` starts.
void pp_directive(Preprocessor *pp, Token hash);

// condition.c: reads the rest of an #if or #elif.
bool pp_condition(Preprocessor *pp);

// include.c
KnownFile *pp_add_file(Preprocessor *pp, const char *path, PpFileData data);
void pp_enter_file(Preprocessor *pp, KnownFile *file, SourceLoc included_at);
// Returns false when that was the last.
bool pp_leave_file(Preprocessor *pp);
// Reads the rest of an #include. Returns the file to enter, if any, and where it is named.
KnownFile *pp_include(Preprocessor *pp, SourceLoc *loc);
// Reads a file's name, and says whether #include would find it.
bool pp_has_include(Preprocessor *pp);

// headers.c
// Returns false if no built-in header has the name.
bool pp_read_built_in(Arena *arena, const char *name, PpFileData *data);

// pragma.c
// Reads the rest of a #pragma.
void pp_pragma(Preprocessor *pp, SourceLoc loc);
// Reads what follows _Pragma.
void pp_pragma_operator(Preprocessor *pp, SourceLoc loc);

// print.c
// If text is wanted, names the file that has just been entered. Build caches find dependencies by
// these marks, so a file that gives no token has one too.
void pp_print_file_start(Preprocessor *pp);
void pp_print_token(Preprocessor *pp, Token previous, Token token);
void pp_print_directive(Preprocessor *pp, SourceLoc loc, const char *name, TokenSpan tokens);

#endif
