// Atomic operations, on memory and on resources. Floats are exchanged and compared as their bits.
#include "dxil/write/writer.h"

static BcValue atomic_in_memory(Writer *w, const IrInstruction *instruction, const Place *place,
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
    BcValue pointer = dxil_pointer_to(w, place);
    if (!pointer)
        return bc_constant(w->module, type, 0);
    if (dxil_type_of(w, pointer)->element != type)
        pointer = dxil_emit_pure(w, BC_CAST,
                                 bc_pointer_type(w->module, type, dxil_type_of(w, pointer)->count),
                                 BC_BITCAST, &pointer, 1);
    if (instruction->op == IR_ATOMIC)
        return dxil_emit(
            w, BC_ATOMIC, type,
            operations[instruction->imm][ir_scalar_is_signed(instruction->type->scalar)],
            BC_LIST(pointer, values[0]));
    const BcType *pair =
        bc_struct_type(w->module, STR(""), (const BcType *[]){type, w->scalar_types[IR_BOOL]}, 2);
    return dxil_extract(
        w, dxil_emit(w, BC_COMPARE_EXCHANGE, pair, 0, BC_LIST(pointer, values[0], values[1])), 0);
}

static BcValue atomic_in_resource(Writer *w, const IrInstruction *instruction, const Place *place,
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
    BcValue at[3] = {0};
    for (uint32_t i = 0; i < place->path_length; i++)
        at[i] = dxil_defined(w, place->path[i]);
    if (place->kind != PLACE_TEXEL)
        dxil_buffer_address(w, place, at);
    if (type->count == 64)
        dxil_global_facts(w, place->global)->view.flags |= DXIL_RESOURCE_ATOMIC_64;
    if (instruction->op == IR_COMPARE_EXCHANGE)
        return dxil_call(w, DXIL_ATOMIC_COMPARE_EXCHANGE, type,
                         BC_LIST(place->base, at[0], at[1], at[2], values[0], values[1]));
    BcValue operation =
        dxil_u32(w, operations[instruction->imm][ir_scalar_is_signed(instruction->type->scalar)]);
    return dxil_call(w, DXIL_ATOMIC_BIN_OP, type,
                     BC_LIST(place->base, operation, at[0], at[1], at[2], values[0]));
}

Lanes dxil_write_atomic(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const Place *place = dxil_place(w, operands[0]);
    IrScalar scalar = instruction->type->scalar,
             bits = ir_scalar_bits(scalar) == 64 ? IR_U64 : IR_U32;
    if (ir_scalar_bits(dxil_device_scalar(scalar)) < 32 ||
        (ir_scalar_is_float(scalar) && instruction->op == IR_ATOMIC &&
         instruction->imm != IR_COMBINE_EXCHANGE))
        dxil_unsupported(w, "an atomic operation on this type");
    BcValue values[2] = {0}, *result = dxil_new_lanes(w, 1);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        dxil_reinterpret(w, (const BcValue[]){dxil_defined(w, dxil_scalar(w, operands[i]))}, scalar,
                         &values[i - 1], bits, 1);
    BcValue old = (place->kind <= PLACE_NATIVE ? atomic_in_memory
                                               : atomic_in_resource)(w, instruction, place, values);
    dxil_reinterpret(w, &old, bits, result, scalar, 1);
    return result;
}
