// What shader model 6.9 adds to ray tracing: the namespace dx, and opacity micromaps.
#include "hlsl/sema/declarations.h"
#include "hlsl/sema/expressions.h"

static Decl *add_builtin(Parser *p, Scope *scope, DeclKind kind, const char *name) {
    Decl *decl = add_decl(p, scope, kind, atom_intern(&p->job->atoms, str_of(name)), 0);
    decl->order = 0;
    return decl;
}

static void add_intrinsics(Parser *p, Scope *scope, const Intrinsic *table) {
    for (const Intrinsic *row = table; row->name != NULL; row++)
        if (find_intrinsic(table, row->name) == row)
            add_builtin(p, scope, DECL_INTRINSIC, row->name)->intrinsic = row;
}

void fill_dx_namespace(Parser *p, Scope *dx) {
    add_builtin(p, dx, DECL_OBJECT, "HitObject")->object = object_of_kind(OBJECT_HIT);
    add_intrinsics(p, dx, intrinsic_dx_functions);
}

Scope *hit_object_scope(Parser *p) {
    Scope *scope = new_scope(p, SCOPE_NAMESPACE, p->global_scope);
    scope->name = atom_intern(&p->job->atoms, str_of(object_of_kind(OBJECT_HIT)->name));
    add_intrinsics(p, scope, intrinsic_hit_functions);
    return scope;
}

bool allows_micromaps(const Type *query) {
    enum { ALLOW_OPACITY_MICROMAPS = 1 };
    return query->arguments.count > 1 &&
           (query->arguments.items[1].value & ALLOW_OPACITY_MICROMAPS);
}

const char *problem_with_ray_flags(const Type *query, uint64_t flags) {
    enum { FORCE_OMM_2_STATE = 0x400 };
    if (!(flags & FORCE_OMM_2_STATE) || allows_micromaps(query))
        return NULL;
    return "RAY_FLAG_FORCE_OMM_2_STATE needs a RayQuery whose second argument has "
           "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS";
}
