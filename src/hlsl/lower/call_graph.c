// What a function does through all that it calls. Finding out also finds recursion.
#include "hlsl/lower/call.h"

enum Visit { UNVISITED, VISITING, VISITED };

typedef struct Step {
    const Function *function;
    uint32_t next_call;
} Step;

// Once all that the function calls has been summarised.
static void summarise(Lowering *l, const Function *function) {
    Callee *caller = &l->callees[function->id];
    caller->visit = VISITED;
    caller->writes_object = function->writes_object;
    caller->ends_hit = function->ends_hit;
    caller->hit_object_use = function->hit_object_use;
    caller->reorder_use = function->reorder_use;
    for (uint32_t i = 0; i < function->calls.count; i++) {
        const Call *call = function->calls.items[i]->call;
        const Callee *callee = &l->callees[call->function->id];
        caller->ends_hit |= callee->ends_hit;
        if (caller->hit_object_use == 0)
            caller->hit_object_use = callee->hit_object_use;
        if (caller->reorder_use == 0)
            caller->reorder_use = callee->reorder_use;
        if (call->object != NULL && expr_root(call->object)->kind == EXPR_THIS)
            caller->writes_object |= callee->writes_object;
    }
}

Callee *summarise_calls(Lowering *l, const Function *root) {
    VEC(Step) path = {0};
    if (l->callees[root->id].visit == UNVISITED)
        vec_push(l->arena, &path, (Step){root, 0});
    while (path.count > 0) {
        Step *step = &vec_last(&path);
        l->callees[step->function->id].visit = VISITING;
        if (step->next_call == step->function->calls.count) {
            summarise(l, vec_pop(&path).function);
            continue;
        }
        const Expr *call = step->function->calls.items[step->next_call++];
        const Function *next = call->call->function;
        if (l->callees[next->id].visit == VISITING) {
            job_error(l->job, next->loc, "'%s' calls itself, and HLSL has no recursion",
                      name_of(l, next->name));
            job_note(l->job, call->loc, "the call that closes the circle is here");
            longjmp(l->job->escape, ESCAPE_FATAL_ERROR);
        }
        if (l->callees[next->id].visit == UNVISITED)
            vec_push(l->arena, &path, (Step){next, 0});
    }
    return &l->callees[root->id];
}

typedef VEC(const Function *) Reached;

// The function, and then all that it calls, directly or not.
static Reached reach_from(Lowering *l, const Function *root) {
    Reached reached = {0};
    vec_push(&l->job->scratch, &reached, root);
    l->callees[root->id].last_reach = ++l->reach_count;
    for (uint32_t i = 0; i < reached.count; i++) {
        const Function *function = reached.items[i];
        for (uint32_t j = 0; j < function->calls.count; j++) {
            const Function *next = function->calls.items[j]->call->function;
            if (l->callees[next->id].last_reach != l->reach_count)
                vec_push(&l->job->scratch, &reached, next);
            l->callees[next->id].last_reach = l->reach_count;
        }
    }
    return reached;
}

bool calls_function(Lowering *l, const Function *caller, const Function *callee) {
    ArenaMark mark = arena_mark(&l->job->scratch);
    reach_from(l, caller);
    arena_rewind(&l->job->scratch, mark);
    return l->callees[callee->id].last_reach == l->reach_count;
}

bool names_global(Lowering *l, const Function *function, const Variable *global) {
    enum { UNKNOWN, NO, YES };
    uint64_t key = (uint64_t)function->id << 32 | global->id;
    uint32_t answer = map_get(&l->named_globals, key);
    if (answer != UNKNOWN)
        return answer == YES;
    ArenaMark mark = arena_mark(&l->job->scratch);
    Reached reached = reach_from(l, function);
    answer = NO;
    for (uint32_t i = 0; i < reached.count; i++)
        for (uint32_t j = 0; j < reached.items[i]->globals.count; j++)
            if (reached.items[i]->globals.items[j] == global)
                answer = YES;
    arena_rewind(&l->job->scratch, mark);
    map_put(l->arena, &l->named_globals, key, answer);
    return answer == YES;
}
