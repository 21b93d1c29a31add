// Reads a module's types from bitcode.
#include "dxil/bitcode/reader.h"

// A type's weight grows with its text, which shared parts could otherwise make enormous, and faster
// with its depth, which printing follows on the stack. A named struct is printed as its name.
enum { MAX_WEIGHT = 1 << 12, LEVEL_WEIGHT = 32 };

static void read_members(BcReader *reader, BcType *type) {
    type->count = bc_fields_left(&reader->stream);
    const BcType **members = NEW_ARRAY(reader->module->arena, const BcType *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = bc_type_field(reader);
    type->members = members;
}

static BcType read_type(BcReader *reader, Atom name) {
    BcStream *stream = &reader->stream;
    BcType type = {.kind = BC_TYPE_STRUCT};
    switch (stream->code) {
    case TYPE_VOID:
        return (BcType){.kind = BC_TYPE_VOID};
    case TYPE_LABEL:
        return (BcType){.kind = BC_TYPE_LABEL};
    case TYPE_METADATA:
        return (BcType){.kind = BC_TYPE_METADATA};
    case TYPE_HALF:
        return (BcType){.kind = BC_TYPE_FLOAT, .count = 16};
    case TYPE_FLOAT:
        return (BcType){.kind = BC_TYPE_FLOAT, .count = 32};
    case TYPE_DOUBLE:
        return (BcType){.kind = BC_TYPE_FLOAT, .count = 64};
    case TYPE_INTEGER:
        type = (BcType){.kind = BC_TYPE_INTEGER, .count = bc_field_below(stream, 65)};
        if (type.count == 0)
            break;
        return type;
    case TYPE_POINTER:
        type = (BcType){.kind = BC_TYPE_POINTER, .element = bc_type_field(reader)};
        type.count = bc_fields_left(stream) > 0 ? bc_field_below(stream, UINT32_MAX) : 0;
        return type;
    case TYPE_ARRAY:
    case TYPE_VECTOR:
        type = (BcType){.kind = stream->code == TYPE_ARRAY ? BC_TYPE_ARRAY : BC_TYPE_VECTOR,
                        .count = bc_field_below(stream, UINT64_C(1) << 32)};
        type.element = bc_type_field(reader);
        return type;
    case TYPE_OPAQUE:
    case TYPE_NAMED_STRUCT:
    case TYPE_UNNAMED_STRUCT:
        type.is_opaque = stream->code == TYPE_OPAQUE;
        if (!name)
            name = atom_intern(&stream->job->atoms,
                               str_of(str_format(&stream->job->arena, "%u", reader->types.count)));
        type.name = stream->code == TYPE_UNNAMED_STRUCT ? 0 : name;
        type.is_packed = bc_field(stream) != 0;
        read_members(reader, &type);
        return type;
    case TYPE_FUNCTION:
        bc_field_below(stream, 1); // no variable arguments
        type = (BcType){.kind = BC_TYPE_FUNCTION, .element = bc_type_field(reader)};
        read_members(reader, &type);
        return type;
    default:
        break;
    }
    bc_malformed(stream, "a type is not one of DXIL's");
}

static uint64_t weigh(const Map *weights, const BcType *type) {
    if (type->name || (!type->element && !type->members))
        return 1;
    uint64_t weight = LEVEL_WEIGHT + (type->element ? map_get(weights, type->element->id) : 0);
    for (uint32_t i = 0; type->members && i < type->count; i++)
        weight += map_get(weights, type->members[i]->id) + 1;
    return weight;
}

void bc_read_types(BcReader *reader) {
    BcStream *stream = &reader->stream;
    Map weights = {0};
    Atom name = 0;
    for (BcBlock block = bc_enter_block(stream); bc_next_record(stream, &block);) {
        if (stream->code == TYPE_COUNT || stream->code == TYPE_STRUCT_NAME) {
            name = stream->code == TYPE_STRUCT_NAME ? bc_text_fields(stream) : 0;
            continue;
        }
        const BcType *type = bc_intern_type(reader->module, read_type(reader, name));
        uint64_t weight = weigh(&weights, type);
        if (weight > MAX_WEIGHT)
            job_fatal(stream->job, 0, "an unnamed type passes the limit of %d levels or %d parts",
                      MAX_WEIGHT / LEVEL_WEIGHT, MAX_WEIGHT / 2);
        map_put(reader->module->arena, &weights, type->id, (uint32_t)weight);
        vec_push(reader->module->arena, &reader->types, type);
        name = 0;
    }
}
