// The public API, and how the driver reads a command line.
#include "check.h"
#include "driver/arguments.h"
#include "driver/build_files.h"

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    const char *text = NULL;
    if (strcmp(path, "lib/a.h") == 0)
        text = "#pragma once\n#warning careful\nVALUE";
    else if (strcmp(path, "flags") == 0)
        text = "# a comment\r\n\"-DVALUE=4 2\"  \r\n\r\n-P";
    *data = text;
    *size = text ? strlen(text) : 0;
    return text != NULL;
}

static UmberResult *preprocess(UmberContext *context) {
    static const char source[] = "#include \"../lib/a.h\"\n#include \"./../lib/a.h\"";
    const char *arguments[] = {"@flags", "src/main.hlsl"};
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = COUNT_OF(arguments),
                             .source = source,
                             .source_size = sizeof source - 1,
                             .read_file = read_file};
    return umber_compile(context, &info);
}

static void test_from_memory(void) {
    UmberResult *result = preprocess(NULL);
    const UmberOutput *output = umber_result_find_output(result, UMBER_OUTPUT_PREPROCESSED);
    const UmberDiagnostic *warning = umber_result_diagnostic(result, 0);
    if (CHECK(umber_result_status(result) == UMBER_OK && output && warning)) {
        CHECK_TEXT(output->data,
                   "#line 1 \"src/main.hlsl\"\n#line 1 \"src/../lib/a.h\"\n\n\n4 2\n");
        CHECK(warning->severity == UMBER_WARNING && warning->line == 2 && warning->column == 2);
        CHECK_TEXT(warning->message, "careful");
        CHECK_TEXT(umber_result_dependency(result, 1), "src/../lib/a.h");
        CHECK(!umber_result_dependency(result, 2) && !umber_result_diagnostic(result, 1));
    }
    umber_result_destroy(result);

    result = umber_compile(NULL, NULL);
    CHECK(umber_result_status(result) == UMBER_BAD_ARGUMENTS && !umber_result_output(result, 0));
    umber_result_destroy(result);
}

static UmberResult *with_output(const char *path, uint32_t flags) {
    static const char source[] = "#include \"lib/a.h\"";
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *[]){"@flags", "main.hlsl", "-Fi", path},
                             .argument_count = 4,
                             .source = source,
                             .source_size = sizeof source - 1,
                             .read_file = read_file,
                             .flags = flags};
    return umber_compile(NULL, &info);
}

static size_t count_clashes(const UmberResult *result) {
    size_t count = 0;
    for (size_t i = 0; umber_result_file(result, i); i++)
        for (size_t j = 0; j < i; j++)
            count += umber_files_clash(umber_result_file(result, i), umber_result_file(result, j));
    return count;
}

// Files that the caller serves are known by their paths.
static void test_clashes(void) {
    static const struct {
        const char *path;
        size_t named, included; // clashes
    } cases[] = {{"out", 0, 0}, {"./main.hlsl", 1, 1}, {"flags", 1, 1}, {"x/../lib/a.h", 0, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        UmberResult *results[] = {
            with_output(cases[i].path, 0), with_output(cases[i].path, UMBER_FIND_FILES),
            with_output(cases[i].path, UMBER_FIND_FILES | UMBER_FIND_INCLUDES)};
        CHECK(umber_result_status(results[0]) ==
              (cases[i].included ? UMBER_BAD_ARGUMENTS : UMBER_OK));
        CHECK(count_clashes(results[1]) == cases[i].named && !umber_result_output(results[1], 0));
        CHECK(count_clashes(results[2]) == cases[i].included);
        for (size_t j = 0; j < COUNT_OF(results); j++)
            umber_result_destroy(results[j]);
    }
}

// An older program's struct is shorter, and what lies after it is not read.
static void test_struct_of_older_program(void) {
    const char *arguments[] = {"--version"};
    UmberCompileInfo info;
    memset(&info, 0xFF, sizeof info);
    info.struct_size = offsetof(UmberCompileInfo, source);
    info.arguments = arguments;
    info.argument_count = 1;
    UmberResult *result = umber_compile(NULL, &info);
    CHECK(umber_result_find_output(result, UMBER_OUTPUT_VERSION) != NULL);
    umber_result_destroy(result);
}

static void test_null_arguments(void) {
    UmberResult *results[] = {
        umber_validate(NULL,
                       &(UmberToolInfo){.struct_size = sizeof(UmberToolInfo), .argument_count = 1}),
        umber_read_batch(NULL, NULL, 1), umber_reflect(NULL, NULL, 1)};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        CHECK(umber_result_status(results[i]) == UMBER_BAD_ARGUMENTS);
        umber_result_destroy(results[i]);
    }
}

static void read_options(UmberResult *result, const void *unused) {
    (void)unused;
    const char *arguments[] = {"/Tlib_6_7",
                               "/Emain2",
                               "-O3",
                               "/O1",
                               "-spirv",
                               "-HV",
                               "202x",
                               "-all_resources_bound",
                               "-fspv-target-env=vulkan1.2",
                               "-fvk-t-shift",
                               "-10",
                               "all",
                               "-fvk-bind-globals",
                               "3",
                               "4",
                               "-Wno-conversion",
                               "-WX",
                               "-Vn",
                               "bytes",
                               "/tmp/a.hlsl"};
    UmberCompileInfo info = {.arguments = arguments, .argument_count = COUNT_OF(arguments)};
    Request request;
    driver_read_arguments(result, &info, &request);
    const CompileOptions *options = &request.compile;
    CHECK(options->target == &target_spirv && options->stage == STAGE_LIBRARY);
    CHECK(options->shader_model == 67 && options->payload_qualifiers);
    CHECK(options->optimisation == 1 && options->language_version == HLSL_202X);
    CHECK(options->dxil.all_resources_bound && options->vulkan.spirv_version == 15);
    CHECK(options->vulkan.globals.binding == 3 && options->vulkan.globals.set == 4);
    VulkanShift shift = options->vulkan.shifts.items[0];
    CHECK(shift.register_class == 't' && shift.shift == -10 && shift.all_spaces);
    CHECK(result->job.disabled_warnings >> WARNING_CONVERSION & 1);
    CHECK(result->job.fatal_warnings == job_warnings_of_dxc());
    CHECK_TEXT(options->entry_point, "main2");
    CHECK_TEXT(request.input, "/tmp/a.hlsl");

    driver_add_header(result, &request, STR("\x01\xFF"));
    CHECK_TEXT(result->outputs.items[0].data,
               "const unsigned char bytes[] = {\n  0x01, 0xff,\n};\n");
}

int main(void) {
    test_from_memory();
    test_clashes();
    test_struct_of_older_program();
    test_null_arguments();
    UmberResult *result = driver_call(NULL, read_options, NULL);
    CHECK_TEXT(umber_result_messages(result), "");
    umber_result_destroy(result);
    return check_status();
}
