// Turns blocks into nested constructs, by following their merge instructions.
//
// Opening a construct gives its merge block, and a loop's continue target and header, a Jump. A
// branch to a block that has none goes on reading there, in the same region.
#include "spirv/read/reader.h"

// The blocks of a switch that start its cases.
typedef struct Case {
    SpirvId block;
    Words constants;
    Ordinal falls_to;
    bool is_default, is_fallen_into;
} Case;

typedef VEC(Case) Cases;

static Jump set_jump(Reader *reader, SpirvId block, Jump jump) {
    Id *id = spirv_read_id(reader, block);
    Jump old = id->jump;
    id->jump = jump;
    return old;
}

static IrOp jump_to(const Reader *reader, SpirvId block) {
    return spirv_read_id(reader, block)->jump.op;
}

static uint32_t open_region(Reader *reader) {
    uint32_t outer = reader->region;
    job_descend(reader->job, 0);
    reader->region = reader->is_open.count;
    vec_push(reader->arena, &reader->is_open, true);
    return outer;
}

static void close_region(Reader *reader, uint32_t outer) {
    reader->is_open.items[reader->region] = false;
    reader->region = outer;
    job_ascend(reader->job);
}

static SpirvId read_block(Reader *reader, SpirvId block);
static SpirvId read_loop(Reader *reader, SpirvId header, const uint32_t *merge);

// The words of the block's merge instruction, if it has one of this kind.
static const uint32_t *merge_of(const Reader *reader, SpirvId block, SpvOpcode opcode) {
    const SpirvInstruction *at = spirv_read_id(reader, block)->terminator - 1;
    return at->opcode == opcode ? spirv_words(reader->spirv, at) : NULL;
}

// Branches to the block, and reads on until the region ends.
static void follow(Reader *reader, SpirvId block) {
    IrBuilder *builder = reader->builder;
    while (block && ir_is_reachable(builder)) {
        Jump jump = spirv_read_id(reader, block)->jump;
        const uint32_t *merge = merge_of(reader, block, SpvOpLoopMerge);
        if (jump.op == IR_REPEAT)
            ir_repeat_if(builder, jump.label, ir_constant_bool(reader->module, true));
        else if (jump.op != IR_NOTHING)
            IR_EMIT(builder, jump.op, NULL, 0, jump.label);
        else
            block = merge ? read_loop(reader, block, merge) : read_block(reader, block);
    }
}

void spirv_read_blocks(Reader *reader, SpirvId first) {
    uint32_t outer = open_region(reader);
    follow(reader, first);
    close_region(reader, outer);
}

static SpirvId read_loop(Reader *reader, SpirvId header, const uint32_t *merge) {
    IrValue label = ir_loop(reader->builder, IR_HINT_LOOP);
    SpirvId exit = merge[SPIRV_MERGE_BLOCK], target = merge[SPIRV_LOOP_CONTINUE];
    Jump old_exit = set_jump(reader, exit, (Jump){IR_EXIT, label});
    Jump old_target = set_jump(reader, target, (Jump){IR_CONTINUE, label});
    uint32_t outer = open_region(reader);
    follow(reader, read_block(reader, header));
    close_region(reader, outer);

    set_jump(reader, target, old_target);
    ir_continuing(reader->builder);
    if (target != header) {
        set_jump(reader, header, (Jump){IR_REPEAT, label});
        spirv_read_blocks(reader, target);
    }
    ir_end(reader->builder);
    set_jump(reader, exit, old_exit);
    return exit;
}

// Marks the blocks that follow `from` within its construct with `mark`, until it meets one that
// bears `wanted`, which it returns.
static SpirvId search_from(Reader *reader, SpirvId from, uint32_t mark, uint32_t wanted) {
    Words *stack = &reader->search_stack;
    stack->count = 0;
    if (jump_to(reader, from) == IR_NOTHING)
        vec_push(reader->arena, stack, from);
    while (stack->count > 0) {
        const SpirvInstruction *branch = spirv_read_id(reader, vec_pop(stack))->terminator;
        for (uint32_t word = branch->offset + 1; word < branch->offset + branch->word_count;
             word++) {
            SpirvId target = reader->spirv->words[word];
            if (reader->spirv->kinds[word] != SpvKindIdRef ||
                spirv_read_opcode(reader, target) != SpvOpLabel)
                continue;
            Id *id = spirv_read_id(reader, target);
            if (id->jump.op != IR_NOTHING || id->search == mark || target == from)
                continue;
            if (id->search == wanted)
                return target;
            id->search = mark;
            vec_push(reader->arena, stack, target);
        }
    }
    return 0;
}

// The block where the two arms of a selection meet before its merge block, or 0.
static SpirvId find_join(Reader *reader, SpirvId first, SpirvId second) {
    if (first == second || jump_to(reader, first) != IR_NOTHING ||
        jump_to(reader, second) != IR_NOTHING)
        return 0;
    uint32_t of_first = ++reader->search_count, of_second = ++reader->search_count;
    spirv_read_id(reader, second)->search = of_second;
    if (search_from(reader, first, of_first, of_second))
        return second;
    spirv_read_id(reader, first)->search = of_first;
    return search_from(reader, second, of_second, of_first);
}

static void read_selection(Reader *reader, IrValue condition, const SpirvId arms[2],
                           SpirvId merge) {
    IrBuilder *builder = reader->builder;
    Jump old = set_jump(reader, merge, (Jump){IR_EXIT, IR_NONE});
    SpirvId join = find_join(reader, arms[0], arms[1]);
    uint32_t outer = join ? open_region(reader) : 0;
    if (join)
        set_jump(reader, merge, (Jump){IR_EXIT, ir_block(builder)});
    set_jump(reader, join ? join : merge, (Jump){IR_EXIT, ir_if(builder, condition, IR_HINT_NONE)});
    spirv_read_blocks(reader, arms[0]);
    ir_else(builder);
    spirv_read_blocks(reader, arms[1]);
    ir_end(builder);
    if (join) {
        set_jump(reader, join, (Jump){IR_NOTHING, IR_NONE});
        follow(reader, join);
        ir_end(builder);
        close_region(reader, outer);
    }
    set_jump(reader, merge, old);
}

static SpirvId read_conditional(Reader *reader, const uint32_t *words, const uint32_t *merge) {
    IrBuilder *builder = reader->builder;
    SpirvId taken = words[SPIRV_BRANCH_TRUE], other = words[SPIRV_BRANCH_FALSE];
    if (taken == other && !merge)
        return taken;
    IrValue condition = spirv_read_value(reader, words[SPIRV_BRANCH_CONDITION]);
    if (!merge && (jump_to(reader, other) == IR_REPEAT || (jump_to(reader, taken) == IR_NOTHING &&
                                                           jump_to(reader, other) != IR_NOTHING))) {
        condition = ir_unary(builder, IR_NOT, condition);
        taken = words[SPIRV_BRANCH_FALSE];
        other = words[SPIRV_BRANCH_TRUE];
    }
    if (!merge && jump_to(reader, taken) == IR_REPEAT) {
        ir_repeat_if(builder, spirv_read_id(reader, taken)->jump.label, condition);
        return 0;
    }
    if (merge) {
        read_selection(reader, taken == other ? ir_constant_bool(reader->module, true) : condition,
                       words + SPIRV_BRANCH_TRUE, merge[SPIRV_MERGE_BLOCK]);
        return merge[SPIRV_MERGE_BLOCK];
    }
    ir_if(builder, condition, IR_HINT_NONE);
    spirv_read_blocks(reader, taken);
    ir_end(builder);
    return other;
}

static Case *case_at(Reader *reader, Cases *cases, SpirvId block, uint32_t search) {
    Id *id = spirv_read_id(reader, block);
    if (id->search != search) {
        vec_push(reader->arena, cases, (Case){.block = block});
        id->search = search;
        id->case_number = cases->count;
    }
    return &vec_nth(cases, id->case_number);
}

// Reads a case and those that it falls into. A block around one lets it fall from inside an `if`.
static void read_cases(Reader *reader, const Cases *cases, const Case *at) {
    for (;;) {
        ir_case(reader->builder, at->constants.items, at->constants.count, at->is_default);
        if (!at->falls_to)
            break;
        const Case *next = &vec_nth(cases, at->falls_to);
        set_jump(reader, next->block, (Jump){IR_EXIT, ir_block(reader->builder)});
        spirv_read_blocks(reader, at->block);
        ir_end(reader->builder);
        set_jump(reader, next->block, (Jump){IR_NOTHING, IR_NONE});
        at = next;
    }
    spirv_read_blocks(reader, at->block);
}

static SpirvId read_switch(Reader *reader, const SpirvInstruction *branch, const uint32_t *merge) {
    const uint32_t *words = spirv_words(reader->spirv, branch);
    IrValue selector = spirv_read_value(reader, words[SPIRV_SWITCH_SELECTOR]);
    const IrType *type = ir_type_of(reader->builder, selector);
    if (!merge || ir_scalar_bits(type->scalar) != 32)
        spirv_read_refuse(reader, "an OpSwitch that has no merge block, or no 32-bit selector");
    Jump old = set_jump(reader, merge[SPIRV_MERGE_BLOCK],
                        (Jump){IR_EXIT, ir_switch(reader->builder, selector, IR_HINT_NONE)});
    uint32_t search = ++reader->search_count;
    Cases cases = {0};
    Map literals = {0};
    for (uint32_t i = SPIRV_SWITCH_CASES; i + 1 < branch->word_count; i += 2) {
        if (map_get(&literals, words[i]))
            spirv_read_refuse(reader, "an OpSwitch that has one case twice");
        map_put(reader->arena, &literals, words[i], true);
        Case *own = case_at(reader, &cases, words[i + 1], search);
        IrValue constant = ir_constant_bits(reader->module, type, words[i]);
        vec_push(reader->arena, &own->constants, constant);
    }
    case_at(reader, &cases, words[SPIRV_SWITCH_DEFAULT], search)->is_default = true;
    for (uint32_t i = 0; i < cases.count; i++) {
        SpirvId next = search_from(reader, cases.items[i].block, ++reader->search_count, search);
        if (next) {
            cases.items[i].falls_to = spirv_read_id(reader, next)->case_number;
            vec_nth(&cases, cases.items[i].falls_to).is_fallen_into = true;
        }
    }
    for (uint32_t i = 0; i < cases.count; i++)
        if (!cases.items[i].is_fallen_into)
            read_cases(reader, &cases, &cases.items[i]);
    ir_end(reader->builder);
    set_jump(reader, merge[SPIRV_MERGE_BLOCK], old);
    return merge[SPIRV_MERGE_BLOCK];
}

static void read_return(Reader *reader, IrValue value) {
    if (!reader->return_label) {
        ir_return(reader->builder, value);
        return;
    }
    if (value)
        ir_store(reader->builder, reader->return_variable, value);
    ir_exit(reader->builder, reader->return_label, NULL, 0);
}

// The IR's discard only makes the lane a helper. It returns as well, so that it leaves any loop
// that the discard ended.
static void read_kill(Reader *reader) {
    const IrType *result = reader->builder->function->result;
    ir_emit(reader->builder, IR_DISCARD, NULL, 0, NULL, 0);
    ir_return(reader->builder,
              result->kind == IR_TYPE_VOID ? IR_NONE : spirv_read_zero(reader, result));
}

// Returns the block that comes next, or 0.
static SpirvId read_block(Reader *reader, SpirvId block) {
    Id *id = spirv_read_id(reader, block);
    if (id->is_read)
        spirv_read_refuse(reader, "control flow that joins outside any merge block");
    id->is_read = true;
    const SpirvInstruction *terminator = id->terminator;
    for (const SpirvInstruction *at = spirv_definition(reader->spirv, block) + 1; at < terminator;
         at++)
        spirv_read_instruction(reader, at);
    for (const PhiInput *input = id->phi_inputs; input; input = input->next)
        ir_store(reader->builder, spirv_read_id(reader, input->phi)->incoming,
                 spirv_read_value(reader, input->value));
    if (!ir_is_reachable(reader->builder))
        return 0;

    const uint32_t *words = spirv_words(reader->spirv, terminator);
    switch (terminator->opcode) {
    case SpvOpBranch:
        return words[SPIRV_BRANCH_TARGET];
    case SpvOpBranchConditional:
        return read_conditional(reader, words, merge_of(reader, block, SpvOpSelectionMerge));
    case SpvOpSwitch:
        return read_switch(reader, terminator, merge_of(reader, block, SpvOpSelectionMerge));
    case SpvOpReturn:
    case SpvOpReturnValue:
        read_return(reader, terminator->opcode == SpvOpReturn
                                ? IR_NONE
                                : spirv_read_value(reader, words[SPIRV_RETURN_VALUE]));
        return 0;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        read_kill(reader);
        return 0;
    case SpvOpUnreachable:
        ir_emit(reader->builder, IR_UNREACHABLE, NULL, 0, NULL, 0);
        return 0;
    default:
        spirv_read_refuse(reader, spirv_value_name(SpvKindOpcode, terminator->opcode));
    }
}
