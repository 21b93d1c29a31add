// Chooses the outputs' paths, and makes those outputs that come from the compiled shader.
#include "driver/outputs.h"

#include "driver/build_files.h"
#include "driver/dxil.h"
#include "driver/edits.h"
#include "driver/pdb.h"
#include "spirv/core/text.h"

static const char *default_target(const Request *request) {
    const char *choices[] = {request->object_path, request->header_path, request->listing_path,
                             request->preprocessed_path};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] && strcmp(choices[i], "-") != 0)
            return choices[i];
    return request->input;
}

static const char *beside_input(Job *job, const Request *request, const char *extension) {
    bool is_standard_input = strcmp(request->input, "-") == 0;
    return is_standard_input ? "-" : driver_with_extension(&job->arena, request->input, extension);
}

// dxc passes over these in silence, so one command line may serve both of its targets.
static void drop_unless_dxil(Job *job, const Request *request, const char *flag,
                             const char **path) {
    if (*path && !request->backend->has_container) {
        job_warning(job, WARNING_GENERAL, 0, "%s writes nothing, since it is for DXIL alone", flag);
        *path = NULL;
    }
}

static void settle_container_paths(Job *job, Request *request) {
    drop_unless_dxil(job, request, "-Frs", &request->root_signature_path);
    drop_unless_dxil(job, request, "-Fsh", &request->hash_path);
    drop_unless_dxil(job, request, "-Fd", &request->pdb_path);
    drop_unless_dxil(job, request, "-getprivate", &request->private_data_path);
    if (!request->backend->has_container) {
        request->new_private_data = request->new_root_signature = request->trial_root_signature =
            NULL;
        request->pdb_in_private = false;
    }
    if (!request->compile.dxil.makes_pdb && (request->pdb_path || request->pdb_in_private)) {
        job_warning(job, WARNING_GENERAL, 0, "%s writes nothing without a shader and -Zi or -Zs",
                    request->pdb_path ? "-Fd" : "-Qpdb_in_private");
        request->pdb_path = NULL;
        request->pdb_in_private = false;
    }
}

void driver_settle_paths(Job *job, Request *request, bool lists_by_default) {
    if (!request->preprocess_only)
        request->preprocessed_path = NULL;
    else if (!request->preprocessed_path)
        request->preprocessed_path = beside_input(job, request, ".i");
    if (!request->depfile_target)
        request->depfile_target = default_target(request);
    if (!request->depfile_path && (request->write_depfile || request->dependencies_only))
        request->depfile_path = request->write_depfile ? beside_input(job, request, ".d") : "-";

    if (lists_by_default && !request->object_path && !request->header_path &&
        !request->listing_path && !request->reflection_path && !request->root_signature_path &&
        !request->pdb_path && !request->private_data_path && !request->trial_root_signature &&
        !request->time_trace_path)
        request->listing_path = "-";
    if (request->preprocess_only && request->object_path && !request->depfile_path)
        job_warning(job, WARNING_GENERAL, 0, "-Fo is ignored with -P, whose output -Fi names");
    if (request->preprocess_only || request->dependencies_only)
        request->object_path = request->header_path = request->listing_path =
            request->reflection_path = request->root_signature_path = request->hash_path =
                request->pdb_path = request->private_data_path = NULL;
    else
        settle_container_paths(job, request);
}

void driver_add_planned_outputs(UmberResult *result, const Request *request) {
    const char *paths[] = {[UMBER_OUTPUT_OBJECT] = request->object_path,
                           [UMBER_OUTPUT_LISTING] = request->listing_path,
                           [UMBER_OUTPUT_HEADER] = request->header_path,
                           [UMBER_OUTPUT_PREPROCESSED] = request->preprocessed_path,
                           [UMBER_OUTPUT_DEPFILE] = request->depfile_path,
                           [UMBER_OUTPUT_REFLECTION] = request->reflection_path,
                           [UMBER_OUTPUT_ROOT_SIGNATURE] = request->root_signature_path,
                           [UMBER_OUTPUT_HASH] = request->hash_path,
                           [UMBER_OUTPUT_PDB] = request->pdb_path,
                           [UMBER_OUTPUT_PRIVATE_DATA] = request->private_data_path,
                           [UMBER_OUTPUT_TIME_TRACE] = request->time_trace_path};
    for (size_t kind = 0; kind < COUNT_OF(paths); kind++)
        if (paths[kind])
            driver_add_output(result, (UmberOutputKind)kind, paths[kind],
                              str_of(request->compile.command_line));
}

// Returns the text of -Fc, followed by a null.
static Str list_object(Job *job, const Request *request, Str object) {
    bool is_text = request->backend->is_text || request->emit_ir || request->emit_source_ir;
    if (is_text && !request->is_binary)
        return object;
    if (dxil_is_container(object))
        return driver_list_dxil(job, object);
    SpirvModule module;
    Text listing = {.arena = &job->arena};
    if (spirv_parse(job, object.data, object.length, SPIRV_PARSE_KEEP_UNKNOWN, &module))
        spirv_disassemble(job, &module, 0, &listing);
    return text_finish(&listing);
}

// Adds it if it is named or all are wanted, and warns with `lack` if it is named and empty.
static void add_if_wanted(UmberResult *result, const Request *request, UmberOutputKind kind,
                          const char *path, Str bytes, const char *lack) {
    if (bytes.length > 0 && (path || request->wants_all_outputs))
        driver_add_output(result, kind, path, bytes);
    else if (path)
        job_warning(&result->job, WARNING_GENERAL, 0, "%s", lack);
}

static bool names_json(const char *path) {
    const char *extension = strrchr(path, '.');
    return strcmp(path, "-") == 0 ||
           (extension && str_equal_ignoring_case(str_of(extension), STR(".json")));
}

static void add_reflection(UmberResult *result, const Request *request, const Shader *shader,
                           Str unstripped) {
    const char *path = request->reflection_path;
    bool names_parts = path && dxil_is_container(unstripped) && !names_json(path);
    if (path)
        driver_add_reflection(result, shader, names_parts ? NULL : path);
    if (names_parts || request->wants_all_outputs)
        add_if_wanted(result, request, UMBER_OUTPUT_REFLECTION_PARTS, names_parts ? path : NULL,
                      driver_reflection_parts(&result->job, unstripped),
                      "-Fre writes nothing: there is no shader to describe");
}

static void add_private_data(UmberResult *result, const char *path, Str container) {
    Job *job = &result->job;
    DxilParts parts = dxil_split_parts(job, container);
    const DxilPart *part = dxil_find_part(&parts, "PRIV");
    if (!part)
        job_fatal(job, 0, "the shader has no private data to write");
    driver_add_output(result, UMBER_OUTPUT_PRIVATE_DATA, path,
                      (Str){str_copy(&job->arena, part->data), part->data.length}); // aligned
}

// Returns its container, if anything asks for that.
static Str add_root_signature(UmberResult *result, const Request *request, Str container) {
    if (!request->root_signature_path && !request->extract_root_signature &&
        !request->wants_all_outputs)
        return STR("");
    Str alone = driver_extract_root_signature(&result->job, &request->compile, container);
    if (request->extract_root_signature && alone.length == 0)
        job_fatal(&result->job, 0, "the shader has no root signature to write");
    add_if_wanted(result, request, UMBER_OUTPUT_ROOT_SIGNATURE, request->root_signature_path, alone,
                  "-Frs writes nothing: the shader has no root signature");
    return alone;
}

void driver_add_shader_outputs(UmberResult *result, const Request *request, const Shader *shader) {
    Job *job = &result->job;
    bool is_ir = (request->emit_ir || request->emit_source_ir) && !request->is_binary;
    // The object is the first output, though it is known only after some others.
    uint32_t first = result->outputs.count;
    driver_add_output(result, UMBER_OUTPUT_OBJECT, request->object_path, STR(""));
    Str pdb = request->compile.dxil.makes_pdb && !is_ir ? driver_add_pdb(result, request, shader)
                                                        : (Str){0};
    Str edited = driver_edit_container(result, request, shader->object, pdb);
    Str unstripped = shader->unstripped.data ? shader->unstripped : shader->object;
    Str root_signature =
        add_root_signature(result, request, request->new_root_signature ? edited : unstripped);
    Str object = request->extract_root_signature ? root_signature : edited;
    result->outputs.items[first].data = object.data;
    result->outputs.items[first].size = object.length;

    if (request->header_path)
        driver_add_header(result, request, object);
    if (request->listing_path)
        driver_add_output(result, UMBER_OUTPUT_LISTING, request->listing_path,
                          list_object(job, request, object));
    add_reflection(result, request, shader, unstripped);
    if (request->hash_path || request->wants_all_outputs)
        add_if_wanted(result, request, UMBER_OUTPUT_HASH, request->hash_path,
                      driver_shader_hash(job, shader),
                      "-Fsh writes nothing: there is no shader to hash");
    // What is replaced or stripped can be saved in the same run.
    if (request->private_data_path)
        add_private_data(result, request->private_data_path,
                         request->is_binary ? shader->object : edited);
}
