// The command's entry point, files and signals, on every system but Windows.
#define _XOPEN_SOURCE 700 // NOLINT: the name is POSIX's
#define _DARWIN_C_SOURCE  // NOLINT: for the times of files

#include "cli.h"

#ifndef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

// A signal handler can reach nothing but globals.
static atomic_int deferring_threads, stop_signal;
static bool has_threads;
static sigset_t inherited_mask;

static void stop_unless_deferred(void) {
    if (stop_signal != 0 && deferring_threads == 0) {
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
}

static void request_stop(int number) {
    stop_signal = number;
    stop_unless_deferred();
}

// A lone thread simply blocks signals, which spares a single compile the setting of handlers.
void cli_defer_stopping(void) {
    if (!has_threads) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &inherited_mask);
        return;
    }
    deferring_threads++;
    if (stop_signal != 0) {
        cli_allow_stopping();
        for (;;)
            pause();
    }
}

void cli_allow_stopping(void) {
    if (!has_threads) {
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        return;
    }
    deferring_threads--;
    stop_unless_deferred();
}

// One that is ignored, as under nohup, or that a profiler has taken, is left so.
static void catch_signal(int number) {
    struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART}, before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

// All that end a process, but for those that tell of a fault in it.
void cli_expect_threads(void) {
    static const int stops[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGPIPE,   SIGALRM,
                                SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM, SIGPROF};
    if (has_threads)
        return;
    has_threads = true;
    for (size_t i = 0; i < sizeof stops / sizeof stops[0]; i++)
        catch_signal(stops[i]);
#ifdef __linux__
    catch_signal(SIGPOLL);
    catch_signal(SIGPWR);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_signal(number);
#endif
}

// An output could otherwise be given a closed stream's number, and get what is meant for that.
static void reserve_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **arguments) {
    reserve_closed_streams();
    signal(SIGXFSZ, SIG_IGN); // the write then fails, and is reported
    return cli_main(count, arguments);
}

unsigned long cli_process_id(void) {
    return (unsigned long)getpid();
}

// It wraps for a time that is centuries away.
static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

int64_t cli_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

void cli_sleep(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

FileStatus cli_file_status(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return (FileStatus){.kind = FILE_ABSENT};
    return (FileStatus){.kind = S_ISREG(status.st_mode) ? FILE_REGULAR : FILE_OTHER,
                        .device = (uint64_t)status.st_dev,
                        .number = (uint64_t)status.st_ino,
                        .size = (uint64_t)status.st_size,
                        .written = nanoseconds(status.st_mtim),
                        .changed = nanoseconds(status.st_ctim)};
}

int cli_open_to_read(const char *path) {
    return open(path, O_RDONLY);
}

// The descriptor that a path such as /dev/stdout stands for, or -1. Opening the path would empty
// the file that the descriptor is open on.
static int descriptor_named(const char *path) {
    static const char folders[][16] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0)
            continue;
        char *end;
        long number = strtol(path + length, &end, 10);
        return end > path + length && *end == '\0' && number == (int)number ? (int)number : -1;
    }
    if (strcmp(path, "/dev/stdin") == 0)
        return STDIN_FILENO;
    if (strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

bool cli_names_descriptor(const char *path) {
    return descriptor_named(path) >= 0;
}

int cli_open_stream(const char *path) {
    int descriptor = descriptor_named(path);
    return descriptor >= 0 ? dup(descriptor) : open(path, O_WRONLY | O_APPEND);
}

// Returns the path that the link holds, from malloc.
static char *follow_link(const char *link) {
    enum { MAX_TARGET = 4096 };
    const char *slash = strrchr(link, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - link) : 0;
    char *path = calloc(folder_length + MAX_TARGET + 1, 1);
    if (!path || readlink(link, path + folder_length, MAX_TARGET) < 0) {
        free(path);
        path = NULL;
    } else if (path[folder_length] == '/') {
        memmove(path, path + folder_length, MAX_TARGET + 1);
    } else {
        memcpy(path, link, folder_length);
    }
    return path;
}

// Links are followed by hand, because the file at their end may not exist yet.
bool cli_locate_output(const char *path, Destination *destination) {
    enum { MAX_LINKS = 40 };
    const char *file = path;
    for (int links = 0; file && links < MAX_LINKS; links++) {
        struct stat status = {0};
        bool is_absent = descriptor_named(file) < 0 && lstat(file, &status) != 0;
        if (is_absent || S_ISREG(status.st_mode)) {
            destination->file = file;
            return !is_absent || (errno == ENOENT && path[0] != '\0');
        }
        if (!S_ISLNK(status.st_mode) || (stat(file, &status) == 0 && !S_ISREG(status.st_mode)))
            return true;
        char *target = follow_link(file);
        free(destination->owned);
        file = destination->owned = target;
    }
    errno = file ? ELOOP : errno;
    return false;
}

int cli_create_like(const char *path, const char *model) {
    enum { FOR_ALL = 0666, PERMISSIONS = 0777 };
    struct stat old;
    bool has_model = stat(model, &old) == 0;
    mode_t mode = has_model ? old.st_mode & PERMISSIONS : FOR_ALL;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
    if (descriptor >= 0 && has_model) {
        // Only root may give a file away, but anyone may choose among their own groups.
        bool has_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                         fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
        if (has_group)
            fchmod(descriptor, mode); // puts back what the umask took
    }
    return descriptor;
}

// Whether a read or a write that failed is worth trying again, now that the descriptor is ready.
static bool has_waited(int descriptor, short event) {
    if (errno != EAGAIN)
        return errno == EINTR;
    poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
    return true;
}

int cli_read(int descriptor, void *data, int size) {
    ssize_t count;
    do
        count = read(descriptor, data, (size_t)size);
    while (count < 0 && has_waited(descriptor, POLLIN));
    return (int)count;
}

int cli_write(int descriptor, const void *data, int size) {
    ssize_t count;
    do
        count = write(descriptor, data, (size_t)size);
    while (count < 0 && has_waited(descriptor, POLLOUT));
    return (int)count;
}

bool cli_close(int descriptor) {
    return close(descriptor) == 0;
}

bool cli_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void cli_remove(const char *path) {
    unlink(path);
}

bool cli_make_folder(const char *path) {
    enum { FOR_ALL = 0777 };
    return mkdir(path, FOR_ALL) == 0;
}

void cli_remove_folder(const char *path) {
    rmdir(path);
}

#endif
