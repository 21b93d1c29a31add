// A PDB that has been read, with its arguments in the lists that IDxcPdbUtils has.
#ifndef UMBER_DXCOMPILER_PDB_H
#define UMBER_DXCOMPILER_PDB_H

#include "blob.h"
#include "words.h"

typedef enum PdbList {
    PDB_ARGUMENTS, // all of them, as on a command line
    PDB_FLAGS,     // those without -E, -T and -D
    PDB_DEFINES,
    PDB_LIST_COUNT
} PdbList;

// It is an object, so that what is handed out can keep it.
typedef struct Pdb {
    Object object;
    IDxcBlob *blob;
    UmberResult *result;
    const UmberPdb *facts;
    Words lists[PDB_LIST_COUNT]; // UTF-8
} Pdb;

// `*pdb` is null after a failure.
HRESULT pdb_read(Heap *heap, IDxcBlob *blob, Pdb **pdb);

#endif
