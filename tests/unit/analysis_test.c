// The analysis API. In each source, `$` marks the place that is asked about.
#include "check.h"
#include "umber_analysis.h"

typedef struct Sample {
    UmberResult *result;
    uint32_t line, column;
} Sample;

static const char *profile = "lib_6_6", *extra_flag = "-O3";
static uint32_t flags;
static char said[4096];

static bool read_header(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    *data = "#pragma once\n// Twice x.\nfloat twice(float x) { return 2 * x; }\n";
    *size = strlen(*data);
    return strcmp(path, "inc/h.hlsli") == 0;
}

// The sample before it is destroyed.
static Sample analyse(const char *marked) {
    static Sample sample;
    static char source[4096];
    umber_result_destroy(sample.result);
    sample = (Sample){NULL, 1, 1};
    size_t before = strcspn(marked, "$");
    for (size_t i = 0; i < before; i++) {
        sample.line += marked[i] == '\n';
        sample.column = marked[i] == '\n' ? 1 : sample.column + 1;
    }
    snprintf(source, sizeof source, "%.*s%s", (int)before, marked,
             marked + before + (marked[before] != '\0'));
    const char *arguments[] = {"-T", profile, "-I", "./inc", extra_flag, "a.hlsl"};
    UmberCompileInfo info = {sizeof info,    arguments,   COUNT_OF(arguments), source,
                             strlen(source), read_header, .flags = flags};
    sample.result = umber_analyse(NULL, &info);
    said[0] = '\0';
    return sample;
}

#define SAY(...) snprintf(said + strlen(said), sizeof said - strlen(said), __VA_ARGS__)

static void say_range(UmberRange range) {
    if (range.path[0] == '\0')
        SAY("none");
    else
        SAY("%s%u:%u-%u", strcmp(range.path, "a.hlsl") != 0 ? "header " : "", range.start.line,
            range.start.column, range.end.column);
}

static const char *problems(const char *source) {
    for (const UmberProblem *const *at = umber_list_problems(analyse(source).result); *at; at++) {
        say_range((*at)->range);
        SAY(" %s;", (*at)->message);
        for (const UmberProblem *const *note = (*at)->notes; *note; note++) {
            say_range((*note)->range);
            SAY(" (%s)", (*note)->message);
        }
    }
    return said;
}

static const char *declarations(const char *source) {
    Sample s = analyse(source);
    for (const UmberName *const *at = umber_names_at(s.result, NULL, s.line, s.column); *at; at++) {
        say_range((*at)->declaration);
        SAY(";");
    }
    return said;
}

// Each place of the name: `?` if it is unknown, `"` in a string, `#` if it is pasted.
static const char *places(const char *source, const char *name) {
    for (const UmberName *const *at = umber_find_name(analyse(source).result, name); *at; at++)
        SAY("%u:%u%s ", (*at)->range.start.line, (*at)->range.start.column,
            (*at)->flags & UMBER_NAME_IS_PASTED ? "#"
            : (*at)->kind == UMBER_NAME_UNKNOWN ? "?"
            : (*at)->kind == UMBER_NAME_STRING  ? "\""
                                                : "");
    return said;
}

static const char *hover(const char *source) {
    Sample s = analyse(source);
    const UmberHover *found = umber_hover(s.result, NULL, s.line, s.column);
    if (found)
        SAY("%s|%s|%s", found->code, found->comment, found->placement);
    return said;
}

static const char *complete(const char *source, uint32_t limit) {
    Sample s = analyse(source);
    for (const UmberCompletion *const *at = umber_complete(s.result, NULL, s.line, s.column, limit);
         *at; at++)
        SAY("%s ", (*at)->text);
    return said;
}

// The best signature, and its parameter.
static const char *signature(const char *source) {
    Sample s = analyse(source);
    for (const UmberSignature *const *at = umber_list_signatures(s.result, NULL, s.line, s.column);
         *at; at++)
        if ((*at)->is_best)
            SAY("%s|%s", (*at)->code, (*at)->parameters[(*at)->argument]);
    return said;
}

static void test_problems(void) {
    CHECK_TEXT(problems("float f() { return 1; }"), "");
    CHECK_TEXT(problems("#line 50\nfloat f() { return missing; }"),
               "2:20-27 use of undeclared identifier 'missing';");
    CHECK_TEXT(problems("#define M (1 + no)\nfloat f() { return M; }"),
               "2:20-21 use of undeclared identifier 'no';1:16-18 (in the macro 'M')");
    CHECK_TEXT(problems("#include \"gone.h\"\n#error x\nGone g;"),
               "1:10-18 file 'gone.h' not found;");
    CHECK_TEXT(problems("int a; /* open"), "1:8-9 this comment is never closed;");
    const char *wide = "/* \xC3\xA9\xF0\x9F\x98\x80 */ int a = b;";
    CHECK_TEXT(problems(wide), "1:22-23 use of undeclared identifier 'b';");
    flags = UMBER_UTF16_COLUMNS | UMBER_SKIP_CODE;
    CHECK_TEXT(problems(wide), "1:19-20 use of undeclared identifier 'b';");
    profile = "ps_6_0";
    CHECK(strstr(problems("float4 main(float2 uv) : SV_Target { return 1; }"), "1:20-22 ") == said);
    flags = 0;
    profile = "lib_6_6";

    const UmberRange *const *lines = umber_list_inactive_lines(
        analyse("#if 0\na\n#if 1\n#endif\nbb\n#elif 0\nc\n#else\n#endif\n").result, "./a.hlsl");
    CHECK(lines[0]->start.line == 2 && lines[0]->end.line == 5 && lines[0]->end.column == 3);
    CHECK(lines[1]->start.line == 7 && lines[1]->end.line == 7 && !lines[2]);
    CHECK(!umber_list_problems(NULL)[0] && !umber_hover(NULL, NULL, 1, 1));
}

static void test_declarations(void) {
    CHECK_TEXT(declarations("int a;\nint f(int a) { return $a; }"), "2:11-12;");
    CHECK_TEXT(declarations("#include \"h.hlsli\"\nfloat f() { return twi$ce(1); }"),
               "header 3:7-12;");
    CHECK_TEXT(declarations("#include <h.h$lsli>"), "header 1:1-1;");
    CHECK_TEXT(declarations("int f(int);\nint f(uint2);\nint g() { return $f(1); }"), "1:5-6;");
    CHECK_TEXT(declarations("int $f();\nint f() { return 1; }"), "2:5-6;");
    CHECK_TEXT(declarations("struct S;\nstruct S { int a; };\n$S s;"), "2:8-9;");
    CHECK_TEXT(declarations("namespace n { enum E { A }; }\nstatic int a = $n::A;"), "1:11-12;");
    CHECK_TEXT(declarations("enum E { A };\nstatic $E e;"), "1:6-7;");
    CHECK_TEXT(declarations("#define M(x) ($x + 1)"), "1:11-12;");
    CHECK_TEXT(declarations("#define M 1\n#if defined($M)\n#endif"), "1:9-10;");
    CHECK_TEXT(declarations("float f() { return $sin(1); }"), "none;");
    // Through macros and instances, one place may mean several things.
    CHECK_TEXT(declarations("#define GET $v\nint f(int v) { return GET; }\n"
                            "int g(int v) { return GET; }"),
               "2:11-12;3:11-12;");
    CHECK_TEXT(declarations("struct A { int m; };\nstruct B { int m; };\n"
                            "template <class T> int get(T t) { return t.$m; }\n"
                            "int f(A a, B b) { return get(a) + get(b); }"),
               "1:16-17;2:16-17;");
    // Templates that have no instance, and code after errors.
    CHECK_TEXT(declarations("template <class T> T f(T a) { return $a; }"), "1:26-27;");
    CHECK_TEXT(declarations("template <class T> struct S { T m; T f() { return $m; } };"),
               "1:33-34;");
    CHECK_TEXT(declarations("#include \"gone.h\"\nint a;\nint f() { ) ; return $a; }"), "2:5-6;");
    CHECK_TEXT(declarations("int a;\n#if 0\n$a\n#endif"), "1:5-6;");

    CHECK_TEXT(places("int v; // v\n#if 0\nv\n#endif\nstatic string s = \"a v\";", "v"),
               "1:5 3:1? 5:19\" ");
    const char *pasting = "#define D(n) int n, n##2;\nD(v)\nint f() { return v2; }";
    CHECK_TEXT(places(pasting, "v"), "2:3 2:3# ");
    CHECK_TEXT(places(pasting, "v2"), "2:1# 3:18 ");

    const UmberName *const *names =
        umber_list_names(analyse("static\nint f(int a) {\n    return a;\n}\n").result, NULL);
    CHECK(names[1]->kind == UMBER_NAME_FUNCTION && names[1]->flags == UMBER_NAME_DECLARES);
    CHECK(names[1]->extent.start.line == 1 && names[1]->extent.end.line == 4);
    CHECK(names[4]->kind == UMBER_NAME_PARAMETER && names[4]->flags == 0 && !names[5]);
}

static void test_hover(void) {
    CHECK_TEXT(hover("#include \"h.hlsli\"\nfloat f() { return $twice(1); }"),
               "float twice(float x)|Twice x.|");
    CHECK_TEXT(hover("static const int $N = -2 * 3; // Six below."),
               "static const int N = -6|Six below.|");
    CHECK_TEXT(hover("#define $M(a) (a + 1)"), "#define M(a) (a + 1)||");
    CHECK_TEXT(hover("float3 f(float3 v) { return $cross(v, v); }"),
               "float3 cross(float3 a, float3 b)||");
    CHECK_TEXT(hover("float2 f(float3 v) { return v.$zx; }"), "float2 zx||");
    CHECK_TEXT(hover("struct S { float a; double $b; };"),
               "double b||offset 8, size 8, in a raw buffer");
    const char *buffer = "cbuffer C : register(b2, space1) { float a[2]; float2x3 $m; float z; }";
    const char *element = "struct S { float a; float2 $b[2]; };\nStructuredBuffer<S> list;";
    const char *texture = "Texture2D other, $t;\nexport float f() { return t[uint2(0, 0)].x; }";
    CHECK_TEXT(hover(buffer), "float2x3 m||offset 32, size 40, in C\nC: register b2, space 1");
    CHECK_TEXT(hover(element), "float2 b[2]||offset 4, size 16, in list");
    profile = "ps_6_0";
    CHECK_TEXT(
        hover("Texture2D unused, $t;\nfloat main() : SV_Target { return t[uint2(0, 0)].x; }"),
        "Texture2D<float4> t||register t0, space 0");
    profile = "lib_6_6";
    extra_flag = "-spirv";
    CHECK_TEXT(hover(buffer), "float2x3 m||offset 32, size 40, in C\nC: set 1, binding 2");
    CHECK_TEXT(hover(element), "float2 b[2]||offset 8, size 16, in list");
    CHECK_TEXT(hover(texture), "Texture2D<float4> t||set 0, binding 1");
    extra_flag = "-O3";
}

static void test_completion(void) {
    CHECK_TEXT(complete("struct B { int b; };\nstruct S : B { int z; void a(); };\n"
                        "void f(S s) { s.$",
                        9),
               "b z a ");
    CHECK_TEXT(complete("void f(float2 v) { v.$\n return; }", 9), "x y xy r g rg ");
    CHECK_TEXT(complete("void f(float2 v) { v.y$ }", 9), "y yx yy ");
    CHECK_TEXT(complete("TextureCube t;\nvoid f() { t.SampleL$ }", 1), "SampleLevel ");
    CHECK_TEXT(complete("RWBuffer<int> t;\nvoid f() { t.$ }", 9), "GetDimensions Load ");
    CHECK_TEXT(complete("namespace n { int a, b; }\nstatic int c = n::$", 9), "a b ");
    CHECK_TEXT(complete("int zq3;\nvoid f(int zq1) { { int zq4; } int zq2 = zq$; int zq5; }\n"
                        "int zq6;\n",
                        9),
               "zq1 zq2 zq3 ");
    CHECK_TEXT(complete("void f() { for (int zq = 0; z$", 1), "zq ");
    CHECK_TEXT(complete("template <class T> struct S { T zq; T f() { return z$; } };", 1), "zq ");
    CHECK_TEXT(complete("#define M(a) a\nvoid f() { for (int zq;;) { 1 + M(z$\n} }", 1), "zq ");
    CHECK_TEXT(complete("#define M(a, b) a\nvoid f(float2 v) { v.x = M(1, v.$\n}", 1), "x ");
    CHECK_TEXT(complete("void f() { smooths$ }", 9), "smoothstep ");
    CHECK_TEXT(complete("void f() { dx::May$ }", 1), "MaybeReorderThread ");
    CHECK_TEXT(complete("RWTexture3$\nRWTexture3D<float> t;", 1), "RWTexture3D ");
    CHECK_TEXT(complete("template <class Zq> Z$", 1), "Zq ");
    CHECK_TEXT(complete("int zq;\nvoid f(int zq2) { 1 + ::zq$ }", 9), "zq ");
    CHECK_TEXT(complete("int zq;\n#if 1 // why\nzq$\n#endif", 1), "zq ");
    CHECK_TEXT(complete("float f() { return sqrt(s$", 1), "sqrt ");
    CHECK_TEXT(complete("RWStructuredB$", 1), "RWStructuredBuffer ");
    CHECK_TEXT(complete("struct S { float4 p : SV_Pos$ };", 9), "SV_Position ");
    CHECK_TEXT(complete("[numt$", 1), "numthreads ");
    CHECK_TEXT(complete("[[vk::push$", 1), "push_constant ");
    CHECK_TEXT(complete("#define ZQ\nint ZQ2;\n#ifdef ZQ$\n#endif", 9), "ZQ ");
    CHECK_TEXT(complete("#if defi$", 9), "defined ");
    CHECK_TEXT(complete("[numthreads(1, 1, 1)] [waves$", 1), "wavesize ");
    CHECK_TEXT(complete("void f(int zq[2][2]) { zq[0][z$", 1), "zq ");
    CHECK_TEXT(complete("void f() { float3 n$", 9), "");
    CHECK_TEXT(complete("[shader(\"c$", 9), "");
    CHECK_TEXT(complete("#ifn$", 9), "ifndef ");
    CHECK_TEXT(complete("int a; // a$", 9), "");
    CHECK_TEXT(complete("int a; /* a$ */", 9), "");
    CHECK_TEXT(complete("static float a = 1.$", 9), "");
}

static void test_signatures(void) {
    CHECK_TEXT(signature("int f(int a);\nint f(int a, vector<int, 2> b = 1);\n"
                         "void g() { f(max(1, 2), int2(1, $"),
               "int f(int a, vector<int, 2> b = 1)|vector<int, 2> b = 1");
    CHECK_TEXT(signature("void g() { lerp(1, $ }"),
               "floatN lerp(floatN from, floatN to, floatN amount)|floatN to");
    CHECK_TEXT(signature("Texture2DArray<half3> t;\nvoid g() { t.Sample(s, $"),
               "half3 Sample(SamplerState sampler, float3 coordinates)|float3 coordinates");
    CHECK_TEXT(signature("Texture2DArray t;\nvoid g() { t.GetDimensions(0, w, h, $"),
               "void GetDimensions(uint level, out uint width, out uint height, out uint layers, "
               "out uint levels)|out uint layers");
    CHECK_TEXT(signature("RWByteAddressBuffer b;\nvoid g() { b.InterlockedCompareStore64($"),
               "void InterlockedCompareStore64(uint offset, uint64_t expected, uint64_t value)|"
               "uint offset");
    CHECK_TEXT(signature("#define M(a, b) a\nstatic int c = M(1, $2);"), "#define M(a, b)|b");
    CHECK_TEXT(signature("template <class T> T f(T t);\nvoid g() { f<int>($"),
               "template <class T> T f(T t)|T t");
}

int main(void) {
    test_problems();
    test_declarations();
    test_hover();
    test_completion();
    test_signatures();
    umber_result_destroy(analyse("").result);
    return check_status();
}
