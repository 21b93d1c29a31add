// The DXIL target's end of the pipeline.
#ifndef UMBER_DRIVER_DXIL_H
#define UMBER_DRIVER_DXIL_H

#include "driver/cache.h"
#include "dxil/container/container.h"

// The root signature in the macro that -rootsig-define or a rootsig profile names, serialised.
// It is empty if they name none, and after an error. The loan may be null.
Str driver_root_signature(Job *job, const CompileOptions *options, Preprocessor *pp,
                          SourceLoc start, CacheLoan *loan);
// A container that holds only that.
Str driver_root_signature_container(Job *job, const CompileOptions *options, Str root_signature);
// The root signature in a container, which a job_fatal calls `what` if it has none.
Str driver_root_signature_in(Job *job, Str container, const char *what);
// Reports an error unless it is sound, and binds all that the container's program uses.
void driver_check_root_signature(Job *job, Str container, Str root_signature);

// The contents of -Frs, of -Fsh and of dxc's -Fre. Each is empty if there is no such thing.
Str driver_extract_root_signature(Job *job, const CompileOptions *options, Str binary);
Str driver_shader_hash(Job *job, const Shader *shader);
Str driver_reflection_parts(Job *job, Str binary);

// The container that `bytes` start with, or that is in them if they are a PDB. Then `digest`,
// unless it is null, gets the PDB's. What is neither is given back, for dxil_split_parts to refuse.
Str driver_find_container(Job *job, Str bytes, Str *digest);
// It is a job_fatal if they are too large for one container.
Str driver_join_parts(Job *job, const DxilParts *parts, bool is_signed);

// Both take any container. The listing is followed by a null.
Str driver_list_dxil(Job *job, Str container);
void driver_validate_dxil(Job *job, Str container);

#endif
