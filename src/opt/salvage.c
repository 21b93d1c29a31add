// Mends the notes whose values are about to be removed as dead, whole or in part.
//
// A value is *intact* if it stays, and none of its lanes becomes undefined. A note of any other is
// replaced by notes of those parts that are intact values themselves, and says of the rest that
// they are not known. The code is not copied through the builder, which might change it.
#include "opt/liveness.h"

// A value with more parts than this is given up whole, and so is a part that is further to seek.
enum { MAX_PARTS = 16, MAX_STEPS = 16 };

typedef struct Salvager {
    IrModule *module;
    IrFunction source, *function;
    bool *is_intact;
    IrValue *map; // from the source's instructions to their new positions
} Salvager;

static bool is_intact(const Salvager *salvager, IrValue value) {
    return !ir_is_instruction(value) || salvager->is_intact[value];
}

// The value that a composite has as its part, or IR_NONE.
static IrValue find_part(Salvager *salvager, IrValue whole, uint32_t index) {
    const IrFunction *source = &salvager->source;
    for (int step = 0; step < MAX_STEPS; step++) {
        const IrType *type = ir_value_type(salvager->module, source, whole);
        if (type->kind == IR_TYPE_SCALAR)
            return whole;
        if (ir_is_constant(whole))
            return ir_constant_part(salvager->module, whole, index);
        IrOp op = ir_op_of(source, whole);
        if (op != IR_CONSTRUCT && op != IR_INSERT && op != IR_SHUFFLE)
            return IR_NONE;
        const IrValue *operands = ir_operands(source, &source->code.items[whole]);
        uint32_t imm = source->code.items[whole].imm;
        if (op == IR_INSERT && imm == index)
            return operands[1];
        if (op == IR_CONSTRUCT && type->kind != IR_TYPE_VECTOR)
            return operands[index];
        if (op == IR_SHUFFLE)
            index = imm >> (8 * index) & UINT8_MAX;
        // The operands' lanes are laid end to end.
        for (;
             op != IR_INSERT && index >= ir_value_type(salvager->module, source, *operands)->count;
             operands++)
            index -= ir_value_type(salvager->module, source, *operands)->count;
        whole = *operands;
    }
    return IR_NONE;
}

static void append(Salvager *salvager, IrInstruction instruction, const IrValue *operands) {
    Arena *arena = &salvager->module->job->arena;
    IrFunction *function = salvager->function;
    instruction.first_operand = function->operands.count;
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        vec_push(arena, &function->operands,
                 ir_is_instruction(operands[i]) ? salvager->map[operands[i]] : operands[i]);
    vec_push(arena, &function->code, instruction);
}

static void append_note(Salvager *salvager, IrInstruction note, IrValue value) {
    if (value != IR_NONE && is_intact(salvager, value)) {
        append(salvager, note, &value);
        return;
    }
    uint32_t variable = note.imm;
    const IrType *type = salvager->module->debug.variables.items[variable].type;
    IrValue parts[MAX_PARTS];
    bool has_part = false;
    for (uint32_t i = 0;
         value != IR_NONE && ir_is_composite(type) && type->count <= MAX_PARTS && i < type->count;
         i++) {
        parts[i] = find_part(salvager, value, i);
        has_part |= parts[i] != IR_NONE;
    }
    if (!has_part)
        append(salvager, note, &(IrValue){ir_unknown_value(salvager->module)});
    for (uint32_t i = 0; has_part && i < type->count; i++) {
        note.imm = ir_debug_part(salvager->module, variable, i);
        append_note(salvager, note, parts[i]);
    }
}

void opt_salvage_notes(const Marker *marker) {
    IrModule *module = marker->optimiser->module;
    IrFunction *function = marker->function;
    Arena *scratch = &module->job->scratch;
    uint32_t count = function->code.count;
    Salvager salvager = {.module = module, .source = *function, .function = function};
    salvager.is_intact = NEW_ARRAY(scratch, bool, count);
    salvager.map = NEW_ARRAY(scratch, IrValue, count);
    salvager.source.code.items = COPY_ARRAY(scratch, function->code.items, count);
    salvager.source.operands.items =
        COPY_ARRAY(scratch, function->operands.items, function->operands.count);
    function->code.count = 1;
    function->operands.count = function->outline_cache->count = 0;
    for (IrValue at = 1; at < count; at++) {
        const IrInstruction *instruction = &salvager.source.code.items[at];
        const IrValue *operands = ir_operands(&salvager.source, instruction);
        // What a merge is fed may come later.
        bool is_derived = marker->facts[at].parts != 0 &&
                          !ir_op_is(instruction->op, IR_CLASS_MERGE) &&
                          !opt_is_idle_insert(marker, instruction, at);
        for (uint32_t i = 0; i < instruction->operand_count && is_derived; i++)
            is_derived = is_intact(&salvager, operands[i]);
        salvager.is_intact[at] = opt_is_wholly_live(marker, at, instruction->type) || is_derived;
        salvager.map[at] = function->code.count;
        if (instruction->op == IR_DEBUG_VALUE)
            append_note(&salvager, *instruction, operands[0]);
        else
            append(&salvager, *instruction, operands);
    }
}
