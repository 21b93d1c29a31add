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
#ifndef UMBER_IR_IR_H
#define UMBER_IR_IR_H

#include "ir/interface.h"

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

typedef enum IrOp {
    IR_NOTHING, // the placeholder
#define OP(id, name, operands, shape, effects) IR_##id,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

typedef enum IrEffects {
    IR_EFFECT_PURE = 0,
    IR_EFFECT_COMMUTES = 1 << 0,    // pure, and its first two operands may be swapped
    IR_EFFECT_READS = 1 << 1,       // its result depends on memory that may change
    IR_EFFECT_WRITES = 1 << 2,      // it stays even when its result is unused
    IR_EFFECT_CONVERGENT = 1 << 3,  // its result depends on which lanes are active
    IR_EFFECT_DERIVES = 1 << 4,     // it needs the whole quad, so it never sinks into a branch
    IR_EFFECT_UNIQUE = 1 << 5,      // two of them are never the same value
    IR_EFFECT_ANNOTATES = 1 << 6,   // it only informs a debugger
    IR_EFFECT_OPENS = 1 << 7,       // it begins a construct
    IR_EFFECT_DIVIDES = 1 << 8,     // it begins a construct's next region
    IR_EFFECT_CLOSES = 1 << 9,      // it ends a construct
    IR_EFFECT_MERGES = 1 << 10,     // its value comes from a jump, or from the caller
    IR_EFFECT_TERMINATES = 1 << 11, // it is the last of its region
} IrEffects;

typedef enum IrFlags {
    IR_FLAG_PRECISE = 1 << 0,
    // On each access and load from a marked index to the handle, and on the pointers, loads, stores
    // and atomics that go through that handle.
    IR_FLAG_NON_UNIFORM = 1 << 1,
} IrFlags;

// The meanings of `imm`.

typedef enum IrHint {
    IR_HINT_NONE,
    IR_HINT_FLATTEN,
    IR_HINT_BRANCH,
    IR_HINT_LOOP,   // do not unroll
    IR_HINT_UNROLL, // plus N for [unroll(N)]
} IrHint;

typedef enum IrCombine {
    IR_COMBINE_ADD,
    IR_COMBINE_MULTIPLY,
    IR_COMBINE_MIN,
    IR_COMBINE_MAX,
    IR_COMBINE_AND,
    IR_COMBINE_OR,
    IR_COMBINE_XOR,
    IR_COMBINE_EXCHANGE,
    // Added to an atomic min or max, for WGSL alone: it compares with the sign that its type lacks.
    IR_COMBINE_OTHER_SIGN = 1 << 8,
} IrCombine;

typedef enum IrBarrier {
    IR_BARRIER_SYNCHRONISE = 1 << 0, // the group's threads wait for each other
    IR_BARRIER_GROUP_MEMORY = 1 << 1,
    IR_BARRIER_RESOURCE_MEMORY = 1 << 2,
    IR_BARRIER_DEVICE_SCOPE = 1 << 3, // otherwise the group's
    IR_BARRIER_PATCH = 1 << 4,        // alone: between a hull shader's two phases
} IrBarrier;

typedef enum IrDerivative {
    IR_DERIVATIVE_ANY,
    IR_DERIVATIVE_COARSE,
    IR_DERIVATIVE_FINE
} IrDerivative;

enum { IR_WITH_STATUS = 1 << 8, IR_GATHER_RAW = 1 << 9 };

typedef enum IrSampleOperand {
    IR_SAMPLE_TEXTURE,
    IR_SAMPLE_SAMPLER,
    IR_SAMPLE_COORDINATES,
    IR_SAMPLE_REFERENCE,
    IR_SAMPLE_OFFSET,
    IR_SAMPLE_BIAS,
    IR_SAMPLE_LOD,
    IR_SAMPLE_DDX,
    IR_SAMPLE_DDY,
    IR_SAMPLE_MIN_LOD,
    IR_SAMPLE_OPERAND_COUNT
} IrSampleOperand;

typedef enum IrQueryProperty {
    IR_QUERY_TYPE,
    IR_QUERY_T,
    IR_QUERY_INSTANCE_INDEX,
    IR_QUERY_INSTANCE_ID,
    IR_QUERY_HIT_GROUP_CONTRIBUTION,
    IR_QUERY_GEOMETRY_INDEX,
    IR_QUERY_PRIMITIVE_INDEX,
    IR_QUERY_BARYCENTRICS,
    IR_QUERY_FRONT_FACE,
    IR_QUERY_OBJECT_RAY_ORIGIN,
    IR_QUERY_OBJECT_RAY_DIRECTION,
    IR_QUERY_OBJECT_TO_WORLD, // four columns of three
    IR_QUERY_WORLD_TO_OBJECT,
    IR_QUERY_PROCEDURAL_NON_OPAQUE,
    IR_QUERY_RAY_FLAGS,
    IR_QUERY_RAY_T_MIN,
    IR_QUERY_WORLD_RAY_ORIGIN,
    IR_QUERY_WORLD_RAY_DIRECTION,
    IR_QUERY_COMMITTED = 1 << 8, // otherwise the candidate's
} IrQueryProperty;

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

struct IrFunction {
    uint32_t id; // its position in IrModule.functions
    Atom name;
    Atom link_name; // what a library exports or imports it as
    SourceLoc loc;
    uint32_t flags; // IrFunctionFlags
    const IrType *result;
    const IrParameter *parameters; // pointer parameters never alias each other
    uint32_t parameter_count;
    VEC(IrInstruction) code; // empty once nothing calls the function
    Words operands;
};

typedef enum IrConstantKind {
    IR_CONSTANT_SCALAR,
    IR_CONSTANT_COMPOSITE,
    IR_CONSTANT_ZERO, // of an array or struct; vectors and matrices are always spelt out
    IR_CONSTANT_UNDEFINED,
    IR_CONSTANT_SPECIALISED, // a scalar that the application may set; it never folds
} IrConstantKind;

// All but specialisation constants are interned.
typedef struct IrConstant {
    const IrType *type;
    IrConstantKind kind;
    uint64_t bits;        // of a scalar, or the default: zero-extended, floats in their own format
    const IrValue *parts; // of a composite: type->count constants
    uint32_t specialisation_id;
    Atom name; // of a specialisation constant
    // For WGSL alone, of one that follows from others: it calls its `parts` $0, $1 and $2.
    Atom formula;
} IrConstant;

// Inline SPIR-V. Each operand of kind IR_OPAQUE_VALUE stands for the next operand of the
// instruction.
typedef struct IrOpaqueInstruction {
    IrOpaque form;
    Atom set; // the extended instruction set, or 0 for the core
    IrOpaqueList decorations;
    bool only_computes; // so it goes if its result is unused
} IrOpaqueInstruction;

// A function or a block of the source. An instruction is in the innermost scope that holds its loc.
typedef struct IrDebugScope {
    Atom name; // of a function; 0 for a block
    SourceLoc start, end;
    uint32_t parent;            // an index, or IR_UNASSIGNED for a function
    const IrFunction *function; // for its signature; its code may be gone
} IrDebugScope;

typedef struct IrDebugVariable {
    Atom name;
    const IrType *type;
    SourceLoc loc;
    uint32_t scope;
    uint32_t argument; // from 1, or 0 for a local
} IrDebugVariable;

typedef enum IrForm { IR_FORM_SOURCE, IR_FORM_LEGAL } IrForm;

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
    VEC(IrDebugScope) debug_scopes;
    VEC(IrDebugVariable) debug_variables;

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

// Constants. Given a vector or matrix type, the first three fill every lane.
IrValue ir_constant_bits(IrModule *module, const IrType *type, uint64_t bits);
IrValue ir_constant_integer(IrModule *module, const IrType *type, int64_t value); // any scalar
IrValue ir_constant_float(IrModule *module, const IrType *type, double value);    // floats alone
IrValue ir_constant_bool(IrModule *module, bool value);
IrValue ir_constant_u32(IrModule *module, uint32_t value);
IrValue ir_constant_composite(IrModule *module, const IrType *type, const IrValue *parts);
IrValue ir_constant_zero(IrModule *module, const IrType *type);
IrValue ir_undefined(IrModule *module, const IrType *type);
IrValue ir_new_specialisation_constant(IrModule *module, const IrType *type, uint32_t id,
                                       uint64_t default_bits, Atom name);
// One part of a composite, zero or undefined constant.
IrValue ir_constant_part(IrModule *module, IrValue constant, uint32_t index);
// Whether the value is a plain scalar constant, and if so its bits.
bool ir_scalar_constant(const IrModule *module, IrValue value, uint64_t *bits);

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

static inline IrValue ir_operand(const IrFunction *function, IrValue instruction, uint32_t index) {
    return function->operands.items[function->code.items[instruction].first_operand + index];
}

// The typing rules that ops.def describes.
typedef enum IrShape {
    IR_SHAPE_OTHER,
    IR_SHAPE_SAME,
    IR_SHAPE_FLOAT,
    IR_SHAPE_INTEGER,
    IR_SHAPE_BITS,
    IR_SHAPE_TEST,
    IR_SHAPE_REDUCE,
} IrShape;

enum { IR_VARIADIC = UINT8_MAX };

typedef struct IrOpRow {
    uint8_t operand_count; // or IR_VARIADIC
    uint8_t shape;         // IrShape
    uint16_t effects;      // IrEffects
} IrOpRow;

extern const IrOpRow ir_op_rows[IR_OP_COUNT];

// Whether what the pointer points to stays the same for as long as the invocation runs.
bool ir_is_read_only(const IrModule *module, const IrFunction *function, IrValue pointer);
// What a chain of `access` starts from.
IrValue ir_root_pointer(const IrFunction *function, IrValue pointer);

const char *ir_op_name(IrOp op);
IrEffects ir_op_effects(IrOp op);
// The op's effects, less those that these operands rule out, as for a load from a constant buffer.
IrEffects ir_effects(const IrModule *module, const IrFunction *function,
                     const IrInstruction *instruction);
// The global that a pointer or handle is reached from, through accesses, loads of handles and the
// ops that open a resource; null if there is none.
IrGlobal *ir_root_global(const IrModule *module, const IrFunction *function, IrValue value);

#endif
