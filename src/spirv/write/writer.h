// The state of the SPIR-V writer.
//
// The writer makes one pass over each function that an entry point reaches. Types, constants and
// variables are declared when code first asks for them, so nothing unused is written, and each of
// the module's sections grows in a buffer of its own until they are joined at the end.
#ifndef UMBER_SPIRV_WRITE_WRITER_H
#define UMBER_SPIRV_WRITE_WRITER_H

#include "spirv/core/module.h"
#include "spirv/core/origins.h"
#include "spirv/spelling/spelling.h"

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
    const IrFunction *last_function; // that used it
    const IrEntryPoint *last_entry;  // that listed it
} Variable;

#define NO_BUILT_IN SpvBuiltInSubgroupMaxSize // which only kernels have

typedef struct FunctionInfo {
    SpirvId id;      // 0 until something refers to it
    Words variables; // that its own code uses, as indices of Writer.variables
    Words callees;   // ids of IrFunctions
    bool is_entry_point;
    bool uses_derivatives, uses_quads, uses_interlock;
    SourceLoc derivative_loc;
    SourceLoc group_loc;            // of some code that needs a thread group, or 0
    SourceLoc discard_loc;          // likewise, of a discard
    const IrEntryPoint *last_entry; // that reached it
} FunctionInfo;

// What an instruction of the IR has become. Pointers, handles and splats are written where they are
// used, and not where the IR has them: a chain of accesses becomes one instruction, and many never
// need one. The id is then good until the end of the region that it was written in.
typedef struct Value {
    SpirvId id;
    uint32_t valid_until; // an instruction's index
} Value;

typedef struct SampledImage {
    SpirvId block, image, sampler, id;
} SampledImage;

typedef struct Writer {
    Job *job;
    Arena *arena;
    IrModule *module;
    const CompileOptions *options;
    SpirvVersion version;
    bool has_memory_model; // Vulkan's, and not GLSL450
    bool has_nv_ray_tracing, has_nv_mesh;
    bool has_physical_pointers, has_ordered_views;
    bool keeps_unused; // resources and inputs
    bool has_streams;  // a geometry shader emits to a stream other than the first

    SpirvId next_id;
    SpirvOrigins *origins; // of the joined sections
    SectionBuffer sections[SECTION_COUNT];
    Words stack;  // the operands of instructions that are being put together
    Words listed; // by the uses of WORDS that are being evaluated
    SourceLoc loc;

    VEC(struct Interned) interned;
    Index interned_index;
    Words type_ids, constant_ids; // by their positions in the IR
    SpirvId scalar_type_ids[IR_SCALAR_COUNT];
    Map block_types, strings, imports;
    SpirvId glsl_set;       // 0 until it is imported
    uint32_t open_structs;  // whose members are being declared
    Words forward_pointers; // ids of IrTypes that are declared and not yet defined

    VEC(Variable) variables;
    Map variable_numbers; // to an index in `variables`
    Map widened_inputs;   // 16-bit inputs that are declared with 32 bits, by IrValue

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
    SampledImage last_sampled_image;

    // The instruction being written.
    const IrInstruction *instruction;
    const IrValue *operands;
    SpirvId relaxed_type; // results of this type are decorated RelaxedPrecision
} Writer;

static inline FunctionInfo *spirv_current_function(const Writer *writer) {
    return &writer->functions[writer->function->id];
}

// entry_points.c
void spirv_write_entry_point(Writer *writer, const IrEntryPoint *entry);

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
