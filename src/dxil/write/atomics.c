// Atomic operations, on memory and on resources.
#include "dxil/write/writer.h"

static BcValue atomic_in_memory(Writer *w, const IrInstruction *instruction, IrValue target,
                                const BcValue *values) {
    static const uint8_t operations[][2] = {
        [IR_COMBINE_ADD] = {BC_ATOMIC_ADD, BC_ATOMIC_ADD},
        [IR_COMBINE_MIN] = {BC_ATOMIC_UMIN, BC_ATOMIC_MIN},
        [IR_COMBINE_MAX] = {BC_ATOMIC_UMAX, BC_ATOMIC_MAX},
        [IR_COMBINE_AND] = {BC_ATOMIC_AND, BC_ATOMIC_AND},
        [IR_COMBINE_OR] = {BC_ATOMIC_OR, BC_ATOMIC_OR},
        [IR_COMBINE_XOR] = {BC_ATOMIC_XOR, BC_ATOMIC_XOR},
        [IR_COMBINE_EXCHANGE] = {BC_ATOMIC_EXCHANGE, BC_ATOMIC_EXCHANGE}};
    const BcType *type = dxil_type_of(w, values[0]);
    BcValue pointer = dxil_value(w, target);
    if (dxil_type_of(w, pointer)->element != type)
        pointer =
            dxil_emit(w, BC_CAST, bc_pointer_type(w->module, type, dxil_type_of(w, pointer)->count),
                      BC_BITCAST, &pointer, 1);
    if (instruction->op == IR_ATOMIC)
        return dxil_emit(
            w, BC_ATOMIC, type,
            operations[instruction->imm][ir_scalar_is_signed(instruction->type->scalar)],
            BC_LIST(pointer, values[0]));
    const BcType *pair =
        bc_struct_type(w->module, STR(""), (const BcType *[]){type, w->scalar_types[IR_BOOL]}, 2);
    return dxil_emit(w, BC_COMPARE_EXCHANGE, pair, 0, BC_LIST(pointer, values[0], values[1]));
}

static BcValue atomic_in_resource(Writer *w, const IrInstruction *instruction, IrValue target,
                                  const BcValue *values) {
    enum { ADD, AND, OR, XOR, SIGNED_MIN, SIGNED_MAX, UNSIGNED_MIN, UNSIGNED_MAX, EXCHANGE };
    static const uint8_t operations[][2] = {[IR_COMBINE_ADD] = {ADD, ADD},
                                            [IR_COMBINE_MIN] = {UNSIGNED_MIN, SIGNED_MIN},
                                            [IR_COMBINE_MAX] = {UNSIGNED_MAX, SIGNED_MAX},
                                            [IR_COMBINE_AND] = {AND, AND},
                                            [IR_COMBINE_OR] = {OR, OR},
                                            [IR_COMBINE_XOR] = {XOR, XOR},
                                            [IR_COMBINE_EXCHANGE] = {EXCHANGE, EXCHANGE}};
    const BcType *type = dxil_type_of(w, values[0]);
    IrValue resource = ir_operand(w->function, target, 0),
            position = ir_operand(w->function, target, 1);
    BcValue handle = dxil_value(w, resource), at[3] = {0};
    if (ir_op_of(w->function, target) == IR_TEXEL_POINTER)
        dxil_list_lanes(w, position, at);
    else
        dxil_buffer_address(w, resource, position, at);
    if (instruction->op == IR_COMPARE_EXCHANGE)
        return dxil_call(w, DXIL_ATOMIC_COMPARE_EXCHANGE, type,
                         BC_LIST(handle, at[0], at[1], at[2], values[0], values[1]));
    BcValue operation =
        dxil_u32(w, operations[instruction->imm][ir_scalar_is_signed(instruction->type->scalar)]);
    return dxil_call(w, DXIL_ATOMIC_BIN_OP, type,
                     BC_LIST(handle, operation, at[0], at[1], at[2], values[0]));
}

BcValue dxil_write_atomic(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    BcValue values[2] = {0};
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        values[i - 1] = dxil_operand(w, operands[i]);
    bool is_in_resource =
        ir_op_is(ir_op_of(w->function, operands[0]), IR_CLASS_BUFFER | IR_CLASS_TEXTURE);
    return (is_in_resource ? atomic_in_resource : atomic_in_memory)(w, instruction, operands[0],
                                                                    values);
}
