// The lock guards one pointer, and is never held across an allocation or a call to a client.
#include "headers.h"

#include <stdlib.h>

// Of address space, of which a small header touches about a tenth.
enum { MAX_CACHE_SIZE = 256 << 20 };

static Headers shared;

static bool try_lock(Headers *headers) {
    return !atomic_exchange(&headers->is_locked, true);
}

static void lock(Headers *headers) {
    while (!try_lock(headers))
        continue;
}

static void unlock(Headers *headers) {
    atomic_store(&headers->is_locked, false);
}

static void destroy(void *object) {
    umber_cache_destroy(((Generation *)object)->cache);
}

static Generation *create_generation(Heap *heap) {
    static const IUnknownMethods methods = {IUNKNOWN_METHODS};
    static const Class class = {destroy, {{&IID_IUnknown, &methods}}};
    Generation *generation = object_create(heap, &class, sizeof *generation);
    if (generation && (generation->cache = umber_cache_create(heap_context(heap))) != NULL)
        return generation;
    com_release(generation);
    return NULL;
}

Generation *headers_take(Headers *headers, Heap *heap) {
    lock(headers);
    Generation *generation = com_retain(headers->current);
    unlock(headers);
    if (generation && umber_cache_size(generation->cache) < MAX_CACHE_SIZE)
        return generation;
    com_release(generation);
    generation = create_generation(heap);
    lock(headers);
    Generation *old = headers->current;
    headers->current = com_retain(generation);
    unlock(headers);
    com_release(old);
    return generation;
}

// When a process ends, Windows may have stopped a thread that holds the lock.
void headers_forget(Headers *headers) {
    if (!try_lock(headers))
        return;
    Generation *old = headers->current;
    headers->current = NULL;
    unlock(headers);
    com_release(old);
}

static void forget_shared(void) {
    headers_forget(&shared);
}

Headers *headers_shared(void) {
    static atomic_bool is_registered;
    if (!atomic_exchange(&is_registered, true))
        atexit(forget_shared); // a library's functions run when it is unloaded
    return &shared;
}
