// Builds a module's types, constants, symbols and metadata.
#include "dxil/bitcode/module.h"

static const char minimum_precision_layout[] =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
static const char native_16_bit_layout[] =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

const uint8_t bc_classes[] = {
#define OP(id, op_class, mnemonic) BC_CLASS_##op_class,
#include "dxil/bitcode/ops.def"
#undef OP
};

BcModule *bc_new_module(Job *job, bool has_native_16_bit) {
    BcModule *module = NEW(&job->arena, BcModule);
    module->job = job;
    module->arena = &job->arena;
    module->has_native_16_bit = has_native_16_bit;
    module->triple = atom_intern(&job->atoms, STR("dxil-ms-dx"));
    module->layout = atom_intern(
        &job->atoms, str_of(has_native_16_bit ? native_16_bit_layout : minimum_precision_layout));
    vec_reserve(module->arena, &module->operands, 1);
    bc_new_value(module, BC_NOTHING, bc_simple_type(module, BC_TYPE_VOID, 0), NULL, 0);
    bc_new_node(module, BC_NODE_DEBUG, 0, NULL, 0);
    return module;
}

// Types

static bool has_members(const BcType *type) {
    return type->kind == BC_TYPE_STRUCT || type->kind == BC_TYPE_FUNCTION;
}

static bool is_same_type(const BcType *a, const BcType *b) {
    if (a->kind != b->kind || a->count != b->count || a->element != b->element ||
        a->name != b->name || a->is_packed != b->is_packed || a->is_opaque != b->is_opaque)
        return false;
    for (uint32_t i = 0; has_members(a) && i < a->count; i++)
        if (a->members[i] != b->members[i])
            return false;
    return true;
}

static uint64_t padded(uint64_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Unlike LLVM's, DXIL's vectors are laid out as arrays are.
static void lay_out(const BcModule *module, BcType *type) {
    uint64_t size = 0;
    type->alignment = 1;
    if (type->kind == BC_TYPE_INTEGER || type->kind == BC_TYPE_FLOAT) {
        bool is_exact = type->count >= 32 || (module->has_native_16_bit && type->count >= 8);
        size = type->alignment = (uint8_t)(is_exact ? type->count / 8 : 4);
    } else if (type->kind == BC_TYPE_POINTER) {
        size = type->alignment = 4;
    } else if (type->kind == BC_TYPE_ARRAY || type->kind == BC_TYPE_VECTOR) {
        type->alignment = type->element->alignment;
        size = (uint64_t)type->element->size * type->count;
    } else if (type->kind == BC_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            uint8_t alignment = type->is_packed ? 1 : type->members[i]->alignment;
            size = padded(size, alignment) + type->members[i]->size;
            type->alignment = (uint8_t)max_u32(type->alignment, alignment);
        }
        size = padded(size, type->alignment);
    }
    type->size = size > UINT32_MAX ? UINT32_MAX : (uint32_t)size;
}

void bc_use_native_16_bit(BcModule *module) {
    module->has_native_16_bit = true;
    for (uint32_t i = 0; i < module->types.count; i++)
        lay_out(module, (BcType *)module->types.items[i]);
}

const BcType *bc_intern_type(BcModule *module, BcType description) {
    uint32_t hash =
        hash_mix(description.kind, (uint64_t)description.count << 32 | description.name);
    if (description.element)
        hash = hash_mix(hash, description.element->id);
    for (uint32_t i = 0; has_members(&description) && i < description.count; i++)
        hash = hash_mix(hash, description.members[i]->id);
    IndexProbe probe = index_probe(&module->type_index, hash);
    for (Ordinal item; (item = index_next(&module->type_index, &probe)) != 0;)
        if (is_same_type(vec_nth(&module->types, item), &description))
            return vec_nth(&module->types, item);

    BcType *type = arena_copy(module->arena, &description, sizeof description);
    if (has_members(type) && type->count > 0)
        type->members = arena_copy(module->arena, type->members, type->count * sizeof(BcType *));
    type->id = module->types.count;
    lay_out(module, type);
    vec_push(module->arena, &module->types, type);
    index_add(module->arena, &module->type_index, hash, module->types.count);
    return type;
}

const BcType *bc_simple_type(BcModule *module, BcTypeKind kind, uint32_t bits) {
    return bc_intern_type(module, (BcType){.kind = (uint8_t)kind, .count = bits});
}

const BcType *bc_pointer_type(BcModule *module, const BcType *pointee, uint32_t space) {
    return bc_intern_type(module,
                          (BcType){.kind = BC_TYPE_POINTER, .element = pointee, .count = space});
}

const BcType *bc_array_type(BcModule *module, const BcType *element, uint32_t count) {
    return bc_intern_type(module,
                          (BcType){.kind = BC_TYPE_ARRAY, .element = element, .count = count});
}

const BcType *bc_vector_type(BcModule *module, const BcType *element, uint32_t count) {
    return bc_intern_type(module,
                          (BcType){.kind = BC_TYPE_VECTOR, .element = element, .count = count});
}

const BcType *bc_struct_type(BcModule *module, Str name, const BcType *const *members,
                             uint32_t count) {
    Atom atom = name.length > 0 ? atom_intern(&module->job->atoms, name) : 0;
    return bc_intern_type(
        module, (BcType){.kind = BC_TYPE_STRUCT, .name = atom, .members = members, .count = count});
}

const BcType *bc_function_type(BcModule *module, const BcType *result,
                               const BcType *const *parameters, uint32_t count) {
    return bc_intern_type(module, (BcType){.kind = BC_TYPE_FUNCTION,
                                           .element = result,
                                           .members = parameters,
                                           .count = count});
}

// Values

static uint32_t add_operands(BcModule *module, const uint32_t *operands, uint32_t count) {
    vec_reserve(module->arena, &module->operands, count);
    uint32_t first = module->operands.count, *added = module->operands.items + first;
    module->operands.count += count;
    for (uint32_t i = 0; i < count; i++)
        added[i] = operands ? operands[i] : 0;
    return first;
}

BcValue bc_new_value(BcModule *module, BcOp op, const BcType *type, const BcValue *operands,
                     uint32_t count) {
    uint32_t first = add_operands(module, operands, count);
    vec_push(module->arena, &module->values,
             (BcValueInfo){
                 .type = type, .op = (uint8_t)op, .operand_count = count, .first_operand = first});
    return module->values.count - 1;
}

void bc_set_operands(BcModule *module, BcValue value, const BcValue *operands, uint32_t count) {
    bc_info(module, value)->first_operand = add_operands(module, operands, count);
    bc_info(module, value)->operand_count = count;
}

static BcValue intern_leaf(BcModule *module, BcOp op, const BcType *type, uint64_t bits) {
    uint32_t hash = hash_mix(type->id << 4 | op, bits);
    IndexProbe probe = index_probe(&module->constant_index, hash);
    for (BcValue value; (value = index_next(&module->constant_index, &probe)) != 0;) {
        const BcValueInfo *info = bc_info(module, value);
        if (info->op == op && info->type == type && info->bits == bits)
            return value;
    }
    BcValue value = bc_new_value(module, op, type, NULL, 0);
    bc_info(module, value)->bits = bits;
    index_add(module->arena, &module->constant_index, hash, value);
    return value;
}

BcValue bc_constant(BcModule *module, const BcType *type, uint64_t bits) {
    if (type->kind == BC_TYPE_INTEGER)
        return intern_leaf(module, BC_INTEGER, type, bits & UINT64_MAX >> (64 - type->count));
    if (type->kind == BC_TYPE_FLOAT)
        return intern_leaf(module, BC_FLOAT, type, bits);
    return intern_leaf(module, BC_NULL, type, 0);
}

BcValue bc_undef(BcModule *module, const BcType *type) {
    return intern_leaf(module, BC_UNDEF, type, 0);
}

static bool has_operands(const BcModule *module, uint32_t first, const uint32_t *operands,
                         uint32_t count) {
    return count == 0 ||
           memcmp(module->operands.items + first, operands, count * sizeof *operands) == 0;
}

static uint32_t hash_words(uint32_t hash, const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    return hash;
}

BcValue bc_constant_of(BcModule *module, BcOp op, const BcType *type, uint32_t detail,
                       const BcValue *operands, uint32_t count) {
    uint32_t hash = hash_words(type->id << 4 | op, operands, count);
    IndexProbe probe = index_probe(&module->constant_index, hash);
    for (BcValue value; (value = index_next(&module->constant_index, &probe)) != 0;) {
        const BcValueInfo *info = bc_info(module, value);
        if (info->op == op && info->type == type && info->detail == detail &&
            info->operand_count == count &&
            has_operands(module, info->first_operand, operands, count))
            return value;
    }
    BcValue value = bc_new_value(module, op, type, operands, count);
    bc_info(module, value)->detail = (uint16_t)detail;
    bc_info(module, value)->flags = op == BC_CONSTANT_GEP ? BC_FLAG_IN_BOUNDS : 0;
    index_add(module->arena, &module->constant_index, hash, value);
    return value;
}

bool bc_constant_bits(const BcModule *module, BcValue value, uint64_t *bits) {
    const BcValueInfo *info = bc_info(module, value);
    bool is_scalar = info->op == BC_INTEGER || info->op == BC_FLOAT;
    *bits = is_scalar ? info->bits : 0;
    return is_scalar;
}

uint64_t bc_constant_part(const BcModule *module, BcValue value, uint32_t index) {
    const BcValueInfo *info = bc_info(module, value);
    uint64_t bits = 0;
    if (info->op == BC_AGGREGATE)
        bc_constant_bits(module, bc_operand(module, value, index), &bits);
    else if (info->op == BC_DATA && info->type->element->count == 64)
        bits = (uint64_t)bc_operand(module, value, 2 * index + 1) << 32 |
               bc_operand(module, value, 2 * index);
    else if (info->op == BC_DATA)
        bits = bc_operand(module, value, index);
    return bits;
}

BcSymbol *bc_new_symbol(BcModule *module, Atom name, const BcType *type, uint32_t space) {
    BcSymbol *symbol = NEW(module->arena, BcSymbol);
    BcOp op = type->kind == BC_TYPE_FUNCTION ? BC_FUNCTION : BC_VARIABLE;
    symbol->name = name;
    symbol->value = bc_new_value(module, op, bc_pointer_type(module, type, space), NULL, 0);
    bc_info(module, symbol->value)->imm = module->symbols.count;
    vec_push(module->arena, &module->symbols, symbol);
    return symbol;
}

Ordinal bc_attribute_set(BcModule *module, const BcAttribute *items, uint32_t count) {
    if (count == 0)
        return 0;
    for (uint32_t i = 0; i < module->attribute_sets.count; i++) {
        BcAttributes set = module->attribute_sets.items[i];
        if (set.count == count && memcmp(set.items, items, count * sizeof *items) == 0)
            return i + 1;
    }
    BcAttributes set = {COPY_ARRAY(module->arena, items, count), count};
    vec_push(module->arena, &module->attribute_sets, set);
    return module->attribute_sets.count;
}

BcValue bc_root_pointer(const BcModule *module, BcValue pointer) {
    // The bound stops a cycle, which only broken bitcode has.
    for (uint32_t i = 0; i < JOB_MAX_DEPTH; i++) {
        BcOp op = bc_info(module, pointer)->op;
        if (op != BC_GEP && op != BC_CONSTANT_GEP && op != BC_CAST && op != BC_CONSTANT_CAST)
            break;
        pointer = bc_operand(module, pointer, 0);
    }
    return pointer;
}

BcEdges bc_find_edges(const BcModule *module, const BcSymbol *function) {
    BcEdges edges = {0};
    BcValue label = 0;
    for (uint32_t i = 0; i < function->code.count; i++) {
        const BcValueInfo *info = bc_info(module, function->code.items[i]);
        label = info->op == BC_LABEL ? function->code.items[i] : label;
        for (uint32_t j = 0; bc_is_terminator(info->op) && j < info->operand_count; j++) {
            BcValue target = bc_operands(module, info)[j];
            vec_push(&module->job->scratch, &edges.list,
                     (BcEdge){label, map_get(&edges.firsts, target)});
            map_put(&module->job->scratch, &edges.firsts, target, edges.list.count);
        }
    }
    return edges;
}

// Metadata

BcNode bc_new_node(BcModule *module, BcNodeKind kind, uint32_t item, const uint32_t *operands,
                   uint32_t count) {
    uint32_t first = add_operands(module, operands, count);
    vec_push(module->arena, &module->nodes, (BcNodeInfo){(uint8_t)kind, false, item, first, count});
    return module->nodes.count - 1;
}

static BcNode intern_node(BcModule *module, BcNodeKind kind, uint32_t item, const BcNode *operands,
                          uint32_t count) {
    uint32_t hash = hash_words(hash_mix(kind, item), operands, count);
    IndexProbe probe = index_probe(&module->node_index, hash);
    for (BcNode node; (node = index_next(&module->node_index, &probe)) != 0;) {
        const BcNodeInfo *info = &module->nodes.items[node];
        if (info->kind == kind && info->item == item && info->operand_count == count &&
            has_operands(module, info->first_operand, operands, count))
            return node;
    }
    BcNode node = bc_new_node(module, kind, item, operands, count);
    index_add(module->arena, &module->node_index, hash, node);
    return node;
}

BcNode bc_string_node(BcModule *module, Str text) {
    return bc_name_node(module, atom_intern(&module->job->atoms, text));
}

BcNode bc_name_node(BcModule *module, Atom name) {
    return intern_node(module, BC_NODE_STRING, name, NULL, 0);
}

BcNode bc_value_node(BcModule *module, BcValue value) {
    return intern_node(module, BC_NODE_VALUE, value, NULL, 0);
}

BcNode bc_tuple(BcModule *module, const BcNode *operands, uint32_t count) {
    return intern_node(module, BC_NODE_TUPLE, 0, operands, count);
}

void bc_name_nodes(BcModule *module, const char *name, const BcNode *nodes, uint32_t count) {
    BcNamedNode named = {atom_intern(&module->job->atoms, str_of(name)),
                         add_operands(module, nodes, count), count};
    vec_push(module->arena, &module->named_nodes, named);
}

const BcNamedNode *bc_find_named_node(const BcModule *module, const char *name) {
    Atom atom = atom_find(&module->job->atoms, str_of(name));
    for (uint32_t i = 0; atom && i < module->named_nodes.count; i++)
        if (module->named_nodes.items[i].name == atom)
            return &module->named_nodes.items[i];
    return NULL;
}
