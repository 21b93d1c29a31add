// What the two files of debug information share: debug.c has sources, lines and scopes, and
// debug_types.c has types.
//
// NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100 number their instructions alike. The
// first takes constants where the second takes literals, and a few of their operands differ.
#ifndef UMBER_SPIRV_WRITE_DEBUG_H
#define UMBER_SPIRV_WRITE_DEBUG_H

#include "base/pointer_map.h"
#include "spirv/write/code.h"

typedef struct DebugWriter {
    uint32_t wanted; // DebugInfo bits
    bool is_non_semantic;
    SpirvId set; // 0 when there are only sources and lines
    SpirvId unit, main_source, expression;
    Map sources;     // from a path's OpString to its DebugSource, or to itself
    Map types, bits; // by IrType.id: its description, and its size
    SpirvId *scope_ids, *variable_ids;
    struct ScopeStart *scope_starts; // in the order of the source
    PointerMap function_scopes;      // by IrFunction.id

    SpirvId function, inlined_at; // of the function being written
    // What the open block was last told.
    SpirvId block, scope;
    SourceLoc loc;
    uint32_t line, column;
    const char *path;
    SpirvId source; // that of `path`
} DebugWriter;

// An operand that is a number.
static inline uint32_t spirv_debug_number(Writer *writer, uint32_t value) {
    return writer->debug->is_non_semantic ? spirv_u32(writer, value) : value;
}

// Writes an instruction of the set whose operands are pushed. It takes a new id if `id` is 0.
SpirvId spirv_put_debug(Writer *writer, Section section, SpirvId id,
                        SpvShaderDebugInfoInstruction instruction, uint32_t base);
SpirvId spirv_declare_debug(Writer *writer, SpvShaderDebugInfoInstruction instruction,
                            const uint32_t *operands, uint32_t count);
SpirvId spirv_debug_name(Writer *writer, Atom name);
SpirvId spirv_debug_type(Writer *writer, const IrType *type);

#endif
