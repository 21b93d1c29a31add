// The file around a shader's debug information: an MSF 7.00 file whose stream 5 is a container.
#ifndef UMBER_DXIL_CONTAINER_PDB_H
#define UMBER_DXIL_CONTAINER_PDB_H

#include "dxil/container/container.h"

typedef struct DxilPdb {
    Str digest; // of the shader's hash, by which a debugger matches the two
    Str container;
} DxilPdb;

bool dxil_is_pdb(Str bytes);
Str dxil_write_pdb(Arena *arena, DxilPdb pdb);
// Whatever is malformed is a job_fatal. The container is not checked.
DxilPdb dxil_read_pdb(Job *job, Str bytes);

#endif
