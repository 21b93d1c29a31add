// Names with their namespaces and template arguments, spelt as dxc spells them. Reflection shows
// them, and dxc's linker compares those of the resources that two libraries share.
#ifndef UMBER_HLSL_SEMA_FULL_NAME_H
#define UMBER_HLSL_SEMA_FULL_NAME_H

#include "hlsl/sema/ast.h"

// As in "geometry::Pair<vector<float, 3> >".
Atom full_type_name(Job *job, const Type *type);
Atom full_name_in(Job *job, const Scope *scope, Atom name);

#endif
