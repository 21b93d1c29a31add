// What is left of a signature for Vulkan, once all its leaves are known: distances and locations.
#include "hlsl/lower/signature.h"
#include "interface/vulkan.h"

// Vulkan has one array for all of a direction's clip distances, in order of their indices.
static void pack_distances(Lowering *l, Interface *interface, IrSystemValue value, bool is_output) {
    VEC(Signature *) members = {0};
    for (uint32_t i = 0; i < interface->leaves.count; i++) {
        Signature *leaf = interface->leaves.items[i];
        if (leaf->io.system_value == value && ((leaf->point & OUTPUT_POINTS) != 0) == is_output)
            vec_push(l->arena, &members, leaf);
    }
    uint32_t total = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        Signature *leaf = members.items[i];
        for (uint32_t j = 0; j < members.count; j++)
            if (members.items[j]->io.semantic_index < leaf->io.semantic_index &&
                members.items[j]->io.stream == leaf->io.stream)
                leaf->first += (uint32_t)type_component_count(members.items[j]->type);
        total = max_u32(total, leaf->first + (uint32_t)type_component_count(leaf->type));
    }
    for (uint32_t i = 0; i < members.count; i++) {
        Signature *leaf = members.items[i];
        leaf->is_piecewise = true;
        leaf->stored = type_array(l->types, type_scalar(l->types, SCALAR_FLOAT), total);
        leaf->io.interpolation = 0;
        if (members.count > 1)
            leaf->io.full_semantic =
                make_name(l, "SV_%sDistance", value == IR_SV_CLIP_DISTANCE ? "Clip" : "Cull");
        if (i == 0)
            make_leaf_global(l, interface, leaf, leaf->vertex_count);
        leaf->global = members.items[0]->global;
    }
}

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

static void assign_locations(Lowering *l, const Interface *interface, bool is_output) {
    VEC(LocationClaim) claims = {0};
    for (uint32_t i = 0; i < interface->leaves.count; i++) {
        Signature *leaf = interface->leaves.items[i];
        const Attribute *given = leaf->location;
        if (((leaf->point & OUTPUT_POINTS) != 0) != is_output || !has_location(leaf))
            continue;
        read_blend_index(l, leaf);
        vec_push(l->arena, &claims,
                 given != NULL ? (LocationClaim){leaf->global, given->loc, given, given->values[0]}
                               : (LocationClaim){leaf->global, leaf->loc, NULL, 0});
    }
    vulkan_assign_locations(l->module, interface->entry->stage, claims.items, claims.count);
}

void finish_signatures(Lowering *l, Interface *interface) {
    if (!l->target->interface.has_locations)
        return;
    for (int is_output = 0; is_output <= 1; is_output++) {
        pack_distances(l, interface, IR_SV_CLIP_DISTANCE, is_output);
        pack_distances(l, interface, IR_SV_CULL_DISTANCE, is_output);
    }
    assign_locations(l, interface, false);
    assign_locations(l, interface, true);
}
