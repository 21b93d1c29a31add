// The ISG1, OSG1 and PSG1 parts, which list a signature row by row.
#include "dxil/container/container.h"

typedef struct SignatureRow {
    uint32_t stream, name, index, system_value, component, row, masks, precision;
} SignatureRow;

uint32_t dxil_system_value(const DxilEntry *entry, const DxilElement *element, uint32_t row) {
    enum { QUAD_TO_TRI = 2, LINE_DETAIL = 15, LINE_DENSITY };
    uint32_t value = semantic_rows[element->semantic].number;
    if (element->semantic != SEMANTIC_TESS_FACTOR &&
        element->semantic != SEMANTIC_INSIDE_TESS_FACTOR)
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

static SignatureRow *median_of(SignatureRow *a, SignatureRow *b, SignatureRow *c) {
    if (precedes(a, b)) {
        if (precedes(b, c))
            return b;
        return precedes(a, c) ? c : a;
    }
    if (precedes(a, c))
        return a;
    return precedes(b, c) ? c : b;
}

// Splits long runs about a median of three, until every run is short.
static void partition_rows(SignatureRow *rows, uint32_t count) {
    enum { SHORT_RUN = 16 };
    while (count > SHORT_RUN) {
        swap_rows(rows, median_of(rows + 1, rows + count / 2, rows + count - 1));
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
        // Only the shorter side goes on the stack.
        if (low < count - low) {
            partition_rows(rows, low);
            rows += low;
            count -= low;
        } else {
            partition_rows(rows + low, count - low);
            count = low;
        }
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

    return element->component == DXIL_COMPONENT_BOOL && !dxil_validator_from(program, 15)
               ? 0
               : dxil_components[element->component].number;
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

Str dxil_signature_part(const DxilProgram *program, DxilSignatureKind kind) {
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
        bool is_shared = dxil_validator_from(program, 17) || element->semantic != SEMANTIC_NONE;
        if (!is_shared || map_get_number(&offsets, element->name) == MAP_ABSENT) {
            map_put_number(&job->scratch, &offsets, element->name, (uint32_t)names.length);
            text_append(&names, atom_str(&job->atoms, element->name));
            text_putc(&names, '\0');
        }
        row.name = map_get_number(&offsets, element->name);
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
