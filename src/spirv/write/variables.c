// Declares the variables at module scope: resources, stage inputs and outputs, and the rest.
#include "spirv/write/variables.h"

static const uint16_t built_ins[IR_SV_COUNT] = {
    [IR_SV_NONE] = NO_BUILT_IN,
    [IR_SV_POSITION] = SpvBuiltInPosition,
    [IR_SV_CLIP_DISTANCE] = SpvBuiltInClipDistance,
    [IR_SV_CULL_DISTANCE] = SpvBuiltInCullDistance,
    [IR_SV_VERTEX_ID] = SpvBuiltInVertexIndex,
    [IR_SV_INSTANCE_ID] = SpvBuiltInInstanceIndex,
    [IR_SV_BASE_VERTEX] = SpvBuiltInBaseVertex,
    [IR_SV_BASE_INSTANCE] = SpvBuiltInBaseInstance,
    [IR_SV_PRIMITIVE_ID] = SpvBuiltInPrimitiveId,
    [IR_SV_LAYER] = SpvBuiltInLayer,
    [IR_SV_VIEWPORT_INDEX] = SpvBuiltInViewportIndex,
    [IR_SV_VIEW_ID] = SpvBuiltInViewIndex,
    [IR_SV_SHADING_RATE] = SpvBuiltInShadingRateKHR,
    [IR_SV_TARGET] = NO_BUILT_IN,
    [IR_SV_DEPTH] = SpvBuiltInFragDepth,
    [IR_SV_DEPTH_GREATER_EQUAL] = SpvBuiltInFragDepth,
    [IR_SV_DEPTH_LESS_EQUAL] = SpvBuiltInFragDepth,
    [IR_SV_STENCIL_REF] = SpvBuiltInFragStencilRefEXT,
    [IR_SV_FRONT_FACING] = SpvBuiltInFrontFacing,
    [IR_SV_SAMPLE_INDEX] = SpvBuiltInSampleId,
    [IR_SV_COVERAGE] = SpvBuiltInSampleMask,
    [IR_SV_INNER_COVERAGE] = SpvBuiltInFullyCoveredEXT,
    [IR_SV_BARYCENTRICS] = SpvBuiltInBaryCoordKHR,
    [IR_SV_DISPATCH_THREAD_ID] = SpvBuiltInGlobalInvocationId,
    [IR_SV_GROUP_ID] = SpvBuiltInWorkgroupId,
    [IR_SV_GROUP_THREAD_ID] = SpvBuiltInLocalInvocationId,
    [IR_SV_GROUP_INDEX] = SpvBuiltInLocalInvocationIndex,
    [IR_SV_LANE_INDEX] = SpvBuiltInSubgroupLocalInvocationId,
    [IR_SV_LANE_COUNT] = SpvBuiltInSubgroupSize,
    [IR_SV_CONTROL_POINT_ID] = SpvBuiltInInvocationId,
    [IR_SV_GS_INSTANCE_ID] = SpvBuiltInInvocationId,
    [IR_SV_DOMAIN_LOCATION] = SpvBuiltInTessCoord,
    [IR_SV_TESS_FACTOR] = SpvBuiltInTessLevelOuter,
    [IR_SV_INSIDE_TESS_FACTOR] = SpvBuiltInTessLevelInner,
    [IR_SV_CULL_PRIMITIVE] = SpvBuiltInCullPrimitiveEXT,
    [IR_SV_PRIMITIVE_INDICES] = SpvBuiltInPrimitiveIndicesNV,
    [IR_SV_LAUNCH_ID] = SpvBuiltInLaunchIdKHR,
    [IR_SV_LAUNCH_SIZE] = SpvBuiltInLaunchSizeKHR,
    [IR_SV_WORLD_RAY_ORIGIN] = SpvBuiltInWorldRayOriginKHR,
    [IR_SV_WORLD_RAY_DIRECTION] = SpvBuiltInWorldRayDirectionKHR,
    [IR_SV_OBJECT_RAY_ORIGIN] = SpvBuiltInObjectRayOriginKHR,
    [IR_SV_OBJECT_RAY_DIRECTION] = SpvBuiltInObjectRayDirectionKHR,
    [IR_SV_OBJECT_TO_WORLD] = SpvBuiltInObjectToWorldKHR,
    [IR_SV_WORLD_TO_OBJECT] = SpvBuiltInWorldToObjectKHR,
    [IR_SV_RAY_T_MIN] = SpvBuiltInRayTminKHR,
    [IR_SV_RAY_T_CURRENT] = SpvBuiltInRayTmaxKHR,
    [IR_SV_RAY_FLAGS] = SpvBuiltInIncomingRayFlagsKHR,
    [IR_SV_HIT_KIND] = SpvBuiltInHitKindKHR,
    [IR_SV_RAY_INSTANCE_INDEX] = SpvBuiltInInstanceId,
    [IR_SV_RAY_INSTANCE_ID] = SpvBuiltInInstanceCustomIndexKHR,
    [IR_SV_RAY_GEOMETRY_INDEX] = SpvBuiltInRayGeometryIndexKHR,
    [IR_SV_POINT_SIZE] = SpvBuiltInPointSize,
    [IR_SV_DRAW_INDEX] = SpvBuiltInDrawIndex,
    [IR_SV_DEVICE_INDEX] = SpvBuiltInDeviceIndex,
    [IR_SV_VIEWPORT_MASK] = SpvBuiltInViewportMaskNV,
    [IR_SV_GROUP_COUNT] = SpvBuiltInNumWorkgroups,
    [IR_SV_WAVE_INDEX] = SpvBuiltInSubgroupId,
    [IR_SV_WAVE_COUNT] = SpvBuiltInNumSubgroups,
    [IR_SV_PRIMITIVE_COUNT_NV] = SpvBuiltInPrimitiveCountNV,
    [IR_SV_TASK_COUNT_NV] = SpvBuiltInTaskCountNV,
    [IR_SV_OPAQUE] = NO_BUILT_IN,
};

static SpvBuiltIn built_in_of_system_value(const Writer *writer, const IrGlobal *global) {
    const IrStageIo *io = &global->io;
    bool is_input = global->space == IR_SPACE_INPUT;
    if ((!is_input && global->space != IR_SPACE_OUTPUT) || io->location != IR_UNASSIGNED)
        return NO_BUILT_IN;
    if (io->system_value == IR_SV_POSITION && is_input && writer->stage == STAGE_PIXEL)
        return SpvBuiltInFragCoord;
    if (io->system_value == IR_SV_SHADING_RATE && !is_input)
        return SpvBuiltInPrimitiveShadingRateKHR;
    if (io->system_value == IR_SV_BARYCENTRICS &&
        (io->interpolation & IR_INTERPOLATE_NO_PERSPECTIVE))
        return SpvBuiltInBaryCoordNoPerspKHR;
    if (io->system_value == IR_SV_PRIMITIVE_INDICES && !writer->has_nv_mesh) // then line, triangle
        return (SpvBuiltIn)(SpvBuiltInPrimitivePointIndicesEXT + global->type->element->count - 1);
    return (SpvBuiltIn)built_ins[io->system_value];
}

SpvBuiltIn spirv_built_in(const Writer *writer, const IrGlobal *global) {
    for (uint32_t i = 0; i < global->decorations.count; i++) {
        const IrOpaque *decoration = &global->decorations.items[i];
        if (decoration->number == SpvDecorationBuiltIn && decoration->operand_count == 1)
            return (SpvBuiltIn)decoration->operands[0].word;
    }
    return built_in_of_system_value(writer, global);
}

// A ray tracing shader may resume on another lane, and reporting a hit shortens the ray.
bool spirv_is_volatile(SpvBuiltIn built_in, Stage stage) {
    bool is_lane_mask =
        built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
    if (built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInSubgroupLocalInvocationId ||
        is_lane_mask || built_in == SpvBuiltInWarpIDNV || built_in == SpvBuiltInSMIDNV)
        return stage_traces_rays(stage) && stage != STAGE_ANY_HIT;
    return built_in == SpvBuiltInHelperInvocation ||
           (built_in == SpvBuiltInRayTmaxKHR && stage == STAGE_INTERSECTION);
}

// The Vulkan memory model forbids the decoration. HelperInvocation needs it only from SPIR-V 1.6.
bool spirv_decorates_volatile(const Writer *writer, SpvBuiltIn built_in) {
    return !writer->has_memory_model &&
           (built_in != SpvBuiltInHelperInvocation || writer->version >= SPIRV_1_6);
}

bool spirv_reads_volatile(const Writer *writer, const IrFunction *function, Stage stage) {
    for (IrValue at = 1; stage_traces_rays(stage) && at < function->code.count; at++) {
        if (function->code.items[at].op != IR_LOAD)
            continue;
        const IrGlobal *read =
            ir_root_global(writer->module, function, ir_operand(function, at, 0));
        if (read && spirv_is_volatile(spirv_built_in(writer, read), stage))
            return true;
    }
    return false;
}

IrScalar spirv_sampled_scalar(const IrType *texture) {
    const IrType *texel = texture->element;
    while (texel->kind == IR_TYPE_ARRAY || (texel->kind == IR_TYPE_STRUCT && texel->count > 0))
        texel = ir_part_type(texel, 0);
    if (texel->scalar == IR_I64 || texel->scalar == IR_U64)
        return texel->scalar;
    if (ir_scalar_is_float(texel->scalar))
        return IR_F32;
    return ir_scalar_is_signed(texel->scalar) ? IR_I32 : IR_U32;
}

SpirvId spirv_image_type(Writer *writer, const IrGlobal *global) {
    enum { DEPTH_UNKNOWN = 2, SAMPLED = 1, STORAGE = 2 };
    const IrType *texture = ir_innermost(global->type);
    IrResource resource = texture->resource;
    bool is_storage =
        (resource.flags & IR_RESOURCE_WRITABLE) || resource.dimension == IR_DIMENSION_SUBPASS;
    return spirv_intern(writer, SpvOpTypeImage, 0,
                        WORDS(writer, spirv_vector_type(writer, spirv_sampled_scalar(texture), 1),
                              spirv_dimensions[resource.dimension], DEPTH_UNKNOWN,
                              (resource.flags & IR_RESOURCE_ARRAYED) != 0,
                              (resource.flags & IR_RESOURCE_MULTISAMPLED) != 0,
                              is_storage ? STORAGE : SAMPLED, global->binding.image_format));
}

bool spirv_is_combined(const IrGlobal *global) {
    return (global->flags & IR_GLOBAL_COMBINED) ||
           (ir_innermost(global->type)->resource.flags & IR_RESOURCE_COMBINED);
}

static IrSpace contents_space(const IrType *type) {
    if (type->kind != IR_TYPE_RESOURCE)
        return IR_SPACE_HANDLE;
    switch (type->resource.kind) {
    case IR_RESOURCE_CONSTANT_BUFFER:
        return IR_SPACE_UNIFORM;
    case IR_RESOURCE_BLOCK_BUFFER:
    case IR_RESOURCE_STRUCTURED_BUFFER:
    case IR_RESOURCE_RAW_BUFFER:
        return type->resource.flags & IR_RESOURCE_WRITABLE ? IR_SPACE_STORAGE
                                                           : IR_SPACE_STORAGE_READ;
    default:
        return IR_SPACE_HANDLE;
    }
}

SpvStorageClass spirv_descriptor_storage(const Writer *writer, const IrGlobal *global) {
    return spirv_storage_class(writer, contents_space(ir_innermost(global->type)));
}

SpirvId spirv_descriptor_type(Writer *writer, const IrGlobal *global) {
    const IrType *type = ir_innermost(global->type);
    if (type->kind != IR_TYPE_RESOURCE)
        return spirv_type_id(writer, type);
    switch (type->resource.kind) {
    case IR_RESOURCE_TEXTURE:
        if (!spirv_is_combined(global))
            return spirv_image_type(writer, global);
        return spirv_intern(writer, SpvOpTypeSampledImage, 0,
                            WORDS(writer, spirv_image_type(writer, global)));
    case IR_RESOURCE_SAMPLER:
        return spirv_intern(writer, SpvOpTypeSampler, 0, NULL, 0);
    case IR_RESOURCE_ACCELERATION_STRUCTURE:
        return spirv_intern(writer, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0);
    default:
        return spirv_block_type(writer, type->element, contents_space(type));
    }
}

uint32_t spirv_descriptor_count(const IrType *type) {
    uint32_t count = 1;
    for (; type->kind == IR_TYPE_ARRAY; type = type->element)
        count *= type->count;
    return count;
}

bool spirv_is_flattened(const Writer *writer, const IrGlobal *global) {
    return writer->options->vulkan.flatten_resource_arrays && global->space == IR_SPACE_HANDLE &&
           global->type->kind == IR_TYPE_ARRAY && global->type->count > 0;
}

// Vulkan's arrays of descriptors have one dimension, so several are laid end to end.
static SpirvId with_descriptor_array(Writer *writer, const IrGlobal *global, SpirvId element) {
    const IrType *type = global->type;
    if (type->kind != IR_TYPE_ARRAY || spirv_is_flattened(writer, global))
        return element;
    if (type->count_constant && type->element->kind != IR_TYPE_ARRAY)
        return spirv_intern(
            writer, SpvOpTypeArray, 0,
            WORDS(writer, element, spirv_constant_id(writer, type->count_constant)));
    return spirv_array_type(writer, element, spirv_descriptor_count(type), 0);
}

const IrType *spirv_declared_type(Writer *writer, const IrGlobal *global, const IrType *part) {
    if (!global || !writer->widened_inputs.count ||
        !map_get(&writer->widened_inputs, global->value))
        return part;
    if (part->kind != IR_TYPE_ARRAY)
        return ir_with_scalar(writer->module, part, IR_F32);
    job_descend(writer->job, global->loc);
    const IrType *element = spirv_declared_type(writer, global, part->element);
    job_ascend(writer->job);
    return ir_array_type(writer->module, element, part->count);
}

static uint32_t add_variable(Writer *writer, SpvStorageClass storage, SpirvId pointee,
                             SpirvId initialiser) {
    SpirvId type = spirv_pointer_type(writer, storage, pointee), id = spirv_new_id(writer);
    uint32_t words[] = {type, id, storage, initialiser};
    spirv_put(writer, SECTION_DECLARATIONS, SpvOpVariable, words, initialiser ? 4 : 3);
    vec_push(writer->arena, &writer->variables,
             (Variable){.id = id, .storage = storage, .built_in = NO_BUILT_IN});
    return writer->variables.count - 1;
}

static void decorate_if_assigned(Writer *writer, SpirvId id, SpvDecoration decoration,
                                 uint32_t value) {
    if (value != IR_UNASSIGNED)
        DECORATE(writer, id, decoration, value);
}

// A built-in that is no parameter belongs to all entry points. A pixel shader's must be flat if it
// is an integer, and a vertex shader's must not be, so the two cannot share a variable.
static bool is_flat_built_in(const Writer *writer, const IrGlobal *global) {
    const IrType *type = ir_innermost(global->type);
    return writer->stage == STAGE_PIXEL && global->space == IR_SPACE_INPUT &&
           (global->io.system_value == IR_SV_OPAQUE ||
            (global->io.system_value != IR_SV_NONE && !global->name)) &&
           ir_is_lanes(type) && type->scalar != IR_BOOL && !ir_scalar_is_float(type->scalar);
}

static void decorate_stage_io(Writer *writer, const IrGlobal *global, Variable *variable) {
    const IrStageIo *io = &global->io;
    SpirvId id = variable->id;
    variable->built_in = spirv_built_in(writer, global);
    if (built_in_of_system_value(writer, global) != NO_BUILT_IN)
        DECORATE(writer, id, SpvDecorationBuiltIn, variable->built_in);
    decorate_if_assigned(writer, id, SpvDecorationLocation, io->location);
    decorate_if_assigned(writer, id, SpvDecorationComponent, io->component);
    decorate_if_assigned(writer, id, SpvDecorationIndex, io->blend_index);
    if (writer->has_streams && io->stream != 0)
        DECORATE(writer, id, SpvDecorationStream, io->stream);
    uint32_t interpolation =
        io->interpolation | (is_flat_built_in(writer, global) ? IR_INTERPOLATE_FLAT : 0);
    if (variable->built_in == SpvBuiltInBaryCoordNoPerspKHR)
        interpolation &= ~(uint32_t)IR_INTERPOLATE_NO_PERSPECTIVE;
    for (uint32_t i = 0; i < SPIRV_INTERPOLATION_COUNT; i++) {
        if (interpolation >> i & 1)
            DECORATE(writer, id, spirv_interpolations[i]);
    }
    if (io->rate == IR_RATE_PATCH)
        DECORATE(writer, id, SpvDecorationPatch);
    if (io->rate == IR_RATE_PRIMITIVE && io->system_value != IR_SV_PRIMITIVE_INDICES)
        DECORATE(writer, id, SpvDecorationPerPrimitiveEXT);
    if (global->flags & IR_GLOBAL_INVARIANT)
        DECORATE(writer, id, SpvDecorationInvariant);
    if (writer->options->vulkan.reflect && io->full_semantic)
        spirv_decorate_string(writer, id, SpvDecorationUserSemantic, io->full_semantic);
}

void spirv_decorate_storage(Writer *writer, SpirvId variable, const IrType *type) {
    if (spirv_is_relaxed(type))
        DECORATE(writer, variable, SpvDecorationRelaxedPrecision);
    if (ir_innermost(type)->kind == IR_TYPE_POINTER)
        DECORATE(writer, variable, SpvDecorationAliasedPointer);
}

static uint32_t declare_plain(Writer *writer, const IrGlobal *global) {
    IrSpace space = global->space;
    bool is_block = space == IR_SPACE_PUSH_CONSTANT || space == IR_SPACE_SHADER_RECORD;
    SpirvId type = is_block
                       ? spirv_block_type(writer, global->type, space)
                       : spirv_type_id(writer, spirv_declared_type(writer, global, global->type));
    SpirvId initialiser = global->initialiser ? spirv_constant_id(writer, global->initialiser) : 0;
    uint32_t index = add_variable(writer, spirv_storage_class(writer, space), type, initialiser);
    Variable *variable = &writer->variables.items[index];
    bool is_stage_io = ir_space_has(space, IR_SPACE_IS_STAGE_IO);
    if (is_stage_io)
        decorate_stage_io(writer, global, variable);
    // Reflection libraries read a location's semantic from these names, which are dxc's.
    if (is_stage_io && global->io.full_semantic &&
        built_in_of_system_value(writer, global) == NO_BUILT_IN)
        spirv_put_name(writer, variable->id, space == IR_SPACE_INPUT ? "in.var." : "out.var.",
                       global->io.full_semantic);
    else
        spirv_put_name(writer, variable->id, "", global->name);
    spirv_decorate_storage(writer, variable->id, global->type);
    return index;
}

// With the Vulkan memory model, each access says it instead.
static void decorate_coherence(Writer *writer, const IrGlobal *global, SpirvId id) {
    if ((global->flags & IR_GLOBAL_COHERENT) && !writer->has_memory_model)
        DECORATE(writer, id, SpvDecorationCoherent);
}

static Atom descriptor_name(Writer *writer, const IrGlobal *global, uint32_t element) {
    if (!spirv_is_flattened(writer, global))
        return global->name;
    Atoms *atoms = &writer->job->atoms;
    return atom_intern(atoms, str_of(str_format(writer->arena, "%s[%u]",
                                                atom_text(atoms, global->name), element)));
}

static uint32_t declare_counter(Writer *writer, const IrGlobal *global, uint32_t element) {
    SpirvId type = with_descriptor_array(writer, global, spirv_counter_type(writer));
    uint32_t index = add_variable(writer, spirv_storage_class(writer, IR_SPACE_STORAGE), type, 0);
    SpirvId id = writer->variables.items[index].id;
    spirv_put_name(writer, id, "counter.var.", descriptor_name(writer, global, element));
    DECORATE(writer, id, SpvDecorationDescriptorSet, global->binding.counter.set);
    DECORATE(writer, id, SpvDecorationBinding, global->binding.counter.binding + element);
    decorate_coherence(writer, global, id);
    return index;
}

static uint32_t declare_descriptor(Writer *writer, const IrGlobal *global, uint32_t element) {
    const IrBinding *binding = &global->binding;
    SpirvId type = with_descriptor_array(writer, global, spirv_descriptor_type(writer, global));
    uint32_t index = add_variable(writer, spirv_descriptor_storage(writer, global), type, 0);
    SpirvId id = writer->variables.items[index].id;
    spirv_put_name(writer, id, "", descriptor_name(writer, global, element));
    DECORATE(writer, id, SpvDecorationDescriptorSet, binding->set);
    DECORATE(writer, id, SpvDecorationBinding, binding->binding + element);
    decorate_if_assigned(writer, id, SpvDecorationInputAttachmentIndex, binding->attachment_index);
    decorate_coherence(writer, global, id);
    if (writer->options->vulkan.reflect && binding->source_type)
        spirv_decorate_string(writer, id, SpvDecorationUserTypeGOOGLE, binding->source_type);
    return index;
}

static uint64_t variable_key(const IrGlobal *global, VariableRole role, uint32_t element) {
    return (uint64_t)element << 32 | ir_value_index(global->value) << 1 | role;
}

uint32_t spirv_variable(Writer *writer, const IrGlobal *global, VariableRole role,
                        uint32_t element) {
    // The flat twin of a built-in counts as its element 1.
    uint64_t key = variable_key(global, role, is_flat_built_in(writer, global) ? 1 : element);
    uint32_t index = map_get_number(&writer->variable_numbers, key);
    if (index != MAP_ABSENT)
        return index;
    SourceLoc use = writer->loc;
    writer->loc = global->loc ? global->loc : use;
    if (role == ROLE_COUNTER) {
        index = declare_counter(writer, global, element);
    } else {
        spirv_declare_operands(writer, global->decorations);
        index = global->space == IR_SPACE_HANDLE ? declare_descriptor(writer, global, element)
                                                 : declare_plain(writer, global);
        SpirvId id = writer->variables.items[index].id;
        spirv_decorate_opaque(writer, id, IR_UNASSIGNED, global->decorations);
        // SPV_NV_ray_tracing names a payload by its location.
        if (writer->has_nv_ray_tracing &&
            (global->space == IR_SPACE_RAY_PAYLOAD || global->space == IR_SPACE_CALLABLE_DATA))
            DECORATE(writer, id, SpvDecorationLocation, index);
        if (writer->debug)
            spirv_debug_global(writer, global, id);
    }
    writer->loc = use;
    map_put_number(writer->arena, &writer->variable_numbers, key, index);
    return index;
}

uint32_t spirv_helper_lane_variable(Writer *writer) {
    const uint64_t key = UINT32_MAX; // no global's
    if (!map_get(&writer->variable_numbers, key)) {
        uint32_t index =
            add_variable(writer, SpvStorageClassInput, spirv_vector_type(writer, IR_BOOL, 1), 0);
        Variable *variable = &writer->variables.items[index];
        variable->built_in = SpvBuiltInHelperInvocation;
        DECORATE(writer, variable->id, SpvDecorationBuiltIn, SpvBuiltInHelperInvocation);
        DECORATE(writer, variable->id, SpvDecorationFlat);
        map_put_number(writer->arena, &writer->variable_numbers, key, index);
    }
    return map_get_number(&writer->variable_numbers, key);
}

SpirvId spirv_use_variable(Writer *writer, uint32_t index) {
    Variable *variable = &writer->variables.items[index];
    if (variable->last_function != writer->function) {
        variable->last_function = writer->function;
        vec_push(writer->arena, &spirv_current_function(writer)->variables, index);
        if (variable->storage == SpvStorageClassWorkgroup)
            spirv_current_function(writer)->group_loc = writer->loc;
    }
    return variable->id;
}

static bool is_kept(const Writer *writer, const IrGlobal *global) {
    if (global->space != IR_SPACE_HANDLE)
        return (global->flags & IR_GLOBAL_KEEP) != 0;
    if (global->flags & IR_GLOBAL_UNBOUND)
        return false;
    if (spirv_is_combined(global) &&
        ir_innermost(global->type)->resource.kind == IR_RESOURCE_SAMPLER)
        return false; // it is part of its texture's descriptor
    return (global->flags & IR_GLOBAL_KEEP) || writer->options->vulkan.preserve_bindings ||
           writer->keeps_unused;
}

void spirv_finish_variables(Writer *writer) {
    for (uint32_t i = 0; i < writer->module->globals.count; i++) {
        const IrGlobal *global = writer->module->globals.items[i];
        bool is_wanted = is_kept(writer, global);
        if (!is_wanted && !writer->options->vulkan.reflect)
            continue;
        uint32_t count =
            spirv_is_flattened(writer, global) ? spirv_descriptor_count(global->type) : 1;
        for (uint32_t element = 0; element < count; element++) {
            if (is_wanted)
                spirv_variable(writer, global, ROLE_ITSELF, element);
            const Map *numbers = &writer->variable_numbers;
            uint32_t buffer = map_get_number(numbers, variable_key(global, ROLE_ITSELF, element));
            uint32_t counter = map_get_number(numbers, variable_key(global, ROLE_COUNTER, element));
            if (buffer != MAP_ABSENT && counter != MAP_ABSENT && writer->options->vulkan.reflect)
                spirv_put(writer, SECTION_DECORATIONS, SpvOpDecorateId,
                          WORDS(writer, writer->variables.items[buffer].id,
                                SpvDecorationCounterBuffer, writer->variables.items[counter].id));
        }
    }
}
