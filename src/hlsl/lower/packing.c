// Intrinsics that pack, unpack or reinterpret bits.
#include "hlsl/lower/intrinsic.h"

enum { BYTE_BITS = 8 };

static IrValue get_byte(Lowering *l, IrValue word, unsigned index) {
    IrValue offset = u32_constant(l, index * BYTE_BITS);
    return IR_EMIT(l->b, IR_EXTRACT_BITS, ir_type_of(l->b, word), 0, word, offset,
                   u32_constant(l, BYTE_BITS));
}

static IrValue pair_of(Lowering *l, IrValue low, IrValue high) {
    return ir_construct(l->b, ir_vector_type(l->module, IR_U32, 2), (IrValue[]){low, high}, 2);
}

IrValue lower_as_double(Lowering *l, const Invocation *call) {
    const Type *words = argument_type(call, 0);
    IrValue *doubles = new_components(l, words);
    for (unsigned i = 0; i < type_lane_count(words); i++) {
        IrValue low = get_component(l, call->values[0], words, i);
        IrValue pair = pair_of(l, low, get_component(l, call->values[1], words, i));
        doubles[i] = ir_bitcast(l->b, pair, ir_scalar_type(l->module, IR_F64));
    }
    return from_components(l, call->type, doubles);
}

IrValue lower_split_double(Lowering *l, const Invocation *call) {
    const Type *doubles = argument_type(call, 0),
               *words = type_with_scalar(l->types, doubles, SCALAR_UINT);
    IrValue *halves[] = {new_components(l, words), new_components(l, words)};
    for (unsigned i = 0; i < type_lane_count(doubles); i++) {
        IrValue pair = ir_bitcast(l->b, get_component(l, call->values[0], doubles, i),
                                  ir_vector_type(l->module, IR_U32, 2));
        halves[0][i] = ir_extract(l->b, pair, 0);
        halves[1][i] = ir_extract(l->b, pair, 1);
    }
    store_converted(l, &call->places[1], from_components(l, words, halves[0]), words);
    store_converted(l, &call->places[2], from_components(l, words, halves[1]), words);
    return IR_NONE;
}

IrValue lower_color_to_bytes(Lowering *l, const Invocation *call) {
    const double scale = 255.001953; // Direct3D's, which keeps n/255 from truncating to n-1
    IrValue colour =
        ir_swizzle(l->b, call->values[0], (const uint8_t[]){2, 1, 0, 3}, MAX_SHORT_LANES);
    IrValue scaled = ir_binary(l->b, IR_MULTIPLY, colour,
                               ir_constant_float(l->module, ir_type_of(l->b, colour), scale));
    return ir_convert(l->b, scaled, IR_I32);
}

IrValue lower_pack(Lowering *l, const Invocation *call) {
    IrValue lanes = call->values[0];
    if (call->row->imm != PACK_TRUNCATE) {
        const IrType *type = ir_type_of(l->b, lanes);
        bool is_signed = call->row->imm == PACK_CLAMP_SIGNED;
        lanes = ir_ternary(l->b, IR_CLAMP, lanes,
                           ir_constant_integer(l->module, type, is_signed ? INT8_MIN : 0),
                           ir_constant_integer(l->module, type, is_signed ? INT8_MAX : UINT8_MAX));
    }
    lanes = ir_convert(l->b, lanes, IR_U32);
    IrValue packed = ir_extract(l->b, lanes, 0);
    for (unsigned i = 1; i < MAX_SHORT_LANES; i++) {
        IrValue lane = ir_extract(l->b, lanes, i), offset = u32_constant(l, i * BYTE_BITS);
        packed = IR_EMIT(l->b, IR_INSERT_BITS, u32_type(l), 0, packed, lane, offset,
                         u32_constant(l, BYTE_BITS));
    }
    return packed;
}

IrValue lower_unpack(Lowering *l, const Invocation *call) {
    IrScalar scalar = scalar_is_unsigned(call->type->scalar) ? IR_U32 : IR_I32;
    IrValue word = ir_convert(l->b, call->values[0], scalar), bytes[MAX_SHORT_LANES];
    for (unsigned i = 0; i < MAX_SHORT_LANES; i++)
        bytes[i] = get_byte(l, word, i);
    IrValue lanes = ir_construct(l->b, ir_vector_type(l->module, scalar, MAX_SHORT_LANES), bytes,
                                 MAX_SHORT_LANES);
    return ir_convert(l->b, lanes, scalar_to_ir(call->type->scalar));
}

IrValue lower_dot2_add(Lowering *l, const Invocation *call) {
    IrValue a = ir_convert(l->b, call->values[0], IR_F32),
            b = ir_convert(l->b, call->values[1], IR_F32);
    return ir_binary(l->b, IR_ADD, IR_EMIT(l->b, IR_DOT, value_type(l, call->type), 0, a, b),
                     call->values[2]);
}

// Each lane compares the reference with a window into the source, one byte further on.
IrValue lower_msad4(Lowering *l, const Invocation *call) {
    IrValue low = ir_extract(l->b, call->values[1], 0), high = ir_extract(l->b, call->values[1], 1);
    IrValue sums[MAX_SHORT_LANES];
    for (unsigned i = 0; i < MAX_SHORT_LANES; i++) {
        IrValue window = ir_with_number(l->b, IR_SHIFT_RIGHT, low, i * BYTE_BITS);
        if (i > 0)
            window = ir_binary(l->b, IR_OR, window,
                               ir_with_number(l->b, IR_SHIFT_LEFT, high, 32 - i * BYTE_BITS));
        sums[i] = IR_EMIT(l->b, IR_MASKED_DISTANCE, ir_type_of(l->b, low), 0, call->values[0],
                          window, ir_extract(l->b, call->values[2], i));
    }
    return from_components(l, call->type, sums);
}

// Each pair of lanes is one 64-bit number, low word first.
IrValue lower_add_uint64(Lowering *l, const Invocation *call) {
    IrValue sum = ir_binary(l->b, IR_ADD, call->values[0], call->values[1]), words[MAX_SHORT_LANES];
    for (unsigned i = 0; i < call->type->columns; i += 2) {
        words[i] = ir_extract(l->b, sum, i);
        IrValue carries = ir_binary(l->b, IR_LESS, words[i], ir_extract(l->b, call->values[0], i));
        IrValue carry = ir_convert(l->b, carries, IR_U32);
        words[i + 1] = ir_binary(l->b, IR_ADD, ir_extract(l->b, sum, i + 1), carry);
    }
    return from_components(l, call->type, words);
}
