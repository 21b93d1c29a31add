// Number conversions, judged by the C library's on seeded random values.
#include "base/number.h"
#include "check.h"

static double parse(const char *spelling, unsigned width) {
    Str text = str_of(spelling);
    double value = -1;
    CHECK(number_parse_float(&text, width, &value) && text.length == 0);
    return value;
}

static const char *shortest(Job *job, double value, unsigned width) {
    Text text = {.arena = &job->arena};
    number_print_float(&text, value, width);
    return text_finish(&text).data;
}

static void test_known_values(Job *job) {
    CHECK(parse("0x1.8p1", 32) == 3);
    CHECK(parse("65519.99", 16) == 65504);
    CHECK(float_to_bits(parse("65520", 16), 16) == 0x7C00);
    CHECK(float_to_bits(parse("1e99999999999", 64), 32) == 0x7F800000);
    CHECK(parse("1e-99999999999", 64) == 0);
    CHECK(float_to_bits(parse("4.9e-324", 64), 64) == 1);
    CHECK(float_to_bits(parse("1.00000005960464477539062500001", 32), 32) == 0x3F800001);
    CHECK(float_to_bits(parse("1.000000059604644775390625", 32), 32) == 0x3F800000);
    // The digits of the first are an exact double, and those of the second are not.
    CHECK(float_to_bits(parse("0.9007199254740992", 64), 64) == 0x3FECD2B297D889BC);
    CHECK(float_to_bits(parse("9007199254740993e1", 64), 64) == 0x4374000000000001);
    CHECK_TEXT(shortest(job, 1, 32), "1");
    CHECK_TEXT(shortest(job, 100, 32), "100");
    CHECK_TEXT(shortest(job, -0.25, 16), "-0.25");
    CHECK_TEXT(shortest(job, (float)1e20, 32), "1e+20");
    CHECK_TEXT(shortest(job, (float)0.1, 32), "0.1");
    CHECK_TEXT(shortest(job, 0, 64), "0");

    uint64_t value = 0;
    CHECK(number_parse_unsigned(STR("18446744073709551615"), 10, &value) && value == UINT64_MAX);
    CHECK(!number_parse_unsigned(STR("18446744073709551616"), 10, &value));
    CHECK(!number_parse_unsigned(STR("8"), 8, &value));
    for (uint64_t bits = 0; bits <= 0xFFFF; bits++)
        CHECK(float_to_bits(float_from_bits(bits, 16), 16) == bits);
}

static void test_random_values(Job *job) {
    uint64_t state = 1;
    for (int i = 0; i < 3000; i++) {
        double value = i % 2 ? float_from_bits(check_random(&state) % (UINT64_C(0x7FF) << 52), 64)
                             : (double)(check_random(&state) % 100000000) / 4096;
        unsigned precision = (unsigned)(check_random(&state) >> 32) % 25;
        char expected[64];
        Text text = {.arena = &job->arena};
        snprintf(expected, sizeof expected, "%.*g", (int)precision, value);
        number_print_general(&text, value, precision);
        CHECK_TEXT(text_finish(&text).data, expected);

        text.length = 0;
        snprintf(expected, sizeof expected, "%.*e", (int)precision, value);
        number_print_scientific(&text, value, precision);
        CHECK_TEXT(text_finish(&text).data, expected);

        CHECK(parse(expected, 64) == strtod(expected, NULL));
        CHECK(parse(expected, 32) == strtof(expected, NULL));
        CHECK(parse(shortest(job, value, 64), 64) == value);
    }
}

// Ties, carries into the exponent and both ends of the normal range, against the hardware.
static void test_conversions(Job *job) {
    (void)job;
    uint64_t state = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t exponent = 1023 - 152 + (check_random(&state) >> 32) % 280;
        uint64_t fraction = check_random(&state) >> 12;
        fraction = i % 3 == 0 ? fraction >> 28 << 28 : fraction;
        fraction |= i % 5 == 0 && exponent < 1023 + 127 ? UINT64_C(0x7FFFFF) << 29 : 0;
        double value = float_from_bits(exponent << 52 | fraction, 64);
        CHECK(float_from_bits(float_to_bits(value, 32), 32) == (float)value);
    }
    CHECK(float_to_bits(0x1.ffffffp127, 32) == 0x7F800000);
}

int main(void) {
    check_in_job(test_conversions);
    check_in_job(test_known_values);
    check_in_job(test_random_values);
    return check_status();
}
