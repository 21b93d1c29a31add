// Prints the least time, in milliseconds, of several compiles by the native library in one process:
// native COUNT FLAG...
#include "umber.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *const *)arguments + 2,
                             .argument_count = (size_t)count - 2};
    double least = 1e9;
    for (long runs = strtol(arguments[1], NULL, 10); runs > 0; runs--) {
        double start = now();
        umber_result_destroy(umber_compile(NULL, &info));
        double time = now() - start;
        least = time < least ? time : least;
    }
    printf("%f\n", least);
    return 0;
}
