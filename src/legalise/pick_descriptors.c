// A flattened array of resources is one variable for each element, so it cannot be indexed while
// the shader runs. Each use of such an element becomes a switch on the index, with a copy in each
// case.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

typedef struct Picker {
    Rewriter rewriter;
    uint32_t most;  // elements, in an array that is picked from
    IrValue *picks; // by access: the constant that its index is, in the case being written
} Picker;

bool legalise_is_sized_array(const IrGlobal *global, uint32_t most) {
    if (!global || global->space != IR_SPACE_HANDLE || global->type->kind != IR_TYPE_ARRAY)
        return false;
    uint64_t count = 1;
    for (const IrType *type = global->type; type->kind == IR_TYPE_ARRAY; type = type->element)
        count = count <= most ? count * type->count : count;
    return count > 0 && count <= most;
}

// Whether the value is a pointer or a handle that is reached from its first operand.
static bool is_step(const IrFunction *function, IrValue value) {
    IrOp op = ir_op_of(function, value);
    return op == IR_ACCESS || op == IR_CONTENTS || op == IR_RAW_POINTER || op == IR_TEXEL_POINTER ||
           (op == IR_LOAD && function->code.items[value].type->has_handles);
}

// An access on the way to `value` whose element is still to be picked, or IR_NONE.
static IrValue find_choice(const Picker *picker, IrValue value) {
    const IrModule *module = picker->rewriter.module;
    const IrFunction *source = &picker->rewriter.source;
    const IrGlobal *global = ir_root_global(module, source, value);
    if (!legalise_is_sized_array(global, picker->most))
        return IR_NONE;
    for (uint64_t bits; is_step(source, value); value = ir_operand(source, value, 0)) {
        const IrInstruction *step = &source->code.items[value];
        if (step->op == IR_ACCESS && step->type->space == IR_SPACE_HANDLE &&
            !picker->picks[value] &&
            !ir_scalar_constant(module, ir_operand(source, value, 1), &bits))
            return value;
    }
    return IR_NONE;
}

// Writes the instruction again, and the steps that lead to its operands, with the picked indices.
static IrValue remake(Picker *picker, IrValue at) {
    Rewriter *rewriter = &picker->rewriter;
    const IrInstruction *instruction = &rewriter->code[at];
    IrValue *operands = NEW_ARRAY(rewriter->scratch, IrValue, instruction->operand_count);
    job_descend(rewriter->module->job, instruction->loc);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(&rewriter->source, at, i);
        operands[i] = is_step(&rewriter->source, operand) ? remake(picker, operand)
                                                          : opt_mapped(rewriter, operand);
    }
    job_ascend(rewriter->module->job);
    if (picker->picks[at])
        operands[1] = picker->picks[at];
    return ir_emit(rewriter->builder, instruction->op, instruction->type, instruction->imm,
                   operands, instruction->operand_count);
}

static IrValue choice_of_use(const Picker *picker, IrValue use) {
    const IrFunction *source = &picker->rewriter.source;
    IrValue choice = IR_NONE;
    for (uint32_t i = 0; i < source->code.items[use].operand_count && !choice; i++)
        choice = find_choice(picker, ir_operand(source, use, i));
    return choice;
}

static IrValue write_use(Picker *picker, IrValue use);

// Neighbouring pixels may take different cases, and could then give each other no derivatives. So
// every element is sampled, and one result is chosen.
static IrValue use_all(Picker *picker, IrValue use, IrValue choice, IrValue index, uint32_t count) {
    IrBuilder *builder = picker->rewriter.builder;
    IrValue chosen = IR_NONE;
    for (uint32_t i = count; i-- > 0;) {
        IrValue position = picker->picks[choice] = ir_constant_u32(builder->module, i);
        IrValue value = write_use(picker, use);
        IrValue is_chosen = ir_binary(builder, IR_EQUAL, index, position);
        chosen = chosen ? ir_select(builder, is_chosen, value, chosen) : value;
    }
    picker->picks[choice] = IR_NONE;
    return chosen;
}

static bool needs_neighbours(const Rewriter *rewriter, IrValue use) {
    const IrInstruction *instruction = &rewriter->code[use];
    return (ir_effects(rewriter->module, &rewriter->source, instruction) & IR_EFFECT_DERIVES) &&
           (instruction->flags & IR_FLAG_NON_UNIFORM) && ir_is_lanes(instruction->type);
}

static IrValue write_use(Picker *picker, IrValue use) {
    Rewriter *rewriter = &picker->rewriter;
    IrBuilder *builder = rewriter->builder;
    IrValue choice = choice_of_use(picker, use);
    if (!choice)
        return remake(picker, use);
    if (builder->function->code.count > OPT_MAX_INSTRUCTIONS)
        job_fatal(rewriter->module->job, builder->loc,
                  "this picks among too many resources, which are bound one by one");

    const IrType *type = rewriter->code[use].type;
    uint32_t count = ir_type_of(builder, opt_operand(rewriter, choice, 0))->element->count;
    IrValue index = ir_convert(builder, opt_operand(rewriter, choice, 1), IR_U32);
    if (needs_neighbours(rewriter, use))
        return use_all(picker, use, choice, index, count);
    IrValue label = ir_switch(builder, index, IR_HINT_NONE);
    for (uint32_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        picker->picks[choice] = ir_constant_u32(rewriter->module, i);
        ir_case(builder, &picker->picks[choice], !is_last, is_last);
        IrValue value = write_use(picker, use);
        ir_exit(builder, label, &value, type->kind != IR_TYPE_VOID);
    }
    picker->picks[choice] = IR_NONE;
    ir_end(builder);
    return type->kind == IR_TYPE_VOID ? IR_NONE : ir_result(builder, type);
}

static void pick_in(Optimiser *optimiser, IrFunction *function, uint32_t most) {
    Picker picker = {.most = most};
    Rewriter *rewriter = &picker.rewriter;
    opt_begin_rewrite(rewriter, optimiser, function);
    picker.picks = NEW_ARRAY(rewriter->scratch, IrValue, rewriter->source.code.count);
    for (IrValue at = 1; at < rewriter->source.code.count; at++) {
        IrOp op = rewriter->code[at].op;
        opt_read(rewriter, at);
        if (is_step(&rewriter->source, at) || op == IR_DEBUG_VALUE || !choice_of_use(&picker, at)) {
            opt_write(rewriter, at, rewriter->code[at].type);
        } else {
            rewriter->builder->flags &= (uint8_t)~IR_FLAG_NON_UNIFORM;
            rewriter->map[at] = write_use(&picker, at);
        }
    }
    opt_finish_rewrite(rewriter, "picking descriptors");
    opt_remove_dead_code(optimiser, function);
}

void legalise_pick_descriptors(IrModule *module, uint32_t most) {
    Optimiser optimiser = {.module = module, .job = module->job};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            pick_in(&optimiser, module->functions.items[i], most);
}
