// The words of the IR's text, shared by its printer and its parser.
#ifndef UMBER_IR_ATTRIBUTES_H
#define UMBER_IR_ATTRIBUTES_H

#include "ir/ir.h"

typedef enum IrOwner {
    IR_OWNER_TYPE,
    IR_OWNER_MEMBER,
    IR_OWNER_GLOBAL,
    IR_OWNER_FUNCTION,
    IR_OWNER_ENTRY,
} IrOwner;

typedef enum IrSpelling {
    IR_SPELL_NUMBER,
    IR_SPELL_ASSIGNED, // a number that is IR_UNASSIGNED when it is left out
    IR_SPELL_ATOM,
    IR_SPELL_VALUE,
    // The rest are enumerations.
    IR_SPELL_SCALAR,
    IR_SPELL_SPACE,
    IR_SPELL_RESOURCE,
    IR_SPELL_DIMENSION,
    IR_SPELL_STAGE,
    IR_SPELL_SYSTEM_VALUE,
} IrSpelling;

// A field of a struct, written as name=value.
typedef struct IrAttribute {
    char name[24];
    uint8_t owner;    // IrOwner
    uint8_t spelling; // IrSpelling
    uint8_t size;
    uint16_t offset;
} IrAttribute;

// Null past the last one.
const IrAttribute *ir_attribute(uint32_t index);
uint32_t ir_attribute_get(const IrAttribute *attribute, const void *owner);
void ir_attribute_set(const IrAttribute *attribute, void *owner, uint32_t value);
// The word for a value of an enumeration, or an empty one past its last.
Str ir_enumeration_word(IrSpelling enumeration, uint32_t value);

#endif
