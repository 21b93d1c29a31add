// The DXIL target's end of the pipeline.
#ifndef UMBER_DRIVER_DXIL_H
#define UMBER_DRIVER_DXIL_H

#include "dxil/container/container.h"
#include "hlsl/pp/pp.h"

// The root signature in the macro that -rootsig-define or a rootsig profile names, serialised.
// It is empty if they name none, and after an error.
Str driver_root_signature(Job *job, const CompileOptions *options, Preprocessor *pp,
                          SourceLoc start);
// A container that holds only that.
Str driver_root_signature_container(Job *job, const CompileOptions *options, Str root_signature);
// The contents of -Frs and of -Fsh, which are empty for a binary that has no such thing.
Str driver_extract_root_signature(Job *job, const CompileOptions *options, Str binary);
Str driver_shader_hash(Job *job, Str binary);

// Both take any container. The listing is followed by a null.
Str driver_list_dxil(Job *job, Str container);
void driver_validate_dxil(Job *job, Str container);

#endif
