// Flags for a file that no batch compiles. It is checked as a library, which needs no entry point.
#include "lsp.h"

static void add_argument(Job *job, const char *argument) {
    json_array_append_new(job->arguments, json_string_nocheck(argument));
}

static void add_folder(Job *job, const char *folder, const char *path) {
    char *joined = join_path(folder, path);
    add_argument(job, "-I");
    add_argument(job, joined);
    free(joined);
}

static void add_definition(Job *job, const char *name, json_t *value) {
    char *spelt = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    char *definition = format_text("-D%s=%s", name, spelt ? spelt : json_string_value(value));
    add_argument(job, definition);
    free(definition);
    free(spelt);
}

// Returns whether the file says that none above it counts. Those below have been read already.
static bool read_shader_tools_config(Server *s, Job *job, const char *folder, json_t *defined) {
    const File *file = read_setting(s, folder, "shadertoolsconfig.json");
    if (!file->text)
        return false;
    json_error_t error;
    json_t *config = json_loadb(file->text, file->size, 0, &error), *value;
    if (!config)
        complain(s, file, (uint32_t)error.line, error.text);
    const char *name;
    json_object_foreach(json_object_get(config, "hlsl.preprocessorDefinitions"), name, value) {
        if (!json_object_get(defined, name))
            add_definition(job, name, value);
        json_object_set(defined, name, value);
    }
    const json_t *folders = json_object_get(config, "hlsl.additionalIncludeDirectories");
    for (size_t i = 0; i < json_array_size(folders); i++)
        if (json_is_string(json_array_get(folders, i)))
            add_folder(job, folder, json_string_value(json_array_get(folders, i)));
    json_object_foreach(json_object_get(config, "hlsl.virtualDirectoryMappings"), name, value) {
        char *path = json_is_string(value) ? join_path(folder, json_string_value(value)) : NULL;
        if (path && !json_object_get(job->mappings, name))
            json_object_set_new(job->mappings, name, json_string_nocheck(path));
        free(path);
    }
    bool is_root = json_is_true(json_object_get(config, "root"));
    json_decref(config);
    return is_root;
}

// The batch's job whose source's path starts most like the file's. Null if there is none.
static const Job *nearest_job(const Server *s, const File *file) {
    const Job *nearest = NULL;
    for (size_t i = 0, best = 0; i < s->batch_job_count; i++) {
        const Job *job = s->jobs.items[i];
        size_t length = 0;
        while (job->main && file->path[length] && file->path[length] == job->main->path[length])
            length++;
        if (length > best) {
            best = length;
            nearest = job;
        }
    }
    return nearest;
}

static void borrow_flags(Job *job, const Job *lender) {
    static const char *const flags[] = {"-D", "-HV"};
    for (size_t i = 0; i < json_array_size(lender->arguments); i++) {
        const char *value = flag_value(lender, &i, "I");
        if (value)
            add_folder(job, lender->folder, value);
        for (size_t j = 0; j < COUNT_OF(flags) && !value && i < json_array_size(lender->arguments);
             j++) {
            if ((value = flag_value(lender, &i, flags[j] + 1)) != NULL) {
                add_argument(job, flags[j]);
                add_argument(job, value);
            }
        }
    }
}

static bool mentions_vulkan(const Job *job) {
    for (size_t i = 0; i < job->inputs.count; i++)
        if (job->inputs.items[i].file->text && strstr(job->inputs.items[i].file->text, "vk::"))
            return true;
    return job->main->text && strstr(job->main->text, "vk::");
}

void guess_arguments(Server *s, Job *job) {
    json_array_clear(job->arguments);
    json_decref(job->mappings);
    job->mappings = json_object();
    const Job *lender = nearest_job(s, job->main);
    if (lender)
        borrow_flags(job, lender);

    json_t *defined = json_object();
    char *folder = format_text("%s", job->main->path);
    for (bool is_root = false; !is_root && strchr(folder, '/');) {
        *strrchr(folder, '/') = '\0';
        is_root = read_shader_tools_config(s, job, folder, defined);
    }
    free(folder);
    json_decref(defined);

    for (size_t i = 0; i < json_array_size(s->roots); i++)
        add_folder(job, "", json_string_value(json_array_get(s->roots, i)));
    add_argument(job, "-Tlib_6_8");
    if (!lender || has_flag(lender, "enable-16bit-types"))
        add_argument(job, "-enable-16bit-types");
    if (lender ? has_flag(lender, "spirv") : mentions_vulkan(job)) {
        add_argument(job, "-spirv");
        add_argument(job, "-fspv-target-env=vulkan1.3");
    }
    add_argument(job, job->main->path);
}
