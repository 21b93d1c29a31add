// Arithmetic, conversions and constructors. Most ops are a row of a table of patterns.
#include "base/number.h"
#include "text/wgsl/types.h"

// `a < b, c > d` would be read as a template list, so `<` always has brackets.
static const char patterns[IR_OP_COUNT][40] = {
    [IR_EXTRACT_LANE] = "#0[$1]",
    [IR_SELECT] = "select($2, $1, $0)",
    [IR_ADD] = "#0 + #1",
    [IR_SUBTRACT] = "#0 - #1",
    [IR_MULTIPLY] = "#0 * #1",
    [IR_DIVIDE] = "#0 / #1",
    [IR_REMAINDER] = "#0 % #1",
    [IR_NEGATE] = "-#0",
    [IR_ABS] = "abs($0)",
    [IR_SIGN] = "sign($0)",
    [IR_MIN] = "min($0, $1)",
    [IR_MAX] = "max($0, $1)",
    [IR_CLAMP] = "clamp($0, $1, $2)",
    [IR_MAD] = "#0 * #1 + #2",
    [IR_AND] = "#0 & #1",
    [IR_OR] = "#0 | #1",
    [IR_XOR] = "#0 ^ #1",
    [IR_NOT] = "~#0",
    [IR_SHIFT_LEFT] = "#0 << @1",
    [IR_SHIFT_RIGHT] = "#0 >> @1",
    [IR_REVERSE_BITS] = "reverseBits($0)",
    [IR_COUNT_BITS] = "countOneBits(@0)",
    [IR_FIRST_BIT_LOW] = "firstTrailingBit(@0)",
    [IR_FIRST_BIT_HIGH] = "$T(firstLeadingBit($0))",
    [IR_EXTRACT_BITS] = "extractBits($0, @1, @2)",
    [IR_INSERT_BITS] = "insertBits($0, $1, @2, @3)",
    [IR_EQUAL] = "#0 == #1",
    [IR_NOT_EQUAL] = "#0 != #1",
    [IR_LESS] = "(#0 < #1)",
    [IR_LESS_EQUAL] = "#0 <= #1",
    [IR_GREATER] = "#0 > #1",
    [IR_GREATER_EQUAL] = "#0 >= #1",
    [IR_ANY] = "any($0)",
    [IR_ALL] = "all($0)",
    [IR_SATURATE] = "saturate($0)",
    [IR_FLOOR] = "floor($0)",
    [IR_CEIL] = "ceil($0)",
    [IR_TRUNCATE] = "trunc($0)",
    [IR_ROUND] = "round($0)",
    [IR_FRACTION] = "fract($0)",
    [IR_SQRT] = "sqrt($0)",
    [IR_RSQRT] = "inverseSqrt($0)",
    [IR_EXP] = "exp($0)",
    [IR_EXP2] = "exp2($0)",
    [IR_LOG] = "log($0)",
    [IR_LOG2] = "log2($0)",
    [IR_POW] = "pow($0, $1)",
    [IR_SIN] = "sin($0)",
    [IR_COS] = "cos($0)",
    [IR_TAN] = "tan($0)",
    [IR_ASIN] = "asin($0)",
    [IR_ACOS] = "acos($0)",
    [IR_ATAN] = "atan($0)",
    [IR_ATAN2] = "atan2($0, $1)",
    [IR_SINH] = "sinh($0)",
    [IR_COSH] = "cosh($0)",
    [IR_TANH] = "tanh($0)",
    [IR_ASINH] = "asinh($0)",
    [IR_ACOSH] = "acosh($0)",
    [IR_ATANH] = "atanh($0)",
    [IR_RADIANS] = "radians($0)",
    [IR_DEGREES] = "degrees($0)",
    [IR_SIGNED_FRACTION] = "modf($0).fract",
    [IR_SIGNIFICAND] = "frexp($0).fract",
    [IR_EXPONENT] = "frexp($0).exp",
    [IR_LDEXP] = "ldexp($0, $1)",
    [IR_QUANTISE] = "quantizeToF16($0)",
    [IR_FMA] = "fma($0, $1, $2)",
    [IR_LERP] = "mix($0, $1, $2)",
    [IR_STEP] = "step($0, $1)",
    [IR_SMOOTHSTEP] = "smoothstep($0, $1, $2)",
    [IR_NORMALIZE] = "normalize($0)",
    [IR_CROSS] = "cross($0, $1)",
    [IR_REFLECT] = "reflect($0, $1)",
    [IR_REFRACT] = "refract($0, $1, $2)",
    [IR_FACE_FORWARD] = "faceForward($0, $1, $2)",
    [IR_DOT] = "dot($0, $1)",
    [IR_LENGTH] = "length($0)",
    [IR_DISTANCE] = "distance($0, $1)",
    [IR_MATRIX_MULTIPLY] = "#0 * #1",
    [IR_TRANSPOSE] = "transpose($0)",
    [IR_DETERMINANT] = "determinant($0)",
    [IR_DOT4_ADD_PACKED] = "dot4I8Packed($0, $1) + #2",
};

static const char packings[][12] = {[IR_PACKING_SNORM_4X8] = "4x8snorm",
                                    [IR_PACKING_UNORM_4X8] = "4x8unorm",
                                    [IR_PACKING_SNORM_2X16] = "2x16snorm",
                                    [IR_PACKING_UNORM_2X16] = "2x16unorm",
                                    [IR_PACKING_FLOAT_2X16] = "2x16float"};

typedef enum Condition { IF_FLOAT, IF_BOOL, IF_UNSIGNED, IF_SCALAR } Condition;

// These come first, where the last operand meets the condition.
static const struct {
    uint8_t op, condition;
    char pattern[64];
} exceptions[] = {
    {IR_NEGATE, IF_UNSIGNED, "$T() - #0"},
    {IR_XOR, IF_BOOL, "#0 != #1"},
    {IR_NOT, IF_BOOL, "!#0"},
    {IR_FIRST_BIT_HIGH, IF_UNSIGNED, "firstLeadingBit($0)"},
    {IR_NOT_EQUAL, IF_FLOAT, "!(#0 == #1)"}, // `!=` may be false for a NaN
    {IR_IS_NAN, IF_FLOAT, "(bitcast<$U>($F($0)) & $U(0x7fffffff)) > $U(0x7f800000)"},
    {IR_IS_INFINITE, IF_FLOAT, "(bitcast<$U>($F($0)) & $U(0x7fffffff)) == $U(0x7f800000)"},
    {IR_NORMALIZE, IF_SCALAR, "sign($0)"},
    {IR_REFLECT, IF_SCALAR, "reflect(vec2($0, 0), vec2($1, 0)).x"},
    {IR_REFRACT, IF_SCALAR, "refract(vec2($0, 0), vec2($1, 0), $2).x"},
    {IR_FACE_FORWARD, IF_SCALAR, "faceForward(vec2($0, 0), vec2($1, 0), vec2($2, 0)).x"},
    {IR_DOT4_ADD_PACKED, IF_UNSIGNED, "dot4U8Packed($0, $1) + #2"},
};

enum { WORD_BITS = 32 };

static const char *find_pattern(Printer *printer) {
    const IrInstruction *instruction = printer->instruction;
    if (instruction->op == IR_PACK || instruction->op == IR_UNPACK)
        return print_format(printer, instruction->op == IR_PACK ? "$T(pack%s($0))" : "unpack%s(@0)",
                            packings[instruction->imm]);
    if (instruction->op == IR_MAD && wgsl_is_precise(instruction))
        return print_format(printer, "%s + #2", wgsl_seal(printer, "#0 * #1", instruction->type));
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].op != instruction->op)
            continue;
        IrScalar scalar =
            print_type_of(printer, printer->operands[instruction->operand_count - 1])->scalar;
        const bool holds[] = {[IF_FLOAT] = ir_scalar_is_float(scalar),
                              [IF_BOOL] = scalar == IR_BOOL,
                              [IF_UNSIGNED] = wgsl_scalar(scalar) == IR_U32,
                              [IF_SCALAR] = instruction->type->kind == IR_TYPE_SCALAR};
        if (holds[exceptions[i].condition])
            return exceptions[i].pattern;
    }
    return patterns[instruction->op];
}

// The least and greatest lanes of a constant. False if they are not known, as for an override.
static bool find_range(const Printer *printer, IrValue value, double range[2]) {
    if (!ir_is_constant(value))
        return false;
    const IrConstant *constant = ir_constant(printer->module, value);
    IrScalar scalar = constant->type->scalar;
    for (uint32_t i = 0; i < constant->type->count; i++) {
        uint64_t bits = 0;
        if (!ir_scalar_constant(
                printer->module,
                constant->kind == IR_CONSTANT_COMPOSITE ? constant->parts[i] : value, &bits))
            return false;
        double lane = ir_scalar_is_signed(scalar) ? (double)(int32_t)bits : (double)bits;
        if (ir_scalar_is_float(scalar))
            lane = float_from_bits(bits, ir_scalar_bits(scalar));
        range[0] = i == 0 || lane < range[0] ? lane : range[0];
        range[1] = i == 0 || lane > range[1] ? lane : range[1];
    }
    return true;
}

// Whether WGSL might refuse this operand, being a constant, whatever the others are.
static bool is_suspect(Printer *printer, uint32_t index) {
    IrOp op = printer->instruction->op;
    const IrValue *operands = printer->operands;
    if (index == 0 || !print_value(printer, operands[index]).is_constant)
        return false;
    double range[2] = {0}, before[2] = {0};
    bool is_known = ir_is_lanes(print_type_of(printer, operands[index])) &&
                    find_range(printer, operands[index], range);
    switch (op) {
    case IR_DIVIDE:
    case IR_REMAINDER:
        return !is_known || (range[0] <= 0 && range[1] >= 0);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return !is_known || range[0] < 0 || range[1] >= WORD_BITS;
    case IR_EXTRACT_LANE:
    case IR_LDEXP:
        return true;
    case IR_MAD:
        return index == 1 && print_value(printer, operands[0]).is_constant;
    case IR_CLAMP:
    case IR_SMOOTHSTEP:
        return index == (op == IR_CLAMP ? 2u : 1u) &&
               print_value(printer, operands[index - 1]).is_constant &&
               !(is_known && find_range(printer, operands[index - 1], before) &&
                 before[1] < range[0]);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS:
        return index + 1 == printer->instruction->operand_count &&
               !(is_known && find_range(printer, operands[index - 1], before) && before[0] >= 0 &&
                 range[0] >= 0 && before[1] + range[1] <= WORD_BITS);
    default:
        return false;
    }
}

// HLSL's `precise` marks all that feeds a value. SPIR-V may mark a sum, and not the product that it
// must not be fused with.
static bool must_seal_operand(const Printer *printer, IrValue operand) {
    IrOp op = printer->instruction->op;
    return (op == IR_ADD || op == IR_SUBTRACT) && wgsl_is_precise(printer->instruction) &&
           wgsl_is_from_spirv(printer) && ir_is_instruction(operand) &&
           !wgsl_is_precise(&printer->function->code.items[operand]);
}

static void write_pattern(Printer *printer, const char *pattern) {
    const IrType *type = printer->instruction->type;
    const char *stand_ins[PATTERN_OPERANDS] = {NULL};
    bool is_constant = true;
    for (uint32_t i = 0; i < printer->instruction->operand_count; i++) {
        if (is_suspect(printer, i))
            stand_ins[i] = print_settled(printer, printer->operands[i]);
        is_constant &= !stand_ins[i] && print_value(printer, printer->operands[i]).is_constant;
    }
    // What the optimiser left unfolded may overflow, which is an error in a constant expression.
    if (is_constant)
        stand_ins[0] = print_settled(printer, printer->operands[0]);
    for (uint32_t i = 0; i < printer->instruction->operand_count; i++)
        if (!stand_ins[i] && must_seal_operand(printer, printer->operands[i]))
            stand_ins[i] = wgsl_seal(printer, print_argument(printer, printer->operands[i]), type);
    const char *text = print_pattern(printer, pattern, stand_ins);
    if (wgsl_is_precise(printer->instruction))
        print_define(printer, wgsl_seal(printer, text, type), false);
    else
        print_define(printer, text, print_is_compound(pattern));
}

// Puts each lane of the operand between two texts.
static void write_by_lane(Printer *printer, const char *before, const char *after) {
    const IrType *type = printer->instruction->type;
    const char *operand = print_settled(printer, printer->operands[0]);
    Text parts = {.arena = printer->arena};
    for (uint32_t i = 0; i < type->count; i++)
        print_list(
            printer, &parts,
            print_format(printer, "%s%s%s", before, print_part(printer, operand, type, i), after));
    print_define(printer, print_constructor(printer, type, &parts), false);
}

static void write_construct(Printer *printer) {
    const IrType *type = printer->instruction->type;
    uint32_t count = printer->instruction->operand_count, same = 1;
    while (same < count && printer->operands[same] == printer->operands[0])
        same++;
    if (type->kind == IR_TYPE_VECTOR && same == type->count)
        count = 1;
    Text parts = {.arena = printer->arena};
    for (uint32_t i = 0; i < count; i++) {
        // naga fails to make some pipelines that compute with a vector of overrides.
        IrValue part = printer->operands[i];
        bool is_override = ir_is_constant(part) &&
                           ir_constant(printer->module, part)->kind == IR_CONSTANT_SPECIALISED;
        print_list(printer, &parts,
                   is_override ? print_settled(printer, part) : print_argument(printer, part));
    }
    print_define(printer, print_constructor(printer, type, &parts), false);
}

static void write_cast(Printer *printer) {
    const IrType *to = printer->instruction->type,
                 *from = print_type_of(printer, printer->operands[0]);
    wgsl_type(printer, to); // which refuses what WGSL lacks
    if (printer->instruction->op == IR_CONVERT)
        write_pattern(printer, to->scalar == IR_U16 ? "$T($0) & $T(0xffff)" : "$T($0)");
    else if (to->scalar != IR_U16 && from->scalar != IR_U16)
        write_pattern(printer, "bitcast<$T>($0)");
    else if (to->scalar == IR_F16) // naga has no bitcast between a word and two halves
        write_by_lane(printer, "f16(unpack2x16float(", ").x)");
    else if (from->scalar == IR_F16)
        write_by_lane(printer, "pack2x16float(vec2f(f32(", "), 0))");
    else
        print_refuse(printer, "16-bit integers");
}

static void write_derivative(Printer *printer, IrOp op) {
    const char *name = op == IR_FWIDTH ? "fwidth" : op == IR_DERIVATIVE_X ? "dpdx" : "dpdy";
    static const char kinds[][8] = {
        [IR_DERIVATIVE_COARSE] = "Coarse", [IR_DERIVATIVE_FINE] = "Fine"};
    const IrInstruction *instruction = printer->instruction;
    bool is_half = instruction->type->scalar == IR_F16;
    write_pattern(printer, print_format(printer, is_half ? "$T(%s%s($F($0)))" : "%s%s($0)", name,
                                        kinds[instruction->imm]));
}

_Noreturn static void refuse(Printer *printer, IrOp op) {
    if (ir_op_is(op, IR_CLASS_INTERPOLATION))
        print_refuse(printer, "evaluating an input at another position or vertex");
    if (ir_op_is(op, IR_CLASS_RAY | IR_CLASS_QUERY))
        print_refuse(printer, "ray tracing and ray queries");
    print_refuse(printer, op == IR_OPAQUE ? "inline SPIR-V" : "the operation '%s'", ir_op_name(op));
}

void wgsl_write_operation(Printer *printer) {
    IrOp op = printer->instruction->op;
    const char *pattern = find_pattern(printer);
    if (*pattern)
        write_pattern(printer, pattern);
    else if (op == IR_CONSTRUCT)
        write_construct(printer);
    else if (ir_op_is(op, IR_CLASS_COMPOSITE | IR_CLASS_LANE))
        print_composite(printer);
    else if (op == IR_CONVERT || op == IR_BITCAST)
        write_cast(printer);
    else if (op == IR_F32_TO_F16)
        write_by_lane(printer, "pack2x16float(vec2f(", ", 0))");
    else if (op == IR_F16_TO_F32)
        write_by_lane(printer, "unpack2x16float(", ").x");
    else if (ir_op_is(op, IR_CLASS_DERIVATIVE))
        write_derivative(printer, op);
    else
        refuse(printer, op);
}
