// Declares constants: the IR's, and those that only the writer needs.
#include "spirv/write/types.h"

void spirv_push_literal(Writer *writer, IrScalar scalar, uint64_t bits) {
    bool is_negative_short = scalar == IR_I16 && (bits & 0x8000);
    spirv_push(writer, (uint32_t)bits | (is_negative_short ? 0xFFFF0000 : 0));
    if (ir_scalar_bits(scalar) == 64)
        spirv_push(writer, (uint32_t)(bits >> 32));
}

SpirvId spirv_splat_constant(Writer *writer, IrScalar scalar, uint32_t lanes, uint64_t bits) {
    uint32_t base = PUSH(writer, spirv_vector_type(writer, scalar, lanes));
    if (lanes > 1) {
        SpirvId lane = spirv_splat_constant(writer, scalar, 1, bits);
        for (uint32_t i = 0; i < lanes; i++)
            spirv_push(writer, lane);
        return spirv_intern_pushed(writer, SpvOpConstantComposite, base);
    }
    if (scalar == IR_BOOL)
        return spirv_intern_pushed(writer, bits ? SpvOpConstantTrue : SpvOpConstantFalse, base);
    spirv_push_literal(writer, scalar, bits);
    return spirv_intern_pushed(writer, SpvOpConstant, base);
}

SpirvId spirv_u32(Writer *writer, uint32_t value) {
    return spirv_intern(writer, SpvOpConstant, 0,
                        WORDS(writer, spirv_vector_type(writer, IR_U32, 1), value));
}

SpirvId spirv_undefined(Writer *writer, SpirvId type) {
    return spirv_intern(writer, SpvOpUndef, 0, WORDS(writer, type));
}

static SpirvId declare_specialised(Writer *writer, const IrConstant *constant, SpirvId type) {
    if (constant->op)
        return spirv_write_error(writer, "constant expressions are not implemented for SPIR-V");
    SpirvId id = spirv_new_id(writer);
    uint32_t base = PUSH(writer, type, id);
    SpvOpcode opcode = constant->bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
    if (constant->type->scalar != IR_BOOL) {
        opcode = SpvOpSpecConstant;
        spirv_push_literal(writer, constant->type->scalar, constant->bits);
    }
    spirv_put_pushed(writer, SECTION_DECLARATIONS, opcode, base);
    DECORATE(writer, id, SpvDecorationSpecId, constant->specialisation_id);
    spirv_put_name(writer, id, "", constant->name);
    return id;
}

static SpirvId declare_composite(Writer *writer, const IrConstant *constant, SpirvId type) {
    uint32_t base = writer->stack.count;
    SpvOpcode opcode = SpvOpConstantComposite;
    spirv_push(writer, type);
    for (uint32_t i = 0; i < constant->type->count; i++) {
        if (ir_constant(writer->module, constant->parts[i])->kind == IR_CONSTANT_SPECIALISED)
            opcode = SpvOpSpecConstantComposite;
        spirv_push(writer, spirv_constant_id(writer, constant->parts[i]));
    }
    return spirv_intern_pushed(writer, opcode, base);
}

SpirvId spirv_constant_id(Writer *writer, IrValue value) {
    SpirvId id = *spirv_id_slot(writer, &writer->constant_ids, ir_value_index(value));
    if (id)
        return id;
    IrConstant constant = *ir_constant(writer->module, value);
    SpirvId type = spirv_type_id(writer, constant.type); // which bounds the recursion
    switch (constant.kind) {
    case IR_CONSTANT_SCALAR:
        id = spirv_splat_constant(writer, constant.type->scalar, 1, constant.bits);
        break;
    case IR_CONSTANT_COMPOSITE:
        id = declare_composite(writer, &constant, type);
        break;
    case IR_CONSTANT_ZERO:
        id = spirv_intern(writer, SpvOpConstantNull, 0, WORDS(writer, type));
        break;
    case IR_CONSTANT_UNDEFINED:
        id = spirv_undefined(writer, type);
        break;
    case IR_CONSTANT_SPECIALISED:
        id = declare_specialised(writer, &constant, type);
        break;
    }
    writer->constant_ids.items[ir_value_index(value)] = id;
    return id;
}
