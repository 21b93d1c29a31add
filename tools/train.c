// The program that the release build is profiled with. It runs the batch on standard input, first
// as separate compiles and then with a cache, and writes nothing.
//
// gcc lays functions out in the order of their first call, which it can tell only within a process.
#include "umber.h"

#include <stdio.h>

enum { MAX_BATCH_SIZE = 4 << 20 };

static void compile_all(const UmberResult *batch, UmberCache *cache) {
    const UmberBatchJob *job;
    for (size_t i = 0; (job = umber_result_batch_job(batch, i)) != NULL; i++) {
        UmberCompileInfo info = {.struct_size = sizeof info,
                                 .arguments = job->arguments,
                                 .argument_count = job->argument_count,
                                 .cache = cache};
        umber_result_destroy(umber_compile(NULL, &info)); // a refusal does no harm
    }
}

int main(void) {
    static char text[MAX_BATCH_SIZE];
    size_t size = fread(text, 1, sizeof text, stdin);
    UmberResult *batch = umber_read_batch(NULL, text, size);
    bool is_read = size < sizeof text && umber_result_status(batch) == UMBER_OK;
    if (is_read) {
        UmberCache *cache = umber_cache_create(NULL);
        compile_all(batch, NULL);
        compile_all(batch, cache);
        umber_cache_destroy(cache);
    } else {
        fputs("error: standard input is not a batch of less than 4 MiB\n", stderr);
    }
    umber_result_destroy(batch);
    return is_read ? 0 : 1;
}
