// Exact conversions between text and IEEE 754 numbers. Common literals take one floating-point
// operation; all else is done with big integers.
#include "base/number.h"

// A tie between two doubles has at most 768 significant digits; later ones only break ties.
enum { MAX_DIGITS = 800, MAX_LIMBS = 136, MAX_DECIMAL_EXPONENT = 330 };

typedef struct Format {
    int fraction_bits, bias;
} Format;

static Format format_of(unsigned width) {
    if (width == 16)
        return (Format){10, 15};
    return width == 32 ? (Format){23, 127} : (Format){52, 1023};
}

static uint64_t bit(int position) {
    return UINT64_C(1) << position;
}

static uint64_t infinity_of(Format format) {
    return (uint64_t)(2 * format.bias + 1) << format.fraction_bits;
}

// mantissa * 2^exponent, and a little more if it is inexact.
typedef struct Binary {
    uint64_t mantissa;
    int exponent;
    bool inexact;
} Binary;

// Takes a finite encoding without its sign.
static Binary decode(uint64_t bits, Format format) {
    int biased = (int)(bits >> format.fraction_bits);
    uint64_t hidden = bit(format.fraction_bits);
    return (Binary){(bits & (hidden - 1)) | (biased > 0 ? hidden : 0),
                    (biased > 0 ? biased : 1) - format.bias - format.fraction_bits, false};
}

static uint64_t encode(Binary value, Format format) {
    if (value.mantissa == 0)
        return 0;
    for (int step = 32; step > 0; step /= 2) {
        if (value.mantissa >> (64 - step) == 0) {
            value.mantissa <<= step;
            value.exponent -= step;
        }
    }
    int biased = value.exponent + 63 + format.bias;
    if (biased > 2 * format.bias)
        return infinity_of(format);
    int dropped = 63 - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
    if (dropped > 64)
        return 0;
    uint64_t kept = dropped < 64 ? value.mantissa >> dropped : 0;
    uint64_t half = bit(dropped - 1);
    if ((value.mantissa & half) && ((value.mantissa & (half - 1)) || value.inexact || (kept & 1)))
        kept++;
    // The hidden bit, and any carry from rounding, add to the exponent.
    return ((uint64_t)(biased < 1 ? 0 : biased - 1) << format.fraction_bits) + kept;
}

// The common case: a positive number whose exponent is a normal one in both formats.
static inline uint64_t convert_normal(uint64_t bits, Format from, Format to) {
    int dropped = from.fraction_bits - to.fraction_bits;
    if (dropped < 0)
        return (bits << -dropped) + ((uint64_t)(to.bias - from.bias) << to.fraction_bits);
    uint64_t rounded = (bits + bit(dropped - 1) - 1 + (bits >> dropped & 1)) >> dropped;
    return rounded - ((uint64_t)(from.bias - to.bias) << to.fraction_bits);
}

// Zero, and what is subnormal, infinite or not a number in either format. It has no sign.
static uint64_t convert_extreme(uint64_t bits, Format from, Format to) {
    if (bits < infinity_of(from))
        return encode(decode(bits, from), to);
    uint64_t payload = bits - infinity_of(from);
    uint64_t moved = payload << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
    if (payload != 0 && moved == 0)
        moved = bit(to.fraction_bits - 1);
    return infinity_of(to) | moved;
}

// Callers name the widths that are common, for which this folds to a few instructions.
static inline uint64_t convert(uint64_t bits, unsigned from_width, unsigned to_width) {
    if (from_width == to_width)
        return bits;
    Format from = format_of(from_width);
    Format to = format_of(to_width);
    uint64_t sign = (bits >> (from_width - 1) & 1) << (to_width - 1);
    bits &= bit((int)from_width - 1) - 1;
    int exponent = (int)(bits >> from.fraction_bits) - from.bias,
        bias = from.bias < to.bias ? from.bias : to.bias;
    bool is_normal = exponent > -bias && exponent <= bias;
    return sign | (is_normal ? convert_normal(bits, from, to) : convert_extreme(bits, from, to));
}

uint64_t float_to_bits(double value, unsigned width) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return width == 32 ? convert(bits, 64, 32) : convert(bits, 64, width);
}

double float_from_bits(uint64_t bits, unsigned width) {
    bits = width == 32 ? convert(bits, 32, 64) : convert(bits, width, 64);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct Big {
    uint32_t limbs[MAX_LIMBS]; // the least significant first; the last is not zero
    int count;
} Big;

static void big_multiply_add(Big *big, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry != 0)
        big->limbs[big->count++] = (uint32_t)carry;
}

// Multiplies by base^power, if the power is positive.
static void big_scale(Big *big, uint32_t base, int power) {
    while (power > 0) {
        uint32_t factor = 1;
        for (; power > 0 && factor <= UINT32_MAX / base; power--)
            factor *= base;
        big_multiply_add(big, factor, 0);
    }
}

static void big_trim(Big *big) {
    while (big->count > 0 && big->limbs[big->count - 1] == 0)
        big->count--;
}

// Returns the remainder.
static uint32_t big_divide(Big *big, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = big->count; i-- > 0;) {
        rest = rest << 32 | big->limbs[i];
        big->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    big_trim(big);
    return (uint32_t)rest;
}

// Divides by base^power, if the power is positive. Returns whether anything was lost.
static bool big_shrink(Big *big, uint32_t base, int power) {
    bool inexact = false;
    while (power > 0) {
        uint32_t divisor = 1;
        for (; power > 0 && divisor <= UINT32_MAX / base; power--)
            divisor *= base;
        inexact |= big_divide(big, divisor) != 0;
    }
    return inexact;
}

static int big_bit_count(const Big *big) {
    int count = 32 * (big->count - 1);
    for (uint32_t top = big->limbs[big->count - 1]; top != 0; top >>= 1)
        count++;
    return count;
}

// Significant digits, as values, times base^exponent.
typedef struct Digits {
    uint8_t values[MAX_DIGITS];
    int count, exponent;
    bool inexact; // non-zero digits were left out
} Digits;

static unsigned digit_value(char character) {
    if (char_is_digit(character))
        return (unsigned)(character - '0');
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'z' ? (unsigned)(letter - 'a' + 10) : 36;
}

unsigned number_take_base(Str *text) {
    if (str_take_prefix(text, "0x") || str_take_prefix(text, "0X"))
        return 16;
    return str_take_prefix(text, "0b") || str_take_prefix(text, "0B") ? 2 : 10;
}

bool number_parse_unsigned(Str text, unsigned base, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = digit_value(text.data[i]);
        if (digit >= base || (sum >> 56 != 0 && sum > (UINT64_MAX - digit) / base))
            return false;
        sum = sum * base + digit;
    }
    *value = sum;
    return text.length > 0;
}

// Exponents saturate here, far beyond any that gives a finite number other than zero.
enum { HUGE_EXPONENT = 100000000 };

static inline bool take_digits(Str *text, unsigned base, int limit, Digits *digits) {
    const char *data = text->data;
    size_t at = 0, length = text->length < HUGE_EXPONENT ? text->length : HUGE_EXPONENT;
    int count = 0, exponent = 0;
    bool after_point = false, inexact = false;
    for (; at < length; at++) {
        unsigned digit = digit_value(data[at]);
        if (digit >= base) {
            if (data[at] != '.' || after_point)
                break;
            after_point = true;
        } else if (count == limit) {
            exponent += !after_point;
            inexact |= digit != 0;
        } else {
            exponent -= after_point;
            digits->values[count] = (uint8_t)digit;
            count += (digit | (unsigned)count) != 0; // a leading zero is overwritten
        }
    }
    digits->count = count;
    digits->exponent = exponent;
    digits->inexact = inexact;
    if (at == (after_point ? 1U : 0U))
        return false;
    *text = (Str){data + at, text->length - at};
    return true;
}

static int take_exponent(Str *text, char letter) {
    if (text->length == 0 || (text->data[0] | 0x20) != letter)
        return 0;
    Str rest = {text->data + 1, text->length - 1};
    bool is_negative = !str_take_prefix(&rest, "+") && str_take_prefix(&rest, "-");
    int exponent = 0;
    for (size_t at = 0; at < rest.length && digit_value(rest.data[at]) < 10; at++) {
        if (exponent < HUGE_EXPONENT)
            exponent = exponent * 10 + rest.data[at] - '0';
        *text = (Str){rest.data + at + 1, rest.length - at - 1};
    }
    return is_negative ? -exponent : exponent;
}

static uint64_t digits_as_integer(const Digits *digits, unsigned base) {
    uint64_t sum = 0;
    for (int i = 0; i < digits->count; i++)
        sum = sum * base + digits->values[i];
    return sum;
}

static Binary decimal_to_binary(const Digits *digits) {
    int magnitude = digits->count + digits->exponent;
    if (digits->count == 0 || digits->values[0] == 0 || magnitude < -MAX_DECIMAL_EXPONENT)
        return (Binary){0};
    if (magnitude > MAX_DECIMAL_EXPONENT)
        return (Binary){1, HUGE_EXPONENT, false};
    Big big = {.count = 0};
    for (int i = 0; i < digits->count; i++)
        big_multiply_add(&big, 10, digits->values[i]);
    // Dividing by 5 loses under 3 bits, so this leaves at least 64.
    int headroom = 64 + (digits->exponent < 0 ? -3 * digits->exponent : 0) - big_bit_count(&big);
    headroom = headroom > 0 ? headroom : 0;
    big_scale(&big, 2, headroom);
    big_scale(&big, 5, digits->exponent);
    bool inexact = big_shrink(&big, 5, -digits->exponent);
    int excess = big_bit_count(&big) - 64;
    inexact |= big_shrink(&big, 2, excess);
    return (Binary){(uint64_t)big.limbs[1] << 32 | big.limbs[0],
                    digits->exponent - headroom + excess, inexact || digits->inexact};
}

// When both the digits and the power of ten are exact doubles, one operation rounds correctly.
static bool round_short_decimal(const Digits *digits, unsigned width, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int power = digits->exponent < 0 ? -digits->exponent : digits->exponent;
    uint64_t integer = digits->count <= 16 ? digits_as_integer(digits, 10) : UINT64_MAX;
    if (integer > bit(53) || power >= (int)COUNT_OF(powers))
        return false;
    double scale = powers[power], whole = (double)integer;
    double nearest = digits->exponent < 0 ? whole / scale : whole * scale;
    // Rounding twice goes wrong only at a tie of the narrow format, where neighbours disagree.
    uint64_t bits = float_to_bits(nearest, 64);
    if (width < 64 && bits != 0 && convert(bits - 1, 64, width) != convert(bits + 1, 64, width))
        return false;
    *value = float_from_bits(convert(bits, 64, width), width);
    return true;
}

bool number_parse_float(Str *text, unsigned width, double *value) {
    Digits digits;
    Binary binary;
    Str rest = *text;
    if ((str_take_prefix(&rest, "0x") || str_take_prefix(&rest, "0X")) &&
        take_digits(&rest, 16, 16, &digits)) {
        int exponent = 4 * digits.exponent + take_exponent(&rest, 'p');
        binary = (Binary){digits_as_integer(&digits, 16), exponent, digits.inexact};
        *text = rest;
    } else if (take_digits(text, 10, MAX_DIGITS, &digits)) {
        digits.exponent += take_exponent(text, 'e');
        if (round_short_decimal(&digits, width, value))
            return true;
        binary = decimal_to_binary(&digits);
    } else {
        return false;
    }
    *value = float_from_bits(encode(binary, format_of(width)), width);
    return true;
}

// Appends the sign. Then either appends "inf" or "nan" and returns false, or gives every digit.
static bool start_printing(Text *text, double value, Digits *digits) {
    Format format = format_of(64);
    uint64_t bits = float_to_bits(value, 64);
    if (bits >> 63)
        text_putc(text, '-');
    bits &= bit(63) - 1;
    if (bits >= infinity_of(format)) {
        text_puts(text, bits == infinity_of(format) ? "inf" : "nan");
        return false;
    }
    Binary binary = bits != 0 ? decode(bits, format) : (Binary){0};
    for (; binary.exponent < 0 && binary.mantissa % 2 == 0; binary.exponent++)
        binary.mantissa /= 2;
    Big big = {{(uint32_t)binary.mantissa, (uint32_t)(binary.mantissa >> 32)}, 2};
    big_trim(&big);
    big_scale(&big, 2, binary.exponent);
    big_scale(&big, 5, -binary.exponent);
    int first = MAX_DIGITS;
    do {
        digits->values[--first] = (uint8_t)big_divide(&big, 10);
    } while (big.count > 0);
    digits->count = MAX_DIGITS - first;
    digits->exponent = binary.exponent < 0 ? binary.exponent : 0;
    digits->inexact = false;
    memmove(digits->values, digits->values + first, (size_t)digits->count);
    return true;
}

// Rounds to nearest, ties to even, and leaves no zeros at the end.
static void round_digits(Digits *digits, int precision) {
    int count = digits->count;
    if (count > precision) {
        bool above_tie = digits->values[precision - 1] % 2 != 0;
        for (int i = precision + 1; i < count; i++)
            above_tie |= digits->values[i] != 0;
        count = precision;
        if (digits->values[precision] + above_tie > 5) {
            while (count > 0 && digits->values[count - 1] == 9)
                count--;
            if (count == 0) {
                digits->exponent += digits->count;
                digits->values[0] = 1;
                digits->count = 1;
                return;
            }
            digits->values[count - 1]++;
        }
    }
    while (count > 1 && digits->values[count - 1] == 0)
        count--;
    digits->exponent += digits->count - count;
    digits->count = count;
}

// Positions outside the digits are zeros.
static void put_digits(Text *text, const Digits *digits, int from, int to) {
    for (int i = from; i < to; i++)
        text_putc(text, (char)('0' + (i >= 0 && i < digits->count ? digits->values[i] : 0)));
}

static void put_scientific(Text *text, const Digits *digits, int count) {
    put_digits(text, digits, 0, 1);
    if (count > 1)
        text_putc(text, '.');
    put_digits(text, digits, 1, count);
    text_format(text, "e%+03d", digits->count + digits->exponent - 1);
}

static void put_general(Text *text, const Digits *digits, int max_whole_digits) {
    int point = digits->count + digits->exponent;
    if (point < -3 || point > max_whole_digits) {
        put_scientific(text, digits, digits->count);
        return;
    }
    put_digits(text, digits, point > 0 ? 0 : point - 1, point);
    if (digits->count > point)
        text_putc(text, '.');
    put_digits(text, digits, point, digits->count);
}

void number_print_general(Text *text, double value, unsigned precision) {
    Digits digits;
    if (!start_printing(text, value, &digits))
        return;
    round_digits(&digits, (int)max_u32(precision, 1));
    put_general(text, &digits, (int)max_u32(precision, 1));
}

void number_print_scientific(Text *text, double value, unsigned precision) {
    Digits digits;
    if (!start_printing(text, value, &digits))
        return;
    round_digits(&digits, (int)precision + 1);
    put_scientific(text, &digits, (int)precision + 1);
}

void number_print_float(Text *text, double value, unsigned width) {
    enum { ENOUGH_DIGITS = 17, MAX_WHOLE_DIGITS = 16 };
    Digits exact;
    if (!start_printing(text, value, &exact))
        return;
    uint64_t magnitude = float_to_bits(value, width) & (bit((int)width - 1) - 1);
    for (int precision = 1;; precision++) {
        Digits digits = exact;
        round_digits(&digits, precision);
        if (precision == ENOUGH_DIGITS ||
            encode(decimal_to_binary(&digits), format_of(width)) == magnitude) {
            put_general(text, &digits, MAX_WHOLE_DIGITS);
            return;
        }
    }
}
