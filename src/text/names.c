// Turns the source's names into identifiers that are distinct, and that the language allows.
#include "text/names.h"

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_temporary(Str name) {
    return name.data[0] == 'v' && name.length > 1 &&
           strspn(name.data + 1, "0123456789") == name.length - 1;
}

static bool starts_with_letter(const Printer *printer, const char *text) {
    return printer->dialect->is_letter(utf8_take(&text));
}

static Str make_identifier(Printer *printer, const char *wanted) {
    // What follows a bracket is the signature that glslang adds to a function's name.
    size_t length = strcspn(wanted, "(");
    char *name = arena_alloc(printer->arena, length + 3), *end = name;
    bool starts_well =
        starts_with_letter(printer, wanted) ||
        (wanted[0] == '_' && (starts_with_letter(printer, wanted + 1) || is_digit(wanted[1])));
    if (!starts_well)
        *end++ = 'x';
    for (const char *at = wanted, *next = wanted; at < wanted + length; at = next) {
        if (!printer->dialect->is_letter(utf8_take(&next)) && !is_digit(*at))
            *end++ = '_';
        else
            while (at < next)
                *end++ = *at++;
    }
    if (is_temporary(str_of(name)) || printer->dialect->is_reserved(str_of(name)))
        *end = '_';
    return str_of(name);
}

const char *print_name_in(Printer *printer, Map *scope, const char *wanted) {
    Atoms *atoms = &printer->job->atoms;
    Atom base = atom_intern(atoms, make_identifier(printer, wanted)), name = base;
    while (map_get(scope, name)) {
        uint32_t suffix = map_get(scope, base);
        map_put(printer->arena, scope, base, suffix + 1);
        name = atom_intern(atoms,
                           str_of(print_format(printer, "%s_%u", atom_text(atoms, base), suffix)));
    }
    map_put(printer->arena, scope, name, 1);
    return atom_text(atoms, name);
}

const char *print_name(Printer *printer, Atom wanted, const char *otherwise) {
    const char *text = wanted ? atom_text(&printer->job->atoms, wanted) : otherwise;
    return print_name_in(printer, &printer->names, text);
}

const char *print_local_name(Printer *printer, Atom wanted) {
    return wanted ? print_name(printer, wanted, "")
                  : print_format(printer, "v%u", ++printer->temporary_count);
}

const char *print_member(Printer *printer, const IrType *structure, uint32_t index) {
    const char ***names = &printer->members[structure->id];
    if (*names)
        return (*names)[index];
    Map scope = {0};
    *names = NEW_ARRAY(printer->arena, const char *, structure->count);
    for (uint32_t i = 0; i < structure->count; i++) {
        Atom name = structure->members[i].name;
        (*names)[i] = print_name_in(printer, &scope,
                                    name ? atom_text(&printer->job->atoms, name)
                                         : print_format(printer, "member%u", i));
    }
    return (*names)[index];
}
