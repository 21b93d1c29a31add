// Declaring a name, and finding what one means.
#ifndef UMBER_HLSL_SEMA_LOOKUP_H
#define UMBER_HLSL_SEMA_LOOKUP_H

#include "hlsl/sema/parser.h"

Scope *new_scope(Parser *p, ScopeKind kind, Scope *parent);
void open_block(Parser *p);
void close_block(Parser *p);
// Tells an analysis which scope is in force after the last token that was taken.
SELDOM void sight_scope(Parser *p);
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

// In the scope, its bases and the namespaces that it uses.
Decl *find_member(Parser *p, const Scope *scope, Atom name);
Decl *search_scopes(Parser *p, Atom name);
// What the name means before `::`, in that scope or, if it is null, here.
Decl *find_qualifier(Parser *p, const Scope *scope, Atom name);
// The declarations in used namespaces that are as near as the one that the name has found.
Decls find_used_overloads(Parser *p, const Name *name);

// What needs no declaration.

void mark_intrinsics(Parser *p);
Decl *find_builtin(Parser *p, Atom name);
Decl *find_vk_builtin(Parser *p, Atom name);
const Type *builtin_type(Parser *p, const char *name);
// For completion, these add the words that may be built in, in any namespace and with any options.
void list_builtin_names(Arena *arena, StringList *names);
void list_object_names(Arena *arena, StringList *names);
void list_modifier_names(Arena *arena, StringList *names);
const Object *find_object(Str name, bool in_vk);
const Object *object_of_kind(ObjectKind kind);
const Type *make_object_type(Parser *p, const Object *object, TemplateArguments arguments,
                             SourceLoc loc);
// The reverse: which built-in template gives the type, and from what. Null if none does.
const Object *object_arguments(Parser *p, const Type *type, TemplateArguments *arguments);
// Whether the object, which is null for a function, has the row, and it takes that many arguments.
// If so, `list` gets the Pattern of each. It has room for MAX_INTRINSIC_ARGUMENTS.
bool intrinsic_takes(const Intrinsic *row, const Type *object, uint32_t count, uint8_t *list);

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

// Names in the source.

Name parse_name(Parser *p);
// After a dot.
Name parse_member_name(Parser *p, Scope *members);
Atom operator_name(Parser *p, const char *symbol);
// A type starts here, and is not the start of a constructor call.
bool starts_declaration(Parser *p);
// Takes a name that is declared in brackets, as in `float (x)`. Null if there is none.
const Token *accept_bracketed_name(Parser *p);
TemplateArguments parse_template_arguments(Parser *p);
TemplateArgument parse_template_argument(Parser *p);
void report_undeclared(Parser *p, const Name *name, const char *what);

#endif
