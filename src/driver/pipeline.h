// The part of a compile that follows a front end.
#ifndef UMBER_DRIVER_PIPELINE_H
#define UMBER_DRIVER_PIPELINE_H

#include "driver/arguments.h"
#include "ir/ir.h"

// Optimises the module and writes it for its target, in the job's arena. After an error the result
// does not matter.
Str driver_compile_module(const Request *request, IrModule *module);

#endif
