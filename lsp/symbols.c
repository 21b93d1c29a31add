// The symbols of a file, and of the workspace.
#include "lsp.h"

enum { MAX_WORKSPACE_SYMBOLS = 500, MAX_SYMBOL_DEPTH = 64 };

// LSP's SymbolKind; 0 for what is not listed.
static int symbol_kind(const UmberName *name) {
    enum { CONSTANT = 14 };
    static const uint8_t kinds[UMBER_NAME_STRING + 1] = {
        [UMBER_NAME_MACRO] = CONSTANT, [UMBER_NAME_NAMESPACE] = 3, [UMBER_NAME_STRUCT] = 23,
        [UMBER_NAME_ENUM] = 10,        [UMBER_NAME_TYPE] = 5,      [UMBER_NAME_ENUMERATOR] = 22,
        [UMBER_NAME_FUNCTION] = 12,    [UMBER_NAME_METHOD] = 6,    [UMBER_NAME_FIELD] = 8,
        [UMBER_NAME_GLOBAL] = 13,      [UMBER_NAME_BUFFER] = 23};
    return name->extent.path[0] != '\0' ? kinds[name->kind] : 0;
}

static bool is_inside(const UmberName *name, const UmberName *outer) {
    return outer->kind != UMBER_NAME_MACRO &&
           name->range.start.offset > outer->range.start.offset &&
           name->extent.start.offset >= outer->extent.start.offset &&
           name->extent.end.offset <= outer->extent.end.offset &&
           name->extent.start.offset > outer->range.start.offset;
}

// As DocumentSymbols in a tree, or else as a list of SymbolInformation.
static json_t *list_symbols(UmberResult *result, const Job *job, const File *file, bool is_tree) {
    struct {
        const UmberName *name;
        json_t *children;
    } around[MAX_SYMBOL_DEPTH] = {{NULL, json_array()}};
    size_t depth = 0;
    const UmberName *last = NULL;
    for (const UmberName *const *at = umber_list_names(result, path_in_job(job, file)); *at; at++) {
        const UmberName *name = *at;
        if (symbol_kind(name) == 0 ||
            (last && last->range.start.offset == name->range.start.offset &&
             last->text == name->text))
            continue;
        last = name;
        while (depth > 0 && !is_inside(name, around[depth].name))
            depth--;
        json_t *symbol =
            json_pack("{so si}", "name", text_to_json(name->text), "kind", symbol_kind(name));
        json_t *children = is_tree ? json_array() : around[0].children;
        json_object_update_new(
            symbol,
            is_tree ? json_pack("{so so so}", "range", range_to_json(name->extent),
                                "selectionRange", range_to_json(name->range), "children", children)
                    : json_pack("{so so*}", "location", location_to_json(file, name->range),
                                "containerName",
                                depth > 0 ? text_to_json(around[depth].name->text) : NULL));
        json_array_append_new(around[depth].children, symbol);
        if (depth + 1 < MAX_SYMBOL_DEPTH) {
            around[++depth].name = name;
            around[depth].children = children;
        }
    }
    return around[0].children;
}

json_t *document_symbols(Server *s, const json_t *params) {
    File *file = requested_file(s, params);
    if (!file)
        return NULL;
    Job *job = job_for(s, file);
    return list_symbols(kept_analysis(s, job), job, file, s->takes_symbol_trees);
}

static bool lacks_symbols(const File *file) {
    return file->text && (!file->symbols || file->changed > file->symbols_made);
}

// A file's symbols are those that the first job to read it sees.
static void index_job(Server *s, Job *job) {
    bool is_needed = false;
    for (size_t i = 0; i < job->inputs.count; i++)
        is_needed |= lacks_symbols(job->inputs.items[i].file);
    if (!is_needed || is_redundant(s, job))
        return;
    UmberResult *result = analyse_job(s, job, UMBER_SKIP_CODE);
    for (size_t i = 0; i < job->inputs.count; i++) {
        File *file = job->inputs.items[i].file;
        if (!lacks_symbols(file))
            continue;
        json_decref(file->symbols);
        file->symbols = list_symbols(result, job, file, false);
        file->symbols_made = s->now;
    }
    umber_result_destroy(result);
}

// Those that start with the query come first, so that the limit drops only loose matches.
json_t *workspace_symbols(Server *s, const json_t *params) {
    const char *query = json_string_value(find_json(params, "query"));
    if (!query)
        return fail(s, INVALID_PARAMS, format_text("the query is missing"));
    scan_project(s);
    for (size_t i = 0; i < s->jobs.count; i++)
        index_job(s, s->jobs.items[i]);
    json_t *found = json_array();
    for (int is_loose = 0; is_loose < 2; is_loose++) {
        for (size_t i = 0; i < s->files.count; i++) {
            const File *file = s->files.items[i];
            size_t count = file->text && !lacks_symbols(file) ? json_array_size(file->symbols) : 0;
            for (size_t j = 0; j < count && json_array_size(found) < MAX_WORKSPACE_SYMBOLS; j++) {
                json_t *symbol = json_array_get(file->symbols, j);
                const char *name = json_string_value(json_object_get(symbol, "name"));
                if ((strstr(name, query) != name) == is_loose && fits_loosely(query, name))
                    json_array_append(found, symbol);
            }
        }
    }
    return found;
}
