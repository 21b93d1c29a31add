// Appends instructions to the function being written, and turns IR values into lanes.
#include "base/number.h"
#include "dxil/write/writer.h"
#include "ir/fold.h"

enum { MAX_LANES = 1 << 20, MAX_ARGUMENTS = 24 };

_Noreturn void dxil_unsupported(Writer *w, const char *what) {
    job_fatal(w->job, w->loc, "%s is not supported in DXIL", what);
}

// Lanes

IrScalar dxil_device_scalar(IrScalar scalar) {
    return scalar == IR_MIN_F16   ? IR_F16
           : scalar == IR_MIN_I16 ? IR_I16
           : scalar == IR_MIN_U16 ? IR_U16
                                  : scalar;
}

static uint32_t saturate(uint64_t count) {
    return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

static TypeFacts measure(Writer *w, const IrType *type) {
    TypeFacts facts = {
        .holds_query = type->kind == IR_TYPE_RAY_QUERY, .lane_count = 1, .leaf_count = 1};
    if (type->kind == IR_TYPE_STRUCT) {
        facts = (TypeFacts){.lane_starts = NEW_ARRAY(w->arena, uint32_t, type->count),
                            .leaf_starts = NEW_ARRAY(w->arena, uint32_t, type->count)};
        for (uint32_t i = 0; i < type->count; i++) {
            const TypeFacts *member = dxil_type_facts(w, type->members[i].type);
            facts.lane_starts[i] = facts.lane_count;
            facts.leaf_starts[i] = facts.leaf_count;
            facts.lane_count = saturate((uint64_t)facts.lane_count + member->lane_count);
            facts.leaf_count = saturate((uint64_t)facts.leaf_count + member->leaf_count);
            facts.holds_query |= member->holds_query;
        }
    } else if (type->kind >= IR_TYPE_VECTOR && type->kind <= IR_TYPE_ARRAY) {
        const TypeFacts *element = dxil_type_facts(w, type->element);
        facts.lane_count = saturate((uint64_t)element->lane_count * type->count);
        facts.leaf_count = element->leaf_count;
        facts.holds_query = element->holds_query;
    }
    facts.is_measured = true;
    return facts;
}

TypeFacts *dxil_type_facts(Writer *w, const IrType *type) {
    while (w->types.count <= type->id)
        vec_push(w->arena, &w->types, (TypeFacts){0});
    if (!w->types.items[type->id].is_measured) {
        job_descend(w->job, w->loc);
        TypeFacts facts = measure(w, type);
        w->types.items[type->id] = facts;
        job_ascend(w->job);
    }
    return &w->types.items[type->id];
}

uint32_t dxil_lane_count(Writer *w, const IrType *type) {
    return ir_is_lanes(type) ? type->count : dxil_type_facts(w, type)->lane_count;
}

uint32_t dxil_lane_start(Writer *w, const IrType *type, uint32_t index) {
    if (type->kind == IR_TYPE_STRUCT)
        return dxil_type_facts(w, type)->lane_starts[index];
    return ir_is_lanes(type) ? index : index * dxil_lane_count(w, type->element);
}

BcValue *dxil_new_lanes(Writer *w, uint32_t count) {
    if (count > MAX_LANES)
        job_fatal(w->job, w->loc, "this value passes the limit of %d scalars", MAX_LANES);
    return arena_alloc_raw(w->arena, count * sizeof(BcValue));
}

static uint8_t *list_scalars(Writer *w, const IrType *type, uint8_t *next) {
    uint32_t count = dxil_lane_count(w, type);
    if (!ir_is_aggregate(type) || count == 0) {
        memset(next, type->kind <= IR_TYPE_MATRIX ? type->scalar : IR_U32, count);
        return next + count;
    }
    for (uint32_t i = 0; i < type->count; i++)
        next = list_scalars(w, ir_part_type(type, i), next);
    return next;
}

const uint8_t *dxil_lane_scalars(Writer *w, const IrType *type) {
    uint8_t *scalars = (uint8_t *)dxil_new_lanes(w, dxil_lane_count(w, type));
    list_scalars(w, type, scalars);
    return scalars;
}

static void spell_constant(Writer *w, IrValue value, BcValue *lanes) {
    IrConstant constant = *ir_constant(w->ir, value);
    if (constant.kind == IR_CONSTANT_COMPOSITE) {
        if (dxil_lane_count(w, constant.type) == 0)
            return;
        for (uint32_t i = 0; i < constant.type->count; i++)
            spell_constant(w, constant.parts[i], lanes + dxil_lane_start(w, constant.type, i));
    } else if (constant.kind == IR_CONSTANT_ZERO || constant.kind == IR_CONSTANT_UNDEFINED) {
        const uint8_t *scalars = dxil_lane_scalars(w, constant.type);
        for (uint32_t i = 0; i < dxil_lane_count(w, constant.type); i++)
            lanes[i] = constant.kind == IR_CONSTANT_ZERO ? dxil_number(w, scalars[i], 0)
                                                         : dxil_undefined(w, scalars[i]);
    } else {
        IrScalar scalar = constant.type->scalar, device = dxil_device_scalar(scalar);
        uint64_t bits =
            scalar == device ? constant.bits : ir_convert_scalar(scalar, device, constant.bits);
        lanes[0] = bc_constant(w->module, w->scalar_types[scalar], bits);
    }
}

Lanes dxil_lanes(Writer *w, IrValue value) {
    if (!ir_is_constant(value))
        return w->slots[value].lanes;
    uint32_t index = ir_value_index(value);
    while (w->constants.count <= index)
        vec_push(w->arena, &w->constants, NULL);
    if (!w->constants.items[index]) {
        BcValue *lanes = dxil_new_lanes(w, dxil_lane_count(w, ir_constant(w->ir, value)->type));
        spell_constant(w, value, lanes);
        w->constants.items[index] = lanes;
    }
    return w->constants.items[index];
}

// Constants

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

BcValue dxil_number(Writer *w, IrScalar scalar, double value) {
    const BcType *type = w->scalar_types[scalar];
    uint64_t bits =
        type->kind == BC_TYPE_FLOAT ? float_to_bits(value, type->count) : (uint64_t)(int64_t)value;
    return bc_constant(w->module, type, bits);
}

BcValue dxil_undefined(Writer *w, IrScalar scalar) {
    return bc_undef(w->module, w->scalar_types[scalar]);
}

BcValue dxil_defined(Writer *w, BcValue value) {
    const BcValueInfo *info = bc_info(w->module, value);
    return info->op == BC_UNDEF ? bc_constant(w->module, info->type, 0) : value;
}

// Instructions. Until the sweep, an instruction's `mark` is the scope that it is in.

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
        return !w->is_precise && dxil_type_of(w, operands[0])->kind == BC_TYPE_FLOAT ? BC_FLAG_FAST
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
    info->mark = w->in_prologue ? 0 : w->scope;
    Words *code = w->in_prologue ? &w->prologue : &w->body;
    vec_push(w->arena, code, value);
    return value;
}

BcValue dxil_emit_pure(Writer *w, BcOp op, const BcType *type, uint32_t detail,
                       const BcValue *operands, uint32_t count) {
    if (w->in_prologue)
        return dxil_emit(w, op, type, detail, operands, count);
    uint8_t flags = flags_of(w, op, operands);
    uint64_t key = (uint64_t)type->id << 24 | detail << 8 | op;
    for (uint32_t i = 0; i < count; i++)
        key = key * 0x100000001B3 + operands[i];
    uint32_t hash = hash_mix(0, key);
    IndexProbe probe = index_probe(&w->numbered, hash);
    for (BcValue found; (found = index_next(&w->numbered, &probe)) != 0;) {
        const BcValueInfo *info = bc_info(w->module, found);
        if (info->op != op || info->type != type || info->detail != detail ||
            info->flags != flags || info->operand_count != count ||
            memcmp(bc_operands(w->module, info), operands, count * sizeof *operands) != 0)
            continue;
        if (w->open_scopes.items[info->mark])
            return found;
        // The new one takes the old one's slot, so that no chain of stale ones builds up.
        IndexSlot *slot = &w->numbered.slots[(probe.position - 1) & (w->numbered.capacity - 1)];
        slot->item = dxil_emit(w, op, type, detail, operands, count);
        return slot->item;
    }
    BcValue value = dxil_emit(w, op, type, detail, operands, count);
    index_add(w->arena, &w->numbered, hash, value);
    return value;
}

BcValue dxil_extract(Writer *w, BcValue aggregate, uint32_t index) {
    return dxil_emit_pure(w, BC_EXTRACT_VALUE, dxil_type_of(w, aggregate)->members[index], index,
                          &aggregate, 1);
}

static BcValue declaration_of(Writer *w, DxilOp op, const BcType *overload) {
    const DxilOperation *operation = dxil_operation(op);
    if (!overload && operation->overloads[0])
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
    bool is_pure = dxil_class_of(op)->effect == DXIL_EFFECT_PURE ||
                   op == DXIL_CBUFFER_LOAD_LEGACY || op == DXIL_GET_DIMENSIONS;
    return (is_pure ? dxil_emit_pure : dxil_emit)(w, BC_CALL, type->element, 0, operands,
                                                  type->count + 1);
}

// Memory

BcValue dxil_alloca(Writer *w, const BcType *type) {
    bool was_in_prologue = w->in_prologue;
    w->in_prologue = true;
    BcValue pointer = dxil_emit(w, BC_ALLOCA, bc_pointer_type(w->module, type, BC_SPACE_DEFAULT),
                                max_u32(type->alignment, 4), BC_LIST(dxil_u32(w, 1)));
    w->in_prologue = was_in_prologue;
    return pointer;
}

BcValue dxil_gep(Writer *w, BcValue pointer, const BcValue *indices, uint32_t count) {
    if (count == 0)
        return pointer;
    BcValue *operands = dxil_new_lanes(w, count + 2);
    operands[0] = pointer;
    operands[1] = dxil_u32(w, 0);
    const BcType *type = dxil_type_of(w, pointer)->element;
    bool is_constant = bc_info(w->module, pointer)->op == BC_VARIABLE;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t index;
        operands[i + 2] = dxil_defined(w, indices[i]);
        is_constant &= bc_constant_bits(w->module, operands[i + 2], &index);
        type = type->kind == BC_TYPE_STRUCT ? type->members[index] : type->element;
    }
    type = bc_pointer_type(w->module, type, dxil_type_of(w, pointer)->count);
    return is_constant ? bc_constant_of(w->module, BC_CONSTANT_GEP, type, 0, operands, count + 2)
                       : dxil_emit_pure(w, BC_GEP, type, 0, operands, count + 2);
}

BcValue dxil_load_from(Writer *w, BcValue pointer) {
    const BcType *type = dxil_type_of(w, pointer)->element;
    return dxil_emit(w, BC_LOAD, type, type->alignment, &pointer, 1);
}

void dxil_store_to(Writer *w, BcValue pointer, BcValue value) {
    if (bc_info(w->module, value)->op != BC_UNDEF)
        dxil_emit(w, BC_STORE, w->void_type, dxil_type_of(w, value)->alignment,
                  BC_LIST(pointer, value));
}
