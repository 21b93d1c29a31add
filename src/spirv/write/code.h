// Writes functions and their instructions.
#ifndef UMBER_SPIRV_WRITE_CODE_H
#define UMBER_SPIRV_WRITE_CODE_H

#include "spirv/write/variables.h"

// function.c
SpirvId spirv_function_id(Writer *writer, const IrFunction *function);
// Writes every function that has been given an id, and those that they call.
void spirv_write_functions(Writer *writer);
void spirv_write_kill_function(Writer *writer);
SpirvId spirv_value_id(Writer *writer, IrValue value);
// The scalar in every lane of a vector that is made of it alone, or IR_NONE.
IrValue spirv_splat_source(const Writer *writer, IrValue value);

static inline SpirvId spirv_operand(Writer *writer, uint32_t index) {
    return spirv_value_id(writer, writer->operands[index]);
}

static inline const IrType *spirv_operand_type(const Writer *writer, uint32_t index) {
    return ir_value_type(writer->module, writer->function, writer->operands[index]);
}

static inline SpirvId spirv_result_type(Writer *writer) {
    return spirv_type_id(writer, writer->instruction->type);
}

// control.c
// Writes the blocks of the current function, whose first block is open.
void spirv_write_body(Writer *writer);
void spirv_open_block(Writer *writer, SpirvId label);

// memory.c
// Writes the pointer or handle that an access, a load of a handle or the like stands for.
SpirvId spirv_write_pointer(Writer *writer, IrValue value);
SpirvId spirv_write_memory_op(Writer *writer);
SpirvId spirv_device_scope(Writer *writer);
void spirv_write_barrier(Writer *writer, uint32_t barrier);
void spirv_mark_non_uniform(Writer *writer, SpirvId id, IrValue source);

// operations.c
// Writes the current instruction, which is not control flow.
SpirvId spirv_write_operation(Writer *writer);
// Reports that SPIR-V lacks the current op.
SpirvId spirv_refuse_op(Writer *writer);
// Emits the instruction with the type and operands that the IR gives it.
SpirvId spirv_emit_plainly(Writer *writer, SpvOpcode opcode);
// Emits the words, which start with the type, and then every operand of the instruction.
SpirvId spirv_emit_after(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count);

// arithmetic.c
// Writes an op that computes a value, or any that is one row of spirv_op_spellings.
SpirvId spirv_write_arithmetic(Writer *writer);
SpirvId spirv_convert(Writer *writer, SpirvId value, IrScalar from, IrScalar to, uint32_t lanes);
SpirvId spirv_splat(Writer *writer, SpirvId value, IrScalar scalar, uint32_t lanes);
// The condition is a scalar.
SpirvId spirv_select(Writer *writer, const IrType *type, SpirvId condition, SpirvId a, SpirvId b);

// images.c
SpirvId spirv_write_image_op(Writer *writer);
SpirvId spirv_write_texel_pointer(Writer *writer, const IrInstruction *instruction);
void spirv_note_derivative(Writer *writer);

// waves.c and rays.c
SpirvId spirv_write_wave_op(Writer *writer);
SpirvId spirv_write_ray_op(Writer *writer);

#endif
