// Where an input or an output lies among the rows and columns of a Direct3D signature.
#ifndef UMBER_IR_SIGNATURE_H
#define UMBER_IR_SIGNATURE_H

#include "ir/interface.h"

// Whether the global is an array whose index picks a vertex or a primitive, and not a row.
static inline bool ir_has_vertices(const IrGlobal *global) {
    return global->io.rate == IR_RATE_VERTEX || global->io.rate == IR_RATE_PRIMITIVE ||
           global->io.system_value == IR_SV_PRIMITIVE_INDICES;
}

// A count that is too large for any signature may come out smaller, but is still too large.
static inline uint32_t ir_row_count(const IrType *type, IrMatrixShape matrix) {
    if (type->kind == IR_TYPE_ARRAY)
        return min_u32(type->count, UINT8_MAX) *
               min_u32(ir_row_count(type->element, matrix), UINT8_MAX);
    return matrix.rows == 0 ? 1 : matrix.is_row_major ? matrix.rows : matrix.columns;
}

static inline uint32_t ir_column_count(const IrGlobal *global) {
    const IrType *type = ir_innermost(global->type);
    IrMatrixShape matrix = global->io.matrix;
    return matrix.rows == 0 ? type->count : matrix.is_row_major ? matrix.columns : matrix.rows;
}

#endif
