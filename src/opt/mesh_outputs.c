// Neither target lets a mesh shader read its outputs, so one that is read gets a shadow: a variable
// that takes each of its stores too, and answers its loads.
#include "opt/rewrite.h"

// Gives the global that shadows each output that is read, by that output's value.
static Map make_shadows(IrModule *module, const IrEntryPoint *entry) {
    Map shadows = {0}, is_read = {0};
    Arena *arena = &module->job->arena;
    bool has_barrier = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        for (IrValue at = 1; at < function->code.count; at++) {
            IrOp op = function->code.items[at].op;
            has_barrier |= op == IR_BARRIER;
            IrValue root =
                op == IR_LOAD ? ir_root_pointer(function, ir_operand(function, at, 0)) : IR_NONE;
            if (ir_is_global(root) && ir_global(module, root)->space == IR_SPACE_OUTPUT)
                map_put(arena, &is_read, root, true);
        }
    }
    // Only after a barrier can a thread rely on what another has written.
    IrSpace space = has_barrier ? IR_SPACE_WORKGROUP : IR_SPACE_PRIVATE;
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        const IrGlobal *output = entry->interface.items[i];
        if (map_get(&is_read, output->value))
            map_put(arena, &shadows, output->value,
                    ir_new_global(module, space, output->type, output->name, output->loc)->value);
    }
    return shadows;
}

static void use_shadows(Optimiser *optimiser, IrFunction *function, const Map *shadows) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    IrValue *twins = NEW_ARRAY(rewriter.scratch, IrValue, rewriter.source.code.count);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        IrValue *operands = opt_read(&rewriter, at), twin = IR_NONE;
        if (op == IR_ACCESS || op == IR_LOAD || op == IR_STORE) {
            IrValue pointer = ir_operand(&rewriter.source, at, 0);
            twin = ir_is_instruction(pointer) ? twins[pointer] : map_get(shadows, pointer);
        }
        if (twin && op == IR_ACCESS)
            twins[at] = ir_access(rewriter.builder, twin, operands[1]);
        else if (twin && op == IR_STORE)
            ir_store(rewriter.builder, twin, operands[1]);
        else if (twin)
            operands[0] = twin;
        opt_write(&rewriter, at, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "shadowing a mesh's outputs");
}

void opt_shadow_mesh_outputs(Optimiser *optimiser) {
    IrModule *module = optimiser->module;
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        if (module->entry_points.items[i]->stage != STAGE_MESH)
            continue;
        Map shadows = make_shadows(module, module->entry_points.items[i]);
        for (uint32_t j = 0; shadows.count > 0 && j < module->functions.count; j++)
            if (module->functions.items[j]->code.count > 0)
                use_shadows(optimiser, module->functions.items[j], &shadows);
    }
}
