// The commands of workspace/executeCommand. The first argument of each is a document's URI.
#include "lsp.h"

// Gives the output as text, or else the errors.
static json_t *show_output(Server *s, File *file, const json_t *unused) {
    (void)unused;
    Job *job = job_for(s, file);
    UmberResult *result = compile_job(s, job, true);
    const UmberOutput *listing = umber_result_find_output(result, UMBER_OUTPUT_LISTING);
    json_t *arguments = json_array();
    for (size_t i = 0; i < json_array_size(job->arguments); i++)
        json_array_append_new(arguments,
                              text_to_json(json_string_value(json_array_get(job->arguments, i))));
    json_t *answer =
        json_pack("{so so ss sb so}", "job", take_text(describe_job(job)), "arguments", arguments,
                  "target", target_of(job), "succeeded", listing != NULL, "text",
                  text_to_json(listing ? listing->data : umber_result_messages(result)));
    umber_result_destroy(result);
    return answer;
}

static json_t *list_jobs(Server *s, File *file, const json_t *unused) {
    (void)unused;
    scan_project(s);
    const Job *chosen = job_for(s, file);
    json_t *jobs = json_array();
    for (size_t i = 0; i < s->batch_job_count; i++) {
        Job *job = s->jobs.items[i];
        if (find_input(job, file))
            json_array_append_new(jobs,
                                  json_pack("{si so sb}", "number", (int)i, "job",
                                            take_text(describe_job(job)), "chosen", job == chosen));
    }
    return jobs;
}

static json_t *choose_job(Server *s, File *file, const json_t *number) {
    json_int_t value = json_is_integer(number) ? json_integer_value(number) : -1;
    if (value < 0 || value >= (json_int_t)s->batch_job_count ||
        !find_input(s->jobs.items[value], file))
        return fail(s, INVALID_PARAMS, format_text("no job with that number reads the file"));
    file->job = s->jobs.items[value];
    file->glanced = 0;
    restart_checking(s);
    refresh_tokens(s);
    return NULL;
}

static const struct {
    const char *name;
    json_t *(*run)(Server *s, File *file, const json_t *argument);
} commands[] = {
    {"umber.output", show_output},
    {"umber.jobs", list_jobs},
    {"umber.useJob", choose_job},
};

json_t *command_names(void) {
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        json_array_append_new(names, json_string(commands[i].name));
    return names;
}

json_t *execute_command(Server *s, const json_t *params) {
    const char *name = json_string_value(find_json(params, "command"));
    const json_t *arguments = find_json(params, "arguments");
    json_t *document = json_pack("{s{sO?}}", "textDocument", "uri", json_array_get(arguments, 0));
    File *file = requested_file(s, document);
    json_decref(document);
    for (size_t i = 0; name && i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return file ? commands[i].run(s, file, json_array_get(arguments, 1)) : NULL;
    return fail(s, INVALID_PARAMS, format_text("there is no such command"));
}
