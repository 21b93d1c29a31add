// Where in the source the words of a compiled module come from, for errors that are found in it.
#ifndef UMBER_SPIRV_CORE_ORIGINS_H
#define UMBER_SPIRV_CORE_ORIGINS_H

#include "base/source.h"

// It holds from the word at `offset` to the next origin.
typedef struct SpirvOrigin {
    uint32_t offset;
    SourceLoc loc;
} SpirvOrigin;

typedef VEC(SpirvOrigin) SpirvOrigins;

// 0 if there is none.
static inline SourceLoc spirv_origin(const SpirvOrigins *origins, uint32_t offset) {
    uint32_t count = origins->count;
    while (count > 0 && origins->items[count - 1].offset > offset)
        count--;
    return count > 0 ? origins->items[count - 1].loc : 0;
}

#endif
