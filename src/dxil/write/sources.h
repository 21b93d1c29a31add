// The debug module as a part, with or without what it was compiled from.
#ifndef UMBER_DXIL_WRITE_SOURCES_H
#define UMBER_DXIL_WRITE_SOURCES_H

#include "dxil/container/container.h"
#include "target/options.h"

// Each is empty if the options have no use for it.
typedef struct DxilDebugParts {
    Str with_sources; // to embed, and to hash for -Zss
    Str for_pdb;
} DxilDebugParts;

// The program's module must have its debug information. It is left as it was.
DxilDebugParts dxil_debug_parts(const DxilProgram *program, const CompileOptions *options);

#endif
