// Chooses the functions of an HLSL shader that stay functions, for a target whose text is to be
// read. The optimiser still inlines those that take or return a resource.
#include "legalise/legalise.h"
#include "opt/rewrite.h"

// A sample's offset must be a constant, which a caller's argument may make it.
static bool has_computed_offset(const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++)
        if (function->code.items[at].op == IR_SAMPLE &&
            ir_is_instruction(ir_operand(function, at, IR_SAMPLE_OFFSET)))
            return true;
    return false;
}

// Pointer parameters must be to a function's own variables. `is_foreign` says, by function,
// that its pointers may be to anything else. Adds those that this finds to `found`.
static void find_foreign_pointers(const IrModule *module, const IrFunction *function,
                                  bool *is_foreign, Words *found) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *call = &function->code.items[at];
        for (uint32_t i = 0; call->op == IR_CALL && i < call->operand_count; i++) {
            IrValue argument = ir_operand(function, at, i);
            if (is_foreign[call->imm] ||
                ir_value_type(module, function, argument)->kind != IR_TYPE_POINTER)
                continue;
            IrOp root = ir_op_of(function, ir_root_pointer(function, argument));
            if (root == IR_VARIABLE || (root == IR_ARGUMENT && !is_foreign[function->id]))
                continue;
            is_foreign[call->imm] = true;
            vec_push(&module->job->scratch, found, call->imm);
        }
    }
}

// An entry point only wraps the source's function of its name.
static void inline_own_function(const IrModule *module, const IrEntryPoint *entry,
                                bool *is_inlined) {
    const IrFunction *wrapper = entry->function;
    for (IrValue at = 1; at < wrapper->code.count; at++) {
        const IrInstruction *call = &wrapper->code.items[at];
        if (call->op == IR_CALL && module->functions.items[call->imm]->name == entry->name)
            is_inlined[call->imm] = true;
    }
    is_inlined[wrapper->id] = true;
}

void legalise_keep_functions(IrModule *module, uint32_t max_parameters) {
    IrFunction **functions = module->functions.items;
    uint32_t count = module->functions.count;
    bool inlines_around_barriers = module->options->target->optimiser.inlines_around_barriers;
    for (uint32_t i = 0; i < count && inlines_around_barriers; i++)
        if (opt_uses_op(functions[i], IR_BARRIER))
            return;

    Arena *scratch = &module->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool *is_inlined = NEW_ARRAY(scratch, bool, count);
    Words pending = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(scratch, &pending, i);
    while (pending.count > 0) {
        const IrFunction *caller = functions[vec_pop(&pending)];
        find_foreign_pointers(module, caller, is_inlined, &pending);
    }
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        inline_own_function(module, module->entry_points.items[i], is_inlined);
    for (uint32_t i = 0; i < count; i++)
        if (!is_inlined[i] && functions[i]->parameter_count <= max_parameters &&
            !has_computed_offset(functions[i]))
            functions[i]->flags |= IR_FUNCTION_NO_INLINE;
    arena_rewind(scratch, mark);
}
