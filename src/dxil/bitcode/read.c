// Reads a module from bitcode: all but its functions' bodies, which are in read_code.c.
#include "dxil/bitcode/stream.h"

// Bounds on a type written out in full, which shared parts could otherwise make enormous.
enum { MAX_TYPE_WEIGHT = 1 << 12, MAX_ALIGNMENT_CODE = 16 };

const BcType *bc_type_field(BcReader *r) {
    uint32_t number = bc_field_below(&r->stream, r->types.count);
    return r->types.items[number];
}

BcValue bc_numbered_value(BcReader *r, uint64_t number) {
    if (number >= r->numbered.count)
        bc_malformed(&r->stream, "a value is not defined");
    return r->numbered.items[number];
}

// Attributes

static Atom null_terminated_field(BcStream *s) {
    uint32_t count = s->fields.count, end = s->next_field;
    while (end < count && s->fields.items[end] != 0)
        end++;
    s->fields.count = end;
    Atom atom = bc_text_fields(s);
    s->fields.count = count;
    bc_field(s);
    return atom;
}

typedef struct Groups {
    VEC(BcAttribute) attributes;
    Map starts, ends; // by the group's number
} Groups;

static void read_attribute_groups(BcReader *r, Groups *groups) {
    BcStream *s = &r->stream;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        uint64_t group = bc_field(s);
        uint32_t slot = (uint32_t)bc_field(s);
        map_put(r->module->arena, &groups->starts, group, groups->attributes.count);
        while (bc_fields_left(s) > 0) {
            BcAttribute attribute = {.slot = slot};
            uint32_t form = bc_field_below(s, ATTRIBUTE_KEY_AND_TEXT + 1);
            attribute.kind = form < ATTRIBUTE_KEY ? (uint32_t)bc_field(s) : BC_ATTRIBUTE_TEXT;
            attribute.number = form == ATTRIBUTE_NUMBERED ? (uint32_t)bc_field(s) : 0;
            attribute.key = form >= ATTRIBUTE_KEY ? null_terminated_field(s) : 0;
            attribute.text = form == ATTRIBUTE_KEY_AND_TEXT ? null_terminated_field(s) : 0;
            vec_push(r->module->arena, &groups->attributes, attribute);
        }
        map_put(r->module->arena, &groups->ends, group, groups->attributes.count);
    }
}

static void read_attribute_sets(BcReader *r, const Groups *groups) {
    enum { MAX_SET = 1024 };
    BcStream *s = &r->stream;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        VEC(BcAttribute) set = {0};
        while (bc_fields_left(s) > 0) {
            uint64_t group = bc_field(s);
            for (uint32_t i = map_get(&groups->starts, group);
                 i < map_get(&groups->ends, group) && set.count < MAX_SET; i++)
                vec_push(r->module->arena, &set, groups->attributes.items[i]);
        }
        vec_push(r->module->arena, &r->module->attribute_sets,
                 (BcAttributes){set.items, set.count});
    }
}

// Types

static void read_members(BcReader *r, BcType *type) {
    type->count = bc_fields_left(&r->stream);
    const BcType **members = NEW_ARRAY(r->module->arena, const BcType *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = bc_type_field(r);
    type->members = members;
}

static BcType read_type(BcReader *r, Atom name) {
    BcStream *s = &r->stream;
    BcType type = {.kind = BC_TYPE_STRUCT};
    switch (s->code) {
    case TYPE_VOID:
    case TYPE_LABEL:
    case TYPE_METADATA:
        return (BcType){.kind = s->code == TYPE_VOID    ? BC_TYPE_VOID
                                : s->code == TYPE_LABEL ? BC_TYPE_LABEL
                                                        : BC_TYPE_METADATA};
    case TYPE_HALF:
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return (BcType){.kind = BC_TYPE_FLOAT,
                        .count = s->code == TYPE_HALF    ? 16
                                 : s->code == TYPE_FLOAT ? 32
                                                         : 64};
    case TYPE_INTEGER:
        type = (BcType){.kind = BC_TYPE_INTEGER, .count = bc_field_below(s, 65)};
        if (type.count == 0)
            break;
        return type;
    case TYPE_POINTER:
        type = (BcType){.kind = BC_TYPE_POINTER, .element = bc_type_field(r)};
        type.count = bc_fields_left(s) > 0 ? bc_field_below(s, UINT32_MAX) : 0;
        return type;
    case TYPE_ARRAY:
    case TYPE_VECTOR:
        type = (BcType){.kind = s->code == TYPE_ARRAY ? BC_TYPE_ARRAY : BC_TYPE_VECTOR,
                        .count = bc_field_below(s, UINT64_C(1) << 32)};
        type.element = bc_type_field(r);
        return type;
    case TYPE_OPAQUE:
    case TYPE_NAMED_STRUCT:
    case TYPE_UNNAMED_STRUCT:
        type.is_opaque = s->code == TYPE_OPAQUE;
        if (s->code != TYPE_UNNAMED_STRUCT)
            type.name = name
                            ? name
                            : atom_intern(&s->job->atoms,
                                          str_of(str_format(&s->job->arena, "%u", r->types.count)));
        type.is_packed = bc_field(s) != 0;
        read_members(r, &type);
        return type;
    case TYPE_FUNCTION:
        bc_field_below(s, 1); // no variable arguments
        type = (BcType){.kind = BC_TYPE_FUNCTION, .element = bc_type_field(r)};
        read_members(r, &type);
        return type;
    default:
        break;
    }
    bc_malformed(s, "a type is not one of DXIL's");
}

static void read_types(BcReader *r) {
    BcStream *s = &r->stream;
    Map weights = {0};
    Atom name = 0;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        if (s->code == TYPE_COUNT || s->code == TYPE_STRUCT_NAME) {
            name = s->code == TYPE_STRUCT_NAME ? bc_text_fields(s) : 0;
            continue;
        }
        const BcType *type = bc_intern_type(r->module, read_type(r, name));
        uint64_t weight = 1 + (uint64_t)(type->element ? map_get(&weights, type->element->id) +
                                                             MAX_TYPE_WEIGHT / 128
                                                       : 0);
        for (uint32_t i = 0; type->members && !type->name && i < type->count; i++)
            weight += map_get(&weights, type->members[i]->id) + 1;
        if (weight > MAX_TYPE_WEIGHT)
            bc_malformed(s, "a type is nested too deeply");
        map_put(r->module->arena, &weights, type->id, (uint32_t)weight);
        vec_push(r->module->arena, &r->types, type);
        name = 0;
    }
}

// Constants. Their operands are numbers until the block ends, because they may refer forward.

static int64_t signed_field(BcStream *s) {
    uint64_t field = bc_field(s);
    return field == 1 ? INT64_MIN : field & 1 ? -(int64_t)(field >> 1) : (int64_t)(field >> 1);
}

static BcValue read_data(BcReader *r, const BcType *type) {
    BcStream *s = &r->stream;
    Words words = {0};
    if ((type->kind != BC_TYPE_ARRAY && type->kind != BC_TYPE_VECTOR) ||
        bc_fields_left(s) + (s->code == CONSTANT_C_STRING) != type->count ||
        (type->element->kind != BC_TYPE_INTEGER && type->element->kind != BC_TYPE_FLOAT))
        bc_malformed(s, "a constant does not match its type");
    for (uint32_t i = 0; i < type->count; i++) {
        uint64_t bits = bc_fields_left(s) > 0 ? bc_field(s) : 0;
        for (uint32_t shift = 0; shift < (type->element->count == 64 ? 64U : 32U); shift += 32)
            vec_push(r->module->arena, &words, (uint32_t)(bits >> shift));
    }
    return bc_new_value(r->module, BC_DATA, type, words.items, words.count);
}

static BcValue read_composed_constant(BcReader *r, const BcType *type) {
    BcStream *s = &r->stream;
    BcOp op = s->code == CONSTANT_AGGREGATE ? BC_AGGREGATE
              : s->code == CONSTANT_CAST    ? BC_CONSTANT_CAST
                                            : BC_CONSTANT_GEP;
    uint32_t detail = op == BC_CONSTANT_CAST ? bc_field_below(s, BC_CAST_COUNT) : 0,
             stride = op == BC_AGGREGATE ? 1 : 2;
    s->next_field += bc_fields_left(s) % stride;
    uint32_t count = bc_fields_left(s) / stride;
    if (op == BC_AGGREGATE
            ? type->kind < BC_TYPE_VECTOR || type->kind > BC_TYPE_STRUCT || count != type->count
            : count == 0)
        bc_malformed(s, "a constant does not match its type");
    BcValue value = bc_new_value(r->module, op, type, NULL, count);
    BcValueInfo *info = bc_info(r->module, value);
    info->detail = (uint16_t)detail;
    info->flags = s->code == CONSTANT_GEP_IN_BOUNDS ? BC_FLAG_IN_BOUNDS : 0;
    for (uint32_t i = 0; i < count; i++) {
        s->next_field += stride - 1;
        bc_operands(r->module, info)[i] = bc_field_below(s, UINT32_MAX);
    }
    return value;
}

static BcValue read_constant(BcReader *r, const BcType *type) {
    BcStream *s = &r->stream;
    switch (s->code) {
    case CONSTANT_NULL:
        return bc_constant(r->module, type, 0);
    case CONSTANT_UNDEF:
        return bc_undef(r->module, type);
    case CONSTANT_INTEGER:
        return bc_constant(r->module, type, (uint64_t)signed_field(s));
    case CONSTANT_FLOAT:
        return bc_constant(r->module, type, bc_field(s));
    case CONSTANT_STRING:
    case CONSTANT_C_STRING:
    case CONSTANT_DATA:
        return read_data(r, type);
    case CONSTANT_BINARY: {
        uint32_t detail = bc_field_below(s, BC_BINARY_COUNT), left = bc_field_below(s, UINT32_MAX);
        BcValue value = bc_new_value(r->module, BC_CONSTANT_BINARY, type,
                                     BC_LIST(left, bc_field_below(s, UINT32_MAX)));
        bc_info(r->module, value)->detail = (uint16_t)detail;
        return value;
    }
    case CONSTANT_AGGREGATE:
    case CONSTANT_CAST:
    case CONSTANT_GEP:
    case CONSTANT_GEP_IN_BOUNDS:
        return read_composed_constant(r, type);
    default:
        bc_malformed(s, "a constant is not one of DXIL's");
    }
}

void bc_read_constants(BcReader *r) {
    BcStream *s = &r->stream;
    BcModule *module = r->module;
    const BcType *type = bc_simple_type(module, BC_TYPE_INTEGER, 32);
    uint32_t first = module->values.count;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        if (s->code == CONSTANT_SET_TYPE) {
            type = bc_type_field(r);
            continue;
        }
        BcValue value = read_constant(r, type);
        vec_push(module->arena, &r->numbered, value);
    }
    for (BcValue value = first; value < module->values.count; value++) {
        const BcValueInfo *info = bc_info(module, value);
        BcValue *operands = bc_operands(module, info);
        for (uint32_t i = 0; info->op != BC_DATA && i < info->operand_count; i++)
            if (bc_info(module, operands[i] = bc_numbered_value(r, operands[i]))->op > BC_FUNCTION)
                bc_malformed(s, "a constant holds what is not constant");
        if (info->op == BC_CONSTANT_GEP &&
            (info->type->kind != BC_TYPE_POINTER ||
             bc_info(module, operands[0])->type->kind != BC_TYPE_POINTER))
            bc_malformed(s, "a constant does not match its type");
    }
}

// Metadata

static void read_named_node(BcReader *r, BcBlock *block) {
    BcStream *s = &r->stream;
    Atom name = bc_text_fields(s);
    if (!bc_next_record(s, block) || s->code != METADATA_NAMED_NODE)
        bc_malformed(s, "a name has no metadata");
    Words nodes = {0};
    while (bc_fields_left(s) > 0)
        vec_push(r->module->arena, &nodes, bc_field_below(s, r->module->nodes.count - 1) + 1);
    bc_name_nodes(r->module, atom_text(&s->job->atoms, name), nodes.items, nodes.count);
}

static void read_metadata(BcReader *r) {
    BcStream *s = &r->stream;
    BcModule *module = r->module;
    BcNode first = module->nodes.count;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        if (s->code == METADATA_NAME) {
            read_named_node(r, &block);
        } else if (s->code == METADATA_KIND) {
            uint64_t number = bc_field(s);
            map_put(module->arena, &r->kinds, number, bc_text_fields(s));
        } else if (s->code == METADATA_STRING) {
            bc_new_node(module, BC_NODE_STRING, bc_text_fields(s), NULL, 0);
        } else if (s->code == METADATA_VALUE) {
            bc_type_field(r);
            bc_new_node(module, BC_NODE_VALUE, bc_numbered_value(r, bc_field(s)), NULL, 0);
        } else {
            bool is_tuple = s->code == METADATA_TUPLE || s->code == METADATA_DISTINCT_TUPLE;
            bc_new_node(module, is_tuple ? BC_NODE_TUPLE : BC_NODE_DEBUG, is_tuple ? 0 : s->code,
                        NULL, bc_fields_left(s));
            vec_last(&module->nodes).is_distinct = s->code == METADATA_DISTINCT_TUPLE;
            for (uint32_t at = vec_last(&module->nodes).first_operand; bc_fields_left(s) > 0; at++)
                module->operands.items[at] = (uint32_t)bc_field(s);
        }
    }
    for (const BcNodeInfo *node = module->nodes.items + first;
         node < module->nodes.items + module->nodes.count; node++)
        for (uint32_t i = 0; node->kind == BC_NODE_TUPLE && i < node->operand_count; i++)
            if (module->operands.items[node->first_operand + i] >= module->nodes.count)
                bc_malformed(s, "metadata is not defined");
}

// Symbols

static BcSymbol *add_symbol(BcReader *r, const BcType *type, uint32_t space) {
    BcSymbol *symbol = bc_new_symbol(r->module, 0, type, space);
    vec_push(r->module->arena, &r->numbered, symbol->value);
    return symbol;
}

// Its `initialiser` is a number plus one until the constants have been read.
static void read_variable(BcReader *r) {
    enum { UNNAMED_ADDRESS_FIELD = 3 }; // of those after the alignment
    BcStream *s = &r->stream;
    const BcType *type = bc_type_field(r);
    uint32_t traits = bc_field_below(s, UINT32_MAX);
    bool is_explicit = traits & VARIABLE_EXPLICIT_TYPE;
    if ((!is_explicit && type->kind != BC_TYPE_POINTER) ||
        (is_explicit ? type : type->element)->kind == BC_TYPE_FUNCTION)
        bc_malformed(s, "a variable's type is wrong");
    BcSymbol *symbol =
        is_explicit ? add_symbol(r, type, traits >> 2) : add_symbol(r, type->element, type->count);
    symbol->is_constant = traits & 1;
    symbol->initialiser = bc_field_below(s, UINT32_MAX);
    symbol->linkage = (uint8_t)bc_field(s);
    symbol->alignment = 1U << bc_field_below(s, MAX_ALIGNMENT_CODE) >> 1;
    symbol->has_unnamed_address = bc_fields_left(s) > UNNAMED_ADDRESS_FIELD &&
                                  s->fields.items[s->next_field + UNNAMED_ADDRESS_FIELD];
}

static void read_declaration(BcReader *r, Words *defined) {
    BcStream *s = &r->stream;
    const BcType *type = bc_type_field(r);
    type = type->kind == BC_TYPE_POINTER ? type->element : type;
    if (type->kind != BC_TYPE_FUNCTION)
        bc_malformed(s, "a function's type is wrong");
    BcSymbol *symbol = add_symbol(r, type, BC_SPACE_DEFAULT);
    bc_field(s); // the calling convention
    if (bc_field(s) == 0)
        vec_push(r->module->arena, defined, symbol->value);
    symbol->linkage = (uint8_t)bc_field(s);
    symbol->attributes = bc_field_below(s, r->module->attribute_sets.count + UINT64_C(1));
}

static void read_names(BcReader *r) {
    BcStream *s = &r->stream;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        BcValue value = bc_numbered_value(r, bc_field(s));
        if (!bc_is_symbol(bc_info(r->module, value)->op))
            bc_malformed(s, "a name is not a global's");
        Atom name = bc_symbol(r->module, value)->name = bc_text_fields(s);
        bc_info(r->module, value)->detail =
            strncmp(atom_text(&s->job->atoms, name), "dx.op.", strlen("dx.op.")) == 0;
    }
}

static void read_module(BcReader *r) {
    BcStream *s = &r->stream;
    Groups groups = {0};
    Words defined = {0};
    uint32_t body_count = 0;
    BcBlock block = bc_enter_block(s);
    for (BcEntry entry; (entry = bc_next_entry(s, &block)) != BC_ENTRY_END;) {
        if (entry == BC_ENTRY_RECORD) {
            if (s->code == MODULE_VERSION && bc_field(s) != 1)
                bc_malformed(s, "its version is not LLVM 3.7's");
            else if (s->code == MODULE_TRIPLE || s->code == MODULE_LAYOUT)
                *(s->code == MODULE_TRIPLE ? &r->module->triple : &r->module->layout) =
                    bc_text_fields(s);
            else if (s->code == MODULE_VARIABLE)
                read_variable(r);
            else if (s->code == MODULE_FUNCTION)
                read_declaration(r, &defined);
        } else if (s->code == BLOCK_ATTRIBUTE_GROUPS) {
            read_attribute_groups(r, &groups);
        } else if (s->code == BLOCK_ATTRIBUTE_SETS) {
            read_attribute_sets(r, &groups);
        } else if (s->code == BLOCK_FUNCTION && body_count < defined.count) {
            bc_read_function(r, bc_symbol(r->module, defined.items[body_count++]));
        } else {
            static void (*const readers[BLOCK_COUNT])(BcReader *) = {
                [BLOCK_TYPES] = read_types,
                [BLOCK_CONSTANTS] = bc_read_constants,
                [BLOCK_METADATA] = read_metadata,
                [BLOCK_NAMES] = read_names};
            if (s->code < BLOCK_COUNT && readers[s->code])
                readers[s->code](r);
            else
                bc_skip_block(s);
        }
    }
    if (body_count < defined.count)
        bc_malformed(s, "a function has no body");
}

BcModule *bc_read(Job *job, Str bitcode) {
    BcReader reader = {.module = bc_new_module(job, false)};
    BcBlock outside = bc_open_stream(&reader.stream, job, bitcode);
    if (bc_next_entry(&reader.stream, &outside) != BC_ENTRY_BLOCK ||
        reader.stream.code != BLOCK_MODULE)
        bc_malformed(&reader.stream, "it does not start with a module");
    read_module(&reader);
    BcModule *module = reader.module;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->initialiser)
            module->symbols.items[i]->initialiser =
                bc_numbered_value(&reader, module->symbols.items[i]->initialiser - 1);
    if (strstr(atom_text(&job->atoms, module->layout), "-i16:16-"))
        bc_use_native_16_bit(module);
    return module;
}
