// Makes an entry point's signatures from its inputs and outputs.
#include "dxil/write/writer.h"

#define SAME(name) [IR_SV_##name] = DXIL_SEMANTIC_##name
static const uint8_t semantics[IR_SV_COUNT] = {
    SAME(POSITION),
    SAME(CLIP_DISTANCE),
    SAME(CULL_DISTANCE),
    SAME(VERTEX_ID),
    SAME(INSTANCE_ID),
    SAME(BASE_VERTEX),
    SAME(BASE_INSTANCE),
    SAME(PRIMITIVE_ID),
    SAME(LAYER),
    SAME(VIEWPORT_INDEX),
    SAME(VIEW_ID),
    SAME(SHADING_RATE),
    SAME(TARGET),
    SAME(DEPTH),
    SAME(DEPTH_GREATER_EQUAL),
    SAME(DEPTH_LESS_EQUAL),
    SAME(STENCIL_REF),
    SAME(FRONT_FACING),
    SAME(SAMPLE_INDEX),
    SAME(COVERAGE),
    SAME(INNER_COVERAGE),
    SAME(BARYCENTRICS),
    SAME(DISPATCH_THREAD_ID),
    SAME(GROUP_ID),
    SAME(GROUP_THREAD_ID),
    SAME(GROUP_INDEX),
    SAME(CONTROL_POINT_ID),
    SAME(GS_INSTANCE_ID),
    SAME(DOMAIN_LOCATION),
    SAME(TESS_FACTOR),
    SAME(INSIDE_TESS_FACTOR),
    SAME(CULL_PRIMITIVE),
};

static DxilSignatureKind kind_of(const IrGlobal *global) {
    if (global->io.rate == IR_RATE_PATCH || global->io.rate == IR_RATE_PRIMITIVE)
        return DXIL_PATCH;
    return global->space == IR_SPACE_INPUT ? DXIL_INPUTS : DXIL_OUTPUTS;
}

static DxilPoint point_of(const IrGlobal *global, Stage stage) {
    if (global->space == IR_SPACE_INPUT && global->io.rate != IR_RATE_VERTEX) {
        if (stage == STAGE_HULL || stage == STAGE_DOMAIN)
            return stage == STAGE_HULL ? DXIL_POINT_HULL_IN : DXIL_POINT_DOMAIN_IN;
        if (stage == STAGE_GEOMETRY || dxil_has_group(stage))
            return stage == STAGE_GEOMETRY ? DXIL_POINT_GEOMETRY_IN : DXIL_POINT_MESH_IN;
    }
    return dxil_signature_point(stage, kind_of(global));
}

static DxilInterpolation interpolation_of(Writer *w, const IrGlobal *global, DxilPoint point,
                                          IrScalar scalar) {
    uint32_t bits = global->io.interpolation;
    if (!dxil_is_interpolated(point))
        return DXIL_INTERPOLATE_UNDEFINED;
    bool is_constant = !ir_scalar_is_float(scalar) || point == DXIL_POINT_PRIMITIVE_OUT;
    if (is_constant &&
        bits & (IR_INTERPOLATE_NO_PERSPECTIVE | IR_INTERPOLATE_CENTROID | IR_INTERPOLATE_SAMPLE))
        job_error(w->job, global->loc,
                  "'%s' cannot be interpolated; only 'nointerpolation' applies to it",
                  atom_text(&w->job->atoms, global->io.full_semantic));
    if (is_constant || (bits & IR_INTERPOLATE_FLAT && global->io.system_value != IR_SV_POSITION))
        return DXIL_INTERPOLATE_CONSTANT;
    if (bits & IR_INTERPOLATE_NO_PERSPECTIVE || global->io.system_value == IR_SV_POSITION)
        return bits & IR_INTERPOLATE_SAMPLE     ? DXIL_INTERPOLATE_NO_PERSPECTIVE_SAMPLE
               : bits & IR_INTERPOLATE_CENTROID ? DXIL_INTERPOLATE_NO_PERSPECTIVE_CENTROID
                                                : DXIL_INTERPOLATE_NO_PERSPECTIVE;
    return bits & IR_INTERPOLATE_SAMPLE     ? DXIL_INTERPOLATE_SAMPLE
           : bits & IR_INTERPOLATE_CENTROID ? DXIL_INTERPOLATE_CENTROID
                                            : DXIL_INTERPOLATE_LINEAR;
}

static void add_rows(Writer *w, DxilElement *element, const IrGlobal *global) {
    Place place = dxil_signature_place(w, global);
    uint32_t rows =
        dxil_row_count(place.wants_index ? global->type->element : global->type, global->io.matrix);
    if (rows == 0 || element->rows + rows > DXIL_MAX_ROWS)
        job_fatal(w->job, global->loc, "'%s' does not fit in the signature's 32 rows",
                  atom_text(&w->job->atoms, element->name));
    uint32_t *indices = NEW_ARRAY(w->arena, uint32_t, element->rows + rows);
    for (uint32_t i = 0; i < element->rows + rows; i++)
        indices[i] =
            i < element->rows ? element->indices[i] : global->io.semantic_index + i - element->rows;
    dxil_global_facts(w, global)->first_row = element->rows;
    element->indices = indices;
    element->rows += rows;
}

static DxilElement new_element(Writer *w, const IrGlobal *global, DxilPoint point) {
    const IrType *type = global->type;
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    DxilSemantic semantic = semantics[global->io.system_value];
    if (ir_scalar_bits(type->scalar) == 64)
        job_error(w->job, global->loc, "a stage's input or output cannot be 64 bits wide");
    return (DxilElement){
        .name = semantic ? atom_intern(&w->job->atoms, str_of(dxil_semantics[semantic].name))
                         : global->io.semantic,
        .loc = global->loc,
        .start_row = DXIL_UNBOUND,
        .columns = (uint8_t)dxil_column_count(global),
        .component = semantic == DXIL_SEMANTIC_CULL_PRIMITIVE
                         ? DXIL_COMPONENT_BOOL
                         : (uint8_t)dxil_declared_component(type->scalar, global->flags),
        .semantic = (uint8_t)semantic,
        .interpolation = (uint8_t)interpolation_of(w, global, point, type->scalar),
        .stream = (uint8_t)global->io.stream,
    };
}

void dxil_build_signatures(Writer *w, const IrEntryPoint *entry, DxilEntry *result) {
    Text uses[DXIL_SIGNATURE_COUNT] = {
        {.arena = w->arena}, {.arena = w->arena}, {.arena = w->arena}};
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        const IrGlobal *global = entry->interface.items[i];
        if ((global->space != IR_SPACE_INPUT && global->space != IR_SPACE_OUTPUT) ||
            global->io.system_value == IR_SV_PRIMITIVE_INDICES)
            continue;
        GlobalFacts *facts = dxil_global_facts(w, global);
        DxilPoint point = point_of(global, entry->stage);
        DxilSignatureKind kind = kind_of(global);
        DxilUse use = (DxilUse)dxil_semantics[semantics[global->io.system_value]].uses[point];
        if (use == DXIL_USE_NONE || !global->io.semantic)
            job_fatal(w->job, global->loc,
                      "this input or output needs a semantic that Direct3D has here");
        if (use == DXIL_USE_INTRINSIC)
            continue;
        DxilSignature *signature = &result->signatures[kind];
        // The members of an array of structs are gathered into one element each.
        facts->number = global->io.first_in_array && use != DXIL_USE_TARGET
                            ? w->globals[ir_value_index(global->io.first_in_array)].number
                            : signature->count;
        facts->signature = (uint8_t)(use == DXIL_USE_SHADOW ? DXIL_SIGNATURE_COUNT : kind);
        if (facts->number == signature->count) {
            DxilElement element = new_element(w, global, point);
            vec_push(w->arena, signature, element);
            text_putc(&uses[kind], (char)use);
        }
        add_rows(w, &signature->items[facts->number], global);
        // Each render target is an element, so the row of a store picks the element.
        while (use == DXIL_USE_TARGET && vec_last(signature).rows > 1) {
            DxilElement rest = vec_last(signature);
            vec_last(signature).rows = 1;
            rest.rows--;
            rest.indices++;
            vec_push(w->arena, signature, rest);
            text_putc(&uses[kind], (char)use);
        }
    }
    for (DxilSignatureKind kind = DXIL_INPUTS; kind < DXIL_SIGNATURE_COUNT; kind++)
        if (result->signatures[kind].count > 0)
            dxil_pack_signature(w->job, &result->signatures[kind], uses[kind].data,
                                dxil_signature_point(entry->stage, kind),
                                w->options->pack_optimised, w->options->native_16_bit);
}
