// What passes are made of. A pass copies a function through the builder, which simplifies as it
// goes, and treats a few instructions in its own way:
//
//     Rewriter rewriter;
//     opt_begin_rewrite(&rewriter, optimiser, function);
//     for (IrValue at = 1; at < rewriter.source.code.count; at++)
//         opt_copy(&rewriter, at);
//     opt_finish_rewrite(&rewriter, "copying");
#ifndef UMBER_OPT_REWRITE_H
#define UMBER_OPT_REWRITE_H

#include "base/trace.h"
#include "ir/builder.h"
#include "opt/outline.h"
#include "opt/passes.h"

// Verifies the function, in a debug build.
void opt_check(const Optimiser *optimiser, const IrFunction *function, const char *pass);

typedef struct Rewriter {
    Optimiser *optimiser;
    IrModule *module;
    Arena *scratch; // rewound when the rewrite finishes
    ArenaMark mark;
    IrBuilder *builder;
    IrFunction source;
    const IrInstruction *code; // the source's
    const Outline *outline;
    Words landmarks;
    IrValue *map;     // from the source's instructions to new values
    Words operands;   // of the instruction being copied
    bool *is_touched; // by instruction; see opt_touch
    TraceTime start;
} Rewriter;

void opt_begin_rewrite(Rewriter *rewriter, Optimiser *optimiser, IrFunction *function);
// Reads `source` into a builder that is already open. The arguments are left to be mapped.
void opt_begin_reading(Rewriter *rewriter, Optimiser *optimiser, IrBuilder *builder,
                       const IrFunction *source);
void opt_finish_rewrite(Rewriter *rewriter, const char *pass);
// Copies the whole function, but for the markers of one kind (or IR_NOTHING).
void opt_copy_function(Optimiser *optimiser, IrFunction *function, IrOp marker, const char *pass);

static inline IrValue opt_mapped(const Rewriter *rewriter, IrValue value) {
    return ir_mapped(rewriter->map, value);
}

static inline IrValue opt_operand(const Rewriter *rewriter, IrValue at, uint32_t index) {
    return opt_mapped(rewriter, ir_operand(&rewriter->source, at, index));
}

// Gives the builder the instruction's location and flags, and maps its operands into `operands`.
IrValue *opt_read(Rewriter *rewriter, IrValue at);
// Writes the instruction with this type and `operands` as they now are, and maps it.
void opt_write(Rewriter *rewriter, IrValue at, const IrType *type);
// Both steps, for any instruction.
void opt_copy(Rewriter *rewriter, IrValue at);

// Does that more quickly for most instructions that only compute or load, and else returns false.
static inline bool opt_try_copy(Rewriter *rewriter, IrValue at) {
    IrValue copy = ir_copy(rewriter->builder, &rewriter->source, at, rewriter->map);
    if (copy)
        rewriter->map[at] = copy;
    return copy != IR_NONE;
}

// Quicker, for code that is simple already or will be copied again: arithmetic and loads are
// neither simplified nor merged, unless an operand has become a constant.
void opt_copy_lightly(Rewriter *rewriter, IrValue at);

// A pass that changes few places first touches each of them, and then has the rest copied in bulk:
//
//     for (IrValue at = 1; (at = opt_copy_untouched(&rewriter, at, count)) < count; at++)
//
// That gives the next instruction that the pass must copy itself: one that it has touched; a
// bracket, merge or terminator of a construct around such; or any whose operand has become a
// constant, or that cannot be reached.
void opt_touch(Rewriter *rewriter, IrValue at);
IrValue opt_copy_untouched(Rewriter *rewriter, IrValue from, IrValue to);

// Adds to `operands` an undefined value for each of the construct's results.
void opt_add_undefined_results(Rewriter *rewriter, IrValue label);

#endif
