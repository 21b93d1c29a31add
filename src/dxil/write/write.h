// From the IR to a DXIL container.
#ifndef UMBER_DXIL_WRITE_WRITE_H
#define UMBER_DXIL_WRITE_WRITE_H

#include "ir/ir.h"

// Takes a module in the scalar form. Unless the options say not to, the result has been checked and
// is signed. `root_signature` is serialised, and if it is not empty, it overrides the entry
// point's own. After an error the result does not matter.
// Unless `unstripped` is null, it gets an unsigned container to describe the shader from, with what
// the -Qstrip flags leave out.
Str dxil_write(IrModule *module, Str root_signature, Str *unstripped);

#endif
