// Each function reduces its argument to a small range, and sums a power series there.
#include "ir/maths.h"

#include "base/number.h"
#include "ir/wide.h"

#define TWO_TO_52 4503599627370496.0
// Below this, sin(x) and its kin round to x.
#define TINY 1e-20

static const Wide ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Wide ln_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
static const Wide half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const double half_pi_rest = -0x1.f1976b7ed8fbcp-110;

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

static double infinity(void) {
    return float_from_bits(UINT64_C(0x7FF) << FRACTION_BITS, 64);
}

static double not_a_number(void) {
    return float_from_bits(UINT64_C(0x7FF8) << 48, 64);
}

static bool is_finite(double x) {
    return x - x == 0;
}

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

// x * 2^exponent, for up to twice the exponents that a double has.
static double scale(double x, int exponent) {
    return x * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

double ir_maths_trunc(double x) {
    return magnitude(x) < TWO_TO_52 ? with_sign_of((double)(int64_t)x, x) : x;
}

double ir_maths_floor(double x) {
    double whole = ir_maths_trunc(x);
    return whole > x ? whole - 1 : whole;
}

double ir_maths_rint(double x) {
    if (!(magnitude(x) < TWO_TO_52))
        return x;
    int64_t whole = (int64_t)magnitude(x);
    double rest = magnitude(x) - (double)whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2 != 0);
    return with_sign_of((double)whole, x);
}

double ir_maths_round(double x) {
    double whole = ir_maths_trunc(x);
    return magnitude(x - whole) >= 0.5 ? whole + with_sign_of(1, x) : whole;
}

double ir_maths_fmod(double x, double y) {
    if (!is_finite(x) || y != y || y == 0)
        return not_a_number();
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
    if (x <= 0 || !is_finite(x))
        return x < 0 ? not_a_number() : x;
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

static Wide wide_sqrt(Wide x) {
    double root = ir_maths_sqrt(x.high);
    if (root == 0)
        return x;
    return wide_exact_sum(root, wide_subtract(x, wide_exact_product(root, root)).high / (2 * root));
}

// A series that starts with 1. Its kth term is the one before, times z and a ratio.
typedef enum Series {
    SERIES_EXP,  // exp(x) for z = x
    SERIES_COS,  // cos(x) for z = -x^2
    SERIES_SINH, // sinh(x) / x for z = x^2, and sin(x) / x for z = -x^2
    SERIES_ATANH // atanh(x) / x and atan(x) / x, likewise
} Series;

static Wide sum_series(Series series, Wide z) {
    enum { TERMS = 18, WIDE_TERMS = 7 }; // the later ones are small enough for a double
    Wide sum = wide(1);
    for (int k = TERMS; k >= 1; k--) {
        const int divisors[] = {k, (2 * k - 1) * 2 * k, 2 * k * (2 * k + 1), 2 * k + 1};
        double factor = series == SERIES_ATANH ? 2 * k - 1 : 1, divisor = divisors[series];
        if (k > WIDE_TERMS) {
            sum.high = 1 + sum.high * z.high * factor / divisor;
        } else {
            Wide product = wide_multiply(wide_multiply(sum, z), wide(factor));
            sum = wide_add(wide(1), wide_divide(product, wide(divisor)));
        }
    }
    return sum;
}

// Gives m, near 1, such that e^x is m * 2^exponent.
static Wide split_exp(Wide x, int *exponent) {
    *exponent = (int)ir_maths_rint(x.high / ln_2.high);
    return sum_series(SERIES_EXP, wide_subtract(x, wide_multiply(ln_2, wide(*exponent))));
}

// e^(x * y)
static double exp_of_product(Wide x, double y) {
    const double beyond_range = 750;
    double estimate = x.high * y;
    if (!(magnitude(estimate) < beyond_range))
        return estimate < 0 ? 0 : estimate * infinity();
    int exponent = 0;
    Wide m = split_exp(wide_multiply(x, wide(y)), &exponent);
    return scale(m.high, exponent);
}

double ir_maths_exp(double x) {
    return exp_of_product(wide(1), x);
}

double ir_maths_exp2(double x) {
    return exp_of_product(ln_2, x);
}

// Of a positive, finite x.
static Wide wide_log(double x) {
    int exponent = 0;
    double m = normalise(x, &exponent);
    if (m * m > 2) {
        m /= 2;
        exponent++;
    }
    Wide s = wide_divide(wide(m - 1), wide_exact_sum(m, 1));
    Wide half = wide_multiply(s, sum_series(SERIES_ATANH, wide_multiply(s, s)));
    return wide_add(wide_multiply(ln_2, wide(exponent)), wide_add(half, half));
}

static double logarithm(double x, Wide log_of_base) {
    if (x <= 0)
        return x == 0 ? -infinity() : not_a_number();
    return is_finite(x) ? wide_divide(wide_log(x), log_of_base).high : x;
}

double ir_maths_log(double x) {
    return logarithm(x, wide(1));
}

double ir_maths_log2(double x) {
    return logarithm(x, ln_2);
}

double ir_maths_log10(double x) {
    return logarithm(x, ln_10);
}

double ir_maths_pow(double x, double y) {
    if (y == 0 || x == 1)
        return 1;
    bool is_whole = ir_maths_trunc(y) == y, is_odd = is_whole && ir_maths_trunc(y / 2) != y / 2;
    if (x != x || y != y || (x < 0 && is_finite(x) && !is_whole))
        return not_a_number();
    double size = magnitude(x);
    if (size == 0 || !is_finite(size))
        size = (size == 0) == (y > 0) ? 0 : infinity();
    else if (size != 1)
        size = exp_of_product(wide_log(size), y);
    return is_odd ? with_sign_of(size, x) : size;
}

// Beyond this, e^-x is nothing beside e^x.
enum { MAX_HYPERBOLIC = 40 };

// (e^x + sign * e^-x) / 2, for x from 0 to MAX_HYPERBOLIC.
static Wide hyperbolic(double x, double sign) {
    if (x < 1 && sign < 0)
        return wide_multiply(wide(x), sum_series(SERIES_SINH, wide_exact_product(x, x)));
    int exponent = 0;
    Wide m = split_exp(wide(x), &exponent);
    return wide_add(wide_multiply(m, wide(power_of_two(exponent - 1))),
                    wide_divide(wide(sign * power_of_two(-exponent - 1)), m));
}

static double hyperbolic_of_any(double x, double sign) {
    if (x < MAX_HYPERBOLIC)
        return hyperbolic(x, sign).high;
    return is_finite(x) ? exp_of_product(wide_subtract(wide(x), ln_2), 1) : x;
}

double ir_maths_sinh(double x) {
    return with_sign_of(hyperbolic_of_any(magnitude(x), -1), x);
}

double ir_maths_cosh(double x) {
    return hyperbolic_of_any(magnitude(x), 1);
}

double ir_maths_tanh(double x) {
    double size = magnitude(x);
    if (!(size > TINY))
        return x;
    if (size >= MAX_HYPERBOLIC)
        return with_sign_of(1, x);
    return with_sign_of(wide_divide(hyperbolic(size, -1), hyperbolic(size, 1)).high, x);
}

static Wide shifted_sine(double x, int quarter_turns) {
    double turns = ir_maths_rint(x / half_pi.high);
    Wide rest = wide_subtract(wide(x), wide_exact_product(turns, half_pi.high));
    rest = wide_subtract(rest, wide_exact_product(turns, half_pi.low));
    rest = wide_subtract(rest, wide(turns * half_pi_rest));
    uint64_t quadrant = (uint64_t)((int64_t)turns + quarter_turns);
    Wide z = wide_negate(wide_multiply(rest, rest));
    Wide value = quadrant % 2 == 0 ? wide_multiply(rest, sum_series(SERIES_SINH, z))
                                   : sum_series(SERIES_COS, z);
    return quadrant % 4 < 2 ? value : wide_negate(value);
}

double ir_maths_sin(double x) {
    return magnitude(x) < TINY ? x : shifted_sine(x, 0).high;
}

double ir_maths_cos(double x) {
    return shifted_sine(x, 1).high;
}

double ir_maths_tan(double x) {
    return magnitude(x) < TINY ? x : wide_divide(shifted_sine(x, 0), shifted_sine(x, 1)).high;
}

// The angle of a point above the x axis, from how far up and how far across it is. The larger of
// those is near 1.
static double angle_of(Wide up, Wide across, bool is_leftwards) {
    bool is_steep = up.high > across.high;
    Wide ratio = is_steep ? wide_divide(across, up) : wide_divide(up, across);
    for (int halving = 0; halving < 2; halving++) {
        Wide length = wide_sqrt(wide_add(wide(1), wide_multiply(ratio, ratio)));
        ratio = wide_divide(ratio, wide_add(wide(1), length));
    }
    Wide angle = sum_series(SERIES_ATANH, wide_negate(wide_multiply(ratio, ratio)));
    angle = wide_multiply(wide_multiply(angle, ratio), wide(4));
    if (is_steep)
        angle = wide_subtract(half_pi, angle);
    return is_leftwards ? wide_subtract(wide_add(half_pi, half_pi), angle).high : angle.high;
}

// The other side of a right triangle whose longest is 1.
static Wide other_side(double x) {
    return wide_sqrt(wide_multiply(wide_exact_sum(1, -x), wide_exact_sum(1, x)));
}

double ir_maths_asin(double x) {
    if (!(magnitude(x) <= 1))
        return not_a_number();
    return magnitude(x) < TINY
               ? x
               : with_sign_of(angle_of(wide(magnitude(x)), other_side(x), false), x);
}

double ir_maths_acos(double x) {
    return magnitude(x) <= 1 ? angle_of(other_side(x), wide(magnitude(x)), x < 0) : not_a_number();
}

double ir_maths_atan2(double y, double x) {
    if (x != x || y != y)
        return not_a_number();
    bool is_leftwards = with_sign_of(1, x) < 0;
    double up = magnitude(y), across = y == 0 ? 1 : magnitude(x);
    if (!is_finite(up) || !is_finite(across)) {
        up = !is_finite(up);
        across = !is_finite(across);
    }
    if (!is_leftwards && up < across * TINY)
        return with_sign_of(up / across, y);
    int exponent = 0;
    normalise(up > across ? up : across, &exponent);
    double angle =
        angle_of(wide(scale(up, -exponent)), wide(scale(across, -exponent)), is_leftwards);
    return with_sign_of(angle, y);
}
