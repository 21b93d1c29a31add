// Constants, and the specialisation constants that the application sets.
#include "ir/fold.h"
#include "spirv/read/reader.h"

// The same constant, as a type that differs only in the layout of its matrices.
static IrValue retype(Reader *reader, IrValue value, const IrType *type) {
    IrConstant constant = *ir_constant(reader->module, value);
    if (constant.type == type)
        return value;
    if (constant.kind != IR_CONSTANT_COMPOSITE)
        return ir_constant_zero(reader->module, type);
    uint64_t key = (uint64_t)value << 32 | type->id;
    if (!map_get(&reader->retyped, key)) {
        IrValue *parts = NEW_ARRAY(reader->arena, IrValue, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = retype(reader, constant.parts[i], ir_part_type(type, i));
        map_put(reader->arena, &reader->retyped, key,
                ir_constant_composite(reader->module, type, parts));
    }
    return map_get(&reader->retyped, key);
}

static IrValue read_composite(Reader *reader, const SpirvInstruction *instruction,
                              const IrType *type) {
    const uint32_t *ids = spirv_words(reader->spirv, instruction) + SPIRV_CONSTITUENTS;
    if (SPIRV_CONSTITUENTS + type->count != instruction->word_count)
        spirv_read_refuse(reader, "a constant whose length is a specialisation constant");
    spirv_read_spend(reader, type->count); // one that must be computed is tried again at each use
    IrValue *parts = NEW_ARRAY(reader->arena, IrValue, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue part = spirv_read_constant(reader, ids[i]);
        if (!part || ir_constant(reader->module, part)->kind == IR_CONSTANT_SPECIALISED)
            return IR_NONE;
        parts[i] = retype(reader, part, ir_part_type(type, i));
    }
    return ir_constant_composite(reader->module, type, parts);
}

IrValue spirv_read_zero(Reader *reader, const IrType *type) {
    if (type->has_handles || type->kind == IR_TYPE_VOID)
        spirv_read_refuse(reader, "a null or undefined resource");
    return ir_constant_zero(reader->module, type);
}

static IrValue read_constant(Reader *reader, const SpirvInstruction *instruction) {
    const uint32_t *words = spirv_words(reader->spirv, instruction);
    const IrType *type = spirv_read_type(reader, instruction->type);
    uint64_t bits =
        instruction->opcode == SpvOpConstantTrue || instruction->opcode == SpvOpSpecConstantTrue;
    switch (instruction->opcode) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        return spirv_read_zero(reader, type);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return read_composite(reader, instruction, type);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        bits = words[SPIRV_CONSTANT_VALUE] & ir_scalar_mask(type->scalar);
        if (instruction->word_count > SPIRV_CONSTANT_HIGH_BITS)
            bits |= (uint64_t)words[SPIRV_CONSTANT_HIGH_BITS] << 32;
        break;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        break;
    default:
        return IR_NONE;
    }
    const uint32_t *id =
        spirv_read_annotation(reader, instruction->result, SPIRV_NO_MEMBER, SpvDecorationSpecId);
    if (!id)
        return ir_constant_bits(reader->module, type, bits);
    return ir_new_specialisation_constant(
        reader->module, type, *id, bits,
        spirv_read_name(reader, instruction->result, SPIRV_NO_MEMBER));
}

IrValue spirv_read_constant(Reader *reader, SpirvId id) {
    Id *known = spirv_read_id(reader, id);
    if (known->region != 0)
        return IR_NONE;
    if (!known->meaning.value) {
        job_descend(reader->job, 0);
        known->meaning.value = read_constant(reader, spirv_definition(reader->spirv, id));
        job_ascend(reader->job);
    }
    return known->meaning.value;
}

uint32_t spirv_read_number(Reader *reader, SpirvId id) {
    uint64_t bits = 0;
    if (!ir_scalar_constant(reader->module, spirv_read_value(reader, id), &bits))
        spirv_read_refuse(reader, "a scope, channel or direction that is not a constant");
    return (uint32_t)bits;
}
