// `umber batch`: many compiles in one process, on several threads that share one cache.
#include "cli.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    Jobs jobs;
    size_t job_count;
    bool shows_progress;
    bool has_writer; // a thread that compiles nothing, besides the `thread_count` that do
    atomic_size_t started_threads, next_job, handed_in;
    size_t finished, failed; // guarded by cli_lock
} Batch;

typedef struct Outcome {
    const UmberBatchJob *job;
    bool is_compiled;
    const char *messages;
    Outputs outputs;
} Outcome;

static bool refuse(const char *message) {
    cli_say("error: %s\nUsage: umber batch [-j THREADS] FILE\n", message);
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
            batch->jobs.thread_count = (int)threads;
        } else if (batch->jobs.path || (argument[0] == '-' && argument[1] != '\0')) {
            return refuse("a batch takes one file of jobs, and no flag but -j");
        } else {
            batch->jobs.path = argument;
        }
    }
    return batch->jobs.path || refuse("name a file of jobs, or - for standard input");
}

// Among permutations, the line alone would not say which job is meant.
static void name_job(const Batch *batch, const UmberBatchJob *job, bool has_failed) {
    cli_say("%s:%u: %s:", batch->jobs.path, (unsigned)job->line,
            has_failed ? "error: this job failed" : "note: in this job");
    for (size_t i = 0; i < job->argument_count; i++)
        cli_say(" %s", job->arguments[i]);
    cli_say("\n");
}

static void erase_progress(const Batch *batch) {
    if (batch->shows_progress)
        cli_say("\r%*s\r", (int)sizeof "[1048576/1048576]", "");
}

// Writes the job's files and its messages.
static void deliver(Batch *batch, const Outcome *outcome) {
    const UmberBatchJob *job = outcome->job;
    FileProblem problem = cli_write_outputs(&outcome->outputs);
    bool has_failed = !outcome->is_compiled || problem.path;
    cli_lock();
    erase_progress(batch);
    cli_say("%s", outcome->messages);
    cli_report_write(problem);
    if (job->problem)
        cli_say("%s:%u: error: %s\n", batch->jobs.path, (unsigned)job->line, job->problem);
    else if (has_failed || outcome->messages[0] != '\0')
        name_job(batch, job, has_failed);
    batch->finished++;
    batch->failed += has_failed;
    if (batch->shows_progress)
        cli_say("[%zu/%zu]", batch->finished, batch->job_count);
    cli_flush_messages();
    cli_unlock();
}

static const char *put_bytes(char **at, const void *bytes, size_t size) {
    char *start = *at;
    *at += size;
    return size > 0 ? memcpy(start, bytes, size) : start;
}

// A copy that outlasts its result, in one block from malloc; or null.
static Outcome *copy_outcome(const Outcome *outcome) {
    size_t size = sizeof *outcome + strlen(outcome->messages) + 1;
    for (size_t i = 0; i < outcome->outputs.count; i++)
        size += strlen(outcome->outputs.items[i].path) + 1 + outcome->outputs.items[i].size;
    Outcome *copy = malloc(size);
    if (!copy)
        return NULL;
    *copy = *outcome;
    char *at = (char *)(copy + 1);
    copy->messages = put_bytes(&at, outcome->messages, strlen(outcome->messages) + 1);
    for (size_t i = 0; i < copy->outputs.count; i++) {
        UmberOutput *output = &copy->outputs.items[i];
        output->path = put_bytes(&at, output->path, strlen(output->path) + 1);
        output->data = put_bytes(&at, output->data, output->size);
    }
    return copy;
}

// Replacing a file may wait for the disk, so that is left to the writer. Nothing queues for it,
// though: one thread could not keep up with many.
static void hand_in(Batch *batch, const Outcome *outcome) {
    Outcome *copy = batch->has_writer ? copy_outcome(outcome) : NULL;
    if (!copy || !cli_offer(copy)) {
        free(copy);
        deliver(batch, outcome);
    }
    if (atomic_fetch_add(&batch->handed_in, 1) + 1 == batch->job_count)
        cli_end_offers();
}

UmberResult *cli_run_job(UmberContext *context, const Jobs *jobs, const UmberBatchJob *job,
                         uint32_t flags) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = job->arguments,
                             .argument_count = job->argument_count,
                             .flags = UMBER_LIST_BY_DEFAULT | flags,
                             .cache = jobs->cache};
    return umber_compile(context, &info);
}

static void run_jobs(Batch *batch, UmberContext *context) {
    const UmberBatchJob *job;
    while (
        (job = umber_result_batch_job(batch->jobs.list, atomic_fetch_add(&batch->next_job, 1)))) {
        if (job->problem) {
            hand_in(batch, &(Outcome){.job = job, .messages = ""});
            continue;
        }
        UmberResult *result = cli_run_job(context, &batch->jobs, job, 0);
        hand_in(batch, &(Outcome){job, umber_result_status(result) == UMBER_OK,
                                  umber_result_messages(result), cli_outputs_of(result)});
        umber_result_destroy(result);
    }
}

// The second thread to start is the writer, so the jobs are run even if only one can be had.
static void run_thread(void *user, UmberContext *context) {
    Batch *batch = user;
    if (atomic_fetch_add(&batch->started_threads, 1) != 1) {
        run_jobs(batch, context);
        return;
    }
    for (Outcome *outcome; (outcome = cli_take()) != NULL; free(outcome))
        deliver(batch, outcome);
}

// Returns the exit status.
static int run_batch(Batch *batch) {
    batch->has_writer = batch->jobs.thread_count > 1;
    cli_run_on_threads(batch->jobs.thread_count + batch->has_writer, run_thread, batch);
    erase_progress(batch);
    cli_say("%zu compiled, %zu failed\n", batch->finished - batch->failed, batch->failed);
    return batch->failed > 0 ? EXIT_REFUSED : 0;
}

int cli_batch(UmberContext *context, int count, char **arguments) {
    Batch batch = {.jobs.thread_count = cli_processor_count(),
                   .shows_progress = cli_errors_go_to_terminal()};
    Jobs *jobs = &batch.jobs;
    if (!read_arguments(&batch, count, arguments))
        return EXIT_USAGE;
    size_t size;
    void *text = cli_read_file(jobs->path, &size);
    if (!text)
        return EXIT_REFUSED;
    UmberResult *list = umber_read_batch(context, text, size);
    free(text);
    if (umber_result_status(list) != UMBER_OK)
        return cli_finish(list);

    jobs->list = list;
    while (umber_result_batch_job(list, batch.job_count))
        batch.job_count++;
    if ((size_t)jobs->thread_count > batch.job_count)
        jobs->thread_count = (int)batch.job_count;
    jobs->cache = umber_cache_create(NULL); // without one, the jobs are only slower
    int status = cli_check_plan(context, jobs);
    if (status == 0)
        status = run_batch(&batch);
    umber_cache_destroy(jobs->cache);
    umber_result_destroy(list);
    return status;
}
