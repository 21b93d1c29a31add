// The stand-in's reflection, as a target for fuzzing.
#ifndef UMBER_TESTS_FUZZ_DIRECT3D_REFLECTION_H
#define UMBER_TESTS_FUZZ_DIRECT3D_REFLECTION_H

#include <stddef.h>

void fuzz_direct3d_reflection(const char *data, size_t size);

#endif
