// What a pointer or a handle of the IR refers to in WGSL.
#ifndef UMBER_TEXT_WGSL_MEMORY_H
#define UMBER_TEXT_WGSL_MEMORY_H

#include "text/wgsl/globals.h"

typedef struct Reference {
    const IrType *type;
    const IrGlobal *global; // null in a function's own memory
    // In a global that is an array of words, this is the variable part of the offset, or null.
    const char *text;
    const Layout *layout; // null where it is plain
    const char *column;   // in a row-major matrix, `text` is the matrix and this is the column
    uint32_t offset, lane_stride; // in an array of words, in bytes
} Reference;

// The word that holds a scalar whose memory is declared with another type: bare words, or atomics.
typedef struct Cell {
    const char *text;
    IrScalar scalar;
    bool is_atomic;
} Cell;

Reference wgsl_reference(Printer *printer, IrValue pointer);
void wgsl_define_reference(Printer *printer, IrValue pointer, Reference reference);
Cell wgsl_cell_at(Printer *printer, const Reference *reference);
const char *wgsl_reinterpret(Printer *printer, const char *text, IrScalar from, IrScalar to);

#endif
