// Chooses the outputs' paths, and makes those outputs that come from the compiled shader.
#include "driver/outputs.h"

#include "driver/build_files.h"
#include "driver/dxil.h"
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
        !request->listing_path && !request->reflection_path && !request->root_signature_path)
        request->listing_path = "-";
    if (request->preprocess_only && request->object_path && !request->depfile_path)
        job_warning(job, WARNING_GENERAL, 0, "-Fo is ignored with -P, whose output -Fi names");
    if (request->preprocess_only || request->dependencies_only)
        request->object_path = request->header_path = request->listing_path =
            request->reflection_path = request->root_signature_path = request->hash_path = NULL;
    drop_unless_dxil(job, request, "-Frs", &request->root_signature_path);
    drop_unless_dxil(job, request, "-Fsh", &request->hash_path);
}

void driver_add_empty_outputs(UmberResult *result, const Request *request) {
    const char *paths[] = {[UMBER_OUTPUT_OBJECT] = request->object_path,
                           [UMBER_OUTPUT_LISTING] = request->listing_path,
                           [UMBER_OUTPUT_HEADER] = request->header_path,
                           [UMBER_OUTPUT_PREPROCESSED] = request->preprocessed_path,
                           [UMBER_OUTPUT_DEPFILE] = request->depfile_path,
                           [UMBER_OUTPUT_REFLECTION] = request->reflection_path,
                           [UMBER_OUTPUT_ROOT_SIGNATURE] = request->root_signature_path,
                           [UMBER_OUTPUT_HASH] = request->hash_path};
    for (size_t kind = 0; kind < COUNT_OF(paths); kind++)
        if (paths[kind])
            driver_add_output(result, (UmberOutputKind)kind, paths[kind], STR(""));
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

void driver_add_shader_outputs(UmberResult *result, const Request *request, const Shader *shader) {
    Job *job = &result->job;
    Str object = shader->object, root_signature = {0};
    if (request->root_signature_path || request->extract_root_signature)
        root_signature = driver_extract_root_signature(
            job, &request->compile, shader->unstripped.data ? shader->unstripped : object);
    if (request->extract_root_signature && root_signature.length == 0)
        job_fatal(job, 0, "the shader has no root signature to write");
    Str first = request->extract_root_signature ? root_signature : object;
    driver_add_output(result, UMBER_OUTPUT_OBJECT, request->object_path, first);
    if (request->header_path)
        driver_add_header(result, request, first);
    if (request->listing_path)
        driver_add_output(result, UMBER_OUTPUT_LISTING, request->listing_path,
                          list_object(job, request, first));
    if (request->reflection_path)
        driver_add_reflection(result, shader, request->reflection_path);
    if (request->root_signature_path && root_signature.length == 0)
        job_warning(job, WARNING_GENERAL, 0,
                    "-Frs writes nothing: the shader has no root signature");
    else if (request->root_signature_path)
        driver_add_output(result, UMBER_OUTPUT_ROOT_SIGNATURE, request->root_signature_path,
                          root_signature);
    Str hash = request->hash_path ? driver_shader_hash(job, object) : STR("");
    if (request->hash_path && hash.length == 0)
        job_warning(job, WARNING_GENERAL, 0, "-Fsh writes nothing: there is no shader to hash");
    else if (request->hash_path)
        driver_add_output(result, UMBER_OUTPUT_HASH, request->hash_path, hash);
}
