// Between the evaluator of constant expressions and the interpreter of constexpr functions.
#ifndef UMBER_HLSL_SEMA_CONSTEXPR_H
#define UMBER_HLSL_SEMA_CONSTEXPR_H

#include "base/pointer_map.h"
#include "hlsl/sema/values.h"

enum { MAX_EVALUATION_DEPTH = 200 };

// One component of a parameter or a local.
typedef struct Slot {
    uint64_t bits;
    bool is_set;
} Slot;

// A call of a constexpr function.
typedef struct Frame {
    PointerMap variables;   // from a variable's id to its Slots
    const uint64_t *object; // the components of `this`
    const uint64_t *result;
} Frame;

// Whether the expression changes nothing, given that the constexpr functions that it calls do not.
bool is_pure(const Expr *expr);
// These give all of the components, in scratch memory; or null if they are not constant.
const uint64_t *evaluate_whole(Parser *p, const Expr *expr, unsigned depth);
const uint64_t *evaluate_call(Parser *p, const Expr *expr, unsigned depth);

#endif
