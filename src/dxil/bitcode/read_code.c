// Reads a function's body from bitcode.
//
// An operand may be defined later than its use. Such a one gets a stand-in of the right type, which
// is replaced when the body ends.
#include "dxil/bitcode/reader.h"

typedef struct Body {
    BcReader *reader;
    BcStream *stream;
    BcModule *module;
    BcSymbol *function;
    BcValue first_label;
    uint32_t block_count, blocks_begun;
    Words operands, instructions;
} Body;

static const BcType *type_of(const Body *body, BcValue value) {
    return bc_info(body->module, value)->type;
}

static const BcType *expect_kind(Body *body, const BcType *type, BcTypeKind kind) {
    if (type->kind != kind)
        bc_malformed(body->stream, "an operand has the wrong type");
    return type;
}

// If `type` is null and the value is not yet defined, the record gives its type.
static const BcType *add_numbered(Body *body, uint32_t number, const BcType *type) {
    BcValue value;
    if (number < body->reader->numbered.count) {
        value = body->reader->numbered.items[number];
    } else {
        value = bc_new_value(body->module, BC_NOTHING, type ? type : bc_type_field(body->reader),
                             NULL, 0);
        bc_info(body->module, value)->imm = number;
    }
    if (type && type_of(body, value) != type)
        bc_malformed(body->stream, "an operand has the wrong type");
    vec_push(body->module->arena, &body->operands, value);
    return type_of(body, value);
}

static const BcType *add_operand(Body *body, const BcType *type) {
    return add_numbered(body, body->reader->numbered.count - (uint32_t)bc_field(body->stream),
                        type);
}

static void add_label(Body *body) {
    BcValue label = body->first_label + bc_field_below(body->stream, body->block_count);
    vec_push(body->module->arena, &body->operands, label);
}

static uint16_t alignment_field(Body *body) {
    enum { ALIGNMENT_MASK = 0xF };
    return (uint16_t)(1U << (bc_field(body->stream) & ALIGNMENT_MASK) >> 1);
}

static const BcType *part_type(Body *body, const BcType *type, uint64_t index) {
    if (!bc_is_composite(type) || (type->kind == BC_TYPE_STRUCT && index >= type->count))
        bc_malformed(body->stream, "an index does not suit its type");
    return type->kind == BC_TYPE_STRUCT ? type->members[index] : type->element;
}

static const BcType *bool_type(Body *body, const BcType *shape) {
    const BcType *type = bc_simple_type(body->module, BC_TYPE_INTEGER, 1);
    return shape && shape->kind == BC_TYPE_VECTOR ? bc_vector_type(body->module, type, shape->count)
                                                  : type;
}

// Each reader fills in the op, the type and the details. Some return false for another's record.

static bool read_computation(Body *body, BcValueInfo *info) {
    BcStream *stream = body->stream;
    const BcType *type = info->type = add_operand(body, NULL);
    switch (stream->code) {
    case CODE_BINARY:
    case CODE_COMPARE:
        add_operand(body, type);
        info->op = stream->code == CODE_BINARY ? BC_BINARY : BC_COMPARE;
        info->detail = (uint16_t)bc_field_below(
            stream, stream->code == CODE_BINARY ? BC_BINARY_COUNT : BC_SLE + 1);
        info->flags = bc_fields_left(stream) > 0 ? bc_field(stream) & BC_FLAG_FAST : 0;
        info->type = stream->code == CODE_BINARY ? type : bool_type(body, type);
        return true;
    case CODE_CAST:
        info->op = BC_CAST;
        info->type = bc_type_field(body->reader);
        info->detail = (uint16_t)bc_field_below(stream, BC_CAST_COUNT);
        return true;
    case CODE_SELECT: {
        info->op = BC_SELECT;
        add_operand(body, type);
        add_operand(body, NULL);
        // The record has the condition last.
        BcValue *operands = body->operands.items, condition = operands[2];
        operands[2] = operands[1];
        operands[1] = operands[0];
        operands[0] = condition;
        return true;
    }
    case CODE_EXTRACT_VALUE:
    case CODE_INSERT_VALUE:
        info->op = stream->code == CODE_EXTRACT_VALUE ? BC_EXTRACT_VALUE : BC_INSERT_VALUE;
        if (info->op == BC_INSERT_VALUE)
            add_operand(body, NULL);
        info->imm = bc_field_below(stream, UINT32_MAX);
        info->type = info->op == BC_EXTRACT_VALUE ? part_type(body, type, info->imm) : type;
        return bc_fields_left(stream) == 0;
    case CODE_EXTRACT_ELEMENT:
    case CODE_INSERT_ELEMENT:
    case CODE_SHUFFLE:
        info->op = stream->code == CODE_SHUFFLE          ? BC_SHUFFLE
                   : stream->code == CODE_INSERT_ELEMENT ? BC_INSERT_ELEMENT
                                                         : BC_EXTRACT_ELEMENT;
        expect_kind(body, type, BC_TYPE_VECTOR);
        if (info->op != BC_EXTRACT_ELEMENT)
            add_operand(body, info->op == BC_SHUFFLE ? type : type->element);
        uint32_t lanes = add_operand(body, NULL)->count;
        if (info->op == BC_SHUFFLE)
            info->type = bc_vector_type(body->module, type->element, lanes);
        else if (info->op == BC_EXTRACT_ELEMENT)
            info->type = type->element;
        return true;
    default:
        return false;
    }
}

static void read_gep(Body *body, BcValueInfo *info) {
    info->op = BC_GEP;
    info->flags = bc_field(body->stream) ? BC_FLAG_IN_BOUNDS : 0;
    bc_type_field(body->reader);
    const BcType *pointer = expect_kind(body, add_operand(body, NULL), BC_TYPE_POINTER),
                 *type = pointer->element;
    while (bc_fields_left(body->stream) > 0) {
        uint64_t index;
        add_operand(body, NULL);
        bc_constant_bits(body->module, vec_last(&body->operands), &index);
        type = body->operands.count > 2 ? part_type(body, type, index) : type;
    }
    info->type = bc_pointer_type(body->module, type, pointer->count);
}

static void read_access(Body *body, BcValueInfo *info) {
    BcStream *stream = body->stream;
    const BcType *pointee = expect_kind(body, add_operand(body, NULL), BC_TYPE_POINTER)->element;
    if (stream->code == CODE_LOAD) {
        info->op = BC_LOAD;
        info->type = bc_fields_left(stream) > 2 ? bc_type_field(body->reader) : pointee;
    } else if (stream->code == CODE_ATOMIC) {
        info->op = BC_ATOMIC;
        info->type = add_operand(body, pointee);
    } else if (add_operand(body, NULL) != pointee) {
        bc_malformed(stream, "an operand has the wrong type");
    } else if (stream->code == CODE_STORE) {
        info->op = BC_STORE;
    } else {
        info->op = BC_COMPARE_EXCHANGE;
        info->type = bc_struct_type(
            body->module, STR(""),
            (const BcType *[]){add_operand(body, pointee), bool_type(body, NULL)}, 2);
    }
    if (info->op != BC_COMPARE_EXCHANGE)
        info->detail = info->op == BC_ATOMIC ? (uint16_t)bc_field_below(stream, BC_ATOMIC_COUNT)
                                             : alignment_field(body);
    info->flags = bc_field(stream) ? BC_FLAG_VOLATILE : 0;
}

static void read_call(Body *body, BcValueInfo *info) {
    info->op = BC_CALL;
    info->imm = bc_field_below(body->stream, body->module->attribute_sets.count + UINT64_C(1));
    if (bc_field(body->stream) & CALL_EXPLICIT_TYPE)
        bc_type_field(body->reader);
    const BcType *type = add_operand(body, NULL)->element;
    if (bc_info(body->module, body->operands.items[0])->op != BC_FUNCTION)
        bc_malformed(body->stream, "a call is not to a function");
    info->type = type->element;
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->members[i]->kind != BC_TYPE_METADATA) {
            add_operand(body, type->members[i]);
            continue;
        }
        // Debug intrinsics take metadata, which is numbered apart and is not kept.
        bc_field(body->stream);
        vec_push(body->module->arena, &body->operands, bc_undef(body->module, type->members[i]));
    }
}

static bool read_control(Body *body, BcValueInfo *info) {
    BcStream *stream = body->stream;
    const BcType *type;
    switch (stream->code) {
    case CODE_BRANCH:
        info->op = BC_BRANCH;
        add_label(body);
        if (bc_fields_left(stream) > 0) {
            add_label(body);
            add_operand(body, bool_type(body, NULL));
        }
        return true;
    case CODE_SWITCH:
        info->op = BC_SWITCH;
        type = add_operand(body, bc_type_field(body->reader));
        for (add_label(body); bc_fields_left(stream) > 0; add_label(body))
            add_numbered(body, (uint32_t)bc_field(stream), type);
        return true;
    case CODE_PHI:
        info->op = BC_PHI;
        for (info->type = bc_type_field(body->reader); bc_fields_left(stream) > 0;
             add_label(body)) {
            uint64_t field = bc_field(stream);
            uint32_t distance = (uint32_t)(field >> 1);
            add_numbered(body,
                         field & 1 ? body->reader->numbered.count + distance
                                   : body->reader->numbered.count - distance,
                         info->type);
        }
        return true;
    case CODE_RETURN:
    case CODE_UNREACHABLE:
        info->op = stream->code == CODE_RETURN ? BC_RETURN : BC_UNREACHABLE;
        if (bc_fields_left(stream) > 0)
            add_operand(body, NULL);
        return true;
    default:
        return false;
    }
}

static BcValueInfo read_record(Body *body) {
    BcStream *stream = body->stream;
    BcValueInfo info = {.type = type_of(body, 0)};
    if (stream->code == CODE_CALL) {
        read_call(body, &info);
    } else if (stream->code == CODE_GEP) {
        read_gep(body, &info);
    } else if (stream->code == CODE_ALLOCA) {
        info.op = BC_ALLOCA;
        info.type = bc_pointer_type(body->module, bc_type_field(body->reader), BC_SPACE_DEFAULT);
        const BcType *count_type = bc_type_field(body->reader);
        add_numbered(body, (uint32_t)bc_field(stream), count_type);
        info.detail = alignment_field(body);
    } else if (stream->code == CODE_LOAD || stream->code == CODE_STORE ||
               stream->code == CODE_ATOMIC || stream->code == CODE_COMPARE_EXCHANGE) {
        read_access(body, &info);
    } else if (!read_control(body, &info) && !read_computation(body, &info)) {
        bc_malformed(stream, "an instruction is not one of DXIL's");
    }
    return info;
}

static void read_instruction(Body *body) {
    BcModule *module = body->module;
    Words *code = &body->function->code;
    if (code->count == 0 || bc_is_terminator(bc_info(module, vec_last(code))->op)) {
        if (body->blocks_begun == body->block_count)
            bc_malformed(body->stream, "a function has too many blocks");
        vec_push(module->arena, code, body->first_label + body->blocks_begun++);
    }
    body->operands.count = 0;
    BcValueInfo info = read_record(body);
    BcValue value =
        bc_new_value(module, info.op, info.type, body->operands.items, body->operands.count);
    info.operand_count = body->operands.count;
    info.first_operand = bc_info(module, value)->first_operand;
    *bc_info(module, value) = info;
    vec_push(module->arena, code, value);
    vec_push(module->arena, &body->instructions, value);
    if (info.type->kind != BC_TYPE_VOID)
        vec_push(module->arena, &body->reader->numbered, value);
}

static void read_attachments(Body *body) {
    BcStream *stream = body->stream;
    Atom precise = atom_intern(&stream->job->atoms, STR("dx.precise"));
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        if (bc_fields_left(stream) % 2 == 0)
            continue; // the function's own
        uint32_t position = bc_field_below(stream, body->instructions.count);
        while (bc_fields_left(stream) > 0) {
            BcAttachment attachment = {body->instructions.items[position],
                                       map_get(&body->reader->kinds, bc_field(stream)), 0};
            attachment.node = bc_field_below(stream, body->module->nodes.count - 1) + 1;
            vec_push(body->module->arena, &body->function->attachments, attachment);
            if (attachment.kind == precise)
                bc_info(body->module, attachment.instruction)->flags |= BC_FLAG_PRECISE;
        }
    }
}

static void read_local_names(Body *body) {
    BcStream *stream = body->stream;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        BcValue value = stream->code == NAME_LABEL
                            ? body->first_label + bc_field_below(stream, body->block_count)
                            : bc_numbered_value(body->reader, bc_field(stream));
        map_put(body->module->arena, &body->module->local_names, value, bc_text_fields(stream));
    }
}

static void replace_stand_ins(Body *body) {
    for (uint32_t i = 0; i < body->instructions.count; i++) {
        const BcValueInfo *info = bc_info(body->module, body->instructions.items[i]);
        BcValue *operands = bc_operands(body->module, info);
        for (uint32_t j = 0; j < info->operand_count; j++) {
            const BcValueInfo *stand_in = bc_info(body->module, operands[j]);
            if (stand_in->op != BC_NOTHING)
                continue;
            operands[j] = bc_numbered_value(body->reader, stand_in->imm);
            if (type_of(body, operands[j]) != stand_in->type)
                bc_malformed(body->stream, "an operand has the wrong type");
        }
    }
}

// Arguments, of these types, or labels.
static BcValue add_values(Body *body, BcOp op, const BcType *const *types, uint32_t count) {
    BcValue first = body->module->values.count;
    bc_spend(body->stream, count);
    for (uint32_t i = 0; i < count; i++) {
        BcValue value = bc_new_value(
            body->module, op, types ? types[i] : bc_simple_type(body->module, BC_TYPE_LABEL, 0),
            NULL, 0);
        if (op == BC_ARGUMENT)
            vec_push(body->module->arena, &body->reader->numbered, value);
    }
    return first;
}

void bc_read_function(BcReader *reader, BcSymbol *function) {
    Body *body = &(Body){.reader = reader,
                         .stream = &reader->stream,
                         .module = reader->module,
                         .function = function};
    BcStream *stream = body->stream;
    uint32_t global_count = reader->numbered.count;
    const BcType *type = type_of(body, function->value)->element;
    function->first_argument = add_values(body, BC_ARGUMENT, type->members, type->count);
    BcBlock block = bc_enter_block(stream);
    for (BcEntry entry; (entry = bc_next_entry(stream, &block)) != BC_ENTRY_END;) {
        if (entry == BC_ENTRY_RECORD && stream->code == CODE_BLOCK_COUNT &&
            body->block_count == 0) {
            body->block_count = bc_field_below(stream, stream->bytes.length);
            body->first_label = add_values(body, BC_LABEL, NULL, body->block_count);
        } else if (entry == BC_ENTRY_RECORD) {
            if (stream->code != CODE_LOCATION && stream->code != CODE_LOCATION_AGAIN)
                read_instruction(body);
        } else if (stream->code == BLOCK_CONSTANTS) {
            bc_read_constants(reader);
        } else if (stream->code == BLOCK_ATTACHMENTS) {
            read_attachments(body);
        } else if (stream->code == BLOCK_NAMES) {
            read_local_names(body);
        } else {
            bc_skip_block(stream);
        }
    }
    if (function->code.count == 0 || body->blocks_begun != body->block_count ||
        !bc_is_terminator(bc_info(body->module, vec_last(&function->code))->op))
        bc_malformed(stream, "a function's last block does not end");
    replace_stand_ins(body);
    reader->numbered.count = global_count;
}
