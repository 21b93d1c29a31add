// The work between messages. After an edit there is first a glance: each open file's own job is
// analysed without its code. Then, once typing pauses, each job that reads an open file is
// compiled.
#include "lsp.h"

enum { PAUSE_MILLISECONDS = 200, PUBLISH_EVERY_MILLISECONDS = 250 };

void restart_checking(Server *s) {
    s->must_glance = true;
    s->edit_time = system_milliseconds();
}

int time_until_checking(const Server *s) {
    if (s->is_shut_down || !(s->must_glance || s->must_check))
        return -1;
    uint64_t passed = system_milliseconds() - s->edit_time;
    return s->must_glance || passed >= PAUSE_MILLISECONDS ? 0 : PAUSE_MILLISECONDS - (int)passed;
}

bool is_watched(const Server *s, const Job *job) {
    for (size_t i = 0; i < s->open.count; i++)
        if (s->open.items[i]->job == job || (job->batch && find_input(job, s->open.items[i])))
            return true;
    return false;
}

// Takes the problems.
static void set_problems(Server *s, Job *job, json_t *problems) {
    json_decref(job->problems);
    job->problems = problems;
    job->glanced = s->now;
    s->must_publish = true;
}

static void publish(Server *s) {
    if (s->must_publish)
        publish_diagnostics(s);
    s->must_publish = false;
    s->publish_time = system_milliseconds();
}

// Returns false if the file's problems were up to date.
static bool glance_at(Server *s, File *file) {
    Job *job = job_for(s, file);
    bool is_stale = has_changed_since(job, job->glanced);
    if (!is_stale && !has_changed_since(job, file->glanced))
        return false;
    if (is_stale)
        set_problems(s, job, list_problems(s, job, kept_analysis(s, job)));
    if (s->takes_inactive_regions)
        send_inactive_regions(s, file);
    file->glanced = s->now;
    return true;
}

// One file at a time, since a message may be waiting.
static void glance(Server *s) {
    size_t left = s->open.count;
    while (left > 0 && !glance_at(s, s->open.items[left - 1]))
        left--;
    s->must_glance = left > 0;
    s->must_check = s->must_publish = true;
    s->next_to_check = 0;
    publish(s);
}

// A compile is faster than an analysis, since jobs share a cache, but it gives no ranges. Most jobs
// have no problem, and most of the others have those of the job before.
static void check_job(Server *s, Job *job) {
    UmberResult *result = compile_job(s, job, false);
    json_t *messages = json_string_nocheck(umber_result_messages(result));
    umber_result_destroy(result);
    if (json_string_length(messages) > 0 &&
        !json_equal(messages, json_array_get(s->last_failure, 0))) {
        result = analyse_job(s, job, 0);
        json_decref(s->last_failure);
        s->last_failure = json_pack("[O o]", messages, list_problems(s, job, result));
        umber_result_destroy(result);
    }
    set_problems(s, job,
                 json_string_length(messages) > 0 ? json_incref(json_array_get(s->last_failure, 1))
                                                  : json_array());
    json_decref(messages);
    job->checked = s->now;
}

// It goes through the jobs twice: first for those that had problems, which are hidden until then.
static void check_next_job(Server *s) {
    size_t count = s->batch_job_count;
    while (s->next_to_check < 2 * count && s->open.count > 0) {
        bool is_urgent_only = s->next_to_check < count;
        Job *job = s->jobs.items[s->next_to_check++ % count];
        if (is_urgent_only && json_array_size(job->problems) == 0)
            continue;
        bool must_scan = !is_watched(s, job) && has_changed_since(job, job->scanned);
        if (must_scan)
            scan_job(s, job);
        bool must_check = is_watched(s, job) && has_changed_since(job, job->checked);
        if (must_check)
            check_job(s, job);
        if (system_milliseconds() - s->publish_time >= PUBLISH_EVERY_MILLISECONDS)
            publish(s);
        if (must_scan || must_check)
            return;
    }
    publish(s);
    s->must_check = false;
}

void do_some_checking(Server *s) {
    if (!s->must_glance) {
        check_next_job(s);
        return;
    }
    json_decref(s->last_failure);
    s->last_failure = NULL;
    glance(s);
}

json_t *finish_checking(Server *s, const json_t *params) {
    (void)params;
    while (s->must_glance || s->must_check)
        do_some_checking(s);
    return NULL;
}
