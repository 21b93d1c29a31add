// Direct3D's interface: the rows of signatures, and registers. Both depend on what survives
// optimisation, so the DXIL writer asks for them.
#ifndef UMBER_INTERFACE_DIRECT3D_H
#define UMBER_INTERFACE_DIRECT3D_H

#include "interface/semantics.h"
#include "ir/ir.h"

enum { DIRECT3D_MAX_ROWS = 32, DIRECT3D_MAX_STREAMS = 4 };

// One element's claim on the rows of its signature.
typedef struct RowClaim {
    SemanticUse use;
    uint32_t rows;
    uint8_t columns, stream;
    uint8_t interpolation, width; // elements that share a row agree in these, if they are not 0
    uint32_t start_row;           // IR_UNASSIGNED until it is placed; a render target's is given
    uint8_t start_column;
} RowClaim;

// Returns the first claim that does not fit, or null.
const RowClaim *direct3d_pack_rows(Arena *arena, RowClaim *claims, uint32_t count, Point point,
                                   bool is_optimised);

// Puts resources in the order in which dxc lists them.
void direct3d_sort_resources(IrGlobal **resources, uint32_t count);
// Gives a space and a register to each of the sorted resources that the source left without.
void direct3d_assign_registers(IrModule *module, IrGlobal *const *used, uint32_t count);

#endif
