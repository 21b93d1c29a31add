// A batch file. Its first jobs are command lines for the compiler, and for each other tool.
#include "fuzz.h"

enum { MAX_JOBS = 2 };

static const char shader[] =
    "Texture2D image; SamplerState filter; RWBuffer<uint> counts : register(u1, space1);\n"
    "float2x3 skew; half gain;\n"
    "float4 main(float3 place : PLACE) : SV_Target {\n"
    "    counts[0] = 1;\n"
    "    return image.Sample(filter, mul(skew, place)) * gain;\n"
    "}\n";

static const char listing[] = "OpCapability Shader\nOpCapability Linkage\n"
                              "OpMemoryModel Logical GLSL450\n%void = OpTypeVoid\n";

static void run_tools(const UmberBatchJob *job) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = listing, .input_size = sizeof listing - 1};
    UmberResult *assembled = umber_assemble(NULL, &info);
    const UmberOutput *module = umber_result_find_output(assembled, UMBER_OUTPUT_OBJECT);

    info.arguments = job->arguments;
    info.argument_count = job->argument_count;
    fuzz_finish(umber_assemble(NULL, &info));
    info.input = module->data;
    info.input_size = module->size;
    fuzz_finish(umber_validate(NULL, &info));
    fuzz_finish(umber_disassemble(NULL, &info));
    fuzz_finish(umber_translate_to_wgsl(NULL, &info));
    umber_result_destroy(assembled);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    UmberResult *batch = umber_read_batch(NULL, data, size);
    const UmberBatchJob *job = NULL;
    for (size_t i = 0; i < MAX_JOBS && (job = umber_result_batch_job(batch, i)); i++) {
        fuzz_compile(job->arguments, job->argument_count, shader, sizeof shader - 1);
        run_tools(job);
    }
    fuzz_finish(batch);
    return 0;
}
