// The function that gives statics their first values, which each entry point starts by calling.
#include "hlsl/lower/globals.h"

#include <stdlib.h>

enum { MAX_CLEARING_INSTRUCTIONS = 1 << 16 };

IrGlobal *new_flag(Lowering *l, Atom name, SourceLoc loc) {
    IrGlobal *flag =
        ir_new_global(l->module, IR_SPACE_PRIVATE, ir_scalar_type(l->module, IR_BOOL), name, loc);
    flag->initialiser = ir_constant_bool(l->module, false);
    return flag;
}

void start_as_zero(Lowering *l, IrGlobal *global, const Type *type) {
    if (global->space != IR_SPACE_PRIVATE)
        return;
    // No constant holds an object, so the data beside one is cleared by code.
    if (!type_holds_objects(type))
        global->initialiser = zero_of(l, type);
    else if (type_innermost(type)->kind == TYPE_STRUCT)
        vec_push(l->arena, &l->statics_to_clear, pointer_place(type, global->value));
}

static void clear_data(Lowering *l, Place place) {
    const Type *type = place.type;
    if (l->b->function->code.count > MAX_CLEARING_INSTRUCTIONS)
        job_fatal(l->job, l->b->loc,
                  "clearing the statics that hold resources passes the limit of %d instructions",
                  MAX_CLEARING_INSTRUCTIONS);
    if (!type_holds_objects(type)) {
        store_place(l, &place, zero_of(l, type));
    } else if (type->kind == TYPE_STRUCT) {
        if (type->record->base != NULL)
            clear_data(l, base_place(l, place));
        for (uint32_t i = 0; i < type->record->fields.count; i++)
            clear_data(l, field_place(l, place, type->record->fields.items[i]));
    } else if (type_innermost(type)->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++)
            clear_data(l, index_place(l, place, u32_constant(l, i), type->element));
    }
}

// Copies of uniforms have no turn, so they come first.
static int compare_initialisers(const void *a, const void *b) {
    const Variable *x = ((const StaticInitialiser *)a)->variable;
    const Variable *y = ((const StaticInitialiser *)b)->variable;
    if (x->turn != y->turn)
        return x->turn > y->turn ? 1 : -1;
    return (x->id > y->id) - (x->id < y->id);
}

// What the initialisers so far can reach.
typedef struct Reach {
    bool *is_called; // by function
    bool *is_read;   // by global
    VEC(const IrFunction *) unvisited;
} Reach;

static void extend_reach(Lowering *l, Reach *reach, const IrFunction *function) {
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        uint32_t first_read = instruction->op == IR_STORE;
        for (uint32_t i = first_read; i < instruction->operand_count; i++)
            if (ir_is_global(ir_operand(function, at, i)))
                reach->is_read[ir_value_index(ir_operand(function, at, i))] = true;
        if (instruction->op == IR_CALL && !reach->is_called[instruction->imm]) {
            reach->is_called[instruction->imm] = true;
            vec_push(l->arena, &reach->unvisited, l->module->functions.items[instruction->imm]);
        }
    }
}

// A static is zero until its initialiser has run. Only one that may be read by then is made so,
// since the optimiser cannot always tell that clearing an array is wasted.
static void clear_what_is_read_early(Lowering *l) {
    Reach reach = {.is_called = NEW_ARRAY(l->arena, bool, l->module->functions.count),
                   .is_read = NEW_ARRAY(l->arena, bool, l->module->globals.count)};
    for (uint32_t i = 0; i < l->static_initialisers.count; i++) {
        const StaticInitialiser *next = &l->static_initialisers.items[i];
        extend_reach(l, &reach, next->setter);
        while (reach.unvisited.count > 0)
            extend_reach(l, &reach, vec_pop(&reach.unvisited));
        if (reach.is_read[ir_value_index(next->global->value)])
            start_as_zero(l, next->global, next->variable->type);
    }
}

void finish_statics(Lowering *l) {
    if (l->static_initialisers.count > 0) {
        qsort(l->static_initialisers.items, l->static_initialisers.count, sizeof(StaticInitialiser),
              compare_initialisers);
        clear_what_is_read_early(l);
    }
    IrBuilder builder, *outer = l->b;
    l->b = &builder;
    ir_begin(l->b, l->module, l->initialise_statics);
    if (l->has_exports && l->static_initialisers.count + l->statics_to_clear.count > 0) {
        IrGlobal *is_set = new_flag(l, make_name(l, "statics_are_set"), 0);
        ir_if(l->b, ir_load(l->b, is_set->value), IR_HINT_NONE);
        ir_return(l->b, IR_NONE);
        ir_end(l->b);
        ir_store(l->b, is_set->value, ir_constant_bool(l->module, true));
    }
    for (uint32_t i = 0; i < l->statics_to_clear.count; i++) {
        Place place = l->statics_to_clear.items[i];
        l->b->loc = ir_global(l->module, place.value)->loc;
        clear_data(l, place);
    }
    l->b->loc = 0;
    for (uint32_t i = 0; i < l->static_initialisers.count; i++)
        ir_call(l->b, l->static_initialisers.items[i].setter, NULL);
    ir_finish(l->b);
    l->b = outer;
}
