// With -Od, a debugger can show even a variable that nothing uses. But dead code must not bring a
// resource, an input, a device feature or an error into the shader, since dxc's does not. So each
// note's value is marked live on trial, and that is undone if it reaches any such thing.
#include "opt/liveness.h"

// Trials that fail may visit the same code again and again; this bounds them all.
enum { MAX_VISITS_PER_INSTRUCTION = 16 };

typedef struct Keeper {
    Marker *marker;
    IrModule *module;
    Map used_globals;
    uint32_t *settled; // each instruction's live parts before this trial
    Words visited;
    int64_t budget;
} Keeper;

static bool needs_no_feature(Keeper *keeper, const IrType *type) {
    if (ir_is_numeric(type))
        return type->scalar == IR_BOOL ||
               (ir_scalar_bits(type->scalar) == 32 && !ir_scalar_is_minimum(type->scalar));
    if (type->kind == IR_TYPE_POINTER)
        return type->space != IR_SPACE_PHYSICAL &&
               (type->space != IR_SPACE_FUNCTION || needs_no_feature(keeper, type->element));
    if (type->kind == IR_TYPE_ARRAY)
        return needs_no_feature(keeper, type->element);
    bool holds = type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_VOID;
    for (uint32_t i = 0; i < type->count && holds; i++)
        holds = keeper->budget-- > 0 && needs_no_feature(keeper, type->members[i].type);
    return holds;
}

static bool is_harmless(Keeper *keeper, IrValue at) {
    const IrFunction *function = keeper->marker->function;
    const IrInstruction *instruction = &function->code.items[at];
    IrOp op = instruction->op;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(function, at, i);
        if (ir_is_global(operand) && !map_get(&keeper->used_globals, operand))
            return false;
        const IrType *type = operand ? ir_value_type(keeper->module, function, operand) : NULL;
        if (type && type->kind != IR_TYPE_RESOURCE && !needs_no_feature(keeper, type))
            return false;
        if (type && op == IR_ACCESS && type->space == IR_SPACE_HANDLE)
            return false;
    }
    if (instruction->type->kind == IR_TYPE_RESOURCE)
        return op == IR_ELEMENT || (op == IR_LOAD && ir_is_global(ir_operand(function, at, 0)));
    bool is_plain = op == IR_CONTENTS || op == IR_ROW_LOAD || op == IR_RAW_LOAD ||
                    op == IR_BUFFER_LENGTH ||
                    ir_op_is(op, IR_CLASSES_VALUE | IR_CLASS_MEMORY | IR_CLASS_BRACKET |
                                     IR_CLASS_MERGE | IR_CLASS_JUMP);
    return is_plain && op != IR_DOT4_ADD_PACKED && op != IR_MASKED_DISTANCE && op != IR_COMPONENT &&
           needs_no_feature(keeper, instruction->type);
}

static void try_to_keep(Keeper *keeper, IrValue value) {
    Marker *marker = keeper->marker;
    bool is_kept = true;
    keeper->visited.count = 0;
    opt_mark_live(marker, value);
    while (marker->work.count > 0) {
        IrValue at = vec_pop(&marker->work);
        vec_push(&keeper->module->job->scratch, &keeper->visited, at);
        is_kept =
            is_kept && keeper->budget-- > 0 && (keeper->settled[at] || is_harmless(keeper, at));
        if (is_kept)
            opt_spread_liveness(marker, at);
    }
    for (uint32_t i = 0; i < keeper->visited.count; i++) {
        IrValue at = keeper->visited.items[i];
        if (is_kept)
            keeper->settled[at] = marker->facts[at].parts;
        else
            marker->facts[at].parts = keeper->settled[at];
    }
}

void opt_keep_noted_values(Marker *marker) {
    const IrFunction *function = marker->function;
    Keeper keeper = {.marker = marker, .module = marker->optimiser->module};
    Arena *scratch = &keeper.module->job->scratch;
    keeper.budget = (int64_t)function->code.count * MAX_VISITS_PER_INSTRUCTION;
    keeper.settled = NEW_ARRAY(scratch, uint32_t, function->code.count);
    for (IrValue at = 1; at < function->code.count; at++) {
        keeper.settled[at] = marker->facts[at].parts;
        for (uint32_t i = 0; keeper.settled[at] && i < function->code.items[at].operand_count; i++)
            if (ir_is_global(ir_operand(function, at, i)))
                map_put(scratch, &keeper.used_globals, ir_operand(function, at, i), true);
    }
    for (IrValue at = 1; at < function->code.count; at++)
        if (function->code.items[at].op == IR_DEBUG_VALUE &&
            ir_is_instruction(ir_operand(function, at, 0)))
            try_to_keep(&keeper, ir_operand(function, at, 0));
}
