// Functions and their calls.
//
// An `out` or `inout` argument is copied in and out, and `this` is a reference; an IR function
// takes a pointer to a variable for each. Some references cannot be such a pointer: an object in a
// buffer, a mesh output, the target of an atomic. A call that passes one has the callee's body
// lowered in its place, with the parameter standing for the argument.
#include "hlsl/lower/lowering.h"

static bool is_output(const Variable *parameter) {
    return parameter->modifiers & MODIFIER_OUT;
}

static bool has_object(const Function *function) {
    return function->owner != NULL && !(function->modifiers & MODIFIER_STATIC);
}

static bool is_explicit_reference(const Variable *parameter) {
    return find_attribute(parameter->attributes, ATTRIBUTE_EXT_REFERENCE) != NULL;
}

static bool is_reference(const Variable *parameter) {
    return is_output(parameter) || is_explicit_reference(parameter) ||
           type_is_object(parameter->type, OBJECT_RAY_QUERY);
}

IrFunction *declare_function(Lowering *l, const Function *function) {
    Callee *callee = &l->callees[function->id];
    if (callee->ir != NULL)
        return callee->ir;
    uint32_t count = 0;
    IrParameter *parameters = NEW_ARRAY(l->arena, IrParameter, function->parameters.count + 1);
    if (has_object(function))
        parameters[count++] = (IrParameter){
            ir_pointer_type(l->module, IR_SPACE_FUNCTION, value_type(l, function->owner->type)),
            make_name(l, "this")};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        const IrType *type = value_type(l, parameter->type);
        if (is_reference(parameter))
            type = ir_pointer_type(l->module, IR_SPACE_FUNCTION, type);
        parameters[count++] = (IrParameter){type, parameter->name};
    }
    callee->ir = ir_new_function(l->module, function->name, value_type(l, function->result),
                                 parameters, count);
    callee->ir->loc = function->loc;
    callee->ir->link_name = function->body == NULL && !l->is_vulkan
                                ? function_link_name(l, function, function->name)
                                : function->name;
    if (find_attribute(function->attributes, ATTRIBUTE_NO_INLINE) != NULL && l->is_vulkan)
        callee->ir->flags |= IR_FUNCTION_NO_INLINE;
    if (function->body == NULL)
        callee->ir->flags |= IR_FUNCTION_IMPORTED;
    return callee->ir;
}

void queue_function(Lowering *l, const Function *function) {
    Callee *callee = survey_calls(l, function);
    if (!callee->is_queued && function->body != NULL)
        vec_push(l->arena, &l->queue, function);
    callee->is_queued = true;
}

static void lower_function(Lowering *l, const Function *function) {
    IrBuilder builder, *outer = l->b;
    l->b = &builder;
    ir_begin(l->b, l->module, declare_function(l, function));
    l->b->loc = function->loc;
    l->at = (Activation){.function = function, .debug_scope = IR_UNASSIGNED};
    uint32_t next = 0;
    if (has_object(function))
        l->at.object = pointer_place(function->owner->type, ir_argument(l->b, next++));
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        IrValue argument = ir_argument(l->b, next++);
        if (is_reference(parameter))
            bind_place(l, parameter, pointer_place(parameter->type, argument));
        else
            bind_variable(l, parameter, argument);
    }
    lower_body(l, function);
    ir_finish(l->b);
    l->b = outer;
}

void lower_queued_functions(Lowering *l) {
    for (uint32_t i = 0; i < l->queue.count; i++)
        lower_function(l, l->queue.items[i]);
}

IrValue call_in_place(Lowering *l, const Function *function, Place object, const Place *arguments) {
    enum { MAX_CALLS_IN_PLACE = 1 << 16 };
    survey_calls(l, function);
    if (++l->calls_in_place > MAX_CALLS_IN_PLACE)
        job_fatal(l->job, l->b->loc, "inlining passes the limit of %d calls", MAX_CALLS_IN_PLACE);
    Activation outer = l->at;
    SourceLoc loc = l->b->loc;
    l->at = (Activation){.function = function, .object = object, .debug_scope = IR_UNASSIGNED};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable parameter = *function->parameters.items[i];
        if (is_unsized_array(parameter.type))
            parameter.type = arguments[i].type;
        if (is_reference(&parameter) || (arguments[i].kind != PLACE_VALUE && !parameter.is_written))
            bind_place(l, &parameter, arguments[i]);
        else
            bind_variable(l, &parameter, load_place(l, &arguments[i]));
    }
    l->at.return_label = ir_block(l->b);
    lower_body(l, function);
    ir_end(l->b);
    l->at = outer;
    l->b->loc = loc;
    return function->result->kind == TYPE_VOID ? IR_NONE
                                               : ir_result(l->b, value_type(l, function->result));
}

static Place copy_of(Lowering *l, const Place *place, const Type *type) {
    Place copy = temporary_place(l, type, 0);
    store_converted(l, &copy, load_place(l, place), place->type);
    return copy;
}

static bool is_local_pointer(const Lowering *l, const Place *place) {
    return place->kind == PLACE_POINTER && pointer_space(l, place->value) == IR_SPACE_FUNCTION;
}

static Place lower_object(Lowering *l, const Call *call) {
    Place object = lower_place(l, call->object);
    if (is_local_pointer(l, &object))
        return object;
    // What a method does to a temporary or a global constant is lost.
    bool is_read_only =
        !(call->object->flags & EXPR_IS_PLACE) || (call->object->flags & EXPR_IS_READ_ONLY);
    if (object.kind == PLACE_POINTER)
        is_read_only |= pointer_space(l, object.value) >= IR_SPACE_HANDLE &&
                        pointer_space(l, object.value) <= IR_SPACE_STORAGE_READ;
    if (object.kind == PLACE_VALUE ||
        (is_read_only && survey_calls(l, call->function)->writes_object))
        return copy_of(l, &object, object.type);
    return object;
}

// Whether they are the same variable, or plainly the same element of a buffer.
static bool is_same_root(const Expr *a, const Expr *b) {
    a = expr_root(a);
    b = expr_root(b);
    if (a->kind != b->kind)
        return false;
    if (a->kind == EXPR_INDEX)
        return is_same_root(a->left, b->left) && is_same_root(a->right, b->right);
    if (a->kind == EXPR_CONSTANT)
        return a->bits == b->bits;
    return a->kind == EXPR_THIS || (a->kind == EXPR_VARIABLE && a->variable == b->variable);
}

// Whether the callee could reach the argument through another reference too.
static bool is_aliased(const Call *call, uint32_t index) {
    const Expr *argument = call->arguments[index];
    for (uint32_t i = 0; i < call->count; i++)
        if (i != index && is_output(call->function->parameters.items[i]) &&
            is_same_root(argument, call->arguments[i]))
            return true;
    return call->object != NULL && is_same_root(argument, call->object);
}

// Whether the argument itself is passed, and not a copy.
static bool passes_reference(Lowering *l, const Call *call, uint32_t index, const Place *place) {
    const Variable *parameter = call->function->parameters.items[index];
    if (place->kind == PLACE_STREAM || is_unsized_array(parameter->type))
        return true;
    if (place->kind == PLACE_STAGE)
        return value_type(l, place->type) == value_type(l, parameter->type);
    if (!type_same(place->type, parameter->type))
        return false;
    if (parameter->is_atomic_target || (parameter->modifiers & MODIFIER_GROUPSHARED) ||
        is_explicit_reference(parameter) || type_is_object(parameter->type, OBJECT_RAY_QUERY))
        return place->kind != PLACE_VALUE;
    if (place->kind != PLACE_POINTER || is_aliased(call, index))
        return false;
    // A callee that ends the shader never gets to copy anything back.
    if (survey_calls(l, call->function)->ends_hit)
        return true;
    // Where nothing can tell the two apart, a reference saves the copies. And threads must not copy
    // over each other's array elements.
    IrSpace space = pointer_space(l, place->value);
    if (space == IR_SPACE_FUNCTION)
        return !place->is_precise && expr_root(call->arguments[index]) == call->arguments[index];
    if (l->is_vulkan &&
        (space == IR_SPACE_WORKGROUP || space == IR_SPACE_STORAGE || space == IR_SPACE_PHYSICAL))
        return true; // as in dxc
    return space == IR_SPACE_OUTPUT || space >= IR_SPACE_TASK_PAYLOAD ||
           (space == IR_SPACE_WORKGROUP && type_holds_arrays(place->type));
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
    return place->kind == PLACE_POINTER && pointer_space(l, place->value) <= IR_SPACE_WORKGROUP;
}

// Returns what the parameter stands for; `*target` is where to copy it back to, if anywhere.
static Place lower_argument(Lowering *l, const Call *call, uint32_t index, Place *target) {
    const Variable *parameter = call->function->parameters.items[index];
    const Expr *argument = call->arguments[index];
    if (parameter->modifiers & MODIFIER_NOINTERPOLATION)
        check_is_flat(l, call, index);
    if (!is_reference(parameter) && named_direct_block(l, argument))
        return *named_direct_block(l, argument);
    if (!is_reference(parameter) && !is_unsized_array(parameter->type))
        return value_place(parameter->type, lower_expr(l, argument));
    Place place = lower_place(l, argument);
    if (passes_reference(l, call, index, &place))
        return place;
    bool is_read_only = (argument->flags & EXPR_IS_READ_ONLY) && !is_local_pointer(l, &place);
    if (!is_read_only && (is_output(parameter) || !is_explicit_reference(parameter)))
        *target = place;
    if (place.kind == PLACE_POINTER && type_is_object(place.type, OBJECT_STRUCTURED_BUFFER))
        note_counter(l, place.value);
    if ((parameter->modifiers & MODIFIER_IN) || keeps_unwritten_value(l, &place, parameter))
        return copy_of(l, &place, parameter->type);
    return temporary_place(l, parameter->type, 0);
}

static IrValue emit_call(Lowering *l, const Function *function, const Place *object,
                         const Place *arguments) {
    if (function->body == NULL && l->options->stage != STAGE_LIBRARY)
        return lowering_error(l, function->result, "'%s' is called, but never defined",
                              name_of(l, function->name));
    IrValue *operands = NEW_ARRAY(l->arena, IrValue, function->parameters.count + 1),
            *next = operands;
    if (has_object(function))
        *next++ = object->value;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        *next++ = arguments[i].value;
    queue_function(l, function);
    return ir_call(l->b, declare_function(l, function), operands);
}

bool evaluates_backwards(const Lowering *l, const Call *call) {
    for (uint32_t i = 0; i < call->count && !l->is_vulkan; i++)
        if (call->arguments[i]->flags & EXPR_HAS_EFFECTS)
            return true;
    return false;
}

IrValue lower_call(Lowering *l, const Expr *expr) {
    const Call *call = expr->call;
    const Function *function = call->function;
    if (is_inline_spirv(function))
        return lower_inline_spirv(l, expr);
    Place object = {0};
    if (has_object(function))
        object = lower_object(l, call);
    else if (call->object != NULL)
        lower_effects(l, call->object);
    bool is_plain = !has_object(function) || is_local_pointer(l, &object);
    is_plain &= !survey_calls(l, function)->ends_hit; // which must see the entry point's payload

    Place *arguments = NEW_ARRAY(l->arena, Place, 2 * (size_t)call->count),
          *targets = arguments + call->count;
    bool is_backwards = evaluates_backwards(l, call);
    for (uint32_t step = 0; step < call->count; step++) {
        uint32_t i = is_backwards ? call->count - 1 - step : step;
        const Variable *parameter = function->parameters.items[i];
        arguments[i] = lower_argument(l, call, i, &targets[i]);
        is_plain &= type_same(arguments[i].type, parameter->type) &&
                    (is_reference(parameter) ? is_local_pointer(l, &arguments[i])
                                             : arguments[i].kind == PLACE_VALUE);
    }
    l->b->loc = expr->loc;
    IrValue result;
    if (is_plain)
        result = emit_call(l, function, &object, arguments);
    else if (function->body != NULL)
        result = call_in_place(l, function, object, arguments);
    else
        result =
            lowering_error(l, function->result, "'%s' needs a definition to take these arguments",
                           name_of(l, function->name));
    for (uint32_t i = 0; i < call->count; i++)
        if (targets[i].type != NULL)
            store_converted(l, &targets[i], load_place(l, &arguments[i]), arguments[i].type);
    return result;
}
