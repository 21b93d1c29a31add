// The outputs that serve build systems: C headers and dependency files.
#ifndef UMBER_DRIVER_BUILD_FILES_H
#define UMBER_DRIVER_BUILD_FILES_H

#include "driver/arguments.h"

void driver_add_header(UmberResult *result, const Request *request, Str object);
void driver_add_depfile(UmberResult *result, const Request *request);

// The path with another extension, which starts with its dot.
const char *driver_with_extension(Arena *arena, const char *path, const char *extension);
// What -H prints.
void driver_add_include_list(UmberResult *result, const Request *request);

#endif
