// What the validator knows of blocks, functions and entry points, and of the stages that they run
// in.
#ifndef UMBER_SPIRV_VAL_FUNCTIONS_H
#define UMBER_SPIRV_VAL_FUNCTIONS_H

#include "spirv/val/types.h"

typedef struct Validator Validator;

enum {
    VERTEX = 1 << 0,
    TESS_CONTROL = 1 << 1,
    TESS_EVALUATION = 1 << 2,
    GEOMETRY = 1 << 3,
    FRAGMENT = 1 << 4,
    COMPUTE = 1 << 5,
    KERNEL = 1 << 6,
    TASK_NV = 1 << 7,
    MESH_NV = 1 << 8,
    RAY_GENERATION = 1 << 9,
    INTERSECTION = 1 << 10,
    ANY_HIT = 1 << 11,
    CLOSEST_HIT = 1 << 12,
    MISS = 1 << 13,
    CALLABLE = 1 << 14,
    TASK_EXT = 1 << 15,
    MESH_EXT = 1 << 16,
    STAGE_COUNT = 17,
    ALL_STAGES = (1 << STAGE_COUNT) - 1,
    UNGROUPED = 1 << STAGE_COUNT, // has workgroups, but no derivative groups

    TESSELLATION = TESS_CONTROL | TESS_EVALUATION,
    MESH = MESH_NV | MESH_EXT,
    TASK = TASK_NV | TASK_EXT,
    WORKGROUPS = COMPUTE | MESH | TASK,
    TRACERS = RAY_GENERATION | CLOSEST_HIT | MISS,
    HITS = ANY_HIT | CLOSEST_HIT,
    HIT_GROUP = HITS | INTERSECTION,
    RAY_STAGES = TRACERS | HIT_GROUP | CALLABLE,
    DERIVATIVES = FRAGMENT | COMPUTE | MESH_EXT | TASK_EXT,
};

// An instruction that some stages may not reach.
typedef struct StageLimit {
    const Instruction *instruction;
    const char *subject;
    uint32_t forbidden;
} StageLimit;

typedef struct Block {
    const Instruction *label, *merge, *terminator;
    uint32_t function;
    uint32_t enter, leave; // its span in a walk of the dominator tree; 0 if it is unreachable
    uint32_t predecessor_count;
    uint32_t visit;
} Block;

typedef struct Function {
    const Instruction *instruction;
    uint32_t first_block, block_count;
    Words callees, globals; // indices of functions, and of instructions
    VEC(StageLimit) limits;
    uint32_t forbidden; // the union of the limits
    uint32_t visit;
    uint32_t stages;    // of the entry points that name it
    Ordinal first_mode; // in the validator's `modes`
    Map modes;          // from a mode, with its width or type if it has one, to its offset
    const Instruction *divergent;         // what maximal reconvergence would forbid
    const Instruction *repack;            // likewise: what may move invocations between subgroups
    const Instruction *interlock;         // what needs an interlock mode
    const Instruction *legacy_float_mode; // what FPFastMathDefault would forbid
    const Instruction *mesh_counts[2]; // the OpSetMeshOutputsEXT with the most vertices; primitives
    bool is_called, is_active, has_absorbed;
} Function;

typedef struct EntryPoint {
    const Instruction *instruction;
    Function *function;
    const uint32_t *interface;
    uint32_t interface_count;
    uint32_t stage;
} EntryPoint;

typedef struct Mode {
    const Instruction *instruction;
    Ordinal next; // of the same function
} Mode;

static inline bool block_dominates(const Block *above, const Block *below) {
    return above->function == below->function && above->enter <= below->enter &&
           below->leave <= above->leave;
}

// Notes that only these stages may reach the current instruction, which `subject` describes.
void spirv_limit_stages(Validator *v, uint32_t allowed, const char *subject);
const char *spirv_describe_stages(Validator *v, uint32_t stages);
// The words of the entry point's execution mode, or null.
const uint32_t *spirv_find_mode(const Validator *v, const EntryPoint *entry, uint32_t mode);

#endif
