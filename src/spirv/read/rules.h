// The rule for an instruction that is one op of the IR. SPIR-V puts signedness in the opcode and
// the IR in the type, so a rule says what its operands are converted to.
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

void spirv_read_index_rules(Reader *reader);
// Its op is IR_NOTHING if the instruction has no rule.
Rule spirv_read_rule(const Reader *reader, uint32_t spelling);
IrValue spirv_read_by_rule(Reader *reader, const Operation *operation, Rule rule);

#endif
