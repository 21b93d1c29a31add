// The lexer's fast path against its plain one, with tokens at every place in a window.
#include "check.h"
#include "hlsl/pp/lexer.h"

static Str random_text(Job *job, uint64_t *state) {
    static const char pieces[][12] = {
        "a",     "Zz_$9",  "1",        "0xE", "1.5e",   ".",      "+",       "-",     "<",    ">",
        "=",     "&",      ":",        "(",   "}",      ";",      "/ ",      "#",     "@",    "`",
        "[",     " ",      " ",        "\t",  "\n",     " \r\n ", "\f",      "\\\n",  "\xE9", "'c'",
        "\"s\"", "// c\n", "/* \n */", "{",   "1.#INF", "θ",      "\\u03b8", "\u3000"};
    Text text = {.arena = &job->arena};
    for (uint64_t count = check_random(state) >> 58; count > 0; count--) {
        const char *piece = pieces[(check_random(state) >> 32) % COUNT_OF(pieces)];
        bool is_run = check_random(state) >> 61 == 0;
        for (uint64_t times = is_run ? check_random(state) >> 57 : 1; times > 0; times--)
            text_puts(&text, piece);
    }
    return text_finish(&text);
}

static bool is_same(Token a, Token b) {
    return a.kind == b.kind && a.flags == b.flags && a.text == b.text && a.loc == b.loc;
}

static void test_fast_path(Job *job) {
    struct Macro *no_macro = NULL;
    uint64_t state = 1, taken = 0;
    for (int round = 0; round < 3000; round++) {
        Str text = random_text(job, &state);
        Lexer fast = lexer_start(job, text, 1), plain = fast;
        bool agree = true;
        for (Token next = {.kind = TOKEN_STRAY}; agree && next.kind != TOKEN_END;) {
            Token room[64];
            Tokens tokens = {room, 0, 1 + (uint32_t)(check_random(&state) >> 58)};
            lexer_take_plain(&fast, &tokens, 0, (Macros){&no_macro, 1, 1});
            for (uint32_t i = 0; i < tokens.count; i++)
                agree &= is_same(room[i], lexer_next(&plain));
            taken += tokens.count;
            next = lexer_next(&fast);
            agree &= is_same(next, lexer_next(&plain));
        }
        if (!CHECK(agree))
            fprintf(stderr, "%s\n", text.data);
    }
    CHECK(taken > 100000);
}

// The fast path judges a punctuator by the byte after it.
static void test_pairs(Job *job) {
    struct Macro *no_macro = NULL;
    for (int first = '!'; first <= '~'; first++) {
        for (int second = ' '; second <= '~'; second++) {
            Str text = str_of(str_format(&job->arena, "%c%c. */", first, second));
            Lexer fast = lexer_start(job, text, 1), plain = fast;
            Token token;
            Tokens tokens = {&token, 0, 1};
            lexer_take_plain(&fast, &tokens, 0, (Macros){&no_macro, 1, 1});
            if (!CHECK(tokens.count == 0 || is_same(token, lexer_next(&plain))))
                fprintf(stderr, "%s\n", text.data);
        }
    }
}

// Strings and skipped lines are read in strides, wherever in one their special bytes fall.
static void test_long_lines(Job *job) {
    for (int padding = 0; padding < 40; padding++) {
        const char *quoted = str_format(&job->arena, "\"%*s\\\"'/*%*s\"", padding, "", padding, "");
        Str text = str_of(str_format(&job->arena, "%s%*s/*\n*/ \\\n%*s// '\n;", quoted, padding, "",
                                     padding, ""));
        Lexer reader = lexer_start(job, text, 1), skipper = reader;
        CHECK(str_equal(atom_str(&job->atoms, lexer_next(&reader).text), str_of(quoted)));
        lexer_skip_line(&skipper);
        CHECK(strcmp(skipper.at, "\n;") == 0);
    }
}

int main(void) {
    check_in_job(test_pairs);
    check_in_job(test_long_lines);
    check_in_job(test_fast_path);
    return check_status();
}
