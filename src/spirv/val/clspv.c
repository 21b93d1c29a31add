// NonSemantic.ClspvReflection, with which clspv describes the OpenCL kernels in a Vulkan module.
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

enum { KERNEL_INSTRUCTION = 1, ARGUMENT_INFO = 2, NEWEST_VERSION = 7, VERSION_OF_KERNEL_FLAGS = 5 };

static uint32_t first_version(uint32_t number) {
    static const uint8_t last_instructions[NEWEST_VERSION] = {24, 25, 33, 35, 40, 41, 42};
    uint32_t version = 1;
    while (version < NEWEST_VERSION && number > last_instructions[version - 1])
        version++;
    return version;
}

static void expect_instruction(Validator *v, uint32_t word, uint32_t number) {
    const Instruction *target = definition(v, v->words[word]);
    const uint32_t *words = words_at(v, target);
    REQUIRE(is_extended(target->opcode) &&
                words[SPIRV_EXTENDED_SET] == v->words[SPIRV_EXTENDED_SET] &&
                words[SPIRV_EXTENDED_NUMBER] == number,
            "%s must be a %s of the same import", spirv_operand_name(v, word),
            spirv_value_name(SpvKindClspvReflection, number));
}

static void check_operand(Validator *v, uint32_t word, const char *name) {
    uint32_t opcode = opcode_of(v, v->words[word]);
    if (strcmp(name, "Kernel") == 0 || strcmp(name, "Decl") == 0)
        expect_instruction(v, word, KERNEL_INSTRUCTION);
    else if (strcmp(name, "ArgInfo") == 0)
        expect_instruction(v, word, ARGUMENT_INFO);
    else if (strstr(name, "Name") || strstr("Data FormatString Attributes", name))
        REQUIRE(opcode == SpvOpString, "%s must be an OpString", spirv_operand_name(v, word));
    else if (strcmp(name, "Variable") != 0)
        REQUIRE(opcode == SpvOpConstant && spirv_matches(operand_type(v, word), UINT32),
                "%s must be a 32-bit unsigned OpConstant", spirv_operand_name(v, word));
}

static void check_kernel(Validator *v, uint32_t version) {
    enum { FUNCTION = SPIRV_EXTENDED_OPERANDS, NAME, FLAGS };
    const Instruction *function = definition(v, v->words[FUNCTION]);
    REQUIRE(function->opcode == SpvOpFunction &&
                v->functions.items[node_at(v, function)->block].stages == COMPUTE,
            "a kernel must be a GLCompute entry point");
    REQUIRE(v->at->word_count == FLAGS || version >= VERSION_OF_KERNEL_FLAGS,
            "the further operands need version %d of the set", VERSION_OF_KERNEL_FLAGS);
    const char *name = string_named(v, v->words[NAME]);
    for (uint32_t i = 0; i < v->entries.count; i++) {
        const Instruction *entry = v->entries.items[i].instruction;
        const uint32_t *words = words_at(v, entry);
        bool has_function = words[SPIRV_ENTRY_FUNCTION] == function->result;
        spirv_count_steps(v, has_function ? entry->word_count : 1);
        if (has_function && strcmp(name, (const char *)&words[SPIRV_ENTRY_NAME]) == 0)
            return;
    }
    spirv_fail(v, "the name must be that of the entry point");
}

void spirv_check_clspv(Validator *v, uint32_t version) {
    const SpirvEntry *entry = v->entry;
    const SpirvOperand *operands = &spirv_operands[entry->operands];
    bool is_kernel = entry->value == KERNEL_INSTRUCTION;
    REQUIRE(version <= NEWEST_VERSION, "the set has no version %u", version);
    REQUIRE(v->result->opcode == SpvOpTypeVoid, "reflection has the result type void");
    REQUIRE(version >= first_version(entry->value), "%s needs version %u of its set",
            spirv_name(entry->name), first_version(entry->value));
    for (uint32_t i = is_kernel, word = SPIRV_EXTENDED_OPERANDS + i;
         word < v->at->word_count && i < entry->operand_count; word++) {
        check_operand(v, word, spirv_name(operands[i].name));
        i += operands[i].quantifier != SPIRV_ANY_NUMBER;
    }
    if (is_kernel)
        check_kernel(v, version);
}
