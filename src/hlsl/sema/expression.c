// The grammar of expressions. What each construct means is checked in the files beside this one.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"

typedef struct WaitingOperator {
    Expr *left;
    const Token *token;
    int level; // of precedence
} WaitingOperator;

static Expr *parse_unary(Parser *p);

Expr *new_expr(Parser *p, ExprKind kind, const Type *type, SourceLoc loc) {
    Expr *expr = arena_alloc_raw(p->arena, sizeof *expr);
    *expr = (Expr){.kind = (uint8_t)kind, .type = type, .loc = loc};
    return expr;
}

Exprs take_pending(Parser *p, uint32_t start) {
    uint32_t count = p->pending.count - start;
    p->pending.count = start;
    Expr **items = arena_alloc_raw(p->arena, count * sizeof *items);
    for (uint32_t i = 0; i < count; i++) // too few to be worth a call of memcpy
        items[i] = p->pending.items[start + i];
    return (Exprs){items, count, count};
}

// Inside brackets of any kind, `>` is an operator again.
static Expr *parse_bracketed(Parser *p, TokenKind closer) {
    bool was_in_angle_brackets = p->at.in_angle_brackets;
    p->at.in_angle_brackets = false;
    Expr *expr = parse_expression(p);
    p->at.in_angle_brackets = was_in_angle_brackets;
    expect(p, closer);
    return expr;
}

static void push_argument(Parser *p) {
    Expr *argument = parse_assignment(p);
    vec_push(p->arena, &p->pending, argument);
}

Exprs parse_arguments(Parser *p) {
    uint32_t start = p->pending.count;
    bool was_in_angle_brackets = p->at.in_angle_brackets;
    p->at.in_angle_brackets = false;
    if (expect(p, TOKEN_LEFT_PAREN) && !accept(p, TOKEN_RIGHT_PAREN)) {
        do {
            if (!p->has_packs || !accept_expanded_items(p, push_argument))
                push_argument(p);
        } while (accept(p, TOKEN_COMMA));
        expect(p, TOKEN_RIGHT_PAREN);
    }
    p->at.in_angle_brackets = was_in_angle_brackets;
    return take_pending(p, start);
}

// To dxc a cbuffer's members are global, whatever namespace it is in. Here they are members of the
// namespace, and also what a global name means if it means no other value.
static const Decl *find_buffer_member(Parser *p, const Name *name) {
    if (name->unknown_qualifier != NULL ||
        (name->qualifier != NULL && name->qualifier != p->global_scope))
        return name->decl;
    const Decl *found = NULL;
    for (uint32_t i = 0; i < p->buffer_members.count; i++) {
        const Decl *member = p->buffer_members.items[i];
        if (member->name != name->atom)
            continue;
        if (found != NULL) {
            error_at(p, name->loc, "'%s' is in the buffers of two namespaces; say which is meant",
                     spelling(p, name->atom));
            break;
        }
        found = member;
    }
    return found != NULL ? found : name->decl;
}

// What a name that is neither a type nor a function stands for.
static Expr *named_value(Parser *p, const Name *name) {
    const Decl *decl = name->decl;
    if (decl == NULL || decl->kind == DECL_INTRINSIC)
        decl = find_buffer_member(p, name);
    if (decl == NULL) {
        report_undeclared(p, name, "identifier");
        return &p->poison;
    }
    if (decl->kind == DECL_CONSTANT)
        return make_constant(p, decl->constant->type, decl->constant->bits, name->loc);
    if (decl->kind == DECL_VARIABLE && decl->variable->storage == STORAGE_FIELD)
        return field_in_scope(p, this_expr(p, name->loc), decl, name->loc);
    if (decl->kind == DECL_VARIABLE)
        return variable_expr(p, decl->variable, name->loc);
    if (decl->kind == DECL_TEMPLATE && decl->template->kind == TEMPLATE_VARIABLE) {
        Variable *instance = template_variable(p, decl->template, name->arguments, name->loc);
        return instance != NULL ? variable_expr(p, instance, name->loc) : &p->poison;
    }
    return REFUSE_EXPR(p, name->loc, "'%s' is not a value", spelling(p, name->atom));
}

// The commonest operand is a local variable's name alone.
static Expr *accept_local(Parser *p) {
    const Token *token = p->at.token;
    const Decl *decl = own_local(p, token->text);
    if (decl == NULL || decl->kind != DECL_VARIABLE || decl->variable->storage == STORAGE_FIELD ||
        token[1].kind == TOKEN_SCOPE || token[1].kind == TOKEN_LEFT_PAREN)
        return NULL;
    p->at.token++;
    return variable_expr(p, decl->variable, token->loc);
}

static Expr *parse_construction(Parser *p, const Type *type, SourceLoc loc) {
    return check_constructor(p, type, parse_arguments(p), loc);
}

static Expr *parse_value_or_call(Parser *p, Name *name) {
    if (peek(p) != TOKEN_LEFT_PAREN)
        return named_value(p, name);
    // A variable does not hide an intrinsic from a call, as in `float length = length(v)`.
    if (name->decl != NULL && name->decl->kind == DECL_VARIABLE && name->qualifier == NULL) {
        Decl *builtin = find_builtin(p, name->atom);
        if (builtin != NULL && is_callable(builtin) &&
            name->decl->variable->type->kind != TYPE_STRUCT)
            name->decl = builtin;
    }
    if (name->decl != NULL && !is_callable(name->decl))
        return named_value(p, name);
    return check_call(p, name, NULL, parse_arguments(p));
}

static Expr *parse_named(Parser *p) {
    Expr *local = accept_local(p);
    if (local != NULL)
        return local;
    Name name = parse_name(p);
    if (name.type != NULL && name.decl != NULL && name.decl->kind == DECL_PACK)
        return &p->poison;
    return name.type != NULL ? parse_construction(p, name.type, name.loc)
                             : parse_value_or_call(p, &name);
}

// Macros that bracket their parameters write a call as `(f)(x)` or `((f))(x)`.
static uint32_t brackets_around_callee(const Parser *p) {
    uint32_t count = 1;
    while (count < JOB_MAX_DEPTH && p->at.token[count].kind == TOKEN_LEFT_PAREN)
        count++;
    const Token *name = p->at.token + count;
    const Token *after = p->lookahead.start == name ? p->lookahead.end : name;
    while (after->kind == TOKEN_IDENTIFIER || after->kind == TOKEN_SCOPE)
        after++;
    for (uint32_t i = 0; i < count; i++)
        if (after[i].kind != TOKEN_RIGHT_PAREN)
            return 0;
    return after != name && after[count].kind == TOKEN_LEFT_PAREN ? count : 0;
}

static Expr *parse_parenthesised(Parser *p) {
    const Token *ellipsis = p->has_packs ? find_fold(p, p->at.token) : NULL;
    if (ellipsis != NULL)
        return parse_fold(p, ellipsis, parse_unary);
    uint32_t count = brackets_around_callee(p);
    if (count == 0) {
        take(p);
        return parse_bracketed(p, TOKEN_RIGHT_PAREN);
    }
    p->at.token += count;
    Name name = parse_name(p);
    while (count > 0 && expect(p, TOKEN_RIGHT_PAREN))
        count--;
    return parse_value_or_call(p, &name);
}

static Expr *parse_static_cast(Parser *p) {
    SourceLoc loc = take(p)->loc;
    expect(p, TOKEN_LESS);
    const Type *type = parse_type(p);
    if (!accept_closing_angle(p))
        expected(p, "'>'");
    expect(p, TOKEN_LEFT_PAREN);
    return check_cast(p, parse_bracketed(p, TOKEN_RIGHT_PAREN), type, loc);
}

static Expr *parse_is_same(Parser *p) {
    SourceLoc loc = take(p)->loc;
    expect(p, TOKEN_LEFT_PAREN);
    const Type *a = parse_type(p);
    expect(p, TOKEN_COMMA);
    const Type *b = parse_type(p);
    expect(p, TOKEN_RIGHT_PAREN);
    if (type_is_unknown(a) || type_is_unknown(b))
        return &p->poison;
    return make_integer(p, SCALAR_BOOL, types_are_identical(a, b), loc);
}

static Expr *parse_primary(Parser *p) {
    SourceLoc loc = here(p);
    switch (peek(p)) {
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE:
    case KEYWORD_OPERATOR:
    case KEYWORD_DECLTYPE:
        return parse_named(p);
    case TOKEN_NUMBER:
        return parse_number(p);
    case TOKEN_STRING:
        return parse_string(p);
    case TOKEN_CHARACTER:
        return parse_character(p);
    case TOKEN_LEFT_PAREN:
        return parse_parenthesised(p);
    case KEYWORD_TRUE:
    case KEYWORD_FALSE:
        return make_integer(p, SCALAR_BOOL, take(p)->kind == KEYWORD_TRUE, loc);
    case KEYWORD_THIS:
        return this_expr(p, take(p)->loc);
    case KEYWORD_STATIC_CAST:
        return parse_static_cast(p);
    case KEYWORD_IS_SAME:
        return parse_is_same(p);
    case KEYWORD_UNSIGNED:
    case KEYWORD_TYPENAME:
    case KEYWORD_VOID:
        return p->lookahead.start == p->at.token ? parse_named(p)
                                                 : parse_construction(p, parse_type(p), loc);
    default:
        expected(p, "an expression");
        return &p->poison;
    }
}

// `texture.mips[level][position]`, which is a method in all but spelling.
static Expr *parse_double_subscript(Parser *p, Expr *texture, const Name *name) {
    Expr *arguments[2];
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] =
            expect(p, TOKEN_LEFT_BRACKET) ? parse_bracketed(p, TOKEN_RIGHT_BRACKET) : &p->poison;
    Expr *texel =
        check_method_call(p, name, texture, (Exprs){COPY_ARRAY(p->arena, arguments, 2), 2, 2});
    if (texel->kind == EXPR_INTRINSIC && (texture->type->object->flags & IR_RESOURCE_WRITABLE))
        texel->flags |= EXPR_IS_PLACE;
    return texel;
}

static Expr *parse_builtin_member(Parser *p, Expr *object) {
    bool is_template = accept(p, KEYWORD_TEMPLATE);
    Name name = {.loc = here(p)};
    name.atom = expect_identifier(p, "a member's name");
    SIGHT(p->job, BUILTIN_MEMBER, name.loc, name.atom, object->type);
    bool has_methods = object->type->kind == TYPE_OBJECT && !type_is_patch(object->type);
    name.has_arguments = peek(p) == TOKEN_LESS && (has_methods || is_template);
    if (name.has_arguments)
        name.arguments = parse_template_arguments(p);
    if (peek(p) == TOKEN_LEFT_PAREN)
        return check_method_call(p, &name, object, parse_arguments(p));
    if (peek(p) == TOKEN_LEFT_BRACKET && type_is_object(object->type, OBJECT_TEXTURE))
        return parse_double_subscript(p, object, &name);
    return check_builtin_member(p, object, name.atom, name.loc);
}

static Expr *parse_member(Parser *p, Expr *object) {
    object = open_block_contents(p, object);
    SIGHT(p->job, DOT, p->at.token[-1].loc, 0, object->type);
    if (object->type->kind != TYPE_STRUCT)
        return parse_builtin_member(p, object);
    if (!require_complete(p, object->type, here(p)))
        return parse_builtin_member(p, &p->poison);
    Name name = parse_member_name(p, object->type->record->scope);
    const Decl *decl = name.decl;
    if (decl != NULL && is_callable(decl))
        return check_call(p, &name, object, parse_arguments(p));
    if (decl != NULL && decl->kind == DECL_VARIABLE && decl->variable->storage == STORAGE_FIELD)
        return field_in_scope(p, object, decl, name.loc);
    if (decl == NULL) {
        report_undeclared(p, &name, "member");
        return &p->poison;
    }
    Expr *value = named_value(p, &name);
    // To __decltype, a static member that is reached through an object is no plain name.
    bool keeps_object = (object->flags & EXPR_HAS_EFFECTS) || p->at.is_unevaluated;
    return keeps_object ? make_sequence(p, object, value, name.loc) : value;
}

static Expr *parse_object_call(Parser *p, Expr *object) {
    SourceLoc loc = here(p);
    Expr *call = check_operator_call(p, "()", object, parse_arguments(p), loc);
    if (call == NULL && !is_poison(object))
        error_at(p, loc, "a value of type '%s' cannot be called",
                 type_name(p->types, object->type));
    return call != NULL ? call : &p->poison;
}

static bool is_postfix(int kind) {
    static const bool table[UINT8_MAX + 1] = {[TOKEN_DOT] = true,
                                              [TOKEN_LEFT_BRACKET] = true,
                                              [TOKEN_LEFT_PAREN] = true,
                                              [TOKEN_PLUS_PLUS] = true,
                                              [TOKEN_MINUS_MINUS] = true};
    return table[kind];
}

static Expr *parse_postfixes(Parser *p, Expr *expr) {
    uint32_t depth = p->job->depth;
    while (is_postfix(peek(p)) && !p->at.panicking) {
        job_descend(p->job, here(p)); // each step deepens the tree that lowering will recurse over
        const Token *token = p->at.token;
        if (accept(p, TOKEN_DOT))
            expr = parse_member(p, expr);
        else if (accept(p, TOKEN_LEFT_BRACKET))
            expr = check_subscript(p, expr, parse_bracketed(p, TOKEN_RIGHT_BRACKET), token->loc);
        else if (accept(p, TOKEN_PLUS_PLUS) || accept(p, TOKEN_MINUS_MINUS))
            expr = check_increment(p, token, expr, true);
        else
            expr = parse_object_call(p, expr);
    }
    p->job->depth = depth;
    return expr;
}

// If a type in parentheses comes next, takes it.
static const Type *accept_parenthesised_type(Parser *p) {
    Token *start = p->at.token;
    if (!accept(p, TOKEN_LEFT_PAREN))
        return NULL;
    if ((p->has_packs && find_fold(p, start) != NULL) || !starts_declaration(p)) {
        p->at.token = start;
        return NULL;
    }
    const Type *type = parse_type(p);
    if (peek(p) == TOKEN_LEFT_PAREN) { // `(unsigned(x) + 1)` only began like a cast
        p->lookahead = (Lookahead){
            .start = start + 1, .end = p->at.token, .name = {.loc = start[1].loc, .type = type}};
        p->at.token = start;
        return NULL;
    }
    expect(p, TOKEN_RIGHT_PAREN);
    return type;
}

static Expr *parse_sizeof(Parser *p) {
    SourceLoc loc = take(p)->loc;
    if (peek(p) == TOKEN_ELLIPSIS)
        return parse_pack_length(p);
    bool was_unevaluated = p->at.is_unevaluated;
    p->at.is_unevaluated = true;
    const Type *type = accept_parenthesised_type(p);
    if (type == NULL)
        type = parse_unary(p)->type;
    p->at.is_unevaluated = was_unevaluated;
    if (type_is_unknown(type) || !require_complete(p, type, loc))
        return &p->poison;
    if (type_is_literal(type) || type_holds_resources(type) || type->kind == TYPE_STRING ||
        type_is_unsized(type))
        return REFUSE_EXPR(p, loc, "the type '%s' has no size", type_name(p->types, type));
    // dxc measures a minimum-precision scalar by itself as 16 bits, and in any other type as 32.
    const Type *element = type_innermost(type);
    bool is_halved = element->kind == TYPE_SCALAR && scalar_is_minimum(element->scalar);
    return make_integer(p, SCALAR_UINT, type_size(type) >> is_halved, loc);
}

static Expr *dispatch_unary(Parser *p) {
    const Token *token = p->at.token;
    switch (token->kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_BANG:
    case TOKEN_TILDE:
        take(p);
        return check_unary(p, token, parse_unary(p));
    case TOKEN_PLUS_PLUS:
    case TOKEN_MINUS_MINUS:
        take(p);
        return check_increment(p, token, parse_unary(p), false);
    case KEYWORD_SIZEOF:
        return parse_sizeof(p);
    default: {
        const Type *type = accept_parenthesised_type(p);
        return type != NULL ? check_cast(p, parse_unary(p), type, token->loc)
                            : parse_postfixes(p, parse_primary(p));
    }
    }
}

static Expr *parse_unary(Parser *p) {
    job_descend(p->job, here(p));
    Expr *expr = dispatch_unary(p);
    job_ascend(p->job);
    return expr;
}

// Most operands are one number or one local, which need no descent.
static inline Expr *parse_operand(Parser *p) {
    Expr *simple = peek(p) == TOKEN_NUMBER       ? parse_number(p)
                   : peek(p) == TOKEN_IDENTIFIER ? accept_local(p)
                                                 : NULL;
    if (simple == NULL)
        return parse_unary(p);
    return is_postfix(peek(p)) ? parse_postfixes(p, simple) : simple;
}

// Higher binds tighter; 0 is no binary operator.
static int precedence(const Parser *p) {
    int kind = peek(p), level = punctuator_rows[kind].precedence;
    bool closes = p->at.in_angle_brackets && (kind == TOKEN_GREATER || kind == TOKEN_SHIFT_RIGHT);
    return level > PRECEDENCE_CHOICE && !closes ? level : 0;
}

// Operators wait on a stack for their right operands, so only brackets recurse.
static Expr *parse_binary(Parser *p) {
    uint32_t start = p->operators.count;
    for (;;) {
        Expr *operand = parse_operand(p);
        int level = precedence(p);
        while (p->operators.count > start && vec_last(&p->operators).level >= level) {
            WaitingOperator waiting = vec_pop(&p->operators);
            operand = check_binary(p, waiting.token, waiting.left, operand);
        }
        if (level == 0)
            return operand;
        WaitingOperator waiting = {operand, take(p), level};
        vec_push(p->arena, &p->operators, waiting);
    }
}

Expr *parse_conditional(Parser *p) {
    Expr *condition = parse_binary(p);
    if (peek(p) != TOKEN_QUESTION)
        return condition;
    SourceLoc loc = take(p)->loc;
    job_descend(p->job, loc);
    Expr *yes = parse_bracketed(p, TOKEN_COLON);
    Expr *no = parse_assignment(p);
    job_ascend(p->job);
    return check_conditional(p, loc, condition, yes, no);
}

Expr *parse_assignment(Parser *p) {
    Expr *left = parse_conditional(p);
    if (!token_has(peek(p), TOKEN_ASSIGNS))
        return left;
    const Token *token = take(p);
    job_descend(p->job, token->loc);
    Expr *right = parse_assignment(p);
    job_ascend(p->job);
    return check_assignment(p, token, left, right);
}

Expr *parse_expression(Parser *p) {
    Expr *expr = parse_assignment(p);
    while (peek(p) == TOKEN_COMMA) {
        const Token *token = take(p);
        expr = check_comma(p, token, expr, parse_assignment(p));
    }
    return expr;
}

Exprs expr_operands(const Expr *expr, Expr *pair[2]) {
    switch ((ExprKind)expr->kind) {
    case EXPR_POISON:
    case EXPR_CONSTANT:
    case EXPR_STRING:
    case EXPR_VARIABLE:
    case EXPR_THIS:
        return (Exprs){0};
    case EXPR_FIELD:
    case EXPR_BASE:
    case EXPR_CONTENTS:
    case EXPR_SWIZZLE:
    case EXPR_UNARY:
    case EXPR_CAST:
        pair[0] = expr->left;
        return (Exprs){pair, 1, 1};
    case EXPR_CONDITIONAL:
        return (Exprs){expr->items, 3, 3};
    case EXPR_LIST:
        return (Exprs){expr->items, expr->item_count, expr->item_count};
    case EXPR_CALL:
    case EXPR_INTRINSIC:
        return (Exprs){expr->call->arguments, expr->call->count, expr->call->count};
    default:
        pair[0] = expr->left;
        pair[1] = expr->right;
        return (Exprs){pair, 2, 2};
    }
}
