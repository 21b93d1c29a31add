// The `umber` command: chooses a subcommand, or else compiles as dxc would.
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

static Subcommand validate, translate, reflect, assemble, disassemble, compile;

// The row without a name is last, and takes every other command line.
static const struct {
    const char *name;
    Subcommand *run;
    const char *usage, *summary;
} subcommands[] = {
    {"val", validate, "val [FLAGS] [FILE]", "validate DXIL, or SPIR-V as spirv-val does"},
    {"as", assemble, "as [FLAGS] [FILE]", "assemble SPIR-V, as spirv-as does"},
    {"dis", disassemble, "dis [FLAGS] [FILE]", "list DXIL, or SPIR-V as spirv-dis does"},
    {"wgsl", translate, "wgsl [FLAGS] [FILE]", "translate SPIR-V to WGSL"},
    {"reflect", reflect, "reflect FILE", "describe SPIR-V or DXIL, as JSON"},
    {"batch", cli_batch, "batch [-j THREADS] FILE", "run a file of compiles, one on each line"},
    {NULL, compile, "-T PROFILE [FLAGS] FILE", "compile HLSL, with the flags below"},
};

static void print_usage(void) {
    puts("Usage:");
    for (size_t i = 0; i < sizeof subcommands / sizeof subcommands[0]; i++)
        printf("  umber %-34s %s\n", subcommands[i].usage, subcommands[i].summary);
    puts("");
}

static UmberToolInfo tool_info(int count, char **arguments) {
    return (UmberToolInfo){.struct_size = sizeof(UmberToolInfo),
                           .arguments = (const char *const *)arguments,
                           .argument_count = (size_t)count};
}

static int validate(UmberContext *context, int count, char **arguments) {
    UmberToolInfo info = tool_info(count, arguments);
    return cli_finish(umber_validate(context, &info));
}

static int translate(UmberContext *context, int count, char **arguments) {
    UmberToolInfo info = tool_info(count, arguments);
    return cli_finish(umber_translate_to_wgsl(context, &info));
}

static int assemble(UmberContext *context, int count, char **arguments) {
    UmberToolInfo info = tool_info(count, arguments);
    return cli_finish(umber_assemble(context, &info));
}

static int disassemble(UmberContext *context, int count, char **arguments) {
    UmberToolInfo info = tool_info(count, arguments);
    return cli_finish(umber_disassemble(context, &info));
}

static int reflect(UmberContext *context, int count, char **arguments) {
    if (count != 1 || (arguments[0][0] == '-' && arguments[0][1] != '\0')) {
        fputs("error: reflect takes one file, and no flag\nUsage: umber reflect FILE\n", stderr);
        return EXIT_USAGE;
    }
    size_t size;
    void *binary = cli_read_file(arguments[0], &size);
    if (!binary)
        return EXIT_REFUSED;
    UmberResult *result = umber_reflect(context, binary, size);
    free(binary);
    return cli_finish(result);
}

static int compile(UmberContext *context, int count, char **arguments) {
    UmberCompileInfo info = {.struct_size = sizeof info,
                             .arguments = (const char *const *)arguments,
                             .argument_count = (size_t)count,
                             .flags = UMBER_LIST_BY_DEFAULT};
    UmberResult *result = umber_compile(context, &info);
    if (umber_result_find_output(result, UMBER_OUTPUT_HELP))
        print_usage();
    return cli_finish(result);
}

int cli_finish(UmberResult *result) {
    fputs(umber_result_messages(result), stderr);
    UmberStatus status = umber_result_status(result);
    bool is_written = cli_write_result(result);
    umber_result_destroy(result);
    if (status == UMBER_BAD_ARGUMENTS)
        return EXIT_USAGE;
    return status == UMBER_OK && is_written ? 0 : EXIT_REFUSED;
}

int main(int count, char **arguments) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    size_t row = 0;
    while (subcommands[row].name && (count < 2 || strcmp(arguments[1], subcommands[row].name) != 0))
        row++;
    int skipped = subcommands[row].name ? 2 : count > 0;
    // Validating touches less memory than one huge page, so it keeps to the default allocator.
    UmberContext *context = subcommands[row].run == validate ? NULL : cli_create_context();
    return subcommands[row].run(context, count - skipped, arguments + skipped);
}
