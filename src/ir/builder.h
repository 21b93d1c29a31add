// Writes a function's instructions in order. It folds constants, simplifies, and reuses an equal
// pure value that is still visible, so what it returns need not be a new instruction. It rewrites
// floating-point arithmetic inexactly only when `fast_math` is set.
//
// After a terminator the position is unreachable: until the region ends, whatever is emitted is
// dropped, whole constructs included, and gives an undefined value. Callers need not check.
// The arm that a constant condition rules out is dropped likewise, and a block that is left only at
// its end is dissolved, so ir_finish may renumber the instructions.
// Several builders may be open at once, on different functions.
#ifndef UMBER_IR_BUILDER_H
#define UMBER_IR_BUILDER_H

#include "ir/ir.h"

typedef struct IrBuilder {
    IrModule *module;
    IrFunction *function; // the code so far; ir_value_type works on it
    SourceLoc loc;        // given to each new instruction
    uint8_t flags;        // IrFlags, likewise
    bool fast_math;
    struct IrBuilderState *state;
} IrBuilder;

// Starts the body anew, and emits an IR_ARGUMENT for each parameter.
void ir_begin(IrBuilder *builder, IrModule *module, IrFunction *function);
// If the position is reachable it returns, with an undefined value where one is needed.
void ir_finish(IrBuilder *builder);

IrValue ir_argument(const IrBuilder *builder, uint32_t index);
bool ir_is_reachable(const IrBuilder *builder);

static inline const IrType *ir_type_of(const IrBuilder *builder, IrValue value) {
    return ir_value_type(builder->module, builder->function, value);
}

// Any op but those that open, divide or close a construct. A null `type` means void.
IrValue ir_emit(IrBuilder *builder, IrOp op, const IrType *type, uint32_t imm,
                const IrValue *operands, uint32_t count);

// Emits another function's instruction, with its place and flags, and with each operand that is an
// instruction looked up in `map`. It writes nothing and gives IR_NONE unless the instruction only
// computes or loads, has one or two operands, and is reached.
IrValue ir_copy(IrBuilder *builder, const IrFunction *source, IrValue at, const IrValue *map);
// The same, but it neither simplifies nor reuses, so it is several times as quick. It also gives
// IR_NONE where an operand has become a constant.
IrValue ir_copy_as_it_is(IrBuilder *builder, const IrFunction *source, IrValue at,
                         const IrValue *map);

// Copies instructions as they are, whole constructs included, to a place that is reached, and maps
// them. Returns where it has stopped: at `to`, at one that is in `stops`, or at one whose operand
// has become a constant. If that is inside a construct, the caller must roll back.
IrValue ir_copy_stretch(IrBuilder *builder, const IrFunction *source, IrValue from, IrValue to,
                        const bool *stops, IrValue *map);

// ir_emit, with the operands written in place.
#define IR_EMIT(builder, op, type, imm, ...)                        \
    ir_emit(builder, op, type, imm, (const IrValue[]){__VA_ARGS__}, \
            (uint32_t)(sizeof((const IrValue[]){__VA_ARGS__}) / sizeof(IrValue)))

// For ops of the shapes SAME, FLOAT, INTEGER, BITS, TEST and REDUCE, whose type follows.
IrValue ir_unary(IrBuilder *builder, IrOp op, IrValue a);
IrValue ir_binary(IrBuilder *builder, IrOp op, IrValue a, IrValue b);
IrValue ir_ternary(IrBuilder *builder, IrOp op, IrValue a, IrValue b, IrValue c);
// A constant of the model's type with the number in every lane, and an op with that as its second
// operand.
IrValue ir_number_like(IrBuilder *builder, IrValue model, double number);
IrValue ir_with_number(IrBuilder *builder, IrOp op, IrValue a, double number);
IrValue ir_select(IrBuilder *builder, IrValue condition, IrValue a, IrValue b);

// Each of these three gives the value itself if it already has the type.
IrValue ir_convert(IrBuilder *builder, IrValue value, IrScalar to); // a scalar or a vector
IrValue ir_bitcast(IrBuilder *builder, IrValue value, const IrType *to);
IrValue ir_repack(IrBuilder *builder, IrValue value, const IrType *to);

// These treat a scalar as a vector of one lane.
IrValue ir_construct(IrBuilder *builder, const IrType *type, const IrValue *parts, uint32_t count);
IrValue ir_splat(IrBuilder *builder, IrValue scalar, uint32_t lanes);
IrValue ir_extract(IrBuilder *builder, IrValue composite, uint32_t index);
IrValue ir_insert(IrBuilder *builder, IrValue composite, IrValue part, uint32_t index);
IrValue ir_swizzle(IrBuilder *builder, IrValue vector, const uint8_t *lanes, uint32_t count);
IrValue ir_first_lanes(IrBuilder *builder, IrValue vector, uint32_t count);

IrValue ir_variable(IrBuilder *builder, const IrType *type, Atom name);
IrValue ir_access(IrBuilder *builder, IrValue pointer, IrValue index);
IrValue ir_load(IrBuilder *builder, IrValue pointer);
void ir_store(IrBuilder *builder, IrValue pointer, IrValue value);
IrValue ir_contents(IrBuilder *builder, IrValue buffer);
IrValue ir_call(IrBuilder *builder, const IrFunction *callee, const IrValue *arguments);

// Constructs. Each opener returns its label. A region that is still reachable when it ends gets the
// obvious terminator, with no values: `continue` for a loop's body, an unconditional `repeat` for
// its continuing region, `fallthrough` before a case, and otherwise `exit`. ir_end adds a missing
// else, continuing or default region.
IrValue ir_block(IrBuilder *builder);
IrValue ir_if(IrBuilder *builder, IrValue condition, IrHint hint);
void ir_else(IrBuilder *builder);
IrValue ir_loop(IrBuilder *builder, uint32_t hint);
void ir_continuing(IrBuilder *builder);
// The position is unreachable until the first case.
IrValue ir_switch(IrBuilder *builder, IrValue selector, IrHint hint);
void ir_case(IrBuilder *builder, const IrValue *constants, uint32_t count, bool is_default);
void ir_end(IrBuilder *builder);
// The next parameter of the region just begun; `initial` is IR_NONE in a continuing region.
IrValue ir_parameter(IrBuilder *builder, const IrType *type, IrValue initial);
// The next result of the construct just ended.
IrValue ir_result(IrBuilder *builder, const IrType *type);

void ir_exit(IrBuilder *builder, IrValue label, const IrValue *results, uint32_t count);
void ir_continue(IrBuilder *builder, IrValue loop, const IrValue *values, uint32_t count);
// For a loop that has no parameters and no results.
void ir_repeat_if(IrBuilder *builder, IrValue loop, IrValue condition);
void ir_return(IrBuilder *builder, IrValue value);

// A position to go back to, for a pass that tries something out. The region that it is in must
// still be open then.
typedef struct IrCheckpoint {
    uint32_t code_count, operand_count, frame_count, numbered_count;
    bool is_reachable;
} IrCheckpoint;

IrCheckpoint ir_checkpoint(const IrBuilder *builder);
void ir_roll_back(IrBuilder *builder, IrCheckpoint checkpoint);

#endif
