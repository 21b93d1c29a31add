// Sends each op that is not control flow to the file for its family, and writes the small families.
#include "spirv/write/code.h"

static uint32_t push_with_operands(Writer *writer, const uint32_t *words, uint32_t count) {
    uint32_t base = spirv_push_all(writer, words, count);
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++)
        spirv_push(writer, spirv_operand(writer, i));
    return base;
}

SpirvId spirv_emit_after(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count) {
    return spirv_emit_pushed(writer, opcode, push_with_operands(writer, words, count));
}

SpirvId spirv_emit_plainly(Writer *writer, SpvOpcode opcode) {
    if (writer->instruction->type->kind != IR_TYPE_VOID)
        return spirv_emit_after(writer, opcode, WORDS(writer, spirv_result_type(writer)));
    spirv_emit_void_pushed(writer, opcode, push_with_operands(writer, NULL, 0));
    return 0;
}

SpirvId spirv_refuse_op(Writer *writer) {
    return spirv_write_error(writer, "Vulkan has no equivalent of this operation");
}

static SpirvId write_call(Writer *writer) {
    const IrFunction *callee = writer->module->functions.items[writer->instruction->imm];
    vec_push(writer->arena, &spirv_current_function(writer)->callees, callee->id);
    return spirv_emit_after(
        writer, SpvOpFunctionCall,
        WORDS(writer, spirv_result_type(writer), spirv_function_id(writer, callee)));
}

static SpirvId write_printf(Writer *writer) {
    Str format = atom_str(&writer->job->atoms, writer->instruction->imm);
    return spirv_emit_after(writer, SpvOpExtInst,
                            WORDS(writer, spirv_void_type(writer),
                                  spirv_import(writer, STR("NonSemantic.DebugPrintf")),
                                  SpvDebugPrintf, spirv_string_id(writer, format)));
}

static SpirvId write_shuffle(Writer *writer) {
    uint32_t base =
        PUSH(writer, spirv_result_type(writer), spirv_operand(writer, 0), spirv_operand(writer, 1));
    for (uint32_t i = 0; i < writer->instruction->type->count; i++)
        spirv_push(writer, writer->instruction->imm >> (8 * i) & UINT8_MAX);
    return spirv_emit_pushed(writer, SpvOpVectorShuffle, base);
}

static SpirvId write_composite_op(Writer *writer) {
    uint32_t imm = writer->instruction->imm;
    switch (writer->instruction->op) {
    case IR_CONSTRUCT:
        if (spirv_splat_source(writer, writer->position) && !keeps_variables(writer->options))
            return 0;
        return spirv_emit_plainly(writer, SpvOpCompositeConstruct);
    case IR_EXTRACT:
        return EMIT(writer, SpvOpCompositeExtract, spirv_result_type(writer),
                    spirv_operand(writer, 0), imm);
    case IR_INSERT:
        return EMIT(writer, SpvOpCompositeInsert, spirv_result_type(writer),
                    spirv_operand(writer, 1), spirv_operand(writer, 0), imm);
    default:
        return write_shuffle(writer);
    }
}

// Vulkan differentiates 32-bit floats alone.
static SpirvId write_derivative(Writer *writer) {
    // Each has its coarse and fine forms equally far after it.
    static const uint8_t steps[] = {[IR_DERIVATIVE_COARSE] = SpvOpDPdxCoarse - SpvOpDPdx,
                                    [IR_DERIVATIVE_FINE] = SpvOpDPdxFine - SpvOpDPdx};
    const IrInstruction *instruction = writer->instruction;
    const IrType *type = instruction->type;
    spirv_note_derivative(writer);
    SpirvId value =
        spirv_convert(writer, spirv_operand(writer, 0), type->scalar, IR_F32, type->count);
    value = EMIT(writer, spirv_op_spellings[instruction->op].for_float + steps[instruction->imm],
                 spirv_vector_type(writer, IR_F32, type->count), value);
    return spirv_convert(writer, value, IR_F32, type->scalar, type->count);
}

// The low four bits of each lane are a signed number of sixteenths of a pixel.
static SpirvId snapped_offset(Writer *writer) {
    const uint32_t one_sixteenth = 0x3D800000;
    SpirvId f32x2 = spirv_vector_type(writer, IR_F32, 2);
    SpirvId steps =
        EMIT(writer, SpvOpBitFieldSExtract, spirv_type_id(writer, spirv_operand_type(writer, 1)),
             spirv_operand(writer, 1), spirv_u32(writer, 0), spirv_u32(writer, 4));
    return EMIT(writer, SpvOpVectorTimesScalar, f32x2, EMIT(writer, SpvOpConvertSToF, f32x2, steps),
                spirv_splat_constant(writer, IR_F32, 1, one_sixteenth));
}

static SpirvId write_interpolation(Writer *writer) {
    const IrType *type = writer->instruction->type;
    if (!ir_scalar_is_float(type->scalar) || type->scalar == IR_F64)
        return spirv_write_error(writer, "only inputs of type float or half can be interpolated");
    SpirvId wide = spirv_vector_type(writer, IR_F32, type->count);
    SpirvId input = spirv_operand(writer, 0);
    SpirvId value;
    if (writer->instruction->op == IR_INPUT_AT_CENTROID)
        value = EMIT_GLSL(writer, SpvGlslInterpolateAtCentroid, wide, input);
    else if (writer->instruction->op == IR_INPUT_AT_SAMPLE)
        value =
            EMIT_GLSL(writer, SpvGlslInterpolateAtSample, wide, input, spirv_operand(writer, 1));
    else
        value = EMIT_GLSL(writer, SpvGlslInterpolateAtOffset, wide, input, snapped_offset(writer));
    return spirv_convert(writer, value, IR_F32, type->scalar, type->count);
}

// In a library, a function that is no entry point may serve several stages.
static bool may_run_for_pixels(const Writer *writer) {
    return writer->stage == STAGE_PIXEL || (writer->options->stage == STAGE_LIBRARY &&
                                            !spirv_current_function(writer)->is_entry_point);
}

static SpirvId write_is_helper_lane(Writer *writer) {
    if (!may_run_for_pixels(writer))
        return spirv_splat_constant(writer, IR_BOOL, 1, false);
    if (writer->version < SPIRV_1_6)
        return spirv_emit_plainly(writer, SpvOpIsHelperInvocationEXT);
    return EMIT(writer, SpvOpLoad, spirv_result_type(writer),
                spirv_use_variable(writer, spirv_helper_lane_variable(writer)),
                SpvMemoryAccessVolatileMask);
}

static SpirvId write_stream_op(Writer *writer, SpvOpcode for_one_stream, SpvOpcode for_several) {
    if (!writer->has_streams)
        return spirv_emit_plainly(writer, for_one_stream);
    EMIT_VOID(writer, for_several, spirv_u32(writer, writer->instruction->imm));
    return 0;
}

static SpirvId write_by_class(Writer *writer, IrOp op) {
    if (ir_op_is(op, IR_CLASS_COMPOSITE))
        return write_composite_op(writer);
    if (ir_op_is(op, IR_CLASS_MEMORY | IR_CLASS_ATOMIC | IR_CLASS_BUFFER))
        return spirv_write_memory_op(writer);
    if (ir_op_is(op, IR_CLASS_DERIVATIVE))
        return write_derivative(writer);
    if (ir_op_is(op, IR_CLASS_INTERPOLATION) && op != IR_INPUT_AT_VERTEX)
        return write_interpolation(writer);
    if (ir_op_is(op, IR_CLASS_WAVE | IR_CLASS_QUAD))
        return spirv_write_wave_op(writer);
    if (ir_op_is(op, IR_CLASSES_VALUE) || spirv_op_spellings[op].for_unsigned)
        return spirv_write_arithmetic(writer);
    if (ir_op_is(op, IR_CLASS_RAY | IR_CLASS_QUERY))
        return spirv_write_ray_op(writer);
    return ir_op_is(op, IR_CLASS_TEXTURE) ? spirv_write_image_op(writer) : spirv_refuse_op(writer);
}

SpirvId spirv_write_operation(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    IrOp op = instruction->op;
    bool is_reference = op == IR_ACCESS || op == IR_CONTENTS || op == IR_RAW_POINTER ||
                        op == IR_TEXEL_POINTER ||
                        (op == IR_LOAD && instruction->type->kind == IR_TYPE_RESOURCE);
    if (op == IR_ARGUMENT || op == IR_VARIABLE || is_reference)
        return 0; // written already, or when it is used
    if (spirv_is_relaxed(instruction->type))
        writer->relaxed_type = spirv_result_type(writer);
    switch (op) {
    case IR_DEBUG_VALUE:
        if (writer->debug)
            spirv_debug_value(writer);
        return 0;
    case IR_CALL:
        return write_call(writer);
    case IR_BARRIER:
        spirv_write_barrier(writer, instruction->imm);
        return 0;
    case IR_IS_HELPER_LANE:
        return write_is_helper_lane(writer);
    case IR_EMIT_VERTEX:
        return write_stream_op(writer, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    case IR_END_PRIMITIVE:
        return write_stream_op(writer, SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
    case IR_PRINTF:
        return write_printf(writer);
    case IR_OPAQUE:
        return spirv_write_opaque(writer);
    default:
        return write_by_class(writer, op);
    }
}
