// The IR's types. All but structs are interned, so two types are equal when their pointers are.
//
// A *value type* has no layout. A *memory type* is what a buffer holds: its structs carry offsets,
// its arrays and matrices carry strides, and it has no bool (u32 stands for it). Scalars and tight
// vectors are both. IR_REPACK converts between two types of the same shape.
#ifndef UMBER_IR_TYPE_H
#define UMBER_IR_TYPE_H

#include "base/job.h"

typedef struct IrModule IrModule;
typedef struct IrType IrType;
typedef uint32_t IrValue;

typedef enum IrScalar {
    IR_BOOL,
    IR_I16,
    IR_U16,
    IR_I32,
    IR_U32,
    IR_I64,
    IR_U64,
    IR_F16,
    IR_F32,
    IR_F64,
    // Minimum precision: 32 bits wide when stored or folded, though a device may compute with 16.
    IR_MIN_I16,
    IR_MIN_U16,
    IR_MIN_F16,
    IR_SCALAR_COUNT
} IrScalar;

typedef enum IrTypeKind {
    IR_TYPE_VOID,
    IR_TYPE_SCALAR,
    IR_TYPE_VECTOR, // 2 to 1,024 scalars
    IR_TYPE_MATRIX, // 2 to 4 column vectors of any scalar; an HLSL row is a column here
    IR_TYPE_ARRAY,
    IR_TYPE_STRUCT,
    IR_TYPE_POINTER,
    IR_TYPE_RESOURCE,   // its values are handles
    IR_TYPE_RAY_QUERY,  // only ever reached through a pointer
    IR_TYPE_HIT_OBJECT, // what a ray has hit, as a value; its zero stands for no ray at all
    IR_TYPE_OPAQUE,     // inline SPIR-V
} IrTypeKind;

typedef enum IrSpace {
    IR_SPACE_FUNCTION,
    IR_SPACE_PRIVATE,
    IR_SPACE_WORKGROUP,
    IR_SPACE_INPUT,
    IR_SPACE_OUTPUT,
    IR_SPACE_HANDLE,       // resources and arrays of them; read-only
    IR_SPACE_UNIFORM,      // the contents of a constant buffer; read-only
    IR_SPACE_STORAGE_READ, // the contents of any other read-only buffer
    IR_SPACE_STORAGE,      // the contents of a writable buffer
    IR_SPACE_TEXEL,        // a texel, for atomics alone
    IR_SPACE_PUSH_CONSTANT,
    IR_SPACE_SHADER_RECORD,
    IR_SPACE_PHYSICAL,     // a device address
    IR_SPACE_TASK_PAYLOAD, // from an amplification shader to its mesh shaders
    IR_SPACE_RAY_PAYLOAD,
    IR_SPACE_INCOMING_RAY_PAYLOAD,
    IR_SPACE_HIT_ATTRIBUTE,
    IR_SPACE_CALLABLE_DATA,
    IR_SPACE_INCOMING_CALLABLE_DATA,
    IR_SPACE_OPAQUE, // inline SPIR-V has one from here on for each storage class
} IrSpace;

typedef enum IrSpaceProperty {
    IR_SPACE_IS_OWN = 1 << 0,       // one invocation's variables
    IR_SPACE_IS_INTERNAL = 1 << 1,  // those or its group's, which nothing outside the shader sees
    IR_SPACE_IS_STAGE_IO = 1 << 2,  // inputs and outputs
    IR_SPACE_IS_READ_VIEW = 1 << 3, // resources, and the contents of read-only ones
    IR_SPACE_IS_PAYLOAD = 1 << 4,   // what one shader hands to another that it starts
} IrSpaceProperty;

extern const uint8_t ir_space_properties[IR_SPACE_OPAQUE];

static inline bool ir_space_is_opaque(IrSpace space) {
    return space >= IR_SPACE_OPAQUE;
}

// Whether the space has any of these IrSpaceProperty bits.
static inline bool ir_space_has(IrSpace space, unsigned properties) {
    return !ir_space_is_opaque(space) && (ir_space_properties[space] & properties) != 0;
}

typedef enum IrResourceKind {
    IR_RESOURCE_TEXTURE, // typed buffers and subpass inputs too
    IR_RESOURCE_SAMPLER,
    IR_RESOURCE_CONSTANT_BUFFER,
    IR_RESOURCE_BLOCK_BUFFER, // one struct in storage: a tbuffer, or any SPIR-V storage buffer
    IR_RESOURCE_STRUCTURED_BUFFER,
    IR_RESOURCE_RAW_BUFFER,
    IR_RESOURCE_ACCELERATION_STRUCTURE,
} IrResourceKind;

typedef enum IrDimension {
    IR_DIMENSION_1D,
    IR_DIMENSION_2D,
    IR_DIMENSION_3D,
    IR_DIMENSION_CUBE,
    IR_DIMENSION_BUFFER,
    IR_DIMENSION_SUBPASS,
} IrDimension;

typedef enum IrResourceFlags {
    IR_RESOURCE_WRITABLE = 1 << 0,
    IR_RESOURCE_ARRAYED = 1 << 1,
    IR_RESOURCE_MULTISAMPLED = 1 << 2,
    IR_RESOURCE_COMPARISON = 1 << 3, // a comparison sampler
    IR_RESOURCE_COMBINED = 1 << 4,   // a texture that brings its own sampler
    IR_RESOURCE_ORDERED = 1 << 5,    // rasteriser-ordered
    IR_RESOURCE_FEEDBACK = 1 << 6,   // a sampler feedback map; `samples` is its feedback type
    IR_RESOURCE_MICROMAPS = 1 << 7,  // a ray query that may meet opacity micromaps
    IR_RESOURCE_DEPTH = 1 << 9,      // as SPIR-V declared it
} IrResourceFlags;

typedef struct IrResource {
    uint8_t kind;      // IrResourceKind
    uint8_t dimension; // IrDimension, for textures
    uint16_t flags;    // IrResourceFlags
    uint32_t samples;  // as declared for a multisampled texture, or 0
} IrResource;

// Inline SPIR-V: an instruction, type, decoration or execution mode that the source spells out.
typedef struct IrOpaqueOperand {
    enum { IR_OPAQUE_LITERAL, IR_OPAQUE_STRING, IR_OPAQUE_VALUE, IR_OPAQUE_TYPE } kind;
    uint32_t word;      // the literal; or the string's Atom; or the IrValue of a constant
    const IrType *type; // for IR_OPAQUE_TYPE
} IrOpaqueOperand;

typedef struct IrOpaque {
    uint32_t number; // the opcode, decoration or mode
    const IrOpaqueOperand *operands;
    uint32_t operand_count;
} IrOpaque;

typedef struct IrOpaqueList {
    const IrOpaque *items;
    uint32_t count;
} IrOpaqueList;

typedef struct IrMember {
    const IrType *type;
    Atom name;
    uint32_t offset; // in a memory type; offsets need not ascend
    IrOpaqueList decorations;
} IrMember;

struct IrType {
    uint8_t kind;     // IrTypeKind
    uint8_t scalar;   // IrScalar, of a scalar, vector or matrix
    bool row_major;   // memory matrices: `stride` parts the rows, and a row is contiguous
    bool has_layout;  // it is a memory type and not a value type
    bool has_handles; // it is, or holds, a resource
    bool has_queries; // likewise, a ray query or a hit object
    uint32_t id;      // its position in IrModule.types
    // A vector's scalar, a matrix's column, an array's element, or what a pointer points to. For a
    // resource: a texture's declared texel, or the memory type of a buffer's contents, which is a
    // struct or, for structured and raw (u32) buffers, an unsized array.
    const IrType *element;
    uint32_t count; // lanes (1 for a scalar), columns, elements (0 if unsized) or members
    // Memory types: bytes between elements, or a matrix's columns or rows. A vector has one only
    // where its lanes lie apart, as those of a one-column matrix can in a Direct3D constant buffer.
    uint32_t stride;
    uint32_t size;  // bytes, for a memory struct
    uint32_t space; // IrSpace, for a pointer
    // A specialisation constant that sizes the array; `count` is its default.
    IrValue count_constant;
    IrResource resource;     // for a resource; a ray query has its flags
    Atom name;               // for a struct
    const IrMember *members; // for a struct, once it is complete
    const IrOpaque *opaque;  // for an opaque type
};

const IrType *ir_void_type(IrModule *module);
const IrType *ir_scalar_type(IrModule *module, IrScalar scalar);
// One lane gives the scalar.
const IrType *ir_vector_type(IrModule *module, IrScalar scalar, uint32_t lanes);
const IrType *ir_matrix_type(IrModule *module, IrScalar scalar, uint32_t columns, uint32_t rows);
const IrType *ir_array_type(IrModule *module, const IrType *element, uint32_t count);
const IrType *ir_pointer_type(IrModule *module, IrSpace space, const IrType *pointee);
const IrType *ir_resource_type(IrModule *module, IrResource resource, const IrType *element);
// Any type but a struct, from its fields; `id` and the `has_` fields are computed.
// Opaque types are compared by the contents of `opaque`.
const IrType *ir_intern_type(IrModule *module, IrType description);
// A struct exists before its members do, because a pointer in it may point to it.
IrType *ir_new_struct(IrModule *module, Atom name, bool has_layout);
// Keeps `members`, which must be in the job's arena.
void ir_complete_struct(IrType *type, const IrMember *members, uint32_t count, uint32_t size);

// The value type of the same scalar, vector or matrix shape, made of another scalar.
const IrType *ir_with_scalar(IrModule *module, const IrType *type, IrScalar scalar);
// The type of one member, element, column or lane. The column of a memory matrix is a plain vector,
// even through a pointer: a target finds the strides by following the pointer's chain.
const IrType *ir_part_type(const IrType *type, uint32_t index);

enum { IR_MAX_SHORT_LANES = 4, IR_MAX_LANES = 1024 };

static inline bool ir_is_long_vector(const IrType *type) {
    return type->kind == IR_TYPE_VECTOR && type->count > IR_MAX_SHORT_LANES;
}

static inline bool ir_is_lanes(const IrType *type) {
    return type->kind == IR_TYPE_SCALAR || type->kind == IR_TYPE_VECTOR;
}

static inline bool ir_is_aggregate(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_STRUCT;
}

// A scalar, vector or matrix.
static inline bool ir_is_numeric(const IrType *type) {
    return ir_is_lanes(type) || type->kind == IR_TYPE_MATRIX;
}

// A vector, matrix or array: `count` parts of the type `element`.
static inline bool ir_has_elements(const IrType *type) {
    return type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_MATRIX ||
           type->kind == IR_TYPE_ARRAY;
}

static inline bool ir_is_composite(const IrType *type) {
    return ir_has_elements(type) || type->kind == IR_TYPE_STRUCT;
}

// What is left when all array dimensions are taken off.
static inline const IrType *ir_innermost(const IrType *type) {
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type;
}

static inline bool ir_scalar_is_minimum(IrScalar scalar) {
    return scalar == IR_MIN_I16 || scalar == IR_MIN_U16 || scalar == IR_MIN_F16;
}

unsigned ir_scalar_bits(IrScalar scalar); // 1 for bool, and 32 for minimum precision
bool ir_scalar_is_float(IrScalar scalar);
bool ir_scalar_is_integer(IrScalar scalar);
bool ir_scalar_is_signed(IrScalar scalar); // signed integers alone

#endif
