// The order of the passes from the legal form to the scalar form.
#include "legalise/legalise.h"

typedef void Pass(Optimiser *optimiser, IrFunction *function);

static void run_on_each(Optimiser *optimiser, Pass *pass) {
    const IrModule *module = optimiser->module;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            pass(optimiser, module->functions.items[i]);
}

void legalise_to_scalars(IrModule *module) {
    bool optimises = module->options->optimisation > 0;
    Optimiser optimiser = {.module = module, .job = module->job, .fast_math = optimises};
    legalise_limit_far_jumps(module);
    if (optimises)
        run_on_each(&optimiser, legalise_rotate_loops);
    run_on_each(&optimiser, legalise_expand_intrinsics);
    legalise_scalarise(&optimiser);
    run_on_each(&optimiser, opt_bypass_idle_merges);
    // Only a library still has statics that are written, and a leaf of one may never be read.
    if (module->options->stage == STAGE_LIBRARY)
        opt_find_global_uses(&optimiser);
    run_on_each(&optimiser, opt_remove_dead_code);
    if (optimises)
        run_on_each(&optimiser, opt_hoist_invariants);
}
