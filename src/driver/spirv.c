// SPIR-V's row.
#include "driver/backend.h"
#include "spirv/val/val.h"
#include "spirv/write/write.h"

// Holds the output to the rules that the target environment and the layout flags select.
static void validate_spirv(Job *job, const VulkanOptions *options, const SpirvOutput *output) {
    const Words *words = &output->words;
    SpirvValidation validation = {
        .environment = spirv_environment_for(options->vulkan_version, options->spirv_version),
        .preface = "this gives invalid SPIR-V (-Vd skips the check): ",
        .origins = output->origins,
        .is_quiet = true};
    if (options->layout == VULKAN_LAYOUT_RELAXED)
        validation.relaxations = SPIRV_RELAX_BLOCK_LAYOUT;
    else if (options->layout != VULKAN_LAYOUT_GL)
        validation.relaxations = SPIRV_RELAX_SCALAR_LAYOUT;
    SpirvModule module = output->parsed;
    if (output->is_parsed || spirv_parse(job, words->items, words->count * sizeof *words->items,
                                         SPIRV_PARSE_STRICT, &module))
        spirv_validate(job, &module, &validation);
    else
        job_note(job, 0, "%sit cannot be parsed", validation.preface);
}

static Shader write_shader(IrModule *module, const ShaderOrder *order) {
    (void)order;
    const CompileOptions *options = module->options;
    SpirvOutput output = {0};
    if (spirv_write(module, options, &output) && !options->skip_validation)
        validate_spirv(module->job, &options->vulkan, &output);
    return (Shader){.object = words_as_bytes(&output.words)};
}

const Backend backend_spirv = {
    .target = &target_spirv, .legalise = spirv_legalise, .write = write_shader};
