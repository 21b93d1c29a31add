// What every unit test uses. A failed check is reported and the test goes on; `main` ends with
// `return check_status();`.
#ifndef UMBER_TESTS_CHECK_H
#define UMBER_TESTS_CHECK_H

#include "base/job.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_that((condition), #condition, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) check_text((actual), (expected), __FILE__, __LINE__)

static int check_failures;

static inline bool check_that(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        check_failures++;
    }
    return holds;
}

static inline bool check_text(const char *actual, const char *expected, const char *file,
                              int line) {
    bool is_same = check_that(strcmp(actual, expected) == 0, "the texts differ", file, line);
    if (!is_same)
        fprintf(stderr, "--- expected\n%s\n--- actual\n%s\n", expected, actual);
    return is_same;
}

static inline int check_status(void) {
    return check_failures > 0;
}

// The next number of a seeded sequence.
static inline uint64_t check_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state ^ *state >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline void *check_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static inline void check_release(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    free(memory);
}

// Runs `test` in a job of its own. The check fails if the job is abandoned.
static inline void check_in_job(void (*test)(Job *job)) {
    static const Allocator allocator = {check_allocate, check_release, NULL};
    static Job job;
    job_init(&job, &allocator);
    if (setjmp(job.escape) == 0) {
        job_start(&job);
        test(&job);
    } else {
        check_failures++;
        fprintf(stderr, "the job was abandoned: %s\n",
                job.diagnostics.count > 0 ? vec_last(&job.diagnostics).message : "out of memory");
    }
    job_destroy(&job);
}

#endif
