// Turns each constant table into a local variable of the functions that read it.
#include "legalise/legalise.h"
#include "opt/passes.h"

void legalise_localise_tables(IrModule *module) {
    Optimiser optimiser = {.module = module, .job = module->job, .localises_tables = true};
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->flags & IR_GLOBAL_CONSTANT)
            optimiser.known_global_count = i + 1;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->code.count > 0)
            opt_localise_privates(&optimiser, module->functions.items[i]);
}
