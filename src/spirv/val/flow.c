// A function's control-flow graph, and the rules of structured control flow (section 2.11).
//
// The structural graph adds an edge from each header to its merge block and continue target. A
// header must dominate those there, so it is their *immediate* dominator. One walk down the tree
// therefore finds each block's innermost construct, and each branch is then judged on its own.
#include "spirv/val/dominators.h"
#include "spirv/val/instructions.h"
#include "spirv/val/passes.h"

typedef enum ConstructKind { BODY, SELECTION, SWITCH, CASE, LOOP, CONTINUE } ConstructKind;

typedef struct Construct {
    ConstructKind kind;
    uint32_t header; // of the selection, switch or loop
    uint32_t depth;
    const struct Construct *loop;      // the innermost LOOP or CONTINUE, which may be this
    const struct Construct *selection; // the innermost SWITCH or CASE inside that
    uint32_t first;                    // its first block
    bool is_continuing;                // it is a CONTINUE, or is inside one
} Construct;

// Blocks are numbered within the function. Nothing may name the first, so 0 stands for none.
typedef struct BlockFacts {
    uint32_t merge, continues;                // of a header
    Ordinal merged_by, continued_by, case_of; // the header, which may be the first block
    uint32_t back_edge, falls_to;
    const Construct *outer, *inner; // these differ for a header
    bool is_fallen_into, is_chosen;
    // For the search of unreachable blocks.
    bool is_seen, is_open;
    uint32_t caller, edges_followed;
} BlockFacts;

typedef struct Flow {
    Validator *v;
    Arena *scratch;
    Block *blocks;
    BlockFacts *facts;
    SpirvGraph real, structural;
    SpirvDominators tree; // structural
} Flow;

static const char *name(const Flow *flow, uint32_t block) {
    return spirv_id_name(flow->v, flow->blocks[block].label->result);
}

static uint32_t read_target(Flow *flow, uint32_t word) {
    Validator *v = flow->v;
    const Instruction *label = definition(v, v->words[word]);
    uint32_t block = node_at(v, label)->block - v->function->first_block;
    REQUIRE(label->opcode == SpvOpLabel && block < v->function->block_count,
            "%s is not a block of this function", spirv_id_name(v, label->result));
    REQUIRE(block != 0, "nothing can branch to a function's first block");
    return block;
}

static void read_merge(Flow *flow, uint32_t block) {
    Validator *v = flow->v;
    BlockFacts *here = &flow->facts[block];
    point_at(v, flow->blocks[block].merge);
    here->merge = read_target(flow, SPIRV_MERGE_BLOCK);
    REQUIRE(here->merge != block, "a header cannot be its own merge block");
    REQUIRE(!flow->facts[here->merge].merged_by, "%s is already the merge block of another header",
            name(flow, here->merge));
    flow->facts[here->merge].merged_by = block + 1;
    if (v->at->opcode == SpvOpLoopMerge) {
        here->continues = read_target(flow, SPIRV_LOOP_CONTINUE);
        REQUIRE(here->continues != here->merge, "the merge block cannot be the continue target");
        flow->facts[here->continues].continued_by = block + 1;
    }
}

static void add_branch(Flow *flow, uint32_t block, uint32_t target, uint32_t *count) {
    Validator *v = flow->v;
    Block *to = &flow->blocks[target];
    uint32_t stamp = v->function->first_block + block;
    if (to->visit == stamp)
        return;
    to->visit = stamp;
    to->predecessor_count++;
    flow->real.targets[(*count)++] = target;
    const Instruction *first = to->label + 1;
    if (first->opcode == SpvOpPhi || first->opcode == SpvOpLine || first->opcode == SpvOpNoLine ||
        is_extended(first->opcode))
        map_put(v->arena, &v->edges, (uint64_t)stamp << 32 | (v->function->first_block + target),
                1);
}

static void read_branches(Flow *flow, uint32_t block, uint32_t *count) {
    Validator *v = flow->v;
    point_at(v, flow->blocks[block].terminator);
    if (!is_branch(v->at->opcode))
        return;
    const uint8_t *kinds = v->module->kinds + v->at->offset;
    for (uint32_t word = v->at->opcode == SpvOpBranch ? SPIRV_BRANCH_TARGET : SPIRV_BRANCH_TRUE;
         word < v->at->word_count; word++) {
        if (kinds[word] == SpvKindIdRef)
            add_branch(flow, block, read_target(flow, word), count);
    }
}

static void build_graphs(Flow *flow, uint32_t count) {
    size_t room = 0;
    for (uint32_t block = 0; block < count; block++)
        room += flow->blocks[block].terminator->word_count + 1U;
    SpirvGraph *real = &flow->real;
    SpirvGraph *structural = &flow->structural;
    *real = (SpirvGraph){count, NEW_ARRAY(flow->scratch, uint32_t, count + 1),
                         NEW_ARRAY(flow->scratch, uint32_t, room)};
    *structural = (SpirvGraph){count, NEW_ARRAY(flow->scratch, uint32_t, count + 1),
                               NEW_ARRAY(flow->scratch, uint32_t, room)};
    uint32_t real_count = 0;
    uint32_t structural_count = 0;
    for (uint32_t block = 0; block < count; block++) {
        const BlockFacts *here = &flow->facts[block];
        if (flow->blocks[block].merge) {
            read_merge(flow, block);
            structural->targets[structural_count++] = here->merge;
        }
        if (here->continues)
            structural->targets[structural_count++] = here->continues;
        read_branches(flow, block, &real_count);
        for (uint32_t edge = real->starts[block]; edge < real_count; edge++)
            structural->targets[structural_count++] = real->targets[edge];
        real->starts[block + 1] = real_count;
        structural->starts[block + 1] = structural_count;
    }
}

static const Construct *open_construct(Flow *flow, ConstructKind kind, const Construct *parent,
                                       uint32_t header, uint32_t first) {
    Construct *construct = COPY_ARRAY(flow->scratch, parent, 1);
    construct->kind = kind;
    construct->header = header;
    construct->first = first;
    construct->depth += kind != CASE;
    construct->is_continuing |= kind == CONTINUE;
    if (kind == LOOP || kind == CONTINUE) {
        construct->loop = construct;
        construct->selection = NULL;
    } else if (kind != SELECTION) {
        construct->selection = construct;
    }
    return construct;
}

static const Construct *find_outer(Flow *flow, uint32_t block) {
    uint32_t above = flow->tree.parents[block];
    const BlockFacts *here = &flow->facts[block];
    const BlockFacts *dominator = &flow->facts[above];
    if (dominator->merge == block)
        return dominator->outer;
    if (dominator->continues == block)
        return open_construct(flow, CONTINUE, dominator->outer, above, block);
    if (here->case_of == above + 1)
        return open_construct(flow, CASE, dominator->inner, above, block);
    return dominator->inner;
}

static void require_dominated(Flow *flow, uint32_t header, uint32_t block, const char *role) {
    Validator *v = flow->v;
    REQUIRE(spirv_dominates(&flow->tree, header, block),
            "%s, the %s of %s, can be reached without passing that header", name(flow, block), role,
            name(flow, header));
}

static const Construct *open_header(Flow *flow, uint32_t block) {
    Validator *v = flow->v;
    const BlockFacts *here = &flow->facts[block];
    point_at(v, flow->blocks[block].merge);
    require_dominated(flow, block, here->merge, "merge block");
    if (here->continues) {
        require_dominated(flow, block, here->continues, "continue target");
        return open_construct(flow, here->continues == block ? CONTINUE : LOOP, here->outer, block,
                              block);
    }
    if (flow->blocks[block].terminator->opcode != SpvOpSwitch)
        return open_construct(flow, SELECTION, here->outer, block, block);
    for (uint32_t edge = flow->real.starts[block]; edge < flow->real.starts[block + 1]; edge++) {
        uint32_t target = flow->real.targets[edge];
        require_dominated(flow, block, target, "case");
        flow->facts[target].case_of = target == here->merge ? 0 : block + 1;
    }
    return open_construct(flow, SWITCH, here->outer, block, block);
}

static void check_back_edge(Flow *flow, uint32_t block, uint32_t header) {
    Validator *v = flow->v;
    BlockFacts *loop = &flow->facts[header];
    REQUIRE(loop->continues, "this branches back to %s, which is not a loop header",
            name(flow, header));
    REQUIRE(!loop->back_edge, "the loop at %s has more than one back edge", name(flow, header));
    loop->back_edge = block;
    const BlockFacts *here = &flow->facts[block];
    const Construct *home = loop->continues == header ? here->inner : here->outer;
    REQUIRE(home->kind == CONTINUE && home->header == header &&
                (loop->continues != header || block == header),
            "a branch back to %s must end that loop's continue construct", name(flow, header));
}

static void note_fallthrough(Flow *flow, const Construct *from, uint32_t target) {
    Validator *v = flow->v;
    BlockFacts *first = &flow->facts[from->first];
    if (first->falls_to == target)
        return;
    REQUIRE(!first->falls_to, "the case at %s falls through to more than one other",
            name(flow, from->first));
    REQUIRE(!flow->facts[target].is_fallen_into, "more than one case falls through to %s",
            name(flow, target));
    first->falls_to = target;
    flow->facts[target].is_fallen_into = true;
}

static bool is_exit(Flow *flow, uint32_t block, uint32_t target) {
    const Construct *from = flow->facts[block].inner;
    const Construct *loop = from->loop;
    if (from->kind == BODY)
        return false;
    if (target == flow->facts[from->header].merge && from->kind != CONTINUE)
        return true;
    if (from->selection && target == flow->facts[from->selection->header].merge)
        return true;
    if (!loop)
        return false;
    const BlockFacts *header = &flow->facts[loop->header];
    if (loop->kind == CONTINUE)
        return target == header->merge && header->back_edge == block;
    return target == header->merge || target == header->continues;
}

static void check_forward_edge(Flow *flow, uint32_t block, uint32_t target) {
    Validator *v = flow->v;
    const Construct *from = flow->facts[block].inner;
    const BlockFacts *to = &flow->facts[target];
    if (to->case_of == block + 1 || is_exit(flow, block, target))
        return;
    if (from->kind == CASE && to->case_of == from->header + 1) {
        note_fallthrough(flow, from, target);
        return;
    }
    REQUIRE(to->outer == from &&
                !(from->kind == CONTINUE && flow->facts[from->header].back_edge == block),
            "the branch from %s to %s leaves or enters a construct in a way that is not structured",
            name(flow, block), name(flow, target));
}

// A case that falls through must come just before its target in the OpSwitch. The default's own
// place does not count, so a case may fall through it to the next.
static void check_case_order(Flow *flow) {
    Validator *v = flow->v;
    const uint8_t *kinds = v->module->kinds + v->at->offset;
    uint32_t fallback = read_target(flow, SPIRV_SWITCH_DEFAULT);
    bool is_default_listed = false;
    for (uint32_t word = SPIRV_SWITCH_CASES; word < v->at->word_count; word++)
        is_default_listed |=
            kinds[word] == SpvKindIdRef && v->words[word] == v->words[SPIRV_SWITCH_DEFAULT];
    uint32_t previous = 0;
    for (uint32_t word = SPIRV_SWITCH_CASES; word <= v->at->word_count; word++) {
        bool is_end = word == v->at->word_count;
        if (!is_end && kinds[word] != SpvKindIdRef)
            continue;
        uint32_t target = is_end ? 0 : read_target(flow, word);
        uint32_t next = flow->facts[previous].case_of ? flow->facts[previous].falls_to : 0;
        if (next == fallback && !is_default_listed)
            next = flow->facts[fallback].case_of ? flow->facts[fallback].falls_to : 0;
        REQUIRE(!next || target == next || target == previous,
                "the case at %s falls through to %s, so it must come just before it",
                name(flow, previous), name(flow, next));
        previous = target;
    }
}

// Without a merge, at most one arm may lead to a block that nothing has accounted for.
static void check_choice(Flow *flow, uint32_t block) {
    Validator *v = flow->v;
    const BlockFacts *here = &flow->facts[block];
    bool has_selection = here->merge && !here->continues;
    if (v->at->opcode == SpvOpSwitch)
        REQUIRE(has_selection, "OpSwitch needs an OpSelectionMerge");
    else if (v->at->opcode != SpvOpBranchConditional)
        return;
    uint32_t fresh = 0;
    for (uint32_t edge = flow->real.starts[block]; edge < flow->real.starts[block + 1]; edge++) {
        BlockFacts *to = &flow->facts[flow->real.targets[edge]];
        fresh += !to->is_chosen;
        to->is_chosen = true;
    }
    REQUIRE(has_selection || fresh < 2, "this branch needs an OpSelectionMerge");
}

static void check_branches(Flow *flow, uint32_t block) {
    Validator *v = flow->v;
    const BlockFacts *here = &flow->facts[block];
    uint32_t first = flow->real.starts[block];
    uint32_t end = flow->real.starts[block + 1];
    point_at(v, flow->blocks[block].terminator);
    REQUIRE(!here->continues || here->back_edge, "nothing branches back to the loop header %s",
            name(flow, block));
    REQUIRE(first != end || !here->inner->is_continuing,
            "every path through a continue construct must reach its back edge");
    flow->facts[here->merge].is_chosen = flow->facts[here->continues].is_chosen = true;
    check_choice(flow, block);
    for (uint32_t edge = first; edge < end; edge++) {
        uint32_t target = flow->real.targets[edge];
        if (flow->tree.ranks[target] > flow->tree.ranks[block])
            check_forward_edge(flow, block, target);
    }
}

static void check_structure(Flow *flow) {
    static const Construct body = {.kind = BODY};
    Validator *v = flow->v;
    const SpirvDominators *tree = &flow->tree;
    for (uint32_t i = 0; i < tree->reached_count; i++) {
        uint32_t block = tree->order[i];
        BlockFacts *here = &flow->facts[block];
        point_at(v, flow->blocks[block].label);
        here->outer = block ? find_outer(flow, block) : &body;
        REQUIRE(here->outer->depth <= v->limits[SPIRV_LIMIT_NESTING_DEPTH],
                "control flow nests deeper than the limit of %u",
                v->limits[SPIRV_LIMIT_NESTING_DEPTH]);
        here->inner = here->merge ? open_header(flow, block) : here->outer;
        point_at(v, flow->blocks[block].terminator);
        for (uint32_t edge = flow->real.starts[block]; edge < flow->real.starts[block + 1];
             edge++) {
            if (tree->ranks[flow->real.targets[edge]] <= i)
                check_back_edge(flow, block, flow->real.targets[edge]);
        }
    }
    for (uint32_t i = 0; i < tree->reached_count; i++)
        check_branches(flow, tree->order[i]);
    for (uint32_t i = 0; i < tree->reached_count; i++) {
        point_at(v, flow->blocks[tree->order[i]].terminator);
        if (v->at->opcode == SpvOpSwitch)
            check_case_order(flow);
    }
}

static void search_unreachable(Flow *flow, uint32_t root) {
    Validator *v = flow->v;
    const SpirvGraph *graph = &flow->structural;
    flow->facts[root].is_seen = flow->facts[root].is_open = true;
    for (uint32_t block = root; block != 0;) {
        BlockFacts *here = &flow->facts[block];
        uint32_t edge = graph->starts[block] + here->edges_followed++;
        if (edge == graph->starts[block + 1]) {
            here->is_open = false;
            block = here->caller;
            continue;
        }
        uint32_t target = graph->targets[edge];
        BlockFacts *to = &flow->facts[target];
        bool is_real = edge >= graph->starts[block] + !!here->merge + !!here->continues;
        point_at(v, flow->blocks[block].terminator);
        REQUIRE(!is_real || !to->is_open || to->continues,
                "this branches back to %s, which is not a loop header", name(flow, target));
        if (!to->is_seen && !flow->tree.enter[target]) {
            to->is_seen = to->is_open = true;
            to->caller = block;
            block = target;
        }
    }
}

// The one rule for blocks that nothing reaches is that their cycles are loops. The search starts
// with the blocks that have no predecessor.
static void check_unreachable(Flow *flow) {
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t block = 1; block < flow->real.count; block++) {
            const BlockFacts *here = &flow->facts[block];
            bool is_root =
                !flow->blocks[block].predecessor_count && !here->merged_by && !here->continued_by;
            if (!flow->tree.enter[block] && !here->is_seen && (is_root || round == 1))
                search_unreachable(flow, block);
        }
    }
}

// Maximal reconvergence allows paths to join only at blocks that a header names.
static void note_divergence(Flow *flow, uint32_t block) {
    const BlockFacts *here = &flow->facts[block];
    const Block *self = &flow->blocks[block];
    const uint32_t *words = words_at(flow->v, self->terminator);
    if (self->predecessor_count > 1 && !here->continues && !here->merged_by &&
        !here->continued_by && !here->case_of)
        flow->v->function->divergent = self->label;
    if (self->terminator->opcode == SpvOpBranchConditional &&
        words[SPIRV_BRANCH_TRUE] == words[SPIRV_BRANCH_FALSE])
        flow->v->function->divergent = self->terminator;
}

void spirv_check_flow(Validator *v) {
    uint32_t count = v->function->block_count;
    if (count == 0)
        return;
    Flow flow = {
        .v = v, .scratch = &v->job->scratch, .blocks = &v->blocks.items[v->function->first_block]};
    ArenaMark mark = arena_mark(flow.scratch);
    flow.facts = NEW_ARRAY(flow.scratch, BlockFacts, count);
    build_graphs(&flow, count);
    SpirvDominators real = spirv_find_dominators(flow.scratch, &flow.real);
    for (uint32_t block = 0; block < count; block++) {
        flow.blocks[block].enter = real.enter[block];
        flow.blocks[block].leave = real.leave[block];
        point_at(v, flow.blocks[block].label);
        REQUIRE(real.parents[block] <= block, "this block must come after %s, which dominates it",
                name(&flow, real.parents[block]));
    }
    if (v->is_shader) {
        flow.tree = count > 1 ? spirv_find_dominators(flow.scratch, &flow.structural) : real;
        check_structure(&flow);
        check_unreachable(&flow);
    }
    for (uint32_t block = 0; block < count; block++)
        note_divergence(&flow, block);
    arena_rewind(flow.scratch, mark);
}
