// Constant expressions, evaluated on demand, one flattened component at a time.
#include "hlsl/sema/constexpr.h"
#include "ir/fold.h"

// Constants can refer to each other so that the work doubles at each step, or to themselves.
enum { EVALUATION_BUDGET = 1 << 16, FOLDING_BUDGET = 1 << 20 };

static bool evaluate_part(Parser *p, const Expr *expr, uint64_t component, unsigned depth,
                          uint64_t *bits);

uint64_t convert_constant(Scalar from, Scalar to, uint64_t bits) {
    IrScalar source = scalar_to_ir(from);
    if (scalar_is_minimum(to)) {
        IrScalar narrow = scalar_is_float(to) ? IR_F16 : scalar_is_unsigned(to) ? IR_U16 : IR_I16;
        bits = ir_convert_scalar(source, narrow, bits);
        source = narrow;
    }
    return ir_convert_scalar(source, scalar_to_ir(to), bits);
}

// What is read back once the value has been stored in that component, which may be a bit-field.
static uint64_t stored_bits(const Type *type, uint64_t component, uint64_t bits) {
    const Variable *field = component_field(type, component);
    if (field == NULL || field->bit_width == 0 || field->type->scalar == SCALAR_BOOL)
        return bits;
    IrScalar scalar = scalar_to_ir(field->type->scalar);
    uint64_t mask = UINT64_MAX >> (64 - field->bit_width);
    bool is_negative =
        !scalar_is_unsigned(bit_field_scalar(field->type)) && (bits >> (field->bit_width - 1) & 1);
    return ir_convert_scalar(IR_I64, scalar, is_negative ? bits | ~mask : bits & mask);
}

// The component as the scalar `to`, whatever its own is.
static bool evaluate_converted(Parser *p, const Expr *expr, uint64_t component, unsigned depth,
                               const Type *to, uint64_t *bits) {
    const Type *from = component_type(p, expr->type, component);
    if (!type_is_numeric(from) || !type_is_numeric(to) ||
        !evaluate_part(p, expr, component, depth, bits))
        return false;
    *bits = convert_constant(from->scalar, to->scalar, *bits);
    return true;
}

static bool evaluate_op(Parser *p, IrOp op, Expr *const *operands, uint32_t count,
                        uint64_t component, unsigned depth, uint64_t *bits) {
    uint64_t values[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!type_same(operands[i]->type, operands[0]->type) ||
            !evaluate_part(p, operands[i], component, depth, &values[i]))
            return false;
    IrScalar scalar = scalar_to_ir(operands[0]->type->scalar);
    uint64_t last_bit = ir_scalar_bits(scalar) - 1;
    if ((op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) && values[1] > last_bit) {
        p->wide_shifts++;
        if (!p->at.clamps_shifts || operands[0]->type->kind != TYPE_SCALAR) {
            values[1] &= last_bit;
        } else if (ir_extend_integer(scalar, values[1]) < 0) { // it shifts the other way
            op = op == IR_SHIFT_LEFT ? IR_SHIFT_RIGHT : IR_SHIFT_LEFT;
            values[1] = (0 - values[1]) & ir_scalar_mask(scalar);
        }
        values[1] = values[1] < last_bit ? values[1] : last_bit;
    }
    *bits = values[0];
    return op == IR_BITCAST || ir_fold_scalar(op, scalar, values, bits);
}

static bool evaluate_reciprocal(Parser *p, const Expr *operand, uint64_t component, unsigned depth,
                                uint64_t *bits) {
    IrScalar scalar = scalar_to_ir(operand->type->scalar);
    uint64_t values[2] = {ir_convert_scalar(IR_I32, scalar, 1)};
    return evaluate_part(p, operand, component, depth, &values[1]) &&
           ir_fold_scalar(IR_DIVIDE, scalar, values, bits);
}

static bool evaluate_cast(Parser *p, const Expr *cast, uint64_t component, unsigned depth,
                          uint64_t *bits) {
    const Type *from = cast->left->type, *to = cast->type;
    if (casts_by_words(from, to))
        return false; // the optimiser will fold it
    uint64_t source = type_component_count(from) == 1 ? 0 : component;
    if (source != 0 && from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        source = component / to->columns * from->columns + component % to->columns;
    return evaluate_converted(p, cast->left, source, depth, component_type(p, to, component), bits);
}

static bool evaluate_list(Parser *p, const Expr *list, uint64_t component, unsigned depth,
                          uint64_t *bits) {
    const Type *to = component_type(p, list->type, component);
    uint64_t first = 0;
    if (list->flags & EXPR_HAS_EVEN_ITEMS && component > 0) {
        first = component / type_component_count(list->items[0]->type);
        component %= type_component_count(list->items[0]->type);
    }
    for (uint64_t i = first; i < list->item_count; i++) {
        uint64_t count = type_component_count(list->items[i]->type);
        if (component < count)
            return evaluate_converted(p, list->items[i], component, depth, to, bits);
        component -= count;
    }
    return false;
}

static bool evaluate_variable(Parser *p, const Variable *variable, uint64_t component,
                              unsigned depth, uint64_t *bits) {
    const Slot *slots =
        p->at.frame != NULL ? pointer_map_get(&p->at.frame->variables, variable->id) : NULL;
    if (slots != NULL) {
        *bits = slots[component].bits;
        return slots[component].is_set;
    }
    bool is_const = type_innermost(variable->type)->qualifiers & QUALIFIER_CONST;
    bool is_set_outside = variable->storage == STORAGE_PARAMETER ||
                          variable->storage == STORAGE_EXTERNAL ||
                          (variable->storage == STORAGE_UNIFORM && !p->at.reads_uniform_defaults);
    return is_const && !is_set_outside && variable->initialiser != NULL &&
           evaluate_part(p, variable->initialiser, component, depth, bits);
}

// `is_partial` says that some components are dropped, so a call in a list might not be evaluated.
static bool changes_nothing(const Expr *expr, bool is_partial, unsigned depth) {
    if (!(expr->flags & EXPR_HAS_EFFECTS))
        return true;
    if (depth == MAX_EVALUATION_DEPTH || is_poison(expr) || expr->kind == EXPR_ASSIGN)
        return false;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC) {
        const Call *call = expr->call;
        bool is_known = expr->kind == EXPR_CALL ? call->function->is_constexpr
                                                : call->intrinsic->handler == HANDLER_EACH_ROW;
        if (!is_known || (call->object != NULL && !changes_nothing(call->object, false, depth + 1)))
            return false;
    }
    if (expr->kind == EXPR_LIST && is_partial)
        return false;
    is_partial |= expr->kind == EXPR_SWIZZLE || expr->kind == EXPR_INDEX ||
                  expr->kind == EXPR_FIELD || expr->kind == EXPR_BASE ||
                  (expr->kind == EXPR_CAST &&
                   type_component_count(expr->type) < type_component_count(expr->left->type));
    is_partial &= expr->kind != EXPR_CALL;
    Expr *pair[2];
    Exprs operands = expr_operands(expr, pair);
    for (uint32_t i = 0; i < operands.count; i++)
        if (!changes_nothing(operands.items[i], is_partial, depth + 1))
            return false;
    return true;
}

bool is_pure(const Expr *expr) {
    return changes_nothing(expr, false, 0);
}

const uint64_t *evaluate_whole(Parser *p, const Expr *expr, unsigned depth) {
    uint64_t count = is_poison(expr) ? 0 : type_component_count(expr->type);
    if (count > p->evaluation_budget || !is_pure(expr))
        return NULL;
    if (count == 0 && (expr->flags & EXPR_HAS_EFFECTS))
        return NULL;
    if (expr->kind == EXPR_CALL) // once, and not for each component
        return depth < MAX_EVALUATION_DEPTH ? evaluate_call(p, expr, depth + 1) : NULL;
    uint64_t *values = NEW_ARRAY(&p->job->scratch, uint64_t, count + 1);
    for (uint64_t i = 0; i < count; i++)
        if (!evaluate_part(p, expr, i, depth, &values[i]))
            return NULL;
    return values;
}

static bool take_component(const uint64_t *components, uint64_t component, uint64_t *bits) {
    if (components != NULL)
        *bits = components[component];
    return components != NULL;
}

// HLSL 2016 rounds a constant in its own way, which lowering knows.
bool is_foldable(const Parser *p, const Intrinsic *row) {
    return row->handler == HANDLER_EACH_ROW || row->handler == HANDLER_RCP ||
           (row->handler == HANDLER_ROUND && is_since(p, 2017));
}

static bool evaluate_part(Parser *p, const Expr *expr, uint64_t component, unsigned depth,
                          uint64_t *bits) {
    if (is_poison(expr) || depth++ == MAX_EVALUATION_DEPTH || p->evaluation_budget == 0)
        return false;
    p->evaluation_budget--;
    uint64_t value = 0;
    switch ((ExprKind)expr->kind) {
    case EXPR_CONSTANT:
        *bits = expr->bits;
        return true;
    case EXPR_VARIABLE:
        return evaluate_variable(p, expr->variable, component, depth, bits);
    case EXPR_THIS:
        return p->at.frame != NULL && take_component(p->at.frame->object, component, bits);
    case EXPR_CALL: {
        ArenaMark mark = arena_mark(&p->job->scratch);
        bool is_constant = take_component(evaluate_call(p, expr, depth), component, bits);
        arena_rewind(&p->job->scratch, mark);
        return is_constant;
    }
    case EXPR_FIELD:
        component += expr->field->first_component;
        return expr->field->bit_width == 0 && evaluate_part(p, expr->left, component, depth, bits);
    case EXPR_BASE:
        return evaluate_part(p, expr->left, component, depth, bits);
    case EXPR_SWIZZLE:
        return evaluate_part(p, expr->left, expr->lanes[component], depth, bits);
    case EXPR_INDEX:
        if (expr->left->type->kind == TYPE_OBJECT ||
            !evaluate_part(p, expr->right, 0, depth, &value))
            return false;
        component += value * type_component_count(expr->type);
        return component < type_component_count(expr->left->type) &&
               evaluate_part(p, expr->left, component, depth, bits);
    case EXPR_UNARY:
        return evaluate_op(p, (IrOp)expr->op, &expr->left, 1, component, depth, bits);
    case EXPR_BINARY:
        return evaluate_op(p, (IrOp)expr->op, (Expr *[]){expr->left, expr->right}, 2, component,
                           depth, bits);
    case EXPR_SHORT_CIRCUIT:
        return evaluate_part(p, expr->left, 0, depth, bits) &&
               (*bits == (expr->op == IR_OR) || evaluate_part(p, expr->right, 0, depth, bits));
    case EXPR_CONDITIONAL:
        return evaluate_part(p, expr->items[0],
                             type_lane_count(expr->items[0]->type) == 1 ? 0 : component, depth,
                             &value) &&
               evaluate_part(p, expr->items[value ? 1 : 2], component, depth, bits);
    case EXPR_CAST:
        if (!evaluate_cast(p, expr, component, depth, bits))
            return false;
        *bits = stored_bits(expr->type, component, *bits);
        return true;
    case EXPR_LIST:
        if (!evaluate_list(p, expr, component, depth, bits))
            return false;
        *bits = stored_bits(expr->type, component, *bits);
        return true;
    case EXPR_INTRINSIC:
        if (expr->call->intrinsic->handler == HANDLER_RCP)
            return evaluate_reciprocal(p, expr->call->arguments[0], component, depth, bits);
        return is_foldable(p, expr->call->intrinsic) && !p->at.clamps_shifts &&
               evaluate_op(p, (IrOp)expr->call->intrinsic->op, expr->call->arguments,
                           expr->call->count, component, depth, bits);
    default:
        return false;
    }
}

bool evaluate(Parser *p, const Expr *expr, uint32_t component, uint64_t *bits) {
    p->evaluation_budget = EVALUATION_BUDGET;
    return !(expr->flags & EXPR_HAS_EFFECTS) && evaluate_part(p, expr, component, 0, bits);
}

static Expr *make_folded(Parser *p, const Expr *expr) {
    const Type *type = expr->type->canonical;
    if (is_poison(expr) || type->kind == TYPE_VOID || type_holds_objects(type))
        return NULL;
    uint64_t count = type_component_count(type);
    p->evaluation_budget = FOLDING_BUDGET;
    const uint64_t *values =
        expr->kind == EXPR_CALL ? evaluate_call(p, expr, 0) : evaluate_whole(p, expr, 0);
    if (values == NULL)
        return NULL;
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM)
        return make_constant(p, type, values[0], expr->loc);
    Expr *list = new_expr(p, EXPR_LIST, type, expr->loc);
    list->flags = type->kind == TYPE_ARRAY ? EXPR_HAS_EVEN_ITEMS : 0;
    list->item_count = (uint32_t)count;
    list->items = NEW_ARRAY(p->arena, Expr *, count);
    for (uint32_t i = 0; i < count; i++)
        list->items[i] = make_constant(p, component_type(p, type, i), values[i], expr->loc);
    return list;
}

Expr *fold_constant(Parser *p, const Expr *expr) {
    ArenaMark mark = arena_mark(&p->job->scratch);
    Expr *value = make_folded(p, expr);
    arena_rewind(&p->job->scratch, mark);
    return value;
}

Expr *clamp_wide_shifts(Parser *p, Expr *initialiser) {
    const Type *type = initialiser->type;
    if (!type_is_numeric(type))
        return initialiser;
    Expr *list = new_expr(p, EXPR_LIST, type, initialiser->loc);
    list->item_count = type_lane_count(type);
    list->items = NEW_ARRAY(p->arena, Expr *, list->item_count);
    for (uint32_t i = 0; i < list->item_count; i++) {
        uint64_t bits = 0;
        p->at.clamps_shifts = true;
        bool is_constant = evaluate(p, initialiser, i, &bits);
        p->at.clamps_shifts = false;
        if (!is_constant)
            return initialiser;
        list->items[i] = make_constant(p, component_type(p, type, i), bits, initialiser->loc);
    }
    return type->kind == TYPE_SCALAR ? list->items[0] : list;
}

bool evaluate_as(Parser *p, const Expr *expr, Scalar scalar, uint64_t *bits) {
    if (!type_is_numeric(expr->type) || type_lane_count(expr->type) != 1)
        return false;
    // Where only a constant will do, a `const` global's default is taken for its value.
    p->at.reads_uniform_defaults = true;
    bool is_constant = evaluate(p, expr, 0, bits);
    p->at.reads_uniform_defaults = false;
    if (is_constant)
        *bits = ir_convert_scalar(scalar_to_ir(expr->type->scalar), scalar_to_ir(scalar), *bits);
    return is_constant;
}

bool require_integer(Parser *p, const Expr *expr, const char *what, int64_t *value) {
    uint64_t bits = 0;
    if (is_poison(expr))
        return false;
    if (!evaluate_as(p, expr, SCALAR_INT64, &bits) || scalar_is_float(expr->type->scalar))
        return REFUSE(p, expr->loc, "%s must be an integer constant", what);
    *value = (int64_t)bits;
    return true;
}
