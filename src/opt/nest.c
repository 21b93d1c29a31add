// Turns early exits into plain nesting where it can, so that most blocks dissolve:
//
//     block { if c { A; exit block } B }    becomes    if c { A } else { B }
//
// The first step rids a construct of its own exits. What follows an `if` sinks to its only exit;
// or, if all that follows is another exit, each of its exits goes straight there. The second step
// lets a construct that has no exits stand for the one around it, and take that one's exits.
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
    uint8_t treatment;  // Treatment
    bool leads_to_sunk; // its exit must be taken in one place only
} Exits;

typedef struct Nester {
    Rewriter rewriter;
    Exits *exits;
    uint32_t sinking;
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
    Exits *exits = nester->exits = NEW_ARRAY(rewriter->scratch, Exits, rewriter->source.code.count);
    IrValue region_end = rewriter->source.code.count;
    for (IrValue at = 1; at < rewriter->source.code.count; at++) {
        IrOp op = rewriter->code[at].op;
        IrValue label = outline[at].label;
        uint64_t always = 0;
        if (ir_op_rows[op].effects & IR_EFFECT_OPENS) {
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
            // A conditional repeat is an exit that cannot be sent elsewhere.
            ir_scalar_constant(rewriter->module, ir_operand(&rewriter->source, at, 1), &always);
            if (!always)
                exits[label].count = 0;
        }
    }
}

static Treatment choose_treatment(Nester *nester, IrValue label) {
    const Rewriter *rewriter = &nester->rewriter;
    const IrFunction *source = &rewriter->source;
    Exits *exits = &nester->exits[label];
    if (exits->count == 0 || exits->outermost == label)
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

static void sink_range(Nester *nester, IrValue from, IrValue to) {
    Rewriter *rewriter = &nester->rewriter;
    for (IrValue at = from; at < to; at++) {
        IrOp op = rewriter->code[at].op;
        const Exits *around = &nester->exits[rewriter->outline[at].label];
        if (op == IR_EXIT) {
            take_exit(nester, at);
            continue;
        }
        if (ir_op_rows[op].effects & IR_EFFECT_OPENS) {
            nester->exits[at].treatment = (uint8_t)choose_treatment(nester, at);
            nester->sinking += nester->exits[at].treatment == SUNK;
        }
        opt_copy_lightly(rewriter, at);
        if (op == IR_END && around->treatment != KEPT) {
            nester->sinking -= around->treatment == SUNK;
            at = around->region_end - 1;
        }
    }
}

typedef struct Proxy {
    IrValue principal; // the block or `if` whose exits this construct takes
    IrValue outer;     // what took them before
} Proxy;

// Makes results like those of `label`, and adds them to the operands.
static void add_results(Rewriter *rewriter, IrValue label) {
    for (IrValue at = rewriter->outline[label].end + 1; rewriter->code[at].op == IR_RESULT; at++) {
        IrValue value = ir_result(rewriter->builder, rewriter->code[at].type);
        vec_push(rewriter->scratch, &rewriter->operands, value);
    }
}

static void copy_with_proxies(Optimiser *optimiser, IrFunction *function, const bool *has_exits) {
    Rewriter rewriter;
    opt_begin_rewrite(&rewriter, optimiser, function);
    Proxy *proxies = NEW_ARRAY(rewriter.scratch, Proxy, rewriter.source.code.count);
    for (IrValue at = 1; at < rewriter.source.code.count; at++) {
        IrOp op = rewriter.code[at].op;
        IrValue label = rewriter.outline[at].label, principal = proxies[label].principal;
        if (op == IR_REPEAT && principal) {
            opt_read(&rewriter, at);
            opt_add_undefined_results(&rewriter, principal);
            opt_write(&rewriter, at, NULL);
        } else {
            opt_copy_lightly(&rewriter, at);
        }
        if (op == IR_END && principal) {
            add_results(&rewriter, principal);
            rewriter.map[principal] = proxies[label].outer;
            ir_exit(rewriter.builder, proxies[label].outer, rewriter.operands.items,
                    rewriter.operands.count);
        } else if ((ir_op_rows[op].effects & IR_EFFECT_OPENS) && label && !has_exits[at]) {
            if (!is_plain(&rewriter.source, label))
                continue;
            principal = has_exits[label] ? label : principal;
            proxies[at] = (Proxy){principal, rewriter.map[principal]};
            if (principal)
                rewriter.map[principal] = rewriter.map[at];
        }
    }
    opt_finish_rewrite(&rewriter, "handing down exits");
}

// Returns whether some construct has none.
static bool find_exited(IrModule *module, const IrFunction *function, const Outline *outline,
                        bool *has_exits) {
    bool has_unexited = false;
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        if (op == IR_EXIT)
            has_exits[ir_operand(function, at, 0)] = true;
        else if (op == IR_REPEAT && ir_operand(function, at, 1) != ir_constant_bool(module, true))
            has_exits[outline[at].label] = true;
        else if (op == IR_END)
            has_unexited |= !has_exits[outline[at].label];
    }
    return has_unexited;
}

static void hand_down_exits(Optimiser *optimiser, IrFunction *function) {
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool *has_exits = NEW_ARRAY(scratch, bool, function->code.count);
    if (find_exited(optimiser->module, function, opt_outline(optimiser->job, function), has_exits))
        copy_with_proxies(optimiser, function, has_exits);
    arena_rewind(scratch, mark);
}

void opt_nest_exits(Optimiser *optimiser, IrFunction *function) {
    if (!opt_uses_op(function, IR_BLOCK))
        return;
    Nester nester = {0};
    opt_begin_rewrite(&nester.rewriter, optimiser, function);
    find_exits(&nester);
    sink_range(&nester, 1, nester.rewriter.source.code.count);
    opt_finish_rewrite(&nester.rewriter, "sinking code");
    hand_down_exits(optimiser, function);
}
