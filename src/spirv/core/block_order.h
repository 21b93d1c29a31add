// The order and nesting that structured control flow gives a module's blocks, for listings.
#ifndef UMBER_SPIRV_CORE_BLOCK_ORDER_H
#define UMBER_SPIRV_CORE_BLOCK_ORDER_H

#include "spirv/core/module.h"

typedef struct SpirvBlockOrder {
    // The index of every instruction, with each construct's blocks between its header and its merge
    // block. Blocks that nothing reaches come last in their function.
    Words instructions;
    uint8_t *depths; // by the index of an OpLabel: how many constructs hold it, up to a limit
} SpirvBlockOrder;

// Takes any parsed module, valid or not.
SpirvBlockOrder spirv_order_blocks(Arena *arena, const SpirvModule *module);

#endif
