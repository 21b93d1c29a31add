// What ids stand for, and which family reads each instruction.
#include "spirv/read/reader.h"

static Meaning read_operation(Reader *reader, const SpirvInstruction *instruction);

bool spirv_read_is_opaque(const Reader *reader, SpirvId type) {
    SpvOpcode opcode = spirv_read_opcode(reader, type);
    return opcode == SpvOpTypePointer || opcode == SpvOpTypeImage || opcode == SpvOpTypeSampler ||
           opcode == SpvOpTypeSampledImage;
}

static Meaning use_global(Reader *reader, SpirvId id) {
    Meaning meaning = spirv_read_global(reader, id);
    const IrType *type = meaning.value ? ir_global(reader->module, meaning.value)->type : NULL;
    if (type && type->kind == IR_TYPE_RESOURCE && type->resource.kind != IR_RESOURCE_TEXTURE &&
        type->resource.kind != IR_RESOURCE_SAMPLER)
        meaning.value = ir_contents(reader->builder, ir_load(reader->builder, meaning.value));
    return meaning;
}

Meaning spirv_read_meaning(Reader *reader, SpirvId id) {
    const SpirvInstruction *definition = spirv_definition(reader->spirv, id);
    Id *known = spirv_read_id(reader, id);
    if (known->region != 0 && reader->is_open.items[known->region])
        return known->meaning;
    if (!known->block && definition->opcode == SpvOpVariable)
        return use_global(reader, id);
    if (known->variable)
        return (Meaning){.value = ir_load(reader->builder, known->variable)};
    IrValue constant = known->block ? IR_NONE : spirv_read_constant(reader, id);
    if (constant)
        return (Meaning){.value = constant};
    // Pointers, handles and the operations of specialisation constants are worked out again.
    if (known->block && !spirv_read_is_opaque(reader, definition->type))
        return (Meaning){
            .value = ir_undefined(reader->module, spirv_read_type(reader, definition->type))};
    spirv_read_spend(reader, definition->word_count);
    job_descend(reader->job, 0);
    known->meaning = read_operation(reader, definition);
    known->region = reader->region;
    job_ascend(reader->job);
    return known->meaning;
}

IrValue spirv_read_value(Reader *reader, SpirvId id) {
    IrValue value = spirv_read_meaning(reader, id).value;
    if (!value)
        spirv_read_refuse(reader, "this use of a pointer to a block of stage variables");
    return value;
}

IrValue spirv_read_as(Reader *reader, SpirvId id, IrScalar scalar) {
    return ir_convert(reader->builder, spirv_read_value(reader, id), scalar);
}

IrValue spirv_read_signed(Reader *reader, SpirvId id, bool is_signed) {
    IrValue value = spirv_read_value(reader, id);
    unsigned width = ir_scalar_bits(ir_type_of(reader->builder, value)->scalar);
    return ir_convert(reader->builder, value, spirv_read_integer(width, is_signed));
}

IrValue spirv_read_32_bits(Reader *reader, SpirvId id) {
    IrValue value = spirv_read_value(reader, id);
    IrScalar scalar = ir_type_of(reader->builder, value)->scalar;
    if (ir_scalar_is_float(scalar))
        return ir_convert(reader->builder, value, IR_F32);
    return ir_convert(reader->builder, value, ir_scalar_is_signed(scalar) ? IR_I32 : IR_U32);
}

void spirv_read_note_name(Reader *reader, SpirvId named, IrValue value) {
    IrModule *module = reader->module;
    Atom name = spirv_read_name(reader, named, SPIRV_NO_MEMBER);
    if (!name || !ir_is_instruction(value) ||
        ir_type_of(reader->builder, value)->kind == IR_TYPE_VOID)
        return;
    // Compilers give these names to the temporaries that pass arguments.
    Str text = atom_str(&reader->job->atoms, name);
    if (str_equal(text, STR("param")) || str_take_prefix(&text, "param.var."))
        return;
    vec_push(reader->arena, &module->debug.variables,
             (IrDebugVariable){.name = name, .type = ir_type_of(reader->builder, value)});
    IR_EMIT(reader->builder, IR_DEBUG_VALUE, NULL, module->debug.variables.count - 1, value);
}

static void define_result(Reader *reader, SpirvId id, Meaning meaning) {
    Id *known = spirv_read_id(reader, id);
    known->meaning = meaning;
    known->region = reader->region;
    if (known->variable)
        ir_store(reader->builder, known->variable, meaning.value);
}

static IrValue read_plain(Reader *reader, const Operation *operation, SpirvClass family) {
    switch (family) {
    case SPIRV_CLASS_COMPOSITE:
    case SPIRV_CLASS_CONSTANT_CREATION:
        return spirv_read_composite(reader, operation);
    case SPIRV_CLASS_ATOMIC:
        return spirv_read_atomic(reader, operation);
    case SPIRV_CLASS_BARRIER:
        spirv_read_barrier(reader, operation);
        return IR_NONE;
    case SPIRV_CLASS_NON_UNIFORM:
        return spirv_read_subgroup(reader, operation);
    default:
        break;
    }
    switch (operation->opcode) {
    case SpvOpFunctionCall:
        return spirv_read_call(reader, operation);
    case SpvOpExtInst:
        return spirv_read_extended(reader, operation);
    case SpvOpUndef:
        return spirv_read_zero(reader, operation->type);
    case SpvOpDemoteToHelperInvocation:
        return ir_emit(reader->builder, IR_DISCARD, NULL, 0, NULL, 0);
    default:
        return spirv_read_arithmetic(reader, operation);
    }
}

// Each family takes its first operand as a value before it looks at the opcode, so an instruction
// that has no such operand is refused here.
static bool is_readable(const Reader *reader, const Operation *operation) {
    switch (operation->opcode) {
    case SpvOpVariable:
    case SpvOpExtInst:
    case SpvOpUndef:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpCompositeConstruct:
        return true;
    default:
        return operation->count > 0 &&
               spirv_is_id(reader->spirv->kinds[operation->operands - reader->spirv->words]) &&
               spirv_definition(reader->spirv, operation->operands[0])->type;
    }
}

static Meaning read_operation(Reader *reader, const SpirvInstruction *instruction) {
    uint32_t skipped = 1u + (instruction->type != 0) + (instruction->result != 0);
    Operation operation = {instruction->opcode, NULL, instruction->result,
                           spirv_words(reader->spirv, instruction) + skipped,
                           instruction->word_count - skipped};
    if (operation.opcode == SpvOpSpecConstantOp) {
        operation.opcode = *operation.operands++;
        operation.count--;
    }
    if (!is_readable(reader, &operation))
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, operation.opcode));
    if (operation.opcode == SpvOpCopyObject)
        return spirv_read_meaning(reader, operation.operands[0]);
    bool is_opaque = instruction->type && spirv_read_is_opaque(reader, instruction->type);
    if (instruction->type && !is_opaque)
        operation.type = spirv_read_type(reader, instruction->type);
    SpirvClass family = spirv_opcode(operation.opcode)->instruction_class;
    // The validator does not check the operands of such an access chain.
    if (family == SPIRV_CLASS_MEMORY && instruction->opcode == SpvOpSpecConstantOp)
        spirv_read_refuse(reader, "an access chain that is a specialisation constant");
    if (family == SPIRV_CLASS_MEMORY)
        return spirv_read_memory(reader, &operation);
    if (family == SPIRV_CLASS_IMAGE)
        return spirv_read_image(reader, &operation);
    if (is_opaque)
        spirv_read_refuse(reader, str_format(reader->arena, "%s of a pointer or a resource",
                                             spirv_value_name(SpvKindOpcode, operation.opcode)));
    return (Meaning){.value = read_plain(reader, &operation, family)};
}

static bool has_no_effect(const Reader *reader, const SpirvInstruction *instruction) {
    SpvOpcode opcode = instruction->opcode;
    if (opcode != SpvOpExtInst)
        return opcode == SpvOpNop || opcode == SpvOpLine || opcode == SpvOpNoLine ||
               opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge;
    const uint32_t *import =
        spirv_read_words(reader, spirv_words(reader->spirv, instruction)[SPIRV_EXTENDED_SET]);
    return spirv_imports_non_semantic(import) ||
           reader->spirv->kinds[instruction->offset + SPIRV_EXTENDED_NUMBER] ==
               SpvKindOpenClDebugInfo;
}

void spirv_read_instruction(Reader *reader, const SpirvInstruction *instruction) {
    if (has_no_effect(reader, instruction))
        return;
    Meaning meaning = {0};
    bool is_precise =
        instruction->result && spirv_read_annotation(reader, instruction->result, SPIRV_NO_MEMBER,
                                                     SpvDecorationNoContraction);
    reader->builder->flags = is_precise ? IR_FLAG_PRECISE : 0;
    if (instruction->opcode == SpvOpPhi)
        meaning.value =
            ir_load(reader->builder, spirv_read_id(reader, instruction->result)->incoming);
    else
        meaning = read_operation(reader, instruction);
    if (!instruction->result)
        return;
    define_result(reader, instruction->result, meaning);
    if (!spirv_read_is_opaque(reader, instruction->type))
        spirv_read_note_name(reader, instruction->result, meaning.value);
}
