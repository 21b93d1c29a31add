// Expressions, as values and as places.
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/resources.h"

static IrValue lower_constant(Lowering *l, const Expr *expr) {
    return ir_constant_bits(l->module, value_type(l, expr->type), expr->bits);
}

IrValue apply_operator(Lowering *l, IrOp op, const Type *result, IrValue left, IrValue right) {
    const IrType *type = value_type(l, result);
    if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) { // HLSL uses the count's low bits alone
        bool is_narrow =
            l->target->code.narrows_minimum_precision && ir_scalar_is_minimum(type->scalar);
        unsigned width = is_narrow ? 16 : ir_scalar_bits(type->scalar);
        IrValue mask = ir_constant_integer(l->module, type, width - 1);
        right = map_rows(l, IR_AND, type, 0, (IrValue[]){right, mask}, 2);
    }
    return map_rows(l, op, type, 0, (IrValue[]){left, right}, 2);
}

// Whether a float matrix is being multiplied by one scalar, for which there is an instruction.
static bool is_matrix_scale(const Expr *expr, const Expr *factor) {
    return expr->op == IR_MULTIPLY && is_true_matrix(expr->type) &&
           scalar_is_float(expr->type->scalar) && factor->kind == EXPR_CAST &&
           type_lane_count(factor->left->type) == 1;
}

static IrValue lower_binary_step(Lowering *l, const Expr *expr, IrValue left) {
    IrValue right = lower_expr(l, expr->right);
    l->b->loc = expr->loc;
    if (is_matrix_scale(expr, expr->right))
        return IR_EMIT(l->b, IR_MATRIX_MULTIPLY, value_type(l, expr->type), 0, left,
                       get_component(l, right, expr->type, 0));
    if (is_matrix_scale(expr, expr->left))
        return IR_EMIT(l->b, IR_MATRIX_MULTIPLY, value_type(l, expr->type), 0, right,
                       get_component(l, left, expr->type, 0));
    return apply_operator(l, (IrOp)expr->op, expr->type, left, right);
}

// Leaves an `if` from one of its arms, with the arm's value if it has one.
static void exit_with(Lowering *l, IrValue label, IrValue value) {
    ir_exit(l->b, label, &value, value != IR_NONE);
}

static IrValue lower_short_circuit_step(Lowering *l, const Expr *expr, IrValue left) {
    bool is_or = expr->op == IR_OR;
    l->b->loc = expr->loc;
    IrValue label = ir_if(l->b, left, IR_HINT_NONE);
    exit_with(l, label, is_or ? ir_constant_bool(l->module, true) : lower_expr(l, expr->right));
    ir_else(l->b);
    exit_with(l, label, is_or ? lower_expr(l, expr->right) : ir_constant_bool(l->module, false));
    ir_end(l->b);
    return ir_result(l->b, value_type(l, expr->type));
}

static bool is_link(const Expr *expr) {
    return expr->kind == EXPR_BINARY || expr->kind == EXPR_SHORT_CIRCUIT ||
           expr->kind == EXPR_COMMA || (expr->kind == EXPR_CAST && type_is_numeric(expr->type));
}

// Walks down the left operands with a stack of its own, since `a + b + ...` may be very long.
static IrValue lower_chain(Lowering *l, const Expr *expr) {
    uint32_t start = l->chain.count;
    for (; is_link(expr); expr = expr->left)
        vec_push(l->arena, &l->chain, expr);
    IrValue value = lower_expr(l, expr);
    while (l->chain.count > start) {
        expr = vec_pop(&l->chain);
        if (expr->kind == EXPR_BINARY)
            value = lower_binary_step(l, expr, value);
        else if (expr->kind == EXPR_SHORT_CIRCUIT)
            value = lower_short_circuit_step(l, expr, value);
        else if (expr->kind == EXPR_COMMA)
            value = lower_expr(l, expr->right);
        else
            value = convert_value(l, value, expr->left->type, expr->type);
    }
    return value;
}

static IrValue lower_conditional(Lowering *l, const Expr *expr) {
    const Expr *yes = expr->items[1], *no = expr->items[2];
    IrValue condition = lower_expr(l, expr->items[0]);
    // Before HLSL 2021 both arms are evaluated. Since then that is done only where it is cheap.
    bool evaluates_both =
        l->options->language_version < 2021 || !((yes->flags | no->flags) & EXPR_INHERITED_FLAGS);
    IrValue operands[] = {condition, IR_NONE, IR_NONE};
    if (evaluates_both) {
        operands[1] = lower_expr(l, yes);
        operands[2] = lower_expr(l, no);
    }
    l->b->loc = expr->loc;
    if (evaluates_both && type_is_numeric(expr->type))
        return map_rows(l, IR_SELECT, value_type(l, expr->type), 0, operands, 3);
    IrValue label = ir_if(l->b, condition, IR_HINT_NONE);
    exit_with(l, label, evaluates_both ? operands[1] : lower_expr(l, yes));
    ir_else(l->b);
    exit_with(l, label, evaluates_both ? operands[2] : lower_expr(l, no));
    ir_end(l->b);
    return expr->type->kind == TYPE_VOID ? IR_NONE : ir_result(l->b, value_type(l, expr->type));
}

// A load that the source asks for. As in dxc, only the parts of a mesh's vertex can be read back.
static IrValue read_place(Lowering *l, const Expr *expr, const Place *place) {
    bool is_output = place->kind == PLACE_STAGE ||
                     (place->kind == PLACE_POINTER && l->options->stage == STAGE_MESH &&
                      pointer_space(l, place->value) == IR_SPACE_OUTPUT);
    if (is_output && expr->kind == EXPR_INDEX && expr->left->kind == EXPR_VARIABLE &&
        (expr->left->variable->modifiers & MODIFIER_MESH_OUTPUT))
        return lowering_error(l, place->type, "a mesh shader cannot read its outputs");
    return load_place(l, place);
}

static IrValue lower_assignment(Lowering *l, const Expr *expr, Place *assigned) {
    IrValue value = lower_expr(l, expr->right), old = IR_NONE;
    Place place = *assigned = lower_place(l, expr->left);
    l->b->loc = expr->loc;
    if (expr->op != IR_NOTHING) {
        const Type *type = expr->right->type;
        old = read_place(l, expr->left, &place);
        value =
            apply_operator(l, (IrOp)expr->op, type, convert_value(l, old, expr->type, type), value);
        value = convert_value(l, value, type, expr->type);
    }
    store_place(l, &place, value);
    if (!(expr->flags & EXPR_IS_PLACE))
        return old;
    // A bit-field keeps only some of what it is given.
    return place.kind == PLACE_BITS ? load_place(l, &place) : value;
}

static IrValue lower_list(Lowering *l, const Expr *expr) {
    if (expr->item_count == 0 && type_is_object(expr->type, OBJECT_RAY_QUERY)) { // RayQuery<F>()
        Place fresh = temporary_place(l, expr->type, 0);
        return load_place(l, &fresh);
    }
    if (expr->item_count == 0 && type_is_object(expr->type, OBJECT_HIT))
        return zero_of(l, expr->type);
    TypedValue few[MAX_SHORT_LANES], *items = few;
    if (expr->item_count > COUNT_OF(few))
        items = NEW_ARRAY(l->arena, TypedValue, expr->item_count);
    for (uint32_t i = 0; i < expr->item_count; i++)
        items[i] = (TypedValue){lower_expr(l, expr->items[i]), expr->items[i]->type};
    l->b->loc = expr->loc;
    return build_flattened(l, expr->type, items, expr->item_count);
}

static IrValue lower_value(Lowering *l, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_UNARY: {
        IrValue operand = lower_expr(l, expr->left);
        l->b->loc = expr->loc;
        return map_rows(l, (IrOp)expr->op, value_type(l, expr->type), 0, &operand, 1);
    }
    case EXPR_CAST:
        if (type_is_unsized(expr->left->type)) {
            Place start = lower_place(l, expr);
            return load_place(l, &start);
        }
        if (!is_link(expr))
            return convert_value(l, lower_expr(l, expr->left), expr->left->type, expr->type);
        return lower_chain(l, expr);
    case EXPR_BINARY:
    case EXPR_SHORT_CIRCUIT:
    case EXPR_COMMA:
        return lower_chain(l, expr);
    case EXPR_CONDITIONAL:
        return lower_conditional(l, expr);
    case EXPR_ASSIGN:
        return lower_assignment(l, expr, &(Place){0});
    case EXPR_LIST:
        return lower_list(l, expr);
    case EXPR_CALL:
        return lower_call(l, expr);
    case EXPR_INTRINSIC:
        return lower_intrinsic(l, expr);
    case EXPR_POISON:
        job_fatal(l->job, l->b->loc, "internal error: an expression near here has no type");
    default: {
        Place place = lower_place(l, expr);
        l->b->loc = expr->loc;
        return read_place(l, expr, &place);
    }
    }
}

IrValue lower_handle(Lowering *l, const Expr *expr) {
    if (expr->kind == EXPR_CONSTANT)
        return lower_constant(l, expr);
    if (expr->type->kind == TYPE_STRING) // whoever takes a string reads it from the expression
        return u32_constant(l, 0);
    if (expr->type->kind == TYPE_OBJECT && (expr->type->object->flags & IR_RESOURCE_ORDERED))
        l->module->names_ordered_views = true;
    job_descend(l->job, expr->loc);
    IrValue value = lower_value(l, expr);
    job_ascend(l->job);
    return value;
}

IrValue lower_expr(Lowering *l, const Expr *expr) {
    IrValue value = lower_handle(l, expr);
    if (!type_is_numeric(expr->type) &&
        type_is_object(type_innermost(expr->type), OBJECT_STRUCTURED_BUFFER))
        note_counter(l, value);
    return value;
}

void lower_effects(Lowering *l, const Expr *expr) {
    if (expr->flags & EXPR_HAS_EFFECTS)
        lower_expr(l, expr);
}

static void check_bounds(Lowering *l, const Expr *expr, const Place *place, IrValue value) {
    const Type *whole = expr->left->type;
    uint32_t count = whole->kind == TYPE_VECTOR   ? whole->columns
                     : whole->kind == TYPE_MATRIX ? whole->rows
                                                  : whole->count;
    uint64_t bits = 0;
    if (!ir_scalar_constant(l->module, value, &bits) || count == 0 || bits < count ||
        !ir_is_reachable(l->b))
        return;
    // An index that only folds to a constant is checked for a vector in a DXIL cbuffer alone.
    bool is_uniform =
        place->kind == PLACE_POINTER && pointer_space(l, place->value) == IR_SPACE_UNIFORM;
    if (expr->right->kind != EXPR_CONSTANT &&
        (!l->target->code.checks_folded_indices || !is_uniform || whole->kind != TYPE_VECTOR))
        return;
    int32_t index = (int32_t)bits;
    const char *message =
        str_format(l->arena, "the index %d is outside '%s'", index, type_name(l->types, whole));
    // Vulkan shaders read past a buffer's last array on purpose, and dxc overlooks a swizzled row.
    if ((!l->target->code.checks_folded_indices && whole->kind == TYPE_ARRAY && index > 0) ||
        (whole->kind == TYPE_MATRIX && expr == l->swizzled))
        job_warning(l->job, WARNING_MORE_ARRAY_BOUNDS, expr->right->loc, "%s", message);
    else
        job_error(l->job, expr->right->loc, "%s", message);
}

static Place lower_subscript(Lowering *l, const Expr *expr) {
    const Type *whole = expr->left->type;
    if (type_is_object(whole, OBJECT_HEAP))
        return value_place(expr->type, ir_convert(l->b, lower_expr(l, expr->right), IR_U32));
    if (type_is_resource(whole)) {
        IrValue handle = lower_handle(l, expr->left), index = lower_expr(l, expr->right);
        l->b->loc = expr->loc;
        if (type_is_object(whole, OBJECT_TEXTURE))
            return (Place){
                .kind = PLACE_TEXEL, .type = expr->type, .value = handle, .coordinates = index};
        return pointer_place(expr->type, ir_access(l->b, ir_contents(l->b, handle), index));
    }
    Place place = lower_place(l, expr->left);
    IrValue index = lower_expr(l, expr->right);
    check_bounds(l, expr, &place, index);
    if (whole->kind == TYPE_MATRIX)
        check_matrix_part(l, expr, &place);
    l->b->loc = expr->loc;
    return index_place(l, place, index, expr->type);
}

static Place lower_swizzle(Lowering *l, const Expr *expr) {
    l->swizzled = expr->left;
    Place whole = lower_place(l, expr->left);
    if (expr->left->type->kind == TYPE_MATRIX)
        check_matrix_part(l, expr, &whole);
    return lanes_place(l, whole, expr->lanes, expr->type);
}

static Place lower_contents(Lowering *l, const Expr *expr) {
    const Type *holder = expr->left->type;
    if (type_is_block(holder))
        return block_contents(l, lower_place(l, expr->left));
    Place place = pointer_place(expr->type, lower_expr(l, expr->left));
    uint32_t natural = storage_layout(l, expr->type).extent.alignment;
    place.alignment =
        (uint16_t)min_u32(holder->count != 0 ? holder->count : natural, MAX_ALIGNMENT);
    return place;
}

// A cast that regroups the components is a value when it is only read, so any index works in it.
static bool is_cast_in_place(const Expr *cast) {
    const Type *from = cast->left->type;
    return (cast->flags & EXPR_IS_PLACE) &&
           ((cast->flags & EXPR_IS_WRITTEN) || type_is_unsized(from) ||
            is_start_of(from, cast->type));
}

static Place find_place(Lowering *l, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_VARIABLE:
        l->b->loc = expr->loc;
        l->varying_mentions += is_automatic(expr->variable) || expr->variable->is_written;
        return variable_place(l, expr->variable);
    case EXPR_THIS:
        l->varying_mentions++;
        return l->at.object;
    case EXPR_FIELD:
        return field_place(l, lower_place(l, expr->left), expr->field);
    case EXPR_BASE:
        return base_place(l, lower_place(l, expr->left));
    case EXPR_CONTENTS:
        return lower_contents(l, expr);
    case EXPR_SWIZZLE:
        return lower_swizzle(l, expr);
    case EXPR_INDEX:
        return lower_subscript(l, expr);
    default:
        break;
    }
    if (expr->kind == EXPR_ASSIGN && (expr->flags & EXPR_IS_PLACE)) {
        Place assigned;
        lower_assignment(l, expr, &assigned);
        return assigned;
    }
    // texture.sample[i][position]
    if (expr->kind == EXPR_INTRINSIC && (expr->flags & EXPR_IS_PLACE)) {
        Place texel = {
            .kind = PLACE_TEXEL, .type = expr->type, .value = lower_handle(l, expr->call->object)};
        texel.sample = lower_expr(l, expr->call->arguments[0]);
        texel.coordinates = lower_expr(l, expr->call->arguments[1]);
        return texel;
    }
    if (expr->kind == EXPR_COMMA && (expr->flags & EXPR_IS_PLACE)) {
        lower_effects(l, expr->left);
        return lower_place(l, expr->right);
    }
    if (expr->kind == EXPR_CAST && is_cast_in_place(expr))
        return start_place(l, lower_place(l, expr->left), expr->type);
    return value_place(expr->type, lower_expr(l, expr));
}

Place lower_place(Lowering *l, const Expr *expr) {
    job_descend(l->job, expr->loc);
    Place place = find_place(l, expr);
    job_ascend(l->job);
    return place;
}
