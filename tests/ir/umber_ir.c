// Runs passes on the IR's text form.
//
//     umber-ir FILE [PASS...]    prints the module after the passes
//     umber-ir --check FILE      compares that with what the file expects
//
// A file to check starts with "; passes: ...". After its module comes a line "; expect:", and then
// the functions as they must be printed, or "error: " and the first error's message.
#include "../unit/check.h"
#include "ir/verify.h"
#include "legalise/legalise.h"
#include "opt/opt.h"
#include "opt/passes.h"
#include "parse.h"

typedef struct Run {
    Optimiser optimiser;
    CompileOptions options;
} Run;

static void run_on_function(Optimiser *optimiser, IrFunction *function, Str pass) {
    if (str_equal(pass, STR("promote")))
        opt_promote_variables(optimiser, function);
    else if (str_equal(pass, STR("copies")))
        opt_forward_copies(optimiser, function);
    else if (str_equal(pass, STR("unroll")))
        opt_unroll_loops(optimiser, function);
    else if (str_equal(pass, STR("loop-constants")))
        opt_find_loop_constants(optimiser, function);
    else if (str_equal(pass, STR("thread")))
        opt_thread_exits(optimiser, function);
    else if (str_equal(pass, STR("pressure")))
        opt_relieve_registers(optimiser, function);
    else if (str_equal(pass, STR("nest")))
        opt_nest_exits(optimiser, function);
    else if (str_equal(pass, STR("share")))
        opt_share_values(optimiser, function);
    else if (str_equal(pass, STR("regroup")))
        opt_regroup_products(optimiser, function);
    else if (str_equal(pass, STR("selects")))
        opt_make_selects(optimiser, function);
    else if (str_equal(pass, STR("expand-intrinsics")))
        legalise_expand_intrinsics(optimiser, function);
    else if (str_equal(pass, STR("idle-merges")))
        opt_bypass_idle_merges(optimiser, function);
    else if (str_equal(pass, STR("rotate")))
        legalise_rotate_loops(optimiser, function);
    else if (str_equal(pass, STR("invariants")))
        opt_hoist_invariants(optimiser, function);
    else if (str_equal(pass, STR("dead")))
        opt_remove_dead_code(optimiser, function);
    else
        job_fatal(optimiser->job, 0, "there is no pass '%.*s'", STR_ARG(pass));
}

static void run_pass(Run *run, Str pass) {
    IrModule *module = run->optimiser.module;
    if (str_equal(pass, STR("-O0")))
        run->options.optimisation = 0;
    else if (str_equal(pass, STR("-Gis")))
        run->options.ieee_strict = true;
    else if (str_equal(pass, STR("-dxil")))
        run->options.target = &target_dxil;
    else if (str_equal(pass, STR("optimise")))
        opt_module(module);
    else if (str_equal(pass, STR("inline")))
        opt_inline_calls(&run->optimiser);
    else if (str_equal(pass, STR("expand")))
        legalise_expand(module);
    else if (str_equal(pass, STR("limit-exits")))
        legalise_limit_exits(module);
    else if (str_equal(pass, STR("scalars")))
        legalise_to_scalars(module);
    else if (str_equal(pass, STR("split-matrices")))
        legalise_split_matrices(module);
    else if (str_equal(pass, STR("pick-descriptors")))
        legalise_pick_descriptors(module, UINT32_MAX);
    else if (str_equal(pass, STR("localise-tables")))
        legalise_localise_tables(module);
    else if (str_equal(pass, STR("keep-functions")))
        legalise_keep_functions(module, UINT8_MAX);
    else
        for (uint32_t i = 0; i < module->functions.count; i++)
            if (module->functions.items[i]->code.count > 0)
                run_on_function(&run->optimiser, module->functions.items[i], pass);
}

static IrModule *run_passes(Job *job, const char *path, Str text, const char *passes) {
    Run *run = NEW(&job->arena, Run);
    run->options = (CompileOptions){.target = &target_spirv, .optimisation = 3};
    IrModule *module = ir_parse_module(job, &run->options, path, text);
    run->optimiser = (Optimiser){.module = module, .job = job};
    ir_verify_module(module, "parsing");
    while (*passes == ' ' && job->error_count == 0) {
        Str pass = {passes + 1, strcspn(passes + 1, " \n")};
        run_pass(run, pass);
        if (job->error_count == 0)
            ir_verify_module(module, str_copy(&job->arena, pass));
        passes += 1 + pass.length;
    }
    return module;
}

static Str read_file(Job *job, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        job_fatal(job, 0, "cannot read '%s'", path);
    Text text = {.arena = &job->arena};
    for (int byte; (byte = fgetc(file)) != EOF;)
        if (byte != '\r')
            text_putc(&text, (char)byte);
    fclose(file);
    return text_finish(&text);
}

// Null unless a file is being checked.
static const char *expected;

static void run_file(Job *job, char **arguments, Text *out) {
    bool checks = strcmp(*arguments, "--check") == 0;
    const char *path = arguments[checks];
    Str text = read_file(job, path), header = text;
    const char *end = strstr(text.data, "; expect:\n");
    if (end)
        text.length = (size_t)(end - text.data);
    if (!checks) {
        Text passes = {.arena = &job->arena};
        while (*++arguments)
            text_format(&passes, " %s", *arguments);
        ir_print_module(out, run_passes(job, path, text, text_finish(&passes).data));
        return;
    }
    if (!end || !str_take_prefix(&header, "; passes:"))
        job_fatal(job, 0, "'%s' lacks its passes or its expectation", path);
    expected = strchr(end, '\n') + 1;
    const IrModule *module = run_passes(job, path, text, header.data);
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            ir_print_function(out, module, module->functions.items[i]);
}

int main(int count, char **arguments) {
    static const Allocator allocator = {check_allocate, check_release, NULL};
    static Job job;
    static Text out = {.arena = &job.arena};
    if (count < 2 || (count != 3 && strcmp(arguments[1], "--check") == 0)) {
        fputs("usage: umber-ir FILE [PASS...], or umber-ir --check FILE\n", stderr);
        return 2;
    }
    job_init(&job, &allocator);
    if (setjmp(job.escape) == 0) {
        job_start(&job);
        run_file(&job, arguments + 1, &out);
    }
    if (job.error_count > 0)
        out.length = 0;
    if (expected) {
        if (job.error_count > 0) {
            const char *message = job.diagnostics.items[0].message;
            text_format(&out, "error: %.*s\n", (int)strcspn(message, "\n"), message);
        }
        CHECK_TEXT(text_finish(&out).data, expected);
    } else {
        job_render_diagnostics(&job, &out);
        fputs(text_finish(&out).data, job.error_count > 0 ? stderr : stdout);
        check_failures += job.error_count > 0;
    }
    job_destroy(&job);
    return check_status();
}
