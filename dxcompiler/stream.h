// A blob as a stream that can only be read.
#ifndef UMBER_DXCOMPILER_STREAM_H
#define UMBER_DXCOMPILER_STREAM_H

#include "blob.h"

// Keeps the blob. Returns null when there is no memory.
void *stream_create(Heap *heap, IDxcBlob *blob);

#endif
