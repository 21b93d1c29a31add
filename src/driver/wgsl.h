// The pipeline from SPIR-V to WGSL.
#ifndef UMBER_DRIVER_WGSL_H
#define UMBER_DRIVER_WGSL_H

#include "base/job.h"
#include "target/options.h"

// Returns the text, in the job's arena. After an error the result does not matter.
Str driver_translate_to_wgsl(Job *job, Str binary, VulkanSlot push_constants);

#endif
