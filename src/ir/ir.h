// The intermediate representation: structured SSA, shared by every front end and target.
//
// A function is one flat array of instructions. Control flow is written with brackets, as in
// WebAssembly, so a pass is a loop over the array and needs neither recursion nor a graph:
//
//     %b = block            %i = if %c         %l = loop                 %s = switch %x
//         region                region             %p = parameter %init  case 1, 2
//     end                   else                   region                    region
//     %r = result               region         continuing                case default
//                           end                    %q = parameter            %p = parameter %init
//                           %r = result            region                    region
//                                              end                       end
//                                              %r = result               %r = result
//
// Regions. The body and every region end with exactly one terminator, and nothing follows it:
//   exit         leaves any enclosing construct, named by its label, and gives that construct's
//                results. An inlined call is a block, and its returns are exits.
//   continue     goes from anywhere in a loop's body to its continuing region.
//   repeat       ends a continuing region, and is the only way out of one. A continuing region that
//                nothing reaches holds `unreachable` alone.
//   fallthrough  ends a case's own region, and enters the next case. Cases are never cloned, since
//                that would split the lanes of a wave op.
//   return, unreachable, ignore_hit, accept_hit
// A construct that nothing exits has no results and is followed by `unreachable`.
//
// Values. A value is an instruction of the same function, a constant, or a global. An instruction's
// value is visible after it in its own region, and in the regions inside that; so whatever is
// visible dominates, and no pass needs a dominator tree. A loop's parameters are also visible in
// its continuing region, but the other values of its body are not. Parameters come first in their
// region, and results straight after their `end`; they are the only merges.
//
// Pointers come from variables, globals, arguments, `access`, and the ops that open a resource.
// Only physical pointers may be stored or merged. A variable may be declared in any region, and its
// contents are undefined each time that the declaration is reached.
//
// Forms. Front ends make the IR_FORM_SOURCE form, which allows everything. opt_module leaves
// IR_FORM_LEGAL, which writers take, and in which:
//   - a handle is always a `load` through a chain of `access` from a global, and is never stored,
//     merged, passed, returned or part of a composite;
//   - a surviving call passes only values and pointers to whole variables;
//   - there is no `error`, and there are no marker ops; IrFlags say the same;
//   - interpolation ops take pointers.
// A target then runs what it needs of the passes in legalise.h, such as the one that limits exits.
//
// One of those leaves IR_FORM_SCALAR, a legal form with a machine's instructions, in which:
//   - arithmetic, selects and merges are of scalars, and minimum precision has become 16 bits wide;
//   - a long vector, of more than four lanes, stays whole, and counts as a scalar in these rules;
//   - from model 6.9, a lane-by-lane op of 16 or 64 bits may take and give short vectors too;
//   - an op that a machine runs on several lanes at once, as `dot`, `sample` and `raw_load` are,
//     takes each vector from a constant or a `construct` of scalars, and only `extract` reads its
//     result;
//   - a variable is a scalar or a flat array of them, unless other code sees it, and an array of
//     resources has one dimension;
//   - buffers are reached by `row_load` and the raw ops, and signatures by `component`;
//   - a ray query is a value, and a call passes and returns an aggregate by pointer.
#ifndef UMBER_IR_IR_H
#define UMBER_IR_IR_H

#include "ir/constant.h"
#include "ir/debug.h"
#include "ir/op.h"

// An IrValue is an index, with its kind in the top two bits. Instruction 0 of a function is a
// placeholder, so that 0 can mean "no value".
enum { IR_NONE = 0 };
#define IR_CONSTANT_BIT UINT32_C(0x40000000)
#define IR_GLOBAL_BIT UINT32_C(0x80000000)

static inline bool ir_is_constant(IrValue value) {
    return (value & IR_CONSTANT_BIT) != 0;
}

static inline bool ir_is_global(IrValue value) {
    return (value & IR_GLOBAL_BIT) != 0;
}

static inline bool ir_is_instruction(IrValue value) {
    return value != IR_NONE && value < IR_CONSTANT_BIT;
}

static inline uint32_t ir_value_index(IrValue value) {
    return value & (IR_CONSTANT_BIT - 1);
}

// Without a branch, which would often be mispredicted. With a profile, gcc makes `?:` a branch.
static inline IrValue ir_instruction_or_none(IrValue value) {
    return value & (0U - (value < IR_CONSTANT_BIT));
}

// What `map` has for an instruction, or else the value itself. `map[IR_NONE]` must be IR_NONE.
static inline IrValue ir_mapped(const IrValue *map, IrValue value) {
    IrValue instruction = ir_instruction_or_none(value);
    return map[instruction] | (value ^ instruction);
}

typedef enum IrFlags {
    IR_FLAG_PRECISE = 1 << 0,
    // On each access and load from a marked index to the handle, and on the pointers, loads, stores
    // and atomics that go through that handle.
    IR_FLAG_NON_UNIFORM = 1 << 1,
} IrFlags;

typedef struct IrInstruction {
    const IrType *type; // void where it has no value
    uint8_t op;         // IrOp
    uint8_t flags;      // IrFlags
    uint16_t operand_count;
    uint32_t first_operand; // in IrFunction.operands
    uint32_t imm;
    SourceLoc loc;
} IrInstruction;

typedef enum IrFunctionFlags {
    IR_FUNCTION_NO_INLINE = 1 << 0, // calls to it survive where the legal form allows
    IR_FUNCTION_EXPORTED = 1 << 1,
    IR_FUNCTION_IMPORTED = 1 << 2, // declared, and defined by another library; it has no body
} IrFunctionFlags;

typedef struct IrParameter {
    const IrType *type;
    Atom name;
} IrParameter;

// What src/opt/outline.c has last found of a function.
typedef struct IrOutlineCache {
    uint32_t count; // of the instructions then, or 0 once they have been renumbered
    struct Outline *outline;
    Words landmarks;
} IrOutlineCache;

struct IrFunction {
    uint32_t id; // its position in IrModule.functions
    Atom name;
    Atom link_name; // what a library exports or imports it as
    SourceLoc loc;
    const IrScope *scope; // the source's function that it stands for, with debug information
    uint32_t flags;       // IrFunctionFlags
    const IrType *result;
    const IrParameter *parameters; // pointer parameters never alias each other
    uint32_t parameter_count;
    VEC(IrInstruction) code; // empty once nothing calls the function
    // Some may belong to no instruction any more, but each is a value of this function, or IR_NONE.
    Words operands;
    IrOutlineCache *outline_cache;
};

// Inline SPIR-V. Each operand of kind IR_OPAQUE_VALUE stands for the next operand of the
// instruction.
typedef struct IrOpaqueInstruction {
    IrOpaque form;
    Atom set; // the extended instruction set, or 0 for the core
    IrOpaqueList decorations;
    bool only_computes; // so it goes if its result is unused
} IrOpaqueInstruction;

typedef enum IrForm { IR_FORM_SOURCE, IR_FORM_LEGAL, IR_FORM_SCALAR } IrForm;

struct IrModule {
    Job *job;
    const CompileOptions *options;
    IrForm form;
    VEC(const IrType *) types;
    VEC(IrConstant) constants;   // may move: hold an IrValue, not a pointer
    VEC(IrGlobal *) globals;     // in declaration order, used or not
    VEC(IrFunction *) functions; // in any order; the call graph has no cycle
    VEC(IrEntryPoint *) entry_points;
    VEC(IrSubobject) subobjects;
    VEC(IrPayload) payloads;

    VEC(IrOpaqueInstruction) opaque_instructions;
    Words opaque_capabilities; // that inline SPIR-V asks for
    Words opaque_extensions;   // Atoms
    IrDebug debug;
    // The source's code, dead or not, uses a rasteriser-ordered view. SPIR-V's modes depend on it.
    bool names_ordered_views;

    struct IrTables *tables; // for interning
};

IrModule *ir_new_module(Job *job, const CompileOptions *options);
// Its binding and stage I/O start with every number that can be IR_UNASSIGNED being so.
IrGlobal *ir_new_global(IrModule *module, IrSpace space, const IrType *type, Atom name,
                        SourceLoc loc);
// Keeps `parameters`, which must be in the job's arena.
IrFunction *ir_new_function(IrModule *module, Atom name, const IrType *result,
                            const IrParameter *parameters, uint32_t parameter_count);
IrEntryPoint *ir_new_entry_point(IrModule *module, Atom name, Stage stage, SourceLoc loc);
// The struct {u32 status, value}; the same one for the same `value` type.
const IrType *ir_status_type(IrModule *module, const IrType *value);

static inline const IrConstant *ir_constant(const IrModule *module, IrValue value) {
    return &module->constants.items[ir_value_index(value)];
}

static inline IrGlobal *ir_global(const IrModule *module, IrValue value) {
    return module->globals.items[ir_value_index(value)];
}

static inline const IrValue *ir_operands(const IrFunction *function,
                                         const IrInstruction *instruction) {
    return function->operands.items + instruction->first_operand;
}

static inline const IrType *ir_value_type(const IrModule *module, const IrFunction *function,
                                          IrValue value) {
    if (ir_is_constant(value))
        return ir_constant(module, value)->type;
    if (ir_is_global(value))
        return ir_global(module, value)->pointer_type;
    return function->code.items[value].type;
}

static inline bool ir_is_undefined(const IrModule *module, IrValue value) {
    return ir_is_constant(value) && ir_constant(module, value)->kind == IR_CONSTANT_UNDEFINED;
}

// The op that makes the value, or IR_NOTHING for a constant or a global.
static inline IrOp ir_op_of(const IrFunction *function, IrValue value) {
    return ir_is_instruction(value) ? (IrOp)function->code.items[value].op : IR_NOTHING;
}

// The first instruction from `at` on that is not a note.
static inline IrValue ir_skip_notes(const IrFunction *function, IrValue at) {
    while (function->code.items[at].op == IR_DEBUG_VALUE)
        at++;
    return at;
}

static inline IrValue ir_operand(const IrFunction *function, IrValue instruction, uint32_t index) {
    return function->operands.items[function->code.items[instruction].first_operand + index];
}

// After instructions have moved or gone: looks every operand up in `moved`, as ir_mapped does.
void ir_renumber(IrFunction *function, const IrValue *moved);

// Whether what the pointer points to stays the same for as long as the invocation runs.
bool ir_is_read_only(const IrModule *module, const IrFunction *function, IrValue pointer);
// What a chain of `access` starts from.
IrValue ir_root_pointer(const IrFunction *function, IrValue pointer);

// The op's effects, less those that these operands rule out, as for a load from a constant buffer.
IrEffects ir_effects(const IrModule *module, const IrFunction *function,
                     const IrInstruction *instruction);
// The global that a pointer or handle is reached from, through accesses, loads of handles and the
// ops that open a resource; null if there is none.
IrGlobal *ir_root_global(const IrModule *module, const IrFunction *function, IrValue value);

#endif
