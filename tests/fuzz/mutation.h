// What the mutators of binary formats share: a job for their memory, and seeded choices.
#ifndef UMBER_FUZZ_MUTATION_H
#define UMBER_FUZZ_MUTATION_H

#include "base/job.h"

typedef struct Mutator {
    Job job;
    uint64_t state;
} Mutator;

// Gives the changed input, or an empty one if it cannot take this one apart.
typedef Str FuzzChange(Mutator *mutator, Str input);

// A custom mutator that mostly makes `change`, and otherwise leaves the bytes to libFuzzer.
size_t fuzz_mutate_with(FuzzChange *change, char *data, size_t size, size_t max_size,
                        unsigned seed);

// 0 if `limit` is.
uint32_t fuzz_below(Mutator *mutator, uint32_t limit);
// A number that is near `old`, small, or at the edge of a range.
uint32_t fuzz_number(Mutator *mutator, uint32_t old);

#endif
