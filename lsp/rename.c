// Rename. It is refused unless each place that might be the symbol is known. Then it is tried: jobs
// are analysed with the new text, and each use of either name must mean what it meant before.
#include "search.h"

#include <ctype.h>

typedef struct Trial {
    uint64_t fingerprint;
    bool could_clash; // the new name has a meaning in the job, or the old one outside its files
} Trial;

typedef struct Renaming {
    Search search;
    const char *new_name;
    LIST(Trial) trials;    // of each job that was searched
    LIST(Place) strangers; // that have the new name, and no known meaning
    char *refusal;
} Renaming;

// Takes the reason. Only the first is kept.
static void refuse(Renaming *r, char *reason) {
    if (r->refusal)
        free(reason);
    else
        r->refusal = reason;
}

static void refuse_at(Renaming *r, const File *file, uint32_t line, const char *reason) {
    refuse(r, format_text("at %s:%u, %s", base_name(file->path), line, reason));
}

// Where the offset was before the draft's edits.
static uint64_t old_offset(const Renaming *r, const File *file, uint32_t offset) {
    int64_t growth = (int64_t)strlen(r->new_name) - (int64_t)strlen(r->search.name);
    size_t low = 0;
    for (size_t high = file && file->draft ? file->draft->edits.count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (file->draft->edits.items[middle] + (int64_t)middle * growth < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint64_t)(offset - (int64_t)low * growth);
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

// Sums up what each place of the name means.
static uint64_t fingerprint(Renaming *r, const Job *job, UmberResult *result, const char *text) {
    uint64_t sum = 0;
    for (const UmberName *const *at = umber_find_name(result, text); *at; at++) {
        const UmberRange ranges[] = {(*at)->range, (*at)->declaration};
        uint64_t hash = mix(1, (*at)->kind);
        for (size_t i = 0; i < COUNT_OF(ranges); i++) {
            const File *file = file_of_range(r->search.server, job, ranges[i]);
            hash = mix(mix(hash, (uintptr_t)file), old_offset(r, file, ranges[i].start.offset));
        }
        sum += hash;
    }
    return sum;
}

static uint64_t fingerprint_job(Renaming *r, const Job *job, UmberResult *result) {
    return fingerprint(r, job, result, r->search.name) + fingerprint(r, job, result, r->new_name) +
           umber_result_status(result);
}

static const UmberProblem *first_error(UmberResult *result) {
    const UmberProblem *const *at = umber_list_problems(result);
    while (*at && (*at)->severity != UMBER_ERROR)
        at++;
    return *at;
}

static void refuse_for_error(Renaming *r, const Job *job, const UmberProblem *error,
                             const char *lead) {
    const File *file = file_of_range(r->search.server, job, error->range);
    char *reason = format_text("%s: %s", lead, error->message);
    refuse_at(r, file ? file : job->main, error->range.start.line, reason);
    free(reason);
}

// Whether with the job's flags it is no keyword, no macro and nothing built in.
static bool is_free_name(Server *s, const Job *job, const char *name) {
    char *text = format_text("void f() { %s v; %s(); }", name, name);
    UmberResult *result = analyse_text(s, job, text);
    int undeclared = 0;
    for (const UmberProblem *const *at = umber_list_problems(result); *at; at++)
        undeclared += has_word((*at)->message, "undeclared") && has_word((*at)->message, name);
    umber_result_destroy(result);
    free(text);
    return undeclared == 2;
}

static bool could_clash(Renaming *r, const Job *job, UmberResult *result) {
    // A macro may be the compiler's own, or come from a flag.
    for (const UmberName *const *at = umber_find_name(result, r->search.name); *at; at++)
        if ((*at)->kind == UMBER_NAME_MACRO && (*at)->declaration.path[0] == '\0')
            return true;
    return umber_find_name(result, r->new_name)[0] ||
           !is_free_name(r->search.server, job, r->new_name);
}

static void note_job(void *user, Job *job, UmberResult *result) {
    Renaming *r = user;
    Trial trial = {.fingerprint = fingerprint_job(r, job, result)};
    trial.could_clash = could_clash(r, job, result);
    PUSH(&r->trials, trial);
    // A guess may fail for want of flags, and what it then cannot read is unknown.
    const UmberProblem *error = job->batch || job->main->is_open ? first_error(result) : NULL;
    if (error)
        refuse_for_error(r, job, error, "there is an error to fix first");
    for (const UmberName *const *at = umber_find_name(result, r->new_name); *at; at++) {
        Place place = {file_of_range(r->search.server, job, (*at)->range), (*at)->range,
                       (*at)->kind != UMBER_NAME_UNKNOWN, (*at)->flags, .reach = 0};
        size_t i = 0;
        while (i < r->strangers.count &&
               (r->strangers.items[i].file != place.file ||
                r->strangers.items[i].range.start.offset != place.range.start.offset))
            i++;
        if (i == r->strangers.count)
            PUSH(&r->strangers, place);
        r->strangers.items[i].kinds |= place.kinds;
    }
}

static void check_flags(Renaming *r, Job *job, uint32_t kinds) {
    static const char *const flags[] = {"D", "E", "rootsig-define", "exports"};
    const uint32_t global = KIND(MACRO) | KIND(FUNCTION) | KIND(NAMESPACE) | KIND(GLOBAL) |
                            KIND(STRUCT) | KIND(TYPE) | KIND(ENUM) | KIND(ENUMERATOR);
    for (size_t flag = 0; flag < COUNT_OF(flags) && (kinds & global); flag++) {
        for (size_t i = 0; i < json_array_size(job->arguments); i++) {
            const char *value = flag_value(job, &i, flags[flag]);
            if (value && has_word(value, r->search.name))
                refuse_at(r, job->batch ? job->batch : job->main, job->line,
                          "a job's flags name it");
        }
    }
}

// What the places alone can show, as far as they have been found.
static void check_places(Renaming *r, bool has_all_jobs) {
    const Search *search = &r->search;
    uint32_t kinds = symbol_kinds(search), flags = 0;
    for (size_t i = 0; i < search->places.count; i++) {
        const Place *place = &search->places.items[i];
        const char *reason = NULL;
        if (is_of_symbol(search, place) && place->kinds != 0) {
            flags |= place->flags;
            reason = place->is_built_in                    ? "it is built in"
                     : place->flags & UMBER_NAME_IS_PASTED ? "it is pasted with ## or quoted with #"
                     : place->flags & UMBER_NAME_IS_EXPORTED ? "it is exported under its name"
                                                             : NULL;
        } else if (place->kinds == KIND(STRING) &&
                   (kinds & (KIND(FUNCTION) | KIND(GLOBAL) | KIND(MACRO)))) {
            reason = "a string may name it";
        } else if (place->file && place->kinds == 0 && has_all_jobs &&
                   could_be_symbol(search, place->file, place->range.start.offset, place->flags)) {
            reason = "code that no job compiles may use it";
        }
        if (reason)
            refuse_at(r, place->file, place->range.start.line, reason);
    }
    if ((kinds & KIND(FUNCTION)) && strcmp(search->name, "main") == 0)
        refuse(r, format_text("it is the default entry point"));
    if (has_all_jobs && !(flags & UMBER_NAME_DECLARES))
        refuse(r, format_text(kinds ? "no file defines it" : "no job compiles this place"));
}

static int compare_offsets(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// An edit is given by line and column, so the editor must count them as the library does.
static void check_encoding(Renaming *r, const File *file) {
    json_t *text = json_stringn(file->text, file->size);
    if (!text)
        refuse(r, format_text("%s is not UTF-8; open it first", base_name(file->path)));
    json_decref(text);
    for (size_t at = 0; at < file->size; at++)
        if (file->text[at] == '\r' && file->text[at + 1] != '\n')
            refuse(r, format_text("%s has a carriage return with no line feed",
                                  base_name(file->path)));
}

static void write_draft(Renaming *r, File *file) {
    check_encoding(r, file);
    Draft *draft = file->draft;
    size_t old_length = strlen(r->search.name), new_length = strlen(r->new_name), copied = 0;
    qsort(draft->edits.items, draft->edits.count, sizeof(uint32_t), compare_offsets);
    char *end = draft->text = allocate(file->size + draft->edits.count * new_length + 1);
    for (size_t i = 0; i < draft->edits.count; i++) {
        size_t offset = draft->edits.items[i];
        if (offset + old_length > file->size ||
            memcmp(file->text + offset, r->search.name, old_length) != 0) {
            refuse(r, format_text("%s is not plain UTF-8", base_name(file->path)));
            return;
        }
        memcpy(end, file->text + copied, offset - copied);
        end += offset - copied;
        end += sprintf(end, "%s", r->new_name);
        copied = offset + old_length;
    }
    memcpy(end, file->text + copied, file->size - copied);
    draft->size = (size_t)(end - draft->text) + file->size - copied;
}

// Returns the `changes` of a WorkspaceEdit.
static json_t *make_drafts(Renaming *r) {
    json_t *changes = json_object();
    for (size_t i = 0; i < r->search.places.count; i++) {
        const Place *place = &r->search.places.items[i];
        if (!is_of_symbol(&r->search, place))
            continue;
        File *file = place->file;
        if (!file->draft) {
            *(file->draft = allocate(sizeof(Draft))) = (Draft){0};
            json_object_set_new(changes, file->uri, json_array());
        }
        PUSH(&file->draft->edits, place->range.start.offset);
        json_array_append_new(
            json_object_get(changes, file->uri),
            json_pack("{so ss}", "range", range_to_json(place->range), "newText", r->new_name));
    }
    const Server *s = r->search.server;
    for (size_t i = 0; i < s->files.count; i++)
        if (s->files.items[i]->draft)
            write_draft(r, s->files.items[i]);
    return changes;
}

static void drop_drafts(const Server *s) {
    for (size_t i = 0; i < s->files.count; i++) {
        File *file = s->files.items[i];
        if (!file->draft)
            continue;
        free(file->draft->text);
        free(file->draft->edits.items);
        free(file->draft);
        file->draft = NULL;
    }
}

// Whether it is the first to read some draft.
static bool takes_new_drafts(const Job *job) {
    bool is_first = false;
    for (size_t i = 0; i < job->inputs.count; i++) {
        Draft *draft = job->inputs.items[i].file->draft;
        if (draft && !draft->is_tried)
            is_first = draft->is_tried = true;
    }
    return is_first;
}

// A name that is new to a job can neither hide another nor be hidden, so most jobs need no trial.
static void try_drafts(Renaming *r) {
    for (size_t i = 0; i < r->search.jobs.count && !r->refusal; i++) {
        Job *job = r->search.jobs.items[i];
        if (!takes_new_drafts(job) && !r->trials.items[i].could_clash)
            continue;
        UmberResult *result = analyse_job(r->search.server, job, UMBER_SKIP_CODE);
        if (fingerprint_job(r, job, result) != r->trials.items[i].fingerprint) {
            const UmberProblem *error = first_error(result);
            if (error)
                refuse_for_error(r, job, error, "there would be an error");
            refuse(r, format_text("in %s, some name would then mean something else",
                                  base_name(job->main->path)));
            job->scanned = 0; // the draft may have included other files
        }
        umber_result_destroy(result);
    }
}

static json_t *find_changes(Renaming *r) {
    check_places(r, false);
    if (r->search.server->is_too_large)
        refuse(r, format_text("the project has more jobs or sources than are checked"));
    if (r->refusal)
        return NULL;
    search_project(&r->search, note_job, r);
    check_places(r, true);
    if (r->search.jobs.count == 0)
        refuse(r, format_text("no job compiles this file"));
    uint32_t kinds = symbol_kinds(&r->search);
    for (size_t i = 0; i < r->search.jobs.count; i++)
        check_flags(r, r->search.jobs.items[i], kinds);
    for (size_t i = 0; i < r->strangers.count; i++) {
        const Place *place = &r->strangers.items[i];
        if (place->kinds == 0 &&
            could_be_symbol(&r->search, place->file, place->range.start.offset, place->flags))
            refuse_at(r, place->file, place->range.start.line,
                      "code that no job compiles has the new name");
    }
    if (r->refusal)
        return NULL;
    json_t *changes = make_drafts(r);
    try_drafts(r);
    drop_drafts(r->search.server);
    return changes;
}

// Takes the answer, and gives it back unless the rename is refused.
static json_t *conclude(Renaming *r, json_t *answer) {
    if (r->refusal) {
        json_decref(answer);
        answer = fail(r->search.server, REQUEST_FAILED,
                      format_text("'%s' cannot be renamed safely: %s", r->search.name, r->refusal));
    }
    free(r->refusal);
    free(r->trials.items);
    free(r->strangers.items);
    end_search(&r->search);
    return answer;
}

json_t *prepare_rename(Server *s, const json_t *params) {
    Cursor cursor;
    Renaming r = {0};
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    if (!start_search(&r.search, s, cursor))
        return conclude(&r, NULL);
    check_places(&r, false);
    return conclude(&r, range_to_json(r.search.places.items[r.search.start].range));
}

static bool is_name(const char *text) {
    size_t length = 0;
    while (is_name_byte(text[length]))
        length++;
    return length > 0 && text[length] == '\0' && !isdigit((unsigned char)text[0]);
}

json_t *rename_symbol(Server *s, const json_t *params) {
    Cursor cursor;
    Renaming r = {.new_name = json_string_value(find_json(params, "newName"))};
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    if (!r.new_name || !is_name(r.new_name))
        return fail(s, INVALID_PARAMS, format_text("the new name is not an identifier"));
    scan_project(s);
    if (!start_search(&r.search, s, cursor))
        return conclude(&r, fail(s, REQUEST_FAILED, format_text("there is no known name here")));
    if (strcmp(r.new_name, r.search.name) == 0)
        return conclude(&r, NULL);
    return conclude(&r, json_pack("{so?}", "changes", find_changes(&r)));
}
