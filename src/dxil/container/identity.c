// Writes and reads the HASH, ILDN and VERS parts. A pair of 16-bit fields is one word here.
#include "dxil/container/identity.h"

enum { HASH_FLAGS_SIZE = UMBER_HASH_SIZE - DXIL_DIGEST_SIZE, NAME_AT = 4 };
enum { VERSION_FLAGS_AT = 4, COMMIT_COUNT_AT = 8, STRINGS_SIZE_AT = 12, STRINGS_AT = 16 };

Str dxil_hash_part(Job *job, Str program_part, bool has_sources) {
    uint8_t *hash = arena_alloc(&job->arena, UMBER_HASH_SIZE);
    hash[0] = has_sources;
    dxil_md5(dxil_part_bitcode(job, program_part), hash + HASH_FLAGS_SIZE);
    return (Str){(const char *)hash, UMBER_HASH_SIZE};
}

Str dxil_hash_digest(Str hash_part) {
    return (Str){hash_part.data + HASH_FLAGS_SIZE, DXIL_DIGEST_SIZE};
}

const char *dxil_pdb_name_of_hash(Arena *arena, Str hash_part) {
    Text name = {.arena = arena};
    Str digest = dxil_hash_digest(hash_part);
    for (size_t i = 0; i < digest.length; i++)
        text_format(&name, "%02x", (uint8_t)digest.data[i]);
    text_puts(&name, ".pdb");
    return text_finish(&name).data;
}

Str dxil_name_part(Arena *arena, const char *pdb_name) {
    Text out = {.arena = arena};
    dxil_put_words(&out, BC_LIST((uint32_t)strlen(pdb_name) << 16));
    text_append_bytes(&out, pdb_name, strlen(pdb_name) + 1);
    dxil_pad_to_word(&out);
    return text_finish(&out);
}

const char *dxil_read_name_part(Job *job, Str part) {
    uint32_t length = dxil_word_in(part, 0) >> 16;
    if (NAME_AT + length > part.length)
        job_fatal(job, 0, "the PDB's name runs past the end of the ILDN part");
    return str_copy(&job->arena, (Str){part.data + NAME_AT, length});
}

Str dxil_version_part(Arena *arena, const UmberCompilerVersion *version) {
    Text out = {.arena = arena};
    size_t commit_size = strlen(version->commit) + 1, text_size = strlen(version->text) + 1;
    dxil_put_words(&out, BC_LIST(version->major | version->minor << 16, version->flags,
                                 version->commit_count, (uint32_t)(commit_size + text_size)));
    text_append_bytes(&out, version->commit, commit_size);
    text_append_bytes(&out, version->text, text_size);
    dxil_pad_to_word(&out);
    return text_finish(&out);
}

const UmberCompilerVersion *dxil_read_version_part(Job *job, Str part) {
    uint32_t numbers = dxil_word_in(part, 0), size = dxil_word_in(part, STRINGS_SIZE_AT);
    if ((uint64_t)STRINGS_AT + size > part.length)
        job_fatal(job, 0, "the compiler's version runs past the end of the VERS part");
    const char *strings = str_copy(&job->arena, (Str){part.data + STRINGS_AT, size});
    UmberCompilerVersion *version = NEW(&job->arena, UmberCompilerVersion);
    *version =
        (UmberCompilerVersion){.major = numbers & UINT16_MAX,
                               .minor = numbers >> 16,
                               .flags = dxil_word_in(part, VERSION_FLAGS_AT),
                               .commit_count = dxil_word_in(part, COMMIT_COUNT_AT),
                               .commit = strings,
                               .text = strings + min_u32((uint32_t)strlen(strings) + 1, size)};
    return version;
}
