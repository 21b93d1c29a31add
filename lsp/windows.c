// system.h, for Windows.
#include "system.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { MAX_PATH_LENGTH = 4096 };

typedef struct WidePath {
    wchar_t text[MAX_PATH_LENGTH];
} WidePath;

// Empty if it is too long.
static WidePath widen(const char *path, const wchar_t *suffix) {
    WidePath wide;
    int room = MAX_PATH_LENGTH - (int)wcslen(suffix);
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, room) > 0)
        wcscat(wide.text, suffix);
    else
        wide.text[0] = L'\0';
    return wide;
}

static char *narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc((size_t)size);
    if (bytes)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

void system_start(void) {
    _setmode(_fileno(stdout), _O_BINARY);
}

uint64_t system_milliseconds(void) {
    return GetTickCount64();
}

// A pipe cannot be waited for, only looked into.
bool system_wait_for_input(int milliseconds) {
    uint64_t end = GetTickCount64() + (uint64_t)milliseconds;
    for (DWORD waiting = 0; milliseconds >= 0; Sleep(1)) {
        if (!PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &waiting, NULL) ||
            waiting > 0)
            break;
        if (GetTickCount64() >= end)
            return false;
    }
    return true;
}

size_t system_read_input(char *buffer, size_t size) {
    DWORD count = 0;
    return ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer, (DWORD)size, &count, NULL) ? count : 0;
}

DiskStamp system_stamp(const char *path) {
    WidePath wide = widen(path, L"");
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExW(wide.text, GetFileExInfoStandard, &data) ||
        (data.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE)))
        return (DiskStamp){0};
    FILETIME time = data.ftLastWriteTime;
    return (DiskStamp){((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) + 1,
                       (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow};
}

FILE *system_open(const char *path) {
    WidePath wide = widen(path, L"");
    return _wfopen(wide.text, L"rb");
}

// This also gives each letter its case on the disk.
char *system_real_path(const char *path) {
    WidePath wide = widen(path, L"");
    HANDLE file = CreateFileW(wide.text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, wide.text, MAX_PATH_LENGTH, 0);
    CloseHandle(file);
    if (length == 0 || length >= MAX_PATH_LENGTH)
        return NULL;
    // It starts with \\?\C: or, for \\server, with \\?\UNC\server.
    wchar_t *start = wide.text + wcslen(L"\\\\?\\");
    if (wcsncmp(start, L"UNC\\", 4) == 0)
        *(start += 2) = L'\\';
    for (wchar_t *at = start; (at = wcschr(at, L'\\')) != NULL;)
        *at = L'/';
    return narrow(start);
}

void system_list_folder(const char *path, EntryVisitor *visit, void *user) {
    WidePath wide = widen(path, L"/*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = narrow(entry.cFileName);
        if (name)
            visit(user, name, entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
        free(name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}
#endif
