// What differs between Windows and other systems. It is apart because <windows.h> has the names
// that abi.h defines.
#ifndef UMBER_DXCOMPILER_SYSTEM_H
#define UMBER_DXCOMPILER_SYSTEM_H

#include <stddef.h>
#include <stdio.h>

// Copies for a client, who frees them with CoTaskMemFree or SysFreeString. Each returns null when
// there is no memory.
void *system_copy(const void *data, size_t size);
wchar_t *system_copy_bstr(const wchar_t *string);
void system_free_bstr(wchar_t *string);

// Lets another thread run.
void system_yield(void);

// Opens a regular file to read, and gives its size. The system takes one of the two spellings of
// its path. Returns null, with errno set, if that fails.
FILE *system_open_file(const wchar_t *wide_path, const char *path, unsigned long long *size);

#endif
