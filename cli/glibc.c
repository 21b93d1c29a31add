// As a static program starts, glibc asks /proc where it is, in case it should load a library from
// there. The command loads none, and the question takes a fiftieth of a small compile. So the
// linker sends it here.
#include "cli.h"

#ifdef __GLIBC__

// NOLINTNEXTLINE: the name is the linker's
__attribute__((used)) const char *__wrap__dl_get_origin(void) {
    return (const char *)-1; // NOLINT: "unknown", as glibc says where there is no /proc
}

#endif
