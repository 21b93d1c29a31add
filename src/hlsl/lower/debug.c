// What a debugger is told of the source's scopes and variables.
#include "hlsl/lower/call.h"
#include "hlsl/lower/code.h"

static bool wants_scopes(const Lowering *l) {
    return l->options->debug_info & DEBUG_SCOPES;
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

void open_scope(Lowering *l, const Function *function, SourceLoc start, SourceLoc end) {
    if (!wants_scopes(l))
        return;
    // A body that is lowered at each of its calls still has each scope once.
    uint64_t key = (uint64_t)start << 32 | l->at.function->id;
    const IrScope *scope = pointer_map_get(&l->scopes, key);
    if (scope == NULL) {
        IrScope description = {.parent = l->at.location.scope, .start = start, .end = end};
        if (function != NULL)
            description = (IrScope){
                .start = function->loc, .end = end, .function = declare_function(l, function)};
        scope = ir_new_scope(l->module, description);
        pointer_map_put(l->arena, &l->scopes, key, scope);
    }
    if (function == NULL) // the copying of a function's parameters is part of it
        locate_latest(l);
    l->at.location.scope = scope;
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

void note_debug_value(Lowering *l, const Variable *variable) {
    if (l->at.location.scope == NULL || !is_local(variable) || variable->name == 0 ||
        !type_is_numeric(variable->type))
        return;
    const Place *place = l->variables[variable->id];
    if (place->kind != PLACE_VALUE && !is_local_pointer(l, place))
        return;
    uint32_t number = map_get_number(&l->debug_variables, variable->id);
    if (number == MAP_ABSENT) {
        IrDebugVariable described = {.name = variable->name,
                                     .type = value_type(l, variable->type),
                                     .loc = variable->loc,
                                     .scope = l->at.location.scope,
                                     .argument = argument_number(l->at.function, variable)};
        described.declared = source_type(l, variable->type);
        number = l->module->debug.variables.count;
        vec_push(l->arena, &l->module->debug.variables, described);
        map_put_number(l->arena, &l->debug_variables, variable->id, number);
    }
    IR_EMIT(l->b, IR_DEBUG_VALUE, NULL, number, load_place(l, place));
}
