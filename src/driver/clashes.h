// Keeps an output from replacing an input, or another output. It compares files, not their paths.
#ifndef UMBER_DRIVER_CLASHES_H
#define UMBER_DRIVER_CLASHES_H

#include "driver/call.h"

// Notes that the call reads a file. `identity` is that of PpFileData, or null if it is not known.
void driver_note_input(UmberResult *result, const char *path, const uint64_t identity[2]);
// Refuses the call if an output clashes. A file of messages that clashes is dropped.
void driver_check_clashes(UmberResult *result);
// Turns the outputs into files, and identifies all, so that the caller can look for clashes.
void driver_publish_files(UmberResult *result);

#endif
