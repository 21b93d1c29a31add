// Compute and graphics pipelines, and the commands that run them.
#include "executor.h"

void run_dispatch(Executor *executor) {
    uint32_t x = read_number(), y = read_number(), z = read_number();
    bind_resources(executor, VK_PIPELINE_BIND_POINT_COMPUTE);
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = executor->stages[0], .layout = executor->layout};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(executor->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(executor->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(executor->commands, x, y, z);
}

static VkPipeline make_graphics_pipeline(Executor *executor, VkPrimitiveTopology topology,
                                         uint32_t patch_size) {
    VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
        .vertexBindingDescriptionCount = executor->attribute_count,
        .pVertexBindingDescriptions = executor->streams,
        .vertexAttributeDescriptionCount = executor->attribute_count,
        .pVertexAttributeDescriptions = executor->attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = topology};
    VkPipelineTessellationStateCreateInfo patches = {TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                     .patchControlPoints = patch_size};
    VkViewport viewport = {0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1};
    VkRect2D scissor = {.extent = {TARGET_SIZE, TARGET_SIZE}};
    VkPipelineViewportStateCreateInfo view = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                              .viewportCount = 1, .pViewports = &viewport,
                                              .scissorCount = 1, .pScissors = &scissor};
    VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState colour = {
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                 .attachmentCount = 1, .pAttachments = &colour};
    VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                               .colorAttachmentCount = 1,
                                               .pColorAttachmentFormats = &format};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .pNext = &rendering,
        .stageCount = executor->stage_count, .pStages = executor->stages,
        .pVertexInputState = &input,         .pInputAssemblyState = &assembly,
        .pTessellationState = &patches,      .pViewportState = &view,
        .pRasterizationState = &raster,      .pMultisampleState = &samples,
        .pColorBlendState = &blend,          .layout = executor->layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(executor->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static void begin_drawing(Executor *executor, VkPrimitiveTopology topology, uint32_t patch_size) {
    make_target(executor);
    bind_resources(executor, VK_PIPELINE_BIND_POINT_GRAPHICS);
    vkCmdBindPipeline(executor->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_graphics_pipeline(executor, topology, patch_size));
    VkRenderingAttachmentInfo colour = {TYPE(RENDERING_ATTACHMENT_INFO),
                                        .imageView = executor->target.view.imageView,
                                        .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkRenderingInfo info = {TYPE(RENDERING_INFO), .renderArea.extent = {TARGET_SIZE, TARGET_SIZE},
                            .layerCount = 1, .colorAttachmentCount = 1,
                            .pColorAttachments = &colour};
    vkCmdBeginRendering(executor->commands, &info);
}

void run_draw(Executor *executor) {
    static const Word topologies[] = {{"points", VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                                      {"lines", VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
                                      {"triangles", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
                                      {"patch", VK_PRIMITIVE_TOPOLOGY_PATCH_LIST},
                                      {0}};
    VkPrimitiveTopology topology = (VkPrimitiveTopology)read_choice(topologies);
    uint32_t vertices = read_number(), instances = read_number();
    begin_drawing(executor, topology, vertices);
    vkCmdDraw(executor->commands, vertices, instances, 0, 0);
    vkCmdEndRendering(executor->commands);
}

void run_mesh(Executor *executor) {
    uint32_t x = read_number(), y = read_number(), z = read_number();
    begin_drawing(executor, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 1);
    EXTENSION(executor, vkCmdDrawMeshTasksEXT)(executor->commands, x, y, z);
    vkCmdEndRendering(executor->commands);
}
