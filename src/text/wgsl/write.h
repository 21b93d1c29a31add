// Writes the IR as WGSL.
#ifndef UMBER_TEXT_WGSL_WRITE_H
#define UMBER_TEXT_WGSL_WRITE_H

#include "ir/ir.h"

enum { WGSL_MAX_PARAMETERS = 255 };
enum { WGSL_MAX_BINDINGS = 1000 }; // in one group, by WebGPU's default limit

// Whether it is NAME=FORMAT, with the name of a texel format.
bool wgsl_is_format_choice(const char *text);

// Before opt_module: keeps the functions that WGSL can express from being inlined.
void wgsl_keep_functions(IrModule *module);
// After opt_module: refuses the entry points that WGSL has nothing for, and runs its passes.
void wgsl_legalise(IrModule *module);

typedef enum WgslRole { WGSL_RESOURCE, WGSL_SAMPLER, WGSL_COUNTER, WGSL_PUSH_CONSTANTS } WgslRole;

// A `var` that has a binding, and the part of the source's variable that it is.
typedef struct WgslBinding {
    WgslRole role;
    const char *source_name;
    uint32_t group, source_binding, binding;
    const char *format; // of a storage texture; otherwise null
} WgslBinding;

// Where the text differs from the same module as SPIR-V, for reflection.
typedef struct WgslInterface {
    VEC(WgslBinding) bindings;
    StringList entry_points; // their names, in the module's order
} WgslInterface;

// After wgsl_legalise. The text and the interface are in the job's arena, and the text is followed
// by a null. What WGSL cannot express is a fatal error.
Str wgsl_write(IrModule *module, WgslInterface *interface);

#endif
