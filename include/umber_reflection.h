// What a compiled shader asks of the program that runs it: one model for every target.
//
// A result owns all of it. Each list is an array of pointers that ends with null, and no string is
// null. docs/reflection.md describes the fields, and the JSON that has the same names.
#ifndef UMBER_REFLECTION_H
#define UMBER_REFLECTION_H

#include <stdbool.h>
#include <stdint.h>

// A number that does not apply, or was not given.
#define UMBER_NONE UINT32_MAX

typedef enum UmberTypeKind {
    UMBER_TYPE_OTHER = 0,
    UMBER_TYPE_SCALAR = 1,
    UMBER_TYPE_VECTOR = 2,
    UMBER_TYPE_MATRIX = 3,
    UMBER_TYPE_ARRAY = 4,
    UMBER_TYPE_STRUCT = 5,
    UMBER_TYPE_POINTER = 6 // a 64-bit device address
} UmberTypeKind;

typedef enum UmberScalarKind {
    UMBER_SCALAR_BOOL = 0,
    UMBER_SCALAR_INT = 1,
    UMBER_SCALAR_UINT = 2,
    UMBER_SCALAR_FLOAT = 3
} UmberScalarKind;

typedef struct UmberType UmberType;

typedef struct UmberBitField {
    const char *name;
    uint32_t first_bit, bit_count;
} UmberBitField;

typedef struct UmberMember {
    const char *name;
    const UmberType *type;
    uint32_t offset; // in bytes, from the start of its struct
    bool is_used;    // false only if no code reaches it

    // DXIL's alone say more than `name` and `type` do.
    const char *full_name; // with its namespaces
    // Those that share this member, which has the first one's name.
    const UmberBitField *const *bit_fields;
} UmberMember;

struct UmberType {
    UmberTypeKind kind;
    uint32_t size; // in bytes, to the end of its last part; an unsized array counts as empty

    // Scalars, vectors and matrices, in HLSL's terms: a float3x4 has three rows, and a vector one.
    UmberScalarKind scalar;
    uint32_t bits, rows, columns;
    bool is_row_major;

    uint32_t stride; // between an array's elements, or a matrix's rows or columns
    uint32_t count;  // of an array's elements; 0 if it is unsized
    const UmberType *element;

    const char *name; // of a struct
    const UmberMember *const *members;

    // What DXIL keeps of the declaration.
    const char *full_name;     // of a struct, with its namespaces and template arguments
    bool is_bool;              // it is stored as a uint
    bool is_minimum_precision; // min16float or the like, which is stored in 32 bits
    bool is_vector;            // even of one column, which has the kind of a scalar
    const char *dxil_name;     // LLVM's, of a struct or a resource in one; the JSON lacks it
};

typedef enum UmberResourceKind {
    UMBER_RESOURCE_CONSTANT_BUFFER = 0,
    UMBER_RESOURCE_STORAGE_BUFFER = 1, // structured and raw buffers, and tbuffers
    UMBER_RESOURCE_TEXEL_BUFFER = 2,
    UMBER_RESOURCE_TEXTURE = 3,
    UMBER_RESOURCE_SAMPLER = 4,
    UMBER_RESOURCE_COMBINED_TEXTURE = 5,
    UMBER_RESOURCE_INPUT_ATTACHMENT = 6,
    UMBER_RESOURCE_ACCELERATION_STRUCTURE = 7,
    UMBER_RESOURCE_PUSH_CONSTANTS = 8,
    UMBER_RESOURCE_SHADER_RECORD = 9
} UmberResourceKind;

typedef enum UmberDimension {
    UMBER_DIMENSION_NONE = 0,
    UMBER_DIMENSION_1D = 1,
    UMBER_DIMENSION_2D = 2,
    UMBER_DIMENSION_3D = 3,
    UMBER_DIMENSION_CUBE = 4
} UmberDimension;

typedef struct UmberResource {
    const char *name;
    UmberResourceKind kind;
    union { // Vulkan's name for it, and Direct3D's
        uint32_t set, space;
    };
    union {
        uint32_t binding, first_register;
    };
    char register_class; // for DXIL: 'b', 's', 't' or 'u'; otherwise 0
    uint32_t count;      // of descriptors; 0 for an unsized array
    bool is_writable, is_used;
    UmberDimension dimension;
    bool is_arrayed, is_multisampled;
    uint32_t attachment_index;
    const UmberType *type; // a buffer's contents, or one component of a texel; may be null

    // These are for DXIL alone, and the JSON lacks them.
    bool has_counter;
    uint32_t dxil_kind, dxil_component_type; // as the DXIL specification numbers them
    uint32_t size;         // of a constant buffer, or of a structured buffer's element
    uint32_t lane_count;   // of a texel
    uint32_t sample_count; // if a multisampled texture declares one
    uint32_t array_rank;   // how many [] follow its name
    bool is_comparison;    // of a sampler
    // A cbuffer's or tbuffer's, as Direct3D lists them: the members of `type`, but for
    // ConstantBuffer<T> one that is the whole. Empty if the container does not say.
    const UmberMember *const *variables;

    const char *format; // of a storage texture in WGSL, such as "rgba8unorm"; otherwise null
} UmberResource;

// A stage's input or output.
typedef struct UmberVarying {
    const char *name;
    const char *semantic; // without its index; empty if the binary does not say
    uint32_t semantic_index;
    const char *builtin;          // the target's name for it, or empty
    uint32_t location, component; // for DXIL, the row and the column
    const UmberType *type;
} UmberVarying;

typedef struct UmberEntryPoint {
    const char *name;
    const char *stage;        // as in HLSL's [shader("...")]
    uint32_t thread_count[3]; // zeros for a stage that has no groups
    const UmberVarying *const *inputs, *const *outputs;
} UmberEntryPoint;

typedef struct UmberSpecialisationConstant {
    const char *name;
    uint32_t id;
    const UmberType *type;
    uint64_t default_bits;
} UmberSpecialisationConstant;

typedef struct UmberReflection {
    const char *target; // "spirv", "dxil" or "wgsl"
    const UmberEntryPoint *const *entry_points;
    const UmberResource *const *resources;
    const UmberSpecialisationConstant *const *specialisation_constants;
} UmberReflection;

#endif
