// Decides which parts of which variables become values.
#include "opt/places.h"

// A longer array is never split, and splitting stops once a function has this many places.
enum { MAX_PARTS = 1024, MAX_PLACES = 1 << 19 };

static bool add_parts(Arena *scratch, Places *places, uint32_t whole) {
    Place *place = &places->all.items[whole];
    const IrType *type = place->type;
    IrValue variable = place->variable;
    if (place->first_part)
        return true;
    if (type->count == 0 || type->count > MAX_PARTS || type->count_constant ||
        places->all.count > MAX_PLACES)
        return false;
    place->first_part = places->all.count;
    for (uint32_t i = 0; i < type->count; i++)
        vec_push(scratch, &places->all,
                 (Place){.type = ir_part_type(type, i), .variable = variable, .parent = whole});
    return true;
}

static void mark_wholes_busy(Places *places, uint32_t part) {
    Place *all = places->all.items;
    for (uint32_t at = all[part].parent; at && !all[at].has_busy_part; at = all[at].parent)
        all[at].has_busy_part = true;
}

static void keep_in_memory(Places *places, uint32_t place) {
    places->all.items[place].kind = PLACE_MEMORY;
    mark_wholes_busy(places, place);
}

static uint32_t follow_access(IrModule *module, const IrFunction *function, Places *places,
                              IrValue access) {
    IrValue base = ir_operand(function, access, 0);
    uint32_t place = places->pointees[base];
    const IrType *type = function->code.items[base].type->element;
    uint64_t index = 0;
    bool is_known = ir_scalar_constant(module, ir_operand(function, access, 1), &index);
    if (type->kind == IR_TYPE_VECTOR && !is_known)
        return place;
    if (is_known && index < type->count) {
        if (!ir_is_aggregate(type) || type != places->all.items[place].type)
            return place;
        if (add_parts(&module->job->scratch, places, place))
            return places->all.items[place].first_part + (uint32_t)index;
    }
    keep_in_memory(places, place);
    return place;
}

static void note_uses(const IrFunction *function, Places *places, IrValue at, IrValue region) {
    const IrInstruction *instruction = &function->code.items[at];
    if (instruction->op == IR_LOAD || instruction->op == IR_DEBUG_VALUE)
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(function, at, i);
        uint32_t index = ir_is_instruction(operand) ? places->pointees[operand] : 0;
        if (!index)
            continue;
        if (instruction->op != IR_STORE) {
            keep_in_memory(places, index);
            continue;
        }
        Place *place = &places->all.items[index];
        place->stores = place->stores == 0 && region < place->variable ? 1 : 2;
        mark_wholes_busy(places, index);
    }
}

// What is written once, as a whole, stays whole: its parts are then read where they came from.
static bool is_worth_splitting(const Place *place) {
    if (!ir_is_aggregate(place->type))
        return false;
    return place->has_busy_part ||
           (place->stores > 1 &&
            (place->first_part || place->type->kind == IR_TYPE_STRUCT || place->type->has_handles));
}

static void decide(Arena *scratch, Places *places, uint32_t index) {
    Place *place = &places->all.items[index];
    const Place *whole = &places->all.items[place->parent];
    if (place->parent && whole->kind != PLACE_SPLIT) {
        place->owner = whole->owner;
        return;
    }
    place->owner = index;
    place->stores = (uint8_t)min_u32(place->stores + whole->stores, 2);
    if (place->type->kind == IR_TYPE_RAY_QUERY)
        place->kind = PLACE_MEMORY;
    if (place->kind == PLACE_VALUE && is_worth_splitting(place) &&
        add_parts(scratch, places, index))
        places->all.items[index].kind = PLACE_SPLIT;
}

bool opt_find_places(Optimiser *optimiser, const IrFunction *function, Places *places) {
    Arena *scratch = &optimiser->job->scratch;
    *places = (Places){.pointees = NEW_ARRAY(scratch, uint32_t, function->code.count)};
    vec_push(scratch, &places->all, (Place){0});
    Words regions = {0};
    vec_push(scratch, &regions, IR_NONE);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        uint32_t effects = ir_op_rows[instruction->op].effects;
        regions.count -= (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) != 0;
        if (effects & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES)) {
            vec_push(scratch, &regions, at);
        } else if (instruction->op == IR_VARIABLE) {
            places->pointees[at] = places->all.count;
            vec_push(scratch, &places->all,
                     (Place){.type = instruction->type->element, .variable = at});
        } else if (instruction->op != IR_ACCESS) {
            note_uses(function, places, at, vec_last(&regions));
        } else if (ir_is_instruction(ir_operand(function, at, 0)) &&
                   places->pointees[ir_operand(function, at, 0)]) {
            places->pointees[at] = follow_access(optimiser->module, function, places, at);
        }
    }

    bool changes = false;
    for (uint32_t i = 1; i < places->all.count; i++) {
        decide(scratch, places, i);
        changes |= !places->all.items[i].parent && places->all.items[i].kind != PLACE_MEMORY;
    }
    for (IrValue at = 1; at < function->code.count; at++)
        places->pointees[at] = places->all.items[places->pointees[at]].owner;
    return changes;
}
