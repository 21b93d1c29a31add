// Types as the source declares them. An IrType says only what code needs; these keep what layouts,
// reflection and debuggers need too: bool, float1x4, enums, bit-fields, bases and whole names.
#ifndef UMBER_IR_SOURCE_TYPE_H
#define UMBER_IR_SOURCE_TYPE_H

#include "ir/type.h"

typedef struct IrSourceType IrSourceType;

typedef enum IrSourceKind {
    IR_SOURCE_SCALAR,
    IR_SOURCE_VECTOR,
    IR_SOURCE_MATRIX,
    IR_SOURCE_ENUM,
    IR_SOURCE_ARRAY,
    IR_SOURCE_STRUCT,
    IR_SOURCE_POINTER, // a device address
    IR_SOURCE_OPAQUE,  // inline SPIR-V that states its size
    IR_SOURCE_OBJECT,  // a resource, or anything else that no buffer can hold
} IrSourceKind;

typedef struct IrSourceField {
    const IrSourceType *type;
    Atom name, full_name; // those of $Globals have their namespaces
    SourceLoc loc;
    uint32_t member; // its position in the IR's struct, which bit-fields share
    uint32_t offset; // where the source puts it, or IR_UNASSIGNED
    bool may_overlap;
    bool is_base; // the struct derives from it
    uint8_t bit_width, bit_offset;
    uint8_t word_scalar; // of a bit-field: the IrScalar of the member that holds it
    IrOpaqueList decorations;
} IrSourceField;

struct IrSourceType {
    uint8_t kind;                // IrSourceKind
    uint8_t scalar;              // IrScalar: of a scalar, vector or matrix, or beneath an enum
    uint16_t rows, columns;      // a vector is one row, and a scalar or an enum one of each
    bool is_row_major;           // of a matrix, with flags and pragmas applied
    bool is_empty;               // an array of length 0, as against one that is unsized
    bool has_no_sign;            // an enum that is an int in code, and a uint in reflection
    uint32_t count;              // of an array's elements, or a struct's fields
    const IrSourceType *element; // of an array, a pointer or an object
    // Of a struct, an enum or an object: `Pair`, and `geometry::Pair<vector<float, 3> >`.
    Atom name, full_name;
    SourceLoc loc;
    const IrType *value; // what code holds it as, if a debugger is told of it

    // A struct's.
    uint32_t number; // dense, among structs
    uint32_t member_count;
    const IrSourceField *fields;
    bool is_complete;
    bool is_class;   // and not `struct`
    bool is_block;   // its fields are the variables of a cbuffer or a tbuffer
    bool is_globals; // or the uniforms that are in none

    // An opaque type's.
    const IrType *opaque;
    uint32_t size, alignment;
};

#endif
