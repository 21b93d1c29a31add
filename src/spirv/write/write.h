// The SPIR-V writer: from the IR to a module for Vulkan.
#ifndef UMBER_SPIRV_WRITE_WRITE_H
#define UMBER_SPIRV_WRITE_WRITE_H

#include "ir/ir.h"
#include "spirv/core/module.h"
#include "spirv/core/origins.h"

typedef struct SpirvOutput {
    Words words;
    SpirvOrigins origins;
    bool is_parsed; // `parsed` is what a strict parse of the words gives
    SpirvModule parsed;
} SpirvOutput;

// After opt_module: runs the passes that SPIR-V needs.
void spirv_legalise(IrModule *module);
// After those. The output is in the job's arena. Returns false after a located error.
bool spirv_write(IrModule *module, const CompileOptions *options, SpirvOutput *out);

#endif
