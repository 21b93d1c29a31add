// The annotations that follow a colon: semantics, registers and offsets.
#include "base/number.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/specifiers.h"

enum { REGISTER_BYTES = 16 };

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

// Whether the word is a register's profile, as in `register(ps, t0)`, and the one being compiled.
static bool is_current_profile(Parser *p, Str word) {
    p->has_read_stage |= is_profile(word);
    if (!is_profile(word) || stage_has(p->stage, STAGE_MAKES_MESHES) ||
        strncmp(word.data, stage_rows[p->stage].profile, 2) != 0)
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
            applies = is_current_profile(p, word) || !p->dialect.traits.binds_by_register;
        } else if (strchr("bcistu", letter) != NULL &&
                   (split_number(word, 1, &values[1]) || word.length == 1)) {
            values[0] = (uint32_t)letter;
        } else {
            error_at(p, loc, "'%s' is not a register, such as t0, or a space", word.data);
        }
        int64_t offset = 0;
        if (accept(p, TOKEN_LEFT_BRACKET)) {
            if (require_integer(p, parse_conditional(p), "a register's offset", &offset) &&
                offset != 0)
                job_warning(p->job, WARNING_GENERAL, loc,
                            "as in dxc, a register's offset in brackets is ignored");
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
        lane = found != NULL ? (uint32_t)(found - lanes) % MAX_SHORT_LANES : 0;
    }
    attribute->values[0] = row * REGISTER_BYTES + lane * 4;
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
    SIGHT(p->job, SEMANTIC, semantic->loc, semantic->values[0], NULL);
    return semantic;
}

Attribute *parse_annotations(Parser *p, Attribute *list) {
    if (peek(p) != TOKEN_COLON)
        return list;
    Attribute *parsed = NULL, *for_profile = NULL;
    // Of two annotations of a kind, the one that counts is put first. That is the later one, except
    // among registers for Vulkan.
    while (!p->at.panicking && accept(p, TOKEN_COLON)) {
        bool has_profile = false;
        Attribute *annotation =
            peek(p) == KEYWORD_REGISTER ? parse_register(p, &has_profile) : parse_annotation(p);
        if (annotation != NULL && has_profile && for_profile == NULL) {
            for_profile = annotation;
        } else if (annotation != NULL && !has_profile) {
            Attribute **link = &parsed;
            while (*link != NULL && annotation->kind == ATTRIBUTE_REGISTER &&
                   !p->dialect.traits.binds_by_register)
                link = &(*link)->next;
            annotation->next = *link;
            *link = annotation;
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

static void check_register(Parser *p, const Variable *variable, const Attribute *first) {
    const char *name = spelling(p, variable->name);
    uint32_t letter = first->values[0];
    const Attribute *second = find_attribute(first->next, ATTRIBUTE_REGISTER);
    bool is_local = variable->storage == STORAGE_LOCAL;
    bool is_field = variable->storage == STORAGE_FIELD;
    if (is_local)
        job_warning(p->job,
                    type_holds_resources(variable->type) ? WARNING_IGNORED_ATTRIBUTES
                                                         : WARNING_GENERAL,
                    first->loc, "a local variable's register is ignored");
    else if (is_field && !p->dialect.traits.binds_by_register)
        job_warning(p->job, WARNING_GENERAL, first->loc, "a field's register is ignored");
    else if (is_field)
        error_at(p, first->loc, "only a global can have a register");
    else if (second != NULL && letter == second->values[0] &&
             (first->values[1] != second->values[1] || first->values[2] != second->values[2]))
        error_at(p, first->loc, "'%s' is given two different registers", name);
    else if (variable->storage == STORAGE_UNIFORM && type_is_numeric(variable->type) &&
             (letter == 't' || letter == 'u'))
        error_at(p, first->loc, "'%s' is no resource, so it needs a register of class 'c'", name);
}

// Only a scalar or a vector may start inside a register, and it must end there too.
static void check_packoffset(Parser *p, const Variable *variable, const Attribute *given) {
    const Type *type = variable->type;
    uint32_t inside = given->values[0] % REGISTER_BYTES;
    bool is_lanes = type_is_numeric(type) && type->kind != TYPE_MATRIX;
    if (p->at.block == NULL || variable->storage == STORAGE_PARAMETER)
        error_at(p, given->loc, "packoffset is allowed only in a cbuffer or a tbuffer");
    else if (inside != 0 && !type_is_unknown(type) &&
             (!is_lanes || inside + type_size(type) > REGISTER_BYTES))
        error_at(p, given->loc, "a '%s' cannot start at this component of a register",
                 type_name(p->types, type));
}

void check_placement(Parser *p, const Variable *variable) {
    const Attribute *found = find_attribute(variable->attributes, ATTRIBUTE_REGISTER);
    if (found != NULL)
        check_register(p, variable, found);
    if ((found = find_attribute(variable->attributes, ATTRIBUTE_PACKOFFSET)))
        check_packoffset(p, variable, found);
}
