// The properties that the fuzz targets hold the library to.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 64 };

_Noreturn void fuzz_fail(const char *why, const UmberResult *result) {
    fprintf(stderr, "finding: %s\n%s", why, umber_result_messages(result));
    abort();
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *first_error(const UmberResult *result) {
    const UmberDiagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = umber_result_diagnostic(result, i)); i++)
        if (diagnostic->severity == UMBER_ERROR)
            return diagnostic->message;
    return NULL;
}

void fuzz_finish(UmberResult *result) {
    const char *error = first_error(result);
    if (result && (umber_result_status(result) == UMBER_OK) == (error != NULL))
        fuzz_fail("the status and the diagnostics disagree", result);
    if (error && starts_with(error, "internal error"))
        fuzz_fail("the compiler doubts itself", result);
    umber_result_destroy(result);
}

bool fuzz_read_no_file(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    (void)path;
    *data = NULL;
    *size = 0;
    return false;
}

static bool contains(const char *data, size_t size, const char *word) {
    for (size_t i = 0; i + strlen(word) <= size; i++)
        if (memcmp(data + i, word, strlen(word)) == 0)
            return true;
    return false;
}

// A source can break some of Vulkan's rules that only the validator knows, or spell SPIR-V itself.
static bool is_fault_of_source(const char *error, const char *source, size_t size) {
    static const char *const rules[] = {" alignment of ",   "the alignment must be",
                                        " is only for ",    " cannot be an input of ",
                                        "the count passes", "micromaps"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (strstr(error, rules[i]))
            return true;
    return contains(source, size, "ext_") || contains(source, size, "Spirv") ||
           contains(source, size, "vk::spv");
}

static void expect_success(UmberResult *result, const char *why) {
    if (umber_result_status(result) != UMBER_OK)
        fuzz_fail(why, result);
    umber_result_destroy(result);
}

// SPIR-V is validated as it is compiled, for an environment that only the compile knows.
static void check_object(const UmberOutput *object) {
    UmberToolInfo info = {
        .struct_size = sizeof info, .input = object->data, .input_size = object->size};
    bool is_dxil = object->size >= 4 && memcmp(object->data, "DXBC", 4) == 0;
    bool is_spirv = object->size >= 4 && memcmp(object->data, "\x03\x02\x23\x07", 4) == 0;
    if (is_dxil)
        expect_success(umber_validate(NULL, &info), "the validator refuses our DXIL");
    if (is_dxil || is_spirv)
        fuzz_finish(umber_reflect(NULL, object->data, object->size));
}

static bool has_same_object(const UmberResult *a, const UmberResult *b) {
    const UmberOutput *x = umber_result_find_output(a, UMBER_OUTPUT_OBJECT);
    const UmberOutput *y = umber_result_find_output(b, UMBER_OUTPUT_OBJECT);
    return x && y ? x->size == y->size && memcmp(x->data, y->data, x->size) == 0 : x == y;
}

// The first compiles fill the cache, and the last draws on it.
static void check_cache(UmberCompileInfo info, const UmberResult *alone) {
    info.cache = umber_cache_create(NULL);
    umber_result_destroy(umber_compile(NULL, &info));
    UmberResult *shared = umber_compile(NULL, &info);
    if (strcmp(umber_result_messages(shared), umber_result_messages(alone)) != 0 ||
        !has_same_object(shared, alone))
        fuzz_fail("a cache changes the result", shared);
    umber_result_destroy(shared);
    umber_cache_destroy(info.cache);
}

void fuzz_compile(const char *const *arguments, size_t count, const char *source, size_t size) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = arguments,
                             .argument_count = count,
                             .source = source,
                             .source_size = size,
                             .read_file = fuzz_read_no_file};
    UmberResult *result = umber_compile(NULL, &info);

    const char *error = first_error(result);
    if (error && starts_with(error, "this gives invalid SPIR-V") &&
        !is_fault_of_source(error, source, size))
        fuzz_fail("the validator refuses our SPIR-V", result);

    bool is_validated = true;
    for (size_t i = 0; i < count; i++)
        is_validated &= !strstr(arguments[i], "Vd");
    const UmberOutput *object = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    if (object && is_validated)
        check_object(object);
    if (size % 8 == 0) // not always, as it triples the time
        check_cache(info, result);
    fuzz_finish(result);
}

void fuzz_hlsl(const char *target_flag, const char *data, size_t size) {
    const char *newline = memchr(data, '\n', size);
    if (!newline)
        return;
    size_t line_size = (size_t)(newline + 1 - data);
    UmberResult *line = umber_read_batch(NULL, data, line_size);
    const UmberBatchJob *job = umber_result_batch_job(line, 0);
    if (job && !job->problem && job->argument_count < MAX_ARGUMENTS) {
        const char *arguments[MAX_ARGUMENTS];
        size_t count = 0;
        for (; count < job->argument_count; count++)
            arguments[count] = job->arguments[count];
        if (target_flag)
            arguments[count++] = target_flag;
        fuzz_compile(arguments, count, newline + 1, size - line_size);
    }
    umber_result_destroy(line);
}
