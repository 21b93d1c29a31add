// Lays out the source's types by the rules of packing.h, and by the oddities of each target.
#include "interface/layout.h"

void layout_check_size(Job *job, uint64_t size, SourceLoc loc) {
    if (size > INT32_MAX)
        job_fatal(job, loc, "this passes the limit of 2 GiB for a type in a buffer");
}

static const InterfaceTraits *traits(const Layouts *layouts) {
    return &layouts->module->options->target->interface;
}

static Layout vector_layout(Layouts *layouts, IrScalar scalar, uint32_t lanes, Packing packing) {
    if (scalar == IR_BOOL)
        scalar = IR_U32;
    return (Layout){ir_vector_type(layouts->module, scalar, lanes),
                    packing_vector(packing, ir_scalar_bits(scalar) / 8, lanes)};
}

static Layout enum_layout(Layouts *layouts, IrScalar scalar, Packing packing) {
    if (traits(layouts)->widens_short_enums && ir_scalar_bits(scalar) == 16)
        scalar = ir_scalar_is_signed(scalar) ? IR_I32 : IR_U32;
    return vector_layout(layouts, scalar, 1, packing);
}

// A matrix is stored as an array of lines: its rows, or its columns.
static Layout matrix_layout(Layouts *layouts, const IrSourceType *type, Packing packing) {
    uint32_t lines = type->is_row_major ? type->rows : type->columns;
    uint32_t lanes = type->is_row_major ? type->columns : type->rows;
    Layout line = vector_layout(layouts, type->scalar, lanes, packing);
    IrType stored;
    if (lines > 1 && lanes > 1) {
        stored = *ir_matrix_type(layouts->module, line.type->scalar, type->rows, type->columns);
        stored.row_major = !type->is_row_major;
    } else {
        // It is a vector. But in a cbuffer, each row of a row_major float3x1 takes a register.
        Layout vector = vector_layout(layouts, type->scalar, lines * lanes, packing);
        if (packing != PACKING_CBUFFER || lines == 1)
            return vector;
        stored = *vector.type;
    }
    stored.stride = packing_stride(packing, line.extent);
    return (Layout){ir_intern_type(layouts->module, stored),
                    packing_array(packing, line.extent, lines)};
}

// Applications' structs depend on these two habits of dxc's.
static Layout fxc_matrix_layout(Layouts *layouts, const IrSourceType *type) {
    Layout layout = matrix_layout(layouts, type, PACKING_CBUFFER);
    // Whether it starts a register is also asked of the default majorness.
    if ((layouts->module->options->row_major ? type->rows : type->columns) > 1)
        layout.extent.alignment = PACKING_ROW_BYTES;
    // Its last register is measured as if its scalars had 32 bits.
    if (ir_scalar_bits(type->scalar) == 16)
        layout.extent.size += 2U * (type->is_row_major ? type->columns : type->rows);
    return layout;
}

static Layout empty_layout(Layouts *layouts, Extent extent) {
    IrType *nothing = ir_new_struct(layouts->module, 0, true);
    ir_complete_struct(nothing, NULL, 0, 0);
    return (Layout){nothing, extent};
}

static Layout array_layout(Layouts *layouts, const IrSourceType *type, Packing packing) {
    Layout element = layout_of(layouts, type->element, packing);
    if (type->is_empty)
        return empty_layout(layouts, packing_array(packing, element.extent, 0));
    if (traits(layouts)->empty_types_take_room && packing != PACKING_RAW)
        element.extent.size = max_u32(element.extent.size, 1);
    // A memory type needs a stride even for empty structs.
    IrType stored = {.kind = IR_TYPE_ARRAY,
                     .element = element.type,
                     .count = type->count,
                     .stride = max_u32(packing_stride(packing, element.extent), 1)};
    layout_check_size(layouts->module->job, (uint64_t)stored.stride * type->count, layouts->loc);
    return (Layout){ir_intern_type(layouts->module, stored),
                    packing_array(packing, element.extent, type->count)};
}

// A struct's members, while they are being placed.
typedef struct Members {
    IrMember *items;
    Extent *extents;
} Members;

static void report_overlap(Layouts *layouts, const IrSourceField *earlier,
                           const IrSourceField *field) {
    Job *job = layouts->module->job;
    const char *name = atom_text(&job->atoms, earlier->name);
    const char *message = str_format(&job->arena, "the offset of '%s' makes it overlap '%s'",
                                     atom_text(&job->atoms, field->name), name);
    if (traits(layouts)->has_fxc_cbuffers)
        job_warning(job, WARNING_GENERAL, field->loc, "%s", message);
    else
        job_error(job, field->loc, "%s", message);
    job_note(job, earlier->loc, "'%s' is declared here", name);
}

static void check_overlaps(Layouts *layouts, const IrSourceType *type, Members members) {
    uint32_t farthest = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const IrSourceField *field = &type->fields[i];
        uint32_t start = members.items[field->member].offset;
        uint32_t end = start + members.extents[field->member].size;
        bool follows_all = start >= farthest;
        farthest = max_u32(farthest, end);
        if (follows_all || field->offset == IR_UNASSIGNED || field->may_overlap)
            continue;
        for (const IrSourceField *other = type->fields; other < field; other++) {
            uint32_t offset = members.items[other->member].offset;
            if (!other->is_base && offset < end &&
                start < offset + members.extents[other->member].size) {
                report_overlap(layouts, other, field);
                break;
            }
        }
    }
}

// In fxc's cbuffers, minimum precision does not share a register with full precision. A struct is
// taken to be of full precision, and an array to be as what came before it.
static bool changes_precision(const IrType *member, Extent extent, bool *is_minimum) {
    if (member->kind == IR_TYPE_ARRAY || extent.size == 0)
        return false;
    bool was_minimum = *is_minimum;
    *is_minimum = member->kind != IR_TYPE_STRUCT && ir_scalar_is_minimum(member->scalar);
    return *is_minimum != was_minimum;
}

// Sets the offsets that the source does not give, and returns the extent of all the members.
static Extent place_members(Layouts *layouts, const IrSourceType *type, Members members,
                            Packing packing) {
    Job *job = layouts->module->job;
    Extent all = {0};
    for (uint32_t i = 0; i < type->member_count; i++) {
        all.alignment = max_u32(all.alignment, members.extents[i].alignment);
        if (members.items[i].offset == IR_UNASSIGNED)
            continue;
        layout_check_size(job, (uint64_t)members.items[i].offset + members.extents[i].size,
                          type->loc);
        all.size = max_u32(all.size, members.items[i].offset + members.extents[i].size);
    }
    // A member without an offset follows the one before it; or, by fxc's rule, all that have one.
    bool is_fxc_block = type->is_block && traits(layouts)->has_fxc_cbuffers;
    bool follows_all = is_fxc_block || type->is_globals, is_minimum = false;
    uint32_t next = follows_all ? all.size : 0;
    for (uint32_t i = 0; i < type->member_count; i++) {
        IrMember *member = &members.items[i];
        Extent extent = members.extents[i];
        if (member->offset == IR_UNASSIGNED) {
            if (is_fxc_block && changes_precision(member->type, extent, &is_minimum))
                next = align_up(next, PACKING_ROW_BYTES);
            bool is_vector = member->type->kind == IR_TYPE_VECTOR && member->type->stride == 0;
            uint32_t lane_bytes = is_vector ? ir_scalar_bits(member->type->scalar) / 8 : 0;
            // What is empty starts a register inside a struct, but not in the buffer itself.
            bool is_nothing = is_fxc_block && extent.size == 0;
            member->offset = is_nothing ? next : packing_offset(packing, next, extent, lane_bytes);
        } else if (follows_all) {
            continue;
        }
        layout_check_size(job, (uint64_t)member->offset + extent.size, type->loc);
        next = member->offset + extent.size;
        all.size = max_u32(all.size, next);
    }
    return all;
}

// dxc gives whole registers to a cbuffer's own matrix of bools.
static Extent member_extent(const Layouts *layouts, const IrSourceType *owner,
                            const IrSourceField *field, Extent extent) {
    if (!owner->is_block || !traits(layouts)->has_fxc_cbuffers ||
        field->type->kind != IR_SOURCE_MATRIX || field->type->scalar != IR_BOOL)
        return extent;
    return (Extent){align_up(extent.size, PACKING_ROW_BYTES), PACKING_ROW_BYTES};
}

static Layout struct_layout(Layouts *layouts, const IrSourceType *type, Packing packing) {
    Job *job = layouts->module->job;
    uint64_t key = (uint64_t)type->number * PACKING_COUNT + packing;
    Layout *layout = pointer_map_get(&layouts->structs, key);
    if (layout != NULL)
        return *layout;
    if (!type->is_complete)
        job_fatal(job, type->loc,
                  "a struct that reaches itself through inline SPIR-V is not implemented");
    // It is recorded first, so that a pointer in it to itself finds it.
    IrType *stored = ir_new_struct(layouts->module, type->name, true);
    layout = NEW(&job->arena, Layout);
    *layout = (Layout){stored, {0, 1}};
    pointer_map_put(&job->arena, &layouts->structs, key, layout);

    job_descend(job, type->loc);
    Members members = {NEW_ARRAY(&job->arena, IrMember, type->member_count),
                       NEW_ARRAY(&job->arena, Extent, type->member_count)};
    for (const IrSourceField *field = type->fields; field < type->fields + type->count; field++) {
        if (field->bit_offset != 0)
            continue;
        Layout member = field->bit_width != 0
                            ? vector_layout(layouts, field->word_scalar, 1, packing)
                            : layout_of(layouts, field->type, packing);
        members.items[field->member] =
            (IrMember){member.type, field->name, field->offset, field->decorations};
        members.extents[field->member] = member_extent(layouts, type, field, member.extent);
    }
    job_ascend(job);
    layout->extent = packing_struct(packing, place_members(layouts, type, members, packing));
    check_overlaps(layouts, type, members);
    ir_complete_struct(stored, members.items, type->member_count, layout->extent.size);
    return *layout;
}

static Layout pointer_layout(Layouts *layouts, const IrSourceType *type) {
    IrModule *module = layouts->module;
    job_descend(module->job, layouts->loc);
    Layout pointee = layout_of(layouts, type->element, packing_of_storage(module->options));
    job_ascend(module->job);
    return (Layout){ir_pointer_type(module, IR_SPACE_PHYSICAL, pointee.type), {8, 8}};
}

Layout layout_of(Layouts *layouts, const IrSourceType *type, Packing packing) {
    switch ((IrSourceKind)type->kind) {
    case IR_SOURCE_SCALAR:
    case IR_SOURCE_VECTOR:
        return vector_layout(layouts, type->scalar, type->columns, packing);
    case IR_SOURCE_MATRIX:
        if (packing == PACKING_CBUFFER && traits(layouts)->has_fxc_cbuffers)
            return fxc_matrix_layout(layouts, type);
        return matrix_layout(layouts, type, packing);
    case IR_SOURCE_ENUM:
        return enum_layout(layouts, type->scalar, packing);
    case IR_SOURCE_ARRAY:
        return array_layout(layouts, type, packing);
    case IR_SOURCE_STRUCT:
        return struct_layout(layouts, type, packing);
    case IR_SOURCE_POINTER:
        return pointer_layout(layouts, type);
    case IR_SOURCE_OPAQUE:
        return (Layout){type->opaque, {type->size, type->alignment}};
    default: { // a resource in a struct of data is bound apart from it
        Extent none = {0, 1};
        return empty_layout(
            layouts, traits(layouts)->empty_types_take_room ? packing_struct(packing, none) : none);
    }
    }
}
