// search.h says what this does. References and highlights are its plainest uses.
#include "search.h"

// All the macros of one name are one symbol, and so is all that is built in. Each has a place that
// is in no file.
enum { PLACE_OF_MACROS, PLACE_OF_BUILT_INS, FIRST_PLACE };
// How many jobs are tried for the sake of one file's unknown names.
enum { MAX_TRIES = 16 };

static size_t root_of(const Search *search, size_t place) {
    Place *places = search->places.items;
    while (places[place].parent != place)
        place = places[place].parent = places[places[place].parent].parent;
    return place;
}

bool is_of_symbol(const Search *search, const Place *place) {
    return place->file && root_of(search, place->parent) == root_of(search, search->start);
}

static size_t place_at(Search *search, File *file, UmberRange range) {
    char key[48];
    snprintf(key, sizeof key, "%p %u", (void *)file, range.start.offset);
    const json_t *number = json_object_get(search->numbers, key);
    if (number)
        return (size_t)json_integer_value(number);
    size_t place = search->places.count;
    range.path = "";
    PUSH(&search->places, (Place){file, range, .parent = place});
    json_object_set_new_nocheck(search->numbers, key, json_integer((json_int_t)place));
    return place;
}

static void add_name(Search *search, const Job *job, const UmberName *name) {
    File *file = file_of_range(search->server, job, name->range);
    File *declarer = file_of_range(search->server, job, name->declaration);
    size_t own = place_at(search, file, name->range);
    size_t tied = name->kind == UMBER_NAME_MACRO ? PLACE_OF_MACROS
                  : declarer                     ? place_at(search, declarer, name->declaration)
                                                 : PLACE_OF_BUILT_INS;
    Place *place = &search->places.items[own];
    place->flags |= name->flags;
    if (name->kind == UMBER_NAME_UNKNOWN)
        return;
    place->kinds |= UINT32_C(1) << name->kind;
    if (name->kind == UMBER_NAME_STRING)
        return;
    place->is_built_in |= tied == PLACE_OF_BUILT_INS;
    if (name->flags & UMBER_NAME_DECLARES)
        place->reach = name->extent.end.offset;
    search->places.items[root_of(search, own)].parent = root_of(search, tied);
}

static void add_job(Search *search, Job *job, UmberResult *result) {
    for (const UmberName *const *at = umber_find_name(result, search->name); *at; at++)
        add_name(search, job, *at);
    search->declarations.count = 0;
    for (size_t i = FIRST_PLACE; i < search->places.count; i++)
        if ((search->places.items[i].flags & UMBER_NAME_DECLARES) &&
            is_of_symbol(search, &search->places.items[i]))
            PUSH(&search->declarations, i);
}

bool start_search(Search *search, Server *s, Cursor cursor) {
    *search = (Search){s, .numbers = json_object()};
    for (size_t place = 0; place < FIRST_PLACE; place++)
        PUSH(&search->places, (Place){.parent = place});
    Job *job = job_at(s, cursor);
    UmberResult *result = kept_analysis(s, job);
    const UmberName *name =
        umber_names_at(result, path_in_job(job, cursor.file), cursor.line, cursor.column)[0];
    if (!name || name->kind == UMBER_NAME_FILE)
        return false;
    search->name = format_text("%s", name->text);
    search->start = place_at(search, cursor.file, name->range);
    add_job(search, job, result);
    return true;
}

void end_search(Search *search) {
    free(search->name);
    free(search->places.items);
    free(search->jobs.items);
    free(search->declarations.items);
    json_decref(search->numbers);
}

uint32_t symbol_kinds(const Search *search) {
    uint32_t kinds = 0;
    for (size_t i = 0; i < search->places.count; i++)
        if (is_of_symbol(search, &search->places.items[i]))
            kinds |= search->places.items[i].kinds;
    return kinds;
}

bool could_be_symbol(const Search *search, const File *file, uint32_t offset, uint32_t flags) {
    const uint32_t locals = KIND(LOCAL) | KIND(PARAMETER) | KIND(TEMPLATE_PARAMETER);
    for (size_t i = 0; i < search->declarations.count; i++) {
        const Place *place = &search->places.items[search->declarations.items[i]];
        if (place->kinds & (KIND(FIELD) | KIND(METHOD) | KIND(MACRO) | KIND(ENUMERATOR)))
            return true;
        bool is_in_reach =
            (place->kinds & ~locals) || place->reach == 0 ||
            (file == place->file && offset >= place->range.start.offset && offset < place->reach);
        if (is_in_reach && !(flags & UMBER_NAME_FOLLOWS_DOT))
            return true;
    }
    return false;
}

// What the search has learnt of each file, by its path.
enum { HAS_NAME = 1, HAS_SYMBOL = 2, HAS_UNKNOWN = 4, ONE_TRY = 8 };

static json_int_t marks_of(const Search *search, json_t *marks, const File *file) {
    if (!json_object_get(marks, file->uri))
        json_object_set_new(marks, file->uri,
                            json_integer(file->text && has_word(file->text, search->name)));
    return json_integer_value(json_object_get(marks, file->uri));
}

static void set_marks(json_t *marks, const File *file, json_int_t value) {
    json_integer_set(json_object_get(marks, file->uri), value);
}

static void mark_files(const Search *search, json_t *marks) {
    const Place *places = search->places.items;
    for (size_t i = FIRST_PLACE; i < search->places.count; i++)
        set_marks(marks, places[i].file, marks_of(search, marks, places[i].file) & ~HAS_UNKNOWN);
    for (const Place *place = places + FIRST_PLACE; place < places + search->places.count;
         place++) {
        bool is_unknown =
            place->kinds == 0 &&
            could_be_symbol(search, place->file, place->range.start.offset, place->flags);
        set_marks(marks, place->file,
                  marks_of(search, marks, place->file) | (is_unknown ? HAS_UNKNOWN : 0) |
                      (is_of_symbol(search, place) ? HAS_SYMBOL : 0));
    }
}

static bool is_worth_searching(const Search *search, json_t *marks, const Job *job,
                               bool is_thorough) {
    bool has_symbol = false, may_add = is_thorough;
    for (size_t i = 0; i < job->inputs.count; i++) {
        json_int_t mark = marks_of(search, marks, job->inputs.items[i].file);
        json_int_t tries = mark / ONE_TRY;
        has_symbol |= (mark & HAS_SYMBOL) != 0;
        may_add |= (mark & HAS_NAME) && (tries == 0 || ((mark & HAS_UNKNOWN) && tries < MAX_TRIES));
    }
    return has_symbol && may_add && !is_redundant(search->server, job);
}

typedef struct Survey {
    json_t *marks;
    JobVisitor *visit;
    void *user;
} Survey;

static void search_job(Search *search, Survey survey, Job *job) {
    Server *s = search->server;
    job->searched = s->round;
    PUSH(&search->jobs, job);
    UmberResult *result = analyse_job(s, job, UMBER_SKIP_CODE);
    add_job(search, job, result);
    if (survey.visit)
        survey.visit(survey.user, job, result);
    umber_result_destroy(result);
    for (size_t i = 0; i < job->inputs.count; i++) {
        const File *file = job->inputs.items[i].file;
        set_marks(survey.marks, file, marks_of(search, survey.marks, file) + ONE_TRY);
    }
    mark_files(search, survey.marks);
}

// Files that have the name and might see a declaration of it, though no job has shown that: their
// #include is inactive, or was not found, or is not in the workspace.
static void search_unread_files(Search *search, Survey survey) {
    Server *s = search->server;
    if (!could_be_symbol(search, NULL, 0, 0))
        return;
    Files files = {0};
    for (size_t i = 0; i < search->declarations.count; i++)
        PUSH(&files, search->places.items[search->declarations.items[i]].file);
    add_includers(s, &files);
    add_stray_headers(s, &files);
    add_included(s, &files);
    for (size_t i = 0; i < files.count; i++) {
        File *file = files.items[i];
        json_int_t mark = marks_of(search, survey.marks, file);
        Job *job = (mark & HAS_NAME) && mark < ONE_TRY ? job_for(s, file) : NULL;
        if (job && job->searched != s->round)
            search_job(search, survey, job);
    }
    free(files.items);
}

void search_project(Search *search, JobVisitor *visit, void *user) {
    Server *s = search->server;
    Survey survey = {json_object(), visit, user};
    mark_files(search, survey.marks);
    // A job may tie the symbol to a file that an earlier one reads.
    for (size_t before = SIZE_MAX; before != search->jobs.count;) {
        before = search->jobs.count;
        for (size_t i = 0; i < s->jobs.count; i++) {
            Job *job = s->jobs.items[i];
            if (job->searched != s->round &&
                is_worth_searching(search, survey.marks, job, visit != NULL))
                search_job(search, survey, job);
        }
        if (before == search->jobs.count)
            search_unread_files(search, survey);
    }
    json_decref(survey.marks);
}

json_t *find_references(Server *s, const json_t *params) {
    Cursor cursor;
    Search search;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    scan_project(s);
    bool wants_declarations = json_is_true(find_json(params, "context.includeDeclaration"));
    json_t *locations = json_array();
    if (start_search(&search, s, cursor))
        search_project(&search, NULL, NULL);
    for (size_t i = FIRST_PLACE; i < search.places.count; i++) {
        const Place *place = &search.places.items[i];
        if (is_of_symbol(&search, place) &&
            (wants_declarations || !(place->flags & UMBER_NAME_DECLARES)))
            json_array_append_new(locations, location_to_json(place->file, place->range));
    }
    end_search(&search);
    return locations;
}

json_t *highlight_references(Server *s, const json_t *params) {
    Cursor cursor;
    Search search;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    json_t *highlights = json_array();
    start_search(&search, s, cursor);
    for (size_t i = FIRST_PLACE; i < search.places.count; i++) {
        const Place *place = &search.places.items[i];
        if (place->file == cursor.file && is_of_symbol(&search, place))
            json_array_append_new(highlights,
                                  json_pack("{so}", "range", range_to_json(place->range)));
    }
    end_search(&search);
    return highlights;
}
