// The order of the passes.
#include "opt/opt.h"
#include "opt/rewrite.h"

// Each round makes progress, and real shaders need two or three.
enum { MAX_ROUNDS = 32 };

static void warn_of_rolled_loops(Job *job, const IrFunction *function) {
    SourceLoc warned = 0;
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *loop = &function->code.items[at];
        if (loop->op != IR_LOOP || loop->imm != IR_HINT_UNROLL || loop->loc == warned)
            continue;
        warned = loop->loc;
        job_warning(job, WARNING_UNROLL, loop->loc,
                    "this loop is not unrolled: its count of iterations is unknown or too large");
    }
}

// Inlining and unrolling copy an error, which is reported once all the same.
static void report_errors(Job *job, const IrFunction *function, Map *reported) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *error = &function->code.items[at];
        if (error->op != IR_ERROR)
            continue;
        uint64_t key = (uint64_t)source_plain(&job->sources, error->loc) << 32 | error->imm;
        if (map_get(reported, key))
            continue;
        map_put(&job->arena, reported, key, true);
        job_error(job, error->loc, "%s", atom_text(&job->atoms, error->imm));
    }
}

// Unrolling makes indices constant, which frees arrays, whose values decide more branches. So these
// passes take turns until none has more to do. Unrolling leaves nothing for itself.
static void free_arrays(Optimiser *optimiser, IrFunction *function) {
    typedef bool Pass(Optimiser *, IrFunction *);
    static Pass *const passes[] = {opt_forward_copies, opt_unroll_loops, opt_promote_variables};
    bool optimises = optimiser->module->options->optimisation > 0;
    for (size_t turn = 0, idle = 0; turn < MAX_ROUNDS * COUNT_OF(passes); turn++) {
        Pass *pass = passes[turn % COUNT_OF(passes)];
        idle = pass(optimiser, function) ? pass == opt_unroll_loops : idle + 1;
        if (idle < COUNT_OF(passes))
            continue;
        opt_remove_dead_code(optimiser, function);
        if (!optimises || !opt_find_loop_constants(optimiser, function))
            return;
        idle = 0;
    }
    opt_remove_dead_code(optimiser, function);
}

static void optimise_function(Optimiser *optimiser, IrFunction *function, bool has_precise) {
    const CompileOptions *options = optimiser->module->options;
    bool optimises = options->optimisation > 0;

    optimiser->fast_math = optimises && !has_precise;
    opt_localise_privates(optimiser, function);
    // Inlining leaves arithmetic for promotion to simplify.
    if (!opt_promote_variables(optimiser, function))
        opt_copy_function(optimiser, function, IR_NOTHING, "simplifying what was inlined");
    opt_forward_patches(optimiser, function);
    optimiser->fast_math = optimises;
    if (has_precise)
        opt_mark_precise(optimiser, function);

    free_arrays(optimiser, function);
    if (optimises && options->target->optimiser.simplifies_deeply)
        opt_trim_payload(optimiser, function);
    bool is_threaded = optimises && opt_thread_exits(optimiser, function);
    opt_nest_exits(optimiser, function);
    if (is_threaded || !optimises)
        opt_remove_dead_code(optimiser, function);

    // These three refuse only live code. Nesting may have left some that is dead, so each removes
    // that first, if it has any work.
    opt_merge_queries(optimiser, function);
    opt_resolve_handles(optimiser, function);
    opt_trace_interpolation(optimiser, function);
    if (optimises) {
        opt_share_values(optimiser, function);
        opt_merge_tails(optimiser, function);
        opt_regroup_products(optimiser, function);
        opt_make_selects(optimiser, function);
        opt_remove_dead_code(optimiser, function);
        opt_relieve_registers(optimiser, function);
    }
    if (options->target->optimiser.unrolls_loops)
        warn_of_rolled_loops(optimiser->job, function);
}

bool opt_module(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job};
    uint32_t errors_before = module->job->error_count;
    for (uint32_t i = 0; i < module->functions.count; i++)
        opt_check(&optimiser, module->functions.items[i], "the front end");

    bool has_precise = opt_has_precise(module);
    optimiser.fast_math = module->options->optimisation > 0 && !has_precise;
    Words survivors = opt_inline_calls(&optimiser);
    opt_shadow_mesh_outputs(&optimiser);
    opt_find_global_uses(&optimiser);
    for (uint32_t i = 0; i < survivors.count; i++)
        optimise_function(&optimiser, module->functions.items[survivors.items[i]], has_precise);
    opt_drop_uncalled(&optimiser, survivors);
    Map reported = {0};
    for (uint32_t i = 0; i < survivors.count; i++)
        report_errors(module->job, module->functions.items[survivors.items[i]], &reported);
    if (module->job->error_count > errors_before)
        return false;
    opt_mark_non_uniform(&optimiser);

    module->form = IR_FORM_LEGAL;
    for (uint32_t i = 0; i < module->functions.count; i++)
        opt_check(&optimiser, module->functions.items[i], "optimising");
    return true;
}
