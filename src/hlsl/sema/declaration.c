// Declarations in any scope: telling their kinds apart, and the simple kinds themselves.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

static void use_namespace(Parser *p, Scope *user, Scope *members) {
    p->uses_namespaces = true;
    p->is_vk_opened |= members == p->vk_scope;
    vec_push(p->arena, &user->usings, members);
}

// All the unnamed namespaces of one scope are the same one. Null before the first.
static Scope *find_unnamed_namespace(const Scope *outer) {
    for (uint32_t i = 0; i < outer->usings.count; i++) {
        Scope *used = outer->usings.items[i];
        if (used->kind == SCOPE_NAMESPACE && used->name == 0)
            return used;
    }
    return NULL;
}

static void parse_namespace(Parser *p) {
    SourceLoc loc = take(p)->loc;
    Scope *outer = p->at.scope;
    if (outer->kind != SCOPE_NAMESPACE)
        error_at(p, loc, "a namespace can be declared only in a namespace, or globally");
    loc = here(p);
    Atom name = peek(p) == TOKEN_IDENTIFIER ? take(p)->text : 0;
    const Decl *old = name != 0 ? find_own(p, outer, name) : NULL;
    if (old == NULL && name != 0 && outer == p->global_scope)
        old = find_builtin(p, name);

    if (accept(p, TOKEN_ASSIGN)) {
        Name target = parse_name(p);
        if (target.decl != NULL && target.decl->kind == DECL_NAMESPACE)
            declare(p, outer, DECL_NAMESPACE, name, loc)->members = target.decl->members;
        else
            report_undeclared(p, &target, "namespace");
        expect(p, TOKEN_SEMICOLON);
        return;
    }
    Scope *scope = old != NULL && old->kind == DECL_NAMESPACE ? old->members : NULL;
    if (name == 0)
        scope = find_unnamed_namespace(outer);
    if (scope == NULL) {
        scope = new_scope(p, SCOPE_NAMESPACE, outer);
        scope->name = name;
        declare(p, outer, DECL_NAMESPACE, name, loc)->members = scope;
        if (name == 0)
            use_namespace(p, outer, scope);
    } else {
        SIGHT(p->job, NAME, loc, name, old);
    }
    if (!expect(p, TOKEN_LEFT_BRACE))
        return;
    p->is_vk_opened |= scope == p->vk_scope;
    p->at.scope = scope;
    parse_declarations(p);
    p->at.scope = outer;
    expect(p, TOKEN_RIGHT_BRACE);
}

static void declare_alias(Parser *p, Atom name, SourceLoc loc, const Type *type,
                          Attribute *attributes) {
    if (find_attribute(attributes, ATTRIBUTE_SEMANTIC) != NULL)
        error_at(p, loc, "a typedef cannot have a semantic");
    check_attributes(p, attributes, ON_TYPE);
    if (type == NULL) {
        error_at(p, loc, "'auto' is allowed only for a variable with an initialiser");
        type = p->types->poison;
    }
    if (type->record != NULL && type->record->name == 0)
        type->record->name = name;
    const Decl *old = find_own(p, home_scope(p), name);
    bool repeats = old != NULL && old->kind == DECL_TYPE && type_same(old->type, type);
    Decl *decl = (repeats ? add_decl : declare)(p, home_scope(p), DECL_TYPE, name, loc);
    decl->type = type;
    decl->attributes = attributes;
}

const Type *parse_alias_target(Parser *p) {
    expect(p, TOKEN_ASSIGN);
    const Type *type = parse_type(p);
    expect(p, TOKEN_SEMICOLON);
    return type;
}

// `using space::name;` brings in every overload of the name.
static void import_name(Parser *p, const Name *name) {
    Scope *scope = home_scope(p);
    for (const Decl *decl = name->decl; decl != NULL && decl->scope != scope;
         decl = is_callable(decl) ? next_overload(decl) : NULL) {
        Decl *copy = add_decl(p, scope, (DeclKind)decl->kind, decl->name, name->loc);
        Decl imported = *decl;
        imported.order = copy->order;
        imported.scope = scope;
        imported.older = copy->older;
        imported.previous = copy->previous;
        *copy = imported;
    }
}

static void parse_using(Parser *p) {
    take(p);
    if (peek(p) == TOKEN_IDENTIFIER &&
        (peek_next(p) == TOKEN_ASSIGN || peek_next(p) == TOKEN_LEFT_BRACKET)) {
        const Token *name = take(p);
        Attribute *attributes = parse_attributes(p, NULL);
        declare_alias(p, name->text, name->loc, parse_alias_target(p), attributes);
        return;
    }
    bool is_directive = accept(p, KEYWORD_NAMESPACE);
    accept(p, KEYWORD_TYPENAME);
    Name name = parse_name(p);
    if (name.decl == NULL || (is_directive && name.decl->kind != DECL_NAMESPACE))
        report_undeclared(p, &name, is_directive ? "namespace" : "name");
    else if (is_directive)
        use_namespace(p, home_scope(p), name.decl->members);
    else
        import_name(p, &name);
    expect(p, TOKEN_SEMICOLON);
}

static void parse_static_assert(Parser *p) {
    SourceLoc loc = take(p)->loc;
    expect(p, TOKEN_LEFT_PAREN);
    const Expr *condition = parse_assignment(p);
    const Expr *message = accept(p, TOKEN_COMMA) ? parse_assignment(p) : NULL;
    int64_t value = 0;
    if (require_integer(p, condition, "a static assertion", &value) && value == 0) {
        bool has_text = message != NULL && message->kind == EXPR_STRING;
        error_at(p, loc, "static assertion failed%s%s", has_text ? ": " : "",
                 has_text ? spelling(p, message->string) : "");
    }
    expect(p, TOKEN_RIGHT_PAREN);
    expect(p, TOKEN_SEMICOLON);
}

static bool skip_technique(Parser *p) {
    const Token *token = p->at.token;
    if (p->at.scope->kind != SCOPE_NAMESPACE || token->kind != TOKEN_IDENTIFIER ||
        (spelling(p, token->text)[0] | 0x20) != 't')
        return false;
    if (!is_word(p, token, "technique") && !is_word(p, token, "technique10") &&
        !is_word(p, token, "technique11") && !is_word(p, token, "Technique"))
        return false;
    job_warning(p->job, WARNING_EFFECTS_SYNTAX, token->loc, "an effect's technique is ignored");
    while (peek(p) != TOKEN_LEFT_BRACE && peek(p) != TOKEN_END)
        take(p);
    skip_group(p);
    return true;
}

Name parse_declarator_name(Parser *p) {
    const Token *bracketed = accept_bracketed_name(p);
    if (bracketed != NULL)
        return (Name){.atom = bracketed->text, .loc = bracketed->loc};
    if (peek(p) != TOKEN_IDENTIFIER || peek_next(p) == TOKEN_SCOPE)
        return parse_name(p);
    if (peek_next(p) == TOKEN_LESS) {
        const Decl *decl = lookup(p, p->at.token->text);
        while (decl != NULL && decl->kind == DECL_FUNCTION)
            decl = next_overload(decl);
        if (decl != NULL && decl->kind == DECL_TEMPLATE)
            return parse_name(p);
    }
    const Token *token = take(p);
    return (Name){.atom = token->text, .loc = token->loc};
}

static Stmt *parse_declarators(Parser *p, const Specifiers *specifiers) {
    Stmt *first = NULL, **link = &first;
    do {
        bool is_unnamed_field = peek(p) == TOKEN_COLON && p->at.scope->kind == SCOPE_RECORD;
        Name name = is_unnamed_field ? (Name){.loc = here(p)} : parse_declarator_name(p);
        if (p->at.panicking)
            return first;
        if (specifiers->modifiers & MODIFIER_TYPEDEF) {
            check_modifiers(p, specifiers->modifiers, ON_TYPE, name.loc);
            if (specifiers->is_constexpr)
                error_at(p, name.loc, "a typedef cannot be 'constexpr'");
            const Type *type = parse_array_suffixes(p, specifiers->type);
            Attribute *attributes = parse_attributes(p, specifiers->attributes);
            declare_alias(p, name.atom, name.loc, type, parse_annotations(p, attributes));
        } else if (peek(p) == TOKEN_LEFT_PAREN) {
            if (parse_function(p, specifiers, &name))
                return first;
        } else {
            Variable *variable = parse_variable(p, specifiers, &name, true);
            if (p->at.scope->kind == SCOPE_BLOCK) {
                *link = new_stmt(p, STMT_DECLARATION, name.loc);
                (*link)->variable = variable;
                link = &(*link)->next;
            }
        }
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
    return first;
}

// `struct { float x; };` in a struct, or `struct S;` anywhere.
static void finish_bare_specifiers(Parser *p, const Specifiers *specifiers) {
    const Type *type = specifiers->type;
    Scope *scope = home_scope(p);
    if (type == NULL || type->kind != TYPE_STRUCT || type->record->name != 0 ||
        scope->kind != SCOPE_RECORD)
        return;
    Variable *field = new_variable(p, 0, specifiers->loc, type, STORAGE_FIELD);
    add_field(p, scope->record, field);
    vec_push(p->arena, &scope->usings, type->record->scope);
}

static Stmt *dispatch_declaration(Parser *p, Attribute *attributes) {
    switch (peek(p)) {
    case TOKEN_SEMICOLON:
        take(p);
        return NULL;
    case KEYWORD_NAMESPACE:
        parse_namespace(p);
        return NULL;
    case KEYWORD_USING:
        parse_using(p);
        return NULL;
    case KEYWORD_TEMPLATE:
        parse_template_declaration(p);
        return NULL;
    case KEYWORD_STATIC_ASSERT:
        parse_static_assert(p);
        return NULL;
    case KEYWORD_CBUFFER:
    case KEYWORD_TBUFFER:
        parse_buffer_block(p, attributes);
        return NULL;
    default:
        break;
    }
    if (skip_technique(p))
        return NULL;
    Specifiers specifiers;
    parse_specifiers(p, attributes, &specifiers);
    if (!accept(p, TOKEN_SEMICOLON))
        return parse_declarators(p, &specifiers);
    finish_bare_specifiers(p, &specifiers);
    return NULL;
}

Stmt *parse_declaration(Parser *p, Attribute *attributes) {
    job_descend(p->job, here(p));
    Stmt *statements = dispatch_declaration(p, parse_attributes(p, attributes));
    job_ascend(p->job);
    return statements;
}

bool parse_next_declaration(Parser *p) {
    if (p->job->sightings != NULL)
        sight_scope(p);
    if (peek(p) == TOKEN_RIGHT_BRACE || peek(p) == TOKEN_END)
        return false;
    const Token *start = p->at.token;
    parse_declaration(p, NULL);
    if (p->at.token == start)
        take(p);
    if (p->at.panicking)
        recover(p);
    return true;
}

void parse_declarations(Parser *p) {
    while (parse_next_declaration(p))
        continue;
}
