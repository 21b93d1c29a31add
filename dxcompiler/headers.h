// What compiles have learnt of headers, kept for the next. Any number of threads may share it.
#ifndef UMBER_DXCOMPILER_HEADERS_H
#define UMBER_DXCOMPILER_HEADERS_H

#include "object.h"

// One of umber's caches, which only grows. When it is too large another takes its place, and it
// lasts until the compiles that have it are done.
typedef struct Generation {
    Object object;
    UmberCache *cache;
} Generation;

// All zeros is empty.
typedef struct Headers {
    atomic_bool is_locked;
    Generation *current;
} Headers;

// Many engines make a compiler for each shader, so all compilers that use malloc share these. They
// are freed when the library is unloaded.
Headers *headers_shared(void);

// Returns a reference, or null when there is no memory.
Generation *headers_take(Headers *headers, Heap *heap);
void headers_forget(Headers *headers);

#endif
