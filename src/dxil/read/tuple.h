// A tuple of metadata. Asking for an operand that is absent, or of another kind, is a job_fatal.
#ifndef UMBER_DXIL_READ_TUPLE_H
#define UMBER_DXIL_READ_TUPLE_H

#include "dxil/bitcode/module.h"

typedef struct DxilTuple {
    const BcModule *module;
    const BcNode *nodes;
    uint32_t count;
} DxilTuple;

// Unless the condition holds, the metadata is malformed.
void dxil_expect(const BcModule *module, bool holds, const char *what);

// Empty if there is none.
DxilTuple dxil_named_tuple(const BcModule *module, const char *name);
// Null gives an empty one.
DxilTuple dxil_tuple_at(DxilTuple tuple, uint32_t index);
BcValue dxil_value_at(DxilTuple tuple, uint32_t index);
uint64_t dxil_bits_at(DxilTuple tuple, uint32_t index);
uint32_t dxil_number_at(DxilTuple tuple, uint32_t index);
Atom dxil_string_at(DxilTuple tuple, uint32_t index);
// In a list of tags and values: the index of the tag's value, or 0.
uint32_t dxil_find_tag(DxilTuple tuple, uint32_t tag);
// 0 if the tag is absent.
uint32_t dxil_tagged_number(DxilTuple tuple, uint32_t tag);

#endif
