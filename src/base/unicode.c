// The classes of characters beyond ASCII.
#include "base/unicode.h"

#include "base/text.h"

typedef struct Range {
    uint32_t first, last;
} Range;

// Unicode's white space, and the byte order marks that joining files leaves.
static const Range spaces[] = {
    {0x85, 0x85},     {0xA0, 0xA0},     {0x1680, 0x1680}, {0x180E, 0x180E}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};

// C11's annex D, which has all that dxc takes in a name. Left out are characters that cannot be
// seen, and full-width punctuation, since those are always mistakes.
static const Range letters[] = {
    {0xAA, 0xAA},      {0xB2, 0xB3},     {0xB5, 0xB5},     {0xB7, 0xB7},     {0xB9, 0xBA},
    {0xC0, 0xD6},      {0xD8, 0xF6},     {0xF8, 0x167F},   {0x1681, 0x180D}, {0x180F, 0x1FFF},
    {0x203F, 0x2040},  {0x2070, 0x218F}, {0x2C00, 0x2DFF}, {0x2E80, 0x2FFF}, {0x3004, 0x3007},
    {0x3021, 0x302F},  {0x3031, 0xD7FF}, {0xF900, 0xFD3D}, {0xFD40, 0xFDCF}, {0xFDF0, 0xFDFF},
    {0xFE70, 0xFEFC},  {0xFF10, 0xFF19}, {0xFF21, 0xFF3A}, {0xFF41, 0xFF5A}, {0xFF66, 0xFFDC},
    {0x10000, 0x3FFFD}};

static const char *skip_one_of(const char *at, const Range *ranges, size_t count) {
    const char *end = at;
    uint32_t point = utf8_take(&end);
    for (size_t i = 0; i < count && ranges[i].first <= point; i++)
        if (point <= ranges[i].last)
            return end;
    return at;
}

const char *unicode_skip_space(const char *at) {
    return skip_one_of(at, spaces, COUNT_OF(spaces));
}

const char *unicode_skip_letter(const char *at) {
    return skip_one_of(at, letters, COUNT_OF(letters));
}
