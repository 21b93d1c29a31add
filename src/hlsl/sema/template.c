// Template declarations. Only the head of one is parsed, with its parameters bound to placeholders,
// which gives the patterns that deduction needs. The rest waits as tokens for instantiate.c.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"
#include "hlsl/sema/values.h"

static Decl *bind_name(Parser *p, Scope *scope, Atom name, const TemplateParameter *parameter,
                       TemplateArgument argument) {
    if (argument.type->kind == TYPE_TEMPLATE) {
        Decl *decl = add_decl(p, scope, DECL_TEMPLATE, name, parameter->loc);
        decl->template = argument.type->template;
        return decl;
    }
    if (!argument.is_value) {
        Decl *decl = add_decl(p, scope, DECL_TYPE, name, parameter->loc);
        decl->type = argument.type;
        decl->is_unknown_template = parameter->is_template;
        return decl;
    }
    bool is_known = !type_is_unknown(argument.type);
    Expr *value = make_integer(p, is_known ? argument.type->scalar : SCALAR_INT,
                               (int64_t)argument.value, parameter->loc);
    value->type = argument.type;
    Decl *decl = add_decl(p, scope, DECL_CONSTANT, name, parameter->loc);
    decl->constant = value;
    return decl;
}

static void bind_pack(Parser *p, Scope *scope, const TemplateParameter *parameter,
                      TemplateArguments elements) {
    Pack pack = {.is_unknown = first_expansion(elements) < elements.count};
    TemplateArgument pattern = {.type = p->types->poison,
                                .is_value = parameter->type_position != 0};
    if (pack.is_unknown && elements.count == 1)
        pattern = elements.items[0].type->arguments.items[0];
    if (pack.is_unknown)
        elements = (TemplateArguments){&pattern, 1};
    for (uint32_t i = 0; i < elements.count; i++) {
        Decl *element = bind_name(p, scope, 0, parameter, elements.items[i]);
        vec_push(p->arena, &pack.elements, element);
    }
    declare_pack(p, scope, parameter->name, parameter->loc, pack);
}

Scope *bind_parameters(Parser *p, const Template *template, TemplateArguments arguments) {
    Scope *scope = new_scope(p, SCOPE_TEMPLATE, template->scope);
    for (uint32_t i = 0; i < template->parameters.count && i <= arguments.count; i++) {
        const TemplateParameter *parameter = &template->parameters.items[i];
        TemplateArguments rest = {0};
        if (i < arguments.count)
            rest = (TemplateArguments){arguments.items + i, arguments.count - i};
        if (parameter->is_pack)
            bind_pack(p, scope, parameter,
                      rest.count > 0 && rest.items->is_pack ? rest.items->type->arguments : rest);
        else if (rest.count > 0)
            bind_name(p, scope, parameter->name, parameter, rest.items[0]);
    }
    return scope;
}

static Template *parse_template_head(Parser *p);

static void parse_template_parameter(Parser *p, Template *template) {
    TemplateParameter parameter = {.loc = here(p), .default_owner = template};
    // The parameters of a template that is a parameter are checked when it is given arguments.
    parameter.is_template = peek(p) == KEYWORD_TEMPLATE;
    if (parameter.is_template) {
        Scope *scope = p->at.scope;
        parse_template_head(p);
        p->at.scope = scope;
    }
    // `typename T::type N` declares a value.
    bool is_type = (peek(p) == KEYWORD_TYPENAME || peek(p) == KEYWORD_CLASS) &&
                   peek_next(p) != TOKEN_SCOPE &&
                   !(peek_next(p) == TOKEN_IDENTIFIER &&
                     (p->at.token[2].kind == TOKEN_SCOPE || p->at.token[2].kind == TOKEN_LESS));
    if (is_type) {
        take(p);
    } else {
        parameter.type_position = position(p);
        parse_type(p);
    }
    if (peek(p) == TOKEN_ELLIPSIS && !is_since(p, HLSL_202X)) {
        error_at(p, here(p), "variadic templates need -HV 202x");
        p->at.panicking = true;
    }
    parameter.is_pack = accept(p, TOKEN_ELLIPSIS);
    if (peek(p) == TOKEN_IDENTIFIER) {
        parameter.loc = here(p);
        parameter.name = take(p)->text;
        if (find_own(p, p->at.scope, parameter.name) != NULL)
            error_at(p, parameter.loc, "two parameters are called '%s'",
                     spelling(p, parameter.name));
    }
    if (accept(p, TOKEN_ASSIGN)) {
        if (parameter.is_pack)
            error_at(p, parameter.loc, "a pack cannot have a default");
        parameter.default_position = position(p);
        parse_template_argument(p);
    }
    Type placeholder = {.kind = TYPE_PARAMETER, .count = template->parameters.count};
    TemplateArgument argument = {.type = type_intern(p->types, placeholder), .is_value = !is_type};
    if (parameter.is_pack) {
        argument.type = expansion_type(p, argument);
        bind_pack(p, p->at.scope, &parameter, (TemplateArguments){&argument, 1});
    } else {
        bind_name(p, p->at.scope, parameter.name, &parameter, argument);
    }
    vec_push(p->arena, &template->parameters, parameter);
}

// Leaves the parser in the scope of the parameters.
static Template *parse_template_head(Parser *p) {
    Template *template = NEW(p->arena, Template);
    template->loc = take(p)->loc;
    template->scope = p->at.scope;
    template->home = home_scope(p);
    p->at.scope = new_scope(p, SCOPE_TEMPLATE, p->at.scope);
    job_descend(p->job, template->loc);
    if (expect(p, TOKEN_LESS) && !accept_closing_angle(p)) {
        do
            parse_template_parameter(p, template);
        while (accept(p, TOKEN_COMMA));
        if (!accept_closing_angle(p))
            expected(p, "'>'");
    }
    job_ascend(p->job);
    template->position = position(p);
    // It sees itself, which is declared next, and what the template around it sees.
    template->horizon = in_template(p) ? p->at.horizon : p->decl_count + 1;
    return template;
}

// Passes over the rest of a declaration, and returns whether it had braces.
static bool skip_declaration(Parser *p, bool ends_with_body) {
    bool has_braces = false;
    while (!accept(p, TOKEN_SEMICOLON)) {
        if (peek(p) == TOKEN_END || peek(p) == TOKEN_RIGHT_BRACE) {
            expect(p, TOKEN_SEMICOLON);
            break;
        }
        if (peek(p) != TOKEN_LEFT_BRACE) {
            take(p);
            continue;
        }
        skip_group(p);
        has_braces = true;
        if (ends_with_body)
            break;
    }
    return has_braces;
}

static void refuse_declaration(Parser *p, SourceLoc loc, const char *message) {
    error_at(p, loc, "%s", message);
    p->at.panicking = true;
}

// Makes `later` a further declaration of `template`.
static void redeclare(Parser *p, Template *template, Template *later) {
    SIGHT(p->job, TEMPLATE, later->loc, template->name, template);
    if (template->parameters.count != later->parameters.count) {
        error_at(p, later->loc, "'%s' was declared with another number of template parameters",
                 spelling(p, template->name));
        return;
    }
    for (uint32_t i = 0; i < later->parameters.count; i++) {
        TemplateParameter *parameter = &template->parameters.items[i];
        if (later->parameters.items[i].default_position != 0) {
            parameter->default_position = later->parameters.items[i].default_position;
            parameter->default_owner = later;
        }
    }
    if (later->is_defined && template->is_defined) {
        error_at(p, later->loc, "redefinition of '%s'", spelling(p, template->name));
    } else if (later->is_defined) {
        template->is_defined = true;
        template->definition = later;
    }
}

static void declare_template(Parser *p, Template *template) {
    const Decl *old = find_own(p, template->home, template->name);
    if (first_pack(template) + 1 < template->parameters.count) {
        error_at(p, template->loc, "a pack must be the last parameter of '%s'",
                 spelling(p, template->name));
        template->parameters.count = first_pack(template) + 1;
    }
    if (old != NULL && old->kind == DECL_TEMPLATE && old->template->kind == template->kind)
        redeclare(p, old->template, template);
    else
        declare(p, template->home, DECL_TEMPLATE, template->name, template->loc)->template =
            template;
}

// `template <class T> void S<T>::f() {...}` is replayed for each instance of S.
static void add_outside_definition(Parser *p, Template *template, Template *owner,
                                   TemplateArguments patterns) {
    template->patterns = patterns;
    template->horizon = min_u32(template->horizon, p->decl_count); // it declares no name
    vec_push(p->arena, &owner->outside_definitions, template);
}

// From the `<` of a specialisation of a class or a variable.
static void add_specialisation(Parser *p, Template *template, const Decl *primary) {
    template->patterns_position = position(p);
    template->patterns = parse_template_arguments(p);
    bool is_nested = peek(p) == TOKEN_SCOPE; // `struct S<T>::Inner {...}`
    template->is_defined = skip_declaration(p, false) || template->kind == TEMPLATE_VARIABLE;
    if (primary == NULL || primary->kind != DECL_TEMPLATE ||
        primary->template->kind != template->kind) {
        error_at(p, template->loc, "there is no template '%s' to specialise",
                 spelling(p, template->name));
        return;
    }
    SIGHT(p->job, TEMPLATE, template->loc, template->name, primary->template);
    if (!template->is_defined ||
        !complete_arguments(p, primary->template, &template->patterns, template->loc))
        return;
    if (is_nested)
        add_outside_definition(p, template, primary->template, template->patterns);
    else
        register_specialisation(p, primary->template, template);
}

static Scope *members_of(const Decl *decl) {
    if (decl->kind == DECL_TYPE && decl->type->kind == TYPE_STRUCT)
        return decl->type->record->scope;
    return decl->kind == DECL_NAMESPACE ? decl->members : NULL;
}

// Parses `a::b::name` as far as the name, whose template arguments are left. Returns its meaning.
static const Decl *parse_templated_name(Parser *p, Template *template) {
    const Scope *qualifier = NULL;
    if (accept(p, TOKEN_SCOPE))
        qualifier = template->home = p->global_scope;
    for (;;) {
        template->loc = here(p);
        template->name = expect_identifier(p, "a name");
        const Decl *decl = peek(p) == TOKEN_SCOPE ? find_qualifier(p, qualifier, template->name)
                           : qualifier != NULL    ? find_member(p, qualifier, template->name)
                                                  : lookup(p, template->name);
        Scope *members = decl != NULL ? members_of(decl) : NULL;
        if (members == NULL || !accept(p, TOKEN_SCOPE))
            return decl;
        SIGHT(p->job, NAME, template->loc, template->name, decl);
        qualifier = template->scope = template->home = members;
    }
}

static void parse_class_template(Parser *p, Template *template) {
    template->kind = TEMPLATE_CLASS;
    take(p);
    parse_attributes(p, NULL);
    const Decl *primary = parse_templated_name(p, template);
    if (peek(p) == TOKEN_LESS) {
        add_specialisation(p, template, primary);
        return;
    }
    template->is_defined = skip_declaration(p, false);
    declare_template(p, template);
}

static void parse_alias_template(Parser *p, Template *template) {
    template->kind = TEMPLATE_ALIAS;
    template->is_defined = true;
    take(p);
    parse_templated_name(p, template);
    skip_declaration(p, false);
    declare_template(p, template);
}

// The instance of a function template that has the signature, or null.
static Function *find_instance(Parser *p, const Name *name, const Function *signature) {
    uint32_t count = signature->parameters.count;
    const Type **types = NEW_ARRAY(p->arena, const Type *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = signature->parameters.items[i]->type->canonical;
    Function *best = NULL;
    for (const Decl *decl = find_own(p, signature->scope, name->atom); decl != NULL;
         decl = next_overload(decl)) {
        if (decl->kind != DECL_TEMPLATE || decl->template->kind != TEMPLATE_FUNCTION)
            continue;
        Function *instance =
            template_function(p, decl->template, name->arguments, types, count, name->loc);
        if (instance != NULL && has_same_parameters(instance, signature) &&
            (best == NULL || is_more_specialised(p, instance->template, best->template)))
            best = instance;
    }
    return best;
}

// `template <> float f<int>(int x) {...}`
static void specialise_function(Parser *p, const Name *name, const Function *signature) {
    Function *instance = find_instance(p, name, signature);
    SIGHT(p->job, FUNCTION, name->loc, name->atom, instance);
    if (instance == NULL)
        error_at(p, name->loc, "no template '%s' matches this specialisation",
                 spelling(p, name->atom));
    else
        adopt_definition(p, instance, signature);
}

static void parse_function_template(Parser *p, Template *template, const Specifiers *specifiers,
                                    const Name *name) {
    Function *signature = parse_signature(p, specifiers, name);
    template->kind = TEMPLATE_FUNCTION;
    template->home = signature->scope;
    template->is_defined = skip_declaration(p, true);
    if (template->parameters.count == 0) {
        specialise_function(p, name, signature);
        return;
    }
    uint32_t count = signature->parameters.count;
    template->patterns = (TemplateArguments){NEW_ARRAY(p->arena, TemplateArgument, count), count};
    for (uint32_t i = 0; i < count; i++)
        template->patterns.items[i].type = type_without(
            p->types, signature->parameters.items[i]->type->canonical, QUALIFIER_CONST);

    // Overloads that differ only in what substitution rejects look alike here, but each has a body.
    for (const Decl *old = find_own(p, template->home, name->atom); old; old = next_overload(old)) {
        if (old->kind == DECL_TEMPLATE && old->template->kind == TEMPLATE_FUNCTION &&
            old->template->is_defined != template->is_defined &&
            old->template->parameters.count == template->parameters.count &&
            arguments_are_same(old->template->patterns, template->patterns)) {
            redeclare(p, old->template, template);
            return;
        }
    }
    Decl *decl = declare(p, template->home, DECL_FUNCTION, name->atom, name->loc);
    decl->kind = DECL_TEMPLATE;
    decl->template = template;
}

static bool starts_variable_specialisation(Parser *p) {
    const Decl *decl = peek(p) == TOKEN_IDENTIFIER && peek_next(p) == TOKEN_LESS
                           ? lookup(p, p->at.token->text)
                           : NULL;
    return decl != NULL && decl->kind == DECL_TEMPLATE && decl->template->kind == TEMPLATE_VARIABLE;
}

// Whether the `struct` here starts a class template, and not a function's result type.
static bool starts_class(const Parser *p) {
    if (peek(p) != KEYWORD_STRUCT && peek(p) != KEYWORD_CLASS)
        return false;
    const Token *after = p->at.token + 2;
    return peek_next(p) != TOKEN_IDENTIFIER || after->kind != TOKEN_IDENTIFIER ||
           is_word(p, after, "final");
}

static void parse_templated_declarator(Parser *p, Template *template) {
    // A member template defined outside a class template has two heads.
    const Template *member = peek(p) == KEYWORD_TEMPLATE ? parse_template_head(p) : NULL;
    if (starts_class(p)) {
        refuse_declaration(p, here(p),
                           "defining a member class template outside its class is not implemented");
        return;
    }
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    template->kind = TEMPLATE_VARIABLE;
    if (starts_variable_specialisation(p)) {
        const Decl *primary = parse_templated_name(p, template);
        add_specialisation(p, template, primary);
        return;
    }
    Name name = parse_declarator_name(p);
    template->name = name.atom;
    template->loc = name.loc;
    if (p->at.panicking)
        return;
    if (name.unknown_qualifier != NULL) {
        const Type *owner = name.unknown_qualifier;
        skip_declaration(p, peek(p) == TOKEN_LEFT_PAREN);
        if (owner->kind == TYPE_PATTERN && owner->template != NULL)
            add_outside_definition(p, template, owner->template, owner->arguments);
    } else if (member != NULL && member->parameters.count > 0) {
        refuse_declaration(p, member->loc,
                           name.qualifier != NULL
                               ? "replacing a member template in one instance is not implemented"
                               : "only a member of a class template has a second 'template'");
    } else if (name.qualifier != NULL && template->parameters.count == 0 && !name.has_arguments &&
               name.decl != NULL && name.decl->kind != DECL_TEMPLATE) {
        // `template <> void S<int>::f() {...}` replaces one member of one instance.
        p->at.token = p->tokens + template->position;
        parse_declaration(p, NULL);
    } else if (peek(p) == TOKEN_LEFT_PAREN) {
        parse_function_template(p, template, &specifiers, &name);
    } else if (name.qualifier != NULL) {
        refuse_declaration(p, name.loc,
                           "defining a variable template outside its scope is not implemented");
    } else {
        skip_declaration(p, false);
        template->is_defined = true;
        declare_template(p, template);
    }
}

// `template struct S<int>;` or `template void f<int>(int);`, which only has the instance checked.
static void parse_explicit_instantiation(Parser *p) {
    SourceLoc loc = take(p)->loc;
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    if (peek(p) == TOKEN_SEMICOLON && specifiers.type != NULL) {
        require_complete(p, specifiers.type, loc);
    } else {
        Name name = parse_declarator_name(p);
        Function *instance = peek(p) == TOKEN_LEFT_PAREN
                                 ? find_instance(p, &name, parse_signature(p, &specifiers, &name))
                                 : NULL;
        if (instance != NULL)
            use_function(p, instance, loc);
    }
    skip_declaration(p, false);
}

void parse_template_declaration(Parser *p) {
    if (!is_since(p, 2021))
        error_at(p, here(p), "templates need HLSL 2021");
    if (p->at.scope->kind == SCOPE_BLOCK) {
        error_at(p, here(p), "a template cannot be declared inside a function");
        skip_declaration(p, true);
        return;
    }
    if (peek_next(p) != TOKEN_LESS) {
        parse_explicit_instantiation(p);
        return;
    }
    Scope *outer = p->at.scope;
    Template *template = parse_template_head(p);
    if (starts_class(p))
        parse_class_template(p, template);
    else if (peek(p) == KEYWORD_USING)
        parse_alias_template(p, template);
    else if (!p->at.panicking)
        parse_templated_declarator(p, template);
    SIGHT(p->job, TEMPLATE_BODY, template->loc, template->name, template);
    // A struct or an enum that the head was the first to name must not see its placeholders.
    for (; p->at.scope != outer; p->at.scope = p->at.scope->parent)
        forget_members(p, p->at.scope);
}

bool depends_on_template(Parser *p, const Token *token) {
    for (; token != p->at.token && in_template(p); token++) {
        const Decl *decl = token->kind == TOKEN_IDENTIFIER ? lookup(p, token->text) : NULL;
        for (const Scope *scope = decl ? decl->scope : NULL; scope != NULL; scope = scope->parent)
            if (scope->kind == SCOPE_TEMPLATE)
                return true;
    }
    return false;
}
