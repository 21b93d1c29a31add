// Where objects get their memory: from malloc, or from the IMalloc that DxcCreateInstance2 was
// given. An object passes its heap on to all that it makes.
#ifndef UMBER_DXCOMPILER_HEAP_H
#define UMBER_DXCOMPILER_HEAP_H

#include "abi.h"
#include "umber.h"

// Null stands for malloc.
typedef struct Heap Heap;

// Returns null when there is no memory. The caller has one reference.
Heap *heap_create(IMalloc *allocator);
Heap *heap_retain(Heap *heap);
void heap_release(Heap *heap);

// Returns null when there is no memory.
void *heap_allocate(Heap *heap, size_t size);
// The memory may be null.
void heap_free(Heap *heap, void *memory);

// For calls to umber. Their results must be destroyed while a reference to the heap is held.
UmberContext *heap_context(Heap *heap);

#endif
