// Passes that give the legal form the shape that a writer needs. Each target picks its own.
#ifndef UMBER_LEGALISE_LEGALISE_H
#define UMBER_LEGALISE_LEGALISE_H

#include "opt/passes.h"

// For WGSL, before opt_module: marks each function that can stay one as IR_FUNCTION_NO_INLINE.
void legalise_keep_functions(IrModule *module, uint32_t max_parameters);

// For SPIR-V and WGSL: expands what neither has. Afterwards there is no `repack` or
// `masked_distance`; `raw_load` and `raw_store` have become accesses to the buffer's words; a
// `raw_pointer` is left only where it sees a word as another scalar than u32; and the ops that
// count, reverse, extract or insert bits see 32-bit integers alone. A matrix of floats is the same
// value with a layout as without, and one type may then stand for the other.
void legalise_expand(IrModule *module);

// SPIR-V has matrices of floats alone. A buffer holds any other as an array of vectors, which is
// the matrix's transpose if its rows are what is contiguous.
static inline bool legalise_is_transposed(const IrType *type) {
    return type->kind == IR_TYPE_MATRIX && type->row_major && !ir_scalar_is_float(type->scalar);
}

// For SPIR-V, after expanding: a transposed matrix is then loaded and stored one scalar at a time.
void legalise_split_matrices(IrModule *module);

// Whether it is an array of at most so many resources, in all its dimensions. It may be null.
bool legalise_is_sized_array(const IrGlobal *global, uint32_t most);
// For SPIR-V with flattened arrays: afterwards, each of those has constant indices.
void legalise_pick_descriptors(IrModule *module, uint32_t most);
// For WGSL: each element of those that code uses becomes a global.
void legalise_split_resource_arrays(IrModule *module, uint32_t most);
// For WGSL, after that: texel buffers become structured buffers, unless their formats forbid it.
void legalise_texel_buffers(IrModule *module);

// For SPIR-V: a constant table becomes a local variable with one store. dxc and glslang both write
// that form, so it is the one that drivers know to move into constant memory.
void legalise_localise_tables(IrModule *module);

// For SPIR-V, when optimising: a groupshared array of arrays becomes one array.
void legalise_flatten_groupshared(IrModule *module);

// For SPIR-V and WGSL, which can leave only so much at once. Afterwards there is no `block`, and:
//   - an exit from an `if` ends one of that if's own two regions;
//   - an exit from a `switch` or `loop` crosses nothing but ifs;
//   - a `continue` crosses nothing but ifs and switches.
// A block that is still needed has become a switch with only a default case.
void legalise_limit_exits(IrModule *module);
// For DXIL: the same limits, but blocks stay blocks.
void legalise_limit_far_jumps(IrModule *module);

// Moves the test of a `for` or `while` loop to its foot, with a copy before the loop.
// Where the driver is left to unroll, it leaves the loops whose counts may be known.
void legalise_rotate_loops(Optimiser *optimiser, IrFunction *function);
// For SPIR-V, after limiting exits: rotates loops, and hoists what does not change in them.
void legalise_tune_loops(IrModule *module);

// For DXIL: takes the module to the scalar form, by the next two passes, and cleans up after them.
void legalise_to_scalars(IrModule *module);
// Leaves only the intrinsics that a GPU has instructions for, and those that scalarising takes
// apart: `dot`, `any`, `all` and the ops of matrices.
void legalise_expand_intrinsics(Optimiser *optimiser, IrFunction *function);
// Leaves the lanes that nothing uses to the removal of dead code.
void legalise_scalarise(Optimiser *optimiser);

#endif
