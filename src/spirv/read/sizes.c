// The sizes of arrays and workgroups. No code can compute them, so one that comes from
// OpSpecConstantOp is a specialisation constant of its own, with a formula in WGSL.
#include "ir/fold.h"
#include "spirv/read/rules.h"

enum { MAX_OPERANDS = 3 };

static const struct Formula {
    uint16_t opcode;
    uint8_t op, operands; // IrOp, and Operands
    char sign[3];
} formulas[] = {
    {SpvOpIAdd, IR_ADD, AS_RESULT, "+"},
    {SpvOpISub, IR_SUBTRACT, AS_RESULT, "-"},
    {SpvOpIMul, IR_MULTIPLY, AS_RESULT, "*"},
    {SpvOpUDiv, IR_DIVIDE, AS_UNSIGNED, "/"},
    {SpvOpSDiv, IR_DIVIDE, AS_SIGNED, "/"},
    {SpvOpUMod, IR_REMAINDER, AS_UNSIGNED, "%"},
    {SpvOpSRem, IR_REMAINDER, AS_SIGNED, "%"},
    {SpvOpShiftLeftLogical, IR_SHIFT_LEFT, AS_UNSIGNED, "<<"},
    {SpvOpShiftRightLogical, IR_SHIFT_RIGHT, AS_UNSIGNED, ">>"},
    {SpvOpShiftRightArithmetic, IR_SHIFT_RIGHT, AS_SIGNED, ">>"},
    {SpvOpBitwiseAnd, IR_AND, AS_RESULT, "&"},
    {SpvOpBitwiseOr, IR_OR, AS_RESULT, "|"},
    {SpvOpBitwiseXor, IR_XOR, AS_RESULT, "^"},
    {SpvOpNot, IR_NOT, AS_RESULT, "~"},
    {SpvOpSNegate, IR_NEGATE, AS_SIGNED, "-"},
    {SpvOpLogicalAnd, IR_AND, AS_FIRST, "&"},
    {SpvOpLogicalOr, IR_OR, AS_FIRST, "|"},
    {SpvOpLogicalNot, IR_NOT, AS_FIRST, "!"},
    {SpvOpLogicalEqual, IR_EQUAL, AS_FIRST, "=="},
    {SpvOpLogicalNotEqual, IR_NOT_EQUAL, AS_FIRST, "!="},
    {SpvOpIEqual, IR_EQUAL, AS_FIRST, "=="},
    {SpvOpINotEqual, IR_NOT_EQUAL, AS_FIRST, "!="},
    {SpvOpULessThan, IR_LESS, AS_UNSIGNED, "<"},
    {SpvOpSLessThan, IR_LESS, AS_SIGNED, "<"},
    {SpvOpULessThanEqual, IR_LESS_EQUAL, AS_UNSIGNED, "<="},
    {SpvOpSLessThanEqual, IR_LESS_EQUAL, AS_SIGNED, "<="},
    {SpvOpUGreaterThan, IR_GREATER, AS_UNSIGNED, ">"},
    {SpvOpSGreaterThan, IR_GREATER, AS_SIGNED, ">"},
    {SpvOpUGreaterThanEqual, IR_GREATER_EQUAL, AS_UNSIGNED, ">="},
    {SpvOpSGreaterThanEqual, IR_GREATER_EQUAL, AS_SIGNED, ">="},
};

// One scalar operation on constants.
typedef struct Step {
    IrScalar result;
    uint32_t count;
    IrValue operands[MAX_OPERANDS];
    IrScalar scalars[MAX_OPERANDS];
    uint64_t defaults[MAX_OPERANDS];
} Step;

_Noreturn static void refuse_operation(Reader *reader, SpvOpcode opcode) {
    job_fatal(reader->job, 0, "a size that is computed by %s is not implemented",
              spirv_value_name(SpvKindOpcode, opcode));
}

static const char *converted(Reader *reader, const char *text, IrScalar from, IrScalar to) {
    return from == to ? text
                      : str_format(reader->arena, "%s(%s)", to == IR_I32 ? "i32" : "u32", text);
}

// Returns the formula, and leaves its default in `bits`.
static const char *spell(Reader *reader, SpvOpcode opcode, const Step *step, uint64_t *bits) {
    if (opcode == SpvOpSelect) {
        *bits = step->defaults[step->defaults[0] ? 1 : 2];
        return "select($2, $1, $0)";
    }
    const struct Formula *row = formulas;
    while (row->opcode != opcode)
        if (++row == formulas + COUNT_OF(formulas))
            refuse_operation(reader, opcode);
    const IrScalar scalars[] = {[AS_RESULT] = step->result,
                                [AS_FIRST] = step->scalars[0],
                                [AS_SIGNED] = IR_I32,
                                [AS_UNSIGNED] = IR_U32};
    IrScalar scalar = scalars[row->operands];
    bool shifts = row->op == IR_SHIFT_LEFT || row->op == IR_SHIFT_RIGHT;
    if ((shifts && step->defaults[1] >= 32) ||
        !ir_fold_scalar(row->op, scalar, step->defaults, bits))
        spirv_read_refuse(reader, "a size whose default value is undefined");
    const char *text = converted(reader, "$0", step->scalars[0], scalar);
    if (step->count == 1)
        text = str_format(reader->arena, "%s%s", row->sign, text);
    else
        text = str_format(reader->arena, "%s %s %s", text, row->sign,
                          converted(reader, "$1", step->scalars[1], shifts ? IR_U32 : scalar));
    return step->result == IR_BOOL ? text : converted(reader, text, scalar, step->result);
}

static IrValue read_scalar(Reader *reader, SpirvId id);

static IrValue read_part(Reader *reader, const uint32_t *operands, uint32_t count) {
    SpirvId id = operands[0];
    for (uint32_t i = 1; i < count; i++) {
        const SpirvInstruction *whole = spirv_definition(reader->spirv, id);
        if ((whole->opcode != SpvOpConstantComposite &&
             whole->opcode != SpvOpSpecConstantComposite) ||
            operands[i] >= whole->word_count - 3U)
            refuse_operation(reader, SpvOpCompositeExtract);
        id = spirv_words(reader->spirv, whole)[3 + operands[i]];
    }
    return read_scalar(reader, id);
}

static IrValue derive(Reader *reader, const SpirvInstruction *instruction, const IrType *type) {
    enum { OPCODE = 3, OPERANDS };
    IrModule *module = reader->module;
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    Step step = {.result = type->scalar, .count = instruction->word_count - (uint32_t)OPERANDS};
    if (instruction->opcode != SpvOpSpecConstantOp)
        refuse_operation(reader, instruction->opcode);
    if (words[OPCODE] == SpvOpCompositeExtract)
        return read_part(reader, words + OPERANDS, step.count);
    if (step.count > MAX_OPERANDS ||
        spirv_opcode(words[OPCODE])->instruction_class == SPIRV_CLASS_COMPOSITE)
        refuse_operation(reader, words[OPCODE]);
    bool is_fixed = true;
    for (uint32_t i = 0; i < step.count; i++) {
        if (!spirv_definition(reader->spirv, words[OPERANDS + i])->type)
            refuse_operation(reader, words[OPCODE]); // it takes a type
        step.operands[i] = read_scalar(reader, words[OPERANDS + i]);
        const IrConstant *operand = ir_constant(module, step.operands[i]);
        step.scalars[i] = operand->type->scalar;
        step.defaults[i] = operand->bits;
        is_fixed &= operand->kind != IR_CONSTANT_SPECIALISED;
    }
    uint64_t bits = 0;
    Str formula = str_of(spell(reader, words[OPCODE], &step, &bits));
    if (is_fixed)
        return ir_constant_bits(module, type, bits);
    IrValue value = ir_new_specialisation_constant(
        module, type, IR_UNASSIGNED, bits,
        spirv_read_name(reader, instruction->result, SPIRV_NO_MEMBER));
    IrConstant *constant = &module->constants.items[ir_value_index(value)];
    constant->formula = atom_intern(&reader->job->atoms, formula);
    constant->parts = COPY_ARRAY(reader->arena, step.operands, step.count);
    return value;
}

static IrValue read_scalar(Reader *reader, SpirvId id) {
    const SpirvInstruction *instruction = spirv_definition(reader->spirv, id);
    const IrType *type = spirv_read_type(reader, instruction->type);
    Id *known = spirv_read_id(reader, id);
    if (type->kind != IR_TYPE_SCALAR ||
        (type->scalar != IR_BOOL && type->scalar != IR_I32 && type->scalar != IR_U32))
        spirv_read_refuse(reader,
                          "a size that is computed from anything but 32-bit integers and booleans");
    if (!known->size)
        known->size = spirv_read_constant(reader, id);
    if (!known->size) {
        job_descend(reader->job, 0);
        known->size = derive(reader, instruction, type);
        job_ascend(reader->job);
    }
    return known->size;
}

IrValue spirv_read_size(Reader *reader, SpirvId id) {
    IrValue size = spirv_read_constant(reader, id);
    if (!size)
        size = read_scalar(reader, id);
    const IrConstant *constant = ir_constant(reader->module, size);
    if (constant->type->kind != IR_TYPE_SCALAR || !ir_scalar_is_integer(constant->type->scalar))
        spirv_read_refuse(reader, "a size that is not an integer");
    bool is_in_range = constant->bits >= 1 && constant->bits <= INT32_MAX;
    if (!is_in_range && constant->kind != IR_CONSTANT_SPECIALISED)
        spirv_read_refuse(reader, "a size that is not from 1 to 2147483647");
    return size;
}
