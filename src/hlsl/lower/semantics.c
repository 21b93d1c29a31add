// Holds a declaration to what its semantic or its vk::builtin asks for.
#include "hlsl/lower/signature.h"

// Null where the variable takes the declared type.
static const Type *builtin_type(Lowering *l, BuiltinType fixed) {
    if (fixed.lanes == 0 || !l->target->interface.has_builtins)
        return NULL;
    const Type *type = type_lanes(l->types, scalar_from_ir(fixed.scalar), fixed.lanes);
    return fixed.length != 0 ? type_array(l->types, type, fixed.length) : type;
}

static void check_declared_type(Lowering *l, const SemanticRow *row, const Type *declared,
                                SourceLoc loc) {
    const Type *element = type_innermost(declared);
    uint64_t count = type_component_count(declared);
    bool fits = row->type.lanes == 0 || count <= row->type.lanes * max_u32(row->type.length, 1);
    if (row->system_value == IR_SV_POSITION)
        fits = count == 4 && scalar_is_float(element->scalar) && element->scalar != SCALAR_DOUBLE &&
               (!l->target->interface.has_builtins ||
                (declared->kind == TYPE_VECTOR && scalar_bytes(element->scalar) == 4));
    if (is_distance((IrSystemValue)row->system_value))
        fits = scalar_is_float(element->scalar);
    if (!fits)
        job_fatal(l->job, loc, "%s cannot have the type '%s'", row->name,
                  type_name(l->types, declared));
}

Meaning semantic_meaning(Lowering *l, Str name, Point point, const Type *declared, SourceLoc loc) {
    Semantic semantic = semantic_named(name);
    SemanticUse use =
        semantic != SEMANTIC_COUNT ? semantic_use(l->target, semantic, point) : USE_NONE;
    if (use == USE_NONE || use == USE_ARBITRARY)
        return (Meaning){.is_allowed = use == USE_ARBITRARY};
    const SemanticRow *row = &semantic_rows[semantic];
    check_declared_type(l, row, declared, loc);
    bool is_draw_offset = semantic == SEMANTIC_BASE_VERTEX || semantic == SEMANTIC_BASE_INSTANCE;
    if (is_draw_offset && l->options->shader_model < 68)
        job_error(l->job, loc, "%s needs shader model 6.8", row->name);
    return (Meaning){(IrSystemValue)row->system_value, builtin_type(l, row->type), true};
}

Meaning builtin_meaning(Lowering *l, const Attribute *builtin, Point point, const Type *declared) {
    const char *name = name_of(l, builtin->values[0]);
    const BuiltinRow *row = builtin_named(name);
    if (row == NULL) {
        job_error(l->job, builtin->loc, "there is no built-in '%s'", name);
        return (Meaning){.is_allowed = true};
    }
    if (!(row->points & (int32_t)point))
        job_fatal(l->job, builtin->loc, "the built-in '%s' cannot be used here", name);
    Scalar scalar = scalar_from_ir(row->type.scalar);
    if (row->type.lanes != 0 && (declared->kind != TYPE_SCALAR ||
                                 scalar_is_float(declared->scalar) != scalar_is_float(scalar)))
        job_fatal(l->job, builtin->loc, "the built-in '%s' must be of type '%s'", name,
                  scalar_name(scalar));
    // A pixel shader has no point size to read.
    if (row->system_value == IR_SV_POINT_SIZE && point == PIXEL_IN)
        return (Meaning){.is_allowed = true};
    return (Meaning){(IrSystemValue)row->system_value, builtin_type(l, row->type), true};
}
