// Completion. The library gives the words of the language, and the server the paths of an #include.
#include "lsp.h"

enum { MAX_ITEMS = 200 };
enum { ITEM_FILE = 17, ITEM_FOLDER = 19 };

static int item_kind(UmberNameKind kind) {
    static const uint8_t kinds[] = {
        [UMBER_NAME_MACRO] = 21,      [UMBER_NAME_NAMESPACE] = 9,
        [UMBER_NAME_STRUCT] = 22,     [UMBER_NAME_ENUM] = 13,
        [UMBER_NAME_TYPE] = 7,        [UMBER_NAME_TEMPLATE_PARAMETER] = 25,
        [UMBER_NAME_ENUMERATOR] = 20, [UMBER_NAME_FUNCTION] = 3,
        [UMBER_NAME_METHOD] = 2,      [UMBER_NAME_FIELD] = 5,
        [UMBER_NAME_GLOBAL] = 6,      [UMBER_NAME_LOCAL] = 6,
        [UMBER_NAME_PARAMETER] = 6,   [UMBER_NAME_BUFFER] = 22,
        [UMBER_NAME_SEMANTIC] = 12,   [UMBER_NAME_KEYWORD] = 14,
        [UMBER_NAME_ATTRIBUTE] = 10};
    return kinds[kind];
}

typedef struct PathSearch {
    const char *typed; // after the last `/`
    json_t *items;     // by name
    json_t *range;
} PathSearch;

static void offer_entry(void *user, const char *name, bool is_folder) {
    PathSearch *search = user;
    if (name[0] == '.' || !(is_folder || source_kind(name) != NO_SOURCE) ||
        json_object_size(search->items) == MAX_ITEMS || !fits_loosely(search->typed, name))
        return;
    json_t *label = take_text(format_text("%s%s", name, is_folder ? "/" : ""));
    json_object_set_new_nocheck(search->items, name,
                                json_pack("{sO si s{sO so}}", "label", label, "kind",
                                          is_folder ? ITEM_FOLDER : ITEM_FILE, "textEdit", "range",
                                          search->range, "newText", label));
}

static void search_folder(PathSearch *search, const char *base, const char *folder,
                          const char *typed_folders) {
    char *start = join_path(base, folder), *path = join_path(start, typed_folders);
    system_list_folder(path, offer_entry, search);
    free(path);
    free(start);
}

static json_t *complete_path(Server *s, Cursor cursor, const char *quote) {
    const Job *job = job_for(s, cursor.file);
    const char *typed = base_name(quote + 1);
    char *typed_folders = copy_text(quote + 1, (size_t)(typed - quote - 1));
    UmberPosition end = {cursor.line, cursor.column, 0}, start = end;
    start.column -= (uint32_t)count_columns(s, typed, strlen(typed));
    PathSearch search = {typed, json_object(), range_to_json((UmberRange){"", start, end})};
    const File *includers[] = {cursor.file, job->main};
    for (size_t i = 0; *quote == '"' && i < COUNT_OF(includers); i++) {
        char *folder = folder_of(includers[i]->path);
        if (folder[0] != '\0')
            search_folder(&search, "", folder, typed_folders);
        free(folder);
    }
    for (size_t i = 0; i < json_array_size(job->arguments); i++) {
        const char *folder = flag_value(job, &i, "I");
        if (folder)
            search_folder(&search, job->folder, folder, typed_folders);
    }
    json_t *items = json_array(), *item;
    const char *name;
    json_object_foreach(search.items, name, item) {
        json_array_append(items, item);
    }
    json_decref(search.items);
    json_decref(search.range);
    free(typed_folders);
    return items;
}

static json_t *complete_word(Server *s, Cursor cursor) {
    Job *job = job_at(s, cursor);
    UmberResult *result = analysis_at(s, job, cursor);
    const UmberCompletion *const *found = umber_complete(result, path_in_job(job, cursor.file),
                                                         cursor.line, cursor.column, MAX_ITEMS);
    json_t *items = json_array();
    for (int i = 0; found[i]; i++)
        json_array_append_new(items,
                              json_pack("{so si so* so}", "label", text_to_json(found[i]->text),
                                        "kind", item_kind(found[i]->kind), "detail",
                                        found[i]->detail[0] ? text_to_json(found[i]->detail) : NULL,
                                        "sortText", json_sprintf("%03d", i)));
    return items;
}

// These characters start a completion for the sake of paths, and `:` for semantics and `::`.
static bool is_idle_trigger(const json_t *params, const char *line) {
    const char *trigger = json_string_value(find_json(params, "context.triggerCharacter"));
    return trigger && (strpbrk(trigger, "\"</") || (trigger[0] == ':' &&
                                                    (strchr(line, '?') || has_word(line, "case") ||
                                                     has_word(line, "default")) &&
                                                    !ends_with(line, "::")));
}

json_t *complete(Server *s, const json_t *params) {
    Cursor cursor;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    size_t start = offset_in(s, cursor.file, cursor.line - 1, 0);
    size_t length =
        skip_columns(s, cursor.file->text + start, cursor.file->size - start, cursor.column - 1);
    char *line = copy_text(cursor.file->text + start, length);
    const char *quote = find_include_quote(line);
    json_t *items = quote && !strpbrk(quote + 1, "\">") ? complete_path(s, cursor, quote)
                    : is_idle_trigger(params, line)     ? json_array()
                                                        : complete_word(s, cursor);
    free(line);
    // Swizzles depend on what has been typed, so the client must ask again after each letter.
    return json_pack("{sb so}", "isIncomplete", json_array_size(items) > 0, "items", items);
}
