// What the DXIL writer's files share.
//
// The writer makes one pass over each function. Every IR value becomes its *lanes*, a flat list of
// LLVM scalars, so composites cost no instructions. Every pointer becomes a *place*, which is
// turned into code only by a load or a store. Equal scalars are merged as they are made, and a
// sweep then drops the lanes that nothing used; only after that are registers assigned.
#ifndef UMBER_DXIL_WRITE_WRITER_H
#define UMBER_DXIL_WRITE_WRITER_H

#include "dxil/container/container.h"
#include "ir/ir.h"
#include "ir/signature.h"

typedef const BcValue *Lanes;

// `dynamic * scale + constant`, kept apart so that constant steps cost nothing.
typedef struct Offset {
    BcValue dynamic;
    uint32_t scale, constant;
} Offset;

// A variable is split into an array of scalars for each member that is not a struct.
typedef struct Leaf {
    BcValue root;
    uint32_t count;
    const IrType *payload; // of a member that starts here and is kept whole, as `root`; else null
} Leaf;

typedef enum PlaceKind {
    PLACE_LEAVES,    // a split variable
    PLACE_NATIVE,    // memory that others see, which keeps its own type
    PLACE_SIGNATURE, // an input or an output
    PLACE_RESOURCE,  // a resource, or an array of them
    PLACE_CONSTANTS, // in a constant buffer or a tbuffer
    PLACE_BUFFER,    // in a structured or raw buffer
    PLACE_TEXEL,
    PLACE_QUERY, // a ray query that is a variable by itself, and needs no memory
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    const IrType *type; // what is there
    const IrGlobal *global;
    BcValue base;  // a handle, a query, or a native pointer
    Offset offset; // in scalars, signature rows, resources or bytes
    // A structured buffer's element, a constant buffer's dynamic row, or a signature's vertex.
    BcValue index;
    bool wants_index; // the next step is to that element or vertex

    uint32_t lane_stride; // in a buffer, where it is a matrix's column; natively, likewise
    Offset column;        // of a signature
    const Leaf *leaves;
    Lanes path; // a native pointer's indices, or a texel's coordinates
    uint32_t path_length;
} Place;

typedef struct TypeFacts {
    bool is_measured;
    bool holds_query;
    uint32_t lane_count, leaf_count;
    uint32_t *lane_starts, *leaf_starts; // of a struct's members
    const BcType *native[2];             // with arrays for vectors, and with vectors
} TypeFacts;

// What the writer knows of one IR global.
typedef struct GlobalFacts {
    Place *place;
    bool escapes;          // its address, or an element's, is given to an operation
    const IrType *payload; // of a member whose address is
    DxilView view;
    BcValue variable;                // a library's resource
    BcValue id, binding, properties; // constants that are filled in once registers are known
    bool is_used;
    bool *used_members; // of a constant buffer
    uint32_t first_row; // in its signature element
    uint32_t number;    // of its resource or signature element, once that is known
    uint8_t signature;  // DxilSignatureKind; DXIL_SIGNATURE_COUNT if an operation gives its value
} GlobalFacts;

// A handle's creation, and the constant in it that stands for a register.
typedef struct HandleUse {
    const IrGlobal *global;
    BcValue call, register_number;
    uint32_t offset;
} HandleUse;

typedef struct Construct Construct;

typedef union Slot {
    Lanes lanes;
    const Place *place; // of a pointer or a handle
    Construct *construct;
} Slot;

typedef struct Writer {
    Job *job;
    Arena *arena;
    IrModule *ir;
    const CompileOptions *options;
    BcModule *module;
    DxilProgram *program;
    const BcType *scalar_types[IR_SCALAR_COUNT], *void_type, *label_type, *byte_type;
    VEC(TypeFacts) types;
    GlobalFacts *globals;
    BcValue *functions;   // by IrFunction.id
    VEC(Lanes) constants; // by the IR's index
    VEC(HandleUse) handles;
    Map joined; // from a wide value and the index of a part, to the part that it was made of
    Map declarations, struct_names, function_names;
    BcValue small_numbers[DXIL_OP_LIMIT];
    BcValue break_flag, helper_flag;
    bool tracks_helpers; // something asks IsHelperLane, in a model that has no operation for it

    // The function being written.
    const IrFunction *function;
    const IrEntryPoint *entry; // null in a plain function
    DxilEntry *dxil_entry;
    BcSymbol *symbol;
    Slot *slots;
    Words prologue, body;
    bool in_prologue;
    Index numbered;
    Map constant_handles;
    VEC(bool) open_scopes;
    uint32_t scope;
    BcValue block; // 0 where nothing reaches
    Construct *construct;
    uint32_t *partners;             // see survey_body
    const struct Junction *landing; // what the next result or parameter comes from
    uint32_t landed_lanes;
    SourceLoc loc;
    bool is_precise;
} Writer;

// emit.c: instructions and constants.

_Noreturn void dxil_unsupported(Writer *w, const char *what);
// Minimum precision is 16 bits wide in the code.
IrScalar dxil_device_scalar(IrScalar scalar);
TypeFacts *dxil_type_facts(Writer *w, const IrType *type);
uint32_t dxil_lane_count(Writer *w, const IrType *type);
// The first lane of a part.
uint32_t dxil_lane_start(Writer *w, const IrType *type, uint32_t index);
// The scalar of each lane.
const uint8_t *dxil_lane_scalars(Writer *w, const IrType *type);
BcValue *dxil_new_lanes(Writer *w, uint32_t count);
Lanes dxil_lanes(Writer *w, IrValue value);

BcValue dxil_u32(Writer *w, uint32_t value);
BcValue dxil_byte(Writer *w, uint32_t value);
BcValue dxil_number(Writer *w, IrScalar scalar, double value);
BcValue dxil_undefined(Writer *w, IrScalar scalar);
// Zero for an undefined value, which few instructions may read.
BcValue dxil_defined(Writer *w, BcValue value);

BcValue dxil_emit(Writer *w, BcOp op, const BcType *type, uint32_t detail, const BcValue *operands,
                  uint32_t count);
// Reuses an equal instruction that is still in scope. For BC_EXTRACT_VALUE, `detail` is the index.
BcValue dxil_emit_pure(Writer *w, BcOp op, const BcType *type, uint32_t detail,
                       const BcValue *operands, uint32_t count);
BcValue dxil_extract(Writer *w, BcValue aggregate, uint32_t index);
// The arguments start after the opcode. Any that is 0 is undefined.
BcValue dxil_call(Writer *w, DxilOp op, const BcType *overload, const BcValue *arguments,
                  uint32_t count);
// A variable of the function, made at its start.
BcValue dxil_alloca(Writer *w, const BcType *type);
BcValue dxil_gep(Writer *w, BcValue pointer, const BcValue *indices, uint32_t count);
BcValue dxil_load_from(Writer *w, BcValue pointer);
void dxil_store_to(Writer *w, BcValue pointer, BcValue value);

static inline const BcType *dxil_type_of(const Writer *w, BcValue value) {
    return bc_info(w->module, value)->type;
}

static inline const IrType *dxil_ir_type(const Writer *w, IrValue value) {
    return ir_value_type(w->ir, w->function, value);
}

static inline GlobalFacts *dxil_global_facts(const Writer *w, const IrGlobal *global) {
    return &w->globals[ir_value_index(global->value)];
}

// 0 for an absent operand.
static inline BcValue dxil_scalar(Writer *w, IrValue value) {
    return value ? dxil_lanes(w, value)[0] : 0;
}

// scalars.c: one lane of an op, folded where it can be.

BcValue dxil_lane_op(Writer *w, IrOp op, IrScalar scalar, const BcValue *operands);
BcValue dxil_unary(Writer *w, IrOp op, IrScalar scalar, BcValue a);
BcValue dxil_binary(Writer *w, IrOp op, IrScalar scalar, BcValue a, BcValue b);
BcValue dxil_mad(Writer *w, IrScalar scalar, BcValue a, BcValue b, BcValue c);
BcValue dxil_select(Writer *w, BcValue condition, BcValue a, BcValue b);
// The lane that a run-time index picks.
BcValue dxil_pick(Writer *w, BcValue index, Lanes lanes, uint32_t count);
BcValue dxil_convert(Writer *w, BcValue value, IrScalar from, IrScalar to);
// Fills `to_count` lanes with the bits of lanes of another width or kind.
void dxil_reinterpret(Writer *w, Lanes lanes, IrScalar from, BcValue *result, IrScalar to,
                      uint32_t to_count);

// Each of these writes a family of ops, and gives the result's lanes, or null if it has none.

Lanes dxil_write_composite(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_maths(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_texture(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_buffer(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_wave(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_pixel(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_stage(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Lanes dxil_write_atomic(Writer *w, const IrInstruction *instruction, const IrValue *operands);
// The status of a texture or buffer operation, as HLSL's `status` holds it.
BcValue dxil_status(Writer *w, BcValue call);
void dxil_start_pixel(Writer *w);
void dxil_discard(Writer *w, BcValue condition);

// control.c

BcValue dxil_new_label(Writer *w);
void dxil_place_label(Writer *w, BcValue label);
// Returns the last instruction that it dealt with.
IrValue dxil_write_control(Writer *w, IrValue at);
void dxil_note_wave_op(Writer *w);

// places.c and variables.c

void dxil_add_offset(Writer *w, Offset *offset, BcValue index, uint32_t stride);
BcValue dxil_offset_value(Writer *w, Offset offset);
const Place *dxil_place(Writer *w, IrValue pointer);
Place *dxil_keep_place(Writer *w, Place place);
Place dxil_step(Writer *w, const Place *place, BcValue index);
Lanes dxil_load(Writer *w, const Place *place);
void dxil_store(Writer *w, const Place *place, Lanes lanes);

const BcType *dxil_native_type(Writer *w, const IrType *type, bool has_vectors);
// A name that no other struct has.
Str dxil_unique_name(Writer *w, const char *prefix, Atom name);
Place dxil_native_place(const IrType *type, BcValue pointer);
Place dxil_new_variable(Writer *w, const IrType *type, bool escapes);
Place dxil_global_variable(Writer *w, const IrGlobal *global);
void dxil_step_in_variable(Writer *w, Place *place, BcValue index);
// Like each `transfer`, loads into the lanes or stores from them.
// Returns false if the place must be taken a part at a time.
bool dxil_transfer_variable(Writer *w, const Place *place, BcValue *lanes, bool is_store);
// 0 for a constant index that is out of range.
BcValue dxil_pointer_to(Writer *w, const Place *place);

// buffers.c

Place dxil_contents(const Place *handle);
void dxil_step_in_buffer(Writer *w, Place *place, BcValue index);
BcValue dxil_load_constant(Writer *w, const Place *place);
// For a scalar, vector or matrix. Returns the last operation that it made.
BcValue dxil_transfer_buffer(Writer *w, const Place *place, BcValue *lanes, bool is_store);
// The two coordinates of a place in a buffer.
void dxil_buffer_address(Writer *w, const Place *place, BcValue address[2]);

// signatures.c and stage_io.c

void dxil_build_signatures(Writer *w, const IrEntryPoint *entry, DxilEntry *result);
#define dxil_row_count ir_row_count
#define dxil_column_count ir_column_count
Place dxil_signature_place(const Writer *w, const IrGlobal *global);
void dxil_step_in_signature(Writer *w, Place *place, BcValue index);
void dxil_transfer_signature(Writer *w, const Place *place, BcValue *lanes, bool is_store);

// resources.c and registers.c

DxilComponent dxil_component(IrScalar scalar);
// With the `snorm` or `unorm` that a global's flags say it has.
DxilComponent dxil_declared_component(IrScalar scalar, uint32_t global_flags);
// The type of the resource, or of each in its array.
const IrType *dxil_resource_type(const IrGlobal *global);
// DXIL_UNBOUND for an array with no size.
uint32_t dxil_register_count(Writer *w, const IrGlobal *global);
Place dxil_resource_place(Writer *w, const IrGlobal *global);
Place dxil_create_handle(Writer *w, const Place *place, bool is_non_uniform);
// After the sweep: lists the resources that are used, and gives them registers.
void dxil_bind_resources(Writer *w);
void dxil_assign_registers(Writer *w, DxilResourceClass resource_class);

// metadata.c

BcNode dxil_number_node(Writer *w, uint32_t value);
BcNode dxil_name_node(Writer *w, Atom name);

// The steps of dxil_write, in order.

void dxil_declare_functions(Writer *w);
// `entry` and `result` are null for a plain function.
void dxil_write_function(Writer *w, const IrFunction *function, const IrEntryPoint *entry,
                         DxilEntry *result);
void dxil_write_return(Writer *w, IrValue value);
// Drops unused instructions. Afterwards a value's `mark` is non-zero if it is used.
void dxil_sweep(Writer *w);
void dxil_remove_empty_blocks(Writer *w, BcSymbol *function);
// Fills in the usage masks of the signatures, and the program's dependences.
void dxil_trace_signatures(DxilProgram *program);
void dxil_write_metadata(Writer *w, bool has_names);
void dxil_add_debug_info(Writer *w);
void dxil_annotate_types(Writer *w);

#endif
