// Declares types and constants, and what inline SPIR-V spells out.
#ifndef UMBER_SPIRV_WRITE_TYPES_H
#define UMBER_SPIRV_WRITE_TYPES_H

#include "spirv/write/emit.h"

// types.c
SpirvId spirv_type_id(Writer *writer, const IrType *type);
SpirvId spirv_void_type(Writer *writer);
// One lane gives the scalar.
SpirvId spirv_vector_type(Writer *writer, IrScalar scalar, uint32_t lanes);
SpirvId spirv_pointer_type(Writer *writer, SpvStorageClass storage, SpirvId pointee);
// Unsized if the count is 0.
SpirvId spirv_array_type(Writer *writer, SpirvId element, uint32_t count, uint32_t stride);
// The struct that a buffer's variable points to. It is a type apart from the IR's struct, which may
// also be nested in others, where a Block cannot. An array is wrapped in one.
SpirvId spirv_block_type(Writer *writer, const IrType *contents, IrSpace space);
SpirvId spirv_counter_type(Writer *writer);
SpvStorageClass spirv_storage_class(const Writer *writer, IrSpace space);
// Whether it is of a minimum-precision scalar, perhaps in arrays.
bool spirv_is_relaxed(const IrType *type);

// constants.c
SpirvId spirv_constant_id(Writer *writer, IrValue constant);
// A scalar, or a vector with the same bits in every lane.
SpirvId spirv_splat_constant(Writer *writer, IrScalar scalar, uint32_t lanes, uint64_t bits);
SpirvId spirv_u32(Writer *writer, uint32_t value);
SpirvId spirv_undefined(Writer *writer, SpirvId type);
void spirv_push_literal(Writer *writer, IrScalar scalar, uint64_t bits);

// inline.c
void spirv_push_opaque_operands(Writer *writer, const IrOpaque *opaque);
bool spirv_opaque_has_ids(const IrOpaque *opaque);
// The ids that decorations name must be defined before what they decorate.
void spirv_declare_operands(Writer *writer, IrOpaqueList decorations);
// `member` is IR_UNASSIGNED for the id itself.
void spirv_decorate_opaque(Writer *writer, SpirvId id, uint32_t member, IrOpaqueList decorations);
SpirvId spirv_write_opaque(Writer *writer);

#endif
