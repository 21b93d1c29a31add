// Declarations, and the scopes that hold them.
#ifndef UMBER_HLSL_SEMA_NAMES_H
#define UMBER_HLSL_SEMA_NAMES_H

#include "hlsl/sema/intrinsics.h"

typedef enum DeclKind {
    DECL_VARIABLE,
    DECL_FUNCTION,
    DECL_TYPE,
    DECL_CONSTANT,
    DECL_NAMESPACE,
    DECL_TEMPLATE,
    DECL_OBJECT,
    DECL_INTRINSIC,
    DECL_PACK,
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
    struct Decl *older;    // of the same name: an overload, a hidden struct, or a local further out
    struct Decl *previous; // the one before it in its scope's list
    Attribute *attributes; // of an alias
    struct Pack *pack;     // of a DECL_PACK, also while it stands for one of its elements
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
    bool is_kept; // a block that something else points to or into, and so cannot be reused
    bool has_dependent_base; // a struct whose base is named with a template's parameters
    uint32_t member_count;
    uint64_t name_bits;  // one for each member's name, so that most other names fail at once
    Decl *newest;        // a list of all that a block declares, or of the first few members
    VEC(Scope *) usings; // `using namespace`
};

// What is known of one identifier. Locals and globals are found here without hashing.
typedef struct Identifier {
    Decl *local, *global;
    union {
        Decl *builtin;
        uint64_t number; // for an atom that spells one: its bits
    };
    uint32_t modifier;     // if it can be one
    bool is_member;        // of some struct, namespace or template
    bool is_builtin_known; // `builtin` has been looked for
    bool is_number_known;
    uint8_t number_scalar; // Scalar
} Identifier;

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

#endif
