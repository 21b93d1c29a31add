// Warnings for code that dxc miscompiles, where shaders change when they get the right answer.
#include "hlsl/lower/dxc_differences.h"
#include "hlsl/lower/place.h"

void warn_dxc_differs(Lowering *l, SourceLoc loc, const char *how) {
    if (ir_is_reachable(l->b))
        job_warning(l->job, WARNING_DXC_DIFFERENCE, loc, "dxc differs here: its %s %s",
                    l->target->dxc_name, how);
}

// Equal constants are one value.
static bool is_symmetric(Lowering *l, IrValue constant, const Type *type) {
    unsigned size = type->rows;
    bool holds = size == type->columns;
    for (unsigned i = 0; i < size * size && holds; i++)
        holds = get_component(l, constant, type, i) ==
                get_component(l, constant, type, i % size * size + i / size);
    return holds;
}

void check_constant_matrix(Lowering *l, const Variable *variable, IrValue value) {
    const Type *type = variable->type, *given = variable->initialiser->type;
    if (l->target->code.dxc_misreads_matrices && is_true_matrix(type) &&
        variable->initialiser->kind == EXPR_LIST && ir_is_constant(value) &&
        is_row_major(l, type) != is_row_major(l, given) &&
        ((type->qualifiers & QUALIFIER_CONST) || variable->storage != STORAGE_LOCAL) &&
        !is_symmetric(l, value, type))
        warn_dxc_differs(l, variable->loc,
                         "transposes a constant matrix whose majorness is not the default");
}

static void check_matrix_rows(Lowering *l, const Variable *field, uint32_t offset) {
    const Type *matrix = type_innermost(field->type);
    unsigned lanes = is_row_major(l, matrix) ? matrix->columns : matrix->rows;
    bool is_wide = scalar_bytes(matrix->scalar) == 8;
    if (offset % PACKING_ROW_BYTES != 0)
        warn_dxc_differs(l, l->b->loc, "reads this matrix from the start of its register");
    else if (is_wide && lanes <= 2 && type_lane_count(matrix) > lanes)
        warn_dxc_differs(l, l->b->loc, "skips every other register of this 64-bit matrix");
    else if (is_wide && lanes > 2 && matrix != field->type)
        warn_dxc_differs(l, l->b->loc, "takes these 64-bit matrices to be half their size");
}

// But for a cbuffer's own member, which dxc refuses.
static bool has_integer_columns(const Lowering *l, const Variable *field) {
    const Type *matrix = type_innermost(field->type);
    return is_true_matrix(matrix) && !scalar_is_float(matrix->scalar) && !is_row_major(l, matrix) &&
           (field->storage == STORAGE_FIELD || matrix != field->type);
}

void check_matrix_member(Lowering *l, IrValue object, const Variable *field) {
    const Type *matrix = type_innermost(field->type);
    if (matrix->kind != TYPE_MATRIX || pointer_space(l, object) != IR_SPACE_UNIFORM)
        return;
    if (l->target->code.dxc_misreads_matrices)
        check_matrix_rows(l, field,
                          ir_type_of(l->b, object)->element->members[field->member].offset);
    else if (l->target->code.dxc_has_only_integer_rows && has_integer_columns(l, field))
        warn_dxc_differs(l, l->b->loc, "reads this column-major matrix of integers in rows");
}

// Whether it is a part of what a raw buffer's Load has just given.
static bool is_in_loaded_value(const Expr *expr) {
    const Expr *whole = expr;
    while (whole->kind == EXPR_FIELD || whole->kind == EXPR_INDEX)
        whole = whole->left;
    return whole != expr && whole->kind == EXPR_INTRINSIC &&
           whole->call->intrinsic->handler == HANDLER_RAW_LOAD;
}

void check_matrix_part(Lowering *l, const Expr *part, const Place *matrix) {
    if (!l->target->code.dxc_misreads_matrices)
        return;
    IrSpace space =
        matrix->kind == PLACE_POINTER ? pointer_space(l, matrix->value) : IR_SPACE_FUNCTION;
    if ((space == IR_SPACE_STORAGE || space == IR_SPACE_STORAGE_READ) &&
        scalar_bytes(matrix->type->scalar) == 2)
        warn_dxc_differs(l, part->loc, "takes a buffer's 16-bit matrix elements 4 bytes apart");
    else if (is_in_loaded_value(part->left))
        warn_dxc_differs(l, part->loc, "reads the first element of this matrix instead");
}
