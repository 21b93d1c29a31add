// Before a batch writes anything: does a job write a file that another writes, or that any reads?
//
// One pass over the jobs gathers the files that their arguments name. Finding includes takes the
// preprocessor, so a second pass does that only if an output could be one.
#include "cli.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPORTS = 20 };

// A job's use of a file.
typedef struct Use {
    UmberFile file;           // its path is from malloc
    const UmberBatchJob *job; // null for the batch file itself
} Use;

typedef struct Plan {
    const Jobs *jobs;
    uint32_t flags; // of this pass
    atomic_size_t next_job;
    // These are guarded by cli_lock.
    Use *uses;
    size_t use_count, capacity, clash_count;
    bool is_out_of_memory;
} Plan;

static int compare_identities(const UmberFile *a, const UmberFile *b) {
    return memcmp(a->identity, b->identity, sizeof a->identity);
}

// A file's outputs come before its inputs, and those by one link are together.
static int compare_uses(const void *left, const void *right) {
    const Use *a = left, *b = right;
    int order = compare_identities(&a->file, &b->file);
    if (order == 0)
        order = b->file.is_output - a->file.is_output;
    if (order == 0)
        order = (a->file.link > b->file.link) - (a->file.link < b->file.link);
    if (order == 0)
        order = ((uintptr_t)a->job > (uintptr_t)b->job) - ((uintptr_t)a->job < (uintptr_t)b->job);
    return order;
}

static void report_clash(Plan *plan, const Use *output, const Use *other) {
    if (plan->clash_count++ >= MAX_REPORTS)
        return;
    const char *batch = plan->jobs->path;
    cli_say("%s:%u: error: the output '%s' ", batch, (unsigned)output->job->line,
            output->file.path);
    if (!other->job)
        cli_say("would replace this batch file\n");
    else if (other->file.is_output && other->job->line == output->job->line)
        cli_say("is written twice by this line\n");
    else
        cli_say("is also %s of line %u, as '%s'\n",
                other->file.is_output ? "an output" : "an input", (unsigned)other->job->line,
                other->file.path);
}

static bool add_use(Plan *plan, Use use) {
    if (plan->use_count == plan->capacity) {
        size_t capacity = 2 * plan->capacity + 64;
        Use *uses = realloc(plan->uses, capacity * sizeof *uses);
        if (!uses)
            return false;
        plan->uses = uses;
        plan->capacity = capacity;
    }
    size_t size = strlen(use.file.path) + 1;
    char *path = malloc(size);
    if (!path)
        return false;
    use.file.path = memcpy(path, use.file.path, size);
    plan->uses[plan->use_count++] = use;
    return true;
}

// The uses are sorted.
static void check_input(Plan *plan, const Use *input) {
    size_t low = 0, high = plan->use_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_identities(&plan->uses[middle].file, &input->file) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < plan->use_count && umber_files_clash(&plan->uses[low].file, &input->file))
        report_clash(plan, &plan->uses[low], input);
}

// Destroys the result.
static void take_files(Plan *plan, const UmberBatchJob *job, UmberResult *result) {
    cli_lock();
    plan->is_out_of_memory |= !result;
    const UmberFile *file;
    for (size_t i = 0; (file = umber_result_file(result, i)) != NULL; i++) {
        if (!(plan->flags & UMBER_FIND_INCLUDES))
            plan->is_out_of_memory |= !add_use(plan, (Use){*file, job});
        else if (!file->is_output)
            check_input(plan, &(Use){*file, job});
    }
    cli_unlock();
    umber_result_destroy(result);
}

static void gather_files(void *user, UmberContext *context) {
    Plan *plan = user;
    const UmberBatchJob *job;
    while ((job = umber_result_batch_job(plan->jobs->list, atomic_fetch_add(&plan->next_job, 1))))
        if (!job->problem)
            take_files(plan, job, cli_run_job(context, plan->jobs, job, plan->flags));
}

static void run_pass(Plan *plan, uint32_t flags) {
    plan->flags = flags;
    plan->next_job = 0;
    cli_run_on_threads(plan->jobs->thread_count, gather_files, plan);
}

// Each file is reported once.
static void check_neighbours(Plan *plan) {
    const Use *reported = NULL;
    for (size_t i = 1; i < plan->use_count; i++) {
        const Use *first = &plan->uses[i - 1], *second = &plan->uses[i];
        if (umber_files_clash(&first->file, &second->file) &&
            !(reported && compare_identities(&reported->file, &first->file) == 0))
            report_clash(plan, reported = first, second);
    }
}

int cli_check_plan(UmberContext *context, const Jobs *jobs) {
    Plan plan = {.jobs = jobs};
    take_files(&plan, NULL, umber_find_input(context, jobs->path));
    run_pass(&plan, UMBER_FIND_FILES);
    if (plan.use_count > 0)
        qsort(plan.uses, plan.use_count, sizeof *plan.uses, compare_uses);
    check_neighbours(&plan);
    bool may_be_included = false;
    for (size_t i = 0; i < plan.use_count; i++)
        may_be_included |= plan.uses[i].file.may_be_included;
    if (may_be_included && plan.clash_count == 0)
        run_pass(&plan, UMBER_FIND_FILES | UMBER_FIND_INCLUDES);

    for (size_t i = 0; i < plan.use_count; i++)
        free((char *)plan.uses[i].file.path);
    free(plan.uses);
    if (plan.clash_count > 0) {
        cli_say("nothing was compiled: each output needs a file of its own\n");
        return EXIT_USAGE;
    }
    if (plan.is_out_of_memory)
        cli_say("error: out of memory\n");
    return plan.is_out_of_memory ? EXIT_REFUSED : 0;
}
