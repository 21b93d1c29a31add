// Intrinsics: the handlers that handlers.def names, and what they share.
#ifndef UMBER_HLSL_LOWER_INTRINSIC_H
#define UMBER_HLSL_LOWER_INTRINSIC_H

#include "hlsl/lower/place.h"

// One call of an intrinsic, with its arguments evaluated.
typedef struct Invocation {
    const Intrinsic *row;
    const Call *call;
    const Type *type; // of the result
    Place object;
    IrValue handle;      // the object's, if it is a resource
    IrValue *values;     // IR_NONE for an argument that is a place
    const Place *places; // valid for those alone
    uint32_t count;
} Invocation;

#define HANDLER(id, function) IrValue function(Lowering *l, const Invocation *call);
#include "hlsl/sema/handlers.def"
#undef HANDLER

static inline const Type *argument_type(const Invocation *call, uint32_t index) {
    return call->call->arguments[index]->type;
}

// intrinsic.c

IrValue lower_intrinsic(Lowering *l, const Expr *expr);
// The arguments after the first are those of an Interlocked function.
void emit_atomic(Lowering *l, const Invocation *call, IrValue pointer);
// The result's type as the IR gives it, which for a 3x4 transform is transposed.
const Type *stored_orientation(Lowering *l, const Invocation *call);
// To a global that is in no signature, and is made on first use.
IrValue system_value_pointer(Lowering *l, IrSystemValue value, IrSpace space, const IrType *type);
IrValue read_system_value(Lowering *l, IrSystemValue value, const IrType *type);

// mathematics.c

// IR_ANY or IR_ALL, of a scalar, vector or matrix.
IrValue reduce_bools(Lowering *l, IrOp op, IrValue bools);

// textures.c

// The call's last argument, if that receives the residency status.
const Place *status_place(const Invocation *call);
IrValue emit_with_status(Lowering *l, IrOp op, const IrType *type, uint32_t imm,
                         const IrValue *operands, uint32_t count, const Place *status);
IrValue texel_pointer(Lowering *l, const Place *texel);
IrValue load_texel(Lowering *l, const Place *texel);
void store_texel(Lowering *l, const Place *texel, IrValue value);

// rays.c

void require_ray_payload(Lowering *l, const Type *type);
// Copies the entry point's payload parameter out, if it has one.
void return_payload(Lowering *l);
// A global, shared by all uses of the type in that space, for Vulkan; else a variable.
Place shared_data_place(Lowering *l, const Type *type, IrSpace space);

#endif
