// What surrounds a declared name: its type, modifiers, attributes and annotations.
#ifndef UMBER_HLSL_SEMA_SPECIFIERS_H
#define UMBER_HLSL_SEMA_SPECIFIERS_H

#include "hlsl/sema/parser.h"

// What comes before the declarators.
typedef struct Specifiers {
    const Type *type; // null for `auto`
    uint32_t modifiers;
    Attribute *attributes;
    const Token *type_start, *type_end;
    SourceLoc loc;
    bool defines_type, is_constexpr;
} Specifiers;

typedef enum Subjects {
    ON_LOOP = 1 << 0,
    ON_BRANCH = 1 << 1,
    ON_FUNCTION = 1 << 2,
    ON_PARAMETER = 1 << 3,
    ON_FIELD = 1 << 4,
    ON_GLOBAL = 1 << 5,
    ON_LOCAL = 1 << 6,
    ON_TYPE = 1 << 7,
    ON_SIGNATURE = ON_FUNCTION | ON_PARAMETER | ON_FIELD,
    ON_ANYTHING = ON_SIGNATURE | ON_GLOBAL | ON_LOCAL | ON_TYPE,
} Subjects;

// They are written in place, since copying a struct that was just filled stalls the processor.
void parse_specifiers(Parser *p, Attribute *attributes, Specifiers *specifiers);
// A matrix takes the #pragma pack_matrix that is in force here, unless it has a majorness.
const Type *with_packing(Parser *p, const Type *type);
const Type *parse_array_suffixes(Parser *p, const Type *element);
// The tokens of the type, spaced as dxc prints them.
Atom spell_type(Parser *p, const Specifiers *specifiers);
// A type with no name declared, as in a cast.
const Type *parse_type(Parser *p);
const Type *parse_decltype(Parser *p);

// Tells `identifiers` of their words.
void mark_modifiers(Parser *p);
// Parts of find_keywords and of intern_builtin_words.
void find_reserved_modifiers(const Atoms *atoms, uint8_t *keywords);
void intern_modifiers(Atoms *atoms);
bool is_modifier(Parser *p, const Token *token);
// Takes one, and adds it to those given so far.
void parse_modifier(Parser *p, uint32_t *given);
void check_modifiers(Parser *p, uint32_t given, Subjects subject, SourceLoc loc);

Attribute *new_attribute(Parser *p, AttributeKind kind, SourceLoc loc, uint32_t count);
Attribute *parse_attribute_groups(Parser *p, Attribute *list);

// Parses any [attributes] that stand here, and puts them after `list`.
static inline Attribute *parse_attributes(Parser *p, Attribute *list) {
    return peek(p) == TOKEN_LEFT_BRACKET ? parse_attribute_groups(p, list) : list;
}

Attribute *join_attributes(Parser *p, const Attribute *first, Attribute *second);
void use_alias_attributes(Parser *p, const Attribute *list, const Type *target);
// Reports those of work graphs on a function whose [shader] names another stage.
void check_node_attributes(Parser *p, const Attribute *list);
void check_attributes(Parser *p, const Attribute *list, Subjects subject);

// Parses any semantics, registers and the like that stand here, and puts them after `list`.
Attribute *parse_annotations(Parser *p, Attribute *list);
// Reports a register or a packoffset that does not suit the variable.
void check_placement(Parser *p, const Variable *variable);
// read(stage, ...) or write(stage, ...)
Attribute *parse_payload_access(Parser *p);
void check_payload_fields(Parser *p, const Record *record);

#endif
