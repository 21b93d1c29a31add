// Vulkan's locations for the stage variables that are not built-ins.
#include "interface/vulkan.h"

#include "ir/signature.h"

enum { MAX_LOCATIONS = 1 << 14, COMPONENTS = 4, ALL_COMPONENTS = 0xF };

typedef struct Locator {
    Job *job;
    Map occupancy; // the components in use at each location, for each of the two blend indices
    uint32_t next; // the location after those that were given last
} Locator;

// Those of one location; a 64-bit lane takes two.
static uint32_t component_count(const IrType *type) {
    const IrType *vector = type->kind == IR_TYPE_MATRIX ? type->element : type;
    return vector->count * (ir_scalar_bits(type->scalar) == 64 ? 2 : 1);
}

uint32_t vulkan_location_count(const IrType *type) {
    if (type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_MATRIX)
        return type->count * vulkan_location_count(type->element);
    return component_count(type) > COMPONENTS ? 2 : 1;
}

static uint32_t locations_of(const IrGlobal *global) {
    return vulkan_location_count(ir_has_vertices(global) ? global->type->element : global->type);
}

static void occupy(Locator *locator, const LocationClaim *claim, uint32_t first,
                   uint32_t components) {
    uint64_t blend = (uint64_t)(claim->global->io.blend_index == 1) << 32;
    uint32_t count = locations_of(claim->global);
    claim->global->io.location = first;
    if (first > INT32_MAX || count > MAX_LOCATIONS)
        job_fatal(locator->job, claim->loc,
                  "this passes the limit of %d locations for one variable", MAX_LOCATIONS);
    for (uint32_t location = first; location < first + count; location++) {
        uint32_t used = map_get(&locator->occupancy, blend | location);
        if (used & components) {
            job_error(locator->job, claim->loc, "location %u is already taken", location);
            return;
        }
        map_put(&locator->job->arena, &locator->occupancy, blend | location, used | components);
    }
}

// For -pack-optimized: after what the first locations with room hold, or else in new ones.
static void place_packed(Locator *locator, const LocationClaim *claim) {
    const IrType *element = ir_innermost(claim->global->type);
    uint32_t count = locations_of(claim->global), components = component_count(element);
    uint32_t step = ir_scalar_bits(element->scalar) == 64 ? 2 : 1, location = 0, first = 0;
    for (; location + count <= locator->next && element->kind != IR_TYPE_MATRIX; location++) {
        uint32_t used = 0;
        for (uint32_t i = 0; i < count; i++)
            used |= map_get(&locator->occupancy, location + i);
        for (first = 0; used >> first != 0;)
            first += step;
        if (first + components <= COMPONENTS)
            break;
    }
    if (location + count <= locator->next && first != 0) {
        claim->global->io.component = first;
    } else {
        first = 0;
        location = locator->next;
        locator->next += count;
    }
    occupy(locator, claim, location, ((1U << min_u32(components, COMPONENTS)) - 1) << first);
}

static bool is_patch_constant_first(const Job *job, const IrStageIo *a, const IrStageIo *b) {
    (void)job;
    return a->rate == IR_RATE_PATCH && b->rate != IR_RATE_PATCH;
}

static bool is_alphabetically_first(const Job *job, const IrStageIo *a, const IrStageIo *b) {
    return strcmp(atom_text(&job->atoms, a->full_semantic),
                  atom_text(&job->atoms, b->full_semantic)) < 0;
}

// Keeps the order of equals.
static void sort_claims(const Job *job, LocationClaim *claims, uint32_t count,
                        bool (*precedes)(const Job *, const IrStageIo *, const IrStageIo *)) {
    for (uint32_t i = 1; i < count; i++) {
        LocationClaim claim = claims[i];
        uint32_t at = i;
        for (; at > 0 && precedes(job, &claim.global->io, &claims[at - 1].global->io); at--)
            claims[at] = claims[at - 1];
        claims[at] = claim;
    }
}

void vulkan_assign_locations(IrModule *module, Stage stage, LocationClaim *claims, uint32_t count) {
    bool is_output = count > 0 && claims[0].global->space == IR_SPACE_OUTPUT, any_is_given = false;
    bool is_alphabetical = module->options->vulkan.alphabetical_locations;
    bool is_packed = module->options->pack_optimised && !is_alphabetical &&
                     stage != (is_output ? STAGE_PIXEL : STAGE_VERTEX);
    // A hull shader's outputs and a domain shader's inputs are declared apart, and in any order.
    if (is_packed)
        sort_claims(module->job, claims, count, is_patch_constant_first);
    else if (is_alphabetical || stage == (is_output ? STAGE_HULL : STAGE_DOMAIN))
        sort_claims(module->job, claims, count, is_alphabetically_first);
    for (uint32_t i = 0; i < count; i++)
        any_is_given |= claims[i].giver != NULL;

    Locator locator = {.job = module->job};
    for (uint32_t i = 0; i < count; i++) {
        const LocationClaim *claim = &claims[i];
        const IrStageIo *io = &claim->global->io;
        if (io->location != IR_UNASSIGNED)
            continue;
        if (claim->giver != NULL) {
            bool follows = claim > claims && claim[-1].giver == claim->giver;
            occupy(&locator, claim, follows ? locator.next : claim->location, ALL_COMPONENTS);
            locator.next = io->location + locations_of(claim->global);
        } else if (any_is_given) {
            job_error(module->job, claim->loc,
                      "this needs a vk::location, since other stage %s have one",
                      is_output ? "outputs" : "inputs");
        } else if (io->system_value == IR_SV_TARGET) {
            occupy(&locator, claim, io->semantic_index, ALL_COMPONENTS);
        } else if (is_packed) {
            place_packed(&locator, claim);
        } else {
            occupy(&locator, claim, locator.next, ALL_COMPONENTS);
            locator.next += locations_of(claim->global);
        }
    }
}
