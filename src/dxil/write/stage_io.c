// Loads and stores of a stage's inputs and outputs. A place in one is a row and a column.
#include "dxil/write/writer.h"

// The system values that an operation gives.
static const uint16_t system_value_ops[IR_SV_COUNT] = {
    [IR_SV_BASE_VERTEX] = DXIL_START_VERTEX_LOCATION,
    [IR_SV_BASE_INSTANCE] = DXIL_START_INSTANCE_LOCATION,
    [IR_SV_PRIMITIVE_ID] = DXIL_PRIMITIVE_ID,
    [IR_SV_VIEW_ID] = DXIL_VIEW_ID,
    [IR_SV_SAMPLE_INDEX] = DXIL_SAMPLE_INDEX,
    [IR_SV_COVERAGE] = DXIL_COVERAGE,
    [IR_SV_INNER_COVERAGE] = DXIL_INNER_COVERAGE,
    [IR_SV_DISPATCH_THREAD_ID] = DXIL_THREAD_ID,
    [IR_SV_GROUP_ID] = DXIL_GROUP_ID,
    [IR_SV_GROUP_THREAD_ID] = DXIL_THREAD_ID_IN_GROUP,
    [IR_SV_GROUP_INDEX] = DXIL_FLATTENED_THREAD_ID_IN_GROUP,
    [IR_SV_LANE_INDEX] = DXIL_WAVE_GET_LANE_INDEX,
    [IR_SV_LANE_COUNT] = DXIL_WAVE_GET_LANE_COUNT,
    [IR_SV_CONTROL_POINT_ID] = DXIL_OUTPUT_CONTROL_POINT_ID,
    [IR_SV_GS_INSTANCE_ID] = DXIL_GS_INSTANCE_ID,
    [IR_SV_DOMAIN_LOCATION] = DXIL_DOMAIN_LOCATION,
    [IR_SV_LAUNCH_ID] = DXIL_DISPATCH_RAYS_INDEX,
    [IR_SV_LAUNCH_SIZE] = DXIL_DISPATCH_RAYS_DIMENSIONS,
    [IR_SV_WORLD_RAY_ORIGIN] = DXIL_WORLD_RAY_ORIGIN,
    [IR_SV_WORLD_RAY_DIRECTION] = DXIL_WORLD_RAY_DIRECTION,
    [IR_SV_OBJECT_RAY_ORIGIN] = DXIL_OBJECT_RAY_ORIGIN,
    [IR_SV_OBJECT_RAY_DIRECTION] = DXIL_OBJECT_RAY_DIRECTION,
    [IR_SV_OBJECT_TO_WORLD] = DXIL_OBJECT_TO_WORLD,
    [IR_SV_WORLD_TO_OBJECT] = DXIL_WORLD_TO_OBJECT,
    [IR_SV_RAY_T_MIN] = DXIL_RAY_T_MIN,
    [IR_SV_RAY_T_CURRENT] = DXIL_RAY_T_CURRENT,
    [IR_SV_RAY_FLAGS] = DXIL_RAY_FLAGS,
    [IR_SV_HIT_KIND] = DXIL_HIT_KIND,
    [IR_SV_RAY_INSTANCE_INDEX] = DXIL_INSTANCE_INDEX,
    [IR_SV_RAY_INSTANCE_ID] = DXIL_INSTANCE_ID,
    [IR_SV_RAY_GEOMETRY_INDEX] = DXIL_GEOMETRY_INDEX,
};

Place dxil_signature_place(const Writer *w, const IrGlobal *global) {
    return (Place){.kind = PLACE_SIGNATURE,
                   .type = global->type,
                   .global = global,
                   .wants_index = ir_has_vertices(global),
                   .offset.constant = dxil_global_facts(w, global)->first_row};
}

void dxil_step_in_signature(Writer *w, Place *place, BcValue index) {
    const IrType *type = place->type;
    IrMatrixShape matrix = place->global->io.matrix;
    if (place->wants_index) {
        place->index = dxil_defined(w, index);
        place->wants_index = false;
    } else if (type->kind == IR_TYPE_ARRAY) {
        dxil_add_offset(w, &place->offset, index, ir_row_count(type->element, matrix));
    } else if (matrix.rows == 0 && place->global->type->kind == IR_TYPE_MATRIX) {
        // A transform that an operation gives, as four columns of three.
        dxil_add_offset(w, type->kind == IR_TYPE_MATRIX ? &place->column : &place->offset, index,
                        1);
    } else {
        // An HLSL matrix with one column is a vector here, whose lanes are its rows.
        bool picks_row = type->kind == IR_TYPE_MATRIX || matrix.columns == 1;
        dxil_add_offset(w,
                        matrix.rows > 0 && picks_row == matrix.is_row_major ? &place->offset
                                                                            : &place->column,
                        index, 1);
    }
}

static BcValue read_system_value(Writer *w, const Place *place, BcValue row, uint32_t column) {
    const IrStageIo *io = &place->global->io;
    DxilOp op = io->system_value == IR_SV_PRIMITIVE_ID && !io->semantic
                    ? DXIL_PRIMITIVE_INDEX
                    : system_value_ops[io->system_value];
    bool is_beyond_domain =
        op == DXIL_DOMAIN_LOCATION && column == 2 && w->entry->domain != IR_DOMAIN_TRI;
    if (io->system_value == IR_SV_CULL_PRIMITIVE || is_beyond_domain)
        return dxil_number(w, place->type->scalar, 0);
    if (!op)
        dxil_unsupported(w, "this system value");
    const char *signature = dxil_class_of(op)->signature;
    BcValue arguments[2] = {dxil_byte(w, column), dxil_byte(w, column)};
    if (signature[1] == 'i')
        arguments[0] = signature[2] ? row : dxil_u32(w, column);
    return dxil_convert(w, dxil_call(w, op, NULL, arguments, 2),
                        signature[0] == 'f' ? IR_F32 : IR_U32, place->type->scalar);
}

static BcValue load_column(Writer *w, const Place *place, uint32_t column) {
    const GlobalFacts *facts = dxil_global_facts(w, place->global);
    BcValue row = dxil_offset_value(w, place->offset);
    if (facts->signature == DXIL_SIGNATURE_COUNT)
        return read_system_value(w, place, row, column);
    if (facts->signature != DXIL_INPUTS &&
        (!w->entry || (w->entry->stage != STAGE_HULL && w->entry->stage != STAGE_DOMAIN)))
        job_fatal(w->job, w->loc, "this output cannot be read");
    DxilOp op = facts->signature == DXIL_PATCH     ? DXIL_LOAD_PATCH_CONSTANT
                : facts->signature == DXIL_OUTPUTS ? DXIL_LOAD_OUTPUT_CONTROL_POINT
                                                   : DXIL_LOAD_INPUT;
    return dxil_call(w, op, w->scalar_types[place->type->scalar],
                     BC_LIST(dxil_u32(w, facts->number), row, dxil_byte(w, column), place->index));
}

static void store_column(Writer *w, const Place *place, BcValue row, uint32_t column,
                         BcValue value) {
    const GlobalFacts *facts = dxil_global_facts(w, place->global);
    bool is_mesh = w->entry->stage == STAGE_MESH;
    uint32_t number = facts->number;
    if (w->entry->stage == STAGE_PIXEL && !place->offset.dynamic) {
        number += place->offset.constant;
        row = dxil_u32(w, 0);
    }
    DxilOp op = facts->signature == DXIL_PATCH
                    ? (is_mesh ? DXIL_STORE_PRIMITIVE_OUTPUT : DXIL_STORE_PATCH_CONSTANT)
                    : (is_mesh ? DXIL_STORE_VERTEX_OUTPUT : DXIL_STORE_OUTPUT);
    dxil_call(w, op, dxil_type_of(w, value),
              BC_LIST(dxil_u32(w, number), row, dxil_byte(w, column), value, place->index));
}

// An operation's column is a constant, so one that is chosen at run time takes a branch for each.
static void store_to_any_column(Writer *w, const Place *place, BcValue row, BcValue value) {
    BcValue column = dxil_offset_value(w, place->column);
    for (uint32_t i = 0; i < ir_column_count(place->global); i++) {
        BcValue store = dxil_new_label(w);
        BcValue after = dxil_new_label(w);
        dxil_emit(w, BC_BRANCH, w->void_type, 0,
                  BC_LIST(store, after, dxil_binary(w, IR_EQUAL, IR_U32, column, dxil_u32(w, i))));
        dxil_place_label(w, store);
        store_column(w, place, row, i, value);
        dxil_emit(w, BC_BRANCH, w->void_type, 0, &after, 1);
        dxil_place_label(w, after);
    }
}

void dxil_transfer_signature(Writer *w, const Place *place, BcValue *lanes, bool is_store) {
    if (place->global->io.system_value == IR_SV_PRIMITIVE_INDICES) {
        if (!is_store || place->type->kind != IR_TYPE_VECTOR)
            job_fatal(w->job, w->loc, "a primitive's indices can only be written, and all at once");
        dxil_call(w, DXIL_EMIT_INDICES, NULL,
                  BC_LIST(place->index, lanes[0], lanes[1], place->type->count > 2 ? lanes[2] : 0));
    } else if (is_store && bc_info(w->module, lanes[0])->op != BC_UNDEF) {
        BcValue row = dxil_offset_value(w, place->offset);
        if (place->column.dynamic)
            store_to_any_column(w, place, row, lanes[0]);
        else
            store_column(w, place, row, place->column.constant, lanes[0]);
    } else if (!is_store && place->column.dynamic) {
        BcValue columns[4];
        for (uint32_t i = 0; i < ir_column_count(place->global); i++)
            columns[i] = load_column(w, place, i);
        lanes[0] = dxil_pick(w, dxil_offset_value(w, place->column), columns,
                             ir_column_count(place->global));
    } else if (!is_store) {
        lanes[0] = load_column(w, place, place->column.constant);
    }
}
