// From the IR to a DXIL container.
#ifndef UMBER_DXIL_WRITE_WRITE_H
#define UMBER_DXIL_WRITE_WRITE_H

#include "ir/ir.h"

typedef struct DxilShader {
    Str container;
    Str hash; // the HASH part, even if the container is for a validator that knows none
    // A container to describe the shader from, with what the -Qstrip flags leave out. It is null
    // unless it was asked for and they left something out.
    Str unstripped;
    Str debug_module; // the ILDB part of its PDB, if the options make one
} DxilShader;

// Takes a module in the scalar form. Unless the options say not to, the result has been checked and
// is signed. `root_signature` is serialised, and if it is not empty, it overrides the entry
// point's own. After an error the result does not matter.
DxilShader dxil_write(IrModule *module, Str root_signature, bool wants_unstripped);

#endif
