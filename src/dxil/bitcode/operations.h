// The table of DXIL's operations, and the functions that stand for them in a module.
#ifndef UMBER_DXIL_BITCODE_OPERATIONS_H
#define UMBER_DXIL_BITCODE_OPERATIONS_H

#include "dxil/bitcode/module.h"
#include "target/options.h"

typedef enum DxilOp {
#define OPERATION(id, opcode, ...) DXIL_##id = (opcode),
#include "dxil/bitcode/operations.def"
#undef OPERATION
    DXIL_OP_LIMIT,
    DXIL_NO_OP = DXIL_OP_LIMIT
} DxilOp;

typedef enum DxilEffect {
    DXIL_EFFECT_PURE,
    DXIL_EFFECT_READS,
    DXIL_EFFECT_WRITES,
    DXIL_EFFECT_SYNCHRONISES,
    DXIL_EFFECT_ENDS,
} DxilEffect;

typedef enum DxilProperty {
    DXIL_SAMPLES = 1 << 0,   // a texture, through a sampler, with three texel offsets
    DXIL_GATHERS = 1 << 1,   // four texels, through a sampler
    DXIL_COMPARES = 1 << 2,  // texels with a reference value
    DXIL_CLAMPS = 1 << 3,    // it chooses a level of detail, which its last argument limits
    DXIL_DERIVES = 1 << 4,   // it takes derivatives across a quad
    DXIL_EVALUATES = 1 << 5, // an input, at another point of the pixel
    DXIL_USES_WAVE = 1 << 6,
    DXIL_FEEDS_BACK = 1 << 7, // it writes sampler feedback
} DxilProperty;

// Sets of stages. Some hold the library's own bit, which says that a plain function may do it.
enum {
    DXIL_IN_PIXEL = 1 << STAGE_PIXEL,
    DXIL_IN_PIXEL_CODE = DXIL_IN_PIXEL | 1 << STAGE_LIBRARY,
    DXIL_IN_VERTEX = 1 << STAGE_VERTEX,
    DXIL_IN_GEOMETRY = 1 << STAGE_GEOMETRY,
    DXIL_IN_HULL = 1 << STAGE_HULL,
    DXIL_IN_DOMAIN = 1 << STAGE_DOMAIN,
    DXIL_IN_MESH = 1 << STAGE_MESH,
    DXIL_IN_AMPLIFICATION = 1 << STAGE_AMPLIFICATION,
    DXIL_IN_NODE = 1 << STAGE_COUNT,
    DXIL_IN_TESSELLATION = DXIL_IN_HULL | DXIL_IN_DOMAIN,
    DXIL_IN_PRIMITIVES = DXIL_IN_TESSELLATION | DXIL_IN_GEOMETRY,
    DXIL_IN_VIEWS = DXIL_IN_PRIMITIVES | DXIL_IN_VERTEX | DXIL_IN_PIXEL | DXIL_IN_MESH,
    DXIL_IN_GROUPS = 1 << STAGE_COMPUTE | DXIL_IN_MESH | DXIL_IN_AMPLIFICATION | DXIL_IN_NODE,
    DXIL_IN_QUADS = DXIL_IN_PIXEL_CODE | DXIL_IN_GROUPS,
    DXIL_IN_ANY_HIT = 1 << STAGE_ANY_HIT,
    DXIL_IN_INTERSECTION = 1 << STAGE_LIBRARY | 1 << STAGE_INTERSECTION,
    DXIL_IN_HITS = DXIL_IN_INTERSECTION | DXIL_IN_ANY_HIT | 1 << STAGE_CLOSEST_HIT,
    DXIL_IN_RAYS = DXIL_IN_HITS | 1 << STAGE_MISS,
    DXIL_IN_REORDERERS = 1 << STAGE_LIBRARY | 1 << STAGE_RAY_GENERATION,
    DXIL_IN_TRACERS = DXIL_IN_REORDERERS | 1 << STAGE_CLOSEST_HIT | 1 << STAGE_MISS,
    DXIL_IN_CALLERS = DXIL_IN_TRACERS | 1 << STAGE_CALLABLE,
    DXIL_IN_RAY_TRACING = DXIL_IN_RAYS | DXIL_IN_CALLERS,
    DXIL_IN_ALL = 0xFFFF,
};

typedef struct DxilClass {
    const char *name, *signature, *parameters;
    DxilEffect effect;
} DxilClass;

typedef struct DxilOperation {
    const char *name; // null for an opcode that is not in the table
    const char *overloads;
    uint8_t class_index, first_model;
    uint16_t stages;
    uint8_t properties; // DxilProperty bits
} DxilOperation;

// Null for an opcode that is not known.
const DxilOperation *dxil_operation(uint64_t opcode);
const DxilClass *dxil_class_of(DxilOp op);
// Whether it has any of these DxilProperty bits.
bool dxil_op_has(DxilOp op, uint32_t properties);
// The argument that is a sample's or load's first texel offset, or 0.
uint32_t dxil_offset_argument(DxilOp op);

// The type of one letter of a signature.
const BcType *dxil_letter_type(BcModule *module, char letter, const BcType *overload);
// Whether the operation exists for the type. One without overloads exists for null alone.
bool dxil_has_overload(DxilOp op, const BcType *overload);
const BcType *dxil_function_type(BcModule *module, DxilOp op, const BcType *overload);
Atom dxil_function_name(BcModule *module, DxilOp op, const BcType *overload);
// Adds the declaration, which all the operations of a class share.
BcValue dxil_declare(BcModule *module, DxilOp op, const BcType *overload);

bool dxil_is_operation_function(const BcModule *module, BcValue function);
// The operation that the value is a call to, or DXIL_NO_OP.
DxilOp dxil_op_of(const BcModule *module, BcValue value);
// The type that a call's function is for; null if its operation has no overloads.
const BcType *dxil_overload_of(BcModule *module, BcValue call);
// Names the operation and its parameters, for a listing.
BcCommenter dxil_comment_call;

// A call's arguments are counted from the one after the opcode.
static inline BcValue dxil_argument(const BcModule *module, BcValue call, uint32_t index) {
    return bc_operand(module, call, index + 2);
}

#endif
