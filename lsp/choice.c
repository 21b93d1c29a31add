// Choosing the job to see a file through.
#include "lsp.h"

enum { MAX_INCLUDERS_TRIED = 8 };

static bool may_name(const Job *job, const File *file) {
    for (size_t i = 0; i < json_array_size(job->arguments); i++)
        if (ends_with(json_string_value(json_array_get(job->arguments, i)), base_name(file->path)))
            return true;
    return false;
}

// A batch's job that reads the file. Best is one that compiles it, then one for an open shader.
// Jobs are scanned only until one is found.
static Job *find_reader(Server *s, const File *file) {
    enum { COMPILES_IT, IS_OPEN, IS_SCANNED, ANY, TESTS };
    for (int test = COMPILES_IT; test < TESTS; test++) {
        for (size_t i = 0; i < s->batch_job_count; i++) {
            Job *job = s->jobs.items[i];
            if (job->scanned == 0 && (test == ANY || (test == COMPILES_IT && may_name(job, file))))
                scan_job(s, job);
            if (test == COMPILES_IT ? job->main == file
                                    : (test != IS_OPEN || (job->main && job->main->is_open)) &&
                                          find_input(job, file))
                return job;
        }
    }
    return NULL;
}

typedef struct Choice {
    Job *job;
    size_t error_count;
} Choice;

static void weigh_guess(Server *s, Choice *best, File *main, const File *file) {
    Job *job = guess_for(s, main);
    size_t error_count = 0;
    for (const UmberProblem *const *at = umber_list_problems(kept_analysis(s, job)); *at; at++)
        error_count += (*at)->severity == UMBER_ERROR;
    if (error_count < best->error_count && find_input(job, file))
        *best = (Choice){job, error_count};
}

// The guess with the fewest errors: for the file itself, or for a shader that includes it. Many
// engines give their headers the ending of a shader.
static Job *choose_guess(Server *s, File *file) {
    Choice best = {NULL, SIZE_MAX};
    if (source_kind(file->path) == SHADER)
        weigh_guess(s, &best, file, file);
    if (best.error_count == 0)
        return best.job;
    Files includers = {0};
    PUSH(&includers, file);
    add_includers(s, &includers);
    size_t tried = 0;
    for (int is_open = true; is_open >= 0; is_open--) {
        for (size_t i = 1; i < includers.count && best.error_count > 0; i++) {
            File *includer = includers.items[i];
            if (includer->is_open == is_open && source_kind(includer->path) == SHADER &&
                tried++ < MAX_INCLUDERS_TRIED)
                weigh_guess(s, &best, includer, file);
        }
    }
    free(includers.items);
    if (best.error_count > 0)
        weigh_guess(s, &best, file, file);
    return best.job;
}

void reconsider_guesses(Server *s) {
    for (size_t i = 0; i < s->open.count; i++) {
        File *file = s->open.items[i];
        if (file->job && !file->job->batch) {
            file->job = NULL;
            file->glanced = 0;
            s->must_glance = true;
        }
    }
}

Job *job_for(Server *s, File *file) {
    Job *job = file->job && find_input(file->job, file) ? file->job : NULL;
    Job *reader = job && job->batch ? job : find_reader(s, file);
    return file->job = reader ? reader : job ? job : choose_guess(s, file);
}
