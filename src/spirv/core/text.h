// SPIR-V as text, in the syntax of Khronos's assembler and disassembler.
#ifndef UMBER_SPIRV_CORE_TEXT_H
#define UMBER_SPIRV_CORE_TEXT_H

#include "spirv/core/module.h"

// What a module's ids are called. `(SpirvNames){.module = module}` calls each by its number.
typedef struct SpirvNames {
    const SpirvModule *module;
    const Atoms *atoms;
    Atom *names; // by the index of the defining instruction; 0 where the number serves
} SpirvNames;

// Unique names from OpName, from built-ins, and from what types and constants are.
SpirvNames spirv_friendly_names(Job *job, const SpirvModule *module);

// Appends "%name".
void spirv_print_id(Text *out, const SpirvNames *names, SpirvId id);
// Appends one instruction, with no indent and no line end.
void spirv_print_instruction(Text *out, const SpirvNames *names,
                             const SpirvInstruction *instruction);

typedef enum SpirvListingFlags {
    SPIRV_LIST_RAW_IDS = 1 << 0,
    SPIRV_LIST_NO_HEADER = 1 << 1,
    SPIRV_LIST_NO_INDENT = 1 << 2,
    SPIRV_LIST_NESTED = 1 << 3,    // indents blocks by their depth in structured control flow
    SPIRV_LIST_REORDERED = 1 << 4, // puts blocks in structured order
    SPIRV_LIST_OFFSETS = 1 << 5,
    SPIRV_LIST_COMMENTS = 1 << 6,
    SPIRV_LIST_COLOUR = 1 << 7,
} SpirvListingFlags;

void spirv_disassemble(Job *job, const SpirvModule *module, uint32_t flags, Text *out);

// A mistake in the text is a job_fatal. With `keeps_numbers`, an id such as %7 has that number.
Words spirv_assemble(Job *job, const char *path, Str text, SpirvVersion version,
                     bool keeps_numbers);

#endif
