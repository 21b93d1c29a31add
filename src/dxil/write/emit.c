// Appends instructions to the function being written, and spells constants.
#include "dxil/write/writer.h"
#include "ir/fold.h"

enum { MAX_ARGUMENTS = 24 };

_Noreturn void dxil_unsupported(Writer *w, const char *what) {
    job_fatal(w->job, w->loc, "%s is not supported in DXIL", what);
}

// Values

BcValue dxil_u32(Writer *w, uint32_t value) {
    if (value >= COUNT_OF(w->small_numbers))
        return bc_constant(w->module, w->scalar_types[IR_U32], value);
    if (!w->small_numbers[value])
        w->small_numbers[value] = bc_constant(w->module, w->scalar_types[IR_U32], value);
    return w->small_numbers[value];
}

BcValue dxil_byte(Writer *w, uint32_t value) {
    return bc_constant(w->module, w->byte_type, value);
}

BcValue dxil_bool(Writer *w, bool value) {
    return bc_constant(w->module, w->scalar_types[IR_BOOL], value);
}

BcValue dxil_filled(Writer *w, const BcType *type, uint64_t bits) {
    if (type->kind != BC_TYPE_VECTOR || bits == 0)
        return bc_constant(w->module, type, bits);
    BcValue *lanes = NEW_ARRAY(w->arena, BcValue, type->count),
            lane = bc_constant(w->module, type->element, bits);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] = lane;
    return bc_constant_of(w->module, BC_AGGREGATE, type, 0, lanes, type->count);
}

// LLVM has no constant for it, so each function makes it once, at its start.
static BcValue no_hit(Writer *w) {
    if (!w->no_hit) {
        bool was_precise = w->is_precise;
        w->is_precise = false;
        w->code = &w->prologue;
        w->no_hit = dxil_call(w, DXIL_HIT_MAKE_NOP, NULL, NULL, 0);
        w->code = &w->body;
        w->is_precise = was_precise;
    }
    return w->no_hit;
}

// Minimum precision is left only in memory that other code sees, where it is 16 bits wide too.
static BcValue spell_constant(Writer *w, IrValue value) {
    const IrConstant *constant = ir_constant(w->ir, value);
    const BcType *type = dxil_value_type(w, constant->type);
    if (constant->kind == IR_CONSTANT_UNDEFINED)
        return bc_undef(w->module, type);
    if (type->kind == BC_TYPE_VECTOR)
        return dxil_vector(w, value, type);
    bool is_narrowed = constant->type->scalar == IR_MIN_F16;
    return bc_constant(w->module, type,
                       is_narrowed ? ir_convert_scalar(IR_MIN_F16, IR_F16, constant->bits)
                                   : constant->bits);
}

BcValue dxil_outer_value(Writer *w, IrValue value) {
    if (ir_is_global(value))
        return dxil_global_pointer(w, ir_global(w->ir, value));
    uint32_t index = ir_value_index(value);
    while (w->constants.count <= index)
        vec_push(w->arena, &w->constants, 0);
    if (!w->constants.items[index]) {
        if (ir_constant(w->ir, value)->type->kind == IR_TYPE_HIT_OBJECT)
            return no_hit(w);
        BcValue spelt = spell_constant(w, value); // which may move the array
        w->constants.items[index] = spelt;
    }
    return w->constants.items[index];
}

static bool is_short_vector(const IrType *type) {
    return type->kind == IR_TYPE_VECTOR && !ir_is_long_vector(type);
}

IrValue dxil_lane(Writer *w, IrValue vector, uint32_t index) {
    if (!is_short_vector(dxil_ir_type(w, vector)))
        return vector;
    if (ir_is_constant(vector))
        return ir_constant_part(w->ir, vector, index);
    return ir_op_of(w->function, vector) == IR_CONSTRUCT ? ir_operand(w->function, vector, index)
                                                         : vector;
}

uint32_t dxil_list_lanes(Writer *w, IrValue vector, BcValue *lanes) {
    const IrType *type = dxil_ir_type(w, vector);
    uint32_t count = is_short_vector(type) ? type->count : vector != IR_NONE;
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = dxil_operand(w, dxil_lane(w, vector, i));
    return count;
}

BcValue dxil_index_from(Writer *w, uint32_t first, IrValue index) {
    uint64_t bits = 0;
    if (ir_is_instruction(index))
        return dxil_binary(w, BC_ADD, dxil_value(w, index), dxil_u32(w, first));
    ir_scalar_constant(w->ir, index, &bits);
    return dxil_u32(w, first + (uint32_t)bits);
}

// Instructions

// A validator refuses the mark on a call that has to do with minimum precision.
static bool can_be_precise(const Writer *w, const BcType *function) {
    for (uint32_t i = 0; i < function->count; i++)
        if (dxil_is_minimum_precision(w->module, function->members[i]))
            return false;
    return !dxil_is_minimum_precision(w->module, function->element) &&
           function->element->kind != BC_TYPE_VOID;
}

static uint8_t flags_of(const Writer *w, BcOp op, const BcValue *operands) {
    if (op == BC_BINARY || op == BC_COMPARE)
        return !w->is_precise && bc_lane_type(dxil_type_of(w, operands[0]))->kind == BC_TYPE_FLOAT
                   ? BC_FLAG_FAST
                   : 0;
    if (op == BC_CALL)
        return w->is_precise && can_be_precise(w, dxil_type_of(w, operands[0])->element)
                   ? BC_FLAG_PRECISE
                   : 0;
    return op == BC_GEP ? BC_FLAG_IN_BOUNDS : 0;
}

BcValue dxil_emit(Writer *w, BcOp op, const BcType *type, uint32_t detail, const BcValue *operands,
                  uint32_t count) {
    BcValue value = bc_new_value(w->module, op, type, operands, count);
    BcValueInfo *info = bc_info(w->module, value);
    info->flags = flags_of(w, op, operands);
    info->detail = (uint16_t)detail;
    info->imm = op == BC_EXTRACT_VALUE ? detail : 0;
    info->loc = w->loc;
    vec_push(w->arena, w->code, value);
    if (info->flags & BC_FLAG_PRECISE)
        dxil_attach(w, value, "dx.precise", bc_tuple(w->module, BC_LIST(dxil_number_node(w, 1))));
    return value;
}

void dxil_attach(Writer *w, BcValue instruction, const char *kind, BcNode node) {
    BcAttachment attachment = {instruction, atom_intern(&w->job->atoms, str_of(kind)), node};
    vec_push(w->arena, &w->symbol->attachments, attachment);
}

BcValue dxil_binary(Writer *w, BcBinary op, BcValue a, BcValue b) {
    return dxil_emit(w, BC_BINARY, dxil_type_of(w, a), op, BC_LIST(a, b));
}

BcValue dxil_compare(Writer *w, BcPredicate predicate, BcValue a, BcValue b) {
    const BcType *type = bc_shaped_like(w->module, w->scalar_types[IR_BOOL], dxil_type_of(w, a));
    return dxil_emit(w, BC_COMPARE, type, predicate, BC_LIST(a, b));
}

BcValue dxil_extract(Writer *w, BcValue aggregate, uint32_t index) {
    return dxil_emit(w, BC_EXTRACT_VALUE, dxil_type_of(w, aggregate)->members[index], index,
                     &aggregate, 1);
}

static BcValue declaration_of(Writer *w, DxilOp op, const BcType *overload) {
    const DxilOperation *operation = dxil_operation(op);
    if (!operation->overloads[0])
        overload = NULL;
    else if (!overload)
        overload = dxil_letter_type(w->module, operation->overloads[0], NULL);
    uint64_t key = (uint64_t)(overload ? overload->id : 0) << 8 | operation->class_index;
    BcValue function = map_get(&w->declarations, key);
    if (!function) {
        function = dxil_declare(w->module, op, overload);
        map_put(w->arena, &w->declarations, key, function);
    }
    return function;
}

BcValue dxil_call(Writer *w, DxilOp op, const BcType *overload, const BcValue *arguments,
                  uint32_t count) {
    BcValue operands[MAX_ARGUMENTS] = {declaration_of(w, op, overload)};
    const BcType *type = dxil_type_of(w, operands[0])->element;
    operands[1] = dxil_u32(w, op);
    for (uint32_t i = 1; i < type->count; i++)
        operands[i + 1] = i <= count && arguments[i - 1] ? arguments[i - 1]
                                                         : bc_undef(w->module, type->members[i]);
    return dxil_emit(w, BC_CALL, type->element, 0, operands, type->count + 1);
}

BcValue dxil_call_with(Writer *w, DxilOp op, const BcType *overload,
                       const IrInstruction *instruction) {
    BcValue arguments[MAX_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        count += dxil_list_lanes(w, ir_operands(w->function, instruction)[i], arguments + count);
    return dxil_call(w, op, overload, arguments, count);
}
