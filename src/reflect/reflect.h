// Reflection. The model is read from the compiled binary, so it says what the binary really needs,
// whoever compiled it. It lives in the job's arena. Input that makes no sense is a job_fatal.
#ifndef UMBER_REFLECT_REFLECT_H
#define UMBER_REFLECT_REFLECT_H

#include "dxil/read/read.h"
#include "umber.h"

UmberReflection *reflect_spirv(Job *job, Str binary);
// The program is dxil_read_description's.
UmberReflection *reflect_dxil(Job *job, DxilProgram *program);

// Returns text that is followed by a null.
Str reflect_json(Job *job, const UmberReflection *reflection);

#endif
