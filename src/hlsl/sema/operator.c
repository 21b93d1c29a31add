// The built-in operators: their operand conversions and result types.
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/lookup.h"
#include "ir/fold.h"

static IrOp binary_op(int kind) {
    static const uint8_t ops[TOKEN_KIND_COUNT] = {
#define PUNCTUATOR(id, spelling, precedence, op, properties) [TOKEN_##id] = IR_##op,
#include "hlsl/pp/punctuators.def"
#undef PUNCTUATOR
    };
    return (IrOp)ops[kind];
}

static bool is_comparison(IrOp op) {
    return ir_op_is(op, IR_CLASS_COMPARISON);
}

static bool is_shift(IrOp op) {
    return op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
}

static bool is_bitwise(IrOp op) {
    return op == IR_AND || op == IR_OR || op == IR_XOR;
}

static const char *symbol(const Parser *p, const Token *token) {
    return token_spelling(&p->job->atoms, *token).data;
}

static Expr *invalid_operands(Parser *p, const Token *token, const Expr *left, const Expr *right) {
    if (right == NULL)
        error_at(p, token->loc, "'%s' cannot be applied to '%s'", symbol(p, token),
                 type_name(p->types, left->type));
    else
        error_at(p, token->loc, "'%s' cannot be applied to '%s' and '%s'", symbol(p, token),
                 type_name(p->types, left->type), type_name(p->types, right->type));
    return &p->poison;
}

// The call of a user's operator, or an error.
static Expr *overloaded(Parser *p, const Token *token, Expr *left, Expr *right) {
    Exprs arguments = {arena_copy(p->arena, &right, sizeof(Expr *)), right != NULL, 1};
    Expr *call = check_operator_call(p, symbol(p, token), left, arguments, token->loc);
    return call != NULL ? call : invalid_operands(p, token, left, right);
}

static bool is_arithmetic(const Type *type) {
    return type_is_numeric(type) && !(type->kind == TYPE_ENUM && type->record->is_scoped_enum);
}

// The node, or its value if the operands are constants. `right` is null for a unary op.
static Expr *make_operation(Parser *p, IrOp op, const Type *type, Expr *left, Expr *right,
                            SourceLoc loc) {
    Expr *expr = new_expr(p, right != NULL ? EXPR_BINARY : EXPR_UNARY, type, loc);
    expr->op = (uint8_t)op;
    expr->left = left;
    expr->right = right;
    expr->flags = (left->flags | (right != NULL ? right->flags : 0)) & EXPR_INHERITED_FLAGS;
    if (op == IR_DIVIDE || op == IR_REMAINDER)
        expr->flags |= EXPR_IS_COSTLY;
    uint64_t bits;
    uint32_t wide_shifts = p->wide_shifts; // such a shift's value depends on where it stands
    if (left->kind == EXPR_CONSTANT && (right == NULL || right->kind == EXPR_CONSTANT) &&
        evaluate(p, expr, 0, &bits) && (p->wide_shifts == wide_shifts || type_is_literal(type)))
        *expr = (Expr){.kind = EXPR_CONSTANT,
                       .type = type,
                       .loc = loc,
                       .bits = convert_constant(type->scalar, type->scalar, bits)};
    return expr;
}

// Every negative number is written as a minus and a literal, so the literal's node is used again.
static Expr *negate_literal(Expr *literal, SourceLoc loc) {
    uint64_t bits = literal->bits;
    ir_fold_scalar(IR_NEGATE, scalar_to_ir(literal->type->scalar), &bits, &literal->bits);
    literal->loc = loc;
    return literal;
}

Expr *check_unary(Parser *p, const Token *token, Expr *operand) {
    const Type *own = operand->type, *type = own;
    if (is_poison(operand))
        return &p->poison;
    if (token->kind == TOKEN_MINUS && is_bare_literal(operand))
        return negate_literal(operand, token->loc);
    if (!is_arithmetic(type))
        return overloaded(p, token, operand, NULL);
    Scalar scalar = type->scalar == SCALAR_BOOL ? SCALAR_INT : type->scalar;
    if (token->kind == TOKEN_TILDE && scalar_is_float(scalar))
        return invalid_operands(p, token, operand, NULL);
    type = type_with_scalar(p->types, type, token->kind == TOKEN_BANG ? SCALAR_BOOL : scalar);
    operand = make_cast(p, operand, type);
    if (token->kind == TOKEN_PLUS)
        return operand->flags & EXPR_IS_PLACE ? cast_node(p, operand, type) : operand;
    IrOp op = token->kind == TOKEN_MINUS ? IR_NEGATE : IR_NOT;
    Expr *result = make_operation(p, op, type, operand, NULL, token->loc);
    return own->kind == TYPE_ENUM && token->kind != TOKEN_BANG
               ? make_cast(p, result, own->canonical)
               : result;
}

// The scalar that an operator computes in; SCALAR_COUNT if it cannot take its operands.
static Scalar operation_scalar(IrOp op, Scalar left, Scalar right) {
    Scalar scalar = common_scalar(left, right);
    if ((is_bitwise(op) || is_shift(op)) && scalar_is_float(scalar))
        return SCALAR_COUNT;
    if (is_shift(op) && left == SCALAR_LITERAL_INT && right != SCALAR_LITERAL_INT)
        return right == SCALAR_UINT ? SCALAR_UINT : SCALAR_INT;
    if (is_shift(op))
        scalar = left;
    bool keeps_bools = is_bitwise(op) || op == IR_EQUAL || op == IR_NOT_EQUAL;
    return scalar == SCALAR_BOOL && !keeps_bools ? SCALAR_INT : scalar;
}

// An operand's conversion warns of truncation, but not of a change of scalar.
static Expr *convert_operand(Parser *p, Expr *operand, const Type *type) {
    if (type_lane_count(operand->type) > type_lane_count(type))
        operand = convert(p, operand, type_with_scalar(p->types, type, operand->type->scalar));
    return make_cast(p, operand, type);
}

static Expr *check_short_circuit(Parser *p, const Token *token, Expr *left, Expr *right) {
    if (type_lane_count(left->type) != 1 || type_lane_count(right->type) != 1)
        return REFUSE_EXPR(p, token->loc,
                           "'%s' takes scalars in HLSL 2021; use %s() for other types",
                           symbol(p, token), token->kind == TOKEN_AND_AND ? "and" : "or");
    const Type *type = type_scalar(p->types, SCALAR_BOOL);
    Expr *expr = make_operation(p, binary_op(token->kind), type, make_cast(p, left, type),
                                make_cast(p, right, type), token->loc);
    if (expr->kind == EXPR_BINARY && (expr->right->flags & EXPR_INHERITED_FLAGS))
        expr->kind = EXPR_SHORT_CIRCUIT;
    return expr;
}

// `&`, `|` and `^` give an int even of bools, but are computed on the bools. Null if it is neither
// bools nor such an int.
static Expr *as_bools(Expr *expr) {
    if (expr->kind == EXPR_CAST && expr->type->scalar == SCALAR_INT &&
        expr->left->kind == EXPR_BINARY && expr->type->kind == expr->left->type->kind &&
        expr->type->rows == expr->left->type->rows &&
        expr->type->columns == expr->left->type->columns)
        expr = expr->left;
    return type_is_numeric(expr->type) && expr->type->scalar == SCALAR_BOOL ? expr : NULL;
}

Expr *check_binary(Parser *p, const Token *token, Expr *left, Expr *right) {
    if (is_poison(left) || is_poison(right))
        return &p->poison;
    IrOp op = binary_op(token->kind);
    if (is_bitwise(op) && as_bools(left) != NULL && as_bools(right) != NULL) {
        left = as_bools(left);
        right = as_bools(right);
    }
    const Type *a = left->type, *b = right->type;
    bool compares_enums = is_comparison(op) && a->kind == TYPE_ENUM && type_same(a, b);
    if (!compares_enums && (!is_arithmetic(a) || !is_arithmetic(b)))
        return overloaded(p, token, left, right);
    bool is_logical = token->kind == TOKEN_AND_AND || token->kind == TOKEN_PIPE_PIPE;
    if (is_logical && is_since(p, 2021))
        return check_short_circuit(p, token, left, right);

    const Type *shape =
        type_lane_count(a) == 1 && type_lane_count(b) == 1 ? a : common_shape(p, a, b);
    Scalar scalar = is_logical ? SCALAR_BOOL : operation_scalar(op, a->scalar, b->scalar);
    if (shape == NULL || scalar == SCALAR_COUNT)
        return invalid_operands(p, token, left, right);
    // A comparison's result is no literal, so nothing later could settle its operands.
    if (is_comparison(op) && scalar_is_literal(scalar) &&
        (left->kind != EXPR_CONSTANT || right->kind != EXPR_CONSTANT))
        scalar = natural_scalar(&(Expr){.kind = EXPR_BINARY,
                                        .type = type_scalar(p->types, scalar),
                                        .left = left,
                                        .right = right});
    const Type *type = type_with_scalar(p->types, shape, scalar);
    left = convert_operand(p, left, type);
    right = convert_operand(p, right, type);
    if ((op == IR_DIVIDE || op == IR_REMAINDER) && scalar_is_integer(scalar) &&
        right->kind == EXPR_CONSTANT && right->bits == 0)
        job_warning(p->job, WARNING_DIVISION_BY_ZERO, token->loc, "division by zero is undefined");
    if (is_comparison(op))
        type = type_with_scalar(p->types, shape, SCALAR_BOOL);
    else if (type->kind == TYPE_MATRIX) // a raw store asks for the majorness
        type = type_qualified(p->types, type, shape->qualifiers & QUALIFIER_ORDER);
    Expr *result = make_operation(p, op, type, left, right, token->loc);
    if (is_bitwise(op) && !is_logical && scalar == SCALAR_BOOL)
        return make_cast(p, result, type_with_scalar(p->types, type, SCALAR_INT));
    // Unlike C++, HLSL keeps the type of two values of one enum, so that flags can be combined.
    bool stays_enum = a->kind == TYPE_ENUM && type_same(a, b) && !is_comparison(op) && !is_logical;
    return stays_enum ? make_cast(p, result, a->canonical) : result;
}

Expr *make_sequence(Parser *p, Expr *left, Expr *right, SourceLoc loc) {
    if (is_poison(left) || is_poison(right))
        return &p->poison;
    Expr *expr = new_expr(p, EXPR_COMMA, right->type, loc);
    expr->left = settle_naturally(p, open_block_contents(p, left));
    expr->right = right;
    expr->flags = right->flags | (left->flags & EXPR_INHERITED_FLAGS);
    return expr;
}

Expr *check_comma(Parser *p, const Token *token, Expr *left, Expr *right) {
    const Type *type = left->type;
    if (type->kind == TYPE_STRUCT && find_member(p, type->record->scope, operator_name(p, ",")))
        return overloaded(p, token, left, right);
    return make_sequence(p, left, right, token->loc);
}

// What a place is part of, or null at its root.
static Expr *enclosing_place(const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_INDEX:
        return expr->left->type->kind == TYPE_OBJECT && !type_is_patch(expr->left->type)
                   ? NULL
                   : expr->left;
    case EXPR_FIELD:
    case EXPR_BASE:
    case EXPR_SWIZZLE:
    case EXPR_CAST:
        return expr->left;
    case EXPR_ASSIGN:
        return expr->flags & EXPR_IS_PLACE ? expr->left : NULL;
    case EXPR_COMMA:
        return expr->right;
    default:
        return NULL;
    }
}

const Expr *expr_root(const Expr *expr) {
    for (const Expr *outer; (outer = enclosing_place(expr)) != NULL;)
        expr = outer;
    return expr;
}

void mark_written(Parser *p, Expr *place) {
    const Expr *root = expr_root(place);
    if (p->at.is_unevaluated)
        return;
    for (Expr *part = place; part != root; part = enclosing_place(part)) {
        if (part->kind == EXPR_CAST)
            part->flags |= EXPR_IS_WRITTEN;
    }
    if (root->kind == EXPR_THIS)
        p->at.function->writes_object = true;
    if (root->kind != EXPR_VARIABLE)
        return;
    Variable *variable = root->variable;
    variable->is_written = true;
}

bool require_writable(Parser *p, Expr *place) {
    const Expr *root = expr_root(place);
    if (is_poison(place))
        return false;
    if (!(place->flags & EXPR_IS_PLACE)) {
        error_at(p, place->loc, "this is a value, so nothing can be stored in it");
    } else if (!(place->flags & EXPR_IS_READ_ONLY)) {
        if (place->kind == EXPR_INDEX && place->left->kind == EXPR_SWIZZLE)
            job_warning(p->job, WARNING_DXC_DIFFERENCE, place->loc,
                        "dxc differs here: it drops a store to an element of a swizzle");
        mark_written(p, place);
        return true;
    } else if (root->kind == EXPR_VARIABLE) {
        bool is_const = type_innermost(root->variable->type)->qualifiers & QUALIFIER_CONST;
        error_at(p, place->loc, "'%s' cannot be changed, because %s",
                 spelling(p, root->variable->name),
                 is_const || !is_set_by_application(root->variable)
                     ? "it is const"
                     : "a global that is not static is set by the application");
    } else {
        error_at(p, place->loc, "this is read-only, so nothing can be stored in it");
    }
    return false;
}

static Expr *make_assignment(Parser *p, IrOp op, Expr *left, Expr *right, SourceLoc loc) {
    if (is_poison(right))
        return &p->poison;
    Expr *expr = new_expr(p, EXPR_ASSIGN, left->type, loc);
    expr->op = (uint8_t)op;
    expr->flags = EXPR_HAS_EFFECTS | EXPR_IS_PLACE;
    expr->left = left;
    expr->right = right;
    return expr;
}

Expr *check_increment(Parser *p, const Token *token, Expr *operand, bool is_postfix) {
    const Type *type = operand->type;
    if (!require_writable(p, operand))
        return &p->poison;
    if (!type_is_numeric(type) || type->kind == TYPE_ENUM || type->scalar == SCALAR_BOOL)
        return invalid_operands(p, token, operand, NULL);
    Expr *one = make_cast(p, make_integer(p, type->scalar, 1, token->loc), type);
    Expr *expr = make_assignment(p, binary_op(token->kind), operand, one, token->loc);
    if (is_postfix)
        expr->flags = EXPR_HAS_EFFECTS;
    return expr;
}

Expr *check_assignment(Parser *p, const Token *token, Expr *left, Expr *right) {
    if (!require_writable(p, left) || is_poison(right))
        return &p->poison;
    if (token->kind == TOKEN_ASSIGN)
        return make_assignment(p, IR_NOTHING, left, convert(p, right, left->type), token->loc);

    IrOp op = binary_op(token->kind);
    const Type *a = left->type, *b = right->type;
    if (!is_arithmetic(a) || !is_arithmetic(b))
        return invalid_operands(p, token, left, right);
    Scalar scalar = operation_scalar(op, a->scalar, b->scalar);
    if (scalar == SCALAR_COUNT || (a->scalar == SCALAR_BOOL && !is_bitwise(op)) ||
        (a->kind == TYPE_ENUM && !type_same(a, b)) ||
        conversion_cost(p, b, type_with_scalar(p->types, a, scalar)) == NO_CONVERSION)
        return invalid_operands(p, token, left, right);
    right = convert_operand(p, right, type_with_scalar(p->types, a, scalar));
    return make_assignment(p, op, left, right, token->loc);
}

Expr *check_condition(Parser *p, Expr *condition) {
    const Type *type = condition->type;
    if (is_poison(condition))
        return &p->poison;
    if (type_is_object(type, OBJECT_BUFFER_POINTER) ||
        (is_arithmetic(type) && type_lane_count(type) == 1))
        return make_cast(p, condition, type_scalar(p->types, SCALAR_BOOL));
    return REFUSE_EXPR(p, condition->loc, "a condition must be a scalar, not '%s'",
                       type_name(p->types, type));
}

// HLSL 202x ranks two scalar arms as C++ would. Where that puts `a` above `b` though an operator
// would not, this gives the scalar that they become, and otherwise SCALAR_COUNT.
static Scalar ranked_as_in_cpp(Scalar a, Scalar b) {
    if (a == SCALAR_HALF && b != SCALAR_FLOAT && b != SCALAR_DOUBLE)
        return a;
    if (a == SCALAR_INT16 && b == SCALAR_UINT16)
        return SCALAR_INT;
    bool is_wider_signed = (a == SCALAR_INT || a == SCALAR_INT64) && scalar_is_unsigned(b) &&
                           scalar_bytes(b) < scalar_bytes(a);
    return is_wider_signed ? a : SCALAR_COUNT;
}

// The type that both arms convert to, or null.
static const Type *common_arm_type(Parser *p, const Type *condition, const Type *a, const Type *b) {
    if (is_since(p, HLSL_202X) && a->kind == TYPE_SCALAR && b->kind == TYPE_SCALAR) {
        Scalar ranked = ranked_as_in_cpp(a->scalar, b->scalar);
        if (ranked == SCALAR_COUNT)
            ranked = ranked_as_in_cpp(b->scalar, a->scalar);
        if (ranked != SCALAR_COUNT)
            return type_scalar(p->types, ranked);
    }
    if (type_is_numeric(a) && type_is_numeric(b) &&
        (!type_same(a, b) || type_lane_count(condition) > 1)) {
        const Type *shape = common_shape(p, a, b);
        if (shape != NULL && type_lane_count(condition) > 1)
            shape = common_shape(p, shape, condition);
        return shape ? type_with_scalar(p->types, shape, common_scalar(a->scalar, b->scalar))
                     : NULL;
    }
    if (type_lane_count(condition) > 1)
        return NULL;
    if (conversion_cost(p, b, a) != NO_CONVERSION)
        return a;
    return conversion_cost(p, a, b) != NO_CONVERSION ? b : NULL;
}

// `parts` are a condition and two arms, which would both be evaluated.
static void drop_unchosen_effects(Parser *p, Expr *parts[3]) {
    uint64_t holds;
    if (parts[1]->type->kind != TYPE_SCALAR || !evaluate(p, parts[0], 0, &holds))
        return;
    Expr **unchosen = &parts[holds ? 2 : 1];
    if ((*unchosen)->flags & EXPR_HAS_EFFECTS)
        *unchosen = make_constant(p, parts[1]->type, 0, (*unchosen)->loc);
}

Expr *check_conditional(Parser *p, SourceLoc loc, Expr *condition, Expr *yes, Expr *no) {
    if (is_poison(condition) || is_poison(yes) || is_poison(no))
        return &p->poison;
    bool is_per_lane = is_arithmetic(condition->type) && type_lane_count(condition->type) > 1;
    // HLSL 202x chooses between scalars as C++ would, by the condition's first component.
    if (is_per_lane && is_since(p, HLSL_202X) && yes->type->kind == TYPE_SCALAR &&
        no->type->kind == TYPE_SCALAR) {
        condition = convert(p, condition, type_scalar(p->types, SCALAR_BOOL));
        is_per_lane = false;
    }
    if (is_per_lane && is_since(p, 2021))
        return REFUSE_EXPR(p, condition->loc,
                           "'?:' takes a scalar condition in HLSL 2021; use select()");
    if (!is_per_lane && is_poison(condition = check_condition(p, condition)))
        return &p->poison;
    const Type *type = common_arm_type(p, condition->type, yes->type, no->type);
    if (type == NULL)
        return REFUSE_EXPR(p, loc, "the arms of '?:' have no type in common: '%s' and '%s'",
                           type_name(p->types, yes->type), type_name(p->types, no->type));
    if (is_per_lane)
        condition = convert_operand(p, condition, type_with_scalar(p->types, type, SCALAR_BOOL));
    bool is_numeric = type_is_numeric(type);
    Expr *parts[] = {condition, yes, no};
    for (int i = 1; i <= 2; i++)
        parts[i] = (is_numeric ? convert_operand : make_cast)(p, parts[i], type);
    if (!is_since(p, 2021) && p->dialect.traits.constants_choose_one_arm)
        drop_unchosen_effects(p, parts);
    if (condition->kind == EXPR_CONSTANT && !((yes->flags | no->flags) & EXPR_HAS_EFFECTS) &&
        parts[condition->bits ? 1 : 2]->kind == EXPR_CONSTANT)
        return parts[condition->bits ? 1 : 2];
    Expr *expr = new_expr(p, EXPR_CONDITIONAL, type, loc);
    expr->items = COPY_ARRAY(p->arena, parts, COUNT_OF(parts));
    expr->flags = (condition->flags | yes->flags | no->flags) & EXPR_INHERITED_FLAGS;
    return expr;
}
