// A lock that spins, so it is held only for a few instructions: never across an allocation or a
// call to a client. All zeros is a free one.
#ifndef UMBER_DXCOMPILER_LOCK_H
#define UMBER_DXCOMPILER_LOCK_H

#include "system.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct Lock {
    atomic_bool is_taken;
} Lock;

static inline bool lock_try(Lock *lock) {
    return !atomic_exchange(&lock->is_taken, true);
}

static inline void lock_take(Lock *lock) {
    while (!lock_try(lock))
        system_yield();
}

static inline void lock_give_back(Lock *lock) {
    atomic_store(&lock->is_taken, false);
}

#endif
