// Expressions: the grammar, and the checking of operators, members and calls.
#ifndef UMBER_HLSL_SEMA_EXPRESSIONS_H
#define UMBER_HLSL_SEMA_EXPRESSIONS_H

#include "hlsl/sema/values.h"

Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
Expr *parse_conditional(Parser *p);
// From the `(`.
Exprs parse_arguments(Parser *p);
// Moves what was pushed on `pending` since `start` into an array.
Exprs take_pending(Parser *p, uint32_t start);
// Completes `*type` if it is an unsized array, or null for `auto`.
Expr *parse_initialiser(Parser *p, const Type **type);
Expr *check_constructor(Parser *p, const Type *type, Exprs arguments, SourceLoc loc);

// Operators.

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
void mark_written(Parser *p, Expr *place);

// Variables and their parts.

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

// Calls.

Expr *make_call(Parser *p, ExprKind kind, const Type *type, Call call, SourceLoc loc);
// `object` is null for a call that is not written on one.
Expr *check_call(Parser *p, const Name *name, Expr *object, Exprs arguments);
// Null if the operand's struct has no such operator.
Expr *check_operator_call(Parser *p, const char *symbol, Expr *object, Exprs arguments,
                          SourceLoc loc);
Expr *check_output_argument(Parser *p, Expr *argument);
bool has_poison(Exprs arguments);
void report_no_match(Parser *p, const Name *name, Exprs arguments);
void mark_atomic_target(const Expr *place);
void spread_atomic_targets(Parser *p);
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
