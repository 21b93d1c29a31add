// A cache's life, its limit, and its pool of FrontCaches.
#include "driver/cache.h"

// Enough for a large engine's headers in a dozen configurations.
enum { MAX_FRONT_SIZE = 36 << 20 };

UmberCache *umber_cache_create(UmberContext *context) {
    const Allocator *allocator = driver_allocator(context);
    UmberCache *cache = allocator->allocate(allocator->user, sizeof *cache);
    if (!cache)
        return NULL;
    memset(cache, 0, sizeof *cache);
    cache->allocator = *allocator;
    atomic_init(&cache->size, sizeof *cache);
    atomic_init(&cache->limit, SIZE_MAX);
    return cache;
}

size_t umber_cache_size(const UmberCache *cache) {
    return cache ? atomic_load(&((UmberCache *)cache)->size) : 0;
}

static void destroy_front(UmberCache *cache, FrontCache *front) {
    atomic_fetch_sub(&cache->size, front->counted_size);
    atomic_fetch_sub(&cache->front_count, 1);
    front_cache_destroy(front);
}

size_t cache_home_of(const UmberContext *context) {
    return hash_mix(0, (uintptr_t)context) % CACHE_FRONT_SLOTS;
}

static FrontCache *take_front(UmberCache *cache, size_t home) {
    for (size_t i = 0; i < CACHE_FRONT_SLOTS; i++) {
        _Atomic(FrontCache *) *slot = &cache->fronts[(home + i) % CACHE_FRONT_SLOTS];
        FrontCache *front = atomic_load(slot);
        if (front && atomic_compare_exchange_strong(slot, &front, NULL))
            return front;
    }
    return NULL;
}

// All but the files.
static void drop_work(UmberCache *cache) {
    cache_trim_shaders(cache, 0);
    for (FrontCache *front; (front = take_front(cache, 0)) != NULL;)
        destroy_front(cache, front);
}

void umber_cache_set_limit(UmberCache *cache, size_t size) {
    if (!cache)
        return;
    atomic_store(&cache->limit, size);
    if (umber_cache_size(cache) > size)
        drop_work(cache);
}

void umber_cache_destroy(UmberCache *cache) {
    if (!cache)
        return;
    drop_work(cache);
    cache_drop_files(cache);
    cache->allocator.release(cache->allocator.user, cache, sizeof *cache);
}

bool cache_grow(UmberCache *cache, size_t size) {
    size_t limit = atomic_load(&cache->limit), old = atomic_load(&cache->size);
    do {
        if (size > limit || old > limit - size)
            return false;
    } while (!atomic_compare_exchange_weak(&cache->size, &old, old + size));
    return true;
}

void *cache_allocate(UmberCache *cache, Job *job, size_t size) {
    if (!cache_grow(cache, size))
        return NULL;
    void *memory = cache->allocator.allocate(cache->allocator.user, size);
    if (!memory) {
        atomic_fetch_sub(&cache->size, size);
        longjmp(job->escape, ESCAPE_OUT_OF_MEMORY);
    }
    return memory;
}

void cache_release(UmberCache *cache, void *memory, size_t size) {
    atomic_fetch_sub(&cache->size, size);
    cache->allocator.release(cache->allocator.user, memory, size);
}

void cache_lend(CacheLoan *loan, Job *job) {
    UmberCache *cache = loan->cache;
    loan->front = take_front(cache, loan->home);
    if (!loan->front) {
        loan->front = front_cache_create(&cache->allocator);
        if (!loan->front)
            longjmp(job->escape, ESCAPE_OUT_OF_MEMORY);
        atomic_fetch_add(&cache->front_count, 1);
    }
    front_cache_enter(loan->front, job);
}

// The FrontCaches may have half of the limit between them.
static bool keep_front(const CacheLoan *loan, const Job *job) {
    UmberCache *cache = loan->cache;
    FrontCache *front = loan->front;
    size_t share = atomic_load(&cache->limit) / 2 / atomic_load(&cache->front_count);
    if (!front_cache_leave(front, job, share < MAX_FRONT_SIZE ? share : MAX_FRONT_SIZE))
        return false;
    size_t size = front_cache_size(front);
    if (size <= front->counted_size)
        atomic_fetch_sub(&cache->size, front->counted_size - size);
    else if (!cache_grow(cache, size - front->counted_size))
        return false;
    front->counted_size = size;
    for (size_t i = 0; i < CACHE_FRONT_SLOTS; i++) {
        FrontCache *none = NULL;
        if (atomic_compare_exchange_strong(&cache->fronts[(loan->home + i) % CACHE_FRONT_SLOTS],
                                           &none, front))
            return true;
    }
    return false;
}

void cache_take_back(CacheLoan *loan, const Job *job) {
    if (loan->shader)
        cache_put_back_shader(loan);
    // A job that ran out of memory may have left its FrontCache half changed.
    if (loan->front && !(job && keep_front(loan, job)))
        destroy_front(loan->cache, loan->front);
}
