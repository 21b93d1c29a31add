// LLVM 3.7's debug metadata. Each struct has the fields of its record, in order.
#ifndef UMBER_DXIL_BITCODE_DEBUG_NODES_H
#define UMBER_DXIL_BITCODE_DEBUG_NODES_H

#include "dxil/bitcode/module.h"

enum {
    BC_CODE_File = 16,
    BC_CODE_FunctionType = 19,
    BC_CODE_Unit,
    BC_CODE_Subprogram,
    BC_CODE_BlockFile = 23
};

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

#endif
