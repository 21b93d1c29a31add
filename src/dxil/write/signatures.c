// Makes an entry point's signatures from its inputs and outputs.
#include "dxil/write/writer.h"
#include "interface/direct3d.h"
#include "ir/signature.h"

static DxilSignatureKind kind_of(const IrGlobal *global) {
    if (global->io.rate == IR_RATE_PATCH || global->io.rate == IR_RATE_PRIMITIVE)
        return DXIL_PATCH;
    return global->space == IR_SPACE_INPUT ? DXIL_INPUTS : DXIL_OUTPUTS;
}

static Point point_of(const IrGlobal *global, Stage stage) {
    if (global->space == IR_SPACE_INPUT && global->io.rate != IR_RATE_VERTEX) {
        if (stage == STAGE_HULL || stage == STAGE_DOMAIN)
            return stage == STAGE_HULL ? HULL_IN : DOMAIN_IN;
        if (stage == STAGE_GEOMETRY || stage_has(stage, STAGE_HAS_GROUP))
            return stage == STAGE_GEOMETRY ? GEOMETRY_IN : MESH_IN;
    }
    return dxil_signature_point(stage, kind_of(global));
}

static DxilInterpolation interpolation_of(Writer *w, const IrGlobal *global, Point point,
                                          IrScalar scalar) {
    uint32_t bits = global->io.interpolation;
    if (!(point & INTERPOLATED_POINTS))
        return DXIL_INTERPOLATE_UNDEFINED;
    bool is_constant = !ir_scalar_is_float(scalar) || point == MESH_PRIMITIVE_OUT;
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
    uint32_t rows = ir_row_count(ir_has_vertices(global) ? global->type->element : global->type,
                                 global->io.matrix);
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

static DxilElement new_element(Writer *w, const IrGlobal *global, Point point) {
    const IrType *type = ir_innermost(global->type);
    Semantic semantic = semantic_of(global->io.system_value);
    if (ir_scalar_bits(type->scalar) == 64)
        job_error(w->job, global->loc, "a stage's input or output cannot be 64 bits wide");
    return (DxilElement){
        .name = semantic ? atom_intern(&w->job->atoms, str_of(semantic_rows[semantic].name))
                         : global->io.semantic,
        .loc = global->loc,
        .start_row = DXIL_UNBOUND,
        .columns = (uint8_t)ir_column_count(global),
        .component = semantic == SEMANTIC_CULL_PRIMITIVE
                         ? DXIL_COMPONENT_BOOL
                         : (uint8_t)dxil_declared_component(type->scalar, global->flags),
        .semantic = (uint8_t)semantic,
        .interpolation = (uint8_t)interpolation_of(w, global, point, type->scalar),
        .stream = (uint8_t)global->io.stream,
    };
}

static void pack_signature(Writer *w, DxilSignature *signature, const uint32_t *uses, Point point) {
    RowClaim *claims = NEW_ARRAY(w->arena, RowClaim, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        const DxilElement *element = &signature->items[i];
        bool is_narrow = dxil_is_half(element->component) ||
                         element->component == DXIL_COMPONENT_I16 ||
                         element->component == DXIL_COMPONENT_U16;
        claims[i] =
            (RowClaim){.use = (SemanticUse)uses[i],
                       .rows = element->rows,
                       .columns = element->columns,
                       .stream = element->stream,
                       .interpolation = element->interpolation,
                       .width = is_narrow && w->options->native_16_bit ? 16 : 32,
                       .start_row = uses[i] == USE_TARGET ? element->indices[0] : DXIL_UNBOUND};
    }
    const RowClaim *misfit =
        direct3d_pack_rows(w->arena, claims, signature->count, point, w->options->pack_optimised);
    for (uint32_t i = 0; i < signature->count; i++) {
        DxilElement *element = &signature->items[i];
        element->start_row = claims[i].start_row;
        element->start_column = claims[i].start_column;
        bool is_distance = element->semantic == SEMANTIC_CLIP_DISTANCE ||
                           element->semantic == SEMANTIC_CULL_DISTANCE;
        if (misfit == &claims[i])
            job_error(w->job, element->loc, "'%s' does not fit in the %s",
                      atom_text(&w->job->atoms, element->name),
                      is_distance ? "two rows of clip and cull distances" : "signature's 32 rows");
    }
}

void dxil_build_signatures(Writer *w, const IrEntryPoint *entry, DxilEntry *result) {
    Words uses[DXIL_SIGNATURE_COUNT] = {0}; // a SemanticUse for each element
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        const IrGlobal *global = entry->interface.items[i];
        if ((global->space != IR_SPACE_INPUT && global->space != IR_SPACE_OUTPUT) ||
            global->io.system_value == IR_SV_PRIMITIVE_INDICES)
            continue;
        GlobalFacts *facts = dxil_global_facts(w, global);
        Point point = point_of(global, entry->stage);
        DxilSignatureKind kind = kind_of(global);
        SemanticUse use =
            semantic_use(w->options->target, semantic_of(global->io.system_value), point);
        if (use == USE_INTRINSIC)
            continue;
        DxilSignature *signature = &result->signatures[kind];
        // The members of an array of structs are gathered into one element each.
        facts->number = global->io.first_in_array && use != USE_TARGET
                            ? w->globals[ir_value_index(global->io.first_in_array)].number
                            : signature->count;
        facts->signature = (uint8_t)(use == USE_SHADOW ? DXIL_SIGNATURE_COUNT : kind);
        if (facts->number == signature->count) {
            DxilElement element = new_element(w, global, point);
            vec_push(w->arena, signature, element);
            vec_push(w->arena, &uses[kind], use);
        }
        add_rows(w, &signature->items[facts->number], global);
        // Each render target is an element. As in dxc, an array's are listed from last to first.
        while (use == USE_TARGET && vec_last(signature).rows > 1) {
            DxilElement rest = vec_last(signature);
            rest.rows--;
            vec_last(signature).rows = 1;
            vec_last(signature).indices += rest.rows;
            facts->number = signature->count;
            vec_push(w->arena, signature, rest);
            vec_push(w->arena, &uses[kind], use);
        }
    }
    for (DxilSignatureKind kind = DXIL_INPUTS; kind < DXIL_SIGNATURE_COUNT; kind++)
        pack_signature(w, &result->signatures[kind], uses[kind].items,
                       dxil_signature_point(entry->stage, kind));
}
