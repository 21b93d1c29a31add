// The LLVM types of resources, for their records and for the annotations that describe them.
#ifndef UMBER_DXIL_WRITE_DECLARED_TYPES_H
#define UMBER_DXIL_WRITE_DECLARED_TYPES_H

#include "dxil/write/writer.h"

// What is left when all arrays are taken off.
const IrSourceType *dxil_innermost(const IrSourceType *type);
// Whether the LLVM struct has a member for the field. It has none for a resource, for an empty
// base, or for a bit-field but the first in its word.
bool dxil_is_member(const IrSourceField *field);
// The struct that stands for a resource that is used, or for one element of an array of them.
const BcType *dxil_resource_struct(Writer *w, const IrGlobal *global);
// Whether such a struct has the host's layout in place of its own.
bool dxil_is_respelt(const Writer *w, const BcType *type);

#endif
