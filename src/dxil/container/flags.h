// A module's shader flags, which say how it was compiled and what it asks of the device.
#ifndef UMBER_DXIL_CONTAINER_FLAGS_H
#define UMBER_DXIL_CONTAINER_FLAGS_H

#include <stdint.h>

typedef enum DxilFlag {
    DXIL_FLAG_NO_OPTIMISATION = 0,
    DXIL_FLAG_NO_REFACTORING = 1,
    DXIL_FLAG_EARLY_DEPTH = 3,
    DXIL_FLAG_RAW_BUFFERS = 4,
    DXIL_FLAG_ALL_BOUND = 8,
    DXIL_FLAG_NO_ALIASING = 33,
#define FEATURE(id, flag, feature, model, name) DXIL_FLAG_##id = (flag),
#include "dxil/container/features.def"
#undef FEATURE
} DxilFlag;

#define DXIL_FLAG(name) (UINT64_C(1) << DXIL_FLAG_##name)

// The bits of the SFI0 part that the flags amount to.
uint64_t dxil_features(uint64_t flags);

#endif
