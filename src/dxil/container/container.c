// Joins parts into a container and splits one up, and says which parts a program has.
#include "dxil/container/container.h"

enum {
    HEADER_SIZE = 32,
    DIGEST_AT = 4,
    VERSION_AT = 20,
    SIZE_AT = 24,
    PART_COUNT_AT = 28,
    PART_HEADER_SIZE = 8
};
enum { PROGRAM_HEADER_SIZE = 24, BITCODE_HEADER_AT = 8 };

void dxil_set_word(Text *out, size_t offset, uint32_t word) {
    char *at = out->data + offset;
    for (size_t i = 0; i < 4; i++)
        at[i] = (char)(word >> 8 * i);
}

void dxil_put_words(Text *out, const uint32_t *words, uint32_t count) {
    text_reserve(out, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        dxil_set_word(out, out->length + 4 * i, words[i]);
    out->length += count * sizeof *words;
}

void dxil_pad_to_word(Text *out) {
    while (out->length % 4 != 0)
        text_putc(out, '\0');
}

bool dxil_is_container(Str bytes) {
    return str_take_prefix(&bytes, "DXBC");
}

Str dxil_container_in(Str bytes) {
    uint32_t size = dxil_word_in(bytes, SIZE_AT);
    bool is_whole = dxil_is_container(bytes) && size >= HEADER_SIZE && size <= bytes.length;
    return (Str){bytes.data, is_whole ? size : 0};
}

void dxil_add_part(Arena *arena, DxilParts *parts, const char *tag, Str data) {
    DxilPart part = {.data = data};
    memcpy(part.tag, tag, 4);
    vec_push(arena, parts, part);
}

const DxilPart *dxil_find_part(const DxilParts *parts, const char *tag) {
    for (uint32_t i = 0; i < parts->count; i++)
        if (memcmp(parts->items[i].tag, tag, 4) == 0)
            return &parts->items[i];
    return NULL;
}

void dxil_put_part(Text *out, const DxilPart *part) {
    dxil_put_words(out, BC_LIST(dxil_word_at(part->tag), (uint32_t)part->data.length));
    text_append(out, part->data);
}

Str dxil_join_parts(Arena *arena, const DxilParts *parts, bool is_signed) {
    size_t size = HEADER_SIZE;
    for (uint32_t i = 0; i < parts->count; i++)
        size += 4 + PART_HEADER_SIZE + parts->items[i].data.length;
    Text out = {.arena = arena, .data = arena_alloc_raw(arena, size + 2), .capacity = size + 2};
    text_puts(&out, "DXBC");
    dxil_put_words(&out, BC_LIST(0, 0, 0, 0, 1, (uint32_t)size, parts->count));
    uint32_t offset = HEADER_SIZE + 4 * parts->count;
    for (uint32_t i = 0; i < parts->count; i++) {
        dxil_put_words(&out, &offset, 1);
        offset += PART_HEADER_SIZE + (uint32_t)parts->items[i].data.length;
    }
    for (uint32_t i = 0; i < parts->count; i++)
        dxil_put_part(&out, &parts->items[i]);
    if (is_signed)
        dxil_sign(out.data, out.length);
    return text_finish(&out);
}

void dxil_sign(char *container, size_t size) {
    dxil_container_digest((Str){container, size}, (uint8_t *)container + DIGEST_AT);
}

bool dxil_is_signed(Str container) {
    uint8_t digest[DXIL_DIGEST_SIZE];
    dxil_container_digest(container, digest);
    return memcmp(container.data + DIGEST_AT, digest, sizeof digest) == 0;
}

DxilParts dxil_split_parts(Job *job, Str container) {
    if (!dxil_is_container(container) || container.length < HEADER_SIZE)
        job_fatal(job, 0, "this is not a DXIL container");
    if (dxil_word_in(container, VERSION_AT) != 1)
        job_fatal(job, 0, "the container's version is not 1.0");
    if (dxil_word_in(container, SIZE_AT) != container.length)
        job_fatal(job, 0, "the container says that it has %u bytes, but it has %zu",
                  dxil_word_in(container, SIZE_AT), container.length);
    uint32_t count = dxil_word_in(container, PART_COUNT_AT);
    uint64_t end = HEADER_SIZE + UINT64_C(4) * count;
    if (end > container.length)
        job_fatal(job, 0, "the container is too small for its %u parts", count);
    DxilParts parts = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = dxil_word_in(container, HEADER_SIZE + UINT64_C(4) * i);
        uint32_t size = dxil_word_in(container, offset + 4);
        if (offset < end || offset + PART_HEADER_SIZE + size > container.length)
            job_fatal(job, 0, "part %u overlaps another, or is outside the container", i);
        end = offset + PART_HEADER_SIZE + size;
        dxil_add_part(&job->arena, &parts, container.data + offset,
                      (Str){container.data + offset + PART_HEADER_SIZE, size});
    }
    return parts;
}

Str dxil_program_part(const DxilProgram *program) {
    Text out = {.arena = &program->job->arena};
    dxil_put_words(&out, BC_LIST(dxil_version_word(program->stage, program->model), 0,
                                 dxil_word_at("DXIL"), 1 << 8 | (program->dxil_version - 10),
                                 PROGRAM_HEADER_SIZE - BITCODE_HEADER_AT, 0));
    bc_write(program->module, &out);
    dxil_set_word(&out, 4, (uint32_t)(out.length / 4));
    dxil_set_word(&out, PROGRAM_HEADER_SIZE - 4, (uint32_t)out.length - PROGRAM_HEADER_SIZE);
    return text_finish(&out);
}

bool dxil_is_program_part(Str bytes) {
    return dxil_word_in(bytes, BITCODE_HEADER_AT) == dxil_word_at("DXIL");
}

Str dxil_part_bitcode(Job *job, Str part) {
    uint64_t start = BITCODE_HEADER_AT + (uint64_t)dxil_word_in(part, PROGRAM_HEADER_SIZE - 8);
    uint32_t size = dxil_word_in(part, PROGRAM_HEADER_SIZE - 4);
    if (!dxil_is_program_part(part) || start < PROGRAM_HEADER_SIZE || start + size > part.length ||
        dxil_word_in(part, 4) * UINT64_C(4) > part.length)
        job_fatal(job, 0, "the program's header is wrong");
    return (Str){part.data + start, size};
}

void dxil_describe(const DxilProgram *program, DxilParts *parts) {
    Arena *arena = &program->job->arena;
    uint64_t features = dxil_features(program->flags);
    Text out = {.arena = arena};
    dxil_put_words(&out, BC_LIST((uint32_t)features, (uint32_t)(features >> 32)));
    dxil_add_part(arena, parts, "SFI0", text_finish(&out));
    if (program->stage == STAGE_LIBRARY) {
        dxil_add_part(arena, parts, "RDAT", dxil_runtime_part(program));
        return;
    }
    dxil_add_part(arena, parts, "ISG1", dxil_signature_part(program, DXIL_INPUTS));
    dxil_add_part(arena, parts, "OSG1", dxil_signature_part(program, DXIL_OUTPUTS));
    if (program->entries.items[0].signatures[DXIL_PATCH].count > 0)
        dxil_add_part(arena, parts, "PSG1", dxil_signature_part(program, DXIL_PATCH));
    dxil_add_part(arena, parts, "PSV0", dxil_pipeline_part(program));
}
