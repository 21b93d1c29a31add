// The little that the command needs of the system's threads and terminal.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "cli.h"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <pthread.h>
#include <unistd.h>
#endif

// Reserved, not used; the defaults of some systems are smaller than the library needs.
enum { STACK_SIZE = 8 << 20 };

typedef struct Task {
    void (*run)(void *user);
    void *user;
} Task;

#ifdef _WIN32

typedef HANDLE Thread;

static DWORD WINAPI enter(void *task) {
    ((Task *)task)->run(((Task *)task)->user);
    return 0;
}

static bool start(Thread *thread, Task *task) {
    *thread = CreateThread(NULL, STACK_SIZE, enter, task, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *thread != NULL;
}

static void join(Thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

int cli_processor_count(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool cli_errors_go_to_terminal(void) {
    return _isatty(_fileno(stderr));
}

void cli_lock_errors(void) {
    _lock_file(stderr);
}

void cli_unlock_errors(void) {
    _unlock_file(stderr);
}

static SRWLOCK offer_lock = SRWLOCK_INIT;
static CONDITION_VARIABLE offer_change = CONDITION_VARIABLE_INIT;

static void lock_offers(void) {
    AcquireSRWLockExclusive(&offer_lock);
}

static void unlock_offers(void) {
    ReleaseSRWLockExclusive(&offer_lock);
}

static void sleep_until_woken(void) {
    SleepConditionVariableSRW(&offer_change, &offer_lock, INFINITE, 0);
}

static void wake_taker(void) {
    WakeConditionVariable(&offer_change);
}

#else

typedef pthread_t Thread;

static void *enter(void *task) {
    ((Task *)task)->run(((Task *)task)->user);
    return NULL;
}

static bool start(Thread *thread, Task *task) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool is_started = pthread_create(thread, &attributes, enter, task) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

static void join(Thread thread) {
    pthread_join(thread, NULL);
}

int cli_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

bool cli_errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

// Not flockfile, whose lock ThreadSanitizer cannot see.
static pthread_mutex_t error_lock = PTHREAD_MUTEX_INITIALIZER;

void cli_lock_errors(void) {
    pthread_mutex_lock(&error_lock);
}

void cli_unlock_errors(void) {
    pthread_mutex_unlock(&error_lock);
}

static pthread_mutex_t offer_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t offer_change = PTHREAD_COND_INITIALIZER;

static void lock_offers(void) {
    pthread_mutex_lock(&offer_lock);
}

static void unlock_offers(void) {
    pthread_mutex_unlock(&offer_lock);
}

static void sleep_until_woken(void) {
    pthread_cond_wait(&offer_change, &offer_lock);
}

static void wake_taker(void) {
    pthread_cond_signal(&offer_change);
}

#endif

void cli_run_on_threads(int count, void (*run)(void *user), void *user) {
    Task task = {run, user};
    Thread threads[MAX_THREADS];
    int started = 0;
    while (started < count - 1 && started < MAX_THREADS && start(&threads[started], &task))
        started++;
    run(user);
    while (started > 0)
        join(threads[--started]);
}

// Guarded by offer_lock.
static struct {
    void *item;
    bool is_wanted, is_ended;
} offers;

bool cli_offer(void *item) {
    lock_offers();
    bool is_taken = offers.is_wanted;
    if (is_taken)
        offers.item = item;
    offers.is_wanted = false;
    unlock_offers();
    if (is_taken)
        wake_taker();
    return is_taken;
}

void *cli_take(void) {
    lock_offers();
    offers.item = NULL;
    offers.is_wanted = true;
    while (offers.is_wanted && !offers.is_ended)
        sleep_until_woken();
    void *item = offers.item;
    unlock_offers();
    return item;
}

void cli_end_offers(void) {
    lock_offers();
    offers.is_ended = true;
    unlock_offers();
    wake_taker();
}
