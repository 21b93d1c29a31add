// Reading back what a shader was compiled from.
#include "handler.h"
#include "platform.h"

#include <string.h>
#include <wchar.h>

#ifdef UMBER_HAS_ZLIB
#include <zlib.h>
#endif

#ifdef _WIN32
#define HERE L".\\"
#else
#define HERE L"./"
#endif

static const char source[] = "#include \"a.h\"\nfloat paint() : SV_Target { return GAIN; }";
static const char header[] = "// \xC3\xA9\r\n";

// Releases the text.
static bool is_text(IDxcBlob *text, const wchar_t *expected) {
    bool is_equal = text && wcscmp(GET(text, GetStringPointer), expected) == 0;
    release(text);
    return is_equal;
}

static IDxcResult *compile_with(const wchar_t *flag) {
    Handler handler = HANDLER({"./a.h", header});
    IDxcResult *result = compile(source,
                                 WORDS(L"-Tps_6_0", L"-E paint", L"m.hlsl", L"/DGAIN=2", L"-Wno-x",
                                       L"-Zi", L"-Fd", L"m.pdb", flag),
                                 &handler);
    OK(status_of(result));
    return result;
}

static void check_contents(IDxcBlob *blob, IDxcBlob *hash) {
    IDxcPdbUtils2 *pdb = create(&CLSID_DxcPdbUtils, &IID_IDxcPdbUtils2);
    IDxcBlob *text, *value, *found;
    uint32_t count;
    OK(CALL(pdb, Load, blob));
    CHECK(GET(pdb, IsFullPDB) && !GET(pdb, IsPDBRef));
    CHECK(CALL(pdb, GetName, OUT(text)) == S_OK && is_text(text, L"m.pdb"));
    CHECK(CALL(pdb, GetEntryPoint, OUT(text)) == S_OK && is_text(text, L"paint"));
    CHECK(CALL(pdb, GetTargetProfile, OUT(text)) == S_OK && is_text(text, L"ps_6_0"));
    CHECK(CALL(pdb, GetMainFileName, OUT(text)) == S_OK && is_text(text, HERE "m.hlsl"));
    CHECK(CALL(pdb, GetDefineCount, &count) == S_OK && count == 1);
    CHECK(CALL(pdb, GetDefine, 0, OUT(text)) == S_OK && is_text(text, L"GAIN=2"));
    CHECK(CALL(pdb, GetDefine, 1, OUT(text)) == E_INVALIDARG && !text);
    CHECK(CALL(pdb, GetFlag, 0, OUT(text)) == S_OK && is_text(text, L"-Wno-x"));
    CHECK(CALL(pdb, GetArg, 4, OUT(text)) == S_OK && is_text(text, L"-D"));
    OK(CALL(pdb, GetArgPair, 1, OUT(text), OUT(value)));
    CHECK(is_text(text, L"E") && is_text(value, L"paint"));
    CHECK(CALL(pdb, GetHash, &found) == S_OK && is_same(found, hash));
    CHECK(CALL(pdb, GetSourceCount, &count) == S_OK && count == 2);
    CHECK(CALL(pdb, GetSourceName, 1, OUT(text)) == S_OK && is_text(text, HERE "a.h"));
    OK(CALL(pdb, GetSource, 1, &text));

    IDxcPdbUtils *older = query(pdb, &IID_IDxcPdbUtils);
    wchar_t *string;
    OK(CALL(older, GetEntryPoint, OUT(string)));
    CHECK(wcscmp(string, L"paint") == 0 && ((uint32_t *)string)[-1] == 5 * sizeof *string);
    free_bstr(string);
    RELEASE(older, pdb, found);
    CHECK(strcmp(GET(text, GetStringPointer), header) == 0); // it outlasts its reader
    release(text);
}

static void each_holder_reads_the_same(void) {
    const wchar_t *flags[] = {L"-Qembed_debug", L"-Qsource_in_debug_module", L"-Zss"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        IDxcResult *result = compile_with(flags[i]);
        check_contents(output_of(result, DXC_OUT_PDB), output_of(result, DXC_OUT_SHADER_HASH));
        if (i == 0)
            check_contents(output_of(result, DXC_OUT_OBJECT),
                           output_of(result, DXC_OUT_SHADER_HASH));
        release(result);
    }
}

static void a_shader_refers_to_its_pdb(void) {
    IDxcResult *result = compile_with(L"");
    IDxcPdbUtils2 *pdb = create(&CLSID_DxcPdbUtils, &IID_IDxcPdbUtils2);
    IDxcVersionInfo *version;
    uint32_t major, minor;
    OK(CALL(pdb, Load, output_of(result, DXC_OUT_OBJECT)));
    CHECK(GET(pdb, IsPDBRef) && !GET(pdb, IsFullPDB));
    OK(CALL(pdb, Load, output_of(result, DXC_OUT_PDB)));
    OK(CALL(pdb, GetVersionInfo, &version));
    DxcBuffer bytes = bytes_of(output_of(result, DXC_OUT_PDB));
    for (size_t size = 0; size + 512 < bytes.size; size += 61) {
        IDxcBlob *start = plain_blob(bytes.data, size);
        CHECK(CALL(pdb, Load, start) == E_FAIL && !GET(pdb, IsFullPDB));
        release(start);
    }
    CHECK(CALL(version, GetVersion, &major, &minor) == S_OK && major == 1 && minor == 9);
    RELEASE(version, pdb, result);
}

#ifdef UMBER_HAS_ZLIB
static uint32_t *word_at(void *base, size_t offset) {
    return (uint32_t *)((char *)base + offset);
}

// The texts are compressed where they stand, in the second section of the SRCI part.
static void compressed_sources_are_read(void) {
    enum { HEADER = 8, METHOD_AT = 4, STORED_SIZE_AT = 8, TEXTS_AT = 20, ZLIB = 1 << 16 };
    IDxcResult *result = compile_with(L"");
    IDxcUtils *utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    IDxcBlob *digest, *container, *hash = output_of(result, DXC_OUT_SHADER_HASH);
    OK(CALL(utils, GetPDBContents, output_of(result, DXC_OUT_PDB), &digest, &container));
    CHECK(bytes_of(digest).size == 16 &&
          memcmp(bytes_of(digest).data, (const char *)bytes_of(hash).data + 4, 16) == 0);
    DxcBuffer bytes = bytes_of(container);
    void *part;
    uint32_t size;
    OK(CALL(utils, GetDxilContainerPart, &bytes, 'S' | 'R' << 8 | 'C' << 16 | 'I' << 24, &part,
            &size));
    void *texts = word_at(part, HEADER + *word_at(part, HEADER) + HEADER);
    Bytef packed[256];
    uLongf packed_size = sizeof packed;
    CHECK(compress(packed, &packed_size, (Bytef *)texts + TEXTS_AT,
                   *word_at(texts, STORED_SIZE_AT)) == Z_OK);
    CHECK(packed_size <= *word_at(texts, STORED_SIZE_AT));
    memcpy((char *)texts + TEXTS_AT, packed, packed_size);
    *word_at(texts, STORED_SIZE_AT) = (uint32_t)packed_size;
    *word_at(texts, METHOD_AT) = ZLIB;
    check_contents(container, hash);
    RELEASE(container, digest, utils, result);
}
#endif

void run_tests(void) {
    each_holder_reads_the_same();
    a_shader_refers_to_its_pdb();
#ifdef UMBER_HAS_ZLIB
    compressed_sources_are_read();
#endif
    CHECK(plain_blobs_alive == 0);
}
