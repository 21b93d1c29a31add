// Memory types: the offsets and strides that each way of packing a buffer gives. This is the one
// place that computes them.
#include "hlsl/lower/lowering.h"

enum { ROW_BYTES = 16 }; // of a constant buffer's register, and of std140's smallest element

// Within this, no sum of an offset and a size can overflow.
static void check_size(const Lowering *l, uint64_t size, SourceLoc loc) {
    if (size > INT32_MAX)
        job_fatal(l->job, loc, "this passes the limit of 2 GiB for a type in a buffer");
}

Packing constant_packing(const Lowering *l) {
    static const Packing packings[] = {[VULKAN_LAYOUT_RELAXED] = PACKING_RELAXED_140,
                                       [VULKAN_LAYOUT_GL] = PACKING_STD140,
                                       [VULKAN_LAYOUT_DX] = PACKING_DX_CONSTANT,
                                       [VULKAN_LAYOUT_SCALAR] = PACKING_SCALAR};
    return l->target->interface.follows_layout_flags ? packings[l->options->vulkan.layout]
                                                     : PACKING_DX_CONSTANT;
}

Packing storage_packing(const Lowering *l) {
    static const Packing packings[] = {[VULKAN_LAYOUT_RELAXED] = PACKING_RELAXED_430,
                                       [VULKAN_LAYOUT_GL] = PACKING_STD430,
                                       [VULKAN_LAYOUT_DX] = PACKING_DX_STRUCTURED,
                                       [VULKAN_LAYOUT_SCALAR] = PACKING_SCALAR};
    return l->target->interface.follows_layout_flags ? packings[l->options->vulkan.layout]
                                                     : PACKING_DX_STRUCTURED;
}

bool is_row_major(const Lowering *l, const Type *matrix) {
    if (matrix->qualifiers & QUALIFIER_MAJORNESS)
        return matrix->qualifiers & QUALIFIER_ROW_MAJOR;
    return l->options->row_major;
}

static bool is_tight(Packing packing) {
    return packing == PACKING_SCALAR || packing == PACKING_DX_STRUCTURED || packing == PACKING_RAW;
}

// Whether arrays, matrices and structs start on a row.
static bool aligns_to_rows(Packing packing) {
    return packing == PACKING_STD140 || packing == PACKING_RELAXED_140 ||
           packing == PACKING_DX_CONSTANT;
}

static uint32_t aggregate_alignment(uint32_t alignment, Packing packing) {
    return aligns_to_rows(packing) ? align_up(alignment, ROW_BYTES) : alignment;
}

uint32_t array_stride(Layout element, Packing packing) {
    return align_up(element.size, aggregate_alignment(element.alignment, packing));
}

// Direct3D lets what follows an array share the array's last row.
static Layout repeat(Layout element, uint32_t count, Packing packing, const IrType *type) {
    uint32_t stride = array_stride(element, packing), size = stride * count;
    if (packing == PACKING_DX_CONSTANT && count > 0)
        size -= stride - element.size;
    return (Layout){type, size, aggregate_alignment(element.alignment, packing)};
}

static Layout array_layout(Lowering *l, Layout element, uint32_t count, Packing packing) {
    IrType type = {.kind = IR_TYPE_ARRAY, .element = element.type, .count = count};
    // A memory type needs a stride even for empty structs, and in Vulkan they then take that room.
    if (l->target->interface.empty_types_take_room && packing != PACKING_RAW)
        element.size = max_u32(element.size, 1);
    type.stride = max_u32(array_stride(element, packing), 1);
    check_size(l, (uint64_t)type.stride * count, l->b->loc);
    return repeat(element, count, packing, ir_intern_type(l->module, type));
}

Scalar stored_scalar(const Lowering *l, const Type *type) {
    bool is_widened = l->target->interface.widens_short_enums && type->kind == TYPE_ENUM &&
                      scalar_bytes(type->scalar) == 2;
    if (is_widened)
        return scalar_is_unsigned(type->scalar) ? SCALAR_UINT : SCALAR_INT;
    return type->scalar == SCALAR_BOOL ? SCALAR_UINT : type->scalar;
}

static Layout vector_layout(Lowering *l, Scalar scalar, uint32_t lanes, Packing packing) {
    uint32_t bytes = scalar_bytes(scalar);
    bool is_scalar_aligned = is_tight(packing) || packing == PACKING_DX_CONSTANT;
    IrScalar stored = scalar == SCALAR_BOOL ? IR_U32 : scalar_to_ir(scalar);
    uint32_t padded_lanes = lanes == 3 ? 4 : lanes;
    uint32_t alignment = is_scalar_aligned ? bytes : bytes * padded_lanes;
    return (Layout){ir_vector_type(l->module, stored, lanes), bytes * lanes, alignment};
}

static Layout matrix_layout(Lowering *l, const Type *type, Packing packing) {
    bool by_rows = is_row_major(l, type);
    uint32_t count = by_rows ? type->rows : type->columns;
    Layout line = vector_layout(l, type->scalar, by_rows ? type->columns : type->rows, packing);
    if (!is_true_matrix(type)) {
        // In a constant buffer, each row of a row_major float3x1 takes a register.
        Layout vector = vector_layout(l, type->scalar, type_lane_count(type), packing);
        if (packing != PACKING_DX_CONSTANT || count == 1)
            return vector;
        IrType spread = *vector.type;
        spread.stride = ROW_BYTES;
        return repeat(line, count, packing, ir_intern_type(l->module, spread));
    }
    IrType matrix =
        *ir_matrix_type(l->module, (IrScalar)line.type->scalar, type->rows, type->columns);
    matrix.stride = array_stride(line, packing);
    matrix.row_major = !by_rows;
    return repeat(line, count, packing, ir_intern_type(l->module, matrix));
}

// DXIL's constant buffers keep two habits of dxc's, on which applications' structs depend.
static Layout legacy_matrix_layout(Lowering *l, const Type *type) {
    Layout layout = matrix_layout(l, type, PACKING_DX_CONSTANT);
    // Whether it starts a register is also asked of the default majorness.
    if ((l->options->row_major ? type->rows : type->columns) > 1)
        layout.alignment = ROW_BYTES;
    // Its last register is measured as if its scalars had 32 bits.
    if (scalar_bytes(type->scalar) == 2)
        layout.size += 2U * (is_row_major(l, type) ? type->columns : type->rows);
    return layout;
}

static uint32_t place_member(uint32_t offset, Layout member, Packing packing) {
    if (packing == PACKING_DX_CONSTANT && member.alignment == ROW_BYTES)
        return align_up(offset, ROW_BYTES);
    bool is_relaxed = packing == PACKING_RELAXED_140 || packing == PACKING_RELAXED_430 ||
                      packing == PACKING_DX_CONSTANT;
    if (!is_relaxed || member.type->kind != IR_TYPE_VECTOR || member.type->stride != 0)
        return align_up(offset, member.alignment);
    uint32_t scalar = ir_scalar_bits(member.type->scalar) / 8;
    offset = align_up(offset, scalar <= 4 ? scalar : member.alignment);
    bool straddles =
        offset % ROW_BYTES + min_u32(scalar * member.type->count, ROW_BYTES) > ROW_BYTES;
    return straddles ? align_up(offset, ROW_BYTES) : offset;
}

// The offset that the source gives a field, or IR_UNASSIGNED.
static uint32_t given_offset(const Lowering *l, const Variable *field) {
    const Attribute *attribute = find_attribute(field->attributes, ATTRIBUTE_OFFSET);
    if (attribute == NULL)
        attribute = find_attribute(field->attributes, ATTRIBUTE_PACKOFFSET);
    if (attribute != NULL)
        return attribute->values[0];
    // For DXIL, a register of any class places a member of $Globals.
    attribute = find_attribute(field->attributes, ATTRIBUTE_REGISTER);
    if (attribute == NULL || field->block == NULL || !field->block->is_globals ||
        attribute->values[1] == IR_UNASSIGNED ||
        (!l->target->language.binds_by_register && attribute->values[0] != 'c'))
        return IR_UNASSIGNED;
    check_size(l, (uint64_t)attribute->values[1] * ROW_BYTES, attribute->loc);
    return attribute->values[1] * ROW_BYTES;
}

// dxc refuses members that overlap only for Vulkan.
static void report_overlap(Lowering *l, const Variable *earlier, const Variable *field) {
    const char *message = str_format(l->arena, "the offset of '%s' makes it overlap '%s'",
                                     name_of(l, field->name), name_of(l, earlier->name));
    if (!l->target->interface.has_fxc_cbuffers)
        job_error(l->job, field->loc, "%s", message);
    else
        job_warning(l->job, WARNING_GENERAL, field->loc, "%s", message);
    job_note(l->job, earlier->loc, "'%s' is declared here", name_of(l, earlier->name));
}

static void check_overlaps(Lowering *l, const Record *record, const IrMember *members,
                           const Layout *layouts) {
    uint32_t farthest = record->base != NULL ? layouts[0].size : 0;
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        uint32_t start = members[field->member].offset, end = start + layouts[field->member].size;
        bool follows_all = start >= farthest;
        farthest = max_u32(farthest, end);
        if (follows_all || given_offset(l, field) == IR_UNASSIGNED ||
            find_attribute(field->attributes, ATTRIBUTE_OFFSET))
            continue;
        for (uint32_t j = 0; j < i; j++) {
            const Variable *other = record->fields.items[j];
            if (members[other->member].offset < end &&
                start < members[other->member].offset + layouts[other->member].size) {
                report_overlap(l, other, field);
                break;
            }
        }
    }
}

// In a DXIL cbuffer, minimum precision does not share a register with full precision. dxc takes a
// struct to be of full precision, and an array to be as what came before it.
static bool changes_precision(Layout member, bool *is_minimum) {
    if (member.type->kind == IR_TYPE_ARRAY || member.size == 0)
        return false;
    bool was_minimum = *is_minimum;
    *is_minimum = member.type->kind != IR_TYPE_STRUCT && member.type->scalar >= IR_MIN_I16;
    return *is_minimum != was_minimum;
}

// Sets the offsets, and returns where the last member ends.
static uint32_t place_members(const Lowering *l, const Record *record, IrMember *members,
                              const Layout *layouts, Packing packing) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < record->member_count; i++) {
        if (members[i].offset == IR_UNASSIGNED)
            continue;
        check_size(l, (uint64_t)members[i].offset + layouts[i].size, record->loc);
        end = max_u32(end, members[i].offset + layouts[i].size);
    }
    // A member without an offset follows the one before it; or, by Direct3D's rule, all that have
    // one.
    const Variable *block = record->fields.count > 0 ? record->fields.items[0]->block : NULL;
    bool follows_all =
        block != NULL && (block->is_globals || l->target->interface.has_fxc_cbuffers);
    uint32_t next = follows_all ? end : 0;
    bool is_minimum = false;
    for (uint32_t i = 0; i < record->member_count; i++) {
        if (members[i].offset == IR_UNASSIGNED) {
            if (block != NULL && l->target->interface.has_fxc_cbuffers &&
                changes_precision(layouts[i], &is_minimum))
                next = align_up(next, ROW_BYTES);
            // What is empty starts a register inside a struct, but not in the buffer itself.
            bool is_nothing =
                block != NULL && l->target->interface.has_fxc_cbuffers && layouts[i].size == 0;
            members[i].offset = is_nothing ? next : place_member(next, layouts[i], packing);
        } else if (follows_all) {
            continue;
        }
        check_size(l, (uint64_t)members[i].offset + layouts[i].size, record->loc);
        next = members[i].offset + layouts[i].size;
        end = max_u32(end, next);
    }
    return end;
}

static Layout struct_layout(Lowering *l, const Record *record, Packing packing, IrType *type) {
    IrMember *members = NEW_ARRAY(l->arena, IrMember, record->member_count);
    Layout *layouts = NEW_ARRAY(l->arena, Layout, record->member_count);
    if (record->base != NULL) {
        layouts[0] = layout_of(l, record->base, packing);
        members[0] = (IrMember){layouts[0].type, record->base->record->name, IR_UNASSIGNED, {0}};
    }
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Variable *field = record->fields.items[i];
        if (field->bit_offset != 0)
            continue;
        note_requirements(l, field->attributes);
        layouts[field->member] = layout_of(l, member_type(l, field), packing);
        members[field->member] =
            (IrMember){layouts[field->member].type, field->name, given_offset(l, field),
                       lower_decorations(l, field->attributes)};
    }
    uint32_t alignment = 1, size = place_members(l, record, members, layouts, packing);
    check_overlaps(l, record, members, layouts);
    for (uint32_t i = 0; i < record->member_count; i++)
        alignment = max_u32(alignment, layouts[i].alignment);
    alignment = aggregate_alignment(alignment, packing);
    if (packing != PACKING_DX_CONSTANT)
        size = align_up(size, alignment);
    ir_complete_struct(type, members, record->member_count, size);
    return (Layout){type, size, alignment};
}

static Layout empty_layout(Lowering *l, uint32_t alignment) {
    IrType *nothing = ir_new_struct(l->module, 0, true);
    ir_complete_struct(nothing, NULL, 0, 0);
    return (Layout){nothing, 0, alignment};
}

static Layout object_layout(Lowering *l, const Type *type, Packing packing) {
    if (type_is_object(type, OBJECT_BUFFER_POINTER)) {
        job_descend(l->job, l->b->loc);
        const IrType *pointee = layout_of(l, type->element, storage_packing(l)).type;
        job_ascend(l->job);
        return (Layout){ir_pointer_type(l->module, IR_SPACE_PHYSICAL, pointee), 8, 8};
    }
    if (type_is_object(type, OBJECT_SPIRV_TYPE))
        return (Layout){value_type(l, type), type_size(type), type_alignment(type)};
    // A resource in a struct of data is bound apart from it, and takes no room.
    return empty_layout(
        l, l->target->interface.empty_types_take_room ? aggregate_alignment(1, packing) : 1);
}

Layout layout_of(Lowering *l, const Type *type, Packing packing) {
    if (type->kind == TYPE_MATRIX && packing == PACKING_DX_CONSTANT &&
        l->target->interface.has_fxc_cbuffers)
        return legacy_matrix_layout(l, type);
    if (type->kind == TYPE_MATRIX)
        return matrix_layout(l, type, packing);
    if (type_is_numeric(type))
        return vector_layout(l, stored_scalar(l, type), type->columns, packing);
    if (type->kind == TYPE_ARRAY && type->is_empty)
        return empty_layout(
            l, aggregate_alignment(layout_of(l, type->element, packing).alignment, packing));
    if (type->kind == TYPE_ARRAY)
        return array_layout(l, layout_of(l, type->element, packing), type->count, packing);

    uint64_t key = (uint64_t)type->canonical->id << 8 | packing;
    uint32_t slot = map_get(&l->layout_slots, key);
    if (slot != 0)
        return l->layouts.items[slot - 1];
    if (type->kind != TYPE_STRUCT)
        return object_layout(l, type, packing);
    // It is recorded first, so that a pointer in it to itself finds it.
    IrType *made = ir_new_struct(l->module, type->record->name, true);
    vec_push(l->arena, &l->layouts, (Layout){made, 0, 1});
    slot = l->layouts.count;
    map_put(l->arena, &l->layout_slots, key, slot);
    job_descend(l->job, type->record->loc);
    Layout layout = struct_layout(l, type->record, packing, made);
    job_ascend(l->job);
    l->layouts.items[slot - 1] = layout;
    return layout;
}
