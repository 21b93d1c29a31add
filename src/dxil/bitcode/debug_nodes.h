// LLVM 3.7's debug metadata. Each struct has the fields of its record, in order.
#ifndef UMBER_DXIL_BITCODE_DEBUG_NODES_H
#define UMBER_DXIL_BITCODE_DEBUG_NODES_H

#include "dxil/bitcode/module.h"

enum {
    BC_CODE_Call = 7,
    BC_CODE_Range = 13,
    BC_CODE_BasicType = 15,
    BC_CODE_File,
    BC_CODE_Member,
    BC_CODE_CompositeType,
    BC_CODE_FunctionType,
    BC_CODE_Unit,
    BC_CODE_Subprogram,
    BC_CODE_Block,
    BC_CODE_BlockFile,
    BC_CODE_TypeParameter = 25,
    BC_CODE_ValueParameter,
    BC_CODE_Variable = 28,
    BC_CODE_Expression,
    BC_CODE_Piece = BC_CODE_Expression,
};

// DWARF's numbers, with LLVM's two for variables.
typedef enum BcDebugTag {
    BC_TAG_ARRAY = 0x01,
    BC_TAG_CLASS = 0x02,
    BC_TAG_MEMBER = 0x0D,
    BC_TAG_STRUCT = 0x13,
    BC_TAG_TYPEDEF = 0x16,
    BC_TAG_INHERITANCE = 0x1C,
    BC_TAG_BASE_TYPE = 0x24,
    BC_TAG_VALUE_PARAMETER = 0x30,
    BC_TAG_LOCAL = 0x100,
    BC_TAG_ARGUMENT = 0x101,
} BcDebugTag;

// As in BC_DEBUG_NODE(module, File, .name = name).
#define BC_DEBUG_NODE(module, Kind, ...)                     \
    bc_new_node(module, BC_NODE_DEBUG, BC_CODE_##Kind,       \
                (const void *)&(BcDebug##Kind){__VA_ARGS__}, \
                sizeof(BcDebug##Kind) / sizeof(uint32_t))

typedef struct BcDebugFile {
    uint32_t is_distinct;
    BcNode name, folder;
} BcDebugFile;

typedef struct BcDebugFunctionType {
    uint32_t is_distinct, flags;
    BcNode types; // the result's, and then the parameters'
} BcDebugFunctionType;

typedef struct BcDebugUnit {
    uint32_t is_distinct, language;
    BcNode file, producer;
    uint32_t is_optimised;
    BcNode flags;
    uint32_t runtime_version;
    BcNode split_name;
    uint32_t emission_kind;
    BcNode enumerations, retained_types, subprograms, globals, imports;
    uint32_t split_id;
} BcDebugUnit;

typedef struct BcDebugSubprogram {
    uint32_t is_distinct;
    BcNode scope, name, link_name, file;
    uint32_t line;
    BcNode type;
    uint32_t is_local, is_defined, first_line;
    BcNode containing_type;
    uint32_t virtuality, virtual_index, flags, is_optimised;
    BcNode function, template_parameters, declaration, variables;
} BcDebugSubprogram;

// The part of a scope that is in another file.
typedef struct BcDebugBlockFile {
    uint32_t is_distinct;
    BcNode scope, file;
    uint32_t discriminator;
} BcDebugBlockFile;

typedef struct BcDebugBlock {
    uint32_t is_distinct;
    BcNode scope, file;
    uint32_t line, column;
} BcDebugBlock;

// A location, as a node: that of a call which has been inlined.
typedef struct BcDebugCall {
    uint32_t is_distinct, line, column;
    uint32_t scope_id; // one less than its BcNode, since it cannot be null
    BcNode call;
} BcDebugCall;

typedef struct BcDebugVariable {
    uint32_t is_distinct, tag;
    BcNode scope, name, file;
    uint32_t line;
    BcNode type;
    uint32_t argument, flags;
} BcDebugVariable;

// The one that says nothing: the value is the whole variable.
typedef struct BcDebugExpression {
    uint32_t is_distinct;
} BcDebugExpression;

// The expression for some bits of a variable.
typedef struct BcDebugPiece {
    uint32_t is_distinct, operation, offset, size;
} BcDebugPiece;

// Sizes, alignments and offsets are in bits.
typedef struct BcDebugBasicType {
    uint32_t is_distinct, tag;
    BcNode name;
    uint32_t size, alignment, encoding;
} BcDebugBasicType;

// A base or a typedef too.
typedef struct BcDebugMember {
    uint32_t is_distinct, tag;
    BcNode name, file;
    uint32_t line;
    BcNode scope, type;
    uint32_t size, alignment, offset, flags;
    BcNode extra;
} BcDebugMember;

typedef struct BcDebugCompositeType {
    uint32_t is_distinct, tag;
    BcNode name, file;
    uint32_t line;
    BcNode scope, element;
    uint32_t size, alignment, offset, flags;
    BcNode parts;
    uint32_t language;
    BcNode table_holder, parameters, identifier;
} BcDebugCompositeType;

typedef struct BcDebugRange {
    uint32_t is_distinct, count, first;
} BcDebugRange;

typedef struct BcDebugTypeParameter {
    uint32_t is_distinct;
    BcNode name, type;
} BcDebugTypeParameter;

typedef struct BcDebugValueParameter {
    uint32_t is_distinct, tag;
    BcNode name, type, value;
} BcDebugValueParameter;

#endif
