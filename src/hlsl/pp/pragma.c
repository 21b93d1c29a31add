// #pragma and _Pragma. Those that are not known belong to other compilers, and are ignored.
#include "hlsl/pp/state.h"

static Token token_at(TokenSpan line, uint32_t position) {
    return position < line.count ? line.items[position] : (Token){.kind = TOKEN_END};
}

// The token in `name(token)`, else TOKEN_END.
static Token only_operand(TokenSpan line) {
    bool is_call =
        token_at(line, 1).kind == TOKEN_LEFT_PAREN && token_at(line, 3).kind == TOKEN_RIGHT_PAREN;
    return token_at(line, is_call ? 2 : line.count);
}

static void warn_ignored(Preprocessor *pp, TokenSpan line, const char *expected) {
    job_warning(pp->job, WARNING_IGNORED_PRAGMAS, line.items[0].loc,
                "this pragma is ignored; it needs %s", expected);
}

static void run_once(Preprocessor *pp, TokenSpan line) {
    (void)line;
    vec_last(&pp->open_files).file->is_once = true;
}

// As in dxc, anything after the closing parenthesis, even a semicolon, voids the pragma.
static void run_pack_matrix(Preprocessor *pp, TokenSpan line) {
    bool is_row_major = pp_is_word(pp, only_operand(line), "row_major");
    if (!is_row_major && !pp_is_word(pp, only_operand(line), "column_major"))
        job_error(pp->job, line.items[0].loc, "pack_matrix takes (row_major) or (column_major)");
    else if (token_at(line, 4).kind != TOKEN_END)
        warn_ignored(pp, line, "nothing after its ')'");
    else
        pp->packing = is_row_major ? TOKEN_PACK_ROW_MAJOR : TOKEN_PACK_COLUMN_MAJOR;
}

// To restore the macro, as C's compilers do, would give other values than dxc's.
static void run_pop_macro(Preprocessor *pp, TokenSpan line) {
    job_warning(pp->job, WARNING_GENERAL, line.items[0].loc,
                "push_macro and pop_macro are ignored, as they are by dxc");
}

static void run_message(Preprocessor *pp, TokenSpan line) {
    Text text = {.arena = &pp->job->arena};
    for (uint32_t i = 1; i < line.count; i++)
        if (line.items[i].kind == TOKEN_STRING)
            text_append(&text, pp_unquote(pp, line.items[i]));
    job_warning(pp->job, WARNING_PRAGMA_MESSAGES, line.items[0].loc, "%s", text_finish(&text).data);
}

// Returns false if the action is not one of the three. dxc passes over the pragmas of clang and
// GCC, so they may silence a warning, but never make a build fail.
static bool change_warnings(Preprocessor *pp, Token action, Token option, bool may_refuse) {
    Str name = option.kind == TOKEN_STRING ? pp_unquote(pp, option) : STR("");
    if (!str_take_prefix(&name, "-W"))
        return false;
    uint64_t set = job_warnings_named(name);
    WarningState *state = &pp->warnings;
    bool are_all_off = pp->job->disabled_warnings == UINT64_MAX;
    if (pp_is_word(pp, action, "ignored"))
        state->disabled |= set;
    else if (pp_is_word(pp, action, "error") && may_refuse)
        *state = (WarningState){state->disabled & ~set, state->fatal | set};
    else if (pp_is_word(pp, action, "warning") && may_refuse)
        *state = (WarningState){are_all_off ? state->disabled | set : state->disabled & ~set,
                                (state->fatal & ~set) | (pp->job->fatal_warnings & set)};
    return pp_is_word(pp, action, "ignored") || pp_is_word(pp, action, "warning") ||
           pp_is_word(pp, action, "error");
}

static void run_diagnostic(Preprocessor *pp, TokenSpan line) {
    if (!pp_is_word(pp, token_at(line, 1), "diagnostic"))
        return;
    Token action = token_at(line, 2);
    bool is_dxcs = pp_is_word(pp, line.items[0], "dxc");
    if (pp_is_word(pp, action, "push"))
        vec_push(&pp->job->arena, &pp->pushed_warnings, pp->warnings);
    else if (pp_is_word(pp, action, "pop") && pp->pushed_warnings.count > 0)
        pp->warnings = vec_pop(&pp->pushed_warnings);
    else if (!change_warnings(pp, action, token_at(line, 3), is_dxcs) && is_dxcs)
        warn_ignored(pp, line,
                     pp_is_word(pp, action, "pop")
                         ? "an earlier push"
                         : "push, pop, or ignored, warning or error with \"-WNAME\"");
    job_change_warnings(pp->job, line.items[0].loc, pp->warnings);
}

typedef struct Pragma {
    const char *name;
    void (*run)(Preprocessor *pp, TokenSpan line);
    bool expands_macros; // after its name
    bool is_used_up;     // so that the text of -P does not need it
} Pragma;

static const Pragma pragmas[] = {
    {"once", run_once, .is_used_up = true},
    {"pop_macro", run_pop_macro, .is_used_up = true},
    {"message", run_message, .expands_macros = true, .is_used_up = true},
    {"pack_matrix", run_pack_matrix, .expands_macros = true},
    {.name = "dxc", .run = run_diagnostic},
    {.name = "clang", .run = run_diagnostic},
    {.name = "GCC", .run = run_diagnostic},
};

static const Pragma *find_pragma(const Preprocessor *pp, Token name) {
    for (size_t i = 0; i < COUNT_OF(pragmas); i++)
        if (pp_is_word(pp, name, pragmas[i].name))
            return &pragmas[i];
    return NULL;
}

static void run_pragma(Preprocessor *pp, Lexer *lexer, SourceLoc loc) {
    pp_spoil_passage(pp);
    TokenBuffer *written = pp_take_buffer(pp), *expanded = pp_take_buffer(pp);
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        token.loc = loc;
        vec_push(&pp->job->arena, &written->tokens, token);
    }
    TokenSpan line = {written->tokens.items, written->tokens.count};
    const Pragma *pragma = find_pragma(pp, token_at(line, 0));
    if (pragma && pragma->expands_macros) {
        vec_push(&pp->job->arena, &expanded->tokens, line.items[0]);
        pp_expand_alone(pp, (TokenSpan){line.items + 1, line.count - 1}, &expanded->tokens);
        line = (TokenSpan){expanded->tokens.items, expanded->tokens.count};
    }
    if (pragma)
        pragma->run(pp, line);
    if (pp->printer && !(pragma && pragma->is_used_up))
        pp_print_directive(pp, loc, "pragma", line);
    pp_give_back(pp, expanded);
    pp_give_back(pp, written);
}

void pp_pragma(Preprocessor *pp, SourceLoc loc) {
    run_pragma(pp, &pp->lexer, loc);
}

void pp_pragma_operator(Preprocessor *pp, SourceLoc loc) {
    Token string = pp_next(pp).kind == TOKEN_LEFT_PAREN ? pp_next(pp) : (Token){.kind = TOKEN_END};
    if (string.kind != TOKEN_STRING || pp_next(pp).kind != TOKEN_RIGHT_PAREN) {
        job_error(pp->job, loc, "_Pragma takes one string, in parentheses");
        return;
    }
    Lexer lexer = lexer_start(pp->job, pp_unquote(pp, string), string.loc);
    lexer.flags = 0;
    run_pragma(pp, &lexer, loc);
}
