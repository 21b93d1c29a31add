// Values as expressions.
//
// A value with one use is folded into that use if it is in the same region. One that reads memory,
// or depends on other lanes, must also have no write or bracket between it and its use. Any other
// gets a name, unless it is cheap to repeat.
#ifndef UMBER_TEXT_VALUES_H
#define UMBER_TEXT_VALUES_H

#include "text/names.h"

Expression print_value(Printer *printer, IrValue value);

// Each of these gives an operand's text, and notes what the current result inherits from it.
const char *print_argument(Printer *printer, IrValue value);
const char *print_operand(Printer *printer, IrValue value); // in brackets, if it needs them
const char *print_converted(Printer *printer, IrValue value, IrScalar to);
// A name that holds the value as it is now, and is no constant expression.
const char *print_settled(Printer *printer, IrValue value);

// Gives the current instruction its value, which is either named or left for its one use.
void print_define(Printer *printer, const char *text, bool is_compound);
void print_define_name(Printer *printer, IrValue value, const char *name);

// patterns.c. A pattern is the text of the current instruction, in which
//   $0  is operand 0
//   #0  is that operand, in brackets if it needs them
//   @0  is that operand, made unsigned
//   $T  is the result's type, and $U and $F are u32 and f32 with as many lanes
enum { PATTERN_OPERANDS = 4 };

// An operand that has a text in `stand_ins` is replaced by it, without brackets.
const char *print_pattern(Printer *printer, const char *pattern,
                          const char *const stand_ins[PATTERN_OPERANDS]);
bool print_is_compound(const char *pattern);

// composites.c
// One member, element, column or lane of a reference or of a value that is not compound.
const char *print_part(Printer *printer, const char *whole, const IrType *type, uint32_t index);
// A value of the type, made of a list of parts.
const char *print_constructor(Printer *printer, const IrType *type, Text *parts);
// Prints the current instruction: an extract, an insert, an insert_lane or a shuffle.
void print_composite(Printer *printer);

#endif
