// Splits the notes that tell a debugger a variable's value, into one for each lane.
#include "legalise/scalarise/scalariser.h"

// A longer variable is described only while it is in memory.
enum { MAX_LANES_NOTED = 256 };

static Lanes note_lanes(Scalariser *s, uint32_t variable, Lanes lanes);

static Lanes note_parts(Scalariser *s, uint32_t variable, const IrType *type, Lanes lanes) {
    for (uint32_t i = 0; i < type->count && lanes_count(s, type) > 0; i++)
        lanes = note_lanes(s, ir_debug_part(s->module, variable, i), lanes);
    return lanes;
}

// Returns the lanes that follow the variable's own. With null for them, none is known.
static Lanes note_lanes(Scalariser *s, uint32_t variable, Lanes lanes) {
    const IrType *type = s->module->debug.variables.items[variable].type;
    if (ir_is_long_vector(type) && lanes) {
        if (type->count <= MAX_LANES_NOTED)
            note_parts(s, variable, type, lanes_extract(s, *lanes));
        return lanes + 1;
    }
    if (!ir_is_composite(type)) {
        if (type->kind == IR_TYPE_SCALAR)
            IR_EMIT(s->b, IR_DEBUG_VALUE, NULL, variable,
                    lanes ? *lanes : ir_unknown_value(s->module));
        return lanes ? lanes + 1 : NULL;
    }
    return ir_is_long_vector(type) && type->count > MAX_LANES_NOTED
               ? NULL
               : note_parts(s, variable, type, lanes);
}

// The one piece of memory that holds all that the pointer points to, in order; or IR_NONE.
static IrValue whole_memory(Scalariser *s, IrValue pointer) {
    IrOp op = ir_op_of(&s->rewriter.source, pointer);
    if (op != IR_VARIABLE && op != IR_ARGUMENT)
        return IR_NONE;
    const Address *address = address_of(s, pointer);
    if (address->kind == ADDRESS_LEAVES && scalarise_measure(s, address->type)->leaf_count == 1 &&
        !address_has_lanes_apart(address))
        return address->leaves[0];
    return address->kind == ADDRESS_SHARED ? address->base : IR_NONE;
}

void scalarise_note(Scalariser *s, uint32_t variable, IrValue value) {
    if (variable == IR_DEBUG_STOP)
        return;
    bool is_pointer = source_type(s, value)->kind == IR_TYPE_POINTER;
    IrValue memory = is_pointer ? whole_memory(s, value) : IR_NONE;
    if (memory)
        IR_EMIT(s->b, IR_DEBUG_VALUE, NULL, variable, memory);
    else if (lanes_count(s, s->module->debug.variables.items[variable].type) <= MAX_LANES_NOTED)
        note_lanes(s, variable,
                   is_pointer || ir_is_undefined(s->module, value) ? NULL : lanes_of(s, value));
}
