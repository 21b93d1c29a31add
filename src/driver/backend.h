// A target as the driver sees it: one row, with its traits, its passes and its writer. Each row is
// in the file that has its name. The flags choose one, and nothing else asks which.
#ifndef UMBER_DRIVER_BACKEND_H
#define UMBER_DRIVER_BACKEND_H

#include "driver/call.h"
#include "ir/ir.h"

// What is asked of a writer, beyond the options.
typedef struct ShaderOrder {
    Str root_signature; // serialised; if it is not empty, it overrides the entry point's own
    bool is_described;  // its reflection or its root signature is wanted too
} ShaderOrder;

// All of it is in the job's arena. After an error it does not matter.
typedef struct Shader {
    Str object;
    // One of these is given if the object does not say all that is to be described.
    Str unstripped;
    const UmberReflection *reflection;
    Str hash, debug_module; // of new DXIL; the second is the ILDB part of its PDB, if it makes one
} Shader;

typedef struct Backend {
    const Target *target;
    bool is_text;       // the object is its own listing
    bool has_container; // with a root signature, a hash and a validator's version
    // These run before and after the optimiser. Either may be null.
    void (*prepare)(IrModule *module), (*legalise)(IrModule *module);
    Shader (*write)(IrModule *module, const ShaderOrder *order);
} Backend;

extern const Backend backend_dxil, backend_spirv, backend_wgsl;

// Takes a module from either front end to a shader. If `stops_at_ir`, the object is the text of the
// optimised IR.
Shader driver_finish_module(const Backend *backend, IrModule *module, const ShaderOrder *order,
                            bool stops_at_ir);

// Gives the result the shader's model, and its JSON as an output.
void driver_add_reflection(UmberResult *result, const Shader *shader, const char *path);

#endif
