// Type specifiers with their modifiers, and array suffixes.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

static const Type *parse_named_type(Parser *p, bool after_typename) {
    Name name = parse_name(p);
    if (name.type != NULL)
        return name.type;
    if (name.decl == NULL)
        report_undeclared(p, &name, "type");
    else
        error_at(p, name.loc, "'%s' is not a type", spelling(p, name.atom));
    if (peek(p) == TOKEN_LESS && (after_typename || name.unknown_qualifier == NULL))
        parse_template_arguments(p);
    return p->types->poison;
}

static const Type *parse_unsigned(Parser *p) {
    SourceLoc loc = take(p)->loc;
    const Decl *next = peek(p) == TOKEN_IDENTIFIER ? lookup(p, p->at.token->text) : NULL;
    if (next == NULL || (next->kind != DECL_TYPE && next->kind != DECL_OBJECT))
        return type_scalar(p->types, SCALAR_UINT);
    const Type *type = parse_named_type(p, false);
    if (type_is_unknown(type))
        return type;
    if (!type_is_numeric(type) || !scalar_is_integer(type->scalar)) {
        error_at(p, loc, "'%s' cannot be unsigned", type_name(p->types, type));
        return type;
    }
    return type_with_scalar(p->types, type, scalar_as_unsigned(type->scalar));
}

static const Type *parse_type_specifier(Parser *p, Specifiers *specifiers) {
    switch (peek(p)) {
    case KEYWORD_STRUCT:
    case KEYWORD_CLASS:
    case KEYWORD_INTERFACE:
        return parse_record_specifier(p, specifiers);
    case KEYWORD_ENUM:
        return parse_enum_specifier(p, specifiers);
    case KEYWORD_UNSIGNED:
        return parse_unsigned(p);
    case KEYWORD_VOID:
        take(p);
        return p->types->void_type;
    case KEYWORD_AUTO:
        if (!is_since(p, HLSL_202X))
            error_at(p, here(p), "'auto' needs -HV 202x");
        take(p);
        return NULL;
    case KEYWORD_TYPENAME:
        take(p);
        return parse_named_type(p, true);
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE:
    case KEYWORD_DECLTYPE:
        return parse_named_type(p, false);
    default:
        expected(p, "a type");
        return p->types->poison;
    }
}

// Moves the modifiers that belong to the type into it.
static const Type *qualify(Parser *p, const Specifiers *specifiers) {
    uint32_t modifiers = specifiers->modifiers;
    const Type *element = type_innermost(specifiers->type);
    unsigned qualifiers = (modifiers & MODIFIER_CONST ? QUALIFIER_CONST : 0) |
                          (modifiers & MODIFIER_ROW_MAJOR ? QUALIFIER_ROW_MAJOR : 0) |
                          (modifiers & MODIFIER_COLUMN_MAJOR ? QUALIFIER_COLUMN_MAJOR : 0) |
                          (modifiers & MODIFIER_UNORM ? QUALIFIER_UNORM : 0) |
                          (modifiers & MODIFIER_SNORM ? QUALIFIER_SNORM : 0) |
                          (modifiers & MODIFIER_COHERENT ? QUALIFIER_COHERENT : 0) |
                          (modifiers & MODIFIER_REORDER_COHERENT ? QUALIFIER_REORDER_COHERENT : 0);
    if (qualifiers == 0 || type_is_unknown(element))
        return type_qualified(p->types, specifiers->type, qualifiers);
    if ((qualifiers & QUALIFIER_MAJORNESS) && element->kind != TYPE_MATRIX)
        error_at(p, specifiers->loc, "only a matrix can be row_major or column_major");
    if ((qualifiers & (QUALIFIER_UNORM | QUALIFIER_SNORM)) &&
        !(type_is_numeric(element) && scalar_is_float(element->scalar)))
        error_at(p, specifiers->loc, "only a floating-point type can be unorm or snorm");
    return type_qualified(p->types, specifiers->type, qualifiers);
}

const Type *with_packing(Parser *p, const Type *type) {
    unsigned packing = p->at.token->flags & (TOKEN_PACK_ROW_MAJOR | TOKEN_PACK_COLUMN_MAJOR);
    if (packing == 0 || type->kind != TYPE_MATRIX || (type->qualifiers & QUALIFIER_MAJORNESS))
        return type;
    unsigned majorness =
        packing & TOKEN_PACK_ROW_MAJOR ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR;
    return type_qualified(p->types, type, majorness | QUALIFIER_BY_PRAGMA);
}

void parse_specifiers(Parser *p, Attribute *attributes, Specifiers *specifiers) {
    *specifiers = (Specifiers){.attributes = attributes, .loc = here(p)};
    for (;;) {
        if (is_modifier(p, p->at.token))
            parse_modifier(p, &specifiers->modifiers);
        else if (peek(p) == TOKEN_LEFT_BRACKET && !p->at.panicking)
            specifiers->attributes = parse_attributes(p, specifiers->attributes);
        else if (accept(p, KEYWORD_CONSTEXPR))
            specifiers->is_constexpr = true;
        else
            break;
    }
    const Token *start = specifiers->type_start = p->at.token;
    specifiers->type = parse_type_specifier(p, specifiers);
    specifiers->type_end = p->at.token;
    for (;;) {
        if (is_modifier(p, p->at.token))
            parse_modifier(p, &specifiers->modifiers);
        else if (accept(p, KEYWORD_CONSTEXPR))
            specifiers->is_constexpr = true;
        else
            break;
    }
    if (specifiers->type == NULL)
        return;
    specifiers->type = qualify(p, specifiers);
    // dxc applies the pragma as it reads a template, when a parameter is not yet a matrix.
    if (specifiers->type->kind == TYPE_MATRIX && !depends_on_template(p, start))
        specifiers->type = with_packing(p, specifiers->type);
}

static const Type *make_array_type(Parser *p, const Type *element, const Expr *length,
                                   SourceLoc loc) {
    int64_t count = 0;
    bool is_known = length == NULL || require_integer(p, length, "an array's size", &count);
    if (type_is_unknown(element) || !is_known) {
        const Type *count_type = is_known ? type_scalar(p->types, SCALAR_INT)
                                          : (is_poison(length) ? length->type : p->types->poison);
        const TemplateArgument arguments[] = {
            {.type = element},
            {.type = count_type, .is_value = true, .value = (uint64_t)count, .loc = loc}};
        return type_intern(p->types, (Type){.kind = TYPE_PATTERN,
                                            .object = object_of_kind(OBJECT_ARRAY),
                                            .arguments = {COPY_ARRAY(p->arena, arguments, 2), 2}});
    }
    if (length != NULL && (count < 0 || count > UINT32_MAX))
        return REFUSE_TYPE(p, loc, "an array's size cannot be negative, and must fit in 32 bits");
    if (type_is_unsized(element))
        return REFUSE_TYPE(p, loc, "only the first dimension of an array may be left unsized");
    if (type_qualifiers(element) & QUALIFIER_REFERENCE)
        return REFUSE_TYPE(p, loc, "an array cannot hold references");
    if (!require_complete(p, element, loc))
        return p->types->poison;
    check_type_depth(p, element, loc);
    // As in dxc, an array of 0 resources is unsized. Any other of length 0 fails a substitution.
    bool is_empty = length != NULL && count == 0 && !type_is_resource(type_innermost(element));
    if (is_empty && p->job->muted)
        error_at(p, loc, "an array's size cannot be 0 here");
    return type_intern(p->types, (Type){.kind = TYPE_ARRAY,
                                        .element = element,
                                        .count = (uint32_t)count,
                                        .is_empty = is_empty});
}

const Type *parse_array_suffixes(Parser *p, const Type *element) {
    if (peek(p) != TOKEN_LEFT_BRACKET || peek_next(p) == TOKEN_LEFT_BRACKET || p->at.panicking ||
        element == NULL)
        return element;
    SourceLoc loc = take(p)->loc;
    job_descend(p->job, loc);
    bool was_in_angle_brackets = p->at.in_angle_brackets;
    p->at.in_angle_brackets = false;
    const Expr *length = peek(p) == TOKEN_RIGHT_BRACKET ? NULL : parse_conditional(p);
    p->at.in_angle_brackets = was_in_angle_brackets;
    expect(p, TOKEN_RIGHT_BRACKET);
    const Type *type = make_array_type(p, parse_array_suffixes(p, element), length, loc);
    job_ascend(p->job);
    return type;
}

const Type *parse_type(Parser *p) {
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    if (specifiers.is_constexpr)
        error_at(p, specifiers.loc, "a type cannot be 'constexpr'");
    if (specifiers.type != NULL)
        return parse_array_suffixes(p, specifiers.type);
    return REFUSE_TYPE(p, specifiers.loc,
                       "'auto' is allowed only for a variable with an initialiser");
}

Atom spell_type(Parser *p, const Specifiers *specifiers) {
    Text text = {.arena = p->arena};
    for (const Token *token = specifiers->type_start; token != specifiers->type_end; token++) {
        const Token *before = token != specifiers->type_start ? token - 1 : NULL;
        if (token->kind == TOKEN_LESS && token[1].kind == TOKEN_GREATER)
            break;
        if (before != NULL &&
            (token->kind == TOKEN_LEFT_BRACKET || (before->text != 0 && token->text != 0) ||
             (before->kind == TOKEN_GREATER && token->kind == TOKEN_GREATER)))
            text_putc(&text, ' ');
        text_format(&text, "%.*s", STR_ARG(spell_token(p, token)));
    }
    return atom_intern(&p->job->atoms, text_finish(&text));
}
