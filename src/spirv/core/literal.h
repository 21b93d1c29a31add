// The text of the numbers whose form depends on a type: those of OpConstant and OpSwitch.
#ifndef UMBER_SPIRV_CORE_LITERAL_H
#define UMBER_SPIRV_CORE_LITERAL_H

#include "spirv/core/grammar.h"

typedef struct SpirvNumberFormat {
    uint32_t width;        // in bits
    bool is_signed;        // an integer that is
    uint8_t exponent_bits; // 0 for an integer, and for a float of an unknown form
    bool is_finite_only;   // the largest exponent is an ordinary one
    uint16_t irregular;    // the encoding, if it is not a sign, an exponent and a fraction
} SpirvNumberFormat;

// `type` is the words of an OpTypeInt or OpTypeFloat.
SpirvNumberFormat spirv_number_format(const uint32_t *type);

void spirv_print_number(Text *out, SpirvNumberFormat format, const uint32_t *words);
// For widths up to 64. A signed integer's bits are sign-extended. Returns false if the text is not
// a number or is out of range.
bool spirv_parse_number(Str text, SpirvNumberFormat format, uint64_t *bits);

#endif
