// The SPIR-V writer: from the IR to a module for Vulkan.
#ifndef UMBER_SPIRV_WRITE_WRITE_H
#define UMBER_SPIRV_WRITE_WRITE_H

#include "ir/ir.h"

// Takes a module in the legal form, and first runs on it the passes that SPIR-V needs. The words
// are in the job's arena. Returns false after a located error.
bool spirv_write(IrModule *module, const CompileOptions *options, Words *out);

#endif
