// Numbers of about 106 bits, each the unrounded sum of two doubles (Dekker, 1971). They need IEEE
// 754's basic operations alone, unfused, and factors that are below 1e290.
#ifndef UMBER_IR_WIDE_H
#define UMBER_IR_WIDE_H

// `high` is the double that is nearest to the number, and `low` is the rest.
typedef struct Wide {
    double high, low;
} Wide;

static inline Wide wide(double x) {
    return (Wide){x, 0};
}

static inline Wide wide_negate(Wide x) {
    return (Wide){-x.high, -x.low};
}

static inline Wide wide_exact_sum(double a, double b) {
    double sum = a + b, added = sum - a;
    return (Wide){sum, (a - (sum - added)) + (b - added)};
}

// Parts of at most 26 bits, whose products are exact.
static inline Wide wide_split(double x) {
    double scaled = x * ((1 << 27) + 1), high = scaled - (scaled - x);
    return (Wide){high, x - high};
}

static inline Wide wide_exact_product(double a, double b) {
    Wide x = wide_split(a), y = wide_split(b);
    double product = a * b;
    return (Wide){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline Wide wide_add(Wide a, Wide b) {
    Wide high = wide_exact_sum(a.high, b.high), low = wide_exact_sum(a.low, b.low);
    high = wide_exact_sum(high.high, high.low + low.high);
    return wide_exact_sum(high.high, high.low + low.low);
}

static inline Wide wide_subtract(Wide a, Wide b) {
    return wide_add(a, wide_negate(b));
}

static inline Wide wide_multiply(Wide a, Wide b) {
    Wide product = wide_exact_product(a.high, b.high);
    return wide_exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline Wide wide_divide(Wide a, Wide b) {
    double quotient = a.high / b.high;
    Wide rest = wide_subtract(a, wide_multiply(b, wide(quotient)));
    return wide_exact_sum(quotient, rest.high / b.high);
}

#endif
