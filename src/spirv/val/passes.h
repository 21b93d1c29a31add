// The validator's passes and their parts. validate.c runs them in this order.
#ifndef UMBER_SPIRV_VAL_PASSES_H
#define UMBER_SPIRV_VAL_PASSES_H

#include "spirv/val/validator.h"

// First, what the module declares.
void spirv_read_capabilities(Validator *v);
void spirv_read_structure(Validator *v);
void spirv_read_decoration(Validator *v);
void spirv_read_mode_setting(Validator *v);

// Then the current instruction, whatever its kind.
void spirv_check_opcode_needs(Validator *v);
void spirv_check_enumerant(Validator *v, SpirvKind kind, uint32_t value);
void spirv_check_operands(Validator *v);
void spirv_check_shape(Validator *v, uint32_t opcode, uint32_t first_word);
void spirv_check_pointer_operand(Validator *v, const Type *pointer);
void spirv_check_pointer_result(Validator *v);

// The current instruction, by its kind.
void spirv_check_type(Validator *v);
void spirv_check_image_type(Validator *v, const Type *type);
void spirv_check_constant(Validator *v);
void spirv_check_arithmetic(Validator *v);
void spirv_check_mixed_dot(Validator *v);
void spirv_check_conversion(Validator *v);
void spirv_check_composite(Validator *v);
void spirv_check_constituents(Validator *v);
void spirv_check_variable(Validator *v);
void spirv_check_memory(Validator *v);
void spirv_check_image(Validator *v);
void spirv_check_atomic(Validator *v);
void spirv_check_barrier(Validator *v);
void spirv_check_group(Validator *v);
void spirv_check_control(Validator *v);
void spirv_check_function(Validator *v);
void spirv_check_flow(Validator *v);
void spirv_check_cooperative(Validator *v);
void spirv_check_matrix_array(Validator *v);
void spirv_check_tensor(Validator *v);
void spirv_check_tensor_constituents(Validator *v);
void spirv_check_graph(Validator *v);
void spirv_note_mesh_counts(Validator *v);
void spirv_check_import(Validator *v);
void spirv_check_extended(Validator *v);
void spirv_check_glsl_shape(Validator *v);
void spirv_check_debug_info(Validator *v, uint32_t version);
void spirv_check_graph_debug_info(Validator *v);
void spirv_check_clspv(Validator *v, uint32_t version);

// Last, the whole.
void spirv_check_decorations(Validator *v);
void spirv_check_built_in_declaration(Validator *v, const Decoration *decoration);
void spirv_check_entry_points(Validator *v);
void spirv_check_modes(Validator *v, const EntryPoint *entry);
void spirv_check_interface(Validator *v, const EntryPoint *entry);
void spirv_check_built_ins(Validator *v, const Instruction *object, const EntryPoint *entry,
                           bool is_used);
void spirv_check_graph_entry_points(Validator *v);
void spirv_check_layouts(Validator *v);
void spirv_check_variable_pointers(Validator *v);
void spirv_warn_of_unchecked(Validator *v);

#endif
