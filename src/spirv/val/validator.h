// The validator's state, how a rule is stated, and how an id is looked up. The first broken rule
// ends validation by longjmp, so code after a REQUIRE may rely on it.
#ifndef UMBER_SPIRV_VAL_VALIDATOR_H
#define UMBER_SPIRV_VAL_VALIDATOR_H

#include "spirv/core/runs.h"
#include "spirv/val/functions.h"
#include "spirv/val/val.h"

enum { VULKAN_1_0 = 0x10, VULKAN_1_1, VULKAN_1_2, VULKAN_1_3, VULKAN_1_4 };

// What is known of an instruction.
typedef struct Node {
    Type *type; // of its result, or the one that it declares
    const Decorations *decorations;
    unsigned block : 30; // index of the block that holds it, or 0; for OpFunction, the function's
    unsigned is_declared_forward : 1, is_non_semantic : 1;
    union {
        uint32_t visit; // of a variable, a label or a string: a stamp
        Ordinal owner;  // of a parameter: its function
        uint32_t root;  // see root_index
        Ordinal lines;  // of a DebugSource: where it starts in `line_lengths`
    };
} Node;

// What graphs.c remembers.
typedef struct Graphs {
    const Instruction *latest; // OpGraphARM
    Map ports;                 // how the latest has used its inputs and outputs
    Map ends;                  // from a graph's id to the index of its OpGraphEndARM
    Map constants, names;      // sets: of constants' numbers, and hashes of entry points' names
    bool has_entry_point;
} Graphs;

struct Validator {
    jmp_buf escape;
    Job *job;
    Arena *arena;
    const SpirvModule *module;
    const SpirvValidation *options;
    uint32_t relaxations, limits[SPIRV_LIMIT_COUNT];
    SpirvVersion version;
    uint8_t vulkan; // the API's version, or 0
    bool is_shader, has_variable_pointers;
    uint32_t addressing, memory_model;
    uint32_t storage_only; // HOLDS bits of the widths that have no arithmetic capability
    uint32_t capabilities[SPIRV_CAPABILITY_LIMIT / 32 + 1];
    bool extensions[SPIRV_EXTENSION_COUNT];

    Node *nodes;
    Type no_type;
    VEC(Decoration) decorations;
    VEC(Function) functions;
    VEC(Block) blocks; // the first is a placeholder
    VEC(EntryPoint) entries;
    VEC(Mode) modes;
    Words globals;  // indices of the variables outside functions
    Words pointers; // indices of the instructions that variable pointers can flow through

    Map same_layouts; // pairs of struct types, memoised by memory.c
    Index unique_types, logical_types;
    Map edges;          // the branches between blocks that hold an OpPhi
    Map debug_operands; // memoised by debug_info.c
    Words line_lengths; // for each DebugSource with text: its number of lines, then their lengths
    Ordinal newest_source; // where the last source starts in those
    uint32_t visit;        // the newest stamp for the `visit` fields
    uint32_t local_count;
    uint64_t steps;                    // see spirv_count_steps
    const Instruction *workgroup_size; // decorated with that built-in
    Graphs graphs;

    // The instruction being checked.
    const Instruction *at;
    const uint32_t *words;
    const SpirvEntry *entry; // of the extended instruction, where it is one that the grammar knows
    const Type *result;
    Function *function;
    uint32_t block;
};

// A message may start with "[None-04633] ", which names Vulkan's rule; a name with one
// dash is one of StandaloneSpirv.
_Noreturn void spirv_fail(Validator *v, const char *format, ...) PRINTF_LIKE(2, 3);
const char *spirv_id_name(Validator *v, SpirvId id);
// Counts work that the module's size does not bound, as when many entry points each reach much of
// it. There is a limit on the total.
void spirv_count_steps(Validator *v, uint32_t count);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : spirv_fail(v, __VA_ARGS__))
#define VULKAN_REQUIRES(condition, ...) REQUIRE(!v->vulkan || (condition), __VA_ARGS__)
#define REQUIRE_CAPABILITY(name, subject) \
    REQUIRE(HAS(name), "%s needs the " #name " capability", subject)
#define HAS(name) has_capability(v, SpvCapability##name)

static inline bool has_capability(const Validator *v, uint32_t capability) {
    return v->capabilities[capability / 32] >> capability % 32 & 1;
}

static inline bool is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

static inline uint32_t index_of(const Validator *v, const Instruction *instruction) {
    return (uint32_t)(instruction - v->module->instructions);
}

static inline Node *node_at(const Validator *v, const Instruction *instruction) {
    return &v->nodes[index_of(v, instruction)];
}

static inline const uint32_t *words_at(const Validator *v, const Instruction *instruction) {
    return spirv_words(v->module, instruction);
}

// Makes the instruction the one that an error is about.
static inline void point_at(Validator *v, const Instruction *instruction) {
    v->at = instruction;
    v->words = words_at(v, instruction);
}

static inline const Instruction *definition(Validator *v, SpirvId id) {
    const Instruction *instruction = spirv_definition(v->module, id);
    REQUIRE(instruction, "%%%u is never defined", id);
    return instruction;
}

static inline Node *node_of(Validator *v, SpirvId id) {
    return node_at(v, definition(v, id));
}

static inline uint32_t opcode_of(Validator *v, SpirvId id) {
    return definition(v, id)->opcode;
}

static inline const Type *type_of(Validator *v, SpirvId value) {
    const Instruction *instruction = definition(v, value);
    return instruction->type ? node_at(v, instruction)->type : &v->no_type;
}

static inline const Type *operand_type(Validator *v, uint32_t word) {
    return type_of(v, v->words[word]);
}

static inline bool declares_type(const Validator *v, const Instruction *instruction) {
    return !instruction->type && node_at(v, instruction)->type != &v->no_type;
}

static inline Type *type_named(Validator *v, SpirvId id) {
    const Instruction *instruction = definition(v, id);
    REQUIRE(declares_type(v, instruction), "%s is not a type", spirv_id_name(v, id));
    return node_at(v, instruction)->type;
}

static inline const char *type_name(Validator *v, const Type *type) {
    return type == &v->no_type ? "no type" : spirv_id_name(v, type->words[SPIRV_DECLARED_ID]);
}

// The text of an OpString.
static inline const char *string_named(Validator *v, SpirvId id) {
    return (const char *)&words_at(v, definition(v, id))[SPIRV_STRING_TEXT];
}

static inline Ordinal current_function(const Validator *v) {
    return (uint32_t)(v->function - v->functions.items) + 1;
}

// An extended instruction's set, or SpvKindLiteralExtInstInteger if the grammar lacks either.
static inline SpirvKind extended_set(const Validator *v, const Instruction *instruction) {
    return (SpirvKind)v->module->kinds[instruction->offset + SPIRV_EXTENDED_NUMBER];
}

// Whether the current instruction's opcode and enumerants have been checked in an earlier one.
static inline bool repeats_form(const Validator *v) {
    return v->module->kinds[v->at->offset] == SPIRV_WORD_REPEATS;
}

// A conditional entry point has one more operand first, which this passes over.
static inline const uint32_t *entry_point_words(const Validator *v, const Instruction *entry) {
    return words_at(v, entry) + (entry->opcode != SpvOpEntryPoint);
}

#endif
