// Makes scopes, and locations that know theirs.
#include "ir/ir.h"

IrScope *ir_new_scope(IrModule *module, IrScope description) {
    description.id = module->debug.scopes.count;
    IrScope *scope = COPY_ARRAY(&module->job->arena, &description, 1);
    vec_push(&module->job->arena, &module->debug.scopes, scope);
    return scope;
}

SourceLoc ir_locate(IrModule *module, SourceLoc loc, IrDebugLocation location) {
    SourceLoc alias = source_new_alias(&module->job->sources, loc);
    if (alias == 0)
        job_fatal(module->job, loc, "the debug information passes the limit of locations");
    vec_push(&module->job->arena, &module->debug.locations, location);
    return alias;
}

IrDebugLocation ir_debug_location(const IrModule *module, SourceLoc loc) {
    if (!source_is_alias(&module->job->sources, loc))
        return (IrDebugLocation){0};
    return module->debug.locations.items[source_alias_number(loc) - module->debug.first_alias];
}

// The new call goes at the far end of the chain of calls, so each link is made anew, once.
SourceLoc ir_inlined_location(IrModule *module, SourceLoc loc, SourceLoc call) {
    Job *job = module->job;
    ArenaMark mark = arena_mark(&job->scratch);
    Words chain = {0};
    SourceLoc outer = call;
    for (; loc != 0; loc = ir_debug_location(module, loc).call) {
        SourceLoc known = map_get(&module->debug.inlined, (uint64_t)loc << 32 | call);
        if (known != 0) {
            outer = known;
            break;
        }
        vec_push(&job->scratch, &chain, loc);
    }
    while (chain.count > 0) {
        loc = vec_pop(&chain);
        outer =
            ir_locate(module, loc, (IrDebugLocation){ir_debug_location(module, loc).scope, outer});
        map_put(&job->arena, &module->debug.inlined, (uint64_t)loc << 32 | call, outer);
    }
    arena_rewind(&job->scratch, mark);
    return outer;
}

Words ir_new_calls(const IrModule *module, IrDebugLocation *location, const Map *known) {
    Words calls = {0};
    for (; location->call && !map_get(known, location->call);
         *location = ir_debug_location(module, location->call))
        vec_push(&module->job->arena, &calls, location->call);
    return calls;
}

IrDebugLocation ir_home_of_note(const IrModule *module, uint32_t variable, SourceLoc loc) {
    const IrScope *scope = module->debug.variables.items[variable].scope;
    IrDebugLocation at = ir_debug_location(module, loc);
    while (at.scope != NULL && at.scope->function != scope->function)
        at = ir_debug_location(module, at.call);
    return (IrDebugLocation){at.scope != NULL ? scope : NULL, at.call};
}

uint32_t ir_debug_part(IrModule *module, uint32_t variable, uint32_t index) {
    IrDebug *debug = &module->debug;
    uint64_t key = (uint64_t)variable << 32 | index;
    if (map_get_number(&debug->parts, key) == MAP_ABSENT) {
        IrDebugVariable part = debug->variables.items[variable];
        part.type = ir_part_type(part.type, index);
        part.whole = variable + 1;
        part.index = index;
        map_put_number(&module->job->arena, &debug->parts, key, debug->variables.count);
        vec_push(&module->job->arena, &debug->variables, part);
    }
    return map_get_number(&debug->parts, key);
}

IrValue ir_unknown_value(IrModule *module) {
    return ir_undefined(module, ir_scalar_type(module, IR_U32));
}
