// Variables, the pointers into them, and loads and stores.
#include "dxil/write/writer.h"

// Globals

BcValue dxil_new_internal(Writer *w, Str name, const BcType *type) {
    BcSymbol *symbol =
        bc_new_symbol(w->module, atom_intern(&w->job->atoms, name), type, BC_SPACE_DEFAULT);
    symbol->linkage = BC_INTERNAL;
    symbol->initialiser = bc_constant(w->module, type, 0);
    return symbol->value;
}

static BcValue constant_array(Writer *w, const BcType *type, const IrValue *parts) {
    // LLVM 3.7 has no packed form for halves, or for an array of vectors.
    bool is_packed = type->element->kind != BC_TYPE_VECTOR && type->element->count != 16;
    Words items = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        for (uint32_t shift = 0; shift < (is_packed ? type->element->count : 1); shift += 32) {
            uint32_t item = is_packed ? (uint32_t)(ir_constant(w->ir, parts[i])->bits >> shift)
                                      : dxil_value(w, parts[i]);
            vec_push(w->arena, &items, item);
        }
    }
    return bc_constant_of(w->module, is_packed ? BC_DATA : BC_AGGREGATE, type, 0, items.items,
                          items.count);
}

static BcValue initialiser_of(Writer *w, const IrGlobal *global, const BcType *type) {
    if (global->space == IR_SPACE_WORKGROUP)
        return bc_undef(w->module, type);
    if (!global->initialiser)
        return bc_constant(w->module, type, 0);
    const IrConstant *constant = ir_constant(w->ir, global->initialiser);
    return constant->kind == IR_CONSTANT_COMPOSITE ? constant_array(w, type, constant->parts)
                                                   : bc_constant(w->module, type, constant->bits);
}

BcValue dxil_global_pointer(Writer *w, const IrGlobal *global) {
    GlobalFacts *facts = dxil_global_facts(w, global);
    if (facts->pointer)
        return facts->pointer;
    if (!ir_space_has(global->space, IR_SPACE_IS_INTERNAL))
        dxil_unsupported(w, "this kind of variable");
    bool is_shared = global->space == IR_SPACE_WORKGROUP;
    const BcType *type = dxil_memory_type(w, global->type);
    Atom name = dxil_unique_name(w, "global.", global->name);
    BcSymbol *symbol =
        bc_new_symbol(w->module, name, type, is_shared ? BC_SPACE_GROUP_SHARED : BC_SPACE_DEFAULT);
    symbol->linkage = is_shared ? BC_EXTERNAL : BC_INTERNAL;
    symbol->is_constant = symbol->has_unnamed_address = (global->flags & IR_GLOBAL_CONSTANT) != 0;
    symbol->alignment = max_u32(type->alignment, 4);
    symbol->initialiser = initialiser_of(w, global, type);
    bc_info(w->module, symbol->value)->loc = global->loc;
    facts->pointer = symbol->value;
    return symbol->value;
}

// Pointers

static BcValue write_variable(Writer *w, const BcType *type) {
    const BcType *pointer_type = bc_pointer_type(w->module, type, BC_SPACE_DEFAULT);
    w->code = &w->prologue;
    BcValue pointer =
        dxil_emit(w, BC_ALLOCA, pointer_type, max_u32(type->alignment, 4), BC_LIST(dxil_u32(w, 1)));
    w->code = &w->body;
    return pointer;
}

BcValue dxil_gep(Writer *w, BcValue pointer, const BcValue *indices, uint32_t count) {
    BcValue *operands = NEW_ARRAY(w->arena, BcValue, count + 2);
    operands[0] = pointer;
    operands[1] = dxil_u32(w, 0);
    const BcType *type = dxil_type_of(w, pointer)->element;
    bool is_constant = bc_info(w->module, pointer)->op == BC_VARIABLE;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t index;
        operands[i + 2] = indices[i];
        is_constant &= bc_constant_bits(w->module, indices[i], &index);
        type = type->kind == BC_TYPE_STRUCT ? type->members[index] : type->element;
    }
    type = bc_pointer_type(w->module, type, dxil_type_of(w, pointer)->count);
    return is_constant ? bc_constant_of(w->module, BC_CONSTANT_GEP, type, 0, operands, count + 2)
                       : dxil_emit(w, BC_GEP, type, 0, operands, count + 2);
}

// Lists the indices of a chain of accesses, and gives the pointer that it starts from.
static BcValue list_indices(Writer *w, const IrValue *operands, Words *indices) {
    IrValue base = operands[0];
    BcValue root =
        ir_op_of(w->function, base) == IR_ACCESS
            ? list_indices(w, ir_operands(w->function, &w->function->code.items[base]), indices)
            : dxil_value(w, base);
    // A library's matrix is a struct around its vectors.
    BcValue zero = dxil_u32(w, 0), index = dxil_operand(w, operands[1]);
    if (dxil_ir_type(w, base)->element->kind == IR_TYPE_MATRIX &&
        w->program->stage == STAGE_LIBRARY)
        vec_push(w->arena, indices, zero);
    vec_push(w->arena, indices, index);
    return root;
}

static BcValue write_access(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    if (instruction->type->space == IR_SPACE_HANDLE ||
        !(dxil_uses_of(w, instruction) & DXIL_USES_VALUE))
        return 0;
    Words indices = {0};
    BcValue root = list_indices(w, operands, &indices);
    return dxil_gep(w, root, indices.items, indices.count);
}

// Loads and stores

BcValue dxil_load_from(Writer *w, BcValue pointer) {
    const BcType *type = dxil_type_of(w, pointer)->element;
    return dxil_emit(w, BC_LOAD, type, type->alignment, &pointer, 1);
}

BcValue dxil_store_to(Writer *w, BcValue pointer, BcValue value) {
    return dxil_emit(w, BC_STORE, w->void_type, dxil_type_of(w, value)->alignment,
                     BC_LIST(pointer, value));
}

BcValue dxil_from_memory(Writer *w, BcValue value, const IrType *type) {
    bool is_widened = (type->kind == IR_TYPE_SCALAR || ir_is_long_vector(type)) &&
                      bc_lane_type(dxil_type_of(w, value)) != w->scalar_types[type->scalar];
    return is_widened ? dxil_convert(w, value, IR_U32, IR_BOOL) : value;
}

BcValue dxil_to_memory(Writer *w, BcValue value, const BcType *type) {
    uint64_t bits;
    if (dxil_type_of(w, value) == type)
        return value;
    return bc_constant_bits(w->module, value, &bits) ? bc_constant(w->module, type, bits)
                                                     : dxil_convert(w, value, IR_BOOL, IR_U32);
}

static BcValue write_store(Writer *w, BcValue pointer, IrValue value) {
    const BcType *type = dxil_type_of(w, pointer)->element;
    return dxil_store_to(w, pointer,
                         type->kind == BC_TYPE_VECTOR
                             ? dxil_vector(w, value, type)
                             : dxil_to_memory(w, dxil_operand(w, value), type));
}

BcValue dxil_write_memory(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    const IrType *type = instruction->type;
    switch (instruction->op) {
    case IR_VARIABLE:
        return write_variable(w, dxil_memory_type(w, type->element));
    case IR_ACCESS:
        return write_access(w, instruction, operands);
    case IR_LOAD:
        if (type->has_handles)
            return dxil_create_handle(w, operands[0], instruction->flags & IR_FLAG_NON_UNIFORM);
        if (ir_op_of(w->function, operands[0]) == IR_COMPONENT)
            return dxil_load_component(w, operands[0], type->scalar);
        return dxil_from_memory(w, dxil_load_from(w, dxil_value(w, operands[0])), type);
    case IR_STORE:
        if (ir_op_of(w->function, operands[0]) == IR_COMPONENT)
            return dxil_store_component(w, operands[0], operands[1]);
        return write_store(w, dxil_value(w, operands[0]), operands[1]);
    default: // a component is spelt by its loads and stores
        return 0;
    }
}
