// What a shader was compiled from, which a PDB holds in its SRCI part.
#ifndef UMBER_DXIL_CONTAINER_SOURCES_H
#define UMBER_DXIL_CONTAINER_SOURCES_H

#include "dxil/container/container.h"
#include "target/options.h"

typedef struct DxilSources {
    VEC(UmberSource) files; // the main one first
    ArgumentList arguments;
} DxilSources;

// Those of the job's own compile.
DxilSources dxil_gather_sources(Job *job, const CompileOptions *options);
// Whether its PDB has them in the debug module, and no SRCI part: because the options say so, or
// because that part has only 64 KiB for paths.
bool dxil_keeps_sources_in_module(const DxilSources *sources, const CompileOptions *options);

Str dxil_sources_part(Arena *arena, const DxilSources *sources);
// Copies what it keeps. Whatever is malformed is a job_fatal, and so is compressed text if there is
// no `decompress`.
DxilSources dxil_read_sources_part(Job *job, Str part, UmberDecompress *decompress, void *user);

#endif
