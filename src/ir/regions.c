// The builder's control flow: constructs, jumps and merges.
#include "ir/append.h"
#include "ir/conditions.h"

static IrInstruction *instruction_at(const IrBuilder *builder, IrValue value) {
    return &builder->function->code.items[value];
}

static void append_bracket(IrBuilder *builder, IrOp op) {
    ir_append(builder, &(IrRequest){.op = op});
}

static void begin_merges(IrBuilderState *state, IrValue jumps, IrValue repeat, IrValue visible) {
    state->merging_jumps = jumps;
    state->merging_repeat = repeat;
    state->merging_visible = visible;
    state->merging_index = 0;
    state->is_merge_flattened = false;
}

// `op` is what is asked for, and `written` what stands for it.
static IrValue open_construct(IrBuilder *builder, IrOp op, IrRequest written) {
    IrBuilderState *state = builder->state;
    IrFrame frame = {.op = (uint8_t)op, .numbered_count = state->numbered.count};
    if (state->is_reachable) {
        frame.label = frame.last_parameter = ir_append(builder, &written);
        state->notes.items[frame.label] = state->frames.count;
    }
    vec_push(&builder->module->job->arena, &state->frames, frame);
    begin_merges(state, IR_NONE, IR_NONE, IR_NONE);
    return frame.label;
}

static void end_region(IrBuilder *builder, IrOp terminator) {
    const IrFrame *frame = &vec_last(&builder->state->frames);
    if (builder->state->is_reachable)
        IR_EMIT(builder, terminator, NULL, 0, frame->label);
}

IrValue ir_block(IrBuilder *builder) {
    return open_construct(builder, IR_BLOCK, (IrRequest){.op = IR_BLOCK});
}

// Whether the condition is a constant, or one that a nearby `if` around this place has settled.
static bool is_decided(const IrBuilder *builder, IrValue condition, bool *is_true) {
    uint64_t bits = 0;
    if (ir_scalar_constant(builder->module, condition, &bits)) {
        *is_true = bits != 0;
        return true;
    }
    IrVerdict verdict =
        ir_simplifies_deeply(builder) ? ir_decide(builder, condition) : IR_UNDECIDED;
    *is_true = verdict == IR_HOLDS;
    return verdict != IR_UNDECIDED;
}

IrValue ir_if(IrBuilder *builder, IrValue condition, IrHint hint) {
    bool is_true = false;
    if (!is_decided(builder, condition, &is_true))
        return open_construct(builder, IR_IF, (IrRequest){IR_IF, NULL, hint, &condition, 1});
    IrValue label = open_construct(builder, IR_IF, (IrRequest){.op = IR_BLOCK});
    vec_last(&builder->state->frames).takes_else = !is_true;
    builder->state->is_reachable = label && is_true;
    return label;
}

void ir_else(IrBuilder *builder) {
    IrBuilderState *state = builder->state;
    IrFrame *frame = &vec_last(&state->frames);
    frame->is_divided = true;
    if (!frame->label)
        return;
    end_region(builder, IR_EXIT);
    if (instruction_at(builder, frame->label)->op == IR_BLOCK) {
        state->is_reachable = frame->takes_else;
        return;
    }
    ir_forget_numbered(state, frame->numbered_count);
    append_bracket(builder, IR_ELSE);
    state->is_reachable = true;
}

IrValue ir_loop(IrBuilder *builder, uint32_t hint) {
    builder->state->all_written = ++builder->state->clock;
    return open_construct(builder, IR_LOOP, (IrRequest){.op = IR_LOOP, .imm = hint});
}

void ir_continuing(IrBuilder *builder) {
    IrBuilderState *state = builder->state;
    IrFrame *frame = &vec_last(&state->frames);
    frame->is_divided = true;
    if (!frame->label)
        return;
    end_region(builder, IR_CONTINUE);
    ir_forget_numbered(state, frame->numbered_count);
    append_bracket(builder, IR_CONTINUING);
    begin_merges(state, frame->last_continue, IR_NONE, frame->last_parameter);
    state->is_reachable = frame->last_continue != IR_NONE;
    if (!state->is_reachable)
        append_bracket(builder, IR_UNREACHABLE);
}

IrValue ir_switch(IrBuilder *builder, IrValue selector, IrHint hint) {
    if (ir_simplifies_deeply(builder))
        selector = ir_settle_selector(builder, selector);
    IrRequest written = {IR_SWITCH, NULL, hint, &selector, 1};
    IrValue label = open_construct(builder, IR_SWITCH, written);
    builder->state->is_reachable = false;
    return label;
}

void ir_case(IrBuilder *builder, const IrValue *constants, uint32_t count, bool is_default) {
    IrBuilderState *state = builder->state;
    IrFrame *frame = &vec_last(&state->frames);
    frame->is_divided |= is_default;
    if (!frame->label)
        return;
    end_region(builder, IR_FALLTHROUGH);
    bool is_fallen_into = vec_last(&builder->function->code).op == IR_FALLTHROUGH;
    frame->selected = count == 1 && !is_default && !is_fallen_into ? constants[0] : IR_NONE;
    ir_forget_numbered(state, frame->numbered_count);
    ir_append(builder, &(IrRequest){IR_CASE, NULL, is_default, constants, count});
    begin_merges(state, IR_NONE, IR_NONE, IR_NONE);
    state->is_reachable = true;
}

static void complete_regions(IrBuilder *builder) {
    const IrFrame *frame = &vec_last(&builder->state->frames);
    if (frame->op == IR_LOOP) {
        if (!frame->is_divided)
            ir_continuing(builder);
        ir_repeat_if(builder, frame->label, ir_constant_bool(builder->module, true));
        return;
    }
    end_region(builder, IR_EXIT);
    if (frame->op == IR_IF && !frame->is_divided)
        ir_else(builder);
    if (frame->op == IR_SWITCH && !frame->is_divided)
        ir_case(builder, NULL, 0, true);
    end_region(builder, IR_EXIT);
}

// A block needs no brackets if its one exit comes last, or it has none.
static bool flatten(IrBuilder *builder, const IrFrame *frame) {
    IrBuilderState *state = builder->state;
    IrValue exit = frame->last_exit;
    if (instruction_at(builder, frame->label)->op != IR_BLOCK ||
        (exit && (exit != builder->function->code.count - 1 || state->notes.items[exit])))
        return false;
    instruction_at(builder, frame->label)->op = IR_NOTHING;
    if (exit)
        instruction_at(builder, exit)->op = IR_NOTHING;
    state->has_holes = state->is_merge_flattened = true;
    state->is_reachable = exit != IR_NONE;
    return true;
}

void ir_end(IrBuilder *builder) {
    IrBuilderState *state = builder->state;
    if (!vec_last(&state->frames).label) {
        state->frames.count--;
        return;
    }
    complete_regions(builder);
    IrFrame frame = vec_pop(&state->frames);
    uint64_t always = 0;
    if (frame.repeat)
        ir_scalar_constant(builder->module, ir_operand(builder->function, frame.repeat, 1),
                           &always);
    begin_merges(state, frame.last_exit, always ? IR_NONE : frame.repeat, frame.label);
    if (flatten(builder, &frame))
        return;
    ir_forget_numbered(state, frame.numbered_count);
    append_bracket(builder, IR_END);
    state->is_reachable = frame.last_exit || state->merging_repeat;
    if (state->is_reachable)
        return;
    if (frame.repeat) {
        IrInstruction *repeat = instruction_at(builder, frame.repeat);
        repeat->operand_count = (uint16_t)(2 + repeat->imm);
    }
    append_bracket(builder, IR_UNREACHABLE);
}

// The one value, undefined ones aside, that every jump brings to the next merge, if it is visible.
static IrValue agreed_value(IrBuilder *builder, const IrType *type) {
    IrBuilderState *state = builder->state;
    uint32_t index = state->merging_index++;
    IrValue agreed = IR_NONE, jump = state->merging_jumps, repeat = state->merging_repeat;
    if (!jump && !repeat)
        return IR_NONE;
    while (jump || repeat) {
        IrValue from = jump ? jump : repeat;
        uint32_t position = index + (jump ? 1 : 2 + instruction_at(builder, repeat)->imm);
        if (position >= instruction_at(builder, from)->operand_count)
            return IR_NONE;
        IrValue value = ir_operand(builder->function, from, position);
        if (jump)
            jump = state->notes.items[jump];
        else
            repeat = IR_NONE;
        if (ir_is_undefined(builder->module, value))
            continue;
        if ((agreed && agreed != value) ||
            (ir_is_instruction(value) && value > state->merging_visible))
            return IR_NONE;
        agreed = value;
    }
    return agreed ? agreed : ir_undefined(builder->module, type);
}

// The merge is written even where its value is known, because the jumps already pass it.
static IrValue append_merge(IrBuilder *builder, const IrRequest *request) {
    IrValue agreed = agreed_value(builder, request->type);
    IrValue merge = ir_append(builder, request);
    return agreed ? agreed : merge;
}

IrValue ir_parameter(IrBuilder *builder, const IrType *type, IrValue initial) {
    if (!builder->state->is_reachable)
        return ir_undefined(builder->module, type);
    IrValue value = append_merge(builder, &(IrRequest){IR_PARAMETER, type, 0, &initial, 1});
    IrFrame *frame = &vec_last(&builder->state->frames);
    if (frame->op == IR_LOOP && !frame->is_divided)
        frame->last_parameter = value;
    return value;
}

IrValue ir_result(IrBuilder *builder, const IrType *type) {
    IrBuilderState *state = builder->state;
    if (!state->is_reachable)
        return ir_undefined(builder->module, type);
    if (state->is_merge_flattened)
        return ir_operand(builder->function, state->merging_jumps, 1 + state->merging_index++);
    return append_merge(builder, &(IrRequest){.op = IR_RESULT, .type = type});
}

void ir_link_jump(IrBuilder *builder, IrValue jump) {
    IrBuilderState *state = builder->state;
    IrOp op = instruction_at(builder, jump)->op;
    IrValue label = ir_operand(builder->function, jump, 0);
    IrFrame *frame = &state->frames.items[state->notes.items[label]];
    IrValue *last = op == IR_EXIT       ? &frame->last_exit
                    : op == IR_CONTINUE ? &frame->last_continue
                                        : &frame->repeat;
    state->notes.items[jump] = *last;
    *last = jump;
}

void ir_terminate(IrBuilder *builder, const IrRequest *request) {
    IrValue jump = ir_append(builder, request);
    builder->state->is_reachable = false;
    if (request->op == IR_EXIT || request->op == IR_CONTINUE || request->op == IR_REPEAT)
        ir_link_jump(builder, jump);
}

static void jump_with(IrBuilder *builder, IrOp op, IrValue label, const IrValue *values,
                      uint32_t count) {
    Arena *scratch = &builder->module->job->scratch;
    ArenaMark mark = arena_mark(scratch);
    IrValue *operands = arena_alloc_raw(scratch, (count + 1) * sizeof *operands);
    operands[0] = label;
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = values[i];
    ir_emit(builder, op, NULL, 0, operands, count + 1);
    arena_rewind(scratch, mark);
}

void ir_exit(IrBuilder *builder, IrValue label, const IrValue *results, uint32_t count) {
    jump_with(builder, IR_EXIT, label, results, count);
}

void ir_continue(IrBuilder *builder, IrValue loop, const IrValue *values, uint32_t count) {
    jump_with(builder, IR_CONTINUE, loop, values, count);
}

void ir_repeat_if(IrBuilder *builder, IrValue loop, IrValue condition) {
    IR_EMIT(builder, IR_REPEAT, NULL, 0, loop, condition);
}

void ir_return(IrBuilder *builder, IrValue value) {
    IR_EMIT(builder, IR_RETURN, NULL, 0, value);
}

IrCheckpoint ir_checkpoint(const IrBuilder *builder) {
    const IrBuilderState *state = builder->state;
    return (IrCheckpoint){builder->function->code.count, builder->function->operands.count,
                          state->frames.count, state->numbered.count, state->is_reachable};
}

void ir_roll_back(IrBuilder *builder, IrCheckpoint checkpoint) {
    IrBuilderState *state = builder->state;
    state->frames.count = checkpoint.frame_count;
    for (uint32_t i = 0; i < state->frames.count; i++) {
        IrFrame *frame = &state->frames.items[i];
        while (frame->last_exit >= checkpoint.code_count)
            frame->last_exit = state->notes.items[frame->last_exit];
        while (frame->last_continue >= checkpoint.code_count)
            frame->last_continue = state->notes.items[frame->last_continue];
    }
    ir_forget_numbered(state, checkpoint.numbered_count);
    builder->function->code.count = checkpoint.code_count;
    builder->function->operands.count = checkpoint.operand_count;
    state->is_reachable = checkpoint.is_reachable;
}
