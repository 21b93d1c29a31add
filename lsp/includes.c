// Which files include which, by their text alone. No flags are needed and no conditional counts, so
// it also finds what no job reads.
#include "lsp.h"

const char *find_directive(const char *line) {
    line += strspn(line, " \t");
    return *line == '#' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

const char *find_include_quote(const char *line) {
    line = find_directive(line);
    if (!line || !starts_with(line, "include"))
        return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    return *line == '"' || *line == '<' ? line : NULL;
}

static File *existing_file(Server *s, const char *folder, const char *path) {
    File *file = file_at(s, folder, path);
    look_at_disk(s, file);
    return file->text ? file : NULL;
}

// Of the workspace's files whose paths end so, the nearest to the includer.
static void find_by_ending(Server *s, const File *includer, Include *include, const char *ending) {
    const json_t *paths = json_object_get(s->paths_by_name, base_name(ending));
    for (size_t i = 0, best = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        size_t nearness = 1 + common_length(path, includer->path);
        File *file = nearness > best && ends_with(path, ending) ? existing_file(s, "", path) : NULL;
        if (file) {
            best = nearness;
            include->file = file;
            free(include->folder);
            include->folder = copy_text(path, strlen(path) - strlen(ending));
        }
    }
}

static Include find_include(Server *s, const File *includer, const char *name, bool is_quoted) {
    char *folder = folder_of(includer->path);
    Include include = {.file = is_quoted ? existing_file(s, folder, name) : NULL};
    free(folder);
    if (include.file)
        return include;
    bool climbs = starts_with(name, ".."), is_absolute = name[0] == '/';
    char *ending = join_path("", name + strspn(name, "./\\"));
    const char *rest = strchr(ending + 1, '/');
    if (!is_absolute)
        find_by_ending(s, includer, &include, ending);
    if (!include.file && !climbs && rest) {
        find_by_ending(s, includer, &include, rest);
        include.alias =
            format_text("%.*s", (int)(rest - ending - !is_absolute), ending + !is_absolute);
    }
    if (climbs) { // from some folder that is not known
        free(include.folder);
        include.folder = NULL;
    }
    free(ending);
    return include;
}

static void list_includes(Server *s, File *file) {
    look_at_disk(s, file);
    if (file->includes_listed >= file->changed && file->includes_listed >= s->workspace_changed)
        return;
    while (file->includes.count > 0) {
        free(file->includes.items[--file->includes.count].folder);
        free(file->includes.items[file->includes.count].alias);
    }
    for (const char *line = file->text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *quote = find_include_quote(line);
        size_t length = quote ? strcspn(quote + 1, "\">\n") : 0;
        if (length == 0 || !(quote[1 + length] == '"' || quote[1 + length] == '>'))
            continue;
        char *name = copy_text(quote + 1, length);
        Include include = find_include(s, file, name, *quote == '"');
        free(name);
        if (include.file)
            PUSH(&file->includes, include);
        else
            free(include.alias);
    }
    file->includes_listed = s->now;
}

static void add_once(const Server *s, Files *files, File *file) {
    if (file->visited != s->visit)
        PUSH(files, file);
    file->visited = s->visit;
}

static void start_visit(Server *s, Files *files) {
    size_t count = files->count;
    s->visit++;
    files->count = 0;
    for (size_t i = 0; i < count; i++) {
        File *file = files->items[i];
        if (file->visited != s->visit)
            files->items[files->count++] = file;
        file->visited = s->visit;
    }
}

void add_included(Server *s, Files *files) {
    start_visit(s, files);
    for (size_t i = 0; i < files->count; i++) {
        File *file = files->items[i];
        list_includes(s, file);
        for (size_t j = 0; j < file->includes.count; j++)
            add_once(s, files, file->includes.items[j].file);
    }
}

static Files list_all_files(Server *s) {
    Files all = {0};
    for (size_t i = 0; i < s->sources.count; i++)
        PUSH(&all, s->sources.items[i]);
    for (size_t i = 0; i < s->open.count; i++)
        PUSH(&all, s->open.items[i]);
    for (size_t i = 0; i < s->batch_job_count; i++)
        if (s->jobs.items[i]->main)
            PUSH(&all, s->jobs.items[i]->main);
    add_included(s, &all);
    return all;
}

void add_includers(Server *s, Files *files) {
    Files all = list_all_files(s);
    start_visit(s, files);
    for (size_t before = 0; before != files->count;) {
        before = files->count;
        for (size_t i = 0; i < all.count; i++)
            for (size_t j = 0; j < all.items[i]->includes.count; j++)
                if (all.items[i]->includes.items[j].file->visited == s->visit)
                    add_once(s, files, all.items[i]);
    }
    free(all.items);
}

static bool is_under_any(const File *file, File *const *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (others[i]->path + common_length(file->path, others[i]->path) >=
            base_name(others[i]->path))
            return true;
    return false;
}

void add_stray_headers(Server *s, Files *files) {
    Files all = list_all_files(s);
    start_visit(s, files);
    for (size_t i = 0; i < all.count; i++)
        for (size_t j = 0; j < all.items[i]->includes.count; j++)
            all.items[i]->includes.items[j].file->visited = s->visit;
    for (size_t i = 0, count = files->count; i < all.count; i++)
        if (source_kind(all.items[i]->path) == HEADER &&
            is_under_any(all.items[i], files->items, count))
            add_once(s, files, all.items[i]);
    free(all.items);
}
