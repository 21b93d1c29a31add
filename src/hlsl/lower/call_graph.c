// What a function does through all that it calls. Finding out also finds recursion.
#include "hlsl/lower/lowering.h"

enum Visit { UNVISITED, VISITING, VISITED };

typedef struct Step {
    const Function *function;
    uint32_t next_call;
} Step;

// Once all that the function calls has been surveyed.
static void summarise(Lowering *l, const Function *function) {
    Callee *caller = &l->callees[function->id];
    caller->visit = VISITED;
    caller->writes_object = function->writes_object;
    caller->ends_hit = function->ends_hit;
    for (uint32_t i = 0; i < function->calls.count; i++) {
        const Call *call = function->calls.items[i]->call;
        const Callee *callee = &l->callees[call->function->id];
        caller->ends_hit |= callee->ends_hit;
        if (call->object != NULL && expr_root(call->object)->kind == EXPR_THIS)
            caller->writes_object |= callee->writes_object;
    }
}

Callee *survey_calls(Lowering *l, const Function *root) {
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

bool calls_function(Lowering *l, const Function *caller, const Function *callee) {
    bool *is_reached = NEW_ARRAY(l->arena, bool, l->program->functions.count);
    VEC(const Function *) waiting = {0};
    vec_push(l->arena, &waiting, caller);
    while (waiting.count > 0) {
        const Function *function = vec_pop(&waiting);
        for (uint32_t i = 0; i < function->calls.count; i++) {
            const Function *next = function->calls.items[i]->call->function;
            if (!is_reached[next->id])
                vec_push(l->arena, &waiting, next);
            is_reached[next->id] = true;
        }
    }
    return is_reached[callee->id];
}
