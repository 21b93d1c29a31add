// What the builder's files share: regions.c tracks control flow, numbering.c reuses values, and
// the simplify_*.c files rewrite an instruction before it is written.
#ifndef UMBER_IR_BUILDER_STATE_H
#define UMBER_IR_BUILDER_STATE_H

#include "ir/builder.h"

// An instruction that is not written yet.
typedef struct IrRequest {
    IrOp op;
    const IrType *type;
    uint32_t imm;
    const IrValue *operands;
    uint32_t count;
} IrRequest;

typedef struct IrFrame {
    IrValue label;           // IR_NONE if the construct is dropped
    uint8_t op;              // IrOp, as asked for; an `if` on a constant is written as a block
    bool takes_else;         // for such an `if`
    bool is_divided;         // it has its else, continuing or default region
    uint32_t numbered_count; // on entry
    IrValue last_exit, last_continue; // each heads a list that is linked through `notes`
    IrValue repeat;
    IrValue selected;       // of a switch: the one constant that leads to this case, if so
    IrValue last_parameter; // of a loop's body, or else the label
} IrFrame;

typedef struct IrNumbered {
    IrValue instruction;
    uint32_t hash;
    uint32_t next; // an earlier entry of the same bucket, or 0
} IrNumbered;

typedef struct IrBuilderState {
    struct IrBuilderState *next_idle;
    // The function borrows these buffers while it is built, and this holds its own meanwhile.
    IrFunction spare;
    // For each instruction. A label: its frame's index. An exit or continue: the one before it.
    // A variable: the `clock` of its last write. A load or store: the `clock` just after it.
    Words notes; // with room for as many as the code, whose count serves for both
    VEC(IrFrame) frames;
    bool is_reachable;
    bool has_holes; // some instructions have become IR_NOTHING

    // The jumps that feed the next merge, and the position of its value among their operands.
    IrValue merging_jumps, merging_repeat;
    IrValue merging_visible; // the last instruction that is visible at the merge
    uint32_t merging_index;
    bool is_merge_flattened;

    VEC(IrNumbered) numbered; // the visible values, as a stack; entry 0 is a placeholder
    Words buckets;            // a power of two, in proportion to the stack's capacity
    uint32_t clock;           // counts writes to memory
    uint32_t shared_written;  // when something other than a variable was last written
    uint32_t all_written;     // when a loop last began, since its later writes come round again
} IrBuilderState;

// Most instructions have one or two operands, and no predictor can tell which. So the quick paths
// take "the first and the last", which may be the same one.
static inline bool ir_is_one_or_two(uint32_t operand_count) {
    return operand_count - 1 < 2;
}

// dxc simplifies more for DXIL than for SPIR-V. That decides which resources an output has, so the
// same simplifications are left to the driver here.
static inline bool ir_simplifies_deeply(const IrBuilder *builder) {
    return builder->module->options->target->optimiser.simplifies_deeply;
}

// Some simplifications are kept to the scalar form, which leaves the other targets' to their
// drivers.
static inline bool ir_is_scalarised(const IrBuilder *builder) {
    return builder->module->form == IR_FORM_SCALAR;
}

// Writes the instruction unless an equal value is visible.
IrValue ir_append_numbered(IrBuilder *builder, const IrRequest *request);
void ir_begin_numbering(Arena *arena, IrBuilderState *state);
void ir_forget_numbered(IrBuilderState *state, uint32_t count);
// Whether loading again now would give the same value.
bool ir_is_load_fresh(const IrBuilder *builder, IrValue load);
// Writes a terminator, and links it to its label. The second does that for a jump that is written.
void ir_terminate(IrBuilder *builder, const IrRequest *request);
void ir_link_jump(IrBuilder *builder, IrValue jump);

// Whether every lane of the value is one plain constant, and if so its bits.
bool ir_is_uniform_constant(const IrBuilder *builder, IrValue value, uint64_t *bits);

// Each gives a value equal to the request's, or IR_NONE if it knows none that is simpler.
IrValue ir_simplify_constant(IrBuilder *builder, const IrRequest *request);
IrValue ir_simplify_composite(IrBuilder *builder, const IrRequest *request);
IrValue ir_simplify_algebra(IrBuilder *builder, const IrRequest *request);
// The same, for arithmetic of two integers, and for the conversion of a wide integer.
IrValue ir_simplify_integer(IrBuilder *builder, IrOp op, IrValue a, IrValue b);
IrValue ir_narrow_arithmetic(IrBuilder *builder, IrValue wide, IrScalar to);

#endif
