// What a DXIL container holds, as umber_read_dxil gives it.
//
// Kinds, types and modes have the numbers of the DXIL specification's enumerations. A list is an
// array of pointers, so that its items can grow.
#ifndef UMBER_DXIL_H
#define UMBER_DXIL_H

#include "umber_reflection.h"

#include <stddef.h>

// A row that is not assigned, or no opcode.
#define UMBER_DXIL_NONE UINT32_MAX

typedef enum UmberDxilStage {
    UMBER_DXIL_PIXEL = 0,
    UMBER_DXIL_VERTEX = 1,
    UMBER_DXIL_GEOMETRY = 2,
    UMBER_DXIL_HULL = 3,
    UMBER_DXIL_DOMAIN = 4,
    UMBER_DXIL_COMPUTE = 5,
    UMBER_DXIL_LIBRARY = 6,
    UMBER_DXIL_RAY_GENERATION = 7,
    UMBER_DXIL_INTERSECTION = 8,
    UMBER_DXIL_ANY_HIT = 9,
    UMBER_DXIL_CLOSEST_HIT = 10,
    UMBER_DXIL_MISS = 11,
    UMBER_DXIL_CALLABLE = 12,
    UMBER_DXIL_MESH = 13,
    UMBER_DXIL_AMPLIFICATION = 14,
    UMBER_DXIL_NODE = 15 // only an export is one
} UmberDxilStage;

typedef struct UmberDxilVersion {
    uint32_t major, minor;
} UmberDxilVersion;

typedef struct UmberDxilPart {
    const char *tag;  // such as "PSV0"
    const void *data; // not necessarily aligned
    size_t size;
} UmberDxilPart;

typedef struct UmberDxilElement {
    const char *semantic;
    const uint32_t *semantic_indices; // one for each row
    uint32_t rows, columns, start_row, start_column, stream;
    uint32_t semantic_kind, component_type, interpolation;
    uint32_t usage_mask;   // a bit for each of its columns that is read or written
    uint32_t system_value; // of its first row, as a D3D_NAME
} UmberDxilElement;

typedef struct UmberDxilSignature {
    const UmberDxilElement *const *elements;
    size_t element_count;
} UmberDxilSignature;

typedef struct UmberDxilEntryPoint {
    const char *name; // a ray-tracing stage has its link name
    UmberDxilStage stage;
    uint32_t threads[3]; // of a compute, mesh or amplification shader's group
    uint32_t payload_size, attribute_size;
    const UmberDxilSignature *inputs, *outputs, *patch_or_primitive; // never null
    bool has_early_depth;
    // Each of the rest is 0 in a stage that lacks it.
    uint32_t input_primitive;  // of a geometry shader
    uint32_t output_primitive; // of a geometry shader's streams, the tessellator, or a mesh
    uint32_t input_vertices;   // the control points that a hull or domain shader takes
    uint32_t output_vertices;  // a hull shader's, or the most from a geometry or mesh shader
    uint32_t instance_count;   // of a geometry shader
    uint32_t domain, partitioning;
} UmberDxilEntryPoint;

enum UmberDxilAccess {
    UMBER_DXIL_CALLER_READS = 0x1,
    UMBER_DXIL_CALLER_WRITES = 0x2,
    UMBER_DXIL_CLOSEST_HIT_READS = 0x10,
    UMBER_DXIL_CLOSEST_HIT_WRITES = 0x20,
    UMBER_DXIL_MISS_READS = 0x100,
    UMBER_DXIL_MISS_WRITES = 0x200,
    UMBER_DXIL_ANY_HIT_READS = 0x1000,
    UMBER_DXIL_ANY_HIT_WRITES = 0x2000
};

// A struct with payload access qualifiers.
typedef struct UmberDxilPayload {
    const char *name;
    const uint32_t *field_accesses; // UmberDxilAccess bits, in the order of the fields
    size_t field_count;
} UmberDxilPayload;

typedef struct UmberDxilInstruction {
    const char *name;      // LLVM's, such as "fadd" or "call"
    const char *operation; // for a call to a DXIL operation, its name, such as "Sqrt"; else empty
    uint32_t opcode;       // of that operation
    bool is_precise;
} UmberDxilInstruction;

typedef struct UmberDxilFunction {
    const char *name;
    const UmberDxilInstruction *const *instructions;
    size_t instruction_count;
} UmberDxilFunction;

// A function that a library defines.
typedef struct UmberDxilExport {
    const char *name;                       // its link name
    UmberDxilStage stage;                   // UMBER_DXIL_LIBRARY for a plain function
    const UmberDxilEntryPoint *entry_point; // null for a plain function or a node
    uint64_t features;                      // as in UmberDxil
    const uint32_t *resources;              // those that it uses, as indices in UmberDxil's
    size_t resource_count;
} UmberDxilExport;

// Counts of instructions, in all functions. Some are in no class.
typedef struct UmberDxilCounts {
    uint32_t instructions;
    uint32_t float_arithmetic, signed_arithmetic, unsigned_arithmetic;
    uint32_t branches; // that have a condition
    uint32_t plain_samples, biased_samples, gradient_samples, comparison_samples;
    uint32_t resource_loads, resource_stores, atomics, barriers;
    uint32_t emits, cuts;
    uint32_t array_accesses, array_bytes; // of local, static and groupshared arrays
} UmberDxilCounts;

typedef struct UmberDxil {
    const UmberDxilPart *const *parts;
    size_t part_count;
    bool is_signed;   // and unchanged since
    bool has_program; // if not, as for a root signature alone, all that follows is zero
    UmberDxilStage stage;
    UmberDxilVersion shader_model, dxil_version, validator_version;
    const UmberDxilEntryPoint *const *entry_points;
    size_t entry_point_count;
    const UmberResource *const *resources; // as umber_reflect gives them
    size_t resource_count;
    const UmberDxilPayload *const *payloads;
    size_t payload_count;
    const UmberDxilFunction *const *functions; // those that have code
    size_t function_count;
    const char *creator; // the compiler, as it names itself
    uint64_t features;   // that the device needs, as the bits of the SFI0 part
    const UmberDxilCounts *counts;
    const UmberDxilExport *const *exports; // of a library
    size_t export_count;
} UmberDxil;

#endif
