// The counts of instructions that reflection reports. They are kept in dx.counters.
#ifndef UMBER_DXIL_CONTAINER_COUNTERS_H
#define UMBER_DXIL_CONTAINER_COUNTERS_H

#include "dxil/bitcode/module.h"

// COUNTER(identifier, name in metadata)
#define DXIL_COUNTERS(COUNTER)                    \
    COUNTER(LOCAL_BYTES, "array_local_bytes")     \
    COUNTER(LOCAL_ACCESSES, "array_local_ldst")   \
    COUNTER(STATIC_BYTES, "array_static_bytes")   \
    COUNTER(STATIC_ACCESSES, "array_static_ldst") \
    COUNTER(SHARED_BYTES, "array_tgsm_bytes")     \
    COUNTER(SHARED_ACCESSES, "array_tgsm_ldst")   \
    COUNTER(ATOMICS, "atomic")                    \
    COUNTER(BARRIERS, "barrier")                  \
    COUNTER(BRANCHES, "branches")                 \
    COUNTER(FLOATS, "floats")                     \
    COUNTER(CUTS, "gs_cut")                       \
    COUNTER(EMITS, "gs_emit")                     \
    COUNTER(INSTRUCTIONS, "insts")                \
    COUNTER(SIGNED, "ints")                       \
    COUNTER(INPUT_LOADS, "sig_ld")                \
    COUNTER(OUTPUT_STORES, "sig_st")              \
    COUNTER(BIASED_SAMPLES, "tex_bias")           \
    COUNTER(COMPARISON_SAMPLES, "tex_cmp")        \
    COUNTER(GRADIENT_SAMPLES, "tex_grad")         \
    COUNTER(RESOURCE_LOADS, "tex_load")           \
    COUNTER(PLAIN_SAMPLES, "tex_norm")            \
    COUNTER(RESOURCE_STORES, "tex_store")         \
    COUNTER(UNSIGNED, "uints")

typedef enum DxilCounter {
    DXIL_UNCOUNTED, // takes what belongs to no other
#define COUNTER(id, name) DXIL_COUNT_##id,
    DXIL_COUNTERS(COUNTER)
#undef COUNTER
        DXIL_COUNTER_LIMIT
} DxilCounter;

extern const char dxil_counter_names[DXIL_COUNTER_LIMIT][20];

// Adds the module's code to the counts.
void dxil_count_instructions(const BcModule *module, uint32_t counts[DXIL_COUNTER_LIMIT]);

#endif
