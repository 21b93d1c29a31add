// The ways of packing data in a buffer, as arithmetic on sizes and alignments. Layouts, sizeof and
// the reflection of structured buffers all compute with these.
#ifndef UMBER_INTERFACE_PACKING_H
#define UMBER_INTERFACE_PACKING_H

#include "target/options.h"

typedef enum Packing {
    PACKING_STD140,
    PACKING_STD430,
    PACKING_RELAXED_140,
    PACKING_RELAXED_430,
    PACKING_SCALAR,
    PACKING_CBUFFER,    // Direct3D's
    PACKING_STRUCTURED, // Direct3D's, and C's
    PACKING_RAW,        // the same, in a buffer that has no memory type to suit
    PACKING_COUNT
} Packing;

enum { PACKING_ROW_BYTES = 16 }; // of a cbuffer's register, and of std140's smallest element

// The room that a type takes, in bytes.
typedef struct Extent {
    uint32_t size, alignment;
} Extent;

Packing packing_of_constants(const CompileOptions *options);
Packing packing_of_storage(const CompileOptions *options);

Extent packing_vector(Packing packing, uint32_t scalar_bytes, uint32_t lanes);
uint32_t packing_stride(Packing packing, Extent element);
Extent packing_array(Packing packing, Extent element, uint32_t count);
// Where a member goes if the one before it ends at `end`. `lane_bytes` is the size of its scalar
// if it is a vector, and otherwise 0.
uint32_t packing_offset(Packing packing, uint32_t end, Extent member, uint32_t lane_bytes);
// `members` says where the last member ends, and the largest alignment of any.
Extent packing_struct(Packing packing, Extent members);
// Adds a member to those of a struct in a structured buffer, and returns its offset.
uint32_t packing_append(Extent *members, Extent member);

#endif
