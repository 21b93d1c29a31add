// The flags that take parts from other files, or change a container that is finished.
#ifndef UMBER_DRIVER_EDITS_H
#define UMBER_DRIVER_EDITS_H

#include "driver/arguments.h"

// The root signature in the container at `path`. A failure is a job_fatal.
Str driver_load_root_signature(UmberResult *result, const Request *request, const char *path);
// Notes the files that those flags name as inputs, and reads none.
void driver_note_part_files(UmberResult *result, const Request *request);

// Applies -setprivate, -Qpdb_in_private and -verifyrootsignature, and with -dumpbin the -Qstrip
// flags and -setrootsignature too. A container that was signed is signed again.
Str driver_edit_container(UmberResult *result, const Request *request, Str container, Str pdb);

#endif
