// The validator's messages: the rule, the instruction that breaks it, and its place in the source.
#include "spirv/core/text.h"
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

const char *spirv_id_name(Validator *v, SpirvId id) {
    SpirvNames names = spirv_friendly_names(v->job, v->module);
    Text text = {.arena = v->arena};
    spirv_print_id(&text, &names, id);
    return text_finish(&text).data;
}

const char *spirv_operand_name(Validator *v, uint32_t word) {
    uint32_t number = word - (v->entry->kind == SpvKindOpcode ? SPIRV_STATEMENT_OPERANDS
                                                              : SPIRV_EXTENDED_OPERANDS);
    uint32_t name = 0;
    if (number < v->entry->operand_count && v->at->opcode != SpvOpSpecConstantOp)
        name = spirv_operands[v->entry->operands + number].name;
    return str_format(v->arena, "%s %s", name ? spirv_name(name) : "the operand",
                      spirv_id_name(v, v->words[word]));
}

// Appends the names of the set bits, as "a, b or c".
static void list_bits(Text *text, uint32_t bits, const char *const *names) {
    for (; bits; bits >>= 1, names++) {
        if (bits & 1)
            text_puts(text, *names);
        if ((bits & 1) && bits > 1)
            text_puts(text, is_power_of_two(bits >> 1) ? " or " : ", ");
    }
}

const char *spirv_describe_pattern(Validator *v, Pattern pattern) {
    const char *kinds[] = {"boolean", "integer", "unsigned integer", "IEEE float", "encoded float"};
    const char *forms[] = {"scalar", "vector", "matrix", "cooperative matrix"};
    const char *widths[] = {"16-bit", "32-bit", "64-bit"};
    uint32_t lanes = pattern / LANE & FIELD_MASK;
    uint32_t length = pattern / ELEMENT & FIELD_MASK;
    Text text = {.arena = v->arena};
    if (pattern & ARRAY)
        text_format(&text, length ? "an array of %u, each " : "an array, each element ", length);
    text_puts(&text, "a ");
    list_bits(&text, (pattern & FORMS) / SCALAR, forms);
    text_puts(&text, " of ");
    if (lanes)
        text_format(&text, pattern & MATRIX ? "4 columns of %u " : "%u ", lanes);
    list_bits(&text, (pattern & WIDTHS) / BITS16, widths);
    text_puts(&text, pattern & WIDTHS ? " " : "");
    list_bits(&text, pattern & KINDS, kinds);
    text_puts(&text, pattern & KINDS ? "" : "any type");
    return text_finish(&text).data;
}

const char *spirv_describe_stages(Validator *v, uint32_t stages) {
    const char *names[STAGE_COUNT];
    for (uint32_t i = 0; i < STAGE_COUNT; i++)
        names[i] =
            spirv_name(spirv_entries[spirv_kinds[SpvKindExecutionModel].first_entry + i].name);
    Text text = {.arena = v->arena};
    list_bits(&text, stages & ALL_STAGES, names);
    return text_finish(&text).data;
}

// Null unless the id is defined by that opcode, and has a word at that position.
static const uint32_t *find(const Validator *v, SpirvId id, uint32_t opcode, uint32_t position) {
    const Instruction *found = spirv_definition(v->module, id);
    bool is_fit = found && found->opcode == opcode && position < found->word_count;
    return is_fit ? words_at(v, found) : NULL;
}

// Notes the OpLine or DebugLine in force. Neither need be valid.
static void note_source_line(Validator *v) {
    enum { SOURCE = 5, SOURCE_FILE = 5, LINE };
    for (uint32_t i = index_of(v, v->at); i-- > 0;) {
        const Instruction *at = &v->module->instructions[i];
        const uint32_t *words = words_at(v, at);
        const uint32_t *file = NULL;
        uint32_t line = 0;
        if (at->opcode == SpvOpNoLine || at->opcode == SpvOpLabel || at->opcode == SpvOpFunctionEnd)
            return;
        if (at->opcode == SpvOpLine) {
            file = find(v, words[SPIRV_LINE_FILE], SpvOpString, SPIRV_STRING_TEXT);
            line = words[SPIRV_LINE_NUMBER];
        } else if (at->opcode == SpvOpExtInst && words[SPIRV_EXTENDED_NUMBER] == SpvDebugLine &&
                   extended_set(v, at) == SpvKindShaderDebugInfo) {
            const uint32_t *source = find(v, words[SOURCE], SpvOpExtInst, SPIRV_EXTENDED_OPERANDS);
            const uint32_t *number = find(v, words[LINE], SpvOpConstant, SPIRV_CONSTANT_VALUE);
            file = source && number ? find(v, source[SOURCE_FILE], SpvOpString, SPIRV_STRING_TEXT)
                                    : NULL;
            line = number ? number[SPIRV_CONSTANT_VALUE] : 0;
        }
        if (file) {
            job_note(v->job, 0, "from %s:%u", spirv_string(&file[SPIRV_STRING_TEXT]).data, line);
            return;
        }
    }
}

static void note_instruction(Validator *v) {
    enum { LONGEST = 400 };
    SpirvNames names = spirv_friendly_names(v->job, v->module);
    Text text = {.arena = v->arena};
    spirv_print_instruction(&text, &names, v->at);
    job_note(v->job, 0, "at word %u: %.*s%s", v->at->offset, LONGEST, text_finish(&text).data,
             text.length > LONGEST ? "..." : "");
    note_source_line(v);
}

void spirv_fail(Validator *v, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *message = str_vformat(v->arena, format, values);
    va_end(values);
    const char *rule = "";
    const char *end = *message == '[' ? strstr(message, "] ") : NULL;
    if (end) {
        char *name = str_copy(v->arena, (Str){message + 1, (size_t)(end - message - 1)});
        bool is_standalone = strchr(name, '-') == strrchr(name, '-');
        if (v->vulkan && *name)
            rule =
                str_format(v->arena, " [VUID-%s%s]", is_standalone ? "StandaloneSpirv-" : "", name);
        message = end + 2;
    }
    SourceLoc loc = v->at ? spirv_origin(&v->options->origins, v->at->offset) : 0;
    job_error(v->job, loc, "%s%s%s", v->options->preface ? v->options->preface : "", message, rule);
    if (v->at)
        note_instruction(v);
    longjmp(v->escape, 1);
}

// Whether the extension's rules are all checked.
static bool is_covered(Str name) {
    static const char prefixes[][40] = {"SPV_KHR_",
                                        "SPV_EXT_",
                                        "SPV_GOOGLE_",
                                        "SPV_NV_mesh_shader",
                                        "SPV_NV_compute_shader_derivatives",
                                        "SPV_NV_fragment_shader_barycentric",
                                        "SPV_NV_shader_invocation_reorder",
                                        "SPV_NV_shader_subgroup_partitioned",
                                        "SPV_NV_ray_tracing"};
    bool is_known = spirv_entry_named(SpvKindExtension, name) != NULL;
    for (size_t i = 0; is_known && i < COUNT_OF(prefixes); i++) {
        if (str_take_prefix(&name, prefixes[i]))
            return true;
    }
    return false;
}

static bool is_covered_set(Str name) {
    SpirvKind set;
    if (!spirv_find_set(name, &set))
        return true; // it is non-semantic, and has no rules that a consumer may rely on
    return set == SpvKindGlsl || set == SpvKindShaderDebugInfo || set == SpvKindOpenClDebugInfo ||
           set == SpvKindClspvReflection || set == SpvKindDebugPrintf || set == SpvKindDebugBreak;
}

void spirv_warn_of_unchecked(Validator *v) {
    Text list = {.arena = v->arena};
    SpirvApi api = v->options->environment->api;
    if ((HAS(Kernel) && !v->is_shader) || api == SPIRV_API_OPENCL ||
        api == SPIRV_API_OPENCL_EMBEDDED)
        text_puts(&list, ", OpenCL kernels");
    for (const Instruction *at = v->module->instructions; at->opcode != SpvOpMemoryModel; at++) {
        const uint32_t *words = words_at(v, at);
        if (at->opcode == SpvOpExtension && !is_covered(spirv_string(&words[SPIRV_EXTENSION_NAME])))
            text_format(&list, ", %s", spirv_string(&words[SPIRV_EXTENSION_NAME]).data);
        if (at->opcode == SpvOpExtInstImport &&
            !is_covered_set(spirv_string(&words[SPIRV_IMPORT_NAME])))
            text_format(&list, ", %s", spirv_string(&words[SPIRV_IMPORT_NAME]).data);
    }
    if (list.length)
        job_warning(v->job, WARNING_GENERAL, 0, "not every rule was checked for:%s",
                    text_finish(&list).data + 1);
}
