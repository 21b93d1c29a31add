// Runs a mutator in a job, so that it can use the library's own readers.
#include "mutation.h"

#include "fuzz.h"

#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

uint32_t fuzz_below(Mutator *mutator, uint32_t limit) {
    mutator->state = mutator->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((mutator->state >> 32) * limit >> 32);
}

uint32_t fuzz_number(Mutator *mutator, uint32_t old) {
    switch (fuzz_below(mutator, 8)) {
    case 0:
        return old + 1;
    case 1:
        return old - 1;
    case 2:
        return old ^ 1U << fuzz_below(mutator, 32);
    case 3:
        return (1U << fuzz_below(mutator, 32)) - fuzz_below(mutator, 2);
    case 4:
        return UINT32_MAX - fuzz_below(mutator, 4);
    case 5:
        return fuzz_below(mutator, 256);
    default:
        return fuzz_below(mutator, 9);
    }
}

static Str try_change(FuzzChange *change, Mutator *mutator, Str input) {
    if (setjmp(mutator->job.escape) != 0)
        return STR("");
    job_start(&mutator->job);
    return change(mutator, input);
}

size_t fuzz_mutate_with(FuzzChange *change, char *data, size_t size, size_t max_size,
                        unsigned seed) {
    static const Allocator allocator = {allocate, release, NULL};
    Mutator mutator = {.state = seed};
    job_init(&mutator.job, &allocator);
    Str changed =
        fuzz_below(&mutator, 16) ? try_change(change, &mutator, (Str){data, size}) : STR("");
    bool is_changed = changed.length > 0 && changed.length <= max_size;
    if (is_changed)
        memmove(data, changed.data, changed.length);
    job_destroy(&mutator.job);
    return is_changed ? changed.length : LLVMFuzzerMutate(data, size, max_size);
}
