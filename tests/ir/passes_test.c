// Random programs must do the same before and after the optimiser, and survive being printed and
// read back. `passes_test FIRST COUNT` tries other seeds; a count of 0 prints one program.
#include "../unit/check.h"
#include "ir/verify.h"
#include "legalise/legalise.h"
#include "opt/opt.h"
#include "opt/rewrite.h"
#include "parse.h"
#include "random.h"

enum { DEFAULT_COUNT = 200, INPUT_COUNT = 6 };

static uint32_t seed;

static Str print(const IrModule *module) {
    Text text = {.arena = &module->job->arena};
    ir_print_module(&text, module);
    return text_finish(&text);
}

static void check_results(IrModule *module, const uint32_t *expected, const char *after) {
    ir_verify_module(module, after);
    for (uint32_t input = 0; input < INPUT_COUNT; input++)
        if (interpret_module(module, input) != expected[input])
            job_fatal(module->job, 0, "the results differ after %s", after);
}

static void check_exits_are_limited(Job *job, const IrFunction *function) {
    const Outline *outline = opt_outline(job, function);
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = ir_op_of(function, at);
        CHECK(op != IR_BLOCK);
        if (op != IR_EXIT && op != IR_CONTINUE)
            continue;
        IrValue target = ir_operand(function, at, 0);
        for (IrValue crossed = outline[at].label; crossed != target;
             crossed = outline[crossed].label) {
            IrOp kind = ir_op_of(function, crossed);
            CHECK(ir_op_of(function, target) != IR_IF);
            CHECK(kind == IR_IF || (kind == IR_SWITCH && op == IR_CONTINUE));
        }
    }
}

static void test_program(Job *job) {
    CompileOptions options = {.target = seed % 2 == 1 ? &target_dxil : &target_spirv,
                              .optimisation = seed % 7 == 2 ? 0 : 3};
    job->disabled_warnings = UINT64_MAX;
    IrModule *module =
        ir_parse_module(job, &options, "random", generate_program(&job->arena, seed));
    ir_verify_module(module, "generating");
    uint32_t expected[INPUT_COUNT];
    for (uint32_t input = 0; input < INPUT_COUNT; input++)
        expected[input] = interpret_module(module, input);

    CHECK(opt_module(module));
    check_results(module, expected, "optimising");
    Str text = print(module);
    CHECK_TEXT(print(ir_parse_module(job, &options, "printed", text)).data, text.data);
    if (options.target == &target_dxil) {
        legalise_to_scalars(module);
        check_results(module, expected, "scalarising");
        return;
    }
    legalise_flatten_groupshared(module);
    legalise_limit_exits(module);
    legalise_tune_loops(module);
    check_results(module, expected, "SPIR-V's passes");
    for (uint32_t i = 0; i < module->functions.count; i++)
        check_exits_are_limited(job, module->functions.items[i]);
}

static void show_program(Job *job) {
    fputs(generate_program(&job->arena, seed).data, stdout);
}

int main(int count, char **arguments) {
    seed = count == 3 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    uint32_t end = seed + (count == 3 ? (uint32_t)strtoul(arguments[2], NULL, 10) : DEFAULT_COUNT);
    if (seed == end)
        check_in_job(show_program);
    for (; seed < end && check_failures == 0; seed++) {
        check_in_job(test_program);
        if (check_failures > 0)
            fprintf(stderr, "the seed was %u\n", seed);
    }
    return check_status();
}
