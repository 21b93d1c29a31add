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

void check_matrix_member(Lowering *l, IrValue object, const Variable *field) {
    const Type *matrix = type_innermost(field->type);
    if (!l->target->code.dxc_misreads_matrices || matrix->kind != TYPE_MATRIX ||
        pointer_space(l, object) != IR_SPACE_UNIFORM)
        return;
    unsigned lanes = is_row_major(l, matrix) ? matrix->columns : matrix->rows;
    if (ir_type_of(l->b, object)->element->members[field->member].offset % PACKING_ROW_BYTES != 0)
        warn_dxc_differs(l, l->b->loc, "reads this matrix from the start of its register");
    else if (scalar_bytes(matrix->scalar) == 8 && lanes <= 2 && type_lane_count(matrix) > lanes)
        warn_dxc_differs(l, l->b->loc, "skips every other register of this 64-bit matrix");
}

// Whether it is in an array that a raw buffer's Load has just given.
static bool is_in_loaded_array(const Expr *expr) {
    bool is_in_array = false;
    for (; expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX; expr = expr->left)
        is_in_array |= expr->kind == EXPR_INDEX;
    return is_in_array && expr->kind == EXPR_INTRINSIC &&
           expr->call->intrinsic->handler == HANDLER_RAW_LOAD;
}

void check_matrix_part(Lowering *l, const Expr *part, const Place *matrix) {
    if (!l->target->code.dxc_misreads_matrices)
        return;
    IrSpace space =
        matrix->kind == PLACE_POINTER ? pointer_space(l, matrix->value) : IR_SPACE_FUNCTION;
    if ((space == IR_SPACE_STORAGE || space == IR_SPACE_STORAGE_READ) &&
        scalar_bytes(matrix->type->scalar) == 2)
        warn_dxc_differs(l, part->loc, "takes a buffer's 16-bit matrix elements 4 bytes apart");
    else if (is_in_loaded_array(part->left))
        warn_dxc_differs(l, part->loc, "reads the first element of this matrix instead");
}
