// Shorthand for the tables of intrinsics, in which a pattern is written without its prefix.
#ifndef UMBER_HLSL_SEMA_INTRINSIC_ROWS_H
#define UMBER_HLSL_SEMA_INTRINSIC_ROWS_H

#include "hlsl/sema/intrinsics.h"

enum {
    VOID = PATTERN_NONE,
#define PATTERN(id, shape, element, direction) id = PATTERN_##id,
#include "hlsl/sema/patterns.def"
#undef PATTERN
};

#define OF(class) .elements = CLASS_##class
#define BY(name) .handler = HANDLER_##name
#define AS(name) .op = IR_##name
#define EACH(name) BY(EACH_ROW), AS(name)

#endif
