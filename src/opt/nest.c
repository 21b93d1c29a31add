// Turns early exits into plain nesting where it can, so that most blocks dissolve:
//
//     block { if c { A; exit block } B }    becomes    if c { A } else { B }
//
// First a construct is rid of its own exits. What follows an `if` sinks to its only exit; or, if
// all that follows is another exit, each of its exits goes straight there. A construct that has no
// exits then stands for the one around it, and takes that one's.
// No code is cloned, and the same lanes run each instruction as before.
#include "opt/rewrite.h"

// Each sinking deepens the code, and targets limit how deep it may be.
enum { MAX_SINKING = 24 };

typedef enum Treatment { KEPT, SUNK, THREADED } Treatment;

typedef struct Exits {
    uint32_t count;
    IrValue last;
    // The outermost block or `if` that is left from inside, in any way and by crossing only those.
    IrValue outermost, outermost_near;
    IrValue region_end; // of the region that the construct is in
    IrValue breakable;  // the innermost loop or switch, this one included
    // Of a construct that has no exits: the block or `if` whose exits it takes, and the label that
    // took them before.
    IrValue principal, outer_proxy;
    IrValue around;    // the construct that it is in now, once code has sunk
    uint8_t treatment; // Treatment
    bool may_stop_repeating;
    bool leads_to_sunk; // its exit must be taken in one place only
} Exits;

typedef struct Nester {
    Rewriter rewriter;
    Exits *exits;
    uint32_t sinking;
    IrValue innermost; // of the constructs that are open in the builder
} Nester;

static bool is_plain(const IrFunction *function, IrValue label) {
    return function->code.items[label].op == IR_BLOCK || function->code.items[label].op == IR_IF;
}

static void note_exit(Nester *nester, IrValue at, IrValue target) {
    Exits *around = &nester->exits[nester->rewriter.outline[at].label];
    nester->exits[target].count++;
    nester->exits[target].last = at;
    if (!is_plain(&nester->rewriter.source, target))
        return;
    around->outermost = min_u32(around->outermost, target);
    if (target > around->breakable)
        around->outermost_near = min_u32(around->outermost_near, target);
}

static void find_exits(Nester *nester) {
    Rewriter *rewriter = &nester->rewriter;
    const Outline *outline = rewriter->outline;
    Exits *exits = nester->exits = NEW_BY_LABEL(rewriter->module->job, &rewriter->source, Exits);
    IrValue region_end = rewriter->source.code.count;
    for (uint32_t i = 0; i < rewriter->landmarks.count; i++) {
        IrValue at = rewriter->landmarks.items[i], label = outline[at].label;
        IrOp op = rewriter->code[at].op;
        uint64_t always = 0;
        if (ir_op_rows[op].effects & IR_EFFECT_OPENS) {
            opt_touch(rewriter, at); // one that sinks may meet a condition that settles its own
            exits[at].outermost = exits[at].outermost_near = at;
            exits[at].region_end = region_end;
            exits[at].breakable = is_plain(&rewriter->source, at) ? exits[label].breakable : at;
        }
        if (opt_starts_region(op)) {
            region_end = outline[at].next;
        } else if (op == IR_END) {
            Exits *around = &exits[outline[label].label];
            around->outermost = min_u32(around->outermost, exits[label].outermost);
            around->outermost_near = min_u32(around->outermost_near, exits[label].outermost_near);
            region_end = exits[label].region_end;
        } else if (op == IR_EXIT) {
            note_exit(nester, at, ir_operand(&rewriter->source, at, 0));
        } else if (op == IR_REPEAT) {
            ir_scalar_constant(rewriter->module, ir_operand(&rewriter->source, at, 1), &always);
            exits[label].may_stop_repeating = !always;
        }
    }
}

static Treatment choose_treatment(Nester *nester, IrValue label) {
    const Rewriter *rewriter = &nester->rewriter;
    const IrFunction *source = &rewriter->source;
    Exits *exits = &nester->exits[label];
    // A conditional repeat is an exit that cannot be sent elsewhere.
    if (exits->count == 0 || exits->may_stop_repeating || exits->outermost == label)
        return KEPT;
    IrValue after = ir_skip_notes(source, opt_skip_merges(source, rewriter->outline[label].end));
    if (rewriter->code[after].op == IR_EXIT) {
        IrValue target = ir_operand(source, after, 0);
        if (is_plain(source, target) && !nester->exits[target].leads_to_sunk)
            return THREADED;
    }
    exits->leads_to_sunk =
        rewriter->code[label].op == IR_IF && exits->count == 1 && exits->outermost_near < label &&
        rewriter->outline[exits->last].label == label &&
        rewriter->code[exits->region_end - 1].op != IR_FALLTHROUGH && nester->sinking < MAX_SINKING;
    return exits->leads_to_sunk ? SUNK : KEPT;
}

static void sink_range(Nester *nester, IrValue from, IrValue to);

static void take_exit(Nester *nester, IrValue at) {
    Rewriter *rewriter = &nester->rewriter;
    for (;;) {
        IrValue label = ir_operand(&rewriter->source, at, 0), end = rewriter->outline[label].end;
        const Exits *exits = &nester->exits[label];
        const IrValue *operands = opt_read(rewriter, at);
        if (exits->treatment == KEPT) {
            opt_write(rewriter, at, NULL);
            return;
        }
        for (uint32_t i = 1; i < rewriter->operands.count; i++)
            rewriter->map[end + i] = operands[i];
        if (exits->treatment == SUNK) {
            sink_range(nester, end + rewriter->operands.count, exits->region_end);
            return;
        }
        at = exits->region_end - 1;
    }
}

static bool keeps_exits(const Exits *exits) {
    return exits->treatment == KEPT && (exits->count > 0 || exits->may_stop_repeating);
}

static void open_construct(Nester *nester, IrValue label) {
    Rewriter *rewriter = &nester->rewriter;
    Exits *exits = &nester->exits[label];
    exits->treatment = (uint8_t)choose_treatment(nester, label);
    nester->sinking += exits->treatment == SUNK;
    opt_copy(rewriter, label);
    IrValue around = exits->around = nester->innermost;
    nester->innermost = label;
    if (keeps_exits(exits) || !around || !is_plain(&rewriter->source, around))
        return;
    exits->principal =
        keeps_exits(&nester->exits[around]) ? around : nester->exits[around].principal;
    exits->outer_proxy = rewriter->map[exits->principal];
    if (exits->principal)
        rewriter->map[exits->principal] = rewriter->map[label];
}

static void copy_repeat(Rewriter *rewriter, IrValue at, const Exits *exits) {
    opt_read(rewriter, at);
    if (exits->principal) {
        rewriter->operands.count = 2 + rewriter->code[at].imm;
        opt_add_undefined_results(rewriter, exits->principal);
    }
    opt_write(rewriter, at, NULL);
}

// Makes results like the principal's, and leaves with them.
static void hand_back(Rewriter *rewriter, const Exits *exits) {
    IrValue at = rewriter->outline[exits->principal].end + 1;
    for (; rewriter->code[at].op == IR_RESULT; at++) {
        IrValue value = ir_result(rewriter->builder, rewriter->code[at].type);
        vec_push(rewriter->scratch, &rewriter->operands, value);
    }
    rewriter->map[exits->principal] = exits->outer_proxy;
    ir_exit(rewriter->builder, exits->outer_proxy, rewriter->operands.items,
            rewriter->operands.count);
}

// Returns the last instruction that is now dealt with.
static IrValue close_construct(Nester *nester, IrValue end) {
    const Exits *exits = &nester->exits[nester->innermost];
    opt_copy(&nester->rewriter, end);
    if (exits->principal)
        hand_back(&nester->rewriter, exits);
    nester->innermost = exits->around;
    nester->sinking -= exits->treatment == SUNK;
    return exits->treatment == KEPT ? end : exits->region_end - 1;
}

static void sink_range(Nester *nester, IrValue from, IrValue to) {
    Rewriter *rewriter = &nester->rewriter;
    for (IrValue at = from; (at = opt_copy_untouched(rewriter, at, to)) < to; at++) {
        IrOp op = rewriter->code[at].op;
        if (ir_op_is_plain(op))
            opt_copy_lightly(rewriter, at);
        else if (op == IR_EXIT)
            take_exit(nester, at);
        else if (op == IR_END)
            at = close_construct(nester, at);
        else if (op == IR_REPEAT)
            copy_repeat(rewriter, at, &nester->exits[nester->innermost]);
        else if (ir_op_effects(op) & IR_EFFECT_OPENS)
            open_construct(nester, at);
        else
            opt_copy(rewriter, at);
    }
}

void opt_nest_exits(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_BLOCK))
        return;
    Nester nester = {0};
    opt_begin_rewrite(&nester.rewriter, optimiser, function);
    find_exits(&nester);
    sink_range(&nester, 1, nester.rewriter.source.code.count);
    opt_finish_rewrite(&nester.rewriter, "nesting exits");
}
