// Lowering's private interface. It walks the checked program from its entry points, and writes the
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
    PLACE_LANES,   // some components of the numeric `base`
    PLACE_PART,    // the lane of `base` at the index `value`, where there is no pointer to it
    PLACE_START,   // the first elements or fields of `base`
    PLACE_BITS,    // the bit-field `field`, in the integer `base`
    PLACE_TEXEL,   // of the texture `value`
    PLACE_STAGE,   // a mesh output; `value` is the vertex or primitive, once it is chosen
    PLACE_STREAM,  // a geometry shader's output stream
} PlaceKind;

enum { MAX_COMPONENTS = MAX_LANES * MAX_LANES, MAX_ALIGNMENT = 1 << 15 };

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

// The globals that one declaration of resources makes, or the counter of one of them.
typedef struct Descriptor {
    const Variable *variable;
    uint32_t first_global, global_count; // a struct of resources has several
    bool is_counter;
} Descriptor;

// What lowering knows of one function.
typedef struct Callee {
    IrFunction *ir;
    uint32_t last_reach; // the last search of the call graph that reached it
    bool is_queued;
    uint8_t visit;                // how far survey_calls has got with it
    bool writes_object, ends_hit; // itself, or through a call
} Callee;

typedef struct StaticInitialiser {
    const Variable *variable;
    IrGlobal *global;
    IrFunction *setter;
} StaticInitialiser;

typedef struct StaticLocal {
    IrGlobal *global, *is_set;
} StaticLocal;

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
    Map static_local_slots; // from a variable's id, to `static_locals` plus one
    VEC(StaticLocal) static_locals;
    IrFunction *initialise_statics;
    uint32_t varying_mentions; // so far, of `this` and of variables that may differ between calls
    const Expr *swizzled;      // the operand of the latest swizzle
    bool has_exports;    // of a DXIL library; each calls that, and only the first call may count
    PointerMap scopes;   // by where they start, and the function's id
    Map debug_variables; // from a variable's id, to its number in IrDebug

    VEC(Descriptor *) descriptors;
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

// One call of an intrinsic, with its arguments evaluated.
typedef struct Invocation {
    const Intrinsic *row;
    const Call *call;
    const Type *type; // of the result
    Place object;
    IrValue handle;      // the object's, if it is a resource
    IrValue *values;     // IR_NONE for an argument that is a place
    const Place *places; // valid for those alone
    uint32_t count;
} Invocation;

#define HANDLER(id, function) IrValue function(Lowering *l, const Invocation *call);
#include "hlsl/sema/handlers.def"
#undef HANDLER

static inline const Type *argument_type(const Invocation *call, uint32_t index) {
    return call->call->arguments[index]->type;
}

static inline const char *name_of(const Lowering *l, Atom atom) {
    return atom_text(&l->job->atoms, atom);
}

// A parameter, or a variable of a function that is not static.
static inline bool is_local(const Variable *variable) {
    return variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER;
}

// Whether its IR type is a matrix.
static inline bool is_true_matrix(const Type *type) {
    return type->kind == TYPE_MATRIX && type->rows > 1 && type->columns > 1;
}

// What `register(t3, space1)` says. Its letter may be 0, and its numbers IR_UNASSIGNED.
typedef struct Register {
    char letter;
    uint32_t number, space;
} Register;

static inline Register register_of(const Attribute *given) {
    return (Register){(char)given->values[0], given->values[1], given->values[2]};
}

static inline const IrType *u32_type(Lowering *l) {
    return ir_scalar_type(l->module, IR_U32);
}

static inline IrValue u32_constant(Lowering *l, uint32_t value) {
    return ir_constant_u32(l->module, value);
}

// lower.c

// Reports an error at the instruction being written, and gives an undefined value of the type.
IrValue lowering_error(Lowering *l, const Type *type, const char *format, ...) PRINTF_LIKE(3, 4);
// The same for an error that depends on the stage or the model: it is given only if this code
// survives optimisation.
IrValue error_if_reached(Lowering *l, const Type *type, const char *format, ...) PRINTF_LIKE(3, 4);
Atom make_name(Lowering *l, const char *format, ...) PRINTF_LIKE(2, 3);

// types.c

const IrType *value_type(Lowering *l, const Type *type);
// The integer that holds a field: a bit-field's is shared with its neighbours.
const Type *member_type(Lowering *l, const Variable *field);
// The plain type of that width; for minimum precision, that of 32 bits.
Scalar scalar_from_ir(IrScalar scalar);
IrValue zero_of(Lowering *l, const Type *type);
// In a buffer or a signature, where a bool is a uint.
const Type *stored_type(Lowering *l, const Type *type);

// source_types.c

bool is_row_major(const Lowering *l, const Type *matrix);
const IrSourceType *source_type(Lowering *l, const Type *type);
Layout layout_in(Lowering *l, const Type *type, Packing packing);
Layout storage_layout(Lowering *l, const Type *type);

// convert.c

IrValue get_component(Lowering *l, IrValue value, const Type *type, unsigned position);
// A numeric value from its components, row by row.
IrValue from_components(Lowering *l, const Type *type, const IrValue *components);
IrValue select_components(Lowering *l, IrValue value, const Type *from, const uint8_t *positions,
                          const Type *to);
// The positions that converting `from` to the shape of `to` keeps.
void kept_positions(const Type *from, const Type *to, uint8_t *positions);
// A buffer keeps the order of its matrices when it is given to a parameter or a local.
const Expr *without_reordering(const Expr *expr);
IrValue convert_value(Lowering *l, IrValue value, const Type *from, const Type *to);
// Applies an op lane by lane; to matrices, a row at a time. Operands that are no matrix are shared.
IrValue map_rows(Lowering *l, IrOp op, const IrType *result, uint32_t imm, const IrValue *operands,
                 uint32_t count);
IrValue transpose_value(Lowering *l, IrValue matrix, const Type *type);
IrValue get_field(Lowering *l, IrValue object, const Variable *field);
// For building a struct: its fields must be set in order.
void set_field(Lowering *l, IrValue *members, const Variable *field, IrValue value);
IrValue get_bits(Lowering *l, IrValue word, const Variable *field);
IrValue set_bits(Lowering *l, IrValue word, const Variable *field, IrValue value);

// flatten.c

typedef struct TypedValue {
    IrValue value;
    const Type *type;
} TypedValue;

// Builds a value from the first components of the items.
IrValue build_flattened(Lowering *l, const Type *type, const TypedValue *items, uint32_t count);
// The same from one item, with bit-fields taken as casts_by_words says.
IrValue build_cast(Lowering *l, const Type *type, TypedValue item);
// Builds an aggregate whose every component, and every word of bit-fields, is the scalar.
IrValue build_filled(Lowering *l, const Type *type, TypedValue scalar);

// place.c

Place value_place(const Type *type, IrValue value);
Place pointer_place(const Type *type, IrValue pointer);
// A new variable.
Place temporary_place(Lowering *l, const Type *type, Atom name);
Place field_place(Lowering *l, Place object, const Variable *field);
Place base_place(Lowering *l, Place object);
Place index_place(Lowering *l, Place whole, IrValue index, const Type *type);
// What a cast to the smaller `type` keeps of it.
Place start_place(Lowering *l, Place whole, const Type *type);
Place lanes_place(Lowering *l, Place whole, const uint8_t *positions, const Type *type);
IrValue load_place(Lowering *l, const Place *place);
void store_place(Lowering *l, const Place *place, IrValue value);
void store_converted(Lowering *l, const Place *place, IrValue value, const Type *from);
// A pointer to it, or IR_NONE.
IrValue place_pointer(Lowering *l, const Place *place);
IrSpace pointer_space(const Lowering *l, IrValue pointer);
IrValue mark_precise(Lowering *l, IrValue value, const Type *type, bool is_precise);

// expression.c

IrValue lower_expr(Lowering *l, const Expr *expr);
Place lower_place(Lowering *l, const Expr *expr);
// A resource that is about to be used, and not passed on.
IrValue lower_handle(Lowering *l, const Expr *expr);
void lower_effects(Lowering *l, const Expr *expr);
IrValue apply_operator(Lowering *l, IrOp op, const Type *result, IrValue left, IrValue right);

// statement.c

void lower_body(Lowering *l, const Function *function);
void bind_place(Lowering *l, const Variable *variable, Place place);
// Binds a local variable or a parameter to its first value.
void bind_variable(Lowering *l, const Variable *variable, IrValue value);

// loop_bound.c

// How `[unroll(N)]` ends a loop, for Direct3D.
typedef struct LoopBound {
    uint32_t most;    // iterations; 0 if it does not
    const Stmt *test; // in a loop with no condition, the `if (...) break;` that stands for one
} LoopBound;

LoopBound loop_bound(const Lowering *l, const Stmt *loop);

// debug.c

// Where a body that is about to be lowered in place is called from.
SourceLoc call_location(Lowering *l);
// `function` is null for a block.
void open_scope(Lowering *l, const Function *function, SourceLoc start, SourceLoc end);
void close_scope(Lowering *l);
void note_debug_value(Lowering *l, const Variable *variable);

// call_graph.c

// Refuses a function that reaches any recursion.
Callee *survey_calls(Lowering *l, const Function *root);
// Directly or not.
bool calls_function(Lowering *l, const Function *caller, const Function *callee);
bool names_global(Lowering *l, const Function *function, const Variable *global);

// argument.c

bool is_reference(const Variable *parameter);
bool is_local_pointer(const Lowering *l, const Place *place);
// What `this` stands for.
Place lower_object(Lowering *l, const Call *call);
// Returns what the parameter stands for; `*target` is where to copy it back to, if anywhere.
Place lower_argument(Lowering *l, const Call *call, uint32_t index, Place *target);

// call.c

// HLSL leaves the order of arguments open, and dxc's DXIL takes the last first.
bool evaluates_backwards(const Lowering *l, const Call *call);
IrValue lower_call(Lowering *l, const Expr *expr);
IrFunction *declare_function(Lowering *l, const Function *function);
void queue_function(Lowering *l, const Function *function);
void lower_queued_functions(Lowering *l);
// Lowers the body here, with its parameters standing for the places, or for values copied from
// them.
IrValue call_in_place(Lowering *l, const Function *function, Place object, const Place *arguments);

// intrinsic.c

IrValue lower_intrinsic(Lowering *l, const Expr *expr);
// The arguments after the first are those of an Interlocked function.
void emit_atomic(Lowering *l, const Invocation *call, IrValue pointer);
// The result's type as the IR gives it, which for a 3x4 transform is transposed.
const Type *stored_orientation(Lowering *l, const Invocation *call);
// To a global that is in no signature, and is made on first use.
IrValue system_value_pointer(Lowering *l, IrSystemValue value, IrSpace space, const IrType *type);
IrValue read_system_value(Lowering *l, IrSystemValue value, const IrType *type);

// mathematics.c

// IR_ANY or IR_ALL, of a scalar, vector or matrix.
IrValue reduce_bools(Lowering *l, IrOp op, IrValue bools);

// globals.c

// A push constant or a shader record that is declared as a ConstantBuffer. It has no handle, so
// what is initialised with it must stand for the same place.
bool is_direct_block(const Lowering *l, const Place *place);
// Null unless the expression is the name of one.
const Place *named_direct_block(const Lowering *l, const Expr *expr);
Place block_contents(Lowering *l, Place block);
Place uniform_place(Lowering *l, const Variable *variable);
Place variable_place(Lowering *l, const Variable *variable);
void declare_static_local(Lowering *l, const Variable *variable);
// False unless vk::ext_storage_class puts the variable outside its function.
bool declare_in_storage_class(Lowering *l, const Variable *local);
void declare_globals(Lowering *l);

// start_up.c

// A bool that says whether some initialisation has run.
IrGlobal *new_flag(Lowering *l, Atom name, SourceLoc loc);
void start_as_zero(Lowering *l, IrGlobal *global, const Type *type);
// Writes `initialise_statics`, once all other code is lowered.
void finish_statics(Lowering *l);

// resources.c

const IrType *resource_type(Lowering *l, const Type *type);
void declare_resources(Lowering *l, const Variable *variable);
const Descriptor *descriptor_of(const Lowering *l, const Variable *variable);
// A variable that holds resources in a struct, as a value.
IrValue gather_resources(Lowering *l, const Variable *variable);
IrValue heap_handle(Lowering *l, const Type *heap_element, const Type *resource, IrValue index);

// member_order.c

void rank_member_resources(Lowering *l, const Function *entry);

// bindings.c

// Vulkan gives a counter its binding when the buffer is first counted or passed on.
void note_counter(Lowering *l, IrValue pointer_or_handle);
void assign_bindings(Lowering *l);

// textures.c

// The call's last argument, if that receives the residency status.
const Place *status_place(const Invocation *call);
IrValue emit_with_status(Lowering *l, IrOp op, const IrType *type, uint32_t imm,
                         const IrValue *operands, uint32_t count, const Place *status);
IrValue texel_pointer(Lowering *l, const Place *texel);
IrValue load_texel(Lowering *l, const Place *texel);
void store_texel(Lowering *l, const Place *texel, IrValue value);

// inline_spirv.c

void note_requirements(Lowering *l, const Attribute *attributes);
IrOpaqueOperand *add_decoration(Lowering *l, IrOpaqueList *list, uint32_t number,
                                const uint32_t *words, uint32_t count);
// An argument of kind `e`, which may be a specialisation constant.
IrValue attribute_constant(Lowering *l, const Attribute *attribute, uint32_t index);
IrOpaqueList lower_decorations(Lowering *l, const Attribute *attributes);
const IrType *lower_spirv_type(Lowering *l, const Type *type);
bool is_inline_spirv(const Function *function);
IrValue lower_inline_spirv(Lowering *l, const Expr *call);

// entry.c

// `start` is where to report that there is none.
void lower_entry_points(Lowering *l, SourceLoc start);
void lower_entry(Lowering *l, IrEntryPoint *ir, const Function *function);

// library.c and link_names.c

void lower_linked_library(Lowering *l, SourceLoc start);
// As if the function were called `name`.
Atom function_link_name(Lowering *l, const Function *function, Atom name);
Atom resource_link_name(Lowering *l, Atom name, const Type *type);

// rays.c

void require_ray_payload(Lowering *l, const Type *type);
// Copies the entry point's payload parameter out, if it has one.
void return_payload(Lowering *l);
// A global, shared by all uses of the type in that space, for Vulkan; else a variable.
Place shared_data_place(Lowering *l, const Type *type, IrSpace space);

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

// dxc_differences.c

// Says that dxc's output for this code, if it can be reached, does something else.
void warn_dxc_differs(Lowering *l, SourceLoc loc, const char *how);
// These warn if dxc would transpose a variable's first value, or would misplace a matrix that is a
// field of what `object` points to, or the row or the elements that `part` takes of one.
void check_constant_matrix(Lowering *l, const Variable *variable, IrValue value);
void check_matrix_member(Lowering *l, IrValue object, const Variable *field);
void check_matrix_part(Lowering *l, const Expr *part, const Place *matrix);

#endif
