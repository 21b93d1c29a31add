// What the files that write a random program share.
#ifndef UMBER_TESTS_IR_GENERATOR_H
#define UMBER_TESTS_IR_GENERATOR_H

#include "random.h"

enum { FUNCTION_COUNT = 4, MAX_NESTING = 4, SCALAR_COUNT = 3 };

// Values are named by numbers.
typedef uint32_t Name;

typedef struct Label {
    Name name;
    Name counter; // of a loop
    bool is_exited, is_continued;
} Label;

typedef struct Generator {
    Text text;
    uint64_t random;
    Name next_name;
    uint32_t function; // it may call those before it; the last is the entry point
    Label labels[MAX_NESTING + 1];
    uint32_t depth;
} Generator;

uint32_t below(Generator *generator, uint32_t limit);
void line(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);
// The format is what follows "%name: ".
Name define(Generator *generator, const char *format, ...) PRINTF_LIKE(2, 3);

// Each writes an expression that is at most `depth` deep.
const char *place(Generator *generator, int depth); // a pointer to a u32 that may be written
Name condition(Generator *generator, int depth);
Name scalar(Generator *generator, int depth); // u32
Name vector(Generator *generator, int depth); // u32x4
Name float_vector(Generator *generator, int depth);
Name from_floats(Generator *generator, int depth); // u32

#endif
