// What a debugger is told of the source's scopes and variables.
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"

static bool wants_scopes(const Lowering *l) {
    return (l->options->debug_info & DEBUG_SCOPES) || keeps_variables(l->options);
}

// Lowering gives instructions plain places. They get their scope and call only when one of those is
// about to change, so all that lack them are at the function's end.
static void locate_latest(Lowering *l) {
    IrFunction *function = l->b->function;
    SourceLoc plain = 0, located = 0;
    for (IrValue at = function->code.count - 1; at > 0; at--) {
        SourceLoc *loc = &function->code.items[at].loc;
        if (source_is_alias(&l->job->sources, *loc))
            break;
        if (located == 0 || *loc != plain)
            located = ir_locate(l->module, plain = *loc, l->at.location);
        *loc = located;
    }
}

SourceLoc call_location(Lowering *l) {
    if (!wants_scopes(l))
        return 0;
    locate_latest(l);
    return l->at.location.scope != NULL ? ir_locate(l->module, l->b->loc, l->at.location) : 0;
}

// With the value type of it and of all its parts.
static const IrSourceType *debug_type(Lowering *l, const Type *type) {
    IrSourceType *described = (IrSourceType *)source_type(l, type);
    if (described->value != NULL || type->kind == TYPE_OBJECT)
        return described;
    described->value = value_type(l, type);
    if (type->kind == TYPE_ARRAY)
        debug_type(l, type->element);
    if (type->kind == TYPE_STRUCT && type->record->base != NULL)
        debug_type(l, type->record->base);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++)
        debug_type(l, type->record->fields.items[i]->type);
    return described;
}

static void describe_signature(Lowering *l, const Function *function, IrScope *scope) {
    const IrSourceType **types =
        NEW_ARRAY(l->arena, const IrSourceType *, function->parameters.count + 1);
    if (function->result->kind != TYPE_VOID)
        types[0] = debug_type(l, function->result);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        types[i + 1] = debug_type(l, function->parameters.items[i]->type);
    scope->signature = types;
    scope->signature_count = function->parameters.count + 1;
}

void open_scope(Lowering *l, const Function *function, SourceLoc start, SourceLoc end) {
    if (!wants_scopes(l))
        return;
    // A body that is lowered at each of its calls still has each scope once.
    uint64_t key = (uint64_t)start << 32 | l->at.function->id;
    const IrScope *scope = pointer_map_get(&l->scopes, key);
    if (scope == NULL) {
        IrScope description = {.parent = l->at.location.scope,
                               .start = function != NULL ? function->loc : start,
                               .end = end,
                               .function = declare_function(l, l->at.function)};
        if (function != NULL)
            describe_signature(l, function, &description);
        scope = ir_new_scope(l->module, description);
        pointer_map_put(l->arena, &l->scopes, key, scope);
    }
    if (function == NULL) // the copying of a function's parameters is part of it
        locate_latest(l);
    l->at.location.scope = scope;
    if (l->b->function->scope == NULL && l->b->function->loc == scope->start)
        l->b->function->scope = scope;
}

void close_scope(Lowering *l) {
    if (!wants_scopes(l))
        return;
    locate_latest(l);
    l->at.location.scope = l->at.location.scope->parent;
}

static Ordinal argument_number(const Function *function, const Variable *variable) {
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->id == variable->id)
            return i + 1;
    return 0;
}

// `key` tells the variable from all others.
static void note_place(Lowering *l, const Place *place, uint64_t key, IrDebugVariable description) {
    bool is_value = place->kind == PLACE_VALUE && !type_holds_objects(place->type);
    if (!is_value &&
        (!is_local_pointer(l, place) || type_innermost(place->type)->kind == TYPE_OBJECT))
        return;
    description.type = value_type(l, place->type);
    uint32_t number = map_get_number(&l->debug_variables, key);
    // An array parameter that has no size takes that of each argument.
    if (number == MAP_ABSENT || l->module->debug.variables.items[number].type != description.type) {
        description.declared = debug_type(l, place->type);
        description.scope = l->at.location.scope;
        number = l->module->debug.variables.count;
        vec_push(l->arena, &l->module->debug.variables, description);
        map_put_number(l->arena, &l->debug_variables, key, number);
    }
    IR_EMIT(l->b, IR_DEBUG_VALUE, NULL, number, place->value);
}

void note_variable(Lowering *l, const Variable *variable) {
    if (l->at.location.scope == NULL || !is_automatic(variable) || variable->name == 0)
        return;
    note_place(l, l->variables[variable->id], variable->id,
               (IrDebugVariable){.name = variable->name,
                                 .loc = variable->loc,
                                 .argument = argument_number(l->at.function, variable)});
}

static void note_object(Lowering *l) {
    const Function *method = l->at.function;
    if (l->at.object.type != NULL)
        note_place(l, &l->at.object, (uint64_t)1 << 32 | method->id,
                   (IrDebugVariable){.name = make_name(l, "this"), .loc = method->loc});
}

// They have no line, so that a debugger stops only once it knows them all.
void note_parameters(Lowering *l) {
    if (l->at.location.scope == NULL)
        return;
    SourceLoc loc = l->b->loc;
    l->b->loc = 0;
    note_object(l);
    for (uint32_t i = 0; i < l->at.function->parameters.count; i++)
        note_variable(l, l->at.function->parameters.items[i]);
    l->b->loc = loc;
}

void note_passed_back(Lowering *l, const Expr *argument) {
    if (l->at.location.scope == NULL)
        return;
    const Expr *root = expr_root(argument);
    if (root->kind == EXPR_THIS)
        note_object(l);
    else if (root->kind == EXPR_VARIABLE && l->variables[root->variable->id] != NULL)
        note_variable(l, root->variable);
}

void note_stop(Lowering *l) {
    if (l->at.location.scope != NULL)
        IR_EMIT(l->b, IR_DEBUG_VALUE, NULL, IR_DEBUG_STOP, ir_constant_bool(l->module, true));
}
