// The command's allocator. Page faults can take more of a short compile's time than compiling does,
// and one huge page costs about as much as thirty small ones, so memory comes from those.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "cli.h"

#if defined(__linux__) && !defined(UMBER_SANITIZED)

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_SIZE = 2 << 20, REGION_SIZE = 128 << 20, ALIGNMENT = 64 };

// Used once from start to end; after that, memory comes from malloc. It sits at its own start.
typedef struct Region {
    atomic_size_t used;
} Region;

static void *allocate(void *user, size_t size) {
    Region *region = user;
    size_t used = atomic_load(&region->used);
    while (size <= REGION_SIZE - used) {
        size_t end = (used + size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        if (atomic_compare_exchange_weak(&region->used, &used, end))
            return (char *)region + used;
    }
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)size;
    if ((uintptr_t)memory - (uintptr_t)user >= REGION_SIZE)
        free(memory);
}

UmberContext *cli_create_context(void) {
    char *mapping = mmap(NULL, REGION_SIZE + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    Region *region = (Region *)(mapping + (HUGE_PAGE_SIZE - (uintptr_t)mapping % HUGE_PAGE_SIZE));
    madvise(region, REGION_SIZE, MADV_HUGEPAGE);
    atomic_init(&region->used, ALIGNMENT);
    UmberContextInfo info = {sizeof info, allocate, release, region};
    return umber_context_create(&info);
}

#else

UmberContext *cli_create_context(void) {
    return NULL;
}

#endif
