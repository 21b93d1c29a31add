// The formats of storage images, which the IR numbers as SPIR-V does. 0 is "unknown".
#ifndef UMBER_IR_IMAGE_FORMAT_H
#define UMBER_IR_IMAGE_FORMAT_H

#include "base/text.h"
#include "ir/type.h"

typedef struct IrImageFormat {
    const char *name; // as vk::image_format spells it
    uint8_t channel_count;
    uint8_t bits;       // of the first channel
    uint8_t scalar;     // what a shader reads: IR_F32, IR_I32 or IR_U32
    bool is_normalised; // an integer that is read as a fraction
} IrImageFormat;

// A number past the last is as 0, which has no channels.
IrImageFormat ir_image_format(uint32_t number);
// Ignores letter case. If none has the name, it gives 0 and returns false.
bool ir_find_image_format(Str name, uint32_t *number);

#endif
