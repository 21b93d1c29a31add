// What the files of the scalariser share. ir.h specifies the scalar form that it leaves.
//
// It copies each function once. Every value becomes its *lanes*, a flat list of scalars, so making
// a composite or taking it apart costs no instruction. Every pointer becomes an *address*, which
// only a load, a store or an atomic turns into code. All goes through the builder, which folds and
// merges the scalars, and whatever lanes go unused are left to the removal of dead code.
#ifndef UMBER_LEGALISE_SCALARISE_SCALARISER_H
#define UMBER_LEGALISE_SCALARISE_SCALARISER_H

#include "opt/rewrite.h"

// A long vector, a handle, a ray query or a hit object is one lane.
typedef const IrValue *Lanes;

// `dynamic * scale + constant`, kept apart so that constant steps cost nothing.
typedef struct Offset {
    IrValue dynamic; // a u32, or IR_NONE
    uint32_t scale, constant;
} Offset;

typedef enum AddressKind {
    ADDRESS_LEAVES,    // in a variable that is split into flat arrays
    ADDRESS_SHARED,    // in memory that other code sees, which keeps its type
    ADDRESS_QUERY,     // a ray query that needs no memory
    ADDRESS_SIGNATURE, // in an input or an output
    ADDRESS_RESOURCE,  // a resource, or an array of them
    ADDRESS_ROWS,      // in a constant buffer or a tbuffer
    ADDRESS_BYTES,     // in a structured or raw buffer
} AddressKind;

typedef struct Address {
    AddressKind kind;
    const IrType *type;    // what is there
    IrGlobal *global;      // that it is in, if any
    const IrValue *leaves; // of ADDRESS_LEAVES: pointers, from the first that `type` has
    IrValue base;          // a buffer's handle, a query, or a pointer to shared memory
    Offset offset;         // in scalars, signature rows, resources or bytes
    Offset column;         // of a signature
    IrValue index;         // a signature's vertex, or what is dynamic in a buffer's row number
    uint32_t lane_stride;  // in a matrix's column, where its lanes may lie apart; otherwise 0
    const struct Address *vector; // of a lane with a fixed index, in a structured or raw buffer
    bool wants_index; // the next step is to a vertex, or to a structured buffer's element
} Address;

// How a type comes apart. Counts saturate.
typedef struct Measure {
    bool is_known, holds_query;
    uint32_t lane_count, leaf_count;
    uint32_t *lane_starts, *leaf_starts; // of a struct's members
} Measure;

typedef enum VariableUse {
    VARIABLE_ESCAPES = 1 << 0,    // its address is given to other code
    VARIABLE_PICKS_LANE = 1 << 1, // a vector in it has a run-time index
} VariableUse;

typedef struct GlobalState {
    const Address *address; // null until it is used
    bool escapes;           // its address, or an element's, is given to other code
    const IrType *payload;  // the type of a member whose address alone is
} GlobalState;

typedef struct FunctionState {
    const IrEntryPoint *entry; // null for a plain function
    bool returns_by_pointer;   // which is its first parameter
} FunctionState;

typedef union Slot {
    Lanes lanes;
    const Address *address; // of a pointer
} Slot;

typedef struct Scalariser {
    IrModule *module;
    Job *job;
    VEC(Measure) measures;    // by type
    VEC(Lanes) constants;     // by constant
    GlobalState *globals;     // by global
    FunctionState *functions; // by function

    // The function being copied.
    Rewriter rewriter;
    IrBuilder *b;
    const IrEntryPoint *entry; // as in FunctionState
    Slot *slots;               // by instruction of the source
    uint8_t *variable_uses;    // likewise, for a variable: VariableUse bits
} Scalariser;

// lanes.c

_Noreturn void scalarise_unsupported(const Scalariser *s, const char *what);
const Measure *scalarise_measure(Scalariser *s, const IrType *type);
// Minimum precision becomes 16 bits wide.
IrScalar lane_scalar(IrScalar scalar);
// Of any lane of what is neither an array nor a struct.
const IrType *lane_type(const Scalariser *s, const IrType *type);
// Zero for an undefined lane, which is how arithmetic takes it.
IrValue lane_defined(const Scalariser *s, IrValue lane);
// The lane that a run-time index picks.
IrValue lane_pick(Scalariser *s, IrValue index, Lanes lanes, uint32_t count);

uint32_t lanes_count(Scalariser *s, const IrType *type);
// The first lane of a part.
uint32_t lanes_start(Scalariser *s, const IrType *type, uint32_t index);
// Uninitialised, and good until the function is finished.
IrValue *lanes_new(Scalariser *s, uint32_t count);
Lanes lanes_of_constant(Scalariser *s, IrValue constant);
// The vector, or the one scalar, for an op that takes several lanes at once; and the reverse.
IrValue lanes_pack(Scalariser *s, Lanes lanes, uint32_t count);
IrValue *lanes_unpack(Scalariser *s, IrValue value);
// The scalars of a long vector too.
IrValue *lanes_extract(Scalariser *s, IrValue vector);
// Fills `to_count` lanes with the bits of lanes of another width or kind. `from` and `to` are the
// source's scalars, where minimum precision has 32 bits.
void lanes_reinterpret(Scalariser *s, Lanes lanes, IrScalar from, IrValue *result, IrScalar to,
                       uint32_t to_count);

// These two take a value of the source.
static inline const IrType *source_type(const Scalariser *s, IrValue value) {
    return ir_value_type(s->module, &s->rewriter.source, value);
}

static inline Lanes lanes_of(Scalariser *s, IrValue value) {
    return ir_is_constant(value) ? lanes_of_constant(s, value) : s->slots[value].lanes;
}

// Each of these takes some classes of ops, and gives the result's lanes, or null if it has none.

typedef Lanes Splitter(Scalariser *s, const IrInstruction *instruction, const IrValue *operands);
Splitter scalarise_composite, scalarise_lane_by_lane, scalarise_product, scalarise_wave;
Splitter scalarise_atomic, scalarise_buffer, scalarise_texture, scalarise_interpolation;
Splitter scalarise_call;

// values.c

// The factors in `a` lie `a_step` lanes apart.
IrValue lanes_sum_products(Scalariser *s, Lanes a, size_t a_step, Lanes b, uint32_t count);

// whole_vectors.c

// Whether it is a short vector whose lanes are gathered for each op.
bool is_gathered(const Scalariser *s, const IrType *type);
IrValue lanes_gather(Scalariser *s, Lanes lanes, uint32_t count);
// Gives null for an op that is not its concern.
Splitter scalarise_whole_vector;

// addresses.c

void offset_add(Scalariser *s, Offset *offset, IrValue index, uint32_t stride);
IrValue offset_value(Scalariser *s, Offset offset);
const Address *address_keep(Scalariser *s, Address address);
const Address *address_of(Scalariser *s, IrValue pointer);
// `index` is a u32.
Address address_step(Scalariser *s, const Address *address, IrValue index);
Lanes address_load(Scalariser *s, const Address *address);
void address_store(Scalariser *s, const Address *address, Lanes lanes);
// Gives every array of resources one dimension.
void scalarise_resource_arrays(Scalariser *s);
IrValue address_handle(Scalariser *s, const Address *address, uint8_t flags);

// For each kind of address there is a `step`, which moves it to a part but leaves `type` alone, and
// a `transfer`, which loads into the lanes or stores from them. That returns false if the value
// must be taken a part at a time.

// variables.c

// Finds which variables other code sees: first the globals, and then each function's own.
void scalarise_find_escapes(Scalariser *s, const IrFunction *function, const Outline *outline);
Address address_of_shared(Scalariser *s, IrValue pointer);
Address address_of_new_variable(Scalariser *s, const IrType *type, Atom name, uint8_t uses);
Address address_of_global_variable(Scalariser *s, IrGlobal *global);
// IR_NONE for a constant index that is out of range.
IrValue address_pointer(Scalariser *s, const Address *address);
// Of ADDRESS_LEAVES: whether its first leaf has an array for each lane.
bool address_has_lanes_apart(const Address *address);
void step_in_variable(Scalariser *s, Address *address, IrValue index);
bool transfer_variable(Scalariser *s, const Address *address, IrValue *lanes, bool is_store);

// buffers.c

Address address_of_contents(Scalariser *s, IrValue handle);
void step_in_buffer(Scalariser *s, Address *address, IrValue index);
bool transfer_buffer(Scalariser *s, const Address *address, IrValue *lanes, bool is_store);
// Emits an op that reads a resource, and gives its `type`. `status`, unless null, gets HLSL's.
IrValue scalarise_fetch(Scalariser *s, IrOp op, const IrType *type, uint32_t imm,
                        const IrValue *operands, IrValue *status);

// signatures.c

void step_in_signature(Scalariser *s, Address *address, IrValue index);
bool transfer_signature(Scalariser *s, const Address *address, IrValue *lanes, bool is_store);

// notes.c

void scalarise_note(Scalariser *s, uint32_t variable, IrValue value);

// calls.c

void scalarise_parameters(Scalariser *s, IrFunction *function);
// Reports a function that takes or returns a resource.
void scalarise_check_function(const Scalariser *s, const IrFunction *function);
Slot scalarise_argument(Scalariser *s, const IrInstruction *argument);
void scalarise_return(Scalariser *s, IrValue value);

#endif
