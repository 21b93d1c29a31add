// What the files of debug information share: debug.c has sources, lines and scopes, and the others
// have types and variables.
//
// NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100 number their instructions alike. The
// first takes constants where the second takes literals, and a few of their operands differ.
#ifndef UMBER_SPIRV_WRITE_DEBUG_H
#define UMBER_SPIRV_WRITE_DEBUG_H

#include "base/pointer_map.h"
#include "spirv/write/code.h"

// That a variable of IrDebug, in one call of its function, has a value; IR_NONE if that is unknown.
typedef struct DebugNote {
    uint32_t variable;
    IrValue value;
    IrDebugLocation home;
    IrValue position;
} DebugNote;

typedef struct DebugVariable {
    SpirvId id;
    DebugNote latest; // its home has no scope until there is one
    uint32_t round;   // the last in which it was taken back
} DebugVariable;

typedef struct DebugConstruct {
    uint32_t replaced_count; // when it opened
    IrValue region;
} DebugConstruct;

typedef struct DebugWriter {
    uint32_t wanted; // DebugInfo bits
    bool is_non_semantic;
    SpirvId set; // 0 when there are only sources and lines
    SpirvId unit, main_source, expression, unknown, stop;
    Map sources;     // from a path's OpString to its DebugSource, or to itself
    Map types, bits; // by IrType.id: its description, and its size
    SpirvId *scope_ids;
    PointerMap bodies; // by IrScope.id: the IrFunction that has its code
    DebugVariable *variables;

    // Of the function being written.
    SpirvId function, first_call;
    Map calls;                      // from a call's location to its DebugInlinedAt
    VEC(DebugNote) replaced;        // what each note so far has replaced
    IrValue followed;               // the next three are right up to this instruction
    VEC(DebugConstruct) constructs; // that are open
    IrValue *regions; // for each instruction, the bracket that began its region; or IR_NONE
    bool *has_ended;  // by that bracket
    uint32_t round;

    // What the open block was last told.
    SpirvId block, scope, call;
    bool is_located; // all of it is what `loc` says
    bool has_line;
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
SpirvId spirv_put_debug_words(Writer *writer, Section section,
                              SpvShaderDebugInfoInstruction instruction, const uint32_t *operands,
                              uint32_t count);
// Pushes the source, line and column.
SourcePosition spirv_push_position(Writer *writer, SourceLoc loc);
SpirvId spirv_debug_scope(Writer *writer, const IrScope *scope);
// Gives the next instruction the line of `loc`, or none, and the scope of `location`.
void spirv_debug_move(Writer *writer, SourceLoc loc, IrDebugLocation location);
// Passes the brackets up to the instruction being written, and takes back notes where it must.
void spirv_debug_follow_regions(Writer *writer);
SpirvId spirv_debug_name(Writer *writer, Atom name);
SpirvId spirv_debug_type(Writer *writer, const IrType *type);

#endif
