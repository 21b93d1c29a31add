// The command's allocator. Page faults can take more of a short compile's time than compiling does,
// so each thread keeps its pages from one job to the next. On Linux they are huge pages, one of
// which costs about as much as thirty small ones.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "cli.h"

#if defined(__linux__) || defined(_WIN64)

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

// AddressSanitizer is told which parts of a region are in use.
#ifdef UMBER_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

// Address space may be limited, so regions are reserved as they are needed, each twice the last.
enum { HUGE_PAGE_SIZE = 2 << 20, FIRST_REGION_SIZE = 16 << 20, LAST_REGION_SIZE = 64 << 20 };
enum { ALIGNMENT = 64 };

// Handed out from start to end, and from the start again when a call has given all of it back, so
// that the next call finds its pages mapped. What fits in no region comes from malloc.
typedef struct Region {
    struct Region *next;
    size_t size, used, block_count;
    size_t kept;      // by this struct, and in the first region by the context
    size_t committed; // so far, of those that the system has been asked for
    bool has_huge_pages;
} Region;

#ifdef _WIN32

static Region *reserve(size_t size, bool has_huge_pages) {
    (void)has_huge_pages;
    void *start = VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
    return start ? VirtualAlloc(start, ALIGNMENT, MEM_COMMIT, PAGE_READWRITE) : NULL;
}

// Windows charges for memory that is never touched, so it is asked for only as it is needed.
static bool commit(Region *region, size_t size) {
    if (size > region->committed && VirtualAlloc(region, size, MEM_COMMIT, PAGE_READWRITE))
        region->committed = size;
    return size <= region->committed;
}

#else

static Region *reserve(size_t size, bool has_huge_pages) {
    char *mapping = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    Region *region = (Region *)(mapping + (HUGE_PAGE_SIZE - (uintptr_t)mapping % HUGE_PAGE_SIZE));
    if (has_huge_pages)
        madvise(region, size, MADV_HUGEPAGE);
    return region;
}

// Small pages are mapped a stride at a time, for about half the cost of their faults. An older
// kernel refuses, and maps them as they are touched.
static bool commit(Region *region, size_t size) {
    enum { STRIDE = 128 << 10, POPULATE_WRITE = 23 }; // which some C libraries do not name
    if (!region->has_huge_pages && size > region->committed) {
        size_t start = size - 1 - (size - 1) % STRIDE;
        madvise((char *)region + start, STRIDE, POPULATE_WRITE);
        region->committed = start + STRIDE;
    }
    return true;
}

#endif

static Region *create_region(size_t size, bool has_huge_pages) {
    Region *region = reserve(size, has_huge_pages);
    if (!region)
        return NULL;
    *region = (Region){
        .size = size, .used = ALIGNMENT, .kept = ALIGNMENT, .has_huge_pages = has_huge_pages};
    ASAN_POISON_MEMORY_REGION((char *)region + ALIGNMENT, size - ALIGNMENT);
    return region;
}

static void *allocate(void *user, size_t size) {
    Region *region = user;
    while (region && size > region->size - region->used) {
        if (!region->next && region->size < LAST_REGION_SIZE && size < LAST_REGION_SIZE)
            region->next = create_region(2 * region->size, region->has_huge_pages);
        region = region->next;
    }
    if (!region || !commit(region, region->used + size))
        return malloc(size);
    char *block = (char *)region + region->used;
    region->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    region->block_count++;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static void release(void *user, void *memory, size_t size) {
    Region *region = user;
    while (region && (uintptr_t)memory - (uintptr_t)region >= region->size)
        region = region->next;
    if (!region) {
        free(memory);
        return;
    }
    ASAN_POISON_MEMORY_REGION(memory, size);
    if (--region->block_count == 0)
        region->used = region->kept;
}

UmberContext *cli_create_context(void) {
    Region *region = create_region(FIRST_REGION_SIZE, true);
    if (!region)
        return NULL;
    UmberContextInfo info = {sizeof info, allocate, release, region};
    UmberContext *context = umber_context_create(&info);
    region->kept = region->used;
    region->block_count = 0;
    return context;
}

// A cache frees its blocks in any order, so each waits in a list for the next of its size. Sizes
// are rounded up to one of eight for each power of two. A larger block is left to malloc.
//
// Its pages are small. A virtual machine gives its free huge pages back to the host, and dozens of
// those cost far more than as much memory in small ones.
enum { SIZES_PER_DOUBLING = 8, SIZE_COUNT = 15 * SIZES_PER_DOUBLING };

typedef struct Pool {
    Region *regions;
    void *waiting[SIZE_COUNT]; // each block starts with the next. Guarded by cli_lock
} Pool;

// Rounds the size, and returns its list, or null if it has none.
static void **list_for(Pool *pool, size_t *size) {
    size_t step = ALIGNMENT, skipped = 0;
    for (; (*size - 1) / step >= 2 * (size_t)SIZES_PER_DOUBLING; step *= 2)
        skipped += SIZES_PER_DOUBLING;
    size_t steps = (*size - 1) / step;
    if (skipped + steps >= SIZE_COUNT)
        return NULL;
    *size = (steps + 1) * step;
    return &pool->waiting[skipped + steps];
}

static void *allocate_shared(void *user, size_t size) {
    Pool *pool = user;
    void **list = list_for(pool, &size);
    if (!list)
        return malloc(size);
    cli_lock();
    void **block = *list;
    if (block) {
        ASAN_UNPOISON_MEMORY_REGION(block, size);
        *list = *block;
    } else {
        block = allocate(pool->regions, size);
    }
    cli_unlock();
    return (void *)block;
}

static void release_shared(void *user, void *memory, size_t size) {
    void **list = list_for(user, &size), **block = memory;
    if (!list) {
        free(memory);
        return;
    }
    ASAN_POISON_MEMORY_REGION(block + 1, size - sizeof *block);
    cli_lock();
    *block = *list;
    *list = memory;
    cli_unlock();
}

UmberContext *cli_cache_context(void) {
    static Pool pool;
    static UmberContext *context;
    if (!context && (pool.regions = create_region(FIRST_REGION_SIZE, false)) != NULL)
        context = umber_context_create(
            &(UmberContextInfo){sizeof(UmberContextInfo), allocate_shared, release_shared, &pool});
    return context;
}

#else

UmberContext *cli_create_context(void) {
    return NULL;
}

UmberContext *cli_cache_context(void) {
    return NULL;
}

#endif
