// The verifier's rules of type. An op has a shape or a signature in ops.def. Those whose types
// depend on each other have a rule in code too.
#include "ir/verify.h"

static const char signatures[IR_OP_COUNT][24] = {
    "",
#define OP(id, name, op_class, operands, shape, signature, effects) signature,
#include "ir/ops.def"
#undef OP
};

enum { MAX_SIGNED_OPERANDS = 11 };

// An instruction with its operands' types, which are void for IR_NONE.
typedef struct Typed {
    const IrModule *module;
    const IrInstruction *instruction;
    const IrValue *operands;
    const IrType *result, *types[MAX_SIGNED_OPERANDS];
} Typed;

bool ir_type_fits(const IrModule *module, const IrType *given, const IrType *wanted) {
    return given == wanted ||
           (module->form != IR_FORM_SOURCE && given->kind == IR_TYPE_MATRIX &&
            wanted->kind == IR_TYPE_MATRIX && ir_scalar_is_float(given->scalar) &&
            given->element == wanted->element && given->count == wanted->count);
}

static bool is_given(const IrType *type) {
    return type->kind != IR_TYPE_VOID;
}

static bool is_resource(const IrType *type, IrResourceKind kind) {
    return type->kind == IR_TYPE_RESOURCE && type->resource.kind == kind;
}

static bool matches(const Typed *typed, const IrType *type, char letter) {
    bool lanes = ir_is_lanes(type), one = type->kind == IR_TYPE_SCALAR;
    bool integers = lanes && ir_scalar_is_integer(type->scalar);
    bool floats = lanes && ir_scalar_is_float(type->scalar);
    switch (letter) {
    case 'v':
        return type->kind == IR_TYPE_VOID;
    case 'T':
        return ir_type_fits(typed->module, type, typed->result);
    case 'n':
        return lanes;
    case 'b':
    case 'B':
        return lanes && type->scalar == IR_BOOL && (one || letter == 'B');
    case 'i':
    case 'I':
        return integers && ir_scalar_bits(type->scalar) == 32 && (one || letter == 'I');
    case 'z':
        return integers;
    case 'u':
    case 'U':
    case 'm':
        return lanes && type->scalar == IR_U32 &&
               (letter == 'U' || type->count == (letter == 'm' ? 4u : 1u));
    case 'f':
    case 'F':
    case '3':
        return floats && (letter == 'F' || type->count == (letter == '3' ? 3u : 1u));
    case 'M':
        return type->kind == IR_TYPE_MATRIX && ir_scalar_is_float(type->scalar);
    case 'p':
        return type->kind == IR_TYPE_POINTER;
    case 'q':
        if (typed->module->form == IR_FORM_SCALAR)
            return type->kind == IR_TYPE_RAY_QUERY;
        return type->kind == IR_TYPE_POINTER && type->element->kind == IR_TYPE_RAY_QUERY;
    case 'o':
        return type->kind == IR_TYPE_HIT_OBJECT;
    case 't':
        return is_resource(type, IR_RESOURCE_TEXTURE);
    case 's':
        return is_resource(type, IR_RESOURCE_SAMPLER);
    case 'r':
        return is_resource(type, IR_RESOURCE_RAW_BUFFER);
    case 'h':
        return type->kind == IR_TYPE_RESOURCE;
    default:
        return is_given(type);
    }
}

static const char *signature_error(const Typed *typed, const char *signature) {
    if (!matches(typed, typed->result, *signature++))
        return "the result's type is wrong";
    for (uint32_t i = 0; *signature; i++, signature++) {
        bool optional = *signature == '?';
        signature += optional;
        if (is_given(typed->types[i]) ? !matches(typed, typed->types[i], *signature) : !optional)
            return str_format(&typed->module->job->arena,
                              "operand %u is missing or has the wrong type", i);
    }
    return NULL;
}

static bool shape_holds(const Typed *typed, IrShape shape) {
    const IrType *type = typed->types[0], *result = typed->result;
    for (uint32_t i = 0; i < typed->instruction->operand_count; i++)
        if (typed->types[i] != type || !ir_is_lanes(type))
            return false;
    IrOp op = typed->instruction->op;
    bool is_float = ir_scalar_is_float(type->scalar);
    switch (shape) {
    case IR_SHAPE_TEST:
        if (op != IR_EQUAL && op != IR_NOT_EQUAL && type->scalar == IR_BOOL)
            return false;
        return matches(typed, result, 'B') && result->count == type->count &&
               (is_float || (op != IR_IS_NAN && op != IR_IS_INFINITE));
    case IR_SHAPE_REDUCE:
        return is_float && result == ir_part_type(type, 0);
    case IR_SHAPE_FLOAT:
        return result == type && is_float && (op != IR_CROSS || type->count == 3);
    case IR_SHAPE_INTEGER:
        return result == type && ir_scalar_is_integer(type->scalar);
    case IR_SHAPE_BITS:
        return result == type && !is_float;
    default:
        return result == type &&
               (type->scalar != IR_BOOL || (ir_op_effects(op) & IR_EFFECT_CONVERGENT));
    }
}

static bool has_part(const IrType *type, uint64_t index) {
    return (type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_MATRIX ||
            ir_is_aggregate(type)) &&
           index < type->count;
}

static bool access_holds(const Typed *typed) {
    const IrType *whole = typed->types[0]->element;
    uint64_t index = 0;
    if (whole->kind == IR_TYPE_MATRIX && typed->result->element == whole->element->element)
        return typed->module->form == IR_FORM_SCALAR;
    if (whole->kind == IR_TYPE_STRUCT &&
        !ir_scalar_constant(typed->module, typed->operands[1], &index))
        return false;
    return (whole->kind == IR_TYPE_ARRAY || has_part(whole, index)) &&
           typed->result->space == typed->types[0]->space &&
           typed->result->element == ir_part_type(whole, (uint32_t)index);
}

static bool construct_holds(const Typed *typed, const IrFunction *function) {
    const IrType *type = typed->result;
    uint32_t filled = 0;
    for (uint32_t i = 0; i < typed->instruction->operand_count; i++) {
        if (!typed->operands[i] || !has_part(type, filled))
            return false;
        const IrType *part = ir_value_type(typed->module, function, typed->operands[i]);
        if (type->kind == IR_TYPE_VECTOR
                ? !ir_is_lanes(part) || part->scalar != type->scalar
                : !ir_type_fits(typed->module, part, ir_part_type(type, i)))
            return false;
        filled += type->kind == IR_TYPE_VECTOR ? part->count : 1;
    }
    return filled == type->count;
}

static bool call_holds(const Typed *typed, const IrFunction *function) {
    const IrFunction *callee = typed->module->functions.items[typed->instruction->imm];
    if (callee->result != typed->result ||
        callee->parameter_count != typed->instruction->operand_count ||
        (callee->code.count == 0 && !(callee->flags & IR_FUNCTION_IMPORTED)))
        return false;
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        if (!typed->operands[i] ||
            !ir_type_fits(typed->module, ir_value_type(typed->module, function, typed->operands[i]),
                          callee->parameters[i].type))
            return false;
    return true;
}

static bool shuffle_holds(const Typed *typed) {
    const IrType *a = typed->types[0], *b = typed->types[1], *result = typed->result;
    for (uint32_t i = 0; i < result->count; i++)
        if (i >= 4 || (typed->instruction->imm >> (8 * i) & UINT8_MAX) >= a->count + b->count)
            return false;
    return a->kind == IR_TYPE_VECTOR && b->kind == IR_TYPE_VECTOR && result->count > 1 &&
           a->scalar == result->scalar && b->scalar == result->scalar;
}

// Zero for what cannot be cast.
static uint32_t width_of(const IrType *type) {
    if (type->kind == IR_TYPE_POINTER)
        return type->space == IR_SPACE_PHYSICAL ? 64 : 0;
    return ir_is_lanes(type) && type->scalar != IR_BOOL ? type->count * ir_scalar_bits(type->scalar)
                                                        : 0;
}

static bool matrix_multiply_holds(const Typed *typed) {
    const IrType *a = typed->types[0], *b = typed->types[1], *result = typed->result;
    if (a->scalar != b->scalar || a->scalar != result->scalar || !ir_scalar_is_float(a->scalar))
        return false;
    if (a->kind == IR_TYPE_VECTOR)
        return b->kind == IR_TYPE_MATRIX && b->element == a && result->kind == IR_TYPE_VECTOR &&
               result->count == b->count;
    if (a->kind != IR_TYPE_MATRIX)
        return false;
    if (b->kind == IR_TYPE_MATRIX)
        return b->element->count == a->count && result->kind == IR_TYPE_MATRIX &&
               result->element == a->element && result->count == b->count;
    return b->kind == IR_TYPE_SCALAR ? ir_type_fits(typed->module, a, result)
                                     : b->count == a->count && result == a->element;
}

static bool texture_holds(const Typed *typed) {
    static const uint8_t axes[] = {
        [IR_DIMENSION_1D] = 1,   [IR_DIMENSION_2D] = 2,     [IR_DIMENSION_3D] = 3,
        [IR_DIMENSION_CUBE] = 3, [IR_DIMENSION_BUFFER] = 1, [IR_DIMENSION_SUBPASS] = 2};
    IrOp op = typed->instruction->op;
    const IrType *texture = typed->types[0], *result = typed->result;
    bool has_sampler = op == IR_SAMPLE || op == IR_GATHER || op == IR_TEXTURE_LOD;
    const IrType *coordinates = typed->types[has_sampler ? 2 : 1];
    uint32_t layers = op != IR_TEXTURE_LOD && (texture->resource.flags & IR_RESOURCE_ARRAYED);
    if (is_given(coordinates) ? coordinates->count != axes[texture->resource.dimension] + layers
                              : texture->resource.dimension != IR_DIMENSION_SUBPASS)
        return false;
    if (has_sampler && !is_given(typed->types[1]) &&
        !(texture->resource.flags & IR_RESOURCE_COMBINED))
        return false;
    if (op == IR_TEXEL_STORE)
        return typed->module->form == IR_FORM_SCALAR ? typed->types[3]->count == 4
                                                     : typed->types[3] == texture->element;
    if (op == IR_TEXTURE_LOD || op == IR_TEXEL_POINTER)
        return true;
    if (typed->instruction->imm & IR_WITH_STATUS) {
        if (result->kind != IR_TYPE_STRUCT || result->count != 2)
            return false;
        result = result->members[1].type;
    }
    bool compares = op == IR_SAMPLE && is_given(typed->types[IR_SAMPLE_REFERENCE]);
    return ir_is_lanes(result) && result->count == (compares ? 1u : 4u);
}

static bool rule_holds(const Typed *typed, const IrFunction *function) {
    const IrModule *module = typed->module;
    const IrType *a = typed->types[0], *b = typed->types[1], *result = typed->result;
    uint32_t imm = typed->instruction->imm;
    switch (typed->instruction->op) {
    case IR_VARIABLE:
        return result->space == IR_SPACE_FUNCTION;
    case IR_ACCESS:
        return access_holds(typed);
    case IR_LOAD:
        return ir_type_fits(module, result, a->element);
    case IR_ATOMIC:
    case IR_COMPARE_EXCHANGE: // the scalar form takes a float as its bits
        return result == a->element ||
               (module->form == IR_FORM_SCALAR && width_of(result) == width_of(a->element));
    case IR_STORE:
        return ir_type_fits(module, b, a->element) &&
               (b->kind != IR_TYPE_POINTER || b->space == IR_SPACE_PHYSICAL) &&
               !ir_is_read_only(module, function, typed->operands[0]);
    case IR_CALL:
        return call_holds(typed, function);
    case IR_CONSTRUCT:
        return construct_holds(typed, function);
    case IR_EXTRACT:
        return has_part(a, imm) && ir_type_fits(module, result, ir_part_type(a, imm));
    case IR_INSERT:
        return has_part(a, imm) && ir_type_fits(module, b, ir_part_type(a, imm));
    case IR_SHUFFLE:
        return shuffle_holds(typed);
    case IR_EXTRACT_LANE:
    case IR_INSERT_LANE:
        return a->kind == IR_TYPE_VECTOR && a->element == (result == a ? b : result);
    case IR_SHORTEN:
        return ir_is_long_vector(result) && a->scalar == result->scalar && a->count > result->count;
    case IR_SELECT:
        return a->count == 1 || a->count == result->count;
    case IR_CONVERT:
    case IR_COUNT_BITS:
    case IR_FIRST_BIT_LOW:
    case IR_FIRST_BIT_HIGH:
    case IR_F32_TO_F16:
    case IR_F16_TO_F32:
    case IR_EXPONENT:
    case IR_WAVE_ALL_EQUAL:
        return a->count == result->count;
    case IR_LDEXP:
        return a->count == b->count;
    case IR_BITCAST:
        return width_of(a) != 0 && width_of(a) == width_of(result);
    case IR_REPACK:
        return a->kind == result->kind && a->count == result->count;
    case IR_ANY:
    case IR_ALL:
        return a->kind == IR_TYPE_VECTOR;
    case IR_DOT:
        return a == b && a->kind == IR_TYPE_VECTOR && result == a->element;
    case IR_MATRIX_MULTIPLY:
        return matrix_multiply_holds(typed);
    case IR_TRANSPOSE:
        return a->count == result->element->count && a->element->count == result->count;
    case IR_DETERMINANT:
        return a->count == a->element->count && a->scalar == result->scalar;
    case IR_CONTENTS:
        return result->element == a->element;
    case IR_SAMPLE:
    case IR_GATHER:
    case IR_TEXEL_LOAD:
    case IR_TEXEL_STORE:
    case IR_TEXEL_POINTER:
    case IR_TEXTURE_LOD:
        return texture_holds(typed);
    default:
        return true;
    }
}

const char *ir_type_error(const IrModule *module, const IrFunction *function,
                          const IrInstruction *instruction) {
    Typed typed = {.module = module,
                   .instruction = instruction,
                   .operands = ir_operands(function, instruction),
                   .result = instruction->type};
    for (uint32_t i = 0; i < MAX_SIGNED_OPERANDS; i++) {
        IrValue operand = i < instruction->operand_count ? typed.operands[i] : IR_NONE;
        typed.types[i] = ir_value_type(module, function, operand);
    }

    IrShape shape = ir_op_rows[instruction->op].shape;
    if (shape != IR_SHAPE_OTHER)
        return shape_holds(&typed, shape) ? NULL : "the types do not have the op's shape";
    const char *signature = signatures[instruction->op];
    const char *error = *signature ? signature_error(&typed, signature) : NULL;
    if (error)
        return error;
    return rule_holds(&typed, function) ? NULL : "the types do not agree with the op's rule";
}
