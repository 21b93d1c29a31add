// The file system, as far as the library reads it. Paths are UTF-8 on every system.
#ifndef UMBER_DRIVER_DISK_H
#define UMBER_DRIVER_DISK_H

#include "base/job.h"

typedef struct DiskFile {
    bool has_size; // a pipe has none
    uint64_t size;
    uint64_t identity[2]; // equal for two paths to one file; the second is 0 if it is not known
} DiskFile;

// Returns false for a folder, and where there is nothing.
bool driver_find_on_disk(const char *path, DiskFile *file);

typedef enum DiskRead { DISK_READ, DISK_DENIED, DISK_UNOPENED, DISK_FAILED } DiskRead;

// Reads a file, or standard input for "-", until it ends or has filled the room.
DiskRead driver_read_on_disk(const char *path, char *buffer, size_t room, size_t *size);
// A path that exists and differs from this one only in letter case, or null.
const char *driver_find_other_case(Job *job, const char *path);

#endif
