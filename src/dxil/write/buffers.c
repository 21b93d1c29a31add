// The operations of constant, structured and raw buffers.
#include "dxil/write/writer.h"

bool dxil_buffer_address(Writer *w, IrValue buffer, IrValue offset, BcValue address[2]) {
    bool is_element = ir_op_of(w->function, buffer) == IR_ELEMENT;
    address[0] = dxil_operand(w, is_element ? ir_operand(w->function, buffer, 1) : offset);
    address[1] = is_element ? dxil_operand(w, offset) : 0;
    return is_element;
}

static const IrType *without_status(const IrInstruction *instruction) {
    return instruction->imm & IR_WITH_STATUS ? instruction->type->members[1].type
                                             : instruction->type;
}

const BcType *dxil_fetched_type(const Writer *w, const IrInstruction *instruction) {
    return w->scalar_types[without_status(instruction)->scalar];
}

// `arguments` has the handle and the address, and room for the rest.
static BcValue load_or_store_whole(Writer *w, const IrType *type, IrValue stored,
                                   BcValue *arguments, BcValue alignment) {
    // A vector that was never set stays undefined, for the checks to report.
    arguments[3] = !stored                  ? alignment
                   : ir_is_constant(stored) ? dxil_value(w, stored)
                                            : dxil_whole(w, stored);
    arguments[4] = alignment;
    return dxil_call(w, stored ? DXIL_RAW_BUFFER_VECTOR_STORE : DXIL_RAW_BUFFER_VECTOR_LOAD,
                     dxil_value_type(w, type), arguments, 5);
}

// The lanes up to the last that is used. dxc writes no mask with a gap, so a driver may only count
// its bits.
static uint32_t load_mask(Writer *w, const IrInstruction *load) {
    uint32_t used = dxil_uses_of(w, load) & DXIL_USES_LANES;
    return used | used >> 1 | used >> 2 | 1;
}

// From model 6.2 these have an alignment, and a load has a mask.
static BcValue load_or_store(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    bool is_store = instruction->op == IR_RAW_STORE, is_raw = w->program->model >= 62;
    const IrType *moved = is_store ? dxil_ir_type(w, operands[2]) : without_status(instruction);
    const BcType *type = w->scalar_types[moved->scalar];
    BcValue arguments[9] = {dxil_value(w, operands[0])};
    bool is_element = dxil_buffer_address(w, operands[0], operands[1], arguments + 1);
    uint32_t alignment = is_element ? type->count / 8 : min_u32(type->count / 8, 4);
    if (instruction->imm & IR_AS_VECTOR)
        return load_or_store_whole(w, moved, is_store ? operands[2] : IR_NONE, arguments,
                                   dxil_u32(w, alignment));
    BcValue *rest = arguments + 3;
    uint32_t mask = load_mask(w, instruction);
    if (is_store) {
        // A lane that was never set stays undefined, for the checks to report.
        for (uint32_t i = 0; i < moved->count; i++)
            rest[i] = dxil_value(w, dxil_lane(w, operands[2], i));
        rest += 4;
        mask = (1U << moved->count) - 1;
    }
    rest[0] = dxil_byte(w, mask);
    rest[1] = dxil_u32(w, alignment);
    DxilOp op = is_store ? (is_raw ? DXIL_RAW_BUFFER_STORE : DXIL_BUFFER_STORE)
                         : (is_raw ? DXIL_RAW_BUFFER_LOAD : DXIL_BUFFER_LOAD);
    return dxil_call(w, op, type, arguments, COUNT_OF(arguments));
}

BcValue dxil_write_buffer(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    BcValue handle = dxil_value(w, operands[0]);
    switch (instruction->op) {
    case IR_ROW_LOAD: {
        bool is_tbuffer = dxil_ir_type(w, operands[0])->resource.kind == IR_RESOURCE_BLOCK_BUFFER;
        return dxil_call_with(w, is_tbuffer ? DXIL_BUFFER_LOAD : DXIL_CBUFFER_LOAD_LEGACY,
                              dxil_fetched_type(w, instruction), instruction);
    }
    case IR_RAW_LOAD:
    case IR_RAW_STORE:
        return load_or_store(w, instruction, operands);
    case IR_BUFFER_LENGTH:
        return dxil_call(w, DXIL_GET_DIMENSIONS, NULL, &handle, 1);
    case IR_COUNTER_ADD: {
        BcValue step = dxil_byte(w, (uint32_t)ir_constant(w->ir, operands[1])->bits);
        return dxil_call(w, DXIL_BUFFER_UPDATE_COUNTER, NULL, BC_LIST(handle, step));
    }
    default: // an element or a pointer, whose users spell its position
        return handle;
    }
}
