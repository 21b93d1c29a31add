// Places: variables, fields, swizzles and subscripts.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"

static uint8_t const_flag(const Type *type) {
    return type_qualifiers(type) & QUALIFIER_CONST ? EXPR_IS_READ_ONLY : 0;
}

static Expr *plain_variable_expr(Parser *p, Variable *variable, SourceLoc loc) {
    Expr *expr = new_expr(p, EXPR_VARIABLE, variable->type, loc);
    expr->variable = variable;
    expr->flags = EXPR_IS_PLACE | const_flag(variable->type);
    return expr;
}

// Of one that outlives a call, or of a string.
static Expr *lasting_variable_expr(Parser *p, Variable *variable, SourceLoc loc) {
    const Expr *value = variable->initialiser;
    if (variable->storage == STORAGE_STATIC && value != NULL && value->kind == EXPR_CONSTANT &&
        const_flag(variable->type) && variable->attributes == NULL && !p->at.is_unevaluated)
        return make_constant(p, variable->type->canonical, value->bits, loc);
    Expr *expr = plain_variable_expr(p, variable, loc);
    // Old shaders, under -Gec, change a copy of a uniform.
    bool is_fixed = variable->storage == STORAGE_UNIFORM
                        ? !p->dialect.backward_compatible
                        : variable->storage == STORAGE_EXTERNAL &&
                              !find_attribute(variable->attributes, ATTRIBUTE_EXT_STORAGE_CLASS);
    if (is_fixed || (variable->type->kind == TYPE_STRING && p->dialect.traits.has_constant_strings))
        expr->flags |= EXPR_IS_READ_ONLY;
    bool is_own_global =
        variable->storage == STORAGE_STATIC || variable->storage == STORAGE_GROUPSHARED;
    if (is_own_global && p->at.function != NULL && !(expr->flags & EXPR_IS_READ_ONLY))
        vec_push(p->arena, &p->at.function->globals, variable);
    if (variable->storage == STORAGE_GROUPSHARED || is_set_by_application(variable))
        expr->flags |= EXPR_IS_COSTLY;
    return expr;
}

Expr *variable_expr(Parser *p, Variable *variable, SourceLoc loc) {
    SIGHT(p->job, VARIABLE, loc, variable->name, variable);
    if (variable->is_being_deduced)
        error_at(p, loc, "'%s' is 'auto', so its own initialiser cannot use it",
                 spelling(p, variable->name));
    if (type_is_unknown(variable->type))
        return &p->poison;
    if (!is_automatic(variable) || variable->type->kind == TYPE_STRING)
        return lasting_variable_expr(p, variable, loc);
    return plain_variable_expr(p, variable, loc);
}

Expr *this_expr(Parser *p, SourceLoc loc) {
    const Function *function = p->at.function;
    if (function == NULL || function->owner == NULL || (function->modifiers & MODIFIER_STATIC))
        return REFUSE_EXPR(p, loc,
                           "there is no object here: this is not a method, or it is a static one");
    Expr *expr = new_expr(p, EXPR_THIS, function->owner->type, loc);
    expr->flags = EXPR_IS_PLACE | (function->is_const ? EXPR_IS_READ_ONLY : 0);
    return expr;
}

static Expr *part_of(Parser *p, ExprKind kind, Expr *whole, const Type *type, SourceLoc loc) {
    Expr *expr = new_expr(p, kind, type, loc);
    expr->left = whole;
    expr->flags = whole->flags | const_flag(type);
    return expr;
}

Expr *contents_expr(Parser *p, Expr *holder) {
    if (!require_complete(p, holder->type->element, holder->loc))
        return &p->poison;
    Expr *expr = new_expr(p, EXPR_CONTENTS, holder->type->element, holder->loc);
    expr->left = holder;
    expr->flags = EXPR_IS_PLACE | EXPR_IS_COSTLY | (holder->flags & EXPR_HAS_EFFECTS) |
                  (type_is_block(holder->type) ? EXPR_IS_READ_ONLY : 0);
    return expr;
}

Expr *open_block_contents(Parser *p, Expr *expr) {
    return type_is_block(expr->type) ? contents_expr(p, expr) : expr;
}

Expr *base_expr(Parser *p, Expr *derived, const Type *base) {
    while (!type_same(derived->type, base))
        derived = part_of(p, EXPR_BASE, derived, derived->type->record->base, derived->loc);
    return derived;
}

static Expr *field_expr(Parser *p, Expr *object, Variable *field, SourceLoc loc) {
    if (type_is_unknown(field->type))
        return &p->poison;
    Expr *expr = part_of(p, EXPR_FIELD, object, field->type, loc);
    expr->field = field;
    return expr;
}

// The part of the object that has the given struct's fields, or null.
static Expr *find_part(Parser *p, Expr *object, const Record *wanted) {
    const Record *record = object->type->record;
    if (record == wanted)
        return object;
    for (uint32_t i = 0; i < record->fields.count && record->scope->usings.count > 0; i++) {
        Variable *field = record->fields.items[i];
        Expr *part = field->name == 0 && field->bit_width == 0
                         ? find_part(p, field_expr(p, object, field, object->loc), wanted)
                         : NULL;
        if (part != NULL)
            return part;
    }
    return record->base != NULL ? find_part(p, base_expr(p, object, record->base), wanted) : NULL;
}

Expr *field_in_scope(Parser *p, Expr *object, const Decl *field, SourceLoc loc) {
    if (is_poison(object))
        return &p->poison;
    Expr *part = find_part(p, object, field->variable->owner);
    if (part != NULL)
        return field_expr(p, part, field->variable, loc);
    return REFUSE_EXPR(p, loc, "'%s' is not a field of '%s'", spelling(p, field->name),
                       type_name(p->types, object->type));
}

// Reads `xyzw` or `rgba`, and returns how many lanes it names; 0 if it is no swizzle of the type.
static unsigned read_vector_swizzle(const char *text, const Type *type, uint8_t *lanes) {
    enum { XYZW = 1 * MAX_SWIZZLE, RGBA = 2 * MAX_SWIZZLE };
    static const uint8_t letters[UINT8_MAX + 1] = {
        ['x'] = XYZW, ['y'] = XYZW + 1, ['z'] = XYZW + 2, ['w'] = XYZW + 3,
        ['r'] = RGBA, ['g'] = RGBA + 1, ['b'] = RGBA + 2, ['a'] = RGBA + 3,
    };
    unsigned set = letters[(uint8_t)text[0]] < RGBA ? XYZW : RGBA, count = 0;
    for (; text[count] != '\0'; count++) {
        unsigned lane = letters[(uint8_t)text[count]] - set;
        if (count == MAX_SWIZZLE || lane >= type->columns)
            return 0;
        lanes[count] = (uint8_t)lane;
    }
    return count;
}

// Likewise `_m00_m11`, which counts from 0, and `_11_22`, which counts from 1.
static unsigned read_matrix_swizzle(const char *text, const Type *type, uint8_t *lanes) {
    const char *prefix = text[0] == '_' && text[1] == 'm' ? "_m" : "_";
    char first = prefix[1] == 'm' ? '0' : '1';
    unsigned count = 0;
    for (Str rest = str_of(text); rest.length > 0; rest = (Str){rest.data + 2, rest.length - 2}) {
        if (count == MAX_SWIZZLE || !str_take_prefix(&rest, prefix) || rest.length < 2)
            return 0;
        unsigned row = (unsigned)(rest.data[0] - first), column = (unsigned)(rest.data[1] - first);
        if (row >= type->rows || column >= type->columns)
            return 0;
        lanes[count++] = (uint8_t)(row * type->columns + column);
    }
    return count;
}

Expr *check_builtin_member(Parser *p, Expr *object, Atom name, SourceLoc loc) {
    const Type *type = object->type;
    const char *text = spelling(p, name);
    if (is_poison(object) || name == 0)
        return &p->poison;
    bool has_length = type_is_patch(type) || (type->kind == TYPE_ARRAY && !is_since(p, 2017));
    if (has_length && strcmp(text, "Length") == 0)
        return make_integer(p, SCALAR_UINT, type->count, loc);

    if (type_is_long_vector(type))
        return REFUSE_EXPR(p, loc, "'%s' has more than four components, so it has no swizzles",
                           type_name(p->types, type));
    uint8_t lanes[MAX_SWIZZLE] = {0};
    unsigned count = !type_is_numeric(type)      ? 0
                     : type->kind == TYPE_MATRIX ? read_matrix_swizzle(text, type, lanes)
                                                 : read_vector_swizzle(text, type, lanes);
    if (count == 0)
        return REFUSE_EXPR(p, loc, "'%s' has no member '%s'", type_name(p->types, type), text);
    Expr *expr = part_of(p, EXPR_SWIZZLE, object, type_lanes(p->types, type->scalar, count), loc);
    memcpy(expr->lanes, lanes, sizeof lanes);
    // One that names a lane twice cannot be assigned.
    for (unsigned i = 0, seen = 0; i < count; i++) {
        if (seen >> lanes[i] & 1)
            expr->flags &= (uint8_t)~EXPR_IS_PLACE;
        seen |= 1U << lanes[i];
    }
    return expr;
}

static Expr *check_index(Parser *p, Expr *index) {
    const Type *type = index->type;
    bool is_signed = type_is_numeric(type) && ir_scalar_is_signed(scalar_to_ir(type->scalar));
    const Type *wanted = type_scalar(p->types, is_signed ? SCALAR_INT : SCALAR_UINT);
    if (type_is_numeric(type) && type_lane_count(type) == 1)
        return make_cast(p, index, wanted);
    return convert(p, index, wanted);
}

static Expr *make_subscript(Parser *p, Expr *base, Expr *index, const Type *type, SourceLoc loc) {
    if (is_poison(index))
        return &p->poison;
    Expr *expr = part_of(p, EXPR_INDEX, base, type, loc);
    expr->right = index;
    expr->flags |= index->flags & EXPR_INHERITED_FLAGS;
    if (index->kind != EXPR_CONSTANT)
        expr->flags |= EXPR_IS_COSTLY;
    return expr;
}

static Expr *subscript_resource(Parser *p, Expr *base, Expr *index, SourceLoc loc) {
    const Object *object = base->type->object;
    if (object->kind == OBJECT_TEXTURE) {
        unsigned lanes = texture_axes(object) + ((object->flags & IR_RESOURCE_ARRAYED) != 0);
        const Type *position = type_lanes(p->types, SCALAR_UINT, lanes);
        bool is_signed = type_is_numeric(index->type) && index->type->scalar == SCALAR_INT;
        index = convert(p, index, is_signed ? type_lanes(p->types, SCALAR_INT, lanes) : position);
    } else {
        index = check_index(p, index);
    }
    Expr *expr = make_subscript(p, base, index, base->type->element, loc);
    if (!is_poison(expr))
        expr->flags = EXPR_IS_PLACE | EXPR_IS_COSTLY | (expr->flags & EXPR_HAS_EFFECTS) |
                      (object->flags & IR_RESOURCE_WRITABLE ? 0 : EXPR_IS_READ_ONLY);
    return expr;
}

static Expr *subscript_heap(Parser *p, Expr *heap, Expr *index, SourceLoc loc) {
    if (p->dialect.shader_model < 66)
        error_at(p, heap->loc, "descriptor heaps need shader model 6.6");
    Type element = {.kind = TYPE_OBJECT, .object = object_of_kind(OBJECT_HEAP_ELEMENT)};
    element.count = heap->type->object->dimension;
    return make_subscript(p, heap, check_index(p, index), type_intern(p->types, element), loc);
}

static bool has_elements(const Type *type) {
    if (!type_is_object(type, OBJECT_TEXTURE))
        return type_is_object(type, OBJECT_STRUCTURED_BUFFER);
    return type->object->dimension != IR_DIMENSION_CUBE &&
           type->object->dimension != IR_DIMENSION_SUBPASS &&
           !(type->object->flags & IR_RESOURCE_FEEDBACK);
}

Expr *check_subscript(Parser *p, Expr *base, Expr *index, SourceLoc loc) {
    if (base->kind == EXPR_STRING)
        base = string_characters(p, base);
    const Type *type = base->type;
    if (is_poison(base) || is_poison(index))
        return &p->poison;
    if (type->kind == TYPE_ARRAY || type_is_patch(type)) {
        Expr *element = make_subscript(p, base, check_index(p, index), type->element, loc);
        if (type_is_patch(type) && !is_poison(element))
            element->flags |= EXPR_IS_READ_ONLY;
        return element;
    }
    if (type->kind == TYPE_VECTOR)
        return make_subscript(p, base, check_index(p, index), type_scalar(p->types, type->scalar),
                              loc);
    if (type->kind == TYPE_MATRIX)
        return make_subscript(p, base, check_index(p, index),
                              type_vector(p->types, type->scalar, type->columns), loc);
    if (has_elements(type))
        return subscript_resource(p, base, index, loc);
    if (type_is_object(type, OBJECT_HEAP))
        return subscript_heap(p, base, index, loc);
    Exprs arguments = {arena_copy(p->arena, &index, sizeof(Expr *)), 1, 1};
    Expr *call = check_operator_call(p, "[]", base, arguments, loc);
    if (call == NULL)
        error_at(p, loc, "'%s' cannot be indexed", type_name(p->types, type));
    return call != NULL ? call : &p->poison;
}
