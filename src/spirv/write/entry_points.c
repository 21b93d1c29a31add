// Entry points: their code, their interfaces and their execution modes.
#include "spirv/write/code.h"

typedef struct Entry {
    Writer *writer;
    const IrEntryPoint *point;
    SpirvId id;
    bool uses_quads;
    const FunctionInfo *derivative_user; // a function that it reaches and that needs derivatives
} Entry;

// The mode, and then its operands.
static void put_mode(const Entry *entry, SpvOpcode opcode, const uint32_t *words, uint32_t count) {
    Writer *writer = entry->writer;
    uint32_t base = PUSH(writer, entry->id);
    spirv_push_all(writer, words, count);
    spirv_put_pushed(writer, SECTION_MODES, opcode, base);
}

#define MODE(entry, ...) put_mode(entry, SpvOpExecutionMode, WORDS((entry)->writer, __VA_ARGS__))

static SpvExecutionModel execution_model(const Writer *writer, Stage stage) {
    static const uint16_t models[STAGE_COUNT] = {
        [STAGE_PIXEL] = SpvExecutionModelFragment,
        [STAGE_VERTEX] = SpvExecutionModelVertex,
        [STAGE_GEOMETRY] = SpvExecutionModelGeometry,
        [STAGE_HULL] = SpvExecutionModelTessellationControl,
        [STAGE_DOMAIN] = SpvExecutionModelTessellationEvaluation,
        [STAGE_COMPUTE] = SpvExecutionModelGLCompute,
        [STAGE_RAY_GENERATION] = SpvExecutionModelRayGenerationKHR,
        [STAGE_INTERSECTION] = SpvExecutionModelIntersectionKHR,
        [STAGE_ANY_HIT] = SpvExecutionModelAnyHitKHR,
        [STAGE_CLOSEST_HIT] = SpvExecutionModelClosestHitKHR,
        [STAGE_MISS] = SpvExecutionModelMissKHR,
        [STAGE_CALLABLE] = SpvExecutionModelCallableKHR,
        [STAGE_MESH] = SpvExecutionModelMeshEXT,
        [STAGE_AMPLIFICATION] = SpvExecutionModelTaskEXT,
    };
    if (writer->has_nv_mesh && stage_has(stage, STAGE_MAKES_MESHES))
        return stage == STAGE_MESH ? SpvExecutionModelMeshNV : SpvExecutionModelTaskNV;
    return (SpvExecutionModel)models[stage];
}

static void list_variable(Entry *entry, uint32_t index) {
    Writer *writer = entry->writer;
    Variable *variable = &writer->variables.items[index];
    if (variable->last_entry == entry->point)
        return;
    variable->last_entry = entry->point;
    if (writer->version >= SPIRV_1_4 || variable->storage == SpvStorageClassInput ||
        variable->storage == SpvStorageClassOutput)
        spirv_push(writer, variable->id);
    if (!variable->is_volatile && spirv_decorates_volatile(writer, variable->built_in) &&
        spirv_is_volatile(variable->built_in, entry->point->stage)) {
        variable->is_volatile = true;
        DECORATE(writer, variable->id, SpvDecorationVolatile);
    }
}

// Whether it is part of the interface even when no code uses it. The next stage may read any
// output, and some inputs make a pixel shader run for each sample just by being there.
static bool is_always_listed(const Writer *writer, const IrGlobal *global) {
    if (writer->options->vulkan.preserve_interface || (global->flags & IR_GLOBAL_KEEP))
        return true;
    if (writer->keeps_unused && global->space == IR_SPACE_INPUT &&
        global->io.location != IR_UNASSIGNED)
        return true;
    if (global->space == IR_SPACE_INPUT)
        return global->io.system_value == IR_SV_SAMPLE_INDEX ||
               (global->io.interpolation & IR_INTERPOLATE_SAMPLE);
    return global->space == IR_SPACE_OUTPUT || global->space == IR_SPACE_INCOMING_RAY_PAYLOAD ||
           global->space == IR_SPACE_INCOMING_CALLABLE_DATA;
}

static void list_reached_variables(Entry *entry) {
    Writer *writer = entry->writer;
    Words *waiting = &writer->waiting_functions;
    Stage stage = entry->point->stage;
    vec_push(writer->arena, waiting, entry->point->function->id);
    while (waiting->count) {
        FunctionInfo *info = &writer->functions[vec_pop(waiting)];
        if (info->last_entry == entry->point)
            continue;
        info->last_entry = entry->point;
        entry->uses_quads |= info->uses_quads;
        if (info->group_loc && !stage_has(stage, STAGE_HAS_GROUP))
            job_error(
                writer->job, info->group_loc,
                "this needs a thread group, which only compute, mesh and amplification shaders have");
        if (info->discard_loc && stage != STAGE_PIXEL)
            job_error(writer->job, info->discard_loc, "only a pixel shader can discard");
        if (info->uses_derivatives)
            entry->derivative_user = info;
        for (uint32_t i = 0; i < info->variables.count; i++)
            list_variable(entry, info->variables.items[i]);
        for (uint32_t i = 0; i < info->callees.count; i++)
            vec_push(writer->arena, waiting, info->callees.items[i]);
    }
}

static void declare_entry_point(Entry *entry) {
    Writer *writer = entry->writer;
    const IrEntryPoint *point = entry->point;
    const char *renamed = writer->options->vulkan.entry_point_name;
    uint32_t base = PUSH(writer, execution_model(writer, point->stage), entry->id);
    spirv_push_string(writer, renamed && writer->options->stage != STAGE_LIBRARY
                                  ? str_of(renamed)
                                  : atom_str(&writer->job->atoms, point->name));
    for (uint32_t i = 0; i < point->interface.count; i++) {
        if (is_always_listed(writer, point->interface.items[i]))
            list_variable(entry, spirv_variable(writer, point->interface.items[i], ROLE_ITSELF, 0));
    }
    list_reached_variables(entry);
    spirv_put_pushed(writer, SECTION_ENTRY_POINTS, SpvOpEntryPoint, base);
}

static bool has_system_value(const IrEntryPoint *point, IrSystemValue value) {
    for (uint32_t i = 0; i < point->interface.count; i++) {
        if (point->interface.items[i]->io.system_value == value)
            return true;
    }
    return false;
}

static SpvExecutionMode interlock_mode(const IrEntryPoint *point) {
    if (has_system_value(point, IR_SV_SAMPLE_INDEX))
        return SpvExecutionModeSampleInterlockOrderedEXT;
    if (has_system_value(point, IR_SV_SHADING_RATE))
        return SpvExecutionModeShadingRateInterlockOrderedEXT;
    return SpvExecutionModePixelInterlockOrderedEXT;
}

static void write_pixel_modes(const Entry *entry) {
    static const uint16_t flag_modes[][2] = {
        {IR_ENTRY_EARLY_DEPTH_STENCIL, SpvExecutionModeEarlyFragmentTests},
        {IR_ENTRY_POST_DEPTH_COVERAGE, SpvExecutionModePostDepthCoverage},
        {IR_ENTRY_EARLY_AND_LATE_TESTS, SpvExecutionModeEarlyAndLateFragmentTestsAMD},
        {IR_ENTRY_DEPTH_UNCHANGED, SpvExecutionModeDepthUnchanged},
        {IR_ENTRY_STENCIL_UNCHANGED_FRONT, SpvExecutionModeStencilRefUnchangedFrontAMD},
        {IR_ENTRY_STENCIL_GREATER_FRONT, SpvExecutionModeStencilRefGreaterFrontAMD},
        {IR_ENTRY_STENCIL_LESS_FRONT, SpvExecutionModeStencilRefLessFrontAMD},
        {IR_ENTRY_STENCIL_UNCHANGED_BACK, SpvExecutionModeStencilRefUnchangedBackAMD},
        {IR_ENTRY_STENCIL_GREATER_BACK, SpvExecutionModeStencilRefGreaterBackAMD},
        {IR_ENTRY_STENCIL_LESS_BACK, SpvExecutionModeStencilRefLessBackAMD},
        {IR_ENTRY_WAVE_OPS_INCLUDE_HELPERS, SpvExecutionModeRequireFullQuadsKHR},
    };
    const IrEntryPoint *point = entry->point;
    MODE(entry, SpvExecutionModeOriginUpperLeft);
    for (size_t i = 0; i < COUNT_OF(flag_modes); i++) {
        if (point->flags & flag_modes[i][0])
            MODE(entry, flag_modes[i][1]);
    }
    bool is_greater = has_system_value(point, IR_SV_DEPTH_GREATER_EQUAL);
    bool is_less = has_system_value(point, IR_SV_DEPTH_LESS_EQUAL);
    if (is_greater || is_less || has_system_value(point, IR_SV_DEPTH))
        MODE(entry, SpvExecutionModeDepthReplacing);
    if (is_greater || is_less)
        MODE(entry, is_greater ? SpvExecutionModeDepthGreater : SpvExecutionModeDepthLess);
    const IrModule *module = entry->writer->module;
    if (entry->writer->functions[point->function->id].uses_interlock ||
        (module->names_ordered_views && module->entry_points.count == 1))
        MODE(entry, interlock_mode(point));
}

static void write_tessellation_modes(const Entry *entry) {
    static const uint16_t domains[] = {[IR_DOMAIN_ISOLINE] = SpvExecutionModeIsolines,
                                       [IR_DOMAIN_TRI] = SpvExecutionModeTriangles,
                                       [IR_DOMAIN_QUAD] = SpvExecutionModeQuads};
    static const uint16_t spacings[] = {
        [IR_PARTITIONING_INTEGER] = SpvExecutionModeSpacingEqual,
        [IR_PARTITIONING_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
        [IR_PARTITIONING_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven};
    const IrEntryPoint *point = entry->point;
    if (point->domain != IR_DOMAIN_NONE)
        MODE(entry, domains[point->domain]);
    if (point->stage != STAGE_HULL)
        return;
    if (point->partitioning == IR_PARTITIONING_POW2)
        spirv_write_error(entry->writer, "Vulkan has no pow2 partitioning");
    else if (point->partitioning != IR_PARTITIONING_NONE)
        MODE(entry, spacings[point->partitioning]);
    if (point->output_primitive == IR_PRIMITIVE_POINT)
        MODE(entry, SpvExecutionModePointMode);
    if (point->output_primitive == IR_PRIMITIVE_TRIANGLE_CW)
        MODE(entry, SpvExecutionModeVertexOrderCw);
    if (point->output_primitive == IR_PRIMITIVE_TRIANGLE_CCW)
        MODE(entry, SpvExecutionModeVertexOrderCcw);
    MODE(entry, SpvExecutionModeOutputVertices, point->output_vertex_count);
}

static void write_primitive_modes(const Entry *entry) {
    enum { GEOMETRY_IN, GEOMETRY_OUT, MESH_OUT };
    static const uint16_t modes[][3] = {
        [IR_PRIMITIVE_POINT] = {SpvExecutionModeInputPoints, SpvExecutionModeOutputPoints,
                                SpvExecutionModeOutputPoints},
        [IR_PRIMITIVE_LINE] = {SpvExecutionModeInputLines, SpvExecutionModeOutputLineStrip,
                               SpvExecutionModeOutputLinesEXT},
        [IR_PRIMITIVE_TRIANGLE] = {SpvExecutionModeTriangles, SpvExecutionModeOutputTriangleStrip,
                                   SpvExecutionModeOutputTrianglesEXT},
        [IR_PRIMITIVE_LINE_ADJACENCY] = {SpvExecutionModeInputLinesAdjacency},
        [IR_PRIMITIVE_TRIANGLE_ADJACENCY] = {SpvExecutionModeInputTrianglesAdjacency},
        [IR_PRIMITIVE_PATCH] = {0},
    };
    const IrEntryPoint *point = entry->point;
    bool is_mesh = point->stage == STAGE_MESH;
    uint32_t input = modes[point->input_primitive][GEOMETRY_IN];
    uint32_t output = modes[point->output_primitive][is_mesh ? MESH_OUT : GEOMETRY_OUT];
    if (!output || (!is_mesh && !input)) {
        spirv_write_error(entry->writer,
                          "Vulkan needs this shader's %s primitives to be points, "
                          "lines or triangles",
                          output ? "input" : "output");
        return;
    }
    MODE(entry, output);
    MODE(entry, SpvExecutionModeOutputVertices, point->output_vertex_count);
    if (is_mesh) {
        MODE(entry, SpvExecutionModeOutputPrimitivesEXT, point->output_primitive_count);
    } else {
        MODE(entry, input);
        MODE(entry, SpvExecutionModeInvocations, max_u32(point->instance_count, 1));
    }
}

static void write_group_size(const Entry *entry) {
    Writer *writer = entry->writer;
    const uint32_t *counts = entry->point->thread_count;
    const IrValue *constants = entry->point->thread_count_constants;
    bool is_specialised = constants[0] || constants[1] || constants[2];
    SpirvId ids[3];
    for (uint32_t i = 0; is_specialised && i < 3; i++)
        ids[i] =
            constants[i] ? spirv_constant_id(writer, constants[i]) : spirv_u32(writer, counts[i]);
    if (is_specialised && writer->version >= SPIRV_1_6) {
        put_mode(entry, SpvOpExecutionModeId,
                 WORDS(writer, SpvExecutionModeLocalSizeId, ids[0], ids[1], ids[2]));
        return;
    }
    MODE(entry, SpvExecutionModeLocalSize, counts[0], counts[1], counts[2]);
    if (!is_specialised)
        return;
    // Before Vulkan 1.3 a built-in constant overrides the size, for every entry point at once.
    if (writer->module->entry_points.count > 1)
        spirv_write_error(writer, "in a library, a specialisation constant as the number of "
                                  "threads needs -fspv-target-env=vulkan1.3");
    for (uint32_t i = 0; i < 3; i++) {
        if (constants[i] && ir_constant(writer->module, constants[i])->type->scalar != IR_U32)
            ids[i] = spirv_intern(writer, SpvOpSpecConstantOp, 0,
                                  WORDS(writer, spirv_vector_type(writer, IR_U32, 1), SpvOpIAdd,
                                        ids[i], spirv_u32(writer, 0)));
    }
    SpirvId size =
        spirv_intern(writer, SpvOpSpecConstantComposite, 0,
                     WORDS(writer, spirv_vector_type(writer, IR_U32, 3), ids[0], ids[1], ids[2]));
    DECORATE(writer, size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}

// How the threads of a group form quads follows from its shape, as in Direct3D.
static void write_derivative_group(const Entry *entry) {
    Writer *writer = entry->writer;
    const uint32_t *counts = entry->point->thread_count;
    bool is_available = spirv_allows_extension(writer, SPV_KHR_compute_shader_derivatives) ||
                        spirv_allows_extension(writer, SPV_NV_compute_shader_derivatives);
    if (!entry->derivative_user && !(entry->uses_quads && is_available))
        return;
    if (entry->derivative_user)
        writer->loc = entry->derivative_user->derivative_loc;
    if (counts[0] % 2 == 0 && counts[1] % 2 == 0)
        MODE(entry, SpvExecutionModeDerivativeGroupQuadsKHR);
    else if (counts[0] % 4 == 0 && counts[1] == 1 && counts[2] == 1)
        MODE(entry, SpvExecutionModeDerivativeGroupLinearKHR);
    else if (entry->derivative_user)
        spirv_write_error(writer, "derivatives need numthreads to be (4n, 1, 1), or to be even in "
                                  "both x and y");
}

static void write_common_modes(const Entry *entry) {
    Writer *writer = entry->writer;
    const CompileOptions *options = writer->options;
    const IrEntryPoint *point = entry->point;
    if (options->denorm != DENORM_ANY)
        MODE(entry,
             options->denorm == DENORM_PRESERVE ? SpvExecutionModeDenormPreserve
                                                : SpvExecutionModeDenormFlushToZero,
             32);
    if (options->ieee_strict)
        MODE(entry, SpvExecutionModeSignedZeroInfNanPreserve, 32);
    // A ray tracing stage may move its invocations between waves, so it cannot promise this.
    if ((options->vulkan.maximal_reconvergence && !stage_traces_rays(point->stage)) ||
        (point->stage == STAGE_PIXEL && (point->flags & IR_ENTRY_WAVE_OPS_INCLUDE_HELPERS)))
        MODE(entry, SpvExecutionModeMaximallyReconvergesKHR);
    for (uint32_t i = 0; i < point->execution_modes.count; i++) {
        const IrOpaque *mode = &point->execution_modes.items[i];
        uint32_t base = PUSH(writer, entry->id, mode->number);
        spirv_push_opaque_operands(writer, mode);
        spirv_put_pushed(writer, SECTION_MODES,
                         spirv_opaque_has_ids(mode) ? SpvOpExecutionModeId : SpvOpExecutionMode,
                         base);
    }
}

static void write_modes(const Entry *entry) {
    Stage stage = entry->point->stage;
    write_common_modes(entry);
    if (stage == STAGE_PIXEL)
        write_pixel_modes(entry);
    if (stage == STAGE_HULL || stage == STAGE_DOMAIN)
        write_tessellation_modes(entry);
    if (stage == STAGE_GEOMETRY || stage == STAGE_MESH)
        write_primitive_modes(entry);
    if (stage_has(stage, STAGE_HAS_GROUP)) {
        write_group_size(entry);
        write_derivative_group(entry);
    } else if (stage != STAGE_PIXEL && entry->derivative_user) {
        job_error(entry->writer->job, entry->derivative_user->derivative_loc,
                  "this needs derivatives, which only pixel, compute, mesh and amplification "
                  "shaders have");
    }
}

void spirv_write_entry_point(Writer *writer, const IrEntryPoint *point) {
    Entry entry = {.writer = writer, .point = point};
    writer->stage = point->stage;
    entry.id = spirv_function_id(writer, point->function);
    FunctionInfo *info = &writer->functions[point->function->id];
    info->is_entry_point = true;
    // Writing the function clears this if it finds no access.
    info->uses_interlock = point->stage == STAGE_PIXEL && writer->has_ordered_views;
    spirv_write_functions(writer);
    writer->loc = point->loc;
    declare_entry_point(&entry);
    write_modes(&entry);
}
