// The checks that a signed container promises to have passed.
#ifndef UMBER_DXIL_VAL_VAL_H
#define UMBER_DXIL_VAL_VAL_H

#include "dxil/container/container.h"

// Reports what is wrong as errors, at the source where the program knows it. dxil_find_usage must
// have run. The root signature may be empty.
void dxil_check_program(const DxilProgram *program, Str root_signature);

// Also checks what only a broken compiler gets wrong: that the parts agree with the module, the
// flags with the code, and the signature, if there is one, with the bytes.
// The program is null if there is no DXIL part.
void dxil_check_container(Job *job, const DxilParts *parts, Str container, DxilProgram *program);

#endif
