// The PSV0 part, from which Direct3D checks that a pipeline's stages and root signature agree.
#include "dxil/container/container.h"

typedef struct Pipeline {
    const DxilProgram *program;
    const DxilEntry *entry;
    Text out, strings, elements;
    Words indices;
    uint32_t next_dependence;
} Pipeline;

static uint32_t bytes_to_word(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return (a & 0xFF) | (b & 0xFF) << 8 | (c & 0xFF) << 16 | d << 24;
}

static uint32_t pixel_settings(const DxilEntry *entry) {
    bool writes_depth = false;
    for (uint32_t i = 0; i < entry->signatures[DXIL_OUTPUTS].count; i++)
        writes_depth |= dxil_is_depth(entry->signatures[DXIL_OUTPUTS].items[i].semantic);
    return bytes_to_word(writes_depth, dxil_is_per_sample(entry), 0, 0);
}

static void put_stage_settings(Pipeline *pipeline) {
    const DxilEntry *entry = pipeline->entry;
    uint32_t has_position =
        dxil_find_element(&entry->signatures[DXIL_OUTPUTS], SEMANTIC_POSITION) != NULL;
    switch (entry->stage) {
    case STAGE_HULL:
        dxil_put_words(&pipeline->out, BC_LIST(entry->input_vertices, entry->output_vertices,
                                               entry->domain, entry->output_primitive));
        break;
    case STAGE_DOMAIN:
        dxil_put_words(&pipeline->out,
                       BC_LIST(entry->input_vertices, has_position, entry->domain, 0));
        break;
    case STAGE_GEOMETRY:
        dxil_put_words(&pipeline->out, BC_LIST(entry->input_primitive, entry->output_primitive,
                                               max_u32(entry->stream_mask, 1), has_position));
        break;
    case STAGE_MESH:
        dxil_put_words(&pipeline->out,
                       BC_LIST(pipeline->program->group_shared_size, 0, entry->payload_size,
                               entry->output_vertices | entry->output_primitives << 16));
        break;
    case STAGE_PIXEL:
        dxil_put_words(&pipeline->out, BC_LIST(pixel_settings(entry), 0, 0, 0));
        break;
    default:
        dxil_put_words(
            &pipeline->out,
            BC_LIST(entry->stage == STAGE_VERTEX ? has_position : entry->payload_size, 0, 0, 0));
    }
    uint32_t least = entry->wave_sizes[0],
             most = entry->wave_sizes[1] ? entry->wave_sizes[1] : least;
    dxil_put_words(&pipeline->out, BC_LIST(least, least ? most : UINT32_MAX));
}

static uint32_t rows_of(const Pipeline *pipeline, DxilSignatureKind kind, uint32_t stream) {
    return dxil_signature_rows(&pipeline->entry->signatures[kind], stream);
}

static void put_signature_sizes(Pipeline *pipeline) {
    const DxilEntry *entry = pipeline->entry;
    uint32_t extra =
        entry->stage == STAGE_GEOMETRY ? entry->output_vertices : rows_of(pipeline, DXIL_PATCH, 0);
    if (entry->stage == STAGE_MESH)
        extra |= entry->output_primitive << 8;
    dxil_put_words(
        &pipeline->out,
        BC_LIST(
            bytes_to_word(entry->stage, (pipeline->program->flags & DXIL_FLAG(VIEW_ID)) != 0, extra,
                          extra >> 8),
            bytes_to_word(entry->signatures[DXIL_INPUTS].count,
                          entry->signatures[DXIL_OUTPUTS].count,
                          entry->signatures[DXIL_PATCH].count, rows_of(pipeline, DXIL_INPUTS, 0)),
            bytes_to_word(rows_of(pipeline, DXIL_OUTPUTS, 0), rows_of(pipeline, DXIL_OUTPUTS, 1),
                          rows_of(pipeline, DXIL_OUTPUTS, 2), rows_of(pipeline, DXIL_OUTPUTS, 3))));
}

static uint32_t binding_type(const DxilView *view) {
    enum { SAMPLER = 1, CONSTANTS, READ_ONLY, WRITABLE = 6, RAW = 1, STRUCTURED, COUNTED };
    if (view->resource_class == DXIL_CBV || view->resource_class == DXIL_SAMPLER)
        return view->resource_class == DXIL_CBV ? CONSTANTS : SAMPLER;
    uint32_t typed = view->resource_class == DXIL_UAV ? WRITABLE : READ_ONLY;
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER)
        return typed + (view->flags & DXIL_RESOURCE_COUNTER ? COUNTED : STRUCTURED);
    return view->kind == DXIL_KIND_RAW_BUFFER || view->kind == DXIL_KIND_ACCELERATION_STRUCTURE
               ? typed + RAW
               : typed;
}

static void put_bindings(Pipeline *pipeline) {
    const DxilProgram *program = pipeline->program;
    uint32_t count = program->listed.count, word_count = dxil_validator_from(program, 16) ? 6 : 4;
    dxil_put_words(&pipeline->out, (const uint32_t[]){count, 4 * word_count}, count > 0 ? 2 : 1);
    for (uint32_t i = 0; i < count; i++) {
        const DxilResource *resource = program->listed.items[i];
        const uint32_t words[] = {binding_type(&resource->view),
                                  resource->space,
                                  resource->first,
                                  dxil_last_register(resource),
                                  resource->view.kind,
                                  (resource->view.flags & DXIL_RESOURCE_ATOMIC_64) != 0};
        dxil_put_words(&pipeline->out, words, word_count);
    }
}

static uint32_t add_string(Pipeline *pipeline, Atom name) {
    uint32_t offset = (uint32_t)pipeline->strings.length;
    text_append(&pipeline->strings, atom_str(&pipeline->program->job->atoms, name));
    text_putc(&pipeline->strings, '\0');
    return offset;
}

// A run of semantic indices is shared with any stretch of the table that has it already.
static uint32_t add_indices(Pipeline *pipeline, const DxilElement *element) {
    for (uint32_t i = 0; i + element->rows <= pipeline->indices.count; i++)
        if (memcmp(pipeline->indices.items + i, element->indices,
                   element->rows * sizeof(uint32_t)) == 0)
            return i;
    for (uint32_t i = 0; i < element->rows; i++)
        vec_push(pipeline->strings.arena, &pipeline->indices, element->indices[i]);
    return pipeline->indices.count - element->rows;
}

static void add_element(Pipeline *pipeline, const DxilElement *element) {
    enum { IS_PACKED = 1 << 6 };
    bool is_packed = element->start_row != DXIL_UNBOUND;
    uint32_t name = element->semantic == SEMANTIC_NONE ? add_string(pipeline, element->name) : 0;
    uint32_t columns =
        element->columns | (is_packed ? (uint32_t)element->start_column << 4 | IS_PACKED : 0);
    dxil_put_words(
        &pipeline->elements,
        BC_LIST(name, add_indices(pipeline, element),
                bytes_to_word(element->rows, is_packed ? element->start_row : 0, columns,
                              element->semantic),
                bytes_to_word(dxil_signature_component(pipeline->program, element),
                              element->interpolation,
                              element->dynamic_mask | (uint32_t)element->stream << 4, 0)));
}

// The metadata's tables count components, and this part's count whole rows.

static uint32_t take_dependence(Pipeline *pipeline) {
    const Words *words = &pipeline->program->dependences;
    return pipeline->next_dependence < words->count ? words->items[pipeline->next_dependence++] : 0;
}

// Copies a mask of `outputs` bits for each of `inputs`, and pads the table to whole rows.
static void copy_masks(Pipeline *pipeline, Text *out, uint32_t inputs, uint32_t input_slots,
                       uint32_t outputs, uint32_t output_rows) {
    uint32_t given = (min_u32(outputs, 4 * DXIL_MAX_ROWS) + 31) / 32;
    for (uint32_t i = 0; i < input_slots; i++)
        for (uint32_t j = 0; j < (output_rows + 7) / 8; j++)
            dxil_put_words(out, BC_LIST(i < inputs && j < given ? take_dependence(pipeline) : 0));
}

static void put_dependences(Pipeline *pipeline) {
    Stage stage = pipeline->entry->stage;
    uint32_t view_masks = (pipeline->program->flags & DXIL_FLAG(VIEW_ID)) != 0;
    uint32_t inputs = take_dependence(pipeline),
             input_slots = 4 * rows_of(pipeline, DXIL_INPUTS, 0), outputs = 0;
    Text tables = {.arena = pipeline->strings.arena};
    for (uint32_t stream = 0; stream < (stage == STAGE_GEOMETRY ? DXIL_MAX_STREAMS : 1); stream++) {
        outputs = take_dependence(pipeline);
        copy_masks(pipeline, &pipeline->out, view_masks, view_masks, outputs,
                   rows_of(pipeline, DXIL_OUTPUTS, stream));
        copy_masks(pipeline, &tables, inputs, input_slots, outputs,
                   rows_of(pipeline, DXIL_OUTPUTS, stream));
    }
    uint32_t others = take_dependence(pipeline), other_rows = rows_of(pipeline, DXIL_PATCH, 0);
    if (stage == STAGE_DOMAIN) {
        copy_masks(pipeline, &tables, others, 4 * other_rows, outputs,
                   rows_of(pipeline, DXIL_OUTPUTS, 0));
    } else {
        copy_masks(pipeline, &pipeline->out, view_masks, view_masks, others, other_rows);
        copy_masks(pipeline, &tables, inputs, input_slots, others, other_rows);
    }
    text_append(&pipeline->out, text_finish(&tables));
}

Str dxil_pipeline_part(const DxilProgram *program) {
    enum { ELEMENT_SIZE = 16 };
    Job *job = program->job;
    ArenaMark mark = arena_mark(&job->scratch);
    Pipeline pipeline = {.program = program,
                         .entry = &program->entries.items[0],
                         .out = {.arena = &job->arena},
                         .strings = {.arena = &job->scratch},
                         .elements = {.arena = &job->scratch}};
    add_string(&pipeline, 0);
    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_COUNT; kind++)
        for (uint32_t i = 0; i < pipeline.entry->signatures[kind].count; i++)
            add_element(&pipeline, &pipeline.entry->signatures[kind].items[i]);

    dxil_put_words(&pipeline.out, BC_LIST(0));
    put_stage_settings(&pipeline);
    if (dxil_validator_from(program, 11))
        put_signature_sizes(&pipeline);
    if (dxil_validator_from(program, 16))
        dxil_put_words(&pipeline.out, pipeline.entry->threads, 3);
    if (dxil_validator_from(program, 18))
        dxil_put_words(&pipeline.out, BC_LIST(add_string(&pipeline, pipeline.entry->name)));
    dxil_set_word(&pipeline.out, 0, (uint32_t)pipeline.out.length - 4);
    put_bindings(&pipeline);

    if (dxil_validator_from(program, 11)) {
        dxil_pad_to_word(&pipeline.strings);
        dxil_put_words(&pipeline.out, BC_LIST((uint32_t)pipeline.strings.length));
        text_append(&pipeline.out, text_finish(&pipeline.strings));
        dxil_put_words(&pipeline.out, &pipeline.indices.count, 1);
        dxil_put_words(&pipeline.out, pipeline.indices.items, pipeline.indices.count);
        if (pipeline.elements.length > 0)
            dxil_put_words(&pipeline.out, BC_LIST(ELEMENT_SIZE));
        text_append(&pipeline.out, text_finish(&pipeline.elements));
        put_dependences(&pipeline);
    }
    arena_rewind(&job->scratch, mark);
    return text_finish(&pipeline.out);
}
