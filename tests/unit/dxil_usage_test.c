// What a container says that it needs, in the cases where Microsoft's validator is particular.
#include "check.h"
#include "dxil/container/container.h"
#include "dxil/container/runtime.h"
#include "umber.h"

#define FEATURE(bit) (UINT64_C(1) << (bit))
#define DOUBLES FEATURE(0)
#define UAVS_AT_EVERY_STAGE FEATURE(2)
#define ARRAY_INDEX FEATURE(13)
#define WAVES FEATURE(14)
#define INT64 FEATURE(15)
#define BARYCENTRICS FEATURE(17)
#define RAY_TRACING_1_1 FEATURE(20)
#define HEAP_ATOMIC_64 FEATURE(28)
#define COMPARISON_GRADIENT FEATURE(31)

#define SAMPLING "Texture2D<float> t; SamplerComparisonState c; SamplerState s;"
#define HULL_WITH_LAYER                                                            \
    "struct I { uint l : SV_RenderTargetArrayIndex; }; struct O { uint l : L; };"  \
    "struct P { float e[2] : SV_TessFactor; }; P patch() { return (P)1; }"         \
    "[domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")]" \
    "[outputcontrolpoints(1)] [patchconstantfunc(\"patch\")]"                      \
    "O main(InputPatch<I, 1> i) { return (O)i[0].l; }"
#define WEIGHTS "float main(float3 w : SV_Barycentrics) : SV_Target { return w.x; }"
#define STORE "RWBuffer<float> b; [shader(\"raygeneration\")] void main() { b[0] = 1; }"
#define MEET "export void meet() { GroupMemoryBarrierWithGroupSync(); }"
#define SLOPE "export float slope(float x) { return ddx(x); }"
#define GROUPS (DXIL_IN_GROUPS | 1 << STAGE_LIBRARY)
#define OLDER_STAGES ((1 << STAGE_COUNT) - 1)

typedef struct Row {
    const char *profile, *validator, *source;
    uint64_t features;
    uint32_t model, stages; // of a library's only function
} Row;

static const Row rows[] = {
    {"ps_6_8", "1.9",
     SAMPLING
     "float main(float x : X) : SV_Target { return t.Sample(s, t.SampleCmpBias(c, x, 0, 1)); }",
     0, 0, 0},
    {"ps_6_8", "1.9",
     SAMPLING
     "float main(float x : X) : SV_Target { return t.SampleCmpBias(c, t.Sample(s, x), 0, 1); }",
     COMPARISON_GRADIENT, 0, 0},
    {"cs_6_6", "1.9", "RWBuffer<double> b; [numthreads(1, 1, 1)] void main() { b[0] += b[1]; }",
     DOUBLES, 0, 0},
    {"hs_6_0", "1.3", HULL_WITH_LAYER, 0, 0, 0},
    {"hs_6_0", "1.4", HULL_WITH_LAYER, ARRAY_INDEX, 0, 0},
    {"ps_6_1", "1.5", WEIGHTS, 0, 0, 0},
    {"ps_6_1", "1.6", WEIGHTS, BARYCENTRICS, 0, 0},
    {"lib_6_6", "1.9",
     "RWStructuredBuffer<uint64_t> b[2]; export void add() { InterlockedAdd(b[0][0], 1); }",
     INT64 | HEAP_ATOMIC_64, 66, DXIL_IN_ALL},
    {"lib_6_6", "1.9",
     "RWStructuredBuffer<uint64_t> b; export void add() { InterlockedAdd(b[0], 1); }", INT64, 66,
     DXIL_IN_ALL},
    {"lib_6_6", "1.9", "export bool ask() { return IsHelperLane(); }", 0, 66, DXIL_IN_ALL},
    {"lib_6_5", "1.9", "export bool ask() { return IsHelperLane(); }", 0, 60, DXIL_IN_ALL},
    {"lib_6_6", "1.6", STORE, UAVS_AT_EVERY_STAGE, 66, 1 << STAGE_RAY_GENERATION},
    {"lib_6_6", "1.7", STORE, UAVS_AT_EVERY_STAGE, 60, 1 << STAGE_RAY_GENERATION},
    {"lib_6_6", "1.8", STORE, 0, 63, 1 << STAGE_RAY_GENERATION},
    {"lib_6_3", "1.4", MEET, 0, 60, (1 << STAGE_MESH) - 1},
    {"lib_6_3", "1.5", MEET, 0, 60, (GROUPS)&OLDER_STAGES},
    {"lib_6_3", "1.6", SLOPE, 0, 60, DXIL_IN_PIXEL_CODE},
    {"lib_6_3", "1.8", SLOPE, 0, 60, DXIL_IN_QUADS},
    {"lib_6_3", "1.4", "export float swap(float x) { return QuadReadAcrossX(x); }", WAVES, 60,
     (1 << STAGE_MESH) - 1},
    {"lib_6_3", "1.9", "double other(double x); export void call() { other(1); }", 0, 60,
     DXIL_IN_ALL},
    {"lib_6_5", "1.7", "StateObjectConfig config = {4}; export void nothing() {}", RAY_TRACING_1_1,
     60, OLDER_STAGES},
};

static UmberResult *compile(const Row *row) {
    const char *arguments[] = {"-T", row->profile, "-validator-version", row->validator};
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = COUNT_OF(arguments),
                             .source = row->source,
                             .source_size = strlen(row->source)};
    return umber_compile(NULL, &info);
}

static Str find_part(const UmberOutput *object, const char *tag) {
    enum { COUNT_AT = 28, OFFSETS_AT = 32 };
    const char *bytes = object->data;
    for (size_t i = 0; i < dxil_word_at(bytes + COUNT_AT); i++) {
        const char *part = bytes + dxil_word_at(bytes + OFFSETS_AT + 4 * i);
        if (memcmp(part, tag, 4) == 0)
            return (Str){part + 8, dxil_word_at(part + 4)};
    }
    return STR("");
}

static bool has_function(Str runtime, const Row *row) {
    enum { STAGES_AT = 9 * 4, TARGET_AT = 10 * 4 };
    for (size_t i = 0; i < dxil_word_at(runtime.data + 4); i++) {
        const char *table = runtime.data + dxil_word_at(runtime.data + 8 + 4 * i);
        const char *record = table + 8 + TABLE_HEADER_SIZE;
        if (dxil_word_at(table) == PART_FUNCTIONS)
            return dxil_word_at(record + STAGES_AT) == row->stages &&
                   (dxil_word_at(record + TARGET_AT) & 0xF) == row->model - 60;
    }
    return false;
}

static bool is_as_stated(const Row *row, const UmberOutput *object) {
    Str features = find_part(object, "SFI0");
    return features.length == 8 && dxil_word_at(features.data) == (uint32_t)row->features &&
           dxil_word_at(features.data + 4) == row->features >> 32 &&
           (row->model == 0 || has_function(find_part(object, "RDAT"), row));
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        UmberResult *result = compile(&rows[i]);
        const UmberOutput *object = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
        if (!CHECK(object && is_as_stated(&rows[i], object)))
            fprintf(stderr, "%s, %s: %s\n", rows[i].profile, rows[i].validator, rows[i].source);
        umber_result_destroy(result);
    }
    return check_status();
}
