// The file system, as far as the library reads it. Paths are UTF-8 on every system.
#ifndef UMBER_DRIVER_DISK_H
#define UMBER_DRIVER_DISK_H

#include "base/job.h"

typedef struct DiskFile {
    uint64_t size;        // 0 for a pipe
    uint64_t identity[2]; // equal for two paths to one file; the second is 0 if it is not known
} DiskFile;

// Returns false for a folder, and where there is nothing.
bool driver_find_on_disk(const char *path, DiskFile *file);

// The regular file that a path leads to, or would make. All is zero where there can be none.
typedef struct DiskIdentity {
    uint64_t identity[3]; // for a file that exists, DiskFile's and a zero
    uint64_t link;        // which of its hard links this is
    const char *existing; // its path, with links followed, if it exists
    bool lacks_folder;
} DiskIdentity;

// In these two, "-" is standard input.
DiskIdentity driver_identify_on_disk(Job *job, const char *path);
// Returns a descriptor, or -1 with errno set.
int driver_open_on_disk(const char *path);
// Reads on from `*size` until the file ends or has filled the room. Returns false if that fails.
bool driver_read_on_disk(int descriptor, char *buffer, size_t room, size_t *size);
void driver_close_on_disk(int descriptor);

// A path that exists and differs from this one only in letter case, or null.
const char *driver_find_other_case(Job *job, const char *path);

#endif
