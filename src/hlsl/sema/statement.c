// Statements. The parser tracks whether its position can be reached, to find a missing return.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"

// The loop or switch that `break` would leave.
typedef struct Breakable {
    bool is_left, is_continued;
    struct Breakable *loop; // for a switch: what is around it, on the way to a loop
} Breakable;

static Stmt *parse_statement(Parser *p);

Stmt *new_stmt(Parser *p, StmtKind kind, SourceLoc loc) {
    Stmt *stmt = NEW(p->arena, Stmt);
    stmt->kind = kind;
    stmt->loc = loc;
    return stmt;
}

static Stmt **append(Stmt **link, Stmt *statements) {
    for (*link = statements; *link != NULL;)
        link = &(*link)->next;
    return link;
}

// Parses a statement, and makes sure of getting past it.
static Stmt *parse_and_recover(Parser *p) {
    const Token *start = p->at.token;
    Stmt *statements = parse_statement(p);
    if (p->at.token == start)
        take(p);
    if (p->at.panicking)
        recover(p);
    return statements;
}

Stmt *parse_block_contents(Parser *p) {
    Stmt *block = new_stmt(p, STMT_BLOCK, here(p));
    expect(p, TOKEN_LEFT_BRACE);
    for (Stmt **link = &block->body; peek(p) != TOKEN_RIGHT_BRACE && peek(p) != TOKEN_END;)
        link = append(link, parse_and_recover(p));
    block->end = here(p);
    expect(p, TOKEN_RIGHT_BRACE);
    return block;
}

static Stmt *parse_scoped(Parser *p) {
    if (peek(p) == TOKEN_LEFT_BRACE)
        return parse_statement(p);
    open_block(p);
    Stmt *statements = parse_statement(p);
    close_block(p);
    return statements;
}

static uint32_t hint_from(Parser *p, const Attribute *attributes, Subjects subject) {
    check_attributes(p, attributes, subject);
    uint32_t hint = IR_HINT_NONE;
    for (const Attribute *attribute = attributes; attribute != NULL; attribute = attribute->next) {
        uint32_t given = IR_HINT_NONE;
        if (subject == ON_BRANCH && attribute->kind == ATTRIBUTE_FLATTEN)
            given = IR_HINT_FLATTEN;
        else if (subject == ON_BRANCH && attribute->kind == ATTRIBUTE_BRANCH)
            given = IR_HINT_BRANCH;
        else if (subject == ON_LOOP && attribute->kind == ATTRIBUTE_UNROLL)
            given = IR_HINT_UNROLL + (attribute->count > 0 ? attribute->values[0] & INT32_MAX : 0);
        else if (subject == ON_LOOP &&
                 (attribute->kind == ATTRIBUTE_LOOP || attribute->kind == ATTRIBUTE_FASTOPT))
            given = IR_HINT_LOOP;
        if (given != IR_HINT_NONE && hint != IR_HINT_NONE && given != hint &&
            attribute->kind != ATTRIBUTE_FASTOPT)
            error_at(p, attribute->loc, "'%s' conflicts with an attribute before it",
                     attribute_name(attribute->kind));
        if (hint == IR_HINT_NONE)
            hint = given;
    }
    return hint;
}

// A condition may declare a variable, whose declaration is then left in `*declaration`.
static Expr *parse_condition(Parser *p, Stmt **declaration) {
    if (!starts_declaration(p))
        return parse_expression(p);
    Specifiers specifiers;
    parse_specifiers(p, NULL, &specifiers);
    Name name = parse_declarator_name(p);
    *declaration = new_stmt(p, STMT_DECLARATION, name.loc);
    (*declaration)->variable = parse_variable(p, &specifiers, &name, true);
    return variable_expr(p, (*declaration)->variable, name.loc);
}

static Expr *parse_parenthesised_condition(Parser *p, Stmt **declaration) {
    expect(p, TOKEN_LEFT_PAREN);
    Expr *condition = parse_condition(p, declaration);
    expect(p, TOKEN_RIGHT_PAREN);
    return condition;
}

static bool is_always(Parser *p, const Expr *condition, bool value) {
    uint64_t bits;
    return condition == NULL ? value : evaluate(p, condition, 0, &bits) && (bits != 0) == value;
}

// A chain of `else if` is parsed by this loop, however long it is.
static Stmt *parse_if(Parser *p, const Attribute *attributes) {
    Stmt *first = NULL, **link = &first;
    bool is_end_reachable = false;
    const Scope *outer = p->at.scope;
    for (;;) {
        Stmt *stmt = new_stmt(p, STMT_IF, take(p)->loc), *declaration = NULL;
        stmt->hint = hint_from(p, attributes, ON_BRANCH);
        expect(p, TOKEN_LEFT_PAREN);
        if (starts_declaration(p))
            open_block(p);
        stmt->expression = check_condition(p, parse_condition(p, &declaration));
        expect(p, TOKEN_RIGHT_PAREN);
        *append(link, declaration) = stmt;

        bool was_reachable = p->at.is_reachable;
        p->at.is_reachable = was_reachable && !is_always(p, stmt->expression, false);
        stmt->body = parse_scoped(p);
        is_end_reachable |= p->at.is_reachable;
        p->at.is_reachable = was_reachable && !is_always(p, stmt->expression, true);
        if (!accept(p, KEYWORD_ELSE))
            break;
        link = &stmt->otherwise;
        attributes = NULL;
        if (peek(p) != KEYWORD_IF || p->at.panicking) {
            *link = parse_scoped(p);
            break;
        }
    }
    p->at.is_reachable |= is_end_reachable;
    while (p->at.scope != outer)
        close_block(p);
    return first;
}

static Stmt *parse_loop_body(Parser *p, Breakable *loop) {
    Breakable *outer = p->at.breakable;
    bool was_in_loop = p->at.in_loop;
    p->at.breakable = loop;
    p->at.in_loop = true;
    Stmt *body = parse_scoped(p);
    p->at.breakable = outer;
    p->at.in_loop = was_in_loop;
    return body;
}

static void finish_loop(Parser *p, Stmt *stmt, Stmt *declaration) {
    Breakable loop = {0};
    bool was_reachable = p->at.is_reachable;
    stmt->body = parse_loop_body(p, &loop);
    p->at.is_reachable = loop.is_left || (was_reachable && !is_always(p, stmt->expression, true));
    if (declaration == NULL)
        return;
    // The variable is declared anew on each round, so the test moves into the body after it.
    Stmt *test = new_stmt(p, STMT_IF, stmt->loc);
    test->expression = stmt->expression;
    test->otherwise = new_stmt(p, STMT_BREAK, stmt->loc);
    test->next = stmt->body;
    declaration->next = test;
    declaration->variable->is_written = true;
    stmt->expression = NULL;
    stmt->body = declaration;
}

static Stmt *parse_while(Parser *p, const Attribute *attributes) {
    Stmt *stmt = new_stmt(p, STMT_LOOP, take(p)->loc), *declaration = NULL;
    stmt->hint = hint_from(p, attributes, ON_LOOP);
    open_block(p);
    stmt->expression = check_condition(p, parse_parenthesised_condition(p, &declaration));
    finish_loop(p, stmt, declaration);
    close_block(p);
    return stmt;
}

static Stmt *parse_expression_statement(Parser *p) {
    Stmt *stmt = new_stmt(p, STMT_EXPRESSION, here(p));
    stmt->expression = settle_naturally(p, parse_expression(p));
    expect(p, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *parse_for_start(Parser *p) {
    if (accept(p, TOKEN_SEMICOLON))
        return NULL;
    if (!starts_declaration(p))
        return parse_expression_statement(p);
    Scope *outer = p->at.scope;
    open_block(p);
    Stmt *declarations = parse_declaration(p, NULL);
    if (is_since(p, 2021))
        return declarations;
    // Before HLSL 2021 the variables belong to the scope around the loop.
    close_block(p);
    for (const Stmt *stmt = declarations; stmt != NULL; stmt = stmt->next) {
        Decl *decl = add_decl(p, outer, DECL_VARIABLE, stmt->variable->name, stmt->loc);
        decl->variable = stmt->variable;
        decl->is_loop_variable = true;
    }
    return declarations;
}

static Stmt *parse_for(Parser *p, const Attribute *attributes) {
    Stmt *stmt = new_stmt(p, STMT_LOOP, take(p)->loc), *first = NULL, *declaration = NULL;
    stmt->hint = hint_from(p, attributes, ON_LOOP);
    const Scope *outer = p->at.scope;
    expect(p, TOKEN_LEFT_PAREN);
    *append(&first, parse_for_start(p)) = stmt;
    open_block(p);
    if (peek(p) != TOKEN_SEMICOLON)
        stmt->expression = check_condition(p, parse_condition(p, &declaration));
    expect(p, TOKEN_SEMICOLON);
    if (peek(p) != TOKEN_RIGHT_PAREN)
        stmt->step = settle_naturally(p, parse_expression(p));
    expect(p, TOKEN_RIGHT_PAREN);
    finish_loop(p, stmt, declaration);
    while (p->at.scope != outer)
        close_block(p);
    if (declaration == NULL)
        return first;
    // The step may use the condition's variable, so its storage is declared before the loop.
    Stmt *storage = new_stmt(p, STMT_STORAGE, declaration->loc);
    storage->variable = declaration->variable;
    storage->variable->has_outer_storage = true;
    storage->next = first;
    return storage;
}

static Stmt *parse_do(Parser *p, const Attribute *attributes) {
    Stmt *stmt = new_stmt(p, STMT_DO, take(p)->loc);
    stmt->hint = hint_from(p, attributes, ON_LOOP);
    Breakable loop = {0};
    stmt->body = parse_loop_body(p, &loop);
    if (!accept(p, KEYWORD_WHILE))
        expected(p, "'while'");
    expect(p, TOKEN_LEFT_PAREN);
    stmt->expression = check_condition(p, parse_expression(p));
    expect(p, TOKEN_RIGHT_PAREN);
    expect(p, TOKEN_SEMICOLON);
    bool reaches_test = p->at.is_reachable || loop.is_continued;
    p->at.is_reachable = loop.is_left || (reaches_test && !is_always(p, stmt->expression, true));
    return stmt;
}

typedef struct Switch {
    const Expr *selector;
    Map values; // of the labels so far
    uint32_t label_count;
    bool has_default, is_reachable;
} Switch;

static Expr *check_selector(Parser *p, Expr *selector) {
    const Type *type = selector->type;
    if (is_poison(selector))
        return selector;
    if (!type_is_numeric(type) || type_lane_count(type) != 1)
        return REFUSE_EXPR(p, selector->loc, "a switch needs an integer, not '%s'",
                           type_name(p->types, type));
    Scalar scalar = natural_scalar(selector);
    if (!scalar_is_integer(scalar) || scalar_rank(scalar) < scalar_rank(SCALAR_INT))
        scalar = SCALAR_INT;
    return make_cast(p, selector, type_scalar(p->types, scalar));
}

static Stmt *parse_label(Parser *p, Switch *owner) {
    const Expr *selector = owner->selector;
    owner->label_count++;
    p->at.is_reachable = owner->is_reachable;
    const Token *keyword = take(p);
    Stmt *label = new_stmt(p, STMT_CASE, keyword->loc);
    int64_t value = 0;
    if (keyword->kind == KEYWORD_DEFAULT) {
        if (owner->has_default)
            error_at(p, keyword->loc, "this switch already has a default");
        owner->has_default = true;
    } else if (require_integer(p, parse_conditional(p), "a case label", &value) &&
               !is_poison(selector)) {
        label->expression = make_integer(p, selector->type->scalar, value, keyword->loc);
        if (map_get(&owner->values, label->expression->bits) != 0)
            error_at(p, keyword->loc, "this switch already has a case for this value");
        map_put(p->arena, &owner->values, label->expression->bits, 1);
    }
    expect(p, TOKEN_COLON);
    return label;
}

// A label, a statement, or a block. A block that holds labels gives up its statements, so that all
// labels stand directly in the switch's body.
static Stmt *parse_switch_item(Parser *p, Switch *owner) {
    if (peek(p) == KEYWORD_CASE || peek(p) == KEYWORD_DEFAULT)
        return parse_label(p, owner);
    if (peek(p) != TOKEN_LEFT_BRACE)
        return parse_and_recover(p);
    uint32_t labels_before = owner->label_count;
    Stmt *block = new_stmt(p, STMT_BLOCK, take(p)->loc);
    job_descend(p->job, block->loc);
    open_block(p);
    for (Stmt **link = &block->body; peek(p) != TOKEN_RIGHT_BRACE && peek(p) != TOKEN_END;)
        link = append(link, parse_switch_item(p, owner));
    block->end = here(p);
    expect(p, TOKEN_RIGHT_BRACE);
    close_block(p);
    job_ascend(p->job);
    return owner->label_count > labels_before ? block->body : block;
}

static Stmt *parse_switch(Parser *p, const Attribute *attributes) {
    Stmt *stmt = new_stmt(p, STMT_SWITCH, take(p)->loc), *declaration = NULL, *first = NULL;
    stmt->hint = hint_from(p, attributes, ON_BRANCH);
    open_block(p);
    Expr *selector = parse_parenthesised_condition(p, &declaration);
    bool is_enum = selector->type->kind == TYPE_ENUM;
    stmt->expression = check_selector(p, selector);

    Breakable breakable = {.loop = p->at.breakable}, *outer = p->at.breakable;
    Switch state = {.selector = stmt->expression, .is_reachable = p->at.is_reachable};
    p->at.breakable = &breakable;
    p->at.is_reachable = false;
    // Without braces, the body is its labels and one statement.
    for (Stmt **link = &stmt->body; !p->at.panicking;) {
        bool is_label = peek(p) == KEYWORD_CASE || peek(p) == KEYWORD_DEFAULT;
        link = append(link, parse_switch_item(p, &state));
        if (!is_label)
            break;
    }
    p->at.breakable = outer;
    // The cases of an enum are taken to cover it.
    p->at.is_reachable |=
        breakable.is_left || (state.is_reachable && !state.has_default && !is_enum);
    close_block(p);
    *append(&first, declaration) = stmt;
    return first;
}

static Stmt *parse_return(Parser *p) {
    Stmt *stmt = new_stmt(p, STMT_RETURN, take(p)->loc);
    const Type *result = p->at.function->result;
    const char *name = spelling(p, p->at.function->name);
    if (peek(p) == TOKEN_SEMICOLON) {
        if (result->kind != TYPE_VOID && !type_is_unknown(result))
            error_at(p, stmt->loc, "'%s' must return a value", name);
    } else if (result->kind == TYPE_VOID) {
        stmt->expression = parse_expression(p);
        if (stmt->expression->type->kind != TYPE_VOID && !is_poison(stmt->expression))
            error_at(p, stmt->loc, "'%s' is void, so it cannot return a value", name);
    } else {
        stmt->expression = convert(p, parse_expression(p), result);
    }
    p->at.is_reachable = false;
    expect(p, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *parse_jump(Parser *p, StmtKind kind) {
    Stmt *stmt = new_stmt(p, kind, take(p)->loc);
    Breakable *target = p->at.breakable;
    if (kind == STMT_BREAK && target == NULL) {
        error_at(p, stmt->loc, "'break' is not inside a loop or a switch");
    } else if (kind == STMT_CONTINUE && !p->at.in_loop) {
        error_at(p, stmt->loc, "'continue' is not inside a loop");
    } else if (kind == STMT_BREAK) {
        target->is_left |= p->at.is_reachable;
    } else if (kind == STMT_CONTINUE) {
        while (target->loop != NULL)
            target = target->loop;
        target->is_continued |= p->at.is_reachable;
    }
    if (kind != STMT_DISCARD)
        p->at.is_reachable = false;
    expect(p, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *dispatch_statement(Parser *p, Attribute *attributes) {
    switch (peek(p)) {
    case TOKEN_LEFT_BRACE: {
        open_block(p);
        Stmt *block = parse_block_contents(p);
        close_block(p);
        return block;
    }
    case KEYWORD_IF:
        return parse_if(p, attributes);
    case KEYWORD_FOR:
        return parse_for(p, attributes);
    case KEYWORD_WHILE:
        return parse_while(p, attributes);
    case KEYWORD_DO:
        return parse_do(p, attributes);
    case KEYWORD_SWITCH:
        return parse_switch(p, attributes);
    case KEYWORD_RETURN:
        return parse_return(p);
    case KEYWORD_BREAK:
        return parse_jump(p, STMT_BREAK);
    case KEYWORD_CONTINUE:
        return parse_jump(p, STMT_CONTINUE);
    case KEYWORD_DISCARD:
        return parse_jump(p, STMT_DISCARD);
    case KEYWORD_CASE:
    case KEYWORD_DEFAULT:
        error_at(p, here(p),
                 "a case label must be in a switch, and not inside one of its branches or loops");
        p->at.panicking = true;
        return NULL;
    case TOKEN_SEMICOLON:
    case KEYWORD_USING:
    case KEYWORD_NAMESPACE:
    case KEYWORD_TEMPLATE:
    case KEYWORD_STATIC_ASSERT:
    case KEYWORD_CBUFFER:
    case KEYWORD_TBUFFER:
        return parse_declaration(p, attributes);
    default:
        return starts_declaration(p) ? parse_declaration(p, attributes)
                                     : parse_expression_statement(p);
    }
}

// Gives a list, since a declaration or a `for` may be several statements.
static Stmt *parse_statement(Parser *p) {
    job_descend(p->job, here(p));
    Stmt *statements = dispatch_statement(p, parse_attributes(p, NULL));
    job_ascend(p->job);
    return statements;
}
