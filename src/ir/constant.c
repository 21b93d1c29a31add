// Makes and interns constants. Each value has one spelling, so equal constants are the same
// IrValue.
#include "base/number.h"
#include "ir/fold.h"
#include "ir/tables.h"

static IrValue add_constant(IrModule *module, IrConstant constant) {
    vec_push(&module->job->arena, &module->constants, constant);
    return (module->constants.count - 1) | IR_CONSTANT_BIT;
}

static inline IrValue intern(IrModule *module, const IrType *type, IrConstantKind kind,
                             uint64_t bits, const IrValue *parts) {
    size_t parts_size = parts ? type->count * sizeof(IrValue) : 0;
    uint32_t hash = hash_mix(type->id * 8 + kind, bits);
    if (parts)
        hash = hash_mix(hash, hash_bytes(parts, parts_size));

    Index *index = &module->tables->constants;
    IndexProbe probe = index_probe(index, hash);
    for (IrValue value; (value = index_next(index, &probe)) != 0;) {
        const IrConstant *known = ir_constant(module, value);
        if (known->type == type && known->kind == kind && known->bits == bits &&
            (!parts || memcmp(known->parts, parts, parts_size) == 0))
            return value;
    }
    if (parts)
        parts = arena_copy(&module->job->arena, parts, parts_size);
    IrValue value = add_constant(
        module, (IrConstant){.type = type, .kind = kind, .bits = bits, .parts = parts});
    index_add(&module->job->arena, index, hash, value);
    return value;
}

IrValue ir_constant_bits(IrModule *module, const IrType *type, uint64_t bits) {
    if (type->kind == IR_TYPE_SCALAR)
        return intern(module, type, IR_CONSTANT_SCALAR, bits & ir_scalar_mask(type->scalar), NULL);
    IrValue part = ir_constant_bits(module, type->element, bits);
    IrValue parts[IR_MAX_LANES];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = part;
    return intern(module, type, IR_CONSTANT_COMPOSITE, 0, parts);
}

IrValue ir_constant_integer(IrModule *module, const IrType *type, int64_t value) {
    return ir_constant_bits(module, type, ir_convert_scalar(IR_I64, type->scalar, (uint64_t)value));
}

IrValue ir_constant_float(IrModule *module, const IrType *type, double value) {
    return ir_constant_bits(module, type, float_to_bits(value, ir_scalar_bits(type->scalar)));
}

IrValue ir_constant_bool(IrModule *module, bool value) {
    return ir_constant_bits(module, ir_scalar_type(module, IR_BOOL), value);
}

IrValue ir_constant_u32(IrModule *module, uint32_t value) {
    IrValue *known = module->tables->small_numbers;
    bool is_small = value < COUNT_OF(module->tables->small_numbers);
    if (is_small && known[value])
        return known[value];
    IrValue constant = ir_constant_bits(module, ir_scalar_type(module, IR_U32), value);
    return is_small ? (known[value] = constant) : constant;
}

static bool is_zero(const IrModule *module, IrValue value) {
    const IrConstant *constant = ir_constant(module, value);
    if (constant->kind != IR_CONSTANT_COMPOSITE)
        return constant->kind == IR_CONSTANT_ZERO ||
               (constant->kind == IR_CONSTANT_SCALAR && constant->bits == 0);
    if (ir_is_aggregate(constant->type))
        return false;
    for (uint32_t i = 0; i < constant->type->count; i++)
        if (!is_zero(module, constant->parts[i]))
            return false;
    return true;
}

IrValue ir_constant_composite(IrModule *module, const IrType *type, const IrValue *parts) {
    bool all_zero = ir_is_aggregate(type), all_undefined = true;
    for (uint32_t i = 0; i < type->count && (all_zero || all_undefined); i++) {
        all_zero = all_zero && is_zero(module, parts[i]);
        all_undefined = all_undefined && ir_is_undefined(module, parts[i]);
    }
    if (all_zero)
        return ir_constant_zero(module, type);
    if (all_undefined)
        return ir_undefined(module, type);
    return intern(module, type, IR_CONSTANT_COMPOSITE, 0, parts);
}

IrValue ir_constant_zero(IrModule *module, const IrType *type) {
    if (ir_is_lanes(type) || type->kind == IR_TYPE_MATRIX)
        return ir_constant_bits(module, type, 0);
    if (type->kind == IR_TYPE_RESOURCE)
        return ir_undefined(module, type);
    return intern(module, type, IR_CONSTANT_ZERO, 0, NULL);
}

IrValue ir_undefined(IrModule *module, const IrType *type) {
    return intern(module, type, IR_CONSTANT_UNDEFINED, 0, NULL);
}

IrValue ir_new_specialisation_constant(IrModule *module, const IrType *type, uint32_t id,
                                       uint64_t default_bits, Atom name) {
    return add_constant(module, (IrConstant){.type = type,
                                             .kind = IR_CONSTANT_SPECIALISED,
                                             .bits = default_bits,
                                             .specialisation_id = id,
                                             .name = name});
}

IrValue ir_new_constant_expression(IrModule *module, IrOp op, const IrType *type,
                                   const IrValue *operands, Atom name) {
    uint64_t defaults[4] = {0}, bits = 0;
    uint32_t count = ir_op_rows[op].operand_count;
    if (count == 0 || count > COUNT_OF(defaults))
        return IR_NONE;
    for (uint32_t i = 0; i < count; i++)
        defaults[i] = ir_constant(module, operands[i])->bits;
    IrScalar scalar = ir_constant(module, operands[0])->type->scalar;
    if (op == IR_SELECT)
        bits = defaults[defaults[0] ? 1 : 2];
    else if (op == IR_CONVERT)
        bits = ir_convert_scalar(scalar, type->scalar, defaults[0]);
    else if (!ir_fold_scalar(op, scalar, defaults, &bits))
        return IR_NONE;
    return add_constant(module,
                        (IrConstant){.type = type,
                                     .kind = IR_CONSTANT_SPECIALISED,
                                     .bits = bits,
                                     .parts = COPY_ARRAY(&module->job->arena, operands, count),
                                     .op = op,
                                     .name = name});
}

IrValue ir_constant_part(IrModule *module, IrValue constant, uint32_t index) {
    const IrConstant *whole = ir_constant(module, constant);
    if (whole->kind == IR_CONSTANT_COMPOSITE)
        return whole->parts[index];
    if (whole->type->kind == IR_TYPE_SCALAR)
        return constant;
    const IrType *type = ir_part_type(whole->type, index);
    return whole->kind == IR_CONSTANT_ZERO ? ir_constant_zero(module, type)
                                           : ir_undefined(module, type);
}

bool ir_scalar_constant(const IrModule *module, IrValue value, uint64_t *bits) {
    if (!ir_is_constant(value) || ir_constant(module, value)->kind != IR_CONSTANT_SCALAR)
        return false;
    *bits = ir_constant(module, value)->bits;
    return true;
}
