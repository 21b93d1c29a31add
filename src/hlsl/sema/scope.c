// Scopes, and the declaring of names in them.
#include "hlsl/sema/templates.h"

// Most scopes are a template's few parameters or a small struct, and searching their lists is
// quicker than to keep their names in the parser's map.
enum { MAX_LISTED_MEMBERS = 8 };

Scope *new_scope(Parser *p, ScopeKind kind, Scope *parent) {
    Scope *scope = NEW(p->arena, Scope);
    *scope = (Scope){.kind = kind, .id = ++p->scope_count, .parent = parent};
    if (kind == SCOPE_BLOCK)
        return scope;
    for (; parent != NULL && parent->kind == SCOPE_BLOCK; parent = parent->parent)
        parent->is_kept = true;
    return scope;
}

void sight_scope(Parser *p) {
    p->job->sightings->parser = p;
    p->at.scope->is_kept = true;
    // What is still open at the end of the source goes on to there.
    if (p->at.token > p->tokens && !(p->at.panicking && peek(p) == TOKEN_END))
        add_sighting(p->job, SIGHT_SCOPE, p->at.token[-1].loc, p->decl_count, p->at.scope);
}

void open_block(Parser *p) {
    Scope *scope = p->spare_blocks;
    if (scope == NULL) {
        p->at.scope = new_scope(p, SCOPE_BLOCK, p->at.scope);
        if (p->job->sightings != NULL) // it keeps each block, so none is ever spare
            sight_scope(p);
        return;
    }
    p->spare_blocks = scope->parent;
    *scope = (Scope){.kind = SCOPE_BLOCK, .parent = p->at.scope};
    p->at.scope = scope;
}

void close_block(Parser *p) {
    Scope *scope = p->at.scope;
    Decl **end = &scope->newest;
    for (; *end != NULL; end = &(*end)->previous)
        identifier(p, (*end)->name)->local = (*end)->older;
    p->at.scope = scope->parent;
    if (scope->is_kept) {
        if (p->job->sightings != NULL)
            sight_scope(p);
        return;
    }
    *end = p->spare_decls;
    p->spare_decls = scope->newest;
    scope->parent = p->spare_blocks;
    p->spare_blocks = scope;
}

Scope *home_scope(const Parser *p) {
    Scope *scope = p->at.scope;
    while (scope->kind == SCOPE_TEMPLATE || scope->kind == SCOPE_VIEW)
        scope = scope->parent;
    return scope;
}

Atom scope_qualifier(const Scope *scope, unsigned levels) {
    for (; scope != NULL; scope = scope->parent)
        if (scope->name != 0 && levels-- == 0)
            return scope->name;
    return 0;
}

bool has_qualified_name(const Job *job, const Function *function, Str name) {
    Atom part = function->name;
    for (unsigned level = 0; part != 0; part = scope_qualifier(function->scope, level++)) {
        Str text = atom_str(&job->atoms, part);
        size_t separator = level > 0 ? strlen("::") : 0;
        if (name.length < text.length + separator ||
            memcmp(name.data + name.length - separator, "::", separator) != 0)
            return false;
        name.length -= text.length + separator;
        if (memcmp(name.data + name.length, text.data, text.length) != 0)
            return false;
    }
    return name.length == 0;
}

static uint64_t member_key(const Scope *scope, Atom name) {
    return (uint64_t)scope->id << 32 | name;
}

void forget_members(Parser *p, Scope *scope) {
    scope->id = ++p->scope_count;
    scope->newest = NULL;
    scope->member_count = 0;
}

static uint64_t name_bit(Atom name) {
    return UINT64_C(1) << name % 64;
}

static Decl *find_mapped(const Parser *p, const Scope *scope, Atom name) {
    Ordinal slot = map_get(&p->members, member_key(scope, name));
    return slot != 0 ? vec_nth(&p->member_decls, slot) : NULL;
}

static void map_member(Parser *p, Decl *decl) {
    vec_push(p->arena, &p->member_decls, decl);
    map_put(p->arena, &p->members, member_key(decl->scope, decl->name), p->member_decls.count);
}

static void add_member(Parser *p, Scope *scope, Decl *decl) {
    identifier(p, decl->name)->is_member = true;
    scope->name_bits |= name_bit(decl->name);
    if (scope->member_count == MAX_LISTED_MEMBERS)
        for (Decl *listed = scope->newest; listed != NULL; listed = listed->previous)
            if (find_mapped(p, scope, listed->name) == NULL)
                map_member(p, listed);
    if (scope->member_count++ >= MAX_LISTED_MEMBERS) {
        map_member(p, decl);
    } else {
        decl->previous = scope->newest;
        scope->newest = decl;
    }
}

Decl *find_own(Parser *p, const Scope *scope, Atom name) {
    if (scope->kind == SCOPE_BLOCK) {
        Decl *local = identifier(p, name)->local;
        return local != NULL && local->scope == scope ? local : NULL;
    }
    if (scope == p->global_scope)
        return identifier(p, name)->global;
    if (!(scope->name_bits & name_bit(name)))
        return NULL;
    if (scope->member_count > MAX_LISTED_MEMBERS)
        return identifier(p, name)->is_member ? find_mapped(p, scope, name) : NULL;
    Decl *decl = scope->newest;
    while (decl != NULL && decl->name != name)
        decl = decl->previous;
    return decl;
}

Decl *add_decl(Parser *p, Scope *scope, DeclKind kind, Atom name, SourceLoc loc) {
    Decl *decl = p->spare_decls;
    if (decl != NULL)
        p->spare_decls = decl->previous;
    else
        decl = arena_alloc_raw(p->arena, sizeof *decl);
    *decl = (Decl){
        .kind = (uint8_t)kind, .name = name, .loc = loc, .order = ++p->decl_count, .scope = scope};
    if (name == 0)
        return decl;
    SIGHT(p->job, DECLARATION, loc, name, decl);
    if (scope->kind == SCOPE_BLOCK) {
        decl->older = identifier(p, name)->local;
        identifier(p, name)->local = decl;
        decl->previous = scope->newest;
        scope->newest = decl;
        return decl;
    }
    decl->older = find_own(p, scope, name);
    if (scope == p->global_scope)
        identifier(p, name)->global = decl;
    else
        add_member(p, scope, decl);
    return decl;
}

Decl *next_overload(const Decl *decl) {
    return decl->older != NULL && decl->older->scope == decl->scope ? decl->older : NULL;
}

bool is_callable(const Decl *decl) {
    return decl->kind == DECL_FUNCTION || decl->kind == DECL_INTRINSIC ||
           (decl->kind == DECL_TEMPLATE && decl->template->kind == TEMPLATE_FUNCTION);
}

// As in C++, a variable or a function may take the name of a struct or an enum, and hides it.
static bool is_tag(const Decl *decl) {
    return decl->kind == DECL_TYPE && decl->type->record != NULL &&
           decl->type->record->name == decl->name;
}

Decl *declare(Parser *p, Scope *scope, DeclKind kind, Atom name, SourceLoc loc) {
    const Decl *old = name != 0 ? find_own(p, scope, name) : NULL;
    bool hides_tag = old != NULL && is_tag(old) && kind != DECL_TYPE && kind != DECL_TEMPLATE;
    bool overloads = old != NULL && kind == DECL_FUNCTION && is_callable(old);
    if (old != NULL && !hides_tag && !overloads && !old->is_loop_variable) {
        error_at(p, loc, "redefinition of '%s'", spelling(p, name));
        job_note(p->job, old->loc, "the earlier definition is here");
    }
    return add_decl(p, scope, kind, name, loc);
}
