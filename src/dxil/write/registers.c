// Gives a register to each used resource that the source left without one.
#include "dxil/write/writer.h"

#include <stdlib.h>

typedef struct Range {
    uint32_t first, last;
} Range;

typedef VEC(Range) Ranges;

static int compare_ranges(const void *a, const void *b) {
    return (((const Range *)a)->first > ((const Range *)b)->first) -
           (((const Range *)a)->first < ((const Range *)b)->first);
}

// Takes the first gap that is large enough. `taken` is sorted, and neighbours in it are joined, so
// that it stays as short as the list of explicit registers.
static bool take_registers(Arena *arena, Ranges *taken, DxilResource *resource) {
    uint64_t first = 0;
    uint32_t at = 0;
    for (; at < taken->count &&
           (resource->count == DXIL_UNBOUND || first + resource->count > taken->items[at].first);
         at++)
        first = first > taken->items[at].last ? first : (uint64_t)taken->items[at].last + 1;
    if (first + (resource->count == DXIL_UNBOUND ? 1 : resource->count) > UINT32_MAX)
        return false;
    resource->first = (uint32_t)first;
    if (at > 0) {
        taken->items[at - 1].last = dxil_last_register(resource);
        return true;
    }
    vec_push(arena, taken, (Range){0});
    memmove(taken->items + 1, taken->items, (taken->count - 1) * sizeof(Range));
    taken->items[0] = (Range){0, dxil_last_register(resource)};
    return true;
}

// The registers of one class that are taken.
typedef struct Spaces {
    VEC(Ranges) ranges;
    Map slots; // from a space's number, to `ranges` plus one
} Spaces;

static Ranges *ranges_in(Arena *arena, Spaces *spaces, uint32_t space) {
    if (!map_get(&spaces->slots, space)) {
        vec_push(arena, &spaces->ranges, (Ranges){0});
        map_put(arena, &spaces->slots, space, spaces->ranges.count);
    }
    return &spaces->ranges.items[map_get(&spaces->slots, space) - 1];
}

static Spaces explicit_registers(Writer *w, DxilResourceClass resource_class) {
    Spaces spaces = {0};
    for (uint32_t i = 0; i < w->ir->globals.count; i++) {
        const IrGlobal *global = w->ir->globals.items[i];
        const IrBinding *binding = &global->binding;
        if (global->space != IR_SPACE_HANDLE || binding->register_number == IR_UNASSIGNED ||
            global->flags & IR_GLOBAL_HEAP)
            continue;
        bool counts = w->globals[i].is_used
                          ? w->globals[i].view.resource_class == resource_class
                          : w->options->dxil.legacy_resource_reservation &&
                                binding->register_class == dxil_register_letters[resource_class];
        if (!counts)
            continue;
        DxilResource resource = {.first = binding->register_number,
                                 .count = dxil_register_count(w, global)};
        Ranges *taken =
            ranges_in(w->arena, &spaces,
                      binding->register_space == IR_UNASSIGNED ? 0 : binding->register_space);
        vec_push(w->arena, taken, (Range){resource.first, dxil_last_register(&resource)});
    }
    for (uint32_t i = 0; i < spaces.ranges.count; i++)
        qsort(spaces.ranges.items[i].items, spaces.ranges.items[i].count, sizeof(Range),
              compare_ranges);
    return spaces;
}

void dxil_assign_registers(Writer *w, DxilResourceClass resource_class) {
    Spaces spaces = explicit_registers(w, resource_class);
    for (uint32_t i = 0; i < w->program->resources[resource_class].count; i++) {
        DxilResource *resource = &w->program->resources[resource_class].items[i];
        if (resource->first != DXIL_UNBOUND)
            continue;
        if (resource->space == DXIL_UNBOUND)
            resource->space = w->options->default_space;
        if (!take_registers(w->arena, ranges_in(w->arena, &spaces, resource->space), resource))
            job_error(w->job, resource->loc, "there is no register left for '%s' in space %u",
                      atom_text(&w->job->atoms, resource->name), resource->space);
    }
}
