// A client's IMalloc, kept for as long as any of its memory is.
#include "heap.h"

#include <stdatomic.h>
#include <stdlib.h>

struct Heap {
    IMalloc *allocator;
    UmberContext *context;
    atomic_size_t references;
};

void *heap_allocate(Heap *heap, size_t size) {
    return heap ? heap->allocator->methods->Alloc(heap->allocator, size) : malloc(size);
}

void heap_free(Heap *heap, void *memory) {
    if (!heap)
        free(memory);
    else if (memory)
        heap->allocator->methods->Free(heap->allocator, memory);
}

static void *allocate_block(void *heap, size_t size) {
    return heap_allocate(heap, size);
}

static void release_block(void *heap, void *memory, size_t size) {
    (void)size;
    heap_free(heap, memory);
}

Heap *heap_create(IMalloc *allocator) {
    Heap *heap = allocator->methods->Alloc(allocator, sizeof *heap);
    if (!heap)
        return NULL;
    allocator->methods->AddRef(allocator);
    heap->allocator = allocator;
    atomic_init(&heap->references, 1);
    UmberContextInfo info = {sizeof info, allocate_block, release_block, heap};
    heap->context = umber_context_create(&info);
    if (heap->context)
        return heap;
    heap_release(heap);
    return NULL;
}

Heap *heap_retain(Heap *heap) {
    if (heap)
        atomic_fetch_add(&heap->references, 1);
    return heap;
}

void heap_release(Heap *heap) {
    if (!heap || atomic_fetch_sub(&heap->references, 1) > 1)
        return;
    IMalloc *allocator = heap->allocator;
    umber_context_destroy(heap->context);
    allocator->methods->Free(allocator, heap);
    allocator->methods->Release(allocator);
}

UmberContext *heap_context(Heap *heap) {
    return heap ? heap->context : NULL;
}
