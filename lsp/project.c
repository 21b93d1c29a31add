// The project: finding its batch files and shaders, and choosing the job to see a file through.
#include "lsp.h"

enum { MAX_JOBS = 20000, MAX_GUESSES = 5000, MAX_ENTRIES = 100000 };

bool is_shader_path(const char *path) {
    return ends_with(path, ".hlsl") || ends_with(path, ".fx") || ends_with(path, ".usf") ||
           ends_with(path, ".compute");
}

void complain(Server *s, const File *file, uint32_t line, const char *message) {
    enum { WARNING = 2 };
    if (!s->has_complained)
        notify("window/showMessage",
               json_pack("{si so}", "type", WARNING, "message",
                         take_text(format_text("%s:%u: %s", file->path, line, message))));
    s->has_complained = true;
}

static bool is_setting(const Server *s, const File *file) {
    for (size_t i = 0; i < s->settings.count; i++)
        if (s->settings.items[i].file == file)
            return true;
    return false;
}

File *read_setting(Server *s, const char *folder, const char *path) {
    File *file = file_at(s, folder, path);
    if (!is_setting(s, file)) {
        look_at_disk(s, file);
        PUSH(&s->settings, (Setting){file, s->now});
    }
    return file;
}

static Job *add_job(Server *s, const char *folder) {
    Job *job = allocate(sizeof *job);
    *job = (Job){.arguments = json_array(), .folder = format_text("%s", folder)};
    PUSH(&s->jobs, job);
    return job;
}

static void free_job(Job *job) {
    forget_inputs(job);
    free(job->inputs.items);
    json_decref(job->arguments);
    json_decref(job->mappings);
    json_decref(job->problems);
    json_decref(job->conditions);
    free(job->folder);
    free(job);
}

static Job *guess_for(Server *s, File *file) {
    if (!file->guess) {
        file->guess = add_job(s, "");
        file->guess->main = file;
    }
    return file->guess;
}

static bool names_a_shader_in(const UmberBatchJob *line, const char *folder) {
    bool is_there = false;
    for (size_t i = 0; i < line->argument_count && !is_there; i++) {
        char *path = join_path(folder, line->arguments[i]);
        is_there = system_stamp(path).time != 0 &&
                   (i == 0 || line->arguments[i - 1][0] != '-' || line->arguments[i - 1][1] != 'F');
        free(path);
    }
    return is_there;
}

// A batch's paths are relative to the folder that it is run in. That is taken to be its own, or
// else the nearest above it in which its first job's source is.
static char *find_working_folder(const File *batch, const UmberBatchJob *line) {
    char *folder = folder_of(batch->path);
    while (strchr(folder, '/') && !names_a_shader_in(line, folder))
        *strrchr(folder, '/') = '\0';
    if (names_a_shader_in(line, folder))
        return folder;
    free(folder);
    return folder_of(batch->path);
}

static void load_batch(Server *s, const char *batch_folder, const char *path) {
    if (is_setting(s, file_at(s, batch_folder, path)))
        return;
    File *batch = read_setting(s, batch_folder, path);
    if (!batch->text) {
        complain(s, batch, 1, "this batch file cannot be read");
        return;
    }
    UmberResult *result = umber_read_batch(s->context, batch->text, batch->size);
    const UmberDiagnostic *refusal = umber_result_diagnostic(result, 0);
    if (refusal)
        complain(s, batch, refusal->line, refusal->message);
    char *folder = NULL;
    const UmberBatchJob *line;
    for (size_t i = 0; (line = umber_result_batch_job(result, i)) != NULL; i++) {
        s->lacks_jobs = s->jobs.count == MAX_JOBS;
        if (line->problem || s->lacks_jobs) {
            complain(s, batch, line->line,
                     line->problem ? line->problem : "only the first 20,000 jobs are checked");
            continue;
        }
        folder = folder ? folder : find_working_folder(batch, line);
        Job *job = add_job(s, folder);
        job->batch = batch;
        job->line = line->line;
        for (size_t j = 0; j < line->argument_count; j++)
            json_array_append_new(job->arguments, json_string_nocheck(line->arguments[j]));
        if (has_flag(job, "P") || has_flag(job, "M") || has_flag(job, "dumpbin"))
            free_job(s->jobs.items[--s->jobs.count]); // it compiles nothing
    }
    free(folder);
    umber_result_destroy(result);
}

typedef LIST(char *) Paths;

typedef struct Walk {
    const char *folder;
    Paths folders, batches, shaders;
    size_t entry_count;
} Walk;

static void visit_entry(void *user, const char *name, bool is_folder) {
    Walk *walk = user;
    Paths *list = is_folder                  ? &walk->folders
                  : ends_with(name, ".jobs") ? &walk->batches
                  : is_shader_path(name)     ? &walk->shaders
                                             : NULL;
    walk->entry_count++;
    if (list && name[0] != '.' && strcmp(name, "node_modules") != 0)
        PUSH(list, format_text("%s/%s", walk->folder, name));
}

static void free_paths(Paths *paths) {
    while (paths->count > 0)
        free(paths->items[--paths->count]);
    free(paths->items);
    paths->items = NULL;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_paths(Paths *paths) {
    if (paths->count > 1)
        qsort(paths->items, paths->count, sizeof(char *), compare_paths);
}

// Breadth first, so that in a huge tree it is the deepest folders that are missed.
static void walk_workspace(const Server *s, Walk *walk) {
    json_t *seen = json_object(); // links may lead in a circle
    for (size_t i = 0; i < json_array_size(s->roots); i++)
        PUSH(&walk->folders, format_text("%s", json_string_value(json_array_get(s->roots, i))));
    for (size_t i = 0; i < walk->folders.count && walk->entry_count < MAX_ENTRIES; i++) {
        char *real = system_real_path(walk->folders.items[i]);
        if (real && !json_object_get(seen, real)) {
            json_object_set_new_nocheck(seen, real, json_true());
            walk->folder = real;
            system_list_folder(real, visit_entry, walk);
        }
        free(real);
    }
    json_decref(seen);
}

// A file may be opened from outside the workspace, or with none.
static void walk_up_from(const File *file, Walk *walk) {
    char *folder = format_text("%s", file->path);
    Walk above = {folder, .batches = walk->batches};
    while (strchr(folder, '/') && above.batches.count == walk->batches.count) {
        *strrchr(folder, '/') = '\0';
        system_list_folder(folder, visit_entry, &above);
    }
    walk->batches = above.batches;
    free_paths(&above.folders);
    free_paths(&above.shaders);
    free(folder);
}

static bool is_in_workspace(const Server *s, const File *file) {
    for (size_t i = 0; i < json_array_size(s->roots); i++) {
        const char *root = json_string_value(json_array_get(s->roots, i));
        if (strncmp(file->path, root, strlen(root)) == 0 && file->path[strlen(root)] == '/')
            return true;
    }
    return false;
}

static void forget_project(Server *s) {
    forget_analyses(s);
    while (s->jobs.count > 0)
        free_job(s->jobs.items[--s->jobs.count]);
    for (size_t i = 0; i < s->files.count; i++) {
        File *file = s->files.items[i];
        file->job = file->other_job = file->guess = NULL;
        file->dead_line = 0;
    }
    s->settings.count = 0;
    s->has_complained = s->lacks_jobs = false;
}

void load_project(Server *s) {
    forget_project(s);
    Walk walk = {0};
    walk_workspace(s, &walk);
    for (size_t i = 0; i < s->open.count; i++)
        if (!is_in_workspace(s, s->open.items[i]))
            walk_up_from(s->open.items[i], &walk);
    sort_paths(&walk.batches);
    sort_paths(&walk.shaders);
    const char *root = json_string_value(json_array_get(s->roots, 0));
    for (size_t i = 0; i < json_array_size(s->given_batches); i++)
        if (json_is_string(json_array_get(s->given_batches, i)))
            load_batch(s, root ? root : ".",
                       json_string_value(json_array_get(s->given_batches, i)));
    for (size_t i = 0; i < walk.batches.count && !s->given_batches; i++)
        load_batch(s, "", walk.batches.items[i]);
    s->batch_job_count = s->jobs.count;
    for (size_t i = 0; i < walk.shaders.count && i < MAX_GUESSES; i++)
        guess_for(s, file_at(s, "", walk.shaders.items[i]));
    free_paths(&walk.folders);
    free_paths(&walk.batches);
    free_paths(&walk.shaders);
    s->is_loaded = true;
    restart_checking(s);
    refresh_tokens(s);
}

void refresh_project(Server *s) {
    bool must_load = !s->is_loaded;
    for (size_t i = 0; i < s->files.count; i++)
        if (s->files.items[i]->looked_at != 0)
            look_at_disk(s, s->files.items[i]);
    for (size_t i = 0; i < s->settings.count; i++)
        must_load |= s->settings.items[i].file->changed > s->settings.items[i].read;
    if (must_load)
        load_project(s);
}

void notice_opened_file(Server *s, const File *file) {
    Walk walk = {0};
    if (!is_in_workspace(s, file) && !s->given_batches)
        walk_up_from(file, &walk);
    for (size_t i = 0; i < walk.batches.count; i++)
        if (!is_setting(s, file_at(s, "", walk.batches.items[i])))
            s->is_loaded = false;
    free_paths(&walk.batches);
    refresh_project(s);
}

void notice_created_file(Server *s, File *file) {
    if (is_shader_path(file->path))
        guess_for(s, file);
    else if (ends_with(file->path, ".jobs") && !s->given_batches && !is_setting(s, file))
        s->is_loaded = false;
}

static bool may_name(const Job *job, const File *file) {
    for (size_t i = 0; i < json_array_size(job->arguments); i++)
        if (ends_with(json_string_value(json_array_get(job->arguments, i)), base_name(file->path)))
            return true;
    return false;
}

// Among those jobs, one that reads the file. Best is one that compiles it, then one for an open
// shader. Jobs are scanned only until one is found.
static Job *find_reader(Server *s, const File *file, size_t first, size_t end) {
    enum { COMPILES_IT, IS_OPEN, IS_SCANNED, ANY, TESTS };
    for (int test = COMPILES_IT; test < TESTS; test++) {
        for (size_t i = first; i < end; i++) {
            Job *job = s->jobs.items[i];
            if (job == file->guess)
                continue;
            if (job->scanned == 0 &&
                (test == ANY || (job->batch && test == COMPILES_IT && may_name(job, file))))
                scan_job(s, job);
            if (test == COMPILES_IT ? job->main == file
                                    : (test != IS_OPEN || (job->main && job->main->is_open)) &&
                                          find_input(job, file))
                return job;
        }
    }
    return NULL;
}

Job *job_for(Server *s, File *file) {
    if (file->job && file->job->batch && find_input(file->job, file))
        return file->job;
    file->job = find_reader(s, file, 0, s->batch_job_count);
    if (!file->job && !is_shader_path(file->path))
        file->job = find_reader(s, file, s->batch_job_count, s->jobs.count);
    if (!file->job)
        file->job = guess_for(s, file);
    return file->job;
}

bool is_redundant(const Server *s, const Job *job) {
    size_t end = job->batch                        ? 0
                 : is_shader_path(job->main->path) ? s->batch_job_count
                                                   : s->jobs.count;
    for (size_t i = 0; i < end; i++)
        if (s->jobs.items[i] != job && find_input(s->jobs.items[i], job->main))
            return true;
    return !job->batch && !job->main->is_open && !is_shader_path(job->main->path);
}

void scan_project(Server *s) {
    refresh_project(s);
    for (size_t i = 0; i < s->jobs.count; i++) {
        Job *job = s->jobs.items[i];
        if (has_changed_since(job, job->scanned) && !is_redundant(s, job))
            scan_job(s, job);
    }
}
