// What a client needs of its system. It is apart because <windows.h> has the ABI's names too.
#ifndef UMBER_TESTS_DXCOMPILER_PLATFORM_H
#define UMBER_TESTS_DXCOMPILER_PLATFORM_H

#include <stddef.h>

typedef void AnyFunction(void);

// These two return null if there is none.
void *open_library(const char *path);
AnyFunction *find_export(void *library, const char *name);
void close_library(void *library);

// Calls `work` on that many threads at once, and waits for them.
void run_on_threads(int count, void (*work)(int thread));

// For strings that the library has handed over.
void free_string(void *string);
void free_bstr(wchar_t *string);

#endif
