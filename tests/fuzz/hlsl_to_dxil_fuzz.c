// A line of flags and then HLSL, compiled to DXIL.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    fuzz_hlsl(NULL, data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_hlsl(data, size, max_size, seed);
}
