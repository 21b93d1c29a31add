// The evaluator, against the host's own arithmetic and known edge cases.
#include "base/number.h"
#include "check.h"
#include "ir/fold.h"

#include <math.h>

static uint64_t fold(IrOp op, IrScalar scalar, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    CHECK(ir_fold_scalar(op, scalar, (const uint64_t[]){a, b}, &result));
    return result;
}

static bool is_near(IrOp op, float a, float b, double expected) {
    uint64_t bits = fold(op, IR_F32, float_to_bits(a, 32), float_to_bits(b, 32));
    return bits - float_to_bits(expected, 32) + 1 <= 2;
}

static void test_functions(void) {
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        float ratio = (float)(check_random(&random) >> 40) / (1 << 23) - 1;
        float x = ratio * (float)(1 + i % 80), size = fabsf(x) + 1e-6f;
        CHECK(is_near(IR_SIN, x, 0, sin(x)) && is_near(IR_COS, x, 0, cos(x)));
        CHECK(is_near(IR_TAN, x, 0, tan(x)) &&
              is_near(IR_ATAN2, x, ratio - 0.5f, atan2(x, ratio - 0.5f)));
        CHECK(is_near(IR_ASIN, ratio, 0, asin(ratio)) && is_near(IR_ACOS, ratio, 0, acos(ratio)));
        CHECK(is_near(IR_EXP, x, 0, exp(x)) && is_near(IR_LOG, size, 0, log(size)));
        CHECK(is_near(IR_POW, size, ratio * 9, pow(size, ratio * 9)));
        CHECK(is_near(IR_SINH, x, 0, sinh(x)) && is_near(IR_TANH, x, 0, tanh(x)));
        CHECK(is_near(IR_REMAINDER, x, 0.7f, fmod(x, 0.7f)) && is_near(IR_ROUND, x, 0, rint(x)));

        uint64_t finite = check_random(&random) % (UINT64_C(0x7FF) << 52);
        CHECK(fold(IR_SQRT, IR_F64, finite, 0) ==
              float_to_bits(sqrt(float_from_bits(finite, 64)), 64));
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
    test_integers();
    test_conversions();
    return check_status();
}
