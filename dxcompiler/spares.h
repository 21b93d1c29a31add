// The large blocks that compiles have finished with, kept for the next. malloc would give them back
// to the system, and touching new pages is a tenth of a compile.
#ifndef UMBER_DXCOMPILER_SPARES_H
#define UMBER_DXCOMPILER_SPARES_H

#include "heap.h"
#include "lock.h"

enum { MAX_SPARES = 128 };

typedef struct Spare {
    void *memory;
    size_t size;
} Spare;

typedef struct Spares {
    Heap *heap;
    UmberContext *context; // allocates from these
    Lock lock;
    Spare items[MAX_SPARES]; // the oldest first
    size_t count, total_size;
} Spares;

// Takes all zeros, which must not move afterwards. Returns false when there is no memory.
bool spares_start(Spares *spares, Heap *heap);
void spares_destroy(Spares *spares);

#endif
