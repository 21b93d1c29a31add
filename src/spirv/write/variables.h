// Declares the variables at module scope, and says what each global becomes.
#ifndef UMBER_SPIRV_WRITE_VARIABLES_H
#define UMBER_SPIRV_WRITE_VARIABLES_H

#include "spirv/write/types.h"

typedef enum VariableRole { ROLE_ITSELF, ROLE_COUNTER } VariableRole;

// The index in Writer.variables. `element` matters in a flattened array alone.
uint32_t spirv_variable(Writer *writer, const IrGlobal *global, VariableRole role,
                        uint32_t element);
uint32_t spirv_helper_lane_variable(Writer *writer);
// Notes that the current function uses the variable, and returns its id.
SpirvId spirv_use_variable(Writer *writer, uint32_t index);
void spirv_decorate_storage(Writer *writer, SpirvId variable, const IrType *type);
// What one element of a global in IR_SPACE_HANDLE is declared as, and where.
SpirvId spirv_descriptor_type(Writer *writer, const IrGlobal *global);
SpvStorageClass spirv_descriptor_storage(const Writer *writer, const IrGlobal *global);
SpirvId spirv_image_type(Writer *writer, const IrGlobal *global);
IrScalar spirv_sampled_scalar(const IrType *texture);
bool spirv_is_combined(const IrGlobal *global);
bool spirv_is_flattened(const Writer *writer, const IrGlobal *global);
// How many descriptors a resource, or an array of them, takes; 0 if it is unsized.
uint32_t spirv_descriptor_count(const IrType *type);
// The type that part of a global is declared with.
const IrType *spirv_declared_type(Writer *writer, const IrGlobal *global, const IrType *part);
bool spirv_is_volatile(SpvBuiltIn built_in, Stage stage);
// Whether a volatile built-in has the decoration. Otherwise each load of it is marked.
bool spirv_decorates_volatile(const Writer *writer, SpvBuiltIn built_in);
// Whether the function's own code reads a built-in that is volatile in this ray tracing stage.
bool spirv_reads_volatile(const Writer *writer, const IrFunction *function, Stage stage);
// The built-in that a global is, also where inline SPIR-V says so; or NO_BUILT_IN.
SpvBuiltIn spirv_built_in(const Writer *writer, const IrGlobal *global);
// Declares what is kept although no code uses it, and links buffers to their counters.
void spirv_finish_variables(Writer *writer);

#endif
