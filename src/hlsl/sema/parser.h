// The parser's state, and its dealings with tokens and errors.
//
// It parses and checks in one recursive descent, because `(T)-x`
// and `a<b>(c)` cannot be parsed without knowing what the names are. The tokens are an array, so a
// method's or a template's body is kept as a position, and replayed when its time comes.
//
// A wrong expression gets the poison type, which silences further errors about it. A syntax error
// sets `panicking`, which silences everything until the next `;` or `}`.
#ifndef UMBER_HLSL_SEMA_PARSER_H
#define UMBER_HLSL_SEMA_PARSER_H

#include "hlsl/pp/sightings.h"
#include "hlsl/sema/keywords.h"
#include "hlsl/sema/names.h"

// Where the parser is: all that is saved and restored around a replay.
typedef struct Context {
    Token *token;
    Scope *scope;
    Function *function;
    Variable *block; // the cbuffer or tbuffer being declared
    struct Breakable *breakable;
    const Trail *trail;
    struct Frame *frame; // of the constexpr function that is being evaluated
    Horizon horizon;
    uint32_t before_locals; // the order of the last declaration before the function's body
    uint32_t instantiation_depth;
    bool in_loop;
    bool is_reachable;
    bool reads_uniform_defaults;
    bool clamps_shifts;  // see clamp_wide_shifts
    bool is_unevaluated; // in __decltype or sizeof, which use and change nothing
    bool panicking;
    bool in_angle_brackets; // so `>` is no operator
    bool is_half_closed;    // the token is `>>`, and one of the two has been taken
} Context;

// Deciding whether a type comes next means parsing a name. It is kept so as not to do it twice.
typedef struct Lookahead {
    const Token *start;
    Token *end;
    bool is_half_closed;
    Name name;
} Lookahead;

// All that checking may know of the options. Its bytes are hashed, so it has no padding inside.
typedef struct Dialect {
    uint16_t language_version;
    uint8_t shader_model;
    bool native_16_bit, backward_compatible, payload_qualifiers, spells_types;
    LanguageTraits traits;
} Dialect;

_Static_assert(offsetof(Dialect, traits) == 7 && _Alignof(LanguageTraits) == 1,
               "a Dialect has padding");

typedef struct Parser {
    Job *job;
    Arena *arena;
    Dialect dialect;
    Stage stage; // only is_current_profile may read it, so that stages can share checkpoints
    bool has_read_stage;
    Program *program;
    Types *types;
    Token *tokens;
    Context at;

    VEC(Identifier *) identifier_pages; // null where none has been asked for
    Scope *global_scope, *vk_scope;
    bool is_vk_opened; // its built-in names may be used without `vk::`
    Scope *spare_blocks;
    Decl *spare_decls; // that those held, in a list by `previous`
    uint32_t scope_count, decl_count;
    Map members; // from a large scope's id and an Atom, to an Ordinal in `member_decls`
    Decls member_decls;
    bool uses_namespaces;    // some namespace or block has `usings`
    uint32_t search_count;   // of searches of used namespaces
    VEC(Scope *) unsearched; // a stack of what the current search has still to look in
    bool seeks_qualifier;    // the name is before `::`, so variables and functions do not count
    Decls buffer_members;    // of the cbuffers and tbuffers that are in namespaces
    Decls found;             // by the current search, one for each namespace

    Lookahead lookahead;

    VEC(struct WaitingOperator) operators;
    Exprs pending;               // a stack of the arguments and list items being parsed
    Functions waiting_methods;   // whose bodies are parsed when their outermost struct ends
    Functions waiting_instances; // whose bodies are parsed at the end of the source
    VEC(Record *) class_instances;
    VEC(const Type *) pointees; // of buffer pointers, which may be completed late
    Map instance_slots;         // from the id of a template's pattern type, to `instances`
    uint32_t alias_replays;
    VEC(struct Instance) instances;
    Map builtin_directions; // from the number of a SPIR-V built-in, to the kind of its attribute
    struct Explanation *explanation;
    Variable *globals_block;
    Expr poison;
    uint32_t wide_shifts; // how many shifts by a whole width or more have been evaluated
    uint32_t evaluation_budget;
    bool has_packs;   // some template is variadic
    bool has_atomics; // some body calls an Interlocked function on a place
} Parser;

static inline int peek(const Parser *p) {
    return p->at.token->kind;
}

// Looks past a token that is not the last.
static inline int peek_next(const Parser *p) {
    return p->at.token->kind == TOKEN_END ? TOKEN_END : p->at.token[1].kind;
}

static inline SourceLoc here(const Parser *p) {
    return p->at.token->loc;
}

static inline const Token *take(Parser *p) {
    return p->at.token->kind == TOKEN_END ? p->at.token : p->at.token++;
}

static inline bool accept(Parser *p, int kind) {
    if (peek(p) != kind)
        return false;
    p->at.token++;
    return true;
}

static inline uint32_t position(const Parser *p) {
    return (uint32_t)(p->at.token - p->tokens);
}

static inline const char *spelling(const Parser *p, Atom atom) {
    return atom_text(&p->job->atoms, atom);
}

static inline bool is_since(const Parser *p, uint32_t language_version) {
    return p->dialect.language_version >= language_version;
}

static inline bool in_template(const Parser *p) {
    return p->at.horizon != NO_HORIZON;
}

// Reports that the token is missing.
SELDOM void report_missing_token(Parser *p, TokenKind kind);

static inline bool expect(Parser *p, TokenKind kind) {
    if (accept(p, (int)kind))
        return true;
    report_missing_token(p, kind);
    return false;
}

Atom expect_identifier(Parser *p, const char *what);

static inline Str spell_token(const Parser *p, const Token *token) {
    return token_spelling(&p->job->atoms, *token);
}

static inline bool is_word(const Parser *p, const Token *token, const char *word) {
    return token->kind == TOKEN_IDENTIFIER &&
           str_equal(atom_str(&p->job->atoms, token->text), str_of(word));
}

// Takes a `>`, or half of a `>>`.
bool accept_closing_angle(Parser *p);
// Passes over a bracketed group, starting at its opening bracket.
void skip_group(Parser *p);
// After a syntax error, passes over the rest of the statement or declaration.
void recover(Parser *p);
SELDOM void error_at(Parser *p, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// Each reports an error, and gives the result that says so.
#define REFUSE(p, ...) (error_at(p, __VA_ARGS__), false)
#define REFUSE_EXPR(p, ...) (error_at(p, __VA_ARGS__), &(p)->poison)
#define REFUSE_TYPE(p, ...) (error_at(p, __VA_ARGS__), (p)->types->poison)
// Reports that `what` should stand here, and starts to panic.
SELDOM void expected(Parser *p, const char *what);

// With a cache, most atoms are of other shaders, and would only make each checkpoint larger.
enum { IDENTIFIERS_PER_PAGE = 64 };

Identifier *add_identifier_page(Parser *p, uint32_t number);

static inline Identifier *identifier(Parser *p, Atom atom) {
    uint32_t number = atom / IDENTIFIERS_PER_PAGE;
    Identifier *page =
        number < p->identifier_pages.count ? p->identifier_pages.items[number] : NULL;
    return (page != NULL ? page : add_identifier_page(p, number)) + atom % IDENTIFIERS_PER_PAGE;
}

// Moves to other tokens, outside any function. The result is for end_replay.
Context begin_replay(Parser *p, uint32_t at, Scope *scope, SourceLoc loc);
void end_replay(Parser *p, Context saved);

#endif
