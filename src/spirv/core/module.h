// A parsed SPIR-V binary.
//
// Parsing is safe on any bytes, and takes time and memory linear in their number. It establishes
// only what the grammar says: every opcode and enumerant is known, every instruction has the
// operands that it should, strings end, and ids are non-zero and defined at most once. An id may
// still be undefined or beyond the bound, and the version may be any number.
#ifndef UMBER_SPIRV_CORE_MODULE_H
#define UMBER_SPIRV_CORE_MODULE_H

#include "base/job.h"
#include "spirv/core/grammar.h"
#include "spirv/core/positions.h"

enum { SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_WORDS = 5, SPIRV_MAX_INSTRUCTION_WORDS = 0xFFFF };

// In SpirvModule.kinds, beside the SpirvKinds.
enum {
    SPIRV_WORD_CONTINUES = 0xFF, // a later word of a string or a wide number
    SPIRV_WORD_UNKNOWN = 0xFE,   // the first word of an instruction that the grammar lacks
    // The first word of one whose opcode and enumerants are all those of an earlier one. What they
    // need of the module is thus known. Not all such instructions have this.
    SPIRV_WORD_REPEATS = 0xFD,
};

typedef uint32_t SpirvId;

typedef struct SpirvInstruction {
    uint32_t offset; // of its first word, the one with the opcode
    uint16_t opcode, word_count;
    SpirvId type, result; // 0 where it has none
} SpirvInstruction;

typedef struct SpirvModule {
    const uint32_t *words; // in the host's byte order, the header included
    // For each word, the kind of the operand that starts there. A pair has the kinds of its halves,
    // and an extended instruction's number has the kind of its set if the grammar knows both.
    const uint8_t *kinds;
    uint32_t word_count;
    uint32_t version, generator, bound, schema; // the header's words

    const SpirvInstruction *instructions;
    uint32_t instruction_count;
    bool has_unknown; // so that a strict parse would fail

    // From an id to its instruction. Only a module whose ids are very sparse has any at or over
    // `dense_id_limit`.
    Ordinal *dense_definitions;
    uint32_t dense_id_limit;
    Map sparse_definitions;
} SpirvModule;

typedef enum SpirvParseMode { SPIRV_PARSE_STRICT, SPIRV_PARSE_KEEP_UNKNOWN } SpirvParseMode;

// Reports an error and returns false if the bytes are not SPIR-V, of either byte order. The module
// may borrow them.
bool spirv_parse(Job *job, const void *bytes, size_t size, SpirvParseMode mode,
                 SpirvModule *module);

enum { SPIRV_PRELUDE_ROOM = 256 }; // in words

// Brings a parsed module up to date, once, after `size` words of capabilities and extensions were
// put between its header and the rest. If this returns false, the words must be parsed anew.
bool spirv_parse_prelude(Job *job, SpirvModule *module, const uint32_t *words, uint32_t size);

// Null if nothing defines the id.
static inline const SpirvInstruction *spirv_definition(const SpirvModule *module, SpirvId id) {
    Ordinal number = id < module->dense_id_limit ? module->dense_definitions[id]
                                                 : map_get(&module->sparse_definitions, id);
    return number ? &module->instructions[number - 1] : NULL;
}

// The instruction's words, numbered as in the specification: the opcode is in word 0.
static inline const uint32_t *spirv_words(const SpirvModule *module,
                                          const SpirvInstruction *instruction) {
    return module->words + instruction->offset;
}

// How many words the instruction has from that position on.
static inline uint32_t spirv_count_from(const SpirvInstruction *instruction, uint32_t position) {
    return instruction->word_count - position;
}

// The two halves of an instruction's first word.
static inline uint32_t spirv_opcode_in(const uint32_t *words) {
    return *words & SPIRV_MAX_INSTRUCTION_WORDS;
}

static inline uint32_t spirv_length_in(const uint32_t *words) {
    return *words >> 16;
}

// The string operand that starts at a word of the module. A null follows it. SPIR-V packs strings
// in little-endian order, which is that of every host that umber supports.
static inline Str spirv_string(const uint32_t *first_word) {
    return str_of((const char *)first_word);
}

// How many words that string takes, with its null.
static inline uint32_t spirv_string_words(const uint32_t *first_word) {
    return (uint32_t)(spirv_string(first_word).length / sizeof *first_word) + 1;
}

// Whether an OpExtInstImport is of a non-semantic set. A long name is not measured.
static inline bool spirv_imports_non_semantic(const uint32_t *import) {
    return strncmp((const char *)&import[SPIRV_IMPORT_NAME], "NonSemantic.",
                   strlen("NonSemantic.")) == 0;
}

// Appends a string operand.
void spirv_append_string(Arena *arena, Words *words, Str string);

// The OpTypeInt or OpTypeFloat that gives the instruction's LiteralContextDependentNumbers their
// form, or null if there is none.
const SpirvInstruction *spirv_literal_type(const SpirvModule *module,
                                           const SpirvInstruction *instruction);

#endif
