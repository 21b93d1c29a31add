// Instructions that build composites or take them apart. A part of a memory type is repacked on
// its way in or out, since its matrices have a layout that the id's own type lacks.
#include "spirv/read/reader.h"

// The validator cannot check the indices of an array whose length is a specialisation constant.
static uint32_t checked_index(Reader *reader, IrValue whole, uint32_t index) {
    if (index >= ir_type_of(reader->builder, whole)->count)
        spirv_read_refuse(reader, "an index beyond the default length of an array");
    return index;
}

static IrValue read_construct(Reader *reader, const Operation *operation) {
    const IrType *type = operation->type;
    if (type->kind == IR_TYPE_ARRAY && type->count != operation->count)
        spirv_read_refuse(reader,
                          "an array that is built of more or fewer parts than its default length");
    IrValue *parts = NEW_ARRAY(reader->arena, IrValue, operation->count);
    for (uint32_t i = 0; i < operation->count; i++) {
        parts[i] = spirv_read_value(reader, operation->operands[i]);
        if (type->kind != IR_TYPE_VECTOR)
            parts[i] = ir_repack(reader->builder, parts[i], ir_part_type(type, i));
    }
    return operation->count ? ir_construct(reader->builder, type, parts, operation->count)
                            : ir_constant_zero(reader->module, type);
}

static IrValue insert(Reader *reader, IrValue whole, IrValue part, const uint32_t *indices,
                      uint32_t count) {
    IrBuilder *builder = reader->builder;
    uint32_t index = checked_index(reader, whole, *indices);
    job_descend(reader->job, 0);
    if (count > 1)
        part = insert(reader, ir_extract(builder, whole, index), part, indices + 1, count - 1);
    job_ascend(reader->job);
    return ir_insert(builder, whole,
                     ir_repack(builder, part, ir_part_type(ir_type_of(builder, whole), index)),
                     index);
}

static IrValue read_shuffle(Reader *reader, const Operation *operation) {
    uint32_t lanes = 0;
    for (uint32_t i = 2; i < operation->count; i++)
        if (operation->operands[i] != UINT32_MAX) // which is any lane
            lanes |= operation->operands[i] << 8 * (i - 2);
    IrValue first = spirv_read_value(reader, operation->operands[0]);
    return IR_EMIT(reader->builder, IR_SHUFFLE, operation->type, lanes, first,
                   spirv_read_value(reader, operation->operands[1]));
}

IrValue spirv_read_composite(Reader *reader, const Operation *operation) {
    IrBuilder *builder = reader->builder;
    const uint32_t *operands = operation->operands;
    SpvOpcode opcode = operation->opcode;
    if (opcode == SpvOpCompositeConstruct || opcode == SpvOpSpecConstantComposite ||
        opcode == SpvOpConstantComposite)
        return read_construct(reader, operation);
    IrValue first = spirv_read_value(reader, operands[0]);
    switch (opcode) {
    case SpvOpCompositeExtract:
        for (uint32_t i = 1; i < operation->count; i++)
            first = ir_extract(builder, first, checked_index(reader, first, operands[i]));
        return ir_repack(builder, first, operation->type);
    case SpvOpCompositeInsert:
        return insert(reader, spirv_read_value(reader, operands[1]), first, operands + 2,
                      operation->count - 2);
    case SpvOpVectorShuffle:
        return read_shuffle(reader, operation);
    case SpvOpVectorExtractDynamic:
        return IR_EMIT(builder, IR_EXTRACT_LANE, operation->type, 0, first,
                       spirv_read_as(reader, operands[1], IR_U32));
    case SpvOpVectorInsertDynamic: {
        IrValue lane = spirv_read_value(reader, operands[1]);
        return IR_EMIT(builder, IR_INSERT_LANE, operation->type, 0, first, lane,
                       spirv_read_as(reader, operands[2], IR_U32));
    }
    case SpvOpCopyLogical:
        return ir_repack(builder, first, operation->type);
    case SpvOpTranspose:
        return IR_EMIT(builder, IR_TRANSPOSE, operation->type, 0, first);
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, opcode));
    }
}
