// The device, its memory, and the one command buffer that everything is recorded in.
#include "executor.h"

#include <string.h>

static bool has_extension(Executor *executor, const char *name) {
    enum { MAX_EXTENSIONS = 512 };
    static VkExtensionProperties offered[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    CHECK(vkEnumerateDeviceExtensionProperties(executor->physical, NULL, &count, offered));
    while (count > 0 && strcmp(offered[count - 1].extensionName, name) != 0)
        count--;
    return count > 0;
}

static void create_device(Executor *executor) {
    const char *extensions[] = {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                                VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME,
                                VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                                VK_KHR_RAY_QUERY_EXTENSION_NAME, VK_EXT_MESH_SHADER_EXTENSION_NAME};
    uint32_t extension_count = 0; // an older lavapipe has none of them
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (has_extension(executor, extensions[i]))
            extensions[extension_count++] = extensions[i];
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT)};
    VkPhysicalDeviceRayQueryFeaturesKHR query = {TYPE(PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR),
                                                 .pNext = &mesh};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = {
        TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR), .pNext = &query};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR scenes = {
        TYPE(PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR), .pNext = &rays};
    VkPhysicalDeviceVulkan13Features core13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                               .pNext = &scenes};
    VkPhysicalDeviceVulkan12Features core12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
                                               .pNext = &core13};
    VkPhysicalDeviceVulkan11Features core11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES),
                                               .pNext = &core12};
    VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &core11};
    vkGetPhysicalDeviceFeatures2(executor->physical, &features);

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateDevice(executor->physical, &info, NULL, &executor->device));
}

void open_device(Executor *executor) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, &executor->physical));
    require(count == 1, "there is no Vulkan device");
    create_device(executor);

    VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
    VkCommandBufferAllocateInfo commands = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                            .commandBufferCount = 1};
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkCreateCommandPool(executor->device, &pool, NULL, &commands.commandPool));
    CHECK(vkAllocateCommandBuffers(executor->device, &commands, &executor->commands));
    CHECK(vkBeginCommandBuffer(executor->commands, &begin));
}

PFN_vkVoidFunction find_function(Executor *executor, const char *name) {
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(executor->device, name);
    require(function != NULL, name);
    return function;
}

// Lavapipe has one type of memory, which is host-visible and coherent.
VkDeviceMemory allocate(Executor *executor, VkDeviceSize size) {
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags,
                                 .allocationSize = size};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(executor->device, &info, NULL, &memory));
    return memory;
}

// The buffer is fit for any use. It holds zeroes if `data` is null.
Buffer make_buffer(Executor *executor, const void *data, size_t size) {
    VkBufferCreateInfo info = {
        TYPE(BUFFER_CREATE_INFO), .size = size ? size : 1,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR};
    Buffer buffer = {.size = size};
    CHECK(vkCreateBuffer(executor->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(executor->device, buffer.handle, &needs);
    VkDeviceMemory memory = allocate(executor, needs.size);
    CHECK(vkBindBufferMemory(executor->device, buffer.handle, memory, 0));

    void *mapped = NULL;
    CHECK(vkMapMemory(executor->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    buffer.data = data ? memcpy(mapped, data, size) : memset(mapped, 0, size);
    VkBufferDeviceAddressInfo address = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer.handle};
    buffer.address = vkGetBufferDeviceAddress(executor->device, &address);
    return buffer;
}

void barrier(Executor *executor) {
    VkMemoryBarrier memory = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask =
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(executor->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &memory, 0, NULL, 0, NULL);
}

void submit(Executor *executor) {
    barrier(executor);
    CHECK(vkEndCommandBuffer(executor->commands));
    VkQueue queue;
    vkGetDeviceQueue(executor->device, 0, 0, &queue);
    VkSubmitInfo info = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                         .pCommandBuffers = &executor->commands};
    CHECK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}
