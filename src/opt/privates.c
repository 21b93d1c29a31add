// Turns private globals into constants where nothing writes them, and otherwise into local
// variables of each entry point, which promotion then treats like any other.
#include "opt/rewrite.h"

static uint8_t use_by(IrOp op) {
    if (op == IR_ACCESS || op == IR_DEBUG_VALUE)
        return 0;
    if (op == IR_LOAD || op == IR_STORE)
        return op == IR_LOAD ? OPT_GLOBAL_READ : OPT_GLOBAL_WRITTEN;
    bool takes_any_space = ir_op_is(op, IR_CLASS_QUERY);
    return OPT_GLOBAL_READ | OPT_GLOBAL_WRITTEN | (takes_any_space ? 0 : OPT_GLOBAL_ESCAPES);
}

static void note_global_uses(Optimiser *optimiser, const IrFunction *function) {
    bool is_called = !optimiser->roles || (optimiser->roles[function->id] & OPT_ROLE_CALLED);
    uint8_t where = is_called ? OPT_GLOBAL_IN_CALLEE : 0;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (!ir_op_may_take_pointer(instruction->op))
            continue;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue root = ir_root_pointer(function, ir_operand(function, at, i));
            if (ir_is_global(root))
                optimiser->global_uses[ir_value_index(root)] |= use_by(instruction->op) | where;
        }
    }
}

void opt_find_global_uses(Optimiser *optimiser) {
    IrModule *module = optimiser->module;
    bool has_own_memory = false;
    for (uint32_t i = 0; i < module->globals.count; i++)
        has_own_memory |= ir_space_has(module->globals.items[i]->space, IR_SPACE_IS_INTERNAL);
    if (!has_own_memory)
        return;
    optimiser->known_global_count = module->globals.count;
    optimiser->global_uses = NEW_ARRAY(&module->job->arena, uint8_t, module->globals.count);
    for (uint32_t i = 0; i < module->functions.count; i++)
        note_global_uses(optimiser, module->functions.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        if (global->initialiser && !(global->flags & IR_GLOBAL_CONSTANT) &&
            !(optimiser->global_uses[i] & OPT_GLOBAL_WRITTEN)) {
            global->flags |= IR_GLOBAL_CONSTANT;
            optimiser->global_uses[i] |= OPT_GLOBAL_FOUND_CONSTANT;
        }
    }
}

static IrGlobal *private_at(const Optimiser *optimiser, IrValue value) {
    if (!ir_is_global(value) || ir_value_index(value) >= optimiser->known_global_count)
        return NULL;
    IrGlobal *global = ir_global(optimiser->module, value);
    return global->space == IR_SPACE_PRIVATE ? global : NULL;
}

static bool can_be_local(const Optimiser *optimiser, const IrGlobal *global) {
    if (global->flags & IR_GLOBAL_CONSTANT)
        return optimiser->localises_tables && global->decorations.count == 0;
    return !optimiser->localises_tables && !(global->flags & IR_GLOBAL_KEEP) &&
           global->decorations.count == 0 &&
           !(optimiser->global_uses[ir_value_index(global->value)] &
             (OPT_GLOBAL_ESCAPES | OPT_GLOBAL_IN_CALLEE));
}

static bool needs_rewriting(const Optimiser *optimiser, IrValue value) {
    const IrGlobal *global = private_at(optimiser, value);
    return global && (can_be_local(optimiser, global) ||
                      (optimiser->global_uses &&
                       optimiser->global_uses[ir_value_index(value)] & OPT_GLOBAL_FOUND_CONSTANT));
}

static void copy_instruction(Rewriter *rewriter, const Map *locals, IrValue at) {
    const IrInstruction *instruction = &rewriter->code[at];
    IrValue *operands = opt_read(rewriter, at);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (ir_is_global(operands[i]) && map_get(locals, operands[i]))
            operands[i] = map_get(locals, operands[i]);
    if (instruction->op == IR_ACCESS && instruction->type->space == IR_SPACE_PRIVATE)
        rewriter->map[at] = ir_access(rewriter->builder, operands[0], operands[1]);
    else
        opt_write(rewriter, at, instruction->type);
}

void opt_localise_privates(Optimiser *optimiser, IrFunction *function) {
    bool uses_privates = false;
    for (uint32_t i = 0; i < function->operands.count && optimiser->known_global_count > 0; i++)
        uses_privates |= needs_rewriting(optimiser, function->operands.items[i]);
    if (!uses_privates)
        return;

    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    Map locals = {0};
    uint32_t count = rewriter.source.code.count;
    for (IrValue at = 1; at < count; at++) {
        if (!ir_op_may_take_pointer(rewriter.code[at].op))
            continue;
        for (uint32_t i = 0; i < rewriter.code[at].operand_count; i++) {
            IrValue root = ir_root_pointer(&rewriter.source, ir_operand(&rewriter.source, at, i));
            if (!needs_rewriting(optimiser, root))
                continue;
            opt_touch(&rewriter, at);
            const IrGlobal *global = private_at(optimiser, root);
            if (!can_be_local(optimiser, global) || map_get(&locals, global->value))
                continue;
            rewriter.builder->loc = global->loc;
            IrValue variable = ir_variable(rewriter.builder, global->type, global->name);
            if (global->initialiser)
                ir_store(rewriter.builder, variable, global->initialiser);
            map_put(rewriter.scratch, &locals, global->value, variable);
        }
    }
    for (IrValue at = 1; (at = opt_copy_untouched(&rewriter, at, count)) < count; at++)
        copy_instruction(&rewriter, &locals, at);
    opt_finish_rewrite(&rewriter, "localising privates");
}
