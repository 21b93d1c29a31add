// What a module keeps for the files of this folder alone.
#ifndef UMBER_IR_TABLES_H
#define UMBER_IR_TABLES_H

#include "ir/ir.h"

typedef struct IrTables {
    Index types, constants;
    const IrType *void_type;
    const IrType *short_vectors[IR_SCALAR_COUNT][4]; // by lanes less one; made on first use
    IrValue small_numbers[64];                       // the u32 constants, likewise
    const IrType *recent_pointers[128];              // by a hash of the pointee and the space
    VEC(const IrType *) status_types;
    struct IrBuilderState *idle_builders; // their buffers serve the next function
} IrTables;

#endif
