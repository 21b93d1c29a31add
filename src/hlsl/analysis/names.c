// The names in the source, each with what it means.
#include "hlsl/analysis/analysis.h"

#include <stdlib.h>

// Null and 0 stand for any.
typedef struct Filter {
    Document *document;
    Atom name;
} Filter;

// How much of the text at the spot spells the name; 0 if it does not.
static uint32_t spelt_length(const Analysis *a, Spot spot, Atom name) {
    Str text = atom_str(&a->job->atoms, name);
    if (spot.document == NULL)
        return 0;
    text.length = is_name_character(text.data[text.length - 1]) ? text.length : strlen("operator");
    Str written = {spot.document->text.data + spot.offset,
                   word_end(spot.document, spot.offset) - spot.offset};
    return str_equal(written, text) ? (uint32_t)text.length : 0;
}

Spot declaration_spot(Analysis *a, const Meaning *meaning, bool *is_written) {
    Spot spot = spelling_spot(a, meaning->loc);
    *is_written = spelt_length(a, spot, meaning->name) > 0;
    return *is_written ? spot : outer_spot(a, meaning->loc);
}

static bool is_declaring(SightKind sight) {
    return sight == SIGHT_MACRO_DEFINITION || sight == SIGHT_DECLARATION ||
           sight == SIGHT_PARAMETER || sight == SIGHT_FUNCTION || sight == SIGHT_RECORD ||
           sight == SIGHT_TEMPLATE;
}

static void add_mention(Analysis *a, Mentions *mentions, Mention mention, Meaning meaning) {
    if (meaning.kind == UMBER_NAME_UNKNOWN && mention.sight != SIGHT_PASTED)
        return;
    meaning.flags |= mention.meaning.flags;
    if (is_declaring(mention.sight) || meaning.loc == mention.loc)
        meaning.flags |= UMBER_NAME_DECLARES;
    mention.meaning = meaning;
    vec_push(a->answers, mentions, mention);
}

static void add_sighted(Analysis *a, Mentions *mentions, const Sighting *sighting, Filter filter) {
    Mention mention = {spelling_spot(a, sighting->loc), .loc = sighting->loc,
                       .sight = sighting->kind};
    mention.length = spelt_length(a, mention.spot, sighting->detail);
    if (mention.length == 0) {
        // A call of an operator is written with no name.
        Str text = atom_str(&a->job->atoms, sighting->detail);
        if (sighting->kind == SIGHT_PASTED || !is_name_character(text.data[text.length - 1]) ||
            mention.spot.document == NULL)
            return;
        mention.spot = outer_spot(a, sighting->loc);
        mention.length = word_end(mention.spot.document, mention.spot.offset) - mention.spot.offset;
        mention.meaning.flags = UMBER_NAME_IS_PASTED;
    }
    if (filter.document != NULL && mention.spot.document != filter.document)
        return;
    if (sighting->kind == SIGHT_PASTED) {
        add_mention(a, mentions, mention,
                    (Meaning){.flags = UMBER_NAME_IS_PASTED, .name = sighting->detail});
        return;
    }
    const Decl *decl = sighting->kind == SIGHT_NAME ? sighting->thing : NULL;
    mention.overloads = decl != NULL && is_callable(decl) ? decl : NULL;
    add_mention(a, mentions, mention, meaning_of_sighting(a, sighting));
}

// A macro's parameters never reach the log, so they are found in its text.
static void add_macro_parameters(Analysis *a, Mentions *mentions, const Macro *macro,
                                 Filter filter) {
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
        Meaning meaning = {UMBER_NAME_PARAMETER, .name = macro->parameters[i], .macro = macro};
        if (filter.name != 0 && filter.name != meaning.name)
            continue;
        Spot name = spelling_spot(a, macro->loc);
        if (filter.document != NULL && filter.document != name.document)
            return;
        const Token *token = token_before(a, name) + 1;
        for (token += token->kind != TOKEN_END;
             token->kind != TOKEN_END && !(token->flags & TOKEN_STARTS_LINE); token++) {
            if (token->text != meaning.name)
                continue;
            Mention mention = {{name.document, token->loc},
                               token_end(a, token) - token->loc,
                               macro->loc + (token->loc - name.offset),
                               SIGHT_VARIABLE,
                               .overloads = NULL};
            meaning.loc = meaning.loc != 0 ? meaning.loc : mention.loc;
            add_mention(a, mentions, mention, meaning);
        }
    }
}

static bool has_name(SightKind sight) {
    return sight != SIGHT_INCLUDE && sight != SIGHT_LAST_ERROR && sight != SIGHT_SKIPPED &&
           sight != SIGHT_TEMPLATE_BODY && sight != SIGHT_SCOPE;
}

static bool is_lookup(SightKind sight) {
    return sight == SIGHT_NAME || sight == SIGHT_MACRO;
}

// By place; and at one location, what a lookup found comes last.
static int compare_mentions(const void *left, const void *right) {
    const Mention *a = left, *b = right;
    if (a->spot.document != b->spot.document)
        return a->spot.document < b->spot.document ? -1 : 1;
    const uint32_t keys[][2] = {
        {a->spot.offset, b->spot.offset},
        {a->meaning.flags & UMBER_NAME_IS_PASTED, b->meaning.flags & UMBER_NAME_IS_PASTED},
        {a->loc, b->loc},
        {is_lookup(a->sight), is_lookup(b->sight)},
        {a->order, b->order}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void sort_mentions(Mentions *mentions) {
    for (uint32_t i = 0; i < mentions->count; i++)
        mentions->items[i].order = i;
    if (mentions->count > 1)
        qsort(mentions->items, mentions->count, sizeof(Mention), compare_mentions);
}

// Adds it, unless its place has that meaning already.
static void keep_mention(Analysis *a, Mentions *kept, Mention mention) {
    SourceLoc declared = source_origin(&a->job->sources, mention.meaning.loc).spelling;
    enum { MOST_COMPARED = 64 };
    for (uint32_t i = kept->count; i > 0 && kept->count - i < MOST_COMPARED; i--) {
        Mention *old = &kept->items[i - 1];
        if (old->spot.document != mention.spot.document || old->spot.offset != mention.spot.offset)
            break;
        if (old->meaning.name == mention.meaning.name &&
            old->meaning.kind == mention.meaning.kind &&
            source_origin(&a->job->sources, old->meaning.loc).spelling == declared) {
            old->meaning.flags |= mention.meaning.flags;
            return;
        }
    }
    vec_push(a->answers, kept, mention);
}

// A lookup counts only where nothing more exact was logged, and then it may mean any overload.
static Mentions settle_mentions(Analysis *a, Mentions all) {
    Mentions kept = {0};
    sort_mentions(&all);
    SourceLoc exact = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        Mention mention = all.items[i];
        bool is_exact = mention.sight == SIGHT_CALL || mention.sight == SIGHT_INTRINSIC ||
                        mention.sight == SIGHT_FUNCTION || mention.sight == SIGHT_VARIABLE ||
                        mention.sight == SIGHT_MACRO_DEFINITION;
        exact = is_exact ? mention.loc : exact;
        if (is_lookup(mention.sight) && mention.loc == exact) {
            vec_last(&kept).overloads = mention.overloads;
            continue;
        }
        keep_mention(a, &kept, mention);
        uint32_t pasted = mention.meaning.flags & UMBER_NAME_IS_PASTED;
        for (const Decl *decl = mention.overloads; decl && (decl = next_overload(decl)) != NULL;) {
            mention.meaning = meaning_of_decl(a, decl);
            mention.meaning.flags |= pasted;
            if (is_callable(decl) && mention.meaning.kind != UMBER_NAME_UNKNOWN)
                keep_mention(a, &kept, mention);
        }
    }
    return kept;
}

static Mentions find_mentions(Analysis *a, Filter filter) {
    Mentions all = {0};
    index_sightings(a);
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        if (sighting->kind == SIGHT_MACRO_DEFINITION)
            add_macro_parameters(a, &all, sighting->thing, filter);
        if ((filter.name != 0 ? sighting->detail == filter.name : sighting->detail != 0) &&
            has_name(sighting->kind))
            add_sighted(a, &all, sighting, filter);
    }
    return settle_mentions(a, all);
}

static Meaning guess_meaning(Analysis *a, Spot spot, Atom name) {
    const Macro *macro = pointer_map_get(&a->macros, name);
    if (macro != NULL)
        return meaning_of_macro(name, macro);
    Parser *p = parser_in(a, NULL);
    const Decl *decl = p != NULL ? lookup(p, name) : NULL;
    return decl != NULL && token_before(a, spot)->kind != TOKEN_DOT ? meaning_of_decl(a, decl)
                                                                    : (Meaning){0};
}

Mentions mentions_at(Analysis *a, Spot spot) {
    uint32_t end = word_end(spot.document, spot.offset);
    spot.offset = word_start(spot.document, spot.offset);
    Atom name =
        atom_find(&a->job->atoms, (Str){spot.document->text.data + spot.offset, end - spot.offset});
    Mentions here = {0};
    if (name == 0)
        return here;
    probe_templates(a, spot.document);
    Mentions all = find_mentions(a, (Filter){spot.document, name});
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i].spot.offset == spot.offset &&
            all.items[i].meaning.kind != UMBER_NAME_UNKNOWN)
            vec_push(a->answers, &here, all.items[i]);
    if (here.count > 0)
        return here;
    const Token *token = token_before(a, spot) + 1;
    if (token->loc == spot.offset && token->kind == TOKEN_IDENTIFIER)
        add_mention(a, &here, (Mention){spot, end - spot.offset, UINT32_MAX, .sight = SIGHT_NAME},
                    guess_meaning(a, spot, name));
    return here;
}

static bool is_local(UmberNameKind kind) {
    return kind == UMBER_NAME_LOCAL || kind == UMBER_NAME_PARAMETER ||
           kind == UMBER_NAME_TEMPLATE_PARAMETER;
}

static UmberRange extent_of(Analysis *a, const Mention *mention) {
    const Token *name = token_before(a, mention->spot) + 1;
    UmberNameKind kind = mention->meaning.kind;
    if (name->kind == TOKEN_END)
        return make_range(a, mention->spot, mention->spot.offset + mention->length);
    // A local that a macro's body declares can be seen from wherever the macro is used.
    if (is_local(kind) && (name->flags & TOKEN_IN_DIRECTIVE) && mention->meaning.macro == NULL)
        return (UmberRange){.path = ""};
    const Token *first = is_local(kind) ? name : declaration_start(name, kind);
    return make_range(a, (Spot){mention->spot.document, first->loc},
                      token_end(a, declaration_end(name, kind)));
}

static const void *publish(Analysis *a, Mentions mentions, bool gives_reach) {
    Answers names = {0};
    for (uint32_t i = 0; i < mentions.count; i++) {
        const Mention *mention = &mentions.items[i];
        const Meaning *meaning = &mention->meaning;
        UmberName name = {atom_text(&a->job->atoms, meaning->name),
                          meaning->kind,
                          meaning->flags,
                          make_range(a, mention->spot, mention->spot.offset + mention->length),
                          .declaration = {.path = ""},
                          .extent = {.path = ""}};
        if (name.range.path[0] == '\0' || (name.kind == UMBER_NAME_UNKNOWN && !gives_reach))
            continue;
        if (meaning->loc != 0) {
            bool is_written;
            Spot spot = declaration_spot(a, meaning, &is_written);
            name.declaration = make_range(a, spot, word_end(spot.document, spot.offset));
        }
        if ((name.flags & UMBER_NAME_DECLARES) && (gives_reach || !is_local(name.kind)))
            name.extent = extent_of(a, mention);
        ADD_ANSWER(a, &names, name);
    }
    return finish_answers(a, &names);
}

// Adds the file whose name in an #include the offset is in.
static void add_include(Analysis *a, Answers *names, Document *document, uint32_t offset) {
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        Spot spot = sighting->kind == SIGHT_INCLUDE ? outer_spot(a, sighting->loc) : (Spot){0};
        if (spot.document != document)
            continue;
        const char *text = document->text.data + spot.offset;
        uint32_t end = spot.offset + 2 + (uint32_t)strcspn(text + 1, "\">\n");
        Document *included = &a->documents[((const SourceFile *)sighting->thing)->id];
        UmberName name = {included->path,
                          UMBER_NAME_FILE,
                          0,
                          make_range(a, spot, end),
                          make_range(a, (Spot){included, 0}, 0),
                          {.path = ""}};
        if (offset >= spot.offset && offset <= end && names->count == 0)
            ADD_ANSWER(a, names, name);
    }
}

const void *analysis_names_at(Analysis *a, Question question) {
    Answers names = {0};
    add_include(a, &names, question.document, question.offset);
    if (names.count > 0)
        return finish_answers(a, &names);
    return publish(a, mentions_at(a, (Spot){question.document, question.offset}), false);
}

const void *analysis_list_names(Analysis *a, Question question) {
    probe_templates(a, question.document);
    return publish(a, find_mentions(a, (Filter){question.document, 0}), false);
}

static bool has_word(Str text, const char *word) {
    for (const char *at = text.data; (at = strstr(at, word)) != NULL; at++)
        if ((at == text.data || !is_name_character(at[-1])) && !is_name_character(at[strlen(word)]))
            return true;
    return false;
}

// Adds the document's tokens that have the name, and that are not among the first `known`.
static void add_unknown(Analysis *a, Mentions *mentions, uint32_t known, Document *document,
                        Atom name) {
    uint32_t next = 0;
    while (next < known && mentions->items[next].spot.document != document)
        next++;
    for (const Token *token = document_tokens(a, document).items; token->kind != TOKEN_END;
         token++) {
        bool is_in_string =
            token->kind == TOKEN_STRING &&
            has_word(atom_str(&a->job->atoms, token->text), atom_text(&a->job->atoms, name));
        if (!is_in_string && (token->kind != TOKEN_IDENTIFIER || token->text != name))
            continue;
        const Mention *items = mentions->items;
        while (next < known && items[next].spot.document == document &&
               items[next].spot.offset < token->loc)
            next++;
        if (next < known && items[next].spot.document == document &&
            items[next].spot.offset == token->loc)
            continue;
        Meaning meaning = {is_in_string ? UMBER_NAME_STRING : UMBER_NAME_UNKNOWN,
                           token[-1].kind == TOKEN_DOT ? UMBER_NAME_FOLLOWS_DOT : 0, .name = name};
        vec_push(a->answers, mentions,
                 (Mention){
                     {document, token->loc}, token_end(a, token) - token->loc, .meaning = meaning});
    }
}

const void *analysis_find_name(Analysis *a, Question question) {
    uint32_t count = a->job->sources.files.count;
    Atom name = atom_intern(&a->job->atoms, str_of(question.text));
    if (name == 0)
        return NULL;
    bool *has_it = NEW_ARRAY(a->answers, bool, count);
    for (uint32_t i = 0; i < count; i++)
        if ((has_it[i] = has_word(a->documents[i].text, question.text)))
            probe_templates(a, &a->documents[i]);
    Mentions mentions = find_mentions(a, (Filter){NULL, name});
    for (uint32_t i = 0, known = mentions.count; i < count; i++)
        if (has_it[i])
            add_unknown(a, &mentions, known, &a->documents[i], name);
    sort_mentions(&mentions);
    return publish(a, mentions, true);
}
