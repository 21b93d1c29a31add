// DXIL's row, root signatures that come from a macro, and the tools that take a container.
#include "driver/dxil.h"

#include "dxil/container/identity.h"
#include "dxil/container/pdb.h"
#include "dxil/read/read.h"
#include "dxil/val/val.h"
#include "dxil/write/write.h"
#include "legalise/legalise.h"

static Shader write_shader(IrModule *module, const ShaderOrder *order) {
    DxilShader shader = dxil_write(module, order->root_signature, order->is_described);
    return (Shader){.object = shader.container,
                    .unstripped = shader.unstripped,
                    .hash = shader.hash,
                    .debug_module = shader.debug_module};
}

const Backend backend_dxil = {.target = &target_dxil,
                              .has_container = true,
                              .legalise = legalise_to_scalars,
                              .write = write_shader};

// Root signatures hold no escapes but those of white space.
static void append_string(Text *text, Str quoted) {
    const char *at = quoted.data + 1, *end = quoted.data + quoted.length - 1;
    for (const char *escape; (escape = memchr(at, '\\', (size_t)(end - at))); at = escape + 2) {
        text_append(text, (Str){at, (size_t)(escape - at)});
        text_putc(text, ' ');
        if (escape + 1 == end)
            return;
    }
    text_append(text, (Str){at, (size_t)(end - at)});
}

// An engine has few root signatures, so a cache keeps each as it would a shader.
static Str compile_root_signature(Job *job, const CompileOptions *options, Str text, SourceLoc loc,
                                  CacheLoan *loan) {
    DxilRootVersion version = options->dxil.root_signature_1_0 ? DXIL_ROOT_1_0 : DXIL_ROOT_1_1;
    DxilRootScope scope = options->dxil.root_signature_only ? DXIL_ROOT_ALONE : DXIL_ROOT_GLOBAL;
    if (!loan || !loan->cache)
        return dxil_compile_root_signature(job, text, loc, version, scope);
    uint64_t key = hash_mix_wide(hash_bytes_wide(text.data, text.length), version << 8 | scope);
    Shader kept = {0};
    if (cache_find_shader(loan, job, key, &kept))
        return kept.object;
    kept.object = dxil_compile_root_signature(job, text, loc, version, scope);
    if (kept.object.length > 0)
        cache_keep_shader(loan->cache, job, key, &kept, (Diagnostics){0});
    return kept.object;
}

Str driver_root_signature(Job *job, const CompileOptions *options, Preprocessor *pp,
                          SourceLoc start, CacheLoan *loan) {
    const char *name = options->dxil.root_signature_only ? options->entry_point
                                                         : options->dxil.root_signature_define;
    Tokens tokens;
    if (!name)
        return STR("");
    if (!pp_expand_macro(pp, name, &tokens)) {
        if (options->dxil.root_signature_only)
            job_error(job, start, "the root signature's macro '%s' is not defined", name);
        else
            job_warning(job, WARNING_GENERAL, start,
                        "there is no root signature, because '%s' is not defined", name);
        return STR("");
    }
    Text text = {.arena = &job->arena};
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_STRING)
            append_string(&text, atom_str(&job->atoms, token->text));
        else
            text_append(&text, token_spelling(&job->atoms, *token));
    }
    return compile_root_signature(job, options, text_finish(&text), tokens.items[0].loc, loan);
}

Str driver_root_signature_container(Job *job, const CompileOptions *options, Str root_signature) {
    DxilParts parts = {0};
    dxil_add_part(&job->arena, &parts, "RTS0", root_signature);
    return dxil_join_parts(&job->arena, &parts, !options->skip_validation);
}

// None for SPIR-V.
static DxilParts parts_of(Job *job, Str binary) {
    return dxil_is_container(binary) ? dxil_split_parts(job, binary) : (DxilParts){0};
}

Str driver_root_signature_in(Job *job, Str container, const char *what) {
    DxilParts parts = parts_of(job, container);
    const DxilPart *part = dxil_find_part(&parts, "RTS0");
    if (!part || part->data.length == 0)
        job_fatal(job, 0, "%s %s", what,
                  dxil_is_container(container)
                      ? "has no root signature"
                      : "is not a compiled root signature; -T rootsig_1_1 makes one");
    return part->data;
}

void driver_check_root_signature(Job *job, Str container, Str root_signature) {
    DxilContainer read = dxil_read(job, container);
    if (read.program && read.program->stage == STAGE_LIBRARY)
        job_fatal(job, 0, "a library takes root signatures only as subobjects");
    dxil_read_reflection(job, &read); // for the names of resources
    dxil_check_root_signature(job, root_signature, 0, read.program);
}

Str driver_extract_root_signature(Job *job, const CompileOptions *options, Str binary) {
    DxilParts parts = parts_of(job, binary);
    const DxilPart *part = dxil_find_part(&parts, "RTS0");
    return part ? driver_root_signature_container(job, options, part->data) : STR("");
}

// A container for a validator before 1.5 holds no hash, but its shader has one all the same.
Str driver_shader_hash(Job *job, const Shader *shader) {
    if (shader->hash.data)
        return shader->hash;
    DxilParts parts = parts_of(job, shader->object);
    const DxilPart *kept = dxil_find_part(&parts, "HASH"), *code = dxil_find_part(&parts, "DXIL");
    if (kept)
        return (Str){str_copy(&job->arena, kept->data), kept->data.length}; // aligned
    return code ? dxil_hash_part(job, code->data, false) : STR("");
}

// Without a STAT part, the program describes itself.
Str driver_reflection_parts(Job *job, Str binary) {
    static const char modules[][5] = {"STAT", "DXIL", "ILDB"};
    DxilParts parts = parts_of(job, binary);
    const DxilPart *module = NULL, *runtime = dxil_find_part(&parts, "RDAT");
    for (size_t i = 0; i < COUNT_OF(modules) && !module; i++)
        module = dxil_find_part(&parts, modules[i]);
    Text out = {.arena = &job->arena};
    if (module)
        dxil_put_part(&out, &(DxilPart){"STAT", module->data});
    if (module && runtime)
        dxil_put_part(&out, runtime);
    return text_finish(&out);
}

Str driver_find_container(Job *job, Str bytes, Str *digest) {
    if (dxil_is_pdb(bytes)) {
        DxilPdb pdb = dxil_read_pdb(job, bytes);
        bytes = pdb.container;
        if (digest)
            *digest = pdb.digest;
    }
    Str container = dxil_container_in(bytes);
    return container.length > 0 ? container : bytes;
}

Str driver_join_parts(Job *job, const DxilParts *parts, bool is_signed) {
    enum { MAX_SIZE = 1 << 30, MOST_OVERHEAD = 64 };
    uint64_t size = 0;
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->items[i].data.length > MAX_SIZE ||
            (size += parts->items[i].data.length + MOST_OVERHEAD) > MAX_SIZE)
            job_fatal(job, 0, "the container passes the limit of 1 GiB");
    return dxil_join_parts(&job->arena, parts, is_signed);
}

// A PDB's container has the program only as its debug module.
Str driver_list_dxil(Job *job, Str container) {
    Text listing = {.arena = &job->arena};
    DxilParts parts = dxil_split_parts(job, container);
    const DxilPart *debug_module = dxil_find_part(&parts, "ILDB");
    if (debug_module && !dxil_find_part(&parts, "DXIL")) {
        dxil_add_part(&job->arena, &parts, "DXIL", debug_module->data);
        container = driver_join_parts(job, &parts, false);
    }
    DxilContainer read = dxil_read(job, container);
    dxil_list(job, &read, &listing);
    return text_finish(&listing);
}

void driver_validate_dxil(Job *job, Str container) {
    DxilContainer read = dxil_read(job, container);
    dxil_check_container(job, &read.parts, container, read.program);
}
