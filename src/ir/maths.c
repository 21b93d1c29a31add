// Each function reduces its argument to a small range, and sums a power series there.
#include "ir/maths.h"

#include "base/number.h"

#define LN_2 0.693147180559945309417
#define PI 3.14159265358979323846
#define TWO_TO_52 4503599627370496.0
// Half of pi in two parts. The first has 33 bits, so that its multiples are exact.
#define HALF_PI_HIGH 1.57079632673412561417
#define HALF_PI_LOW 6.07710050650619224932e-11

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

static double magnitude(double x) {
    return x < 0 ? -x : x;
}

static double with_sign_of(double x, double sign) {
    uint64_t sign_bit = UINT64_C(1) << 63;
    uint64_t bits = (float_to_bits(x, 64) & ~sign_bit) | (float_to_bits(sign, 64) & sign_bit);
    return float_from_bits(bits, 64);
}

static double power_of_two(int exponent) {
    return float_from_bits((uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS, 64);
}

// Gives m in [1, 2) such that the positive x is m * 2^exponent.
static double normalise(double x, int *exponent) {
    int scaled = x < 1e-300 ? FRACTION_BITS : 0;
    uint64_t bits = float_to_bits(x * power_of_two(scaled), 64);
    *exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS - scaled;
    return 1 + (double)(bits & ((UINT64_C(1) << FRACTION_BITS) - 1)) / TWO_TO_52;
}

double ir_maths_truncate(double x) {
    return magnitude(x) < TWO_TO_52 ? with_sign_of((double)(int64_t)x, x) : x;
}

double ir_maths_floor(double x) {
    double whole = ir_maths_truncate(x);
    return whole > x ? whole - 1 : whole;
}

double ir_maths_round(double x) {
    if (!(magnitude(x) < TWO_TO_52))
        return x;
    int64_t whole = (int64_t)magnitude(x);
    double rest = magnitude(x) - (double)whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2 != 0);
    return with_sign_of((double)whole, x);
}

double ir_maths_remainder(double x, double y) {
    double rest = magnitude(x), divisor = magnitude(y), multiple = divisor;
    while (multiple * 2 <= rest)
        multiple *= 2;
    while (rest >= divisor) {
        if (rest >= multiple)
            rest -= multiple;
        multiple /= 2;
    }
    return with_sign_of(rest, x);
}

// Digit by digit. A root is never halfway between two floats, so one more bit rounds it.
double ir_maths_sqrt(double x) {
    if (x == 0)
        return x;
    int exponent = 0;
    uint64_t rest = (uint64_t)(normalise(x, &exponent) * TWO_TO_52);
    if (exponent % 2 != 0) {
        rest *= 2;
        exponent--;
    }
    rest *= 2;
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << (FRACTION_BITS + 1); bit != 0; bit /= 2, rest *= 2) {
        if (2 * root + bit <= rest) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return (double)((root + 1) >> 1) / TWO_TO_52 * power_of_two(exponent / 2);
}

double ir_maths_exp2(double x) {
    x = x > 1100 ? 1100 : x < -1100 ? -1100 : x;
    int whole = (int)ir_maths_round(x);
    double reduced = (x - whole) * LN_2, sum = 1;
    for (int term = 16; term >= 1; term--)
        sum = 1 + sum * reduced / term;
    return sum * power_of_two(whole / 2) * power_of_two(whole - whole / 2);
}

double ir_maths_exp(double x) {
    return ir_maths_exp2(x / LN_2);
}

// The sum of sign^k * x^(2k + 1) / (2k + 1): atanh for a sign of 1, and atan for -1.
static double odd_series(double x, double sign) {
    double sum = 0;
    for (int term = 29; term >= 1; term -= 2)
        sum = 1.0 / term + sign * x * x * sum;
    return x * sum;
}

double ir_maths_log2(double x) {
    int exponent = 0;
    double m = normalise(x, &exponent);
    if (m * m > 2) {
        m /= 2;
        exponent++;
    }
    return exponent + 2 * odd_series((m - 1) / (m + 1), 1) / LN_2;
}

double ir_maths_log(double x) {
    return ir_maths_log2(x) * LN_2;
}

// The series of sin (first 1) or cos (first 0) for a sign of -1, and of sinh for a sign of 1.
static double factorial_series(double x, int first, double sign) {
    double sum = 1;
    for (int term = first + 20; term > first; term -= 2)
        sum = 1 + sign * sum * x * x / (term * (term - 1));
    return first ? x * sum : sum;
}

static double shifted_sine(double x, int quarter_turns) {
    double turns = ir_maths_round(x / (PI / 2));
    double reduced = turns == 0 ? x : (x - turns * HALF_PI_HIGH) - turns * HALF_PI_LOW;
    uint64_t quadrant = (uint64_t)((int64_t)turns + quarter_turns);
    double value = factorial_series(reduced, quadrant % 2 == 0, -1);
    return quadrant % 4 < 2 ? value : -value;
}

double ir_maths_sin(double x) {
    return shifted_sine(x, 0);
}

double ir_maths_cos(double x) {
    return shifted_sine(x, 1);
}

double ir_maths_atan2(double y, double x) {
    bool steep = magnitude(y) > magnitude(x);
    double ratio = magnitude(steep ? x / y : y / x);
    for (int halving = 0; halving < 2; halving++)
        ratio /= 1 + ir_maths_sqrt(1 + ratio * ratio);
    double angle = 4 * odd_series(ratio, -1);
    if (steep)
        angle = PI / 2 - angle;
    return with_sign_of(x < 0 ? PI - angle : angle, y);
}

double ir_maths_sinh(double x) {
    if (magnitude(x) < 1)
        return factorial_series(x, 1, 1);
    return (ir_maths_exp(x) - ir_maths_exp(-x)) / 2;
}
