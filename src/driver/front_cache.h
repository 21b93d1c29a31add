// The part of a cache that one compile at a time works in: atoms, the preprocessor's passages and
// the checker's checkpoints. A cache has as many as it has had compiles at once.
#ifndef UMBER_DRIVER_FRONT_CACHE_H
#define UMBER_DRIVER_FRONT_CACHE_H

#include "driver/numbering.h"

typedef struct FrontCache {
    Arena arena;
    Atoms atoms;
    uint32_t first_atom_count; // after the first compile
    size_t counted_size;       // what its cache has been told
    Passages passages;
    Numbering numbering;
    Checkpoints checkpoints;
} FrontCache;

// Returns null when there is no memory. The allocator must outlive it.
FrontCache *front_cache_create(const Allocator *allocator);
void front_cache_destroy(FrontCache *front);
size_t front_cache_size(const FrontCache *front);

// Gives its atoms to a job that has made none.
void front_cache_enter(FrontCache *front, Job *job);
// Takes them back, and shrinks to that size. Returns false if it cannot, or is better started anew.
bool front_cache_leave(FrontCache *front, const Job *job, size_t size);

#endif
