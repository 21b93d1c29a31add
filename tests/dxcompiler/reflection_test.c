// Direct3D's reflection of what the stand-in compiles. Where an expected value is odd, it is the
// one that Microsoft's library gives.
#include "client.h"
#include "reflection_interfaces.h"

#include <string.h>

typedef ID3D12ShaderReflection Shader;
typedef ID3D12ShaderReflectionConstantBuffer Buffer;
typedef ID3D12ShaderReflectionType Type;

static HRESULT try_to_reflect(DxcBuffer bytes, const Guid *id, void **object) {
    IDxcUtils *utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    HRESULT status = CALL(utils, CreateReflection, &bytes, id, object);
    release(utils);
    return status;
}

static void *reflect_blob(IDxcBlob *blob, const Guid *id) {
    void *object;
    OK(try_to_reflect(bytes_of(blob), id, &object));
    return object;
}

// The reflection outlives the bytes.
static void *reflect(const char *source, const wchar_t **arguments, const Guid *id) {
    IDxcBlob *blob = shader_from(source, arguments);
    void *object = reflect_blob(blob, id);
    release(blob);
    return object;
}

static Shader *reflect_shader(const char *source, const wchar_t **arguments) {
    return reflect(source, arguments, &IID_ID3D12ShaderReflection);
}

static D3DShaderDesc desc_of(Shader *shader) {
    D3DShaderDesc desc;
    OK(CALL(shader, GetDesc, &desc));
    return desc;
}

static bool is_buffer(Buffer *buffer, const char *name, D3DBufferType type, uint32_t variables,
                      uint32_t size) {
    D3DBufferDesc desc;
    OK(CALL(buffer, GetDesc, &desc));
    return strcmp(desc.name, name) == 0 && desc.type == type && desc.variables == variables &&
           desc.size == size;
}

// Checks a variable, and returns its type.
static Type *variable(Shader *shader, const char *name, uint32_t offset, uint32_t size,
                      bool is_used) {
    ID3D12ShaderReflectionVariable *found = CALL(shader, GetVariableByName, name);
    D3DVariableDesc desc;
    OK(CALL(found, GetDesc, &desc));
    CHECK(desc.start_offset == offset && desc.size == size);
    CHECK(desc.flags == (is_used ? D3D_SVF_USED : 0));
    return GET(found, GetType);
}

static Type *member(Type *type, const char *name) {
    Type *found = CALL(type, GetMemberTypeByName, name);
    CHECK(found);
    return found;
}

static bool is_type(Type *type, D3DTypeDesc expected) {
    D3DTypeDesc desc;
    OK(CALL(type, GetDesc, &desc));
    return desc.type_class == expected.type_class && desc.type == expected.type &&
           desc.rows == expected.rows && desc.columns == expected.columns &&
           desc.elements == expected.elements && desc.members == expected.members &&
           desc.offset == expected.offset && strcmp(desc.name, expected.name) == 0;
}

// The class, the type, rows, columns, elements, members, the offset and the name.
#define IS(type, class, base, ...) \
    CHECK(is_type(type, (D3DTypeDesc){D3D_SVC_##class, D3D_SVT_##base, __VA_ARGS__}))

static const char members_source[] =
    "namespace geometry { template <class T, int N> struct Run { T items[N]; }; float loose; }\n"
    "enum Mode { OFF, ON };\n"
    "struct Nothing {};\n"
    "struct Base : Nothing { bool2 flags; };\n"
    "class Derived : Base { uint low : 3; int high : 5; Mode mode; Texture2D inside; };\n"
    "cbuffer Frame {\n"
    "    float1x4 wide; row_major float3x1 tall[2]; float1 lone; min16float rough;\n"
    "    geometry::Run<uint3, 2> run; Derived derived; double3 precise_[2][2];\n"
    "};\n"
    "float4 main() : SV_Target { return wide._12 + derived.high + geometry::loose; }\n";

static void members_are_as_declared(const wchar_t *precision) {
    bool is_native = precision != NULL;
    Shader *shader = reflect_shader(members_source, WORDS(L"-Tps_6_2", precision));
    IS(variable(shader, "geometry::loose", 0, 4, true), SCALAR, FLOAT, 1, 1, 0, 0, 0, "float");
    IS(variable(shader, "wide", 0, 52, true), MATRIX_COLUMNS, FLOAT, 1, 4, 0, 0, 0, "float1x4");
    IS(variable(shader, "tall", 64, 84, false), MATRIX_ROWS, FLOAT, 3, 1, 2, 0, 0, "float3x1");
    IS(variable(shader, "lone", 148, 4, false), VECTOR, FLOAT, 1, 1, 0, 0, 0, "float1");
    if (is_native)
        IS(variable(shader, "rough", 152, 2, false), SCALAR, FLOAT16, 1, 1, 0, 0, 0, "float16_t");
    else
        IS(variable(shader, "rough", 160, 4, false), SCALAR, MIN16FLOAT, 1, 1, 0, 0, 0,
           "min16float");
    uint32_t start = is_native ? 160 : 176;
    Type *run = variable(shader, "run", start, 28, false);
    IS(run, STRUCT, VOID, 1, 6, 0, 1, 0, "geometry::Run<vector<unsigned int, 3>, 2>");
    IS(member(run, "items"), VECTOR, UINT, 1, 3, 2, 0, 0, "uint3");
    IS(variable(shader, "precise_", start + 48, 120, false), VECTOR, DOUBLE, 1, 3, 4, 0, 0,
       "double3");

    Type *derived = variable(shader, "derived", start + 32, 16, true);
    IS(derived, STRUCT, VOID, 1, 4, 0, 3, 0, is_native ? "Derived" : "lass.Derived");
    IS(member(derived, "Base"), STRUCT, VOID, 1, 2, 0, 1, 0, "Base");
    IS(member(member(derived, "Base"), "flags"), VECTOR, BOOL, 1, 2, 0, 0, 0, "bool2");
    IS(member(derived, ""), SCALAR, UINT, 1, 1, 0, 2, 8, "dword");
    IS(member(member(derived, ""), "high"), BIT_FIELD, UINT, 1, 5, 0, 0, 3, "dword");
    IS(member(derived, "mode"), SCALAR, UINT, 1, 1, 0, 0, 12, "dword");
    CHECK(!CALL(derived, GetMemberTypeByName, "inside"));
    release(shader);
}

static const char resources_source[] =
    "struct Light { float3 colour; float2x2 turn; };\n"
    "ConstantBuffer<Light> sun : register(b2, space1);\n"
    "ConstantBuffer<Light> lamps[] : register(b0, space2);\n"
    "TextureBuffer<Light> moon : register(t0);\n"
    "StructuredBuffer<Light> grid[2][3] : register(t1);\n"
    "Texture2DMS<int2, 4> depths : register(t7);\n"
    "Texture2D<unorm float> shadows[] : register(t8);\n"
    "AppendStructuredBuffer<bool> hits : register(u1);\n"
    "SamplerComparisonState nearer : register(s3);\n"
    "float4 main(uint i : INDEX) : SV_Target {\n"
    "    hits.Append(true);\n"
    "    return sun.colour.x + lamps[i].turn._11 + moon.colour.y + grid[i][1][0].colour.z +\n"
    "           depths.Load(0, 1).x + shadows[i].SampleCmpLevelZero(nearer, 0, 0);\n"
    "}\n";

static void check_resources(Shader *shader, bool has_names) {
    static const D3DBindDesc bindings[] = {
        {"sun", D3D_SIT_CBUFFER, 2, 1, 1, 0, 0, 0, 1, 0},
        {"lamps", D3D_SIT_CBUFFER, 0, UINT32_MAX, 1, 0, 0, 0, 2, 1},
        {"nearer", D3D_SIT_SAMPLER, 3, 1, 2, 0, 0, 0, 0, 0},
        {"grid", D3D_SIT_STRUCTURED, 1, 6, 0, D3D_RETURN_TYPE_MIXED, D3D_DIMENSION_BUFFER, 28, 0,
         0},
        {"depths", D3D_SIT_TEXTURE, 7, 1, 4, D3D_RETURN_TYPE_SINT, D3D_DIMENSION_2D_MS, 4, 0, 1},
        {"shadows", D3D_SIT_TEXTURE, 8, 0, 0, D3D_RETURN_TYPE_UNORM, D3D_DIMENSION_2D, UINT32_MAX,
         0, 2},
        {"moon", D3D_SIT_TBUFFER, 0, 1, 1, 0, 0, 0, 0, 3},
        {"hits", D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER, 1, 1, 0, D3D_RETURN_TYPE_MIXED,
         D3D_DIMENSION_BUFFER, 4, 0, 0}};
    CHECK(desc_of(shader).bound_resources == 8 && desc_of(shader).constant_buffers == 5);
    CHECK(desc_of(shader).counts.texture_compare == 1);
    for (uint32_t i = 0; i < 8; i++) {
        D3DBindDesc desc;
        OK(CALL(shader, GetResourceBindingDesc, i, &desc));
        CHECK(strcmp(desc.name, has_names ? bindings[i].name : "") == 0);
        CHECK(memcmp(&desc.type, &bindings[i].type, 9 * sizeof(uint32_t)) == 0);
    }
    if (!has_names) {
        CHECK(is_buffer(CALL(shader, GetConstantBufferByIndex, 0), "", D3D_CT_CBUFFER, 0, 48));
        release(shader);
        return;
    }
    CHECK(is_buffer(CALL(shader, GetConstantBufferByIndex, 0), "sun", D3D_CT_CBUFFER, 1, 48));
    CHECK(is_buffer(CALL(shader, GetConstantBufferByIndex, 2), "hits", D3D_CT_RESOURCE_BIND_INFO, 1,
                    4));
    CHECK(is_buffer(CALL(shader, GetConstantBufferByIndex, 4), "moon", D3D_CT_TBUFFER, 1, 48));
    Type *sun = variable(shader, "sun", 0, 40, true);
    IS(sun, STRUCT, VOID, 1, 7, 0, 2, 0, "Light");
    IS(member(sun, "turn"), MATRIX_COLUMNS, FLOAT, 2, 2, 0, 0, 16, "float2x2");
    IS(variable(shader, "lamps", 0, 40, true), STRUCT, VOID, 1, 7, 1, 2, 0, "Light");
    IS(variable(shader, "$Element", 0, 4, true), SCALAR, BOOL, 1, 1, 0, 0, 0, "bool");
    Buffer *grid = CALL(shader, GetConstantBufferByName, "grid[0][0]");
    ID3D12ShaderReflectionVariable *element = CALL(grid, GetVariableByIndex, 0);
    CHECK(GET(element, GetBuffer) == grid);
    IS(member(GET(element, GetType), "turn"), MATRIX_COLUMNS, FLOAT, 2, 2, 0, 0, 12, "float2x2");
    release(shader);
}

static void every_form_is_read(void) {
    const Guid *id = &IID_ID3D12ShaderReflection;
    check_resources(reflect_shader(resources_source, WORDS(L"-Tps_6_6")), true);
    check_resources(
        reflect_shader(resources_source, WORDS(L"-Tps_6_0", L"-validator-version", L"1.4")), true);
    IDxcResult *result = compile(resources_source, WORDS(L"-Tps_6_0", L"-Qstrip_reflect"), NULL);
    check_resources(reflect_blob(output_of(result, DXC_OUT_OBJECT), id), false);
    check_resources(reflect_blob(output_of(result, DXC_OUT_REFLECTION), id), true);
    // The contents of the STAT part, without its tag and size.
    DxcBuffer contents = bytes_of(output_of(result, DXC_OUT_REFLECTION));
    contents.data = (const char *)contents.data + 8;
    contents.size -= 8;
    Shader *shader;
    OK(try_to_reflect(contents, id, OUT(shader)));
    check_resources(shader, true);
    release(result);
    result = compile(resources_source, WORDS(L"-Tps_6_0", L"-Zi"), NULL);
    check_resources(reflect_blob(output_of(result, DXC_OUT_PDB), id), true);
    release(result);
}

static void old_containers_show_use_by_their_code(void) {
    Shader *shader = reflect_shader(
        "float idle, busy; float4 table[4], spare;\n"
        "float4 main(uint2 at : AT, float b : B) : SV_Target { return busy + table[at.x]; }",
        WORDS(L"-Tps_6_0", L"-validator-version", L"1.4"));
    variable(shader, "idle", 0, 4, false);
    variable(shader, "busy", 4, 4, true);
    variable(shader, "table", 16, 64, true);
    variable(shader, "spare", 80, 16, false);
    D3DParameterDesc desc;
    OK(CALL(shader, GetInputParameterDesc, 0, &desc));
    CHECK(desc.read_write_mask == 3);
    OK(CALL(shader, GetInputParameterDesc, 1, &desc));
    CHECK(desc.read_write_mask == 0);
    release(shader);
}

static void signatures_have_a_parameter_for_each_row(void) {
    Shader *shader = reflect_shader(
        "struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };\n"
        "struct Point { float2 a : Uv3; min16int b : B; float2 c : C; };\n"
        "Factors factors() { return (Factors)1; }\n"
        "[domain(\"tri\")] [partitioning(\"pow2\")] [outputtopology(\"triangle_cw\")]\n"
        "[outputcontrolpoints(5)] [patchconstantfunc(\"factors\")]\n"
        "float4 main(InputPatch<Point, 4> points) : SV_Position { return points[1].a.y; }",
        WORDS(L"-Ths_6_1"));
    D3DShaderDesc desc = desc_of(shader);
    CHECK(desc.version == 0x30061 && strcmp(desc.creator, "umber") == 0);
    CHECK(desc.input_parameters == 3 && desc.output_parameters == 1 && desc.patch_parameters == 4);
    CHECK(desc.input_primitive == 11 && desc.control_points == 5 && desc.domain == 2);
    CHECK(desc.partitioning == 2 && desc.output_primitive == 3);
    D3DParameterDesc row;
    OK(CALL(shader, GetInputParameterDesc, 0, &row));
    CHECK(strcmp(row.semantic_name, "Uv") == 0 && row.semantic_index == 3);
    CHECK(row.mask == 3 && row.read_write_mask == 2);
    OK(CALL(shader, GetInputParameterDesc, 1, &row));
    CHECK(row.component_type == D3D_COMPONENT_SINT32 && row.precision == D3D_PRECISION_SINT_16);
    OK(CALL(shader, GetPatchConstantParameterDesc, 2, &row));
    CHECK(strcmp(row.semantic_name, "SV_TESSFACTOR") == 0 && row.system_value == 13);
    CHECK(row.semantic_index == 2 && row.row == 2 && row.mask == 8 && row.read_write_mask == 7);
    release(shader);
}

static void instructions_are_counted(void) {
    Shader *shader = reflect_shader("RWBuffer<uint> sink; groupshared uint tile[8];\n"
                                    "[numthreads(4, 2, 1)] void main(uint i : SV_GroupIndex) {\n"
                                    "    tile[i] = WaveGetLaneIndex();\n"
                                    "    GroupMemoryBarrierWithGroupSync();\n"
                                    "    if (i == 3) InterlockedAdd(sink[0], tile[i ^ 1]);\n"
                                    "}",
                                    WORDS(L"-Tcs_6_0"));
    D3DShaderDesc desc = desc_of(shader);
    CHECK(desc.counts.instructions == 14 && desc.counts.dynamic_flow == 1);
    CHECK(desc.counts.ints == 1 && desc.counts.uints == 1 && desc.counts.floats == 0);
    CHECK(desc.counts.temporary_arrays == 32 && desc.counts.arrays == 2);
    CHECK(desc.barriers == 1 && desc.atomics == 1);
    uint32_t y = 0;
    CHECK(CALL(shader, GetThreadGroupSize, NULL, &y, NULL) == 8 && y == 2);
    CHECK(GET(shader, GetRequiresFlags) == 0x4000);
    release(shader);
}

static const char library_source[] =
    "cbuffer Scale { float scale; }; RWStructuredBuffer<float> sink; Texture2D picture;\n"
    "export double widen(float x) { return (double)x * scale; }\n"
    "[shader(\"raygeneration\")] void start() { sink[0] = scale; }\n"
    "[shader(\"pixel\")] [earlydepthstencil] float4 paint() : SV_Target { return picture[(0).xx]; }\n";

static ID3D12FunctionReflection *function(ID3D12LibraryReflection *library, int index,
                                          const char *name, uint32_t version, uint32_t resources,
                                          uint32_t buffers, uint64_t features) {
    ID3D12FunctionReflection *found = CALL(library, GetFunctionByIndex, index);
    D3DFunctionDesc desc;
    OK(CALL(found, GetDesc, &desc));
    CHECK(strcmp(desc.name, name) == 0 && desc.version == version);
    CHECK(desc.bound_resources == resources && desc.constant_buffers == buffers);
    CHECK(desc.required_features == features);
    return found;
}

static void libraries_list_functions_by_name(DxcOutput output) {
    IDxcResult *result = compile(library_source, WORDS(L"-Tlib_6_3", L"-Zi"), NULL);
    ID3D12LibraryReflection *library =
        reflect_blob(output_of(result, output), &IID_ID3D12LibraryReflection);
    void *other = &other;
    CHECK(try_to_reflect(bytes_of(output_of(result, output)), &IID_ID3D12ShaderReflection,
                         &other) == E_NOINTERFACE &&
          !other);
    release(result);
    D3DLibraryDesc desc;
    OK(CALL(library, GetDesc, &desc));
    CHECK(desc.function_count == 3);
    ID3D12FunctionReflection *start = function(library, 0, "\1?start@@YAXXZ", 0x70063, 2, 2, 0);
    function(library, 1, "\1?widen@@YANM@Z", 0x60063, 1, 1, 1);
    function(library, 2, "paint", 0x63, 1, 0, D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL);
    D3DBindDesc binding;
    OK(CALL(start, GetResourceBindingDesc, 1, &binding));
    CHECK(strcmp(binding.name, "sink") == 0 && binding.bind_point == UINT32_MAX);
    CHECK(CALL(start, GetResourceBindingDesc, 2, &binding) == E_INVALIDARG);
    OK(CALL(start, GetResourceBindingDescByName, "picture", &binding));
    CHECK(is_buffer(CALL(start, GetConstantBufferByIndex, 0), "Scale", D3D_CT_CBUFFER, 1, 16));

    ID3D12FunctionReflection *absent = CALL(library, GetFunctionByIndex, -1);
    D3DFunctionDesc function_desc;
    D3DBufferDesc buffer;
    CHECK(CALL(absent, GetDesc, &function_desc) == E_FAIL);
    CHECK(CALL(CALL(absent, GetConstantBufferByName, "Scale"), GetDesc, &buffer) == E_FAIL);
    release(library);
}

static void absent_things_fail(void) {
    Shader *shader = reflect_shader(resources_source, WORDS(L"-Tps_6_0"));
    D3DBufferDesc buffer;
    D3DTypeDesc type;
    D3DBindDesc binding;
    ID3D12ShaderReflectionVariable *absent = CALL(shader, GetVariableByName, NULL);
    CHECK(CALL(GET(absent, GetBuffer), GetDesc, &buffer) == E_FAIL);
    CHECK(CALL(CALL(GET(absent, GetType), GetMemberTypeByName, "x"), GetDesc, &type) == E_FAIL);
    CHECK(CALL(CALL(shader, GetConstantBufferByIndex, 5), GetDesc, &buffer) == E_FAIL);
    CHECK(CALL(shader, GetResourceBindingDesc, 8, &binding) == E_INVALIDARG);
    CHECK(CALL(shader, GetResourceBindingDescByName, "sunset", &binding) == E_NOT_FOUND);
    CHECK(CALL(shader, GetDesc, NULL) == E_POINTER);
    release(shader);
}

static void direct3d_11_gets_its_shorter_descriptions(void) {
    Shader *shader = reflect(resources_source, WORDS(L"-Tps_6_0"), &IID_ID3D11ShaderReflection_47);
    D3DBindDesc binding = {.space = 99};
    OK(CALL(shader, GetResourceBindingDesc, 0, &binding));
    CHECK(binding.bind_point == 2 && binding.space == 99);
    CHECK(!query(shader, &IID_ID3D12ShaderReflection));
    release(shader);
}

static void what_is_cut_short_is_refused(void) {
    IDxcResult *result = compile(resources_source, WORDS(L"-Tps_6_0"), NULL);
    DxcBuffer bytes = bytes_of(output_of(result, DXC_OUT_REFLECTION));
    for (void *object; bytes.size > 97;) {
        bytes.size -= 97;
        CHECK(try_to_reflect(bytes, &IID_ID3D12ShaderReflection, &object) == E_INVALIDARG &&
              !object);
    }
    release(result);
}

static void any_allocation_may_fail(const char *source, const wchar_t *profile) {
    IDxcBlob *blob = shader_from(source, WORDS(profile));
    IDxcUtils *utils = create(&CLSID_DxcUtils, &IID_IDxcUtils);
    DxcBuffer bytes = bytes_of(blob);
    void *object = NULL;
    for (long count = 1; !object; count++) {
        allocator.until_failure = count;
        HRESULT status = CALL(utils, CreateReflection, &bytes, &IID_IUnknown, &object);
        CHECK(status == (object ? S_OK : E_OUTOFMEMORY));
    }
    allocator.until_failure = 0;
    release(object);
    release(utils);
    release(blob);
}

void run_tests(void) {
    members_are_as_declared(NULL);
    members_are_as_declared(L"-enable-16bit-types");
    every_form_is_read();
    old_containers_show_use_by_their_code();
    signatures_have_a_parameter_for_each_row();
    instructions_are_counted();
    libraries_list_functions_by_name(DXC_OUT_OBJECT);
    libraries_list_functions_by_name(DXC_OUT_REFLECTION);
    libraries_list_functions_by_name(DXC_OUT_PDB);
    absent_things_fail();
    direct3d_11_gets_its_shorter_descriptions();
    what_is_cut_short_is_refused();
    any_allocation_may_fail(members_source, L"-Tps_6_0");
    any_allocation_may_fail(resources_source, L"-Tps_6_0");
    any_allocation_may_fail(library_source, L"-Tlib_6_3");
}
