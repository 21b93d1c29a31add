// A compile or a listing, whichever interface asked for it.
#ifndef UMBER_DXCOMPILER_COMPILE_H
#define UMBER_DXCOMPILER_COMPILE_H

#include "result.h"
#include "words.h"
#include "workspace.h"

typedef struct Order {
    DxcBuffer source;
    const char *name; // of the source, unless the arguments have one; may be null
    const Words *arguments;
    IDxcIncludeHandler *handler; // may be null
    bool takes_pdb;              // so -Zi alone embeds nothing
} Order;

// Both return null, or an incomplete result, when there is no memory.
Result *compile_source(Heap *heap, Workspace *workspace, const Order *order);
Result *compile_listing(Heap *heap, DxcBuffer shader);

#endif
