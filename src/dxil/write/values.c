// The ops that compute with values alone: arithmetic, conversions, and the reading of lanes.
#include "dxil/write/writer.h"

// Columns: float, signed, unsigned.
static const struct Spelling {
    enum { UNKNOWN, AS_BINARY, AS_COMPARE, AS_CALL } form;
    uint16_t codes[3];
} spellings[IR_OP_COUNT] = {
    [IR_ADD] = {AS_BINARY, {BC_ADD, BC_ADD, BC_ADD}},
    [IR_SUBTRACT] = {AS_BINARY, {BC_SUB, BC_SUB, BC_SUB}},
    [IR_MULTIPLY] = {AS_BINARY, {BC_MUL, BC_MUL, BC_MUL}},
    [IR_DIVIDE] = {AS_BINARY, {BC_SDIV, BC_SDIV, BC_UDIV}},
    [IR_REMAINDER] = {AS_BINARY, {BC_SREM, BC_SREM, BC_UREM}},
    [IR_AND] = {AS_BINARY, {0, BC_AND, BC_AND}},
    [IR_OR] = {AS_BINARY, {0, BC_OR, BC_OR}},
    [IR_XOR] = {AS_BINARY, {0, BC_XOR, BC_XOR}},
    [IR_SHIFT_LEFT] = {AS_BINARY, {0, BC_SHL, BC_SHL}},
    [IR_SHIFT_RIGHT] = {AS_BINARY, {0, BC_ASHR, BC_LSHR}},
    [IR_EQUAL] = {AS_COMPARE, {BC_FLOAT_OEQ, BC_EQ, BC_EQ}},
    [IR_NOT_EQUAL] = {AS_COMPARE, {BC_FLOAT_UNE, BC_NE, BC_NE}},
    [IR_LESS] = {AS_COMPARE, {BC_FLOAT_OLT, BC_SLT, BC_ULT}},
    [IR_LESS_EQUAL] = {AS_COMPARE, {BC_FLOAT_OLE, BC_SLE, BC_ULE}},
    [IR_GREATER] = {AS_COMPARE, {BC_FLOAT_OGT, BC_SGT, BC_UGT}},
    [IR_GREATER_EQUAL] = {AS_COMPARE, {BC_FLOAT_OGE, BC_SGE, BC_UGE}},
    [IR_IS_NAN] = {AS_CALL, {DXIL_IS_NAN}},
    [IR_IS_INFINITE] = {AS_CALL, {DXIL_IS_INF}},
    [IR_ANY] = {AS_CALL, {0, 0, DXIL_VECTOR_REDUCE_OR}},
    [IR_ALL] = {AS_CALL, {0, 0, DXIL_VECTOR_REDUCE_AND}},
    [IR_DOT] = {AS_CALL, {DXIL_FDOT}},
    [IR_ABS] = {AS_CALL, {DXIL_FABS}},
    [IR_FMA] = {AS_CALL, {DXIL_FMA}},
    [IR_F32_TO_F16] = {AS_CALL, {DXIL_LEGACY_F32_TO_F16}},
    [IR_F16_TO_F32] = {AS_CALL, {0, DXIL_LEGACY_F16_TO_F32, DXIL_LEGACY_F16_TO_F32}},
    [IR_MIN] = {AS_CALL, {DXIL_FMIN, DXIL_IMIN, DXIL_UMIN}},
    [IR_MAX] = {AS_CALL, {DXIL_FMAX, DXIL_IMAX, DXIL_UMAX}},
    [IR_MASKED_DISTANCE] = {AS_CALL, {0, 0, DXIL_MSAD}},
    [IR_MAD] = {AS_CALL, {DXIL_FMAD, DXIL_IMAD, DXIL_UMAD}},
    [IR_REVERSE_BITS] = {AS_CALL, {0, DXIL_BFREV, DXIL_BFREV}},
    [IR_COUNT_BITS] = {AS_CALL, {0, DXIL_COUNTBITS, DXIL_COUNTBITS}},
    [IR_FIRST_BIT_LOW] = {AS_CALL, {0, DXIL_FIRSTBIT_LO, DXIL_FIRSTBIT_LO}},
    [IR_FIRST_BIT_HIGH] = {AS_CALL, {0, DXIL_FIRSTBIT_SIGNED_HI, DXIL_FIRSTBIT_HI}},
    [IR_SATURATE] = {AS_CALL, {DXIL_SATURATE}},
    [IR_FLOOR] = {AS_CALL, {DXIL_ROUND_NI}},
    [IR_CEIL] = {AS_CALL, {DXIL_ROUND_PI}},
    [IR_TRUNCATE] = {AS_CALL, {DXIL_ROUND_Z}},
    [IR_ROUND] = {AS_CALL, {DXIL_ROUND_NE}},
    [IR_FRACTION] = {AS_CALL, {DXIL_FRC}},
    [IR_SQRT] = {AS_CALL, {DXIL_SQRT}},
    [IR_RSQRT] = {AS_CALL, {DXIL_RSQRT}},
    [IR_EXP2] = {AS_CALL, {DXIL_EXP}},
    [IR_LOG2] = {AS_CALL, {DXIL_LOG}},
    [IR_SIN] = {AS_CALL, {DXIL_SIN}},
    [IR_COS] = {AS_CALL, {DXIL_COS}},
    [IR_TAN] = {AS_CALL, {DXIL_TAN}},
    [IR_ASIN] = {AS_CALL, {DXIL_ASIN}},
    [IR_ACOS] = {AS_CALL, {DXIL_ACOS}},
    [IR_ATAN] = {AS_CALL, {DXIL_ATAN}},
    [IR_SINH] = {AS_CALL, {DXIL_HSIN}},
    [IR_COSH] = {AS_CALL, {DXIL_HCOS}},
    [IR_TANH] = {AS_CALL, {DXIL_HTAN}},
};

// Conversions

static BcValue cast(Writer *w, BcCast how, BcValue value, IrScalar to) {
    const BcType *from = dxil_type_of(w, value),
                 *type = bc_shaped_like(w->module, w->scalar_types[to], from);
    return from == type ? value : dxil_emit(w, BC_CAST, type, how, &value, 1);
}

BcValue dxil_convert(Writer *w, BcValue value, IrScalar from, IrScalar to) {
    const BcType *source = w->scalar_types[from], *target = w->scalar_types[to];
    bool is_widened = source->count < target->count;
    if (to == IR_BOOL)
        return dxil_compare(w, source->kind == BC_TYPE_FLOAT ? BC_FLOAT_UNE : BC_NE, value,
                            bc_constant(w->module, dxil_type_of(w, value), 0));
    if (source->kind == BC_TYPE_FLOAT && target->kind == BC_TYPE_FLOAT)
        return cast(w, is_widened ? BC_FPEXT : BC_FPTRUNC, value, to);
    if (source->kind == BC_TYPE_FLOAT)
        return cast(w, ir_scalar_is_signed(to) ? BC_FPTOSI : BC_FPTOUI, value, to);
    if (target->kind == BC_TYPE_FLOAT)
        return cast(w, ir_scalar_is_signed(from) ? BC_SITOFP : BC_UITOFP, value, to);
    return cast(w,
                !is_widened                 ? BC_TRUNC
                : ir_scalar_is_signed(from) ? BC_SEXT
                                            : BC_ZEXT,
                value, to);
}

static BcValue word_size(Writer *w) {
    return bc_constant(w->module, w->scalar_types[IR_U64], 32);
}

// A double has operations that go to and from its two words. A 64-bit integer stands for its own.
static BcValue write_bitcast(Writer *w, const IrInstruction *instruction, IrValue operand) {
    const IrType *from = dxil_ir_type(w, operand), *to = instruction->type;
    if (from->count == to->count)
        return cast(w, BC_BITCAST, dxil_whole(w, operand), to->scalar);
    if (from->scalar == IR_F64 || to->scalar == IR_F64)
        return dxil_call_with(w, to->count == 1 ? DXIL_MAKE_DOUBLE : DXIL_SPLIT_DOUBLE, NULL,
                              instruction);
    BcValue halves[2];
    if (dxil_list_lanes(w, operand, halves) == 1)
        return halves[0];
    BcValue low = cast(w, BC_ZEXT, halves[0], IR_U64), high = cast(w, BC_ZEXT, halves[1], IR_U64);
    return dxil_binary(w, BC_OR, low, dxil_binary(w, BC_SHL, high, word_size(w)));
}

// Lanes

// Of the pair that an op gives with IR_WITH_STATUS, which is all one struct here.
static BcValue extract_from_pair(Writer *w, const IrInstruction *instruction, IrValue pair) {
    BcValue call = dxil_value(w, pair);
    if (instruction->imm > 0)
        return w->function->code.items[pair].imm & IR_AS_VECTOR ? dxil_extract(w, call, 0) : call;
    // Translators cannot take a load of which only the status is read.
    if (!(w->uses[pair] & DXIL_USES_LANES))
        dxil_extract(w, call, 0);
    return dxil_extract(w, call, dxil_type_of(w, call)->count - 1);
}

static BcValue write_extract(Writer *w, const IrInstruction *instruction, IrValue operand) {
    if (dxil_ir_type(w, operand)->kind == IR_TYPE_STRUCT)
        return extract_from_pair(w, instruction, operand);
    BcValue whole = dxil_value(w, operand);
    const BcType *type = dxil_type_of(w, whole);
    uint32_t lane = instruction->imm;
    if (type->kind == BC_TYPE_STRUCT)
        return dxil_extract(w, whole, lane);
    if (type->kind == BC_TYPE_INTEGER)
        return cast(w, BC_TRUNC, lane > 0 ? dxil_binary(w, BC_LSHR, whole, word_size(w)) : whole,
                    IR_U32);
    BcValue part =
        dxil_emit(w, BC_EXTRACT_ELEMENT, type->element, 0, BC_LIST(whole, dxil_u32(w, lane)));
    return dxil_from_memory(w, part, instruction->type);
}

BcValue dxil_vector(Writer *w, IrValue value, const BcType *type) {
    bool is_constant = ir_is_constant(value);
    if (!is_constant && w->values[value])
        return dxil_to_memory(w, dxil_value(w, value), type);
    BcValue *lanes = NEW_ARRAY(w->arena, BcValue, type->count), vector = bc_undef(w->module, type);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = dxil_operand(w, is_constant ? ir_constant_part(w->ir, value, i)
                                               : dxil_lane(w, value, i));
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = dxil_to_memory(w, lanes[i], type->element);
    if (is_constant)
        return bc_constant_of(w->module, BC_AGGREGATE, type, 0, lanes, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vector =
            dxil_emit(w, BC_INSERT_ELEMENT, type, 0, BC_LIST(vector, lanes[i], dxil_u32(w, i)));
    return vector;
}

BcValue dxil_whole(Writer *w, IrValue value) {
    const IrType *type = dxil_ir_type(w, value);
    return type->kind == IR_TYPE_VECTOR ? dxil_vector(w, value, dxil_value_type(w, type))
                                        : dxil_operand(w, value);
}

// Arithmetic

static BcValue write_from_table(Writer *w, const IrInstruction *instruction,
                                const IrValue *operands) {
    IrScalar scalar = dxil_ir_type(w, operands[0])->scalar;
    const struct Spelling *spelling = &spellings[instruction->op];
    uint32_t code = spelling->codes[w->scalar_types[scalar]->kind == BC_TYPE_FLOAT ? 0
                                    : ir_scalar_is_signed(scalar)                  ? 1
                                                                                   : 2];
    if (spelling->form == UNKNOWN)
        dxil_unsupported(w, "this operation");
    BcValue x[3] = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        x[i] = dxil_whole(w, operands[i]);
    if (spelling->form == AS_CALL)
        return dxil_call(w, code, dxil_type_of(w, x[0]), x, instruction->operand_count);
    return spelling->form == AS_BINARY ? dxil_binary(w, code, x[0], x[1])
                                       : dxil_compare(w, code, x[0], x[1]);
}

// DXIL counts from the top bit.
static BcValue write_first_bit_high(Writer *w, const IrInstruction *instruction,
                                    const IrValue *operands) {
    BcValue found = write_from_table(w, instruction, operands);
    const BcType *type = dxil_type_of(w, found);
    BcValue top = dxil_filled(w, type, ir_scalar_bits(dxil_ir_type(w, operands[0])->scalar) - 1);
    BcValue from_bottom = dxil_binary(w, BC_SUB, top, found);
    BcValue is_none = dxil_compare(w, BC_EQ, found, dxil_filled(w, type, UINT32_MAX));
    return dxil_emit(w, BC_SELECT, type, 0, BC_LIST(is_none, found, from_bottom));
}

BcValue dxil_write_value(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    IrScalar scalar = instruction->type->scalar;
    const BcType *type = w->scalar_types[scalar];
    BcValue x[3];
    switch (instruction->op) {
    case IR_CONSTRUCT: // whatever takes a short vector lists its lanes
    case IR_INSERT:
    case IR_SHORTEN:
        return ir_is_long_vector(instruction->type)
                   ? dxil_write_long_vector(w, instruction, operands)
                   : 0;
    case IR_EXTRACT:
        return write_extract(w, instruction, operands[0]);
    case IR_CONVERT:
        return dxil_convert(w, dxil_whole(w, operands[0]), dxil_ir_type(w, operands[0])->scalar,
                            scalar);
    case IR_BITCAST:
        return write_bitcast(w, instruction, operands[0]);
    case IR_SELECT:
        for (uint32_t i = 0; i < 3; i++)
            x[i] = dxil_whole(w, operands[i]);
        return dxil_emit(w, BC_SELECT, dxil_type_of(w, x[1]), 0, x, 3);
    case IR_NEGATE: // a float is taken from minus zero
        x[0] = dxil_filled(w, dxil_value_type(w, instruction->type),
                           (uint64_t)(type->kind == BC_TYPE_FLOAT) << (type->count - 1));
        return dxil_binary(w, BC_SUB, x[0], dxil_whole(w, operands[0]));
    case IR_NOT:
        if (!(dxil_uses_of(w, instruction) & DXIL_USES_VALUE))
            return 0;
        x[0] = dxil_whole(w, operands[0]);
        return dxil_binary(w, BC_XOR, x[0], dxil_filled(w, dxil_type_of(w, x[0]), UINT64_MAX));
    case IR_FIRST_BIT_HIGH:
        return write_first_bit_high(w, instruction, operands);
    case IR_DOT:
        if (ir_is_long_vector(dxil_ir_type(w, operands[0])))
            return write_from_table(w, instruction, operands);
        return dxil_call_with(w, DXIL_DOT2 + dxil_ir_type(w, operands[0])->count - 2, type,
                              instruction);
    case IR_DOT4_ADD_PACKED: // the sum comes first
        for (uint32_t i = 0; i < 3; i++)
            x[(i + 1) % 3] = dxil_operand(w, operands[i]);
        return dxil_call(
            w, ir_scalar_is_signed(scalar) ? DXIL_DOT4_ADD_I8_PACKED : DXIL_DOT4_ADD_U8_PACKED,
            NULL, x, 3);
    default:
        return write_from_table(w, instruction, operands);
    }
}
