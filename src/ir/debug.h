// What a debugger is told: the source's scopes and variables, and where each instruction is in
// them.
//
// An instruction has room for one SourceLoc. With debug information that is an alias (see
// base/source.h), which reads as a place in the source to everyone else, and here also gives the
// scope and the call that inlined it. So a pass that keeps `loc` keeps all three, and a compile
// that does not ask for them pays nothing.
//
// A *note* is a `debug_value` instruction. Its operand is what a variable holds from here on; or a
// pointer, if the variable is in that memory; or undefined, if its value is no longer known. A pass
// may drop a note only where another for the same variable follows before any code that runs.
#ifndef UMBER_IR_DEBUG_H
#define UMBER_IR_DEBUG_H

#include "ir/interface.h"

// A function or a block of the source.
typedef struct IrScope {
    uint32_t id;                  // its position in IrDebug.scopes
    const struct IrScope *parent; // null for a function
    SourceLoc start, end;
    const IrFunction *function; // that it is, or is in; its code may be gone
    // A function's: the types of its result, which is null for void, and of its parameters.
    const IrSourceType *const *signature;
    uint32_t signature_count;
} IrScope;

// A variable of the source, or a part of one. A part has its own type, and shares the rest.
typedef struct IrDebugVariable {
    Atom name;
    const IrType *type;
    const IrSourceType *declared; // null unless it comes from HLSL
    SourceLoc loc;
    const IrScope *scope;
    Ordinal argument; // 0 for a local
    Ordinal whole;    // 0 unless it is a part
    uint32_t index;   // in the whole
} IrDebugVariable;

// In place of a variable's number: the note only gives a debugger somewhere to stop on its line.
#define IR_DEBUG_STOP UINT32_MAX

typedef struct IrDebugLocation {
    const IrScope *scope; // null outside any function of the source
    SourceLoc call;       // the call that inlined it, which has a scope and a call in turn; or 0
} IrDebugLocation;

typedef struct IrDebug {
    VEC(IrScope *) scopes;
    VEC(IrDebugVariable) variables;
    VEC(IrDebugLocation) locations; // by the number of an alias, from `first_alias` on
    uint32_t first_alias;
    Map inlined; // from a location and a call, to the first as the second inlines it
    Map parts;   // from a variable's number and an index, to the part's number
} IrDebug;

IrScope *ir_new_scope(IrModule *module, IrScope description);
// Gives a place in the source its scope and call.
SourceLoc ir_locate(IrModule *module, SourceLoc loc, IrDebugLocation location);
// All zeros for a plain place in the source.
IrDebugLocation ir_debug_location(const IrModule *module, SourceLoc loc);
// Where code at `loc` is once `call` has inlined its function.
SourceLoc ir_inlined_location(IrModule *module, SourceLoc loc, SourceLoc call);

// The calls around a location, innermost first, as far as the first that is a key of `known`. That
// one, or else 0, is left in `location->call`, and the scope of the outermost new call in `scope`.
Words ir_new_calls(const IrModule *module, IrDebugLocation *location, const Map *known);
// The scope of a note's variable, and the call that it belongs to. The scope is null if that call
// has returned.
IrDebugLocation ir_home_of_note(const IrModule *module, uint32_t variable, SourceLoc loc);
// The number of a member, an element, a column or a lane of a variable.
uint32_t ir_debug_part(IrModule *module, uint32_t variable, uint32_t index);

// The operand of a note whose value is not known, whatever the variable's type.
IrValue ir_unknown_value(IrModule *module);

#endif
