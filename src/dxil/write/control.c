// Turns structured control flow into basic blocks, in one pass.
//
// A jump records its edge and its values at a junction, and the junction's phis are made when the
// pass arrives there. Few blocks are empty: an arm that only jumps becomes the branch's own edge,
// and a junction that only the last jump reaches continues that jump's block.
#include "dxil/write/writer.h"

typedef struct Edge {
    BcValue from;
    Lanes values;
} Edge;

typedef struct Junction {
    BcValue label; // 0 until something needs it
    VEC(Edge) edges;
} Junction;

// One comparison of a switch that is written as a chain of them.
typedef struct Test {
    BcValue block, branch;
} Test;

struct Construct {
    Construct *outer;
    IrValue at;
    IrOp op;
    uint32_t outer_scope;
    Junction exit, next; // `next` is a loop's continuing region, or a switch's next case
    BcValue label;       // an if's else, a loop's header, or the block that ends with a switch
    BcValue instruction; // the switch, or the block before a loop
    Words operands;      // the switch's, or the loop's phis
    VEC(Test) tests;
    uint32_t tests_done;
    bool is_continuing;
    bool has_wave_op; // in the current region, or in one inside it
};

BcValue dxil_new_label(Writer *w) {
    return bc_new_value(w->module, BC_LABEL, w->label_type, NULL, 0);
}

void dxil_place_label(Writer *w, BcValue label) {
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

static void open_scope(Writer *w) {
    w->scope = w->open_scopes.count;
    vec_push(w->arena, &w->open_scopes, true);
    w->construct->has_wave_op = false;
}

static void close_scope(Writer *w) {
    w->open_scopes.items[w->scope] = false;
    w->scope = w->construct->outer_scope;
}

static Construct *open_construct(Writer *w, IrValue at) {
    Construct *construct = NEW(w->arena, Construct);
    *construct = (Construct){
        .outer = w->construct, .at = at, .op = instruction_at(w, at)->op, .outer_scope = w->scope};
    w->slots[at].construct = w->construct = construct;
    return construct;
}

// Junctions

static Lanes join_lanes(Writer *w, const IrValue *values, uint32_t count) {
    if (count == 1)
        return dxil_lanes(w, values[0]);
    Words lanes = {0};
    for (uint32_t i = 0; i < count; i++) {
        Lanes part = dxil_lanes(w, values[i]);
        for (uint32_t j = 0, length = dxil_lane_count(w, dxil_ir_type(w, values[i])); j < length;
             j++)
            vec_push(w->arena, &lanes, part[j]);
    }
    return lanes.items;
}

static BcValue add_edge(Writer *w, Junction *junction, BcValue from, Lanes values) {
    if (!junction->label)
        junction->label = dxil_new_label(w);
    vec_push(w->arena, &junction->edges, (Edge){from, values});
    return junction->label;
}

static Junction *junction_of(Writer *w, IrValue jump) {
    Construct *target = w->slots[ir_operand(w->function, jump, 0)].construct;
    return instruction_at(w, jump)->op == IR_EXIT ? &target->exit : &target->next;
}

// Records an exit, continue or fallthrough as an edge from the current block.
static BcValue take_jump(Writer *w, IrValue jump) {
    const IrInstruction *instruction = instruction_at(w, jump);
    Lanes values =
        join_lanes(w, ir_operands(w->function, instruction) + 1, instruction->operand_count - 1U);
    return add_edge(w, junction_of(w, jump), w->block, values);
}

static void land(Writer *w, const Junction *junction) {
    w->landing = junction;
    w->landed_lanes = 0;
    const BcValueInfo *last = bc_info(w->module, w->body.count ? vec_last(&w->body) : 0);
    if (junction->edges.count == 1 && last->op == BC_BRANCH && last->operand_count == 1 &&
        bc_operands(w->module, last)[0] == junction->label) {
        w->body.count--;
        w->block = junction->edges.items[0].from;
    } else {
        dxil_place_label(w, junction->label);
    }
}

static BcValue merge_lane(Writer *w, IrScalar scalar, uint32_t lane) {
    const Edge *edges = w->landing->edges.items;
    uint32_t count = w->landing->edges.count, same = 0;
    if (count == 0)
        return dxil_undefined(w, scalar);
    while (same < count && edges[same].values[lane] == edges[0].values[lane])
        same++;
    if (same == count)
        return edges[0].values[lane];
    BcValue phi = dxil_emit(w, BC_PHI, w->scalar_types[scalar], 0, NULL, 2 * count);
    BcValue *operands = bc_operands(w->module, bc_info(w->module, phi));
    for (size_t i = 0; i < count; i++) {
        operands[2 * i] = edges[i].values[lane];
        operands[2 * i + 1] = edges[i].from;
    }
    return phi;
}

// The edge that comes round again is added by `repeat`, if there is one.
static BcValue loop_lane(Writer *w, BcValue initial) {
    BcValue phi = dxil_emit(w, BC_PHI, dxil_type_of(w, initial), 0,
                            BC_LIST(initial, w->construct->instruction, 0, 0));
    bc_info(w->module, phi)->operand_count = 2;
    vec_push(w->arena, &w->construct->operands, phi);
    return phi;
}

static void write_merge(Writer *w, IrValue at) {
    const IrInstruction *instruction = instruction_at(w, at);
    bool is_loop = instruction->op == IR_PARAMETER && w->construct->op == IR_LOOP &&
                   !w->construct->is_continuing;
    uint32_t count = dxil_lane_count(w, instruction->type);
    const uint8_t *scalars = dxil_lane_scalars(w, instruction->type);
    BcValue *lanes = dxil_new_lanes(w, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = is_loop ? loop_lane(w, dxil_lanes(w, ir_operand(w->function, at, 0))[i])
                           : merge_lane(w, scalars[i], w->landed_lanes++);
    w->slots[at].lanes = lanes;
}

// Hints

static void attach_hint(Writer *w, BcValue instruction, const char *kind, const BcNode *operands,
                        uint32_t count) {
    BcNode node = bc_new_node(w->module, BC_NODE_TUPLE, 0, operands, count);
    BcNodeInfo *info = &w->module->nodes.items[node];
    info->is_distinct = true;
    w->module->operands.items[info->first_operand] = node;
    BcAttachment attachment = {instruction, atom_intern(&w->job->atoms, str_of(kind)), node};
    vec_push(w->arena, &w->symbol->attachments, attachment);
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

static BcValue branch_on(Writer *w, BcValue condition, BcValue if_true, BcValue if_false) {
    const BcValueInfo *info = bc_info(w->module, condition);
    uint64_t bits;
    if (info->op == BC_BINARY && info->detail == BC_XOR &&
        bc_constant_bits(w->module, bc_operand(w->module, condition, 1), &bits))
        return branch(w, BC_LIST(if_false, if_true, bc_operand(w->module, condition, 0)));
    return branch(w, BC_LIST(if_true, if_false, dxil_defined(w, condition)));
}

// The innermost loop that an exit leaves, if a wave op runs on the way out of it.
static Construct *loop_left_after_wave_op(Writer *w, IrValue jump) {
    if (instruction_at(w, jump)->op != IR_EXIT)
        return NULL;
    const Construct *target = w->slots[ir_operand(w->function, jump, 0)].construct;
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
    const Construct *target = w->slots[ir_operand(w->function, at, 0)].construct;
    for (const Construct *left = w->construct; left != target->outer; left = left->outer)
        if (left->op == IR_LOOP)
            return false;
    return true;
}

static bool is_bare_exit(const Writer *w, IrValue at, IrValue label) {
    return instruction_at(w, at)->op == IR_EXIT && instruction_at(w, at)->operand_count == 1 &&
           ir_operand(w->function, at, 0) == label;
}

static IrValue write_if(Writer *w, IrValue at) {
    BcValue condition = dxil_scalar(w, ir_operand(w->function, at, 0));
    IrValue otherwise = w->partners[at] + 1;
    if (instruction_at(w, at + 1)->op == IR_DISCARD && is_bare_exit(w, at + 2, at) &&
        is_bare_exit(w, otherwise, at)) {
        dxil_discard(w, condition);
        return otherwise + 1;
    }
    Construct *construct = open_construct(w, at);
    open_scope(w);
    bool then_jumps = is_bare_jump(w, at + 1);
    bool else_jumps = is_bare_jump(w, otherwise) &&
                      !(then_jumps && junction_of(w, at + 1) == junction_of(w, otherwise));
    BcValue if_true = then_jumps ? take_jump(w, at + 1) : dxil_new_label(w);
    BcValue if_false = else_jumps ? take_jump(w, otherwise) : dxil_new_label(w);
    attach_branch_hint(w, branch_on(w, condition, if_true, if_false), instruction_at(w, at)->imm);
    construct->label = else_jumps ? 0 : if_false;
    dxil_place_label(w, then_jumps ? 0 : if_true);
    return at;
}

// Loops

static void write_loop(Writer *w, IrValue at) {
    Construct *loop = open_construct(w, at);
    loop->instruction = w->block;
    loop->label = dxil_new_label(w);
    branch(w, &loop->label, 1);
    dxil_place_label(w, loop->label);
    open_scope(w);
}

static void write_repeat(Writer *w, const IrInstruction *instruction, const IrValue *operands) {
    Construct *loop = w->slots[operands[0]].construct;
    BcValue condition = dxil_defined(w, dxil_scalar(w, operands[1])), latch = w->block, exit = 0;
    uint64_t bits;
    bool is_constant = bc_constant_bits(w->module, condition, &bits);
    if (!is_constant || !bits)
        exit = add_edge(w, &loop->exit, latch,
                        join_lanes(w, operands + 2 + instruction->imm,
                                   instruction->operand_count - 2 - instruction->imm));
    if (is_constant && !bits) {
        branch(w, &exit, 1);
        return;
    }
    Lanes values = join_lanes(w, operands + 2, instruction->imm);
    for (uint32_t i = 0; i < loop->operands.count; i++) {
        BcValueInfo *phi = bc_info(w->module, loop->operands.items[i]);
        phi->operand_count = 4;
        bc_operands(w->module, phi)[2] = values[i];
        bc_operands(w->module, phi)[3] = latch;
    }
    BcValue back =
        is_constant ? branch(w, &loop->label, 1) : branch_on(w, condition, loop->label, exit);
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
        BcSymbol *flag = bc_new_symbol(w->module, atom_intern(&w->job->atoms, STR("dx.break.cond")),
                                       type, BC_SPACE_DEFAULT);
        flag->linkage = BC_INTERNAL;
        flag->is_constant = true;
        flag->initialiser = bc_constant(w->module, type, 0);
        w->break_flag = flag->value;
    }
    BcValue zero = dxil_u32(w, 0);
    w->in_prologue = true;
    BcValue is_taken = dxil_binary(w, IR_EQUAL, IR_U32,
                                   dxil_load_from(w, dxil_gep(w, w->break_flag, &zero, 1)), zero);
    w->in_prologue = false;
    Words unknown = {0};
    for (IrValue at = w->partners[loop->at] + 1; instruction_at(w, at)->op == IR_PARAMETER; at++)
        vec_push(w->arena, &unknown, ir_undefined(w->ir, instruction_at(w, at)->type));
    BcValue onward =
        add_edge(w, &loop->next, w->block, join_lanes(w, unknown.items, unknown.count));
    branch_on(w, is_taken, take_jump(w, jump), onward);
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

static Cases survey_cases(Writer *w, IrValue start) {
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
    BcValue *matches = dxil_new_lanes(w, cases->count);
    for (uint32_t i = 0; i < cases->count; i++) {
        for (uint32_t j = 0; j < instruction_at(w, cases->items[i])->operand_count; j++) {
            IrValue label = ir_operand(w->function, cases->items[i], j);
            BcValue is_equal = dxil_binary(w, IR_EQUAL, dxil_ir_type(w, label)->scalar, selector,
                                           dxil_scalar(w, label));
            matches[i] = j == 0 ? is_equal : dxil_binary(w, IR_OR, IR_BOOL, matches[i], is_equal);
        }
    }
    for (uint32_t i = 0; i < cases->count; i++) {
        Test test = {.block = w->block};
        BcValue otherwise = i + 1 < cases->count ? dxil_new_label(w) : 0;
        test.branch = branch(w, BC_LIST(0, otherwise, matches[i]));
        attach_branch_hint(w, test.branch, instruction_at(w, construct->at)->imm);
        vec_push(w->arena, &construct->tests, test);
        dxil_place_label(w, otherwise);
    }
}

static void write_switch(Writer *w, IrValue at) {
    BcValue selector = dxil_defined(w, dxil_scalar(w, ir_operand(w->function, at, 0)));
    Construct *construct = open_construct(w, at);
    Cases cases = survey_cases(w, at);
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
    open_scope(w);
}

// The default is where the last comparison goes if it fails.
static void label_comparison(Writer *w, Construct *construct, bool is_default, Lanes values) {
    Test test =
        is_default ? vec_last(&construct->tests) : construct->tests.items[construct->tests_done++];
    BcValue label = add_edge(w, &construct->next, test.block, values);
    bc_operands(w->module, bc_info(w->module, test.branch))[is_default] = label;
}

static void label_switch(Writer *w, Construct *construct, IrValue at, Lanes values) {
    const IrInstruction *instruction = instruction_at(w, at);
    if (instruction->imm)
        construct->operands.items[1] = add_edge(w, &construct->next, construct->label, values);
    for (uint32_t i = 0; !instruction->imm && i < instruction->operand_count; i++) {
        BcValue constant = dxil_scalar(w, ir_operand(w->function, at, i));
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
    Lanes values = join_lanes(w, initial.items, initial.count);
    if (construct->tests.count > 0)
        label_comparison(w, construct, instruction_at(w, at)->imm != 0, values);
    else
        label_switch(w, construct, at, values);
    land(w, COPY_ARRAY(w->arena, &construct->next, 1));
    construct->next = (Junction){0};
}

static void write_end(Writer *w) {
    Construct *construct = w->construct;
    if (construct->op == IR_SWITCH && construct->tests.count == 0)
        bc_set_operands(w->module, construct->instruction, construct->operands.items,
                        construct->operands.count);
    close_scope(w);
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

IrValue dxil_write_control(Writer *w, IrValue at) {
    IrOp op = instruction_at(w, at)->op;
    IrEffects effects = ir_op_rows[op].effects;
    // Only a constant that the optimiser did not see leaves a construct that nothing reaches.
    if (effects & IR_EFFECT_OPENS && !w->block)
        dxil_place_label(w, dxil_new_label(w));
    if (effects & IR_EFFECT_DIVIDES) {
        close_scope(w);
        open_scope(w);
    }
    switch (op) {
    case IR_BLOCK:
        open_construct(w, at);
        open_scope(w);
        break;
    case IR_IF:
        return write_if(w, at);
    case IR_ELSE:
        dxil_place_label(w, w->construct->label);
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
        write_merge(w, at);
        break;
    default:
        if (w->block)
            write_terminator(w, at);
    }
    return at;
}
