// From what the log points to, to what a name stands for and where that is defined.
#include "hlsl/analysis/analysis.h"

void index_sightings(Analysis *a) {
    Arena *arena = &a->job->arena;
    for (; a->indexed < a->sightings.log.count; a->indexed++) {
        const Sighting *sighting = &a->sightings.log.items[a->indexed];
        const Record *record = sighting->thing;
        if (sighting->kind == SIGHT_RECORD && sighting->detail != 0)
            map_put(arena, &a->definitions, record->scope->id, sighting->loc);
        else if (sighting->kind == SIGHT_SCOPE)
            map_put(arena, &a->opened, sighting->loc, true);
        else if (sighting->kind == SIGHT_MACRO_DEFINITION)
            pointer_map_put(arena, &a->macros, sighting->detail, sighting->thing);
    }
}

Parser *parser_in(Analysis *a, Scope *scope) {
    Parser *p = a->sightings.parser;
    if (p == NULL)
        return NULL;
    p->at = (Context){
        .token = p->tokens, .scope = scope ? scope : p->global_scope, .horizon = NO_HORIZON};
    p->seeks_qualifier = false;
    p->explanation = NULL;
    return p;
}

Meaning meaning_of_macro(Atom name, const Macro *macro) {
    return (Meaning){UMBER_NAME_MACRO, .name = name, .loc = macro ? macro->loc : 0, .macro = macro};
}

static Meaning meaning_of_variable(const Variable *variable) {
    UmberNameKind kind = UMBER_NAME_GLOBAL;
    if (variable->storage == STORAGE_PARAMETER)
        kind = UMBER_NAME_PARAMETER;
    else if (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC_LOCAL)
        kind = UMBER_NAME_LOCAL;
    else if (variable->storage == STORAGE_FIELD || variable->is_static_member)
        kind = UMBER_NAME_FIELD;
    else if (variable->is_anonymous)
        kind = UMBER_NAME_BUFFER;
    bool is_constant =
        variable->storage == STORAGE_UNIFORM ||
        (variable->type != NULL && (type_qualifiers(variable->type) & QUALIFIER_CONST));
    return (Meaning){kind, is_constant ? UMBER_NAME_IS_CONSTANT : 0, variable->name, variable->loc,
                     .variable = variable};
}

static Meaning meaning_of_template(const Template *template) {
    bool is_member = template->home->kind == SCOPE_RECORD;
    const UmberNameKind kinds[] = {
        [TEMPLATE_CLASS] = UMBER_NAME_STRUCT,
        [TEMPLATE_FUNCTION] = is_member ? UMBER_NAME_METHOD : UMBER_NAME_FUNCTION,
        [TEMPLATE_ALIAS] = UMBER_NAME_TYPE,
        [TEMPLATE_VARIABLE] = is_member ? UMBER_NAME_FIELD : UMBER_NAME_GLOBAL};
    const Template *defined = template->definition != NULL ? template->definition : template;
    return (Meaning){kinds[template->kind], 0, template->name, defined->loc, .template = template};
}

static Meaning meaning_of_function(const Function *function) {
    bool is_exported = (function->modifiers & MODIFIER_EXPORT) ||
                       find_attribute(function->attributes, ATTRIBUTE_SHADER) != NULL;
    Meaning meaning = {function->owner != NULL ? UMBER_NAME_METHOD : UMBER_NAME_FUNCTION,
                       is_exported ? UMBER_NAME_IS_EXPORTED : 0, .name = function->name,
                       .loc = function->loc};
    if (function->template != NULL)
        meaning = meaning_of_template(function->template);
    meaning.function = function;
    return meaning;
}

// `loc` serves if the record has no definition by its name.
static Meaning meaning_of_record(Analysis *a, const Record *record, SourceLoc loc) {
    SourceLoc defined = map_get(&a->definitions, record->scope->id);
    Meaning meaning = {record->type->kind == TYPE_ENUM ? UMBER_NAME_ENUM : UMBER_NAME_STRUCT,
                       .name = record->name, .loc = defined != 0 ? defined : loc};
    if (record->template != NULL)
        meaning = meaning_of_template(record->template);
    meaning.type = record->type;
    return meaning;
}

Meaning meaning_of_decl(Analysis *a, const Decl *decl) {
    Meaning meaning = {UMBER_NAME_TYPE, .name = decl->name, .loc = decl->loc};
    if (decl->scope->kind == SCOPE_TEMPLATE) {
        meaning.kind = UMBER_NAME_TEMPLATE_PARAMETER;
        return meaning;
    }
    switch ((DeclKind)decl->kind) {
    case DECL_VARIABLE:
        return decl->variable != NULL ? meaning_of_variable(decl->variable) : (Meaning){0};
    case DECL_FUNCTION:
        return decl->function != NULL ? meaning_of_function(decl->function) : (Meaning){0};
    case DECL_TEMPLATE:
        return decl->template != NULL ? meaning_of_template(decl->template) : (Meaning){0};
    case DECL_TYPE:
        meaning.type = decl->type;
        if (decl->type != NULL && decl->type->record != NULL &&
            decl->type->record->name == decl->name)
            return meaning_of_record(a, decl->type->record, decl->loc);
        break;
    case DECL_CONSTANT:
        meaning.kind = UMBER_NAME_ENUMERATOR;
        meaning.flags = UMBER_NAME_IS_CONSTANT;
        meaning.constant = decl->constant;
        break;
    case DECL_NAMESPACE:
        meaning.kind = UMBER_NAME_NAMESPACE;
        break;
    case DECL_INTRINSIC:
        meaning.kind = UMBER_NAME_FUNCTION;
        meaning.intrinsic = decl->intrinsic;
        break;
    case DECL_PACK:
        meaning.kind = UMBER_NAME_PARAMETER;
        break;
    case DECL_OBJECT:
        break;
    }
    return meaning;
}

static Meaning meaning_of_builtin_member(Analysis *a, Atom name, const Type *object) {
    Meaning meaning = {UMBER_NAME_FIELD, .name = name, .type = object};
    if (object->kind == TYPE_OBJECT && !type_is_patch(object)) {
        meaning.kind = UMBER_NAME_METHOD;
        meaning.intrinsic = next_intrinsic(a, &meaning, NULL);
    }
    bool is_known = meaning.intrinsic != NULL || type_is_numeric(object);
    return is_known ? meaning : (Meaning){0};
}

Meaning meaning_of_sighting(Analysis *a, const Sighting *sighting) {
    const void *thing = sighting->thing;
    switch (sighting->kind) {
    case SIGHT_MACRO_DEFINITION:
    case SIGHT_MACRO:
        return meaning_of_macro(sighting->detail, thing);
    case SIGHT_DECLARATION:
    case SIGHT_NAME:
    case SIGHT_INTRINSIC:
        return thing != NULL ? meaning_of_decl(a, thing) : (Meaning){0};
    case SIGHT_VARIABLE:
    case SIGHT_PARAMETER:
        return meaning_of_variable(thing);
    case SIGHT_CALL:
    case SIGHT_FUNCTION:
        return thing != NULL ? meaning_of_function(thing) : (Meaning){0};
    case SIGHT_RECORD:
        return meaning_of_record(a, thing, sighting->loc);
    case SIGHT_TEMPLATE:
        return meaning_of_template(thing);
    case SIGHT_BUILTIN_MEMBER:
        return meaning_of_builtin_member(a, sighting->detail, thing);
    case SIGHT_SEMANTIC:
        return (Meaning){UMBER_NAME_SEMANTIC, .name = sighting->detail};
    default:
        return (Meaning){0};
    }
}
