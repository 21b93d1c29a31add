// Writes the IR as WGSL.
#ifndef UMBER_WGSL_WRITE_H
#define UMBER_WGSL_WRITE_H

#include "ir/ir.h"

// Takes a module in the legal form, and changes it. The text is in the job's arena, and is followed
// by a null. What WGSL cannot express is a fatal error.
Str wgsl_write(IrModule *module);

#endif
