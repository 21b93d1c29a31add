// `umber batch`: finds which of a file's jobs are out of date, runs those, and remembers them.
#include "batch.h"

#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    BatchOptions options;
    State state;
    Ledger ledger;
} Batch;

// The jobs and their arguments are one block from malloc.
static void list_jobs(Jobs *jobs, const UmberResult *list, const BatchOptions *options) {
    size_t argument_count = 0;
    for (const UmberBatchJob *job; (job = umber_result_batch_job(list, jobs->count)); jobs->count++)
        argument_count += job->argument_count + options->flag_count;
    jobs->items =
        cli_resize(NULL, jobs->count * sizeof(BatchJob) + argument_count * sizeof(char *), 1);
    const char **arguments = (const char **)(jobs->items + jobs->count);
    for (size_t i = 0; i < jobs->count; i++) {
        UmberBatchJob given = *umber_result_batch_job(list, i);
        size_t own = given.argument_count, count = own + options->flag_count;
        Digest key = 0;
        for (size_t j = 0; j < count; j++) {
            arguments[j] = j < own ? given.arguments[j] : options->flags[j - own];
            key = cli_digest(key, arguments[j], strlen(arguments[j]));
        }
        jobs->items[i] =
            (BatchJob){.given = {arguments, count, given.line, given.problem}, .key = key};
        arguments += count;
    }
}

// Returns how many there are. A record serves one job, so that the plan sees a line that is
// repeated.
static size_t find_current_jobs(const Jobs *jobs) {
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        BatchJob *job = &jobs->items[i];
        Entry *record = job->given.problem ? NULL : cli_find_record(jobs->ledger, job->key);
        if (!record || record->is_stale || record->first_job)
            continue;
        record->first_job = job;
        job->is_current = true;
        job->record = record;
        job->warnings = record->items[RECORD_WARNINGS];
        count++;
    }
    return count;
}

// Jobs that come to one program have one PDB in a folder. Whichever of them wrote last, it is
// right.
static void accept_shared_pdbs(const Jobs *jobs) {
    for (const BatchJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (job->pdb && job->pdb->found == job->pdb_digest)
            job->pdb->used = job->pdb_digest;
}

// Whether the jobs' records are other than the `old_count` that the state had.
static bool has_news(const Jobs *jobs, size_t current_count, size_t old_count) {
    for (const BatchJob *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (job->record && !job->is_current)
            return true;
    return current_count != old_count;
}

static void summarise(Tally tally, size_t current_count) {
    cli_say("%zu compiled, %zu failed", tally.compiled, tally.failed);
    if (current_count > 0)
        cli_say(", %zu up to date", current_count);
    if (tally.shared > 0)
        cli_say("; %zu shared another job's compile", tally.shared);
    cli_say("\n");
}

// These two return the exit status. Jobs that are all current passed the plan when they last ran.
static int update_jobs(Batch *batch, UmberContext *context, Jobs *jobs) {
    size_t old_count = batch->ledger.record_count, current_count = find_current_jobs(jobs);
    Tally tally = {0};
    if (current_count < jobs->count) {
        jobs->cache = umber_cache_create(cli_cache_context()); // without one, jobs are only slower
        if (batch->options.cache_limit > 0)
            umber_cache_set_limit(jobs->cache, batch->options.cache_limit);
        int status = cli_check_plan(context, jobs);
        if (status == 0)
            tally = cli_run_jobs(jobs, jobs->count - current_count);
        umber_cache_destroy(jobs->cache);
        if (status != 0)
            return status;
    }
    cli_report_warnings(jobs);
    if ((batch->state.path || batch->options.watches) && has_news(jobs, current_count, old_count)) {
        cli_stamp_files(&batch->ledger, jobs->thread_count);
        accept_shared_pdbs(jobs);
        cli_save_state(&batch->state, jobs);
    }
    summarise(tally, current_count);
    return tally.failed > 0 ? EXIT_REFUSED : 0;
}

static int build(Batch *batch, UmberContext *context) {
    const BatchOptions *options = &batch->options;
    cli_decode_state(&batch->state, &batch->ledger);
    if (batch->ledger.count > 0)
        cli_check_files(&batch->ledger, options->thread_count);
    size_t size = 0;
    void *text = cli_read_file(options->path, &size);
    if (options->watches)
        cli_note_input(&batch->ledger, options->path, text, size);
    if (!text)
        return EXIT_REFUSED;
    UmberResult *list = umber_read_batch(context, text, size);
    free(text);
    if (umber_result_status(list) != UMBER_OK) {
        cli_say("%s: ", options->path); // which the library is not told
        return cli_finish(list);
    }

    Jobs jobs = {.path = options->path,
                 .ledger = &batch->ledger,
                 .thread_count = options->thread_count,
                 .write_mode = options->forces ? WRITE_ALWAYS : WRITE_IF_DIFFERENT};
    list_jobs(&jobs, list, options);
    if ((size_t)jobs.thread_count > jobs.count)
        jobs.thread_count = (int)jobs.count;
    int status = update_jobs(batch, context, &jobs);
    free(jobs.items);
    umber_result_destroy(list);
    return status;
}

static _Noreturn void watch(Batch *batch, UmberContext *context) {
    for (;;) {
        build(batch, context);
        cli_stamp_files(&batch->ledger, batch->options.thread_count);
        cli_say("watching for changes\n");
        cli_flush_messages();
        cli_wait_for_change(&batch->ledger);
        cli_clear_ledger(&batch->ledger);
        batch->options.forces = false;
    }
}

// Not standard input or a pipe, by whatever name.
static bool is_ordinary_file(const char *path) {
    return strcmp(path, "-") != 0 && !cli_names_descriptor(path) &&
           cli_file_status(path).kind != FILE_OTHER;
}

// Returns the path, from malloc, or null if there is to be no state.
static char *choose_state_path(const BatchOptions *options) {
    const char *stem = options->state_path ? options->state_path : options->path;
    const char *ending = options->state_path ? "" : ".umber-state";
    // A compiler that was built without a digest of its sources cannot be told from another.
    if (options->has_no_state || !is_ordinary_file(stem) ||
        strcmp(umber_compiler_version()->commit, "unknown") == 0)
        return NULL;
    size_t length = strlen(stem), ending_size = strlen(ending) + 1;
    char *path = memcpy(cli_resize(NULL, length + ending_size, 1), stem, length);
    memcpy(path + length, ending, ending_size);
    return path;
}

int cli_batch(UmberContext *context, int count, char **arguments) {
    Batch batch = {0};
    const BatchOptions *options = &batch.options;
    if (!cli_read_batch_options(&batch.options, count, arguments))
        return EXIT_USAGE;
    if (options->wants_help)
        return cli_print_batch_help() ? 0 : EXIT_REFUSED;
    if (options->watches && !is_ordinary_file(options->path)) {
        cli_say("error: --watch needs a file of jobs that can be read again\n");
        return EXIT_USAGE;
    }
    char *state_path = choose_state_path(options);
    batch.state.path = state_path;
    if (state_path && !options->forces)
        cli_read_state(&batch.state);
    if (options->watches)
        watch(&batch, context);
    int status = build(&batch, context);
    cli_clear_ledger(&batch.ledger);
    free(batch.state.bytes);
    free(state_path);
    return status;
}
