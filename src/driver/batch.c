// Reads a batch file into jobs: one for each line, and for each combination of its `-vary` values.
#include "driver/call.h"
#include "driver/files.h"
#include "driver/words.h"
#include "hlsl/pp/lexer.h"

enum { MAX_JOBS = 1 << 20 };

// One `-vary NAME=A,B`.
typedef struct Axis {
    const char *name;
    const char *placeholder; // {NAME}
    StringList values;
    uint32_t chosen;
} Axis;

typedef struct Line {
    uint32_t number;
    StringList arguments; // without -vary
    VEC(Axis) axes;
} Line;

// These four return what is wrong, or null.

static const char *add_axis(Arena *arena, Line *line, const char *text) {
    Str name = {text, strcspn(text, "=")};
    if (name.length == 0 || lexer_classify(str_of(str_copy(arena, name))) != TOKEN_IDENTIFIER ||
        text[name.length] != '=')
        return "-vary takes a macro and its values, as in -vary LIGHTS=1,2,4";
    Axis axis = {.name = str_copy(arena, name)};
    axis.placeholder = str_format(arena, "{%s}", axis.name);
    for (uint32_t i = 0; i < line->axes.count; i++)
        if (strcmp(line->axes.items[i].name, axis.name) == 0)
            return str_format(arena, "'%s' is varied twice", axis.name);
    for (const char *at = text + name.length; *at;) {
        Str value = {at + 1, strcspn(at + 1, ",")};
        vec_push(arena, &axis.values, str_copy(arena, value));
        at = value.data + value.length;
    }
    vec_push(arena, &line->axes, axis);
    return NULL;
}

static const char *check_axis_is_named(Arena *arena, const Line *line, const Axis *axis) {
    for (uint32_t i = 0; i < line->arguments.count; i++)
        if (strstr(line->arguments.items[i], axis->placeholder))
            return NULL;
    if (axis->values.count == 1)
        return NULL;
    return str_format(arena, "these jobs would write the same file; put %s in the output's name",
                      axis->placeholder);
}

static const char *sort_words(Arena *arena, Line *line, StringList words) {
    const char *problem = NULL;
    for (uint32_t i = 0; i < words.count && !problem; i++) {
        if (strcmp(words.items[i], "-vary") == 0)
            problem = add_axis(arena, line, ++i < words.count ? words.items[i] : "");
        else
            vec_push(arena, &line->arguments, words.items[i]);
    }
    return problem;
}

static const char *check_axes(Arena *arena, const Line *line) {
    const char *problem = NULL;
    uint64_t combinations = 1;
    for (uint32_t i = 0; i < line->axes.count && !problem; i++) {
        problem = check_axis_is_named(arena, line, &line->axes.items[i]);
        combinations *= line->axes.items[i].values.count;
        if (combinations > MAX_JOBS)
            problem = str_format(arena, "this line passes the limit of %d jobs", MAX_JOBS);
    }
    return problem;
}

static const char *fill_placeholders(Arena *arena, const Line *line, const char *argument) {
    if (line->axes.count == 0 || !strchr(argument, '{'))
        return argument;
    Text text = {.arena = arena};
    for (Str rest = str_of(argument); rest.length > 0;) {
        const Axis *axis = line->axes.items, *end = axis + line->axes.count;
        while (axis != end && !str_take_prefix(&rest, axis->placeholder))
            axis++;
        if (axis != end) {
            text_puts(&text, axis->values.items[axis->chosen]);
        } else {
            text_putc(&text, rest.data[0]);
            rest = (Str){rest.data + 1, rest.length - 1};
        }
    }
    return text_finish(&text).data;
}

static void add_job(UmberResult *result, UmberBatchJob job) {
    if (result->batch_jobs.count == MAX_JOBS)
        job_fatal(&result->job, 0, "the batch passes the limit of %d jobs", MAX_JOBS);
    vec_push(&result->job.arena, &result->batch_jobs, job);
}

static void add_chosen_combination(UmberResult *result, const Line *line) {
    Arena *arena = &result->job.arena;
    StringList arguments = {0};
    vec_reserve(arena, &arguments, line->arguments.count + line->axes.count);
    for (uint32_t i = 0; i < line->arguments.count; i++)
        vec_push(arena, &arguments, fill_placeholders(arena, line, line->arguments.items[i]));
    for (uint32_t i = 0; i < line->axes.count; i++) {
        const Axis *axis = &line->axes.items[i];
        const char *value = axis->values.items[axis->chosen];
        if (value[0] != '\0')
            vec_push(arena, &arguments, str_format(arena, "-D%s=%s", axis->name, value));
    }
    add_job(result, (UmberBatchJob){arguments.items, arguments.count, line->number, NULL});
}

// Counts like an odometer. Returns false after the last combination.
static bool choose_next(Line *line) {
    for (uint32_t i = line->axes.count; i-- > 0;) {
        Axis *axis = &line->axes.items[i];
        if (++axis->chosen < axis->values.count)
            return true;
        axis->chosen = 0;
    }
    return false;
}

// The place in the file, and the flags of the last `-common` line.
typedef struct Reader {
    UmberResult *result;
    const char *at;
    uint32_t line_number;
    StringList common;
} Reader;

// A backslash alone at the end of a line, unless it is a flag's way to name the root folder.
static bool is_continuation(const char *at, const StringList *words) {
    if (*at++ != '\\' || (*at != '\0' && !char_is_blank(*at)) || driver_find_word(&at))
        return false;
    const char *flag = words->count > 0 ? vec_last(words) : "";
    const char *name = flag + strspn(flag, "-/");
    return name == flag || (strcmp(name, "I") != 0 && strcmp(name, "Fd") != 0);
}

// Passes a line that has nothing but a comment, if that is next.
static bool skip_comment(Reader *reader) {
    return reader->at[strspn(reader->at, " \t")] == '#' && !driver_find_word(&reader->at);
}

// Takes a line with those that continue it. Returns false if a quote is not closed.
static bool take_words(Reader *reader, StringList *words) {
    bool is_closed = true;
    for (bool goes_on = true; goes_on; reader->line_number++) {
        goes_on = false;
        while (driver_find_word(&reader->at)) {
            goes_on = is_continuation(reader->at, words);
            if (goes_on)
                reader->at++;
            else
                is_closed = driver_take_word(&reader->result->job.arena, &reader->at, words);
        }
        while (goes_on && skip_comment(reader))
            reader->line_number++;
    }
    return is_closed;
}

static void read_line(Reader *reader) {
    Job *job = &reader->result->job;
    Line line = {.number = reader->line_number};
    StringList words = {0};
    const char *problem = take_words(reader, &words) ? NULL : "a quote is not closed on this line";
    if (words.count == 0)
        return;
    if (strcmp(words.items[0], "-common") == 0) {
        // No job after it could be trusted to have the flags that were meant.
        if (problem)
            job_fatal(job, 0, "in the -common flags of line %u, a quote is not closed",
                      line.number);
        reader->common = (StringList){.items = words.items + 1, .count = words.count - 1};
        return;
    }
    vec_reserve(&job->arena, &line.arguments, reader->common.count + words.count);
    problem = problem ? problem : sort_words(&job->arena, &line, reader->common);
    problem = problem ? problem : sort_words(&job->arena, &line, words);
    problem = problem ? problem : check_axes(&job->arena, &line);
    if (problem) {
        add_job(reader->result, (UmberBatchJob){words.items, words.count, line.number, problem});
        return;
    }
    do
        add_chosen_combination(reader->result, &line);
    while (choose_next(&line));
}

static void read_batch(UmberResult *result, const void *given) {
    Job *job = &result->job;
    Arena *arena = &job->arena;
    const Str *bytes = given;
    if (!bytes->data && bytes->length > 0)
        driver_bad_arguments(result, "the batch is a null pointer");
    PpFileData file =
        driver_read_input(job, NULL, "<batch>", bytes->data ? bytes->data : "", bytes->length);
    Str text = text_decode(arena, file.bytes);
    if (strlen(text.data) != text.length)
        job_fatal(job, 0, "the batch file has a null byte; save it as UTF-8");
    for (Reader reader = {.result = result, .at = text.data, .line_number = 1}; *reader.at;)
        read_line(&reader);
}

UmberResult *umber_read_batch(UmberContext *context, const void *text, size_t size) {
    return driver_call(context, read_batch, &(Str){text, size});
}

const UmberBatchJob *umber_result_batch_job(const UmberResult *result, size_t index) {
    bool exists = result && result->status == UMBER_OK && index < result->batch_jobs.count;
    return exists ? &result->batch_jobs.items[index] : NULL;
}
