// The ops of ops.def: their classes, effects and shapes, and what their immediates mean.
#ifndef UMBER_IR_OP_H
#define UMBER_IR_OP_H

#include <stdbool.h>
#include <stdint.h>

typedef enum IrOp {
    IR_NOTHING, // the placeholder
#define OP(id, name, op_class, operands, shape, signature, effects) IR_##id,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

// Each op is of one class. They are bits, so that a set of classes is a mask.
typedef enum IrClass {
    IR_CLASS_BRACKET = 1 << 0, // opens, divides or closes a construct
    IR_CLASS_MERGE = 1 << 1,   // a parameter or a result
    IR_CLASS_JUMP = 1 << 2,    // a terminator whose first operand is a label
    IR_CLASS_MEMORY = 1 << 3,  // variable, access, component, load and store
    IR_CLASS_ATOMIC = 1 << 4,
    IR_CLASS_COMPOSITE = 1 << 5, // moves parts whose positions are constant
    IR_CLASS_LANE = 1 << 6,      // takes a lane whose position is a value, or a long run of lanes
    IR_CLASS_SELECT = 1 << 7,
    IR_CLASS_CONVERSION = 1 << 8,
    IR_CLASS_MARKER = 1 << 9,      // says something of its operand
    IR_CLASS_ARITHMETIC = 1 << 10, // with logic and shifts; one cheap instruction, but for division
    IR_CLASS_BIT_FIELD = 1 << 11,  // counts, finds or moves the bits of an integer
    IR_CLASS_COMPARISON = 1 << 12,
    IR_CLASS_PREDICATE = 1 << 13, // gives bools of one operand
    IR_CLASS_ROUNDING = 1 << 14,
    IR_CLASS_MATHS = 1 << 15,    // the dearer functions of floats, lane by lane
    IR_CLASS_GEOMETRY = 1 << 16, // a function of whole vectors
    IR_CLASS_MATRIX = 1 << 17,
    IR_CLASS_PACKING = 1 << 18, // works on narrow numbers inside words
    IR_CLASS_DERIVATIVE = 1 << 19,
    IR_CLASS_INTERPOLATION = 1 << 20, // evaluates an input somewhere else
    IR_CLASS_BUFFER = 1 << 21,
    IR_CLASS_TEXTURE = 1 << 22,
    IR_CLASS_WAVE = 1 << 23,
    IR_CLASS_QUAD = 1 << 24,
    IR_CLASS_PRIMITIVE = 1 << 25, // of geometry, mesh and amplification shaders
    IR_CLASS_RAY = 1 << 26,       // of the ray tracing stages
    IR_CLASS_QUERY = 1 << 27,     // its first operand points to a ray query
    IR_CLASS_SPECIAL = 1 << 28,   // is like no other

    // The sets that several passes ask for. These compute numbers from their operands alone:
    IR_CLASSES_NUMERIC = IR_CLASS_ARITHMETIC | IR_CLASS_BIT_FIELD | IR_CLASS_COMPARISON |
                         IR_CLASS_PREDICATE | IR_CLASS_ROUNDING | IR_CLASS_MATHS |
                         IR_CLASS_GEOMETRY | IR_CLASS_MATRIX | IR_CLASS_PACKING,
    // These touch neither memory, a resource nor another lane:
    IR_CLASSES_VALUE = IR_CLASSES_NUMERIC | IR_CLASS_COMPOSITE | IR_CLASS_LANE | IR_CLASS_SELECT |
                       IR_CLASS_CONVERSION | IR_CLASS_MARKER,
} IrClass;

typedef enum IrEffects {
    IR_EFFECT_PURE = 0,
    IR_EFFECT_COMMUTES = 1 << 0,    // pure, and its first two operands may be swapped
    IR_EFFECT_READS = 1 << 1,       // its result depends on memory that may change
    IR_EFFECT_WRITES = 1 << 2,      // it stays even when its result is unused
    IR_EFFECT_CONVERGENT = 1 << 3,  // its result depends on which lanes are active
    IR_EFFECT_DERIVES = 1 << 4,     // it needs the whole quad, so it never sinks into a branch
    IR_EFFECT_UNIQUE = 1 << 5,      // two of them are never the same value
    IR_EFFECT_ANNOTATES = 1 << 6,   // it only informs a debugger
    IR_EFFECT_OPENS = 1 << 7,       // it begins a construct
    IR_EFFECT_DIVIDES = 1 << 8,     // it begins a construct's next region
    IR_EFFECT_CLOSES = 1 << 9,      // it ends a construct
    IR_EFFECT_MERGES = 1 << 10,     // its value comes from a jump, or from the caller
    IR_EFFECT_TERMINATES = 1 << 11, // it is the last of its region
} IrEffects;

// The typing rules that ops.def describes.
typedef enum IrShape {
    IR_SHAPE_OTHER,
    IR_SHAPE_SAME,
    IR_SHAPE_FLOAT,
    IR_SHAPE_INTEGER,
    IR_SHAPE_BITS,
    IR_SHAPE_TEST,
    IR_SHAPE_REDUCE,
} IrShape;

enum { IR_VARIADIC = UINT8_MAX };

typedef struct IrOpRow {
    uint32_t op_class;     // IrClass
    uint8_t operand_count; // or IR_VARIADIC
    uint8_t shape;         // IrShape
    uint16_t effects;      // IrEffects
} IrOpRow;

extern const IrOpRow ir_op_rows[IR_OP_COUNT];

const char *ir_op_name(IrOp op);

static inline IrEffects ir_op_effects(IrOp op) {
    return (IrEffects)ir_op_rows[op].effects;
}

static inline IrClass ir_op_class(IrOp op) {
    return (IrClass)ir_op_rows[op].op_class;
}

// Whether the op is of any of the classes.
static inline bool ir_op_is(IrOp op, uint32_t classes) {
    return (ir_op_rows[op].op_class & classes) != 0;
}

// Whether the op does no more than to compute or load.
static inline bool ir_op_is_plain(IrOp op) {
    return !(ir_op_rows[op].effects & ~(IR_EFFECT_COMMUTES | IR_EFFECT_READS | IR_EFFECT_DERIVES));
}

// Whether an operand may point to a variable or a global.
static inline bool ir_op_may_take_pointer(IrOp op) {
    return !ir_op_is(op, IR_CLASSES_VALUE & ~IR_CLASS_MARKER);
}

// Whether the op is a comparison other than `equal` and `not_equal`.
static inline bool ir_op_orders(IrOp op) {
    return ir_op_is(op, IR_CLASS_COMPARISON) && !(ir_op_effects(op) & IR_EFFECT_COMMUTES);
}

// The meanings of `imm`.

typedef enum IrHint {
    IR_HINT_NONE,
    IR_HINT_FLATTEN,
    IR_HINT_BRANCH,
    IR_HINT_LOOP,   // do not unroll
    IR_HINT_UNROLL, // plus N for [unroll(N)]
} IrHint;

static inline bool ir_hint_unrolls(uint32_t hint) {
    return hint >= IR_HINT_UNROLL;
}

typedef enum IrCombine {
    IR_COMBINE_ADD,
    IR_COMBINE_MULTIPLY,
    IR_COMBINE_MIN,
    IR_COMBINE_MAX,
    IR_COMBINE_AND,
    IR_COMBINE_OR,
    IR_COMBINE_XOR,
    IR_COMBINE_EXCHANGE,
    // Added to an atomic min or max: it compares unsigned integers as signed, or the reverse.
    IR_COMBINE_OTHER_SIGN = 1 << 8,
} IrCombine;

typedef enum IrBarrier {
    IR_BARRIER_SYNCHRONISE = 1 << 0, // the group's threads wait for each other
    IR_BARRIER_GROUP_MEMORY = 1 << 1,
    IR_BARRIER_RESOURCE_MEMORY = 1 << 2,
    IR_BARRIER_DEVICE_SCOPE = 1 << 3,  // otherwise the group's
    IR_BARRIER_PATCH = 1 << 4,         // alone: between a hull shader's two phases
    IR_BARRIER_REORDER_SCOPE = 1 << 5, // between a thread before it is reordered, and after
} IrBarrier;

typedef enum IrDerivative {
    IR_DERIVATIVE_ANY,
    IR_DERIVATIVE_COARSE,
    IR_DERIVATIVE_FINE
} IrDerivative;

// How lanes lie in a word, with the first in the lowest bits.
typedef enum IrPacking {
    IR_PACKING_SNORM_4X8,
    IR_PACKING_UNORM_4X8,
    IR_PACKING_SNORM_2X16,
    IR_PACKING_UNORM_2X16,
    IR_PACKING_FLOAT_2X16,
} IrPacking;

enum { IR_WITH_STATUS = 1 << 8, IR_GATHER_RAW = 1 << 9, IR_AS_VECTOR = 1 << 10 };

typedef enum IrSampleOperand {
    IR_SAMPLE_TEXTURE,
    IR_SAMPLE_SAMPLER,
    IR_SAMPLE_COORDINATES,
    IR_SAMPLE_REFERENCE,
    IR_SAMPLE_OFFSET,
    IR_SAMPLE_BIAS,
    IR_SAMPLE_LOD,
    IR_SAMPLE_DDX,
    IR_SAMPLE_DDY,
    IR_SAMPLE_MIN_LOD,
    IR_SAMPLE_OPERAND_COUNT
} IrSampleOperand;

// Of a ray query, or of a hit object.
typedef enum IrQueryProperty {
    IR_QUERY_TYPE,
    IR_QUERY_T,
    IR_QUERY_INSTANCE_INDEX,
    IR_QUERY_INSTANCE_ID,
    IR_QUERY_HIT_GROUP_CONTRIBUTION,
    IR_QUERY_GEOMETRY_INDEX,
    IR_QUERY_PRIMITIVE_INDEX,
    IR_QUERY_BARYCENTRICS,
    IR_QUERY_FRONT_FACE,
    IR_QUERY_OBJECT_RAY_ORIGIN,
    IR_QUERY_OBJECT_RAY_DIRECTION,
    IR_QUERY_OBJECT_TO_WORLD, // four columns of three
    IR_QUERY_WORLD_TO_OBJECT,
    IR_QUERY_PROCEDURAL_NON_OPAQUE,
    IR_QUERY_RAY_FLAGS,
    IR_QUERY_RAY_T_MIN,
    IR_QUERY_WORLD_RAY_ORIGIN,
    IR_QUERY_WORLD_RAY_DIRECTION,
    IR_QUERY_IS_MISS, // these five are a hit object's alone
    IR_QUERY_IS_HIT,
    IR_QUERY_IS_NOP,
    IR_QUERY_HIT_KIND,
    IR_QUERY_SHADER_INDEX,
    IR_QUERY_COMMITTED = 1 << 8, // otherwise the candidate's
    IR_QUERY_LANE = 1 << 16,     // times the lane to read, in the scalar form
} IrQueryProperty;

#endif
