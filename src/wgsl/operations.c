// Arithmetic, conversions and composites. Most ops are a row of a table of patterns, in which
//   $0  is operand 0
//   #0  is that operand, in brackets if it needs them
//   @0  is that operand, made unsigned
//   $T  is the result's type, and $U and $F are u32 and f32 with as many lanes
#include "base/number.h"
#include "wgsl/writer.h"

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

enum { MAX_PATTERN_OPERANDS = 4, WORD_BITS = 32 };

static const char *find_pattern(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    if (instruction->op == IR_PACK || instruction->op == IR_UNPACK)
        return wgsl_format(writer, instruction->op == IR_PACK ? "$T(pack%s($0))" : "unpack%s(@0)",
                           packings[instruction->imm]);
    if (instruction->op == IR_MAD && wgsl_is_precise(instruction))
        return wgsl_format(writer, "%s + #2", wgsl_seal(writer, "#0 * #1", instruction->type));
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].op != instruction->op)
            continue;
        IrScalar scalar =
            wgsl_type_of(writer, writer->operands[instruction->operand_count - 1])->scalar;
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
static bool find_range(const Writer *writer, IrValue value, double range[2]) {
    if (!ir_is_constant(value))
        return false;
    const IrConstant *constant = ir_constant(writer->module, value);
    IrScalar scalar = constant->type->scalar;
    for (uint32_t i = 0; i < constant->type->count; i++) {
        uint64_t bits = 0;
        if (!ir_scalar_constant(
                writer->module,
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
static bool is_suspect(Writer *writer, uint32_t index) {
    IrOp op = writer->instruction->op;
    const IrValue *operands = writer->operands;
    if (index == 0 || !wgsl_value(writer, operands[index]).is_constant)
        return false;
    double range[2] = {0}, before[2] = {0};
    bool is_known = ir_is_lanes(wgsl_type_of(writer, operands[index])) &&
                    find_range(writer, operands[index], range);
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
        return index == 1 && wgsl_value(writer, operands[0]).is_constant;
    case IR_CLAMP:
    case IR_SMOOTHSTEP:
        return index == (op == IR_CLAMP ? 2u : 1u) &&
               wgsl_value(writer, operands[index - 1]).is_constant &&
               !(is_known && find_range(writer, operands[index - 1], before) &&
                 before[1] < range[0]);
    case IR_EXTRACT_BITS:
    case IR_INSERT_BITS:
        return index + 1 == writer->instruction->operand_count &&
               !(is_known && find_range(writer, operands[index - 1], before) && before[0] >= 0 &&
                 range[0] >= 0 && before[1] + range[1] <= WORD_BITS);
    default:
        return false;
    }
}

static bool is_compound(const char *pattern) {
    uint32_t depth = 0;
    for (const char *at = pattern; *at; at++) {
        depth += (uint32_t)(*at == '(') - (*at == ')');
        if (depth == 0 && strchr(" -~!", *at))
            return true;
    }
    return false;
}

// HLSL's `precise` marks all that feeds a value. SPIR-V may mark a sum, and not the product that it
// must not be fused with.
static bool must_seal_operand(const Writer *writer, IrValue operand) {
    IrOp op = writer->instruction->op;
    return (op == IR_ADD || op == IR_SUBTRACT) && wgsl_is_precise(writer->instruction) &&
           wgsl_is_from_spirv(writer) && ir_is_instruction(operand) &&
           !wgsl_is_precise(&writer->function->code.items[operand]);
}

static const char *pattern_operand(Writer *writer, char form, uint32_t index, const char *name) {
    IrValue operand = writer->operands[index];
    const IrType *type = wgsl_type_of(writer, operand);
    if (name)
        return form == '@' ? wgsl_format(writer, "%s(%s)",
                                         wgsl_lanes_type(writer, IR_U32, type->count), name)
                           : name;
    if (form == '@')
        return wgsl_converted(writer, operand, IR_U32);
    if (must_seal_operand(writer, operand))
        return wgsl_seal(writer, wgsl_argument(writer, operand), type);
    return form == '#' ? wgsl_operand(writer, operand) : wgsl_argument(writer, operand);
}

static void write_pattern(Writer *writer, const char *pattern) {
    const IrType *type = writer->instruction->type;
    const char *names[MAX_PATTERN_OPERANDS] = {NULL};
    bool is_constant = true;
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++) {
        if (is_suspect(writer, i))
            names[i] = wgsl_runtime(writer, writer->operands[i]);
        is_constant &= !names[i] && wgsl_value(writer, writer->operands[i]).is_constant;
    }
    // What the optimiser left unfolded may overflow, which is an error in a constant expression.
    if (is_constant)
        names[0] = wgsl_runtime(writer, writer->operands[0]);

    Text text = {.arena = writer->arena};
    const char *at = pattern;
    for (const char *mark; (mark = strpbrk(at, "$#@")) != NULL; at = mark + 2) {
        text_append_bytes(&text, at, (size_t)(mark - at));
        uint32_t index = (uint32_t)(mark[1] - '0');
        if (index < MAX_PATTERN_OPERANDS)
            text_puts(&text, pattern_operand(writer, *mark, index, names[index]));
        else if (mark[1] == 'T')
            text_puts(&text, wgsl_type(writer, type));
        else
            text_puts(&text,
                      wgsl_lanes_type(writer, mark[1] == 'U' ? IR_U32 : IR_F32, type->count));
    }
    text_puts(&text, at);
    if (wgsl_is_precise(writer->instruction))
        wgsl_define(writer, wgsl_seal(writer, text_finish(&text).data, type), false);
    else
        wgsl_define(writer, text_finish(&text).data, is_compound(pattern));
}

static void define_constructed(Writer *writer, Text *parts) {
    wgsl_define(writer,
                wgsl_format(writer, "%s(%s)", wgsl_type(writer, writer->instruction->type),
                            text_finish(parts).data),
                false);
}

// Puts each lane of the operand between two texts.
static void write_by_lane(Writer *writer, const char *before, const char *after) {
    const IrType *type = writer->instruction->type;
    const char *operand = wgsl_runtime(writer, writer->operands[0]);
    Text parts = {.arena = writer->arena};
    for (uint32_t i = 0; i < type->count; i++)
        wgsl_list(
            writer, &parts,
            wgsl_format(writer, "%s%s%s", before, wgsl_part(writer, operand, type, i), after));
    define_constructed(writer, &parts);
}

static void write_construct(Writer *writer) {
    uint32_t count = writer->instruction->operand_count, same = 1;
    while (same < count && writer->operands[same] == writer->operands[0])
        same++;
    if (writer->instruction->type->kind == IR_TYPE_VECTOR &&
        same == writer->instruction->type->count)
        count = 1;
    Text parts = {.arena = writer->arena};
    for (uint32_t i = 0; i < count; i++) {
        // naga fails to make some pipelines that compute with a vector of overrides.
        IrValue part = writer->operands[i];
        bool is_override = ir_is_constant(part) &&
                           ir_constant(writer->module, part)->kind == IR_CONSTANT_SPECIALISED;
        wgsl_list(writer, &parts,
                  is_override ? wgsl_runtime(writer, part) : wgsl_argument(writer, part));
    }
    define_constructed(writer, &parts);
}

// Adds one of the `run_count` runs of lanes that make a shuffle.
static void add_swizzle(Writer *writer, Text *parts, IrValue vector, const char *lanes,
                        uint32_t run_count) {
    static const char in_order[] = "xyzw";
    uint32_t count = wgsl_type_of(writer, vector)->count;
    if (run_count > 1 && ir_is_constant(vector) &&
        ir_constant(writer->module, vector)->kind == IR_CONSTANT_COMPOSITE) {
        const IrValue *constants = ir_constant(writer->module, vector)->parts;
        for (; *lanes; lanes++)
            wgsl_list(writer, parts,
                      wgsl_argument(writer, constants[strchr(in_order, *lanes) - in_order]));
        return;
    }
    const char *whole =
        run_count > 2 ? wgsl_repeatable(writer, vector) : wgsl_operand(writer, vector);
    bool is_whole = str_equal(str_of(lanes), (Str){in_order, count});
    wgsl_list(writer, parts, is_whole ? whole : wgsl_format(writer, "%s.%s", whole, lanes));
}

static void write_shuffle(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    uint32_t first_count = wgsl_type_of(writer, writer->operands[0])->count, run_count = 0;
    char runs[4][5] = {{0}};
    IrValue sources[4] = {IR_NONE};
    for (uint32_t i = 0; i < instruction->type->count; i++) {
        uint32_t lane = instruction->imm >> (8 * i) & UINT8_MAX;
        IrValue source = writer->operands[lane >= first_count];
        if (run_count == 0 || sources[run_count - 1] != source)
            sources[run_count++] = source;
        char *run = runs[run_count - 1];
        run[strlen(run)] = "xyzw"[lane >= first_count ? lane - first_count : lane];
    }
    Text parts = {.arena = writer->arena};
    for (uint32_t i = 0; i < run_count; i++)
        add_swizzle(writer, &parts, sources[i], runs[i], run_count);
    if (run_count == 1)
        wgsl_define(writer, text_finish(&parts).data, false);
    else
        define_constructed(writer, &parts);
}

static void write_insert(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    const char *name = wgsl_local_name(writer, writer->notes[writer->at].name);
    wgsl_line(writer, "var %s = %s;", name, wgsl_argument(writer, writer->operands[0]));
    const char *part =
        instruction->op == IR_INSERT
            ? wgsl_part(writer, name, instruction->type, instruction->imm)
            : wgsl_format(writer, "%s[%s]", name, wgsl_runtime(writer, writer->operands[2]));
    wgsl_line(writer, "%s = %s;", part, wgsl_argument(writer, writer->operands[1]));
    wgsl_define_name(writer, writer->at, name);
}

static void write_cast(Writer *writer) {
    const IrType *to = writer->instruction->type, *from = wgsl_type_of(writer, writer->operands[0]);
    bool converts = writer->instruction->op == IR_CONVERT;
    wgsl_type(writer, to);
    if (converts)
        write_pattern(writer, to->scalar == IR_U16 ? "$T($0) & $T(0xffff)" : "$T($0)");
    else if (to->scalar != IR_U16 && from->scalar != IR_U16)
        write_pattern(writer, "bitcast<$T>($0)");
    else if (to->scalar == IR_F16) // naga has no bitcast between a word and two halves
        write_by_lane(writer, "f16(unpack2x16float(", ").x)");
    else if (from->scalar == IR_F16)
        write_by_lane(writer, "pack2x16float(vec2f(f32(", "), 0))");
    else
        wgsl_refuse(writer, "16-bit integers");
}

static void write_derivative(Writer *writer) {
    static const char names[][8] = {"dpdx", "dpdy", "fwidth"}, kinds[][8] = {"", "Coarse", "Fine"};
    const IrInstruction *instruction = writer->instruction;
    write_pattern(writer,
                  wgsl_format(writer,
                              instruction->type->scalar == IR_F16 ? "$T(%s%s($F($0)))" : "%s%s($0)",
                              names[instruction->op - IR_DERIVATIVE_X], kinds[instruction->imm]));
}

static const char *describe(Writer *writer, IrOp op) {
    if (op >= IR_INPUT_AT_CENTROID && op <= IR_INPUT_AT_VERTEX)
        return "evaluating an input at another position or vertex";
    if (op >= IR_TRACE_RAY && op <= IR_QUERY_GET)
        return "ray tracing and ray queries";
    return op == IR_OPAQUE ? "inline SPIR-V"
                           : wgsl_format(writer, "the operation '%s'", ir_op_name(op));
}

void wgsl_write_operation(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    IrOp op = instruction->op;
    writer->notes[writer->at].value.is_cheap = op == IR_EXTRACT || op == IR_SHUFFLE;
    if (op == IR_CONSTRUCT)
        write_construct(writer);
    else if (op == IR_EXTRACT)
        wgsl_define(writer,
                    wgsl_part(writer, wgsl_operand(writer, writer->operands[0]),
                              wgsl_type_of(writer, writer->operands[0]), instruction->imm),
                    false);
    else if (op == IR_INSERT || op == IR_INSERT_LANE)
        write_insert(writer);
    else if (op == IR_SHUFFLE)
        write_shuffle(writer);
    else if (op == IR_CONVERT || op == IR_BITCAST)
        write_cast(writer);
    else if (op == IR_F32_TO_F16)
        write_by_lane(writer, "pack2x16float(vec2f(", ", 0))");
    else if (op == IR_F16_TO_F32)
        write_by_lane(writer, "unpack2x16float(", ").x");
    else if (op >= IR_DERIVATIVE_X && op <= IR_FWIDTH)
        write_derivative(writer);
    else if (*find_pattern(writer))
        write_pattern(writer, find_pattern(writer));
    else
        wgsl_refuse(writer, describe(writer, op));
}
