// Before a batch writes anything: does a job write a file that another writes, or that any reads?
//
// One pass over the jobs gathers the files that their arguments name. Finding includes takes the
// preprocessor, so a second pass does that only if an output could be one. The first pass also
// makes the outputs' folders, since only then can the system say which paths lead to one file.
#include "batch.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPORTS = 20 };

// A job's use of a file.
typedef struct Use {
    UmberFile file;      // its path is from malloc
    const BatchJob *job; // null for the batch file itself
} Use;

typedef struct Plan {
    const Jobs *jobs;
    uint32_t flags; // of this pass
    atomic_size_t next_job;
    // These are guarded by cli_lock.
    Use *uses;
    size_t use_count, capacity, clash_count;
    Folders made;
    bool lacks_folder; // some use did when it was found, so its identity may not be final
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
    cli_say("%s:%u: error: the output '%s' ", batch, (unsigned)output->job->given.line,
            output->file.path);
    if (!other->job)
        cli_say("would replace this batch file\n");
    else if (other->file.is_output && other->job->given.line == output->job->given.line)
        cli_say("is written twice by this line\n");
    else
        cli_say("is also %s of line %u, as '%s'\n",
                other->file.is_output ? "an output" : "an input", (unsigned)other->job->given.line,
                other->file.path);
}

static void add_use(Plan *plan, Use use) {
    size_t size = strlen(use.file.path) + 1;
    use.file.path = memcpy(cli_resize(NULL, size, 1), use.file.path, size);
    plan->uses = cli_make_room(plan->uses, plan->use_count, sizeof *plan->uses);
    plan->uses[plan->use_count++] = use;
    plan->lacks_folder |= use.file.lacks_folder;
}

static void forget_uses(Plan *plan) {
    while (plan->use_count > 0)
        free((char *)plan->uses[--plan->use_count].file.path);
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
static void take_files(Plan *plan, const BatchJob *job, UmberResult *result) {
    cli_lock();
    plan->is_out_of_memory |= !result;
    const UmberFile *file;
    for (size_t i = 0; (file = umber_result_file(result, i)) != NULL; i++) {
        if (!(plan->flags & UMBER_FIND_INCLUDES))
            add_use(plan, (Use){*file, job});
        else if (!file->is_output)
            check_input(plan, &(Use){*file, job});
    }
    cli_unlock();
    umber_result_destroy(result);
}

// Returns whether any was missing. One that cannot be made is reported when its job writes.
static bool make_folders(Plan *plan, const UmberResult *result) {
    bool lacked_any = false;
    const UmberFile *file;
    for (size_t i = 0; (file = umber_result_file(result, i)) != NULL; i++) {
        if (file->is_output && file->lacks_folder) {
            cli_lock();
            cli_make_folders(file->path, &plan->made);
            cli_unlock();
            lacked_any = true;
        }
    }
    return lacked_any;
}

// The includes of a job that is up to date are in its record. Each is checked for one job only.
static void take_recorded_inputs(Plan *plan, UmberContext *context, const BatchJob *job) {
    const Entry *inputs = job->record->items[RECORD_INPUTS];
    for (size_t i = 0; i < inputs->size; i++) {
        Entry *file = inputs->items[i];
        if (file->found != DIGEST_ABSENT && !file->first_job) {
            file->first_job = job;
            take_files(plan, job, umber_find_input(context, file->text));
        }
    }
}

static void gather_files(void *user, int index) {
    UmberContext *context = cli_thread_context(index);
    Plan *plan = user;
    const Jobs *jobs = plan->jobs;
    for (size_t i; (i = atomic_fetch_add(&plan->next_job, 1)) < jobs->count;) {
        const BatchJob *job = &jobs->items[i];
        if (job->given.problem || (job->is_current && plan->flags & UMBER_FIND_INCLUDES))
            continue;
        UmberResult *result = cli_run_job(context, jobs, job, plan->flags);
        if (make_folders(plan, result)) {
            umber_result_destroy(result);
            result = cli_run_job(context, jobs, job, plan->flags);
        }
        take_files(plan, job, result);
    }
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

static void find_uses(Plan *plan, UmberContext *context) {
    take_files(plan, NULL, umber_find_input(context, plan->jobs->path));
    run_pass(plan, UMBER_FIND_FILES);
}

// A job that is up to date writes nothing.
static bool may_replace_include(const Plan *plan) {
    for (size_t i = 0; i < plan->use_count; i++)
        if (plan->uses[i].file.may_be_included && !plan->uses[i].job->is_current)
            return true;
    return false;
}

static void check_includes(Plan *plan, UmberContext *context) {
    run_pass(plan, UMBER_FIND_FILES | UMBER_FIND_INCLUDES);
    for (size_t i = 0; i < plan->jobs->count; i++)
        if (plan->jobs->items[i].is_current)
            take_recorded_inputs(plan, context, &plan->jobs->items[i]);
}

int cli_check_plan(UmberContext *context, const Jobs *jobs) {
    Plan plan = {.jobs = jobs};
    find_uses(&plan, context);
    if (plan.lacks_folder && plan.made.count > 0) {
        forget_uses(&plan);
        find_uses(&plan, context);
    }
    if (plan.use_count > 0)
        qsort(plan.uses, plan.use_count, sizeof *plan.uses, compare_uses);
    check_neighbours(&plan);
    if (plan.clash_count == 0 && may_replace_include(&plan))
        check_includes(&plan, context);

    forget_uses(&plan);
    free(plan.uses);
    for (size_t i = plan.made.count; plan.clash_count > 0 && i-- > 0;)
        cli_remove_folder(plan.made.paths[i]);
    cli_forget_folders(&plan.made);
    if (plan.clash_count > 0) {
        cli_say("nothing was compiled: each output needs a file of its own\n");
        return EXIT_USAGE;
    }
    if (plan.is_out_of_memory)
        cli_say("error: out of memory\n");
    return plan.is_out_of_memory ? EXIT_REFUSED : 0;
}
