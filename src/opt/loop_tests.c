// The test at the head of a `for` or `while` loop, and what it says of the loop's counter.
#include "opt/loop_tests.h"

#include "ir/fold.h"
#include "ir/range.h"

static bool is_test(const IrFunction *function, IrValue loop, IrValue label, LoopTest *test) {
    IrValue first = ir_skip_notes(function, label + 1);
    if (ir_op_of(function, first) != IR_EXIT)
        return false;
    IrValue second = ir_skip_notes(function, first + 2);
    if (ir_op_of(function, second) != IR_EXIT)
        return false;
    bool stays_first = ir_operand(function, first, 0) == label;
    *test = (LoopTest){.label = label,
                       .end = second + 1,
                       .stay = stays_first ? first : second,
                       .leave = stays_first ? second : first};
    return ir_operand(function, test->stay, 0) == label &&
           function->code.items[test->stay].operand_count == 1 &&
           ir_operand(function, test->leave, 0) == loop;
}

bool opt_find_loop_test(const IrModule *module, const IrFunction *function, IrValue repeat,
                        LoopTest *test) {
    uint64_t always = 0;
    if (ir_op_of(function, repeat) != IR_REPEAT ||
        !ir_scalar_constant(module, ir_operand(function, repeat, 1), &always) || !always)
        return false;
    IrValue loop = ir_operand(function, repeat, 0);
    // The ifs before the test are those of such a condition as `a && b`.
    for (uint32_t at = loop + 1, depth = 0;; at++) {
        IrOp op = function->code.items[at].op;
        if (op == IR_IF && depth == 0 && is_test(function, loop, at, test))
            return true;
        if (op == IR_IF)
            depth++;
        else if (op == IR_END)
            depth--;
        else if (op == IR_EXIT ? ir_operand(function, at, 0) <= loop
                               : ir_op_effects(op) & (IR_EFFECT_OPENS | IR_EFFECT_TERMINATES))
            return false;
    }
}

// What each round adds to the value, if it is one of the loop's parameters; or else 0.
static int64_t step_of(const IrModule *module, const IrFunction *function, IrValue repeat,
                       IrValue value) {
    IrValue loop = ir_operand(function, repeat, 0);
    if (value <= loop || value > loop + function->code.items[repeat].imm)
        return 0;
    IrValue next = ir_operand(function, repeat, 1 + value - loop);
    uint64_t step = 0;
    if (ir_op_of(function, next) != IR_ADD || ir_operand(function, next, 0) != value ||
        !ir_scalar_constant(module, ir_operand(function, next, 1), &step))
        return 0;
    return ir_extend_integer(function->code.items[value].type->scalar, step);
}

bool opt_find_loop_counter(const IrModule *module, const IrFunction *function, IrValue repeat,
                           LoopCounter *counter) {
    LoopTest test;
    if (!opt_find_loop_test(module, function, repeat, &test))
        return false;
    IrValue condition = ir_operand(function, test.label, 0);
    IrOp op = ir_op_of(function, condition);
    if (!ir_op_orders(op))
        return false;
    // The loop goes on while `parameter < bound`, or `<=`.
    bool stays_if_true = test.stay < test.leave;
    uint32_t side = (op == IR_LESS || op == IR_LESS_EQUAL) == stays_if_true ? 0 : 1;
    bool is_strict = (op == IR_LESS || op == IR_GREATER) == stays_if_true;
    IrValue parameter = ir_operand(function, condition, side);
    const IrType *type = ir_value_type(module, function, parameter);
    int64_t step = ir_has_range(type) ? step_of(module, function, repeat, parameter) : 0;
    if (step <= 0)
        return false;

    IrRange first = ir_range(module, function, ir_operand(function, parameter, 0));
    int64_t last_to_pass =
        ir_range(module, function, ir_operand(function, condition, 1 - side)).most - is_strict;
    int64_t most = first.most > last_to_pass + step ? first.most : last_to_pass + step;
    *counter = (LoopCounter){parameter, (uint32_t)most, first.least + step > last_to_pass};
    return most > 0 && most <= ir_whole_range(type->scalar).most;
}
