// The lexer. It reads the file as saved: a backslash that joins two lines costs nothing unless it
// is inside a token.
#include "hlsl/pp/lexer.h"

#include "base/number.h"
#include "base/unicode.h"
#include "hlsl/pp/scan.h"

const Punctuator punctuator_rows[UINT8_MAX + 1] = {
#define PUNCTUATOR(id, spelling, precedence, op, properties) \
    [TOKEN_##id] = {spelling, precedence, properties},
#include "hlsl/pp/punctuators.def"
#undef PUNCTUATOR
};

Str token_spelling(const Atoms *atoms, Token token) {
    return token_has_text(token.kind) ? atom_str(atoms, token.text)
                                      : str_of(punctuator_rows[token.kind].spelling);
}

static inline bool is_beyond_ascii(char byte) {
    return (signed char)byte < 0;
}

// Passes each backslash that ends a line. Editors leave blanks after them, so those are allowed.
static const char *skip_splices(const char *at) {
    while (*at == '\\') {
        const char *after = at + 1;
        while (is_plain_blank(*after))
            after++;
        if (*after != '\n')
            break;
        at = after + 1;
    }
    return at;
}

// The backslash that joins the line that `newline` ends to the next, if it is at or after `start`.
static const char *splice_before(const char *start, const char *newline) {
    while (newline > start && is_plain_blank(newline[-1]))
        newline--;
    return newline > start && newline[-1] == '\\' ? newline - 1 : NULL;
}

// Lines are short, and some C libraries' memchr would spend most of one on getting aligned.
static inline const char *find_byte(const Lexer *lexer, const char *at, char byte) {
    for (unsigned length; lexer->end - at >= SCAN_WIDTH; at += SCAN_WIDTH)
        if ((length = scan_length_to(at, byte)) < SCAN_WIDTH)
            return at + length;
    while (at != lexer->end && *at != byte)
        at++;
    return at;
}

// Passes bytes that neither start nor end a quote, a comment or a line. It may stop early.
static inline const char *skip_inert(const char *at, const char *end) {
    for (unsigned length; end - at >= SCAN_WIDTH; at += SCAN_WIDTH)
        if ((length = scan_inert_length(at)) < SCAN_WIDTH)
            return at + length;
    return at;
}

static SourceLoc loc_of(const Lexer *lexer, const char *at) {
    return lexer->start_loc + (SourceLoc)(at - lexer->start);
}

SELDOM static void warn_of_swallowed_line(const Lexer *lexer, const char *splice,
                                          const char *line) {
    while (is_plain_blank(*line))
        line++;
    bool is_code = *line != '\n' && *line != '\0' && !(line[0] == '/' && line[1] == '/');
    if (is_code && !lexer->is_skipping)
        job_warning(lexer->job, WARNING_COMMENT, loc_of(lexer, splice),
                    "this backslash makes the next line a part of the comment");
}

static const char *skip_line_comment(const Lexer *lexer, const char *at) {
    const char *newline = find_byte(lexer, at, '\n');
    for (const char *splice; newline != lexer->end && (splice = splice_before(at, newline));) {
        warn_of_swallowed_line(lexer, splice, newline + 1);
        newline = find_byte(lexer, newline + 1, '\n');
    }
    return newline;
}

static const char *skip_block_comment(const Lexer *lexer, const char *slash, const char *body) {
    for (const char *at = body; (at = find_byte(lexer, at, '/')) != lexer->end; at++) {
        const char *before = at;
        while (before > body && before[-1] == '\n' && splice_before(body, before - 1))
            before = splice_before(body, before - 1);
        if (before > body && before[-1] == '*')
            return at + 1;
    }
    job_fatal(lexer->job, loc_of(lexer, slash), "this comment is never closed");
}

// Returns `at` itself if no comment starts at that slash.
static const char *skip_comment(const Lexer *lexer, const char *at) {
    const char *second = skip_splices(at + 1);
    if (*second == '/')
        return skip_line_comment(lexer, second + 1);
    return *second == '*' ? skip_block_comment(lexer, at, second + 1) : at;
}

// Engines leave these where they join buffers. One at the very start is from UTF-16, and stays to
// be refused.
static const char *skip_nulls(const Lexer *lexer, const char *at) {
    if (at == lexer->end || lexer->start[0] == '\0' || lexer->start[1] == '\0')
        return at;
    if (!lexer->is_skipping)
        job_warning(lexer->job, WARNING_NULL_CHARACTER, loc_of(lexer, at),
                    "a null byte is ignored");
    while (at != lexer->end && *at == '\0')
        at++;
    return at;
}

// Form feeds, DOS's end of file, nulls and Unicode's spaces.
static const char *skip_rare_blank(const Lexer *lexer, const char *at) {
    if (*at == '\f' || *at == '\v' || *at == '\x1A')
        return at + 1;
    if (*at == '\0')
        return skip_nulls(lexer, at);
    return is_beyond_ascii(*at) ? unicode_skip_space(at) : at;
}

static inline const char *skip_blanks(Lexer *lexer) {
    const char *at = lexer->at;
    unsigned flags = lexer->flags;
    for (;;) {
        char byte = *at;
        const char *after = at + 1;
        if (is_plain_blank(byte)) {
            flags |= TOKEN_AFTER_SPACE;
        } else if (byte == '\n' && !lexer->in_directive) {
            flags |= TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE;
        } else if (byte == '\\') {
            after = skip_splices(at);
        } else if (byte == '/' || (signed char)byte < ' ') {
            after = byte == '/' ? skip_comment(lexer, at) : skip_rare_blank(lexer, at);
            flags |= after != at ? TOKEN_AFTER_SPACE : 0;
        } else {
            break;
        }
        if (after == at)
            break;
        at = after;
    }
    lexer->flags = (uint8_t)flags;
    return at;
}

static inline const char *scan_word(const char *at) {
    while (is_word(*++at))
        continue;
    return at;
}

// Goes on from where scan_word stops.
static const char *scan_wide_word(const char *at) {
    for (const char *after; (after = unicode_skip_letter(at)) != at;)
        at = scan_word(after - 1);
    return at;
}

static const char *scan_number(const char *at) {
    bool is_hexadecimal = at[0] == '0' && (at[1] | 0x20) == 'x';
    for (;;) {
        at = scan_word(at);
        bool is_infinity = *at == '#' && at[-1] == '.' && strncmp(at, "#INF", 4) == 0;
        bool is_sign =
            (*at == '+' || *at == '-') && (at[-1] | 0x20) == (is_hexadecimal ? 'p' : 'e');
        if (*at != '.' && !is_infinity && !is_sign)
            return at;
    }
}

// Stops early, and gives TOKEN_STRAY, at a splice or at the end of the line.
static const char *scan_quoted(const char *at, const char *limit, TokenKind *kind) {
    char quote = *at++;
    *kind = TOKEN_STRAY;
    for (; *(at = skip_inert(at, limit)) != quote; at++) {
        if (*at == '\n' || *at == '\0' || skip_splices(at) != at)
            return at;
        if (*at == '\\' && skip_splices(at + 1) != at + 1)
            return at + 1;
        at += *at == '\\' && at[1] != '\0' && at[1] != '\n';
    }
    *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    return at + 1;
}

// What a byte is alone, doubled, before `=`, and doubled before `=`.
static const struct {
    uint8_t single, doubled, assigning, doubled_assigning;
} punctuators[256] = {
    ['('] = {.single = TOKEN_LEFT_PAREN},
    [')'] = {.single = TOKEN_RIGHT_PAREN},
    ['['] = {.single = TOKEN_LEFT_BRACKET},
    [']'] = {.single = TOKEN_RIGHT_BRACKET},
    ['{'] = {.single = TOKEN_LEFT_BRACE},
    ['}'] = {.single = TOKEN_RIGHT_BRACE},
    [','] = {.single = TOKEN_COMMA},
    [';'] = {.single = TOKEN_SEMICOLON},
    ['?'] = {.single = TOKEN_QUESTION},
    ['.'] = {.single = TOKEN_DOT},
    ['~'] = {.single = TOKEN_TILDE},
    [':'] = {TOKEN_COLON, TOKEN_SCOPE, 0, 0},
    ['#'] = {TOKEN_HASH, TOKEN_HASH_HASH, 0, 0},
    ['+'] = {TOKEN_PLUS, TOKEN_PLUS_PLUS, TOKEN_PLUS_ASSIGN, 0},
    ['-'] = {TOKEN_MINUS, TOKEN_MINUS_MINUS, TOKEN_MINUS_ASSIGN, 0},
    ['*'] = {TOKEN_STAR, 0, TOKEN_STAR_ASSIGN, 0},
    ['/'] = {TOKEN_SLASH, 0, TOKEN_SLASH_ASSIGN, 0},
    ['%'] = {TOKEN_PERCENT, 0, TOKEN_PERCENT_ASSIGN, 0},
    ['^'] = {TOKEN_CARET, 0, TOKEN_CARET_ASSIGN, 0},
    ['!'] = {TOKEN_BANG, 0, TOKEN_BANG_EQUAL, 0},
    ['='] = {TOKEN_ASSIGN, 0, TOKEN_EQUAL_EQUAL, 0},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AND_AND, TOKEN_AMPERSAND_ASSIGN, 0},
    ['|'] = {TOKEN_PIPE, TOKEN_PIPE_PIPE, TOKEN_PIPE_ASSIGN, 0},
    ['<'] = {TOKEN_LESS, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {TOKEN_GREATER, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT_ASSIGN},
};

static inline const char *scan_punctuator(const char *at, TokenKind *kind) {
    unsigned char byte = (unsigned char)at[0];
    unsigned found = punctuators[byte].single;
    size_t length = 1;
    if (at[1] == '=' && punctuators[byte].assigning) {
        found = punctuators[byte].assigning;
        length = 2;
    } else if (at[1] == at[0] && punctuators[byte].doubled) {
        bool assigns = at[2] == '=' && punctuators[byte].doubled_assigning;
        found = assigns ? punctuators[byte].doubled_assigning : punctuators[byte].doubled;
        length = assigns ? 3 : 2;
    } else if (byte == '-' && at[1] == '>') {
        found = TOKEN_ARROW;
        length = 2;
    } else if (byte == '.' && at[1] == '.' && at[2] == '.') {
        found = TOKEN_ELLIPSIS;
        length = 3;
    }
    *kind = (TokenKind)found;
    return at + length;
}

// Returns the end of the token that starts at `at`, in text that ends at `limit`. It knows nothing
// of splices.
static inline const char *scan_token(const char *at, const char *limit, TokenKind *kind) {
    if (char_is_digit(at[0]) || (at[0] == '.' && char_is_digit(at[1]))) {
        *kind = TOKEN_NUMBER;
        return scan_number(at);
    }
    const char *end = is_word(*at) ? scan_word(at) : at;
    if (is_beyond_ascii(*end))
        end = scan_wide_word(end);
    if (end != at) {
        *kind = TOKEN_IDENTIFIER;
        return end;
    }
    if (punctuators[(unsigned char)*at].single)
        return scan_punctuator(at, kind);
    if (*at == '"' || *at == '\'')
        return scan_quoted(at, limit, kind);
    *kind = TOKEN_STRAY;
    for (at++; (at[-1] & 0x80) && (*at & 0x80);)
        at++;
    return at;
}

TokenKind lexer_classify(Str text) {
    TokenKind kind;
    const char *end = text.data + text.length;
    return scan_token(text.data, end, &kind) == end ? kind : TOKEN_STRAY;
}

static inline Atom intern_spelling(Lexer *lexer, const char *at, const char *end) {
    Str text = {at, (size_t)(end - at)};
    bool has_room = (size_t)(lexer->end - at) >= sizeof(ShortText);
    return has_room ? atom_intern_in_buffer(&lexer->job->atoms, text)
                    : atom_intern(&lexer->job->atoms, text);
}

// Copies one byte, or the letter that \uXXXX or \UXXXXXXXX names outside quotes, and returns its
// end.
static const char *copy_character(const Lexer *lexer, const char *at, Text *copy) {
    size_t start = copy->length, digits = at[0] != '\\'  ? 0
                                          : at[1] == 'u' ? 4
                                          : at[1] == 'U' ? 8
                                                         : 0;
    bool is_quoted = *lexer->at == '"' || *lexer->at == '\'';
    uint64_t point;
    if (digits > 0 && !is_quoted && (size_t)(lexer->end - at) >= 2 + digits &&
        number_parse_unsigned((Str){at + 2, digits}, 16, &point) && point <= 0x10FFFF) {
        text_put_utf8(copy, (uint32_t)point);
        const char *letter = text_finish(copy).data + start;
        if (unicode_skip_letter(letter) != letter)
            return at + 2 + digits;
        copy->length = start;
    }
    text_putc(copy, *at);
    return at + 1;
}

// Returns the end of the text that gives the copy at least that length, or the end of all.
static const char *copy_unspliced(const Lexer *lexer, Text *copy, size_t length) {
    const char *at = lexer->at;
    for (copy->length = 0; copy->length < length && (at = skip_splices(at)) != lexer->end;)
        at = copy_character(lexer, at, copy);
    return at;
}

// For a token that a backslash starts or interrupts. It scans a plain copy, in a window that
// doubles until the token ends well inside it.
static Token lex_spliced(Lexer *lexer, Token token) {
    enum { LOOKAHEAD = 4 }; // the bytes of one character
    Arena *scratch = &lexer->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Text copy = {.arena = scratch};
    for (size_t window = 64;; window *= 2) {
        copy_unspliced(lexer, &copy, window);
        const char *text = text_finish(&copy).data;
        TokenKind kind;
        size_t length = (size_t)(scan_token(text, text + copy.length, &kind) - text);
        if (length + LOOKAHEAD < window) {
            token.kind = (uint8_t)kind;
            token.text =
                token_has_text(kind) ? atom_intern(&lexer->job->atoms, (Str){text, length}) : 0;
            lexer->at = copy_unspliced(lexer, &copy, length);
            arena_rewind(scratch, mark);
            return token;
        }
    }
}

Lexer lexer_start(Job *job, Str text, SourceLoc loc) {
    return (Lexer){.job = job,
                   .start = text.data,
                   .end = text.data + text.length,
                   .at = text.data,
                   .start_loc = loc,
                   .flags = TOKEN_STARTS_LINE};
}

void lexer_read(Lexer *lexer, Token *token) {
    const char *at = lexer->at = skip_blanks(lexer);
    *token = (Token){TOKEN_END, lexer->flags, 0, lexer_loc(lexer)};
    if (at == lexer->end || *at == '\n')
        return;
    lexer->flags = 0;
    TokenKind kind;
    const char *end = scan_token(at, lexer->end, &kind);
    if (*end == '\\' || *at == '\\') {
        *token = lex_spliced(lexer, *token);
        return;
    }
    token->kind = (uint8_t)kind;
    token->text = token_has_text(kind) ? intern_spelling(lexer, at, end) : 0;
    lexer->at = end;
}

// Where tokens may start in the next SCAN_WINDOW bytes, as a bit for each. Finding one token then
// does not wait for the end of the one before, so the processor works on several at once.
typedef struct Window {
    const char *base;
    uint64_t starts;                     // each word, and each other byte that is not blank
    uint64_t after_space, after_newline; // each moved up by the position of its TokenFlags bit
    uint64_t outside_words;
} Window;

static inline Window open_window(const Lexer *lexer, const char *at) {
    // A word that starts later would often end outside the window.
    const uint64_t early = UINT64_MAX >> SCAN_WIDTH;
    char padded[SCAN_WINDOW];
    const char *bytes = at;
    if (lexer->end - at < SCAN_WINDOW)
        bytes = memcpy(memset(padded, 0, sizeof padded), at, (size_t)(lexer->end - at));
    ByteClasses classes = scan_classes(bytes);
    return (Window){.base = at,
                    .starts = early & ~classes.blanks & ~(classes.words & classes.words << 1),
                    .after_space = classes.blanks << 1,
                    // A newline carries out of its run of blanks, into the byte that follows.
                    .after_newline = (classes.blanks + classes.newlines) * TOKEN_STARTS_LINE,
                    .outside_words = ~classes.words};
}

// The TokenFlags that the blanks before a start give it.
static inline unsigned spacing_at(const Window *window, unsigned offset) {
    return (unsigned)((window->after_space >> offset & TOKEN_AFTER_SPACE) |
                      (window->after_newline >> offset & TOKEN_STARTS_LINE));
}

static inline const char *word_end(const Window *window, unsigned offset) {
    uint64_t ends = window->outside_words >> offset;
    const char *at = window->base + offset;
    return ends != 0 ? at + lowest_set_bit(ends) : scan_word(at);
}

// Most numbers are one word, or two with a dot between.
static inline const char *number_end(const Window *window, const char *at, const char *first_end) {
    const char *end = first_end;
    if (*end == '.' && end + 1 - window->base < SCAN_WINDOW)
        end = word_end(window, (unsigned)(end + 1 - window->base));
    return *end == '.' || *end == '#' || *end == '+' || *end == '-' ? scan_number(at) : end;
}

// For a token that has starts inside it, as `1.5` and `<<=` have.
static inline void pass_starts_before(Window *window, const char *end) {
    size_t offset = (size_t)(end - window->base);
    window->starts &= offset < SCAN_WINDOW ? UINT64_MAX << offset : 0;
}

// Whether a token that seems to end here may go on, after a splice or with a letter beyond ASCII.
static inline bool may_go_on(const char *end) {
    return *end == '\\' || is_beyond_ascii(*end);
}

// Whether this byte, which is of no word, is surely a whole punctuator. Most are, and one branch
// that says so is easier to predict than the several that would say why.
static inline bool stands_alone(const char *at) {
    enum { UNLESS_JOINED = 1, ALWAYS };
    // clang-format off
    static const uint8_t firsts[256] = {
        ['('] = ALWAYS, [')'] = ALWAYS, ['['] = ALWAYS, [']'] = ALWAYS, ['{'] = ALWAYS,
        ['}'] = ALWAYS, [','] = ALWAYS, [';'] = ALWAYS, ['?'] = ALWAYS,
        ['.'] = UNLESS_JOINED, ['='] = UNLESS_JOINED, ['+'] = UNLESS_JOINED, ['-'] = UNLESS_JOINED,
        ['*'] = UNLESS_JOINED, ['/'] = UNLESS_JOINED, ['<'] = UNLESS_JOINED, ['>'] = UNLESS_JOINED,
        [':'] = UNLESS_JOINED, ['&'] = UNLESS_JOINED, ['|'] = UNLESS_JOINED,
    };
    static const bool joins[256] = {
        ['.'] = 1, ['='] = 1, ['+'] = 1, ['-'] = 1, ['*'] = 1, ['/'] = 1, ['<'] = 1, ['>'] = 1,
        [':'] = 1, ['&'] = 1, ['|'] = 1, ['\\'] = 1, ['0'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    };
    // clang-format on
    unsigned first = firsts[(unsigned char)at[0]];
    return first != 0 && first > joins[(unsigned char)at[1]]; // nothing follows the final null
}

void lexer_take_plain(Lexer *lexer, Tokens *out, uint8_t flags, Macros macros) {
    Token *token = out->items + out->count;
    const char *at = lexer->at;
    unsigned spacing = lexer->flags;
    Window window = {0};
    for (const Token *limit = out->items + out->capacity; token != limit;) {
        if (window.starts == 0)
            window = open_window(lexer, at);
        if (window.starts == 0) {
            for (; is_plain_blank(*at) || *at == '\n'; at++)
                spacing |= TOKEN_AFTER_SPACE | (*at == '\n' ? TOKEN_STARTS_LINE : 0);
            continue;
        }
        unsigned offset = lowest_set_bit(window.starts);
        window.starts &= window.starts - 1;
        at = window.base + offset;
        spacing |= spacing_at(&window, offset);

        const char *end = at + 1;
        TokenKind kind = (TokenKind)punctuators[(unsigned char)*at].single;
        Atom text = 0;
        if (is_word(*at)) {
            kind = TOKEN_IDENTIFIER;
            end = word_end(&window, offset);
            if (char_is_digit(*at)) {
                kind = TOKEN_NUMBER;
                end = number_end(&window, at, end);
                pass_starts_before(&window, end);
            }
            text = intern_spelling(lexer, at, end);
            if (macros_find(macros, text) || may_go_on(end))
                break;
        } else if (stands_alone(at)) {
            // There is no more to find out.
        } else if (kind == TOKEN_END || kind == TOKEN_HASH ||
                   (kind == TOKEN_DOT && char_is_digit(*end))) {
            break;
        } else if (kind == TOKEN_SLASH && (end = skip_comment(lexer, at)) != at) {
            at = end;
            spacing |= TOKEN_AFTER_SPACE;
            window.starts = 0;
            continue;
        } else {
            end = scan_punctuator(at, &kind);
            if (may_go_on(end))
                break;
            pass_starts_before(&window, end);
        }
        *token++ = (Token){(uint8_t)kind, (uint8_t)(spacing | flags), text, loc_of(lexer, at)};
        spacing = 0;
        at = end;
    }
    out->count = (uint32_t)(token - out->items);
    lexer->at = at;
    lexer->flags = (uint8_t)spacing;
}

char lexer_peek(Lexer *lexer) {
    lexer->at = skip_blanks(lexer);
    return *lexer->at;
}

// A quote that is not closed reaches to the end of its line.
void lexer_skip_line(Lexer *lexer) {
    const char *at = lexer->at;
    char quote = '\0';
    while ((at = skip_splices(skip_inert(at, lexer->end))) != lexer->end && *at != '\n') {
        const char *after = *at == '/' && !quote ? skip_comment(lexer, at) : at;
        if (after != at) {
            at = after;
            continue;
        }
        char byte = *at++;
        if (quote && byte == '\\') {
            at = skip_splices(at);
            at += at != lexer->end && *at != '\n';
        } else if (byte == quote) {
            quote = '\0';
        } else if (!quote && (byte == '"' || byte == '\'')) {
            quote = byte;
        }
    }
    lexer->at = at;
}

// From the end of a line, passes whole lines that can neither be a directive nor hide one.
static void skip_plain_lines(Lexer *lexer) {
    const char *at = lexer->at;
    for (unsigned length = SCAN_WIDTH; length == SCAN_WIDTH && lexer->end - at > SCAN_WIDTH;
         at += length)
        length = scan_plain_length(at);
    while (at != lexer->at && *at != '\n')
        at--;
    lexer->at = at;
}

bool lexer_skip_to_directive(Lexer *lexer) {
    for (;;) {
        lexer->in_directive = false;
        skip_plain_lines(lexer);
        char first = lexer_peek(lexer);
        if (lexer->at == lexer->end)
            return false;
        if (first == '#') {
            lexer->at++;
            lexer->in_directive = true;
            return true;
        }
        lexer_skip_line(lexer);
    }
}

bool lexer_header_name(Lexer *lexer, Str *name) {
    char first = lexer_peek(lexer);
    if (first != '"' && first != '<')
        return false;
    size_t length = 1 + strcspn(lexer->at + 1, first == '<' ? ">\n" : "\"\n");
    if (lexer->at[length] == '\n' || lexer->at[length] == '\0')
        return false;
    *name = (Str){lexer->at, length + 1};
    lexer->at += length + 1;
    return true;
}
