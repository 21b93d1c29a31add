// Follows a plan's steps up to the one that runs the shaders, and prints what they left.
#include "executor.h"

#include <stdio.h>
#include <string.h>

static void read_shader(Executor *executor) {
    static const Word stages[] = {{"vertex", VK_SHADER_STAGE_VERTEX_BIT},
                                  {"hull", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
                                  {"domain", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
                                  {"geometry", VK_SHADER_STAGE_GEOMETRY_BIT},
                                  {"pixel", VK_SHADER_STAGE_FRAGMENT_BIT},
                                  {"compute", VK_SHADER_STAGE_COMPUTE_BIT},
                                  {"generation", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
                                  {"intersection", VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
                                  {"any-hit", VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
                                  {"closest-hit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
                                  {"miss", VK_SHADER_STAGE_MISS_BIT_KHR},
                                  {"callable", VK_SHADER_STAGE_CALLABLE_BIT_KHR},
                                  {"amplification", VK_SHADER_STAGE_TASK_BIT_EXT},
                                  {"mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
                                  {0}};
    uint32_t index = next_item(&executor->stage_count);
    VkPipelineShaderStageCreateInfo *stage = &executor->stages[index];
    *stage = (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                               .stage = (VkShaderStageFlagBits)read_choice(stages),
                                               .pName = executor->entry_names[index],
                                               .pSpecializationInfo = &executor->specialisation};
    read_word(executor->entry_names[index]);
    Buffer code = read_buffer(executor);
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code.size,
                                     .pCode = (const void *)code.data};
    CHECK(vkCreateShaderModule(executor->device, &info, NULL, &stage->module));
}

static size_t read_bytes(Executor *executor, void *destination, size_t capacity) {
    Buffer buffer = read_buffer(executor);
    require(buffer.size <= capacity, "a constant is too large");
    memcpy(destination, buffer.data, buffer.size);
    return buffer.size;
}

static void read_constant(Executor *executor) {
    uint32_t index = next_item(&executor->specialisation.mapEntryCount);
    VkSpecializationMapEntry *entry = &executor->constants[index];
    entry->constantID = read_number();
    entry->offset = index * (uint32_t)sizeof(uint64_t);
    entry->size = read_bytes(executor, &executor->constant_values[index], sizeof(uint64_t));
}

static void read_attribute(Executor *executor) {
    uint32_t index = next_item(&executor->attribute_count);
    Format format = read_format();
    Buffer buffer = read_buffer(executor);
    executor->streams[index] =
        (VkVertexInputBindingDescription){index, format.bytes, VK_VERTEX_INPUT_RATE_VERTEX};
    executor->attributes[index] =
        (VkVertexInputAttributeDescription){index, index, format.format, 0};
    vkCmdBindVertexBuffers(executor->commands, index, 1, &buffer.handle, &(VkDeviceSize){0});
}

static void read_push(Executor *executor) {
    read_bytes(executor, executor->push, sizeof executor->push);
}

// Returns whether the step ran the shaders.
static bool follow_step(Executor *executor) {
    static const struct {
        const char *name;
        void (*follow)(Executor *);
        bool runs;
    } steps[] = {{"shader", read_shader, false},     {"resource", read_resource, false},
                 {"constant", read_constant, false}, {"attribute", read_attribute, false},
                 {"push", read_push, false},         {"dispatch", run_dispatch, true},
                 {"draw", run_draw, true},           {"mesh", run_mesh, true},
                 {"trace", run_trace, true}};
    char word[MAX_WORD];
    read_word(word);
    size_t index = 0;
    while (strcmp(steps[index].name, word) != 0)
        require(++index < sizeof steps / sizeof *steps, word);
    steps[index].follow(executor);
    return steps[index].runs;
}

static void print_contents(const Resource *resource) {
    for (size_t i = 0; i < resource->buffer.size; i++)
        printf("%02x", resource->buffer.data[i]);
    putchar('\n');
}

int main(void) {
    Executor executor = {0};
    executor.specialisation = (VkSpecializationInfo){.pMapEntries = executor.constants,
                                                     .dataSize = sizeof executor.constant_values,
                                                     .pData = executor.constant_values};
    open_device(&executor);
    bool ran = false;
    while (!ran)
        ran = follow_step(&executor);

    barrier(&executor);
    for (uint32_t i = 0; i < executor.resource_count; i++)
        read_back(&executor, &executor.resources[i]);
    read_back(&executor, &executor.target);
    submit(&executor);

    for (uint32_t i = 0; i < executor.resource_count; i++)
        print_contents(&executor.resources[i]);
    print_contents(&executor.target);
    return 0;
}
