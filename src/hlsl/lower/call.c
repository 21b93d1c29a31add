// Functions and their calls.
//
// An IR function takes a pointer to a variable for `this` and for each output. Some references
// cannot be such a pointer: an object in a buffer, a mesh output, the target of an atomic. A call
// that passes one has the callee's body lowered in its place, with the parameter standing for the
// argument.
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"
#include "hlsl/lower/entry.h"
#include "hlsl/lower/inline_spirv.h"

static bool has_object(const Function *function) {
    return function->owner != NULL && !(function->modifiers & MODIFIER_STATIC);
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
    bool may_stay = find_attribute(function->attributes, ATTRIBUTE_NO_INLINE) != NULL;
    callee->ir->link_name =
        (function->body == NULL || may_stay) && l->target->interface.links_libraries
            ? function_link_name(l, function, function->name)
            : function->name;
    if (may_stay)
        callee->ir->flags |= IR_FUNCTION_NO_INLINE;
    if (function->body == NULL)
        callee->ir->flags |= IR_FUNCTION_IMPORTED;
    return callee->ir;
}

void queue_function(Lowering *l, const Function *function) {
    Callee *callee = summarise_calls(l, function);
    if (!callee->is_queued && function->body != NULL)
        vec_push(l->arena, &l->queue, function);
    callee->is_queued = true;
}

static void lower_function(Lowering *l, const Function *function) {
    IrBuilder builder, *outer = l->b;
    l->b = &builder;
    ir_begin(l->b, l->module, declare_function(l, function));
    l->b->loc = function->loc;
    l->at = (Activation){.function = function};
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
    summarise_calls(l, function);
    if (++l->calls_in_place > MAX_CALLS_IN_PLACE)
        job_fatal(l->job, l->b->loc, "inlining passes the limit of %d calls", MAX_CALLS_IN_PLACE);
    Activation outer = l->at;
    SourceLoc loc = l->b->loc, call = call_location(l);
    l->at = (Activation){.function = function, .object = object, .location.call = call};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable parameter = *function->parameters.items[i];
        if (type_is_unsized(parameter.type) || type_is_resource(parameter.type))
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
    for (uint32_t i = 0; i < call->count && l->target->code.evaluates_arguments_backwards; i++)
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
    is_plain &= !summarise_calls(l, function)->ends_hit; // which must see the entry point's payload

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
    note_stop(l);
    IrValue result;
    if (is_plain)
        result = emit_call(l, function, &object, arguments);
    else if (function->body != NULL)
        result = call_in_place(l, function, object, arguments);
    else
        result =
            lowering_error(l, function->result, "'%s' needs a definition to take these arguments",
                           name_of(l, function->name));
    if (has_object(function))
        note_passed_back(l, call->object);
    for (uint32_t i = 0; i < call->count; i++) {
        if (targets[i].type != NULL)
            store_converted(l, &targets[i], load_place(l, &arguments[i]), arguments[i].type);
        else if (arguments[i].kind == PLACE_POINTER)
            note_passed_back(l, call->arguments[i]);
    }
    return result;
}
