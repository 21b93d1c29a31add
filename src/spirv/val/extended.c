// Extended instruction sets: their imports, and what glsl.def cannot say of GLSL.std.450.
#include "base/number.h"
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

// The version that ends an import's name, for the sets whose rules depend on it.
static uint32_t import_version(Validator *v, const uint32_t *import) {
    enum { FIRST_DEBUG_VERSION = 100, MAX_DIGITS = 9 };
    Str name = spirv_string(&import[SPIRV_IMPORT_NAME]);
    uint32_t first = 0;
    if (str_take_prefix(&name, "NonSemantic.Shader.DebugInfo."))
        first = FIRST_DEBUG_VERSION;
    else if (str_take_prefix(&name, "NonSemantic.ClspvReflection."))
        first = 1;
    else if (str_take_prefix(&name, "NonSemantic.Graph.DebugInfo."))
        REQUIRE(name.length == 1 && name.data[0] == '1', "this set has only the version 1");
    uint64_t version = 0;
    REQUIRE(!first || (name.length <= MAX_DIGITS && number_parse_unsigned(name, 10, &version) &&
                       version >= first),
            "the name must end with a version, from %u", first);
    return (uint32_t)version;
}

void spirv_check_import(Validator *v) {
    REQUIRE(!spirv_imports_non_semantic(v->words) || v->version >= SPIRV_1_6 ||
                v->extensions[SPV_KHR_non_semantic_info],
            "a non-semantic instruction set needs SPV_KHR_non_semantic_info, or SPIR-V 1.6");
    import_version(v, v->words);
}

static void check_exponent(Validator *v, const Type *exponent, const Type *value) {
    Pattern pattern = INT | LANES | BITS32 | (v->extensions[SPV_AMD_gpu_shader_int16] ? BITS16 : 0);
    REQUIRE(spirv_matches(exponent, pattern) && same_lanes(exponent, value),
            "the exponent must be of 32-bit integers, one for each component");
}

static void check_two_results(Validator *v) {
    enum { OTHER_RESULT = 6 };
    uint32_t number = v->words[SPIRV_EXTENDED_NUMBER];
    const Type *value = operand_type(v, SPIRV_EXTENDED_OPERANDS);
    const Type *second;
    if (number == SpvGlslModf || number == SpvGlslFrexp) {
        second = spirv_expect_pointer(v, OTHER_RESULT)->element;
        if (second == &v->no_type)
            return;
    } else {
        REQUIRE(v->result->members && v->result->count == 2 && v->result->members[0].type == value,
                "the result must be a struct of two members, the first of the operand's type");
        second = v->result->members[1].type;
    }
    if (number == SpvGlslModf || number == SpvGlslModfStruct)
        REQUIRE(second == value, "the whole part must have the operand's type");
    else
        check_exponent(v, second, value);
}

static void check_interpolant(Validator *v) {
    enum { OFFSET = 6 };
    REQUIRE_CAPABILITY(InterpolationFunction, spirv_name(v->entry->name));
    const Instruction *value = definition(v, v->words[SPIRV_EXTENDED_OPERANDS]);
    const Type *pointer = operand_type(v, SPIRV_EXTENDED_OPERANDS);
    if ((v->relaxations & SPIRV_RELAX_BEFORE_LEGALISATION) && value->opcode == SpvOpLoad)
        pointer = type_of(v, words_at(v, value)[SPIRV_LOAD_POINTER]);
    REQUIRE(pointer->storage == SpvStorageClassInput && pointer->element == v->result,
            "the interpolant must be an Input pointer to the result's type");
    bool is_narrow =
        v->result->width == 16 || (v->words[SPIRV_EXTENDED_NUMBER] == SpvGlslInterpolateAtOffset &&
                                   operand_type(v, OFFSET)->width == 16);
    REQUIRE(!is_narrow || v->extensions[SPV_AMD_gpu_shader_half_float],
            "interpolation is of 32-bit floats");
}

static void check_glsl(Validator *v) {
    spirv_check_glsl_shape(v);
    switch (v->words[SPIRV_EXTENDED_NUMBER]) {
    case SpvGlslDeterminant:
    case SpvGlslMatrixInverse:
        REQUIRE(operand_type(v, SPIRV_EXTENDED_OPERANDS)->count ==
                    operand_type(v, SPIRV_EXTENDED_OPERANDS)->element->count,
                "the matrix must be square");
        break;
    case SpvGlslModf:
    case SpvGlslModfStruct:
    case SpvGlslFrexp:
    case SpvGlslFrexpStruct:
        check_two_results(v);
        break;
    case SpvGlslInterpolateAtCentroid:
    case SpvGlslInterpolateAtSample:
    case SpvGlslInterpolateAtOffset:
        check_interpolant(v);
        break;
    case SpvGlslIMix:
        spirv_fail(v, "IMix is reserved");
    default:
        break;
    }
}

static void check_forward_references(Validator *v) {
    REQUIRE(node_at(v, v->at)->is_non_semantic,
            "only a non-semantic instruction can refer forward");
    bool refers_forward = false;
    for (uint32_t word = SPIRV_EXTENDED_OPERANDS; word < v->at->word_count; word++)
        refers_forward |= definition(v, v->words[word]) >= v->at;
    REQUIRE(refers_forward, "an instruction that refers to nothing later must be an OpExtInst");
}

void spirv_check_extended(Validator *v) {
    SpirvKind set = extended_set(v, v->at);
    if (v->at->opcode == SpvOpExtInstWithForwardRefsKHR)
        check_forward_references(v);
    if (spirv_kinds[set].category != SPIRV_SET)
        return;
    v->entry = spirv_entry(set, v->words[SPIRV_EXTENDED_NUMBER]);
    if (set == SpvKindGlsl)
        check_glsl(v);
    else if (set == SpvKindGraphDebugInfo)
        spirv_check_graph_debug_info(v);
    else if (set == SpvKindClspvReflection)
        spirv_check_clspv(
            v, import_version(v, words_at(v, definition(v, v->words[SPIRV_EXTENDED_SET]))));
    else if (set == SpvKindShaderDebugInfo || set == SpvKindOpenClDebugInfo)
        spirv_check_debug_info(
            v, import_version(v, words_at(v, definition(v, v->words[SPIRV_EXTENDED_SET]))));
}
