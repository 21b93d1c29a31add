// From HLSL's types to the descriptions of them that outlive the front end.
#include "hlsl/lower/inline_spirv.h"
#include "hlsl/lower/resources.h"
#include "hlsl/lower/types.h"
#include "hlsl/sema/full_name.h"

bool is_row_major(const Lowering *l, const Type *matrix) {
    if (matrix->qualifiers & QUALIFIER_MAJORNESS)
        return matrix->qualifiers & QUALIFIER_ROW_MAJOR;
    return l->options->row_major;
}

// The offset that the source gives a field, or IR_UNASSIGNED.
static uint32_t given_offset(const Lowering *l, const Variable *field) {
    const Attribute *given = find_attribute(field->attributes, ATTRIBUTE_OFFSET);
    if (given == NULL)
        given = find_attribute(field->attributes, ATTRIBUTE_PACKOFFSET);
    if (given != NULL)
        return given->values[0];
    given = find_attribute(field->attributes, ATTRIBUTE_REGISTER);
    if (given == NULL || field->block == NULL || !field->block->is_globals)
        return IR_UNASSIGNED;
    Register place = register_of(given);
    // Where registers bind, one of any class places a member of $Globals.
    if (place.number == IR_UNASSIGNED ||
        (place.letter != 'c' && !l->target->language.binds_by_register))
        return IR_UNASSIGNED;
    layout_check_size(l->job, (uint64_t)place.number * PACKING_ROW_BYTES, given->loc);
    return place.number * PACKING_ROW_BYTES;
}

static IrSourceField describe_field(Lowering *l, const Variable *field) {
    IrSourceField made = {.name = field->name,
                          .full_name = field->full_name != 0 ? field->full_name : field->name,
                          .loc = field->loc,
                          .member = field->member,
                          .offset = IR_UNASSIGNED,
                          .bit_width = field->bit_width,
                          .bit_offset = field->bit_offset,
                          .word_scalar = (uint8_t)scalar_to_ir(field->word_scalar)};
    if (field->bit_offset == 0)
        note_requirements(l, field->attributes);
    made.type = source_type(l, field->type);
    if (field->attributes != NULL) {
        made.offset = given_offset(l, field);
        made.may_overlap = find_attribute(field->attributes, ATTRIBUTE_OFFSET) != NULL;
        made.decorations = lower_decorations(l, field->attributes);
    }
    return made;
}

static void describe_struct(Lowering *l, const Record *record, IrSourceType *made) {
    const Variable *block = record->fields.count > 0 ? record->fields.items[0]->block : NULL;
    IrSourceField *fields = NEW_ARRAY(l->arena, IrSourceField, record->fields.count + 1);
    made->kind = IR_SOURCE_STRUCT;
    made->number = l->source_struct_count++;
    made->member_count = record->member_count;
    made->fields = fields;
    made->is_class = record->is_class;
    made->is_block = block != NULL;
    made->is_globals = block != NULL && block->is_globals;
    if (record->base != NULL)
        fields[made->count++] = (IrSourceField){.type = source_type(l, record->base),
                                                .name = record->base->record->name,
                                                .full_name = record->base->record->name,
                                                .loc = record->loc,
                                                .offset = IR_UNASSIGNED,
                                                .is_base = true};
    for (uint32_t i = 0; i < record->fields.count; i++)
        fields[made->count++] = describe_field(l, record->fields.items[i]);
    made->is_complete = true;
}

static void describe_object(Lowering *l, const Type *type, IrSourceType *made) {
    made->kind = type_is_object(type, OBJECT_BUFFER_POINTER) ? IR_SOURCE_POINTER : IR_SOURCE_OBJECT;
    made->name = atom_intern(&l->job->atoms, str_of(type->object->name));
    made->full_name = full_type_name(l->job, type);
    if (type_is_object(type, OBJECT_SPIRV_TYPE)) {
        made->kind = IR_SOURCE_OPAQUE;
        made->opaque = value_type(l, type);
        made->size = type_size(type);
        made->alignment = type_alignment(type);
    } else if (type->element != NULL &&
               (made->kind == IR_SOURCE_POINTER || type_is_resource(type))) {
        made->element = source_type(l, type->element);
    }
}

const IrSourceType *source_type(Lowering *l, const Type *type) {
    if (type->kind == TYPE_STRUCT)
        type = type->canonical;
    IrSourceType *made = pointer_map_get(&l->source_types, type->id);
    if (made != NULL)
        return made;
    // It is recorded first, so that a pointer in it to itself finds it.
    made = NEW(l->arena, IrSourceType);
    pointer_map_put(l->arena, &l->source_types, type->id, made);
    if (type->record != NULL) {
        made->name = type->record->name;
        made->full_name = full_type_name(l->job, type);
        made->loc = type->record->loc;
    }
    job_descend(l->job, made->loc != 0 ? made->loc : l->b->loc);
    if (type_is_numeric(type)) {
        made->kind = type->kind == TYPE_SCALAR   ? IR_SOURCE_SCALAR
                     : type->kind == TYPE_VECTOR ? IR_SOURCE_VECTOR
                     : type->kind == TYPE_MATRIX ? IR_SOURCE_MATRIX
                                                 : IR_SOURCE_ENUM;
        made->scalar = (uint8_t)scalar_to_ir(type->scalar);
        made->has_no_sign = type->kind == TYPE_ENUM && type->record->has_no_sign;
        made->rows = type->rows;
        made->columns = type->columns;
        made->is_row_major = type->kind == TYPE_MATRIX && is_row_major(l, type);
    } else if (type->kind == TYPE_ARRAY) {
        made->kind = IR_SOURCE_ARRAY;
        made->count = type->count;
        made->is_empty = type->is_empty;
        made->element = source_type(l, type->element);
    } else if (type->kind == TYPE_STRUCT) {
        describe_struct(l, type->record, made);
    } else if (type->kind == TYPE_OBJECT) {
        describe_object(l, type, made);
    } else {
        made->kind = IR_SOURCE_OBJECT;
    }
    job_ascend(l->job);
    return made;
}

Layout layout_in(Lowering *l, const Type *type, Packing packing) {
    l->layouts.loc = l->b->loc;
    return layout_of(&l->layouts, source_type(l, type), packing);
}

Layout storage_layout(Lowering *l, const Type *type) {
    return layout_in(l, type, packing_of_storage(l->options));
}
