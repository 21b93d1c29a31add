// The checked program: what the parser hands to lowering. Names are resolved, templates are
// instantiated, and every implicit conversion of a value is a node.
#ifndef UMBER_HLSL_SEMA_AST_H
#define UMBER_HLSL_SEMA_AST_H

#include "hlsl/pp/token.h"
#include "hlsl/sema/types.h"
#include "ir/ir.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Scope Scope;
typedef struct Intrinsic Intrinsic;
typedef struct Trail Trail;

typedef VEC(Expr *) Exprs;
typedef VEC(Variable *) Variables;
typedef VEC(Function *) Functions;

typedef enum Modifiers {
    MODIFIER_TYPEDEF = 1 << 0,
    MODIFIER_STATIC = 1 << 1,
    MODIFIER_EXTERN = 1 << 2,
    MODIFIER_UNIFORM = 1 << 3,
    MODIFIER_GROUPSHARED = 1 << 4,
    MODIFIER_EXPORT = 1 << 5,
    MODIFIER_CONST = 1 << 6,
    MODIFIER_PRECISE = 1 << 7,
    MODIFIER_COHERENT = 1 << 8,
    MODIFIER_IN = 1 << 9,
    MODIFIER_OUT = 1 << 10,
    MODIFIER_ROW_MAJOR = 1 << 11,
    MODIFIER_COLUMN_MAJOR = 1 << 12,
    MODIFIER_UNORM = 1 << 13,
    MODIFIER_SNORM = 1 << 14,
    MODIFIER_LINEAR = 1 << 15,
    MODIFIER_CENTROID = 1 << 16,
    MODIFIER_NOINTERPOLATION = 1 << 17,
    MODIFIER_NOPERSPECTIVE = 1 << 18,
    MODIFIER_SAMPLE = 1 << 19,
    MODIFIER_POINT = 1 << 20,
    MODIFIER_LINE = 1 << 21,
    MODIFIER_TRIANGLE = 1 << 22,
    MODIFIER_LINEADJ = 1 << 23,
    MODIFIER_TRIANGLEADJ = 1 << 24,
    MODIFIER_INDICES = 1 << 25,
    MODIFIER_VERTICES = 1 << 26,
    MODIFIER_PRIMITIVES = 1 << 27,
    MODIFIER_PAYLOAD = 1 << 28,
    MODIFIER_INLINE = 1 << 29,
    MODIFIER_HINT = 1 << 30, // shared and volatile, which change nothing

    MODIFIER_INTERPOLATION = MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_NOINTERPOLATION |
                             MODIFIER_NOPERSPECTIVE | MODIFIER_SAMPLE,
    MODIFIER_PRIMITIVE_TYPE = MODIFIER_POINT | MODIFIER_LINE | MODIFIER_TRIANGLE |
                              MODIFIER_LINEADJ | MODIFIER_TRIANGLEADJ,
    MODIFIER_MESH_OUTPUT = MODIFIER_INDICES | MODIFIER_VERTICES | MODIFIER_PRIMITIVES,
} Modifiers;

#define MODIFIER_REORDER_COHERENT (UINT32_C(1) << 31) // which an enum has no room for

typedef enum AttributeKind {
#define ATTRIBUTE(id, ...) ATTRIBUTE_##id,
#include "hlsl/sema/attributes.def"
#undef ATTRIBUTE
    // Annotations, which follow a colon.
    ATTRIBUTE_SEMANTIC,      // (Atom)
    ATTRIBUTE_REGISTER,      // (class letter or 0, number, space); either may be IR_UNASSIGNED
    ATTRIBUTE_PACKOFFSET,    // (bytes)
    ATTRIBUTE_PAYLOAD_READ,  // (PayloadStages)
    ATTRIBUTE_PAYLOAD_WRITE, // (PayloadStages)
} AttributeKind;

typedef enum PayloadStages {
    PAYLOAD_CALLER = 1 << 0,
    PAYLOAD_CLOSEST_HIT = 1 << 1,
    PAYLOAD_MISS = 1 << 2,
    PAYLOAD_ANY_HIT = 1 << 3,
    PAYLOAD_ANY_STAGE = PAYLOAD_CALLER | PAYLOAD_CLOSEST_HIT | PAYLOAD_MISS | PAYLOAD_ANY_HIT,
} PayloadStages;

typedef struct Attribute {
    AttributeKind kind;
    SourceLoc loc;
    uint32_t count;
    uint32_t *values;         // an integer, a float's bits or a string's Atom for each argument
    Expr **expressions;       // the arguments; null for an annotation
    const Type *alias_target; // among a program's `type_requirements`: the type that asks for it
    struct Attribute *next;
} Attribute;

typedef enum Storage {
    STORAGE_LOCAL,
    STORAGE_PARAMETER,
    STORAGE_FIELD,
    STORAGE_STATIC, // global, or a member of a struct
    STORAGE_STATIC_LOCAL,
    STORAGE_GROUPSHARED,
    STORAGE_UNIFORM,  // a member of a cbuffer, a tbuffer or $Globals
    STORAGE_EXTERNAL, // a resource, a whole block, a push constant, or a specialisation constant
} Storage;

struct Variable {
    const Type *type;
    Expr *initialiser; // or a parameter's default
    Attribute *attributes;
    Record *owner; // of a field
    union {
        Variable *block; // for STORAGE_UNIFORM: the buffer whose struct has this as a field
        struct WaitingDefault *waiting_default; // a parameter's default that is still tokens
    };
    Atom name;
    Atom full_name;     // of a member of $Globals: with its namespaces
    Atom type_spelling; // of a resource, with -fspv-reflect: as the source has it
    SourceLoc loc;
    uint32_t id;        // dense, in order of declaration
    uint32_t modifiers; // Modifiers
    uint32_t member;    // of a field: its position in the lowered struct, which bit-fields share
    uint32_t first_component; // of a field, among those of its struct
    uint32_t turn;            // of a static: when it is initialised, counting from 1
    uint8_t storage;          // Storage
    uint8_t bit_width, bit_offset;
    uint8_t word_scalar;       // of a bit-field: the Scalar of the member that holds it
    bool ends_word : 1;        // a bit-field that is followed by `: 0`
    bool is_written : 1;       // after its initialisation
    bool is_being_deduced : 1; // it is `auto`, and its initialiser is being read
    bool is_atomic_target : 1; // a parameter that reaches an Interlocked function
    bool is_anonymous : 1;     // a block whose members are named without it
    bool is_static_member : 1;
    bool is_in_cbuffer : 1;     // declared between a cbuffer's or a tbuffer's braces
    bool is_specialised : 1;    // a static member that is defined outside any template
    bool is_globals : 1;        // the block that holds the loose uniforms
    bool is_mesh_payload : 1;   // given whole to DispatchMesh
    bool has_outer_storage : 1; // from a STMT_STORAGE
};

// Whether it lasts only as long as a call.
static inline bool is_automatic(const Variable *variable) {
    return variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER;
}

static inline bool is_set_by_application(const Variable *variable) {
    return variable->storage == STORAGE_UNIFORM || variable->storage == STORAGE_EXTERNAL;
}

// A template sees only what was declared before it. Its horizon is the `order` of the last such
// declaration. Code outside any template has none.
typedef uint32_t Horizon;
#define NO_HORIZON UINT32_MAX

struct Record {
    Atom name;
    SourceLoc loc;
    const Type *type;
    Scope *scope;
    Attribute *attributes;
    const Type *base; // it is the first member of the lowered struct
    Variables fields;
    uint32_t member_count; // of the lowered struct
    uint32_t component_count, depth;
    Extent extent;         // as sizeof sees it
    uint32_t stored_count; // of components, when bit-fields that share a word are one
    uint8_t spare_bits;    // in the last word of `extent`, after a bit-field
    bool is_class;         // and not `struct`, which only a link name shows
    bool is_complete, is_being_defined, is_final, is_interface, is_scoped_enum;
    bool holds_objects, holds_resources, holds_arrays, has_precise_fields;
    bool holds_bit_fields, holds_long_vectors, holds_hit_objects;
    bool has_irregular_fields; // at any depth, one has attributes or no components
    bool has_no_sign;          // an enum with no underlying type and no negative value
    Template *template;        // that it is an instance of
    TemplateArguments arguments;
    const Template *definition;        // that template's, or a specialisation's
    uint32_t outside_definitions_seen; // of its template's
    // A struct inside a template's instance waits as tokens until it must be complete.
    uint32_t body_position;
    Horizon horizon;
};

struct Function {
    Atom name;
    SourceLoc loc, body_end;
    uint32_t id; // dense
    uint32_t modifiers;
    const Type *result;
    Variables parameters;
    struct ParameterPack *pack; // some of them, or null
    Attribute *attributes;
    Record *owner; // of a method
    Stmt *body;    // null if it is only declared
    Scope *scope;  // that it was declared in
    bool is_const; // a method that may not change its object
    bool is_constexpr;
    bool is_used;
    bool is_being_parsed;                  // its body
    bool writes_object;                    // a method whose own body changes its object
    bool ends_hit;                         // its own body calls IgnoreHit or AcceptHitAndEndSearch
    bool reads_vertices;                   // its own body calls GetAttributeAtVertex
    SourceLoc hit_object_use, reorder_use; // where its own body has those, or 0
    VEC(const Expr *) calls;               // of the user's functions
    Variables globals;                     // the static and groupshared variables that it names

    // A body that waits as tokens.
    uint32_t body_position;
    Scope *body_scope;
    Horizon horizon;
    Template *template;
    TemplateArguments arguments;
    const Trail *trail; // how it came to be needed
    uint32_t instantiation_depth;
};

typedef enum ExprKind {
    EXPR_POISON,
    EXPR_CONSTANT, // a scalar or an enum
    EXPR_STRING,
    EXPR_VARIABLE,
    EXPR_THIS,
    EXPR_FIELD,
    EXPR_BASE,     // the base-class part of `left`
    EXPR_CONTENTS, // of a constant buffer or texture buffer, or behind a buffer pointer
    EXPR_SWIZZLE,  // of a scalar, a vector or a matrix
    EXPR_INDEX,
    EXPR_UNARY,
    EXPR_BINARY,        // both operands have one type
    EXPR_SHORT_CIRCUIT, // `op` is IR_AND or IR_OR
    EXPR_CONDITIONAL,
    EXPR_COMMA,
    EXPR_ASSIGN, // with an `op`, that is computed in the type of `right`; no place if postfix
    EXPR_CAST,
    EXPR_LIST, // a constructor or an initialiser list: the items' components, in order
    EXPR_CALL,
    EXPR_INTRINSIC,
} ExprKind;

typedef enum ExprFlags {
    EXPR_IS_PLACE = 1 << 0,
    EXPR_IS_READ_ONLY = 1 << 1,
    EXPR_HAS_EFFECTS = 1 << 2,    // it assigns, or calls what may
    EXPR_IS_COSTLY = 1 << 3,      // it should not be evaluated on speculation
    EXPR_HAS_EVEN_ITEMS = 1 << 4, // a list whose items all have the same number of components
    EXPR_IS_WRITTEN = 1 << 5,     // a cast that something is stored through

    EXPR_INHERITED_FLAGS = EXPR_HAS_EFFECTS | EXPR_IS_COSTLY,
} ExprFlags;

// An `out` or `inout` argument is a place of its own type; the call converts it.
typedef struct Call {
    Function *function;
    const Intrinsic *intrinsic;
    const uint8_t *patterns;   // for an intrinsic: the Pattern that each argument matched
    const Type *type_argument; // for one that stores: the type, with its majorness
    Expr *object;
    Expr **arguments;
    uint32_t count;
} Call;

struct Expr {
    const Type *type;
    SourceLoc loc;
    uint8_t kind;  // ExprKind
    uint8_t op;    // IrOp
    uint8_t flags; // ExprFlags
    union {
        Expr *left; // the first or only operand
        uint64_t bits;
        Atom string;
        Variable *variable;
        Call *call;
        Expr **items; // of a list; or a conditional's condition and two arms
    };
    union {
        Expr *right;
        Variable *field;
        uint8_t lanes[MAX_SWIZZLE]; // of a swizzle: positions among the components, row by row
        uint32_t item_count;
    };
};

typedef enum StmtKind {
    STMT_BLOCK,
    STMT_EXPRESSION,
    STMT_DECLARATION,
    STMT_STORAGE, // for a variable that is declared later, but must be visible from here
    STMT_IF,
    STMT_LOOP,
    STMT_DO,
    STMT_SWITCH,
    STMT_CASE, // a label, directly in its switch's body; `default` has no expression
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN,
    STMT_DISCARD,
} StmtKind;

struct Stmt {
    StmtKind kind;
    SourceLoc loc;
    Stmt *next;
    Expr *expression; // a condition, selector or value
    union {
        Stmt *body;
        Variable *variable;
    };
    union {
        Stmt *otherwise;
        Expr *step;
        SourceLoc end; // of a block
    };
    uint32_t hint; // IrHint
};

typedef struct Program {
    Types types;
    Variables globals;   // that are not local or members of a block, in order of declaration
    Functions functions; // every one, methods and instances too
    uint32_t variable_count;
    uint32_t static_initialiser_count;
    Attribute
        *type_requirements; // inline SPIR-V's capabilities and extensions, from aliases in use
} Program;

const Attribute *find_attribute(const Attribute *list, AttributeKind kind);
const char *attribute_name(AttributeKind kind);
bool is_node_attribute(AttributeKind kind);
// The field that holds one of a struct's flattened components; null if that is in the base.
const Variable *field_with_component(const Record *record, uint64_t component);
// Whether `part` is the first lanes, elements or fields of `whole`, or its corner.
bool is_start_of(const Type *whole, const Type *part);
// Whether it is a struct with [raypayload].
bool is_ray_payload(const Type *type);
bool allows_micromaps(const Type *query);
// Null if the query's type allows a ray with these flags.
const char *problem_with_ray_flags(const Type *query, uint64_t flags);
// The name of the namespace or struct that is `levels` out from the scope; 0 beyond the outermost.
Atom scope_qualifier(const Scope *scope, unsigned levels);
// Whether `name`, such as `a::b::f`, is the function's.
bool has_qualified_name(const Job *job, const Function *function, Str name);
// The operands but for a call's object, in the source's order. `pair` is room for those that are in
// no array.
Exprs expr_operands(const Expr *expr, Expr *pair[2]);
// The outermost place that this one is part of: a variable, `this`, an element of a buffer...
const Expr *expr_root(const Expr *expr);

#endif
