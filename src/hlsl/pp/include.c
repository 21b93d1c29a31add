// Finding, entering and leaving files. Each is read once, however it is named.
#include "hlsl/pp/sightings.h"
#include "hlsl/pp/state.h"

enum { MAX_INCLUDE_DEPTH = 200, MAX_INCLUSIONS = 100000 };
#define NO_SUCH_FILE UINT32_MAX

// "name" or <name>.
typedef struct HeaderName {
    const char *path; // with `/` between folders
    bool is_angled;
    SourceLoc loc;
} HeaderName;

static Ordinal find_identity(const Preprocessor *pp, const uint64_t identity[2]) {
    IndexProbe probe = index_probe(&pp->files_by_identity, hash_mix(0, identity[1]));
    for (Ordinal item; (item = index_next(&pp->files_by_identity, &probe)) != 0;)
        if (memcmp(vec_nth(&pp->files, item)->identity, identity, 2 * sizeof *identity) == 0)
            return item;
    return 0;
}

KnownFile *pp_add_file(Preprocessor *pp, const char *path, PpFileData data) {
    Job *job = pp->job;
    KnownFile *file = NEW(&job->arena, KnownFile);
    file->source = source_add_file(
        &job->sources, path, data.is_kept ? data.bytes : text_decode(&job->arena, data.bytes));
    file->is_kept = data.is_kept;
    memcpy(file->identity, data.identity, sizeof file->identity);
    vec_push(&job->arena, &pp->files, file);
    index_add(&job->arena, &pp->files_by_identity, hash_mix(0, data.identity[1]), pp->files.count);
    return file;
}

void pp_enter_file(Preprocessor *pp, KnownFile *file, SourceLoc included_at) {
    Job *job = pp->job;
    if (pp->open_files.count > MAX_INCLUDE_DEPTH)
        job_fatal(job, included_at, "includes pass the limit of %d levels", MAX_INCLUDE_DEPTH);
    if (++pp->inclusion_count > MAX_INCLUSIONS)
        job_fatal(job, included_at, "the source passes the limit of %d includes", MAX_INCLUSIONS);
    SourceLoc loc = source_enter_file(&job->sources, file->source, included_at);
    if (loc == 0)
        job_fatal(job, included_at, "the source and its includes pass the limit of 4 GiB");
    OpenFile open = {
        file, pp->lexer, 0, pp->conditionals.count, job->warning_changes.count, trace_begin(job)};
    pp->lexer = lexer_start(job, file->source->text, loc);
    lexer_peek(&pp->lexer);
    open.first_token = lexer_loc(&pp->lexer);
    vec_push(&job->arena, &pp->open_files, open);
}

bool pp_leave_file(Preprocessor *pp) {
    OpenFile open = vec_last(&pp->open_files);
    while (pp->conditionals.count > open.conditionals)
        job_error(pp->job, vec_pop(&pp->conditionals).loc, "this conditional has no #endif");
    if (pp->open_files.count == 1)
        return false;
    trace_end(pp->job, open.entered, "include", pp->lexer.start_loc);
    pp_spoil_passage(pp);
    pp->open_files.count--;
    pp->lexer = open.includer;
    if (pp->job->warning_changes.count != open.warning_changes)
        job_change_warnings(pp->job, lexer_loc(&pp->lexer), pp->warnings);
    return true;
}

// A name that macros give is a string, or the tokens from `<` to `>`.
static Str read_computed_name(Preprocessor *pp) {
    Token token = pp_next(pp);
    if (token.kind == TOKEN_STRING)
        return pp_spelling(pp, token);
    if (token.kind != TOKEN_LESS)
        return STR("");
    Tokens tokens = {0};
    for (; token.kind != TOKEN_END; token = pp_next(pp)) {
        vec_push(&pp->job->arena, &tokens, token);
        if (token.kind == TOKEN_GREATER) {
            Text text = {.arena = &pp->job->arena};
            pp_put_tokens(pp, &text, (TokenSpan){tokens.items, tokens.count});
            return text_finish(&text);
        }
    }
    return STR("");
}

static bool read_name(Preprocessor *pp, HeaderName *name) {
    lexer_peek(&pp->lexer);
    name->loc = lexer_loc(&pp->lexer);
    Str spelling;
    if (pp->expansions.count > 0 || !lexer_header_name(&pp->lexer, &spelling))
        spelling = read_computed_name(pp);
    if (spelling.length <= 2) {
        job_error(pp->job, name->loc, "expected a file's name, as \"name\" or <name>");
        return false;
    }
    char *path = str_copy(&pp->job->arena, (Str){spelling.data + 1, spelling.length - 2});
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    name->path = path;
    name->is_angled = spelling.data[0] == '<';
    return true;
}

static bool lacks_final_slash(Str path) {
    return path.length > 0 && path.data[path.length - 1] != '/' &&
           path.data[path.length - 1] != '\\';
}

static Str folder_of(const char *path) {
    Str folder = str_of(path);
    while (lacks_final_slash(folder))
        folder.length--;
    return folder;
}

// The search order is dxc's: beside each open file, from the innermost out, and then each -I.
// Angle brackets leave out the open files. Returns 0 after the last.
static Atom path_to_try(Preprocessor *pp, const HeaderName *name, uint32_t attempt) {
    const StringList *folders = &pp->options->include_folders;
    uint32_t open_count = name->is_angled ? 0 : pp->open_files.count;
    bool is_absolute = name->path[0] == '/' || name->path[1] == ':';
    if (attempt >= (is_absolute ? 1 : open_count + folders->count))
        return 0;
    Str folder = STR("");
    if (!is_absolute && attempt < open_count)
        folder = folder_of(pp->open_files.items[open_count - 1 - attempt].file->source->path);
    else if (!is_absolute)
        folder = str_of(folders->items[attempt - open_count]);

    ArenaMark mark = arena_mark(&pp->job->scratch);
    Text text = {.arena = &pp->job->scratch};
    text_append(&text, folder);
    if (lacks_final_slash(folder))
        text_putc(&text, '/');
    text_puts(&text, name->path);
    // Alone, a hyphen would be standard input.
    Str path = str_equal(text_finish(&text), STR("-")) ? STR("./-") : text_finish(&text);
    Atom atom = atom_intern(&pp->job->atoms, path);
    arena_rewind(&pp->job->scratch, mark);
    return atom;
}

// Returns what belongs in `files_by_path`.
static Ordinal load_file(Preprocessor *pp, const char *path, SourceLoc loc) {
    const PpFileSystem *files = pp->options->files;
    PpFileData data = {0};
    if (!files->read(files, pp->job, path, &data))
        return NO_SUCH_FILE;
    if (data.problem)
        job_fatal(pp->job, loc, "cannot read '%s': %s", path, data.problem);
    Ordinal item = find_identity(pp, data.identity);
    if (item != 0)
        return item;
    pp_add_file(pp, path, data);
    vec_push(&pp->job->arena, pp->dependencies, path);
    return pp->files.count;
}

// It is no dependency, since no build system could find it.
static KnownFile *find_built_in(Preprocessor *pp, const char *name) {
    Arena *arena = &pp->job->arena;
    const char *path = str_format(arena, "<built-in:hlsl>/%s", name);
    Atom atom = atom_intern(&pp->job->atoms, str_of(path));
    Ordinal item = map_get(&pp->files_by_path, atom);
    if (item != 0 && item != NO_SUCH_FILE)
        return vec_nth(&pp->files, item);
    PpFileData data;
    if (!pp_read_built_in(arena, name, &data))
        return NULL;
    KnownFile *file = pp_add_file(pp, path, data);
    map_put(arena, &pp->files_by_path, atom, pp->files.count);
    return file;
}

static KnownFile *find_file(Preprocessor *pp, const HeaderName *name) {
    Atom path;
    for (uint32_t attempt = 0; (path = path_to_try(pp, name, attempt)) != 0; attempt++) {
        Ordinal item = map_get(&pp->files_by_path, path);
        if (item == 0) {
            // The result keeps the path, and the atoms may be a cache's.
            item = load_file(pp, str_copy(&pp->job->arena, atom_str(&pp->job->atoms, path)),
                             name->loc);
            map_put(&pp->job->arena, &pp->files_by_path, path, item);
        }
        if (item != NO_SUCH_FILE)
            return vec_nth(&pp->files, item);
    }
    return name->is_angled ? find_built_in(pp, name->path) : NULL;
}

static const char *describe_missing(Preprocessor *pp, HeaderName name) {
    Job *job = pp->job;
    const PpFileSystem *files = pp->options->files;
    Atom path;
    for (uint32_t i = 0; files->find_other_case && (path = path_to_try(pp, &name, i)) != 0; i++) {
        const char *other = files->find_other_case(job, atom_text(&job->atoms, path));
        if (other)
            return str_format(&job->arena, "file '%s' not found; '%s' differs only in letter case",
                              name.path, other);
    }
    name.is_angled = false;
    return str_format(&job->arena, "file '%s' not found%s", name.path,
                      find_file(pp, &name) ? " in any -I folder; in quotes it would be" : "");
}

KnownFile *pp_include(Preprocessor *pp, SourceLoc *loc) {
    HeaderName name;
    if (!read_name(pp, &name))
        return NULL;
    KnownFile *file = find_file(pp, &name);
    // No error after a missing file would make sense. An analysis goes on, for the sake of the
    // names.
    if (!file && !pp->job->sightings)
        job_fatal(pp->job, name.loc, "%s", describe_missing(pp, name));
    if (!file) {
        job_error(pp->job, name.loc, "%s", describe_missing(pp, name));
        SIGHT(pp->job, LAST_ERROR, name.loc, pp->job->diagnostics.count, NULL);
        return NULL;
    }
    SIGHT(pp->job, INCLUDE, name.loc, 0, file->source);
    *loc = name.loc;
    return file->is_once || pp_find_macro(pp, file->guard) ? NULL : file;
}

bool pp_has_include(Preprocessor *pp) {
    HeaderName name;
    return read_name(pp, &name) && find_file(pp, &name);
}
