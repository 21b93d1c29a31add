// The parts by which a debugger knows a shader and finds its PDB: HASH, ILDN and VERS.
#ifndef UMBER_DXIL_CONTAINER_IDENTITY_H
#define UMBER_DXIL_CONTAINER_IDENTITY_H

#include "dxil/container/container.h"
#include "umber.h"

enum { DXIL_MAX_PDB_NAME = UINT16_MAX };

// HASH, for the DXIL part or else for the debug module with its sources.
Str dxil_hash_part(Job *job, Str program_part, bool has_sources);
// The digest in one, which has UMBER_HASH_SIZE bytes.
Str dxil_hash_digest(Str hash_part);
// The digest in hexadecimal, and ".pdb".
const char *dxil_pdb_name_of_hash(Arena *arena, Str hash_part);

// ILDN and VERS. Whatever is malformed is a job_fatal.
Str dxil_name_part(Arena *arena, const char *pdb_name);
const char *dxil_read_name_part(Job *job, Str part);
Str dxil_version_part(Arena *arena, const UmberCompilerVersion *version);
const UmberCompilerVersion *dxil_read_version_part(Job *job, Str part);

#endif
