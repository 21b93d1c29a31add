// Post-dominators, which say how far a branch decides what runs.
#ifndef UMBER_DXIL_WRITE_POST_DOMINATORS_H
#define UMBER_DXIL_WRITE_POST_DOMINATORS_H

#include "dxil/bitcode/module.h"

#define DXIL_NO_BLOCK UINT32_MAX

// Takes each block's last instruction; each label's `imm` must be its block's number. Gives, for
// each block, the nearest other one that every way from it to a return goes through. One more
// block stands for all returns. That one has DXIL_NO_BLOCK, as has a block that never returns.
const uint32_t *dxil_post_dominators(const BcModule *module, Arena *arena,
                                     const Words *terminators);

#endif
