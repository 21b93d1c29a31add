// However deeply a source nests, a thread with a small stack compiles it or names a limit.
#define _POSIX_C_SOURCE 200809L // NOLINT: the name is the C library's

#include "check.h"
#include "umber.h"

#ifndef _WIN32
#include <pthread.h>
#endif

// `start`, the opening once for each level, `middle`, the closing likewise, and `end`. In an
// opening, `#` stands for the level's number and `@` for the one before; in the rest, for the last.
typedef struct Shape {
    const char *start, *opening, *middle, *closing, *end;
} Shape;

#define MAIN "\n[numthreads(1, 1, 1)] void main() { uint x = data[0];"
#define END "; data[0] = x; }"

static const Shape shapes[] = {
    {MAIN "x = ", "(", "x", ")", END},
    {MAIN "x = ", "x || x && x | x ^ x & x == x < x << x + x * (", "x", ")", END},
    {MAIN "x = ", "~", "x", "", END},
    {MAIN "x = ", "max(1, data[", "x", "])", END},
    {MAIN "x = ", "data[x] ? data[x + 1] : ", "x", "", END},
    {MAIN "x = ", "(__decltype(", "x", ")(x))", END},
    {MAIN "x = x", ".x", "", "", END},
    {MAIN, "if (data[x]) { x = data[x];", "x++;", "}", END},
    {MAIN, "while (data[x]) { x++;", "", "}", END},
    {MAIN, "switch (data[x]) { case 1: x++;", "", "}", END},
    {MAIN "uint a[1] = ", "{", "1", "}", END},
    {MAIN, "struct S { void f() {", "", "} };", END},
    {"#define I(a) a" MAIN "x = ", "I(", "x", ")", END},
    {"#if ", "(", "1", ")", "\n#endif" MAIN END},
    {"", "namespace a {", "", "}", MAIN END},
    {"struct S0 { uint a; };", "struct S# { S@ s; };", MAIN "x = (uint)(S#)x", "", END},
    {"typedef uint T0;", "typedef T@ T#[1];", MAIN "x = (uint)(T#)x", "", END},
    {"template <class T> struct W { T t; };", "W<", "int", "> ", "w;" MAIN END},
    {"static uint s0 = data[1];", "static uint s# = s@ + 1;", MAIN "x = s#", "", END},
    {"uint f0(uint a) { return a; }", "uint f#(uint a) { return data[f@(a)]; }", MAIN "x = f#(x)",
     "", END},
};

static void append(Text *text, const char *pattern, unsigned level) {
    for (; *pattern != '\0'; pattern++) {
        if (*pattern == '#' || *pattern == '@')
            text_format(text, "%u", level - (*pattern == '@'));
        else
            text_putc(text, *pattern);
    }
}

static Str generate(Job *job, const Shape *shape, unsigned depth) {
    Text text = {.arena = &job->arena};
    text_puts(&text, "RWStructuredBuffer<uint> data;\n");
    text_puts(&text, shape->start);
    for (unsigned level = 1; level <= depth; level++)
        append(&text, shape->opening, level);
    append(&text, shape->middle, depth);
    for (unsigned level = 1; level <= depth; level++)
        text_puts(&text, shape->closing);
    text_puts(&text, shape->end);
    return text_finish(&text);
}

static void check_depth(Job *job, const Shape *shape, unsigned depth, const char *target) {
    enum { ALWAYS_COMPILES = 24 };
    Str source = generate(job, shape, depth);
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *[]){"-Tcs_6_0", "-no-warnings", target},
                             .argument_count = 3,
                             .source = source.data,
                             .source_size = source.length};
    UmberResult *result = umber_compile(NULL, &info);
    const char *said = umber_result_messages(result);
    bool names_limit = strstr(said, "limit") || strstr(said, "WGSL cannot");
    if (!CHECK(umber_result_status(result) == UMBER_OK || (depth > ALWAYS_COMPILES && names_limit)))
        fprintf(stderr, "%u of '%s' %s: %.300s\n", depth, shape->opening, target, said);
    umber_result_destroy(result);
}

static void check_shapes(Job *job) {
    static const unsigned depths[] = {24, 240, 2000};
    static const char *const targets[] = {"-nologo", "-spirv", "-wgsl"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (size_t j = 0; j < COUNT_OF(depths) * COUNT_OF(targets); j++)
            check_depth(job, &shapes[i], depths[j / COUNT_OF(targets)],
                        targets[j % COUNT_OF(targets)]);
}

static void *run(void *unused) {
    check_in_job(check_shapes);
    return unused;
}

int main(void) {
#ifdef _WIN32
    run(NULL);
#else
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ARENA_IS_GUARDED ? 16 << 20 : 400 << 10);
    if (CHECK(pthread_create(&thread, &attributes, run, NULL) == 0))
        pthread_join(thread, NULL);
#endif
    return check_status();
}
