// The overloads of the call that a place is in. The call is usually unfinished, so it is found
// among the file's own tokens.
#include "hlsl/analysis/analysis.h"

enum { MAX_CALL_TOKENS = 4000, MAX_SIGNATURES = 64 };

// The token before the `<` that this `>` closes.
static const Token *skip_template_arguments(const Token *token) {
    for (int depth = 0; token->kind != TOKEN_SEMICOLON; token--) {
        depth += (token->kind == TOKEN_GREATER) + 2 * (token->kind == TOKEN_SHIFT_RIGHT);
        if (depth <= 0)
            break;
        depth -= token->kind == TOKEN_LESS;
    }
    return token;
}

// Goes back to before the `(` that is open at the token, and counts the commas. Null if none is.
static const Token *find_callee(const Token *token, uint32_t *argument) {
    *argument = 0;
    for (int depth = 0, left = MAX_CALL_TOKENS; left > 0; token--, left--) {
        int kind = token->kind;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_LEFT_BRACE || kind == TOKEN_RIGHT_BRACE)
            break;
        if (depth == 0 && kind == TOKEN_LEFT_PAREN)
            return skip_template_arguments(token - 1);
        *argument = depth == 0 && kind == TOKEN_LEFT_BRACKET
                        ? 0
                        : *argument + (depth == 0 && kind == TOKEN_COMMA);
        depth += kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET;
        depth -= depth > 0 && (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET);
    }
    return NULL;
}

typedef struct Overloads {
    Answers list;
    uint32_t argument;
    UmberSignature *best;
    bool has_chosen; // the checker chose `best`
} Overloads;

// Cuts `code` after the parentheses that follow the name, and splits what is in them.
static void add_signature(Analysis *a, Overloads *overloads, const char *code,
                          const Meaning *meaning, bool is_chosen) {
    const char *name =
        strstr(code, str_format(a->answers, "%s(", atom_text(&a->job->atoms, meaning->name)));
    const char *at = strchr(name != NULL ? name : code, '(');
    if (at == NULL || overloads->list.count == MAX_SIGNATURES)
        return;
    Answers parameters = {0};
    const char *start = ++at;
    for (int depth = 0; *at != '\0' && depth >= 0; at++) {
        depth += (*at == '(' || *at == '<') - (*at == ')' || (*at == '>' && depth > 0));
        if (depth > 0 || (depth == 0 && *at != ','))
            continue;
        start += *start == ' ';
        const char *parameter = str_copy(a->answers, (Str){start, (size_t)(at - start)});
        if (at > start)
            vec_push(a->answers, &parameters, parameter);
        start = at + 1;
    }
    bool fits = overloads->argument < max_u32(parameters.count, 1) && !overloads->has_chosen;
    UmberSignature signature = {str_copy(a->answers, (Str){code, (size_t)(at - code)}),
                                comment_of(a, meaning), finish_answers(a, &parameters),
                                overloads->argument, false};
    ADD_ANSWER(a, &overloads->list, signature);
    if (fits && (is_chosen || overloads->best == NULL)) {
        overloads->best = (UmberSignature *)vec_last(&overloads->list);
        overloads->has_chosen = is_chosen;
    }
}

static void add_meaning(Analysis *a, Overloads *overloads, const Meaning *meaning, bool is_chosen) {
    if (meaning->intrinsic == NULL) {
        add_signature(a, overloads, describe(a, meaning, false), meaning, is_chosen);
        return;
    }
    StringList forms = {0};
    for (const Intrinsic *row = meaning->intrinsic; row; row = next_intrinsic(a, meaning, row))
        list_intrinsic_forms(a, row, meaning->type, false, &forms);
    for (uint32_t i = 0; i < forms.count; i++)
        add_signature(a, overloads, forms.items[i], meaning, false);
}

static bool takes_arguments(const Meaning *meaning) {
    return meaning->kind == UMBER_NAME_FUNCTION || meaning->kind == UMBER_NAME_METHOD ||
           (meaning->kind == UMBER_NAME_MACRO && meaning->macro != NULL &&
            meaning->macro->kind == MACRO_FUNCTION);
}

static void add_overloads(Analysis *a, Overloads *overloads, const Mention *mention) {
    if (mention->overloads == NULL || mention->sight == SIGHT_INTRINSIC) {
        add_meaning(a, overloads, &mention->meaning, false);
        return;
    }
    VEC(const Decl *) decls = {0};
    for (const Decl *decl = mention->overloads; decl && is_callable(decl);
         decl = next_overload(decl))
        vec_push(a->answers, &decls, decl);
    while (decls.count > 0) { // the oldest first
        Meaning meaning = meaning_of_decl(a, vec_pop(&decls));
        if (takes_arguments(&meaning))
            add_meaning(a, overloads, &meaning,
                        mention->sight == SIGHT_CALL && meaning.loc == mention->meaning.loc);
    }
}

const void *analysis_signatures(Analysis *a, Question question) {
    Overloads overloads = {0};
    const Token *callee = token_before(a, (Spot){question.document, question.offset});
    // Parentheses that are no call, or a constructor's, are inside the call that is wanted.
    enum { MOST_TRIED = 8 };
    for (int i = 0; i < MOST_TRIED && overloads.list.count == 0; i++) {
        callee = find_callee(callee, &overloads.argument);
        if (callee == NULL)
            break;
        Mentions mentions = callee->kind == TOKEN_IDENTIFIER
                                ? mentions_at(a, (Spot){question.document, callee->loc})
                                : (Mentions){0};
        if (mentions.count > 0 && takes_arguments(&mentions.items[0].meaning))
            add_overloads(a, &overloads, &mentions.items[0]);
    }
    if (overloads.list.count > 0)
        (overloads.best ? overloads.best : (UmberSignature *)vec_last(&overloads.list))->is_best =
            true;
    return finish_answers(a, &overloads.list);
}
