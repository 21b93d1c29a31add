// Modifiers, such as `static` and `centroid`: their words, and what each may be put on.
#include "hlsl/sema/lookup.h"
#include "hlsl/sema/specifiers.h"

enum {
    ON_STORED = ON_FUNCTION | ON_FIELD | ON_GLOBAL | ON_LOCAL,
};

static const struct {
    char word[18];
    bool is_reserved; // the others are modifiers only where a type follows
    uint8_t subjects; // a typedef is ON_TYPE
    uint32_t modifier;
} modifiers[] = {
    {"typedef", true, ON_TYPE, MODIFIER_TYPEDEF},
    {"static", true, ON_STORED, MODIFIER_STATIC},
    {"extern", true, ON_FUNCTION | ON_GLOBAL, MODIFIER_EXTERN},
    {"uniform", true, ON_PARAMETER | ON_GLOBAL, MODIFIER_UNIFORM},
    {"groupshared", true, ON_PARAMETER | ON_GLOBAL, MODIFIER_GROUPSHARED},
    {"export", true, ON_FUNCTION, MODIFIER_EXPORT},
    {"const", true, ON_ANYTHING, MODIFIER_CONST},
    {"inout", true, ON_PARAMETER, MODIFIER_IN | MODIFIER_OUT},
    {"in", true, ON_PARAMETER, MODIFIER_IN},
    {"out", true, ON_PARAMETER, MODIFIER_OUT},
    {"row_major", true, ON_ANYTHING, MODIFIER_ROW_MAJOR},
    {"column_major", true, ON_ANYTHING, MODIFIER_COLUMN_MAJOR},
    {"unorm", true, ON_ANYTHING, MODIFIER_UNORM},
    {"snorm", true, ON_ANYTHING, MODIFIER_SNORM},
    {"nointerpolation", true, ON_SIGNATURE, MODIFIER_NOINTERPOLATION},
    {"noperspective", true, ON_SIGNATURE, MODIFIER_NOPERSPECTIVE},
    {"inline", true, ON_FUNCTION, MODIFIER_INLINE},
    {"volatile", true, ON_ANYTHING, MODIFIER_HINT},
    {"shared", false, ON_ANYTHING, MODIFIER_HINT},
    {"precise", false, ON_ANYTHING, MODIFIER_PRECISE},
    {"globallycoherent", false, ON_ANYTHING, MODIFIER_COHERENT},
    {"reordercoherent", false, ON_ANYTHING, MODIFIER_REORDER_COHERENT},
    {"linear", false, ON_SIGNATURE, MODIFIER_LINEAR},
    {"center", false, ON_SIGNATURE, MODIFIER_LINEAR},
    {"centroid", false, ON_SIGNATURE, MODIFIER_CENTROID},
    {"sample", false, ON_SIGNATURE, MODIFIER_SAMPLE},
    {"point", false, ON_PARAMETER, MODIFIER_POINT},
    {"line", false, ON_PARAMETER, MODIFIER_LINE},
    {"triangle", false, ON_PARAMETER, MODIFIER_TRIANGLE},
    {"lineadj", false, ON_PARAMETER, MODIFIER_LINEADJ},
    {"triangleadj", false, ON_PARAMETER, MODIFIER_TRIANGLEADJ},
    {"indices", false, ON_PARAMETER, MODIFIER_INDICES},
    {"vertices", false, ON_PARAMETER, MODIFIER_VERTICES},
    {"primitives", false, ON_PARAMETER, MODIFIER_PRIMITIVES},
    {"payload", false, ON_PARAMETER, MODIFIER_PAYLOAD},
};

// No modifier of one side may stand beside another modifier of the other side.
static const uint32_t rivals[][2] = {
    {MODIFIER_ROW_MAJOR, MODIFIER_COLUMN_MAJOR},
    {MODIFIER_UNORM, MODIFIER_SNORM},
    {MODIFIER_STATIC, MODIFIER_EXTERN | MODIFIER_UNIFORM | MODIFIER_EXPORT},
    {MODIFIER_GROUPSHARED, MODIFIER_EXTERN},
    {MODIFIER_OUT, MODIFIER_UNIFORM},
    {MODIFIER_NOINTERPOLATION, MODIFIER_INTERPOLATION},
    {MODIFIER_PRIMITIVE_TYPE, MODIFIER_PRIMITIVE_TYPE},
    {MODIFIER_MESH_OUTPUT | MODIFIER_PAYLOAD, MODIFIER_MESH_OUTPUT | MODIFIER_PAYLOAD},
};

void mark_modifiers(Parser *p) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        Atom word = atom_find(&p->job->atoms, str_of(modifiers[i].word));
        if (word != 0)
            identifier(p, word)->modifier = modifiers[i].modifier;
    }
}

void find_reserved_modifiers(const Atoms *atoms, uint8_t *keywords) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (modifiers[i].is_reserved)
            keywords[atom_find(atoms, str_of(modifiers[i].word))] = KEYWORD_MODIFIER;
}

void intern_modifiers(Atoms *atoms) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        atom_intern(atoms, str_of(modifiers[i].word));
}

bool is_modifier(Parser *p, const Token *token) {
    if (token->kind != TOKEN_IDENTIFIER)
        return token->kind == KEYWORD_MODIFIER;
    if (identifier(p, token->text)->modifier == 0)
        return false;
    if (token[1].kind == TOKEN_SCOPE) // `precise ::a::T x`, but not `line::T x`
        return find_qualifier(p, NULL, token->text) == NULL;
    if (token[1].kind != TOKEN_IDENTIFIER && token[1].kind < TOKEN_KIND_COUNT) // nor a keyword
        return false;
    // A struct may be called `payload` or `line`.
    const Decl *decl = lookup(p, token->text);
    return decl == NULL || decl->kind != DECL_TYPE || token[1].kind != TOKEN_IDENTIFIER ||
           token[2].kind == TOKEN_IDENTIFIER;
}

void parse_modifier(Parser *p, uint32_t *given) {
    const Token *token = take(p);
    uint32_t modifier = identifier(p, token->text)->modifier, others = *given & ~modifier;
    bool conflicts = false;
    for (size_t i = 0; others != 0 && i < COUNT_OF(rivals); i++)
        conflicts |= ((modifier & rivals[i][0]) && (others & rivals[i][1])) ||
                     ((modifier & rivals[i][1]) && (others & rivals[i][0]));
    if (conflicts)
        error_at(p, token->loc, "'%s' conflicts with a modifier before it",
                 spelling(p, token->text));
    *given |= modifier;
}

static const char *subject_name(Subjects subject) {
    switch (subject) {
    case ON_FUNCTION:
        return "a function";
    case ON_PARAMETER:
        return "a parameter";
    case ON_FIELD:
        return "a field";
    case ON_GLOBAL:
        return "a global";
    case ON_LOCAL:
        return "a local variable";
    default:
        return "a typedef";
    }
}

void check_modifiers(Parser *p, uint32_t given, Subjects subject, SourceLoc loc) {
    given &= ~(uint32_t)MODIFIER_CONST; // the commonest, which suits everything
    for (size_t i = 0; given != 0 && i < COUNT_OF(modifiers); i++) {
        if ((given & modifiers[i].modifier) != modifiers[i].modifier)
            continue;
        given &= ~modifiers[i].modifier;
        if (!(modifiers[i].subjects & subject))
            error_at(p, loc, "%s cannot be '%s'", subject_name(subject), modifiers[i].word);
    }
}

void list_modifier_names(Arena *arena, StringList *names) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        vec_push(arena, names, modifiers[i].word);
}
