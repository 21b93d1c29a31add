// Atomic operations. Those that WGSL lacks become loops around its weak exchange.
#include "text/wgsl/memory.h"

// WGSL's exchange may fail for no reason, so it is tried until it succeeds or the value differs.
// `wanted` may refer to `old`, which is declared already.
static void write_retries(Printer *printer, Cell cell, const char *old, const char *comparator,
                          const char *wanted) {
    print_line(printer, "loop {");
    const char *result =
        wgsl_let(printer, print_format(printer, "atomicCompareExchangeWeak(&%s, %s, %s)", cell.text,
                                       comparator ? comparator : old, wanted));
    print_line(printer, "%s = %s.old_value;", old, result);
    if (comparator)
        print_line(printer, "if %s.exchanged || %s != %s { break; }", result, old, comparator);
    else
        print_line(printer, "if %s.exchanged { break; }", result);
    print_line(printer, "}");
}

static const char *write_atomic_loop(Printer *printer, Cell cell) {
    const IrInstruction *instruction = printer->instruction;
    IrScalar scalar = instruction->type->scalar;
    const char *value = print_settled(printer, printer->operands[instruction->operand_count - 1]);
    const char *old = print_local_name(printer, 0), *comparator = NULL;
    print_line(printer, "var %s: %s;", old, wgsl_lanes_type(printer, cell.scalar, 1));
    if (instruction->imm & IR_COMBINE_OTHER_SIGN) {
        scalar = ir_scalar_is_signed(scalar) ? IR_U32 : IR_I32;
        value = wgsl_reinterpret(printer, value, instruction->type->scalar, scalar);
    }
    const char *own = wgsl_reinterpret(printer, old, cell.scalar, scalar);
    if (instruction->op == IR_COMPARE_EXCHANGE)
        comparator = wgsl_reinterpret(printer, print_settled(printer, printer->operands[1]), scalar,
                                      cell.scalar);
    else if (instruction->imm == IR_COMBINE_ADD)
        value = print_format(printer, "%s + %s", own, value);
    else
        value =
            print_format(printer, "%s(%s, %s)",
                         (uint8_t)instruction->imm == IR_COMBINE_MIN ? "min" : "max", own, value);
    write_retries(printer, cell, old, comparator,
                  wgsl_reinterpret(printer, value, scalar, cell.scalar));
    return old;
}

void wgsl_write_atomic(Printer *printer) {
    static const char names[][10] = {
        [IR_COMBINE_ADD] = "Add",          [IR_COMBINE_MIN] = "Min", [IR_COMBINE_MAX] = "Max",
        [IR_COMBINE_AND] = "And",          [IR_COMBINE_OR] = "Or",   [IR_COMBINE_XOR] = "Xor",
        [IR_COMBINE_EXCHANGE] = "Exchange"};
    const IrInstruction *instruction = printer->instruction;
    Reference reference = wgsl_reference(printer, printer->operands[0]);
    Cell cell = wgsl_cell_at(printer, &reference);
    IrScalar scalar = instruction->type->scalar;
    IrCombine combine = instruction->imm;
    bool is_used = printer->notes[printer->at].use_count > 0;
    bool depends_on_type = combine == IR_COMBINE_MIN || combine == IR_COMBINE_MAX ||
                           (combine == IR_COMBINE_ADD && ir_scalar_is_float(scalar));
    uint64_t bits = 1;
    const char *old;
    if (instruction->op == IR_COMPARE_EXCHANGE || (combine & IR_COMBINE_OTHER_SIGN) ||
        (depends_on_type && wgsl_scalar(scalar) != cell.scalar)) {
        old = write_atomic_loop(printer, cell);
    } else if (is_used && combine == IR_COMBINE_OR &&
               ir_scalar_constant(printer->module, printer->operands[1], &bits) && bits == 0) {
        old = print_format(printer, "atomicLoad(&%s)", cell.text);
    } else {
        const char *name = combine == IR_COMBINE_EXCHANGE && !is_used ? "Store" : names[combine];
        const char *value = print_argument(printer, printer->operands[1]);
        old = print_format(printer, "atomic%s(&%s, %s)", name, cell.text,
                           wgsl_reinterpret(printer, value, scalar, cell.scalar));
        if (!is_used)
            print_line(printer, "%s;", old);
    }
    if (is_used)
        print_define(printer, wgsl_reinterpret(printer, old, cell.scalar, scalar), false);
}
