// Removes the blocks that only branch onward, as LLVM does for dxc.
//
// dxil-spirv takes such a block for the end of a construct, and may hang where a `continue` goes
// round one. It also needs the ones that LLVM keeps for a loop: the block before it, the one that
// repeats it, and an exit that would otherwise share its target with a break that does some work.
#include "dxil/write/writer.h"

typedef struct Block {
    BcValue label, terminator;
    uint32_t start;     // the label's position in the code
    Words sources;      // the blocks that branch here, by number; some may have been removed
    uint32_t latch;     // the later block that branches here, if this starts a loop
    uint32_t loop_end;  // the latch of the innermost loop that is written round it
    bool follows_break; // a block leaves a loop for this one after doing some work
    bool is_removed;
} Block;

typedef struct Graph {
    BcModule *module;
    Arena *scratch;
    Words *code;
    VEC(Block) blocks; // a label's `imm` is its block's number
} Graph;

static Block *block_of(const Graph *graph, BcValue label) {
    return &graph->blocks.items[bc_info(graph->module, label)->imm];
}

static void find_blocks(Graph *graph) {
    for (uint32_t i = 0; i < graph->code->count; i++) {
        BcValue value = graph->code->items[i];
        BcValueInfo *info = bc_info(graph->module, value);
        if (info->op == BC_LABEL) {
            info->imm = graph->blocks.count;
            vec_push(graph->scratch, &graph->blocks, (Block){.label = value, .start = i});
        }
        vec_last(&graph->blocks).terminator = value;
    }
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        const BcValueInfo *terminator = bc_info(graph->module, graph->blocks.items[i].terminator);
        for (uint32_t j = 0; j < terminator->operand_count; j++) {
            BcValue operand = bc_operands(graph->module, terminator)[j];
            if (bc_info(graph->module, operand)->op != BC_LABEL)
                continue;
            Block *target = block_of(graph, operand);
            vec_push(graph->scratch, &target->sources, i);
            if (target->start <= graph->blocks.items[i].start)
                target->latch = i;
        }
    }
}

// Where a block only goes on to one other, that other.
static Block *successor_of(const Graph *graph, const Block *block) {
    const BcValueInfo *branch = bc_info(graph->module, block->terminator);
    return branch->op == BC_BRANCH && branch->operand_count == 1
               ? block_of(graph, bc_operands(graph->module, branch)[0])
               : NULL;
}

static bool is_empty(const Graph *graph, const Block *block) {
    return graph->code->items[block->start + 1] == block->terminator;
}

static bool leaves_loop(const Graph *graph, const Block *block, const Block *target) {
    return block->loop_end && target > &graph->blocks.items[block->loop_end];
}

static void find_breaks(Graph *graph) {
    Words latches = {0};
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        Block *block = &graph->blocks.items[i], *target = successor_of(graph, block);
        if (block->latch)
            vec_push(graph->scratch, &latches, block->latch);
        block->loop_end = latches.count ? vec_last(&latches) : 0;
        latches.count -= latches.count && block->loop_end == i;
        if (target && leaves_loop(graph, block, target) && !is_empty(graph, block))
            target->follows_break = true;
    }
}

// Lists the sources that remain. Fails if one could not go straight to the target, because a phi
// cannot tell two edges from one block apart.
static bool can_bypass(const Graph *graph, Block *block, BcValue target) {
    uint32_t count = 0;
    bool is_possible = true;
    for (uint32_t i = 0; i < block->sources.count; i++) {
        const Block *source = &graph->blocks.items[block->sources.items[i]];
        if (source->is_removed)
            continue;
        block->sources.items[count++] = block->sources.items[i];
        const BcValueInfo *branch = bc_info(graph->module, source->terminator);
        const BcValue *labels = bc_operands(graph->module, branch);
        is_possible &= branch->op == BC_BRANCH &&
                       (branch->operand_count == 1 ||
                        (labels[0] != labels[1] && labels[0] != target && labels[1] != target));
    }
    block->sources.count = count;
    return is_possible && count > 0;
}

// Gives the value that came from `block` to each of its sources.
static void redirect_phi(const Graph *graph, BcValue phi, const Block *block) {
    BcModule *module = graph->module;
    BcValueInfo *info = bc_info(module, phi);
    BcValue *operands = bc_operands(module, info);
    uint32_t at = 0;
    while (operands[at + 1] != block->label)
        at += 2;
    operands[at + 1] = graph->blocks.items[block->sources.items[0]].label;
    if (block->sources.count == 1)
        return;
    Words grown = {0};
    for (uint32_t i = 0; i < info->operand_count; i++)
        vec_push(graph->scratch, &grown, operands[i]);
    for (uint32_t i = 1; i < block->sources.count; i++) {
        vec_push(graph->scratch, &grown, operands[at]);
        vec_push(graph->scratch, &grown, graph->blocks.items[block->sources.items[i]].label);
    }
    bc_set_operands(module, phi, grown.items, grown.count);
}

static void bypass(Graph *graph, Block *block, Block *target) {
    const BcValue *code = graph->code->items;
    for (uint32_t i = target->start + 1; bc_info(graph->module, code[i])->op == BC_PHI; i++)
        redirect_phi(graph, code[i], block);
    for (uint32_t i = 0; i < block->sources.count; i++) {
        BcValue branch = graph->blocks.items[block->sources.items[i]].terminator;
        BcValue *labels = bc_operands(graph->module, bc_info(graph->module, branch));
        labels[labels[0] != block->label] = target->label;
        vec_push(graph->scratch, &target->sources, block->sources.items[i]);
    }
    block->is_removed = true;
}

static bool is_needed(const Graph *graph, const Block *block, const Block *target) {
    return !is_empty(graph, block) || block->latch || target->latch ||
           (target->follows_break && leaves_loop(graph, block, target));
}

void dxil_remove_empty_blocks(Writer *w, BcSymbol *function) {
    Graph graph = {.module = w->module, .scratch = &w->job->scratch, .code = &function->code};
    BcValue *code = function->code.items;
    find_blocks(&graph);
    find_breaks(&graph);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph.blocks.count; i++) {
        Block *block = &graph.blocks.items[i], *target = successor_of(&graph, block);
        if (target && !is_needed(&graph, block, target) && can_bypass(&graph, block, target->label))
            bypass(&graph, block, target);
        uint32_t end = i + 1 < graph.blocks.count ? block[1].start : function->code.count;
        for (uint32_t at = block->start; at < end && !block->is_removed; at++)
            code[kept++] = code[at];
    }
    function->code.count = kept;
}
