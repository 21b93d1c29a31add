// The version, in a file of its own because every change to the sources changes the digest.
#include "driver/call.h"

#ifdef UMBER_HAS_DIGEST
#include <umber_digest.h> // from cmake/digest.cmake
#else
#define UMBER_DIGEST "unknown"
#endif

const char *umber_version(void) {
    return UMBER_VERSION;
}

const UmberCompilerVersion *umber_compiler_version(void) {
    static const UmberCompilerVersion version = {
        .major = 1, .minor = 9, .commit = UMBER_DIGEST, .text = "umber " UMBER_VERSION};
    return &version;
}

void driver_add_version(UmberResult *result) {
    driver_add_output(result, UMBER_OUTPUT_VERSION, "-",
                      STR("umber " UMBER_VERSION " (sources " UMBER_DIGEST ")\n"));
}
