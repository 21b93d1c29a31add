// Reads a library's subobjects and functions back from its RDAT part.
#include "dxil/container/runtime_read.h"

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
        job_fatal(reader->job, 0, "the RDAT part's records pass the limit of %d times its size",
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

static Str list_at(Reader *reader, uint32_t index) {
    Str lists = reader->parts[PART_LISTS];
    uint64_t offset = UINT64_C(4) * index;
    return slice(reader, lists, offset + 4, UINT64_C(4) * dxil_word_in(lists, offset));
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
        names = list_at(reader, subobject.numbers[1]);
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

static Reader open_reader(Job *job, Str runtime_part) {
    Reader reader = {.job = job,
                     .budget = ALLOWANCE + (uint64_t)MAX_EXPANSION * runtime_part.length};
    Str offsets = slice(&reader, runtime_part, 8, UINT64_C(4) * dxil_word_in(runtime_part, 4));
    for (size_t at = 0; at < offsets.length; at += 4) {
        uint64_t offset = dxil_word_in(offsets, at);
        uint32_t kind = dxil_word_in(runtime_part, offset);
        if (kind < PART_COUNT)
            reader.parts[kind] =
                slice(&reader, runtime_part, offset + 8, dxil_word_in(runtime_part, offset + 4));
    }
    return reader;
}

static uint32_t count_records(const Reader *reader, uint32_t table) {
    return dxil_word_in(reader->parts[table], 0);
}

// Later versions make records longer than `words`.
static Str record_at(Reader *reader, uint32_t table, uint32_t index, uint32_t words) {
    uint64_t stride = max_u32(dxil_word_in(reader->parts[table], 4), 4 * words);
    return slice(reader, reader->parts[table], TABLE_HEADER_SIZE + index * stride, stride);
}

void dxil_read_subobjects(DxilProgram *program, Str runtime_part) {
    Reader reader = open_reader(program->job, runtime_part);
    for (uint32_t i = 0; i < count_records(&reader, PART_SUBOBJECTS); i++) {
        DxilSubobject subobject =
            read_subobject(&reader, record_at(&reader, PART_SUBOBJECTS, i, SUBOBJECT_WORDS));
        vec_push(&program->job->arena, &program->subobjects, subobject);
    }
}

DxilExports dxil_read_exports(Job *job, Str runtime_part) {
    Reader reader = open_reader(job, runtime_part);
    DxilExports exports = {0};
    for (uint32_t i = 0; i < count_records(&reader, PART_FUNCTIONS); i++) {
        Str record = record_at(&reader, PART_FUNCTIONS, i, FUNCTION_WORDS);
        DxilExport function = {.name = name_at(&reader, word_of(record, FUNCTION_NAME)),
                               .stage = word_of(record, FUNCTION_STAGE),
                               .features = (uint64_t)word_of(record, FUNCTION_FEATURES + 1) << 32 |
                                           word_of(record, FUNCTION_FEATURES)};
        if (function.stage > STAGE_COUNT)
            job_fatal(job, 0, "a function in the RDAT part has the unknown stage %u",
                      function.stage);
        uint32_t list = word_of(record, FUNCTION_RESOURCES);
        Str resources = list != DXIL_UNBOUND ? list_at(&reader, list) : STR("");
        for (size_t at = 0; at < resources.length; at += 4)
            vec_push(&job->arena, &function.resources, dxil_word_in(resources, at));
        vec_push(&job->arena, &exports, function);
    }
    return exports;
}
