// Parses what a compile leaves as tokens, only so that its names are logged. A template that has no
// instance is replayed with poison for its arguments, which leaves unknown just what depends on
// them. No error of this is reported.
#include "hlsl/analysis/analysis.h"
#include "hlsl/sema/checker.h"
#include "hlsl/sema/declarations.h"

static void forget_errors(Analysis *a) {
    a->job->diagnostics.count = a->diagnostic_count;
    a->job->error_count = 1; // so nothing is lowered
    a->job->muted = a->job->depth = 0;
}

void check_after_errors(Analysis *a) {
    Tokens tokens = a->unchecked;
    if (tokens.count == 0)
        return;
    a->unchecked.count = 0;
    a->may_try_again = true;
    forget_errors(a);
    hlsl_check(a->job, a->options, tokens);
    a->may_try_again = false;
}

// Whether the body that follows the position has been parsed already, or been tried.
static bool is_done(Analysis *a, const Parser *p, uint32_t position) {
    if (map_get(&a->probed, position))
        return true;
    map_put(&a->job->arena, &a->probed, position, true);
    const Token *token = p->tokens + position;
    while (token->kind != TOKEN_LEFT_BRACE && token->kind != TOKEN_SEMICOLON &&
           token->kind != TOKEN_END)
        token++;
    index_sightings(a);
    return token->kind == TOKEN_LEFT_BRACE &&
           (map_get(&a->opened, token->loc) || map_get(&a->opened, token[-1].loc));
}

static void probe_class(Parser *p, Template *template) {
    while (here(p) != template->loc && peek(p) != TOKEN_END)
        take(p);
    take(p);
    if (peek(p) == TOKEN_LESS)
        parse_template_arguments(p);
    if (peek(p) == TOKEN_SEMICOLON || peek(p) == TOKEN_SCOPE)
        return;
    Record *record = new_record(p, TYPE_STRUCT, template->name, template->loc, p->at.scope);
    record->template = template;
    parse_record_definition(p, record);
}

static void probe_declarator(Parser *p) {
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    Name name = parse_declarator_name(p);
    // Outside its class template, a member's names would be taken for those of globals.
    if (name.unknown_qualifier != NULL || p->at.panicking)
        return;
    if (peek(p) != TOKEN_LEFT_PAREN) {
        specifiers.modifiers |= MODIFIER_STATIC;
        parse_variable(p, &specifiers, &name, false);
        return;
    }
    Function *function = parse_signature(p, &specifiers, &name);
    if (function->body_position != 0)
        parse_waiting_body(p, function);
}

static void probe_template(Parser *p, Template *template) {
    uint32_t count = template->parameters.count;
    TemplateArguments arguments = {NEW_ARRAY(p->arena, TemplateArgument, count), count};
    for (uint32_t i = 0; i < count; i++)
        arguments.items[i] = (TemplateArgument){
            p->types->poison, .is_value = template->parameters.items[i].type_position != 0};
    begin_replay(p, template->position, bind_parameters(p, template, arguments), template->loc);
    p->at.horizon = template->horizon;
    if (template->kind == TEMPLATE_CLASS) {
        probe_class(p, template);
    } else if (template->kind == TEMPLATE_ALIAS) {
        while (peek(p) != TOKEN_ASSIGN && peek(p) != TOKEN_SEMICOLON && peek(p) != TOKEN_END)
            take(p);
        parse_alias_target(p);
    } else {
        probe_declarator(p);
    }
}

// A template's method, or a struct in a template's instance, waits until it is needed.
static void probe_member(Analysis *a, const Decl *decl) {
    Parser *p = parser_in(a, NULL);
    if (decl->kind == DECL_TYPE && decl->type != NULL && decl->type->kind == TYPE_STRUCT &&
        decl->type->record->body_position != 0 && !is_done(a, p, decl->type->record->body_position))
        try_complete(p, decl->type, decl->loc);
    Function *function = decl->kind == DECL_FUNCTION ? decl->function : NULL;
    if (function == NULL || function->body != NULL || function->body_position == 0 ||
        is_done(a, p, function->body_position))
        return;
    p->at.horizon = function->horizon;
    parse_waiting_body(p, function);
}

void probe_templates(Analysis *a, Document *document) {
    if (document->is_probed || a->sightings.parser == NULL)
        return;
    a->may_try_again = true;
    // The log grows meanwhile, with the members of what is probed.
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        Sighting sighting = a->sightings.log.items[i];
        const Decl *decl = sighting.thing;
        bool is_member = sighting.kind == SIGHT_DECLARATION && decl->kind != DECL_VARIABLE &&
                         decl->scope->kind == SCOPE_RECORD;
        if ((!is_member && sighting.kind != SIGHT_TEMPLATE_BODY) || sighting.detail == 0 ||
            (outer_spot(a, sighting.loc).document != document &&
             spelling_spot(a, sighting.loc).document != document))
            continue;
        forget_errors(a);
        Parser *p = parser_in(a, NULL);
        Template *template = (Template *)sighting.thing;
        if (is_member)
            probe_member(a, decl);
        else if (!is_done(a, p, template->position))
            probe_template(p, template);
    }
    a->may_try_again = false;
    document->is_probed = true;
}
