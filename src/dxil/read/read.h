// Reads any DXIL container back: dxc's, or ours.
#ifndef UMBER_DXIL_READ_READ_H
#define UMBER_DXIL_READ_READ_H

#include "dxil/container/container.h"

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

// A tuple of metadata. Each of these is a job_fatal if the operand is absent or of another kind.
typedef struct DxilTuple {
    const BcModule *module;
    const BcNode *nodes;
    uint32_t count;
} DxilTuple;

// Empty if there is none.
DxilTuple dxil_named_tuple(const BcModule *module, const char *name);
// Null gives an empty one.
DxilTuple dxil_tuple_at(DxilTuple tuple, uint32_t index);
BcValue dxil_value_at(DxilTuple tuple, uint32_t index);
uint32_t dxil_number_at(DxilTuple tuple, uint32_t index);
Atom dxil_string_at(DxilTuple tuple, uint32_t index);
// In a list of tags and values: the index of the tag's value, or 0.
uint32_t dxil_find_tag(DxilTuple tuple, uint32_t tag);

#endif
