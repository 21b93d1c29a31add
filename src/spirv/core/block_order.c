// Orders blocks by a depth-first walk that visits a header's merge block first, so that it finishes
// first and comes last in reverse post-order.
#include "spirv/core/block_order.h"

enum { MAX_DEPTH = 64 };

typedef struct Visit {
    uint32_t label; // an instruction's index
    uint8_t depth;
    bool is_finish;
} Visit;

typedef struct Walk {
    Arena *arena;
    const SpirvModule *module;
    SpirvBlockOrder order;
    uint32_t first, end; // the instructions of the function's blocks
    bool *is_seen;
    VEC(Visit) visits;
    Words finished;
} Walk;

static bool ends_block(const Walk *walk, uint32_t index) {
    return index == walk->end || walk->module->instructions[index].opcode == SpvOpLabel;
}

static void plan_visit(Walk *walk, SpirvId id, uint32_t depth) {
    const SpirvInstruction *label = spirv_definition(walk->module, id);
    uint32_t index = label ? (uint32_t)(label - walk->module->instructions) : 0;
    if (label && label->opcode == SpvOpLabel && index >= walk->first && index < walk->end)
        vec_push(walk->arena, &walk->visits,
                 (Visit){index, (uint8_t)min_u32(depth, MAX_DEPTH), false});
}

// What is planned last is visited first.
static void plan_successors(Walk *walk, Visit block) {
    const SpirvModule *module = walk->module;
    uint32_t last = block.label;
    while (!ends_block(walk, last + 1))
        last++;
    const SpirvInstruction *terminator = &module->instructions[last];
    const SpirvInstruction *merge = last > block.label ? terminator - 1 : terminator;
    bool is_header = (merge->opcode == SpvOpLoopMerge || merge->opcode == SpvOpSelectionMerge) &&
                     module->kinds[merge->offset] != SPIRV_WORD_UNKNOWN;
    for (uint32_t i = 1; i < terminator->word_count; i++) {
        if (module->kinds[terminator->offset + i] == SpvKindIdRef)
            plan_visit(walk, spirv_words(module, terminator)[i], block.depth + is_header);
    }
    if (is_header && merge->opcode == SpvOpLoopMerge)
        plan_visit(walk, spirv_words(module, merge)[SPIRV_LOOP_CONTINUE], block.depth + 1U);
    if (is_header)
        plan_visit(walk, spirv_words(module, merge)[SPIRV_MERGE_BLOCK], block.depth);
}

static void append_block(Walk *walk, uint32_t index) {
    do
        vec_push(walk->arena, &walk->order.instructions, index);
    while (!ends_block(walk, ++index));
}

static void order_function(Walk *walk) {
    vec_push(walk->arena, &walk->visits, (Visit){walk->first, 0, false});
    while (walk->visits.count) {
        Visit visit = vec_pop(&walk->visits);
        if (visit.is_finish) {
            vec_push(walk->arena, &walk->finished, visit.label);
        } else if (!walk->is_seen[visit.label]) {
            walk->is_seen[visit.label] = true;
            walk->order.depths[visit.label] = visit.depth;
            vec_push(walk->arena, &walk->visits, (Visit){visit.label, 0, true});
            plan_successors(walk, visit);
        }
    }
    while (walk->finished.count)
        append_block(walk, vec_pop(&walk->finished));
    for (uint32_t index = walk->first; index < walk->end; index++) {
        if (ends_block(walk, index) && !walk->is_seen[index])
            append_block(walk, index);
    }
}

SpirvBlockOrder spirv_order_blocks(Arena *arena, const SpirvModule *module) {
    uint32_t count = module->instruction_count;
    Walk walk = {.arena = arena, .module = module, .is_seen = NEW_ARRAY(arena, bool, count)};
    walk.order.depths = NEW_ARRAY(arena, uint8_t, count);
    while (walk.end < count) {
        walk.first = walk.end++;
        if (module->instructions[walk.first].opcode != SpvOpLabel) {
            vec_push(arena, &walk.order.instructions, walk.first);
            continue;
        }
        while (walk.end < count && module->instructions[walk.end].opcode != SpvOpFunctionEnd)
            walk.end++;
        order_function(&walk);
    }
    return walk.order;
}
