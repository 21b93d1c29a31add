// Statements, and the local variables that they declare.
#include "hlsl/lower/code.h"
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/globals.h"
#include "hlsl/lower/inline_spirv.h"

static void lower_statements(Lowering *l, const Stmt *stmt);

void bind_place(Lowering *l, const Variable *variable, Place place) {
    place.is_precise |= (variable->modifiers & MODIFIER_PRECISE) != 0;
    l->variables[variable->id] = arena_copy(l->arena, &place, sizeof place);
}

static void allocate(Lowering *l, const Variable *variable) {
    bind_place(l, variable, temporary_place(l, variable->type, variable->name));
    note_variable(l, variable);
}

// Most variables never change, and need no memory. Arrays do, in case they are indexed.
static bool is_just_a_value(const Variable *variable) {
    return !variable->is_written && !type_holds_arrays(variable->type) &&
           !type_is_object(variable->type, OBJECT_RAY_QUERY);
}

void bind_variable(Lowering *l, const Variable *variable, IrValue value) {
    if (is_just_a_value(variable)) {
        value = mark_precise(l, value, variable->type, variable->modifiers & MODIFIER_PRECISE);
        bind_place(l, variable, value_place(variable->type, value));
        note_variable(l, variable);
    } else {
        allocate(l, variable);
        store_place(l, l->variables[variable->id], value);
    }
}

// `has_storage` says that the variable was allocated further out.
static void lower_declaration(Lowering *l, const Variable *variable, bool has_storage) {
    note_requirements(l, variable->attributes);
    if (variable->storage == STORAGE_STATIC_LOCAL) {
        declare_static_local(l, variable);
        return;
    }
    if (variable->attributes != NULL && declare_in_storage_class(l, variable))
        has_storage = true;
    if (variable->initialiser == NULL) {
        if (!has_storage)
            allocate(l, variable);
        if (type_holds_hit_objects(variable->type)) // which start as no hit
            store_place(l, l->variables[variable->id], zero_of(l, variable->type));
        return;
    }
    const Place *block = named_direct_block(l, variable->initialiser);
    if (!has_storage && is_just_a_value(variable) && block != NULL) {
        bind_place(l, variable, *block);
        return;
    }
    if (!has_storage && is_just_a_value(variable)) {
        // Its own initialiser may read it.
        bind_place(
            l, variable,
            value_place(variable->type, ir_undefined(l->module, value_type(l, variable->type))));
        IrValue value = lower_expr(l, without_reordering(variable->initialiser));
        check_constant_matrix(l, variable, value);
        l->b->loc = variable->loc;
        bind_variable(l, variable, value);
        return;
    }
    if (!has_storage)
        allocate(l, variable);
    IrValue value = lower_expr(l, variable->initialiser);
    l->b->loc = variable->loc;
    store_place(l, l->variables[variable->id], value);
}

static IrHint branch_hint(const Lowering *l, const Stmt *stmt) {
    if (stmt->hint != IR_HINT_NONE || l->options->flow == FLOW_DEFAULT)
        return (IrHint)stmt->hint;
    return l->options->flow == FLOW_AVOID ? IR_HINT_FLATTEN : IR_HINT_BRANCH;
}

// A chain of `else if` is lowered by this loop, however long it is.
static void lower_if(Lowering *l, const Stmt *stmt) {
    uint32_t depth = 0;
    do {
        IrValue condition = lower_expr(l, stmt->expression);
        l->b->loc = stmt->loc;
        ir_if(l->b, condition, branch_hint(l, stmt));
        lower_statements(l, stmt->body);
        ir_else(l->b);
        l->b->loc = stmt->loc;
        stmt = stmt->otherwise;
        depth++;
    } while (stmt != NULL && stmt->kind == STMT_IF && stmt->next == NULL);
    lower_statements(l, stmt);
    while (depth-- > 0)
        ir_end(l->b);
}

static void exit_unless(Lowering *l, IrValue loop, IrValue condition) {
    ir_if(l->b, condition, IR_HINT_NONE);
    ir_else(l->b);
    ir_exit(l->b, loop, NULL, 0);
    ir_end(l->b);
}

// Leaves the loop once `counter` says that it has run `most` times.
static void count_iteration(Lowering *l, IrValue loop, const Place *counter, uint32_t most) {
    IrValue count = load_place(l, counter);
    exit_unless(l, loop, ir_binary(l->b, IR_LESS, count, u32_constant(l, most)));
    store_place(l, counter, ir_binary(l->b, IR_ADD, count, u32_constant(l, 1)));
}

static void lower_statement(Lowering *l, const Stmt *stmt);

static void lower_loop(Lowering *l, const Stmt *stmt) {
    IrValue outer_break = l->at.break_label, outer_continue = l->at.continue_label;
    LoopBound bound = l->target->code.unroll_count_ends_loop ? loop_bound(l, stmt) : (LoopBound){0};
    Place counter = {0};
    if (bound.most > 0) {
        counter = temporary_place(l, type_scalar(l->types, SCALAR_UINT), 0);
        store_place(l, &counter, u32_constant(l, 0));
    }
    IrValue loop = l->at.break_label = l->at.continue_label = ir_loop(l->b, stmt->hint);
    if (stmt->kind == STMT_LOOP && stmt->expression != NULL)
        exit_unless(l, loop, lower_expr(l, stmt->expression));
    const Stmt *rest = stmt->body;
    if (bound.test != NULL) {
        for (rest = rest->kind == STMT_BLOCK ? rest->body : rest; rest != bound.test->next;
             rest = rest->next)
            lower_statement(l, rest);
    }
    if (bound.most > 0)
        count_iteration(l, loop, &counter, bound.most);
    lower_statements(l, rest);
    ir_continuing(l->b);
    if (stmt->kind == STMT_DO)
        ir_repeat_if(l->b, loop, lower_expr(l, stmt->expression));
    else if (stmt->step != NULL)
        lower_effects(l, stmt->step);
    ir_end(l->b);
    l->at.break_label = outer_break;
    l->at.continue_label = outer_continue;
}

// Opens one case for a run of labels, and returns what follows them.
static const Stmt *lower_labels(Lowering *l, const Stmt *stmt) {
    Words constants = {0};
    bool is_default = false;
    for (; stmt != NULL && stmt->kind == STMT_CASE; stmt = stmt->next) {
        IrValue constant = stmt->expression != NULL ? lower_expr(l, stmt->expression) : IR_NONE;
        is_default |= constant == IR_NONE;
        if (constant != IR_NONE)
            vec_push(l->arena, &constants, constant);
    }
    ir_case(l->b, constants.items, constants.count, is_default);
    return stmt;
}

// What one case declares, those after it can see, even a static whose declaration is never reached.
static void declare_across_cases(Lowering *l, const Stmt *body) {
    bool is_skipped = true;
    for (const Stmt *stmt = body; stmt != NULL; stmt = stmt->next) {
        if (stmt->kind == STMT_CASE)
            is_skipped = false;
        else if (stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE ||
                 stmt->kind == STMT_RETURN)
            is_skipped = true;
        if (stmt->kind != STMT_DECLARATION)
            continue;
        const Variable *variable = stmt->variable;
        if (variable->storage == STORAGE_LOCAL)
            allocate(l, variable);
        else if (is_skipped && variable->storage == STORAGE_STATIC_LOCAL &&
                 variable->initialiser != NULL &&
                 !(variable->initialiser->flags & EXPR_HAS_EFFECTS))
            declare_static_local(l, variable);
    }
}

static void lower_switch(Lowering *l, const Stmt *stmt) {
    declare_across_cases(l, stmt->body);
    IrValue selector = lower_expr(l, stmt->expression), outer_break = l->at.break_label;
    l->b->loc = stmt->loc;
    l->at.break_label = ir_switch(l->b, selector, (IrHint)stmt->hint);
    for (const Stmt *inner = stmt->body; inner != NULL;) {
        if (inner->kind == STMT_CASE) {
            inner = lower_labels(l, inner);
            continue;
        }
        if (inner->kind == STMT_DECLARATION)
            lower_declaration(l, inner->variable, true);
        else
            lower_statement(l, inner);
        inner = inner->next;
    }
    ir_end(l->b);
    l->at.break_label = outer_break;
}

static void emit_return(Lowering *l, IrValue value) {
    if (l->at.return_label != IR_NONE)
        ir_exit(l->b, l->at.return_label, &value, value != IR_NONE);
    else
        ir_return(l->b, value);
}

static void lower_return(Lowering *l, const Stmt *stmt) {
    const Function *function = l->at.function;
    IrValue value = stmt->expression != NULL ? lower_expr(l, stmt->expression) : IR_NONE;
    l->b->loc = stmt->loc;
    note_stop(l);
    if (function->result->kind == TYPE_VOID)
        emit_return(l, IR_NONE);
    else
        emit_return(
            l, mark_precise(l, value, function->result, function->modifiers & MODIFIER_PRECISE));
}

static void lower_statement(Lowering *l, const Stmt *stmt) {
    l->b->loc = stmt->loc;
    switch (stmt->kind) {
    case STMT_BLOCK:
        open_scope(l, NULL, stmt->loc, stmt->end);
        lower_statements(l, stmt->body);
        close_scope(l);
        break;
    case STMT_EXPRESSION:
        lower_effects(l, stmt->expression);
        break;
    case STMT_DECLARATION:
        lower_declaration(l, stmt->variable, stmt->variable->has_outer_storage);
        break;
    case STMT_STORAGE:
        allocate(l, stmt->variable);
        break;
    case STMT_IF:
        lower_if(l, stmt);
        break;
    case STMT_LOOP:
    case STMT_DO:
        lower_loop(l, stmt);
        break;
    case STMT_SWITCH:
        lower_switch(l, stmt);
        break;
    case STMT_BREAK:
        note_stop(l);
        ir_exit(l->b, l->at.break_label, NULL, 0);
        break;
    case STMT_CONTINUE:
        note_stop(l);
        ir_continue(l->b, l->at.continue_label, NULL, 0);
        break;
    case STMT_RETURN:
        lower_return(l, stmt);
        break;
    case STMT_DISCARD:
        ir_emit(l->b, IR_DISCARD, NULL, 0, NULL, 0);
        break;
    case STMT_CASE:
        break;
    }
}

static void lower_statements(Lowering *l, const Stmt *stmt) {
    if (stmt == NULL)
        return;
    job_descend(l->job, stmt->loc);
    for (; stmt != NULL; stmt = stmt->next)
        lower_statement(l, stmt);
    job_ascend(l->job);
}

void lower_body(Lowering *l, const Function *function) {
    note_requirements(l, function->attributes);
    open_scope(l, function, function->body->loc, function->body->end);
    note_parameters(l);
    lower_statements(l, function->body->body);
    l->b->loc = function->body_end;
    bool is_void = function->result->kind == TYPE_VOID;
    emit_return(l, is_void ? IR_NONE : ir_undefined(l->module, value_type(l, function->result)));
    close_scope(l);
}
