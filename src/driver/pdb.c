// Gathers the parts of a PDB, and the API that reads one.
#include "driver/pdb.h"

#include "driver/dxil.h"
#include "driver/flags.h"
#include "dxil/container/identity.h"
#include "dxil/container/pdb.h"
#include "dxil/container/sources.h"
#include "dxil/read/tuple.h"

static void copy_part(Job *job, const DxilParts *from, const char *tag, DxilParts *to) {
    const DxilPart *part = dxil_find_part(from, tag);
    if (part)
        vec_push(&job->arena, to, *part);
}

// Tools reflect a PDB as they would the shader.
static Str join_pdb(Job *job, const DxilParts *shader, DxilParts *parts, Str hash) {
    copy_part(job, shader, "STAT", parts);
    copy_part(job, shader, "RDAT", parts);
    Str container = dxil_join_parts(&job->arena, parts, false);
    return dxil_write_pdb(&job->arena, (DxilPdb){dxil_hash_digest(hash), container});
}

static Str pdb_of_compile(Job *job, const CompileOptions *options, const Shader *shader,
                          const char *name) {
    Arena *arena = &job->arena;
    DxilSources sources = dxil_gather_sources(job, options);
    DxilParts parts = {0};
    dxil_add_part(arena, &parts, "ILDN", dxil_name_part(arena, name));
    dxil_add_part(arena, &parts, "HASH", shader->hash);
    if (!dxil_keeps_sources_in_module(&sources, options))
        dxil_add_part(arena, &parts, "SRCI", dxil_sources_part(arena, &sources));
    dxil_add_part(arena, &parts, "VERS", dxil_version_part(arena, umber_compiler_version()));
    dxil_add_part(arena, &parts, "ILDB", shader->debug_module);
    DxilParts own =
        dxil_split_parts(job, shader->unstripped.data ? shader->unstripped : shader->object);
    return join_pdb(job, &own, &parts, shader->hash);
}

static Str pdb_of_binary(Job *job, Str binary, Str hash) {
    DxilParts given = dxil_split_parts(job, binary), parts = {0};
    const DxilPart *private_data = dxil_find_part(&given, "PRIV");
    if (private_data && dxil_is_pdb(private_data->data))
        return (Str){str_copy(&job->arena, private_data->data), private_data->data.length};
    if (!dxil_find_part(&given, "ILDB") || hash.length != UMBER_HASH_SIZE)
        job_fatal(job, 0, "the shader has no debug information to put in a PDB; -Zi embeds it");
    copy_part(job, &given, "ILDN", &parts);
    dxil_add_part(&job->arena, &parts, "HASH", hash);
    copy_part(job, &given, "SRCI", &parts);
    copy_part(job, &given, "VERS", &parts);
    copy_part(job, &given, "ILDB", &parts);
    return join_pdb(job, &given, &parts, hash);
}

// In a folder the name is always the hash's: one from a binary might be that of any file.
Str driver_add_pdb(UmberResult *result, const Request *request, const Shader *shader) {
    Job *job = &result->job;
    const char *path = request->pdb_path, *name = request->compile.dxil.pdb_name;
    Str hash = driver_shader_hash(job, shader), pdb = {0};
    if (request->is_binary)
        pdb = pdb_of_binary(job, shader->object, hash);
    if (!name && hash.length != UMBER_HASH_SIZE)
        job_fatal(job, 0, "the shader has no hash to name its PDB by");
    if (!name) {
        name = dxil_pdb_name_of_hash(&job->arena, hash);
        path = path ? str_format(&job->arena, "%s%s", path, name) : NULL;
    }
    if (!request->is_binary)
        pdb = pdb_of_compile(job, &request->compile, shader, name);
    result->pdb_name = name;
    driver_add_output(result, UMBER_OUTPUT_PDB, path, pdb);
    return pdb;
}

const char *umber_result_pdb_name(const UmberResult *result) {
    return umber_result_find_output(result, UMBER_OUTPUT_PDB) ? result->pdb_name : NULL;
}

static DxilSources sources_of_module(Job *job, Str bitcode) {
    const BcModule *module = bc_read(job, bitcode);
    DxilTuple files = dxil_named_tuple(module, "dx.source.contents"),
              lists = dxil_named_tuple(module, "dx.source.args");
    DxilSources sources = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        DxilTuple pair = dxil_tuple_at(files, i);
        const char *path = atom_text(&job->atoms, dxil_string_at(pair, 0));
        Str text = atom_str(&job->atoms, dxil_string_at(pair, 1));
        if (*path)
            vec_push(&job->arena, &sources.files, (UmberSource){path, text.data, text.length});
    }
    DxilTuple list = lists.count > 0 ? dxil_tuple_at(lists, 0) : lists;
    StringList words = {0};
    for (uint32_t i = 0; i < list.count; i++)
        vec_push(&job->arena, &words, atom_text(&job->atoms, dxil_string_at(list, i)));
    sources.arguments = driver_pair_arguments(&job->arena, &words, NULL);
    return sources;
}

static void publish_sources(Arena *arena, const DxilSources *sources, UmberPdb *pdb) {
    const UmberSource **files = NEW_ARRAY(arena, const UmberSource *, sources->files.count);
    const UmberArgument **arguments =
        NEW_ARRAY(arena, const UmberArgument *, sources->arguments.count);
    for (uint32_t i = 0; i < sources->files.count; i++)
        files[i] = &sources->files.items[i];
    pdb->entry_point = "main";
    for (uint32_t i = 0; i < sources->arguments.count; i++) {
        const UmberArgument *argument = arguments[i] = &sources->arguments.items[i];
        if (strcmp(argument->name, "E") == 0 && *argument->value)
            pdb->entry_point = argument->value;
        if (strcmp(argument->name, "T") == 0)
            pdb->profile = argument->value;
    }
    pdb->sources = files;
    pdb->source_count = sources->files.count;
    pdb->arguments = arguments;
    pdb->argument_count = sources->arguments.count;
}

// A debug module alone is what older compilers wrote for -Fd.
static DxilParts parts_of(Job *job, Str bytes) {
    DxilParts parts = {0};
    if (dxil_is_pdb(bytes) || dxil_is_container(bytes))
        return dxil_split_parts(job, driver_find_container(job, bytes, NULL));
    if (!dxil_is_program_part(bytes))
        job_fatal(job, 0, "this is not a PDB, a DXIL container or a debug module");
    dxil_add_part(&job->arena, &parts, "ILDB", bytes);
    return parts;
}

static void read_pdb(UmberResult *result, const void *given) {
    Job *job = &result->job;
    UmberPdbInfo info;
    driver_copy_struct(&info, sizeof info, given);
    if (!info.data)
        driver_bad_arguments(result, "the PDB is a null pointer");
    DxilParts parts = parts_of(job, (Str){info.data, info.size});
    const DxilPart *name = dxil_find_part(&parts, "ILDN"), *hash = dxil_find_part(&parts, "HASH"),
                   *version = dxil_find_part(&parts, "VERS"),
                   *text = dxil_find_part(&parts, "SRCI"), *module = dxil_find_part(&parts, "ILDB");
    UmberPdb *pdb = NEW(&job->arena, UmberPdb);
    pdb->name = name ? dxil_read_name_part(job, name->data) : NULL;
    pdb->compiler = version ? dxil_read_version_part(job, version->data) : NULL;
    if (hash && hash->data.length == UMBER_HASH_SIZE)
        pdb->hash = arena_copy(&job->arena, hash->data.data, UMBER_HASH_SIZE);
    pdb->has_debug_module = module != NULL;
    DxilSources sources = {0};
    if (text)
        sources = dxil_read_sources_part(job, text->data, info.decompress, info.user);
    if (module && sources.files.count == 0)
        sources = sources_of_module(job, dxil_part_bitcode(job, module->data));
    publish_sources(&job->arena, &sources, pdb);
    result->pdb = pdb;
}

UmberResult *umber_read_pdb(UmberContext *context, const UmberPdbInfo *info) {
    return driver_call(context, read_pdb, info);
}

const UmberPdb *umber_result_pdb(const UmberResult *result) {
    return result && result->status == UMBER_OK ? result->pdb : NULL;
}
