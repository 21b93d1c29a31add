// Functions: their headers and variables, the order that they are written in, and their values.
#include "spirv/write/code.h"

SpirvId spirv_function_id(Writer *writer, const IrFunction *function) {
    FunctionInfo *info = &writer->functions[function->id];
    if (!info->id) {
        info->id = spirv_new_id(writer);
        vec_push(writer->arena, &writer->waiting_functions, function->id);
    }
    return info->id;
}

IrValue spirv_splat_source(const Writer *writer, IrValue value) {
    if (!ir_is_instruction(value))
        return IR_NONE;
    const IrInstruction *instruction = &writer->function->code.items[value];
    if (instruction->op != IR_CONSTRUCT || instruction->type->kind != IR_TYPE_VECTOR ||
        instruction->operand_count != instruction->type->count)
        return IR_NONE;
    const IrValue *parts = ir_operands(writer->function, instruction);
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (parts[i] != parts[0])
            return IR_NONE;
    }
    return parts[0];
}

SpirvId spirv_value_id(Writer *writer, IrValue value) {
    if (ir_is_constant(value))
        return spirv_constant_id(writer, value);
    if (ir_is_global(value))
        return spirv_write_pointer(writer, value);
    if (writer->position < writer->values[value].valid_until)
        return writer->values[value].id;

    SpirvId id;
    SpirvId relaxed_type = writer->relaxed_type;
    writer->relaxed_type = 0; // an index has full precision, whatever uses it
    const IrType *type = writer->function->code.items[value].type;
    IrValue lane = spirv_splat_source(writer, value);
    if (lane)
        id = spirv_splat(writer, spirv_value_id(writer, lane), type->scalar, type->count);
    else
        id = spirv_write_pointer(writer, value);
    writer->relaxed_type = relaxed_type;
    writer->values[value] = (Value){id, writer->region_end};
    return id;
}

static SpirvId function_type(Writer *writer, const IrFunction *function) {
    uint32_t base = PUSH(writer, spirv_type_id(writer, function->result));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        spirv_push(writer, spirv_type_id(writer, function->parameters[i].type));
    return spirv_intern_pushed(writer, SpvOpTypeFunction, base);
}

static void decorate_linkage(Writer *writer, const IrFunction *function, SpirvId id) {
    bool is_imported = (function->flags & IR_FUNCTION_IMPORTED) != 0;
    if (writer->options->vulkan.vulkan_version != 0) {
        if (is_imported)
            spirv_write_error(writer,
                              "'%s' is not defined, and Vulkan cannot link modules; define "
                              "it, or use -fspv-target-env=universal1.5",
                              atom_text(&writer->job->atoms, function->name));
        return;
    }
    uint32_t base = PUSH(writer, id, SpvDecorationLinkageAttributes);
    spirv_push_string(writer, atom_str(&writer->job->atoms,
                                       function->link_name ? function->link_name : function->name));
    spirv_push(writer, is_imported ? SpvLinkageTypeImport : SpvLinkageTypeExport);
    spirv_put_pushed(writer, SECTION_DECORATIONS, SpvOpDecorate, base);
}

// Returns the id of the first parameter; the others follow it.
static SpirvId write_header(Writer *writer, const IrFunction *function, Section section) {
    SpirvId id = writer->functions[function->id].id;
    SpirvId type = function_type(writer, function);
    uint32_t control =
        function->flags & IR_FUNCTION_NO_INLINE ? SpvFunctionControlDontInlineMask : 0;
    spirv_put(writer, section, SpvOpFunction,
              WORDS(writer, spirv_type_id(writer, function->result), id, control, type));
    spirv_put_name(writer, id, "", function->name);
    if (function->flags & (IR_FUNCTION_IMPORTED | IR_FUNCTION_EXPORTED))
        decorate_linkage(writer, function, id);

    SpirvId first = writer->next_id;
    writer->next_id += function->parameter_count;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const IrParameter *parameter = &function->parameters[i];
        const IrType *given = parameter->type;
        spirv_put(writer, section, SpvOpFunctionParameter,
                  WORDS(writer, spirv_type_id(writer, given), first + i));
        spirv_put_name(writer, first + i, "", parameter->name);
        if (given->kind == IR_TYPE_POINTER && given->space == IR_SPACE_PHYSICAL)
            DECORATE(writer, first + i, SpvDecorationAliased);
        else
            spirv_decorate_storage(writer, first + i,
                                   given->kind == IR_TYPE_POINTER ? given->element : given);
    }
    return first;
}

// SPIR-V wants every variable at the start of the function.
static void declare_locals(Writer *writer, SpirvId first_parameter) {
    const IrFunction *function = writer->function;
    for (uint32_t at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (instruction->op == IR_ARGUMENT)
            writer->values[at] = (Value){first_parameter + instruction->imm, UINT32_MAX};
        if (instruction->op != IR_VARIABLE)
            continue;
        writer->loc = instruction->loc;
        SpirvId id = spirv_new_id(writer);
        spirv_put(
            writer, SECTION_CODE, SpvOpVariable,
            WORDS(writer, spirv_type_id(writer, instruction->type), id, SpvStorageClassFunction));
        spirv_put_name(writer, id, "", instruction->imm);
        spirv_decorate_storage(writer, id, instruction->type->element);
        writer->values[at] = (Value){id, UINT32_MAX};
    }
}

static void write_function(Writer *writer, const IrFunction *function) {
    writer->loc = function->loc;
    if (function->flags & IR_FUNCTION_IMPORTED) {
        write_header(writer, function, SECTION_IMPORTED_FUNCTIONS);
        spirv_put(writer, SECTION_IMPORTED_FUNCTIONS, SpvOpFunctionEnd, NULL, 0);
        return;
    }
    writer->function = function;
    writer->values = NEW_ARRAY(writer->arena, Value, function->code.count);
    SpirvId first_parameter = write_header(writer, function, SECTION_CODE);
    spirv_open_block(writer, spirv_new_id(writer));
    declare_locals(writer, first_parameter);
    if (writer->debug)
        spirv_debug_function(writer);
    spirv_write_body(writer);
    spirv_put(writer, SECTION_CODE, SpvOpFunctionEnd, NULL, 0);
}

void spirv_write_functions(Writer *writer) {
    while (writer->waiting_functions.count)
        write_function(writer,
                       writer->module->functions.items[vec_pop(&writer->waiting_functions)]);
}

void spirv_write_kill_function(Writer *writer) {
    SpirvId result = spirv_void_type(writer);
    SpirvId type = spirv_intern(writer, SpvOpTypeFunction, 0, WORDS(writer, result));
    spirv_put(writer, SECTION_CODE, SpvOpFunction,
              WORDS(writer, result, writer->kill_function, 0, type));
    spirv_open_block(writer, spirv_new_id(writer));
    spirv_put(writer, SECTION_CODE, SpvOpKill, NULL, 0);
    spirv_put(writer, SECTION_CODE, SpvOpFunctionEnd, NULL, 0);
}
