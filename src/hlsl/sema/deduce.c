// Deducing template arguments, by matching a pattern against a type.
#include "hlsl/sema/templates.h"

bool arguments_are_known(TemplateArguments arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        if (type_is_unknown(arguments.items[i].type))
            return false;
    return true;
}

static bool is_same_argument(TemplateArgument a, TemplateArgument b) {
    if (a.is_value != b.is_value)
        return false;
    if (a.is_value && !type_is_unknown(a.type) && !type_is_unknown(b.type))
        return a.value == b.value;
    return types_are_identical(a.type, b.type);
}

bool arguments_are_same(TemplateArguments a, TemplateArguments b) {
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!is_same_argument(a.items[i], b.items[i]))
            return false;
    return true;
}

// `C<T>`, where C is a parameter too.
static bool deduce_template(Parser *p, const Type *pattern, const Type *actual,
                            TemplateArguments deduced, TemplateArguments *arguments) {
    const Record *record = actual->kind == TYPE_STRUCT ? actual->record : NULL;
    Template *template = record != NULL ? record->template : actual->template;
    const Type *name = actual->kind == TYPE_PATTERN ? actual->element : NULL;
    if (template != NULL && actual->kind != TYPE_TEMPLATE)
        name = type_intern(p->types, (Type){.kind = TYPE_TEMPLATE, .template = template});
    *arguments = record != NULL ? record->arguments : actual->arguments;
    return name != NULL && arguments->count == pattern->arguments.count &&
           deduce(p, (TemplateArgument){.type = pattern->element}, (TemplateArgument){.type = name},
                  deduced);
}

// The arguments with which the pattern's template gives `actual`, or a base of it.
static bool arguments_of(Parser *p, const Type *pattern, const Type *actual,
                         TemplateArguments *arguments) {
    if (actual->kind == TYPE_PATTERN) {
        *arguments = actual->arguments;
        return actual->template == pattern->template && actual->object == pattern->object;
    }
    if (pattern->object != NULL)
        return object_arguments(p, actual, arguments) == pattern->object;
    for (; actual != NULL && actual->kind == TYPE_STRUCT; actual = actual->record->base) {
        *arguments = actual->record->arguments;
        if (actual->record->template == pattern->template)
            return true;
    }
    return false;
}

bool deduce(Parser *p, TemplateArgument pattern, TemplateArgument actual,
            TemplateArguments deduced) {
    const Type *type = pattern.type;
    if (type->kind == TYPE_POISON)
        return true; // nothing can be deduced from it; substitution will tell
    unsigned qualifiers = actual.is_value ? 0 : type_qualifiers(actual.type) & QUALIFIER_IDENTITY;
    if (type_is_unknown(type) && (type->qualifiers & QUALIFIER_CONST)) {
        if (qualifiers != QUALIFIER_CONST)
            return false;
        actual.type = type_without(p->types, actual.type, QUALIFIER_CONST);
        qualifiers = 0;
    }
    if (type->kind == TYPE_PARAMETER) {
        if (type->count >= deduced.count)
            return false;
        TemplateArgument *known = &deduced.items[type->count];
        if (known->type == NULL)
            *known = actual;
        return is_same_argument(*known, actual);
    }
    if (type->kind != TYPE_PATTERN)
        return is_same_argument(pattern, actual);

    // An array's constness is its element's, which the element's pattern will meet.
    if (qualifiers & (type_is_array_pattern(type) ? QUALIFIER_REFERENCE : QUALIFIER_IDENTITY))
        return false;
    TemplateArguments arguments;
    bool is_instance = type->element != NULL
                           ? deduce_template(p, type, actual.type, deduced, &arguments)
                           : arguments_of(p, type, actual.type, &arguments);
    if (!is_instance || arguments.count < type->arguments.count)
        return false;
    for (uint32_t i = 0; i < type->arguments.count; i++)
        if (!deduce(p, type->arguments.items[i], arguments.items[i], deduced))
            return false;
    return true;
}

// Whether `general` matches all that `special` does.
static bool covers(Parser *p, const Template *general, const Template *special) {
    uint32_t count = general->parameters.count;
    TemplateArguments deduced = {NEW_ARRAY(p->arena, TemplateArgument, count), count};
    for (uint32_t i = 0; i < min_u32(general->patterns.count, special->patterns.count); i++)
        if (!deduce(p, general->patterns.items[i], special->patterns.items[i], deduced))
            return false;
    return true;
}

bool is_more_specialised(Parser *p, const Template *a, const Template *b) {
    return covers(p, b, a) && !covers(p, a, b);
}
