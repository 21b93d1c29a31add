// Running a job: the library reads its files through the server, which so learns what they are.
#include "lsp.h"

enum { MAX_CACHE_SIZE = 80 << 20, MAX_SPARE_BYTES = 64 << 20 };

// Each analysis asks for the same few large blocks, and new pages would cost more than its work.
static void *take_block(void *user, size_t size) {
    Server *s = user;
    for (size_t i = 0; i < SPARE_BLOCKS; i++) {
        if (s->spare_blocks[i].size == size) {
            s->spare_blocks[i].size = 0;
            return s->spare_blocks[i].memory;
        }
    }
    return malloc(size);
}

// The newest are at the front, and the oldest go when there are too many.
static void keep_block(void *user, void *memory, size_t size) {
    Server *s = user;
    size_t total = 0;
    for (size_t i = 0; i < SPARE_BLOCKS && size != 0; i++) {
        void *older = s->spare_blocks[i].memory;
        size_t older_size = s->spare_blocks[i].size;
        s->spare_blocks[i].memory = memory;
        s->spare_blocks[i].size = size;
        memory = older;
        size = older_size;
    }
    if (size != 0)
        free(memory);
    for (size_t i = 0; i < SPARE_BLOCKS; i++) {
        total += s->spare_blocks[i].size;
        if (total > MAX_SPARE_BYTES && s->spare_blocks[i].size != 0) {
            free(s->spare_blocks[i].memory);
            s->spare_blocks[i].size = 0;
        }
    }
}

UmberContext *create_context(Server *s) {
    return umber_context_create(
        &(UmberContextInfo){sizeof(UmberContextInfo), take_block, keep_block, s});
}

static const char *argument_at(const Job *job, size_t position) {
    return json_string_value(json_array_get(job->arguments, position));
}

const char *flag_value(const Job *job, size_t *position, const char *flag) {
    const char *argument = argument_at(job, *position);
    size_t length = strlen(flag);
    // An absolute path may start as a flag does.
    bool is_flag = argument[0] == '-' || (argument[0] == '/' && !strpbrk(argument + 1, "/."));
    if (!is_flag || strncmp(argument + 1, flag, length) != 0)
        return NULL;
    const char *value = argument + 1 + length;
    return *value != '\0' ? value : argument_at(job, ++*position);
}

bool has_flag(const Job *job, const char *flag) {
    for (size_t i = 0; i < json_array_size(job->arguments); i++) {
        const char *argument = argument_at(job, i);
        if ((argument[0] == '-' || argument[0] == '/') && strcmp(argument + 1, flag) == 0)
            return true;
    }
    return false;
}

const char *target_of(const Job *job) {
    return has_flag(job, "spirv") ? "SPIR-V" : has_flag(job, "wgsl") ? "WGSL" : "DXIL";
}

const Input *find_input(const Job *job, const File *file) {
    for (size_t i = 0; i < job->inputs.count; i++)
        if (job->inputs.items[i].file == file)
            return &job->inputs.items[i];
    return NULL;
}

bool has_changed_since(const Job *job, Moment moment) {
    for (size_t i = 0; i < job->inputs.count; i++)
        if (job->inputs.items[i].file->changed > moment)
            return true;
    return moment == 0;
}

static File *locate(Server *s, const Job *job, const char *path) {
    const char *start;
    json_t *folder;
    json_object_foreach(job->mappings, start, folder) {
        size_t length = strlen(start);
        if (strncmp(path, start, length) == 0 && path[length] == '/')
            return file_at(s, json_string_value(folder), path + length + 1);
    }
    return file_at(s, job->folder, path);
}

File *file_of_range(Server *s, const Job *job, UmberRange range) {
    for (size_t i = 0; i < job->inputs.count; i++)
        if (strcmp(job->inputs.items[i].name, range.path) == 0)
            return job->inputs.items[i].file;
    return range.path[0] != '\0' ? locate(s, job, range.path) : NULL;
}

const char *path_in_job(const Job *job, const File *file) {
    const Input *input = find_input(job, file);
    return file == job->main ? NULL : input ? input->name : file->path;
}

void forget_inputs(Job *job) {
    while (job->inputs.count > 0)
        free(job->inputs.items[--job->inputs.count].name);
}

typedef struct Run {
    Server *server;
    Job *job;
} Run;

static void take_input(const Run *run, File *file, const char *name, const void **data,
                       size_t *size) {
    look_at_disk(run->server, file);
    const Input *known = find_input(run->job, file);
    if (!known)
        PUSH(&run->job->inputs, (Input){file, format_text("%s", name)});
    *data = file->draft ? file->draft->text : file->text;
    *size = file->draft ? file->draft->size : file->size;
    // Through a link or a mapping, the library would take it for another file.
    if (known && strcmp(known->name, name) != 0 && *data && strstr(*data, "#pragma once"))
        *size = 0;
}

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
    const Run *run = user;
    take_input(run, locate(run->server, run->job, path), path, data, size);
    return *data != NULL;
}

typedef UmberResult *Work(UmberContext *context, const UmberCompileInfo *info);

static UmberResult *call_library(Server *s, const Job *job, Work *work, UmberCompileInfo info,
                                 const char *extra_flag) {
    size_t count = json_array_size(job->arguments);
    const char **arguments = allocate((count + 1) * sizeof *arguments);
    for (size_t i = 0; i <= count; i++)
        arguments[i] = i < count ? argument_at(job, i) : extra_flag;
    info.struct_size = sizeof info;
    info.arguments = arguments;
    info.argument_count = count + (extra_flag != NULL);
    info.flags |= UMBER_PATHS_ARE_NAMES;
    UmberResult *result = work(s->context, &info);
    free(arguments);
    return result;
}

static UmberResult *read_and_run(Server *s, Job *job, Work *work, UmberCompileInfo info,
                                 const char *extra_flag) {
    Run run = {s, job};
    info.read_file = read_file;
    info.user = &run;
    forget_inputs(job);
    if (!job->batch)
        take_input(&run, job->main, job->main->path, &info.source, &info.source_size);
    return call_library(s, job, work, info, extra_flag);
}

UmberResult *preprocess_job(Server *s, Job *job) {
    return read_and_run(s, job, umber_compile, (UmberCompileInfo){0}, "-P");
}

static bool read_nothing(void *user, const char *path, const void **data, size_t *size) {
    (void)user, (void)path;
    *data = NULL;
    *size = 0;
    return false;
}

UmberResult *analyse_text(Server *s, const Job *job, const char *text) {
    UmberCompileInfo info = {
        .source = text, .source_size = strlen(text), .read_file = read_nothing};
    return call_library(s, job, umber_analyse, info, NULL);
}

static uint32_t column_flags(const Server *s) {
    return s->counts_utf16 ? UMBER_UTF16_COLUMNS : 0;
}

UmberResult *analyse_aside(Server *s, const Job *job) {
    Job copy = *job;
    memset(&copy.inputs, 0, sizeof copy.inputs);
    UmberCompileInfo info = {.flags = UMBER_SKIP_CODE | column_flags(s)};
    UmberResult *result = read_and_run(s, &copy, umber_analyse, info, NULL);
    forget_inputs(&copy);
    free(copy.inputs.items);
    return result;
}

static UmberResult *run_job(Server *s, Job *job, Work *work, UmberCompileInfo info,
                            const char *extra_flag) {
    if (!job->batch)
        guess_arguments(s, job);
    UmberResult *result = read_and_run(s, job, work, info, extra_flag);
    const char *main = umber_result_dependency(result, 0);
    if (job->batch && main)
        job->main = file_at(s, job->folder, main);
    job->scanned = s->now;
    return result;
}

void scan_job(Server *s, Job *job) {
    UmberResult *result =
        run_job(s, job, umber_compile,
                (UmberCompileInfo){.flags = UMBER_FIND_FILES | UMBER_FIND_INCLUDES}, NULL);
    const UmberDiagnostic *first = umber_result_diagnostic(result, 0);
    if (job->batch && !job->main && first)
        complain(s, job->batch, job->line, first->message);
    umber_result_destroy(result);
}

UmberResult *compile_job(Server *s, Job *job, bool wants_listing) {
    // It keeps each version of a file that is being edited, so now and then it starts again.
    if (!s->cache || umber_cache_size(s->cache) > MAX_CACHE_SIZE) {
        umber_cache_destroy(s->cache);
        s->cache = umber_cache_create(NULL);
    }
    UmberCompileInfo info = {.flags = UMBER_CHECK_CACHE, .cache = s->cache};
    return run_job(s, job, umber_compile, info, wants_listing ? "-Fclisting" : NULL);
}

UmberResult *analyse_job(Server *s, Job *job, uint32_t flags) {
    flags |= column_flags(s);
    return run_job(s, job, umber_analyse, (UmberCompileInfo){.flags = flags}, NULL);
}

UmberResult *kept_analysis(Server *s, Job *job) {
    size_t slot = 0;
    while (slot + 1 < KEPT_ANALYSES && s->analyses[slot].job != job)
        slot++;
    Analysis analysis = s->analyses[slot];
    for (size_t i = 0; i < job->inputs.count; i++)
        look_at_disk(s, job->inputs.items[i].file);
    if (analysis.job != job || has_changed_since(job, analysis.made)) {
        umber_result_destroy(analysis.result);
        analysis = (Analysis){job, analyse_job(s, job, UMBER_SKIP_CODE), 0};
        analysis.made = s->now;
    }
    memmove(&s->analyses[1], &s->analyses[0], slot * sizeof analysis);
    s->analyses[0] = analysis;
    return analysis.result;
}

void forget_analyses(Server *s) {
    for (size_t i = 0; i < KEPT_ANALYSES; i++) {
        umber_result_destroy(s->analyses[i].result);
        s->analyses[i] = (Analysis){0};
    }
}
