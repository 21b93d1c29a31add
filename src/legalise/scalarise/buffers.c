// Constant, structured and raw buffers. An address in one is a byte offset, which follows the
// strides of the memory type. A constant buffer is read a 16-byte row at a time, and the others in
// runs of up to four scalars, or as one whole vector.
#include "legalise/scalarise/scalariser.h"

enum { ROW_SIZE = 16, MAX_RUN = 4 };

static uint32_t scalar_size(IrScalar scalar) {
    return ir_scalar_bits(scalar) / 8;
}

Address address_of_contents(Scalariser *s, IrValue handle) {
    const IrType *type = ir_type_of(s->b, handle);
    IrResourceKind kind = type->resource.kind;
    bool is_array = kind == IR_RESOURCE_STRUCTURED_BUFFER || kind == IR_RESOURCE_RAW_BUFFER;
    return (Address){.kind = is_array ? ADDRESS_BYTES : ADDRESS_ROWS,
                     .type = type->element,
                     .global = ir_root_global(s->module, s->b->function, handle),
                     .base = handle,
                     .wants_index = kind == IR_RESOURCE_STRUCTURED_BUFFER};
}

static uint32_t lane_stride_of(const Address *address) {
    return address->lane_stride    ? address->lane_stride
           : address->type->stride ? address->type->stride
                                   : scalar_size(address->type->scalar);
}

static IrValue open_element(Scalariser *s, IrValue buffer, IrValue index) {
    IrResource bytes = ir_type_of(s->b, buffer)->resource;
    bytes.kind = IR_RESOURCE_RAW_BUFFER;
    IrType words = {
        .kind = IR_TYPE_ARRAY, .element = ir_scalar_type(s->module, IR_U32), .stride = 4};
    const IrType *type = ir_resource_type(s->module, bytes, ir_intern_type(s->module, words));
    return IR_EMIT(s->b, IR_ELEMENT, type, 0, buffer, index);
}

// A row no longer says which member it is read for, and reflection wants to know.
static void note_member(Scalariser *s, const Address *address, uint64_t member) {
    IrGlobal *global = address->global;
    if (address->kind != ADDRESS_ROWS || address->type != ir_innermost(global->type)->element)
        return;
    if (!global->read_members)
        global->read_members = NEW_ARRAY(&s->job->arena, bool, address->type->count);
    global->read_members[member] = true;
}

void step_in_buffer(Scalariser *s, Address *address, IrValue index) {
    const IrType *type = address->type;
    if (address->wants_index) {
        address->base = open_element(s, address->base, index);
        address->wants_index = false;
        return;
    }
    if (type->kind == IR_TYPE_STRUCT) {
        uint64_t member = ir_constant(s->module, index)->bits;
        note_member(s, address, member);
        address->offset.constant += type->members[member].offset;
        return;
    }
    uint32_t stride = type->kind == IR_TYPE_VECTOR ? lane_stride_of(address) : type->stride;
    if (type->kind == IR_TYPE_MATRIX && type->row_major) {
        address->lane_stride = stride;
        stride = scalar_size(type->scalar);
    }
    if (address->kind == ADDRESS_ROWS && stride % ROW_SIZE == 0 && !ir_is_constant(index)) {
        IrValue rows = offset_value(s, (Offset){index, stride / ROW_SIZE, 0});
        address->index = address->index ? ir_binary(s->b, IR_ADD, address->index, rows) : rows;
    } else {
        offset_add(s, &address->offset, index, stride);
    }
}

// Constant buffers

// Integers of both signs share a row, and a tbuffer's row is four words, whatever it holds.
static const IrType *row_type(Scalariser *s, const Address *address) {
    IrScalar scalar = lane_scalar(address->type->scalar);
    if (ir_type_of(s->b, address->base)->resource.kind != IR_RESOURCE_CONSTANT_BUFFER)
        return ir_vector_type(s->module, IR_U32, ROW_SIZE / 4);
    if (ir_scalar_is_signed(scalar))
        scalar = scalar == IR_I16 ? IR_U16 : scalar == IR_I32 ? IR_U32 : IR_U64;
    return ir_vector_type(s->module, scalar, ROW_SIZE / scalar_size(address->type->scalar));
}

static IrValue lane_of_row(Scalariser *s, const Address *address, IrValue row, uint32_t lane) {
    IrScalar scalar = address->type->scalar;
    if (ir_type_of(s->b, address->base)->resource.kind == IR_RESOURCE_CONSTANT_BUFFER)
        return ir_convert(s->b, ir_extract(s->b, row, lane), lane_scalar(scalar));
    uint32_t size = scalar_size(scalar), first = lane * size / 4;
    IrValue parts[2];
    lanes_reinterpret(s, lanes_unpack(s, row) + first, IR_U32, parts, scalar, size == 2 ? 2 : 1);
    return parts[size == 2 ? lane % 2 : 0];
}

static IrValue load_from_row(Scalariser *s, const Address *address) {
    Offset offset = address->offset;
    uint32_t size = scalar_size(address->type->scalar);
    IrValue bytes = offset.dynamic ? offset_value(s, offset) : IR_NONE;
    IrValue number = bytes ? ir_with_number(s->b, IR_SHIFT_RIGHT, bytes, 4)
                           : ir_constant_u32(s->module, offset.constant / ROW_SIZE);
    if (address->index)
        number = ir_binary(s->b, IR_ADD, address->index, number);
    IrValue row = IR_EMIT(s->b, IR_ROW_LOAD, row_type(s, address), 0, address->base, number);
    if (!bytes)
        return lane_of_row(s, address, row, offset.constant % ROW_SIZE / size);

    IrValue lanes[ROW_SIZE / 2] = {0};
    for (uint32_t i = 0; i < ROW_SIZE / size; i++)
        lanes[i] = lane_of_row(s, address, row, i);
    IrValue within = ir_with_number(s->b, IR_AND, bytes, ROW_SIZE - 1);
    IrValue lane = ir_with_number(s->b, IR_SHIFT_RIGHT, within, size == 8 ? 3 : size / 2);
    return lane_pick(s, lane, lanes, ROW_SIZE / size);
}

// Structured and raw buffers

IrValue scalarise_fetch(Scalariser *s, IrOp op, const IrType *type, uint32_t imm,
                        const IrValue *operands, IrValue *status) {
    uint32_t count = ir_op_rows[op].operand_count;
    if (!status)
        return ir_emit(s->b, op, type, imm, operands, count);
    IrValue both =
        ir_emit(s->b, op, ir_status_type(s->module, type), imm | IR_WITH_STATUS, operands, count);
    IrValue code = ir_extract(s->b, both, 0);
    IrValue is_resident =
        IR_EMIT(s->b, IR_IS_RESIDENT, ir_scalar_type(s->module, IR_BOOL), 0, code);
    *status = ir_convert(s->b, is_resident, IR_U32);
    return ir_extract(s->b, both, 1);
}

static void transfer_whole(Scalariser *s, Address address, IrScalar stored, IrValue *lanes,
                           bool is_store, IrValue *status) {
    const IrType *type = address.type;
    uint32_t count = lanes_count(s, type);
    IrValue where[] = {address.base, offset_value(s, address.offset)}, vector;
    if (is_store) {
        vector = count > 1 ? lanes_gather(s, lanes, count) : lanes[0];
        lanes_reinterpret(s, &vector, type->scalar, &vector, stored, 1);
        IR_EMIT(s->b, IR_RAW_STORE, NULL, IR_AS_VECTOR, where[0], where[1], vector);
        return;
    }
    vector = scalarise_fetch(s, IR_RAW_LOAD, ir_with_scalar(s->module, type, stored), IR_AS_VECTOR,
                             where, status);
    lanes_reinterpret(s, &vector, stored, &vector, type->scalar, 1);
    memcpy(lanes, lanes_unpack(s, vector), count * sizeof *lanes);
}

// Moves `count` scalars that lie together. Minimum precision takes 32 bits, and before model 6.3 a
// 64-bit scalar is two words.
static void transfer_run(Scalariser *s, Address address, IrValue *lanes, uint32_t count,
                         bool is_store, IrValue *status) {
    IrScalar scalar = address.type->scalar;
    bool is_split = scalar_size(scalar) == 8 && s->module->options->shader_model < 63;
    IrScalar stored = scalar == IR_MIN_F16                       ? IR_F32
                      : is_split || ir_scalar_is_minimum(scalar) ? IR_U32
                                                                 : scalar;
    if (ir_is_long_vector(address.type) ||
        (is_gathered(s, address.type) && count == address.type->count)) {
        transfer_whole(s, address, stored, lanes, is_store, status);
        return;
    }
    uint32_t words_each = is_split ? 2 : 1, most = MAX_RUN / words_each;
    for (uint32_t done = 0; done < count; done += most) {
        uint32_t length = min_u32(most, count - done), word_count = length * words_each;
        IrValue where[] = {address.base, offset_value(s, address.offset)}, words[MAX_RUN];
        if (is_store) {
            lanes_reinterpret(s, lanes + done, scalar, words, stored, word_count);
            IR_EMIT(s->b, IR_RAW_STORE, NULL, 0, where[0], where[1],
                    lanes_pack(s, words, word_count));
        } else {
            const IrType *type = ir_vector_type(s->module, stored, word_count);
            IrValue loaded = scalarise_fetch(s, IR_RAW_LOAD, type, 0, where, status);
            lanes_reinterpret(s, lanes_unpack(s, loaded), stored, lanes + done, scalar, length);
        }
        address.offset.constant += most * scalar_size(scalar);
    }
}

// Moves a scalar, vector or matrix.
static void transfer_runs(Scalariser *s, const Address *address, IrValue *lanes, bool is_store) {
    const IrType *type = address->type;
    uint32_t total = lanes_count(s, type), length = total, stride = 0, columns = 1;
    if (type->kind == IR_TYPE_MATRIX) {
        columns = type->row_major ? type->count : 1;
        length = type->row_major ? type->count : type->element->count;
        stride = type->stride;
    } else if (type->kind == IR_TYPE_VECTOR) {
        length = 1;
        stride = lane_stride_of(address);
    }
    if (stride == length * scalar_size(type->scalar))
        length = total;
    IrValue *ordered = lanes_new(s, total); // as they are in memory
    for (uint32_t i = 0; is_store && i < total; i++)
        ordered[i] = lanes[i % columns * (total / columns) + i / columns];
    Address run = *address;
    for (uint32_t i = 0; i < total; i += length, run.offset.constant += stride)
        transfer_run(s, run, ordered + i, length, is_store, NULL);
    for (uint32_t i = 0; !is_store && i < total; i++)
        lanes[i % columns * (total / columns) + i / columns] = ordered[i];
}

// Whether one load gives all its lanes.
static bool is_one_run(const Scalariser *s, const Address *vector) {
    uint32_t size = scalar_size(vector->type->scalar);
    return lane_stride_of(vector) == size && size <= 4 && vector->type->count <= MAX_RUN &&
           !is_gathered(s, vector->type);
}

// The lanes of a vector thus share a load.
static IrValue load_with_vector(Scalariser *s, const Address *lane) {
    uint32_t distance = lane->offset.constant - lane->vector->offset.constant;
    return address_load(s, lane->vector)[distance / scalar_size(lane->type->scalar)];
}

bool transfer_buffer(Scalariser *s, const Address *address, IrValue *lanes, bool is_store) {
    if (!is_store && address->vector && is_one_run(s, address->vector))
        lanes[0] = load_with_vector(s, address);
    else if (address->kind == ADDRESS_BYTES && ir_is_numeric(address->type))
        transfer_runs(s, address, lanes, is_store);
    else if (address->type->kind == IR_TYPE_SCALAR)
        lanes[0] = load_from_row(s, address);
    else
        return false;
    return true;
}

// For `raw_load`, `raw_store` and `element_status`.
Lanes scalarise_buffer(Scalariser *s, const IrInstruction *instruction, const IrValue *operands) {
    Address address = address_of_contents(s, lanes_of(s, operands[0])[0]);
    IrValue position = lanes_of(s, operands[1])[0];
    IrValue *result = lanes_new(s, lanes_count(s, instruction->type)), unused;
    if (instruction->op == IR_ELEMENT_STATUS) {
        step_in_buffer(s, &address, position);
        address.type = instruction->type;
        transfer_run(s, address, &unused, 1, false, result);
        return result;
    }
    offset_add(s, &address.offset, position, 1);
    if (instruction->op == IR_RAW_STORE) {
        address.type = source_type(s, operands[2]);
        address_store(s, &address, lanes_of(s, operands[2]));
        return NULL;
    }
    bool has_status = instruction->imm & IR_WITH_STATUS;
    address.type = has_status ? instruction->type->members[1].type : instruction->type;
    transfer_run(s, address, result + has_status, lanes_count(s, address.type), false,
                 has_status ? result : NULL);
    return result;
}
