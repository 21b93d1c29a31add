// What one condition says of another.
#include "ir/conditions.h"

#include "ir/fold.h"
#include "ir/range.h"

// Of the `and`s and `or`s that a known condition is taken out of.
enum { MAX_DEPTH = 2 };

// A comparison of integers is the set of these for which it holds.
typedef enum Order { BELOW = 1 << 0, LEVEL = 1 << 1, ABOVE = 1 << 2, ANY = 7 } Order;

static uint32_t orders_of(IrOp op, bool truth) {
    static const uint8_t orders[IR_OP_COUNT] = {
        [IR_EQUAL] = LEVEL,   [IR_NOT_EQUAL] = BELOW | ABOVE,
        [IR_LESS] = BELOW,    [IR_LESS_EQUAL] = BELOW | LEVEL,
        [IR_GREATER] = ABOVE, [IR_GREATER_EQUAL] = ABOVE | LEVEL,
    };
    return truth ? orders[op] : orders[op] ^ ANY;
}

// How an integer may stand to `to`, if it stands to `from` in one of these orders.
static uint32_t shift_orders(uint32_t orders, int64_t from, int64_t to) {
    uint32_t near = from < to ? BELOW : ABOVE, far = from < to ? ABOVE : BELOW;
    if (from == to)
        return orders;
    if (!(orders & far))
        return near;
    bool is_next = to == from + 1 || to == from - 1;
    return is_next && orders == far ? far | LEVEL : ANY;
}

// Both compare the same first operand.
static IrVerdict compare(const IrModule *module, const IrFunction *function, IrValue known,
                         bool truth, IrValue condition) {
    IrValue from = ir_operand(function, known, 1), to = ir_operand(function, condition, 1);
    const IrType *type = ir_value_type(module, function, from);
    if (!ir_has_range(type))
        return IR_UNDECIDED;
    uint32_t possible = orders_of(ir_op_of(function, known), truth);
    uint64_t from_bits = 0, to_bits = 0;
    if (ir_scalar_constant(module, from, &from_bits) && ir_scalar_constant(module, to, &to_bits))
        possible = shift_orders(possible, ir_extend_integer(type->scalar, from_bits),
                                ir_extend_integer(type->scalar, to_bits));
    else if (from != to)
        return IR_UNDECIDED;
    uint32_t holding = possible & orders_of(ir_op_of(function, condition), true);
    return holding == possible ? IR_HOLDS : holding == 0 ? IR_FAILS : IR_UNDECIDED;
}

static IrVerdict decide(const IrModule *module, const IrFunction *function, IrValue known,
                        bool truth, IrValue condition, uint32_t depth) {
    if (known == condition)
        return truth ? IR_HOLDS : IR_FAILS;
    IrOp op = ir_op_of(function, known);
    if (ir_op_is(op, IR_CLASS_COMPARISON))
        return ir_op_is(ir_op_of(function, condition), IR_CLASS_COMPARISON) &&
                       ir_operand(function, known, 0) == ir_operand(function, condition, 0)
                   ? compare(module, function, known, truth, condition)
                   : IR_UNDECIDED;
    if (depth == MAX_DEPTH || (op != IR_NOT && op != (truth ? IR_AND : IR_OR)))
        return IR_UNDECIDED;
    IrVerdict verdict = IR_UNDECIDED;
    for (uint32_t i = 0; i < function->code.items[known].operand_count && !verdict; i++)
        verdict = decide(module, function, ir_operand(function, known, i), truth != (op == IR_NOT),
                         condition, depth + 1);
    return verdict;
}

IrVerdict ir_decide(const IrModule *module, const IrFunction *function, IrValue known, bool truth,
                    IrValue condition) {
    if (ir_op_of(function, condition) != IR_NOT)
        return decide(module, function, known, truth, condition, 0);
    IrVerdict verdict =
        decide(module, function, known, truth, ir_operand(function, condition, 0), 0);
    return verdict == IR_HOLDS ? IR_FAILS : verdict == IR_FAILS ? IR_HOLDS : IR_UNDECIDED;
}
