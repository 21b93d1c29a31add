// The file system on Windows, and on every other system.
#ifndef _WIN32
#define _XOPEN_SOURCE 700 // NOLINT: the name is POSIX's
#endif

#include "driver/disk.h"

#include <errno.h>
#include <stdio.h>

static DiskRead read_stream(FILE *stream, char *buffer, size_t room, size_t *size) {
    *size = fread(buffer, 1, room, stream);
    return ferror(stream) ? DISK_FAILED : DISK_READ;
}

#ifdef _WIN32

#include <wchar.h>
#include <windows.h>

enum { MAX_WIDE_PATH = 4096, PREFIX_ROOM = 8 };

// Puts the full path in the buffer, and returns its start. It has the prefix that lifts the limit
// of 260 letters, unless it names a device. After a failure it is empty, and so names nothing.
static wchar_t *widen(const char *path, wchar_t buffer[PREFIX_ROOM + MAX_WIDE_PATH]) {
    wchar_t given[MAX_WIDE_PATH], *full = buffer + PREFIX_ROOM;
    DWORD length = 0;
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, given, MAX_WIDE_PATH) > 0)
        length = GetFullPathNameW(given, MAX_WIDE_PATH, full, NULL);
    if (length == 0 || length >= MAX_WIDE_PATH)
        return wcscpy(full, L"");
    if (full[1] == L':')
        return wmemcpy(full - 4, L"\\\\?\\", 4);
    return full[2] == L'.' || full[2] == L'?' ? full : wmemcpy(full - 6, L"\\\\?\\UNC", 7);
}

// Not every file system here numbers its files, so the identity is a hash of the path in one case.
static uint64_t hash_path(const wchar_t *path) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); // FNV-1a
    for (; *path; path++) {
        wchar_t letter = *path;
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, path, 1, &letter, 1);
        hash = (hash ^ letter) * UINT64_C(0x100000001B3);
    }
    return hash;
}

bool driver_find_on_disk(const char *path, DiskFile *file) {
    wchar_t buffer[PREFIX_ROOM + MAX_WIDE_PATH];
    const wchar_t *wide = widen(path, buffer);
    WIN32_FILE_ATTRIBUTE_DATA status = {0};
    bool is_device = wcsncmp(wide, L"\\\\.\\", 4) == 0;
    if (!is_device && (!GetFileAttributesExW(wide, GetFileExInfoStandard, &status) ||
                       status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return false;
    // A link's size is not that of its file.
    file->has_size = !is_device && !(status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT);
    file->size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    file->identity[0] = file->size;
    file->identity[1] = hash_path(wide);
    return true;
}

static DiskRead read_file(const char *path, char *buffer, size_t room, size_t *size) {
    wchar_t wide[PREFIX_ROOM + MAX_WIDE_PATH];
    FILE *stream = _wfopen(widen(path, wide), L"rb");
    if (!stream)
        return errno == EACCES ? DISK_DENIED : DISK_UNOPENED;
    setvbuf(stream, NULL, _IONBF, 0);
    DiskRead outcome = read_stream(stream, buffer, room, size);
    fclose(stream);
    return outcome;
}

const char *driver_find_other_case(Job *job, const char *path) {
    (void)job;
    (void)path;
    return NULL; // it would have been found
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool driver_find_on_disk(const char *path, DiskFile *file) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    *file = (DiskFile){.has_size = S_ISREG(status.st_mode),
                       .size = (uint64_t)status.st_size,
                       .identity = {(uint64_t)status.st_dev, (uint64_t)status.st_ino}};
    return true;
}

// Not through a stream, for each of which a C library may map and unmap a page.
static DiskRead read_file(const char *path, char *buffer, size_t room, size_t *size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == EACCES ? DISK_DENIED : DISK_UNOPENED;
    ssize_t count;
    do {
        count = read(descriptor, buffer + *size, room - *size);
        *size += count > 0 ? (size_t)count : 0;
    } while (count > 0 ? *size < room : count < 0 && errno == EINTR);
    close(descriptor);
    return count < 0 ? DISK_FAILED : DISK_READ;
}

// Rewrites `name` to the first spelling, in byte order, that the folder has.
static void match_case(const char *folder, char *name, size_t length) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    bool is_found = false;
    for (struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        if (str_equal_ignoring_case(str_of(entry->d_name), (Str){name, length}) &&
            (!is_found || memcmp(entry->d_name, name, length) < 0)) {
            memcpy(name, entry->d_name, length);
            is_found = true;
        }
    }
    closedir(entries);
}

const char *driver_find_other_case(Job *job, const char *path) {
    enum { MAX_PATH_LENGTH = 4096 };
    if (strlen(path) > MAX_PATH_LENGTH)
        return NULL;
    char *found = str_copy(&job->arena, str_of(path));
    struct stat status;
    for (size_t at = 0; at < strlen(found);) {
        size_t length = strcspn(found + at, "/");
        if (length > 0 && stat(str_copy(&job->arena, (Str){found, at + length}), &status) != 0)
            match_case(at > 0 ? str_copy(&job->arena, (Str){found, at}) : ".", found + at, length);
        at += length + 1;
    }
    return stat(found, &status) == 0 && strcmp(found, path) != 0 ? found : NULL;
}

#endif

DiskRead driver_read_on_disk(const char *path, char *buffer, size_t room, size_t *size) {
    *size = 0;
    return strcmp(path, "-") == 0 ? read_stream(stdin, buffer, room, size)
                                  : read_file(path, buffer, room, size);
}
