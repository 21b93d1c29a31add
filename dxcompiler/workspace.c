// Makes, shares and replaces generations.
#include "workspace.h"

#include <stdlib.h>

// A cache forgets work to stay well within its limit, so only its files can bring it near that.
enum { CACHE_LIMIT = 256 << 20, NEARLY_FULL = CACHE_LIMIT / 8 * 7 };

static Workspace shared;

static void destroy(void *object) {
    Generation *generation = object;
    umber_cache_destroy(generation->cache);
    spares_destroy(&generation->spares);
}

static Generation *create_generation(Heap *heap) {
    static const IUnknownMethods methods = {IUNKNOWN_METHODS};
    static const Class class = {destroy, {{&IID_IUnknown, &methods}}};
    Generation *generation = object_create(heap, &class, sizeof *generation);
    if (!generation)
        return NULL;
    generation->cache = umber_cache_create(heap_context(heap));
    umber_cache_set_limit(generation->cache, CACHE_LIMIT);
    if (generation->cache && spares_start(&generation->spares, heap))
        return generation;
    com_release(generation);
    return NULL;
}

// Takes over the lock.
static void replace(Workspace *workspace, Generation *generation) {
    Generation *old = workspace->current;
    workspace->current = com_retain(generation);
    lock_give_back(&workspace->lock);
    com_release(old);
}

Generation *workspace_take(Workspace *workspace, Heap *heap) {
    lock_take(&workspace->lock);
    Generation *generation = com_retain(workspace->current);
    lock_give_back(&workspace->lock);
    if (generation && umber_cache_size(generation->cache) < NEARLY_FULL)
        return generation;
    com_release(generation);
    generation = create_generation(heap);
    lock_take(&workspace->lock);
    replace(workspace, generation);
    return generation;
}

// When a process ends, Windows may have stopped a thread that holds the lock.
void workspace_empty(Workspace *workspace) {
    if (lock_try(&workspace->lock))
        replace(workspace, NULL);
}

// This runs when the library is unloaded. So does Microsoft's atexit, but one that a program or a
// sanitizer supplies would run it later, when the code is gone.
#ifdef __GNUC__
static void empty_shared(void) __attribute__((destructor));
#endif

static void empty_shared(void) {
    workspace_empty(&shared);
}

Workspace *workspace_shared(void) {
#ifndef __GNUC__
    static atomic_bool is_registered;
    if (!atomic_exchange(&is_registered, true))
        atexit(empty_shared);
#endif
    return &shared;
}
