// Constant, structured and raw buffers. A place in one is a byte offset, which follows the strides
// of the memory type; a constant buffer is read a 16-byte row at a time.
#include "dxil/write/writer.h"

enum { ROW_SIZE = 16, MAX_RUN = 4 };

static uint32_t scalar_size(IrScalar scalar) {
    return ir_scalar_bits(scalar) / 8;
}

static const DxilView *view_of(const Writer *w, const Place *place) {
    return &dxil_global_facts(w, place->global)->view;
}

Place dxil_contents(const Place *handle) {
    IrResourceKind kind = handle->type->resource.kind;
    bool is_array = kind == IR_RESOURCE_STRUCTURED_BUFFER || kind == IR_RESOURCE_RAW_BUFFER;
    return (Place){.kind = is_array ? PLACE_BUFFER : PLACE_CONSTANTS,
                   .type = handle->type->element,
                   .global = handle->global,
                   .base = handle->base,
                   .wants_index = kind == IR_RESOURCE_STRUCTURED_BUFFER};
}

static uint32_t lane_stride_of(const Place *place) {
    return place->lane_stride    ? place->lane_stride
           : place->type->stride ? place->type->stride
                                 : scalar_size(place->type->scalar);
}

void dxil_step_in_buffer(Writer *w, Place *place, BcValue index) {
    const IrType *type = place->type;
    if (place->wants_index) {
        place->index = dxil_defined(w, index);
        place->wants_index = false;
        return;
    }
    if (type->kind == IR_TYPE_STRUCT) {
        uint64_t member = bc_info(w->module, index)->bits;
        if (place->kind == PLACE_CONSTANTS && type == dxil_resource_type(place->global)->element)
            dxil_global_facts(w, place->global)->used_members[member] = true;
        place->offset.constant += type->members[member].offset;
        return;
    }
    uint32_t stride = type->kind == IR_TYPE_VECTOR ? lane_stride_of(place) : type->stride;
    if (type->kind == IR_TYPE_MATRIX && type->row_major) {
        place->lane_stride = stride;
        stride = scalar_size(type->scalar);
    }
    if (place->kind == PLACE_CONSTANTS && stride % ROW_SIZE == 0 &&
        !bc_is_constant(bc_info(w->module, index)->op)) {
        BcValue rows = dxil_offset_value(w, (Offset){index, stride / ROW_SIZE, 0});
        place->index = place->index ? dxil_binary(w, IR_ADD, IR_U32, place->index, rows) : rows;
    } else {
        dxil_add_offset(w, &place->offset, index, stride);
    }
}

// Constant buffers

// A tbuffer's row is four words, whatever it holds.
static BcValue tbuffer_lane(Writer *w, BcValue row, IrScalar scalar, uint32_t lane) {
    uint32_t size = scalar_size(scalar), first = lane * size / 4;
    BcValue words[2] = {dxil_extract(w, row, first)}, parts[2];
    words[1] = size == 8 ? dxil_extract(w, row, first + 1) : 0;
    dxil_reinterpret(w, words, IR_U32, parts, scalar, size == 2 ? 2 : 1);
    return parts[size == 2 ? lane % 2 : 0];
}

BcValue dxil_load_constant(Writer *w, const Place *place) {
    IrScalar scalar = place->type->scalar;
    uint32_t size = scalar_size(scalar);
    BcValue bytes = dxil_offset_value(w, place->offset);
    BcValue row = place->offset.dynamic
                      ? dxil_binary(w, IR_SHIFT_RIGHT, IR_U32, bytes, dxil_u32(w, 4))
                      : dxil_u32(w, place->offset.constant / ROW_SIZE);
    if (place->index)
        row = dxil_binary(w, IR_ADD, IR_U32, place->index, row);
    bool is_tbuffer = view_of(w, place)->kind == DXIL_KIND_TBUFFER;
    row = dxil_call(w, is_tbuffer ? DXIL_BUFFER_LOAD : DXIL_CBUFFER_LOAD_LEGACY,
                    w->scalar_types[is_tbuffer ? IR_U32 : scalar], BC_LIST(place->base, row));

    BcValue lanes[ROW_SIZE / 2];
    uint32_t first = place->offset.dynamic ? 0 : place->offset.constant % ROW_SIZE / size;
    uint32_t count = place->offset.dynamic ? ROW_SIZE / size : 1;
    for (uint32_t i = 0; i < count; i++)
        lanes[i] =
            is_tbuffer ? tbuffer_lane(w, row, scalar, first + i) : dxil_extract(w, row, first + i);
    if (!place->offset.dynamic)
        return lanes[0];
    BcValue within = dxil_binary(w, IR_AND, IR_U32, bytes, dxil_u32(w, ROW_SIZE - 1));
    return dxil_pick(
        w, dxil_binary(w, IR_SHIFT_RIGHT, IR_U32, within, dxil_u32(w, size == 8 ? 3 : size / 2)),
        lanes, count);
}

// Structured and raw buffers

void dxil_buffer_address(Writer *w, const Place *place, BcValue address[2]) {
    BcValue bytes = dxil_offset_value(w, place->offset);
    address[0] = place->index ? place->index : bytes;
    address[1] = place->index ? bytes : 0;
}

// Moves up to four scalars that lie together, and are of a type that the model's operations take.
static BcValue transfer_words(Writer *w, const Place *place, IrScalar scalar, BcValue *lanes,
                              uint32_t count, bool is_store) {
    bool is_raw = w->program->model >= 62;
    BcValue arguments[9] = {place->base}, mask = dxil_byte(w, (1U << count) - 1);
    BcValue alignment =
        dxil_u32(w, place->index ? scalar_size(scalar) : min_u32(scalar_size(scalar), 4));
    dxil_buffer_address(w, place, arguments + 1);
    if (is_store) {
        memcpy(arguments + 3, lanes, count * sizeof *lanes);
        arguments[7] = mask;
        arguments[8] = alignment;
        return dxil_call(w, is_raw ? DXIL_RAW_BUFFER_STORE : DXIL_BUFFER_STORE,
                         w->scalar_types[scalar], arguments, 9);
    }
    arguments[3] = mask;
    arguments[4] = alignment;
    BcValue call = dxil_call(w, is_raw ? DXIL_RAW_BUFFER_LOAD : DXIL_BUFFER_LOAD,
                             w->scalar_types[scalar], arguments, 5);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = dxil_extract(w, call, i);
    return call;
}

// Moves `count` scalars that lie together. Minimum precision takes 32 bits, and before model 6.3 a
// 64-bit scalar is two words.
static BcValue transfer_run(Writer *w, Place place, BcValue *lanes, uint32_t count, bool is_store) {
    IrScalar scalar = place.type->scalar;
    bool is_split = scalar_size(scalar) == 8 && w->program->model < 63;
    IrScalar stored = is_split               ? IR_U32
                      : scalar == IR_MIN_F16 ? IR_F32
                      : scalar >= IR_MIN_I16 ? IR_U32
                                             : scalar;
    uint32_t words_each = is_split ? 2 : 1, most = MAX_RUN / words_each;
    BcValue call = 0;
    for (uint32_t done = 0; done < count; done += most) {
        BcValue words[MAX_RUN];
        uint32_t length = min_u32(most, count - done);
        if (is_store)
            dxil_reinterpret(w, lanes + done, scalar, words, stored, length * words_each);
        call = transfer_words(w, &place, stored, words, length * words_each, is_store);
        if (!is_store)
            dxil_reinterpret(w, words, stored, lanes + done, scalar, length);
        place.offset.constant += most * scalar_size(scalar);
    }
    return call;
}

BcValue dxil_transfer_buffer(Writer *w, const Place *place, BcValue *lanes, bool is_store) {
    const IrType *type = place->type;
    uint32_t size = scalar_size(type->scalar), total = dxil_lane_count(w, type);
    uint32_t length = total, stride = 0, columns = 1;
    if (type->kind == IR_TYPE_MATRIX) {
        columns = type->row_major ? type->count : 1;
        length = type->row_major ? type->count : type->element->count;
        stride = type->stride;
    } else if (type->kind == IR_TYPE_VECTOR) {
        length = 1;
        stride = lane_stride_of(place);
    }
    if (stride == length * size)
        length = total;
    // The lanes in the order of memory.
    BcValue *ordered = dxil_new_lanes(w, total), call = 0;
    for (uint32_t i = 0; is_store && i < total; i++)
        ordered[i] = lanes[i % columns * (total / columns) + i / columns];
    Place run = *place;
    for (uint32_t i = 0; i < total; i += length, run.offset.constant += stride)
        call = transfer_run(w, run, ordered + i, length, is_store);
    for (uint32_t i = 0; !is_store && i < total; i++)
        lanes[i % columns * (total / columns) + i / columns] = ordered[i];
    return call;
}

BcValue dxil_status(Writer *w, BcValue call) {
    enum { STATUS_MEMBER = 4 };
    BcValue is_mapped = dxil_call(w, DXIL_CHECK_ACCESS_FULLY_MAPPED, NULL,
                                  BC_LIST(dxil_extract(w, call, STATUS_MEMBER)));
    return dxil_convert(w, is_mapped, IR_BOOL, IR_U32);
}

Lanes dxil_write_buffer(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const Place *handle = dxil_place(w, operands[0]);
    Place place = dxil_contents(handle);
    bool has_status = instruction->op == IR_RAW_LOAD && instruction->imm & IR_WITH_STATUS;
    BcValue *result = dxil_new_lanes(w, dxil_lane_count(w, instruction->type)), call;
    switch (instruction->op) {
    case IR_BUFFER_LENGTH:
        result[0] = dxil_extract(w, dxil_call(w, DXIL_GET_DIMENSIONS, NULL, &handle->base, 1), 0);
        break;
    case IR_RAW_LOAD:
        place.type = has_status ? instruction->type->members[1].type : instruction->type;
        dxil_add_offset(w, &place.offset, dxil_scalar(w, operands[1]), 1);
        call = dxil_transfer_buffer(w, &place, result + has_status, false);
        if (has_status)
            result[0] = dxil_status(w, call);
        break;
    case IR_RAW_STORE:
        place.type = dxil_ir_type(w, operands[2]);
        dxil_add_offset(w, &place.offset, dxil_scalar(w, operands[1]), 1);
        dxil_store(w, &place, dxil_lanes(w, operands[2]));
        break;
    case IR_COUNTER_ADD:
        dxil_global_facts(w, handle->global)->view.flags |= DXIL_RESOURCE_COUNTER;
        BcValue step = dxil_scalar(w, operands[1]);
        step = dxil_byte(w, (uint32_t)bc_info(w->module, step)->bits);
        result[0] = dxil_call(w, DXIL_BUFFER_UPDATE_COUNTER, NULL, BC_LIST(handle->base, step));
        break;
    default:
        place.index = dxil_scalar(w, operands[1]);
        result[0] = dxil_status(w, transfer_words(w, &place, IR_U32, result, 1, false));
    }
    return result;
}
