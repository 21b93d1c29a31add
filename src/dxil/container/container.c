// Joins parts into a container and splits one up, and makes the simpler parts.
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
    for (size_t i = 0; i < 4; i++)
        out->data[offset + i] = (char)(word >> 8 * i);
}

void dxil_put_words(Text *out, const uint32_t *words, uint32_t count) {
    size_t start = out->length;
    if (count > 0)
        text_append_bytes(out, words, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        dxil_set_word(out, start + 4 * i, words[i]);
}

void dxil_pad_to_word(Text *out) {
    while (out->length % 4 != 0)
        text_putc(out, '\0');
}

bool dxil_is_container(Str bytes) {
    return str_take_prefix(&bytes, "DXBC");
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
    for (uint32_t i = 0; i < parts->count; i++) {
        const DxilPart *part = &parts->items[i];
        dxil_put_words(&out, BC_LIST(dxil_word_at(part->tag), (uint32_t)part->data.length));
        text_append(&out, part->data);
    }
    if (is_signed)
        dxil_container_digest(text_finish(&out), (uint8_t *)out.data + DIGEST_AT);
    return text_finish(&out);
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

    dxil_put_words(&out, BC_LIST(dxil_program_version(program), 0, dxil_word_at("DXIL"),
                                 1 << 8 | (program->dxil_version - 10),
                                 PROGRAM_HEADER_SIZE - BITCODE_HEADER_AT, 0));
    bc_write(program->module, &out);
    dxil_set_word(&out, 4, (uint32_t)(out.length / 4));
    dxil_set_word(&out, PROGRAM_HEADER_SIZE - 4, (uint32_t)out.length - PROGRAM_HEADER_SIZE);
    return text_finish(&out);
}

Str dxil_part_bitcode(Job *job, Str part) {
    uint64_t start = BITCODE_HEADER_AT + (uint64_t)dxil_word_in(part, PROGRAM_HEADER_SIZE - 8);
    uint32_t size = dxil_word_in(part, PROGRAM_HEADER_SIZE - 4);
    if (dxil_word_in(part, BITCODE_HEADER_AT) != dxil_word_at("DXIL") ||
        start < PROGRAM_HEADER_SIZE || start + size > part.length ||
        dxil_word_in(part, 4) * UINT64_C(4) > part.length)
        job_fatal(job, 0, "the program's header is wrong");
    return (Str){part.data + start, size};
}

// Signatures

typedef struct SignatureRow {
    uint32_t stream, name, index, system_value, component, row, masks, precision;

} SignatureRow;

uint32_t dxil_system_value(const DxilEntry *entry, const DxilElement *element, uint32_t row) {
    enum { QUAD_TO_TRI = 2, LINE_DETAIL = 15, LINE_DENSITY };
    uint32_t value = dxil_semantics[element->semantic].system_value;
    if (element->semantic != DXIL_SEMANTIC_TESS_FACTOR &&
        element->semantic != DXIL_SEMANTIC_INSIDE_TESS_FACTOR)
        return value;
    if (entry->domain == DXIL_DOMAIN_ISOLINE)
        return element->indices[row] == 0 ? LINE_DENSITY : LINE_DETAIL;
    return entry->domain == DXIL_DOMAIN_TRI ? value + QUAD_TO_TRI : value;
}

static bool precedes(const SignatureRow *a, const SignatureRow *b) {
    if (a->stream != b->stream)
        return a->stream < b->stream;
    return a->row != b->row ? a->row < b->row : a->name < b->name;
}

static void swap_rows(SignatureRow *a, SignatureRow *b) {
    SignatureRow held = *a;
    *a = *b;
    *b = held;
}

// Splits long runs about a median of three, until every run is short.
static void partition_rows(SignatureRow *rows, uint32_t count) {
    enum { SHORT_RUN = 16 };
    while (count > SHORT_RUN) {
        SignatureRow *a = rows + 1, *b = rows + count / 2, *c = rows + count - 1;
        swap_rows(rows, precedes(a, b) ? (precedes(b, c)   ? b
                                          : precedes(a, c) ? c
                                                           : a)
                                       : (precedes(a, c)   ? a
                                          : precedes(b, c) ? c
                                                           : b));
        uint32_t low = 1;
        for (uint32_t high = count - 1;; low++, high--) {
            while (precedes(&rows[low], rows))
                low++;
            while (precedes(rows, &rows[high]))
                high--;
            if (low >= high)
                break;
            swap_rows(&rows[low], &rows[high]);
        }
        partition_rows(rows + low, count - low);
        count = low;
    }
}

// Rows with one name in one register tie. Direct3D does not mind their order, but dxv compares
// bytes with the result of its own unstable sort, so this is the same kind of sort.
static void sort_rows(SignatureRow *rows, uint32_t count) {
    partition_rows(rows, count);
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t j = i; j > 0 && precedes(&rows[j], &rows[j - 1]); j--)
            swap_rows(&rows[j], &rows[j - 1]);
}

uint32_t dxil_signature_component(const DxilProgram *program, const DxilElement *element) {
    static const uint8_t components[DXIL_COMPONENT_COUNT] = {0, 1, 5, 4, 2, 1, 8, 7, 6, 3, 9};
    return element->component == DXIL_COMPONENT_BOOL && !dxil_validator_from(program, 15)
               ? 0
               : components[element->component];
}

static SignatureRow describe_element(const DxilProgram *program, const DxilElement *element,
                                     bool is_input) {
    static const uint8_t precisions[DXIL_COMPONENT_COUNT] = {
        [DXIL_COMPONENT_F16] = 1, [DXIL_COMPONENT_I16] = 4, [DXIL_COMPONENT_U16] = 5};
    uint32_t shift = element->start_row == DXIL_UNBOUND ? 0 : element->start_column;
    uint32_t mask = ((1U << element->columns) - 1) << shift,
             used = (uint32_t)element->usage_mask << shift;
    if (!dxil_validator_from(program, 15))
        used = is_input ? 0 : ~mask & 0xFF;
    else if (!is_input)
        used = ~used & 0xF;
    return (SignatureRow){.stream = element->stream,
                          .component = dxil_signature_component(program, element),
                          .masks = mask | used << 8,
                          .precision = program->flags & DXIL_FLAG(NATIVE_16_BIT)
                                           ? 0
                                           : precisions[element->component]};
}

static Str signature_part(const DxilProgram *program, DxilSignatureKind kind) {
    enum { ROWS_AT = 8, ROW_WORDS = 8 };
    Job *job = program->job;
    const DxilEntry *entry = &program->entries.items[0];
    const DxilSignature *signature = &entry->signatures[kind];
    bool is_input = kind == DXIL_INPUTS || (kind == DXIL_PATCH && entry->stage == STAGE_DOMAIN);
    ArenaMark mark = arena_mark(&job->scratch);
    VEC(SignatureRow) rows = {0};
    Text names = {.arena = &job->scratch};
    Map offsets = {0};
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        SignatureRow row = describe_element(program, element, is_input);
        // Older validators share the name of a system value, and no other.
        bool is_shared =
            dxil_validator_from(program, 17) || element->semantic != DXIL_SEMANTIC_ARBITRARY;
        if (!is_shared || !map_get(&offsets, element->name)) {
            map_put(&job->scratch, &offsets, element->name, (uint32_t)names.length + 1);
            text_append(&names, atom_str(&job->atoms, element->name));
            text_putc(&names, '\0');
        }
        row.name = map_get(&offsets, element->name) - 1;
        for (uint32_t j = 0; j < element->rows; j++) {
            row.index = element->indices[j];
            row.system_value = dxil_system_value(entry, element, j);
            row.row = element->start_row == DXIL_UNBOUND ? DXIL_UNBOUND : element->start_row + j;

            vec_push(&job->scratch, &rows, row);
        }
    }
    sort_rows(rows.items, rows.count);
    Text out = {.arena = &job->arena};
    dxil_put_words(&out, BC_LIST(rows.count, ROWS_AT));
    for (uint32_t i = 0; i < rows.count; i++) {
        const SignatureRow *row = &rows.items[i];
        dxil_put_words(&out, BC_LIST(row->stream, row->name + ROWS_AT + 4 * ROW_WORDS * rows.count,
                                     row->index, row->system_value, row->component, row->row,
                                     row->masks, row->precision));
    }
    text_append(&out, text_finish(&names));
    if (dxil_validator_from(program, 17))
        dxil_pad_to_word(&out);
    arena_rewind(&job->scratch, mark);
    return text_finish(&out);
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
    dxil_add_part(arena, parts, "ISG1", signature_part(program, DXIL_INPUTS));
    dxil_add_part(arena, parts, "OSG1", signature_part(program, DXIL_OUTPUTS));
    if (program->entries.items[0].signatures[DXIL_PATCH].count > 0)
        dxil_add_part(arena, parts, "PSG1", signature_part(program, DXIL_PATCH));
    dxil_add_part(arena, parts, "PSV0", dxil_pipeline_part(program));
}
