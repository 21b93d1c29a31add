// Clients' strings, threads and files, on Windows and on POSIX systems.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "system.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#ifdef _WIN32
#include <windows.h>

void *system_copy(const void *data, size_t size) {
    void *copy = CoTaskMemAlloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

wchar_t *system_copy_bstr(const wchar_t *string) {
    return SysAllocString(string);
}

void system_free_bstr(wchar_t *string) {
    SysFreeString(string);
}

FILE *system_open_file(const wchar_t *wide_path, const char *path, unsigned long long *size) {
    (void)path;
    FILE *file = _wfopen(wide_path, L"rbN");
    struct _stat64 facts;
    if (file && _fstat64(_fileno(file), &facts) == 0 && facts.st_mode & _S_IFREG) {
        *size = (unsigned long long)facts.st_size;
        return file;
    }
    if (file) {
        fclose(file);
        errno = ENOENT;
    }
    return NULL;
}

void system_yield(void) {
    SwitchToThread();
}
#else
#include <sched.h>

void system_yield(void) {
    sched_yield();
}

void *system_copy(const void *data, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, data, size) : NULL;
}

// A BSTR has its count of bytes before it.
wchar_t *system_copy_bstr(const wchar_t *string) {
    size_t size = wcslen(string) * sizeof *string;
    uint32_t *block = malloc(sizeof *block + size + sizeof *string);
    if (!block)
        return NULL;
    *block = (uint32_t)size;
    return memcpy(block + 1, string, size + sizeof *string);
}

void system_free_bstr(wchar_t *string) {
    if (string)
        free((uint32_t *)string - 1);
}

FILE *system_open_file(const wchar_t *wide_path, const char *path, unsigned long long *size) {
    (void)wide_path;
    struct stat facts;
    if (stat(path, &facts) != 0)
        return NULL;
    if (!S_ISREG(facts.st_mode)) {
        errno = ENOENT;
        return NULL;
    }
    *size = (unsigned long long)facts.st_size;
    return fopen(path, "rbe");
}
#endif
