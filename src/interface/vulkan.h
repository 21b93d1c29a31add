// Vulkan's interface: descriptors' sets and bindings, and the locations of stage variables. Every
// declaration takes part, whether or not it is used, so the front end asks for them.
#ifndef UMBER_INTERFACE_VULKAN_H
#define UMBER_INTERFACE_VULKAN_H

#include "ir/ir.h"

// One declaration's claim on bindings, or that of a buffer's hidden counter.
typedef struct BindingClaim {
    Atom name;
    SourceLoc loc;
    uint32_t first_global, global_count; // a struct of resources has several
    uint32_t set;
    bool has_binding; // the source gives it
    uint32_t binding;
    // From its register, which is 0 and IR_UNASSIGNED where the source gives none.
    char register_class;
    uint32_t register_number, register_space;
    bool is_counter, is_struct, is_globals;
    bool is_shifted; // by -fvk-auto-shift-bindings
    bool is_bound;
} BindingClaim;

// Binds the claims' globals, and the module's heaps. `counts_in_heap` says whether the counter of a
// buffer in a heap is used.
void vulkan_assign_bindings(IrModule *module, BindingClaim *claims, uint32_t count,
                            bool counts_in_heap);

// One stage variable's claim on locations.
typedef struct LocationClaim {
    IrGlobal *global;
    SourceLoc loc;
    // What gives it `location`, or null. The fields of a struct that has one share it, and follow
    // one another.
    const void *giver;
    uint32_t location;
} LocationClaim;

// The locations that a value of the type takes.
uint32_t vulkan_location_count(const IrType *type);
// For all the inputs of a stage, or all its outputs. It reorders the claims.
void vulkan_assign_locations(IrModule *module, Stage stage, LocationClaim *claims, uint32_t count);

// False where dxc surely removes the resources that no code uses.
static inline bool vulkan_may_keep_unused(const IrModule *module) {
    return module->opaque_extensions.count > 0 || module->options->ieee_strict ||
           module->options->denorm != DENORM_ANY;
}

#endif
