// Reads a block of constants from bitcode. Their operands are numbers until the block ends, because
// they may refer forward.
#include "dxil/bitcode/reader.h"

static int64_t signed_field(BcStream *stream) {
    uint64_t field = bc_field(stream);
    if (field == 1) // minus zero
        return INT64_MIN;
    return field & 1 ? -(int64_t)(field >> 1) : (int64_t)(field >> 1);
}

static BcValue read_data(BcReader *reader, const BcType *type) {
    BcStream *stream = &reader->stream;
    Words words = {0};
    if ((type->kind != BC_TYPE_ARRAY && type->kind != BC_TYPE_VECTOR) ||
        bc_fields_left(stream) + (stream->code == CONSTANT_C_STRING) != type->count ||
        (type->element->kind != BC_TYPE_INTEGER && type->element->kind != BC_TYPE_FLOAT))
        bc_malformed(stream, "a constant does not match its type");
    for (uint32_t i = 0; i < type->count; i++) {
        uint64_t bits = bc_fields_left(stream) > 0 ? bc_field(stream) : 0;
        for (uint32_t shift = 0; shift < (type->element->count == 64 ? 64U : 32U); shift += 32)
            vec_push(reader->module->arena, &words, (uint32_t)(bits >> shift));
    }
    return bc_new_value(reader->module, BC_DATA, type, words.items, words.count);
}

// The operands of all but an aggregate each follow their type.
static BcValue read_composed_constant(BcReader *reader, BcOp op, const BcType *type) {
    BcStream *stream = &reader->stream;
    uint32_t detail = op == BC_CONSTANT_CAST ? bc_field_below(stream, BC_CAST_COUNT) : 0;
    uint32_t stride = op == BC_AGGREGATE ? 1 : 2;
    stream->next_field += bc_fields_left(stream) % stride;
    uint32_t count = bc_fields_left(stream) / stride;

    if (op == BC_AGGREGATE ? !bc_is_composite(type) || count != type->count : count == 0)
        bc_malformed(stream, "a constant does not match its type");
    BcValue value = bc_new_value(reader->module, op, type, NULL, count);
    BcValueInfo *info = bc_info(reader->module, value);
    info->detail = (uint16_t)detail;
    info->flags = stream->code == CONSTANT_GEP_IN_BOUNDS ? BC_FLAG_IN_BOUNDS : 0;
    for (uint32_t i = 0; i < count; i++) {
        stream->next_field += stride - 1;
        bc_operands(reader->module, info)[i] = bc_field_below(stream, UINT32_MAX);
    }
    return value;
}

static BcValue read_constant(BcReader *reader, const BcType *type) {
    BcStream *stream = &reader->stream;
    switch (stream->code) {
    case CONSTANT_NULL:
        return bc_constant(reader->module, type, 0);
    case CONSTANT_UNDEF:
        return bc_undef(reader->module, type);
    case CONSTANT_INTEGER:
        return bc_constant(reader->module, type, (uint64_t)signed_field(stream));
    case CONSTANT_FLOAT:
        return bc_constant(reader->module, type, bc_field(stream));
    case CONSTANT_STRING:
    case CONSTANT_C_STRING:
    case CONSTANT_DATA:
        return read_data(reader, type);
    case CONSTANT_BINARY: {
        uint32_t detail = bc_field_below(stream, BC_BINARY_COUNT),
                 left = bc_field_below(stream, UINT32_MAX);
        BcValue value = bc_new_value(reader->module, BC_CONSTANT_BINARY, type,
                                     BC_LIST(left, bc_field_below(stream, UINT32_MAX)));
        bc_info(reader->module, value)->detail = (uint16_t)detail;
        return value;
    }
    case CONSTANT_AGGREGATE:
        return read_composed_constant(reader, BC_AGGREGATE, type);
    case CONSTANT_CAST:
        return read_composed_constant(reader, BC_CONSTANT_CAST, type);
    case CONSTANT_GEP:
    case CONSTANT_GEP_IN_BOUNDS:
        return read_composed_constant(reader, BC_CONSTANT_GEP, type);
    default:
        bc_malformed(stream, "a constant is not one of DXIL's");
    }
}

void bc_read_constants(BcReader *reader) {
    BcStream *stream = &reader->stream;
    BcModule *module = reader->module;
    const BcType *type = bc_simple_type(module, BC_TYPE_INTEGER, 32);
    uint32_t first = module->values.count;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        if (stream->code == CONSTANT_SET_TYPE) {
            type = bc_type_field(reader);
            continue;
        }
        BcValue value = read_constant(reader, type);
        vec_push(module->arena, &reader->numbered, value);
    }
    for (BcValue value = first; value < module->values.count; value++) {
        const BcValueInfo *info = bc_info(module, value);
        BcValue *operands = bc_operands(module, info);
        for (uint32_t i = 0; info->op != BC_DATA && i < info->operand_count; i++) {
            operands[i] = bc_numbered_value(reader, operands[i]);
            BcOp op = bc_info(module, operands[i])->op;
            if (!bc_is_constant(op) && !bc_is_symbol(op))
                bc_malformed(stream, "a constant holds what is not constant");
        }
        if (info->op == BC_CONSTANT_GEP &&
            (info->type->kind != BC_TYPE_POINTER ||
             bc_info(module, operands[0])->type->kind != BC_TYPE_POINTER))
            bc_malformed(stream, "a constant does not match its type");
    }
}
