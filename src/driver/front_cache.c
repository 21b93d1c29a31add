// The life of a FrontCache.
#include "driver/front_cache.h"

#include "hlsl/sema/keywords.h"

// Each job has tables with a row for every atom, so those of unrelated shaders must not pile up.
enum { SPARE_ATOMS = 40000 };

FrontCache *front_cache_create(const Allocator *allocator) {
    FrontCache *front = allocator->allocate(allocator->user, sizeof *front);
    if (!front)
        return NULL;
    memset(front, 0, offsetof(FrontCache, checkpoints));
    arena_init(&front->arena, allocator, NULL);
    passages_init(&front->passages, &front->arena);
    front->numbering.arena = &front->arena;
    checkpoints_init(&front->checkpoints, allocator);
    return front;
}

void front_cache_destroy(FrontCache *front) {
    const Allocator *allocator = front->arena.allocator;
    checkpoints_destroy(&front->checkpoints);
    passages_forget(&front->passages);
    arena_destroy(&front->arena);
    allocator->release(allocator->user, front, sizeof *front);
}

size_t front_cache_size(const FrontCache *front) {
    return sizeof *front + front->arena.total_size + front->passages.arena.total_size +
           checkpoints_size(&front->checkpoints);
}

void front_cache_enter(FrontCache *front, Job *job) {
    front->arena.escape = front->passages.arena.escape = &job->escape;
    if (!front->atoms.arena) {
        atoms_init(&front->atoms, &front->arena);
        intern_builtin_words(&front->atoms);
    }
    job->atoms = front->atoms;
}

bool front_cache_leave(FrontCache *front, const Job *job, size_t size) {
    front->atoms = job->atoms;
    uint32_t atom_count = front->atoms.strings.count;
    if (front->first_atom_count == 0)
        front->first_atom_count = atom_count;
    if (front->passages.arena.total_size > size / 3)
        passages_forget(&front->passages);
    size_t rest = front_cache_size(front) - checkpoints_size(&front->checkpoints);
    checkpoints_trim(&front->checkpoints, size > rest ? size - rest : 0);
    return front_cache_size(front) <= size &&
           atom_count <= 2 * front->first_atom_count + SPARE_ATOMS &&
           front->passages.recording_count < UINT32_MAX / 2;
}
