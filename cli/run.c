// Runs a batch's jobs on several threads that share one cache, and writes their files.
#include "batch.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Progress {
    bool is_shown;
    int width; // of what is on the terminal
    int64_t started, last_shown;
} Progress;

// The jobs that are left to one thread. Neighbours in a batch file have the most in common, and
// each thread warms a cache of its own, so it is given a stretch of them and not every other one.
typedef struct Stretch {
    size_t next, end;
} Stretch;

typedef struct Run {
    const Jobs *jobs;
    size_t count;    // of the jobs that are to run
    bool has_writer; // a thread that compiles nothing, besides those that do
    atomic_size_t handed_in;
    // The writer's copy of an outcome. It is used again, so that its pages are mapped only once.
    atomic_bool is_tray_taken;
    void *tray;
    size_t tray_size;
    // These are guarded by cli_lock.
    Stretch stretches[MAX_THREADS + 1]; // in the order in which the threads start
    Tally tally;
    Progress progress;
} Run;

typedef struct Outcome {
    BatchJob *job;
    bool is_compiled, was_shared;
    const char *messages;
    Outputs outputs;
    Entry *inputs, *warnings;
} Outcome;

static void erase_progress(Progress *progress) {
    if (progress->width > 0)
        cli_say("\r%*s\r", progress->width, "");
    progress->width = 0;
}

// The time left supposes that the other jobs are like those so far.
static void show_progress(Progress *progress, size_t done, size_t count) {
    enum { PERIOD = 100 * MILLISECOND, LINE_ROOM = 80 };
    int64_t now = cli_now();
    if (progress->width > 0 && now - progress->last_shown < PERIOD)
        return;
    double seconds_each = (double)(now - progress->started) / SECOND / (double)done;
    long left = 1 + (long)(seconds_each * (double)(count - done));
    char line[LINE_ROOM];
    erase_progress(progress);
    progress->width =
        snprintf(line, sizeof line, "[%zu/%zu] %ld:%02ld left", done, count, left / 60, left % 60);
    progress->last_shown = now;
    cli_say("%s", line);
}

// As a batch file would spell it, where backslashes are doubled only before a quote.
static void say_argument(const char *text) {
    if (*text && !strchr("#'", *text) && !strpbrk(text, " \t\"")) {
        cli_say(" %s", text);
        return;
    }
    cli_say(" \"");
    for (; *text; text++) {
        char after_backslashes = text[strspn(text, "\\")];
        cli_say(after_backslashes == '"' || after_backslashes == '\0' ? "\\%c" : "%c", *text);
    }
    cli_say("\"");
}

void cli_say_arguments(const BatchJob *job) {
    cli_say(":");
    for (size_t i = 0; i < job->given.argument_count; i++)
        say_argument(job->given.arguments[i]);
    cli_say("\n");
}

static void report_failure(const Jobs *jobs, const Outcome *outcome, FileProblem problem) {
    const UmberBatchJob *given = &outcome->job->given;
    cli_say("%s", outcome->messages);
    cli_report_write(problem);
    cli_say("%s:%u: error: %s", jobs->path, (unsigned)given->line,
            given->problem ? given->problem : "this job failed");
    if (given->problem)
        cli_say("\n");
    else
        cli_say_arguments(outcome->job);
}

// What goes to a stream has to be sent on every run, so such a job gets no record.
static void record(Ledger *ledger, const Outcome *outcome) {
    BatchJob *job = outcome->job;
    Entry *files[MAX_OUTPUTS];
    job->warnings = outcome->warnings;
    if (outcome->outputs.has_stream)
        return;
    for (size_t i = 0; i < outcome->outputs.count; i++) {
        const UmberOutput *output = &outcome->outputs.items[i];
        Digest digest = cli_digest_contents(output->data, output->size);
        files[i] = cli_enter_output(ledger, output->path, digest);
        if (output->kind == UMBER_OUTPUT_PDB) {
            job->pdb = files[i];
            job->pdb_digest = digest;
        }
    }
    Entry *lists[] = {[RECORD_INPUTS] = outcome->inputs,
                      [RECORD_OUTPUTS] = cli_enter_list(ledger, files, outcome->outputs.count),
                      [RECORD_WARNINGS] = outcome->warnings};
    job->record = cli_enter_record(ledger, job->key, lists);
}

// The plan has tried to make each folder. If one is missing, trying again tells why.
static FileProblem write_files(const Jobs *jobs, Outputs *outputs) {
    FileProblem problem = cli_write_outputs(outputs, jobs->write_mode);
    Folders made = {0};
    if (problem.path && problem.error == ENOENT && !cli_make_folders(problem.path, &made))
        problem.error = errno;
    cli_forget_folders(&made);
    return problem;
}

static void deliver(Run *run, Outcome *outcome) {
    FileProblem problem = write_files(run->jobs, &outcome->outputs);
    bool has_failed = !outcome->is_compiled || problem.path;
    if (!has_failed)
        record(run->jobs->ledger, outcome);
    cli_lock();
    run->tally.compiled += !has_failed;
    run->tally.shared += !has_failed && outcome->was_shared;
    run->tally.failed += has_failed;
    if (has_failed) {
        erase_progress(&run->progress);
        report_failure(run->jobs, outcome, problem);
    }
    if (run->progress.is_shown)
        show_progress(&run->progress, run->tally.compiled + run->tally.failed, run->count);
    cli_flush_messages();
    cli_unlock();
}

static const char *put_bytes(char **at, const void *bytes, size_t size) {
    char *start = *at;
    *at += size;
    return size > 0 ? memcpy(start, bytes, size) : start;
}

// A copy that outlasts its result.
static Outcome *put_on_tray(Run *run, const Outcome *outcome) {
    size_t size = sizeof *outcome + strlen(outcome->messages) + 1;
    for (size_t i = 0; i < outcome->outputs.count; i++)
        size += strlen(outcome->outputs.items[i].path) + 1 + outcome->outputs.items[i].size;
    if (size > run->tray_size)
        run->tray = cli_resize(run->tray, run->tray_size = size, 1);
    Outcome *copy = run->tray;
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
static void hand_in(Run *run, Outcome *outcome) {
    bool has_tray = run->has_writer && !atomic_exchange(&run->is_tray_taken, true);
    if (!has_tray || !cli_offer(put_on_tray(run, outcome))) {
        if (has_tray)
            run->is_tray_taken = false;
        deliver(run, outcome);
    }
    if (atomic_fetch_add(&run->handed_in, 1) + 1 == run->count)
        cli_end_offers();
}

UmberResult *cli_run_job(UmberContext *context, const Jobs *jobs, const BatchJob *job,
                         uint32_t flags) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = job->given.arguments,
                             .argument_count = job->given.argument_count,
                             .flags = UMBER_LIST_BY_DEFAULT | flags,
                             .cache = jobs->cache,
                             .saw_file = cli_note_input,
                             .user = jobs->ledger};
    return umber_compile(context, &info);
}

static void compile(Run *run, UmberContext *context, BatchJob *job) {
    Ledger *ledger = run->jobs->ledger;
    UmberResult *result = cli_run_job(context, run->jobs, job, 0);
    bool is_compiled = umber_result_status(result) == UMBER_OK;
    hand_in(run, &(Outcome){.job = job,
                            .is_compiled = is_compiled,
                            .was_shared = umber_result_was_shared(result),
                            .messages = umber_result_messages(result),
                            .outputs = cli_outputs_of(result),
                            .inputs = cli_enter_inputs(ledger, result),
                            .warnings = is_compiled ? cli_list_warnings(ledger, result) : NULL});
    umber_result_destroy(result);
}

static size_t length_of(const Stretch *stretch) {
    return stretch->end - stretch->next;
}

// A thread that has no job left takes over the later half of the longest stretch.
static BatchJob *take_job(Run *run, Stretch *own) {
    cli_lock();
    if (length_of(own) == 0) {
        Stretch *longest = own;
        for (size_t i = 0; i < (size_t)run->jobs->thread_count; i++)
            if (length_of(&run->stretches[i]) > length_of(longest))
                longest = &run->stretches[i];
        *own = (Stretch){longest->next + length_of(longest) / 2, longest->end};
        longest->end = own->next;
    }
    BatchJob *job = length_of(own) > 0 ? &run->jobs->items[own->next++] : NULL;
    cli_unlock();
    return job;
}

static void take_jobs(Run *run, Stretch *own, UmberContext *context) {
    for (BatchJob *job; (job = take_job(run, own)) != NULL;) {
        if (job->given.problem)
            hand_in(run, &(Outcome){.job = job, .messages = ""});
        else if (!job->is_current)
            compile(run, context, job);
    }
}

// The second thread to start is the writer, so the jobs are run even if only one can be had.
static void run_thread(void *user, int index) {
    Run *run = user;
    if (index != 1) {
        int compiler = index > 0 ? index - 1 : 0;
        take_jobs(run, &run->stretches[compiler], cli_thread_context(compiler));
        return;
    }
    for (Outcome *outcome; (outcome = cli_take()) != NULL; run->is_tray_taken = false)
        deliver(run, outcome);
}

Tally cli_run_jobs(const Jobs *jobs, size_t count) {
    int thread_count = count < (size_t)jobs->thread_count ? (int)count : jobs->thread_count;
    Run run = {.jobs = jobs,
               .count = count,
               .has_writer = thread_count > 1,
               .stretches = {{0, jobs->count}},
               .progress = {.is_shown = cli_errors_go_to_terminal(), .started = cli_now()}};
    cli_begin_offers();
    cli_run_on_threads(thread_count + run.has_writer, run_thread, &run);
    free(run.tray);
    erase_progress(&run.progress);
    return run.tally;
}
