// Payload access qualifiers, which say what stages of a ray read and write each field.
#include "hlsl/sema/specifiers.h"

// In the order of PayloadStages. What a stage writes must reach one of its readers, and so back.
static const struct {
    const char *name;
    uint8_t readers, writers;
} stages[] = {
    {"caller", PAYLOAD_ANY_STAGE, PAYLOAD_ANY_STAGE},
    {"closesthit", PAYLOAD_CALLER, PAYLOAD_CALLER | PAYLOAD_ANY_HIT},
    {"miss", PAYLOAD_CALLER, PAYLOAD_CALLER | PAYLOAD_ANY_HIT},
    {"anyhit", PAYLOAD_ANY_STAGE, PAYLOAD_CALLER | PAYLOAD_ANY_HIT},
};

Attribute *parse_payload_access(Parser *p) {
    bool is_read = is_word(p, p->at.token, "read");
    Attribute *attribute = new_attribute(
        p, is_read ? ATTRIBUTE_PAYLOAD_READ : ATTRIBUTE_PAYLOAD_WRITE, take(p)->loc, 1);
    if (p->at.scope->kind != SCOPE_RECORD)
        error_at(p, attribute->loc, "only a payload's field has read() and write() qualifiers");
    take(p);
    while (peek(p) == TOKEN_IDENTIFIER) {
        const Token *token = take(p);
        size_t stage = 0;
        while (stage < COUNT_OF(stages) && !is_word(p, token, stages[stage].name))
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

bool is_ray_payload(const Type *type) {
    return type->kind == TYPE_STRUCT &&
           find_attribute(type->record->attributes, ATTRIBUTE_RAY_PAYLOAD) != NULL;
}

static uint32_t stages_of(Parser *p, const Attribute *access) {
    if (access != NULL && find_attribute(access->next, access->kind) != NULL)
        error_at(p, access->loc, "a field has at most one read() and one write()");
    return access != NULL ? access->values[0] : 0;
}

static void check_flow(Parser *p, const Variable *field, uint32_t reads, uint32_t writes) {
    const char *name = spelling(p, field->name);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if ((writes >> i & 1) && !(reads & stages[i].readers))
            error_at(p, field->loc, "no later stage reads what '%s' writes to '%s'", stages[i].name,
                     name);
        if ((reads >> i & 1) && !(writes & stages[i].writers))
            error_at(p, field->loc, "no earlier stage writes what '%s' reads from '%s'",
                     stages[i].name, name);
    }
}

void check_payload_fields(Parser *p, const Record *record) {
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        const Attribute *read = find_attribute(field->attributes, ATTRIBUTE_PAYLOAD_READ);
        const Attribute *write = find_attribute(field->attributes, ATTRIBUTE_PAYLOAD_WRITE);
        bool is_qualified = read != NULL || write != NULL;
        check_flow(p, field, stages_of(p, read), stages_of(p, write));
        bool is_exempt =
            field->type->kind == TYPE_STRUCT && !p->dialect.traits.checks_nested_payloads;
        if (!p->dialect.payload_qualifiers || is_exempt ||
            is_qualified != is_ray_payload(field->type))
            continue;
        error_at(p, field->loc, "the payload's field '%s' %s", spelling(p, field->name),
                 is_qualified ? "is a payload itself, so its own fields have the qualifiers"
                              : "needs read() and write() qualifiers");
    }
}
