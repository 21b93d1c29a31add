// What compiles leave for the next: what they have learnt of headers, and their memory. Any number
// of threads may share it.
#ifndef UMBER_DXCOMPILER_WORKSPACE_H
#define UMBER_DXCOMPILER_WORKSPACE_H

#include "object.h"
#include "spares.h"

// Its cache never drops a file. When that is full another generation takes its place, and it lasts
// until the compiles that have it are done.
typedef struct Generation {
    Object object;
    UmberCache *cache;
    Spares spares;
} Generation;

// All zeros is empty.
typedef struct Workspace {
    Lock lock;
    Generation *current;
} Workspace;

// Many engines make a compiler for each shader, so all compilers that use malloc share this one. It
// is emptied when the library is unloaded.
Workspace *workspace_shared(void);

// Returns a reference, or null when there is no memory.
Generation *workspace_take(Workspace *workspace, Heap *heap);
void workspace_empty(Workspace *workspace);

#endif
