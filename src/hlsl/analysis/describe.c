// A declaration in words of HLSL, for a hover or beside a completion.
#include "hlsl/analysis/analysis.h"
#include "hlsl/sema/expressions.h"

#include <inttypes.h>

static const char *name_of_type(Analysis *a, const Type *type) {
    return type == NULL || type_is_unknown(type) ? "auto"
                                                 : type_name(a->sightings.parser->types, type);
}

// Null if a macro made the name, or it is built in.
static const Token *written_name(Analysis *a, const Meaning *meaning) {
    bool is_written = false;
    Spot spot = meaning->loc != 0 ? declaration_spot(a, meaning, &is_written) : (Spot){0};
    const Token *name = is_written ? token_before(a, spot) + 1 : NULL;
    return name != NULL && name->loc == spot.offset && name->kind != TOKEN_END ? name : NULL;
}

// The first token from there that is outside brackets, and is one of the two or ends a declaration.
static const Token *find_stop(const Token *token, TokenKind one, TokenKind other) {
    for (int depth = 0; token->kind != TOKEN_END && token->kind != TOKEN_SEMICOLON; token++) {
        if (depth == 0 && (token->kind == one || token->kind == other))
            break;
        depth += token->kind == TOKEN_LEFT_PAREN || token->kind == TOKEN_LEFT_BRACE;
        depth -= token->kind == TOKEN_RIGHT_PAREN || token->kind == TOKEN_RIGHT_BRACE;
        if (depth < 0)
            break;
    }
    return token;
}

// All of the declaration but its attributes and its body.
static void put_head(Analysis *a, Text *text, const Token *name, const Meaning *meaning) {
    const Token *first = declaration_start(name, meaning->kind);
    for (int depth = 0; first < name && (depth > 0 || first->kind == TOKEN_LEFT_BRACKET); first++)
        depth += (first->kind == TOKEN_LEFT_BRACKET) - (first->kind == TOKEN_RIGHT_BRACKET);
    put_tokens(a, text, first,
               find_stop(name, TOKEN_LEFT_BRACE, meaning->variable ? TOKEN_COMMA : TOKEN_END));
}

static void put_variable(Analysis *a, Text *text, const Variable *variable) {
    uint32_t modifiers = variable->modifiers;
    const Type *type = variable->type;
    if (modifiers & MODIFIER_GROUPSHARED)
        text_puts(text, "groupshared ");
    else if (modifiers & MODIFIER_OUT)
        text_puts(text, modifiers & MODIFIER_IN ? "inout " : "out ");
    else if (modifiers & MODIFIER_STATIC)
        text_puts(text, "static ");
    if (type != NULL && (type_qualifiers(type) & QUALIFIER_CONST))
        text_puts(text, "const ");
    text_format(text, "%s %s", name_of_type(a, type != NULL ? type_innermost(type) : NULL),
                atom_text(&a->job->atoms, variable->name));
    for (; type != NULL && type->kind == TYPE_ARRAY; type = type->element)
        text_format(text, type->count > 0 ? "[%u]" : "[]", type->count);
}

static void put_function(Analysis *a, Text *text, const Function *function) {
    text_format(text, "%s %s(", name_of_type(a, function->result),
                atom_text(&a->job->atoms, function->name));
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        text_puts(text, i > 0 ? ", " : "");
        put_variable(a, text, function->parameters.items[i]);
    }
    text_putc(text, ')');
}

// Returns false unless it is a constant integer.
static bool put_integer(Text *text, const Expr *value) {
    if (value == NULL || value->kind != EXPR_CONSTANT || !type_is_numeric(value->type) ||
        !scalar_is_integer(value->type->scalar))
        return false;
    unsigned spare = 64 - ir_scalar_bits(scalar_to_ir(value->type->scalar));
    if (scalar_is_unsigned(value->type->scalar))
        text_format(text, " = %" PRIu64, value->bits);
    else
        text_format(text, " = %" PRId64, (int64_t)(value->bits << spare) >> spare);
    return true;
}

static void put_value(Analysis *a, Text *text, const Variable *variable, const Token *name) {
    if (!(type_qualifiers(variable->type) & QUALIFIER_CONST) || variable->initialiser == NULL ||
        put_integer(text, variable->initialiser) || name == NULL)
        return;
    const Token *assign = find_stop(name, TOKEN_ASSIGN, TOKEN_COMMA);
    text_puts(text, assign->kind == TOKEN_ASSIGN ? " " : "");
    put_tokens(a, text, assign, find_stop(assign, TOKEN_COMMA, TOKEN_END));
}

static void put_macro(Analysis *a, Text *text, const Meaning *meaning, const Token *name) {
    const Macro *macro = meaning->macro;
    text_puts(text, macro != NULL ? "#define " : "#undef ");
    if (name != NULL) {
        put_tokens(a, text, name, declaration_end(name, meaning->kind) + 1);
        return;
    }
    text_puts(text, atom_text(&a->job->atoms, meaning->name));
    for (uint32_t i = 0; macro != NULL && i < macro->parameter_count; i++)
        text_format(text, "%s%s%s", i > 0 ? ", " : "(",
                    atom_text(&a->job->atoms, macro->parameters[i]),
                    i + 1 == macro->parameter_count ? ")" : "");
}

static void put_intrinsic(Analysis *a, Text *text, const Meaning *meaning, bool is_brief) {
    StringList forms = {0};
    for (const Intrinsic *row = meaning->intrinsic; row != NULL;
         row = is_brief ? NULL : next_intrinsic(a, meaning, row))
        list_intrinsic_forms(a, row, meaning->type, !is_brief, &forms);
    for (uint32_t i = 0; i < (is_brief ? min_u32(forms.count, 1) : forms.count); i++)
        text_format(text, "%s%s", i > 0 ? "\n" : "", forms.items[i]);
}

static void put_swizzle(Analysis *a, Text *text, const Meaning *meaning) {
    const char *name = atom_text(&a->job->atoms, meaning->name);
    unsigned lanes = 0;
    for (const char *at = name; *at != '\0'; at++)
        lanes += name[0] != '_' || *at == '_';
    text_format(text, lanes > 1 ? "%s%u" : "%s", scalar_name((Scalar)meaning->type->scalar), lanes);
    text_format(text, " %s", name);
}

// What a template's name stands for at this use, or an alias's.
static void put_instance(Analysis *a, Text *text, const Meaning *meaning) {
    if (meaning->function != NULL && meaning->function->template != NULL) {
        text_puts(text, "\n// here: ");
        put_function(a, text, meaning->function);
    } else if (meaning->kind == UMBER_NAME_TYPE && meaning->type != NULL &&
               !type_is_unknown(meaning->type)) {
        text_format(text, " // %s", name_of_type(a, meaning->type));
    }
}

const char *describe(Analysis *a, const Meaning *meaning, bool is_brief) {
    Text text = {.arena = a->answers};
    const char *word = atom_text(&a->job->atoms, meaning->name);
    const Token *name = is_brief ? NULL : written_name(a, meaning);
    const Variable *variable = meaning->kind != UMBER_NAME_BUFFER ? meaning->variable : NULL;
    bool is_plain = name != NULL && !(name->flags & TOKEN_IN_DIRECTIVE) &&
                    (meaning->function == NULL || name[1].kind == TOKEN_LEFT_PAREN);
    if (meaning->kind == UMBER_NAME_MACRO) {
        put_macro(a, &text, meaning, name);
    } else if (meaning->intrinsic != NULL) {
        put_intrinsic(a, &text, meaning, is_brief);
    } else if (meaning->constant != NULL) {
        text_format(&text, "%s %s", name_of_type(a, meaning->constant->type), word);
        put_integer(&text, meaning->constant);
    } else if (variable != NULL && variable->type != NULL &&
               !(is_plain && type_is_unknown(variable->type))) {
        put_variable(a, &text, variable);
        put_value(a, &text, variable, name);
    } else if (meaning->kind == UMBER_NAME_TEMPLATE_PARAMETER && is_plain) {
        put_tokens(a, &text, name - 1, name + 1);
    } else if (is_plain) {
        put_head(a, &text, name, meaning);
        put_instance(a, &text, meaning);
    } else if (meaning->function != NULL) {
        put_function(a, &text, meaning->function);
    } else if (meaning->kind == UMBER_NAME_FIELD && meaning->type != NULL) {
        put_swizzle(a, &text, meaning);
    } else if (meaning->kind == UMBER_NAME_TYPE && meaning->loc != 0 && meaning->type != NULL) {
        text_format(&text, "typedef %s %s", name_of_type(a, meaning->type), word);
    } else if (!is_brief) {
        text_puts(&text, word);
    }
    return text_finish(&text).data;
}

const void *analysis_hover(Analysis *a, Question question) {
    Mentions mentions = mentions_at(a, (Spot){question.document, question.offset});
    if (mentions.count == 0)
        return NULL;
    const Mention *mention = &mentions.items[0];
    const Meaning *meaning = &mention->meaning;
    UmberHover *hover = NEW(a->answers, UmberHover);
    hover->range = make_range(a, mention->spot, mention->spot.offset + mention->length);
    hover->kind = meaning->kind;
    hover->code = describe(a, meaning, false);
    hover->comment = comment_of(a, meaning);
    hover->placement = meaning->variable != NULL ? describe_placement(a, meaning->variable) : "";
    hover->target = a->options->target->name;
    return hover;
}
