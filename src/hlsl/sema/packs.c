// Parameter packs, and their expansion.
//
// `pattern...` is expanded by parsing the pattern's tokens once for each element. Meanwhile the
// declaration of each pack that it names is overwritten with that of the element, so nothing else
// that reads a name needs to know of packs.
#include "hlsl/sema/packs.h"
#include "hlsl/sema/expressions.h"

enum { MAX_PACK_LENGTH = 1024 };

void declare_pack(Parser *p, Scope *scope, Atom name, SourceLoc loc, Pack pack) {
    if (pack.elements.count > MAX_PACK_LENGTH)
        job_fatal(p->job, loc, "this passes the limit of %d elements in a pack", MAX_PACK_LENGTH);
    declare(p, scope, DECL_PACK, name, loc)->pack = arena_copy(p->arena, &pack, sizeof pack);
    p->has_packs = true;
}

static bool is_opener(const Token *token) {
    return token->kind == TOKEN_LEFT_PAREN || token->kind == TOKEN_LEFT_BRACKET ||
           token->kind == TOKEN_LEFT_BRACE;
}

static bool is_closer(const Token *token) {
    return token->kind == TOKEN_RIGHT_PAREN || token->kind == TOKEN_RIGHT_BRACKET ||
           token->kind == TOKEN_RIGHT_BRACE;
}

static bool ends_list(const Token *token) {
    return is_closer(token) || token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_END;
}

// The bracket that closes this one, or the last token of the source.
static const Token *find_closer(const Token *token) {
    for (int depth = 0; token[1].kind != TOKEN_END; token++)
        if ((depth += is_opener(token) - is_closer(token)) == 0)
            break;
    return token;
}

static bool is_unqualified_name(const Token *token) {
    return token->kind == TOKEN_IDENTIFIER && token[-1].kind != TOKEN_SCOPE &&
           token[-1].kind != TOKEN_DOT;
}

// Whether it is a `<` after a name that may be a template's.
static bool may_open_angle(Parser *p, const Token *token) {
    if (token->kind != TOKEN_LESS)
        return false;
    if (!is_unqualified_name(token - 1))
        return token[-1].kind == TOKEN_IDENTIFIER || token[-1].kind == KEYWORD_STATIC_CAST;
    const Decl *decl = lookup(p, token[-1].text);
    if (decl != NULL && decl->pack != NULL && decl->pack->elements.count > 0)
        decl = decl->pack->elements.items[0];
    return decl == NULL || (decl->kind != DECL_VARIABLE && decl->kind != DECL_CONSTANT);
}

static int angles_closed(const Token *token) {
    return token->kind == TOKEN_GREATER ? 1 : token->kind == TOKEN_SHIFT_RIGHT ? 2 : 0;
}

// The `>` or `>>` that closes this `<`; null if there is none, so that it is an operator.
static const Token *find_closing_angle(Parser *p, const Token *token, bool *closes_outer) {
    for (int depth = 0; !ends_list(token); token++) {
        depth += may_open_angle(p, token) - angles_closed(token);
        if (depth <= 0) {
            *closes_outer = depth < 0;
            return token;
        }
        if (is_opener(token))
            token = find_closer(token);
    }
    return NULL;
}

// The `...` of the list's item that starts at the token, or null if that is no expansion.
static const Token *find_ellipsis(Parser *p, const Token *token, bool in_angle_brackets) {
    for (bool is_over = false; !is_over && !ends_list(token); token++) {
        if (token->kind == TOKEN_ELLIPSIS && token[-1].kind != KEYWORD_SIZEOF)
            return token;
        is_over = token->kind == TOKEN_COMMA || (in_angle_brackets && angles_closed(token) > 0);
        const Token *end = is_opener(token)           ? find_closer(token)
                           : may_open_angle(p, token) ? find_closing_angle(p, token, &is_over)
                                                      : NULL;
        if (end != NULL)
            token = end;
    }
    return NULL;
}

static bool is_fold_operator(const Token *token) {
    return token->kind == TOKEN_COMMA || token_has(token->kind, TOKEN_ASSIGNS) ||
           punctuator_rows[token->kind].precedence > PRECEDENCE_CHOICE;
}

const Token *find_fold(Parser *p, const Token *open) {
    if (open->kind != TOKEN_LEFT_PAREN)
        return NULL;
    for (const Token *token = open + 1; !ends_list(token); token++) {
        if (token->kind == TOKEN_ELLIPSIS && token[-1].kind != KEYWORD_SIZEOF) {
            // In `f(a<Ts>..., b)` it is an argument that is expanded.
            bool is_call = open[-1].kind == TOKEN_IDENTIFIER || open[-1].kind == TOKEN_GREATER;
            bool is_matched = token[1].kind == TOKEN_RIGHT_PAREN || token[1].kind == token[-1].kind;
            return (token - 1 == open ? is_fold_operator(token + 1)
                                      : is_fold_operator(token - 1) && is_matched &&
                                            !(is_call && angles_closed(token - 1) > 0))
                       ? token
                       : NULL;
        }
        bool closes_outer = false;
        const Token *end = is_opener(token)           ? find_closer(token)
                           : may_open_angle(p, token) ? find_closing_angle(p, token, &closes_outer)
                                                      : NULL;
        if (end != NULL)
            token = end;
    }
    return NULL;
}

// Finds the packs that the pattern names, but for those that something inside it expands.
static void find_packs(Parser *p, Expansion *expansion, const Token *end) {
    const Token *angles_end = expansion->start; // of the outermost template arguments so far
    for (const Token *token = expansion->start; token < end; token++) {
        bool closes_outer = false;
        bool opens_angle = may_open_angle(p, token);
        const Token *close = opens_angle ? find_closing_angle(p, token, &closes_outer) : NULL;
        if (close != NULL && close > angles_end)
            angles_end = close;
        if (token->kind == KEYWORD_SIZEOF && token[1].kind == TOKEN_ELLIPSIS) {
            token = find_closer(token + 2 < end ? token + 2 : token);
        } else if (find_fold(p, token) != NULL) {
            token = find_closer(token);
        } else if (is_opener(token) || close != NULL || token->kind == TOKEN_COMMA) {
            const Token *inner = find_ellipsis(p, token + 1, token < angles_end);
            if (inner != NULL && inner < end)
                token = inner;
        } else if (is_unqualified_name(token)) {
            Decl *decl = lookup(p, token->text);
            if (decl != NULL && decl->pack != NULL)
                vec_push(p->arena, &expansion->packs, (NamedPack){decl, *decl});
        }
    }
}

// Whether the pattern from `start` up to `end` names a pack.
static bool read_pattern(Parser *p, Expansion *expansion, const Token *start, const Token *end) {
    *expansion = (Expansion){.start = (Token *)start, .ellipsis = (Token *)end};
    find_packs(p, expansion, end);
    for (uint32_t i = 0; i < expansion->packs.count; i++)
        expansion->is_unknown |= expansion->packs.items[i].decl->pack->is_unknown;
    for (uint32_t i = 0; i < expansion->packs.count; i++) {
        const Decl *decl = expansion->packs.items[i].decl;
        uint32_t count = expansion->is_unknown ? 1 : decl->pack->elements.count;
        if (i > 0 && count != expansion->count) {
            error_at(p, end->loc, "'%s' has %u elements, but '%s' has %u",
                     spelling(p, expansion->packs.items[0].decl->name), expansion->count,
                     spelling(p, decl->name), count);
            expansion->count = 0;
            break;
        }
        expansion->count = count;
    }
    return expansion->packs.count > 0;
}

bool begin_expansion(Parser *p, Expansion *expansion, bool in_angle_brackets) {
    const Token *ellipsis = find_ellipsis(p, p->at.token, in_angle_brackets);
    if (ellipsis != NULL && !read_pattern(p, expansion, p->at.token, ellipsis))
        error_at(p, ellipsis->loc, "there is no pack before '...' to expand");
    return ellipsis != NULL;
}

// Makes the pack's name mean one element.
static void stand_for_element(Parser *p, Decl *decl, const Expansion *expansion) {
    Pack *pack = decl->pack;
    // Beside a pack whose length is unknown, nothing can be deduced from one that is known.
    Decl element = expansion->is_unknown && !pack->is_unknown
                       ? (Decl){.kind = DECL_TYPE, .type = p->types->poison}
                       : *pack->elements.items[expansion->next];
    element.name = decl->name;
    element.order = decl->order;
    element.scope = decl->scope;
    element.older = decl->older;
    element.previous = decl->previous;
    element.pack = pack;
    *decl = element;
}

bool next_element(Parser *p, Expansion *expansion) {
    p->lookahead.start = NULL;
    if (expansion->next > 0 && p->at.token < expansion->ellipsis)
        expected(p, "'...'");
    bool has_more = expansion->next < expansion->count && !p->at.panicking;
    for (uint32_t i = 0; i < expansion->packs.count; i++) {
        NamedPack *named = &expansion->packs.items[i];
        if (has_more)
            stand_for_element(p, named->decl, expansion);
        else
            *named->decl = named->before;
    }
    p->at.token = has_more ? expansion->start : expansion->ellipsis + 1;
    p->at.is_half_closed = false;
    expansion->next++;
    return has_more;
}

const Type *expansion_type(Parser *p, TemplateArgument pattern) {
    TemplateArguments inside = {arena_copy(p->arena, &pattern, sizeof pattern), 1};
    return type_intern(p->types, (Type){.kind = TYPE_EXPANSION, .arguments = inside});
}

TemplateArgument pack_argument(Parser *p, TemplateArguments elements) {
    const Type *type = type_intern(p->types, (Type){.kind = TYPE_PACK, .arguments = elements});
    return (TemplateArgument){.type = type, .is_pack = true};
}

bool accept_expanded_items(Parser *p, void (*parse_item)(Parser *)) {
    Expansion expansion;
    if (!begin_expansion(p, &expansion, false))
        return false;
    while (next_element(p, &expansion))
        parse_item(p);
    if (expansion.is_unknown)
        vec_push(p->arena, &p->pending, &p->poison);
    return true;
}

// Pushes the operands that one side of a fold gives. Returns whether it names a pack.
static bool push_fold_side(Parser *p, const Token *start, const Token *end,
                           Expr *(*parse_operand)(Parser *)) {
    Expansion expansion;
    bool has_pack = read_pattern(p, &expansion, start, end);
    if (!has_pack)
        expansion.count = 1;
    while (next_element(p, &expansion)) {
        Expr *operand = parse_operand(p);
        vec_push(p->arena, &p->pending, expansion.is_unknown ? &p->poison : operand);
        if (p->at.token < end && !p->at.panicking) {
            error_at(p, here(p), "an operand of a fold needs brackets, if it has an operator");
            p->at.panicking = true;
        }
    }
    return has_pack;
}

static Expr *apply_fold(Parser *p, const Token *op, Expr *left, Expr *right) {
    if (op->kind == TOKEN_COMMA)
        return check_comma(p, op, left, right);
    return token_has(op->kind, TOKEN_ASSIGNS) ? check_assignment(p, op, left, right)
                                              : check_binary(p, op, left, right);
}

static Expr *fold_of_nothing(Parser *p, const Token *op) {
    Expr *value = make_integer(p, SCALAR_BOOL, op->kind == TOKEN_AND_AND, op->loc);
    if (op->kind == TOKEN_COMMA)
        return check_cast(p, value, p->types->void_type, op->loc);
    if (op->kind != TOKEN_AND_AND && op->kind != TOKEN_PIPE_PIPE)
        return REFUSE_EXPR(p, op->loc, "this fold needs a first value, since its pack is empty");
    return value;
}

Expr *parse_fold(Parser *p, const Token *ellipsis, Expr *(*parse_operand)(Parser *)) {
    const Token *open = p->at.token, *close = find_closer(open);
    const Token *op = ellipsis - 1 == open ? ellipsis + 1 : ellipsis - 1;
    uint32_t start = p->pending.count;
    bool was_in_angle_brackets = p->at.in_angle_brackets;
    p->at.in_angle_brackets = false;
    bool is_pack_first = op < ellipsis && push_fold_side(p, open + 1, op, parse_operand);
    bool is_pack_last =
        ellipsis + 1 < close && push_fold_side(p, ellipsis + 2, close, parse_operand);
    p->at.in_angle_brackets = was_in_angle_brackets;
    p->at.token = (Token *)close;
    expect(p, TOKEN_RIGHT_PAREN);

    Expr *result = NULL;
    if (is_pack_first == is_pack_last)
        result = REFUSE_EXPR(p, ellipsis->loc, "a fold needs a pack on one side of '...' alone");
    // The operators nest towards the `...`.
    for (uint32_t i = start; i < p->pending.count; i++) {
        Expr *operand = p->pending.items[is_pack_first ? p->pending.count - 1 - (i - start) : i];
        result = result == NULL  ? operand
                 : is_pack_first ? apply_fold(p, op, operand, result)
                                 : apply_fold(p, op, result, operand);
    }
    p->pending.count = start;
    return result != NULL ? result : fold_of_nothing(p, op);
}

Expr *parse_pack_length(Parser *p) {
    take(p);
    expect(p, TOKEN_LEFT_PAREN);
    SourceLoc loc = here(p);
    Atom name = expect_identifier(p, "a pack's name");
    expect(p, TOKEN_RIGHT_PAREN);
    const Decl *decl = name != 0 ? lookup(p, name) : NULL;
    if (decl == NULL || decl->pack == NULL)
        return REFUSE_EXPR(p, loc, "'%s' is not a pack", spelling(p, name));
    return decl->pack->is_unknown ? &p->poison
                                  : make_integer(p, SCALAR_UINT, decl->pack->elements.count, loc);
}
