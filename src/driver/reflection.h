// Reflection's end of the pipeline.
#ifndef UMBER_DRIVER_REFLECTION_H
#define UMBER_DRIVER_REFLECTION_H

#include "driver/call.h"

// Gives the result the model of a SPIR-V module or a DXIL container, and its JSON as an output.
// `target` replaces the binary's own unless it is null.
void driver_add_reflection(UmberResult *result, Str binary, const char *target, const char *path);

#endif
