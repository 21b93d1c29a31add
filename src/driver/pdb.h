// Makes a shader's PDB.
#ifndef UMBER_DRIVER_PDB_H
#define UMBER_DRIVER_PDB_H

#include "driver/arguments.h"

// Adds the output, and returns its bytes. The shader is a new one with a debug module, or else one
// from -dumpbin, for which it is a job_fatal to hold no debug information.
Str driver_add_pdb(UmberResult *result, const Request *request, const Shader *shader);

#endif
