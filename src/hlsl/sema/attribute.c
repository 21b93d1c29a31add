// Attributes in brackets, and the annotations that follow a colon.
#include "base/number.h"
#include "hlsl/sema/parser.h"

static const struct {
    const char *name, *arguments;
    unsigned subjects;
} attributes[] = {
#define ATTRIBUTE(id, name, arguments, subjects) {name, arguments, subjects},
#include "hlsl/sema/attributes.def"
#undef ATTRIBUTE
};

const char *attribute_name(AttributeKind kind) {
    return attributes[kind].name;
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

static Attribute *new_attribute(Parser *p, AttributeKind kind, SourceLoc loc, uint32_t count) {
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
        if (expr->kind != EXPR_STRING) {
            error_at(p, expr->loc, "the attribute '%s' takes a string here", name);
            return false;
        }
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
        if (*kinds == '?' || *kinds == '*')
            may_stop = true;
        kinds += *kinds == '?' ? 1 : *kinds == '*' ? -1 : 0;
        if (i == attribute->count && (may_stop || *kinds == '\0'))
            return true;
        if (i == attribute->count || *kinds == '\0') {
            error_at(p, attribute->loc, "too %s arguments for the attribute '%s'",
                     *kinds ? "few" : "many", attribute_name(attribute->kind));
            return false;
        }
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
    bool is_vulkan = str_equal(name, STR("vk"));
    if (accept(p, TOKEN_SCOPE)) {
        const char *last = spelling(p, take(p)->text);
        name = str_of(str_format(p->arena, "%s::%s", name.data, last));
    }
    if (is_vulkan && p->options->target == TARGET_DXIL) {
        job_warning(p->job, WARNING_IGNORED_ATTRIBUTES, loc, "'%s' has no effect on DXIL",
                    name.data);
        return -1;
    }
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (str_equal_ignoring_case(name, str_of(attributes[i].name)))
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
    uint32_t start = p->pending.count;
    if (accept(p, TOKEN_LEFT_PAREN) && !accept(p, TOKEN_RIGHT_PAREN)) {
        do {
            Expr *argument = parse_assignment(p);
            vec_push(p->arena, &p->pending, argument);
        } while (accept(p, TOKEN_COMMA));
        expect(p, TOKEN_RIGHT_PAREN);
    }
    Exprs arguments = take_pending(p, start);
    Attribute *attribute = new_attribute(p, (AttributeKind)kind, loc, arguments.count);
    attribute->expressions = arguments.items;
    return check_arguments(p, attribute) ? attribute : NULL;
}

Attribute *parse_attributes(Parser *p, Attribute *list) {
    Attribute *parsed = NULL, **link = &parsed;
    while (!p->at.panicking && accept(p, TOKEN_LEFT_BRACKET)) {
        bool is_doubled = accept(p, TOKEN_LEFT_BRACKET);
        do {
            *link = parse_attribute(p);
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
        if (list->kind >= ATTRIBUTE_SEMANTIC || (attributes[list->kind].subjects & subject))
            continue;
        const char *name = attribute_name(list->kind);
        if (list->kind >= ATTRIBUTE_LOCATION)
            error_at(p, list->loc, "the attribute '%s' does not apply here", name);
        else
            job_warning(p->job, WARNING_IGNORED_ATTRIBUTES, list->loc,
                        "the attribute '%s' does not apply here, and is ignored", name);
    }
}

// Splits a word such as `t3` or `space1` after its prefix.
static bool split_number(Str word, size_t prefix, uint32_t *number) {
    uint64_t value = 0;
    bool is_number =
        word.length > prefix &&
        number_parse_unsigned((Str){word.data + prefix, word.length - prefix}, 10, &value);
    *number = (uint32_t)value;
    return is_number && value <= UINT32_MAX;
}

static bool is_profile(Str word) {
    return word.length >= 2 && word.data[1] == 's' && (word.length == 2 || word.data[2] == '_');
}

// Whether a register's profile, as in `register(ps, t0)`, is the one being compiled.
static bool is_current_profile(const Parser *p, Str word) {
    static const char initials[] = "pvghdc"; // in the order of Stage
    if (p->options->stage > STAGE_COMPUTE || word.data[0] != initials[p->options->stage])
        return false;
    return word.length == 2 || (word.length == 6 && word.data[3] == '6');
}

// register([profile,] [t3[offset],] [space1])
static Attribute *parse_register(Parser *p, bool *has_profile) {
    Attribute *attribute = new_attribute(p, ATTRIBUTE_REGISTER, take(p)->loc, 3);
    uint32_t *values = attribute->values;
    values[1] = values[2] = IR_UNASSIGNED;
    bool applies = true;
    expect(p, TOKEN_LEFT_PAREN);
    do {
        SourceLoc loc = here(p);
        Str word = atom_str(&p->job->atoms, expect_identifier(p, "a register"));
        char letter = (char)(word.data[0] | 0x20); // in lower case
        if (strncmp(word.data, "space", 5) == 0 && split_number(word, 5, &values[2]))
            continue;
        if (is_profile(word) && peek(p) == TOKEN_COMMA) {
            *has_profile = true;
            applies = is_current_profile(p, word) || p->options->target != TARGET_DXIL;
        } else if (strchr("bcistu", letter) != NULL && split_number(word, 1, &values[1])) {
            values[0] = (uint32_t)letter;
        } else {
            error_at(p, loc, "'%s' is not a register, such as t0, or a space", word.data);
        }
        int64_t offset = 0;
        if (accept(p, TOKEN_LEFT_BRACKET)) {
            require_integer(p, parse_conditional(p), "a register's offset", &offset);
            values[1] += (uint32_t)offset;
            expect(p, TOKEN_RIGHT_BRACKET);
        }
    } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
    return applies ? attribute : NULL;
}

// packoffset(c3[.y])
static Attribute *parse_packoffset(Parser *p) {
    Attribute *attribute = new_attribute(p, ATTRIBUTE_PACKOFFSET, take(p)->loc, 1);
    expect(p, TOKEN_LEFT_PAREN);
    SourceLoc loc = here(p);
    Str word = atom_str(&p->job->atoms, expect_identifier(p, "a constant register"));
    uint32_t row = 0, lane = 0;
    if ((word.data[0] | 0x20) != 'c' || (word.length > 1 && !split_number(word, 1, &row)))
        error_at(p, loc, "packoffset takes a constant register, such as c0");
    if (accept(p, TOKEN_DOT)) {
        static const char lanes[] = "xyzwrgba";
        const char *component = spelling(p, expect_identifier(p, "a component"));
        const char *found = strlen(component) == 1 ? strchr(lanes, component[0]) : NULL;
        if (found == NULL)
            error_at(p, loc, "packoffset's component must be x, y, z or w");
        lane = found != NULL ? (uint32_t)(found - lanes) % MAX_LANES : 0;
    }
    attribute->values[0] = row * 16 + lane * 4;
    expect(p, TOKEN_RIGHT_PAREN);
    return attribute;
}

// read(stage, ...) or write(stage, ...)
static Attribute *parse_payload_access(Parser *p) {
    static const char *const stages[] = {"caller", "closesthit", "miss", "anyhit"};
    AttributeKind kind =
        is_word(p, p->at.token, "read") ? ATTRIBUTE_PAYLOAD_READ : ATTRIBUTE_PAYLOAD_WRITE;
    Attribute *attribute = new_attribute(p, kind, take(p)->loc, 1);
    take(p);
    while (peek(p) == TOKEN_IDENTIFIER) {
        const Token *token = take(p);
        size_t stage = 0;
        while (stage < COUNT_OF(stages) && !is_word(p, token, stages[stage]))
            stage++;
        if (stage == COUNT_OF(stages))
            error_at(p, token->loc, "a payload's stages are caller, anyhit, closesthit and miss");
        attribute->values[0] |= 1U << stage;
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    expect(p, TOKEN_RIGHT_PAREN);
    return attribute;
}

static Attribute *parse_annotation(Parser *p) {
    if (peek(p) == KEYWORD_PACKOFFSET)
        return parse_packoffset(p);
    if (peek_next(p) == TOKEN_LEFT_PAREN) {
        if (is_word(p, p->at.token, "read") || is_word(p, p->at.token, "write"))
            return parse_payload_access(p);
        expected(p, "a semantic, 'register' or 'packoffset'");
        return NULL;
    }
    Attribute *semantic = new_attribute(p, ATTRIBUTE_SEMANTIC, here(p), 1);
    semantic->values[0] = expect_identifier(p, "a semantic");
    return semantic;
}

Attribute *parse_annotations(Parser *p, Attribute *list) {
    Attribute *parsed = NULL, *for_profile = NULL;
    // The newest goes first, since the last of two semantics is the one that counts.
    while (!p->at.panicking && accept(p, TOKEN_COLON)) {
        bool has_profile = false;
        Attribute *annotation =
            peek(p) == KEYWORD_REGISTER ? parse_register(p, &has_profile) : parse_annotation(p);
        if (annotation != NULL && has_profile && for_profile == NULL) {
            for_profile = annotation;
        } else if (annotation != NULL && !has_profile) {
            annotation->next = parsed;
            parsed = annotation;
        }
    }
    // A register for this very profile replaces the others of its class.
    for (Attribute **link = &parsed; for_profile != NULL && *link != NULL;) {
        if ((*link)->kind == ATTRIBUTE_REGISTER && (*link)->values[0] == for_profile->values[0])
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    parsed = join_attributes(p, for_profile, parsed);
    return join_attributes(p, list, parsed);
}
