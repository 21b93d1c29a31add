// The preprocessor, on files held in memory.
#include "check.h"
#include "hlsl/pp/pp.h"

typedef struct Case {
    const char *source, *expected;
} Case;

static const Case headers[] = {
    {"once.h", "#pragma once\nonce"},
    {"alias.h", "#pragma once\nonce"}, // the same file, by its identity
    {"guard.h", "// c\n#ifndef G\n#define G\nguarded\n#endif // G\n"},
    {"tail.h", "#ifndef T\n#define T\nfirst\n#endif\ntail"},
    {"else.h", "#ifndef E\n#define E\nfirst\n#else\nagain\n#endif"},
    {"sub/a.h", "#include \"b.h\"\n#include \"top.h\"\n#include <b.h>\n__FILE__"},
    {"sub/b.h", "beside"},
    {"top.h", "outer"},
    {"inc/b.h", "searched"},
    {"open.h", "#if 1\n"},
    {"self.h", "#include \"self.h\""},
};

// What is expected is the tokens with a space between them.
static const Case accepted[] = {
    {"a<<=b>>c...d->e::f##g", "a <<= b >> c ... d -> e :: f ## g"},
    {"1.xxx 1.#INF 1e+5f .5 0xE+1 a.x", "1.xxx 1.#INF 1e+5f .5 0xE + 1 a . x"},
    {"a/* / * */b// c \\\n // d\ne /*/ */ \"/*\" '\\''", "a b e \"/*\" '\\''"},
    {"ab\\\r\ncd +\\ \n= \"x\\\ny\" /\\\n* *\\\n/ 1\\\n2", "abcd += \"xy\" 12"},
    {"\xEF\xBB\xBF#define A 1\r\nA /* \xE9 */\xC2\xA0\x1A", "1"},
    {"θ aθ2 größe\u3000光\\\n源\u2003x\u2028\U00020BB7", "θ aθ2 größe 光源 x \U00020BB7"},
    {"\\u03b8 a\\U000003B8b \"a\\\n\\u03b8\"", "θ aθb \"a\\u03b8\""},
    {"#define θ(α) α##β\n#define a 1\nθ(x) aé", "xβ aé"},
    {"#if 0\n// c \\\n#endif\n#endif\na // d \\\n\nb", "a b"},
    {"#define A 1 // c\rA\r", "1"},
    {"#def\\\nine A\\\n(x) x /* \n */ x\nA(1)", "1 1"},
    {"#define A (x) x\nA", "( x ) x"},
    {"#define A B\n#define B A\nA B", "A B"},
    {"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
    {"#define F(a) a\n#define A F(A\nA)", "A"},
    {"#define F() 1\nF F\n() F\n#define X\n(", "F 1 F ("},
    {"#define x 2\n#define f(a) f(x * (a))\n#define g f\n#define z z[0]\n#define t(a) a\n"
     "f(f(z)) % t(t(g)(0) + t)(1)",
     "f ( 2 * ( f ( 2 * ( z [ 0 ] ) ) ) ) % f ( 2 * ( 0 ) ) + t ( 1 )"},
    {"#define t(x,y,z) x ## y ## z\nt(1,2,3) t(,4,5) t(6,,7) t(8,9,) t(,,) t(<,<,=) t(a b,,c d)",
     "123 45 67 89 <<= a bc d"},
    {"#define S(x) #x\n#define X(x) S(x)\n#define N 4\nS( a  +\nb \"\\n\") S(N) X(-N) S()",
     "\"a + b \\\"\\\\n\\\"\" \"N\" \"-4\" \"\""},
    {"#define H # ## #\n#define S(a) #a\n#define B(a) S(a)\n#define J(c,d) B(c H d)\nJ(x,y)",
     "\"x ## y\""},
    {"#define V(a,...) a:__VA_ARGS__ #__VA_ARGS__\nV(1,2,(3,4)) V(5)",
     "1 : 2 , ( 3 , 4 ) \"2,(3,4)\" 5 : \"\""},
    {"#define G(f,rest...) p(f, ## rest)\nG(a) G(a,b,c)", "p ( a ) p ( a , b , c )"},
    {"#define F(a) a\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2"},
    {"#define T(a) a a\nT(__COUNTER__) __COUNTER__\n__LINE__", "0 0 1 3"},
    {"#line 70 \"a\\\\b\"\n\n__LINE__ __FILE__\n# 5\n__LINE__", "71 \"a\\\\b\" 5"},
    {"#if defined __clang__ && __GNUC__ == 4\n__INCLUDE_LEVEL__ __BASE_FILE__ __FLT_MAX__\n#endif",
     "0 \"main\" 3.40282347e+38F"},
    {"#if 0\n#bad don't /* \n#if 1/0\n#else\n#endif\n/*\n#else\n*/ \"/*\"\n#elif 1\na\n"
     "#elif 1/0\nb\n#else\nc\n#endif",
     "a"},
    {"#if 0\na plain line, of some length\nanother that is joined \\\n#endif\n"
     "and one that starts a comment /*\n#endif\nwhich ends here, much later */ x\n"
     "// a line comment hides this /* and #this\n  /* first */ #else\nwanted_and_rather_long\n#endif",
     "wanted_and_rather_long"},
    {"#include \"once.h\"\n#include \"alias.h\"", "once"},
    {"#include \"guard.h\"\n#include \"guard.h\"\n#undef G\n#include \"guard.h\"",
     "guarded guarded"},
    {"#include \"tail.h\"\n#include \"tail.h\"", "first tail tail"},
    {"#include \"else.h\"\n#include \"else.h\"", "first again"},
    {"#include \"sub\\a.h\"", "beside outer searched \"sub/a.h\""},
    {"#define H <b.h>\n#include H\n#define Q(x) #x\n#include Q(top.h)", "searched outer"},
    {"GIVEN TWICE(a) __HLSL_VERSION __SHADER_TARGET_MINOR __SPIRV_MINOR_VERSION__",
     "1 a a 2021 2 3"},
};

static const char *const true_conditions[] = {
    "1 + 2 * 3 == 7 && (1 | 2 ^ 3 & 4) == 3 && 8 - 2 - 1 == 5",
    "-1 < 0 && -1 > 0u && 0xFFFFFFFFFFFFFFFF > 0 && (0 ? 1u : -1) > 0",
    "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 1LL << 40 > 010",
    "(-9223372036854775807 - 1) / -1",
    "1 || 1 / 0",
    "0 ? 1 / 0 : 0 ? 0 : 1",
    "defined GIVEN && !defined(NONE) && !NONE && true && !false",
    "'a' == 97 && '\\n' == 10 && '\\x41' == '\\101'",
    "__has_include(\"top.h\") && !__has_include(<top.h>) && defined __has_include",
    "__SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && __spirv__ && !__has_feature(x)",
};

// What is expected is part of the messages.
static const Case diagnosed[] = {
    {"\n#error no  way", "main:2:2: error: no way\n#error no  way\n ^\n"},
    {"#line 9 \"x\"\n#warning hm", "x:9:2: warning: hm [-W#warnings]"},
    {"#define M \"b\"\n#pragma message(\"a\" M)", "warning: ab"},
    {"#define A 1\n#define A 2", "main:2:9: warning: the macro 'A' is redefined"},
    {"#pragma dxc diagnostic error \"-W#warnings\"\n#warning w", "error: w"},
    {"#pragma dxc diagnostic push\n#pragma dxc diagnostic error \"-W#warnings\"\n"
     "#pragma dxc diagnostic pop\n#warning w",
     "warning: w"},
    {"#include \"open.h\"", "In file included from main:1:\nopen.h:1:1: error: this conditional"},
    {"#define A @\nx A", "main:2:3: error: unexpected character '@'\nx A\n  ^\n"
                         "main:1:11: note: expanded from macro 'A'"},
    {"#include \"self.h\"", "limit of 200 levels"},
    {"#include <top.h>", "in quotes it would be"},
    {"#endif", "#endif has no #if"},
    {"#if 1\n#else\n#else\n#endif", "main:3:2: error: #else comes after #else"},
    {"#if 1 +\n#endif", "expected a value"},
    {"#if 1.5\n#endif", "must be a 64-bit integer"},
    {"#if 1 % 0\n#endif", "divides by zero"},
    {"#define F(a,b)\nF(1)", "takes 2 arguments, not 1"},
    {"#define F(a)\nF(1", "no closing ')'"},
    {"#define F(a,a)", "two parameters named 'a'"},
    {"#define F(a) #b", "'#' must be followed"},
    {"#define F a ##", "either end"},
    {"#define P(a,b) a##b\nP(+,x)", "pasting gives '+x'"},
    {"a /* b", "main:1:3: error: this comment is never closed"},
    {"\"a\nb", "not closed"},
    {"#pragma pack_matrix(rows)", "error: pack_matrix takes"},
    {"#pragma pack_matrix(row_major);", "warning: this pragma is ignored"},
    {"a // C:\\\nb", "main:1:8: warning: this backslash makes the next line a part of the comment"},
    {"#define A 1 // \\ \r\n#define B", "main:1:16: warning: this backslash"},
    {"a\u200Bb", "the character U+200B can only be"},
    {"a\uFF1B", "the character U+FF1B can only be"},
    {"a\xC1\x81", "the byte 0xC1 can only be"},
    {"#define A 1\n#pragma push_macro(\"A\")\n#undef A\n#pragma pop_macro(\"A\")\n#ifndef A\n#error gone\n#endif",
     "error: gone"},
    {"#pragma pop_macro(\"A\")", "warning: push_macro and pop_macro are ignored"},
    {"#pragma clang diagnostic error \"-W#warnings\"\n#warning w", "warning: w"},
    {"a\\u0041 \\u03", "unexpected character '\\'"},
    {"#nonsense", "unknown directive '#nonsense'"},
};

static bool read_header(const PpFileSystem *files, Job *job, const char *path, PpFileData *data) {
    (void)files;
    (void)job;
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (strcmp(headers[i].source, path) == 0) {
            *data =
                (PpFileData){.bytes = str_of(headers[i].expected), .identity = {1, i == 1 ? 0 : i}};
            return true;
        }
    }
    return false;
}

static Preprocessor *create(Job *job) {
    static const CompileOptions compile = {.target = &target_spirv,
                                           .stage = STAGE_COMPUTE,
                                           .shader_model = 62,
                                           .language_version = 2021,
                                           .vulkan = {.spirv_version = 13}};
    static const PpFileSystem files = {read_header, NULL};
    static const char *defines[] = {"GIVEN", "TWICE(x)=x x"};
    static const char *folders[] = {"inc"};
    static const PpOptions options = {&compile, &files, .defines = {defines, 2, 2},
                                      .include_folders = {folders, 1, 1}};
    return pp_create(job, &options);
}

static Tokens run(Job *job, Preprocessor *pp, const char *source) {
    return pp_tokens(pp, "main", (PpFileData){.bytes = str_of(source)},
                     NEW(&job->arena, StringList));
}

static const char *spell(Job *job, Tokens tokens) {
    Text text = {.arena = &job->arena};
    for (uint32_t i = 0; tokens.items[i].kind != TOKEN_END; i++) {
        text_puts(&text, i > 0 ? " " : "");
        text_append(&text, token_spelling(&job->atoms, tokens.items[i]));
    }
    return text_finish(&text).data;
}

// The text of -P must give the same tokens again.
static void check_accepted(Job *job, Case test) {
    CHECK_TEXT(spell(job, run(job, create(job), test.source)), test.expected);
    Str text = pp_text(create(job), "main", (PpFileData){.bytes = str_of(test.source)},
                       NEW(&job->arena, StringList));
    CHECK_TEXT(spell(job, run(job, create(job), text.data)), test.expected);
    CHECK_TEXT(job->diagnostics.count > 0 ? vec_last(&job->diagnostics).message : "", "");
}

static void test_accepted(Job *job) {
    for (size_t i = 0; i < COUNT_OF(accepted); i++)
        check_accepted(job, accepted[i]);
    check_accepted(job, (Case){"#define I(a) a\n-I(-)I(1)I(.)I(x)I(y)I(/)I(*)", "- - 1 . x y / *"});
    for (size_t i = 0; i < COUNT_OF(true_conditions); i++) {
        const char *source = str_format(&job->arena, "#if %s\nyes\n#endif", true_conditions[i]);
        check_accepted(job, (Case){source, "yes"});
    }
}

static void test_packing_and_named_macro(Job *job) {
    Preprocessor *pp = create(job);
    Tokens tokens =
        run(job, pp,
            "a\n#pragma pack_matrix(row_major)\nb _Pragma(\"pack_matrix(column_major)\") c\n"
            "#define R \"x\" S\n#define S \"y\"");
    CHECK(!(tokens.items[0].flags & (TOKEN_PACK_ROW_MAJOR | TOKEN_PACK_COLUMN_MAJOR)));
    CHECK(tokens.items[1].flags & TOKEN_PACK_ROW_MAJOR);
    CHECK(tokens.items[2].flags & TOKEN_PACK_COLUMN_MAJOR);
    CHECK(pp_expand_macro(pp, "R", &tokens));
    CHECK_TEXT(spell(job, tokens), "\"x\" \"y\"");
    CHECK(!pp_expand_macro(pp, "NONE", &tokens));
}

// The text of -P must pack as its source does.
static void test_packing_operands(Job *job) {
    static const struct {
        const char *source;
        uint8_t packing;
    } cases[] = {
        {"#define O row_major\n#pragma pack_matrix(O)\na", TOKEN_PACK_ROW_MAJOR},
        {"#define O(a) (a##_major)\n_Pragma(\"pack_matrix O(row)\") a", TOKEN_PACK_ROW_MAJOR},
        {"#define row_major column_major\n#pragma pack_matrix(row_major)\na",
         TOKEN_PACK_COLUMN_MAJOR},
        {"#define NONE\n#pragma pack_matrix(row_major) NONE // c\na", TOKEN_PACK_ROW_MAJOR},
        {"#pragma pack_matrix(row_major);\na", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Str text = pp_text(create(job), "main", (PpFileData){.bytes = str_of(cases[i].source)},
                           NEW(&job->arena, StringList));
        uint8_t mask = TOKEN_PACK_ROW_MAJOR | TOKEN_PACK_COLUMN_MAJOR;
        CHECK((run(job, create(job), cases[i].source).items[0].flags & mask) == cases[i].packing);
        CHECK((run(job, create(job), text.data).items[0].flags & mask) == cases[i].packing);
    }
}

// Runs in a job of its own, which may be abandoned, and returns the messages in `outer`.
static const char *messages_of(Job *outer, const char *source) {
    Job *job = NEW(&outer->arena, Job);
    job_init(job, outer->arena.allocator);
    if (setjmp(job->escape) == 0) {
        job_start(job);
        run(job, create(job), source);
    }
    Text text = {.arena = &outer->arena};
    job_render_diagnostics(job, &text);
    job_destroy(job);
    return text_finish(&text).data;
}

static void test_diagnosed(Job *job) {
    for (size_t i = 0; i < COUNT_OF(diagnosed); i++) {
        const char *messages = messages_of(job, diagnosed[i].source);
        if (!strstr(messages, diagnosed[i].expected))
            CHECK_TEXT(messages, diagnosed[i].expected);
    }
}

// Whatever the input, each message has a place, and the sanitizers have nothing to say.
static void test_random_sources(Job *job) {
    static const char pieces[][24] = {"\n#define A ",
                                      "\n#define F(a,...) ",
                                      "\n#if ",
                                      "\n#else",
                                      "\n#endif",
                                      "\n#elif ",
                                      "\n#line ",
                                      "\n#include ",
                                      "\n#pragma ",
                                      "\n#undef ",
                                      "\"guard.h\"",
                                      "\n",
                                      "\\\n",
                                      "\\",
                                      "A",
                                      "F(",
                                      "F",
                                      "a",
                                      "(",
                                      ")",
                                      ",",
                                      "#",
                                      "##",
                                      " ",
                                      "1",
                                      "\"",
                                      "'",
                                      "/*",
                                      "*/",
                                      "//",
                                      "<",
                                      ">",
                                      "defined",
                                      "_Pragma(",
                                      "__VA_ARGS__",
                                      "__has_include(",
                                      "message",
                                      "__LINE__"};
    uint64_t state = 1;
    for (int round = 0; round < 1000; round++) {
        ArenaMark mark = arena_mark(&job->arena);
        Text source = {.arena = &job->arena};
        for (int i = 0; i < 24; i++)
            text_puts(&source, pieces[(check_random(&state) >> 32) % COUNT_OF(pieces)]);
        const char *messages = messages_of(job, text_finish(&source).data);
        if (!CHECK(strncmp(messages, "error", strlen("error")) != 0))
            fputs(source.data, stderr);
        arena_rewind(&job->arena, mark);
    }
}

int main(void) {
    check_in_job(test_accepted);
    check_in_job(test_packing_and_named_macro);
    check_in_job(test_packing_operands);
    check_in_job(test_diagnosed);
    check_in_job(test_random_sources);
    return check_status();
}
