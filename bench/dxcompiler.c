// Times libraries that have dxc's interface, as an engine uses them. POSIX systems only.
//
//     dxcompiler_bench JOBS THREADS LIBRARY...    each job once in each library, in turns
//     dxcompiler_bench JOBS THREADS LIBRARY -n N  N compiles, showing the memory as it goes
//
// JOBS is a batch file, whose sources are each line's last word. Like Wicked Engine, this makes a
// compiler for each shader, and reads the source and its includes from the disk each time.
#define _POSIX_C_SOURCE 200809L
#include "interfaces.h"
#include "umber.h"

#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MAX_ARGUMENTS = 512, MAX_LIBRARIES = 8, MAX_THREADS = 256, TURNS = 10 };

typedef struct Job {
    const wchar_t *arguments[MAX_ARGUMENTS];
    uint32_t count;
} Job;

typedef struct Library {
    const char *path;
    CreateInstance *create;
    double seconds, processor_seconds;
} Library;

typedef struct Turn {
    const Library *library;
    const Job *jobs;
    size_t job_count, end;
    atomic_size_t next;
} Turn;

static void require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", problem);
        _Exit(1);
    }
}

static void release(void *object) {
    ((IUnknown *)object)->methods->Release(object);
}

static void call(HRESULT status) {
    require(status == S_OK, "a call failed; is each job's last word its source?");
}

static void compile(const Library *library, const Job *job) {
    IDxcUtils *utils;
    IDxcCompiler3 *compiler;
    IDxcIncludeHandler *handler;
    IDxcBlob *source, *messages;
    IDxcResult *result;
    HRESULT status;
    call(library->create(&CLSID_DxcUtils, &IID_IDxcUtils, (void **)&utils));
    call(library->create(&CLSID_DxcCompiler, &IID_IDxcCompiler3, (void **)&compiler));
    call(utils->methods->CreateDefaultIncludeHandler(utils, &handler));
    call(utils->methods->LoadFile(utils, job->arguments[job->count - 1], NULL, &source));
    DxcBuffer text = {source->methods->GetBufferPointer(source),
                      source->methods->GetBufferSize(source), CODE_PAGE_ANSI};
    call(compiler->methods->Compile(compiler, &text, (const wchar_t **)job->arguments, job->count,
                                    handler, &IID_IDxcResult, (void **)&result));
    call(result->methods->GetStatus(result, &status));
    call(result->methods->GetErrorBuffer(result, &messages));
    require(status == S_OK, messages->methods->GetBufferPointer(messages));
    void *objects[] = {messages, result, source, handler, compiler, utils};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        release(objects[i]);
}

static void *work(void *given) {
    Turn *turn = given;
    for (size_t index; (index = turn->next++) < turn->end;)
        compile(turn->library, &turn->jobs[index % turn->job_count]);
    return NULL;
}

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void take_turn(Library *library, Turn *turn, long thread_count) {
    pthread_t threads[MAX_THREADS];
    library->seconds -= now(CLOCK_MONOTONIC);
    library->processor_seconds -= now(CLOCK_PROCESS_CPUTIME_ID);
    for (long i = 0; i < thread_count; i++)
        require(pthread_create(&threads[i], NULL, work, turn) == 0, "a thread cannot start");
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    library->seconds += now(CLOCK_MONOTONIC);
    library->processor_seconds += now(CLOCK_PROCESS_CPUTIME_ID);
}

static const wchar_t *widen(const char *word) {
    wchar_t *wide = calloc(strlen(word) + 1, sizeof *wide);
    require(wide && mbstowcs(wide, word, strlen(word) + 1) != (size_t)-1, "a word is not text");
    return wide;
}

static const Job *read_jobs(const char *path, size_t *count) {
    static char text[16 << 20];
    FILE *file = fopen(path, "rb");
    require(file, "the jobs cannot be read");
    UmberResult *batch = umber_read_batch(NULL, text, fread(text, 1, sizeof text, file));
    require(feof(file) && umber_result_batch_job(batch, 0), "there are no jobs, or too many");
    fclose(file);
    while (umber_result_batch_job(batch, *count))
        ++*count;
    Job *jobs = calloc(*count, sizeof *jobs);
    require(jobs, "out of memory");
    for (size_t i = 0; i < *count; i++) {
        const UmberBatchJob *job = umber_result_batch_job(batch, i);
        require(!job->problem, job->problem);
        require(job->argument_count <= MAX_ARGUMENTS, "a job has too many arguments");
        for (; jobs[i].count < job->argument_count; jobs[i].count++)
            jobs[i].arguments[jobs[i].count] = widen(job->arguments[jobs[i].count]);
    }
    umber_result_destroy(batch);
    return jobs;
}

static Library open_library(const char *path) {
    Library library = {.path = path};
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = handle ? dlsym(handle, "DxcCreateInstance") : NULL;
    require(address, dlerror());
    memcpy(&library.create, &address, sizeof address);
    return library;
}

static void show_memory(size_t compiles) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%8zu compiles: at most %ld KiB resident\n", compiles, usage.ru_maxrss);
}

int main(int count, char **arguments) {
    setlocale(LC_CTYPE, "");
    size_t total = 0, job_count = 0;
    bool shows_memory = count > 2 && strcmp(arguments[count - 2], "-n") == 0;
    if (shows_memory) {
        total = strtoul(arguments[count - 1], NULL, 10);
        count -= 2;
    }
    int library_count = count - 3;
    long threads = library_count > 0 ? strtol(arguments[2], NULL, 10) : 0;
    require(threads >= 1 && threads <= MAX_THREADS && library_count <= MAX_LIBRARIES,
            "usage: dxcompiler_bench JOBS THREADS LIBRARY... [-n COMPILES]");
    const Job *jobs = read_jobs(arguments[1], &job_count);
    total = total > 0 ? total : job_count;
    Library libraries[MAX_LIBRARIES];
    for (int i = 0; i < library_count; i++)
        libraries[i] = open_library(arguments[3 + i]);

    // Turns spread any other load on the machine over all the libraries.
    for (size_t turn = 0; turn < TURNS; turn++) {
        size_t start = total * turn / TURNS, end = total * (turn + 1) / TURNS;
        for (int i = 0; i < library_count; i++)
            take_turn(&libraries[i], &(Turn){&libraries[i], jobs, job_count, end, start}, threads);
        if (shows_memory)
            show_memory(end);
    }
    for (const Library *library = libraries; library < libraries + library_count; library++)
        printf("%8.3f s (%5.1fx), processor %8.3f s (%5.1fx): %s\n", library->seconds,
               library->seconds / libraries->seconds, library->processor_seconds,
               library->processor_seconds / libraries->processor_seconds, library->path);
    return 0;
}
