// SPIR-V as text, for the assembler.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    UmberToolInfo info = {.struct_size = sizeof info, .input = data, .input_size = size};
    fuzz_finish(umber_assemble(NULL, &info));
    return 0;
}
