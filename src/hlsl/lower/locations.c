// Vulkan's locations for the stage variables that are not built-ins.
#include "hlsl/lower/signature.h"

enum { MAX_ROWS = 1 << 14, ALL_COMPONENTS = 0xF };

typedef VEC(Signature *) Leaves;

static bool has_location(const Signature *leaf) {
    enum { DECORATION_BUILT_IN = 11, DECORATION_LOCATION = 30 };
    if (leaf->global == NULL ||
        (leaf->io.system_value != IR_SV_NONE && leaf->io.system_value != IR_SV_TARGET))
        return false;
    IrOpaqueList decorations = leaf->global->decorations;
    for (uint32_t i = 0; i < decorations.count; i++)
        if (decorations.items[i].number == DECORATION_BUILT_IN ||
            decorations.items[i].number == DECORATION_LOCATION)
            return false;
    return true;
}

// The components in use at each location, for each of the two blend indices.
typedef Map Occupancy;

static void occupy(Lowering *l, Occupancy *occupancy, Signature *leaf, uint32_t location,
                   uint8_t components) {
    IrStageIo *io = &leaf->global->io;
    uint64_t blend = (uint64_t)(io->blend_index == 1) << 32;
    uint32_t rows = row_count(l, leaf->stored);
    SourceLoc loc = leaf->location != NULL ? leaf->location->loc : leaf->loc;
    io->location = location;
    if (location > INT32_MAX || rows > MAX_ROWS)
        job_fatal(l->job, loc, "this passes the limit of %d locations for one variable", MAX_ROWS);
    for (uint32_t row = location; row < location + rows; row++) {
        uint32_t used = map_get(occupancy, blend | row);
        if (used & components) {
            job_error(l->job, loc, "location %u is already taken", row);
            return;
        }
        map_put(l->arena, occupancy, blend | row, used | components);
    }
}

// For -pack-optimized: after what the first locations with room hold, or else at `*next`.
static void place_packed(Lowering *l, Occupancy *occupancy, Signature *leaf, uint32_t *next) {
    const Type *element = type_innermost(leaf->stored);
    uint32_t rows = row_count(l, leaf->stored), location = 0;
    unsigned step = scalar_bytes(element->scalar) == 8 ? 2 : 1, first = 0;
    unsigned lanes = step * (is_true_matrix(element) ? element->columns : type_lane_count(element));
    for (; location + rows <= *next && !is_true_matrix(element); location++) {
        unsigned used = 0;
        for (uint32_t row = 0; row < rows; row++)
            used |= map_get(occupancy, location + row);
        for (first = 0; used >> first != 0;)
            first += step;
        if (first + lanes <= MAX_LANES)
            break;
    }
    if (location + rows <= *next && first != 0) {
        leaf->global->io.component = first;
    } else {
        first = 0;
        location = *next;
        *next += rows;
    }
    occupy(l, occupancy, leaf, location,
           (uint8_t)(((1U << min_u32(lanes, MAX_LANES)) - 1) << first));
}

// Keeps the order otherwise.
static void put_patch_constants_first(Leaves *leaves) {
    for (uint32_t i = 0, placed = 0; i < leaves->count; i++) {
        Signature *leaf = leaves->items[i];
        if (!(leaf->point & (PATCH_OUT | DOMAIN_IN)))
            continue;
        for (uint32_t at = i; at > placed; at--)
            leaves->items[at] = leaves->items[at - 1];
        leaves->items[placed++] = leaf;
    }
}

static void sort_by_semantic(const Lowering *l, Leaves *leaves) {
    for (uint32_t i = 1; i < leaves->count; i++) {
        Signature *leaf = leaves->items[i];
        uint32_t at = i;
        for (; at > 0 && strcmp(name_of(l, leaves->items[at - 1]->io.full_semantic),
                                name_of(l, leaf->io.full_semantic)) > 0;
             at--)
            leaves->items[at] = leaves->items[at - 1];
        leaves->items[at] = leaf;
    }
}

static void read_blend_index(Lowering *l, Signature *leaf) {
    const Attribute *index = find_attribute(leaf->attributes, ATTRIBUTE_INDEX);
    if (index == NULL)
        return;
    if (leaf->point != PIXEL_OUT)
        job_error(l->job, index->loc, "vk::index applies only to a pixel shader's output");
    else if (leaf->location == NULL || leaf->location->values[0] != 0 || index->values[0] > 1)
        job_error(l->job, leaf->location != NULL ? leaf->location->loc : index->loc,
                  "dual-source blending takes vk::location(0), with vk::index 0 or 1");
    leaf->global->io.blend_index = index->values[0];
}

static void assign_direction(Lowering *l, Interface *interface, bool is_output) {
    Leaves leaves = {0};
    uint32_t explicit_count = 0;
    for (uint32_t i = 0; i < interface->leaves.count; i++) {
        Signature *leaf = interface->leaves.items[i];
        if (((leaf->point & OUTPUT_POINTS) != 0) != is_output || !has_location(leaf))
            continue;
        vec_push(l->arena, &leaves, leaf);
        explicit_count += leaf->location != NULL;
        read_blend_index(l, leaf);
    }
    Stage stage = interface->entry->stage;
    bool is_alphabetical = l->options->vulkan.alphabetical_locations;
    bool is_packed = l->options->pack_optimised && !is_alphabetical &&
                     stage != (is_output ? STAGE_PIXEL : STAGE_VERTEX);
    // A hull shader's outputs and a domain shader's inputs are declared apart, and in any order.
    if (is_packed)
        put_patch_constants_first(&leaves);
    else if (is_alphabetical || stage == (is_output ? STAGE_HULL : STAGE_DOMAIN))
        sort_by_semantic(l, &leaves);

    Occupancy occupancy = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < leaves.count; i++) {
        Signature *leaf = leaves.items[i];
        if (leaf->global->io.location != IR_UNASSIGNED)
            continue;
        if (leaf->location != NULL) {
            // The fields of a struct that has a location follow one another.
            bool follows = i > 0 && leaves.items[i - 1]->location == leaf->location;
            occupy(l, &occupancy, leaf, follows ? next : leaf->location->values[0], ALL_COMPONENTS);
            next = leaf->global->io.location + row_count(l, leaf->stored);
        } else if (explicit_count > 0) {
            job_error(l->job, leaf->loc, "this needs a vk::location, since other stage %s have one",
                      is_output ? "outputs" : "inputs");
        } else if (leaf->io.system_value == IR_SV_TARGET) {
            occupy(l, &occupancy, leaf, leaf->io.semantic_index, ALL_COMPONENTS);
        } else if (is_packed) {
            place_packed(l, &occupancy, leaf, &next);
        } else {
            occupy(l, &occupancy, leaf, next, ALL_COMPONENTS);
            next += row_count(l, leaf->stored);
        }
    }
}

void assign_locations(Lowering *l, Interface *interface) {
    assign_direction(l, interface, false);
    assign_direction(l, interface, true);
}
