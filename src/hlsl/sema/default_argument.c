// Default arguments. A method's may name what its struct declares later, and a template's is
// checked only by a call that uses it, so both wait as tokens.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

typedef struct WaitingDefault {
    uint32_t position, end;
    Horizon horizon;
    Scope *scope;
    const Function *function;
} WaitingDefault;

static bool opens_group(const Token *token) {
    return token->kind == TOKEN_LEFT_PAREN || token->kind == TOKEN_LEFT_BRACKET ||
           token->kind == TOKEN_LEFT_BRACE;
}

static bool ends_defaults(const Parser *p) {
    int kind = peek(p);
    return kind == TOKEN_RIGHT_PAREN || kind == TOKEN_ASSIGN || kind == TOKEN_SEMICOLON ||
           kind == TOKEN_RIGHT_BRACE || kind == TOKEN_END;
}

// Without knowing the names, `a < b, c > d` may be one expression or two. But a later parameter
// has a default too, so its `=` bounds the search: a comma ends this default unless it stands
// between a `<` and a `>` that pair up before that bound.
static void skip_default(Parser *p) {
    ArenaMark mark = arena_mark(&p->job->scratch);
    VEC(Token *) pending = {0}; // each `<` that is still open, and each comma outside closed ones
    uint32_t open_count = 0;
    while (!ends_defaults(p)) {
        int kind = peek(p), closed = kind == TOKEN_SHIFT_RIGHT ? 2 : kind == TOKEN_GREATER;
        if (kind == TOKEN_LESS || kind == TOKEN_COMMA)
            vec_push(&p->job->scratch, &pending, p->at.token);
        open_count += kind == TOKEN_LESS;
        for (; closed > 0 && open_count > 0; closed--, open_count--)
            while (vec_pop(&pending)->kind != TOKEN_LESS)
                continue;
        if (opens_group(p->at.token))
            skip_group(p);
        else
            take(p);
    }
    for (uint32_t i = pending.count; i-- > 0;)
        if (pending.items[i]->kind == TOKEN_COMMA)
            p->at.token = pending.items[i];
    arena_rewind(&p->job->scratch, mark);
}

static Expr *parse_default_value(Parser *p, Variable *parameter) {
    const Type *type = parameter->type;
    Expr *value = parse_initialiser(p, &type);
    parameter->attributes = parse_annotations(p, parameter->attributes);
    return value;
}

void parse_default_argument(Parser *p, Variable *parameter, const Function *function) {
    if (function->owner == NULL && !in_template(p) && p->at.scope->kind != SCOPE_TEMPLATE) {
        parameter->initialiser = parse_default_value(p, parameter);
        return;
    }
    WaitingDefault waiting = {position(p), 0, p->at.horizon, p->at.scope, function};
    skip_default(p);
    waiting.end = position(p);
    parameter->waiting_default = arena_copy(p->arena, &waiting, sizeof waiting);
}

Expr *default_argument(Parser *p, Variable *parameter, SourceLoc loc) {
    const WaitingDefault *waiting = parameter->waiting_default;
    if (parameter->initialiser != NULL)
        return parameter->initialiser;
    const Function *function = waiting->function;
    uint32_t errors = p->job->muted_errors;
    Context saved = begin_replay(p, waiting->position, waiting->scope, loc);
    p->at.horizon = waiting->horizon;
    p->at.is_unevaluated = saved.is_unevaluated;
    if (in_template(p))
        p->at.trail = extend_trail(p, function->owner, function->name, function->arguments, loc);
    Expr *value = parse_default_value(p, parameter);
    if (position(p) != waiting->end)
        expected(p, "',' or ')'");
    end_replay(p, saved);
    if (p->job->muted_errors == errors && !p->at.is_unevaluated)
        parameter->initialiser = value;
    return value;
}
