// Finds WGSL types that reproduce a buffer's offsets and strides, and that have atomics where they
// are used. Gaps become @size attributes, a wide stride becomes a struct around each element, and a
// row-major matrix is declared as its transpose.
#include "text/wgsl/globals.h"

enum { WORD = 4, UNIFORM_ALIGNMENT = 16 };

typedef struct Planner {
    Printer *printer;
    const IrGlobal *global;
    IrSpace space;
} Planner;

static const Layout *lay_out(const Planner *planner, const IrType *type, bool is_atomic);

static Layout *new_layout(const Planner *planner, Layout layout) {
    return arena_copy(planner->printer->arena, &layout, sizeof layout);
}

// Nothing outside the shader sees how workgroup memory is laid out.
static bool has_offsets(const Planner *planner, const IrType *type) {
    return type->has_layout && planner->space != IR_SPACE_WORKGROUP;
}

// Members may overlap, so the last need not reach furthest.
static uint32_t struct_extent(Printer *printer, const IrType *type) {
    TypeNotes *notes = &wgsl_of(printer)->types[type->id];
    for (uint32_t i = 0; !notes->has_extent && i < type->count; i++)
        notes->extent = max_u32(notes->extent, type->members[i].offset +
                                                   wgsl_extent(printer, type->members[i].type));
    notes->has_extent = true;
    return notes->extent;
}

uint32_t wgsl_extent(Printer *printer, const IrType *type) {
    uint32_t scalar = wgsl_scalar_size(type->scalar);
    switch (type->kind) {
    case IR_TYPE_STRUCT:
        return struct_extent(printer, type);
    case IR_TYPE_ARRAY:
        return type->count ? (type->count - 1) * type->stride + wgsl_extent(printer, type->element)
                           : 0;
    case IR_TYPE_MATRIX:
        return type->row_major ? (type->element->count - 1) * type->stride + type->count * scalar
                               : (type->count - 1) * type->stride + type->element->count * scalar;
    default:
        return (type->count - 1) * (type->stride ? type->stride : scalar) + scalar;
    }
}

// A plain type is named only if it is needed, since naming a struct declares it.
static const char *name_of(const Planner *planner, const Layout *layout, const IrType *type) {
    return layout->name ? layout->name : wgsl_type(planner->printer, type);
}

// The elements of an array, or what stands for them. A stride of 0 is any.
static const Layout *lay_out_elements(const Planner *planner, const IrType *type,
                                      const Layout *element, uint32_t stride) {
    Printer *printer = planner->printer;
    if (!element)
        return NULL;
    uint32_t natural = align_up(element->size, element->alignment);
    stride = stride && planner->space != IR_SPACE_WORKGROUP ? stride : natural;
    if (stride < natural || stride % element->alignment != 0 ||
        (planner->space == IR_SPACE_UNIFORM && stride % UNIFORM_ALIGNMENT != 0) ||
        planner->space == IR_SPACE_PUSH_CONSTANT)
        return NULL;
    Layout *layout = new_layout(planner, (Layout){.size = stride * max_u32(type->count, 1),
                                                  .alignment = element->alignment,
                                                  .is_padded = stride != natural});
    layout->parts = arena_copy(printer->arena, (const void *)&element, sizeof(const Layout *));
    layout->is_plain = type->kind == IR_TYPE_ARRAY && element->is_plain && !layout->is_padded;
    if (layout->is_plain)
        return layout;
    const char *name = name_of(planner, element, type->element);
    if (layout->is_padded) {
        const char *wrapper = print_name(printer, 0, print_format(printer, "Stride%u", stride));
        print_append(printer, &wgsl_of(printer)->structs,
                     "struct %s {\n  @size(%u) element: %s,\n}\n\n", wrapper, stride, name);
        name = wrapper;
    }
    layout->name = type->count_constant && type == planner->global->type
                       ? name
                       : wgsl_array_of(printer, name, type);
    return layout;
}

static const Layout *lay_out_lanes(const Planner *planner, IrScalar scalar, uint32_t lanes,
                                   bool is_atomic) {
    Printer *printer = planner->printer;
    uint32_t size = wgsl_scalar_size(scalar);
    wgsl_check_scalar(printer, scalar);
    const char *name = wgsl_lanes_type(printer, scalar, lanes);
    if (!is_atomic)
        return new_layout(planner, (Layout){.name = name,
                                            .size = size * lanes,
                                            .alignment = size * (lanes == 3 ? 4 : lanes),
                                            .is_plain = true});
    if (size != WORD)
        print_refuse(printer, "16-bit atomic operations");
    name = ir_scalar_is_signed(scalar) ? "atomic<i32>" : "atomic<u32>";
    const Layout *atomic =
        new_layout(planner, (Layout){.name = name, .size = WORD, .alignment = WORD});
    IrType vector = {.kind = IR_TYPE_VECTOR, .count = lanes};
    return lanes == 1 ? atomic : lay_out_elements(planner, &vector, atomic, WORD);
}

static const Layout *lay_out_matrix(const Planner *planner, const IrType *type, bool is_atomic) {
    uint32_t count = type->row_major ? type->element->count : type->count;
    uint32_t lanes = type->row_major ? type->count : type->element->count;
    const Layout *line = lay_out_lanes(planner, type->scalar, lanes, is_atomic);
    uint32_t natural = align_up(line->size, line->alignment);
    if (!ir_scalar_is_float(type->scalar) || is_atomic ||
        (type->stride && type->stride != natural)) {
        IrType lines = {.kind = IR_TYPE_MATRIX, .count = count};
        return lay_out_elements(planner, &lines, line, type->stride);
    }
    const char *name = wgsl_matrix_type(planner->printer, type->scalar, count, lanes);
    return new_layout(planner, (Layout){.name = name,
                                        .size = natural * count,
                                        .alignment = line->alignment,
                                        .is_plain = !type->row_major});
}

static void declare_struct(const Planner *planner, const IrType *type, Layout *layout) {
    Printer *printer = planner->printer;
    Text members = {.arena = printer->arena};
    // A gap at the start is filled by a member with a temporary's name, which no other can have.
    if (has_offsets(planner, type) && type->members[0].offset > 0)
        print_append(printer, &members, "  @size(%u) v0: u32,\n", type->members[0].offset);
    for (uint32_t i = 0; i < type->count; i++) {
        const Layout *part = layout->parts[i];
        text_puts(&members, "  ");
        if (has_offsets(planner, type) && i + 1 < type->count) {
            uint32_t offset = type->members[i].offset, next = type->members[i + 1].offset;
            if (align_up(offset + part->size, layout->parts[i + 1]->alignment) != next)
                print_append(printer, &members, "@size(%u) ", next - offset);
        }
        print_append(printer, &members, "%s: %s,\n", print_member(printer, type, i),
                     name_of(planner, part, type->members[i].type));
    }
    layout->name =
        wgsl_declare_struct(printer, print_name(printer, type->name, "Struct"), &members);
}

static const Layout *lay_out_struct(const Planner *planner, const IrType *type) {
    Printer *printer = planner->printer;
    bool is_uniform = planner->space == IR_SPACE_UNIFORM;
    if (type->count == 0 && has_offsets(planner, type))
        return NULL;
    Layout *layout = new_layout(planner, (Layout){.alignment = 1, .is_plain = true});
    layout->parts = NEW_ARRAY(printer->arena, const Layout *, type->count);
    uint32_t end = 0, reserved_end = 0;
    if (has_offsets(planner, type) && type->members[0].offset > 0) {
        layout->alignment = end = reserved_end = WORD;
        layout->is_plain = false;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const IrMember *member = &type->members[i];
        bool is_atomic =
            map_get(&wgsl_of(printer)->atomics, wgsl_atomic_key(planner->global, type, i));
        const Layout *part = layout->parts[i] = lay_out(planner, member->type, is_atomic);
        if (!part)
            return NULL;
        uint32_t natural = align_up(end, part->alignment);
        uint32_t offset = has_offsets(planner, type) ? member->offset : natural;
        bool is_nested = ir_is_aggregate(member->type) || part->parts;
        uint32_t rounding = is_uniform && is_nested ? UNIFORM_ALIGNMENT : 1;
        if (offset < reserved_end || offset % part->alignment != 0 || offset % rounding != 0)
            return NULL;
        layout->is_plain &= part->is_plain && offset == natural;
        layout->alignment = max_u32(layout->alignment, part->alignment);
        end = offset + part->size;
        reserved_end = offset + align_up(part->size, rounding);
    }
    layout->size = align_up(max_u32(end, 1), layout->alignment);
    if (!layout->is_plain)
        declare_struct(planner, type, layout);
    return layout;
}

static const Layout *lay_out(const Planner *planner, const IrType *type, bool is_atomic) {
    Printer *printer = planner->printer;
    // A buffer may have members of such a type, for as long as no code touches them.
    if (!ir_is_aggregate(type) && planner->space != IR_SPACE_WORKGROUP && wgsl_lacks(type->scalar))
        return NULL;
    if (ir_is_lanes(type))
        return type->stride ? NULL : lay_out_lanes(planner, type->scalar, type->count, is_atomic);
    if (type->kind != IR_TYPE_MATRIX && !ir_is_aggregate(type))
        print_refuse(printer, "buffer device addresses, or other opaque types in memory");
    // A type is laid out once for each space, unless a global's atomics make it special.
    bool is_special = wgsl_global(printer, planner->global)->uses & USE_ATOMIC;
    IrSpace space = planner->space == IR_SPACE_STORAGE ? IR_SPACE_STORAGE_READ : planner->space;
    uint64_t key = (uint64_t)(is_special ? planner->global->value : space) << 32 |
                   (uint64_t)type->id << 1 | is_atomic;
    Wgsl *wgsl = wgsl_of(printer);
    Ordinal known = map_get(&wgsl->layout_numbers, key);
    if (known)
        return vec_nth(&wgsl->layouts, known);

    const Layout *layout;
    job_descend(printer->job, printer->loc);
    if (type->kind == IR_TYPE_MATRIX)
        layout = lay_out_matrix(planner, type, is_atomic);
    else if (type->kind == IR_TYPE_STRUCT)
        layout = lay_out_struct(planner, type);
    else
        layout = lay_out_elements(planner, type, lay_out(planner, type->element, is_atomic),
                                  type->stride);
    job_ascend(printer->job);
    vec_push(printer->arena, &wgsl->layouts, layout);
    map_put(printer->arena, &wgsl->layout_numbers, key, wgsl->layouts.count);
    return layout;
}

const Layout *wgsl_lay_out(Printer *printer, const IrGlobal *global) {
    Planner planner = {printer, global, wgsl_space(printer, global)};
    return lay_out(&planner, wgsl_contents(global),
                   map_get(&wgsl_of(printer)->atomics, wgsl_atomic_key(global, NULL, 0)));
}
