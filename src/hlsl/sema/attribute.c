// Attributes, in brackets.
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/specifiers.h"

static const struct {
    Str name;
    const char *arguments;
    unsigned subjects;
    enum { FAMILY_HLSL, FAMILY_NODE, FAMILY_VULKAN } family;
} attributes[] = {
#define ATTRIBUTE(id, name, arguments, subjects, family) \
    {{name, sizeof(name) - 1}, arguments, subjects, FAMILY_##family},
#include "hlsl/sema/attributes.def"
#undef ATTRIBUTE
};

static bool is_annotation(AttributeKind kind) {
    return kind >= COUNT_OF(attributes);
}

const char *attribute_name(AttributeKind kind) {
    return attributes[kind].name.data;
}

const Attribute *find_attribute(const Attribute *list, AttributeKind kind) {
    while (list != NULL && list->kind != kind)
        list = list->next;
    return list;
}

// Declarators share the attributes of their specifiers, so `first` is copied, not changed.
Attribute *join_attributes(Parser *p, const Attribute *first, Attribute *second) {
    if (second == NULL)
        return (Attribute *)first;
    Attribute *joined = NULL, **link = &joined;
    for (; first != NULL; first = first->next) {
        *link = arena_copy(p->arena, first, sizeof *first);
        link = &(*link)->next;
    }
    *link = second;
    return joined;
}

void use_alias_attributes(Parser *p, const Attribute *list, const Type *target) {
    for (; list != NULL; list = list->next) {
        Attribute *copy = arena_copy(p->arena, list, sizeof *list);
        copy->alias_target = target;
        copy->next = p->program->type_requirements;
        p->program->type_requirements = copy;
    }
}

Attribute *new_attribute(Parser *p, AttributeKind kind, SourceLoc loc, uint32_t count) {
    Attribute *attribute = NEW(p->arena, Attribute);
    *attribute = (Attribute){.kind = kind, .loc = loc, .count = count};
    attribute->values = NEW_ARRAY(p->arena, uint32_t, count);
    return attribute;
}

static bool evaluate_argument(Parser *p, const Attribute *attribute, char kind, uint32_t index) {
    Expr *expr = attribute->expressions[index];
    const char *name = attribute_name(attribute->kind);
    uint64_t bits = 0;
    if (is_poison(expr))
        return false;
    if (kind == 's') {
        if (expr->kind == EXPR_VARIABLE && expr->variable->initialiser != NULL)
            expr = expr->variable->initialiser;
        if (expr->kind != EXPR_STRING)
            return REFUSE(p, expr->loc, "the attribute '%s' takes a string here", name);
        bits = expr->string;
    } else if (kind == 'e') {
        evaluate_as(p, expr, SCALAR_UINT, &bits);
        attribute->expressions[index] = settle_naturally(p, expr);
    } else if (!evaluate_as(p, expr, kind == 'f' ? SCALAR_FLOAT : SCALAR_UINT, &bits)) {
        error_at(p, expr->loc, "the attribute '%s' takes a constant here", name);
        return false;
    }
    attribute->values[index] = (uint32_t)bits;
    return true;
}

static bool check_arguments(Parser *p, const Attribute *attribute) {
    const char *kinds = attributes[attribute->kind].arguments;
    bool may_stop = false;
    for (uint32_t i = 0;; i++) {
        may_stop |= *kinds == '?' || *kinds == '*';
        if (*kinds == '?')
            kinds++;
        else if (*kinds == '*')
            kinds--; // to the letter that it repeats
        if (i == attribute->count && (may_stop || *kinds == '\0'))
            return true;
        if (i == attribute->count || *kinds == '\0')
            return REFUSE(p, attribute->loc, "too %s arguments for the attribute '%s'",
                          *kinds ? "few" : "many", attribute_name(attribute->kind));
        if (!evaluate_argument(p, attribute, *kinds++, i))
            return false;
    }
}

// Returns -1, after a warning, for an attribute that means nothing here.
static int parse_attribute_name(Parser *p) {
    SourceLoc loc = here(p);
    if (p->at.token->text == 0) {
        expected(p, "an attribute");
        return -1;
    }
    Str name = atom_str(&p->job->atoms, take(p)->text);
    bool is_in_vk = str_equal(name, STR("vk"));
    if (accept(p, TOKEN_SCOPE)) {
        const char *last = spelling(p, take(p)->text);
        name = str_of(str_format(p->arena, "%s::%s", name.data, last));
    }
    if (is_in_vk && !p->dialect.traits.has_vk_namespace) {
        job_warning(p->job, WARNING_IGNORED_ATTRIBUTES, loc, "'%s' has no effect on DXIL",
                    name.data);
        return -1;
    }
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (str_equal_ignoring_case(name, attributes[i].name))
            return (int)i;
    job_warning(p->job, WARNING_UNKNOWN_ATTRIBUTES, loc, "the unknown attribute '%s' is ignored",
                name.data);
    return -1;
}

static Attribute *parse_attribute(Parser *p) {
    SourceLoc loc = here(p);
    int kind = parse_attribute_name(p);
    if (kind < 0) {
        if (peek(p) == TOKEN_LEFT_PAREN)
            skip_group(p);
        return NULL;
    }
    Exprs arguments = peek(p) == TOKEN_LEFT_PAREN ? parse_arguments(p) : (Exprs){0};
    Attribute *attribute = new_attribute(p, (AttributeKind)kind, loc, arguments.count);
    attribute->expressions = arguments.items;
    return check_arguments(p, attribute) ? attribute : NULL;
}

Attribute *parse_attribute_groups(Parser *p, Attribute *list) {
    Attribute *parsed = NULL, **link = &parsed;
    while (!p->at.panicking && accept(p, TOKEN_LEFT_BRACKET)) {
        bool is_doubled = accept(p, TOKEN_LEFT_BRACKET);
        do {
            // A macro that stands for an attribute may be empty.
            bool is_empty = peek(p) == TOKEN_RIGHT_BRACKET || peek(p) == TOKEN_COMMA;
            *link = is_empty ? NULL : parse_attribute(p);
            if (*link != NULL)
                link = &(*link)->next;
        } while (accept(p, TOKEN_COMMA));
        if (expect(p, TOKEN_RIGHT_BRACKET) && is_doubled)
            expect(p, TOKEN_RIGHT_BRACKET);
    }
    return join_attributes(p, list, parsed);
}

void check_attributes(Parser *p, const Attribute *list, Subjects subject) {
    for (; list != NULL; list = list->next) {
        if (is_annotation(list->kind) || (attributes[list->kind].subjects & subject))
            continue;
        const char *name = attribute_name(list->kind);
        if (attributes[list->kind].family == FAMILY_VULKAN)
            error_at(p, list->loc, "the attribute '%s' does not apply here", name);
        else
            job_warning(p->job, WARNING_IGNORED_ATTRIBUTES, list->loc,
                        "the attribute '%s' does not apply here, and is ignored", name);
    }
}

bool is_node_attribute(AttributeKind kind) {
    return !is_annotation(kind) && attributes[kind].family == FAMILY_NODE;
}

void check_node_attributes(Parser *p, const Attribute *list) {
    const Attribute *stage = find_attribute(list, ATTRIBUTE_SHADER);
    if (stage == NULL || strcmp(spelling(p, stage->values[0]), "node") == 0)
        return;
    for (; list != NULL; list = list->next)
        if (is_node_attribute(list->kind))
            error_at(p, list->loc, "the attribute '%s' is only for a node shader",
                     attribute_name(list->kind));
}
