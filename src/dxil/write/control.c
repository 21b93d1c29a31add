// Turns structured control flow into basic blocks, in one pass.
//
// A jump records its edge and its values at a junction, and the junction's phis are made when the
// pass arrives there. Few blocks are empty: an arm that only jumps becomes the branch's own edge,
// and a junction that only the last jump reaches continues that jump's block.
#include "dxil/write/writer.h"

typedef struct Edge {
    BcValue from;
    const IrValue *values; // one for each merge; null if all are undefined
} Edge;

typedef struct Junction {
    BcValue label; // 0 until something needs it
    VEC(Edge) edges;
} Junction;

// One comparison of a switch that is written as a chain of them.
typedef struct Test {
    BcValue block, branch;
} Test;

typedef struct Construct Construct;

struct Construct {
    Construct *outer;
    IrValue at;
    IrOp op;
    Junction exit, next; // `next` is a loop's continuing region, or a switch's next case
    BcValue label;       // an if's else, a loop's header, or the block that ends with a switch
    BcValue instruction; // the switch, or the block before a loop
    Words operands;      // the switch's, or the loop's phis
    VEC(Test) tests;
    uint32_t tests_done;
    bool is_continuing;
    bool has_wave_op; // in the current region, or in one inside it
};

static BcValue new_label(Writer *w) {
    return bc_new_value(w->module, BC_LABEL, w->label_type, NULL, 0);
}

static void place_label(Writer *w, BcValue label) {
    w->block = label;
    if (label)
        vec_push(w->arena, &w->body, label);
}

static BcValue branch(Writer *w, const BcValue *operands, uint32_t count) {
    w->block = 0;
    return dxil_emit(w, BC_BRANCH, w->void_type, 0, operands, count);
}

static const IrInstruction *instruction_at(const Writer *w, IrValue at) {
    return &w->function->code.items[at];
}

static Construct *open_construct(Writer *w, IrValue at) {
    Construct *construct = NEW(w->arena, Construct);
    *construct = (Construct){.outer = w->construct, .at = at, .op = instruction_at(w, at)->op};
    w->construct = construct;
    return construct;
}

static Construct *target_of(const Writer *w, IrValue jump) {
    Construct *target = w->construct;
    while (target->at != ir_operand(w->function, jump, 0))
        target = target->outer;
    return target;
}

// Junctions

static BcValue add_edge(Writer *w, Junction *junction, BcValue from, const IrValue *values) {
    if (!junction->label)
        junction->label = new_label(w);
    vec_push(w->arena, &junction->edges, (Edge){from, values});
    return junction->label;
}

static Junction *junction_of(Writer *w, IrValue jump) {
    Construct *target = target_of(w, jump);
    return instruction_at(w, jump)->op == IR_EXIT ? &target->exit : &target->next;
}

// Records an exit, continue or fallthrough as an edge from the current block.
static BcValue take_jump(Writer *w, IrValue jump) {
    const IrValue *values = ir_operands(w->function, instruction_at(w, jump)) + 1;
    return add_edge(w, junction_of(w, jump), w->block, values);
}

static void land(Writer *w, const Junction *junction) {
    w->landing = junction;
    w->landed_count = 0;
    const BcValueInfo *last = bc_info(w->module, w->body.count ? vec_last(&w->body) : 0);
    if (junction->edges.count == 1 && last->op == BC_BRANCH && last->operand_count == 1 &&
        bc_operands(w->module, last)[0] == junction->label) {
        w->body.count--;
        w->block = junction->edges.items[0].from;
    } else {
        place_label(w, junction->label);
    }
}

static BcValue value_on(Writer *w, Edge edge, uint32_t index, const BcType *type) {
    return edge.values ? dxil_value(w, edge.values[index]) : bc_undef(w->module, type);
}

// The IR also merges a value that every edge brings, if it is not visible at the junction. That
// needs no phi.
static BcValue write_phi(Writer *w, const BcType *type) {
    const Edge *edges = w->landing->edges.items;
    uint32_t count = w->landing->edges.count, index = w->landed_count++, same = 0;
    BcValue first = count > 0 ? value_on(w, edges[0], index, type) : bc_undef(w->module, type);
    while (same < count && value_on(w, edges[same], index, type) == first)
        same++;
    if (same == count)
        return first;
    BcValue phi = dxil_emit(w, BC_PHI, type, 0, NULL, 2 * count);
    for (size_t i = 0; i < count; i++) {
        BcValue value = value_on(w, edges[i], index, type);
        BcValue *operands = bc_operands(w->module, bc_info(w->module, phi));
        operands[2 * i] = value;
        operands[2 * i + 1] = edges[i].from;
    }
    return phi;
}

static BcValue write_merge(Writer *w, IrValue at) {
    const BcType *type = dxil_value_type(w, instruction_at(w, at)->type);
    Construct *loop = w->construct;
    if (instruction_at(w, at)->op == IR_RESULT || loop->op != IR_LOOP || loop->is_continuing)
        return write_phi(w, type);
    // The edge that comes round again is added by `repeat`, if there is one.
    BcValue initial = dxil_value(w, ir_operand(w->function, at, 0));
    BcValue phi = dxil_emit(w, BC_PHI, type, 0, BC_LIST(initial, loop->instruction, 0, 0));
    bc_info(w->module, phi)->operand_count = 2;
    vec_push(w->arena, &loop->operands, phi);
    return phi;
}

// Hints

static void attach_hint(Writer *w, BcValue instruction, const char *kind, const BcNode *operands,
                        uint32_t count) {
    BcNode node = bc_new_node(w->module, BC_NODE_TUPLE, 0, operands, count);
    BcNodeInfo *info = &w->module->nodes.items[node];
    info->is_distinct = true;
    w->module->operands.items[info->first_operand] = node;
    dxil_attach(w, instruction, kind, node);
}

static void attach_branch_hint(Writer *w, BcValue instruction, IrHint hint) {
    enum { BRANCH = 1, FLATTEN };
    if (hint == IR_HINT_NONE && w->options->flow != FLOW_DEFAULT)
        hint = w->options->flow == FLOW_PREFER ? IR_HINT_BRANCH : IR_HINT_FLATTEN;
    if (hint != IR_HINT_BRANCH && hint != IR_HINT_FLATTEN)
        return;
    BcNode name = bc_string_node(w->module, STR("dx.controlflow.hints"));
    attach_hint(w, instruction, "dx.controlflow.hints",
                BC_LIST(0, name, dxil_number_node(w, hint == IR_HINT_BRANCH ? BRANCH : FLATTEN)));
}

// Ifs

// A branch on a `not` swaps its targets instead.
static BcValue branch_on(Writer *w, IrValue condition, BcValue if_true, BcValue if_false) {
    if (ir_op_of(w->function, condition) == IR_NOT)
        return branch_on(w, ir_operand(w->function, condition, 0), if_false, if_true);
    return branch(w, BC_LIST(if_true, if_false, dxil_operand(w, condition)));
}

// The innermost loop that an exit leaves, if a wave op runs on the way out of it.
static Construct *loop_left_after_wave_op(Writer *w, IrValue jump) {
    if (instruction_at(w, jump)->op != IR_EXIT)
        return NULL;
    const Construct *target = target_of(w, jump);
    bool has_wave_op = false;
    for (Construct *construct = w->construct; construct != target->outer;
         construct = construct->outer) {
        if (construct->op == IR_LOOP)
            return has_wave_op &&
                           instruction_at(w, w->partners[construct->at] + 1)->op != IR_UNREACHABLE
                       ? construct
                       : NULL;
        has_wave_op |= construct->has_wave_op;
    }
    return NULL;
}

void dxil_note_wave_op(Writer *w) {
    for (Construct *construct = w->construct; construct && !construct->has_wave_op;
         construct = construct->outer)
        construct->has_wave_op = true;
}

// Whether an arm needs no block. One that leaves a loop gets one, which may be removed later.
static bool is_bare_jump(const Writer *w, IrValue at) {
    IrOp op = instruction_at(w, at)->op;
    if (op != IR_EXIT)
        return op == IR_CONTINUE;
    const Construct *target = target_of(w, at);
    for (const Construct *left = w->construct; left != target->outer; left = left->outer)
        if (left->op == IR_LOOP)
            return false;
    return true;
}

static void write_if(Writer *w, IrValue at) {
    IrValue condition = ir_operand(w->function, at, 0), then = ir_skip_notes(w->function, at + 1);
    IrValue otherwise = ir_skip_notes(w->function, w->partners[at] + 1);
    Construct *construct = open_construct(w, at);
    bool then_jumps = is_bare_jump(w, then);
    bool else_jumps = is_bare_jump(w, otherwise) &&
                      !(then_jumps && junction_of(w, then) == junction_of(w, otherwise));
    BcValue if_true = then_jumps ? take_jump(w, then) : new_label(w);
    BcValue if_false = else_jumps ? take_jump(w, otherwise) : new_label(w);
    attach_branch_hint(w, branch_on(w, condition, if_true, if_false), instruction_at(w, at)->imm);
    construct->label = else_jumps ? 0 : if_false;
    place_label(w, then_jumps ? 0 : if_true);
}

// Loops

static void write_loop(Writer *w, IrValue at) {
    Construct *loop = open_construct(w, at);
    loop->instruction = w->block;
    loop->label = new_label(w);
    branch(w, &loop->label, 1);
    place_label(w, loop->label);
}

static void write_repeat(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    Construct *loop = w->construct;
    BcValue latch = w->block, exit = 0;
    const IrValue *values = operands + 2;
    uint64_t bits = 0;
    bool is_constant = ir_scalar_constant(w->ir, operands[1], &bits);
    if (!is_constant || !bits)
        exit = add_edge(w, &loop->exit, latch, values + instruction->imm);
    if (is_constant && !bits) {
        branch(w, &exit, 1);
        return;
    }
    for (uint32_t i = 0; i < loop->operands.count; i++) {
        BcValue next = dxil_value(w, values[i]);
        BcValueInfo *phi = bc_info(w->module, loop->operands.items[i]);
        phi->operand_count = 4;
        bc_operands(w->module, phi)[2] = next;
        bc_operands(w->module, phi)[3] = latch;
    }
    BcValue back =
        is_constant ? branch(w, &loop->label, 1) : branch_on(w, operands[1], loop->label, exit);
    if (instruction_at(w, loop->at)->imm == IR_HINT_LOOP) {
        BcNode name = bc_string_node(w->module, STR("llvm.loop.unroll.disable"));
        attach_hint(w, back, "llvm.loop", BC_LIST(0, bc_tuple(w->module, &name, 1)));
    }
}

// A block that only leaves a loop is outside it, and a driver may gather the lanes of every
// iteration there. An edge back into the loop, which is never taken but cannot be seen to be, keeps
// a wave op in the iteration that it was written in. Drivers know this flag by its name.
static void write_pinned_exit(Writer *w, IrValue jump, Construct *loop) {
    if (!w->break_flag) {
        const BcType *type = bc_array_type(w->module, w->scalar_types[IR_U32], 1);
        w->break_flag = dxil_new_internal(w, STR("dx.break.cond"), type);
        bc_symbol(w->module, w->break_flag)->is_constant = true;
    }
    if (!w->is_break_taken) {
        BcValue zero = dxil_u32(w, 0);
        w->code = &w->prologue;
        BcValue flag = dxil_load_from(w, dxil_gep(w, w->break_flag, &zero, 1));
        w->is_break_taken = dxil_compare(w, BC_EQ, flag, zero);
        w->code = &w->body;
    }
    BcValue onward = add_edge(w, &loop->next, w->block, NULL);
    branch(w, BC_LIST(take_jump(w, jump), onward, w->is_break_taken));
}

static void write_jump(Writer *w, IrValue at) {
    Construct *loop = loop_left_after_wave_op(w, at);
    if (loop)
        write_pinned_exit(w, at, loop);
    else
        branch(w, BC_LIST(take_jump(w, at)));
}

// Switches. Their instructions are made first, and get their labels as the cases are written.
//
// dxil-spirv, which runs Direct3D 12 on Vulkan, often fails on a `switch` whose cases fall through
// or end in several places, and seldom on branches. So those become a chain of comparisons.

typedef struct Cases {
    Words labelled; // the cases other than the default
    uint32_t label_count;
    bool is_tangled;
} Cases;

static Cases list_cases(Writer *w, IrValue start) {
    Cases cases = {0};
    uint64_t way_out = 0;
    for (IrValue at = start + 1, depth = 1; depth > 0; at++) {
        const IrInstruction *instruction = instruction_at(w, at);
        IrOp op = instruction->op;
        depth += (ir_op_rows[op].effects & IR_EFFECT_OPENS) != 0;
        depth -= (ir_op_rows[op].effects & IR_EFFECT_CLOSES) != 0;
        if (op == IR_CASE && depth == 1 && !instruction->imm) {
            vec_push(w->arena, &cases.labelled, at);
            cases.label_count += instruction->operand_count;
        }
        bool is_jump = op == IR_EXIT || op == IR_CONTINUE || op == IR_FALLTHROUGH;
        IrValue target = is_jump ? ir_operand(w->function, at, 0) : IR_NONE;
        if ((is_jump && target <= start) || op == IR_RETURN) {
            uint64_t way = (uint64_t)target << 32 | op;
            cases.is_tangled |= op == IR_FALLTHROUGH || (way_out && way != way_out);
            way_out = way;
        }
    }
    return cases;
}

static void write_comparisons(Writer *w, Construct *construct, BcValue selector,
                              const Words *cases) {
    // All are made in the first block, as the others do not dominate what follows the switch.
    BcValue *matches = NEW_ARRAY(w->arena, BcValue, cases->count);
    for (uint32_t i = 0; i < cases->count; i++) {
        for (uint32_t j = 0; j < instruction_at(w, cases->items[i])->operand_count; j++) {
            IrValue label = ir_operand(w->function, cases->items[i], j);
            BcValue is_equal = dxil_compare(w, BC_EQ, selector, dxil_value(w, label));
            matches[i] = j == 0 ? is_equal : dxil_binary(w, BC_OR, matches[i], is_equal);
        }
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        Test test = {.block = w->block};
        BcValue otherwise = i + 1 < cases->count ? new_label(w) : 0;
        test.branch = branch(w, BC_LIST(0, otherwise, matches[i]));
        attach_branch_hint(w, test.branch, instruction_at(w, construct->at)->imm);
        vec_push(w->arena, &construct->tests, test);
        place_label(w, otherwise);
    }
}

static void write_switch(Writer *w, IrValue at) {
    BcValue selector = dxil_operand(w, ir_operand(w->function, at, 0));
    Construct *construct = open_construct(w, at);
    Cases cases = list_cases(w, at);
    if (cases.label_count == 1 || (cases.label_count > 1 && cases.is_tangled)) {
        write_comparisons(w, construct, selector, &cases.labelled);
    } else {
        construct->label = w->block;
        construct->instruction = dxil_emit(w, BC_SWITCH, w->void_type, 0, NULL, 0);
        attach_branch_hint(w, construct->instruction, instruction_at(w, at)->imm);
        vec_push(w->arena, &construct->operands, selector);
        vec_push(w->arena, &construct->operands, 0);
    }
    w->block = 0;
}

// The default is where the last comparison goes if it fails.
static void label_comparison(Writer *w, Construct *construct, bool is_default,
                             const IrValue *values) {
    Test test =
        is_default ? vec_last(&construct->tests) : construct->tests.items[construct->tests_done++];
    BcValue label = add_edge(w, &construct->next, test.block, values);
    bc_operands(w->module, bc_info(w->module, test.branch))[is_default] = label;
}

static void label_switch(Writer *w, Construct *construct, IrValue at, const IrValue *values) {
    const IrInstruction *instruction = instruction_at(w, at);
    if (instruction->imm)
        construct->operands.items[1] = add_edge(w, &construct->next, construct->label, values);
    for (uint32_t i = 0; !instruction->imm && i < instruction->operand_count; i++) {
        BcValue constant = dxil_value(w, ir_operand(w->function, at, i));
        BcValue label = add_edge(w, &construct->next, construct->label, values);
        vec_push(w->arena, &construct->operands, constant);
        vec_push(w->arena, &construct->operands, label);
    }
}

static void write_case(Writer *w, IrValue at) {
    Construct *construct = w->construct;
    Words initial = {0};
    for (IrValue next = at + 1; instruction_at(w, next)->op == IR_PARAMETER; next++)
        vec_push(w->arena, &initial, ir_operand(w->function, next, 0));
    if (construct->tests.count > 0)
        label_comparison(w, construct, instruction_at(w, at)->imm != 0, initial.items);
    else
        label_switch(w, construct, at, initial.items);
    land(w, COPY_ARRAY(w->arena, &construct->next, 1));
    construct->next = (Junction){0};
}

static void write_end(Writer *w) {
    Construct *construct = w->construct;
    if (construct->op == IR_SWITCH && construct->tests.count == 0)
        bc_set_operands(w->module, construct->instruction, construct->operands.items,
                        construct->operands.count);
    w->construct = construct->outer;
    land(w, &construct->exit);
}

static void write_terminator(Writer *w, IrValue at) {
    const IrInstruction *instruction = instruction_at(w, at);
    const IrValue *operands = ir_operands(w->function, instruction);
    if (instruction->op == IR_REPEAT) {
        write_repeat(w, instruction, operands);
    } else if (instruction->op == IR_RETURN || instruction->op == IR_UNREACHABLE) {
        dxil_write_return(w, instruction->op == IR_RETURN ? operands[0] : IR_NONE);
    } else if (instruction->op == IR_IGNORE_HIT || instruction->op == IR_ACCEPT_HIT) {
        dxil_call(
            w, instruction->op == IR_IGNORE_HIT ? DXIL_IGNORE_HIT : DXIL_ACCEPT_HIT_AND_END_SEARCH,
            NULL, NULL, 0);
        dxil_emit(w, BC_UNREACHABLE, w->void_type, 0, NULL, 0);
    } else {
        write_jump(w, at);
    }
    w->block = 0;
}

void dxil_write_control(Writer *w, IrValue at) {
    IrOp op = instruction_at(w, at)->op;
    if (ir_op_effects(op) & IR_EFFECT_DIVIDES)
        w->construct->has_wave_op = false;
    switch (op) {
    case IR_BLOCK:
        open_construct(w, at);
        break;
    case IR_IF:
        write_if(w, at);
        break;
    case IR_ELSE:
        place_label(w, w->construct->label);
        break;
    case IR_LOOP:
        write_loop(w, at);
        break;
    case IR_CONTINUING:
        w->construct->is_continuing = true;
        land(w, &w->construct->next);
        break;
    case IR_SWITCH:
        write_switch(w, at);
        break;
    case IR_CASE:
        write_case(w, at);
        break;
    case IR_END:
        write_end(w);
        break;
    case IR_PARAMETER:
    case IR_RESULT:
        w->values[at] = write_merge(w, at);
        break;
    default:
        if (w->block)
            write_terminator(w, at);
    }
}
