// Reads any DXIL container back: dxc's, or ours.
#ifndef UMBER_DXIL_READ_READ_H
#define UMBER_DXIL_READ_READ_H

#include "dxil/container/container.h"
#include "dxil/container/runtime_read.h"
#include "dxil/read/tuple.h"

typedef struct DxilContainer {
    Str bytes;
    DxilParts parts;
    DxilProgram *program; // null if there is no DXIL part, as in a root signature's container
} DxilContainer;

// Keeps `bytes`. Whatever is malformed is a job_fatal.
DxilContainer dxil_read(Job *job, Str bytes);
// dxc takes the names of resources out of the DXIL part. This gives them back from the STAT part.
void dxil_read_reflection(Job *job, const DxilContainer *container);

// A work graph's nodes cannot be read, but reflection can do without them.
typedef enum DxilNodes { DXIL_REFUSE_NODES, DXIL_SKIP_NODES } DxilNodes;
// From a DXIL, ILDB or STAT part.
DxilProgram *dxil_read_program(Job *job, Str part, DxilNodes nodes);

// Whether the bytes start as a container does, or as the bare parts of dxc's reflection do.
bool dxil_is_description(Str bytes);
// Takes either. The program is from the part that says most: STAT, which has no code; or else ILDB,
// or else DXIL.
DxilContainer dxil_read_description(Job *job, Str bytes);
// Of a library.
DxilExports dxil_find_exports(Job *job, const DxilContainer *container);

// Fills in the signatures' usage masks from the code, and prepares for dxil_reads_constants.
void dxil_find_uses(DxilProgram *program);
// Whether the code reads any of these bytes of a constant buffer. An index that is not known counts
// as 0.
bool dxil_reads_constants(const DxilProgram *program, const DxilResource *buffer, uint32_t offset,
                          uint32_t size);

// Appends the listing of `dxc -dumpbin`.
void dxil_list(Job *job, const DxilContainer *container, Text *out);

#endif
