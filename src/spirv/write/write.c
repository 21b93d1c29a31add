// The SPIR-V writer from end to end: legalise the IR, write what is reached, join the sections.
#include "spirv/write/write.h"

#include "interface/vulkan.h"
#include "legalise/legalise.h"
#include "spirv/write/code.h"

enum { GENERATOR = 0 };             // what Khronos's registry reserves for tools that it lacks
enum { WORDS_PER_INSTRUCTION = 5 }; // a guess, so that the code seldom has to move
enum { TYPICAL_SECTION_WORDS = 2048 };

static bool asks_for_capability(const IrModule *module, SpvCapability capability) {
    for (uint32_t i = 0; i < module->opaque_capabilities.count; i++) {
        if (module->opaque_capabilities.items[i] == capability)
            return true;
    }
    return false;
}

// Finds what changes the declarations, and so must be known before any code is written.
static void look_ahead(Writer *writer) {
    const IrModule *module = writer->module;
    bool may_find = writer->options->native_16_bit;
    for (uint32_t i = 0; i < module->types.count; i++)
        may_find |= (module->types.items[i]->resource.flags & IR_RESOURCE_ORDERED) != 0;
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        may_find |= module->entry_points.items[i]->stream_mask > 1;
    for (uint32_t i = 0; may_find && i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        for (IrValue at = 1; at < function->code.count; at++) {
            const IrInstruction *instruction = &function->code.items[at];
            IrOp op = instruction->op;
            writer->has_ordered_views |=
                (instruction->type->resource.flags & IR_RESOURCE_ORDERED) != 0;
            // A stream that is only declared needs no feature of the device.
            writer->has_streams |=
                (op == IR_EMIT_VERTEX || op == IR_END_PRIMITIVE) && instruction->imm != 0;
            // GLSL.std.450 interpolates 32-bit floats alone.
            if (!ir_op_is(op, IR_CLASS_INTERPOLATION) || instruction->type->scalar != IR_F16)
                continue;
            const IrGlobal *input = ir_root_global(module, function, ir_operand(function, at, 0));
            if (input)
                map_put(writer->arena, &writer->widened_inputs, input->value, true);
        }
    }
}

// Before Vulkan 1.3, dxc takes the Vulkan memory model for a ray stage's volatile built-ins. It
// judges a whole library by its last entry point, and the model is a feature that must be enabled.
static bool needs_volatile_loads(const Writer *writer) {
    bool has_model = writer->version >= SPIRV_1_5 ||
                     (writer->version >= SPIRV_1_3 &&
                      spirv_allows_extension(writer, SPV_KHR_vulkan_memory_model));
    if (!has_model || writer->version >= SPIRV_1_6)
        return false;
    const IrModule *module = writer->module;
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        if (spirv_reads_volatile(writer, module->entry_points.items[i]->function,
                                 vec_last(&module->entry_points)->stage))
            return true;
    }
    return false;
}

// dxc removes nothing from a module that has an extension which its optimiser does not know.
// SPV_KHR_float_controls is one, until SPIR-V 1.4 takes it in.
static bool dxc_keeps_unused(const Writer *writer) {
    const Words *extensions = &writer->module->opaque_extensions;
    if (!vulkan_may_keep_unused(writer->module))
        return false;
    for (uint32_t i = 0; i < extensions->count; i++) {
        if (!spirv_entry_named(SpvKindExtension,
                               atom_str(&writer->job->atoms, extensions->items[i])))
            return true;
    }
    return writer->version < SPIRV_1_4 &&
           (writer->options->ieee_strict || writer->options->denorm != DENORM_ANY);
}

static void start(Writer *writer) {
    const IrModule *module = writer->module;
    const VulkanOptions *vulkan = &writer->options->vulkan;
    writer->version = (SpirvVersion)(SPIRV_1_0 + vulkan->spirv_version % 10);
    writer->has_memory_model = vulkan->vulkan_memory_model ||
                               asks_for_capability(module, SpvCapabilityVulkanMemoryModel) ||
                               needs_volatile_loads(writer);
    writer->has_physical_pointers =
        asks_for_capability(module, SpvCapabilityPhysicalStorageBufferAddresses);
    writer->has_nv_ray_tracing = spirv_names_extension(writer, SPV_NV_ray_tracing);
    writer->has_nv_mesh = vulkan_uses_nv_mesh(writer->options);
    writer->keeps_unused = dxc_keeps_unused(writer);
    look_ahead(writer);

    writer->functions = NEW_ARRAY(writer->arena, FunctionInfo, module->functions.count);
    size_t instruction_count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++)
        instruction_count += module->functions.items[i]->code.count;
    SectionBuffer *code = &writer->sections[SECTION_CODE];
    vec_reserve(writer->arena, &code->words, instruction_count * WORDS_PER_INSTRUCTION);
    vec_reserve(writer->arena, &code->origins, instruction_count);
    vec_reserve(writer->arena, &writer->type_ids, module->types.count);
    vec_reserve(writer->arena, &writer->constant_ids, module->constants.count);
    vec_reserve(writer->arena, &writer->stack, 64);
    static const Section of_types[] = {SECTION_NAMES, SECTION_DECORATIONS, SECTION_DECLARATIONS};
    for (size_t i = 0; i < COUNT_OF(of_types); i++)
        vec_reserve(writer->arena, &writer->sections[of_types[i]].words, TYPICAL_SECTION_WORDS);
    spirv_start_debug(writer);
}

static void write_exports(Writer *writer) {
    const IrModule *module = writer->module;
    if (writer->options->vulkan.vulkan_version != 0) {
        if (module->entry_points.count == 0)
            job_error(writer->job, 0,
                      "this library has no entry point, which Vulkan requires; to "
                      "export functions, use -fspv-target-env=universal1.5");
        return;
    }
    writer->stage = STAGE_LIBRARY;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (module->functions.items[i]->flags & IR_FUNCTION_EXPORTED)
            spirv_function_id(writer, module->functions.items[i]);
        spirv_write_functions(writer);
    }
}

static void append(Writer *writer, Words *out, const uint32_t *words, uint32_t count) {
    vec_reserve(&writer->job->arena, out, count);
    if (count)
        memcpy(out->items + out->count, words, count * sizeof *words);
    out->count += count;
}

// Leaves room before the words, for insert_capabilities.
static void join_sections(Writer *writer, Words *out) {
    size_t total = SPIRV_HEADER_WORDS;
    size_t origin_count = 0;
    for (Section section = 0; section < SECTION_COUNT; section++) {
        total += writer->sections[section].words.count;
        origin_count += writer->sections[section].origins.count;
    }
    vec_reserve(&writer->job->arena, writer->origins, origin_count);
    uint32_t *room =
        arena_alloc_raw(&writer->job->arena, (SPIRV_PRELUDE_ROOM + total) * sizeof *room);
    *out = (Words){room + SPIRV_PRELUDE_ROOM, 0, (uint32_t)total};
    append(writer, out,
           WORDS(writer, SPIRV_MAGIC, spirv_version_word(writer->version), GENERATOR,
                 writer->next_id, 0));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const SectionBuffer *buffer = &writer->sections[section];
        for (uint32_t i = 0; i < buffer->origins.count; i++) {
            SpirvOrigin origin = buffer->origins.items[i];
            origin.offset += out->count;
            vec_push(&writer->job->arena, writer->origins, origin);
        }
        append(writer, out, buffer->words.items, buffer->words.count);
    }
}

static void insert_capabilities(Writer *writer, SpirvOutput *out) {
    Job *job = writer->job;
    Words old = out->words, prelude = {0};
    if (!spirv_parse(job, old.items, old.count * sizeof *old.items, SPIRV_PARSE_KEEP_UNKNOWN,
                     &out->parsed)) {
        job_note(job, 0, "check the operands of any inline SPIR-V");
        return;
    }
    vec_reserve(writer->arena, &prelude, SPIRV_PRELUDE_ROOM);
    append(writer, &prelude, old.items, SPIRV_HEADER_WORDS);
    spirv_derive_capabilities(writer, &out->parsed, &prelude);
    uint32_t size = prelude.count - SPIRV_HEADER_WORDS;
    if (size <= SPIRV_PRELUDE_ROOM) {
        out->words = (Words){old.items - size, old.count + size, old.count + size};
        memcpy(out->words.items, prelude.items, prelude.count * sizeof *old.items);
    } else {
        out->words = (Words){0};
        append(writer, &out->words, prelude.items, prelude.count);
        append(writer, &out->words, old.items + SPIRV_HEADER_WORDS, old.count - SPIRV_HEADER_WORDS);
    }
    out->is_parsed =
        spirv_parse_prelude(job, &out->parsed, out->words.items, size) && !out->parsed.has_unknown;
    for (uint32_t i = 0; i < out->origins.count; i++)
        out->origins.items[i].offset += size;
}

void spirv_legalise(IrModule *module) {
    legalise_expand(module);
    legalise_split_matrices(module);
    if (module->options->vulkan.flatten_resource_arrays)
        legalise_pick_descriptors(module, UINT32_MAX);
    legalise_localise_tables(module);
    if (module->options->optimisation > 0)
        legalise_flatten_groupshared(module);
    legalise_limit_exits(module);
    legalise_tune_loops(module);
}

bool spirv_write(IrModule *module, const CompileOptions *options, SpirvOutput *out) {
    Job *job = module->job;
    uint32_t old_errors = job->error_count;
    ArenaMark mark = arena_mark(&job->scratch);
    Writer writer = {
        .job = job, .arena = &job->scratch, .module = module, .options = options, .next_id = 1};
    start(&writer);
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        spirv_write_entry_point(&writer, module->entry_points.items[i]);
    write_exports(&writer);
    if (writer.kill_function)
        spirv_write_kill_function(&writer);
    spirv_finish_variables(&writer);
    writer.loc = module->entry_points.count ? module->entry_points.items[0]->loc : 0;
    spirv_put(&writer, SECTION_IMPORTS, SpvOpMemoryModel,
              WORDS(&writer,
                    writer.has_physical_pointers ? SpvAddressingModelPhysicalStorageBuffer64
                                                 : SpvAddressingModelLogical,
                    writer.has_memory_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450));
    if (job->error_count == old_errors) {
        *out = (SpirvOutput){0};
        writer.origins = &out->origins;
        join_sections(&writer, &out->words);
        insert_capabilities(&writer, out);
    }
    arena_rewind(&job->scratch, mark);
    return job->error_count == old_errors;
}
