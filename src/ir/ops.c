// The table of ops, and what follows from it for one instruction.
#include "ir/ir.h"

enum {
    VARIADIC = IR_VARIADIC,
    PURE = IR_EFFECT_PURE,
    COMMUTES = IR_EFFECT_COMMUTES,
    READS = IR_EFFECT_READS,
    WRITES = IR_EFFECT_WRITES,
    CONVERGENT = IR_EFFECT_CONVERGENT,
    DERIVES = IR_EFFECT_DERIVES,
    UNIQUE = IR_EFFECT_UNIQUE,
    ANNOTATES = IR_EFFECT_ANNOTATES,
    OPENS = IR_EFFECT_OPENS,
    DIVIDES = IR_EFFECT_DIVIDES,
    CLOSES = IR_EFFECT_CLOSES,
    MERGES = IR_EFFECT_MERGES,
    TERMINATES = IR_EFFECT_TERMINATES,
};

const IrOpRow ir_op_rows[IR_OP_COUNT] = {
    {IR_CLASS_SPECIAL, 0, IR_SHAPE_OTHER, PURE},
#define OP(id, name, op_class, operands, shape, signature, effects) \
    {IR_CLASS_##op_class, operands, IR_SHAPE_##shape, effects},
#include "ir/ops.def"
#undef OP
};

static const char names[IR_OP_COUNT][24] = {
    "nothing",
#define OP(id, name, op_class, operands, shape, signature, effects) name,
#include "ir/ops.def"
#undef OP
};

const char *ir_op_name(IrOp op) {
    return names[op];
}

// Reporting a hit shortens the ray, and a shader call may move an invocation to another lane.
static bool is_volatile(const IrModule *module, const IrGlobal *input) {
    IrSystemValue value = input->io.system_value;
    return value == IR_SV_RAY_T_CURRENT || input->decorations.count > 0 ||
           (module->options->stage == STAGE_LIBRARY &&
            (value == IR_SV_LANE_INDEX || value == IR_SV_LANE_COUNT));
}

bool ir_is_read_only(const IrModule *module, const IrFunction *function, IrValue pointer) {
    const IrGlobal *global = NULL;
    switch (ir_value_type(module, function, pointer)->space) {
    case IR_SPACE_HANDLE:
    case IR_SPACE_UNIFORM:
    case IR_SPACE_STORAGE_READ:
    case IR_SPACE_PUSH_CONSTANT:
    case IR_SPACE_SHADER_RECORD:
        return true;
    case IR_SPACE_INPUT:
        global = ir_root_global(module, function, pointer);
        return global && !is_volatile(module, global);
    case IR_SPACE_PRIVATE:
        global = ir_root_global(module, function, pointer);
        return global && (global->flags & IR_GLOBAL_CONSTANT);
    default:
        return false;
    }
}

IrEffects ir_effects(const IrModule *module, const IrFunction *function,
                     const IrInstruction *instruction) {
    IrEffects effects = ir_op_effects(instruction->op);
    if (effects != IR_EFFECT_READS && instruction->op != IR_SAMPLE)
        return effects;
    const IrValue *operands = ir_operands(function, instruction);
    switch (instruction->op) {
    case IR_LOAD:
        return ir_is_read_only(module, function, operands[0]) ? IR_EFFECT_PURE : effects;
    case IR_RAW_LOAD:
    case IR_TEXEL_LOAD:
        if (ir_value_type(module, function, operands[0])->resource.flags & IR_RESOURCE_WRITABLE)
            return effects;
        return IR_EFFECT_PURE;
    case IR_SAMPLE:
        return operands[IR_SAMPLE_LOD] || operands[IR_SAMPLE_DDX] ? IR_EFFECT_PURE : effects;
    default:
        return effects;
    }
}

IrValue ir_root_pointer(const IrFunction *function, IrValue pointer) {
    while (ir_is_instruction(pointer) && function->code.items[pointer].op == IR_ACCESS)
        pointer = ir_operands(function, &function->code.items[pointer])[0];
    return pointer;
}

IrGlobal *ir_root_global(const IrModule *module, const IrFunction *function, IrValue value) {
    while (ir_is_instruction(value)) {
        const IrInstruction *instruction = &function->code.items[value];
        IrOp op = instruction->op;
        if (op != IR_ACCESS && op != IR_COMPONENT && op != IR_CONTENTS && op != IR_ELEMENT &&
            op != IR_RAW_POINTER && op != IR_TEXEL_POINTER &&
            !(op == IR_LOAD && instruction->type->has_handles))
            return NULL;
        value = ir_operands(function, instruction)[0];
    }
    return ir_is_global(value) ? ir_global(module, value) : NULL;
}
