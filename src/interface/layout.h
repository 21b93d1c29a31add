// Memory types: the offsets and strides that a packing gives to the source's types.
#ifndef UMBER_INTERFACE_LAYOUT_H
#define UMBER_INTERFACE_LAYOUT_H

#include "base/pointer_map.h"
#include "interface/packing.h"
#include "ir/ir.h"

typedef struct Layout {
    const IrType *type;
    Extent extent;
} Layout;

// All zeros but for `module` is an empty one. It makes each struct's memory types once.
typedef struct Layouts {
    IrModule *module;
    SourceLoc loc;      // where to report an array that is too large
    PointerMap structs; // from a struct's number and a Packing, to its Layout
} Layouts;

Layout layout_of(Layouts *layouts, const IrSourceType *type, Packing packing);
// Within the limit that this holds a size to, no sum of an offset and a size can overflow.
void layout_check_size(Job *job, uint64_t size, SourceLoc loc);

#endif
