// Atomic operations. Those that WGSL lacks become loops around its weak exchange.
#include "wgsl/writer.h"

// WGSL's exchange may fail for no reason, so it is tried until it succeeds or the value differs.
// `wanted` may refer to `old`, which is declared already.
static void write_retries(Writer *writer, Cell cell, const char *old, const char *comparator,
                          const char *wanted) {
    wgsl_line(writer, "loop {");
    const char *result =
        wgsl_let(writer, wgsl_format(writer, "atomicCompareExchangeWeak(&%s, %s, %s)", cell.text,
                                     comparator ? comparator : old, wanted));
    wgsl_line(writer, "%s = %s.old_value;", old, result);
    if (comparator)
        wgsl_line(writer, "if %s.exchanged || %s != %s { break; }", result, old, comparator);
    else
        wgsl_line(writer, "if %s.exchanged { break; }", result);
    wgsl_line(writer, "}");
}

static const char *write_atomic_loop(Writer *writer, Cell cell) {
    const IrInstruction *instruction = writer->instruction;
    IrScalar scalar = instruction->type->scalar;
    const char *value = wgsl_runtime(writer, writer->operands[instruction->operand_count - 1]);
    const char *old = wgsl_local_name(writer, 0), *comparator = NULL;
    wgsl_line(writer, "var %s: %s;", old, wgsl_lanes_type(writer, cell.scalar, 1));
    if (instruction->imm & IR_COMBINE_OTHER_SIGN) {
        scalar = ir_scalar_is_signed(scalar) ? IR_U32 : IR_I32;
        value = wgsl_reinterpret(writer, value, instruction->type->scalar, scalar);
    }
    const char *own = wgsl_reinterpret(writer, old, cell.scalar, scalar);
    if (instruction->op == IR_COMPARE_EXCHANGE)
        comparator = wgsl_reinterpret(writer, wgsl_runtime(writer, writer->operands[1]), scalar,
                                      cell.scalar);
    else if (instruction->imm == IR_COMBINE_ADD)
        value = wgsl_format(writer, "%s + %s", own, value);
    else
        value =
            wgsl_format(writer, "%s(%s, %s)",
                        (uint8_t)instruction->imm == IR_COMBINE_MIN ? "min" : "max", own, value);
    write_retries(writer, cell, old, comparator,
                  wgsl_reinterpret(writer, value, scalar, cell.scalar));
    return old;
}

void wgsl_write_atomic(Writer *writer) {
    static const char names[][10] = {
        [IR_COMBINE_ADD] = "Add",          [IR_COMBINE_MIN] = "Min", [IR_COMBINE_MAX] = "Max",
        [IR_COMBINE_AND] = "And",          [IR_COMBINE_OR] = "Or",   [IR_COMBINE_XOR] = "Xor",
        [IR_COMBINE_EXCHANGE] = "Exchange"};
    const IrInstruction *instruction = writer->instruction;
    Place place = wgsl_place(writer, writer->operands[0]);
    Cell cell = wgsl_cell_at(writer, &place);
    IrScalar scalar = instruction->type->scalar;
    IrCombine combine = instruction->imm;
    bool is_used = writer->notes[writer->at].use_count > 0;
    bool depends_on_type = combine == IR_COMBINE_MIN || combine == IR_COMBINE_MAX ||
                           (combine == IR_COMBINE_ADD && ir_scalar_is_float(scalar));
    uint64_t bits = 1;
    const char *old;
    if (instruction->op == IR_COMPARE_EXCHANGE || (combine & IR_COMBINE_OTHER_SIGN) ||
        (depends_on_type && wgsl_scalar(scalar) != cell.scalar)) {
        old = write_atomic_loop(writer, cell);
    } else if (is_used && combine == IR_COMBINE_OR &&
               ir_scalar_constant(writer->module, writer->operands[1], &bits) && bits == 0) {
        old = wgsl_format(writer, "atomicLoad(&%s)", cell.text);
    } else {
        const char *name = combine == IR_COMBINE_EXCHANGE && !is_used ? "Store" : names[combine];
        const char *value = wgsl_argument(writer, writer->operands[1]);
        old = wgsl_format(writer, "atomic%s(&%s, %s)", name, cell.text,
                          wgsl_reinterpret(writer, value, scalar, cell.scalar));
        if (!is_used)
            wgsl_line(writer, "%s;", old);
    }
    if (is_used)
        wgsl_define(writer, wgsl_reinterpret(writer, old, cell.scalar, scalar), false);
}
