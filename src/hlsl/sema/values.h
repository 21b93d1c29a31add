// Literals, constant expressions, and conversions between types.
#ifndef UMBER_HLSL_SEMA_VALUES_H
#define UMBER_HLSL_SEMA_VALUES_H

#include "hlsl/sema/parser.h"

Expr *new_expr(Parser *p, ExprKind kind, const Type *type, SourceLoc loc);

static inline bool is_poison(const Expr *expr) {
    return type_is_unknown(expr->type);
}

// A constant that no consumer has given a type. It has no other user, so it may be changed in
// place.
static inline bool is_bare_literal(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && type_is_literal(expr->type);
}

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

// Constant expressions.

// As in dxc, a constant of minimum precision has 16 bits.
uint64_t convert_constant(Scalar from, Scalar to, uint64_t bits);
// One of the expression's flattened components, as bits of that component's scalar.
bool evaluate(Parser *p, const Expr *expr, uint32_t component, uint64_t *bits);
// The expression as a constant or a list of them; null if some component is not constant.
Expr *fold_constant(Parser *p, const Expr *expr);
bool is_foldable(const Parser *p, const Intrinsic *row);
// A shift takes its count's low bits. But in the initialiser of a constant or an enumerator, dxc
// limits the count to the width less one, on both targets. Gives the initialiser with that value.
Expr *clamp_wide_shifts(Parser *p, Expr *initialiser);
bool evaluate_as(Parser *p, const Expr *expr, Scalar scalar, uint64_t *bits);
// Reports an expression that is no integer constant, unless it is poison.
bool require_integer(Parser *p, const Expr *expr, const char *what, int64_t *value);

// Conversions.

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

#endif
