// From the problems of each job, to one list for each file.
//
// A problem is kept as its LSP diagnostic and its trail: the files and ranges of itself and of its
// notes, as far as they are in files.
#include "lsp.h"

enum { MAX_PER_FILE = 100, MAX_CLOSED_FILES = 20, MAX_NOTES = 12 };
enum { SEVERITY_ERROR = 1, SEVERITY_WARNING };

static json_t *related_to_json(const File *file, UmberRange range, json_t *message) {
    return json_pack("{so so}", "location", location_to_json(file, range), "message", message);
}

// Whether a guess's error is likely to come from the guess: a batch says how other shaders are
// compiled, a header is checked without what comes before it, or an #error asks for some define.
static bool may_lack_flags(const Server *s, const Job *job, const File *file, UmberRange range) {
    if (s->batch_job_count > 0 || source_kind(job->main->path) != SHADER)
        return true;
    const char *directive =
        file && file->text
            ? find_directive(file->text + offset_in(s, file, range.start.line - 1, 0))
            : NULL;
    return directive && starts_with(directive, "error");
}

static json_t *problem_to_json(Server *s, const Job *job, const UmberProblem *problem) {
    const File *file = file_of_range(s, job, problem->range);
    bool is_doubtful = problem->severity == UMBER_ERROR && !job->batch &&
                       may_lack_flags(s, job, file, problem->range);
    json_t *related = json_array();
    json_t *trail = json_pack("[o]", location_to_json(file ? file : job->main, problem->range));
    for (const UmberProblem *const *note = problem->notes; *note; note++) {
        if ((file = file_of_range(s, job, (*note)->range)) == NULL)
            continue;
        json_array_append_new(trail, location_to_json(file, (*note)->range));
        if (json_array_size(related) < MAX_NOTES)
            json_array_append_new(
                related, related_to_json(file, (*note)->range, text_to_json((*note)->message)));
    }
    char *message = format_text("%s%s", problem->message,
                                is_doubtful ? " (with guessed flags: no job reads this file)" : "");
    bool is_error = problem->severity == UMBER_ERROR && !is_doubtful;
    json_t *diagnostic =
        json_pack("{si ss so ss* so}", "severity", is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                  "source", "umber", "message", take_text(message), "code",
                  problem->warning[0] ? problem->warning : NULL, "relatedInformation", related);
    return json_pack("{so so}", "diagnostic", diagnostic, "trail", trail);
}

json_t *list_problems(Server *s, const Job *job, UmberResult *result) {
    json_t *problems = json_array();
    for (const UmberProblem *const *at = umber_list_problems(result); *at && job->main; at++)
        json_array_append_new(problems, problem_to_json(s, job, *at));
    return problems;
}

static File *file_of_location(Server *s, const json_t *location) {
    return file_of_uri(s, json_string_value(json_object_get(location, "uri")));
}

// `found` leads from a file's URI, and then from a place and a message, to a diagnostic and the
// numbers of the jobs that have it.
static void add_finding(json_t *found, const File *file, const json_t *location,
                        const json_t *problem, size_t job_number) {
    json_t *in_file = json_object_get(found, file->uri);
    if (!in_file)
        json_object_set_new(found, file->uri, in_file = json_object());
    json_t *diagnostic = json_object_get(problem, "diagnostic");
    const json_t *own = json_array_get(json_object_get(problem, "trail"), 0);
    char *message = NULL;
    if (location != own)
        message = format_text("in %s: ", base_name(json_string_value(json_object_get(own, "uri"))));
    append_text(&message, json_string_value(json_object_get(diagnostic, "message")));
    char *key =
        format_text("%d %d %s", (int)json_integer_value(find_json(location, "range.start.line")),
                    (int)json_integer_value(find_json(location, "range.start.character")), message);
    if (!json_object_get(in_file, key) && json_object_size(in_file) < MAX_PER_FILE) {
        json_t *copy = json_deep_copy(diagnostic);
        json_object_set(copy, "range", json_object_get(location, "range"));
        json_object_set_new(copy, "message", json_string(message));
        if (location != own)
            json_array_insert_new(json_object_get(copy, "relatedInformation"), 0,
                                  json_pack("{sO sO}", "location", own, "message",
                                            json_object_get(diagnostic, "message")));
        json_object_set_new(in_file, key, json_pack("{so s[]}", "diagnostic", copy, "jobs"));
    }
    json_array_append_new(find_json(json_object_get(in_file, key), "jobs"),
                          json_integer((json_int_t)job_number));
    free(key);
    free(message);
}

// An error in a file that is not open also shows where an open one leads to it. A warning there is
// not the concern of whoever edits these.
static void add_problem(Server *s, json_t *found, const json_t *problem, size_t job_number) {
    const json_t *trail = json_object_get(problem, "trail");
    bool is_error = json_integer_value(find_json(problem, "diagnostic.severity")) == SEVERITY_ERROR;
    for (size_t i = 0; i < json_array_size(trail); i++) {
        const File *file = file_of_location(s, json_array_get(trail, i));
        if (file->is_open || (i == 0 && is_error))
            add_finding(found, file, json_array_get(trail, i), problem, job_number);
        if (file->is_open || !(is_error || !s->jobs.items[job_number]->batch))
            break;
    }
}

// `causes` remembers what describe_cause has said for the file.
static json_t *finish_diagnostic(const Server *s, const File *file, json_t *finding,
                                 json_t *causes) {
    json_t *diagnostic = json_object_get(finding, "diagnostic");
    const json_t *numbers = json_object_get(finding, "jobs");
    char *key = json_dumps(numbers, JSON_COMPACT);
    if (!json_object_get(causes, key)) {
        char *cause = describe_cause(s, file, numbers);
        json_object_set_new(causes, key, cause ? take_text(cause) : json_null());
    }
    const char *cause = json_string_value(json_object_get(causes, key));
    free(key);
    if (!cause)
        return diagnostic;
    const char *message = json_string_value(json_object_get(diagnostic, "message"));
    json_object_set_new(diagnostic, "message", take_text(format_text("%s [%s]", message, cause)));
    Job *job = s->jobs.items[json_integer_value(json_array_get(numbers, 0))];
    UmberRange line = {"", {job->line, 1, 0}, {job->line, 1, 0}};
    if (job->batch)
        json_array_append_new(json_object_get(diagnostic, "relatedInformation"),
                              related_to_json(job->batch, line, take_text(describe_job(job))));
    return diagnostic;
}

static void publish_file(const Server *s, File *file, json_t *findings) {
    if (!findings && (!file->published ||
                      (json_is_array(file->published) && json_array_size(file->published) == 0)))
        return;
    json_t *diagnostics = json_array(), *causes = json_object(), *finding;
    const char *key;
    json_object_foreach(findings, key, finding) {
        json_array_append(diagnostics, finish_diagnostic(s, file, finding, causes));
    }
    if (!json_equal(diagnostics, file->published))
        notify("textDocument/publishDiagnostics",
               json_pack("{ss so* sO}", "uri", file->uri, "version",
                         file->is_open ? json_integer(file->version) : NULL, "diagnostics",
                         diagnostics));
    json_decref(causes);
    json_decref(file->published);
    file->published = diagnostics;
}

void publish_diagnostics(Server *s) {
    json_t *found = json_object();
    for (size_t i = 0; i < s->jobs.count; i++) {
        const Job *job = s->jobs.items[i];
        size_t count = json_array_size(job->problems);
        if (count > 0 && !has_changed_since(job, job->glanced) && is_watched(s, job))
            for (size_t j = 0; j < count; j++)
                add_problem(s, found, json_array_get(job->problems, j), i);
    }
    for (size_t i = 0, closed = 0; i < s->files.count; i++) {
        File *file = s->files.items[i];
        json_t *findings = json_object_size(found) > 0 ? json_object_get(found, file->uri) : NULL;
        if (findings && !file->is_open && ++closed > MAX_CLOSED_FILES)
            findings = NULL;
        // An open file keeps what it has until its own job has had a glance.
        if (!file->is_open || (file->job && !has_changed_since(file->job, file->job->glanced)))
            publish_file(s, file, findings);
    }
    json_decref(found);
}
