// Calls of the user's functions: gathering overloads, choosing among them, and passing arguments.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

// A bit above the sum of any conversions' costs.
#define LAST_RESORT (UINT64_C(1) << 63)

// The state of one overload resolution.
typedef struct Choice {
    const Name *name;
    const Expr *object;
    Exprs arguments;
    const Type **deduction_types; // the arguments', made when a template first needs them
    Function *best, *rival;
    uint64_t cost;
} Choice;

Expr *make_call(Parser *p, ExprKind kind, const Type *type, Call call, SourceLoc loc) {
    Expr *expr = new_expr(p, kind, type, loc);
    expr->call = arena_copy(p->arena, &call, sizeof call);
    expr->flags = EXPR_IS_COSTLY;
    if (kind == EXPR_CALL || (call.object != NULL && (call.object->flags & EXPR_HAS_EFFECTS)))
        expr->flags |= EXPR_HAS_EFFECTS;
    for (uint32_t i = 0; i < call.count; i++) {
        if (is_poison(call.arguments[i]))
            return &p->poison;
        expr->flags |= call.arguments[i]->flags & EXPR_HAS_EFFECTS;
    }
    return expr;
}

static uint64_t argument_cost(Parser *p, const Type *argument, const Variable *parameter) {
    uint64_t in = 0, out = 0;
    if (parameter->modifiers & MODIFIER_IN)
        in = conversion_cost(p, argument, parameter->type);
    if (parameter->modifiers & MODIFIER_OUT) {
        bool is_view =
            is_derived_from(p, argument, parameter->type) || type_is_unsized(parameter->type);
        out = is_view ? conversion_cost(p, argument, parameter->type)
                      : conversion_cost(p, parameter->type, argument);
    }
    return in == NO_CONVERSION || out == NO_CONVERSION ? NO_CONVERSION : in + out;
}

static bool is_writable(const Expr *expr) {
    return (expr->flags & (EXPR_IS_PLACE | EXPR_IS_READ_ONLY)) == EXPR_IS_PLACE;
}

// Whether the argument must be a place that can be changed. dxc does not ask that for a method. And
// a handle that is only read may be passed as `inout` even where it cannot be changed.
static bool needs_writable(const Function *function, const Variable *parameter) {
    return (parameter->modifiers & MODIFIER_OUT) && function->owner == NULL &&
           find_attribute(parameter->attributes, ATTRIBUTE_EXT_REFERENCE) == NULL &&
           !((parameter->modifiers & MODIFIER_IN) &&
             type_is_resource(type_innermost(parameter->type)));
}

static bool is_groupshared(const Expr *place, const Type *type) {
    const Expr *root = expr_root(place);
    return root->kind == EXPR_VARIABLE && (root->variable->modifiers & MODIFIER_GROUPSHARED) &&
           type_same(place->type, type);
}

static uint64_t call_cost(Parser *p, const Function *function, const Choice *choice) {
    uint32_t count = choice->arguments.count;
    if (count > function->parameters.count ||
        (count < function->parameters.count && !has_default(function->parameters.items[count])))
        return NO_CONVERSION;
    bool is_object_const = choice->object != NULL && (choice->object->flags & EXPR_IS_READ_ONLY);
    uint64_t total = function->is_const != is_object_const;
    for (uint32_t i = 0; i < count; i++) {
        const Expr *argument = choice->arguments.items[i];
        const Variable *parameter = function->parameters.items[i];
        uint64_t cost = argument_cost(p, argument->type, parameter);
        if (cost == NO_CONVERSION)
            return NO_CONVERSION;
        total += cost;
        // It is chosen if nothing else fits, so that the error can say what is wrong.
        if (parameter->modifiers & MODIFIER_GROUPSHARED
                ? !is_groupshared(argument, parameter->type)
                : !is_writable(argument) && needs_writable(function, parameter))
            total |= LAST_RESORT;
    }
    return total;
}

// Of two functions that cost the same.
static bool is_preferred(Parser *p, const Function *a, const Function *b) {
    if (a->template == NULL || b->template == NULL)
        return a->template == NULL && b->template != NULL;
    return is_more_specialised(p, a->template, b->template);
}

static const Type *deduction_type(Parser *p, const Expr *argument) {
    const Type *type = argument->type->canonical;
    if (!type_is_literal(type))
        return type;
    // As in dxc, an integer literal is an int here, whatever its value.
    bool is_int = type->kind == TYPE_SCALAR && type->scalar == SCALAR_LITERAL_INT;
    return type_with_scalar(p->types, type, is_int ? SCALAR_INT : natural_scalar(argument));
}

static Function *instance_for(Parser *p, Template *template, Choice *choice) {
    uint32_t count = choice->arguments.count;
    if (choice->deduction_types == NULL) {
        choice->deduction_types = NEW_ARRAY(p->arena, const Type *, count);
        for (uint32_t i = 0; i < count; i++) {
            const Expr *argument = choice->arguments.items[i];
            choice->deduction_types[i] = deduction_type(p, argument);
        }
    }
    return template_function(p, template, choice->name->arguments, choice->deduction_types, count,
                             choice->name->loc);
}

// In dxc a literal has a type of its own, so `f(1, n)` deduces no T for `f(T, T)`. Here it does,
// but that template is the last resort.
static bool deduces_two_types(const Template *template, const Choice *choice) {
    const Exprs *arguments = &choice->arguments;
    uint32_t count = min_u32(arguments->count, template->patterns.count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *pattern = template->patterns.items[i].type, *type = arguments->items[i]->type;
        if (!type_is_literal(type) || pattern->kind != TYPE_PARAMETER ||
            pattern->count < choice->name->arguments.count)
            continue;
        for (uint32_t j = 0; j < count; j++)
            if (type_same(template->patterns.items[j].type, pattern) &&
                !type_is_literal(arguments->items[j]->type))
                return true;
    }
    return false;
}

// A template's call may find a later function only through an argument that has a namespace.
static bool is_hidden(const Parser *p, const Decl *decl, const Choice *choice) {
    if (decl->order <= p->at.horizon || decl->scope->kind != SCOPE_NAMESPACE ||
        choice->name->qualifier != NULL)
        return false;
    for (uint32_t i = 0; i < choice->arguments.count; i++)
        if (choice->arguments.items[i]->type->kind != TYPE_SCALAR)
            return false;
    return true;
}

static void consider_overloads(Parser *p, const Decl *decl, Choice *choice) {
    for (; decl != NULL && is_callable(decl); decl = next_overload(decl)) {
        if (decl->kind == DECL_INTRINSIC || is_hidden(p, decl, choice) ||
            (decl->kind == DECL_FUNCTION && choice->name->has_arguments))
            continue;
        Function *function =
            decl->kind == DECL_TEMPLATE ? instance_for(p, decl->template, choice) : decl->function;
        if (function == NULL || function == choice->best)
            continue;
        uint64_t cost = call_cost(p, function, choice);
        if (decl->kind == DECL_TEMPLATE && deduces_two_types(decl->template, choice))
            cost |= LAST_RESORT;
        if (cost < choice->cost ||
            (cost == choice->cost && choice->best && is_preferred(p, function, choice->best))) {
            choice->best = function;
            choice->cost = cost;
            choice->rival = NULL;
        } else if (cost == choice->cost && choice->best &&
                   !is_preferred(p, choice->best, function)) {
            choice->rival = function;
        }
    }
}

static void consider_used_namespaces(Parser *p, Choice *choice) {
    Decls decls = find_used_overloads(p, choice->name);
    for (uint32_t i = 0; i < decls.count; i++)
        if (decls.items[i] != choice->name->decl)
            consider_overloads(p, decls.items[i], choice);
}

// An unqualified call also sees the namespaces of its arguments' types, and of their bases.
static void consider_argument_namespaces(Parser *p, Choice *choice) {
    const Decl *found = choice->name->decl;
    for (uint32_t i = 0; i < choice->arguments.count; i++) {
        const Type *type = type_innermost(choice->arguments.items[i]->type);
        for (; type != NULL && type->record != NULL; type = type->record->base) {
            const Scope *scope = type->record->scope;
            while (scope != NULL && scope->kind != SCOPE_NAMESPACE)
                scope = scope->parent;
            if (scope != NULL && (found == NULL || scope != found->scope))
                consider_overloads(p, find_own(p, scope, choice->name->atom), choice);
        }
    }
}

static void explain_arguments(Parser *p, const Function *function, const Choice *choice) {
    uint32_t count = choice->arguments.count, wanted = function->parameters.count;
    for (uint32_t i = 0; i < min_u32(count, wanted); i++) {
        const Variable *parameter = function->parameters.items[i];
        const Type *type = choice->arguments.items[i]->type;
        if (argument_cost(p, type, parameter) == NO_CONVERSION) {
            job_note(p->job, parameter->loc, "this one does not apply: it takes '%s', not '%s'",
                     type_name(p->types, parameter->type), type_name(p->types, type));
            return;
        }
    }
    if (count != wanted)
        job_note(p->job, function->loc, "this one does not apply: it takes %u argument%s", wanted,
                 wanted == 1 ? "" : "s");
    else
        job_note(p->job, function->loc, "one is declared here");
}

static void explain_candidate(Parser *p, const Decl *decl, Choice *choice) {
    const Function *function = decl->function;
    if (decl->kind == DECL_TEMPLATE) {
        Explanation explanation;
        begin_explanation(p, &explanation);
        function = instance_for(p, decl->template, choice);
        end_explanation(p, "one", decl->loc);
    }
    if (function != NULL)
        explain_arguments(p, function, choice);
}

void report_no_match(Parser *p, const Name *name, Exprs arguments) {
    Text list = {.arena = p->arena};
    for (uint32_t i = 0; i < arguments.count; i++)
        text_format(&list, "%s%s", i > 0 ? ", " : "",
                    type_name(p->types, arguments.items[i]->type));
    error_at(p, name->loc, "no overload of '%s' takes (%s)", spelling(p, name->atom),
             text_finish(&list).data);
    enum { MOST_EXPLAINED = 6 };
    Choice choice = {.name = name, .arguments = arguments};
    const Decl *decl = p->job->dropping_notes ? NULL : name->decl;
    for (int i = 0; i < MOST_EXPLAINED && decl != NULL && decl->loc != 0 && is_callable(decl);
         i++, decl = next_overload(decl))
        explain_candidate(p, decl, &choice);
}

Expr *check_output_argument(Parser *p, Expr *argument) {
    return require_writable(p, argument) ? argument : &p->poison;
}

// dxc lets a method change a variable that is const, as its object or as an argument.
static void mark_changeable(Parser *p, Expr *place) {
    const Expr *root = expr_root(place);
    if (root->kind != EXPR_VARIABLE || !is_set_by_application(root->variable) || is_writable(place))
        mark_written(p, place);
}

static Expr *pass_argument(Parser *p, Expr *argument, const Function *function,
                           const Variable *parameter) {
    bool is_reference = find_attribute(parameter->attributes, ATTRIBUTE_EXT_REFERENCE) != NULL;
    if (!(parameter->modifiers & MODIFIER_OUT) && !is_reference)
        return convert(p, argument, parameter->type);
    if ((parameter->modifiers & MODIFIER_GROUPSHARED) && !is_groupshared(argument, parameter->type))
        error_at(p, argument->loc, "this argument must be a groupshared '%s'",
                 type_name(p->types, parameter->type));
    if (!type_is_block(parameter->type))
        argument = open_block_contents(p, argument);
    if (type_is_numeric(argument->type) && type_lane_count(argument->type) > 1 &&
        type_is_numeric(parameter->type) && type_lane_count(parameter->type) > 1 &&
        type_lane_count(argument->type) != type_lane_count(parameter->type))
        error_at(p, argument->loc, "an output of type '%s' cannot be stored in '%s'",
                 type_name(p->types, parameter->type), type_name(p->types, argument->type));
    if (is_derived_from(p, argument->type, parameter->type))
        argument = base_expr(p, argument, parameter->type);
    if (needs_writable(function, parameter))
        return check_output_argument(p, argument);
    if (argument->flags & EXPR_IS_PLACE)
        mark_changeable(p, argument);
    else if (is_reference && function->owner == NULL)
        error_at(p, argument->loc, "a vk::ext_reference parameter needs a variable");
    return settle_naturally(p, argument);
}

static Expr *pass_object(Parser *p, Expr *object, Function *method, SourceLoc loc) {
    if (object == NULL)
        object = this_expr(p, loc);
    if (is_poison(object))
        return object;
    const Type *owner = method->owner->type;
    if (!type_same(object->type, owner) && !is_derived_from(p, object->type, owner))
        return REFUSE_EXPR(p, loc, "'%s' needs an object of type '%s'", spelling(p, method->name),
                           type_name(p->types, owner));
    if (expr_root(object)->kind != EXPR_THIS && !method->is_const)
        mark_changeable(p, object);
    else if (!method->is_const && p->at.function->is_const && is_since(p, HLSL_202X))
        error_at(p, loc, "'%s' is not const, so a const method cannot call it on its own object",
                 spelling(p, method->name));
    return base_expr(p, object, owner);
}

static Expr *call_function(Parser *p, Function *function, Expr *object, Exprs arguments,
                           SourceLoc loc) {
    SIGHT(p->job, CALL, loc, function->name, function);
    Call call = {.function = function, .count = function->parameters.count};
    call.arguments = arguments.items;
    if (arguments.count < call.count)
        call.arguments = NEW_ARRAY(p->arena, Expr *, call.count);
    for (uint32_t i = 0; i < call.count; i++) {
        Variable *parameter = function->parameters.items[i];
        call.arguments[i] = i < arguments.count
                                ? pass_argument(p, arguments.items[i], function, parameter)
                                : default_argument(p, parameter, loc);
    }
    bool is_method = function->owner != NULL && !(function->modifiers & MODIFIER_STATIC);
    call.object = is_method ? pass_object(p, object, function, loc) : object;
    use_function(p, function, loc);
    if ((call.object != NULL && is_poison(call.object)) ||
        (function->result->kind != TYPE_VOID && !require_complete(p, function->result, loc)))
        return &p->poison;
    Expr *expr = make_call(p, EXPR_CALL, function->result, call, loc);
    Expr *value = function->is_constexpr ? fold_constant(p, expr) : NULL;
    if (value != NULL)
        return value;
    if (p->at.is_unevaluated && (type_qualifiers(expr->type) & QUALIFIER_REFERENCE))
        expr->flags |= EXPR_IS_PLACE;
    if (p->at.function != NULL && !p->at.is_unevaluated)
        vec_push(p->arena, &p->at.function->calls, expr);
    return expr;
}

bool has_poison(Exprs arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        if (is_poison(arguments.items[i]))
            return true;
    return false;
}

static Expr *finish_call(Parser *p, const Choice *choice, Expr *object) {
    const Name *name = choice->name;
    if (choice->best == NULL) {
        report_no_match(p, name, choice->arguments);
        return &p->poison;
    }
    if (choice->rival != NULL) {
        error_at(p, name->loc, "the call of '%s' is ambiguous", spelling(p, name->atom));
        job_note(p->job, choice->best->loc, "it could mean this function");
        job_note(p->job, choice->rival->loc, "or this one");
        return &p->poison;
    }
    return call_function(p, choice->best, object, choice->arguments, name->loc);
}

// These rows take more than dxc's intrinsics do, so they must leave the user's own functions alone.
static bool is_loose_match(const IntrinsicMatch *match) {
    return match->row->handler == HANDLER_UNIMPLEMENTED ||
           (match->row->handler == HANDLER_SELECT && !type_is_numeric(match->result));
}

Expr *check_call(Parser *p, const Name *name, Expr *object, Exprs arguments) {
    const Decl *decl = name->decl;
    if (name->unknown_qualifier != NULL || !arguments_are_known(name->arguments) ||
        has_poison(arguments) || p->at.panicking)
        return &p->poison;
    Choice choice = {.name = name, .object = object, .arguments = arguments, .cost = NO_CONVERSION};
    consider_overloads(p, decl, &choice);
    bool is_member = decl != NULL && decl->scope->kind == SCOPE_RECORD;
    if (name->qualifier == NULL && !is_member)
        consider_argument_namespaces(p, &choice);
    if (p->uses_namespaces && !is_member)
        consider_used_namespaces(p, &choice);
    if (decl == NULL && choice.best == NULL) {
        report_undeclared(p, name, "function");
        return &p->poison;
    }

    // As in dxc, an intrinsic that can take the arguments wins even over a function that fits
    // better.
    if (decl != NULL && decl->kind != DECL_INTRINSIC && !is_member &&
        (name->qualifier == NULL || name->qualifier == p->global_scope))
        decl = find_builtin(p, name->atom);
    IntrinsicMatch match;
    if (decl != NULL && decl->kind == DECL_INTRINSIC &&
        match_intrinsic(p, decl->intrinsic, name, NULL, arguments, &match) &&
        (choice.best == NULL || !is_loose_match(&match))) {
        SIGHT(p->job, INTRINSIC, name->loc, name->atom, decl);
        return make_intrinsic_call(p, &match, NULL, arguments, name->loc);
    }
    return finish_call(p, &choice, object);
}

Expr *check_operator_call(Parser *p, const char *symbol, Expr *object, Exprs arguments,
                          SourceLoc loc) {
    object = open_block_contents(p, object);
    Name name = {.atom = operator_name(p, symbol), .loc = loc};
    if (object->type->kind == TYPE_STRUCT && try_complete(p, object->type, loc)) {
        name.qualifier = object->type->record->scope;
        name.decl = find_member(p, name.qualifier, name.atom);
    }
    if (name.decl != NULL)
        return check_call(p, &name, object, arguments);

    // HLSL 202x also has operators that are not members.
    name.qualifier = NULL;
    name.decl = is_since(p, HLSL_202X) ? lookup(p, name.atom) : NULL;
    if (name.decl == NULL || name.decl->scope->kind == SCOPE_RECORD)
        return NULL;
    Expr *operands[] = {object, arguments.count > 0 ? arguments.items[0] : NULL};
    uint32_t count = 1 + (arguments.count > 0);
    return check_call(p, &name, NULL, (Exprs){COPY_ARRAY(p->arena, operands, count), count, count});
}
