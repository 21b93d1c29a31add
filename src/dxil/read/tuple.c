// Reads the operands of metadata, checking each.
#include "dxil/read/tuple.h"

void dxil_expect(const BcModule *module, bool holds, const char *what) {
    if (!holds)
        job_fatal(module->job, 0, "the DXIL metadata is malformed: %s", what);
}

static const BcNodeInfo *node_at(DxilTuple tuple, uint32_t index, BcNodeKind kind) {
    dxil_expect(tuple.module,
                index < tuple.count && tuple.module->nodes.items[tuple.nodes[index]].kind == kind,
                "an operand is missing, or is of the wrong kind");
    return &tuple.module->nodes.items[tuple.nodes[index]];
}

DxilTuple dxil_named_tuple(const BcModule *module, const char *name) {
    const BcNamedNode *named = bc_find_named_node(module, name);
    return named ? (DxilTuple){module, module->operands.items + named->first_operand,
                               named->operand_count}
                 : (DxilTuple){.module = module};
}

DxilTuple dxil_tuple_at(DxilTuple tuple, uint32_t index) {
    if (index < tuple.count && tuple.nodes[index] == 0)
        return (DxilTuple){.module = tuple.module};
    const BcNodeInfo *node = node_at(tuple, index, BC_NODE_TUPLE);
    return (DxilTuple){tuple.module, tuple.module->operands.items + node->first_operand,
                       node->operand_count};
}

BcValue dxil_value_at(DxilTuple tuple, uint32_t index) {
    return node_at(tuple, index, BC_NODE_VALUE)->item;
}

uint64_t dxil_bits_at(DxilTuple tuple, uint32_t index) {
    uint64_t bits;
    dxil_expect(tuple.module, bc_constant_bits(tuple.module, dxil_value_at(tuple, index), &bits),
                "an operand is not a number");
    return bits;
}

uint32_t dxil_number_at(DxilTuple tuple, uint32_t index) {
    return (uint32_t)dxil_bits_at(tuple, index);
}

Atom dxil_string_at(DxilTuple tuple, uint32_t index) {
    return node_at(tuple, index, BC_NODE_STRING)->item;
}

uint32_t dxil_find_tag(DxilTuple tuple, uint32_t tag) {
    enum { MAX_TAGS = 64 }; // DXIL defines far fewer, and many records may share one list
    dxil_expect(tuple.module, tuple.count <= 2 * MAX_TAGS, "a list passes the limit of 64 tags");
    for (uint32_t i = 0; i + 1 < tuple.count; i += 2)
        if (dxil_number_at(tuple, i) == tag)
            return i + 1;
    return 0;
}

uint32_t dxil_tagged_number(DxilTuple tuple, uint32_t tag) {
    uint32_t index = dxil_find_tag(tuple, tag);
    return index ? dxil_number_at(tuple, index) : 0;
}
