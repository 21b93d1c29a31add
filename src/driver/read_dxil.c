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

static void describe_signature(const DxilProgram *program, const DxilSignature *signature,
                               UmberDxilSignature *result) {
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
                                         .usage_mask = element->usage_mask};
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
        for (uint32_t kind = 0; kind < DXIL_SIGNATURE_COUNT; kind++)
            describe_signature(program, &entry->signatures[kind], &signatures[kind]);
        entries[i] = (UmberDxilEntryPoint){
            .name = text_of(program, entry->name),
            .stage = (UmberDxilStage)entry->stage,
            .threads = {entry->threads[0], entry->threads[1], entry->threads[2]},
            .payload_size = entry->payload_size,
            .attribute_size = entry->attribute_size,
            .inputs = &signatures[DXIL_INPUTS],
            .outputs = &signatures[DXIL_OUTPUTS],
            .patch_or_primitive = &signatures[DXIL_PATCH]};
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

static void describe_program(const DxilProgram *program, UmberDxil *result) {
    const BcModule *module = program->module;
    result->has_program = true;
    result->stage = (UmberDxilStage)program->stage;
    result->shader_model = (UmberDxilVersion){6, program->model - 60};
    result->dxil_version =
        (UmberDxilVersion){program->dxil_version / 10, program->dxil_version % 10};
    result->validator_version =
        (UmberDxilVersion){program->validator / 10, program->validator % 10};
    describe_entry_points(program, result);
    describe_payloads(program, result);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        result->function_count += module->symbols.items[i]->code.count > 0;
    UmberDxilFunction *next =
        NEW_LIST(module->arena, UmberDxilFunction, result->functions, result->function_count);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->code.count > 0)
            describe_code(program, module->symbols.items[i], next++);
}

static void read_dxil(UmberResult *result, const void *given) {
    Job *job = &result->job;
    Str bytes = *(const Str *)given;
    if (!bytes.data)
        driver_bad_arguments(result, "the container is a null pointer");
    bytes.data = str_copy(&job->arena, bytes);
    DxilContainer container = dxil_read(job, bytes);
    UmberDxil *dxil = NEW(&job->arena, UmberDxil);
    dxil->is_signed = dxil_is_signed(bytes);
    dxil->part_count = container.parts.count;
    UmberDxilPart *parts = NEW_LIST(&job->arena, UmberDxilPart, dxil->parts, container.parts.count);
    for (uint32_t i = 0; i < container.parts.count; i++)
        parts[i] = (UmberDxilPart){container.parts.items[i].tag, container.parts.items[i].data.data,
                                   container.parts.items[i].data.length};
    if (container.program) {
        describe_program(container.program, dxil);
        dxil->resources = reflect_dxil(job, container)->resources;
        while (dxil->resources[dxil->resource_count])
            dxil->resource_count++;
    }
    result->dxil = dxil;
}

UmberResult *umber_read_dxil(UmberContext *context, const void *data, size_t size) {
    return driver_call(context, read_dxil, &(Str){data, size});
}

const UmberDxil *umber_result_dxil(const UmberResult *result) {
    return result ? result->dxil : NULL;
}
