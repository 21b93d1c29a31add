// Lowering's state. Lowering walks the checked program from its entry points, and writes the
// IR's source form without much cleverness: the builder folds, and the optimiser does the rest.
//
// An HLSL row is an IR column. A matrix with one row or one column is a vector here, and a vector
// or matrix with one component is a scalar.
#ifndef UMBER_HLSL_LOWER_LOWERING_H
#define UMBER_HLSL_LOWER_LOWERING_H

#include "hlsl/sema/intrinsics.h"
#include "interface/layout.h"
#include "ir/builder.h"

typedef struct Signature Signature;

typedef enum PlaceKind {
    PLACE_VALUE,   // nothing is stored: `value` is what it holds
    PLACE_POINTER, // `value` points to it, perhaps as a memory type
    PLACE_LANES,   // some components of the numeric `base`, which is no long vector
    PLACE_PART,    // the lane of `base` at the index `value`, where there is no pointer to it
    PLACE_START,   // the first elements or fields of `base`
    PLACE_FLAT,    // the components of `base` from `first` on, whatever the two types are
    PLACE_BITS,    // the bit-field `field`, in the integer `base`
    PLACE_TEXEL,   // of the texture `value`
    PLACE_STAGE,   // a mesh output; `value` is the vertex or primitive, once it is chosen
    PLACE_STREAM,  // a geometry shader's output stream
} PlaceKind;

enum { MAX_COMPONENTS = MAX_MATRIX_SIZE * MAX_MATRIX_SIZE, MAX_ALIGNMENT = 1 << 15 };

// Somewhere that can be read and written. Making one evaluates its subscripts, once.
typedef struct Place {
    const Type *type;
    uint8_t kind; // PlaceKind
    bool is_precise;
    uint16_t alignment; // of a device address
    IrValue value;
    const struct Place *base;
    union {
        uint8_t lanes[MAX_COMPONENTS];
        uint32_t first;
        struct {
            IrValue coordinates, sample; // the first sample, if that is IR_NONE
        };
        const Variable *field;
        const Signature *signature;
    };
} Place;

// One run through a function's body. A body may be lowered in the middle of its caller's.
typedef struct Activation {
    const Function *function;
    Place object;
    IrValue return_label; // IR_NONE where `return` really returns
    IrValue break_label, continue_label;
    IrDebugLocation location;
} Activation;

// What lowering knows of one function.
typedef struct Callee {
    IrFunction *ir;
    uint32_t last_reach; // the last search of the call graph that reached it
    bool is_queued;
    uint8_t visit;                         // how far summarise_calls has got with it
    bool writes_object, ends_hit;          // itself, or through a call
    SourceLoc hit_object_use, reorder_use; // likewise
} Callee;

typedef struct StaticInitialiser {
    const Variable *variable;
    IrGlobal *global;
    IrFunction *setter;
} StaticInitialiser;

typedef struct Lowering {
    Job *job;
    Arena *arena;
    const CompileOptions *options;
    const Target *target;
    Program *program;
    Types *types;
    IrModule *module;
    IrBuilder *b;
    Activation at;

    Place **variables; // by id; null until first needed
    Callee *callees;   // by id
    VEC(const Function *) queue;
    uint32_t calls_in_place, reach_count;
    Map named_globals;               // what names_global has found
    VEC(const IrType *) value_types; // by the canonical type's id
    PointerMap source_types;         // by the type's id
    uint32_t source_struct_count;
    Layouts layouts;
    PointerMap defined_types; // from vk::ext_type's number, to its IrType
    VEC(const Expr *) chain;  // a stack of the operators in `a + b + ...`

    VEC(Place) statics_to_clear;
    VEC(StaticInitialiser) static_initialisers;
    PointerMap static_locals; // by the variable's id
    IrFunction *initialise_statics;
    uint32_t varying_mentions; // so far, of `this` and of variables that may differ between calls
    const Expr *swizzled;      // the operand of the latest swizzle
    bool has_exports;    // every export calls `initialise_statics`, which must then run only once
    PointerMap scopes;   // by where they start, and the function's id
    Map debug_variables; // from a variable's id, to its number in IrDebug

    VEC(struct Descriptor *) descriptors;
    PointerMap descriptor_of; // by a variable's id, and by the IrValue of each of its globals
    VEC(IrGlobal *) heaps;
    bool counts_in_heap;
    bool has_member_resources;            // some global struct holds one
    IrValue position;                     // the last SV_Position that was stored, for [clipplanes]
    IrGlobal *system_values[IR_SV_COUNT]; // that intrinsics read or write
    VEC(IrGlobal *) shared_data;          // payloads and attributes for other shaders
    Place payload, incoming_payload;      // the entry point's parameter, and what it is a copy of
    Map payload_members;                  // SPV_NV_mesh_shader's
} Lowering;

static inline const char *name_of(const Lowering *l, Atom atom) {
    return atom_text(&l->job->atoms, atom);
}

// Whether its IR type is a matrix.
static inline bool is_true_matrix(const Type *type) {
    return type->kind == TYPE_MATRIX && type->rows > 1 && type->columns > 1;
}

static inline const IrType *u32_type(Lowering *l) {
    return ir_scalar_type(l->module, IR_U32);
}

static inline IrValue u32_constant(Lowering *l, uint32_t value) {
    return ir_constant_u32(l->module, value);
}

// Reports an error at the instruction being written, and gives an undefined value of the type.
IrValue lowering_error(Lowering *l, const Type *type, const char *format, ...) PRINTF_LIKE(3, 4);
// The same for an error that depends on the stage or the model: it is given only if this code
// survives optimisation.
IrValue error_if_reached(Lowering *l, const Type *type, const char *format, ...) PRINTF_LIKE(3, 4);
Atom make_name(Lowering *l, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
