// Libraries, threads and strings, on Windows and on POSIX systems.
#include "platform.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 64 };

static void (*thread_work)(int thread);

#ifdef _WIN32
#include <windows.h>

void *open_library(const char *path) {
    return LoadLibraryA(path);
}

AnyFunction *find_export(void *library, const char *name) {
    return (AnyFunction *)GetProcAddress(library, name);
}

void close_library(void *library) {
    FreeLibrary(library);
}

static DWORD WINAPI start_thread(void *number) {
    thread_work((int)(intptr_t)number);
    return 0;
}

void run_on_threads(int count, void (*work)(int thread)) {
    HANDLE threads[MAX_THREADS];
    thread_work = work;
    for (intptr_t i = 0; i < count; i++)
        if (i == MAX_THREADS ||
            !(threads[i] = CreateThread(NULL, 0, start_thread, (void *)i, 0, 0)))
            abort();
    for (int i = 0; i < count; i++) {
        WaitForSingleObject(threads[i], INFINITE);
        CloseHandle(threads[i]);
    }
}

void free_string(void *string) {
    CoTaskMemFree(string);
}

void free_bstr(wchar_t *string) {
    SysFreeString(string);
}
#else
#include <dlfcn.h>
#include <pthread.h>

void *open_library(const char *path) {
    return dlopen(path, RTLD_NOW);
}

AnyFunction *find_export(void *library, const char *name) {
    void *address = dlsym(library, name);
    AnyFunction *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

void close_library(void *library) {
    dlclose(library);
}

static void *start_thread(void *number) {
    thread_work((int)(intptr_t)number);
    return NULL;
}

void run_on_threads(int count, void (*work)(int thread)) {
    pthread_t threads[MAX_THREADS];
    thread_work = work;
    for (intptr_t i = 0; i < count; i++)
        if (i == MAX_THREADS || pthread_create(&threads[i], NULL, start_thread, (void *)i) != 0)
            abort();
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

void free_string(void *string) {
    free(string);
}

void free_bstr(wchar_t *string) {
    if (string)
        free((char *)string - sizeof(uint32_t));
}
#endif
