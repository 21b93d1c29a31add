// Sends each op that is not control flow to the file for its family, and writes the small families.
#include "spirv/write/writer.h"

SpirvId spirv_emit_plainly(Writer *writer, SpvOpcode opcode) {
    bool has_result = writer->instruction->type->kind != IR_TYPE_VOID;
    uint32_t base = writer->stack.count;
    if (has_result)
        spirv_push(writer, spirv_result_type(writer));
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++)
        spirv_push(writer, spirv_operand(writer, i));
    if (has_result)
        return spirv_emit_pushed(writer, opcode, base);
    spirv_emit_void_pushed(writer, opcode, base);
    return 0;
}

SpirvId spirv_emit_after(Writer *writer, SpvOpcode opcode, const uint32_t *words, uint32_t count) {
    uint32_t base = spirv_push_all(writer, words, count);
    for (uint32_t i = 0; i < writer->instruction->operand_count; i++)
        spirv_push(writer, spirv_operand(writer, i));
    return spirv_emit_pushed(writer, opcode, base);
}

static SpirvId write_call(Writer *writer) {
    const IrFunction *callee = writer->module->functions.items[writer->instruction->imm];
    vec_push(writer->arena, &spirv_current_function(writer)->callees, callee->id);
    return spirv_emit_after(writer, SpvOpFunctionCall,
                            WORDS(spirv_result_type(writer), spirv_function_id(writer, callee)));
}

static SpirvId write_printf(Writer *writer) {
    Str format = atom_str(&writer->job->atoms, writer->instruction->imm);
    return spirv_emit_after(writer, SpvOpExtInst,
                            WORDS(spirv_void_type(writer),
                                  spirv_import(writer, STR("NonSemantic.DebugPrintf")),
                                  SpvDebugPrintf, spirv_string_id(writer, format)));
}

static SpirvId write_shuffle(Writer *writer) {
    uint32_t imm = writer->instruction->imm;
    uint32_t words[] = {spirv_result_type(writer),
                        spirv_operand(writer, 0),
                        spirv_operand(writer, 1),
                        imm & 0xFF,
                        imm >> 8 & 0xFF,
                        imm >> 16 & 0xFF,
                        imm >> 24};
    return spirv_emit(writer, SpvOpVectorShuffle, words, 3 + writer->instruction->type->count);
}

static SpirvId write_composite_op(Writer *writer) {
    uint32_t imm = writer->instruction->imm;
    switch (writer->instruction->op) {
    case IR_CONSTRUCT:
        if (spirv_splat_source(writer, writer->position))
            return 0;
        return spirv_emit_plainly(writer, SpvOpCompositeConstruct);
    case IR_EXTRACT:
        return EMIT(writer, SpvOpCompositeExtract, spirv_result_type(writer),
                    spirv_operand(writer, 0), imm);
    case IR_INSERT:
        return EMIT(writer, SpvOpCompositeInsert, spirv_result_type(writer),
                    spirv_operand(writer, 1), spirv_operand(writer, 0), imm);
    case IR_SHUFFLE:
        return write_shuffle(writer);
    case IR_EXTRACT_LANE:
        return spirv_emit_plainly(writer, SpvOpVectorExtractDynamic);
    default:
        return spirv_emit_plainly(writer, SpvOpVectorInsertDynamic);
    }
}

// Vulkan differentiates 32-bit floats alone.
static SpirvId write_derivative(Writer *writer) {
    static const uint16_t opcodes[][3] = {
        [IR_DERIVATIVE_ANY] = {SpvOpDPdx, SpvOpDPdy, SpvOpFwidth},
        [IR_DERIVATIVE_COARSE] = {SpvOpDPdxCoarse, SpvOpDPdyCoarse, SpvOpFwidthCoarse},
        [IR_DERIVATIVE_FINE] = {SpvOpDPdxFine, SpvOpDPdyFine, SpvOpFwidthFine},
    };
    const IrInstruction *instruction = writer->instruction;
    const IrType *type = instruction->type;
    spirv_note_derivative(writer);
    SpirvId value =
        spirv_convert(writer, spirv_operand(writer, 0), type->scalar, IR_F32, type->count);
    value = EMIT(writer, opcodes[instruction->imm][instruction->op - IR_DERIVATIVE_X],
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

static SpirvId write_other_op(Writer *writer) {
    switch (writer->instruction->op) {
    case IR_CALL:
        return write_call(writer);
    case IR_BARRIER:
        spirv_write_barrier(writer, writer->instruction->imm);
        return 0;
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
    case IR_FWIDTH:
        return write_derivative(writer);
    case IR_IS_HELPER_LANE:
        return write_is_helper_lane(writer);
    case IR_INPUT_AT_CENTROID:
    case IR_INPUT_AT_SAMPLE:
    case IR_INPUT_AT_OFFSET:
        return write_interpolation(writer);
    case IR_EMIT_VERTEX:
        return write_stream_op(writer, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    case IR_END_PRIMITIVE:
        return write_stream_op(writer, SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
    case IR_SET_MESH_COUNTS:
        return spirv_emit_plainly(writer, SpvOpSetMeshOutputsEXT);
    case IR_READ_CLOCK:
        return spirv_emit_plainly(writer, SpvOpReadClockKHR);
    case IR_PRINTF:
        return write_printf(writer);
    case IR_OPAQUE:
        return spirv_write_opaque(writer);
    default:
        return spirv_write_error(writer, "Vulkan has no equivalent of this operation");
    }
}

static bool is_between(IrOp op, IrOp first, IrOp last) {
    return op >= first && op <= last;
}

SpirvId spirv_write_operation(Writer *writer) {
    const IrInstruction *instruction = writer->instruction;
    IrOp op = instruction->op;
    switch (op) {
    case IR_ARGUMENT:
    case IR_VARIABLE:
    case IR_ACCESS:
    case IR_CONTENTS:
    case IR_RAW_POINTER:
    case IR_TEXEL_POINTER:
        return 0; // written already, or when it is used
    case IR_DEBUG_VALUE:
        if (writer->debug)
            spirv_debug_value(writer);
        return 0;
    default:
        if (instruction->type->kind == IR_TYPE_RESOURCE && op == IR_LOAD)
            return 0;
    }
    if (spirv_is_relaxed(instruction->type))
        writer->relaxed_type = spirv_result_type(writer);
    if (is_between(op, IR_SELECT, IR_BITCAST) || is_between(op, IR_ADD, IR_DOT4_ADD_PACKED))
        return spirv_write_arithmetic(writer);
    if (is_between(op, IR_LOAD, IR_COMPARE_EXCHANGE) || op == IR_BUFFER_LENGTH ||
        op == IR_COUNTER_ADD)
        return spirv_write_memory_op(writer);
    if (is_between(op, IR_CONSTRUCT, IR_INSERT_LANE))
        return write_composite_op(writer);
    if (is_between(op, IR_SAMPLE, IR_TEXTURE_LOD) || op == IR_IS_RESIDENT)
        return spirv_write_image_op(writer);
    if (is_between(op, IR_WAVE_IS_FIRST, IR_QUAD_ALL))
        return spirv_write_wave_op(writer);
    if (is_between(op, IR_TRACE_RAY, IR_QUERY_GET))
        return spirv_write_ray_op(writer);
    return write_other_op(writer);
}
