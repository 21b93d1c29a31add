// Threads that share a compiler, or only the library, and give one path different bytes.
#include "handler.h"
#include "platform.h"

#include <stdio.h>
#include <string.h>

enum { THREADS = 6, ROUNDS = 40, LEVELS = 5 };

static const char source[] = "#include \"a.h\"\nfloat main() : SV_Target { return level(); }";
static IDxcCompiler3 *shared;
static IDxcBlob *expected[LEVELS];

static IDxcBlob *compile_level(IDxcCompiler3 *compiler, int level) {
    char header[100];
    snprintf(header, sizeof header, "float unused() { return 0; }\nfloat level() { return %d; }",
             level);
    Handler handler = HANDLER({"./a.h", header});
    DxcBuffer buffer = {source, sizeof source, CODE_PAGE_UTF8};
    IDxcResult *result;
    IDxcBlob *shader;
    OK(CALL(compiler, Compile, &buffer, WORDS(L"-Tps_6_0"), 1, &handler.interface, &IID_IDxcResult,
            OUT(result)));
    OK(status_of(result));
    OK(CALL(result, GetResult, &shader));
    release(result);
    return shader;
}

static void work(int thread) {
    for (int round = 0; round < ROUNDS; round++) {
        IDxcCompiler3 *compiler;
        if (round % 2 == 0)
            OK(create_instance(&CLSID_DxcCompiler, &IID_IDxcCompiler3, OUT(compiler)));
        else
            compiler = query(shared, &IID_IDxcCompiler3);
        int level = (thread + round) % LEVELS;
        IDxcBlob *shader = compile_level(compiler, level);
        CHECK(is_same(shader, expected[level]));
        RELEASE(shader, compiler);
    }
}

void run_tests(void) {
    for (int level = 0; level < LEVELS; level++) {
        IDxcCompiler3 *fresh = create(&CLSID_DxcCompiler, &IID_IDxcCompiler3);
        expected[level] = compile_level(fresh, level);
        CHECK(level == 0 || !is_same(expected[level], expected[0]));
        release(fresh);
    }
    shared = create(&CLSID_DxcCompiler, &IID_IDxcCompiler3);
    run_on_threads(THREADS, work);
    release(shared);
    for (int level = 0; level < LEVELS; level++)
        release(expected[level]);
}
