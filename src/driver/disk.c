// The file system on Windows, and on every other system.
#ifndef _WIN32
#define _XOPEN_SOURCE 700 // NOLINT: the name is POSIX's
#endif

#include "driver/disk.h"

#include <errno.h>
#include <fcntl.h>

enum { STANDARD_INPUT = 0 };

#ifdef _WIN32

#include <io.h>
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

static uint64_t hash_in_one_case(uint64_t hash, const wchar_t *path) {
    for (; *path; path++) {
        wchar_t letter = *path;
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, path, 1, &letter, 1);
        hash = (hash ^ letter) * UINT64_C(0x100000001B3); // FNV-1a
    }
    return hash;
}

// Not every file system here numbers its files, so a file or a folder is known by a hash of its
// path, with links, junctions and short names resolved. Returns 0 where there is nothing.
static uint64_t look_up(const wchar_t *path, BY_HANDLE_FILE_INFORMATION *status) {
    HANDLE handle = CreateFileW(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return 0;
    wchar_t resolved[MAX_WIDE_PATH];
    DWORD length = GetFinalPathNameByHandleW(handle, resolved, MAX_WIDE_PATH, VOLUME_NAME_NT);
    GetFileInformationByHandle(handle, status);
    CloseHandle(handle);
    return hash_in_one_case(UINT64_C(0xCBF29CE484222325),
                            length > 0 && length < MAX_WIDE_PATH ? resolved : path);
}

static bool is_device(const wchar_t *path) {
    return wcsncmp(path, L"\\\\.\\", 4) == 0;
}

bool driver_find_on_disk(const char *path, DiskFile *file) {
    wchar_t buffer[PREFIX_ROOM + MAX_WIDE_PATH];
    const wchar_t *wide = widen(path, buffer);
    *file = (DiskFile){0};
    if (is_device(wide))
        return true;
    BY_HANDLE_FILE_INFORMATION status = {0};
    file->identity[1] = look_up(wide, &status);
    file->size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    return file->identity[1] != 0 && !(status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

DiskIdentity driver_identify_on_disk(Job *job, const char *path) {
    (void)job;
    wchar_t buffer[PREFIX_ROOM + MAX_WIDE_PATH];
    wchar_t *wide = widen(path, buffer), *slash = wcsrchr(wide, L'\\');
    if (strcmp(path, "-") == 0 || is_device(wide) || !slash)
        return (DiskIdentity){0};
    BY_HANDLE_FILE_INFORMATION status;
    uint64_t file = look_up(wide, &status);
    if (file != 0)
        return (DiskIdentity){.identity = {0, file, 0}, .existing = path};
    uint64_t name = hash_in_one_case(1, slash + 1);
    slash[1] = L'\0';
    uint64_t folder = look_up(wide, &status);
    return (DiskIdentity){.identity = {0, folder, folder != 0 ? name : 0},
                          .lacks_folder = folder == 0};
}

int driver_open_on_disk(const char *path) {
    wchar_t wide[PREFIX_ROOM + MAX_WIDE_PATH];
    return strcmp(path, "-") == 0 ? _dup(STANDARD_INPUT)
                                  : _wopen(widen(path, wide), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

bool driver_read_on_disk(int descriptor, char *buffer, size_t room, size_t *size) {
    int count = 1;
    while (*size < room &&
           (count = _read(descriptor, buffer + *size, (unsigned)(room - *size))) > 0)
        *size += (size_t)count;
    return count >= 0;
}

void driver_close_on_disk(int descriptor) {
    _close(descriptor);
}

const char *driver_find_other_case(Job *job, const char *path) {
    (void)job;
    (void)path;
    return NULL; // it would have been found
}

#else

#include <dirent.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

bool driver_find_on_disk(const char *path, DiskFile *file) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    *file = (DiskFile){.size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0,
                       .identity = {(uint64_t)status.st_dev, (uint64_t)status.st_ino}};
    return true;
}

static Str folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return (Str){path, slash ? (size_t)(slash + 1 - path) : 0};
}

// Links are followed by hand, because the file at their end may not exist yet. Returns the last
// path, and leaves the status zero if there is nothing at it.
static const char *follow_links(Job *job, const char *path, struct stat *status) {
    enum { MAX_LINKS = 40, MAX_TARGET = 4096 };
    for (int links = 0; links < MAX_LINKS; links++) {
        if (lstat(path, status) != 0)
            *status = (struct stat){0};
        // The links in /proc that lead to pipes hold no path.
        if (!S_ISLNK(status->st_mode) || (stat(path, status) == 0 && !S_ISREG(status->st_mode)))
            break;
        char *target = arena_alloc(&job->arena, MAX_TARGET + 1);
        if (readlink(path, target, MAX_TARGET) < 0)
            break;
        path = target[0] == '/'
                   ? target
                   : str_format(&job->arena, "%.*s%s", STR_ARG(folder_of(path)), target);
    }
    return path;
}

DiskIdentity driver_identify_on_disk(Job *job, const char *path) {
    struct stat file = {0}, folder;
    bool is_standard_input = strcmp(path, "-") == 0;
    if (!is_standard_input)
        path = follow_links(job, path, &file);
    else if (fstat(STANDARD_INPUT, &file) != 0)
        return (DiskIdentity){0};
    bool exists = file.st_mode != 0;
    if (exists && !S_ISREG(file.st_mode))
        return (DiskIdentity){0};
    DiskIdentity found = {.identity = {(uint64_t)file.st_dev, (uint64_t)file.st_ino, 0},
                          .existing = exists ? path : NULL};
    if (exists && file.st_nlink == 1)
        return found;

    Str folder_path = folder_of(path);
    const char *name = path + folder_path.length;
    found.lacks_folder = stat(str_format(&job->arena, "%.*s.", STR_ARG(folder_path)), &folder) != 0;
    if (found.lacks_folder)
        return found;
    uint64_t entry[3] = {(uint64_t)folder.st_dev, (uint64_t)folder.st_ino,
                         hash_bytes_wide(name, strlen(name))};
    if (exists)
        found.link = hash_bytes_wide(entry, sizeof entry);
    else
        memcpy(found.identity, entry, sizeof entry);
    return found;
}

// Not through a stream, for each of which a C library may map and unmap a page.
int driver_open_on_disk(const char *path) {
    return strcmp(path, "-") == 0 ? fcntl(STANDARD_INPUT, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_CLOEXEC);
}

bool driver_read_on_disk(int descriptor, char *buffer, size_t room, size_t *size) {
    for (ssize_t count; *size < room && (count = read(descriptor, buffer + *size, room - *size));) {
        if (count > 0)
            *size += (size_t)count;
        else if (errno == EAGAIN) // the parent has made the pipe non-blocking
            poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void driver_close_on_disk(int descriptor) {
    close(descriptor);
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
