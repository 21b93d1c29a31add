// Inlines calls, from the leaves of the call graph upwards.
//
// A function with several callers is simplified once, before it is copied to each. One with a
// single caller would gain nothing from that, so it is read straight into its caller, calls and
// all.
#include "opt/rewrite.h"

typedef struct Callee {
    uint32_t call_count;
    IrValue scanned; // where the search for its next call resumes
    bool is_seen, is_root, has_calls, is_prepared;
    const IrFunction
        *wrapper;        // the entry point or the export that stands for it, if it is [noinline]
    bool needs_inlining; // it has something that only its caller can resolve
} Callee;

typedef struct Inliner {
    Optimiser *optimiser;
    Callee *callees;
} Inliner;

// A function that is being read. Chains of calls may be very long, so these are their own stack.
typedef struct Frame {
    Rewriter reader;
    IrValue at;     // the next instruction
    IrValue block;  // which its returns leave, if it needs one
    IrValue value;  // that it has returned, if it has no block
    IrValue result; // a variable, if it returns through one
    SourceLoc call; // where it is called, if there is debug information
    struct Frame *caller;
    ArenaMark mark; // from before the frame was made
} Frame;

static bool holds_handles(const IrType *type) {
    return type->has_handles || (type->kind == IR_TYPE_POINTER && type->element->has_handles);
}

static bool depends_on_caller(const Inliner *inliner, const IrFunction *function) {
    bool found = holds_handles(function->result);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        found |= holds_handles(function->parameters[i].type);
    for (IrValue at = 1; at < function->code.count && !found; at++) {
        const IrInstruction *instruction = &function->code.items[at];
        found = ir_op_is(instruction->op, IR_CLASS_INTERPOLATION);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            IrValue operand = ir_operand(function, at, i);
            if (!ir_is_global(operand))
                continue;
            const IrType *type = ir_global(inliner->optimiser->module, operand)->pointer_type;
            found |= type->space == IR_SPACE_PRIVATE && holds_handles(type);
        }
    }
    return found;
}

static bool can_be_passed(const IrType *type, bool is_library) {
    type = type->kind == IR_TYPE_POINTER ? type->element : type;
    if (is_library)
        return !type->has_queries;
    type = type->kind == IR_TYPE_ARRAY ? type->element : type;
    return type->kind == IR_TYPE_SCALAR || type->kind == IR_TYPE_VOID;
}

static bool can_be_reached(const IrGlobal *global) {
    if (global->space == IR_SPACE_INPUT)
        return global->io.semantic == 0; // an intrinsic reads it
    return global->space == IR_SPACE_HANDLE || global->space == IR_SPACE_WORKGROUP ||
           (global->space == IR_SPACE_PRIVATE && !global->type->has_queries);
}

static bool needs_entry_point(const IrFunction *function, IrValue at, bool is_library) {
    IrOp op = function->code.items[at].op;
    switch (op) {
    case IR_DISCARD:
    case IR_DISCARD_IF:
    case IR_TARGET_SAMPLE_COUNT:
    case IR_TARGET_SAMPLE_POSITION:
        return is_library;
    case IR_SAMPLE: // its offset must be a constant, which an argument may make it
        return ir_is_instruction(ir_operand(function, at, IR_SAMPLE_OFFSET));
    case IR_ERROR: // which an argument may make dead
    case IR_IGNORE_HIT:
    case IR_ACCEPT_HIT:
        return true;
    default:
        return ir_op_is(op, IR_CLASS_PRIMITIVE);
    }
}

// See the trait `restricts_calls`. dxc fails where this says no.
static bool meets_restrictions(const IrModule *module, const IrFunction *function) {
    bool is_library = module->options->stage == STAGE_LIBRARY;
    bool meets = can_be_passed(function->result, is_library);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        meets &= can_be_passed(function->parameters[i].type, is_library);
    for (IrValue at = 1; at < function->code.count && meets; at++) {
        meets = !needs_entry_point(function, at, is_library);
        for (uint32_t i = 0; i < function->code.items[at].operand_count; i++)
            if (ir_is_global(ir_operand(function, at, i)))
                meets &= can_be_reached(ir_global(module, ir_operand(function, at, i)));
    }
    return meets;
}

static bool is_partial(const IrBuilder *builder, IrValue argument) {
    return ir_op_of(builder->function, argument) == IR_ACCESS &&
           ir_type_of(builder, argument)->space != IR_SPACE_PHYSICAL;
}

static bool survives(const Inliner *inliner, const Rewriter *caller, const IrFunction *callee) {
    if (callee->flags & IR_FUNCTION_IMPORTED)
        return true;
    if (!(callee->flags & IR_FUNCTION_NO_INLINE) || inliner->callees[callee->id].needs_inlining)
        return false;
    // The call will go to the export. One that is not yet prepared may be what leads here.
    const IrFunction *wrapper = inliner->callees[callee->id].wrapper;
    if (wrapper &&
        !(wrapper->flags & IR_FUNCTION_EXPORTED && inliner->callees[wrapper->id].is_prepared))
        return false;
    for (uint32_t i = 0; i < caller->operands.count; i++)
        if (is_partial(caller->builder, caller->operands.items[i]) &&
            callee->parameters[i].type->space != IR_SPACE_FUNCTION)
            return false;
    return true;
}

// A part of a variable is passed by way of a whole one.
static void keep_call(Rewriter *caller, IrValue at, const IrFunction *callee) {
    IrBuilder *builder = caller->builder;
    IrValue *arguments = caller->operands.items;
    for (uint32_t i = 0; i < caller->operands.count; i++) {
        if (!is_partial(builder, arguments[i]))
            continue;
        IrValue value = ir_load(builder, arguments[i]);
        arguments[i] = ir_variable(builder, ir_type_of(builder, value), 0);
        ir_store(builder, arguments[i], value);
    }
    opt_write(caller, at, caller->code[at].type);
    vec_last(&builder->function->code).imm = callee->id;
    for (uint32_t i = 0; i < caller->operands.count; i++)
        if (arguments[i] != opt_operand(caller, at, i))
            ir_store(builder, opt_operand(caller, at, i), ir_load(builder, arguments[i]));
}

// Most functions return only at their end, and so need no block.
static bool returns_early(const Rewriter *reader) {
    for (uint32_t i = 0; i + 1 < reader->landmarks.count; i++)
        if (reader->code[reader->landmarks.items[i]].op == IR_RETURN)
            return true;
    return false;
}

static void touch_calls_and_returns(Rewriter *reader) {
    for (uint32_t i = 0; i < reader->landmarks.count; i++) {
        IrValue at = reader->landmarks.items[i];
        if (reader->code[at].op == IR_CALL || reader->code[at].op == IR_RETURN)
            opt_touch(reader, at);
    }
}

static Frame *enter(Inliner *inliner, Frame *caller, const IrFunction *callee) {
    IrBuilder *builder = caller->reader.builder;
    Job *job = inliner->optimiser->job;
    if (builder->function->code.count + callee->code.count > OPT_MAX_INSTRUCTIONS)
        job_fatal(job, builder->loc,
                  "inlining this call of '%s' passes the limit of %d instructions",
                  atom_text(&job->atoms, callee->name), OPT_MAX_INSTRUCTIONS);

    ArenaMark mark = arena_mark(&job->scratch);
    Frame *frame = NEW(&job->scratch, Frame);
    frame->at = 1 + callee->parameter_count;
    frame->caller = caller;
    frame->mark = mark;
    frame->call = builder->module->debug.scopes.count > 0 ? builder->loc : 0;
    opt_begin_reading(&frame->reader, inliner->optimiser, builder, callee);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        frame->reader.map[i + 1] = caller->reader.operands.items[i];
    touch_calls_and_returns(&frame->reader);
    // An aggregate returns through a variable, so that promotion merges its parts one by one.
    if (ir_is_aggregate(callee->result))
        frame->result = ir_variable(builder, callee->result, 0);
    if (returns_early(&frame->reader))
        frame->block = ir_block(builder);
    return frame;
}

// Gives the call its value, and returns the caller's frame.
static Frame *leave(const Frame *frame) {
    Frame *caller = frame->caller;
    IrBuilder *builder = caller->reader.builder;
    IrValue call = caller->at - 1;
    const IrType *type = frame->reader.source.result;
    builder->loc = frame->call != 0 ? frame->call : caller->reader.code[call].loc;
    if (frame->block)
        ir_end(builder);
    if (frame->result)
        caller->reader.map[call] = ir_load(builder, frame->result);
    else if (type->kind != IR_TYPE_VOID)
        caller->reader.map[call] = frame->value ? frame->value : ir_result(builder, type);
    arena_rewind(caller->reader.scratch, frame->mark);
    return caller;
}

// Most code is left for promotion to simplify, which knows what the variables hold.
static void copy_up_to_call(Frame *frame) {
    Rewriter *reader = &frame->reader;
    const IrFunction *function = reader->builder->function;
    IrValue at = function->code.count;
    frame->at = opt_copy_untouched(reader, frame->at, reader->source.code.count);
    for (; frame->call != 0 && at < function->code.count; at++) {
        SourceLoc *loc = &function->code.items[at].loc;
        *loc = *loc != 0 ? ir_inlined_location(reader->module, *loc, frame->call) : 0;
    }
}

// Copies at least one instruction, and returns the frame that has the next.
static Frame *copy_next(Inliner *inliner, Frame *frame) {
    Rewriter *reader = &frame->reader;
    IrBuilder *builder = reader->builder;
    copy_up_to_call(frame);
    IrValue at = frame->at++;
    const IrInstruction *instruction = &reader->code[at];
    const IrValue *operands = opt_read(reader, at);
    if (frame->call != 0 && builder->loc != 0)
        builder->loc = ir_inlined_location(reader->module, builder->loc, frame->call);
    if (instruction->op == IR_RETURN && frame->caller) {
        if (frame->result)
            ir_store(builder, frame->result, operands[0]);
        if (frame->block)
            ir_exit(builder, frame->block, operands, operands[0] && !frame->result);
        else if (ir_is_reachable(builder))
            frame->value = operands[0];
    } else if (instruction->op == IR_CALL && ir_is_reachable(builder)) {
        const IrFunction *callee = reader->module->functions.items[instruction->imm];
        if (!survives(inliner, reader, callee))
            return enter(inliner, frame, callee);
        const IrFunction *wrapper = inliner->callees[callee->id].wrapper;
        keep_call(reader, at, wrapper ? wrapper : callee);
    } else {
        opt_write(reader, at, instruction->type);
    }
    return frame;
}

static void inline_into(Inliner *inliner, IrFunction *function) {
    Frame outermost = {.at = 1 + function->parameter_count}, *frame = &outermost;
    opt_begin_rewrite(&outermost.reader, inliner->optimiser, function);
    touch_calls_and_returns(&outermost.reader);
    for (;;) {
        if (frame->at < frame->reader.source.code.count)
            frame = copy_next(inliner, frame);
        else if (frame->caller)
            frame = leave(frame);
        else
            break;
    }
    opt_finish_rewrite(&outermost.reader, "inlining");
}

// Adds the functions that `root` reaches to `order`, each after all that it calls.
static void visit(Inliner *inliner, const IrFunction *root, Words *order) {
    const IrModule *module = inliner->optimiser->module;
    Arena *scratch = &module->job->scratch;
    Callee *callees = inliner->callees;
    callees[root->id].is_root = true;
    if (callees[root->id].is_seen)
        return;
    callees[root->id].is_seen = true;
    Words stack = {0};
    vec_push(scratch, &stack, root->id);
    while (stack.count > 0) {
        uint32_t id = vec_last(&stack);
        const IrFunction *function = module->functions.items[id];
        IrValue at = callees[id].scanned;
        while (at < function->code.count && function->code.items[at].op != IR_CALL)
            at++;
        callees[id].scanned = at + 1;
        if (at >= function->code.count) {
            stack.count--;
            if (function->code.count > 0)
                vec_push(scratch, order, id);
            continue;
        }
        uint32_t called = function->code.items[at].imm;
        callees[id].has_calls = true;
        callees[called].call_count++;
        if (!callees[called].is_seen)
            vec_push(scratch, &stack, called);
        callees[called].is_seen = true;
    }
}

static void prepare(Inliner *inliner, IrFunction *function) {
    const IrModule *module = inliner->optimiser->module;
    Callee *callee = &inliner->callees[function->id];
    bool may_survive = function->flags & IR_FUNCTION_NO_INLINE;
    if (!callee->is_root && !may_survive && callee->call_count == 1)
        return;

    if (callee->has_calls)
        inline_into(inliner, function);
    // Which unused values a debugger keeps is known only in the caller.
    if (callee->call_count > 1 && opt_promote_variables(inliner->optimiser, function) &&
        !keeps_variables(inliner->optimiser->module->options))
        opt_remove_dead_code(inliner->optimiser, function);
    callee->needs_inlining = may_survive && (depends_on_caller(inliner, function) ||
                                             (module->options->target->optimiser.restricts_calls &&
                                              !meets_restrictions(module, function)));
    callee->is_prepared = true;
}

// An entry point or an export only wraps a function of the source, and has its location.
static void note_wrapped(Inliner *inliner, const IrFunction *wrapper) {
    const IrModule *module = inliner->optimiser->module;
    for (IrValue at = 1; at < wrapper->code.count; at++) {
        const IrInstruction *call = &wrapper->code.items[at];
        const IrFunction *callee = call->op == IR_CALL ? module->functions.items[call->imm] : NULL;
        if (callee && callee->flags & IR_FUNCTION_NO_INLINE && callee->loc == wrapper->loc)
            inliner->callees[callee->id].wrapper = wrapper;
    }
}

static void mark_callees(const IrFunction *function, uint8_t *roles) {
    for (IrValue at = 1; at < function->code.count; at++)
        if (function->code.items[at].op == IR_CALL)
            roles[function->code.items[at].imm] |= OPT_ROLE_CALLED;
}

Words opt_inline_calls(Optimiser *optimiser) {
    IrModule *module = optimiser->module;
    Job *job = optimiser->job;
    ArenaMark mark = arena_mark(&job->scratch);
    Inliner inliner = {optimiser, NEW_ARRAY(&job->scratch, Callee, module->functions.count)};
    uint8_t *roles = NEW_ARRAY(&job->arena, uint8_t, module->functions.count);
    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const IrEntryPoint *entry = module->entry_points.items[i];
        roles[entry->function->id] = OPT_ROLE_ENTRY;
        if (entry->patch_function)
            roles[entry->patch_function->id] = OPT_ROLE_ENTRY;
    }
    Words order = {0}, survivors = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *function = module->functions.items[i];
        if (function->flags & IR_FUNCTION_EXPORTED)
            roles[i] |= OPT_ROLE_CALLED;
        if (roles[i] && module->options->target->optimiser.restricts_calls)
            note_wrapped(&inliner, function);
        // An export that others are to call is prepared before them.
        if (function->flags & IR_FUNCTION_EXPORTED && function->flags & IR_FUNCTION_NO_INLINE)
            visit(&inliner, function, &order);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (roles[i])
            visit(&inliner, module->functions.items[i], &order);
    for (uint32_t i = 0; i < order.count; i++)
        prepare(&inliner, module->functions.items[order.items[i]]);

    while (order.count > 0) {
        uint32_t id = vec_pop(&order);
        if (!roles[id])
            continue;
        vec_push(&job->arena, &survivors, id);
        mark_callees(module->functions.items[id], roles);
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!roles[i])
            module->functions.items[i]->code.count = 0;
    optimiser->roles = roles;
    arena_rewind(&job->scratch, mark);
    return survivors;
}

void opt_drop_uncalled(Optimiser *optimiser, Words survivors) {
    for (uint32_t i = 0; i < survivors.count; i++)
        optimiser->roles[survivors.items[i]] &= OPT_ROLE_ENTRY;
    for (uint32_t i = 0; i < survivors.count; i++) {
        IrFunction *function = optimiser->module->functions.items[survivors.items[i]];
        if (!optimiser->roles[function->id] && !(function->flags & IR_FUNCTION_EXPORTED))
            function->code.count = 0;
        mark_callees(function, optimiser->roles);
    }
}
