// Algebraic identities. A commuting op has its constant on the right by the time that it comes
// here.
#include "base/number.h"
#include "ir/builder_state.h"
#include "ir/conditions.h"
#include "ir/fold.h"
#include "ir/range.h"

enum { MAX_MASKED_PARTS = 4 };

bool ir_is_uniform_constant(const IrBuilder *builder, IrValue value, uint64_t *bits) {
    if (!ir_is_constant(value))
        return false;
    const IrConstant *constant = ir_constant(builder->module, value);
    if (constant->kind != IR_CONSTANT_COMPOSITE)
        return ir_scalar_constant(builder->module, value, bits);
    for (uint32_t i = 1; i < constant->type->count; i++)
        if (constant->parts[i] != constant->parts[0])
            return false;
    return ir_scalar_constant(builder->module, constant->parts[0], bits);
}

// For integers and bools, -1 means that every bit is set.
static bool is_constant_number(const IrBuilder *builder, IrValue value, int number) {
    uint64_t bits = 0;
    if (!ir_is_uniform_constant(builder, value, &bits))
        return false;
    IrScalar scalar = ir_type_of(builder, value)->scalar;
    if (ir_scalar_is_float(scalar))
        return float_from_bits(bits, ir_scalar_bits(scalar)) == number;
    return bits == ((uint64_t)(int64_t)number & ir_scalar_mask(scalar));
}

static inline bool is_number(const IrBuilder *builder, IrValue value, int number) {
    return ir_is_constant(value) && is_constant_number(builder, value, number);
}

// The op that made the value, unless its exact result is to be kept.
static IrOp loose_op(const IrBuilder *builder, IrValue value) {
    if (!ir_is_instruction(value) || (builder->function->code.items[value].flags & IR_FLAG_PRECISE))
        return IR_NOTHING;
    return builder->function->code.items[value].op;
}

static IrValue operand_of(const IrBuilder *builder, IrValue value, uint32_t index) {
    return ir_operand(builder->function, value, index);
}

// Two constants as one, unless that overflows or vanishes where the separate steps might not.
static IrValue combine(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(builder, a);
    IrValue value = ir_simplify_constant(builder, &(IrRequest){op, type, 0, (IrValue[]){a, b}, 2});
    for (uint32_t i = 0; value && ir_scalar_is_float(type->scalar) && i < type->count; i++) {
        uint64_t bits = 0;
        ir_scalar_constant(builder->module, ir_constant_part(builder->module, value, i), &bits);
        double lane = float_from_bits(bits, ir_scalar_bits(type->scalar));
        double size = lane < 0 ? -lane : lane, limit = type->scalar == IR_F32 ? 1e30 : 1e4;
        if (!(size < limit) || (size < 1 / limit && (op == IR_MULTIPLY || op == IR_DIVIDE)))
            return IR_NONE;
    }
    return value;
}

// (x inner c) outer constant, as x op (c combined constant).
static IrValue reassociate(IrBuilder *builder, IrOp outer, IrValue a, IrValue constant) {
    static const struct {
        uint8_t inner, outer, combined;
        bool floats_only;
    } rules[] = {
        {IR_ADD, IR_ADD, IR_ADD, false},
        {IR_ADD, IR_SUBTRACT, IR_SUBTRACT, false},
        {IR_SUBTRACT, IR_ADD, IR_SUBTRACT, false},
        {IR_SUBTRACT, IR_SUBTRACT, IR_ADD, false},
        {IR_MULTIPLY, IR_MULTIPLY, IR_MULTIPLY, false},
        {IR_MULTIPLY, IR_DIVIDE, IR_DIVIDE, true},
        {IR_DIVIDE, IR_MULTIPLY, IR_DIVIDE, true},
        {IR_DIVIDE, IR_DIVIDE, IR_MULTIPLY, true},
        {IR_AND, IR_AND, IR_AND, false},
        {IR_OR, IR_OR, IR_OR, false},
        {IR_XOR, IR_XOR, IR_XOR, false},
    };
    IrOp inner = ir_is_constant(constant) ? loose_op(builder, a) : IR_NOTHING;
    if (ir_op_rows[inner].operand_count != 2 || !ir_is_constant(operand_of(builder, a, 1)) ||
        ir_is_constant(operand_of(builder, a, 0)))
        return IR_NONE;
    bool is_float = ir_scalar_is_float(ir_type_of(builder, a)->scalar);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].inner != inner || rules[i].outer != outer ||
            (rules[i].floats_only && !is_float))
            continue;
        IrValue both = combine(builder, rules[i].combined, operand_of(builder, a, 1), constant);
        return both ? ir_binary(builder, inner, operand_of(builder, a, 0), both) : IR_NONE;
    }
    return IR_NONE;
}

static IrValue simplify_sum(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    const IrType *type = ir_type_of(builder, a);
    if (is_number(builder, b, 0))
        return a;
    if (op == IR_SUBTRACT && is_number(builder, a, 0))
        return ir_unary(builder, IR_NEGATE, b);
    if (op == IR_SUBTRACT && a == b &&
        (!ir_scalar_is_float(type->scalar) || ir_is_scalarised(builder)))
        return ir_constant_zero(builder->module, type);
    if (loose_op(builder, b) == IR_NEGATE)
        return ir_binary(builder, op == IR_ADD ? IR_SUBTRACT : IR_ADD, a,
                         operand_of(builder, b, 0));
    if (op == IR_ADD && loose_op(builder, a) == IR_NEGATE)
        return ir_binary(builder, IR_SUBTRACT, b, operand_of(builder, a, 0));
    return reassociate(builder, op, a, b);
}

// Whether the value is a constant whose reciprocal is as good as a division. A half's is too
// coarse.
static bool has_reciprocal(const IrBuilder *builder, IrValue value) {
    IrScalar scalar = ir_type_of(builder, value)->scalar;
    uint64_t bits = 0;
    if ((scalar != IR_F32 && scalar != IR_F64) || !ir_is_uniform_constant(builder, value, &bits))
        return false;
    double number = float_from_bits(bits, ir_scalar_bits(scalar));
    double size = number < 0 ? -number : number;
    return size > 0x1p-126 && size < 0x1p126;
}

// `smoothstep(1, 0, x)` gives (x - 1) * -1, and a GPU can saturate 1 - x for free.
static IrValue negate_float(IrBuilder *builder, IrValue value) {
    if (loose_op(builder, value) != IR_SUBTRACT || !ir_is_constant(operand_of(builder, value, 1)))
        return ir_unary(builder, IR_NEGATE, value);
    return ir_binary(builder, IR_SUBTRACT, operand_of(builder, value, 1),
                     operand_of(builder, value, 0));
}

static IrValue simplify_product(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    if (op == IR_DIVIDE && ir_is_scalarised(builder) && has_reciprocal(builder, b)) {
        IrValue reciprocal = ir_binary(builder, op, ir_number_like(builder, b, 1), b);
        return ir_binary(builder, IR_MULTIPLY, a, reciprocal);
    }
    if (is_number(builder, b, 1) || is_number(builder, a, 0))
        return a;
    if (op == IR_MULTIPLY && is_number(builder, b, 0))
        return b;
    if (op == IR_MULTIPLY && loose_op(builder, a) == IR_NEGATE && ir_is_constant(b) &&
        !ir_is_undefined(builder->module, b) &&
        ir_constant(builder->module, b)->kind != IR_CONSTANT_SPECIALISED)
        return ir_binary(builder, op, operand_of(builder, a, 0), ir_unary(builder, IR_NEGATE, b));
    IrValue value = reassociate(builder, op, a, b);
    if (!value && is_number(builder, b, -1) && ir_scalar_is_float(ir_type_of(builder, b)->scalar))
        return negate_float(builder, a);
    return value;
}

// In (x | y) & mask, an operand that has none of the mask's bits is not needed.
static IrValue without_masked_bits(IrBuilder *builder, IrValue value, IrValue mask) {
    uint64_t bits = 0;
    if (loose_op(builder, value) != IR_OR || !ir_simplifies_deeply(builder) ||
        !ir_has_range(ir_type_of(builder, value)) ||
        !ir_scalar_constant(builder->module, mask, &bits))
        return value;
    for (uint32_t i = 0; i < 2; i++)
        if (!(ir_possible_bits(builder->module, builder->function, operand_of(builder, value, i)) &
              bits))
            return operand_of(builder, value, 1 - i);
    return value;
}

// The comparison that holds of the same operands exactly when this one does not, or IR_NOTHING.
static IrOp opposite_comparison(const IrBuilder *builder, IrValue value) {
    static const uint8_t opposites[IR_OP_COUNT] = {
        [IR_EQUAL] = IR_NOT_EQUAL,    [IR_NOT_EQUAL] = IR_EQUAL,    [IR_LESS] = IR_GREATER_EQUAL,
        [IR_GREATER_EQUAL] = IR_LESS, [IR_GREATER] = IR_LESS_EQUAL, [IR_LESS_EQUAL] = IR_GREATER};
    IrOp op = loose_op(builder, value);
    if (opposites[op] == IR_NOTHING)
        return IR_NOTHING;
    bool may_be_nan =
        ir_scalar_is_float(ir_type_of(builder, operand_of(builder, value, 0))->scalar);
    return ir_op_orders(op) && may_be_nan ? IR_NOTHING : opposites[op];
}

static bool are_opposites(const IrBuilder *builder, IrValue a, IrValue b) {
    IrOp opposite = opposite_comparison(builder, a);
    return opposite != IR_NOTHING && loose_op(builder, b) == opposite &&
           operand_of(builder, a, 0) == operand_of(builder, b, 0) &&
           operand_of(builder, a, 1) == operand_of(builder, b, 1);
}

static IrValue simplify_bitwise(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    if (is_number(builder, b, op == IR_AND ? -1 : 0))
        return a;
    if (is_number(builder, b, op == IR_AND ? 0 : -1))
        return op == IR_XOR ? ir_unary(builder, IR_NOT, a) : b;
    if (a == b)
        return op == IR_XOR ? ir_constant_zero(builder->module, ir_type_of(builder, a)) : a;
    if (are_opposites(builder, a, b))
        return ir_constant_bits(builder->module, ir_type_of(builder, a), op != IR_AND);
    IrValue needed = a;
    for (int step = 0; op == IR_AND && step < MAX_MASKED_PARTS; step++)
        needed = without_masked_bits(builder, needed, b);
    if (needed != a)
        return ir_binary(builder, IR_AND, needed, b);
    return reassociate(builder, op, a, b);
}

static IrValue simplify_arithmetic(IrBuilder *builder, const IrRequest *request) {
    const IrValue *x = request->operands;
    // Direct3D gives all ones, and its validator refuses the instruction.
    if ((request->op == IR_DIVIDE || request->op == IR_REMAINDER) && ir_is_scalarised(builder) &&
        !ir_scalar_is_float(request->type->scalar) && is_number(builder, x[1], 0))
        return ir_number_like(builder, x[1], -1);
    switch (request->op) {
    case IR_ADD:
    case IR_SUBTRACT:
        return simplify_sum(builder, request->op, x[0], x[1]);
    case IR_MULTIPLY:
    case IR_DIVIDE:
        return simplify_product(builder, request->op, x[0], x[1]);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return simplify_bitwise(builder, request->op, x[0], x[1]);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return is_number(builder, x[0], 0) || is_number(builder, x[1], 0) ? x[0] : IR_NONE;
    case IR_REMAINDER:
        if (ir_scalar_is_float(request->type->scalar) || !is_number(builder, x[1], 1))
            return IR_NONE;
        return ir_constant_zero(builder->module, request->type);
    case IR_MAD:
        // dxc's SPIR-V keeps a product of floats, and so the resources that feed it.
        if ((is_number(builder, x[0], 0) || is_number(builder, x[1], 0)) &&
            (ir_simplifies_deeply(builder) || !ir_scalar_is_float(request->type->scalar)))
            return x[2];
        for (uint32_t i = 0; i < 2 && ir_is_scalarised(builder); i++)
            if (is_number(builder, x[i], 1))
                return ir_binary(builder, IR_ADD, x[1 - i], x[2]);
        return is_number(builder, x[2], 0) ? ir_binary(builder, IR_MULTIPLY, x[0], x[1]) : IR_NONE;
    case IR_LERP:
        if (x[0] == x[1] || is_number(builder, x[2], 0))
            return x[0];
        return is_number(builder, x[2], 1) ? x[1] : IR_NONE;
    case IR_DOT:
        if (!is_number(builder, x[1], 0))
            return IR_NONE;
        return ir_constant_zero(builder->module, request->type);
    default:
        return IR_NONE;
    }
}

// In HLSL 2016, dxc's DXIL multiplies a small whole power out, so its base may be negative.
static IrValue multiply_out(IrBuilder *builder, IrValue base, IrValue exponent) {
    const IrType *type = ir_type_of(builder, base);
    uint64_t bits = 0;
    const CompileOptions *options = builder->module->options;
    if (options->language_version != 2016 || !options->target->optimiser.multiplies_out_powers ||
        !ir_is_uniform_constant(builder, exponent, &bits))
        return IR_NONE;
    double power = float_from_bits(bits, ir_scalar_bits(type->scalar));
    double size = power < 0 ? -power : power;
    if (!(size <= INT32_MAX) || (uint32_t)size != size)
        return IR_NONE;
    uint32_t count = (uint32_t)size, products = 0;
    for (uint32_t rest = count; rest > 1; rest /= 2)
        products += 1 + rest % 2;
    if (products > (power < 0 ? 1 : 2) * type->count + 1)
        return IR_NONE;

    IrValue one = ir_constant_float(builder->module, type, 1), result = count % 2 ? base : one;
    for (uint32_t rest = count / 2; rest > 0; rest /= 2) {
        base = ir_binary(builder, IR_MULTIPLY, base, base);
        if (rest % 2 != 0)
            result = result == one ? base : ir_binary(builder, IR_MULTIPLY, result, base);
    }
    return power < 0 ? ir_binary(builder, IR_DIVIDE, one, result) : result;
}

// As in `if (i >= 0) textures[max(i, 0)]`, where a helper guards what its caller has tested.
static IrValue simplify_extreme(const IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    IrOrders orders = a == b ? IR_LEVEL : ir_possible_orders(builder, a, b);
    if (!(orders & (op == IR_MAX ? IR_BELOW : IR_ABOVE)))
        return a;
    return orders & (op == IR_MAX ? IR_ABOVE : IR_BELOW) ? IR_NONE : b;
}

// A GPU saturates for free. The result is the same for a NaN too.
static IrValue simplify_clamp(IrBuilder *builder, const IrValue *x) {
    if (loose_op(builder, x[1]) != IR_SATURATE || !is_number(builder, x[2], 1))
        return IR_NONE;
    return ir_unary(builder, IR_SATURATE, ir_binary(builder, IR_MAX, x[0], x[1]));
}

static IrValue simplify_not(IrBuilder *builder, IrValue value) {
    if (loose_op(builder, value) == IR_NOT)
        return operand_of(builder, value, 0);
    IrOp opposite = opposite_comparison(builder, value);
    if (opposite == IR_NOTHING)
        return IR_NONE;
    return ir_binary(builder, opposite, operand_of(builder, value, 0),
                     operand_of(builder, value, 1));
}

// A comparison with a constant that comes out the same all over the other operand's range.
static IrValue compare_ranges(IrBuilder *builder, IrOp op, IrValue a, IrValue b) {
    if (!ir_has_range(ir_type_of(builder, a)) || !(ir_is_constant(a) || ir_is_constant(b)))
        return IR_NONE;
    IrRange x = ir_range(builder->module, builder->function, a);
    IrRange y = ir_range(builder->module, builder->function, b);
    bool is_less = x.most < y.least;
    if (is_less || y.most < x.least) {
        bool holds = is_less ? op == IR_LESS || op == IR_LESS_EQUAL
                             : op == IR_GREATER || op == IR_GREATER_EQUAL;
        return ir_constant_bool(builder->module, holds || op == IR_NOT_EQUAL);
    }
    if (x.most == y.least && (op == IR_LESS_EQUAL || op == IR_GREATER))
        return ir_constant_bool(builder->module, op == IR_LESS_EQUAL);
    if (x.least == y.most && (op == IR_GREATER_EQUAL || op == IR_LESS))
        return ir_constant_bool(builder->module, op == IR_GREATER_EQUAL);
    return IR_NONE;
}

static IrValue simplify_comparison(IrBuilder *builder, const IrRequest *request) {
    IrOp op = request->op;
    IrValue a = request->operands[0], b = request->operands[1];
    IrScalar scalar = ir_type_of(builder, a)->scalar;
    if (ir_scalar_is_float(scalar))
        return IR_NONE;
    if (a == b)
        return ir_constant_bits(builder->module, request->type,
                                op == IR_EQUAL || op == IR_LESS_EQUAL || op == IR_GREATER_EQUAL);
    IrValue decided = compare_ranges(builder, op, a, b);
    if (decided)
        return decided;
    bool is_zero = is_number(builder, b, 0);
    if (is_zero && !ir_scalar_is_signed(scalar) && (op == IR_LESS || op == IR_GREATER_EQUAL))
        return ir_constant_bits(builder->module, request->type, op == IR_GREATER_EQUAL);
    if (ir_op_orders(op) || !(is_zero || is_number(builder, b, 1)))
        return IR_NONE;
    if (loose_op(builder, a) == IR_CONVERT && scalar != IR_BOOL)
        a = operand_of(builder, a, 0);
    if (ir_type_of(builder, a)->scalar != IR_BOOL)
        return IR_NONE;
    return is_zero == (op == IR_NOT_EQUAL) ? a : ir_unary(builder, IR_NOT, a);
}

static IrValue simplify_select(IrBuilder *builder, const IrRequest *request) {
    IrValue condition = request->operands[0], a = request->operands[1], b = request->operands[2];
    uint64_t is_true = 0;
    if (ir_is_uniform_constant(builder, condition, &is_true))
        return is_true ? a : b;
    if (a == b || ir_is_undefined(builder->module, b))
        return a;
    if (ir_is_undefined(builder->module, a))
        return b;
    if (loose_op(builder, condition) == IR_NOT)
        return ir_select(builder, operand_of(builder, condition, 0), b, a);
    if (ir_is_scalarised(builder) && ir_has_range(request->type) && is_number(builder, a, 1) &&
        is_number(builder, b, 0))
        return ir_convert(builder, condition, request->type->scalar);
    if (ir_type_of(builder, condition) != request->type)
        return IR_NONE;
    if (is_number(builder, b, 0) || b == condition)
        return ir_binary(builder, IR_AND, condition, a);
    if (is_number(builder, a, 1) || a == condition)
        return ir_binary(builder, IR_OR, condition, b);
    if (is_number(builder, a, 0) && is_number(builder, b, 1))
        return ir_unary(builder, IR_NOT, condition);
    return IR_NONE;
}

// Whether converting to `middle` on the way changes nothing.
static bool is_detour(IrScalar from, IrScalar middle, IrScalar to) {
    if (from == IR_BOOL)
        return true;
    if (ir_scalar_is_minimum(from) || ir_scalar_is_minimum(middle) || middle == IR_BOOL)
        return false;
    bool is_widened = ir_scalar_bits(middle) >= ir_scalar_bits(from);
    if (ir_scalar_is_float(from))
        return ir_scalar_is_float(middle) && is_widened && to == from;
    return ir_scalar_is_integer(middle) && is_widened && !ir_scalar_is_float(to) &&
           ir_scalar_bits(to) <= ir_scalar_bits(middle);
}

// To LLVM, an undefined integer that is widened or made a float is zero, and so may be stored.
static bool defines_bits(const IrBuilder *builder, IrScalar from, IrScalar to) {
    return ir_simplifies_deeply(builder) && !ir_scalar_is_float(from) &&
           (ir_scalar_is_float(to) || ir_scalar_bits(to) > ir_scalar_bits(from));
}

static bool changes_only_sign(IrScalar from, IrScalar to) {
    return ir_scalar_is_integer(from) && ir_scalar_is_integer(to) && !ir_scalar_is_minimum(from) &&
           !ir_scalar_is_minimum(to) && ir_scalar_bits(from) == ir_scalar_bits(to);
}

// An integer that is narrowed and widened again needs no narrow type, which is a feature of a
// device.
static IrValue keep_low_bits(IrBuilder *builder, IrValue value, IrScalar narrow) {
    unsigned width = ir_scalar_bits(ir_type_of(builder, value)->scalar);
    if (!ir_scalar_is_signed(narrow))
        return ir_with_number(builder, IR_AND, value, (double)ir_scalar_mask(narrow));
    value = ir_convert(builder, value, width == 64 ? IR_I64 : IR_I32);
    value = ir_with_number(builder, IR_SHIFT_LEFT, value, width - ir_scalar_bits(narrow));
    return ir_with_number(builder, IR_SHIFT_RIGHT, value, width - ir_scalar_bits(narrow));
}

// A machine's integers have no sign, so these look through a change of it.
static IrValue simplify_scalar_cast(IrBuilder *builder, const IrRequest *request) {
    IrValue value = request->operands[0];
    const IrType *type = ir_type_of(builder, value);
    IrScalar middle = type->scalar, to = request->type->scalar;
    IrOp op = request->op, inner = loose_op(builder, value);
    if (op == IR_BITCAST && changes_only_sign(middle, to))
        return ir_convert(builder, value, to);
    // An offset stays outermost, where an address can take it.
    if (op == IR_CONVERT && (inner == IR_ADD || inner == IR_SUBTRACT) &&
        changes_only_sign(middle, to) && ir_is_constant(operand_of(builder, value, 1))) {
        IrValue base = ir_convert(builder, operand_of(builder, value, 0), to);
        return ir_binary(builder, inner, base,
                         ir_convert(builder, operand_of(builder, value, 1), to));
    }
    if (ir_op_is(inner, IR_CLASS_CONVERSION)) {
        IrValue first = operand_of(builder, value, 0);
        IrScalar from = ir_type_of(builder, first)->scalar;
        if (op != inner &&
            (op == IR_BITCAST ? changes_only_sign(from, middle) : changes_only_sign(middle, to)))
            return ir_bitcast(builder, first, request->type);
        if (op == IR_CONVERT && inner == IR_CONVERT && ir_scalar_is_integer(from) &&
            ir_scalar_is_integer(middle) && ir_scalar_is_integer(to)) {
            if (ir_scalar_bits(to) <= ir_scalar_bits(middle))
                return ir_convert(builder, first, to);
            if (changes_only_sign(from, to))
                return ir_convert(builder, keep_low_bits(builder, first, middle), to);
        }
    }
    return op == IR_CONVERT && to == IR_BOOL ? ir_with_number(builder, IR_NOT_EQUAL, value, 0)
                                             : IR_NONE;
}

static IrValue simplify_cast(IrBuilder *builder, const IrRequest *request) {
    IrValue value = request->operands[0];
    const IrType *type = ir_type_of(builder, value);
    if (type == request->type)
        return value;
    if (ir_is_undefined(builder->module, value))
        return request->op == IR_CONVERT &&
                       defines_bits(builder, type->scalar, request->type->scalar)
                   ? ir_constant_zero(builder->module, request->type)
                   : ir_undefined(builder->module, request->type);
    if (loose_op(builder, value) != request->op)
        return request->op == IR_CONVERT
                   ? ir_narrow_arithmetic(builder, value, request->type->scalar)
                   : IR_NONE;
    IrValue first = operand_of(builder, value, 0);
    const IrType *from = ir_type_of(builder, first);
    if (request->op == IR_CONVERT)
        return is_detour(from->scalar, type->scalar, request->type->scalar)
                   ? ir_convert(builder, first, request->type->scalar)
                   : IR_NONE;
    return from == request->type || (ir_is_lanes(from) && ir_is_lanes(request->type))
               ? ir_bitcast(builder, first, request->type)
               : IR_NONE;
}

IrValue ir_simplify_algebra(IrBuilder *builder, const IrRequest *request) {
    IrOp op = request->op;
    IrValue a = request->operands[0];
    switch (op) {
    case IR_SELECT:
        return simplify_select(builder, request);
    case IR_CONVERT:
    case IR_BITCAST: {
        IrValue value = simplify_cast(builder, request);
        return value || !ir_is_scalarised(builder) ? value : simplify_scalar_cast(builder, request);
    }
    case IR_NOT:
        return simplify_not(builder, a);
    case IR_NEGATE:
        return loose_op(builder, a) == op ? operand_of(builder, a, 0) : IR_NONE;
    case IR_PRECISE:
    case IR_NON_UNIFORM:
    case IR_ABS:
    case IR_SATURATE:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNCATE:
    case IR_ROUND:
        return loose_op(builder, a) == op ? a : IR_NONE;
    case IR_MIN:
    case IR_MAX:
        return simplify_extreme(builder, op, a, request->operands[1]);
    case IR_CLAMP:
        return simplify_clamp(builder, request->operands);
    case IR_POW:
        return multiply_out(builder, a, request->operands[1]);
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        if (!ir_is_constant(a) || !ir_is_scalarised(builder))
            return IR_NONE;
        return ir_constant_zero(builder->module, request->type);
    case IR_DEBUG_VALUE:
        return IR_NONE;
    default:
        break;
    }
    if (ir_op_is(op, IR_CLASS_COMPARISON))
        return simplify_comparison(builder, request);
    bool is_exact = !builder->fast_math || (builder->flags & IR_FLAG_PRECISE);
    if (is_exact && ir_scalar_is_float(request->type->scalar))
        return IR_NONE;
    IrValue value = simplify_arithmetic(builder, request);
    if (!value && ir_scalar_is_integer(request->type->scalar) && request->count == 2)
        value = ir_simplify_integer(builder, op, a, request->operands[1]);
    return value;
}
