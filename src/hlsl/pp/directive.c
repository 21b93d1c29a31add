// Directives (C11 6.10): chooses among them, and runs the conditionals and the small ones.
#include "base/number.h"
#include "hlsl/pp/sightings.h"
#include "hlsl/pp/state.h"

typedef enum Directive {
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_LINE,
    DIRECTIVE_ERROR,
    DIRECTIVE_WARNING,
    DIRECTIVE_UNKNOWN
} Directive;

static Directive directive_named(const Preprocessor *pp, Token name) {
    static const ShortText names[DIRECTIVE_UNKNOWN] = {
        {"if"},    {"ifdef"},   {"ifndef"}, {"elif"}, {"else"},  {"endif"},  {"define"},
        {"undef"}, {"include"}, {"pragma"}, {"line"}, {"error"}, {"warning"}};
    Str text = pp_spelling(pp, name);
    if (name.kind != TOKEN_IDENTIFIER || !atom_is_short(text))
        return DIRECTIVE_UNKNOWN;
    int row = 0;
    while (row < DIRECTIVE_UNKNOWN && memcmp(&names[row], text.data, sizeof(ShortText)) != 0)
        row++;
    return (Directive)row;
}

static bool opens_conditional(Directive directive) {
    return directive == DIRECTIVE_IF || directive == DIRECTIVE_IFDEF ||
           directive == DIRECTIVE_IFNDEF;
}

static bool ends_branch(Directive directive) {
    return directive == DIRECTIVE_ELIF || directive == DIRECTIVE_ELSE ||
           directive == DIRECTIVE_ENDIF;
}

// After an error the token has no text.
static Token read_macro_name(Preprocessor *pp) {
    Token name = lexer_next(&pp->lexer);
    if (name.kind != TOKEN_IDENTIFIER || pp_is_word(pp, name, "defined")) {
        job_error(pp->job, name.loc, "expected the name of a macro");
        name.text = 0;
    }
    SIGHT(pp->job, MACRO, name.loc, name.text, pp_find_macro(pp, name.text));
    return name;
}

static void end_conditional(Preprocessor *pp) {
    Atom guard = vec_pop(&pp->conditionals).guard;
    if (guard == 0)
        return;
    Lexer rest = pp->lexer;
    lexer_skip_line(&rest);
    rest.in_directive = false;
    lexer_peek(&rest);
    if (rest.at == rest.end)
        vec_last(&pp->open_files).file->guard = guard;
}

// Runs #elif, #else or #endif. Returns whether the text after it is wanted.
static bool continue_conditional(Preprocessor *pp, Directive directive, Token name) {
    const char *spelling = atom_text(&pp->job->atoms, name.text);
    if (pp->conditionals.count == vec_last(&pp->open_files).conditionals) {
        job_error(pp->job, name.loc, "#%s has no #if", spelling);
        return true;
    }
    if (directive == DIRECTIVE_ENDIF) {
        end_conditional(pp);
        return true;
    }
    Conditional *conditional = &vec_last(&pp->conditionals);
    if (conditional->has_else)
        job_error(pp->job, name.loc, "#%s comes after #else", spelling);
    conditional->has_else |= directive == DIRECTIVE_ELSE;
    conditional->guard = 0;
    if (conditional->was_taken)
        return false;
    conditional->was_taken = directive == DIRECTIVE_ELSE || pp_condition(pp);
    return conditional->was_taken;
}

// Stops in the directive after which text is wanted again, or at the end of the file.
static void skip_unwanted(Preprocessor *pp) {
    for (uint32_t depth = 0;;) {
        pp_finish_line(pp);
        pp->lexer.is_skipping = true;
        SourceLoc start = lexer_loc(&pp->lexer);
        if (!lexer_skip_to_directive(&pp->lexer))
            break;
        pp->lexer.flags = 0;
        Token name = lexer_next(&pp->lexer);
        Directive directive = directive_named(pp, name);
        SIGHT(pp->job, SKIPPED, start, depth == 0 && ends_branch(directive) ? name.loc : 0, NULL);
        if (opens_conditional(directive))
            depth++;
        else if (depth > 0)
            depth -= directive == DIRECTIVE_ENDIF;
        else if (ends_branch(directive) && continue_conditional(pp, directive, name))
            break;
    }
    pp->lexer.is_skipping = false;
}

static void start_conditional(Preprocessor *pp, Directive directive, Token hash) {
    Conditional conditional = {.loc = hash.loc};
    if (directive == DIRECTIVE_IF) {
        conditional.was_taken = pp_condition(pp);
    } else {
        Atom name = read_macro_name(pp).text;
        conditional.was_taken = (pp_find_macro(pp, name) != NULL) == (directive == DIRECTIVE_IFDEF);
        if (directive == DIRECTIVE_IFNDEF && hash.loc == vec_last(&pp->open_files).first_token)
            conditional.guard = name;
    }
    vec_push(&pp->job->arena, &pp->conditionals, conditional);
    if (!conditional.was_taken)
        skip_unwanted(pp);
}

static void set_line(Preprocessor *pp, Token number) {
    uint64_t line = 0;
    if (!number_parse_unsigned(pp_spelling(pp, number), 10, &line) || line > INT32_MAX) {
        job_error(pp->job, number.loc, "#line needs a line number in decimal digits");
        return;
    }
    Token path = pp_next(pp);
    if (path.kind != TOKEN_STRING && path.kind != TOKEN_END) {
        job_error(pp->job, path.loc, "the file name of #line must be a string");
        return;
    }
    pp_finish_line(pp);
    if (pp->lexer.at != pp->lexer.end)
        source_set_line(&pp->job->sources, lexer_loc(&pp->lexer) + 1, (uint32_t)line,
                        path.kind == TOKEN_STRING ? pp_unquote(pp, path).data : NULL);
}

// #error and #warning.
static void report(Preprocessor *pp, Directive directive, SourceLoc loc) {
    Tokens tokens = {0};
    for (Token token; (token = lexer_next(&pp->lexer)).kind != TOKEN_END;)
        vec_push(&pp->job->arena, &tokens, token);
    Text text = {.arena = &pp->job->arena};
    pp_put_tokens(pp, &text, (TokenSpan){tokens.items, tokens.count});
    const char *message = text_finish(&text).data;
    if (directive == DIRECTIVE_ERROR)
        job_error(pp->job, loc, "%s", message[0] ? message : "#error");
    else
        job_warning(pp->job, WARNING_DIRECTIVE, loc, "%s", message[0] ? message : "#warning");
}

static bool is_outward(Directive directive) {
    return !opens_conditional(directive) && !ends_branch(directive) &&
           directive != DIRECTIVE_DEFINE && directive != DIRECTIVE_UNDEF;
}

bool pp_is_at_outward_directive(const Preprocessor *pp) {
    if (!lexer_is_at_directive(&pp->lexer))
        return false;
    Lexer ahead = pp->lexer;
    ahead.at++;
    ahead.in_directive = ahead.is_skipping = true;
    return is_outward(directive_named(pp, lexer_next(&ahead)));
}

static void run_directive(Preprocessor *pp, Directive directive, Token hash, Token name) {
    if (opens_conditional(directive)) {
        start_conditional(pp, directive, hash);
    } else if (ends_branch(directive)) {
        if (!continue_conditional(pp, directive, name))
            skip_unwanted(pp);
    } else if (directive == DIRECTIVE_DEFINE || directive == DIRECTIVE_UNDEF) {
        name = read_macro_name(pp);
        if (name.text != 0 && directive == DIRECTIVE_DEFINE)
            pp_define(pp, name);
        else if (pp_find_macro(pp, name.text))
            pp_set_macro(pp, name.text, NULL);
    } else if (directive == DIRECTIVE_PRAGMA) {
        pp_pragma(pp, name.loc);
    } else if (directive == DIRECTIVE_ERROR || directive == DIRECTIVE_WARNING) {
        report(pp, directive, name.loc);
    } else if (directive == DIRECTIVE_LINE || name.kind == TOKEN_NUMBER) {
        // `# 12 "file"` is how other preprocessors write #line.
        if (!pp->options->ignore_line_directives)
            set_line(pp, directive == DIRECTIVE_LINE ? pp_next(pp) : name);
    } else if (name.kind != TOKEN_END) {
        job_error(pp->job, name.loc, "unknown directive '#%s'", pp_spelling(pp, name).data);
    }
}

void pp_directive(Preprocessor *pp, Token hash) {
    uint8_t owed_spacing = pp->owed_spacing;
    pp->owed_spacing = 0;
    pp->lexer.in_directive = true;
    Token name = lexer_next(&pp->lexer);
    KnownFile *included = NULL;
    SourceLoc included_at = 0;
    Directive directive = directive_named(pp, name);
    if (is_outward(directive))
        pp_spoil_passage(pp);
    if (directive == DIRECTIVE_INCLUDE)
        included = pp_include(pp, &included_at);
    else
        run_directive(pp, directive, hash, name);
    pp_finish_line(pp);
    pp->lexer.in_directive = false;
    pp->owed_spacing = owed_spacing;
    if (included) {
        pp_enter_file(pp, included, included_at);
        pp_print_file_start(pp);
    }
}
