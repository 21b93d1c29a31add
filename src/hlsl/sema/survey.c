// Finds a source's definitions, their fingerprints, and the names that the shader may use. It reads
// tokens and not syntax, so it errs towards "used".
#include "hlsl/sema/survey.h"

#include "hlsl/sema/specifiers.h"

// This and after_group see most tokens, so they take no branch that would be hard to predict.
static void mention(Survey *survey, Atom name) {
    survey->mentioned.items[survey->mentioned.count] = name;
    survey->mentioned.count += !survey->words[name].is_mentioned;
    survey->words[name].is_mentioned = true;
}

static void mention_all(Survey *survey, const Token *from, const Token *to) {
    for (; from != to; from++)
        mention(survey, from->text);
}

// The token after the closer that matches the first token, or the end of the source.
static const Token *after_group(const Token *token, TokenKind closer) {
    uint8_t opener = token->kind;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += (token->kind == opener) - (token->kind == closer);
        if (depth == 0)
            return token + 1;
    }
    return token;
}

static const Token *mention_group(Survey *survey, const Token *opener, TokenKind closer) {
    const Token *end = after_group(opener, closer);
    mention_all(survey, opener, end);
    return end;
}

// Whatever has more than these before its name is not found at its start, and so is never passed
// over whole. That may be an attribute, or another declarator.
static bool is_plain_specifier(uint8_t kind) {
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_SCOPE || kind == KEYWORD_MODIFIER ||
           kind == KEYWORD_VOID;
}

static Definition *add_definition(Parser *p, Survey *survey, const Token *name, const Token *brace,
                                  const Token *end) {
    const Token *start = name;
    while (start != p->tokens && is_plain_specifier(start[-1].kind))
        start--;
    Definition definition = {.start = (uint32_t)(start - p->tokens),
                             .brace = (uint32_t)(brace - p->tokens),
                             .end = (uint32_t)(end - p->tokens),
                             .name = name->text};
    vec_push(p->arena, &survey->definitions, definition);
    return &vec_last(&survey->definitions);
}

// From `name(`, takes `name(...) const : SEMANTIC { ... }`, or else as far as the `)`.
static const Token *take_function(Parser *p, Survey *survey, const Token *name) {
    const Token *token = mention_group(survey, name + 1, TOKEN_RIGHT_PAREN);
    const Token *brace = token + (token->kind == KEYWORD_MODIFIER);
    if (brace->kind == TOKEN_COLON && brace[1].kind == TOKEN_IDENTIFIER)
        brace += 2;
    if (brace->kind != TOKEN_LEFT_BRACE) {
        mention(survey, name->text);
        return token;
    }
    const Token *end = after_group(brace, TOKEN_RIGHT_BRACE);
    Word *word = &survey->words[name->text];
    add_definition(p, survey, name, brace, end)->namesake = word->last_function;
    word->last_function = survey->definitions.count;
    return end;
}

// From `name[`, takes as much of a table as there is. Its items count as used even if it is not,
// since they may have effects.
static const Token *take_table(Parser *p, Survey *survey, const Token *name) {
    const Token *token = name + 1;
    while (token->kind == TOKEN_LEFT_BRACKET)
        token = mention_group(survey, token, TOKEN_RIGHT_BRACKET);
    if (token->kind == TOKEN_ASSIGN && token[1].kind == TOKEN_LEFT_BRACE) {
        const Token *brace = token + 1;
        token = mention_group(survey, brace, TOKEN_RIGHT_BRACE);
        if (token->kind == TOKEN_SEMICOLON) {
            add_definition(p, survey, name, brace, token + 1)->is_table = true;
            return token + 1;
        }
    }
    mention(survey, name->text);
    return token;
}

static uint64_t absorb(uint64_t hash, uint64_t value) {
    return ((hash << 27 | hash >> 37) ^ value) * UINT64_C(0x9E3779B97F4A7C15);
}

// Equal fingerprints are taken for equal code, so a word's hash has all 64 bits.
static uint64_t hash_word(const Parser *p, Atom atom) {
    Str text = atom_str(&p->job->atoms, atom);
    // A short word's padding is hashed with it, which spares a branch on its length.
    size_t size = atom_is_short(text) ? sizeof(ShortText) : text.length;
    return hash_bytes_wide(text.data, size) ^ (uint64_t)is_current_profile(p, text) << 16;
}

static uint64_t hash_token(const Survey *survey, const Token *token) {
    return survey->words[token->text].hash + (uint16_t)(token->kind | token->flags << 8);
}

// Two at a time, which halves the chain of multiplications that wait for each other.
static uint64_t hash_tokens(const Survey *survey, uint64_t hash, const Token *from,
                            const Token *to) {
    for (; to - from >= 2; from += 2)
        hash = absorb(hash, absorb(hash_token(survey, from), 0) + hash_token(survey, from + 1));
    return from != to ? absorb(hash, hash_token(survey, from)) : hash;
}

static uint64_t hash_settings(const Parser *p) {
    uint64_t hash =
        absorb(hash_bytes_wide(&p->dialect, sizeof p->dialect), p->job->disabled_warnings);
    return absorb(hash, p->job->warning_changes.count > 0);
}

static bool opens_namespace(const Parser *p, const Token *brace) {
    return brace - p->tokens >= 2 && brace[-2].kind == KEYWORD_NAMESPACE;
}

// A method sees all of its struct, so a fingerprint runs on to the end of the outermost one.
static void find_definitions(Parser *p, Survey *survey) {
    uint64_t hash = hash_settings(p);
    const Token *hashed = p->tokens;
    uint32_t depth = 0, finished = 0;
    for (const Token *token = p->tokens; token->kind != TOKEN_END;) {
        int after_name = token->kind == TOKEN_IDENTIFIER ? token[1].kind : TOKEN_END;
        if (after_name == TOKEN_LEFT_PAREN) {
            token = take_function(p, survey, token);
        } else if (after_name == TOKEN_LEFT_BRACKET) {
            token = take_table(p, survey, token);
        } else {
            depth += token->kind == TOKEN_LEFT_BRACE && (depth > 0 || !opens_namespace(p, token));
            depth -= token->kind == TOKEN_RIGHT_BRACE && depth > 0;
            mention(survey, token++->text);
        }
        if (depth > 0 || finished == survey->definitions.count)
            continue;
        hash = hash_tokens(survey, hash, hashed, token);
        hashed = token;
        for (; finished < survey->definitions.count; finished++)
            survey->definitions.items[finished].fingerprint =
                absorb(hash, finished) & ~(uint64_t)ALL_CLEAN;
    }
    // A struct that never ends is an error, and its members are simply checked.
    for (; finished < survey->definitions.count; finished++)
        mention(survey, survey->definitions.items[finished].name);
}

static void follow_mentions(const Parser *p, Survey *survey) {
    for (uint32_t i = 0; i < survey->mentioned.count; i++) {
        uint32_t next = survey->words[survey->mentioned.items[i]].last_function;
        for (const Definition *function; next != 0; next = function->namesake) {
            function = &survey->definitions.items[next - 1];
            mention_all(survey, p->tokens + function->brace, p->tokens + function->end);
        }
    }
}

Survey *survey_tokens(Parser *p, const char *entry_point) {
    const Atoms *atoms = &p->job->atoms;
    Survey *survey = NEW(p->arena, Survey);
    survey->word_count = atoms->strings.count;
    survey->words = NEW_ARRAY(p->arena, Word, survey->word_count);
    vec_reserve(p->arena, &survey->mentioned, survey->word_count + 1);
    for (Atom atom = 1; atom < survey->word_count; atom++)
        survey->words[atom].hash = hash_word(p, atom);

    const char *colon = strrchr(entry_point, ':');
    mention(survey, atom_find(atoms, str_of(colon != NULL ? colon + 1 : entry_point)));
    find_definitions(p, survey);
    follow_mentions(p, survey);
    return survey;
}
