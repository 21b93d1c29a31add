// Reads through a local copy of what does not change meanwhile: `Light l[256] = cb.lights; l[i]`
// becomes `cb.lights[i]`, an array that is passed by value is read in its caller's variable, and
// one that only ever holds constants becomes a constant table. Promotion cannot do this, as the
// indices are not constants. The copy itself is then dead.
#include "opt/rewrite.h"

enum { MAX_TABLE_ELEMENTS = 4096 };

// What is known of a variable.
typedef struct Copy {
    IrValue region;
    IrValue origin;     // a constant, or the load that it is a copy of
    IrValue *elements;  // constants that have been stored one by one, until it is read
    IrValue read_until; // the last instruction after which it may still be read
    IrValue next_write; // during the walk backwards
    bool is_spoilt;
} Copy;

typedef struct Finder {
    IrModule *module;
    const IrFunction *function;
    const Outline *outline;
    Copy *copies; // for each instruction that may take a pointer, once it has been read
    Words loops;  // that are open, outermost first
} Finder;

static bool is_plain_constant(const IrModule *module, IrValue value) {
    return ir_is_constant(value) && !ir_constant(module, value)->type->has_handles &&
           ir_constant(module, value)->kind != IR_CONSTANT_SPECIALISED;
}

static IrValue variable_of(const IrFunction *function, IrValue pointer) {
    IrValue root = ir_root_pointer(function, pointer);
    return ir_op_of(function, root) == IR_VARIABLE ? root : IR_NONE;
}

static IrValue origin_of(const Finder *finder, IrValue value) {
    const IrFunction *function = finder->function;
    if (ir_is_constant(value))
        return ir_constant(finder->module, value)->type->has_handles ? IR_NONE : value;
    if (ir_op_of(function, value) == IR_REPACK)
        value = ir_operand(function, value, 0);
    if (ir_op_of(function, value) != IR_LOAD)
        return IR_NONE;
    IrValue pointer = ir_operand(function, value, 0);
    bool is_known =
        ir_is_read_only(finder->module, function, pointer) || variable_of(function, pointer);
    return is_known ? value : IR_NONE;
}

// Returns false unless the store gives a constant to one element of an array of constants.
static bool note_element(Finder *finder, IrValue variable, IrValue pointer, IrValue value) {
    IrModule *module = finder->module;
    const IrType *type = finder->function->code.items[variable].type->element;
    Copy *copy = &finder->copies[variable];
    uint64_t index = 0;
    if (type->kind != IR_TYPE_ARRAY || type->count > MAX_TABLE_ELEMENTS || type->count_constant ||
        ir_operand(finder->function, pointer, 0) != variable || !is_plain_constant(module, value) ||
        !ir_scalar_constant(module, ir_operand(finder->function, pointer, 1), &index) ||
        index >= type->count || (copy->origin && !is_plain_constant(module, copy->origin)))
        return false;
    if (!copy->elements) {
        copy->origin = copy->origin ? copy->origin : ir_constant_zero(module, type);
        copy->elements = NEW_ARRAY(&module->job->scratch, IrValue, type->count);
        for (uint32_t i = 0; i < type->count; i++)
            copy->elements[i] = ir_constant_part(module, copy->origin, i);
    }
    copy->elements[index] = value;
    return true;
}

static bool note_store(Finder *finder, IrValue variable, IrValue store, IrValue region) {
    Copy *copy = &finder->copies[variable];
    IrValue pointer = ir_operand(finder->function, store, 0);
    IrValue value = ir_operand(finder->function, store, 1);
    if (region != copy->region || copy->read_until)
        return false;
    if (pointer != variable)
        return note_element(finder, variable, pointer, value);
    if (copy->origin)
        return false;
    copy->origin = origin_of(finder, value);
    return copy->origin != IR_NONE;
}

static bool note_load(Finder *finder, IrValue variable, IrValue load) {
    Copy *copy = &finder->copies[variable];
    if (copy->elements)
        copy->origin = ir_constant_composite(
            finder->module, finder->function->code.items[variable].type->element, copy->elements);
    copy->elements = NULL;
    // A loop that began after the copy was taken comes round to this load again.
    IrValue until = load;
    for (uint32_t i = finder->loops.count; i-- > 0 && finder->loops.items[i] > copy->origin;)
        until = finder->outline[finder->loops.items[i]].end;
    copy->read_until = max_u32(copy->read_until, until);
    return copy->origin != IR_NONE;
}

static void note_uses(Finder *finder, IrValue at, IrValue region) {
    const IrInstruction *instruction = &finder->function->code.items[at];
    IrOp op = instruction->op;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue variable = variable_of(finder->function, ir_operand(finder->function, at, i));
        Copy *copy = &finder->copies[variable];
        if (!variable || copy->is_spoilt)
            continue;
        if (op == IR_LOAD)
            copy->is_spoilt = !note_load(finder, variable, at);
        else
            copy->is_spoilt = op != IR_STORE || !note_store(finder, variable, at, region);
    }
}

static bool uses_pointee(IrOp op) {
    return op != IR_ACCESS && op != IR_DEBUG_VALUE && ir_op_may_take_pointer(op) &&
           !ir_op_is(op, IR_CLASS_JUMP);
}

// Gives each load from a variable the position of the next write to that variable.
static void find_next_writes(Finder *finder) {
    const IrFunction *function = finder->function;
    for (IrValue at = function->code.count - 1; at > 0; at--) {
        const IrInstruction *instruction = &function->code.items[at];
        for (uint32_t i = 0; i < instruction->operand_count && uses_pointee(instruction->op); i++) {
            IrValue variable = variable_of(function, ir_operand(function, at, i));
            if (variable && instruction->op == IR_LOAD)
                finder->copies[at].next_write = finder->copies[variable].next_write;
            else if (variable)
                finder->copies[variable].next_write = at;
        }
    }
}

static bool find_copies(Finder *finder) {
    const IrFunction *function = finder->function;
    Copy *copies = finder->copies;
    IrValue region = IR_NONE;
    Words variables = {0};
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        if (!ir_op_may_take_pointer(op))
            continue;
        copies[at] = (Copy){.region = region};
        if (op == IR_VARIABLE)
            vec_push(&finder->module->job->scratch, &variables, at);
        if (op == IR_LOOP)
            vec_push(&finder->module->job->scratch, &finder->loops, at);
        if (op == IR_END) {
            region = copies[finder->outline[at].label].region;
            finder->loops.count -= ir_op_of(function, finder->outline[at].label) == IR_LOOP;
        } else if (opt_starts_region(op)) {
            region = at;
        } else if (uses_pointee(op)) {
            note_uses(finder, at, region);
        }
    }
    bool found = false, knows_writes = false;
    for (uint32_t i = 0; i < variables.count; i++) {
        Copy *copy = &copies[variables.items[i]];
        if (!copy->read_until || copy->is_spoilt)
            continue;
        if (ir_is_instruction(copy->origin)) {
            if (!knows_writes)
                find_next_writes(finder);
            knows_writes = true;
            IrValue write = copies[copy->origin].next_write;
            copy->is_spoilt = write && write <= copy->read_until;
        }
        found |= !copy->is_spoilt;
    }
    return found;
}

static IrValue table_of(Optimiser *optimiser, IrValue constant, const IrInstruction *variable) {
    IrValue table = map_get(&optimiser->tables, constant);
    if (table)
        return table;
    IrGlobal *global = ir_new_global(optimiser->module, IR_SPACE_PRIVATE, variable->type->element,
                                     variable->imm, variable->loc);
    global->initialiser = constant;
    global->flags = IR_GLOBAL_CONSTANT;
    map_put(&optimiser->job->arena, &optimiser->tables, constant, global->value);
    return global->value;
}

// The same path as `pointer` takes from its variable, from the origin.
static IrValue rebase(Rewriter *rewriter, IrValue pointer, IrValue origin) {
    if (rewriter->code[pointer].op == IR_VARIABLE)
        return ir_is_constant(origin)
                   ? table_of(rewriter->optimiser, origin, &rewriter->code[pointer])
                   : opt_operand(rewriter, origin, 0);
    job_descend(rewriter->module->job, rewriter->builder->loc);
    IrValue base = rebase(rewriter, ir_operand(&rewriter->source, pointer, 0), origin);
    job_ascend(rewriter->module->job);
    return ir_access(rewriter->builder, base, opt_operand(rewriter, pointer, 1));
}

// The variable that the instruction loads from, if that is a copy.
static IrValue copy_read(const IrFunction *function, const Copy *copies, IrValue at) {
    IrValue pointer = ir_op_of(function, at) == IR_LOAD ? ir_operand(function, at, 0) : IR_NONE;
    IrValue root = variable_of(function, pointer);
    return root && !copies[root].is_spoilt ? root : IR_NONE;
}

static void forward(Optimiser *optimiser, IrFunction *function, const Copy *copies) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    const IrFunction *source = &rewriter.source;
    uint32_t count = source->code.count;
    for (IrValue at = 1; at < count; at++)
        if (copy_read(source, copies, at))
            opt_touch(&rewriter, at);
    for (IrValue at = 1; (at = opt_copy_untouched(&rewriter, at, count)) < count; at++) {
        IrValue root = copy_read(source, copies, at);
        if (!root) {
            opt_copy_lightly(&rewriter, at);
            continue;
        }
        opt_read(&rewriter, at);
        IrValue pointer = rebase(&rewriter, ir_operand(source, at, 0), copies[root].origin);
        IrValue value = ir_load(rewriter.builder, pointer);
        rewriter.map[at] = ir_repack(rewriter.builder, value, rewriter.code[at].type);
    }
    opt_finish_rewrite(&rewriter, "forwarding copies");
}

bool opt_forward_copies(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_VARIABLE))
        return false;
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    Finder finder = {.module = optimiser->module,
                     .function = function,
                     .outline = opt_outline(optimiser->job, function),
                     .copies = arena_alloc_raw(scratch, function->code.count * sizeof(Copy))};
    bool found = find_copies(&finder);
    if (found)
        forward(optimiser, function, finder.copies);
    arena_rewind(scratch, mark);
    return found;
}
