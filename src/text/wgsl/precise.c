// Keeps `precise`. WGSL lets a browser fuse and reorder any arithmetic, so each precise result is
// sealed: it goes through a function that changes the bits of one NaN
// into those of another, which no compiler can see through. That is one integer instruction.
#include "text/wgsl/types.h"

// The others give an operand or a whole number, so there is no rounding to keep.
static bool rounds(IrOp op) {
    if (ir_op_is(op, IR_CLASS_MATHS | IR_CLASS_GEOMETRY | IR_CLASS_MATRIX))
        return op != IR_STEP && op != IR_TRANSPOSE;
    return op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY || op == IR_DIVIDE ||
           op == IR_REMAINDER || op == IR_MAD || op == IR_FRACTION || op == IR_UNPACK;
}

bool wgsl_is_precise(const IrInstruction *instruction) {
    return (instruction->flags & IR_FLAG_PRECISE) && rounds(instruction->op) &&
           ir_scalar_is_float(instruction->type->scalar);
}

const char *wgsl_seal(Printer *printer, const char *text, const IrType *type) {
    if (type->kind == IR_TYPE_MATRIX) {
        const char *whole = wgsl_let(printer, text);
        Text columns = {.arena = printer->arena};
        for (uint32_t i = 0; i < type->count; i++)
            print_list(printer, &columns,
                       wgsl_seal(printer, print_part(printer, whole, type, i), type->element));
        return print_constructor(printer, type, &columns);
    }
    const char *floats = wgsl_lanes_type(printer, IR_F32, type->count);
    const char **name = &wgsl_of(printer)->seals[type->count - 1];
    if (!*name) {
        const char *words = wgsl_lanes_type(printer, IR_U32, type->count);
        *name = print_name(printer, 0, print_format(printer, "precise_%s", floats));
        print_append(
            printer, &wgsl_of(printer)->variables,
            "fn %s(x: %s) -> %s { return bitcast<%s>(min(bitcast<%s>(x), %s(0xfffffffe))); }\n",
            *name, floats, floats, floats, words, words);
    }
    if (type->scalar == IR_F16)
        return print_format(printer, "%s(%s(%s(%s)))", wgsl_type(printer, type), *name, floats,
                            text);
    return print_format(printer, "%s(%s)", *name, text);
}
