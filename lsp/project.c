// The project: finding its batch files and sources, and keeping up with their changes.
#include "lsp.h"

enum { MAX_JOBS = 20000, MAX_SOURCES = 10000, MAX_ENTRIES = 100000 };

static const struct {
    const char *ending;
    SourceKind kind;
} source_kinds[] = {
    {".hlsl", SHADER},
    {".fx", SHADER},
    {".usf", SHADER},
    {".compute", SHADER},
    {".shader", SHADER},
    {".hlsli", HEADER},
    {".fxh", HEADER},
    {".ush", HEADER},
    {".cginc", HEADER},
    {".h", HEADER_OF_ANY_LANGUAGE},
    {".hpp", HEADER_OF_ANY_LANGUAGE},
    {".inc", HEADER_OF_ANY_LANGUAGE},
    {".inl", HEADER_OF_ANY_LANGUAGE},
};

SourceKind source_kind(const char *path) {
    for (size_t i = 0; i < COUNT_OF(source_kinds); i++)
        if (ends_with(path, source_kinds[i].ending))
            return source_kinds[i].kind;
    return NO_SOURCE;
}

char *watched_pattern(void) {
    char *pattern = format_text("**/*.{");
    for (size_t i = 0; i < COUNT_OF(source_kinds); i++) {
        append_text(&pattern, source_kinds[i].ending + 1);
        append_text(&pattern, ",");
    }
    append_text(&pattern, "jobs}");
    return pattern;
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

Job *guess_for(Server *s, File *file) {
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
        s->is_too_large = s->jobs.count == MAX_JOBS;
        if (line->problem || s->is_too_large) {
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
    Paths folders, batches, sources;
    size_t entry_count;
} Walk;

static void visit_entry(void *user, const char *name, bool is_folder) {
    Walk *walk = user;
    Paths *list = is_folder                        ? &walk->folders
                  : ends_with(name, ".jobs")       ? &walk->batches
                  : source_kind(name) != NO_SOURCE ? &walk->sources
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
    free_paths(&above.sources);
    free(folder);
}

static bool is_in_workspace(const Server *s, const File *file) {
    for (size_t i = 0; i < json_array_size(s->roots); i++) {
        const char *root = json_string_value(json_array_get(s->roots, i));
        if (starts_with(file->path, root) && file->path[strlen(root)] == '/')
            return true;
    }
    return false;
}

static void add_source(Server *s, const char *path) {
    json_t *paths = json_object_get(s->paths_by_name, base_name(path));
    if (!paths)
        json_object_set_new_nocheck(s->paths_by_name, base_name(path), paths = json_array());
    if (has_string(paths, path))
        return;
    json_array_append_new(paths, json_string_nocheck(path));
    s->workspace_changed = ++s->now;
    if (source_kind(path) == HEADER_OF_ANY_LANGUAGE)
        return;
    s->is_too_large |= s->sources.count == MAX_SOURCES;
    if (s->sources.count == MAX_SOURCES)
        return;
    File *file = file_at(s, "", path);
    PUSH(&s->sources, file);
    if (source_kind(path) == SHADER)
        guess_for(s, file);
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
    json_decref(s->paths_by_name);
    s->paths_by_name = json_object();
    s->settings.count = s->sources.count = 0;
    s->has_complained = s->is_too_large = false;
}

void load_project(Server *s) {
    forget_project(s);
    Walk walk = {0};
    walk_workspace(s, &walk);
    for (size_t i = 0; i < s->open.count; i++)
        if (!is_in_workspace(s, s->open.items[i]))
            walk_up_from(s->open.items[i], &walk);
    sort_paths(&walk.batches);
    sort_paths(&walk.sources);
    const char *root = json_string_value(json_array_get(s->roots, 0));
    for (size_t i = 0; i < json_array_size(s->given_batches); i++)
        if (json_is_string(json_array_get(s->given_batches, i)))
            load_batch(s, root ? root : ".",
                       json_string_value(json_array_get(s->given_batches, i)));
    for (size_t i = 0; i < walk.batches.count && !s->given_batches; i++)
        load_batch(s, "", walk.batches.items[i]);
    s->batch_job_count = s->jobs.count;
    for (size_t i = 0; i < walk.sources.count; i++)
        add_source(s, walk.sources.items[i]);
    free_paths(&walk.folders);
    free_paths(&walk.batches);
    free_paths(&walk.sources);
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
    if (ends_with(file->path, ".jobs") && !s->given_batches && !is_setting(s, file))
        s->is_loaded = false;
    if (source_kind(file->path) == NO_SOURCE)
        return;
    add_source(s, file->path);
    // A guess may now find an include that it lacked.
    forget_analyses(s);
    for (size_t i = s->batch_job_count; i < s->jobs.count; i++)
        s->jobs.items[i]->scanned = s->jobs.items[i]->glanced = 0;
}

bool is_redundant(const Server *s, const Job *job) {
    if (job->batch)
        return false;
    bool is_shader = source_kind(job->main->path) == SHADER;
    for (size_t i = 0; i < (is_shader ? s->batch_job_count : s->jobs.count); i++)
        if (s->jobs.items[i] != job && find_input(s->jobs.items[i], job->main))
            return true;
    return !job->main->is_open && !is_shader;
}

void scan_project(Server *s) {
    refresh_project(s);
    for (size_t i = 0; i < s->jobs.count; i++) {
        Job *job = s->jobs.items[i];
        if (has_changed_since(job, job->scanned) && !is_redundant(s, job))
            scan_job(s, job);
    }
}
