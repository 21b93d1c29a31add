// Pointers and what goes through them: loads, stores, atomics, buffers and barriers.
#include "legalise/legalise.h"
#include "spirv/write/code.h"

static const IrInstruction *definition(const Writer *writer, IrValue value) {
    return ir_is_instruction(value) ? &writer->function->code.items[value] : NULL;
}

static const IrType *type_of(const Writer *writer, IrValue value) {
    return ir_value_type(writer->module, writer->function, value);
}

// The pointer or handle that this one is reached through, or IR_NONE if it starts its chain.
static IrValue parent_of(const Writer *writer, IrValue value) {
    const IrInstruction *step = definition(writer, value);
    bool is_step =
        step && (step->op == IR_ACCESS || step->op == IR_CONTENTS || step->op == IR_RAW_POINTER ||
                 (step->op == IR_LOAD && step->type->kind == IR_TYPE_RESOURCE));
    return is_step ? ir_operands(writer->function, step)[0] : IR_NONE;
}

void spirv_mark_non_uniform(Writer *writer, SpirvId id, IrValue source) {
    const IrInstruction *instruction = definition(writer, source);
    if (instruction && (instruction->flags & IR_FLAG_NON_UNIFORM))
        DECORATE(writer, id, SpvDecorationNonUniform);
}

// A variable or physical pointer, and the indices from it, which are on the writer's stack.
typedef struct Chain {
    uint32_t base; // where the operands of its OpAccessChain start on the stack
    const IrGlobal *global;
    // The position in an array of descriptors, of any number of dimensions: a sum of two parts.
    uint32_t constant_element;
    SpirvId variable_element;
} Chain;

enum { CHAIN_TYPE, CHAIN_ROOT, CHAIN_INDICES };

static void add_descriptor_index(Writer *writer, Chain *chain, const IrInstruction *access) {
    IrValue index = ir_operands(writer->function, access)[1];
    uint32_t scale = spirv_descriptor_count(access->type->element);
    uint64_t constant;
    if (ir_scalar_constant(writer->module, index, &constant)) {
        chain->constant_element += (uint32_t)constant * scale;
        return;
    }
    SpirvId u32 = spirv_vector_type(writer, IR_U32, 1);
    SpirvId term = spirv_value_id(writer, index);
    if (scale != 1)
        term = EMIT(writer, SpvOpIMul, u32, term, spirv_u32(writer, scale));
    if (chain->variable_element)
        term = EMIT(writer, SpvOpIAdd, u32, chain->variable_element, term);
    chain->variable_element = term;
}

static SpirvId word_index(Writer *writer, IrValue byte_offset) {
    uint64_t constant;
    if (ir_scalar_constant(writer->module, byte_offset, &constant))
        return spirv_u32(writer, (uint32_t)constant / 4);
    return EMIT(writer, SpvOpShiftRightLogical, spirv_vector_type(writer, IR_U32, 1),
                spirv_value_id(writer, byte_offset), spirv_u32(writer, 2));
}

static bool has_descriptor_index(const Writer *writer, const IrGlobal *global) {
    return global && global->space == IR_SPACE_HANDLE && global->type->kind == IR_TYPE_ARRAY &&
           !spirv_is_flattened(writer, global);
}

static bool is_transposed_column(const Writer *writer, IrValue pointer) {
    return ir_op_of(writer->function, pointer) == IR_ACCESS &&
           legalise_is_transposed(type_of(writer, parent_of(writer, pointer))->element);
}

static void push_index(Writer *writer, IrValue base, IrValue index) {
    SpirvId id = spirv_value_id(writer, index);
    if (is_transposed_column(writer, base)) { // the row is picked first
        SpirvId column = vec_pop(&writer->stack);
        spirv_push(writer, id);
        id = column;
    }
    spirv_push(writer, id);
}

static void push_steps(Writer *writer, Chain *chain, IrValue value) {
    IrValue parent = parent_of(writer, value);
    if (!parent) {
        chain->global = ir_is_global(value) ? ir_global(writer->module, value) : NULL;
        spirv_push(writer, chain->global ? 0 : spirv_value_id(writer, value));
        if (has_descriptor_index(writer, chain->global))
            spirv_push(writer, 0);
        return;
    }
    job_descend(writer->job, writer->loc);
    push_steps(writer, chain, parent);
    job_ascend(writer->job);
    const IrInstruction *step = definition(writer, value);
    const IrValue *operands = ir_operands(writer->function, step);
    if (step->op == IR_ACCESS && step->type->space == IR_SPACE_HANDLE)
        add_descriptor_index(writer, chain, step);
    else if (step->op == IR_ACCESS)
        push_index(writer, parent, operands[1]);
    else if (step->op != IR_LOAD && type_of(writer, parent)->element->kind != IR_TYPE_STRUCT)
        spirv_push(writer, spirv_u32(writer, 0)); // into the block that wraps an array
    if (step->op == IR_RAW_POINTER)
        spirv_push(writer, word_index(writer, operands[1]));
}

static SpirvId descriptor_index(Writer *writer, const Chain *chain) {
    if (!chain->variable_element)
        return spirv_u32(writer, chain->constant_element);
    if (chain->constant_element == 0)
        return chain->variable_element;
    return EMIT(writer, SpvOpIAdd, spirv_vector_type(writer, IR_U32, 1), chain->variable_element,
                spirv_u32(writer, chain->constant_element));
}

static Chain push_chain(Writer *writer, IrValue value, VariableRole role) {
    Chain chain = {.base = PUSH(writer, 0)}; // finish_chain fills in the type
    push_steps(writer, &chain, value);
    if (!chain.global)
        return chain;
    uint32_t element = 0;
    if (has_descriptor_index(writer, chain.global)) {
        SpirvId index = descriptor_index(writer, &chain);
        writer->stack.items[chain.base + CHAIN_INDICES] = index;
    } else {
        element = chain.constant_element;
    }
    SpirvId root = spirv_use_variable(writer, spirv_variable(writer, chain.global, role, element));
    writer->stack.items[chain.base + CHAIN_ROOT] = root;
    return chain;
}

static bool has_indices(const Writer *writer, Chain chain) {
    return writer->stack.count > chain.base + CHAIN_INDICES;
}

static SpirvId finish_chain(Writer *writer, Chain chain, SpirvId type, IrValue source) {
    if (!has_indices(writer, chain)) {
        writer->stack.count = chain.base;
        return writer->stack.items[chain.base + CHAIN_ROOT];
    }
    writer->stack.items[chain.base + CHAIN_TYPE] = type;
    SpirvId id = spirv_emit_pushed(writer, SpvOpAccessChain, chain.base);
    spirv_mark_non_uniform(writer, id, source);
    return id;
}

// Whether the value points to a whole block, whose SPIR-V type is not that of the IR's struct.
static bool is_block(const Writer *writer, IrValue pointer) {
    const IrType *type = type_of(writer, pointer);
    if (ir_is_global(pointer))
        return type->space == IR_SPACE_PUSH_CONSTANT || type->space == IR_SPACE_SHADER_RECORD;
    return ir_op_of(writer->function, pointer) == IR_CONTENTS &&
           type->element->kind == IR_TYPE_STRUCT;
}

static SpirvId pointer_type(Writer *writer, const IrGlobal *global, IrValue value) {
    const IrType *type = type_of(writer, value);
    if (type->kind == IR_TYPE_RESOURCE || type->space == IR_SPACE_HANDLE || is_block(writer, value))
        return spirv_pointer_type(writer, spirv_descriptor_storage(writer, global),
                                  spirv_descriptor_type(writer, global));
    const IrType *pointee = ir_op_of(writer->function, value) == IR_RAW_POINTER
                                ? ir_scalar_type(writer->module, IR_U32)
                                : spirv_declared_type(writer, global, type->element);
    if (pointee == type->element)
        return spirv_type_id(writer, type);
    return spirv_pointer_type(writer, spirv_storage_class(writer, type->space),
                              spirv_type_id(writer, pointee));
}

// A buffer's handle is the pointer to its block; any other handle is loaded.
SpirvId spirv_write_pointer(Writer *writer, IrValue value) {
    if (ir_op_of(writer->function, value) == IR_TEXEL_POINTER)
        return spirv_write_texel_pointer(writer, definition(writer, value));
    if (is_transposed_column(writer, value))
        return spirv_write_error(writer,
                                 "a row of a column-major matrix of integers has no address");
    IrValue parent = parent_of(writer, value);
    if (ir_is_global(parent) && (ir_global(writer->module, parent)->flags & IR_GLOBAL_UNBOUND))
        return spirv_undefined(writer,
                               spirv_descriptor_type(writer, ir_global(writer->module, parent)));
    Chain chain = push_chain(writer, value, ROLE_ITSELF);
    SpirvId type = has_indices(writer, chain) ? pointer_type(writer, chain.global, value) : 0;
    SpirvId pointer = finish_chain(writer, chain, type, value);
    if (type_of(writer, value)->kind != IR_TYPE_RESOURCE ||
        spirv_descriptor_storage(writer, chain.global) != SpvStorageClassUniformConstant)
        return pointer;
    SpirvId handle = EMIT(writer, SpvOpLoad, spirv_descriptor_type(writer, chain.global), pointer);
    spirv_mark_non_uniform(writer, handle, value);
    return handle;
}

SpirvId spirv_device_scope(Writer *writer) {
    return spirv_u32(writer, writer->has_memory_model ? SpvScopeQueueFamily : SpvScopeDevice);
}

static const IrGlobal *accessed_global(const Writer *writer) {
    return ir_root_global(writer->module, writer->function, writer->operands[0]);
}

static bool is_shared(IrSpace space) {
    return space == IR_SPACE_STORAGE || space == IR_SPACE_WORKGROUP || space == IR_SPACE_PHYSICAL;
}

// A function that is no entry point may serve any stage, and intersection shaders need the most.
static bool is_volatile_load(const Writer *writer) {
    const IrGlobal *input = accessed_global(writer);
    SpvBuiltIn built_in = input ? spirv_built_in(writer, input) : NO_BUILT_IN;
    bool is_shared_code =
        writer->options->stage == STAGE_LIBRARY && !spirv_current_function(writer)->is_entry_point;
    return !spirv_decorates_volatile(writer, built_in) &&
           spirv_is_volatile(built_in, is_shared_code ? STAGE_INTERSECTION : writer->stage);
}

static void push_memory_operands(Writer *writer, bool is_store) {
    IrSpace space = spirv_operand_type(writer, 0)->space;
    uint32_t mask = space == IR_SPACE_PHYSICAL ? SpvMemoryAccessAlignedMask : 0;
    if (space == IR_SPACE_INPUT && is_volatile_load(writer))
        mask |= SpvMemoryAccessVolatileMask;
    bool is_coherent = false;
    if (writer->has_memory_model && is_shared(space)) {
        const IrGlobal *global = accessed_global(writer);
        is_coherent = global && (global->flags & IR_GLOBAL_COHERENT);
        mask |= SpvMemoryAccessNonPrivatePointerMask;
    }
    if (is_coherent)
        mask |= is_store ? SpvMemoryAccessMakePointerAvailableMask
                         : SpvMemoryAccessMakePointerVisibleMask;
    if (mask)
        spirv_push(writer, mask);
    if (space == IR_SPACE_PHYSICAL)
        spirv_push(writer, writer->instruction->imm);
    if (is_coherent)
        spirv_push(writer, spirv_device_scope(writer));
}

// Makes a value of type `to` from one of the same shape, whose SPIR-V type or scalars differ.
static SpirvId rebuild(Writer *writer, SpirvId value, const IrType *from, const IrType *to,
                       SpirvId result_type) {
    if (ir_is_lanes(to))
        return spirv_convert(writer, value, from->scalar, to->scalar, to->count);
    uint32_t base = PUSH(writer, result_type);
    for (uint32_t i = 0; i < to->count; i++) {
        const IrType *old = ir_part_type(from, i);
        const IrType *wanted = ir_part_type(to, i);
        SpirvId part = EMIT(writer, SpvOpCompositeExtract, spirv_type_id(writer, old), value, i);
        if (old != wanted)
            part = rebuild(writer, part, old, wanted, spirv_type_id(writer, wanted));
        spirv_push(writer, part);
    }
    return spirv_emit_pushed(writer, SpvOpCompositeConstruct, base);
}

static SpirvId write_load(Writer *writer) {
    const IrType *type = writer->instruction->type;
    const IrType *stored = writer->widened_inputs.count
                               ? spirv_declared_type(writer, accessed_global(writer), type)
                               : type;
    bool is_whole_block = is_block(writer, writer->operands[0]);
    uint32_t base =
        PUSH(writer,
             is_whole_block ? spirv_block_type(writer, type, spirv_operand_type(writer, 0)->space)
                            : spirv_type_id(writer, stored),
             spirv_operand(writer, 0));
    push_memory_operands(writer, false);
    SpirvId id = spirv_emit_pushed(writer, SpvOpLoad, base);
    spirv_mark_non_uniform(writer, id, writer->position);
    if (is_whole_block || stored != type)
        return rebuild(writer, id, stored, type, spirv_result_type(writer));
    return id;
}

static void write_store(Writer *writer) {
    const IrType *pointer = spirv_operand_type(writer, 0);
    SpirvId value = spirv_operand(writer, 1);
    if (is_block(writer, writer->operands[0]))
        value = rebuild(writer, value, pointer->element, pointer->element,
                        spirv_block_type(writer, pointer->element, pointer->space));
    uint32_t base = PUSH(writer, spirv_operand(writer, 0), value);
    push_memory_operands(writer, true);
    spirv_emit_void_pushed(writer, SpvOpStore, base);
}

static SpvOpcode atomic_opcode(uint32_t combine, IrScalar scalar) {
    if (combine & IR_COMBINE_OTHER_SIGN)
        scalar = ir_scalar_is_signed(scalar) ? IR_U32 : IR_I32;
    return spirv_spelling(&spirv_atomic_spellings[combine & ~(uint32_t)IR_COMBINE_OTHER_SIGN],
                          scalar);
}

static SpirvId reinterpret(Writer *writer, SpirvId value, SpirvId from, SpirvId to) {
    return from == to ? value : EMIT(writer, SpvOpBitcast, to, value);
}

static SpirvId write_atomic(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    IrScalar scalar = instruction->type->scalar;
    IrScalar stored =
        ir_op_of(writer->function, writer->operands[0]) == IR_RAW_POINTER ? IR_U32 : scalar;
    bool compares = instruction->op == IR_COMPARE_EXCHANGE;
    SpvOpcode opcode =
        compares ? SpvOpAtomicCompareExchange : atomic_opcode(instruction->imm, scalar);
    bool needs_float = ir_scalar_is_float(scalar) && !compares && opcode != SpvOpAtomicExchange;
    if (opcode == SpvOpNop || ir_scalar_bits(stored) != ir_scalar_bits(scalar) ||
        (ir_scalar_is_float(stored) ? compares : needs_float))
        return spirv_write_error(writer, "this atomic operation on this type is not implemented "
                                         "for SPIR-V");

    IrSpace space = spirv_operand_type(writer, 0)->space;
    bool is_in_group = space == IR_SPACE_WORKGROUP || space == IR_SPACE_TASK_PAYLOAD;
    SpirvId type = spirv_result_type(writer);
    SpirvId stored_type = spirv_vector_type(writer, stored, 1);
    SpirvId relaxed = spirv_u32(writer, SpvMemorySemanticsRelaxedMask);
    uint32_t base = PUSH(
        writer, stored_type, spirv_operand(writer, 0),
        is_in_group ? spirv_u32(writer, SpvScopeWorkgroup) : spirv_device_scope(writer), relaxed);
    if (compares)
        spirv_push(writer, relaxed);
    // The value comes before the comparator here, and after it in the IR.
    for (uint32_t i = instruction->operand_count - 1U; i > 0; i--)
        spirv_push(writer, reinterpret(writer, spirv_operand(writer, i), type, stored_type));
    return reinterpret(writer, spirv_emit_pushed(writer, opcode, base), stored_type, type);
}

static SpirvId write_buffer_length(Writer *writer) {
    const IrType *buffer = spirv_operand_type(writer, 0);
    uint32_t member = buffer->element->kind == IR_TYPE_STRUCT ? buffer->element->count - 1 : 0;
    SpirvId u32 = spirv_result_type(writer);
    SpirvId count = EMIT(writer, SpvOpArrayLength, u32, spirv_operand(writer, 0), member);
    if (buffer->resource.kind != IR_RESOURCE_RAW_BUFFER)
        return count;
    return EMIT(writer, SpvOpIMul, u32, count, spirv_u32(writer, 4));
}

static SpirvId write_counter_add(Writer *writer) {
    SpirvId i32 = spirv_vector_type(writer, IR_I32, 1);
    SpirvId type = spirv_pointer_type(writer, spirv_storage_class(writer, IR_SPACE_STORAGE), i32);
    Chain chain = push_chain(writer, writer->operands[0], ROLE_COUNTER);
    spirv_push(writer, spirv_u32(writer, 0));
    SpirvId pointer = finish_chain(writer, chain, type, writer->operands[0]);
    SpirvId step = spirv_operand(writer, 1);
    SpirvId old = EMIT(writer, SpvOpAtomicIAdd, i32, pointer, spirv_device_scope(writer),
                       spirv_u32(writer, SpvMemorySemanticsRelaxedMask), step);
    if (ir_constant(writer->module, writer->operands[1])->bits == 1)
        return EMIT(writer, SpvOpBitcast, spirv_result_type(writer), old);
    return EMIT(writer, SpvOpIAdd, spirv_result_type(writer), old, step);
}

void spirv_write_barrier(Writer *writer, uint32_t barrier) {
    uint32_t semantics = 0;
    if (barrier & IR_BARRIER_GROUP_MEMORY)
        semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
    if (barrier & IR_BARRIER_RESOURCE_MEMORY)
        semantics |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if ((barrier & IR_BARRIER_PATCH) && writer->has_memory_model)
        semantics |= SpvMemorySemanticsOutputMemoryMask;
    if (semantics)
        semantics |= SpvMemorySemanticsAcquireReleaseMask;
    if (semantics && writer->has_memory_model)
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    bool is_device = semantics && (barrier & IR_BARRIER_DEVICE_SCOPE);
    if ((barrier & IR_BARRIER_SYNCHRONISE) ||
        (semantics && !is_device && !(barrier & IR_BARRIER_PATCH)))
        spirv_current_function(writer)->group_loc = writer->loc;
    SpirvId scope = is_device
                        ? spirv_device_scope(writer)
                        : spirv_u32(writer, semantics ? SpvScopeWorkgroup : SpvScopeInvocation);
    if (barrier & (IR_BARRIER_SYNCHRONISE | IR_BARRIER_PATCH))
        EMIT_VOID(writer, SpvOpControlBarrier, spirv_u32(writer, SpvScopeWorkgroup), scope,
                  spirv_u32(writer, semantics));
    else if (semantics)
        EMIT_VOID(writer, SpvOpMemoryBarrier, scope, spirv_u32(writer, semantics));
}

SpirvId spirv_write_memory_op(Writer *writer) {
    switch (writer->instruction->op) {
    case IR_LOAD:
        return write_load(writer);
    case IR_STORE:
        write_store(writer);
        return 0;
    case IR_BUFFER_LENGTH:
        return write_buffer_length(writer);
    case IR_COUNTER_ADD:
        return write_counter_add(writer);
    default:
        return ir_op_is(writer->instruction->op, IR_CLASS_ATOMIC) ? write_atomic(writer)
                                                                  : spirv_refuse_op(writer);
    }
}
