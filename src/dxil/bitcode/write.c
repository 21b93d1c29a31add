// Writes a module as bitcode, in one pass over the code after one that numbers what is used.
//
// Every constant goes in the module's own block, so a function's body is its instructions alone.
// A value's `mark` is an Ordinal among the values that are written. A label's is its block's
// number.
#include "dxil/bitcode/codes.h"
#include "dxil/bitcode/module.h"

enum { ABBREVIATION_WIDTH = 3, ABBREVIATION_TEXT = ABBREVIATION_FIRST, FIELD_WIDTH = 6 };
enum { MAX_NUMBER_SIZE = 11 }; // in bytes, when its chunks have 4 bits or more

// The place of the next bit. A loop keeps a copy, which stores to the output cannot alias.
typedef struct Cursor {
    char *at;         // the first byte that is not full
    uint64_t pending; // its bits
    uint32_t pending_count;
} Cursor;

typedef struct Writer {
    BcModule *module;
    Arena *scratch;
    Text *out;
    size_t start;     // of the bitcode in that
    uint64_t pending; // bits that do not yet fill a byte
    uint32_t pending_count;
    VEC(uint64_t) fields; // of the record being gathered
    Words constants;      // those that are used
    Words kinds;          // the Atoms of attachments' kinds
    uint32_t global_count, next_number;
} Writer;

// The bitstream

static void put_word(char *at, uint32_t word) {
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24)};
    memcpy(at, bytes, sizeof bytes);
}

static uint32_t word_at(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// Makes room for `size` bytes, and for what after_bits writes beyond them.
static inline Cursor open_cursor(Writer *w, size_t size) {
    Text *out = w->out;
    if (out->capacity - out->length <= size + sizeof w->pending)
        text_reserve(out, size + sizeof w->pending);
    return (Cursor){out->data + out->length, w->pending, w->pending_count};
}

static inline void close_cursor(Writer *w, Cursor cursor) {
    w->out->length = (size_t)(cursor.at - w->out->data);
    w->pending = cursor.pending;
    w->pending_count = cursor.pending_count;
}

// The last byte is written again until it is full, since no predictor can tell when that will be.
// Bitcode is little-endian, as is every host that umber supports.
static inline Cursor after_bits(Cursor cursor, uint32_t bits, uint32_t width) {
    uint64_t pending = cursor.pending | (uint64_t)bits << cursor.pending_count;
    uint32_t count = cursor.pending_count + width;
    memcpy(cursor.at, &pending, sizeof pending);
    return (Cursor){cursor.at + count / 8, pending >> (count & ~7U), count % 8};
}

// A number is cut into chunks of `width` bits, whose top bit says that another follows. Most need
// at most three, and no predictor can tell how many, so the last three go together.
static inline Cursor after_number(Cursor cursor, uint64_t value, uint32_t width) {
    uint32_t more = UINT32_C(1) << (width - 1);
    for (; value >= (uint64_t)more * more * more; value >>= width - 1)
        cursor = after_bits(cursor, ((uint32_t)value & (more - 1)) | more, width);
    uint32_t low = (uint32_t)value, two = low >= more, three = low >= more * more;
    uint32_t spread = low + (low & (0 - more)) + 2 * (low & (0 - more * more));
    return after_bits(cursor, spread + (two + (three << width)) * more, width * (1 + two + three));
}

static void put_bits(Writer *w, uint32_t bits, uint32_t width) {
    close_cursor(w, after_bits(open_cursor(w, sizeof bits), bits, width));
}

static void put_number(Writer *w, uint64_t value, uint32_t width) {
    close_cursor(w, after_number(open_cursor(w, MAX_NUMBER_SIZE), value, width));
}

static void align_to_word(Writer *w) {
    put_bits(w, 0, (0 - (8 * (uint32_t)(w->out->length - w->start) + w->pending_count)) % 32);
}

// Returns where the block's contents start.
static size_t enter_block(Writer *w, uint32_t block) {
    put_bits(w, ABBREVIATION_ENTER_BLOCK, block == BLOCK_MODULE ? 2 : ABBREVIATION_WIDTH);
    put_number(w, block, 8);
    put_number(w, ABBREVIATION_WIDTH, 4);
    align_to_word(w);
    put_bits(w, 0, 32);
    return w->out->length;
}

static void end_block(Writer *w, size_t start) {
    put_bits(w, ABBREVIATION_END_BLOCK, ABBREVIATION_WIDTH);
    align_to_word(w);
    put_word(w->out->data + start - 4, (uint32_t)((w->out->length - start) / 4));
}

static inline void field(Writer *w, uint64_t value) {
    vec_push(w->scratch, &w->fields, value);
}

static inline void fields(Writer *w, const uint32_t *values, uint32_t count) {
    vec_reserve(w->scratch, &w->fields, count);
    for (uint32_t i = 0; i < count; i++)
        w->fields.items[w->fields.count + (size_t)i] = values[i];
    w->fields.count += count;
}

static void signed_field(Writer *w, int64_t value) {
    field(w, value < 0 ? (0 - (uint64_t)value) << 1 | 1 : (uint64_t)value << 1);
}

static void text_fields(Writer *w, Atom atom) {
    Str text = atom_str(&w->module->job->atoms, atom);
    for (size_t i = 0; i < text.length; i++)
        field(w, (uint8_t)text.data[i]);
}

// The caller adds that many fields with after_field, and closes the cursor.
static inline Cursor open_record(Writer *w, uint32_t code, uint32_t count) {
    Cursor cursor = open_cursor(w, ((size_t)count + 2) * MAX_NUMBER_SIZE);
    cursor = after_bits(cursor, ABBREVIATION_NONE, ABBREVIATION_WIDTH);
    return after_number(after_number(cursor, code, FIELD_WIDTH), count, FIELD_WIDTH);
}

static inline Cursor after_field(Cursor cursor, uint64_t value) {
    return after_number(cursor, value, FIELD_WIDTH);
}

// Of the fields that were gathered.
static void end_record(Writer *w, uint32_t code) {
    const uint64_t *values = w->fields.items;
    uint32_t count = w->fields.count;
    Cursor cursor = open_record(w, code, count);
    for (uint32_t i = 0; i < count; i++)
        cursor = after_field(cursor, values[i]);
    close_cursor(w, cursor);
    w->fields.count = 0;
}

static inline void put_record(Writer *w, uint32_t code, const uint32_t *values, uint32_t count) {
    Cursor cursor = open_record(w, code, count);
    for (uint32_t i = 0; i < count; i++)
        cursor = after_field(cursor, values[i]);
    close_cursor(w, cursor);
}

// Defines ABBREVIATION_TEXT for this block: a code, perhaps a number, and an array of bytes.
static void define_text_record(Writer *w, uint32_t code, bool has_number) {
    enum { LITERAL = 1, FIXED = 1 << 1, VARIABLE = 2 << 1, ARRAY = 3 << 1 };
    put_bits(w, ABBREVIATION_DEFINE, ABBREVIATION_WIDTH);
    put_number(w, has_number ? 4 : 3, 5);
    put_bits(w, LITERAL, 1);
    put_number(w, code, 8);
    if (has_number) {
        put_bits(w, VARIABLE, 4);
        put_number(w, 8, 5);
    }
    put_bits(w, ARRAY, 4);
    put_bits(w, FIXED, 4);
    put_number(w, 8, 5);
}

static void put_text(Writer *w, Atom atom) {
    Str text = atom_str(&w->module->job->atoms, atom);
    Cursor cursor = after_number(open_cursor(w, MAX_NUMBER_SIZE + text.length), text.length, 6);
    size_t at = 0;
    for (; text.length - at >= 4; at += 4)
        cursor = after_bits(cursor, word_at(text.data + at), 32);
    // Up to three bytes are left, and the null after them stands in for any that are not.
    const uint8_t *rest = (const uint8_t *)text.data + at;
    uint32_t left = (uint32_t)(text.length - at);
    uint32_t last =
        rest[0] | (uint32_t)rest[min_u32(1, left)] << 8 | (uint32_t)rest[min_u32(2, left)] << 16;
    cursor = after_bits(cursor, last, 8 * left);
    close_cursor(w, cursor);
}

static void write_text_record(Writer *w, Atom atom) {
    put_bits(w, ABBREVIATION_TEXT, ABBREVIATION_WIDTH);
    put_text(w, atom);
}

// Numbering

static uint32_t number_of(const Writer *w, BcValue value) {
    return bc_info(w->module, value)->mark - 1;
}

// Recurses only as deep as constants nest, which their types bound.
static void use(Writer *w, BcValue value) {
    BcValueInfo *info = bc_info(w->module, value);
    if (info->op ==
        BC_METADATA) // which is numbered apart, with a function's own after the module's
        info->mark = info->imm + (info->detail ? w->module->nodes.count : 0);
    if (info->mark || (!bc_is_constant(info->op) && !bc_is_symbol(info->op)))
        return;
    info->mark = 1; // until number_globals gives it its own
    if (bc_is_symbol(info->op)) {
        use(w, bc_symbol(w->module, value)->initialiser);
        return;
    }
    for (uint32_t i = 0; info->op != BC_DATA && i < info->operand_count; i++)
        use(w, bc_operands(w->module, info)[i]);
    vec_push(w->scratch, &w->constants, value);
}

static uint32_t kind_number(Writer *w, Atom kind) {
    uint32_t i = 0;
    while (i < w->kinds.count && w->kinds.items[i] != kind)
        i++;
    if (i == w->kinds.count)
        vec_push(w->scratch, &w->kinds, kind);
    return FIRST_CUSTOM_KIND + i;
}

static void find_uses(Writer *w) {
    BcModule *module = w->module;
    // Instructions and the like are marked beforehand, so that one test passes over most operands.
    for (BcValueInfo *info = module->values.items;
         info < module->values.items + module->values.count; info++)
        info->mark =
            !bc_is_constant(info->op) && !bc_is_symbol(info->op) && info->op != BC_METADATA;
    bc_info(module, 0)->mark = 0;
    for (uint32_t i = 1; i < module->nodes.count; i++)
        if (module->nodes.items[i].kind == BC_NODE_VALUE)
            use(w, module->nodes.items[i].item);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const BcSymbol *symbol = module->symbols.items[i];
        if (symbol->code.count == 0)
            continue;
        use(w, symbol->value);
        for (uint32_t j = 0; j < symbol->code.count; j++) {
            const BcValueInfo *info = bc_info(module, symbol->code.items[j]);
            const BcValue *operands = bc_operands(module, info);
            for (uint32_t k = 0, count = info->operand_count; k < count; k++)
                if (!bc_info(module, operands[k])->mark)
                    use(w, operands[k]);
        }
        for (uint32_t j = 0; j < symbol->attachments.count; j++)
            kind_number(w, symbol->attachments.items[j].kind);
    }
}

// Groups the constants by type, since a change of type costs a record.
static void sort_constants(Writer *w) {
    BcModule *module = w->module;
    uint32_t *starts = NEW_ARRAY(w->scratch, uint32_t, module->types.count + 1);
    BcValue *sorted = NEW_ARRAY(w->scratch, BcValue, w->constants.count);
    for (uint32_t i = 0; i < w->constants.count; i++)
        starts[bc_info(module, w->constants.items[i])->type->id + 1]++;
    for (uint32_t i = 0; i < module->types.count; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < w->constants.count; i++)
        sorted[starts[bc_info(module, w->constants.items[i])->type->id]++] = w->constants.items[i];
    w->constants.items = sorted;
}

static bool is_used(const Writer *w, const BcSymbol *symbol, BcOp op) {
    const BcValueInfo *info = bc_info(w->module, symbol->value);
    return info->mark && info->op == op;
}

static void number_globals(Writer *w) {
    BcModule *module = w->module;
    find_uses(w);
    sort_constants(w);
    static const BcOp order[] = {BC_VARIABLE, BC_FUNCTION};
    for (size_t kind = 0; kind < COUNT_OF(order); kind++)
        for (uint32_t i = 0; i < module->symbols.count; i++)
            if (is_used(w, module->symbols.items[i], order[kind]))
                bc_info(module, module->symbols.items[i]->value)->mark = ++w->global_count;
    for (uint32_t i = 0; i < w->constants.count; i++)
        bc_info(module, w->constants.items[i])->mark = ++w->global_count;
}

// The module's own blocks

// Each set is one group, because a written set has attributes for one slot alone.
static void write_attributes(Writer *w) {
    const BcModule *module = w->module;
    if (module->attribute_sets.count == 0)
        return;
    size_t block = enter_block(w, BLOCK_ATTRIBUTE_GROUPS);
    for (uint32_t i = 0; i < module->attribute_sets.count; i++) {
        BcAttributes set = module->attribute_sets.items[i];
        fields(w, BC_LIST(i + 1, set.items[0].slot));
        for (const BcAttribute *item = set.items; item < set.items + set.count; item++) {
            if (item->kind != BC_ATTRIBUTE_TEXT) {
                fields(w, BC_LIST(ATTRIBUTE_PLAIN, item->kind));
                continue;
            }
            field(w, item->text ? ATTRIBUTE_KEY_AND_TEXT : ATTRIBUTE_KEY);
            text_fields(w, item->key);
            field(w, 0);
            if (item->text) {
                text_fields(w, item->text);
                field(w, 0);
            }
        }
        end_record(w, ATTRIBUTE_GROUP);
    }
    end_block(w, block);
    block = enter_block(w, BLOCK_ATTRIBUTE_SETS);
    for (uint32_t i = 0; i < module->attribute_sets.count; i++) {
        field(w, i + 1);
        end_record(w, ATTRIBUTE_SET);
    }
    end_block(w, block);
}

static void member_fields(Writer *w, const BcType *type) {
    for (uint32_t i = 0; i < type->count; i++)
        field(w, type->members[i]->id);
}

// Gathers the type's fields, and returns its record's code.
static uint32_t type_fields(Writer *w, const BcType *type) {
    switch ((BcTypeKind)type->kind) {
    case BC_TYPE_VOID:
        return TYPE_VOID;
    case BC_TYPE_LABEL:
        return TYPE_LABEL;
    case BC_TYPE_METADATA:
        return TYPE_METADATA;
    case BC_TYPE_INTEGER:
        field(w, type->count);
        return TYPE_INTEGER;
    case BC_TYPE_FLOAT:
        return type->count == 16 ? TYPE_HALF : type->count == 32 ? TYPE_FLOAT : TYPE_DOUBLE;
    case BC_TYPE_POINTER:
        fields(w, BC_LIST(type->element->id, type->count));
        return TYPE_POINTER;
    case BC_TYPE_VECTOR:
    case BC_TYPE_ARRAY:
        fields(w, BC_LIST(type->count, type->element->id));
        return type->kind == BC_TYPE_ARRAY ? TYPE_ARRAY : TYPE_VECTOR;
    case BC_TYPE_STRUCT:
        field(w, type->is_packed);
        member_fields(w, type);
        return type->is_opaque ? TYPE_OPAQUE : type->name ? TYPE_NAMED_STRUCT : TYPE_UNNAMED_STRUCT;
    case BC_TYPE_FUNCTION:
        break;
    }
    fields(w, BC_LIST(false, type->element->id));
    member_fields(w, type);
    return TYPE_FUNCTION;
}

static void write_types(Writer *w) {
    size_t block = enter_block(w, BLOCK_TYPES);
    define_text_record(w, TYPE_STRUCT_NAME, false);
    field(w, w->module->types.count);
    end_record(w, TYPE_COUNT);
    for (uint32_t i = 0; i < w->module->types.count; i++) {
        const BcType *type = w->module->types.items[i];
        if (type->name)
            write_text_record(w, type->name);
        end_record(w, type_fields(w, type));
    }
    end_block(w, block);
}

static uint32_t encode_alignment(uint32_t alignment) {
    uint32_t code = 0;
    for (; alignment > 0; alignment >>= 1)
        code++;
    return code;
}

static void write_symbols(Writer *w) {
    const BcModule *module = w->module;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const BcSymbol *symbol = module->symbols.items[i];
        if (!is_used(w, symbol, BC_VARIABLE))
            continue;
        const BcType *type = bc_info(module, symbol->value)->type;
        uint32_t traits = type->count << 2 | VARIABLE_EXPLICIT_TYPE | symbol->is_constant;
        fields(w, BC_LIST(type->element->id, traits, bc_info(module, symbol->initialiser)->mark,
                          symbol->linkage, encode_alignment(symbol->alignment), 0, 0, 0,
                          symbol->has_unnamed_address, 0, 0, 0));
        end_record(w, MODULE_VARIABLE);
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const BcSymbol *symbol = module->symbols.items[i];
        if (!is_used(w, symbol, BC_FUNCTION))
            continue;
        fields(w, BC_LIST(bc_info(module, symbol->value)->type->element->id, 0,
                          symbol->code.count == 0, symbol->linkage, symbol->attributes, 0, 0, 0, 0,
                          0, 0, 0, 0, 0, 0));
        end_record(w, MODULE_FUNCTION);
    }
}

static void typed_operand_fields(Writer *w, const BcValueInfo *info) {
    for (uint32_t i = 0; i < info->operand_count; i++) {
        BcValue operand = bc_operands(w->module, info)[i];
        fields(w, BC_LIST(bc_info(w->module, operand)->type->id, number_of(w, operand)));
    }
}

static uint32_t constant_fields(Writer *w, BcValue value) {
    const BcModule *module = w->module;
    const BcValueInfo *info = bc_info(module, value);
    switch (info->op) {
    case BC_INTEGER:
        if (info->bits == 0)
            return CONSTANT_NULL;
        signed_field(w, bc_sign_extend(info->bits, info->type->count));
        return CONSTANT_INTEGER;
    case BC_FLOAT:
        field(w, info->bits);
        return CONSTANT_FLOAT;
    case BC_AGGREGATE:
        for (uint32_t i = 0; i < info->operand_count; i++)
            field(w, number_of(w, bc_operands(module, info)[i]));
        return CONSTANT_AGGREGATE;
    case BC_DATA:
        for (uint32_t i = 0; i < info->type->count; i++)
            field(w, bc_constant_part(module, value, i));
        return CONSTANT_DATA;
    case BC_CONSTANT_CAST:
        field(w, info->detail);
        typed_operand_fields(w, info);
        return CONSTANT_CAST;
    case BC_CONSTANT_GEP:
        field(w, bc_info(module, bc_operand(module, value, 0))->type->element->id);
        typed_operand_fields(w, info);
        return info->flags & BC_FLAG_IN_BOUNDS ? CONSTANT_GEP_IN_BOUNDS : CONSTANT_GEP;
    default:
        return info->op == BC_NULL ? CONSTANT_NULL : CONSTANT_UNDEF;
    }
}

static void write_constants(Writer *w) {
    size_t block = enter_block(w, BLOCK_CONSTANTS);
    const BcType *type = NULL;
    for (uint32_t i = 0; i < w->constants.count; i++) {
        BcValue value = w->constants.items[i];
        if (bc_info(w->module, value)->type != type) {
            type = bc_info(w->module, value)->type;
            field(w, type->id);
            end_record(w, CONSTANT_SET_TYPE);
        }
        end_record(w, constant_fields(w, value));
    }
    end_block(w, block);
}

static void write_value_node(Writer *w, BcValue value) {
    put_record(w, METADATA_VALUE,
               BC_LIST(bc_info(w->module, value)->type->id, number_of(w, value)));
}

// A node's number in the file is one less than its own, so operands need no translation.
static void write_metadata(Writer *w) {
    const BcModule *module = w->module;
    size_t block = enter_block(w, BLOCK_METADATA);
    define_text_record(w, METADATA_STRING, false);
    for (uint32_t i = 1; i < module->nodes.count; i++) {
        const BcNodeInfo *node = &module->nodes.items[i];
        if (node->kind == BC_NODE_STRING) {
            write_text_record(w, node->item);
        } else if (node->kind == BC_NODE_VALUE) {
            write_value_node(w, node->item);
        } else {
            uint32_t tuple = node->is_distinct ? METADATA_DISTINCT_TUPLE : METADATA_TUPLE;
            put_record(w, node->kind == BC_NODE_TUPLE ? tuple : node->item,
                       module->operands.items + node->first_operand, node->operand_count);
        }
    }
    for (uint32_t i = 0; i < module->named_nodes.count; i++) {
        const BcNamedNode *named = &module->named_nodes.items[i];
        text_fields(w, named->name);
        end_record(w, METADATA_NAME);
        for (uint32_t j = 0; j < named->operand_count; j++)
            field(w, module->operands.items[named->first_operand + j] - 1);
        end_record(w, METADATA_NAMED_NODE);
    }
    for (uint32_t i = 0; i < w->kinds.count; i++) {
        field(w, FIRST_CUSTOM_KIND + i);
        text_fields(w, w->kinds.items[i]);
        end_record(w, METADATA_KIND);
    }
    end_block(w, block);
}

static void write_names(Writer *w) {
    size_t block = enter_block(w, BLOCK_NAMES);
    define_text_record(w, NAME_VALUE, true);
    for (uint32_t i = 0; i < w->module->symbols.count; i++) {
        const BcSymbol *symbol = w->module->symbols.items[i];
        if (symbol->name && bc_info(w->module, symbol->value)->mark) {
            put_bits(w, ABBREVIATION_TEXT, ABBREVIATION_WIDTH);
            put_number(w, number_of(w, symbol->value), 8);
            put_text(w, symbol->name);
        }
    }
    end_block(w, block);
}

// Functions

// Blocks come in an order in which only a phi refers forward, so no operand needs its type.
static inline uint32_t distance_to(const Writer *w, BcValue operand) {
    return w->next_number - number_of(w, operand);
}

static inline void relative_fields(Writer *w, const BcValue *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        field(w, distance_to(w, operands[i]));
}

static uint32_t terminator_fields(Writer *w, const BcValueInfo *info, const BcValue *operands) {
    const BcModule *module = w->module;
    if (info->op == BC_BRANCH) {
        field(w, bc_info(module, operands[0])->mark);
        if (info->operand_count > 1) {
            field(w, bc_info(module, operands[1])->mark);
            relative_fields(w, operands + 2, 1);
        }
        return CODE_BRANCH;
    }
    if (info->op == BC_SWITCH) {
        field(w, bc_info(module, operands[0])->type->id);
        relative_fields(w, operands, 1);
        for (uint32_t i = 1; i < info->operand_count; i++)
            field(w, i % 2 ? bc_info(module, operands[i])->mark : number_of(w, operands[i]));
        return CODE_SWITCH;
    }
    relative_fields(w, operands, info->operand_count);
    return info->op == BC_RETURN ? CODE_RETURN : CODE_UNREACHABLE;
}

static uint32_t memory_fields(Writer *w, const BcValueInfo *info, const BcValue *operands) {
    uint32_t is_volatile = info->flags & BC_FLAG_VOLATILE;
    if (info->op == BC_ALLOCA) {
        fields(w, BC_LIST(info->type->element->id, bc_info(w->module, operands[0])->type->id,
                          number_of(w, operands[0]),
                          encode_alignment(info->detail) | ALLOCA_EXPLICIT_TYPE));
        return CODE_ALLOCA;
    }
    relative_fields(w, operands, info->operand_count);
    switch (info->op) {
    case BC_LOAD:
        fields(w, BC_LIST(info->type->id, encode_alignment(info->detail), is_volatile));
        return CODE_LOAD;
    case BC_STORE:
        fields(w, BC_LIST(encode_alignment(info->detail), is_volatile));
        return CODE_STORE;
    case BC_ATOMIC:
        fields(w, BC_LIST(info->detail, is_volatile, ORDERING_SEQUENTIAL, SCOPE_CROSS_THREAD));
        return CODE_ATOMIC;
    default:
        fields(w, BC_LIST(is_volatile, ORDERING_SEQUENTIAL, SCOPE_CROSS_THREAD, ORDERING_SEQUENTIAL,
                          false));
        return CODE_COMPARE_EXCHANGE;
    }
}

static uint32_t instruction_fields(Writer *w, const BcValueInfo *info) {
    const BcModule *module = w->module;
    const BcValue *operands = bc_operands(module, info);
    switch (info->op) {
    case BC_CAST:
        relative_fields(w, operands, 1);
        fields(w, BC_LIST(info->type->id, info->detail));
        return CODE_CAST;
    case BC_SELECT:
        relative_fields(w, BC_LIST(operands[1], operands[2], operands[0]));
        return CODE_SELECT;
    case BC_GEP:
        field(w, info->flags & BC_FLAG_IN_BOUNDS);
        field(w, bc_info(module, operands[0])->type->element->id);
        relative_fields(w, operands, info->operand_count);
        return CODE_GEP;
    case BC_INSERT_VALUE:
        relative_fields(w, operands, info->operand_count);
        field(w, info->imm);
        return CODE_INSERT_VALUE;
    case BC_EXTRACT_ELEMENT:
    case BC_INSERT_ELEMENT:
    case BC_SHUFFLE:
        relative_fields(w, operands, info->operand_count);
        return info->op == BC_SHUFFLE          ? CODE_SHUFFLE
               : info->op == BC_INSERT_ELEMENT ? CODE_INSERT_ELEMENT
                                               : CODE_EXTRACT_ELEMENT;
    case BC_PHI:
        field(w, info->type->id);
        for (uint32_t i = 0; i < info->operand_count; i += 2) {
            signed_field(w, (int64_t)w->next_number - number_of(w, operands[i]));
            field(w, bc_info(module, operands[i + 1])->mark);
        }
        return CODE_PHI;
    default:
        return bc_is_terminator(info->op) ? terminator_fields(w, info, operands)
                                          : memory_fields(w, info, operands);
    }
}

// The commonest go straight to the output.
static void write_instruction(Writer *w, const BcValueInfo *info) {
    const BcValue *operands = bc_operands(w->module, info);
    Cursor cursor;
    if (info->op == BC_BINARY || info->op == BC_COMPARE) {
        uint32_t flags = info->flags & BC_FLAG_FAST; // a field only if there are any
        cursor =
            open_record(w, info->op == BC_BINARY ? CODE_BINARY : CODE_COMPARE, 3 + (flags != 0));
        cursor = after_field(cursor, distance_to(w, operands[0]));
        cursor = after_field(cursor, distance_to(w, operands[1]));
        cursor = after_field(cursor, info->detail);
        cursor = after_bits(cursor, flags, (flags != 0) * FIELD_WIDTH);
    } else if (info->op == BC_EXTRACT_VALUE) {
        cursor = open_record(w, CODE_EXTRACT_VALUE, 2);
        cursor = after_field(cursor, distance_to(w, operands[0]));
        cursor = after_field(cursor, info->imm);
    } else if (info->op == BC_CALL) {
        uint32_t count = info->operand_count;
        cursor = open_record(w, CODE_CALL, 3 + count);
        cursor = after_field(cursor, info->imm);
        cursor = after_field(cursor, CALL_EXPLICIT_TYPE);
        cursor = after_field(cursor, bc_info(w->module, operands[0])->type->element->id);
        for (uint32_t i = 0; i < count; i++)
            cursor = after_field(cursor, distance_to(w, operands[i]));
    } else {
        end_record(w, instruction_fields(w, info));
        return;
    }
    close_cursor(w, cursor);
}

static void write_attachments(Writer *w, const BcSymbol *function) {
    if (function->attachments.count == 0)
        return;
    size_t block = enter_block(w, BLOCK_ATTACHMENTS);
    const BcAttachment *next = function->attachments.items;
    const BcAttachment *end = next + function->attachments.count;
    for (uint32_t i = 0, position = 0; i < function->code.count; i++) {
        BcValue value = function->code.items[i];
        for (; next < end && next->instruction == value; next++) {
            fields(w, BC_LIST(position, kind_number(w, next->kind), next->node - 1));
            end_record(w, METADATA_ATTACHMENT);
        }
        position += bc_info(w->module, value)->op != BC_LABEL;
    }
    end_block(w, block);
}

// Returns the count of blocks.
static uint32_t number_locals(Writer *w, const BcSymbol *function) {
    uint32_t number = w->global_count, block_count = 0;
    uint32_t argument_count = bc_info(w->module, function->value)->type->element->count;
    for (uint32_t i = 0; i < argument_count; i++)
        bc_info(w->module, function->first_argument + i)->mark = ++number;
    w->next_number = number;
    for (uint32_t i = 0; i < function->code.count; i++) {
        BcValueInfo *info = bc_info(w->module, function->code.items[i]);
        bool is_label = info->op == BC_LABEL;
        number += !is_label & (info->type->kind != BC_TYPE_VOID);
        info->mark = is_label ? block_count : number;
        block_count += is_label;
    }
    return block_count;
}

static void write_function(Writer *w, const BcSymbol *function) {
    size_t block = enter_block(w, BLOCK_FUNCTION);
    field(w, number_locals(w, function));
    end_record(w, CODE_BLOCK_COUNT);
    if (function->described.count > 0) {
        size_t described = enter_block(w, BLOCK_METADATA);
        for (uint32_t i = 0; i < function->described.count; i++)
            write_value_node(w, function->described.items[i]);
        end_block(w, described);
    }
    BcDebugLocation last = {0};
    for (uint32_t i = 0; i < function->code.count; i++) {
        const BcValueInfo *info = bc_info(w->module, function->code.items[i]);
        if (info->op == BC_LABEL)
            continue;
        write_instruction(w, info);
        w->next_number += info->type->kind != BC_TYPE_VOID;
        if (!function->locations || !function->locations[i].scope)
            continue;
        bool is_same = memcmp(&last, &function->locations[i], sizeof last) == 0;
        last = function->locations[i];
        if (!is_same)
            fields(w, BC_LIST(last.line, last.column, last.scope, last.call));
        end_record(w, is_same ? CODE_LOCATION_AGAIN : CODE_LOCATION);
    }
    write_attachments(w, function);
    end_block(w, block);
}

void bc_write(BcModule *module, Text *out) {
    Writer writer = {
        .module = module, .scratch = &module->job->scratch, .out = out, .start = out->length};
    Writer *w = &writer;
    ArenaMark mark = arena_mark(w->scratch);
    number_globals(w);
    vec_reserve(w->scratch, &w->fields, 128);
    put_bits(w, BITCODE_MAGIC, 32);
    size_t block = enter_block(w, BLOCK_MODULE);
    field(w, 1); // operands are relative
    end_record(w, MODULE_VERSION);
    write_attributes(w);
    write_types(w);
    text_fields(w, module->triple);
    end_record(w, MODULE_TRIPLE);
    text_fields(w, module->layout);
    end_record(w, MODULE_LAYOUT);
    write_symbols(w);
    write_constants(w);
    write_metadata(w);
    write_names(w);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->code.count > 0)
            write_function(w, module->symbols.items[i]);
    end_block(w, block);
    arena_rewind(w->scratch, mark);
}
