// Macro definitions.
#include "hlsl/pp/sightings.h"
#include "hlsl/pp/state.h"

enum { MAX_PARAMETERS = 1024 };

void pp_set_macro(Preprocessor *pp, Atom name, Macro *macro) {
    if (name >= pp->macros.count) {
        uint32_t added = name + 1 - pp->macros.count;
        vec_reserve(&pp->job->arena, &pp->macros, added);
        memset(pp->macros.items + pp->macros.count, 0, added * sizeof(Macro *));
        pp->macros.count += added;
    }
    pp->macros.items[name] = macro;
}

// The parameter's position, or `count` if there is none of that name.
static uint32_t find_parameter(const Atom *parameters, uint32_t count, Atom name) {
    uint32_t position = 0;
    while (position < count && parameters[position] != name)
        position++;
    return position;
}

TokenSpan pp_macro_body(Preprocessor *pp, Macro *macro) {
    if (macro->is_lexed)
        return macro->body;
    // The body ends at the end of a line or of its file, and the lexer stops at either.
    Lexer lexer =
        lexer_start(pp->job, (Str){macro->body_text, macro->body_length}, macro->body_loc);
    lexer.in_directive = true;
    lexer.flags = 0;
    TokenBuffer *buffer = pp_take_buffer(pp);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        uint32_t position = find_parameter(macro->parameters, macro->parameter_count, token.text);
        if (position < macro->parameter_count)
            token = (Token){TOKEN_PARAMETER, token.flags, position, token.loc};
        macro->pastes |= token.kind == TOKEN_HASH_HASH;
        vec_push(&pp->job->arena, &buffer->tokens, token);
    }
    Tokens tokens = buffer->tokens;
    macro->body =
        (TokenSpan){COPY_ARRAY(&pp->job->arena, tokens.items, tokens.count), tokens.count};
    macro->is_lexed = true;
    pp_give_back(pp, buffer);
    return macro->body;
}

// Reads what follows the opening parenthesis.
static bool read_parameters(Preprocessor *pp, Macro *macro) {
    Job *job = pp->job;
    Words names = {0};
    Token token = lexer_next(&pp->lexer);
    for (bool has_more = token.kind != TOKEN_RIGHT_PAREN; has_more;) {
        Atom name = token.text;
        if (token.kind == TOKEN_ELLIPSIS)
            name = atom_intern(&job->atoms, STR("__VA_ARGS__"));
        else if (token.kind != TOKEN_IDENTIFIER) {
            job_error(job, token.loc, "expected the name of a macro parameter");
            return false;
        }
        if (find_parameter(names.items, names.count, name) < names.count) {
            job_error(job, token.loc, "the macro has two parameters named '%s'",
                      atom_text(&job->atoms, name));
            return false;
        }
        if (names.count == MAX_PARAMETERS)
            job_fatal(job, token.loc, "the macro passes the limit of %d parameters",
                      MAX_PARAMETERS);
        vec_push(&job->arena, &names, name);
        if (token.kind == TOKEN_IDENTIFIER)
            token = lexer_next(&pp->lexer);
        macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
        if (macro->is_variadic)
            token = lexer_next(&pp->lexer);
        has_more = token.kind == TOKEN_COMMA && !macro->is_variadic;
        if (has_more)
            token = lexer_next(&pp->lexer);
    }
    if (token.kind != TOKEN_RIGHT_PAREN) {
        job_error(job, token.loc, "expected ')' after the macro's parameters");
        return false;
    }
    macro->parameters = names.items;
    macro->parameter_count = (uint16_t)names.count;
    return true;
}

// C11 6.10.3.2 and 6.10.3.3.
static bool check_operators(Preprocessor *pp, Macro *macro) {
    TokenSpan body = pp_macro_body(pp, macro);
    for (uint32_t i = 0; i < body.count; i++) {
        Token token = body.items[i];
        bool is_last = i + 1 == body.count;
        if (token.kind == TOKEN_HASH_HASH && (i == 0 || is_last)) {
            job_error(pp->job, token.loc, "'##' cannot be at either end of a macro");
            return false;
        }
        if (token.kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION &&
            (is_last || body.items[i + 1].kind != TOKEN_PARAMETER)) {
            job_error(pp->job, token.loc, "'#' must be followed by a macro parameter");
            return false;
        }
    }
    return true;
}

static bool is_same_definition(Preprocessor *pp, Macro *a, Macro *b) {
    if (a->kind != b->kind)
        return false;
    TokenSpan a_body = pp_macro_body(pp, a);
    TokenSpan b_body = pp_macro_body(pp, b);
    if (a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic ||
        a_body.count != b_body.count)
        return false;
    for (uint32_t i = 0; i < a_body.count; i++)
        if (a_body.items[i].kind != b_body.items[i].kind ||
            a_body.items[i].text != b_body.items[i].text)
            return false;
    return true;
}

void pp_define(Preprocessor *pp, Token name) {
    Job *job = pp->job;
    Lexer *lexer = &pp->lexer;
    Macro macro = {.name = name.text, .loc = name.loc, .kind = MACRO_OBJECT};
    if (lexer_peek(lexer) == '(' && !(lexer->flags & TOKEN_AFTER_SPACE)) {
        macro.kind = MACRO_FUNCTION;
        lexer_next(lexer);
        if (!read_parameters(pp, &macro))
            return;
        lexer_peek(lexer);
    }
    macro.body_text = lexer->at;
    macro.body_loc = lexer_loc(lexer);
    lexer_skip_line(lexer);
    macro.body_length = lexer_loc(lexer) - macro.body_loc;
    if (memchr(macro.body_text, '#', macro.body_length) && !check_operators(pp, &macro))
        return;

    Macro *old = pp_find_macro(pp, name.text);
    if (old && !is_same_definition(pp, old, &macro)) {
        job_warning(job, WARNING_MACRO_REDEFINED, name.loc, "the macro '%s' is redefined",
                    atom_text(&job->atoms, name.text));
        if (old->loc != 0)
            job_note(job, old->loc, "its earlier definition is here");
    }
    pp_set_macro(pp, name.text, arena_copy(&job->arena, &macro, sizeof macro));
    SIGHT(job, MACRO_DEFINITION, name.loc, name.text, pp_find_macro(pp, name.text));
}
