// Reads a library's subobjects back from its RDAT part.
#include "dxil/container/runtime.h"

// Records may share strings, lists and root signatures, which are read anew for each.
enum { ALLOWANCE = 1 << 20, MAX_EXPANSION = 256 };

typedef struct Reader {
    Job *job;
    Str parts[PART_COUNT];
    uint64_t budget; // bytes left to read
} Reader;

static Str slice(Reader *reader, Str data, uint64_t offset, uint64_t size) {
    if (offset + size > data.length)
        job_fatal(reader->job, 0, "an offset in the RDAT part is out of range");
    if (size > reader->budget)
        job_fatal(reader->job, 0, "the RDAT part's subobjects pass the limit of %d times its size",
                  MAX_EXPANSION);
    reader->budget -= size;
    return size > 0 ? (Str){data.data + offset, (size_t)size} : STR("");
}

static Atom name_at(Reader *reader, uint32_t offset) {
    Str strings = reader->parts[PART_STRINGS];
    const char *start = slice(reader, strings, offset, 1).data;
    const char *end = memchr(start, '\0', strings.length - offset);
    if (!end)
        job_fatal(reader->job, 0, "a string in the RDAT part has no end");
    return atom_intern(&reader->job->atoms, slice(reader, strings, offset, (size_t)(end - start)));
}

static uint32_t word_of(Str record, uint64_t index) {
    return dxil_word_in(record, 4 * index);
}

static DxilSubobject read_subobject(Reader *reader, Str record) {
    Job *job = reader->job;
    const Str *parts = reader->parts;
    DxilSubobject subobject = {
        .kind = (DxilSubobjectKind)word_of(record, SUBOBJECT_KIND),
        .name = name_at(reader, word_of(record, SUBOBJECT_NAME)),
        .numbers = {word_of(record, SUBOBJECT_FIRST), word_of(record, SUBOBJECT_SECOND)}};
    Str names = {0};
    if (subobject.kind == DXIL_HIT_GROUP) {
        names = slice(reader, record, sizeof(uint32_t) * SUBOBJECT_SECOND, sizeof(uint32_t[3]));
    } else if (subobject.kind == DXIL_ASSOCIATION) {
        uint64_t list = UINT64_C(4) * subobject.numbers[1];
        names = slice(reader, parts[PART_LISTS], list + 4,
                      UINT64_C(4) * dxil_word_in(parts[PART_LISTS], list));
        Atom name = name_at(reader, subobject.numbers[0]);
        vec_push(&job->arena, &subobject.names, name);
    } else if (subobject.kind == DXIL_GLOBAL_ROOT_SIGNATURE ||
               subobject.kind == DXIL_LOCAL_ROOT_SIGNATURE) {
        subobject.root_signature =
            slice(reader, parts[PART_BYTES], subobject.numbers[0], subobject.numbers[1]);
    }
    for (size_t at = 0; at < names.length; at += 4) {
        Atom name = name_at(reader, dxil_word_in(names, at));
        vec_push(&job->arena, &subobject.names, name);
    }
    return subobject;
}

void dxil_read_subobjects(DxilProgram *program, Str runtime_part) {
    Job *job = program->job;
    Reader *reader =
        &(Reader){.job = job, .budget = ALLOWANCE + (uint64_t)MAX_EXPANSION * runtime_part.length};
    Str *parts = reader->parts;
    Str offsets = slice(reader, runtime_part, 8, UINT64_C(4) * dxil_word_in(runtime_part, 4));
    for (size_t at = 0; at < offsets.length; at += 4) {
        uint64_t offset = dxil_word_in(offsets, at);
        uint32_t kind = dxil_word_in(runtime_part, offset);
        if (kind < PART_COUNT)
            parts[kind] =
                slice(reader, runtime_part, offset + 8, dxil_word_in(runtime_part, offset + 4));
    }
    Str table = parts[PART_SUBOBJECTS];
    uint64_t stride = max_u32(dxil_word_in(table, 4), 4 * SUBOBJECT_WORDS);
    for (uint32_t i = 0; i < dxil_word_in(table, 0); i++) {
        DxilSubobject subobject =
            read_subobject(reader, slice(reader, table, TABLE_HEADER_SIZE + i * stride, stride));
        vec_push(&job->arena, &program->subobjects, subobject);
    }
}
