// Turns the IR's regions into SPIR-V's blocks.
//
// Each construct becomes a header and a merge block. A terminator adds an edge, with the ids of its
// values, to the block that it goes to; parameters and results become phis of those edges. A region
// that holds nothing but its terminator gets no block, for the header can branch straight to a
// merge, break or continue target.
//
// Some ops end the invocation in SPIR-V though not in the IR. No block is open after one, and the
// rest of its region is skipped, as is whatever follows a merge block that no edge reaches.
#include "spirv/write/code.h"

typedef struct Edge {
    SpirvId from;
    uint32_t first_value; // in Flow.edge_values
    Ordinal next;         // the same target's edge before
} Edge;

typedef struct BranchTarget {
    SpirvId label;
    Ordinal last_edge;
} BranchTarget;

typedef struct Construct {
    uint32_t opener;    // the index of its `if`, `loop` or `switch`
    uint32_t outer_end; // Writer.region_end outside it
    BranchTarget merge;
    BranchTarget next; // the else block, the continue target, or the next case
    SpirvId header;
    uint32_t first_phi; // loops: where the header's phis start in the code
    bool is_continuing; // loops: the continuing region is being written
    uint32_t next_case; // switches: where the next case's label and values are in edge_values
} Construct;

typedef struct Flow {
    Writer *writer;
    const IrInstruction *code;
    // For what opens or divides a construct, the index of what next divides or closes it.
    uint32_t *region_ends;
    VEC(Construct) constructs;
    Map depths; // from a label to its Ordinal in `constructs`
    VEC(Edge) edges;
    Words edge_values;
    bool owes_loop_merge; // the open block is a loop's header, and OpLoopMerge is yet to come
    uint32_t open_continuings;
    uint32_t interlock_start; // the instruction that the critical section starts before, or 0
} Flow;

void spirv_open_block(Writer *writer, SpirvId label) {
    spirv_put(writer, SECTION_CODE, SpvOpLabel, WORDS(writer, label));
    writer->block = label;
}

static const IrValue *operands_at(const Flow *flow, uint32_t at) {
    return ir_operands(flow->writer->function, &flow->code[at]);
}

static void link_regions(Flow *flow) {
    Writer *writer = flow->writer;
    for (uint32_t at = 1; at < writer->function->code.count; at++) {
        IrEffects effects = ir_op_effects(flow->code[at].op);
        if (effects & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES))
            flow->region_ends[vec_pop(&writer->stack)] = at;
        if (effects & (IR_EFFECT_OPENS | IR_EFFECT_DIVIDES))
            spirv_push(writer, at);
    }
}

static Construct *construct_named(const Flow *flow, IrValue label) {
    return &vec_nth(&flow->constructs, map_get(&flow->depths, label));
}

static Construct *push_construct(Flow *flow) {
    Writer *writer = flow->writer;
    Construct construct = {.opener = writer->position,
                           .outer_end = writer->region_end,
                           .merge.label = spirv_new_id(writer)};
    vec_push(writer->arena, &flow->constructs, construct);
    map_put(writer->arena, &flow->depths, writer->position, flow->constructs.count);
    return &vec_last(&flow->constructs);
}

static SpirvId value_or_undefined(Writer *writer, IrValue value, const IrType *type) {
    return value ? spirv_value_id(writer, value)
                 : spirv_undefined(writer, spirv_type_id(writer, type));
}

static void add_value(Flow *flow, SpirvId id) {
    vec_push(flow->writer->arena, &flow->edge_values, id);
}

static void link_edge(Flow *flow, BranchTarget *target, SpirvId from, uint32_t first_value) {
    vec_push(flow->writer->arena, &flow->edges, (Edge){from, first_value, target->last_edge});
    target->last_edge = flow->edges.count;
}

// An edge from the open block.
static SpirvId add_edge(Flow *flow, BranchTarget *target, const IrValue *values, uint32_t count) {
    link_edge(flow, target, flow->writer->block, flow->edge_values.count);
    for (uint32_t i = 0; i < count; i++)
        add_value(flow, spirv_value_id(flow->writer, values[i]));
    return target->label;
}

// The target of an exit, a continue or a fallthrough.
static BranchTarget *jump_target(const Flow *flow, uint32_t at) {
    Construct *construct = construct_named(flow, operands_at(flow, at)[0]);
    return flow->code[at].op == IR_EXIT ? &construct->merge : &construct->next;
}

static SpirvId add_jump_edge(Flow *flow, uint32_t at) {
    return add_edge(flow, jump_target(flow, at), operands_at(flow, at) + 1,
                    flow->code[at].operand_count - 1U);
}

// If the region after `start` holds nothing but an exit or a continue, that jump; otherwise 0.
static uint32_t sole_jump(const Flow *flow, uint32_t start) {
    uint32_t at = ir_skip_notes(flow->writer->function, start + 1);
    return flow->code[at].op == IR_EXIT || flow->code[at].op == IR_CONTINUE ? at : 0;
}

static void emit_loop_merge(Flow *flow, const Construct *loop) {
    uint32_t hint = flow->code[loop->opener].imm;
    uint32_t control = hint == IR_HINT_LOOP ? SpvLoopControlDontUnrollMask : 0;
    if (hint >= IR_HINT_UNROLL)
        control = SpvLoopControlUnrollMask;
    EMIT_VOID(flow->writer, SpvOpLoopMerge, loop->merge.label, loop->next.label, control);
    flow->owes_loop_merge = false;
}

static void branch(Flow *flow, SpirvId label) {
    if (flow->owes_loop_merge)
        emit_loop_merge(flow, &vec_last(&flow->constructs));
    EMIT_VOID(flow->writer, SpvOpBranch, label);
    flow->writer->block = 0;
}

// A loop's header must end with a plain or conditional branch.
static void leave_loop_header(Flow *flow) {
    if (!flow->owes_loop_merge)
        return;
    SpirvId body = spirv_new_id(flow->writer);
    branch(flow, body);
    spirv_open_block(flow->writer, body);
}

static void terminate(Flow *flow, SpvOpcode opcode, const uint32_t *operands, uint32_t count) {
    leave_loop_header(flow);
    spirv_emit_void(flow->writer, opcode, operands, count);
    flow->writer->block = 0;
}

// Pushes the phi's type and id, and returns where they start.
static uint32_t start_phi(Flow *flow, uint32_t at) {
    Writer *writer = flow->writer;
    SpirvId id = spirv_new_id(writer);
    uint32_t base = PUSH(writer, spirv_type_id(writer, flow->code[at].type), id);
    if (spirv_is_relaxed(flow->code[at].type))
        DECORATE(writer, id, SpvDecorationRelaxedPrecision);
    writer->values[at] = (Value){id, UINT32_MAX};
    return base;
}

// Opens the target's block, and defines the parameters or results after the current instruction.
static void enter_target(Flow *flow, BranchTarget target) {
    Writer *writer = flow->writer;
    spirv_open_block(writer, target.label);
    for (uint32_t i = 0;
         target.last_edge && ir_op_is(flow->code[writer->position + 1].op, IR_CLASS_MERGE); i++) {
        const Edge *edge = &vec_nth(&flow->edges, target.last_edge);
        uint32_t at = ++writer->position;
        if (!edge->next) { // the only predecessor dominates the block
            writer->values[at] =
                (Value){flow->edge_values.items[edge->first_value + i], UINT32_MAX};
            continue;
        }
        uint32_t base = start_phi(flow, at);
        for (Ordinal number = target.last_edge; number; number = edge->next) {
            edge = &vec_nth(&flow->edges, number);
            PUSH(writer, flow->edge_values.items[edge->first_value + i], edge->from);
        }
        spirv_put_pushed(writer, SECTION_CODE, SpvOpPhi, base);
    }
}

enum { LOOP_PHI_WORDS = 7, LOOP_PHI_BACK_VALUE = 5, LOOP_PHI_BACK_BLOCK = 6 };

// Completes the header's phis. Without `values`, the back edge is never taken.
static void add_back_edge(Flow *flow, const Construct *loop, const IrValue *values) {
    Writer *writer = flow->writer;
    for (uint32_t i = 0; flow->code[loop->opener + 1 + i].op == IR_PARAMETER; i++) {
        const IrType *type = flow->code[loop->opener + 1 + i].type;
        SpirvId value = value_or_undefined(writer, values ? values[i] : IR_NONE, type);
        uint32_t *phi =
            &writer->sections[SECTION_CODE].words.items[loop->first_phi + i * LOOP_PHI_WORDS];
        phi[LOOP_PHI_BACK_VALUE] = value;
        phi[LOOP_PHI_BACK_BLOCK] = writer->block;
    }
}

// Every loop needs a back edge, even where nothing reaches it.
static void end_unreachable_block(Flow *flow) {
    const Construct *construct = flow->constructs.count ? &vec_last(&flow->constructs) : NULL;
    if (construct && construct->is_continuing) {
        add_back_edge(flow, construct, NULL);
        branch(flow, construct->header);
    } else {
        terminate(flow, SpvOpUnreachable, NULL, 0);
    }
}

static uint32_t selection_control(uint32_t hint) {
    if (hint == IR_HINT_FLATTEN)
        return SpvSelectionControlFlattenMask;
    return hint == IR_HINT_BRANCH ? SpvSelectionControlDontFlattenMask : 0;
}

// Whether the `if` here only decides between leaving the innermost loop and going on.
static bool is_loop_test(const Flow *flow, const uint32_t jumps[2]) {
    uint32_t leaving = 0;
    uint32_t staying = 0;
    for (uint32_t i = 0; i < 2 && jumps[i] && flow->code[jumps[i]].op == IR_EXIT; i++) {
        IrValue label = operands_at(flow, jumps[i])[0];
        leaving += label == vec_last(&flow->constructs).opener;
        staying += label == flow->writer->position;
    }
    return leaving == 1 && staying == 1;
}

static void write_if(Flow *flow) {
    Writer *writer = flow->writer;
    uint32_t at = writer->position;
    uint32_t jumps[2] = {sole_jump(flow, at), sole_jump(flow, flow->region_ends[at])};
    bool ends_loop_header = flow->owes_loop_merge && is_loop_test(flow, jumps);
    if (!ends_loop_header)
        leave_loop_header(flow);
    SpirvId condition = spirv_operand(writer, 0);
    Construct *construct = push_construct(flow);
    if (jumps[0] && jumps[1] && jump_target(flow, jumps[0]) == jump_target(flow, jumps[1]))
        jumps[0] = 0; // phis could not tell the two edges apart
    SpirvId labels[2];
    for (uint32_t i = 0; i < 2; i++)
        labels[i] = jumps[i] ? add_jump_edge(flow, jumps[i]) : spirv_new_id(writer);
    construct->next.label = jumps[1] ? 0 : labels[1];

    if (ends_loop_header)
        emit_loop_merge(flow, construct - 1);
    else
        EMIT_VOID(writer, SpvOpSelectionMerge, construct->merge.label,
                  selection_control(writer->instruction->imm));
    terminate(flow, SpvOpBranchConditional, WORDS(writer, condition, labels[0], labels[1]));
    writer->region_end = flow->region_ends[at];
    if (!jumps[0])
        spirv_open_block(writer, labels[0]);
}

// Adds what the parameters after `start` are on entering from outside.
static void add_initial_values(Flow *flow, uint32_t start) {
    for (uint32_t at = start + 1; flow->code[at].op == IR_PARAMETER; at++)
        add_value(flow,
                  value_or_undefined(flow->writer, operands_at(flow, at)[0], flow->code[at].type));
}

static void write_loop(Flow *flow) {
    Writer *writer = flow->writer;
    leave_loop_header(flow);
    uint32_t initial = flow->edge_values.count;
    add_initial_values(flow, writer->position);
    SpirvId outside = writer->block;
    Construct *loop = push_construct(flow);
    loop->header = spirv_new_id(writer);
    loop->next.label = spirv_new_id(writer);
    branch(flow, loop->header);
    spirv_open_block(writer, loop->header);
    writer->region_end = flow->region_ends[loop->opener];
    loop->first_phi = writer->sections[SECTION_CODE].words.count;
    while (flow->code[writer->position + 1].op == IR_PARAMETER) {
        uint32_t base = start_phi(flow, ++writer->position);
        PUSH(writer, flow->edge_values.items[initial++], outside, 0,
             0); // add_back_edge fills those
        spirv_put_pushed(writer, SECTION_CODE, SpvOpPhi, base);
    }
    flow->owes_loop_merge = true;
}

static void write_repeat(Flow *flow) {
    Writer *writer = flow->writer;
    const IrValue *operands = writer->operands;
    Construct *loop = construct_named(flow, operands[0]);
    add_back_edge(flow, loop, operands + 2);
    uint64_t is_true;
    if (ir_scalar_constant(writer->module, operands[1], &is_true) && is_true) {
        branch(flow, loop->header);
        return;
    }
    uint32_t first_result = 2 + writer->instruction->imm;
    add_edge(flow, &loop->merge, operands + first_result,
             writer->instruction->operand_count - first_result);
    terminate(flow, SpvOpBranchConditional,
              WORDS(writer, spirv_operand(writer, 1), loop->header, loop->merge.label));
}

// Leaves in edge_values, for each case, its label (0 if it has no block) and its initial values.
static void write_switch(Flow *flow) {
    Writer *writer = flow->writer;
    leave_loop_header(flow);
    IrScalar scalar = spirv_operand_type(writer, 0)->scalar;
    uint32_t base = PUSH(writer, spirv_operand(writer, 0), 0); // and room for the default's label
    Construct *construct = push_construct(flow);
    construct->header = writer->block;
    construct->next_case = flow->edge_values.count;
    uint32_t direct_exit = 0;
    for (uint32_t at = writer->position + 1; flow->code[at].op == IR_CASE;
         at = flow->region_ends[at]) {
        bool is_default = flow->code[at].imm != 0;
        uint32_t jump = sole_jump(flow, at);
        bool is_direct = is_default && jump && jump_target(flow, jump) == &construct->merge &&
                         flow->code[at - 1].op != IR_FALLTHROUGH;
        SpirvId label = is_direct ? 0 : spirv_new_id(writer);
        add_value(flow, label);
        add_initial_values(flow, at);
        if (is_direct)
            direct_exit = jump;
        if (is_default)
            writer->stack.items[base + 1] = is_direct ? construct->merge.label : label;
        for (uint32_t i = 0; !is_default && i < flow->code[at].operand_count; i++) {
            IrValue constant = operands_at(flow, at)[i];
            spirv_push_literal(writer, scalar, ir_constant(writer->module, constant)->bits);
            spirv_push(writer, label);
        }
    }
    if (direct_exit)
        add_jump_edge(flow, direct_exit);
    EMIT_VOID(writer, SpvOpSelectionMerge, construct->merge.label,
              selection_control(writer->instruction->imm));
    spirv_emit_void_pushed(writer, SpvOpSwitch, base);
    writer->block = 0;
    writer->region_end = writer->position + 1;
}

static void write_case(Flow *flow, Construct *construct) {
    Writer *writer = flow->writer;
    BranchTarget target = {flow->edge_values.items[construct->next_case++],
                           construct->next.last_edge};
    uint32_t start = writer->position;
    if (target.label) {
        link_edge(flow, &target, construct->header, construct->next_case);
        enter_target(flow, target);
    }
    construct->next_case += writer->position - start;
    bool is_last = flow->code[writer->region_end].op != IR_CASE;
    construct->next =
        (BranchTarget){is_last ? 0 : flow->edge_values.items[construct->next_case], 0};
}

static void write_divider(Flow *flow) {
    Writer *writer = flow->writer;
    Construct *construct = &vec_last(&flow->constructs);
    writer->region_end = flow->region_ends[writer->position];
    if (writer->instruction->op == IR_CASE) {
        write_case(flow, construct);
    } else if (writer->instruction->op == IR_CONTINUING) {
        construct->is_continuing = true;
        flow->open_continuings++;
        enter_target(flow, construct->next);
        if (!construct->next.last_edge)
            end_unreachable_block(flow);
    } else if (construct->next.label) {
        spirv_open_block(writer, construct->next.label);
    }
}

static void write_end(Flow *flow) {
    Construct construct = vec_pop(&flow->constructs);
    flow->open_continuings -= construct.is_continuing;
    flow->writer->region_end = construct.outer_end;
    enter_target(flow, construct.merge);
    if (!construct.merge.last_edge)
        end_unreachable_block(flow);
}

static void write_return(Flow *flow, IrValue value) {
    Writer *writer = flow->writer;
    if (flow->interlock_start && writer->position >= flow->interlock_start)
        spirv_emit_void(writer, SpvOpEndInvocationInterlockEXT, NULL, 0);
    const IrType *result = writer->function->result;
    if (result->kind == IR_TYPE_VOID)
        terminate(flow, SpvOpReturn, NULL, 0);
    else
        terminate(flow, SpvOpReturnValue, WORDS(writer, value_or_undefined(writer, value, result)));
}

static void write_discard(Flow *flow) {
    Writer *writer = flow->writer;
    spirv_current_function(writer)->discard_loc = writer->loc;
    if (writer->version >= SPIRV_1_6 ||
        spirv_names_extension(writer, SPV_EXT_demote_to_helper_invocation)) {
        spirv_emit_void(writer, SpvOpDemoteToHelperInvocation, NULL, 0);
    } else if (flow->open_continuings == 0) {
        terminate(flow, SpvOpKill, NULL, 0);
    } else { // every path through a continue construct must reach its back edge
        if (!writer->kill_function)
            writer->kill_function = spirv_new_id(writer);
        EMIT(writer, SpvOpFunctionCall, spirv_void_type(writer), writer->kill_function);
    }
}

static void write_hit_verdict(Flow *flow, bool accepts) {
    if (!flow->writer->has_nv_ray_tracing) {
        terminate(flow, accepts ? SpvOpTerminateRayKHR : SpvOpIgnoreIntersectionKHR, NULL, 0);
        return;
    }
    spirv_emit_void(flow->writer, accepts ? SpvOpTerminateRayNV : SpvOpIgnoreIntersectionNV, NULL,
                    0);
    write_return(flow, IR_NONE);
}

static void write_dispatch_mesh(Flow *flow) {
    Writer *writer = flow->writer;
    spirv_write_barrier(writer, IR_BARRIER_SYNCHRONISE | IR_BARRIER_GROUP_MEMORY);
    uint32_t operands[4];
    uint32_t count = writer->operands[3] ? 4 : 3;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = spirv_operand(writer, i);
    terminate(flow, SpvOpEmitMeshTasksEXT, operands, count);
}

static bool names_ordered_resource(const Writer *writer, const IrValue *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_global(operands[i]) &&
            (ir_innermost(ir_global(writer->module, operands[i])->type)->resource.flags &
             IR_RESOURCE_ORDERED))
            return true;
    }
    return false;
}

// An invocation may enter the critical section of rasteriser-ordered views only once. So it starts
// before the outermost construct that holds the first access, and lasts until the shader returns.
static uint32_t find_interlock_start(const Flow *flow) {
    const Writer *writer = flow->writer;
    uint32_t depth = 0;
    uint32_t start = 0;
    for (uint32_t at = 1; at < writer->function->code.count; at++) {
        const IrInstruction *instruction = &flow->code[at];
        IrEffects effects = ir_op_effects(instruction->op);
        if (depth == 0)
            start = at;
        depth += (effects & IR_EFFECT_OPENS) != 0;
        depth -= (effects & IR_EFFECT_CLOSES) != 0;
        if (instruction->op == IR_CALL ||
            names_ordered_resource(writer, operands_at(flow, at), instruction->operand_count))
            return start;
    }
    return 0;
}

static void write_instruction(Flow *flow) {
    Writer *writer = flow->writer;
    switch (writer->instruction->op) {
    case IR_IF:
        write_if(flow);
        break;
    case IR_LOOP:
        write_loop(flow);
        break;
    case IR_SWITCH:
        write_switch(flow);
        break;
    case IR_ELSE:
    case IR_CONTINUING:
    case IR_CASE:
        write_divider(flow);
        break;
    case IR_END:
        write_end(flow);
        break;
    case IR_EXIT:
    case IR_CONTINUE:
    case IR_FALLTHROUGH:
        branch(flow, add_jump_edge(flow, writer->position));
        break;
    case IR_REPEAT:
        write_repeat(flow);
        break;
    case IR_RETURN:
        write_return(flow, writer->operands[0]);
        break;
    case IR_UNREACHABLE:
        end_unreachable_block(flow);
        break;
    case IR_DISCARD:
        write_discard(flow);
        break;
    case IR_IGNORE_HIT:
    case IR_ACCEPT_HIT:
        write_hit_verdict(flow, writer->instruction->op == IR_ACCEPT_HIT);
        break;
    case IR_DISPATCH_MESH:
        write_dispatch_mesh(flow);
        break;
    default: {
        SpirvId id = spirv_write_operation(writer);
        if (id)
            writer->values[writer->position] = (Value){id, UINT32_MAX};
    }
    }
}

void spirv_write_body(Writer *writer) {
    const IrFunction *function = writer->function;
    FunctionInfo *info = spirv_current_function(writer);
    Flow flow = {.writer = writer, .code = function->code.items};
    flow.region_ends = arena_alloc_raw(writer->arena, function->code.count * sizeof(uint32_t));
    link_regions(&flow);
    if (info->uses_interlock)
        flow.interlock_start = find_interlock_start(&flow);
    info->uses_interlock = flow.interlock_start != 0;

    writer->region_end = function->code.count;
    for (writer->position = 1; writer->position < function->code.count;) {
        writer->instruction = &flow.code[writer->position];
        writer->operands = ir_operands(function, writer->instruction);
        writer->relaxed_type = 0;
        if (writer->instruction->loc)
            writer->loc = writer->instruction->loc;
        if (writer->position == flow.interlock_start)
            spirv_emit_void(writer, SpvOpBeginInvocationInterlockEXT, NULL, 0);
        write_instruction(&flow);
        writer->position = writer->block ? writer->position + 1 : writer->region_end;
    }
}
