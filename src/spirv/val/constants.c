// Constants, specialisation constants and undefined values.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

bool spirv_evaluate(const Validator *v, SpirvId id, uint64_t *value) {
    const Instruction *constant = spirv_definition(v->module, id);
    const Type *type = constant ? node_at(v, constant)->type : &v->no_type;
    if (type->opcode != SpvOpTypeInt)
        return false;
    *value = 0;
    if (constant->opcode != SpvOpConstant)
        return constant->opcode == SpvOpConstantNull;
    const uint32_t *words = words_at(v, constant);
    bool is_negative = !(type->traits & UINT) && words[SPIRV_CONSTANT_VALUE] > INT32_MAX;
    uint32_t high = constant->word_count > SPIRV_CONSTANT_HIGH_BITS
                        ? words[SPIRV_CONSTANT_HIGH_BITS]
                    : is_negative ? UINT32_MAX
                                  : 0;
    *value = (uint64_t)high << 32 | words[SPIRV_CONSTANT_VALUE];
    return true;
}

static void check_composite(Validator *v) {
    bool is_fixed = !is_specialisable(v->at->opcode);
    for (uint32_t word = SPIRV_CONSTITUENTS; word < v->at->word_count; word++) {
        uint32_t opcode = opcode_of(v, v->words[word]);
        REQUIRE(is_constant(opcode) || opcode == SpvOpUndef || opcode == SpvOpPoisonKHR,
                "%s must be a constant or undefined", spirv_id_name(v, v->words[word]));
        REQUIRE(!is_fixed || !is_specialisable(opcode),
                "a constant cannot hold %s, which can be specialised",
                spirv_id_name(v, v->words[word]));
    }
    spirv_check_constituents(v);
}

static bool is_for_kernels(uint32_t opcode) {
    switch (opcode) {
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpFConvert:
    case SpvOpQuantizeToF16:
    case SpvOpSNegate:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return false;
    default:
        return is_conversion_or_simple_arithmetic(opcode) ||
               spirv_opcode(opcode)->instruction_class == SPIRV_CLASS_MEMORY;
    }
}

// Checks the operation as the instruction that it names.
static void check_operation(Validator *v) {
    uint32_t opcode = v->words[SPIRV_SPEC_OPCODE];
    uint32_t group = spirv_opcode(opcode)->instruction_class;
    const char *name = spirv_value_name(SpvKindOpcode, opcode);
    if (is_for_kernels(opcode))
        REQUIRE_CAPABILITY(Kernel, name);
    if (opcode == SpvOpQuantizeToF16)
        REQUIRE_CAPABILITY(Shader, name);
    REQUIRE(opcode != SpvOpUConvert || v->version >= SPIRV_1_4 || HAS(Kernel) ||
                v->extensions[SPV_AMD_gpu_shader_int16],
            "OpUConvert of constants needs SPIR-V 1.4 or the Kernel capability");
    spirv_check_shape(v, opcode, SPIRV_SPEC_OPERANDS);
    if (opcode == SpvOpCooperativeMatrixLengthKHR || opcode == SpvOpCooperativeMatrixLengthNV)
        REQUIRE(type_named(v, v->words[SPIRV_SPEC_OPERANDS])->traits & COOPERATIVE,
                "the operand must be a cooperative matrix type");
    else if (group == SPIRV_CLASS_COMPOSITE)
        spirv_check_composite(v);
    else if (group == SPIRV_CLASS_CONVERSION || opcode == SpvOpSelect)
        spirv_check_conversion(v);
}

static void check_data(Validator *v) {
    const Type *type = v->result;
    REQUIRE(type->opcode == SpvOpTypeArray && type->element->opcode == SpvOpTypeInt,
            "constant data must be an array of integers");
    uint64_t needed = ((uint64_t)type->count * type->width + 31) / 32;
    uint32_t given = spirv_count_from(v->at, SPIRV_CONSTANT_VALUE);
    REQUIRE(given != 0 && (!type->count || given == needed),
            "the array needs %u words of data, and has %u", (uint32_t)needed, given);
}

void spirv_check_constant(Validator *v) {
    const Type *type = v->result;
    switch (v->at->opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        spirv_expect_result(v, BOOLEAN);
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        check_composite(v);
        break;
    case SpvOpConstantSampler:
        REQUIRE(type->opcode == SpvOpTypeSampler, "the result must be a sampler");
        break;
    case SpvOpConstantNull:
        REQUIRE(!(type->holds & HOLDS_NO_NULL), "%s has no null value", type_name(v, type));
        break;
    case SpvOpSpecConstantOp:
        check_operation(v);
        break;
    case SpvOpConstantDataKHR:
    case SpvOpSpecConstantDataKHR:
        check_data(v);
        break;
    case SpvOpConstantSizeOfEXT: {
        const Type *measured = type_named(v, v->words[SPIRV_FIRST_OPERAND]);
        spirv_expect_result(v, INT | SCALAR | BITS32 | BITS64);
        REQUIRE((measured->holds & HOLDS_DESCRIPTOR) && !measured->depth,
                "only a descriptor type can be measured");
        break;
    }
    case SpvOpUndef:
    case SpvOpPoisonKHR:
        REQUIRE(type->opcode != SpvOpTypeVoid, "a value cannot be void");
        break;
    default:
        break;
    }
    REQUIRE(!(type->holds & v->storage_only),
            "a value of this type needs the Int8, Int16 or Float16 capability");
}
