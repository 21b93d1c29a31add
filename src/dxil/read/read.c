// Fills in a program from its module's metadata.
#include "dxil/read/read.h"

static uint8_t small_at(DxilTuple tuple, uint32_t index, uint32_t limit) {
    dxil_expect(tuple.module, dxil_number_at(tuple, index) < limit, "a number is out of range");
    return (uint8_t)dxil_number_at(tuple, index);
}

static void read_numbers(DxilTuple tuple, uint32_t first, uint32_t *const *fields) {
    for (; *fields; fields++)
        **fields = dxil_number_at(tuple, first++);
}

#define FIELDS(...) ((uint32_t *const[]){__VA_ARGS__, NULL})

// Signatures and resources

static DxilElement read_element(DxilTuple record) {
    enum {
        NAME = 1,
        COMPONENT,
        SEMANTIC,
        INDICES,
        INTERPOLATION,
        ROWS,
        COLUMNS,
        START_ROW,
        START_COLUMN,
        EXTRAS
    };
    DxilTuple indices = dxil_tuple_at(record, INDICES), extras = dxil_tuple_at(record, EXTRAS);
    DxilElement element = {
        .name = dxil_string_at(record, NAME),
        .rows = small_at(record, ROWS, DXIL_MAX_ROWS + 1),
        .start_row = dxil_number_at(record, START_ROW),
        .columns = small_at(record, COLUMNS, 5),
        .component = small_at(record, COMPONENT, DXIL_COMPONENT_COUNT),
        .semantic = small_at(record, SEMANTIC, SEMANTIC_COUNT),
        .interpolation = small_at(record, INTERPOLATION, DXIL_INTERPOLATE_COUNT),
        .stream = dxil_tagged_number(extras, DXIL_ELEMENT_STREAM) % DXIL_MAX_STREAMS,
        .dynamic_mask = dxil_tagged_number(extras, DXIL_ELEMENT_DYNAMIC_MASK) & 0xF,
        .usage_mask = dxil_tagged_number(extras, DXIL_ELEMENT_USAGE_MASK) & 0xF,
    };
    if (element.start_row != DXIL_UNBOUND)
        element.start_column = small_at(record, START_COLUMN, 5U - element.columns);
    dxil_expect(record.module,
                element.rows > 0 && (element.start_row == DXIL_UNBOUND ||
                                     element.start_row <= DXIL_MAX_ROWS - element.rows),
                "an element is outside its signature");
    uint32_t *numbers = NEW_ARRAY(record.module->arena, uint32_t, element.rows);
    for (uint32_t i = 0; i < element.rows; i++)
        numbers[i] = dxil_number_at(indices, i);
    element.indices = numbers;
    return element;
}

static uint8_t texel_lanes(const BcModule *module, BcValue symbol) {
    const BcType *type = bc_info(module, symbol)->type;
    while (type->kind == BC_TYPE_POINTER || type->kind == BC_TYPE_ARRAY)
        type = type->element;
    type = type->kind == BC_TYPE_STRUCT && type->count > 0 ? type->members[0] : type;
    return type->kind == BC_TYPE_VECTOR ? (uint8_t)type->count : 1;
}

static DxilResource read_resource(DxilTuple record, DxilResourceClass resource_class) {
    enum {
        SYMBOL = 1,
        NAME,
        SPACE,
        FIRST,
        COUNT,
        DETAIL,
        SAMPLES,
        COHERENT = SAMPLES,
        COUNTER,
        ORDERED
    };
    DxilResource resource = {.symbol = dxil_value_at(record, SYMBOL),
                             .name = dxil_string_at(record, NAME)};
    DxilView *view = &resource.view;
    read_numbers(record, SPACE, FIELDS(&resource.space, &resource.first, &resource.count));
    view->resource_class = (uint8_t)resource_class;
    if (resource_class == DXIL_CBV || resource_class == DXIL_SAMPLER) {
        view->kind = resource_class == DXIL_CBV ? DXIL_KIND_CBUFFER : DXIL_KIND_SAMPLER;
        view->size = resource_class == DXIL_CBV ? dxil_number_at(record, DETAIL) : 0;
        view->flags = resource_class == DXIL_SAMPLER && dxil_number_at(record, DETAIL) == 1
                          ? DXIL_RESOURCE_COMPARISON
                          : 0;
        return resource;
    }
    DxilTuple extras = dxil_tuple_at(record, record.count - 1);
    view->kind = small_at(record, DETAIL, DXIL_KIND_COUNT);
    view->component =
        (uint8_t)(dxil_tagged_number(extras, DXIL_VIEW_COMPONENT) % DXIL_COMPONENT_COUNT);
    view->lanes = dxil_is_typed(view->kind) ? texel_lanes(record.module, resource.symbol) : 0;
    view->size = dxil_tagged_number(extras, dxil_is_feedback(view->kind) ? DXIL_VIEW_FEEDBACK
                                                                         : DXIL_VIEW_STRIDE);
    view->flags = dxil_tagged_number(extras, DXIL_VIEW_ATOMIC_64) ? DXIL_RESOURCE_ATOMIC_64 : 0;
    if (dxil_tagged_number(extras, DXIL_VIEW_REORDER_COHERENT))
        view->flags |= DXIL_RESOURCE_REORDER_COHERENT;
    if (resource_class == DXIL_SRV)
        view->samples = dxil_number_at(record, SAMPLES);
    for (uint32_t i = COHERENT; resource_class == DXIL_UAV && i <= ORDERED; i++)
        view->flags |= (uint8_t)(small_at(record, i, 2) << (i - COHERENT));
    return resource;
}

static void read_resources(DxilProgram *program) {
    DxilTuple named = dxil_named_tuple(program->module, "dx.resources");
    for (uint32_t i = 0; named.count > 0 && i < DXIL_CLASS_COUNT; i++) {
        DxilTuple list = dxil_tuple_at(dxil_tuple_at(named, 0), i);
        for (uint32_t j = 0; j < list.count; j++) {
            DxilResource resource = read_resource(dxil_tuple_at(list, j), (DxilResourceClass)i);
            dxil_expect(program->module, dxil_number_at(dxil_tuple_at(list, j), 0) == j,
                        "resources are not numbered in order");
            vec_push(&program->job->arena, &program->resources[i], resource);
        }
    }
}

// Entry points

static BcValue function_at(DxilTuple tuple, uint32_t index) {
    BcValue function = dxil_value_at(tuple, index);
    dxil_expect(tuple.module, bc_info(tuple.module, function)->op == BC_FUNCTION,
                "an entry point is not a function");
    return function;
}

// The parts of the constant array that is a tuple's one operand.
static Words read_data(DxilTuple tuple) {
    Words words = {0};
    BcValue data = dxil_value_at(tuple, 0);
    for (uint32_t i = 0; i < bc_info(tuple.module, data)->operand_count; i++)
        vec_push(tuple.module->arena, &words, (uint32_t)bc_constant_part(tuple.module, data, i));
    return words;
}

static void read_state(DxilEntry *entry, uint32_t tag, DxilTuple state) {
    uint32_t *const *threads = FIELDS(&entry->threads[0], &entry->threads[1], &entry->threads[2]);
    switch (tag) {
    case DXIL_ENTRY_GEOMETRY:
        read_numbers(state, 0,
                     FIELDS(&entry->input_primitive, &entry->output_vertices, &entry->stream_mask,
                            &entry->output_primitive, &entry->instance_count));
        break;
    case DXIL_ENTRY_DOMAIN:
        read_numbers(state, 0, FIELDS(&entry->domain, &entry->input_vertices));
        break;
    case DXIL_ENTRY_HULL:
        entry->patch_function = function_at(state, 0);
        read_numbers(state, 1,
                     FIELDS(&entry->input_vertices, &entry->output_vertices, &entry->domain,
                            &entry->partitioning, &entry->output_primitive,
                            &entry->max_tess_factor));
        break;
    case DXIL_ENTRY_THREADS:
        read_numbers(state, 0, threads);
        break;
    case DXIL_ENTRY_MESH:
        read_numbers(dxil_tuple_at(state, 0), 0, threads);
        read_numbers(state, 1,
                     FIELDS(&entry->output_vertices, &entry->output_primitives,
                            &entry->output_primitive, &entry->payload_size));
        break;
    case DXIL_ENTRY_AMPLIFICATION:
        read_numbers(dxil_tuple_at(state, 0), 0, threads);
        entry->payload_size = dxil_number_at(state, 1);
        break;
    case DXIL_ENTRY_WAVE_SIZE:
    case DXIL_ENTRY_WAVE_RANGE:
        for (uint32_t i = 0; i < min_u32(state.count, 3); i++)
            entry->wave_sizes[i] = dxil_number_at(state, i);
        break;
    default:
        break;
    }
}

static void read_entry(DxilProgram *program, DxilTuple record, DxilNodes nodes) {
    enum { FUNCTION, NAME, SIGNATURES, RESOURCES, PROPERTIES };
    const BcModule *module = program->module;
    DxilTuple signatures = dxil_tuple_at(record, SIGNATURES),
              properties = dxil_tuple_at(record, PROPERTIES);
    uint32_t at = dxil_find_tag(properties, DXIL_ENTRY_FLAGS);
    uint64_t flags = at ? dxil_bits_at(properties, at) : 0;
    if (program->stage != STAGE_LIBRARY || record.nodes[FUNCTION] == 0)
        program->flags = flags;
    if (record.nodes[FUNCTION] == 0)
        return;
    DxilEntry entry = {.function = function_at(record, FUNCTION),
                       .name = dxil_string_at(record, NAME),
                       .stage = program->stage,
                       .has_early_depth = (flags & DXIL_FLAG(EARLY_DEPTH)) != 0,
                       .payload_size = dxil_tagged_number(properties, DXIL_ENTRY_PAYLOAD_SIZE),
                       .attribute_size = dxil_tagged_number(properties, DXIL_ENTRY_ATTRIBUTE_SIZE)};
    if (program->stage == STAGE_LIBRARY) {
        uint32_t stage = dxil_tagged_number(properties, DXIL_ENTRY_STAGE);
        if (stage >= STAGE_COUNT && nodes == DXIL_SKIP_NODES)
            return;
        if (stage >= STAGE_COUNT)
            job_fatal(program->job, 0, "reading a work graph's node is not implemented");
        entry.stage = (Stage)stage;
    }
    for (uint32_t i = 0; i + 1 < properties.count; i += 2)
        if (module->nodes.items[properties.nodes[i + 1]].kind == BC_NODE_TUPLE)
            read_state(&entry, dxil_number_at(properties, i), dxil_tuple_at(properties, i + 1));
    for (uint32_t kind = 0; signatures.count > 0 && kind < DXIL_SIGNATURE_COUNT; kind++) {
        DxilTuple elements = dxil_tuple_at(signatures, kind);
        dxil_expect(module, elements.count <= 4 * DXIL_MAX_ROWS * (DXIL_MAX_STREAMS + 1),
                    "a signature has too many elements");
        for (uint32_t i = 0; i < elements.count; i++) {
            DxilElement element = read_element(dxil_tuple_at(elements, i));
            vec_push(module->arena, &entry.signatures[kind], element);
        }
    }
    vec_push(module->arena, &program->entries, entry);
}

static void read_payloads(DxilProgram *program) {
    DxilTuple named = dxil_named_tuple(program->module, "dx.dxrPayloadAnnotations");
    DxilTuple list = named.count > 0 ? dxil_tuple_at(named, 0) : named;
    Map seen = {0};
    for (uint32_t i = 1; i + 1 < list.count; i += 2) {
        DxilPayload payload = {.type = bc_info(program->module, dxil_value_at(list, i))->type};
        DxilTuple fields = dxil_tuple_at(list, i + 1);
        dxil_expect(program->module,
                    !map_get(&seen, payload.type->id) && payload.type->kind == BC_TYPE_STRUCT &&
                        fields.count <= payload.type->count,
                    "a payload is described twice, or with fields that it lacks");
        map_put(&program->job->arena, &seen, payload.type->id, true);
        for (uint32_t j = 0; j < fields.count; j++)
            vec_push(&program->job->arena, &payload.accesses,
                     dxil_tagged_number(dxil_tuple_at(fields, j), 0));
        vec_push(&program->job->arena, &program->payloads, payload);
    }
}

// The last two numbers of the tuple, as in 10 for 1.0.
static uint32_t version_of(DxilTuple tuple) {
    return 10U * small_at(tuple, tuple.count - 2, 10) + small_at(tuple, tuple.count - 1, 16);
}

// What the compiler notes of itself, and of the code.
static void read_notes(DxilProgram *program) {
    DxilTuple creator = dxil_named_tuple(program->module, "llvm.ident"),
              named = dxil_named_tuple(program->module, "dx.counters");
    if (creator.count > 0)
        program->creator = dxil_string_at(dxil_tuple_at(creator, 0), 0);
    DxilTuple counters = named.count > 0 ? dxil_tuple_at(named, 0) : named;
    for (uint32_t i = 0; i + 1 < counters.count; i += 2) {
        const char *name = atom_text(&program->job->atoms, dxil_string_at(counters, i));
        for (uint32_t counter = 0; counter < DXIL_COUNTER_LIMIT; counter++)
            if (strcmp(name, dxil_counter_names[counter]) == 0)
                program->counts[counter] = dxil_number_at(counters, i + 1);
    }
}

DxilProgram *dxil_read_program(Job *job, Str part, DxilNodes nodes) {
    DxilProgram *program = NEW(&job->arena, DxilProgram);
    BcModule *module = bc_read(job, dxil_part_bitcode(job, part));
    DxilTuple model = dxil_tuple_at(dxil_named_tuple(module, "dx.shaderModel"), 0);
    DxilTuple validator = dxil_named_tuple(module, "dx.valver"),
              entries = dxil_named_tuple(module, "dx.entryPoints");
    DxilTuple dependences = dxil_named_tuple(module, "dx.viewIdState");
    *program = (DxilProgram){
        .job = job,
        .module = module,
        .model = version_of(model),
        .dxil_version = version_of(dxil_tuple_at(dxil_named_tuple(module, "dx.version"), 0)),
        .validator = validator.count > 0 ? version_of(dxil_tuple_at(validator, 0)) : 10};
    const char *prefix = atom_text(&job->atoms, dxil_string_at(model, 0));
    while (program->stage < STAGE_COUNT &&
           (!*prefix || strcmp(stage_rows[program->stage].profile, prefix) != 0))
        program->stage++;
    dxil_expect(module, program->stage < STAGE_COUNT && program->model >= 60,
                "the shader model is not known");
    read_resources(program);
    for (uint32_t i = 0; i < entries.count; i++)
        read_entry(program, dxil_tuple_at(entries, i), nodes);
    dxil_expect(module, program->stage == STAGE_LIBRARY || program->entries.count == 1,
                "a shader must have one entry point");
    if (dependences.count > 0)
        program->dependences = read_data(dxil_tuple_at(dependences, 0));
    read_payloads(program);
    read_notes(program);
    return program;
}

DxilContainer dxil_read(Job *job, Str bytes) {
    DxilContainer container = {bytes, dxil_split_parts(job, bytes), NULL};
    const DxilPart *code = dxil_find_part(&container.parts, "DXIL"),
                   *runtime = dxil_find_part(&container.parts, "RDAT");
    if (code)
        container.program = dxil_read_program(job, code->data, DXIL_REFUSE_NODES);
    if (code && runtime)
        dxil_read_subobjects(container.program, runtime->data);
    return container;
}

void dxil_read_reflection(Job *job, const DxilContainer *container) {
    const DxilPart *part = dxil_find_part(&container->parts, "STAT");
    if (!part || !container->program)
        return;
    const DxilProgram *reflection = dxil_read_program(job, part->data, DXIL_REFUSE_NODES);
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++)
        for (uint32_t j = 0;
             j < min_u32(reflection->resources[i].count, container->program->resources[i].count);
             j++)
            container->program->resources[i].items[j].name = reflection->resources[i].items[j].name;
}
