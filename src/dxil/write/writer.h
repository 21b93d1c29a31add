// What the DXIL writer's files share.
//
// The writer takes the scalar form, and spells each instruction as one of LLVM's or a fixed few. It
// neither folds, merges nor drops any: that is all done to the IR. A few instructions are only a
// part of their users' spelling, as a `construct` is of a call's arguments and an `access` of a
// GEP.
#ifndef UMBER_DXIL_WRITE_WRITER_H
#define UMBER_DXIL_WRITE_WRITER_H

#include "base/pointer_map.h"
#include "dxil/container/container.h"
#include "ir/ir.h"
#include "ir/signature.h"

// What the writer knows of one IR global.
typedef struct GlobalFacts {
    BcValue pointer; // of a variable, a payload or a library's resource; 0 until it is needed
    bool is_used;    // of a resource
    const BcType *declared; // dxil_resource_struct's, once it is known
    DxilView view;          // of a resource that is used
    uint32_t first_row;     // in its signature element
    uint32_t number;        // of its resource or signature element, once that is known
    uint8_t signature; // DxilSignatureKind; DXIL_SIGNATURE_COUNT if an operation gives its value
} GlobalFacts;

// How an instruction's value is used.
typedef enum Uses {
    DXIL_USES_LANES = 0xF,    // a bit for each of the first four that an `extract` reads
    DXIL_USES_VALUE = 1 << 4, // by something that does not spell the instruction itself
} Uses;

// What a note of the IR has become. Only the debug module has instructions for these.
typedef struct Note {
    uint32_t position; // in its function's body, while that is being written
    BcValue before;    // the instruction there
    BcValue value;     // 0 if it is not known
    uint32_t variable;
    SourceLoc loc;
} Note;

typedef struct Writer {
    Job *job;
    Arena *arena;
    IrModule *ir;
    const CompileOptions *options;
    BcModule *module;
    DxilProgram *program;
    const BcType *scalar_types[IR_SCALAR_COUNT], *void_type, *label_type, *byte_type;
    GlobalFacts *globals;
    BcValue *functions; // by IrFunction.id
    Words constants;    // by the IR's index; 0 until it is needed
    Map native_types, declarations, symbol_names, function_names;
    PointerMap struct_names, declared_structs, declared_objects;
    VEC(IrGlobal *) bound; // the resources that are used, but for heaps
    BcValue small_numbers[DXIL_OP_LIMIT];
    BcNode small_nodes[256]; // by the number that each holds; 0 until it is needed
    BcValue break_flag, helper_flag;
    bool tracks_helpers; // something asks IsHelperLane, in a model that has no operation for it
    VEC(Note) notes;

    // The function being written.
    const IrFunction *function;
    const IrEntryPoint *entry; // null in a plain function
    DxilEntry *dxil_entry;
    BcSymbol *symbol;
    BcValue *values;   // by instruction
    uint8_t *uses;     // likewise, as Uses
    IrValue *partners; // likewise: an if's `else`, and a loop's `continuing`
    Words prologue, body;
    Words *code;            // the one of those two that instructions are added to
    BcValue block;          // 0 where nothing reaches
    BcValue is_break_taken; // made from `break_flag`
    BcValue no_hit;         // the hit object that is zero; 0 until it is needed
    struct Construct *construct;
    const struct Junction *landing; // what the next result or parameter comes from
    uint32_t landed_count;          // how many have come from it
    SourceLoc loc;
    bool is_precise;
} Writer;

static inline const BcType *dxil_type_of(const Writer *w, BcValue value) {
    return bc_info(w->module, value)->type;
}

static inline const IrType *dxil_ir_type(const Writer *w, IrValue value) {
    return ir_value_type(w->ir, w->function, value);
}

static inline GlobalFacts *dxil_global_facts(const Writer *w, const IrGlobal *global) {
    return &w->globals[ir_value_index(global->value)];
}

static inline Uses dxil_uses_of(const Writer *w, const IrInstruction *instruction) {
    return (Uses)w->uses[instruction - w->function->code.items];
}

// emit.c

_Noreturn void dxil_unsupported(Writer *w, const char *what);
BcValue dxil_u32(Writer *w, uint32_t value);
BcValue dxil_byte(Writer *w, uint32_t value);
BcValue dxil_bool(Writer *w, bool value);
// A scalar with those bits, or a vector with them in every lane.
BcValue dxil_filled(Writer *w, const BcType *type, uint64_t bits);
// Of a constant or a global.
BcValue dxil_outer_value(Writer *w, IrValue value);

// 0 for IR_NONE.
static inline BcValue dxil_value(Writer *w, IrValue value) {
    return ir_is_constant(value) || ir_is_global(value) ? dxil_outer_value(w, value)
                                                        : w->values[value];
}

// The same, but zero for an undefined value, which few instructions may read.
static inline BcValue dxil_operand(Writer *w, IrValue value) {
    BcValue spelt = dxil_value(w, value);
    const BcValueInfo *info = bc_info(w->module, spelt);
    return info->op == BC_UNDEF ? bc_constant(w->module, info->type, 0) : spelt;
}

// These two take what is no short vector as one of one lane. The second gives the count of
// operands.
IrValue dxil_lane(Writer *w, IrValue vector, uint32_t index);
uint32_t dxil_list_lanes(Writer *w, IrValue vector, BcValue *lanes);
// The register or row that an index picks, of those from `first` on. IR_NONE picks the first.
BcValue dxil_index_from(Writer *w, uint32_t first, IrValue index);

// For BC_EXTRACT_VALUE, `detail` is the index.
BcValue dxil_emit(Writer *w, BcOp op, const BcType *type, uint32_t detail, const BcValue *operands,
                  uint32_t count);
// To the instruction that was emitted last.
void dxil_attach(Writer *w, BcValue instruction, const char *kind, BcNode node);
BcValue dxil_binary(Writer *w, BcBinary op, BcValue a, BcValue b);
BcValue dxil_compare(Writer *w, BcPredicate predicate, BcValue a, BcValue b);
BcValue dxil_extract(Writer *w, BcValue aggregate, uint32_t index);
// The arguments start after the opcode; any that is 0 or missing is undefined, and any too many is
// left out. A null overload is the operation's first.
BcValue dxil_call(Writer *w, DxilOp op, const BcType *overload, const BcValue *arguments,
                  uint32_t count);
// The arguments are the lanes of the instruction's operands.
BcValue dxil_call_with(Writer *w, DxilOp op, const BcType *overload,
                       const IrInstruction *instruction);

// types.c

Atom dxil_prefixed_name(Writer *w, const char *first, const char *second, Atom name);
// A name that no other global has.
Atom dxil_unique_name(Writer *w, const char *prefix, Atom name);

// Code and reflection each have a type for a struct, which may be the same one.
typedef enum StructUse { DXIL_FOR_CODE = 1, DXIL_FOR_REFLECTION = 2 } StructUse;
// One that is new to this use. It has a number after its name if another has the name.
const BcType *dxil_named_struct(Writer *w, Atom name, const BcType *const *members, uint32_t count,
                                StructUse use);
const BcType *dxil_matrix_type(Writer *w, IrScalar scalar, uint32_t rows, uint32_t columns);
// The type that dxc gives memory, with LLVM's vectors or with arrays in place of the short ones.
const BcType *dxil_native_type(Writer *w, const IrType *type, bool has_vectors);
// Only a library's variables have short vectors.
const BcType *dxil_memory_type(Writer *w, const IrType *type);
const BcType *dxil_value_type(Writer *w, const IrType *type);

// Each of these spells some classes of ops.

typedef BcValue Speller(Writer *w, const IrInstruction *instruction, const IrValue *operands);
Speller dxil_write_value, dxil_write_memory, dxil_write_atomic, dxil_write_buffer;
Speller dxil_write_texture, dxil_write_wave, dxil_write_pixel, dxil_write_stage;

// values.c, memory.c, buffers.c and pixels.c

BcValue dxil_convert(Writer *w, BcValue value, IrScalar from, IrScalar to);
// One of LLVM's vectors, for a call or for a library's memory.
BcValue dxil_vector(Writer *w, IrValue value, const BcType *type);
// An operand as one value, which for a vector is one of LLVM's.
BcValue dxil_whole(Writer *w, IrValue value);
// Memory holds a bool as 32 bits.
BcValue dxil_from_memory(Writer *w, BcValue value, const IrType *type);
BcValue dxil_to_memory(Writer *w, BcValue value, const BcType *type);
// A global of the writer's own, which starts as zero.
BcValue dxil_new_internal(Writer *w, Str name, const BcType *type);
BcValue dxil_global_pointer(Writer *w, const IrGlobal *global);
BcValue dxil_gep(Writer *w, BcValue pointer, const BcValue *indices, uint32_t count);
BcValue dxil_load_from(Writer *w, BcValue pointer);
BcValue dxil_store_to(Writer *w, BcValue pointer, BcValue value);
// Gives the two coordinates of a place in a buffer, and whether that is a structured one.
bool dxil_buffer_address(Writer *w, IrValue buffer, IrValue offset, BcValue address[2]);
// The scalar that an op reads from a resource.
const BcType *dxil_fetched_type(const Writer *w, const IrInstruction *instruction);
void dxil_start_pixel(Writer *w);

// vectors.c

// For the ops of IR_CLASS_COMPOSITE and IR_CLASS_LANE that give a long vector.
Speller dxil_write_long_vector;

// control.c

void dxil_write_control(Writer *w, IrValue at);
void dxil_note_wave_op(Writer *w);

// signatures.c and stage_io.c

void dxil_build_signatures(Writer *w, const IrEntryPoint *entry, DxilEntry *result);

// Where a `component` points to.
typedef struct Component {
    const IrGlobal *global;
    DxilSignatureKind signature; // as in GlobalFacts
    uint32_t element, column, first_row;
    IrValue row, vertex; // the row counts from `first_row`; either may be IR_NONE
} Component;

Component dxil_component_at(const Writer *w, IrValue pointer);
// The arguments that name it: the element, the row and the column.
void dxil_spell_component(Writer *w, Component at, BcValue arguments[3]);
BcValue dxil_load_component(Writer *w, IrValue pointer, IrScalar scalar);
BcValue dxil_store_component(Writer *w, IrValue pointer, IrValue value);

// resources.c

DxilComponent dxil_component(IrScalar scalar);
// With the `snorm` or `unorm` that a global's flags say it has.
DxilComponent dxil_declared_component(IrScalar scalar, uint32_t global_flags);
// For an instruction that gives a handle, or that changes how its resource is described.
void dxil_note_resource_use(Writer *w, const IrInstruction *instruction);
BcValue dxil_create_handle(Writer *w, IrValue pointer, bool varies);
// Lists the resources that are used, and gives them registers.
void dxil_bind_resources(Writer *w);

// metadata.c

BcNode dxil_number_node(Writer *w, uint32_t value);
BcNode dxil_name_node(Writer *w, Atom name);

// The steps of dxil_write, in order.

void dxil_declare_functions(Writer *w);
// `entry` and `result` are null for a plain function.
void dxil_write_function(Writer *w, const IrFunction *function, const IrEntryPoint *entry,
                         DxilEntry *result);
void dxil_write_return(Writer *w, IrValue value);
void dxil_remove_empty_blocks(Writer *w, BcSymbol *function);
// Fills in the usage masks of the signatures, and the program's dependences.
void dxil_trace_signatures(Writer *w);
void dxil_write_metadata(Writer *w, bool has_names);
void dxil_add_debug_info(Writer *w);
// Takes out of the code what that put in.
void dxil_remove_debug_calls(Writer *w);
// For the STAT part, once the code is gone; or before validator 1.5, for the module itself.
void dxil_annotate_types(Writer *w);
// Gives it the names and members of resources, even if the shader is stripped of them.
void dxil_annotate_debug_module(Writer *w);

#endif
