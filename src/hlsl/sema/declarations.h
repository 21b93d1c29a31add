// Declarations of variables, structs and functions, and the statements in their bodies.
#ifndef UMBER_HLSL_SEMA_DECLARATIONS_H
#define UMBER_HLSL_SEMA_DECLARATIONS_H

#include "hlsl/sema/lookup.h"
#include "hlsl/sema/specifiers.h"

// Returns a local declaration's statements.
Stmt *parse_declaration(Parser *p, Attribute *attributes);
// Declarations up to a `}` or the end of the source.
// Recovers from any syntax error. Returns false at a `}` or the end, and takes no token.
bool parse_next_declaration(Parser *p);
void parse_declarations(Parser *p);
Name parse_declarator_name(Parser *p);
// From the `=` of `using name = type`.
const Type *parse_alias_target(Parser *p);

Variable *new_variable(Parser *p, Atom name, SourceLoc loc, const Type *type, Storage storage);
// From after the name. A variable template's instance is not put in a scope.
Variable *parse_variable(Parser *p, const Specifiers *specifiers, const Name *name, bool is_named);
void parse_buffer_block(Parser *p, Attribute *attributes);

// Structs and enums.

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

// Functions.

// From the `(`. The function is not yet declared.
Function *parse_signature(Parser *p, const Specifiers *specifiers, const Name *name);
// From the `(`, through the body if there is one. Returns whether there was.
bool parse_function(Parser *p, const Specifiers *specifiers, const Name *name);
void register_function(Parser *p, Function *function);
// Gives a declared function the parameters and the waiting body of its definition.
void adopt_definition(Parser *p, Function *function, const Function *definition);
void parse_waiting_body(Parser *p, Function *function);
// Whether its body waits until it is used, as a template's members do.
bool is_templated(const Function *function);
void use_function(Parser *p, Function *function, SourceLoc loc);
bool has_same_parameters(const Function *a, const Function *b);
// From after the `=`.
void parse_default_argument(Parser *p, Variable *parameter, const Function *function);
Expr *default_argument(Parser *p, Variable *parameter, SourceLoc loc);

static inline bool has_default(const Variable *parameter) {
    return parameter->initialiser != NULL || parameter->waiting_default != NULL;
}

Stmt *new_stmt(Parser *p, StmtKind kind, SourceLoc loc);
// From the `{`, in the scope that is already open.
Stmt *parse_block_contents(Parser *p);

// rays.c

void fill_dx_namespace(Parser *p, Scope *dx);
// Holds the static methods of dx::HitObject.
Scope *hit_object_scope(Parser *p);

#endif
