// One lane of each arithmetic op and conversion. A vector that is partly constant gives lanes that
// the optimiser never saw alone, so each is folded and simplified here.
#include "base/number.h"
#include "dxil/write/writer.h"
#include "ir/fold.h"

#include <math.h>

// Columns: float, signed, unsigned.
static const struct Spelling {
    enum { EXPANDED, AS_BINARY, AS_COMPARE, AS_CALL } form;
    uint8_t codes[3];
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
    [IR_MIN] = {AS_CALL, {DXIL_FMIN, DXIL_IMIN, DXIL_UMIN}},
    [IR_MAX] = {AS_CALL, {DXIL_FMAX, DXIL_IMAX, DXIL_UMAX}},
    [IR_MAD] = {AS_CALL, {DXIL_FMAD, DXIL_IMAD, DXIL_UMAD}},
    [IR_REVERSE_BITS] = {AS_CALL, {0, DXIL_BFREV, DXIL_BFREV}},
    [IR_COUNT_BITS] = {AS_CALL, {0, DXIL_COUNTBITS, DXIL_COUNTBITS}},
    [IR_FIRST_BIT_LOW] = {AS_CALL, {0, DXIL_FIRSTBIT_LO, DXIL_FIRSTBIT_LO}},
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

BcValue dxil_unary(Writer *w, IrOp op, IrScalar scalar, BcValue a) {
    return dxil_lane_op(w, op, scalar, &a);
}

BcValue dxil_binary(Writer *w, IrOp op, IrScalar scalar, BcValue a, BcValue b) {
    return dxil_lane_op(w, op, scalar, (const BcValue[]){a, b});
}

BcValue dxil_mad(Writer *w, IrScalar scalar, BcValue a, BcValue b, BcValue c) {
    return dxil_lane_op(w, IR_MAD, scalar, (const BcValue[]){a, b, c});
}

static bool is_number(const Writer *w, BcValue value, int number) {
    const BcValueInfo *info = bc_info(w->module, value);
    if (info->op == BC_FLOAT)
        return float_from_bits(info->bits, info->type->count) == number;
    return info->op == BC_INTEGER &&
           info->bits == ((uint64_t)number & UINT64_MAX >> (64 - info->type->count));
}

BcValue dxil_select(Writer *w, BcValue condition, BcValue a, BcValue b) {
    uint64_t bits;
    if (bc_constant_bits(w->module, dxil_defined(w, condition), &bits))
        return bits ? a : b;
    if (a == b || bc_info(w->module, b)->op == BC_UNDEF)
        return a;
    if (bc_info(w->module, a)->op == BC_UNDEF)
        return b;
    if (dxil_type_of(w, a) == w->scalar_types[IR_BOOL] &&
        (is_number(w, b, 0) || is_number(w, a, 1)))
        return is_number(w, b, 0) ? dxil_binary(w, IR_AND, IR_BOOL, condition, a)
                                  : dxil_binary(w, IR_OR, IR_BOOL, condition, b);
    return dxil_emit_pure(w, BC_SELECT, dxil_type_of(w, a), 0, BC_LIST(condition, a, b));
}

BcValue dxil_pick(Writer *w, BcValue index, Lanes lanes, uint32_t count) {
    BcValue picked = lanes[0];
    for (uint32_t i = 1; i < count; i++)
        picked = dxil_select(w, dxil_binary(w, IR_EQUAL, IR_U32, index, dxil_u32(w, i)), lanes[i],
                             picked);
    return picked;
}

// Conversions

static BcValue cast(Writer *w, BcCast how, BcValue value, IrScalar to) {
    return dxil_emit_pure(w, BC_CAST, w->scalar_types[to], how, &value, 1);
}

// What the value is a cast of, if it is that cast; otherwise 0.
static BcValue uncast(const Writer *w, BcValue value, BcCast how) {
    const BcValueInfo *info = bc_info(w->module, value);
    return info->op == BC_CAST && info->detail == how ? bc_operand(w->module, value, 0) : 0;
}

// dxc makes zero of an unset integer that is widened or made a float, so it can be stored.
static bool extends(const BcType *source, const BcType *target) {
    return source->kind == BC_TYPE_INTEGER &&
           (target->kind == BC_TYPE_FLOAT || target->count > source->count);
}

BcValue dxil_convert(Writer *w, BcValue value, IrScalar from, IrScalar to) {
    from = dxil_device_scalar(from);
    to = dxil_device_scalar(to);
    const BcType *source = w->scalar_types[from], *target = w->scalar_types[to];
    uint64_t bits;
    if (source == target)
        return value;
    if (bc_info(w->module, value)->op == BC_UNDEF)
        return extends(source, target) ? dxil_number(w, to, 0) : dxil_undefined(w, to);
    if (bc_constant_bits(w->module, value, &bits))
        return bc_constant(w->module, target, ir_convert_scalar(from, to, bits));
    BcValue widened = uncast(w, value, BC_ZEXT);
    if (widened && dxil_type_of(w, widened) == w->scalar_types[IR_BOOL])
        return dxil_convert(w, widened, IR_BOOL, to);
    widened =
        widened ? widened : uncast(w, value, source->kind == BC_TYPE_FLOAT ? BC_FPEXT : BC_SEXT);
    if (widened && dxil_type_of(w, widened) == target && to != IR_BOOL)
        return widened;
    BcValue narrowed = uncast(w, value, BC_TRUNC);
    if (narrowed && dxil_type_of(w, narrowed) == target) {
        if (!ir_scalar_is_signed(from))
            return dxil_binary(w, IR_AND, to, narrowed,
                               bc_constant(w->module, target, ir_scalar_mask(from)));
        BcValue spare = bc_constant(w->module, target, target->count - source->count);
        return dxil_binary(w, IR_SHIFT_RIGHT, to == IR_I64 || to == IR_U64 ? IR_I64 : IR_I32,
                           dxil_binary(w, IR_SHIFT_LEFT, to, narrowed, spare), spare);
    }
    if (to == IR_BOOL)
        return dxil_binary(w, IR_NOT_EQUAL, from, value, dxil_number(w, from, 0));
    if (source->kind == BC_TYPE_FLOAT && target->kind == BC_TYPE_FLOAT)
        return cast(w, source->count < target->count ? BC_FPEXT : BC_FPTRUNC, value, to);
    if (source->kind == BC_TYPE_FLOAT)
        return cast(w, ir_scalar_is_signed(to) ? BC_FPTOSI : BC_FPTOUI, value, to);
    if (target->kind == BC_TYPE_FLOAT)
        return cast(w, ir_scalar_is_signed(from) ? BC_SITOFP : BC_UITOFP, value, to);
    return cast(w,
                source->count > target->count ? BC_TRUNC
                : ir_scalar_is_signed(from)   ? BC_SEXT
                                              : BC_ZEXT,
                value, to);
}

static BcValue same_bits(Writer *w, BcValue value, IrScalar to) {
    uint64_t bits;
    if (dxil_type_of(w, value) == w->scalar_types[to])
        return value;
    if (bc_info(w->module, value)->op == BC_UNDEF)
        return dxil_undefined(w, to);
    if (bc_constant_bits(w->module, value, &bits))
        return bc_constant(w->module, w->scalar_types[to], bits);
    BcValue original = uncast(w, value, BC_BITCAST);
    return original ? original : cast(w, BC_BITCAST, value, to);
}

static IrScalar stored_scalar(IrScalar scalar) {
    return scalar == IR_MIN_F16   ? IR_F32
           : scalar == IR_MIN_I16 ? IR_I32
           : scalar == IR_MIN_U16 ? IR_U32
                                  : scalar;
}

static IrScalar unsigned_of(uint32_t bits) {
    return bits == 16 ? IR_U16 : bits == 32 ? IR_U32 : IR_U64;
}

static uint64_t part_key(BcValue value, uint32_t width, uint32_t index) {
    return (uint64_t)value << 32 | width << 8 | index;
}

// Doubles have operations of their own, which need no 64-bit integers.
static BcValue narrow_part(Writer *w, BcValue value, IrScalar from, uint32_t width,
                           uint32_t index) {
    BcValue part = map_get(&w->joined, part_key(value, width, index));
    if (part)
        return part;
    if (from == IR_F64 && width == 32 && !bc_is_constant(bc_info(w->module, value)->op))
        return dxil_extract(w, dxil_call(w, DXIL_SPLIT_DOUBLE, NULL, &value, 1), index);
    IrScalar whole = unsigned_of(ir_scalar_bits(from));
    value = dxil_binary(w, IR_SHIFT_RIGHT, whole, same_bits(w, value, whole),
                        dxil_number(w, whole, index * width));
    return dxil_convert(w, value, whole, unsigned_of(width));
}

static BcValue join_parts(Writer *w, const BcValue *parts, uint32_t width, IrScalar to) {
    if (to == IR_F64 && width == 32)
        return dxil_call(w, DXIL_MAKE_DOUBLE, NULL, parts, 2);
    IrScalar whole = unsigned_of(ir_scalar_bits(to));
    BcValue joined = dxil_number(w, whole, 0);
    for (uint32_t i = 0; i * width < ir_scalar_bits(to); i++) {
        BcValue part = dxil_convert(w, parts[i], unsigned_of(width), whole);
        joined = dxil_binary(
            w, IR_OR, whole, joined,
            dxil_binary(w, IR_SHIFT_LEFT, whole, part, dxil_number(w, whole, i * width)));
    }
    return joined;
}

void dxil_reinterpret(Writer *w, Lanes lanes, IrScalar from, BcValue *result, IrScalar to,
                      uint32_t to_count) {
    IrScalar source = stored_scalar(from), target = stored_scalar(to);
    uint32_t from_bits = ir_scalar_bits(source), to_bits = ir_scalar_bits(target);
    for (uint32_t i = 0; i < to_count; i++) {
        BcValue value = dxil_convert(w, lanes[i * to_bits / from_bits], from, source);
        if (from_bits > to_bits) {
            value = narrow_part(w, value, source, to_bits, i % (from_bits / to_bits));
        } else if (from_bits < to_bits) {
            BcValue parts[4];
            dxil_reinterpret(w, lanes + i * to_bits / from_bits, from, parts,
                             unsigned_of(from_bits), to_bits / from_bits);
            value = join_parts(w, parts, from_bits, target);
            for (uint32_t j = 0;
                 j < to_bits / from_bits && bc_info(w->module, value)->op > BC_LABEL; j++)
                map_put(w->arena, &w->joined, part_key(value, from_bits, j), parts[j]);
        }
        result[i] = dxil_convert(w, same_bits(w, value, target), target, to);
    }
}

// Ops that DXIL lacks

static BcValue scaled(Writer *w, IrScalar scalar, BcValue value, double factor) {
    return dxil_binary(w, IR_MULTIPLY, scalar, value, dxil_number(w, scalar, factor));
}

static BcValue compare_to_zero(Writer *w, IrOp op, IrScalar scalar, BcValue value) {
    return dxil_binary(w, op, scalar, value, dxil_number(w, scalar, 0));
}

static BcValue expand_atan2(Writer *w, IrScalar scalar, BcValue y, BcValue x) {
    const double pi = 3.14159265358979323846;
    BcValue angle = dxil_unary(w, IR_ATAN, scalar, dxil_binary(w, IR_DIVIDE, scalar, y, x));
    BcValue is_below = compare_to_zero(w, IR_LESS, scalar, y);
    BcValue turn =
        dxil_select(w, is_below, dxil_number(w, scalar, -pi), dxil_number(w, scalar, pi));
    BcValue turned = dxil_binary(w, IR_ADD, scalar, angle, turn);
    angle = dxil_select(w, compare_to_zero(w, IR_LESS, scalar, x), turned, angle);
    BcValue upright = scaled(w, scalar, turn, 0.5);
    return dxil_select(w, compare_to_zero(w, IR_EQUAL, scalar, x), upright, angle);
}

static BcValue expand_smoothstep(Writer *w, IrScalar scalar, const BcValue *x) {
    BcValue range = dxil_binary(w, IR_SUBTRACT, scalar, x[1], x[0]);
    BcValue t =
        dxil_binary(w, IR_DIVIDE, scalar, dxil_binary(w, IR_SUBTRACT, scalar, x[2], x[0]), range);
    t = dxil_unary(w, IR_SATURATE, scalar, t);
    BcValue slope =
        dxil_binary(w, IR_SUBTRACT, scalar, dxil_number(w, scalar, 3), scaled(w, scalar, t, 2));
    return dxil_binary(w, IR_MULTIPLY, scalar, dxil_binary(w, IR_MULTIPLY, scalar, t, t), slope);
}

// DXIL has these tests for 32 bits alone.
static BcValue expand_test(Writer *w, IrOp op, IrScalar scalar, BcValue x) {
    if (scalar != IR_F64)
        return dxil_call(w, op == IR_IS_NAN ? DXIL_IS_NAN : DXIL_IS_INF, w->scalar_types[IR_F32],
                         BC_LIST(dxil_convert(w, x, scalar, IR_F32)));
    bool was_precise = w->is_precise;
    w->is_precise = true;
    BcValue result = op == IR_IS_NAN
                         ? dxil_binary(w, IR_NOT_EQUAL, scalar, x, x)
                         : dxil_binary(w, IR_EQUAL, scalar, dxil_unary(w, IR_ABS, scalar, x),
                                       dxil_number(w, scalar, INFINITY));
    w->is_precise = was_precise;
    return result;
}

static BcValue expand_bit_field(Writer *w, IrOp op, IrScalar scalar, const BcValue *x) {
    const BcValue *place = op == IR_EXTRACT_BITS ? x + 1 : x + 2;
    IrScalar plain = unsigned_of(ir_scalar_bits(scalar));
    BcValue offset = dxil_convert(w, place[0], IR_U32, plain);
    BcValue spare =
        dxil_binary(w, IR_SUBTRACT, plain, dxil_number(w, plain, ir_scalar_bits(scalar)),
                    dxil_convert(w, place[1], IR_U32, plain));
    if (op == IR_EXTRACT_BITS) {
        BcValue top = dxil_binary(w, IR_SHIFT_LEFT, plain, x[0],
                                  dxil_binary(w, IR_SUBTRACT, plain, spare, offset));
        return dxil_binary(w, IR_SHIFT_RIGHT, scalar, top, spare);
    }
    BcValue mask = dxil_binary(
        w, IR_SHIFT_LEFT, plain,
        dxil_binary(w, IR_SHIFT_RIGHT, plain, dxil_number(w, plain, -1), spare), offset);
    BcValue field =
        dxil_binary(w, IR_AND, plain, dxil_binary(w, IR_SHIFT_LEFT, plain, x[1], offset), mask);
    return dxil_binary(w, IR_OR, plain,
                       dxil_binary(w, IR_AND, plain, x[0], dxil_unary(w, IR_NOT, plain, mask)),
                       field);
}

// DXIL counts from the top bit.
static BcValue expand_first_bit_high(Writer *w, IrScalar scalar, BcValue x) {
    BcValue found =
        dxil_call(w, ir_scalar_is_signed(scalar) ? DXIL_FIRSTBIT_SIGNED_HI : DXIL_FIRSTBIT_HI,
                  w->scalar_types[scalar], &x, 1);
    BcValue from_bottom =
        dxil_binary(w, IR_SUBTRACT, IR_U32, dxil_u32(w, ir_scalar_bits(scalar) - 1), found);
    return dxil_select(w, dxil_binary(w, IR_EQUAL, IR_U32, found, dxil_u32(w, UINT32_MAX)), found,
                       from_bottom);
}

static BcValue expand_sign(Writer *w, IrScalar scalar, BcValue x) {
    BcValue above = dxil_convert(w, compare_to_zero(w, IR_GREATER, scalar, x), IR_BOOL, IR_I32);
    BcValue below = dxil_convert(w, compare_to_zero(w, IR_LESS, scalar, x), IR_BOOL, IR_I32);
    return dxil_convert(w, dxil_binary(w, IR_SUBTRACT, IR_I32, above, below), IR_I32, scalar);
}

static BcValue expand(Writer *w, IrOp op, IrScalar scalar, const BcValue *x) {
    switch (op) {
    case IR_NEGATE:
        return dxil_binary(w, IR_SUBTRACT, scalar, dxil_number(w, scalar, -0.0), x[0]);
    case IR_NOT:
        return dxil_binary(w, IR_XOR, scalar, x[0], dxil_number(w, scalar, -1));
    case IR_ABS:
        if (ir_scalar_is_float(scalar))
            return dxil_call(w, DXIL_FABS, w->scalar_types[scalar], x, 1);
        return ir_scalar_is_signed(scalar)
                   ? dxil_binary(w, IR_MAX, scalar, x[0], dxil_unary(w, IR_NEGATE, scalar, x[0]))
                   : x[0];
    case IR_SIGN:
        return expand_sign(w, scalar, x[0]);
    case IR_CLAMP:
        if (ir_scalar_is_float(scalar) && is_number(w, x[1], 0) && is_number(w, x[2], 1))
            return dxil_unary(w, IR_SATURATE, scalar, x[0]);
        return dxil_binary(w, IR_MIN, scalar, dxil_binary(w, IR_MAX, scalar, x[0], x[1]), x[2]);
    case IR_FIRST_BIT_HIGH:
        return expand_first_bit_high(w, scalar, x[0]);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS:
        return expand_bit_field(w, op, scalar, x);
    case IR_IS_NAN:
    case IR_IS_INFINITE:
        return expand_test(w, op, scalar, x[0]);
    case IR_EXP:
        return dxil_unary(w, IR_EXP2, scalar, scaled(w, scalar, x[0], 1.4426950408889634));
    case IR_LOG:
        return scaled(w, scalar, dxil_unary(w, IR_LOG2, scalar, x[0]), 0.6931471805599453);
    case IR_POW:
        if (is_number(w, x[1], 2))
            return dxil_binary(w, IR_MULTIPLY, scalar, x[0], x[0]);
        return dxil_unary(
            w, IR_EXP2, scalar,
            dxil_binary(w, IR_MULTIPLY, scalar, dxil_unary(w, IR_LOG2, scalar, x[0]), x[1]));
    case IR_ATAN2:
        return expand_atan2(w, scalar, x[0], x[1]);
    case IR_FMA:
        return dxil_call(w, scalar == IR_F64 ? DXIL_FMA : DXIL_FMAD, w->scalar_types[scalar], x, 3);
    case IR_LERP:
        return dxil_binary(w, IR_ADD, scalar,
                           dxil_binary(w, IR_MULTIPLY, scalar,
                                       dxil_binary(w, IR_SUBTRACT, scalar, x[1], x[0]), x[2]),
                           x[0]);
    case IR_STEP:
        return dxil_select(w, dxil_binary(w, IR_LESS, scalar, x[1], x[0]),
                           dxil_number(w, scalar, 0), dxil_number(w, scalar, 1));
    case IR_SMOOTHSTEP:
        return expand_smoothstep(w, scalar, x);
    case IR_F32_TO_F16:
    case IR_F16_TO_F32:
        return dxil_call(w, op == IR_F32_TO_F16 ? DXIL_LEGACY_F32_TO_F16 : DXIL_LEGACY_F16_TO_F32,
                         NULL, x, 1);
    default:
        dxil_unsupported(w, "this operation");
    }
}

// Simplification

static BcValue fold(Writer *w, IrOp op, IrScalar scalar, const BcValue *operands, uint32_t count) {
    uint64_t bits[4] = {0}, result;
    for (uint32_t i = 0; i < count; i++)
        if (!bc_constant_bits(w->module, operands[i], &bits[i]))
            return 0;
    if (op == IR_F32_TO_F16 || op == IR_F16_TO_F32 || op == IR_EXTRACT_BITS || op == IR_INSERT_BITS)
        return 0;
    if (!ir_fold_scalar(op, scalar, bits, &result))
        return 0;
    IrScalar type = ir_op_rows[op].shape == IR_SHAPE_TEST            ? IR_BOOL
                    : op >= IR_COUNT_BITS && op <= IR_FIRST_BIT_HIGH ? IR_U32
                                                                     : scalar;
    return bc_constant(w->module, w->scalar_types[type], result);
}

static bool has_reciprocal(const Writer *w, BcValue value) {
    const BcValueInfo *info = bc_info(w->module, value);
    double size = info->op == BC_FLOAT ? fabs(float_from_bits(info->bits, info->type->count)) : 0;
    return size > 0x1p-126 && size < 0x1p126;
}

// A commutative op has its constant second. Returns 0 if there is nothing simpler.
static BcValue simplify(Writer *w, IrOp op, IrScalar scalar, const BcValue *x) {
    if (ir_scalar_is_float(scalar) && (w->is_precise || w->options->optimisation == 0))
        return 0;
    // Direct3D gives all ones, and a validator refuses the instruction.
    if ((op == IR_DIVIDE || op == IR_REMAINDER) && !ir_scalar_is_float(scalar) &&
        is_number(w, x[1], 0))
        return dxil_number(w, scalar, -1);
    switch (op) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_XOR:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        if (x[0] == x[1] && (op == IR_SUBTRACT || op == IR_XOR))
            return dxil_number(w, scalar, 0);
        return is_number(w, x[1], 0) ? x[0] : 0;
    case IR_OR:
        return is_number(w, x[1], 0) || x[0] == x[1] ? x[0] : is_number(w, x[1], -1) ? x[1] : 0;
    case IR_AND:
        return is_number(w, x[1], -1) || x[0] == x[1] ? x[0] : is_number(w, x[1], 0) ? x[1] : 0;
    case IR_MULTIPLY:
        return is_number(w, x[1], 1) ? x[0] : is_number(w, x[1], 0) ? x[1] : 0;
    case IR_DIVIDE:
        if (ir_scalar_is_float(scalar) && scalar != IR_F16 && has_reciprocal(w, x[1]))
            return dxil_binary(w, IR_MULTIPLY, scalar, x[0],
                               dxil_binary(w, IR_DIVIDE, scalar, dxil_number(w, scalar, 1), x[1]));
        return is_number(w, x[1], 1) || is_number(w, x[0], 0) ? x[0] : 0;
    case IR_MAD:
        if (is_number(w, x[0], 0) || is_number(w, x[1], 0))
            return x[2];
        if (is_number(w, x[0], 1) || is_number(w, x[1], 1))
            return dxil_binary(w, IR_ADD, scalar, x[is_number(w, x[0], 1)], x[2]);
        return is_number(w, x[2], 0) ? dxil_binary(w, IR_MULTIPLY, scalar, x[0], x[1]) : 0;
    default:
        return 0;
    }
}

BcValue dxil_lane_op(Writer *w, IrOp op, IrScalar scalar, const BcValue *operands) {
    uint32_t count = ir_op_rows[op].operand_count;
    BcValue x[4] = {0};
    bool has_constant = false;
    scalar = dxil_device_scalar(scalar);
    for (uint32_t i = 0; i < count; i++) {
        x[i] = dxil_defined(w, operands[i]);
        has_constant |= bc_info(w->module, x[i])->op <= BC_FLOAT;
    }
    if (ir_op_rows[op].effects & IR_EFFECT_COMMUTES) {
        bool is_constant = bc_info(w->module, x[0])->op <= BC_FLOAT;
        if (is_constant || (!has_constant && x[0] < x[1])) {
            BcValue first = x[0];
            x[0] = x[1];
            x[1] = first;
        }
    }
    BcValue result = has_constant ? fold(w, op, scalar, x, count) : 0;
    if (!result && (has_constant || x[0] == x[1]))
        result = simplify(w, op, scalar, x);
    if (result)
        return result;

    const BcType *type = w->scalar_types[scalar];
    uint32_t code = spellings[op].codes[type->kind == BC_TYPE_FLOAT   ? 0
                                        : ir_scalar_is_signed(scalar) ? 1
                                                                      : 2];
    switch (spellings[op].form) {
    case AS_BINARY:
        return dxil_emit_pure(w, BC_BINARY, type, code, x, 2);
    case AS_COMPARE:
        return dxil_emit_pure(w, BC_COMPARE, w->scalar_types[IR_BOOL], code, x, 2);
    case AS_CALL:
        // As in dxc, what DXIL lacks for doubles is done in floats.
        if (scalar == IR_F64 && !dxil_has_overload(code, type))
            return dxil_convert(w, dxil_unary(w, op, IR_F32, dxil_convert(w, x[0], scalar, IR_F32)),
                                IR_F32, scalar);
        return dxil_call(w, code, type, x, count);
    default:
        return expand(w, op, scalar, x);
    }
}
