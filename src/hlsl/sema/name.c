// Names: qualified, operator and template ones; and telling a type from an expression.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"

Atom operator_name(Parser *p, const char *symbol) {
    char text[16] = "operator";
    memcpy(text + strlen(text), symbol, strlen(symbol) + 1);
    return atom_intern(&p->job->atoms, str_of(text));
}

static Atom parse_operator_name(Parser *p) {
    SourceLoc loc = take(p)->loc;
    if (!is_since(p, 2021))
        error_at(p, loc, "operator overloading needs HLSL 2021");
    if (accept(p, TOKEN_LEFT_PAREN))
        return expect(p, TOKEN_RIGHT_PAREN) ? operator_name(p, "()") : 0;
    if (accept(p, TOKEN_LEFT_BRACKET))
        return expect(p, TOKEN_RIGHT_BRACKET) ? operator_name(p, "[]") : 0;
    if (token_has(peek(p), TOKEN_OVERLOADS))
        return operator_name(p, token_spelling(&p->job->atoms, *take(p)).data);
    error_at(p, loc, "HLSL does not allow this operator, or a conversion, to be overloaded");
    p->at.panicking = true;
    return 0;
}

// The class template whose name, inside an instance, also stands for that instance.
static Template *injected_template(const Decl *decl) {
    if (decl->kind != DECL_TYPE || decl->type->kind != TYPE_STRUCT)
        return NULL;
    const Record *record = decl->type->record;
    return decl->scope == record->scope ? record->template : NULL;
}

static bool takes_template_arguments(const Decl *decl) {
    for (; decl != NULL; decl = is_callable(decl) ? next_overload(decl) : NULL) {
        if (decl->kind == DECL_OBJECT)
            return decl->object->kind != OBJECT_EFFECT;
        if (decl->kind == DECL_TEMPLATE || decl->kind == DECL_INTRINSIC ||
            decl->is_unknown_template || injected_template(decl))
            return true;
    }
    return false;
}

static const Type *named_type(Parser *p, const Name *name) {
    const Decl *decl = name->decl;
    if (decl == NULL)
        return NULL;
    if (decl->kind == DECL_PACK)
        return REFUSE_TYPE(p, name->loc, "the pack '%s' must be expanded with '...'",
                           spelling(p, name->atom));
    if (decl->kind == DECL_OBJECT && first_expansion(name->arguments) < name->arguments.count)
        return p->types->poison;
    if (decl->kind == DECL_OBJECT)
        return make_object_type(p, decl->object, name->arguments, name->loc);
    if (decl->is_unknown_template && name->has_arguments)
        return type_intern(
            p->types,
            (Type){.kind = TYPE_PATTERN, .element = decl->type, .arguments = name->arguments});
    if (decl->kind == DECL_TYPE && !name->has_arguments) {
        use_alias_attributes(p, decl->attributes, decl->type);
        return decl->type;
    }
    Template *template = decl->kind == DECL_TEMPLATE ? decl->template : injected_template(decl);
    if (template == NULL || (template->kind != TEMPLATE_CLASS && template->kind != TEMPLATE_ALIAS))
        return NULL;
    // HLSL lets the brackets go where they would be empty.
    bool has_defaults =
        template->parameters.count > 0 && template->parameters.items[0].default_position != 0;
    if (name->has_arguments || (has_defaults && !p->at.in_angle_brackets))
        return template_type(p, template, name->arguments, name->loc);
    bool ends_argument =
        peek(p) == TOKEN_COMMA || peek(p) == TOKEN_GREATER || peek(p) == TOKEN_SHIFT_RIGHT;
    if (p->at.in_angle_brackets && ends_argument)
        return type_intern(p->types, (Type){.kind = TYPE_TEMPLATE, .template = template});
    return REFUSE_TYPE(p, name->loc, "the template '%s' needs arguments", spelling(p, name->atom));
}

void report_undeclared(Parser *p, const Name *name, const char *what) {
    const char *word = spelling(p, name->atom);
    if (name->unknown_qualifier != NULL || name->atom == 0)
        return;
    if (name->qualifier != NULL && name->qualifier->name != 0)
        error_at(p, name->loc, "no %s named '%s' in '%s'", what, word,
                 name->qualifier->record != NULL
                     ? type_name(p->types, name->qualifier->record->type)
                     : spelling(p, name->qualifier->name));
    else if (strstr(word, "__builtin_LinAlg") == word)
        error_at(p, name->loc,
                 "'%s' belongs to shader model 6.10, a preview that is not implemented", word);
    else if (strstr(word, "int16_t") != NULL || strstr(word, "float16_t") != NULL)
        error_at(p, name->loc, "unknown %s '%s'; 16-bit types need -enable-16bit-types", what,
                 word);
    else
        error_at(p, name->loc, "use of undeclared %s '%s'", what, word);
}

// Makes what the name has named so far the qualifier of its next part.
static void enter_qualifier(Parser *p, Name *name) {
    const Type *type = name->type;
    if (name->decl != NULL && name->decl->kind == DECL_NAMESPACE) {
        name->qualifier = name->decl->members;
    } else if (type != NULL && type_is_unknown(type)) {
        name->unknown_qualifier = type;
    } else if (type != NULL && type->record != NULL &&
               (type->record->is_being_defined || require_complete(p, type, name->loc))) {
        name->qualifier = type->record->scope;
    } else if (type != NULL && type_is_object(type, OBJECT_HIT)) {
        name->qualifier = hit_object_scope(p);
    } else if (name->unknown_qualifier == NULL) {
        if (name->decl == NULL && type == NULL)
            report_undeclared(p, name, "name");
        else if (type == NULL || type->record == NULL)
            error_at(p, name->loc, "'%s' is not a struct, an enum or a namespace",
                     type != NULL ? type_name(p->types, type) : spelling(p, name->atom));
        name->unknown_qualifier = p->types->poison;
    }
}

static void parse_name_part(Parser *p, Name *name) {
    bool is_template = accept(p, KEYWORD_TEMPLATE);
    name->loc = here(p);
    name->atom =
        peek(p) == KEYWORD_OPERATOR ? parse_operator_name(p) : expect_identifier(p, "a name");
    name->decl = NULL;
    if (name->unknown_qualifier == NULL && name->atom != 0) {
        if (peek(p) == TOKEN_SCOPE)
            name->decl = find_qualifier(p, name->qualifier, name->atom);
        else
            name->decl = name->qualifier != NULL ? find_member(p, name->qualifier, name->atom)
                                                 : lookup(p, name->atom);
    }
    SIGHT(p->job, NAME, name->loc, name->atom, name->decl);
    name->has_arguments =
        peek(p) == TOKEN_LESS && (is_template || takes_template_arguments(name->decl));
    name->arguments = name->has_arguments ? parse_template_arguments(p) : (TemplateArguments){0};
    name->type = named_type(p, name);
}

// From after the first part.
static Name parse_later_parts(Parser *p, Name name) {
    for (; accept(p, TOKEN_SCOPE); parse_name_part(p, &name)) {
        enter_qualifier(p, &name);
        SIGHT(p->job, QUALIFIER, p->at.token[-1].loc, 0,
              name.unknown_qualifier == NULL ? name.qualifier : NULL);
    }
    return name;
}

static Name parse_name_parts(Parser *p, Scope *qualifier) {
    Name name = {.qualifier = qualifier};
    parse_name_part(p, &name);
    return parse_later_parts(p, name);
}

Name parse_member_name(Parser *p, Scope *members) {
    // In `object.Base::member`, the first name need not be a member.
    bool is_outside = peek(p) == TOKEN_IDENTIFIER && peek_next(p) == TOKEN_SCOPE &&
                      find_qualifier(p, members, p->at.token->text) == NULL;
    return is_outside || peek(p) == TOKEN_SCOPE ? parse_name(p) : parse_name_parts(p, members);
}

static Name parse_decltype_name(Parser *p) {
    Name name = {.loc = here(p)};
    name.type = parse_decltype(p);
    return parse_later_parts(p, name);
}

// What the next token means, if it is a whole name of the commonest kinds; else null.
static inline Decl *plain_meaning(Parser *p) {
    const Token *token = p->at.token;
    if (token->kind != TOKEN_IDENTIFIER || token[1].kind == TOKEN_SCOPE)
        return NULL;
    Decl *decl = lookup(p, token->text);
    if (decl == NULL || decl->kind == DECL_VARIABLE)
        return decl;
    bool is_plain = decl->kind == DECL_FUNCTION || decl->kind == DECL_INTRINSIC ||
                    (decl->kind == DECL_TYPE && decl->attributes == NULL);
    return is_plain && token[1].kind != TOKEN_LESS ? decl : NULL;
}

Name parse_name(Parser *p) {
    if (p->lookahead.start == p->at.token) {
        p->lookahead.start = NULL;
        p->at.token = p->lookahead.end;
        p->at.is_half_closed = p->lookahead.is_half_closed;
        return p->lookahead.name;
    }
    Decl *decl = plain_meaning(p);
    if (decl != NULL) {
        const Token *token = take(p);
        SIGHT(p->job, NAME, token->loc, token->text, decl);
        return (Name){.atom = token->text,
                      .loc = token->loc,
                      .decl = decl,
                      .type = decl->kind == DECL_TYPE ? decl->type : NULL};
    }
    if (peek(p) == KEYWORD_DECLTYPE)
        return parse_decltype_name(p);
    return parse_name_parts(p, accept(p, TOKEN_SCOPE) ? p->global_scope : NULL);
}

// If a name that is a type comes next, returns the token after it.
static const Token *after_type_name(Parser *p) {
    if (peek(p) != TOKEN_IDENTIFIER && peek(p) != TOKEN_SCOPE && peek(p) != KEYWORD_DECLTYPE)
        return NULL;
    const Decl *decl = plain_meaning(p);
    if (decl != NULL)
        return decl->kind == DECL_TYPE ? p->at.token + 1 : NULL;
    Token *start = p->at.token;
    Name name = parse_name(p);
    p->lookahead.start = start;
    p->lookahead.end = p->at.token;
    p->lookahead.is_half_closed = p->at.is_half_closed;
    p->lookahead.name = name;
    p->at.token = start;
    p->at.is_half_closed = false;
    // A name before another, or before an attribute, can only be a type that is missing.
    const Token *end = p->lookahead.end;
    bool is_missing_type = name.decl == NULL &&
                           (end->kind == TOKEN_IDENTIFIER ||
                            (end->kind == TOKEN_LEFT_BRACKET && end[1].kind == TOKEN_LEFT_BRACKET));
    return name.type != NULL || is_missing_type ? p->lookahead.end : NULL;
}

static bool starts_with_type_keyword(Parser *p) {
    switch (peek(p)) {
    case KEYWORD_STRUCT:
    case KEYWORD_CLASS:
    case KEYWORD_INTERFACE:
    case KEYWORD_ENUM:
    case KEYWORD_TYPENAME:
    case KEYWORD_UNSIGNED:
    case KEYWORD_VOID:
    case KEYWORD_AUTO:
    case KEYWORD_CONSTEXPR:
        return true;
    default:
        return is_modifier(p, p->at.token);
    }
}

static bool is_bracketed_name(const Token *token) {
    return token[0].kind == TOKEN_LEFT_PAREN && token[1].kind == TOKEN_IDENTIFIER &&
           token[2].kind == TOKEN_RIGHT_PAREN;
}

const Token *accept_bracketed_name(Parser *p) {
    if (!is_bracketed_name(p->at.token))
        return NULL;
    take(p);
    const Token *name = take(p);
    take(p);
    return name;
}

// As in C++, `float (x) = 1` declares x, though it could be an assignment to a cast.
bool starts_declaration(Parser *p) {
    if (starts_with_type_keyword(p))
        return true;
    const Token *next = after_type_name(p);
    return next != NULL && (next->kind != TOKEN_LEFT_PAREN ||
                            (is_bracketed_name(next) && next[3].kind == TOKEN_ASSIGN));
}

TemplateArgument parse_template_argument(Parser *p) {
    TemplateArgument argument = {.loc = here(p)};
    bool was_in_angle_brackets = p->at.in_angle_brackets;
    p->at.in_angle_brackets = true;
    if (starts_declaration(p)) {
        argument.type = parse_type(p);
    } else {
        const Expr *expr = parse_conditional(p);
        int64_t value = 0;
        bool is_known = require_integer(p, expr, "a template argument", &value);
        argument.type = is_known || is_poison(expr) ? expr->type : p->types->poison;
        argument.is_value = true;
        argument.value = (uint64_t)value;
    }
    p->at.in_angle_brackets = was_in_angle_brackets;
    return argument;
}

typedef VEC(TemplateArgument) TemplateArgumentList;

static bool accept_expanded_arguments(Parser *p, TemplateArgumentList *arguments) {
    Expansion expansion;
    if (!begin_expansion(p, &expansion, true))
        return false;
    while (next_element(p, &expansion)) {
        TemplateArgument argument = parse_template_argument(p);
        if (expansion.is_unknown)
            argument.type = expansion_type(p, argument);
        vec_push(p->arena, arguments, argument);
    }
    return true;
}

TemplateArguments parse_template_arguments(Parser *p) {
    TemplateArgumentList arguments = {0};
    job_descend(p->job, here(p));
    expect(p, TOKEN_LESS);
    if (!accept_closing_angle(p)) {
        do {
            if (p->has_packs && accept_expanded_arguments(p, &arguments))
                continue;
            TemplateArgument argument = parse_template_argument(p);
            vec_push(p->arena, &arguments, argument);
        } while (accept(p, TOKEN_COMMA));
        if (!accept_closing_angle(p))
            expected(p, "'>'");
    }
    job_ascend(p->job);
    return (TemplateArguments){arguments.items, arguments.count};
}
