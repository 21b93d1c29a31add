// Intrinsic functions and methods, as constant rows. The checker matches calls against a row's
// patterns; lowering dispatches on its handler.
#ifndef UMBER_HLSL_SEMA_INTRINSICS_H
#define UMBER_HLSL_SEMA_INTRINSICS_H

#include "hlsl/sema/ast.h"

typedef enum Pattern {
    PATTERN_NONE, // as a result, void
#define PATTERN(id, shape, element, direction) PATTERN_##id,
#include "hlsl/sema/patterns.def"
#undef PATTERN
} Pattern;

// What the scalar T of a row may be. Arguments of other scalars are converted.
typedef enum ElementClass {
    CLASS_ANY,
    CLASS_NUMBER,     // not bool
    CLASS_FLOAT,      // of at most 32 bits
    CLASS_WIDE_FLOAT, // doubles too
    CLASS_INTEGER,    // of a fixed width
    CLASS_DOUBLE,
    // The rest refuse some arguments, as their bits are what matters.
    CLASS_BITS_16,
    CLASS_BITS_32,
    CLASS_ONLY_INTEGER,
    CLASS_ONLY_FLOAT,
} ElementClass;

typedef enum Handler {
#define HANDLER(id, function) HANDLER_##id,
#include "hlsl/sema/handlers.def"
#undef HANDLER
} Handler;

// The objects that have a method.
typedef enum Receivers {
    ON_SAMPLED = 1 << 0,    // textures that can be filtered
    ON_COMPARABLE = 1 << 1, // of those, all but 3D
    ON_GATHERABLE = 1 << 2, // of those, 2D and cubes
    ON_MIPPED = 1 << 3,     // of those, all but cubes
    ON_MULTISAMPLED = 1 << 4,
    ON_FLAT_TEXELS = 1 << 5, // writable textures and typed buffers, which have one level
    ON_SUBPASS = 1 << 6,
    ON_SUBPASS_MS = 1 << 7,
    ON_FEEDBACK = 1 << 8,
    ON_SIZED = 1 << 9, // all that have GetDimensions
    ON_STRUCTURED = 1 << 10,
    ON_COUNTED = 1 << 11,
    ON_APPEND = 1 << 12,
    ON_CONSUME = 1 << 13,
    ON_RAW = 1 << 14,
    ON_WRITABLE_RAW = 1 << 15,
    ON_STREAM = 1 << 16,
    ON_RAY_QUERY = 1 << 17,
    ON_POINTER = 1 << 18,
    ON_READ_ONLY_SAMPLES = 1 << 19, // these two divide ON_MULTISAMPLED
    ON_WRITABLE_SAMPLES = 1 << 20,
    ON_HIT = 1 << 21,
} Receivers;

enum { MAX_INTRINSIC_PARAMETERS = 10, MAX_INTRINSIC_ARGUMENTS = 32 };

struct Intrinsic {
    const char *name;
    uint8_t result;                               // Pattern
    uint8_t parameters[MAX_INTRINSIC_PARAMETERS]; // Patterns; those after OPTIONAL may be left off
    uint8_t elements;                             // ElementClass
    uint8_t handler;                              // Handler
    uint8_t op;                                   // IrOp, where the handler takes one
    uint8_t model;                                // the first shader model that has it, or 0
    uint16_t imm;
    uint32_t receivers; // Receivers, for a method
};

// Overloads are adjacent rows. Each table ends with a row that has no name.
extern const Intrinsic intrinsic_functions[];
extern const Intrinsic intrinsic_vk_functions[];
extern const Intrinsic intrinsic_dx_functions[];
extern const Intrinsic intrinsic_hit_functions[]; // the static methods of dx::HitObject
extern const Intrinsic intrinsic_methods[];

// The `imm` of rows whose handler does one of several things.
enum { MATRIX_TRANSPOSED = 1 << 9 };
enum { PACK_TRUNCATE, PACK_CLAMP_UNSIGNED, PACK_CLAMP_SIGNED };
enum { SAMPLE_LEVEL_ZERO = 1 };

// Whether an argument that matches the pattern is a place, and not a value.
bool pattern_is_place(Pattern pattern);

#endif
