// The little that the command needs of the system's threads and terminal.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "cli.h"

#include <stdatomic.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

// Reserved, not used; the defaults of some systems are smaller than the library needs.
#ifdef UMBER_SANITIZED
enum { STACK_SIZE = 8 << 20 };
#else
enum { STACK_SIZE = 2 << 20 };
#endif

typedef struct Task {
    void (*run)(void *user, int index);
    void *user;
    atomic_int started;
} Task;

UmberContext *cli_thread_context(int index) {
    static UmberContext *contexts[MAX_THREADS + 1];
    if (!contexts[index])
        contexts[index] = cli_create_context();
    return contexts[index];
}

static void run_task(Task *task) {
    task->run(task->user, atomic_fetch_add(&task->started, 1));
}

#ifdef _WIN32

typedef HANDLE Thread;

static DWORD WINAPI enter(void *task) {
    run_task(task);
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

static int fit_address_space(int count) {
    return count;
}

int cli_processor_count(void) {
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool cli_errors_go_to_terminal(void) {
    return _isatty(STANDARD_ERROR);
}

typedef SRWLOCK Lock;

static Lock shared_lock = SRWLOCK_INIT, offer_lock = SRWLOCK_INIT;
static CONDITION_VARIABLE offer_change = CONDITION_VARIABLE_INIT;

static void lock(Lock *which) {
    AcquireSRWLockExclusive(which);
}

static void unlock(Lock *which) {
    ReleaseSRWLockExclusive(which);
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
    run_task(task);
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

// Returns how many of the threads leave room to compile, under `ulimit -v`.
static int fit_address_space(int count) {
    enum { ROOM_FOR_EACH = 48 << 20 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return count;
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1); // each would reserve 64 MiB
#endif
    rlim_t fitting = limit.rlim_cur / ROOM_FOR_EACH;
    return fitting < (rlim_t)count ? (int)fitting : count;
}

int cli_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

bool cli_errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

typedef pthread_mutex_t Lock;

static Lock shared_lock = PTHREAD_MUTEX_INITIALIZER, offer_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t offer_change = PTHREAD_COND_INITIALIZER;

static void lock(Lock *which) {
    pthread_mutex_lock(which);
}

static void unlock(Lock *which) {
    pthread_mutex_unlock(which);
}

static void sleep_until_woken(void) {
    pthread_cond_wait(&offer_change, &offer_lock);
}

static void wake_taker(void) {
    pthread_cond_signal(&offer_change);
}

#endif

void cli_run_on_threads(int count, void (*run)(void *user, int index), void *user) {
    Task task = {.run = run, .user = user};
    count = fit_address_space(count);
    if (count > 1)
        cli_expect_threads();
    Thread threads[MAX_THREADS];
    int started = 0;
    while (started < count - 1 && started < MAX_THREADS && start(&threads[started], &task))
        started++;
    run_task(&task);
    while (started > 0)
        join(threads[--started]);
}

void cli_lock(void) {
    lock(&shared_lock);
}

void cli_unlock(void) {
    unlock(&shared_lock);
}

// Guarded by offer_lock.
static struct {
    void *item;
    bool is_wanted, is_ended;
} offers;

void cli_begin_offers(void) {
    lock(&offer_lock);
    offers.is_wanted = offers.is_ended = false;
    unlock(&offer_lock);
}

bool cli_offer(void *item) {
    lock(&offer_lock);
    bool is_taken = offers.is_wanted;
    if (is_taken)
        offers.item = item;
    offers.is_wanted = false;
    unlock(&offer_lock);
    if (is_taken)
        wake_taker();
    return is_taken;
}

void *cli_take(void) {
    lock(&offer_lock);
    offers.item = NULL;
    offers.is_wanted = true;
    while (offers.is_wanted && !offers.is_ended)
        sleep_until_woken();
    void *item = offers.item;
    unlock(&offer_lock);
    return item;
}

void cli_end_offers(void) {
    lock(&offer_lock);
    offers.is_ended = true;
    unlock(&offer_lock);
    wake_taker();
}
