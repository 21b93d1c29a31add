// Inline SPIR-V.
#ifndef UMBER_HLSL_LOWER_INLINE_SPIRV_H
#define UMBER_HLSL_LOWER_INLINE_SPIRV_H

#include "hlsl/lower/lowering.h"

void note_requirements(Lowering *l, const Attribute *attributes);
IrOpaqueOperand *add_decoration(Lowering *l, IrOpaqueList *list, uint32_t number,
                                const uint32_t *words, uint32_t count);
// An argument of kind `e`, which may be a specialisation constant.
IrValue attribute_constant(Lowering *l, const Attribute *attribute, uint32_t index);
IrOpaqueList lower_decorations(Lowering *l, const Attribute *attributes);
const IrType *lower_spirv_type(Lowering *l, const Type *type);
bool is_inline_spirv(const Function *function);
IrValue lower_inline_spirv(Lowering *l, const Expr *call);

#endif
