// The text of -P. Tokens keep their files and lines, so messages about it point into the source.
#include "hlsl/pp/state.h"

enum { MAX_BLANK_LINES = 8, MAX_INDENT = 64 };

static bool is_line_empty(const Printer *printer) {
    return printer->text.length == 0 || printer->text.data[printer->text.length - 1] == '\n';
}

static void end_line(Printer *printer) {
    text_putc(&printer->text, '\n');
    printer->line++;
}

static void start_line(Printer *printer, SourcePosition position) {
    if (!is_line_empty(printer))
        end_line(printer);
    if (!printer->path || strcmp(printer->path, position.path) != 0 ||
        position.line < printer->line || position.line - printer->line > MAX_BLANK_LINES) {
        text_format(&printer->text, "#line %u ", position.line);
        pp_put_quoted(&printer->text, str_of(position.path));
        text_putc(&printer->text, '\n');
        printer->path = position.path;
        printer->line = position.line;
    }
    while (printer->line < position.line)
        end_line(printer);
}

void pp_print_file_start(Preprocessor *pp) {
    if (!pp->printer)
        return;
    pp->printer->path = NULL;
    start_line(pp->printer, source_position(&pp->job->sources, pp->lexer.start_loc));
}

// Whether two tokens that macros brought together could be read as something else.
static bool could_join(Token left, Token right) {
    bool left_is_word = left.kind == TOKEN_IDENTIFIER || left.kind == TOKEN_NUMBER;
    bool right_is_word = right.kind == TOKEN_IDENTIFIER || right.kind == TOKEN_NUMBER;
    bool left_is_operator = token_has(left.kind, TOKEN_JOINS);
    bool right_is_operator = token_has(right.kind, TOKEN_JOINS);
    if (left.kind == TOKEN_NUMBER || (left.kind == TOKEN_DOT && right.kind == TOKEN_NUMBER))
        return right_is_word || right_is_operator;
    return (left_is_word && right_is_word) || (left_is_operator && right_is_operator);
}

void pp_print_token(Preprocessor *pp, Token previous, Token token) {
    Printer *printer = pp->printer;
    if (token.flags & TOKEN_STARTS_LINE || is_line_empty(printer)) {
        SourcePosition position = source_position(&pp->job->sources, token.loc);
        start_line(printer, position);
        const char *line = position.file->text.data + position.offset - (position.column - 1);
        text_append(&printer->text,
                    (Str){line, min_u32((uint32_t)strspn(line, " \t"), MAX_INDENT)});
    } else if (token.flags & TOKEN_AFTER_SPACE || could_join(previous, token)) {
        text_putc(&printer->text, ' ');
    }
    text_append(&printer->text, pp_spelling(pp, token));
}

void pp_print_directive(Preprocessor *pp, SourceLoc loc, const char *name, TokenSpan tokens) {
    Printer *printer = pp->printer;
    start_line(printer, source_position(&pp->job->sources, loc));
    text_format(&printer->text, "#%s ", name);
    pp_put_tokens(pp, &printer->text, tokens);
    end_line(printer);
}
