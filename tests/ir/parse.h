// Reads the IR's text, which src/ir/text.h specifies. Only tests need to.
#ifndef UMBER_TESTS_IR_PARSE_H
#define UMBER_TESTS_IR_PARSE_H

#include "ir/text.h"

// Takes the text exactly as it stands: nothing is folded or verified. A mistake is a job_fatal.
IrModule *ir_parse_module(Job *job, const CompileOptions *options, const char *path, Str text);

#endif
