// What a DXIL module's metadata says about it: entry points, signatures, resources and the rest.
//
// The writer fills this in from the IR and spells it as metadata; the reader fills it in from
// metadata. The container's parts and the checks are made from it in both cases. Enumerations have
// the numbers that the format gives them, and every `loc` is 0 in a program that was read.
#ifndef UMBER_DXIL_CONTAINER_PROGRAM_H
#define UMBER_DXIL_CONTAINER_PROGRAM_H

#include "dxil/bitcode/operations.h"
#include "interface/semantics.h"

#define DXIL_UNBOUND UINT32_MAX // a register or row that was not assigned, or a count with no limit

typedef enum DxilComponent {
    DXIL_COMPONENT_NONE,
    DXIL_COMPONENT_BOOL,
    DXIL_COMPONENT_I16,
    DXIL_COMPONENT_U16,
    DXIL_COMPONENT_I32,
    DXIL_COMPONENT_U32,
    DXIL_COMPONENT_I64,
    DXIL_COMPONENT_U64,
    DXIL_COMPONENT_F16,
    DXIL_COMPONENT_F32,
    DXIL_COMPONENT_F64,
    DXIL_COMPONENT_SNORM_F16,
    DXIL_COMPONENT_UNORM_F16,
    DXIL_COMPONENT_SNORM_F32,
    DXIL_COMPONENT_UNORM_F32,
    DXIL_COMPONENT_SNORM_F64,
    DXIL_COMPONENT_UNORM_F64,
    DXIL_COMPONENT_COUNT
} DxilComponent;

typedef enum DxilInterpolation {
    DXIL_INTERPOLATE_UNDEFINED,
    DXIL_INTERPOLATE_CONSTANT,
    DXIL_INTERPOLATE_LINEAR,
    DXIL_INTERPOLATE_CENTROID,
    DXIL_INTERPOLATE_NO_PERSPECTIVE,
    DXIL_INTERPOLATE_NO_PERSPECTIVE_CENTROID,
    DXIL_INTERPOLATE_SAMPLE,
    DXIL_INTERPOLATE_NO_PERSPECTIVE_SAMPLE,
    DXIL_INTERPOLATE_COUNT
} DxilInterpolation;

enum { DXIL_NEWEST_MODEL = 68, DXIL_NEWEST_VALIDATOR = 19 };
enum { DXIL_MAX_ROWS = 32, DXIL_MAX_STREAMS = 4 };

typedef struct DxilElement {
    Atom name;
    SourceLoc loc;
    const uint32_t *indices;  // a semantic index for each row
    uint32_t rows, start_row; // the start is DXIL_UNBOUND if it is not packed
    uint8_t columns, start_column;
    uint8_t component;     // DxilComponent
    uint8_t semantic;      // Semantic
    uint8_t interpolation; // DxilInterpolation
    uint8_t stream;
    uint8_t dynamic_mask, usage_mask; // of its own columns: indexed at run time; read or written
} DxilElement;

typedef VEC(DxilElement) DxilSignature;

// The third holds patch constants, or a mesh shader's primitives.
typedef enum DxilSignatureKind {
    DXIL_INPUTS,
    DXIL_OUTPUTS,
    DXIL_PATCH,
    DXIL_SIGNATURE_COUNT
} DxilSignatureKind;

typedef enum DxilResourceClass {
    DXIL_SRV,
    DXIL_UAV,
    DXIL_CBV,
    DXIL_SAMPLER,
    DXIL_CLASS_COUNT
} DxilResourceClass;

typedef enum DxilResourceKind {
    DXIL_KIND_NONE,
    DXIL_KIND_1D,
    DXIL_KIND_2D,
    DXIL_KIND_2D_MS,
    DXIL_KIND_3D,
    DXIL_KIND_CUBE,
    DXIL_KIND_1D_ARRAY,
    DXIL_KIND_2D_ARRAY,
    DXIL_KIND_2D_MS_ARRAY,
    DXIL_KIND_CUBE_ARRAY,
    DXIL_KIND_TYPED_BUFFER,
    DXIL_KIND_RAW_BUFFER,
    DXIL_KIND_STRUCTURED_BUFFER,
    DXIL_KIND_CBUFFER,
    DXIL_KIND_SAMPLER,
    DXIL_KIND_TBUFFER,
    DXIL_KIND_ACCELERATION_STRUCTURE,
    DXIL_KIND_FEEDBACK_2D,
    DXIL_KIND_FEEDBACK_2D_ARRAY,
    DXIL_KIND_COUNT
} DxilResourceKind;

typedef enum DxilResourceFlags {
    DXIL_RESOURCE_COHERENT = 1 << 0,
    DXIL_RESOURCE_COUNTER = 1 << 1,
    DXIL_RESOURCE_ORDERED = 1 << 2,
    DXIL_RESOURCE_ATOMIC_64 = 1 << 4,
    DXIL_RESOURCE_COMPARISON = 1 << 7, // not one of the format's
} DxilResourceFlags;

// What a handle is a view of.
typedef struct DxilView {
    uint8_t resource_class; // DxilResourceClass
    uint8_t kind;           // DxilResourceKind
    uint8_t component;      // DxilComponent, of a texel
    uint8_t lanes;          // likewise
    uint8_t flags;          // DxilResourceFlags
    uint8_t alignment_log;  // of a structured buffer's element
    uint32_t samples;
    uint32_t size; // a structured buffer's stride, a constant buffer's size, or a feedback type
} DxilView;

typedef struct DxilResource {
    DxilView view;
    Atom name;
    SourceLoc loc;
    uint32_t space, first, count;
    BcValue symbol; // a pointer to its type: undefined, or in a library, from its variable
} DxilResource;

typedef enum DxilDomain {
    DXIL_DOMAIN_NONE,
    DXIL_DOMAIN_ISOLINE,
    DXIL_DOMAIN_TRI,
    DXIL_DOMAIN_QUAD
} DxilDomain;
enum {
    DXIL_INPUT_POINT = 1,
    DXIL_INPUT_LINE,
    DXIL_INPUT_TRIANGLE,
    DXIL_INPUT_LINE_ADJACENCY = 6,
    DXIL_INPUT_TRIANGLE_ADJACENCY
};
enum { DXIL_STREAM_POINTS = 1, DXIL_STREAM_LINE_STRIP = 3, DXIL_STREAM_TRIANGLE_STRIP = 5 };
enum { DXIL_TESSELLATE_POINT = 1, DXIL_TESSELLATE_LINE, DXIL_TESSELLATE_CW, DXIL_TESSELLATE_CCW };
enum { DXIL_MESH_LINES = 1, DXIL_MESH_TRIANGLES };

typedef struct DxilEntry {
    Atom name;
    SourceLoc loc;
    Stage stage;
    BcValue function, patch_function;
    DxilSignature signatures[DXIL_SIGNATURE_COUNT];
    bool has_early_depth;
    uint32_t threads[3];
    uint32_t wave_sizes[3]; // least, most and preferred; the last two are 0 for a single size
    uint32_t input_primitive, output_primitive; // in the numbers of its stage
    uint32_t input_vertices, output_vertices, output_primitives;
    uint32_t stream_mask, instance_count;
    uint32_t domain, partitioning;
    uint32_t max_tess_factor; // a float's bits
    uint32_t payload_size, attribute_size;
    Str root_signature; // serialised
    SourceLoc root_signature_loc;
} DxilEntry;

typedef enum DxilSubobjectKind {
    DXIL_STATE_OBJECT_CONFIG,
    DXIL_GLOBAL_ROOT_SIGNATURE,
    DXIL_LOCAL_ROOT_SIGNATURE,
    DXIL_ASSOCIATION = 8,
    DXIL_SHADER_CONFIG,
    DXIL_PIPELINE_CONFIG,
    DXIL_HIT_GROUP,
    DXIL_PIPELINE_CONFIG_1
} DxilSubobjectKind;

typedef struct DxilSubobject {
    DxilSubobjectKind kind;
    Atom name;
    uint32_t numbers[2]; // flags, sizes, a depth, or a hit group's type
    Words names;         // Atoms: a hit group's three shaders, or a subobject and then its exports
    Str root_signature;
} DxilSubobject;

typedef struct DxilPayload {
    const BcType *type;
    Words accesses; // for each field, four bits a stage: caller, closest hit, miss, any hit
} DxilPayload;

// The shader flags, by their bit.
typedef enum DxilFlag {
    DXIL_FLAG_NO_OPTIMISATION,
    DXIL_FLAG_NO_REFACTORING,
    DXIL_FLAG_DOUBLES,
    DXIL_FLAG_EARLY_DEPTH,
    DXIL_FLAG_RAW_BUFFERS,
    DXIL_FLAG_LOW_PRECISION,
    DXIL_FLAG_DOUBLE_EXTENSIONS,
    DXIL_FLAG_MSAD,
    DXIL_FLAG_ALL_BOUND,
    DXIL_FLAG_ARRAY_INDEX,
    DXIL_FLAG_INNER_COVERAGE,
    DXIL_FLAG_STENCIL_REF,
    DXIL_FLAG_TILED_RESOURCES,
    DXIL_FLAG_TYPED_LOADS,
    DXIL_FLAG_LEVEL_9_COMPARISON,
    DXIL_FLAG_64_UAVS,
    DXIL_FLAG_UAVS_AT_EVERY_STAGE,
    DXIL_FLAG_RAW_BUFFERS_IN_4X,
    DXIL_FLAG_ORDERED_VIEWS,
    DXIL_FLAG_WAVES,
    DXIL_FLAG_INT64,
    DXIL_FLAG_VIEW_ID,
    DXIL_FLAG_BARYCENTRICS,
    DXIL_FLAG_NATIVE_16_BIT,
    DXIL_FLAG_SHADING_RATE,
    DXIL_FLAG_RAY_TRACING_1_1,
    DXIL_FLAG_SAMPLER_FEEDBACK,
    DXIL_FLAG_TYPED_ATOMIC_64,
    DXIL_FLAG_SHARED_ATOMIC_64,
    DXIL_FLAG_MESH_DERIVATIVES,
    DXIL_FLAG_RESOURCE_HEAP,
    DXIL_FLAG_SAMPLER_HEAP,
    DXIL_FLAG_HEAP_ATOMIC_64,
    DXIL_FLAG_NO_ALIASING,
    DXIL_FLAG_ADVANCED_TEXTURES,
    DXIL_FLAG_WRITABLE_MSAA,
    DXIL_FLAG_RESERVED,
    DXIL_FLAG_COMPARISON_GRADIENT,
    DXIL_FLAG_COMMAND_INFO,
    DXIL_FLAG_DERIVATIVES,
    DXIL_FLAG_NEEDS_GROUP
} DxilFlag;

#define DXIL_FLAG(name) (UINT64_C(1) << DXIL_FLAG_##name)

// The tags of metadata's lists of properties.
enum { DXIL_ELEMENT_STREAM, DXIL_ELEMENT_DYNAMIC_MASK = 2, DXIL_ELEMENT_USAGE_MASK };
enum { DXIL_VIEW_COMPONENT, DXIL_VIEW_STRIDE, DXIL_VIEW_FEEDBACK, DXIL_VIEW_ATOMIC_64 };
enum {
    DXIL_ENTRY_FLAGS,
    DXIL_ENTRY_GEOMETRY,
    DXIL_ENTRY_DOMAIN,
    DXIL_ENTRY_HULL,
    DXIL_ENTRY_THREADS,
    DXIL_ENTRY_BINDING_SPACE,
    DXIL_ENTRY_PAYLOAD_SIZE,
    DXIL_ENTRY_ATTRIBUTE_SIZE,
    DXIL_ENTRY_STAGE,
    DXIL_ENTRY_MESH,
    DXIL_ENTRY_AMPLIFICATION,
    DXIL_ENTRY_WAVE_SIZE,
    DXIL_ENTRY_ROOT_SIGNATURE,
    DXIL_ENTRY_WAVE_RANGE = 23
};

// What one function needs, with all that it calls.
typedef struct DxilUsage {
    BcValue function;
    const DxilEntry *entry; // null for a plain function
    uint64_t flags;
    uint32_t first_model, stages;
    Words resources; // see dxil_resource_key
    Words imports;   // functions that other libraries define
} DxilUsage;

typedef struct DxilProgram {
    Job *job;
    BcModule *module;
    Stage stage;
    uint32_t model;        // 60 for 6.0
    uint32_t dxil_version; // 10 for 1.0
    uint32_t validator;    // likewise; 0 if no validator is meant to see it
    uint64_t flags;
    VEC(DxilEntry) entries; // one, unless it is a library
    VEC(DxilResource) resources[DXIL_CLASS_COUNT];
    VEC(DxilSubobject) subobjects;
    VEC(DxilPayload) payloads;
    Words dependences; // which outputs each input reaches, as dx.viewIdState has it

    // dxil_find_usage fills in these.
    VEC(DxilUsage) usages; // of each function that has code
    Map library_resources; // from a resource's variable to its key, plus one
    // From a space and a first register to an index, plus one.
    Map bound_resources[DXIL_CLASS_COUNT];
    uint32_t group_shared_size;
} DxilProgram;

// Whether the program is for this validator or a later one.
static inline bool dxil_validator_from(const DxilProgram *program, uint32_t version) {
    return program->validator == 0 || program->validator >= version;
}

static inline bool dxil_is_minimum_precision(const BcModule *module, const BcType *type) {
    return !module->has_native_16_bit && type->count == 16 &&
           (type->kind == BC_TYPE_FLOAT || type->kind == BC_TYPE_INTEGER);
}

// The first word of a DXIL part, and a function's least target in the RDAT part.
static inline uint32_t dxil_version_word(Stage stage, uint32_t model) {
    return (uint32_t)stage << 16 | 6 << 4 | (model - 60);
}

// A resource's key holds its class, and its index in that class.
enum { DXIL_KEY_CLASS_SHIFT = 30 };

static inline uint32_t dxil_resource_key(uint32_t resource_class, uint32_t index) {
    return resource_class << DXIL_KEY_CLASS_SHIFT | index;
}

static inline uint32_t dxil_key_class(uint32_t key) {
    return key >> DXIL_KEY_CLASS_SHIFT;
}

static inline uint32_t dxil_key_index(uint32_t key) {
    return key & ((1U << DXIL_KEY_CLASS_SHIFT) - 1);
}

static inline bool dxil_has_perspective(DxilInterpolation mode) {
    return mode == DXIL_INTERPOLATE_LINEAR || mode == DXIL_INTERPOLATE_CENTROID ||
           mode == DXIL_INTERPOLATE_SAMPLE;
}

static inline bool dxil_is_half(DxilComponent component) {
    return component == DXIL_COMPONENT_F16 || component == DXIL_COMPONENT_SNORM_F16 ||
           component == DXIL_COMPONENT_UNORM_F16;
}

static inline bool dxil_is_typed(DxilResourceKind kind) {
    return kind >= DXIL_KIND_1D && kind <= DXIL_KIND_TYPED_BUFFER;
}

static inline bool dxil_is_multisampled(DxilResourceKind kind) {
    return kind == DXIL_KIND_2D_MS || kind == DXIL_KIND_2D_MS_ARRAY;
}

static inline bool dxil_is_feedback(DxilResourceKind kind) {
    return kind == DXIL_KIND_FEEDBACK_2D || kind == DXIL_KIND_FEEDBACK_2D_ARRAY;
}

static inline bool dxil_has_group(Stage stage) {
    return (DXIL_IN_GROUPS >> stage & 1) != 0;
}

static inline uint32_t dxil_last_register(const DxilResource *resource) {
    return resource->count == DXIL_UNBOUND ? DXIL_UNBOUND : resource->first + resource->count - 1;
}

extern const char dxil_register_letters[DXIL_CLASS_COUNT];
// The order in which the container's parts list resources.
extern const uint8_t dxil_class_order[DXIL_CLASS_COUNT];

// "ps", "lib" and so on; null for a stage that has no profile.
const char *dxil_profile_prefix(Stage stage);
const char *dxil_stage_name(Stage stage);
Point dxil_signature_point(Stage stage, DxilSignatureKind kind);
// The rows that a signature's packed elements of one stream reach to.
uint32_t dxil_signature_rows(const DxilSignature *signature, uint32_t stream);
// Whether a pixel shader runs for each sample.
bool dxil_is_per_sample(const DxilEntry *entry);
// Null if the signature has no such element.
const DxilElement *dxil_find_element(const DxilSignature *signature, Semantic semantic);
// The two words of annotateHandle's properties.
void dxil_encode_view(const DxilView *view, uint32_t words[2]);

typedef struct DxilHandle {
    DxilView view;                // its kind is DXIL_KIND_NONE if the handle cannot be traced
    const DxilResource *resource; // null for one from a heap
    bool is_from_heap;
    bool is_library_element; // of an array
} DxilHandle;

DxilHandle dxil_trace_handle(const DxilProgram *program, BcValue handle);

// Fills in `usages` and what follows it, and returns the flags that the program should have. Those
// that only options decide are taken from `flags`.
uint64_t dxil_find_usage(DxilProgram *program);
// The bits of the SFI0 part that the flags amount to.
uint64_t dxil_features(uint64_t flags);

// Which signature an operation reads or writes an element of; DXIL_SIGNATURE_COUNT for none. The
// element, row and column are the call's first three arguments.
DxilSignatureKind dxil_signature_of(DxilOp op, Stage stage);
bool dxil_needs_derivatives(DxilOp op);
// The argument that is a sample's or load's first texel offset, or 0.
uint32_t dxil_offset_argument(DxilOp op);

#endif
