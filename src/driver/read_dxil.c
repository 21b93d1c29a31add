// The API that describes a DXIL container.
#include "driver/call.h"
#include "reflect/reflect.h"

// Allocates `count` items, and an array of pointers to them, which it puts in `list`.
#define NEW_LIST(arena, Type, list, count) \
    ((list) = new_list(arena, sizeof(Type), count), (Type *)((count) > 0 ? (list)[0] : NULL))

static const void *new_list(Arena *arena, size_t item_size, size_t count) {
    const char *items = arena_alloc(arena, item_size * count);
    const void **pointers = NEW_ARRAY(arena, const void *, count);
    for (size_t i = 0; i < count; i++)
        pointers[i] = items + i * item_size;
    return pointers;
}

static const char *text_of(const DxilProgram *program, Atom atom) {
    return atom_text(&program->job->atoms, atom);
}

static void describe_signature(const DxilProgram *program, const DxilEntry *entry,
                               DxilSignatureKind kind, UmberDxilSignature *result) {
    const DxilSignature *signature = &entry->signatures[kind];
    result->element_count = signature->count;
    UmberDxilElement *elements =
        NEW_LIST(&program->job->arena, UmberDxilElement, result->elements, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        elements[i] = (UmberDxilElement){.semantic = text_of(program, element->name),
                                         .semantic_indices = element->indices,
                                         .rows = element->rows,
                                         .columns = element->columns,
                                         .start_row = element->start_row,
                                         .start_column = element->start_column,
                                         .stream = element->stream,
                                         .semantic_kind = element->semantic,
                                         .component_type = element->component,
                                         .interpolation = element->interpolation,
                                         .usage_mask = element->usage_mask,
                                         .system_value = dxil_system_value(entry, element, 0)};
    }
}

static void describe_entry_points(const DxilProgram *program, UmberDxil *result) {
    Arena *arena = &program->job->arena;
    result->entry_point_count = program->entries.count;
    UmberDxilEntryPoint *entries =
        NEW_LIST(arena, UmberDxilEntryPoint, result->entry_points, program->entries.count);
    for (uint32_t i = 0; i < program->entries.count; i++) {
        const DxilEntry *entry = &program->entries.items[i];
        UmberDxilSignature *signatures = NEW_ARRAY(arena, UmberDxilSignature, DXIL_SIGNATURE_COUNT);
        for (DxilSignatureKind kind = 0; kind < DXIL_SIGNATURE_COUNT; kind++)
            describe_signature(program, entry, kind, &signatures[kind]);
        entries[i] = (UmberDxilEntryPoint){
            .name = text_of(program, entry->name),
            .stage = (UmberDxilStage)entry->stage,
            .threads = {entry->threads[0], entry->threads[1], entry->threads[2]},
            .payload_size = entry->payload_size,
            .attribute_size = entry->attribute_size,
            .inputs = &signatures[DXIL_INPUTS],
            .outputs = &signatures[DXIL_OUTPUTS],
            .patch_or_primitive = &signatures[DXIL_PATCH],
            .has_early_depth = entry->has_early_depth,
            .input_primitive = entry->input_primitive,
            .output_primitive = entry->output_primitive,
            .input_vertices = entry->input_vertices,
            .output_vertices = entry->output_vertices,
            .instance_count = entry->instance_count,
            .domain = entry->domain,
            .partitioning = entry->partitioning};
    }
}

static void describe_payloads(const DxilProgram *program, UmberDxil *result) {
    result->payload_count = program->payloads.count;
    UmberDxilPayload *payloads =
        NEW_LIST(&program->job->arena, UmberDxilPayload, result->payloads, program->payloads.count);
    for (uint32_t i = 0; i < program->payloads.count; i++) {
        const DxilPayload *payload = &program->payloads.items[i];
        Str name = atom_str(&program->job->atoms, payload->type->name);
        str_take_prefix(&name, "struct.");
        payloads[i] =
            (UmberDxilPayload){name.data, payload->accesses.items, payload->accesses.count};
    }
}

static void describe_code(const DxilProgram *program, const BcSymbol *function,
                          UmberDxilFunction *result) {
    const BcModule *module = program->module;
    result->name = text_of(program, function->name);
    for (uint32_t i = 0; i < function->code.count; i++)
        result->instruction_count += bc_info(module, function->code.items[i])->op != BC_LABEL;
    UmberDxilInstruction *next = NEW_LIST(module->arena, UmberDxilInstruction, result->instructions,
                                          result->instruction_count);
    for (uint32_t i = 0; i < function->code.count; i++) {
        BcValue value = function->code.items[i];
        const BcValueInfo *info = bc_info(module, value);
        if (info->op == BC_LABEL)
            continue;
        DxilOp op = dxil_op_of(module, value);
        bool is_float_arithmetic = (info->op == BC_BINARY || info->op == BC_COMPARE) &&
                                   bc_mnemonic(module, value)[0] == 'f';
        *next++ = (UmberDxilInstruction){
            .name = bc_mnemonic(module, value),
            .operation = op == DXIL_NO_OP ? "" : dxil_operation(op)->name,
            .opcode = op == DXIL_NO_OP ? UMBER_DXIL_NONE : (uint32_t)op,
            .is_precise = is_float_arithmetic ? !(info->flags & BC_FLAG_FAST)
                                              : (info->flags & BC_FLAG_PRECISE) != 0};
    }
}

static void describe_functions(const DxilProgram *program, UmberDxil *result) {
    const BcModule *module = program->module;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        result->function_count += module->symbols.items[i]->code.count > 0;
    UmberDxilFunction *next =
        NEW_LIST(module->arena, UmberDxilFunction, result->functions, result->function_count);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->code.count > 0)
            describe_code(program, module->symbols.items[i], next++);
}

static void describe_counts(DxilProgram *program, UmberDxil *result) {
    uint32_t *counts = program->counts;
    if (counts[DXIL_COUNT_INSTRUCTIONS] == 0) // only STAT records them
        dxil_count_instructions(program->module, counts);
    UmberDxilCounts made = {
        .instructions = counts[DXIL_COUNT_INSTRUCTIONS],
        .float_arithmetic = counts[DXIL_COUNT_FLOATS],
        .signed_arithmetic = counts[DXIL_COUNT_SIGNED],
        .unsigned_arithmetic = counts[DXIL_COUNT_UNSIGNED],
        .branches = counts[DXIL_COUNT_BRANCHES],
        .plain_samples = counts[DXIL_COUNT_PLAIN_SAMPLES],
        .biased_samples = counts[DXIL_COUNT_BIASED_SAMPLES],
        .gradient_samples = counts[DXIL_COUNT_GRADIENT_SAMPLES],
        .comparison_samples = counts[DXIL_COUNT_COMPARISON_SAMPLES],
        .resource_loads = counts[DXIL_COUNT_RESOURCE_LOADS],
        .resource_stores = counts[DXIL_COUNT_RESOURCE_STORES],
        .atomics = counts[DXIL_COUNT_ATOMICS],
        .barriers = counts[DXIL_COUNT_BARRIERS],
        .emits = counts[DXIL_COUNT_EMITS],
        .cuts = counts[DXIL_COUNT_CUTS],
        .array_accesses = counts[DXIL_COUNT_LOCAL_ACCESSES] + counts[DXIL_COUNT_STATIC_ACCESSES] +
                          counts[DXIL_COUNT_SHARED_ACCESSES],
        .array_bytes = counts[DXIL_COUNT_LOCAL_BYTES] + counts[DXIL_COUNT_STATIC_BYTES] +
                       counts[DXIL_COUNT_SHARED_BYTES]};
    result->counts = arena_copy(&program->job->arena, &made, sizeof made);
}

static void describe_exports(const DxilContainer *container, UmberDxil *result) {
    const DxilProgram *program = container->program;
    Job *job = program->job;
    Map entries = {0}; // from a link name to a position
    for (uint32_t i = 0; i < program->entries.count; i++)
        map_put_number(&job->arena, &entries,
                       bc_symbol(program->module, program->entries.items[i].function)->name, i);
    DxilExports found = dxil_find_exports(job, container);
    result->export_count = found.count;
    UmberDxilExport *exports = NEW_LIST(&job->arena, UmberDxilExport, result->exports, found.count);
    for (uint32_t i = 0; i < found.count; i++) {
        const DxilExport *function = &found.items[i];
        uint32_t entry = map_get_number(&entries, function->name);
        for (uint32_t j = 0; j < function->resources.count; j++)
            if (function->resources.items[j] >= result->resource_count)
                job_fatal(job, 0, "a function uses a resource that the library lacks");
        exports[i] = (UmberDxilExport){.name = text_of(program, function->name),
                                       .stage = (UmberDxilStage)function->stage,
                                       .entry_point =
                                           entry != MAP_ABSENT ? result->entry_points[entry] : NULL,
                                       .features = function->features,
                                       .resources = function->resources.items,
                                       .resource_count = function->resources.count};
    }
}

static void describe_program(const DxilContainer *container, UmberDxil *result) {
    DxilProgram *program = container->program;
    result->has_program = true;
    result->stage = (UmberDxilStage)program->stage;
    result->shader_model = (UmberDxilVersion){6, program->model - 60};
    result->dxil_version =
        (UmberDxilVersion){program->dxil_version / 10, program->dxil_version % 10};
    result->validator_version =
        (UmberDxilVersion){program->validator / 10, program->validator % 10};
    result->creator = text_of(program, program->creator);
    result->features = dxil_features(program->flags);
    result->resources = reflect_dxil(program->job, program)->resources;
    while (result->resources[result->resource_count])
        result->resource_count++;
    describe_entry_points(program, result);
    describe_payloads(program, result);
    describe_counts(program, result);
    if (program->stage == STAGE_LIBRARY)
        describe_exports(container, result);
}

typedef struct Request {
    Str bytes;
    bool wants_code;
} Request;

static void read_dxil(UmberResult *result, const void *given) {
    Job *job = &result->job;
    const Request *request = given;
    if (!request->bytes.data)
        driver_bad_arguments(result, "the container is a null pointer");
    Str bytes = {str_copy(&job->arena, request->bytes), request->bytes.length};
    const DxilProgram *code = request->wants_code ? dxil_read(job, bytes).program : NULL;
    DxilContainer container = dxil_read_description(job, bytes);
    UmberDxil *dxil = NEW(&job->arena, UmberDxil);
    dxil->is_signed = dxil_is_container(bytes) && dxil_is_signed(bytes);
    dxil->part_count = container.parts.count;
    UmberDxilPart *parts = NEW_LIST(&job->arena, UmberDxilPart, dxil->parts, container.parts.count);
    for (uint32_t i = 0; i < container.parts.count; i++)
        parts[i] = (UmberDxilPart){container.parts.items[i].tag, container.parts.items[i].data.data,
                                   container.parts.items[i].data.length};
    if (container.program)
        describe_program(&container, dxil);
    if (code)
        describe_functions(code, dxil);
    result->dxil = dxil;
}

UmberResult *umber_read_dxil(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, read_dxil, &(Request){{data, size}, true});
}

UmberResult *umber_read_dxil_reflection(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, read_dxil, &(Request){{data, size}, false});
}

const UmberDxil *umber_result_dxil(const UmberResult *result) {
    return result ? result->dxil : NULL;
}
