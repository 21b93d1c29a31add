// Passing a call's object and arguments. `this` is a reference, and an `out` or `inout` argument is
// copied in and out. But shaders have come to rely on where dxc passes the argument itself, so that
// is done here too, unless the callee could reach it by a second name and so tell the difference.
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/resources.h"

static bool is_output(const Variable *parameter) {
    return parameter->modifiers & MODIFIER_OUT;
}

static bool is_explicit_reference(const Variable *parameter) {
    return find_attribute(parameter->attributes, ATTRIBUTE_EXT_REFERENCE) != NULL;
}

bool is_reference(const Variable *parameter) {
    return is_output(parameter) || is_explicit_reference(parameter) ||
           type_is_object(parameter->type, OBJECT_RAY_QUERY);
}

bool is_local_pointer(const Lowering *l, const Place *place) {
    return place->kind == PLACE_POINTER && pointer_space(l, place->value) == IR_SPACE_FUNCTION;
}

// What a callee does to a temporary, or to the application's data, is lost.
static bool is_fixed(const Lowering *l, const Expr *expr, const Place *place) {
    if (place->kind != PLACE_POINTER)
        return place->kind == PLACE_VALUE || !(expr->flags & EXPR_IS_PLACE) ||
               (expr->flags & EXPR_IS_READ_ONLY);
    IrSpace space = pointer_space(l, place->value);
    return !ir_space_has(space, IR_SPACE_IS_OWN) &&
           ((expr->flags & EXPR_IS_READ_ONLY) || ir_space_has(space, IR_SPACE_IS_READ_VIEW));
}

static Place copy_of(Lowering *l, const Place *place, const Type *type) {
    Place copy = temporary_place(l, type, 0);
    store_converted(l, &copy, load_place(l, place), place->type);
    return copy;
}

static bool is_part_of_cast(const Expr *expr) {
    while (expr->kind == EXPR_FIELD || expr->kind == EXPR_BASE || expr->kind == EXPR_INDEX)
        expr = expr->left;
    return expr->kind == EXPR_CAST;
}

Place lower_object(Lowering *l, const Call *call) {
    Place object = lower_place(l, call->object);
    // A cast can be assigned to, but to a method it is a temporary.
    if (is_part_of_cast(call->object) && !type_holds_objects(object.type))
        return copy_of(l, &object, object.type);
    if (object.kind == PLACE_VALUE ||
        (is_fixed(l, call->object, &object) && summarise_calls(l, call->function)->writes_object))
        return copy_of(l, &object, object.type);
    return object;
}

// Whether they are parts of one variable, or plainly of one element of a buffer.
static bool has_same_root(const Expr *a, const Expr *b) {
    a = expr_root(a);
    b = expr_root(b);
    if (a->kind != b->kind)
        return false;
    if (a->kind == EXPR_INDEX)
        return has_same_root(a->left, b->left) && has_same_root(a->right, b->right);
    if (a->kind == EXPR_CONSTANT)
        return a->bits == b->bits;
    return a->kind == EXPR_THIS || (a->kind == EXPR_VARIABLE && a->variable == b->variable);
}

// Whether they are spelt alike, so that they are the very same place.
static bool is_same_place(const Expr *a, const Expr *b) {
    if (a->kind != b->kind || !has_same_root(a, b))
        return false;
    if (a->kind == EXPR_FIELD)
        return a->field == b->field && is_same_place(a->left, b->left);
    if (a->kind == EXPR_INDEX)
        return is_same_place(a->left, b->left) && is_same_place(a->right, b->right);
    return a == expr_root(a);
}

// Whether the callee could also reach the argument through another output, or as a global.
static bool has_second_name(Lowering *l, const Call *call, uint32_t index) {
    const Expr *argument = call->arguments[index], *root = expr_root(argument);
    bool is_global =
        root->kind == EXPR_VARIABLE && (root->variable->storage == STORAGE_STATIC ||
                                        root->variable->storage == STORAGE_GROUPSHARED);
    // Threads must not copy over each other's elements, so a shared array is passed all the same.
    if (is_global && l->target->code.passes_memory_by_reference &&
        (root->variable->storage == STORAGE_STATIC || !type_holds_arrays(argument->type)) &&
        names_global(l, call->function, root->variable)) {
        if (call->function->parameters.items[index]->modifiers & MODIFIER_IN)
            warn_dxc_differs(l, argument->loc,
                             "passes this global by reference, though the function also names it");
        return true;
    }
    bool shares_root = false;
    for (uint32_t i = 0; i < call->count; i++) {
        if (i == index || !is_output(call->function->parameters.items[i]) ||
            !has_same_root(argument, call->arguments[i]))
            continue;
        shares_root = true;
        if (l->target->code.passes_memory_by_reference && i < index &&
            is_same_place(argument, call->arguments[i]))
            warn_dxc_differs(l, argument->loc,
                             "passes both arguments by reference, so that each changes the other");
    }
    return shares_root;
}

// Whether the argument itself is passed, and not a copy.
static bool passes_reference(Lowering *l, const Call *call, uint32_t index, const Place *place) {
    const Variable *parameter = call->function->parameters.items[index];
    const Expr *argument = call->arguments[index];
    if (place->kind == PLACE_STREAM || type_is_unsized(parameter->type))
        return true;
    if (place->kind == PLACE_STAGE)
        return value_type(l, place->type) == value_type(l, parameter->type);
    if (!type_same(place->type, parameter->type))
        return false;
    if (parameter->is_atomic_target || (parameter->modifiers & MODIFIER_GROUPSHARED) ||
        is_explicit_reference(parameter) || type_is_object(parameter->type, OBJECT_RAY_QUERY))
        return place->kind != PLACE_VALUE;
    if (place->kind != PLACE_POINTER || is_fixed(l, argument, place) ||
        has_second_name(l, call, index))
        return false;
    IrSpace space = pointer_space(l, place->value);
    // Both of dxc's targets let a method see its object change through an argument.
    if (call->object != NULL && has_same_root(argument, call->object))
        return space == IR_SPACE_FUNCTION && expr_root(argument)->kind == EXPR_VARIABLE;
    // A callee that ends the shader never gets to copy anything back.
    if (summarise_calls(l, call->function)->ends_hit)
        return true;
    if (space == IR_SPACE_FUNCTION) // where nothing can tell the two apart, this saves the copies
        return !place->is_precise && expr_root(argument) == argument;
    // Other threads may be writing other parts of these.
    if (space == IR_SPACE_WORKGROUP)
        return l->target->code.passes_memory_by_reference || type_holds_arrays(place->type);
    if (space == IR_SPACE_STORAGE || space == IR_SPACE_PHYSICAL)
        return l->target->code.passes_memory_by_reference;
    return space == IR_SPACE_OUTPUT || ir_space_has(space, IR_SPACE_IS_PAYLOAD) ||
           ir_space_is_opaque(space);
}

static bool is_flat(const Expr *expr) {
    for (; expr->kind == EXPR_FIELD || expr->kind == EXPR_BASE || expr->kind == EXPR_SWIZZLE ||
           expr->kind == EXPR_INDEX || expr->kind == EXPR_CAST;
         expr = expr->left)
        if (expr->kind == EXPR_FIELD && (expr->field->modifiers & MODIFIER_NOINTERPOLATION))
            return true;
    return expr->kind != EXPR_VARIABLE || (expr->variable->modifiers & MODIFIER_NOINTERPOLATION);
}

// A function that asks for an attribute's vertices says so of its parameter.
static void check_is_flat(Lowering *l, const Call *call, uint32_t index) {
    const Expr *argument = call->arguments[index], *root = expr_root(argument);
    bool is_input = root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_PARAMETER &&
                    find_attribute(root->variable->attributes, ATTRIBUTE_SEMANTIC) != NULL;
    if (is_input && call->function->reads_vertices && !is_flat(argument))
        job_error(l->job, argument->loc, "'%s' needs a 'nointerpolation' input here",
                  name_of(l, call->function->name));
}

// In dxc an `out` argument that the callee leaves alone keeps its value, if it is in a variable.
static bool keeps_unwritten_value(const Lowering *l, const Place *place,
                                  const Variable *parameter) {
    if (!type_same(place->type, parameter->type))
        return false;
    while (place->base != NULL)
        place = place->base;
    return place->kind == PLACE_POINTER &&
           ir_space_has(pointer_space(l, place->value), IR_SPACE_IS_INTERNAL);
}

Place lower_argument(Lowering *l, const Call *call, uint32_t index, Place *target) {
    const Variable *parameter = call->function->parameters.items[index];
    const Expr *argument = call->arguments[index];
    if (parameter->modifiers & MODIFIER_NOINTERPOLATION)
        check_is_flat(l, call, index);
    if (!is_reference(parameter) && named_direct_block(l, argument))
        return *named_direct_block(l, argument);
    if (!is_reference(parameter) && !type_is_unsized(parameter->type)) {
        argument = without_reordering(argument);
        return value_place(argument->type->kind == TYPE_OBJECT ? argument->type : parameter->type,
                           lower_expr(l, argument));
    }
    Place place = lower_place(l, argument);
    if (passes_reference(l, call, index, &place))
        return place;
    if (!is_fixed(l, argument, &place) &&
        (is_output(parameter) || !is_explicit_reference(parameter)))
        *target = place;
    if (place.kind == PLACE_POINTER && type_is_object(place.type, OBJECT_STRUCTURED_BUFFER))
        note_counter(l, place.value);
    if ((parameter->modifiers & MODIFIER_IN) || keeps_unwritten_value(l, &place, parameter))
        return copy_of(l, &place, parameter->type);
    return temporary_place(l, parameter->type, 0);
}
