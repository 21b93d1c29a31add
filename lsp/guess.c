// Flags for a file that no batch compiles. It is checked as a library, which needs no entry point.
#include "lsp.h"

static void add_argument(Job *job, const char *argument) {
    json_array_append_new(job->arguments, json_string_nocheck(argument));
}

// Frees the argument.
static void add_joined(Job *job, char *argument) {
    add_argument(job, argument);
    free(argument);
}

static void add_folder(Job *job, const char *folder, const char *path) {
    add_argument(job, "-I");
    add_joined(job, join_path(folder, path));
}

static void add_definition(Job *job, const char *name, json_t *value) {
    char *spelt = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    add_joined(job, format_text("-D%s=%s", name, spelt ? spelt : json_string_value(value)));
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
        size_t length = job->main ? common_length(file->path, job->main->path) : 0;
        if (length > best) {
            best = length;
            nearest = job;
        }
    }
    return nearest;
}

static void borrow_flags(Job *job, const Job *lender) {
    static const char *const flags[] = {"I", "D", "HV", "Wno-"};
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++) {
        for (size_t i = 0; i < json_array_size(lender->arguments); i++) {
            const char *value = flag_value(lender, &i, flags[flag]);
            if (value && flag == 0)
                add_folder(job, lender->folder, value);
            else if (value)
                add_joined(job, format_text("-%s%s", flags[flag], value));
        }
    }
}

static void add_mapping(Job *job, const char *root, const Include *include) {
    char *start = join_path(root, include->alias), *real = system_real_path(start);
    if (!real && !json_object_get(job->mappings, start))
        json_object_set_new_nocheck(job->mappings, start, json_string_nocheck(include->folder));
    free(real);
    free(start);
}

// The workspace's own folders, and then those in which its includes turn out to be.
static void add_found_folders(const Server *s, Job *job, Files files) {
    const char *root = "";
    for (size_t i = 0; i < json_array_size(s->roots); i++)
        add_folder(job, "", root = json_string_value(json_array_get(s->roots, i)));
    for (size_t i = 0; i < files.count; i++) {
        for (size_t j = 0; j < files.items[i]->includes.count; j++) {
            const Include *include = &files.items[i]->includes.items[j];
            if (include->alias)
                add_mapping(job, root, include);
            else if (include->folder && !has_string(job->arguments, include->folder))
                add_folder(job, "", include->folder);
        }
    }
}

static size_t count_mentions(Files files, const char *text) {
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++)
        for (const char *at = files.items[i]->text; at && (at = strstr(at, text)) != NULL; at++)
            count++;
    return count;
}

// A shader for both targets hides its `vk::` from DXIL.
static bool is_for_vulkan(Server *s, Job *job, Files files) {
    size_t mentions = count_mentions(files, "vk::");
    if (mentions != job->vulkan_mentions) {
        UmberResult *result = preprocess_job(s, job);
        const UmberOutput *text = umber_result_find_output(result, UMBER_OUTPUT_PREPROCESSED);
        job->is_for_vulkan = mentions > 0 && (!text || strstr(text->data, "vk::"));
        job->vulkan_mentions = mentions;
        umber_result_destroy(result);
    }
    return job->is_for_vulkan;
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

    Files files = {0};
    PUSH(&files, job->main);
    add_included(s, &files);
    add_found_folders(s, job, files);
    add_argument(job, job->main->path);
    add_argument(job, "-Tlib_6_9");
    if (count_mentions(files, "raypayload") == 0)
        add_argument(job, "-disable-payload-qualifiers");
    if (!lender || has_flag(lender, "enable-16bit-types"))
        add_argument(job, "-enable-16bit-types");
    if (lender ? has_flag(lender, "spirv") : is_for_vulkan(s, job, files)) {
        add_argument(job, "-spirv");
        add_argument(job, "-fspv-target-env=vulkan1.3");
    }
    free(files.items);
}
