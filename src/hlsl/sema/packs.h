// The packs of variadic templates.
#ifndef UMBER_HLSL_SEMA_PACKS_H
#define UMBER_HLSL_SEMA_PACKS_H

#include "hlsl/sema/lookup.h"
#include "hlsl/sema/values.h"

typedef struct Pack {
    Decls elements;
    bool is_unknown; // it waits for a template's arguments, and its one element stands for them all
} Pack;

typedef struct NamedPack {
    Decl *decl;
    Decl before; // what to put back when the expansion ends
} NamedPack;

// A `pattern...` that is being parsed.
typedef struct Expansion {
    Token *start, *ellipsis;
    VEC(NamedPack) packs;
    uint32_t next, count; // of elements
    bool is_unknown;      // as some pack is; the pattern is then parsed once
} Expansion;

void declare_pack(Parser *p, Scope *scope, Atom name, SourceLoc loc, Pack pack);
// Whether the list's item that starts here is an expansion.
bool begin_expansion(Parser *p, Expansion *expansion, bool in_angle_brackets);
// Goes back to the pattern, for the next element. After the last, goes past the `...`.
bool next_element(Parser *p, Expansion *expansion);
// If an expansion comes next, parses its elements, which `parse_item` pushes on `pending`.
bool accept_expanded_items(Parser *p, void (*parse_item)(Parser *));
// If the token is the `(` of a fold expression, its `...`; else null.
const Token *find_fold(Parser *p, const Token *open);
// From that `(`.
Expr *parse_fold(Parser *p, const Token *ellipsis, Expr *(*parse_operand)(Parser *));
// From the `...` of `sizeof...(pack)`.
Expr *parse_pack_length(Parser *p);

const Type *expansion_type(Parser *p, TemplateArgument pattern);
TemplateArgument pack_argument(Parser *p, TemplateArguments elements);

#endif
