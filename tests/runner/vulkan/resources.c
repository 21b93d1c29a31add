// Buffers, images and samplers, and the descriptor sets that hold them.
#include "executor.h"

typedef struct Shape {
    VkImageViewType view;
    Format format;
    VkExtent3D size; // The depth counts layers, unless the image is 3D.
    uint32_t levels;
} Shape;

static uint32_t at_level(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

// Uploads the resource's buffer to its image.
static void fill_image(Executor *executor, Resource *resource, const VkImageCreateInfo *info,
                       VkImageSubresourceRange range, uint32_t texel_bytes) {
    VkDeviceSize offset = 0;
    while (resource->level_count < range.levelCount) {
        uint32_t level = next_item(&resource->level_count);
        VkExtent3D size = {at_level(info->extent.width, level),
                           at_level(info->extent.height, level),
                           at_level(info->extent.depth, level)};
        resource->levels[level] =
            (VkBufferImageCopy){.bufferOffset = offset,
                                .imageSubresource = {range.aspectMask, level, 0, range.layerCount},
                                .imageExtent = size};
        offset +=
            (VkDeviceSize)size.width * size.height * size.depth * range.layerCount * texel_bytes;
    }
    require(offset == resource->buffer.size, "a texture's values do not match its size");

    VkImageMemoryBarrier transition = {
        TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = resource->image, .subresourceRange = range};
    vkCmdPipelineBarrier(executor->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &transition);
    vkCmdCopyBufferToImage(executor->commands, resource->buffer.handle, resource->image,
                           VK_IMAGE_LAYOUT_GENERAL, resource->level_count, resource->levels);
}

static void make_image(Executor *executor, Resource *resource, Shape shape,
                       VkImageUsageFlags usage) {
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO),
        .flags = shape.view == VK_IMAGE_VIEW_TYPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = shape.view == VK_IMAGE_VIEW_TYPE_1D ? VK_IMAGE_TYPE_1D : VK_IMAGE_TYPE_2D,
        .format = shape.format.format,
        .extent = {shape.size.width, shape.size.height, 1},
        .mipLevels = shape.levels,
        .arrayLayers = shape.size.depth,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (shape.view == VK_IMAGE_VIEW_TYPE_3D) {
        info.imageType = VK_IMAGE_TYPE_3D;
        info.extent = shape.size;
        info.arrayLayers = 1;
    }
    CHECK(vkCreateImage(executor->device, &info, NULL, &resource->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(executor->device, resource->image, &needs);
    CHECK(vkBindImageMemory(executor->device, resource->image, allocate(executor, needs.size), 0));

    bool depth = info.format == VK_FORMAT_D32_SFLOAT;
    VkImageSubresourceRange range = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                                     0, shape.levels, 0, info.arrayLayers};
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = resource->image,
                                  .viewType = shape.view, .format = info.format,
                                  .subresourceRange = range};
    CHECK(vkCreateImageView(executor->device, &view, NULL, &resource->view.imageView));
    resource->view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    fill_image(executor, resource, &info, range, shape.format.bytes);
}

static Shape read_shape(void) {
    static const Word views[] = {{"1d", VK_IMAGE_VIEW_TYPE_1D},
                                 {"2d", VK_IMAGE_VIEW_TYPE_2D},
                                 {"2darray", VK_IMAGE_VIEW_TYPE_2D_ARRAY},
                                 {"3d", VK_IMAGE_VIEW_TYPE_3D},
                                 {"cube", VK_IMAGE_VIEW_TYPE_CUBE},
                                 {0}};
    Shape shape = {.view = (VkImageViewType)read_choice(views)};
    shape.format = read_format();
    shape.size.width = read_number();
    shape.size.height = read_number();
    shape.size.depth = read_number();
    shape.levels = read_number();
    return shape;
}

static void read_sampler(Executor *executor, Resource *resource) {
    static const Word filters[] = {
        {"nearest", VK_FILTER_NEAREST}, {"linear", VK_FILTER_LINEAR}, {0}};
    static const Word modes[] = {{"clamp", VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
                                 {"repeat", VK_SAMPLER_ADDRESS_MODE_REPEAT},
                                 {0}};
    static const Word comparisons[] = {
        {"never", VK_COMPARE_OP_NEVER}, {"less", VK_COMPARE_OP_LESS}, {0}};
    VkSamplerCreateInfo info = {TYPE(SAMPLER_CREATE_INFO), .maxLod = VK_LOD_CLAMP_NONE};
    info.magFilter = info.minFilter = (VkFilter)read_choice(filters);
    info.addressModeU = info.addressModeV = info.addressModeW =
        (VkSamplerAddressMode)read_choice(modes);
    info.compareOp = (VkCompareOp)read_choice(comparisons);
    info.compareEnable = info.compareOp != VK_COMPARE_OP_NEVER;
    CHECK(vkCreateSampler(executor->device, &info, NULL, &resource->view.sampler));
}

static void read_texel_view(Executor *executor, Resource *resource) {
    VkBufferViewCreateInfo info = {TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = resource->buffer.handle,
                                   .format = read_format().format, .range = VK_WHOLE_SIZE};
    CHECK(vkCreateBufferView(executor->device, &info, NULL, &resource->texels));
}

void read_resource(Executor *executor) {
    static const Word types[] = {{"uniform", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
                                 {"storage", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                 {"texels", VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
                                 {"storage-texels", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
                                 {"image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                 {"storage-image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
                                 {"sampler", VK_DESCRIPTOR_TYPE_SAMPLER},
                                 {"scene", VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR},
                                 {0}};
    Resource *resource = &executor->resources[next_item(&executor->resource_count)];
    resource->type = (VkDescriptorType)read_choice(types);
    resource->set = read_number();
    require(resource->set < SET_COUNT, "a register's space is too large");
    resource->binding = read_number();
    resource->buffer = read_buffer(executor);
    switch (resource->type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        read_texel_view(executor, resource);
        break;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        make_image(executor, resource, read_shape(), VK_IMAGE_USAGE_SAMPLED_BIT);
        break;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        make_image(executor, resource, read_shape(), VK_IMAGE_USAGE_STORAGE_BIT);
        break;
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        read_sampler(executor, resource);
        break;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        resource->scene = make_scene(executor);
        break;
    default:
        break;
    }
}

void make_target(Executor *executor) {
    Shape shape = {VK_IMAGE_VIEW_TYPE_2D,
                   {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
                   {TARGET_SIZE, TARGET_SIZE, 1},
                   1};
    executor->target.buffer =
        make_buffer(executor, NULL, (size_t)shape.format.bytes * TARGET_SIZE * TARGET_SIZE);
    make_image(executor, &executor->target, shape, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
}

// Resources that share a binding are the elements of an array. Counts those before `end`.
static uint32_t count_elements(const Executor *executor, const Resource *resource, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++) {
        const Resource *other = &executor->resources[i];
        count += other->set == resource->set && other->binding == resource->binding;
    }
    return count;
}

static VkDescriptorSet make_set(Executor *executor, uint32_t number,
                                VkDescriptorSetLayout *layout) {
    VkDescriptorSetLayoutBinding bindings[MAX_ITEMS];
    VkDescriptorPoolSize sizes[MAX_ITEMS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < executor->resource_count; i++) {
        const Resource *resource = &executor->resources[i];
        if (resource->set != number || count_elements(executor, resource, i) > 0)
            continue;
        uint32_t elements = count_elements(executor, resource, executor->resource_count);
        sizes[count] = (VkDescriptorPoolSize){resource->type, elements};
        bindings[count++] = (VkDescriptorSetLayoutBinding){resource->binding, resource->type,
                                                           elements, VK_SHADER_STAGE_ALL, NULL};
    }
    VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                            .bindingCount = count, .pBindings = bindings};
    CHECK(vkCreateDescriptorSetLayout(executor->device, &info, NULL, layout));
    VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                       .poolSizeCount = count, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo request = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                           .descriptorSetCount = 1, .pSetLayouts = layout};
    CHECK(vkCreateDescriptorPool(executor->device, &pool, NULL, &request.descriptorPool));
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(executor->device, &request, &set));
    return set;
}

void bind_resources(Executor *executor, VkPipelineBindPoint point) {
    VkDescriptorSetLayout layouts[SET_COUNT];
    VkDescriptorSet sets[SET_COUNT];
    for (uint32_t i = 0; i < SET_COUNT; i++)
        sets[i] = make_set(executor, i, &layouts[i]);
    for (uint32_t i = 0; i < executor->resource_count; i++) {
        const Resource *resource = &executor->resources[i];
        VkDescriptorBufferInfo buffer = {resource->buffer.handle, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSetAccelerationStructureKHR scene = {
            TYPE(WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR), .accelerationStructureCount = 1,
            .pAccelerationStructures = &resource->scene};
        VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET),
                                      .pNext = resource->scene ? &scene : NULL,
                                      .dstSet = sets[resource->set],
                                      .dstBinding = resource->binding,
                                      .dstArrayElement = count_elements(executor, resource, i),
                                      .descriptorCount = 1,
                                      .descriptorType = resource->type,
                                      .pImageInfo = &resource->view,
                                      .pBufferInfo = &buffer,
                                      .pTexelBufferView = &resource->texels};
        vkUpdateDescriptorSets(executor->device, 1, &write, 0, NULL);
    }
    VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                       .setLayoutCount = SET_COUNT, .pSetLayouts = layouts,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &push};
    CHECK(vkCreatePipelineLayout(executor->device, &info, NULL, &executor->layout));
    vkCmdBindDescriptorSets(executor->commands, point, executor->layout, 0, SET_COUNT, sets, 0,
                            NULL);
    vkCmdPushConstants(executor->commands, executor->layout, VK_SHADER_STAGE_ALL, 0, PUSH_BYTES,
                       executor->push);
    barrier(executor);
}

void read_back(Executor *executor, const Resource *resource) {
    if (resource->image)
        vkCmdCopyImageToBuffer(executor->commands, resource->image, VK_IMAGE_LAYOUT_GENERAL,
                               resource->buffer.handle, resource->level_count, resource->levels);
}
