// The scalariser's walk: control flow, and which file takes each of the other ops.
#include "legalise/legalise.h"
#include "legalise/scalarise/scalariser.h"

// Control flow

// Brackets and jumps stay as they are, with an operand for each lane.
static void copy_control(Scalariser *s, IrValue at) {
    Rewriter *rewriter = &s->rewriter;
    const IrInstruction *instruction = &rewriter->code[at];
    const IrValue *operands = ir_operands(&rewriter->source, instruction);
    Words *lanes = &rewriter->operands;
    bool is_jump = ir_op_is(instruction->op, IR_CLASS_JUMP);
    uint32_t parameter_count = 0;
    opt_read(rewriter, at);
    if (ir_is_reachable(s->b) || instruction->op == IR_CASE) {
        lanes->count = is_jump;
        for (uint32_t i = is_jump; i < instruction->operand_count; i++) {
            uint32_t count = lanes_count(s, source_type(s, operands[i]));
            Lanes added = lanes_of(s, operands[i]);
            for (uint32_t j = 0; j < count; j++)
                vec_push(rewriter->scratch, lanes, added[j]);
            if (instruction->op == IR_REPEAT && i >= 2 && i < 2 + instruction->imm)
                parameter_count += count;
        }
    }
    if (is_jump)
        ir_emit(s->b, instruction->op, NULL, parameter_count, lanes->items, lanes->count);
    else
        opt_write(rewriter, at, NULL);
}

// If the code from here on is an `if` that discards and does nothing else, its end; else IR_NONE.
static IrValue end_of_guarded_discard(const Scalariser *s, IrValue start) {
    static const uint8_t ops[] = {IR_DISCARD, IR_EXIT, IR_ELSE, IR_EXIT, IR_END};
    const IrFunction *source = &s->rewriter.source;
    IrValue at = start;
    for (uint32_t i = 0; i < COUNT_OF(ops); i++) {
        at = ir_skip_notes(source, at + 1);
        const IrInstruction *instruction = &source->code.items[at];
        if (instruction->op != ops[i] ||
            (ops[i] == IR_EXIT &&
             (instruction->operand_count > 1 || ir_operand(source, at, 0) != start)))
            return IR_NONE;
    }
    return at;
}

// Takes a `discard`, or the `if` around one. As in dxc, it stays though its condition is false.
static Lanes discard_if(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    IrValue condition = instruction->op == IR_IF ? operands[0] : ir_constant_bool(s->module, true);
    IR_EMIT(s->b, IR_DISCARD_IF, NULL, 0, lanes_of(s, condition)[0]);
    return NULL;
}

static Lanes split_merge(Scalariser *s, const IrInstruction *merge, const IrValue *operands) {
    IrValue initial = merge->op == IR_PARAMETER ? operands[0] : IR_NONE;
    Lanes models = lanes_of(s, initial ? initial : ir_undefined(s->module, merge->type));
    uint32_t count = lanes_count(s, merge->type);
    IrValue *lanes = lanes_new(s, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrType *type = ir_type_of(s->b, models[i]);
        lanes[i] = merge->op == IR_RESULT ? ir_result(s->b, type)
                                          : ir_parameter(s->b, type, initial ? models[i] : IR_NONE);
    }
    return lanes;
}

// Memory

static Address follow_pointer(Scalariser *s, IrValue at, const IrValue *operands) {
    const IrInstruction *instruction = &s->rewriter.code[at];
    const IrType *type = instruction->type->element;
    Address address;
    switch (instruction->op) {
    case IR_VARIABLE:
        return address_of_new_variable(s, type, instruction->imm, s->variable_uses[at]);
    case IR_ACCESS: {
        IrValue index = ir_convert(s->b, lane_defined(s, lanes_of(s, operands[1])[0]), IR_U32);
        return address_step(s, address_of(s, operands[0]), index);
    }
    case IR_CONTENTS:
        return address_of_contents(s, lanes_of(s, operands[0])[0]);
    case IR_RAW_POINTER:
        address = address_of_contents(s, lanes_of(s, operands[0])[0]);
        offset_add(s, &address.offset, lanes_of(s, operands[1])[0], 1);
        address.type = type;
        return address;
    case IR_TEXEL_POINTER:
        return address_of_shared(s, scalarise_texture(s, instruction, operands)[0]);
    default:
        scalarise_unsupported(s, "this use of a pointer or a resource");
    }
}

static Lanes load_or_store(Scalariser *s, const IrInstruction *instruction,
                           const IrValue *operands) {
    const Address *address = address_of(s, operands[0]);
    if (instruction->type->has_handles) {
        IrValue handle = address_handle(s, address, instruction->flags);
        return COPY_ARRAY(&s->job->scratch, &handle, 1);
    }
    if (instruction->op == IR_LOAD)
        return address_load(s, address);
    if (address->kind != ADDRESS_QUERY) {
        address_store(s, address, lanes_of(s, operands[1]));
        return NULL;
    }
    Address assigned = *address;
    assigned.base = lanes_of(s, operands[1])[0];
    s->slots[operands[0]].address = address_keep(s, assigned);
    return NULL;
}

// Ops that stay whole

static IrValue pack_pointer(Scalariser *s, IrValue pointer) {
    const Address *address = address_of(s, pointer);
    if (address->type->kind == IR_TYPE_RAY_QUERY) {
        // Only a static that the optimiser has made a local is ever allocated.
        if (address->global)
            scalarise_unsupported(s, "a static ray query that an exported function uses");
        return address_load(s, address)[0];
    }
    if (address->kind != ADDRESS_SHARED || address->type->kind != IR_TYPE_STRUCT)
        job_fatal(s->job, s->b->loc, "a payload must be a variable of a struct type");
    return address->base;
}

static Lanes copy_whole(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    if (instruction->op == IR_IS_HELPER_LANE && s->entry && s->entry->stage != STAGE_PIXEL)
        return lanes_of(s, ir_constant_bool(s->module, false));
    IrValue *x = lanes_new(s, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrType *type = source_type(s, operands[i]);
        x[i] = !operands[i] ? IR_NONE
               : type->kind == IR_TYPE_POINTER
                   ? pack_pointer(s, operands[i])
                   : lanes_pack(s, lanes_of(s, operands[i]), lanes_count(s, type));
    }
    IrValue value = ir_emit(s->b, instruction->op, instruction->type, instruction->imm, x,
                            instruction->operand_count);
    return instruction->type->kind == IR_TYPE_VOID ? NULL : lanes_unpack(s, value);
}

// Of a ray query or a hit object.
static Lanes read_property(Scalariser *s, const IrInstruction *instruction,
                           const IrValue *operands) {
    IrValue owner =
        instruction->op == IR_HIT_GET ? lanes_of(s, operands[0])[0] : pack_pointer(s, operands[0]);
    uint32_t count = lanes_count(s, instruction->type);
    IrValue *result = lanes_new(s, count);
    for (uint32_t i = 0; i < count; i++)
        result[i] = IR_EMIT(s->b, instruction->op, lane_type(s, instruction->type),
                            instruction->imm + i * IR_QUERY_LANE, owner);
    return result;
}

static Lanes refuse(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    (void)instruction;
    (void)operands;
    scalarise_unsupported(s, "this Vulkan operation");
}

// The walk

static Splitter *splitter_of(IrOp op) {
    static Splitter *const exceptions[IR_OP_COUNT] = {
        [IR_IF] = discard_if,
        [IR_DISCARD] = discard_if,
        [IR_CALL] = scalarise_call,
        [IR_TRANSPOSE] = scalarise_composite,
        [IR_ANY] = scalarise_product,
        [IR_ALL] = scalarise_product,
        [IR_DOT] = scalarise_product,
        [IR_MATRIX_MULTIPLY] = scalarise_product,
        [IR_DETERMINANT] = scalarise_product,
        [IR_RAW_LOAD] = scalarise_buffer,
        [IR_RAW_STORE] = scalarise_buffer,
        [IR_ELEMENT_STATUS] = scalarise_buffer,
        [IR_WAVE_BALLOT] = scalarise_wave,
        [IR_WAVE_MATCH] = scalarise_wave,
        [IR_WAVE_MULTI_PREFIX] = scalarise_wave,
        [IR_QUERY_GET] = read_property,
        [IR_HIT_GET] = read_property,
        [IR_READ_CLOCK] = refuse,
        [IR_PRINTF] = refuse,
        [IR_OPAQUE] = refuse,
    };
    if (exceptions[op])
        return exceptions[op];
    if (ir_op_is(op, IR_CLASSES_NUMERIC | IR_CLASS_SELECT | IR_CLASS_DERIVATIVE | IR_CLASS_WAVE |
                         IR_CLASS_QUAD))
        return scalarise_lane_by_lane;
    switch (ir_op_class(op)) {
    case IR_CLASS_COMPOSITE:
    case IR_CLASS_LANE:
    case IR_CLASS_CONVERSION:
        return scalarise_composite;
    case IR_CLASS_MERGE:
        return split_merge;
    case IR_CLASS_MEMORY:
        return load_or_store;
    case IR_CLASS_ATOMIC:
        return scalarise_atomic;
    case IR_CLASS_INTERPOLATION:
        return scalarise_interpolation;
    case IR_CLASS_TEXTURE:
        return scalarise_texture;
    default:
        return copy_whole;
    }
}

static Lanes split_value(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    bool has_whole_vectors = s->module->options->shader_model >= 69;
    Lanes lanes = has_whole_vectors ? scalarise_whole_vector(s, instruction, operands) : NULL;
    return lanes ? lanes : splitter_of(instruction->op)(s, instruction, operands);
}

static void split_instruction(Scalariser *s, IrValue at) {
    const IrInstruction *instruction = &s->rewriter.code[at];
    const IrValue *operands = ir_operands(&s->rewriter.source, instruction);
    IrOp op = instruction->op;
    s->b->loc = instruction->loc;
    s->b->flags = instruction->flags & IR_FLAG_PRECISE;
    if (op == IR_ARGUMENT)
        s->slots[at] = scalarise_argument(s, instruction);
    else if (op == IR_RETURN)
        scalarise_return(s, operands[0]);
    else if (instruction->type->kind == IR_TYPE_POINTER)
        s->slots[at].address = address_keep(s, follow_pointer(s, at, operands));
    else if (op == IR_DEBUG_VALUE)
        scalarise_note(s, instruction->imm, operands[0]);
    else
        s->slots[at].lanes = split_value(s, instruction, operands);
}

// As in dxc, a bound resource with a constant index gets its handle at the start of the function.
static void hoist_handles(Scalariser *s) {
    const IrFunction *source = &s->rewriter.source;
    for (IrValue at = 1; at < source->code.count; at++) {
        const IrInstruction *instruction = &source->code.items[at];
        bool is_step = instruction->op == IR_ACCESS && instruction->type->space == IR_SPACE_HANDLE;
        if (is_step ? !ir_is_constant(ir_operand(source, at, 1))
                    : instruction->op != IR_LOAD || !instruction->type->has_handles)
            continue;
        IrValue base = ir_operand(source, at, 0);
        if (ir_is_global(base) ? !(ir_global(s->module, base)->flags & IR_GLOBAL_HEAP)
                               : ir_is_instruction(base) && s->slots[base].address)
            split_instruction(s, at);
    }
}

static void scalarise_function(Scalariser *s, Optimiser *optimiser, IrFunction *function) {
    Rewriter *rewriter = &s->rewriter;
    scalarise_check_function(s, function);
    opt_begin_rewrite(rewriter, optimiser, function);
    s->b = rewriter->builder;
    s->entry = s->functions[function->id].entry;
    s->slots = NEW_ARRAY(rewriter->scratch, Slot, rewriter->source.code.count);
    s->variable_uses = NEW_ARRAY(rewriter->scratch, uint8_t, rewriter->source.code.count);
    scalarise_find_escapes(s, &rewriter->source, rewriter->outline);
    hoist_handles(s);
    for (IrValue at = 1; at < rewriter->source.code.count; at++) {
        IrOp op = rewriter->code[at].op;
        IrValue discard_end = op == IR_IF ? end_of_guarded_discard(s, at) : IR_NONE;
        if (ir_op_is(op, IR_CLASS_BRACKET | IR_CLASS_JUMP) && !discard_end)
            copy_control(s, at);
        else if (ir_is_reachable(s->b) && !s->slots[at].lanes)
            split_instruction(s, at);
        at = max_u32(at, discard_end);
    }
    opt_finish_rewrite(rewriter, "scalarising");
}

void legalise_scalarise(Optimiser *optimiser) {
    IrModule *module = optimiser->module;
    Arena *arena = &module->job->arena;
    IrFunction **functions = module->functions.items;
    Scalariser s = {.module = module,
                    .job = module->job,
                    .globals = NEW_ARRAY(arena, GlobalState, module->globals.count),
                    .functions = NEW_ARRAY(arena, FunctionState, module->functions.count)};
    module->form = IR_FORM_SCALAR;
    scalarise_resource_arrays(&s);
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const IrEntryPoint *entry = module->entry_points.items[i];
        s.functions[entry->function->id].entry = entry;
        if (entry->patch_function)
            s.functions[entry->patch_function->id].entry = entry;
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        scalarise_parameters(&s, functions[i]);
        scalarise_find_escapes(&s, functions[i], NULL);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (functions[i]->code.count > 0)
            scalarise_function(&s, optimiser, functions[i]);
}
