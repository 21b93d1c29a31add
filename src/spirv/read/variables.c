// Global variables: resources with their bindings, and stage inputs and outputs.
#include "spirv/read/reader.h"

static const struct {
    uint16_t built_in;
    uint8_t value;
} system_values[] = {
    {SpvBuiltInPosition, IR_SV_POSITION},
    {SpvBuiltInFragCoord, IR_SV_POSITION},
    {SpvBuiltInPointSize, IR_SV_POINT_SIZE},
    {SpvBuiltInClipDistance, IR_SV_CLIP_DISTANCE},
    {SpvBuiltInCullDistance, IR_SV_CULL_DISTANCE},
    {SpvBuiltInVertexIndex, IR_SV_VERTEX_ID},
    {SpvBuiltInInstanceIndex, IR_SV_INSTANCE_ID},
    {SpvBuiltInPrimitiveId, IR_SV_PRIMITIVE_ID},
    {SpvBuiltInFragDepth, IR_SV_DEPTH},
    {SpvBuiltInFrontFacing, IR_SV_FRONT_FACING},
    {SpvBuiltInSampleId, IR_SV_SAMPLE_INDEX},
    {SpvBuiltInSampleMask, IR_SV_COVERAGE},
    {SpvBuiltInGlobalInvocationId, IR_SV_DISPATCH_THREAD_ID},
    {SpvBuiltInWorkgroupId, IR_SV_GROUP_ID},
    {SpvBuiltInLocalInvocationId, IR_SV_GROUP_THREAD_ID},
    {SpvBuiltInLocalInvocationIndex, IR_SV_GROUP_INDEX},
    {SpvBuiltInNumWorkgroups, IR_SV_GROUP_COUNT},
    {SpvBuiltInSubgroupLocalInvocationId, IR_SV_LANE_INDEX},
    {SpvBuiltInSubgroupSize, IR_SV_LANE_COUNT},
    {SpvBuiltInSubgroupId, IR_SV_WAVE_INDEX},
    {SpvBuiltInNumSubgroups, IR_SV_WAVE_COUNT},
};

SpirvId spirv_read_initialiser(const Reader *reader, SpirvId variable) {
    bool has_one =
        spirv_definition(reader->spirv, variable)->word_count > SPIRV_VARIABLE_INITIALISER;
    return has_one ? spirv_read_words(reader, variable)[SPIRV_VARIABLE_INITIALISER] : 0;
}

static void read_number(const Reader *reader, SpirvId id, uint32_t member, SpvDecoration decoration,
                        uint32_t *number) {
    const uint32_t *given = spirv_read_annotation(reader, id, member, decoration);
    if (given)
        *number = *given;
}

static void decorate_stage_variable(Reader *reader, IrGlobal *global, SpirvId id, uint32_t member) {
    IrStageIo *io = &global->io;
    read_number(reader, id, member, SpvDecorationLocation, &io->location);
    read_number(reader, id, member, SpvDecorationComponent, &io->component);
    read_number(reader, id, member, SpvDecorationIndex, &io->blend_index);
    for (uint32_t i = 0; i < SPIRV_INTERPOLATION_COUNT; i++)
        if (spirv_read_annotation(reader, id, member, spirv_interpolations[i]))
            io->interpolation |= 1U << i;
    if (spirv_read_annotation(reader, id, member, SpvDecorationInvariant))
        global->flags |= IR_GLOBAL_INVARIANT;
    const uint32_t *built_in = spirv_read_annotation(reader, id, member, SpvDecorationBuiltIn);
    if (!built_in)
        return;
    io->system_value = IR_SV_OPAQUE;
    for (size_t i = 0; i < COUNT_OF(system_values); i++)
        if (system_values[i].built_in == *built_in)
            io->system_value = system_values[i].value;
    if (!global->name || io->system_value == IR_SV_OPAQUE)
        global->name =
            atom_intern(&reader->job->atoms, str_of(spirv_value_name(SpvKindBuiltIn, *built_in)));
}

static uint32_t location_count(const IrType *type) {
    if (type->kind != IR_TYPE_STRUCT)
        return ir_is_lanes(type) ? 1 : type->count * location_count(type->element);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->count; i++)
        count += location_count(type->members[i].type);
    return count;
}

// Each member of a struct has decorations of its own, so each becomes a variable.
static Meaning read_stage_variable(Reader *reader, SpirvId id, SpirvId pointee, IrSpace space) {
    const IrType *type = spirv_read_type(reader, pointee);
    if (type->has_handles)
        spirv_read_refuse(reader, "a stage variable that holds a resource");
    if (type->kind != IR_TYPE_STRUCT) {
        IrGlobal *global = ir_new_global(reader->module, space, type,
                                         spirv_read_name(reader, id, SPIRV_NO_MEMBER), 0);
        decorate_stage_variable(reader, global, id, SPIRV_NO_MEMBER);
        return (Meaning){.value = global->value};
    }
    IrValue *members = NEW_ARRAY(reader->arena, IrValue, type->count + 1); // ends with IR_NONE
    uint32_t location = IR_UNASSIGNED;
    for (uint32_t i = 0; i < type->count; i++) {
        IrGlobal *global =
            ir_new_global(reader->module, space, type->members[i].type, type->members[i].name, 0);
        decorate_stage_variable(reader, global, id, SPIRV_NO_MEMBER);
        if (i > 0)
            global->io.location = location;
        decorate_stage_variable(reader, global, pointee, i);
        location = global->io.location + location_count(global->type);
        members[i] = global->value;
    }
    return (Meaning){.members = members};
}

static IrGlobal *new_resource(Reader *reader, SpirvId id, const IrType *type, Atom name) {
    IrGlobal *global = ir_new_global(reader->module, IR_SPACE_HANDLE, type, name, 0);
    global->flags |= IR_GLOBAL_KEEP; // so that bindings do not depend on what the optimiser removes
    global->binding.set = global->binding.binding = 0;
    read_number(reader, id, SPIRV_NO_MEMBER, SpvDecorationDescriptorSet, &global->binding.set);
    read_number(reader, id, SPIRV_NO_MEMBER, SpvDecorationBinding, &global->binding.binding);
    return global;
}

static Meaning read_buffer(Reader *reader, SpirvId id, SpirvId block, SpvStorageClass storage) {
    const IrType *contents = spirv_read_type(reader, block);
    if (contents->has_handles)
        spirv_read_refuse(reader, "a buffer that holds a resource");
    IrResource resource = {.kind = IR_RESOURCE_CONSTANT_BUFFER};
    if (storage == SpvStorageClassStorageBuffer ||
        spirv_read_annotation(reader, block, SPIRV_NO_MEMBER, SpvDecorationBufferBlock)) {
        resource.kind = IR_RESOURCE_BLOCK_BUFFER;
        for (uint32_t i = 0; i < contents->count; i++)
            if (!spirv_read_annotation(reader, block, i, SpvDecorationNonWritable) &&
                !spirv_read_annotation(reader, id, SPIRV_NO_MEMBER, SpvDecorationNonWritable))
                resource.flags = IR_RESOURCE_WRITABLE;
    }
    const IrType *type = ir_resource_type(reader->module, resource, contents);
    return (Meaning){
        .value =
            new_resource(reader, id, type, spirv_read_name(reader, id, SPIRV_NO_MEMBER))->value};
}

static Meaning read_handle(Reader *reader, SpirvId id, SpirvId type) {
    Atoms *atoms = &reader->job->atoms;
    if (spirv_read_type(reader, type)->kind != IR_TYPE_RESOURCE)
        spirv_read_refuse(reader, "a UniformConstant variable that is not an image or a sampler");
    IrGlobal *global = new_resource(reader, id, spirv_read_type(reader, type),
                                    spirv_read_name(reader, id, SPIRV_NO_MEMBER));
    if (spirv_read_opcode(reader, type) == SpvOpTypeImage)
        global->binding.image_format = spirv_read_words(reader, type)[SPIRV_IMAGE_FORMAT];
    if (spirv_read_opcode(reader, type) != SpvOpTypeSampledImage)
        return (Meaning){.value = global->value};
    const char *name = str_format(reader->arena, "%s_sampler",
                                  global->name ? atom_text(atoms, global->name) : "image");
    const IrType *sampler_type =
        ir_resource_type(reader->module, (IrResource){.kind = IR_RESOURCE_SAMPLER}, NULL);
    IrGlobal *sampler = new_resource(reader, id, sampler_type, atom_intern(atoms, str_of(name)));
    global->flags |= IR_GLOBAL_COMBINED;
    sampler->flags |= IR_GLOBAL_COMBINED;
    return (Meaning){.value = global->value, .sampler = sampler->value};
}

static Meaning read_own_memory(Reader *reader, const SpirvInstruction *variable, SpirvId pointee,
                               IrSpace space) {
    IrGlobal *global = ir_new_global(reader->module, space, spirv_read_type(reader, pointee),
                                     spirv_read_name(reader, variable->result, SPIRV_NO_MEMBER), 0);
    if (global->type->has_handles)
        spirv_read_refuse(reader, "a private variable that holds a resource");
    if (space == IR_SPACE_WORKGROUP &&
        spirv_read_annotation(reader, pointee, SPIRV_NO_MEMBER, SpvDecorationBlock))
        spirv_read_refuse(reader, "workgroup memory with an explicit layout");
    SpirvId initialiser = spirv_read_initialiser(reader, variable->result);
    // An initialiser that must be computed is stored by each entry point.
    if (space == IR_SPACE_PRIVATE && initialiser)
        global->initialiser = spirv_read_constant(reader, initialiser);
    return (Meaning){.value = global->value};
}

static Meaning read_global(Reader *reader, const SpirvInstruction *variable) {
    if (variable->opcode != SpvOpVariable)
        spirv_read_refuse(reader, "untyped pointers");
    SpirvId id = variable->result,
            pointee = spirv_read_words(reader, variable->type)[SPIRV_POINTER_POINTEE];
    SpvStorageClass storage = spirv_words(reader->spirv, variable)[SPIRV_VARIABLE_STORAGE];
    SpirvId initialiser = spirv_read_initialiser(reader, id);
    if (initialiser && storage != SpvStorageClassPrivate && storage != SpvStorageClassOutput &&
        spirv_read_opcode(reader, initialiser) != SpvOpConstantNull)
        spirv_read_refuse(reader, "an initialiser of shared memory");
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return read_stage_variable(reader, id, pointee,
                                   storage == SpvStorageClassInput ? IR_SPACE_INPUT
                                                                   : IR_SPACE_OUTPUT);
    case SpvStorageClassPrivate:
        return read_own_memory(reader, variable, pointee, IR_SPACE_PRIVATE);
    case SpvStorageClassWorkgroup:
        return read_own_memory(reader, variable, pointee, IR_SPACE_WORKGROUP);
    case SpvStorageClassPushConstant:
        return read_own_memory(reader, variable, pointee, IR_SPACE_PUSH_CONSTANT);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        if (spirv_read_type(reader, pointee)->kind == IR_TYPE_ARRAY)
            spirv_read_refuse(reader, "an array of resources");
        return storage == SpvStorageClassUniformConstant
                   ? read_handle(reader, id, pointee)
                   : read_buffer(reader, id, pointee, storage);
    default:
        spirv_read_refuse_entry(reader, SpvKindStorageClass, storage);
    }
}

Meaning spirv_read_global(Reader *reader, SpirvId id) {
    Meaning *known = &spirv_read_id(reader, id)->meaning;
    if (!known->value && !known->members)
        *known = read_global(reader, spirv_definition(reader->spirv, id));
    return *known;
}

IrValue spirv_read_lanes(Reader *reader, IrSystemValue which) {
    IrValue *known = which == IR_SV_LANE_INDEX ? &reader->lane_index : &reader->lane_count;
    if (!*known) {
        Atom name = atom_intern(&reader->job->atoms,
                                str_of(which == IR_SV_LANE_INDEX ? "lane_index" : "lane_count"));
        IrGlobal *global = ir_new_global(reader->module, IR_SPACE_INPUT,
                                         ir_scalar_type(reader->module, IR_U32), name, 0);
        global->io.system_value = which;
        *known = global->value;
    }
    return ir_load(reader->builder, *known);
}
