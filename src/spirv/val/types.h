// What the validator knows of types and decorations. A type is never null: whatever has none has
// the validator's `no_type`, which matches nothing.
#ifndef UMBER_SPIRV_VAL_TYPES_H
#define UMBER_SPIRV_VAL_TYPES_H

#include "spirv/core/module.h"

typedef SpirvInstruction Instruction;

#define NOTHING UINT32_MAX // for a member, a storage class or a value that is not known

// A pattern describes types. In each of its first three groups, any one bit that it has must be
// among a type's `traits`.
typedef uint32_t Pattern;

enum {
    BOOL = 1 << 0,
    INT = 1 << 1,     // of either signedness
    UINT = 1 << 2,    // with a signedness of 0
    FLOAT = 1 << 3,   // IEEE 754
    ENCODED = 1 << 4, // any other float
    KINDS = BOOL | INT | UINT | FLOAT | ENCODED,
    NUMBER = INT | FLOAT | ENCODED,

    SCALAR = 1 << 5,
    VECTOR = 1 << 6,
    MATRIX = 1 << 7,
    COOPERATIVE = 1 << 8, // a cooperative matrix
    FORMS = SCALAR | VECTOR | MATRIX | COOPERATIVE,

    BITS16 = 1 << 9,
    BITS32 = 1 << 10,
    BITS64 = 1 << 11,
    WIDTHS = BITS16 | BITS32 | BITS64,

    LANE = 1 << 12,    // times the number of components or rows, if that is fixed
    ARRAY = 1 << 15,   // an array of what the rest describes
    ELEMENT = 1 << 16, // times the array's length, if that is fixed
    FIELD_MASK = 7,

    LANES = SCALAR | VECTOR,
    VECTOR2 = VECTOR | 2 * LANE,
    VECTOR3 = VECTOR | 3 * LANE,
    VECTOR4 = VECTOR | 4 * LANE,
    BOOLEAN = BOOL | SCALAR,
    INT32 = INT | SCALAR | BITS32,
    UINT32 = UINT | SCALAR | BITS32,
    FLOAT32 = FLOAT | SCALAR | BITS32,
    FLOAT3 = FLOAT | BITS32 | VECTOR3,
    TRANSFORM = FLOAT | BITS32 | MATRIX | 3 * LANE, // a matrix in a pattern with rows has 4 columns
};

// What a type is or has inside it, short of following a pointer.
enum {
    HOLDS_BOOL = 1 << 0,
    HOLDS_USER_BOOL = 1 << 1, // outside a block of built-ins
    HOLDS_INT8 = 1 << 2,
    HOLDS_INT16 = 1 << 3,
    HOLDS_FLOAT16 = 1 << 4,
    HOLDS_BFLOAT16 = 1 << 5,
    HOLDS_FLOAT8 = 1 << 6,
    HOLDS_MICROSCALING = 1 << 7,
    HOLDS_SUB_BYTE = 1 << 8,
    HOLDS_MATRIX = 1 << 9,
    HOLDS_COOPERATIVE = 1 << 10,
    HOLDS_LONG_VECTOR = 1 << 11,
    HOLDS_UNSIZED_VECTOR = 1 << 12,
    HOLDS_RUNTIME_ARRAY = 1 << 13,
    HOLDS_DESCRIPTOR = 1 << 14,
    HOLDS_OTHER_OPAQUE = 1 << 15,
    HOLDS_NO_NULL = 1 << 16,
    HOLDS_BLOCK = 1 << 17,
    HOLDS_LAYOUT = 1 << 18,
    HOLDS_ADDRESS = 1 << 19, // a PhysicalStorageBuffer pointer
    HOLDS_POINTER = 1 << 20, // any other
    HOLDS_ID_VECTOR = 1 << 21,
    HOLDS_IMAGE_OR_SAMPLER = 1 << 22,
};

// The decorations of an id or a member.
typedef struct Decorations {
    uint64_t bits; // see decoration_bit
    uint32_t built_in, location, component, index, offset, stride, stream, linkage;
    Ordinal last; // its newest, in the validator's `decorations`
} Decorations;

typedef struct Decoration {
    const Instruction *source;
    const uint32_t *operands;
    uint32_t kind, member;
    SpirvId target;
    Ordinal previous; // of the same target
} Decoration;

typedef struct Type Type;

typedef struct Member {
    const Type *type;
    const Decorations *decorations;
} Member;

struct Type {
    const uint32_t *words; // of its declaration
    const Type *element;   // component, column, element, pointee, image or return type
    const Type *scalar;    // of anything with traits
    const Type *base;      // itself without the arrays around it
    const Type *pointer;   // the first logical pointer that it is or holds, or null
    const Decorations *decorations;
    Member *members;
    struct Layout *layout; // memoised by layout.c
    uint32_t opcode;
    Pattern traits;
    uint32_t holds;
    uint32_t count;   // components, columns, elements, members or parameters; 0 if not fixed
    uint32_t width;   // in bits: of `scalar`, or else of the widest scalar inside
    uint32_t storage; // of a pointer; otherwise NOTHING
    uint32_t logical; // equal for types that match logically
    uint16_t depth, struct_depth;
    bool has_built_ins, has_invariant; // among its own members
};

// 0 for a decoration that no rule looks for.
static inline uint64_t decoration_bit(uint32_t kind) {
    static const uint16_t later[] = {SpvDecorationPerPrimitiveEXT,
                                     SpvDecorationPerVertexKHR,
                                     SpvDecorationRestrictPointer,
                                     SpvDecorationAliasedPointer,
                                     SpvDecorationArrayStrideIdEXT,
                                     SpvDecorationOffsetIdEXT,
                                     SpvDecorationWeightTextureQCOM,
                                     SpvDecorationBlockMatchTextureQCOM,
                                     SpvDecorationBlockMatchSamplerQCOM,
                                     SpvDecorationPerTaskNV,
                                     SpvDecorationPerViewNV,
                                     SpvDecorationPassthroughNV,
                                     SpvDecorationNonUniform,
                                     SpvDecorationNoSignedWrap,
                                     SpvDecorationNoUnsignedWrap};
    if (kind <= SpvDecorationMaxByteOffsetId)
        return UINT64_C(1) << kind;
    for (uint32_t i = 0; i < COUNT_OF(later); i++) {
        if (later[i] == kind)
            return UINT64_C(1) << (SpvDecorationMaxByteOffsetId + 1 + i);
    }
    return 0;
}

#define DECORATED(holder, name) (((holder)->decorations->bits & DECORATION(name)) != 0)
#define DECORATION(name) decoration_bit(SpvDecoration##name)

static inline const char *decoration_name(uint32_t kind) {
    return spirv_value_name(SpvKindDecoration, kind);
}

bool spirv_matches(const Type *type, Pattern pattern);

static inline bool is_pointer(const Type *type) {
    return type->storage != NOTHING;
}

static inline bool is_array(const Type *type) {
    return type->base != type;
}

static inline bool is_block(const Type *type) {
    return type->opcode == SpvOpTypeStruct &&
           (DECORATED(type, Block) || DECORATED(type, BufferBlock));
}

// A vector whose size is a specialisation constant has any number of components.
static inline bool same_lanes(const Type *a, const Type *b) {
    return a->count == b->count || ((a->traits & b->traits & VECTOR) && (!a->count || !b->count));
}

#endif
