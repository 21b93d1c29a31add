// The parser's private interface. It parses and checks in one recursive descent, because `(T)-x`
// and `a<b>(c)` cannot be parsed without knowing what the names are. The tokens are an array, so a
// method's or a template's body is kept as a position, and replayed when its time comes.
//
// A wrong expression gets the poison type, which silences further errors about it. A syntax error
// sets `panicking`, which silences everything until the next `;` or `}`.
#ifndef UMBER_HLSL_SEMA_PARSER_H
#define UMBER_HLSL_SEMA_PARSER_H

#include "hlsl/sema/intrinsics.h"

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
} Keyword;

typedef enum DeclKind {
    DECL_VARIABLE,
    DECL_FUNCTION,
    DECL_TYPE,
    DECL_CONSTANT,
    DECL_NAMESPACE,
    DECL_TEMPLATE,
    DECL_OBJECT,
    DECL_INTRINSIC,
} DeclKind;

// What a name means in one scope.
typedef struct Decl {
    uint8_t kind;             // DeclKind
    bool is_loop_variable;    // before HLSL 2021 it outlives its loop, and may be declared again
    bool is_unknown_template; // a parameter that is a template, and has no argument yet
    Atom name;
    SourceLoc loc;
    uint32_t order; // of declaration; 0 for what is built in
    Scope *scope;
    struct Decl *older; // of the same name: an overload, a hidden struct, or a local further out
    struct Decl *next_local;
    Attribute *attributes; // of an alias
    union {
        Variable *variable;
        Function *function;
        const Type *type;
        Expr *constant;
        Scope *members;
        Template *template;
        const Object *object;
        const Intrinsic *intrinsic;
    };
} Decl;

typedef VEC(Decl *) Decls;

typedef enum ScopeKind {
    SCOPE_NAMESPACE,
    SCOPE_RECORD,
    SCOPE_TEMPLATE, // a template's parameters, bound to placeholders or to arguments
    SCOPE_BLOCK,
    SCOPE_VIEW, // of a definition outside its struct or namespace, which it sees into
} ScopeKind;

struct Scope {
    ScopeKind kind;
    uint32_t id;
    Atom name;
    uint32_t last_search; // the last search of used namespaces that reached it
    Scope *parent;
    Record *record;
    Scope *viewed;
    bool is_kept; // a block that another kind of scope points to, and so cannot be reused
    bool has_dependent_base; // a struct whose base is named with a template's parameters
    Decl *locals;            // of a block, newest first
    VEC(Scope *) usings;     // `using namespace`
};

// What is known of one identifier. Locals and globals are found here without hashing.
typedef struct Identifier {
    Decl *local, *global;
    union {
        Decl *builtin;
        const Expr *number; // for an atom that spells one, once it has been read
    };
    uint32_t modifier; // if it can be one
    uint8_t keyword;
    bool is_member;        // of some struct, namespace or template
    bool is_builtin_known; // `builtin` has been looked for
} Identifier;

typedef enum TemplateKind {
    TEMPLATE_CLASS,
    TEMPLATE_FUNCTION,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
} TemplateKind;

// Its type and default are positions in the tokens, since they may depend on earlier parameters.
typedef struct TemplateParameter {
    Atom name;
    SourceLoc loc;
    bool is_template;
    uint32_t type_position; // 0 for a type or a template
    uint32_t default_position;
    Template *default_owner; // the declaration whose parameter names the default uses
} TemplateParameter;

struct Template {
    TemplateKind kind;
    Atom name;
    SourceLoc loc;
    Scope *scope;      // that its tokens are replayed in
    Scope *home;       // that it is a member of
    uint32_t horizon;  // declarations of later order are hidden from it
    uint32_t position; // of the token after `template <...>`
    VEC(TemplateParameter) parameters;
    bool is_defined;
    Template *definition; // a later declaration of it, which has the body
    // A function's parameter types, or the arguments that a specialisation applies to.
    TemplateArguments patterns;
    uint32_t patterns_position;
    VEC(Template *) specialisations;     // the partial ones
    VEC(Template *) outside_definitions; // of a class template's members
};

// A possibly qualified name, with its template arguments.
typedef struct Name {
    Atom atom;
    SourceLoc loc;
    Decl *decl;       // null if it is undeclared or dependent
    Scope *qualifier; // null if there is none
    const Type *type; // if it names one
    bool has_arguments;
    TemplateArguments arguments;
    const Type *unknown_qualifier; // a qualifier that is poison, or waits for template arguments
} Name;

// The loop or switch that `break` would leave.
typedef struct Breakable {
    bool is_left, is_continued;
    struct Breakable *loop; // for a switch: what is around it, on the way to a loop
} Breakable;

// An instance that is being made, and the instances that led to it.
struct Trail {
    const Record *owner; // of a member
    Atom name;
    TemplateArguments arguments;
    SourceLoc loc; // where it is needed
    const Trail *outer;
};

// The first error of a substitution that is repeated to find out why it failed.
typedef struct Explanation {
    const char *reason;
    SourceLoc loc;
    uint32_t muted;     // the job's, directly inside the substitution
    const Trail *trail; // the parser's, likewise
} Explanation;

// All that is saved and restored around a replay.
typedef struct Context {
    Token *token;
    Scope *scope;
    Function *function;
    Variable *block; // the cbuffer or tbuffer being declared
    Breakable *breakable;
    const Trail *trail;
    uint32_t horizon;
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

typedef struct WaitingOperator {
    Expr *left;
    const Token *token;
    int level; // of precedence
} WaitingOperator;

// All that checking may know of the options. Its bytes are hashed, so it has no padding.
typedef struct Dialect {
    LanguageTraits traits;
    uint8_t shader_model;
    uint16_t language_version;
    bool native_16_bit, backward_compatible, payload_qualifiers, spells_types;
} Dialect;

_Static_assert(sizeof(Dialect) == sizeof(LanguageTraits) + 7, "a Dialect has padding");

typedef struct Survey Survey;

typedef struct Parser {
    Job *job;
    Arena *arena;
    Dialect dialect;
    Stage stage; // checking knows of it only by is_current_profile, so stages can share findings
    Program *program;
    Types *types;
    Token *tokens;
    Context at;

    VEC(Identifier) identifiers; // by Atom
    Scope *global_scope, *vk_scope;
    bool is_vk_opened; // its built-in names may be used without `vk::`
    Scope *spare_blocks;
    uint32_t scope_count, decl_count;
    Map members; // from a scope's id and an Atom, to a position in `member_decls` plus one
    Decls member_decls;
    bool uses_namespaces;    // some namespace or block has `usings`
    uint32_t search_count;   // of searches of used namespaces
    VEC(Scope *) unsearched; // a stack of what the current one has still to look in
    bool seeks_qualifier;    // the name is before `::`, so variables and functions do not count
    Decls found;             // what it has found, one for each namespace

    Lookahead lookahead;

    VEC(WaitingOperator) operators;
    Exprs pending;               // a stack of the arguments and list items being parsed
    Functions waiting_methods;   // whose bodies are parsed when their outermost struct ends
    Functions waiting_instances; // whose bodies are parsed at the end of the source
    VEC(Record *) class_instances;
    VEC(const Type *) pointees; // of buffer pointers, which may be completed late
    Map instance_slots;         // from the id of a template's pattern type, to `instances`
    VEC(struct Instance) instances;
    Map builtin_directions; // from the number of a SPIR-V built-in, to the kind of its attribute
    Explanation *explanation;
    Variable *globals_block;
    Expr poison;
    uint32_t wide_shifts; // how many shifts by a whole width or more have been evaluated
    uint32_t evaluation_budget;
    bool has_atomics; // some body calls an Interlocked function on a place

    Survey *survey; // null if everything is checked
    // Whatever a function or an initialiser does that outlasts it must add to this, or to a count
    // that unused.c watches.
    uint32_t lasting_changes;
} Parser;

// What comes before the declarators.
typedef struct Specifiers {
    const Type *type; // null for `auto`
    uint32_t modifiers;
    Attribute *attributes;
    const Token *type_start, *type_end;
    SourceLoc loc;
    bool defines_type;
} Specifiers;

typedef enum Subjects {
    ON_LOOP = 1 << 0,
    ON_BRANCH = 1 << 1,
    ON_FUNCTION = 1 << 2,
    ON_PARAMETER = 1 << 3,
    ON_FIELD = 1 << 4,
    ON_GLOBAL = 1 << 5,
    ON_LOCAL = 1 << 6,
    ON_TYPE = 1 << 7,
    ON_SIGNATURE = ON_FUNCTION | ON_PARAMETER | ON_FIELD,
    ON_ANYTHING = ON_SIGNATURE | ON_GLOBAL | ON_LOCAL | ON_TYPE,
} Subjects;

// parser.c: tokens, errors and replay.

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
    return p->at.horizon != UINT32_MAX;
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
Str spell_token(const Parser *p, const Token *token);
bool is_word(const Parser *p, const Token *token, const char *word);
// Takes a `>`, or half of a `>>`.
bool accept_closing_angle(Parser *p);
// Passes over a bracketed group, starting at its opening bracket.
void skip_group(Parser *p);
// After a syntax error, passes over the rest of the statement or declaration.
void recover(Parser *p);
SELDOM void error_at(Parser *p, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
// Reports that `what` should stand here, and starts to panic.
SELDOM void expected(Parser *p, const char *what);
// Makes room for the atoms that were added since parsing began.
SELDOM void add_identifiers(Parser *p);

// The result is valid until the next call.
static inline Identifier *identifier(Parser *p, Atom atom) {
    if (atom >= p->identifiers.count)
        add_identifiers(p);
    return &p->identifiers.items[atom];
}

// Moves to other tokens, outside any function. The result is for end_replay.
Context begin_replay(Parser *p, uint32_t at, Scope *scope, SourceLoc loc);
void end_replay(Parser *p, Context saved);

// scope.c

Scope *new_scope(Parser *p, ScopeKind kind, Scope *parent);
void open_block(Parser *p);
void close_block(Parser *p);
// The scope that declarations made here belong to.
Scope *home_scope(const Parser *p);
// Adds a declaration without looking for a conflict.
Decl *add_decl(Parser *p, Scope *scope, DeclKind kind, Atom name, SourceLoc loc);
// The same, but reports a name that is taken.
Decl *declare(Parser *p, Scope *scope, DeclKind kind, Atom name, SourceLoc loc);
// Empties any scope but a block or the global one.
void forget_members(Parser *p, Scope *scope);
// In this scope alone.
Decl *find_own(Parser *p, const Scope *scope, Atom name);
// The next declaration of the same name in the same scope.
Decl *next_overload(const Decl *decl);
bool is_callable(const Decl *decl);

// lookup.c

// In the scope, its bases and the namespaces that it uses.
Decl *find_member(Parser *p, const Scope *scope, Atom name);
Decl *search_scopes(Parser *p, Atom name);
// What the name means before `::`, in that scope or, if it is null, here.
Decl *find_qualifier(Parser *p, const Scope *scope, Atom name);
// The declarations in used namespaces that are as near as the one that the name has found.
Decls find_used_overloads(Parser *p, const Name *name);

// builtin.c

void mark_intrinsics(Parser *p);
Decl *find_builtin(Parser *p, Atom name);
Decl *find_vk_builtin(Parser *p, Atom name);
const Type *builtin_type(Parser *p, const char *name);

// What the name means, if that is plainly a local of this function; else null.
static inline Decl *own_local(Parser *p, Atom name) {
    Decl *local = identifier(p, name)->local;
    bool is_own = local != NULL && p->at.function != NULL && local->order > p->at.before_locals;
    return is_own && p->at.scope->kind == SCOPE_BLOCK ? local : NULL;
}

// Most names are a local of this function, or mean the same in every scope.
static inline Decl *lookup(Parser *p, Atom name) {
    const Identifier *known = identifier(p, name);
    if (known->local != NULL)
        return own_local(p, name) ? known->local : search_scopes(p, name);
    if (known->is_member || p->is_vk_opened || in_template(p))
        return search_scopes(p, name);
    if (known->global != NULL)
        return known->global;
    return known->is_builtin_known ? known->builtin : find_builtin(p, name);
}

// object.c

const Object *find_object(Str name, bool in_vk);
const Object *object_of_kind(ObjectKind kind);
const Type *make_object_type(Parser *p, const Object *object, TemplateArguments arguments,
                             SourceLoc loc);
// The reverse: which built-in template gives the type, and from what. Null if none does.
const Object *object_arguments(Parser *p, const Type *type, TemplateArguments *arguments);

// name.c

Name parse_name(Parser *p);
// After a dot.
Name parse_member_name(Parser *p, Scope *members);
Atom operator_name(Parser *p, const char *symbol);
// A type starts here, and is not the start of a constructor call.
bool starts_declaration(Parser *p);
TemplateArguments parse_template_arguments(Parser *p);
TemplateArgument parse_template_argument(Parser *p);
void report_undeclared(Parser *p, const Name *name, const char *what);

// attribute.c

Attribute *new_attribute(Parser *p, AttributeKind kind, SourceLoc loc, uint32_t count);
Attribute *parse_attribute_groups(Parser *p, Attribute *list);

// Parses any [attributes] that stand here, and puts them after `list`.
static inline Attribute *parse_attributes(Parser *p, Attribute *list) {
    return peek(p) == TOKEN_LEFT_BRACKET ? parse_attribute_groups(p, list) : list;
}

Attribute *join_attributes(Parser *p, const Attribute *first, Attribute *second);
void use_alias_attributes(Parser *p, const Attribute *list, const Type *target);
// Reports those of work graphs on a function whose [shader] names another stage.
void check_node_attributes(Parser *p, const Attribute *list);
void check_attributes(Parser *p, const Attribute *list, Subjects subject);

// annotation.c

// Whether the word is a register's profile, as in `register(ps, t0)`, and the one being compiled.
bool is_current_profile(const Parser *p, Str word);
// Parses any semantics, registers and the like that stand here, and puts them after `list`.
Attribute *parse_annotations(Parser *p, Attribute *list);
// Reports a register or a packoffset that does not suit the variable.
void check_placement(Parser *p, const Variable *variable);

// specifier.c

Specifiers parse_specifiers(Parser *p, Attribute *attributes);
// A matrix takes the #pragma pack_matrix that is in force here, unless it has a majorness.
const Type *with_packing(Parser *p, const Type *type);
const Type *parse_array_suffixes(Parser *p, const Type *element);
// The tokens of the type, spaced as dxc prints them.
Atom spell_type(Parser *p, const Specifiers *specifiers);
// A type with no name declared, as in a cast.
const Type *parse_type(Parser *p);

// decltype.c

const Type *parse_decltype(Parser *p);

// modifier.c

// Tells `identifiers` of their words.
void mark_modifiers(Parser *p);
bool is_modifier(Parser *p, const Token *token);
// Takes one, and adds it to those given so far.
void parse_modifier(Parser *p, uint32_t *given);
void check_modifiers(Parser *p, uint32_t given, Subjects subject, SourceLoc loc);

// payload.c

// read(stage, ...) or write(stage, ...)
Attribute *parse_payload_access(Parser *p);
void check_payload_fields(Parser *p, const Record *record);

// declaration.c

// Returns a local declaration's statements.
Stmt *parse_declaration(Parser *p, Attribute *attributes);
// Declarations up to a `}` or the end of the source.
void parse_declarations(Parser *p);
Name parse_declarator_name(Parser *p);
// From the `=` of `using name = type`.
const Type *parse_alias_target(Parser *p);

// variable.c

Variable *new_variable(Parser *p, Atom name, SourceLoc loc, const Type *type, Storage storage);
// From after the name. A variable template's instance is not put in a scope.
Variable *parse_variable(Parser *p, const Specifiers *specifiers, const Name *name, bool is_named);
void parse_buffer_block(Parser *p, Attribute *attributes);

// record.c

Record *new_record(Parser *p, TypeKind kind, Atom name, SourceLoc loc, Scope *parent);
void add_field(Parser *p, Record *record, Variable *field);
void finish_record(Parser *p, Record *record);
const Type *parse_record_specifier(Parser *p, Specifiers *specifiers);
const Type *parse_enum_specifier(Parser *p, Specifiers *specifiers);
// From after the name.
void parse_record_definition(Parser *p, Record *record);
// Instantiates the type if need be; false if it stays incomplete.
bool try_complete(Parser *p, const Type *type, SourceLoc loc);
// The same, with an error.
bool require_complete(Parser *p, const Type *type, SourceLoc loc);
bool require_small_enough(Parser *p, const Type *type, SourceLoc loc);
// Before the type becomes an element or a member of another.
void check_type_depth(Parser *p, const Type *type, SourceLoc loc);
bool is_derived_from(Parser *p, const Type *derived, const Type *base);

// function.c

// From the `(`. The function is not yet declared.
Function *parse_signature(Parser *p, const Specifiers *specifiers, const Name *name);
// From the `(`, through the body if there is one. Returns whether there was.
bool parse_function(Parser *p, const Specifiers *specifiers, const Name *name);
void register_function(Parser *p, Function *function);
// Gives a declared function the parameters and the waiting body of its definition.
void adopt_definition(Parser *p, Function *function, const Function *definition);
void parse_waiting_body(Parser *p, Function *function);
void use_function(Parser *p, Function *function, SourceLoc loc);
bool has_same_parameters(const Function *a, const Function *b);

// default_argument.c

// From after the `=`.
void parse_default_argument(Parser *p, Variable *parameter, const Function *function);
Expr *default_argument(Parser *p, Variable *parameter, SourceLoc loc);

static inline bool has_default(const Variable *parameter) {
    return parameter->initialiser != NULL || parameter->waiting_default != NULL;
}

// unused.c

void find_unused(Parser *p, const char *entry_point, CheckedDefinitions *checked);
// Parses the waiting body, unless nothing can call it and it is known to have no fault.
void check_body(Parser *p, Function *function);
// The same for a whole declaration, in a namespace, a struct or a buffer.
void check_declaration(Parser *p);

// template.c: declarations.

void parse_template_declaration(Parser *p);
// Whether the tokens up to here name a template's parameter, or something that a template declares.
bool depends_on_template(Parser *p, const Token *token);
// A scope in which the template's first `arguments.count` parameters name those arguments.
Scope *bind_parameters(Parser *p, const Template *template, TemplateArguments arguments);

// instantiate.c

const Type *template_type(Parser *p, Template *template, TemplateArguments arguments,
                          SourceLoc loc);
Variable *template_variable(Parser *p, Template *template, TemplateArguments arguments,
                            SourceLoc loc);
// Null if the arguments cannot be deduced or substituted.
Function *template_function(Parser *p, Template *template, TemplateArguments given,
                            const Type *const *argument_types, uint32_t count, SourceLoc loc);
// Fills in defaults and converts values. An argument with a null type is a missing one.
bool complete_arguments(Parser *p, Template *template, TemplateArguments *arguments, SourceLoc loc);
void register_specialisation(Parser *p, Template *primary, Template *special);
void instantiate_class(Parser *p, Record *record, SourceLoc loc);
// Gives an instance of a class template the members that are so far defined outside the class.
void replay_outside_definitions(Parser *p, Record *record);
void finish_instantiations(Parser *p);
// Adds notes on why no partial specialisation applies to the type.
void explain_specialisations(Parser *p, const Type *type);

// explain.c

// One more instance, for `at.trail`.
const Trail *extend_trail(Parser *p, const Record *owner, Atom name, TemplateArguments arguments,
                          SourceLoc loc);
// Adds a note to the last error for each instance that led here.
void note_trail(Parser *p);
// Between these, the first error of a substitution is kept. It becomes a note on the candidate.
void begin_explanation(Parser *p, Explanation *explanation);
void end_explanation(Parser *p, const char *candidate, SourceLoc loc);
void keep_reason(Parser *p, SourceLoc loc, const char *format, va_list values) PRINTF_LIKE(3, 0);

// deduce.c

// Extends `deduced`, whose unknown entries have a null type, so that the pattern gives `actual`.
bool deduce(Parser *p, TemplateArgument pattern, TemplateArgument actual,
            TemplateArguments deduced);
bool is_more_specialised(Parser *p, const Template *a, const Template *b);
bool arguments_are_known(TemplateArguments arguments);
bool arguments_are_same(TemplateArguments a, TemplateArguments b);

// statement.c

Stmt *new_stmt(Parser *p, StmtKind kind, SourceLoc loc);
// From the `{`, in the scope that is already open.
Stmt *parse_block_contents(Parser *p);

// expression.c: the grammar.

Expr *new_expr(Parser *p, ExprKind kind, const Type *type, SourceLoc loc);
Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
Expr *parse_conditional(Parser *p);
// From the `(`.
Exprs parse_arguments(Parser *p);
// Moves what was pushed on `pending` since `start` into an array.
Exprs take_pending(Parser *p, uint32_t start);

static inline bool is_poison(const Expr *expr) {
    return type_is_unknown(expr->type);
}

// literal.c

Expr *make_constant(Parser *p, const Type *type, uint64_t bits, SourceLoc loc);
Expr *make_integer(Parser *p, Scalar scalar, int64_t value, SourceLoc loc);
Expr *parse_number(Parser *p);
Expr *parse_character(Parser *p);
Expr *parse_string(Parser *p);
// The array of its characters, with the final zero.
Expr *string_characters(Parser *p, const Expr *string);
// Gives an expression of a literal type the scalar that its consumer wants.
Expr *settle_literal(Parser *p, Expr *expr, Scalar scalar);
// The scalar that an expression has where no consumer has a say.
Scalar natural_scalar(const Expr *expr);
Expr *settle_naturally(Parser *p, Expr *expr);

// constant.c

// As in dxc, a constant of minimum precision has 16 bits.
uint64_t convert_constant(Scalar from, Scalar to, uint64_t bits);
// One of the expression's flattened components, as bits of that component's scalar.
bool evaluate(Parser *p, const Expr *expr, uint32_t component, uint64_t *bits);
bool is_foldable(const Parser *p, const Intrinsic *row);
// A shift takes its count's low bits. But in the initialiser of a constant or an enumerator, dxc
// limits the count to the width less one, on both targets. Gives the initialiser with that value.
Expr *clamp_wide_shifts(Parser *p, Expr *initialiser);
bool evaluate_as(Parser *p, const Expr *expr, Scalar scalar, uint64_t *bits);
// Reports an expression that is no integer constant, unless it is poison.
bool require_integer(Parser *p, const Expr *expr, const char *what, int64_t *value);

// operator.c

Expr *check_unary(Parser *p, const Token *token, Expr *operand);
Expr *check_increment(Parser *p, const Token *token, Expr *operand, bool is_postfix);
Expr *check_binary(Parser *p, const Token *token, Expr *left, Expr *right);
// The value of `right`, after the effects of `left`.
Expr *make_sequence(Parser *p, Expr *left, Expr *right, SourceLoc loc);
Expr *check_comma(Parser *p, const Token *token, Expr *left, Expr *right);
Expr *check_assignment(Parser *p, const Token *token, Expr *left, Expr *right);
Expr *check_conditional(Parser *p, SourceLoc loc, Expr *condition, Expr *yes, Expr *no);
Expr *check_condition(Parser *p, Expr *condition);
bool require_writable(Parser *p, Expr *place);
void mark_written(Parser *p, const Expr *place);

// member.c

Expr *variable_expr(Parser *p, Variable *variable, SourceLoc loc);
Expr *this_expr(Parser *p, SourceLoc loc);
// A constant buffer stands for its contents; anything else, for itself.
Expr *open_block_contents(Parser *p, Expr *expr);
Expr *contents_expr(Parser *p, Expr *holder);
Expr *base_expr(Parser *p, Expr *derived, const Type *base);
// A field of the object's struct, or of a base or an unnamed struct in it.
Expr *field_in_scope(Parser *p, Expr *object, const Decl *field, SourceLoc loc);
// A swizzle, or `Length`.
Expr *check_builtin_member(Parser *p, Expr *object, Atom name, SourceLoc loc);
Expr *check_subscript(Parser *p, Expr *base, Expr *index, SourceLoc loc);

// conversion.c

#define NO_CONVERSION UINT64_MAX
// Lower is better; the costs of a call's arguments are added.
uint64_t conversion_cost(Parser *p, const Type *from, const Type *to);
Expr *convert(Parser *p, Expr *expr, const Type *to);
// Without the warnings, for a conversion that is known to exist.
Expr *make_cast(Parser *p, Expr *expr, const Type *to);
// The bare node, with no folding and no settling of literals.
Expr *cast_node(Parser *p, Expr *expr, const Type *to);
Expr *check_cast(Parser *p, Expr *expr, const Type *to, SourceLoc loc);
Scalar common_scalar(Scalar a, Scalar b);
// Whichever of two numeric types has the shape that both convert to, or a smaller one; else null.
const Type *common_shape(Parser *p, const Type *a, const Type *b);
// The innermost field that holds one of a type's flattened components; null if it is in no struct.
const Variable *component_field(const Type *type, uint64_t component);
// The type of one of the scalars or objects that a type flattens to.
const Type *component_type(Parser *p, const Type *type, uint64_t component);

// initialiser.c

// Completes `*type` if it is an unsized array, or null for `auto`.
Expr *parse_initialiser(Parser *p, const Type **type);
Expr *check_constructor(Parser *p, const Type *type, Exprs arguments, SourceLoc loc);

// call.c

Expr *make_call(Parser *p, ExprKind kind, const Type *type, Call call, SourceLoc loc);
// `object` is null for a call that is not written on one.
Expr *check_call(Parser *p, const Name *name, Expr *object, Exprs arguments);
// Null if the operand's struct has no such operator.
Expr *check_operator_call(Parser *p, const char *symbol, Expr *object, Exprs arguments,
                          SourceLoc loc);
Expr *check_output_argument(Parser *p, Expr *argument);
bool has_poison(Exprs arguments);
void report_no_match(Parser *p, const Name *name, Exprs arguments);

// atomic.c

void mark_atomic_target(const Expr *place);
void spread_atomic_targets(Parser *p);

// intrinsic_call.c

const Intrinsic *find_intrinsic(const Intrinsic *table, const char *name);

typedef struct IntrinsicMatch {
    const Intrinsic *row;
    const Type *result;
    uint8_t patterns[MAX_INTRINSIC_ARGUMENTS];
    const Type *parameters[MAX_INTRINSIC_ARGUMENTS];
    bool is_folded; // its arguments are literals, and so is its value
    uint64_t folded_bits;
} IntrinsicMatch;

// Tries the rows that have the name of `first`.
bool match_intrinsic(Parser *p, const Intrinsic *first, const Name *name, const Expr *object,
                     Exprs arguments, IntrinsicMatch *match);
Expr *make_intrinsic_call(Parser *p, const IntrinsicMatch *match, Expr *object, Exprs arguments,
                          SourceLoc loc);
Expr *check_method_call(Parser *p, const Name *name, Expr *object, Exprs arguments);

#endif
