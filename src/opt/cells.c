// Decides which parts of which variables become values.
#include "opt/cells.h"

// A longer array is never split, and splitting stops once a function has this many cells.
enum { MAX_PARTS = 1024, MAX_CELLS = 1 << 19 };

static bool add_parts(Arena *scratch, Cells *cells, uint32_t whole) {
    Cell *cell = &cells->all.items[whole];
    const IrType *type = cell->type;
    IrValue variable = cell->variable;
    if (cell->first_part)
        return true;
    if (type->count == 0 || type->count > MAX_PARTS || type->count_constant ||
        cells->all.count > MAX_CELLS)
        return false;
    cell->first_part = cells->all.count;
    for (uint32_t i = 0; i < type->count; i++)
        vec_push(scratch, &cells->all,
                 (Cell){.type = ir_part_type(type, i), .variable = variable, .parent = whole});
    return true;
}

static void mark_wholes_busy(Cells *cells, uint32_t part) {
    Cell *all = cells->all.items;
    for (uint32_t at = all[part].parent; at && !all[at].has_busy_part; at = all[at].parent)
        all[at].has_busy_part = true;
}

static void keep_in_memory(Cells *cells, uint32_t cell) {
    cells->all.items[cell].kind = CELL_MEMORY;
    mark_wholes_busy(cells, cell);
}

static uint32_t follow_access(IrModule *module, const IrFunction *function, Cells *cells,
                              IrValue access) {
    IrValue base = ir_operand(function, access, 0);
    uint32_t cell = cells->pointees[base];
    const IrType *type = function->code.items[base].type->element;
    uint64_t index = 0;
    bool is_known = ir_scalar_constant(module, ir_operand(function, access, 1), &index);
    if (type->kind == IR_TYPE_VECTOR && !ir_is_long_vector(type) && !is_known)
        return cell;
    if (is_known && index < type->count) {
        if (!ir_is_aggregate(type) || type != cells->all.items[cell].type)
            return cell;
        if (add_parts(&module->job->scratch, cells, cell))
            return cells->all.items[cell].first_part + (uint32_t)index;
    }
    keep_in_memory(cells, cell);
    return cell;
}

static void note_uses(const IrFunction *function, Cells *cells, IrValue at, IrValue region) {
    const IrInstruction *instruction = &function->code.items[at];
    if (instruction->op == IR_LOAD || instruction->op == IR_DEBUG_VALUE)
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue operand = ir_operand(function, at, i);
        uint32_t index = ir_is_instruction(operand) ? cells->pointees[operand] : 0;
        if (!index)
            continue;
        if (instruction->op != IR_STORE) {
            keep_in_memory(cells, index);
            continue;
        }
        Cell *cell = &cells->all.items[index];
        cell->stores = cell->stores == 0 && region < cell->variable ? 1 : 2;
        mark_wholes_busy(cells, index);
    }
}

// What is written once, as a whole, stays whole: its parts are then read where they came from.
static bool is_worth_splitting(const Cell *cell) {
    if (!ir_is_aggregate(cell->type))
        return false;
    return cell->has_busy_part ||
           (cell->stores > 1 &&
            (cell->first_part || cell->type->kind == IR_TYPE_STRUCT || cell->type->has_handles));
}

static void decide(Arena *scratch, Cells *cells, uint32_t index) {
    Cell *cell = &cells->all.items[index];
    const Cell *whole = &cells->all.items[cell->parent];
    if (cell->parent && whole->kind != CELL_SPLIT) {
        cell->owner = whole->owner;
        return;
    }
    cell->owner = index;
    cell->stores = (uint8_t)min_u32(cell->stores + whole->stores, 2);
    if (cell->type->kind == IR_TYPE_RAY_QUERY)
        cell->kind = CELL_MEMORY;
    if (cell->kind == CELL_VALUE && is_worth_splitting(cell) && add_parts(scratch, cells, index))
        cells->all.items[index].kind = CELL_SPLIT;
}

bool opt_find_cells(Optimiser *optimiser, const IrFunction *function, Cells *cells) {
    Arena *scratch = &optimiser->job->scratch;
    *cells = (Cells){.pointees = NEW_ARRAY(scratch, uint32_t, function->code.count)};
    vec_push(scratch, &cells->all, (Cell){0});
    Words regions = {0};
    vec_push(scratch, &regions, IR_NONE);
    for (IrValue at = 1; at < function->code.count; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        if (!ir_op_may_take_pointer(instruction->op))
            continue;
        uint32_t effects = ir_op_rows[instruction->op].effects;
        regions.count -= (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) != 0;
        if (effects & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES)) {
            vec_push(scratch, &regions, at);
        } else if (instruction->op == IR_VARIABLE) {
            cells->pointees[at] = cells->all.count;
            vec_push(scratch, &cells->all,
                     (Cell){.type = instruction->type->element, .variable = at});
        } else if (instruction->op != IR_ACCESS) {
            note_uses(function, cells, at, vec_last(&regions));
        } else if (ir_is_instruction(ir_operand(function, at, 0)) &&
                   cells->pointees[ir_operand(function, at, 0)]) {
            cells->pointees[at] = follow_access(optimiser->module, function, cells, at);
        }
    }

    bool changes = false;
    for (uint32_t i = 1; i < cells->all.count; i++) {
        decide(scratch, cells, i);
        changes |= !cells->all.items[i].parent && cells->all.items[i].kind != CELL_MEMORY;
    }
    for (IrValue at = 1; at < function->code.count; at++)
        cells->pointees[at] = cells->all.items[cells->pointees[at]].owner;
    return changes;
}
