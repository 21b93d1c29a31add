// Reads any DXIL container back: dxc's, or ours.
#ifndef UMBER_DXIL_READ_READ_H
#define UMBER_DXIL_READ_READ_H

#include "dxil/container/container.h"
#include "dxil/read/tuple.h"

typedef struct DxilContainer {
    Str bytes;
    DxilParts parts;
    DxilProgram *program; // null if there is no DXIL part, as in a root signature's container
} DxilContainer;

// Keeps `bytes`. Whatever is malformed is a job_fatal.
DxilContainer dxil_read(Job *job, Str bytes);
// dxc takes the names of resources out of the DXIL part. This gives them back from the STAT part,
// and returns that part's program, which also describes the buffers' members; null if there is
// none.
const DxilProgram *dxil_read_reflection(Job *job, const DxilContainer *container);

// Appends the listing of `dxc -dumpbin`.
void dxil_list(Job *job, const DxilContainer *container, Text *out);

#endif
