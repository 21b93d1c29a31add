// All that is known of an image format is read from its name.
#include "ir/image_format.h"

#include <stdlib.h>

static const char names[][12] = {
    "unknown", "rgba32f",    "rgba16f",     "r32f",      "rgba8",    "rgba8snorm", "rg32f",
    "rg16f",   "r11g11b10f", "r16f",        "rgba16",    "rgb10a2",  "rg16",       "rg8",
    "r16",     "r8",         "rgba16snorm", "rg16snorm", "rg8snorm", "r16snorm",   "r8snorm",
    "rgba32i", "rgba16i",    "rgba8i",      "r32i",      "rg32i",    "rg16i",      "rg8i",
    "r16i",    "r8i",        "rgba32ui",    "rgba16ui",  "rgba8ui",  "r32ui",      "rgb10a2ui",
    "rg32ui",  "rg16ui",     "rg8ui",       "r16ui",     "r8ui",     "r64ui",      "r64i",
};

IrImageFormat ir_image_format(uint32_t number) {
    if (number == 0 || number >= COUNT_OF(names))
        return (IrImageFormat){.name = names[0], .scalar = IR_F32};
    const char *name = names[number], *last = name + strlen(name) - 1;
    IrImageFormat format = {.name = name, .scalar = IR_F32};
    for (const char *at = name; *at && *at != 's'; at++)
        format.channel_count += strchr("rgba", *at) != NULL;
    format.bits = (uint8_t)strtoul(name + strspn(name, "rgba"), NULL, 10);
    if (*last == 'i')
        format.scalar = last[-1] == 'u' ? IR_U32 : IR_I32;
    format.is_normalised = *last != 'i' && *last != 'f';
    return format;
}

bool ir_find_image_format(Str name, uint32_t *number) {
    for (*number = 0; *number < COUNT_OF(names); ++*number)
        if (str_equal_ignoring_case(name, str_of(names[*number])))
            return true;
    *number = 0;
    return false;
}
