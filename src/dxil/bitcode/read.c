// Reads a module from bitcode: its attributes, metadata and symbols, and the order of its blocks.
#include "dxil/bitcode/reader.h"

enum { MAX_ALIGNMENT_CODE = 16 };

const BcType *bc_type_field(BcReader *reader) {
    uint32_t number = bc_field_below(&reader->stream, reader->types.count);
    return reader->types.items[number];
}

BcValue bc_numbered_value(BcReader *reader, uint64_t number) {
    if (number >= reader->numbered.count)
        bc_malformed(&reader->stream, "a value is not defined");
    return reader->numbered.items[number];
}

// Attributes

static Atom null_terminated_field(BcStream *stream) {
    uint32_t count = stream->fields.count, end = stream->next_field;
    while (end < count && stream->fields.items[end] != 0)
        end++;
    stream->fields.count = end;
    Atom atom = bc_text_fields(stream);
    stream->fields.count = count;
    bc_field(stream);
    return atom;
}

typedef struct Groups {
    VEC(BcAttribute) attributes;
    Map starts, ends; // by the group's number
} Groups;

static void read_attribute_groups(BcReader *reader, Groups *groups) {
    BcStream *stream = &reader->stream;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        uint64_t group = bc_field(stream);
        uint32_t slot = (uint32_t)bc_field(stream);
        map_put(reader->module->arena, &groups->starts, group, groups->attributes.count);
        while (bc_fields_left(stream) > 0) {
            BcAttribute attribute = {.slot = slot};
            uint32_t form = bc_field_below(stream, ATTRIBUTE_KEY_AND_TEXT + 1);
            bool has_key = form == ATTRIBUTE_KEY || form == ATTRIBUTE_KEY_AND_TEXT;
            attribute.kind = has_key ? BC_ATTRIBUTE_TEXT : (uint32_t)bc_field(stream);
            attribute.number = form == ATTRIBUTE_NUMBERED ? (uint32_t)bc_field(stream) : 0;
            attribute.key = has_key ? null_terminated_field(stream) : 0;
            attribute.text = form == ATTRIBUTE_KEY_AND_TEXT ? null_terminated_field(stream) : 0;
            vec_push(reader->module->arena, &groups->attributes, attribute);
        }
        map_put(reader->module->arena, &groups->ends, group, groups->attributes.count);
    }
}

static void read_attribute_sets(BcReader *reader, const Groups *groups) {
    enum { MAX_SET = 1024 };
    BcStream *stream = &reader->stream;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        VEC(BcAttribute) set = {0};
        while (bc_fields_left(stream) > 0) {
            uint64_t group = bc_field(stream);
            uint32_t start = map_get(&groups->starts, group), end = map_get(&groups->ends, group);
            bc_spend(stream, end - start);
            for (uint32_t i = start; i < end; i++)
                vec_push(reader->module->arena, &set, groups->attributes.items[i]);
            if (set.count > MAX_SET)
                job_fatal(stream->job, 0, "a set passes the limit of %d attributes", MAX_SET);
        }
        vec_push(reader->module->arena, &reader->module->attribute_sets,
                 (BcAttributes){set.items, set.count});
    }
}

// Metadata

static void read_named_node(BcReader *reader, BcBlock *block) {
    BcStream *stream = &reader->stream;
    Atom name = bc_text_fields(stream);
    if (!bc_next_record(stream, block) || stream->code != METADATA_NAMED_NODE)
        bc_malformed(stream, "a name has no metadata");
    Words nodes = {0};
    while (bc_fields_left(stream) > 0)
        vec_push(reader->module->arena, &nodes,
                 bc_field_below(stream, reader->module->nodes.count - 1) + 1);
    bc_name_nodes(reader->module, atom_text(&stream->job->atoms, name), nodes.items, nodes.count);
}

static void read_metadata(BcReader *reader) {
    BcStream *stream = &reader->stream;
    BcModule *module = reader->module;
    BcNode first = module->nodes.count;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        if (stream->code == METADATA_NAME) {
            read_named_node(reader, &block);
        } else if (stream->code == METADATA_KIND) {
            uint64_t number = bc_field(stream);
            map_put(module->arena, &reader->kinds, number, bc_text_fields(stream));
        } else if (stream->code == METADATA_STRING) {
            bc_new_node(module, BC_NODE_STRING, bc_text_fields(stream), NULL, 0);
        } else if (stream->code == METADATA_VALUE) {
            bc_type_field(reader);
            bc_new_node(module, BC_NODE_VALUE, bc_numbered_value(reader, bc_field(stream)), NULL,
                        0);
        } else {
            bool is_tuple =
                stream->code == METADATA_TUPLE || stream->code == METADATA_DISTINCT_TUPLE;
            bc_new_node(module, is_tuple ? BC_NODE_TUPLE : BC_NODE_DEBUG,
                        is_tuple ? 0 : stream->code, NULL, bc_fields_left(stream));
            vec_last(&module->nodes).is_distinct = stream->code == METADATA_DISTINCT_TUPLE;
            for (uint32_t at = vec_last(&module->nodes).first_operand; bc_fields_left(stream) > 0;
                 at++)
                module->operands.items[at] = (uint32_t)bc_field(stream);
        }
    }
    for (const BcNodeInfo *node = module->nodes.items + first;
         node < module->nodes.items + module->nodes.count; node++)
        for (uint32_t i = 0; node->kind == BC_NODE_TUPLE && i < node->operand_count; i++)
            if (module->operands.items[node->first_operand + i] >= module->nodes.count)
                bc_malformed(stream, "metadata is not defined");
}

// Symbols

static BcSymbol *add_symbol(BcReader *reader, const BcType *type, uint32_t space) {
    BcSymbol *symbol = bc_new_symbol(reader->module, 0, type, space);
    vec_push(reader->module->arena, &reader->numbered, symbol->value);
    return symbol;
}

// Until the constants have been read, its `initialiser` is an Ordinal in `numbered`.
static void read_variable(BcReader *reader) {
    enum { UNNAMED_ADDRESS_FIELD = 3 }; // of those after the alignment
    BcStream *stream = &reader->stream;
    const BcType *type = bc_type_field(reader);
    uint32_t traits = bc_field_below(stream, UINT32_MAX);
    bool is_explicit = traits & VARIABLE_EXPLICIT_TYPE;
    if ((!is_explicit && type->kind != BC_TYPE_POINTER) ||
        (is_explicit ? type : type->element)->kind == BC_TYPE_FUNCTION)
        bc_malformed(stream, "a variable's type is wrong");
    BcSymbol *symbol = is_explicit ? add_symbol(reader, type, traits >> 2)
                                   : add_symbol(reader, type->element, type->count);
    symbol->is_constant = traits & 1;
    symbol->initialiser = bc_field_below(stream, UINT32_MAX);
    symbol->linkage = (uint8_t)bc_field(stream);
    symbol->alignment = 1U << bc_field_below(stream, MAX_ALIGNMENT_CODE) >> 1;
    symbol->has_unnamed_address = bc_fields_left(stream) > UNNAMED_ADDRESS_FIELD &&
                                  stream->fields.items[stream->next_field + UNNAMED_ADDRESS_FIELD];
}

static void read_declaration(BcReader *reader, Words *defined) {
    BcStream *stream = &reader->stream;
    const BcType *type = bc_type_field(reader);
    type = type->kind == BC_TYPE_POINTER ? type->element : type;
    if (type->kind != BC_TYPE_FUNCTION)
        bc_malformed(stream, "a function's type is wrong");
    BcSymbol *symbol = add_symbol(reader, type, BC_SPACE_DEFAULT);
    bc_field(stream); // the calling convention
    if (bc_field(stream) == 0)
        vec_push(reader->module->arena, defined, symbol->value);
    symbol->linkage = (uint8_t)bc_field(stream);
    symbol->attributes = bc_field_below(stream, reader->module->attribute_sets.count + UINT64_C(1));
}

static void read_names(BcReader *reader) {
    BcStream *stream = &reader->stream;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        BcValue value = bc_numbered_value(reader, bc_field(stream));
        if (!bc_is_symbol(bc_info(reader->module, value)->op))
            bc_malformed(stream, "a name is not a global's");
        Atom name = bc_symbol(reader->module, value)->name = bc_text_fields(stream);
        bc_info(reader->module, value)->detail =
            strncmp(atom_text(&stream->job->atoms, name), "dx.op.", strlen("dx.op.")) == 0;
    }
}

static void read_module(BcReader *reader) {
    BcStream *stream = &reader->stream;
    Groups groups = {0};
    Words defined = {0};
    uint32_t body_count = 0;
    BcBlock block = bc_enter_block(stream);
    for (BcEntry entry; (entry = bc_next_entry(stream, &block)) != BC_ENTRY_END;) {
        if (entry == BC_ENTRY_RECORD) {
            if (stream->code == MODULE_VERSION && bc_field(stream) != 1)
                bc_malformed(stream, "its version is not LLVM 3.7's");
            else if (stream->code == MODULE_TRIPLE)
                reader->module->triple = bc_text_fields(stream);
            else if (stream->code == MODULE_LAYOUT)
                reader->module->layout = bc_text_fields(stream);
            else if (stream->code == MODULE_VARIABLE)
                read_variable(reader);
            else if (stream->code == MODULE_FUNCTION)
                read_declaration(reader, &defined);
        } else if (stream->code == BLOCK_ATTRIBUTE_GROUPS) {
            read_attribute_groups(reader, &groups);
        } else if (stream->code == BLOCK_ATTRIBUTE_SETS) {
            read_attribute_sets(reader, &groups);
        } else if (stream->code == BLOCK_FUNCTION && body_count < defined.count) {
            bc_read_function(reader, bc_symbol(reader->module, defined.items[body_count++]));
        } else {
            static void (*const readers[BLOCK_COUNT])(BcReader *) = {
                [BLOCK_TYPES] = bc_read_types,
                [BLOCK_CONSTANTS] = bc_read_constants,
                [BLOCK_METADATA] = read_metadata,
                [BLOCK_NAMES] = read_names};
            if (stream->code < BLOCK_COUNT && readers[stream->code])
                readers[stream->code](reader);
            else
                bc_skip_block(stream);
        }
    }
    if (body_count < defined.count)
        bc_malformed(stream, "a function has no body");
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
