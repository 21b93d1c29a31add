// Recompiles a shader whenever it, or a file that it includes, changes:
//
//     hot_reload -T ps_6_0 -spirv examples/tone_map.hlsl
//
// Press Enter to play one "frame". An engine would do the same in its main loop.
#include "umber.h"

#include <stdio.h>
#include <sys/stat.h>

// Changes whenever one of the files that the compile read does.
static uint64_t stamp_of_sources(const UmberResult *result) {
    uint64_t stamp = 0;
    const char *path;
    for (size_t i = 0; (path = umber_result_dependency(result, i)) != NULL; i++) {
        struct stat status;
        if (stat(path, &status) == 0)
            stamp = stamp * 31 + (uint64_t)status.st_mtime * 1000003 + (uint64_t)status.st_size;
    }
    return stamp;
}

// This is where an engine would make a pipeline.
static void use_shader(const UmberOutput *shader) {
    printf("loaded %zu bytes\n", shader->size);
    UmberResult *result = umber_reflect(NULL, shader->data, shader->size);
    const UmberReflection *reflection = umber_result_reflection(result);
    for (size_t i = 0; reflection && reflection->resources[i]; i++) {
        const UmberResource *resource = reflection->resources[i];
        printf("  %s: set %u, binding %u\n", resource->name, (unsigned)resource->set,
               (unsigned)resource->binding);
    }
    umber_result_destroy(result);
}

int main(int count, char **arguments) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *const *)arguments + 1,
                             .argument_count = (size_t)count - 1};
    UmberResult *result = NULL;
    uint64_t stamp = 0;
    do {
        if (umber_result_status(result) == UMBER_OK && stamp_of_sources(result) == stamp)
            continue;
        umber_result_destroy(result);
        result = umber_compile(NULL, &info);
        stamp = stamp_of_sources(result);
        fputs(umber_result_messages(result), stderr);
        // After a mistake there is no output, and the old shader stays in use.
        const UmberOutput *shader = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
        if (shader)
            use_shader(shader);
    } while (getchar() != EOF);
    int status = umber_result_status(result) != UMBER_OK;
    umber_result_destroy(result);
    return status;
}
