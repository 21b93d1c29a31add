// Reads the words, numbers and bytes that a plan is made of.
#include "executor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "vulkan-executor: failed: %s\n", what);
        _Exit(EXIT_FAILURE);
    }
}

uint32_t next_item(uint32_t *count) {
    require(*count < MAX_ITEMS, "the plan has too many items of one kind");
    return (*count)++;
}

void read_word(char word[MAX_WORD]) {
    require(scanf("%63s", word) == 1, "the plan ends early");
}

static uint32_t read_digits(int base) {
    char word[MAX_WORD];
    char *end = NULL;
    read_word(word);
    uint32_t number = (uint32_t)strtoul(word, &end, base);
    require(*end == '\0', word);
    return number;
}

uint32_t read_number(void) {
    return read_digits(10);
}

uint32_t read_choice(const Word *choices) {
    char word[MAX_WORD];
    read_word(word);
    while (choices->name && strcmp(choices->name, word) != 0)
        choices++;
    require(choices->name != NULL, word);
    return choices->value;
}

Format read_format(void) {
    static const Word formats[] = {{"r32f", VK_FORMAT_R32_SFLOAT},
                                   {"r32i", VK_FORMAT_R32_SINT},
                                   {"r32u", VK_FORMAT_R32_UINT},
                                   {"rg32f", VK_FORMAT_R32G32_SFLOAT},
                                   {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT},
                                   {"rgba8", VK_FORMAT_R8G8B8A8_UNORM},
                                   {"d32f", VK_FORMAT_D32_SFLOAT},
                                   {0}};
    VkFormat format = (VkFormat)read_choice(formats);
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT)
        return (Format){format, 16};
    return (Format){format, format == VK_FORMAT_R32G32_SFLOAT ? 8 : 4};
}

Buffer read_buffer(Executor *executor) {
    Buffer buffer = make_buffer(executor, NULL, read_number());
    for (size_t i = 0; i < buffer.size; i++)
        buffer.data[i] = (unsigned char)read_digits(16);
    return buffer;
}
