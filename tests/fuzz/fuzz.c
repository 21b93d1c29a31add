// The entry point for libFuzzer. An input's first line chooses what reads the rest:
//
//     -T ps_6_0 -spirv      any flags, and then HLSL
//     batch                 a batch file
//     as                    SPIR-V text
//     binary                SPIR-V or a DXIL container, for every tool that takes one
//
// The library may refuse anything, but must not crash, hang, leak, or write what it finds invalid.
#include "umber.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Input {
    const char *data;
    size_t size;
} Input;

static bool read_no_file(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    (void)path;
    *data = NULL;
    *size = 0;
    return false;
}

static bool contains(Input input, const char *word) {
    for (size_t i = 0; i + strlen(word) <= input.size; i++)
        if (memcmp(input.data + i, word, strlen(word)) == 0)
            return true;
    return false;
}

static void compile(const UmberBatchJob *job, Input source) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = job->arguments,
                             .argument_count = job->argument_count,
                             .source = source.data,
                             .source_size = source.size,
                             .read_file = read_no_file};
    UmberResult *result = umber_compile(NULL, &info);
    const char *messages = umber_result_messages(result);
    // Only the validator's errors have no place. The source answers for SPIR-V that it spells
    // itself.
    const UmberDiagnostic *first = umber_result_diagnostic(result, 0);
    if (umber_result_status(result) == UMBER_REFUSED && first->line == 0 &&
        strstr(first->message, "by a fault in umber") && !contains(source, "vk::")) {
        fputs(messages, stderr);
        abort();
    }
    umber_result_destroy(result);
}

static void read_binary(Input binary) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = binary.data, .input_size = binary.size};
    umber_result_destroy(umber_validate(NULL, &info));
    umber_result_destroy(umber_disassemble(NULL, &info));
    umber_result_destroy(umber_reflect(NULL, binary.data, binary.size));
    umber_result_destroy(umber_read_dxil(NULL, binary.data, binary.size));
}

static void run(const UmberBatchJob *job, Input input) {
    const char *first = job->argument_count > 0 ? job->arguments[0] : "";
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = input.data, .input_size = input.size};
    if (strcmp(first, "batch") == 0)
        umber_result_destroy(umber_read_batch(NULL, input.data, input.size));
    else if (strcmp(first, "as") == 0)
        umber_result_destroy(umber_assemble(NULL, &info));
    else if (strcmp(first, "binary") == 0)
        read_binary(input);
    else
        compile(job, input);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size); // NOLINT: the name is libFuzzer's

int LLVMFuzzerTestOneInput(const char *data, size_t size) { // NOLINT: likewise
    const char *newline = memchr(data, '\n', size);
    if (!newline)
        return 0;
    size_t line_size = (size_t)(newline + 1 - data);
    UmberResult *line = umber_read_batch(NULL, data, line_size);
    if (umber_result_batch_job(line, 0))
        run(umber_result_batch_job(line, 0), (Input){newline + 1, size - line_size});
    umber_result_destroy(line);
    return 0;
}
