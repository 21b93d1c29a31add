// Templates: their declarations, their instances, deduction, and the notes that explain a failure.
#ifndef UMBER_HLSL_SEMA_TEMPLATES_H
#define UMBER_HLSL_SEMA_TEMPLATES_H

#include "hlsl/sema/lookup.h"

typedef enum TemplateKind {
    TEMPLATE_CLASS,
    TEMPLATE_FUNCTION,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
} TemplateKind;

// Its type and default are positions in the tokens, since they may depend on earlier parameters.
typedef struct TemplateParameter {
    Atom name;
    SourceLoc loc;
    bool is_template, is_pack;
    uint32_t type_position; // 0 for a type or a template
    uint32_t default_position;
    Template *default_owner; // the declaration whose parameter names the default uses
} TemplateParameter;

struct Template {
    TemplateKind kind;
    Atom name;
    SourceLoc loc;
    Scope *scope; // that its tokens are replayed in
    Scope *home;  // that it is a member of
    Horizon horizon;
    uint32_t position; // of the token after `template <...>`
    VEC(TemplateParameter) parameters;
    bool is_defined;
    Template *definition; // a later declaration of it, which has the body
    // A function's parameter types, or the arguments that a specialisation applies to.
    TemplateArguments patterns;
    uint32_t patterns_position;
    VEC(Template *) specialisations;     // the partial ones
    VEC(Template *) outside_definitions; // of a class template's members
};

// An instance that is being made, and the instances that led to it.
struct Trail {
    const Record *owner; // of a member
    Atom name;
    TemplateArguments arguments;
    SourceLoc loc; // where it is needed
    const Trail *outer;
};

// The first error of a substitution that is repeated to find out why it failed.
typedef struct Explanation {
    const char *reason;
    SourceLoc loc;
    uint32_t muted;     // the job's `muted`, directly inside the substitution
    const Trail *trail; // the parser's, as the substitution begins
} Explanation;

void parse_template_declaration(Parser *p);
// Whether the tokens up to here name a template's parameter, or something that a template declares.
bool depends_on_template(Parser *p, const Token *token);
// A scope in which the template's first `arguments.count` parameters name those arguments.
Scope *bind_parameters(Parser *p, const Template *template, TemplateArguments arguments);

// Instances.

const Type *template_type(Parser *p, Template *template, TemplateArguments arguments,
                          SourceLoc loc);
Variable *template_variable(Parser *p, Template *template, TemplateArguments arguments,
                            SourceLoc loc);
// Null if the arguments cannot be deduced or substituted.
Function *template_function(Parser *p, Template *template, TemplateArguments given,
                            const Type *const *argument_types, uint32_t count, SourceLoc loc);
// Fills in defaults and converts values. An argument with a null type is a missing one. A pack
// takes one argument that `is_pack`, or else all that remain.
bool complete_arguments(Parser *p, Template *template, TemplateArguments *arguments, SourceLoc loc);
void register_specialisation(Parser *p, Template *primary, Template *special);
void instantiate_class(Parser *p, Record *record, SourceLoc loc);
// Gives an instance of a class template the members that are so far defined outside the class.
void replay_outside_definitions(Parser *p, Record *record);
// Gives an instance its body before the source has ended, for a constant that needs it.
void instantiate_now(Parser *p, Function *function, SourceLoc loc);
void finish_instantiations(Parser *p);

// Deduction.

// Extends `deduced`, whose unknown entries have a null type, so that the pattern gives `actual`.
bool deduce(Parser *p, TemplateArgument pattern, TemplateArgument actual,
            TemplateArguments deduced);
// The same for two lists, where the last pattern may be an expansion.
bool deduce_list(Parser *p, TemplateArguments patterns, TemplateArguments actual,
                 TemplateArguments deduced);
// A place for each of the template's parameters, with nothing deduced.
TemplateArguments nothing_deduced(Parser *p, const Template *template);
// The position of the template's first pack, or else the number of its parameters.
uint32_t first_pack(const Template *template);
// The position of the first expansion, or else the number of arguments.
uint32_t first_expansion(TemplateArguments arguments);
bool is_more_specialised(Parser *p, const Template *a, const Template *b);
bool arguments_are_known(TemplateArguments arguments);
bool arguments_are_same(TemplateArguments a, TemplateArguments b);

// Explanations.

// Adds notes on why no partial specialisation applies to the type.
void explain_specialisations(Parser *p, const Type *type);
// One more instance, for `at.trail`.
const Trail *extend_trail(Parser *p, const Record *owner, Atom name, TemplateArguments arguments,
                          SourceLoc loc);
// Adds a note to the last error for each instance that led here.
void note_trail(Parser *p);
// Between these, the first error of a substitution is kept. It becomes a note on the candidate.
void begin_explanation(Parser *p, Explanation *explanation);
void end_explanation(Parser *p, const char *candidate, SourceLoc loc);
void keep_reason(Parser *p, SourceLoc loc, const char *format, va_list values) PRINTF_LIKE(3, 0);

#endif
