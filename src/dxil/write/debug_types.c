// Describes the source's types for a debugger, with the names and shapes that dxc gives them.
#include "dxil/write/debug.h"

enum { FLAG_PUBLIC = 3 };

typedef struct StructLayout {
    Extent extent;
    uint32_t offsets[];
} StructLayout;

static Extent scalar_extent(IrScalar scalar) {
    uint32_t bits = scalar == IR_BOOL              ? 32
                    : ir_scalar_is_minimum(scalar) ? 16
                                                   : ir_scalar_bits(scalar);
    return (Extent){bits, bits};
}

static const StructLayout *struct_layout(Describer *d, const IrType *type) {
    StructLayout *layout = pointer_map_get(&d->layouts, type->id);
    if (layout)
        return layout;
    layout = arena_alloc(d->w->arena, sizeof *layout + type->count * sizeof *layout->offsets);
    for (uint32_t i = 0; i < type->count; i++)
        layout->offsets[i] =
            packing_append(&layout->extent, dxil_debug_extent(d, type->members[i].type));
    layout->extent = packing_struct(PACKING_STRUCTURED, layout->extent);
    pointer_map_put(d->w->arena, &d->layouts, type->id, layout);
    return layout;
}

Extent dxil_debug_extent(Describer *d, const IrType *type) {
    if (type->kind == IR_TYPE_STRUCT)
        return struct_layout(d, type)->extent;
    if (ir_has_elements(type))
        return packing_array(PACKING_STRUCTURED, dxil_debug_extent(d, type->element), type->count);
    return type->kind == IR_TYPE_SCALAR ? scalar_extent(type->scalar) : (Extent){0, 1};
}

uint32_t dxil_debug_offset(Describer *d, const IrType *type, uint32_t index) {
    if (type->kind == IR_TYPE_STRUCT)
        return struct_layout(d, type)->offsets[index];
    return index * dxil_debug_extent(d, type->element).size;
}

static BcNode text_node(Describer *d, const char *text) {
    return bc_string_node(d->module, str_of(text));
}

static const struct {
    char name[11], c_name[20];
} scalar_names[IR_SCALAR_COUNT] = {
    [IR_BOOL] = {"bool", "bool"},
    [IR_I16] = {"int16_t", "short"},
    [IR_U16] = {"uint16_t", "unsigned short"},
    [IR_I32] = {"int", "int"},
    [IR_U32] = {"uint", "unsigned int"},
    [IR_I64] = {"int64_t", "long long"},
    [IR_U64] = {"uint64_t", "unsigned long long"},
    [IR_F16] = {"half", "half"},
    [IR_F32] = {"float", "float"},
    [IR_F64] = {"double", "double"},
    [IR_MIN_I16] = {"min16int", "min16int"},
    [IR_MIN_U16] = {"min16uint", "min16uint"},
    [IR_MIN_F16] = {"min16float", "min16float"},
};

static BcNode scalar_node(Describer *d, IrScalar scalar) {
    enum { BOOLEAN = 2, FLOAT = 4, SIGNED = 5, UNSIGNED = 7 };
    if (!d->scalars[scalar]) {
        uint32_t encoding = scalar == IR_BOOL             ? BOOLEAN
                            : ir_scalar_is_float(scalar)  ? FLOAT
                            : ir_scalar_is_signed(scalar) ? SIGNED
                                                          : UNSIGNED;
        BcNode name = text_node(d, scalar_names[scalar].c_name);
        uint32_t bits = scalar_extent(scalar).size;
        d->scalars[scalar] =
            BC_DEBUG_NODE(d->module, BasicType, .tag = BC_TAG_BASE_TYPE, .name = name, .size = bits,
                          .alignment = bits, .encoding = encoding);
    }
    return d->scalars[scalar];
}

// Its members name it as their scope, so it is made first and is given them afterwards.
static BcNode begin_composite(Describer *d, BcDebugTag tag, BcNode name, SourceLoc loc,
                              Extent extent, BcNode parameters) {
    SourcePosition position = source_position(&d->w->job->sources, loc);
    BcNode file = dxil_debug_file(d, position);
    return BC_DEBUG_NODE(d->module, CompositeType, .tag = tag, .name = name, .file = file,
                         .line = position.line, .size = extent.size, .alignment = extent.alignment,
                         .parameters = parameters);
}

static void finish_composite(Describer *d, BcNode composite, const Words *members) {
    BcNode list = bc_tuple(d->module, members->items, members->count);
    uint32_t *fields = d->module->operands.items + d->module->nodes.items[composite].first_operand;
    fields[offsetof(BcDebugCompositeType, parts) / sizeof *fields] = list;
}

static BcNode count_parameter(Describer *d, const char *name, uint32_t count) {
    BcNode text = text_node(d, name), type = scalar_node(d, IR_I32),
           value = dxil_number_node(d->w, count);
    return BC_DEBUG_NODE(d->module, ValueParameter, .tag = BC_TAG_VALUE_PARAMETER, .name = text,
                         .type = type, .value = value);
}

// A typedef, such as float2x3, of a class with a member for each lane.
static BcNode describe_lanes(Describer *d, const IrSourceType *type) {
    Arena *arena = d->w->arena;
    bool is_matrix = type->kind == IR_SOURCE_MATRIX;
    const char *name = scalar_names[type->scalar].name, *c_name = scalar_names[type->scalar].c_name;
    unsigned rows = type->rows, columns = type->columns;
    BcNode scalar = scalar_node(d, type->scalar), element = text_node(d, "element");
    BcNode parameters[3] = {
        BC_DEBUG_NODE(d->module, TypeParameter, .name = element, .type = scalar)};
    parameters[1] =
        count_parameter(d, is_matrix ? "row_count" : "element_count", is_matrix ? rows : columns);
    parameters[2] = is_matrix ? count_parameter(d, "col_count", columns) : 0;
    BcNode list = bc_tuple(d->module, parameters, is_matrix ? 3 : 2);
    BcNode class_name =
        text_node(d, is_matrix ? str_format(arena, "matrix<%s, %u, %u>", c_name, rows, columns)
                               : str_format(arena, "vector<%s, %u>", c_name, columns));
    Extent lane = scalar_extent(type->scalar);
    BcNode composite = begin_composite(d, BC_TAG_CLASS, class_name, 0,
                                       (Extent){lane.size * rows * columns, lane.alignment}, list);
    Words members = {0};
    for (unsigned i = 0; i < rows * columns; i++) {
        BcNode lane_name =
            text_node(d, is_matrix ? str_format(arena, "_%u%u", i / columns + 1, i % columns + 1)
                         : i < 4   ? str_format(arena, "%c", "xyzw"[i])
                                   : str_format(arena, "c%u", i));
        vec_push(arena, &members,
                 BC_DEBUG_NODE(d->module, Member, .tag = BC_TAG_MEMBER, .name = lane_name,
                               .scope = composite, .type = scalar, .size = lane.size,
                               .alignment = lane.alignment, .offset = i * lane.size,
                               .flags = FLAG_PUBLIC));
    }
    finish_composite(d, composite, &members);
    BcNode alias = text_node(d, is_matrix ? str_format(arena, "%s%ux%u", name, rows, columns)
                                          : str_format(arena, "%s%u", name, columns));
    return BC_DEBUG_NODE(d->module, Member, .tag = BC_TAG_TYPEDEF, .name = alias,
                         .type = composite);
}

static BcNode describe_array(Describer *d, const IrSourceType *type) {
    Extent extent = dxil_debug_extent(d, type->value);
    Words ranges = {0};
    for (; type->kind == IR_SOURCE_ARRAY; type = type->element)
        vec_push(d->w->arena, &ranges, BC_DEBUG_NODE(d->module, Range, .count = type->count));
    BcNode element = dxil_debug_type(d, type),
           list = bc_tuple(d->module, ranges.items, ranges.count);
    return BC_DEBUG_NODE(d->module, CompositeType, .tag = BC_TAG_ARRAY, .element = element,
                         .size = extent.size, .alignment = extent.alignment, .parts = list);
}

static BcNode describe_struct(Describer *d, const IrSourceType *type) {
    BcNode composite = begin_composite(d, BC_TAG_STRUCT, dxil_name_node(d->w, type->full_name),
                                       type->loc, dxil_debug_extent(d, type->value), 0);
    Words members = {0};
    for (const IrSourceField *field = type->fields; field < type->fields + type->count; field++) {
        Extent extent = dxil_debug_extent(d, type->value->members[field->member].type);
        SourcePosition position = source_position(&d->w->job->sources, field->loc);
        BcNode name = field->is_base ? 0 : dxil_name_node(d->w, field->name);
        BcNode file = dxil_debug_file(d, position), described = dxil_debug_type(d, field->type);
        uint32_t offset = dxil_debug_offset(d, type->value, field->member) + field->bit_offset;
        vec_push(d->w->arena, &members,
                 BC_DEBUG_NODE(
                     d->module, Member, .tag = field->is_base ? BC_TAG_INHERITANCE : BC_TAG_MEMBER,
                     .name = name, .file = file, .line = position.line, .scope = composite,
                     .type = described, .size = field->bit_width ? field->bit_width : extent.size,
                     .alignment = extent.alignment, .offset = offset));
    }
    finish_composite(d, composite, &members);
    return composite;
}

static BcNode describe(Describer *d, const IrSourceType *type) {
    switch ((IrSourceKind)type->kind) {
    case IR_SOURCE_SCALAR:
        return scalar_node(d, type->scalar);
    case IR_SOURCE_VECTOR:
    case IR_SOURCE_MATRIX:
        return describe_lanes(d, type);
    case IR_SOURCE_ARRAY:
        return describe_array(d, type);
    case IR_SOURCE_STRUCT:
        return describe_struct(d, type);
    case IR_SOURCE_ENUM: {
        BcNode name = dxil_name_node(d->w, type->full_name), number = scalar_node(d, type->scalar);
        return BC_DEBUG_NODE(d->module, Member, .tag = BC_TAG_TYPEDEF, .name = name,
                             .type = number);
    }
    default: {
        BcNode composite = begin_composite(d, BC_TAG_CLASS, dxil_name_node(d->w, type->full_name),
                                           0, (Extent){0}, 0);
        finish_composite(d, composite, &(Words){0});
        return composite;
    }
    }
}

BcNode dxil_debug_type(Describer *d, const IrSourceType *type) {
    BcNode node = map_get(&d->types, (uintptr_t)type);
    if (node)
        return node;
    job_descend(d->w->job, type->loc);
    node = describe(d, type);
    job_ascend(d->w->job);
    map_put(d->w->arena, &d->types, (uintptr_t)type, node);
    return node;
}
