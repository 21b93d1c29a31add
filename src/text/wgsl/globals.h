// The module's variables: how the code uses each, and how WGSL declares it.
#ifndef UMBER_TEXT_WGSL_GLOBALS_H
#define UMBER_TEXT_WGSL_GLOBALS_H

#include "text/wgsl/types.h"

typedef enum Use {
    USE_ANY = 1 << 0,
    USE_IN_CALLEE = 1 << 1,
    USE_READ = 1 << 2,
    USE_WRITTEN = 1 << 3,
    USE_ATOMIC = 1 << 4,
    USE_COMPARED = 1 << 5, // a texture or sampler, with a reference value
    USE_SAMPLED = 1 << 6,  // likewise, without
    USE_COUNTER = 1 << 7,
} Use;

// How WGSL declares a type so that it has the offsets, strides and atomics that it needs.
typedef struct Layout {
    const char *name;
    uint32_t size, alignment;
    bool is_plain;  // it is the type of the value itself
    bool is_padded; // each element, column or row is wrapped in a struct that gives the stride
    const struct Layout **parts; // a struct's members, or else one for every element
} Layout;

enum { ENTRY_MASK_BITS = 64 };

typedef struct Global {
    uint32_t uses;                  // Use bits
    const Words *last_list;         // the list of globals that it was last added to
    const IrEntryPoint *last_entry; // that was last found to use it
    uint64_t entry_mask; // a bit for each entry point that uses it, modulo ENTRY_MASK_BITS
    const char *name;
    const char *samplers[2]; // without comparison, and with
    const char *counter;
    const char *format;   // of a storage texture
    const Layout *layout; // of a buffer or of workgroup memory
    bool is_words;        // no WGSL type has its layout, so it is an array of words
} Global;

static inline Global *wgsl_global(const Printer *printer, const IrGlobal *global) {
    return &wgsl_of(printer)->globals[ir_value_index(global->value)];
}

// Names the integers that one member holds, where `structure` is the innermost struct around them
// in the global, or null if there is none.
static inline uint64_t wgsl_atomic_key(const IrGlobal *global, const IrType *structure,
                                       uint32_t member) {
    return (uint64_t)ir_value_index(global->value) << 40 ^
           (structure ? (uint64_t)(structure->id + 1) << 16 ^ member : 0);
}

// usage.c
void wgsl_find_uses(Printer *printer);

// globals.c
void wgsl_declare_globals(Printer *printer);
const IrType *wgsl_contents(const IrGlobal *global);
IrSpace wgsl_space(const Printer *printer, const IrGlobal *global);

// layout.c. Null if no WGSL type has the layout.
const Layout *wgsl_lay_out(Printer *printer, const IrGlobal *global);
// The bytes that a memory type covers, without any unsized array.
uint32_t wgsl_extent(Printer *printer, const IrType *type);

// textures.c
const char *wgsl_texture_type(Printer *printer, const IrGlobal *global);
// formats.c. The arguments of a storage texture's type.
const char *wgsl_format_and_access(Printer *printer, const IrGlobal *global);

#endif
