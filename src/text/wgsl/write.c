// The WGSL writer from end to end: legalise the IR, write what is reached, join the sections.
#include "text/wgsl/write.h"

#include "legalise/legalise.h"
#include "text/wgsl/globals.h"

static const Dialect dialect = {.is_letter = wgsl_is_letter,
                                .is_reserved = wgsl_is_reserved,
                                .type = wgsl_type,
                                .lanes_type = wgsl_lanes_type,
                                .constant = wgsl_constant,
                                .declare = wgsl_declare,
                                .instruction = wgsl_write_instruction};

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

static void check_entry_point(Printer *printer, const IrEntryPoint *entry) {
    static const char stages[STAGE_COUNT][24] = {[STAGE_GEOMETRY] = "geometry shaders",
                                                 [STAGE_HULL] = "tessellation shaders",
                                                 [STAGE_DOMAIN] = "tessellation shaders",
                                                 [STAGE_MESH] = "mesh shaders",
                                                 [STAGE_AMPLIFICATION] = "amplification shaders"};
    Stage stage = entry->stage;
    printer->loc = entry->loc;
    if (stage != STAGE_VERTEX && stage != STAGE_PIXEL && stage != STAGE_COMPUTE)
        print_refuse(printer, "%s", *stages[stage] ? stages[stage] : "ray tracing shaders");
    // WGSL's quads are runs of four invocations.
    if ((entry->flags & IR_ENTRY_SQUARE_QUADS) && entry->thread_count[0] != 2)
        job_fatal(
            printer->job, entry->loc,
            "cannot translate quads of 2 by 2 invocations in a workgroup that is more than 2 wide to WGSL");
    if (entry->flags & (IR_ENTRY_EARLY_DEPTH_STENCIL | IR_ENTRY_POST_DEPTH_COVERAGE))
        print_refuse(printer, "forced early depth and stencil tests");
    if (entry->execution_modes.count > 0)
        print_refuse(printer, "inline SPIR-V execution modes");
    if (entry->wave_size_min != 0)
        job_warning(printer->job, WARNING_WGSL_DIFFERENCE, entry->loc,
                    "WGSL cannot choose a wave's size, so [WaveSize] has no effect");
}

static void name_entry_point(Printer *printer, const IrEntryPoint *entry) {
    const char *wanted = printer->module->options->vulkan.entry_point_name;
    if (!wanted || printer->module->entry_points.count > 1)
        wanted = atom_text(&printer->job->atoms, entry->name);
    const char *name = print_name_in(printer, &printer->names, wanted);
    if (strcmp(name, wanted) != 0)
        job_warning(printer->job, WARNING_WGSL_RENAMED, entry->loc,
                    "the entry point '%s' is named '%s' in WGSL", wanted, name);
    Arena *lasting = &printer->job->arena;
    vec_push(lasting, &wgsl_of(printer)->interface->entry_points, str_copy(lasting, str_of(name)));
}

static Str join_sections(Wgsl *wgsl) {
    Text text = {.arena = &wgsl->printer.job->arena};
    for (uint32_t feature = 0; feature < FEATURE_COUNT; feature++)
        if (wgsl->features >> feature & 1)
            text_puts(&text, feature_texts[feature]);
    if (text.length > 0)
        text_putc(&text, '\n');
    text_append(&text, text_finish(&wgsl->structs));
    text_append(&text, text_finish(&wgsl->variables));
    Str code = text_finish(&wgsl->printer.code);
    if (wgsl->variables.length == 0)
        str_take_prefix(&code, "\n");
    text_append(&text, code);
    return text_finish(&text);
}

void wgsl_keep_functions(IrModule *module) {
    legalise_keep_functions(module, WGSL_MAX_PARAMETERS);
}

void wgsl_legalise(IrModule *module) {
    Printer printer = {.job = module->job, .arena = &module->job->scratch, .module = module};
    if (module->entry_points.count == 0)
        print_refuse(&printer, "a library that has no entry point");
    for (uint32_t i = 0; i < module->entry_points.count; i++)
        check_entry_point(&printer, module->entry_points.items[i]);
    legalise_split_resource_arrays(module, WGSL_MAX_BINDINGS);
    legalise_texel_buffers(module);
    legalise_expand(module);
    legalise_limit_exits(module);
}

Str wgsl_write(IrModule *module, WgslInterface *interface) {
    Arena *arena = &module->job->scratch;
    ArenaMark mark = arena_mark(arena);
    uint32_t entry_count = module->entry_points.count;
    Wgsl wgsl = {.printer = print_start(module, &dialect),
                 .interface = interface,
                 .structs.arena = arena,
                 .variables.arena = arena};
    Printer *printer = &wgsl.printer;
    wgsl.types = NEW_ARRAY(arena, TypeNotes, module->types.count);
    wgsl.constants = NEW_ARRAY(arena, Expression, module->constants.count);
    wgsl.globals = NEW_ARRAY(arena, Global, module->globals.count);
    wgsl.function_names = NEW_ARRAY(arena, const char *, module->functions.count);
    wgsl.has_barriers = NEW_ARRAY(arena, bool, module->functions.count);
    wgsl.entry_globals = NEW_ARRAY(arena, Words, entry_count);
    // The application asks for these by name, so they choose first.
    for (uint32_t i = 0; i < entry_count; i++)
        name_entry_point(printer, module->entry_points.items[i]);
    wgsl_find_uses(printer);
    wgsl_declare_globals(printer);
    for (uint32_t i = 0; i < wgsl.callees.count; i++)
        wgsl_write_function(printer, module->functions.items[wgsl.callees.items[i]]);
    for (uint32_t i = 0; i < entry_count; i++)
        wgsl_write_entry_point(printer, i);
    Str text = join_sections(&wgsl);
    arena_rewind(arena, mark);
    return text;
}
