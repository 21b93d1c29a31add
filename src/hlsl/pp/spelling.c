// Between tokens and their text: quoting, stringising and pasting.
#include "hlsl/pp/state.h"

// Pasting a token to itself doubles it, and so does quoting a quote.
static void put_escaped(Text *text, Str contents) {
    for (size_t i = 0; i < contents.length; i++) {
        char byte = contents.data[i];
        if (byte == '"' || byte == '\\' || byte == '\n')
            text_putc(text, '\\');
        text_putc(text, (char)(byte == '\n' ? 'n' : byte));
    }
}

void pp_put_quoted(Text *text, Str contents) {
    text_putc(text, '"');
    put_escaped(text, contents);
    text_putc(text, '"');
}

void pp_put_tokens(const Preprocessor *pp, Text *text, TokenSpan tokens) {
    for (uint32_t i = 0; i < tokens.count; i++) {
        if (i > 0 && tokens.items[i].flags & TOKEN_AFTER_SPACE)
            text_putc(text, ' ');
        text_append(text, pp_spelling(pp, tokens.items[i]));
    }
}

Str pp_unquote(Preprocessor *pp, Token string) {
    Str quoted = pp_spelling(pp, string);
    Text text = {.arena = &pp->job->arena};
    for (size_t i = 1; i + 1 < quoted.length; i++) {
        i += quoted.data[i] == '\\' && (quoted.data[i + 1] == '"' || quoted.data[i + 1] == '\\');
        text_putc(&text, quoted.data[i]);
    }
    return text_finish(&text);
}

static Str take_spelling(Preprocessor *pp, Token token) {
    Str spelling = pp_spelling(pp, token);
    pp->made_bytes += spelling.length;
    if (pp->made_bytes > PP_MAX_MADE_BYTES)
        job_fatal(pp->job, token.loc, "the text made by # and ## passes the limit of %d MiB",
                  PP_MAX_MADE_BYTES >> 20);
    return spelling;
}

Atom pp_stringise(Preprocessor *pp, TokenSpan tokens) {
    Arena *scratch = &pp->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Text text = {.arena = scratch};
    text_putc(&text, '"');
    for (uint32_t i = 0; i < tokens.count; i++) {
        Token token = tokens.items[i];
        if (i > 0 && token.flags & TOKEN_AFTER_SPACE)
            text_putc(&text, ' ');
        if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER)
            put_escaped(&text, take_spelling(pp, token));
        else
            text_append(&text, take_spelling(pp, token));
    }
    text_putc(&text, '"');
    Str string = text_finish(&text);
    if (lexer_classify(string) != TOKEN_STRING) {
        job_error(pp->job, tokens.items[0].loc, "'#' gives %s, which is not a string", string.data);
        string = STR("\"\"");
    }
    Atom atom = atom_intern(&pp->job->atoms, string);
    arena_rewind(scratch, mark);
    return atom;
}

bool pp_paste(Preprocessor *pp, Token *left, Token right, SourceLoc loc) {
    Job *job = pp->job;
    ArenaMark mark = arena_mark(&job->scratch);
    Text text = {.arena = &job->scratch};
    text_append(&text, take_spelling(pp, *left));
    text_append(&text, take_spelling(pp, right));
    Str joined = text_finish(&text);
    TokenKind kind = lexer_classify(joined);
    if (kind == TOKEN_STRAY)
        job_error(job, loc, "pasting gives '%s', which is not one token", joined.data);
    else
        *left = (Token){(uint8_t)kind, left->flags & TOKEN_SPACING,
                        token_has_text(kind) ? atom_intern(&job->atoms, joined) : 0, loc};
    arena_rewind(&job->scratch, mark);
    return kind != TOKEN_STRAY;
}
