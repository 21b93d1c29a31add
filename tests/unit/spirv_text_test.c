// The SPIR-V parser, assembler and disassembler, through the public API.
#include "check.h"
#include "spirv/core/literal.h"
#include "umber.h"

// In the form that the disassembler gives, so it must come back unchanged.
static const char listing[] = "OpCapability Shader\n"
                              "%1 = OpExtInstImport \"GLSL.std.450\"\n"
                              "%2 = OpExtInstImport \"NonSemantic.Unheard\"\n"
                              "OpMemoryModel Logical GLSL450\n"
                              "OpEntryPoint GLCompute %main \"a \\\"b\\\" \\\\ ; c\"\n"
                              "OpName %main \"main\"\n"
                              "OpName %main_0 \"main\"\n"
                              "OpName %9_0 \"9\"\n"
                              "OpDecorate %gl_WorkGroupID BuiltIn WorkgroupId\n"
                              "%void = OpTypeVoid\n"
                              "%8 = OpTypeFunction %void\n"
                              "%half = OpTypeFloat 16\n"
                              "%float = OpTypeFloat 32\n"
                              "%long = OpTypeInt 64 1\n"
                              "%v3float = OpTypeVector %float 3\n"
                              "%_ptr_Input_v3float = OpTypePointer Input %v3float\n"
                              "%gl_WorkGroupID = OpVariable %_ptr_Input_v3float Input\n"
                              "%half_0x1_8p_0 = OpConstant %half 0x1.8p+0\n"
                              "%main_0 = OpConstant %float 0.100000001\n"
                              "%9_0 = OpConstant %float -0x1.8p+128\n"
                              "%long_n5 = OpConstant %long -5\n"
                              "%16 = OpSpecConstantOp %long IAdd %long_n5 %long_n5\n"
                              "%main = OpFunction %void None %8\n"
                              "%17 = OpLabel\n"
                              "%18 = OpExtInst %float %1 Sin %main_0\n"
                              "%19 = OpExtInst %void %2 7 %18\n"
                              "OpStore %gl_WorkGroupID %18 Volatile|Aligned 4\n"
                              "OpSelectionMerge %20 None\n"
                              "OpSwitch %16 %20 -4294967296 %21\n"
                              "%20 = OpLabel\n"
                              "OpReturn\n"
                              "%21 = OpLabel\n"
                              "OpBranch %20\n"
                              "OpFunctionEnd\n";

typedef UmberResult *Tool(UmberContext *context, const UmberToolInfo *info);

static UmberResult *run(Tool *tool, const void *input, size_t size, const char *const *arguments) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .arguments = arguments, .input = input, .input_size = size};
    while (arguments[info.argument_count])
        info.argument_count++;
    return tool(NULL, &info);
}

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static UmberResult *assemble(const char *text) {
    return run(umber_assemble, text, strlen(text), ARGUMENTS("in.spvasm"));
}

static void expect_listing(const void *module, size_t size, const char *flag,
                           const char *expected) {
    UmberResult *result =
        run(umber_disassemble, module, size, ARGUMENTS("--no-header", "--no-indent", flag));
    const UmberOutput *output = umber_result_find_output(result, UMBER_OUTPUT_LISTING);
    const char *actual = output ? output->data : umber_result_messages(result);
    if (!CHECK(strstr(actual, expected) != NULL))
        fprintf(stderr, "--- expected\n%s\n--- actual\n%s\n", expected, actual);
    umber_result_destroy(result);
}

static void expect_error(const char *text, const char *expected) {
    UmberResult *result = assemble(text);
    if (!CHECK(strstr(umber_result_messages(result), expected) != NULL))
        fprintf(stderr, "%s\n", umber_result_messages(result));
    CHECK(umber_result_status(result) == UMBER_REFUSED);
    umber_result_destroy(result);
}

static void test_errors(void) {
    expect_error("OpCapability Shadr", "in.spvasm:1:14: error: 'Shadr' is not a known Capability");
    expect_error("OpNop\nOpMemoryModel Logical", "2:1: error: OpMemoryModel lacks its operand");
    expect_error("OpTypeVoid", "needs '%name ='");
    expect_error("%x = OpNop", "has no result");
    expect_error("OpNop %x", "expected an instruction");
    expect_error("OpExtension \"open", "between double quotes");
    expect_error("%t = OpTypeInt 8 0 %c = OpConstant %t 256", "8-bit unsigned integer");
    expect_error("%t = OpTypeFloat 16 %c = OpConstant %t 1e9", "16-bit float");
    expect_error("%c = OpConstant %t 1", "must be defined earlier");
}

// Whatever is listed must assemble; all else must be refused with a message.
static void test_mutants(const UmberOutput *module) {
    uint32_t words[256];
    uint64_t seed = 1;
    size_t count = module->size / sizeof *words;
    for (int round = 0; round < 2000 && CHECK(count <= COUNT_OF(words)); round++) {
        memcpy(words, module->data, module->size);
        uint64_t random = check_random(&seed);
        words[(random >> 8) % count] ^= UINT32_C(1) << (random >> 40) % 32;
        size_t size = round % 8 ? module->size : (size_t)(random >> 48) % module->size;
        UmberResult *result =
            run(umber_disassemble, words, size,
                ARGUMENTS("--nested-indent", "--comment",
                          round % 2 ? "--reorder-blocks" : "--handle-unknown-opcodes"));
        const UmberOutput *output = umber_result_find_output(result, UMBER_OUTPUT_LISTING);
        CHECK(output || *umber_result_messages(result));
        if (output && round % 2 == 0 && !strstr(output->data, "OpUnknown")) {
            UmberResult *again = assemble(output->data);
            // A constant's spare high bits can make it too large to read back.
            const char *messages = umber_result_messages(again);
            if (!CHECK(!*messages || strstr(messages, "-bit ")))
                fputs(messages, stderr);
            umber_result_destroy(again);
        }
        umber_result_destroy(result);
    }
}

static void test_module(void) {
    UmberResult *result = assemble(listing);
    const UmberOutput *module = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    if (CHECK(module != NULL)) {
        expect_listing(module->data, module->size, NULL, listing);
        expect_listing(module->data, module->size, "--raw-id", "%7 = OpTypeVoid");
        expect_listing(module->data, module->size, "--reorder-blocks", "%21\n%21 = OpLabel");
        expect_listing(module->data, module->size - 4, NULL, "OpBranch %20\n");
        expect_listing(module->data, module->size - 8, NULL, "runs past the end");
        test_mutants(module);
    }
    umber_result_destroy(result);
}

static void test_encodings(void) {
    static const unsigned char big_endian[] = {7, 0x23, 2,   3,   0,   1,   0,   0,  0, 0,
                                               0, 0,    255, 255, 255, 255, 0,   0,  0, 0,
                                               0, 2,    0,   19,  255, 255, 255, 254};
    expect_listing(big_endian, sizeof big_endian, "--raw-id", "%4294967294 = OpTypeVoid");
    static const char hexadecimal[] = "0x07230203, 0x00010000, 0, 9, 0,\n0x0002270f, 5";
    expect_listing(hexadecimal, strlen(hexadecimal), NULL, "unknown opcode 9999");
    expect_listing(hexadecimal, strlen(hexadecimal), "--handle-unknown-opcodes",
                   "OpUnknown(9999, 2) 5");

    // A non-semantic instruction may have operands from a later version of its set.
    UmberResult *extended = assemble("%s = OpExtInstImport \"NonSemantic.DebugBreak\"\n"
                                     "%x = OpExtInst %t %s DebugBreak %s");
    const UmberOutput *object = umber_result_find_output(extended, UMBER_OUTPUT_OBJECT);
    if (CHECK(object != NULL))
        expect_listing(object->data, object->size, NULL, "DebugBreak %1\n");
    umber_result_destroy(extended);

    static const char text[] = "%a = OpTypeVoid %1 = OpTypeBool OpCapability !1 !0x10000";
    UmberResult *result = run(umber_assemble, text, strlen(text),
                              ARGUMENTS("--preserve-numeric-ids", "--target-env", "vulkan1.1"));
    static const uint32_t words[] = {0x07230203, 0x10300, 0, 3,       0, 0x20013,
                                     2,          0x20014, 1, 0x30011, 1, 0x10000};
    const UmberOutput *module = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    CHECK(module && module->size == sizeof words && memcmp(module->data, words, sizeof words) == 0);
    umber_result_destroy(result);

    result = run(umber_assemble, "", 0, ARGUMENTS("--raw-id"));
    CHECK(umber_result_status(result) == UMBER_BAD_ARGUMENTS);
    umber_result_destroy(result);
}

// Every encoding of a float, NaNs included, reads back from its text.
static void test_floats(Job *job) {
    static const SpirvNumberFormat formats[] = {
        {4, false, 2, true, 0},
        {6, false, 2, true, 0},
        {6, false, 3, true, 0},
        {8, false, 4, true, 0},
        {8, false, 5, false, 0},
        {8, false, 0, false, SpvFPEncodingFloat8UnsignedE8M0EXT},
        {8, false, 0, false, SpvFPEncodingMXInt8EXT},
        {16, false, 5, false, 0},
        {16, false, 8, false, 0},
        {32, false, 8, false, 0},
        {64, false, 11, false, 0}};
    uint64_t seed = 2;
    for (int round = 0; round < 12000; round++) {
        SpirvNumberFormat format = formats[(size_t)round % COUNT_OF(formats)];
        uint64_t bits = check_random(&seed) >> (64 - format.width);
        uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
        Text text = {.arena = &job->arena};
        spirv_print_number(&text, format, words);
        uint64_t read = 0;
        if (!CHECK(spirv_parse_number(text_finish(&text), format, &read) && read == bits))
            fprintf(stderr, "%s\n", text.data);
    }
}

int main(void) {
    test_module();
    test_errors();
    test_encodings();
    check_in_job(test_floats);
    return check_status();
}
