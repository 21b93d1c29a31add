// The format of dx.typeAnnotations, which says what the members of LLVM's structs were in HLSL.
//
// It has up to two lists, each a tag and then pairs. A struct's annotation is its size in a
// constant buffer, and then a list of tags and values for each field. Offsets too are those of a
// constant buffer, wherever the struct is.
#ifndef UMBER_DXIL_CONTAINER_ANNOTATION_H
#define UMBER_DXIL_CONTAINER_ANNOTATION_H

enum { DXIL_ANNOTATES_STRUCTS, DXIL_ANNOTATES_FUNCTIONS };

// Of an array, these describe the innermost element.
typedef enum DxilFieldTag {
    DXIL_FIELD_MATRIX = 2,
    DXIL_FIELD_OFFSET = 3,
    DXIL_FIELD_NAME = 6,
    DXIL_FIELD_COMPONENT = 7,
    DXIL_FIELD_IS_USED = 9,
    DXIL_FIELD_RESOURCE = 10,
    DXIL_FIELD_BIT_FIELDS = 11, // a field's annotation for each, from the lowest bit up
    DXIL_FIELD_BIT_COUNT = 12,
    DXIL_FIELD_LANES = 13
} DxilFieldTag;

// The operands of DXIL_FIELD_MATRIX, and the values of the last.
enum { DXIL_MATRIX_ROWS, DXIL_MATRIX_COLUMNS, DXIL_MATRIX_ORDER };
enum { DXIL_ROW_MAJOR = 1, DXIL_COLUMN_MAJOR };

#endif
