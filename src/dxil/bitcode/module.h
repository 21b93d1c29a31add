// An LLVM 3.7 module: as much of it as DXIL uses. The writer builds one, the reader fills one from
// bitcode, and the checks and the listing see no difference between the two.
//
// Constants, symbols, arguments, labels and instructions share one array, and a BcValue is an index
// in it. A function's code is a list of values in which a label starts each basic block.
#ifndef UMBER_DXIL_BITCODE_MODULE_H
#define UMBER_DXIL_BITCODE_MODULE_H

#include "base/job.h"
#include "dxil/bitcode/ops.h"

typedef uint32_t BcValue; // 0 is no value
typedef uint32_t BcNode;  // metadata; 0 is null

typedef enum BcTypeKind {
    BC_TYPE_VOID,
    BC_TYPE_LABEL,
    BC_TYPE_METADATA,
    BC_TYPE_INTEGER,
    BC_TYPE_FLOAT,
    BC_TYPE_POINTER,
    BC_TYPE_VECTOR,
    BC_TYPE_ARRAY,
    BC_TYPE_STRUCT,
    BC_TYPE_FUNCTION,
} BcTypeKind;

// Types are interned, and the parts of a type always come before it.
typedef struct BcType BcType;
struct BcType {
    uint8_t kind; // BcTypeKind
    bool is_packed, is_opaque;
    uint8_t alignment; // in memory, by the module's data layout
    uint32_t id;
    uint32_t count;               // bits, address space, elements, members or parameters
    uint32_t size;                // in memory, with its padding; saturates
    Atom name;                    // of a struct that has one
    const BcType *element;        // or the pointee, or a function's result
    const BcType *const *members; // or parameters
};

enum { BC_SPACE_DEFAULT = 0, BC_SPACE_GROUP_SHARED = 3 };

typedef struct BcValueInfo {
    const BcType *type;
    uint8_t op;    // BcOp
    uint8_t flags; // BcFlags
    uint16_t detail;
    uint32_t operand_count;
    union {
        uint64_t bits;
        struct {
            uint32_t first_operand; // in BcModule.operands
            uint32_t imm;
        };
    };
    SourceLoc loc; // 0 in a module that was read
    uint32_t mark; // belongs to whichever pass is running
} BcValueInfo;

typedef enum BcLinkage {
    BC_EXTERNAL = 0,
    BC_APPENDING = 2,
    BC_INTERNAL = 3,
    BC_PRIVATE = 9
} BcLinkage;

typedef enum BcAttributeKind {
    BC_ATTRIBUTE_TEXT = 0,
    BC_ATTRIBUTE_NO_DUPLICATE = 12,
    BC_ATTRIBUTE_NO_INLINE = 14,
    BC_ATTRIBUTE_NO_RETURN = 17,
    BC_ATTRIBUTE_NO_UNWIND = 18,
    BC_ATTRIBUTE_READ_NONE = 20,
    BC_ATTRIBUTE_READ_ONLY = 21,
} BcAttributeKind;

#define BC_FUNCTION_SLOT UINT32_MAX

typedef struct BcAttribute {
    uint32_t slot;   // 0 for the result, a parameter from 1, or BC_FUNCTION_SLOT
    uint32_t kind;   // BcAttributeKind
    uint32_t number; // of those that take one
    Atom key, text;  // of BC_ATTRIBUTE_TEXT
} BcAttribute;

typedef struct BcAttributes {
    const BcAttribute *items;
    uint32_t count;
} BcAttributes;

typedef struct BcAttachment {
    BcValue instruction;
    Atom kind;
    BcNode node;
} BcAttachment;

typedef struct BcDebugLocation {
    uint32_t line, column;
    BcNode scope; // 0 where the instruction has no location
    BcNode call;  // that inlined it, or 0
} BcDebugLocation;

// A global variable or a function. Its value is a pointer to it.
typedef struct BcSymbol {
    BcValue value;
    Atom name;
    uint8_t linkage; // BcLinkage
    bool is_constant, has_unnamed_address;
    uint32_t alignment;
    BcValue initialiser;
    Ordinal attributes;            // in BcModule.attribute_sets
    BcValue first_argument;        // the others follow it
    Words code;                    // empty in a declaration
    VEC(BcAttachment) attachments; // in the order of the code
    BcDebugLocation *locations;    // null, or one for each item of `code`
    Words described; // the values of the function that debug intrinsics take as metadata
} BcSymbol;

typedef enum BcNodeKind {
    BC_NODE_STRING, // `item` is an Atom
    BC_NODE_VALUE,  // `item` is a BcValue
    BC_NODE_TUPLE,
    BC_NODE_DEBUG, // `item` is the code of a record, whose fields are the operands
} BcNodeKind;

typedef struct BcNodeInfo {
    uint8_t kind; // BcNodeKind
    bool is_distinct;
    uint32_t item;
    uint32_t first_operand, operand_count;
} BcNodeInfo;

typedef struct BcNamedNode {
    Atom name;
    uint32_t first_operand, operand_count;
} BcNamedNode;

typedef struct BcModule {
    Job *job;
    Arena *arena;
    bool has_native_16_bit; // decides the data layout; otherwise 16-bit values take 32 in memory
    Atom triple, layout;
    VEC(const BcType *) types;
    VEC(BcValueInfo) values; // may move: hold a BcValue, not a pointer
    Words operands;          // of values and nodes alike
    VEC(BcSymbol *) symbols;
    VEC(BcAttributes) attribute_sets;
    VEC(BcNodeInfo) nodes;
    VEC(BcNamedNode) named_nodes;
    Map local_names; // from a value to its Atom, in a module that was read
    Index type_index, constant_index, node_index;
    const BcType *letter_types['z' + 1]; // what dxil_letter_type has made, but for overloads
} BcModule;

BcModule *bc_new_module(Job *job, bool has_native_16_bit);

// For the reader, which meets the data layout after the types.
void bc_use_native_16_bit(BcModule *module);

// Any type, from its fields. A named struct is the same as another only if all of them agree.
const BcType *bc_intern_type(BcModule *module, BcType description);
const BcType *bc_simple_type(BcModule *module, BcTypeKind kind, uint32_t bits);
const BcType *bc_pointer_type(BcModule *module, const BcType *pointee, uint32_t space);
const BcType *bc_array_type(BcModule *module, const BcType *element, uint32_t count);
const BcType *bc_vector_type(BcModule *module, const BcType *element, uint32_t count);
const BcType *bc_struct_type(BcModule *module, Str name, const BcType *const *members,
                             uint32_t count);
const BcType *bc_function_type(BcModule *module, const BcType *result,
                               const BcType *const *parameters, uint32_t count);

// A value that is not interned. Its operands are copied, or are zero if `operands` is null.
BcValue bc_new_value(BcModule *module, BcOp op, const BcType *type, const BcValue *operands,
                     uint32_t count);
void bc_set_operands(BcModule *module, BcValue value, const BcValue *operands, uint32_t count);
// An integer or a float, from its bits; for any other type, zero.
BcValue bc_constant(BcModule *module, const BcType *type, uint64_t bits);
BcValue bc_undef(BcModule *module, const BcType *type);
// An aggregate, a constant cast or a constant GEP.
BcValue bc_constant_of(BcModule *module, BcOp op, const BcType *type, uint32_t detail,
                       const BcValue *operands, uint32_t count);
// Whether the value is an integer or float constant, and if so its bits.
bool bc_constant_bits(const BcModule *module, BcValue value, uint64_t *bits);
// The bits of one scalar part of a constant aggregate; 0 if there is none.
uint64_t bc_constant_part(const BcModule *module, BcValue value, uint32_t index);

// A function if the type is one, and otherwise a variable.
BcSymbol *bc_new_symbol(BcModule *module, Atom name, const BcType *type, uint32_t space);
// The number of an equal set, which is added if there is none.
Ordinal bc_attribute_set(BcModule *module, const BcAttribute *items, uint32_t count);
// The variable, alloca or other value that a chain of GEPs and casts starts from.
BcValue bc_root_pointer(const BcModule *module, BcValue pointer);

// The jumps to each block of a function, as a list for each label, latest first.
typedef struct BcEdge {
    BcValue from; // a label
    Ordinal next;
} BcEdge;

typedef struct BcEdges {
    VEC(BcEdge) list;
    Map firsts; // from a label to an Ordinal
} BcEdges;

// The result is in the job's scratch arena.
BcEdges bc_find_edges(const BcModule *module, const BcSymbol *function);

BcNode bc_string_node(BcModule *module, Str text);
BcNode bc_name_node(BcModule *module, Atom name); // the same, for text that has an atom
BcNode bc_value_node(BcModule *module, BcValue value);
BcNode bc_tuple(BcModule *module, const BcNode *operands, uint32_t count);
// A node that is not interned, so that it may refer to itself.
BcNode bc_new_node(BcModule *module, BcNodeKind kind, uint32_t item, const uint32_t *operands,
                   uint32_t count);
void bc_name_nodes(BcModule *module, const char *name, const BcNode *nodes, uint32_t count);
// Null if there is none.
const BcNamedNode *bc_find_named_node(const BcModule *module, const char *name);

// An array of 32-bit items written in place, and its length: two arguments.
#define BC_LIST(...)                 \
    (const uint32_t[]){__VA_ARGS__}, \
        (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static inline BcValueInfo *bc_info(const BcModule *module, BcValue value) {
    return &module->values.items[value];
}

static inline BcValue *bc_operands(const BcModule *module, const BcValueInfo *info) {
    return module->operands.items + info->first_operand;
}

// 0 for an operand that the value lacks.
static inline BcValue bc_operand(const BcModule *module, BcValue value, uint32_t index) {
    const BcValueInfo *info = bc_info(module, value);
    return index < info->operand_count ? bc_operands(module, info)[index] : 0;
}

static inline BcSymbol *bc_symbol(const BcModule *module, BcValue value) {
    return module->symbols.items[bc_info(module, value)->imm];
}

static inline bool bc_is_composite(const BcType *type) {
    return type->kind == BC_TYPE_VECTOR || type->kind == BC_TYPE_ARRAY ||
           type->kind == BC_TYPE_STRUCT;
}

// A vector's element, or else the type itself.
static inline const BcType *bc_lane_type(const BcType *type) {
    return type->kind == BC_TYPE_VECTOR ? type->element : type;
}

// The scalar, with as many lanes as the model has.
static inline const BcType *bc_shaped_like(BcModule *module, const BcType *scalar,
                                           const BcType *model) {
    return model->kind == BC_TYPE_VECTOR ? bc_vector_type(module, scalar, model->count) : scalar;
}

static inline int64_t bc_sign_extend(uint64_t bits, uint32_t width) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)((bits ^ sign) - sign);
}

// Appends the bitcode. It holds the functions that have code, the metadata, and whatever these
// refer to; other symbols and constants are left out.
void bc_write(BcModule *module, Text *out);
// Checks every size, index and type that it relies on. A mistake is a job_fatal.
BcModule *bc_read(Job *job, Str bitcode);

// Gives the comment to put after a call, if it has one.
typedef void BcCommenter(Text *out, const BcModule *module, BcValue call);
// Appends the module in LLVM 3.7's assembly language.
void bc_print(Text *out, BcModule *module, BcCommenter *commenter);
// The instruction's name in that language.
const char *bc_mnemonic(const BcModule *module, BcValue instruction);

#endif
