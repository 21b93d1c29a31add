// Structs, classes and enums.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

// Passes recurse over a type's parts, and flatten it to its components.
enum { MAX_TYPE_DEPTH = 255, MAX_VALUE_COMPONENTS = 1 << 24 };

Record *new_record(Parser *p, TypeKind kind, Atom name, SourceLoc loc, Scope *parent) {
    Record *record = NEW(p->arena, Record);
    record->name = name;
    record->loc = loc;
    record->extent.alignment = 1;
    record->scope = new_scope(p, SCOPE_RECORD, parent);
    record->scope->record = record;
    record->scope->name = name;
    if (kind == TYPE_STRUCT)
        record->type = type_intern(p->types, (Type){.kind = TYPE_STRUCT, .record = record});
    return record;
}

static uint32_t type_depth(const Type *type) {
    uint32_t depth = 0;
    for (; type->element != NULL; type = type->element)
        depth++;
    return depth +
           (type->kind == TYPE_STRUCT && type->record->is_complete ? type->record->depth : 0);
}

void check_type_depth(Parser *p, const Type *type, SourceLoc loc) {
    if (type_depth(type) >= MAX_TYPE_DEPTH)
        job_fatal(p->job, loc, "types are nested past the limit of %d levels", MAX_TYPE_DEPTH);
}

// Adds one member of the lowered struct.
static void add_member(Parser *p, Record *record, const Type *type, SourceLoc loc) {
    uint64_t before = record->component_count, components = before + type_component_count(type);
    check_type_depth(p, type, loc);
    record->depth = max_u32(record->depth, type_depth(type) + 1);
    if (components > MAX_VALUE_COMPONENTS)
        job_fatal(p->job, loc, "this passes the limit of %d components in one struct",
                  MAX_VALUE_COMPONENTS);
    record->component_count = (uint32_t)components;
    record->stored_count += (uint32_t)type_stored_count(type);
    record->holds_bit_fields |= type_holds_bit_fields(type);
    record->holds_objects |= type_holds_objects(type);
    record->holds_resources |= type_holds_resources(type);
    record->holds_arrays |= type_holds_arrays(type);
    record->holds_long_vectors |= type_holds_long_vectors(type);
    record->holds_hit_objects |= type_holds_hit_objects(type);
    const Type *inner = type_innermost(type);
    record->has_irregular_fields |=
        components == before || (inner->kind == TYPE_STRUCT && inner->record->has_irregular_fields);
    record->member_count++;
}

// Makes room under the rules of C, which sizeof follows on every target.
static void add_to_size(Record *record, const Type *type) {
    packing_append(&record->extent, (Extent){type_size(type), type_alignment(type)});
    record->spare_bits = (uint8_t)(scalar_bytes(type->scalar) * 8);
}

// For Vulkan, dxc keeps signed and unsigned bit-fields apart, and takes every enum to be signed.
static bool is_unsigned_for_vulkan(const Type *type) {
    return type->kind != TYPE_ENUM && scalar_is_unsigned(type->scalar);
}

void add_field(Parser *p, Record *record, Variable *field) {
    const Variable *last = record->fields.count > 0 ? vec_last(&record->fields) : NULL;
    if (record->is_interface)
        error_at(p, field->loc, "an interface has only methods");
    vec_push(p->arena, &record->fields, field);
    field->owner = record;
    record->holds_bit_fields |= field->bit_width != 0;
    record->has_irregular_fields |= field->attributes != NULL;
    field->first_component = record->component_count;
    field->word_scalar = field->type->scalar == SCALAR_BOOL ? SCALAR_UINT : field->type->scalar;
    record->has_precise_fields |=
        (field->modifiers & MODIFIER_PRECISE) ||
        (field->type->kind == TYPE_STRUCT && field->type->record->has_precise_fields);
    unsigned bytes = scalar_bytes(field->type->scalar);
    bool continues_bits = field->bit_width != 0 && last != NULL && last->bit_width != 0 &&
                          !last->ends_word && bytes == scalar_bytes(last->type->scalar);
    if (!continues_bits || field->bit_width > record->spare_bits)
        add_to_size(record, field->type);
    record->spare_bits -= field->bit_width;
    if (continues_bits && last->bit_offset + last->bit_width + field->bit_width <= (int)bytes * 8 &&
        (!p->dialect.traits.splits_bit_fields_by_sign ||
         is_unsigned_for_vulkan(field->type) == is_unsigned_for_vulkan(last->type))) {
        field->member = last->member;
        field->word_scalar = last->word_scalar;
        field->bit_offset = (uint8_t)(last->bit_offset + last->bit_width);
        record->component_count++;
        return;
    }
    field->member = record->member_count;
    add_member(p, record, field->type, field->loc);
}

void finish_record(Parser *p, Record *record) {
    record->extent = packing_struct(PACKING_STRUCTURED, record->extent);
    record->is_complete = true;
    record->is_being_defined = false;
    if (is_ray_payload(record->type))
        check_payload_fields(p, record);
}

// A struct inside a template's instance is read when it must be complete, as the instance was.
static void complete_nested(Parser *p, Record *record, Record *owner, SourceLoc loc) {
    uint32_t muted = p->job->muted;
    p->job->muted = 0;
    if (record->body_position != 0) {
        Context saved = begin_replay(p, record->body_position, owner->scope, loc);
        p->at.horizon = record->horizon;
        p->at.trail = extend_trail(p, owner, record->name, (TemplateArguments){0}, loc);
        parse_record_definition(p, record);
        end_replay(p, saved);
    } else if (owner->template != NULL && owner->is_complete) {
        replay_outside_definitions(p, owner);
    }
    p->job->muted = muted;
}

bool try_complete(Parser *p, const Type *type, SourceLoc loc) {
    if (type->kind != TYPE_STRUCT)
        return type->kind != TYPE_VOID && type->kind != TYPE_TEMPLATE;
    Record *record = type->record;
    if (record->is_complete || record->is_being_defined)
        return record->is_complete;
    if (record->template != NULL)
        instantiate_class(p, record, loc);
    else if (record->scope->parent->kind == SCOPE_RECORD)
        complete_nested(p, record, record->scope->parent->record, loc);
    return record->is_complete;
}

bool require_complete(Parser *p, const Type *type, SourceLoc loc) {
    if (try_complete(p, type, loc))
        return true;
    error_at(p, loc, "the type '%s' is incomplete here", type_name(p->types, type));
    explain_specialisations(p, type);
    return false;
}

bool require_small_enough(Parser *p, const Type *type, SourceLoc loc) {
    if (type->kind != TYPE_ARRAY)
        return true;
    // Empty structs have no components, but each is still made.
    uint64_t elements = 1;
    for (const Type *array = type; array->kind == TYPE_ARRAY && elements <= MAX_VALUE_COMPONENTS;
         array = array->element)
        elements *= array->count;
    if (elements <= MAX_VALUE_COMPONENTS && type_component_count(type) <= MAX_VALUE_COMPONENTS)
        return true;
    return REFUSE(p, loc, "'%s' passes the limit of %d components in one value",
                  type_name(p->types, type), MAX_VALUE_COMPONENTS);
}

bool is_derived_from(Parser *p, const Type *derived, const Type *base) {
    if (derived->kind != TYPE_STRUCT || base->kind != TYPE_STRUCT)
        return false;
    try_complete(p, derived, here(p));
    for (const Type *type = derived->record->base; type != NULL; type = type->record->base)
        if (type_same(type, base))
            return true;
    return false;
}

static void parse_bases(Parser *p, Record *record) {
    do {
        if (is_word(p, p->at.token, "public"))
            take(p);
        const Token *start = p->at.token;
        SourceLoc loc = here(p);
        const Type *base = parse_type(p);
        if (type_is_unknown(base) || !require_complete(p, base, loc))
            continue;
        const char *name = type_name(p->types, base);
        if (base->kind != TYPE_STRUCT) {
            error_at(p, loc, "'%s' is not a struct, so it cannot be a base", name);
        } else if (base->record->is_final) {
            error_at(p, loc, "'%s' is final, so it cannot be a base", name);
        } else if (record->is_interface) {
            error_at(p, loc, "an interface cannot have a base");
        } else if (base->record->is_interface) {
            continue; // it has no data, and its methods are declared again here
        } else if (record->base != NULL) {
            error_at(p, loc, "a struct can have only one base that is not an interface");
        } else {
            record->base = base;
            record->scope->has_dependent_base = depends_on_template(p, start);
            add_member(p, record, base, loc);
            add_to_size(record, base);
        }
    } while (accept(p, TOKEN_COMMA));
}

void parse_record_definition(Parser *p, Record *record) {
    Scope *outer = p->at.scope;
    record->is_being_defined = true;
    if (is_word(p, p->at.token, "final")) {
        take(p);
        record->is_final = true;
    }
    if (accept(p, TOKEN_COLON))
        parse_bases(p, record);
    add_decl(p, record->scope, DECL_TYPE, record->name, record->loc)->type = record->type;

    uint32_t first_method = p->waiting_methods.count;
    Variable *block = p->at.block;
    p->at.block = NULL;
    p->at.scope = record->scope;
    if (expect(p, TOKEN_LEFT_BRACE)) {
        parse_declarations(p);
        expect(p, TOKEN_RIGHT_BRACE);
    }
    p->at.scope = outer;
    p->at.block = block;
    finish_record(p, record);

    // Methods see all of their struct, and of the structs around it.
    if (outer->kind == SCOPE_RECORD && outer->record->is_being_defined)
        return;
    for (uint32_t i = first_method; i < p->waiting_methods.count; i++)
        parse_waiting_body(p, p->waiting_methods.items[i]);
    p->waiting_methods.count = first_method;
}

static const Decl *find_tag(const Decl *decl) {
    while (decl != NULL && decl->kind != DECL_TYPE)
        decl = next_overload(decl);
    return decl;
}

static Record *declare_struct(Parser *p, Scope *scope, const Name *name) {
    const Decl *old = find_tag(find_own(p, scope, name->atom));
    if (old != NULL && old->type->kind == TYPE_STRUCT &&
        (peek(p) == TOKEN_SEMICOLON || !old->type->record->is_complete) &&
        !old->type->record->is_being_defined)
        return old->type->record;
    Scope *parent = scope == home_scope(p) ? p->at.scope : scope;
    Record *record = new_record(p, TYPE_STRUCT, name->atom, name->loc, parent);
    declare(p, scope, DECL_TYPE, name->atom, name->loc)->type = record->type;
    return record;
}

// `struct S` where S is only being named.
static const Type *refer_to_struct(Parser *p, const Name *name) {
    const Decl *decl = find_tag(name->decl != NULL ? name->decl : lookup(p, name->atom));
    const Type *type = name->type != NULL ? name->type : decl != NULL ? decl->type : NULL;
    if (type == NULL) {
        Scope *scope = home_scope(p);
        while (scope->kind != SCOPE_NAMESPACE && scope->kind != SCOPE_BLOCK)
            scope = scope->parent;
        return declare_struct(p, scope, name)->type;
    }
    SIGHT(p->job, NAME, name->loc, name->atom, decl);
    if (type->kind != TYPE_STRUCT && !type_is_unknown(type))
        error_at(p, name->loc, "'%s' is not a struct", spelling(p, name->atom));
    return type;
}

// A type that was defined among a template's placeholders would carry them into plain code.
static void begin_definition(Parser *p, Specifiers *specifiers, SourceLoc loc) {
    specifiers->defines_type = true;
    const Scope *scope = p->at.scope;
    while (scope->kind == SCOPE_VIEW)
        scope = scope->parent;
    if (scope->kind == SCOPE_TEMPLATE)
        error_at(p, loc, "a type cannot be defined in a template's parameters or signature");
}

// Passes over `... {...};` in a template's instance, for complete_nested.
static bool postpone_definition(Parser *p, Record *record) {
    const Record *owner = p->at.scope->record;
    if (owner == NULL || record->name == 0 || (!owner->definition && owner->body_position == 0))
        return false;
    Token *start = p->at.token;
    while (peek(p) != TOKEN_LEFT_BRACE && peek(p) != TOKEN_SEMICOLON && peek(p) != TOKEN_END)
        take(p);
    skip_group(p);
    if (peek(p) != TOKEN_SEMICOLON) {
        p->at.token = start;
        return false;
    }
    record->body_position = (uint32_t)(start - p->tokens);
    record->horizon = p->at.horizon;
    return true;
}

const Type *parse_record_specifier(Parser *p, Specifiers *specifiers) {
    const Token *keyword = take(p);
    Attribute *attributes = parse_attributes(p, NULL);
    check_attributes(p, attributes, ON_TYPE);
    Name name = {.loc = keyword->loc};
    if (peek(p) == TOKEN_IDENTIFIER || peek(p) == TOKEN_SCOPE)
        name = parse_declarator_name(p);
    bool is_definition = peek(p) == TOKEN_LEFT_BRACE || peek(p) == TOKEN_COLON ||
                         (is_word(p, p->at.token, "final") && peek_next(p) != TOKEN_SEMICOLON);
    if (!is_definition && name.atom == 0) {
        expected(p, "the struct's name");
        return p->types->poison;
    }
    if (!is_definition && (peek(p) != TOKEN_SEMICOLON || name.type != NULL))
        return refer_to_struct(p, &name);

    Record *record = declare_struct(p, name.qualifier ? name.qualifier : home_scope(p), &name);
    record->attributes = join_attributes(p, record->attributes, attributes);
    if (!is_definition) {
        SIGHT(p->job, NAME, name.loc, name.atom, find_tag(lookup(p, name.atom)));
        return record->type;
    }
    SIGHT(p->job, RECORD, name.loc, name.atom, record);
    record->is_interface = keyword->kind == KEYWORD_INTERFACE;
    record->is_class = keyword->kind == KEYWORD_CLASS;
    if (name.qualifier != NULL && p->at.scope->kind == SCOPE_TEMPLATE && in_template(p)) {
        // Outside its class template, it has that definition's own names for the parameters.
        record->scope->parent = new_scope(p, SCOPE_VIEW, p->at.scope);
        record->scope->parent->viewed = name.qualifier;
    } else {
        begin_definition(p, specifiers, keyword->loc);
    }
    if (!postpone_definition(p, record))
        parse_record_definition(p, record);
    return record->type;
}

// Returns the scalar that holds them all. An enum that states none is an int, if 32 bits will do.
static Scalar parse_enumerators(Parser *p, Record *record, bool has_fixed_type) {
    Scope *outer = p->at.scope, *home = home_scope(p);
    int64_t next = 0, least = 0, greatest = 0;
    bool needs_top_bit = false;
    p->at.scope = record->scope;
    while (peek(p) == TOKEN_IDENTIFIER) {
        const Token *name = take(p);
        if (accept(p, TOKEN_ASSIGN)) {
            const Expr *given = clamp_wide_shifts(p, parse_conditional(p));
            if (require_integer(p, given, "an enumerator's value", &next))
                needs_top_bit |= next < 0 && given->type->scalar == SCALAR_UINT64;
        }
        least = next < least ? next : least;
        greatest = next > greatest ? next : greatest;
        Scalar scalar = has_fixed_type                          ? record->type->scalar
                        : next < 0 && needs_top_bit             ? SCALAR_UINT64
                        : next < INT32_MIN || next > UINT32_MAX ? SCALAR_INT64
                        : next > INT32_MAX                      ? SCALAR_UINT
                                                                : SCALAR_INT;
        // Until the enum ends its enumerators are integers, so that later ones can be made of them.
        Expr *value = make_integer(p, scalar, next, name->loc);
        record->has_no_sign &= next >= 0;
        next = (int64_t)((uint64_t)next + 1);
        vec_push(p->arena, &p->pending, value);
        declare(p, record->scope, DECL_CONSTANT, name->text, name->loc)->constant = value;
        if (!record->is_scoped_enum)
            declare(p, home, DECL_CONSTANT, name->text, name->loc)->constant = value;
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    p->at.scope = outer;
    if (has_fixed_type)
        return record->type->scalar;
    bool is_narrow = least >= INT32_MIN && greatest <= (least < 0 ? INT32_MAX : UINT32_MAX);
    return needs_top_bit ? SCALAR_UINT64 : is_narrow ? SCALAR_INT : SCALAR_INT64;
}

static const Type *enum_type(Parser *p, Record *record, Scalar scalar) {
    Type type = {.kind = TYPE_ENUM, .scalar = (uint8_t)scalar, .rows = 1, .columns = 1};
    type.record = record;
    return type_intern(p->types, type);
}

static Scalar parse_underlying_type(Parser *p) {
    if (!accept(p, TOKEN_COLON))
        return SCALAR_INT;
    SourceLoc loc = here(p);
    const Type *type = parse_type(p);
    if (type->kind == TYPE_SCALAR && !scalar_is_float(type->scalar))
        return type->scalar;
    if (!type_is_unknown(type))
        error_at(p, loc, "an enum's underlying type must be an integer");
    return SCALAR_INT;
}

// `enum a::E`, which only names one.
static const Type *parse_qualified_enum(Parser *p) {
    Name name = parse_name(p);
    if (name.type != NULL && name.type->kind == TYPE_ENUM)
        return name.type;
    report_undeclared(p, &name, "enum");
    return p->types->poison;
}

const Type *parse_enum_specifier(Parser *p, Specifiers *specifiers) {
    SourceLoc loc = take(p)->loc;
    if (!is_since(p, 2017))
        error_at(p, loc, "enums need HLSL 2017");
    bool is_scoped = accept(p, KEYWORD_CLASS) || accept(p, KEYWORD_STRUCT);
    if (peek(p) == TOKEN_SCOPE || (peek(p) == TOKEN_IDENTIFIER && peek_next(p) == TOKEN_SCOPE))
        return parse_qualified_enum(p);
    SourceLoc name_loc = here(p);
    Atom name = peek(p) == TOKEN_IDENTIFIER ? take(p)->text : 0;
    bool is_declaration = peek(p) == TOKEN_LEFT_BRACE || peek(p) == TOKEN_COLON || is_scoped;
    const Decl *old = find_tag(is_declaration ? find_own(p, home_scope(p), name) : lookup(p, name));
    bool is_known = old != NULL && old->type->kind == TYPE_ENUM;
    SIGHT(p->job, NAME, name_loc, name, old);
    if (!is_declaration) {
        if (!is_known)
            error_at(p, loc, "no enum named '%s' has been defined", spelling(p, name));
        return is_known ? old->type : p->types->poison;
    }

    bool has_fixed_type = is_scoped || peek(p) == TOKEN_COLON;
    Scalar scalar = parse_underlying_type(p);
    Record *record = is_known && !old->type->record->is_complete ? old->type->record : NULL;
    Decl *decl = NULL;
    if (record == NULL) {
        record = new_record(p, TYPE_ENUM, name, loc, p->at.scope);
        record->is_scoped_enum = is_scoped;
        record->has_no_sign = !has_fixed_type;
        record->type = enum_type(p, record, scalar);
        decl = declare(p, home_scope(p), DECL_TYPE, name, name_loc);
        decl->type = record->type;
    }
    if (!accept(p, TOKEN_LEFT_BRACE))
        return record->type;
    begin_definition(p, specifiers, loc);
    uint32_t start = p->pending.count;
    scalar = parse_enumerators(p, record, has_fixed_type);
    if (decl != NULL && scalar != record->type->scalar) {
        decl->type = record->type = enum_type(p, record, scalar);
        record->has_no_sign = false; // which is said only of 32 bits
    }
    while (p->pending.count > start) {
        Expr *value = vec_pop(&p->pending);
        value->bits = convert_constant(value->type->scalar, record->type->scalar, value->bits);
        value->type = record->type;
    }
    record->is_complete = true;
    expect(p, TOKEN_RIGHT_BRACE);
    return record->type;
}
