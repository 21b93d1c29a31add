// The parser's entrance, and its dealings with tokens: keywords, syntax errors and replay.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

static const char keywords[][16] = {
#define X(id, spelling) spelling,
    KEYWORDS(X)
#undef X
};

void add_identifiers(Parser *p) {
    while (p->identifiers.count < p->job->atoms.strings.count)
        vec_push(p->arena, &p->identifiers, (Identifier){0});
}

static void mark_keywords(Parser *p, Tokens tokens) {
    enum { ROOM_FOR_LATER_ATOMS = 128 };
    const Atoms *atoms = &p->job->atoms;
    p->identifiers.count = atoms->strings.count;
    p->identifiers.capacity = p->identifiers.count + ROOM_FOR_LATER_ATOMS;
    p->identifiers.items = NEW_ARRAY(p->arena, Identifier, p->identifiers.capacity);
    Identifier *identifiers = p->identifiers.items;

    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        identifiers[atom_find(atoms, str_of(keywords[i]))].keyword =
            (uint8_t)(KEYWORD_MODIFIER + 1 + i);
    if (is_since(p, HLSL_202X)) {
        identifiers[atom_find(atoms, STR("static_assert"))].keyword = KEYWORD_STATIC_ASSERT;
        identifiers[atom_find(atoms, STR("decltype"))].keyword = KEYWORD_DECLTYPE;
        identifiers[atom_find(atoms, STR("constexpr"))].keyword = KEYWORD_CONSTEXPR;
    }
    mark_modifiers(p);
    identifiers[0] = (Identifier){0}; // atom_find gives 0 for a word that the source lacks

    // Without a branch, which would often be mispredicted. Keywords follow all other kinds.
    for (Token *token = tokens.items; token != tokens.items + tokens.count; token++)
        token->kind = (uint8_t)max_u32(token->kind, identifiers[token->text].keyword);
}

void error_at(Parser *p, SourceLoc loc, const char *format, ...) {
    if (p->at.panicking) {
        p->job->dropping_notes = true;
        return;
    }
    va_list values;
    if (p->explanation != NULL) {
        va_start(values, format);
        keep_reason(p, loc, format, values);
        va_end(values);
    }
    va_start(values, format);
    job_verror(p->job, loc, format, values);
    va_end(values);
    if (!p->job->dropping_notes)
        note_trail(p);
}

void expected(Parser *p, const char *what) {
    if (peek(p) == TOKEN_END)
        error_at(p, here(p), "expected %s at the end of the source", what);
    else
        error_at(p, here(p), "expected %s before '%.*s'", what,
                 STR_ARG(spell_token(p, p->at.token)));
    p->at.panicking = true;
}

void report_missing_token(Parser *p, TokenKind kind) {
    Str wanted = token_spelling(&p->job->atoms, (Token){.kind = (uint8_t)kind});
    const Token *token = p->at.token;
    // A forgotten semicolon belongs to the line that it should have ended.
    if (kind == TOKEN_SEMICOLON && token > p->tokens && (token->flags & TOKEN_STARTS_LINE))
        error_at(p, token[-1].loc, "expected ';' after '%.*s'", STR_ARG(spell_token(p, token - 1)));
    else
        expected(p, str_format(p->arena, "'%.*s'", STR_ARG(wanted)));
}

Atom expect_identifier(Parser *p, const char *what) {
    if (peek(p) == TOKEN_IDENTIFIER)
        return take(p)->text;
    expected(p, what);
    return 0;
}

bool is_word(const Parser *p, const Token *token, const char *word) {
    return token->kind == TOKEN_IDENTIFIER && strcmp(spelling(p, token->text), word) == 0;
}

bool accept_closing_angle(Parser *p) {
    if (peek(p) != TOKEN_SHIFT_RIGHT)
        return accept(p, TOKEN_GREATER);
    if (p->at.is_half_closed)
        take(p);
    p->at.is_half_closed = !p->at.is_half_closed;
    return true;
}

static int bracket_change(uint8_t kind) {
    static const int8_t changes[UINT8_MAX + 1] = {
        [TOKEN_LEFT_BRACE] = 1,   [TOKEN_LEFT_PAREN] = 1,   [TOKEN_LEFT_BRACKET] = 1,
        [TOKEN_RIGHT_BRACE] = -1, [TOKEN_RIGHT_PAREN] = -1, [TOKEN_RIGHT_BRACKET] = -1,
    };
    return changes[kind];
}

void skip_group(Parser *p) {
    SourceLoc start = here(p);
    int64_t depth = 0;
    do {
        if (peek(p) == TOKEN_END) {
            error_at(p, start, "this bracket is never closed");
            p->at.panicking = true;
            return;
        }
        depth += bracket_change(take(p)->kind);
    } while (depth > 0);
}

void recover(Parser *p) {
    p->at.is_half_closed = false;
    p->at.in_angle_brackets = false;
    bool has_ended = p->at.token > p->tokens && (p->at.token[-1].kind == TOKEN_SEMICOLON ||
                                                 p->at.token[-1].kind == TOKEN_RIGHT_BRACE);
    while (!has_ended && peek(p) != TOKEN_RIGHT_BRACE && peek(p) != TOKEN_END) {
        has_ended = peek(p) == TOKEN_SEMICOLON || peek(p) == TOKEN_LEFT_BRACE;
        if (peek(p) == TOKEN_LEFT_BRACE)
            skip_group(p);
        else
            take(p);
    }
    p->at.panicking = peek(p) == TOKEN_END;
}

Context begin_replay(Parser *p, uint32_t at, Scope *scope, SourceLoc loc) {
    // A replay takes far more stack than one level of an expression does.
    job_descend(p->job, loc);
    job_descend(p->job, loc);
    p->lasting_changes += p->at.function != NULL; // an instance outlasts the body that needed it
    Context saved = p->at;
    p->at = (Context){.token = p->tokens + at,
                      .scope = scope,
                      .trail = saved.trail,
                      .horizon = saved.horizon,
                      .instantiation_depth = saved.instantiation_depth};
    p->lookahead.start = NULL;
    return saved;
}

void end_replay(Parser *p, Context saved) {
    p->at = saved;
    p->lookahead.start = NULL;
    job_ascend(p->job);
    job_ascend(p->job);
}

Program *hlsl_check(Job *job, const CompileOptions *options, Tokens tokens,
                    CheckedDefinitions *checked) {
    Program *program = NEW(&job->arena, Program);
    types_init(&program->types, job);
    Parser *p = NEW(&job->arena, Parser);
    *p = (Parser){
        .job = job,
        .arena = &job->arena,
        .dialect = {.traits = options->target->language,
                    .shader_model = (uint8_t)options->shader_model,
                    .language_version = (uint16_t)options->language_version,
                    .native_16_bit = options->native_16_bit,
                    .backward_compatible = options->backward_compatible,
                    .payload_qualifiers = options->payload_qualifiers,
                    .spells_types = options->vulkan.reflect},
        .stage = options->stage,
        .program = program,
        .types = &program->types,
        .tokens = tokens.items,
        .at = {.token = tokens.items, .horizon = NO_HORIZON},
        // If poison ever came without an error, its effects would keep lowering from skipping it.
        .poison = {.kind = EXPR_POISON, .flags = EXPR_HAS_EFFECTS, .type = program->types.poison},
    };
    mark_keywords(p, tokens);
    p->at.scope = p->global_scope = new_scope(p, SCOPE_NAMESPACE, NULL);
    mark_intrinsics(p);
    if (checked != NULL)
        find_unused(p, options->entry_point, checked);

    for (parse_declarations(p); peek(p) != TOKEN_END; parse_declarations(p))
        error_at(p, take(p)->loc, "this '}' closes nothing");
    p->at.panicking = false;
    if (p->globals_block != NULL)
        finish_record(p, p->globals_block->type->element->record);
    finish_instantiations(p);
    if (job->error_count > 0)
        return NULL;
    if (p->has_atomics)
        spread_atomic_targets(p);
    return program;
}
