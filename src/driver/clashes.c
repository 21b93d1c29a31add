// Finds which files a call reads and writes, and whether any two are one.
#include "driver/clashes.h"

#include "driver/disk.h"
#include "driver/files.h"

void driver_note_input(UmberResult *result, const char *path, const uint64_t identity[2]) {
    UmberFile file = {.path = path};
    if (identity)
        memcpy(file.identity, identity, 2 * sizeof *identity);
    vec_push(&result->job.arena, &result->files, file);
}

static bool is_identified(const UmberFile *file) {
    return (file->identity[0] | file->identity[1] | file->identity[2]) != 0;
}

// The identity stays zero for what is no regular file. Where the caller serves the files, or the
// folder is still to be made, the path is all that there is to go by.
static DiskIdentity identify(UmberResult *result, UmberFile *file) {
    DiskIdentity found = {0};
    if (!result->has_callers_files)
        found = driver_identify_on_disk(&result->job, file->path);
    if (result->has_callers_files || found.lacks_folder) {
        Str path = driver_resolve_dots(&result->job.arena, file->path);
        found.identity[2] = hash_bytes_wide(path.data, path.length);
    }
    file->lacks_folder = found.lacks_folder;
    memcpy(file->identity, found.identity, sizeof file->identity);
    file->link = found.link;
    return found;
}

static void identify_inputs(UmberResult *result) {
    for (uint32_t i = 0; i < result->files.count; i++)
        if (!is_identified(&result->files.items[i]))
            identify(result, &result->files.items[i]);
}

// Any number of outputs may go to an inherited descriptor, even one that is open on a file.
static bool is_file_path(const char *path) {
    Str rest = str_of(path ? path : "-");
    return !str_equal(rest, STR("-")) && !str_take_prefix(&rest, "/dev/std") &&
           !str_take_prefix(&rest, "/dev/fd/") && !str_take_prefix(&rest, "/proc/self/fd/");
}

// Returns false after an error.
static bool claim_output(UmberResult *result, const char *path) {
    if (!is_file_path(path))
        return true;
    identify_inputs(result);
    UmberFile output = {.path = path, .is_output = true};
    identify(result, &output);
    if (!is_identified(&output))
        return true;
    for (uint32_t i = 0; i < result->files.count; i++) {
        const UmberFile *other = &result->files.items[i];
        if (!umber_files_clash(&output, other))
            continue;
        result->status = UMBER_BAD_ARGUMENTS;
        if (other->is_output)
            job_error(&result->job, 0, "the outputs '%s' and '%s' are one file", other->path, path);
        else
            job_error(&result->job, 0, "the output '%s' would replace the input '%s'", path,
                      other->path);
        return false;
    }
    vec_push(&result->job.arena, &result->files, output);
    return true;
}

void driver_check_clashes(UmberResult *result) {
    const char *messages_path = result->messages_path;
    result->messages_path = NULL; // one error too many abandons the check
    for (uint32_t i = 0; i < result->outputs.count; i++)
        if (!claim_output(result, result->outputs.items[i].path))
            return;
    if (claim_output(result, messages_path))
        result->messages_path = messages_path;
}

// Whether a file is what a compile leaves, by its name or else by its first bytes. This spares a
// batch that is run again from searching its sources for includes.
static bool is_compiled(const char *path) {
    static const char extensions[][6] = {".dxil", ".cso", ".spv", ".wgsl", ".json", ".d", ".pdb"};
    static const char starts[][20] = {"DXBC", "\x03\x02\x23\x07", "const unsigned char",
                                      "Microsoft C/C++ MSF"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (strcmp(extension, extensions[i]) == 0)
            return true;
    char bytes[sizeof starts[0]];
    Str start = {bytes, 0};
    int descriptor = driver_open_on_disk(path);
    if (descriptor >= 0) {
        driver_read_on_disk(descriptor, bytes, sizeof bytes, &start.length);
        driver_close_on_disk(descriptor);
    }
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_take_prefix(&start, starts[i]))
            return true;
    return str_take_prefix(&start, "STAT") && start.length > 0 &&
           memchr(start.data, '\0', start.length);
}

// A PDB that goes to a folder is named by a hash, which is not known until it is compiled. So this
// one name stands for all such in a folder. Jobs may share it, since PDBs of one hash describe one
// program; it clashes with any file that has a name of that form and is named outright.
static const char any_hash[] = "HASH.pdb";
enum { HASH_DIGITS = 32 };

static void publish_output(UmberResult *result, UmberOutput output) {
    if (!is_file_path(output.path))
        return;
    Arena *arena = &result->job.arena;
    bool is_in_folder =
        output.kind == UMBER_OUTPUT_PDB && output.path[strlen(output.path) - 1] == '/';
    UmberFile file = {.path = is_in_folder ? str_format(arena, "%s%s", output.path, any_hash)
                                           : output.path,
                      .is_output = true};
    const char *existing = identify(result, &file).existing;
    if (is_in_folder)
        file.link = hash_bytes_wide(output.data, output.size);
    file.may_be_included =
        output.kind == UMBER_OUTPUT_PREPROCESSED || (existing && !is_compiled(existing));
    vec_push(arena, &result->files, file);
}

static void publish_if_named_by_hash(UmberResult *result, const char *path) {
    size_t length = strlen(path), name_length = HASH_DIGITS + strlen(".pdb");
    const char *name = length >= name_length ? path + length - name_length : path;
    if (strspn(name, "0123456789abcdef") != HASH_DIGITS ||
        strcmp(name + HASH_DIGITS, ".pdb") != 0 || (name > path && !strchr("/\\", name[-1])))
        return;
    Arena *arena = &result->job.arena;
    UmberFile file = {.path = str_format(arena, "%.*s%s", (int)(name - path), path, any_hash)};
    identify(result, &file);
    file.path = path;
    vec_push(arena, &result->files, file);
}

void driver_publish_files(UmberResult *result) {
    // A file that was sought in vain matters only if that stopped the job.
    for (uint32_t i = 0; i < result->missing_paths.count && result->job.error_count > 0; i++)
        driver_note_input(result, result->missing_paths.items[i], NULL);
    identify_inputs(result);
    for (uint32_t i = 0; i < result->outputs.count; i++)
        publish_output(result, result->outputs.items[i]);
    publish_output(result,
                   (UmberOutput){.kind = UMBER_OUTPUT_MESSAGES, .path = result->messages_path});
    for (uint32_t count = result->files.count, i = 0; i < count; i++)
        publish_if_named_by_hash(result, result->files.items[i].path);
    result->outputs.count = 0;
    result->messages_path = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < result->files.count; i++)
        if (is_identified(&result->files.items[i]))
            result->files.items[kept++] = result->files.items[i];
    result->files.count = kept;
}

// An output is renamed into its place, so two hard links become two files, and neither is lost.
bool umber_files_clash(const UmberFile *a, const UmberFile *b) {
    if (memcmp(a->identity, b->identity, sizeof a->identity) != 0)
        return false;
    return a->is_output && b->is_output ? a->link == b->link : a->is_output || b->is_output;
}

const UmberFile *umber_result_file(const UmberResult *result, size_t index) {
    bool exists = result && result->only_finds_files && index < result->files.count;
    return exists ? &result->files.items[index] : NULL;
}

static void find_input(UmberResult *result, const void *path) {
    result->only_finds_files = true;
    if (!path)
        driver_bad_arguments(result, "the path is a null pointer");
    driver_note_input(result, str_copy(&result->job.arena, str_of(path)), NULL);
}

UmberResult *umber_find_input(UmberContext *context, const char *path) {
    return driver_call(context, find_input, path);
}
