// Sizes are rounded up to whole steps, so that one compile's blocks fit the next.
#include "spares.h"

#include <string.h>

enum { STEP = 128 << 10, MAX_TOTAL_SIZE = 32 << 20 };

// 0 for a size that is not worth keeping.
static size_t rounded(size_t size) {
    return size < STEP || size > MAX_TOTAL_SIZE / 4 ? 0 : (size + STEP - 1) / STEP * STEP;
}

static void *remove_spare(Spares *spares, size_t index) {
    Spare spare = spares->items[index];
    spares->total_size -= spare.size;
    memmove(&spares->items[index], &spares->items[index + 1],
            (--spares->count - index) * sizeof spare);
    return spare.memory;
}

static void *allocate(void *user, size_t wanted) {
    Spares *spares = user;
    size_t size = rounded(wanted);
    void *memory = NULL;
    lock_take(&spares->lock);
    for (size_t i = spares->count; i > 0 && !memory; i--)
        if (spares->items[i - 1].size == size)
            memory = remove_spare(spares, i - 1);
    lock_give_back(&spares->lock);
    return memory ? memory : heap_allocate(spares->heap, size > 0 ? size : wanted);
}

// The oldest make room for it.
static void release(void *user, void *memory, size_t wanted) {
    Spares *spares = user;
    size_t size = rounded(wanted);
    for (void *oldest; size > 0; heap_free(spares->heap, oldest)) {
        lock_take(&spares->lock);
        bool fits = spares->count < MAX_SPARES && spares->total_size + size <= MAX_TOTAL_SIZE;
        oldest = fits ? NULL : remove_spare(spares, 0);
        if (fits) {
            spares->items[spares->count++] = (Spare){memory, size};
            spares->total_size += size;
        }
        lock_give_back(&spares->lock);
        if (fits)
            return;
    }
    heap_free(spares->heap, memory);
}

bool spares_start(Spares *spares, Heap *heap) {
    spares->heap = heap;
    spares->context = umber_context_create(
        &(UmberContextInfo){sizeof(UmberContextInfo), allocate, release, spares});
    return spares->context != NULL;
}

void spares_destroy(Spares *spares) {
    umber_context_destroy(spares->context);
    for (size_t i = 0; i < spares->count; i++)
        heap_free(spares->heap, spares->items[i].memory);
}
