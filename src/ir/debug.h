// What a debugger is told: the source's scopes and variables, and where each instruction is in
// them.
//
// An instruction has room for one SourceLoc. With debug information that is an alias (see
// base/source.h), which reads as a place in the source to everyone else, and here also gives the
// scope and the call that inlined it. So a pass that keeps `loc` keeps all three, and a compile
// that does not ask for them pays nothing.
#ifndef UMBER_IR_DEBUG_H
#define UMBER_IR_DEBUG_H

#include "ir/interface.h"

// A function or a block of the source.
typedef struct IrScope {
    uint32_t id;                  // its position in IrDebug.scopes
    const struct IrScope *parent; // null for a function
    SourceLoc start, end;
    const IrFunction *function; // for a function's name and signature; its code may be gone
} IrScope;

typedef struct IrDebugVariable {
    Atom name;
    const IrType *type;
    const IrSourceType *declared; // null unless it comes from HLSL
    SourceLoc loc;
    const IrScope *scope;
    Ordinal argument; // 0 for a local
} IrDebugVariable;

typedef struct IrDebugLocation {
    const IrScope *scope; // null outside any function of the source
    SourceLoc call;       // the call that inlined it, which has a scope and a call in turn; or 0
} IrDebugLocation;

typedef struct IrDebug {
    VEC(IrScope *) scopes;
    VEC(IrDebugVariable) variables;
    VEC(IrDebugLocation) locations; // by the number of an alias
    Map inlined; // from a location and a call, to the first as the second inlines it
} IrDebug;

IrScope *ir_new_scope(IrModule *module, IrScope description);
// Gives a place in the source its scope and call.
SourceLoc ir_locate(IrModule *module, SourceLoc loc, IrDebugLocation location);
// All zeros for a plain place in the source.
IrDebugLocation ir_debug_location(const IrModule *module, SourceLoc loc);
// Where code at `loc` is once `call` has inlined its function.
SourceLoc ir_inlined_location(IrModule *module, SourceLoc loc, SourceLoc call);

#endif
