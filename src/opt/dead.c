// Removes all that no effect depends on.
//
// Everything starts dead. Effects are live, and liveness spreads to operands, to the constructs
// around them, from a merge to the values that feed it, and from a variable that is read to its
// stores. A value has a live bit for each lane or part, so an unused lane keeps nothing alive.
// The survivors are then packed in place.
#include "opt/liveness.h"

#define ALL_PARTS UINT32_MAX
enum { MAX_TRACKED_PARTS = 32 };

static uint32_t parts_within(const IrType *type, uint32_t parts) {
    bool is_tracked = ir_is_composite(type) && type->count > 0 && type->count < MAX_TRACKED_PARTS;
    return is_tracked ? parts & ((UINT32_C(1) << type->count) - 1) : parts ? ALL_PARTS : 0;
}

static void mark_global(Marker *marker, IrValue global);

static void mark_swept(Marker *marker, IrValue value, uint32_t parts) {
    parts = parts_within(marker->function->code.items[value].type, parts);
    if (parts & ~marker->facts[value].parts) {
        marker->facts[value].parts |= parts;
        vec_push(&marker->optimiser->job->scratch, &marker->work, value);
    }
}

// The sweep has yet to come to most values, and cuts their parts to their type's when it does. A
// constant marks the placeholder, which saves a branch that would often be mispredicted.
static inline void mark(Marker *marker, IrValue value, uint32_t parts) {
    IrValue at = ir_instruction_or_none(value);
    if (ir_is_global(value))
        mark_global(marker, value);
    else if (at >= marker->swept)
        mark_swept(marker, at, parts);
    else
        marker->facts[at].parts |= parts;
}

static void mark_global(Marker *marker, IrValue global) {
    if (ir_value_index(global) >= marker->optimiser->known_global_count)
        return;
    IrValue *stores = &marker->global_stores[ir_value_index(global)];
    for (; *stores; *stores = marker->facts[*stores].link)
        mark(marker, *stores, ALL_PARTS);
}

static uint32_t bit_of(uint32_t index) {
    return index < MAX_TRACKED_PARTS ? UINT32_C(1) << index : ALL_PARTS;
}

void opt_mark_live(Marker *marker, IrValue value) {
    mark(marker, value, ALL_PARTS);
}

bool opt_is_wholly_live(const Marker *marker, IrValue at, const IrType *type) {
    uint32_t parts = marker->facts[at].parts;
    return parts == ALL_PARTS || (parts != 0 && parts == bit_of(type->count) - 1);
}

bool opt_is_idle_insert(const Marker *marker, const IrInstruction *instruction, IrValue at) {
    return instruction->op == IR_INSERT && !(marker->facts[at].parts & bit_of(instruction->imm));
}

static bool is_lane_by_lane(const IrInstruction *instruction) {
    switch (instruction->op) {
    case IR_NORMALIZE:
    case IR_CROSS:
    case IR_REFLECT:
    case IR_FACE_FORWARD:
    case IR_LENGTH:
    case IR_DISTANCE:
        return false;
    case IR_DIVIDE:
    case IR_REMAINDER:
        // An undefined lane could trap.
        return ir_scalar_is_float(instruction->type->scalar);
    case IR_SELECT:
    case IR_CONVERT:
    case IR_REPACK:
    case IR_PRECISE:
    case IR_NON_UNIFORM:
        return true;
    default:
        return ir_op_rows[instruction->op].shape != IR_SHAPE_OTHER;
    }
}

static void mark_feeders(Marker *marker, IrValue merge, uint32_t parts) {
    const IrFunction *function = marker->function;
    IrValue bracket = marker->outline[merge].next;
    IrOp kind = function->code.items[bracket].op;
    uint32_t index = merge - bracket;
    if (kind == IR_CASE) {
        if (function->code.items[bracket - 1].op == IR_FALLTHROUGH)
            mark(marker, ir_operand(function, bracket - 1, index), parts);
        return;
    }
    IrValue label = marker->outline[merge].label;
    for (IrValue at = marker->facts[label].link; at; at = marker->facts[at].link) {
        const IrInstruction *jump = &function->code.items[at];
        if (jump->op == IR_REPEAT && kind != IR_CONTINUING)
            mark(marker, ir_operand(function, at, 1 + index + (kind == IR_END ? jump->imm : 0)),
                 parts);
        else if (jump->op == (kind == IR_END ? IR_EXIT : IR_CONTINUE) && kind != IR_LOOP)
            mark(marker, ir_operand(function, at, index), parts);
    }
}

static void mark_composite(Marker *marker, const IrInstruction *instruction, uint32_t parts) {
    const IrModule *module = marker->optimiser->module;
    const IrValue *operands = ir_operands(marker->function, instruction);
    uint32_t imm = instruction->imm;
    if (instruction->op == IR_EXTRACT) {
        mark(marker, operands[0], bit_of(imm));
    } else if (instruction->op == IR_INSERT) {
        mark(marker, operands[0], parts == ALL_PARTS ? parts : parts & ~bit_of(imm));
        mark(marker, operands[1], parts & bit_of(imm) ? ALL_PARTS : 0);
    } else if (instruction->op == IR_SHUFFLE) {
        uint32_t first_count = ir_value_type(module, marker->function, operands[0])->count;
        for (uint32_t i = 0; i < instruction->type->count; i++) {
            uint32_t lane = imm >> (8 * i) & UINT8_MAX;
            if (parts & bit_of(i))
                mark(marker, operands[lane >= first_count],
                     bit_of(lane >= first_count ? lane - first_count : lane));
        }
    } else {
        bool is_vector = instruction->type->kind == IR_TYPE_VECTOR;
        for (uint32_t i = 0, first = 0; i < instruction->operand_count; i++) {
            uint32_t width =
                is_vector ? ir_value_type(module, marker->function, operands[i])->count : 1;
            uint32_t used = parts == ALL_PARTS ? parts : parts >> first & (bit_of(width) - 1);
            mark(marker, operands[i], width == 1 && used ? ALL_PARTS : used);
            first += width;
        }
    }
}

void opt_spread_liveness(Marker *marker, IrValue at) {
    const IrInstruction *instruction = &marker->function->code.items[at];
    const IrValue *operands = ir_operands(marker->function, instruction);
    IrOp op = instruction->op;
    uint32_t parts = marker->facts[at].parts;
    mark(marker, marker->outline[at].label, ALL_PARTS);
    if (parts == ALL_PARTS && ir_op_is_plain(op) && !ir_op_is(op, IR_CLASS_COMPOSITE)) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            mark(marker, operands[i], ALL_PARTS);
        return;
    }
    parts = marker->facts[at].parts = parts_within(instruction->type, parts);
    if (op == IR_VARIABLE || (ir_op_rows[op].effects & IR_EFFECT_OPENS))
        for (IrValue user = marker->facts[at].link; user; user = marker->facts[user].link)
            mark(marker, user, ALL_PARTS);

    if (ir_op_is(op, IR_CLASS_COMPOSITE)) {
        if (op != IR_EXTRACT)
            vec_push(&marker->optimiser->job->scratch, &marker->composites, at);
        mark_composite(marker, instruction, parts);
    } else if (ir_op_is(op, IR_CLASS_JUMP)) {
        mark(marker, op == IR_REPEAT ? operands[1] : IR_NONE, ALL_PARTS);
    } else {
        if (ir_op_is(op, IR_CLASS_MERGE))
            mark_feeders(marker, at, parts);
        else if (parts != ALL_PARTS && !is_lane_by_lane(instruction))
            parts = ALL_PARTS;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            mark(marker, operands[i], parts);
    }
}

// The list that a store waits on until its memory is read; null if it is live anyway.
static IrValue *list_for_store(Marker *marker, IrValue store) {
    const Optimiser *optimiser = marker->optimiser;
    IrValue root = ir_root_pointer(marker->function, ir_operand(marker->function, store, 0));
    if (ir_op_of(marker->function, root) == IR_VARIABLE)
        return &marker->facts[root].link;
    if (!ir_is_global(root) || ir_value_index(root) >= optimiser->known_global_count ||
        !ir_space_has(ir_global(optimiser->module, root)->space, IR_SPACE_IS_INTERNAL))
        return NULL;
    uint8_t uses = optimiser->global_uses[ir_value_index(root)];
    // dxc keeps these, and with them the bindings of the resources that feed them. For SPIR-V it
    // does so only outside entry points.
    if (ir_global(optimiser->module, root)->space == IR_SPACE_WORKGROUP &&
        (optimiser->module->options->target->optimiser.keeps_groupshared_stores ||
         (uses & OPT_GLOBAL_IN_CALLEE)))
        return NULL;
    bool is_read_elsewhere = (uses & OPT_GLOBAL_READ) && (uses & OPT_GLOBAL_IN_CALLEE);
    return is_read_elsewhere ? NULL : &marker->global_stores[ir_value_index(root)];
}

// Whether the instruction stays though nothing uses its result.
static bool is_effect(const Marker *marker, IrValue at) {
    const IrModule *module = marker->optimiser->module;
    const IrInstruction *code = marker->function->code.items;
    IrOp op = code[at].op;
    switch (op) {
    case IR_ARGUMENT:
    case IR_RETURN:
        return true;
    case IR_LOOP: // one that never ends
        return code[marker->outline[at].end + 1].op == IR_UNREACHABLE;
    case IR_ERROR:
        return code[at].type->kind == IR_TYPE_VOID;
    case IR_OPAQUE:
        return !module->opaque_instructions.items[code[at].imm].only_computes;
    default:
        // dxc keeps an unused wave op, and so the resources that feed it.
        if (ir_op_is(op, IR_CLASS_WAVE | IR_CLASS_QUAD))
            return module->options->target->optimiser.keeps_unused_wave_ops;
        return ir_op_rows[op].effects & IR_EFFECT_WRITES;
    }
}

static void mark_effects(Marker *marker) {
    const IrFunction *function = marker->function;
    for (uint32_t i = 0; i < marker->landmarks.count; i++) {
        IrValue at = marker->landmarks.items[i];
        IrOp op = function->code.items[at].op;
        IrValue *list = NULL;
        if (ir_op_is(op, IR_CLASS_JUMP))
            list = &marker->facts[ir_operand(function, at, 0)].link;
        else if (op == IR_STORE)
            list = list_for_store(marker, at);
        if (list) {
            marker->facts[at].link = *list;
            *list = at;
        } else if (is_effect(marker, at)) {
            mark(marker, at, ALL_PARTS);
        }
    }
}

static bool is_live(const Marker *marker, IrValue value) {
    return !ir_is_instruction(value) || marker->facts[value].parts != 0;
}

// Whether an instruction that is never live itself stays: a construct's frame, or a debug value.
static bool is_kept_along(const Marker *marker, IrValue at) {
    IrOp op = marker->function->code.items[at].op;
    bool is_frame =
        op == IR_UNREACHABLE || (ir_op_effects(op) & (IR_EFFECT_DIVIDES | IR_EFFECT_CLOSES));
    return (is_frame ||
            (op == IR_DEBUG_VALUE && is_live(marker, ir_operand(marker->function, at, 0)))) &&
           is_live(marker, marker->outline[at].label);
}

// Drops what a jump passes to dead merges.
static void prune_jump(Marker *marker, IrValue at) {
    IrFunction *function = marker->function;
    IrInstruction *jump = &function->code.items[at];
    IrValue *operands = function->operands.items + jump->first_operand;
    uint32_t count = 0, dropped_parameters = 0;
    for (uint32_t i = 0; i < jump->operand_count; i++) {
        if (is_live(marker, opt_merge_fed(function, marker->outline, at, i)))
            operands[count++] = operands[i];
        else
            dropped_parameters += jump->op == IR_REPEAT && i < 2 + jump->imm;
    }
    jump->operand_count = (uint16_t)count;
    jump->imm -= dropped_parameters;
}

static void undefine_dead_operands(Marker *marker, IrValue at) {
    IrFunction *function = marker->function;
    const IrInstruction *instruction = &function->code.items[at];
    IrValue *operands = function->operands.items + instruction->first_operand;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!is_live(marker, operands[i]))
            operands[i] =
                ir_undefined(marker->optimiser->module, function->code.items[operands[i]].type);
}

// Leaves no live instruction that names a dead one.
static void cut_off_dead(Marker *marker) {
    for (uint32_t i = marker->composites.count; i-- > 0;)
        if (is_live(marker, marker->composites.items[i]))
            undefine_dead_operands(marker, marker->composites.items[i]);
    for (uint32_t i = 0; i < marker->landmarks.count; i++) {
        IrValue at = marker->landmarks.items[i];
        const IrInstruction *instruction = &marker->function->code.items[at];
        if (!is_live(marker, at))
            marker->facts[at].parts = is_kept_along(marker, at) ? ALL_PARTS : 0;
        else if (ir_op_is(instruction->op, IR_CLASS_JUMP) && instruction->operand_count > 1)
            prune_jump(marker, at);
    }
}

static void pack(Marker *marker) {
    IrFunction *function = marker->function;
    IrInstruction *code = function->code.items;
    uint32_t count = 1, end = function->code.count;
    IrValue *moved = arena_alloc_raw(&marker->optimiser->job->scratch, end * sizeof *moved);
    moved[IR_NONE] = IR_NONE;
    for (IrValue at = 1; at < end; at++) {
        bool stays = marker->facts[at].parts != 0;
        if (opt_is_idle_insert(marker, &code[at], at)) {
            moved[at] = ir_mapped(moved, ir_operand(function, at, 0));
            continue;
        }
        moved[at] = count & (0U - stays);
        code[count] = code[at];
        count += stays;
    }
    function->code.count = count;
    if (count < end)
        ir_renumber(function, moved);
}

// A value comes before its uses, so most are visited once, when all their live parts are known.
// Arithmetic that is wholly live is so common that it has a short path.
static void sweep(Marker *marker) {
    const IrInstruction *code = marker->function->code.items;
    const IrValue *all_operands = marker->function->operands.items;
    const Outline *outline = marker->outline;
    Liveness *facts = marker->facts;
    for (IrValue at = marker->swept - 1; at > 0; at--) {
        if (facts[at].parts == 0)
            continue;
        if (facts[at].parts == ALL_PARTS && code[at].operand_count <= 2 &&
            ir_op_is(code[at].op, IR_CLASSES_NUMERIC | IR_CLASS_CONVERSION)) {
            const IrValue *operands = all_operands + code[at].first_operand;
            IrValue first = operands[0], last = operands[code[at].operand_count - 1];
            facts[outline[at].label].parts = facts[ir_instruction_or_none(first)].parts =
                facts[ir_instruction_or_none(last)].parts = ALL_PARTS;
            continue;
        }
        marker->swept = at;
        opt_spread_liveness(marker, at);
        while (marker->work.count > 0)
            opt_spread_liveness(marker, vec_pop(&marker->work));
    }
    marker->swept = 1;
}

static Marker find_live(Optimiser *optimiser, IrFunction *function) {
    Arena *scratch = &optimiser->job->scratch;
    Marker marker = {.optimiser = optimiser, .function = function, .swept = function->code.count};
    marker.outline = opt_outline(optimiser->job, function);
    marker.landmarks = opt_landmarks(optimiser->job, function);
    marker.facts = NEW_ARRAY(scratch, Liveness, function->code.count);
    marker.global_stores = NEW_ARRAY(scratch, IrValue, optimiser->known_global_count);
    mark_effects(&marker);
    sweep(&marker);
    if (keeps_variables(optimiser->module->options))
        opt_keep_noted_values(&marker);
    return marker;
}

void opt_remove_dead_code(Optimiser *optimiser, IrFunction *function) {
    Arena *scratch = &optimiser->job->scratch;
    ArenaMark arena_state = arena_mark(scratch);
    Marker marker = find_live(optimiser, function);
    if (optimiser->module->debug.scopes.count > 0) {
        opt_salvage_notes(&marker);
        marker = find_live(optimiser, function);
    }
    cut_off_dead(&marker);
    pack(&marker);
    arena_rewind(scratch, arena_state);
    opt_check(optimiser, function, "removing dead code");
}
