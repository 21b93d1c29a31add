// Statuses and outputs, from the three compiler interfaces.
#include "handler.h"
#include "platform.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define PS L"-Tps_6_0"
#define PIXEL \
    "cbuffer C { float tint; };\n[RootSignature(\"CBV(b0)\")]\nfloat main() : SV_Target { return tint; } // SECRET"

// Releases the result. The kinds end with DXC_OUT_NONE.
static void check_outputs(IDxcResult *result, HRESULT status, DxcOutput primary,
                          const DxcOutput *kinds) {
    CHECK(status_of(result) == status && GET(result, PrimaryOutput) == primary);
    uint32_t count = 0;
    for (; kinds[count] != DXC_OUT_NONE; count++)
        CHECK(CALL(result, GetOutputByIndex, count) == kinds[count]);
    CHECK(GET(result, GetNumOutputs) == count && !CALL(result, HasOutput, UINT32_MAX));
    CHECK((bytes_of(output_of(result, DXC_OUT_ERRORS)).size == 0) == (status == S_OK));
    release(result);
}

#define KINDS(...) ((const DxcOutput[]){__VA_ARGS__, DXC_OUT_NONE})

static void outputs_follow_the_flags(void) {
    check_outputs(compile(PIXEL, WORDS(PS, L"-Qstrip_reflect", L"-Qstrip_rootsignature"), NULL),
                  S_OK, DXC_OUT_OBJECT,
                  KINDS(DXC_OUT_OBJECT, DXC_OUT_ERRORS, DXC_OUT_SHADER_HASH, DXC_OUT_REFLECTION,
                        DXC_OUT_ROOT_SIGNATURE));
    check_outputs(compile(PIXEL, WORDS(PS, L"-spirv", L"-Zi"), NULL), S_OK, DXC_OUT_OBJECT,
                  KINDS(DXC_OUT_OBJECT, DXC_OUT_ERRORS));
    check_outputs(compile(PIXEL, WORDS(L"-P"), NULL), S_OK, DXC_OUT_HLSL,
                  KINDS(DXC_OUT_ERRORS, DXC_OUT_HLSL));
    check_outputs(compile(PIXEL, WORDS(L"-M"), NULL), S_OK, DXC_OUT_TEXT,
                  KINDS(DXC_OUT_ERRORS, DXC_OUT_TEXT));
    check_outputs(compile("oops", WORDS(PS), NULL), E_FAIL, DXC_OUT_OBJECT,
                  KINDS(DXC_OUT_OBJECT, DXC_OUT_ERRORS));
    check_outputs(compile(PIXEL, WORDS(PS, L"-nonsense"), NULL), E_INVALIDARG, DXC_OUT_NONE,
                  KINDS(DXC_OUT_ERRORS));
}

static void paths_are_only_names(void) {
    IDxcResult *result =
        compile(PIXEL, WORDS(PS, L"same", L"-Fo", L"same", L"-Fre", L"same"), NULL);
    IDxcBlob *parts, *name;
    OK(CALL(result, GetOutput, DXC_OUT_REFLECTION, &IID_IDxcBlob, OUT(parts), &name));
    release(result);
    CHECK(wcscmp(GET(name, GetStringPointer), L"same") == 0 && remove("same") != 0);
    CHECK(memcmp(bytes_of(parts).data, "STAT", 4) == 0);
    release(parts);
    release(name);

    result = compile("\noops", WORDS(PS, L"one", L"two \u00E9"), NULL);
    CHECK(holds(output_of(result, DXC_OUT_ERRORS), "two \xC3\xA9:2:1: error"));
    release(result);
}

// An engine that saves the PDB must not ship the source.
static void sources_are_embedded_only_if_nothing_takes_the_pdb(void) {
    IDxcBlob *apart = shader_from(PIXEL, WORDS(PS, L"-Zi"));
    IDxcBlob *embedded = shader_from(PIXEL, WORDS(PS, L"-Zi", L"-Qembed_debug"));
    CHECK(!holds(apart, "ILDB") && holds(embedded, "ILDB"));

    IDxcCompiler *compiler = create(&CLSID_DxcCompiler, &IID_IDxcCompiler2);
    IDxcBlob *source = plain_blob(PIXEL, strlen(PIXEL)), *pdb;
    IDxcResult *result;
    wchar_t *name;
    OK(CALL(compiler, CompileWithDebug, source, NULL, L"main", L"ps_6_0", WORDS(L"-Zi"), 1, NULL, 0,
            NULL, &result, &name, &pdb));
    CHECK(is_same(output_of(result, DXC_OUT_OBJECT), apart) && holds(pdb, "SECRET"));
    CHECK(wcslen(name) == 36 && wcscmp(name + 32, L".pdb") == 0);
    release(result);
    OK(CALL(compiler, Compile, source, NULL, L"main", L"ps_6_0", WORDS(L"-Zi"), 1, NULL, 0, NULL,
            &result));
    CHECK(holds(output_of(result, DXC_OUT_OBJECT), "ILDB"));
    free_string(name);
    RELEASE(result, pdb, source, compiler, embedded, apart);
}

static void the_older_interface_takes_parameters(void) {
    const char *text = "#include \"a.h\"\nfloat paint() : SV_Target { return ON * N * M; }";
    const DxcDefine defines[] = {{L"ON", NULL}, {L"N", L"3"}};
    Handler handler = HANDLER({"/Engine/a.h", "#define M 4"});
    IDxcCompiler *compiler = create(&CLSID_DxcCompiler, &IID_IDxcCompiler);
    IDxcBlob *source = plain_blob(text, strlen(text)), *listing;
    IDxcResult *compiled, *expanded;
    OK(CALL(compiler, Compile, source, L"/Engine/m.hlsl", L"paint", L"ps_6_0", NULL, 0, defines, 2,
            &handler.interface, &compiled));
    OK(CALL(compiler, Disassemble, output_of(compiled, DXC_OUT_OBJECT), &listing));
    CHECK(holds(listing, "float 1.200000e+01"));
    OK(CALL(compiler, Preprocess, source, L"/Engine/m.hlsl", NULL, 0, defines, 2,
            &handler.interface, &expanded));
    CHECK(holds(output_of(expanded, DXC_OUT_HLSL), "1 * 3 * 4"));
    RELEASE(listing, compiled, expanded);
    CHECK(CALL(compiler, Disassemble, source, &listing) == E_FAIL && !listing);
    CHECK(CALL(compiler, Preprocess, source, NULL, NULL, 1, NULL, 0, NULL, &expanded) ==
          E_INVALIDARG);
    CHECK(CALL(compiler, Preprocess, source, NULL, NULL, 0, NULL, 1, NULL, &expanded) ==
          E_INVALIDARG);
    RELEASE(source, compiler);
}

static void any_encoding_gives_the_same_shader(void) {
    const DxcBuffer sources[] = {{L"" PIXEL, sizeof(L"" PIXEL), CODE_PAGE_WIDE},
                                 {L"\uFEFF" PIXEL, sizeof(L"\uFEFF" PIXEL), CODE_PAGE_ANSI},
                                 {"\xEF\xBB\xBF" PIXEL, 3 + sizeof PIXEL, CODE_PAGE_UTF8},
                                 {PIXEL "\noops", strlen(PIXEL), CODE_PAGE_ANSI}};
    IDxcBlob *plain = shader_from(PIXEL, WORDS(PS));
    IDxcCompiler3 *compiler = create(&CLSID_DxcCompiler, &IID_IDxcCompiler3);
    IDxcResult *result;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        OK(CALL(compiler, Compile, &sources[i], WORDS(PS), 1, NULL, &IID_IDxcResult, OUT(result)));
        CHECK(is_same(output_of(result, DXC_OUT_OBJECT), plain));
        release(result);
    }
    CHECK(CALL(compiler, Compile, sources, WORDS(PS), 2, NULL, &IID_IDxcResult, OUT(result)) ==
          E_INVALIDARG);
    CHECK(CALL(compiler, Compile, sources, WORDS(PS), 1, NULL, &IID_IDxcBlob, OUT(result)) ==
          E_NOINTERFACE);
    RELEASE(compiler, plain);
}

static void the_callers_rounding_is_kept_and_ignored(void) {
    const char *source =
        "double2 scale; float main() : SV_Target { return scale.x * (1.0L / 3.0L) + 1.0f / 3.0f; }";
    IDxcBlob *nearest = shader_from(source, WORDS(PS));
    CHECK(fesetround(FE_UPWARD) == 0);
    IDxcBlob *upward = shader_from(source, WORDS(PS));
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0 && is_same(nearest, upward));
    RELEASE(nearest, upward);
}

void run_tests(void) {
    outputs_follow_the_flags();
    paths_are_only_names();
    sources_are_embedded_only_if_nothing_takes_the_pdb();
    the_older_interface_takes_parameters();
    any_encoding_gives_the_same_shader();
    the_callers_rounding_is_kept_and_ignored();
    CHECK(plain_blobs_alive == 0);
}
