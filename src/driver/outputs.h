// What a compile writes, and where.
#ifndef UMBER_DRIVER_OUTPUTS_H
#define UMBER_DRIVER_OUTPUTS_H

#include "driver/arguments.h"

// Fills in the default paths, and clears those of outputs that will not be made.
void driver_settle_paths(Job *job, Request *request, bool lists_by_default);
// Adds each output that has a path. For contents it has the command line, which tells it from
// another job's.
void driver_add_planned_outputs(UmberResult *result, const Request *request);

// Adds all that is made from the compiled shader.
void driver_add_shader_outputs(UmberResult *result, const Request *request, const Shader *shader);

#endif
