// Writes and reads the SRCI part. It is records within records, and each starts with its own size,
// which counts the padding that ends it:
//
//     part          size, 16 bits of flags, 16-bit count of sections; the sections
//     section       size, 16 bits of flags, 16-bit kind; then one of these three
//       paths       flags, count, 16-bit size; for each: size, flags, path's size, text's size;
//       path texts       size, 16 bits of flags, 16-bit method, stored size, full size, count;
//                   then, perhaps compressed, for each: size, flags, text's size; text
//       arguments   flags, size, count; for each: name, value
//
// Each string ends in a null, which its size counts.
#include "dxil/container/sources.h"

enum { SECTION_TEXTS, SECTION_PATHS, SECTION_ARGUMENTS, SECTION_COUNT };
enum { METHOD_PLAIN, METHOD_ZLIB };
enum {
    PART_HEADER = 8,
    SECTION_HEADER = 8,
    PATHS_HEADER = 10,
    PATH_HEADER = 16,
    TEXTS_HEADER = 20,
    TEXT_HEADER = 12,
    ARGUMENTS_HEADER = 12
};
enum { KIND_AT = 4, PATH_COUNT_AT = 4, STRING_SIZE_AT = 8, ARGUMENTS_SIZE_AT = 4 };
enum { METHOD_AT = 4, STORED_SIZE_AT = 8, FULL_SIZE_AT = 12 };

DxilSources dxil_gather_sources(Job *job, const CompileOptions *options) {
    DxilSources sources = {.arguments = options->dxil.arguments};
    for (uint32_t i = 0; i < job->sources.files.count; i++) {
        const SourceFile *file = job->sources.files.items[i];
        if (i == 0 || file->path[0] != '<') // the preprocessor's own, such as -D's
            vec_push(&job->arena, &sources.files,
                     (UmberSource){file->path, file->text.data, file->text.length});
    }
    return sources;
}

static uint32_t record_size(uint32_t header_size, size_t string_length) {
    return align_up(header_size + (uint32_t)string_length + 1, 4);
}

static uint64_t size_of_paths(const DxilSources *sources) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < sources->files.count; i++)
        size += record_size(PATH_HEADER, strlen(sources->files.items[i].path));
    return size;
}

bool dxil_keeps_sources_in_module(const DxilSources *sources, const CompileOptions *options) {
    return options->dxil.sources_in_module || size_of_paths(sources) > UINT16_MAX;
}

// Pads the record that starts there, and sets its size.
static void end_record(Text *out, size_t start) {
    while ((out->length - start) % 4 != 0)
        text_putc(out, '\0');
    dxil_set_word(out, start, (uint32_t)(out->length - start));
}

static void put_string(Text *out, Str string) {
    text_append(out, string);
    text_putc(out, '\0');
}

static void put_paths(Text *out, const DxilSources *sources) {
    uint64_t size = size_of_paths(sources);
    dxil_put_words(out, BC_LIST(0, sources->files.count));
    text_append_bytes(out, (uint8_t[]){(uint8_t)size, (uint8_t)(size >> 8)}, 2);
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const UmberSource *file = &sources->files.items[i];
        size_t start = out->length;
        dxil_put_words(out,
                       BC_LIST(0, 0, (uint32_t)strlen(file->path) + 1, (uint32_t)file->size + 1));
        put_string(out, str_of(file->path));
        end_record(out, start);
    }
}

static void put_texts(Text *out, const DxilSources *sources) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < sources->files.count; i++)
        size += record_size(TEXT_HEADER, sources->files.items[i].size);
    text_reserve(out, TEXTS_HEADER + (size_t)size);
    dxil_put_words(
        out, BC_LIST(TEXTS_HEADER + size, METHOD_PLAIN << 16, size, size, sources->files.count));
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const UmberSource *file = &sources->files.items[i];
        size_t start = out->length;
        dxil_put_words(out, BC_LIST(0, 0, (uint32_t)file->size + 1));
        put_string(out, (Str){file->text, file->size});
        end_record(out, start);
    }
}

static void put_arguments(Text *out, const DxilSources *sources) {
    size_t start = out->length;
    dxil_put_words(out, BC_LIST(0, 0, sources->arguments.count));
    for (uint32_t i = 0; i < sources->arguments.count; i++) {
        put_string(out, str_of(sources->arguments.items[i].name));
        put_string(out, str_of(sources->arguments.items[i].value));
    }
    dxil_set_word(out, start + ARGUMENTS_SIZE_AT,
                  (uint32_t)(out->length - start - ARGUMENTS_HEADER));
}

Str dxil_sources_part(Arena *arena, const DxilSources *sources) {
    static const struct {
        uint32_t kind;
        void (*put)(Text *out, const DxilSources *sources);
    } sections[SECTION_COUNT] = {
        {SECTION_PATHS, put_paths}, {SECTION_TEXTS, put_texts}, {SECTION_ARGUMENTS, put_arguments}};
    Text out = {.arena = arena};
    dxil_put_words(&out, BC_LIST(0, SECTION_COUNT << 16));
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        size_t start = out.length;
        dxil_put_words(&out, BC_LIST(0, sections[i].kind << 16));
        sections[i].put(&out, sources);
        end_record(&out, start);
    }
    end_record(&out, 0);
    return text_finish(&out);
}

static Str take(Job *job, Str *rest, uint64_t size) {
    if (size > rest->length)
        job_fatal(job, 0, "the PDB's sources are cut short or damaged");
    Str taken = {rest->data, (size_t)size};
    *rest = (Str){rest->data + size, rest->length - (size_t)size};
    return taken;
}

// Takes a record that has a header and a string, and returns a copy of the string.
static Str take_string(Job *job, Str *rest, uint32_t header_size) {
    Str record = take(job, rest, dxil_word_in(*rest, 0));
    uint32_t size = dxil_word_in(take(job, &record, header_size), STRING_SIZE_AT);
    Str string = take(job, &record, size > 0 ? size - 1 : 0);
    return (Str){str_copy(&job->arena, string), string.length};
}

static Str expand_texts(Job *job, Str section, UmberDecompress *decompress, void *user) {
    enum { BEST_RATIO = 1032 }; // that zlib's format allows
    Str header = take(job, &section, TEXTS_HEADER);
    Str stored = take(job, &section, dxil_word_in(header, STORED_SIZE_AT));
    uint32_t method = dxil_word_in(header, METHOD_AT) >> 16,
             size = dxil_word_in(header, FULL_SIZE_AT);
    if (method == METHOD_PLAIN)
        return stored;
    if (method != METHOD_ZLIB || !decompress)
        job_fatal(job, 0, "the PDB's sources are compressed, and reading them needs %s",
                  method == METHOD_ZLIB ? "zlib" : "a method that is not known");
    char *texts = size / BEST_RATIO <= stored.length ? arena_alloc_raw(&job->arena, size) : NULL;
    if (!texts || !decompress(user, stored.data, stored.length, texts, size))
        job_fatal(job, 0, "the PDB's sources cannot be decompressed");
    return (Str){texts, size};
}

static void read_arguments(Job *job, Str section, ArgumentList *arguments) {
    uint32_t size = dxil_word_in(take(job, &section, ARGUMENTS_HEADER), ARGUMENTS_SIZE_AT);
    const char *at = str_copy(&job->arena, take(job, &section, size)), *end = at + size;
    while (at < end) {
        const char *value = at + strlen(at) + 1 < end ? at + strlen(at) + 1 : end;
        if (*at || *value)
            vec_push(&job->arena, arguments, (UmberArgument){at, value});
        at = value + strlen(value) + 1;
    }
}

DxilSources dxil_read_sources_part(Job *job, Str part, UmberDecompress *decompress, void *user) {
    Str sections[SECTION_COUNT] = {0};
    for (uint32_t left = dxil_word_in(take(job, &part, PART_HEADER), KIND_AT) >> 16; left > 0;
         left--) {
        Str section = take(job, &part, dxil_word_in(part, 0));
        uint32_t kind = dxil_word_in(take(job, &section, SECTION_HEADER), KIND_AT) >> 16;
        if (kind < SECTION_COUNT)
            sections[kind] = section;
    }
    DxilSources sources = {0};
    if (sections[SECTION_ARGUMENTS].data)
        read_arguments(job, sections[SECTION_ARGUMENTS], &sources.arguments);
    Str paths = sections[SECTION_PATHS];
    if (!paths.data)
        return sources;
    uint32_t count = dxil_word_in(take(job, &paths, PATHS_HEADER), PATH_COUNT_AT);
    Str texts = expand_texts(job, sections[SECTION_TEXTS], decompress, user);
    for (uint32_t i = 0; i < count; i++) {
        Str path = take_string(job, &paths, PATH_HEADER),
            text = take_string(job, &texts, TEXT_HEADER);
        vec_push(&job->arena, &sources.files, (UmberSource){path.data, text.data, text.length});
    }
    return sources;
}
