// The command's allocator. Page faults can take more of a short compile's time than compiling does,
// and one huge page costs about as much as thirty small ones, so memory comes from those.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "cli.h"

#if defined(__linux__) && !defined(UMBER_SANITIZED)

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_SIZE = 2 << 20, REGION_SIZE = 128 << 20, ALIGNMENT = 64 };

// Handed out from start to end, and from the start again when a call has given all of it back, so
// that the next call finds its pages mapped. What does not fit comes from malloc.
typedef struct Region {
    size_t used, block_count;
    size_t kept; // by this struct and the context, which are first
} Region;

static void *allocate(void *user, size_t size) {
    Region *region = user;
    if (size > REGION_SIZE - region->used)
        return malloc(size);
    char *block = (char *)region + region->used;
    region->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    region->block_count++;
    return block;
}

static void release(void *user, void *memory, size_t size) {
    Region *region = user;
    (void)size;
    if ((uintptr_t)memory - (uintptr_t)region >= REGION_SIZE)
        free(memory);
    else if (--region->block_count == 0)
        region->used = region->kept;
}

UmberContext *cli_create_context(void) {
    char *mapping = mmap(NULL, REGION_SIZE + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    Region *region = (Region *)(mapping + (HUGE_PAGE_SIZE - (uintptr_t)mapping % HUGE_PAGE_SIZE));
    madvise(region, REGION_SIZE, MADV_HUGEPAGE);
    region->used = ALIGNMENT;
    UmberContextInfo info = {sizeof info, allocate, release, region};
    UmberContext *context = umber_context_create(&info);
    *region = (Region){.used = region->used, .kept = region->used};
    return context;
}

#else

UmberContext *cli_create_context(void) {
    return NULL;
}

#endif
