// What differs between operating systems. Paths are UTF-8.
#ifndef UMBER_LSP_SYSTEM_H
#define UMBER_LSP_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// All zeros for a path that has no ordinary file.
typedef struct DiskStamp {
    uint64_t time, size;
} DiskStamp;

void system_start(void);
uint64_t system_milliseconds(void);
// Whether system_read_input would not have to wait, by the end of that time.
bool system_wait_for_input(int milliseconds);
// Returns 0 at the end.
size_t system_read_input(char *buffer, size_t size);

DiskStamp system_stamp(const char *path);
FILE *system_open(const char *path);
// The one spelling of a path that exists, from malloc; else null.
char *system_real_path(const char *path);

typedef void EntryVisitor(void *user, const char *name, bool is_folder);
void system_list_folder(const char *path, EntryVisitor *visit, void *user);

#endif
