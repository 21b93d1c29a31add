// system.h, for all but Windows.
#ifndef _WIN32
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#endif
#include "system.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void system_start(void) {
}

uint64_t system_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds(now) / 1000000;
}

bool system_wait_for_input(int milliseconds) {
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    return poll(&input, 1, milliseconds) > 0;
}

size_t system_read_input(char *buffer, size_t size) {
    for (;;) {
        ssize_t count = read(STDIN_FILENO, buffer, size);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count > 0 ? (size_t)count : 0;
        system_wait_for_input(-1);
    }
}

DiskStamp system_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (DiskStamp){0};
    return (DiskStamp){nanoseconds(status.st_mtim) + 1, (uint64_t)status.st_size};
}

FILE *system_open(const char *path) {
    return fopen(path, "rb");
}

char *system_real_path(const char *path) {
    return realpath(path, NULL);
}

void system_list_folder(const char *path, EntryVisitor *visit, void *user) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0)
            visit(user, entry->d_name, S_ISDIR(status.st_mode));
    closedir(folder);
}
#endif
