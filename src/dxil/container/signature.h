// An entry point's signatures: its inputs and outputs, packed into rows of four columns.
#ifndef UMBER_DXIL_CONTAINER_SIGNATURE_H
#define UMBER_DXIL_CONTAINER_SIGNATURE_H

#include "dxil/bitcode/operations.h"
#include "dxil/container/resource.h"
#include "interface/semantics.h"

enum { DXIL_MAX_ROWS = 32, DXIL_MAX_STREAMS = 4 };

typedef enum DxilInterpolation {
    DXIL_INTERPOLATE_UNDEFINED,
    DXIL_INTERPOLATE_CONSTANT,
    DXIL_INTERPOLATE_LINEAR,
    DXIL_INTERPOLATE_CENTROID,
    DXIL_INTERPOLATE_NO_PERSPECTIVE,
    DXIL_INTERPOLATE_NO_PERSPECTIVE_CENTROID,
    DXIL_INTERPOLATE_SAMPLE,
    DXIL_INTERPOLATE_NO_PERSPECTIVE_SAMPLE,
    DXIL_INTERPOLATE_COUNT
} DxilInterpolation;

static inline bool dxil_is_interpolated(DxilInterpolation mode) {
    return mode != DXIL_INTERPOLATE_UNDEFINED && mode != DXIL_INTERPOLATE_CONSTANT;
}

static inline bool dxil_is_depth(Semantic semantic) {
    return semantic == SEMANTIC_DEPTH || semantic == SEMANTIC_DEPTH_LESS_EQUAL ||
           semantic == SEMANTIC_DEPTH_GREATER_EQUAL;
}

typedef struct DxilElement {
    Atom name;
    SourceLoc loc;
    const uint32_t *indices;  // a semantic index for each row
    uint32_t rows, start_row; // the start is DXIL_UNBOUND if it is not packed
    uint8_t columns, start_column;
    uint8_t component;     // DxilComponent
    uint8_t semantic;      // Semantic
    uint8_t interpolation; // DxilInterpolation
    uint8_t stream;
    uint8_t dynamic_mask, usage_mask; // of its own columns: indexed at run time; read or written
} DxilElement;

// The tags of an element's properties in metadata.
enum { DXIL_ELEMENT_STREAM, DXIL_ELEMENT_DYNAMIC_MASK = 2, DXIL_ELEMENT_USAGE_MASK };

typedef VEC(DxilElement) DxilSignature;

// The third holds patch constants, or a mesh shader's primitives.
typedef enum DxilSignatureKind {
    DXIL_INPUTS,
    DXIL_OUTPUTS,
    DXIL_PATCH,
    DXIL_SIGNATURE_COUNT
} DxilSignatureKind;

Point dxil_signature_point(Stage stage, DxilSignatureKind kind);
// The rows that a signature's packed elements of one stream reach to.
uint32_t dxil_signature_rows(const DxilSignature *signature, uint32_t stream);
// Null if the signature has no such element.
const DxilElement *dxil_find_element(const DxilSignature *signature, Semantic semantic);
// Which signature an operation reads or writes an element of; DXIL_SIGNATURE_COUNT for none. The
// element, row and column are the call's first three arguments.
DxilSignatureKind dxil_signature_of(DxilOp op, Stage stage);

#endif
