// Macro expansion (C11 6.10.3). Replacements wait on a stack and are read before the file, and a
// macro is off while its own is there. Only the expansion of arguments recurses.
#include "hlsl/pp/sightings.h"
#include "hlsl/pp/state.h"

// Each is a range in one of the call's buffers.
typedef struct Argument {
    uint32_t start, count;
    uint32_t expanded_start, expanded_count;
    bool is_expanded;
} Argument;

typedef struct Call {
    Macro *macro;
    SourceLoc loc;
    Argument *arguments;
    TokenBuffer *written, *expanded;
} Call;

TokenBuffer *pp_take_buffer(Preprocessor *pp) {
    TokenBuffer *buffer = pp->free_buffers;
    if (!buffer)
        return NEW(&pp->job->arena, TokenBuffer);
    pp->free_buffers = buffer->next_free;
    buffer->tokens.count = 0;
    return buffer;
}

void pp_give_back(Preprocessor *pp, TokenBuffer *buffer) {
    buffer->next_free = pp->free_buffers;
    pp->free_buffers = buffer;
}

static void charge(Preprocessor *pp, uint32_t tokens, SourceLoc loc) {
    if (tokens > PP_MAX_EXPANSION_WORK - pp->expansion_work)
        job_fatal(pp->job, loc, "macro expansion passes the limit of %d tokens",
                  PP_MAX_EXPANSION_WORK);
    pp->expansion_work += tokens;
}

static void push_expansion(Preprocessor *pp, TokenSpan tokens, Expansion expansion) {
    expansion.next = tokens.items;
    expansion.end = tokens.count > 0 ? tokens.items + tokens.count : tokens.items;
    if (expansion.macro)
        expansion.macro->is_expanding = true;
    vec_push(&pp->job->arena, &pp->expansions, expansion);
}

static void pop_expansion(Preprocessor *pp) {
    Expansion expansion = vec_pop(&pp->expansions);
    if (expansion.macro)
        expansion.macro->is_expanding = false;
    if (expansion.buffer)
        pp_give_back(pp, expansion.buffer);
}

// The expansion that the next token comes from, or null if it comes from the file.
static inline Expansion *current_expansion(Preprocessor *pp) {
    while (pp->expansions.count > 0) {
        Expansion *top = &vec_last(&pp->expansions);
        if (top->next != top->end || !top->macro)
            return top;
        pop_expansion(pp);
    }
    return NULL;
}

bool pp_reads_file(Preprocessor *pp) {
    return current_expansion(pp) == NULL;
}

void pp_take_expanded(Preprocessor *pp, Tokens *out) {
    Expansion *expansion = current_expansion(pp);
    if (!expansion)
        return;
    const Token *next = expansion->next;
    for (; next != expansion->end && out->count != out->capacity; next++) {
        if (next->kind == TOKEN_STRAY || pp_find_macro(pp, next->text))
            break;
        out->items[out->count++] = (Token){next->kind, next->flags | pp->packing, next->text,
                                           next->loc + expansion->loc_shift};
    }
    expansion->next = next;
}

void pp_finish_line(Preprocessor *pp) {
    while (pp->expansions.count > 0)
        pop_expansion(pp);
    lexer_skip_line(&pp->lexer);
}

static inline void read_raw(Preprocessor *pp, Token *token) {
    Expansion *expansion = current_expansion(pp);
    if (!expansion) {
        lexer_read(&pp->lexer, token);
        while (token->kind == TOKEN_HASH && token->flags & TOKEN_STARTS_LINE) {
            pp_directive(pp, *token);
            lexer_read(&pp->lexer, token);
        }
    } else if (expansion->next == expansion->end) {
        *token = (Token){.kind = TOKEN_END};
    } else {
        *token = *expansion->next++;
        token->loc += expansion->loc_shift;
        const Macro *macro = pp_find_macro(pp, token->text);
        if (macro && macro->is_expanding)
            token->flags |= TOKEN_NO_EXPAND;
    }
}

Token pp_next_raw(Preprocessor *pp) {
    Token token;
    read_raw(pp, &token);
    return token;
}

static bool is_called(Preprocessor *pp) {
    const Expansion *expansion = current_expansion(pp);
    if (!expansion)
        return lexer_peek(&pp->lexer) == '(';
    return expansion->next != expansion->end && expansion->next->kind == TOKEN_LEFT_PAREN;
}

static bool check_argument_count(Preprocessor *pp, const Call *call, uint32_t count) {
    const Macro *macro = call->macro;
    uint32_t needed = macro->parameter_count - (uint32_t)macro->is_variadic;
    if (macro->parameter_count == 0 && count == 1 && call->written->tokens.count == 0)
        return true;
    if (count >= needed && count <= macro->parameter_count)
        return true;
    job_error(pp->job, call->loc, "the macro '%s' takes %s%u argument%s, not %u",
              atom_text(&pp->job->atoms, macro->name), macro->is_variadic ? "at least " : "",
              needed, needed == 1 ? "" : "s", count);
    job_note(pp->job, macro->loc, "it is defined here");
    return false;
}

// While a call is being typed, an analysis goes on with what it swallowed, as plain code.
static SELDOM void reread_arguments(Preprocessor *pp, const Call *call) {
    Tokens written = call->written->tokens;
    SIGHT(pp->job, LAST_ERROR, call->loc, pp->job->diagnostics.count, NULL);
    charge(pp, written.count, call->loc);
    push_expansion(
        pp, (TokenSpan){COPY_ARRAY(&pp->job->arena, written.items, written.count), written.count},
        (Expansion){.macro = call->macro});
}

// Reads from the opening parenthesis to the closing one.
static bool read_arguments(Preprocessor *pp, Call *call) {
    const Macro *macro = call->macro;
    Tokens *written = &call->written->tokens;
    uint32_t position = 0;
    pp_next_raw(pp);
    for (uint32_t depth = 0;;) {
        // It is read in place, and counted only if it is kept.
        vec_reserve(&pp->job->arena, written, 1);
        Token *token = &written->items[written->count];
        read_raw(pp, token);
        if (token->kind == TOKEN_END) {
            job_error(pp->job, call->loc, "the arguments of the macro '%s' have no closing ')'",
                      atom_text(&pp->job->atoms, macro->name));
            if (pp->job->sightings != NULL)
                reread_arguments(pp, call);
            return false;
        }
        if (token->kind == TOKEN_RIGHT_PAREN && depth-- == 0)
            break;
        depth += token->kind == TOKEN_LEFT_PAREN;
        bool takes_rest = macro->is_variadic && position + 1 == macro->parameter_count;
        if (token->kind == TOKEN_COMMA && depth == 0 && !takes_rest) {
            position++;
            if (pp->job->sightings != NULL) // between two arguments, for reread_arguments
                written->count++;
            continue;
        }
        if (position < macro->parameter_count && call->arguments[position].count++ == 0)
            call->arguments[position].start = written->count;
        token->flags &= (uint8_t)~TOKEN_STARTS_LINE;
        written->count++;
    }
    charge(pp, written->count + position, call->loc);
    return check_argument_count(pp, call, position + 1);
}

void pp_expand_alone(Preprocessor *pp, TokenSpan tokens, Tokens *expanded) {
    uint8_t owed_spacing = pp->owed_spacing;
    pp->owed_spacing = 0;
    job_descend(pp->job, tokens.count > 0 ? tokens.items[0].loc : 0);
    push_expansion(pp, tokens, (Expansion){0});
    for (Token token; (token = pp_next(pp)).kind != TOKEN_END;)
        vec_push(&pp->job->arena, expanded, token);
    pop_expansion(pp);
    job_ascend(pp->job);
    pp->owed_spacing = owed_spacing;
}

static TokenSpan span_of(const TokenBuffer *buffer, uint32_t start, uint32_t count) {
    return (TokenSpan){count > 0 ? buffer->tokens.items + start : NULL, count};
}

static TokenSpan written_argument(const Call *call, uint32_t position) {
    return span_of(call->written, call->arguments[position].start, call->arguments[position].count);
}

static bool names_macro(Preprocessor *pp, TokenSpan tokens) {
    for (uint32_t i = 0; i < tokens.count; i++)
        if (pp_find_macro(pp, tokens.items[i].text))
            return true;
    return false;
}

static TokenSpan expanded_argument(Preprocessor *pp, Call *call, uint32_t position) {
    Argument *argument = &call->arguments[position];
    Tokens *expanded = &call->expanded->tokens;
    if (!argument->is_expanded) {
        TokenSpan written = written_argument(call, position);
        if (!names_macro(pp, written))
            return written;
        argument->is_expanded = true;
        argument->expanded_start = expanded->count;
        pp_expand_alone(pp, written, expanded);
        argument->expanded_count = expanded->count - argument->expanded_start;
    }
    return span_of(call->expanded, argument->expanded_start, argument->expanded_count);
}

// The first token takes the spacing of `replaced`, the token of the body that these stand for.
static void append_operand(Preprocessor *pp, Tokens *out, TokenSpan operand, Token replaced,
                           bool is_pasted) {
    if (operand.count == 0)
        return;
    charge(pp, operand.count, replaced.loc);
    Token first = operand.items[0];
    first.flags = (uint8_t)((first.flags & ~TOKEN_SPACING) | (replaced.flags & TOKEN_AFTER_SPACE));
    if (is_pasted) {
        SIGHT(pp->job, PASTED, vec_last(out).loc, vec_last(out).text, NULL);
        SIGHT(pp->job, PASTED, first.loc, first.text, NULL);
    }
    if (!is_pasted || !pp_paste(pp, &vec_last(out), first, replaced.loc))
        vec_push(&pp->job->arena, out, first);
    for (uint32_t i = 1; i < operand.count; i++)
        vec_push(&pp->job->arena, out, operand.items[i]);
}

// Whether the body's token at `i` ends `, ## __VA_ARGS__`, which pastes nothing, and loses its
// comma when there are no such arguments.
static bool follows_optional_comma(const Macro *macro, uint32_t i) {
    const Token *body = macro->body.items;
    return macro->is_variadic && body[i].text + 1 == macro->parameter_count && i >= 2 &&
           body[i - 1].kind == TOKEN_HASH_HASH && body[i - 2].kind == TOKEN_COMMA;
}

static void substitute(Preprocessor *pp, Call *call, uint32_t loc_shift, Tokens *out) {
    const Macro *macro = call->macro;
    TokenSpan body = macro->body;
    bool is_pasted = false; // to the operand before it
    bool left_is_empty = true;
    for (uint32_t i = 0; i < body.count; i++) {
        Token token = body.items[i];
        token.loc += loc_shift;
        TokenSpan operand = {&token, 1};
        if (token.kind == TOKEN_HASH_HASH) {
            is_pasted = true;
            continue;
        }
        if (token.kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION) {
            TokenSpan quoted = written_argument(call, body.items[++i].text);
            for (uint32_t j = 0; pp->job->sightings != NULL && j < quoted.count; j++)
                SIGHT(pp->job, PASTED, quoted.items[j].loc, quoted.items[j].text, NULL);
            token.kind = TOKEN_STRING;
            token.text = pp_stringise(pp, quoted);
        } else if (token.kind == TOKEN_PARAMETER) {
            bool is_beside_paste =
                is_pasted || (i + 1 < body.count && body.items[i + 1].kind == TOKEN_HASH_HASH);
            bool is_raw = is_beside_paste && !pp->options->expands_before_pasting;
            operand = is_raw ? written_argument(call, token.text)
                             : expanded_argument(pp, call, token.text);
            if (follows_optional_comma(macro, i)) {
                out->count -= operand.count == 0;
                is_pasted = false;
            }
        }
        append_operand(pp, out, operand, token, is_pasted && !left_is_empty);
        left_is_empty = operand.count == 0 && (left_is_empty || !is_pasted);
        is_pasted = false;
    }
}

// Gives the expansion its own locations, and returns how far they are from the body's.
static uint32_t enter_macro(Preprocessor *pp, const Macro *macro, SourceLoc loc) {
    charge(pp, macro->body.count + 1, loc);
    if (macro->body.count == 0)
        return 0;
    SourceLoc start = source_enter_macro(&pp->job->sources, macro->name, macro->body_loc,
                                         macro->body_length, loc);
    if (start == 0)
        job_fatal(pp->job, loc, "the source and its macro expansions pass the limit of 4 GiB");
    return start - macro->body_loc;
}

static void expand(Preprocessor *pp, Macro *macro, SourceLoc loc) {
    SIGHT(pp->job, MACRO, loc, macro->name, macro);
    TokenSpan body = pp_macro_body(pp, macro);
    if (macro->kind == MACRO_OBJECT && !macro->pastes) {
        push_expansion(pp, body,
                       (Expansion){.macro = macro, .loc_shift = enter_macro(pp, macro, loc)});
        return;
    }
    Arena *scratch = &pp->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Call call = {macro, loc, NEW_ARRAY(scratch, Argument, macro->parameter_count), NULL, NULL};
    call.written = pp_take_buffer(pp);
    call.expanded = pp_take_buffer(pp);
    if (macro->kind == MACRO_OBJECT || read_arguments(pp, &call)) {
        TokenBuffer *buffer = pp_take_buffer(pp);
        substitute(pp, &call, enter_macro(pp, macro, loc), &buffer->tokens);
        push_expansion(pp, span_of(buffer, 0, buffer->tokens.count),
                       (Expansion){.macro = macro, .buffer = buffer});
    }
    pp_give_back(pp, call.expanded);
    pp_give_back(pp, call.written);
    arena_rewind(scratch, mark);
}

static Token compute(Preprocessor *pp, MacroKind kind, Token token) {
    Job *job = pp->job;
    ArenaMark mark = arena_mark(&job->scratch);
    Text text = {.arena = &job->scratch};
    if (kind == MACRO_FILE)
        pp_put_quoted(&text, str_of(source_position(&job->sources, token.loc).path));
    else if (kind == MACRO_BASE_FILE)
        pp_put_quoted(&text, str_of(pp->open_files.items[0].file->source->path));
    else if (kind == MACRO_INCLUDE_LEVEL)
        text_format(&text, "%u", pp->open_files.count - 1);
    else if (kind == MACRO_LINE)
        text_format(&text, "%u", source_position(&job->sources, token.loc).line);
    else
        text_format(&text, "%u", pp->counter++);
    token.kind = kind == MACRO_FILE || kind == MACRO_BASE_FILE ? TOKEN_STRING : TOKEN_NUMBER;
    token.text = atom_intern(&job->atoms, text_finish(&text));
    arena_rewind(&job->scratch, mark);
    return token;
}

// __has_feature(name) and its kin, which mean the same in code as in a condition.
static Token answer_feature_query(Preprocessor *pp, Token token) {
    pp_next_raw(pp);
    Token name = pp_next_raw(pp);
    if (name.kind != TOKEN_IDENTIFIER || pp_next_raw(pp).kind != TOKEN_RIGHT_PAREN)
        job_error(pp->job, token.loc, "expected one name in parentheses");
    bool is_present = pp_is_word(pp, name, "hlsl_vk_buffer_pointer");
    token.kind = TOKEN_NUMBER;
    token.text = atom_intern(&pp->job->atoms, is_present ? STR("1") : STR("0"));
    return token;
}

void pp_read(Preprocessor *pp, Token *token) {
    for (;;) {
        read_raw(pp, token);
        token->flags |= pp->owed_spacing;
        pp->owed_spacing = 0;
        Macro *macro = pp_find_macro(pp, token->text);
        if (macro && macro->kind == MACRO_HAS_FEATURE && is_called(pp)) {
            *token = answer_feature_query(pp, *token);
            return;
        }
        if (!macro || token->flags & TOKEN_NO_EXPAND || macro->kind == MACRO_PRAGMA ||
            macro->kind == MACRO_HAS_INCLUDE || macro->kind == MACRO_HAS_FEATURE)
            return;
        if (macro->kind != MACRO_OBJECT && macro->kind != MACRO_FUNCTION) {
            *token = compute(pp, (MacroKind)macro->kind, *token);
            return;
        }
        if (macro->kind == MACRO_FUNCTION && !is_called(pp))
            return;
        expand(pp, macro, token->loc);
        pp->owed_spacing = token->flags & TOKEN_SPACING;
    }
}
