// The preprocessor's entrances, and its outermost loop.
#include "hlsl/pp/state.h"

// The array grows in a few long strides, so that tokens seldom move. A longer one would push what
// follows it into one more huge page.
enum { SMALL_SHADER_TOKENS = 1 << 13, LARGE_SHADER_TOKENS = 48 << 10 };
enum { LARGE_SHADER_ATOMS = 4000, BYTES_PER_TOKEN = 4 };

Preprocessor *pp_create(Job *job, const PpOptions *options) {
    Preprocessor *pp = NEW(&job->arena, Preprocessor);
    pp->job = job;
    pp->options = options;
    pp->warnings = (WarningState){job->disabled_warnings, job->fatal_warnings};
    vec_push(&job->arena, &pp->macros, NULL);
    pp->pragma_operator = atom_intern(&job->atoms, STR("_Pragma"));
    return pp;
}

static void start(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies) {
    pp->dependencies = dependencies;
    pp_enter_file(pp, pp_add_file(pp, path, root), 0);
    pp_print_file_start(pp);
    KnownFile *predefined = NEW(&pp->job->arena, KnownFile);
    predefined->source = source_add_file(&pp->job->sources, "<command line>", pp_predefine(pp));
    pp_enter_file(pp, predefined, 0);
}

// Returns false at the end of the source.
static inline bool read_output(Preprocessor *pp, Token *token) {
    for (;;) {
        pp_read(pp, token);
        if (token->text == pp->pragma_operator)
            pp_pragma_operator(pp, token->loc);
        else if (token->kind != TOKEN_END || !pp_leave_file(pp))
            return token->kind != TOKEN_END;
    }
}

static void report_stray(Preprocessor *pp, Token token) {
    Str spelling = pp_spelling(pp, token);
    unsigned char first = (unsigned char)spelling.data[0];
    uint32_t point;
    if (first == '"' || first == '\'')
        job_error(pp->job, token.loc, "this quote is not closed on its line");
    else if (first == '\0')
        job_fatal(pp->job, token.loc,
                  "a null byte: this is not text, or is UTF-16 with no byte order mark");
    else if (first > '~' && (point = utf8_take(&spelling.data)) != UTF8_REPLACEMENT)
        job_error(pp->job, token.loc, "the character U+%04X can only be in a comment or a string",
                  point);
    else if (first < ' ' || first > '~')
        job_error(pp->job, token.loc, "the byte 0x%02X can only be in a comment or a string",
                  first);
    else
        job_error(pp->job, token.loc, "unexpected character '%c'", first);
}

static void grow_output(Preprocessor *pp, Tokens *tokens, SourceLoc loc) {
    uint32_t most = PP_MAX_TOKENS - pp->output.repeated_count;
    if (tokens->count >= most)
        job_fatal(pp->job, loc, "the source passes the limit of %d tokens", PP_MAX_TOKENS);
    // Room that is never used may still be resident, so a short source that includes nothing gets
    // little.
    uint32_t capacity = 4 * tokens->count;
    uint32_t expected = (uint32_t)(pp->lexer.end - pp->lexer.start) / BYTES_PER_TOKEN;
    bool is_large = pp->dependencies->count > 1 || expected > capacity;
    if (is_large)
        capacity = max_u32(max_u32(capacity, expected), LARGE_SHADER_TOKENS);
    Tokens old = *tokens;
    vec_reserve(&pp->job->arena, tokens, min_u32(capacity, most) - tokens->count);
    if (tokens->items != old.items)
        arena_shrink(&pp->job->arena, old.items, old.capacity * sizeof(Token), 0);
    tokens->capacity = min_u32(tokens->capacity, most);
    // Last, so that the table is still in the processor's cache when the lexer goes on.
    if (is_large)
        atoms_reserve(&pp->job->atoms, LARGE_SHADER_ATOMS);
}

// Reads on from the files for as long as there is room and no macro is met.
static void read_plain_text(Preprocessor *pp, Tokens *tokens) {
    Lexer *lexer = &pp->lexer;
    for (;;) {
        if (pp->passages && !pp->recording.is_open)
            pp_begin_passage(pp, tokens);
        lexer_take_plain(lexer, tokens, pp->packing, pp->macros);
        bool is_at_end = lexer->at == lexer->end;
        if (!is_at_end && !lexer_is_at_directive(lexer))
            return;
        if (pp->recording.is_open && pp_end_passage(pp, tokens))
            continue;
        if (!is_at_end)
            pp_directive(pp, lexer_next(lexer));
        else if (!pp_leave_file(pp))
            return;
    }
}

Tokens pp_tokens(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies) {
    TraceTime time = trace_begin(pp->job);
    start(pp, path, root, dependencies);
    pp->passages = pp->options->passages;
    Tokens tokens = {0};
    vec_reserve(&pp->job->arena, &tokens, SMALL_SHADER_TOKENS);
    for (;;) {
        pp_take_expanded(pp, &tokens);
        if (pp_reads_file(pp))
            read_plain_text(pp, &tokens);
        if (tokens.count == tokens.capacity)
            grow_output(pp, &tokens, vec_last(&tokens).loc);
        Token *token = &tokens.items[tokens.count];
        bool has_more = read_output(pp, token);
        if (token->kind == TOKEN_STRAY) {
            report_stray(pp, *token);
            continue;
        }
        token->flags |= pp->packing;
        tokens.count++;
        if (!has_more)
            break;
    }
    trace_end(pp->job, time, "preprocessing", 0);
    arena_shrink(&pp->job->arena, tokens.items, tokens.capacity * sizeof(Token),
                 tokens.count * sizeof(Token));
    tokens.capacity = tokens.count;
    return pp->output.read = tokens;
}

const PassageOutput *pp_passage_output(const Preprocessor *pp) {
    return &pp->output;
}

// The macro that -rootsig-define names is read after preprocessing, so the text must keep it.
static void print_root_signature(Preprocessor *pp, const char *name) {
    Tokens tokens;
    if (!name || !pp_expand_macro(pp, name, &tokens))
        return;
    const Macro *macro = pp_find_macro(pp, atom_find(&pp->job->atoms, str_of(name)));
    pp_print_directive(pp, macro->loc, str_format(&pp->job->arena, "define %s", name),
                       (TokenSpan){tokens.items, tokens.count - 1});
}

Str pp_text(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies) {
    Printer *printer = pp->printer = NEW(&pp->job->arena, Printer);
    printer->text.arena = &pp->job->arena;
    start(pp, path, root, dependencies);
    Token previous = {.kind = TOKEN_END};
    for (Token token; read_output(pp, &token); previous = token) {
        if (token.kind == TOKEN_STRAY && pp_spelling(pp, token).data[0] == '\0')
            report_stray(pp, token);
        pp_print_token(pp, previous, token);
        if (printer->text.length > PP_MAX_FILE_SIZE)
            job_fatal(pp->job, token.loc, "the text passes the limit of 256 MiB for a file");
    }
    print_root_signature(pp, pp->options->compile->dxil.root_signature_define);
    text_putc(&printer->text, '\n');
    return text_finish(&printer->text);
}

bool pp_expand_macro(Preprocessor *pp, const char *name, Tokens *tokens) {
    const Macro *macro = pp_find_macro(pp, atom_find(&pp->job->atoms, str_of(name)));
    if (!macro || macro->kind != MACRO_OBJECT)
        return false;
    Token use = {.kind = TOKEN_IDENTIFIER, .text = macro->name, .loc = macro->loc};
    *tokens = (Tokens){0};
    pp_expand_alone(pp, (TokenSpan){&use, 1}, tokens);
    vec_push(&pp->job->arena, tokens, (Token){.kind = TOKEN_END, .loc = macro->loc});
    return true;
}
