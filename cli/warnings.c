// A header's warning comes from every job that includes it. A batch says it once, with a count.
#include "batch.h"

#include <stdlib.h>
#include <string.h>

// The lines before a warning that say how its file was reached, and so differ from job to job.
static size_t trail_size(const char *text, size_t size) {
    static const char start[] = "In file included from ";
    size_t trail = 0;
    while (trail < size && strncmp(text + trail, start, sizeof start - 1) == 0)
        trail += strcspn(text + trail, "\n") + 1;
    return trail < size ? trail : 0;
}

// A warning's notes stay with it.
Entry *cli_list_warnings(Ledger *ledger, const UmberResult *result) {
    const char *messages = umber_result_messages(result);
    Entry **texts = NULL;
    size_t count = 0;
    for (size_t start = 0, i = 1; messages[start] != '\0'; i++) {
        const UmberDiagnostic *next = umber_result_diagnostic(result, i);
        if (next && next->severity == UMBER_NOTE)
            continue;
        const char *text = messages + start;
        size_t size = next ? next->text_offset - start : strlen(text);
        size_t trail = trail_size(text, size);
        texts = cli_make_room(texts, count / 2, 2 * sizeof(Entry *));
        texts[count++] = cli_enter_text(ledger, ENTRY_TEXT, text, trail);
        texts[count++] = cli_enter_text(ledger, ENTRY_TEXT, text + trail, size - trail);
        start += size;
    }
    Entry *list = cli_enter_list(ledger, texts, count);
    free(texts);
    return list;
}

static void count_warnings(const BatchJob *job) {
    for (size_t i = 1; i < job->warnings->size; i += 2) {
        Entry *warning = job->warnings->items[i];
        if (!warning->first_job)
            warning->first_job = job;
        warning->job_count += warning->last_job != job;
        warning->last_job = job;
    }
}

static void name_job(const Jobs *jobs, const BatchJob *job, size_t job_count) {
    if (job_count == 0)
        return;
    cli_say("%s:%u: note: in this job", jobs->path, (unsigned)job->given.line);
    if (job_count > 1)
        cli_say(" and %zu more", job_count - 1);
    cli_say_arguments(job);
}

// Warnings in a row that have one count share the line that gives it.
static void report_first_warnings(const Jobs *jobs, const BatchJob *job) {
    size_t job_count = 0;
    for (size_t i = 1; i < job->warnings->size; i += 2) {
        const Entry *trail = job->warnings->items[i - 1], *warning = job->warnings->items[i];
        if (warning->first_job != job)
            continue;
        if (warning->job_count != job_count)
            name_job(jobs, job, job_count);
        job_count = warning->job_count;
        cli_say("%s%s", trail->text, warning->text);
    }
    name_job(jobs, job, job_count);
}

void cli_report_warnings(const Jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].warnings)
            count_warnings(&jobs->items[i]);
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].warnings)
            report_first_warnings(jobs, &jobs->items[i]);
}
