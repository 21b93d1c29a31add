// Signatures: an entry point's parameters and result, flattened to one variable for each semantic.
#ifndef UMBER_HLSL_LOWER_SIGNATURE_H
#define UMBER_HLSL_LOWER_SIGNATURE_H

#include "hlsl/lower/place.h"
#include "interface/semantics.h"

// What a semantic means at one point.
typedef struct Meaning {
    IrSystemValue system_value;
    const Type *type; // that the target's variable must have, if it has a say
    bool is_allowed;
} Meaning;

// A parameter, a result, or a part of one.
struct Signature {
    const Type *type;
    SourceLoc loc;
    Point point;
    bool is_parameter; // and not a part of one, or a result
    bool is_empty;     // it holds nothing but empty structs, so it is no leaf and has no parts
    const Attribute *attributes;
    Signature *parts; // of a struct, by member, or of an array of structs; null for a leaf

    // The rest is a leaf's.
    IrStageIo io;
    IrGlobal *global;
    const Type *stored; // the global's type, or its element's if that is an array of vertices
    const Attribute *location;
    uint32_t vertex_count;
    uint32_t first;    // the leaf's first component, where it is only some of the global's
    bool is_arrayed;   // the global has an element for each vertex or primitive
    bool is_piecewise; // the global is an array of scalars, and the leaf is those from `first` on
    bool is_flat;      // and all vertices share that array, one after another
    bool is_precise;
};

// One signature's place in its entry point.
typedef struct Port {
    Point point;
    uint32_t vertex_count; // 0 unless there is a value for each vertex or primitive
    uint32_t stream;
} Port;

// What is gathered while one entry point's signatures are made.
typedef struct Interface {
    IrEntryPoint *entry;
    VEC(Signature *) leaves;
} Interface;

static inline bool is_distance(IrSystemValue value) {
    return value == IR_SV_CLIP_DISTANCE || value == IR_SV_CULL_DISTANCE;
}

// semantics.c

// `name` has no index.
Meaning semantic_meaning(Lowering *l, Str name, Point point, const Type *declared, SourceLoc loc);
Meaning builtin_meaning(Lowering *l, const Attribute *builtin, Point point, const Type *declared);

// signature.c

// `declaration` gives the semantic, modifiers and attributes of the whole.
Signature *make_signature(Lowering *l, Interface *interface, Port port, const Type *type,
                          const Variable *declaration);
IrGlobal *new_stage_global(Lowering *l, Interface *interface, bool is_output, const Type *type,
                           Atom name, SourceLoc loc);
void make_leaf_global(Lowering *l, Interface *interface, Signature *leaf, uint32_t vertex_count);

// locations.c

// Makes the globals that several leaves share, once all signatures are known.
void finish_signatures(Lowering *l, Interface *interface);

// stage_io.c

IrValue load_stage(Lowering *l, const Signature *signature, IrValue vertex);
void store_stage(Lowering *l, const Signature *signature, IrValue vertex, IrValue value);
// For a PLACE_STAGE, which is the whole array until a vertex or primitive is chosen.
IrValue load_stage_place(Lowering *l, const Place *place);
void store_stage_place(Lowering *l, const Place *place, IrValue value);
// The part of a mesh output, as a pointer where it can be one.
Place stage_part(Lowering *l, Place whole, uint32_t part);
// Stores some lanes of a leaf without reading the others; false if the leaf has no lanes.
bool store_stage_lanes(Lowering *l, const Place *lanes, IrValue value);
Place stage_element(Lowering *l, Place whole, IrValue index, const Type *type);

// entry_attributes.c

void read_entry_attributes(Lowering *l, IrEntryPoint *entry, const Function *function);
const Attribute *required_attribute(Lowering *l, const Function *function, AttributeKind kind);
// STAGE_COUNT for a function that has no [shader] attribute.
Stage declared_stage(Lowering *l, const Function *function);

// mesh.c

// The place that a mesh shader's payload, vertices, primitives or indices parameter stands for.
Place mesh_parameter(Lowering *l, Interface *interface, const Variable *parameter);
void check_mesh_entry(Lowering *l, const Function *function);

#endif
