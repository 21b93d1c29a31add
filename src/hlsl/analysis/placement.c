// Where an application finds a variable: a resource's binding, and a member's offset in each buffer
// that holds it. Both are read from what lowering made, so they are those of the output.
#include "hlsl/analysis/analysis.h"

enum { MAX_LINES = 8 };

typedef struct Search {
    Analysis *analysis;
    const Variable *member;
    const Variable *buffer;
    Text text;
    uint32_t line_count;
    Map seen; // the memory types of the structs that have been searched
} Search;

static void start_line(Search *s) {
    text_puts(&s->text, s->line_count++ > 0 ? "\n" : "");
}

// To the end of its last part.
static uint32_t stored_size(const IrType *type) {
    if (type->kind == IR_TYPE_STRUCT)
        return type->size;
    if (type->kind == IR_TYPE_ARRAY)
        return type->count > 0 ? type->stride * (type->count - 1) + stored_size(type->element) : 0;
    if (type->kind == IR_TYPE_POINTER)
        return sizeof(uint64_t);
    uint32_t bytes = ir_scalar_bits(type->scalar) / 8;
    if (type->kind == IR_TYPE_VECTOR)
        return max_u32(type->stride, bytes) * (type->count - 1) + bytes;
    if (type->kind != IR_TYPE_MATRIX)
        return bytes;
    uint32_t lines = type->row_major ? type->element->count : type->count;
    return type->stride * (lines - 1) + bytes * type->count * type->element->count / lines;
}

static void put_offset(Search *s, uint32_t offset, uint32_t size) {
    const Variable *member = s->member;
    start_line(s);
    text_format(&s->text, "offset %u, size %u", offset, size);
    if (member->bit_width != 0)
        text_format(&s->text, ", bits %u to %u", member->bit_offset,
                    member->bit_offset + member->bit_width - 1U);
}

// Goes through a type and its memory type together.
static void search_type(Search *s, const Type *type, const IrType *stored) {
    type = type_innermost(type);
    while (stored->kind == IR_TYPE_ARRAY)
        stored = stored->element;
    if (type->kind != TYPE_STRUCT || stored->kind != IR_TYPE_STRUCT ||
        stored->count != type->record->member_count || s->line_count >= MAX_LINES ||
        map_get(&s->seen, (uintptr_t)stored))
        return;
    map_put(s->analysis->answers, &s->seen, (uintptr_t)stored, true);
    const Record *record = type->record;
    if (record->base != NULL)
        search_type(s, record->base, stored->members[0].type);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        const IrMember *member = &stored->members[field->member];
        if (field != s->member) {
            search_type(s, field->type, member->type);
            continue;
        }
        put_offset(s, member->offset, stored_size(member->type));
        text_format(&s->text, ", in %s", atom_text(&s->analysis->job->atoms, s->buffer->name));
    }
}

static void search_buffer(Search *s, const IrGlobal *global) {
    const Type *type = type_innermost(s->buffer->type);
    const IrType *stored = global->type;
    while (stored->kind == IR_TYPE_ARRAY)
        stored = stored->element;
    if (global->space == IR_SPACE_HANDLE)
        stored = stored->element;
    type = type->kind == TYPE_OBJECT ? type->element : type;
    if (type != NULL && stored != NULL && global->space != IR_SPACE_PRIVATE)
        search_type(s, type, stored);
}

static void put_binding(Search *s, const IrGlobal *global) {
    const IrBinding *binding = &global->binding;
    start_line(s);
    if (global->name != s->buffer->name || s->buffer != s->member)
        text_format(&s->text, "%s: ", atom_text(&s->analysis->job->atoms, global->name));
    if (global->space != IR_SPACE_HANDLE)
        text_puts(&s->text,
                  global->space == IR_SPACE_PUSH_CONSTANT ? "push constants" : "no binding");
    else if (s->analysis->options->target->interface.has_descriptor_sets)
        text_format(&s->text, "set %u, binding %u", binding->set, binding->binding);
    else if (binding->register_number != IR_UNASSIGNED)
        text_format(&s->text, "register %c%u, space %u", binding->register_class,
                    binding->register_number,
                    binding->register_space != IR_UNASSIGNED ? binding->register_space : 0);
    else
        text_puts(&s->text, s->analysis->has_code ? "no register, since it is not used"
                                                  : "its register is chosen by the compiler");
}

// For a struct that no declared buffer holds: as Load<T> and sizeof lay it out.
static void put_plain_offset(Search *s) {
    const Record *record = s->member->owner;
    Extent all = {0, 1};
    if (record->base != NULL)
        packing_append(&all, (Extent){type_size(record->base), type_alignment(record->base)});
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        // Targets differ over bit-fields, and a semantic shows a struct that is not for a buffer.
        if (field->bit_width != 0 || type_is_unknown(field->type) ||
            type_holds_objects(field->type) ||
            find_attribute(field->attributes, ATTRIBUTE_SEMANTIC) != NULL)
            return;
        uint32_t size = type_size(field->type);
        uint32_t offset = packing_append(&all, (Extent){size, type_alignment(field->type)});
        if (field == s->member) {
            put_offset(s, offset, size);
            text_puts(&s->text, ", in a raw buffer");
            return;
        }
    }
}

const char *describe_placement(Analysis *a, const Variable *variable) {
    Search search = {a, variable, .text = {.arena = a->answers}};
    const Variables *buffers = &a->sightings.parser->program->globals;
    for (uint32_t i = 0; i < buffers->count && search.line_count < MAX_LINES; i++) {
        search.buffer = buffers->items[i];
        if (search.buffer->storage != STORAGE_EXTERNAL)
            continue;
        for (uint32_t j = 0; j < a->globals.count && search.line_count < MAX_LINES; j++) {
            const IrGlobal *global = a->globals.items[j];
            if (global->loc != search.buffer->loc ||
                (search.buffer->is_globals && global->name != search.buffer->name))
                continue;
            if (variable->owner != NULL)
                search_buffer(&search, global);
            if (search.buffer == variable || search.buffer == variable->block)
                put_binding(&search, global);
        }
    }
    if (search.line_count == 0 && variable->storage == STORAGE_FIELD && variable->owner != NULL)
        put_plain_offset(&search);
    return text_finish(&search.text).data;
}
