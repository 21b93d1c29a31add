// Reads the module that best describes a shader, for reflection.
#include "dxil/read/read.h"

enum { TAG_SIZE = 4, PART_HEADER_SIZE = 8, PROGRAM_MAGIC_AT = 8 };

// The contents of a STAT or DXIL part, without the part's own header.
static bool is_bare_program(Str bytes) {
    return dxil_word_in(bytes, PROGRAM_MAGIC_AT) == dxil_word_at("DXIL");
}

bool dxil_is_description(Str bytes) {
    return dxil_is_container(bytes) || is_bare_program(bytes) || str_take_prefix(&bytes, "STAT");
}

static DxilParts split_bare_parts(Job *job, Str bytes) {
    DxilParts parts = {0};
    while (bytes.length > 0) {
        uint64_t end = PART_HEADER_SIZE + (uint64_t)dxil_word_in(bytes, TAG_SIZE);
        if (end > bytes.length)
            job_fatal(job, 0, "part %u of the reflection is cut short", parts.count);
        dxil_add_part(&job->arena, &parts, bytes.data,
                      (Str){bytes.data + PART_HEADER_SIZE, (size_t)end - PART_HEADER_SIZE});
        bytes = (Str){bytes.data + end, bytes.length - (size_t)end};
    }
    return parts;
}

static const DxilPart *find_code(const DxilParts *parts) {
    const DxilPart *debug = dxil_find_part(parts, "ILDB");
    return debug ? debug : dxil_find_part(parts, "DXIL");
}

DxilContainer dxil_read_description(Job *job, Str bytes) {
    DxilContainer container = {.bytes = bytes};
    if (dxil_is_container(bytes) || !dxil_is_description(bytes))
        container.parts = dxil_split_parts(job, bytes);
    else if (is_bare_program(bytes))
        dxil_add_part(&job->arena, &container.parts, "STAT", bytes);
    else
        container.parts = split_bare_parts(job, bytes);
    const DxilPart *part = dxil_find_part(&container.parts, "STAT");
    part = part ? part : find_code(&container.parts);
    if (part)
        container.program = dxil_read_program(job, part->data, DXIL_SKIP_NODES);
    return container;
}

DxilExports dxil_find_exports(Job *job, const DxilContainer *container) {
    const DxilPart *runtime = dxil_find_part(&container->parts, "RDAT"),
                   *code = find_code(&container->parts);
    if (runtime)
        return dxil_read_exports(job, runtime->data);
    if (!code)
        return (DxilExports){0};
    // A PDB has no RDAT, but has the code that one is made from.
    DxilProgram *program = dxil_read_program(job, code->data, DXIL_SKIP_NODES);
    dxil_find_usage(program);
    return dxil_read_exports(job, dxil_runtime_part(program));
}
