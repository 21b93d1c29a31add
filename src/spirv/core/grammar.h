// SPIR-V's grammar as constant tables. They hold offsets and not pointers, so that loading the
// program relocates nothing.
//
// A *kind* is a family of operands (IdRef, StorageClass) or of named numbers (the opcodes, the
// extensions, an extended instruction set). An *entry* is one named number of a kind, with the
// operands that follow it and what a module needs in order to use it.
#ifndef UMBER_SPIRV_CORE_GRAMMAR_H
#define UMBER_SPIRV_CORE_GRAMMAR_H

#include "base/text.h"
#include "spirv/core/generated/enums.h"
#include "spirv/core/generated/opcodes.h"

// A version with the major number in the high four bits: 0x13 is 1.3.
typedef uint8_t SpirvVersion;

enum {
    SPIRV_1_0 = 0x10,
    SPIRV_1_1,
    SPIRV_1_2,
    SPIRV_1_3,
    SPIRV_1_4,
    SPIRV_1_5,
    SPIRV_1_6,
    SPIRV_NO_VERSION = 0xFF, // later than every version
};

typedef enum SpirvCategory {
    SPIRV_ID,
    SPIRV_LITERAL,
    SPIRV_PAIR,
    SPIRV_ENUM,
    SPIRV_MASK,
    SPIRV_SET, // an extended instruction set
} SpirvCategory;

typedef struct SpirvKindInfo {
    uint32_t name;                     // of a set: its import name
    uint16_t first_entry, entry_count; // in order of value
    uint8_t category;
} SpirvKindInfo;

typedef enum SpirvQuantifier { SPIRV_ONE, SPIRV_OPTIONAL, SPIRV_ANY_NUMBER } SpirvQuantifier;

typedef struct SpirvOperand {
    uint8_t kind, quantifier;
    uint16_t name; // as in the specification; it may be empty
} SpirvOperand;

// An entry needs any one of its capabilities, and either its version or any one of its extensions.
// A capability's own capabilities are instead those that it implies.
typedef struct SpirvNeeds {
    uint16_t capabilities, extensions; // in spirv_need_lists
    uint8_t capability_count, extension_count;
    SpirvVersion version, last_version;
} SpirvNeeds;

typedef struct SpirvEntry {
    uint32_t value;
    uint32_t name;
    uint16_t operands; // in spirv_operands
    uint16_t needs;    // in spirv_needs
    uint8_t operand_count;
    uint8_t kind;
    uint8_t instruction_class; // a SpirvClass; opcodes only
} SpirvEntry;

typedef struct SpirvAlias {
    uint32_t name;
    uint16_t entry;
} SpirvAlias;

enum { SPIRV_NAME_CHUNK = 2048, SPIRV_OPCODE_PAGE = 64 };

extern const char spirv_names[][SPIRV_NAME_CHUNK];
extern const SpirvKindInfo spirv_kinds[];
extern const SpirvEntry spirv_entries[];
extern const SpirvOperand spirv_operands[];
extern const SpirvNeeds spirv_needs[];
extern const uint16_t spirv_need_lists[];
extern const SpirvAlias spirv_aliases[];
extern const uint16_t spirv_opcode_pages[];   // where each page starts in spirv_opcode_entries
extern const uint16_t spirv_opcode_entries[]; // Ordinals in spirv_entries

// The text of a `name` field.
static inline const char *spirv_name(uint32_t offset) {
    return &spirv_names[offset / SPIRV_NAME_CHUNK][offset % SPIRV_NAME_CHUNK];
}

// Null for an unknown opcode.
static inline const SpirvEntry *spirv_opcode(uint32_t opcode) {
    if (opcode >= SPIRV_OPCODE_LIMIT)
        return NULL;
    uint32_t page = spirv_opcode_pages[opcode / SPIRV_OPCODE_PAGE];
    Ordinal entry = spirv_opcode_entries[page + opcode % SPIRV_OPCODE_PAGE];
    return entry ? &spirv_entries[entry - 1] : NULL;
}

// Null for an unknown value. A mask is looked up one bit at a time.
const SpirvEntry *spirv_entry(SpirvKind kind, uint32_t value);
// Searches names and aliases one by one. Null for an unknown name.
const SpirvEntry *spirv_entry_named(SpirvKind kind, Str name);
// "unknown" for an unknown value.
const char *spirv_value_name(SpirvKind kind, uint32_t value);
// Finds the extended instruction set that OpExtInstImport names.
bool spirv_find_set(Str import_name, SpirvKind *set);

static inline bool spirv_is_non_semantic(Str import_name) {
    return str_take_prefix(&import_name, "NonSemantic.");
}

static inline bool spirv_is_id(SpirvKind kind) {
    return kind == SpvKindIdRef || kind == SpvKindIdResult || kind == SpvKindIdResultType ||
           kind == SpvKindIdScope || kind == SpvKindIdMemorySemantics;
}

// The version as a module's header holds it.
static inline uint32_t spirv_version_word(SpirvVersion version) {
    return (uint32_t)(version >> 4) << 16 | (uint32_t)(version & 0xF) << 8;
}

#endif
