// A table row for an instruction that is one op of the IR. SPIR-V puts signedness in the opcode and
// the IR in the type, so a row says what its operands are converted to.
#ifndef UMBER_SPIRV_READ_RULES_H
#define UMBER_SPIRV_READ_RULES_H

#include "spirv/read/reader.h"

typedef enum Operands { AS_GIVEN, AS_RESULT, AS_FIRST, AS_SIGNED, AS_UNSIGNED } Operands;

typedef struct Rule {
    uint8_t op;       // IrOp
    uint8_t operands; // Operands
    uint8_t imm;
    bool is_negated;
} Rule;

// The row of an instruction of the core; its op is IR_NOTHING if it has none.
Rule spirv_read_rule(SpvOpcode opcode);
IrValue spirv_read_by_rule(Reader *reader, const Operation *operation, Rule rule);

#endif
