// The command's entry point, files and console on Windows, whose own strings are UTF-16.
#include "cli.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

// The console's handler can reach nothing but globals.
static atomic_int deferring_threads;
static atomic_bool is_stopping;
static UINT console_code_page; // to put back, or 0

static void restore_console(void) {
    if (console_code_page != 0)
        SetConsoleOutputCP(console_code_page);
}

// Runs on a thread of its own. The process ends when it returns.
static BOOL WINAPI request_stop(DWORD event) {
    (void)event;
    is_stopping = true;
    while (deferring_threads > 0)
        Sleep(1);
    restore_console();
    return FALSE;
}

void cli_defer_stopping(void) {
    deferring_threads++;
    if (is_stopping) {
        cli_allow_stopping();
        Sleep(INFINITE);
    }
}

void cli_allow_stopping(void) {
    deferring_threads--;
}

void cli_expect_threads(void) {
}

// Returns UTF-8, from malloc.
static char *narrow(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int count, wchar_t **wide_arguments) {
    char **arguments = calloc((size_t)count + 1, sizeof *arguments);
    for (int i = 0; i < count; i++) {
        if (!arguments || (arguments[i] = narrow(wide_arguments[i])) == NULL) {
            fputs("error: out of memory\n", stderr);
            return EXIT_REFUSED;
        }
    }
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    if (_isatty(_fileno(stdout)) || _isatty(_fileno(stderr))) {
        console_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    SetConsoleCtrlHandler(request_stop, TRUE);
    int status = cli_main(count, arguments);
    restore_console();
    return status;
}

unsigned long cli_process_id(void) {
    return GetCurrentProcessId();
}

enum { MAX_WIDE_PATH = 4096 };

typedef struct WidePath {
    wchar_t text[MAX_WIDE_PATH + 8]; // with room for the prefix
} WidePath;

// Gives the full path, which names a device with `\\.\`. Any other gets the prefix that lifts the
// limit of 260 letters. After a failure it is empty, and so names nothing.
static const wchar_t *widen(const char *path, WidePath *wide) {
    wchar_t given[MAX_WIDE_PATH], full[MAX_WIDE_PATH];
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, given, MAX_WIDE_PATH) > 0
                       ? GetFullPathNameW(given, MAX_WIDE_PATH, full, NULL)
                       : 0;
    if (length == 0 || length >= MAX_WIDE_PATH)
        return wcscpy(wide->text, L"");
    if (full[1] == L':')
        return wcscat(wcscpy(wide->text, L"\\\\?\\"), full);
    if (full[2] != L'.' && full[2] != L'?')
        return wcscat(wcscpy(wide->text, L"\\\\?\\UNC"), full + 1);
    return wcscpy(wide->text, full);
}

// Windows counts in tenths of a microsecond, from 1601.
static int64_t nanoseconds(uint64_t ticks) {
    return (int64_t)((ticks - UINT64_C(116444736000000000)) * 100);
}

int64_t cli_now(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

void cli_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

FileStatus cli_file_status(const char *path) {
    WidePath wide;
    if (wcsncmp(widen(path, &wide), L"\\\\.\\", 4) == 0)
        return (FileStatus){.kind = FILE_OTHER};
    // This does not open a folder.
    HANDLE file = CreateFileW(wide.text, FILE_READ_ATTRIBUTES,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return (FileStatus){.kind = FILE_ABSENT};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    bool is_known = GetFileInformationByHandle(file, &facts) &&
                    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!is_known)
        return (FileStatus){.kind = FILE_OTHER};
    // FAT has no time of change.
    LARGE_INTEGER changed = times.ChangeTime.QuadPart != 0 ? times.ChangeTime : times.LastWriteTime;
    return (FileStatus){.kind = FILE_REGULAR,
                        .device = facts.dwVolumeSerialNumber,
                        .number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                        .written = nanoseconds((uint64_t)times.LastWriteTime.QuadPart),
                        .changed = nanoseconds((uint64_t)changed.QuadPart)};
}

static int open_with(const char *path, int flags) {
    enum { READ_AND_WRITE = 0600 };
    WidePath wide;
    return _wopen(widen(path, &wide), flags | _O_BINARY, READ_AND_WRITE);
}

int cli_open_to_read(const char *path) {
    return open_with(path, _O_RDONLY);
}

bool cli_names_descriptor(const char *path) {
    (void)path;
    return false;
}

int cli_open_stream(const char *path) {
    return open_with(path, _O_WRONLY);
}

// A new file's permissions are those of its folder.
int cli_create_like(const char *path, const char *model) {
    (void)model;
    return open_with(path, _O_WRONLY | _O_CREAT | _O_EXCL);
}

int cli_read(int descriptor, void *data, int size) {
    return _read(descriptor, data, (unsigned)size);
}

int cli_write(int descriptor, const void *data, int size) {
    return _write(descriptor, data, (unsigned)size);
}

bool cli_close(int descriptor) {
    return _close(descriptor) == 0;
}

static void follow_link(WidePath *path) {
    HANDLE file = CreateFileW(path->text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    WidePath target;
    DWORD length = GetFinalPathNameByHandleW(file, target.text, MAX_WIDE_PATH, 0);
    if (length > 0 && length < MAX_WIDE_PATH)
        *path = target;
    CloseHandle(file);
}

bool cli_locate_output(const char *path, Destination *destination) {
    WidePath wide;
    if (wcsncmp(widen(path, &wide), L"\\\\.\\", 4) == 0)
        return true;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        attributes = 0;
    if (wide.text[0] == L'\0' ||
        attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        errno = wide.text[0] == L'\0' ? ENOENT : EACCES;
        return false;
    }
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
        follow_link(&wide);
    destination->file = destination->owned = narrow(wide.text);
    return destination->file != NULL;
}

// A file cannot be replaced while a virus scanner or an engine has it open, so this waits a little.
bool cli_replace(const char *from, const char *to) {
    enum { ATTEMPTS = 100, MILLISECONDS = 20 };
    WidePath wide_from, wide_to;
    widen(from, &wide_from);
    widen(to, &wide_to);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING))
            return true;
        if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION)
            break;
        Sleep(MILLISECONDS);
    }
    errno = EACCES;
    return false;
}

void cli_remove(const char *path) {
    WidePath wide;
    DeleteFileW(widen(path, &wide));
}

bool cli_make_folder(const char *path) {
    WidePath wide;
    return _wmkdir(widen(path, &wide)) == 0;
}

void cli_remove_folder(const char *path) {
    WidePath wide;
    RemoveDirectoryW(widen(path, &wide));
}

#endif
