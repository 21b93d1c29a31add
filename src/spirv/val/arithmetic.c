// What the rows of shapes.def cannot say of arithmetic, bit operations, conversions and OpSelect.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

static void check_product(Validator *v) {
    const Type *result = v->result;
    const Type *left = operand_type(v, SPIRV_FIRST_OPERAND);
    const Type *right = operand_type(v, SPIRV_SECOND_OPERAND);
    bool fits;
    switch (v->at->opcode) {
    case SpvOpVectorTimesMatrix:
        fits = right->count == result->count && right->element->count == left->count;
        break;
    case SpvOpMatrixTimesVector:
        fits = left->element == result && left->count == right->count;
        break;
    case SpvOpMatrixTimesMatrix:
        fits = left->element == result->element && right->count == result->count &&
               left->count == right->element->count;
        break;
    case SpvOpOuterProduct:
        fits = left == result->element && right->count == result->count;
        break;
    default:
        fits = same_lanes(left, right);
        if (result->holds & HOLDS_BFLOAT16)
            REQUIRE_CAPABILITY(BFloat16DotProductKHR, "a dot product of this type");
        else
            spirv_expect_result(v, FLOAT | SCALAR);
        break;
    }
    REQUIRE(fits, "the product of %s and %s cannot be %s", type_name(v, left), type_name(v, right),
            type_name(v, result));
}

static void check_wide_result(Validator *v) {
    const Type *result = v->result;
    Pattern half = (v->at->opcode == SpvOpSMulExtended ? INT : UINT) | LANES;
    REQUIRE(result->opcode == SpvOpTypeStruct && result->count == 2 &&
                result->members[0].type == result->members[1].type &&
                spirv_matches(result->members[0].type, half),
            "the result must be a struct of two members of one type, %s",
            spirv_describe_pattern(v, half));
    spirv_expect_type(v, SPIRV_FIRST_OPERAND, result->members[0].type);
    spirv_expect_type(v, SPIRV_SECOND_OPERAND, result->members[0].type);
}

static void check_integer_dot(Validator *v) {
    uint32_t opcode = v->at->opcode;
    const Type *left = operand_type(v, SPIRV_FIRST_OPERAND);
    const Type *right = operand_type(v, SPIRV_SECOND_OPERAND);
    REQUIRE((left->traits & right->traits & FORMS) && same_lanes(left, right) &&
                left->width == right->width,
            "the two vectors must have the same size and width");
    if (left->traits & SCALAR) {
        spirv_expect(v, SPIRV_FIRST_OPERAND, INT32);
        REQUIRE_CAPABILITY(DotProductInput4x8BitPacked, "a dot product of packed vectors");
        REQUIRE(v->module->kinds[v->at->offset + v->at->word_count - 1] ==
                    SpvKindPackedVectorFormat,
                "packed vectors need a Packed Vector Format");
        return;
    }
    if (left->count != 4 || left->width != 8 || !HAS(DotProductInput4x8Bit))
        REQUIRE_CAPABILITY(DotProductInputAll, "a dot product of these vectors");
    REQUIRE(v->result->width >= left->width, "the result is narrower than the vectors' components");
    if (opcode == SpvOpUDot || opcode == SpvOpUDotAccSat)
        spirv_expect(v, SPIRV_FIRST_OPERAND, UINT | VECTOR);
    if (opcode != SpvOpSDot && opcode != SpvOpSDotAccSat)
        spirv_expect(v, SPIRV_SECOND_OPERAND, UINT | VECTOR);
}

void spirv_check_mixed_dot(Validator *v) {
    if (operand_type(v, SPIRV_FIRST_OPERAND)->holds & HOLDS_BFLOAT16)
        REQUIRE_CAPABILITY(DotProductBFloat16AccVALVE, "a product of bfloat16 vectors");
    else if (v->result->width == 32)
        REQUIRE_CAPABILITY(DotProductFloat16AccFloat32VALVE, "a 32-bit sum of 16-bit products");
    else
        REQUIRE_CAPABILITY(DotProductFloat16AccFloat16VALVE, "a 16-bit sum of 16-bit products");
}

void spirv_check_arithmetic(Validator *v) {
    uint32_t opcode = v->at->opcode;
    if (opcode == SpvOpIMul || opcode == SpvOpFMul)
        REQUIRE(v->result->opcode != SpvOpTypeCooperativeMatrixNV,
                "NV cooperative matrices cannot be multiplied by component");
    else if (is_product(opcode))
        check_product(v);
    else if (gives_two_halves(opcode))
        check_wide_result(v);
    else if (is_integer_dot(opcode))
        check_integer_dot(v);
    else if (is_bit_field_op(opcode))
        VULKAN_REQUIRES(operand_type(v, SPIRV_FIRST_OPERAND)->width == 32 ||
                            (v->relaxations & SPIRV_RELAX_BITWISE_WIDTH),
                        "[RuntimeSpirv-None-10824] the base must be of 32-bit integers");
}

static void check_address_conversion(Validator *v, const Type *pointer, const Type *integer) {
    if (HAS(MaskedGatherScatterINTEL) && (pointer->traits & integer->traits & VECTOR) &&
        same_lanes(pointer, integer)) {
        pointer = pointer->element;
        integer = integer->element;
    }
    REQUIRE(is_pointer(pointer) && spirv_matches(integer, INT | SCALAR),
            "the conversion must be between a pointer and a scalar integer");
    REQUIRE(v->addressing != SpvAddressingModelLogical, "a logical pointer has no address");
    if (v->addressing != SpvAddressingModelPhysicalStorageBuffer64)
        return;
    REQUIRE(pointer->holds & HOLDS_ADDRESS, "only a PhysicalStorageBuffer pointer has an address");
    VULKAN_REQUIRES(integer->width == 64, "[PhysicalStorageBuffer64-04710] an address has 64 bits");
}

static void check_bitcast(Validator *v, const Type *from, const Type *to) {
    Pattern numbers = NUMBER | LANES | COOPERATIVE;
    REQUIRE((is_pointer(from) || spirv_matches(from, numbers)) &&
                (is_pointer(to) || spirv_matches(to, numbers)),
            "only pointers, and scalars and vectors of numbers, can be bitcast");
    REQUIRE(!((from->traits ^ to->traits) & COOPERATIVE),
            "a cooperative matrix can only be bitcast to another");
    if (from->traits & COOPERATIVE)
        spirv_check_matrix_shapes(v, from, to, false);
    if (is_pointer(from) || is_pointer(to)) {
        const Type *other = is_pointer(from) ? to : from;
        bool takes_vectors =
            v->version >= SPIRV_1_5 || v->extensions[SPV_KHR_physical_storage_buffer];
        REQUIRE(is_pointer(other) || spirv_matches(other, INT | SCALAR) ||
                    (takes_vectors && spirv_matches(other, INT | VECTOR | BITS32)),
                "a pointer cannot be bitcast to or from %s", type_name(v, other));
    } else if (from->count && to->count) {
        REQUIRE((uint64_t)from->width * from->count == (uint64_t)to->width * to->count,
                "the operand and the result must have the same number of bits");
    }
}

static void check_select(Validator *v, const Type *condition) {
    const Type *result = v->result;
    if (is_pointer(result)) {
        REQUIRE(v->addressing != SpvAddressingModelLogical || v->has_variable_pointers,
                "choosing between pointers needs a capability for variable pointers");
    } else if (!(result->traits & LANES)) {
        bool is_composite = result->opcode == SpvOpTypeMatrix || result->opcode == SpvOpTypeArray ||
                            result->opcode == SpvOpTypeStruct;

        REQUIRE((is_composite && v->version >= SPIRV_1_4) ||
                    (is_image_or_sampler_type(result->opcode) && HAS(BindlessTextureNV)),
                "the result must be a scalar, a vector or, from SPIR-V 1.4, another composite");
    }
    if (condition->traits & VECTOR)
        REQUIRE((result->traits & VECTOR) && same_lanes(condition, result),
                "the condition must have as many components as the result");
    else
        REQUIRE(!(result->traits & VECTOR) || v->version >= SPIRV_1_4,
                "before SPIR-V 1.4, choosing between vectors needs a vector condition");
}

static void check_generic_cast(Validator *v, const Type *specific, const Type *generic) {
    REQUIRE(
        generic->storage == SpvStorageClassGeneric &&
            (specific->storage == SpvStorageClassWorkgroup ||
             specific->storage == SpvStorageClassCrossWorkgroup ||
             specific->storage == SpvStorageClassFunction) &&
            specific->element == generic->element,
        "the cast must be between Generic and Workgroup, CrossWorkgroup or Function pointers to one type");
}

static void check_bit_extraction(Validator *v, const Type *from, const Type *to) {
    VULKAN_REQUIRES(to->holds & HOLDS_SUB_BYTE,
                    "[Result-12468] the result must be of 4-bit or 6-bit floats");
    VULKAN_REQUIRES(from->traits & INT, "[Base-12469] the base must be of integers");
    REQUIRE(from->width > to->width && same_lanes(from, to),
            "the base must have as many components as the result, and wider ones");
}

void spirv_check_conversion(Validator *v) {
    bool is_folded = v->at->opcode == SpvOpSpecConstantOp;
    uint32_t opcode = is_folded ? v->words[SPIRV_SPEC_OPCODE] : v->at->opcode;
    const Type *from = operand_type(v, SPIRV_FIRST_OPERAND + is_folded);
    const Type *to = v->result;
    switch (opcode) {
    case SpvOpConvertFToU:
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        VULKAN_REQUIRES(
            !((from->holds | to->holds) & HOLDS_MICROSCALING),
            "[OpConvertFToU-12465] microscaling floats cannot be converted to or from integers");
        break;
    case SpvOpUConvert:
    case SpvOpSConvert:
        REQUIRE(from->width != to->width, "the conversion must change the width");
        return;
    case SpvOpFConvert:
        REQUIRE(from->scalar != to->scalar, "the conversion must change the component type");
        VULKAN_REQUIRES(!(to->holds & HOLDS_MICROSCALING),
                        "[OpFConvert-12466] nothing can be converted to a microscaling float");
        return;
    case SpvOpConvertPtrToU:
        spirv_expect_result(v, UINT | LANES);
        check_address_conversion(v, from, to);
        break;
    case SpvOpConvertUToPtr:
        check_address_conversion(v, to, from);
        break;
    case SpvOpPtrCastToGeneric:
        check_generic_cast(v, from, to);
        break;
    case SpvOpGenericCastToPtr:
    case SpvOpGenericCastToPtrExplicit:
        check_generic_cast(v, to, from);
        break;
    case SpvOpBitcast:
        check_bitcast(v, from, to);
        break;
    case SpvOpBitcastExtractEXT:
        check_bit_extraction(v, from, to);
        break;
    case SpvOpConvertUToAccelerationStructureKHR:
        REQUIRE(to->opcode == SpvOpTypeAccelerationStructureKHR,
                "the result must be an acceleration structure");
        spirv_expect(v, SPIRV_FIRST_OPERAND,
                     from->traits & VECTOR ? UINT | BITS32 | VECTOR2 : UINT | BITS64 | SCALAR);
        break;
    case SpvOpSelect:
        check_select(v, from);
        return;
    default:
        break;
    }
    REQUIRE(!(to->holds & v->storage_only),
            "without Int8, Int16 or Float16, only a change of width can give that type");
}
