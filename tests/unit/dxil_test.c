// DXIL containers: hashes, root signatures, the reading API, and damaged input.
#include "check.h"
#include "dxil/container/container.h"
#include "umber.h"

static const char library[] =
    "struct [raypayload] Trace { float depth : read(caller, anyhit) : write(caller, miss); };\n"
    "RWStructuredBuffer<float3> results : register(u2, space1);\n"
    "static const float table[3] = {1, 2, 4};\n"
    "groupshared uint total;\n"
    "GlobalRootSignature root = {\"UAV(u2, space = 1)\"};\n"
    "SubobjectToExportsAssociation link = {\"root\", \"sky;main\"};\n"
    "[shader(\"miss\")] void sky(inout Trace trace) { trace.depth = 1; }\n"
    "[shader(\"pixel\")] float shade(float2 uv : UV3) : SV_Target {\n"
    "    precise float root = sqrt(uv.y); return root + uv.x; }\n"
    "[shader(\"compute\")] [numthreads(4, 2, 1)] [RootSignature(\"UAV(u2, space = 1)\")]\n"
    "void main(uint i : SV_GroupIndex) {\n"
    "    [loop] for (uint j = 0; j < i; j++) switch (j) {\n"
    "        case 1: InterlockedAdd(total, j); break;\n"
    "        default: results[j] = table[j % 3] + total; } }\n";

static UmberResult *compile(const char *profile, const char *entry, const char *flag) {
    const char *arguments[] = {"-T", profile, "-E", entry, flag};
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = flag ? 5 : 4,
                             .source = library,
                             .source_size = sizeof library - 1};
    UmberResult *result = umber_compile(NULL, &info);
    CHECK_TEXT(umber_result_messages(result), "");
    return result;
}

static UmberResult *compile_and_read(const char *profile, const char *entry, const char *flag) {
    UmberResult *compiled = compile(profile, entry, flag);
    const UmberOutput *object = umber_result_find_output(compiled, UMBER_OUTPUT_OBJECT);
    UmberResult *result =
        umber_read_dxil(NULL, object ? object->data : "", object ? object->size : 0);
    umber_result_destroy(compiled);
    return result;
}

static bool has_part(const UmberDxil *dxil, const char *tag) {
    for (size_t i = 0; i < dxil->part_count; i++)
        if (strcmp(dxil->parts[i]->tag, tag) == 0)
            return true;
    return false;
}

static const UmberDxilInstruction *find_instruction(const UmberDxilFunction *function,
                                                    const char *name) {
    for (size_t i = 0; i < function->instruction_count; i++)
        if (strcmp(function->instructions[i]->name, name) == 0 ||
            strcmp(function->instructions[i]->operation, name) == 0)
            return function->instructions[i];
    return NULL;
}

static void test_reading_a_library(void) {
    UmberResult *result = compile_and_read("lib_6_7", "main", NULL);
    const UmberDxil *dxil = umber_result_dxil(result);
    if (CHECK(dxil && dxil->entry_point_count == 3 && dxil->resource_count == 1 &&
              dxil->payload_count == 1)) {
        CHECK(dxil->is_signed && dxil->stage == UMBER_DXIL_LIBRARY && has_part(dxil, "RDAT"));
        CHECK(dxil->shader_model.minor == 7 && dxil->dxil_version.minor == 7 &&
              dxil->validator_version.minor == 9);
        CHECK(dxil->entry_points[0]->stage == UMBER_DXIL_MISS &&
              dxil->entry_points[0]->payload_size == 4);
        CHECK(dxil->entry_points[2]->threads[0] == 4 && dxil->entry_points[2]->threads[1] == 2);
        const UmberResource *resource = dxil->resources[0];
        CHECK_TEXT(resource->name, "results");
        CHECK(resource->register_class == 'u' && resource->first_register == 2 &&
              resource->space == 1 && resource->size == 12);
        CHECK_TEXT(dxil->payloads[0]->name, "Trace");
        CHECK(dxil->payloads[0]->field_accesses[0] ==
              (UMBER_DXIL_CALLER_READS | UMBER_DXIL_CALLER_WRITES | UMBER_DXIL_MISS_WRITES |
               UMBER_DXIL_ANY_HIT_READS));
    }
    umber_result_destroy(result);
}

static void test_reading_a_shader(void) {
    UmberResult *result = compile_and_read("ps_6_0", "shade", "-Vd");
    const UmberDxil *dxil = umber_result_dxil(result);
    if (CHECK(dxil && dxil->function_count == 1 &&
              dxil->entry_points[0]->inputs->element_count == 1)) {
        const UmberDxilElement *input = dxil->entry_points[0]->inputs->elements[0];
        CHECK(!dxil->is_signed && has_part(dxil, "STAT"));
        CHECK_TEXT(input->semantic, "UV");
        CHECK(input->semantic_indices[0] == 3 && input->columns == 2 && input->usage_mask == 3);
        const UmberDxilInstruction *root = find_instruction(dxil->functions[0], "Sqrt"),
                                   *sum = find_instruction(dxil->functions[0], "fadd");
        CHECK(root && root->is_precise && root->opcode == 24);
        CHECK(sum && !sum->is_precise && sum->opcode == UMBER_DXIL_NONE);
    }
    umber_result_destroy(result);
}

static void test_parts_follow_flags(void) {
    static const struct {
        const char *flag, *tag;
        bool is_present;
    } rows[] = {{NULL, "RTS0", true},
                {"-Qstrip_rootsignature", "RTS0", false},
                {"-Qstrip_reflect", "STAT", false},
                {NULL, "ILDB", false},
                {"-Zi", "ILDB", true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        UmberResult *result = compile_and_read("cs_6_6", "main", rows[i].flag);
        CHECK(umber_result_dxil(result) &&
              has_part(umber_result_dxil(result), rows[i].tag) == rows[i].is_present);
        umber_result_destroy(result);
    }
}

// Damage must never crash, and what is signed must never pass once it has changed.
static void test_damage(const char *profile, const char *entry, uint64_t seed) {
    UmberResult *compiled = compile(profile, entry, NULL);
    const UmberOutput *object = umber_result_find_output(compiled, UMBER_OUTPUT_OBJECT);
    uint8_t *bytes = object ? malloc(object->size) : NULL;
    for (int round = 0; bytes && round < 600; round++) {
        UmberToolInfo info = {
            .struct_size = sizeof info, .input = bytes, .input_size = object->size};
        memcpy(bytes, object->data, object->size);
        bool is_signed = round % 8 == 0;
        if (round > 0)
            bytes[check_random(&seed) % object->size] ^= (uint8_t)(1U << round % 7);
        if (!is_signed)
            memset(bytes + 4, 0, DXIL_DIGEST_SIZE);
        UmberResult *results[] = {umber_validate(NULL, &info), umber_disassemble(NULL, &info),
                                  umber_read_dxil(NULL, bytes, object->size)};
        CHECK(!is_signed || (umber_result_status(results[0]) == UMBER_OK) == (round == 0));
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            CHECK(umber_result_status(results[i]) <= UMBER_REFUSED);
            umber_result_destroy(results[i]);
        }
    }
    free(bytes);
    umber_result_destroy(compiled);
}

// From RFC 1321; the second needs a block of padding to itself.
static void test_md5(void) {
    uint8_t digest[DXIL_DIGEST_SIZE];
    dxil_md5(STR("abc"), digest);
    CHECK(memcmp(digest, "\x90\x01\x50\x98\x3c\xd2\x4f\xb0\xd6\x96\x3f\x7d\x28\xe1\x7f\x72",
                 sizeof digest) == 0);
    dxil_md5(STR("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"), digest);
    CHECK(memcmp(digest, "\xd1\x74\xab\x98\xd2\x77\xd9\xf5\xa5\x61\x1c\x2c\x9f\x41\x9d\x9f",
                 sizeof digest) == 0);
}

static void test_root_signatures(Job *job) {
    static const uint32_t words[] = {2, 2, 24, 0, 92, 1, 1,          0, 48, 0, 5,         60,
                                     3, 0, 4,  1, 68, 0, UINT32_MAX, 2, 1,  8, UINT32_MAX};
    Text expected = {.arena = &job->arena};
    dxil_put_words(&expected, words, COUNT_OF(words));
    Str text = STR(
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(num32BitConstants = 4, b3), "
        "DescriptorTable(SRV(t2, space = 1, numDescriptors = unbounded, flags = DATA_STATIC), "
        "visibility = SHADER_VISIBILITY_PIXEL)");
    Str local = STR("RootFlags(LOCAL_ROOT_SIGNATURE), DescriptorTable(Sampler(s0, "
                    "flags = DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS))");
    Str alone = dxil_compile_root_signature(job, local, 0, DXIL_ROOT_1_1, DXIL_ROOT_ALONE);
    CHECK(alone.length > 0 && str_equal(alone, dxil_compile_root_signature(
                                                   job, local, 0, DXIL_ROOT_1_1, DXIL_ROOT_LOCAL)));
    CHECK(str_equal(dxil_compile_root_signature(job, text, 0, DXIL_ROOT_1_1, DXIL_ROOT_GLOBAL),
                    text_finish(&expected)));

    static const char *const refused[][2] = {
        {"CBV(t0)", "unexpected"},
        {"CBV(b0", "expected ')'"},
        {"CBV(b0), RootConstants(b0, num32BitConstants = 1)", "bound twice"},
        {"DescriptorTable(SRV(t0), Sampler(s0))", "mix"},
        {"DescriptorTable(Sampler(s0, flags = DATA_STATIC))", "no DATA flag"},
        {"RootFlags(LOCAL_ROOT_SIGNATURE)", "only a LocalRootSignature"},
        {"UAV(u0, flags = DATA_STATIC | DATA_VOLATILE)", "one DATA flag"},
        {"DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an offset"},
        {"StaticSampler(s0, filter = FILTER_NONE)", "unknown"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        CHECK(dxil_compile_root_signature(job, str_of(refused[i][0]), 0, DXIL_ROOT_1_1,
                                          DXIL_ROOT_GLOBAL)
                      .length == 0 &&
              strstr(vec_last(&job->diagnostics).message, refused[i][1]));
}

// Each constant holds the last one twice, so the listing would double with each.
static void test_listing_is_limited(void) {
    static const Allocator allocator = {check_allocate, check_release, NULL};
    static Job job;
    job_init(&job, &allocator);
    if (setjmp(job.escape) == 0) {
        job_start(&job);
        BcModule *module = bc_new_module(&job, false);
        const BcType *type = bc_simple_type(module, BC_TYPE_INTEGER, 32);
        BcValue value = bc_constant(module, type, 1);
        for (int i = 0; i < 40; i++) {
            type = bc_array_type(module, type, 2);
            value = bc_constant_of(module, BC_AGGREGATE, type, 0, BC_LIST(value, value));
        }
        bc_new_symbol(module, 0, type, BC_SPACE_DEFAULT)->initialiser = value;
        bc_print(&(Text){.arena = &job.arena}, module, dxil_comment_call);
    }
    CHECK(job.diagnostics.count == 1 && strstr(job.diagnostics.items[0].message, "the limit of"));
    job_destroy(&job);
}

int main(void) {
    test_listing_is_limited();
    test_md5();
    check_in_job(test_root_signatures);
    test_reading_a_library();
    test_reading_a_shader();
    test_parts_follow_flags();
    test_damage("lib_6_7", "main", 1);
    test_damage("cs_6_0", "main", 2);
    test_damage("ps_6_6", "shade", 3);
    return check_status();
}
