// The parser's dealings with tokens: keywords, syntax errors and replay.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

Identifier *add_identifier_page(Parser *p, uint32_t number) {
    while (number >= p->identifier_pages.count)
        vec_push(p->arena, &p->identifier_pages, NULL);
    return p->identifier_pages.items[number] =
               NEW_ARRAY(p->arena, Identifier, IDENTIFIERS_PER_PAGE);
}

void error_at(Parser *p, SourceLoc loc, const char *format, ...) {
    if (p->at.panicking) {
        p->job->dropping_notes = true;
        return;
    }
    va_list values;
    if (p->explanation != NULL) {
        va_start(values, format);
        keep_reason(p, loc, format, values);
        va_end(values);
    }
    va_start(values, format);
    job_verror(p->job, loc, format, values);
    va_end(values);
    if (!p->job->dropping_notes)
        note_trail(p);
}

void expected(Parser *p, const char *what) {
    if (peek(p) == TOKEN_END)
        error_at(p, here(p), "expected %s at the end of the source", what);
    else
        error_at(p, here(p), "expected %s before '%.*s'", what,
                 STR_ARG(spell_token(p, p->at.token)));
    p->at.panicking = true;
}

void report_missing_token(Parser *p, TokenKind kind) {
    Str wanted = token_spelling(&p->job->atoms, (Token){.kind = (uint8_t)kind});
    const Token *token = p->at.token;
    // A forgotten semicolon belongs to the line that it should have ended.
    if (kind == TOKEN_SEMICOLON && token > p->tokens && (token->flags & TOKEN_STARTS_LINE))
        error_at(p, token[-1].loc, "expected ';' after '%.*s'", STR_ARG(spell_token(p, token - 1)));
    else
        expected(p, str_format(p->arena, "'%.*s'", STR_ARG(wanted)));
}

Atom expect_identifier(Parser *p, const char *what) {
    if (peek(p) == TOKEN_IDENTIFIER)
        return take(p)->text;
    expected(p, what);
    return 0;
}

bool accept_closing_angle(Parser *p) {
    if (peek(p) != TOKEN_SHIFT_RIGHT)
        return accept(p, TOKEN_GREATER);
    if (p->at.is_half_closed)
        take(p);
    p->at.is_half_closed = !p->at.is_half_closed;
    return true;
}

static int bracket_change(uint8_t kind) {
    static const int8_t changes[UINT8_MAX + 1] = {
        [TOKEN_LEFT_BRACE] = 1,   [TOKEN_LEFT_PAREN] = 1,   [TOKEN_LEFT_BRACKET] = 1,
        [TOKEN_RIGHT_BRACE] = -1, [TOKEN_RIGHT_PAREN] = -1, [TOKEN_RIGHT_BRACKET] = -1,
    };
    return changes[kind];
}

void skip_group(Parser *p) {
    SourceLoc start = here(p);
    int64_t depth = 0;
    do {
        if (peek(p) == TOKEN_END) {
            error_at(p, start, "this bracket is never closed");
            p->at.panicking = true;
            return;
        }
        depth += bracket_change(take(p)->kind);
    } while (depth > 0);
}

void recover(Parser *p) {
    p->at.is_half_closed = false;
    p->at.in_angle_brackets = false;
    bool has_ended = p->at.token > p->tokens && (p->at.token[-1].kind == TOKEN_SEMICOLON ||
                                                 p->at.token[-1].kind == TOKEN_RIGHT_BRACE);
    while (!has_ended && peek(p) != TOKEN_RIGHT_BRACE && peek(p) != TOKEN_END) {
        has_ended = peek(p) == TOKEN_SEMICOLON || peek(p) == TOKEN_LEFT_BRACE;
        if (peek(p) == TOKEN_LEFT_BRACE)
            skip_group(p);
        else
            take(p);
    }
    p->at.panicking = peek(p) == TOKEN_END;
}

Context begin_replay(Parser *p, uint32_t at, Scope *scope, SourceLoc loc) {
    // A replay takes far more stack than one level of an expression does.
    job_descend(p->job, loc);
    job_descend(p->job, loc);
    Context saved = p->at;
    p->at = (Context){.token = p->tokens + at,
                      .scope = scope,
                      .trail = saved.trail,
                      .horizon = saved.horizon,
                      .instantiation_depth = saved.instantiation_depth};
    p->lookahead.start = NULL;
    return saved;
}

void end_replay(Parser *p, Context saved) {
    p->at = saved;
    p->lookahead.start = NULL;
    job_ascend(p->job);
    job_ascend(p->job);
}
