// Questions about a line that the file's own job leaves out. Another job may compile it. If none
// does, the conditionals around it are made to choose it.
#include "lsp.h"

enum { MAX_OTHER_JOBS = 32 };

// The first of the inactive lines that the cursor is among, or 0 if it is in none.
static uint32_t first_inactive_line(Server *s, Job *job, Cursor cursor) {
    UmberResult *result = kept_analysis(s, job);
    for (const UmberRange *const *at =
             umber_list_inactive_lines(result, path_in_job(job, cursor.file));
         *at; at++)
        if (cursor.line >= (*at)->start.line && cursor.line <= (*at)->end.line)
            return (*at)->start.line;
    return 0;
}

static bool is_active_in(Server *s, Job *job, Cursor cursor) {
    return job && first_inactive_line(s, job, cursor) == 0;
}

static Job *find_active_job(Server *s, const Job *own, Cursor cursor) {
    for (size_t i = 0, tried = 0; i < s->batch_job_count && tried < MAX_OTHER_JOBS; i++) {
        Job *job = s->jobs.items[i];
        if (job->scanned == 0)
            scan_job(s, job);
        if (job == own || !find_input(job, cursor.file))
            continue;
        if (is_active_in(s, job, cursor))
            return job;
        tried++;
    }
    return NULL;
}

Job *job_at(Server *s, Cursor cursor) {
    File *file = cursor.file;
    Job *own = job_for(s, file);
    if (is_active_in(s, own, cursor))
        return own;
    // A search is slow, so what it finds is kept for the next keystroke.
    if (!is_active_in(s, file->other_job, cursor) && file->dead_line != cursor.line) {
        file->other_job = find_active_job(s, own, cursor);
        file->dead_line = file->other_job ? 0 : cursor.line;
    }
    return is_active_in(s, file->other_job, cursor) ? file->other_job : own;
}

// Overwrites an #if or an #elif, from its name, and moves no other text.
static void set_condition(char *directive, bool value) {
    const char *spelling = directive[0] == 'i' ? "if" : "elif";
    size_t name = strlen(spelling), length = strcspn(directive, "\r\n");
    if (length < name + 2 || strncmp(directive, spelling, name) != 0)
        return;
    // A comment may go on past the line, and so may the condition.
    for (size_t i = name + 2; i < length && !(directive[i] == '/' && directive[i + 1] == '*'); i++)
        directive[i] = i + 1 == length && directive[i] == '\\' ? '\\' : ' ';
    if (directive[length - 1] == '\\' && length > name + 4)
        memset(directive + name + 2, '/', 2);
    directive[name] = ' ';
    directive[name + 1] = value ? '1' : '0';
}

// Goes up from the cursor, through each conditional that is open there, as far as the one that
// starts the inactive lines.
static void choose_branches(char *text, size_t cursor, size_t first_inactive) {
    bool is_chosen = false; // a later branch of this conditional
    int depth = 0;          // in conditionals that end before the cursor
    while (cursor > 0) {
        for (cursor--; cursor > 0 && text[cursor - 1] != '\n';)
            cursor--;
        char *directive = (char *)find_directive(text + cursor);
        bool opens = directive && starts_with(directive, "if");
        if (!directive ||
            !(opens || starts_with(directive, "el") || starts_with(directive, "endif")))
            continue;
        if (depth > 0 || starts_with(directive, "endif")) {
            depth += starts_with(directive, "endif") - opens;
            continue;
        }
        set_condition(directive, !is_chosen);
        is_chosen = !opens;
        if (opens && cursor < first_inactive)
            return;
    }
}

UmberResult *analysis_at(Server *s, Job *job, Cursor cursor) {
    uint32_t first_line = first_inactive_line(s, job, cursor);
    if (first_line == 0)
        return kept_analysis(s, job);
    File *file = cursor.file;
    Draft draft = {.text = copy_text(file->text, file->size), .size = file->size};
    choose_branches(draft.text, offset_in(s, file, cursor.line - 1, 0),
                    offset_in(s, file, first_line - 1, 0));
    file->draft = &draft;
    umber_result_destroy(s->forced_analysis);
    s->forced_analysis = analyse_aside(s, job);
    file->draft = NULL;
    free(draft.text);
    return s->forced_analysis;
}
