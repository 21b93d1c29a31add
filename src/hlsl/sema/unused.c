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
#include "hlsl/sema/declarations.h"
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

// Keywords and modifiers that neither declare a type nor reach into one. Any other, such as one
// that is added later, keeps its definition from being passed over.
static bool is_harmless(Parser *p, const Token *token) {
    const uint32_t modifiers = MODIFIER_CONST | MODIFIER_STATIC | MODIFIER_INLINE |
                               MODIFIER_PRECISE | MODIFIER_IN | MODIFIER_OUT | MODIFIER_UNIFORM |
                               MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR;
    static const uint8_t keywords[] = {
        KEYWORD_IF,       KEYWORD_ELSE,    KEYWORD_FOR,     KEYWORD_WHILE, KEYWORD_DO,
        KEYWORD_SWITCH,   KEYWORD_CASE,    KEYWORD_DEFAULT, KEYWORD_BREAK, KEYWORD_CONTINUE,
        KEYWORD_RETURN,   KEYWORD_DISCARD, KEYWORD_TRUE,    KEYWORD_FALSE, KEYWORD_THIS,
        KEYWORD_UNSIGNED, KEYWORD_VOID,    KEYWORD_SIZEOF};
    if (token->kind == KEYWORD_MODIFIER)
        return !(identifier(p, token->text)->modifier & ~modifiers);
    return token->kind < TOKEN_KIND_COUNT || memchr(keywords, token->kind, sizeof keywords);
}

static bool is_plain_code(Parser *p, uint32_t start, uint32_t end) {
    while (start < end && is_harmless(p, &p->tokens[start]))
        start++;
    return start == end;
}

// The checker's state before a definition. Any change to it is a trace, unless it is known to be
// none, so a field that is added later is watched too.
typedef struct Snapshot {
    Parser parser;
    Program program;
    uint32_t message_count;
} Snapshot;

static void take_snapshot(const Parser *p, Snapshot *before) {
    memcpy(&before->parser, p, sizeof *p);
    memcpy(&before->program, p->program, sizeof *p->program);
    before->message_count = p->job->error_count + p->job->warnings_met;
}

// Lets a field of the parser or of the program differ from its snapshot.
#define EXCUSE(snapshot, now, field) memcpy(&(snapshot).field, &(now)->field, sizeof((now)->field))

static bool has_left_no_trace(const Parser *p, Snapshot *before) {
    // Places, stacks that are empty again, and what only saves work.
    EXCUSE(before->parser, p, at);
    EXCUSE(before->parser, p, lookahead);
    EXCUSE(before->parser, p, operators);
    EXCUSE(before->parser, p, pending);
    EXCUSE(before->parser, p, unsearched);
    EXCUSE(before->parser, p, found);
    EXCUSE(before->parser, p, spare_blocks);
    EXCUSE(before->parser, p, identifiers);
    EXCUSE(before->parser, p, evaluation_budget);
    EXCUSE(before->parser, p, has_atomics);
    EXCUSE(before->program, p->program, types);
    // Numbering, of which only the order matters.
    EXCUSE(before->parser, p, scope_count);
    EXCUSE(before->parser, p, decl_count);
    EXCUSE(before->parser, p, search_count);
    EXCUSE(before->program, p->program, variable_count);
    return before->message_count == p->job->error_count + p->job->warnings_met &&
           memcmp((const char *)&before->parser, (const char *)p, sizeof *p) == 0 &&
           memcmp((const char *)&before->program, (const char *)p->program, sizeof *p->program) ==
               0;
}

// The same, but for the declaring of one function or one table.
static bool has_only_declared(const Parser *p, Snapshot *before, bool is_table) {
    const Program *program = p->program;
    if (program->globals.count != before->program.globals.count + is_table ||
        program->functions.count != before->program.functions.count + !is_table)
        return false;
    before->parser.lasting_changes++;
    EXCUSE(before->parser, p, members);
    EXCUSE(before->parser, p, member_decls);
    EXCUSE(before->parser, p, waiting_methods);
    EXCUSE(before->program, program, globals);
    EXCUSE(before->program, program, functions);
    EXCUSE(before->program, program, static_initialiser_count);
    return has_left_no_trace(p, before);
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

static void watch_body(Parser *p, Function *function, Definition *definition) {
    Snapshot before;
    take_snapshot(p, &before);
    parse_waiting_body(p, function);
    if (has_left_no_trace(p, &before) && is_plain_code(p, definition->brace, definition->end))
        share_findings(p, definition, CLEAN_BODY);
}

void check_body(Parser *p, Function *function) {
    // Checking any other function, even an unused one, may call for a constexpr function's body.
    bool may_be_unused = p->survey != NULL && !in_template(p) && !function->is_constexpr;
    Definition *definition = may_be_unused ? find_unused_function(p->survey, function) : NULL;
    if (definition == NULL)
        parse_waiting_body(p, function);
    else if (!(definition->findings & CLEAN_BODY))
        watch_body(p, function, definition);
    else if (position(p) == definition->brace)
        p->at.token = p->tokens + definition->end;
}

// Whether the tokens here are parsed only once, unlike a template's.
static bool is_plain_scope(const Parser *p) {
    for (const Scope *scope = p->at.scope; scope != NULL; scope = scope->parent)
        if (scope->kind != SCOPE_NAMESPACE && scope->kind != SCOPE_RECORD)
            return false;
    return !in_template(p);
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

static void watch_declaration(Parser *p, Definition *definition) {
    Snapshot before;
    take_snapshot(p, &before);
    parse_declaration(p, NULL);
    if (position(p) != definition->end || !has_only_declared(p, &before, definition->is_table) ||
        !is_plain_code(p, definition->start, definition->end))
        return;
    if (!definition->is_table)
        share_findings(p, definition, CLEAN_DECLARATION);
    else if (is_inert(vec_last(&p->program->globals)))
        share_findings(p, definition, ALL_CLEAN);
}

void check_declaration(Parser *p) {
    Definition *definition = p->survey != NULL ? find_unused_here(p) : NULL;
    if (definition == NULL)
        parse_declaration(p, NULL);
    else if (definition->findings == ALL_CLEAN && !p->survey->words[definition->name].is_looked_up)
        p->at.token = p->tokens + definition->end;
    else
        watch_declaration(p, definition);
}
