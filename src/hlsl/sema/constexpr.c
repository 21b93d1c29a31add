// Runs constexpr functions: their statements, and the expressions that change their variables.
// Whatever it cannot run makes the call an ordinary one.
#include "hlsl/sema/constexpr.h"
#include "hlsl/sema/templates.h"

// How control leaves a statement.
typedef enum Outcome { GOES_ON, BREAKS, CONTINUES, RETURNS, IS_NOT_CONSTANT } Outcome;

static const uint64_t *run_expression(Parser *p, const Expr *expr, unsigned depth);

static bool spend(Parser *p, uint64_t steps) {
    if (steps > p->evaluation_budget)
        return false;
    p->evaluation_budget -= (uint32_t)steps;
    return true;
}

// `values` is null for a variable without an initialiser.
static bool define(Parser *p, Frame *frame, const Variable *variable, const uint64_t *values) {
    if (!is_automatic(variable) || type_is_unknown(variable->type) ||
        type_is_unsized(variable->type) || type_holds_objects(variable->type))
        return false;
    uint64_t count = type_component_count(variable->type);
    if (!spend(p, count))
        return false;
    Slot *slots = NEW_ARRAY(&p->job->scratch, Slot, count + 1);
    for (uint64_t i = 0; i < count && values != NULL; i++)
        slots[i] = (Slot){values[i], true};
    pointer_map_put(&p->job->scratch, &frame->variables, variable->id, slots);
    return true;
}

// The first of a place's slots, if they are next to each other and are the function's own.
static Slot *find_slots(Parser *p, const Expr *place, unsigned depth) {
    if (depth++ >= MAX_EVALUATION_DEPTH)
        return NULL;
    if (place->kind == EXPR_VARIABLE)
        return pointer_map_get(&p->at.frame->variables, place->variable->id);
    bool is_part = place->kind == EXPR_INDEX || place->kind == EXPR_BASE ||
                   (place->kind == EXPR_FIELD && place->field->bit_width == 0);
    Slot *whole = is_part ? find_slots(p, place->left, depth) : NULL;
    if (whole == NULL || place->kind == EXPR_BASE)
        return whole;
    if (place->kind == EXPR_FIELD)
        return whole + place->field->first_component;
    const uint64_t *index = run_expression(p, place->right, depth);
    uint64_t size = type_component_count(place->type);
    bool is_inside =
        index != NULL && size > 0 && *index < type_component_count(place->left->type) / size;
    return is_inside ? whole + *index * size : NULL;
}

static Expr scalar_constant(const Type *type, uint64_t bits) {
    return (Expr){.type = type, .kind = EXPR_CONSTANT, .bits = bits};
}

// One component of a compound assignment, which is computed in the type of its right side.
static bool combine(Parser *p, const Expr *assignment, Slot *slot, uint64_t operand,
                    unsigned depth) {
    Scalar own = assignment->type->scalar, common = assignment->right->type->scalar;
    const Type *type = type_scalar(p->types, common);
    Expr left = scalar_constant(type, convert_constant(own, common, slot->bits));
    Expr right = scalar_constant(type, operand);
    Expr operation = {
        .type = type, .kind = EXPR_BINARY, .op = assignment->op, .left = &left, .right = &right};
    const uint64_t *value = slot->is_set ? evaluate_whole(p, &operation, depth) : NULL;
    if (value != NULL)
        slot->bits = convert_constant(common, own, *value);
    return value != NULL;
}

static const uint64_t *run_assignment(Parser *p, const Expr *expr, unsigned depth) {
    const Expr *place = expr->left;
    bool is_swizzle = place->kind == EXPR_SWIZZLE;
    const uint64_t *given = run_expression(p, expr->right, depth);
    Slot *slots = given != NULL ? find_slots(p, is_swizzle ? place->left : place, depth) : NULL;
    if (slots == NULL)
        return NULL;
    uint64_t count = type_component_count(place->type);
    uint64_t *values = NEW_ARRAY(&p->job->scratch, uint64_t, count + 1);
    for (uint64_t i = 0; i < count; i++) {
        Slot *slot = &slots[is_swizzle ? place->lanes[i] : i];
        uint64_t old = slot->bits;
        if (expr->op == IR_NOTHING)
            *slot = (Slot){given[i], true};
        else if (!combine(p, expr, slot, given[i], depth))
            return NULL;
        values[i] = expr->flags & EXPR_IS_PLACE ? slot->bits : old;
    }
    return values;
}

// Puts a scalar operand's value in its place, so that its effects happen once.
static bool settle_operand(Parser *p, Expr **operand, Expr *room, unsigned depth) {
    const Type *type = (*operand)->type;
    const uint64_t *value =
        type_component_count(type) == 1 ? run_expression(p, *operand, depth) : NULL;
    *room = scalar_constant(type, value != NULL ? *value : 0);
    *operand = room;
    return value != NULL;
}

static const uint64_t *run_expression(Parser *p, const Expr *expr, unsigned depth) {
    if (depth++ >= MAX_EVALUATION_DEPTH || !spend(p, 1))
        return NULL;
    if (expr->kind == EXPR_COMMA)
        return run_expression(p, expr->left, depth) ? run_expression(p, expr->right, depth) : NULL;
    if (is_pure(expr))
        return evaluate_whole(p, expr, depth - 1);
    Expr copy = *expr, left, right;
    const uint64_t *value;
    switch (expr->kind) {
    case EXPR_ASSIGN:
        return run_assignment(p, expr, depth);
    case EXPR_SHORT_CIRCUIT:
        value = run_expression(p, expr->left, depth);
        return value == NULL || *value == (expr->op == IR_OR)
                   ? value
                   : run_expression(p, expr->right, depth);
    case EXPR_UNARY:
    case EXPR_CAST:
        return settle_operand(p, &copy.left, &left, depth) ? evaluate_whole(p, &copy, depth) : NULL;
    case EXPR_BINARY:
    case EXPR_INDEX:
        if (expr->kind == EXPR_BINARY && !settle_operand(p, &copy.left, &left, depth))
            return NULL;
        return settle_operand(p, &copy.right, &right, depth) ? evaluate_whole(p, &copy, depth)
                                                             : NULL;
    default:
        return NULL;
    }
}

static Outcome run_statements(Parser *p, const Stmt *stmt, unsigned depth);

static Outcome run_loop(Parser *p, const Stmt *loop, unsigned depth) {
    for (bool tests = loop->kind == STMT_LOOP; spend(p, 1); tests = true) {
        if (tests && loop->expression != NULL) {
            const uint64_t *condition = run_expression(p, loop->expression, depth);
            if (condition == NULL || !*condition)
                return condition != NULL ? GOES_ON : IS_NOT_CONSTANT;
        }
        Outcome outcome = run_statements(p, loop->body, depth);
        if (outcome != GOES_ON && outcome != CONTINUES)
            return outcome == BREAKS ? GOES_ON : outcome;
        if (loop->step != NULL && run_expression(p, loop->step, depth) == NULL)
            break;
    }
    return IS_NOT_CONSTANT;
}

static Outcome run_switch(Parser *p, const Stmt *body, uint64_t selector, unsigned depth) {
    const Stmt *start = NULL;
    for (const Stmt *stmt = body; stmt != NULL; stmt = stmt->next) {
        if (!spend(p, 1))
            return IS_NOT_CONSTANT;
        if (stmt->kind == STMT_CASE &&
            (stmt->expression != NULL ? stmt->expression->bits == selector : start == NULL))
            start = stmt;
    }
    Outcome outcome = run_statements(p, start, depth);
    return outcome == BREAKS ? GOES_ON : outcome;
}

static Outcome run_statement(Parser *p, const Stmt *stmt, unsigned depth) {
    const uint64_t *value = NULL;
    if (stmt->kind == STMT_LOOP || stmt->kind == STMT_DO)
        return run_loop(p, stmt, depth + 1);
    const Expr *expr =
        stmt->kind == STMT_DECLARATION ? stmt->variable->initialiser : stmt->expression;
    if (expr != NULL && (value = run_expression(p, expr, depth)) == NULL)
        return IS_NOT_CONSTANT;
    switch (stmt->kind) {
    case STMT_BLOCK:
        return run_statements(p, stmt->body, depth + 1);
    case STMT_EXPRESSION:
    case STMT_STORAGE:
    case STMT_CASE:
        return GOES_ON;
    case STMT_DECLARATION: // a static constant is read from its initialiser
        return (value != NULL && !is_automatic(stmt->variable) && !stmt->variable->is_written) ||
                       define(p, p->at.frame, stmt->variable, value)
                   ? GOES_ON
                   : IS_NOT_CONSTANT;
    case STMT_IF:
        return value != NULL ? run_statements(p, *value ? stmt->body : stmt->otherwise, depth + 1)
                             : IS_NOT_CONSTANT;
    case STMT_SWITCH:
        return value != NULL ? run_switch(p, stmt->body, *value, depth + 1) : IS_NOT_CONSTANT;
    case STMT_BREAK:
        return BREAKS;
    case STMT_CONTINUE:
        return CONTINUES;
    case STMT_RETURN:
        p->at.frame->result = value;
        return RETURNS;
    default:
        return IS_NOT_CONSTANT;
    }
}

static Outcome run_statements(Parser *p, const Stmt *stmt, unsigned depth) {
    Outcome outcome = depth < MAX_EVALUATION_DEPTH ? GOES_ON : IS_NOT_CONSTANT;
    for (; stmt != NULL && outcome == GOES_ON; stmt = stmt->next)
        outcome = spend(p, 1) ? run_statement(p, stmt, depth) : IS_NOT_CONSTANT;
    return outcome;
}

const uint64_t *evaluate_call(Parser *p, const Expr *expr, unsigned depth) {
    const Call *call = expr->call;
    Function *function = call->function;
    if (!function->is_constexpr)
        return NULL;
    Frame frame = {0};
    const uint64_t **arguments = NEW_ARRAY(&p->job->scratch, const uint64_t *, call->count + 1);
    for (uint32_t i = 0; i < call->count; i++)
        if ((function->parameters.items[i]->modifiers & MODIFIER_OUT) ||
            (arguments[i] = evaluate_whole(p, call->arguments[i], depth)) == NULL)
            return NULL;
    if (call->object != NULL && (frame.object = evaluate_whole(p, call->object, depth)) == NULL)
        return NULL;
    uint32_t budget = p->evaluation_budget;
    instantiate_now(p, function, expr->loc);
    p->evaluation_budget = budget;
    for (uint32_t i = 0; i < call->count; i++)
        if (!define(p, &frame, function->parameters.items[i], arguments[i]))
            return NULL;

    Frame *caller = p->at.frame;
    p->at.frame = &frame;
    if (function->body != NULL)
        run_statements(p, function->body->body, depth);
    p->at.frame = caller;
    return frame.result;
}
