// WGSL's types and constants, and its limits on them.
#ifndef UMBER_TEXT_WGSL_TYPES_H
#define UMBER_TEXT_WGSL_TYPES_H

#include "text/wgsl/writer.h"

// What the limits on a struct or an array are about.
typedef struct Measure {
    uint64_t size;    // in bytes, without all of WGSL's padding
    uint32_t depth;   // 0 until it is measured
    uint32_t longest; // of its arrays
    bool is_unsized, has_halves;
} Measure;

typedef struct TypeNotes {
    const char *name;
    Measure measure;
    uint32_t extent; // see wgsl_extent
    bool has_extent;
} TypeNotes;

// In bytes, in memory.
static inline uint32_t wgsl_scalar_size(IrScalar scalar) {
    return scalar == IR_BOOL ? 4 : ir_scalar_bits(scalar) / 8;
}

// types.c
IrScalar wgsl_scalar(IrScalar scalar); // the one that stands for it
bool wgsl_lacks(IrScalar scalar);
void wgsl_check_scalar(Printer *printer, IrScalar scalar); // refuses one that it lacks
const char *wgsl_type(Printer *printer, const IrType *type);
const char *wgsl_lanes_type(Printer *printer, IrScalar scalar, uint32_t lanes);
const char *wgsl_matrix_type(Printer *printer, IrScalar scalar, uint32_t columns, uint32_t rows);
const char *wgsl_array_of(Printer *printer, const char *element, const IrType *array);
// Declares a struct, from a line for each member, and gives its name.
const char *wgsl_declare_struct(Printer *printer, const char *name, Text *members);

// constants.c
Expression wgsl_constant(Printer *printer, IrValue constant);

// limits.c. A value counts as being in IR_SPACE_FUNCTION.
Measure wgsl_check_limits(Printer *printer, const IrType *type, IrSpace space);

#endif
