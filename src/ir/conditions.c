// What the conditions of the `if`s around the builder's place have settled.
#include "ir/conditions.h"

#include "ir/builder_state.h"
#include "ir/fold.h"
#include "ir/range.h"

// Of the constructs that are looked at, and of the `and`s and `or`s that a condition is taken from.
enum { MAX_FRAMES = 16, MAX_DEPTH = 2 };

// Those in which a comparison is `truth`.
static IrOrders orders_of(IrOp op, bool truth) {
    static const uint8_t orders[IR_OP_COUNT] = {
        [IR_EQUAL] = IR_LEVEL,   [IR_NOT_EQUAL] = IR_BELOW | IR_ABOVE,
        [IR_LESS] = IR_BELOW,    [IR_LESS_EQUAL] = IR_BELOW | IR_LEVEL,
        [IR_GREATER] = IR_ABOVE, [IR_GREATER_EQUAL] = IR_ABOVE | IR_LEVEL,
    };
    return truth ? orders[op] : orders[op] ^ IR_ANY_ORDER;
}

// How an integer may stand to `to`, if it stands to `from` in one of these orders.
static IrOrders shift_orders(IrOrders orders, int64_t from, int64_t to) {
    IrOrders near = from < to ? IR_BELOW : IR_ABOVE, far = from < to ? IR_ABOVE : IR_BELOW;
    if (from == to)
        return orders;
    if (!(orders & far))
        return near;
    bool is_next = to == from + 1 || to == from - 1;
    return is_next && orders == far ? far | IR_LEVEL : IR_ANY_ORDER;
}

// What is asked: whether a condition holds, or how two integers stand.
typedef struct Question {
    const IrModule *module;
    const IrFunction *function;
    IrValue condition; // or IR_NONE
    IrValue value, to; // or IR_NONE
} Question;

// Where nothing is known, a condition is undecided and integers may be in any order.
typedef struct Answer {
    IrVerdict verdict;
    IrOrders orders;
} Answer;

static IrOrders compare(const Question *question, IrValue known, bool truth) {
    const IrModule *module = question->module;
    IrValue from = ir_operand(question->function, known, 1);
    IrScalar scalar = ir_value_type(module, question->function, from)->scalar;
    IrOrders orders = orders_of(ir_op_of(question->function, known), truth);
    uint64_t from_bits = 0, to_bits = 0;
    if (ir_scalar_constant(module, from, &from_bits) &&
        ir_scalar_constant(module, question->to, &to_bits))
        return shift_orders(orders, ir_extend_integer(scalar, from_bits),
                            ir_extend_integer(scalar, to_bits));
    return from == question->to ? orders : IR_ANY_ORDER;
}

static void learn(const Question *question, IrValue known, bool truth, uint32_t depth,
                  Answer *answer) {
    const IrFunction *function = question->function;
    IrOp op = ir_op_of(function, known);
    if (known == question->condition) {
        answer->verdict = truth ? IR_HOLDS : IR_FAILS;
    } else if (ir_op_is(op, IR_CLASS_COMPARISON)) {
        if (ir_operand(function, known, 0) == question->value)
            answer->orders &= compare(question, known, truth);
    } else if (depth < MAX_DEPTH && (op == IR_NOT || op == (truth ? IR_AND : IR_OR))) {
        for (uint32_t i = 0; i < function->code.items[known].operand_count; i++)
            learn(question, ir_operand(function, known, i), truth != (op == IR_NOT), depth + 1,
                  answer);
    }
}

static Answer ask(const IrBuilder *builder, IrValue condition, IrValue value, IrValue to) {
    Question question = {builder->module, builder->function, condition, value, to};
    Answer answer = {IR_UNDECIDED, IR_ANY_ORDER};
    uint32_t count = builder->state->frames.count;
    for (uint32_t i = count - min_u32(count, MAX_FRAMES); i < count; i++) {
        const IrFrame *frame = &builder->state->frames.items[i];
        if (ir_op_of(builder->function, frame->label) == IR_IF)
            learn(&question, ir_operand(builder->function, frame->label, 0), !frame->is_divided, 0,
                  &answer);
    }
    return answer;
}

IrOrders ir_possible_orders(const IrBuilder *builder, IrValue value, IrValue to) {
    return ir_has_range(ir_type_of(builder, value)) ? ask(builder, IR_NONE, value, to).orders
                                                    : IR_ANY_ORDER;
}

IrValue ir_settle_selector(const IrBuilder *builder, IrValue selector) {
    uint32_t count = builder->state->frames.count;
    for (uint32_t i = count - min_u32(count, MAX_FRAMES); i < count; i++) {
        const IrFrame *frame = &builder->state->frames.items[i];
        if (frame->selected && ir_operand(builder->function, frame->label, 0) == selector)
            return frame->selected;
    }
    return selector;
}

IrVerdict ir_decide(const IrBuilder *builder, IrValue condition) {
    const IrFunction *function = builder->function;
    bool truth = ir_op_of(function, condition) != IR_NOT;
    condition = truth ? condition : ir_operand(function, condition, 0);
    IrOp op = ir_op_of(function, condition);
    bool compares_integers = ir_op_is(op, IR_CLASS_COMPARISON) &&
                             ir_has_range(ir_type_of(builder, ir_operand(function, condition, 0)));
    Answer answer = compares_integers ? ask(builder, condition, ir_operand(function, condition, 0),
                                            ir_operand(function, condition, 1))
                                      : ask(builder, condition, IR_NONE, IR_NONE);
    if (answer.verdict != IR_UNDECIDED)
        return (answer.verdict == IR_HOLDS) == truth ? IR_HOLDS : IR_FAILS;
    if (!compares_integers)
        return IR_UNDECIDED;
    IrOrders holding = answer.orders & orders_of(op, truth);
    return holding == answer.orders ? IR_HOLDS : holding == 0 ? IR_FAILS : IR_UNDECIDED;
}
