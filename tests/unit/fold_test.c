// The evaluator, against the host's own arithmetic and known edge cases.
#include "base/number.h"
#include "check.h"
#include "ir/fold.h"
#include "ir/maths.h"

#include <math.h>

static uint64_t fold(IrOp op, IrScalar scalar, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    CHECK(ir_fold_scalar(op, scalar, (const uint64_t[]){a, b}, &result));
    return result;
}

static double fold_double(IrOp op, double a, double b) {
    return float_from_bits(fold(op, IR_F64, float_to_bits(a, 64), float_to_bits(b, 64)), 64);
}

// Within the two units in the last place that the host's library may be off by, and with its sign.
static bool is_near(double value, double expected) {
    if (isnan(expected) || isinf(expected) || expected == 0)
        return isnan(expected) ? isnan(value)
                               : float_to_bits(value, 64) == float_to_bits(expected, 64);
    return float_to_bits(value, 64) - float_to_bits(expected, 64) + 2 <= 4;
}

static void check_functions(double x, double y) {
    static const struct {
        IrOp op;
        double (*function)(double);
    } functions[] = {
        {IR_FLOOR, floor}, {IR_CEIL, ceil}, {IR_TRUNCATE, trunc}, {IR_ROUND, rint}, {IR_SQRT, sqrt},
        {IR_EXP, exp},     {IR_EXP2, exp2}, {IR_LOG, log},        {IR_LOG2, log2},  {IR_ASIN, asin},
        {IR_ACOS, acos},   {IR_ATAN, atan}, {IR_SINH, sinh},      {IR_COSH, cosh},  {IR_TANH, tanh},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        CHECK(is_near(fold_double(functions[i].op, x, 0), functions[i].function(x)));
    CHECK(is_near(ir_maths_log10(x), log10(x)) && is_near(ir_maths_round(x), round(x)));
    CHECK(is_near(fold_double(IR_POW, x, y), pow(x, y)));
    CHECK(is_near(fold_double(IR_ATAN2, x, y), atan2(x, y)));
    CHECK(is_near(fold_double(IR_REMAINDER, x, y), fmod(x, y)));
    if (fabs(x) <= IR_MATHS_MAX_ANGLE) {
        CHECK(is_near(fold_double(IR_SIN, x, 0), sin(x)));
        CHECK(is_near(fold_double(IR_COS, x, 0), cos(x)));
        CHECK(is_near(fold_double(IR_TAN, x, 0), tan(x)));
    }
}

static double random_ratio(uint64_t *random) {
    return ldexp((double)(check_random(random) >> 11), -52) - 1;
}

static void test_functions(void) {
    static const double edges[] = {0, 5e-324, 1e-300, 0.5,     1,        2,  2.5,
                                   3, 710,    1e15,   1.7e308, INFINITY, NAN};
    for (size_t i = 0; i < 2 * COUNT_OF(edges); i++)
        for (size_t j = 0; j < 2 * COUNT_OF(edges); j++)
            check_functions(i % 2 ? -edges[i / 2] : edges[i / 2],
                            j % 2 ? -edges[j / 2] : edges[j / 2]);
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        double x = random_ratio(&random), y = random_ratio(&random);
        check_functions(ldexp(x, i % 12), y * 9);
        check_functions(ldexp(x, i - 1000), ldexp(y, i % 50));
        uint64_t finite = check_random(&random) % (UINT64_C(0x7FF) << 52);
        CHECK(fold(IR_SQRT, IR_F64, finite, 0) ==
              float_to_bits(sqrt(float_from_bits(finite, 64)), 64));
    }
}

static void test_fused_multiply_add(void) {
    uint64_t random = 2;
    for (int i = 0; i < 2000; i++) {
        double a = random_ratio(&random), b = random_ratio(&random);
        double c = i % 2 ? -a * b : ldexp(random_ratio(&random), i % 120 - 60);
        uint64_t operands[] = {float_to_bits(a, 64), float_to_bits(b, 64), float_to_bits(c, 64)};
        uint64_t result = 0;
        CHECK(ir_fold_scalar(IR_FMA, IR_F64, operands, &result));
        CHECK(result == float_to_bits(fma(a, b, c), 64));
    }
}

static void test_exact_results(void) {
    for (int base = 2; base <= 200; base++) {
        double power = base;
        for (int exponent = 1; power < 0x1p53; exponent++) {
            CHECK(fold_double(IR_POW, base, exponent) == power);
            CHECK(fold_double(IR_POW, -base, exponent) == (exponent % 2 ? -power : power));
            CHECK(fold_double(IR_POW, base, -exponent) == 1 / power);
            if ((exponent & (exponent - 1)) == 0)
                CHECK(fold_double(IR_POW, power, 1.0 / exponent) == base);
            if (base == 10)
                CHECK(ir_maths_log10(power) == exponent);
            power *= base;
        }
    }
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        CHECK(fold_double(IR_EXP2, exponent, 0) == ldexp(1, exponent));
        CHECK(fold_double(IR_LOG2, ldexp(1, exponent), 0) == exponent);
    }
}

static void test_integers(void) {
    uint64_t result = 0;
    CHECK(!ir_fold_scalar(IR_DIVIDE, IR_U32, (const uint64_t[]){1, 0}, &result));
    CHECK(!ir_fold_scalar(IR_SHIFT_LEFT, IR_U16, (const uint64_t[]){1, 16}, &result));
    CHECK(fold(IR_DIVIDE, IR_I64, UINT64_C(1) << 63, UINT64_MAX) == UINT64_C(1) << 63);
    CHECK(fold(IR_REMAINDER, IR_I16, (uint16_t)-7, 3) == (uint16_t)-1);
    CHECK(fold(IR_SHIFT_RIGHT, IR_I32, (uint32_t)-8, 1) == (uint32_t)-4);
    CHECK(fold(IR_FIRST_BIT_HIGH, IR_I32, (uint32_t)-8, 0) == 2);
    CHECK(fold(IR_FIRST_BIT_LOW, IR_U16, 0, 0) == UINT32_MAX);
    CHECK(fold(IR_LESS, IR_I16, 0x8000, 1) == 1 && fold(IR_LESS, IR_U16, 0x8000, 1) == 0);
}

static void test_conversions(void) {
    uint64_t nan = 0x7FC00000, one = float_to_bits(1, 32);
    CHECK(ir_convert_scalar(IR_F32, IR_I32, nan) == 0 && ir_convert_scalar(IR_F32, IR_BOOL, nan));
    CHECK(ir_convert_scalar(IR_F32, IR_I16, float_to_bits(-1e9, 32)) == 0x8000);
    CHECK(ir_convert_scalar(IR_F32, IR_U64, float_to_bits(1e30, 32)) == UINT64_MAX);
    CHECK(ir_convert_scalar(IR_I16, IR_U32, 0xFFFF) == UINT32_MAX);
    // Rounding to a double first would make this a tie, and round it down.
    CHECK(ir_convert_scalar(IR_U64, IR_F32, (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1) ==
          0x5D800001);
    CHECK(fold(IR_MIN, IR_F32, nan, one) == one && fold(IR_NOT_EQUAL, IR_F32, nan, nan) == 1);
}

int main(void) {
    test_functions();
    test_fused_multiply_add();
    test_exact_results();
    test_integers();
    test_conversions();
    return check_status();
}
