// The methods of structured and raw buffers, and access by device address.
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/intrinsic.h"
#include "hlsl/lower/resources.h"

static Place element_place(Lowering *l, const Invocation *call, IrValue index) {
    return pointer_place(call->call->object->type->element,
                         ir_access(l->b, ir_contents(l->b, call->handle), index));
}

// Null unless the call asks for a status, and the target can give one.
static const Place *buffer_status(Lowering *l, const Invocation *call) {
    const Place *status = status_place(call);
    if (status == NULL || l->target->code.has_buffer_status)
        return status;
    job_warning(
        l->job, WARNING_GENERAL, l->b->loc,
        "%s gives no residency status for this kind of buffer, so it always reads as mapped",
        l->target->name);
    store_converted(l, status, u32_constant(l, true), type_scalar(l->types, SCALAR_UINT));
    return NULL;
}

IrValue lower_structured_load(Lowering *l, const Invocation *call) {
    const Place *status = buffer_status(l, call);
    Place element = element_place(l, call, call->values[0]);
    IrValue value = load_place(l, &element);
    if (status != NULL)
        store_converted(
            l, status,
            IR_EMIT(l->b, IR_ELEMENT_STATUS, u32_type(l), 0, call->handle, call->values[0]),
            type_scalar(l->types, SCALAR_UINT));
    return value;
}

static IrValue step_counter(Lowering *l, IrValue buffer, int step) {
    note_counter(l, buffer);
    IrValue amount = ir_constant_integer(l->module, ir_scalar_type(l->module, IR_I32), step);
    return IR_EMIT(l->b, IR_COUNTER_ADD, u32_type(l), 0, buffer, amount);
}

IrValue lower_counter(Lowering *l, const Invocation *call) {
    return step_counter(l, call->handle, call->row->op == IR_ADD ? 1 : -1);
}

IrValue lower_append(Lowering *l, const Invocation *call) {
    Place element = element_place(l, call, step_counter(l, call->handle, 1));
    store_place(l, &element, call->values[0]);
    return IR_NONE;
}

IrValue lower_consume(Lowering *l, const Invocation *call) {
    Place element = element_place(l, call, step_counter(l, call->handle, -1));
    return load_place(l, &element);
}

// A load or a store of any type at an address in a raw buffer. Types are packed as in a Direct3D
// structured buffer, whatever the target.
typedef struct RawAccess {
    IrValue buffer, address;
    const Place *status;
} RawAccess;

// Loads the value, or if one is given stores it.
static IrValue transfer(Lowering *l, const RawAccess *access, const Type *type, uint32_t offset,
                        IrValue value);

static IrValue transfer_vector(Lowering *l, const RawAccess *access, const Type *type,
                               uint32_t offset, IrValue value) {
    Scalar scalar = scalar_from_ir(layout_in(l, type, PACKING_RAW).type->scalar);
    const Type *stored = type_with_scalar(l->types, type, scalar);
    IrValue address = ir_binary(l->b, IR_ADD, access->address, u32_constant(l, offset));
    if (value != IR_NONE)
        return IR_EMIT(l->b, IR_RAW_STORE, NULL, 0, access->buffer, address,
                       convert_value(l, value, type, stored));
    value = emit_with_status(l, IR_RAW_LOAD, value_type(l, stored), 0,
                             (IrValue[]){access->buffer, address}, 2, access->status);
    return convert_value(l, value, stored, type);
}

static IrValue transfer_elements(Lowering *l, const RawAccess *access, const Type *whole,
                                 const Type *element, uint32_t offset, IrValue value) {
    const IrType *type = value_type(l, whole);
    if (type->count > UINT16_MAX)
        return lowering_error(l, whole, "this passes the limit of %d elements in an array value",
                              UINT16_MAX);
    IrValue *parts = NEW_ARRAY(l->arena, IrValue, type->count);
    uint32_t stride = layout_in(l, element, PACKING_RAW).extent.size;
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = transfer(l, access, element, offset + i * stride,
                            value != IR_NONE ? ir_extract(l->b, value, i) : IR_NONE);
    return value != IR_NONE ? IR_NONE : ir_construct(l->b, type, parts, type->count);
}

static IrValue transfer_matrix(Lowering *l, const RawAccess *access, const Type *type,
                               uint32_t offset, IrValue value) {
    bool is_legacy = l->target->language.raw_buffers_have_majorness &&
                     l->options->vulkan.legacy_buffer_matrix_order;
    if (l->target->language.raw_buffers_have_majorness && !is_legacy && is_row_major(l, type))
        warn_dxc_differs(l, l->b->loc,
                         "takes a raw buffer's matrices by columns, even row_major ones");
    if (is_legacy || is_row_major(l, type))
        return transfer_elements(l, access, type,
                                 type_vector(l->types, type->scalar, type->columns), offset, value);
    const Type *flipped =
        type_numeric(l->types, TYPE_MATRIX, type->scalar, type->columns, type->rows);
    IrValue loaded =
        transfer_elements(l, access, flipped, type_vector(l->types, type->scalar, type->rows),
                          offset, value != IR_NONE ? transpose_value(l, value, type) : IR_NONE);
    return value != IR_NONE ? IR_NONE : transpose_value(l, loaded, flipped);
}

static IrValue transfer_struct(Lowering *l, const RawAccess *access, const Type *type,
                               uint32_t start, IrValue value) {
    const Record *record = type->record;
    IrValue *members = NEW_ARRAY(l->arena, IrValue, record->member_count);
    const IrMember *placed = layout_in(l, type, PACKING_RAW).type->members;
    uint32_t next_field = 0;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Type *member = record->base;
        if (i > 0 || member == NULL) {
            while (record->fields.items[next_field]->member != i)
                next_field++;
            member = member_type(l, record->fields.items[next_field]);
        }
        if (l->target->interface.follows_layout_flags &&
            placed[i].offset != storage_layout(l, type).type->members[i].offset)
            warn_dxc_differs(l, l->b->loc,
                             "pads this struct in a raw buffer, as in a structured one");
        members[i] = transfer(l, access, member, start + placed[i].offset,
                              value != IR_NONE ? ir_extract(l->b, value, i) : IR_NONE);
    }
    return value != IR_NONE
               ? IR_NONE
               : ir_construct(l->b, value_type(l, type), members, record->member_count);
}

static IrValue transfer(Lowering *l, const RawAccess *access, const Type *type, uint32_t offset,
                        IrValue value) {
    if (type_component_count(type) == 0) // however many empty structs it holds
        return value != IR_NONE ? IR_NONE : ir_constant_zero(l->module, value_type(l, type));
    if (type->kind == TYPE_STRUCT)
        return transfer_struct(l, access, type, offset, value);
    if (type->kind == TYPE_ARRAY)
        return transfer_elements(l, access, type, type->element, offset, value);
    if (is_true_matrix(type))
        return transfer_matrix(l, access, type, offset, value);
    if (type_is_long_vector(type) && !l->target->code.has_long_vectors)
        return transfer_elements(l, access, type, type_scalar(l->types, type->scalar), offset,
                                 value);
    if (type_is_numeric(type))
        return transfer_vector(l, access, type, offset, value);
    if (!type_is_object(type, OBJECT_BUFFER_POINTER))
        return lowering_error(l, type, "a raw buffer cannot hold '%s'", type_name(l->types, type));
    const Type *address = type_scalar(l->types, SCALAR_UINT64);
    if (value != IR_NONE)
        return transfer_vector(l, access, address, offset, convert_value(l, value, type, address));
    return convert_value(l, transfer_vector(l, access, address, offset, IR_NONE), address, type);
}

IrValue lower_raw_load(Lowering *l, const Invocation *call) {
    RawAccess access = {call->handle, call->values[0], buffer_status(l, call)};
    // dxc's DXIL reads a matrix by itself in rows, whatever its majorness, and data is made to
    // suit.
    bool is_by_rows =
        !l->target->language.raw_buffers_have_majorness && call->type->kind == TYPE_MATRIX;
    return transfer(l, &access,
                    is_by_rows ? type_qualified(l->types, call->type, QUALIFIER_ROW_MAJOR)
                               : call->type,
                    0, IR_NONE);
}

IrValue lower_raw_store(Lowering *l, const Invocation *call) {
    transfer(l, &(RawAccess){call->handle, call->values[0], NULL}, call->call->type_argument, 0,
             call->values[1]);
    return IR_NONE;
}

IrValue lower_raw_atomic(Lowering *l, const Invocation *call) {
    const IrType *pointer =
        ir_pointer_type(l->module, IR_SPACE_STORAGE, value_type(l, argument_type(call, 1)));
    emit_atomic(l, call, IR_EMIT(l->b, IR_RAW_POINTER, pointer, 0, call->handle, call->values[0]));
    return IR_NONE;
}

// The argument at `alignment_index`, if there is one, is the address's alignment.
static Place address_place(Lowering *l, const Invocation *call, const Type *type,
                           uint32_t alignment_index) {
    uint64_t alignment = max_u32(4, type_alignment(type));
    if (call->count > alignment_index &&
        (!ir_scalar_constant(l->module, call->values[alignment_index], &alignment) ||
         alignment == 0 || (alignment & (alignment - 1)) != 0))
        lowering_error(l, l->types->void_type, "an alignment must be a constant power of two");
    const IrType *pointer =
        ir_pointer_type(l->module, IR_SPACE_PHYSICAL, storage_layout(l, type).type);
    Place place = pointer_place(type, ir_bitcast(l->b, call->values[0], pointer));
    place.alignment = (uint16_t)min_u32((uint32_t)alignment, MAX_ALIGNMENT);
    return place;
}

IrValue lower_address_load(Lowering *l, const Invocation *call) {
    Place place = address_place(l, call, call->type, 1);
    return load_place(l, &place);
}

IrValue lower_address_store(Lowering *l, const Invocation *call) {
    Place place = address_place(l, call, call->call->type_argument, 2);
    store_place(l, &place, call->values[1]);
    return IR_NONE;
}

IrValue lower_pointer_cast(Lowering *l, const Invocation *call) {
    return ir_bitcast(l->b, call->values[0], value_type(l, call->type));
}
