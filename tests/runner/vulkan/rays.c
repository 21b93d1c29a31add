// The fixed scene that docs/testing.md describes, and ray tracing pipelines.
#include "executor.h"

// Lavapipe's size for a shader group's handle; it also meets the tables' alignment.
enum { HANDLE_BYTES = 32 };

typedef struct Groups {
    VkRayTracingShaderGroupCreateInfoKHR items[MAX_ITEMS];
    uint32_t count;
} Groups;

static VkAccelerationStructureKHR build(Executor *executor, VkGeometryTypeKHR kind,
                                        VkAccelerationStructureGeometryDataKHR data,
                                        uint32_t count) {
    VkAccelerationStructureGeometryKHR geometry = {
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR), .geometryType = kind, .geometry = data,
        .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR),
        .type = kind == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1, .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        TYPE(ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR)};
    EXTENSION(executor, vkGetAccelerationStructureBuildSizesKHR)
    (executor->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &count, &sizes);
    VkAccelerationStructureCreateInfoKHR create = {
        TYPE(ACCELERATION_STRUCTURE_CREATE_INFO_KHR),
        .buffer = make_buffer(executor, NULL, sizes.accelerationStructureSize).handle,
        .size = sizes.accelerationStructureSize, .type = info.type};
    CHECK(EXTENSION(executor, vkCreateAccelerationStructureKHR)(executor->device, &create, NULL,
                                                                &info.dstAccelerationStructure));
    info.scratchData.deviceAddress = make_buffer(executor, NULL, sizes.buildScratchSize).address;
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = count};
    EXTENSION(executor, vkCmdBuildAccelerationStructuresKHR)(executor->commands, 1, &info, &range);
    barrier(executor);
    return info.dstAccelerationStructure;
}

static VkAccelerationStructureInstanceKHR place(Executor *executor,
                                                VkAccelerationStructureKHR model, uint32_t index) {
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        TYPE(ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR), .accelerationStructure = model};
    return (VkAccelerationStructureInstanceKHR){
        .transform = {{{1, 0, 0, 10 * (float)index}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .instanceCustomIndex = 70 + index,
        .mask = 1u << index,
        .instanceShaderBindingTableRecordOffset = index,
        .accelerationStructureReference = EXTENSION(
            executor, vkGetAccelerationStructureDeviceAddressKHR)(executor->device, &info)};
}

VkAccelerationStructureKHR make_scene(Executor *executor) {
    static const float corners[3][3] = {{0, 0, 2}, {4, 0, 2}, {0, 4, 2}};
    static const VkAabbPositionsKHR bounds = {0, 0, 3, 2, 2, 5};
    VkAccelerationStructureGeometryDataKHR triangle = {
        .triangles = {
            TYPE(ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR),
            .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
            .vertexData.deviceAddress = make_buffer(executor, corners, sizeof corners).address,
            .vertexStride = sizeof *corners, .maxVertex = 2, .indexType = VK_INDEX_TYPE_NONE_KHR}};
    VkAccelerationStructureGeometryDataKHR box = {
        .aabbs = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR),
                  .data.deviceAddress = make_buffer(executor, &bounds, sizeof bounds).address,
                  .stride = sizeof bounds}};
    VkAccelerationStructureInstanceKHR instances[] = {
        place(executor, build(executor, VK_GEOMETRY_TYPE_TRIANGLES_KHR, triangle, 1), 0),
        place(executor, build(executor, VK_GEOMETRY_TYPE_AABBS_KHR, box, 1), 1)};
    VkAccelerationStructureGeometryDataKHR scene = {
        .instances = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR),
                      .data.deviceAddress =
                          make_buffer(executor, instances, sizeof instances).address}};
    return build(executor, VK_GEOMETRY_TYPE_INSTANCES_KHR, scene, 2);
}

static VkRayTracingShaderGroupCreateInfoKHR *add_group(Groups *groups,
                                                       VkRayTracingShaderGroupTypeKHR type) {
    VkRayTracingShaderGroupCreateInfoKHR *group = &groups->items[next_item(&groups->count)];
    *group = (VkRayTracingShaderGroupCreateInfoKHR){
        TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR), .type = type,
        .generalShader = VK_SHADER_UNUSED_KHR,          .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,           .intersectionShader = VK_SHADER_UNUSED_KHR};
    return group;
}

static uint32_t find_stage(const Executor *executor, VkShaderStageFlagBits stage) {
    for (uint32_t i = 0; i < executor->stage_count; i++) {
        if (executor->stages[i].stage == stage)
            return i;
    }
    return VK_SHADER_UNUSED_KHR;
}

static void add_general_groups(const Executor *executor, Groups *groups,
                               VkShaderStageFlagBits stage) {
    for (uint32_t i = 0; i < executor->stage_count; i++) {
        if (executor->stages[i].stage == stage)
            add_group(groups, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR)->generalShader = i;
    }
}

// One group for the triangle and one for the box, which share their hit shaders.
static void add_hit_groups(const Executor *executor, Groups *groups) {
    VkRayTracingShaderGroupCreateInfoKHR *triangle =
        add_group(groups, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR);
    triangle->closestHitShader = find_stage(executor, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR);
    triangle->anyHitShader = find_stage(executor, VK_SHADER_STAGE_ANY_HIT_BIT_KHR);
    VkRayTracingShaderGroupCreateInfoKHR *box = add_group(groups, triangle->type);
    *box = *triangle;
    box->intersectionShader = find_stage(executor, VK_SHADER_STAGE_INTERSECTION_BIT_KHR);
    if (box->intersectionShader != VK_SHADER_UNUSED_KHR)
        box->type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
}

static VkStridedDeviceAddressRegionKHR make_table(Executor *executor, VkPipeline pipeline,
                                                  uint32_t first, uint32_t end) {
    Buffer table = make_buffer(executor, NULL, (size_t)(end - first) * HANDLE_BYTES);
    if (end > first)
        CHECK(EXTENSION(executor, vkGetRayTracingShaderGroupHandlesKHR)(
            executor->device, pipeline, first, end - first, table.size, table.data));
    return (VkStridedDeviceAddressRegionKHR){table.address, HANDLE_BYTES, table.size};
}

void run_trace(Executor *executor) {
    uint32_t x = read_number(), y = read_number(), z = read_number();
    Groups groups = {0};
    add_general_groups(executor, &groups, VK_SHADER_STAGE_RAYGEN_BIT_KHR);
    require(groups.count == 1, "a trace needs one ray generation shader");
    add_general_groups(executor, &groups, VK_SHADER_STAGE_MISS_BIT_KHR);
    uint32_t first_hit = groups.count;
    add_hit_groups(executor, &groups);
    uint32_t first_callable = groups.count;
    add_general_groups(executor, &groups, VK_SHADER_STAGE_CALLABLE_BIT_KHR);

    bind_resources(executor, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                              .stageCount = executor->stage_count,
                                              .pStages = executor->stages,
                                              .groupCount = groups.count,
                                              .pGroups = groups.items,
                                              .maxPipelineRayRecursionDepth = 2,
                                              .layout = executor->layout};
    VkPipeline pipeline;
    CHECK(EXTENSION(executor, vkCreateRayTracingPipelinesKHR)(
        executor->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(executor->commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    VkStridedDeviceAddressRegionKHR generation = make_table(executor, pipeline, 0, 1);
    VkStridedDeviceAddressRegionKHR miss = make_table(executor, pipeline, 1, first_hit);
    VkStridedDeviceAddressRegionKHR hit = make_table(executor, pipeline, first_hit, first_callable);
    VkStridedDeviceAddressRegionKHR callable =
        make_table(executor, pipeline, first_callable, groups.count);
    EXTENSION(executor, vkCmdTraceRaysKHR)
    (executor->commands, &generation, &miss, &hit, &callable, x, y, z);
}
