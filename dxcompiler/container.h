// A container's parts, for the classes that take one.
#ifndef UMBER_DXCOMPILER_CONTAINER_H
#define UMBER_DXCOMPILER_CONTAINER_H

#include "blob.h"

// All zeros is closed.
typedef struct Container {
    UmberResult *parts;
    DxcBuffer bytes; // the start of those given, or else a PDB's container, which `parts` holds
    bool is_from_pdb;
    uint32_t part_count;
} Container;

// Takes a container or a PDB, whose bytes must outlast it. Anything else is E_INVALIDARG, and
// leaves it closed.
HRESULT container_open(Heap *heap, DxcBuffer bytes, Container *container);
void container_close(Container *container);

// A part's tag, as the number that clients know it by.
uint32_t container_kind(const char *tag);
// The index of the first such part, or else `part_count`.
uint32_t container_find(const Container *container, uint32_t kind);

#endif
