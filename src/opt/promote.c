// Replaces variables with values.
//
// Each cell holds its current value while the function is copied. A first look finds, for each
// construct, the cells from outside that it stores to. Those alone are saved on entry, restored
// for each region, passed by jumps and merged, so the time is linear in the merges that are made.
// A cell that is not read again is not merged.
//
// A note that a source variable is in some memory becomes notes of the values of its cells: there,
// and after each store and each merge.
#include "opt/cells.h"

// As the place of a load: a debugger may look at any time.
#define FOR_EVER UINT32_MAX

// With -Od, a variable of up to this many lanes is noted whole, which debuggers show best.
enum { MAX_LANES_NOTED_WHOLE = 64 };

// A cell that a construct stores to.
typedef struct Change {
    uint32_t cell, next;
    IrValue on_entry;
} Change;

typedef struct Promoter {
    Rewriter rewriter;
    Cell *cells;
    const uint32_t *pointees;
    VEC(Change) changes;    // from 1
    uint32_t *first_change; // by label
    Words loops;            // that are open, during the first look
} Promoter;

static uint32_t pointee_of(const Promoter *promoter, IrValue pointer) {
    return ir_is_instruction(pointer) ? promoter->pointees[pointer] : 0;
}

static bool is_whole(const Promoter *promoter, IrValue pointer) {
    return promoter->rewriter.code[pointer].type->element ==
           promoter->cells[promoter->pointees[pointer]].type;
}

static void record_store(Promoter *promoter, uint32_t index, IrValue at) {
    Cell *cell = &promoter->cells[index];
    const Outline *outline = promoter->rewriter.outline;
    IrValue known = max_u32(cell->variable, cell->last_store);
    for (IrValue label = outline[at].label; label > known; label = outline[label].label) {
        vec_push(promoter->rewriter.scratch, &promoter->changes,
                 (Change){.cell = index, .next = promoter->first_change[label]});
        promoter->first_change[label] = promoter->changes.count - 1;
    }
    cell->last_store = at;
}

static void record_use(Promoter *promoter, uint32_t index, IrValue at, bool reads, bool writes) {
    Cell *cell = &promoter->cells[index];
    Job *job = promoter->rewriter.module->job;
    if (cell->kind == CELL_SPLIT) {
        job_descend(job, promoter->rewriter.code[cell->variable].loc);
        for (uint32_t i = 0; i < cell->type->count; i++)
            record_use(promoter, cell->first_part + i, at, reads, writes);
        job_ascend(job);
    }
    if (cell->kind != CELL_VALUE)
        return;
    if (writes)
        record_store(promoter, index, at);
    // A load in a loop comes again, so it counts as being at the end of the outermost one.
    uint32_t depth = promoter->cells[promoter->pointees[cell->variable]].loop_depth;
    if (depth < promoter->loops.count)
        at = max_u32(at, promoter->rewriter.outline[promoter->loops.items[depth]].end);
    if (reads && !(at == FOR_EVER && cell->type->has_handles))
        cell->last_load = max_u32(cell->last_load, at);
}

static void look_ahead(Promoter *promoter) {
    Rewriter *rewriter = &promoter->rewriter;
    promoter->first_change = NEW_ARRAY(rewriter->scratch, uint32_t, rewriter->source.code.count);
    vec_push(rewriter->scratch, &promoter->changes, (Change){0});
    for (IrValue at = 1; at < rewriter->source.code.count; at++) {
        IrOp op = rewriter->code[at].op;
        if (op == IR_LOOP) {
            vec_push(rewriter->scratch, &promoter->loops, at);
        } else if (op == IR_END) {
            promoter->loops.count -= rewriter->code[rewriter->outline[at].label].op == IR_LOOP;
        } else if (op == IR_VARIABLE) {
            promoter->cells[promoter->pointees[at]].loop_depth = promoter->loops.count;
        } else if (op == IR_LOAD || op == IR_STORE) {
            IrValue pointer = ir_operand(&rewriter->source, at, 0);
            if (pointee_of(promoter, pointer))
                record_use(promoter, promoter->pointees[pointer], at,
                           op == IR_LOAD || !is_whole(promoter, pointer), op == IR_STORE);
        } else if (op == IR_DEBUG_VALUE && keeps_variables(rewriter->module->options)) {
            uint32_t shown = pointee_of(promoter, ir_operand(&rewriter->source, at, 0));
            if (shown)
                record_use(promoter, shown, FOR_EVER, true, false);
        }
    }
}

// Otherwise each jump would pass over them all.
static void forget_unread_cells(Promoter *promoter) {
    for (IrValue label = 1; label < promoter->rewriter.source.code.count; label++) {
        for (uint32_t *link = &promoter->first_change[label]; *link;) {
            Change *change = &promoter->changes.items[*link];
            Cell *cell = &promoter->cells[change->cell];
            cell->is_unfollowed = cell->last_load == 0;
            if (cell->is_unfollowed)
                *link = change->next;
            else
                link = &change->next;
        }
    }
}

static void declare(Promoter *promoter, uint32_t index, Atom name) {
    Cell *cell = &promoter->cells[index];
    IrBuilder *builder = promoter->rewriter.builder;
    if (cell->kind == CELL_MEMORY) {
        cell->value = ir_variable(builder, cell->type, name);
    } else if (cell->kind == CELL_VALUE) {
        cell->value = ir_undefined(builder->module, cell->type);
    } else {
        job_descend(builder->module->job, builder->loc);
        for (uint32_t i = 0; i < cell->type->count; i++)
            declare(promoter, cell->first_part + i, name);
        job_ascend(builder->module->job);
    }
}

static IrValue read_cell(Promoter *promoter, const Cell *cell) {
    Rewriter *rewriter = &promoter->rewriter;
    if (cell->kind != CELL_SPLIT)
        return cell->kind == CELL_VALUE ? cell->value : ir_load(rewriter->builder, cell->value);
    ArenaMark mark = arena_mark(rewriter->scratch);
    IrValue *parts = NEW_ARRAY(rewriter->scratch, IrValue, cell->type->count);
    for (uint32_t i = 0; i < cell->type->count; i++)
        parts[i] = read_cell(promoter, &promoter->cells[cell->first_part + i]);
    IrValue value = ir_construct(rewriter->builder, cell->type, parts, cell->type->count);
    arena_rewind(rewriter->scratch, mark);
    return value;
}

static void show_unknown(Promoter *promoter, uint32_t variable) {
    IrValue unknown = ir_unknown_value(promoter->rewriter.module);
    IR_EMIT(promoter->rewriter.builder, IR_DEBUG_VALUE, NULL, variable, unknown);
}

static void show(Promoter *promoter, const Cell *cell) {
    if (cell->shown_cell != 0)
        IR_EMIT(promoter->rewriter.builder, IR_DEBUG_VALUE, NULL, cell->shown_as,
                read_cell(promoter, &promoter->cells[cell->shown_cell]));
}

// Counts down `*budget` for each lane; false if that runs out, or a part is no value.
static bool is_small_value(const Promoter *promoter, const Cell *cell, int *budget) {
    if (cell->kind != CELL_SPLIT) {
        *budget -= (int)min_u32(max_u32(cell->type->count, 1), MAX_LANES_NOTED_WHOLE);
        return cell->kind == CELL_VALUE && !cell->type->has_handles && *budget >= 0;
    }
    for (uint32_t i = 0; i < cell->type->count; i++)
        if (!is_small_value(promoter, &promoter->cells[cell->first_part + i], budget))
            return false;
    return true;
}

// From now on the cell is `variable`; or, if `whole` is another cell, a part of that, which is.
static void show_as(Promoter *promoter, uint32_t index, uint32_t whole, uint32_t variable) {
    Cell *cell = &promoter->cells[index];
    IrBuilder *builder = promoter->rewriter.builder;
    int budget = MAX_LANES_NOTED_WHOLE;
    bool is_own = index == whole;
    if (cell->kind == CELL_MEMORY) {
        IR_EMIT(builder, IR_DEBUG_VALUE, NULL, variable, cell->value);
        return;
    }
    if (cell->type->has_handles && cell->kind == CELL_VALUE)
        return;
    if (cell->is_unfollowed) {
        show_unknown(promoter, variable);
        return;
    }
    if (cell->kind == CELL_VALUE || !is_own ||
        (keeps_variables(builder->module->options) && is_small_value(promoter, cell, &budget))) {
        cell->shown_cell = whole;
        cell->shown_as = variable;
        for (uint32_t i = 0; cell->kind == CELL_SPLIT && i < cell->type->count; i++)
            show_as(promoter, cell->first_part + i, whole, variable);
        if (is_own)
            show(promoter, cell);
        return;
    }
    cell->shown_cell = 0;
    for (uint32_t i = 0, part = cell->first_part; i < cell->type->count; i++, part++)
        show_as(promoter, part, part, ir_debug_part(builder->module, variable, i));
}

// A part that is shown with its whole leaves the note to that.
static void write_cell(Promoter *promoter, Cell *cell, IrValue value, bool is_shown_with_whole) {
    IrBuilder *builder = promoter->rewriter.builder;
    if (cell->kind == CELL_VALUE)
        cell->value = value;
    else if (cell->kind == CELL_MEMORY)
        ir_store(builder, cell->value, value);
    else
        for (uint32_t i = 0; i < cell->type->count; i++)
            write_cell(promoter, &promoter->cells[cell->first_part + i],
                       ir_extract(builder, value, i), cell->shown_cell != 0);
    if (!is_shown_with_whole)
        show(promoter, cell);
}

static IrValue read_pointer(Promoter *promoter, IrValue pointer) {
    Rewriter *rewriter = &promoter->rewriter;
    if (is_whole(promoter, pointer))
        return read_cell(promoter, &promoter->cells[promoter->pointees[pointer]]);
    job_descend(rewriter->module->job, rewriter->builder->loc);
    IrValue whole = read_pointer(promoter, ir_operand(&rewriter->source, pointer, 0));
    job_ascend(rewriter->module->job);
    IrValue index = ir_operand(&rewriter->source, pointer, 1);
    uint64_t position = 0;
    if (ir_scalar_constant(rewriter->module, index, &position))
        return ir_extract(rewriter->builder, whole, (uint32_t)position);
    return IR_EMIT(rewriter->builder, IR_EXTRACT_LANE, rewriter->code[pointer].type->element, 0,
                   whole, opt_mapped(rewriter, index));
}

static void write_pointer(Promoter *promoter, IrValue pointer, IrValue value) {
    Rewriter *rewriter = &promoter->rewriter;
    while (!is_whole(promoter, pointer)) {
        IrValue index = ir_operand(&rewriter->source, pointer, 1);
        pointer = ir_operand(&rewriter->source, pointer, 0);
        IrValue whole = read_pointer(promoter, pointer);
        uint64_t position = 0;
        if (ir_scalar_constant(rewriter->module, index, &position))
            value = ir_insert(rewriter->builder, whole, value, (uint32_t)position);
        else
            value =
                IR_EMIT(rewriter->builder, IR_INSERT_LANE, rewriter->code[pointer].type->element, 0,
                        whole, value, opt_mapped(rewriter, index));
    }
    write_cell(promoter, &promoter->cells[promoter->pointees[pointer]], value, false);
}

// Returns false if the instruction has nothing to do with the cells, and is to be copied.
static bool rewrite_memory(Promoter *promoter, IrValue at) {
    Rewriter *rewriter = &promoter->rewriter;
    const IrInstruction *instruction = &rewriter->code[at];
    IrOp op = instruction->op;
    IrValue pointer =
        op == IR_VARIABLE || op == IR_ACCESS ? at : ir_operand(&rewriter->source, at, 0);
    uint32_t index = pointee_of(promoter, pointer);
    const Cell *cell = &promoter->cells[index];
    if (op == IR_VARIABLE)
        declare(promoter, index, instruction->imm);
    if (op == IR_DEBUG_VALUE && index) {
        if (is_whole(promoter, pointer))
            show_as(promoter, index, index, instruction->imm);
        else
            show_unknown(promoter, instruction->imm);
        return true;
    }
    if (!index || (cell->kind == CELL_MEMORY && !(pointer == at && is_whole(promoter, at))))
        return false;
    if (op == IR_LOAD)
        rewriter->map[at] = read_pointer(promoter, pointer);
    else if (op == IR_STORE)
        write_pointer(promoter, pointer, opt_operand(rewriter, at, 1));
    else
        rewriter->map[at] = cell->value;
    return true;
}

// Adds to the operands the value of each cell that `label` changes and that is read after `after`.
static uint32_t pass_values(Promoter *promoter, IrValue label, IrValue after) {
    uint32_t count = 0;
    for (uint32_t i = promoter->first_change[label]; i; i = promoter->changes.items[i].next) {
        const Cell *cell = &promoter->cells[promoter->changes.items[i].cell];
        if (cell->last_load > after) {
            vec_push(promoter->rewriter.scratch, &promoter->rewriter.operands, cell->value);
            count++;
        }
    }
    return count;
}

static void rewrite_jump(Promoter *promoter, IrValue at) {
    Rewriter *rewriter = &promoter->rewriter;
    const IrInstruction *jump = &rewriter->code[at];
    IrValue label = ir_operand(&rewriter->source, at, 0), end = rewriter->outline[label].end;
    uint32_t imm = jump->imm;
    if (jump->op == IR_REPEAT) {
        rewriter->operands.count = 2 + jump->imm;
        imm += pass_values(promoter, label, label);
        for (uint32_t i = 2 + jump->imm; i < jump->operand_count; i++)
            vec_push(rewriter->scratch, &rewriter->operands, opt_operand(rewriter, at, i));
    }
    pass_values(promoter, label,
                jump->op == IR_CONTINUE      ? label
                : jump->op == IR_FALLTHROUGH ? at
                                             : end);
    ir_emit(rewriter->builder, jump->op, NULL, imm, rewriter->operands.items,
            rewriter->operands.count);
}

// After a bracket's merges. The notes have no line, so that a debugger stops only after them all.
static void show_merges(Promoter *promoter, IrValue label, IrValue read_after) {
    IrBuilder *builder = promoter->rewriter.builder;
    builder->loc = ir_locate(builder->module, 0, ir_debug_location(builder->module, builder->loc));
    uint32_t latest = 0;
    for (uint32_t i = promoter->first_change[label]; i; i = promoter->changes.items[i].next) {
        Cell *cell = &promoter->cells[promoter->changes.items[i].cell];
        if (cell->last_load <= read_after) // so it was not merged
            cell->value = ir_undefined(builder->module, cell->type);
        if (cell->shown_cell != latest)
            show(promoter, cell);
        latest = cell->shown_cell;
    }
}

// Copies a bracket with its merges, adds the cells' merges, and returns what follows.
static IrValue rewrite_bracket(Promoter *promoter, IrValue bracket) {
    Rewriter *rewriter = &promoter->rewriter;
    IrOp op = rewriter->code[bracket].op;
    bool opens = ir_op_rows[op].effects & IR_EFFECT_OPENS;
    IrValue label = opens ? bracket : rewriter->outline[bracket].label;
    IrValue after = opt_skip_merges(&rewriter->source, bracket);
    for (IrValue at = bracket; at < after; at++)
        opt_copy(rewriter, at);

    bool is_fallen_into = rewriter->code[bracket - 1].op == IR_FALLTHROUGH;
    IrValue read_after = op == IR_CONTINUING ? label : bracket;
    for (uint32_t i = promoter->first_change[label]; i; i = promoter->changes.items[i].next) {
        Change *change = &promoter->changes.items[i];
        Cell *cell = &promoter->cells[change->cell];
        if (opens)
            change->on_entry = cell->value;
        cell->value = change->on_entry;
        if (cell->last_load <= read_after)
            continue;
        if (op == IR_END)
            cell->value = ir_result(rewriter->builder, cell->type);
        else if (op == IR_CONTINUING)
            cell->value = ir_parameter(rewriter->builder, cell->type, IR_NONE);
        else if (op == IR_LOOP || is_fallen_into)
            cell->value = ir_parameter(rewriter->builder, cell->type, cell->value);
    }
    bool merges = op == IR_END || op == IR_CONTINUING || op == IR_LOOP || is_fallen_into;
    if (merges && promoter->first_change[label] && rewriter->module->debug.scopes.count > 0)
        show_merges(promoter, label, read_after);
    return after;
}

static IrValue rewrite_next(Promoter *promoter, IrValue at) {
    Rewriter *rewriter = &promoter->rewriter;
    IrOp op = rewriter->code[at].op;
    bool is_memory = ir_op_is(op, IR_CLASS_MEMORY) || op == IR_DEBUG_VALUE;
    if (!is_memory && opt_try_copy(rewriter, at))
        return at + 1;
    if (ir_op_is(op, IR_CLASS_BRACKET))
        return rewrite_bracket(promoter, at);
    opt_read(rewriter, at);
    if (ir_op_is(op, IR_CLASS_JUMP))
        rewrite_jump(promoter, at);
    else if (!is_memory || !rewrite_memory(promoter, at))
        opt_write(rewriter, at, rewriter->code[at].type);
    return at + 1;
}

bool opt_promote_variables(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_VARIABLE))
        return false;
    ArenaMark mark = arena_mark(&optimiser->job->scratch);
    Cells cells;
    bool changes = opt_find_cells(optimiser, function, &cells);
    if (changes) {
        Promoter promoter = {.cells = cells.all.items, .pointees = cells.pointees};
        opt_begin_rewrite(&promoter.rewriter, optimiser, function);
        look_ahead(&promoter);
        forget_unread_cells(&promoter);
        for (IrValue at = 1; at < promoter.rewriter.source.code.count;)
            at = rewrite_next(&promoter, at);
        opt_finish_rewrite(&promoter.rewriter, "promotion");
    }
    arena_rewind(&optimiser->job->scratch, mark);
    return changes;
}
