// Instantiation: replaying a template's tokens with its parameters bound. Each instance is made
// once. A class's members wait until it must be complete, and a function's body until the source
// has ended, as in C++.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"
#include "ir/fold.h"

enum { MAX_INSTANTIATION_DEPTH = 256, MAX_INSTANCES = 1 << 16, MAX_ALIAS_REPLAYS = 1 << 18 };

// What a template gives for one list of arguments.
typedef struct Instance {
    union { // null until it is made
        Record *record;
        Function *function;
        Variable *variable;
        const Type *alias;
    };
    const Template *specialisation; // for exactly these arguments
} Instance;

static Context replay_template(Parser *p, const Template *template, uint32_t at,
                               TemplateArguments arguments, SourceLoc loc) {
    Context saved = begin_replay(p, at, bind_parameters(p, template, arguments), loc);
    p->at.horizon = template->horizon;
    return saved;
}

// While substituting, an error only means that the template does not apply.
static uint32_t begin_substitution(Parser *p) {
    p->job->muted++;
    return p->job->muted_errors;
}

static bool end_substitution(Parser *p, uint32_t errors_before) {
    bool succeeded = p->job->muted_errors == errors_before;
    p->job->muted--;
    p->job->muted_errors = errors_before;
    return succeeded;
}

static const Template *definition_of(const Template *template) {
    return template->definition != NULL ? template->definition : template;
}

// The instance of these arguments, as an index in `instances`.
static uint32_t instance_slot(Parser *p, Template *template, TemplateArguments arguments,
                              SourceLoc loc) {
    Type key = {.kind = TYPE_PATTERN, .template = template, .arguments = arguments};
    uint32_t id = type_intern(p->types, key)->id;
    uint32_t slot = map_get_number(&p->instance_slots, id);
    if (slot != MAP_ABSENT)
        return slot;
    if (p->instances.count == MAX_INSTANCES)
        job_fatal(p->job, loc, "this passes the limit of %d template instances", MAX_INSTANCES);
    map_put_number(p->arena, &p->instance_slots, id, p->instances.count);
    vec_push(p->arena, &p->instances, (Instance){0});
    return p->instances.count - 1;
}

// Gives a value the type of its parameter, which may depend on the arguments before it.
static bool convert_value(Parser *p, const Template *template, TemplateArguments before,
                          TemplateArgument *argument) {
    uint32_t at = template->parameters.items[before.count].type_position;
    Context saved = replay_template(p, template, at, before, argument->loc);
    const Type *type = parse_type(p)->canonical;
    end_replay(p, saved);
    if (type_is_unknown(type) || type_is_unknown(argument->type))
        return true;
    if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) || scalar_is_float(type->scalar))
        return REFUSE(p, argument->loc, "a template's value must be an integer, a bool or an enum");
    IrScalar scalar = scalar_to_ir(type->scalar);
    argument->value =
        ir_convert_scalar(scalar, IR_I64, ir_convert_scalar(IR_I64, scalar, argument->value));
    argument->type = type;
    return true;
}

// Checks an argument for the parameter that follows those of `before`.
static bool fit_argument(Parser *p, const Template *template, TemplateArguments before,
                         TemplateArgument *argument, SourceLoc loc) {
    const TemplateParameter *parameter = &template->parameters.items[before.count];
    const char *name = spelling(p, template->name);
    if (argument->type->kind == TYPE_EXPANSION)
        return true;
    if (argument->is_value != (parameter->type_position != 0) &&
        argument->type->kind != TYPE_POISON)
        return REFUSE(p, loc, "template argument %u of '%s' must be a %s", before.count + 1, name,
                      argument->is_value ? "type" : "constant");
    if (argument->type->kind == TYPE_TEMPLATE && !parameter->is_template)
        argument->type = template_type(p, argument->type->template, (TemplateArguments){0}, loc);
    if (parameter->is_template && argument->type->kind != TYPE_TEMPLATE &&
        !type_is_unknown(argument->type))
        return REFUSE(p, loc, "template argument %u of '%s' must be a template", before.count + 1,
                      name);
    if (argument->is_value && !convert_value(p, template, before, argument))
        return false;
    argument->type =
        argument->is_value ? argument->type->canonical : type_identity(p->types, argument->type);
    return true;
}

static bool fit_pack(Parser *p, const Template *template, TemplateArguments before,
                     TemplateArgument *pack, SourceLoc loc) {
    TemplateArguments elements =
        pack->type != NULL ? pack->type->arguments : (TemplateArguments){0};
    if (elements.count > 0)
        elements.items = COPY_ARRAY(p->arena, elements.items, elements.count);
    for (uint32_t i = 0; i < elements.count; i++)
        if (!fit_argument(p, template, before, &elements.items[i], loc))
            return false;
    *pack = pack_argument(p, elements);
    return true;
}

bool complete_arguments(Parser *p, Template *template, TemplateArguments *arguments,
                        SourceLoc loc) {
    uint32_t count = template->parameters.count;
    const char *name = spelling(p, template->name);
    TemplateArguments complete = {
        NEW_ARRAY(p->arena, TemplateArgument, max_u32(count, arguments->count)), 0};
    for (uint32_t i = 0; i < arguments->count; i++)
        complete.items[i] = arguments->items[i];
    for (; complete.count < count; complete.count++) {
        const TemplateParameter *parameter = &template->parameters.items[complete.count];
        TemplateArgument *argument = &complete.items[complete.count];
        if (argument->is_pack) {
            if (!fit_pack(p, template, complete, argument, loc))
                return false;
            continue;
        }
        // It takes all that remain, or it is unknown which parameters they are for.
        if (parameter->is_pack || (argument->type && argument->type->kind == TYPE_EXPANSION)) {
            for (uint32_t i = complete.count; parameter->is_pack && i < arguments->count; i++)
                if (!fit_argument(p, template, complete, &complete.items[i], loc))
                    return false;
            *arguments =
                (TemplateArguments){complete.items, max_u32(complete.count, arguments->count)};
            return true;
        }
        if (argument->type == NULL && parameter->default_position == 0)
            return REFUSE(p, loc, "too few template arguments for '%s': nothing gives '%s'", name,
                          spelling(p, parameter->name));
        if (argument->type == NULL) {
            Context saved = replay_template(p, parameter->default_owner,
                                            parameter->default_position, complete, loc);
            *argument = parse_template_argument(p);
            end_replay(p, saved);
        }
        if (!fit_argument(p, template, complete, argument, loc))
            return false;
    }
    if (arguments->count > count)
        return REFUSE(p, loc, "too many template arguments for '%s'", name);
    *arguments = complete;
    return true;
}

// Whether a specialisation, or a member defined outside, applies; and with what arguments.
static bool applies(Parser *p, Template *special, Template *primary, TemplateArguments actual,
                    TemplateArguments *deduced) {
    uint32_t count = special->parameters.count;
    *deduced = nothing_deduced(p, special);
    if (!deduce_list(p, special->patterns, actual, *deduced))
        return false;
    uint32_t errors = begin_substitution(p);
    bool matches = complete_arguments(p, special, deduced, special->loc);
    if (matches && special->patterns_position != 0 && count > 0) {
        Context saved = replay_template(p, special, special->patterns_position, *deduced, here(p));
        TemplateArguments substituted = parse_template_arguments(p);
        end_replay(p, saved);
        matches = p->job->muted_errors == errors &&
                  complete_arguments(p, primary, &substituted, special->loc) &&
                  arguments_are_same(substituted, actual);
    }
    return end_substitution(p, errors) && matches;
}

void register_specialisation(Parser *p, Template *primary, Template *special) {
    if (special->parameters.count > 0 || !arguments_are_known(special->patterns)) {
        vec_push(p->arena, &primary->specialisations, special);
        return;
    }
    uint32_t slot = instance_slot(p, primary, special->patterns, special->loc);
    Instance *instance = &p->instances.items[slot];
    bool is_made = primary->kind == TEMPLATE_VARIABLE
                       ? instance->variable != NULL
                       : instance->record != NULL && instance->record->is_complete;
    if (instance->specialisation != NULL || is_made)
        error_at(p, special->loc, "this instance of '%s' has already been %s",
                 spelling(p, primary->name),
                 instance->specialisation != NULL ? "specialised" : "used");
    instance->specialisation = special;
}

// The most specialised definition for the arguments, which become that definition's own.
static const Template *choose_definition(Parser *p, Template *primary, TemplateArguments *arguments,
                                         SourceLoc loc) {
    uint32_t slot = instance_slot(p, primary, *arguments, loc);
    const Template *best = p->instances.items[slot].specialisation, *rival = NULL;
    if (best != NULL) {
        *arguments = (TemplateArguments){0};
        return best;
    }
    TemplateArguments actual = *arguments, deduced;
    for (uint32_t i = 0; i < primary->specialisations.count; i++) {
        Template *special = primary->specialisations.items[i];
        if (!applies(p, special, primary, actual, &deduced))
            continue;
        if (best == NULL || is_more_specialised(p, special, best)) {
            best = special;
            *arguments = deduced;
        } else if (!is_more_specialised(p, best, special)) {
            rival = special;
        }
    }
    if (rival != NULL && !is_more_specialised(p, best, rival))
        error_at(p, loc, "two specialisations of '%s' match equally well",
                 spelling(p, primary->name));
    return best != NULL ? best : definition_of(primary);
}

// Passes over `a::name<...>`, which the head of the template has already dealt with.
static void skip_templated_name(Parser *p) {
    accept(p, TOKEN_SCOPE);
    do
        take(p);
    while (accept(p, TOKEN_SCOPE));
    if (peek(p) == TOKEN_LESS)
        parse_template_arguments(p);
}

void explain_specialisations(Parser *p, const Type *type) {
    enum { MOST_EXPLAINED = 6 };
    Template *primary = type->kind == TYPE_STRUCT ? type->record->template : NULL;
    if (primary == NULL || p->job->dropping_notes)
        return;
    for (uint32_t i = 0; i < min_u32(primary->specialisations.count, MOST_EXPLAINED); i++) {
        Template *special = primary->specialisations.items[i];
        Explanation explanation;
        TemplateArguments deduced;
        begin_explanation(p, &explanation);
        applies(p, special, primary, type->record->arguments, &deduced);
        end_explanation(p, "specialisation", special->loc);
    }
}

void instantiate_class(Parser *p, Record *record, SourceLoc loc) {
    TemplateArguments arguments = record->arguments;
    const Template *chosen = choose_definition(p, record->template, &arguments, loc);
    if (!chosen->is_defined)
        return;
    // An error inside a class is an error even when a substitution asked for the class.
    uint32_t muted = p->job->muted;
    p->job->muted = 0;
    Context saved = replay_template(p, chosen, chosen->position, arguments, loc);
    p->at.trail = extend_trail(p, NULL, record->name, record->arguments, loc);
    record->scope->parent = p->at.scope;
    record->definition = chosen;
    take(p); // `struct` or `class`
    record->attributes = parse_attributes(p, NULL);
    skip_templated_name(p);
    parse_record_definition(p, record);
    end_replay(p, saved);
    p->job->muted = muted;
    if (chosen == definition_of(record->template) || chosen->parameters.count > 0)
        vec_push(p->arena, &p->class_instances, record);
}

static const Type *replay_alias(Parser *p, const Template *template, TemplateArguments arguments,
                                SourceLoc loc) {
    Context saved = replay_template(p, template, template->position, arguments, loc);
    p->at.trail = extend_trail(p, NULL, template->name, arguments, loc);
    take(p); // `using`
    take(p); // the name
    Attribute *attributes = parse_attributes(p, NULL);
    const Type *type = parse_alias_target(p);
    use_alias_attributes(p, attributes, type);
    end_replay(p, saved);
    return type;
}

static uint64_t count_errors(const Job *job) {
    return (uint64_t)job->error_count + job->muted_errors;
}

// The type is kept for the next use, unless the replay did more than find it.
static const Type *instantiate_alias(Parser *p, Template *template, TemplateArguments arguments,
                                     SourceLoc loc) {
    uint32_t slot = instance_slot(p, template, arguments, loc);
    if (p->instances.items[slot].alias != NULL)
        return p->instances.items[slot].alias;
    // Aliases that fail are replayed at each use, and each may use several more.
    if (++p->alias_replays > MAX_ALIAS_REPLAYS)
        job_fatal(p->job, loc, "this passes the limit of %d expansions of alias templates",
                  MAX_ALIAS_REPLAYS);
    uint64_t errors = count_errors(p->job);
    const Attribute *requirements = p->program->type_requirements;
    const Type *type = replay_alias(p, template, arguments, loc);
    if (count_errors(p->job) == errors && p->program->type_requirements == requirements)
        p->instances.items[slot].alias = type;
    return type;
}

const Type *template_type(Parser *p, Template *template, TemplateArguments arguments,
                          SourceLoc loc) {
    job_descend(p->job, loc); // a default may name the template itself
    bool is_complete = complete_arguments(p, template, &arguments, loc);
    job_ascend(p->job);
    if (!is_complete)
        return p->types->poison;
    if (template->kind == TEMPLATE_ALIAS && first_expansion(arguments) < first_pack(template))
        return p->types->poison; // it is not yet known what its parameters are
    if (template->kind == TEMPLATE_ALIAS)
        return instantiate_alias(p, template, arguments, loc);
    if (!arguments_are_known(arguments))
        return type_intern(
            p->types, (Type){.kind = TYPE_PATTERN, .template = template, .arguments = arguments});
    uint32_t slot = instance_slot(p, template, arguments, loc);
    Record *record = p->instances.items[slot].record;
    if (record == NULL) {
        record = new_record(p, TYPE_STRUCT, template->name, template->loc, template->scope);
        record->template = template;
        record->arguments = arguments;
        p->instances.items[slot].record = record;
    }
    return record->type;
}

Variable *template_variable(Parser *p, Template *template, TemplateArguments arguments,
                            SourceLoc loc) {
    if (!complete_arguments(p, template, &arguments, loc) || !arguments_are_known(arguments))
        return NULL;
    uint32_t slot = instance_slot(p, template, arguments, loc);
    if (p->instances.items[slot].variable != NULL)
        return p->instances.items[slot].variable;
    const Trail *trail = extend_trail(p, NULL, template->name, arguments, loc);
    const Template *chosen = choose_definition(p, template, &arguments, loc);
    uint32_t muted = p->job->muted; // an error inside it is an error even during a substitution
    p->job->muted = 0;
    Context saved = replay_template(p, chosen, chosen->position, arguments, loc);
    p->at.trail = trail;
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    specifiers.modifiers |= MODIFIER_STATIC;
    skip_templated_name(p);
    Name name = {.atom = template->name, .loc = chosen->loc};
    Variable *variable = parse_variable(p, &specifiers, &name, false);
    end_replay(p, saved);
    p->job->muted = muted;
    p->instances.items[slot].variable = variable;
    return variable;
}

static Function *replay_signature(Parser *p, const Template *template, TemplateArguments arguments,
                                  SourceLoc loc) {
    Context saved = replay_template(p, template, template->position, arguments, loc);
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    Name name = parse_declarator_name(p);
    Function *function = parse_signature(p, &specifiers, &name);
    end_replay(p, saved);
    return function;
}

// The template's first pack starts with the arguments that are given, and may go on with more.
static void give_pack(Parser *p, TemplateArgument *pack, TemplateArguments given) {
    TemplateArguments elements = given;
    if (pack->type != NULL && pack->type->arguments.count > given.count) {
        elements = pack->type->arguments;
        elements.items = COPY_ARRAY(p->arena, elements.items, elements.count);
        memcpy(elements.items, given.items, given.count * sizeof *given.items);
    }
    *pack = pack_argument(p, elements);
}

// Deduces from the arguments for the function's pack of parameters, which is its last.
static bool deduce_from_rest(Parser *p, const Template *template, const Type *const *types,
                             uint32_t count, TemplateArguments deduced) {
    TemplateArguments rest = {NEW_ARRAY(p->arena, TemplateArgument, count), count};
    for (uint32_t i = 0; i < count; i++) {
        try_complete(p, types[i], here(p));
        rest.items[i].type = types[i];
    }
    TemplateArguments last = {&template->patterns.items[template->patterns.count - 1], 1};
    return deduce_list(p, last, rest, deduced);
}

static bool deduce_from_call(Parser *p, const Template *template, TemplateArguments given,
                             const Type *const *types, uint32_t count, TemplateArguments *deduced) {
    uint32_t pack = first_pack(template), fixed = first_expansion(template->patterns);
    bool are_too_many_given = given.count > pack && pack == template->parameters.count;
    if (are_too_many_given || (count > fixed && fixed == template->patterns.count))
        return REFUSE(p, template->loc, "it takes fewer %sarguments",
                      are_too_many_given ? "template " : "");
    *deduced = nothing_deduced(p, template);
    uint32_t given_singly = min_u32(given.count, pack);
    if (count > fixed && !deduce_from_rest(p, template, types + fixed, count - fixed, *deduced) &&
        given.count == 0)
        return REFUSE(p, template->loc, "the last arguments do not fit its pack");
    for (uint32_t i = 0; i < min_u32(count, fixed); i++) {
        TemplateArgument pattern = template->patterns.items[i];
        const Type *type = types[i];
        bool is_given = pattern.type->kind == TYPE_PARAMETER && pattern.type->count < given_singly;
        if (!type_is_unknown(pattern.type) || is_given)
            continue;
        if (type_is_block(type) && pattern.type->template != NULL)
            type = type->element;
        try_complete(p, type, here(p));
        // What is given explicitly lets the argument be converted instead.
        if (!deduce(p, pattern, (TemplateArgument){.type = type}, *deduced) && given.count == 0) {
            if (p->explanation != NULL)
                error_at(p, template->loc, "argument %u, a '%s', does not fit its parameter", i + 1,
                         type_name(p->types, type));
            return false;
        }
    }
    for (uint32_t i = 0; i < given_singly; i++)
        deduced->items[i] = given.items[i];
    if (given.count > pack)
        give_pack(p, &deduced->items[pack],
                  (TemplateArguments){given.items + pack, given.count - pack});
    return true;
}

Function *template_function(Parser *p, Template *template, TemplateArguments given,
                            const Type *const *argument_types, uint32_t count, SourceLoc loc) {
    TemplateArguments arguments;
    uint32_t errors = begin_substitution(p);
    bool is_complete = deduce_from_call(p, template, given, argument_types, count, &arguments) &&
                       complete_arguments(p, template, &arguments, template->loc);
    if (!end_substitution(p, errors) || !is_complete || !arguments_are_known(arguments))
        return NULL;
    uint32_t slot = instance_slot(p, template, arguments, loc);
    if (p->instances.items[slot].function != NULL)
        return p->instances.items[slot].function;

    errors = begin_substitution(p);
    Function *function = replay_signature(p, template, arguments, loc);
    if (!end_substitution(p, errors))
        return NULL;
    function->template = template;
    function->arguments = arguments;
    register_function(p, function);
    p->instances.items[slot].function = function;
    return function;
}

void replay_outside_definitions(Parser *p, Record *record) {
    Template *template = record->template;
    while (record->outside_definitions_seen < template->outside_definitions.count) {
        Template *member = template->outside_definitions.items[record->outside_definitions_seen++];
        TemplateArguments deduced;
        bool is_of_another = record->definition != definition_of(template) &&
                             is_more_specialised(p, record->definition, member);
        if (is_of_another || !applies(p, member, template, record->arguments, &deduced))
            continue;
        Context saved = replay_template(p, member, member->position, deduced, member->loc);
        parse_declaration(p, NULL);
        end_replay(p, saved);
    }
}

static void instantiate_body(Parser *p, Function *function) {
    const Template *template = function->template;
    if (function->body_position == 0 && template != NULL && template->definition != NULL)
        adopt_definition(
            p, function,
            replay_signature(p, template->definition, function->arguments, function->loc));
    if (function->body_position == 0 || function->body != NULL)
        return;
    if (function->instantiation_depth > MAX_INSTANTIATION_DEPTH)
        job_fatal(p->job, function->trail->loc,
                  "templates are instantiated past the limit of %d levels",
                  MAX_INSTANTIATION_DEPTH);
    p->at.trail = function->trail;
    p->at.instantiation_depth = function->instantiation_depth;
    p->at.horizon = function->horizon;
    parse_waiting_body(p, function);
    p->at.trail = NULL;
}

void instantiate_now(Parser *p, Function *function, SourceLoc loc) {
    if (function->body != NULL || function->is_being_parsed || !is_templated(function))
        return;
    uint32_t muted = p->job->muted; // an error inside it is an error even during a substitution
    p->job->muted = 0;
    Context saved = begin_replay(p, position(p), function->scope, loc);
    use_function(p, function, loc);
    if (function->owner != NULL && function->owner->template != NULL &&
        function->owner->is_complete)
        replay_outside_definitions(p, function->owner);
    instantiate_body(p, function);
    end_replay(p, saved);
    p->job->muted = muted;
}

void finish_instantiations(Parser *p) {
    uint32_t pointees = 0, classes = 0, functions = 0;
    for (;;) {
        if (pointees < p->pointees.count)
            try_complete(p, p->pointees.items[pointees++], 0);
        else if (classes < p->class_instances.count)
            replay_outside_definitions(p, p->class_instances.items[classes++]);
        else if (functions < p->waiting_instances.count)
            instantiate_body(p, p->waiting_instances.items[functions++]);
        else
            return;
    }
}
