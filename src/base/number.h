// Floating-point text and formats, computed here so that every host gives the same bytes.
#ifndef UMBER_BASE_NUMBER_H
#define UMBER_BASE_NUMBER_H

#include "base/text.h"

// Reads an unsigned decimal or hexadecimal float from the start of `*text` and drops it from
// there. The result is correctly rounded to `width` (16, 32 or 64) bits, and is infinity when too
// large. Returns false when no number is there.
bool number_parse_float(Str *text, unsigned width, double *value);

// Drops C's `0x` or `0b`, and returns 16 or 2; or else returns 10.
unsigned number_take_base(Str *text);
// Reads all of `text` as digits in `base`. Returns false for anything else, and on overflow.
bool number_parse_unsigned(Str text, unsigned base, uint64_t *value);

// Appends the shortest decimal that reads back as the same finite value of `width` bits:
// "1", "-0.25", "1e+20".
void number_print_float(Text *text, double value, unsigned width);
// Appends what printf's "%.*g" and "%.*e" would in the C locale.
void number_print_general(Text *text, double value, unsigned precision);
void number_print_scientific(Text *text, double value, unsigned precision);

// IEEE 754 encodings of 16, 32 or 64 bits. Encoding rounds to nearest, ties to even.
uint64_t float_to_bits(double value, unsigned width);
double float_from_bits(uint64_t bits, unsigned width);

#endif
