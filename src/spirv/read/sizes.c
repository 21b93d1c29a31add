// The sizes of arrays and workgroups. No code can compute them, so one that comes from
// OpSpecConstantOp is a constant expression.
#include "spirv/read/rules.h"

enum { MAX_OPERANDS = 3 };

_Noreturn static void refuse_operation(Reader *reader, SpvOpcode opcode) {
    job_fatal(reader->job, 0, "a size that is computed by %s is not implemented",
              spirv_value_name(SpvKindOpcode, opcode));
}

static IrValue convert(IrModule *module, IrValue value, IrScalar to, Atom name) {
    const IrType *type = ir_scalar_type(module, to);
    return ir_constant(module, value)->type == type
               ? value
               : ir_new_constant_expression(module, IR_CONVERT, type, &value, name);
}

// The scalar that an instruction converts its operands to.
static IrScalar working_scalar(SpvOpcode opcode, Rule rule, IrScalar first, IrScalar result) {
    // These two give the same bits for either sign. Text can negate only what is signed, and may
    // refuse a signed shift that overflows.
    if (opcode == SpvOpShiftLeftLogical || opcode == SpvOpSNegate)
        return opcode == SpvOpSNegate ? IR_I32 : IR_U32;
    const IrScalar scalars[] = {[AS_GIVEN] = first,
                                [AS_RESULT] = result,
                                [AS_FIRST] = first,
                                [AS_SIGNED] = IR_I32,
                                [AS_UNSIGNED] = IR_U32};
    return scalars[rule.operands];
}

// The expression, with conversions before and after it where its signs differ from the op's.
static IrValue apply(Reader *reader, SpvOpcode opcode, const IrType *type, IrValue *operands,
                     Atom name) {
    IrModule *module = reader->module;
    if (opcode == SpvOpSelect)
        return ir_new_constant_expression(module, IR_SELECT, type, operands, name);
    Rule rule = spirv_read_rule(reader, opcode);
    IrOp op = rule.op;
    if (!ir_op_is(op, IR_CLASS_ARITHMETIC | IR_CLASS_COMPARISON))
        refuse_operation(reader, opcode);
    IrScalar scalar =
        working_scalar(opcode, rule, ir_constant(module, operands[0])->type->scalar, type->scalar);
    for (uint32_t i = 0; i < ir_op_rows[op].operand_count; i++)
        operands[i] = convert(module, operands[i], scalar, 0);
    const IrType *own =
        ir_scalar_type(module, ir_op_is(op, IR_CLASS_COMPARISON) ? IR_BOOL : scalar);
    IrValue value = ir_new_constant_expression(module, op, own, operands, own == type ? name : 0);
    if (!value)
        spirv_read_refuse(reader, "a size whose default value is undefined");
    return convert(module, value, type->scalar, name);
}

static IrValue read_scalar(Reader *reader, SpirvId id);

static IrValue read_part(Reader *reader, const uint32_t *operands, uint32_t count) {
    SpirvId id = operands[0];
    for (uint32_t i = 1; i < count; i++) {
        const SpirvInstruction *whole = spirv_definition(reader->spirv, id);
        if ((whole->opcode != SpvOpConstantComposite &&
             whole->opcode != SpvOpSpecConstantComposite) ||
            operands[i] >= whole->word_count - (uint32_t)SPIRV_CONSTITUENTS)
            refuse_operation(reader, SpvOpCompositeExtract);
        id = spirv_words(reader->spirv, whole)[SPIRV_CONSTITUENTS + operands[i]];
    }
    return read_scalar(reader, id);
}

static IrValue read_expression(Reader *reader, const SpirvInstruction *instruction,
                               const IrType *type) {
    IrModule *module = reader->module;
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    uint32_t count = instruction->word_count - (uint32_t)SPIRV_SPEC_OPERANDS;
    if (instruction->opcode != SpvOpSpecConstantOp)
        refuse_operation(reader, instruction->opcode);
    if (words[SPIRV_SPEC_OPCODE] == SpvOpCompositeExtract)
        return read_part(reader, words + SPIRV_SPEC_OPERANDS, count);
    if (count > MAX_OPERANDS ||
        spirv_opcode(words[SPIRV_SPEC_OPCODE])->instruction_class == SPIRV_CLASS_COMPOSITE)
        refuse_operation(reader, words[SPIRV_SPEC_OPCODE]);
    IrValue operands[MAX_OPERANDS] = {IR_NONE};
    bool is_fixed = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!spirv_definition(reader->spirv, words[SPIRV_SPEC_OPERANDS + i])->type)
            refuse_operation(reader, words[SPIRV_SPEC_OPCODE]); // it takes a type
        operands[i] = read_scalar(reader, words[SPIRV_SPEC_OPERANDS + i]);
        is_fixed &= ir_constant(module, operands[i])->kind != IR_CONSTANT_SPECIALISED;
    }
    Atom name = spirv_read_name(reader, instruction->result, SPIRV_NO_MEMBER);
    IrValue value = apply(reader, words[SPIRV_SPEC_OPCODE], type, operands,
                          name ? name : atom_intern(&reader->job->atoms, STR("size")));
    return is_fixed ? ir_constant_bits(module, type, ir_constant(module, value)->bits) : value;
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
        known->size = read_expression(reader, instruction, type);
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
