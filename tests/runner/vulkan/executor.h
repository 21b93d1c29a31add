// Runs one dispatch, draw or trace on Vulkan. It reads a plan from standard input, as
// spirv_target.py writes it, and prints each resource and then the render target as a line of hex.
// The process is short, so nothing is freed and any failure ends it.
#ifndef EXECUTOR_H
#define EXECUTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

enum { MAX_ITEMS = 32, MAX_WORD = 64, SET_COUNT = 4, PUSH_BYTES = 128, TARGET_SIZE = 4 };

#define CHECK(call) require((call) == VK_SUCCESS, #call)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
// An extension's function, which the loader does not export.
#define EXTENSION(executor, name) ((PFN_##name)find_function(executor, #name))

// A table of these ends with a null name.
typedef struct Word {
    const char *name;
    uint32_t value;
} Word;

typedef struct Format {
    VkFormat format;
    uint32_t bytes;
} Format;

typedef struct Buffer {
    VkBuffer handle;
    VkDeviceAddress address;
    unsigned char *data;
    size_t size;
} Buffer;

typedef struct Resource {
    VkDescriptorType type;
    uint32_t set, binding;
    Buffer buffer; // The contents; for an image, every level in turn.
    VkBufferView texels;
    VkImage image;
    VkDescriptorImageInfo view;
    VkBufferImageCopy levels[MAX_ITEMS];
    uint32_t level_count;
    VkAccelerationStructureKHR scene;
} Resource;

typedef struct Executor {
    VkPhysicalDevice physical;
    VkDevice device;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkPipelineShaderStageCreateInfo stages[MAX_ITEMS];
    char entry_names[MAX_ITEMS][MAX_WORD];
    uint32_t stage_count;
    Resource resources[MAX_ITEMS];
    uint32_t resource_count;
    Resource target;
    VkVertexInputBindingDescription streams[MAX_ITEMS];
    VkVertexInputAttributeDescription attributes[MAX_ITEMS];
    uint32_t attribute_count;
    VkSpecializationInfo specialisation;
    VkSpecializationMapEntry constants[MAX_ITEMS];
    uint64_t constant_values[MAX_ITEMS];
    unsigned char push[PUSH_BYTES];
} Executor;

// plan.c
void require(bool condition, const char *what);
uint32_t next_item(uint32_t *count);
void read_word(char word[MAX_WORD]);
uint32_t read_number(void);
uint32_t read_choice(const Word *choices);
Format read_format(void);
Buffer read_buffer(Executor *executor);

// device.c
void open_device(Executor *executor);
PFN_vkVoidFunction find_function(Executor *executor, const char *name);
VkDeviceMemory allocate(Executor *executor, VkDeviceSize size);
Buffer make_buffer(Executor *executor, const void *data, size_t size);
void barrier(Executor *executor);
void submit(Executor *executor);

// resources.c
void read_resource(Executor *executor);
void make_target(Executor *executor);
void bind_resources(Executor *executor, VkPipelineBindPoint point);
void read_back(Executor *executor, const Resource *resource);

// pipelines.c
void run_dispatch(Executor *executor);
void run_draw(Executor *executor);
void run_mesh(Executor *executor);

// rays.c
VkAccelerationStructureKHR make_scene(Executor *executor);
void run_trace(Executor *executor);

#endif
