// Blobs, encodings, files, streams and lists of arguments.
#include "handler.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

static IDxcUtils *utils;

static bool has_interface(void *object, const Guid *id) {
    void *found = query(object, id);
    release(found);
    return found != NULL;
}

static void only_terminated_text_is_a_string(void) {
    IDxcBlob *copy, *pinned, *binary;
    const char *text = "abc";
    OK(CALL(utils, CreateBlob, text, 2, CODE_PAGE_UTF8, &copy));
    OK(CALL(utils, CreateBlobFromPinned, text, 2, CODE_PAGE_UTF8, &pinned));
    OK(CALL(utils, CreateBlob, text, 4, CODE_PAGE_ANSI, &binary));
    CHECK(has_interface(copy, &IID_IDxcBlobUtf8) && !has_interface(copy, &IID_IDxcBlobWide));
    CHECK(bytes_of(copy).size == 3 && GET(copy, GetStringLength) == 2);
    CHECK(bytes_of(pinned).data == text && !has_interface(pinned, &IID_IDxcBlobUtf8));
    CHECK(!has_interface(binary, &IID_IDxcBlobUtf8));
    BOOL is_known[2] = {false, true};
    uint32_t code_page;
    OK(CALL(pinned, GetEncoding, is_known, &code_page));
    CHECK(is_known[0] && is_known[1] && code_page == CODE_PAGE_UTF8);
    release(copy);
    release(pinned);
    release(binary);
}

static void check_text(DxcBuffer given, const char *narrow, const wchar_t *wide) {
    IDxcBlob *blob, *as_utf8, *as_wide;
    OK(CALL(utils, CreateBlobFromPinned, given.data, (uint32_t)given.size, given.code_page, &blob));
    OK(CALL(utils, GetBlobAsUtf8, blob, &as_utf8));
    OK(CALL(utils, GetBlobAsWide, blob, &as_wide));
    CHECK(strcmp(GET(as_utf8, GetStringPointer), narrow) == 0);
    CHECK(wcscmp(GET(as_wide, GetStringPointer), wide) == 0);
    CHECK(GET(as_utf8, GetStringLength) == strlen(narrow));
    CHECK(GET(as_wide, GetStringLength) == wcslen(wide));
    release(blob);
    release(as_utf8);
    release(as_wide);
}

#define BYTES(literal, code_page) ((DxcBuffer){literal, sizeof(literal) - 1, code_page})
#define LETTERS "\xC3\xA9\xE5\xAD\x97\xF0\x9F\x98\x80"

static void text_is_converted(void) {
    const wchar_t *wide = L"\u00E9\u5B57\U0001F600";
    check_text(BYTES(LETTERS, CODE_PAGE_UTF8), LETTERS, wide);
    check_text(BYTES("\xEF\xBB\xBF" LETTERS "\0", CODE_PAGE_ANSI), LETTERS, wide);
    check_text(BYTES("\xFF\xFE\xE9\0\x57\x5B\x3D\xD8\0\xDE", CODE_PAGE_ANSI), LETTERS, wide);
    check_text(BYTES("\0\xE9\x5B\x57\xD8\x3D\xDE\0", CODE_PAGE_UTF16_BIG), LETTERS, wide);
    check_text(BYTES("\xE9\0\0\0\x57\x5B\0\0\0\xF6\1\0\0\0\0\0", CODE_PAGE_UTF32), LETTERS, wide);
    check_text(BYTES("", CODE_PAGE_UTF16), "", L"");
    check_text(BYTES("\xC0\x80x\xE5\xAD", CODE_PAGE_UTF8), "\xC0\x80x\xE5\xAD", L"\uFFFDx\uFFFD");
    check_text(BYTES("\x3D\xD8x\0y", CODE_PAGE_UTF16), "\xEF\xBF\xBDx", L"\uFFFDx");
}

static void blobs_keep_their_bytes(void) {
    IDxcBlob *whole = plain_blob("abcdef", 6), *slice, *moved;
    CHECK(CALL(utils, CreateBlobFromBlob, whole, 4, UINT32_MAX, &slice) == E_INVALIDARG && !slice);
    OK(CALL(utils, CreateBlobFromBlob, whole, 2, 3, &slice));
    release(whole);
    CHECK(bytes_of(slice).size == 3 && holds(slice, "cde"));

    IStream *stream;
    StreamFacts facts;
    char bytes[4];
    ULONG count;
    OK(CALL(utils, CreateReadOnlyStreamFromBlob, slice, &stream));
    release(slice);
    OK(CALL(stream, Stat, &facts, 0));
    OK(CALL(stream, Seek, -2, SEEK_END, NULL));
    CHECK(CALL(stream, Seek, -2, SEEK_CUR, NULL) == E_INVALIDARG);
    CHECK(CALL(stream, Read, bytes, sizeof bytes, &count) == S_FALSE);
    CHECK(facts.size == 3 && count == 2 && memcmp(bytes, "de", 2) == 0);
    release(stream);
    CHECK(plain_blobs_alive == 0);

    // The count of blocks at the end shows that this is freed.
    void *memory = CALL(&allocator.interface, Alloc, 8);
    OK(CALL(utils, MoveToBlob, memory, &allocator.interface, 8, CODE_PAGE_ANSI, &moved));
    CHECK(bytes_of(moved).data == memory);
    release(moved);
}

static void files_are_loaded(void) {
    FILE *file = fopen("utils_test.h", "wb");
    CHECK(file && fputs("#define LEVEL 0.5\r\n", file) >= 0 && fclose(file) == 0);
    IDxcBlob *blob;
    IDxcIncludeHandler *handler;
    OK(CALL(utils, LoadFile, L"utils_test.h", NULL, &blob));
    CHECK(bytes_of(blob).size == 19);
    release(blob);
    CHECK(CALL(utils, LoadFile, L"absent.h", NULL, &blob) == E_FILE_NOT_FOUND && !blob);
    CHECK(CALL(utils, LoadFile, L".", NULL, &blob) < 0 && !blob);
    OK(CALL(utils, CreateDefaultIncludeHandler, &handler));
    const char *source = "#include \"utils_test.h\"\nfloat main() : SV_Target { return LEVEL; }";
    IDxcResult *with = compile(source, WORDS(L"-Tps_6_0"), handler);
    IDxcResult *without = compile(source, WORDS(L"-Tps_6_0"), NULL);
    CHECK(status_of(with) == S_OK && status_of(without) == E_FAIL);
    release(with);
    release(without);
    release(handler);
    remove("utils_test.h");
}

static void arguments_are_built(void) {
    const wchar_t **given = WORDS(L"-E", L"other", L"-Tvs_6_0", L"-I", L"/Tools/inc");
    const wchar_t **expected = WORDS(L"a.hlsl", L"-E", L"main", L"-T", L"ps_6_0", L"-I",
                                     L"/Tools/inc", L"-D", L"A=1", L"-D", L"B", L"\u00E9");
    const DxcDefine defines[] = {{L"A", L"1"}, {L"B", NULL}};
    IDxcCompilerArgs *list;
    OK(CALL(utils, BuildArguments, L"a.hlsl", L"main", L"ps_6_0", given, 5, defines, 2, &list));
    CHECK(CALL(list, AddArguments, (const wchar_t *[]){NULL}, 1) == E_INVALIDARG);
    OK(CALL(list, AddArgumentsUTF8, (const char *[]){"\xC3\xA9"}, 1));
    CHECK(GET(list, GetCount) == count_words(expected));
    for (uint32_t i = 0; expected[i]; i++)
        CHECK(wcscmp(GET(list, GetArguments)[i], expected[i]) == 0);
    release(list);
}

void run_tests(void) {
    utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    only_terminated_text_is_a_string();
    text_is_converted();
    blobs_keep_their_bytes();
    files_are_loaded();
    arguments_are_built();
    release(utils);
}
