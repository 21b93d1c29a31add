// The optimiser, and the passes that shape the IR for a target.
#ifndef UMBER_OPT_OPT_H
#define UMBER_OPT_OPT_H

#include "ir/ir.h"

// Takes the module from the source form to the legal form, at the level that its options ask for.
// Returns false after a located error, such as a choice between two resources that no target can
// make. Functions that nothing reaches lose their code; unused globals stay, and writers skip them.
bool opt_module(IrModule *module);

// For SPIR-V and WGSL: expands what neither has. Afterwards there is no `repack`, `raw_load` or
// `raw_store` (they become accesses to the buffer's words), a `raw_pointer` is left only where it
// sees a word as another scalar than u32, and the ops that count, reverse, extract or insert bits
// see 32-bit integers alone. A matrix of floats is the same value with a layout as without, and one
// type may then stand for the other.
void opt_expand_for_vulkan(IrModule *module);

// SPIR-V has matrices of floats alone. A buffer holds any other as an array of vectors, which is
// the matrix's transpose if its rows are what is contiguous.
static inline bool opt_is_transposed(const IrType *type) {
    return type->kind == IR_TYPE_MATRIX && type->row_major && !ir_scalar_is_float(type->scalar);
}

// For SPIR-V, after expanding: a transposed matrix is then loaded and stored one scalar at a time.
void opt_split_matrices(IrModule *module);

// For SPIR-V with flattened arrays: afterwards, a sized array of resources has constant indices.
void opt_pick_descriptors(IrModule *module);

// For SPIR-V: a constant table becomes a local variable with one store. dxc and glslang both write
// that form, so it is the one that drivers know to move into constant memory.
void opt_localise_tables(IrModule *module);

// For SPIR-V and WGSL, which can leave only so much at once. Afterwards there is no `block`, and:
//   - an exit from an `if` ends one of that if's own two regions;
//   - an exit from a `switch` or `loop` crosses nothing but ifs;
//   - a `continue` crosses nothing but ifs and switches.
// A block that is still needed has become a switch with only a default case.
void opt_limit_exits(IrModule *module);
// For DXIL: the same limits, but blocks stay blocks.
void opt_limit_far_jumps(IrModule *module);

#endif
