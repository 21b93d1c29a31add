// What the parts of the SPIR-V reader share.
//
// Types, constants, variables and functions are read when they are first needed. Phis, and values
// that are used outside their block, go through variables, which the optimiser promotes again.
#ifndef UMBER_SPIRV_READ_READER_H
#define UMBER_SPIRV_READ_READER_H

#include "ir/builder.h"
#include "spirv/core/annotations.h"
#include "spirv/core/positions.h"
#include "spirv/spelling/spelling.h"

// What an id stands for in the IR.
typedef struct Meaning {
    IrValue value;
    IrValue sampler;        // of a sampled image, or of a pointer to one; `value` is the texture
    const IrValue *members; // of a pointer to a struct of stage variables, which is split up
} Meaning;

// What a branch to a block means.
typedef struct Jump {
    IrOp op; // exit, continue or repeat; IR_NOTHING if the block simply comes next
    IrValue label;
} Jump;

// A value that a block passes to a phi.
typedef struct PhiInput {
    SpirvId phi, value;
    const struct PhiInput *next;
} PhiInput;

typedef struct Id {
    Meaning meaning;
    const IrType *type; // of an OpType
    uint32_t weight;    // likewise: how many types it spells out to
    IrValue size;       // of a constant: see spirv_read_size
    IrFunction *function;
    uint32_t region;  // where `meaning` is visible; 0 is everywhere
    SpirvId block;    // that defines it
    IrValue variable; // holds it for other blocks
    IrValue incoming; // of a phi: the variable that its predecessors store to
    bool escapes;     // another block uses it; for a global, any code does

    // Of a block.
    Jump jump;
    const PhiInput *phi_inputs;
    const SpirvInstruction *terminator;
    uint32_t search;     // the mark that the last search to reach it left
    Ordinal case_number; // in the switch whose case it starts
    bool is_read;
} Id;

typedef struct Reader {
    Job *job;
    Arena *arena;
    const SpirvModule *spirv;
    IrModule *module;
    Id *ids; // by the index of the defining instruction
    SpirvAnnotations annotations;
    Map rules;               // see rules.h
    Map retyped;             // from a constant and a type to the constant of that type
    Words computed_privates; // variables whose initialisers are not constants of the IR
    Words pending;           // functions that are called but not yet read
    IrValue lane_index, lane_count;
    bool has_barriers;

    IrBuilder *builder;
    VEC(bool) is_open; // by region
    uint32_t region, search_count;
    Words search_stack;
    uint64_t budget;      // see spirv_read_spend
    IrValue return_label; // in a function that is being inlined: the block that returns leave
    IrValue return_variable;
} Reader;

// An instruction, or the one that an OpSpecConstantOp holds.
typedef struct Operation {
    SpvOpcode opcode;
    const IrType *type;
    SpirvId result;
    const uint32_t *operands; // what follows the type and the result
    uint32_t count;
} Operation;

static inline Id *spirv_read_id(const Reader *reader, SpirvId id) {
    return &reader->ids[spirv_definition(reader->spirv, id) - reader->spirv->instructions];
}

static inline const uint32_t *spirv_read_words(const Reader *reader, SpirvId id) {
    return spirv_words(reader->spirv, spirv_definition(reader->spirv, id));
}

// Those of a value's type.
static inline const uint32_t *spirv_read_type_words(const Reader *reader, SpirvId value) {
    return spirv_read_words(reader, spirv_definition(reader->spirv, value)->type);
}

static inline SpvOpcode spirv_read_opcode(const Reader *reader, SpirvId id) {
    return (SpvOpcode)spirv_definition(reader->spirv, id)->opcode;
}

// The decoration's operands, or null if it is absent.
static inline const uint32_t *spirv_read_annotation(const Reader *reader, SpirvId id,
                                                    uint32_t member, SpvDecoration decoration) {
    return spirv_decoration(&reader->annotations, id, member, decoration);
}

// The width is 16, 32 or 64.
static inline IrScalar spirv_read_integer(unsigned width, bool is_signed) {
    static const uint8_t scalars[][2] = {{IR_U16, IR_I16}, {IR_U32, IR_I32}, {IR_U64, IR_I64}};
    return (IrScalar)scalars[width / 32][is_signed];
}

// read.c
Atom spirv_read_name(Reader *reader, SpirvId id, uint32_t member);
// Counts words of code, up to a limit: inlining, entry points and recomputed values read them
// again.
void spirv_read_spend(Reader *reader, uint64_t words);
_Noreturn void spirv_read_refuse(Reader *reader, const char *construct);
_Noreturn void spirv_read_refuse_entry(Reader *reader, SpirvKind kind, uint32_t value);

// types.c
const IrType *spirv_read_type(Reader *reader, SpirvId id);

// constants.c. IR_NONE for one that must be computed from specialisation constants.
IrValue spirv_read_constant(Reader *reader, SpirvId id);
IrValue spirv_read_zero(Reader *reader, const IrType *type);
uint32_t spirv_read_number(Reader *reader, SpirvId id);

// sizes.c. An array's length or a workgroup's size, as a constant or a specialisation constant.
IrValue spirv_read_size(Reader *reader, SpirvId id);

// variables.c
Meaning spirv_read_global(Reader *reader, SpirvId id);
SpirvId spirv_read_initialiser(const Reader *reader, SpirvId variable); // or 0
// Loads the subgroup's lane index or lane count.
IrValue spirv_read_lanes(Reader *reader, IrSystemValue which);

// values.c
Meaning spirv_read_meaning(Reader *reader, SpirvId id);
IrValue spirv_read_value(Reader *reader, SpirvId id);
IrValue spirv_read_as(Reader *reader, SpirvId id, IrScalar scalar);
// Integers of the same width, with or without a sign.
IrValue spirv_read_signed(Reader *reader, SpirvId id, bool is_signed);
// Numbers of the same kind, for operands that SPIR-V allows in any width.
IrValue spirv_read_32_bits(Reader *reader, SpirvId id);
void spirv_read_note_name(Reader *reader, SpirvId named, IrValue value);
// A pointer or a handle, which is mostly worked out again in other blocks, and not kept.
bool spirv_read_is_opaque(const Reader *reader, SpirvId type);
void spirv_read_instruction(Reader *reader, const SpirvInstruction *instruction);

// functions.c
void spirv_read_function(Reader *reader, SpirvId id, const SpirvInstruction *entry_point);
IrValue spirv_read_call(Reader *reader, const Operation *operation);
// control.c
void spirv_read_blocks(Reader *reader, SpirvId first);

// Each of these reads a family of instructions.
Meaning spirv_read_memory(Reader *reader, const Operation *operation);     // memory.c
void spirv_read_store(Reader *reader, Meaning pointer, IrValue value);     // memory.c
IrValue spirv_read_atomic(Reader *reader, const Operation *operation);     // memory.c
void spirv_read_barrier(Reader *reader, const Operation *operation);       // memory.c
IrValue spirv_read_composite(Reader *reader, const Operation *operation);  // composites.c
IrValue spirv_read_arithmetic(Reader *reader, const Operation *operation); // arithmetic.c
IrValue spirv_read_extended(Reader *reader, const Operation *operation);   // extended.c
Meaning spirv_read_image(Reader *reader, const Operation *operation);      // images.c
IrValue spirv_read_subgroup(Reader *reader, const Operation *operation);   // subgroups.c

#endif
