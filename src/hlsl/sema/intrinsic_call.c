// Matching a call against the patterns of an intrinsic's rows.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"
#include "hlsl/sema/values.h"

typedef enum Shape {
    SHAPE_1 = 1, // these four are their own numbers of lanes
    SHAPE_2,
    SHAPE_3,
    SHAPE_4,
    SHAPE_3X4,
    SHAPE_4X3,
    SHAPE_GENERIC,
    SHAPE_LANES,
    SHAPE_AXES,               // of one layer of the texture
    SHAPE_LOCATION,           // those and the layer
    SHAPE_LOCATION_AND_LEVEL, // those and the mip level
    SHAPE_SPECIAL,
} Shape;

enum { SCALAR_GENERIC = SCALAR_COUNT, SCALAR_TEXEL };
typedef enum Direction { DIRECTION_IN, DIRECTION_OUT, DIRECTION_INOUT, DIRECTION_PLACE } Direction;

static const struct {
    uint8_t shape, element, direction;
} patterns[] = {
    {SHAPE_SPECIAL, SCALAR_GENERIC, DIRECTION_IN},
#define PATTERN(id, shape, element, direction) \
    {SHAPE_##shape, SCALAR_##element, DIRECTION_##direction},
#include "hlsl/sema/patterns.def"
#undef PATTERN
};

// What is known while one row is tried.
typedef struct Attempt {
    const Name *name;
    const Type *object; // null for a function
    Exprs arguments;
    const Type *shape; // of the GENERIC patterns
    Scalar scalar;     // likewise
    const Type *type_argument;
    bool may_fold;
} Attempt;

bool pattern_is_place(Pattern pattern) {
    return patterns[pattern].direction != DIRECTION_IN;
}

const Intrinsic *find_intrinsic(const Intrinsic *table, const char *name) {
    for (; table->name != NULL; table++)
        if (table->name[0] == name[0] && strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

// The next overload, or null.
static const Intrinsic *next_row(const Intrinsic *row) {
    return row[1].name != NULL && strcmp(row[1].name, row->name) == 0 ? row + 1 : NULL;
}

static uint32_t texture_receivers(const Object *texture) {
    unsigned flags = texture->flags, dimension = texture->dimension;
    if (dimension == IR_DIMENSION_SUBPASS)
        return flags & IR_RESOURCE_MULTISAMPLED ? ON_SUBPASS_MS : ON_SUBPASS;
    if (flags & IR_RESOURCE_FEEDBACK)
        return ON_SIZED | ON_FEEDBACK;
    if (flags & IR_RESOURCE_MULTISAMPLED)
        return ON_SIZED | ON_MULTISAMPLED |
               (flags & IR_RESOURCE_WRITABLE ? ON_WRITABLE_SAMPLES : ON_READ_ONLY_SAMPLES);
    if ((flags & IR_RESOURCE_WRITABLE) || dimension == IR_DIMENSION_BUFFER)
        return ON_SIZED | ON_FLAT_TEXELS;
    return ON_SIZED | ON_SAMPLED | (dimension != IR_DIMENSION_3D ? ON_COMPARABLE : 0) |
           (dimension != IR_DIMENSION_CUBE ? ON_MIPPED : 0) |
           (dimension == IR_DIMENSION_2D || dimension == IR_DIMENSION_CUBE ? ON_GATHERABLE : 0);
}

static uint32_t receivers_of(const Object *object) {
    bool is_writable = object->flags & IR_RESOURCE_WRITABLE;
    switch ((ObjectKind)object->kind) {
    case OBJECT_TEXTURE:
        return texture_receivers(object);
    case OBJECT_STRUCTURED_BUFFER:
        return ON_SIZED | ON_STRUCTURED | (is_writable ? ON_COUNTED : 0);
    case OBJECT_APPEND_BUFFER:
        return ON_SIZED | ON_APPEND;
    case OBJECT_CONSUME_BUFFER:
        return ON_SIZED | ON_CONSUME;
    case OBJECT_RAW_BUFFER:
        return ON_SIZED | ON_RAW | (is_writable ? ON_WRITABLE_RAW : 0);
    case OBJECT_STREAM:
        return ON_STREAM;
    case OBJECT_RAY_QUERY:
        return ON_RAY_QUERY;
    case OBJECT_HIT:
        return ON_HIT;
    case OBJECT_BUFFER_POINTER:
        return ON_POINTER;
    default:
        return 0;
    }
}

// GetDimensions gives the sizes, then any sample count; or takes a level and adds the level count.
static bool list_dimension_patterns(const Object *object, uint32_t count, uint8_t *list) {
    uint32_t outputs = object->kind == OBJECT_RAW_BUFFER ? 1 : 2;
    bool has_levels = false;
    if (object->kind == OBJECT_TEXTURE) {
        outputs = object->dimension == IR_DIMENSION_CUBE ? 2 : texture_axes(object);
        outputs += (object->flags & IR_RESOURCE_ARRAYED) != 0;
        outputs += (object->flags & IR_RESOURCE_MULTISAMPLED) != 0;
        has_levels = (receivers_of(object) & (ON_SAMPLED | ON_FEEDBACK)) && count == outputs + 2;
    }
    if (count != outputs && !has_levels)
        return false;
    memset(list, PATTERN_DIMENSION, count);
    if (has_levels)
        list[0] = PATTERN_UINT;
    return true;
}

static bool is_left_out(Pattern pattern, const Type *object) {
    if (object == NULL || object->object->kind != OBJECT_TEXTURE)
        return false;
    if (pattern == PATTERN_OFFSET)
        return object->object->dimension == IR_DIMENSION_CUBE;
    return (object->object->flags & IR_RESOURCE_COMBINED) &&
           (pattern == PATTERN_SAMPLER || pattern == PATTERN_COMPARISON_SAMPLER ||
            pattern == PATTERN_ANY_SAMPLER);
}

// The pattern of each argument; false if their number is wrong.
static bool list_patterns(const Intrinsic *row, const Attempt *attempt, uint8_t *list) {
    uint32_t count = attempt->arguments.count, listed = 0;
    if (row->handler == HANDLER_DIMENSIONS)
        return list_dimension_patterns(attempt->object->object, count, list);
    bool may_stop = false;
    for (size_t i = 0; i < MAX_INTRINSIC_PARAMETERS && row->parameters[i] != PATTERN_NONE; i++) {
        Pattern pattern = (Pattern)row->parameters[i];
        if (pattern == PATTERN_MORE) {
            memset(list + listed, PATTERN_ANY, MAX_INTRINSIC_ARGUMENTS - listed);
            return count <= MAX_INTRINSIC_ARGUMENTS;
        }
        may_stop |= pattern == PATTERN_OPTIONAL;
        if (pattern == PATTERN_OPTIONAL || is_left_out(pattern, attempt->object))
            continue;
        if (listed == count)
            return may_stop;
        list[listed++] = (uint8_t)pattern;
    }
    return listed == count;
}

// The scalar of the class that an argument's is converted to; SCALAR_COUNT if there is none.
static Scalar scalar_in_class(Scalar scalar, ElementClass class) {
    bool is_float = scalar_is_float(scalar);
    switch (class) {
    case CLASS_ANY:
        return scalar;
    case CLASS_NUMBER:
        return scalar == SCALAR_BOOL ? SCALAR_FLOAT : scalar;
    case CLASS_FLOAT:
    case CLASS_WIDE_FLOAT:
        if (scalar == SCALAR_LITERAL_INT)
            return SCALAR_LITERAL_FLOAT;
        return is_float && (scalar != SCALAR_DOUBLE || class != CLASS_FLOAT) ? scalar
                                                                             : SCALAR_FLOAT;
    case CLASS_INTEGER:
        return scalar_is_integer(scalar) && !scalar_is_minimum(scalar) ? scalar : SCALAR_INT;
    case CLASS_DOUBLE:
        return SCALAR_DOUBLE;
    case CLASS_ONLY_INTEGER:
        return is_float ? SCALAR_COUNT : scalar == SCALAR_BOOL ? SCALAR_UINT : scalar;
    case CLASS_ONLY_FLOAT:
        return is_float && scalar != SCALAR_DOUBLE ? scalar : SCALAR_COUNT;
    case CLASS_BITS_16:
        if (scalar_is_literal(scalar))
            return is_float ? SCALAR_FLOAT16 : SCALAR_UINT16;
        return scalar_bytes(scalar) == 2 ? scalar : SCALAR_COUNT;
    case CLASS_BITS_32:
        if (scalar == SCALAR_DOUBLE || (scalar_bytes(scalar) == 2 && !is_float))
            return SCALAR_COUNT;
        return is_float ? SCALAR_FLOAT : scalar == SCALAR_INT ? SCALAR_INT : SCALAR_UINT;
    }
    return SCALAR_COUNT;
}

static bool has_pattern(const Intrinsic *row, Pattern pattern) {
    bool has = false;
    for (size_t i = 0; i < MAX_INTRINSIC_PARAMETERS; i++)
        has |= row->parameters[i] == pattern;
    return has;
}

// The sign is the top bit of either kind of literal.
static bool is_negative_literal(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && type_is_literal(expr->type) && (int64_t)expr->bits < 0;
}

// As in dxc, a comparison is signed unless the value is an unsigned word of the operation's width,
// or for 32 bits a literal that is not negative.
static Scalar raw_atomic_scalar(const Intrinsic *row, const Expr *value) {
    bool is_wide = has_pattern(row, PATTERN_UINT64_ORIGINAL);
    Scalar word = is_wide ? SCALAR_INT64 : SCALAR_INT, given = value->type->scalar;
    bool compares = row->imm == IR_COMBINE_MIN || row->imm == IR_COMBINE_MAX;
    bool is_unsigned = given == scalar_as_unsigned(word) ||
                       (given == SCALAR_LITERAL_INT && !is_wide && !is_negative_literal(value)) ||
                       (scalar_is_float(given) && !compares);
    return is_unsigned ? scalar_as_unsigned(word) : word;
}

// An operator repeats a `float1` or a `float1x1`, but dxc's intrinsics cut the others down to it.
static const Type *narrower_shape(Parser *p, const Type *a, const Type *b) {
    if (a->kind == b->kind && (type_lane_count(a) == 1 || type_lane_count(b) == 1))
        return type_lane_count(a) == 1 ? a : b;
    return common_shape(p, a, b);
}

static bool deduce_generics(Parser *p, const Intrinsic *row, const uint8_t *list,
                            Attempt *attempt) {
    Scalar scalar = SCALAR_COUNT, output_scalar = SCALAR_FLOAT;
    for (uint32_t i = 0; i < attempt->arguments.count; i++) {
        const Type *type = attempt->arguments.items[i]->type;
        Shape shape = (Shape)patterns[list[i]].shape;
        if (shape == SHAPE_SPECIAL)
            continue;
        if (!type_is_numeric(type))
            return false;
        if (shape == SHAPE_LANES && type->kind == TYPE_MATRIX) {
            if (type_lane_count(type) > MAX_SHORT_LANES)
                return false;
            type = type_vector(p->types, type->scalar, type_lane_count(type));
        }
        if (shape == SHAPE_GENERIC || shape == SHAPE_LANES) {
            attempt->shape = attempt->shape ? narrower_shape(p, attempt->shape, type) : type;
            if (attempt->shape == NULL)
                return false;
        }
        if (patterns[list[i]].element != SCALAR_GENERIC)
            continue;
        if (patterns[list[i]].direction == DIRECTION_OUT)
            output_scalar = type->scalar;
        else if (list[0] != PATTERN_DESTINATION || i == 0)
            scalar = scalar == SCALAR_COUNT ? type->scalar : common_scalar(scalar, type->scalar);
    }
    attempt->scalar = scalar_in_class(scalar != SCALAR_COUNT ? scalar : output_scalar,
                                      (ElementClass)row->elements);
    if (row->handler == HANDLER_RAW_ATOMIC)
        attempt->scalar = raw_atomic_scalar(row, attempt->arguments.items[1]);
    return attempt->scalar != SCALAR_COUNT;
}

static const Type *numeric_pattern_type(Parser *p, Pattern pattern, const Attempt *attempt) {
    Scalar scalar = (Scalar)patterns[pattern].element;
    if ((int)scalar == SCALAR_GENERIC)
        scalar = attempt->scalar;
    else if ((int)scalar == SCALAR_TEXEL)
        scalar = attempt->object->element->scalar;
    else if (scalar == SCALAR_FLOAT16 && !p->dialect.native_16_bit)
        scalar = SCALAR_HALF;
    Shape shape = (Shape)patterns[pattern].shape;
    if (shape <= SHAPE_4)
        return type_lanes(p->types, scalar, shape);
    if (shape == SHAPE_3X4 || shape == SHAPE_4X3)
        return type_numeric(p->types, TYPE_MATRIX, scalar, shape == SHAPE_3X4 ? 3 : 4,
                            shape == SHAPE_3X4 ? 4 : 3);
    if (shape == SHAPE_GENERIC || shape == SHAPE_LANES)
        return type_with_scalar(p->types, attempt->shape, scalar);
    const Object *texture = attempt->object->object;
    unsigned lanes = texture_axes(texture) + (shape == SHAPE_LOCATION_AND_LEVEL);
    return type_lanes(p->types, scalar,
                      lanes + (shape != SHAPE_AXES && (texture->flags & IR_RESOURCE_ARRAYED)));
}

static const Type *object_type(Parser *p, const char *name) {
    return make_object_type(p, find_object(str_of(name), false), (TemplateArguments){0}, 0);
}

// The type that an argument must convert to, or null if it cannot match.
static const Type *pattern_type(Parser *p, Pattern pattern, const Attempt *attempt,
                                const Expr *argument) {
    const Type *own = argument != NULL ? argument->type : p->types->void_type;
    if (type_is_literal(own))
        own = type_with_scalar(p->types, own, natural_scalar(argument));
    switch (pattern) {
    case PATTERN_NONE:
        return p->types->void_type;
    case PATTERN_ANY_SAMPLER:
        return type_is_object(own, OBJECT_SAMPLER) ? own : object_type(p, "SamplerState");
    case PATTERN_SAMPLER:
        return object_type(p, "SamplerState");
    case PATTERN_COMPARISON_SAMPLER:
        return object_type(p, "SamplerComparisonState");
    case PATTERN_SCENE:
        return object_type(p, "RaytracingAccelerationStructure");
    case PATTERN_RAY:
        return builtin_type(p, "RayDesc");
    case PATTERN_TEXTURE:
        return type_is_object(own, OBJECT_TEXTURE) ? own : NULL;
    case PATTERN_ELEMENT:
        return attempt->object->element;
    case PATTERN_TYPE_ARGUMENT:
        if (attempt->type_argument != NULL)
            return attempt->type_argument;
        own = type_is_block(own) ? own->element : own;
        return argument != NULL ? own : type_scalar(p->types, SCALAR_UINT);
    case PATTERN_STRING:
        return p->types->string;
    case PATTERN_PAYLOAD:
    case PATTERN_ATTRIBUTES:
    case PATTERN_ATTRIBUTES_OUT:
    case PATTERN_MESH_PAYLOAD:
        own = type_is_block(own) ? own->element : own;
        return own->kind == TYPE_STRUCT && !type_holds_resources(own) && !type_private_part(own)
                   ? own
                   : NULL;
    case PATTERN_HIT_OBJECT:
        return object_type(p, "dx::HitObject");
    case PATTERN_RAY_QUERY:
        return type_is_object(own, OBJECT_RAY_QUERY) ? own : NULL;
    case PATTERN_ANY:
        return own->kind != TYPE_VOID ? own : NULL;
    default:
        return numeric_pattern_type(p, pattern, attempt);
    }
}

// The inner dimensions of `mul` are cut to agree.
static bool shape_product(Parser *p, const Attempt *attempt, IntrinsicMatch *match) {
    const Type *a = attempt->arguments.items[0]->type, *b = attempt->arguments.items[1]->type;
    if (!type_is_numeric(a) || !type_is_numeric(b))
        return false;
    Scalar scalar = scalar_in_class(common_scalar(a->scalar, b->scalar), CLASS_NUMBER);
    if (scalar_is_literal(scalar))
        scalar = scalar == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT;
    a = type_with_scalar(p->types, a, scalar);
    b = type_with_scalar(p->types, b, scalar);
    match->result = a->kind == TYPE_SCALAR ? b : a;
    if (a->kind != TYPE_SCALAR && b->kind != TYPE_SCALAR) {
        bool a_is_matrix = a->kind == TYPE_MATRIX, b_is_matrix = b->kind == TYPE_MATRIX;
        unsigned inner = min_u32(a->columns, b_is_matrix ? b->rows : b->columns);
        a = type_numeric(p->types, a->kind, scalar, a->rows, inner);
        b = b_is_matrix ? type_numeric(p->types, TYPE_MATRIX, scalar, inner, b->columns)
                        : type_vector(p->types, scalar, inner);
        if (a_is_matrix && b_is_matrix)
            match->result = type_numeric(p->types, TYPE_MATRIX, scalar, a->rows, b->columns);
        else if (a_is_matrix || b_is_matrix)
            match->result = type_vector(p->types, scalar, a_is_matrix ? a->rows : b->columns);
        else
            match->result = type_scalar(p->types, scalar);
    }
    match->parameters[0] = a;
    match->parameters[1] = b;
    return true;
}

static bool adjust_shapes(Parser *p, const Attempt *attempt, IntrinsicMatch *match) {
    const Type *shape = attempt->shape;
    switch ((Handler)match->row->handler) {
    case HANDLER_MUL:
        return shape_product(p, attempt, match);
    case HANDLER_TRANSPOSE:
        if (type_is_long_vector(shape))
            return false;
        match->result =
            type_numeric(p->types, TYPE_MATRIX, attempt->scalar, shape->columns, shape->rows);
        return true;
    case HANDLER_DETERMINANT:
        return shape->rows == shape->columns;
    case HANDLER_ADD_UINT64:
        return shape->kind == TYPE_VECTOR && (shape->columns == 2 || shape->columns == 4);
    case HANDLER_PACK:
        return match->row->imm == PACK_TRUNCATE ||
               !scalar_is_unsigned(attempt->arguments.items[0]->type->scalar);
    case HANDLER_SELECT:
        match->result = match->parameters[1];
        return type_same(match->parameters[1], match->parameters[2]);
    case HANDLER_POINTER_CAST: {
        const Object *pointer = match->parameters[0]->object;
        if (attempt->type_argument == NULL || pointer == NULL ||
            pointer->kind != OBJECT_BUFFER_POINTER)
            return false;
        match->result = make_object_type(p, pointer, attempt->name->arguments, attempt->name->loc);
        return true;
    }
    default:
        return true;
    }
}

// With nothing but literals to go by, a call keeps their type only if it will be folded, or if
// settle_literal can see through it.
static Scalar settle_generic_scalar(const Parser *p, const Intrinsic *row, const Attempt *attempt) {
    bool will_fold = is_foldable(p, row) && row->result == PATTERN_T &&
                     row->elements != CLASS_INTEGER && row->elements != CLASS_ONLY_INTEGER;
    Scalar widest = SCALAR_INT;
    bool has_fraction = false;
    for (uint32_t i = 0; i < attempt->arguments.count; i++) {
        const Expr *argument = attempt->arguments.items[i];
        has_fraction |= argument->type->scalar == SCALAR_LITERAL_FLOAT;
        will_fold &= argument->kind == EXPR_CONSTANT;
        if (type_is_literal(argument->type))
            widest = common_scalar(widest, natural_scalar(argument));
    }
    // Integer literals alone make a function of floats a float's: floor(16777217) is 16777216.
    will_fold &= has_fraction || attempt->scalar != SCALAR_LITERAL_FLOAT;
    if ((will_fold && attempt->may_fold) || row->handler == HANDLER_SELECT)
        return attempt->scalar;
    return attempt->scalar == SCALAR_LITERAL_FLOAT ? SCALAR_FLOAT : widest;
}

static bool try_row(Parser *p, const Intrinsic *row, Attempt attempt, IntrinsicMatch *match) {
    *match = (IntrinsicMatch){.row = row};
    bool takes_type =
        row->result == PATTERN_TYPE_ARGUMENT || has_pattern(row, PATTERN_TYPE_ARGUMENT);
    if ((attempt.type_argument != NULL && !takes_type) ||
        !list_patterns(row, &attempt, match->patterns) ||
        !deduce_generics(p, row, match->patterns, &attempt))
        return false;
    if (scalar_is_literal(attempt.scalar))
        attempt.scalar = settle_generic_scalar(p, row, &attempt);
    for (uint32_t i = 0; i < attempt.arguments.count; i++) {
        match->parameters[i] =
            pattern_type(p, (Pattern)match->patterns[i], &attempt, attempt.arguments.items[i]);
        if (match->parameters[i] == NULL)
            return false;
    }
    match->result = pattern_type(p, (Pattern)row->result, &attempt, NULL);
    // A matrix is loaded in the order that it is stored in. For DXIL, lowering has dxc's own rule.
    if (p->dialect.traits.raw_buffers_have_majorness && row->handler == HANDLER_RAW_STORE)
        match->parameters[1] = with_packing(p, match->parameters[1]);
    if (p->dialect.traits.raw_buffers_have_majorness && row->handler == HANDLER_RAW_LOAD)
        match->result = with_packing(p, match->result);
    if (!adjust_shapes(p, &attempt, match))
        return false;
    for (uint32_t i = 0; i < attempt.arguments.count; i++) {
        const Type *argument = attempt.arguments.items[i]->type, *parameter = match->parameters[i];
        if (match->patterns[i] == PATTERN_DESTINATION && type_lane_count(argument) != 1)
            return false;
        uint64_t cost = pattern_is_place((Pattern)match->patterns[i])
                            ? conversion_cost(p, parameter, argument)
                            : conversion_cost(p, argument, parameter);
        if (cost == NO_CONVERSION && match->patterns[i] != PATTERN_MESH_PAYLOAD)
            return false;
    }
    return true;
}

// Whether the call's arguments, all literal constants, give a constant.
static bool folds(Parser *p, IntrinsicMatch *match, Exprs arguments) {
    Expr *operands[MAX_INTRINSIC_PARAMETERS];
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr *copy = make_constant(p, arguments.items[i]->type, arguments.items[i]->bits, 0);
        operands[i] = make_cast(p, copy, match->parameters[i]);
    }
    Call call = {.intrinsic = match->row, .arguments = operands, .count = arguments.count};
    Expr expr = {.kind = EXPR_INTRINSIC, .type = match->result, .call = &call};
    match->is_folded = evaluate(p, &expr, 0, &match->folded_bits);
    return match->is_folded;
}

bool match_intrinsic(Parser *p, const Intrinsic *first, const Name *name, const Expr *object,
                     Exprs arguments, IntrinsicMatch *match) {
    Attempt attempt = {.name = name, .arguments = arguments, .may_fold = true};
    attempt.object = object != NULL ? object->type : NULL;
    if (name->arguments.count > 0) {
        attempt.type_argument = name->arguments.items[0].type;
        if (name->arguments.items[0].is_value || (object != NULL && name->arguments.count > 1) ||
            type_holds_resources(attempt.type_argument) ||
            type_holds_hit_objects(attempt.type_argument) ||
            !require_complete(p, attempt.type_argument, name->loc) ||
            !require_small_enough(p, attempt.type_argument, name->loc))
            return false;
    }
    for (const Intrinsic *row = first; row != NULL; row = next_row(row)) {
        if (object != NULL && !(row->receivers & receivers_of(object->type->object)))
            continue;
        if (!try_row(p, row, attempt, match))
            continue;
        if (!type_is_literal(match->result) || row->handler == HANDLER_SELECT ||
            folds(p, match, arguments))
            return true;
        attempt.may_fold = false;
        return try_row(p, row, attempt, match);
    }
    return false;
}

static bool has_effects(const IntrinsicMatch *match) {
    const Intrinsic *row = match->row;
    return match->result->kind == TYPE_VOID || row->handler == HANDLER_COUNTER ||
           row->handler == HANDLER_CONSUME || row->handler == HANDLER_REPORT_HIT ||
           (row->receivers & (ON_SUBPASS | ON_SUBPASS_MS)) || // so that its stage is checked
           (row->op != IR_NOTHING &&
            (ir_op_effects((IrOp)row->op) & (IR_EFFECT_WRITES | IR_EFFECT_CONVERGENT)));
}

static void warn_of_wide_store(Parser *p, const Expr *value) {
    if (p->dialect.traits.dxc_stores_literals_too_wide && value->kind == EXPR_SWIZZLE &&
        type_is_literal(value->type))
        job_warning(p->job, WARNING_DXC_DIFFERENCE, value->loc,
                    "dxc differs here: its DXIL stores 8 bytes for each lane of a literal");
}

Expr *make_intrinsic_call(Parser *p, const IntrinsicMatch *match, Expr *object, Exprs arguments,
                          SourceLoc loc) {
    const Intrinsic *row = match->row;
    if (match->is_folded)
        return make_constant(p, match->result, match->folded_bits, loc);
    if (row->receivers == ON_POINTER)
        return contents_expr(p, object);
    if (row->receivers == ON_RAY_QUERY || row->op == IR_HIT_WITH_SHADER)
        mark_written(p, object);
    if (row->handler == HANDLER_REORDER && p->at.function != NULL)
        p->at.function->reorder_use = loc;
    if (row->handler == HANDLER_END_HIT && p->at.function != NULL)
        p->at.function->ends_hit = true;
    if (row->op == IR_INPUT_AT_VERTEX && p->at.function != NULL)
        p->at.function->reads_vertices = true;
    bool writes_argument = false;
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr **argument = &arguments.items[i];
        Direction direction = (Direction)patterns[match->patterns[i]].direction;
        writes_argument |= direction != DIRECTION_IN;
        if (match->patterns[i] == PATTERN_DESTINATION) {
            mark_atomic_target(*argument);
            p->has_atomics = true;
        }
        if (match->patterns[i] == PATTERN_MESH_PAYLOAD && (*argument)->kind == EXPR_VARIABLE) {
            (*argument)->variable->is_mesh_payload = true;
        }
        if (row->handler == HANDLER_RAW_STORE && i == 1)
            warn_of_wide_store(p, *argument);
        if (direction == DIRECTION_IN)
            *argument = convert(p, *argument, match->parameters[i]);
        else if (direction == DIRECTION_PLACE)
            *argument = open_block_contents(p, *argument);
        else
            *argument = check_output_argument(p, *argument);
    }
    Call call = {.intrinsic = row, .object = object, .arguments = arguments.items};
    call.count = arguments.count;
    call.type_argument = arguments.count > 1 ? match->parameters[1] : NULL;
    call.patterns = COPY_ARRAY(p->arena, match->patterns, arguments.count);
    Expr *expr = make_call(p, EXPR_INTRINSIC, match->result, call, loc);
    if (!is_poison(expr) && (writes_argument || has_effects(match)))
        expr->flags |= EXPR_HAS_EFFECTS;
    return expr;
}

Expr *check_method_call(Parser *p, const Name *name, Expr *object, Exprs arguments) {
    if (is_poison(object) || !arguments_are_known(name->arguments) || has_poison(arguments))
        return &p->poison;
    const char *word = spelling(p, name->atom);
    uint32_t receivers = object->type->kind == TYPE_OBJECT ? receivers_of(object->type->object) : 0;
    const Intrinsic *row = find_intrinsic(intrinsic_methods, word);
    while (row != NULL && !(row->receivers & receivers))
        row = find_intrinsic(row + 1, word);
    IntrinsicMatch match;
    if (row == NULL && receivers == ON_HIT &&
        (row = find_intrinsic(intrinsic_hit_functions, word)) != NULL &&
        match_intrinsic(p, row, name, NULL, arguments, &match))
        return make_sequence(p, object, make_intrinsic_call(p, &match, NULL, arguments, name->loc),
                             name->loc);
    if (row != NULL && match_intrinsic(p, row, name, object, arguments, &match))
        return make_intrinsic_call(p, &match, object, arguments, name->loc);
    if (row == NULL)
        error_at(p, name->loc, "'%s' has no method '%s'", type_name(p->types, object->type), word);
    else
        report_no_match(p, name, arguments);
    return &p->poison;
}

bool intrinsic_takes(const Intrinsic *row, const Type *object, uint32_t count, uint8_t *list) {
    Attempt attempt = {.object = object, .arguments.count = count};
    return (object == NULL || (row->receivers & receivers_of(object->object))) &&
           list_patterns(row, &attempt, list);
}
