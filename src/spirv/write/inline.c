// Inline SPIR-V: instructions and decorations that the source spells out.
#include "spirv/write/code.h"

static void push_operand(Writer *writer, const IrOpaqueOperand *operand) {
    switch (operand->kind) {
    case IR_OPAQUE_LITERAL:
        spirv_push(writer, operand->word);
        break;
    case IR_OPAQUE_STRING:
        spirv_push_string(writer, atom_str(&writer->job->atoms, operand->word));
        break;
    case IR_OPAQUE_VALUE:
        spirv_push(writer, spirv_constant_id(writer, operand->word));
        break;
    case IR_OPAQUE_TYPE:
        spirv_push(writer, spirv_type_id(writer, operand->type));
        break;
    }
}

void spirv_push_opaque_operands(Writer *writer, const IrOpaque *opaque) {
    for (uint32_t i = 0; i < opaque->operand_count; i++)
        push_operand(writer, &opaque->operands[i]);
}

bool spirv_opaque_has_ids(const IrOpaque *opaque) {
    for (uint32_t i = 0; i < opaque->operand_count; i++) {
        if (opaque->operands[i].kind == IR_OPAQUE_VALUE ||
            opaque->operands[i].kind == IR_OPAQUE_TYPE)
            return true;
    }
    return false;
}

static SpvOpcode decorating_opcode(const IrOpaque *decoration, bool is_member) {
    bool is_string = decoration->operand_count > 0 &&
                     decoration->operands[0].kind == IR_OPAQUE_STRING &&
                     decoration->number != SpvDecorationLinkageAttributes;
    if (is_member)
        return is_string ? SpvOpMemberDecorateString : SpvOpMemberDecorate;
    if (is_string)
        return SpvOpDecorateString;
    return spirv_opaque_has_ids(decoration) ? SpvOpDecorateId : SpvOpDecorate;
}

void spirv_declare_operands(Writer *writer, IrOpaqueList decorations) {
    uint32_t base = writer->stack.count;
    for (uint32_t i = 0; i < decorations.count; i++)
        spirv_push_opaque_operands(writer, &decorations.items[i]);
    writer->stack.count = base;
}

void spirv_decorate_opaque(Writer *writer, SpirvId id, uint32_t member, IrOpaqueList decorations) {
    for (uint32_t i = 0; i < decorations.count; i++) {
        const IrOpaque *decoration = &decorations.items[i];
        uint32_t base = PUSH(writer, id);
        if (member != IR_UNASSIGNED)
            spirv_push(writer, member);
        spirv_push(writer, decoration->number);
        spirv_push_opaque_operands(writer, decoration);
        spirv_put_pushed(writer, SECTION_DECORATIONS,
                         decorating_opcode(decoration, member != IR_UNASSIGNED), base);
    }
}

SpirvId spirv_write_opaque(Writer *writer) {
    const IrOpaqueInstruction *opaque =
        &writer->module->opaque_instructions.items[writer->instruction->imm];
    SpvOpcode opcode = opaque->set ? SpvOpExtInst : (SpvOpcode)opaque->form.number;
    if (opcode > UINT16_MAX)
        return spirv_write_error(writer, "%u is too large for an opcode", opaque->form.number);
    const SpirvEntry *entry = spirv_opcode(opcode);
    bool has_result = writer->instruction->type->kind != IR_TYPE_VOID ||
                      (entry && entry->operand_count > 0 &&
                       spirv_operands[entry->operands].kind == SpvKindIdResultType);

    spirv_declare_operands(writer, opaque->decorations);
    uint32_t base = writer->stack.count;
    if (has_result)
        spirv_push(writer, spirv_result_type(writer));
    if (opaque->set) {
        spirv_push(writer, spirv_import(writer, atom_str(&writer->job->atoms, opaque->set)));
        spirv_push(writer, opaque->form.number);
    }
    uint32_t next_operand = 0;
    for (uint32_t i = 0; i < opaque->form.operand_count; i++) {
        if (opaque->form.operands[i].kind == IR_OPAQUE_VALUE)
            spirv_push(writer, spirv_operand(writer, next_operand++));
        else
            push_operand(writer, &opaque->form.operands[i]);
    }
    if (!has_result) {
        spirv_emit_void_pushed(writer, opcode, base);
        return 0;
    }
    bool is_constant = entry && entry->instruction_class == SPIRV_CLASS_CONSTANT_CREATION;
    SpirvId id = is_constant ? spirv_intern_pushed(writer, opcode, base)
                             : spirv_emit_pushed(writer, opcode, base);
    spirv_decorate_opaque(writer, id, IR_UNASSIGNED, opaque->decorations);
    return id;
}
