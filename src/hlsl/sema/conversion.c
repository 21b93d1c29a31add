// Conversions between types: which exist, what each costs an overload, and the nodes for them.
#include "base/number.h"
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "ir/fold.h"

// One of each kind outweighs any number of the kinds before it. An argument and a parameter of
// different scalars are costed by what each would need to reach their common one. The order is that
// of dxc's choices, in which f(1.5, 1) prefers f(int, int) to f(float, float). The first two kinds
// only decide calls that dxc finds ambiguous.
#define COST(order) (UINT64_C(1) << (order)*7)
#define COST_TIE_BREAK COST(0)
#define COST_RESHAPE COST(1)
#define COST_SPLAT COST(2)
#define COST_PROMOTION COST(3)
#define COST_PARAMETER_SIGN COST(4)
#define COST_ARGUMENT_SIGN COST(5)
#define COST_PARAMETER_CAST COST(6)
#define COST_ARGUMENT_CAST COST(7)
#define COST_TRUNCATION COST(8)

Scalar common_scalar(Scalar a, Scalar b) {
    if (a == b)
        return a;
    // A half that is stored as a float stays one only beside a literal or a bool.
    Scalar beside_half = a == SCALAR_HALF ? b : b == SCALAR_HALF ? a : SCALAR_BOOL;
    if (beside_half != SCALAR_BOOL && !scalar_is_literal(beside_half))
        return beside_half == SCALAR_DOUBLE ? SCALAR_DOUBLE : SCALAR_FLOAT;
    if (scalar_is_float(a) != scalar_is_float(b)) {
        Scalar real = scalar_is_float(a) ? a : b, other = scalar_is_float(a) ? b : a;
        return real == SCALAR_LITERAL_FLOAT && other != SCALAR_LITERAL_INT ? SCALAR_FLOAT : real;
    }
    if (a == SCALAR_BOOL || b == SCALAR_BOOL) {
        Scalar other = a == SCALAR_BOOL ? b : a;
        return other == SCALAR_LITERAL_INT ? SCALAR_INT : other;
    }
    Scalar wider = scalar_rank(a) > scalar_rank(b) ? a : b;
    if (wider == SCALAR_INT8_PACKED || wider == SCALAR_UINT8_PACKED)
        return SCALAR_UINT;
    if (scalar_is_float(wider) || scalar_is_unsigned(wider))
        return wider;
    return scalar_is_unsigned(a) || scalar_is_unsigned(b) ? scalar_as_unsigned(wider) : wider;
}

static bool is_one_dimensional(const Type *type) {
    return type->rows == 1 || type->columns == 1;
}

static bool shape_converts(const Type *from, const Type *to) {
    unsigned from_count = type_lane_count(from), to_count = type_lane_count(to);
    if (from_count == 1 || to_count == 1)
        return true;
    if (from->kind == to->kind)
        return to->rows <= from->rows && to->columns <= from->columns;
    return from_count == to_count ||
           (to_count < from_count && is_one_dimensional(from) && is_one_dimensional(to));
}

const Type *common_shape(Parser *p, const Type *a, const Type *b) {
    if (type_lane_count(a) == 1 && type_lane_count(b) == 1)
        return a->kind == TYPE_SCALAR || a->kind == TYPE_ENUM ? b : a;
    if (type_lane_count(a) == 1 || type_lane_count(b) == 1)
        return type_lane_count(a) == 1 ? b : a;
    if (shape_converts(b, a))
        return a;
    if (shape_converts(a, b))
        return b;
    if (a->kind != TYPE_MATRIX || b->kind != TYPE_MATRIX)
        return NULL;
    return type_numeric(p->types, TYPE_MATRIX, a->scalar, min_u32(a->rows, b->rows),
                        min_u32(a->columns, b->columns));
}

const Variable *field_with_component(const Record *record, uint64_t component) {
    uint32_t low = 0, high = record->fields.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (record->fields.items[middle]->first_component <= component)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? record->fields.items[low - 1] : NULL;
}

const Variable *component_field(const Type *type, uint64_t component) {
    const Variable *field = NULL;
    for (;;) {
        const Type *element = type_innermost(type);
        if (element->kind != TYPE_STRUCT || element->record->component_count == 0)
            return field;
        const Record *record = element->record;
        component %= record->component_count;
        field = field_with_component(record, component);
        type = field != NULL ? field->type : record->base;
        component -= field != NULL ? field->first_component : 0;
    }
}

const Type *component_type(Parser *p, const Type *type, uint64_t component) {
    const Variable *field = component_field(type, component);
    const Type *element = type_innermost(field != NULL ? field->type : type);
    return type_is_numeric(element) ? type_scalar(p->types, element->scalar) : element;
}

static bool is_minimum_precision(Scalar scalar) {
    return scalar != SCALAR_BOOL && scalar_rank(scalar) < scalar_rank(SCALAR_INT16);
}

static uint64_t literal_cost(Scalar from, Scalar to) {
    if (to == SCALAR_BOOL || (from == SCALAR_LITERAL_FLOAT && !scalar_is_float(to)))
        return COST_PARAMETER_CAST;
    uint64_t preference = to == SCALAR_INT || to == SCALAR_FLOAT ? 0 : to == SCALAR_UINT ? 1 : 2;
    bool is_cast = scalar_is_float(from) != scalar_is_float(to) || is_minimum_precision(to);
    return preference * COST_TIE_BREAK + (is_cast ? COST_ARGUMENT_CAST : 0);
}

static bool differ_only_in_sign(Scalar a, Scalar b) {
    return scalar_is_integer(a) && scalar_is_integer(b) && scalar_rank(a) == scalar_rank(b) &&
           !is_minimum_precision(a);
}

static bool is_promotion(Scalar from, Scalar to) {
    return from != SCALAR_BOOL && scalar_is_float(from) == scalar_is_float(to) &&
           scalar_rank(from) < scalar_rank(to) &&
           (!is_minimum_precision(from) || scalar_is_unsigned(from) == scalar_is_unsigned(to));
}

static uint64_t scalar_cost(Scalar from, Scalar to) {
    if (from == to)
        return 0;
    if (scalar_is_literal(from))
        return literal_cost(from, to);
    unsigned from_rank = scalar_rank(from), to_rank = scalar_rank(to);
    uint64_t distance = (from_rank > to_rank ? from_rank - to_rank : to_rank - from_rank) / 32 +
                        (scalar_is_unsigned(from) != scalar_is_unsigned(to));
    uint64_t cost = distance * COST_TIE_BREAK;
    Scalar common = common_scalar(from, to);
    if (to != common)
        cost += differ_only_in_sign(to, common) ? COST_PARAMETER_SIGN : COST_PARAMETER_CAST;
    if (from != common)
        cost += differ_only_in_sign(from, common) ? COST_ARGUMENT_SIGN
                : is_promotion(from, common)      ? COST_PROMOTION
                                                  : COST_ARGUMENT_CAST;
    return cost;
}

static uint64_t numeric_cost(const Type *from, const Type *to) {
    if (to->kind == TYPE_ENUM || (from->kind == TYPE_ENUM && from->record->is_scoped_enum) ||
        !shape_converts(from, to))
        return NO_CONVERSION;
    uint64_t cost = scalar_cost(from->scalar, to->scalar);
    if (from->kind != to->kind || from->rows != to->rows)
        cost += COST_RESHAPE;
    if (type_lane_count(from) < type_lane_count(to))
        cost += COST_SPLAT;
    if (type_lane_count(from) > type_lane_count(to))
        cost += COST_TRUNCATION + (type_lane_count(from) - type_lane_count(to)) * COST_TIE_BREAK;
    return cost;
}

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// Before HLSL 2021, aggregates that flatten to the same scalars convert without a cast.
static bool flatten_alike(Parser *p, const Type *a, const Type *b) {
    uint64_t count = type_component_count(a);
    if (count != type_component_count(b))
        return false;
    for (uint64_t i = 0; i < count; i++)
        if (!type_same(component_type(p, a, i), component_type(p, b, i)))
            return false;
    return true;
}

static uint64_t object_cost(Parser *p, const Type *from, const Type *to) {
    if (type_is_block(from))
        return conversion_cost(p, from->element, to) == NO_CONVERSION ? NO_CONVERSION
                                                                      : COST_RESHAPE;
    if (types_differ_in_order(from, to))
        return COST_TIE_BREAK;
    if (type_is_object(from, OBJECT_HEAP_ELEMENT) && type_is_resource(to))
        return COST_RESHAPE;
    if (type_is_object(from, OBJECT_BUFFER_POINTER) && type_is_object(to, OBJECT_BUFFER_POINTER) &&
        type_same(from->element, to->element))
        return COST_RESHAPE;
    return NO_CONVERSION;
}

uint64_t conversion_cost(Parser *p, const Type *from, const Type *to) {
    if (type_same(from, to) || type_is_unknown(from) || type_is_unknown(to))
        return 0;
    if (type_is_numeric(from) && type_is_numeric(to))
        return numeric_cost(from, to);
    if (from->kind == TYPE_OBJECT)
        return object_cost(p, from, to);
    if (is_derived_from(p, from, to)) {
        uint64_t cost = COST_PROMOTION;
        for (const Type *base = from->record->base; !type_same(base, to); base = base->record->base)
            cost += COST_TIE_BREAK;
        return cost;
    }
    if (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY &&
        (type_is_unsized(to) || (type_is_unsized(from) && type_is_resource(from->element))))
        return type_same(from->element, to->element) ? COST_RESHAPE : NO_CONVERSION;
    bool is_unnamed = (from->kind == TYPE_STRUCT && from->record->name == 0) ||
                      (to->kind == TYPE_STRUCT && to->record->name == 0);
    bool is_lax = !is_since(p, 2021) || is_unnamed ||
                  (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY &&
                   type_innermost(from)->kind != TYPE_STRUCT);
    if (is_lax && is_aggregate(from) && is_aggregate(to) && try_complete(p, to, here(p)) &&
        flatten_alike(p, from, to))
        return COST_PARAMETER_CAST;
    return NO_CONVERSION;
}

Expr *cast_node(Parser *p, Expr *expr, const Type *to) {
    Expr *cast = new_expr(p, EXPR_CAST, to, expr->loc);
    cast->flags = expr->flags & EXPR_INHERITED_FLAGS;
    cast->left = expr;
    return cast;
}

Expr *make_cast(Parser *p, Expr *expr, const Type *to) {
    if (type_is_block(expr->type) && !type_is_block(to))
        expr = open_block_contents(p, expr);
    const Type *from = expr->type;
    if (type_same(from, to) || type_is_unsized(to))
        return expr;
    if (to->kind == TYPE_SCALAR || to->kind == TYPE_ENUM) {
        uint64_t bits = expr->bits;
        if (is_bare_literal(expr)) {
            expr->bits = convert_constant(from->scalar, to->scalar, bits);
            expr->type = to;
            return expr;
        }
        if (expr->kind == EXPR_CONSTANT ||
            (scalar_is_minimum(to->scalar) && from->kind == TYPE_SCALAR &&
             evaluate(p, expr, 0, &bits)))
            return make_constant(p, to, convert_constant(from->scalar, to->scalar, bits),
                                 expr->loc);
    }
    if (is_derived_from(p, from, to))
        return base_expr(p, expr, to);
    const Type *element = type_innermost(to);
    if (expr->kind == EXPR_CONSTANT && type_is_numeric(to) && scalar_is_minimum(to->scalar))
        expr = make_cast(p, expr, type_scalar(p->types, to->scalar));
    else if (type_is_literal(from) && type_is_numeric(element))
        expr = settle_literal(p, expr, element->scalar);
    else if (type_is_literal(from) && expr->kind != EXPR_CONSTANT)
        expr = settle_naturally(p, expr);
    if (type_same(expr->type, to))
        return expr;
    Expr *cast = cast_node(p, expr, to);
    if (type_is_unsized(from)) // which has no value, so its first elements are read in place
        cast->flags |= EXPR_IS_PLACE | EXPR_IS_READ_ONLY;
    return cast;
}

static void warn_of_loss(Parser *p, const Expr *expr, const Type *to) {
    const Type *from = expr->type;
    if (!type_is_numeric(from) || !type_is_numeric(to))
        return;
    if (type_lane_count(to) < type_lane_count(from))
        job_warning(p->job, WARNING_CONVERSION, expr->loc, "'%s' is implicitly truncated to '%s'",
                    type_name(p->types, from), type_name(p->types, to));
    bool is_real = scalar_is_float(from->scalar);
    if (expr->kind == EXPR_CONSTANT) {
        if (!is_real || !scalar_is_integer(to->scalar))
            return;
        IrScalar scalar = scalar_to_ir(from->scalar);
        uint64_t whole =
            ir_convert_scalar(IR_I64, scalar, ir_convert_scalar(scalar, IR_I64, expr->bits));
        unsigned width = ir_scalar_bits(scalar);
        if (float_from_bits(whole, width) != float_from_bits(expr->bits, width))
            job_warning(p->job, WARNING_LITERAL_CONVERSION, expr->loc,
                        "converting this constant to '%s' changes its value",
                        type_name(p->types, to));
    } else if (is_real == scalar_is_float(to->scalar) && to->scalar != SCALAR_BOOL &&
               scalar_rank(to->scalar) + 1 < scalar_rank(from->scalar)) {
        job_warning(p->job, WARNING_CONVERSION, expr->loc,
                    "converting '%s' to the narrower '%s' may lose data", type_name(p->types, from),
                    type_name(p->types, to));
    }
}

Expr *convert(Parser *p, Expr *expr, const Type *to) {
    if (type_same(expr->type, to))
        return expr;
    if (is_poison(expr) || type_is_unknown(to))
        return &p->poison;
    if (conversion_cost(p, expr->type, to) == NO_CONVERSION)
        return REFUSE_EXPR(p, expr->loc, "cannot implicitly convert '%s' to '%s'",
                           type_name(p->types, expr->type), type_name(p->types, to));
    if (!(p->job->disabled_warnings >> WARNING_CONVERSION & 1) || expr->kind == EXPR_CONSTANT)
        warn_of_loss(p, expr, to);
    return make_cast(p, expr, to);
}

static bool can_cast(Parser *p, const Type *from, const Type *to) {
    if (to->kind == TYPE_VOID || conversion_cost(p, from, to) != NO_CONVERSION)
        return true;
    if (type_is_numeric(from) && type_is_numeric(to))
        return shape_converts(from, to);
    if (type_is_object(from, OBJECT_BUFFER_POINTER) && !is_aggregate(to))
        return to->kind == TYPE_SCALAR && !scalar_is_float(to->scalar);
    if (type_is_object(to, OBJECT_BUFFER_POINTER))
        return from->kind == TYPE_SCALAR && scalar_is_integer(from->scalar);
    if (!(is_aggregate(from) || type_is_numeric(from) || from->kind == TYPE_OBJECT) ||
        !(is_aggregate(to) || type_is_numeric(to) || to->kind == TYPE_OBJECT))
        return false;
    if (type_is_numeric(from) && type_lane_count(from) == 1)
        return is_aggregate(to);
    uint64_t count = type_component_count(to);
    if (count > type_component_count(from))
        return casts_by_words(from, to);
    for (uint64_t i = 0; i < count && (type_holds_objects(from) || type_holds_objects(to)); i++)
        if (conversion_cost(p, component_type(p, from, i), component_type(p, to, i)) ==
            NO_CONVERSION)
            return false;
    return true;
}

static bool is_start_of_struct(const Record *whole, const Record *part) {
    uint32_t count = part->fields.count;
    bool holds = count <= whole->fields.count && whole->base == NULL && part->base == NULL &&
                 !whole->holds_bit_fields && !part->holds_bit_fields;
    for (uint32_t i = 0; i < count && holds; i++) {
        const Type *from = whole->fields.items[i]->type, *to = part->fields.items[i]->type;
        holds = type_same(from, to) ||
                (i + 1 == count && from->kind != TYPE_MATRIX && is_start_of(from, to));
    }
    return holds;
}

bool is_start_of(const Type *whole, const Type *part) {
    if (whole->kind == TYPE_STRUCT && part->kind == TYPE_STRUCT)
        return is_start_of_struct(whole->record, part->record);
    if (whole->kind == TYPE_ARRAY && part->kind == TYPE_ARRAY)
        return type_same(whole->element, part->element) && part->count < whole->count;
    return type_is_numeric(whole) && type_is_numeric(part) && whole->scalar == part->scalar &&
           type_lane_count(part) <= type_lane_count(whole);
}

static bool is_plain_data(const Type *type) {
    return !type_holds_objects(type) && !type_holds_bit_fields(type);
}

// Whether a cast of a place is a place too.
static bool keeps_place(const Type *from, const Type *to) {
    bool flattens = (is_aggregate(from) || is_aggregate(to)) && to->kind != TYPE_VOID &&
                    type_component_count(to) <= type_component_count(from);
    return is_start_of(from, to) || (flattens && is_plain_data(from) && is_plain_data(to));
}

Expr *check_cast(Parser *p, Expr *expr, const Type *to, SourceLoc loc) {
    if (is_poison(expr) || type_is_unknown(to))
        return &p->poison;
    if (to->kind != TYPE_VOID && !require_complete(p, to, loc))
        return &p->poison;
    if (!require_small_enough(p, to, loc))
        return &p->poison;
    if (!type_is_block(to))
        expr = open_block_contents(p, expr);
    if (!can_cast(p, expr->type, to) || type_is_unsized(to))
        return REFUSE_EXPR(p, loc, "cannot convert '%s' to '%s'", type_name(p->types, expr->type),
                           type_name(p->types, to));
    if (p->at.is_unevaluated && (expr->flags & EXPR_IS_PLACE))
        return cast_node(p, expr, to); // which is a value, even if it changes nothing
    Expr *cast = make_cast(p, expr, to);
    if (cast->kind == EXPR_CAST && cast->left == expr && keeps_place(expr->type, to))
        cast->flags = expr->flags;
    return cast;
}
