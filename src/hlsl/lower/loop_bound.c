// When `[unroll(N)]` ends a loop after N iterations, in DXIL before HLSL 202x.
//
// dxc does that only to a loop whose one test is at its end. It moves a test there from the start
// if the test is one small block of code. So `i < count` is cut short, while `i < buffer[0]` and
// `a && b` run on. Shaders rely on both, so the size of the test is estimated as dxc would find it.
#include "hlsl/lower/code.h"

enum { LARGEST_MOVED = 12, NOT_ONE_BLOCK = 1 << 16, MOST_VISITS = 256 };

typedef struct Estimate {
    uint32_t size, visits;
    bool short_circuits; // `&&` and `||` branch
    bool is_in_callee;   // where even a constant buffer has to be found first
} Estimate;

// The expression of a function that only returns one, or null.
static const Expr *only_result(const Function *function) {
    const Stmt *first = function->body != NULL ? function->body->body : NULL;
    return first != NULL && first->kind == STMT_RETURN ? first->expression : NULL;
}

// In dxc's instructions, without its operands.
static uint32_t own_size(const Estimate *estimate, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_VARIABLE:
        if (type_is_resource(expr->type) && !type_is_block(expr->type))
            return LARGEST_MOVED;
        if (expr->variable->storage != STORAGE_UNIFORM &&
            expr->variable->storage != STORAGE_EXTERNAL)
            return 0;
        return estimate->is_in_callee ? LARGEST_MOVED : 1;
    case EXPR_BINARY: {
        bool is_logical =
            expr->type->scalar == SCALAR_BOOL && (expr->op == IR_AND || expr->op == IR_OR);
        return is_logical && estimate->short_circuits ? NOT_ONE_BLOCK : 1;
    }
    case EXPR_SHORT_CIRCUIT:
        return NOT_ONE_BLOCK;
    case EXPR_CALL:
        return only_result(expr->call->function) != NULL ? 1 : NOT_ONE_BLOCK;
    case EXPR_INTRINSIC:
        return expr->call->object != NULL ? LARGEST_MOVED : 2 + expr->call->count;
    case EXPR_LIST:
        return expr->item_count;
    case EXPR_SWIZZLE:
        return 2;
    case EXPR_UNARY:
    case EXPR_INDEX:
    case EXPR_ASSIGN:
    case EXPR_CONDITIONAL:
        return 1;
    default:
        return 0;
    }
}

static void add_expr(Estimate *estimate, const Expr *expr) {
    if (estimate->size >= NOT_ONE_BLOCK || ++estimate->visits > MOST_VISITS)
        return;
    // `&` and `|` of bools are under a cast to int, unlike `&&` and `||`.
    bool is_bitwise = expr->kind == EXPR_CAST && expr->left->kind == EXPR_BINARY;
    estimate->size += is_bitwise ? 1 : own_size(estimate, expr);
    Expr *pair[2];
    Exprs operands = expr_operands(is_bitwise ? expr->left : expr, pair);
    for (uint32_t i = 0; i < operands.count; i++)
        add_expr(estimate, operands.items[i]);
    if (expr->kind == EXPR_CALL && only_result(expr->call->function) != NULL) {
        bool was_in_callee = estimate->is_in_callee;
        estimate->is_in_callee = true;
        add_expr(estimate, only_result(expr->call->function));
        estimate->is_in_callee = was_in_callee;
    }
}

static bool is_break(const Stmt *stmt) {
    while (stmt != NULL && stmt->kind == STMT_BLOCK)
        stmt = stmt->body;
    return stmt != NULL && stmt->kind == STMT_BREAK;
}

// The first `if (...) break;` of a loop with no condition, if only expressions come before it.
static const Stmt *find_test(Estimate *estimate, const Stmt *body) {
    const Stmt *stmt = body != NULL && body->kind == STMT_BLOCK ? body->body : body;
    for (; stmt != NULL && stmt->kind == STMT_EXPRESSION; stmt = stmt->next)
        add_expr(estimate, stmt->expression);
    if (stmt == NULL || stmt->kind != STMT_IF || !is_break(stmt->body) || stmt->otherwise != NULL)
        return NULL;
    add_expr(estimate, stmt->expression);
    return stmt;
}

LoopBound loop_bound(const Lowering *l, const Stmt *loop) {
    LoopBound none = {0, NULL}, bound = {loop->hint - IR_HINT_UNROLL, NULL};
    if (loop->hint <= IR_HINT_UNROLL || l->options->language_version >= HLSL_202X)
        return none;
    Estimate estimate = {.short_circuits = l->options->language_version >= 2021};
    if (loop->expression != NULL && loop->expression->kind != EXPR_CONSTANT)
        add_expr(&estimate, loop->expression);
    else if ((bound.test = find_test(&estimate, loop->body)) == NULL)
        return none;
    bool is_at_end = loop->kind == STMT_DO && bound.test == NULL && estimate.size < NOT_ONE_BLOCK;
    return is_at_end || estimate.size <= LARGEST_MOVED ? bound : none;
}
