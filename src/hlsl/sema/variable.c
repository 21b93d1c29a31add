// Variables and fields: where each is stored, and the buffers that uniform ones gather in.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/full_name.h"

Variable *new_variable(Parser *p, Atom name, SourceLoc loc, const Type *type, Storage storage) {
    Variable *variable = NEW(p->arena, Variable);
    variable->type = type;
    variable->name = name;
    variable->loc = loc;
    variable->id = p->program->variable_count++;
    variable->storage = (uint8_t)storage;
    return variable;
}

static Variable *new_block(Parser *p, ObjectKind kind, Atom name, SourceLoc loc) {
    const Record *record = new_record(p, TYPE_STRUCT, name, loc, p->global_scope);
    Type type = {.kind = TYPE_OBJECT, .object = object_of_kind(kind), .element = record->type};
    Variable *block = new_variable(p, name, loc, type_intern(p->types, type), STORAGE_EXTERNAL);
    block->is_anonymous = true;
    return block;
}

static Variable *enclosing_block(Parser *p, SourceLoc loc) {
    if (p->at.block != NULL)
        return p->at.block;
    if (p->globals_block == NULL) {
        Atom name = atom_intern(&p->job->atoms, STR("$Globals"));
        p->globals_block = new_block(p, OBJECT_CONSTANT_BUFFER, name, loc);
        p->globals_block->is_globals = true;
        vec_push(p->arena, &p->program->globals, p->globals_block);
    }
    return p->globals_block;
}

// The effects framework's `<string name = "...";>`.
static void skip_effect_annotations(Parser *p) {
    if (peek(p) != TOKEN_LESS)
        return;
    job_warning(p->job, WARNING_EFFECTS_SYNTAX, here(p), "an effect's annotation is ignored");
    take(p);
    while (peek(p) != TOKEN_END &&
           !(peek(p) == TOKEN_GREATER &&
             (p->at.token[-1].kind == TOKEN_SEMICOLON || p->at.token[-1].kind == TOKEN_LESS)))
        take(p);
    expect(p, TOKEN_GREATER);
}

void parse_buffer_block(Parser *p, Attribute *attributes) {
    const Token *keyword = take(p);
    if (p->at.scope->kind != SCOPE_NAMESPACE)
        error_at(p, keyword->loc, "a buffer can be declared only globally, or in a namespace");
    SourceLoc loc = here(p);
    ObjectKind kind =
        keyword->kind == KEYWORD_CBUFFER ? OBJECT_CONSTANT_BUFFER : OBJECT_TEXTURE_BUFFER;
    Variable *block = new_block(p, kind, expect_identifier(p, "the buffer's name"), loc);
    SIGHT(p->job, VARIABLE, loc, block->name, block);
    block->attributes = parse_annotations(p, attributes);
    check_attributes(p, attributes, ON_GLOBAL);
    if (find_attribute(block->attributes, ATTRIBUTE_PACKOFFSET) != NULL)
        error_at(p, loc, "packoffset is for a buffer's members, and not for the buffer");
    skip_effect_annotations(p);
    if (!expect(p, TOKEN_LEFT_BRACE))
        return;
    Variable *outer = p->at.block;
    p->at.block = block;
    parse_declarations(p);
    p->at.block = outer;
    expect(p, TOKEN_RIGHT_BRACE);
    finish_record(p, block->type->element->record);
    // It comes after the resources declared in it, which take their bindings first.
    vec_push(p->arena, &p->program->globals, block);
}

static bool holds_plain_data(const Type *type) {
    type = type_innermost(type);
    if (type->kind != TYPE_STRUCT || !type->record->holds_resources)
        return !type_is_resource(type);
    return type->record->extent.size > 0;
}

static Storage global_storage(const Variable *variable) {
    const Type *element = type_innermost(variable->type);
    const Attribute *attributes = variable->attributes;
    if (variable->modifiers & MODIFIER_GROUPSHARED)
        return STORAGE_GROUPSHARED;
    if ((variable->modifiers & MODIFIER_STATIC) || element->kind == TYPE_STRING ||
        type_is_object(element, OBJECT_SUBOBJECT) || type_is_object(element, OBJECT_EFFECT))
        return STORAGE_STATIC;
    if (type_holds_resources(element) || find_attribute(attributes, ATTRIBUTE_PUSH_CONSTANT) ||
        find_attribute(attributes, ATTRIBUTE_CONSTANT_ID) ||
        find_attribute(attributes, ATTRIBUTE_EXT_STORAGE_CLASS))
        return STORAGE_EXTERNAL;
    return STORAGE_UNIFORM;
}

static Storage storage_of(const Scope *scope, const Variable *variable) {
    bool is_static = variable->modifiers & MODIFIER_STATIC;
    if (scope->kind == SCOPE_BLOCK)
        return is_static ? STORAGE_STATIC_LOCAL : STORAGE_LOCAL;
    if (scope->kind == SCOPE_RECORD && !(variable->modifiers & MODIFIER_GROUPSHARED))
        return is_static ? STORAGE_STATIC : STORAGE_FIELD;
    return global_storage(variable);
}

static Subjects subject_of(const Variable *variable) {
    if (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC_LOCAL)
        return ON_LOCAL;
    return variable->storage == STORAGE_FIELD ? ON_FIELD : ON_GLOBAL;
}

static void check_private_parts(Parser *p, const Variable *variable) {
    const char *part = type_private_part(variable->type);
    if (part != NULL && (is_set_by_application(variable) || type_holds_hit_objects(variable->type)))
        error_at(p, variable->loc, "'%s' is %s, so it cannot hold %s", spelling(p, variable->name),
                 is_set_by_application(variable) ? "in a constant buffer" : "static or groupshared",
                 part);
}

static void check_coherence(Parser *p, const Variable *variable, const Type *element) {
    if (!(variable->modifiers & (MODIFIER_COHERENT | MODIFIER_REORDER_COHERENT)) ||
        type_is_unknown(element) ||
        (type_is_resource(element) && (element->object->flags & IR_RESOURCE_WRITABLE)))
        return;
    const char *word =
        variable->modifiers & MODIFIER_COHERENT ? "globallycoherent" : "reordercoherent";
    if (variable->storage == STORAGE_FIELD && !type_is_resource(element))
        job_warning(p->job, WARNING_IGNORED_ATTRIBUTES, variable->loc,
                    "as in dxc, '%s' is ignored on a field; put it on the buffer", word);
    else
        error_at(p, variable->loc, "only a writable resource can be '%s'", word);
}

static void check_storage(Parser *p, const Variable *variable) {
    const Type *element = type_innermost(variable->type);
    if (variable->storage == STORAGE_STATIC && type_is_object(element, OBJECT_TEXTURE) &&
        element->object->dimension == IR_DIMENSION_SUBPASS)
        error_at(p, variable->loc, "a subpass input cannot be static");
    check_coherence(p, variable, element);
    if (!is_automatic(variable) && variable->storage != STORAGE_FIELD)
        check_private_parts(p, variable);
    if ((element->kind == TYPE_STRING || type_is_object(element, OBJECT_SUBOBJECT)) &&
        (subject_of(variable) != ON_GLOBAL || (variable->modifiers & MODIFIER_EXTERN)))
        error_at(p, variable->loc, "a %s can be declared only globally, and not 'extern'",
                 type_name(p->types, element));
    if (element->kind == TYPE_STRUCT && element->record->is_interface)
        error_at(p, variable->loc, "a variable cannot be of an interface's type");
    if (variable->bit_width != 0 && variable->storage != STORAGE_FIELD)
        error_at(p, variable->loc, "a bit-field cannot be static");
}

static void check_builtin_variable(Parser *p, const Variable *variable) {
    const Attribute *input = find_attribute(variable->attributes, ATTRIBUTE_EXT_BUILTIN_INPUT);
    const Attribute *output = find_attribute(variable->attributes, ATTRIBUTE_EXT_BUILTIN_OUTPUT);
    if (input == NULL && output == NULL)
        return;
    const Attribute *given = output != NULL ? output : input;
    uint32_t earlier_kind = map_get(&p->builtin_directions, given->values[0]);
    map_put(p->arena, &p->builtin_directions, given->values[0], given->kind);
    if ((input != NULL && output != NULL) || (earlier_kind != 0 && earlier_kind != given->kind))
        error_at(p, given->loc, "a built-in cannot be both an input and an output");
    else if (variable->storage != STORAGE_STATIC)
        error_at(p, variable->loc, "a variable that stands for a built-in must be static");
    else if (input != NULL && !(variable->modifiers & MODIFIER_CONST))
        error_at(p, variable->loc, "a variable that stands for a built-in input must be const");
}

static void check_variable_attributes(Parser *p, const Variable *variable) {
    const Attribute *attributes = variable->attributes, *found;
    Storage storage = (Storage)variable->storage;
    if (attributes == NULL)
        return;
    check_attributes(p, attributes, subject_of(variable));
    check_placement(p, variable);
    if ((found = find_attribute(attributes, ATTRIBUTE_SEMANTIC)) &&
        subject_of(variable) == ON_LOCAL)
        error_at(p, found->loc, "a local variable cannot have a semantic");
    if ((found = find_attribute(attributes, ATTRIBUTE_BINDING)) && storage == STORAGE_UNIFORM)
        error_at(p, variable->loc, "'%s' is part of a constant buffer, so it has no binding",
                 spelling(p, variable->name));
    if (find_attribute(attributes, ATTRIBUTE_CONSTANT_ID) != NULL) {
        if (storage != STORAGE_EXTERNAL || variable->type->kind != TYPE_SCALAR)
            error_at(p, variable->loc,
                     "a specialisation constant must be a scalar, and not static");
        else if (variable->initialiser == NULL)
            error_at(p, variable->loc, "a specialisation constant needs a default value");
    }
    if ((found = find_attribute(attributes, ATTRIBUTE_PUSH_CONSTANT)) &&
        variable->type->kind != TYPE_STRUCT && !type_is_block(variable->type) &&
        !type_is_unknown(variable->type))
        error_at(p, found->loc, "a push constant must be a struct");
    check_builtin_variable(p, variable);
}

static void parse_bit_width(Parser *p, Variable *field) {
    SourceLoc loc = take(p)->loc;
    int64_t width = 0;
    const Type *type = field->type;
    if (!require_integer(p, parse_conditional(p), "a bit-field's width", &width) ||
        type_is_unknown(type))
        return;
    if (!is_since(p, 2021))
        error_at(p, loc, "bit-fields need HLSL 2021");
    else if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) ||
             scalar_is_float(type->scalar))
        error_at(p, field->loc, "a bit-field must be an integer or an enum");
    else if (width == 0 && field->name == 0)
        field->ends_word = true;
    else if (width < 1 || width > (int64_t)scalar_bytes(type->scalar) * 8)
        error_at(p, loc, "a bit-field's width must be from 1 to the width of its type");
    else if (peek(p) == TOKEN_COLON)
        error_at(p, loc, "a bit-field cannot have a semantic");
    else
        field->bit_width = (uint8_t)width;
}

// After a colon, a name is a semantic unless it is a constant.
static bool starts_bit_width(Parser *p) {
    if (peek(p) != TOKEN_COLON)
        return false;
    const Token *next = p->at.token + 1;
    if (next->kind != TOKEN_IDENTIFIER)
        return next->kind != KEYWORD_REGISTER && next->kind != KEYWORD_PACKOFFSET;
    if (next[1].kind == TOKEN_SCOPE)
        return true;
    const Decl *decl = is_since(p, 2021) ? lookup(p, next->text) : NULL;
    return decl != NULL && decl->kind == DECL_CONSTANT && decl->scope->kind == SCOPE_TEMPLATE;
}

// `SamplerState s { Filter = ...; }` and `= sampler_state {...}`.
static bool skip_state_block(Parser *p, const Type *type) {
    const Token *next = p->at.token + (peek(p) == TOKEN_ASSIGN);
    if (peek(p) == TOKEN_ASSIGN && is_word(p, next, "sampler_state"))
        p->at.token += 2;
    else if (peek(p) != TOKEN_LEFT_BRACE || type == NULL || !type_holds_objects(type))
        return false;
    job_warning(p->job, WARNING_EFFECTS_SYNTAX, here(p), "an effect's state block is ignored");
    skip_group(p);
    return true;
}

// Holds an `auto` variable to the rules that a written type meets at once.
static const Type *check_deduced_type(Parser *p, Variable *variable, const Type *type) {
    if (!require_complete(p, type, variable->loc))
        return p->types->poison;
    if (type_is_object(type, OBJECT_HEAP) || type_is_object(type, OBJECT_HEAP_ELEMENT))
        error_at(p, variable->loc,
                 "'auto' cannot tell which kind of resource '%s' takes from a heap",
                 spelling(p, variable->name));
    variable->type = type;
    check_storage(p, variable);
    return variable->modifiers & MODIFIER_CONST ? type_qualified(p->types, type, QUALIFIER_CONST)
                                                : type;
}

static void parse_variable_initialiser(Parser *p, Variable *variable) {
    if (skip_state_block(p, variable->type) || !accept(p, TOKEN_ASSIGN))
        return;
    if (variable->storage == STORAGE_FIELD)
        error_at(p, variable->loc, "a struct's field cannot have an initialiser");
    const Type *type = variable->type;
    bool is_auto = type == NULL;
    if (is_auto)
        variable->type = p->types->poison;
    variable->is_being_deduced = is_auto;
    uint32_t wide_shifts = p->wide_shifts;
    Expr *written = parse_initialiser(p, &type), *initialiser = written;
    variable->is_being_deduced = false;
    if (is_auto)
        type = check_deduced_type(p, variable, type);
    variable->type = type;

    // Folding now keeps a chain of constants from being evaluated over and over.
    uint64_t bits;
    if ((type->qualifiers & QUALIFIER_CONST) && type->kind == TYPE_SCALAR &&
        variable->storage != STORAGE_LOCAL && evaluate(p, initialiser, 0, &bits))
        initialiser = make_constant(p, type, bits, initialiser->loc);
    if (((type->qualifiers & QUALIFIER_CONST) || !is_automatic(variable)) &&
        p->wide_shifts != wide_shifts)
        initialiser = clamp_wide_shifts(p, written);
    variable->initialiser = initialiser;
    if (variable->storage == STORAGE_STATIC)
        variable->turn = ++p->program->static_initialiser_count;
}

static void check_type(Parser *p, Variable *variable) {
    const Type *type = variable->type;
    Atom name = variable->name;
    variable->type = p->types->poison;
    if (type == NULL)
        error_at(p, variable->loc, "'%s' is 'auto', so it needs an initialiser", spelling(p, name));
    else if (type_is_unsized(type) &&
             !(variable->storage == STORAGE_EXTERNAL && type_holds_resources(type)))
        error_at(p, variable->loc, "the array '%s' needs a size or an initialiser",
                 spelling(p, name));
    else if (type->kind == TYPE_STRING && variable->initialiser == NULL &&
             p->dialect.traits.has_constant_strings)
        error_at(p, variable->loc, "the string '%s' needs an initialiser", spelling(p, name));
    else if ((variable->storage == STORAGE_EXTERNAL && type_holds_resources(type)) ||
             require_small_enough(p, type, variable->loc))
        variable->type = type;
}

static void add_to_owner(Parser *p, Scope *scope, Variable *variable) {
    Storage storage = (Storage)variable->storage;
    if (storage == STORAGE_FIELD) {
        if (!variable->ends_word)
            add_field(p, scope->record, variable);
        else if (scope->record->fields.count > 0)
            vec_last(&scope->record->fields)->ends_word = true;
        return;
    }
    if (storage == STORAGE_LOCAL || storage == STORAGE_STATIC_LOCAL)
        return;
    variable->is_in_cbuffer = p->at.block != NULL;
    // A struct that mixes data with resources is in both places. For DXIL so is one that has a
    // register, since that moves the rest of $Globals.
    bool is_mixed = storage == STORAGE_EXTERNAL && type_holds_resources(variable->type) &&
                    (holds_plain_data(variable->type) ||
                     (p->dialect.traits.binds_by_register && p->at.block == NULL &&
                      type_innermost(variable->type)->kind == TYPE_STRUCT &&
                      find_attribute(variable->attributes, ATTRIBUTE_REGISTER) != NULL));
    if (storage == STORAGE_UNIFORM || is_mixed) {
        variable->block = enclosing_block(p, variable->loc);
        if (variable->block->is_globals)
            variable->full_name = full_name_in(p->job, home_scope(p), variable->name);
        add_field(p, variable->block->type->element->record, variable);
    }
    // As in dxc, a groupshared member of a cbuffer still takes its room there.
    if (storage == STORAGE_GROUPSHARED && p->at.block != NULL && scope->kind != SCOPE_RECORD) {
        Variable *room =
            new_variable(p, variable->name, variable->loc, variable->type, STORAGE_UNIFORM);
        room->block = p->at.block;
        add_field(p, room->block->type->element->record, room);
    }
    if (storage != STORAGE_UNIFORM)
        vec_push(p->arena, &p->program->globals, variable);
}

// Either may leave out an array's length.
static bool are_compatible(const Type *a, const Type *b) {
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY &&
        (type_is_unsized(a) || type_is_unsized(b)))
        return type_same(a->element, b->element);
    return type_same(a, b) || type_is_unknown(a) || type_is_unknown(b);
}

// `const float S::table[2] = {...};`
static Variable *define_static_member(Parser *p, const Specifiers *specifiers, const Name *name) {
    const Type *type = parse_array_suffixes(p, specifiers->type);
    if (name->decl == NULL || name->decl->kind != DECL_VARIABLE ||
        name->decl->variable->storage == STORAGE_FIELD) {
        report_undeclared(p, name, "static member");
        Variable *stand_in = new_variable(p, name->atom, name->loc, type, STORAGE_STATIC);
        parse_variable_initialiser(p, stand_in);
        return stand_in;
    }
    Variable *variable = name->decl->variable;
    if (type != NULL && !are_compatible(type, variable->type))
        error_at(p, name->loc, "'%s' was declared as '%s'", spelling(p, name->atom),
                 type_name(p->types, variable->type));
    // An initialiser from `template <>` stands, so the template's own goes to a stand-in.
    if (in_template(p) && variable->is_specialised)
        variable = new_variable(p, name->atom, name->loc, variable->type, STORAGE_LOCAL);
    variable->is_specialised = !in_template(p);
    parse_variable_initialiser(p, variable);
    return variable;
}

// A constexpr variable is a const one, static if it is global, whose value must be a constant.
static Variable *parse_constexpr_variable(Parser *p, Specifiers specifiers, const Name *name,
                                          bool is_named) {
    specifiers.is_constexpr = false;
    specifiers.modifiers |= MODIFIER_CONST;
    if (home_scope(p)->kind == SCOPE_NAMESPACE)
        specifiers.modifiers |= MODIFIER_STATIC;
    if (specifiers.type != NULL)
        specifiers.type = type_qualified(p->types, specifiers.type, QUALIFIER_CONST);
    Variable *variable = parse_variable(p, &specifiers, name, is_named);
    const char *word = spelling(p, name->atom);
    Expr *written = variable->initialiser;
    if (type_is_unknown(variable->type) || (written != NULL && is_poison(written)))
        return variable;
    Expr *value = written != NULL ? fold_constant(p, written) : NULL;
    if (variable->storage == STORAGE_FIELD)
        error_at(p, name->loc, "a constexpr member must be static");
    else if (specifiers.modifiers & (MODIFIER_UNIFORM | MODIFIER_EXTERN | MODIFIER_GROUPSHARED))
        error_at(p, name->loc, "'%s' is constexpr, so it cannot be uniform, extern or groupshared",
                 word);
    else if (value == NULL)
        error_at(p, name->loc, "'%s' is constexpr, so it needs a constant initialiser", word);
    else
        variable->initialiser = value;
    return variable;
}

Variable *parse_variable(Parser *p, const Specifiers *specifiers, const Name *name, bool is_named) {
    if (specifiers->is_constexpr)
        return parse_constexpr_variable(p, *specifiers, name, is_named);
    if (is_named && name->qualifier != NULL) { // whose names are visible from here on
        Scope *outer = p->at.scope;
        p->at.scope = new_scope(p, SCOPE_VIEW, outer);
        p->at.scope->viewed = name->qualifier;
        Variable *member = define_static_member(p, specifiers, name);
        p->at.scope = outer;
        return member;
    }
    if (is_named && name->unknown_qualifier != NULL)
        return define_static_member(p, specifiers, name);
    Scope *scope = home_scope(p);
    const Type *type = parse_array_suffixes(p, specifiers->type);
    // A static member is only declared here, so its type may be incomplete.
    bool is_only_declared = (specifiers->modifiers & MODIFIER_STATIC) &&
                            scope->kind == SCOPE_RECORD && type != NULL &&
                            type->kind == TYPE_STRUCT && peek(p) == TOKEN_SEMICOLON;
    if (is_only_declared)
        try_complete(p, type, name->loc);
    else if (type != NULL && !require_complete(p, type_innermost(type), name->loc))
        type = p->types->poison;
    Variable *variable =
        new_variable(p, name->atom, name->loc, type ? type : p->types->poison, STORAGE_LOCAL);
    variable->modifiers = specifiers->modifiers;
    if (p->dialect.spells_types && type_is_resource(type_innermost(variable->type)))
        variable->type_spelling = spell_type(p, specifiers);
    variable->attributes = parse_attributes(p, specifiers->attributes);
    if (scope->kind == SCOPE_RECORD &&
        (starts_bit_width(p) || (name->atom == 0 && peek(p) == TOKEN_COLON)))
        parse_bit_width(p, variable);
    variable->attributes = parse_annotations(p, variable->attributes);
    skip_effect_annotations(p);
    variable->storage = (uint8_t)storage_of(scope, variable);
    variable->is_static_member = scope->kind == SCOPE_RECORD && variable->storage == STORAGE_STATIC;
    check_modifiers(p, variable->modifiers, subject_of(variable), variable->loc);
    check_storage(p, variable);
    if (is_named) {
        Decl *decl = declare(p, scope, DECL_VARIABLE, name->atom, name->loc);
        decl->variable = variable;
        if (p->at.block != NULL && scope != p->global_scope) {
            vec_push(p->arena, &p->buffer_members, decl);
            scope->is_kept = true;
        }
    }

    variable->type = type;
    parse_variable_initialiser(p, variable);
    check_type(p, variable);
    check_variable_attributes(p, variable);
    add_to_owner(p, scope, variable);
    return variable;
}
