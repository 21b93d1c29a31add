// The passes, each in a file of its own. pipeline.c puts them in order. A pass that returns a bool
// says whether it changed anything.
#ifndef UMBER_OPT_PASSES_H
#define UMBER_OPT_PASSES_H

#include "ir/ir.h"

// Inlining and unrolling may not make a function longer than this.
enum { OPT_MAX_INSTRUCTIONS = 1 << 20 };

typedef enum OptGlobalUse {
    OPT_GLOBAL_READ = 1 << 0,
    OPT_GLOBAL_WRITTEN = 1 << 1,
    OPT_GLOBAL_ESCAPES = 1 << 2,   // an op that cares about its space takes a pointer to it
    OPT_GLOBAL_IN_CALLEE = 1 << 3, // a function that is no entry point uses it
    OPT_GLOBAL_FOUND_CONSTANT =
        1 << 4, // it was not declared so, and its loads are yet to be folded
} OptGlobalUse;

typedef enum OptRole {
    OPT_ROLE_ENTRY = 1 << 0,
    OPT_ROLE_CALLED = 1 << 1,  // by a call that survives, or by another library
    OPT_ROLE_PRECISE = 1 << 2, // a precise value depends on what it computes
} OptRole;

typedef struct Optimiser {
    IrModule *module;
    Job *job;
    bool fast_math; // every precise instruction has its flag by now
    bool localises_tables;
    uint8_t *roles;       // OptRole bits by function; null unless this has inlined the calls
    uint8_t *global_uses; // OptGlobalUse bits, for the first `known_global_count` globals
    uint32_t known_global_count;
    Map tables;              // from a constant to the global that holds it
    uint32_t discarded_work; // instructions written by attempts to unroll that failed
} Optimiser;

// Gives the functions that survive, callers first, in the job's arena. The rest lose their code.
Words opt_inline_calls(Optimiser *optimiser);
// Takes the code from those whose calls have all been optimised away.
void opt_drop_uncalled(Optimiser *optimiser, Words survivors);
void opt_shadow_mesh_outputs(Optimiser *optimiser);
// Finds how each global is used, and which privates are constants.
void opt_find_global_uses(Optimiser *optimiser);
void opt_localise_privates(Optimiser *optimiser, IrFunction *function);

bool opt_promote_variables(Optimiser *optimiser, IrFunction *function);
bool opt_forward_copies(Optimiser *optimiser, IrFunction *function);
void opt_forward_patches(Optimiser *optimiser, IrFunction *function);
bool opt_unroll_loops(Optimiser *optimiser, IrFunction *function);
bool opt_find_loop_constants(Optimiser *optimiser, IrFunction *function);
bool opt_thread_exits(Optimiser *optimiser, IrFunction *function);
void opt_nest_exits(Optimiser *optimiser, IrFunction *function);
void opt_merge_queries(Optimiser *optimiser, IrFunction *function);
void opt_trim_payload(Optimiser *optimiser, IrFunction *function);
void opt_share_values(Optimiser *optimiser, IrFunction *function);
void opt_merge_tails(Optimiser *optimiser, IrFunction *function);
void opt_regroup_products(Optimiser *optimiser, IrFunction *function);
void opt_make_selects(Optimiser *optimiser, IrFunction *function);
void opt_relieve_registers(Optimiser *optimiser, IrFunction *function);
void opt_bypass_idle_merges(Optimiser *optimiser, IrFunction *function);
// Comes last, after the removal of dead code.
void opt_hoist_invariants(Optimiser *optimiser, IrFunction *function);
void opt_remove_dead_code(Optimiser *optimiser, IrFunction *function);

bool opt_has_precise(const IrModule *module);
void opt_mark_precise(Optimiser *optimiser, IrFunction *function);
void opt_mark_non_uniform(Optimiser *optimiser);
// These two report located errors.
void opt_resolve_handles(Optimiser *optimiser, IrFunction *function);
void opt_trace_interpolation(Optimiser *optimiser, IrFunction *function);

#endif
