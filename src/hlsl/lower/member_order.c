// The order in which the resources in global structs get their Direct3D registers.
//
// dxc makes each such resource when it first meets a use of it, after inlining, and applications'
// root signatures depend on the order that results:
//
// - A function's calls come before its own uses, and its last call comes first.
// - The entry point's own uses go struct by struct, and then first to last.
// - Another function's go last to first. That is turned round where the struct is `this` or a
//   const parameter, and again each further time that it is passed on.
#include "hlsl/lower/resources.h"

// Inlining is followed only so far; members that are not reached keep their order of declaration.
enum { MOST_STEPS = 1 << 20 };

// A global struct, or a part of one.
typedef struct Part {
    const Variable *global; // null for anything else
    uint32_t first, count;  // its resources, among the module's globals
    bool is_forwards;       // the order of its uses in the function that it was passed to
    bool was_passed;
} Part;

// One inlined copy of a function.
typedef struct Copy {
    const Function *function;
    Part object;
    VEC(Part) uses;
    VEC(const Call *) calls;
    PointerMap parts; // by the id of a parameter or a local
} Copy;

typedef struct Ranking {
    Lowering *l;
    uint32_t next_rank, steps;
} Ranking;

// How many globals split_resources makes of it.
static uint32_t resources_in(const Type *type) {
    if (!type_holds_resources(type))
        return 0;
    if (type->kind == TYPE_ARRAY)
        return max_u32(type->count, 1) * resources_in(type->element);
    if (type->kind != TYPE_STRUCT)
        return 1;
    const Record *record = type->record;
    uint32_t count = record->base != NULL ? resources_in(record->base) : 0;
    for (uint32_t i = 0; i < record->fields.count; i++)
        count += resources_in(record->fields.items[i]->type);
    return count;
}

static uint32_t resources_before(const Variable *field) {
    const Record *record = field->owner;
    uint32_t count = record->base != NULL ? resources_in(record->base) : 0;
    for (uint32_t i = 0; record->fields.items[i] != field; i++)
        count += resources_in(record->fields.items[i]->type);
    return count;
}

static Part part_named(const Lowering *l, const Copy *copy, const Variable *variable) {
    const Part *bound = pointer_map_get(&copy->parts, variable->id);
    if (bound != NULL)
        return *bound;
    if (variable->storage != STORAGE_EXTERNAL ||
        type_innermost(variable->type)->kind != TYPE_STRUCT)
        return (Part){0};
    const Descriptor *descriptor = descriptor_of(l, variable);
    return (Part){variable, descriptor->first_global, descriptor->global_count, false, false};
}

static Part part_of(const Lowering *l, const Copy *copy, const Expr *expr) {
    if (!type_holds_resources(expr->type))
        return (Part){0};
    if (expr->kind == EXPR_VARIABLE)
        return part_named(l, copy, expr->variable);
    if (expr->kind != EXPR_FIELD && expr->kind != EXPR_BASE && expr->kind != EXPR_INDEX)
        return expr->kind == EXPR_THIS ? copy->object : (Part){0};
    Part part = part_of(l, copy, expr->left);
    uint32_t count = resources_in(expr->type), before = 0;
    if (expr->kind == EXPR_FIELD)
        before = resources_before(expr->field);
    else if (expr->kind == EXPR_INDEX && expr->right->kind == EXPR_CONSTANT &&
             expr->right->bits < expr->left->type->count)
        before = (uint32_t)expr->right->bits * count;
    part.first += before;
    part.count = count;
    return part;
}

static void bind_part(Lowering *l, Copy *copy, const Variable *variable, Part part) {
    pointer_map_put(l->arena, &copy->parts, variable->id, COPY_ARRAY(l->arena, &part, 1));
}

static void find_uses(Ranking *ranking, Copy *copy, const Expr *root) {
    Lowering *l = ranking->l;
    VEC(const Expr *) waiting = {0}; // the next one is last; a call is there twice, first as null
    for (vec_push(l->arena, &waiting, root); waiting.count > 0 && ranking->steps++ < MOST_STEPS;) {
        const Expr *expr = vec_pop(&waiting);
        if (expr == NULL) { // its arguments are done
            const Call *call = vec_pop(&waiting)->call;
            vec_push(l->arena, &copy->calls, call);
            continue;
        }
        Part part =
            type_is_resource(type_innermost(expr->type)) ? part_of(l, copy, expr) : (Part){0};
        if (part.global != NULL) {
            vec_push(l->arena, &copy->uses, part);
            continue;
        }
        if (expr->kind == EXPR_CALL) {
            vec_push(l->arena, &waiting, expr);
            vec_push(l->arena, &waiting, NULL);
        }
        Expr *pair[2];
        Exprs operands = expr_operands(expr, pair);
        bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;
        // Arguments are evaluated last to first, but those that are resources are taken before.
        for (uint32_t i = 0; is_call && i < operands.count; i++)
            if (!type_is_resource(operands.items[i]->type))
                vec_push(l->arena, &waiting, operands.items[i]);
        for (uint32_t i = operands.count; i-- > 0;)
            if (!is_call || type_is_resource(operands.items[i]->type))
                vec_push(l->arena, &waiting, operands.items[i]);
        if (is_call && expr->call->object != NULL)
            vec_push(l->arena, &waiting, expr->call->object);
    }
}

static void find_statement_uses(Ranking *ranking, Copy *copy, const Stmt *stmt) {
    while (stmt != NULL) {
        const Variable *local = stmt->kind == STMT_DECLARATION ? stmt->variable : NULL;
        const Expr *expr = local != NULL ? local->initialiser : stmt->expression;
        if (expr != NULL)
            find_uses(ranking, copy, expr);
        if (local != NULL && expr != NULL && type_innermost(local->type)->kind == TYPE_STRUCT)
            bind_part(ranking->l, copy, local, part_of(ranking->l, copy, expr));
        if (local == NULL && stmt->kind != STMT_STORAGE)
            find_statement_uses(ranking, copy, stmt->body);
        if (stmt->kind == STMT_LOOP && stmt->step != NULL)
            find_uses(ranking, copy, stmt->step);
        const Stmt *otherwise = stmt->kind == STMT_IF ? stmt->otherwise : NULL;
        if (stmt->next != NULL)
            find_statement_uses(ranking, copy, otherwise);
        stmt = stmt->next != NULL ? stmt->next : otherwise; // a chain of `else if` may be long
    }
}

static void rank_part(Ranking *ranking, Part part) {
    for (uint32_t i = part.first; i < part.first + part.count; i++) {
        IrBinding *binding = &ranking->l->module->globals.items[i]->binding;
        if (binding->rank == IR_UNASSIGNED)
            binding->rank = ranking->next_rank++;
    }
}

static Part pass_part(Part part, bool is_reference) {
    part.is_forwards = is_reference != (part.was_passed && !part.is_forwards);
    part.was_passed = true;
    return part;
}

static void rank_calls(Ranking *ranking, Copy *caller) {
    Lowering *l = ranking->l;
    job_descend(l->job, caller->function->loc);
    find_statement_uses(ranking, caller, caller->function->body);
    for (uint32_t i = caller->calls.count; i-- > 0 && ranking->steps < MOST_STEPS;) {
        const Call *call = caller->calls.items[i];
        Copy copy = {.function = call->function};
        if (call->object != NULL)
            copy.object = pass_part(part_of(l, caller, call->object), true);
        for (uint32_t j = 0; j < call->count; j++) {
            const Variable *parameter = call->function->parameters.items[j];
            Part part = part_of(l, caller, call->arguments[j]);
            if (part.global != NULL && type_innermost(parameter->type)->kind == TYPE_STRUCT)
                bind_part(l, &copy, parameter,
                          pass_part(part, type_qualifiers(parameter->type) & QUALIFIER_CONST));
        }
        rank_calls(ranking, &copy);
        for (uint32_t j = copy.uses.count; j-- > 0;)
            if (!copy.uses.items[j].is_forwards)
                rank_part(ranking, copy.uses.items[j]);
        for (uint32_t j = 0; j < copy.uses.count; j++)
            rank_part(ranking, copy.uses.items[j]);
    }
    job_ascend(l->job);
}

void rank_member_resources(Lowering *l, const Function *entry) {
    Ranking ranking = {.l = l};
    Copy copy = {.function = entry};
    rank_calls(&ranking, &copy);
    for (uint32_t i = 0; i < l->descriptors.count; i++)
        for (uint32_t j = 0; j < copy.uses.count; j++)
            if (copy.uses.items[j].global == l->descriptors.items[i]->variable)
                rank_part(&ranking, copy.uses.items[j]);
}
