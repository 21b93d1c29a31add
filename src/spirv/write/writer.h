// What the files of the SPIR-V writer share.
//
// The writer makes one pass over each function that an entry point reaches. Types, constants and
// variables are declared when code first asks for them, so nothing unused is written, and each of
// the module's sections grows in a buffer of its own until they are joined at the end.
#ifndef UMBER_SPIRV_WRITE_WRITER_H
#define UMBER_SPIRV_WRITE_WRITER_H

#include "ir/ir.h"
#include "spirv/core/module.h"
#include "spirv/core/origins.h"

// In the module's order. Capabilities and extensions are derived from these, and go before them.
typedef enum Section {
    SECTION_IMPORTS, // and the memory model
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
    SECTION_IMPORTED_FUNCTIONS,
    SECTION_CODE,
    SECTION_COUNT
} Section;

typedef struct SectionBuffer {
    Words words;
    SpirvOrigins origins;
} SectionBuffer;

// A variable at module scope. One IrGlobal may give several: a counter, or a flattened array.
typedef struct Variable {
    SpirvId id;
    SpvStorageClass storage;
    SpvBuiltIn built_in; // or NO_BUILT_IN
    bool is_volatile;
    uint32_t last_function; // one more than the id of the last function to use it
    uint32_t last_entry;    // likewise, for the entry point that last listed it
} Variable;

#define NO_BUILT_IN SpvBuiltInSubgroupMaxSize // which only kernels have

typedef struct FunctionInfo {
    SpirvId id;      // 0 until something refers to it
    Words variables; // that its own code uses, as indices of Writer.variables
    Words callees;   // ids of IrFunctions
    bool is_entry_point;
    bool uses_derivatives, uses_quads, uses_interlock;
    SourceLoc derivative_loc;
    SourceLoc group_loc;   // of some code that needs a thread group, or 0
    SourceLoc discard_loc; // likewise, of a discard
    uint32_t last_entry;
} FunctionInfo;

// Pointers, handles and splats are written where they are used, and not where the IR has them: a
// chain of accesses becomes one instruction, and many never need one. The id is then good until the
// end of the region that it was written in.
typedef struct Value {
    SpirvId id;
    uint32_t valid_until; // an instruction's index
} Value;

typedef struct Writer {
    Job *job;
    Arena *arena;
    IrModule *module;
    const CompileOptions *options;
    SpirvVersion version;
    bool has_memory_model; // Vulkan's, and not GLSL450
    bool has_nv_ray_tracing, has_nv_mesh;
    bool has_physical_pointers, has_ordered_views;
    bool has_streams; // a geometry shader emits to a stream other than the first

    SpirvId next_id;
    SpirvOrigins *origins; // of the joined sections
    SectionBuffer sections[SECTION_COUNT];
    Words stack; // the operands of instructions that are being put together
    SourceLoc loc;

    VEC(struct Interned) interned;
    Index interned_index;
    Words type_ids, constant_ids; // by their positions in the IR
    SpirvId scalar_type_ids[IR_SCALAR_COUNT];
    Map block_types, strings, imports;
    uint32_t open_structs;
    Words forward_pointers; // ids of IrTypes that are declared and not yet defined

    VEC(Variable) variables;
    Map variable_numbers;
    Map widened_inputs; // 16-bit inputs that are declared with 32 bits, by IrValue

    FunctionInfo *functions; // by IrFunction.id
    Words waiting_functions;
    SpirvId kill_function;
    struct DebugWriter *debug; // null without debug information

    // The function being written.
    Stage stage;
    const IrFunction *function;
    Value *values;       // by instruction
    uint32_t position;   // the index of the instruction being written
    uint32_t region_end; // the index that ends the innermost region
    SpirvId block;       // the label of the open block, or 0
    bool is_after_merge; // nothing may come between a merge instruction and its branch
    struct {
        SpirvId block, image, sampler, id;
    } last_sampled_image;

    // The instruction being written.
    const IrInstruction *instruction;
    const IrValue *operands;
    SpirvId relaxed_type; // results of this type are decorated RelaxedPrecision
} Writer;

// A list of words and its length, as two arguments. Compilers disagree on the order in which they
// evaluate arguments but not initialisers, so ids that are made in such a list are the same on all.
#define WORDS(...) \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

// emit.c

static inline SpirvId spirv_new_id(Writer *writer) {
    return writer->next_id++;
}

static inline void spirv_push(Writer *writer, uint32_t word) {
    vec_push(writer->arena, &writer->stack, word);
}

// An entry of type_ids or constant_ids. The pointer is good only until the table grows again.
static inline SpirvId *spirv_id_slot(Writer *writer, Words *table, uint32_t index) {
    while (table->count <= index)
        vec_push(writer->arena, table, 0);
    return &table->items[index];
}

// Returns the height of the stack before them.
uint32_t spirv_push_all(Writer *writer, const uint32_t *words, uint32_t count);
void spirv_push_string(Writer *writer, Str string);
void spirv_put(Writer *writer, Section section, SpvOpcode opcode, const uint32_t *operands,
               uint32_t count);
// The operands are what was pushed since the stack held `base` words, and are popped.
void spirv_put_pushed(Writer *writer, Section section, SpvOpcode opcode, uint32_t base);

// These write code. `words` are the result's type and then the operands.
SpirvId spirv_emit(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count);
SpirvId spirv_emit_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);
SpirvId spirv_emit_glsl(Writer *writer, SpvGlslInstruction number, const uint32_t *words,
                        uint32_t count);
// For an instruction that has no result.
void spirv_emit_void(Writer *writer, SpvOpcode opcode, const uint32_t *operands, uint32_t count);
void spirv_emit_void_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);

#define EMIT(writer, opcode, ...) spirv_emit(writer, opcode, WORDS(__VA_ARGS__))
#define EMIT_GLSL(writer, number, ...) spirv_emit_glsl(writer, number, WORDS(__VA_ARGS__))
#define EMIT_VOID(writer, opcode, ...) spirv_emit_void(writer, opcode, WORDS(__VA_ARGS__))
#define DECORATE(writer, ...) \
    spirv_put(writer, SECTION_DECORATIONS, SpvOpDecorate, WORDS(__VA_ARGS__))

// Declares a type, or a constant whose type is `words[0]`, unless an equal one exists. Arrays are
// equal only if their strides are, and are decorated with one that is not 0.
SpirvId spirv_intern(Writer *writer, SpvOpcode opcode, uint32_t stride, const uint32_t *words,
                     uint32_t count);
SpirvId spirv_intern_pushed(Writer *writer, SpvOpcode opcode, uint32_t base);
SpirvId spirv_import(Writer *writer, Str set_name);
SpirvId spirv_string_id(Writer *writer, Str string);
void spirv_put_name(Writer *writer, SpirvId id, const char *prefix, Atom name);
void spirv_decorate_string(Writer *writer, SpirvId id, SpvDecoration decoration, Atom string);
// Reports an error at the current location, and returns an id to go on with.
SpirvId spirv_write_error(Writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

// types.c

SpirvId spirv_type_id(Writer *writer, const IrType *type);
SpirvId spirv_void_type(Writer *writer);
// One lane gives the scalar.
SpirvId spirv_vector_type(Writer *writer, IrScalar scalar, uint32_t lanes);
SpirvId spirv_pointer_type(Writer *writer, SpvStorageClass storage, SpirvId pointee);
// Unsized if the count is 0.
SpirvId spirv_array_type(Writer *writer, SpirvId element, uint32_t count, uint32_t stride);
// The struct that a buffer's variable points to. It is a type apart from the IR's struct, which may
// also be nested in others, where a Block cannot. An array is wrapped in one.
SpirvId spirv_block_type(Writer *writer, const IrType *contents, IrSpace space);
SpirvId spirv_counter_type(Writer *writer);
SpvStorageClass spirv_storage_class(const Writer *writer, IrSpace space);
// Whether it is of a minimum-precision scalar, perhaps in arrays.
bool spirv_is_relaxed(const IrType *type);
const IrType *spirv_without_arrays(const IrType *type);

// constants.c

SpirvId spirv_constant_id(Writer *writer, IrValue constant);
// A scalar, or a vector with the same bits in every lane.
SpirvId spirv_splat_constant(Writer *writer, IrScalar scalar, uint32_t lanes, uint64_t bits);
SpirvId spirv_u32(Writer *writer, uint32_t value);
SpirvId spirv_undefined(Writer *writer, SpirvId type);
void spirv_push_literal(Writer *writer, IrScalar scalar, uint64_t bits);

// inline.c

void spirv_push_opaque_operands(Writer *writer, const IrOpaque *opaque);
bool spirv_opaque_has_ids(const IrOpaque *opaque);
// The ids that decorations name must be defined before what they decorate.
void spirv_declare_operands(Writer *writer, IrOpaqueList decorations);
// `member` is IR_UNASSIGNED for the id itself.
void spirv_decorate_opaque(Writer *writer, SpirvId id, uint32_t member, IrOpaqueList decorations);
SpirvId spirv_write_opaque(Writer *writer);

// variables.c

typedef enum VariableRole { ROLE_ITSELF, ROLE_COUNTER } VariableRole;

// The index in Writer.variables. `element` matters in a flattened array alone.
uint32_t spirv_variable(Writer *writer, const IrGlobal *global, VariableRole role,
                        uint32_t element);
uint32_t spirv_helper_lane_variable(Writer *writer);
// Notes that the current function uses the variable, and returns its id.
SpirvId spirv_use_variable(Writer *writer, uint32_t index);
void spirv_decorate_storage(Writer *writer, SpirvId variable, const IrType *type);
// What one element of a global in IR_SPACE_HANDLE is declared as, and where.
SpirvId spirv_descriptor_type(Writer *writer, const IrGlobal *global);
SpvStorageClass spirv_descriptor_storage(const Writer *writer, const IrGlobal *global);
SpirvId spirv_image_type(Writer *writer, const IrGlobal *global);
IrScalar spirv_sampled_scalar(const IrType *texture);
bool spirv_is_combined(const IrGlobal *global);
bool spirv_is_flattened(const Writer *writer, const IrGlobal *global);
// How many descriptors a resource, or an array of them, takes; 0 if it is unsized.
uint32_t spirv_descriptor_count(const IrType *type);
// The type that part of a global is declared with.
const IrType *spirv_declared_type(Writer *writer, const IrGlobal *global, const IrType *part);
bool spirv_is_volatile(SpvBuiltIn built_in, Stage stage);
// Whether a volatile built-in has the decoration. Otherwise each load of it is marked.
bool spirv_decorates_volatile(const Writer *writer, SpvBuiltIn built_in);
// Whether a ray tracing entry point's own code reads a volatile built-in.
bool spirv_reads_volatile(const Writer *writer, const IrEntryPoint *entry);
// The built-in that a global is, also where inline SPIR-V says so; or NO_BUILT_IN.
SpvBuiltIn spirv_built_in(const Writer *writer, const IrGlobal *global);
void spirv_find_widened_inputs(Writer *writer);
// Declares what is kept although no code uses it, and links buffers to their counters.
void spirv_finish_variables(Writer *writer);

// function.c

SpirvId spirv_function_id(Writer *writer, const IrFunction *function);
// Writes every function that has been given an id, and those that they call.
void spirv_write_functions(Writer *writer);
void spirv_write_kill_function(Writer *writer);
SpirvId spirv_value_id(Writer *writer, IrValue value);
// The scalar in every lane of a vector that is made of it alone, or IR_NONE.
IrValue spirv_splat_source(const Writer *writer, IrValue value);

static inline SpirvId spirv_operand(Writer *writer, uint32_t index) {
    return spirv_value_id(writer, writer->operands[index]);
}

static inline const IrType *spirv_operand_type(const Writer *writer, uint32_t index) {
    return ir_value_type(writer->module, writer->function, writer->operands[index]);
}

static inline SpirvId spirv_result_type(Writer *writer) {
    return spirv_type_id(writer, writer->instruction->type);
}

static inline FunctionInfo *spirv_current_function(const Writer *writer) {
    return &writer->functions[writer->function->id];
}

// control.c

// Writes the blocks of the current function, whose first block is open.
void spirv_write_body(Writer *writer);
void spirv_open_block(Writer *writer, SpirvId label);

// memory.c

// Writes the pointer or handle that an access, a load of a handle or the like stands for.
SpirvId spirv_write_place(Writer *writer, IrValue value);
SpirvId spirv_write_memory_op(Writer *writer);
SpirvId spirv_device_scope(Writer *writer);
void spirv_write_barrier(Writer *writer, uint32_t barrier);
void spirv_mark_non_uniform(Writer *writer, SpirvId id, IrValue source);

// operations.c

// Writes the current instruction, which is not control flow.
SpirvId spirv_write_operation(Writer *writer);
// Emits the instruction with the type and operands that the IR gives it.
SpirvId spirv_emit_plainly(Writer *writer, SpvOpcode opcode);
// Emits the words, which start with the type, and then every operand of the instruction.
SpirvId spirv_emit_after(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count);

// arithmetic.c

SpirvId spirv_write_arithmetic(Writer *writer);
SpirvId spirv_convert(Writer *writer, SpirvId value, IrScalar from, IrScalar to, uint32_t lanes);
SpirvId spirv_splat(Writer *writer, SpirvId value, IrScalar scalar, uint32_t lanes);
// The condition is a scalar.
SpirvId spirv_select(Writer *writer, const IrType *type, SpirvId condition, SpirvId a, SpirvId b);

// images.c

SpirvId spirv_write_image_op(Writer *writer);
SpirvId spirv_write_texel_pointer(Writer *writer, const IrInstruction *instruction);
void spirv_note_derivative(Writer *writer);

// waves.c and rays.c

SpirvId spirv_write_wave_op(Writer *writer);
SpirvId spirv_write_ray_op(Writer *writer);

// entry_points.c

void spirv_write_entry_point(Writer *writer, const IrEntryPoint *entry, uint32_t number);

// capabilities.c

// Whether -fspv-extension leaves the extension usable, and whether it names it.
bool spirv_allows_extension(const Writer *writer, SpvExtension extension);
bool spirv_names_extension(const Writer *writer, SpvExtension extension);
// Appends the OpCapability and OpExtension instructions that the rest of the module needs.
void spirv_derive_capabilities(Writer *writer, const SpirvModule *module, Words *out);

// debug.c

void spirv_start_debug(Writer *writer);
// Says where the next instruction of the open block is from.
void spirv_debug_locate(Writer *writer);
// Follows the variables at the start of a function.
void spirv_debug_function(Writer *writer);
void spirv_debug_value(Writer *writer);
void spirv_debug_global(Writer *writer, const IrGlobal *global, SpirvId id);

#endif
