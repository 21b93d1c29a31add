// What a debugger is told of the source's scopes and variables.
#include "hlsl/lower/lowering.h"

static bool wants_scopes(const Lowering *l) {
    return l->options->debug_info & DEBUG_SCOPES;
}

void open_debug_scope(Lowering *l, const Function *function, SourceLoc start, SourceLoc end) {
    if (!wants_scopes(l))
        return;
    // A body that is lowered at each of its calls still has each scope once.
    uint64_t key = (uint64_t)start << 32 | l->at.function->id;
    uint32_t slot = map_get(&l->debug_scopes, key);
    if (slot == 0) {
        IrDebugScope scope = {.start = start, .end = end, .parent = l->at.debug_scope};
        if (function != NULL)
            scope = (IrDebugScope){function->name, function->loc, end, IR_UNASSIGNED,
                                   declare_function(l, function)};
        vec_push(l->arena, &l->module->debug_scopes, scope);
        slot = l->module->debug_scopes.count;
        map_put(l->arena, &l->debug_scopes, key, slot);
    }
    l->at.debug_scope = slot - 1;
}

static uint32_t argument_number(const Function *function, const Variable *variable) {
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->id == variable->id)
            return i + 1;
    return 0;
}

void note_debug_value(Lowering *l, const Variable *variable) {
    if (!wants_scopes(l) || variable->storage > STORAGE_PARAMETER || variable->name == 0 ||
        !type_is_numeric(variable->type) || l->at.debug_scope == IR_UNASSIGNED)
        return;
    const Place *place = l->variables[variable->id];
    if (place->kind != PLACE_VALUE &&
        (place->kind != PLACE_POINTER || pointer_space(l, place->value) != IR_SPACE_FUNCTION))
        return;
    uint32_t slot = map_get(&l->debug_variables, variable->id);
    if (slot == 0) {
        IrDebugVariable described = {variable->name, value_type(l, variable->type), variable->loc,
                                     l->at.debug_scope, argument_number(l->at.function, variable)};
        vec_push(l->arena, &l->module->debug_variables, described);
        slot = l->module->debug_variables.count;
        map_put(l->arena, &l->debug_variables, variable->id, slot);
    }
    IR_EMIT(l->b, IR_DEBUG_VALUE, NULL, slot - 1, load_place(l, place));
}
