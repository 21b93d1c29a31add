// Gives a register to each used resource that the source left without one.
#include "interface/direct3d.h"

#include "base/pointer_map.h"

#include <stdlib.h>

typedef struct Range {
    uint32_t first, last;
} Range;

typedef VEC(Range) Ranges;

static int compare_ranges(const void *a, const void *b) {
    return (((const Range *)a)->first > ((const Range *)b)->first) -
           (((const Range *)a)->first < ((const Range *)b)->first);
}

// For an array with no size, all that follow its first.
static Range range_from(const IrGlobal *resource, uint32_t first) {
    uint64_t count = 1;
    for (const IrType *type = resource->type; type->kind == IR_TYPE_ARRAY; type = type->element)
        count = count * type->count <= UINT32_MAX ? count * type->count : UINT32_MAX;
    bool is_endless = count == 0 || first + count > UINT32_MAX;
    return (Range){first, is_endless ? UINT32_MAX : (uint32_t)(first + count - 1)};
}

// Takes the first gap that is large enough. `taken` is sorted, and neighbours in it are joined, so
// that it stays as short as the list of explicit registers.
static bool take_registers(Arena *arena, Ranges *taken, IrGlobal *resource) {
    uint64_t first = 0, span = range_from(resource, 0).last;
    uint32_t at = 0;
    for (; at < taken->count && first + span >= taken->items[at].first; at++)
        first = first > taken->items[at].last ? first : (uint64_t)taken->items[at].last + 1;
    if (first + (span == UINT32_MAX ? 0 : span) >= UINT32_MAX)
        return false;
    Range range = range_from(resource, (uint32_t)first);
    resource->binding.register_number = range.first;
    if (at > 0) {
        taken->items[at - 1].last = range.last;
        return true;
    }
    vec_push(arena, taken, range);
    memmove(taken->items + 1, taken->items, (taken->count - 1) * sizeof(Range));
    taken->items[0] = range;
    return true;
}

typedef struct Spaces {
    Arena *arena;
    PointerMap by_key; // from a class of register and a space, to its Ranges
} Spaces;

static Ranges *taken_in(Spaces *spaces, char register_class, uint32_t space) {
    uint64_t key = (uint64_t)register_class << 32 | space;
    Ranges *taken = pointer_map_get(&spaces->by_key, key);
    if (taken == NULL) {
        taken = NEW(spaces->arena, Ranges);
        pointer_map_put(spaces->arena, &spaces->by_key, key, taken);
    }
    return taken;
}

static void reserve_explicit(Spaces *spaces, IrGlobal *const *globals, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const IrBinding *binding = &globals[i]->binding;
        if (binding->register_number == IR_UNASSIGNED)
            continue;
        uint32_t space = binding->register_space == IR_UNASSIGNED ? 0 : binding->register_space;
        Ranges *taken = taken_in(spaces, binding->register_class, space);
        vec_push(spaces->arena, taken, range_from(globals[i], binding->register_number));
    }
    for (uint32_t i = 0; i < spaces->by_key.values.count; i++) {
        Ranges *taken = spaces->by_key.values.items[i];
        qsort(taken->items, taken->count, sizeof(Range), compare_ranges);
    }
}

void direct3d_assign_registers(IrModule *module, IrGlobal *const *used, uint32_t count) {
    Job *job = module->job;
    Spaces spaces = {.arena = &job->arena};
    if (module->options->dxil.legacy_resource_reservation)
        reserve_explicit(&spaces, module->globals.items, module->globals.count);
    else
        reserve_explicit(&spaces, used, count);
    for (uint32_t i = 0; i < count; i++) {
        IrBinding *binding = &used[i]->binding;
        if (binding->register_number != IR_UNASSIGNED)
            continue;
        if (binding->register_space == IR_UNASSIGNED)
            binding->register_space = module->options->default_space;
        Ranges *taken = taken_in(&spaces, binding->register_class, binding->register_space);
        if (!take_registers(&job->arena, taken, used[i]))
            job_error(job, used[i]->loc, "there is no register left for '%s' in space %u",
                      atom_text(&job->atoms, used[i]->name), binding->register_space);
    }
}

static int compare_turns(const void *left, const void *right) {
    const IrGlobal *a = *(const IrGlobal *const *)left, *b = *(const IrGlobal *const *)right;
    if (a->binding.turn != b->binding.turn)
        return a->binding.turn < b->binding.turn ? -1 : 1;
    if (a->binding.rank != b->binding.rank)
        return a->binding.rank < b->binding.rank ? -1 : 1;
    return ir_value_index(a->value) < ir_value_index(b->value) ? -1 : 1;
}

void direct3d_sort_resources(IrGlobal **resources, uint32_t count) {
    if (count > 1)
        qsort(resources, count, sizeof(IrGlobal *), compare_turns);
}
