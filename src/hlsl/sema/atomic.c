// Finds the parameters that reach an Interlocked function by way of other calls. Such a parameter
// must be passed by reference. A callee's body may be checked after its caller's, as a template's
// or a method's is, so this waits until all are known.
#include "hlsl/sema/expressions.h"

// A function gives its own parameter, or part of it, as an output argument.
typedef struct Forwarding {
    Variable *from;
    Ordinal next; // the one before it to the same callee's parameter
} Forwarding;

typedef struct Forwardings {
    VEC(Forwarding) all;
    Map newest; // from the id of a callee's parameter, to an Ordinal in `all`
} Forwardings;

void mark_atomic_target(const Expr *place) {
    const Expr *root = expr_root(place);
    if (root->kind == EXPR_VARIABLE)
        root->variable->is_atomic_target = true;
}

static void note_forwardings(Parser *p, Forwardings *forwardings, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Variable *to = call->function->parameters.items[i];
        if (!(to->modifiers & MODIFIER_OUT))
            continue;
        const Expr *root = expr_root(call->arguments[i]);
        if (root->kind != EXPR_VARIABLE || root->variable->storage != STORAGE_PARAMETER)
            continue;
        Forwarding forwarding = {root->variable, map_get(&forwardings->newest, to->id)};
        vec_push(p->arena, &forwardings->all, forwarding);
        map_put(p->arena, &forwardings->newest, to->id, forwardings->all.count);
    }
}

void spread_atomic_targets(Parser *p) {
    Forwardings forwardings = {0};
    Variables targets = {0}; // whose callers are still to be marked
    for (uint32_t i = 0; i < p->program->functions.count; i++) {
        const Function *function = p->program->functions.items[i];
        for (uint32_t j = 0; j < function->parameters.count; j++)
            if (function->parameters.items[j]->is_atomic_target)
                vec_push(p->arena, &targets, function->parameters.items[j]);
    }
    for (uint32_t i = 0; targets.count > 0 && i < p->program->functions.count; i++) {
        const Function *function = p->program->functions.items[i];
        for (uint32_t j = 0; j < function->calls.count; j++)
            if (function->calls.items[j]->kind == EXPR_CALL)
                note_forwardings(p, &forwardings, function->calls.items[j]->call);
    }
    while (targets.count > 0) {
        const Variable *target = vec_pop(&targets);
        for (Ordinal next = map_get(&forwardings.newest, target->id); next != 0;) {
            Forwarding forwarding = vec_nth(&forwardings.all, next);
            if (!forwarding.from->is_atomic_target)
                vec_push(p->arena, &targets, forwarding.from);
            forwarding.from->is_atomic_target = true;
            next = forwarding.next;
        }
    }
}
