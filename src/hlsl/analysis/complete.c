// What may be typed at a place. Each word that the job knows is looked up there, as the checker
// would look it up, so bases, used namespaces and the dialect need no rules of their own.
#include "hlsl/analysis/analysis.h"
#include "hlsl/sema/expressions.h"
#include "interface/semantics.h"

#include <stdlib.h>

// Lower numbers are offered first.
enum { RANK_LOCAL, RANK_MEMBER, RANK_GLOBAL, RANK_BUILT_IN, RANK_LOOSE_MATCH };

typedef struct Offer {
    Meaning meaning;
    const char *text;
    uint32_t rank;
    uint32_t order; // among those of its rank; then they go by their text
} Offer;

typedef struct Completion {
    Analysis *analysis;
    Spot start; // of the word
    Str typed;
    VEC(Offer) offers;
    Map offered; // atoms
} Completion;

static const char keywords[][16] = {
#define X(id, spelling) spelling,
    KEYWORDS(X)
#undef X
};

static const char directives[][8] = {"define", "elif",   "else",    "endif", "error",  "if",
                                     "ifdef",  "ifndef", "include", "line",  "pragma", "undef"};

static const char *const attributes[] = {
#define ATTRIBUTE(id, name, ...) name,
#include "hlsl/sema/attributes.def"
#undef ATTRIBUTE
};

static bool is_same_letter(char a, char b) {
    return (a | 0x20) == (b | 0x20);
}

// Whether the typed letters are in the word in order, the first at the start of one of its parts.
static bool fits(Str typed, const char *word) {
    size_t matched = 0;
    for (const char *at = word; *at != '\0' && matched < typed.length; at++) {
        bool starts_part = at == word || at[-1] == '_' || (*at <= 'Z' && at[-1] >= 'a');
        matched += (matched > 0 || starts_part) && is_same_letter(*at, typed.data[matched]);
    }
    return matched == typed.length;
}

static bool is_wanted(const Completion *c, Atom name) {
    Str text = atom_str(&c->analysis->job->atoms, name);
    for (size_t i = 0; i < text.length; i++)
        if (!is_name_character(text.data[i]) || char_is_digit(text.data[0]))
            return false;
    return name != 0 && fits(c->typed, text.data) && !map_get(&c->offered, name);
}

static void offer(Completion *c, Meaning meaning, uint32_t rank, uint32_t order) {
    Analysis *a = c->analysis;
    if (meaning.kind == UMBER_NAME_UNKNOWN || !is_wanted(c, meaning.name))
        return;
    Str text = atom_str(&a->job->atoms, meaning.name), rest = text;
    if (!str_take_prefix_ignoring_case(&rest, c->typed.data))
        rank += RANK_LOOSE_MATCH;
    map_put(a->answers, &c->offered, meaning.name, true);
    vec_push(a->answers, &c->offers, (Offer){meaning, text.data, rank, order});
}

static Atom intern(Completion *c, const char *word) {
    return atom_intern(&c->analysis->job->atoms, str_of(word));
}

static void offer_word(Completion *c, const char *word, UmberNameKind kind) {
    offer(c, (Meaning){kind, .name = intern(c, word)}, RANK_BUILT_IN, 0);
}

// The checker makes a built-in name only if the source has it.
static void learn_builtins(Completion *c, Parser *p) {
    Analysis *a = c->analysis;
    if (a->knows_builtins)
        return;
    StringList names = {0};
    list_builtin_names(a->answers, &names);
    list_object_names(a->answers, &names);
    for (uint32_t i = 0; i < names.count; i++)
        intern(c, names.items[i]);
    for (const Intrinsic *row = intrinsic_vk_functions; row->name != NULL; row++)
        intern(c, row->name);
    for (const Intrinsic *row = intrinsic_functions; row->name != NULL; row++) {
        Identifier *known = identifier(p, intern(c, row->name));
        known->is_builtin_known &= known->builtin != NULL;
    }
    mark_intrinsics(p);
    a->knows_builtins = true;
}

static void offer_macros(Completion *c) {
    Analysis *a = c->analysis;
    for (uint32_t i = a->macros.values.count; i > 0; i--) {
        const Macro *macro = a->macros.values.items[i - 1];
        if (!is_wanted(c, macro->name))
            continue;
        bool is_predefined = strncmp(atom_text(&a->job->atoms, macro->name), "__", 2) == 0;
        offer(c, meaning_of_macro(macro->name, macro), is_predefined ? RANK_BUILT_IN : RANK_GLOBAL,
              0);
    }
}

static void offer_members(Completion *c, Parser *p, const Scope *scope, bool has_object) {
    for (Atom name = 1, count = p->job->atoms.strings.count; name < count; name++) {
        const Decl *decl = is_wanted(c, name) ? find_member(p, scope, name) : NULL;
        Meaning meaning = decl != NULL ? meaning_of_decl(c->analysis, decl) : (Meaning){0};
        bool is_own_name = scope->kind == SCOPE_RECORD && name == scope->name;
        if (has_object ? meaning.kind == UMBER_NAME_FIELD || meaning.kind == UMBER_NAME_METHOD
                       : decl != NULL && !is_own_name)
            offer(c, meaning, RANK_MEMBER, has_object ? decl->order : 0);
    }
}

static void offer_swizzle(Completion *c, const Type *type, const char *word) {
    offer(c, (Meaning){UMBER_NAME_FIELD, .name = intern(c, word), .type = type}, RANK_MEMBER,
          c->offers.count);
}

// The leading lanes, each lane alone, and each way to add one to what is typed.
static void offer_swizzles(Completion *c, const Type *type) {
    static const char *const sets[] = {"xyzw", "rgba"};
    Arena *arena = c->analysis->answers;
    unsigned columns = min_u32(type->columns, 4);
    for (unsigned lane = 0; type->kind == TYPE_MATRIX && lane < type_lane_count(type); lane++)
        offer_swizzle(c, type, str_format(arena, "_m%u%u", lane / columns, lane % columns));
    for (size_t i = 0; type->kind != TYPE_MATRIX && i < COUNT_OF(sets); i++) {
        const char *letters = str_format(arena, "%.*s", (int)columns, sets[i]);
        if (strspn(c->typed.data, letters) != c->typed.length || c->typed.length > 4)
            continue;
        offer_swizzle(c, type, c->typed.data);
        for (unsigned lane = 0; lane < columns && c->typed.length < 4; lane++)
            offer_swizzle(c, type, str_format(arena, "%s%c", c->typed.data, letters[lane]));
        for (unsigned count = 2; count <= columns; count++)
            offer_swizzle(c, type, str_format(arena, "%.*s", (int)count, letters));
    }
}

static void offer_after_dot(Completion *c, Parser *p, const Type *type) {
    if (type->kind == TYPE_STRUCT)
        offer_members(c, p, type->record->scope, true);
    if (type_is_numeric(type))
        offer_swizzles(c, type);
    for (const Intrinsic *row = intrinsic_methods; type->kind == TYPE_OBJECT && row->name; row++) {
        Sighting use = {SIGHT_BUILTIN_MEMBER, 0, intern(c, row->name), type};
        if (row->handler != HANDLER_UNIMPLEMENTED && is_wanted(c, use.detail))
            offer(c, meaning_of_sighting(c->analysis, &use), RANK_MEMBER, 0);
    }
}

// What was logged of the `.` or the `::` at that offset, by the first instance that knew.
static const void *find_operand(const Completion *c, SightKind kind, uint32_t offset) {
    Analysis *a = c->analysis;
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        if (sighting->kind != kind || sighting->thing == NULL ||
            (kind == SIGHT_DOT && type_is_unknown(sighting->thing)))
            continue;
        Spot spot = spelling_spot(a, sighting->loc);
        if (spot.document == c->start.document && spot.offset == offset)
            return sighting->thing;
    }
    return NULL;
}

// The last change of scope before the word.
static Sighting find_scope(const Completion *c) {
    Analysis *a = c->analysis;
    Sighting found = {.detail = UINT32_MAX};
    for (uint32_t i = 0, nearest = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        Spot spot = sighting->kind == SIGHT_SCOPE ? outer_spot(a, sighting->loc) : (Spot){0};
        if (spot.document == c->start.document && spot.offset < c->start.offset &&
            spot.offset >= nearest) {
            found = *sighting;
            nearest = spot.offset;
        }
    }
    return found;
}

static void offer_locals(Completion *c, const Scope *scope) {
    for (; scope != NULL; scope = scope->parent) {
        if (scope->kind != SCOPE_BLOCK)
            continue;
        for (const Decl *decl = scope->newest; decl != NULL; decl = decl->previous) {
            Spot spot = outer_spot(c->analysis, decl->loc);
            if (spot.document != c->start.document || spot.offset < c->start.offset)
                offer(c, meaning_of_decl(c->analysis, decl), RANK_LOCAL, 0);
        }
    }
}

// In the head of a declaration, its parameters are in no scope that is logged.
static void offer_parameters(Completion *c, SourceLoc start) {
    Analysis *a = c->analysis;
    uint32_t first = outer_spot(a, start).offset;
    for (uint32_t i = 0; i < a->sightings.log.count; i++) {
        const Sighting *sighting = &a->sightings.log.items[i];
        const Decl *decl = sighting->thing;
        bool is_parameter =
            sighting->kind == SIGHT_DECLARATION && decl->scope->kind == SCOPE_TEMPLATE;
        Spot spot = is_parameter ? outer_spot(a, sighting->loc) : (Spot){0};
        if (spot.document == c->start.document && spot.offset >= first &&
            spot.offset < c->start.offset)
            offer(c, meaning_of_decl(a, decl), RANK_LOCAL, 0);
    }
}

// What the file uses already comes before the rest of its rank.
static void prefer_used(Completion *c) {
    Analysis *a = c->analysis;
    bool *is_used = NEW_ARRAY(a->answers, bool, a->job->atoms.strings.count);
    for (const Token *token = c->start.document->tokens.items; token->kind != TOKEN_END; token++)
        is_used[token->text] |= token->loc != c->start.offset;
    for (uint32_t i = 0; i < c->offers.count; i++)
        c->offers.items[i].order = !is_used[c->offers.items[i].meaning.name];
}

static void offer_all_in_scope(Completion *c) {
    Analysis *a = c->analysis;
    Sighting place = find_scope(c);
    Parser *p = parser_in(a, (Scope *)place.thing);
    offer_locals(c, p->at.scope);
    offer_parameters(c, place.loc);
    offer_macros(c);
    for (Atom name = 1, count = p->job->atoms.strings.count; name < count; name++) {
        if (!is_wanted(c, name))
            continue;
        const Decl *decl = search_scopes(p, name);
        while (decl != NULL && decl->scope->kind == SCOPE_NAMESPACE && decl->order > place.detail)
            decl = next_overload(decl);
        // A word that is half typed may have made a declaration of the type on the next line.
        decl = decl != NULL ? decl : find_builtin(p, name);
        if (decl == NULL ||
            (decl->kind == DECL_INTRINSIC && decl->intrinsic->handler == HANDLER_UNIMPLEMENTED))
            continue;
        uint32_t rank = decl->scope->kind == SCOPE_NAMESPACE ? RANK_GLOBAL : RANK_MEMBER;
        offer(c, meaning_of_decl(a, decl), decl->loc != 0 ? rank : RANK_BUILT_IN, 0);
    }
    StringList modifiers = {0};
    list_modifier_names(a->answers, &modifiers);
    for (uint32_t i = 0; i < modifiers.count; i++)
        offer_word(c, modifiers.items[i], UMBER_NAME_KEYWORD);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        offer_word(c, keywords[i], UMBER_NAME_KEYWORD);
    prefer_used(c);
}

static bool is_word_token(const Analysis *a, const Token *token, const char *word) {
    return strcmp(atom_text(&a->job->atoms, token->text), word) == 0;
}

static bool ends_statement(const Token *token) {
    return token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_LEFT_BRACE ||
           token->kind == TOKEN_RIGHT_BRACE;
}

// A colon that is no part of `?:`, a label or a list of bases.
static bool starts_semantic(const Analysis *a, const Token *colon) {
    static const char others[][8] = {"case", "default", "struct", "class", "enum"};
    for (const Token *token = colon; !ends_statement(token); token--) {
        for (size_t i = 0; i < COUNT_OF(others); i++)
            if (is_word_token(a, token, others[i]))
                return false;
        if (token->kind == TOKEN_QUESTION)
            return false;
    }
    return colon->kind == TOKEN_COLON;
}

static void offer_semantics(Completion *c) {
    static const char usual[][12] = {"COLOR", "NORMAL", "POSITION", "TANGENT", "TEXCOORD"};
    for (int i = 0; i < SEMANTIC_COUNT; i++)
        offer_word(c, semantic_rows[i].name, UMBER_NAME_SEMANTIC);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        offer_word(c, usual[i], UMBER_NAME_SEMANTIC);
    offer_word(c, "register", UMBER_NAME_KEYWORD);
    offer_word(c, "packoffset", UMBER_NAME_KEYWORD);
}

// It is the first `[` of a statement or a line, or follows only other attributes there.
static bool starts_attribute(const Token *token) {
    if (token->kind != TOKEN_LEFT_BRACKET)
        return false;
    for (int depth = 0; !ends_statement(token - 1) && !(token->flags & TOKEN_STARTS_LINE);) {
        token--;
        if (depth == 0 && token->kind != TOKEN_LEFT_BRACKET && token->kind != TOKEN_RIGHT_BRACKET)
            return false;
        depth +=
            (token->kind == TOKEN_RIGHT_BRACKET) - (depth > 0 && token->kind == TOKEN_LEFT_BRACKET);
    }
    return true;
}

// Returns false unless the token is the `[` or the `[[vk::` that starts an attribute.
static bool offer_attributes(Completion *c, const Token *token) {
    bool is_in_vk = token->kind == TOKEN_SCOPE && is_word_token(c->analysis, token - 1, "vk");
    token -= is_in_vk ? 2 : 0;
    if (!starts_attribute(token))
        return false;
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        Str name = str_of(attributes[i]);
        if (str_take_prefix(&name, "vk::") == is_in_vk)
            offer_word(c, name.data, UMBER_NAME_ATTRIBUTE);
    }
    if (!is_in_vk)
        offer_word(c, "vk", UMBER_NAME_NAMESPACE);
    return true;
}

// Reads the text between the last token and the word. Returns false if that is in a comment.
static bool read_gap(const char *at, const char *end, bool *starts_line) {
    while (at < end) {
        if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n") - (at + strcspn(at, "\n") < end); // not past its newline
        else if (strncmp(at, "/*", 2) == 0)
            at = strstr(at + 2, "*/") != NULL ? strstr(at + 2, "*/") + 1 : end;
        else if (*at == '\\')
            at += 1 + (at[1] == '\r');
        else
            *starts_line |= *at == '\n';
        at++;
    }
    return at == end;
}

// After a type comes a new name, which an editor would replace with what is offered.
static bool names_type(const Completion *c, const Token *token) {
    if (token->kind != TOKEN_IDENTIFIER)
        return false;
    Mentions mentions = mentions_at(c->analysis, (Spot){c->start.document, token->loc});
    UmberNameKind kind = mentions.count > 0 ? mentions.items[0].meaning.kind : UMBER_NAME_UNKNOWN;
    return kind == UMBER_NAME_TYPE || kind == UMBER_NAME_STRUCT || kind == UMBER_NAME_ENUM;
}

static void find_offers(Completion *c) {
    Analysis *a = c->analysis;
    const Document *document = c->start.document;
    const Token *before = token_before(a, c->start);
    bool is_first = before == document->tokens.items, starts_line = false;
    if (!read_gap(document->text.data + (is_first ? 0 : token_end(a, before)),
                  document->text.data + c->start.offset, &starts_line))
        return;
    if (before->kind == TOKEN_NUMBER && token_end(a, before) == c->start.offset)
        return;
    if (document->text.data[before->loc] == '"' && before->kind != TOKEN_STRING && !starts_line)
        return; // the string is not closed yet
    if ((before->flags & TOKEN_IN_DIRECTIVE) && !starts_line) {
        const Token *hash = before;
        while (!(hash->flags & TOKEN_STARTS_LINE))
            hash--;
        for (size_t i = 0; before == hash && i < COUNT_OF(directives); i++)
            offer_word(c, directives[i], UMBER_NAME_KEYWORD);
        if (before == hash || (before->kind == TOKEN_STRAY && before != hash + 1))
            return;
        if (is_word_token(a, hash + 1, "if") || is_word_token(a, hash + 1, "elif"))
            offer_word(c, "defined", UMBER_NAME_KEYWORD);
        if (!is_word_token(a, hash + 1, "define")) {
            offer_macros(c);
            return;
        }
    }
    Parser *p = parser_in(a, NULL);
    if (p == NULL || offer_attributes(c, before))
        return;
    learn_builtins(c, p);
    const void *operand;
    if (before->kind == TOKEN_DOT) {
        if ((operand = find_operand(c, SIGHT_DOT, before->loc)) != NULL)
            offer_after_dot(c, p, operand);
    } else if (before->kind == TOKEN_SCOPE) {
        bool is_alone = before[-1].kind != TOKEN_IDENTIFIER && before[-1].kind != TOKEN_GREATER;
        if ((operand = find_operand(c, SIGHT_QUALIFIER, before->loc)) != NULL || is_alone)
            offer_members(c, p, operand != NULL ? operand : p->global_scope, false);
    } else if (before->kind == TOKEN_COLON && starts_semantic(a, before)) {
        offer_semantics(c);
    } else if (starts_line || !names_type(c, before)) {
        offer_all_in_scope(c);
    }
}

static int compare_offers(const void *left, const void *right) {
    const Offer *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : strcmp(a->text, b->text);
}

const void *analysis_complete(Analysis *a, Question question) {
    Document *document = question.document;
    Completion completion = {a, {document, word_start(document, question.offset)}, .offered = {0}};
    Completion *c = &completion;
    c->typed = str_of(str_copy(a->answers, (Str){document->text.data + c->start.offset,
                                                 question.offset - c->start.offset}));
    probe_templates(a, document);
    index_sightings(a);
    if (!char_is_digit(c->typed.data[0]))
        find_offers(c);
    if (c->offers.count > 1)
        qsort(c->offers.items, c->offers.count, sizeof(Offer), compare_offers);
    Answers list = {0};
    UmberRange range = make_range(a, c->start, question.offset);
    for (uint32_t i = 0; i < min_u32(c->offers.count, question.limit); i++) {
        const Offer *offer = &c->offers.items[i];
        UmberCompletion item = {offer->text, offer->meaning.kind,
                                describe(a, &offer->meaning, true), range};
        ADD_ANSWER(a, &list, item);
    }
    return finish_answers(a, &list);
}
