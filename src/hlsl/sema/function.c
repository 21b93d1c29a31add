// Functions and methods: signatures, redeclarations, and when their bodies are parsed.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"

// The parameters that `T... name` gives.
typedef struct ParameterPack {
    Atom name;
    SourceLoc loc;
    uint32_t first, count;
} ParameterPack;

static void check_parameter(Parser *p, Variable *parameter) {
    uint32_t modifiers = parameter->modifiers;
    const Type *type = parameter->type;
    check_attributes(p, parameter->attributes, ON_PARAMETER);
    check_modifiers(p, modifiers, ON_PARAMETER, parameter->loc);
    check_placement(p, parameter);
    if ((modifiers & MODIFIER_OUT) && (modifiers & MODIFIER_CONST))
        error_at(p, parameter->loc, "an output parameter cannot be 'const'");
    if (type->kind == TYPE_VOID || type->kind == TYPE_STRING) {
        error_at(p, parameter->loc, "a parameter cannot have the type '%s'",
                 type_name(p->types, type));
        parameter->type = p->types->poison;
    }
    if (type_is_object(type, OBJECT_STREAM) && !(modifiers & MODIFIER_OUT))
        error_at(p, parameter->loc, "an output stream must be an 'inout' parameter");
    if ((modifiers & MODIFIER_MESH_OUTPUT) &&
        (modifiers & (MODIFIER_IN | MODIFIER_OUT)) != MODIFIER_OUT)
        error_at(p, parameter->loc, "a mesh's vertices, primitives and indices must be 'out'");
    if ((modifiers & MODIFIER_GROUPSHARED) && (modifiers & (MODIFIER_IN | MODIFIER_OUT)))
        error_at(p, parameter->loc,
                 "a 'groupshared' parameter is a reference, so it cannot be 'in' or 'out'");
    if (modifiers & MODIFIER_GROUPSHARED)
        parameter->modifiers |= MODIFIER_IN | MODIFIER_OUT;
    if (!(parameter->modifiers & MODIFIER_OUT))
        parameter->modifiers |= MODIFIER_IN;
    parameter->is_written = parameter->modifiers & MODIFIER_OUT;
}

static Variable *parse_parameter(Parser *p, const Function *function, bool is_in_pack) {
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    if (is_in_pack)
        expect(p, TOKEN_ELLIPSIS);
    if (specifiers.type == NULL) {
        error_at(p, specifiers.loc, "a parameter cannot be 'auto'");
        specifiers.type = p->types->poison;
    }
    if (specifiers.defines_type)
        error_at(p, specifiers.loc, "a type cannot be defined in a parameter");
    if (specifiers.is_constexpr)
        error_at(p, specifiers.loc, "a parameter cannot be 'constexpr'");
    const Token *named = peek(p) == TOKEN_IDENTIFIER ? take(p) : accept_bracketed_name(p);
    SourceLoc loc = named != NULL ? named->loc : specifiers.loc;
    Atom name = named != NULL ? named->text : 0;
    const Type *type = parse_array_suffixes(p, specifiers.type);
    Variable *parameter = new_variable(p, name, loc, type, STORAGE_PARAMETER);
    SIGHT(p->job, PARAMETER, loc, name, parameter);
    parameter->modifiers = specifiers.modifiers;
    parameter->attributes = parse_annotations(p, parse_attributes(p, specifiers.attributes));
    check_parameter(p, parameter);
    if (accept(p, TOKEN_ASSIGN))
        parse_default_argument(p, parameter, function);
    return parameter;
}

static bool accept_parameter_pack(Parser *p, Function *function) {
    Expansion expansion;
    if (!begin_expansion(p, &expansion, false))
        return false;
    const Token *name = expansion.ellipsis + 1;
    if (function->pack != NULL)
        error_at(p, name->loc, "a second pack of parameters is not implemented");
    function->pack = NEW(p->arena, ParameterPack);
    *function->pack = (ParameterPack){name->kind == TOKEN_IDENTIFIER ? name->text : 0, name->loc,
                                      function->parameters.count, 0};
    for (; next_element(p, &expansion); function->pack->count++) {
        Variable *parameter = parse_parameter(p, function, true);
        if (has_default(parameter))
            error_at(p, parameter->loc, "a pack cannot have a default");
        if (expansion.is_unknown) {
            const Type *type = type_without(p->types, parameter->type->canonical, QUALIFIER_CONST);
            parameter->type = expansion_type(p, (TemplateArgument){.type = type});
        }
        vec_push(p->arena, &function->parameters, parameter);
    }
    accept(p, TOKEN_IDENTIFIER);
    while (peek(p) == TOKEN_LEFT_BRACKET && !p->at.panicking)
        skip_group(p);
    if (expansion.is_unknown && peek(p) == TOKEN_COMMA) {
        error_at(p, name->loc, "a pack that is deduced must be the last parameter");
        p->at.panicking = true;
    }
    return true;
}

static void parse_parameters(Parser *p, Function *function) {
    expect(p, TOKEN_LEFT_PAREN);
    if (peek(p) == KEYWORD_VOID && peek_next(p) == TOKEN_RIGHT_PAREN)
        take(p);
    if (accept(p, TOKEN_RIGHT_PAREN))
        return;
    do {
        if (p->has_packs && accept_parameter_pack(p, function))
            continue;
        Variable *parameter = parse_parameter(p, function, false);
        vec_push(p->arena, &function->parameters, parameter);
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
}

static void check_signature(Parser *p, const Function *function) {
    check_attributes(p, function->attributes, ON_FUNCTION);
    check_node_attributes(p, function->attributes);
    check_modifiers(p, function->modifiers, ON_FUNCTION, function->loc);
    const Type *result = function->result;
    if (result->kind == TYPE_STRING || type_is_unsized(result))
        error_at(p, function->loc, "a function cannot return '%s'", type_name(p->types, result));
    if (function->is_const && (function->owner == NULL || (function->modifiers & MODIFIER_STATIC)))
        error_at(p, function->loc, "only a method that is not static can be 'const'");
}

Function *parse_signature(Parser *p, const Specifiers *specifiers, const Name *name) {
    Function *function = NEW(p->arena, Function);
    function->name = name->atom;
    function->loc = name->loc;
    function->modifiers = specifiers->modifiers;
    function->is_constexpr = specifiers->is_constexpr;
    function->result = specifiers->type != NULL ? specifiers->type : p->types->poison;
    function->scope = name->qualifier != NULL ? name->qualifier : home_scope(p);
    while (function->scope->kind == SCOPE_BLOCK ||
           (p->at.scope->kind == SCOPE_BLOCK && function->scope->kind != SCOPE_NAMESPACE))
        function->scope = function->scope->parent; // a local declaration is of a function outside
    function->owner = function->scope->kind == SCOPE_RECORD ? function->scope->record : NULL;
    if (specifiers->type == NULL || specifiers->defines_type)
        error_at(p, specifiers->loc, "a function's result must name a type that is defined");

    Scope *outer = p->at.scope;
    if (name->qualifier != NULL) {
        p->at.scope = new_scope(p, SCOPE_VIEW, outer);
        p->at.scope->viewed = name->qualifier;
    }
    function->body_scope = p->at.scope;
    function->horizon = p->at.horizon;
    parse_parameters(p, function);
    function->result = parse_array_suffixes(p, function->result);
    p->at.scope = outer;

    if (peek(p) == KEYWORD_MODIFIER &&
        identifier(p, p->at.token->text)->modifier == MODIFIER_CONST) {
        take(p);
        function->is_const = true;
    }
    function->attributes = parse_annotations(p, specifiers->attributes);
    check_signature(p, function);
    if (peek(p) == TOKEN_LEFT_BRACE)
        function->body_position = position(p);
    return function;
}

bool has_same_parameters(const Function *a, const Function *b) {
    if (a->parameters.count != b->parameters.count || a->is_const != b->is_const)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++) {
        const Variable *x = a->parameters.items[i], *y = b->parameters.items[i];
        if (!type_same(x->type, y->type) || type_is_unknown(x->type) ||
            ((x->modifiers ^ y->modifiers) & (MODIFIER_OUT | MODIFIER_GROUPSHARED)))
            return false;
    }
    return true;
}

void register_function(Parser *p, Function *function) {
    function->id = p->program->functions.count;
    vec_push(p->arena, &p->program->functions, function);
}

void adopt_definition(Parser *p, Function *function, const Function *definition) {
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *old = function->parameters.items[i], *parameter = definition->parameters.items[i];
        const Variable *giver = has_default(parameter) ? parameter : old;
        Variable *kept = definition->body_position != 0 ? parameter : old;
        kept->initialiser = giver->initialiser;
        kept->waiting_default = giver->waiting_default;
        function->parameters.items[i] = kept;
    }
    function->attributes = join_attributes(p, definition->attributes, function->attributes);
    function->modifiers |= definition->modifiers;
    function->is_constexpr |= definition->is_constexpr;
    if (definition->body_position == 0)
        return;
    function->loc = definition->loc;
    function->pack = definition->pack;
    function->body_position = definition->body_position;
    function->body_scope = definition->body_scope;
    function->horizon = definition->horizon;
}

static void check_defaults(Parser *p, const Function *function) {
    bool follows_default = false;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        if (follows_default && !has_default(parameter))
            error_at(p, parameter->loc, "this parameter needs a default, as one before it has one");
        follows_default |= has_default(parameter);
    }
}

static void check_operator(Parser *p, const Function *function) {
    Str symbol = atom_str(&p->job->atoms, function->name);
    if (!str_take_prefix(&symbol, "operator") || symbol.length == 0 ||
        strchr("+-*/%&|^~!<>=,([", symbol.data[0]) == NULL)
        return;
    uint32_t operands = function->parameters.count + (function->owner != NULL);
    if (function->owner == NULL && !is_since(p, HLSL_202X))
        error_at(p, function->loc, "only a struct's member can overload an operator");
    else if (function->owner != NULL && (function->modifiers & MODIFIER_STATIC))
        error_at(p, function->loc, "an operator cannot be static");
    else if (operands > 2 && symbol.data[0] != '(')
        error_at(p, function->loc, "this operator cannot take %u operands", operands);
}

static bool is_in_template(const Function *function) {
    return function->horizon != NO_HORIZON;
}

// Returns the function that the signature declares, which may have been declared before.
static Function *declare_function(Parser *p, Function *signature, const Name *name) {
    const char *word = spelling(p, name->atom);
    const Decl *decl = find_own(p, signature->scope, name->atom);
    while (decl != NULL &&
           !(decl->kind == DECL_FUNCTION && has_same_parameters(decl->function, signature)))
        decl = next_overload(decl);
    if (decl == NULL) {
        if (name->qualifier != NULL)
            error_at(p, name->loc, "this definition of '%s' matches no declaration", word);
        check_operator(p, signature);
        register_function(p, signature);
        declare(p, signature->scope, DECL_FUNCTION, name->atom, name->loc)->function = signature;
        return signature;
    }
    Function *function = decl->function;
    SIGHT(p->job, FUNCTION, name->loc, name->atom, function);
    // A body that `template <>` gives one instance replaces the template's body, in either order.
    bool are_both_defined = function->body_position != 0 && signature->body_position != 0;
    bool is_generic = is_in_template(function);
    if (are_both_defined && !is_generic && is_in_template(signature))
        return signature;
    if (are_both_defined && is_generic == is_in_template(signature)) {
        error_at(p, name->loc, "redefinition of '%s'", word);
        job_note(p->job, function->loc, "the earlier definition is here");
        return signature;
    }
    if (!type_same(function->result, signature->result) && !type_is_unknown(signature->result) &&
        !type_is_unknown(function->result))
        error_at(p, name->loc, "two functions '%s' cannot differ in their result alone", word);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (has_default(function->parameters.items[i]) &&
            has_default(signature->parameters.items[i]))
            error_at(p, signature->parameters.items[i]->loc,
                     "this parameter already has a default");
    adopt_definition(p, function, signature);
    return function;
}

static void check_end_is_not_reached(Parser *p, const Function *function) {
    const Type *result = function->result;
    if (!p->at.is_reachable || result->kind == TYPE_VOID || type_is_unknown(result))
        return;
    if (job_meets_warning(p->job, WARNING_RETURN_TYPE, function->body_end))
        error_at(p, function->body_end, "'%s' can reach its end without returning a value",
                 spelling(p, function->name));
}

static void declare_parameters(Parser *p, const Function *function) {
    const ParameterPack *written = function->pack;
    Pack pack = {0};
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *parameter = function->parameters.items[i];
        bool is_in_pack =
            written != NULL && i >= written->first && i < written->first + written->count;
        Decl *decl = declare(p, p->at.scope, DECL_VARIABLE, is_in_pack ? 0 : parameter->name,
                             parameter->loc);
        decl->variable = parameter;
        if (is_in_pack)
            vec_push(p->arena, &pack.elements, decl);
    }
    if (written != NULL)
        declare_pack(p, p->at.scope, written->name, written->loc, pack);
}

void parse_waiting_body(Parser *p, Function *function) {
    Context saved = begin_replay(p, function->body_position, function->body_scope, function->loc);
    uint32_t errors = p->job->error_count;
    p->at.function = function;
    p->at.before_locals = p->decl_count;
    p->at.is_reachable = true;
    if (function->result->kind != TYPE_VOID && require_complete(p, function->result, function->loc))
        require_small_enough(p, function->result, function->loc);
    open_block(p);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *parameter = function->parameters.items[i];
        if (has_default(parameter) && !in_template(p))
            default_argument(p, parameter, parameter->loc);
        if (type_is_object(parameter->type, OBJECT_HEAP) && !p->dialect.traits.passes_heaps)
            error_at(p, parameter->loc, "for Vulkan, a descriptor heap cannot be a parameter");
        if (!require_complete(p, parameter->type, parameter->loc))
            parameter->type = p->types->poison;
    }
    declare_parameters(p, function);

    function->is_being_parsed = true;
    function->body = parse_block_contents(p);
    function->is_being_parsed = false;
    function->body_end = function->body->end;
    close_block(p);
    if (p->job->error_count == errors)
        check_end_is_not_reached(p, function);
    Token *end = p->at.token;
    end_replay(p, saved);
    if (position(p) == function->body_position)
        p->at.token = end;
}

bool is_templated(const Function *function) {
    for (const Scope *scope = function->body_scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_BLOCK)
            return false;
        if (scope->kind == SCOPE_TEMPLATE)
            return true;
    }
    return false;
}

void use_function(Parser *p, Function *function, SourceLoc loc) {
    if (function->is_used || p->at.is_unevaluated)
        return;
    function->is_used = true;
    if (function->body != NULL || !is_templated(function))
        return;
    function->trail = extend_trail(p, function->owner, function->name, function->arguments, loc);
    function->instantiation_depth = p->at.instantiation_depth + 1;
    vec_push(p->arena, &p->waiting_instances, function);
}

bool parse_function(Parser *p, const Specifiers *specifiers, const Name *name) {
    Function *signature = parse_signature(p, specifiers, name);
    bool has_body = signature->body_position != 0;
    if (p->at.panicking)
        return true;
    if (has_body && p->at.scope->kind == SCOPE_BLOCK)
        error_at(p, name->loc, "a function cannot be defined inside another");
    if (name->unknown_qualifier != NULL || (has_body && p->at.scope->kind == SCOPE_BLOCK)) {
        if (has_body)
            skip_group(p);
        return has_body;
    }
    Function *function = declare_function(p, signature, name);
    check_defaults(p, function);
    if (!has_body)
        return false;
    if (is_templated(function)) {
        skip_group(p);
    } else if (p->at.scope->kind == SCOPE_RECORD) {
        vec_push(p->arena, &p->waiting_methods, function);
        skip_group(p);
    } else {
        parse_waiting_body(p, function);
    }
    return true;
}
