// Initialiser lists and constructors. HLSL flattens both sides: braces mean nothing, and only the
// number of components has to agree.
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/packs.h"

static void parse_list_items(Parser *p);

static void parse_list_item(Parser *p) {
    if (peek(p) == TOKEN_LEFT_BRACE) {
        parse_list_items(p);
    } else {
        Expr *item = parse_assignment(p);
        vec_push(p->arena, &p->pending, item);
    }
}

// Pushes the items on `pending`.
static void parse_list_items(Parser *p) {
    job_descend(p->job, take(p)->loc);
    while (peek(p) != TOKEN_RIGHT_BRACE && !p->at.panicking) {
        if (!p->has_packs || !accept_expanded_items(p, parse_list_item))
            parse_list_item(p);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    expect(p, TOKEN_RIGHT_BRACE);
    job_ascend(p->job);
}

// The scalar for a literal item that fills the type from the given component on. One such as
// `1.5.xx` may fill an int and a float, and then neither may take away what the other needs.
static Scalar literal_item_scalar(Parser *p, const Expr *item, const Type *type, uint64_t first) {
    Scalar scalar = component_type(p, type, first)->scalar;
    bool is_mixed = false, has_double = scalar == SCALAR_DOUBLE;
    for (unsigned i = 1; i < type_lane_count(item->type); i++) {
        Scalar other = component_type(p, type, first + i)->scalar;
        is_mixed |= other != scalar;
        has_double |= other == SCALAR_DOUBLE;
    }
    if (!is_mixed)
        return scalar;
    if (has_double && item->type->scalar == SCALAR_LITERAL_FLOAT)
        return SCALAR_DOUBLE;
    return natural_scalar(item->kind == EXPR_SWIZZLE ? item->left : item);
}

// Most items are numbers that have their final type, in a list of numbers.
static bool needs_no_check(const Expr *item, const Type *type) {
    return type_is_numeric(item->type) && !type_is_literal(item->type) &&
           item->kind != EXPR_CONSTANT && type_is_numeric(type_innermost(type));
}

// Checks an item that fills the type from the given component on.
static Expr *check_item(Parser *p, Expr *item, const Type *type, uint64_t first) {
    if (needs_no_check(item, type))
        return item;
    const Type *target = component_type(p, type, first);
    bool is_literal = type_is_literal(item->type) && type_is_numeric(target);
    if (is_literal && type_lane_count(item->type) == 1)
        return settle_literal(p, item, target->scalar);
    if (item->kind == EXPR_CONSTANT && type_is_numeric(item->type) && type_is_numeric(target) &&
        scalar_is_minimum(target->scalar))
        return make_cast(p, item, target);
    if (is_literal)
        item = settle_literal(p, item, literal_item_scalar(p, item, type, first));
    if (item->type->kind == TYPE_OBJECT && target->kind == TYPE_OBJECT)
        return convert(p, item, target);
    bool has_objects = type_holds_objects(type) || type_holds_objects(item->type);
    for (uint64_t i = 0; has_objects && i < type_component_count(item->type); i++) {
        const Type *from = component_type(p, item->type, i),
                   *to = component_type(p, type, first + i);
        if (!type_same(from, to) && !(type_is_numeric(from) && type_is_numeric(to)))
            return REFUSE_EXPR(p, item->loc, "cannot initialise '%s' with '%s'",
                               type_name(p->types, to), type_name(p->types, from));
    }
    return item;
}

// Returns false if an item has no components to give.
static bool count_components(Parser *p, Exprs items, const Type *type, uint64_t *count) {
    bool opens_blocks = !type_holds_resources(type);
    for (uint32_t i = 0; i < items.count; i++) {
        if (opens_blocks)
            items.items[i] = open_block_contents(p, items.items[i]);
        const Expr *item = items.items[i];
        if (is_poison(item))
            return false;
        if (item->type->kind == TYPE_VOID || item->type->kind == TYPE_STRING)
            return REFUSE(p, item->loc, "a value of type '%s' cannot be part of '%s'",
                          type_name(p->types, item->type), type_name(p->types, type));
        *count += type_component_count(item->type);
    }
    return true;
}

static Expr *make_list(Parser *p, const Type *type, Exprs items, SourceLoc loc) {
    Expr *list = new_expr(p, EXPR_LIST, type, loc);
    list->items = items.items;
    list->item_count = items.count;
    bool is_even = type->kind == TYPE_ARRAY;
    for (uint32_t i = 0; i < items.count; i++) {
        const Type *first = items.items[0]->type, *own = items.items[i]->type;
        list->flags |= items.items[i]->flags & EXPR_INHERITED_FLAGS;
        if (is_even && own != first)
            is_even = type_component_count(own) == type_component_count(first);
    }
    list->flags |= is_even ? EXPR_HAS_EVEN_ITEMS : 0;
    return list;
}

// As in dxc, a list may give a value for a bit-field of no width. This leaves those out.
static void drop_padding(const Type *type, Exprs *items, uint64_t *given) {
    uint64_t wanted = type_component_count(type), next = 0;
    uint32_t kept = 0;
    bool is_padding = false;
    for (uint32_t i = 0; i < items->count; i++) {
        Expr *item = items->items[i];
        uint64_t count = type_component_count(item->type);
        if (is_padding && count == 1 && *given > wanted && !(item->flags & EXPR_HAS_EFFECTS)) {
            is_padding = false;
            --*given;
            continue;
        }
        items->items[kept++] = item;
        next += count;
        const Variable *last = count > 0 && next <= wanted ? component_field(type, next - 1) : NULL;
        is_padding = last != NULL && last->ends_word && type_component_count(last->type) == 1;
    }
    items->count = kept;
}

static Expr *check_list(Parser *p, const Type **type, Exprs items, SourceLoc loc) {
    if (type_is_object(*type, OBJECT_SUBOBJECT))
        return make_list(p, *type, items, loc);
    uint64_t given = 0;
    if (type_is_unknown(*type) || !count_components(p, items, *type, &given)) {
        if (type_is_unsized(*type))
            *type = p->types->poison;
        return &p->poison;
    }
    if (type_is_unsized(*type)) {
        uint64_t each = type_component_count((*type)->element);
        uint64_t length = each != 0 && given != 0 ? (given + each - 1) / each : 1;
        *type = type_array(p->types, (*type)->element, (uint32_t)length);
    }
    uint64_t wanted = type_component_count(*type);
    if (given > wanted)
        drop_padding(*type, &items, &given);
    if (given != wanted)
        return REFUSE_EXPR(p, loc, "'%s' takes %llu components, but is given %llu",
                           type_name(p->types, *type), (unsigned long long)wanted,
                           (unsigned long long)given);
    uint64_t first = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        uint64_t count = type_component_count(items.items[i]->type);
        if (count > 0 && is_poison(items.items[i] = check_item(p, items.items[i], *type, first)))
            return &p->poison;
        first += count;
    }
    return make_list(p, *type, items, loc);
}

Expr *parse_initialiser(Parser *p, const Type **type) {
    SourceLoc loc = here(p);
    if (peek(p) == TOKEN_LEFT_BRACE) {
        uint32_t start = p->pending.count;
        parse_list_items(p);
        if (*type == NULL) {
            error_at(p, loc, "'auto' cannot be deduced from a list");
            *type = p->types->poison;
        }
        return check_list(p, type, take_pending(p, start), loc);
    }
    Expr *value = parse_assignment(p);
    if (*type == NULL) {
        value = settle_naturally(p, value);
        *type = value->type->canonical;
    } else if (type_is_unsized(*type) && value->type->kind == TYPE_ARRAY) {
        *type = type_array(p->types, (*type)->element, value->type->count);
    }
    return convert(p, value, *type);
}

Expr *check_constructor(Parser *p, const Type *type, Exprs arguments, SourceLoc loc) {
    if (type_is_unknown(type))
        return &p->poison;
    bool is_compound = type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX;
    if (arguments.count == 1 && (!is_compound || type_lane_count(type) == 1))
        return check_cast(p, arguments.items[0], type, loc);
    if (arguments.count == 0 &&
        (type_is_object(type, OBJECT_RAY_QUERY) || type_is_object(type, OBJECT_HIT)))
        return make_list(p, type, arguments, loc);
    if (!type_is_numeric(type))
        return REFUSE_EXPR(p, loc, "only numeric types have constructors, and '%s' is not one",
                           type_name(p->types, type));
    return check_list(p, &type, arguments, loc);
}
