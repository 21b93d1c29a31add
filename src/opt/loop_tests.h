// The test at the head of a `for` or `while` loop, and what it says of the loop's counter.
#ifndef UMBER_OPT_LOOP_TESTS_H
#define UMBER_OPT_LOOP_TESTS_H

#include "ir/ir.h"

// An `if` that leaves the loop or goes on with it, and does nothing else. No code before it leaves
// the loop, and none in the continuing region does.
typedef struct LoopTest {
    IrValue label, end;  // of the `if`
    IrValue stay, leave; // its two exits
} LoopTest;

// A parameter that goes up by a constant until the test stops it, and never wraps.
typedef struct LoopCounter {
    IrValue parameter;
    uint32_t most; // that it can be, when it fails the test
    bool passes_at_most_once;
} LoopCounter;

// Each takes the loop's `repeat`, and returns false if the loop has no such thing.
bool opt_find_loop_test(const IrModule *module, const IrFunction *function, IrValue repeat,
                        LoopTest *test);
bool opt_find_loop_counter(const IrModule *module, const IrFunction *function, IrValue repeat,
                           LoopCounter *counter);

#endif
