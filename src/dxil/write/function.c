// Declares the functions, and writes each one an instruction at a time.
#include "dxil/write/writer.h"

static bool is_payload(const IrGlobal *global) {
    return ir_space_has(global->space, IR_SPACE_IS_PAYLOAD);
}

// Declarations

static uint32_t function_attributes(Writer *w, const IrFunction *function,
                                    const IrEntryPoint *entry) {
    Atoms *atoms = &w->job->atoms;
    BcAttribute items[3];
    uint32_t count = 0;
    if (function->flags & IR_FUNCTION_NO_INLINE)
        items[count++] = (BcAttribute){.slot = BC_FUNCTION_SLOT, .kind = BC_ATTRIBUTE_NO_INLINE};
    if (w->options->denorm != DENORM_ANY)
        items[count++] = (BcAttribute){
            .slot = BC_FUNCTION_SLOT,
            .key = atom_intern(atoms, STR("fp32-denorm-mode")),
            .text = atom_intern(atoms,
                                str_of(w->options->denorm == DENORM_FLUSH ? "ftz" : "preserve"))};
    if (entry && entry->flags & IR_ENTRY_WAVE_OPS_INCLUDE_HELPERS)
        items[count++] =
            (BcAttribute){.slot = BC_FUNCTION_SLOT,
                          .key = atom_intern(atoms, STR("waveops-include-helper-lanes"))};
    return bc_attribute_set(w->module, items, count);
}

// A ray-tracing stage receives its payload and attributes as arguments.
static void declare(Writer *w, const IrFunction *function, const IrEntryPoint *entry, Atom name) {
    VEC(const BcType *) parameters = {0};
    // Hull shaders may share a patch constant function.
    w->functions[function->id] = map_get(&w->function_names, name);
    if (w->functions[function->id] && (!entry || function != entry->patch_function))
        job_fatal(w->job, function->loc, "the library has two functions called '%s'",
                  atom_text(&w->job->atoms, function->name));
    if (w->functions[function->id])
        return;
    w->loc = function->loc;
    const BcType *result = dxil_value_type(w, function->result);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const BcType *type = dxil_value_type(w, function->parameters[i].type);
        vec_push(w->arena, &parameters, type);
    }
    for (uint32_t i = 0; entry && stage_traces_rays(entry->stage) && i < entry->interface.count;
         i++) {
        const BcType *type = dxil_value_type(w, entry->interface.items[i]->pointer_type);
        if (is_payload(entry->interface.items[i]))
            vec_push(w->arena, &parameters, type);
    }
    BcSymbol *symbol = bc_new_symbol(
        w->module, name, bc_function_type(w->module, result, parameters.items, parameters.count),
        BC_SPACE_DEFAULT);
    symbol->attributes = function->code.count > 0 ? function_attributes(w, function, entry) : 0;
    symbol->first_argument = w->module->values.count;
    for (uint32_t i = 0; i < parameters.count; i++)
        bc_new_value(w->module, BC_ARGUMENT, parameters.items[i], NULL, 0);
    bc_info(w->module, symbol->value)->loc = function->loc;
    w->functions[function->id] = symbol->value;
    map_put(w->arena, &w->function_names, name, symbol->value);
}

static Atom link_name_of(const IrFunction *function) {
    return function->link_name ? function->link_name : function->name;
}

// A [noinline] function. The instances of a template may have one link name.
static void declare_internal(Writer *w, const IrFunction *function) {
    declare(w, function, NULL, dxil_unique_name(w, "", link_name_of(function)));
    bc_symbol(w->module, w->functions[function->id])->linkage = BC_INTERNAL;
}

// Finds what must be known before any code is written: the imports and resources that are used, and
// whether helper lanes are tracked.
static void note_uses(Writer *w, const IrFunction *function) {
    w->function = function;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrOp op = instruction->op;
        if (!ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_BUFFER | IR_CLASS_SPECIAL))
            continue;
        w->loc = instruction->loc;
        w->tracks_helpers |= op == IR_IS_HELPER_LANE && w->program->model < 66;
        if (instruction->type->has_handles || op == IR_COUNTER_ADD || ir_op_is(op, IR_CLASS_ATOMIC))
            dxil_note_resource_use(w, instruction);
        const IrFunction *callee = op == IR_CALL ? w->ir->functions.items[instruction->imm] : NULL;
        if (callee && !w->functions[callee->id] && callee->code.count == 0)
            declare(w, callee, NULL, link_name_of(callee));
    }
}

void dxil_declare_functions(Writer *w) {
    for (uint32_t i = 0; i < w->ir->entry_points.count; i++) {
        const IrEntryPoint *entry = w->ir->entry_points.items[i];
        if (entry->patch_function)
            declare(w, entry->patch_function, entry, link_name_of(entry->patch_function));
        declare(w, entry->function, entry,
                stage_traces_rays(entry->stage) ? link_name_of(entry->function) : entry->name);
    }
    for (uint32_t i = 0; i < w->ir->functions.count; i++) {
        const IrFunction *function = w->ir->functions.items[i];
        if (function->flags & IR_FUNCTION_EXPORTED)
            declare(w, function, NULL, link_name_of(function));
        else if (function->code.count > 0 && !w->functions[i])
            declare_internal(w, function);
        note_uses(w, function);
    }
}

// Bodies

static void receive_payloads(Writer *w) {
    BcValue argument = w->symbol->first_argument;
    for (uint32_t i = 0; i < w->entry->interface.count; i++) {
        const IrGlobal *global = w->entry->interface.items[i];
        if (!is_payload(global))
            continue;
        const BcType *type = dxil_memory_type(w, global->type);
        if (global->type->kind != IR_TYPE_STRUCT)
            job_fatal(w->job, global->loc, "a payload or attributes must be a struct");
        dxil_global_facts(w, global)->pointer =
            global->space != IR_SPACE_TASK_PAYLOAD
                ? argument++
                : dxil_call(w, DXIL_GET_MESH_PAYLOAD,
                            bc_pointer_type(w->module, type, BC_SPACE_DEFAULT), NULL, 0);
        if (global->space == IR_SPACE_HIT_ATTRIBUTE)
            w->dxil_entry->attribute_size = type->size;
        else
            w->dxil_entry->payload_size = type->size;
    }
}

// A lane counts for the op that made it, through the pair of a status and a value.
static void note_extract(Writer *w, const IrInstruction *extract, IrValue whole) {
    bool is_pair = dxil_ir_type(w, whole)->kind == IR_TYPE_STRUCT;
    if (ir_op_of(w->function, whole) == IR_EXTRACT)
        whole = ir_operand(w->function, whole, 0);
    if (ir_is_instruction(whole) &&
        (extract->type->kind == IR_TYPE_SCALAR || ir_is_long_vector(extract->type)))
        w->uses[whole] |= is_pair ? extract->imm > 0 : 1U << extract->imm % 4;
}

// Fills in `partners` and `uses`.
static void look_ahead(Writer *w) {
    const IrFunction *function = w->function;
    uint8_t *uses = w->uses;
    Words open = {0};
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        IrOp op = instruction->op;
        if (ir_op_effects(op) & IR_EFFECT_OPENS)
            vec_push(w->arena, &open, at);
        else if (ir_op_effects(op) & IR_EFFECT_DIVIDES && open.count > 0)
            w->partners[vec_last(&open)] = at;
        else if (op == IR_END)
            open.count--;
        else if (op == IR_EXTRACT)
            note_extract(w, instruction, operands[0]);
        else if (op == IR_DEBUG_VALUE && !keeps_variables(w->options))
            continue;
        // A GEP takes a whole chain of accesses, and a branch takes a `not`.
        uint32_t taken = op == IR_ACCESS || op == IR_IF ? 0 : op == IR_REPEAT ? 1 : UINT32_MAX;
        for (uint32_t i = 0, count = instruction->operand_count; i < count; i++)
            uses[i == taken ? IR_NONE : ir_instruction_or_none(operands[i])] |= DXIL_USES_VALUE;
    }
}

static BcValue write_call(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    BcValue *arguments = NEW_ARRAY(w->arena, BcValue, instruction->operand_count + 1U);
    arguments[0] = w->functions[instruction->imm];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        arguments[i + 1] = dxil_whole(w, operands[i]);
    return dxil_emit(w, BC_CALL, dxil_value_type(w, instruction->type), 0, arguments,
                     instruction->operand_count + 1U);
}

void dxil_write_return(Writer *w, IrValue value) {
    const BcType *type = dxil_value_type(w, w->function->result);
    BcValue result = value                  ? dxil_whole(w, value)
                     : type == w->void_type ? 0
                                            : bc_constant(w->module, type, 0);
    dxil_emit(w, BC_RETURN, w->void_type, 0, &result, result != 0);
}

// The barriers of model 6.8, for what the older one cannot say. `resource` may be IR_NONE.
static BcValue write_scoped_barrier(Writer *w, uint32_t barrier, IrValue resource) {
    enum { UAV_MEMORY = 1, GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4, REORDER_SCOPE = 8 };
    uint32_t semantics = (barrier & IR_BARRIER_SYNCHRONISE ? GROUP_SYNC : 0) |
                         (barrier & IR_BARRIER_DEVICE_SCOPE      ? DEVICE_SCOPE
                          : barrier & IR_BARRIER_RESOURCE_MEMORY ? GROUP_SCOPE
                                                                 : 0) |
                         (barrier & IR_BARRIER_REORDER_SCOPE ? REORDER_SCOPE : 0);
    BcValue memory = resource ? dxil_value(w, resource) : dxil_u32(w, UAV_MEMORY);
    return dxil_call(w, resource ? DXIL_BARRIER_BY_MEMORY_HANDLE : DXIL_BARRIER_BY_MEMORY_TYPE,
                     NULL, BC_LIST(memory, dxil_u32(w, semantics)));
}

static BcValue write_barrier(Writer *w, uint32_t barrier) {
    enum { SYNCHRONISE = 1, DEVICE_RESOURCES = 2, GROUP_RESOURCES = 4, GROUP_MEMORY = 8 };
    if (barrier & IR_BARRIER_REORDER_SCOPE)
        return write_scoped_barrier(w, barrier, IR_NONE);
    uint32_t mode = (barrier & IR_BARRIER_SYNCHRONISE ? SYNCHRONISE : 0) |
                    (barrier & IR_BARRIER_GROUP_MEMORY ? GROUP_MEMORY : 0);
    if (barrier & IR_BARRIER_RESOURCE_MEMORY)
        mode |= barrier & IR_BARRIER_DEVICE_SCOPE ? DEVICE_RESOURCES : GROUP_RESOURCES;
    // Outside a group there is no group memory to order, and waiting needs some memory to name.
    if (w->entry && !stage_has(w->entry->stage, STAGE_HAS_GROUP) &&
        mode == (DEVICE_RESOURCES | GROUP_MEMORY))
        mode = DEVICE_RESOURCES;
    if (mode == 0)
        return 0;
    return dxil_call(w, DXIL_BARRIER, NULL,
                     BC_LIST(dxil_u32(w, mode == SYNCHRONISE ? mode | GROUP_MEMORY : mode)));
}

static BcValue write_instruction(Writer *w, const IrInstruction *instruction,
                                 const IrValue *operands) {
    IrOp op = instruction->op;
    // -Gis marks every operation as precise, but for those that only move a value.
    w->is_precise =
        instruction->flags & IR_FLAG_PRECISE ||
        (w->options->ieee_strict && op != IR_CALL &&
         !ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_BUFFER | IR_CLASS_CONVERSION));
    if (ir_op_is(op, IR_CLASSES_VALUE))
        return dxil_write_value(w, instruction, operands);
    switch (ir_op_class(op)) {
    case IR_CLASS_MEMORY:
        return dxil_write_memory(w, instruction, operands);
    case IR_CLASS_ATOMIC:
        return dxil_write_atomic(w, instruction, operands);
    case IR_CLASS_BUFFER:
        return dxil_write_buffer(w, instruction, operands);
    case IR_CLASS_TEXTURE:
        return dxil_write_texture(w, instruction, operands);
    case IR_CLASS_WAVE:
    case IR_CLASS_QUAD:
        return dxil_write_wave(w, instruction, operands);
    case IR_CLASS_PRIMITIVE:
    case IR_CLASS_RAY:
    case IR_CLASS_QUERY:
        return dxil_write_stage(w, instruction, operands);
    default:
        return op == IR_ARGUMENT           ? w->symbol->first_argument + instruction->imm
               : op == IR_CALL             ? write_call(w, instruction, operands)
               : op == IR_BARRIER          ? write_barrier(w, instruction->imm)
               : op == IR_RESOURCE_BARRIER ? write_scoped_barrier(w, instruction->imm, operands[0])
                                           : dxil_write_pixel(w, instruction, operands);
    }
}

static void keep_note(Writer *w, const IrInstruction *note) {
    IrValue operand = ir_operands(w->function, note)[0];
    if (!w->block || !w->options->debug_info)
        return;
    // Some values have no instruction of their own, or only the operation that gives them.
    BcValue value = ir_is_undefined(w->ir, operand) ? 0 : dxil_value(w, operand);
    if (value && bc_is_composite(dxil_type_of(w, value)))
        value = 0;
    vec_push(w->arena, &w->notes, (Note){w->body.count, 0, value, note->imm, note->loc});
}

static void write_body(Writer *w) {
    const IrFunction *function = w->function;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (instruction->op == IR_DEBUG_VALUE) {
            keep_note(w, instruction);
            continue;
        }
        w->loc = instruction->loc ? instruction->loc : w->loc;
        if (ir_op_is(instruction->op, IR_CLASS_BRACKET | IR_CLASS_MERGE) ||
            ir_op_effects(instruction->op) & IR_EFFECT_TERMINATES) {
            w->is_precise = false;
            dxil_write_control(w, at);
            continue;
        }
        BcValue value = write_instruction(w, instruction, ir_operands(function, instruction));
        // An operation that gives a struct has a lone scalar, or a whole vector, as its first
        // member.
        bool is_lone = instruction->type->kind == IR_TYPE_SCALAR ||
                       (instruction->op == IR_RAW_LOAD && instruction->imm == IR_AS_VECTOR);
        if (is_lone && w->uses[at] && dxil_type_of(w, value)->kind == BC_TYPE_STRUCT)
            value = dxil_extract(w, value, 0);
        w->values[at] = value;
    }
}

void dxil_write_function(Writer *w, const IrFunction *function, const IrEntryPoint *entry,
                         DxilEntry *result) {
    w->function = function;
    w->entry = entry;
    w->dxil_entry = result;
    w->symbol = bc_symbol(w->module, w->functions[function->id]);
    w->values = NEW_ARRAY(w->arena, BcValue, function->code.count);
    w->partners = NEW_ARRAY(w->arena, IrValue, function->code.count);
    w->uses = NEW_ARRAY(w->arena, uint8_t, function->code.count);
    w->prologue = w->body = (Words){0};
    w->code = &w->body;
    w->loc = function->loc;
    w->is_precise = false;
    w->is_break_taken = w->no_hit = 0;
    w->block = bc_new_value(w->module, BC_LABEL, w->label_type, NULL, 0);
    vec_push(w->arena, &w->prologue, w->block);
    vec_reserve(w->arena, &w->body, 2 * (size_t)function->code.count);

    look_ahead(w);
    if (entry)
        receive_payloads(w);
    if (entry && entry->stage == STAGE_PIXEL)
        dxil_start_pixel(w);
    uint32_t first_note = w->notes.count;
    write_body(w);
    for (uint32_t i = first_note; i < w->notes.count; i++)
        w->notes.items[i].before = w->body.items[w->notes.items[i].position];

    vec_reserve(w->arena, &w->body, w->prologue.count);
    memmove(w->body.items + w->prologue.count, w->body.items, w->body.count * sizeof(BcValue));
    memcpy(w->body.items, w->prologue.items, w->prologue.count * sizeof(BcValue));
    w->body.count += w->prologue.count;
    w->symbol->code = w->body;
    dxil_remove_empty_blocks(w, w->symbol);
}
