// The `umber` command: chooses a subcommand, or else compiles as dxc would.
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef UmberResult *Tool(UmberContext *context, const UmberToolInfo *info);

static Subcommand reflect, compile;

// The row without a name is last, and takes every other command line.
static const struct {
    const char *name;
    Tool *tool;      // the library reads its arguments, and answers --help
    Subcommand *run; // or else this
    const char *usage, *summary;
} subcommands[] = {
    {"val", umber_validate, NULL, "val [FLAGS] [FILE]",
     "validate DXIL, or SPIR-V as spirv-val does"},
    {"as", umber_assemble, NULL, "as [FLAGS] [FILE]", "assemble SPIR-V, as spirv-as does"},
    {"dis", umber_disassemble, NULL, "dis [FLAGS] [FILE]",
     "list DXIL, or SPIR-V as spirv-dis does"},
    {"wgsl", umber_translate_to_wgsl, NULL, "wgsl [FLAGS] [FILE]", "translate SPIR-V to WGSL"},
    {"reflect", NULL, reflect, "reflect FILE", "describe SPIR-V or DXIL, as JSON"},
    {"batch", NULL, cli_batch, "batch [OPTIONS] FILE", "run a file of compiles, one a line"},
    {NULL, NULL, compile, "-T PROFILE [FLAGS] FILE", "compile HLSL; umber --help lists the flags"},
};

// Returns false if it cannot be written.
static bool print_usage(void) {
    enum { COUNT = sizeof subcommands / sizeof subcommands[0], LINE_ROOM = 100 };
    char text[COUNT * LINE_ROOM];
    size_t size = 0;
    for (size_t i = 0; i < COUNT; i++)
        size += (size_t)snprintf(text + size, sizeof text - size, "%s  umber %-34s %s\n%s",
                                 i == 0 ? "Usage:\n" : "", subcommands[i].usage,
                                 subcommands[i].summary, i + 1 == COUNT ? "\n" : "");
    return cli_write_all(STANDARD_OUTPUT, text, size);
}

static int run_tool(Tool *tool, UmberContext *context, int count, char **arguments) {
    UmberToolInfo info = {.struct_size = sizeof info,
                          .arguments = (const char *const *)arguments,
                          .argument_count = (size_t)count};
    return cli_finish(tool(context, &info));
}

static int reflect(UmberContext *context, int count, char **arguments) {
    if (count == 1 && strcmp(arguments[0], "--help") == 0)
        return print_usage() ? 0 : EXIT_REFUSED;
    if (count != 1 || (arguments[0][0] == '-' && arguments[0][1] != '\0')) {
        cli_say("error: reflect takes one file, and no flag\nUsage: umber reflect FILE\n");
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
    cli_say("%s", umber_result_messages(result));
    UmberStatus status = umber_result_status(result);
    cli_flush_messages();
    Outputs outputs = cli_outputs_of(result);
    FileProblem problem = cli_write_outputs(&outputs, WRITE_ALWAYS);
    cli_report_write(problem);
    umber_result_destroy(result);
    if (status == UMBER_BAD_ARGUMENTS)
        return EXIT_USAGE;
    return status == UMBER_OK && !problem.path ? 0 : EXIT_REFUSED;
}

int cli_main(int count, char **arguments) {
    size_t row = 0;
    while (subcommands[row].name && (count < 2 || strcmp(arguments[1], subcommands[row].name) != 0))
        row++;
    Tool *tool = subcommands[row].tool;
    int skipped = subcommands[row].name ? 2 : count > 0;
    // Validating touches less memory than one huge page, so it keeps to the default allocator. So
    // does a batch, whose threads have contexts of their own.
    bool needs_little = tool == umber_validate || subcommands[row].run == cli_batch;
    UmberContext *context = needs_little ? NULL : cli_create_context();
    int status = tool ? run_tool(tool, context, count - skipped, arguments + skipped)
                      : subcommands[row].run(context, count - skipped, arguments + skipped);
    cli_flush_messages();
    return status;
}
