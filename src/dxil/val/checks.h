// What the checks share.
#ifndef UMBER_DXIL_VAL_CHECKS_H
#define UMBER_DXIL_VAL_CHECKS_H

#include "dxil/val/val.h"

typedef struct Checker {
    const DxilProgram *program;
    BcModule *module;
    Job *job;
    SourceLoc loc;
    const char *function_name; // for messages that have no location
    const char *last_format;   // a vector's lanes would each repeat a message
    SourceLoc last_loc;
} Checker;

// Reports an error at `loc`, and returns false.
SELDOM bool dxil_refuse(Checker *checker, const char *format, ...) PRINTF_LIKE(2, 3);
// Does that unless the condition holds.
#define dxil_require(checker, condition, ...) \
    ((condition) ? true : dxil_refuse(checker, __VA_ARGS__))
bool dxil_require_model(Checker *checker, uint32_t model, const char *what);
bool dxil_require_range(Checker *checker, uint64_t value, uint32_t least, uint32_t most,
                        const char *what);

static inline const char *dxil_text(const Checker *checker, Atom atom) {
    return atom_text(&checker->job->atoms, atom);
}

void dxil_check_entry(Checker *checker, const DxilEntry *entry);
// `entry` is null for a function that is no entry point's.
void dxil_check_function(Checker *checker, const BcSymbol *function, const DxilEntry *entry);

#endif
