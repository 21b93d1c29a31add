// Deducing template arguments, by matching a pattern against a type.
#include "hlsl/sema/packs.h"
#include "hlsl/sema/templates.h"

bool arguments_are_known(TemplateArguments arguments) {
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].is_pack ? !arguments_are_known(arguments.items[i].type->arguments)
                                       : type_is_unknown(arguments.items[i].type))
            return false;
    return true;
}

uint32_t first_pack(const Template *template) {
    uint32_t i = 0;
    while (i < template->parameters.count && !template->parameters.items[i].is_pack)
        i++;
    return i;
}

uint32_t first_expansion(TemplateArguments arguments) {
    uint32_t i = 0;
    while (i < arguments.count &&
           (arguments.items[i].type == NULL || arguments.items[i].type->kind != TYPE_EXPANSION))
        i++;
    return i;
}

TemplateArguments nothing_deduced(Parser *p, const Template *template) {
    uint32_t count = template->parameters.count;
    TemplateArguments deduced = {NEW_ARRAY(p->arena, TemplateArgument, count), count};
    for (uint32_t i = 0; i < count; i++)
        deduced.items[i].is_pack = template->parameters.items[i].is_pack;
    return deduced;
}

static bool is_same_argument(TemplateArgument a, TemplateArgument b) {
    if (a.is_value != b.is_value)
        return false;
    if (a.is_pack && b.is_pack)
        return arguments_are_same(a.type->arguments, b.type->arguments);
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

// Takes the argument, unless another has been deduced.
static bool agrees(TemplateArgument *known, TemplateArgument actual) {
    if (known->type == NULL)
        *known = actual;
    return is_same_argument(*known, actual);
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
    return name != NULL && deduce(p, (TemplateArgument){.type = pattern->element},
                                  (TemplateArgument){.type = name}, deduced);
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
        return agrees(&deduced.items[type->count], actual);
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
    if (!is_instance)
        return false;
    // A built-in template's pattern may leave out its defaults.
    if (type->object != NULL && first_expansion(type->arguments) == type->arguments.count)
        arguments.count = min_u32(arguments.count, type->arguments.count);
    return deduce_list(p, type->arguments, arguments, deduced);
}

// Each argument gives one element to each pack that the pattern names.
static bool deduce_packs(Parser *p, TemplateArgument pattern, TemplateArguments actual,
                         TemplateArguments deduced) {
    TemplateArguments *packs = NEW_ARRAY(p->arena, TemplateArguments, deduced.count);
    TemplateArguments one = {NEW_ARRAY(p->arena, TemplateArgument, deduced.count), deduced.count};
    for (uint32_t i = 0; i < actual.count; i++) {
        TemplateArgument argument = actual.items[i];
        if (argument.type->kind == TYPE_EXPANSION)
            argument = argument.type->arguments.items[0];
        if (!deduce(p, pattern, argument, one))
            return false;
        for (uint32_t k = 0; k < one.count; k++) {
            if (one.items[k].type == NULL || !deduced.items[k].is_pack)
                continue;
            if (packs[k].items == NULL)
                packs[k].items = NEW_ARRAY(p->arena, TemplateArgument, actual.count);
            packs[k].items[packs[k].count++] = one.items[k];
            one.items[k].type = NULL;
        }
    }
    for (uint32_t k = 0; k < one.count; k++) {
        TemplateArgument found = packs[k].count > 0 ? pack_argument(p, packs[k]) : one.items[k];
        if (found.type != NULL && !agrees(&deduced.items[k], found))
            return false;
    }
    return true;
}

bool deduce_list(Parser *p, TemplateArguments patterns, TemplateArguments actual,
                 TemplateArguments deduced) {
    uint32_t fixed = first_expansion(patterns);
    if (fixed + 1 < patterns.count)
        return true; // nothing can be deduced from it; substitution will tell
    if (first_expansion(actual) < fixed || (fixed == patterns.count && actual.count > fixed))
        return false;
    for (uint32_t i = 0; i < fixed; i++)
        if (!deduce(p, patterns.items[i], actual.items[i], deduced))
            return false;
    return actual.count == fixed ||
           deduce_packs(p, patterns.items[fixed].type->arguments.items[0],
                        (TemplateArguments){actual.items + fixed, actual.count - fixed}, deduced);
}

// Whether `general` matches all that `special` does.
static bool covers(Parser *p, const Template *general, const Template *special) {
    TemplateArguments patterns = general->patterns, actual = special->patterns;
    // Two functions may differ in parameters that have defaults.
    if (general->kind == TEMPLATE_FUNCTION && first_expansion(patterns) == patterns.count &&
        first_expansion(actual) == actual.count)
        patterns.count = actual.count = min_u32(patterns.count, actual.count);
    return deduce_list(p, patterns, actual, nothing_deduced(p, general));
}

bool is_more_specialised(Parser *p, const Template *a, const Template *b) {
    return covers(p, b, a) && !covers(p, a, b);
}
