// Removes and replaces a container's parts.
#include "driver/edits.h"

#include "driver/clashes.h"
#include "driver/dxil.h"
#include "driver/files.h"

static Str load(UmberResult *result, const Request *request, const char *path) {
    Job *job = &result->job;
    Str bytes = driver_read_input(job, request->binary_files, path, NULL, 0).bytes;
    if (strcmp(path, "-") != 0)
        vec_push(&job->arena, &result->dependencies, path);
    return bytes;
}

Str driver_load_root_signature(UmberResult *result, const Request *request, const char *path) {
    Job *job = &result->job;
    return driver_root_signature_in(job, load(result, request, path),
                                    str_format(&job->arena, "'%s'", path));
}

void driver_note_part_files(UmberResult *result, const Request *request) {
    const char *paths[] = {request->new_root_signature, request->trial_root_signature,
                           request->new_private_data};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            driver_note_input(result, paths[i], NULL);
}

static void remove_parts(DxilParts *parts, const char *tag) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parts->count; i++)
        if (strcmp(parts->items[i].tag, tag) != 0)
            parts->items[kept++] = parts->items[i];
    parts->count = kept;
}

static void replace_part(Job *job, DxilParts *parts, const char *tag, Str data) {
    remove_parts(parts, tag);
    dxil_add_part(&job->arena, parts, tag, data);
}

// A compile has done the same as it wrote.
static void edit_binary(UmberResult *result, const Request *request, Str container,
                        DxilParts *parts) {
    const DxilOptions *options = &request->compile.dxil;
    if (options->strip_debug) {
        remove_parts(parts, "ILDB");
        remove_parts(parts, "SRCI");
    }
    if (options->strip_reflection)
        remove_parts(parts, "STAT");
    if (options->strip_root_signature)
        remove_parts(parts, "RTS0");
    if (request->new_root_signature) {
        Str root_signature =
            driver_load_root_signature(result, request, request->new_root_signature);
        driver_check_root_signature(&result->job, container, root_signature);
        replace_part(&result->job, parts, "RTS0", root_signature);
    }
}

static bool has_edits(const Request *request) {
    const DxilOptions *options = &request->compile.dxil;
    return request->new_private_data || request->pdb_in_private ||
           (request->is_binary &&
            (options->strip_debug || options->strip_reflection || options->strip_root_signature ||
             request->strip_private_data || request->new_root_signature));
}

Str driver_edit_container(UmberResult *result, const Request *request, Str container, Str pdb) {
    Job *job = &result->job;
    if (request->trial_root_signature)
        driver_check_root_signature(
            job, container,
            driver_load_root_signature(result, request, request->trial_root_signature));
    if (!has_edits(request))
        return container;
    DxilParts parts = dxil_split_parts(job, container);
    const DxilPart *old = dxil_find_part(&parts, "PRIV");
    Str private_data = request->new_private_data ? load(result, request, request->new_private_data)
                       : request->pdb_in_private ? pdb
                       : old && !request->strip_private_data ? old->data
                                                             : (Str){0};
    if (request->is_binary)
        edit_binary(result, request, container, &parts);
    // It comes last, since its size may be odd.
    remove_parts(&parts, "PRIV");
    if (private_data.data)
        dxil_add_part(&job->arena, &parts, "PRIV", private_data);
    return driver_join_parts(job, &parts, dxil_is_signed(container));
}
