// What the files of debug information share: debug.c has scopes and locations, and the others have
// types and variables.
#ifndef UMBER_DXIL_WRITE_DEBUG_H
#define UMBER_DXIL_WRITE_DEBUG_H

#include "base/pointer_map.h"
#include "dxil/bitcode/debug_nodes.h"
#include "dxil/write/writer.h"
#include "interface/packing.h"

typedef struct Describer {
    Writer *w;
    BcModule *module;
    Map files, file_scopes; // by a path's Atom; by that and a scope's node
    Map types;              // by the address of an IrSourceType
    BcNode scalars[IR_SCALAR_COUNT];
    Map expressions;            // by a piece's offset and size
    PointerMap layouts;         // by IrType.id, for structs
    BcNode *scopes, *variables; // by their numbers in IrDebug
    PointerMap bodies;          // by IrScope.id: the IrFunction that has its code
    Words subprograms;
    BcValue intrinsics[2]; // llvm.dbg.value and llvm.dbg.declare

    // Of the function being described.
    const IrScope *own_scope;
    BcNode subprogram, first_call;
    Map calls; // from a call's location to its node
} Describer;

// debug.c
BcNode dxil_debug_file(Describer *d, SourcePosition position);
BcNode dxil_debug_scope(Describer *d, const IrScope *scope);
BcDebugLocation dxil_debug_location(Describer *d, SourceLoc loc, IrDebugLocation location);

// debug_types.c. Types are laid out as in a structured buffer, but with 16 bits for minimum
// precision.
BcNode dxil_debug_type(Describer *d, const IrSourceType *type);
// In bits, of a value type or of one of its parts.
Extent dxil_debug_extent(Describer *d, const IrType *type);
uint32_t dxil_debug_offset(Describer *d, const IrType *type, uint32_t index);

// debug_variables.c
// Gives the function a location for each instruction, and a call for each note.
void dxil_debug_code(Describer *d, BcSymbol *function, const Map *first_notes);

#endif
