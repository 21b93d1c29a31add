// Starts the checker, steps it through the global scope, and finishes.
#include "hlsl/sema/checker.h"

#include "base/trace.h"
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"
#include "hlsl/sema/templates.h"

static void mark_keywords(Job *job, const CompileOptions *options, Tokens tokens) {
    uint8_t *keywords = NEW_ARRAY(&job->arena, uint8_t, job->atoms.strings.count);
    find_keywords(&job->atoms, options->language_version, keywords);
    for (Token *token = tokens.items; token != tokens.items + tokens.count; token++)
        token->kind = kind_with_keywords(token, keywords);
}

static Dialect dialect_of(const CompileOptions *options) {
    return (Dialect){.traits = options->target->language,
                     .shader_model = (uint8_t)options->shader_model,
                     .language_version = (uint16_t)options->language_version,
                     .native_16_bit = options->native_16_bit,
                     .backward_compatible = options->backward_compatible,
                     .payload_qualifiers = options->payload_qualifiers,
                     .spells_types = options->vulkan.reflect};
}

uint64_t checker_digest_options(const CompileOptions *options) {
    Dialect dialect = dialect_of(options);
    return hash_bytes_wide(&dialect, offsetof(Dialect, traits) + sizeof dialect.traits);
}

void checker_resume(Parser *p, const CompileOptions *options) {
    p->stage = options->stage;
}

Parser *checker_start(Job *job, const CompileOptions *options, Tokens tokens) {
    Program *program = NEW(&job->arena, Program);
    types_init(&program->types, job);
    Parser *p = NEW(&job->arena, Parser);
    *p = (Parser){
        .job = job,
        .arena = &job->arena,
        .dialect = dialect_of(options),
        .stage = options->stage,
        .program = program,
        .types = &program->types,
        .tokens = tokens.items,
        .at = {.token = tokens.items, .horizon = NO_HORIZON},
        // If poison ever came without an error, its effects would keep lowering from skipping it.
        .poison = {.kind = EXPR_POISON, .flags = EXPR_HAS_EFFECTS, .type = program->types.poison},
    };
    p->at.scope = p->global_scope = new_scope(p, SCOPE_NAMESPACE, NULL);
    mark_modifiers(p);
    mark_intrinsics(p);
    return p;
}

bool checker_step(Parser *p) {
    if (parse_next_declaration(p))
        return true;
    if (peek(p) == TOKEN_END)
        return false;
    error_at(p, take(p)->loc, "this '}' closes nothing");
    return true;
}

Program *checker_finish(Parser *p) {
    p->at.panicking = false;
    if (p->globals_block != NULL)
        finish_record(p, p->globals_block->type->element->record);
    finish_instantiations(p);
    if (p->job->error_count > 0)
        return NULL;
    if (p->has_atomics)
        spread_atomic_targets(p);
    return p->program;
}

static bool trace_step(Parser *p) {
    TraceTime start = trace_begin(p->job);
    SourceLoc loc = here(p);
    bool has_stepped = checker_step(p);
    trace_end(p->job, start, "declaration", loc);
    return has_stepped;
}

Program *hlsl_check(Job *job, const CompileOptions *options, Tokens tokens) {
    TraceTime start = trace_begin(job);
    mark_keywords(job, options, tokens);
    Parser *p = checker_start(job, options, tokens);
    while (trace_step(p))
        continue;
    Program *program = checker_finish(p);
    trace_end(job, start, "checking", 0);
    return program;
}
