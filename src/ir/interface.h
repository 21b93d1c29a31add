// What a module shows to the outside: global variables with their bindings and stage locations, and
// entry points. The front end and src/interface decide all of it; writers only spell it.
#ifndef UMBER_IR_INTERFACE_H
#define UMBER_IR_INTERFACE_H

#include "ir/source_type.h"
#include "target/options.h"

// A register, space, location or the like that has not been given.
#define IR_UNASSIGNED UINT32_MAX

typedef enum IrSystemValue {
#define SYSTEM_VALUE(id, name) IR_SV_##id,
#include "ir/system_values.def"
#undef SYSTEM_VALUE
    IR_SV_COUNT
} IrSystemValue;

typedef enum IrInterpolation {
    IR_INTERPOLATE_FLAT = 1 << 0,
    IR_INTERPOLATE_NO_PERSPECTIVE = 1 << 1,
    IR_INTERPOLATE_CENTROID = 1 << 2,
    IR_INTERPOLATE_SAMPLE = 1 << 3,
    // Read by IR_INPUT_AT_VERTEX. For Vulkan the variable is then an array of the three vertices.
    IR_INTERPOLATE_PER_VERTEX = 1 << 4,
} IrInterpolation;

typedef enum IrRate {
    IR_RATE_INVOCATION,
    IR_RATE_VERTEX,    // the variable is an array, with an element for each vertex or control point
    IR_RATE_PRIMITIVE, // likewise, for each primitive of a mesh
    IR_RATE_PATCH,
} IrRate;

// A signature's matrix as the source declares it, which Direct3D's rows follow; 0 rows if it is
// none.
typedef struct IrMatrixShape {
    uint8_t rows, columns;
    bool is_row_major;
} IrMatrixShape;

// One flattened leaf of a signature, or a system value that an intrinsic reads. A writer emits
// exactly the interpolation, patch and per-primitive decorations that are stated here.
typedef struct IrStageIo {
    Atom semantic;      // without its index; 0 for a value that is in no signature
    Atom full_semantic; // as written
    uint32_t semantic_index;
    IrSystemValue system_value;
    uint32_t interpolation; // IrInterpolation bits
    IrRate rate;
    uint32_t stream;
    IrMatrixShape matrix;
    // In an array of structs: the same member of the first, if this is not it.
    IrValue first_in_array;
    uint32_t location, component, blend_index; // Vulkan's; each may be IR_UNASSIGNED
} IrStageIo;

typedef struct IrGlobal IrGlobal;

// The order in which dxc lists resources for Direct3D, and so gives them registers.
typedef enum IrTurn {
    IR_TURN_GLOBALS,
    IR_TURN_PLAIN,
    IR_TURN_IN_STRUCT,
    IR_TURN_IN_CBUFFER,
    IR_TURN_TBUFFER,
    IR_TURN_COUNT
} IrTurn;

// Where a global came from, if it was split off an array of resources.
typedef struct IrElement {
    const IrGlobal *array; // null if it was not; it has the array's binding
    uint32_t position, count;
} IrElement;

typedef struct IrBinding {
    // Direct3D's, as the source has them. The DXIL writer assigns the rest among what survives.
    char register_class; // 'b', 's', 't' or 'u'
    uint8_t turn;        // IrTurn
    uint32_t rank;       // within a turn, lower ranks come first, and then earlier globals
    uint32_t register_number, register_space;
    Atom link_name; // in a library, or 0 for its own name
    // Vulkan's, always assigned for a target that has descriptor sets.
    uint32_t set, binding;
    VulkanSlot counter; // of the hidden counter; it is written only if IR_COUNTER_ADD uses it
    uint32_t attachment_index; // of a subpass input, or IR_UNASSIGNED
    uint32_t image_format;     // a SPIR-V image format; 0 is Unknown
    Atom source_type;          // for -fspv-reflect, as in "texture2d:<float4>"
    IrElement element;
    bool holds_texels; // it is a structured buffer that was declared as a texel buffer
} IrBinding;

typedef enum IrGlobalFlags {
    IR_GLOBAL_KEEP = 1 << 0,     // it is written out even when no code uses it
    IR_GLOBAL_HEAP = 1 << 1,     // an unsized array that views a descriptor heap as one type
    IR_GLOBAL_COHERENT = 1 << 2, // globallycoherent
    IR_GLOBAL_REORDER_COHERENT = 1 << 3,
    // vk::combinedImageSampler: a texture and a sampler at one binding are one descriptor.
    IR_GLOBAL_COMBINED = 1 << 4,
    IR_GLOBAL_INVARIANT = 1 << 5,
    IR_GLOBAL_UNORM = 1 << 6, // how a texture's texel was declared
    IR_GLOBAL_SNORM = 1 << 7,
    // It stands for a resource variable that was never assigned: no descriptor, and an undefined
    // handle.
    IR_GLOBAL_UNBOUND = 1 << 8,
    // An input that is declared `nointerpolation`, and one that has this from a struct around it.
    IR_GLOBAL_NOINTERPOLATION = 1 << 9,
    IR_GLOBAL_INHERITS_INTERPOLATION = 1 << 10,
    IR_GLOBAL_CONSTANT = 1 << 15, // a private that always holds its initialiser
} IrGlobalFlags;

// As a value, a global is a pointer to its `type` in its `space`. Resources, and arrays of them in
// any number of dimensions, are in IR_SPACE_HANDLE, and loading one gives a handle.
struct IrGlobal {
    IrValue value;
    const IrType *type;
    const IrType *pointer_type;
    const IrSourceType *declared; // of a resource that HLSL declares; else null
    IrSpace space;
    Atom name;
    SourceLoc loc;
    uint32_t flags;      // IrGlobalFlags
    IrValue initialiser; // a constant, or 0; private globals alone have one
    IrBinding binding;   // in IR_SPACE_HANDLE
    IrStageIo io;        // in IR_SPACE_INPUT and IR_SPACE_OUTPUT
    IrOpaqueList decorations;
    bool *read_members; // of a constant buffer, once it is scalarised: whether code reads each one
};

// The elements of a resource's arrays; an unsized one counts as one.
static inline uint32_t ir_descriptor_count(const IrGlobal *global) {
    uint32_t count = 1;
    for (const IrType *type = global->type; type->kind == IR_TYPE_ARRAY; type = type->element)
        count *= max_u32(type->count, 1);
    return count;
}

typedef enum IrDomain { IR_DOMAIN_NONE, IR_DOMAIN_ISOLINE, IR_DOMAIN_TRI, IR_DOMAIN_QUAD } IrDomain;

typedef enum IrPartitioning {
    IR_PARTITIONING_NONE,
    IR_PARTITIONING_INTEGER,
    IR_PARTITIONING_POW2,
    IR_PARTITIONING_FRACTIONAL_ODD,
    IR_PARTITIONING_FRACTIONAL_EVEN,
} IrPartitioning;

typedef enum IrPrimitive {
    IR_PRIMITIVE_NONE,
    IR_PRIMITIVE_POINT,
    IR_PRIMITIVE_LINE,
    IR_PRIMITIVE_TRIANGLE,
    IR_PRIMITIVE_LINE_ADJACENCY,
    IR_PRIMITIVE_TRIANGLE_ADJACENCY,
    IR_PRIMITIVE_TRIANGLE_CW, // these two come from the tessellator
    IR_PRIMITIVE_TRIANGLE_CCW,
    IR_PRIMITIVE_PATCH, // a geometry shader's input, in Direct3D
} IrPrimitive;

typedef enum IrEntryFlags {
    IR_ENTRY_EARLY_DEPTH_STENCIL = 1 << 0,
    IR_ENTRY_POST_DEPTH_COVERAGE = 1 << 1,
    IR_ENTRY_EARLY_AND_LATE_TESTS = 1 << 2,
    IR_ENTRY_DEPTH_UNCHANGED = 1 << 3,
    IR_ENTRY_STENCIL_UNCHANGED_FRONT = 1 << 4,
    IR_ENTRY_STENCIL_GREATER_FRONT = 1 << 5,
    IR_ENTRY_STENCIL_LESS_FRONT = 1 << 6,
    IR_ENTRY_STENCIL_UNCHANGED_BACK = 1 << 7,
    IR_ENTRY_STENCIL_GREATER_BACK = 1 << 8,
    IR_ENTRY_STENCIL_LESS_BACK = 1 << 9,
    IR_ENTRY_WAVE_OPS_INCLUDE_HELPERS = 1 << 10,
    IR_ENTRY_SQUARE_QUADS = 1 << 11, // a quad is 2 by 2 threads of the group
} IrEntryFlags;

typedef struct IrFunction IrFunction;

typedef struct IrEntryPoint {
    Atom name;
    Stage stage;
    SourceLoc loc;
    IrFunction *function; // takes and returns nothing; stage I/O goes through globals
    // A hull shader's, for DXIL. For Vulkan it is null: `function` does its work after a barrier.
    IrFunction *patch_function;
    // Every input and output of the signatures in declaration order, used or not, and the payload
    // and attributes that the stage receives. What intrinsics read is shared, and is not listed.
    VEC(IrGlobal *) interface;
    uint32_t flags; // IrEntryFlags

    uint32_t thread_count[3];
    IrValue thread_count_constants[3]; // specialisation constants that override those, or 0
    uint32_t wave_size_min, wave_size_max, wave_size_preferred; // 0 where not given

    IrDomain domain;
    IrPartitioning partitioning;
    float max_tess_factor;           // 0 where not given
    uint32_t input_vertex_count;     // of a patch or primitive
    uint32_t output_vertex_count;    // control points, or the most that the shader emits
    uint32_t output_primitive_count; // the most that a mesh shader emits
    IrPrimitive input_primitive, output_primitive;
    uint32_t instance_count; // of a geometry shader
    uint32_t stream_mask;    // a bit for each output stream of a geometry shader

    Atom root_signature; // the text of its attribute
    SourceLoc root_signature_loc;
    VEC(IrOpaque) execution_modes; // inline SPIR-V
} IrEntryPoint;

// A part of a ray-tracing pipeline that a DXIL library declares.
typedef struct IrSubobject {
    uint32_t kind; // Direct3D's number for it
    Atom name;
    SourceLoc loc;
    uint32_t numbers[2]; // its integer fields; for a hit group, whether it is procedural
    Words names;         // the Atoms of its string fields, with a list of exports split up
} IrSubobject;

// A struct with payload access qualifiers.
typedef struct IrPayload {
    const IrType *type;
    Words accesses; // by member: read (1) and write (2) for the caller, closest hit, miss and any
                    // hit, four bits apart
} IrPayload;

#endif
