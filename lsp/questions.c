// Hover, signature help and definition: each is one question to an analysis.
#include "lsp.h"

#include <ctype.h>

// Markdown would take a comment's punctuation for formatting, links or HTML.
static void append_prose(const Server *s, char **text, const char *prose) {
    char *escaped = allocate(3 * strlen(prose) + 1), *end = escaped;
    for (; *prose != '\0'; prose++) {
        if (s->takes_markdown && ispunct((unsigned char)*prose))
            *end++ = '\\';
        if (s->takes_markdown && *prose == '\n')
            end += sprintf(end, "  ");
        *end++ = *prose;
    }
    *end = '\0';
    append_text(text, end > escaped ? "\n\n" : "");
    append_text(text, escaped);
    free(escaped);
}

static char *fence_code(const Server *s, const char *code) {
    if (!s->takes_markdown)
        return format_text("%s", code);
    char *fence = format_text("```");
    while (strstr(code, fence))
        append_text(&fence, "`");
    char *text = format_text("%shlsl\n%s\n%s", fence, code, fence);
    free(fence);
    return text;
}

// A job for the target that reads the file, and best one for the same shader as `like`.
static Job *find_job_for_target(Server *s, Job *like, const File *file, const char *target) {
    Job *found = NULL;
    if (strcmp(target_of(like), target) == 0)
        return like;
    for (size_t i = 0; i < s->batch_job_count; i++) {
        Job *job = s->jobs.items[i];
        if ((!found || (job->main == like->main && found->main != like->main)) &&
            find_input(job, file) && strcmp(target_of(job), target) == 0)
            found = job;
    }
    return found;
}

static void append_placement(Server *s, char **text, Job *job, Cursor cursor, bool needs_code) {
    UmberResult *result = needs_code ? analyse_job(s, job, 0) : analysis_at(s, job, cursor);
    const UmberHover *found =
        umber_hover(result, path_in_job(job, cursor.file), cursor.line, cursor.column);
    char *lines = NULL;
    for (const char *line = found ? found->placement : ""; *line != '\0';) {
        int length = (int)strcspn(line, "\n");
        char *labelled = format_text("%s%s: %.*s", lines ? "\n" : "", found->target, length, line);
        append_text(&lines, labelled);
        free(labelled);
        line += length + (line[length] != '\0');
    }
    append_prose(s, text, lines ? lines : "");
    free(lines);
    if (needs_code)
        umber_result_destroy(result);
}

json_t *hover(Server *s, const json_t *params) {
    static const char *const targets[] = {"DXIL", "SPIR-V", "WGSL"};
    Cursor cursor;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    Job *job = job_at(s, cursor);
    UmberResult *result = analysis_at(s, job, cursor);
    const UmberHover *found =
        umber_hover(result, path_in_job(job, cursor.file), cursor.line, cursor.column);
    if (!found)
        return NULL;
    json_t *range = range_to_json(found->range);
    char *text = fence_code(s, found->code);
    append_prose(s, &text, found->comment);
    bool is_placed = found->placement[0] != '\0', is_bound = found->kind != UMBER_NAME_FIELD;
    for (size_t i = 0; is_placed && i < COUNT_OF(targets); i++) {
        Job *other = find_job_for_target(s, job, cursor.file, targets[i]);
        // DXIL's registers depend on which code survives.
        if (other)
            append_placement(s, &text, other, cursor, is_bound && other->batch && i == 0);
    }
    return json_pack("{s{ss so} so}", "contents", "kind",
                     s->takes_markdown ? "markdown" : "plaintext", "value", take_text(text),
                     "range", range);
}

json_t *signature_help(Server *s, const json_t *params) {
    Cursor cursor;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    Job *job = job_at(s, cursor);
    UmberResult *result = analysis_at(s, job, cursor);
    const UmberSignature *const *found =
        umber_list_signatures(result, path_in_job(job, cursor.file), cursor.line, cursor.column);
    if (!found[0])
        return NULL;
    json_t *signatures = json_array();
    int best = 0;
    for (int i = 0; found[i]; i++) {
        json_t *parameters = json_array();
        for (const char *const *parameter = found[i]->parameters; *parameter; parameter++)
            json_array_append_new(parameters, json_pack("{so}", "label", text_to_json(*parameter)));
        json_array_append_new(
            signatures,
            json_pack("{so so* so}", "label", text_to_json(found[i]->code), "documentation",
                      found[i]->comment[0] ? text_to_json(found[i]->comment) : NULL, "parameters",
                      parameters));
        best = found[i]->is_best ? i : best;
    }
    return json_pack("{so si si}", "signatures", signatures, "activeSignature", best,
                     "activeParameter", (int)found[0]->argument);
}

json_t *go_to_definition(Server *s, const json_t *params) {
    Cursor cursor;
    if (!requested_cursor(s, params, &cursor))
        return NULL;
    Job *job = job_at(s, cursor);
    UmberResult *result = analysis_at(s, job, cursor);
    json_t *locations = json_array();
    for (const UmberName *const *at =
             umber_names_at(result, path_in_job(job, cursor.file), cursor.line, cursor.column);
         *at; at++) {
        const File *file = file_of_range(s, job, (*at)->declaration);
        if (file)
            json_array_append_new(locations, location_to_json(file, (*at)->declaration));
    }
    return locations;
}
