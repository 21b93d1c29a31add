// `umber batch`: many compiles in one process, on several threads that share one cache.
#include "cli.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    const char *path;
    int thread_count;
    const UmberResult *jobs;
    size_t job_count;
    UmberCache *cache;
    bool shows_progress;
    atomic_size_t next_job;
    size_t finished, failed; // guarded by the lock on standard error
} Batch;

static bool refuse(const char *message) {
    fprintf(stderr, "error: %s\nUsage: umber batch [-j THREADS] FILE\n", message);
    return false;
}

static bool read_arguments(Batch *batch, int count, char **arguments) {
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (strncmp(argument, "-j", 2) == 0) {
            const char *digits =
                argument[2] == '\0' && i + 1 < count ? arguments[++i] : argument + 2;
            char *end;
            long threads = strtol(digits, &end, 10);
            if (*end != '\0' || threads < 1 || threads > MAX_THREADS)
                return refuse("-j takes a number of threads, from 1 to 1024");
            batch->thread_count = (int)threads;
        } else if (batch->path || (argument[0] == '-' && argument[1] != '\0')) {
            return refuse("a batch takes one file of jobs, and no flag but -j");
        } else {
            batch->path = argument;
        }
    }
    return batch->path || refuse("name a file of jobs, or - for standard input");
}

// Among permutations, the line alone would not say which job is meant.
static void name_job(const Batch *batch, const UmberBatchJob *job, bool has_failed) {
    fprintf(stderr, "%s:%u: %s:", batch->path, (unsigned)job->line,
            has_failed ? "error: this job failed" : "note: in this job");
    for (size_t i = 0; i < job->argument_count; i++)
        fprintf(stderr, " %s", job->arguments[i]);
    fputc('\n', stderr);
}

static void erase_progress(const Batch *batch) {
    if (batch->shows_progress)
        fprintf(stderr, "\r%*s\r", (int)sizeof "[1048576/1048576]", "");
}

static void report(Batch *batch, const UmberBatchJob *job, const char *messages,
                   FileProblem problem, bool has_failed) {
    cli_lock_errors();
    erase_progress(batch);
    fputs(messages, stderr);
    cli_report_write(problem);
    if (job->problem)
        fprintf(stderr, "%s:%u: error: %s\n", batch->path, (unsigned)job->line, job->problem);
    else if (has_failed || messages[0] != '\0')
        name_job(batch, job, has_failed);
    batch->finished++;
    batch->failed += has_failed;
    if (batch->shows_progress)
        fprintf(stderr, "[%zu/%zu]", batch->finished, batch->job_count);
    fflush(stderr);
    cli_unlock_errors();
}

static void run_jobs(void *user) {
    Batch *batch = user;
    UmberContext *context = cli_create_context();
    const UmberBatchJob *job;
    while ((job = umber_result_batch_job(batch->jobs, atomic_fetch_add(&batch->next_job, 1)))) {
        if (job->problem) {
            report(batch, job, "", (FileProblem){0}, true);
            continue;
        }
        UmberCompileInfo info = {.struct_size = sizeof info,
                                 .arguments = job->arguments,
                                 .argument_count = job->argument_count,
                                 .flags = UMBER_LIST_BY_DEFAULT,
                                 .cache = batch->cache};
        UmberResult *result = umber_compile(context, &info);
        FileProblem problem = cli_write_result(result);
        report(batch, job, umber_result_messages(result), problem,
               problem.path || umber_result_status(result) != UMBER_OK);
        umber_result_destroy(result);
    }
}

int cli_batch(UmberContext *context, int count, char **arguments) {
    Batch batch = {.thread_count = cli_processor_count(),
                   .shows_progress = cli_errors_go_to_terminal()};
    if (!read_arguments(&batch, count, arguments))
        return EXIT_USAGE;
    size_t size;
    void *text = cli_read_file(batch.path, &size);
    if (!text)
        return EXIT_REFUSED;
    UmberResult *jobs = umber_read_batch(context, text, size);
    free(text);
    if (umber_result_status(jobs) != UMBER_OK)
        return cli_finish(jobs);

    batch.jobs = jobs;
    while (umber_result_batch_job(jobs, batch.job_count))
        batch.job_count++;
    if ((size_t)batch.thread_count > batch.job_count)
        batch.thread_count = (int)batch.job_count;
    batch.cache = umber_cache_create(NULL); // without one, the jobs are only slower
    cli_run_on_threads(batch.thread_count, run_jobs, &batch);
    umber_cache_destroy(batch.cache);
    umber_result_destroy(jobs);

    erase_progress(&batch);
    fprintf(stderr, "%zu compiled, %zu failed\n", batch.finished - batch.failed, batch.failed);
    return batch.failed > 0 ? EXIT_REFUSED : 0;
}
