// Evaluates one lane of an op. Floats are computed as doubles and rounded once, which for the basic
// operations gives exactly what a narrower float would.
#include "ir/fold.h"

#include "base/number.h"
#include "ir/maths.h"
#include "ir/wide.h"

static bool is_finite(double x) {
    return x - x == 0;
}

static double smaller(double a, double b) {
    return b < a || a != a ? b : a;
}

static double larger(double a, double b) {
    return b > a || a != a ? b : a;
}

// Hosts disagree on the bits of a NaN that they make.
static uint64_t encode(double value, unsigned width) {
    if (value == value)
        return float_to_bits(value, width);
    return width == 16 ? 0x7E00 : width == 32 ? 0x7FC00000 : UINT64_C(0x7FF8) << 48;
}

// An inexact sum is rounded to odd, so that rounding it again to fewer bits gives what one rounding
// would.
static double add_to_odd(double a, double b) {
    Wide sum = wide_exact_sum(a, b);
    uint64_t bits = float_to_bits(sum.high, 64);
    if (sum.low == 0 || !is_finite(sum.high) || bits % 2 != 0)
        return sum.high;
    return float_from_bits((sum.low > 0) == (sum.high > 0) ? bits + 1 : bits - 1, 64);
}

// Whether products with it can neither overflow nor lose bits.
static bool is_moderate(double x) {
    double size = x < 0 ? -x : x;
    return size == 0 || (size > 1e-100 && size < 1e100);
}

// After Boldo and Melquiond, 2008. The product of two narrow floats is exact as it is.
static double fused_multiply_add(unsigned width, double a, double b, double c) {
    if (width < 64)
        return add_to_odd(a * b, c);
    Wide product = wide_exact_product(a, b), sum = wide_exact_sum(product.high, c);
    double rest = add_to_odd(sum.low, product.low);
    return rest == 0 ? sum.high : sum.high + rest;
}

static double rsqrt(double x) {
    return 1 / ir_maths_sqrt(x);
}

static double arctangent(double x) {
    return ir_maths_atan2(x, 1);
}

static double ceiling(double x) {
    return -ir_maths_floor(-x);
}

// What is outside a function's domain folds too, as it does in dxc.
static bool fold_function(IrOp op, double a, double *result) {
    static const struct {
        IrOp op;
        double (*function)(double);
    } functions[] = {
        {IR_FLOOR, ir_maths_floor}, {IR_CEIL, ceiling},       {IR_TRUNCATE, ir_maths_trunc},
        {IR_ROUND, ir_maths_rint},  {IR_SQRT, ir_maths_sqrt}, {IR_RSQRT, rsqrt},
        {IR_EXP, ir_maths_exp},     {IR_EXP2, ir_maths_exp2}, {IR_LOG, ir_maths_log},
        {IR_LOG2, ir_maths_log2},   {IR_SIN, ir_maths_sin},   {IR_COS, ir_maths_cos},
        {IR_TAN, ir_maths_tan},     {IR_ASIN, ir_maths_asin}, {IR_ACOS, ir_maths_acos},
        {IR_ATAN, arctangent},      {IR_SINH, ir_maths_sinh}, {IR_COSH, ir_maths_cosh},
        {IR_TANH, ir_maths_tanh},
    };
    bool is_angle = a >= -IR_MATHS_MAX_ANGLE && a <= IR_MATHS_MAX_ANGLE;
    if ((op == IR_SIN || op == IR_COS || op == IR_TAN) && !is_angle)
        return false;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (functions[i].op == op) {
            *result = functions[i].function(a);
            return true;
        }
    }
    return false;
}

static double smoothstep(double low, double high, double x) {
    x = smaller(larger((x - low) / (high - low), 0), 1);
    return x * x * (3 - 2 * x);
}

// Clears `folds` if the op is of another kind, or cannot be computed here.
static double fold_real(IrOp op, unsigned width, double a, double b, double c, bool *folds) {
    switch (op) {
    case IR_ADD:
        return a + b;
    case IR_SUBTRACT:
        return a - b;
    case IR_MULTIPLY:
        return a * b;
    case IR_DIVIDE:
        return a / b;
    case IR_SIGN:
        return (a > 0) - (a < 0);
    case IR_MIN:
        return smaller(a, b);
    case IR_MAX:
        return larger(a, b);
    case IR_CLAMP:
        return smaller(larger(a, b), c);
    case IR_SATURATE:
        return a > 0 ? smaller(a, 1) : 0;
    case IR_MAD:
        return float_from_bits(encode(a * b, width), width) + c;
    case IR_FMA:
        *folds = width < 64 || (is_moderate(a) && is_moderate(b) && is_moderate(c));
        return fused_multiply_add(width, a, b, c);
    case IR_REMAINDER:
        return ir_maths_fmod(a, b);
    case IR_POW:
        return ir_maths_pow(a, b);
    case IR_ATAN2:
        return ir_maths_atan2(a, b);
    case IR_FRACTION:
        return a - ir_maths_floor(a);
    case IR_LERP:
        return a + (b - a) * c;
    case IR_STEP:
        return b < a ? 0 : 1;
    case IR_SMOOTHSTEP:
        *folds = a != b;
        return smoothstep(a, b, c);
    default:
        *folds = fold_function(op, a, &c);
        return c;
    }
}

static bool compare(IrOp op, bool less, bool equal, bool greater) {
    return (less && (op == IR_LESS || op == IR_LESS_EQUAL)) ||
           (greater && (op == IR_GREATER || op == IR_GREATER_EQUAL)) ||
           (equal && (op == IR_EQUAL || op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL)) ||
           (!equal && op == IR_NOT_EQUAL);
}

static bool fold_float(IrOp op, unsigned width, const uint64_t bits[4], uint64_t *result) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    double a = float_from_bits(bits[0], width), b = float_from_bits(bits[1], width);
    bool folds = true;
    if (op == IR_NEGATE)
        *result = bits[0] ^ sign;
    else if (op == IR_ABS)
        *result = bits[0] & ~sign;
    else if (op == IR_IS_NAN)
        *result = a != a;
    else if (op == IR_IS_INFINITE)
        *result = a == a && !is_finite(a);
    else if (op == IR_F32_TO_F16) {
        // Devices round this differently, so it folds only when it is exact.
        *result = encode(a, 16);
        return float_from_bits(*result, 16) == a;
    } else if (ir_op_is(op, IR_CLASS_COMPARISON))
        *result = compare(op, a < b, a == b, b < a);
    else
        *result =
            encode(fold_real(op, width, a, b, float_from_bits(bits[2], width), &folds), width);
    return folds;
}

static uint64_t fold_bit_scan(IrOp op, unsigned width, uint64_t bits) {
    uint64_t count = 0, reversed = 0, lowest = UINT32_MAX, highest = UINT32_MAX;
    for (unsigned i = 0; i < width; i++) {
        if (!(bits >> i & 1))
            continue;
        if (count++ == 0)
            lowest = i;
        highest = i;
        reversed |= UINT64_C(1) << (width - 1 - i);
    }
    if (op == IR_COUNT_BITS || op == IR_REVERSE_BITS)
        return op == IR_COUNT_BITS ? count : reversed;
    return op == IR_FIRST_BIT_LOW ? lowest : highest;
}

static bool is_less(IrScalar scalar, uint64_t a, uint64_t b) {
    if (ir_scalar_is_signed(scalar))
        return ir_extend_integer(scalar, a) < ir_extend_integer(scalar, b);
    return a < b;
}

static uint64_t divide(IrScalar scalar, uint64_t a, uint64_t b) {
    if (!ir_scalar_is_signed(scalar))
        return a / b;
    int64_t divisor = ir_extend_integer(scalar, b);
    return divisor == -1 ? 0 - a : (uint64_t)(ir_extend_integer(scalar, a) / divisor);
}

// May leave bits above the scalar's width. Clears `folds` as fold_real does.
static uint64_t fold_arithmetic(IrOp op, IrScalar scalar, uint64_t a, uint64_t b, uint64_t c,
                                bool *folds) {
    bool negative = is_less(scalar, a, 0);
    switch (op) {
    case IR_ADD:
        return a + b;
    case IR_SUBTRACT:
        return a - b;
    case IR_MULTIPLY:
    case IR_MAD:
        return a * b + c;
    case IR_DIVIDE:
    case IR_REMAINDER:
        *folds = b != 0;
        return b == 0 ? 0 : op == IR_DIVIDE ? divide(scalar, a, b) : a - divide(scalar, a, b) * b;
    case IR_NEGATE:
    case IR_ABS:
        return negative || op == IR_NEGATE ? 0 - a : a;
    case IR_SIGN:
        return negative ? UINT64_MAX : a != 0;
    case IR_MIN:
    case IR_MAX:
        return is_less(scalar, a, b) == (op == IR_MIN) ? a : b;
    case IR_CLAMP:
        a = is_less(scalar, a, b) ? b : a;
        return is_less(scalar, c, a) ? c : a;
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    case IR_XOR:
        return a ^ b;
    case IR_NOT:
        return ~a;
    default: // the shifts
        *folds = b < ir_scalar_bits(scalar);
        b %= 64;
        return op == IR_SHIFT_LEFT ? a << b
               : negative          ? ~((~a & ir_scalar_mask(scalar)) >> b)
                                   : a >> b;
    }
}

static bool fold_integer(IrOp op, IrScalar scalar, const uint64_t bits[4], uint64_t *result) {
    uint64_t mask = ir_scalar_mask(scalar), a = bits[0] & mask, b = bits[1] & mask;
    bool folds = true, is_inverted = op == IR_FIRST_BIT_HIGH && is_less(scalar, a, 0);
    if (ir_op_is(op, IR_CLASS_ARITHMETIC))
        *result = fold_arithmetic(op, scalar, a, b, bits[2] & mask, &folds) & mask;
    else if (ir_op_is(op, IR_CLASS_COMPARISON))
        *result = compare(op, is_less(scalar, a, b), a == b, is_less(scalar, b, a));
    else if (ir_op_is(op, IR_CLASS_BIT_FIELD) && ir_op_rows[op].operand_count == 1)
        *result = fold_bit_scan(op, ir_scalar_bits(scalar), is_inverted ? ~a : a);
    else if (op == IR_F16_TO_F32)
        *result = encode(float_from_bits(a & UINT16_MAX, 16), 32);
    else
        return false;
    return folds;
}

bool ir_fold_scalar(IrOp op, IrScalar scalar, const uint64_t *operands, uint64_t *result) {
    uint64_t bits[4] = {0};
    if (ir_op_rows[op].operand_count > COUNT_OF(bits))
        return false;
    memcpy(bits, operands, ir_op_rows[op].operand_count * sizeof *bits);
    if (ir_scalar_is_float(scalar))
        return fold_float(op, ir_scalar_bits(scalar), bits, result);
    return fold_integer(op, scalar, bits, result);
}

static uint64_t float_to_integer(double value, IrScalar to) {
    uint64_t mask = ir_scalar_mask(to);
    uint64_t highest = ir_scalar_is_signed(to) ? mask >> 1 : mask;
    if (value >= (double)highest)
        return highest;
    if (value > 0)
        return (uint64_t)value;
    if (value != value || !ir_scalar_is_signed(to))
        return 0;
    return value <= -(double)highest - 1 ? highest + 1 : (uint64_t)(int64_t)value & mask;
}

static uint64_t integer_to_float(IrScalar from, uint64_t bits, unsigned width) {
    uint64_t extended = (uint64_t)ir_extend_integer(from, bits);
    bool negative = ir_scalar_is_signed(from) && extended >> 63;
    uint64_t size = negative ? 0 - extended : extended;
    // Gathers the bits that a double would lose into one that it keeps, to round only once.
    uint64_t low_bits = 0x7FF;
    if (width < 64 && size >> 53 && (size & low_bits))
        size = (size & ~low_bits) | (low_bits + 1);
    return float_to_bits(negative ? -(double)size : (double)size, width);
}

uint64_t ir_convert_scalar(IrScalar from, IrScalar to, uint64_t bits) {
    if (ir_scalar_is_float(from)) {
        if (ir_scalar_is_float(to) && ir_scalar_bits(to) == ir_scalar_bits(from))
            return bits;
        double value = float_from_bits(bits, ir_scalar_bits(from));
        if (ir_scalar_is_float(to))
            return encode(value, ir_scalar_bits(to));
        return to == IR_BOOL ? value != 0 : float_to_integer(value, to);
    }
    if (ir_scalar_is_float(to))
        return integer_to_float(from, bits, ir_scalar_bits(to));
    uint64_t extended = (uint64_t)ir_extend_integer(from, bits);
    return to == IR_BOOL ? extended != 0 : extended & ir_scalar_mask(to);
}
