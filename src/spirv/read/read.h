// Reads a Vulkan vertex, fragment or compute module into the IR.
#ifndef UMBER_SPIRV_READ_READ_H
#define UMBER_SPIRV_READ_READ_H

#include "ir/ir.h"
#include "spirv/core/module.h"

// The module must be valid. Gives the source form of what its entry points reach; what the reader
// does not take is a fatal error.
IrModule *spirv_read(Job *job, const SpirvModule *spirv, const CompileOptions *options);

#endif
