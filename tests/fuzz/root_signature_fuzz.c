// The text of a root signature, compiled alone in each version.
#include "fuzz.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    char source[4096];
    if (size > sizeof source - 32)
        return 0;
    int length = snprintf(source, sizeof source, "#define ROOT \"%.*s\"\n", (int)size, data);
    fuzz_compile((const char *[]){"-Trootsig_1_0", "-EROOT"}, 2, source, (size_t)length);
    fuzz_compile((const char *[]){"-Trootsig_1_1", "-EROOT"}, 2, source, (size_t)length);
    return 0;
}
