// Colours for names, and for the lines that conditionals leave out.
#include "lsp.h"

enum { MODIFIER_DECLARATION = 1, MODIFIER_READ_ONLY = 2, MODIFIER_BUILT_IN = 4 };

// A token's type is a position here. The first is for inactive lines.
static const struct {
    const char *name;
    UmberNameKind kinds[2];
} types[] = {
    {"comment", {0}},
    {"macro", {UMBER_NAME_MACRO}},
    {"namespace", {UMBER_NAME_NAMESPACE}},
    {"struct", {UMBER_NAME_STRUCT, UMBER_NAME_BUFFER}},
    {"enum", {UMBER_NAME_ENUM}},
    {"type", {UMBER_NAME_TYPE}},
    {"typeParameter", {UMBER_NAME_TEMPLATE_PARAMETER}},
    {"enumMember", {UMBER_NAME_ENUMERATOR}},
    {"function", {UMBER_NAME_FUNCTION}},
    {"method", {UMBER_NAME_METHOD}},
    {"property", {UMBER_NAME_FIELD}},
    {"variable", {UMBER_NAME_GLOBAL, UMBER_NAME_LOCAL}},
    {"parameter", {UMBER_NAME_PARAMETER}},
    {"decorator", {UMBER_NAME_SEMANTIC}},
};

json_t *semantic_legend(void) {
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(types); i++)
        json_array_append_new(names, json_string(types[i].name));
    return json_pack("{so s[sss]}", "tokenTypes", names, "tokenModifiers", "declaration",
                     "readonly", "defaultLibrary");
}

void refresh_tokens(Server *s) {
    if (s->refreshes_tokens && s->open.count > 0)
        send_request(s, "workspace/semanticTokens/refresh", NULL);
}

typedef struct Tokens {
    json_t *data;
    UmberPosition last; // the start of the last token
    uint32_t end;       // the offset of its end
} Tokens;

// One that overlaps the last is dropped.
static void add_token(Tokens *tokens, UmberPosition start, UmberPosition end, size_t type,
                      uint32_t modifiers) {
    if (start.offset < tokens->end || end.line != start.line || end.column == start.column)
        return;
    const size_t numbers[] = {start.line - tokens->last.line,
                              start.column -
                                  (start.line == tokens->last.line ? tokens->last.column : 1),
                              end.column - start.column, type, modifiers};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_array_append_new(tokens->data, json_integer((json_int_t)numbers[i]));
    tokens->last = start;
    tokens->end = end.offset;
}

static void add_name(Tokens *tokens, const UmberName *name) {
    uint32_t modifiers = (name->flags & UMBER_NAME_DECLARES ? MODIFIER_DECLARATION : 0) |
                         (name->flags & UMBER_NAME_IS_CONSTANT ? MODIFIER_READ_ONLY : 0) |
                         (name->declaration.path[0] == '\0' ? MODIFIER_BUILT_IN : 0);
    for (size_t type = 1; type < COUNT_OF(types); type++)
        if (types[type].kinds[0] == name->kind || types[type].kinds[1] == name->kind)
            add_token(tokens, name->range.start, name->range.end, type, modifiers);
}

static void add_inactive_lines(const Server *s, Tokens *tokens, const File *file,
                               UmberRange range) {
    for (UmberPosition start = range.start;
         start.offset < range.end.offset && start.offset < file->size; start.line++) {
        const char *line = file->text + start.offset;
        size_t length = strcspn(line, "\r\n");
        UmberPosition end = {start.line, 1 + (uint32_t)count_columns(s, line, length),
                             start.offset + (uint32_t)length};
        add_token(tokens, start, end, 0, 0);
        start.offset += (uint32_t)strcspn(line, "\n") + 1;
    }
}

json_t *semantic_tokens(Server *s, const json_t *params) {
    File *file = requested_file(s, params);
    if (!file)
        return NULL;
    Job *job = job_for(s, file);
    UmberResult *result = kept_analysis(s, job);
    LIST(UmberRange) inactive = {0};
    for (const UmberRange *const *at = umber_list_inactive_lines(result, path_in_job(job, file));
         *at && !s->takes_inactive_regions; at++)
        PUSH(&inactive, **at);
    Tokens tokens = {json_array(), {1, 1, 0}, 0};
    size_t next = 0;
    for (const UmberName *const *at = umber_list_names(result, path_in_job(job, file));; at++) {
        while (next < inactive.count &&
               (!*at || inactive.items[next].start.offset <= (*at)->range.start.offset))
            add_inactive_lines(s, &tokens, file, inactive.items[next++]);
        if (!*at)
            break;
        add_name(&tokens, *at);
    }
    free(inactive.items);
    return json_pack("{so}", "data", tokens.data);
}

void send_inactive_regions(Server *s, File *file) {
    Job *job = job_for(s, file);
    UmberResult *result = kept_analysis(s, job);
    json_t *regions = json_array();
    for (const UmberRange *const *at = umber_list_inactive_lines(result, path_in_job(job, file));
         *at; at++)
        json_array_append_new(regions, range_to_json(**at));
    notify("textDocument/inactiveRegions",
           json_pack("{s{ss} so}", "textDocument", "uri", file->uri, "regions", regions));
}
