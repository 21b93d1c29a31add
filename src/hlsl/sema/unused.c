// Passes over functions and tables that this shader cannot use, and that another job has checked.
//
// Most of an engine's shader is shared headers, and most of those is what it never uses. Their
// faults must be reported, but one job can find that they have none for all jobs, and say so under
// their fingerprints. So, where a definition's name is not mentioned:
//
// - A function's body is passed over if it was found clean.
// - All of it is passed over if all was found clean, and nothing that is checked looks its name up.
//
// The messages and the output are those of a job that checks everything.
#include "hlsl/sema/survey.h"

static _Atomic(uint64_t) *slot_for(const Survey *survey, const Definition *definition) {
    return &survey->checked->slots[(definition->fingerprint >> 32) % CHECKED_SLOTS];
}

static void share_findings(const Parser *p, Definition *definition, Findings findings) {
    if (p->job->error_count > 0 || (definition->findings & findings) == findings)
        return;
    definition->findings |= (uint8_t)findings;
    atomic_store_explicit(slot_for(p->survey, definition),
                          definition->fingerprint | definition->findings, memory_order_relaxed);
}

// What is checked needs all that it names, and its namesakes, with which it may clash.
static void note_lookups(const Parser *p, const Definition *definition) {
    Word *words = p->survey->words;
    words[definition->name].is_looked_up |= definition->findings != ALL_CLEAN;
    if (words[definition->name].is_mentioned || (definition->findings & CLEAN_BODY))
        return;
    for (uint32_t at = definition->brace; at < definition->end; at++)
        words[p->tokens[at].text].is_looked_up = true;
}

void find_unused(Parser *p, const char *entry_point, CheckedDefinitions *checked) {
    // Any function of a library may be wanted, and a hull shader names one in a string.
    if (p->stage == STAGE_LIBRARY || p->stage == STAGE_HULL)
        return;
    Survey *survey = p->survey = survey_tokens(p, entry_point);
    survey->checked = checked;
    // In a loop of their own, these reads overlap their cache misses.
    for (uint32_t i = 0; i < survey->definitions.count; i++) {
        Definition *definition = &survey->definitions.items[i];
        uint64_t findings =
            atomic_load_explicit(slot_for(survey, definition), memory_order_relaxed) ^
            definition->fingerprint;
        definition->findings = findings <= ALL_CLEAN ? (uint8_t)findings : 0;
    }
    for (uint32_t i = 0; i < survey->definitions.count; i++)
        note_lookups(p, &survey->definitions.items[i]);
}

// Grows whenever checking says something, or changes what later code or the output depends on.
static uint64_t count_traces(const Parser *p) {
    return (uint64_t)p->job->error_count + p->job->warnings_met + p->lasting_changes +
           p->instances.count + p->waiting_instances.count + p->pointees.count;
}

// Null if the function may be used.
static Definition *find_unused_function(const Survey *survey, const Function *function) {
    const Word *word = function->name < survey->word_count ? &survey->words[function->name] : NULL;
    if (word == NULL || word->is_mentioned || word->last_function == 0)
        return NULL;
    // Most names have one definition. For the others, it is no later than their last.
    Definition *found = survey->definitions.items, *last = &found[word->last_function - 1];
    if (last->brace == function->body_position)
        return last;
    for (uint32_t count = word->last_function; count > 1; count -= count / 2)
        found += found[count / 2].brace <= function->body_position ? count / 2 : 0;
    return found->brace == function->body_position && found->name == function->name ? found : NULL;
}

void check_body(Parser *p, Function *function) {
    bool is_in_template = p->at.horizon != UINT32_MAX;
    Definition *definition =
        p->survey != NULL && !is_in_template ? find_unused_function(p->survey, function) : NULL;
    if (definition != NULL && (definition->findings & CLEAN_BODY)) {
        if (position(p) == definition->brace)
            p->at.token = p->tokens + definition->end;
        return;
    }
    uint64_t traces = count_traces(p) + p->program->globals.count;
    const Attribute *requirements = p->program->type_requirements;
    parse_waiting_body(p, function);
    if (definition != NULL && count_traces(p) + p->program->globals.count == traces &&
        p->program->type_requirements == requirements)
        share_findings(p, definition, CLEAN_BODY);
}

// Whether the tokens here are parsed only once, unlike a template's.
static bool is_plain_scope(const Parser *p) {
    for (const Scope *scope = p->at.scope; scope != NULL; scope = scope->parent)
        if (scope->kind != SCOPE_NAMESPACE && scope->kind != SCOPE_RECORD)
            return false;
    return p->at.horizon == UINT32_MAX;
}

// The definition that starts here, unless it may be used.
static Definition *find_unused_here(Parser *p) {
    Survey *survey = p->survey;
    for (; survey->next_definition < survey->definitions.count; survey->next_definition++) {
        Definition *next = &survey->definitions.items[survey->next_definition];
        if (next->start >= position(p)) {
            bool is_unused = next->start == position(p) && !survey->words[next->name].is_mentioned;
            return is_unused && is_plain_scope(p) ? next : NULL;
        }
    }
    return NULL;
}

// Whether the variable is nothing to the output until it is used.
static bool is_inert(const Variable *variable) {
    return variable->storage == STORAGE_STATIC && variable->attributes == NULL &&
           variable->initialiser != NULL && !(variable->initialiser->flags & EXPR_HAS_EFFECTS);
}

void check_declaration(Parser *p) {
    Definition *definition = p->survey != NULL ? find_unused_here(p) : NULL;
    if (definition != NULL && definition->findings == ALL_CLEAN &&
        !p->survey->words[definition->name].is_looked_up) {
        p->at.token = p->tokens + definition->end;
        return;
    }
    const Program *program = p->program;
    uint64_t traces = count_traces(p) + 1; // declaring the name is one
    uint32_t global_count = program->globals.count;
    const Attribute *requirements = program->type_requirements;
    parse_declaration(p, NULL);
    if (definition == NULL || position(p) != definition->end || count_traces(p) != traces ||
        program->type_requirements != requirements ||
        program->globals.count != global_count + definition->is_table)
        return;
    if (!definition->is_table)
        share_findings(p, definition, CLEAN_DECLARATION);
    else if (is_inert(vec_last(&program->globals)))
        share_findings(p, definition, ALL_CLEAN);
}
