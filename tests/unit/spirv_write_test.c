// Writes each case of tests/spirv/*.ir as SPIR-V, and compares the listing with the case's claims:
//
//     ; case NAME vulkan1.N     starts a case, which is IR in the legal form
//     ; option WORD             sets an option; an extension's name allows that extension
//     ; has TEXT, ; lacks TEXT  the listing does, or does not, hold the text
//     ; error TEXT              the case is refused with that message, at a place
//
// Given a folder, it also leaves each module there for validate.cmake.
#include "../ir/parse.h"
#include "check.h"
#include "ir/verify.h"
#include "spirv/core/environment.h"
#include "spirv/core/text.h"
#include "spirv/write/write.h"

static const char *const files[] = {"control", "memory", "images", "operations", "stages"};

static const char *folder;
static const char *case_text; // what the test in the job is to run

// The rest of the next line that starts with the prefix, or null.
static const char *next_line(Job *job, const char **at, const char *prefix) {
    const char *found = strstr(*at, prefix);
    if (!found)
        return NULL;
    found += strlen(prefix);
    *at = found + strcspn(found, "\r\n");
    return str_copy(&job->arena, (Str){found, (size_t)(*at - found)});
}

static CompileOptions read_options(Job *job, const char *environment_name) {
    const SpirvEnvironment *environment = spirv_find_environment(str_of(environment_name));
    CompileOptions options = {
        .target = &target_spirv, .shader_model = 66, .native_16_bit = true, .optimisation = 3};
    VulkanOptions *vulkan = &options.vulkan;
    vulkan->spirv_version = 10U + environment->version - SPIRV_1_0;
    if (environment->api == SPIRV_API_VULKAN)
        vulkan->vulkan_version = 10U + environment->api_version % 16;
    const char *at = case_text;
    for (const char *word; (word = next_line(job, &at, "; option ")) != NULL;) {
        vulkan->reflect |= strcmp(word, "reflect") == 0;
        vulkan->vulkan_memory_model |= strcmp(word, "memory-model") == 0;
        vulkan->flatten_resource_arrays |= strcmp(word, "flatten") == 0;
        vulkan->preserve_bindings |= strcmp(word, "preserve") == 0;
        if (strncmp(word, "SPV_", 4) == 0)
            vec_push(&job->arena, &vulkan->extensions, word);
    }
    return options;
}

// The text has no debug tables, so each function gets a scope, and a block and a variable in it.
static void add_debug_tables(IrModule *module) {
    Arena *arena = &module->job->arena;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        if (function->code.count == 0)
            continue;
        const IrInstruction *middle = &function->code.items[(function->code.count + 1) / 2];
        SourceLoc end = vec_last(&function->code).loc;
        const IrScope *scope = ir_new_scope(
            module, (IrScope){.start = function->loc, .end = end, .function = function});
        const IrScope *block = ir_new_scope(
            module,
            (IrScope){.parent = scope, .start = middle->loc, .end = end, .function = function});
        function->scope = scope;
        for (IrInstruction *at = function->code.items + 1; at <= &vec_last(&function->code); at++)
            at->loc = ir_locate(module, at->loc, (IrDebugLocation){at < middle ? scope : block, 0});
        vec_push(arena, &module->debug.variables,
                 (IrDebugVariable){.name = function->name,
                                   .type = ir_scalar_type(module, IR_U32),
                                   .loc = end,
                                   .scope = scope});
    }
}

static bool write_case(Job *job, const CompileOptions *options, SpirvModule *parsed) {
    IrModule *module = ir_parse_module(job, options, "case.ir", str_of(case_text));
    module->form = IR_FORM_LEGAL;
    add_debug_tables(module);
    ir_verify_module(module, "parsing");
    SpirvOutput output;
    spirv_legalise(module);
    return spirv_write(module, options, &output) &&
           spirv_parse(job, output.words.items, output.words.count * sizeof(uint32_t),
                       SPIRV_PARSE_STRICT, parsed);
}

// A digest of the opcodes in functions, without debug information.
static uint32_t digest_code(const SpirvModule *module) {
    uint32_t digest = 0;
    bool is_code = false;
    for (uint32_t i = 0; i < module->instruction_count; i++) {
        const SpirvInstruction *instruction = &module->instructions[i];
        uint32_t set =
            instruction->opcode == SpvOpExtInst ? module->kinds[instruction->offset + 4] : 0;
        is_code |= instruction->opcode == SpvOpFunction;
        if (is_code && instruction->opcode != SpvOpLine && set != SpvKindShaderDebugInfo &&
            set != SpvKindOpenClDebugInfo)
            digest = hash_mix(digest, instruction->opcode);
    }
    return digest;
}

static void save(Job *job, const SpirvModule *module, const char *title, size_t variant) {
    if (!folder)
        return;
    FILE *stream = fopen(str_format(&job->arena, "%s/%zu-%s", folder, variant, title), "wb");
    if (CHECK(stream != NULL)) {
        CHECK(fwrite(module->words, sizeof(uint32_t), module->word_count, stream) > 0);
        CHECK(fclose(stream) == 0);
    }
}

static void check_claims(Job *job, const char *title, const char *prefix, const char *actual,
                         bool should_hold) {
    const char *at = case_text;
    for (const char *claim; (claim = next_line(job, &at, prefix)) != NULL;) {
        if (!CHECK((strstr(actual, claim) != NULL) == should_hold))
            fprintf(stderr, "%s%s%s\n%s\n", title, prefix, claim, actual);
    }
}

static void run_case(Job *job) {
    enum { LINES = DEBUG_FILE | DEBUG_SOURCE | DEBUG_LINE | DEBUG_TOOL };
    static const uint32_t debug_kinds[] = {LINES, LINES | DEBUG_SCOPES,
                                           LINES | DEBUG_SCOPES | DEBUG_OPENCL};
    const char *at = case_text;
    const char *title = next_line(job, &at, "; case ");
    CompileOptions options = read_options(job, strchr(title, ' ') + 1);
    SpirvModule module;
    Text text = {.arena = &job->arena};
    bool is_written = write_case(job, &options, &module);
    job_render_diagnostics(job, &text);
    if (!CHECK(is_written == !strstr(case_text, "; error ")))
        fprintf(stderr, "%s\n%s", title, text_finish(&text).data);
    if (!is_written) {
        CHECK(job->diagnostics.items[0].loc != 0);
        check_claims(job, title, "; error ", job->diagnostics.items[0].message, true);
        return;
    }
    spirv_disassemble(job, &module, SPIRV_LIST_NO_INDENT, &text);
    check_claims(job, title, "; has ", text_finish(&text).data, true);
    check_claims(job, title, "; lacks ", text_finish(&text).data, false);
    save(job, &module, title, 0);

    if (options.vulkan.extensions.count)
        vec_push(&job->arena, &options.vulkan.extensions, "SPV_KHR_non_semantic_info");
    for (size_t i = 0; i < COUNT_OF(debug_kinds); i++) {
        SpirvModule with_debug;
        options.debug_info = debug_kinds[i];
        if (CHECK(write_case(job, &options, &with_debug))) {
            CHECK(digest_code(&with_debug) == digest_code(&module));
            save(job, &with_debug, title, i + 1);
        }
    }
}

static void run_file(const char *name) {
    static char contents[1 << 16];
    char path[64];
    snprintf(path, sizeof path, "spirv/%s.ir", name);
    FILE *stream = fopen(path, "rb");
    if (!CHECK(stream != NULL))
        return;
    contents[fread(contents, 1, sizeof contents - 1, stream)] = '\0';
    CHECK(feof(stream));
    fclose(stream);
    for (char *start = strstr(contents, "; case "); start;) {
        char *end = strstr(start, "\n; case ");
        if (end)
            *end = '\0';
        case_text = start;
        check_in_job(run_case);
        start = end ? end + 1 : NULL;
    }
}

static bool takes(IrOp op, const char *type) {
    bool is_float = strchr(type, 'f') != NULL;
    bool is_bool = type[0] == 'b';
    switch (ir_op_rows[op].shape) {
    case IR_SHAPE_SAME:
        return !is_bool && (op != IR_SIGN || !strchr(type, 'u'));
    case IR_SHAPE_FLOAT:
        return is_float && !strstr(type, "64") && (op != IR_CROSS || strstr(type, "x3"));
    case IR_SHAPE_INTEGER:
        return !is_float && !is_bool;
    case IR_SHAPE_BITS:
        return !is_float;
    case IR_SHAPE_TEST:
        return is_float || (op < IR_IS_NAN && (!is_bool || op < IR_LESS));
    default:
        return false;
    }
}

// One case with every op of a regular shape on every kind of type, and every conversion.
static void run_every_regular_op(Job *job) {
    static const char *const types[] = {"boolx3", "i16x3", "u16x3", "i32x3", "u32x3",    "i64x3",
                                        "u64x3",  "f16x3", "f32x3", "f64x3", "min_f16x3"};
    Text text = {.arena = &job->arena};
    text_puts(&text, "; case regular vulkan1.1\n; has RelaxedPrecision\n");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        text_format(&text, "global @%s: private %s\n", types[i], types[i]);
    text_puts(&text, "function @main() {\n");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *type = types[i];
        text_format(&text, "%%x: %s = load @%s\n", type, type);
        for (size_t j = 0; j < COUNT_OF(types); j++)
            text_format(&text, "%%y: %s = convert %%x\nstore @%s, %%y\n", types[j], types[j]);
        for (IrOp op = IR_ADD; op < IR_OP_COUNT; op++) {
            if (!takes(op, type))
                continue;
            const char *result = ir_op_rows[op].shape == IR_SHAPE_TEST ? types[0] : type;
            text_format(&text, "%%y: %s = %s", result, ir_op_name(op));
            for (uint32_t k = 0; k < ir_op_rows[op].operand_count; k++)
                text_puts(&text, k ? ", %x" : " %x");
            text_format(&text, "\nstore @%s, %%y\n", result);
        }
    }
    text_puts(&text, "return\n}\nentry main: stage=pixel function=@main\n");
    case_text = text_finish(&text).data;
    run_case(job);
}

int main(int count, char **arguments) {
    folder = count > 1 ? arguments[1] : NULL;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        run_file(files[i]);
    check_in_job(run_every_regular_op);
    return check_status();
}
