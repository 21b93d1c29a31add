// What a name means: the search through scopes, bases and used namespaces, by C++'s rules.
#include "hlsl/sema/lookup.h"

static bool is_passed_over(const Parser *p, const Decl *decl) {
    return p->seeks_qualifier && decl != NULL &&
           (decl->kind == DECL_VARIABLE || decl->kind == DECL_CONSTANT || is_callable(decl));
}

static Decl *find_declared(Parser *p, const Scope *scope, Atom name) {
    Decl *decl = find_own(p, scope, name);
    while (is_passed_over(p, decl))
        decl = next_overload(decl);
    return decl == NULL && scope == p->vk_scope ? find_vk_builtin(p, name) : decl;
}

// Null unless it is the scope of a struct that has a base.
static Scope *base_scope(const Scope *scope) {
    if (scope->kind != SCOPE_RECORD || scope->record->base == NULL)
        return NULL;
    return scope->record->base->record->scope;
}

static bool encloses(const Scope *outer, const Scope *inner) {
    while (inner != NULL && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static void begin_search(Parser *p) {
    p->search_count++;
    p->unsearched.count = p->found.count = 0;
}

static void push_usings(Parser *p, const Scope *scope) {
    for (uint32_t i = scope->usings.count; i > 0; i--)
        vec_push(p->arena, &p->unsearched, scope->usings.items[i - 1]);
}

// Depth first. Namespaces may use each other in a circle, so each is marked as it is given out.
static Scope *next_used(Parser *p) {
    while (p->unsearched.count > 0) {
        Scope *used = vec_pop(&p->unsearched);
        if (used->last_search != p->search_count) {
            used->last_search = p->search_count;
            return used;
        }
    }
    return NULL;
}

static Decl *first_found(const Parser *p) {
    return p->found.count > 0 ? p->found.items[0] : NULL;
}

// For `scope::name`, a scope that declares the name hides those that it uses ([namespace.qual]).
static Decl *search_used_by(Parser *p, const Scope *scope, Atom name) {
    begin_search(p);
    push_usings(p, scope);
    for (Scope *used; (used = next_used(p)) != NULL;) {
        Decl *decl = find_declared(p, used, name);
        if (decl != NULL) {
            vec_push(p->arena, &p->found, decl);
            continue;
        }
        if (base_scope(used) != NULL)
            vec_push(p->arena, &p->unsearched, base_scope(used));
        push_usings(p, used);
    }
    return first_found(p);
}

// For a name alone, a used namespace's members seem to be in the nearest namespace that holds both
// it and the directive ([namespace.udir]). This finds those that seem to be in `level`.
static Decl *search_used_at(Parser *p, const Scope *level, Atom name) {
    begin_search(p);
    for (const Scope *scope = p->at.scope; scope != level->parent; scope = scope->parent)
        if (scope->kind != SCOPE_RECORD)
            push_usings(p, scope);
    for (Scope *used; (used = next_used(p)) != NULL;) {
        Decl *decl = find_declared(p, used, name);
        if (decl != NULL && encloses(level, used))
            vec_push(p->arena, &p->found, decl);
        push_usings(p, used);
    }
    return first_found(p);
}

// An unqualified name is not looked for in a base that depends on a template's parameters.
static Decl *find_within(Parser *p, const Scope *scope, Atom name, bool sees_dependent_bases) {
    for (; scope != NULL; scope = base_scope(scope)) {
        Decl *decl = find_declared(p, scope, name);
        if (decl == NULL && scope->usings.count > 0)
            decl = search_used_by(p, scope, name);
        if (decl != NULL || (scope->has_dependent_base && !sees_dependent_bases))
            return decl;
        sees_dependent_bases = true; // a base that was complete when the template was read
    }
    return NULL;
}

Decl *find_member(Parser *p, const Scope *scope, Atom name) {
    Decl *decl = find_within(p, scope, name, true);
    return decl == NULL && scope == p->global_scope ? find_builtin(p, name) : decl;
}

// The template parameters that count are those of the definition, not those of its struct.
static Decl *find_through_view(Parser *p, const Scope *view, Atom name) {
    for (const Scope *scope = view->viewed; scope != p->global_scope; scope = scope->parent) {
        Decl *decl = scope->kind == SCOPE_TEMPLATE ? NULL : find_within(p, scope, name, false);
        if (decl != NULL)
            return decl;
    }
    return NULL;
}

static Decl *find_at_level(Parser *p, const Scope *scope, Atom name) {
    if (scope->kind == SCOPE_VIEW)
        return find_through_view(p, scope, name);
    if (scope->kind != SCOPE_NAMESPACE)
        return find_within(p, scope, name, false);
    Decl *decl = find_declared(p, scope, name);
    return decl == NULL && p->uses_namespaces ? search_used_at(p, scope, name) : decl;
}

// dxc wants `this.` before these, and gives such a name no other meaning.
static Decl *find_in_dependent_bases(Parser *p, Atom name) {
    for (const Scope *scope = p->at.scope; scope != NULL; scope = scope->parent) {
        const Scope *record = scope->kind == SCOPE_VIEW ? scope->viewed : scope;
        Decl *decl = record->has_dependent_base ? find_member(p, record, name) : NULL;
        if (decl != NULL)
            return decl;
    }
    return NULL;
}

// A template does not see what was declared after it, though a call may find it by its arguments;
// check_call sorts that out among a function's overloads.
static bool is_too_late(const Parser *p, const Decl *decl) {
    while (decl != NULL && decl->order > p->at.horizon && decl->scope->kind == SCOPE_NAMESPACE)
        decl = next_overload(decl);
    return decl == NULL;
}

Decl *search_scopes(Parser *p, Atom name) {
    Decl *local = identifier(p, name)->local;
    while (is_passed_over(p, local))
        local = local->older;
    Decl *too_late = NULL;
    for (const Scope *scope = p->at.scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_BLOCK) {
            if (local != NULL && local->scope == scope)
                return local;
            continue;
        }
        Decl *decl = find_at_level(p, scope, name);
        if (decl != NULL && !is_too_late(p, decl))
            return decl;
        if (too_late == NULL)
            too_late = decl;
    }
    Decl *builtin = find_builtin(p, name);
    if (builtin != NULL)
        return too_late != NULL && is_callable(too_late) ? too_late : builtin;
    Decl *inherited = find_in_dependent_bases(p, name);
    return inherited != NULL ? inherited : too_late;
}

Decl *find_qualifier(Parser *p, const Scope *scope, Atom name) {
    p->seeks_qualifier = true;
    Decl *decl = scope != NULL ? find_member(p, scope, name) : search_scopes(p, name);
    p->seeks_qualifier = false;
    return decl;
}

Decls find_used_overloads(Parser *p, const Name *name) {
    p->found.count = 0;
    if (name->qualifier != NULL) {
        if (find_declared(p, name->qualifier, name->atom) == NULL)
            search_used_by(p, name->qualifier, name->atom);
    } else {
        for (const Scope *scope = p->at.scope; scope != NULL; scope = scope->parent)
            if ((scope->kind == SCOPE_NAMESPACE && search_used_at(p, scope, name->atom) != NULL) ||
                (name->decl != NULL && name->decl->scope == scope))
                break;
    }
    uint32_t count = p->found.count;
    return count > 0 ? (Decls){COPY_ARRAY(p->arena, p->found.items, count), count, count}
                     : (Decls){0};
}
