// Spells a program as the module's metadata.
#include "dxil/write/nodes.h"

BcNode dxil_number_node(Writer *w, uint32_t value) {
    if (value >= COUNT_OF(w->small_nodes))
        return bc_value_node(w->module, dxil_u32(w, value));
    if (!w->small_nodes[value])
        w->small_nodes[value] = bc_value_node(w->module, dxil_u32(w, value));
    return w->small_nodes[value];
}

static BcNode byte_node(Writer *w, uint32_t value) {
    return bc_value_node(w->module, dxil_byte(w, value));
}

BcNode dxil_name_node(Writer *w, Atom name) {
    return bc_name_node(w->module, name);
}

static BcNode data_node(Writer *w, const BcType *element, const uint32_t *items, uint32_t count) {
    BcValue data = bc_constant_of(w->module, BC_DATA, bc_array_type(w->module, element, count), 0,
                                  items, count);
    return bc_tuple(w->module, BC_LIST(bc_value_node(w->module, data)));
}

static void name_one(Writer *w, const char *name, BcNode node) {
    if (node)
        bc_name_nodes(w->module, name, &node, 1);
}

// Signatures and resources

static BcNode element_node(Writer *w, const DxilElement *element, uint32_t number) {
    List extras = {.w = w}, list = {.w = w};
    if (element->stream)
        add_numbers(&extras, BC_LIST(DXIL_ELEMENT_STREAM, element->stream));
    if (element->dynamic_mask)
        add_numbers(&extras, BC_LIST(DXIL_ELEMENT_DYNAMIC_MASK, element->dynamic_mask));
    if (element->usage_mask && dxil_validator_from(w->program, 15))
        add_numbers(&extras, BC_LIST(DXIL_ELEMENT_USAGE_MASK, element->usage_mask));
    add_numbers(&list, &number, 1);
    add(&list, dxil_name_node(w, element->name));
    add(&list, byte_node(w, element->component));
    add(&list, byte_node(w, element->semantic));
    add(&list, numbers_node(w, element->indices, element->rows));
    add(&list, byte_node(w, element->interpolation));
    add_tagged(&list, element->rows, byte_node(w, element->columns));
    add_tagged(
        &list, element->start_row,
        byte_node(w, element->start_row == DXIL_UNBOUND ? UINT8_MAX : element->start_column));
    add(&list, finish(&extras));
    return finish(&list);
}

static BcNode signatures_node(Writer *w, const DxilEntry *entry) {
    BcNode signatures[DXIL_SIGNATURE_COUNT];
    for (uint32_t kind = 0; kind < DXIL_SIGNATURE_COUNT; kind++) {
        List list = {.w = w};
        for (uint32_t i = 0; i < entry->signatures[kind].count; i++)
            add(&list, element_node(w, &entry->signatures[kind].items[i], i));
        signatures[kind] = finish(&list);
    }
    return signatures[0] | signatures[1] | signatures[2]
               ? bc_tuple(w->module, signatures, DXIL_SIGNATURE_COUNT)
               : 0;
}

static BcNode resource_node(Writer *w, const DxilResource *resource, uint32_t number,
                            bool has_name) {
    static const uint8_t uav_flags[] = {DXIL_RESOURCE_COHERENT, DXIL_RESOURCE_COUNTER,
                                        DXIL_RESOURCE_ORDERED};
    const DxilView *view = &resource->view;
    List extras = {.w = w}, list = {.w = w};
    add_tagged(&list, number, bc_value_node(w->module, resource->symbol));
    add(&list, dxil_name_node(w, has_name ? resource->name : 0));
    add_numbers(&list, BC_LIST(resource->space, resource->first, resource->count));
    if (view->resource_class == DXIL_SRV)
        add_numbers(&list, BC_LIST(view->kind, view->samples));
    else
        add_numbers(&list, BC_LIST(view->resource_class == DXIL_UAV ? view->kind
                                   : view->resource_class == DXIL_CBV
                                       ? view->size
                                       : (view->flags & DXIL_RESOURCE_COMPARISON) != 0));
    for (size_t i = 0; view->resource_class == DXIL_UAV && i < COUNT_OF(uav_flags); i++)
        add(&list, bc_value_node(w->module, dxil_bool(w, (view->flags & uav_flags[i]) != 0)));
    if (view->component)
        add_numbers(&extras, BC_LIST(DXIL_VIEW_COMPONENT, view->component));
    if (view->kind == DXIL_KIND_STRUCTURED_BUFFER || dxil_is_feedback(view->kind))
        add_numbers(&extras,
                    BC_LIST(dxil_is_feedback(view->kind) ? DXIL_VIEW_FEEDBACK : DXIL_VIEW_STRIDE,
                            view->size));
    if (view->flags & DXIL_RESOURCE_ATOMIC_64)
        add_numbers(&extras, BC_LIST(DXIL_VIEW_ATOMIC_64, true));
    if (view->flags & DXIL_RESOURCE_REORDER_COHERENT)
        add_tagged(&extras, DXIL_VIEW_REORDER_COHERENT,
                   bc_value_node(w->module, dxil_bool(w, true)));
    add(&list, finish(&extras));
    return finish(&list);
}

static BcNode resources_node(Writer *w, bool has_names) {
    BcNode classes[DXIL_CLASS_COUNT], any = 0;
    for (uint32_t i = 0; i < DXIL_CLASS_COUNT; i++) {
        List list = {.w = w};
        for (uint32_t j = 0; j < w->program->resources[i].count; j++)
            add(&list, resource_node(w, &w->program->resources[i].items[j], j, has_names));
        any |= classes[i] = finish(&list);
    }
    return any ? bc_tuple(w->module, classes, DXIL_CLASS_COUNT) : 0;
}

// Entry points

static void add_stage_state(List *properties, const DxilEntry *entry) {
    Writer *w = properties->w;
    List state = {.w = w};
    switch (entry->stage) {
    case STAGE_GEOMETRY:
        add_numbers(&state,
                    BC_LIST(entry->input_primitive, entry->output_vertices, entry->stream_mask,
                            entry->output_primitive, entry->instance_count));
        add_tagged(properties, DXIL_ENTRY_GEOMETRY, finish(&state));
        break;
    case STAGE_DOMAIN:
        add_tagged(properties, DXIL_ENTRY_DOMAIN,
                   numbers_node(w, BC_LIST(entry->domain, entry->input_vertices)));
        break;
    case STAGE_HULL:
        add(&state, bc_value_node(w->module, entry->patch_function));
        add_numbers(&state, BC_LIST(entry->input_vertices, entry->output_vertices, entry->domain,
                                    entry->partitioning, entry->output_primitive));
        add(&state, bc_value_node(w->module, bc_constant(w->module, w->scalar_types[IR_F32],
                                                         entry->max_tess_factor)));
        add_tagged(properties, DXIL_ENTRY_HULL, finish(&state));
        break;
    case STAGE_COMPUTE:
        add_tagged(properties, DXIL_ENTRY_THREADS, numbers_node(w, entry->threads, 3));
        break;
    case STAGE_MESH:
    case STAGE_AMPLIFICATION:
        add(&state, numbers_node(w, entry->threads, 3));
        if (entry->stage == STAGE_MESH)
            add_numbers(&state, BC_LIST(entry->output_vertices, entry->output_primitives,
                                        entry->output_primitive));
        add_numbers(&state, &entry->payload_size, 1);
        add_tagged(properties,
                   entry->stage == STAGE_MESH ? DXIL_ENTRY_MESH : DXIL_ENTRY_AMPLIFICATION,
                   finish(&state));
        break;
    default:
        if (stage_has(entry->stage, STAGE_TAKES_PAYLOAD))
            add_numbers(properties, BC_LIST(DXIL_ENTRY_PAYLOAD_SIZE, entry->payload_size));
        if (entry->stage == STAGE_ANY_HIT || entry->stage == STAGE_CLOSEST_HIT)
            add_numbers(properties, BC_LIST(DXIL_ENTRY_ATTRIBUTE_SIZE, entry->attribute_size));
    }
}

static void add_flags(List *properties, uint64_t flags) {
    Writer *w = properties->w;
    if (flags)
        add_tagged(
            properties, DXIL_ENTRY_FLAGS,
            bc_value_node(w->module, bc_constant(w->module, w->scalar_types[IR_U64], flags)));
}

static BcNode entry_node(Writer *w, const DxilEntry *entry, BcNode resources) {
    bool is_library = w->program->stage == STAGE_LIBRARY, has_range = w->program->model >= 68;
    List properties = {.w = w}, list = {.w = w};
    if (is_library)
        add_numbers(&properties, BC_LIST(DXIL_ENTRY_STAGE, entry->stage));
    add_flags(&properties, !is_library              ? w->program->flags
                           : entry->has_early_depth ? DXIL_FLAG(EARLY_DEPTH)
                                                    : 0);
    add_stage_state(&properties, entry);
    if (entry->wave_sizes[0])
        add_tagged(&properties, has_range ? DXIL_ENTRY_WAVE_RANGE : DXIL_ENTRY_WAVE_SIZE,
                   numbers_node(w, entry->wave_sizes, has_range ? 3 : 1));
    if (is_library && entry->root_signature.length > 0 && dxil_validator_from(w->program, 17)) {
        Words bytes = {0};
        for (size_t i = 0; i < entry->root_signature.length; i++)
            vec_push(w->arena, &bytes, (uint8_t)entry->root_signature.data[i]);
        add_tagged(&properties, DXIL_ENTRY_ROOT_SIGNATURE,
                   data_node(w, w->byte_type, bytes.items, bytes.count));
    }
    add(&list, bc_value_node(w->module, entry->function));
    add(&list, dxil_name_node(w, entry->name));
    add(&list, signatures_node(w, entry));
    add(&list, is_library ? 0 : resources);
    add(&list, finish(&properties));
    return finish(&list);
}

// A library's first entry has no function, and speaks for the whole.
static void name_entries(Writer *w, BcNode resources) {
    List entries = {.w = w}, properties = {.w = w};
    if (w->program->stage == STAGE_LIBRARY) {
        add_flags(&properties, w->program->flags);
        if (w->options->has_default_space)
            add_tagged(&properties, DXIL_ENTRY_BINDING_SPACE,
                       numbers_node(w, &w->options->default_space, 1));
        BcNode name = dxil_name_node(w, 0);
        add(&entries, bc_tuple(w->module, BC_LIST(0, name, 0, resources, finish(&properties))));
    }
    for (uint32_t i = 0; i < w->program->entries.count; i++)
        add(&entries, entry_node(w, &w->program->entries.items[i], resources));
    bc_name_nodes(w->module, "dx.entryPoints", entries.nodes.items, entries.nodes.count);
}

static void name_payloads(Writer *w) {
    List list = {.w = w};
    for (uint32_t i = 0; i < w->program->payloads.count; i++) {
        const DxilPayload *payload = &w->program->payloads.items[i];
        List fields = {.w = w};
        for (uint32_t j = 0; j < payload->accesses.count; j++)
            add(&fields, numbers_node(w, BC_LIST(0, payload->accesses.items[j])));
        if (i == 0)
            add_numbers(&list, BC_LIST(0));
        add(&list, bc_value_node(w->module, bc_undef(w->module, payload->type)));
        add(&list, bc_tuple(w->module, fields.nodes.items, fields.nodes.count));
    }
    name_one(w, "dx.dxrPayloadAnnotations", finish(&list));
}

void dxil_write_metadata(Writer *w, bool has_names) {
    const DxilProgram *program = w->program;
    List model = {.w = w};
    name_one(w, "llvm.ident",
             bc_tuple(w->module, BC_LIST(bc_string_node(w->module, STR("umber")))));
    name_one(w, "dx.version", numbers_node(w, BC_LIST(1, program->dxil_version - 10)));
    name_one(w, "dx.valver",
             numbers_node(w, BC_LIST(program->validator / 10, program->validator % 10)));
    add(&model, bc_string_node(w->module, str_of(stage_rows[program->stage].profile)));
    add_numbers(&model, BC_LIST(6, program->model - 60));
    name_one(w, "dx.shaderModel", finish(&model));
    BcNode resources = resources_node(w, has_names);
    name_one(w, "dx.resources", resources);
    // dxc cannot read a table of zeros, and leaves one out.
    uint32_t any_dependence = 0;
    for (uint32_t i = 0; i < program->dependences.count; i++)
        any_dependence |= program->dependences.items[i];
    if (any_dependence)
        name_one(w, "dx.viewIdState",
                 data_node(w, w->scalar_types[IR_U32], program->dependences.items,
                           program->dependences.count));
    name_payloads(w);
    name_entries(w, resources);
    // Before there was a STAT part, the module described itself. STAT's has no code to count.
    if (!dxil_validator_from(program, 15) && has_names)
        dxil_annotate_types(w);
    else if (program->counts[DXIL_COUNT_INSTRUCTIONS] == 0)
        dxil_count_instructions(w->module, w->program->counts);
}
