// Random programs in the IR's text form, and an interpreter that runs them.
#ifndef UMBER_TESTS_IR_RANDOM_H
#define UMBER_TESTS_IR_RANDOM_H

#include "ir/ir.h"

enum { RANDOM_BUFFER_WORDS = 8 };

// A module that always ends, never faults, and never uses an undefined value. Its floats are either
// `precise`, or so small that no order of operations rounds them. It is text so that the builder
// has had no hand in it.
Str generate_program(Arena *arena, uint64_t seed);

// Runs the first entry point, with inputs made from the seed. Returns a hash of what it left in
// its outputs and buffers.
uint32_t interpret_module(IrModule *module, uint32_t seed);

#endif
