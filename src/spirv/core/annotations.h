// An index of a module's names, decorations and execution modes. The module need not be valid.
// Where one is given twice, the later counts.
#ifndef UMBER_SPIRV_CORE_ANNOTATIONS_H
#define UMBER_SPIRV_CORE_ANNOTATIONS_H

#include "spirv/core/module.h"

// In place of a member's index: the id itself.
enum { SPIRV_NO_MEMBER = UINT16_MAX };

typedef struct SpirvAnnotations {
    const SpirvModule *module;
    Map offsets;
    SpirvId workgroup_size; // the constant that is that built-in, or 0
} SpirvAnnotations;

// A group's decorations count as those of its targets.
SpirvAnnotations spirv_index_annotations(Arena *arena, const SpirvModule *module);

// The decoration's operands, or null if it is absent.
const uint32_t *spirv_decoration(const SpirvAnnotations *annotations, SpirvId id, uint32_t member,
                                 SpvDecoration decoration);
// Empty if there is none.
const char *spirv_given_name(const SpirvAnnotations *annotations, SpirvId id, uint32_t member);
// The mode and then its operands, or null if it is absent. LocalSize also finds LocalSizeId.
const uint32_t *spirv_execution_mode(const SpirvAnnotations *annotations, SpirvId function,
                                     SpvExecutionMode mode);

#endif
