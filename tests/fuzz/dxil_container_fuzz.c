// A DXIL container, for every tool that takes one.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    UmberToolInfo info = {.struct_size = sizeof info, .input = data, .input_size = size};
    fuzz_finish(umber_validate(NULL, &info));
    fuzz_finish(umber_disassemble(NULL, &info));
    fuzz_finish(umber_reflect(NULL, data, size));
    fuzz_finish(umber_read_dxil(NULL, data, size));
    return 0;
}
