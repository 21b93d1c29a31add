// The three interfaces that tell a compiler's version, for the classes that have them.
#ifndef UMBER_DXCOMPILER_VERSION_H
#define UMBER_DXCOMPILER_VERSION_H

#include "interfaces.h"
#include "object.h"

// The start of such a class.
typedef struct Versioned {
    Object object;
    const UmberCompilerVersion *version; // null for this library's own
} Versioned;

extern const IDxcVersionInfoMethods version_methods;
extern const IDxcVersionInfo3Methods version_text_methods;

// Rows of a Class.
// clang-format off
#define VERSION_INTERFACES                     \
    {&IID_IDxcVersionInfo, &version_methods},  \
    {&IID_IDxcVersionInfo2, &version_methods}, \
    {&IID_IDxcVersionInfo3, &version_text_methods}
// clang-format on

// An object with only those, which keeps the version's owner. Returns null when there is no memory.
void *version_create(Heap *heap, const UmberCompilerVersion *version, void *owner);

#endif
