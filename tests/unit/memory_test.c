// The caller's allocator: any of its calls may fail, and it gets back all that it gave.
#include "check.h"
#include "umber.h"

typedef struct Budget {
    int allocations_left;
    size_t held;
} Budget;

static void *allocate(void *user, size_t size) {
    Budget *budget = user;
    if (budget->allocations_left-- <= 0)
        return NULL;
    budget->held += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    ((Budget *)user)->held -= size;
    free(memory);
}

static const char header[] = "#pragma once\n"
                             "#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7)\n"
                             "template <typename T> T twice(T x) { return x + x; }\n"
                             "struct Light { float3 way; float4x4 view; };\n"
                             "cbuffer Scene { Light lights[8]; };\n"
                             "Texture2D image;\n"
                             "SamplerState filter;\n";

static const char shader[] =
    "#include <scene.h>\n"
    "#define ADD(i) sum += twice(image.Sample(filter, mul(lights[i].view, at).xy));\n"
    "[RootSignature(\"CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)\")]\n"
    "float4 main(float4 at : AT) : SV_Target {\n"
    "    float4 sum = 0;\n"
    "    [unroll] for (int n = 0; n < 4; n++) { EACH(ADD) at *= sum; }\n"
    "    float2 narrow = sum;\n"
    "    return sum + narrow.x;\n"
    "}\n";

static bool read_header(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    *data = header;
    *size = sizeof header - 1;
    return strcmp(path, "lib/scene.h") == 0;
}

static UmberResult *compile_shader(UmberContext *context, const char *target, UmberCache *cache) {
    const char *arguments[] = {"-Tps_6_0", "-Ilib", "-Fca", "-Fhb", "-Frec", "-MFd", target, "e"};
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = COUNT_OF(arguments),
                             .source = shader,
                             .source_size = sizeof shader - 1,
                             .read_file = read_header,
                             .cache = cache};
    return umber_compile(context, &info);
}

// One use of the library. `input` is a flag for a compile, and else the bytes for a tool.
typedef UmberResult *Call(UmberContext *context, const UmberToolInfo *input);

static UmberResult *compile_alone(UmberContext *context, const UmberToolInfo *flag) {
    return compile_shader(context, flag->input, NULL);
}

static UmberResult *compile_with_cache(UmberContext *context, const UmberToolInfo *flag) {
    UmberCache *cache = umber_cache_create(context);
    UmberResult *result = cache ? compile_shader(context, flag->input, cache) : NULL;
    if (cache)
        umber_cache_destroy(cache);
    return result;
}

static UmberResult *reflect(UmberContext *context, const UmberToolInfo *info) {
    return umber_reflect(context, info->input, info->input_size);
}

static UmberResult *read_dxil(UmberContext *context, const UmberToolInfo *info) {
    return umber_read_dxil(context, info->input, info->input_size);
}

static UmberResult *read_batch(UmberContext *context, const UmberToolInfo *info) {
    return umber_read_batch(context, info->input, info->input_size);
}

static void fail_each_allocation(Call *call, const void *input, size_t size) {
    UmberToolInfo info = {.struct_size = sizeof info, .input = input, .input_size = size};
    bool has_failed = true;
    for (int allowed = 1; has_failed; allowed++) {
        Budget budget = {allowed, 0};
        UmberContext *context = umber_context_create(
            &(UmberContextInfo){sizeof(UmberContextInfo), allocate, release, &budget});
        UmberResult *result = call(context, &info);
        has_failed = budget.allocations_left < 0;
        if (!CHECK(umber_result_status(result) == (has_failed ? UMBER_OUT_OF_MEMORY : UMBER_OK)))
            fputs(umber_result_messages(result), stderr);
        umber_result_destroy(result);
        umber_context_destroy(context);
        CHECK(budget.held == 0);
    }
}

static void test_compiles(void) {
    static const char *const targets[] = {"-nologo", "-spirv", "-wgsl", "-P"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        fail_each_allocation(compile_alone, targets[i], 0);
        fail_each_allocation(compile_with_cache, targets[i], 0);
    }
}

static void test_tools(void) {
    static Call *const for_both[] = {umber_validate, umber_disassemble, reflect};
    static const char batch[] = "a.hlsl -vary A=0,1,2,3 -vary B=0,1,2,3 -vary C=0,1,2,3";
    UmberResult *dxil = compile_shader(NULL, "-nologo", NULL);
    UmberResult *spirv = compile_shader(NULL, "-spirv", NULL);
    const UmberOutput *container = umber_result_find_output(dxil, UMBER_OUTPUT_OBJECT);
    const UmberOutput *module = umber_result_find_output(spirv, UMBER_OUTPUT_OBJECT);
    const UmberOutput *listing = umber_result_find_output(spirv, UMBER_OUTPUT_LISTING);
    if (CHECK(container && module && listing)) {
        for (size_t i = 0; i < COUNT_OF(for_both); i++) {
            fail_each_allocation(for_both[i], container->data, container->size);
            fail_each_allocation(for_both[i], module->data, module->size);
        }
        fail_each_allocation(read_dxil, container->data, container->size);
        fail_each_allocation(umber_translate_to_wgsl, module->data, module->size);
        fail_each_allocation(umber_assemble, listing->data, listing->size);
    }
    fail_each_allocation(read_batch, batch, sizeof batch - 1);
    umber_result_destroy(dxil);
    umber_result_destroy(spirv);
}

// A compile keeps nothing, and a cache stops growing once it has seen all.
static void test_memory_stays_flat(void) {
    static const char targets[][8] = {"-nologo", "-spirv", "-wgsl"};
    Budget budget = {INT32_MAX, 0};
    UmberContext *context = umber_context_create(
        &(UmberContextInfo){sizeof(UmberContextInfo), allocate, release, &budget});
    UmberCache *cache = umber_cache_create(context);
    for (size_t i = 0; i < 3 * COUNT_OF(targets); i++)
        umber_result_destroy(compile_shader(context, targets[i / 3], cache));
    size_t held = budget.held;
    for (size_t i = 0; i < 2 * COUNT_OF(targets); i++) {
        UmberResult *result = compile_shader(context, targets[i / 2], i % 2 ? cache : NULL);
        CHECK(umber_result_status(result) == UMBER_OK);
        umber_result_destroy(result);
        CHECK(budget.held == held);
    }
    umber_cache_destroy(cache);
    umber_context_destroy(context);
    CHECK(budget.held == 0);
}

int main(void) {
    test_compiles();
    test_tools();
    test_memory_stays_flat();
    return check_status();
}
