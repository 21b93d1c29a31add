// Reads a function's body from bitcode.
//
// An operand may be defined later than its use. Such a one gets a stand-in of the right type, which
// is replaced when the body ends.
#include "dxil/bitcode/stream.h"

typedef struct Body {
    BcReader *r;
    BcStream *s;
    BcModule *module;
    BcSymbol *function;
    BcValue first_label;
    uint32_t block_count, blocks_begun;
    Words operands, instructions;
} Body;

static const BcType *type_of(const Body *b, BcValue value) {
    return bc_info(b->module, value)->type;
}

static const BcType *expect_kind(Body *b, const BcType *type, BcTypeKind kind) {
    if (type->kind != kind)
        bc_malformed(b->s, "an operand has the wrong type");
    return type;
}

// If `type` is null and the value is not yet defined, the record gives its type.
static const BcType *add_numbered(Body *b, uint32_t number, const BcType *type) {
    BcValue value;
    if (number < b->r->numbered.count) {
        value = b->r->numbered.items[number];
    } else {
        value = bc_new_value(b->module, BC_NOTHING, type ? type : bc_type_field(b->r), NULL, 0);
        bc_info(b->module, value)->imm = number;
    }
    if (type && type_of(b, value) != type)
        bc_malformed(b->s, "an operand has the wrong type");
    vec_push(b->module->arena, &b->operands, value);
    return type_of(b, value);
}

static const BcType *add_operand(Body *b, const BcType *type) {
    return add_numbered(b, b->r->numbered.count - (uint32_t)bc_field(b->s), type);
}

static void add_label(Body *b) {
    BcValue label = b->first_label + bc_field_below(b->s, b->block_count);
    vec_push(b->module->arena, &b->operands, label);
}

static uint16_t alignment_field(Body *b) {
    enum { ALIGNMENT_MASK = 0xF };
    return (uint16_t)(1U << (bc_field(b->s) & ALIGNMENT_MASK) >> 1);
}

static const BcType *part_type(Body *b, const BcType *type, uint64_t index) {
    if (type->kind < BC_TYPE_VECTOR || type->kind > BC_TYPE_STRUCT ||
        (type->kind == BC_TYPE_STRUCT && index >= type->count))
        bc_malformed(b->s, "an index does not suit its type");
    return type->kind == BC_TYPE_STRUCT ? type->members[index] : type->element;
}

static const BcType *bool_type(Body *b, const BcType *shape) {
    const BcType *type = bc_simple_type(b->module, BC_TYPE_INTEGER, 1);
    return shape && shape->kind == BC_TYPE_VECTOR ? bc_vector_type(b->module, type, shape->count)
                                                  : type;
}

// Each reader fills in the op, the type and the details. Some return false for another's record.

static bool read_computation(Body *b, BcValueInfo *info) {
    BcStream *s = b->s;
    const BcType *type = info->type = add_operand(b, NULL);
    switch (s->code) {
    case CODE_BINARY:
    case CODE_COMPARE:
        add_operand(b, type);
        info->op = s->code == CODE_BINARY ? BC_BINARY : BC_COMPARE;
        info->detail =
            (uint16_t)bc_field_below(s, s->code == CODE_BINARY ? BC_BINARY_COUNT : BC_SLE + 1);
        info->flags = bc_fields_left(s) > 0 ? bc_field(s) & BC_FLAG_FAST : 0;
        info->type = s->code == CODE_BINARY ? type : bool_type(b, type);
        return true;
    case CODE_CAST:
        info->op = BC_CAST;
        info->type = bc_type_field(b->r);
        info->detail = (uint16_t)bc_field_below(s, BC_CAST_COUNT);
        return true;
    case CODE_SELECT:
        info->op = BC_SELECT;
        add_operand(b, type);
        add_operand(b, NULL);
        memcpy(b->operands.items,
               (const BcValue[]){b->operands.items[2], b->operands.items[0], b->operands.items[1]},
               3 * sizeof(BcValue));
        return true;
    case CODE_EXTRACT_VALUE:
    case CODE_INSERT_VALUE:
        info->op = s->code == CODE_EXTRACT_VALUE ? BC_EXTRACT_VALUE : BC_INSERT_VALUE;
        if (info->op == BC_INSERT_VALUE)
            add_operand(b, NULL);
        info->imm = bc_field_below(s, UINT32_MAX);
        info->type = info->op == BC_EXTRACT_VALUE ? part_type(b, type, info->imm) : type;
        return bc_fields_left(s) == 0;
    case CODE_EXTRACT_ELEMENT:
    case CODE_INSERT_ELEMENT:
    case CODE_SHUFFLE:
        info->op = (uint8_t)(BC_EXTRACT_ELEMENT + s->code - CODE_EXTRACT_ELEMENT);
        expect_kind(b, type, BC_TYPE_VECTOR);
        if (info->op != BC_EXTRACT_ELEMENT)
            add_operand(b, info->op == BC_SHUFFLE ? type : type->element);
        uint32_t lanes = add_operand(b, NULL)->count;
        info->type = info->op == BC_SHUFFLE ? bc_vector_type(b->module, type->element, lanes)
                     : info->op == BC_INSERT_ELEMENT ? type
                                                     : type->element;
        return true;
    default:
        return false;
    }
}

static void read_gep(Body *b, BcValueInfo *info) {
    info->op = BC_GEP;
    info->flags = bc_field(b->s) ? BC_FLAG_IN_BOUNDS : 0;
    bc_type_field(b->r);
    const BcType *pointer = expect_kind(b, add_operand(b, NULL), BC_TYPE_POINTER),
                 *type = pointer->element;
    while (bc_fields_left(b->s) > 0) {
        uint64_t index;
        add_operand(b, NULL);
        bc_constant_bits(b->module, vec_last(&b->operands), &index);
        type = b->operands.count > 2 ? part_type(b, type, index) : type;
    }
    info->type = bc_pointer_type(b->module, type, pointer->count);
}

static void read_access(Body *b, BcValueInfo *info) {
    BcStream *s = b->s;
    const BcType *pointee = expect_kind(b, add_operand(b, NULL), BC_TYPE_POINTER)->element;
    if (s->code == CODE_LOAD) {
        info->op = BC_LOAD;
        info->type = bc_fields_left(s) > 2 ? bc_type_field(b->r) : pointee;
    } else if (s->code == CODE_ATOMIC) {
        info->op = BC_ATOMIC;
        info->type = add_operand(b, pointee);
    } else if (add_operand(b, NULL) != pointee) {
        bc_malformed(s, "an operand has the wrong type");
    } else if (s->code == CODE_STORE) {
        info->op = BC_STORE;
    } else {
        info->op = BC_COMPARE_EXCHANGE;
        info->type = bc_struct_type(
            b->module, STR(""), (const BcType *[]){add_operand(b, pointee), bool_type(b, NULL)}, 2);
    }
    if (info->op != BC_COMPARE_EXCHANGE)
        info->detail = info->op == BC_ATOMIC ? (uint16_t)bc_field_below(s, BC_ATOMIC_COUNT)
                                             : alignment_field(b);
    info->flags = bc_field(s) ? BC_FLAG_VOLATILE : 0;
}

static void read_call(Body *b, BcValueInfo *info) {
    info->op = BC_CALL;
    info->imm = bc_field_below(b->s, b->module->attribute_sets.count + UINT64_C(1));
    if (bc_field(b->s) & CALL_EXPLICIT_TYPE)
        bc_type_field(b->r);
    const BcType *type = add_operand(b, NULL)->element;
    if (bc_info(b->module, b->operands.items[0])->op != BC_FUNCTION)
        bc_malformed(b->s, "a call is not to a function");
    info->type = type->element;
    for (uint32_t i = 0; i < type->count; i++) {
        // Debug intrinsics take metadata, which is numbered apart and is not kept.
        if (type->members[i]->kind == BC_TYPE_METADATA && (bc_field(b->s), true))
            vec_push(b->module->arena, &b->operands, bc_undef(b->module, type->members[i]));
        else
            add_operand(b, type->members[i]);
    }
}

static bool read_control(Body *b, BcValueInfo *info) {
    BcStream *s = b->s;
    const BcType *type;
    switch (s->code) {
    case CODE_BRANCH:
        info->op = BC_BRANCH;
        add_label(b);
        if (bc_fields_left(s) > 0) {
            add_label(b);
            add_operand(b, bool_type(b, NULL));
        }
        return true;
    case CODE_SWITCH:
        info->op = BC_SWITCH;
        type = add_operand(b, bc_type_field(b->r));
        for (add_label(b); bc_fields_left(s) > 0; add_label(b))
            add_numbered(b, (uint32_t)bc_field(s), type);
        return true;
    case CODE_PHI:
        info->op = BC_PHI;
        for (info->type = bc_type_field(b->r); bc_fields_left(s) > 0; add_label(b)) {
            uint64_t field = bc_field(s);
            uint32_t distance = (uint32_t)(field >> 1);
            add_numbered(
                b, field & 1 ? b->r->numbered.count + distance : b->r->numbered.count - distance,
                info->type);
        }
        return true;
    case CODE_RETURN:
    case CODE_UNREACHABLE:
        info->op = s->code == CODE_RETURN ? BC_RETURN : BC_UNREACHABLE;
        if (bc_fields_left(s) > 0)
            add_operand(b, NULL);
        return true;
    default:
        return false;
    }
}

static BcValueInfo read_record(Body *b) {
    BcStream *s = b->s;
    BcValueInfo info = {.type = type_of(b, 0)};
    if (s->code == CODE_CALL) {
        read_call(b, &info);
    } else if (s->code == CODE_GEP) {
        read_gep(b, &info);
    } else if (s->code == CODE_ALLOCA) {
        info.op = BC_ALLOCA;
        info.type = bc_pointer_type(b->module, bc_type_field(b->r), BC_SPACE_DEFAULT);
        const BcType *count_type = bc_type_field(b->r);
        add_numbered(b, (uint32_t)bc_field(s), count_type);
        info.detail = alignment_field(b);
    } else if (s->code == CODE_LOAD || s->code == CODE_STORE || s->code == CODE_ATOMIC ||
               s->code == CODE_COMPARE_EXCHANGE) {
        read_access(b, &info);
    } else if (!read_control(b, &info) && !read_computation(b, &info)) {
        bc_malformed(s, "an instruction is not one of DXIL's");
    }
    return info;
}

static void read_instruction(Body *b) {
    BcModule *module = b->module;
    Words *code = &b->function->code;
    if (code->count == 0 || bc_is_terminator(bc_info(module, vec_last(code))->op)) {
        if (b->blocks_begun == b->block_count)
            bc_malformed(b->s, "a function has too many blocks");
        vec_push(module->arena, code, b->first_label + b->blocks_begun++);
    }
    b->operands.count = 0;
    BcValueInfo info = read_record(b);
    BcValue value = bc_new_value(module, info.op, info.type, b->operands.items, b->operands.count);
    info.operand_count = b->operands.count;
    info.first_operand = bc_info(module, value)->first_operand;
    *bc_info(module, value) = info;
    vec_push(module->arena, code, value);
    vec_push(module->arena, &b->instructions, value);
    if (info.type->kind != BC_TYPE_VOID)
        vec_push(module->arena, &b->r->numbered, value);
}

static void read_attachments(Body *b) {
    BcStream *s = b->s;
    Atom precise = atom_intern(&s->job->atoms, STR("dx.precise"));
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        if (bc_fields_left(s) % 2 == 0)
            continue; // the function's own
        uint32_t position = bc_field_below(s, b->instructions.count);
        while (bc_fields_left(s) > 0) {
            BcAttachment attachment = {b->instructions.items[position],
                                       map_get(&b->r->kinds, bc_field(s)), 0};
            attachment.node = bc_field_below(s, b->module->nodes.count - 1) + 1;
            vec_push(b->module->arena, &b->function->attachments, attachment);
            if (attachment.kind == precise)
                bc_info(b->module, attachment.instruction)->flags |= BC_FLAG_PRECISE;
        }
    }
}

static void read_local_names(Body *b) {
    BcStream *s = b->s;
    for (BcBlock block = bc_enter_block(s); bc_next_record(s, &block);) {
        BcValue value = s->code == NAME_LABEL ? b->first_label + bc_field_below(s, b->block_count)
                                              : bc_numbered_value(b->r, bc_field(s));
        map_put(b->module->arena, &b->module->local_names, value, bc_text_fields(s));
    }
}

static void replace_stand_ins(Body *b) {
    for (uint32_t i = 0; i < b->instructions.count; i++) {
        const BcValueInfo *info = bc_info(b->module, b->instructions.items[i]);
        BcValue *operands = bc_operands(b->module, info);
        for (uint32_t j = 0; j < info->operand_count; j++) {
            const BcValueInfo *stand_in = bc_info(b->module, operands[j]);
            if (stand_in->op == BC_NOTHING &&
                type_of(b, operands[j] = bc_numbered_value(b->r, stand_in->imm)) != stand_in->type)
                bc_malformed(b->s, "an operand has the wrong type");
        }
    }
}

// Each block ends with a terminator of at least a byte, and each argument was a field.
static BcValue add_values(Body *b, BcOp op, const BcType *const *types, uint32_t count) {
    BcValue first = b->module->values.count;
    if (count > b->s->field_budget)
        bc_malformed(b->s, "it has more values than its size allows");
    b->s->field_budget -= count;
    for (uint32_t i = 0; i < count; i++) {
        BcValue value = bc_new_value(
            b->module, op, types ? types[i] : bc_simple_type(b->module, BC_TYPE_LABEL, 0), NULL, 0);
        if (op == BC_ARGUMENT)
            vec_push(b->module->arena, &b->r->numbered, value);
    }
    return first;
}

void bc_read_function(BcReader *reader, BcSymbol *function) {
    Body body = {.r = reader, .s = &reader->stream, .module = reader->module, .function = function},
         *b = &body;
    BcStream *s = b->s;
    uint32_t global_count = reader->numbered.count;
    const BcType *type = type_of(b, function->value)->element;
    function->first_argument = add_values(b, BC_ARGUMENT, type->members, type->count);
    BcBlock block = bc_enter_block(s);
    for (BcEntry entry; (entry = bc_next_entry(s, &block)) != BC_ENTRY_END;) {
        if (entry == BC_ENTRY_RECORD && s->code == CODE_BLOCK_COUNT && b->block_count == 0) {
            b->block_count = bc_field_below(s, s->bytes.length);
            b->first_label = add_values(b, BC_LABEL, NULL, b->block_count);
        } else if (entry == BC_ENTRY_RECORD) {
            if (s->code != CODE_LOCATION && s->code != CODE_LOCATION_AGAIN)
                read_instruction(b);
        } else if (s->code == BLOCK_CONSTANTS) {
            bc_read_constants(reader);
        } else if (s->code == BLOCK_ATTACHMENTS) {
            read_attachments(b);
        } else if (s->code == BLOCK_NAMES) {
            read_local_names(b);
        } else {
            bc_skip_block(s);
        }
    }
    if (function->code.count == 0 || b->blocks_begun != b->block_count ||
        !bc_is_terminator(bc_info(b->module, vec_last(&function->code))->op))
        bc_malformed(s, "a function's last block does not end");
    replace_stand_ins(b);
    reader->numbered.count = global_count;
}
