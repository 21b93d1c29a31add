// The WGSL writer from end to end: prepare the IR, write what is reached, join the sections.
#include "wgsl/write.h"

#include "legalise/legalise.h"
#include "wgsl/writer.h"

// `requires` only declares, and is optional. Where naga has the extension but refuses its name, the
// directive is a comment.
static const char feature_texts[FEATURE_COUNT][72] = {
    [FEATURE_F16] = "enable f16;\n",
    [FEATURE_SUBGROUPS] = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n",
    [FEATURE_CLIP_DISTANCES] = "enable clip_distances;\n",
    [FEATURE_DUAL_SOURCE] = "enable dual_source_blending;\n",
    [FEATURE_PRIMITIVE_INDEX] = "enable primitive_index;\n",
    [FEATURE_READ_STORAGE_TEXTURES] = "requires readonly_and_readwrite_storage_textures;\n",
    [FEATURE_PACKED_DOT] = "requires packed_4x8_integer_dot_product;\n",
    [FEATURE_SUBGROUP_ID] = "requires subgroup_id;\n",
    [FEATURE_IMMEDIATES] = "// requires immediate_address_space;\n",
    [FEATURE_TIER_1_FORMATS] = "// requires texture_formats_tier1;\n",
    [FEATURE_POINTERS_TO_PARTS] = "// requires unrestricted_pointer_parameters;\n",
    [FEATURE_DERIVATIVES] = "diagnostic(off, derivative_uniformity);\n",
    [FEATURE_FROM_BITS] = "fn float_from_bits(bits: u32) -> f32 { return bitcast<f32>(bits); }\n",
};

static void check_entry_point(Writer *writer, const IrEntryPoint *entry) {
    static const char stages[STAGE_COUNT][24] = {[STAGE_GEOMETRY] = "geometry shaders",
                                                 [STAGE_HULL] = "tessellation shaders",
                                                 [STAGE_DOMAIN] = "tessellation shaders",
                                                 [STAGE_MESH] = "mesh shaders",
                                                 [STAGE_AMPLIFICATION] = "amplification shaders"};
    Stage stage = entry->stage;
    writer->loc = entry->loc;
    writer->has_other_stages |= stage != STAGE_VERTEX;
    if (stage != STAGE_VERTEX && stage != STAGE_PIXEL && stage != STAGE_COMPUTE)
        wgsl_refuse(writer, *stages[stage] ? stages[stage] : "ray tracing shaders");
    if (entry->flags & (IR_ENTRY_EARLY_DEPTH_STENCIL | IR_ENTRY_POST_DEPTH_COVERAGE))
        wgsl_refuse(writer, "forced early depth and stencil tests");
    if (entry->execution_modes.count > 0)
        wgsl_refuse(writer, "inline SPIR-V execution modes");
    if (entry->wave_size_min != 0)
        job_warning(writer->job, WARNING_WGSL_DIFFERENCE, entry->loc,
                    "WGSL cannot choose a wave's size, so [WaveSize] has no effect");
}

static const char *name_entry_point(Writer *writer, const IrEntryPoint *entry) {
    const char *wanted = writer->module->options->vulkan.entry_point_name;
    if (!wanted || writer->module->entry_points.count > 1)
        wanted = atom_text(&writer->job->atoms, entry->name);
    const char *name = wgsl_name_in(writer, &writer->names, wanted);
    if (strcmp(name, wanted) != 0)
        job_warning(writer->job, WARNING_WGSL_RENAMED, entry->loc,
                    "the entry point '%s' is named '%s' in WGSL", wanted, name);
    Arena *lasting = &writer->job->arena;
    vec_push(lasting, &writer->interface->entry_points, str_copy(lasting, str_of(name)));
    return name;
}

static Str join_sections(Writer *writer) {
    Text text = {.arena = &writer->job->arena};
    for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++)
        if (writer->features >> feature & 1)
            text_puts(&text, feature_texts[feature]);
    if (text.length > 0)
        text_putc(&text, '\n');
    text_append(&text, text_finish(&writer->structs));
    text_append(&text, text_finish(&writer->variables));
    Str code = text_finish(&writer->code);
    if (writer->variables.length == 0)
        str_take_prefix(&code, "\n");
    text_append(&text, code);
    return text_finish(&text);
}

static uint64_t limit_text(const IrModule *module) {
    enum { ALLOWANCE = 8 << 20, BYTES_PER_ITEM = 1 << 10 };
    uint64_t items = (uint64_t)module->constants.count + module->globals.count;
    for (uint32_t i = 0; i < module->types.count; i++)
        items += module->types.items[i]->kind == IR_TYPE_STRUCT ? module->types.items[i]->count : 1;
    for (uint32_t i = 0; i < module->functions.count; i++)
        items += module->functions.items[i]->code.count;
    return ALLOWANCE + BYTES_PER_ITEM * items;
}

Str wgsl_write(IrModule *module, WgslInterface *interface) {
    Job *job = module->job;
    Arena *arena = &job->scratch;
    const Text empty = {.arena = arena};
    Writer writer = {.job = job,
                     .arena = arena,
                     .module = module,
                     .interface = interface,
                     .structs = empty,
                     .variables = empty,
                     .code = empty};
    uint32_t entry_count = module->entry_points.count;
    if (entry_count == 0)
        wgsl_refuse(&writer, "a library that has no entry point");
    for (uint32_t i = 0; i < entry_count; i++)
        check_entry_point(&writer, module->entry_points.items[i]);
    legalise_expand(module);
    legalise_limit_exits(module);

    ArenaMark mark = arena_mark(arena);
    writer.text_limit = limit_text(module);
    writer.types = NEW_ARRAY(arena, TypeNotes, module->types.count);
    writer.constants = NEW_ARRAY(arena, Value, module->constants.count);
    writer.globals = NEW_ARRAY(arena, Global, module->globals.count);
    writer.function_names = NEW_ARRAY(arena, const char *, module->functions.count);
    writer.has_barriers = NEW_ARRAY(arena, bool, module->functions.count);
    writer.entry_names = NEW_ARRAY(arena, const char *, entry_count);
    writer.entry_globals = NEW_ARRAY(arena, Words, entry_count);
    // The application asks for these by name, so they choose first.
    for (uint32_t i = 0; i < entry_count; i++)
        writer.entry_names[i] = name_entry_point(&writer, module->entry_points.items[i]);
    wgsl_survey(&writer);
    wgsl_declare_globals(&writer);
    for (uint32_t i = 0; i < writer.callees.count; i++)
        wgsl_write_function(&writer, module->functions.items[writer.callees.items[i]]);
    for (uint32_t i = 0; i < entry_count; i++)
        wgsl_write_entry_point(&writer, i);
    Str text = join_sections(&writer);
    arena_rewind(arena, mark);
    return text;
}
