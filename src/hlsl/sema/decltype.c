// __decltype. As in C++, a name gives the type that it was declared with, any other place a
// reference, and a value its plain type.
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/specifiers.h"

static const Type *declared_type(Parser *p, const Expr *expr) {
    if (expr->kind == EXPR_FIELD)
        return expr->field->type;
    const Variable *variable = expr->variable;
    unsigned implied = (variable->storage == STORAGE_UNIFORM ? QUALIFIER_CONST : 0) |
                       (variable->modifiers & MODIFIER_OUT ? QUALIFIER_REFERENCE : 0);
    return type_qualified(p->types, variable->type, implied);
}

// In dxc `a = b` and `a, b` are values, and an array's element is a place even in a temporary.
static bool is_reference(const Expr *expr) {
    if (expr->kind == EXPR_ASSIGN && expr->op == IR_NOTHING)
        return false;
    if (expr->kind == EXPR_COMMA && expr->left->type->kind != TYPE_STRUCT)
        return false;
    return (expr->flags & EXPR_IS_PLACE) ||
           (expr->kind == EXPR_INDEX && expr->left->type->kind == TYPE_ARRAY);
}

static const Type *expression_type(Parser *p, const Expr *expr) {
    const Type *type = expr->type;
    if (is_reference(expr)) {
        unsigned constness = expr->flags & EXPR_IS_READ_ONLY ? QUALIFIER_CONST : 0;
        return type_qualified(p->types, type, constness | QUALIFIER_REFERENCE);
    }
    bool is_scalar = type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM;
    return expr->kind == EXPR_CALL && !is_scalar ? type
                                                 : type_without(p->types, type, QUALIFIER_IDENTITY);
}

const Type *parse_decltype(Parser *p) {
    take(p);
    expect(p, TOKEN_LEFT_PAREN);
    bool was_in_angle_brackets = p->at.in_angle_brackets, was_unevaluated = p->at.is_unevaluated;
    p->at.in_angle_brackets = false;
    p->at.is_unevaluated = true;
    job_descend(p->job, here(p));
    const Expr *expr = settle_naturally(p, parse_expression(p));
    job_ascend(p->job);
    p->at.in_angle_brackets = was_in_angle_brackets;
    p->at.is_unevaluated = was_unevaluated;
    bool is_name = (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_FIELD) &&
                   p->at.token[-1].kind != TOKEN_RIGHT_PAREN;
    expect(p, TOKEN_RIGHT_PAREN);
    if (is_poison(expr))
        return p->types->poison;
    return is_name ? declared_type(p, expr) : expression_type(p, expr);
}
