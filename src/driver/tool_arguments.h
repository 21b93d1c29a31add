// The command lines of the tools that take one module. Those of the assembler, the disassembler and
// the validator are Khronos's.
#ifndef UMBER_DRIVER_TOOL_ARGUMENTS_H
#define UMBER_DRIVER_TOOL_ARGUMENTS_H

#include "driver/call.h"
#include "spirv/val/val.h"

typedef enum Tool {
    TOOL_ASSEMBLE = 1,
    TOOL_DISASSEMBLE = 2,
    TOOL_VALIDATE = 4,
    TOOL_WGSL = 8,
    TOOL_ALL = 15
} Tool;

// Switches, after the bits of SpirvListingFlags or SpirvRelaxation.
enum {
    KEEP_NUMBERS = 1 << 16,
    KEEP_UNKNOWN = 1 << 17,
    NO_COLOUR = 1 << 18,
    SHOW_HELP = 1 << 19,
    SHOW_VERSION = 1 << 20,
    GIVE_OUTPUT = 1 << 21,
    GIVE_ENVIRONMENT = 1 << 22,
    GIVE_PUSH_CONSTANTS = 1 << 23,
    GIVE_LIMIT = 1 << 24,      // plus a SpirvLimit
    GIVE_DESCRIPTOR = 1 << 25, // plus a SpirvDescriptorKind
    GIVE_STORAGE_FORMAT = 1 << 26,
};

typedef struct ToolRequest {
    Tool tool;
    UmberToolInfo info;
    uint32_t switches;
    const char *input, *output;
    const SpirvEnvironment *environment;
    SpirvValidation validation;
    VulkanSlot push_constants;
    StringList storage_formats;
} ToolRequest;

// Reads the request's `info`. Returns false if that asks only for help or the version, which the
// result then has.
bool driver_read_tool_arguments(UmberResult *result, ToolRequest *request);

#endif
