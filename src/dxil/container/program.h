// What a DXIL module's metadata says about it: entry points, signatures, resources and the rest.
//
// The writer fills this in from the IR and spells it as metadata; the reader fills it in from
// metadata. The container's parts and the checks are made from it in both cases. Enumerations have
// the numbers that the format gives them, and every `loc` is 0 in a program that was read.
#ifndef UMBER_DXIL_CONTAINER_PROGRAM_H
#define UMBER_DXIL_CONTAINER_PROGRAM_H

#include "dxil/container/counters.h"
#include "dxil/container/flags.h"
#include "dxil/container/signature.h"

enum { DXIL_NEWEST_MODEL = 69, DXIL_NEWEST_VALIDATOR = 19 };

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

// The tags of an entry point's properties in metadata.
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

// What one function needs, with all that it calls.
typedef struct DxilUsage {
    BcValue function;
    const DxilEntry *entry; // null for a plain function
    uint64_t flags;
    uint32_t first_model, stages;
    Words resources; // indices in DxilProgram.listed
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

    uint32_t counts[DXIL_COUNTER_LIMIT]; // as dx.counters has them

    // Only a program that was read has these.
    Atom creator;
    VEC(uint64_t) constant_reads; // for dxil_reads_constants

    // dxil_find_usage fills in these.
    VEC(DxilUsage) usages;                 // of each function that has code
    VEC(const DxilResource *) listed;      // all the resources, in dxil_class_order
    Map library_resources;                 // from a resource's variable to its index in `listed`
    Map bound_resources[DXIL_CLASS_COUNT]; // from a space and a first register, likewise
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

static inline uint32_t dxil_first_model(Stage stage) {
    return stage == STAGE_LIBRARY ? 60 : max_u32(stage_rows[stage].oldest_model, 60);
}

// The first word of a DXIL part, and a function's least target in the RDAT part.
static inline uint32_t dxil_version_word(Stage stage, uint32_t model) {
    return (uint32_t)stage << 16 | 6 << 4 | (model - 60);
}

// Whether a pixel shader runs for each sample.
bool dxil_is_per_sample(const DxilEntry *entry);

typedef struct DxilHandle {
    DxilView view;                // its kind is DXIL_KIND_NONE if the handle cannot be traced
    const DxilResource *resource; // null for one from a heap
    bool is_from_heap;
    bool is_library_element; // of an array
} DxilHandle;

DxilHandle dxil_trace_handle(const DxilProgram *program, BcValue handle);

// Fills in `listed` and its maps, which tracing needs.
void dxil_list_resources(DxilProgram *program);
// Fills in `usages` and what follows it, and returns the flags that the program should have. Those
// that only options decide are taken from `flags`.
uint64_t dxil_find_usage(DxilProgram *program);

#endif
