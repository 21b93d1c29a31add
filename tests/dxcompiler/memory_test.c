// Each allocation of a whole session fails in turn. A call must then give E_OUTOFMEMORY and no
// object, or else the right result, and nothing may leak.
#include "handler.h"

#include <string.h>

enum { MAX_OBJECTS = 32 };

// All that the session has been given, in order.
static void *objects[MAX_OBJECTS];
static size_t object_count;

static void *next_slot(void) {
    CHECK(object_count < MAX_OBJECTS);
    return &objects[object_count];
}

static bool keep(HRESULT status) {
    CHECK(status == (objects[object_count] ? S_OK : E_OUTOFMEMORY));
    object_count += status == S_OK;
    return status == S_OK;
}

static bool goes_on(HRESULT status) {
    CHECK(status == S_OK || status == E_OUTOFMEMORY);
    return status == S_OK;
}

// Sets `variable` to what the call puts in next_slot(), or ends the session.
#define TAKE(variable, call) \
    if (!keep(call))         \
        return false;        \
    (variable) = objects[object_count - 1]
#define CREATE(variable, class_id, id) \
    TAKE(variable, create_instance2(&allocator.interface, &(class_id), &(id), next_slot()))

static bool use_containers(IDxcBlob *shader, IDxcBlob *pdb, IDxcBlob *expected) {
    IDxcValidator *validator;
    IDxcContainerBuilder *builder;
    IDxcContainerReflection *parts;
    IDxcPdbUtils2 *reader;
    IDxcResult *result;
    IDxcBlob *blob;
    CREATE(validator, CLSID_DxcValidator, IID_IDxcValidator);
    TAKE(result, CALL(validator, Validate, shader, 0, next_slot()));
    CHECK(is_same(output_of(result, DXC_OUT_OBJECT), expected));
    CREATE(builder, CLSID_DxcContainerBuilder, IID_IDxcContainerBuilder);
    if (!goes_on(CALL(builder, Load, shader)))
        return false;
    TAKE(result, CALL(builder, SerializeContainer, next_slot()));
    CHECK(is_same(output_of(result, DXC_OUT_OBJECT), expected));
    CREATE(parts, CLSID_DxcContainerReflection, IID_IDxcContainerReflection);
    CREATE(reader, CLSID_DxcPdbUtils, IID_IDxcPdbUtils2);
    if (!goes_on(CALL(parts, Load, pdb)) || !goes_on(CALL(reader, Load, pdb)))
        return false;
    TAKE(blob, CALL(parts, GetPartContent, 0, next_slot()));
    CHECK(holds(blob, ".pdb"));
    TAKE(blob, CALL(reader, GetSource, 1, next_slot()));
    CHECK(holds(blob, "LEVEL"));
    TAKE(blob, CALL(reader, GetSourceName, 1, next_slot()));
    CHECK(GET(blob, GetStringLength) == strlen("./a.h"));
    return true;
}

static const wchar_t text[] = L"#include \"a.h\"\nfloat main() : SV_Target { return LEVEL; }";

static bool run_session(IDxcBlob *expected) {
    // Were the first passed over for want of memory, the second would give another shader.
    Handler handler = HANDLER({"./a.h", "#define LEVEL 1"}, {"./inc/a.h", "#define LEVEL 2"});
    const DxcDefine define = {L"A", L"1"};
    IDxcUtils *utils;
    IDxcCompiler *compiler;
    IDxcCompilerArgs *list;
    IDxcBlob *source, *listing;
    IDxcResult *result;
    CREATE(utils, CLSID_DxcUtils, IID_IDxcUtils);
    CREATE(compiler, CLSID_DxcCompiler, IID_IDxcCompiler);
    TAKE(source, CALL(utils, CreateBlob, text, sizeof text, CODE_PAGE_WIDE, next_slot()));
    TAKE(list, CALL(utils, BuildArguments, NULL, NULL, L"ps_6_0", WORDS(L"-Zs", L"-Iinc", L"-H"), 3,
                    &define, 1, next_slot()));
    TAKE(result, CALL(compiler, Compile, source, L"m.hlsl", L"main", NULL, GET(list, GetArguments),
                      GET(list, GetCount), NULL, 0, &handler.interface, next_slot()));
    IDxcBlob *shader = output_of(result, DXC_OUT_OBJECT);
    CHECK(is_same(shader, expected) && holds(output_of(result, DXC_OUT_REMARKS), "a.h"));
    TAKE(listing, CALL(compiler, Disassemble, shader, next_slot()));
    CHECK(holds(listing, "storeOutput"));
    return use_containers(shader, output_of(result, DXC_OUT_PDB), expected);
}

void run_tests(void) {
    IDxcBlob *expected =
        shader_from("float main() : SV_Target { return 1; }", WORDS(L"-Tps_6_0", L"-Zs"));
    long blocks = allocator.blocks, failure = 0;
    do {
        allocator.until_failure = ++failure;
        bool is_whole = run_session(expected);
        CHECK(is_whole || allocator.until_failure == 0);
        for (; object_count > 0; objects[object_count] = NULL)
            release(objects[--object_count]);
        CHECK(allocator.blocks == blocks && plain_blobs_alive == 0);
    } while (allocator.until_failure == 0);
    CHECK(failure > 50);
    allocator.until_failure = 0;
    release(expected);
}
