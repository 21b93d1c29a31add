// DXIL's row, root signatures that come from a macro, and the tools that take a container.
#include "driver/dxil.h"

#include "driver/backend.h"
#include "dxil/read/read.h"
#include "dxil/val/val.h"
#include "dxil/write/write.h"
#include "legalise/legalise.h"

static Shader write_shader(IrModule *module, const ShaderOrder *order) {
    Shader shader = {0};
    shader.object =
        dxil_write(module, order->root_signature, order->is_described ? &shader.unstripped : NULL);
    return shader;
}

const Backend backend_dxil = {.target = &target_dxil,
                              .has_container = true,
                              .legalise = legalise_to_scalars,
                              .write = write_shader};

// Root signatures hold no escapes but those of white space.
static void append_string(Text *text, Str quoted) {
    for (size_t i = 1; i + 1 < quoted.length; i++) {
        bool is_escape = quoted.data[i] == '\\';
        text_putc(text, is_escape ? ' ' : quoted.data[i]);
        i += is_escape;
    }
}

Str driver_root_signature(Job *job, const CompileOptions *options, Preprocessor *pp,
                          SourceLoc start) {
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
    return dxil_compile_root_signature(
        job, text_finish(&text), tokens.items[0].loc,
        options->dxil.root_signature_1_0 ? DXIL_ROOT_1_0 : DXIL_ROOT_1_1, false);
}

Str driver_root_signature_container(Job *job, const CompileOptions *options, Str root_signature) {
    DxilParts parts = {0};
    dxil_add_part(&job->arena, &parts, "RTS0", root_signature);
    return dxil_join_parts(&job->arena, &parts, !options->skip_validation);
}

Str driver_extract_root_signature(Job *job, const CompileOptions *options, Str binary) {
    DxilParts parts = dxil_is_container(binary) ? dxil_split_parts(job, binary) : (DxilParts){0};
    const DxilPart *part = dxil_find_part(&parts, "RTS0");
    return part ? driver_root_signature_container(job, options, part->data) : STR("");
}

// A container for a validator before 1.5 holds no hash, but its shader has one all the same.
Str driver_shader_hash(Job *job, Str binary) {
    enum { FLAGS_SIZE = 4 };
    DxilParts parts = dxil_is_container(binary) ? dxil_split_parts(job, binary) : (DxilParts){0};
    const DxilPart *kept = dxil_find_part(&parts, "HASH"), *code = dxil_find_part(&parts, "DXIL");
    if (kept)
        return (Str){str_copy(&job->arena, kept->data), kept->data.length}; // aligned
    if (!code)
        return STR("");
    char *hash = arena_alloc(&job->arena, FLAGS_SIZE + DXIL_DIGEST_SIZE);
    dxil_md5(dxil_part_bitcode(job, code->data), (uint8_t *)hash + FLAGS_SIZE);
    return (Str){hash, FLAGS_SIZE + DXIL_DIGEST_SIZE};
}

Str driver_list_dxil(Job *job, Str container) {
    Text listing = {.arena = &job->arena};
    DxilContainer read = dxil_read(job, container);
    dxil_list(job, &read, &listing);
    return text_finish(&listing);
}

void driver_validate_dxil(Job *job, Str container) {
    DxilContainer read = dxil_read(job, container);
    dxil_check_container(job, &read.parts, container, read.program);
}
