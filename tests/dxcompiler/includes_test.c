// What a handler is asked, what it may answer, and what a compiler remembers.
#include "handler.h"

#include <stdio.h>
#include <string.h>

#define USE_LEVEL "\nfloat main() : SV_Target { return LEVEL; }"
#define INCLUDE_A "#include \"a.h\"" USE_LEVEL

static IDxcCompiler3 *compiler; // one for all, so that it has seen every header before

static HRESULT try_compile(const char *source, Handler *handler, IDxcResult **result) {
    DxcBuffer buffer = {source, strlen(source), CODE_PAGE_UTF8};
    handler->asked[0] = '\0';
    return CALL(compiler, Compile, &buffer,
                WORDS(L"-Tps_6_0", L"-I", L"inc", L"-I/far", L"-Fc", L"a"), 6, &handler->interface,
                &IID_IDxcResult, (void **)result);
}

// The text must be in the listing or in the messages.
static void expect(const char *source, Handler *handler, HRESULT status, const char *text) {
    IDxcResult *result;
    OK(try_compile(source, handler, &result));
    CHECK(status_of(result) == status && plain_blobs_alive == 0);
    CHECK(holds(output_of(result, status == S_OK ? DXC_OUT_DISASSEMBLY : DXC_OUT_ERRORS), text));
    release(result);
}

static void paths_are_spelt_as_by_dxc(void) {
    Handler handler =
        HANDLER({"/far/a.h", "#pragma once\n#include \"../up//b.h\"\n#include <sub\\c.h>"},
                {"/far/../up/b.h", ""}, {"./inc/sub/c.h", "#define LEVEL 2"});
    for (int time = 0; time < 2; time++) {
        expect("#include \"a.h\"\n" INCLUDE_A, &handler, S_OK, "2.0");
        CHECK(strcmp(handler.asked, "./a.h ./inc/a.h /far/a.h /far/../up/b.h ./inc/sub/c.h ") == 0);
    }
}

static void nothing_is_stale(void) {
    const char *calls = "#include \"a.h\"\nfloat main() : SV_Target { return 1; }";
    expect(INCLUDE_A, &(Handler)HANDLER({"./inc/a.h", "#define LEVEL 3"}), S_OK, "3.0");
    expect(INCLUDE_A, &(Handler)HANDLER({"./inc/a.h", "#define LEVEL 4"}), S_OK, "4.0");
    expect(INCLUDE_A, &(Handler)HANDLER({"./inc/a.h", "#define LEVEL 3"}), S_OK, "3.0");
    expect(INCLUDE_A,
           &(Handler)HANDLER({"./a.h", "#define LEVEL 5"}, {"./inc/a.h", "#define LEVEL 3"}), S_OK,
           "5.0");
    expect(INCLUDE_A, &(Handler)HANDLER({"./b.h", ""}), E_FAIL, "'a.h' not found");
    // A function that is not used need not be checked again, unless what comes before has changed.
    Handler handler = HANDLER({"./a.h", "#include \"b.h\"\nfloat unused() { return gain; }"},
                              {"./b.h", "float gain;"});
    expect(calls, &handler, S_OK, "1.0");
    expect(calls, &handler, S_OK, "1.0");
    handler.files[1].text = "float loss;";
    expect(calls, &handler, E_FAIL, "gain");
}

static HRESULT give_null(IDxcBlob **source) {
    *source = NULL;
    return S_OK;
}

static HRESULT leave_unset(IDxcBlob **source) {
    (void)source;
    return S_FALSE;
}

static HRESULT fail_with_rubbish(IDxcBlob **source) {
    *source = (IDxcBlob *)source;
    return E_ACCESSDENIED;
}

static HRESULT give_no_bytes(IDxcBlob **source) {
    *source = plain_blob(NULL, 100);
    return S_OK;
}

static HRESULT give_endless_includes(IDxcBlob **source) {
    *source = plain_blob("#include \"a.h\"", 14);
    return S_OK;
}

static HRESULT give_wide_text(IDxcBlob **source) {
    IDxcUtils *utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    HRESULT status =
        CALL(utils, CreateBlob, L"#define LEVEL 7", 15 * sizeof(wchar_t), CODE_PAGE_WIDE, source);
    release(utils);
    return status;
}

static HRESULT compile_within(IDxcBlob **source) {
    expect(INCLUDE_A, &(Handler)HANDLER({"./a.h", "#define LEVEL 8"}), S_OK, "8.0");
    *source = plain_blob("#define LEVEL 9", 15);
    return S_OK;
}

static HRESULT run_out_of_memory(IDxcBlob **source) {
    (void)source;
    return E_OUTOFMEMORY;
}

static void handlers_may_misbehave(void) {
    static const struct {
        HRESULT (*answer)(IDxcBlob **source);
        HRESULT status;
        const char *text;
    } rows[] = {{give_null, S_OK, "6.0"},         {leave_unset, S_OK, "6.0"},
                {fail_with_rubbish, S_OK, "6.0"}, {give_no_bytes, E_FAIL, "LEVEL"},
                {give_wide_text, S_OK, "7.0"},    {give_endless_includes, E_FAIL, "200 levels"},
                {compile_within, S_OK, "9.0"}};
    Handler handler = HANDLER({"./inc/a.h", "#define LEVEL 6"});
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        handler.otherwise = rows[i].answer;
        expect(INCLUDE_A, &handler, rows[i].status, rows[i].text);
    }
    // The file that it could not give might have hidden the next.
    IDxcResult *result;
    handler.otherwise = run_out_of_memory;
    CHECK(try_compile(INCLUDE_A, &handler, &result) == E_OUTOFMEMORY && !result);
}

static void memory_is_flat_or_bounded(void) {
    enum { LIMIT = 290 << 20, PADDING = 200 << 10 };
    static char text[PADDING];
    Handler handler = HANDLER({"./a.h", "#define LEVEL 1"});
    expect(INCLUDE_A, &handler, S_OK, "1.0");
    long settled = allocator.bytes;
    for (int i = 0; i < 20; i++)
        expect(INCLUDE_A, &handler, S_OK, "1.0");
    CHECK(allocator.bytes == settled);

    handler.files[0].text = memset(text, ' ', PADDING - 1);
    for (long level = 0, before = 0; allocator.bytes > before / 2; level++) {
        before = allocator.bytes;
        CHECK(allocator.bytes < LIMIT && level < LIMIT / PADDING);
        text[snprintf(text, PADDING, "#define LEVEL 1\n// %ld", level)] = ' ';
        expect(INCLUDE_A, &handler, S_OK, "1.0");
    }
}

void run_tests(void) {
    compiler = create(&CLSID_DxcCompiler, &IID_IDxcCompiler3);
    paths_are_spelt_as_by_dxc();
    nothing_is_stale();
    handlers_may_misbehave();
    memory_is_flat_or_bounded();
    release(compiler);
}
