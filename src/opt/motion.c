// Says what may run sooner than the source asks, and moves it.
#include "opt/motion.h"

static bool is_constant_space(const IrType *pointer) {
    return pointer->space == IR_SPACE_UNIFORM || pointer->space == IR_SPACE_PUSH_CONSTANT;
}

bool opt_is_harmless(const IrModule *module, const IrFunction *function, IrValue at) {
    const IrInstruction *instruction = &function->code.items[at];
    const IrValue *operands = ir_operands(function, instruction);
    uint64_t number = 0;
    switch (instruction->op) {
    case IR_DIVIDE:
    case IR_REMAINDER:
        return ir_scalar_is_float(instruction->type->scalar) ||
               (ir_scalar_constant(module, operands[1], &number) && number > 0 &&
                number <= INT16_MAX);
    case IR_ACCESS: // an application may bind only the start of an array
        return is_constant_space(instruction->type) &&
               ir_scalar_constant(module, operands[1], &number) &&
               (number == 0 ||
                ir_value_type(module, function, operands[0])->element->kind != IR_TYPE_ARRAY);
    case IR_LOAD:
        return is_constant_space(ir_value_type(module, function, operands[0])) &&
               !ir_is_aggregate(instruction->type);
    default:
        return ir_op_is(instruction->op, IR_CLASSES_VALUE) &&
               !ir_op_is(instruction->op, IR_CLASS_LANE);
    }
}

bool opt_departs(const IrFunction *function, const Outline *outline, IrValue at) {
    IrOp op = ir_op_of(function, at);
    if (ir_op_is(op, IR_CLASS_JUMP))
        return ir_operand(function, at, 0) != outline[at].label;
    IrEffects effects = ir_op_effects(op);
    return (effects & IR_EFFECT_TERMINATES) ||
           ((effects & IR_EFFECT_WRITES) && (effects & IR_EFFECT_CONVERGENT));
}

void opt_move_code(Optimiser *optimiser, IrFunction *function, const IrValue *places) {
    Arena *scratch = &optimiser->job->scratch;
    uint32_t count = function->code.count;
    const Outline *outline =
        optimiser->module->debug.scopes.count > 0 ? opt_outline(optimiser->job, function) : NULL;
    const IrInstruction *code = COPY_ARRAY(scratch, function->code.items, count);
    IrValue *moved = NEW_ARRAY(scratch, IrValue, count);
    // Of a place: how many go there, and once it is passed, where the next of them will stand.
    uint32_t *arrivals = NEW_ARRAY(scratch, uint32_t, count);
    for (IrValue at = 1; at < count; at++)
        if (places[at] && places[at] != OPT_NOWHERE)
            arrivals[places[at]]++;

    function->code.count = 1;
    for (IrValue at = 1; at < count; at++) {
        IrValue place = places[at];
        if (place == OPT_NOWHERE)
            continue;
        uint32_t waiting = arrivals[at];
        arrivals[at] = function->code.count;
        function->code.count += waiting;
        moved[at] = place ? arrivals[place]++ : function->code.count++;
        IrInstruction instruction = code[at];
        // A debugger must not stop on a line that may never run.
        if (place && outline && outline[place].label != outline[at].label)
            instruction.loc = code[place].loc;
        function->code.items[moved[at]] = instruction;
    }
    ir_renumber(function, moved);
}
