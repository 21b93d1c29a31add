// Prints and reads typed numbers. Khronos's text spells infinities and NaNs as hexadecimal floats
// with the exponent after the largest, so every encoding has a text that reads back exactly.
#include "spirv/core/literal.h"

#include "spirv/core/module.h"

#include "base/number.h"

static const struct {
    uint32_t encoding;
    SpirvNumberFormat format;
} encodings[] = {
    {SpvFPEncodingBFloat16KHR, {.width = 16, .exponent_bits = 8}},
    {SpvFPEncodingFloat8E4M3EXT, {.width = 8, .exponent_bits = 4, .is_finite_only = true}},
    {SpvFPEncodingFloat8E5M2EXT, {.width = 8, .exponent_bits = 5}},
    {SpvFPEncodingFloat6E2M3EXT, {.width = 6, .exponent_bits = 2, .is_finite_only = true}},
    {SpvFPEncodingFloat6E3M2EXT, {.width = 6, .exponent_bits = 3, .is_finite_only = true}},
    {SpvFPEncodingFloat4E2M1EXT, {.width = 4, .exponent_bits = 2, .is_finite_only = true}},
    {SpvFPEncodingFloat8UnsignedE8M0EXT,
     {.width = 8, .irregular = SpvFPEncodingFloat8UnsignedE8M0EXT}},
    {SpvFPEncodingMXInt8EXT, {.width = 8, .irregular = SpvFPEncodingMXInt8EXT}},
};

// A regular format that holds every value of the irregular ones.
static const SpirvNumberFormat roomy = {.width = 24, .exponent_bits = 10};

// 0 for a width that IEEE 754 does not give SPIR-V.
static uint8_t ieee_exponent_bits(uint32_t width) {
    switch (width) {
    case 16:
        return 5;
    case 32:
        return 8;
    case 64:
        return 11;
    default:
        return 0;
    }
}

SpirvNumberFormat spirv_number_format(const uint32_t *type) {
    SpirvNumberFormat format = {.width = type[SPIRV_NUMBER_WIDTH]};
    if (spirv_opcode_in(type) == SpvOpTypeInt) {
        format.is_signed = type[SPIRV_INT_SIGNEDNESS] != 0;
    } else if (spirv_length_in(type) == SPIRV_FLOAT_ENCODING) {
        format.exponent_bits = ieee_exponent_bits(format.width);
    } else {
        for (size_t i = 0; i < COUNT_OF(encodings); i++) {
            if (encodings[i].encoding == type[SPIRV_FLOAT_ENCODING] &&
                encodings[i].format.width == format.width)
                format = encodings[i].format;
        }
    }
    return format;
}

static uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static uint32_t fraction_bits(SpirvNumberFormat format) {
    return format.width - 1 - format.exponent_bits;
}

static int bias(SpirvNumberFormat format) {
    return (int)low_bits(format.exponent_bits - 1U);
}

static void print_float(Text *out, SpirvNumberFormat format, uint64_t bits) {
    uint32_t count = fraction_bits(format);
    uint64_t fraction = bits & low_bits(count);
    uint64_t field = bits >> count & low_bits(format.exponent_bits);
    bool is_zero = field == 0 && fraction == 0;
    if (format.width >= 32 &&
        (is_zero || (field != 0 && field != low_bits(format.exponent_bits)))) {
        number_print_general(out, float_from_bits(bits, format.width), format.width == 32 ? 9 : 17);
        return;
    }
    int exponent = is_zero ? 0 : (int)field - bias(format);
    if (field == 0 && !is_zero) {
        for (fraction <<= 1; !(fraction >> count); fraction <<= 1)
            exponent--;
    }
    text_format(out, "%s0x%d", bits >> (format.width - 1) & 1 ? "-" : "", !is_zero);
    fraction <<= 64 - count;
    if (fraction)
        text_putc(out, '.');
    for (; fraction; fraction <<= 4)
        text_putc(out, "0123456789abcdef"[fraction >> 60]);
    text_format(out, "p%+d", exponent);
}

// Encodes significand * 2^exponent, rounding towards zero as Khronos's assembler does.
static bool encode(SpirvNumberFormat format, uint64_t significand, int64_t exponent,
                   bool may_be_special, uint64_t *bits) {
    *bits = 0;
    if (significand == 0)
        return true;
    for (exponent += 63 + bias(format); !(significand >> 63); significand <<= 1)
        exponent--;
    int64_t largest = (int64_t)low_bits(format.exponent_bits);
    if (exponent > largest - !(may_be_special || format.is_finite_only))
        return false;
    uint32_t count = fraction_bits(format);
    int64_t shift = 63 - (int64_t)count + (exponent < 1 ? 1 - exponent : 0);
    *bits = shift < 64 ? significand >> shift & low_bits(count) : 0;
    *bits |= exponent < 1 ? 0 : (uint64_t)exponent << count;
    return true;
}

// The bits that an irregular float's value has in the roomy format.
static uint64_t regularise(SpirvNumberFormat format, uint8_t byte) {
    enum { POWER_BIAS = 127, FIXED_FRACTION = 6 };
    uint64_t bits;
    if (format.irregular == SpvFPEncodingFloat8UnsignedE8M0EXT) {
        encode(roomy, 1, byte - POWER_BIAS, false, &bits);
        return bits;
    }
    bool is_negative = byte > INT8_MAX;
    encode(roomy, is_negative ? (uint8_t)(0U - byte) : byte, -FIXED_FRACTION, false, &bits);
    return bits | (uint64_t)is_negative << (roomy.width - 1);
}

void spirv_print_number(Text *out, SpirvNumberFormat format, const uint32_t *words) {
    uint32_t count = format.width / 32 + (format.width % 32 != 0);
    if (count > 2) { // no notation is that wide
        for (uint32_t i = 0; i < count; i++)
            text_format(out, "%s!%u", i ? " " : "", words[i]);
        return;
    }
    uint64_t bits = count == 2 ? (uint64_t)words[1] << 32 | words[0] : words[0];
    if (format.irregular)
        print_float(out, roomy, regularise(format, (uint8_t)bits));
    else if (format.exponent_bits)
        print_float(out, format, bits);
    else if (format.is_signed && bits >> (count * 32 - 1))
        text_format(out, "-%llu", (unsigned long long)((0 - bits) & low_bits(count * 32)));
    else
        text_format(out, "%llu", (unsigned long long)bits);
}

// The text follows "0x".
static bool parse_hexadecimal_float(Str text, SpirvNumberFormat format, uint64_t *bits) {
    uint64_t significand = 0;
    int64_t exponent = 0;
    bool is_after_point = false;
    for (; text.length && (*text.data | ' ') != 'p'; text = (Str){text.data + 1, text.length - 1}) {
        uint64_t digit;
        if (*text.data == '.' && !is_after_point) {
            is_after_point = true;
        } else if (!number_parse_unsigned((Str){text.data, 1}, 16, &digit)) {
            return false;
        } else if (significand >> 60) {
            exponent += is_after_point ? 0 : 4;
        } else {
            significand = significand << 4 | digit;
            exponent -= is_after_point ? 4 : 0;
        }
    }
    if (!str_take_prefix(&text, "p") && !str_take_prefix(&text, "P"))
        return false;
    bool is_negative = !str_take_prefix(&text, "+") && str_take_prefix(&text, "-");
    uint64_t power;
    if (!number_parse_unsigned(text, 10, &power) || power > INT32_MAX)
        return false;
    exponent += is_negative ? -(int64_t)power : (int64_t)power;
    return encode(format, significand, exponent, true, bits);
}

static bool parse_float(Str text, SpirvNumberFormat format, uint64_t *bits) {
    if (str_take_prefix(&text, "0x") || str_take_prefix(&text, "0X"))
        return parse_hexadecimal_float(text, format, bits);
    enum { DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, DOUBLE_SPECIAL = 2047 };
    double value;
    if (!number_parse_float(&text, format.width == 64 ? 64 : 32, &value) || text.length)
        return false;
    *bits = float_to_bits(value, 64);
    int64_t field = (int64_t)(*bits >> DOUBLE_FRACTION);
    if (format.width == 64 || field == 0)
        return field != DOUBLE_SPECIAL;
    uint64_t significand = (*bits & low_bits(DOUBLE_FRACTION)) | UINT64_C(1) << DOUBLE_FRACTION;
    return encode(format, significand, field - DOUBLE_BIAS - DOUBLE_FRACTION, false, bits);
}

// Takes only the values that the format has exactly.
static bool parse_irregular(Str text, SpirvNumberFormat format, uint64_t *bits) {
    uint64_t wanted;
    if (!spirv_parse_number(text, roomy, &wanted))
        return false;
    for (*bits = 0; *bits <= UINT8_MAX; ++*bits) {
        if (regularise(format, (uint8_t)*bits) == wanted)
            return true;
    }
    return false;
}

bool spirv_parse_number(Str text, SpirvNumberFormat format, uint64_t *bits) {
    if (format.irregular)
        return parse_irregular(text, format, bits);
    bool is_negative = !str_take_prefix(&text, "+") && str_take_prefix(&text, "-");
    uint64_t sign = UINT64_C(1) << (format.width - 1);
    if (format.exponent_bits) {
        if (!parse_float(text, format, bits))
            return false;
        *bits |= is_negative ? sign : 0;
        return true;
    }
    unsigned base = text.length > 1 && *text.data == '0' ? 8 : 10;
    if (str_take_prefix(&text, "0x") || str_take_prefix(&text, "0X"))
        base = 16;
    if (!number_parse_unsigned(text, base, bits) || *bits > low_bits(format.width))
        return false;
    if (is_negative) {
        bool fits = format.is_signed && *bits <= sign;
        *bits = 0 - *bits;
        return fits;
    }
    if (!format.is_signed || *bits < sign)
        return true;
    *bits |= ~low_bits(format.width);
    return base == 16; // which may give the bits of a negative number
}
