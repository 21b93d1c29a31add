// Writes a function, an instruction at a time, and passes arguments as dxc's libraries do: scalars,
// vectors and matrices by value, and everything else, a struct result included, by pointer.
#include "dxil/write/writer.h"

static bool is_payload(const IrGlobal *global) {
    return global->space >= IR_SPACE_TASK_PAYLOAD &&
           global->space <= IR_SPACE_INCOMING_CALLABLE_DATA;
}

static bool returns_by_pointer(const IrFunction *function) {
    return ir_is_aggregate(function->result);
}

// Passing

static const BcType *passed_type(Writer *w, const IrType *type) {
    if (type->has_handles || (type->kind == IR_TYPE_POINTER && type->element->has_handles))
        job_fatal(w->job, w->loc,
                  "a function that a library exports or imports cannot take or return a resource");
    if (type->kind == IR_TYPE_VOID)
        return w->void_type;
    if (type->kind == IR_TYPE_POINTER || ir_is_aggregate(type))
        return bc_pointer_type(
            w->module,
            dxil_native_type(w, type->kind == IR_TYPE_POINTER ? type->element : type, true),
            BC_SPACE_DEFAULT);
    if (type->kind == IR_TYPE_MATRIX)
        return dxil_native_type(w, type, true);
    const BcType *scalar = w->scalar_types[type->scalar];
    return type->count == 1 ? scalar : bc_vector_type(w->module, scalar, type->count);
}

static BcValue pack(Writer *w, const IrType *type, Lanes lanes) {
    if (!ir_is_lanes(type)) {
        Place copy = dxil_new_variable(w, type, true);
        dxil_store(w, &copy, lanes);
        return type->kind == IR_TYPE_MATRIX ? dxil_load_from(w, copy.base) : copy.base;
    }
    const BcType *passed = passed_type(w, type);
    BcValue vector = type->count == 1 ? dxil_defined(w, lanes[0]) : bc_undef(w->module, passed);
    for (uint32_t i = 0; type->count > 1 && i < type->count; i++)
        vector = dxil_emit_pure(w, BC_INSERT_ELEMENT, passed, 0,
                                BC_LIST(vector, dxil_defined(w, lanes[i]), dxil_u32(w, i)));
    return vector;
}

static Lanes unpack(Writer *w, const IrType *type, BcValue value) {
    if (!ir_is_lanes(type)) {
        Place place = type->kind == IR_TYPE_MATRIX ? dxil_new_variable(w, type, true)
                                                   : dxil_native_place(type, value);
        if (type->kind == IR_TYPE_MATRIX)
            dxil_store_to(w, place.base, value);
        return dxil_load(w, &place);
    }
    BcValue *lanes = dxil_new_lanes(w, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = type->count == 1
                       ? value
                       : dxil_emit_pure(w, BC_EXTRACT_ELEMENT, w->scalar_types[type->scalar], 0,
                                        BC_LIST(value, dxil_u32(w, i)));
    return lanes;
}

static Lanes write_call(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const IrFunction *callee = w->ir->functions.items[instruction->imm];
    BcValue *arguments = dxil_new_lanes(w, instruction->operand_count + 2U);
    uint32_t count = 0;
    arguments[count++] = w->functions[callee->id];
    if (returns_by_pointer(callee))
        arguments[count++] = dxil_new_variable(w, callee->result, true).base;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrType *type = dxil_ir_type(w, operands[i]);
        if (type->kind == IR_TYPE_POINTER && dxil_place(w, operands[i])->kind != PLACE_NATIVE)
            dxil_unsupported(w, "passing this object to another library");
        arguments[count++] = type->kind == IR_TYPE_POINTER
                                 ? dxil_pointer_to(w, dxil_place(w, operands[i]))
                                 : pack(w, type, dxil_lanes(w, operands[i]));
    }
    BcValue call =
        dxil_emit(w, BC_CALL, dxil_type_of(w, arguments[0])->element->element, 0, arguments, count);
    if (callee->result->kind == IR_TYPE_VOID)
        return NULL;
    return unpack(w, callee->result, returns_by_pointer(callee) ? arguments[1] : call);
}

void dxil_write_return(Writer *w, IrValue value) {
    const IrType *type = w->function->result;
    BcValue result = 0;
    if (type->kind != IR_TYPE_VOID) {
        Lanes lanes = dxil_lanes(w, value ? value : ir_undefined(w->ir, type));
        Place place = dxil_native_place(type, w->symbol->first_argument);
        if (returns_by_pointer(w->function))
            dxil_store(w, &place, lanes);
        else
            result = pack(w, type, lanes);
    }
    dxil_emit(w, BC_RETURN, w->void_type, 0, &result, result != 0);
}

// Declarations

static uint32_t function_attributes(Writer *w, const IrEntryPoint *entry) {
    Atoms *atoms = &w->job->atoms;
    BcAttribute items[2];
    uint32_t count = 0;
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
    const BcType *result = passed_type(w, function->result);
    if (returns_by_pointer(function)) {
        vec_push(w->arena, &parameters, result);
        result = w->void_type;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const BcType *type = passed_type(w, function->parameters[i].type);
        vec_push(w->arena, &parameters, type);
    }
    for (uint32_t i = 0; entry && stage_traces_rays(entry->stage) && i < entry->interface.count;
         i++) {
        const BcType *type = passed_type(w, entry->interface.items[i]->pointer_type);
        if (is_payload(entry->interface.items[i]))
            vec_push(w->arena, &parameters, type);
    }
    BcSymbol *symbol = bc_new_symbol(
        w->module, name, bc_function_type(w->module, result, parameters.items, parameters.count),
        BC_SPACE_DEFAULT);
    symbol->attributes = function->code.count > 0 ? function_attributes(w, entry) : 0;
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

static bool takes_addresses(IrOp op) {
    return op == IR_CALL || (op >= IR_DISPATCH_MESH && op <= IR_REPORT_HIT);
}

// The variable or global whose address an operand gives away, or IR_NONE.
static IrValue escaping_root(const Writer *w, const IrFunction *function, IrValue operand) {
    bool is_pointer = operand && ir_value_type(w->ir, function, operand)->kind == IR_TYPE_POINTER;
    return is_pointer ? ir_root_pointer(function, operand) : IR_NONE;
}

// Whether the pointer is to a member of a groupshared struct, at any depth, and in no array.
static bool is_shared_member(Writer *w, const IrFunction *function, IrValue pointer) {
    const IrType *type = ir_value_type(w->ir, function, pointer)->element;
    if (ir_is_global(pointer) || type->kind != IR_TYPE_STRUCT || dxil_lane_count(w, type) == 0)
        return false;
    while (!ir_is_global(pointer)) {
        pointer = ir_operand(function, pointer, 0);
        if (ir_value_type(w->ir, function, pointer)->element->kind != IR_TYPE_STRUCT)
            return false;
    }
    return ir_global(w->ir, pointer)->space == IR_SPACE_WORKGROUP;
}

static void note_escape(Writer *w, const IrFunction *function, IrValue pointer) {
    IrValue root = escaping_root(w, function, pointer);
    if (!ir_is_global(root))
        return;
    GlobalFacts *facts = &w->globals[ir_value_index(root)];
    const IrType *type = ir_value_type(w->ir, function, pointer)->element;
    if (is_shared_member(w, function, pointer) && (!facts->payload || facts->payload == type))
        facts->payload = type;
    else
        facts->escapes = true;
}

static void survey_function(Writer *w, const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        w->tracks_helpers |= instruction->op == IR_IS_HELPER_LANE && w->program->model < 66;
        if (!takes_addresses(instruction->op))
            continue;
        const IrFunction *callee =
            instruction->op == IR_CALL ? w->ir->functions.items[instruction->imm] : NULL;
        if (callee && !w->functions[callee->id])
            declare(w, callee, NULL, link_name_of(callee));
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            note_escape(w, function, ir_operand(function, at, i));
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
        if (function->code.count > 0 && !w->functions[i])
            declare(w, function, NULL, link_name_of(function));
        survey_function(w, function);
    }
}

// Bodies

static void receive_payloads(Writer *w) {
    BcValue argument = w->symbol->first_argument;
    for (uint32_t i = 0; i < w->entry->interface.count; i++) {
        const IrGlobal *global = w->entry->interface.items[i];
        if (!is_payload(global))
            continue;
        const BcType *type = dxil_native_type(w, global->type, w->program->stage == STAGE_LIBRARY);
        if (global->type->kind != IR_TYPE_STRUCT)
            job_fatal(w->job, global->loc, "a payload or attributes must be a struct");
        BcValue pointer =
            global->space != IR_SPACE_TASK_PAYLOAD
                ? argument++
                : dxil_call(w, DXIL_GET_MESH_PAYLOAD,
                            bc_pointer_type(w->module, type, BC_SPACE_DEFAULT), NULL, 0);
        dxil_global_facts(w, global)->place =
            dxil_keep_place(w, dxil_native_place(global->type, pointer));
        if (global->space == IR_SPACE_HIT_ATTRIBUTE)
            w->dxil_entry->attribute_size = type->size;
        else
            w->dxil_entry->payload_size = type->size;
    }
}

// Fills in `partners`: for an if its else, for a loop its continuing, and for a variable that
// escapes, itself.
static void survey_body(Writer *w) {
    const IrFunction *function = w->function;
    Words open = {0};
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        IrEffects effects = ir_op_rows[instruction->op].effects;
        if (effects & IR_EFFECT_OPENS)
            vec_push(w->arena, &open, at);
        else if (effects & IR_EFFECT_DIVIDES && open.count > 0)
            w->partners[vec_last(&open)] = at;
        else if (effects & IR_EFFECT_CLOSES)
            open.count--;
        for (uint32_t i = 0; takes_addresses(instruction->op) && i < instruction->operand_count;
             i++) {
            IrValue root = escaping_root(w, function, ir_operand(function, at, i));
            if (ir_is_instruction(root))
                w->partners[root] = root;
        }
        // A ray query must be in memory too, if a region inside its own assigns to it.
        IrValue target = instruction->op == IR_STORE ? ir_operand(function, at, 0) : IR_NONE;
        if (ir_is_instruction(target) && open.count > 0 && target < vec_last(&open) &&
            dxil_ir_type(w, target)->element->kind == IR_TYPE_RAY_QUERY)
            w->partners[target] = target;
    }
}

static Slot read_argument(Writer *w, const IrInstruction *instruction) {
    BcValue argument =
        w->symbol->first_argument + returns_by_pointer(w->function) + instruction->imm;
    if (instruction->type->kind == IR_TYPE_POINTER)
        return (Slot){
            .place = dxil_keep_place(w, dxil_native_place(instruction->type->element, argument))};
    return (Slot){unpack(w, instruction->type, argument)};
}

// The ops that give a pointer or a handle.
static Place write_place(Writer *w, IrValue at, const IrInstruction *instruction,
                         const IrValue *operands) {
    if (instruction->op == IR_VARIABLE)
        return dxil_new_variable(w, instruction->type->element, w->partners[at] != 0);
    Place place = *dxil_place(w, operands[0]);
    switch (instruction->op) {
    case IR_ACCESS:
        return dxil_step(w, &place,
                         dxil_convert(w, dxil_scalar(w, operands[1]),
                                      dxil_ir_type(w, operands[1])->scalar, IR_U32));
    case IR_LOAD:
        return dxil_create_handle(w, &place, instruction->flags & IR_FLAG_NON_UNIFORM);
    case IR_CONTENTS:
        return dxil_contents(&place);
    case IR_RAW_POINTER:
        place = dxil_contents(&place);
        dxil_add_offset(w, &place.offset, dxil_scalar(w, operands[1]), 1);
        break;
    case IR_TEXEL_POINTER:
        place.kind = PLACE_TEXEL;
        place.path = dxil_lanes(w, operands[1]);
        place.path_length = dxil_ir_type(w, operands[1])->count;
        break;
    default:
        dxil_unsupported(w, "this use of a pointer or a resource");
    }
    place.type = instruction->type->element;
    return place;
}

static void write_barrier(Writer *w, uint32_t barrier) {
    enum { SYNCHRONISE = 1, DEVICE_RESOURCES = 2, GROUP_RESOURCES = 4, GROUP_MEMORY = 8 };
    uint32_t mode = (barrier & IR_BARRIER_SYNCHRONISE ? SYNCHRONISE : 0) |
                    (barrier & IR_BARRIER_GROUP_MEMORY ? GROUP_MEMORY : 0);
    if (barrier & IR_BARRIER_RESOURCE_MEMORY)
        mode |= barrier & IR_BARRIER_DEVICE_SCOPE ? DEVICE_RESOURCES : GROUP_RESOURCES;
    // Outside a group there is no group memory to order, and waiting needs some memory to name.
    if (w->entry && !dxil_has_group(w->entry->stage) && mode == (DEVICE_RESOURCES | GROUP_MEMORY))
        mode = DEVICE_RESOURCES;
    if (mode != 0)
        dxil_call(w, DXIL_BARRIER, NULL,
                  BC_LIST(dxil_u32(w, mode == SYNCHRONISE ? mode | GROUP_MEMORY : mode)));
}

static void write_store(Writer *w, IrValue pointer, Lanes lanes) {
    const Place *place = dxil_place(w, pointer);
    if (place->kind != PLACE_QUERY) {
        dxil_store(w, place, lanes);
        return;
    }
    Place *assigned = dxil_keep_place(w, *place);
    assigned->base = lanes[0];
    w->slots[pointer].place = assigned;
}

static Lanes write_value(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    static const struct {
        uint8_t first, last;
        Lanes (*write)(Writer *w, const IrInstruction *instruction, const IrValue *operands);
    } families[] = {{IR_CONSTRUCT, IR_REPACK, dxil_write_composite},
                    {IR_ADD, IR_DOT4_ADD_PACKED, dxil_write_maths},
                    {IR_SAMPLE, IR_WRITE_FEEDBACK, dxil_write_texture},
                    {IR_BUFFER_LENGTH, IR_ELEMENT_STATUS, dxil_write_buffer},
                    {IR_DERIVATIVE_X, IR_TARGET_SAMPLE_POSITION, dxil_write_pixel},
                    {IR_WAVE_IS_FIRST, IR_QUAD_ALL, dxil_write_wave},
                    {IR_ATOMIC, IR_COMPARE_EXCHANGE, dxil_write_atomic},
                    {IR_EMIT_VERTEX, IR_QUERY_GET, dxil_write_stage},
                    {IR_CALL, IR_CALL, write_call}};
    IrOp op = instruction->op;
    if (op == IR_LOAD)
        return dxil_load(w, dxil_place(w, operands[0]));
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (op >= families[i].first && op <= families[i].last)
            return families[i].write(w, instruction, operands);
    if (op == IR_STORE)
        write_store(w, operands[0], dxil_lanes(w, operands[1]));
    else if (op == IR_BARRIER)
        write_barrier(w, instruction->imm);
    else if (op != IR_DEBUG_VALUE && op != IR_NOTHING)
        dxil_unsupported(w, "this Vulkan operation");
    return NULL;
}

static void write_body(Writer *w) {
    const IrFunction *function = w->function;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        const IrValue *operands = ir_operands(function, instruction);
        IrOp op = instruction->op;
        bool computes = op >= IR_ADD && op != IR_RAW_LOAD;
        w->loc = instruction->loc ? instruction->loc : w->loc;
        w->is_precise =
            computes && (instruction->flags & IR_FLAG_PRECISE || w->options->ieee_strict);
        if (op == IR_ARGUMENT) {
            w->slots[at] = read_argument(w, instruction);
        } else if (op < IR_ARGUMENT || ir_op_rows[op].effects & IR_EFFECT_TERMINATES) {
            at = dxil_write_control(w, at);
        } else if (op != IR_DEBUG_VALUE) {
            if (!w->block)
                dxil_place_label(w, dxil_new_label(w));
            if (instruction->type->kind == IR_TYPE_POINTER || instruction->type->has_handles)
                w->slots[at].place = dxil_keep_place(w, write_place(w, at, instruction, operands));
            else
                w->slots[at].lanes = write_value(w, instruction, operands);
        }
    }
}

void dxil_write_function(Writer *w, const IrFunction *function, const IrEntryPoint *entry,
                         DxilEntry *result) {
    w->function = function;
    w->entry = entry;
    w->dxil_entry = result;
    w->symbol = bc_symbol(w->module, w->functions[function->id]);
    w->slots = NEW_ARRAY(w->arena, Slot, function->code.count);
    w->partners = NEW_ARRAY(w->arena, uint32_t, function->code.count);
    w->prologue = w->body = (Words){0};
    w->numbered = (Index){0};
    w->constant_handles = (Map){0};
    w->open_scopes.count = w->scope = 0;
    w->loc = function->loc;
    w->is_precise = false;
    w->block = dxil_new_label(w);
    vec_push(w->arena, &w->open_scopes, true);
    vec_push(w->arena, &w->prologue, w->block);
    index_reserve(w->arena, &w->numbered, function->code.count);
    vec_reserve(w->arena, &w->body, 4 * (size_t)function->code.count);

    survey_body(w);
    if (entry)
        receive_payloads(w);
    if (entry && entry->stage == STAGE_PIXEL)
        dxil_start_pixel(w);
    write_body(w);

    vec_reserve(w->arena, &w->body, w->prologue.count);
    memmove(w->body.items + w->prologue.count, w->body.items, w->body.count * sizeof(BcValue));
    memcpy(w->body.items, w->prologue.items, w->prologue.count * sizeof(BcValue));
    w->body.count += w->prologue.count;
    w->symbol->code = w->body;
}
