// The pipeline from SPIR-V to WGSL.
#include "driver/wgsl.h"

#include "opt/opt.h"
#include "spirv/read/read.h"
#include "spirv/val/val.h"
#include "wgsl/write.h"

Str driver_translate_to_wgsl(Job *job, Str binary, VulkanSlot push_constants) {
    // The writer reproduces any layout, so none is refused.
    const SpirvValidation validation = {.relaxations = SPIRV_RELAX_BEFORE_LEGALISATION |
                                                       SPIRV_RELAX_ANY_LAYOUT,
                                        .forbids_recursion = true,
                                        .is_quiet = true};
    SpirvModule spirv;
    if (!spirv_parse(job, binary.data, binary.length, SPIRV_PARSE_STRICT, &spirv) ||
        !spirv_validate(job, &spirv, &validation))
        return STR("");
    // With no optimisation level, floating-point arithmetic stays exactly as it is.
    const CompileOptions options = {.target = &target_wgsl,
                                    .vulkan.push_constants = push_constants};
    IrModule *module = spirv_read(job, &spirv, &options);
    return opt_module(module) ? wgsl_write(module, &(WgslInterface){0}) : STR("");
}
