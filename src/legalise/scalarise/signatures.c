// A stage's inputs and outputs. An address in one is a row and a column, and perhaps a vertex.
#include "ir/signature.h"
#include "legalise/scalarise/scalariser.h"

void step_in_signature(Scalariser *s, Address *address, IrValue index) {
    const IrType *type = address->type;
    IrMatrixShape matrix = address->global->io.matrix;
    if (address->wants_index) {
        address->index = index;
        address->wants_index = false;
    } else if (type->kind == IR_TYPE_ARRAY) {
        offset_add(s, &address->offset, index, ir_row_count(type->element, matrix));
    } else if (matrix.rows == 0 && address->global->type->kind == IR_TYPE_MATRIX) {
        // A ray's transform, which has four columns of three.
        offset_add(s, type->kind == IR_TYPE_MATRIX ? &address->column : &address->offset, index, 1);
    } else {
        // An HLSL matrix with one column is a vector here, whose lanes are its rows.
        bool picks_row = type->kind == IR_TYPE_MATRIX || matrix.columns == 1;
        bool moves_down = matrix.rows > 0 && picks_row == matrix.is_row_major;
        offset_add(s, moves_down ? &address->offset : &address->column, index, 1);
    }
}

// The thread ids of a group are 32 bits wide however they are declared, and a hull shader can store
// to its own control point alone.
static IrValue component(Scalariser *s, const Address *address, uint32_t column, bool is_store) {
    Stage stage = s->entry ? s->entry->stage : STAGE_LIBRARY;
    bool is_thread_id =
        stage_has(stage, STAGE_HAS_GROUP) && address->global->space == IR_SPACE_INPUT;
    const IrType *type = ir_with_scalar(s->module, address->type,
                                        is_thread_id ? IR_U32 : lane_scalar(address->type->scalar));
    type = ir_pointer_type(s->module, address->global->space, type);
    IrValue vertex = is_store && stage == STAGE_HULL ? IR_NONE : address->index;
    return IR_EMIT(s->b, IR_COMPONENT, type, column, address->global->value,
                   offset_value(s, address->offset), vertex);
}

// A primitive that is drawn was not culled, and only a triangle has a third coordinate.
static IrValue load_column(Scalariser *s, const Address *address, uint32_t column) {
    IrSystemValue value = address->global->io.system_value;
    const IrType *type = lane_type(s, address->type);
    if (value == IR_SV_CULL_PRIMITIVE || (value == IR_SV_DOMAIN_LOCATION && column == 2 &&
                                          s->entry && s->entry->domain != IR_DOMAIN_TRI))
        return ir_constant_zero(s->module, type);
    return ir_convert(s->b, ir_load(s->b, component(s, address, column, false)), type->scalar);
}

// A component's column is a constant, so one that is chosen at run time takes them all in turn.
static void transfer_any_column(Scalariser *s, const Address *address, IrValue *lane,
                                bool is_store) {
    IrValue column = offset_value(s, address->column), columns[4] = {0};
    uint32_t count = min_u32(ir_column_count(address->global), COUNT_OF(columns));
    for (uint32_t i = 0; i < count; i++) {
        if (!is_store) {
            columns[i] = load_column(s, address, i);
            continue;
        }
        ir_if(s->b, ir_with_number(s->b, IR_EQUAL, column, i), IR_HINT_NONE);
        ir_store(s->b, component(s, address, i, true), *lane);
        ir_end(s->b);
    }
    if (!is_store)
        *lane = lane_pick(s, column, columns, count);
}

bool transfer_signature(Scalariser *s, const Address *address, IrValue *lanes, bool is_store) {
    const IrType *type = address->type;
    bool is_indices = address->global->io.system_value == IR_SV_PRIMITIVE_INDICES;
    if (type->kind != IR_TYPE_SCALAR && !(is_indices && type->kind == IR_TYPE_VECTOR))
        return false;
    if (is_indices && (!is_store || type->kind != IR_TYPE_VECTOR))
        job_fatal(s->job, s->b->loc, "a primitive's indices can only be written, and all at once");
    if (address->column.dynamic) {
        transfer_any_column(s, address, lanes, is_store);
    } else if (is_store) {
        IrValue pointer = component(s, address, address->column.constant, true);
        ir_store(s->b, pointer, lanes_pack(s, lanes, type->count));
    } else {
        lanes[0] = load_column(s, address, address->column.constant);
    }
    return true;
}

Lanes scalarise_interpolation(Scalariser *s, const IrInstruction *instruction,
                              const IrValue *operands) {
    const Address *input = address_of(s, operands[0]);
    IrValue x[2] = {0}, *result = lanes_new(s, instruction->type->count);
    if (instruction->operand_count > 1)
        x[1] = lanes_pack(s, lanes_of(s, operands[1]), source_type(s, operands[1])->count);
    for (uint32_t i = 0; i < instruction->type->count; i++) {
        Address lane = input->type->kind == IR_TYPE_VECTOR
                           ? address_step(s, input, ir_constant_u32(s->module, i))
                           : *input;
        if (lane.column.dynamic)
            scalarise_unsupported(s, "evaluating this input");
        x[0] = component(s, &lane, lane.column.constant, false);
        result[i] = ir_emit(s->b, instruction->op, lane_type(s, instruction->type), 0, x,
                            instruction->operand_count);
    }
    return result;
}
