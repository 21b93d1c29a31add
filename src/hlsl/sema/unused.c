// Passes over function bodies that this shader cannot call, and that another job has checked.
//
// Most of an engine's shader is shared headers, and most of those is functions that it never calls.
// Their faults must be reported, but one job can find that they have none for all jobs. A body is
// passed over when both of these hold:
//
// - No chain of names leads to it from the entry point, or from anything outside a body. That is
//   worked out from the tokens alone, so it errs towards "used".
// - Its fingerprint is in the shared set. That covers the dialect and every token from the start of
//   the source, which is all that checking depends on. It is put there only if checking the body
//   said nothing, and changed nothing outside the body.
//
// So the messages and the output are those of a job that checks everything.
#include "hlsl/sema/parser.h"

typedef struct Body {
    uint32_t start, end; // the positions of its `{`, and of the token after its `}`
    Atom name;
    uint32_t namesake; // an earlier body of the same name, plus one
    bool is_checked;   // by another job
    uint64_t fingerprint;
} Body;

typedef struct Word {
    uint64_t hash;
    uint32_t last_body; // of this name, plus one
    bool is_mentioned;
} Word;

struct Survey {
    CheckedBodies *checked;
    VEC(Body) bodies; // in order
    Word *words;      // by Atom
    uint32_t word_count;
    Words mentioned; // each Atom that has `is_mentioned`
};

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

// From `name(`, takes `name(...) const : SEMANTIC { ... }`, or else as far as the `)`.
static const Token *take_function(Parser *p, Survey *survey, const Token *name) {
    const Token *token = after_group(name + 1, TOKEN_RIGHT_PAREN);
    mention_all(survey, name + 1, token);
    const Token *brace = token + (token->kind == KEYWORD_MODIFIER);
    if (brace->kind == TOKEN_COLON && brace[1].kind == TOKEN_IDENTIFIER)
        brace += 2;
    if (brace->kind != TOKEN_LEFT_BRACE) {
        mention(survey, name->text);
        return token;
    }
    const Token *end = after_group(brace, TOKEN_RIGHT_BRACE);
    Word *word = &survey->words[name->text];
    Body body = {.start = (uint32_t)(brace - p->tokens),
                 .end = (uint32_t)(end - p->tokens),
                 .name = name->text,
                 .namesake = word->last_body};
    vec_push(p->arena, &survey->bodies, body);
    word->last_body = survey->bodies.count;
    return end;
}

static uint64_t absorb(uint64_t hash, uint64_t value) {
    return ((hash << 27 | hash >> 37) ^ value) * UINT64_C(0x9E3779B97F4A7C15);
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
    uint64_t hash = absorb(hash_bytes(&p->dialect, sizeof p->dialect), p->job->disabled_warnings);
    return absorb(hash, p->job->warning_changes.count > 0);
}

static bool opens_namespace(const Parser *p, const Token *brace) {
    return brace - p->tokens >= 2 && brace[-2].kind == KEYWORD_NAMESPACE;
}

// A method sees all of its struct, so a fingerprint runs on to the end of the outermost one.
static void find_bodies(Parser *p, Survey *survey) {
    uint64_t hash = hash_settings(p);
    const Token *hashed = p->tokens;
    uint32_t depth = 0, finished = 0;
    for (const Token *token = p->tokens; token->kind != TOKEN_END;) {
        if (token->kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_LEFT_PAREN) {
            token = take_function(p, survey, token);
        } else {
            depth += token->kind == TOKEN_LEFT_BRACE && (depth > 0 || !opens_namespace(p, token));
            depth -= token->kind == TOKEN_RIGHT_BRACE && depth > 0;
            mention(survey, token++->text);
        }
        if (depth > 0 || finished == survey->bodies.count)
            continue;
        hash = hash_tokens(survey, hash, hashed, token);
        hashed = token;
        for (; finished < survey->bodies.count; finished++)
            survey->bodies.items[finished].fingerprint = absorb(hash, finished) | 1;
    }
    // A struct that never ends is an error, and its methods are simply checked.
    for (; finished < survey->bodies.count; finished++)
        mention(survey, survey->bodies.items[finished].name);
}

static _Atomic(uint64_t) *slot_for(const Survey *survey, const Body *body) {
    return &survey->checked->slots[(body->fingerprint >> 32) % CHECKED_BODY_SLOTS];
}

void survey_bodies(Parser *p, const char *entry_point, CheckedBodies *checked) {
    // Any function of a library may be wanted, and a hull shader names one in a string.
    if (p->dialect.stage == STAGE_LIBRARY || p->dialect.stage == STAGE_HULL)
        return;
    const Atoms *atoms = &p->job->atoms;
    Survey *survey = p->survey = NEW(p->arena, Survey);
    survey->checked = checked;
    survey->word_count = atoms->strings.count;
    survey->words = NEW_ARRAY(p->arena, Word, survey->word_count);
    vec_reserve(p->arena, &survey->mentioned, survey->word_count + 1);
    for (Atom atom = 1; atom < survey->word_count; atom++)
        survey->words[atom].hash = (uint64_t)atom_hash(atoms, atom) << 32;

    const char *colon = strrchr(entry_point, ':');
    mention(survey, atom_find(atoms, str_of(colon != NULL ? colon + 1 : entry_point)));
    find_bodies(p, survey);
    // In a loop of their own, these reads overlap their cache misses.
    for (uint32_t i = 0; i < survey->bodies.count; i++) {
        Body *body = &survey->bodies.items[i];
        body->is_checked =
            atomic_load_explicit(slot_for(survey, body), memory_order_relaxed) == body->fingerprint;
    }
    for (uint32_t i = 0; i < survey->mentioned.count; i++) {
        uint32_t next = survey->words[survey->mentioned.items[i]].last_body;
        for (const Body *body; next != 0; next = body->namesake) {
            body = &survey->bodies.items[next - 1];
            mention_all(survey, p->tokens + body->start, p->tokens + body->end);
        }
    }
}

// Null if the function may be used.
static const Body *find_unused_body(const Survey *survey, const Function *function) {
    const Word *word = function->name < survey->word_count ? &survey->words[function->name] : NULL;
    if (word == NULL || word->is_mentioned || word->last_body == 0)
        return NULL;
    // Most names have one body. For the others, it is no later than their last.
    const Body *body = survey->bodies.items, *last = &body[word->last_body - 1];
    if (last->start == function->body_position)
        return last;
    for (uint32_t count = word->last_body; count > 1; count -= count / 2)
        body += body[count / 2].start <= function->body_position ? count / 2 : 0;
    return body->start == function->body_position && body->name == function->name ? body : NULL;
}

// Grows whenever checking says something, or changes what later code or the output depends on.
static uint64_t count_traces(const Parser *p) {
    return (uint64_t)p->job->error_count + p->job->warnings_met + p->lasting_changes +
           p->program->globals.count + p->instances.count + p->waiting_instances.count +
           p->pointees.count;
}

void check_body(Parser *p, Function *function) {
    bool is_in_template = p->at.horizon != UINT32_MAX;
    const Body *body = p->survey != NULL && !is_in_template && p->job->error_count == 0
                           ? find_unused_body(p->survey, function)
                           : NULL;
    if (body == NULL) {
        parse_waiting_body(p, function);
        return;
    }
    if (body->is_checked) {
        if (position(p) == body->start)
            p->at.token = p->tokens + body->end;
        return;
    }
    uint64_t traces = count_traces(p);
    const Attribute *requirements = p->program->type_requirements;
    parse_waiting_body(p, function);
    if (count_traces(p) == traces && p->program->type_requirements == requirements)
        atomic_store_explicit(slot_for(p->survey, body), body->fingerprint, memory_order_relaxed);
}
