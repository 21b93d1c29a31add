// Outlines a function. Most passes change nothing in most functions, so the outline is kept.
#include "opt/outline.h"

#include <assert.h>

// Returns the count of landmarks.
static uint32_t draw(const IrFunction *function, Outline *outline, IrValue *landmarks) {
    IrValue label = IR_NONE, bracket = IR_NONE;
    uint32_t landmark_count = 0;
    outline[IR_NONE] = (Outline){0};
    // While a construct is open, its `end` holds the start of its current region.
    for (IrValue at = 1; at < function->code.count; at++) {
        IrOp op = function->code.items[at].op;
        outline[at] = (Outline){.label = label};
        if (ir_op_is_plain(op))
            continue;
        landmarks[landmark_count++] = at;
        uint32_t effects = ir_op_effects(op);
        if (effects & IR_EFFECT_OPENS) {
            outline[at].end = label = bracket = at;
        } else if (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES)) {
            outline[outline[label].end].next = at;
            outline[label].end = bracket = at;
            if (effects & IR_EFFECT_CLOSES)
                label = outline[label].label;
        } else if (effects & IR_EFFECT_MERGES) {
            outline[at].next = bracket;
            if (op == IR_RESULT)
                outline[at].label = outline[bracket].label;
        }
    }
    return landmark_count;
}

#ifndef NDEBUG
static bool is_still_true(Job *job, const IrFunction *function, const IrOutlineCache *cache) {
    uint32_t count = function->code.count;
    ArenaMark mark = arena_mark(&job->scratch);
    Outline *outline = NEW_ARRAY(&job->scratch, Outline, count + 1);
    IrValue *landmarks = NEW_ARRAY(&job->scratch, IrValue, count);
    bool holds =
        count == cache->count && draw(function, outline, landmarks) == cache->landmarks.count &&
        memcmp(outline, cache->outline, count * sizeof *outline) == 0 &&
        memcmp(landmarks, cache->landmarks.items, cache->landmarks.count * sizeof *landmarks) == 0;
    arena_rewind(&job->scratch, mark);
    return holds;
}
#endif

static const IrOutlineCache *current_cache(Job *job, const IrFunction *function) {
    IrOutlineCache *cache = function->outline_cache;
    if (cache->count == function->code.count && cache->count > 0) {
        assert(is_still_true(job, function, cache));
        return cache;
    }
    cache->count = function->code.count;
    if (cache->count >= cache->landmarks.capacity) {
        uint32_t capacity = cache->landmarks.capacity = cache->count + cache->count / 4 + 1;
        cache->outline = arena_alloc_raw(&job->arena, capacity * sizeof(Outline));
        cache->landmarks.items = arena_alloc_raw(&job->arena, capacity * sizeof(IrValue));
    }
    cache->landmarks.count = draw(function, cache->outline, cache->landmarks.items);
    return cache;
}

const Outline *opt_outline(Job *job, const IrFunction *function) {
    return current_cache(job, function)->outline;
}

Words opt_landmarks(Job *job, const IrFunction *function) {
    return current_cache(job, function)->landmarks;
}

void *opt_new_by_label(Job *job, const IrFunction *function, size_t item_size) {
    Words landmarks = opt_landmarks(job, function);
    char *items = arena_alloc_raw(&job->scratch, (function->code.count + 1) * item_size);
    memset(items, 0, item_size);
    for (uint32_t i = 0; i < landmarks.count; i++)
        if (ir_op_effects(function->code.items[landmarks.items[i]].op) & IR_EFFECT_OPENS)
            memset(items + landmarks.items[i] * item_size, 0, item_size);
    return items;
}

IrValue opt_merge_fed(const IrFunction *function, const Outline *outline, IrValue jump,
                      uint32_t index) {
    const IrInstruction *instruction = &function->code.items[jump];
    if (!ir_op_is(instruction->op, IR_CLASS_JUMP) || index == 0)
        return IR_NONE;
    IrValue label = ir_operand(function, jump, 0);
    if (instruction->op == IR_EXIT)
        return outline[label].end + index;
    if (instruction->op == IR_CONTINUE)
        return outline[label].next + index;
    if (instruction->op == IR_FALLTHROUGH)
        return jump + 1 + index;
    if (index == 1)
        return IR_NONE;
    index--;
    return index <= instruction->imm ? label + index
                                     : outline[label].end + index - instruction->imm;
}

IrValue opt_skip_merges(const IrFunction *function, IrValue bracket) {
    IrValue at = bracket + 1;
    while (ir_op_rows[function->code.items[at].op].effects & IR_EFFECT_MERGES)
        at++;
    return at;
}

bool opt_uses_op(const IrFunction *function, IrOp op) {
    for (IrValue at = 1; at < function->code.count; at++)
        if (function->code.items[at].op == op)
            return true;
    return false;
}

bool opt_uses_class(const IrFunction *function, uint32_t classes) {
    for (IrValue at = 1; at < function->code.count; at++)
        if (ir_op_is(function->code.items[at].op, classes))
            return true;
    return false;
}
