// What jobs tell each other about functions and tables. unused.c says how it is used.
#ifndef UMBER_HLSL_SEMA_CHECKED_H
#define UMBER_HLSL_SEMA_CHECKED_H

#include <stdatomic.h>
#include <stdint.h>

enum { CHECKED_SLOTS = 1 << 17 };

// Fingerprints, with their findings, that any number of threads may share. Each has one slot, where
// it replaces what was there: to forget one only costs time. An empty slot holds 0.
typedef struct CheckedDefinitions {
    _Atomic(uint64_t) slots[CHECKED_SLOTS];
} CheckedDefinitions;

#endif
