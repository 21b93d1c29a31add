// Reflection as an output of a call.
#ifndef UMBER_DRIVER_REFLECTION_H
#define UMBER_DRIVER_REFLECTION_H

#include "driver/call.h"
#include "wgsl/write.h"

// Gives the result the model of a binary, and its JSON as an output. For WGSL, the binary is the
// same shader as SPIR-V; otherwise `wgsl` is null.
void driver_add_reflection(UmberResult *result, Str binary, const WgslInterface *wgsl,
                           const char *path);

#endif
