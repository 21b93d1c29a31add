// The rules of each packing.
#include "interface/packing.h"

static const struct {
    bool pads_vectors;   // a vector is aligned as a whole, with three lanes taken as four
    bool is_relaxed;     // but as a member it may start at any lane, if it then straddles no row
    bool starts_on_rows; // arrays, matrices and structs do
    bool shares_ends;    // what follows one of those may share its last row
} rules[PACKING_COUNT] = {
    [PACKING_STD140] = {.pads_vectors = true, .starts_on_rows = true},
    [PACKING_STD430] = {.pads_vectors = true},
    [PACKING_RELAXED_140] = {.pads_vectors = true, .is_relaxed = true, .starts_on_rows = true},
    [PACKING_RELAXED_430] = {.pads_vectors = true, .is_relaxed = true},
    [PACKING_CBUFFER] = {.is_relaxed = true, .starts_on_rows = true, .shares_ends = true},
};

static const struct {
    Packing constants, storage;
} choices[] = {
    [VULKAN_LAYOUT_RELAXED] = {PACKING_RELAXED_140, PACKING_RELAXED_430},
    [VULKAN_LAYOUT_GL] = {PACKING_STD140, PACKING_STD430},
    [VULKAN_LAYOUT_DX] = {PACKING_CBUFFER, PACKING_STRUCTURED},
    [VULKAN_LAYOUT_SCALAR] = {PACKING_SCALAR, PACKING_SCALAR},
};

static VulkanLayout chosen(const CompileOptions *options) {
    return options->target->interface.follows_layout_flags ? options->vulkan.layout
                                                           : VULKAN_LAYOUT_DX;
}

Packing packing_of_constants(const CompileOptions *options) {
    return choices[chosen(options)].constants;
}

Packing packing_of_storage(const CompileOptions *options) {
    return choices[chosen(options)].storage;
}

Extent packing_vector(Packing packing, uint32_t scalar_bytes, uint32_t lanes) {
    uint32_t aligned_lanes = !rules[packing].pads_vectors ? 1 : lanes == 3 ? 4 : lanes;
    return (Extent){scalar_bytes * lanes, scalar_bytes * aligned_lanes};
}

static uint32_t aggregate_alignment(Packing packing, uint32_t alignment) {
    alignment = max_u32(alignment, 1);
    return rules[packing].starts_on_rows ? align_up(alignment, PACKING_ROW_BYTES) : alignment;
}

uint32_t packing_stride(Packing packing, Extent element) {
    return align_up(element.size, aggregate_alignment(packing, element.alignment));
}

Extent packing_array(Packing packing, Extent element, uint32_t count) {
    uint32_t stride = packing_stride(packing, element), size = stride * count;
    if (rules[packing].shares_ends && count > 0)
        size -= stride - element.size;
    return (Extent){size, aggregate_alignment(packing, element.alignment)};
}

uint32_t packing_offset(Packing packing, uint32_t end, Extent member, uint32_t lane_bytes) {
    bool starts_row = rules[packing].shares_ends && member.alignment == PACKING_ROW_BYTES;
    if (!rules[packing].is_relaxed || lane_bytes == 0 || starts_row)
        return align_up(end, max_u32(member.alignment, 1));
    uint32_t offset = align_up(end, lane_bytes <= 4 ? lane_bytes : member.alignment);
    bool straddles =
        offset % PACKING_ROW_BYTES + min_u32(member.size, PACKING_ROW_BYTES) > PACKING_ROW_BYTES;
    return straddles ? align_up(offset, PACKING_ROW_BYTES) : offset;
}

Extent packing_struct(Packing packing, Extent members) {
    uint32_t alignment = aggregate_alignment(packing, members.alignment);
    return (Extent){rules[packing].shares_ends ? members.size : align_up(members.size, alignment),
                    alignment};
}

uint32_t packing_append(Extent *members, Extent member) {
    uint32_t offset = packing_offset(PACKING_STRUCTURED, members->size, member, 0);
    *members = (Extent){offset + member.size, max_u32(members->alignment, member.alignment)};
    return offset;
}
